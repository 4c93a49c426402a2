//! Ending and restarting the game, its speed and clock, and the score.

use super::{DONE, index};
use crate::engine::rooms::Departure;
use crate::engine::{Builtins, Vm, events};
use crate::gml::{BuiltinLocation, Result, Scope, Value};
use crate::trace::{Effect, Event};

/// `gamespeed_microseconds`.
const UNIT_MICROSECONDS: i64 = 1;
const HIGH_SCORES: usize = 10;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("The game and its clock");
    builtins.function("game_end", 0..=1, |vm, _| depart(vm, Departure::EndGame)).effect(Effect::EndsGame);
    builtins.function("game_restart", 0..=0, |vm, _| depart(vm, Departure::RestartGame)).effect(Effect::LeavesRoom);
    builtins.variable("game_project_name", Scope::Global, project_name, None);
    builtins.stub_variable("game_display_name", Scope::Global, project_name, None);

    builtins.numbered(0, "gamespeed_fps gamespeed_microseconds");
    builtins.function("game_get_speed", 1..=1, |vm, arguments| {
        Ok(in_unit(vm, vm.host.clock.frames_per_second, arguments[0])?.into())
    });
    builtins.function("game_set_speed", 2..=2, |vm, arguments| {
        vm.host.clock.frames_per_second = in_unit(vm, vm.real(arguments[0])?, arguments[1])?;
        DONE
    });
    global!(builtins, "room_speed", real, clock.frames_per_second);
    builtins.variable("fps", Scope::Global, |vm, _| Ok(vm.host.clock.frames_per_second.round().into()), None);
    builtins.stub_variable("fps_real", Scope::Global, |vm, _| Ok(vm.host.clock.frames_per_second.into()), None);
    builtins.variable(
        "delta_time",
        Scope::Global,
        |vm, _| Ok((vm.host.clock.frame_seconds() * 1e6).round().into()),
        None,
    );

    scores(builtins);
}

fn scores(builtins: &mut Builtins) {
    builtins.topic("Score");
    global!(builtins, "score", real, scores.score);
    builtins.variable("lives", Scope::Global, |vm, _| Ok(vm.host.scores.lives.into()), Some(set_lives));
    builtins.variable("health", Scope::Global, |vm, _| Ok(vm.host.scores.health.into()), Some(set_health));
    builtins.function("highscore_add", 2..=2, add_high_score);
    builtins.function("highscore_clear", 0..=0, |vm, _| {
        vm.host.scores.table.clear();
        DONE
    });
    builtins.function("highscore_name", 1..=1, |vm, arguments| {
        vm.new_text(high_score(vm, arguments[0]).map_or_else(|| "Unknown".into(), |(name, _)| name.clone()))
    });
    builtins.function("highscore_value", 1..=1, |vm, arguments| {
        Ok(high_score(vm, arguments[0]).map_or(0.0, |&(_, score)| score).into())
    });
}

fn depart(vm: &mut Vm, departure: Departure) -> Result<Value> {
    vm.host.rooms.departure = Some(departure);
    DONE
}

fn project_name(vm: &mut Vm, _: BuiltinLocation) -> Result<Value> {
    vm.new_text(vm.host.project.name.clone())
}

/// Frames a second to microseconds a frame, or back, if `unit` asks for microseconds.
fn in_unit(vm: &Vm, speed: f64, unit: Value) -> Result<f64> {
    Ok(if vm.int(unit)? == UNIT_MICROSECONDS { 1e6 / speed } else { speed })
}

fn set_lives(vm: &mut Vm, _: BuiltinLocation, lives: Value) -> Result<()> {
    let lives = vm.real(lives)?;
    let before = std::mem::replace(&mut vm.host.scores.lives, lives);
    if before > 0.0 && lives <= 0.0 { fire_for_all(vm, Event::NoMoreLives) } else { Ok(()) }
}

fn set_health(vm: &mut Vm, _: BuiltinLocation, health: Value) -> Result<()> {
    let health = vm.real(health)?;
    let before = std::mem::replace(&mut vm.host.scores.health, health);
    if before > 0.0 && health <= 0.0 { fire_for_all(vm, Event::NoMoreHealth) } else { Ok(()) }
}

fn fire_for_all(vm: &mut Vm, event: Event) -> Result<()> {
    let Some(listeners) = vm.host.objects.listeners(event) else { return Ok(()) };
    let mut members = Vec::new();
    vm.host.line_up(vm.host.rules.step_order, Some(listeners), &mut members);
    for slot in members {
        if vm.host.instances[slot].is_active() {
            events::fire(vm, slot, event)?;
        }
    }
    Ok(())
}

fn add_high_score(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let name = vm.display(arguments[0])?.to_string();
    let score = vm.real(arguments[1])?;
    let table = &mut vm.host.scores.table;
    let place = table.partition_point(|&(_, other)| other >= score);
    table.insert(place, (name, score));
    table.truncate(HIGH_SCORES);
    DONE
}

/// Places count from 1.
fn high_score<'a>(vm: &'a Vm, place: Value) -> Option<&'a (String, f64)> {
    vm.host.scores.table.get(index(vm, place)?.checked_sub(1)? as usize)
}
