//! Plays stretches of a run again, to look at their records.

use std::ops::Range;

use crate::base::Diagnostic;
use crate::playback::{RunSetup, Stop, Timeline};
use crate::trace::{Halt, Interest, Record, Tracer};

/// Most causes are recent, so a search backwards starts with this few frames.
const FIRST_STRETCH: u32 = 4;
/// Each later stretch is up to this many times all that was searched before it, so a far cause takes few seeks.
pub(super) const STRETCH_GROWTH: u32 = 8;

/// A closure as a tracer that asks for less than every record.
struct Watcher<F> {
    interest: Interest,
    see: F,
}

impl<F: FnMut(&Record)> Tracer for Watcher<F> {
    fn record(&mut self, record: Record) -> Result<(), Halt> {
        (self.see)(&record);
        Ok(())
    }

    fn interest(&self) -> Interest {
        self.interest
    }
}

/// Plays `frames`, and shows `see` each record with its frame.
pub fn watch(
    timeline: &mut Timeline,
    frames: Range<u32>,
    interest: Interest,
    mut see: impl FnMut(u32, &Record),
) -> Result<(), Stop> {
    for frame in frames {
        let mut watcher = Watcher { interest, see: |record: &Record| see(frame, record) };
        timeline.play(frame, Some(&mut watcher), false)?;
    }
    Ok(())
}

/// Gives `search` the frames before `end` in stretches, the latest first, until it finds something in one.
/// No stretch reaches back past a keyframe, since a frame can only be reached by playing on from one.
pub fn search_backwards<T>(
    timeline: &mut Timeline,
    end: u32,
    mut search: impl FnMut(&mut Timeline, Range<u32>) -> Result<Option<T>, Stop>,
) -> Result<Option<T>, Stop> {
    let mut stretch_end = end;
    let mut found = Ok(None);
    while stretch_end > 0 && matches!(found, Ok(None)) {
        let stretch = stretch_ending_at(timeline, stretch_end, end);
        timeline.control().report(end - stretch_end, end);
        stretch_end = stretch.start;
        found = search(timeline, stretch);
    }
    timeline.control().clear_progress();
    found
}

/// The next stretch of a search that began at `search_end`.
pub(super) fn stretch_ending_at(timeline: &Timeline, end: u32, search_end: u32) -> Range<u32> {
    let longest = (search_end - end).saturating_mul(STRETCH_GROWTH).max(FIRST_STRETCH);
    timeline.keyframe_before(end - 1).max(end.saturating_sub(longest))..end
}

/// A fresh run of `setup` with the inputs of `timeline`, cancelled along with it.
pub fn with_same_inputs(timeline: &Timeline, setup: &RunSetup) -> Result<Timeline, Diagnostic> {
    Ok(timeline.on_other_machine(setup.machine()?, setup.options.keyframe_policy()))
}
