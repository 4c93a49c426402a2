//! Mark and sweep. The same walk, with a visitor, gives the digest of a state and the handles that it holds.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ecow::EcoString;

use super::arena::ReachedCells;
use super::heap::{Array, LEAST_ALLOWANCE, StructData};
use super::value::tag;
use super::{Heap, Method, StructId, Text, TextId, Value};
use crate::base::{Footprint, allocation, digest_hasher};

/// What is charged for an allocation leaves out its overheads, so memory may grow by this many times as much.
const MOST_BYTES_PER_CHARGED: usize = 4;
/// A heap that is close to its limit may still be charged this fraction of it, or it would be collected without pause.
const LEAST_HEADROOM_DIVISOR: usize = 32;
/// A cell's share of its chunk and of the bitmaps,
const CELL_OVERHEAD: usize = 4;
/// and for one that holds values, its place among those that wait to be walked.
const HOLDER_OVERHEAD: usize = CELL_OVERHEAD + size_of::<Value>();

/// Walks everything reachable from the values it is shown.
pub struct Marker<'h> {
    heap: &'h Heap,
    reached: Reached,
    pending: Vec<Value>,
    /// Is shown each value every time that it is met.
    visitor: Option<&'h mut dyn FnMut(Value)>,
}

pub(super) struct Reached {
    structs: ReachedCells,
    arrays: ReachedCells,
    texts: ReachedCells,
    long_texts: ReachedCells,
    methods: ReachedCells,
    wide_ints: ReachedCells,
    pub bytes: usize,
}

impl<'h> Marker<'h> {
    fn new(heap: &'h Heap, visitor: Option<&'h mut dyn FnMut(Value)>) -> Self {
        let reached = Reached {
            structs: heap.structs.none_reached(),
            arrays: heap.arrays.none_reached(),
            texts: heap.texts.none_reached(),
            long_texts: heap.long_texts.none_reached(),
            methods: heap.methods.none_reached(),
            wide_ints: heap.wide_ints.none_reached(),
            bytes: 0,
        };
        let mut marker = Self { heap, reached, pending: Vec::new(), visitor };
        marker.mark(Heap::GLOBAL);
        marker.mark_all(heap.statics.iter().filter_map(|statics| statics.id));
        marker.mark_all(heap.permanent.values.iter().copied());
        marker
    }

    #[inline]
    pub fn mark(&mut self, value: impl Into<Value>) {
        let value = value.into();
        if let Some(visitor) = &mut self.visitor {
            visitor(value);
        }
        if value.tag() >= tag::WIDE_INT {
            self.reach(value);
        }
    }

    #[inline]
    pub fn mark_all<T: Into<Value>>(&mut self, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.mark(value);
        }
    }

    /// Counts memory that scripts hold outside the heap towards the heap's limit.
    pub fn count(&mut self, bytes: usize) {
        self.reached.bytes += bytes;
    }

    /// Whether a struct is reachable from what has been marked so far.
    pub fn has_reached(&mut self, id: StructId) -> bool {
        self.walk_pending();
        self.reached.structs.contains(id.0)
    }

    #[inline]
    fn reach(&mut self, value: Value) {
        let heap = self.heap;
        let reached = &mut self.reached;
        let index = value.payload();
        match value.tag() {
            tag::STRUCT if heap.structs.mark(&mut reached.structs, index) => self.pending.push(value),
            tag::ARRAY if heap.arrays.mark(&mut reached.arrays, index) => self.pending.push(value),
            tag::METHOD if heap.methods.mark(&mut reached.methods, index) => self.pending.push(value),
            tag::TEXT if heap.texts.mark(&mut reached.texts, index) => {
                reached.bytes +=
                    Text::CELL_BYTES + CELL_OVERHEAD + heap.reach_text(TextId(index), &mut reached.long_texts);
            }
            tag::WIDE_INT if heap.wide_ints.mark(&mut reached.wide_ints, index) => {
                reached.bytes += size_of::<i64>() + CELL_OVERHEAD
            }
            _ => {}
        }
    }

    fn walk_pending(&mut self) {
        let heap = self.heap;
        while let Some(value) = self.pending.pop() {
            if let Some(id) = value.as_array() {
                self.count(size_of::<Array>() + HOLDER_OVERHEAD + heap.array(id).bytes_beyond(None));
                self.mark_all(heap.array(id).iter());
            } else if let Some(id) = value.as_struct() {
                self.count(size_of::<StructData>() + HOLDER_OVERHEAD + heap.fields(id).allocated_bytes());
                for &(key, field) in heap.fields(id).iter() {
                    match key.as_transient() {
                        Some(text) => self.mark(text),
                        // There is nothing to keep alive, but a digest must tell one name from another.
                        None => self.mark(key.0),
                    }
                    self.mark(field);
                }
                self.mark_all(heap.static_parent(id));
            } else if let Some(id) = value.as_method() {
                self.count(size_of::<Method>() + HOLDER_OVERHEAD);
                self.mark(heap.method(id).function);
                self.mark_all(heap.method(id).this);
            }
        }
    }
}

