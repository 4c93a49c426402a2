//! `ds_priority`. Among equal priorities the oldest comes first.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::OnceLock;

use ecow::EcoString;

use super::value_index::{OrderedNumber, ValueIndex};
use super::{Reader, Structure, StructureId, Writer, declare_collection, is_match, match_tolerance};
use crate::base::{Footprint, allocation};
use crate::gml::library::sorting::natural_order;
use crate::gml::library::types::spend_comparing;
use crate::gml::{Builtins, Heap, Host, Result, Value, Vm};
use crate::trace::{Effect, Slot};

/// Up to this many entries, a scan beats a tree.
const MOST_WITHOUT_RANKING: usize = 32;
/// How many array items an entry is charged as.
const ITEMS_PER_ENTRY: usize = 8;

#[derive(Clone, Default)]
pub struct Priority {
    /// Oldest first. While there is a ranking, deleted ones stay until they are the greater part.
    entries: Vec<Entry>,
    deleted: usize,
    /// The rank and index of each entry that has a rank.
    ranking: Option<BTreeSet<(Rank, usize)>>,
    /// Made by the first search among ranked entries, and kept up from then on. It changes speed alone.
    by_value: OnceLock<Box<ValueIndex>>,
    added: u32,
}

/// A priority as something that sorts as `natural_order` does.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Number(OrderedNumber),
    Text(EcoString),
    Other,
}

impl Rank {
    /// None for NaN.
    #[inline]
    fn of(heap: &Heap, priority: Value) -> Option<Rank> {
        match heap.number(priority) {
            Some(number) => OrderedNumber::of(number).map(Rank::Number),
            None => Some(priority.as_text().map_or(Rank::Other, |id| Rank::Text(heap.text(id).shared()))),
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    value: Value,
    priority: Value,
    /// How many were added before it, which is its slot in the trace.
    number: u32,
    is_deleted: bool,
}

impl Entry {
    fn slot(self) -> impl FnOnce(&Heap) -> Slot {
        move |_| Slot::Index(self.number)
    }
}

impl Priority {
    /// With their indices, oldest first.
    fn live_entries(&self) -> impl Iterator<Item = (usize, Entry)> {
        self.entries.iter().copied().enumerate().filter(|(_, entry)| !entry.is_deleted)
    }

    fn add(&mut self, heap: &Heap, value: Value, priority: Value) -> Entry {
        let entry = Entry { value, priority, number: self.added, is_deleted: false };
        self.added = self.added.wrapping_add(1);
        self.entries.push(entry);
        if self.ranking.is_some() {
            self.rank(heap, self.entries.len() - 1);
            if let Some(by_value) = self.by_value.get_mut() {
                by_value.insert(heap, value, self.entries.len() - 1);
            }
        } else if self.entries.len() > MOST_WITHOUT_RANKING {
            self.rebuild(heap);
        }
        entry
    }

    fn set_priority(&mut self, heap: &Heap, index: usize, priority: Value) {
        self.unrank(heap, index);
        self.entries[index].priority = priority;
        self.rank(heap, index);
    }

    fn delete(&mut self, heap: &Heap, index: usize) {
        if self.ranking.is_none() {
            self.entries.remove(index);
            return;
        }
        self.unrank(heap, index);
        if let Some(by_value) = self.by_value.get_mut() {
            by_value.remove(heap, self.entries[index].value, index);
        }
        self.entries[index].is_deleted = true;
        self.deleted += 1;
        if self.deleted > self.len() {
            self.rebuild(heap);
        }
    }

    fn rank(&mut self, heap: &Heap, index: usize) {
        if let (Some(ranking), Some(rank)) = (&mut self.ranking, Rank::of(heap, self.entries[index].priority)) {
            ranking.insert((rank, index));
        }
    }

    fn unrank(&mut self, heap: &Heap, index: usize) {
        if let (Some(ranking), Some(rank)) = (&mut self.ranking, Rank::of(heap, self.entries[index].priority)) {
            ranking.remove(&(rank, index));
        }
    }

    fn rebuild(&mut self, heap: &Heap) {
        self.by_value.take();
        self.entries.retain(|entry| !entry.is_deleted);
        self.entries.shrink_to(2 * self.entries.len());
        self.deleted = 0;
        let ranked = self.live_entries().filter_map(|(index, entry)| Some((Rank::of(heap, entry.priority)?, index)));
        self.ranking = (self.entries.len() > MOST_WITHOUT_RANKING).then(|| ranked.collect());
    }

    /// None unless every entry is in the ranking.
    fn ranked_extreme(&self, wanted: Ordering) -> Found {
        let ranking = self.ranking.as_ref().filter(|ranking| ranking.len() == self.len())?;
        let &(_, index) = match wanted {
            Ordering::Greater => ranking.range((ranking.last()?.0.clone(), 0)..).next()?,
            _ => ranking.first()?,
        };
        Some((index, self.entries[index]))
    }

    /// None while a scan is as quick.
    fn value_index(&self, heap: &Heap) -> Option<&ValueIndex> {
        let build = || {
            let mut by_value = Box::<ValueIndex>::default();
            self.live_entries().for_each(|(index, entry)| by_value.insert(heap, entry.value, index));
            by_value
        };
        self.ranking.as_ref().map(|_| &**self.by_value.get_or_init(build))
    }

    fn scanned_extreme(&self, heap: &Heap, wanted: Ordering) -> Found {
        self.live_entries().reduce(|best, next| {
            let (_, best_entry) = best;
            let (_, next_entry) = next;
            if natural_order(heap, next_entry.priority, best_entry.priority) == wanted { next } else { best }
        })
    }
}

impl Footprint for Priority {
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        let ranked = if self.ranking.is_some() { self.len() } else { 0 };
        allocation::list::<Entry>(self.entries.len())
            + allocation::tree::<(Rank, usize)>(ranked)
            + ValueIndex::bytes_for(ranked)
    }
}

impl Structure for Priority {
    const FORMAT: u32 = 503;

