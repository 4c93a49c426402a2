//! Work that nobody asked for and that any request may cut short: tracing, explaining, comparing, plotting and checking.

use std::sync::Arc;

use super::session::Session;
use super::{DebugReply, PlotSeries};
use crate::explain::{self, Question, SavingRule, Unanswered};
use crate::playback::Stop;
use crate::trace::{Ending, Place};

/// About as many as a plot can be pixels wide.
pub const PLOTTED_POINTS: usize = 2000;
/// A check traces every frame, so a run of more work than this is checked only on request.
const MOST_WORK_CHECKED_UNASKED: u64 = 100_000;
/// `Outcome::work` leaves out the phases, which even a frame with no code goes through.
pub const LEAST_WORK_OF_A_FRAME: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackgroundTask {
    Trace,
    /// Says why an opened discovery happens, once its moment is on show.
    Explain,
    SavingRule,
    Compare,
    Plot,
    /// One slice of a logged line or of an expression's plot.
    Watch,
    Check,
}

impl BackgroundTask {
    const BY_PRIORITY: [BackgroundTask; 7] =
        [Self::Trace, Self::Explain, Self::SavingRule, Self::Compare, Self::Plot, Self::Watch, Self::Check];
}

#[derive(Default)]
pub struct BackgroundWork {
    /// By task: how many frames its last answer covers.
    frames_covered: [u32; BackgroundTask::BY_PRIORITY.len()],
    plotted: Vec<Place>,
    pub open_question: Option<Question>,
    pub saving_rule: Option<Arc<SavingRule>>,
}

impl BackgroundWork {
    pub fn start_over(&mut self) {
        self.frames_covered.fill(0);
        self.open_question = None;
        self.saving_rule = None;
    }

    pub fn redo(&mut self, task: BackgroundTask) {
        self.frames_covered[task as usize] = 0;
    }

    pub fn set_plotted(&mut self, places: Vec<Place>) {
        self.plotted = places;
        self.redo(BackgroundTask::Plot);
    }
}

impl Session {
    pub fn next_background_task(&self) -> Option<BackgroundTask> {
        BackgroundTask::BY_PRIORITY.into_iter().find(|&task| self.is_due(task))
    }

    pub fn run_background_task(&mut self, task: BackgroundTask) -> Result<(), Unanswered> {
        // Marked first, so that one that fails is not tried for ever.
        let covered_before = self.background.frames_covered[task as usize];
        self.background.frames_covered[task as usize] = self.timeline.frames();
        let result = self.run_task(task);
        if result == Err(Unanswered::Stopped(Stop::Cancelled)) {
            self.background.frames_covered[task as usize] = covered_before;
        }
        result
    }

    pub fn is_due(&self, task: BackgroundTask) -> bool {
        let Some(frame) = &self.current_frame else { return false };
        let frames = self.timeline.frames();
        let is_behind = self.background.frames_covered[task as usize] < frames;
        match task {
            BackgroundTask::Plot | BackgroundTask::Check if self.document.compile_error.is_some() => false,
            BackgroundTask::Trace => frame.trace.is_none(),
            BackgroundTask::Explain => self.background.open_question.is_some(),
            BackgroundTask::SavingRule => {
                is_behind && self.timeline.end().is_some_and(|end| end.outcome.ending == Ending::Failed)
            }
            BackgroundTask::Compare => is_behind && self.compared.is_some(),
            BackgroundTask::Plot => is_behind && !self.background.plotted.is_empty(),
            BackgroundTask::Watch => self.watching.is_behind(frames),
            BackgroundTask::Check => {
                // The current frame stands for all of them.
                let estimated_work = frame.outcome.work.max(LEAST_WORK_OF_A_FRAME).saturating_mul(frames.into());
                is_behind && estimated_work <= MOST_WORK_CHECKED_UNASKED
            }
        }
    }

    fn run_task(&mut self, task: BackgroundTask) -> Result<(), Unanswered> {
        match task {
            BackgroundTask::Trace => {
                self.trace_around(None)?;
                self.is_view_stale = true;
            }
            BackgroundTask::SavingRule => {
                self.background.saving_rule = explain::saving_rule(&self.timeline, &self.document.setup)?.map(Arc::new);
                self.is_view_stale |= self.background.saving_rule.is_some();
            }
            BackgroundTask::Explain => self.answer_open_question()?,
            BackgroundTask::Compare => self.explain_difference()?,
            BackgroundTask::Plot => self.plot()?,
            BackgroundTask::Watch => self.continue_watching()?,
            BackgroundTask::Check => self.check()?,
        }
        Ok(())
    }

    /// It stays open only if it was cut short.
    fn answer_open_question(&mut self) -> Result<(), Unanswered> {
        let Some(question) = self.background.open_question.take() else { return Ok(()) };
        let result = self.answer(&question);
        if result == Err(Unanswered::Stopped(Stop::Cancelled)) {
            self.background.open_question = Some(question);
        }
        result
    }

    fn plot(&mut self) -> Result<(), Stop> {
        let frames = 0..self.timeline.frames();
        let mut plots = Vec::new();
        for place in &self.background.plotted {
            let points = explain::history(&mut self.timeline, place, frames.clone(), PLOTTED_POINTS)?;
            plots.push(PlotSeries { place: place.clone(), points });
        }
        self.replies.push(DebugReply::Plotted(plots));
        Ok(())
    }
}
