//! Layers themselves, and the instances on them.

use super::{NONE, asset_index, charge_layer_search, list, or_none};
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::fields::Field;
use crate::engine::instances::{Instance, InstanceState};
use crate::engine::records;
use crate::engine::scenery::{ElementKind, Layer};
use crate::engine::sequences::player;
use crate::engine::{Builtins, Vm, lifecycle};
use crate::gml::library::optional;
use crate::gml::{InstanceSlot, Result, Value};
use crate::project::RoomId;
use crate::trace::{Effect, InstanceId, RefKind};

const LAYER_AND_DEPTH: &[records::FieldChange] = &[records::FieldChange::of_builtin(&[Field::Layer, Field::Depth])];

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Layers");
    properties!(builtins, find_layer, find_layer_mut, |layer| {
        "layer_get_x" "layer_x" layer.x;
        "layer_get_y" "layer_y" layer.y;
        "layer_get_hspeed" "layer_hspeed" layer.hspeed;
        "layer_get_vspeed" "layer_vspeed" layer.vspeed;
        "layer_get_visible" "layer_set_visible" layer.visible;
        "layer_get_script_begin" "layer_script_begin" layer.scripts[0];
        "layer_get_script_end" "layer_script_end" layer.scripts[1];
    });
    builtins.function("layer_exists", 1..=1, |vm, args| Ok(find_layer(vm, args[0])?.is_some().into()));
    builtins.function("layer_get_id", 1..=1, |vm, args| Ok(or_none(layer_id(vm, args[0])?)));
    builtins
        .function("layer_get_depth", 1..=1, |vm, args| Ok(or_none(find_layer(vm, args[0])?.map(|layer| layer.depth))));
    builtins.function("layer_get_name", 1..=1, |vm, args| {
        let name = find_layer(vm, args[0])?.map(|layer| layer.name.clone());
        vm.new_text(name.unwrap_or_default())
    });
    builtins.numbered(0, "layer_type_unknown layer_type_room layer_type_ui_viewports layer_type_ui_display");
    builtins.function("layer_get_type", 1..=1, |vm, args| Ok(u32::from(find_layer(vm, args[0])?.is_some()).into()));
    builtins.function("layer_get_all", 0..=0, |vm, _| {
        let ids = layer_ids_by_depth(vm, |_| true);
        list(vm, ids)
    });
    builtins.function("layer_get_id_at_depth", 1..=1, |vm, args| {
        let depth = vm.real(args[0])?.trunc();
        charge_layer_search(vm)?;
        let ids = layer_ids_by_depth(vm, |layer| layer.depth == depth);
        if ids.is_empty() { list(vm, [NONE]) } else { list(vm, ids) }
    });
    builtins
        .function("layer_create", 1..=2, |vm, args| {
            let depth = vm.real(args[0])?;
            let name = optional(args, 1).map(|name| vm.display(name)).transpose()?;
            vm.heap.charge(size_of::<Layer>());
            Ok(vm.host.scenery.create_layer(depth.trunc(), name.as_deref()).into())
        })
        .effect(Effect::CreatesResource);
    builtins.function("layer_depth", 2..=2, set_depth);
    builtins.function("layer_destroy", 1..=1, |vm, args| {
        destroy_instances(vm, args)?;
        if let Some(id) = layer_id(vm, args[0])? {
            vm.host.scenery.layers_mut().remove(id);
            player::stop_orphans(vm)?;
        }
        Ok(Value::UNDEFINED)
    });
    declare_members(builtins);
    declare_target(builtins);
}

fn declare_members(builtins: &mut Builtins) {
    builtins.function("layer_destroy_instances", 1..=1, destroy_instances);
    builtins.function("layer_add_instance", 2..=2, |vm, args| move_to_layer(vm, args[1], args[0]));
    builtins.function("layer_element_move", 2..=2, |vm, args| move_to_layer(vm, args[0], args[1]));
    builtins.function("layer_has_instance", 2..=2, has_instance).effect(Effect::UsesInstances);
    // An instance's element has the instance's own id.
    builtins
        .function("layer_instance_get_instance", 1..=1, |vm, args| {
            Ok(find_instance(vm, args[0]).map_or(Value::NOONE, |_| args[0]))
        })
        .effect(Effect::UsesInstances);
    builtins.function("layer_get_all_elements", 1..=1, all_elements).effect(Effect::UsesInstances);
    builtins.function("layer_get_element_layer", 1..=1, |vm, args| Ok(or_none(layer_of_element(vm, args[0]))));
    builtins.numbered(
        0,
        "layerelementtype_undefined layerelementtype_background layerelementtype_instance layerelementtype_oldtilemap
         layerelementtype_sprite layerelementtype_tilemap layerelementtype_particlesystem layerelementtype_tile
         layerelementtype_sequence layerelementtype_text",
    );
    builtins.function("layer_get_element_type", 1..=1, element_type);
}

fn declare_target(builtins: &mut Builtins) {
    builtins.function("layer_get_target_room", 0..=0, |vm, _| Ok(or_none(vm.host.scenery.target.map(|room| room.0))));
    builtins.function("layer_reset_target_room", 0..=0, |vm, _| {
        vm.host.scenery.target = None;
        Ok(Value::UNDEFINED)
    });
    builtins.function("layer_set_target_room", 1..=1, set_target_room);
}

