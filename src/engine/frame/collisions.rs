//! The collision phase: each pair is tested when its turn comes, where the instances are by then.

mod reordered;

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::FrameRunner;
use crate::engine::fields::Field;
use crate::engine::instances::InstanceState;
use crate::engine::records::{FieldChange, Heading};
use crate::engine::world::World;
use crate::engine::{events, records};
use crate::gml::{InstanceSlot, Result};
use crate::profile::{CollisionLeader, Rule, SolidReadvance};
use crate::trace::{Cause, Dispatch, Event, InstanceId, Kind, ObjectId};

const PUSH_BACK: &[FieldChange] = &[
    FieldChange::new(Cause::SolidPushBack, &[Field::XPrevious], &[Field::X]),
    FieldChange::new(Cause::SolidPushBack, &[Field::YPrevious], &[Field::Y]),
    FieldChange::new(Cause::SolidPushBack, &[Field::PathPositionPrevious], &[Field::PathPosition]),
];
const READVANCE: &[FieldChange] = &[
    FieldChange::new(Cause::SolidReadvance, &[Field::HSpeed], &[Field::X]),
    FieldChange::new(Cause::SolidReadvance, &[Field::VSpeed], &[Field::Y]),
    FieldChange::new(Cause::SolidReadvance, &[Field::PathSpeed], &[Field::PathPosition, Field::Direction]),
];

/// A leader that meets more partners than this is in a pile, where contacts grow with the square of the instances.
const MOST_CONTACTS_OUTSIDE_PILE: usize = 64;
/// Finding the partner and starting two events, so that a pile meets the step limit about as soon as a loop does.
const STEPS_PER_CONTACT_IN_PILE: usize = 5;

/// One leading object's part of the phase.
struct Round<'a> {
    leader: ObjectId,
    /// Those that have instances, by rising index.
    partners: &'a [ObjectId],
    /// How many instances the partners have.
    population: usize,
}

/// A partner's place among those that one leader meets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PartnerOrder {
    /// An index into `Round::partners`.
    target_index: usize,
    rank: u64,
}

/// How far one leader has got through its partners.
#[derive(Default)]
struct Progress {
    last: Option<PartnerOrder>,
    contacts: usize,
}

/// An instance, and the object that it stands for in a round: its own, or an ancestor.
#[derive(Clone, Copy)]
struct Collider {
    slot: InstanceSlot,
    listed_as: ObjectId,
}

impl World {
    /// The instances that an object stands for in the collision phase.
    #[inline]
    fn colliders(&self, object: ObjectId) -> &[InstanceSlot] {
        match self.rules.collision_leader {
            CollisionLeader::LowerIndex => self.instances.exactly(object),
            CollisionLeader::Declarer => &self.instances.family(object).members,
        }
    }

    /// Two instances of one object meet only where the partner is not earlier in its list than the leader in its own.
    fn has_met_already(&self, leader: Collider, partner: Collider) -> bool {
        let leading = &self.instances[leader.slot];
        let met = &self.instances[partner.slot];
        if leading.object() != met.object() {
            return false;
        }
        // In one list, age gives the same answer without a walk.
        if leader.listed_as == partner.listed_as {
            return met.rank() < leading.rank();
        }
        self.list_position(partner) < self.list_position(leader)
    }

    fn list_position(&self, collider: Collider) -> usize {
        let older = self.colliders(collider.listed_as).iter().take_while(|other| **other != collider.slot);
        older.filter(|other| self.instances[**other].state() != InstanceState::Deactivated).count()
    }

    fn push_back(&mut self, slot: InstanceSlot) {
        let instance = &mut self.instances[slot];
        if let Some(run) = &mut instance.path {
            run.position = run.previous_position;
        }
        let previous = (instance.xprevious, instance.yprevious);
        self.set_position(slot, previous);
    }
}

impl FrameRunner<'_, '_> {
    /// The phase is one pass, so that a `Reorder` can move any instance in it past any other.
    pub(super) fn collide(&mut self) -> Result<()> {
        let reorder = self.next_reorder();
        let touching = if self.vm.is_traced() || reorder.is_some() { self.touching()? } else { Vec::new() };
        let heading = self.begin_listed_pass(None, Rule::CollisionLeader, |_| touching.clone());
        match reorder {
            Some(order) if order != touching => self.collide_in_order(order)?,
            _ => self.each_round(Self::run_round)?,
        }
        self.restore_generator();
        records::end_heading(self.vm, heading);
        Ok(())
    }

