//! Steps that pass over some of a frame's stops: those inside calls, and those of instances that are not followed.
//!
//! What is passed over can be longer than the window of records kept, so these read the frame as it runs again.

use super::is_own_stop;
use crate::debugger::session::Session;
use crate::debugger::{StepUnit, starts_code};
use crate::explain::Direction;
use crate::playback::Stop;
use crate::trace::{Halt, Kind, Record, Seq, Stride};

/// Where a record stands among the calls. An event counts as a call, and is inside itself.
#[derive(Clone, Copy, Default)]
struct Nesting {
    innermost: Option<Seq>,
    depth: usize,
}

/// Follows the nesting of records as they go by.
#[derive(Default)]
struct OpenRecords(Vec<(Seq, Nesting)>);

impl OpenRecords {
    fn add(&mut self, record: &Record) -> Nesting {
        while self.0.pop_if(|(seq, _)| Some(*seq) > record.parent).is_some() {}
        let outer = self.0.last().map(|&(_, nesting)| nesting).unwrap_or_default();
        let nesting =
            if starts_code(record) { Nesting { innermost: Some(record.seq), depth: outer.depth + 1 } } else { outer };
        self.0.push((record.seq, nesting));
        nesting
    }
}

/// Which records one step may stop at.
struct StopRule {
    unit: StepUnit,
    direction: Direction,
    /// The calls that are running where the step starts, innermost first.
    running: Vec<Seq>,
}

impl StopRule {
    fn admits(&self, record: &Record, nesting: Nesting) -> bool {
        let is_in = |calls: &[Seq]| nesting.innermost.is_some_and(|call| calls.contains(&call));
        let is_line = matches!(record.kind, Kind::Line);
        match self.unit {
            StepUnit::Frame => false,
            StepUnit::Event => is_own_stop(record, Stride::Event),
            StepUnit::Line => is_own_stop(record, Stride::Line),
            // However deep it lies, nobody wants to step past an error unawares.
            _ if matches!(record.kind, Kind::Error { .. }) && self.direction == Direction::Forwards => true,
            StepUnit::Over => is_line && (nesting.depth <= 1 || is_in(&self.running)),
            // Out of an event there is no caller. Forwards that leads to the next event, and back to this one's start.
            StepUnit::Out => {
                let callers = self.running.get(1..).unwrap_or_default();
                (is_line && is_in(callers)) || (starts_code(record) && nesting.depth == 1)
            }
        }
    }
}

impl Session {
    /// Whether a step by `unit` stops at fewer records than the trace's own index lists.
    pub fn is_selective(&self, unit: StepUnit) -> bool {
        match unit {
            StepUnit::Frame => false,
            StepUnit::Event | StepUnit::Line => self.followed.is_some(),
            StepUnit::Over | StepUnit::Out => true,
        }
    }

    /// The frame's nearest stop beyond `from`. With `None`, its first going forwards and its last going back.
    pub fn selective_stop(
        &mut self,
        from: Option<Seq>,
        unit: StepUnit,
        direction: Direction,
    ) -> Result<Option<Seq>, Stop> {
        let rule = StopRule { unit, direction, running: self.running_calls(from)? };
        let followed = self.followed;
        let most_records = self.document.setup.options.limits.trace_records;
        let mut open = OpenRecords::default();
        let mut found: Option<Seq> = None;
        let mut tracer = |record: Record| {
            let is_past_start = direction == Direction::Back && Some(record.seq) == from;
            if is_past_start || record.seq.0 as usize >= most_records {
                return Err(Halt);
            }
            let nesting = open.add(&record);
            let is_ahead = direction == Direction::Back || Some(record.seq) > from;
            let is_followed = followed.is_none() || record.context.this == followed;
            if is_ahead && is_followed && rule.admits(&record, nesting) {
                found = Some(record.seq);
                if direction == Direction::Forwards {
                    return Err(Halt);
                }
            }
            Ok(())
        };
        self.rerun_frame(Some(&mut tracer), false)?;
        Ok(found)
    }

    /// Innermost first.
    fn running_calls(&mut self, at: Option<Seq>) -> Result<Vec<Seq>, Stop> {
        let Some(seq) = at else { return Ok(Vec::new()) };
        let trace = &self.trace_around(at)?.trace;
        let path = std::iter::successors(trace.get(seq), |record| trace.parent(record));
        Ok(path.filter(|record| starts_code(record)).map(|record| record.seq).collect())
    }
}
