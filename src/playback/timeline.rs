//! A run over time. It stores inputs and keyframes; everything else is found by running frames again.

mod touches;

use std::sync::Arc;

use indexmap::IndexSet;

use super::keyframes::{Keyframes, RunPosition};
use super::{Control, DigestLog, Inputs, KeyframePolicy, LoadedMachine, Log, RoomVisits};
use crate::trace::{Ending, Halt, Input, InputEval, Legend, Machine, Outcome, Record, Reorder, Seq, Tracer, Turn};

/// Each holds a copy of the whole input, so only the latest can be brought back.
const KEPT_FUTURES: usize = 100;

/// Why a frame was not reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("cancelled")]
    Cancelled,
    #[error("the run ended in frame {frame}")]
    Ended { frame: u32 },
}

/// The last frame of a run that finished or failed.
#[derive(Clone, Debug, PartialEq)]
pub struct End {
    pub frame: u32,
    pub outcome: Outcome,
    /// Of this frame and all before it.
    pub total_work: u64,
}

/// How to run a frame on a copy of the machine.
#[derive(Default)]
pub struct Rerun<'a> {
    pub tracer: Option<&'a mut dyn Tracer>,
    pub reorder: Option<&'a Reorder>,
    pub paint: bool,
}

/// What came of a `Rerun`.
pub struct Replay {
    /// Where the frame ended or was halted.
    pub machine: Box<dyn Machine>,
    pub outcome: Outcome,
}

/// What new input in the past put aside.
struct ReplacedFuture {
    /// The first frame whose input differs.
    fork: u32,
    inputs: Inputs,
    frames_reached: u32,
}

type Listener = Box<dyn FnMut(&str) + Send + Sync>;

pub struct Timeline {
    /// The machine that runs frames. A seek backwards replaces it with a keyframe.
    head: LoadedMachine,
    position: RunPosition,
    /// Whether `head` stands at `position`, and not inside a frame or in a future that was left.
    head_is_valid: bool,
    keyframes: Keyframes,
    inputs: Inputs,
    /// Of every future, in the order first seen. A keyframe that is older than one learns it on being restored, and
    /// the order gives each the same source in every copy of the machine.
    known_evals: IndexSet<InputEval>,
    /// How many frames of this future have run, with this code or with earlier code.
    frames_reached: u32,
    /// How many lines of frame `frames_reached` the listener has had, from runs that were cut short.
    lines_heard: usize,
    listener: Option<Listener>,
    log: Log,
    rooms: RoomVisits,
    /// To take digests, set it before frame 0.
    pub digest_log: Option<DigestLog>,
    /// How many frames have all their lines in `log`, their room in `rooms`, and their turn in `digest_log`.
    frames_logged: u32,
    end: Option<End>,
    /// Oldest first.
    replaced_futures: Vec<ReplacedFuture>,
    work_done: u64,
    control: Arc<Control>,
}

impl Timeline {
    /// `machine` stands before frame 0.
    pub fn new(mut machine: LoadedMachine, inputs: Inputs, policy: KeyframePolicy) -> Self {
        let known_evals: IndexSet<_> = evals_of(&inputs).collect();
        machine.learn_evals(&known_evals);
        Self {
            known_evals,
            keyframes: Keyframes::new(&mut machine, policy),
            head: machine,
            position: RunPosition::default(),
            head_is_valid: true,
            inputs,
            frames_reached: 0,
            lines_heard: 0,
            listener: None,
            log: Log::default(),
            rooms: RoomVisits::default(),
            digest_log: None,
            frames_logged: 0,
            end: None,
            replaced_futures: Vec::new(),
            work_done: 0,
            control: Arc::default(),
        }
    }

    /// Shares cancelling and progress with whoever holds `control`.
    pub fn with_control(mut self, control: Arc<Control>) -> Self {
        self.control = control;
        self
    }

    /// `listener` gets each log line as it is printed, the first time its frame runs.
    pub fn with_listener(mut self, listener: impl FnMut(&str) + Send + Sync + 'static) -> Self {
        self.listener = Some(Box::new(listener));
        self
    }

    pub fn control(&self) -> &Arc<Control> {
        &self.control
    }

