//! The frame that the moment is in: running it once, and running it again to trace it or to stop inside it.

use std::sync::Arc;

use super::session::Session;
use super::{IndexedTrace, MachineState};
use crate::explain::Moment;
use crate::playback::{Replay, Rerun, Stop};
use crate::trace::{FrameTrace, FrameTracer, Machine, Outcome, Seq, Tracer};

/// How many records of a frame are kept at once. A frame can have more than fit in memory.
const KEPT_RECORDS: u32 = 1_500_000;

pub struct CurrentFrame {
    number: u32,
    /// The machine before it. The timeline has moved past it, and going back would replay from a keyframe.
    start: Box<dyn Machine>,
    pub before: Arc<MachineState>,
    pub after: Arc<MachineState>,
    pub outcome: Outcome,
    pub trace: Option<Arc<IndexedTrace>>,
}

/// Where the current frame stopped when it was run again.
pub struct FrameRerun {
    pub replay: Replay,
    pub lines_printed: usize,
}

impl Session {
    pub fn is_in_frame(&self, number: u32) -> bool {
        self.current_frame.as_ref().is_some_and(|frame| frame.number == number)
    }

    /// Goes to `moment`, or to the run's end if that comes sooner.
    pub fn go(&mut self, moment: Moment) -> Result<(), Stop> {
        self.enter_frame(moment.frame)?;
        if self.moment.frame == moment.frame {
            self.moment = moment;
        }
        Ok(())
    }

    /// The frame of the moment, which is run if it has not been.
    pub fn frame(&mut self) -> Result<&mut CurrentFrame, Stop> {
        self.enter_frame(self.moment.frame)
    }

    /// A copy of the machine before the current frame.
    pub fn frame_start(&mut self) -> Result<Box<dyn Machine>, Stop> {
        Ok(self.frame()?.start.snapshot())
    }

    /// Runs the current frame on a copy of its start, in the order that it is shown in.
    pub fn rerun_frame(&mut self, tracer: Option<&mut dyn Tracer>, paint: bool) -> Result<FrameRerun, Stop> {
        let start = self.frame_start()?;
        let rerun = Rerun {
            tracer: tracer.map(|tracer| tracer as &mut dyn Tracer),
            reorder: self.reordered.as_ref().map(|reordered| &reordered.reorder),
            paint,
        };
        let mut lines_printed = 0;
        let replay = self.timeline.rerun_on(start, self.moment.frame, rerun, &mut |_| lines_printed += 1)?;
        Ok(FrameRerun { replay, lines_printed })
    }

    /// The current frame's trace, keeping the records around `around`. With `None`, any part of it will do.
    pub fn trace_around(&mut self, around: Option<Seq>) -> Result<Arc<IndexedTrace>, Stop> {
        if let Some(known) = &self.frame()?.trace
            && around.is_none_or(|seq| keeps(&known.trace, seq))
        {
            return Ok(Arc::clone(known));
        }
        // Far into a frame the window is centred, so that steps in either direction stay inside it.
        let first = match around {
            Some(seq) if seq.0 >= KEPT_RECORDS => seq.0 - KEPT_RECORDS / 2,
            _ => 0,
        };
        let limit = self.document.setup.options.limits.trace_records;
        let mut tracer = FrameTracer::new(first..first.saturating_add(KEPT_RECORDS), limit);
        self.rerun_frame(Some(&mut tracer), false)?;
        let after = Arc::clone(&self.frame()?.after);
        let indexed = Arc::new(IndexedTrace::new(Arc::new(tracer.finish()), &after, &self.filter));
        self.frame()?.trace = Some(Arc::clone(&indexed));
        Ok(indexed)
    }

    pub fn set_filter(&mut self, filter: String) {
        if let Some(CurrentFrame { trace: Some(indexed), after, .. }) = &mut self.current_frame {
            *indexed = Arc::new(IndexedTrace::new(Arc::clone(&indexed.trace), after, &filter));
        }
        self.filter = filter;
    }

    /// Makes `number` the current frame, or the last frame if the run ends sooner.
    fn enter_frame(&mut self, number: u32) -> Result<&mut CurrentFrame, Stop> {
        if let Some(frame) = self.current_frame.take_if(|frame| frame.number == number) {
            return Ok(self.current_frame.insert(frame));
        }
        let frame = match self.run_frame(number) {
            Err(Stop::Ended { frame: last }) => self.run_frame(last)?,
            other => other?,
        };
        self.moment = Moment::end_of(frame.number);
        Ok(self.current_frame.insert(frame))
    }

    fn run_frame(&mut self, number: u32) -> Result<CurrentFrame, Stop> {
        self.timeline.before(number)?;
        let start = self.timeline.snapshot();
        let left_other_order = self.reordered.take_if(|reordered| reordered.frame != number).is_some();
        // In play, one frame's end is the next one's start, which saves a snapshot and a view.
        let before = match &self.current_frame {
            Some(previous) if previous.number + 1 == number && !left_other_order => Arc::clone(&previous.after),
            _ => MachineState::of(self.timeline.snapshot()),
        };
        let outcome = self.timeline.play(number, None, true)?;
        let after = MachineState::of(self.timeline.snapshot());
        Ok(CurrentFrame { number, start, before, after, outcome, trace: None })
    }
}

/// A number past the frame's end stands for its last record.
fn keeps(trace: &FrameTrace, seq: Seq) -> bool {
    let last = trace.total().saturating_sub(1);
    trace.window().contains(&seq.0.min(last))
}
