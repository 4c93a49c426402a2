//! The instruction loop. Each instruction has its common case here and calls out for the rest.

use std::cell::Cell;
use std::hint::black_box;

use super::array_items::ArrayWriter;
use super::builtin_variables::{BuiltinAccess, IGNORED_SLOT};
use super::calls::{CallFrame, Callee};
use super::operators::modulo;
use super::vm::REGISTER_WINDOW;
use super::{
    ArrayId, BuiltinLocation, Fault, Function, Heap, Hint, Host, Method, Op, Reg, Result, StructId, Value, Vm,
};
use crate::base::{Limit, cold_path};
use crate::gml::syntax::ast::BinaryOp;
use crate::profile::MethodOther;
use crate::trace::{Cause, GmlError};

type Registers = [Cell<u64>; REGISTER_WINDOW];

/// The array and the position, if the index is a number that needs no heap. A negative one is in no array.
#[inline(always)]
fn item_of(array: Value, index: Value) -> Option<(ArrayId, usize)> {
    // Any value but a real is a NaN, and fails the comparison.
    let position = if index.float() >= 0.0 {
        index.float() as u32
    } else {
        cold_path();
        u32::try_from(index.inline_whole()?).ok()?
    };
    Some((array.as_array()?, position as usize))
}

impl<'a, H: Host> Vm<'a, H> {
    /// Runs until the frames are back to `floor`. The untraced loop holds no tracing code, and the plain one takes no notes.
    pub(super) fn run<const TRACED: bool>(&mut self, floor: usize) -> Result<Value> {
        loop {
            let outcome = if !TRACED && self.heap.notes.are_taken() {
                self.interpret::<false, true>(floor)
            } else {
                self.interpret::<TRACED, false>(floor)
            };
            match outcome {
                Ok(value) => return Ok(value),
                Err(fault) => {
                    self.unwind(fault, floor)?;
                    // A loop may allocate nothing but the exceptions that it catches.
                    self.collect_if_due().or_else(|limit| self.unwind(limit, floor))?;
                }
            }
        }
    }

