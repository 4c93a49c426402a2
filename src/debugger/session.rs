//! One open scene, script or project, and the place in its run. Each sibling module adds its own requests.

use std::path::Path;
use std::sync::Arc;

use super::background::BackgroundWork;
use super::comparing::{ComparedRun, ReorderedFrame};
use super::current_frame::CurrentFrame;
use super::found_runs::ParkedRun;
use super::profiling::Profiler;
use super::scene_text::open_as_text;
use super::searching::PendingSearch;
use super::stand_in::{NOTHING_RUNS, needs_real_code, stand_in_for};
use super::watching::WatchWork;
use super::{CheckedFrames, Completion, DebugReply, DebugRequest, DebuggerHost, Document, WorkBudget};
use crate::base::Diagnostic;
use crate::explain::{self, Moment, Question, Tally, Unanswered};
use crate::playback::{DigestLog, Inputs, LoadedMachine, Options, RunSetup, RunSource, Stop, Timeline};
use crate::trace::InstanceId;

pub struct Session {
    pub host: DebuggerHost,
    pub document: Arc<Document>,
    /// The files as last read, which may be newer than the last code that compiled.
    pub on_disk: RunSetup,
    pub timeline: Timeline,
    pub moment: Moment,
    /// The user's runs that found ones have taken the place of, the latest last.
    pub parked: Vec<ParkedRun>,
    /// The input of each run that a recording holds whole.
    pub saved_inputs: Vec<Inputs>,
    /// The frame that `moment` is in; none until it is needed, and once it is out of date.
    pub current_frame: Option<CurrentFrame>,
    /// The frame that a series of edits replays to, though some of them may end the run sooner.
    pub frame_before_edits: Option<u32>,
    pub compared: Option<ComparedRun>,
    pub reordered: Option<ReorderedFrame>,
    pub filter: String,
    /// The instance that steps stop in.
    pub followed: Option<InstanceId>,
    pub background: BackgroundWork,
    pub watching: WatchWork,
    pub profiler: Profiler,
    pub pending: Option<PendingWork>,
    pub replies: Vec<DebugReply>,
    pub is_view_stale: bool,
}

/// The part of a request that a budget can divide.
pub enum PendingWork {
    Seek(Moment),
    Search(PendingSearch),
}

impl Session {
    pub fn open(origin: RunSource, options: Options, opening: u64, host: DebuggerHost) -> Result<Self, Diagnostic> {
        let (machine, document) = match host.read_files(origin.clone(), options.clone()) {
            Ok(setup) => match setup.machine() {
                Ok(machine) => {
                    let document = Document::new(setup, &*machine, opening);
                    (machine, document)
                }
                Err(error) => stand_in_for(setup, error, opening)?,
            },
            Err(error) => open_as_text(&origin, &options, opening).ok_or(error)?,
        };
        let setup = document.own_setup.clone();
        Ok(Self {
            document: Arc::new(document),
            timeline: new_timeline(machine, &setup, &host),
            moment: Moment::end_of(setup.recorded_last_frame().unwrap_or(0)),
            parked: Vec::new(),
            saved_inputs: Vec::new(),
            host,
            on_disk: setup,
            current_frame: None,
            frame_before_edits: None,
            compared: None,
            reordered: None,
            filter: String::new(),
            followed: None,
            background: BackgroundWork::default(),
            watching: WatchWork::default(),
            profiler: Profiler::default(),
            pending: None,
            replies: Vec::new(),
            is_view_stale: true,
        })
    }

    /// Does the part of `request` that cannot be divided, and leaves the rest in `pending`.
    pub fn begin(&mut self, request: DebugRequest) -> Result<(), Unanswered> {
        if self.document.compile_error.is_some() && needs_real_code(&request, &self.document) {
            self.replies.push(DebugReply::Notice(NOTHING_RUNS.to_owned()));
            return Ok(());
        }
        self.pending = None;
        // The disk is polled without the user asking, which must not redraw the window.
        if !matches!(request, DebugRequest::CheckDisk) {
            self.is_view_stale = true;
        }
        if request.is_move() {
            self.frame_before_edits = None;
        }
        match request {
            DebugRequest::Open(..) => unreachable!("opening replaces the session"),
            DebugRequest::Reload(file) => self.reload(file)?,
            DebugRequest::CheckDisk => self.check_disk(),
            DebugRequest::Refresh => {}
            DebugRequest::SwitchRuntime(runtime) => self.switch_runtime(runtime)?,
            DebugRequest::Edit(draft) => self.edit(draft)?,
            DebugRequest::SaveRecording(file) => self.save_recording(&file)?,
            DebugRequest::Go(moment) => self.pending = Some(PendingWork::Seek(moment)),
            DebugRequest::Start => self.go_to_start()?,
            DebugRequest::Step(unit, direction, input) => self.step(unit, direction, input)?,
            DebugRequest::Press(input) => self.run_next_frame(input)?,
            DebugRequest::UndoFuture => self.undo_future()?,
            DebugRequest::Follow(instance) => self.followed = instance,
            DebugRequest::Search(goal, direction) => self.begin_search(goal, direction),
            DebugRequest::Reorder(frame, reorder) => self.reorder(frame, reorder),
            DebugRequest::Compare(runtime) => self.compare_with(runtime)?,
            DebugRequest::Filter(filter) => self.set_filter(filter),
            DebugRequest::Why(question) => self.answer(&question)?,
            DebugRequest::Check => self.check()?,
            DebugRequest::Plot(places) => self.background.set_plotted(places),
            DebugRequest::RunSoFar => self.offer_run_so_far(),
            DebugRequest::OpenDiscovery { discovery, build } => self.open_discovery(&discovery, build)?,
            DebugRequest::Console(request) => self.begin_console(request)?,
            DebugRequest::Watch(request) => self.begin_watching(request)?,
            DebugRequest::Profile(request) => self.begin_profiling(request)?,
            DebugRequest::ReturnToParkedRun => self.return_to_parked_run()?,
        }
        Ok(())
    }

