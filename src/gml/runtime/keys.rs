//! The names of fields, as small numbers.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::references::ReferenceNames;
use super::{Heap, TextId, Value};
use crate::base::Name;
use crate::trace::Slot;

/// Set in a key that holds the index of a string on the heap. Any other key indexes the permanent names.
const TRANSIENT: u32 = 1 << 31;

/// A field's name: one from the source code, or a string made at run time that the collector may free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub(super) u32);

impl Key {
    pub(super) fn transient(text: TextId) -> Key {
        Key(text.0 | TRANSIENT)
    }

    pub(super) fn as_transient(self) -> Option<TextId> {
        (self.0 & TRANSIENT != 0).then_some(TextId(self.0 & !TRANSIENT))
    }
}

/// The names and constants of the source code, which are never collected.
#[derive(Clone, Default)]
pub(super) struct PermanentData {
    names: Vec<Name>,
    keys: FxHashMap<&'static str, Key>,
    pub values: Vec<Value>,
    pub references: Arc<ReferenceNames>,
}

impl Heap {
    /// None only if no struct has a field of that name.
    pub fn find_key(&self, name: &str) -> Option<Key> {
        self.permanent.keys.get(name).copied().or_else(|| self.transient_keys.get(name).copied().map(Key::transient))
    }

    /// A key made here lasts only while some struct uses it.
    pub fn key(&mut self, name: &str) -> Key {
        self.find_key(name).unwrap_or_else(|| {
            let text = self.store_text(name);
            let shared = self.text(text).shared();
            Arc::make_mut(&mut self.transient_keys).insert(shared, text);
            Key::transient(text)
        })
    }

    /// A key that is never collected.
    pub fn permanent_key(&mut self, name: Name) -> Key {
        if let Some(key) = self.find_key(&name) {
            // Structs may hold the run-time key already, so it stays the key and its text is pinned.
            if let Some(text) = key.as_transient() {
                self.make_permanent(text.into());
            }
            return key;
        }
        let permanent = Arc::make_mut(&mut self.permanent);
        let key = Key(permanent.names.len() as u32);
        permanent.names.push(name);
        permanent.keys.insert(name.as_str(), key);
        key
    }

    pub(super) fn permanent_key_count(&self) -> u32 {
        self.permanent.names.len() as u32
    }

    /// Gives it the names of the assets and placed instances.
    pub fn name_references(&mut self, constants: &[(Name, Value)]) {
        Arc::make_mut(&mut self.permanent).references = Arc::new(ReferenceNames::new(constants));
    }

    pub fn make_permanent(&mut self, value: Value) -> Value {
        Arc::make_mut(&mut self.permanent).values.push(value);
        value
    }

    pub fn key_name(&self, key: Key) -> &str {
        match key.as_transient() {
            Some(text) => self.text(text).as_str(),
            None => self.permanent.names[key.0 as usize].as_str(),
        }
    }

    /// How the trace names this field.
    #[inline]
    pub fn slot(&self, key: Key) -> Slot {
        match key.as_transient() {
            Some(text) => Slot::Key(Arc::new(self.text(text).as_str().to_owned())),
            None => Slot::Name(self.permanent.names[key.0 as usize]),
        }
    }
}