impl Heap {
    /// A hash of the globals, the statics and everything reachable from what `roots` marks.
    pub fn digest(&self, roots: impl FnOnce(&mut Marker<'_>)) -> u64 {
        let mut hasher = digest_hasher();
        (self.handles, self.epsilon.to_bits()).hash(&mut hasher);
        self.visit(&mut |value| self.hash_value(value, &mut hasher), roots);
        hasher.finish()
    }

    /// Shows `visitor` the globals, the statics and everything reachable from what `roots` marks.
    pub fn visit(&self, visitor: &mut dyn FnMut(Value), roots: impl FnOnce(&mut Marker<'_>)) {
        let mut marker = Marker::new(self, Some(visitor));
        roots(&mut marker);
        marker.walk_pending();
    }

    /// Leaves out cell indices, which depend on when collections ran.
    fn hash_value(&self, value: Value, hasher: &mut impl Hasher) {
        let index = value.payload();
        match value.tag() {
            // The count tells where one struct's fields end and the next one's begin.
            tag::STRUCT => (self.structs.get(index).number, self.fields(StructId(index)).len()).hash(hasher),
            tag::ARRAY => (self.arrays.get(index).number, self.arrays.get(index).items.len()).hash(hasher),
            tag::TEXT => self.text(TextId(index)).as_str().hash(hasher),
            tag::WIDE_INT => self.wide_ints.get(index).hash(hasher),
            tag::METHOD => tag::METHOD.hash(hasher),
            _ => value.hash(hasher),
        }
    }

    pub(super) fn reach(&self, roots: impl FnOnce(&mut Marker<'_>)) -> Reached {
        let mut marker = Marker::new(self, None);
        roots(&mut marker);
        marker.walk_pending();
        let mut reached = marker.reached;
        for (name, _) in self.transient_keys.iter().filter(|(_, text)| reached.texts.contains(text.0)) {
            reached.bytes += allocation::table::<(EcoString, TextId)>(1) + name.len();
        }
        reached
    }

    /// The heap may double before the next collection, but not go far past `limit`.
    pub(super) fn sweep(&mut self, reached: Reached, limit: usize) {
        if self.transient_keys.values().any(|text| !reached.texts.contains(text.0)) {
            Arc::make_mut(&mut self.transient_keys).retain(|_, text| reached.texts.contains(text.0));
        }
        let headroom =
            (limit.saturating_sub(reached.bytes) / MOST_BYTES_PER_CHARGED).max(limit / LEAST_HEADROOM_DIVISOR);
        // A collection also walks the bitmaps of a heap that was once large.
        let cells = self.structs.capacity() + self.arrays.capacity() + self.texts.capacity();
        self.allowance = (reached.bytes.max(cells).min(headroom) as isize).max(LEAST_ALLOWANCE);
        self.structs.sweep(reached.structs);
        self.arrays.sweep(reached.arrays);
        self.texts.sweep(reached.texts);
        self.long_texts.sweep(reached.long_texts);
        self.methods.sweep(reached.methods);
        self.wide_ints.sweep(reached.wide_ints);
    }
}
