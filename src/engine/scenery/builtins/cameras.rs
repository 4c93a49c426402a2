//! Cameras and viewports, and Studio 1.4's `view_` arrays, which reach the same state.

use super::elements::area;
use super::{NONE, Property, asset_index, list};
use crate::engine::builtins::real_or;
use crate::engine::scenery::views::{DEFAULT_CAMERA, Viewport, starting_view};
use crate::engine::scenery::{Camera, VIEWS};
use crate::engine::{Builtins, Vm};
use crate::gml::library::reals;
use crate::gml::{Fault, Result, Scope, Value};
use crate::project::{RoomCamera, RoomId};
use crate::trace::{Effect, ObjectId, RefKind, SceneryError, Wanted};

/// One view of a room, as it will start.
struct RoomView {
    room: RoomId,
    view: usize,
    start: RoomCamera,
}

/// Declares each field of what `$find` and `$find_mut` look up by a view's number as an array of eight.
macro_rules! view_arrays {
    ($builtins:ident, $find:ident, $find_mut:ident, |$it:ident| { $($name:literal $field:expr $(=> $kind:ident)?;)* }) => {$(
        $builtins.variable(
            $name,
            Scope::Global,
            |vm, at| Ok($find(vm, at.index.into())?.map_or(NONE, |$it| Value::from($field)$(.referring_to(RefKind::$kind))?)),
            Some(|vm, at, value| {
                let value = Property::of(vm, value)?;
                if let Some($it) = $find_mut(vm, at.index.into())? {
                    $field = value;
                }
                Ok(())
            }),
        ).length = Some(VIEWS as u32);
    )*};
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Cameras and views");
    declare_cameras(builtins);
    super::matrices::declare(builtins);
    declare_ports(builtins);
    declare_rooms(builtins);
}

fn declare_cameras(builtins: &mut Builtins) {
    builtins
        .function("camera_get_view_x", 1..=1, |vm, args| Ok(camera(vm, args[0])?.map_or(NONE, |it| it.area.x.into())))
        .effect(Effect::GivesCameraX);
    builtins
        .function("camera_get_view_y", 1..=1, |vm, args| Ok(camera(vm, args[0])?.map_or(NONE, |it| it.area.y.into())))
        .effect(Effect::GivesCameraY);
    properties!(builtins, camera, camera_mut, |camera| {
        "camera_get_view_width" "" camera.area.width;
        "camera_get_view_height" "" camera.area.height;
        "camera_get_view_border_x" "" camera.border.0;
        "camera_get_view_border_y" "" camera.border.1;
        "camera_get_view_speed_x" "" camera.speed.0;
        "camera_get_view_speed_y" "" camera.speed.1;
        "camera_get_view_angle" "camera_set_view_angle" camera.angle;
        "camera_get_view_target" "camera_set_view_target" camera.target;
        "camera_get_update_script" "camera_set_update_script" camera.scripts.update;
        "camera_get_begin_script" "camera_set_begin_script" camera.scripts.begin;
        "camera_get_end_script" "camera_set_end_script" camera.scripts.end;
    });
    builtins
        .function("camera_set_view_pos", 3..=3, |vm, args| {
            set_pair(vm, args, |camera, (x, y)| {
                camera.area.x = x;
                camera.area.y = y;
            })
        })
        .effect(Effect::MovesCamera { x_argument: 1 });
    builtins.function("camera_set_view_size", 3..=3, |vm, args| {
        set_pair(vm, args, |camera, (x, y)| {
            camera.area.width = x;
            camera.area.height = y;
        })
    });
    builtins.function("camera_set_view_border", 3..=3, |vm, args| set_pair(vm, args, |camera, to| camera.border = to));
    builtins.function("camera_set_view_speed", 3..=3, |vm, args| set_pair(vm, args, |camera, to| camera.speed = to));
    builtins
        .function("camera_create", 0..=0, |vm, _| Ok(add(vm, Camera::default()).into()))
        .effect(Effect::CreatesResource);
    builtins.function("camera_create_view", 4..=10, create_view).effect(Effect::CreatesResource);
    builtins.function("camera_destroy", 1..=1, |vm, args| {
        let id = Property::of(vm, args[0])?;
        vm.host.scenery.cameras.remove(&id);
        vm.host.scenery.matrices.remove(&id);
        Ok(Value::UNDEFINED)
    });
    builtins.function("camera_copy_transforms", 2..=2, |vm, args| {
        let Some(&source) = camera(vm, args[1])? else { return Ok(Value::UNDEFINED) };
        change(vm, args[0], |camera| {
            camera.area = source.area;
            camera.angle = source.angle;
            camera.speed = source.speed;
            camera.border = source.border;
        })
    });
    builtins.function("camera_get_default", 0..=0, |vm, _| {
        let (width, height) = vm.host.room_area().size();
        change(vm, DEFAULT_CAMERA.into(), |camera| {
            camera.area.width = width;
            camera.area.height = height;
        })?;
        Ok(vm.host.scenery.default_camera.into())
    });
    builtins.function("camera_set_default", 1..=1, |vm, args| {
        if camera(vm, args[0])?.is_some() {
            vm.host.scenery.default_camera = Property::of(vm, args[0])?;
        }
        Ok(Value::UNDEFINED)
    });
    builtins.function("camera_get_active", 0..=0, |vm, _| Ok(vm.host.scenery.room.views.active_camera.into()));
}