    #[inline]
    fn each_round(&mut self, mut visit: impl FnMut(&mut Self, &Round) -> Result<()>) -> Result<()> {
        for leader in self.leaders {
            let world = &mut *self.vm.host;
            if world.colliders(leader.object).is_empty() {
                continue;
            }
            let mut partners = SmallVec::<[ObjectId; 32]>::new();
            partners.extend(leader.partners.iter().copied().filter(|partner| !world.colliders(*partner).is_empty()));
            let population = partners.iter().map(|partner| world.colliders(*partner).len()).sum();
            if population > 0 {
                visit(self, &Round { leader: leader.object, partners: &partners, population })?;
            }
        }
        Ok(())
    }

    fn run_round(&mut self, round: &Round) -> Result<()> {
        let mut leaders = self.vm.host.scratch.take();
        leaders.extend_from_slice(self.vm.host.colliders(round.leader));
        self.begin_walk(leaders.len())?;
        for &leader in &leaders {
            self.meet_partners(round, leader)?;
        }
        self.vm.host.scratch.give_back(leaders);
        Ok(())
    }

    /// Those that overlap as the phase begins, in the order that they lead and are met.
    fn touching(&mut self) -> Result<Vec<InstanceId>> {
        let mut touching = IndexSet::new();
        self.each_round(|frame, round| {
            for leader in frame.vm.host.colliders(round.leader).to_vec() {
                let mut progress = Progress::default();
                while let Some(partner) = frame.next_partner(round, leader, &mut progress) {
                    touching.extend([leader, partner]);
                }
            }
            Ok(())
        })?;
        let instances = &self.vm.host.instances;
        if self.vm.host.rules.collision_leader == CollisionLeader::LowerIndex {
            touching.sort_by_cached_key(|slot| (instances[*slot].object(), instances[*slot].rank()));
        }
        Ok(touching.into_iter().map(|slot| instances[slot].id).collect())
    }

    /// A contact may move anything, so each partner is looked for afresh.
    fn meet_partners(&mut self, round: &Round, leader: InstanceSlot) -> Result<()> {
        let mut progress = Progress::default();
        while let Some(partner) = self.next_partner(round, leader, &mut progress) {
            if progress.contacts > MOST_CONTACTS_OUTSIDE_PILE {
                self.vm.spend(STEPS_PER_CONTACT_IN_PILE)?;
            }
            self.contact(leader, partner)?;
        }
        Ok(())
    }

    fn meets(&self, round: &Round, leader: InstanceSlot, partner: Collider) -> bool {
        let world = &*self.vm.host;
        self.is_present(partner.slot)
            && !world.has_met_already(Collider { slot: leader, listed_as: round.leader }, partner)
            && world.overlap(leader, partner.slot)
    }

    /// Each contact makes the index less worth asking, so that a pile costs no more than a plain walk.
    fn next_partner(&mut self, round: &Round, leader: InstanceSlot, progress: &mut Progress) -> Option<InstanceSlot> {
        if !self.is_present(leader) || self.is_leaving() {
            return None;
        }
        let world = &mut *self.vm.host;
        world.update_spatial_index();
        let area = *world.spatial_index.extent(leader);
        let mut near = world.scratch.take();
        let plain_walk = round.population / (progress.contacts + 1);
        let next = if world.spatial_index.touching(&area, plain_walk, &mut near) {
            self.next_of_near(round, leader, progress.last, &near)
        } else {
            self.next_of_all(round, leader, progress.last)
        };
        self.vm.host.scratch.give_back(near);
        let (order, partner) = next?;
        progress.last = Some(order);
        progress.contacts += 1;
        Some(partner)
    }

    /// The instance in each list of `World::colliders` that has it.
    #[inline]
    fn listings(&self, slot: InstanceSlot) -> impl Iterator<Item = Collider> {
        let generations = match self.vm.host.rules.collision_leader {
            CollisionLeader::Declarer => usize::MAX,
            CollisionLeader::LowerIndex => 1,
        };
        let lineage = self.objects.lineage(self.vm.host.instances[slot].object());
        lineage.take(generations).map(move |listed_as| Collider { slot, listed_as })
    }

