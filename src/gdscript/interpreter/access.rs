//! Reading and writing locals, variables, fields, cells and entries.

use super::{Arguments, Vm, VmResult, fail, fail_with_help};
use crate::base::{Limit, Name, did_you_mean};
use crate::gdscript::library;
use crate::gdscript::program::{Expr, Member, VariableId};
use crate::gdscript::value::{
    Array, BaseType, CallTarget, Class, DeclaredType, Dictionary, Id, Text, Type, Value, position,
};
use crate::trace::{Cause, GdScriptError, GdScriptHelp, GdText, Slot};

/// `.name` or `[index]`.
pub enum Selector<'a> {
    Name(&'a str),
    Index(Value),
}

impl Selector<'_> {
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Selector::Name(name) => Some(name),
            Selector::Index(index) => index.text().map(|text| text.as_str()),
        }
    }

    pub(super) fn index(&self) -> Option<i64> {
        if let Selector::Index(index) = self { index.integer() } else { None }
    }

    pub(super) fn key(&self) -> Value {
        match self {
            Selector::Name(name) => Value::string_name(*name),
            Selector::Index(index) => index.clone(),
        }
    }
}

/// Whether a value is a container just written out, which takes the element types of where it goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Provenance {
    ContainerLiteral,
    Other,
}

impl Provenance {
    pub fn of(expression: &Expr) -> Provenance {
        if expression.is_container_literal() { Provenance::ContainerLiteral } else { Provenance::Other }
    }
}

