//! Finding what a call reaches: a function, a method, a callable or a built-in.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::access::Provenance;
use super::{Vm, VmResult, fail, fail_with_help};
use crate::base::{Limit, did_you_mean, with_room_to_recurse};
use crate::gdscript::library::{self, Builtin};
use crate::gdscript::program::{Call, Callee, Expr, FunctionId};
use crate::gdscript::syntax::{godot_3_callable_help, godot_3_method_help};
use crate::gdscript::value::{CallTarget, Callable, Id, Type, Value};
use crate::trace::{GdArgumentMismatch, GdCallee, GdScriptError, GdScriptHelp, GdText, Kind, Uses};

/// A built-in's record shows no more of its arguments.
const RECORDED_ARGUMENTS: usize = 16;
/// A built-in keeps only so many values as its operands. Over a long array, each call back would otherwise use all the
/// earlier results.
const MOST_CALLBACK_OPERANDS: usize = 16;
const LITERAL_BITS: usize = u32::BITS as usize;

#[derive(Clone, Default)]
pub struct Arguments {
    pub values: SmallVec<[Value; 4]>,
    /// A bit for each of the first that is a container literal.
    literals: u32,
    /// Where the trace's values start for each argument. Those without one use all since `shared`.
    marks: SmallVec<[usize; 4]>,
    shared: Option<usize>,
}

impl From<&[Value]> for Arguments {
    fn from(values: &[Value]) -> Self {
        Self { values: values.into(), ..Self::default() }
    }
}

impl Arguments {
    pub fn using_since(self, mark: usize) -> Self {
        Self { shared: Some(mark), ..self }
    }

    pub(super) fn provenance(&self, index: usize) -> Provenance {
        let is_literal = index < LITERAL_BITS && self.literals & (1 << index) != 0;
        if is_literal { Provenance::ContainerLiteral } else { Provenance::Other }
    }

    pub(super) fn uses(&self, index: usize, vm: &Vm<'_>) -> Uses {
        let Some(start) = self.marks.get(index).copied().or(self.shared) else { return Uses::new() };
        let mut uses = vm.uses(start);
        uses.truncate(self.marks.get(index + 1).map_or(usize::MAX, |end| end - start));
        uses
    }
}

impl<'a> Vm<'a> {
    /// Leaves one record, the result's, in place of the values of its operands.
    pub(super) fn call(&mut self, call: &'a Call) -> VmResult<Value> {
        let outer = self.operands;
        let mark = self.mark();
        let receiver = match &call.callee {
            Callee::Method(owner, _) => self.evaluate(owner)?,
            _ => self.this(),
        };
        let arguments = self.evaluate_arguments(&call.arguments)?;
        self.operands = mark;
        let operands_end = self.mark();
        let result = match &call.callee {
            Callee::Method(_, name) => self.call_method(&receiver, name, &arguments)?,
            Callee::Exact(function) => Some(self.call_function(*function, &receiver, &arguments, &[])?),
            Callee::Builtin(builtin) => self.call_builtin(builtin, &receiver, &arguments.values)?.or(Some(Value::Nil)),
            Callee::Construct(kind) => Some(library::construct(self, *kind, &arguments.values)?),
        };
        // A constructor makes no record of its own, so its operands stand for its result.
        if self.tracing() && !matches!(call.callee, Callee::Construct(_)) && self.mark() > operands_end {
            self.keep_last_use(mark);
        }
        self.operands = outer;
        match result {
            None if call.needs_value => fail(GdScriptError::VoidResultUsed),
            result => Ok(result.unwrap_or_default()),
        }
    }

    #[inline]
    fn evaluate_arguments(&mut self, expressions: &'a [Expr]) -> VmResult<Arguments> {
        let mut arguments = Arguments::default();
        for (index, expression) in expressions.iter().enumerate() {
            if self.tracing() {
                arguments.marks.push(self.mark());
            }
            if index < LITERAL_BITS && expression.is_container_literal() {
                arguments.literals |= 1 << index;
            }
            arguments.values.push(self.evaluate(expression)?);
        }
        Ok(arguments)
    }

    /// A class has only its static functions.
    pub(super) fn script_method(&self, receiver: &Value, name: &str) -> Option<FunctionId> {
        let function = self.program.method(self.class_of(receiver)?, name)?;
        (matches!(receiver, Value::Object(_)) || self.program[function].is_static).then_some(function)
    }

