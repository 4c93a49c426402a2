//! Entering and leaving functions.

use std::cell::Cell;
use std::hint::black_box;

use smallvec::SmallVec;

use super::vm::REGISTER_WINDOW;
use super::{
    Fault, Function, FunctionId, Heap, Hint, Host, Key, NativeId, Reg, Result, StructId, Value, ValueKind, Vm,
};
use crate::base::{Limit, Name, Position, with_room_to_recurse};
use crate::profile::Dialect;
use crate::trace::{Event, GmlError, Kind, RefKind, Slot, StackFrame, Variable};

#[derive(Clone, Copy)]
pub(super) struct CallFrame<'a> {
    pub function: &'a Function,
    /// Where its registers start.
    pub base: u32,
    /// Its next instruction; up to date while it waits for a call or a slow path.
    pub pc: u32,
    /// The caller's register for the result.
    pub dst: Reg,
    /// Called by `new`, so that the result is `self`.
    pub constructs: bool,
    pub outer_this: StructId,
    pub outer_other: StructId,
}

/// `self` and `other` of the code that a nested event interrupted.
#[derive(Clone, Copy)]
pub(super) struct EventCaller {
    /// How many frames there were when the event began.
    pub frames: usize,
    pub this: StructId,
    pub other: StructId,
}

/// A function about to be called, and who will be `self` if that changes.
#[derive(Clone, Copy)]
pub(super) enum Callee {
    Script(FunctionId, Option<StructId>),
    Native(NativeId, Option<StructId>),
}

impl<'a, H: Host> Vm<'a, H> {
    /// Runs an event, a creation code or a script's top level, in the record that `opening` makes.
    #[inline]
    pub fn run_code(
        &mut self,
        function: FunctionId,
        (this, other): (StructId, StructId),
        event: Option<Event>,
        opening: impl FnOnce() -> Kind,
    ) -> Result<Value> {
        let caller = EventCaller { frames: self.frames.len(), this: self.this, other: self.other };
        let nested = caller.frames > 0;
        if nested {
            self.event_callers.push(caller);
        }
        self.this = this;
        self.other = other;
        let result = if self.recorder.is_some() {
            self.run_recorded_code(function, event, opening())
        } else {
            self.run_nested(function, None, &[], false)
        };
        self.this = caller.this;
        self.other = caller.other;
        if nested {
            self.event_callers.pop();
        }
        result
    }

    pub fn is_callable(&self, value: Value) -> bool {
        matches!(self.heap.kind(value), ValueKind::Method(_) | ValueKind::Function(_) | ValueKind::Native(_))
    }

    /// The `Function` or `Native` behind a method, or behind a number that stands for one.
    pub fn function_of(&self, value: Value) -> Option<Value> {
        match self.resolve(value, None) {
            Ok(Callee::Script(function, _)) => Some(function.into()),
            Ok(Callee::Native(native, _)) => Some(native.into()),
            Err(_) => self.builtin_numbered(value).map(Value::from),
        }
    }

    /// Calls a method, a function or a script's number from a built-in.
    pub fn call(&mut self, callee: Value, arguments: &[Value]) -> Result<Value> {
        self.call_resolved(self.resolve(callee, None)?, arguments)
    }

    /// As `call`, with `this` as `self` unless the callee is bound.
    pub fn call_as(&mut self, callee: Value, this: StructId, arguments: &[Value]) -> Result<Value> {
        self.call_resolved(self.resolve(callee, Some(this))?, arguments)
    }

    fn call_resolved(&mut self, callee: Callee, arguments: &[Value]) -> Result<Value> {
        match callee {
            Callee::Script(function, this) => self.run_nested(function, this, arguments, true),
            Callee::Native(native, this) => {
                let kept = self.kept.len();
                self.kept.extend_from_slice(arguments);
                self.native_depth += 1;
                let result = match self.limits.check(Limit::CallDepth, self.native_depth) {
                    Ok(()) => with_room_to_recurse(|| self.call_native_as(native, this, arguments, 0)),
                    Err(exceeded) => Err(exceeded.into()),
                };
                self.native_depth -= 1;
                self.kept.truncate(kept);
                result
            }
        }
    }

