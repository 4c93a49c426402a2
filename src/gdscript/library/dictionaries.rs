//! Dictionary.

use super::arrays::{check_writable, duplicate, native_name, pinned_items, script_of, type_number};
use super::{Args, Family, Table, globals};
use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{BaseType, DeclaredType, Type, Value};
use crate::trace::CollectionChange::{Moves, Removes};
use crate::trace::{Cause, GdScriptError};

type ElementType = fn(DeclaredType) -> BaseType;

pub fn declare(table: &mut Table) {
    declare_typing(table);
    let mut methods = table.of(Family::Of(Type::Dictionary));
    methods.function("size", size);
    methods.function("is_empty", |vm, args| Ok(size(vm, args)? == 0));
    methods.function("has(Variant)", |vm, args| Ok(look_up(vm, args, args.get(0))?.is_some()));
    methods.function("has_all(Array)", has_all);
    methods.function("get(Variant Variant?)", |vm, args| {
        Ok(look_up(vm, args, args.get(0))?.unwrap_or_else(|| args.get(1).clone()))
    });
    methods.function("get_or_add(Variant Variant?)", get_or_add);
    methods.function("set(Variant Variant)", |vm, args| set(vm, args, args.get(0), args.get(1)));
    methods.function("erase(Variant)", erase).changes(Removes);
    methods.action("clear", clear).changes(Removes);
    methods.function("keys", |vm, args| keys_or_values(vm, args, vm.type_of(args.this).key, |(key, _)| key));
    methods.function("values", |vm, args| keys_or_values(vm, args, vm.type_of(args.this).item, |(_, value)| value));
    methods.function("find_key(Variant)", find_key);
    methods.action("merge(Dictionary bool?)", |vm, args| merge(vm, args, args.flag_or(1, false)));
    methods.function("merged(Dictionary bool?)", merged);
    methods.action("assign(Dictionary)", assign).changes(Moves);
    methods.function("duplicate(bool?)", |vm, args| duplicate(vm, args.this, args.flag_or(0, false), 0));
    methods.function("duplicate_deep(int?)", |vm, args| duplicate(vm, args.this, true, 0));
    methods.function("recursive_equal(Dictionary int)", |vm, args| vm.equivalent(args.this, args.get(0)));
    methods.function("hash", |vm, args| globals::hash(vm, args.this));
    methods.function("is_read_only", |vm, args| Ok(vm.is_read_only(args.this)));
    methods.action("make_read_only", |vm, args| {
        vm.state.heap.dictionaries[args.this_dictionary()].read_only = true;
        Ok(())
    });
}

fn declare_typing(table: &mut Table) {
    let mut methods = table.of(Family::Of(Type::Dictionary));
    methods.function("is_typed", |vm, args| Ok(vm.type_of(args.this).has_element_types()));
    methods.function("is_same_typed(Dictionary)", |vm, args| Ok(vm.type_of(args.this) == vm.type_of(args.get(0))));
    let sides: [(&str, ElementType); 2] = [("key", |ty| ty.key), ("value", |ty| ty.item)];
    for (side, element_type) in sides {
        let part = move |vm: &Vm<'_>, dictionary: &Value| element_type(vm.type_of(dictionary));
        methods.function(&format!("is_typed_{side}"), move |vm, args| Ok(part(vm, args.this) != BaseType::Any));
        methods.function(&format!("is_same_typed_{side}(Dictionary)"), move |vm, args| {
            Ok(part(vm, args.this) == part(vm, args.get(0)))
        });
        methods.function(&format!("get_typed_{side}_builtin"), move |vm, args| Ok(type_number(part(vm, args.this))));
        methods.function(&format!("get_typed_{side}_class_name"), move |vm, args| {
            Ok(native_name(vm, part(vm, args.this)))
        });
        methods.function(&format!("get_typed_{side}_script"), move |vm, args| Ok(script_of(part(vm, args.this))));
    }
}

