//! Compares the ends of one frame in two runs, setting aside which ids new things were given.
//!
//! Instances are first paired, each of the first run with the one that stands for it in the second. Then the globals
//! and each pair's variables are compared. A new instance is paired by the best evidence there is:
//!
//! 1. the same variable holds it in both runs;
//! 2. the other run has a twin, which holds the same values;
//! 3. it is the nearest of its object that is left, so that the difference is "its `hp`", and not "it is missing".
//!
//! Throughout, a `[T; 2]` holds the first run's `T` and then the second's, and `side` indexes it.

mod activity;
mod contents;
mod difference;
mod pairing;

use rustc_hash::{FxHashMap, FxHashSet};

pub use activity::{FrameActivity, gives_new_id};
pub use difference::{Aspect, Difference, FrameResult};
pub use pairing::Pairing;

use super::phrase::{Phrases, accessor};
use super::values::{Precision, is_close};
use crate::base::PortableMaths;
use crate::trace::{Datum, Handle, InstanceId, InstanceView, Legend, Machine, Owner, Status};
use contents::Mismatch;

/// Bounds the work of callers, who may run the frame again for each difference.
const MOST_DIFFERENCES: usize = 64;

/// One run at the end of the frame.
#[derive(Clone, Copy)]
pub struct FrameEnd<'a> {
    pub machine: &'a dyn Machine,
    pub activity: &'a FrameActivity,
}

pub struct Compared {
    /// One for each aspect.
    pub differences: Vec<Difference>,
    /// False if the states were too large or too deeply nested to be compared in full.
    pub is_complete: bool,
}

/// Compares two states. The new instances' pairs are added to `pairing`.
pub fn compare(runs: [FrameEnd; 2], pairing: &mut Pairing) -> Compared {
    let [first, second] = runs.map(|run| live_instances(run.machine));
    let mut comparer = Comparer {
        runs,
        legend: runs[0].machine.legend(),
        pairing,
        instances: [&first, &second].map(|list| list.iter().map(|instance| (instance.id, instance)).collect()),
        newly_paired: Vec::new(),
        entered_containers: FxHashSet::default(),
        cells_compared: 0,
        is_complete: true,
        differences: Vec::new(),
    };
    comparer.compare_all(&first, &second);
    Compared { differences: comparer.differences, is_complete: comparer.is_complete }
}

fn live_instances(machine: &dyn Machine) -> Vec<InstanceView> {
    let mut instances = machine.view().instances;
    instances.retain(|instance| instance.status != Status::Destroyed);
    instances
}

