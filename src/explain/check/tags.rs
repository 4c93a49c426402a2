//! Follows a value through a statement: the record that gave it is tagged, and a record that lists that one among its
//! `uses` finds the tag.

use std::collections::VecDeque;
use std::ops::Range;

use crate::trace::Seq;

/// A statement uses recent values, so older tags are dropped.
const MOST_TAGS: usize = 4096;
/// What is looked for is mostly among so many of the newest, which are quicker to walk than all are to bisect.
const RECENT_TAGS: usize = 8;

struct Tagged<T> {
    seq: Seq,
    tag: T,
}

/// One frame's tags, in the order of their records. A record may have several.
pub struct RecordTags<T>(VecDeque<Tagged<T>>);

impl<T> Default for RecordTags<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> RecordTags<T> {
    /// `seq` must be the latest record.
    pub fn add(&mut self, seq: Seq, tag: T) {
        if self.0.len() == MOST_TAGS {
            self.0.pop_front();
        }
        self.0.push_back(Tagged { seq, tag });
    }

    pub fn remove(&mut self, seqs: &[Seq]) {
        for &seq in seqs {
            self.0.drain(self.range_of(seq));
        }
    }

    /// The tags on any of `uses`.
    #[inline]
    pub fn on<'a>(&'a self, uses: &'a [Seq]) -> impl Iterator<Item = &'a T> {
        uses.iter().flat_map(|&seq| self.range_of(seq)).map(|index| &self.0[index].tag)
    }

    #[inline]
    fn range_of(&self, seq: Seq) -> Range<usize> {
        // Most records use nothing as old as the newest tag, and so need no search.
        if self.0.back().is_none_or(|newest| newest.seq < seq) { 0..0 } else { self.search(seq) }
    }

    fn search(&self, seq: Seq) -> Range<usize> {
        let later = self.0.iter().rev().take(RECENT_TAGS).position(|tagged| tagged.seq <= seq);
        let end = later.map_or_else(|| self.0.partition_point(|tagged| tagged.seq <= seq), |it| self.0.len() - it);
        let count = self.0.range(..end).rev().take_while(|tagged| tagged.seq == seq).count();
        end - count..end
    }

    #[inline]
    pub fn any_on(&self, uses: &[Seq]) -> bool {
        uses.iter().any(|&seq| !self.range_of(seq).is_empty())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
