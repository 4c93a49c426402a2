//! Every instance's box, and a grid that finds the boxes near an area. It is a cache: no result depends on it.

use smallvec::SmallVec;

use super::probe::touch;
use crate::gml::InstanceSlot;
use crate::trace::Rect;

/// The box of an instance that has no mask. It touches nothing.
const NOWHERE: Rect = Rect { left: f64::NAN, top: f64::NAN, right: f64::NAN, bottom: f64::NAN };
/// Up to this many boxes are quicker to test one by one.
pub const FEW: usize = 24;
/// A box over more cells than this is kept out of the grid, and offered to every search.
const MOST_CELLS: u64 = 256;

#[derive(Debug, Default)]
pub struct Space {
    /// By slot; empty until the first search.
    boxes: Vec<Rect>,
    grid: Option<Grid>,
}

/// A copy starts empty, which keeps keyframes small.
impl Clone for Space {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Space {
    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    #[inline]
    pub fn bounds(&self, slot: InstanceSlot) -> &Rect {
        self.boxes.get(slot.0 as usize).unwrap_or(&NOWHERE)
    }

    #[inline]
    pub fn set(&mut self, slot: InstanceSlot, bounds: Option<Rect>) {
        let (index, bounds) = (slot.0 as usize, bounds.unwrap_or(NOWHERE));
        if index >= self.boxes.len() {
            self.boxes.resize(index + 1, NOWHERE);
            self.grid.take_if(|grid| grid.buckets.len() < index);
        }
        let old = std::mem::replace(&mut self.boxes[index], bounds);
        if let Some(grid) = &mut self.grid {
            let (from, to) = (grid.cells(&old), grid.cells(&bounds));
            if from != to {
                grid.remove(slot, from);
                grid.insert(slot, to);
            }
        }
    }

    /// Adds to `found` the slots whose boxes touch `area`, in no order and perhaps twice. It declines, with
    /// false, where testing `alternative` boxes one by one would be quicker.
    pub fn touching(&mut self, area: &Rect, alternative: usize, found: &mut Vec<InstanceSlot>) -> bool {
        if alternative <= FEW {
            return false;
        }
        let grid = self.grid.get_or_insert_with(|| Grid::new(&self.boxes));
        let Some(cells) = grid.cells(area) else { return true };
        if cells.count() > alternative as u64 {
            return false;
        }
        let buckets = || cells.buckets(grid.buckets.len()).map(|bucket| &grid.buckets[bucket][..]);
        if buckets().map(<[_]>::len).sum::<usize>() + grid.large.len() >= alternative {
            return false;
        }
        for bucket in buckets().chain([&grid.large[..]]) {
            found.extend(bucket.iter().filter(|slot| touch(&self.boxes[slot.0 as usize], area)));
        }
        true
    }
}

#[derive(Debug)]
struct Grid {
    cells_per_pixel: f64,
    /// A power of two of them. Cells far apart may share one.
    buckets: Vec<SmallVec<[InstanceSlot; 6]>>,
    large: Vec<InstanceSlot>,
}

/// A block of cells, all four edges included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Cells {
    left: i32,
    top: i32,
    right: i32,
    bottom: i32,
}

impl Cells {
    fn count(self) -> u64 {
        let along = |near: i32, far: i32| u64::from(far.abs_diff(near)) + 1;
        along(self.left, self.right).saturating_mul(along(self.top, self.bottom))
    }

    fn buckets(self, count: usize) -> impl Iterator<Item = usize> {
        (self.top..=self.bottom).flat_map(move |row| {
            let start = ((row as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize;
            (self.left..=self.right).map(move |column| start.wrapping_add(column as usize) & (count - 1))
        })
    }
}

impl Grid {
    /// Cells are about twice as wide as the median box.
    fn new(boxes: &[Rect]) -> Self {
        let size = |bounds: &Rect| (bounds.right - bounds.left).max(bounds.bottom - bounds.top);
        let mut sizes: Vec<u32> = boxes.iter().map(size).filter(|size| *size > 0.0).map(|size| size as u32).collect();
        sizes.sort_unstable();
        let cell = sizes.get(sizes.len() / 2).map_or(64, |size| size.clamp(&8, &256).next_power_of_two() * 2);
        let buckets = vec![SmallVec::new(); (boxes.len() * 2).next_power_of_two().max(256)];
        let mut grid = Self { cells_per_pixel: 1.0 / f64::from(cell), buckets, large: Vec::new() };
        for (bounds, slot) in boxes.iter().zip(0..) {
            grid.insert(InstanceSlot(slot), grid.cells(bounds));
        }
        grid
    }

    /// Truncating makes the cells around zero wider, and is much quicker than `floor`.
    #[inline]
    fn cells(&self, area: &Rect) -> Option<Cells> {
        let cell = |at: f64| (at * self.cells_per_pixel) as i32;
        touch(area, area).then(|| Cells {
            left: cell(area.left),
            top: cell(area.top),
            right: cell(area.right),
            bottom: cell(area.bottom),
        })
    }

    fn insert(&mut self, slot: InstanceSlot, cells: Option<Cells>) {
        match cells {
            Some(cells) if cells.count() > MOST_CELLS => self.large.push(slot),
            Some(cells) => cells.buckets(self.buckets.len()).for_each(|bucket| self.buckets[bucket].push(slot)),
            None => {}
        }
    }

    fn remove(&mut self, slot: InstanceSlot, cells: Option<Cells>) {
        match cells {
            Some(cells) if cells.count() > MOST_CELLS => self.large.retain(|held| *held != slot),
            Some(cells) => cells.buckets(self.buckets.len()).for_each(|bucket| {
                let bucket = &mut self.buckets[bucket];
                if let Some(at) = bucket.iter().position(|held| *held == slot) {
                    bucket.swap_remove(at);
                }
            }),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_finds_what_testing_every_box_finds() {
        let mut random = fastrand::Rng::with_seed(7);
        let any_box = |random: &mut fastrand::Rng| {
            let (left, top) = (random.f64() * 4000.0 - 2000.0, random.f64() * 4000.0 - 2000.0);
            let size =
                [16.0, 40.0, 64.0, 300.0, 5000.0, f64::INFINITY, f64::NAN][random.usize(..7).min(random.usize(..7))];
            Rect { left, top, right: left + size, bottom: top + size }
        };
        let (mut space, mut answered) = (Space::default(), 0);
        for round in 1..3000 {
            space.set(InstanceSlot(random.u32(..round)), Some(any_box(&mut random)).filter(|_| round % 9 != 0));
            let (area, mut found) = (any_box(&mut random), Vec::new());
            if space.touching(&area, 10_000, &mut found) {
                found.sort_unstable_by_key(|slot| slot.0);
                found.dedup();
                let all = (0..round).map(InstanceSlot);
                assert_eq!(found, all.filter(|slot| touch(space.bounds(*slot), &area)).collect::<Vec<_>>());
                answered += 1;
            }
        }
        assert!(answered > 2000);
    }
}
