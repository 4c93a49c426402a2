//! Surfaces: each has a size, and a list of what was drawn on it in place of pixels.

use super::id_or_none;
use crate::engine::builtins::index as asset_index;
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::picture::brush::{Brush, paint};
use crate::engine::picture::images::ImageSource;
use crate::engine::picture::surfaces::{RoomCopy, unknown_sheet};
use crate::engine::picture::{APPLICATION_SURFACE, GpuState, Surface, SurfaceTarget};
use crate::engine::{Builtins, Vm};
use crate::gml::library::{optional, reals};
use crate::gml::{Fault, Result, Scope, Value};
use crate::trace::{Affine, Effect, Item, Rect, RefKind, SceneryError, Tint};

/// Only a game that forgets to reset its target gets this deep.
const MOST_TARGETS: usize = 64;
/// `surface_rgba8unorm`, the default format.
const RGBA8: i64 = 6;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Surfaces");
    builtins.variable(
        "application_surface",
        Scope::Global,
        |_, _| Ok(Value::reference(RefKind::Surface, APPLICATION_SURFACE as i32)),
        None,
    );
    builtins.function("surface_create", 2..=3, create).effect(Effect::CreatesResource);
    builtins.function("surface_create_ext", 3..=3, |vm, args| create(vm, &args[1..])).effect(Effect::CreatesResource);
    builtins.function("surface_exists", 1..=1, |vm, args| Ok(size(vm, args[0]).is_some().into()));
    builtins
        .function("surface_get_width", 1..=1, |vm, args| Ok(size(vm, args[0]).map_or(-1.0, |(width, _)| width).into()));
    builtins.function("surface_get_height", 1..=1, |vm, args| {
        Ok(size(vm, args[0]).map_or(-1.0, |(_, height)| height).into())
    });
    builtins.function("surface_free", 1..=1, |vm, args| {
        if let Some(id) = asset_index(vm, args[0]) {
            vm.host.canvas.surfaces.remove(&id);
        }
        Ok(Value::UNDEFINED)
    });
    builtins.function("surface_resize", 3..=3, resize);
    builtins.function("surface_set_target", 1..=2, |vm, args| set_target(vm, args[0]));
    // Only a shader draws to a target after the first.
    builtins.function("surface_set_target_ext", 2..=2, |vm, args| match vm.int(args[0])? {
        0 => set_target(vm, args[1]),
        _ => Ok(Value::TRUE),
    });
    builtins.function("surface_reset_target", 0..=0, |vm, _| Ok(vm.host.canvas.targets.pop().is_some().into()));
    builtins.function("surface_get_target surface_get_target_ext", 0..=1, |vm, _| {
        Ok(vm.host.canvas.target_id().map_or((-1).into(), Value::from))
    });
    builtins.function("surface_copy", 4..=4, copy);
    builtins.function("surface_copy_part", 8..=8, copy);
    builtins.function("camera_apply", 1..=1, apply_camera);
}

fn wanted_size(vm: &Vm, args: &[Value]) -> Result<(f64, f64)> {
    reals(vm, args).map(|[width, height]| (width.trunc().max(1.0), height.trunc().max(1.0)))
}

fn size(vm: &Vm, id: Value) -> Option<(f64, f64)> {
    match asset_index(vm, id)? {
        APPLICATION_SURFACE => Some(vm.host.scenery.screen.application),
        id => Some(vm.host.canvas.surfaces.get(&id)?.size),
    }
}

fn create(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let size = wanted_size(vm, args)?;
    let has_other_format =
        optional(args, 2).map(|format| vm.int(format)).transpose()?.is_some_and(|format| format != RGBA8);
    let canvas = &mut vm.host.canvas;
    let id = canvas.next_surface;
    canvas.next_surface = id.saturating_add(1);
    canvas.surfaces.insert(id, Surface { size, has_other_format, ..Surface::default() });
    // Drawing is not charged, so this allows for the first things drawn on it.
    vm.heap.charge(2 * (size_of::<Surface>() + size_of::<Item>()));
    Ok(id.into())
}

/// What was drawn on it is lost.
fn resize(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let size = wanted_size(vm, &args[1..])?;
    let Some(id) = asset_index(vm, args[0]) else { return Ok(Value::UNDEFINED) };
    if id == APPLICATION_SURFACE {
        vm.host.scenery.screen.application = size;
        vm.host.canvas.doubt_application();
    } else if let Some(surface) = vm.host.canvas.surfaces.get_mut(&id) {
        *surface = Surface { size, has_other_format: surface.has_other_format, ..Surface::default() };
    }
    Ok(Value::UNDEFINED)
}

/// One that does not exist swallows what is drawn until the target is reset.
fn set_target(vm: &mut Vm, id: Value) -> Result<Value> {
    if vm.host.canvas.targets.len() >= MOST_TARGETS {
        let help = "each surface_set_target needs a surface_reset_target".to_owned();
        return Err(Fault::error(SceneryError::TooManySurfaceTargets { limit: MOST_TARGETS }).with_help(help));
    }
    let target = SurfaceTarget { surface: asset_index(vm, id).unwrap_or(u32::MAX), view: Affine::default() };
    if target.surface == APPLICATION_SURFACE && vm.host.canvas.view_pass.is_none() {
        vm.host.canvas.doubt_application();
    }
    vm.host.canvas.targets.push(target);
    Ok(size(vm, id).is_some().into())
}

