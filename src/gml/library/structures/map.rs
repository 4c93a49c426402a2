//! `ds_map`. GameMaker promises no order for its keys; here they keep the order they were added in.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Item, Nested, Reader, Structure, StructureId, Writer, declare_collection};
use crate::base::{Footprint, allocation, clip};
use crate::gml::library::arguments::optional;
use crate::gml::library::arrays;
use crate::gml::library::types::{ValueKey, spend_comparing};
use crate::gml::{Builtins, Heap, Host, Result, Value, Vm};
use crate::trace::{Effect, Slot};

/// About what one entry takes in the two tables.
const ENTRY_BYTES: usize = 192;
const RECORDED_KEY_CHARACTERS: usize = 1000;

#[derive(Clone, Default)]
pub struct Map {
    /// Each item with its rank in `order`.
    items: FxHashMap<ValueKey, (u64, Item)>,
    /// Each key by its rank, which grows in the order of adding.
    order: BTreeMap<u64, (ValueKey, Value)>,
}

impl Map {
    pub fn entries(&self) -> impl Iterator<Item = (Value, Item)> {
        self.order.values().filter_map(|(value_key, key)| self.items.get(value_key).map(|&(_, item)| (*key, item)))
    }

    /// Gives the item that it replaced.
    pub fn insert(&mut self, value_key: ValueKey, key: Value, item: Item) -> Option<Item> {
        if let Some((_, held)) = self.items.get_mut(&value_key) {
            return Some(std::mem::replace(held, item));
        }
        let rank = self.order.last_key_value().map_or(0, |(last, _)| last + 1);
        self.order.insert(rank, (value_key.clone(), key));
        self.items.insert(value_key, (rank, item));
        None
    }

    fn remove(&mut self, value_key: &ValueKey) -> Option<Item> {
        let (rank, item) = self.items.remove(value_key)?;
        self.order.remove(&rank);
        Some(item)
    }
}

impl Footprint for Map {
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        allocation::table::<(ValueKey, (u64, Item))>(self.len())
            + allocation::tree::<(u64, (ValueKey, Value))>(self.len())
    }
}

impl Structure for Map {
    const FORMAT: u32 = 403;

    fn len(&self) -> usize {
        self.items.len()
    }

    fn cells(&self, heap: &Heap) -> impl Iterator<Item = (Slot, Value)> {
        self.entries().map(|(key, item)| (slot(key)(heap), item.value))
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.entries().flat_map(|(key, item)| [key, item.value])
    }

    fn write(&self, writer: &mut Writer<'_>) -> Option<()> {
        writer.count(self.len()).values(self.values())
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let mut map = Self::default();
        for _ in 0..reader.count()? {
            let key = reader.value()?;
            let value = reader.value()?;
            map.insert(ValueKey::of(reader.heap, key), key, value.into());
        }
        Some(map)
    }

