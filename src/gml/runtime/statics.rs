//! The static variables of functions, and the chains that constructors make of them.

use super::calls::Callee;
use super::{Function, FunctionId, Heap, Host, Key, Method, Result, Role, StructId, Value, Vm};

/// The built-in behind the `toString` that every struct has. The dot keeps scripts from naming it.
pub const DEFAULT_TO_STRING: &str = "struct.toString";
pub(super) const TO_STRING: &str = "toString";

#[derive(Clone, Copy, Default)]
pub(super) struct Statics {
    pub id: Option<StructId>,
    /// Whether the function's `static` declarations have begun to run.
    initialised: bool,
}

impl Heap {
    /// The next struct in its static chain.
    pub fn static_parent(&self, id: StructId) -> Option<StructId> {
        self.structs.get(id.0).statics
    }

    /// False, and nothing changes, if that would close a circle or take a guarded struct's fields away.
    pub fn set_static_parent(&mut self, id: StructId, parent: Option<StructId>) -> bool {
        if self.guard_of(id).is_some() {
            return false;
        }
        let circular = std::iter::successors(parent, |&link| self.static_parent(link)).any(|link| link == id);
        if !circular {
            self.structs.get_mut(id.0).statics = parent;
        }
        !circular
    }

    /// The struct of a function's static variables, made on first use.
    #[inline(always)]
    pub fn statics_of(&mut self, function: FunctionId) -> StructId {
        let known = self.statics.get(function.0 as usize).and_then(|statics| statics.id);
        known.unwrap_or_else(|| self.make_statics(function))
    }

    #[cold]
    fn make_statics(&mut self, function: FunctionId) -> StructId {
        let index = function.0 as usize;
        let number = self.next_handle();
        let id = self.allocate_struct(Role::Statics(function), number);
        if self.statics.len() <= index {
            self.statics.resize(index + 1, Statics::default());
        }
        self.statics[index].id = Some(id);
        id
    }

    /// Gives whether they were marked before. `statics_of` must have made them.
    #[inline(always)]
    pub(super) fn mark_statics_initialised(&mut self, function: FunctionId) -> bool {
        std::mem::replace(&mut self.statics[function.0 as usize].initialised, true)
    }
}

impl<'a, H: Host> Vm<'a, H> {
    /// The struct that ends every static chain. No struct links to it, so that most games never make it.
    pub fn root_statics(&mut self) -> StructId {
        if let Some(root) = self.library.root_statics {
            return root;
        }
        let root = self.heap.new_struct();
        self.library.root_statics = Some(root);
        if let Some(native) = self.builtins.catalog.function(DEFAULT_TO_STRING.into()) {
            let method = self.heap.new_method(Method { function: native.into(), this: None });
            let key = self.heap.key(TO_STRING);
            self.heap.set_field(root, key, method.into());
        }
        root
    }

    /// The last place to look for a struct's field, with the struct that holds it.
    #[cold]
    pub(super) fn field_of_root(&mut self, id: StructId, key: Key) -> Option<(StructId, Value)> {
        if !matches!(self.heap.role(id), Role::Plain | Role::Statics(_)) {
            return None;
        }
        let root = if self.heap.key_name(key) == TO_STRING { self.root_statics() } else { self.library.root_statics? };
        Some((root, self.heap.field(root, key)?))
    }

    /// Gives `self` the running constructor's statics.
    #[inline]
    pub(super) fn adopt_statics(&mut self) -> Result<()> {
        let running = self.running()?.function.id;
        let statics = self.heap.statics_of(running);
        if self.this != Heap::GLOBAL {
            self.heap.set_static_parent(self.this, Some(statics));
        }
        Ok(())
    }

    /// Chains the running constructor's statics to those of its parent, which it returns.
    #[inline(never)]
    pub(super) fn inherit_statics(&mut self, parent: Value) -> Result<&'a Function> {
        // Unlike the target of `new`, a parent need not be marked `constructor`.
        let parent = match self.resolve(parent, None)? {
            Callee::Script(id, _) => self.program.function(id),
            Callee::Native(..) => self.constructor(parent)?,
        };
        let running = self.running()?.function.id;
        let own = self.heap.statics_of(running);
        let inherited = self.heap.statics_of(parent.id);
        if self.heap.static_parent(own).is_none() {
            self.heap.set_static_parent(own, Some(inherited));
        }
        Ok(parent)
    }
}
