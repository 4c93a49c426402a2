//! Records for the trace, log lines and errors.
//!
//! The recorder keeps a stack of the values that later records may use. A `mark` is a height of that stack, and the
//! values above it are the operands of whatever is recorded next. Untraced, none of this does anything.

use std::sync::Arc;

use super::{Fault, Vm, VmResult, Watcher};
use crate::base::{Name, Position, Span};
use crate::gdscript::value::Value;
use crate::trace::{
    Cause, Construct, Datum, GdScriptError, GdScriptHelp, Kind, Owner, Place, RuntimeError, Slot, Uses,
};

const LISTED_ERRORS: usize = 100;
/// Godot outlives a stack overflow, so a recursion that branches would meet them for ever.
const OUTLIVED_OVERFLOWS: u32 = 8;
/// What an error costs, beyond a tick for each byte of its wording.
const ERROR_TICKS: usize = 100;
/// What a line of the log costs, beyond two ticks for each byte.
const PRINT_TICKS: usize = 300;

impl Vm<'_> {
    #[inline]
    pub fn tracing(&self) -> bool {
        self.recorder.is_some()
    }

    #[inline]
    pub(super) fn tracing_writes(&self) -> bool {
        self.recorder.is_some() || self.watcher.is_some()
    }

    pub(super) fn position(&self) -> Option<Position> {
        self.state.call_stack.last().map(|frame| frame.at)
    }

    #[inline]
    fn record(&mut self, role: Role, kind: impl FnOnce(&mut Self) -> Kind) -> VmResult<()> {
        if !self.tracing() {
            return Ok(());
        }
        let kind = kind(self);
        self.emit(role, kind)
    }

    #[inline(never)]
    fn emit(&mut self, role: Role, kind: Kind) -> VmResult<()> {
        let at = self.position();
        if let Some(recorder) = &mut self.recorder {
            recorder.at = at;
            match role {
                Role::Plain => recorder.emit(kind)?,
                Role::Opens => recorder.open(kind)?,
                Role::Value => recorder.emit_value(kind)?,
            };
        }
        Ok(())
    }

    #[inline]
    pub(super) fn note(&mut self, kind: impl FnOnce(&mut Self) -> Kind) -> VmResult<()> {
        self.record(Role::Plain, kind)
    }

    #[inline]
    pub(super) fn note_value(&mut self, kind: impl FnOnce(&mut Self) -> Kind) -> VmResult<()> {
        self.record(Role::Value, kind)
    }

    pub(super) fn open_phase(&mut self) -> VmResult<()> {
        self.record(Role::Opens, |_| Kind::Phase)
    }

    #[inline]
    pub(super) fn open_call(&mut self, name: Name) -> VmResult<()> {
        self.record(Role::Opens, |_| Kind::Call { name })
    }

    #[inline]
    pub(super) fn open_line(&mut self, line: u32) -> VmResult<()> {
        self.move_to(line);
        if self.hook.is_some() {
            self.reach_hook()?;
        }
        self.record(Role::Opens, |_| Kind::Line)
    }

    #[inline]
    pub(super) fn move_to(&mut self, line: u32) {
        if let Some(frame) = self.state.call_stack.last_mut() {
            frame.at.line = line;
        }
    }

    /// Takes the values since `mark` as the test's.
    #[inline]
    pub(super) fn open_branch(&mut self, construct: Construct, taken: bool, test: Span, mark: usize) -> VmResult<()> {
        self.record(Role::Opens, |vm| Kind::Branch { construct, taken, test, uses: vm.take_uses(mark) })
    }

    #[inline]
    pub(super) fn depth(&self) -> usize {
        self.recorder.as_ref().map_or(0, |recorder| recorder.depth())
    }

    #[inline]
    pub(super) fn close_to(&mut self, depth: usize) {
        if let Some(recorder) = &mut self.recorder {
            recorder.close_to(depth);
        }
    }

    #[inline]
    pub(super) fn mark(&self) -> usize {
        self.recorder.as_ref().map_or(0, |recorder| recorder.mark())
    }

    #[inline]
    pub(super) fn forget(&mut self, mark: usize) {
        if let Some(recorder) = &mut self.recorder {
            recorder.forget_since(mark);
        }
    }

    pub fn operands(&self) -> usize {
        self.operands
    }

    pub(super) fn uses(&self, mark: usize) -> Uses {
        self.recorder.as_ref().map(|recorder| recorder.uses_since(mark)).unwrap_or_default()
    }

    pub(super) fn take_uses(&mut self, mark: usize) -> Uses {
        self.recorder.as_mut().map(|recorder| recorder.take_since(mark)).unwrap_or_default()
    }

    pub(super) fn restore_uses(&mut self, uses: &Uses) {
        if let Some(recorder) = &mut self.recorder {
            for &seq in uses {
                recorder.push_value(seq);
            }
        }
    }

    /// Of the values since `mark`, keeps only the latest.
    pub(super) fn keep_last_use(&mut self, mark: usize) {
        if let Some(recorder) = &mut self.recorder
            && let Some(&last) = recorder.take_since(mark).last()
        {
            recorder.push_value(last);
        }
    }

    pub(super) fn datum(&self, value: Option<&Value>) -> Datum {
        match value {
            Some(Value::String(text) | Value::StringName(text)) if self.wants_whole_text() => {
                Datum::text(text.as_str())
            }
            Some(value) => self.inspector().datum(value),
            None => Datum::Unset,
        }
    }

    pub(super) fn wants_whole_text(&self) -> bool {
        self.recorder.as_ref().is_some_and(|recorder| recorder.wants_whole_text())
    }

    pub(super) fn local_place(&self, local: usize) -> Place {
        let call = self.state.call_stack.last().map_or(0, |frame| frame.call);
        Place { owner: Owner::Local(call), slot: Slot::Name(self.local(local).name) }
    }

    #[inline]
    pub(super) fn note_local_read(&mut self, local: usize, value: &Value) -> VmResult<()> {
        self.note_value(|vm| Kind::Read { place: vm.local_place(local), value: vm.datum(Some(value)), through: None })
    }

    #[inline]
    pub(super) fn note_local_write(
        &mut self,
        local: usize,
        old: Option<&Value>,
        cause: Cause,
        uses: impl FnOnce(&Self) -> Uses,
    ) -> VmResult<()> {
        self.note(|vm| {
            let new = vm.datum(vm.state.locals[vm.locals_start() + local].as_ref());
            Kind::Write { place: vm.local_place(local), old: vm.datum(old), new, cause, uses: uses(vm) }
        })
    }

    pub(super) fn place(&self, owner: &Value, slot: impl FnOnce(&Self) -> Slot) -> Option<Place> {
        Some(Place { owner: Owner::Heap(self.heap().handle(owner)?), slot: slot(self) })
    }

    #[inline]
    pub fn note_read(&mut self, owner: &Value, slot: impl FnOnce(&Self) -> Slot, value: &Value) -> VmResult<()> {
        if self.tracing()
            && let Some(place) = self.place(owner, slot)
        {
            self.note_value(|vm| Kind::Read { place, value: vm.datum(Some(value)), through: None })?;
        }
        Ok(())
    }

    /// Notes that all of a value was used, if it is an array or a dictionary.
    #[inline]
    pub fn note_contents_read(&mut self, value: &Value) -> VmResult<()> {
        match value {
            Value::Array(..) | Value::Dictionary(_) => self.note_read(value, |_| Slot::Whole, value),
            _ => Ok(()),
        }
    }

    /// `change` is the old value and the new one; none where there is no such cell.
    #[inline]
    pub fn note_write(
        &mut self,
        owner: &Value,
        slot: impl FnOnce(&Self) -> Slot,
        change: [Option<&Value>; 2],
        cause: Cause,
    ) -> VmResult<()> {
        if self.tracing_writes()
            && let Some(place) = self.place(owner, slot)
        {
            self.emit_write(place, change.map(|value| self.datum(value)), cause)?;
        }
        Ok(())
    }

    pub(super) fn emit_write(&mut self, place: Place, [old, new]: [Datum; 2], cause: Cause) -> VmResult<()> {
        let at = self.position();
        let uses = self.uses(self.operands);
        match &mut self.watcher {
            Some(Watcher { name, recorder }) if place.slot == Slot::Name(*name) => {
                recorder.at = at;
                recorder.emit(Kind::Write { place, old, new, cause, uses })?;
                Ok(())
            }
            _ => self.note(|_| Kind::Write { place, old, new, cause, uses }),
        }
    }

    /// Notes that a new container was filled from the operands.
    pub fn note_made(&mut self, container: &Value) -> VmResult<()> {
        self.note_write(container, |_| Slot::Whole, [None, Some(container)], Cause::Builtin)
    }

    /// Runs a built-in's change to all of a container, and notes it.
    pub fn change_whole_container<T>(
        &mut self,
        container: &Value,
        change: impl FnOnce(&mut Self) -> VmResult<T>,
    ) -> VmResult<T> {
        let old = self.tracing().then(|| self.datum(Some(container)));
        let result = change(self)?;
        if let Some(old) = old
            && let Some(place) = self.place(container, |_| Slot::Whole)
        {
            self.emit_write(place, [old, self.datum(Some(container))], Cause::Builtin)?;
        }
        Ok(result)
    }

    pub fn print(&mut self, mut text: String) -> VmResult<()> {
        text.insert_str(0, &std::mem::take(&mut self.state.partial_line));
        self.spend(PRINT_TICKS + text.len() * 2)?;
        (self.log)(&text);
        self.note(|vm| Kind::Log { text: Arc::new(text), uses: vm.uses(vm.operands) })
    }

    /// Puts a line in the trace, and not in the log.
    pub fn note_text(&mut self, text: String) -> VmResult<()> {
        self.note(|_| Kind::Note { text: Arc::new(text), rule: None })
    }

    pub(super) fn note_error(&mut self, error: &GdScriptError) -> VmResult<()> {
        self.note_value(|vm| Kind::Error { error: Arc::new(error.clone().into()), uses: vm.uses(vm.operands) })
    }

    pub(super) fn report(&mut self, error: GdScriptError, help: Option<String>) -> VmResult<()> {
        self.spend(ERROR_TICKS + error.to_string().len())?;
        self.note_error(&error)?;
        self.error_count += 1;
        if self.is_listing_errors() {
            self.errors.push(RuntimeError { kind: error.into(), help, stack: self.inspector().stack() });
        }
        Ok(())
    }

    pub(super) fn is_listing_errors(&self) -> bool {
        self.errors.len() < LISTED_ERRORS
    }

    /// Reports an error of the engine's own, after which the function goes on with an empty result.
    pub fn report_and_go_on<T: Default>(&mut self, error: GdScriptError) -> VmResult<T> {
        self.report(error, None)?;
        Ok(T::default())
    }

    /// Only the first overflow is listed, as each brings a stack of `depth` calls.
    pub(super) fn report_overflow(&mut self, depth: usize) -> VmResult<()> {
        self.overflows += 1;
        match self.overflows {
            1 => self.report(GdScriptError::StackOverflow, Some(GdScriptHelp::CallDepth(depth).to_string())),
            ..=OUTLIVED_OVERFLOWS => self.note_error(&GdScriptError::StackOverflow),
            _ => Err(Box::new(Fault::Fatal(GdScriptError::RepeatedStackOverflow { depth }))),
        }
    }
}

enum Role {
    Plain,
    /// Later records nest in it.
    Opens,
    /// Later records may use it.
    Value,
}
