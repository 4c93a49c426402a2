//! Motion planning: stepping towards a goal, and planning a path of such steps.

use super::movement::{Obstacles, Point, ahead, change_velocity, move_to, position};
use super::{DONE, paths, reals};
use crate::base::Limit;
use crate::engine::instances::Velocity;
use crate::engine::navigation::Steering;
use crate::engine::{Builtins, Vm};
use crate::gml::library::direction_by;
use crate::gml::{Result, Value};
use crate::profile::{Pi, Profile};
use crate::project::PathPoint;
use crate::trace::Effect;

/// A planned path gives up after turning on the spot this many times.
const MOST_IDLE_STEPS: u32 = 100;

/// The caller on its way to a goal.
struct Walker {
    at: Point,
    /// Its direction is where it faces.
    velocity: Velocity,
    /// Whether the direction has been set, if only to what it was.
    has_steered: bool,
    goal: Point,
    step_size: f64,
    obstacles: Obstacles,
}

/// Takes one step, and says whether the goal was within it.
type StepMethod = fn(&mut Walker, &mut Vm) -> Result<bool>;

fn distance((from_x, from_y): Point, (to_x, to_y): Point) -> f64 {
    ((to_x - from_x).powi(2) + (to_y - from_y).powi(2)).sqrt()
}

/// The smaller angle between two directions, in degrees. After a turn on the spot, the next is often exactly the
/// greatest allowed, so the rounding of this subtraction decides the route.
fn turn_between(from: f64, to: f64) -> f64 {
    let difference = (to.rem_euclid(360.0) - from).abs();
    difference.min(360.0 - difference)
}

impl Walker {
    /// From the arguments x, y and step size.
    fn new(vm: &mut Vm, arguments: &[Value], obstacles: Obstacles) -> Result<Self> {
        let [x, y, step_size] = reals(vm, arguments)?;
        let at = position(vm)?;
        let velocity = vm.host.instances[vm.this_instance()?].velocity;
        Ok(Self { at, velocity, has_steered: false, goal: (x, y), step_size, obstacles })
    }

    fn bearing_of(&self, (x, y): Point, rules: &Profile) -> f64 {
        direction_by(x - self.at.0, y - self.at.1, rules.pi)
    }

    fn face(&mut self, direction: f64, rules: &Profile) {
        self.velocity.set_direction(direction, rules);
        self.has_steered = true;
    }

    fn step_straight(&mut self, vm: &mut Vm) -> Result<bool> {
        let Walker { at, goal, step_size, .. } = *self;
        let left = distance(at, goal);
        let along = |from: f64, to: f64| from + step_size * (to - from) / left;
        let to = if left <= step_size { goal } else { (along(at.0, goal.0), along(at.1, goal.1)) };
        if left > 0.0 && self.obstacles.is_free_at(vm, to)? {
            self.face(self.bearing_of(to, &vm.host.rules), &vm.host.rules);
            self.at = to;
        }
        Ok(left <= step_size || left == 0.0)
    }

