//! Strings on the heap.

use std::ops::Range;

use ecow::EcoString;

use super::arena::{Arena, ArenaItem, REUSED_BYTES, ReachedCells};
use super::long_text::{LongText, count_characters, starts_character};
use super::{Heap, TextId, Value};
use crate::base::{Footprint, allocation};

#[derive(Clone, Default)]
pub(super) struct TextCell {
    body: Body,
    characters: usize,
}

#[derive(Clone)]
enum Body {
    /// Written into a buffer that a dead string left, so most strings cost no allocation.
    Short(String),
    /// The first bytes of one of the heap's `long_texts`.
    Long { buffer: u32, bytes: usize },
}

impl Default for Body {
    fn default() -> Self {
        Body::Short(String::new())
    }
}

/// A string, borrowed from the heap.
#[derive(Clone, Copy)]
pub struct Text<'h> {
    text: &'h str,
    characters: usize,
    buffer: Option<&'h LongText>,
}

impl<'h> Text<'h> {
    /// What a string takes besides its bytes.
    pub const CELL_BYTES: usize = size_of::<TextCell>();
    /// A long string knows how many characters come before each block of this size.
    pub const BLOCK_BYTES: usize = 128;

    #[inline]
    pub fn as_str(self) -> &'h str {
        self.text
    }

    /// A copy that does not borrow the heap. Whoever makes one accounts for `bytes_to_share`.
    #[inline]
    pub fn shared(self) -> EcoString {
        match self.buffer {
            Some(buffer) if buffer.text().len() == self.text.len() => buffer.text().clone(),
            _ => self.text.into(),
        }
    }

    /// What `shared` may cost: a buffer that `+` lengthens is copied, at once or when it next grows.
    #[inline]
    pub fn bytes_to_share(self) -> usize {
        if self.buffer.is_some_and(|buffer| buffer.may_grow) { self.text.len() } else { 0 }
    }

    /// Its length as GML counts it.
    #[inline]
    pub fn characters(self) -> usize {
        self.characters
    }

    #[inline]
    pub fn is_ascii(self) -> bool {
        self.characters == self.text.len()
    }

    /// The byte offset of the character at `index` from 0, or the length past the end.
    #[inline(always)]
    pub fn offset_of(self, index: usize) -> usize {
        if self.is_ascii() { index.min(self.characters) } else { self.walk_to(index) }
    }

    #[inline(never)]
    fn walk_to(self, index: usize) -> usize {
        if index >= self.characters {
            return self.text.len();
        }
        let (start, before) = self.block_start(self.block_ends().partition_point(|&end| end <= index));
        let mut starts = (start..self.text.len()).filter(|&offset| starts_character(self.text.as_bytes()[offset]));
        starts.nth(index - before).unwrap_or(self.text.len())
    }

    /// How many characters start before a byte offset.
    #[inline]
    pub fn characters_before(self, offset: usize) -> usize {
        if self.is_ascii() {
            return offset;
        }
        let (start, before) = self.block_start(self.block_ends().len().min(offset / Self::BLOCK_BYTES));
        before + count_characters(&self.text.as_bytes()[start..offset])
    }

    fn block_ends(self) -> &'h [usize] {
        self.buffer.map_or(&[], LongText::block_ends)
    }

    /// The bytes and the characters before a block.
    fn block_start(self, block: usize) -> (usize, usize) {
        (block * Self::BLOCK_BYTES, self.block_ends()[..block].last().copied().unwrap_or(0))
    }
}

impl Footprint for TextCell {
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        match &self.body {
            Body::Short(text) => text.capacity(),
            Body::Long { .. } => 0,
        }
    }
}

impl ArenaItem for TextCell {
    /// A dead cell must not name a buffer that is freed with it.
    #[inline]
    fn is_bulky(&self) -> bool {
        matches!(self.body, Body::Long { .. })
    }
}

#[inline(always)]
fn borrow<'h>(cell: &'h TextCell, long_texts: &'h Arena<LongText>) -> Text<'h> {
    match cell.body {
        Body::Short(ref text) => Text { text, characters: cell.characters, buffer: None },
        Body::Long { buffer, bytes } => {
            let buffer = long_texts.get(buffer);
            Text { text: &buffer.text().as_str()[..bytes], characters: cell.characters, buffer: Some(buffer) }
        }
    }
}

fn growing_text(first: &str, second: &str, characters: usize) -> LongText {
    let mut joined = EcoString::with_capacity(first.len() + second.len());
    joined.push_str(first);
    joined.push_str(second);
    let mut long = LongText::new(joined, characters);
    long.may_grow = true;
    long
}

