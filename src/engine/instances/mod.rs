//! The instances of a game, and the lists that order them.

mod instance;
mod velocity;

use std::hash::{Hash, Hasher};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

pub use instance::{ALARMS, Instance, InstanceState, Shape};
use rustc_hash::FxHashMap;
pub use velocity::Velocity;

use super::objects::Objects;
use crate::gml::InstanceSlot;
use crate::trace::{InstanceId, ObjectId};

/// The throwaway `self` of a room's creation code. It is of no object, though it is stored as one of the first.
pub const ROOM_CODE_INSTANCE: InstanceId = InstanceId(0);

/// Oldest first, with the deactivated and the destroyed still in their places.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub members: Vec<InstanceSlot>,
    /// How many of them are active.
    pub active: u32,
}

#[derive(Clone, Debug)]
pub struct Instances {
    objects: Arc<Objects>,
    slots: Vec<Instance>,
    free: Vec<InstanceSlot>,
    by_id: FxHashMap<InstanceId, InstanceSlot>,
    /// What passes walk. It differs from `all` only by `Arrivals::ReversedAfterPlaced` and `ChangedPlace::Youngest`.
    master: Vec<InstanceSlot>,
    all: Group,
    /// By object, its own instances.
    exact: Vec<Vec<InstanceSlot>>,
    /// By object, its instances with its descendants' mixed in.
    families: Vec<Group>,
    /// Those that wait to be removed.
    destroyed: Vec<InstanceSlot>,
    /// Those that the spatial index has yet to hear of.
    stale: Vec<InstanceSlot>,
    /// Those whose new depth waits for the end of the phase, in the order of the changes.
    deferred_depths: Vec<InstanceSlot>,
    next_rank: u64,
}

impl Index<InstanceSlot> for Instances {
    type Output = Instance;

    #[inline]
    fn index(&self, slot: InstanceSlot) -> &Instance {
        &self.slots[slot.0 as usize]
    }
}

impl IndexMut<InstanceSlot> for Instances {
    #[inline]
    fn index_mut(&mut self, slot: InstanceSlot) -> &mut Instance {
        &mut self.slots[slot.0 as usize]
    }
}

