//! Things that scripts create, destroy and know by number. Snapshots share each until it changes.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::Footprint;

#[derive(Clone, Default, Hash)]
pub struct Pool<T> {
    /// With whether it exists. A destroyed one is empty.
    slots: Vec<(bool, Arc<T>)>,
    free: BTreeSet<u32>,
}

impl<T: Clone + Default> Pool<T> {
    /// What an empty one costs.
    pub const SLOT_BYTES: usize = size_of::<T>() + 2 * size_of::<(bool, Arc<T>)>();

    /// Takes the lowest free number, as GameMaker does.
    pub fn add(&mut self, item: T) -> u32 {
        let slot = (true, Arc::new(item));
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
        u32::try_from(number).ok().filter(|&number| self.slots.get(number as usize).is_some_and(|slot| slot.0))
    }

    #[inline]
    pub fn get(&self, number: u32) -> &T {
        &self.slots[number as usize].1
    }

    #[inline]
    pub fn edit(&mut self, number: u32) -> &mut T {
        Arc::make_mut(&mut self.slots[number as usize].1)
    }

    pub fn replace(&mut self, number: u32, item: T) {
        self.slots[number as usize].1 = Arc::new(item);
    }

    pub fn remove(&mut self, number: u32) -> Arc<T> {
        self.free.insert(number);
        std::mem::take(&mut self.slots[number as usize]).1
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter(|slot| slot.0).map(|slot| &*slot.1)
    }
}

impl<T: Clone + Default + Footprint> Footprint for Pool<T> {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let bytes = |(index, (_, item)): (usize, &(bool, Arc<T>))| match older.and_then(|older| older.slots.get(index))
        {
            Some((_, old)) if Arc::ptr_eq(old, item) => size_of::<(bool, Arc<T>)>(),
            old => Self::SLOT_BYTES + item.bytes_beyond(old.map(|old| &*old.1)),
        };
        self.slots.iter().enumerate().map(bytes).sum()
    }
}