fn declare_ports(builtins: &mut Builtins) {
    properties!(builtins, port, port_mut, |port| {
        "view_get_camera" "view_set_camera" port.camera;
        "view_get_visible" "view_set_visible" port.visible;
        "view_get_xport" "view_set_xport" port.area.x;
        "view_get_yport" "view_set_yport" port.area.y;
        "view_get_wport" "view_set_wport" port.area.width;
        "view_get_hport" "view_set_hport" port.area.height;
        "view_get_surface_id" "view_set_surface_id" port.surface;
    });
    view_arrays!(builtins, port, port_mut, |port| {
        "view_camera" port.camera => Camera;
        "view_visible" port.visible;
        "view_xport" port.area.x;
        "view_yport" port.area.y;
        "view_wport" port.area.width;
        "view_hport" port.area.height;
        "view_surface_id" port.surface => Surface;
    });
    builtins.variable("view_current", Scope::Global, |vm, _| Ok(vm.host.scenery.room.views.current.into()), None);
    builtins.variable(
        "view_enabled",
        Scope::Global,
        |vm, _| Ok(vm.host.scenery.room.views.enabled.into()),
        Some(|vm, _, value| {
            vm.host.scenery.room.views.enabled = vm.truth(value)?;
            Ok(())
        }),
    );
}

/// These change what a room will start with.
fn declare_rooms(builtins: &mut Builtins) {
    builtins.function("room_set_view_enabled", 2..=2, |vm, args| {
        let enabled = vm.truth(args[1])?;
        if let Some(room) = asset_index(vm, args[0]).and_then(|id| vm.host.rooms.definitions.get_mut(id)) {
            room.views_enabled = enabled;
        }
        Ok(Value::UNDEFINED)
    });
    builtins.function("room_get_viewport", 2..=2, |vm, args| {
        let RoomCamera { visible, port, .. } = room_view(vm, args)?.start;
        list(vm, [Value::from(visible), port.x.into(), port.y.into(), port.width.into(), port.height.into()])
    });
    builtins.function("room_set_viewport", 7..=7, |vm, args| {
        let visible = vm.truth(args[2])?;
        let port = area(vm, &args[3..])?;
        set_room_view(vm, args, |old| RoomCamera { visible, port, ..old })
    });
    builtins.function("room_get_camera", 2..=2, |vm, args| {
        let RoomView { room, view, start } = room_view(vm, args)?;
        let camera =
            vm.host.scenery.assigned_cameras.get(&(room, view)).copied().unwrap_or_else(|| add(vm, start.into()));
        vm.host.scenery.assigned_cameras.insert((room, view), camera);
        Ok(camera.into())
    });
    builtins.function("room_set_camera", 3..=3, |vm, args| {
        let RoomView { room, view, .. } = room_view(vm, args)?;
        let camera = Property::of(vm, args[2])?;
        vm.host.scenery.assigned_cameras.insert((room, view), camera);
        Ok(Value::UNDEFINED)
    });
}

/// Declares the variables that were a view's camera in Studio 1.4.
macro_rules! camera_arrays {
    ($builtins:ident, $find:ident, $find_mut:ident) => {
        view_arrays!($builtins, $find, $find_mut, |camera| {
            "view_xview" camera.area.x;
            "view_yview" camera.area.y;
            "view_wview" camera.area.width;
            "view_hview" camera.area.height;
            "view_angle" camera.angle;
            "view_hborder" camera.border.0;
            "view_vborder" camera.border.1;
            "view_hspeed" camera.speed.0;
            "view_vspeed" camera.speed.1;
            "view_object" camera.target => Instance;
        });
    };
}

/// Today's compiler still knows these names, but no camera heeds them.
pub fn declare_obsolete(builtins: &mut Builtins) {
    camera_arrays!(builtins, obsolete_view, obsolete_view_mut);
}

fn obsolete_view<'a>(vm: &'a Vm, view: Value) -> Result<Option<&'a Camera>> {
    Ok(vm.host.scenery.room.views.obsolete.get(vm.int(view)? as usize))
}