    pub fn legend(&self) -> &Arc<Legend> {
        self.head.legend()
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    pub fn log(&self) -> &Log {
        &self.log
    }

    pub fn rooms(&self) -> &RoomVisits {
        &self.rooms
    }

    /// How many frames this future has reached; so the number of the first new one.
    pub fn frames(&self) -> u32 {
        self.end.as_ref().map_or(self.frames_reached, |end| end.frame + 1)
    }

    /// How the run ended, once it has been played that far.
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    /// The work of every frame played so far, replays included. Runs on a copy do not count.
    pub fn work_done(&self) -> u64 {
        self.work_done
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.bytes()
    }

    #[cfg(test)]
    pub fn keyframe_count(&self) -> usize {
        self.keyframes.count()
    }

    /// The latest frame up to `frame` that starts at a keyframe. A search backwards goes by these.
    pub fn keyframe_before(&self, frame: u32) -> u32 {
        self.keyframes.nearest(frame).frame
    }

    /// The machine where the last call left it.
    pub fn machine(&self) -> &dyn Machine {
        &*self.head
    }

    /// A copy of `machine`.
    pub fn snapshot(&mut self) -> Box<dyn Machine> {
        self.head.snapshot()
    }

    /// `snapshot`, for a caller that runs the game in a way of its own.
    pub fn typed_snapshot(&mut self) -> LoadedMachine {
        self.head.typed_snapshot()
    }

    /// Plays through `frame` or to the run's end, and returns the last frame that ran.
    pub fn run_to(&mut self, frame: u32) -> Result<u32, Stop> {
        match self.after(frame) {
            Ok(_) => Ok(frame),
            Err(Stop::Ended { frame: last }) => self.after(last).map(|_| last),
            Err(Stop::Cancelled) => Err(Stop::Cancelled),
        }
    }

    /// Plays towards the start of `frame`, beginning no frame once `most_work` is done. Returns whether it got there
    /// or to the run's end. The next call goes on from where this one stopped.
    pub fn approach(&mut self, frame: u32, most_work: u64) -> Result<bool, Stop> {
        let target = self.end.as_ref().map_or(frame, |end| end.frame.min(frame));
        match self.seek(target, most_work) {
            Ok(()) => Ok(self.position.frame == target),
            Err(Stop::Ended { .. }) => Ok(true),
            Err(Stop::Cancelled) => Err(Stop::Cancelled),
        }
    }

    pub fn before(&mut self, frame: u32) -> Result<&dyn Machine, Stop> {
        self.check_exists(frame)?;
        self.seek(frame, u64::MAX)?;
        // The run may have ended in the last frame on the way.
        self.check_exists(frame)?;
        Ok(&*self.head)
    }

    /// For the frame in which the run failed, the machine at the error.
    pub fn after(&mut self, frame: u32) -> Result<&dyn Machine, Stop> {
        self.check_exists(frame)?;
        self.seek(frame.saturating_add(1), u64::MAX)?;
        Ok(&*self.head)
    }

    /// Runs `frame` on the timeline's own machine, which `machine` then shows. Playing consecutive frames
    /// copies nothing, so this is the call for live play and for searching a range with a tracer.
    pub fn play(&mut self, frame: u32, tracer: Option<&mut dyn Tracer>, paint: bool) -> Result<Outcome, Stop> {
        self.before(frame)?;
        self.advance(tracer, paint)
    }

    /// Runs `frame` on a copy, and leaves the log and the run's end as they are. Running the same frame again
    /// needs no seek, so this is the call for experiments and for stepping inside a frame.
    pub fn rerun(&mut self, frame: u32, rerun: Rerun<'_>) -> Result<Replay, Stop> {
        let start = self.snapshot_before(frame)?;
        self.rerun_on(start, frame, rerun, &mut |_| ())
    }

    pub fn snapshot_before(&mut self, frame: u32) -> Result<Box<dyn Machine>, Stop> {
        self.before(frame)?;
        Ok(self.head.snapshot())
    }

    /// `rerun` for a caller that kept its own `machine` from before `frame`, so that the timeline need not go back.
    pub fn rerun_on(
        &self,
        mut machine: Box<dyn Machine>,
        frame: u32,
        Rerun { tracer, reorder, paint }: Rerun<'_>,
        log: &mut dyn FnMut(&str),
    ) -> Result<Replay, Stop> {
        let input = self.inputs.at(frame);
        let tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
        let cancel = self.control.flag();
        let outcome = machine.advance(Turn { input: &input, tracer, log, reorder, paint, cancel });
        if outcome.ending == Ending::Cancelled { Err(Stop::Cancelled) } else { Ok(Replay { machine, outcome }) }
    }

    /// The machine just after record `seq` of `frame`, or at the frame's end if it has no such record.
    pub fn halt_at(&mut self, frame: u32, seq: Seq, paint: bool) -> Result<Replay, Stop> {
        let mut halt = |record: Record| if record.seq >= seq { Err(Halt) } else { Ok(()) };
        self.rerun(frame, Rerun { tracer: Some(&mut halt), reorder: None, paint })
    }

    /// Gives `frame` its input. If the frame has run with another, a new future starts there.
    pub fn set_input(&mut self, frame: u32, input: &Input) {
        if self.inputs.at(frame) == *input {
            return;
        }
        if frame < self.frames_reached {
            if self.replaced_futures.len() == KEPT_FUTURES {
                self.replaced_futures.remove(0);
            }
            self.replaced_futures.push(ReplacedFuture {
                fork: frame,
                inputs: self.inputs.clone(),
                frames_reached: self.frames_reached,
            });
            self.inputs.clear_from(frame);
            self.frames_reached = frame;
        }
        self.forget_from(frame);
        self.inputs.set(frame..frame.saturating_add(1), input);
    }

    /// Gives a frame that has run other evals, and so starts a new future. If it was the latest to run, the input
    /// that is scripted for the frames to come is kept.
    pub fn set_evals(&mut self, frame: u32, evals: Vec<InputEval>) {
        let input = Input { evals, ..self.inputs.at(frame) };
        let scripted = (frame.saturating_add(1) >= self.frames_reached).then(|| self.inputs.clone());
        self.set_input(frame, &input);
        if let Some(scripted) = scripted {
            self.inputs = scripted;
            self.inputs.set(frame..frame.saturating_add(1), &input);
        }
        self.learn_new_evals();
    }

    /// A fresh run with the same input and control. Each eval has the source that it has here, so a position in one
    /// run means the same in the other.
    pub fn on_other_machine(&self, mut machine: LoadedMachine, policy: KeyframePolicy) -> Timeline {
        machine.learn_evals(&self.known_evals);
        Timeline::new(machine, self.inputs.clone(), policy).with_control(Arc::clone(&self.control))
    }

    /// Takes on the input of another run, which is the same as its own before `fork`.
    pub fn follow_fork(&mut self, fork: u32, inputs: &Inputs) {
        self.forget_from(fork);
        self.inputs = inputs.clone();
        self.frames_reached = self.frames_reached.min(fork);
        self.learn_new_evals();
    }

    /// The frame where the future that `undo_future` would bring back was left.
    pub fn last_fork(&self) -> Option<u32> {
        self.replaced_futures.last().map(|future| future.fork)
    }

    /// Brings back the future that new input last replaced, and returns the frame where they part.
    pub fn undo_future(&mut self) -> Option<u32> {
        let ReplacedFuture { fork, inputs, frames_reached } = self.replaced_futures.pop()?;
        self.forget_from(fork);
        self.inputs = inputs;
        self.frames_reached = frames_reached;
        self.learn_new_evals();
        Some(fork)
    }

    /// Puts in a machine with other code or settings, before frame 0. Any later seek replays the same inputs on it.
    pub fn replace_machine(&mut self, mut machine: LoadedMachine) {
        self.known_evals = evals_of(&self.inputs).collect();
        machine.learn_evals(&self.known_evals);
        self.keyframes = Keyframes::new(&mut machine, self.keyframes.policy());
        self.head = machine;
        self.position = RunPosition::default();
        self.head_is_valid = true;
        self.log = Log::default();
        self.rooms = RoomVisits::default();
        self.digest_log.iter_mut().for_each(|log| log.clear_from(0));
        self.frames_logged = 0;
        self.end = None;
    }

    fn learn_new_evals(&mut self) {
        self.known_evals.extend(evals_of(&self.inputs));
        self.head.learn_evals(&self.known_evals);
    }

    fn check_exists(&self, frame: u32) -> Result<(), Stop> {
        match &self.end {
            Some(end) if end.frame < frame => Err(Stop::Ended { frame: end.frame }),
            _ => Ok(()),
        }
    }

    /// Drops all that followed from the input of `frame`.
    fn forget_from(&mut self, frame: u32) {
        self.keyframes.clear_after(frame);
        self.log.clear_from(frame);
        self.rooms.clear_from(frame);
        self.digest_log.iter_mut().for_each(|log| log.clear_from(frame));
        self.frames_logged = self.frames_logged.min(frame);
        self.lines_heard = 0;
        self.end.take_if(|end| end.frame >= frame);
        self.head_is_valid &= self.position.frame <= frame;
    }

    /// Brings the head to where `frames` frames have run, or as near as `most_work` takes it.
    fn seek(&mut self, frames: u32, most_work: u64) -> Result<(), Stop> {
        let is_on_the_way = (self.keyframe_before(frames)..=frames).contains(&self.position.frame);
        if !(self.head_is_valid && is_on_the_way) {
            self.position = self.keyframes.restore(frames, &mut self.head);
            self.head.learn_evals(&self.known_evals);
            self.head_is_valid = true;
        }
        if self.position.frame == frames {
            return Ok(());
        }
        let result = self.advance_until(frames, most_work);
        self.control.clear_progress();
        result
    }

    fn advance_until(&mut self, frames: u32, most_work: u64) -> Result<(), Stop> {
        let start = self.position;
        while self.position.frame < frames && self.position.work - start.work < most_work {
            self.control.report(self.position.frame - start.frame, frames - start.frame);
            self.check_exists(self.position.frame)?;
            self.advance(None, false)?;
        }
        Ok(())
    }

    fn advance(&mut self, tracer: Option<&mut dyn Tracer>, paint: bool) -> Result<Outcome, Stop> {
        if self.control.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let frame = self.position.frame;
        let spacing = self.keyframes.policy().spacing;
        let started = spacing.now();
        let outcome = self.run_head(tracer, paint);
        if matches!(outcome.ending, Ending::Halted | Ending::Cancelled) {
            self.head_is_valid = false;
            return if outcome.ending == Ending::Halted { Ok(outcome) } else { Err(Stop::Cancelled) };
        }
        // Every frame counts, so that keyframes and budgets come due in an idle game too.
        let work = outcome.work.max(1);
        self.work_done += work;
        self.keyframes.finish_notes(frame);
        self.position = RunPosition { frame: frame + 1, work: self.position.work + work };
        if frame == self.frames_logged
            && let Some(room) = self.head.room()
        {
            self.rooms.note(frame, room);
            self.digest_log.iter_mut().for_each(|log| log.note(frame, &outcome, &*self.head));
        }
        self.frames_logged = self.frames_logged.max(frame + 1);
        if frame == self.frames_reached {
            self.frames_reached = frame + 1;
            self.lines_heard = 0;
        }
        if outcome.ending == Ending::Frame {
            self.keyframes.offer(&mut self.head, self.position, spacing.now().saturating_sub(started));
        } else {
            self.end = Some(End { frame, outcome: outcome.clone(), total_work: self.position.work });
        }
        Ok(outcome)
    }

    fn run_head(&mut self, tracer: Option<&mut dyn Tracer>, paint: bool) -> Outcome {
        let frame = self.position.frame;
        let mut index = 0;
        let mut log = |text: &str| {
            if frame == self.frames_logged {
                self.log.push(frame, index, text);
            }
            if frame == self.frames_reached && index == self.lines_heard {
                self.lines_heard += 1;
                if let Some(listener) = &mut self.listener {
                    listener(text);
                }
            }
            index += 1;
        };
        let input = self.inputs.at(frame);
        let cancel = self.control.flag();
        let tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
        let turn = Turn { input: &input, tracer, log: &mut log, reorder: None, paint, cancel };
        match self.keyframes.notes_for(frame) {
            Some(notes) => self.head.advance_noting(turn, notes),
            None => self.head.advance(turn),
        }
    }
}

fn evals_of(inputs: &Inputs) -> impl Iterator<Item = InputEval> {
    inputs.evals().map(|(_, eval)| eval.clone())
}
