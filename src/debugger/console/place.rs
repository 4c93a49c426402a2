//! Finding the point between two statements that is nearest to a record. Code can be run only at such a point.

use rustc_hash::FxHashMap;

use crate::base::Position;
use crate::debugger::starts_code;
use crate::trace::{Halt, Kind, Record, Seq, Side, Tracer};

/// One of the times that a statement started on a line in a frame, from 1.
#[derive(Clone, Copy)]
pub struct LineRun {
    pub at: Position,
    pub run: u32,
}

pub struct PlaceFinder {
    /// None for the error that ends the frame.
    wanted: Option<Seq>,
    runs: FxHashMap<Position, u32>,
    /// The last record and those that it nests in, outermost first.
    open: Vec<Seq>,
    calls: Vec<OpenCall>,
    /// Still None after the whole frame if no statement is left to run, which means the frame's end.
    pub found: Option<(LineRun, Side)>,
}

struct OpenCall {
    /// The length of `open` with its record in it.
    depth: usize,
    last_line: Option<LineRun>,
}

impl PlaceFinder {
    pub fn new(wanted: Option<Seq>) -> Self {
        Self { wanted, runs: FxHashMap::default(), open: Vec::new(), calls: Vec::new(), found: None }
    }

    fn follow(&mut self, record: &Record) {
        while self.open.pop_if(|seq| Some(*seq) != record.parent).is_some() {}
        while self.calls.pop_if(|call| call.depth > self.open.len()).is_some() {}
        self.open.push(record.seq);
        if starts_code(record) {
            self.calls.push(OpenCall { depth: self.open.len(), last_line: None });
        } else if let (Kind::Line, Some(at), Some(call)) = (&record.kind, record.at, self.calls.last_mut()) {
            let run = self.runs.entry(at).or_default();
            *run += 1;
            call.last_line = Some(LineRun { at, run: *run });
        }
    }
}

impl Tracer for PlaceFinder {
    fn record(&mut self, record: Record) -> Result<(), Halt> {
        self.follow(&record);
        let last_line = self.calls.last().and_then(|call| call.last_line);
        let is_wanted = Some(record.seq) == self.wanted;
        let side = match (&record.kind, self.wanted) {
            (Kind::Error { .. }, None) => {
                // A later one may yet be the one that ends the frame.
                self.found = last_line.map(|line| (line, Side::Before));
                return Ok(());
            }
            // A statement that fails has no after.
            (Kind::Error { .. }, _) if is_wanted => Side::Before,
            (Kind::Line, Some(wanted)) if record.seq >= wanted => Side::Before,
            _ if is_wanted => Side::After,
            _ => return Ok(()),
        };
        self.found = last_line.map(|line| (line, side));
        if self.found.is_some() { Err(Halt) } else { Ok(()) }
    }
}