/// Draws a surface on the target, in whatever form `draw` gives it.
pub(super) fn draw(vm: &mut Vm, id: u32, draw: impl Fn(&mut Brush, &ImageSource)) -> Result<Value> {
    let canvas = &mut vm.host.canvas;
    let is_on_surface = canvas.target_surface().is_some();
    let is_needed = is_on_surface || canvas.output.is_open();
    let Some(image) = is_needed.then(|| vm.host.surface_image(id)).flatten() else { return paint(vm, |_, _| {}) };
    let has_other_format = image.has_other_format;
    let draw = |brush: &mut Brush, source: &ImageSource| {
        draw(brush, source);
        // Its list still holds the channels that its format drops.
        if has_other_format {
            brush.doubt();
        }
    };
    let whole = ImageSource::sheet(image.sheet.clone(), image.size);
    let Some(over_room) = image.over_room else { return paint(vm, |_, brush| draw(brush, &whole)) };
    let over_room = (id != APPLICATION_SURFACE).then(|| ImageSource::sheet(over_room, image.size));
    let draw_over_room = |brush: &mut Brush| over_room.iter().for_each(|source| draw(brush, source));
    let canvas = &mut vm.host.canvas;
    if !is_on_surface {
        // The stage shows the room as its camera sees it. Drawing it again only hides what lay on the screen.
        canvas.output.uncover_room();
        return paint(vm, |_, brush| {
            brush.doubt();
            draw_over_room(brush);
        });
    }
    let keeps_room = canvas.readback.keeps_room;
    if !keeps_room && let Some(target) = canvas.target_surface() {
        target.sheet = unknown_sheet();
    }
    let mut inherited = Vec::new();
    paint(vm, |_, brush| {
        let mut aside = brush.aside();
        draw_over_room(&mut aside);
        inherited = aside.into_sheet().items;
        if keeps_room {
            draw(brush, &whole);
        }
    })?;
    let serial = vm.host.canvas.rooms_drawn;
    if let Some(target) = vm.host.canvas.target_surface() {
        target.room_copy = Some(RoomCopy { serial, inherited, first_over: target.sheet.items.len() });
    }
    vm.spend(if keeps_room { image.sheet.weight / HANDLED_PER_STEP } else { 0 })?;
    Ok(Value::UNDEFINED)
}

/// `args` are the destination, x, y, the source and perhaps its part. No blend mode or shader applies.
fn copy(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [x, y] = reals(vm, &args[1..])?;
    let Some((source, (width, height))) = asset_index(vm, args[3]).zip(size(vm, args[3])) else {
        return Ok(Value::UNDEFINED);
    };
    let [left, top, width, height] = if args.len() > 4 { reals(vm, &args[4..])? } else { [0.0, 0.0, width, height] };
    let part = Rect::sized(left, top, width, height);
    let target_size = size(vm, args[0]).unwrap_or_default();
    set_target(vm, args[0])?;
    let canvas = &mut vm.host.canvas;
    let gpu = std::mem::replace(&mut canvas.gpu, GpuState { blends: false, ..GpuState::default() });
    let shader = std::mem::replace(&mut canvas.shader, -1);
    canvas.forget_room();
    let is_on_surface = canvas.target_surface().is_some();
    let copied = draw(vm, source, |brush, source| {
        let copied = part.intersection(Rect::sized(0.0, 0.0, source.size.0, source.size.1)).unwrap_or_default();
        let reaches = |start: f64, end: f64, length: f64| start <= 0.0 && end >= length;
        let covers_target = reaches(x + copied.left - left, x + copied.right - left, target_size.0)
            && reaches(y + copied.top - top, y + copied.bottom - top, target_size.1);
        if is_on_surface {
            // The world matrix does not apply either.
            brush.view = Affine::default();
            if covers_target {
                brush.clear(Tint([0; 4]));
            }
        }
        brush.part(source, part, Affine::at(x, y), [Tint::WHITE; 4]);
    });
    let canvas = &mut vm.host.canvas;
    canvas.gpu = gpu;
    canvas.shader = shader;
    canvas.targets.pop();
    copied
}

/// The screen always shows the room through its views, so only a surface is affected.
fn apply_camera(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let camera = id_or_none(vm, args[0]);
    let canvas = &mut vm.host.canvas;
    vm.host.scenery.room.views.active_camera = camera;
    if let Some(target) = canvas.targets.last_mut()
        && let Some(surface) = canvas.surfaces.get(&target.surface)
        && let Some(area) = vm.host.scenery.camera_area(camera)
    {
        target.view = Affine::between(area, surface.area());
    }
    Ok(Value::UNDEFINED)
}