    fn len(&self) -> usize {
        self.entries.len() - self.deleted
    }

    fn cells(&self, _: &Heap) -> impl Iterator<Item = (Slot, Value)> {
        self.live_entries().map(|(_, entry)| (Slot::Index(entry.number), entry.value))
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.live_entries().map(|(_, entry)| entry.priority).chain(self.live_entries().map(|(_, entry)| entry.value))
    }

    fn write(&self, writer: &mut Writer<'_>) -> Option<()> {
        writer.count(self.len()).values(self.values())
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let mut queue = Self::default();
        for priority in reader.counted_values()? {
            let value = reader.value()?;
            queue.add(reader.heap, value, priority);
        }
        Some(queue)
    }
}

/// An entry that a search found, with its index.
type Found = Option<(usize, Entry)>;

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    declare_collection::<H, Priority>(builtins);
    builtins.function("ds_priority_add", 3..=3, add);
    builtins
        .function("ds_priority_find_min", 1..=1, |vm, args| extreme(vm, args[0], Ordering::Less).map(value_of))
        .effect(Effect::Fetches);
    builtins
        .function("ds_priority_find_max", 1..=1, |vm, args| extreme(vm, args[0], Ordering::Greater).map(value_of))
        .effect(Effect::Fetches);
    builtins
        .function("ds_priority_delete_min", 1..=1, |vm, args| {
            extreme(vm, args[0], Ordering::Less).and_then(|found| delete(vm, args[0], found))
        })
        .effect(Effect::Fetches);
    builtins
        .function("ds_priority_delete_max", 1..=1, |vm, args| {
            extreme(vm, args[0], Ordering::Greater).and_then(|found| delete(vm, args[0], found))
        })
        .effect(Effect::Fetches);
    builtins.function("ds_priority_delete_value", 2..=2, |vm, args| {
        search(vm, args).and_then(|found| delete(vm, args[0], found))
    });
    builtins
        .function("ds_priority_find_priority", 2..=2, |vm, args| {
            Ok(search(vm, args)?.map_or(Value::UNDEFINED, |(_, entry)| entry.priority))
        })
        .effect(Effect::Fetches);
    builtins.function("ds_priority_change_priority", 3..=3, change_priority);
}

