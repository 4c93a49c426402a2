//! A vector whose copies share their pages until one is written, so that keyframes are cheap.

use std::sync::Arc;

use super::allocation;

/// Items in a page. A larger page costs more to copy at its first write, and a smaller one more to snapshot.
const PAGE: usize = 256;
/// Room for so many items is not worth giving back.
const KEPT_SPARE: usize = 8;

/// Memory accounting for values that share storage with their older copies.
pub trait Footprint {
    /// The bytes held on the heap that `older` does not share; all of them with `None`.
    fn bytes_beyond(&self, older: Option<&Self>) -> usize;
}

/// Up to one page it is a plain `Vec`, and costs what that does.
#[derive(Clone, Debug)]
pub struct PagedVec<T> {
    /// Empty while there is a `long`.
    short: Vec<T>,
    long: Option<Box<Pages<T>>>,
}

#[derive(Clone, Debug)]
struct Pages<T> {
    pages: Vec<Arc<[T; PAGE]>>,
    /// The items lie between these places. `start` is in the first page, so that the front can change in place.
    start: usize,
    end: usize,
}

impl<T> Default for PagedVec<T> {
    fn default() -> Self {
        Self { short: Vec::new(), long: None }
    }
}

/// A list that has shrunk gives its room back, or the limit on memory would count only what is left in it.
#[inline]
fn release_spare<T>(items: &mut Vec<T>) {
    if items.capacity() > 4 * items.len() + KEPT_SPARE {
        items.shrink_to(2 * items.len());
    }
}

impl<T: Copy> Pages<T> {
    #[inline]
    fn len(&self) -> usize {
        self.end - self.start
    }

    /// The page of an item, and its place there.
    #[inline]
    fn locate(&self, index: usize) -> Option<(usize, usize)> {
        (index < self.len()).then(|| ((self.start + index) / PAGE, (self.start + index) % PAGE))
    }

    fn resize(&mut self, len: usize, fill: T) {
        let end = self.start + len;
        let last_start = self.end / PAGE * PAGE;
        let used = self.end % PAGE;
        // Past the end, the last page still holds what a shrink left there.
        let grows_within_last_page = end > self.end && used > 0;
        if grows_within_last_page && let Some(last) = self.pages.last_mut() {
            Arc::make_mut(last)[used..(end - last_start).min(PAGE)].fill(fill);
        }
        self.pages.resize_with(end.div_ceil(PAGE), || Arc::new([fill; PAGE]));
        self.end = end;
        release_spare(&mut self.pages);
    }

    fn drop_front(&mut self, count: usize) {
        let emptied = (self.start + count) / PAGE;
        self.pages.drain(..emptied);
        release_spare(&mut self.pages);
        self.start = (self.start + count) % PAGE;
        self.end -= emptied * PAGE;
    }

    fn push_front(&mut self, item: T) {
        if self.start == 0 {
            self.pages.insert(0, Arc::new([item; PAGE]));
            self.start = PAGE;
            self.end += PAGE;
        }
        self.start -= 1;
        Arc::make_mut(&mut self.pages[0])[self.start] = item;
    }

