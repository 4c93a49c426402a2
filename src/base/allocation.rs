//! About how much memory a collection takes from the system, spare capacity and the allocator's own share included.
//!
//! The heap's limit is counted in these. They go by lengths alone: a capacity depends on when a snapshot was taken,
//! and a run must meet its limit at the same step either way.

const ALLOCATION_HEADER: usize = 8;
const ALLOCATION_UNIT: usize = 16;
const LEAST_ALLOCATION: usize = 32;
/// Past this size, a list's spare capacity is in pages that are never touched.
const MOST_BYTES_WITH_SPARE: usize = 4096;
const LEAST_CAPACITY: usize = 4;
/// A node of a `BTreeMap` has room for so many entries, and holds about half that when keys rise.
const NODE_CAPACITY: usize = 11;
const NODE_HEADER: usize = 32;
/// A hash table takes most while it doubles, when the old buckets and the new both exist.
const BUCKETS_PER_ENTRY: usize = 3;

/// One allocation of so many bytes.
#[inline]
pub const fn block(bytes: usize) -> usize {
    match (bytes + ALLOCATION_HEADER).next_multiple_of(ALLOCATION_UNIT) {
        _ if bytes == 0 => 0,
        ..LEAST_ALLOCATION => LEAST_ALLOCATION,
        rounded => rounded,
    }
}

/// An `Arc<T>`, with its two counts.
pub const fn shared<T>() -> usize {
    block(size_of::<T>() + 2 * size_of::<usize>())
}

/// A `Vec` that may have grown by doubling.
#[inline]
pub fn list<T>(len: usize) -> usize {
    let has_spare = len > 0 && len * size_of::<T>() <= MOST_BYTES_WITH_SPARE;
    block(if has_spare { len.next_power_of_two().max(LEAST_CAPACITY) } else { len } * size_of::<T>())
}

/// A `BTreeMap` or a `BTreeSet`, where `T` is a key with its value.
pub fn tree<T>(len: usize) -> usize {
    let nodes = if len <= NODE_CAPACITY { len.min(1) } else { len.div_ceil(NODE_CAPACITY.div_ceil(2)) };
    nodes * (NODE_HEADER + NODE_CAPACITY * size_of::<T>())
}

/// A hash table, where `T` is a key with its value.
#[inline]
pub fn table<T>(len: usize) -> usize {
    if len == 0 { 0 } else { block((len * BUCKETS_PER_ENTRY).max(LEAST_CAPACITY) * (size_of::<T>() + 1)) }
}
