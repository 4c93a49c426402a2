//! Arrays: making them, and changing them in place.

mod callbacks;
mod search;

use super::arguments::{Selection, from_either_end, index_from_zero, non_negative, spend_items};
use super::costs;
use super::records::{self, LocateCell};
use super::sorting::{sort, sort_naturally};
use crate::base::{Limit, PagedVec};
use crate::gml::{ANY, ArrayId, Builtins, Fault, Heap, Host, Result, Value, ValueKind, Vm};
use crate::profile::CopyPastEnd;
use crate::trace::{Effect, GmlError, Slot, Wanted};

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Arrays");
    builtins.function("array_create", 0..=2, create);
    builtins.function("array_length array_length_1d", 1..=1, |vm, args| length(vm, args[0]).map(Value::from));
    builtins.function("array_height_2d", 1..=1, |vm, args| {
        let rows = length(vm, args[0])?;
        Ok(if is_flat(vm.heap, args[0]) { rows.min(1) } else { rows }.into())
    });
    builtins.function("array_length_2d", 2..=2, row_length);
    builtins.function("array_get", 2..=2, get).effect(Effect::Fetches);
    builtins.function("array_set", 3..=3, |vm, args| {
        let index = index_from_zero(vm, args[1])?.ok_or_else(|| vm.expected(Wanted::Index, args[1]))?;
        vm.set_item(vm.array(args[0])?, index, args[2]).map(|()| Value::UNDEFINED)
    });
    builtins.function("array_first", 1..=1, |vm, args| read(vm, vm.array(args[0])?, 0)).effect(Effect::Fetches);
    builtins
        .function("array_last", 1..=1, |vm, args| {
            let id = vm.array(args[0])?;
            read(vm, id, vm.heap.array(id).len().saturating_sub(1))
        })
        .effect(Effect::Fetches);
    declare_changes(builtins);
    declare_orders(builtins);
    search::declare(builtins);
    callbacks::declare(builtins);
}

fn declare_changes<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("array_push", 1..=ANY, push_all);
    builtins.function("array_pop", 1..=1, pop).effect(Effect::Fetches);
    builtins.function("array_shift", 1..=1, shift).effect(Effect::Fetches);
    builtins.function("array_insert", 3..=ANY, |vm, args| {
        let id = vm.array(args[0])?;
        splice(vm, id, from_either_end(vm.heap.array(id).len(), vm.int(args[1])?), 0, &args[2..])
    });
    builtins.function("array_delete", 3..=3, delete);
    builtins.function("array_resize", 2..=2, resize);
    builtins.function("array_copy", 5..=5, copy);
    builtins.function("array_concat", 1..=ANY, concat);
}

fn declare_orders<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("array_sort", 2..=2, sort_in_place);
    builtins.function("array_reverse", 1..=3, |vm, args| copied(vm, args, reversed));
    builtins.function("array_reverse_ext", 1..=3, |vm, args| in_place(vm, args, reversed));
    builtins.function("array_shuffle", 1..=3, |vm, args| copied(vm, args, shuffled)).effect(Effect::Random);
    builtins.function("array_shuffle_ext", 1..=3, |vm, args| in_place(vm, args, shuffled));
}

fn create(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    // GameMaker keeps the low 32 bits of an int64.
    let length = match args.first().map(|&length| vm.heap.kind(length)) {
        Some(ValueKind::Int(int)) => (int as i32).max(0) as usize,
        Some(_) => non_negative(vm, args[0])?,
        None => 0,
    };
    vm.limits.check(Limit::ArrayLength, length)?;
    vm.make_room(length * size_of::<Value>())?;
    vm.new_array(PagedVec::filled(args.get(1).copied().unwrap_or(Value::ZERO), length))
}

fn row_length(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let row = match (args[0].as_array(), index_from_zero(vm, args[1])?) {
        (Some(_), Some(0)) if is_flat(vm.heap, args[0]) => Some(args[0]),
        (Some(id), Some(row)) => vm.heap.array(id).get(row),
        _ => None,
    };
    length(vm, row.unwrap_or_default()).map(Value::from)
}

fn get(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = vm.array(args[0])?;
    let index = vm.int(args[1])?;
    let length = vm.heap.array(id).len();
    match usize::try_from(index) {
        Ok(index) if index < length => read(vm, id, index),
        _ => Err(Fault::error(GmlError::IndexOutOfRange { index, length })),
    }
}

