//! Runs frames again under a tracer, shows their records to the detectors, and has `race` try other orders.

use std::ops::RangeInclusive;

use super::race::{Effort, Races, RealFrame};
use super::{CheckContext, Detector, DraftFinding, LoopsRun, detectors_for, fatal_error};
use crate::explain::phrase;
use crate::playback::{Rerun, RunSetup, Stop, Timeline};
use crate::trace::{Ending, Halt, Record};

/// A frame is checked up to this many records, which an endless loop reaches in a few seconds.
const MOST_RECORDS: u32 = 30_000_000;
/// What checking a frame is charged, in untraced frames, before any other order is tried.
const COST_OF_A_CHECKED_FRAME: u64 = 8;
/// On the way to a stretch, the caller is asked whether to go on after every so many frames.
const FRAMES_BETWEEN_ASKING: u32 = 200;

/// The frames in which a survey tries other orders, which is its costly part.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reordering {
    EveryFrame(Effort),
    LastFrame,
    Never,
}

#[derive(Default)]
pub struct Survey {
    /// One for each kind and line, ranked but not merged.
    pub drafts: Vec<DraftFinding>,
    /// What was left unchecked in the frames that were read.
    pub notes: Vec<String>,
    pub frames_checked: u32,
    /// Whether a frame had more records than are read.
    pub is_cut_short: bool,
    pub loops: LoopsRun,
}

/// Checks stretches of one game's runs. It remembers which races it has tried, and spends little on those again, so
/// one checker should be given run after run. A race is then among the drafts only of the run that first showed it.
#[derive(Default)]
pub struct Checker {
    races: Races,
}

impl Checker {
    /// `stretches` should be in rising order, and at least three frames long: a lag takes that many to prove.
    ///
    /// `may_go_on` is told of the work just done, in untraced frames, the way to each stretch included. Once it says
    /// no, or the timeline is cancelled, what has been found so far is returned.
    pub fn check_frames(
        &mut self,
        timeline: &mut Timeline,
        setup: &RunSetup,
        stretches: &[RangeInclusive<u32>],
        may_go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Survey {
        let reordering = Reordering::EveryFrame(Effort::Sparing);
        let mut surveyor = Surveyor::new(timeline, setup, &mut self.races, reordering, may_go_on);
        for stretch in stretches {
            // The only ways to stop are a cancelled timeline and the run's end, and neither spoils what was found.
            if surveyor.read_stretch(stretch.clone()) != Ok(Next::GoOn) {
                break;
            }
        }
        surveyor.finish()
    }
}

/// Reads `frames` whatever that costs. They are taken to be all that is left of the run.
pub(super) fn survey(
    timeline: &mut Timeline,
    setup: &RunSetup,
    frames: RangeInclusive<u32>,
    reordering: Reordering,
) -> Result<Survey, Stop> {
    let mut races = Races::default();
    let mut always = |_| true;
    let mut surveyor = Surveyor::new(timeline, setup, &mut races, reordering, &mut always);
    match surveyor.read_stretch(frames) {
        Ok(_) | Err(Stop::Ended { .. }) => {}
        Err(stop) => return Err(stop),
    }
    for detector in &mut surveyor.detectors {
        detector.end_run(&mut surveyor.review);
    }
    let mut survey = surveyor.finish();
    survey.notes.extend(races.sampling_note());
    Ok(survey)
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    GoOn,
    Finish,
}

struct Surveyor<'a> {
    timeline: &'a mut Timeline,
    review: CheckContext<'a>,
    detectors: Vec<Box<dyn Detector>>,
    races: &'a mut Races,
    reordering: Reordering,
    may_go_on: &'a mut dyn FnMut(u64) -> bool,
    frames_checked: u32,
    frames_cut_short: Vec<u32>,
}

impl<'a> Surveyor<'a> {
    fn new(
        timeline: &'a mut Timeline,
        setup: &'a RunSetup,
        races: &'a mut Races,
        reordering: Reordering,
        may_go_on: &'a mut dyn FnMut(u64) -> bool,
    ) -> Self {
        let mut review = CheckContext::new(timeline.machine(), setup);
        review.first_eval = timeline.inputs().evals().next().map(|(frame, _)| frame);
        Self {
            review,
            timeline,
            detectors: Vec::new(),
            races,
            reordering,
            may_go_on,
            frames_checked: 0,
            frames_cut_short: Vec::new(),
        }
    }

