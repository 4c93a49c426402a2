//! Creating, finding, destroying and deactivating instances.

use std::cmp::Ordering;

use super::collision_spaces::includes_room;
use super::{DONE, among, done_after, id_or_noone, index, object, optional, point, reals};
use crate::engine::collision::{InstanceSelection, touch};
use crate::engine::cost::{HANDLED_PER_STEP, SCANNED_PER_STEP};
use crate::engine::fields::Field;
use crate::engine::instances::{Instance, InstanceState};
use crate::engine::lifecycle::{self, Activation, Placement};
use crate::engine::scenery::find_layer;
use crate::engine::{Builtins, Vm, events, records};
use crate::gml::{Fault, InstanceSlot, Result, Scope, Value};
use crate::profile::ObjectDistance;
use crate::trace::{Change, Effect, EngineError, Event, ObjectId, Rect, Wanted};

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Instances");
    builtins
        .function("instance_create", 3..=3, |vm, arguments| create(vm, arguments, 2, Placement::ObjectsDepth))
        .effect(Effect::UsesInstances);
    builtins
        .function("instance_create_depth", 4..=5, |vm, arguments| {
            create(vm, arguments, 3, Placement::Depth(vm.real(arguments[2])?))
        })
        .effect(Effect::UsesInstances);
    builtins
        .function("instance_create_layer", 4..=5, |vm, arguments| {
            let placement = layer_placement(vm, arguments[2])?;
            create(vm, arguments, 3, placement)
        })
        .effect(Effect::UsesInstances);
    builtins.function("instance_copy", 1..=1, copy).effect(Effect::UsesInstances);
    builtins.function("instance_change", 2..=2, |vm, arguments| {
        done_after(change(vm, vm.this_instance()?, object(vm, arguments[0])?, vm.truth(arguments[1])?))
    });
    builtins.function("instance_destroy", 0..=2, destroy);

    builtins
        .function("instance_exists", 1..=1, |vm, arguments| {
            Ok(among(vm, arguments[0]).is_ok_and(|among| vm.host.count(among) > 0).into())
        })
        .effect(Effect::TestsExistence);
    builtins
        .function("instance_number", 1..=1, |vm, arguments| Ok(vm.host.count(among(vm, arguments[0])?).into()))
        .effect(Effect::CountsInstances);
    builtins
        .function("instance_find", 2..=2, |vm, arguments| find(vm, among(vm, arguments[0])?, index(vm, arguments[1])))
        .effect(Effect::PicksByRank);
    builtins
        .function("instance_id_get", 1..=1, |vm, arguments| find(vm, InstanceSelection::All, index(vm, arguments[0])))
        .effect(Effect::PicksByRank);
    builtins
        .variable("instance_id", Scope::Global, |vm, at| find(vm, InstanceSelection::All, Some(at.index)), None)
        .length = Some(u32::MAX);
    builtins.variable("instance_count", Scope::Global, |vm, _| Ok(vm.host.count(InstanceSelection::All).into()), None);
    builtins
        .function("instance_nearest", 3..=3, |vm, arguments| by_distance(vm, arguments, Ordering::Less))
        .effect(Effect::MeasuresInstances);
    builtins
        .function("instance_furthest", 3..=3, |vm, arguments| by_distance(vm, arguments, Ordering::Greater))
        .effect(Effect::MeasuresInstances);
    builtins
        .function("distance_to_point", 2..=2, |vm, arguments| {
            let (x, y) = point(vm, arguments)?;
            Ok(gap(vm.host.bbox(vm.this_instance()?), Rect { left: x, top: y, right: x, bottom: y }).into())
        })
        .effect(Effect::UsesInstances);
    builtins.function("distance_to_object", 1..=1, distance_to_object).effect(Effect::MeasuresInstances);

    deactivation(builtins);
}

