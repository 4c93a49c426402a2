//! One record of the past, from which its neighbours and the records that it nests in can be reached.

use std::ops::Deref;
use std::rc::Rc;

use crate::explain::{Link, Moment};
use crate::trace::{CONSOLE_SOURCE_PREFIX, FrameTrace, Kind, Record, Seq};

/// A record, with the window of its frame's trace that it was found in.
#[derive(Clone)]
pub struct PastRecord {
    pub frame: u32,
    record: Record,
    window: Rc<FrameTrace>,
}

impl Deref for PastRecord {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.record
    }
}

impl PastRecord {
    pub(super) fn new(frame: u32, record: &Record, window: &Rc<FrameTrace>) -> Self {
        Self { frame, record: record.clone(), window: window.clone() }
    }

    pub fn moment(&self) -> Moment {
        Moment::at(self.frame, self.seq)
    }

    pub fn link(&self) -> Link {
        link_to(self.frame, self)
    }

    /// The records that it nests in, innermost first.
    pub fn ancestors(&self) -> impl Iterator<Item = PastRecord> + '_ {
        self.window.ancestors(self).map(|record| self.in_same_window(record))
    }

    /// The record that it nests in directly.
    pub fn enclosing(&self) -> Option<PastRecord> {
        self.ancestors().next()
    }

    /// The start of the event, or other top-level code, that it happened in.
    pub fn handler(&self) -> Option<PastRecord> {
        self.ancestors().find(|outer| matches!(outer.kind, Kind::Event { .. } | Kind::Code { .. }))
    }

    /// Whether it is part of what was typed in the console, which belongs to no event though it may run inside one.
    pub fn is_by_console(&self) -> bool {
        self.handler().is_some_and(
            |handler| matches!(handler.kind, Kind::Code { name } if name.starts_with(CONSOLE_SOURCE_PREFIX)),
        )
    }

    /// The records that nest in it, as far as the window goes.
    pub fn descendants(&self) -> &[Record] {
        self.window.descendants(self.seq)
    }

    /// Whether the window holds it and all that nests in it, so that what `descendants` lacks did not happen.
    pub fn has_all_descendants(&self) -> bool {
        let ends_in_window = self.later().len() > self.descendants().len() || !self.window.is_cut_short();
        self.window.window().contains(&self.seq.0) && ends_in_window
    }

    /// The frame's records before it, as far as the window goes.
    pub fn earlier(&self) -> &[Record] {
        let records = self.window.records();
        &records[..records.partition_point(|record| record.seq < self.seq)]
    }

    /// The frame's records after it, as far as the window goes.
    pub fn later(&self) -> &[Record] {
        let records = self.window.records();
        &records[records.partition_point(|record| record.seq <= self.seq)..]
    }

    /// Another record of its frame, if the window holds it.
    pub fn nearby(&self, seq: Seq) -> Option<&Record> {
        self.window.get(seq)
    }

    /// Gives `record`, which must be of this one's window, access to that window too.
    pub fn in_same_window(&self, record: &Record) -> PastRecord {
        PastRecord::new(self.frame, record, &self.window)
    }
}

pub fn link_to(frame: u32, record: &Record) -> Link {
    let place = match &record.kind {
        Kind::Read { place, .. } | Kind::Write { place, .. } => Some(place.clone()),
        _ => None,
    };
    Link { moment: Moment::at(frame, record.seq), place, at: record.at, instance: record.context.this }
}

/// Whether `record`, which is later than the record `opener` and follows on from what nests in it, nests in it too.
/// It holds from `opener` up to the first record outside it, so it must be asked of every record in turn.
#[inline]
pub fn is_still_inside(record: &Record, opener: Seq) -> bool {
    record.parent >= Some(opener)
}
