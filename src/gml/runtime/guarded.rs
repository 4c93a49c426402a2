//! Structs that the engine defines, whose fields convert or refuse what scripts write to them.
//!
//! Such a struct has no fields of its own. They lie in its static parent, where a read finds them as it finds any
//! static. A write therefore always misses the interpreter's fast path, and other structs pay nothing for the check.

use super::{Heap, Hint, Host, Key, Result, Role, StructId, Value, Vm};
use crate::trace::Cause;

/// Which of the host's sets of rules a struct follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteGuard(pub u8);

impl Heap {
    /// `fields` are its starting values, which are not traced.
    pub fn new_guarded_struct(&mut self, guard: WriteGuard, fields: &[(&str, Value)]) -> StructId {
        // The two share a number, so that the trace knows them as one.
        let number = self.next_handle();
        let store = self.allocate_struct(Role::Plain, number);
        let id = self.allocate_struct(Role::Guarded(guard), number);
        self.structs.get_mut(id.0).statics = Some(store);
        self.set_unguarded(id, fields);
        id
    }

    #[inline]
    pub fn guard_of(&self, id: StructId) -> Option<WriteGuard> {
        if let Role::Guarded(guard) = self.role(id) { Some(guard) } else { None }
    }

    /// The struct that holds the fields of `id`.
    #[inline]
    pub(super) fn store_of(&self, id: StructId) -> StructId {
        self.guard_of(id).and_then(|_| self.static_parent(id)).unwrap_or(id)
    }

    /// Neither guarded nor traced.
    pub fn set_unguarded(&mut self, id: StructId, fields: &[(&str, Value)]) {
        let store = self.store_of(id);
        for &(name, value) in fields {
            let key = self.key(name);
            self.set_field(store, key, value);
        }
    }
}

impl<H: Host> Vm<'_, H> {
    /// A traced write by the engine, to which no guard applies.
    pub fn write_unguarded(&mut self, id: StructId, name: &str, value: Value, cause: Cause) -> Result<()> {
        let key = self.heap.key(name);
        self.store_field(self.heap.store_of(id), key, value, &Hint::default(), cause)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn write_guarded(&mut self, id: StructId, key: Key, value: Value, cause: Cause) -> Result<()> {
        // The guard may run script code, and nothing else need hold the key's text.
        let name = ecow::EcoString::from(self.heap.key_name(key));
        match H::admit_write(self, id, &name, value)? {
            Some(admitted) => self.write_unguarded(id, &name, admitted, cause),
            None => Ok(()),
        }
    }
}
