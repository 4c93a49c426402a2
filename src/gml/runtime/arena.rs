//! Numbered cells in chunks that snapshots share until one is written.

use std::sync::Arc;

use crate::base::Footprint;

/// Small, so that scattered writes to a big heap copy little for each keyframe.
const CHUNK_CELLS: usize = 8;
/// How many cells one word of a bitmap covers.
const WORD_CELLS: usize = u64::BITS as usize;
/// Dead cells up to this size keep their buffers for the next value.
pub(super) const REUSED_BYTES: usize = 256;

pub(super) trait ArenaItem: Clone + Default + Footprint {
    /// Whether a dead cell holds too much to keep for reuse.
    #[inline]
    fn is_bulky(&self) -> bool {
        self.bytes_beyond(None) > REUSED_BYTES
    }
}

/// An owned chunk is written with no reference count to check.
#[derive(Clone)]
enum Chunk<T> {
    Owned(Box<[T; CHUNK_CELLS]>),
    Shared(Arc<[T; CHUNK_CELLS]>),
}

impl<T: ArenaItem> Chunk<T> {
    #[inline(always)]
    fn cells(&self) -> &[T; CHUNK_CELLS] {
        match self {
            Chunk::Owned(cells) => cells,
            Chunk::Shared(cells) => cells,
        }
    }

    #[inline(always)]
    fn cells_mut(&mut self) -> &mut [T; CHUNK_CELLS] {
        if let Chunk::Shared(_) = self {
            self.unshare();
        }
        match self {
            Chunk::Owned(cells) => cells,
            Chunk::Shared(cells) => Arc::make_mut(cells),
        }
    }

    #[cold]
    #[inline(never)]
    fn unshare(&mut self) {
        *self = Chunk::Owned(Box::new(self.cells().clone()));
    }
}

#[derive(Clone, Default)]
pub(super) struct Arena<T> {
    chunks: Vec<Chunk<T>>,
    /// One bit for each cell.
    live: Vec<u64>,
    /// No word of `live` before this one has a free cell.
    cursor: usize,
}

/// The cells that a collection has reached.
pub(super) struct ReachedCells(Vec<u64>);

fn is_set(bitmap: &[u64], index: u32) -> bool {
    bitmap[index as usize / WORD_CELLS] >> (index as usize % WORD_CELLS) & 1 == 1
}

impl ReachedCells {
    pub fn contains(&self, index: u32) -> bool {
        is_set(&self.0, index)
    }
}

impl<T: ArenaItem> Arena<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> &T {
        &self.chunks[index as usize / CHUNK_CELLS].cells()[index as usize % CHUNK_CELLS]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> &mut T {
        &mut self.chunks[index as usize / CHUNK_CELLS].cells_mut()[index as usize % CHUNK_CELLS]
    }

    /// `get_mut`, unless that would have to copy the cell's chunk.
    #[inline(always)]
    pub fn unshared_mut(&mut self, index: u32) -> Option<&mut T> {
        match &mut self.chunks[index as usize / CHUNK_CELLS] {
            Chunk::Owned(cells) => Some(&mut cells[index as usize % CHUNK_CELLS]),
            Chunk::Shared(_) => None,
        }
    }

    /// A free cell, still holding its previous value so that the caller can reuse the buffers.
    #[inline(always)]
    pub fn allocate(&mut self) -> (u32, &mut T) {
        while self.live.get(self.cursor) == Some(&u64::MAX) {
            self.cursor += 1;
        }
        if self.cursor == self.live.len() {
            self.grow();
        }
        let offset = self.live[self.cursor].trailing_ones();
        self.live[self.cursor] |= 1 << offset;
        let index = (self.cursor * WORD_CELLS) as u32 + offset;
        (index, self.get_mut(index))
    }

    #[cold]
    fn grow(&mut self) {
        self.chunks.resize_with(self.chunks.len() + WORD_CELLS / CHUNK_CELLS, || Chunk::Owned(Box::default()));
        self.live.push(0);
    }

    pub fn live_cells(&self) -> impl Iterator<Item = (u32, &T)> {
        let live = (0..self.capacity() as u32).filter(|&index| is_set(&self.live, index));
        live.map(|index| (index, self.get(index)))
    }

    pub fn capacity(&self) -> usize {
        self.live.len() * WORD_CELLS
    }

    pub fn none_reached(&self) -> ReachedCells {
        ReachedCells(vec![0; self.live.len()])
    }

    /// True the first time a live cell is marked. A stale register may still name a dead one.
    #[inline]
    pub fn mark(&self, marks: &mut ReachedCells, index: u32) -> bool {
        let word = index as usize / WORD_CELLS;
        let bit = 1 << (index as usize % WORD_CELLS);
        let fresh = bit & self.live[word] & !marks.0[word];
        marks.0[word] |= fresh;
        fresh != 0
    }

    pub fn sweep(&mut self, marks: ReachedCells) {
        for (word, kept) in marks.0.iter().enumerate() {
            let mut dead = self.live[word] & !kept;
            while dead != 0 {
                let index = (word * WORD_CELLS) as u32 + dead.trailing_zeros();
                // Clears the lowest set bit.
                dead &= dead - 1;
                if self.get(index).is_bulky() {
                    *self.get_mut(index) = T::default();
                }
            }
        }
        self.live = marks.0;
        self.cursor = 0;
    }

    /// Makes every chunk cheap to clone.
    pub fn share(&mut self) {
        for chunk in &mut self.chunks {
            if let Chunk::Owned(cells) = chunk {
                *chunk = Chunk::Shared(Arc::new(std::array::from_fn(|offset| std::mem::take(&mut cells[offset]))));
            }
        }
    }
}

impl<T: ArenaItem> Footprint for Arena<T> {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let chunk_bytes = |(index, chunk): (usize, &Chunk<T>)| {
            let cells = chunk.cells();
            let old = older.and_then(|older| older.chunks.get(index)).map(Chunk::cells);
            if old.is_some_and(|old| std::ptr::eq(old, cells)) {
                return 0;
            }
            let held = cells.iter().enumerate().map(|(offset, cell)| cell.bytes_beyond(old.map(|old| &old[offset])));
            size_of_val(cells) + held.sum::<usize>()
        };
        self.chunks.iter().enumerate().map(chunk_bytes).sum::<usize>() + self.chunks.len() * size_of::<Chunk<T>>()
    }
}
