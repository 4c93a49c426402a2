//! Every instance's box, and a grid that finds the boxes near an area. It is a cache: no result depends on it.
//!
//! A box is filed once, under the cell of its top left corner, in the finest of several grids whose cells are as
//! large as the box. Everything is kept small, because with many instances the time goes into cache misses.

use std::ops::RangeInclusive;

use crate::gml::InstanceSlot;
use crate::trace::Rect;

/// Up to this many boxes are quicker to test one by one.
pub const FEW: usize = 24;
/// Each level's cells are four times as wide as the last one's. The top level is one cell.
const LEVELS: usize = 8;
/// No slot, or no bucket. It is past the end of either list, so `get` tests for it.
const NONE: u32 = u32::MAX;
/// The width of the finest cells where no box has any size to go by.
const DEFAULT_CELL: u32 = 64;
/// The median box counts as this wide at least and at most, in case it is not typical of those to come.
const TYPICAL_WIDTHS: RangeInclusive<u32> = 8..=256;
const LEAST_BUCKETS: usize = 256;
/// 2^64 divided by the golden ratio, which spreads neighbouring rows over the buckets.
const FIBONACCI_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// A box in single precision. Rounding keeps order, so two that touch before it still touch after it.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    near: [f32; 2],
    far: [f32; 2],
}

impl Extent {
    /// It touches nothing.
    const NOWHERE: Self = Self { near: [f32::NAN; 2], far: [f32::NAN; 2] };

    #[inline]
    pub fn of(area: Rect) -> Self {
        Self { near: [area.left as f32, area.top as f32], far: [area.right as f32, area.bottom as f32] }
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.near[0] <= other.far[0])
            & (other.near[0] <= self.far[0])
            & (self.near[1] <= other.far[1])
            & (other.near[1] <= self.far[1])
    }

    #[inline]
    fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| f64::from(self.far[axis]) - f64::from(self.near[axis]))
    }
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    extent: Extent,
    bucket: u32,
    /// Its neighbours in that bucket.
    previous: u32,
    next: u32,
}

#[derive(Clone, Copy, Debug)]
struct Bucket {
    first: u32,
    count: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Level {
    cell: f64,
    cells_per_pixel: f64,
    /// The greatest width and height filed here.
    largest_box: [f64; 2],
    is_used: bool,
}

#[derive(Debug, Default)]
pub struct SpatialIndex {
    /// By slot; empty until the first search.
    entries: Vec<Entry>,
    /// A power of two of them, or none until a search needs the grid. Cells far apart may share one.
    buckets: Vec<Bucket>,
    levels: [Level; LEVELS],
    /// The buckets that the running search looks in.
    reached: Vec<u32>,
}

/// A copy starts empty, which keeps keyframes small.
impl Clone for SpatialIndex {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Level {
    /// Truncating makes the cells around zero wider, and is much quicker than `floor`.
    #[inline]
    fn cell_at(&self, at: f64) -> i32 {
        (at * self.cells_per_pixel) as i32
    }
}

impl SpatialIndex {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub fn extent(&self, slot: InstanceSlot) -> &Extent {
        self.entries.get(slot.0 as usize).map_or(&Extent::NOWHERE, |entry| &entry.extent)
    }

    #[inline]
    pub fn set(&mut self, slot: InstanceSlot, bounds: Option<Rect>) {
        let index = slot.0 as usize;
        if index >= self.entries.len() {
            self.entries.resize(index + 1, Entry { extent: Extent::NOWHERE, bucket: NONE, previous: NONE, next: NONE });
            // The table has been outgrown, so the next search builds a larger one.
            if index > self.buckets.len() {
                self.buckets.clear();
            }
        }
        self.entries[index].extent = bounds.map_or(Extent::NOWHERE, Extent::of);
        if !self.buckets.is_empty() {
            self.refile(slot.0);
        }
    }

    /// Adds to `found` the slots whose boxes touch `area`, in no order and perhaps twice. It declines, with
    /// false, where testing `alternative` boxes one by one would be quicker.
    #[inline]
    pub fn touching(&mut self, area: &Extent, alternative: usize, found: &mut Vec<InstanceSlot>) -> bool {
        if alternative <= FEW || !self.list_buckets(area, alternative) {
            return false;
        }
        for &first in &self.reached {
            let mut slot = first;
            while let Some(entry) = self.entries.get(slot as usize) {
                if entry.extent.touches(area) {
                    found.push(InstanceSlot(slot));
                }
                slot = entry.next;
            }
        }
        true
    }

    /// Lists the first slot of each bucket that may hold a box touching `area`, unless that is over budget.
    fn list_buckets(&mut self, area: &Extent, budget: usize) -> bool {
        if self.buckets.is_empty() {
            self.build();
        }
        self.reached.clear();
        let mut cost = 0;
        for (number, level) in self.levels.iter().enumerate().filter(|(_, level)| level.is_used) {
            // A box is filed by its top left corner, which may lie as far before the area as the box is large.
            let cells = |axis: usize| {
                level.cell_at(f64::from(area.near[axis]) - level.largest_box[axis])
                    ..=level.cell_at(area.far[axis].into())
            };
            for row in cells(1) {
                for column in cells(0) {
                    let bucket = self.buckets[self.bucket_of(number, column, row) as usize];
                    self.reached.push(bucket.first);
                    cost += 1 + bucket.count as usize;
                    if cost >= budget {
                        return false;
                    }
                }
                cost += 1;
                if cost >= budget {
                    return false;
                }
            }
        }
        true
    }