impl Heap {
    #[inline(always)]
    pub fn text(&self, id: TextId) -> Text<'_> {
        borrow(self.texts.get(id.0), &self.long_texts)
    }

    /// Marks a string's buffer, and gives the bytes that it holds and no string before it did.
    #[inline]
    pub(super) fn reach_text(&self, id: TextId, buffers: &mut ReachedCells) -> usize {
        match self.texts.get(id.0).body {
            Body::Short(ref text) => allocation::block(text.len()),
            Body::Long { buffer, .. } if self.long_texts.mark(buffers, buffer) => {
                allocation::shared::<LongText>() + self.long_texts.get(buffer).bytes_beyond(None)
            }
            Body::Long { .. } => 0,
        }
    }

    /// Checks no limit; `Vm::new_text` does.
    #[inline]
    pub fn new_text(&mut self, text: impl AsRef<str>) -> Value {
        self.store_text(text.as_ref()).into()
    }

    #[inline]
    pub(super) fn store_text(&mut self, text: &str) -> TextId {
        let characters = if text.is_ascii() { text.len() } else { text.chars().count() };
        if text.len() <= REUSED_BYTES {
            self.scratch.clear();
            self.scratch.push_str(text);
            return self.store_scratch(characters);
        }
        self.store_long(LongText::new(text.into(), characters), characters)
    }

    /// An equal value that costs nothing to share. What keeps it beside a shared copy holds only memory that is counted.
    #[inline]
    pub fn shareable(&mut self, value: Value) -> Value {
        match value.as_text().map(|id| (id, self.text(id).bytes_to_share())) {
            Some((id, bytes @ 1..)) => self.new_substring(id, 0..bytes),
            _ => value,
        }
    }

    /// The part of a string between two byte offsets.
    #[inline]
    pub fn new_substring(&mut self, id: TextId, bytes: Range<usize>) -> Value {
        let whole = borrow(self.texts.get(id.0), &self.long_texts);
        let part = &whole.text[bytes];
        let characters = if whole.is_ascii() { part.len() } else { part.chars().count() };
        if part.len() > REUSED_BYTES {
            let long = LongText::new(part.into(), characters);
            return self.store_long(long, characters).into();
        }
        self.scratch.clear();
        self.scratch.push_str(part);
        self.store_scratch(characters).into()
    }

    #[inline]
    pub(super) fn new_joined_text(&mut self, first: TextId, second: TextId) -> Value {
        let first = borrow(self.texts.get(first.0), &self.long_texts);
        let second = borrow(self.texts.get(second.0), &self.long_texts);
        let characters = first.characters + second.characters;
        if first.text.len() + second.text.len() > REUSED_BYTES {
            let long = growing_text(first.text, second.text, characters);
            return self.store_long(long, characters).into();
        }
        self.scratch.clear();
        self.scratch.push_str(first.text);
        self.scratch.push_str(second.text);
        self.store_scratch(characters).into()
    }

    /// `new_joined_text` with no copy of `first`, if that is all of a buffer that may grow.
    /// Neither snapshots nor collections change whether it is.
    #[inline]
    pub(super) fn append_in_place(&mut self, first: TextId, second: TextId) -> Option<Value> {
        let TextCell { body: Body::Long { buffer, bytes }, characters } = *self.texts.get(first.0) else { return None };
        let long = self.long_texts.get(buffer);
        if !long.may_grow || long.text().len() != bytes {
            return None;
        }
        let characters = characters + self.text(second).characters;
        let suffix = self.text(second).shared();
        self.charge(Text::CELL_BYTES + suffix.len());
        self.long_texts.get_mut(buffer).push(&suffix, characters);
        Some(self.store_all_of(buffer, characters).into())
    }

    /// The cell takes the scratch buffer, and gives its old one in exchange.
    #[inline(always)]
    fn store_scratch(&mut self, characters: usize) -> TextId {
        self.charge(Text::CELL_BYTES + self.scratch.len());
        let (index, cell) = self.texts.allocate();
        cell.characters = characters;
        match &mut cell.body {
            Body::Short(buffer) => std::mem::swap(buffer, &mut self.scratch),
            body => *body = Body::Short(std::mem::take(&mut self.scratch)),
        }
        TextId(index)
    }

    fn store_long(&mut self, long: LongText, characters: usize) -> TextId {
        self.charge(Text::CELL_BYTES + long.text().len());
        let (buffer, cell) = self.long_texts.allocate();
        *cell = long;
        self.store_all_of(buffer, characters)
    }

    fn store_all_of(&mut self, buffer: u32, characters: usize) -> TextId {
        let bytes = self.long_texts.get(buffer).text().len();
        let (index, cell) = self.texts.allocate();
        *cell = TextCell { body: Body::Long { buffer, bytes }, characters };
        TextId(index)
    }
}
