//! The records of what the engine does itself.

mod touches;

use std::sync::Arc;

use smallvec::SmallVec;

use super::Vm;
use super::fields::Field;
use super::world::World;
use crate::base::Name;
use crate::gml::{Clue, InstanceSlot, Result, Value};
use crate::profile::Rule;
use crate::trace::{Cause, Change, Context, Datum, Event, Interest, Kind, Owner, Place, Seq, SkipReason, Slot, Uses};

/// A kind of change to an instance's built-in variables: why it is made, from which of them, and to which.
#[derive(Clone, Copy)]
pub struct FieldChange<'a> {
    pub cause: Cause,
    pub reads: &'a [Field],
    pub writes: &'a [Field],
}

impl<'a> FieldChange<'a> {
    pub const fn new(cause: Cause, reads: &'a [Field], writes: &'a [Field]) -> Self {
        Self { cause, reads, writes }
    }

    /// What the running built-in does with its arguments.
    pub const fn of_builtin(writes: &'a [Field]) -> Self {
        Self::new(Cause::Builtin, &[], writes)
    }
}

/// A record that holds others, such as a phase or a pass. It goes into the trace only once something happens in it.
#[derive(Clone, Copy)]
#[must_use]
pub struct Heading {
    /// The trace's depth outside it.
    depth: usize,
}

/// Only for a full trace.
pub fn begin_heading(vm: &mut Vm, kind: Kind) -> Heading {
    let depth = vm.recorder().map_or(0, |recorder| recorder.depth()) + vm.host.running.headings.len();
    vm.host.running.headings.push(kind);
    Heading { depth }
}

/// It takes none for a run that is not traced in full.
#[inline]
pub fn end_heading(vm: &mut Vm, heading: Option<Heading>) {
    let Some(heading) = heading else { return };
    let was_opened = vm.host.running.headings.pop().is_none();
    if was_opened && let Some(recorder) = vm.recorder() {
        recorder.close_to(heading.depth);
    }
}

/// Call it before anything that may make a record.
#[inline]
pub fn open_headings(vm: &mut Vm) -> Result<()> {
    if vm.host.running.headings.is_empty() {
        return Ok(());
    }
    for heading in std::mem::take(&mut vm.host.running.headings) {
        if let Some(recorder) = vm.recorder() {
            recorder.open(heading)?;
        }
    }
    Ok(())
}

pub fn emit(vm: &mut Vm, kind: Kind) -> Result<()> {
    open_headings(vm)?;
    vm.emit(kind)
}

/// These go to a search for them alone too, which runs the untraced code.
pub fn emit_voice_or_message(vm: &mut Vm, kind: impl FnOnce() -> Kind) -> Result<()> {
    if vm.is_traced() {
        return emit(vm, kind());
    }
    if let Some(recorder) = vm.any_recorder().filter(|recorder| recorder.interest() == Interest::VoicesAndMessages) {
        recorder.emit(kind())?;
    }
    Ok(())
}

/// Outside events, a record about an instance names it as `self`.
fn emit_about(vm: &mut Vm, slot: InstanceSlot, kind: Kind) -> Result<Option<Seq>> {
    open_headings(vm)?;
    let instance = &vm.host.instances[slot];
    let at = vm.position();
    let this = Some(instance.id);
    let object = Some(instance.object());
    let Some(recorder) = vm.any_recorder() else { return Ok(None) };
    let outer = recorder.context;
    recorder.at = at;
    if at.is_none() {
        recorder.context = Context { this, object, ..outer };
    }
    let seq = recorder.emit(kind)?;
    recorder.context = outer;
    Ok(Some(seq))
}

pub fn note(vm: &mut Vm, rule: Option<Rule>, text: impl FnOnce(&World) -> String) -> Result<()> {
    if vm.is_traced() {
        emit(vm, Kind::Note { text: Arc::new(text(vm.host)), rule })?;
    }
    Ok(())
}

#[inline]
pub fn skipped(vm: &mut Vm, slot: InstanceSlot, event: Event, reason: SkipReason, rule: Option<Rule>) -> Result<()> {
    if vm.is_traced() {
        emit_about(vm, slot, Kind::Skipped { instance: vm.host.instances[slot].id, event: Some(event), reason, rule })?;
    }
    Ok(())
}

pub fn lifecycle(vm: &mut Vm, slot: InstanceSlot, change: Change) -> Result<()> {
    if vm.wants_creations() {
        let instance = &vm.host.instances[slot];
        emit_about(vm, slot, Kind::Lifecycle { instance: instance.id, object: instance.object(), change })?;
    }
    Ok(())
}

fn place(world: &World, slot: InstanceSlot, field: Field) -> Place {
    Place { owner: Owner::Instance(world.instances[slot].id), slot: field.slot() }
}

