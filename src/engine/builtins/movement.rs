//! Setting speeds, and moving an instance up to, out of and along obstacles.

use super::collisions::{ALL, first_hit};
use super::{DONE, done_after, optional, point, real_or, reals};
use crate::base::PortableMaths;
use crate::engine::collision::{Search, sin_cos_by};
use crate::engine::fields::Field;
use crate::engine::instances::Velocity;
use crate::engine::records::{self, FieldChange};
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::profile::{Pi, Profile};
use crate::trace::Effect;

pub type Point = (f64, f64);

/// How far `move_contact_*` and `move_outside_*` go when they are given no limit.
const DEFAULT_REACH: f64 = 1000.0;

/// How far off the grid `place_snapped` lets a position be, as in the HTML5 runner.
const SNAP_TOLERANCE: f64 = 0.001;
/// How many places `move_random` tries before it leaves the instance where it is, as in the HTML5 runner.
const RANDOM_TRIES: u32 = 99;
/// The degrees between the directions in which a bounce feels for a slope.
const SLOPE_STEP: u32 = 10;

/// What stands in an instance's way.
#[derive(Clone, Copy)]
pub enum Obstacles {
    Solid,
    /// An object, an instance, a tile map or an array of those.
    Of(Value),
}

impl Obstacles {
    pub const ALL: Obstacles = Obstacles::Of(ALL);

    /// What the caller would hit at this position.
    pub fn hit_at(self, vm: &mut Vm, at: Point) -> Result<Option<Value>> {
        let search = Search::placing(vm.this_instance()?, at);
        match self {
            Obstacles::Solid => first_hit(vm, &Search { solid_only: true, ..search }, ALL),
            Obstacles::Of(targets) => first_hit(vm, &search, targets),
        }
    }

    pub fn is_free_at(self, vm: &mut Vm, at: Point) -> Result<bool> {
        Ok(self.hit_at(vm, at)?.is_none())
    }
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Movement");
    builtins.function("motion_set", 2..=2, |vm, arguments| {
        let [direction, speed] = reals(vm, arguments)?;
        change_velocity(vm, |velocity, rules| {
            velocity.set_direction(direction, rules);
            velocity.set_speed(speed, rules);
        })
    });
    builtins.function("motion_add", 2..=2, |vm, arguments| {
        let [direction, speed] = reals(vm, arguments)?;
        change_velocity(vm, |velocity, rules| velocity.accelerate(direction, speed, rules))
    });
    builtins.function("move_towards_point", 3..=3, move_towards_point);
    builtins.function("move_snap", 2..=2, |vm, arguments| {
        let to = snapped(position(vm)?, point(vm, arguments)?);
        move_to(vm, to)
    });
    builtins.function("place_snapped", 2..=2, is_snapped).effect(Effect::UsesInstances);
    builtins.function("move_wrap", 3..=3, wrap);
    builtins.function("move_random", 2..=2, move_at_random);
    builtins.function("move_contact_solid", 2..=2, |vm, arguments| move_to_contact(vm, arguments, Obstacles::Solid));
    builtins.function("move_contact_all", 2..=2, |vm, arguments| move_to_contact(vm, arguments, Obstacles::ALL));
    builtins.function("move_outside_solid", 2..=2, |vm, arguments| move_outside(vm, arguments, Obstacles::Solid));
    builtins.function("move_outside_all", 2..=2, |vm, arguments| move_outside(vm, arguments, Obstacles::ALL));
    builtins.function("move_bounce_solid", 1..=1, |vm, arguments| bounce(vm, arguments[0], Obstacles::Solid));
    builtins.function("move_bounce_all", 1..=1, |vm, arguments| bounce(vm, arguments[0], Obstacles::ALL));
    builtins.function("move_and_collide", 3..=8, move_and_collide).effect(Effect::UsesInstances);
}

/// The caller's position, as something that the result depends on.
pub fn position(vm: &mut Vm) -> Result<Point> {
    let this = vm.this_instance()?;
    records::reads(vm, this, Field::POSITION)?;
    Ok(vm.host.instances[this].position())
}

pub fn move_to(vm: &mut Vm, to: Point) -> Result<Value> {
    let this = vm.this_instance()?;
    done_after(records::apply(vm, this, &[FieldChange::of_builtin(Field::POSITION)], |world| {
        world.set_position(this, to)
    }))
}

pub fn change_velocity(vm: &mut Vm, change: impl FnOnce(&mut Velocity, &Profile)) -> Result<Value> {
    let this = vm.this_instance()?;
    let kind = FieldChange::of_builtin(Field::VELOCITY);
    done_after(records::apply(vm, this, &[kind], |world| change(&mut world.instances[this].velocity, &world.rules)))
}

pub fn ahead((x, y): Point, direction: f64, distance: f64, pi: Pi) -> Point {
    let (sin, cos) = sin_cos_by(direction, pi);
    (x + distance * cos, y - distance * sin)
}

