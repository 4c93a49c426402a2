//! What a debugger shows: everything about one moment of a run, never changed afterwards.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::current_frame::FrameRerun;
use super::session::Session;
use super::watching::WatchValues;
use super::{Document, IndexedTrace};
use crate::explain::{Moment, SavingRule};
use crate::playback::{End, LogLine, RoomVisits, Stop};
use crate::profile::Runtime;
use crate::trace::{
    FrameTrace, Halt, Input, InstanceId, InstanceView, Key, Legend, Machine, Picture, Record, Reorder, RuntimeError,
    View,
};

/// A frame of more work than this is shown first and traced in the background, so not at all in play.
const MOST_WORK_TRACED_AT_ONCE: u64 = 2000;
/// Scripted presses are listed before their frames have run. There is a bound because an input can hold for ever.
const FRAMES_OF_PRESSES_AHEAD: u32 = 1000;

#[derive(Clone)]
pub struct MomentView {
    pub document: Arc<Document>,
    /// The document's, with the console's code and the names that instances have at this frame's end.
    pub legend: Arc<Legend>,
    pub moment: Moment,
    pub now: Arc<MachineState>,
    /// The state as this frame began.
    pub before: Arc<MachineState>,
    /// None while it is being made, and while a large run plays.
    pub indexed_trace: Option<Arc<IndexedTrace>>,
    pub input: Input,
    /// How many frames have run.
    pub frames: u32,
    pub end: Option<End>,
    /// The errors of this frame.
    pub errors: Vec<RuntimeError>,
    /// One other rule under which the run does not fail, once it has been found.
    pub saving_rule: Option<Arc<SavingRule>>,
    pub presses: Arc<[(u32, Key)]>,
    /// The frames in which a mouse button goes down.
    pub clicks: Arc<[u32]>,
    pub rooms: RoomVisits,
    /// The newest lines printed so far.
    pub log: Arc<[LogLine]>,
    pub lines_printed: usize,
    /// Where new input last replaced a future.
    pub fork: Option<u32>,
    /// The instance that steps stop in.
    pub followed: Option<InstanceId>,
    /// The other order that this frame was run in.
    pub reorder: Option<Reorder>,
    /// The runtime that this one is compared with.
    pub compared_runtime: Option<Runtime>,
    /// The end of this frame in the run that this one is compared with.
    pub compared: Option<ComparedState>,
    pub watch_values: Arc<WatchValues>,
}

#[derive(Clone)]
pub struct ComparedState {
    pub title: String,
    pub state: Arc<MachineState>,
}

/// A machine that is only read, with its view made once.
pub struct MachineState {
    pub machine: Box<dyn Machine>,
    pub view: View,
    ranks: FxHashMap<InstanceId, usize>,
}

impl MachineState {
    pub fn of(machine: Box<dyn Machine>) -> Arc<Self> {
        let view = machine.view();
        let ranks = view.instances.iter().enumerate().map(|(rank, instance)| (instance.id, rank)).collect();
        Arc::new(Self { machine, view, ranks })
    }

    /// An instance's place in the run order.
    pub fn rank(&self, id: InstanceId) -> Option<usize> {
        self.ranks.get(&id).copied()
    }

    pub fn instance(&self, id: InstanceId) -> Option<&InstanceView> {
        self.view.instances.get(self.rank(id)?)
    }
}

impl MomentView {
    pub fn legend(&self) -> &Legend {
        &self.legend
    }

    pub fn trace(&self) -> Option<&FrameTrace> {
        self.indexed_trace.as_ref().map(|indexed_trace| &*indexed_trace.trace)
    }

    /// The record that has just happened; none between frames.
    pub fn record(&self) -> Option<&Record> {
        self.trace()?.get(self.moment.seq?)
    }

    /// The current record, then those it nests in.
    pub fn path(&self) -> impl Iterator<Item = &Record> {
        std::iter::successors(self.record(), |record| self.trace()?.parent(record))
    }

    pub fn has_happened(&self, record: &Record) -> bool {
        self.moment.seq.is_none_or(|now| record.seq <= now)
    }

    /// An instance as it is, or as it last was if this frame removed it.
    pub fn instance(&self, id: InstanceId) -> Option<&InstanceView> {
        self.now.instance(id).or_else(|| self.before.instance(id))
    }