    /// The finest cells are about twice as wide as the median box.
    fn finest_cell(&self) -> u32 {
        let sizes = self.entries.iter().map(|entry| entry.extent.size());
        let mut widths: Vec<u32> = sizes.map(|[width, height]| width.max(height) as u32).collect();
        widths.retain(|width| *width > 0);
        widths.sort_unstable();
        let Some(&median) = widths.get(widths.len() / 2) else { return DEFAULT_CELL };
        median.clamp(*TYPICAL_WIDTHS.start(), *TYPICAL_WIDTHS.end()).next_power_of_two() * 2
    }

    #[cold]
    fn build(&mut self) {
        let finest = self.finest_cell();
        self.levels = std::array::from_fn(|number| {
            let cell = if number + 1 < LEVELS { f64::from(finest << (2 * number)) } else { f64::INFINITY };
            Level { cell, cells_per_pixel: 1.0 / cell, ..Level::default() }
        });
        // Half as many again as there are boxes, so that few cells share a bucket.
        let buckets = (self.entries.len() * 3 / 2).next_power_of_two().max(LEAST_BUCKETS);
        self.buckets = vec![Bucket { first: NONE, count: 0 }; buckets];
        for slot in 0..self.entries.len() {
            self.entries[slot].bucket = NONE;
            self.refile(slot as u32);
        }
    }

    /// The cells of a row get neighbouring buckets.
    #[inline]
    fn bucket_of(&self, level: usize, column: i32, row: i32) -> u32 {
        let level_and_row = (row as u64).wrapping_add((level as u64) << 20);
        let start = (level_and_row.wrapping_mul(FIBONACCI_MULTIPLIER) >> 32) as u32;
        start.wrapping_add(column as u32) & (self.buckets.len() as u32 - 1)
    }

    /// Moves an entry to the bucket that its box belongs in.
    #[inline]
    fn refile(&mut self, slot: u32) {
        let Entry { extent, bucket: old, .. } = self.entries[slot as usize];
        // Only a box with a NaN in it, such as `NOWHERE`, fails to touch itself.
        let new = if extent.touches(&extent) { self.bucket_for(&extent) } else { NONE };
        if new == old {
            return;
        }
        self.unlink(slot);
        if let Some(bucket) = self.buckets.get_mut(new as usize) {
            let next = std::mem::replace(&mut bucket.first, slot);
            bucket.count += 1;
            let entry = &mut self.entries[slot as usize];
            entry.previous = NONE;
            entry.next = next;
            if let Some(after) = self.entries.get_mut(next as usize) {
                after.previous = slot;
            }
        }
        self.entries[slot as usize].bucket = new;
    }

    /// The bucket for a box, whose level learns of its size.
    #[inline]
    fn bucket_for(&mut self, extent: &Extent) -> u32 {
        let size = extent.size();
        let number =
            self.levels.iter().position(|level| size[0] <= level.cell && size[1] <= level.cell).unwrap_or(LEVELS - 1);
        let level = &mut self.levels[number];
        if !level.is_used || size[0] > level.largest_box[0] || size[1] > level.largest_box[1] {
            level.largest_box = [0, 1].map(|axis| level.largest_box[axis].max(size[axis] + 1.0));
            level.is_used = true;
        }
        let column = level.cell_at(extent.near[0].into());
        let row = level.cell_at(extent.near[1].into());
        self.bucket_of(number, column, row)
    }

    fn unlink(&mut self, slot: u32) {
        let Entry { bucket, previous, next, .. } = self.entries[slot as usize];
        let Some(bucket) = self.buckets.get_mut(bucket as usize) else { return };
        bucket.count -= 1;
        match self.entries.get_mut(previous as usize) {
            Some(before) => before.next = next,
            None => bucket.first = next,
        }
        if let Some(after) = self.entries.get_mut(next as usize) {
            after.previous = previous;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_finds_what_testing_every_box_finds() {
        const SIZES: [f64; 8] = [16.0, 40.0, 64.0, 300.0, 5000.0, 1e30, f64::INFINITY, f64::NAN];
        let mut random = fastrand::Rng::with_seed(7);
        let any_box = |random: &mut fastrand::Rng| {
            let left = random.f64() * 4000.0 - 2000.0;
            let top = random.f64() * 4000.0 - 2000.0;
            let [width, height] =
                [(); 2].map(|()| SIZES[random.usize(..8).min(random.usize(..8)).min(random.usize(..8))]);
            Rect { left, top, right: left + width, bottom: top + height }
        };
        let mut index = SpatialIndex::default();
        let mut answered = 0;
        for round in 1..2000 {
            index.set(InstanceSlot(random.u32(..round)), Some(any_box(&mut random)).filter(|_| round % 9 != 0));
            let area = Extent::of(any_box(&mut random));
            let mut found = Vec::new();
            if index.touching(&area, 10_000, &mut found) {
                found.sort_unstable();
                found.dedup();
                let all = (0..round).map(InstanceSlot);
                assert_eq!(found, all.filter(|slot| index.extent(*slot).touches(&area)).collect::<Vec<_>>());
                answered += 1;
            }
        }
        assert!(answered > 1500);
    }
}