    /// `near` is in no order, so all of it is gone through for the earliest.
    fn next_of_near(
        &self,
        round: &Round,
        leader: InstanceSlot,
        after: Option<PartnerOrder>,
        near: &[InstanceSlot],
    ) -> Option<(PartnerOrder, InstanceSlot)> {
        let world = &*self.vm.host;
        let mut next: Option<(PartnerOrder, InstanceSlot)> = None;
        for &slot in near.iter().filter(|slot| **slot != leader) {
            for partner in self.listings(slot) {
                let Ok(target_index) = round.partners.binary_search(&partner.listed_as) else { continue };
                let order = PartnerOrder { target_index, rank: world.instances[slot].rank() };
                let is_to_come = after.is_none_or(|after| order > after);
                let is_earliest = next.is_none_or(|(earliest, _)| order < earliest);
                if is_to_come && is_earliest && self.meets(round, leader, partner) {
                    next = Some((order, slot));
                }
            }
        }
        next
    }

    fn next_of_all(
        &self,
        round: &Round,
        leader: InstanceSlot,
        after: Option<PartnerOrder>,
    ) -> Option<(PartnerOrder, InstanceSlot)> {
        let world = &*self.vm.host;
        let area = world.spatial_index.extent(leader);
        let first_target = after.map_or(0, |after| after.target_index);
        for (target_index, &target) in round.partners.iter().enumerate().skip(first_target) {
            let order_of = |slot: InstanceSlot| PartnerOrder { target_index, rank: world.instances[slot].rank() };
            let list = world.colliders(target);
            let start = after.map_or(0, |after| list.partition_point(|slot| order_of(*slot) <= after));
            for &slot in &list[start..] {
                if world.spatial_index.extent(slot).touches(area)
                    && self.meets(round, leader, Collider { slot, listed_as: target })
                {
                    return Some((order_of(slot), slot));
                }
            }
        }
        None
    }

    /// The partner's handler runs even if the leader's destroyed or moved either of them.
    fn contact(&mut self, leader: InstanceSlot, partner: InstanceSlot) -> Result<()> {
        let pair = [leader, partner];
        let is_solid = |world: &World| pair.iter().any(|slot| world.instances[*slot].solid);
        self.vm.spend(1)?;
        let heading =
            if self.vm.is_traced() { Some(self.begin_contact(leader, partner, is_solid(self.vm.host))?) } else { None };
        if is_solid(self.vm.host) {
            self.push_back(pair)?;
        }
        self.collision_event(leader, partner)?;
        self.collision_event(partner, leader)?;
        if self.vm.host.rules.solid_readvance == SolidReadvance::Yes && is_solid(self.vm.host) && !self.is_leaving() {
            self.readvance(pair)?;
        }
        records::end_heading(self.vm, heading);
        Ok(())
    }

    /// Opened at once, so that a contact is in the trace even if nothing comes of it.
    fn begin_contact(&mut self, leader: InstanceSlot, partner: InstanceSlot, solid: bool) -> Result<Heading> {
        let world = &*self.vm.host;
        let shared_area = || world.bounds(leader)?.intersection(world.bounds(partner)?);
        let contact = Kind::Contact {
            leader: world.instances[leader].id,
            partner: world.instances[partner].id,
            overlap: shared_area().unwrap_or_default(),
            solid,
            rule: Rule::CollisionTargets,
        };
        let heading = records::begin_heading(self.vm, contact);
        records::open_headings(self.vm)?;
        Ok(heading)
    }

    fn collision_event(&mut self, this: InstanceSlot, other: InstanceSlot) -> Result<()> {
        self.reseed_for_turn([this, other]);
        let instances = &self.vm.host.instances;
        let event = Event::Collision(instances[other].object());
        let Some(handler) = self.objects.handler(instances[this].object(), event) else { return Ok(()) };
        let other = instances[other].variables;
        events::run(self.vm, this, other, handler, Dispatch::Engine)
    }

    fn push_back(&mut self, pair: [InstanceSlot; 2]) -> Result<()> {
        pair.into_iter().try_for_each(|slot| records::apply(self.vm, slot, PUSH_BACK, |world| world.push_back(slot)))
    }

    /// Both move again by their speeds, and go back once more if they would still overlap.
    fn readvance(&mut self, pair: [InstanceSlot; 2]) -> Result<()> {
        for slot in pair {
            records::apply(self.vm, slot, READVANCE, |world| {
                world.follow_path(slot);
                world.move_by_speed(slot);
            })?;
        }
        let alive = pair.iter().all(|slot| self.vm.host.instances[*slot].state() != InstanceState::Destroyed);
        if alive && self.vm.host.overlap(pair[0], pair[1]) { self.push_back(pair) } else { Ok(()) }
    }
}
