//! Array and the packed arrays: the methods that change the items.
//!
//! A change to one item, or at the end, is traced as a write of that item. Any other is a write of the whole array.

use super::arrays::{check_writable, checked_index, find_item, length, pinned_items, read_item};
use super::constants::{ERR_INVALID_PARAMETER, OK};
use super::random::random_below;
use super::{Args, Family, Table};
use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{DeclaredType, Type, Value};
use crate::trace::CollectionChange::{Appends, Moves, Overwrites, Removes};
use crate::trace::{Cause, GdScriptError, Slot};

pub fn declare(table: &mut Table) {
    let mut any = table.of(Family::Sequence);
    // A packed array's `append` returns whether it failed. Array's own, below, returns nothing.
    any.function("append|push_back(Variant)", |vm, args| append(vm, args).map(|appended| !appended)).changes(Appends);
    any.function("insert(int Variant)", |vm, args| insert(vm, args, args.int(0), args.get(1)).map(error_code))
        .changes(Moves);
    any.function("erase(Variant)", erase).changes(Removes);
    any.function("resize(int)", |vm, args| resize(vm, args, args.int(0)).map(error_code)).changes(Moves);
    any.action("clear", |vm, args| resize(vm, args, 0).map(drop)).changes(Removes);
    any.action("remove_at(int)", |vm, args| remove(vm, args, args.int(0)).map(drop)).changes(Removes);
    any.action("set(int Variant)", set).changes(Overwrites);
    any.action("append_array(Self)", append_array).changes(Appends);
    any.action("fill(Variant)", fill).changes(Overwrites);
    any.action("reverse", |vm, args| rearrange(vm, args, |items| items.reverse())).changes(Moves);
    let mut array = table.of(Family::Of(Type::Array));
    array.action("append|push_back(Variant)", |vm, args| append(vm, args).map(drop)).changes(Appends);
    array.action("push_front(Variant)", |vm, args| insert(vm, args, 0, args.get(0)).map(drop)).changes(Moves);
    array.action("erase(Variant)", |vm, args| erase(vm, args).map(drop)).changes(Removes);
    array.function("pop_back", |vm, args| pop(vm, args, -1)).changes(Removes);
    array.function("pop_front", |vm, args| pop(vm, args, 0)).changes(Removes);
    array.function("pop_at(int)", |vm, args| pop(vm, args, args.int(0))).changes(Removes);
    array.action("assign(Array)", assign).changes(Moves);
    array.action("shuffle", shuffle).changes(Moves);
}

fn error_code(succeeded: bool) -> i64 {
    if succeeded { OK } else { ERR_INVALID_PARAMETER }
}

/// A value as an item for the receiver, if it is writable and takes it.
fn converted_item(vm: &mut Vm<'_>, args: Args<'_>, value: &Value) -> VmResult<Option<Value>> {
    if !check_writable(vm, args.this)? {
        return Ok(None);
    }
    vm.checked_element(args.this.kind(), vm.type_of(args.this).item, value.clone(), args.name)
}

/// Another array's items, as items for the receiver.
fn converted_items(vm: &mut Vm<'_>, args: Args<'_>, other: &Value) -> VmResult<Option<Vec<Value>>> {
    let items = pinned_items(vm, Args { this: other, ..args })?;
    match vm.elements(args.this.kind(), vm.type_of(args.this).item, items)? {
        None => vm.report_and_go_on(GdScriptError::InconvertibleItems {
            source_array: vm.described_type(other),
            target_array: vm.described_type(args.this),
        }),
        fitted => Ok(fitted),
    }
}

pub fn rearrange(vm: &mut Vm<'_>, args: Args<'_>, change: impl FnOnce(&mut Vec<Value>)) -> VmResult<()> {
    if !check_writable(vm, args.this)? {
        return Ok(());
    }
    vm.spend(length(vm, args) / 2)?;
    vm.change_whole_container(args.this, |vm| {
        change(&mut vm.state.heap.arrays[args.this_array()].items);
        Ok(())
    })
}

/// Adds or removes one item, which moves those after `index`.
fn add_or_remove_inside<T>(
    vm: &mut Vm<'_>,
    args: Args<'_>,
    index: usize,
    change: impl FnOnce(&mut Vec<Value>) -> T,
) -> VmResult<T> {
    vm.spend((length(vm, args) - index) / 16)?;
    vm.note_contents_read(args.this)?;
    vm.change_whole_container(args.this, |vm| Ok(change(&mut vm.state.heap.arrays[args.this_array()].items)))
}