impl Vm<'_> {
    #[inline]
    pub(super) fn get_local(&mut self, local: usize) -> VmResult<Value> {
        let value = self.state.locals[self.locals_start() + local].clone().unwrap_or_default();
        self.note_local_read(local, &value)?;
        Ok(value)
    }

    #[inline]
    pub(super) fn set_local(
        &mut self,
        local: usize,
        value: Value,
        provenance: Provenance,
        cause: Cause,
    ) -> VmResult<()> {
        let slot = self.locals_start() + local;
        let ty = self.local(local).ty;
        let held = if ty.base == BaseType::Inferred { self.state.locals[slot].clone() } else { None };
        let value = self.assignable(value, ty, provenance, held.as_ref())?;
        let old = self.state.locals[slot].replace(value);
        self.note_local_write(local, old.as_ref(), cause, |vm| vm.uses(vm.operands))
    }

    /// Calls a variable's getter or setter, unless that is what is running.
    fn call_accessor(
        &mut self,
        owner: &Value,
        id: VariableId,
        accessor: Option<&str>,
        arguments: &[Value],
    ) -> VmResult<Option<Value>> {
        let Some(name) = accessor else { return Ok(None) };
        let variable = &self.program[id];
        let this = self.holder(owner, id);
        let is_running = self.function().is_some_and(|function| function.name == name)
            && (variable.field.is_none() || self.is_same(&this, &self.this()));
        match self.class_of(&this).and_then(|class| self.program.method(class, name)) {
            Some(function) if !is_running => {
                // A setter's argument comes from the statement's operands, and a getter uses none.
                let mark = if arguments.is_empty() { self.mark() } else { self.operands };
                let arguments = Arguments::from(arguments).using_since(mark);
                self.call_function(function, &this, &arguments, &[]).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// What the trace calls the owner of a variable.
    pub(super) fn holder(&self, owner: &Value, id: VariableId) -> Value {
        let variable = &self.program[id];
        if variable.field.is_some() { owner.clone() } else { Value::Class(Class::Script(variable.class)) }
    }

    pub(super) fn get_variable(&mut self, owner: &Value, id: VariableId) -> VmResult<Value> {
        self.load_if_static(id)?;
        let variable = &self.program[id];
        if let Some(value) = self.call_accessor(owner, id, variable.getter.as_deref(), &[])? {
            return Ok(value);
        }
        let Some(value) = self.inspector().stored(owner, id).cloned() else {
            return fail(GdScriptError::MemberWithoutInstance);
        };
        if matches!(value, Value::Class(Class::Script(class)) if variable.unloaded == Some(class)) {
            self.check_is_whole(&value)?;
        }
        self.note_read(&self.holder(owner, id), |_| Slot::Name(variable.name), &value)?;
        Ok(value)
    }

    pub(super) fn set_variable(&mut self, owner: &Value, id: VariableId, value: Value) -> VmResult<()> {
        self.load_if_static(id)?;
        let setter = self.program[id].setter.as_deref();
        match self.call_accessor(owner, id, setter, std::slice::from_ref(&value))? {
            Some(_) => Ok(()),
            None => self.store_variable(owner, id, value, Cause::Assignment),
        }
    }

    pub(super) fn storage_of(&mut self, owner: &Value, id: VariableId) -> Option<&mut Value> {
        match (self.program[id].field, owner) {
            (None, _) => self.state.statics.get_mut(id.0 as usize),
            (Some(field), &Value::Object(object)) => self.state.heap.objects[object].fields.get_mut(field),
            _ => None,
        }
    }

    /// Writes past any setter.
    pub(super) fn store_variable(&mut self, owner: &Value, id: VariableId, value: Value, cause: Cause) -> VmResult<()> {
        let variable = &self.program[id];
        let Some(slot) = self.storage_of(owner, id) else { return fail(GdScriptError::MemberWithoutInstance) };
        let old = std::mem::replace(slot, value.clone());
        let holder = self.holder(owner, id);
        self.notice_field_state(&holder, id, &value);
        self.note_write(&holder, |_| Slot::Name(variable.name), [Some(&old), Some(&value)], cause)
    }

    /// The class whose members a live object or a class has.
    pub fn class_of(&self, value: &Value) -> Option<Class> {
        match *value {
            Value::Object(id) => {
                let object = &self.heap().objects[id];
                if object.freed { None } else { Some(object.class) }
            }
            Value::Class(class) => Some(class),
            _ => None,
        }
    }

    pub(super) fn get(&mut self, owner: &Value, selector: &Selector<'_>) -> VmResult<Value> {
        let found = match (owner, selector.index(), selector.name()) {
            (&Value::Array(_, id), Some(index), _) => self.get_item(owner, id, index)?,
            (Value::String(text) | Value::StringName(text), Some(index), _) => self.get_character(text, index)?,
            (Value::Math(math), Some(index), _) => math.field_name(index).and_then(|name| math.field(name)),
            (Value::Math(math), _, Some(name)) if math.field(name).is_some() => math.field(name),
            (&Value::Dictionary(id), ..) => self.entry(id, &selector.key())?,
            (_, _, Some(name)) => self.get_member(owner, name)?,
            _ => None,
        };
        found.map_or_else(|| self.refuse_get(owner, selector), Ok)
    }

    fn get_item(&mut self, array: &Value, id: Id<Array>, index: i64) -> VmResult<Option<Value>> {
        let items = &self.heap().arrays[id].items;
        let Some(index) = position(index, items.len()) else { return Ok(None) };
        let item = items[index].clone();
        self.note_read(array, |_| Slot::Index(index as u32), &item)?;
        Ok(Some(item))
    }

    fn get_character(&mut self, text: &Text, index: i64) -> VmResult<Option<Value>> {
        let Some(character) = position(index, text.characters()).and_then(|index| text.character(index)) else {
            return Ok(None);
        };
        self.new_string(character).map(Some)
    }

    pub fn get_member(&mut self, owner: &Value, name: &str) -> VmResult<Option<Value>> {
        let class = self.class_of(owner);
        let is_method = match (class.and_then(|class| self.program.member(class, name)), owner) {
            (Some(Member::Variable(id)), _) if self.inspector().stored(owner, id).is_some() => {
                return self.get_variable(owner, id).map(Some);
            }
            (Some(Member::Constant(id)), _) => return self.constant(id).map(Some),
            (Some(Member::Class(id)), _) => return Ok(Some(Value::Class(Class::Script(id)))),
            (Some(Member::Signal(name)), &Value::Object(id)) => return Ok(Some(Value::Signal(id, name))),
            _ => self.has_method(owner, name),
        };
        if is_method {
            // A static function is its own class's, whichever heir it is reached through.
            let subject = match (owner, self.script_method(owner, name)) {
                (Value::Class(_), Some(function)) => Value::Class(Class::Script(self.program[function].class)),
                _ => owner.clone(),
            };
            return self.new_callable(CallTarget::Method(name.to_owned().into()), subject, Vec::new()).map(Some);
        }
        if let Some(value) = self.get_resource_member(owner, name)? {
            return Ok(Some(value));
        }
        match self.call_hook(owner, "_get", &[Value::string_name(name)])? {
            // Null is how `_get` says that it has no such property.
            None | Some(Value::Nil) if class.is_some() => library::object_constant(name)
                .map_or_else(|| self.get_node_member(owner, name), |value| Ok(Some(value))),
            None | Some(Value::Nil) => Ok(None),
            answer => Ok(answer),
        }
    }

    /// Changes a part of a shared value, and says whether it could.
    pub fn set(
        &mut self,
        owner: &Value,
        selector: &Selector<'_>,
        value: Value,
        provenance: Provenance,
    ) -> VmResult<bool> {
        match (owner, selector.index(), selector.name()) {
            (&Value::Array(kind, id), Some(index), _) => self.set_item(kind, id, index, value),
            (&Value::Dictionary(id), ..) => self.set_entry(id, selector.key(), value, Cause::Assignment),
            (_, _, Some(name)) => self.set_member(owner, name, value, provenance),
            _ => Ok(false),
        }
    }

    fn set_item(&mut self, kind: Type, id: Id<Array>, index: i64, value: Value) -> VmResult<bool> {
        let array = &self.heap().arrays[id];
        if array.read_only {
            return Ok(false);
        }
        let Some(index) = position(index, array.items.len()) else { return Ok(false) };
        let Some(value) = self.element(kind, array.item_type, value)? else { return Ok(false) };
        let old = std::mem::replace(&mut self.state.heap.arrays[id].items[index], value.clone());
        let array = Value::Array(kind, id);
        self.note_write(&array, |_| Slot::Index(index as u32), [Some(&old), Some(&value)], Cause::Assignment)?;
        Ok(true)
    }

    fn set_member(&mut self, owner: &Value, name: &str, value: Value, provenance: Provenance) -> VmResult<bool> {
        let member = self.class_of(owner).and_then(|class| self.program.member(class, name));
        if member.is_none() && self.set_resource_property(owner, name, &value)? {
            return Ok(true);
        }
        let Some(Member::Variable(id)) = member else {
            let handled = self.call_hook(owner, "_set", &[Value::string_name(name), value.clone()])?;
            return Ok(handled.is_some_and(|handled| self.heap().is_true(&handled))
                || self.set_node_member(owner, name, &value)?);
        };
        self.load_if_static(id)?;
        let Some(held) = self.inspector().stored(owner, id).cloned() else { return Ok(false) };
        let ty = self.effective_type(self.program[id].ty, Some(&held), &value, provenance);
        let Some(value) = self.coerce(&value, ty, provenance)? else { return Ok(false) };
        self.set_variable(owner, id, value)?;
        Ok(true)
    }

    pub fn entry(&mut self, id: Id<Dictionary>, key: &Value) -> VmResult<Option<Value>> {
        let key = self.coerce(key, DeclaredType::of(self.heap().dictionaries[id].key_type), Provenance::Other)?;
        let Some(key) = key else { return Ok(None) };
        let reduced = self.key_of(&key)?;
        let Some(value) = self.heap().dictionaries[id].get(&reduced).cloned() else { return Ok(None) };
        self.note_read(&Value::Dictionary(id), |vm| vm.inspector().key_slot(&key), &value)?;
        Ok(Some(value))
    }

    /// Says whether the dictionary took it.
    pub fn set_entry(&mut self, id: Id<Dictionary>, key: Value, value: Value, cause: Cause) -> VmResult<bool> {
        let Dictionary { key_type, value_type, read_only: false, .. } = self.heap().dictionaries[id] else {
            return Ok(false);
        };
        let key = self.element(Type::Array, key_type, key)?;
        let value = self.element(Type::Array, value_type, value)?;
        let Some(key) = key else { return Ok(false) };
        let Some(value) = value else { return Ok(false) };
        let reduced = self.key_of(&key)?;
        let bytes = Dictionary::ENTRY_BYTES + reduced.bytes();
        let old = self.state.heap.dictionaries[id].insert(reduced, key.clone(), value.clone());
        if old.is_none() {
            self.limits.check(Limit::ArrayLength, self.heap().dictionaries[id].len())?;
            self.reserve(bytes)?;
        }
        self.note_write(
            &Value::Dictionary(id),
            |vm| vm.inspector().key_slot(&key),
            [old.as_ref(), Some(&value)],
            cause,
        )?;
        Ok(true)
    }

    fn refuse_get(&mut self, owner: &Value, selector: &Selector<'_>) -> VmResult<Value> {
        self.check_is_whole(owner)?;
        let key = self.text_of(&selector.key())?;
        let base = self.described_type(owner);
        if selector.index().is_some() && matches!(owner, Value::Array(..) | Value::String(_) | Value::Math(_)) {
            return fail(GdScriptError::GetOutOfBounds { index: GdText::new(&key), base });
        }
        let help = match self.state_parameter_holding(owner) {
            Some(parameter) if selector.index() == Some(0) => {
                Some(GdScriptHelp::IterGetTakesState { parameter }.to_string())
            }
            _ => self.missing_member_help(owner, &key),
        };
        fail_with_help(GdScriptError::InvalidGet { key: GdText::new(&key), base }, help)
    }

    /// A member that a class lacks may be one of an ancestor that is not known.
    pub(super) fn check_is_whole(&self, owner: &Value) -> VmResult<()> {
        self.class_of(owner)
            .and_then(|class| self.program.refusal(class))
            .map_or(Ok(()), |refusal| self.refuse(refusal))
    }

    /// The parameter of the running `_iter_get`, if this is its value.
    fn state_parameter_holding(&self, value: &Value) -> Option<Name> {
        let function =
            self.function().filter(|function| function.name == "_iter_get" && function.parameter_count > 0)?;
        let state = self.state.locals[self.locals_start()].as_ref()?;
        self.is_same(state, value).then_some(function.locals[0].name)
    }

    pub fn is_read_only(&self, container: &Value) -> bool {
        match *container {
            Value::Array(_, id) => self.heap().arrays[id].read_only,
            Value::Dictionary(id) => self.heap().dictionaries[id].read_only,
            _ => false,
        }
    }

    pub(super) fn missing_member_help(&self, owner: &Value, name: &str) -> Option<String> {
        // The search for a similar name is not worth its time for an error that nobody will see.
        if !self.is_listing_errors() {
            return None;
        }
        let class = self.class_of(owner)?;
        let members = self.program.lineage(class).flat_map(|id| self.program[id].members.keys().copied());
        let similar = did_you_mean(name, members);
        if similar.is_some() || self.program.member(class, name).is_some() {
            return similar;
        }
        Some(GdScriptHelp::NativeMembersUnmodelled { class: self.program.native(class).name() }.to_string())
    }
}