    /// Runs a function to its end from Rust. With `announce`, the trace shows it as a call.
    #[inline]
    pub(super) fn run_nested(
        &mut self,
        function: FunctionId,
        this: Option<StructId>,
        arguments: &[Value],
        announce: bool,
    ) -> Result<Value> {
        let base = self.stack_top();
        let floor = self.frames.len();
        if !arguments.is_empty() {
            self.claim_registers(base + arguments.len())?;
            for (register, argument) in self.stack[base..].iter().zip(arguments) {
                register.set(argument.0);
            }
        }
        self.enter(self.program.function(function), base, arguments.len(), Reg::NONE, this, false)?;
        if self.traced {
            return with_room_to_recurse(|| self.run_traced(floor, announce));
        }
        // Only nested runs can pile up on the native stack, so an outermost one skips the check.
        if floor == 0 { self.run::<false>(floor) } else { with_room_to_recurse(|| self.run::<false>(floor)) }
    }

    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.base as usize + usize::from(frame.function.registers))
    }

    #[cold]
    fn claim_registers(&mut self, top: usize) -> Result<()> {
        if top + REGISTER_WINDOW > self.stack.len() {
            return Err(self.limits.exceeded(Limit::CallDepth).into());
        }
        self.stack_used = self.stack_used.max(top);
        Ok(())
    }

    /// Pushes a frame whose `count` arguments are already in the registers from `base`.
    #[inline(always)]
    pub(super) fn enter(
        &mut self,
        function: &'a Function,
        base: usize,
        count: usize,
        dst: Reg,
        this: Option<StructId>,
        constructs: bool,
    ) -> Result<()> {
        self.spend(1)?;
        self.limits.check(Limit::CallDepth, self.frames.len())?;
        if base + usize::from(function.registers) > self.stack_used {
            self.claim_registers(base + usize::from(function.registers))?;
        }
        let arguments_fill_all_locals = count == function.locals.len() && count == usize::from(function.parameters);
        if !arguments_fill_all_locals {
            self.prepare_locals(function, base, count);
        }
        let outer_this = self.this;
        let outer_other = self.other;
        self.frames.push(CallFrame { function, base: base as u32, pc: 0, dst, constructs, outer_this, outer_other });
        if let Some(this) = this {
            self.this = this;
            self.other = outer_this;
        }
        Ok(())
    }

    /// Missing arguments become `undefined` and other locals unset. See `Function::variadic` for the extra arguments.
    #[inline]
    fn prepare_locals(&mut self, function: &Function, base: usize, count: usize) {
        let registers = &self.stack[base..];
        let parameters = usize::from(function.parameters);
        let extra = if function.variadic && count > parameters {
            self.heap.new_array(values(&registers[parameters..count])).into()
        } else {
            Value::UNDEFINED
        };
        for missing in &registers[count.min(parameters)..parameters] {
            missing.set(Value::UNDEFINED.0);
        }
        for local in &registers[parameters..function.locals.len()] {
            local.set(Value::UNSET.0);
        }
        if function.variadic {
            registers[parameters].set(Value::from(count).0);
            registers[parameters + 1].set(extra.0);
        }
    }

    /// Reads `argument[index]`, after writing `new` to it if there is one.
    #[inline(never)]
    pub(super) fn argument(&mut self, index: Value, new: Option<Value>) -> Result<Value> {
        let Some(&CallFrame { function, base, .. }) = self.frames.last() else { return Ok(Value::UNDEFINED) };
        let registers = &self.stack[base as usize..];
        let parameters = usize::from(function.parameters);
        let index = self.int(index)?;
        let index = usize::try_from(index).map_err(|_| GmlError::NegativeArgumentIndex { index })?;
        if index < parameters {
            if let Some(new) = new {
                registers[index].set(new.0);
            }
            if self.traced {
                let parameter = Reg(index as u16);
                match new {
                    Some(_) => self.note_local_write(parameter)?,
                    None => self.note_local_read(parameter)?,
                }
            }
            return Ok(Value(registers[index].get()));
        }
        let extra = Value(registers[parameters + 1].get()).as_array();
        let item = extra.and_then(|extra| self.heap.array_mut(extra).get_mut(index - parameters));
        let Some(item) = item else { return Ok(Value::UNDEFINED) };
        if let Some(new) = new {
            *item = new;
        }
        Ok(*item)
    }

    #[inline]
    pub(super) fn resolve(&self, callee: Value, receiver: Option<StructId>) -> Result<Callee> {
        let (callee, this) = self.unbind(callee, receiver);
        match callee.as_function() {
            Some(id) => Ok(Callee::Script(id, this)),
            None => self.resolve_other(callee, this),
        }
    }

    /// What a method calls, and who will be `self` if that changes.
    #[inline(always)]
    pub(super) fn unbind(&self, callee: Value, receiver: Option<StructId>) -> (Value, Option<StructId>) {
        match callee.as_method().map(|id| self.heap.method(id)) {
            Some(method) => (method.function, method.this.or(receiver)),
            None => (callee, receiver),
        }
    }

    #[inline(never)]
    pub(super) fn resolve_other(&self, callee: Value, this: Option<StructId>) -> Result<Callee> {
        // A stray number means another built-in here than in GameMaker, so it must not pass for a stub that does nothing.
        let is_modelled = |&native: &NativeId| self.builtins.catalog.signature(native).stub.is_none();
        if let Some(native) = self.builtin_numbered(callee).filter(is_modelled) {
            return Ok(Callee::Native(native, this));
        }
        let function = match self.heap.kind(callee) {
            ValueKind::Native(native) => return Ok(Callee::Native(native, this)),
            _ if self.is_other_kind(callee, RefKind::Script) => None,
            ValueKind::Real(_) | ValueKind::Int(_) => self.function_numbered(self.int(callee)?),
            _ => None,
        };
        match function {
            Some(id) => Ok(Callee::Script(id, this)),
            None => Err(Fault::error(GmlError::NotAFunction { callee: self.heap.describe(callee) })),
        }
    }

    /// Numbers below those of the functions are the asset indices of an older project's scripts.
    pub(super) fn function_numbered(&self, number: i64) -> Option<FunctionId> {
        let number = usize::try_from(number).ok()?;
        match number.checked_sub(FunctionId::FIRST_NUMBER as usize) {
            Some(index) => self.program.functions.get(index).map(|function| function.id),
            None => self.program.numbered_scripts.get(number).copied(),
        }
    }

    /// Since 2.3 the low numbers are those of the built-ins.
    fn builtin_numbered(&self, value: Value) -> Option<NativeId> {
        let is_plain_number =
            matches!(self.heap.kind(value), ValueKind::Real(_) | ValueKind::Int(_)) && !value.is_reference();
        if !is_plain_number || matches!(self.library.dialect, Dialect::Studio1 | Dialect::Studio2) {
            return None;
        }
        let number = self.heap.number(value).filter(|number| number.fract() == 0.0)?;
        let index = u16::try_from(number as i64).ok()?;
        let builtins = self.program.numbered_scripts.len()..self.builtins.catalog.functions.len();
        builtins.contains(&index.into()).then_some(NativeId(index))
    }

    #[inline(always)]
    pub(super) fn constructor(&self, callee: Value) -> Result<&'a Function> {
        let named = callee.as_function().map(|id| self.program.function(id));
        named.filter(|function| function.is_constructor).map_or_else(|| self.constructor_behind(callee), Ok)
    }

    #[inline(never)]
    fn constructor_behind(&self, callee: Value) -> Result<&'a Function> {
        match self.resolve(callee, None)? {
            Callee::Script(id, _) if self.program.function(id).is_constructor => Ok(self.program.function(id)),
            _ => {
                let name = self.heap.function_name(callee, self.program, &self.builtins.catalog);
                Err(Fault::error(GmlError::NotAConstructor { function: name.map(Name::from) }))
            }
        }
    }

    /// What a bare name that is called stands for, when it is no script's function and no built-in.
    #[inline(never)]
    pub(super) fn callee_named(&mut self, key: Key, hint: &Hint) -> Result<Value> {
        if let Some(id) = [self.this, Heap::GLOBAL].into_iter().find(|&id| self.heap.field(id, key).is_some()) {
            return self.read_field(id, key, hint, None);
        }
        let name = self.source_name(key);
        if let Some(&function) = self.program.event_functions.get(&name) {
            return Ok(function.into());
        }
        let builtins = self.builtins.catalog.functions.iter().map(|signature| signature.name.as_str());
        let known = builtins.chain(self.program.script_functions.keys().map(Name::as_str));
        let help = self.suggest_name(&name, known);
        Err(Fault::error(GmlError::UnknownFunction { function: name }).with_help(help))
    }

    /// Calls a built-in with arguments from the registers.
    #[inline(never)]
    pub(super) fn call_native(
        &mut self,
        native: NativeId,
        this: Option<StructId>,
        registers: &[Cell<u64>],
    ) -> Result<Value> {
        // Loading two registers at once would wait for the stores that have only just filled them.
        let value = |register: &Cell<u64>| Value(black_box(register).get());
        let many: SmallVec<[Value; 16]>;
        // A copy of unknown length is a call of its own, which costs as much as a light built-in.
        let arguments: &[Value] = match registers {
            [] => &[],
            [a] => &[value(a)],
            [a, b] => &[value(a), value(b)],
            [a, b, c] => &[value(a), value(b), value(c)],
            [a, b, c, d] => &[value(a), value(b), value(c), value(d)],
            _ => {
                many = registers.iter().map(value).collect();
                &many
            }
        };
        self.call_native_as(native, this, arguments, registers.len())
    }

    /// `operands` counts the arguments that probes announced.
    #[inline(always)]
    fn call_native_as(
        &mut self,
        native: NativeId,
        this: Option<StructId>,
        arguments: &[Value],
        operands: usize,
    ) -> Result<Value> {
        let kept = self.kept.len();
        let outer_this = self.this;
        let outer_other = self.other;
        if let Some(this) = this {
            // A built-in has no frame to keep these alive.
            self.kept.extend([Value::from(outer_this), Value::from(outer_other)]);
            self.this = this;
            self.other = outer_this;
        }
        let result = if self.traced {
            self.invoke_traced(native, arguments, operands)
        } else if self.notes_creations {
            self.invoke_noting_creation(native, arguments)
        } else {
            self.invoke(native, arguments)
        };
        self.this = outer_this;
        self.other = outer_other;
        self.kept.truncate(kept);
        result
    }

    #[inline(always)]
    pub(super) fn invoke(&mut self, native: NativeId, arguments: &[Value]) -> Result<Value> {
        self.spend(1)?;
        let signature = self.builtins.catalog.signature(native);
        if !(*signature.arguments.start()..=*signature.arguments.end()).contains(&arguments.len()) {
            return Err(Fault::error(signature.count_error(arguments.len())));
        }
        let named = |fault: Fault| fault.within(|inner| GmlError::InBuiltin { function: signature.name, inner });
        if !signature.takes.is_empty()
            && let Some(refusal) = self.refuse_other_kinds(signature, arguments)
        {
            return refusal.map_err(named);
        }
        let result = match (self.builtins.natives[usize::from(native.0)], signature.math) {
            (Some(function), _) => function(self, arguments),
            (None, Some(math)) => self.real(arguments[0]).map(|real| math(real).into()),
            (None, None) => Ok(signature.stub.unwrap_or_default()),
        };
        let value = result.map_err(named)?;
        Ok(signature.returns.map_or(value, |kind| value.referring_to(kind)))
    }

    pub(super) fn position_of(&self, frame: &CallFrame<'_>) -> Position {
        let code = if self.traced { &frame.function.probed } else { &frame.function.plain };
        let line = code.lines.get(frame.pc.saturating_sub(1) as usize).copied().unwrap_or(1);
        Position { source: frame.function.source, line }
    }

    /// The line that called the running built-in.
    pub fn position(&self) -> Option<Position> {
        self.frames.last().map(|frame| self.position_of(frame))
    }

    /// Each running function, by GameMaker's name for it, with its line. Innermost first.
    pub fn callers(&self) -> impl Iterator<Item = (String, u32)> {
        self.frames.iter().rev().map(|frame| (self.compiled_name(frame.function), self.position_of(frame).line))
    }

    fn compiled_name(&self, function: &Function) -> String {
        let is_top_level = function.id.0 == function.source.0;
        let of_event = if is_top_level { self.host.code_name(function.source) } else { None };
        of_event.unwrap_or_else(|| format!("gml_Script_{}", function.name))
    }

    /// Innermost first.
    pub(super) fn stack_frames(&self) -> Vec<StackFrame> {
        let mut stack = Vec::with_capacity(self.frames.len());
        let mut this = self.this;
        for (depth, frame) in self.frames.iter().enumerate().rev() {
            stack.push(StackFrame {
                function: frame.function.name,
                at: self.position_of(frame),
                this: Some(self.heap.owner(this)),
                call: self.tracing.call_number(depth),
                locals: self.named_locals(frame),
            });
            (this, _) = self.caller_selves(depth);
        }
        stack
    }

    fn named_locals(&self, frame: &CallFrame<'_>) -> Vec<Variable> {
        let registers = frame.function.locals.iter().zip(&self.stack[frame.base as usize..]);
        registers
            .filter(|(name, _)| !name.is_empty())
            .map(|(&name, register)| Variable {
                slot: Slot::Name(name),
                value: self.datum(Value(register.get())),
                builtin: false,
            })
            .collect()
    }

    /// Who was `self` and `other` in the frame that waits for the one at `depth`.
    pub(super) fn caller_selves(&self, depth: usize) -> (StructId, StructId) {
        let event_caller = self.event_callers.iter().rev().find(|caller| caller.frames == depth);
        let frame = &self.frames[depth];
        event_caller.map_or((frame.outer_this, frame.outer_other), |caller| (caller.this, caller.other))
    }
}

pub(super) fn values(registers: &[Cell<u64>]) -> Vec<Value> {
    registers.iter().map(|register| Value(register.get())).collect()
}
