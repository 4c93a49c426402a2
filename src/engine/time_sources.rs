//! Time sources: timers that call a function, in a tree whose parents pause and stop their children.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{Hash, Hasher};

use super::digest::hash_reals;
use super::{Vm, records};
use crate::gml::{Result, Value, ValueKind};
use crate::trace::{FunctionNumber, Kind, TimerChange, TimerPeriod, TimerRecord};

pub const GLOBAL_SOURCE: u32 = 0;
pub const GAME_SOURCE: u32 = 1;
/// The hidden parent of what `call_later` makes.
pub const CALL_LATER_SOURCE: u32 = 2;
/// Seconds add up inexactly: sixty frames of a sixtieth must make one.
const SLACK: f64 = 1e-9;

/// In the order of `time_source_state_*`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TimerState {
    Initial,
    Active,
    Paused,
    Stopped,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub period: f64,
    pub in_frames: bool,
    pub callback: Value,
    pub arguments: Vec<Value>,
    /// Negative for no end.
    pub repetitions: i64,
    /// Fires on the frame nearest to its time, even if that is early.
    pub nearest: bool,
}

#[derive(Clone, Debug)]
pub struct TimeSource {
    pub parent: u32,
    pub schedule: Schedule,
    pub state: TimerState,
    pub elapsed: f64,
    pub completed: i64,
    pub remaining: i64,
}

#[derive(Clone, Debug)]
pub struct TimeSources {
    /// A parent's id is lower than its children's.
    sources: BTreeMap<u32, TimeSource>,
    /// Each source after its parent's id.
    by_parent: BTreeSet<(u32, u32)>,
    pub game_state: TimerState,
    next_id: u32,
}

impl TimeSource {
    pub fn new(parent: u32, schedule: Schedule) -> Self {
        Self {
            parent,
            state: TimerState::Initial,
            elapsed: 0.0,
            completed: 0,
            remaining: schedule.repetitions,
            schedule,
        }
    }

    /// The trees that hold it are about half empty.
    pub fn bytes(&self) -> usize {
        2 * (size_of::<Self>() + size_of::<(u32, u32)>()) + size_of_val(&self.schedule.arguments[..])
    }

    /// One that expires on the nearest frame may be up to `most_early` seconds short of its time.
    fn is_due(&self, most_early: f64) -> bool {
        let may_fire_early = self.schedule.nearest && !self.schedule.in_frames;
        let tolerance = if may_fire_early { most_early.max(SLACK) } else { SLACK };
        self.state == TimerState::Active && self.elapsed + tolerance >= self.schedule.period
    }

    /// Counts one firing if its time has come.
    pub fn expire(&mut self, most_early: f64) -> bool {
        if !self.is_due(most_early) {
            return false;
        }
        let overdue = self.elapsed - self.schedule.period;
        // The error carries into the next period, so that a repeating source does not drift.
        self.elapsed = if overdue < 0.0 { overdue } else { overdue % self.schedule.period.max(SLACK) };
        self.completed += 1;
        if self.remaining > 0 {
            self.remaining -= 1;
        }
        if self.remaining == 0 {
            self.state = TimerState::Stopped;
            self.elapsed = self.schedule.period;
        }
        true
    }

    fn digest(&self, hasher: &mut impl Hasher) {
        let Self { parent, schedule, state, elapsed, completed, remaining } = self;
        // The callback and the values of its arguments are in the heap's digest.
        let Schedule { period, in_frames, callback: _, arguments, repetitions, nearest } = schedule;
        (parent, state, completed, remaining, in_frames, arguments.len(), repetitions, nearest).hash(hasher);
        hash_reals(&[*elapsed, *period], hasher);
    }
}

impl TimeSources {
    pub fn new() -> Self {
        Self {
            sources: BTreeMap::new(),
            by_parent: BTreeSet::new(),
            game_state: TimerState::Active,
            next_id: CALL_LATER_SOURCE + 1,
        }
    }

    pub fn count(&self) -> usize {
        self.sources.len()
    }

    pub fn exists(&self, id: u32) -> bool {
        id <= GAME_SOURCE || self.sources.contains_key(&id)
    }

