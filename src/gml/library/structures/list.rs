//! `ds_list`.

use super::{Item, Nested, Reader, Structure, StructureId, Writer, declare_collection, indexed, is_match};
use crate::base::{Footprint, PagedVec};
use crate::gml::library::arguments::index_from_zero;
use crate::gml::library::costs;
use crate::gml::library::records::note_ignored_call;
use crate::gml::library::sorting::sort_naturally;
use crate::gml::library::types::spend_comparing;
use crate::gml::{ANY, Builtins, Heap, Host, Result, Value, Vm};
use crate::profile::ListReplace;
use crate::trace::{Effect, GmlError, Slot, Wanted};

#[derive(Clone, Default)]
pub struct List(pub PagedVec<Item>);

impl Footprint for List {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        self.0.bytes_beyond(older.map(|older| &older.0))
    }
}

impl Structure for List {
    const FORMAT: u32 = 303;

    #[inline]
    fn len(&self) -> usize {
        self.0.len()
    }

    fn cells(&self, _: &Heap) -> impl Iterator<Item = (Slot, Value)> {
        indexed(self.values())
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.0.iter().map(|item| item.value)
    }

    fn write(&self, writer: &mut Writer<'_>) -> Option<()> {
        writer.count(self.len()).values(self.values())
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        Some(Self(reader.counted_values()?.into_iter().map(Item::from).collect()))
    }

