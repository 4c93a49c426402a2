//! Time and memory: the limits, allocation and collection.
//!
//! Time is counted in ticks, so that a run stops at the same place on any machine, traced or not. Every amount passed
//! to `spend` is an estimate of that work in nodes of an expression: a constant for a fixed cost, and a length over a
//! divisor where a node's time handles that many bytes or items.

use std::sync::atomic::Ordering;

use super::{Fault, Vm, VmResult};
use crate::base::Limit;
use crate::gdscript::value::{Array, BaseType, CallTarget, Callable, Dictionary, Heap, Id, Object, Text, Type, Value};

/// A tick is about one node of an expression, or one item that a built-in handles.
pub const TICKS_PER_STEP: u64 = 3;
const TICKS_BETWEEN_CHECKS: u64 = 1 << 14;
const BYTES_PER_TICK: usize = 32;
const MARKED_BYTES_PER_TICK: usize = 64;
const SWEPT_SLOTS_PER_TICK: usize = 4;
/// The collector does not run for fewer new bytes.
const SMALLEST_COLLECTION: usize = 1 << 20;
/// The slot and the allocator's share, of any shared value.
pub const CELL_BYTES: usize = 128;
/// An estimate for a vector or a short text.
pub const SMALL_VALUE_BYTES: usize = 96;

