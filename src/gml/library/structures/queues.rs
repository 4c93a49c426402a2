//! `ds_stack` and `ds_queue`.

use std::collections::VecDeque;

use super::{Reader, Structure, StructureId, Writer, declare_collection, indexed};
use crate::base::{Footprint, PagedVec, allocation};
use crate::gml::{ANY, Builtins, Heap, Host, Result, Value, Vm};
use crate::trace::{Effect, Slot};

/// GameMaker writes a queue's spare room too, and grows it by this much.
const QUEUE_BLOCK: usize = 16;

#[derive(Clone, Default)]
pub struct Stack(PagedVec<Value>);

#[derive(Clone, Default)]
pub struct Queue {
    values: VecDeque<Value>,
    /// How many have left. A value keeps its slot in the trace as it moves up the queue.
    served: u32,
}

impl Queue {
    fn slot(&self, index: usize) -> Slot {
        Slot::Index(self.served.wrapping_add(index as u32))
    }
}

impl Footprint for Stack {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        self.0.bytes_beyond(older.map(|older| &older.0))
    }
}

impl Footprint for Queue {
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        allocation::list::<Value>(self.values.len())
    }
}

impl Structure for Stack {
    const FORMAT: u32 = 103;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn cells(&self, _: &Heap) -> impl Iterator<Item = (Slot, Value)> {
        indexed(self.values())
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.0.iter()
    }

    fn write(&self, writer: &mut Writer<'_>) -> Option<()> {
        writer.count(self.len()).values(self.values())
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        Some(Self(reader.counted_values()?.into()))
    }
}

impl Structure for Queue {
    const FORMAT: u32 = 203;

    fn len(&self) -> usize {
        self.values.len()
    }

    fn cells(&self, _: &Heap) -> impl Iterator<Item = (Slot, Value)> {
        self.values().enumerate().map(|(index, value)| (self.slot(index), value))
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.values.iter().copied()
    }

    fn write(&self, writer: &mut Writer<'_>) -> Option<()> {
        let room = self.len().next_multiple_of(QUEUE_BLOCK);
        let padded = self.values().chain(std::iter::repeat(Value::ZERO)).take(room);
        // The end, the start and the size of the storage.
        writer.count(self.len()).count(0).count(room).values(padded)
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let end = reader.count()?;
        let start = reader.count()?;
        Some(Self { values: reader.counted_values()?.into_iter().take(end).skip(start).collect(), served: 0 })
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    declare_collection::<H, Stack>(builtins);
    builtins.function("ds_stack_push", 1..=ANY, push);
    builtins.function("ds_stack_top", 1..=1, top).effect(Effect::Fetches);
    builtins.function("ds_stack_pop", 1..=1, pop).effect(Effect::Fetches);
    declare_collection::<H, Queue>(builtins);
    builtins.function("ds_queue_enqueue", 1..=ANY, enqueue);
    builtins
        .function("ds_queue_head", 1..=1, |vm, args| peek(vm, StructureId::find(vm, args[0])?, 0))
        .effect(Effect::Fetches);
    builtins
        .function("ds_queue_tail", 1..=1, |vm, args| {
            let queue = StructureId::<Queue>::find(vm, args[0])?;
            peek(vm, queue, queue.get(vm).len().saturating_sub(1))
        })
        .effect(Effect::Fetches);
    builtins.function("ds_queue_dequeue", 1..=1, dequeue).effect(Effect::Fetches);
}

fn push(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let stack = StructureId::<Stack>::find(vm, args[0])?;
    stack.grow(vm, args.len() - 1)?;
    for (&value, index) in args[1..].iter().zip(stack.get(vm).len() as u32..) {
        stack.edit(vm).0.push(value);
        stack.wrote(vm, |_| Slot::Index(index), None, Some(value))?;
    }
    Ok(Value::UNDEFINED)
}

fn pop(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let stack = StructureId::<Stack>::find(vm, args[0])?;
    let value = top(vm, args)?;
    let old = stack.edit(vm).0.pop();
    let index = stack.get(vm).len() as u32;
    if old.is_some() {
        stack.wrote(vm, |_| Slot::Index(index), old, None)?;
    }
    Ok(value)
}

fn enqueue(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let queue = StructureId::<Queue>::find(vm, args[0])?;
    queue.grow(vm, args.len() - 1)?;
    for &value in &args[1..] {
        let slot = queue.get(vm).slot(queue.get(vm).len());
        queue.edit(vm).values.push_back(value);
        queue.wrote(vm, |_| slot, None, Some(value))?;
    }
    Ok(Value::UNDEFINED)
}

fn dequeue(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let queue = StructureId::<Queue>::find(vm, args[0])?;
    let value = peek(vm, queue, 0)?;
    let slot = queue.get(vm).slot(0);
    let edited = queue.edit(vm);
    if edited.values.pop_front().is_some() {
        edited.served = edited.served.wrapping_add(1);
        queue.wrote(vm, |_| slot, Some(value), None)?;
    }
    Ok(value)
}

fn top(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let stack = StructureId::<Stack>::find(vm, args[0])?;
    let index = stack.get(vm).len().saturating_sub(1);
    stack.read(vm, |_| Slot::Index(index as u32), stack.get(vm).0.get(index))
}

fn peek(vm: &mut Vm<'_, impl Host>, queue: StructureId<Queue>, index: usize) -> Result<Value> {
    let slot = queue.get(vm).slot(index);
    queue.read(vm, |_| slot, queue.get(vm).values.get(index).copied())
}
