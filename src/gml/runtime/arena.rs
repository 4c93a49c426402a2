//! Numbered cells in chunks that snapshots share until one is written.

use std::sync::Arc;

use crate::base::Footprint;

/// One chunk's liveness fits a `u64`.
const CHUNK: usize = 64;

pub(super) trait Cell: Clone + Default + Footprint {
    /// Whether a dead cell holds too much to keep for reuse.
    fn is_bulky(&self) -> bool;
}

/// An owned chunk is written with no reference count to check.
#[derive(Clone)]
enum Chunk<T> {
    Owned(Box<[T; CHUNK]>),
    Shared(Arc<[T; CHUNK]>),
}

impl<T: Cell> Chunk<T> {
    #[inline(always)]
    fn cells(&self) -> &[T; CHUNK] {
        match self {
            Chunk::Owned(cells) => cells,
            Chunk::Shared(cells) => cells,
        }
    }

    #[inline(always)]
    fn cells_mut(&mut self) -> &mut [T; CHUNK] {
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
    live: Vec<u64>,
    /// No chunk before this one has a free cell.
    cursor: usize,
}

/// The cells that a collection has reached.
pub(super) struct Marks(Vec<u64>);

impl Marks {
    pub fn contains(&self, index: u32) -> bool {
        self.0[index as usize / CHUNK] >> (index as usize % CHUNK) & 1 == 1
    }
}

impl<T: Cell> Arena<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> &T {
        &self.chunks[index as usize / CHUNK].cells()[index as usize % CHUNK]
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> &mut T {
        &mut self.chunks[index as usize / CHUNK].cells_mut()[index as usize % CHUNK]
    }

    /// A free cell, still holding its last tenant so that the caller can reuse the buffers.
    #[inline]
    pub fn allocate(&mut self) -> (u32, &mut T) {
        while self.live.get(self.cursor) == Some(&u64::MAX) {
            self.cursor += 1;
        }
        if self.cursor == self.live.len() {
            self.grow();
        }
        let offset = self.live[self.cursor].trailing_ones();
        self.live[self.cursor] |= 1 << offset;
        let index = (self.cursor * CHUNK) as u32 + offset;
        (index, self.get_mut(index))
    }

    #[cold]
    fn grow(&mut self) {
        self.chunks.push(Chunk::Owned(Box::new(std::array::from_fn(|_| T::default()))));
        self.live.push(0);
    }

    pub fn live_cells(&self) -> impl Iterator<Item = (u32, &T)> {
        let indices = 0..(self.live.len() * CHUNK) as u32;
        let live = indices.filter(|&index| self.live[index as usize / CHUNK] >> (index as usize % CHUNK) & 1 == 1);
        live.map(|index| (index, self.get(index)))
    }

    pub fn no_marks(&self) -> Marks {
        Marks(vec![0; self.live.len()])
    }

    /// True the first time a live cell is marked. A stale register may still name a dead one.
    #[inline]
    pub fn mark(&self, marks: &mut Marks, index: u32) -> bool {
        let chunk = index as usize / CHUNK;
        let fresh = 1 << (index as usize % CHUNK) & self.live[chunk] & !marks.0[chunk];
        marks.0[chunk] |= fresh;
        fresh != 0
    }

    pub fn sweep(&mut self, marks: Marks) {
        for ((chunk, live), kept) in self.chunks.iter_mut().zip(&self.live).zip(&marks.0) {
            let mut dead = live & !kept;
            while dead != 0 {
                let offset = dead.trailing_zeros() as usize % CHUNK;
                dead &= dead - 1;
                if chunk.cells()[offset].is_bulky() {
                    chunk.cells_mut()[offset] = T::default();
                }
            }
        }
        (self.live, self.cursor) = (marks.0, 0);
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

impl<T: Cell> Footprint for Arena<T> {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let chunk_bytes = |(index, chunk): (usize, &Chunk<T>)| {
            let (cells, old) = (chunk.cells(), older.and_then(|older| older.chunks.get(index)).map(Chunk::cells));
            if old.is_some_and(|old| std::ptr::eq(old, cells)) {
                return 0;
            }
            let held = cells.iter().enumerate().map(|(offset, cell)| cell.bytes_beyond(old.map(|old| &old[offset])));
            size_of_val(cells) + held.sum::<usize>()
        };
        self.chunks.iter().enumerate().map(chunk_bytes).sum::<usize>() + self.chunks.len() * (size_of::<Chunk<T>>() + 8)
    }
}