impl Instances {
    pub fn new(objects: Arc<Objects>) -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            by_id: FxHashMap::default(),
            master: Vec::new(),
            all: Group::default(),
            exact: vec![Vec::new(); objects.count()],
            families: vec![Group::default(); objects.count()],
            destroyed: Vec::new(),
            stale: Vec::new(),
            deferred_depths: Vec::new(),
            next_rank: 0,
            objects,
        }
    }

    /// Finds the destroyed and the deactivated too.
    #[inline]
    pub fn find(&self, id: InstanceId) -> Option<InstanceSlot> {
        self.by_id.get(&id).copied()
    }

    pub fn master(&self) -> &[InstanceSlot] {
        &self.master
    }

    /// The master list without the deactivated.
    pub fn live_list(&self) -> Vec<InstanceSlot> {
        self.master.iter().copied().filter(|slot| self[*slot].state != InstanceState::Deactivated).collect()
    }

    pub fn all(&self) -> &Group {
        &self.all
    }

    #[inline]
    pub fn family(&self, object: ObjectId) -> &Group {
        &self.families[object.0 as usize]
    }

    #[inline]
    pub fn exactly(&self, object: ObjectId) -> &[InstanceSlot] {
        &self.exact[object.0 as usize]
    }

    /// How many slots are in use, in this room or a persistent one.
    pub fn count(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// The rank that the next instance will get.
    pub fn next_rank(&self) -> u64 {
        self.next_rank
    }

    /// The slot that `add` will use.
    pub fn next_slot(&self) -> InstanceSlot {
        self.free.last().copied().unwrap_or(InstanceSlot(self.slots.len() as u32))
    }

    pub fn add(&mut self, instance: Instance) -> InstanceSlot {
        let slot = self.add_absent(instance);
        self.enter(slot, InstanceState::Active);
        slot
    }

    /// Gives an instance a slot, but no place in the room.
    pub fn add_absent(&mut self, instance: Instance) -> InstanceSlot {
        let slot = self.next_slot();
        if self.free.pop().is_some() {
            // The slot may still be in the `stale` list, and its flag must go on saying so.
            self[slot] = Instance { stale: self[slot].stale, state: InstanceState::Absent, ..instance };
        } else {
            self.slots.push(Instance { stale: false, state: InstanceState::Absent, ..instance });
        }
        slot
    }

    /// Makes an absent instance the room's youngest.
    pub fn enter(&mut self, slot: InstanceSlot, state: InstanceState) {
        self.by_id.insert(self[slot].id, slot);
        self.append(slot);
        self.set_state(slot, state);
        self.reshape(slot);
    }

    fn append(&mut self, slot: InstanceSlot) {
        self[slot].rank = self.next_rank;
        self.next_rank += 1;
        let object = self[slot].object;
        self.master.push(slot);
        self.all.members.push(slot);
        self.exact[object.0 as usize].push(slot);
        for family in self.objects.lineage(object) {
            self.families[family.0 as usize].members.push(slot);
        }
    }

    pub fn set_state(&mut self, slot: InstanceSlot, state: InstanceState) {
        let change = i32::from(state == InstanceState::Active) - i32::from(self[slot].is_active());
        self[slot].state = state;
        self.all.active = self.all.active.wrapping_add_signed(change);
        for family in self.objects.lineage(self[slot].object) {
            let group = &mut self.families[family.0 as usize];
            group.active = group.active.wrapping_add_signed(change);
        }
        if state == InstanceState::Destroyed {
            self.destroyed.push(slot);
        }
    }

    /// Takes instances out of the room. They keep their slots until `release`.
    pub fn leave(&mut self, leavers: &[InstanceSlot]) {
        for &slot in leavers {
            self.set_state(slot, InstanceState::Absent);
            self.by_id.remove(&self.slots[slot.0 as usize].id);
            self.reshape(slot);
        }
        self.unlist(leavers);
    }

    pub fn release(&mut self, slot: InstanceSlot) {
        self.free.push(slot);
    }

    /// Makes these the youngest, in this order.
    pub fn requeue(&mut self, slots: &[InstanceSlot]) {
        self.unlist(slots);
        for &slot in slots {
            self.append(slot);
        }
    }

    /// Makes one the youngest in every list but the master list.
    pub fn requeue_in_groups(&mut self, slot: InstanceSlot) {
        let master = std::mem::take(&mut self.master);
        self.requeue(&[slot]);
        self.master = master;
    }

    pub fn defer_depth(&mut self, slot: InstanceSlot) {
        if !std::mem::replace(&mut self[slot].depth_is_deferred, true) {
            self.deferred_depths.push(slot);
        }
    }

    #[inline]
    pub fn has_deferred_depths(&self) -> bool {
        !self.deferred_depths.is_empty()
    }

    /// Leaves out those that have left the room since.
    pub fn take_deferred_depths(&mut self) -> Vec<InstanceSlot> {
        let mut slots = std::mem::take(&mut self.deferred_depths);
        slots.retain(|slot| {
            std::mem::take(&mut self[*slot].depth_is_deferred) && self[*slot].state != InstanceState::Absent
        });
        slots
    }

    /// Moves these to the end of the master list alone, in this order.
    pub fn run_last(&mut self, slots: &[InstanceSlot]) {
        let moved: rustc_hash::FxHashSet<_> = slots.iter().collect();
        self.master.retain(|slot| !moved.contains(slot));
        self.master.extend(slots);
    }

    /// Marks the leavers by their rank, so that each list is filtered once however many of them there are.
    fn unlist(&mut self, leavers: &[InstanceSlot]) {
        const UNLISTED: u64 = u64::MAX;
        if leavers.is_empty() {
            return;
        }
        let mut touched = smallvec::SmallVec::<[ObjectId; 32]>::new();
        for slot in leavers {
            let instance = &mut self.slots[slot.0 as usize];
            instance.rank = UNLISTED;
            touched.extend(self.objects.lineage(instance.object));
        }
        touched.sort_unstable();
        touched.dedup();
        let stays = |slot: &InstanceSlot| self.slots[slot.0 as usize].rank != UNLISTED;
        self.master.retain(stays);
        self.all.members.retain(stays);
        for object in touched {
            self.exact[object.0 as usize].retain(stays);
            self.families[object.0 as usize].members.retain(stays);
        }
    }

    /// Moves an instance to another object's lists, at the same age.
    pub fn change_object(&mut self, slot: InstanceSlot, object: ObjectId) {
        let old = self[slot].object;
        let rank = self[slot].rank;
        let active = u32::from(self[slot].is_active());
        self.slots[slot.0 as usize].object = object;
        let place = |list: &[InstanceSlot]| list.partition_point(|other| self.slots[other.0 as usize].rank < rank);
        let insert = |list: &mut Vec<InstanceSlot>| list.insert(place(list), slot);
        self.exact[old.0 as usize].retain(|other| *other != slot);
        for family in self.objects.lineage(old) {
            let group = &mut self.families[family.0 as usize];
            group.members.retain(|other| *other != slot);
            group.active -= active;
        }
        insert(&mut self.exact[object.0 as usize]);
        for family in self.objects.lineage(object) {
            let group = &mut self.families[family.0 as usize];
            insert(&mut group.members);
            group.active += active;
        }
    }

    /// Hands over those destroyed since the last call.
    pub fn take_destroyed(&mut self, destroyed: &mut Vec<InstanceSlot>) {
        destroyed.append(&mut self.destroyed);
    }

    /// The one way to move, scale or turn an instance or change its sprite, so that the spatial index hears of it.
    #[inline]
    pub fn reshape(&mut self, slot: InstanceSlot) -> &mut Shape {
        let instance = &mut self.slots[slot.0 as usize];
        if !instance.stale {
            instance.stale = true;
            self.stale.push(slot);
        }
        &mut instance.shape
    }

    /// For when a sprite's mask or origin has changed.
    pub fn reshape_all(&mut self) {
        for index in 0..self.master.len() {
            self.reshape(self.master[index]);
        }
    }

    /// Hands over one that has been reshaped since it was last handed over.
    #[inline]
    pub fn next_reshaped(&mut self) -> Option<InstanceSlot> {
        let slot = self.stale.pop()?;
        self[slot].stale = false;
        Some(slot)
    }

    /// An estimate.
    pub fn bytes(&self) -> usize {
        /// Room for an instance's entries in `by_id`, `master`, `all` and the other flat lists.
        const INDEX_BYTES: usize = 8 * size_of::<InstanceSlot>();
        let lists = self.families.iter().map(|group| &group.members).chain(&self.exact);
        let listed: usize = lists.map(|list| size_of_val(&list[..]) + size_of::<Group>()).sum();
        listed + self.slots.len() * (size_of::<Instance>() + INDEX_BYTES)
    }

    /// Of those in the room. A stored room hashes its own.
    pub fn digest(&self, hasher: &mut impl Hasher) {
        let Self {
            // Fixed when the game is built.
            objects: _,
            // No script can tell which slot an instance has.
            free: _,
            // These follow from each instance's id, object, rank and state.
            by_id: _,
            all: _,
            exact: _,
            families: _,
            destroyed: _,
            // Only keeps the spatial index, a cache, up to date.
            stale: _,
            slots,
            master,
            deferred_depths,
            next_rank,
        } = self;
        for slot in deferred_depths {
            slots[slot.0 as usize].id.hash(hasher);
        }
        (master.len(), next_rank).hash(hasher);
        for slot in master {
            slots[slot.0 as usize].digest(hasher);
        }
    }
}
