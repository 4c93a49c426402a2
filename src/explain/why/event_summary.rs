//! What one frame's records say about one instance and one event, gathered in a single scan.

use crate::explain::code::is_a;
use crate::profile::Rule;
use crate::trace::{
    Change, Dispatch, Effect, Event, InstanceId, Kind, Legend, ObjectId, Phase, Record, Seq, SkipReason,
};

/// A collision event can run many times in a frame. All are counted, and this many are explained.
const MOST_RUNS_KEPT: usize = 5;

#[derive(Clone, Copy)]
pub struct Skip {
    pub seq: Seq,
    pub reason: SkipReason,
    pub rule: Option<Rule>,
}

#[derive(Clone, Copy)]
pub struct InstanceChange {
    pub seq: Seq,
    pub change: Change,
}

pub struct EventSummary {
    pub instance: InstanceId,
    pub event: Event,
    pub frame: u32,
    pub run_count: usize,
    pub first_runs: Vec<Seq>,
    /// The last time that the engine came to the instance for this event, and passed over it.
    pub skip: Option<Skip>,
    /// The last of each kind of change that the instance underwent, in order.
    pub changes: Vec<InstanceChange>,
    /// The instance's object, if a change showed it.
    pub object: Option<ObjectId>,
    /// Where the event's phase began, if the frame got that far.
    pub phase_start: Option<Seq>,
    /// A phase in which nothing happens leaves no record. This is the first of the event's phase or of a later one.
    pub phase_reached: Option<Seq>,
    pub error: Option<Seq>,
    /// The last call that asked to leave the room or the game.
    pub room_change: Option<Seq>,
}

impl EventSummary {
    pub fn new(instance: InstanceId, event: Event, frame: u32) -> Self {
        Self {
            instance,
            event,
            frame,
            run_count: 0,
            first_runs: Vec::new(),
            skip: None,
            changes: Vec::new(),
            object: None,
            phase_start: None,
            phase_reached: None,
            error: None,
            room_change: None,
        }
    }

    pub fn note(&mut self, legend: &Legend, record: &Record) {
        let context = &record.context;
        if self.phase_reached.is_none() && phase_of(self.event).is_some_and(|phase| context.phase >= phase) {
            self.phase_reached = Some(record.seq);
        }
        match record.kind {
            // A parent's handler, called by event_inherited(), is part of the same run.
            Kind::Event { dispatch: Dispatch::Inherited, .. } => {}
            Kind::Event { .. } if context.this == Some(self.instance) && self.is_event_asked(legend, context.event) => {
                self.run_count += 1;
                if self.first_runs.len() < MOST_RUNS_KEPT {
                    self.first_runs.push(record.seq);
                }
            }
            Kind::Skipped { instance, event, reason, rule }
                if instance == self.instance && self.is_event_asked(legend, event) =>
            {
                self.skip = Some(Skip { seq: record.seq, reason, rule });
            }
            Kind::Lifecycle { instance, object, change } if instance == self.instance => {
                self.changes.retain(|earlier| earlier.change != change);
                self.changes.push(InstanceChange { seq: record.seq, change });
                self.object = Some(object);
            }
            Kind::Phase if Some(context.phase) == phase_of(self.event) => self.phase_start = Some(record.seq),
            Kind::Error { .. } => self.error = Some(record.seq),
            Kind::Builtin { effect, .. } if asks_to_leave(effect) => self.room_change = Some(record.seq),
            _ => {}
        }
    }

    /// A collision with `obj_bat` may be handled as one with its parent `par_enemy`, and be asked about by either name.
    fn is_event_asked(&self, legend: &Legend, event: Option<Event>) -> bool {
        match (event, self.event) {
            (Some(Event::Collision(ran)), Event::Collision(asked)) => {
                is_a(legend, ran, asked) || is_a(legend, asked, ran)
            }
            _ => event == Some(self.event),
        }
    }
}

/// Whether a built-in asks for the room or the game to end, which happens only once the running code has.
pub fn asks_to_leave(effect: Effect) -> bool {
    matches!(effect, Effect::LeavesRoom | Effect::EndsGame)
}

/// The phase of every frame in which the engine looks for this event. None for one such as Create, which has none.
pub fn phase_of(event: Event) -> Option<Phase> {
    use Event::*;
    Some(match event {
        BeginStep => Phase::BeginStep,
        Async(_) => Phase::Async,
        Alarm(_) => Phase::Alarms,
        KeyDown(_) | KeyPress(_) | KeyRelease(_) => Phase::Keys,
        Mouse(_) => Phase::Mouse,
        Step => Phase::Step,
        OutsideRoom | IntersectBoundary | OutsideView(_) | ViewBoundary(_) => Phase::Bounds,
        Collision(_) => Phase::Collisions,
        EndStep => Phase::EndStep,
        PreDraw | DrawBegin | Draw | DrawEnd | PostDraw | DrawGuiBegin | DrawGui | DrawGuiEnd => Phase::Draw,
        _ => return None,
    })
}
