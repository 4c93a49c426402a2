//! A map that keeps its keys in the order they were added.

use rustc_hash::FxHashMap;

use super::{BaseType, Class, Text, Type, Value};

/// So that a small dictionary is not rebuilt at every other erasure.
const TOLERATED_HOLES: usize = 8;

/// A value reduced to what makes it the same key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DictionaryKey {
    /// Null, a bool, a number's bits or an object's number.
    Scalar(Type, u64),
    /// A String or a StringName, which are the same key.
    Text(Text),
    Class(Class),
    Composite(Type, Box<[DictionaryKey]>),
}

impl DictionaryKey {
    pub fn bytes(&self) -> usize {
        match self {
            DictionaryKey::Composite(_, parts) => {
                parts.iter().map(|part| size_of::<DictionaryKey>() + part.bytes()).sum()
            }
            _ => 0,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Dictionary {
    pub key_type: BaseType,
    pub value_type: BaseType,
    pub read_only: bool,
    /// Erasing leaves a hole, so that it takes constant time.
    entries: Vec<Option<(Value, Value)>>,
    /// Only holes lie before it.
    first: usize,
    positions: FxHashMap<DictionaryKey, usize>,
    key_bytes: usize,
}

impl Dictionary {
    /// An estimate, for the memory limit, of an entry with its place in `positions`.
    pub const ENTRY_BYTES: usize = 96;

    pub fn typed(key_type: BaseType, value_type: BaseType) -> Self {
        Self { key_type, value_type, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() * Self::ENTRY_BYTES + self.key_bytes
    }

    pub fn get(&self, key: &DictionaryKey) -> Option<&Value> {
        self.entries[*self.positions.get(key)?].as_ref().map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, key: &DictionaryKey) -> Option<&mut Value> {
        self.entries[*self.positions.get(key)?].as_mut().map(|(_, value)| value)
    }

    /// `written` is the key as the script gave it. Returns the value that it replaced.
    pub fn insert(&mut self, key: DictionaryKey, written: Value, value: Value) -> Option<Value> {
        if let Some(&position) = self.positions.get(&key)
            && let Some((_, old)) = &mut self.entries[position]
        {
            return Some(std::mem::replace(old, value));
        }
        self.key_bytes += key.bytes();
        self.positions.insert(key, self.entries.len());
        self.entries.push(Some((written, value)));
        None
    }

    pub fn remove(&mut self, key: &DictionaryKey) -> Option<Value> {
        let (_, value) = self.entries[self.positions.remove(key)?].take()?;
        self.key_bytes -= key.bytes();
        self.first += self.entries[self.first..].iter().take_while(|entry| entry.is_none()).count();
        let holes = self.entries.len() - self.len();
        if holes > self.len() + TOLERATED_HOLES {
            self.close_holes();
        }
        Some(value)
    }

    fn close_holes(&mut self) {
        self.positions.shrink_to_fit();
        let mut positions: Vec<&mut usize> = self.positions.values_mut().collect();
        positions.sort_unstable();
        for (new, position) in positions.into_iter().enumerate() {
            *position = new;
        }
        self.entries.retain(Option::is_some);
        self.entries.shrink_to_fit();
        self.first = 0;
    }

    pub fn clear(&mut self) {
        *self = Self::typed(self.key_type, self.value_type);
    }

    pub fn iter(&self) -> impl Iterator<Item = &(Value, Value)> {
        self.entries[self.first..].iter().flatten()
    }

    /// A copy of the first entry at a position or after it, with its own position.
    pub fn entry_from(&self, position: usize) -> Option<(usize, (Value, Value))> {
        (position.max(self.first)..self.entries.len()).find_map(|at| Some((at, self.entries[at].clone()?)))
    }

    /// None after the last key, and for one that has been erased.
    pub fn key_after(&self, key: &DictionaryKey) -> Option<&Value> {
        self.entries[self.positions.get(key)? + 1..].iter().flatten().next().map(|(key, _)| key)
    }
}