fn push_all(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = vm.array(args[0])?;
    for &item in &args[1..] {
        push(vm, id, item)?;
    }
    Ok(Value::UNDEFINED)
}

fn pop(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = vm.array(args[0])?;
    let Some(item) = vm.heap.array_mut(id).pop() else { return Ok(Value::UNDEFINED) };
    let index = vm.heap.array(id).len();
    records::read(vm, cell(id, index), Some(item))?;
    records::wrote(vm, cell(id, index), Some(item), None)?;
    Ok(item)
}

fn shift(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = vm.array(args[0])?;
    let first = read(vm, id, 0)?;
    splice(vm, id, 0, 1, &[])?;
    Ok(first)
}

fn delete(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = vm.array(args[0])?;
    let selection = Selection::within(vm, vm.heap.array(id).len(), &args[1..])?;
    if selection.count == 0 { Ok(Value::UNDEFINED) } else { splice(vm, id, selection.lowest(), selection.count, &[]) }
}

fn resize(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = vm.array(args[0])?;
    let length = non_negative(vm, args[1])?;
    let added = length.saturating_sub(vm.heap.array(id).len());
    vm.limits.check(Limit::ArrayLength, length)?;
    vm.make_room(added * size_of::<Value>())?;
    vm.reserve_items(length, added)?;
    rewrite(vm, id, |items| items.resize(length, Value::ZERO))
}

fn copy(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let destination = vm.array(args[0])?;
    let source = vm.array(args[2])?;
    let start = from_either_end(vm.heap.array(destination).len(), vm.int(args[1])?);
    let length = vm.heap.array(source).len();
    let selection = match vm.library.rules.copy_past_end {
        CopyPastEnd::Nothing => Selection::within(vm, length, &args[3..])?,
        CopyPastEnd::LastItem => Selection::clamped(vm, length, &args[3..])?,
    };
    let copied = select(vm, source, selection)?;
    overwrite(vm, destination, start..usize::MAX, copied).map(|_| Value::UNDEFINED)
}

fn concat(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let mut joined = Vec::new();
    for &array in args {
        vm.limits.check(Limit::ArrayLength, joined.len() + vm.heap.array(vm.array(array)?).len())?;
        joined.extend(items(vm, array)?);
    }
    vm.new_array(joined)
}

fn sort_in_place(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let mut sorted = kept_items(vm, args[0], &[])?;
    if vm.is_callable(args[1]) {
        sort(&mut sorted, |a, b| vm.call(args[1], &[a, b]).and_then(|order| Ok(vm.int(order)? > 0)))?;
    } else {
        sort_naturally(vm, &mut sorted, vm.truth(args[1])?, |item| item)?;
    }
    vm.reserve_items(sorted.len(), 0)?;
    rewrite(vm, vm.array(args[0])?, |items| *items = sorted.into())
}

fn cell(id: ArrayId, index: usize) -> impl LocateCell {
    move |heap: &Heap| (heap.array_handle(id), Slot::Index(index as u32))
}

fn read(vm: &mut Vm<'_, impl Host>, id: ArrayId, index: usize) -> Result<Value> {
    records::read(vm, cell(id, index), vm.heap.array(id).get(index))
}

