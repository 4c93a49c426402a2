//! Finding the runs of a line that a breakpoint stops at.
//!
//! Frames run with hooks, at nearly untraced speed. Only the frame of a stop is traced, to learn its record.

use std::ops::Range;
use std::sync::Arc;

use super::{Direction, Scope};
use crate::base::{Diagnostic, Position};
use crate::explain::past::search_touched_stretches;
use crate::explain::{Moment, Unanswered};
use crate::gml::TouchQuery;
use crate::playback::{HookedRun, Rerun, Stop, Timeline};
use crate::trace::{
    Halt, Hit, Hook, HookPoint, InstanceId, Kind, Legend, LineRun, Machine, ObjectId, Reading, Record, Seq,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Breakpoint {
    pub at: Position,
    pub run_by: RunBy,
    /// Evaluated just before the line runs, with its `self` and locals.
    pub condition: Option<Arc<str>>,
}

/// Who must be running the line. Inside a struct's method, that is the instance which called it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunBy {
    Anyone,
    Instance(InstanceId),
    /// Its children's instances too.
    Object(ObjectId),
}

pub struct BreakpointStop {
    pub moment: Moment,
    /// A condition that fails stops the run too, or a misspelt one would pass for a false one.
    pub failure: Option<Diagnostic>,
}

impl Breakpoint {
    /// Why it can never stop this machine's code: its line has no statement, or its condition does not compile.
    pub fn problem(&self, machine: &dyn Machine) -> Option<Diagnostic> {
        machine.with_hooks(&[self.hook()]).err().map(|refused| refused.reason)
    }

    fn hook(&self) -> Hook {
        Hook { point: HookPoint::Line(self.at), condition: self.condition.clone(), expression: None }
    }

    fn stops_at(&self, hit: &Hit, legend: &Legend) -> bool {
        let is_runner = match self.run_by {
            RunBy::Anyone => true,
            RunBy::Instance(id) => hit.instance == Some(id),
            RunBy::Object(wanted) => hit.object.is_some_and(|own| legend.lineage(own).any(|kin| kin == wanted)),
        };
        is_runner && hit.reading != Reading::Unmet
    }
}

/// A search for some breakpoints.
pub struct BreakpointSearch<'a>(pub &'a [Breakpoint]);

