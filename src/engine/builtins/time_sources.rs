//! Making, steering and asking about time sources.

use super::{DONE, callback, existing, flag, index, optional};
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::time_sources::{
    self, CALL_LATER_SOURCE, GAME_SOURCE, GLOBAL_SOURCE, Schedule, TimeSource, TimerState,
};
use crate::engine::{Builtins, Vm, records};
use crate::gml::{Result, Value};
use crate::trace::{Effect, RefKind, TimerChange, Wanted};

/// `time_source_units_frames`.
const UNITS_FRAMES: i64 = 1;
/// `time_source_expire_nearest`.
const EXPIRE_NEAREST: i64 = 0;
/// As a number of repetitions.
const FOR_EVER: i64 = -1;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Time sources");
    builtins.constant("time_source_global", Value::reference(RefKind::TimeSource, GLOBAL_SOURCE as i32));
    builtins.constant("time_source_game", Value::reference(RefKind::TimeSource, GAME_SOURCE as i32));
    builtins.numbered(0, "time_source_units_seconds time_source_units_frames");
    builtins.numbered(0, "time_source_expire_nearest time_source_expire_after");
    builtins.numbered(
        0,
        "time_source_state_initial time_source_state_active time_source_state_paused time_source_state_stopped",
    );
    builtins.math("time_bpm_to_seconds time_seconds_to_bpm", |rate| 60.0 / rate.max(0.0));
    builtins
        .function("time_source_create", 4..=7, |vm, arguments| {
            let source = TimeSource::new(source_id(vm, arguments[0])?, schedule(vm, &arguments[1..])?);
            add(vm, source, TimerChange::Created)
        })
        .effect(Effect::CreatesResource);
    builtins.function("time_source_reconfigure", 4..=7, reconfigure);
    builtins.function("time_source_destroy", 1..=2, destroy);
    builtins.function("time_source_start", 1..=1, |vm, arguments| apply_command(vm, arguments[0], Command::Start));
    builtins.function("time_source_stop", 1..=1, |vm, arguments| apply_command(vm, arguments[0], Command::Stop));
    builtins.function("time_source_pause", 1..=1, |vm, arguments| apply_command(vm, arguments[0], Command::Pause));
    builtins.function("time_source_resume", 1..=1, |vm, arguments| apply_command(vm, arguments[0], Command::Resume));
    builtins.function("time_source_reset", 1..=1, |vm, arguments| apply_command(vm, arguments[0], Command::Reset));
    builtins.function("call_later", 3..=4, call_later).effect(Effect::CreatesResource);
    builtins.function("call_cancel", 1..=1, call_cancel);
    queries(builtins);
}

fn queries(builtins: &mut Builtins) {
    builtins
        .function("time_source_exists", 1..=1, |vm, arguments| Ok(source_id(vm, arguments[0]).is_ok().into()))
        .effect(Effect::AsksAboutResource);
    builtins.function("time_source_get_parent", 1..=1, |vm, arguments| {
        get_property(vm, arguments[0], |source| source.parent.into())
    });
    builtins.function("time_source_get_period", 1..=1, |vm, arguments| {
        get_property(vm, arguments[0], |source| source.schedule.period)
    });
    builtins.function("time_source_get_units", 1..=1, |vm, arguments| {
        get_property(vm, arguments[0], |source| source.schedule.in_frames.into())
    });
    builtins.function("time_source_get_reps_completed", 1..=1, |vm, arguments| {
        get_property(vm, arguments[0], |source| source.completed as f64)
    });
    builtins.function("time_source_get_reps_remaining", 1..=1, |vm, arguments| {
        get_property(vm, arguments[0], |source| source.remaining as f64)
    });
    builtins.function("time_source_get_time_remaining", 1..=1, |vm, arguments| {
        get_property(vm, arguments[0], |source| (source.schedule.period - source.elapsed).max(0.0))
    });
    builtins
        .function("time_source_get_state", 1..=1, |vm, arguments| match index(vm, arguments[0]) {
            Some(GAME_SOURCE) => Ok((vm.host.time_sources.game_state as u32).into()),
            _ => get_property(vm, arguments[0], |source| (source.state as u32).into()),
        })
        .effect(Effect::AsksAboutResource);
    builtins.function("time_source_get_children", 1..=1, |vm, arguments| {
        let Ok(parent) = source_id(vm, arguments[0]) else { return DONE };
        let children = vm.host.time_sources.children(parent);
        let children: Vec<Value> = children.map(|id| Value::reference(RefKind::TimeSource, id as i32)).collect();
        vm.spend(children.len() / HANDLED_PER_STEP)?;
        vm.new_array(children)
    });
}

fn source_id(vm: &Vm, value: Value) -> Result<u32> {
    existing(vm, value, Wanted::TimeSource, |id| vm.host.time_sources.exists(id))
}

/// Undefined for a source that is built in or does not exist.
fn get_property(vm: &Vm, value: Value, part: impl FnOnce(&TimeSource) -> f64) -> Result<Value> {
    Ok(index(vm, value)
        .and_then(|id| vm.host.time_sources.get(id))
        .map_or(Value::UNDEFINED, |source| part(source).into()))
}

