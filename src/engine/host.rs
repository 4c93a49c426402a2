//! What the language asks of the game.

use super::collision::InstanceSelection;
use super::instances::InstanceState;
use super::timelines::{MomentAction, TimelineMoment};
use super::world::World;
use super::{Vm, sequences};
use crate::base::{Footprint, Name, SourceId, allocation};
use crate::gml::{Fault, Host, InstanceSlot, Key, Marker, MatchPurpose, Result, StructId, Target, Value};
use crate::profile::{DotWrite, WithDestroyed};
use crate::project::Sprite;
use crate::trace::{EngineError, InstanceId, MissingTarget, ObjectId, Referent, SkipReason};

impl World {
    #[inline]
    pub fn among(&self, target: Target) -> InstanceSelection {
        match target.as_object() {
            Some(object) if (object.0 as usize) < self.objects.count() => InstanceSelection::Family(object),
            _ if target == Target::ALL => InstanceSelection::All,
            _ => self
                .instances
                .find(InstanceId(target.0 as u32))
                .map_or(InstanceSelection::Nobody, InstanceSelection::One),
        }
    }
}

impl Host for World {
    /// An id still reaches an instance that is deactivated, or destroyed but not yet removed.
    #[inline]
    fn first(&self, target: Target) -> Option<StructId> {
        let slot = match self.among(target) {
            InstanceSelection::One(slot) => slot,
            among => self.active(&among).next()?,
        };
        Some(self.instances[slot].variables)
    }

    fn matches(&self, target: Target, purpose: MatchPurpose, found: &mut Vec<StructId>) {
        let among = self.among(target);
        let members = if among == InstanceSelection::All { self.instances.master() } else { self.members(&among) };
        let active = members.iter().map(|slot| &self.instances[*slot]).filter(|instance| instance.is_active());
        let only_oldest = purpose == MatchPurpose::Write && self.rules.dot_write == DotWrite::Oldest;
        let most = if only_oldest { 1 } else { usize::MAX };
        found.extend(active.map(|instance| instance.variables).take(most));
    }

    #[inline]
    fn passes_over(&self, slot: InstanceSlot) -> Option<SkipReason> {
        if self.is_still_hidden(slot) {
            return Some(SkipReason::NotYetCreated);
        }
        match (self.instances[slot].state(), self.rules.with_destroyed) {
            (InstanceState::Active, _) | (_, WithDestroyed::Visited) => None,
            (InstanceState::Deactivated, _) => Some(SkipReason::Deactivated),
            (InstanceState::Destroyed | InstanceState::Absent, _) => Some(SkipReason::Destroyed),
        }
    }

    fn object_of(&self, slot: InstanceSlot) -> ObjectId {
        self.instances[slot].object()
    }

    fn object_name(&self, object: ObjectId) -> Option<Name> {
        self.project.objects.get(object.0 as usize).map(|object| object.name)
    }

    fn instance_name(&self, id: InstanceId) -> Option<Referent> {
        let name = self.roster.name(id);
        name.name.is_some().then(|| Referent { is_gone: self.instances.find(id).is_none(), ..name })
    }

    fn code_name(&self, source: SourceId) -> Option<String> {
        super::code_names::of(&self.project, source)
    }

    fn no_instance(vm: &mut Vm, target: Target, key: Key) -> Fault {
        let world = &*vm.host;
        let missing = match target.as_object().and_then(|object| world.object_name(object)) {
            Some(object) => MissingTarget::Object(object),
            None if target == Target::NOONE => MissingTarget::Noone,
            None => MissingTarget::Id(target.0.into()),
        };
        let among = world.among(target);
        let is_deactivated =
            world.members(&among).iter().any(|slot| world.instances[*slot].state() == InstanceState::Deactivated);
        let variable = Name::from(vm.heap.key_name(key));
        let error = EngineError::Unreachable { target: missing, variable, is_deactivated, instance: None };
        let help = error.help();
        Fault::error(error).with_help(help)
    }

    fn admit_write(vm: &mut Vm, id: StructId, name: &str, value: Value) -> Result<Option<Value>> {
        sequences::admit_write(vm, id, name, value)
    }

    fn mark(&self, marker: &mut Marker<'_>) {
        for &slot in self.instances.master() {
            marker.mark(self.instances[slot].variables);
        }
        for slot in self.rooms.stored_slots() {
            marker.mark(self.instances[slot].variables);
        }
        for (_, source) in self.time_sources.iter() {
            marker.mark(source.schedule.callback);
            for &argument in &source.schedule.arguments {
                marker.mark(argument);
            }
            marker.count(source.bytes());
        }
        for moment in self.timelines.iter().flatten().flat_map(|timeline| &timeline.moments) {
            if let MomentAction::Function(function) = moment.action {
                marker.mark(function);
            }
        }
        let moments =
            self.timelines.iter().flatten().map(|timeline| allocation::list::<TimelineMoment>(timeline.moments.len()));
        marker.count(size_of_val(&self.timelines[..]) + moments.sum::<usize>());
        marker.count(self.navigation.bytes() + self.rooms.edited_bytes());
        marker.count(self.audio.bytes_beyond(None) + self.messages.bytes());
        self.scenery.mark(marker);
        self.sequences.mark(marker);
        self.canvas.mark(marker);
        marker.count(self.particles.bytes_beyond(None));
        marker.count(self.sprites.edited().chain(self.scenery.backgrounds.edited()).map(Sprite::held_bytes).sum());
        self.saved_games.mark(marker);
    }

    fn microseconds(&self) -> u64 {
        self.clock.microseconds.round() as u64
    }
}