    /// Tries directions ever further from the goal's.
    fn step_around(&mut self, vm: &mut Vm) -> Result<bool> {
        if distance(self.at, self.goal) <= self.step_size.max(0.0) {
            return self.step_straight(vm);
        }
        let Steering { most_turn, turn_step, steps_ahead, turns_on_spot } = vm.host.navigation.steering;
        let bearing = self.bearing_of(self.goal, &vm.host.rules);
        let offsets = std::iter::successors(Some(0.0), |offset| Some(offset + turn_step));
        let offsets = offsets.take_while(|offset| *offset < 180.0);
        for direction in offsets.flat_map(|offset| [bearing - offset, bearing + offset]) {
            let to = ahead(self.at, direction, self.step_size, Pi::Exact);
            if turn_between(self.velocity.direction, direction) <= most_turn
                && self.obstacles.is_free_at(vm, ahead(self.at, direction, self.step_size * steps_ahead, Pi::Exact))?
                && self.obstacles.is_free_at(vm, to)?
            {
                self.face(direction, &vm.host.rules);
                self.at = to;
                return Ok(false);
            }
        }
        if turns_on_spot {
            self.face(self.velocity.direction + most_turn, &vm.host.rules);
        }
        Ok(false)
    }
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Motion planning");
    builtins
        .function("mp_linear_step", 4..=4, |vm, arguments| {
            step(vm, arguments, all_or_solid(vm, arguments[3])?, Walker::step_straight)
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_linear_step_object", 4..=4, |vm, arguments| {
            step(vm, arguments, Obstacles::Of(arguments[3]), Walker::step_straight)
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_potential_step", 4..=4, |vm, arguments| {
            step(vm, arguments, all_or_solid(vm, arguments[3])?, Walker::step_around)
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_potential_step_object", 4..=4, |vm, arguments| {
            step(vm, arguments, Obstacles::Of(arguments[3]), Walker::step_around)
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_linear_path", 5..=5, |vm, arguments| plan(vm, arguments, all_or_solid(vm, arguments[4])?, None))
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_linear_path_object", 5..=5, |vm, arguments| {
            plan(vm, arguments, Obstacles::Of(arguments[4]), None)
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_potential_path", 6..=6, |vm, arguments| {
            plan(vm, arguments, all_or_solid(vm, arguments[5])?, Some(vm.real(arguments[4])?))
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("mp_potential_path_object", 6..=6, |vm, arguments| {
            plan(vm, arguments, Obstacles::Of(arguments[5]), Some(vm.real(arguments[4])?))
        })
        .effect(Effect::UsesInstances);
    builtins.function("mp_potential_settings", 4..=4, |vm, arguments| {
        let [most_turn, turn_step, steps_ahead] = reals(vm, arguments)?.map(|setting| setting.max(1.0));
        vm.host.navigation.steering =
            Steering { most_turn, turn_step, steps_ahead, turns_on_spot: vm.truth(arguments[3])? };
        DONE
    });
}

fn all_or_solid(vm: &Vm, all: Value) -> Result<Obstacles> {
    Ok(if vm.truth(all)? { Obstacles::ALL } else { Obstacles::Solid })
}

fn step(vm: &mut Vm, arguments: &[Value], obstacles: Obstacles, take_step: StepMethod) -> Result<Value> {
    let mut walker = Walker::new(vm, arguments, obstacles)?;
    let arrived = take_step(&mut walker, vm)?;
    if walker.has_steered {
        change_velocity(vm, |velocity, _| *velocity = walker.velocity)?;
    }
    move_to(vm, walker.at)?;
    Ok(arrived.into())
}

/// Walks without moving the caller. With `detour` it goes round obstacles, up to so many times the direct distance.
fn plan(vm: &mut Vm, arguments: &[Value], obstacles: Obstacles, detour: Option<f64>) -> Result<Value> {
    let mut walker = Walker::new(vm, &arguments[1..], obstacles)?;
    let direct_distance = distance(walker.at, walker.goal);
    let can_arrive = walker.step_size > 0.0 && direct_distance.is_finite();
    if !can_arrive || detour.is_some_and(|factor| factor < 1.0) {
        return Ok(Value::FALSE);
    }
    let take_step: StepMethod = if detour.is_some() { Walker::step_around } else { Walker::step_straight };
    // A straight walk that is blocked once stays blocked.
    let most_idle = if detour.is_some() { MOST_IDLE_STEPS } else { 0 };
    let longest = direct_distance * detour.unwrap_or(f64::INFINITY);
    let mut length = 0.0;
    let mut points = vec![walker.at];
    let mut idle = 0;
    let arrived = loop {
        let from = walker.at;
        if take_step(&mut walker, vm)? {
            points.push(walker.goal);
            break true;
        }
        vm.limits.check(Limit::ArrayLength, points.len() * paths::ITEMS_PER_POINT)?;
        vm.limits.check(Limit::HeapBytes, points.len() * (size_of::<Point>() + size_of::<PathPoint>()))?;
        idle = if walker.at == from { idle + 1 } else { 0 };
        // A turn on the spot repeats its point.
        if idle == 0 || detour.is_some() {
            points.push(walker.at);
        }
        length += distance(from, walker.at);
        if length > longest || idle > most_idle {
            break false;
        }
    };
    fill_path(vm, arguments[0], points)?;
    Ok(arrived.into())
}

pub fn fill_path(vm: &mut Vm, path: Value, points: Vec<Point>) -> Result<Value> {
    paths::edit(vm, path, |path| {
        path.smooth = false;
        path.closed = false;
        path.points = points.into_iter().map(|(x, y)| PathPoint { x, y, speed: PathPoint::FULL_SPEED }).collect();
    })
}