/// From the arguments period, units, callback, and optionally its arguments, repetitions and expiry type.
fn schedule(vm: &Vm, arguments: &[Value]) -> Result<Schedule> {
    let period = vm.real(arguments[0])?;
    let in_frames = vm.int(arguments[1])? == UNITS_FRAMES;
    // The defaults are one repetition, and `time_source_expire_after`.
    let int_or_one = |index: usize| optional(arguments, index).map_or(Ok(1), |value| vm.int(value));
    let passed = optional(arguments, 3).map(|array| vm.array(array)).transpose()?;
    Ok(Schedule {
        period: if in_frames { period.floor().max(1.0) } else { period },
        in_frames,
        callback: callback(vm, arguments[2])?,
        arguments: passed.map_or_else(Vec::new, |array| vm.heap.array(array).to_vec()),
        repetitions: int_or_one(4)?,
        nearest: int_or_one(5)? == EXPIRE_NEAREST,
    })
}

fn add(vm: &mut Vm, source: TimeSource, change: TimerChange) -> Result<Value> {
    vm.heap.charge(source.bytes());
    let id = vm.host.time_sources.add(source);
    time_sources::note(vm, id, change)?;
    Ok(id.into())
}

fn reconfigure(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let id = source_id(vm, arguments[0])?;
    let schedule = schedule(vm, &arguments[1..])?;
    let old_function = vm.host.time_sources.get(id).and_then(|source| vm.function_of(source.schedule.callback));
    if old_function != vm.function_of(schedule.callback) {
        time_sources::note(vm, id, TimerChange::Redirected)?;
    }
    if let Some(source) = vm.host.time_sources.get_mut(id) {
        source.schedule = schedule;
    }
    apply_command(vm, arguments[0], Command::Reset)
}

fn call_later(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let repetitions = if flag(vm, arguments, 3)? { FOR_EVER } else { 1 };
    let schedule = Schedule { repetitions, ..schedule(vm, &arguments[..3])? };
    add(
        vm,
        TimeSource { state: TimerState::Active, ..TimeSource::new(CALL_LATER_SOURCE, schedule) },
        TimerChange::Started,
    )
}

fn call_cancel(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let Some(id) = index(vm, arguments[0]) else { return DONE };
    if vm.host.time_sources.get(id).is_some_and(|source| source.parent == CALL_LATER_SOURCE) {
        time_sources::discard(vm, id, TimerChange::Cancelled)?;
    }
    DONE
}

fn destroy(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let Ok(root) = source_id(vm, arguments[0]) else { return DONE };
    let tree = tree(vm, root)?;
    let has_children = tree.len() > 1;
    if has_children && !flag(vm, arguments, 1)? {
        records::note(vm, None, |_| "a time source that has children is not destroyed".into())?;
        return DONE;
    }
    for id in tree {
        time_sources::discard(vm, id, TimerChange::Destroyed)?;
    }
    DONE
}

fn tree(vm: &mut Vm, root: u32) -> Result<Vec<u32>> {
    let tree = vm.host.time_sources.tree(root);
    vm.spend(tree.len())?;
    Ok(tree)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Command {
    Start,
    Stop,
    Pause,
    Resume,
    Reset,
}

impl Command {
    fn change(self) -> TimerChange {
        match self {
            Command::Start => TimerChange::Started,
            Command::Stop => TimerChange::Stopped,
            Command::Pause => TimerChange::Paused,
            Command::Resume => TimerChange::Resumed,
            Command::Reset => TimerChange::Reset,
        }
    }

    fn state_after(self, state: TimerState) -> TimerState {
        match (self, state) {
            (Command::Start, _) | (Command::Resume, TimerState::Paused) => TimerState::Active,
            (Command::Pause, TimerState::Active) => TimerState::Paused,
            (Command::Stop, TimerState::Active | TimerState::Paused) => TimerState::Stopped,
            (Command::Reset, _) => TimerState::Initial,
            _ => state,
        }
    }
}

/// A command reaches the source's descendants too. The global source takes none, and the game's cannot be stopped.
fn apply_command(vm: &mut Vm, value: Value, command: Command) -> Result<Value> {
    let root = match source_id(vm, value) {
        Err(_) | Ok(GLOBAL_SOURCE) => return DONE,
        Ok(GAME_SOURCE) if matches!(command, Command::Stop | Command::Reset) => return DONE,
        Ok(root) => root,
    };
    for id in tree(vm, root)? {
        let sources = &mut vm.host.time_sources;
        let Some(source) = sources.get_mut(id) else {
            // Only the game's source, which is built in, has no entry.
            sources.game_state = command.state_after(sources.game_state);
            continue;
        };
        let state_before = source.state;
        source.state = command.state_after(state_before);
        match command {
            Command::Stop if source.remaining != 0 && source.state == TimerState::Stopped => source.elapsed = 0.0,
            Command::Start if source.remaining == 0 => {
                source.elapsed = 0.0;
                source.remaining = source.schedule.repetitions;
            }
            Command::Reset if id == root => *source = TimeSource::new(source.parent, source.schedule.clone()),
            _ => {}
        }
        if source.state != state_before || command == Command::Reset {
            time_sources::note(vm, id, command.change())?;
        }
    }
    DONE
}
