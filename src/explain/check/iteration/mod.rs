//! The checks of GDScript's `for` loops, and what both need to know of the loops under way.

mod changed;
mod shared_state;

use super::{Detector, Review};
use crate::base::Position;
use crate::trace::{Handle, Iteration, Kind, Record, Seq, Stage};
use changed::Changes;
use shared_state::SharedState;

/// The checks look at this many of the innermost loops, so that a deep recursion costs no more.
const WATCHED_LOOPS: usize = 64;

/// A loop that has started and not ended.
struct Live {
    number: u32,
    at: Option<Position>,
    collection: Option<Handle>,
    in_body: bool,
}

#[derive(Default)]
pub struct Iterations {
    /// Outermost first.
    loops: Vec<Live>,
    shared_state: SharedState,
    changes: Changes,
}

impl Detector for Iterations {
    fn record(&mut self, record: &Record, review: &mut Review) {
        if let Kind::Iteration(step) = &record.kind {
            self.follow(record, step);
        }
        let watched = &self.loops[self.loops.len().saturating_sub(WATCHED_LOOPS)..];
        self.shared_state.record(record, watched, review);
        self.changes.record(record, watched, review);
    }
}

impl Iterations {
    fn follow(&mut self, record: &Record, step: &Iteration) {
        // An error ends a function's loops with no record of their own.
        while self.loops.pop_if(|live| live.number > step.loop_number).is_some() {}
        match (step.stage, self.loops.last_mut()) {
            (Stage::Init, _) => {
                self.loops.push(Live {
                    number: step.loop_number,
                    at: record.at,
                    collection: step.collection.handle(),
                    in_body: false,
                });
            }
            (Stage::End, _) => drop(self.loops.pop()),
            (stage, Some(live)) => live.in_body = stage == Stage::Body,
            (_, None) => {}
        }
    }
}

impl Live {
    fn line(&self) -> u32 {
        self.at.map_or(0, |at| at.line)
    }

    /// The code between `in` and the colon.
    fn iterable(&self, review: &Review) -> String {
        let header = self.at.map_or("", |at| review.legend.source(at.source).line(at.line));
        let code =
            header.split_once(" in ").and_then(|(_, rest)| rest.split(" #").next()?.trim_end().strip_suffix(':'));
        crate::base::clip(code.unwrap_or("collection").trim(), 60)
    }
}

fn is_protocol_call(record: &Record) -> bool {
    matches!(&record.kind, Kind::Call { name } if matches!(name.rsplit('.').next(), Some("_iter_init" | "_iter_get" | "_iter_next")))
}

/// Whether a record comes after all that nests in the record `opener`.
fn is_past(record: &Record, opener: Seq) -> bool {
    record.parent < Some(opener)
}