    /// What a player is left looking at when an error comes before the frame is drawn: the frame before, if that is
    /// at hand.
    pub fn picture_before_error(&self) -> Option<&Picture> {
        let now = &self.now.view;
        let before = &self.before.view;
        let has_failed = self.moment.seq.is_none() && !self.errors.is_empty();
        let is_undrawn = now.picture.as_ref().is_none_or(|picture| picture.is_sketch);
        before
            .picture
            .as_deref()
            .filter(|picture| has_failed && is_undrawn && !picture.is_sketch && before.room == now.room)
    }

    pub fn is_at_last_frame(&self) -> bool {
        self.end.as_ref().is_some_and(|end| end.frame == self.moment.frame)
    }
}

impl Session {
    pub fn view(&mut self, log_lines: usize) -> Result<MomentView, Stop> {
        // Cleared first, so that a view that cannot be made is not tried for ever.
        self.is_view_stale = false;
        let is_quick_to_trace = self.frame()?.outcome.work <= MOST_WORK_TRACED_AT_ONCE;
        if is_quick_to_trace || self.moment.seq.is_some() {
            self.trace_around(self.moment.seq)?;
        }
        let rerun = self.rerun_to_moment()?;
        let frame = self.frame()?;
        let before = Arc::clone(&frame.before);
        let real_end = Arc::clone(&frame.after);
        let indexed_trace = frame.trace.clone();
        let errors = rerun.as_ref().map_or(&frame.outcome, |rerun| &rerun.replay.outcome).errors.clone();
        let compared = self.compared_state(&real_end)?;

        let lines_of_frame = rerun.as_ref().map_or(usize::MAX, |rerun| rerun.lines_printed);
        let now = rerun.map_or_else(|| Arc::clone(&real_end), |rerun| MachineState::of(rerun.replay.machine));
        let watch_values = self.read_watches(&now);

        let timeline = &self.timeline;
        let input_end = timeline.frames().saturating_add(FRAMES_OF_PRESSES_AHEAD);
        let log = timeline.log();
        let printed =
            log.count_before(self.moment.frame) + log.of_frame(self.moment.frame).take(lines_of_frame).count();
        // In another order, the frame may make other instances.
        let named = if self.reordered.is_some() { &now } else { &real_end };
        Ok(MomentView {
            legend: Arc::clone(named.machine.legend()),
            document: Arc::clone(&self.document),
            moment: self.moment,
            now,
            before,
            indexed_trace,
            input: timeline.inputs().at(self.moment.frame),
            frames: timeline.frames(),
            end: timeline.end().cloned(),
            errors,
            saving_rule: self.background.saving_rule.clone().filter(|_| self.reordered.is_none()),
            presses: timeline.inputs().presses(input_end).collect(),
            clicks: timeline.inputs().clicks(input_end).collect(),
            rooms: timeline.rooms().clone(),
            log: log.lines().range(printed.saturating_sub(log_lines)..printed).cloned().collect(),
            lines_printed: log.dropped() + printed,
            fork: timeline.last_fork(),
            followed: self.followed,
            reorder: self.reordered.as_ref().map(|reordered| reordered.reorder.clone()),
            compared_runtime: self.compared_runtime(),
            compared,
            watch_values,
        })
    }

    /// None at the end of a frame in its real order, whose state is already known.
    fn rerun_to_moment(&mut self) -> Result<Option<FrameRerun>, Stop> {
        if let Some(seq) = self.moment.seq {
            let mut halt_there = |record: Record| if record.seq < seq { Ok(()) } else { Err(Halt) };
            self.rerun_frame(Some(&mut halt_there), true).map(Some)
        } else if self.reordered.is_some() {
            self.rerun_frame(None, true).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Beside a reordered frame stands its real end, even while another runtime is being compared.
    fn compared_state(&mut self, real_end: &Arc<MachineState>) -> Result<Option<ComparedState>, Stop> {
        if self.reordered.is_some() {
            return Ok(Some(ComparedState { title: "As it really ended".to_owned(), state: Arc::clone(real_end) }));
        }
        self.compared.as_mut().map(|compared| compared.state_beside(self.moment)).transpose()
    }
}
