//! The variables of structs, instances and `global`, by name.

use std::sync::Arc;

use ecow::EcoString;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::arguments::{call_back, non_negative, optional, text_argument};
use super::costs;
use super::records;
use crate::base::Footprint;
use crate::base::allocation;
use crate::gml::{Builtins, Heap, Host, Method, Result, Role, StructId, Value, ValueKind, Vm};
use crate::trace::{Datum, Effect, Owner, Wanted};

/// The default depth of `variable_clone`, and its greatest, which bounds the recursion.
const CLONE_DEPTH: usize = 128;
/// A name's "hash" is this plus its position among those hashed, so no two names share one.
const FIRST_HASH: usize = 100_000;

#[derive(Clone, Default)]
pub struct Reflection {
    /// The names that `variable_get_hash` has numbered.
    hashed: Arc<IndexSet<EcoString, FxBuildHasher>>,
    hashed_bytes: usize,
}

impl Footprint for Reflection {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        if older.is_some_and(|older| Arc::ptr_eq(&older.hashed, &self.hashed)) { 0 } else { self.hashed_bytes }
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Structs and variables");
    builtins
        .function("struct_get variable_struct_get variable_instance_get", 2..=2, |vm, args| by_name(vm, args, get))
        .effect(Effect::Fetches);
    builtins.function("struct_set variable_struct_set variable_instance_set", 3..=3, |vm, args| by_name(vm, args, set));
    builtins.function("struct_exists variable_struct_exists variable_instance_exists", 2..=2, |vm, args| {
        by_name(vm, args, exists)
    });
    builtins.function("struct_remove variable_struct_remove", 2..=2, |vm, args| by_name(vm, args, remove));
    builtins
        .function("variable_global_get", 1..=1, |vm, args| by_name(vm, &[Heap::GLOBAL.into(), args[0]], get))
        .effect(Effect::Fetches);
    builtins
        .function("variable_global_set", 2..=2, |vm, args| by_name(vm, &[Heap::GLOBAL.into(), args[0], args[1]], set));
    builtins.function("variable_global_exists", 1..=1, |vm, args| by_name(vm, &[Heap::GLOBAL.into(), args[0]], exists));
    builtins.function("variable_get_hash", 1..=1, hash);
    builtins.function("struct_get_from_hash", 2..=2, |vm, args| by_hash(vm, args, get)).effect(Effect::Fetches);
    builtins.function("struct_set_from_hash", 3..=3, |vm, args| by_hash(vm, args, set));
    builtins.function("struct_exists_from_hash", 2..=2, |vm, args| by_hash(vm, args, exists));
    builtins.function("struct_remove_from_hash", 2..=2, |vm, args| by_hash(vm, args, remove));
    builtins.function("struct_get_names variable_struct_get_names variable_instance_get_names", 1..=1, field_names);
    builtins.function(
        "struct_names_count variable_struct_names_count variable_instance_names_count",
        1..=1,
        field_count,
    );
    builtins.function("struct_foreach", 2..=2, for_each_field);
    builtins.function("variable_clone", 1..=2, variable_clone).effect(Effect::PassesNumber);
}

fn field_names(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let fields = fields_of(vm, args[0])?;
    let names: Vec<Value> = fields.into_iter().map(|(name, _)| vm.heap.new_text(name)).collect();
    vm.new_array(names)
}

fn field_count(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    Ok(match holder(vm, args[0])? {
        Some(id) => vm.heap.fields(id).len().into(),
        None => (-1).into(),
    })
}

fn for_each_field(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    for (name, value) in fields_of(vm, args[0])? {
        let name = vm.heap.new_text(name);
        call_back(vm, args[1], &[name, value])?;
    }
    Ok(Value::UNDEFINED)
}

fn variable_clone(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let depth = optional(args, 1).map_or(Ok(CLONE_DEPTH), |depth| non_negative(vm, depth))?;
    clone(vm, args[0], depth.min(CLONE_DEPTH), &mut FxHashMap::default())
}