struct Comparer<'a> {
    runs: [FrameEnd<'a>; 2],
    legend: &'a Legend,
    pairing: &'a mut Pairing,
    instances: [FxHashMap<InstanceId, &'a InstanceView>; 2],
    /// The first run's instances, in the order that they were paired, so that a trial can be undone.
    newly_paired: Vec<InstanceId>,
    entered_containers: FxHashSet<[Handle; 2]>,
    cells_compared: usize,
    is_complete: bool,
    differences: Vec<Difference>,
}

impl Comparer<'_> {
    fn compare_all(&mut self, first: &[InstanceView], second: &[InstanceView]) {
        self.pair_placed_instances(first);
        let (old, new): (Vec<_>, Vec<_>) = first.iter().partition(|instance| self.pairing.has_partner(instance.id));

        // Comparing these pairs the new instances that they hold.
        self.compare_globals();
        for instance in old {
            self.compare_with_partner(instance);
        }
        self.compare_written_structures();

        // Every twin is claimed before any guess by distance, which could take another's twin.
        let mut without_twin = Vec::new();
        for instance in new {
            if !self.pairing.has_partner(instance.id) && !self.pair_with_twin(instance, second) {
                without_twin.push(instance);
            }
        }
        for instance in without_twin {
            self.pair_with_nearest(instance, second);
            self.compare_with_partner(instance);
        }
        self.report_unpaired(first, second);
    }

    fn pair(&mut self, one: InstanceId, other: InstanceId) {
        self.pairing.pair(one, other);
        self.newly_paired.push(one);
    }

    /// A room's own instances, which are the named ones, have the same ids in any run.
    fn pair_placed_instances(&mut self, first: &[InstanceView]) {
        for &InstanceView { id, .. } in first {
            if !self.pairing.has_partner(id) && self.legend.instance_name(id).is_some() && !self.pairing.is_taken(id) {
                self.pair(id, id);
            }
        }
    }

    /// Pairs a new instance with one of the other run's that holds the same, if there is one.
    fn pair_with_twin(&mut self, instance: &InstanceView, second: &[InstanceView]) -> bool {
        let looks_alike = |other: &InstanceView| {
            other.object == instance.object
                && other.status == instance.status
                && is_close(other.x, instance.x, Precision::Single)
                && is_close(other.y, instance.y, Precision::Single)
        };
        let candidates = second.iter().filter(|other| looks_alike(other) && !self.pairing.is_taken(other.id));
        let mut candidates: Vec<InstanceId> = candidates.map(|other| other.id).collect();
        // The one with the same id is the likeliest.
        candidates.sort_by_key(|other| *other != instance.id);
        candidates.into_iter().any(|other| self.try_as_twins(instance.id, other))
    }

    /// If the two differ, their pair is undone, and so are those of the instances that they hold.
    fn try_as_twins(&mut self, one: InstanceId, other: InstanceId) -> bool {
        let pairs_before = self.newly_paired.len();
        let entered_before = std::mem::take(&mut self.entered_containers);
        self.pair(one, other);
        let are_twins = self.first_mismatch([one, other].map(Owner::Instance), 0).is_none();
        if !are_twins {
            for id in self.newly_paired.split_off(pairs_before) {
                self.pairing.unpair(id);
            }
        }
        self.entered_containers = entered_before;
        are_twins
    }

    fn pair_with_nearest(&mut self, instance: &InstanceView, second: &[InstanceView]) {
        if self.pairing.has_partner(instance.id) {
            return;
        }
        let distance = |other: &InstanceView| (other.x - instance.x).portable_hypot(other.y - instance.y);
        let free = second.iter().filter(|other| other.object == instance.object && !self.pairing.is_taken(other.id));
        if let Some(nearest) = free.min_by(|one, other| distance(one).total_cmp(&distance(other))) {
            self.pair(instance.id, nearest.id);
        }
    }

    fn compare_globals(&mut self) {
        for mismatch in self.mismatches([Owner::Global; 2], 0, MOST_DIFFERENCES) {
            let aspect = Aspect::Variable { object: None, slot: mismatch.path[0].clone() };
            self.report_mismatch(aspect, "global", mismatch);
        }
    }

    fn compare_with_partner(&mut self, instance: &InstanceView) {
        let partner = self.pairing.partner(instance.id).and_then(|id| self.instances[1].get(&id).copied());
        match partner {
            Some(partner) if partner.status == instance.status => self.compare_variables(instance, partner.id),
            _ => self.report_existence(instance, [Some(instance.status), partner.map(|partner| partner.status)]),
        }
    }

    fn compare_variables(&mut self, instance: &InstanceView, partner: InstanceId) {
        for mismatch in self.mismatches([instance.id, partner].map(Owner::Instance), 0, MOST_DIFFERENCES) {
            let aspect = Aspect::Variable { object: Some(instance.object), slot: mismatch.path[0].clone() };
            let owner = self.legend.introduce(instance.id, Some(instance.object));
            self.report_mismatch(aspect, &owner, mismatch);
        }
    }

    fn compare_written_structures(&mut self) {
        for run in self.runs {
            for &handle in &run.activity.written_structures {
                if let Some(mismatch) = self.container_mismatch([handle; 2], 0) {
                    self.report_mismatch(Aspect::Structure(handle), &handle.label(), mismatch);
                }
            }
        }
    }

    /// Reports the second run's instances that stand for no live one of the first.
    fn report_unpaired(&mut self, first: &[InstanceView], second: &[InstanceView]) {
        let partners: FxHashSet<_> = first.iter().filter_map(|instance| self.pairing.partner(instance.id)).collect();
        for instance in second.iter().filter(|instance| !partners.contains(&instance.id)) {
            self.report_existence(instance, [None, Some(instance.status)]);
        }
    }

    /// A status of None means that the run has no such instance.
    fn report_existence(&mut self, instance: &InstanceView, statuses: [Option<Status>; 2]) {
        let is_new = self.runs.iter().any(|run| run.activity.created_instances.contains(&instance.id));
        let object = self.legend.object(instance.object).name;
        let who = || self.legend.introduce(instance.id, Some(instance.object));
        let results = statuses.map(|status| match status {
            None if is_new => FrameResult::NoNewInstance(object),
            None => FrameResult::Destroyed(who()),
            Some(Status::Deactivated) => FrameResult::Deactivated(who()),
            Some(Status::Waiting) => FrameResult::AwaitingCreate(who()),
            Some(_) if is_new => FrameResult::NewInstance(object),
            Some(_) => FrameResult::Alive(who()),
        });
        self.report(Difference { aspect: Aspect::Existence(instance.object), places: None, results });
    }

    fn report_mismatch(&mut self, aspect: Aspect, owner: &str, mismatch: Mismatch) {
        let path: String = mismatch.path.iter().map(accessor).collect();
        let results = mismatch.values.map(|value| {
            let variable = format!("{owner}{path}");
            match value {
                Datum::Unset => FrameResult::Unset { variable },
                _ => FrameResult::Value { variable, value: self.legend.value(&value), number: value.number() },
            }
        });
        self.report(Difference { aspect, places: Some(mismatch.places), results });
    }

    fn report(&mut self, difference: Difference) {
        let is_known = self.differences.iter().any(|known| known.aspect == difference.aspect);
        if !is_known && self.differences.len() < MOST_DIFFERENCES {
            self.differences.push(difference);
        }
    }
}
