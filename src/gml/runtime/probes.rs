//! Turning what the machine does into records.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{FunctionId, Host, Key, NativeId, Probe, Reg, Result, StructId, Value, Vm};
use crate::base::{Name, Position};
use crate::trace::{
    Cause, Context, Datum, Effect, Event, InstanceId, Interest, Kind, Owner, Place, Recorder, Slot, Through, Uses,
};

/// A built-in that reads or calls back many times would otherwise list all of it in each of its writes.
const MOST_USES_IN_A_BUILTIN: usize = 64;

/// Printing takes far longer than a step, so a loop that only prints must reach the step limit sooner.
const STEPS_PER_LOG_LINE: usize = 20;
const LOG_BYTES_PER_STEP: usize = 16;

/// What a full trace keeps track of beside the machine's own state.
#[derive(Default)]
pub(super) struct TraceState {
    /// One for each frame.
    scopes: Vec<TracedCall>,
    calls: u32,
    /// The last value recorded for each local of each scope.
    locals: Vec<Datum>,
    operands: Vec<PendingOperand>,
    /// Where the values start that the next write uses, if not with the statement.
    narrowed: Option<usize>,
    /// The running built-in's own values when it first called back. Every callback's parameters come from those.
    callback_uses: Option<Uses>,
    /// The running built-in could not work out its result.
    gave_stand_in: bool,
}

/// An argument or an array item that is being computed, or waits for its call or its array.
#[derive(Clone, Copy)]
struct PendingOperand {
    register: Reg,
    /// Where its values start among the recorder's.
    mark: usize,
}

struct TracedCall {
    /// Tells the calls of a frame apart, as `Owner::Local` does.
    call: u32,
    /// The recorder's depth and mark, and the lengths of `locals` and `operands`, inside the call.
    depth: usize,
    mark: usize,
    locals: usize,
    operands: usize,
    /// Whether a `Call` record opened it.
    announced: bool,
    /// What the caller had, to go back to.
    outer_context: Context,
    outer_at: Option<Position>,
    outer_narrowed: Option<usize>,
}

impl TraceState {
    pub fn call_number(&self, depth: usize) -> u32 {
        self.scopes.get(depth).map_or(0, |scope| scope.call)
    }

    /// The last `count` operands, leaving alone those of the calls further out.
    fn take_operands(&mut self, count: usize) -> SmallVec<[PendingOperand; 4]> {
        let floor = self.scopes.last().map_or(0, |scope| scope.operands);
        let start = self.operands.len().saturating_sub(count).max(floor).min(self.operands.len());
        self.operands.drain(start..).collect()
    }
}

impl<'a, H: Host> Vm<'a, H> {
    /// Whether a tracer wants every record.
    #[inline(always)]
    pub fn is_traced(&self) -> bool {
        self.traced
    }

