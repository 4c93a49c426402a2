//! Following paths, and reading and changing them.

use std::sync::Arc;

use super::{DONE, existing, index, point, reals};
use crate::engine::collision::sin_cos;
use crate::engine::cost::{HANDLED_PER_STEP, SCANNED_PER_STEP};
use crate::engine::fields::Field;
use crate::engine::navigation::{PathEnd, PathRun, Track};
use crate::engine::records::{self, FieldChange};
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::project::{Path, PathPoint};
use crate::trace::{Effect, Wanted};

/// How many array items a point weighs.
pub const ITEMS_PER_POINT: usize = size_of::<PathPoint>() / size_of::<Value>();
/// What it costs to work out a corner.
const STEPS_PER_CORNER: usize = 2;

const SET_BY_START: &[Field] = &[
    Field::PathIndex,
    Field::PathSpeed,
    Field::PathPosition,
    Field::PathScale,
    Field::PathOrientation,
    Field::PathEndAction,
    Field::X,
    Field::Y,
];

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Paths");
    builtins.numbered(0, "path_action_stop path_action_restart path_action_continue path_action_reverse");
    builtins.function("path_start", 4..=4, start);
    builtins.function("path_end", 0..=0, end);
    reading(builtins);
    changing(builtins);
    transforming(builtins);
}

fn start(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let this = vm.this_instance()?;
    let [speed, end] = reals(vm, &arguments[1..])?;
    let absolute = vm.truth(arguments[3])?;
    pay_for_corners(vm, arguments[0])?;
    // Backwards, a path starts at its end.
    let position = if speed >= 0.0 { 0.0 } else { 1.0 };
    let mut run = PathRun {
        index: index(vm, arguments[0]),
        position,
        previous_position: position,
        speed,
        end: PathEnd::from_number(end),
        start: vm.host.instances[this].position(),
        ..PathRun::IDLE
    };
    records::apply(vm, this, &[FieldChange::of_builtin(SET_BY_START)], |world| {
        let track = run.index.and_then(|index| world.navigation.track(index));
        let Some(track) = track.filter(|track| track.length() > 0.0) else {
            world.instances[this].path_run_mut().index = None;
            return;
        };
        if absolute {
            let first = track.at(0.0);
            run.start = (first.x, first.y);
            world.set_position(this, run.place(track));
        }
        *world.instances[this].path_run_mut() = run;
    })?;
    DONE
}

fn end(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    let this = vm.this_instance()?;
    let change = FieldChange::of_builtin(&[Field::PathIndex]);
    records::apply(vm, this, &[change], |world| world.instances[this].path_run_mut().index = None)?;
    DONE
}

fn reading(builtins: &mut Builtins) {
    builtins.function("path_exists", 1..=1, |vm, arguments| Ok(path_index(vm, arguments[0]).is_ok().into()));
    builtins.function("path_get_name", 1..=1, |vm, arguments| {
        vm.new_text(with_track(vm, arguments[0], |track| track.path().name)?.as_str())
    });
    builtins.function("path_get_length", 1..=1, |vm, arguments| {
        pay_for_corners(vm, arguments[0])?;
        with_track(vm, arguments[0], |track| track.length().into())
    });
    builtins.function("path_get_closed", 1..=1, |vm, arguments| {
        with_track(vm, arguments[0], |track| track.path().closed.into())
    });
    builtins.function("path_get_kind", 1..=1, |vm, arguments| {
        with_track(vm, arguments[0], |track| u32::from(track.path().smooth).into())
    });
    builtins.function("path_get_precision", 1..=1, |vm, arguments| {
        with_track(vm, arguments[0], |track| track.path().precision.into())
    });
    builtins.function("path_get_number", 1..=1, |vm, arguments| {
        with_track(vm, arguments[0], |track| track.path().points.len().into())
    });
    builtins.function("path_get_x", 2..=2, |vm, arguments| Ok(point_along(vm, arguments)?.x.into()));
    builtins.function("path_get_y", 2..=2, |vm, arguments| Ok(point_along(vm, arguments)?.y.into()));
    builtins.function("path_get_speed", 2..=2, |vm, arguments| Ok(point_along(vm, arguments)?.speed.into()));
    builtins.function("path_get_point_x", 2..=2, |vm, arguments| Ok(numbered_point(vm, arguments)?.x.into()));
    builtins.function("path_get_point_y", 2..=2, |vm, arguments| Ok(numbered_point(vm, arguments)?.y.into()));
    builtins.function("path_get_point_speed", 2..=2, |vm, arguments| Ok(numbered_point(vm, arguments)?.speed.into()));
}

