//! Who destroyed a `ds_*` structure, or freed a buffer, a surface or the like, that code went on to use.

use super::role::Role;
use super::{Causes, Explainer, StepId};
use crate::explain::check::destructor;
use crate::explain::past::{Lookout, PastRecord, writes_to};
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::trace::{
    Datum, ErrorKind, GmlError, GmlOperand, Handle, Interest, Kind, Owner, Place, Record, RefKind, Referent, Resource,
    Slot,
};

/// What code frees by a call with the handle as its first argument, apart from structures and time sources.
const FREED_BY_A_CALL: [RefKind; 8] = [
    RefKind::Buffer,
    RefKind::Surface,
    RefKind::Path,
    RefKind::ParticleSystem,
    RefKind::ParticleType,
    RefKind::AudioEmitter,
    RefKind::PlanningGrid,
    RefKind::Camera,
];

impl Explainer<'_> {
    /// If the error is the use of something that no longer exists, tells what became of that.
    pub(super) fn tell_if_freed(&mut self, parent: StepId, error: &PastRecord, kind: &ErrorKind) -> Result<(), Stop> {
        match kind {
            ErrorKind::Gml(GmlError::InBuiltin { inner, .. }) => self.tell_if_freed(parent, error, inner),
            &ErrorKind::Gml(GmlError::NoSuchStructure { kind, number }) if number >= 0.0 => {
                self.learn_aliases(error);
                self.tell_destruction(parent, Handle { kind, number: number as u32 }, error.moment())
            }
            ErrorKind::Gml(GmlError::Expected { got: GmlOperand::Number(handle), .. }) => {
                self.tell_what_became_of(parent, handle, error)
            }
            _ => Ok(()),
        }
    }

    /// `user` found nothing behind `handle`.
    pub(super) fn tell_what_became_of(
        &mut self,
        parent: StepId,
        handle: &Datum,
        user: &PastRecord,
    ) -> Result<(), Stop> {
        let Some(referent) = handle.referent() else { return Ok(()) };
        match referent.structure() {
            Some(structure) => self.tell_destruction(parent, structure, user.moment()),
            None if referent.kind == RefKind::TimeSource => self.tell_timer_asked_about(parent, user, handle),
            None if FREED_BY_A_CALL.contains(&referent.kind) => self.tell_freeing(parent, referent, user.moment()),
            None => Ok(()),
        }
    }

    fn tell_destruction(&mut self, parent: StepId, structure: Handle, until: Moment) -> Result<(), Stop> {
        let whole = Place { owner: Owner::Heap(structure), slot: Slot::Whole };
        let lookout = Lookout::for_writes(self.past.timeline, &whole);
        let last = self.past.last_seen_by(&lookout, until, |record| writes_to(record, &whole))?;
        let Some(destruction) = last.filter(|write| is_destruction(write)) else { return Ok(()) };
        // A map or a list takes along the structures that were marked as its own, and its record comes before theirs.
        let of_same_call = |record: &&Record| is_destruction(record) && record.parent == destruction.parent;
        let owner = match destruction.earlier().iter().rev().take_while(of_same_call).last().map(|first| &first.kind) {
            Some(Kind::Write { place, .. }) => format!(" along with {}, which held it", self.label(place)),
            _ => String::new(),
        };
        let did = format!("destroyed {}{owner}", self.label(&whole));
        self.tell_decisive_act(parent, &did, &destruction);
        Ok(())
    }

    fn tell_freeing(&mut self, parent: StepId, referent: Referent, until: Moment) -> Result<(), Stop> {
        let function = destructor(referent.kind);
        let frees_it = |record: &Record| {
            matches!(&record.kind, Kind::Builtin { name, arguments, .. }
                if name.as_str() == function && arguments.first().and_then(Datum::number) == Some(referent.number.into()))
        };
        // Numbers are used again, so a later one of the same number may be there.
        let makes_it = |record: &Record| {
            Resource::made_by(&record.kind)
                .is_some_and(|made| made.kind == referent.kind && made.number == referent.number)
        };
        let last = self.past.last_in_run(until, Interest::Everything, |record| frees_it(record) || makes_it(record))?;
        if let Some(call) = last.filter(|record| frees_it(record)) {
            self.tell_decisive_act(parent, &format!("freed {referent}"), &call);
        }
        Ok(())
    }

    pub(super) fn tell_decisive_act(&mut self, parent: StepId, did: &str, record: &PastRecord) {
        let step = self.say(parent, Topic::Value, self.actor_did(record, did).into_sentence(), record);
        self.steps.set_role(step, Role::Act);
        self.steps.make_decisive(step);
        if self.first_mention(record) {
            self.queue_causes(step, record, Causes::ValuesAndConditions);
        }
    }
}

pub fn is_destruction(record: &Record) -> bool {
    matches!(&record.kind, Kind::Write { place, new: Datum::Unset, .. } if place.slot == Slot::Whole)
}
