//! Follows marks from the records that give a value to the records that use it.

use std::collections::VecDeque;

use crate::trace::Seq;

/// A statement uses recent values, so older marks are dropped.
const KEPT: usize = 4096;

pub struct Marked<T>(VecDeque<(Seq, T)>);

impl<T> Default for Marked<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T> Marked<T> {
    pub fn mark(&mut self, seq: Seq, mark: T) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back((seq, mark));
    }

    pub fn unmark(&mut self, seqs: &[Seq]) {
        self.0.retain(|(seq, _)| !seqs.contains(seq));
    }

    /// The marks on any of `uses`.
    pub fn among<'a>(&'a self, uses: &'a [Seq]) -> impl Iterator<Item = &'a T> {
        let newest = self.0.back().map(|(seq, _)| *seq);
        let possible = uses.iter().filter(move |seq| Some(**seq) <= newest);
        possible.flat_map(|seq| {
            let start = self.0.partition_point(|(marked, _)| marked < seq);
            self.0.range(start..).take_while(move |(marked, _)| marked == seq).map(|(_, mark)| mark)
        })
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