fn add(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let queue = StructureId::<Priority>::find(vm, args[0])?;
    vm.reserve_items(queue.get(vm).len() + 1, ITEMS_PER_ENTRY)?;
    spend_on_trees(vm, queue, &args[1..])?;
    let [value, priority] = [args[1], args[2]].map(|key| vm.heap.shareable(key));
    let (entries, heap) = queue.edit_with_heap(vm);
    let entry = entries.add(heap, value, priority);
    queue.wrote(vm, entry.slot(), None, Some(entry.value))
}

fn change_priority(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let Some((index, entry)) = search(vm, args)? else { return Ok(Value::UNDEFINED) };
    let queue = StructureId::<Priority>::find(vm, args[0])?;
    spend_on_trees(vm, queue, &args[2..])?;
    let priority = vm.heap.shareable(args[2]);
    let (entries, heap) = queue.edit_with_heap(vm);
    entries.set_priority(heap, index, priority);
    queue.wrote(vm, entry.slot(), Some(entry.value), Some(entry.value))
}

fn value_of(found: Found) -> Value {
    found.map_or(Value::UNDEFINED, |(_, entry)| entry.value)
}

fn extreme(vm: &mut Vm<'_, impl Host>, queue: Value, wanted: Ordering) -> Result<Found> {
    let queue = StructureId::<Priority>::find(vm, queue)?;
    let entries = queue.get(vm);
    let (found, compared) = match entries.ranked_extreme(wanted) {
        None => (entries.scanned_extreme(vm.heap, wanted), entries.len()),
        ranked => (ranked, entries.len().ilog2() as usize),
    };
    if let Some((_, entry)) = found {
        spend_comparing(vm, entry.priority, compared)?;
        queue.read(vm, entry.slot(), Some(entry.value))?;
    }
    Ok(found)
}

/// For `f(queue, value, ...)`.
fn search(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Found> {
    let queue = StructureId::<Priority>::find_and_read_whole(vm, args[0])?;
    let entries = queue.get(vm);
    let mut compared = 0;
    let mut matches = |index: usize| {
        compared += 1;
        is_match(vm, entries.entries[index].value, args[1])
    };
    let index = match entries.value_index(vm.heap) {
        Some(by_value) => by_value.find(vm.heap, args[1], match_tolerance(vm), matches),
        None => (0..entries.entries.len()).find(|&index| matches(index)),
    };
    let found = index.map(|index| (index, entries.entries[index]));
    spend_comparing(vm, args[1], compared)?;
    spend_on_trees(vm, queue, &args[1..2])?;
    Ok(found)
}

/// Counts finding the place of each of `keys` in one of the queue's trees.
#[inline]
fn spend_on_trees(vm: &mut Vm<'_, impl Host>, queue: StructureId<Priority>, keys: &[Value]) -> Result<()> {
    let depth = queue.get(vm).len().max(1).ilog2() as usize;
    keys.iter().try_for_each(|&key| spend_comparing(vm, key, depth))
}

/// An empty queue gives 0, as it does in GameMaker.
fn delete(vm: &mut Vm<'_, impl Host>, queue: Value, found: Found) -> Result<Value> {
    let queue = StructureId::<Priority>::find(vm, queue)?;
    let Some((index, entry)) = found else { return Ok(Value::ZERO) };
    spend_on_trees(vm, queue, &[entry.value])?;
    let (entries, heap) = queue.edit_with_heap(vm);
    entries.delete(heap, index);
    queue.wrote(vm, entry.slot(), Some(entry.value), None)?;
    Ok(entry.value)
}
