//! Searching and comparing arrays, and arrays as sets.

use rustc_hash::FxHashSet;

use super::{copied, in_place, items, select, selection_of};
use crate::base::Limit;
use crate::gml::library::arguments::{flag, reserve_bytes};
use crate::gml::library::costs;
use crate::gml::library::records::read_whole;
use crate::gml::library::types::{ValueKey, spend_comparing};
use crate::gml::{ANY, Builtins, Host, Result, Text, Value, Vm};

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("array_get_index", 2..=4, |vm, args| Ok(index_of(vm, args)?.map_or((-1).into(), Value::from)));
    builtins.function("array_contains", 2..=4, |vm, args| Ok(index_of(vm, args)?.is_some().into()));
    builtins.function("array_contains_ext", 2..=5, contains_several);
    builtins.function("array_equals", 2..=2, equals);
    builtins.function("array_unique", 1..=3, |vm, args| copied(vm, args, unique));
    builtins.function("array_unique_ext", 1..=3, |vm, args| in_place(vm, args, unique));
    builtins.function("array_union", 1..=ANY, union);
    builtins.function("array_intersection", 1..=ANY, intersection);
}

fn union(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let mut all = Vec::new();
    for &array in args {
        all.extend(items(vm, array)?);
        vm.limits.check(Limit::ArrayLength, all.len())?;
    }
    let union = unique(vm, all)?;
    vm.new_array(union)
}

fn intersection(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let mut common = items(vm, args[0]).and_then(|first| unique(vm, first))?;
    for &array in &args[1..] {
        let other = items(vm, array).and_then(|other| unique(vm, other))?;
        let present: FxHashSet<_> =
            other.into_iter().map(|item| ValueKey::with_text(vm.heap, item, Text::as_str)).collect();
        common.retain(|&item| present.contains(&ValueKey::with_text(vm.heap, item, Text::as_str)));
    }
    vm.new_array(common)
}

fn index_of(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Option<usize>> {
    let (id, selection) = selection_of(vm, args[0], &args[2..])?;
    spend_comparing(vm, args[1], selection.count)?;
    read_whole(vm, |heap| heap.array_handle(id))?;
    let items = vm.heap.array(id);
    Ok(selection.indices().find(|&index| items.get(index).is_some_and(|item| vm.heap.equal(item, args[1]))))
}

/// To match all, a value that is wanted twice must be there twice.
fn contains_several(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let (id, selection) = selection_of(vm, args[0], args.get(3..).unwrap_or_default())?;
    let mut unmatched = select(vm, id, selection)?;
    let needs_all = flag(vm, args, 2)?;
    for wanted in items(vm, args[1])? {
        spend_comparing(vm, wanted, unmatched.len() + costs::ONE_STEP_OF_ITEMS)?;
        match unmatched.iter().position(|&item| vm.heap.equal(item, wanted)) {
            Some(index) if needs_all => {
                unmatched.swap_remove(index);
            }
            Some(_) => return Ok(Value::TRUE),
            None if needs_all => return Ok(Value::FALSE),
            None => {}
        }
    }
    Ok(needs_all.into())
}

/// Compares nested arrays too. Each pair is looked at once, so arrays that hold themselves are no trouble.
fn equals(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let (Some(left), Some(right)) = (args[0].as_array(), args[1].as_array()) else { return Ok(Value::FALSE) };
    read_whole(vm, |heap| heap.array_handle(left))?;
    read_whole(vm, |heap| heap.array_handle(right))?;
    let mut pending = vec![(left, right)];
    let mut seen = FxHashSet::default();
    while let Some((first, second)) = pending.pop() {
        let length = vm.heap.array(first).len();
        if length != vm.heap.array(second).len() {
            return Ok(Value::FALSE);
        }
        vm.limits.check(Limit::ArrayLength, seen.len())?;
        for index in 0..length {
            let a = vm.heap.array(first).get(index).unwrap_or_default();
            let b = vm.heap.array(second).get(index).unwrap_or_default();
            spend_comparing(vm, a, costs::ONE_STEP_OF_ITEMS)?;
            if let (Some(a), Some(b)) = (a.as_array(), b.as_array()) {
                if seen.insert((a, b)) {
                    pending.push((a, b));
                }
            } else if !vm.heap.equal(a, b) {
                return Ok(Value::FALSE);
            }
        }
    }
    Ok(Value::TRUE)
}

fn unique(vm: &mut Vm<'_, impl Host>, items: Vec<Value>) -> Result<Vec<Value>> {
    reserve_bytes(vm, items.len() * size_of::<ValueKey>())?;
    for &item in &items {
        spend_comparing(vm, item, costs::ITEMS_PER_SET_INSERTION)?;
    }
    let mut seen = FxHashSet::default();
    Ok(items.into_iter().filter(|&item| seen.insert(ValueKey::with_text(vm.heap, item, Text::as_str))).collect())
}
