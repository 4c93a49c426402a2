//! One person's place in a run: stepping, breakpoints, searches, edits, questions, and two runs side by side.
//!
//! A `Debugger` does nothing between calls. Whoever drives it decides when to play, when to look, and when there is
//! time for background tasks.

mod background;
mod breakpoints;
mod comparing;
pub mod console;
mod current_frame;
mod document;
mod editing;
mod filter;
mod found_runs;
mod game_keys;
mod indexed_trace;
mod lanes;
mod live_input;
pub mod navigation;
mod played_runs;
pub mod profiling;
mod request;
mod room_plan;
mod scene_text;
mod searching;
mod session;
mod stand_in;
mod stepping;
#[cfg(test)]
mod tests;
mod view;
pub mod watching;

use std::sync::Arc;

pub use background::BackgroundTask;
pub use document::{Document, Draft, Problem, ProblemKind};
pub use found_runs::link_of;
pub use indexed_trace::{IndexedTrace, starts_code};
pub use lanes::{Lane, LaneItem, Lanes, columns, describe_in_lane};
pub use live_input::LiveInput;
pub use played_runs::PlayedRun;
pub use request::{
    CheckedFrames, Completion, DebugReply, DebugRequest, PlaySettings, PlotSeries, StepUnit, WorkBudget,
};
pub use room_plan::RoomPlan;
pub use stand_in::NOTHING_RUNS;
pub use stepping::PlayOutcome;
pub use view::{ComparedState, MachineState, MomentView};

use crate::base::Diagnostic;
use crate::explain::{Bench, Unanswered};
use crate::playback::{Control, Options, RunSetup, RunSource, Stop};
use session::Session;

/// What a debugger is given of the world outside it.
#[derive(Clone)]
pub struct DebuggerHost {
    /// Cancels the work under way, even inside a frame, and shows how far it is.
    pub control: Arc<Control>,
    /// Gets each line that a script prints, the first time its frame runs.
    pub print: Arc<dyn Fn(&str) + Send + Sync>,
}

impl DebuggerHost {
    /// An iterator class that nothing loops over, or a Godot project, opens as a nested loop.
    fn read_files(&self, origin: RunSource, options: Options) -> Result<RunSetup, Diagnostic> {
        let progress = &mut |done, total| self.control.report(done as u32, total as u32);
        match RunSetup::open(origin.clone(), options.clone(), progress) {
            Ok(setup) => match Bench::of_script(&setup).filter(|bench| !bench.is_own_driver()) {
                Some(bench) => bench.nested_loop().or_else(|refusal| {
                    let has_mistake = || setup.machine().is_err_and(|error| error.place.is_some());
                    if options.make.is_empty() && (bench.has_entry() || has_mistake()) {
                        Ok(setup)
                    } else {
                        Err(refusal)
                    }
                }),
                None => Ok(setup),
            },
            Err(refusal) => Bench::of_project(&origin, &options).ok_or(refusal)?.nested_loop(),
        }
    }
}

pub struct Debugger {
    host: DebuggerHost,
    /// None until something opens. Until then every other request does nothing.
    session: Option<Session>,
}

impl Debugger {
    pub fn new(host: DebuggerHost) -> Self {
        Self { host, session: None }
    }

    /// Carries out `request`, or as much of it as `budget` pays for. What was left of an earlier one is dropped.
    pub fn perform(&mut self, request: DebugRequest, budget: WorkBudget) -> Result<Completion, Unanswered> {
        if let DebugRequest::Open(origin, options) = request {
            self.open(origin, *options)?;
        } else if let Some(session) = &mut self.session {
            session.begin(request)?;
        }
        self.resume(budget)
    }

    /// Goes on with the request whose budget was spent.
    pub fn resume(&mut self, budget: WorkBudget) -> Result<Completion, Unanswered> {
        match &mut self.session {
            Some(session) => session.resume(budget),
            None => Ok(Completion::Done),
        }
    }

    /// Takes one step of play. The caller sets the pace.
    pub fn play_step(&mut self, settings: &PlaySettings, input: LiveInput) -> Result<PlayOutcome, Stop> {
        match &mut self.session {
            Some(session) if session.document.compile_error.is_none() => session.play_step(settings, input),
            _ => Ok(PlayOutcome::RunEnded),
        }
    }

    /// The answers and notices since the last call, oldest first. A request that failed may have left some too.
    pub fn take_replies(&mut self) -> Vec<DebugReply> {
        self.session.as_mut().map(Session::take_replies).unwrap_or_default()
    }

    pub fn document(&self) -> Option<&Document> {
        self.session.as_ref().map(|session| &*session.document)
    }

    /// The runs with input of the user's own that no recording has been saved of.
    pub fn unsaved_runs(&self) -> Vec<Arc<PlayedRun>> {
        self.session.as_ref().map(Session::unsaved_runs).unwrap_or_default()
    }

    /// The speed that the current room asks for.
    pub fn frames_per_second(&self) -> Option<f64> {
        let frame = self.session.as_ref()?.current_frame.as_ref()?;
        frame.after.view.room.as_ref().map(|room| room.frames_per_second)
    }

    /// Everything about the current moment, with the newest `log_lines` of the log. It runs whatever it lacks.
    pub fn view(&mut self, log_lines: usize) -> Result<Option<MomentView>, Stop> {
        self.session.as_mut().map(|session| session.view(log_lines)).transpose()
    }

    /// Whether `view` may differ from what it last gave.
    pub fn is_view_stale(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_view_stale)
    }

    /// Whether the moment is the end of a frame that has already run, so that `view` has no seek to finish.
    pub fn is_at_end_of_known_frame(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.current_frame.is_some() && session.moment.seq.is_none())
    }

    /// What is worth doing while no request waits.
    pub fn next_background_task(&self) -> Option<BackgroundTask> {
        self.session.as_ref()?.next_background_task()
    }

    /// What is brief enough to do between two steps of play.
    pub fn next_task_during_play(&self) -> Option<BackgroundTask> {
        self.session.as_ref()?.is_due(BackgroundTask::Watch).then_some(BackgroundTask::Watch)
    }

    /// A task that is cancelled comes up again.
    pub fn run_background_task(&mut self, task: BackgroundTask) -> Result<(), Unanswered> {
        match &mut self.session {
            Some(session) => session.run_background_task(task),
            None => Ok(()),
        }
    }

    /// What does not open leaves the last session as it is.
    fn open(&mut self, origin: RunSource, options: Options) -> Result<(), Unanswered> {
        let opening = self.document().map_or(0, |document| document.opening + 1);
        let session = self.session.insert(Session::open(origin, options, opening, self.host.clone())?);
        if session.document.legend.has_frames {
            session.replay_later();
        } else {
            session.go_to_start()?;
        }
        Ok(())
    }
}