    pub fn get(&self, id: u32) -> Option<&TimeSource> {
        self.sources.get(&id)
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut TimeSource> {
        self.sources.get_mut(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &TimeSource)> {
        self.sources.iter().map(|(id, source)| (*id, source))
    }

    pub fn add(&mut self, source: TimeSource) -> u32 {
        let id = self.next_id;
        self.by_parent.insert((source.parent, id));
        self.sources.insert(id, source);
        self.next_id += 1;
        id
    }

    /// `root` and its descendants, parents first.
    pub fn tree(&self, root: u32) -> Vec<u32> {
        let mut tree = vec![root];
        let mut visited = 0;
        while let Some(&parent) = tree.get(visited) {
            tree.extend(self.children(parent));
            visited += 1;
        }
        tree.sort_unstable();
        tree
    }

    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        self.by_parent.range((parent, 0)..=(parent, u32::MAX)).map(|&(_, id)| id)
    }

    pub fn remove(&mut self, id: u32) {
        if let Some(source) = self.sources.remove(&id) {
            self.by_parent.remove(&(source.parent, id));
        }
    }

    /// Lets a frame pass, and lists the sources that are due in the order that they fire.
    pub fn tick(&mut self, frame_seconds: f64, most_early: f64) -> Vec<u32> {
        let mut due = Vec::new();
        for (&id, source) in &mut self.sources {
            if source.state == TimerState::Active {
                source.elapsed += if source.schedule.in_frames { 1.0 } else { frame_seconds };
            }
            if source.is_due(most_early) {
                due.push(id);
            }
        }
        if due.len() < 2 {
            return due;
        }
        self.firing_order().into_iter().filter(|id| due.binary_search(id).is_ok()).collect()
    }

    /// The global source's tree, then what `call_later` made, then the game's tree. Children follow their parent.
    fn firing_order(&self) -> Vec<u32> {
        let mut children = BTreeMap::<u32, Vec<u32>>::new();
        for (&id, source) in &self.sources {
            children.entry(source.parent).or_default().push(id);
        }
        let mut order = Vec::new();
        let mut stack = vec![GAME_SOURCE, CALL_LATER_SOURCE, GLOBAL_SOURCE];
        while let Some(id) = stack.pop() {
            order.push(id);
            stack.extend(children.remove(&id).into_iter().flatten().rev());
        }
        order
    }

    pub fn digest(&self, hasher: &mut impl Hasher) {
        // Who is whose child follows from the sources.
        let Self { sources, by_parent: _, game_state, next_id } = self;
        (sources.len(), game_state, next_id).hash(hasher);
        for (id, source) in sources {
            id.hash(hasher);
            source.digest(hasher);
        }
    }
}

/// Records what happens to a source, which must still be there.
pub fn note(vm: &mut Vm, id: u32, change: TimerChange) -> Result<()> {
    if vm.any_recorder().is_none() {
        return Ok(());
    }
    let Some(TimeSource { parent, schedule, .. }) = vm.host.time_sources.get(id) else { return Ok(()) };
    let bound_to = schedule.callback.as_method().and_then(|method| vm.heap.method(method).this);
    let callback = match vm.function_of(schedule.callback).map(|function| vm.heap.kind(function)) {
        Some(ValueKind::Function(function)) => Some(FunctionNumber(function.0)),
        _ => None,
    };
    let record = TimerRecord {
        number: id,
        is_call_later: *parent == CALL_LATER_SOURCE,
        callback,
        owner: bound_to.and_then(|this| vm.instance_id(this)),
        period: if schedule.in_frames {
            TimerPeriod::Frames(schedule.period)
        } else {
            TimerPeriod::Seconds(schedule.period)
        },
        change,
    };
    records::emit_voice_or_message(vm, || Kind::Timer(Box::new(record)))
}

/// Removes a source, for the reason that `change` gives.
pub fn discard(vm: &mut Vm, id: u32, change: TimerChange) -> Result<()> {
    note(vm, id, change)?;
    vm.host.time_sources.remove(id);
    Ok(())
}
