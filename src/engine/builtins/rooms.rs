//! Going to rooms, and reading and changing them.

use super::{DONE, existing, index, object, point};
use crate::engine::rooms::{Departure, room_bytes};
use crate::engine::{Builtins, Vm};
use crate::gml::library::reserve_bytes;
use crate::gml::{Fault, Result, Scope, Value};
use crate::project::{PlacedInstance, Room, RoomId, Transform};
use crate::trace::{Effect, EngineError, Wanted};

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Rooms");
    builtins.variable(
        "room",
        Scope::Global,
        |vm, _| Ok(vm.host.rooms.current.id.into()),
        Some(|vm, _, to| go_to(vm, room(vm, to)?).map(drop)),
    );
    builtins.variable(
        "room_first",
        Scope::Global,
        |vm, _| Ok(room_or_none(vm.host.project.room_order.first().copied())),
        None,
    );
    builtins.variable(
        "room_last",
        Scope::Global,
        |vm, _| Ok(room_or_none(vm.host.project.room_order.last().copied())),
        None,
    );
    global!(builtins, "room_width", real, rooms.current.width);
    global!(builtins, "room_height", real, rooms.current.height);
    global!(builtins, "room_persistent", truth, rooms.current.persistent);

    builtins
        .function("room_goto", 1..=1, |vm, arguments| go_to(vm, room(vm, arguments[0])?))
        .effect(Effect::LeavesRoom);
    builtins.function("room_restart", 0..=0, |vm, _| go_to(vm, vm.host.rooms.current.id)).effect(Effect::LeavesRoom);
    builtins
        .function("room_goto_next", 0..=0, |vm, _| go_to_neighbour(vm, 1, EngineError::NoNextRoom))
        .effect(Effect::LeavesRoom);
    builtins
        .function("room_goto_previous", 0..=0, |vm, _| go_to_neighbour(vm, -1, EngineError::NoPreviousRoom))
        .effect(Effect::LeavesRoom);
    builtins.function("room_next", 1..=1, |vm, arguments| {
        Ok(room_or_none(index(vm, arguments[0]).and_then(|id| neighbour(vm, RoomId(id), 1))))
    });
    builtins.function("room_previous", 1..=1, |vm, arguments| {
        Ok(room_or_none(index(vm, arguments[0]).and_then(|id| neighbour(vm, RoomId(id), -1))))
    });
    builtins.function("room_exists", 1..=1, |vm, arguments| Ok(room(vm, arguments[0]).is_ok().into()));
    builtins.function("room_get_name", 1..=1, |vm, arguments| {
        let room = index(vm, arguments[0]).and_then(|id| vm.host.rooms.definitions.get(id));
        vm.new_text(room.map_or("<undefined>", |room| room.name.as_str()))
    });
    editing(builtins);
}

/// These change what a room is when it next starts.
fn editing(builtins: &mut Builtins) {
    builtins
        .function("room_add", 0..=0, |vm, _| add(vm, Room { width: 640.0, height: 480.0, ..Room::default() }))
        .effect(Effect::CreatesResource);
    builtins
        .function("room_duplicate", 1..=1, |vm, arguments| {
            let copy = copy(vm, arguments[0])?;
            add(vm, copy)
        })
        .effect(Effect::CreatesResource);
    builtins.function("room_assign", 2..=2, |vm, arguments| {
        let copy = copy(vm, arguments[1])?;
        edit(vm, arguments[0], |room| *room = Room { name: room.name, ..copy })
    });
    builtins.function("room_set_width", 2..=2, |vm, arguments| {
        let width = vm.real(arguments[1])?;
        edit(vm, arguments[0], |room| room.width = width)
    });
    builtins.function("room_set_height", 2..=2, |vm, arguments| {
        let height = vm.real(arguments[1])?;
        edit(vm, arguments[0], |room| room.height = height)
    });
    builtins.function("room_set_persistent", 2..=2, set_persistent);
    builtins
        .function("room_instance_clear", 1..=1, |vm, arguments| edit(vm, arguments[0], |room| room.instances.clear()));
    builtins.function("room_instance_add", 4..=4, add_instance).effect(Effect::CreatesResource);
}

pub fn room(vm: &Vm, value: Value) -> Result<RoomId> {
    existing(vm, value, Wanted::Room, |index| vm.host.rooms.definitions.get(index).is_some()).map(RoomId)
}

fn room_or_none(room: Option<RoomId>) -> Value {
    room.map_or((-1).into(), Value::from)
}

fn set_persistent(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    // A room that has been visited and kept stays as it is.
    let persistent = vm.truth(arguments[1])?;
    edit(vm, arguments[0], |room| room.persistent = persistent)
}

fn add_instance(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let (x, y) = point(vm, &arguments[1..])?;
    let object = object(vm, arguments[3])?;
    let id = vm.host.new_id();
    edit(vm, arguments[0], |room| room.instances.push(PlacedInstance::new(id, object, Transform::at(x, y))))?;
    reserve_bytes(vm, size_of::<PlacedInstance>())?;
    Ok(id.0.into())
}

/// In the project's order of rooms.
fn neighbour(vm: &Vm, room: RoomId, offset: isize) -> Option<RoomId> {
    let order = &vm.host.project.room_order;
    let position = order.iter().position(|other| *other == room)?;
    order.get(position.checked_add_signed(offset)?).copied()
}

fn go_to_neighbour(vm: &mut Vm, offset: isize, if_none: EngineError) -> Result<Value> {
    match neighbour(vm, vm.host.rooms.current.id, offset) {
        Some(room) => go_to(vm, room),
        None => Err(Fault::error(if_none)),
    }
}

fn go_to(vm: &mut Vm, room: RoomId) -> Result<Value> {
    vm.host.rooms.departure = Some(Departure::To(room));
    DONE
}

pub fn edit(vm: &mut Vm, value: Value, change: impl FnOnce(&mut Room)) -> Result<Value> {
    let id = room(vm, value)?;
    if let Some(room) = vm.host.rooms.definitions.get_mut(id.0) {
        change(room);
    }
    DONE
}

/// Its instances get ids of their own.
fn copy(vm: &mut Vm, value: Value) -> Result<Room> {
    let mut copy = vm.host.rooms.definitions.get(room(vm, value)?.0).cloned().unwrap_or_default();
    for placed in &mut copy.instances {
        placed.id = vm.host.new_id();
    }
    vm.spend(copy.instances.len())?;
    reserve_bytes(vm, room_bytes(&copy))?;
    Ok(copy)
}

fn add(vm: &mut Vm, room: Room) -> Result<Value> {
    let id = vm.host.rooms.definitions.add(Room { name: "__newroom".into(), ..room });
    reserve_bytes(vm, size_of::<Room>())?;
    Ok(id.into())
}
