//! A vector whose copies share their pages until one is written, so that keyframes are cheap.

use std::sync::Arc;

const PAGE: usize = 256;

/// Memory accounting for values that share storage with their older copies.
pub trait Footprint {
    /// The bytes held on the heap that `older` does not share; all of them with `None`.
    fn bytes_beyond(&self, older: Option<&Self>) -> usize;
}

/// The first page is a plain `Vec`, so a short vector costs what a `Vec` does.
#[derive(Clone, Debug)]
pub struct PagedVec<T> {
    head: Vec<T>,
    tail: Option<Box<Tail<T>>>,
}

#[derive(Clone, Debug)]
struct Tail<T> {
    pages: Vec<Arc<[T; PAGE]>>,
    len: usize,
}

impl<T> Default for PagedVec<T> {
    fn default() -> Self {
        Self { head: Vec::new(), tail: None }
    }
}

impl<T: Copy> PagedVec<T> {
    pub fn filled(item: T, len: usize) -> Self {
        let mut items = Self::default();
        items.resize(len, item);
        items
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.head.len() + self.tail.as_ref().map_or(0, |tail| tail.len)
    }

    pub fn is_empty(&self) -> bool {
        self.head.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        if let Some(item) = self.head.get(index) {
            return Some(*item);
        }
        let tail = self.tail.as_ref()?;
        let index = index - PAGE;
        (index < tail.len).then(|| tail.pages[index / PAGE][index % PAGE])
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        if index < PAGE {
            return self.head.get_mut(index);
        }
        let tail = self.tail.as_mut()?;
        let index = index - PAGE;
        (index < tail.len).then(|| &mut Arc::make_mut(&mut tail.pages[index / PAGE])[index % PAGE])
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.head.len() < PAGE {
            self.head.push(item);
        } else {
            self.resize(self.len() + 1, item);
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        let len = self.len().checked_sub(1)?;
        let last = self.get(len)?;
        self.resize(len, last);
        Some(last)
    }

    pub fn resize(&mut self, len: usize, fill: T) {
        self.head.resize(len.min(PAGE), fill);
        if len <= PAGE {
            self.tail = None;
            return;
        }
        let len = len - PAGE;
        let tail = self.tail.get_or_insert_with(|| Box::new(Tail { pages: Vec::new(), len: 0 }));
        let start = (tail.pages.len().max(1) - 1) * PAGE;
        if len > tail.len
            && let Some(last) = tail.pages.last_mut()
            && tail.len < start + PAGE
        {
            Arc::make_mut(last)[tail.len - start..(len - start).min(PAGE)].fill(fill);
        }
        tail.pages.resize_with(len.div_ceil(PAGE), || Arc::new([fill; PAGE]));
        tail.len = len;
    }

    /// Replaces `removed` items from `start` with `inserted`. Both are cut to fit.
    pub fn splice(&mut self, start: usize, removed: usize, inserted: &[T]) {
        let start = start.min(self.len());
        let end = start.saturating_add(removed).min(self.len());
        if self.tail.is_none() && self.head.len() + inserted.len() <= PAGE {
            self.head.splice(start..end, inserted.iter().copied());
            return;
        }
        let rest: Vec<T> = (end..self.len()).filter_map(|index| self.get(index)).collect();
        if let Some(any) = self.get(0) {
            self.resize(start, any);
        }
        self.extend_from_slice(inserted);
        self.extend_from_slice(&rest);
    }

    pub fn extend_from_slice(&mut self, mut items: &[T]) {
        while let Some(&first) = items.first() {
            let offset = self.len() % PAGE;
            let (now, later) = items.split_at(items.len().min(PAGE - offset));
            self.resize(self.len() + now.len(), first);
            let page: &mut [T] = match self.tail.as_mut().and_then(|tail| tail.pages.last_mut()) {
                Some(last) => &mut Arc::make_mut(last)[..],
                None => &mut self.head,
            };
            page[offset..offset + now.len()].copy_from_slice(now);
            items = later;
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = T> + '_ {
        let tail = self.tail.iter().flat_map(|tail| tail.pages.iter().flat_map(|page| page.iter()).take(tail.len));
        self.head.iter().chain(tail).copied()
    }

    pub fn to_vec(&self) -> Vec<T> {
        let mut items = Vec::with_capacity(self.len());
        self.iter().for_each(|item| items.push(item));
        items
    }
}

impl<T: Copy> From<Vec<T>> for PagedVec<T> {
    fn from(items: Vec<T>) -> Self {
        if items.len() <= PAGE {
            return Self { head: items, tail: None };
        }
        let mut paged = Self::default();
        paged.extend_from_slice(&items);
        paged
    }
}

impl<T: Copy> FromIterator<T> for PagedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Footprint for PagedVec<T> {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let pages = self.tail.as_ref().map_or(&[][..], |tail| &tail.pages);
        let older = older.and_then(|older| older.tail.as_ref()).map_or(&[][..], |tail| &tail.pages);
        let shared = pages.iter().zip(older).filter(|(page, old)| Arc::ptr_eq(page, old)).count();
        (self.head.capacity() + (pages.len() - shared) * PAGE) * size_of::<T>() + size_of_val(pages) * 3
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn behaves_like_a_vec_and_leaves_copies_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut paged, mut plain) = (PagedVec::default(), Vec::new());
        for round in 0..2000u32 {
            let (copy, before) = (paged.clone(), plain.clone());
            let at = random.usize(..=plain.len());
            match random.u8(..5) {
                0 => {
                    let len = random.usize(..6) * 128 + random.usize(..2);
                    paged.resize(len, round);
                    plain.resize(len, round);
                }
                1 => assert_eq!(paged.pop(), plain.pop()),
                2 => {
                    paged.push(round);
                    plain.push(round);
                }
                3 => {
                    let (removed, inserted) = (random.usize(..=plain.len() - at), vec![round; random.usize(..300)]);
                    paged.splice(at, removed, &inserted);
                    plain.splice(at..at + removed, inserted);
                }
                _ => {
                    assert_eq!(paged.get_mut(at).map(|item| *item = round), plain.get_mut(at).map(|item| *item = round))
                }
            }
            assert_eq!((paged.to_vec(), paged.len()), (plain.clone(), plain.len()));
            assert_eq!(copy.to_vec(), before);
        }
    }

    #[test]
    fn one_write_unshares_one_page() {
        let older = PagedVec::filled(0u64, 100_000);
        let mut newer = older.clone();
        let untouched = newer.bytes_beyond(Some(&older));
        *newer.get_mut(50_000).unwrap() = 1;
        assert_eq!(newer.bytes_beyond(Some(&older)) - untouched, PAGE * 8);
    }
}