fn changing(builtins: &mut Builtins) {
    builtins
        .function("path_add", 0..=0, |vm, _| add(vm, Path { closed: true, precision: 4, ..Path::default() }))
        .effect(Effect::CreatesResource);
    builtins
        .function("path_duplicate", 1..=1, |vm, arguments| {
            add(vm, with_track(vm, arguments[0], |track| track.path().clone())?)
        })
        .effect(Effect::CreatesResource);
    builtins.function("path_delete", 1..=1, |vm, arguments| {
        if let Ok(index) = path_index(vm, arguments[0]) {
            Arc::make_mut(&mut vm.host.navigation.paths)[index as usize] = None;
        }
        DONE
    });
    builtins.function("path_assign", 2..=2, |vm, arguments| {
        let source = with_track(vm, arguments[1], |track| track.path().clone())?;
        edit(vm, arguments[0], |path| *path = Path { name: path.name, ..source })
    });
    builtins.function("path_append", 2..=2, |vm, arguments| {
        let points = with_track(vm, arguments[1], |track| track.path().points.clone())?;
        // The points move: the second path is left empty.
        edit(vm, arguments[1], |path| path.points.clear())?;
        edit(vm, arguments[0], |path| path.points.extend(points))
    });
    builtins.function("path_set_closed", 2..=2, |vm, arguments| {
        let closed = vm.truth(arguments[1])?;
        edit(vm, arguments[0], |path| path.closed = closed)
    });
    builtins.function("path_set_kind", 2..=2, |vm, arguments| {
        let smooth = vm.truth(arguments[1])?;
        edit(vm, arguments[0], |path| path.smooth = smooth)
    });
    builtins.function("path_set_precision", 2..=2, |vm, arguments| {
        let precision = vm.int(arguments[1])?.clamp(0, Path::HIGHEST_PRECISION.into()) as u32;
        edit(vm, arguments[0], |path| path.precision = precision)
    });
    builtins.function("path_clear_points", 1..=1, |vm, arguments| edit(vm, arguments[0], |path| path.points.clear()));
    builtins.function("path_add_point", 4..=4, add_point);
    builtins.function("path_insert_point", 5..=5, |vm, arguments| splice(vm, arguments, 0));
    builtins.function("path_change_point", 5..=5, |vm, arguments| splice(vm, arguments, 1));
    builtins.function("path_delete_point", 2..=2, |vm, arguments| splice(vm, arguments, 1));
}

fn transforming(builtins: &mut Builtins) {
    builtins.function("path_reverse", 1..=1, |vm, arguments| edit(vm, arguments[0], |path| path.points.reverse()));
    builtins.function("path_mirror", 1..=1, |vm, arguments| transform(vm, arguments[0], |x, y| (-x, y)));
    builtins.function("path_flip", 1..=1, |vm, arguments| transform(vm, arguments[0], |x, y| (x, -y)));
    builtins.function("path_shift", 3..=3, |vm, arguments| {
        let (right, down) = point(vm, &arguments[1..])?;
        transform(vm, arguments[0], |x, y| (x + right, y + down))
    });
    builtins.function("path_rescale", 3..=3, |vm, arguments| {
        let (x_scale, y_scale) = point(vm, &arguments[1..])?;
        transform(vm, arguments[0], |x, y| (x * x_scale, y * y_scale))
    });
    builtins.function("path_rotate", 2..=2, |vm, arguments| {
        let (sin, cos) = sin_cos(vm.real(arguments[1])?);
        transform(vm, arguments[0], |x, y| (x * cos + y * sin, y * cos - x * sin))
    });
}

fn path_index(vm: &Vm, value: Value) -> Result<u32> {
    existing(vm, value, Wanted::Path, |index| vm.host.navigation.track(index).is_some())
}

fn with_track<T>(vm: &Vm, value: Value, part: impl FnOnce(&Track) -> T) -> Result<T> {
    index(vm, value)
        .and_then(|index| vm.host.navigation.track(index))
        .map(part)
        .ok_or_else(|| vm.expected(Wanted::Path, value))
}

/// The first call that measures a path after an edit pays for that.
fn pay_for_corners(vm: &mut Vm, value: Value) -> Result<()> {
    let is_unpaid = |&index: &u32| vm.host.navigation.track(index).is_some_and(|track| !track.is_paid_for);
    let Some(index) = index(vm, value).filter(is_unpaid) else { return Ok(()) };
    let Some(track) = vm.host.navigation.track_mut(index) else { return Ok(()) };
    track.is_paid_for = true;
    let corners = track.corners().len();
    vm.spend(corners * STEPS_PER_CORNER)
}