    /// The recorder, if a tracer wants every record.
    #[inline(always)]
    pub fn recorder(&mut self) -> Option<&mut Recorder<'a>> {
        if self.traced { self.recorder.as_mut() } else { None }
    }

    /// Whether a tracer wants to hear of what is made and destroyed.
    #[inline(always)]
    pub fn wants_creations(&self) -> bool {
        self.traced || self.notes_creations
    }

    /// `invoke` for `Interest::Creations`.
    #[inline(never)]
    pub(super) fn invoke_noting_creation(&mut self, native: NativeId, arguments: &[Value]) -> Result<Value> {
        let made = self.invoke(native, arguments)?;
        let signature = self.builtins.catalog.signature(native);
        if matches!(signature.effect, Effect::CreatesStructure(_) | Effect::CreatesResource) {
            let kind = Kind::Builtin {
                name: signature.name,
                arguments: arguments.iter().map(|&argument| self.brief_datum(argument)).collect(),
                result: self.brief_datum(made),
                stubbed: signature.stub.is_some(),
                effect: signature.effect,
                uses: Uses::new(),
            };
            let at = self.position();
            if let Some(recorder) = &mut self.recorder {
                recorder.at = at;
                recorder.emit(kind)?;
            }
        }
        Ok(made)
    }

    /// The recorder of any tracer, to keep its context up to date.
    #[inline(always)]
    pub fn any_recorder(&mut self) -> Option<&mut Recorder<'a>> {
        self.recorder.as_mut()
    }

    /// The recorder, if a tracer wants the writes to variables of this name.
    #[inline]
    pub fn recorder_for(&mut self, name: Name) -> Option<&mut Recorder<'a>> {
        let wanted = |interest: Interest| interest == Interest::Everything || interest == Interest::WritesTo(name);
        self.recorder.as_mut().filter(|recorder| wanted(recorder.interest()))
    }

    /// Whether a tracer wants the writes to fields with this key.
    #[inline(always)]
    pub fn wants_writes_to(&self, key: Key) -> bool {
        if self.traced {
            return true;
        }
        let Some(watched_name) = self.watched_name else { return false };
        // A key made at run time can appear, be collected and have its number reused within one frame, so only its
        // text identifies it. Pinning it for the watch would change when the collector runs, and so the step count.
        match key.as_transient() {
            Some(text) => self.heap.text(text).as_str() == watched_name.as_str(),
            None => key == self.watched_key,
        }
    }

    /// Adds a record to a full trace. Check `is_traced` before building a costly one.
    #[inline]
    pub fn emit(&mut self, kind: Kind) -> Result<()> {
        if let Some(recorder) = self.recorder() {
            recorder.emit(kind)?;
        }
        Ok(())
    }

    /// Adds a record to a full trace, for the following ones to nest in.
    #[inline]
    fn open_record(&mut self, kind: Kind) -> Result<()> {
        if let Some(recorder) = self.recorder() {
            recorder.open(kind)?;
        }
        Ok(())
    }

    #[inline]
    fn recorder_mark(&self) -> usize {
        self.recorder.as_ref().map_or(0, Recorder::mark)
    }

    /// Prints a line of the log.
    pub fn log(&mut self, text: &str) -> Result<()> {
        (self.log)(text);
        if self.traced {
            self.emit(Kind::Log { text: Arc::new(text.to_owned()), uses: self.statement_uses() })?;
        }
        self.spend(STEPS_PER_LOG_LINE + text.len() / LOG_BYTES_PER_STEP)
    }

    /// Records that the running built-in read a place. Its result is linked to the read.
    pub fn trace_read(&mut self, place: Place, value: Datum) -> Result<()> {
        if let Some(recorder) = self.recorder() {
            recorder.emit_value(Kind::Read { place, value, through: None })?;
        }
        Ok(())
    }

    /// Records that the running built-in wrote a place, using its arguments.
    /// It also serves a tracer that watches one name, so check `wants_writes_to` or `is_traced` first.
    pub fn trace_write(&mut self, place: Place, old: Datum, new: Datum) -> Result<()> {
        self.emit_write(place, old, new, Cause::Builtin)
    }

    #[inline]
    pub(super) fn note_read(&mut self, place: Place, value: Value, through: Option<Through>) -> Result<()> {
        let value = self.brief_datum(value);
        if let Some(recorder) = self.recorder() {
            recorder.emit_value(Kind::Read { place, value, through })?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn note_write(&mut self, place: Place, old: Value, new: Value, cause: Cause) -> Result<()> {
        self.emit_write(place, self.datum(old), self.datum(new), cause)
    }

    #[inline]
    pub(super) fn emit_write(&mut self, place: Place, old: Datum, new: Datum, cause: Cause) -> Result<()> {
        let uses = self.statement_uses();
        if !self.traced {
            // A watch runs the code without probes, so nothing has told the recorder where it stands.
            let at = self.position();
            self.update_context();
            if let Some(recorder) = &mut self.recorder {
                recorder.at = at;
            }
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.emit(Kind::Write { place, old, new, cause, uses })?;
        }
        Ok(())
    }

    /// The values computed so far for the running built-in's arguments, or else by the statement.
    #[inline]
    pub fn statement_uses(&self) -> Uses {
        let Some(recorder) = &self.recorder else { return Uses::new() };
        if let Some(mark) = self.tracing.narrowed {
            return recorder.first_uses_since(mark, MOST_USES_IN_A_BUILTIN);
        }
        self.tracing.scopes.last().map_or_else(Uses::new, |scope| recorder.uses_since(scope.mark))
    }

    pub fn instance_id(&self, id: StructId) -> Option<InstanceId> {
        if let Owner::Instance(instance) = self.heap.owner(id) { Some(instance) } else { None }
    }

    /// Makes the records that follow name the present `self` and `other`. In a struct they keep the enclosing instance.
    fn update_context(&mut self) {
        let Some(this) = self.instance_id(self.this) else { return };
        let other = self.instance_id(self.other);
        let object = self.heap.instance_slot(self.this).map(|slot| self.host.object_of(slot));
        if let Some(Recorder { context, .. }) = &mut self.recorder {
            context.this = Some(this);
            context.other = other;
            context.object = object;
        }
    }

    pub(super) fn restore_context(&mut self, context: Option<Context>) {
        if let Some(recorder) = &mut self.recorder
            && let Some(context) = context
        {
            recorder.context = context;
        }
    }

    pub(super) fn run_recorded_code(
        &mut self,
        function: FunctionId,
        event: Option<Event>,
        opening: Kind,
    ) -> Result<Value> {
        let Some(recorder) = &mut self.recorder else { return self.run_nested(function, None, &[], false) };
        let context = recorder.context;
        let at = recorder.at;
        let depth = recorder.depth();
        recorder.context = Context { event, this: None, other: None, object: None, ..context };
        recorder.at = Some(Position { source: self.program.function(function).source, line: 1 });
        self.update_context();
        self.open_record(opening)?;
        let result = self.run_nested(function, None, &[], false);
        if let Some(recorder) = &mut self.recorder {
            recorder.context = context;
            recorder.at = at;
            recorder.close_to(depth);
        }
        result
    }

    /// Runs the frame that was just entered from Rust.
    pub(super) fn run_traced(&mut self, floor: usize, announce: bool) -> Result<Value> {
        if let Err(fault) = self.open_scope(announce, None) {
            self.unwind(fault, floor)?;
        }
        self.run::<true>(floor)
    }

    /// `run_traced` for the console's code, whose first `shared` locals are its caller's and are recorded as those.
    pub(super) fn run_traced_as_caller(&mut self, floor: usize, shared: usize) -> Result<Value> {
        if let Err(fault) = self.open_scope(false, None) {
            self.unwind(fault, floor)?;
        }
        if let [.., caller, own] = &mut self.tracing.scopes[..]
            && shared > 0
        {
            own.call = caller.call;
            let (outer, inner) = self.tracing.locals.split_at_mut(own.locals);
            inner[..shared].clone_from_slice(&outer[caller.locals..][..shared]);
        }
        self.run::<true>(floor)
    }

    /// Takes note of what the console has made of the running call's locals. The writes have their records already.
    pub(super) fn refresh_traced_locals(&mut self, locals: &[Value]) {
        let Some(first) = self.tracing.scopes.last().map(|scope| scope.locals) else { return };
        for (index, &value) in locals.iter().enumerate() {
            self.tracing.locals[first + index] = self.datum(value);
        }
    }

    /// Starts tracing the frame that was just entered. `arguments` is their first register and their count
    /// in the caller, if script code made the call.
    pub(super) fn open_scope(&mut self, announce: bool, arguments: Option<(Reg, u16)>) -> Result<()> {
        let Some(&frame) = self.frames.last() else { return Ok(()) };
        let parameters = usize::from(frame.function.parameters);
        let uses = match arguments {
            Some((first, count)) => self.take_operand_uses(first, count),
            None => vec![self.uses_for_call_from_rust(); parameters],
        };
        let Some(recorder) = &self.recorder else { return Ok(()) };
        let tracing = &mut self.tracing;
        tracing.calls = tracing.calls.wrapping_add(1);
        let call = tracing.calls;
        let first_local = tracing.locals.len();
        tracing.scopes.push(TracedCall {
            call,
            depth: recorder.depth() + usize::from(announce),
            mark: recorder.mark(),
            locals: first_local,
            operands: tracing.operands.len(),
            announced: announce,
            outer_context: recorder.context,
            outer_at: recorder.at,
            outer_narrowed: tracing.narrowed.take(),
        });
        tracing.locals.resize(first_local + frame.function.locals.len(), Datum::Unset);
        if !announce {
            return Ok(());
        }
        self.update_context();
        self.open_record(Kind::Call { name: frame.function.name })?;
        let mut uses = uses.into_iter();
        for (index, &name) in frame.function.locals[..parameters].iter().enumerate() {
            let new = self.datum(Value(self.stack[frame.base as usize + index].get()));
            self.tracing.locals[first_local + index] = new.clone();
            let place = Place { owner: Owner::Local(call), slot: Slot::Name(name) };
            let uses = uses.next().unwrap_or_default();
            self.emit(Kind::Write { place, old: Datum::Unset, new, cause: Cause::Parameter, uses })?;
        }
        Ok(())
    }

    /// What goes into each parameter of a function that a built-in or the engine calls.
    fn uses_for_call_from_rust(&mut self) -> Uses {
        if self.tracing.narrowed.is_none() {
            return self.statement_uses();
        }
        let uses = self.tracing.callback_uses.take().unwrap_or_else(|| self.statement_uses());
        self.tracing.callback_uses = Some(uses.clone());
        uses
    }

    /// What went into each of the `count` registers from `first`.
    pub(super) fn take_operand_uses(&mut self, first: Reg, count: u16) -> Vec<Uses> {
        let mut uses = vec![Uses::new(); count.into()];
        for PendingOperand { register, mark } in self.tracing.take_operands(count.into()).into_iter().rev() {
            let taken = self.recorder().map(|recorder| recorder.take_since(mark));
            if let Some(operand) = uses.get_mut(usize::from(register.0.wrapping_sub(first.0))) {
                *operand = taken.unwrap_or_default();
            }
        }
        uses
    }

    /// Ends the trace of the running frame, which is about to return `value`.
    pub(super) fn note_return(&mut self, value: Value) -> Result<()> {
        if !self.tracing.scopes.last().is_some_and(|scope| scope.announced) {
            self.close_scope();
            return Ok(());
        }
        let kind = Kind::Return { value: self.datum(value), uses: self.statement_uses() };
        let Some(recorder) = self.recorder() else { return Ok(()) };
        let returned = recorder.emit(kind)?;
        // Closing forgets the call's values, and the result must outlast that.
        self.close_scope();
        if let Some(recorder) = self.recorder() {
            recorder.push_value(returned);
        }
        Ok(())
    }

    pub(super) fn close_scope(&mut self) {
        let Some(scope) = self.tracing.scopes.pop() else { return };
        let Some(recorder) = &mut self.recorder else { return };
        recorder.close_to(scope.depth - usize::from(scope.announced));
        recorder.forget_since(scope.mark);
        recorder.context = scope.outer_context;
        recorder.at = scope.outer_at;
        self.tracing.narrowed = scope.outer_narrowed;
        self.tracing.locals.truncate(scope.locals);
        self.tracing.operands.truncate(scope.operands);
    }

    #[inline(never)]
    pub(super) fn invoke_traced(&mut self, native: NativeId, arguments: &[Value], operands: usize) -> Result<Value> {
        let first_operand = self.tracing.take_operands(operands).first().map(|operand| operand.mark);
        let mark = first_operand.unwrap_or_else(|| self.recorder_mark());
        let recorded = arguments.iter().map(|&argument| self.brief_datum(argument)).collect();
        let outer = self.tracing.narrowed.replace(mark);
        let outer_callback_uses = self.tracing.callback_uses.take();
        let result = self.invoke(native, arguments);
        self.tracing.callback_uses = outer_callback_uses;
        let gave_stand_in = std::mem::take(&mut self.tracing.gave_stand_in);
        let result = result?;
        self.tracing.narrowed = outer;
        let signature = self.builtins.catalog.signature(native);
        let shown = self.datum(result);
        if let Some(recorder) = &mut self.recorder {
            let name = signature.name;
            let stubbed = signature.stub.is_some() || gave_stand_in;
            let uses = recorder.take_since(mark);
            recorder.emit_value(Kind::Builtin {
                name,
                arguments: recorded,
                result: shown,
                stubbed,
                effect: signature.effect,
                uses,
            })?;
        }
        Ok(result)
    }

    /// For a built-in that is modelled, but not for this call: the trace marks the call as a stub's.
    pub fn give_stand_in(&mut self) {
        self.tracing.gave_stand_in = self.traced;
    }

    /// A local of the running call, and its value.
    #[inline]
    fn local(&self, local: Reg) -> Option<(Place, Value)> {
        let frame = self.frames.last()?;
        let scope = self.tracing.scopes.last()?;
        let index = usize::from(local.0);
        let place = Place { owner: Owner::Local(scope.call), slot: Slot::Name(frame.function.locals[index]) };
        Some((place, Value(self.stack[frame.base as usize + index].get())))
    }

    #[inline]
    pub(super) fn note_local_read(&mut self, local: Reg) -> Result<()> {
        let Some((place, value)) = self.local(local) else { return Ok(()) };
        self.note_read(place, value, None)
    }

    /// The register has changed already, so the old value comes from the trace's own copy.
    #[inline]
    pub(super) fn note_local_write(&mut self, local: Reg) -> Result<()> {
        let Some((place, value)) = self.local(local) else { return Ok(()) };
        let new = self.datum(value);
        let first_local = self.tracing.scopes.last().map_or(0, |scope| scope.locals);
        let old = std::mem::replace(&mut self.tracing.locals[first_local + usize::from(local.0)], new.clone());
        self.emit_write(place, old, new, Cause::Assignment)
    }

    #[inline]
    pub(super) fn probe(&mut self, probe: Probe) -> Result<()> {
        let opening = match probe {
            Probe::ReadLocal(local) => return self.note_local_read(local),
            Probe::WroteLocal(local) => return self.note_local_write(local),
            Probe::Operand(register) => {
                let mark = self.recorder_mark();
                self.tracing.operands.push(PendingOperand { register, mark });
                return Ok(());
            }
            Probe::EarlierOperand(register) => {
                let mark = self.tracing.scopes.last().map_or(0, |scope| scope.mark);
                self.tracing.operands.push(PendingOperand { register, mark });
                return Ok(());
            }
            Probe::FieldStart => {
                self.tracing.narrowed = self.tracing.take_operands(1).first().map(|operand| operand.mark);
                return Ok(());
            }
            Probe::FieldEnd => {
                if let Some(mark) = self.tracing.narrowed.take()
                    && let Some(recorder) = self.recorder()
                {
                    recorder.forget_since(mark);
                }
                return Ok(());
            }
            Probe::Resume { line, depth } => {
                self.resume(line, depth);
                return Ok(());
            }
            Probe::Line { line, depth } => {
                self.resume(line, depth);
                Kind::Line
            }
            Probe::Visit { line, depth } => {
                self.resume(line, depth);
                self.update_context();
                Kind::Visit
            }
            Probe::With { target } => {
                let count = self.withs.last().map_or(0, |with| self.members.len() - with.start) as u32;
                Kind::With { target, count, uses: self.statement_uses() }
            }
            Probe::Branch { construct, taken, test, opens } => {
                let branch = Kind::Branch { construct, taken, test, uses: self.statement_uses() };
                if !opens {
                    return self.emit(branch);
                }
                branch
            }
        };
        self.open_record(opening)
    }

    /// Closes the records nested deeper than `depth`, and forgets the values computed so far.
    #[inline]
    fn resume(&mut self, line: u32, depth: u16) {
        if let Some(frame) = self.frames.last()
            && let Some(scope) = self.tracing.scopes.last()
            && let Some(recorder) = &mut self.recorder
        {
            recorder.close_to(scope.depth + usize::from(depth));
            recorder.forget_since(scope.mark);
            recorder.at = Some(Position { source: frame.function.source, line });
            self.tracing.operands.truncate(scope.operands);
            self.tracing.narrowed = None;
        }
    }
}
