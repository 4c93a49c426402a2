//! One tour, and how far its checks have got.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

use super::stretches::{self, Stretch};
use crate::base::Name;
use crate::engine::Game;
use crate::explain::{Checker, DraftFinding, Leak, LeakWatch};
use crate::explore::search::Tour;
use crate::explore::watchdog::watched;
use crate::explore::{Allowance, Progress};
use crate::playback::{Control, KeyframeSpacing, LoadedMachine, RunSetup, Timeline};
use crate::trace::counted;

/// Of a tour's share, what may go to playing it through before any of it is traced.
const FOLLOWING_SHARE: f64 = 0.6;

/// What all the tours are checked with.
pub struct Bench<'a> {
    pub setup: &'a RunSetup,
    pub fresh: &'a (dyn Fn(u32) -> Game + Sync),
    /// Stops even one long frame at the end of the whole review.
    pub control: &'a Arc<Control>,
    pub progress: &'a Progress,
    pub is_timed: bool,
    pub bytes_for_each: usize,
    /// Under a time budget, tours take turns with these, so that each does not study the same races again. What a tour
    /// finds then depends on the threads, so under a budget of frames each keeps its own.
    pub idle_checkers: Mutex<Vec<Checker>>,
}

pub struct TourCheck<'a> {
    bench: &'a Bench<'a>,
    pub tour: &'a Tour,
    pub setup: RunSetup,
    /// None until it is needed, and between turns if it is too large to keep.
    timeline: Option<Timeline>,
    /// Those that no earlier tour has.
    own_frames: Stretch,
    checker: Checker,
    /// Around new code, and still to be read.
    pending: Vec<Stretch>,
    checked_frames: BTreeSet<u32>,
    /// None once it has given its findings.
    watch: Option<LeakWatch>,
    /// How many frames the leak check has covered.
    watched_frames: u32,
    /// It was still playing on when its share ran out.
    is_leak_check_cut_short: bool,
    last_room: Option<Name>,
    /// No earlier tour ends in the same room.
    pub is_first_in_its_room: bool,
    /// Found since they were last taken.
    pub drafts: Vec<DraftFinding>,
    pub leaks: Vec<Leak>,
    notes: Vec<String>,
}