    fn read_stretch(&mut self, frames: RangeInclusive<u32>) -> Result<Next, Stop> {
        let first = *frames.start();
        let last = *frames.end();
        if self.play_up_to(first)? == Next::Finish {
            return Ok(Next::Finish);
        }
        let machine = self.timeline.before(first)?;
        // What a detector has learnt of an earlier stretch may have been undone since.
        self.detectors = detectors_for(machine);
        for frame in frames {
            self.timeline.control().report(frame - first, last.saturating_add(1) - first);
            let work = self.read_frame(frame, frame == last)?;
            if !(self.may_go_on)(work) || self.run_ends_in(frame) {
                return Ok(Next::Finish);
            }
        }
        Ok(Next::GoOn)
    }

    fn play_up_to(&mut self, frame: u32) -> Result<Next, Stop> {
        let mut reached = self.timeline.keyframe_before(frame).max(self.review.frame);
        while reached < frame {
            let stride = (frame - reached).min(FRAMES_BETWEEN_ASKING);
            reached += stride;
            self.timeline.before(reached)?;
            if !(self.may_go_on)(stride.into()) {
                return Ok(Next::Finish);
            }
        }
        Ok(Next::GoOn)
    }

    /// Gives the work done.
    fn read_frame(&mut self, frame: u32, is_last: bool) -> Result<u64, Stop> {
        let effort = match self.reordering {
            Reordering::EveryFrame(effort) => Some(effort),
            Reordering::LastFrame if is_last => Some(Effort::Thorough),
            Reordering::LastFrame | Reordering::Never => None,
        };
        let Self { timeline, review, detectors, races, .. } = self;
        let mut start = timeline.snapshot_before(frame)?;
        // Findings are worded as the records come, so the names must be known beforehand.
        review.begin_frame(frame, timeline.after(frame)?.legend().clone());
        races.begin_frame();
        let mut record_count = 0;
        let mut tracer = |record: Record| {
            review.follow(&record);
            for detector in detectors.iter_mut() {
                detector.record(&record, review);
            }
            if effort.is_some() {
                races.record(&record, review);
            }
            record_count += 1;
            if record_count < MOST_RECORDS { Ok(()) } else { Err(Halt) }
        };
        let rerun = Rerun { tracer: Some(&mut tracer), ..Rerun::default() };
        let replay = timeline.rerun_on(start.snapshot(), frame, rerun, &mut |_| ())?;
        review.failure = fatal_error(&replay.outcome).cloned();
        for detector in detectors {
            detector.end_frame(&*replay.machine, review);
        }
        self.frames_checked += 1;

        let mut reruns = 0;
        if replay.outcome.ending == Ending::Halted {
            self.frames_cut_short.push(frame);
        } else if let Some(effort) = effort {
            let mut real = RealFrame::new(start, replay.machine, record_count);
            reruns = races.try_other_orders(timeline, review, effort, &mut real)?;
        }
        Ok(COST_OF_A_CHECKED_FRAME + reruns)
    }

    fn run_ends_in(&self, frame: u32) -> bool {
        self.timeline.end().is_some_and(|end| end.frame == frame)
    }

    fn finish(mut self) -> Survey {
        self.timeline.control().report(0, 0);
        let drafts = self.review.take_ranked_drafts();
        let mut notes = self.review.notes;
        notes.extend(cut_short_note(&self.frames_cut_short));
        let is_cut_short = !self.frames_cut_short.is_empty();
        Survey { drafts, notes, frames_checked: self.frames_checked, is_cut_short, loops: self.review.loops }
    }
}

fn cut_short_note(frames: &[u32]) -> Option<String> {
    let frames = phrase::frames(*frames.first()?, *frames.last()?);
    Some(format!("in {frames}, what came after the first {MOST_RECORDS} records was not checked"))
}