    fn owned(&self) -> Vec<Item> {
        self.0.iter().filter(|item| item.nested.is_some()).collect()
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    declare_collection::<H, List>(builtins);
    builtins.function("ds_list_add", 1..=ANY, add_all);
    builtins.function("ds_list_find_value", 2..=2, find_value).effect(Effect::Fetches);
    builtins.function("ds_list_set", 3..=3, |vm, args| {
        let index = index_from_zero(vm, args[1])?.ok_or_else(|| vm.expected(Wanted::Index, args[1]))?;
        set(vm, StructureId::find(vm, args[0])?, index, args[2])
    });
    builtins.function("ds_list_replace", 3..=3, replace);
    builtins.function("ds_list_insert", 3..=3, |vm, args| {
        at_valid_index(vm, args, ValidIndices::ItemsAndEnd, |vm, list, index| {
            splice(vm, list, index, 0, &[args[2].into()])
        })
    });
    builtins.function("ds_list_delete", 2..=2, |vm, args| {
        at_valid_index(vm, args, ValidIndices::Items, |vm, list, index| splice(vm, list, index, 1, &[]))
    });
    builtins.function("ds_list_find_index", 2..=2, find_index);
    builtins.function("ds_list_sort", 2..=2, sort);
    builtins.function("ds_list_shuffle", 1..=1, shuffle);
    builtins.function("ds_list_mark_as_list", 2..=2, |vm, args| mark(vm, args, Nested::List));
    builtins.function("ds_list_mark_as_map", 2..=2, |vm, args| mark(vm, args, Nested::Map));
    builtins.function("ds_list_is_list", 2..=2, |vm, args| is_marked(vm, args, Nested::List));
    builtins.function("ds_list_is_map", 2..=2, |vm, args| is_marked(vm, args, Nested::Map));
}

fn add_all(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    for &value in &args[1..] {
        add_to_list(vm, args[0], value)?;
    }
    Ok(Value::UNDEFINED)
}

fn find_value(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let list = StructureId::<List>::find(vm, args[0])?;
    let Some(index) = index_from_zero(vm, args[1])? else { return Ok(Value::UNDEFINED) };
    list.read(vm, slot(index), list.get(vm).0.get(index).map(|item| item.value))
}

fn replace(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let size = StructureId::<List>::find(vm, args[0])?.get(vm).len();
    let index = vm.int(args[1])?;
    if !(0..size as i64).contains(&index) && vm.library.rules.list_replace == ListReplace::Fails {
        return Err(GmlError::IndexOutsideList { index, size }.into());
    }
    at_valid_index(vm, args, ValidIndices::Items, |vm, list, index| set(vm, list, index, args[2]))
}

fn find_index(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let list = StructureId::<List>::find_and_read_whole(vm, args[0])?;
    let found = list.get(vm).values().position(|value| is_match(vm, value, args[1]));
    spend_comparing(vm, args[1], found.unwrap_or(list.get(vm).len()))?;
    Ok(found.map_or((-1).into(), Value::from))
}

fn sort(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let list = StructureId::<List>::find_and_read_whole(vm, args[0])?;
    let mut items = list.get(vm).0.to_vec();
    sort_naturally(vm, &mut items, vm.truth(args[1])?, |item| item.value)?;
    list.replace(vm, List(items.into()))
}

fn shuffle(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let list = StructureId::<List>::find_and_read_whole(vm, args[0])?;
    let mut items = list.get(vm).0.to_vec();
    vm.spend(items.len())?;
    vm.library.shuffle(&mut items);
    list.replace(vm, List(items.into()))
}

/// `ds_list_add`, for other built-ins that fill a list.
#[inline]
pub fn add_to_list(vm: &mut Vm<'_, impl Host>, list: Value, value: Value) -> Result<()> {
    let list = StructureId::<List>::find(vm, list)?;
    let index = list.get(vm).len();
    list.grow(vm, 1)?;
    list.edit(vm).0.push(value.into());
    list.wrote(vm, slot(index), None, Some(value))?;
    Ok(())
}

fn slot(index: usize) -> impl FnOnce(&Heap) -> Slot {
    move |_| Slot::Index(index as u32)
}

#[derive(Clone, Copy)]
enum ValidIndices {
    Items,
    ItemsAndEnd,
}

/// For `f(list, index, ...)`, which does nothing if the index is not valid.
fn at_valid_index<H: Host>(
    vm: &mut Vm<'_, H>,
    args: &[Value],
    valid: ValidIndices,
    act: impl FnOnce(&mut Vm<'_, H>, StructureId<List>, usize) -> Result<Value>,
) -> Result<Value> {
    let list = StructureId::<List>::find(vm, args[0])?;
    let index = vm.int(args[1])?;
    let size = list.get(vm).len();
    let end = match valid {
        ValidIndices::Items => size,
        ValidIndices::ItemsAndEnd => size + 1,
    };
    if let Ok(index) = usize::try_from(index)
        && index < end
    {
        return act(vm, list, index);
    }
    note_ignored_call(vm, || {
        format!("index {index} is outside {}, of size {size}, so nothing changes", list.handle())
    })?;
    Ok(Value::UNDEFINED)
}

/// The list grows as needed, filled with 0.
fn set(vm: &mut Vm<'_, impl Host>, list: StructureId<List>, index: usize, value: Value) -> Result<Value> {
    let old = list.get(vm).0.get(index).map(|item| item.value);
    if old.is_none() {
        list.grow(vm, index - list.get(vm).len() + 1)?;
        list.edit(vm).0.resize(index + 1, Value::ZERO.into());
    }
    if let Some(item) = list.edit(vm).0.get_mut(index) {
        *item = value.into();
    }
    list.wrote(vm, slot(index), old, Some(value))
}

fn splice(
    vm: &mut Vm<'_, impl Host>,
    list: StructureId<List>,
    index: usize,
    removed: usize,
    inserted: &[Item],
) -> Result<Value> {
    list.grow(vm, inserted.len())?;
    vm.spend(list.get(vm).0.moved_by_splice(index) / costs::SHIFTED_ITEMS_PER_STEP)?;
    list.rewrite(vm, |list| list.0.splice(index, removed, inserted))
}

/// Gives the item, or -1 if there is none.
fn mark(vm: &mut Vm<'_, impl Host>, args: &[Value], nested: Nested) -> Result<Value> {
    let marked = at_valid_index(vm, args, ValidIndices::Items, |vm, list, index| {
        let Some(item) = list.edit(vm).0.get_mut(index) else { return Ok(Value::UNDEFINED) };
        item.nested = Some(nested);
        Ok(item.value)
    })?;
    Ok(if marked.is_undefined() { (-1).into() } else { marked })
}

fn is_marked(vm: &mut Vm<'_, impl Host>, args: &[Value], nested: Nested) -> Result<Value> {
    let list = StructureId::<List>::find(vm, args[0])?.get(vm);
    let item = index_from_zero(vm, args[1])?.and_then(|index| list.0.get(index));
    Ok(item.is_some_and(|item| item.nested == Some(nested)).into())
}
