//! Things that scripts create, destroy and know by number. Snapshots share each until it changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Footprint, allocation};

#[derive(Clone, Default, Hash)]
pub struct Pool<T> {
    slots: Vec<PoolSlot<T>>,
    free: BTreeSet<u32>,
}

/// A destroyed item leaves an empty one in its slot, so that `get` needs no check.
#[derive(Clone, Default, Hash)]
struct PoolSlot<T> {
    exists: bool,
    item: Arc<T>,
}

impl<T: Clone + Default> Pool<T> {
    /// What an empty one costs.
    pub const SLOT_BYTES: usize = allocation::shared::<T>() + size_of::<PoolSlot<T>>();

    /// Takes the lowest free number, as GameMaker does.
    pub fn add(&mut self, item: T) -> u32 {
        let slot = PoolSlot { exists: true, item: Arc::new(item) };
        if let Some(number) = self.free.pop_first() {
            self.slots[number as usize] = slot;
            return number;
        }
        self.slots.push(slot);
        self.slots.len() as u32 - 1
    }

    /// The number, if something has it. The other methods take only such numbers.
    #[inline]
    pub fn find(&self, number: i64) -> Option<u32> {
        u32::try_from(number).ok().filter(|&number| self.slots.get(number as usize).is_some_and(|slot| slot.exists))
    }

    #[inline]
    pub fn get(&self, number: u32) -> &T {
        &self.slots[number as usize].item
    }

    #[inline]
    pub fn edit(&mut self, number: u32) -> &mut T {
        Arc::make_mut(&mut self.slots[number as usize].item)
    }

    pub fn replace(&mut self, number: u32, item: T) {
        self.slots[number as usize].item = Arc::new(item);
    }

    pub fn remove(&mut self, number: u32) -> Arc<T> {
        self.free.insert(number);
        std::mem::take(&mut self.slots[number as usize]).item
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter(|slot| slot.exists).map(|slot| &*slot.item)
    }
}

impl<T: Clone + Default + Footprint> Footprint for Pool<T> {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let slot_bytes = |(index, slot): (usize, &PoolSlot<T>)| {
            let old = older.and_then(|older| older.slots.get(index)).map(|old| &old.item);
            if old.is_some_and(|old| Arc::ptr_eq(old, &slot.item)) {
                return size_of::<PoolSlot<T>>();
            }
            Self::SLOT_BYTES + slot.item.bytes_beyond(old.map(|old| &**old))
        };
        self.slots.iter().enumerate().map(slot_bytes).sum()
    }
}