impl Vm<'_> {
    #[inline]
    pub fn spend(&mut self, ticks: usize) -> VmResult<()> {
        self.ticks = self.ticks.saturating_add(ticks as u64);
        if self.ticks < self.next_check { Ok(()) } else { self.check_time() }
    }

    #[cold]
    fn check_time(&mut self) -> VmResult<()> {
        let allowed = (self.limits.steps as u64).saturating_mul(TICKS_PER_STEP);
        self.next_check = self.ticks.saturating_add(TICKS_BETWEEN_CHECKS).min(allowed);
        if self.ticks > allowed {
            return Err(self.limits.exceeded(Limit::Steps).into());
        }
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Box::new(Fault::Cancelled));
        }
        let records = self.recorder.as_ref().map_or(0, |recorder| recorder.count());
        Ok(self.limits.check(Limit::TraceRecords, records as usize)?)
    }

    /// Accounts for memory before it is allocated.
    pub fn reserve(&mut self, bytes: usize) -> VmResult<()> {
        let heap = &mut self.state.heap;
        heap.new_bytes = heap.new_bytes.saturating_add(bytes);
        // Garbage is not collected in mid-statement, so the total may go half as far again as the limit.
        let discounted_total = heap.live_bytes.saturating_add(heap.new_bytes) / 3 * 2;
        self.limits.check(Limit::HeapBytes, bytes.max(discounted_total))?;
        self.spend(bytes / BYTES_PER_TICK)
    }

    /// Vectors and short names are made in too many places to reserve in each, so any that an expression yields
    /// counts as new.
    #[inline]
    pub(super) fn count_unreserved(&mut self, value: &Value) {
        if matches!(value, Value::Math(_) | Value::String(_) | Value::StringName(_)) {
            self.state.heap.new_bytes += SMALL_VALUE_BYTES;
        }
    }

    /// Accounts for an array growing by `added` items to `length`.
    pub fn reserve_items(&mut self, added: usize, length: usize) -> VmResult<()> {
        self.limits.check(Limit::ArrayLength, length)?;
        self.reserve(added.saturating_mul(size_of::<Value>()))
    }

    /// Refuses an array of this length before it is built.
    pub fn check_items(&self, length: usize) -> VmResult<()> {
        self.limits.check(Limit::ArrayLength, length)?;
        Ok(self.limits.check(Limit::HeapBytes, length.saturating_mul(size_of::<Value>()))?)
    }

    pub fn check_text(&self, bytes: usize) -> VmResult<()> {
        Ok(self.limits.check(Limit::StringBytes, bytes)?)
    }

    #[inline]
    pub(super) fn collect_if_due(&mut self) -> VmResult<()> {
        let heap = &self.state.heap;
        if heap.new_bytes < SMALLEST_COLLECTION { Ok(()) } else { self.collect_if_doubled_or_full() }
    }

    fn collect_if_doubled_or_full(&mut self) -> VmResult<()> {
        let Heap { live_bytes, new_bytes, .. } = self.state.heap;
        if new_bytes < live_bytes && live_bytes + new_bytes <= self.limits.heap_bytes {
            return Ok(());
        }
        self.collect(|_| {})
    }

    /// `held` sees each shared value that another one holds.
    pub fn collect(&mut self, held: impl FnMut(&Value)) -> VmResult<()> {
        let state = &mut self.state;
        let variables = state
            .locals
            .iter()
            .chain(&state.constants)
            .flatten()
            .chain(&state.statics)
            .chain(&state.autoloads)
            .chain([&state.root]);
        let running =
            state.call_stack.iter().map(|frame| &frame.this).chain(state.loops.iter().flat_map(|live| live.values()));
        let slots = state.heap.collect(variables.chain(running).chain(&state.pinned).chain(state.tree.values()), held);
        state.heap.live_bytes += state.locals.len() * size_of::<Value>();
        self.limits.check(Limit::HeapBytes, state.heap.live_bytes)?;
        self.spend(self.state.heap.live_bytes / MARKED_BYTES_PER_TICK + slots / SWEPT_SLOTS_PER_TICK)
    }

    /// How many variables, fields and cells hold an object.
    pub fn count_references(&mut self, object: Id<Object>) -> VmResult<usize> {
        let is_it = |value: &Value| matches!(value, Value::Object(id) if *id == object);
        let mut in_heap = 0;
        self.collect(|value| in_heap += usize::from(is_it(value)))?;
        let state = &self.state;
        let variables = state.locals.iter().flatten().chain(&state.statics).chain([&state.root]);
        Ok(in_heap + variables.filter(|value| is_it(value)).count())
    }

    /// Keeps a value alive until the running statement ends.
    #[inline]
    pub fn pin(&mut self, value: Value) -> Value {
        if value.holds_memory() {
            self.state.pinned.push(value.clone());
        }
        value
    }

    pub fn new_string(&mut self, text: impl Into<String>) -> VmResult<Value> {
        let text = Text::from(text.into());
        self.check_text(text.len())?;
        // Bytes are copied far faster than values are, so only a part of them costs time as well as memory.
        let timed_bytes = text.len() / 8;
        self.state.heap.new_bytes += Heap::text_bytes(text.allocated_bytes()) - timed_bytes;
        self.reserve(timed_bytes)?;
        self.spend(4 + text.blocks())?;
        Ok(Value::String(text))
    }

    pub fn new_array(&mut self, items: Vec<Value>) -> VmResult<Value> {
        self.new_typed_array(Type::Array, BaseType::Any, items)
    }

    /// The items must be of the type already.
    pub fn new_typed_array(&mut self, kind: Type, item_type: BaseType, items: Vec<Value>) -> VmResult<Value> {
        self.reserve_items(items.len() + CELL_BYTES / size_of::<Value>(), items.len())?;
        let id = self.state.heap.arrays.add(Array { items, item_type, read_only: false });
        Ok(self.pin(Value::Array(kind, id)))
    }

    pub fn new_dictionary(&mut self, dictionary: Dictionary) -> VmResult<Id<Dictionary>> {
        self.reserve(2 * CELL_BYTES + dictionary.bytes())?;
        let id = self.state.heap.dictionaries.add(dictionary);
        self.pin(Value::Dictionary(id));
        Ok(id)
    }

    pub fn new_object(&mut self, object: Object) -> VmResult<Id<Object>> {
        self.reserve(CELL_BYTES + size_of_val(&object.fields[..]))?;
        let id = self.state.heap.objects.add(object);
        self.pin(Value::Object(id));
        Ok(id)
    }

    pub fn new_callable(&mut self, target: CallTarget, subject: Value, values: Vec<Value>) -> VmResult<Value> {
        self.reserve(CELL_BYTES + size_of_val(&values[..]))?;
        let id = self.state.heap.callables.add(Callable { target, subject, values });
        Ok(self.pin(Value::Callable(id)))
    }
}