fn append(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<bool> {
    insert(vm, args, length(vm, args) as i64, args.get(0))
}

/// Says whether it could.
fn insert(vm: &mut Vm<'_>, args: Args<'_>, index: i64, value: &Value) -> VmResult<bool> {
    let Some(value) = converted_item(vm, args, value)? else { return Ok(false) };
    let length = length(vm, args);
    // Two, as a growing `Vec` may hold as much again in reserve.
    vm.reserve_items(2, length + 1)?;
    if index == length as i64 {
        vm.state.heap.arrays[args.this_array()].items.push(value.clone());
        vm.note_write(args.this, |_| Slot::Index(length as u32), [None, Some(&value)], Cause::Builtin)?;
        return Ok(true);
    }
    let Some(index) = checked_index(vm, args, index)? else { return Ok(false) };
    add_or_remove_inside(vm, args, index, |items| items.insert(index, value))?;
    Ok(true)
}

fn set(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    // Both are checked, so that each can report its error.
    let index = checked_index(vm, args, args.int(0))?;
    let value = converted_item(vm, args, args.get(1))?;
    let Some(index) = index else { return Ok(()) };
    let Some(value) = value else { return Ok(()) };
    let old = std::mem::replace(&mut vm.state.heap.arrays[args.this_array()].items[index], value.clone());
    vm.note_write(args.this, |_| Slot::Index(index as u32), [Some(&old), Some(&value)], Cause::Builtin)
}

fn remove(vm: &mut Vm<'_>, args: Args<'_>, index: i64) -> VmResult<Value> {
    let is_writable = check_writable(vm, args.this)?;
    let Some(index) = checked_index(vm, args, index)? else { return Ok(Value::Nil) };
    if !is_writable {
        return Ok(Value::Nil);
    }
    let removed = read_item(vm, args, index as i64)?;
    if index + 1 < length(vm, args) {
        return add_or_remove_inside(vm, args, index, |items| items.remove(index));
    }
    vm.state.heap.arrays[args.this_array()].items.pop();
    vm.note_write(args.this, |_| Slot::Index(index as u32), [Some(&removed), None], Cause::Builtin)?;
    Ok(removed)
}

/// An empty array gives null, with no error about the index.
fn pop(vm: &mut Vm<'_>, args: Args<'_>, index: i64) -> VmResult<Value> {
    if length(vm, args) == 0 {
        check_writable(vm, args.this)?;
        return Ok(Value::Nil);
    }
    remove(vm, args, index)
}

/// Says whether the item was there.
fn erase(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<bool> {
    let Some(index) = find_item(vm, args.this, args.get(0), 0..usize::MAX)? else {
        check_writable(vm, args.this)?;
        return Ok(false);
    };
    remove(vm, args, index as i64)?;
    Ok(true)
}

fn resize(vm: &mut Vm<'_>, args: Args<'_>, size: i64) -> VmResult<bool> {
    let Ok(size) = usize::try_from(size) else { return vm.report_and_go_on(GdScriptError::NegativeArraySize) };
    let length = length(vm, args);
    let ty = args.this.kind().element().map_or(DeclaredType::of(vm.type_of(args.this).item), DeclaredType::from);
    if !check_writable(vm, args.this)? {
        return Ok(false);
    }
    if size == length {
        return Ok(true);
    }
    vm.reserve_items(size.saturating_sub(length), size)?;
    vm.change_whole_container(args.this, |vm| {
        let mut filler = Value::Nil;
        let items = &mut vm.state.heap.arrays[args.this_array()].items;
        items.truncate(size);
        items.reserve(size - items.len());
        for index in length..size {
            // New items may share one default, unless it is a container.
            if index == length || filler.holds_memory() {
                filler = vm.default_of(ty)?;
            }
            vm.state.heap.arrays[args.this_array()].items.push(filler.clone());
        }
        vm.spend(length.abs_diff(size) / 2)?;
        Ok(true)
    })
}

fn append_array(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let Some(more) = converted_items(vm, args, args.get(0))? else { return Ok(()) };
    if more.is_empty() || !check_writable(vm, args.this)? {
        return Ok(());
    }
    vm.reserve_items(more.len(), length(vm, args) + more.len())?;
    vm.change_whole_container(args.this, |vm| {
        vm.state.heap.arrays[args.this_array()].items.extend(more);
        Ok(())
    })
}

fn assign(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let Some(new) = converted_items(vm, args, args.get(0))? else { return Ok(()) };
    vm.reserve_items(new.len(), new.len())?;
    rearrange(vm, args, |items| *items = new)
}

fn fill(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let Some(value) = converted_item(vm, args, args.get(0))? else { return Ok(()) };
    rearrange(vm, args, |items| items.fill(value))
}

/// Fisher and Yates's shuffle.
fn shuffle(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let swaps: Vec<_> = (1..length(vm, args)).map(|last| (last, random_below(vm, last as u64 + 1) as usize)).collect();
    rearrange(vm, args, |items| {
        for (last, picked) in swaps.into_iter().rev() {
            items.swap(last, picked);
        }
    })
}