fn point_along(vm: &mut Vm, arguments: &[Value]) -> Result<PathPoint> {
    pay_for_corners(vm, arguments[0])?;
    let position = vm.real(arguments[1])?;
    with_track(vm, arguments[0], |track| track.at(position))
}

fn numbered_point(vm: &Vm, arguments: &[Value]) -> Result<PathPoint> {
    let found =
        with_track(vm, arguments[0], |track| track.path().points.get(index(vm, arguments[1])? as usize).copied())?;
    Ok(found.unwrap_or(PathPoint { x: 0.0, y: 0.0, speed: 0.0 }))
}

/// Takes the lowest free index past the project's own.
fn add(vm: &mut Vm, path: Path) -> Result<Value> {
    let own = vm.host.project.paths.len();
    let paths = Arc::make_mut(&mut vm.host.navigation.paths);
    let index = paths.iter().skip(own).position(Option::is_none).map_or(paths.len(), |free| own + free);
    paths.resize(paths.len().max(index + 1), None);
    let track = Track::new(Path { name: "__newpath".into(), ..path });
    vm.heap.charge(track.most_bytes());
    paths[index] = Some(Arc::new(track));
    vm.spend(index / SCANNED_PER_STEP)?;
    Ok(index.into())
}

fn add_point(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let [x, y, speed] = reals(vm, &arguments[1..])?;
    let index = path_index(vm, arguments[0])?;
    let Some(track) = vm.host.navigation.track_mut(index) else { return DONE };
    track.add_point(PathPoint { x, y, speed });
    let points = track.path().points.len();
    let corners = track.most_corners_per_point();
    vm.spend(corners * STEPS_PER_CORNER)?;
    vm.reserve_items(points * ITEMS_PER_POINT, (1 + corners) * ITEMS_PER_POINT)?;
    DONE
}

pub fn edit(vm: &mut Vm, value: Value, change: impl FnOnce(&mut Path)) -> Result<Value> {
    edit_some_points(vm, value, |path| {
        change(path);
        path.points.len()
    })
}

/// `change` says how many points it wrote or moved, and only those are charged for.
fn edit_some_points(vm: &mut Vm, value: Value, change: impl FnOnce(&mut Path) -> usize) -> Result<Value> {
    let index = path_index(vm, value)?;
    let Some(track) = vm.host.navigation.track_mut(index) else { return DONE };
    let bytes_before = track.most_bytes();
    let path = track.edit();
    let handled = change(path);
    let after = path.points.len();
    let added_bytes = track.most_bytes().saturating_sub(bytes_before);
    vm.spend(handled / HANDLED_PER_STEP)?;
    vm.reserve_items(after * ITEMS_PER_POINT, added_bytes / size_of::<Value>())?;
    DONE
}

/// Replaces `removed` points at a number with the one that the arguments give, if any.
fn splice(vm: &mut Vm, arguments: &[Value], removed: usize) -> Result<Value> {
    let inserted = if arguments.len() > 2 { Some(reals(vm, &arguments[2..])?) } else { None };
    let Some(at) = index(vm, arguments[1]).map(|at| at as usize) else { return DONE };
    edit_some_points(vm, arguments[0], |path| {
        let before = path.points.len();
        let Some(following) = before.checked_sub(at + removed) else { return 0 };
        path.points.splice(at..at + removed, inserted.map(|[x, y, speed]| PathPoint { x, y, speed }));
        if path.points.len() == before { 1 } else { following }
    })
}

/// Maps each point, measured from the middle of them all.
fn transform(vm: &mut Vm, value: Value, map: impl Fn(f64, f64) -> (f64, f64)) -> Result<Value> {
    edit(vm, value, |path| {
        let middle = |part: fn(&PathPoint) -> f64| {
            let parts = || path.points.iter().map(part);
            parts().fold(f64::INFINITY, f64::min).midpoint(parts().fold(f64::NEG_INFINITY, f64::max))
        };
        let centre_x = middle(|point| point.x);
        let centre_y = middle(|point| point.y);
        for point in &mut path.points {
            let (x, y) = map(point.x - centre_x, point.y - centre_y);
            point.x = centre_x + x;
            point.y = centre_y + y;
        }
    })
}