fn deactivation(builtins: &mut Builtins) {
    builtins.topic("Deactivation");
    builtins.function("instance_activate_all", 0..=1, |vm, arguments| {
        let is_in_space = includes_room(vm, arguments, 0)?;
        set_active(vm, InstanceSelection::All, Activation::Activate, |_, _| is_in_space)
    });
    builtins.function("instance_activate_object", 1..=2, |vm, arguments| {
        let is_in_space = includes_room(vm, arguments, 1)?;
        set_active(vm, among(vm, arguments[0])?, Activation::Activate, |_, _| is_in_space)
    });
    builtins.function("instance_deactivate_object", 1..=2, |vm, arguments| {
        let is_in_space = includes_room(vm, arguments, 1)?;
        set_active(vm, among(vm, arguments[0])?, Activation::Deactivate, |_, _| is_in_space)
    });
    builtins.function("instance_deactivate_all", 1..=2, |vm, arguments| {
        if !includes_room(vm, arguments, 1)? {
            return DONE;
        }
        let spared = caller_if(vm, arguments[0])?;
        lifecycle::abandon_list(vm);
        set_active(vm, InstanceSelection::All, Activation::Deactivate, |_, slot| Some(slot) != spared)
    });
    builtins.function("instance_activate_region", 5..=6, |vm, arguments| {
        if !includes_room(vm, arguments, 5)? {
            return DONE;
        }
        set_region_active(vm, arguments, Activation::Activate, None)
    });
    builtins.function("instance_deactivate_region", 6..=7, |vm, arguments| {
        if !includes_room(vm, arguments, 6)? {
            return DONE;
        }
        set_region_active(vm, arguments, Activation::Deactivate, caller_if(vm, arguments[5])?)
    });
    builtins.function("instance_activate_layer", 1..=1, |vm, arguments| {
        set_layer_active(vm, arguments[0], Activation::Activate)
    });
    builtins.function("instance_deactivate_layer", 1..=1, |vm, arguments| {
        set_layer_active(vm, arguments[0], Activation::Deactivate)
    });
}

/// A layer of the running room, by name or id. The `layer` of an instance that is on none stands for its depth.
fn layer_placement(vm: &mut Vm, layer: Value) -> Result<Placement> {
    if let Some(found) = find_layer(vm, layer)? {
        return Ok(Placement::Layer { id: found.id, depth: found.depth });
    }
    if layer == (-1).into()
        && let Ok(this) = vm.this_instance()
        && vm.host.instances[this].layer.is_none()
    {
        return Ok(Placement::Depth(vm.host.instances[this].depth));
    }
    Err(vm.expected(Wanted::LayerOfThisRoom, layer))
}

/// The arguments start with x and y. The one after the object may be a struct of initial variables.
fn create(vm: &mut Vm, arguments: &[Value], object_at: usize, placement: Placement) -> Result<Value> {
    let object = object(vm, arguments[object_at])?;
    let position = point(vm, arguments)?;
    let initial = match optional(arguments, object_at + 1) {
        Some(value) => Some(value.as_struct().ok_or_else(|| vm.expected(Wanted::Struct, value))?),
        None => None,
    };
    let slot = lifecycle::create(vm, object, position, placement, initial)?;
    Ok(id_or_noone(vm, Some(slot)))
}

fn copy(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let original = vm.this_instance()?;
    let with_events = vm.truth(arguments[0])?;
    let original = vm.host.instances[original].clone();
    let id = vm.host.new_id();
    let slot = lifecycle::add(vm, id, original.object(), original.shape().pose, Change::Created, |copy| {
        *copy = Instance::copy_of(&original, id, copy.variables);
    })?;
    vm.host.put_on_layer(slot, original.layer, original.depth);
    for (key, value) in vm.heap.fields(original.variables).to_vec() {
        vm.set_field(vm.host.instances[slot].variables, key, value)?;
    }
    if with_events {
        events::fire(vm, slot, Event::PreCreate)?;
        events::fire(vm, slot, Event::Create)?;
    }
    Ok(id.into())
}

/// The instance keeps its id, its variables and its motion.
pub fn change(vm: &mut Vm, slot: InstanceSlot, object: ObjectId, with_events: bool) -> Result<()> {
    if vm.host.instances[slot].state() == InstanceState::Absent {
        return Err(Fault::error(EngineError::InstanceNotInRoom));
    }
    if with_events {
        events::fire(vm, slot, Event::Destroy)?;
        lifecycle::clean_up(vm, slot)?;
    }
    let changed =
        [Field::ObjectIndex, Field::SpriteIndex, Field::MaskIndex, Field::Solid, Field::Visible, Field::Persistent];
    vm.spend(vm.host.instances.exactly(vm.host.instances[slot].object()).len() / SCANNED_PER_STEP)?;
    records::apply(vm, slot, &[records::FieldChange::of_builtin(&changed)], |world| world.change_object(slot, object))?;
    if with_events {
        events::fire(vm, slot, Event::PreCreate)?;
        events::fire(vm, slot, Event::Create)?;
    }
    Ok(())
}

/// The victims are listed first, as by `with`.
fn destroy(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let with_event = optional(arguments, 1).map_or(Ok(true), |flag| vm.truth(flag))?;
    let victims = match arguments.first() {
        Some(target) if target.is_undefined() => InstanceSelection::Nobody,
        Some(target) => among(vm, *target)?,
        None => vm.heap.instance_slot(vm.this()).map_or(InstanceSelection::Nobody, InstanceSelection::One),
    };
    let mut listed = vm.host.scratch.take();
    listed.extend(vm.host.active(&victims));
    vm.spend(listed.len())?;
    for &slot in &listed {
        lifecycle::destroy(vm, slot, with_event)?;
    }
    vm.host.scratch.give_back(listed);
    DONE
}