fn move_towards_point(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let [goal_x, goal_y, speed] = reals(vm, arguments)?;
    let (x, y) = position(vm)?;
    change_velocity(vm, |velocity, rules| {
        // One at a time, which decides the direction that is left where the caller stands on the goal.
        velocity.set_components(goal_x - x, velocity.vspeed, rules);
        velocity.set_components(goal_x - x, goal_y - y, rules);
        velocity.set_speed(speed, rules);
    })
}

fn snapped((x, y): Point, (cell_width, cell_height): Point) -> Point {
    let snap = |at: f64, cell: f64| if cell > 0.0 { (at / cell).round_ties_even() * cell } else { at };
    (snap(x, cell_width), snap(y, cell_height))
}

fn is_snapped(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let (x, y) = position(vm)?;
    let (grid_x, grid_y) = snapped((x, y), point(vm, arguments)?);
    Ok(((grid_x - x).abs() < SNAP_TOLERANCE && (grid_y - y).abs() < SNAP_TOLERANCE).into())
}

fn wrap(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let (x, y) = position(vm)?;
    let margin = vm.real(arguments[2])?;
    let wrapped = |at: f64, size: f64, wraps: bool| {
        let laps = f64::from(at < -margin) - f64::from(at > size + margin);
        if wraps { at + laps * (size + 2.0 * margin) } else { at }
    };
    let room = &vm.host.rooms.current;
    let to = (wrapped(x, room.width, vm.truth(arguments[0])?), wrapped(y, room.height, vm.truth(arguments[1])?));
    move_to(vm, to)
}

/// Tries for a place inside the room that is free of solids.
fn move_at_random(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let (cell_width, cell_height) = point(vm, arguments)?;
    let (x, y) = position(vm)?;
    let bbox = vm.host.bbox(vm.this_instance()?);
    let width = vm.host.rooms.current.width;
    let height = vm.host.rooms.current.height;
    for _ in 0..RANDOM_TRIES {
        let mut between = |least: f64, most: f64, cell: f64| {
            let [least, most, cell] = [least, most, cell].map(f64::round_ties_even);
            let at = least + vm.library.random.fraction() * (most - least);
            if cell > 0.0 { (at / cell).floor() * cell } else { at }
        };
        let to = (
            between(x - bbox.left, width + x - bbox.right, cell_width),
            between(y - bbox.top, height + y - bbox.bottom, cell_height),
        );
        if Obstacles::Solid.is_free_at(vm, to)? {
            return move_to(vm, to);
        }
    }
    DONE
}

/// The positions a pixel apart along a direction, given with its limit. Each is reached from the one before, as stored.
fn pixel_steps(vm: &mut Vm, arguments: &[Value]) -> Result<impl Iterator<Item = Point> + use<>> {
    let [direction, limit] = reals(vm, arguments)?;
    let from = position(vm)?;
    let count = if limit > 0.0 { limit.round_ties_even() } else { DEFAULT_REACH };
    let precision = vm.host.rules.precision;
    let next = move |&at: &Point| {
        let (x, y) = ahead(at, direction, 1.0, Pi::Exact);
        Some((precision.store(x), precision.store(y)))
    };
    Ok(std::iter::successors(Some(from), next).take((count as usize).saturating_add(1)))
}

fn move_to_contact(vm: &mut Vm, arguments: &[Value], obstacles: Obstacles) -> Result<Value> {
    let mut last_free = None;
    for at in pixel_steps(vm, arguments)? {
        if !obstacles.is_free_at(vm, at)? {
            break;
        }
        last_free = Some(at);
    }
    last_free.map_or(DONE, |to| move_to(vm, to))
}

fn move_outside(vm: &mut Vm, arguments: &[Value], obstacles: Obstacles) -> Result<Value> {
    let mut reached = None;
    for at in pixel_steps(vm, arguments)? {
        reached = Some(at);
        if obstacles.is_free_at(vm, at)? {
            break;
        }
    }
    reached.map_or(DONE, |to| move_to(vm, to))
}

fn bounce(vm: &mut Vm, follows_slopes: Value, obstacles: Obstacles) -> Result<Value> {
    let this = vm.this_instance()?;
    let current = position(vm)?;
    let was_stuck = !obstacles.is_free_at(vm, current)?;
    let instance = &vm.host.instances[this];
    let velocity = instance.velocity;
    let from = if was_stuck { (instance.xprevious, instance.yprevious) } else { current };
    move_to(vm, from)?;
    if vm.truth(follows_slopes)? {
        bounce_off_slope(vm, obstacles, from, velocity, was_stuck)
    } else {
        bounce_along_axes(vm, obstacles, from, velocity)
    }
}