    fn extend_from_slice(&mut self, mut items: &[T]) {
        while let Some(&first) = items.first() {
            let page = self.end / PAGE;
            let used = self.end % PAGE;
            let (now, later) = items.split_at(items.len().min(PAGE - used));
            self.pages.resize_with(page + 1, || Arc::new([first; PAGE]));
            Arc::make_mut(&mut self.pages[page])[used..used + now.len()].copy_from_slice(now);
            self.end += now.len();
            items = later;
        }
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
        self.long.as_ref().map_or(self.short.len(), |long| long.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<T> {
        match &self.long {
            None => self.short.get(index).copied(),
            Some(long) => long.locate(index).map(|(page, place)| long.pages[page][place]),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, index: usize) -> Option<&mut T> {
        match &mut self.long {
            None => self.short.get_mut(index),
            Some(long) => long.locate(index).map(|(page, place)| &mut Arc::make_mut(&mut long.pages[page])[place]),
        }
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        if self.stays_short(1) {
            self.short.push(item);
        } else {
            self.make_paged().extend_from_slice(&[item]);
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        let len = self.len().checked_sub(1)?;
        let last = self.get(len)?;
        self.resize(len, last);
        Some(last)
    }

    pub fn resize(&mut self, len: usize, fill: T) {
        if len == 0 {
            self.long = None;
        }
        if self.long.is_none() && len <= PAGE {
            self.short.resize(len, fill);
            release_spare(&mut self.short);
        } else {
            self.make_paged().resize(len, fill);
        }
    }

    /// How many items a `splice` at `start` has to move. At the front it moves none, so a list serves as a queue.
    pub fn moved_by_splice(&self, start: usize) -> usize {
        if start == 0 { 0 } else { self.len().saturating_sub(start) }
    }

    /// Replaces `removed` items from `start` with `inserted`. Both are cut to fit.
    pub fn splice(&mut self, start: usize, removed: usize, inserted: &[T]) {
        let start = start.min(self.len());
        let end = start.saturating_add(removed).min(self.len());
        if self.stays_short(inserted.len()) {
            self.short.splice(start..end, inserted.iter().copied());
            return release_spare(&mut self.short);
        }
        if start == 0 && end < self.len() {
            let long = self.make_paged();
            long.drop_front(end);
            return inserted.iter().rev().for_each(|&item| long.push_front(item));
        }
        let rest = self.copy_from(end);
        // Shrinking fills nothing, but `resize` needs some item all the same.
        if let Some(unused_fill) = self.get(0) {
            self.resize(start, unused_fill);
        }
        self.extend_from_slice(inserted);
        self.extend_from_slice(&rest);
    }

    pub fn extend_from_slice(&mut self, items: &[T]) {
        if self.stays_short(items.len()) {
            self.short.extend_from_slice(items);
        } else {
            self.make_paged().extend_from_slice(items);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = T> + '_ {
        self.slices_from(0).flatten().copied()
    }

    pub fn to_vec(&self) -> Vec<T> {
        self.copy_from(0)
    }

    fn copy_from(&self, start: usize) -> Vec<T> {
        let mut items = Vec::with_capacity(self.len() - start);
        self.slices_from(start).for_each(|slice| items.extend_from_slice(slice));
        items
    }

    fn slices_from(&self, index: usize) -> impl Iterator<Item = &[T]> {
        let (pages, first, end) =
            self.long.as_ref().map_or((&[][..], 0, 0), |long| (&long.pages, long.start + index, long.end));
        let used = (first / PAGE..pages.len())
            .map(move |number| &pages[number][first.saturating_sub(number * PAGE)..(end - number * PAGE).min(PAGE)]);
        std::iter::once(self.short.get(index..).unwrap_or_default()).chain(used)
    }

    #[inline]
    fn stays_short(&self, added: usize) -> bool {
        self.long.is_none() && self.short.len() + added <= PAGE
    }

    fn make_paged(&mut self) -> &mut Pages<T> {
        self.long.get_or_insert_with(|| {
            let mut long = Pages { pages: Vec::new(), start: 0, end: 0 };
            long.extend_from_slice(&std::mem::take(&mut self.short));
            Box::new(long)
        })
    }
}

impl<T: Copy> From<Vec<T>> for PagedVec<T> {
    fn from(items: Vec<T>) -> Self {
        let mut paged = Self { short: items, long: None };
        if !paged.stays_short(0) {
            paged.make_paged();
        }
        release_spare(&mut paged.short);
        paged
    }
}

impl<T: Copy> FromIterator<T> for PagedVec<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Footprint for PagedVec<T> {
    #[inline]
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let Some(Pages { pages, .. }) = self.long.as_deref() else { return allocation::list::<T>(self.short.len()) };
        let older = older.and_then(|older| older.long.as_ref()).map_or(&[][..], |long| &long.pages);
        let shared = pages.iter().zip(older).filter(|(page, old)| Arc::ptr_eq(page, old)).count();
        (pages.len() - shared) * PAGE * size_of::<T>() + size_of::<Pages<T>>() + size_of_val(&pages[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn behaves_like_a_vec_and_leaves_copies_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut paged = PagedVec::default();
        let mut plain = Vec::new();
        for round in 0..2000u32 {
            let copy = paged.clone();
            let before = plain.clone();
            let at = if random.bool() { 0 } else { random.usize(..=plain.len()) };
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
                    let removed = random.usize(..=plain.len() - at);
                    let inserted = vec![round; random.usize(..300)];
                    paged.splice(at, removed, &inserted);
                    plain.splice(at..at + removed, inserted);
                }
                _ => {
                    assert_eq!(paged.get_mut(at).map(|item| *item = round), plain.get_mut(at).map(|item| *item = round))
                }
            }
            assert_eq!((paged.to_vec(), paged.len()), (plain.clone(), plain.len()));
            assert_eq!(copy.to_vec(), before);
            assert_eq!(paged.get(at), plain.get(at).copied());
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