    #[inline(always)]
    fn window(&self, base: usize) -> Result<&'a Registers> {
        let stack: &'a [Cell<u64>] = self.stack;
        stack.get(base..).and_then(<[_]>::first_chunk).ok_or_else(|| self.limits.exceeded(Limit::CallDepth).into())
    }

    #[inline(always)]
    pub(super) fn save_pc(&mut self, pc: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.pc = pc as u32;
        }
    }

    /// `save_pc` before a call. Gives where the caller's registers start.
    #[inline(always)]
    fn suspend_at(&mut self, pc: usize) -> Result<usize> {
        let frame = self.frames.last_mut().ok_or_else(|| Fault::fatal(GmlError::NoCodeRunning))?;
        frame.pc = pc as u32;
        Ok(frame.base as usize)
    }

    #[inline(always)]
    pub(super) fn running(&self) -> Result<&CallFrame<'a>> {
        self.frames.last().ok_or_else(|| Fault::fatal(GmlError::NoCodeRunning))
    }

    #[inline(never)]
    fn interpret<const TRACED: bool, const NOTED: bool>(&mut self, floor: usize) -> Result<Value> {
        let code_of =
            |function: &'a Function| -> &'a [Op] { if TRACED { &function.probed.ops } else { &function.plain.ops } };
        let entered = self.running()?;
        let mut pc = entered.pc as usize;
        let mut code = code_of(entered.function);
        let mut registers = self.window(entered.base as usize)?;
        let mut first_note_word = if NOTED { self.heap.notes.first_word_of(entered.function.id) } else { 0 };

        macro_rules! get {
            ($register:expr) => {
                Value(registers[usize::from($register.0)].get())
            };
        }
        macro_rules! set {
            ($register:expr, $value:expr) => {{
                let value: Value = $value;
                registers[usize::from($register.0)].set(value.0)
            }};
        }
        macro_rules! optional {
            ($register:expr) => {
                ($register != Reg::NONE).then(|| get!($register))
            };
        }
        macro_rules! span {
            ($first:expr, $count:expr) => {
                &registers[usize::from($first.0)..][..usize::from($count)]
            };
        }
        // Anything that can fail or call out first notes where the code stands.
        macro_rules! slow {
            ($outcome:expr) => {{
                self.save_pc(pc);
                $outcome?
            }};
        }
        // The result is in its register, and so safe, before the collector may run.
        macro_rules! allocating {
            ($dst:expr, $outcome:expr) => {{
                set!($dst, slow!($outcome));
                self.collect_if_due()?;
            }};
        }
        // Follows each call, jump and test. The statements that ran are worked out from where those led.
        macro_rules! land {
            () => {
                if NOTED {
                    self.heap.notes.add_landing(first_note_word, pc);
                }
            };
        }
        // Every loop jumps backwards, so that is where a step is counted.
        macro_rules! jump {
            ($to:expr) => {{
                let to = $to as usize;
                if to < pc {
                    self.fuel -= 1;
                    if self.fuel < 0 {
                        slow!(self.poll());
                    }
                }
                pc = to;
            }};
        }
        // The rare case reads its operands again, so that the common one can load them straight as reals.
        macro_rules! reread_registers {
            () => {
                cold_path();
                registers = black_box(registers);
            };
        }
        // Any value but a real is a NaN, so one test of the result covers both operands.
        macro_rules! arithmetic {
            ($op:ident, $dst:expr, $a:expr, $b:expr, $compute:expr) => {
                arithmetic!($op, $dst, $a, $b, $compute, $compute($a.float(), $b.float()))
            };
            ($op:ident, $dst:expr, $a:expr, $b:expr, $compute:expr, $of_reals:expr) => {{
                let result: f64 = $of_reals;
                if result.is_nan() {
                    reread_registers!();
                    let a: Value = $a;
                    let b: Value = $b;
                    // An enum member, a boolean or a reference beside a real.
                    let mixed: f64 = $compute(a.inline_number(), b.inline_number());
                    if mixed.is_nan() || (a.is_integer() && b.is_integer()) {
                        allocating!($dst, self.binary(BinaryOp::$op, a, b));
                    } else {
                        set!($dst, Value(mixed.to_bits()));
                    }
                } else {
                    set!($dst, Value(result.to_bits()));
                }
            }};
        }
        // The relation holds where `$gap` of the operands is `$test` the epsilon.
        macro_rules! compare {
            ($op:ident, $a:expr, $b:expr, $when:expr, $to:expr, $gap:expr, $test:tt) => {{
                let gap: f64 = $gap($a.float(), $b.float());
                let holds = if gap.is_nan() {
                    reread_registers!();
                    let a: Value = $a;
                    let b: Value = $b;
                    // Ids and enum members are compared too often to call out for.
                    let gap: f64 = $gap(a.inline_number(), b.inline_number());
                    if gap.is_nan() { slow!(self.holds(BinaryOp::$op, a, b)) } else { gap $test self.heap.epsilon }
                } else {
                    gap $test self.heap.epsilon
                };
                if holds == $when {
                    jump!($to);
                }
                land!();
            }};
        }
        // The fast paths make no records, so traced code always takes the slow ones.
        macro_rules! if_untraced {
            ($option:expr) => {
                if TRACED { None } else { $option }
            };
        }
        macro_rules! read_field {
            ($dst:expr, $id:expr, $key:expr, $hint:expr, $otherwise:expr) => {{
                let id: Option<StructId> = if_untraced!($id);
                match id.and_then(|id| self.heap.structs.get(id.0).fields.hinted($key, $hint)) {
                    Some(value) => set!($dst, value),
                    None => {
                        cold_path();
                        match id.and_then(|id| self.heap.searched_field(id, $key, $hint)) {
                            Some(value) => set!($dst, value),
                            None => set!($dst, slow!($otherwise)),
                        }
                    }
                }
            }};
        }
        macro_rules! write_field {
            ($src:expr, $id:expr, $key:expr, $hint:expr, $otherwise:expr) => {{
                let id: Option<StructId> = if TRACED || $key == self.watched_key { None } else { $id };
                if let Some(id) = id
                    && let Some(object) = self.heap.structs.unshared_mut(id.0)
                    && object.fields.replace_hinted($key, $hint, get!($src))
                {
                    if NOTED {
                        self.heap.notes.add_field(object.number, $key);
                    }
                } else {
                    cold_path();
                    slow!($otherwise)
                }
            }};
        }
        macro_rules! call {
            ($function:expr, $dst:expr, $first:expr, $count:expr, $this:expr, $constructs:expr $(, $keeps_other:expr)?) => {{
                let function: &'a Function = $function;
                let base = self.suspend_at(pc)? + usize::from($first.0);
                self.enter(function, base, $count.into(), $dst, $this, $constructs)?;
                $(if $keeps_other {
                    self.other = slow!(self.running()).outer_other;
                })?
                code = code_of(function);
                registers = self.window(base)?;
                pc = 0;
                if NOTED {
                    first_note_word = self.heap.notes.first_word_of(function.id);
                }
                land!();
                if TRACED {
                    self.open_scope(true, Some(($first, $count)))?;
                }
            }};
        }
        let constant = |real: f64| Value(real.to_bits());
        let excess = |a: f64, b: f64| a - b;
        let shortfall = |a: f64, b: f64| b - a;
        let distance = |a: f64, b: f64| (a - b).abs();

        land!();
        loop {
            let op = &code[pc];
            pc += 1;
            match *op {
                Op::Const { dst, value } => set!(dst, value),
                Op::Move { dst, src } => set!(dst, get!(src)),
                Op::CheckSet { src } => {
                    if get!(src) == Value::UNSET {
                        let name = slow!(self.running()).function.locals[usize::from(src.0)];
                        return Err(Fault::error(GmlError::LocalNotSet { variable: name }));
                    }
                }
                Op::This { dst } => set!(dst, self.this.into()),
                Op::Other { dst } => set!(dst, self.other.into()),

                Op::Add { dst, a, b } => arithmetic!(Add, dst, get!(a), get!(b), |a, b| a + b),
                Op::Subtract { dst, a, b } => arithmetic!(Subtract, dst, get!(a), get!(b), |a, b| a - b),
                Op::Multiply { dst, a, b } => arithmetic!(Multiply, dst, get!(a), get!(b), |a, b| a * b),
                Op::Divide { dst, a, b } => arithmetic!(Divide, dst, get!(a), get!(b), |a, b| a / b),
                Op::Modulo { dst, a, b } => arithmetic!(Modulo, dst, get!(a), get!(b), modulo),
                Op::AddReal { dst, a, b } => {
                    arithmetic!(Add, dst, get!(a), constant(b), |a, b| a + b);
                    // A counter is mostly tested against its bound next, and a test here is quicker than the big match.
                    match code.get(pc) {
                        Some(&Op::JumpLess { a, b, when, to }) => {
                            pc += 1;
                            compare!(Less, get!(a), get!(b), when, to, shortfall, >)
                        }
                        Some(&Op::JumpLessReal { a, b, when, to }) => {
                            pc += 1;
                            compare!(Less, get!(a), constant(b), when, to, shortfall, >)
                        }
                        Some(&Op::JumpGreaterEqualReal { a, b, when, to }) => {
                            pc += 1;
                            compare!(GreaterEqual, get!(a), constant(b), when, to, shortfall, <=)
                        }
                        _ => {}
                    }
                }
                Op::SubtractReal { dst, a, b } => arithmetic!(Subtract, dst, get!(a), constant(b), |a, b| a - b),
                Op::MultiplyReal { dst, a, b } => arithmetic!(Multiply, dst, get!(a), constant(b), |a, b| a * b),
                Op::DivideReal { dst, a, b } => arithmetic!(Divide, dst, get!(a), constant(b), |a, b| a / b),
                Op::DivideByPowerOfTwo { dst, a, reciprocal } => {
                    let product = get!(a).float() * reciprocal;
                    arithmetic!(Divide, dst, get!(a), constant(reciprocal.recip()), |a, b| a / b, product)
                }
                Op::ModuloReal { dst, a, b } => arithmetic!(Modulo, dst, get!(a), constant(b), modulo),
                Op::Binary { op, dst, a, b } => allocating!(dst, self.binary(op, get!(a), get!(b))),
                Op::Unary { op, dst, a } => allocating!(dst, self.unary(op, get!(a))),
                Op::Join { dst, first, count } => allocating!(dst, self.join(span!(first, count))),

                Op::Jump { to } => {
                    jump!(to);
                    land!();
                }
                Op::JumpTrue { a, when, to } => {
                    let holds = match get!(a) {
                        Value::TRUE => true,
                        Value::FALSE => false,
                        other => slow!(self.truth(other)),
                    };
                    if holds == when {
                        jump!(to);
                    }
                    land!();
                }
                Op::JumpNullish { a, when, to } => {
                    if get!(a).is_nullish() == when {
                        jump!(to);
                    }
                    land!();
                }
                Op::JumpLess { a, b, when, to } => compare!(Less, get!(a), get!(b), when, to, shortfall, >),
                Op::JumpLessEqual { a, b, when, to } => {
                    compare!(LessEqual, get!(a), get!(b), when, to, excess, <=)
                }
                Op::JumpEqual { a, b, when, to } => {
                    compare!(Equal, get!(a), get!(b), when, to, distance, <=)
                }
                Op::JumpLessReal { a, b, when, to } => {
                    compare!(Less, get!(a), constant(b), when, to, shortfall, >)
                }
                Op::JumpLessEqualReal { a, b, when, to } => {
                    compare!(LessEqual, get!(a), constant(b), when, to, excess, <=)
                }
                Op::JumpGreaterReal { a, b, when, to } => {
                    compare!(Greater, get!(a), constant(b), when, to, excess, >)
                }
                Op::JumpGreaterEqualReal { a, b, when, to } => {
                    compare!(GreaterEqual, get!(a), constant(b), when, to, shortfall, <=)
                }
                Op::JumpEqualReal { a, b, when, to } => {
                    compare!(Equal, get!(a), constant(b), when, to, distance, <=)
                }
                Op::Countdown { counter, to } => {
                    let left = match get!(counter).as_float() {
                        Some(left) => left,
                        None => slow!(self.real(get!(counter))),
                    };
                    if left >= 1.0 {
                        set!(counter, constant(left - 1.0));
                        jump!(to);
                    }
                    land!();
                }

                Op::GetOwn { dst, key, ref hint } => {
                    read_field!(dst, Some(self.this), key, hint, self.read_field(self.this, key, hint, None));
                }
                Op::GetGlobal { dst, key, ref hint } => {
                    read_field!(dst, Some(Heap::GLOBAL), key, hint, self.read_field(Heap::GLOBAL, key, hint, None));
                }
                Op::GetField { dst, owner, key, ref hint } => {
                    read_field!(dst, get!(owner).as_struct(), key, hint, self.read_member(get!(owner), key, hint));
                }
                Op::GetCallee { dst, key, ref hint } => {
                    read_field!(dst, Some(self.this), key, hint, self.callee_named(key, hint))
                }
                Op::SetOwn { src, key, ref hint } => {
                    write_field!(
                        src,
                        Some(self.this),
                        key,
                        hint,
                        self.write_field(self.this, key, get!(src), hint, Cause::Assignment)
                    );
                }
                Op::SetGlobal { src, key, ref hint } => {
                    write_field!(
                        src,
                        Some(Heap::GLOBAL),
                        key,
                        hint,
                        self.write_field(Heap::GLOBAL, key, get!(src), hint, Cause::Assignment)
                    );
                }
                Op::SetField { src, owner, key, ref hint } => {
                    write_field!(
                        src,
                        get!(owner).as_struct(),
                        key,
                        hint,
                        self.write_member(get!(owner), key, get!(src), hint)
                    );
                }
                Op::GetOwnBuiltin { dst, variable, key, ref hint } => match self.heap.instance_slot(self.this) {
                    Some(slot) if !TRACED => {
                        set!(dst, slow!(self.get_at(variable, BuiltinLocation { slot, index: 0 })))
                    }
                    _ => read_field!(
                        dst,
                        Some(self.this),
                        key,
                        hint,
                        self.read_builtin_of(None, BuiltinAccess { variable, key, index: None }, hint)
                    ),
                },
                Op::SetOwnBuiltin { src, variable, key } => match self.heap.instance_slot(self.this) {
                    Some(slot) if self.recorder.is_none() => {
                        if NOTED {
                            self.heap.note_variable(self.this, variable);
                        }
                        slow!(self.set_at(variable, BuiltinLocation { slot, index: 0 }, get!(src)))
                    }
                    _ => slow!(self.write_builtin_of(None, BuiltinAccess { variable, key, index: None }, get!(src))),
                },
                Op::GetGlobalBuiltin { dst, variable, key } => {
                    let builtin = BuiltinAccess { variable, key, index: None };
                    let at = BuiltinLocation { slot: IGNORED_SLOT, index: 0 };
                    set!(
                        dst,
                        slow!(if TRACED {
                            self.read_builtin_of(None, builtin, &Hint::default())
                        } else {
                            self.get_at(variable, at)
                        })
                    );
                }
                Op::GetBuiltin { dst, owner, index, variable, key, ref hint } => {
                    let owner = optional!(owner);
                    let index = optional!(index);
                    // In a struct, a built-in's name is an ordinary field.
                    let plain = if index.is_none() { owner.and_then(Value::as_struct) } else { None };
                    read_field!(
                        dst,
                        plain,
                        key,
                        hint,
                        self.read_builtin_of(owner, BuiltinAccess { variable, key, index }, hint)
                    );
                }
                Op::SetBuiltin { src, owner, index, variable, key } => {
                    let builtin = BuiltinAccess { variable, key, index: optional!(index) };
                    slow!(self.write_builtin_of(optional!(owner), builtin, get!(src)));
                }
                Op::GetIndex { dst, array, index } => {
                    let array = get!(array);
                    let index = get!(index);
                    let item = if_untraced!(item_of(array, index));
                    match item.and_then(|(id, position)| self.heap.array(id).get(position)) {
                        Some(value) => set!(dst, value),
                        None => set!(dst, slow!(self.read_index(array, index))),
                    }
                }
                Op::SetIndex { src, array, index } => {
                    let array = get!(array);
                    let index = get!(index);
                    let item = if_untraced!(item_of(array, index));
                    if NOTED && let Some((id, _)) = item {
                        self.heap.note_array(id);
                    }
                    match item.and_then(|(id, position)| self.heap.arrays.get_mut(id.0).items.get_mut(position)) {
                        Some(item) => *item = get!(src),
                        None => {
                            slow!(self.write_index(array, index, get!(src)));
                            self.collect_if_due()?;
                        }
                    }
                }
                Op::WritableLocal { local, copy } => {
                    if copy || get!(local).as_array().is_none() {
                        let writer = ArrayWriter::local(self.running()?.function.id, local);
                        allocating!(local, Ok::<_, Fault>(self.writable(get!(local), copy.then_some(writer))));
                    }
                }
                Op::WritableField { dst, owner, key, copy } => {
                    allocating!(dst, self.writable_field(get!(owner), key, copy))
                }
                Op::WritableItem { dst, array, index, copy } => {
                    allocating!(dst, self.writable_item(get!(array), get!(index), copy))
                }
                Op::GetArgument { dst, index } => set!(dst, slow!(self.argument(get!(index), None))),
                Op::SetArgument { src, index } => {
                    slow!(self.argument(get!(index), Some(get!(src))));
                }

                Op::NewArray { dst, first, count } => allocating!(dst, self.array_literal(first, span!(first, count))),
                Op::NewStruct { dst } => allocating!(dst, Ok::<Value, Fault>(self.heap.new_struct().into())),
                Op::NewMethod { dst, this, function } => {
                    let method = Method { function: function.into(), this: optional!(this).and_then(Value::as_struct) };
                    allocating!(dst, Ok::<Value, Fault>(self.heap.new_method(method).into()));
                }
                Op::Statics { dst, to } => {
                    let function = self.running()?.function.id;
                    set!(dst, self.heap.statics_of(function).into());
                    if self.heap.mark_statics_initialised(function) {
                        pc = to as usize;
                    }
                    land!();
                }
                Op::AdoptStatics => self.adopt_statics()?,

                Op::Call { dst, first, count, function } => {
                    call!(self.program.function(function), dst, first, count, None, false)
                }
                Op::CallNative { dst, first, count, native } => {
                    allocating!(dst, self.call_native(native, None, span!(first, count)))
                }
                Op::CallMath { dst, a, native, math } => {
                    let real = get!(a).float();
                    if TRACED || real.is_nan() {
                        reread_registers!();
                        set!(dst, slow!(self.call_native(native, None, span!(a, 1u16))));
                    } else {
                        // `invoke` counts a step on the other path.
                        self.fuel -= 1;
                        set!(dst, math(real).into());
                    }
                }
                Op::CallValue { dst, first, count, callee, receiver } => {
                    let receiver =
                        optional!(receiver).and_then(|value| value.as_struct().or_else(|| self.holder(value)));
                    let (callee, this) = self.unbind(get!(callee), receiver);
                    let function = match callee.as_function() {
                        Some(function) => function,
                        None => match slow!(self.resolve_other(callee, this)) {
                            Callee::Script(function, _) => function,
                            Callee::Native(native, _) => {
                                allocating!(dst, self.call_native(native, this, span!(first, count)));
                                continue;
                            }
                        },
                    };
                    let keeps_other = receiver.is_none() && self.library.rules.method_other == MethodOther::Unchanged;
                    call!(self.program.function(function), dst, first, count, this, false, keeps_other)
                }
                Op::New { dst, first, count, callee } => {
                    let function = slow!(self.constructor(get!(callee)));
                    self.collect_if_due()?;
                    let this = self.heap.new_struct();
                    call!(function, dst, first, count, Some(this), true);
                }
                Op::CallParent { first, count, callee } => {
                    let parent = slow!(self.inherit_statics(get!(callee)));
                    call!(parent, first, first, count, None, false);
                }
                Op::Return { src } => {
                    let constructs = self.frames.last().is_some_and(|frame| frame.constructs);
                    let value = if constructs { self.this.into() } else { get!(src) };
                    if TRACED {
                        slow!(self.note_return(value));
                    }
                    let Some(frame) = self.frames.pop() else { return Ok(value) };
                    self.this = frame.outer_this;
                    self.other = frame.outer_other;
                    if self.frames.len() <= floor {
                        return Ok(value);
                    }
                    let caller = self.running()?;
                    code = code_of(caller.function);
                    registers = self.window(caller.base as usize)?;
                    pc = caller.pc as usize;
                    if NOTED {
                        first_note_word = self.heap.notes.first_word_of(caller.function.id);
                    }
                    set!(frame.dst, value);
                }

                Op::WithStart { target } => slow!(self.start_with(get!(target))),
                Op::WithNext { to } => {
                    if slow!(self.advance_with()) {
                        jump!(to);
                    }
                    land!();
                }
                Op::WithEnd => self.end_with(),
                Op::TryStart { guard, dst, to } => self.start_try(guard, dst, to),
                Op::TryEnd => {
                    self.try_blocks.pop();
                }
                Op::Throw { src } => slow!(Err(Fault::thrown(get!(src)))),
                Op::Rethrow { src } => return Err(self.resume_fault(src)),
                Op::Fail { message } => {
                    let diagnostic = slow!(self.text(message)).as_str().to_owned();
                    return Err(Fault::error(GmlError::NotCompiled { diagnostic }));
                }

                Op::Probe { index } => {
                    if TRACED {
                        let probe = slow!(self.running()).function.probes[index as usize];
                        self.probe(probe)?;
                    }
                }

                Op::Book { booking } => self.book(booking),
                Op::Interject { line, depth } => {
                    if NOTED {
                        // This function's instructions are not where the notes expect them.
                        self.heap.notes.add(super::Clue::ANY_LINE);
                    }
                    if !self.interjections.is_empty() {
                        slow!(self.interject(line, depth));
                    }
                }
                Op::Hook { site } => slow!(self.reach_hook(site)),

                Op::Mark { mark } => self.meter.mark(mark),
                Op::Gauge { relation, goal, a, b } => {
                    if self.meter.is_open(goal) {
                        let gap = get!(a).inline_number() - get!(b).inline_number();
                        self.meter.gauge(goal, relation, gap, self.heap.epsilon);
                    }
                }
                Op::GaugeReal { relation, goal, a, b } => {
                    if self.meter.is_open(goal) {
                        self.meter.gauge(goal, relation, get!(a).inline_number() - b, self.heap.epsilon);
                    }
                }
            }
        }
    }
}
