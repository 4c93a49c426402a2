//! Creating, destroying, deactivating and removing instances.

use super::collision::Pose;
use super::cost::SCANNED_PER_STEP;
use super::instances::{Instance, InstanceState};
use super::{Vm, events, records};
use crate::base::Limit;
use crate::gml::{Fault, InstanceSlot, Result, StructId};
use crate::profile::{CleanUpEvent, DepthChange, PassList, Reactivation, Rule};
use crate::project::RoomId;
use crate::trace::{Change, EngineError, Event, InstanceId, ObjectId};

/// Where in the drawing order a new instance goes.
#[derive(Clone, Copy, Debug)]
pub enum Placement {
    ObjectsDepth,
    Depth(f64),
    Layer { id: u32, depth: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activation {
    Activate,
    Deactivate,
}

/// What one turn of a pass has done to the list of active instances, under `PassList::Live`.
#[derive(Clone, Debug)]
pub struct ListEdit {
    /// The list as the turn began.
    pub before: Vec<InstanceSlot>,
    /// The list that `instance_deactivate_all` replaced, which the pass is left holding.
    pub abandoned: Option<Vec<InstanceSlot>>,
}

impl Activation {
    /// The state before, the state after, and the trace's word for it.
    fn transition(self) -> (InstanceState, InstanceState, Change) {
        match self {
            Activation::Activate => (InstanceState::Deactivated, InstanceState::Active, Change::Activated),
            Activation::Deactivate => (InstanceState::Active, InstanceState::Deactivated, Change::Deactivated),
        }
    }
}

/// Puts an instance in the room, with its built-in variables only. `adjust` may change those first.
pub fn add(
    vm: &mut Vm,
    id: InstanceId,
    object: ObjectId,
    pose: Pose,
    change: Change,
    adjust: impl FnOnce(&mut Instance),
) -> Result<InstanceSlot> {
    vm.limits.check(Limit::Instances, vm.host.instances.count() + 1)?;
    let world = &mut *vm.host;
    let settings = world.object_settings.get(object.0).ok_or_else(|| Fault::error(EngineError::NoSuchObject))?;
    let store = |value| world.rules.precision.store(value);
    let x_scale = store(pose.x_scale);
    let y_scale = store(pose.y_scale);
    let angle = store(pose.angle);
    let pose = Pose { x: store(pose.x), y: store(pose.y), x_scale, y_scale, angle };
    let variables = vm.heap.new_instance(world.instances.next_slot(), id);
    let mut instance = Instance::new(id, object, settings, variables, pose);
    instance.draw_rank = world.instances.next_rank() as i64;
    adjust(&mut instance);
    let slot = world.instances.add(instance);
    world.note_arrival(slot);
    records::lifecycle(vm, slot, change)?;
    records::initial_writes(vm, slot)?;
    Ok(slot)
}

/// Creates an instance on behalf of a script. The fields of `initial` are copied to it before its Create.
pub fn create(
    vm: &mut Vm,
    object: ObjectId,
    (x, y): (f64, f64),
    placement: Placement,
    initial: Option<StructId>,
) -> Result<InstanceSlot> {
    let id = vm.host.new_id();
    let slot = add(vm, id, object, Pose::at(x, y), Change::Created, |_| {})?;
    match placement {
        Placement::ObjectsDepth => vm.host.put_on_layer(slot, None, vm.host.instances[slot].depth),
        Placement::Depth(depth) if vm.host.rules.depth_change == DepthChange::AfterPhase => {
            vm.host.put_on_layer(slot, None, depth.trunc() + 0.0);
        }
        Placement::Depth(depth) => vm.host.put_on_layer(slot, None, depth),
        Placement::Layer { id, depth } => vm.host.put_on_layer(slot, Some(id), depth),
    }
    events::fire(vm, slot, Event::PreCreate)?;
    if let Some(initial) = initial {
        copy_fields(vm, initial, vm.host.instances[slot].variables)?;
    }
    events::fire(vm, slot, Event::Create)?;
    Ok(slot)
}

/// A method that was bound to the struct is bound to the instance instead.
fn copy_fields(vm: &mut Vm, from: StructId, to: StructId) -> Result<()> {
    for (key, mut value) in vm.heap.fields(from).to_vec() {
        if let Some(mut method) = value.as_method().map(|id| vm.heap.method(id))
            && method.this == Some(from)
        {
            method.this = Some(to);
            value = vm.heap.new_method(method).into();
        }
        let name = ecow::EcoString::from(vm.heap.key_name(key));
        vm.set_named(to, &name, value)?;
    }
    Ok(())
}

/// The instance still exists during its Destroy and Clean Up.
pub fn destroy(vm: &mut Vm, slot: InstanceSlot, with_destroy_event: bool) -> Result<()> {
    let instance = &mut vm.host.instances[slot];
    if !instance.is_active() || instance.dying {
        return Ok(());
    }
    instance.dying = true;
    if let Err(fault) = run_last_events(vm, slot, with_destroy_event) {
        // A script may catch the error and try again.
        vm.host.instances[slot].dying = false;
        return Err(fault);
    }
    vm.host.instances.set_state(slot, InstanceState::Destroyed);
    records::lifecycle(vm, slot, Change::Destroyed)
}

fn run_last_events(vm: &mut Vm, slot: InstanceSlot, with_destroy_event: bool) -> Result<()> {
    if with_destroy_event {
        events::fire(vm, slot, Event::Destroy)?;
    }
    clean_up(vm, slot)
}

pub fn clean_up(vm: &mut Vm, slot: InstanceSlot) -> Result<()> {
    let Some(handler) = vm.host.objects.handler(vm.host.instances[slot].object(), Event::CleanUp) else {
        return Ok(());
    };
    match vm.host.rules.clean_up_event {
        CleanUpEvent::AfterDestroy => events::run_alone(vm, slot, handler),
        CleanUpEvent::None => {
            records::note(vm, Some(Rule::CleanUpEvent), |_| "this runtime has no Clean Up event".into())
        }
    }
}

/// Passes over those that are destroyed or already as wanted.
pub fn set_active(vm: &mut Vm, mut slots: Vec<InstanceSlot>, activation: Activation) -> Result<()> {
    let (from, to, change) = activation.transition();
    vm.spend(slots.len())?;
    slots.retain(|slot| vm.host.instances[*slot].state() == from);
    if slots.is_empty() {
        return Ok(());
    }
    begin_list_edit(vm);
    // Deactivating moves them too, since they come back in the order that they left.
    if vm.host.rules.reactivation == Reactivation::Youngest {
        vm.spend(vm.host.instances.master().len() / SCANNED_PER_STEP)?;
        vm.host.instances.requeue(&slots);
    }
    for slot in slots {
        vm.host.instances.set_state(slot, to);
        records::lifecycle(vm, slot, change)?;
    }
    Ok(())
}

fn begin_list_edit(vm: &mut Vm) {
    let world = &mut *vm.host;
    if world.rules.pass_list == PassList::Live && world.running.list_edit.is_none() {
        world.running.list_edit = Some(ListEdit { before: world.instances.live_list(), abandoned: None });
    }
}

/// Leaves the running pass with the list as it is now, whatever happens to its members.
pub fn abandon_list(vm: &mut Vm) {
    begin_list_edit(vm);
    let world = &mut *vm.host;
    if let Some(edit) = &mut world.running.list_edit {
        edit.abandoned.get_or_insert_with(|| world.instances.live_list());
    }
}

pub fn remove_destroyed(vm: &mut Vm) {
    let mut destroyed = vm.host.scratch.take();
    vm.host.instances.take_destroyed(&mut destroyed);
    remove(vm, &destroyed);
    vm.host.scratch.give_back(destroyed);
}

/// Drops what a persistent room has kept, so that it starts afresh.
pub fn forget_room(vm: &mut Vm, room: RoomId) {
    vm.host.scenery.forget(room);
    if let Some(stored) = vm.host.rooms.stored.remove(&room) {
        for instance in &stored.instances {
            release(vm, instance.slot);
        }
    }
}

/// Takes instances out of the game with no event.
pub fn remove(vm: &mut Vm, slots: &[InstanceSlot]) {
    vm.host.instances.leave(slots);
    for &slot in slots {
        release(vm, slot);
    }
}

fn release(vm: &mut Vm, slot: InstanceSlot) {
    vm.heap.detach_instance(vm.host.instances[slot].variables);
    vm.host.instances.release(slot);
}