fn find(vm: &mut Vm, among: InstanceSelection, number: Option<u32>) -> Result<Value> {
    let members = vm.host.members(&among);
    let number = number.map_or(usize::MAX, |number| number as usize);
    // With none to pass over, the number is an index.
    if members.len() == vm.host.count(among) as usize {
        return Ok(id_or_noone(vm, members.get(number).copied()));
    }
    vm.spend(number.min(members.len()) / SCANNED_PER_STEP)?;
    Ok(id_or_noone(vm, vm.host.active(&among).filter(|slot| !vm.host.is_still_hidden(*slot)).nth(number)))
}

/// The nearest for `Ordering::Less`, and the furthest for `Ordering::Greater`. Of several as far, the oldest.
fn by_distance(vm: &mut Vm, arguments: &[Value], wanted: Ordering) -> Result<Value> {
    let (x, y) = point(vm, arguments)?;
    let among = among(vm, arguments[2])?;
    vm.spend(vm.host.members(&among).len() / SCANNED_PER_STEP)?;
    let mut best = None;
    let mut best_squared = 0.0;
    for slot in vm.host.active(&among) {
        let (other_x, other_y) = vm.host.instances[slot].position();
        let squared = (other_x - x).powi(2) + (other_y - y).powi(2);
        if best.is_none() || squared.partial_cmp(&best_squared) == Some(wanted) {
            best = Some(slot);
            best_squared = squared;
        }
    }
    if let Some(slot) = best {
        records::reads(vm, slot, Field::POSITION)?;
    }
    Ok(id_or_noone(vm, best))
}

/// The distance between the nearest points of two boxes.
pub fn gap(a: Rect, b: Rect) -> f64 {
    let (across, down) = a.gap(b);
    (across.max(0.0).powi(2) + down.max(0.0).powi(2)).sqrt()
}

fn distance_to_object(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let this = vm.this_instance()?;
    let (skipped, none_found) = match vm.host.rules.object_distance {
        ObjectDistance::SkipsCaller => (Some(this), 1e6),
        ObjectDistance::CountsCaller => (None, 1e10),
    };
    let among = among(vm, arguments[0])?;
    // A box takes longer to work out than a position.
    vm.spend(2 * vm.host.members(&among).len() / HANDLED_PER_STEP)?;
    let own = vm.host.bbox(this);
    let others = vm.host.active(&among).filter(|slot| Some(*slot) != skipped);
    Ok(others.map(|slot| gap(own, vm.host.bbox(slot))).reduce(f64::min).unwrap_or(none_found).into())
}

/// The caller, if the argument says "not me".
fn caller_if(vm: &Vm, not_me: Value) -> Result<Option<InstanceSlot>> {
    Ok(if vm.truth(not_me)? { vm.heap.instance_slot(vm.this()) } else { None })
}

fn set_active(
    vm: &mut Vm,
    among: InstanceSelection,
    activation: Activation,
    chosen: impl Fn(&Vm, InstanceSlot) -> bool,
) -> Result<Value> {
    vm.spend(vm.host.members(&among).len() / HANDLED_PER_STEP)?;
    let ends_active = activation == Activation::Activate;
    let changes = |slot: &InstanceSlot| vm.host.instances[*slot].is_active() != ends_active && chosen(vm, *slot);
    let slots = vm.host.members(&among).iter().copied().filter(changes).collect();
    done_after(lifecycle::set_active(vm, slots, activation))
}

fn set_region_active(
    vm: &mut Vm,
    arguments: &[Value],
    activation: Activation,
    spared: Option<InstanceSlot>,
) -> Result<Value> {
    let [left, top, width, height] = reals(vm, arguments)?;
    let inside = vm.truth(arguments[4])?;
    let region = Rect { left, top, right: left + width - 1.0, bottom: top + height - 1.0 };
    set_active(vm, InstanceSelection::All, activation, |vm, slot| {
        Some(slot) != spared && touch(&vm.host.bbox(slot), &region) == inside
    })
}

fn set_layer_active(vm: &mut Vm, name_or_id: Value, activation: Activation) -> Result<Value> {
    let Some(id) = find_layer(vm, name_or_id)?.map(|layer| layer.id) else { return DONE };
    set_active(vm, InstanceSelection::All, activation, |vm, slot| vm.host.instances[slot].layer == Some(id))
}