    /// Work that fails or is cancelled is dropped.
    pub fn resume(&mut self, budget: WorkBudget) -> Result<Completion, Unanswered> {
        self.pending = match self.pending.take() {
            Some(PendingWork::Seek(target)) => self.continue_seek(target, budget)?,
            Some(PendingWork::Search(search)) => self.continue_search(search, budget)?,
            None => None,
        };
        Ok(if self.pending.is_some() { Completion::BudgetSpent } else { Completion::Done })
    }

    pub fn take_replies(&mut self) -> Vec<DebugReply> {
        // Any request may have run the frame in which a replay parts from its recording.
        let frames = self.timeline.digest_log.as_mut().and_then(DigestLog::take_parting);
        if let Some(frames) = frames.filter(|_| self.document.compile_error.is_none())
            && let Some(parting) = self.document.setup.parting(frames, self.timeline.inputs())
        {
            self.replies.push(DebugReply::Parted(parting));
        }
        std::mem::take(&mut self.replies)
    }

    /// For when `moment` was set without running to it.
    pub fn replay_later(&mut self) {
        self.pending = Some(PendingWork::Seek(self.moment));
    }

    /// Drops what was known of a run whose code or past input has changed.
    pub fn forget_answers(&mut self) {
        self.current_frame = None;
        self.reordered = None;
        self.background.start_over();
        self.watching.start_over();
        self.replies.push(DebugReply::Outdated);
    }

    /// The last frame that has run.
    pub fn last_frame(&self) -> u32 {
        self.timeline.frames().saturating_sub(1)
    }

    pub fn check(&mut self) -> Result<(), Unanswered> {
        let last_frame = self.last_frame();
        let report = explain::check(&mut self.timeline, &self.document.setup, last_frame)?;
        let setup = &self.document.setup;
        let played = setup.replaying(setup.options.seed.unwrap_or(0), self.timeline.inputs().clone(), last_frame);
        let coverage = explain::coverage_of(&played, last_frame, &self.host.control)?;
        // A count that was cut short is too low.
        if self.host.control.is_cancelled() {
            return Err(Stop::Cancelled.into());
        }
        let events = coverage.map(|coverage| Tally::of(&coverage.events));
        self.replies.push(DebugReply::Checked(CheckedFrames { last_frame, report, events }));
        Ok(())
    }

    /// Returns what is left to do.
    fn continue_seek(&mut self, target: Moment, budget: WorkBudget) -> Result<Option<PendingWork>, Stop> {
        let is_within_reach = budget != WorkBudget::NONE
            && (self.is_in_frame(target.frame) || self.timeline.approach(target.frame, budget.0)?);
        if !is_within_reach {
            return Ok(Some(PendingWork::Seek(target)));
        }
        self.is_view_stale = true;
        self.go(target)?;
        Ok(None)
    }

    pub fn answer(&mut self, question: &Question) -> Result<(), Unanswered> {
        let explanation = explain::why(&mut self.timeline, &self.document.setup, question)?;
        // Any answer takes the place of the one that was still to come.
        self.background.open_question = None;
        self.replies.push(DebugReply::Explained(explanation));
        Ok(())
    }

    fn save_recording(&mut self, file: &Path) -> Result<(), Diagnostic> {
        let last_frame = self.moment.frame;
        let has_ended = self.is_in_last_frame();
        let frame = self.current_frame.as_ref().filter(|_| self.is_in_frame(last_frame) && !has_ended);
        let end = frame.map(|frame| &*frame.after.machine);
        let digests = self.timeline.digest_log.as_ref().map(|log| log.through(last_frame, end)).unwrap_or_default();
        self.document.setup.save_recording(file, self.timeline.inputs(), last_frame, digests)?;
        self.note_saved(self.timeline.inputs().clone(), last_frame);
        self.replies.push(DebugReply::Notice(format!("Saved frames 0 to {last_frame} as {}", file.display())));
        Ok(())
    }
}

/// A run with only the input that `setup` brings.
pub fn new_timeline(machine: LoadedMachine, setup: &RunSetup, host: &DebuggerHost) -> Timeline {
    let print = Arc::clone(&host.print);
    let mut timeline = Timeline::new(machine, setup.window_inputs(), setup.options.keyframe_policy())
        .with_control(Arc::clone(&host.control))
        .with_listener(move |line| print(line));
    timeline.digest_log = Some(setup.digest_log());
    timeline
}
