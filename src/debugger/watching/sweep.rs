//! Runs the whole run again with hooks, on a copy and a slice at a time.

use super::WatchReply;
use crate::base::Diagnostic;
use crate::debugger::DebugReply;
use crate::debugger::background::LEAST_WORK_OF_A_FRAME;
use crate::playback::{HookedRun, Stop, Timeline};
use crate::trace::{Hit, Hook, Legend};

/// In the units of `Outcome::work`. A slice is small enough to fit between two frames of play.
const WORK_OF_A_SLICE: u64 = 20_000;
/// `Outcome::work` leaves out the evaluating.
const WORK_OF_A_HIT: u64 = 20;

/// Makes something of a sweep's hits.
pub trait Collector {
    type Subject: Clone + PartialEq;

    fn new(subject: Self::Subject) -> Self;

    fn subject(&self) -> &Self::Subject;

    fn hooks(&self, legend: &Legend) -> Result<Vec<Hook>, Diagnostic>;

    /// Forgets the hits since the last `end_frame`, whose frame was cut short.
    fn begin_frame(&mut self);

    fn take_hit(&mut self, frame: u32, hit: Hit);

    /// `legend` has the names that instances have at this frame's end.
    fn end_frame(&mut self, frame: u32, legend: &Legend);

    /// What there is to tell after a slice.
    fn report(&mut self, has_caught_up: bool) -> Option<WatchReply>;

    fn refuse(&self, reason: &Diagnostic) -> WatchReply;
}

pub struct Sweep<C> {
    collector: C,
    next_frame: u32,
    /// Stands before `next_frame`. None at first, and after a frame that was cancelled.
    run: Option<HookedRun>,
    /// It was refused or has failed.
    has_given_up: bool,
}

/// Leaves one sweep for each of `subjects`, and keeps those that are under way.
pub fn keep_only<C: Collector>(sweeps: &mut Vec<Sweep<C>>, subjects: &[C::Subject]) {
    sweeps.retain(|sweep| subjects.contains(sweep.collector.subject()));
    for subject in subjects {
        if sweeps.iter().all(|sweep| sweep.collector.subject() != subject) {
            sweeps.push(Sweep { collector: C::new(subject.clone()), next_frame: 0, run: None, has_given_up: false });
        }
    }
}

impl<C: Collector> Sweep<C> {
    pub fn is_behind(&self, frames: u32) -> bool {
        !self.has_given_up && self.next_frame < frames
    }

    pub fn refuse(&mut self, reason: &Diagnostic) -> DebugReply {
        self.has_given_up = true;
        DebugReply::Watch(self.collector.refuse(reason))
    }

    pub fn advance(&mut self, timeline: &mut Timeline, replies: &mut Vec<DebugReply>) -> Result<(), Stop> {
        // Marked first, so that one that fails is not tried for ever.
        self.has_given_up = true;
        let result = match self.take_run(timeline) {
            Ok(Ok(run)) => self.run_slice(run, timeline),
            Ok(Err(reason)) => {
                replies.push(self.refuse(&reason));
                return Ok(());
            }
            Err(stop) => Err(stop),
        };
        self.has_given_up = !matches!(result, Ok(()) | Err(Stop::Cancelled));
        replies.extend(self.collector.report(!self.is_behind(timeline.frames())).map(DebugReply::Watch));
        result
    }

    /// The inner error is why the hooks can never work.
    fn take_run(&mut self, timeline: &mut Timeline) -> Result<Result<HookedRun, Diagnostic>, Stop> {
        if let Some(run) = self.run.take() {
            return Ok(Ok(run));
        }
        timeline.before(self.next_frame)?;
        Ok(self.collector.hooks(timeline.legend()).and_then(|hooks| {
            HookedRun::new(&*timeline.snapshot(), self.next_frame, &hooks).map_err(|refused| refused.reason)
        }))
    }

    fn run_slice(&mut self, mut run: HookedRun, timeline: &Timeline) -> Result<(), Stop> {
        let mut work: u64 = 0;
        while work < WORK_OF_A_SLICE && self.next_frame < timeline.frames() && !timeline.control().is_cancelled() {
            let frame = self.next_frame;
            timeline.control().report(frame, timeline.frames());
            self.collector.begin_frame();
            let outcome = run.step(timeline, &mut |hit: Hit| {
                work += WORK_OF_A_HIT;
                self.collector.take_hit(frame, hit);
                Ok(())
            })?;
            // A cancel inside an expression can pass for its failure.
            if timeline.control().is_cancelled() {
                return Err(Stop::Cancelled);
            }
            self.collector.end_frame(frame, run.machine().legend());
            self.next_frame += 1;
            work += outcome.work.max(LEAST_WORK_OF_A_FRAME);
        }
        self.run = Some(run);
        Ok(())
    }
}