/// A layer by its name, in any letter case, or by its id.
pub fn find_layer<'a>(vm: &'a mut Vm, layer: Value) -> Result<Option<&'a Layer>> {
    charge_layer_search(vm)?;
    let layers = vm.host.scenery.layers();
    Ok(match layer.as_text() {
        Some(name) => layers.named(vm.heap.text(name).as_str()),
        None => asset_index(vm, layer).and_then(|id| layers.get(id)),
    })
}

pub(super) fn layer_id(vm: &mut Vm, layer: Value) -> Result<Option<u32>> {
    Ok(find_layer(vm, layer)?.map(|layer| layer.id))
}

pub(super) fn find_layer_mut<'a>(vm: &'a mut Vm, layer: Value) -> Result<Option<&'a mut Layer>> {
    Ok(layer_id(vm, layer)?.and_then(|id| vm.host.scenery.layers_mut().get_mut(id)))
}

/// Front first.
fn layer_ids_by_depth(vm: &Vm, wanted: impl Fn(&Layer) -> bool) -> Vec<Value> {
    let mut layers: Vec<&Layer> = vm.host.scenery.layers().iter().filter(|layer| wanted(layer)).collect();
    layers.sort_by(|a, b| a.depth.total_cmp(&b.depth));
    layers.into_iter().map(|layer| Value::reference(RefKind::Layer, layer.id as i32)).collect()
}

fn find_instance(vm: &Vm, id: Value) -> Option<InstanceSlot> {
    vm.host.instances.find(InstanceId(vm.target(id).ok()?.0 as u32))
}

fn instances_on(vm: &mut Vm, layer: Value) -> Result<Vec<InstanceSlot>> {
    let Some(layer) = layer_id(vm, layer)? else { return Ok(Vec::new()) };
    vm.spend(vm.host.instances.master().len() / HANDLED_PER_STEP)?;
    let instances = &vm.host.instances;
    let is_on = |instance: &Instance| instance.layer == Some(layer) && instance.state() != InstanceState::Destroyed;
    Ok(instances.all().members.iter().copied().filter(|slot| is_on(&instances[*slot])).collect())
}

fn destroy_instances(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    for slot in instances_on(vm, args[0])? {
        lifecycle::destroy(vm, slot, true)?;
    }
    Ok(Value::UNDEFINED)
}

fn set_depth(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let depth = vm.real(args[1])?.trunc();
    if let Some(layer) = layer_id(vm, args[0])? {
        vm.host.scenery.move_layer(layer, depth);
    }
    for slot in instances_on(vm, args[0])? {
        records::apply(vm, slot, LAYER_AND_DEPTH, |world| {
            world.instances[slot].depth = depth;
            world.instances[slot].held_depth = None;
        })?;
    }
    Ok(Value::UNDEFINED)
}

fn move_to_layer(vm: &mut Vm, member: Value, layer: Value) -> Result<Value> {
    let Some(&Layer { id: layer, depth, .. }) = find_layer(vm, layer)? else { return Ok(Value::UNDEFINED) };
    if let Some(slot) = find_instance(vm, member) {
        records::apply(vm, slot, LAYER_AND_DEPTH, |world| world.put_on_layer(slot, Some(layer), depth))?;
    } else if let Some(id) = asset_index(vm, member) {
        vm.host.scenery.layers_mut().move_element(id, layer);
    }
    Ok(Value::UNDEFINED)
}

fn has_instance(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let layer = layer_id(vm, args[0])?;
    let among = vm.host.among(vm.target(args[1])?);
    vm.spend(vm.host.members(&among).len() / HANDLED_PER_STEP)?;
    if layer.is_none() {
        return Ok(Value::FALSE);
    }
    Ok(vm.host.active(&among).any(|slot| vm.host.instances[slot].layer == layer).into())
}

fn all_elements(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let mut ids: Vec<Value> = Vec::new();
    if let Some(layer) = find_layer(vm, args[0])? {
        for (&id, element) in layer.elements() {
            let kind = if element.kind == ElementKind::TileMap { RefKind::TileMap } else { RefKind::LayerElement };
            ids.push(Value::reference(kind, id as i32));
        }
    }
    for slot in instances_on(vm, args[0])? {
        // An instance's element has the instance's number, but is no reference to it.
        ids.push(vm.host.instances[slot].id.0.into());
    }
    list(vm, ids)
}

fn layer_of_element(vm: &Vm, element: Value) -> Option<u32> {
    match asset_index(vm, element).and_then(|id| vm.host.scenery.layers().element(id)) {
        Some((layer, _)) => Some(layer.id),
        None => vm.host.instances[find_instance(vm, element)?].layer,
    }
}

fn element_type(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    if let Some(element) = super::elements::find(vm, args[0])? {
        return Ok((element.kind as u32).into());
    }
    let is_instance = find_instance(vm, args[0]).is_some();
    Ok(if is_instance { (ElementKind::Instance as u32).into() } else { Value::ZERO })
}

/// Another room's layers are built when it is first targeted, and it starts with those from then on. While a
/// persistent room is stored, the layers that it will resume with are meant instead.
fn set_target_room(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let target = asset_index(vm, args[0]).map(RoomId);
    let world = &mut *vm.host;
    world.scenery.target = target;
    let Some(id) = target else { return Ok(Value::UNDEFINED) };
    let has_layers = id == world.rooms.current.id || world.scenery.prepared.contains_key(&id);
    if !has_layers && let Some(room) = world.rooms.definitions.get(id.0).cloned() {
        let layers = world.starting_layers(id, &room);
        world.scenery.prepared.insert(id, layers);
    }
    Ok(Value::UNDEFINED)
}