/// Records a new instance's position.
pub fn initial_writes(vm: &mut Vm, slot: InstanceSlot) -> Result<()> {
    for &field in Field::POSITION {
        wrote(vm, slot, field, None, Cause::Initial)?;
    }
    Ok(())
}

/// Records a write that has been made. `old` is none for an instance that was not there.
#[inline]
pub fn wrote(vm: &mut Vm, slot: InstanceSlot, field: Field, old: Option<Value>, cause: Cause) -> Result<()> {
    touches::note_changes(vm, slot, &[FieldChange::new(cause, &[], &[field])]);
    if vm.any_recorder().is_some() && vm.recorder_for(field.name()).is_some() {
        let place = place(vm.host, slot, field);
        let old = old.map_or(Datum::Unset, |old| vm.datum(old));
        let new = vm.datum(field.get(vm.host, slot));
        let uses = vm.statement_uses();
        emit_about(vm, slot, Kind::Write { place, old, new, cause, uses })?;
    }
    Ok(())
}

/// Records that the engine has changed a built-in variable of the whole game.
pub fn wrote_global(vm: &mut Vm, name: &str, old: Value, new: Value) -> Result<()> {
    vm.heap.notes.add(Clue::ENGINE_GLOBAL);
    if vm.any_recorder().is_some() {
        let name = Name::from(name);
        if vm.recorder_for(name).is_some() {
            vm.trace_write(Place { owner: Owner::Global, slot: Slot::Name(name) }, vm.datum(old), vm.datum(new))?;
        }
    }
    Ok(())
}

/// Records that the running built-in's result depends on these.
pub fn reads(vm: &mut Vm, slot: InstanceSlot, fields: &[Field]) -> Result<()> {
    if vm.is_traced() {
        for &field in fields {
            vm.trace_read(place(vm.host, slot, field), vm.datum(field.get(vm.host, slot)))?;
        }
    }
    Ok(())
}

/// Makes a change, and records each variable that it changed.
#[inline(always)]
pub fn apply<T>(
    vm: &mut Vm,
    slot: InstanceSlot,
    kinds: &[FieldChange],
    change: impl FnOnce(&mut World) -> T,
) -> Result<T> {
    touches::note_changes(vm, slot, kinds);
    if vm.any_recorder().is_none() {
        return Ok(change(vm.host));
    }
    let before = values_before(vm, slot, kinds);
    let result = change(vm.host);
    record_changes(vm, slot, kinds, &before)?;
    Ok(result)
}

/// The values of each kind's reads and then its writes; empty if the tracer wants none of the writes.
#[inline(never)]
fn values_before(vm: &mut Vm, slot: InstanceSlot, kinds: &[FieldChange]) -> SmallVec<[Value; 16]> {
    let mut written = kinds.iter().flat_map(|kind| kind.writes);
    if !written.any(|field| vm.recorder_for(field.name()).is_some()) {
        return SmallVec::new();
    }
    let fields = kinds.iter().flat_map(|kind| kind.reads.iter().chain(kind.writes));
    fields.map(|field| field.get(vm.host, slot)).collect()
}

#[inline(never)]
fn record_changes(vm: &mut Vm, slot: InstanceSlot, kinds: &[FieldChange], mut before: &[Value]) -> Result<()> {
    for kind in kinds {
        let Some((own, rest)) = before.split_at_checked(kind.reads.len() + kind.writes.len()) else { break };
        record_change(vm, slot, kind, own)?;
        before = rest;
    }
    Ok(())
}

fn record_change(vm: &mut Vm, slot: InstanceSlot, kind: &FieldChange, before: &[Value]) -> Result<()> {
    let (read_values, old_values) = before.split_at(kind.reads.len());
    // The reads are recorded once, and only if something changed.
    let mut recorded_reads: Option<Uses> = None;
    for (&field, &old) in kind.writes.iter().zip(old_values) {
        let new = field.get(vm.host, slot);
        if new == old || vm.recorder_for(field.name()).is_none() {
            continue;
        }
        let uses = match &recorded_reads {
            Some(uses) => uses.clone(),
            None => recorded_reads.insert(record_reads(vm, slot, kind.reads, read_values)?).clone(),
        };
        let place = place(vm.host, slot, field);
        let write = Kind::Write { place, old: vm.datum(old), new: vm.datum(new), cause: kind.cause, uses };
        emit_about(vm, slot, write)?;
    }
    Ok(())
}

fn record_reads(vm: &mut Vm, slot: InstanceSlot, fields: &[Field], values: &[Value]) -> Result<Uses> {
    let mut uses = vm.statement_uses();
    if vm.is_traced() {
        for (&field, &value) in fields.iter().zip(values) {
            let read = Kind::Read { place: place(vm.host, slot, field), value: vm.datum(value), through: None };
            uses.extend(emit_about(vm, slot, read)?);
        }
    }
    Ok(uses)
}