impl BreakpointSearch<'_> {
    pub fn query(&self, timeline: &Timeline) -> TouchQuery {
        timeline.line_query(&self.0.iter().map(|breakpoint| breakpoint.at).collect::<Vec<_>>())
    }

    /// The nearest stop within `frame`, not counting the record `from`. With no `from`, all of the frame counts.
    /// `start` stands before the frame.
    pub fn in_frame(
        &self,
        timeline: &Timeline,
        start: &mut dyn Machine,
        Moment { frame, seq: from }: Moment,
        direction: Direction,
    ) -> Result<Option<BreakpointStop>, Unanswered> {
        let mut run = self.hooked_run(start, frame)?;
        let mut hit = self.nearest_hit(timeline, &mut run, direction, |_| true)?;
        if let Some(from) = from.filter(|_| hit.is_some()) {
            let behind = self.statements_behind(timeline, start, Moment::at(frame, from), direction)?;
            let is_ahead = |hit: &Hit| {
                let is_behind = hit.line.is_some_and(|line| line.ordinal < behind[hit.hook]);
                is_behind == (direction == Direction::Back)
            };
            hit = self.nearest_hit(timeline, &mut self.hooked_run(start, frame)?, direction, is_ahead)?;
        }
        Ok(hit.map(|hit| self.stop_at(timeline, start, frame, &hit)).transpose()?)
    }

    pub(super) fn find(&self, timeline: &mut Timeline, scope: Scope) -> Result<Option<BreakpointStop>, Unanswered> {
        let Scope { from, direction, last_frame } = scope;
        // Even if every frame can be skipped, a breakpoint that cannot work must be refused.
        self.hooked_run(timeline.machine(), from.frame)?;
        let query = self.query(timeline);
        if from.seq.is_some() && timeline.first_touching(from.frame, &query) == from.frame {
            let mut start = start_of(timeline, from.frame)?;
            if let Some(stop) = self.in_frame(timeline, &mut *start, from, direction)? {
                return Ok(Some(stop));
            }
        }
        let found = match direction {
            Direction::Forwards => self.first_hit(timeline, &query, from.frame, last_frame)?,
            Direction::Back => {
                let end = if from.seq.is_some() { from.frame } else { from.frame.saturating_add(1) };
                search_touched_stretches(timeline, &query, end, |timeline, frames| self.last_hit(timeline, frames))?
            }
        };
        let Some((frame, hit)) = found else { return Ok(None) };
        let mut start = start_of(timeline, frame)?;
        Ok(Some(self.stop_at(timeline, &mut *start, frame, &hit)?))
    }

    /// In the frames after `after`, through `last_frame`.
    fn first_hit(
        &self,
        timeline: &mut Timeline,
        query: &TouchQuery,
        after: u32,
        last_frame: u32,
    ) -> Result<Option<(u32, Hit)>, Unanswered> {
        let mut frame = after;
        let mut kept: Option<HookedRun> = None;
        while let Some(next) = frame.checked_add(1) {
            frame = timeline.first_touching(next, query);
            if frame > last_frame {
                break;
            }
            timeline.control().report(frame - after, last_frame - after);
            let mut run = match kept.take().filter(|run| run.next_frame() == frame) {
                Some(run) => run,
                None => self.hooked_run(timeline.before(frame)?, frame)?,
            };
            if let Some(hit) = self.nearest_hit(timeline, &mut run, Direction::Forwards, |_| true)? {
                return Ok(Some((frame, hit)));
            }
            if !run.is_running() {
                break;
            }
            kept = Some(run);
        }
        // The hooks ran on a copy. The timeline follows, to learn how the run ends and to search on from here.
        if last_frame >= timeline.frames() {
            timeline.run_to(last_frame)?;
        }
        Ok(None)
    }

    fn last_hit(&self, timeline: &mut Timeline, frames: Range<u32>) -> Result<Option<(u32, Hit)>, Unanswered> {
        let mut run = self.hooked_run(timeline.before(frames.start)?, frames.start)?;
        let mut last = None;
        for frame in frames {
            last = self.nearest_hit(timeline, &mut run, Direction::Back, |_| true)?.map(|hit| (frame, hit)).or(last);
        }
        Ok(last)
    }

    fn hooked_run(&self, start: &dyn Machine, frame: u32) -> Result<HookedRun, Diagnostic> {
        let hooks: Vec<Hook> = self.0.iter().map(Breakpoint::hook).collect();
        HookedRun::new(start, frame, &hooks).map_err(|refused| {
            let place = start.legend().position_label(self.0[refused.hook].at);
            let message = format!("the breakpoint at {place} cannot work: {}", refused.reason.message);
            Diagnostic::error(message).with_help(refused.reason.help.clone())
        })
    }

    /// Runs one frame, and gives the first hit that stops it or, going back, the last.
    fn nearest_hit(
        &self,
        timeline: &Timeline,
        run: &mut HookedRun,
        direction: Direction,
        counts: impl Fn(&Hit) -> bool,
    ) -> Result<Option<Hit>, Stop> {
        let legend = timeline.legend();
        let mut nearest = None;
        run.step(timeline, &mut |hit: Hit| {
            if !(self.0[hit.hook].stops_at(&hit, legend) && counts(&hit)) {
                return Ok(());
            }
            nearest = Some(hit);
            if direction == Direction::Forwards { Err(Halt) } else { Ok(()) }
        })?;
        Ok(nearest)
    }

    /// For each breakpoint, how many statements of its line start before `from`. Going forwards, so does one at `from`.
    fn statements_behind(
        &self,
        timeline: &Timeline,
        start: &mut dyn Machine,
        from: Moment,
        direction: Direction,
    ) -> Result<Vec<u32>, Stop> {
        let mut counts = vec![0; self.0.len()];
        trace_until(timeline, start, from.frame, |record: &Record| {
            let is_last = record.seq >= from.last_seq();
            if matches!(record.kind, Kind::Line) && (!is_last || direction == Direction::Forwards) {
                for (count, breakpoint) in counts.iter_mut().zip(self.0) {
                    *count += u32::from(record.at == Some(breakpoint.at));
                }
            }
            is_last
        })?;
        Ok(counts)
    }

    fn stop_at(
        &self,
        timeline: &Timeline,
        start: &mut dyn Machine,
        frame: u32,
        hit: &Hit,
    ) -> Result<BreakpointStop, Stop> {
        let mut earlier = 0;
        let seq = trace_until(timeline, start, frame, |record: &Record| {
            let is_on_line = |line: &LineRun| matches!(record.kind, Kind::Line) && record.at == Some(line.at);
            hit.line.filter(is_on_line).is_some_and(|line| {
                earlier += 1;
                earlier > line.ordinal
            })
        })?;
        let Breakpoint { at, condition, .. } = &self.0[hit.hook];
        let failure = hit.reading.failure().zip(condition.as_ref()).map(|(error, condition)| {
            let legend = timeline.legend();
            let when = if legend.has_frames { format!(" in frame {frame}") } else { String::new() };
            let place = legend.position_label(*at);
            let message = format!("the condition `{condition}` at {place} failed{when}: {}", error.message);
            Diagnostic::error(message).with_help(error.help.clone())
        });
        Ok(BreakpointStop { moment: Moment { frame, seq }, failure })
    }
}

fn start_of(timeline: &mut Timeline, frame: u32) -> Result<Box<dyn Machine>, Stop> {
    timeline.before(frame)?;
    Ok(timeline.snapshot())
}

/// Traces `frame` up to the first record that `is_last`, and gives that one's number.
fn trace_until(
    timeline: &Timeline,
    start: &mut dyn Machine,
    frame: u32,
    mut is_last: impl FnMut(&Record) -> bool,
) -> Result<Option<Seq>, Stop> {
    let mut last = None;
    let mut tracer = |record: Record| {
        if !is_last(&record) {
            return Ok(());
        }
        last = Some(record.seq);
        Err(Halt)
    };
    timeline.rerun_on(start.snapshot(), frame, Rerun { tracer: Some(&mut tracer), ..Rerun::default() }, &mut |_| ())?;
    Ok(last)
}