fn size(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<usize> {
    vm.note_contents_read(args.this)?;
    Ok(vm.heap().dictionaries[args.this_dictionary()].len())
}

fn look_up(vm: &mut Vm<'_>, args: Args<'_>, key: &Value) -> VmResult<Option<Value>> {
    let found = vm.entry(args.this_dictionary(), key)?;
    if found.is_none() {
        // That a key is missing is a fact about the whole dictionary.
        vm.note_contents_read(args.this)?;
    }
    Ok(found)
}

fn has_all(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<bool> {
    for key in pinned_items(vm, args.on(0))? {
        if look_up(vm, args, &key)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn get_or_add(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    if let Some(value) = look_up(vm, args, args.get(0))? {
        return Ok(value);
    }
    set(vm, args, args.get(0), args.get(1))?;
    Ok(args.get(1).clone())
}

fn find_key(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let id = args.this_dictionary();
    let mut next = vm.heap().dictionaries[id].entry_from(0);
    while let Some((position, (key, value))) = next {
        if vm.equivalent(&value, args.get(0))? {
            return Ok(key);
        }
        next = vm.heap().dictionaries[id].entry_from(position + 1);
    }
    Ok(Value::Nil)
}

fn keys_or_values(
    vm: &mut Vm<'_>,
    args: Args<'_>,
    item_type: BaseType,
    pick: fn((Value, Value)) -> Value,
) -> VmResult<Value> {
    vm.note_contents_read(args.this)?;
    let items = vm.entries(args.this_dictionary())?.into_iter().map(pick).collect();
    vm.new_typed_array(Type::Array, item_type, items)
}

fn set(vm: &mut Vm<'_>, args: Args<'_>, key: &Value, value: &Value) -> VmResult<bool> {
    if !check_writable(vm, args.this)? {
        return Ok(false);
    }
    if vm.set_entry(args.this_dictionary(), key.clone(), value.clone(), Cause::Builtin)? {
        return Ok(true);
    }
    let [key, value, dictionary] = [key, value, args.this].map(|value| vm.described_type(value));
    vm.report_and_go_on(GdScriptError::WrongEntryType { key, value, dictionary })
}

fn erase(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<bool> {
    let key = vm.element(Type::Array, vm.type_of(args.this).key, args.get(0).clone())?;
    if !check_writable(vm, args.this)? {
        return Ok(false);
    }
    let Some(key) = key else { return Ok(false) };
    let reduced = vm.key_of(&key)?;
    let Some(old) = vm.state.heap.dictionaries[args.this_dictionary()].remove(&reduced) else { return Ok(false) };
    vm.note_write(args.this, |vm| vm.inspector().key_slot(&key), [Some(&old), None], Cause::Builtin)?;
    Ok(true)
}

fn clear(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    if !check_writable(vm, args.this)? || vm.heap().dictionaries[args.this_dictionary()].len() == 0 {
        return Ok(());
    }
    vm.change_whole_container(args.this, |vm| {
        vm.state.heap.dictionaries[args.this_dictionary()].clear();
        Ok(())
    })
}

pub fn merge(vm: &mut Vm<'_>, args: Args<'_>, overwrite: bool) -> VmResult<()> {
    vm.note_contents_read(args.get(0))?;
    for (key, value) in vm.entries(args.dictionary(0))? {
        let reduced = vm.key_of(&key)?;
        if overwrite || vm.heap().dictionaries[args.this_dictionary()].get(&reduced).is_none() {
            set(vm, args, &key, &value)?;
        }
    }
    Ok(())
}

fn merged(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let copy = duplicate(vm, args.this, false, 0)?;
    merge(vm, Args { this: &copy, ..args }, args.flag_or(1, false))?;
    Ok(copy)
}

fn assign(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    // A copy, as the argument may be the receiver, which is cleared next.
    let source = [duplicate(vm, args.get(0), false, 0)?];
    clear(vm, args)?;
    merge(vm, Args { values: &source, ..args }, true)
}
