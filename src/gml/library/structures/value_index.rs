//! Where each value lies in a long collection, so that a search need not look at them all.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Included};

use ecow::EcoString;

use crate::base::allocation;
use crate::gml::{Heap, Value};
use crate::trace::Owner;

/// A number as a whole number that sorts the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct OrderedNumber(u64);

impl OrderedNumber {
    /// None for NaN, which has no place in an order.
    #[inline]
    pub fn of(number: f64) -> Option<Self> {
        // Adding 0 turns -0 into 0.
        let bits = (number + 0.0).to_bits();
        (!number.is_nan()).then_some(Self(if number < 0.0 { !bits } else { bits | 1 << 63 }))
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum SearchKey {
    /// With whether it is a string that spells the number, as `"1" == 1`.
    Number(OrderedNumber, bool),
    Text(EcoString),
    /// An array or a struct, by its number as a handle.
    Container(u32),
    Other,
}

impl SearchKey {
    fn of(heap: &Heap, value: Value) -> Self {
        if let Some(number) = heap.number_or_spelled(value).and_then(OrderedNumber::of) {
            return Self::Number(number, value.as_text().is_some());
        }
        match (value.as_text(), value.as_array(), value.as_struct().map(|id| heap.owner(id))) {
            (Some(id), _, _) => Self::Text(heap.text(id).shared()),
            (_, Some(id), _) => Self::Container(heap.array_handle(id).number),
            (_, _, Some(Owner::Heap(handle))) => Self::Container(handle.number),
            _ => Self::Other,
        }
    }
}

#[derive(Clone, Default)]
pub struct ValueIndex(BTreeSet<(SearchKey, usize)>);

impl ValueIndex {
    pub fn bytes_for(len: usize) -> usize {
        allocation::tree::<(SearchKey, usize)>(len)
    }

    pub fn insert(&mut self, heap: &Heap, value: Value, place: usize) {
        self.0.insert((SearchKey::of(heap, value), place));
    }

    pub fn remove(&mut self, heap: &Heap, value: Value, place: usize) {
        self.0.remove(&(SearchKey::of(heap, value), place));
    }

    /// The lowest place that `matches`. It is asked only of the values that may equal `wanted`, numbers within
    /// `tolerance` among them.
    pub fn find(
        &self,
        heap: &Heap,
        wanted: Value,
        tolerance: f64,
        mut matches: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let key = SearchKey::of(heap, wanted);
        // Twice as wide, so that no rounding leaves a match outside.
        let near = |side: f64| OrderedNumber::of(heap.number_or_spelled(wanted)? + side * 2.0 * tolerance);
        let (lowest, highest) = match (near(-1.0), near(1.0)) {
            (Some(lowest), Some(highest)) => (SearchKey::Number(lowest, false), SearchKey::Number(highest, true)),
            _ => (key.clone(), key),
        };
        let last = (highest, usize::MAX);
        let mut from = Included((lowest, 0));
        let mut found: Option<usize> = None;
        // The first match under each key is its lowest, so the rest of that key is passed over.
        while let Some((key, place)) = self.0.range((from, Included(last.clone()))).find(|(_, place)| matches(*place)) {
            found = Some(found.map_or(*place, |found| found.min(*place)));
            from = Excluded((key.clone(), usize::MAX));
        }
        found
    }
}