/// None for an instance that does not exist, which these functions put up with.
fn holder(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<Option<StructId>> {
    match vm.holder(value) {
        None if vm.heap.number(value).is_none() => Err(vm.expected(Wanted::StructOrInstance, value)),
        found => Ok(found),
    }
}

fn fields_of(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<Vec<(EcoString, Value)>> {
    match holder(vm, value)? {
        Some(id) => named_fields(vm, id),
        None => Ok(Vec::new()),
    }
}

/// A struct's own fields, safe from the collector while script code runs.
pub fn named_fields(vm: &mut Vm<'_, impl Host>, id: StructId) -> Result<Vec<(EcoString, Value)>> {
    if let Owner::Heap(handle) = vm.heap.owner(id) {
        records::read_whole(vm, |_| handle)?;
    }
    let fields = vm.heap.fields(id).to_vec();
    let bytes = fields.iter().map(|&(key, _)| vm.heap.key_name(key).len() + costs::NAMED_ENTRY_BYTES).sum();
    vm.spend_bytes(bytes)?;
    Ok(fields.into_iter().map(|(key, value)| (vm.heap.key_name(key).into(), vm.keep(value))).collect())
}

/// Something done to one variable, with the arguments after its name.
type Access<H> = fn(&mut Vm<'_, H>, Option<StructId>, &str, &[Value]) -> Result<Value>;

#[inline]
fn by_name<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], access: Access<H>) -> Result<Value> {
    let name = text_argument(vm, args[1])?;
    let id = holder(vm, args[0])?;
    access(vm, id, &name, &args[2..])
}

fn by_hash<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], access: Access<H>) -> Result<Value> {
    let index = non_negative(vm, args[1])?.checked_sub(FIRST_HASH);
    let name = index.and_then(|index| vm.library.reflection.hashed.get_index(index)).cloned();
    let name = name.ok_or_else(|| vm.expected(Wanted::NameHash, args[1]))?;
    vm.spend_bytes(name.len())?;
    let id = holder(vm, args[0])?;
    access(vm, id, &name, &args[2..])
}

fn hash(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let name = text_argument(vm, args[0])?;
    let reflection = &mut vm.library.reflection;
    if let Some(index) = reflection.hashed.get_index_of(&name) {
        return Ok((FIRST_HASH + index).into());
    }
    let bytes = name.len() + 2 * size_of::<EcoString>() + allocation::table::<usize>(1);
    reflection.hashed_bytes += bytes;
    vm.heap.charge(bytes);
    let (index, _) = Arc::make_mut(&mut reflection.hashed).insert_full(name);
    Ok((FIRST_HASH + index).into())
}

fn get(vm: &mut Vm<'_, impl Host>, id: Option<StructId>, name: &str, _: &[Value]) -> Result<Value> {
    let Some(id) = id else { return Ok(Value::UNDEFINED) };
    Ok(vm.get_named(id, name)?.unwrap_or_default())
}

fn exists(vm: &mut Vm<'_, impl Host>, id: Option<StructId>, name: &str, _: &[Value]) -> Result<Value> {
    let Some(id) = id else { return Ok(Value::FALSE) };
    Ok(vm.get_named(id, name)?.is_some().into())
}

fn set(vm: &mut Vm<'_, impl Host>, id: Option<StructId>, name: &str, value: &[Value]) -> Result<Value> {
    if let Some(id) = id {
        vm.set_named(id, name, value[0])?;
    }
    Ok(Value::UNDEFINED)
}

fn remove(vm: &mut Vm<'_, impl Host>, id: Option<StructId>, name: &str, _: &[Value]) -> Result<Value> {
    if let Some(id) = id
        && let Some(key) = vm.heap.find_key(name)
        && let Some(old) = vm.heap.remove_field(id, key)
        && vm.wants_writes_to(key)
    {
        vm.trace_write(vm.field_place(id, key), vm.datum(old), Datum::Unset)?;
    }
    Ok(Value::UNDEFINED)
}

/// Whatever is reached twice is cloned once, so that the clone has the shape of the original.
fn clone(
    vm: &mut Vm<'_, impl Host>,
    value: Value,
    depth: usize,
    clones: &mut FxHashMap<Value, Value>,
) -> Result<Value> {
    if let Some(&done) = clones.get(&value) {
        return Ok(done);
    }
    match vm.heap.kind(value) {
        ValueKind::Array(original) => {
            let copy = vm.heap.new_array(Vec::new());
            clones.insert(value, copy.into());
            for item in vm.heap.array(original).to_vec() {
                let item = clone_member(vm, item, depth, clones)?;
                super::arrays::push(vm, copy, item)?;
            }
            Ok(copy.into())
        }
        ValueKind::Struct(original) if vm.heap.role(original) == Role::Plain => {
            let copy = vm.heap.new_struct();
            vm.heap.set_static_parent(copy, vm.heap.static_parent(original));
            clones.insert(value, copy.into());
            for (key, field) in vm.heap.fields(original).to_vec() {
                let field = clone_member(vm, field, depth, clones)?;
                vm.set_field(copy, key, field)?;
            }
            Ok(copy.into())
        }
        ValueKind::Method(id) => {
            // A method that is bound to a cloned struct is bound anew to the clone. Any other is shared.
            let method = vm.heap.method(id);
            let this = method.this.and_then(|this| clones.get(&this.into())?.as_struct());
            Ok(if this.is_some() { vm.heap.new_method(Method { this, ..method }).into() } else { value })
        }
        _ => Ok(value),
    }
}

/// At depth 0 a member is shared, except that a method still follows its struct.
fn clone_member(
    vm: &mut Vm<'_, impl Host>,
    member: Value,
    depth: usize,
    clones: &mut FxHashMap<Value, Value>,
) -> Result<Value> {
    vm.spend(1)?;
    if depth == 0 && member.as_method().is_none() {
        return Ok(member);
    }
    clone(vm, member, depth.saturating_sub(1), clones)
}