fn obsolete_view_mut<'a>(vm: &'a mut Vm, view: Value) -> Result<Option<&'a mut Camera>> {
    let view = vm.int(view)? as usize;
    Ok(vm.host.scenery.room.views.obsolete.get_mut(view))
}

pub fn declare_legacy(builtins: &mut Builtins) {
    camera_arrays!(builtins, camera_of_view, camera_of_view_mut);
    builtins.function("room_set_view", 16..=16, |vm, args| {
        let visible = vm.truth(args[2])?;
        let view = area(vm, &args[3..])?;
        let port = area(vm, &args[7..])?;
        let [x_border, y_border, x_speed, y_speed] = reals(vm, &args[11..])?;
        let follows = asset_index(vm, args[15]).map(ObjectId);
        set_room_view(vm, args, |_| RoomCamera {
            visible,
            view,
            port,
            follows,
            border: (x_border, y_border),
            speed: (x_speed, y_speed),
        })
    });
}

fn add(vm: &mut Vm, camera: Camera) -> i32 {
    vm.heap.charge(size_of::<Camera>());
    vm.host.scenery.add_camera(camera)
}

pub(super) fn camera<'a>(vm: &'a Vm, id: Value) -> Result<Option<&'a Camera>> {
    Ok(vm.host.scenery.camera(Property::of(vm, id)?))
}

fn camera_mut<'a>(vm: &'a mut Vm, id: Value) -> Result<Option<&'a mut Camera>> {
    let id = Property::of(vm, id)?;
    Ok(vm.host.scenery.camera_mut(id))
}

pub(super) fn change(vm: &mut Vm, id: Value, change: impl FnOnce(&mut Camera)) -> Result<Value> {
    if let Some(camera) = camera_mut(vm, id)? {
        change(camera);
    }
    Ok(Value::UNDEFINED)
}

fn create_view(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let number = |index, default| real_or(vm, args, index, default);
    let angle = number(4, 0.0)?;
    let target = number(5, -1.0)? as i32;
    let speed = (number(6, -1.0)?, number(7, -1.0)?);
    let border = (number(8, 0.0)?, number(9, 0.0)?);
    let camera = Camera { area: area(vm, args)?, angle, target, speed, border, ..Camera::default() };
    Ok(add(vm, camera).into())
}

fn set_pair(vm: &mut Vm, args: &[Value], set: fn(&mut Camera, (f64, f64))) -> Result<Value> {
    let [first, second] = reals(vm, &args[1..])?;
    change(vm, args[0], |camera| set(camera, (first, second)))
}

fn port<'a>(vm: &'a Vm, view: Value) -> Result<Option<&'a Viewport>> {
    Ok(vm.host.scenery.room.views.ports.get(vm.int(view)? as usize))
}

fn port_mut<'a>(vm: &'a mut Vm, view: Value) -> Result<Option<&'a mut Viewport>> {
    let view = vm.int(view)? as usize;
    Ok(vm.host.scenery.room.views.ports.get_mut(view))
}

fn camera_of_view<'a>(vm: &'a Vm, view: Value) -> Result<Option<&'a Camera>> {
    Ok(port(vm, view)?.and_then(|port| vm.host.scenery.camera(port.camera)))
}

fn camera_of_view_mut<'a>(vm: &'a mut Vm, view: Value) -> Result<Option<&'a mut Camera>> {
    Ok(port(vm, view)?.map(|port| port.camera).and_then(|id| vm.host.scenery.camera_mut(id)))
}

/// `args` begin with a room and a view's number.
fn room_view(vm: &Vm, args: &[Value]) -> Result<RoomView> {
    let found = asset_index(vm, args[0]).and_then(|id| Some((id, vm.host.rooms.definitions.get(id)?)));
    let (id, room) = found.ok_or_else(|| vm.expected(Wanted::Room, args[0]))?;
    let view = vm.int(args[1])? as usize;
    if view >= VIEWS {
        return Err(Fault::error(SceneryError::NoSuchView { last: VIEWS - 1 }));
    }
    Ok(RoomView { room: RoomId(id), view, start: starting_view(room, view) })
}

fn set_room_view(vm: &mut Vm, args: &[Value], new: impl FnOnce(RoomCamera) -> RoomCamera) -> Result<Value> {
    let RoomView { room: id, view, start: old } = room_view(vm, args)?;
    if let Some(room) = vm.host.rooms.definitions.get_mut(id.0) {
        room.views = (0..VIEWS).map(|view| starting_view(room, view)).collect();
        room.views[view] = new(old);
    }
    Ok(Value::UNDEFINED)
}
