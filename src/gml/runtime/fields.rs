//! The named values of a struct or an instance, in the order they were first set.

use std::sync::atomic::{AtomicU16, Ordering};

use rustc_hash::FxHashMap;

use super::{Key, Value};
use crate::base::allocation;

/// Up to this many fields, a search beats a hash table.
const MOST_WITHOUT_INDEX: usize = 16;
/// A key, a position and about two bytes of the hash table's own.
const INDEX_ENTRY_BYTES: usize = 10;
/// The key of an entry whose field was removed.
const GAP: Key = Key(u32::MAX);

/// Where an instruction last found its field. It is checked on every use, so it changes speed alone.
#[derive(Debug, Default)]
pub struct Hint(AtomicU16);

impl Hint {
    #[inline(always)]
    fn position(&self) -> usize {
        self.0.load(Ordering::Relaxed).into()
    }
}

impl Clone for Hint {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Default)]
pub(super) struct Fields {
    /// With an index, a removal leaves a gap, until gaps are the greater part.
    entries: Vec<(Key, Value)>,
    index: Option<Box<Index>>,
}

/// The position of each key among the entries.
#[derive(Clone)]
struct Index(FxHashMap<Key, u32>);

/// A struct's own fields, in the order they were first set.
#[derive(Clone, Copy)]
pub struct FieldList<'h>(&'h Fields);

impl<'h> FieldList<'h> {
    #[inline]
    pub fn len(self) -> usize {
        self.0.index.as_ref().map_or(self.0.entries.len(), |index| index.0.len())
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = &'h (Key, Value)> {
        self.0.entries.iter().filter(|&&(key, _)| key != GAP)
    }

    #[inline]
    pub(super) fn allocated_bytes(self) -> usize {
        let indexed = self.0.index.as_ref().map_or(0, |index| index.0.len());
        allocation::list::<(Key, Value)>(self.0.entries.len()) + allocation::table::<(Key, u32)>(indexed)
    }

    pub fn to_vec(self) -> Vec<(Key, Value)> {
        let mut fields = Vec::with_capacity(self.len());
        fields.extend(self.iter());
        fields
    }
}

impl Fields {
    #[inline(always)]
    pub fn hinted(&self, key: Key, hint: &Hint) -> Option<Value> {
        self.entries.get(hint.position()).filter(|(held, _)| *held == key).map(|&(_, value)| value)
    }

    /// False, and nothing changes, if the field is not where the hint says.
    #[inline(always)]
    pub fn replace_hinted(&mut self, key: Key, hint: &Hint, value: Value) -> bool {
        match self.entries.get_mut(hint.position()) {
            Some((held, field)) if *held == key => {
                *field = value;
                true
            }
            _ => false,
        }
    }

    #[inline]
    fn position(&self, key: Key, hint: &Hint) -> Option<usize> {
        let position = match &self.index {
            Some(index) => *index.0.get(&key)? as usize,
            None => self.entries.iter().position(|&(held, _)| held == key)?,
        };
        hint.0.store(position as u16, Ordering::Relaxed);
        Some(position)
    }

    #[inline]
    pub fn get(&self, key: Key, hint: &Hint) -> Option<Value> {
        self.position(key, hint).map(|position| self.entries[position].1)
    }

    /// Returns the value it replaced.
    #[inline]
    pub fn set(&mut self, key: Key, value: Value, hint: &Hint) -> Option<Value> {
        if let Some(position) = self.position(key, hint) {
            return Some(std::mem::replace(&mut self.entries[position].1, value));
        }
        self.entries.push((key, value));
        if self.entries.len() > MOST_WITHOUT_INDEX {
            let first_unindexed = if self.index.is_some() { self.entries.len() - 1 } else { 0 };
            self.index_from(first_unindexed);
        }
        None
    }

    pub fn remove(&mut self, key: Key) -> Option<Value> {
        let Some(index) = &mut self.index else {
            let position = self.position(key, &Hint::default())?;
            return Some(self.entries.remove(position).1);
        };
        let position = index.0.remove(&key)? as usize;
        let (_, value) = std::mem::replace(&mut self.entries[position], (GAP, Value::UNDEFINED));
        if self.entries.len() > 2 * index.0.len() {
            self.close_gaps();
        }
        Some(value)
    }

    fn close_gaps(&mut self) {
        self.entries.retain(|&(key, _)| key != GAP);
        self.entries.shrink_to_fit();
        self.index = None;
        if self.entries.len() > MOST_WITHOUT_INDEX {
            self.index_from(0);
        }
    }

    #[inline(never)]
    fn index_from(&mut self, start: usize) {
        let index = self.index.get_or_insert_with(|| Box::new(Index(FxHashMap::default())));
        index.0.extend(self.entries[start..].iter().map(|&(key, _)| key).zip(start as u32..));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.index = None;
    }

    #[inline]
    pub fn entries(&self) -> FieldList<'_> {
        FieldList(self)
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        self.entries.capacity() * size_of::<(Key, Value)>()
            + self.index.as_ref().map_or(0, |index| index.0.capacity() * INDEX_ENTRY_BYTES)
    }
}