    fn owned(&self) -> Vec<Item> {
        self.entries().map(|(_, item)| item).filter(|item| item.nested.is_some()).collect()
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    declare_collection::<H, Map>(builtins);
    builtins
        .function("ds_map_find_value", 2..=2, |vm, args| Ok(read(vm, args)?.unwrap_or_default().value))
        .effect(Effect::Fetches);
    builtins.function("ds_map_exists", 2..=2, |vm, args| Ok(read(vm, args)?.is_some().into()));
    builtins.function("ds_map_is_list", 2..=2, |vm, args| {
        Ok((read(vm, args)?.unwrap_or_default().nested == Some(Nested::List)).into())
    });
    builtins.function("ds_map_is_map", 2..=2, |vm, args| {
        Ok((read(vm, args)?.unwrap_or_default().nested == Some(Nested::Map)).into())
    });
    builtins.function("ds_map_set", 3..=3, |vm, args| put(vm, args, None).map(|_| Value::UNDEFINED));
    builtins.function("ds_map_replace", 3..=3, |vm, args| put(vm, args, None));
    builtins.function("ds_map_replace_list", 3..=3, |vm, args| put(vm, args, Some(Nested::List)));
    builtins.function("ds_map_replace_map", 3..=3, |vm, args| put(vm, args, Some(Nested::Map)));
    builtins.function("ds_map_add", 3..=3, |vm, args| add(vm, args, None));
    builtins.function("ds_map_add_list", 3..=3, |vm, args| add(vm, args, Some(Nested::List)));
    builtins.function("ds_map_add_map", 3..=3, |vm, args| add(vm, args, Some(Nested::Map)));
    builtins.function("ds_map_delete", 2..=2, delete);
    builtins
        .function("ds_map_find_first", 1..=1, |vm, args| {
            Ok(key_of(StructureId::<Map>::find_and_read_whole(vm, args[0])?.get(vm).order.first_key_value()))
        })
        .effect(Effect::Fetches);
    builtins
        .function("ds_map_find_last", 1..=1, |vm, args| {
            Ok(key_of(StructureId::<Map>::find_and_read_whole(vm, args[0])?.get(vm).order.last_key_value()))
        })
        .effect(Effect::Fetches);
    builtins
        .function("ds_map_find_next", 2..=2, |vm, args| {
            neighbour(vm, args, |map, rank| key_of(map.order.range(rank + 1..).next()))
        })
        .effect(Effect::Fetches);
    builtins
        .function("ds_map_find_previous", 2..=2, |vm, args| {
            neighbour(vm, args, |map, rank| key_of(map.order.range(..rank).next_back()))
        })
        .effect(Effect::Fetches);
    builtins.function("ds_map_keys_to_array", 1..=2, |vm, args| to_array(vm, args, |(key, _)| key));
    builtins.function("ds_map_values_to_array", 1..=2, |vm, args| to_array(vm, args, |(_, item)| item.value));
}

/// A new map, as a built-in or an event hands one to a script.
pub fn map_of(vm: &mut Vm<'_, impl Host>, entries: &[(&str, Value)]) -> Result<Value> {
    let map = StructureId::create(vm, Map::default())?.into();
    for &(key, value) in entries {
        let key = vm.new_text(key)?;
        put(vm, &[map, key, value], None)?;
    }
    Ok(map)
}

/// With what it owns. It passes over a map that is gone already.
pub fn destroy_map(vm: &mut Vm<'_, impl Host>, map: Value) -> Result<()> {
    super::destroy_all(vm, vec![Item { value: map, nested: Some(Nested::Map) }]).map(drop)
}

fn delete(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let (map, value_key) = locate(vm, args)?;
    let Some(old) = map.edit(vm).remove(&value_key) else { return Ok(Value::UNDEFINED) };
    map.wrote(vm, slot(args[1]), Some(old.value), None)
}

fn slot(key: Value) -> impl FnOnce(&Heap) -> Slot {
    move |heap| {
        let text = key.as_text().map(|id| clip(heap.text(id).as_str(), RECORDED_KEY_CHARACTERS));
        Slot::Key(Arc::new(text.unwrap_or_else(|| heap.brief_datum(key).untyped().to_string())))
    }
}

fn key_of(entry: Option<(&u64, &(ValueKey, Value))>) -> Value {
    entry.map_or(Value::UNDEFINED, |(_, &(_, key))| key)
}

/// For `f(map, key, ...)`.
#[inline]
fn locate(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<(StructureId<Map>, ValueKey)> {
    spend_comparing(vm, args[1], 1)?;
    Ok((StructureId::find(vm, args[0])?, ValueKey::of(vm.heap, args[1])))
}

#[inline]
fn read(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Option<Item>> {
    let (map, value_key) = locate(vm, args)?;
    let item = map.get(vm).items.get(&value_key).map(|&(_, item)| item);
    map.read(vm, slot(args[1]), item.map(|item| item.value))?;
    Ok(item)
}

/// Gives whether the key was there.
fn put(vm: &mut Vm<'_, impl Host>, args: &[Value], nested: Option<Nested>) -> Result<Value> {
    let key = vm.heap.shareable(args[1]);
    let (map, value_key) = locate(vm, &[args[0], key])?;
    let old = map.edit(vm).insert(value_key, key, Item { value: args[2], nested });
    if old.is_none() {
        vm.reserve_items(map.get(vm).len(), ENTRY_BYTES / size_of::<Value>())?;
    }
    map.wrote(vm, slot(args[1]), old.map(|old| old.value), Some(args[2]))?;
    Ok(old.is_some().into())
}

/// Leaves a key that is there alone. Gives whether it added one.
fn add(vm: &mut Vm<'_, impl Host>, args: &[Value], nested: Option<Nested>) -> Result<Value> {
    let (map, value_key) = locate(vm, args)?;
    if map.get(vm).items.contains_key(&value_key) {
        // The trace shows the entry that was in the way.
        read(vm, args)?;
        return Ok(Value::FALSE);
    }
    put(vm, args, nested)?;
    Ok(Value::TRUE)
}

fn neighbour(vm: &mut Vm<'_, impl Host>, args: &[Value], step: fn(&Map, u64) -> Value) -> Result<Value> {
    let (_, value_key) = locate(vm, args)?;
    let map = StructureId::<Map>::find_and_read_whole(vm, args[0])?.get(vm);
    Ok(map.items.get(&value_key).map_or(Value::UNDEFINED, |&(rank, _)| step(map, rank)))
}

/// A new array, or the end of one that is given.
fn to_array(vm: &mut Vm<'_, impl Host>, args: &[Value], part: fn((Value, Item)) -> Value) -> Result<Value> {
    let parts: Vec<Value> = StructureId::<Map>::find_and_read_whole(vm, args[0])?.get(vm).entries().map(part).collect();
    vm.spend(parts.len())?;
    let Some(array) = optional(args, 1) else { return vm.new_array(parts) };
    let id = vm.array(array)?;
    for part in parts {
        arrays::push(vm, id, part)?;
    }
    Ok(array)
}