    pub fn built_in_method(&self, receiver: &Value, name: &str) -> Option<&'static Builtin> {
        match *receiver {
            Value::Object(_) => library::object_method(self.program.native(self.class_of(receiver)?), name),
            Value::Class(class) => library::class_method(class, name),
            _ => library::method(receiver.kind(), name),
        }
    }

    pub fn has_method(&self, receiver: &Value, name: &str) -> bool {
        self.script_method(receiver, name).is_some()
            || self.built_in_method(receiver, name).is_some()
            || (name == "new" && matches!(receiver, Value::Class(_)))
    }

    pub fn parameter_count(&self, receiver: &Value, name: &str) -> Option<usize> {
        let scripted = self.script_method(receiver, name).map(|function| self.program[function].parameter_count);
        scripted.or_else(|| self.built_in_method(receiver, name).map(Builtin::parameter_count))
    }

    /// None from a built-in that returns nothing.
    pub fn call_method(&mut self, receiver: &Value, name: &str, arguments: &Arguments) -> VmResult<Option<Value>> {
        if let Some(function) = self.script_method(receiver, name) {
            return self.call_function(function, receiver, arguments, &[]).map(Some);
        }
        match (receiver, name) {
            (&Value::Class(class), "new") => return self.instantiate(class, arguments).map(Some),
            (&Value::Callable(id), "call") => {
                // Through a callable, a literal does not take the element types of its parameter.
                return self.call_callable(id, &Arguments { literals: 0, ..arguments.clone() }).map(Some);
            }
            (Value::Nil, _) => return fail(GdScriptError::MethodOfNull { method: GdText::new(name) }),
            _ if self.is_freed(receiver) => {
                return fail(GdScriptError::MethodOfFreed { method: GdText::new(name) });
            }
            _ => {}
        }
        match self.built_in_method(receiver, name) {
            Some(builtin) => self.call_builtin(builtin, receiver, &arguments.values),
            None => self.refuse_method(receiver, name),
        }
    }

    #[cold]
    fn refuse_method<T>(&self, receiver: &Value, name: &str) -> VmResult<T> {
        self.check_is_whole(receiver)?;
        self.refuse_unmodelled_member(receiver, name)?;
        let mut help =
            godot_3_method_help(receiver.kind().name(), name).or_else(|| self.missing_member_help(receiver, name));
        if help.is_none() && self.is_listing_errors() {
            // The built-in types' methods are not all modelled, so a near name is no proof of a slip.
            let similar = did_you_mean(name, library::method_names(receiver.kind()));
            help = similar.map(|similar| format!("{similar} Otherwise, {}", GdScriptHelp::MethodMayBeUnmodelled));
        }
        let help = help.unwrap_or_else(|| GdScriptHelp::MethodMayBeUnmodelled.to_string());
        fail_with_help(
            GdScriptError::NoSuchMethod { method: GdText::new(name), base: self.described_type(receiver) },
            Some(help),
        )
    }

    /// Calls one of the methods that the engine looks for, if the object has it.
    pub fn call_hook(&mut self, object: &Value, name: &str, values: &[Value]) -> VmResult<Option<Value>> {
        if !matches!(object, Value::Object(_)) {
            return Ok(None);
        }
        let Some(hook) = self.script_method(object, name) else { return Ok(None) };
        self.call_function(hook, object, &Arguments::from(values), &[]).map(Some)
    }

    /// Calls a callable for a built-in, with arguments that come from that built-in's operands.
    pub fn call_back(&mut self, callable: Id<Callable>, values: &[Value]) -> VmResult<Value> {
        let mark = self.mark();
        let result = self.call_callable(callable, &Arguments::from(values).using_since(self.operands))?;
        if mark.saturating_sub(self.operands) > MOST_CALLBACK_OPERANDS {
            self.forget(mark);
        }
        Ok(result)
    }

    fn call_callable(&mut self, id: Id<Callable>, arguments: &Arguments) -> VmResult<Value> {
        let Callable { target, subject, values } = self.heap().callables[id].clone();
        self.spend(4 + values.len() + arguments.values.len())?;
        let result = with_room_to_recurse(|| match (target, &subject) {
            (CallTarget::Lambda(function), _) => self.call_function(function, &subject, arguments, &values).map(Some),
            (CallTarget::Method(name), _) => self.nested_in_engine(|vm| vm.call_method(&subject, &name, arguments)),
            (CallTarget::Builtin(builtin), _) => self.call_builtin(builtin, &subject, &arguments.values),
            (CallTarget::Bind, &Value::Callable(inner)) => {
                let mut all = arguments.clone();
                self.reserve_items(all.values.len() + values.len(), 0)?;
                all.values.extend(values);
                self.nested_in_engine(|vm| vm.call_callable(inner, &all)).map(Some)
            }
            (CallTarget::Unbind(count), &Value::Callable(inner)) => {
                let mut fewer = arguments.clone();
                self.check_count(fewer.values.len(), count..=usize::MAX, || GdCallee::Unbind)?;
                fewer.values.truncate(fewer.values.len() - count);
                self.nested_in_engine(|vm| vm.call_callable(inner, &fewer)).map(Some)
            }
            _ => fail(GdScriptError::NullCallable),
        })?;
        Ok(self.pin(result.unwrap_or_default()))
    }

    /// Bounds a recursion that no function of the script takes part in, as when a signal emits itself.
    pub fn nested_in_engine<T>(&mut self, work: impl FnOnce(&mut Self) -> VmResult<T>) -> VmResult<T> {
        self.limits.check(Limit::CallDepth, self.engine_depth)?;
        self.engine_depth += 1;
        let result = with_room_to_recurse(|| work(self));
        self.engine_depth -= 1;
        result
    }

    pub fn check_count(
        &self,
        given: usize,
        counts: RangeInclusive<usize>,
        callee: impl FnOnce() -> GdCallee,
    ) -> VmResult<()> {
        if counts.contains(&given) {
            return Ok(());
        }
        fail(GdScriptError::WrongArgumentCount {
            callee: callee(),
            expected: given.clamp(*counts.start(), *counts.end()),
        })
    }

    fn call_builtin(
        &mut self,
        builtin: &'static Builtin,
        receiver: &Value,
        values: &[Value],
    ) -> VmResult<Option<Value>> {
        self.spend(6)?;
        if let [.., Value::Object(_) | Value::Class(_), Value::String(method)] = values
            && builtin.name == "sort_custom"
        {
            let error = GdScriptError::WrongArgumentCount { callee: builtin.callee(self, receiver), expected: 1 };
            return fail_with_help(error, Some(godot_3_callable_help(&builtin.name, method)));
        }
        if self.tracing() && !builtin.is_print {
            return self.call_recorded_builtin(builtin, receiver, values);
        }
        Ok(builtin.call(self, receiver, values)?.map(|result| self.pin(result)))
    }

    fn call_recorded_builtin(
        &mut self,
        builtin: &'static Builtin,
        receiver: &Value,
        values: &[Value],
    ) -> VmResult<Option<Value>> {
        let mark = self.operands;
        let arrays_before = self.heap().arrays.made();
        let dictionaries_before = self.heap().dictionaries.made();
        // Shown as they were before the call, which may change them.
        let arguments = values.iter().take(RECORDED_ARGUMENTS).map(|value| self.datum(Some(value))).collect();
        let result = builtin.call(self, receiver, values)?.map(|result| self.pin(result));
        let shown = result.as_ref().unwrap_or(&Value::Nil);
        let is_new_container = match *shown {
            Value::Array(_, id) => self.heap().arrays.number(id) > arrays_before,
            Value::Dictionary(id) => self.heap().dictionaries.number(id) > dictionaries_before,
            _ => false,
        };
        if is_new_container {
            self.note_made(shown)?;
        }
        self.note_value(|vm| Kind::Builtin {
            name: builtin.name,
            arguments,
            result: vm.datum(Some(shown)),
            stubbed: false,
            effect: builtin.effect,
            uses: vm.uses(mark),
        })?;
        Ok(result)
    }

    /// Why the argument at `index` could not become a `wanted`.
    pub fn argument_mismatch(&self, index: usize, value: &Value, wanted: Type) -> Box<GdArgumentMismatch> {
        let number = index + 1;
        Box::new(if value.kind() != wanted {
            GdArgumentMismatch::Type { number, given: value.kind().name(), wanted: wanted.name() }
        } else if wanted == Type::Object {
            GdArgumentMismatch::Class { number, given: self.described_type(value) }
        } else {
            GdArgumentMismatch::ElementType { number, given: self.described_type(value), container: wanted.name() }
        })
    }
}