impl<'a> TourCheck<'a> {
    pub fn new(bench: &'a Bench<'a>, tours: &'a [Tour], index: usize) -> Self {
        let tour = &tours[index];
        let mut setup = tour.playthrough.setup(bench.setup);
        // The trials of fixes make their timelines by these.
        setup.options.keyframe_bytes = bench.bytes_for_each / 2;
        if !bench.is_timed {
            // The work that is counted depends on where the keyframes lie.
            setup.options.keyframe_spacing = KeyframeSpacing::BY_WORK;
        }
        Self {
            bench,
            tour,
            setup,
            timeline: None,
            own_frames: stretches::first_own_frame(tour, &tours[..index])..=tour.playthrough.last_frame,
            checker: Checker::default(),
            pending: stretches::around_new_code(tour),
            checked_frames: BTreeSet::new(),
            watch: Some(LeakWatch::default()),
            watched_frames: 0,
            is_leak_check_cut_short: false,
            last_room: None,
            is_first_in_its_room: false,
            drafts: Vec::new(),
            leaks: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn new_code_left(&self) -> usize {
        self.pending.len()
    }

    pub fn own_frames(&self) -> usize {
        self.own_frames.clone().count()
    }

    pub fn awaits_leak_check(&self) -> bool {
        self.watch.is_some()
    }

    /// The leak check goes first, since it lays the keyframes from which the stretches are reached.
    ///
    /// A traced frame can take very long, so a turn that goes on when `stage` is over is stopped.
    pub fn check_new_code(&mut self, share: &mut Allowance, stage: &Allowance) {
        self.take_turn(share, stage, |check, timeline, share| {
            share.lend(FOLLOWING_SHARE, |share| check.follow(timeline, share));
            let pending = std::mem::take(&mut check.pending);
            check.pending = check.read(timeline, &pending, share);
        });
    }

    pub fn check_ordinary_play(&mut self, round: u32, share: &mut Allowance, stage: &Allowance) {
        let mut stretches = stretches::of_ordinary_play(self.own_frames.clone(), round);
        stretches.retain(|stretch| !stretch.clone().all(|frame| self.checked_frames.contains(&frame)));
        if !stretches.is_empty() {
            self.take_turn(share, stage, |check, timeline, share| drop(check.read(timeline, &stretches, share)));
        }
    }

    pub fn find_leaks(&mut self, share: &mut Allowance) {
        // What has been followed is worth its report, even with nothing left to play on with.
        if self.watch.as_ref().is_none_or(|watch| watch.frames() == 0) && share.is_spent() {
            return;
        }
        let mut timeline = self.take_timeline();
        self.follow(&mut timeline, share);
        if let Some(mut watch) = self.watch.take() {
            self.watched_frames = watch.frames();
            let mut may_go_on = || {
                self.is_leak_check_cut_short = !may_play_a_frame(share);
                !self.is_leak_check_cut_short
            };
            self.leaks = watch.conclude(&mut timeline, &mut may_go_on);
        }
        self.put_back(timeline);
    }

    pub fn take_timeline(&mut self) -> Timeline {
        self.timeline.take().unwrap_or_else(|| {
            let playthrough = &self.tour.playthrough;
            let machine = LoadedMachine::Game(Box::new((self.bench.fresh)(playthrough.seed)));
            let policy = self.setup.options.keyframe_policy();
            Timeline::new(machine, playthrough.inputs.clone(), policy).with_control(self.bench.control.clone())
        })
    }

    fn put_back(&mut self, timeline: Timeline) {
        let bytes = timeline.keyframe_bytes() + timeline.machine().total_bytes();
        self.timeline = (bytes <= self.bench.bytes_for_each).then_some(timeline);
    }

    fn take_turn(
        &mut self,
        share: &mut Allowance,
        stage: &Allowance,
        work: impl FnOnce(&mut Self, &mut Timeline, &mut Allowance),
    ) {
        if share.is_spent() || self.bench.control.is_cancelled() {
            return;
        }
        let timeline = watched(stage, self.bench.progress, |control| {
            let mut timeline = self.take_timeline().with_control(control.clone());
            work(self, &mut timeline, share);
            timeline
        });
        self.put_back(timeline.with_control(self.bench.control.clone()));
    }

    fn follow(&mut self, timeline: &mut Timeline, share: &mut Allowance) {
        let last_frame = self.tour.playthrough.last_frame;
        let Some(watch) = self.watch.as_mut().filter(|watch| watch.frames() <= last_frame) else { return };
        // A frame that is cancelled is followed again in the next turn.
        if watch.follow(timeline, last_frame, &mut || may_play_a_frame(share)).is_ok() {
            self.last_room = timeline.machine().view().room.map(|room| room.name);
        }
    }

    /// Gives the stretches that it did not finish.
    fn read(&mut self, timeline: &mut Timeline, stretches: &[Stretch], share: &mut Allowance) -> Vec<Stretch> {
        if share.is_spent() {
            return stretches.to_vec();
        }
        let mut may_go_on = |work: u64| {
            share.spend(work);
            !share.is_spent()
        };
        let mut shared = self.bench.is_timed.then(|| self.bench.idle_checkers.lock().pop().unwrap_or_default());
        let checker = shared.as_mut().unwrap_or(&mut self.checker);
        let survey = checker.check_frames(timeline, &self.setup, stretches, &mut may_go_on);
        self.bench.idle_checkers.lock().extend(shared);
        self.drafts.extend(survey.drafts);
        self.notes.extend(survey.notes);
        self.checked_frames.extend(stretches.iter().cloned().flatten().take(survey.frames_checked as usize));

        let last_frame = self.tour.playthrough.last_frame;
        let unread = |stretch: &Stretch| {
            let first = stretch.clone().find(|frame| *frame <= last_frame && !self.checked_frames.contains(frame))?;
            Some(first..=*stretch.end())
        };
        stretches.iter().filter_map(unread).collect()
    }
}

fn may_play_a_frame(share: &mut Allowance) -> bool {
    let may = !share.is_spent();
    share.spend(1);
    may
}

pub fn mark_first_in_each_room(checks: &mut [TourCheck]) {
    let mut rooms = Vec::new();
    for check in checks {
        if !rooms.contains(&check.last_room) {
            rooms.push(check.last_room);
            check.is_first_in_its_room = true;
        }
    }
}

/// How much of what was reached went unchecked.
pub fn notes_on(checks: &[TourCheck]) -> Vec<String> {
    if checks.is_empty() {
        return vec!["the order checks and the leak check had no run to read".to_owned()];
    }
    let sum = |count: &dyn Fn(&TourCheck) -> usize| checks.iter().map(count).sum::<usize>();
    let frames = sum(&|check| check.own_frames());
    let checked = sum(&|check| check.own_frames.clone().filter(|frame| check.checked_frames.contains(frame)).count());
    let watched = sum(&|check| check.own_frames.clone().filter(|&frame| frame < check.watched_frames).count());
    let novel = sum(&|check| check.tour.novel_frames.len());
    let novel_checked =
        sum(&|check| check.tour.novel_frames.iter().filter(|frame| check.checked_frames.contains(frame)).count());

    let mut notes = Vec::new();
    if checked < frames {
        let new_code = if novel_checked < novel {
            format!("{novel_checked} of the {novel} in which new code ran")
        } else {
            "all in which new code ran".to_owned()
        };
        notes.push(format!("the order checks read {checked} of {frames} chosen frames, with {new_code}"));
    }
    if watched < frames {
        notes.push(format!("the leak check followed {watched} of {frames} chosen frames"));
    }
    let cut_short = sum(&|check| usize::from(check.is_leak_check_cut_short));
    if cut_short > 0 {
        notes.push(format!("the leak check was cut short in {cut_short} of {}", counted(checks.len(), "run")));
    }
    let of_surveys: BTreeSet<&String> = checks.iter().flat_map(|check| &check.notes).collect();
    notes.extend(of_surveys.into_iter().cloned());
    notes
}