/// The first free direction on each side shows how the surface lies, and the heading is reflected in it.
fn bounce_off_slope(
    vm: &mut Vm,
    obstacles: Obstacles,
    from: Point,
    velocity: Velocity,
    was_stuck: bool,
) -> Result<Value> {
    const WIDEST_TURN: u32 = 360 - SLOPE_STEP;
    let step = f64::from(SLOPE_STEP);
    let heading = (velocity.direction / step).round() * step;
    let pi = vm.host.rules.pi;
    let mut first_free_turn = |sign: f64| -> Result<f64> {
        for turn in (SLOPE_STEP..WIDEST_TURN).step_by(SLOPE_STEP as usize).map(f64::from) {
            if obstacles.is_free_at(vm, ahead(from, heading + sign * turn, velocity.speed, pi))? {
                return Ok(turn);
            }
        }
        Ok(WIDEST_TURN.into())
    };
    let clockwise = first_free_turn(-1.0)?;
    let anticlockwise = first_free_turn(1.0)?;
    let is_blocked = was_stuck || clockwise > step || anticlockwise > step;
    if !is_blocked {
        return DONE;
    }
    let reflected = heading + 180.0 + anticlockwise - clockwise;
    change_velocity(vm, |velocity, rules| velocity.set_direction(reflected, rules))
}

/// Reverses each speed that is blocked, or both at a corner that blocks only the two together.
fn bounce_along_axes(vm: &mut Vm, obstacles: Obstacles, (x, y): Point, velocity: Velocity) -> Result<Value> {
    let Velocity { hspeed, vspeed, .. } = velocity;
    let is_free_across = obstacles.is_free_at(vm, (x + hspeed, y))?;
    let is_free_down = obstacles.is_free_at(vm, (x, y + vspeed))?;
    let hits_corner = is_free_across && is_free_down && !obstacles.is_free_at(vm, (x + hspeed, y + vspeed))?;
    // Subtracting from zero never gives -0, as negating would.
    let after = |speed: f64, is_free: bool| if is_free && !hits_corner { speed } else { 0.0 - speed };
    let hspeed = after(hspeed, is_free_across);
    let vspeed = after(vspeed, is_free_down);
    change_velocity(vm, |velocity, rules| velocity.set_components(hspeed, vspeed, rules))
}

/// One call of `move_and_collide`.
struct Slide {
    obstacles: Obstacles,
    start: Point,
    /// How far it may get from `start` along each axis; negative for no limit.
    reach: Point,
    at: Point,
    hit: Vec<Value>,
}

impl Slide {
    /// Moves if the place is free, and otherwise notes what is there.
    fn try_move(&mut self, vm: &mut Vm, (right, down): Point, distance: f64) -> Result<bool> {
        let within =
            |to: f64, start: f64, reach: f64| if reach >= 0.0 { to.max(start - reach).min(start + reach) } else { to };
        let to = (
            within(self.at.0 + right * distance, self.start.0, self.reach.0),
            within(self.at.1 + down * distance, self.start.1, self.reach.1),
        );
        let hit = self.obstacles.hit_at(vm, to)?;
        match hit {
            None => self.at = to,
            Some(hit) if self.hit.contains(&hit) => {}
            Some(hit) => self.hit.push(hit),
        }
        Ok(hit.is_none())
    }

    /// Takes a step, or else edges more and more to a side. Returns how many steps' worth of distance that used.
    fn step(
        &mut self,
        vm: &mut Vm,
        forwards: Point,
        sides: &[Point],
        distance: f64,
        widest: u32,
    ) -> Result<Option<f64>> {
        if self.try_move(vm, forwards, distance)? {
            return Ok(Some(1.0));
        }
        for width in (1..=widest).map(f64::from) {
            for side in sides {
                let slanted = (forwards.0 + width * side.0, forwards.1 + width * side.1);
                if self.try_move(vm, slanted, distance * std::f64::consts::FRAC_1_SQRT_2)? {
                    return Ok(Some(width));
                }
            }
        }
        Ok(None)
    }
}

fn move_and_collide(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let start = position(vm)?;
    let (right, down) = point(vm, arguments)?;
    let number = |index, default| real_or(vm, arguments, index, default);
    let steps = number(3, 4.0)?;
    // Half a side counts as none.
    let side_x = if optional(arguments, 5).is_some() { number(4, 0.0)? } else { 0.0 };
    let side_y = number(5, 0.0)?;
    let reach = (number(6, -1.0)?, number(7, -1.0)?);
    let mut slide = Slide { obstacles: Obstacles::Of(arguments[2]), start, reach, at: start, hit: Vec::new() };
    let length = right.portable_hypot(down);
    let side_length = side_x.portable_hypot(side_y);
    if length > 0.0 && slide.obstacles.is_free_at(vm, start)? {
        let forwards = (right / length, down / length);
        // With no side given, it tries both that are square to the move.
        let sides: &[Point] = if side_length > 0.0 {
            &[(side_x / side_length, side_y / side_length)]
        } else {
            &[(down / length, -right / length), (-down / length, right / length)]
        };
        let mut distance_left = length;
        for steps_left in (1..=steps.ceil() as u32).rev() {
            let distance = distance_left.min(length / steps);
            let used = if distance > 0.0 { slide.step(vm, forwards, sides, distance, steps_left)? } else { None };
            let Some(used) = used else { break };
            distance_left -= used * distance;
        }
    }
    move_to(vm, slide.at)?;
    vm.new_array(slide.hit)
}