/// 0 for what is no array.
#[inline]
fn length(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<usize> {
    let Some(id) = value.as_array() else { return Ok(0) };
    records::read_whole(vm, |heap| heap.array_handle(id))?;
    Ok(vm.heap.array(id).len())
}

/// Before 2.3 every array had two dimensions, and one with a single index was its first row.
fn is_flat(heap: &Heap, value: Value) -> bool {
    let Some(id) = value.as_array() else { return true };
    let items = heap.array(id);
    let is_row = |index| items.get(index).is_some_and(|item| item.as_array().is_some());
    // Rows that were never written hold 0, but the write that sized the array left a row at its end.
    !is_row(0) && !is_row(items.len().saturating_sub(1))
}

#[inline]
pub fn push(vm: &mut Vm<'_, impl Host>, id: ArrayId, item: Value) -> Result<()> {
    let index = vm.heap.array(id).len();
    vm.reserve_items(index + 1, 1)?;
    vm.heap.array_mut(id).push(item);
    records::wrote(vm, cell(id, index), None, Some(item))
}

fn rewrite(vm: &mut Vm<'_, impl Host>, id: ArrayId, change: impl FnOnce(&mut PagedVec<Value>)) -> Result<Value> {
    records::rewrite(vm, vm.heap.array_handle(id), |vm| vm.datum(id.into()), |vm| change(vm.heap.array_mut(id)))
}

/// Replaces `removed` items from `start`. A start past the end fills the gap with 0.
fn splice(vm: &mut Vm<'_, impl Host>, id: ArrayId, start: usize, removed: usize, inserted: &[Value]) -> Result<Value> {
    let length = vm.heap.array(id).len();
    let padded = length.max(start);
    vm.reserve_items(padded.saturating_add(inserted.len()), (padded - length).saturating_add(inserted.len()))?;
    vm.spend(vm.heap.array(id).moved_by_splice(start) / costs::SHIFTED_ITEMS_PER_STEP)?;
    spend_items(vm, padded - length)?;
    rewrite(vm, id, |items| {
        items.resize(padded, Value::ZERO);
        items.splice(start, removed, inserted);
    })
}

/// Writes items one by one, and gives how many.
fn overwrite(
    vm: &mut Vm<'_, impl Host>,
    id: ArrayId,
    at: impl Iterator<Item = usize>,
    items: Vec<Value>,
) -> Result<Value> {
    let count = items.len();
    for (index, item) in at.zip(items) {
        vm.set_item(id, index, item)?;
    }
    Ok(count.into())
}

fn select(vm: &mut Vm<'_, impl Host>, id: ArrayId, selection: Selection) -> Result<Vec<Value>> {
    spend_items(vm, selection.count)?;
    records::read_whole(vm, |heap| heap.array_handle(id))?;
    Ok(selection.indices().filter_map(|index| vm.heap.array(id).get(index)).collect())
}

/// An array, and what an optional offset and length select of it.
fn selection_of(vm: &Vm<'_, impl Host>, array: Value, bounds: &[Value]) -> Result<(ArrayId, Selection)> {
    let id = vm.array(array)?;
    Ok((id, Selection::clamped(vm, vm.heap.array(id).len(), bounds)?))
}

pub fn items(vm: &mut Vm<'_, impl Host>, array: Value) -> Result<Vec<Value>> {
    let (id, selection) = selection_of(vm, array, &[])?;
    select(vm, id, selection)
}

/// The selected items, safe from the collector even if script code then empties the array.
pub fn kept_items(vm: &mut Vm<'_, impl Host>, array: Value, bounds: &[Value]) -> Result<Vec<Value>> {
    let (id, selection) = selection_of(vm, array, bounds)?;
    let part = select(vm, id, selection)?;
    for &item in &part {
        vm.keep(item);
    }
    Ok(part)
}

/// The items to call a function with. An offset past the end passes none.
pub fn call_arguments(vm: &mut Vm<'_, impl Host>, array: Value, bounds: &[Value]) -> Result<Vec<Value>> {
    let id = vm.array(array)?;
    select(vm, id, Selection::within(vm, vm.heap.array(id).len(), bounds)?)
}

type Rearrange<H> = fn(&mut Vm<'_, H>, Vec<Value>) -> Result<Vec<Value>>;

/// For `f(array, offset, length)`, which returns a new array.
fn copied<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], rearrange: Rearrange<H>) -> Result<Value> {
    let (id, selection) = selection_of(vm, args[0], &args[1..])?;
    let selected = select(vm, id, selection)?;
    let rearranged = rearrange(vm, selected)?;
    vm.new_array(rearranged)
}

/// For `f_ext(array, offset, length)`, which writes back over what it selected.
fn in_place<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], rearrange: Rearrange<H>) -> Result<Value> {
    let (id, selection) = selection_of(vm, args[0], &args[1..])?;
    let selected = select(vm, id, selection)?;
    let rearranged = rearrange(vm, selected)?;
    overwrite(vm, id, selection.indices(), rearranged)
}

fn reversed(_: &mut Vm<'_, impl Host>, mut items: Vec<Value>) -> Result<Vec<Value>> {
    items.reverse();
    Ok(items)
}

fn shuffled(vm: &mut Vm<'_, impl Host>, mut items: Vec<Value>) -> Result<Vec<Value>> {
    vm.spend(items.len())?;
    vm.library.shuffle(&mut items);
    Ok(items)
}
