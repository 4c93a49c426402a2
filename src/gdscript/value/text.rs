//! Text that values share, with an index from characters to bytes.

use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use ecow::EcoVec;

/// The least distance between two marks.
const BLOCK_BYTES: usize = 256;
/// Text that is appended to grows by this part of its length, which keeps both copying and spare memory small.
const GROWTH_DIVISOR: usize = 4;

/// A change copies it first, unless nothing else holds it.
#[derive(Clone, Debug, Default)]
pub struct Text(Arc<Contents>);

#[derive(Clone, Debug, Default)]
struct Contents {
    string: String,
    characters: usize,
    /// Empty while it is all ASCII.
    marks: EcoVec<Mark>,
}

/// Where the character at `index` starts.
#[derive(Clone, Copy, Debug, Default)]
struct Mark {
    index: usize,
    offset: usize,
}

impl Contents {
    /// Counts and marks what follows the bytes that have been counted.
    fn count_after(&mut self, counted_bytes: usize) {
        let string = &self.string;
        if self.characters == counted_bytes && string[counted_bytes..].is_ascii() {
            self.characters = string.len();
            return;
        }
        let mut last = self.marks.last().copied().unwrap_or_default();
        while let Some(offset) = (last.offset + BLOCK_BYTES..string.len()).find(|&at| string.is_char_boundary(at)) {
            last = Mark { index: last.index + string[last.offset..offset].chars().count(), offset };
            self.marks.push(last);
        }
        self.characters = last.index + string[last.offset..].chars().count();
    }
}

impl Text {
    pub fn characters(&self) -> usize {
        self.0.characters
    }

    /// How many blocks its index has.
    pub fn blocks(&self) -> usize {
        self.0.marks.len()
    }

    /// With its index and its room to grow.
    pub fn allocated_bytes(&self) -> usize {
        self.capacity() + self.0.marks.capacity() * size_of::<Mark>()
    }

    fn last_mark(&self, is_before: impl FnMut(&Mark) -> bool) -> Mark {
        self.0.marks[..self.0.marks.partition_point(is_before)].last().copied().unwrap_or_default()
    }

    /// The byte at which a character starts, or the length past the end.
    pub fn offset_of(&self, index: usize) -> usize {
        if index >= self.characters() {
            return self.len();
        }
        if self.characters() == self.len() {
            return index;
        }
        let mark = self.last_mark(|mark| mark.index <= index);
        let mut rest = self.as_str()[mark.offset..].chars();
        let character = rest.nth(index - mark.index);
        self.len() - rest.as_str().len() - character.map_or(0, char::len_utf8)
    }

    /// The index of the character that starts at a byte.
    pub fn index_at(&self, offset: usize) -> usize {
        if self.characters() == self.len() {
            return offset;
        }
        let mark = self.last_mark(|mark| mark.offset <= offset);
        mark.index + self.as_str()[mark.offset..offset].chars().count()
    }

    pub fn character(&self, index: usize) -> Option<char> {
        self.as_str()[self.offset_of(index)..].chars().next()
    }

    /// The bytes of at most `count` characters, from the one at `from`.
    pub fn bytes_of(&self, from: usize, count: usize) -> Range<usize> {
        self.offset_of(from)..self.offset_of(from.saturating_add(count))
    }

    pub fn part(&self, from: usize, count: usize) -> &str {
        &self.as_str()[self.bytes_of(from, count)]
    }

    /// The same for all the values that share it.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn holders(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// How many bytes `append` will allocate, to add so many.
    pub fn growth_for(&self, added: usize) -> usize {
        let needed = self.len() + added;
        if needed <= self.capacity() { 0 } else { needed + needed / GROWTH_DIVISOR - self.capacity() }
    }

    pub fn append(&mut self, parts: &[Text]) {
        let length = self.len();
        let capacity = self.capacity() + self.growth_for(parts.iter().map(|part| part.len()).sum());
        let contents = Arc::make_mut(&mut self.0);
        contents.string.reserve_exact(capacity - length);
        contents.string.extend(parts.iter().map(|part| part.as_str()));
        contents.count_after(length);
    }

    /// `new` must have as many bytes and characters as it replaces, so that the index stays true.
    pub fn overwrite(&mut self, bytes: Range<usize>, new: &str) {
        Arc::make_mut(&mut self.0).string.replace_range(bytes, new);
    }
}

impl From<String> for Text {
    fn from(string: String) -> Text {
        let mut contents = Contents { string, ..Contents::default() };
        contents.count_after(0);
        Text(Arc::new(contents))
    }
}

impl Deref for Text {
    type Target = String;

    fn deref(&self) -> &String {
        &self.0.string
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Text) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.as_str() == other.as_str()
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::Text;

    #[test]
    fn the_index_agrees_with_counting_however_the_text_was_built() {
        let mut grown = Text::from("a".repeat(700));
        for round in 0..200 {
            grown.append(&[["é", "b", "中🙂"][round % 3].repeat(round % 7).into()]);
        }
        for text in [Text::from(grown.to_string()), grown] {
            assert_eq!(text.characters(), text.chars().count());
            for (index, (offset, character)) in text.char_indices().enumerate() {
                assert_eq!(text.offset_of(index), offset);
                assert_eq!(text.index_at(offset), index);
                assert_eq!(text.character(index), Some(character));
            }
            assert_eq!(text.character(text.characters()), None);
        }
    }
}
