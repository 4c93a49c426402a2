//! The built-ins for sequences and their elements.

use super::broadcast::event_data;
use super::build::{self, NONE, SOUND_LOOPS, SOUND_PLAYS_ONCE};
use super::cast::{self, Replacement};
use super::guards::{Class, find_sequence};
use super::player::{self, Player};
use super::read::{self, Fields};
use crate::engine::builtins::{DONE, index as asset_index, object, reals};
use crate::engine::scenery::{Element, ElementKind, find_layer};
use crate::engine::{Builtins, Vm};
use crate::gml::{BuiltinLocation, Fault, Result, Scope, StructId, Target, Value};
use crate::project::{Parameter, TrackKind, Transform};
use crate::trace::{Cause, Effect, InstanceId, RefKind, SceneryError};

/// Declares a getter and a setter for each field of an element's transform.
macro_rules! transform_properties {
    ($builtins:ident, $($get:literal $set:literal $field:ident $parameter:ident;)*) => {$(
        $builtins.function($get, 1..=1, |vm, args| Ok(find_element(vm, args[0])?.map_or(NONE, |own| own.transform.$field.into())));
        $builtins.function($set, 2..=2, |vm, args| {
            let value = vm.real(args[1])?;
            change_element(vm, args[0], Parameter::$parameter, |transform| transform.$field = value)
        });
    )*};
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Sequences");
    declare_elements(builtins);
    declare_playback(builtins);
    declare_definitions(builtins);
    declare_variables(builtins);
    declare_constants(builtins);
}

/// Moments and sequence events read these by their bare names, though no code sets them.
pub fn declare_player_fields(builtins: &mut Builtins) {
    builtins
        .struct_fields("sequence headPosition headDirection speedScale volume paused finished elementID activeTracks");
}

fn declare_elements(builtins: &mut Builtins) {
    builtins.function("layer_sequence_create", 4..=4, create).effect(Effect::CreatesResource);
    builtins.function("layer_sequence_destroy", 1..=1, |vm, args| {
        if find_element(vm, args[0])?.is_some() {
            player::destroy(vm, vm.int(args[0])? as u32)?;
        }
        DONE
    });
    builtins.function("layer_sequence_exists", 2..=2, |vm, args| {
        let id = asset_index(vm, args[1]);
        let element = find_layer(vm, args[0])?.and_then(|layer| layer.elements().get(&id?));
        Ok(element.is_some_and(|element| element.kind == ElementKind::Sequence).into())
    });
    transform_properties!(builtins,
        "layer_sequence_get_x" "layer_sequence_x" x Position;
        "layer_sequence_get_y" "layer_sequence_y" y Position;
        "layer_sequence_get_angle" "layer_sequence_angle" angle Rotation;
        "layer_sequence_get_xscale" "layer_sequence_xscale" x_scale Scale;
        "layer_sequence_get_yscale" "layer_sequence_yscale" y_scale Scale;
    );
}

fn declare_playback(builtins: &mut Builtins) {
    builtins.function("layer_sequence_get_instance", 1..=1, |vm, args| {
        Ok(find_player(vm, args[0])?.map_or(NONE, |player| player.fields.into()))
    });
    builtins.function("layer_sequence_get_sequence", 1..=1, |vm, args| get(vm, args[0], "sequence"));
    builtins.function("layer_sequence_get_headpos", 1..=1, |vm, args| get(vm, args[0], "headPosition"));
    builtins.function("layer_sequence_get_headdir", 1..=1, |vm, args| get(vm, args[0], "headDirection"));
    builtins.function("layer_sequence_get_speedscale", 1..=1, |vm, args| get(vm, args[0], "speedScale"));
    builtins.function("layer_sequence_is_paused", 1..=1, |vm, args| get(vm, args[0], "paused"));
    builtins.function("layer_sequence_is_finished", 1..=1, |vm, args| get(vm, args[0], "finished"));
    builtins.function("layer_sequence_get_length", 1..=1, |vm, args| {
        let Some(sequence) = get(vm, args[0], "sequence")?.as_struct() else { return Ok(NONE) };
        Ok(vm.get_named(sequence, "length")?.unwrap_or(NONE))
    });
    builtins.function("layer_sequence_headpos", 2..=2, |vm, args| {
        if let Some(player) = find_player(vm, args[0])? {
            player.is_stale = true;
        }
        set(vm, args, "headPosition")
    });
    builtins.function("layer_sequence_headdir", 2..=2, |vm, args| set(vm, args, "headDirection"));
    builtins.function("layer_sequence_speedscale", 2..=2, |vm, args| set(vm, args, "speedScale"));
    builtins.function("layer_sequence_pause", 1..=1, |vm, args| {
        player::set_paused(vm, vm.int(args[0])? as u32, true)?;
        DONE
    });
    builtins.function("layer_sequence_play", 1..=1, play);
    builtins.function("sequence_instance_override_object", 3..=3, override_object);
}

fn declare_definitions(builtins: &mut Builtins) {
    builtins.function("sequence_get", 1..=1, |vm, args| Ok(existing(vm, args[0])?.1.into()));
    builtins.function("sequence_exists", 1..=1, |vm, args| Ok(find(vm, args[0])?.is_some().into()));
    builtins.function("sequence_create", 0..=0, |vm, _| {
        let id = build::new_sequence(vm)?;
        let index = (vm.host.project.sequences.len() as u32).saturating_add(vm.host.sequences.created);
        vm.host.sequences.created = vm.host.sequences.created.saturating_add(1);
        vm.host.sequences.structs.insert(index, id);
        Ok(id.into())
    });
    builtins.function("sequence_destroy", 1..=1, |vm, args| {
        let (index, _) = existing(vm, args[0])?;
        if (index as usize) < vm.host.project.sequences.len() {
            return Err(Fault::error(SceneryError::SequenceIsAnAsset));
        }
        vm.host.sequences.structs.remove(&index);
        vm.host.sequences.definitions.remove(&index);
        DONE
    });
    builtins.function("sequence_get_objects", 1..=1, objects);
    builtins.function("sequence_track_new", 1..=1, |vm, args| build::new_track(vm, track_kind(vm, args[0])?));
    builtins.function("sequence_keyframe_new", 1..=1, |vm, args| {
        track_kind(vm, args[0])?;
        Ok(build::new_keyframe(vm))
    });
    builtins.function("sequence_keyframedata_new", 1..=1, |vm, args| build::new_key_data(vm, track_kind(vm, args[0])?));
}

fn declare_variables(builtins: &mut Builtins) {
    builtins.variable("event_data", Scope::Global, |vm, _| Ok(event_data(vm)), None);
    builtins.variable("in_sequence", Scope::Instance, |vm, at| Ok(controller(vm, at).is_some().into()), None);
    builtins.variable(
        "sequence_instance",
        Scope::Instance,
        |vm, at| Ok(controller(vm, at).map_or(Value::UNDEFINED, Value::from)),
        None,
    );
    builtins.variable(
        "drawn_by_sequence",
        Scope::Instance,
        |vm, at| Ok(vm.host.sequences.draws(vm.host.instances[at.slot].id).into()),
        Some(set_drawn_by_sequence),
    );
}

fn declare_constants(builtins: &mut Builtins) {
    builtins.numbered(0, "seqplay_oneshot seqplay_loop seqplay_pingpong");
    builtins.constant("seqdir_right", 1);
    builtins.constant("seqdir_left", -1);
    builtins.numbered(0, "seqinterpolation_assign seqinterpolation_lerp");
    builtins.constant("seqaudiokey_loop", SOUND_LOOPS);
    builtins.constant("seqaudiokey_oneshot", SOUND_PLAYS_ONCE);
    builtins.numbered(0, "seqtextkey_left seqtextkey_center seqtextkey_right seqtextkey_justify");
    builtins.numbered(0, "seqtextkey_top seqtextkey_middle seqtextkey_bottom");
    builtins.numbered(
        TrackKind::Graphic as i32,
        "seqtracktype_graphic seqtracktype_audio seqtracktype_real seqtracktype_colour seqtracktype_bool
         seqtracktype_string seqtracktype_sequence seqtracktype_clipmask seqtracktype_clipmask_mask
         seqtracktype_clipmask_subject seqtracktype_group seqtracktype_empty seqtracktype_spriteframes
         seqtracktype_instance seqtracktype_message seqtracktype_moment seqtracktype_text seqtracktype_particlesystem
         seqtracktype_audioeffect",
    );
    builtins.constant("seqtracktype_color", TrackKind::Colour as i32);
}

/// A sequence that is given as a struct or as an asset, with its index.
fn find(vm: &mut Vm, sequence: Value) -> Result<Option<(u32, StructId)>> {
    let Some(id) = find_sequence(vm, sequence)? else { return Ok(None) };
    Ok(read::index_of(vm, id.into())?.map(|index| (index, id)))
}

fn existing(vm: &mut Vm, sequence: Value) -> Result<(u32, StructId)> {
    find(vm, sequence)?.ok_or_else(|| Fault::error(SceneryError::NotASequence { got: vm.heap.describe(sequence) }))
}

fn track_kind(vm: &Vm, kind: Value) -> Result<TrackKind> {
    let wrong = || Fault::error(SceneryError::NotATrackType { got: vm.heap.describe(kind) });
    TrackKind::from_code(vm.real(kind)?).ok_or_else(wrong)
}

fn find_element<'a>(vm: &'a mut Vm, id: Value) -> Result<Option<&'a Element>> {
    let id = u32::try_from(vm.int(id)?).ok();
    vm.spend(vm.host.scenery.layers().count())?;
    let element = id.and_then(|id| vm.host.scenery.layers().element(id)).map(|(_, element)| element);
    Ok(element.filter(|element| element.kind == ElementKind::Sequence))
}

fn find_player<'a>(vm: &'a mut Vm, element: Value) -> Result<Option<&'a mut Player>> {
    Ok(u32::try_from(vm.int(element)?).ok().and_then(|id| vm.host.sequences.players.get_mut(&id)))
}

fn create(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [x, y] = reals(vm, &args[1..])?;
    let Some(layer) = find_layer(vm, args[0])?.map(|layer| layer.id) else { return Ok(NONE) };
    let Some((index, _)) = find(vm, args[3])? else { return Ok(NONE) };
    vm.heap.charge(size_of::<Element>());
    let Some(id) = vm.host.scenery.add_element(layer, Element::sequence(index, Transform::at(x, y))) else {
        return Ok(NONE);
    };
    player::start(vm, id)?;
    Ok(id.into())
}

fn change_element(vm: &mut Vm, id: Value, parameter: Parameter, change: impl FnOnce(&mut Transform)) -> Result<Value> {
    if find_element(vm, id)?.is_some()
        && let Some(element) = asset_index(vm, id).and_then(|id| vm.host.scenery.layers_mut().element_mut(id))
    {
        change(&mut element.transform);
    }
    if let Some(player) = find_player(vm, id)? {
        player.is_stale = true;
        player.changed.insert(parameter);
    }
    DONE
}

/// A traced read of the player's struct, so that an explanation can go on to what wrote it.
fn get(vm: &mut Vm, element: Value, field: &str) -> Result<Value> {
    let Some(id) = find_player(vm, element)?.map(|player| player.fields) else { return Ok(NONE) };
    Ok(vm.get_named(id, field)?.unwrap_or(NONE))
}

/// `args` are an element and a value.
fn set(vm: &mut Vm, args: &[Value], field: &str) -> Result<Value> {
    if let Some(id) = find_player(vm, args[0])?.map(|player| player.fields) {
        vm.set_named(id, field, args[1])?;
    }
    DONE
}

/// One that has finished starts again.
fn play(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(id) = find_player(vm, args[0])?.map(|player| player.fields) else { return DONE };
    player::set_paused(vm, vm.int(args[0])? as u32, false)?;
    let fields = Fields(vm.heap, id);
    if fields.flag("finished") {
        let length = fields.value("sequence").as_struct().map_or(0.0, |own| Fields(vm.heap, own).number("length"));
        let start = if fields.number("headDirection") < 0.0 { (length - 1.0).max(0.0) } else { 0.0 };
        player::set(vm, id, "headPosition", start.into(), Cause::Builtin)?;
        player::set(vm, id, "finished", Value::FALSE, Cause::Builtin)?;
    }
    DONE
}

fn override_object(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(id) = Class::Player.instance(vm.heap, args[0]) else {
        return Err(Fault::error(SceneryError::NotASequenceInstance { got: vm.heap.describe(args[0]) }));
    };
    let replaced = if vm.target(args[1])? == Target::ALL { None } else { Some(object(vm, args[1])?) };
    let replacement = match vm.target(args[2])? {
        target if target.as_object().is_some() => Replacement::Object(object(vm, args[2])?),
        Target(instance) => Replacement::Instance(InstanceId(instance as u32)),
    };
    let element = Fields(vm.heap, id).number("elementID") as u32;
    if let Some(sequence) = player::sequence_of(vm, element)? {
        cast::replace(vm, element, sequence, replaced, replacement)?;
    }
    if let Some(player) = vm.host.sequences.players.get_mut(&element) {
        player.needs_instances = true;
    }
    DONE
}

fn objects(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some((index, _)) = find(vm, args[0])? else { return Ok(NONE) };
    let objects: indexmap::IndexSet<_> = cast::instance_keys(vm, index)?.into_iter().map(|(_, own)| own).collect();
    vm.new_array(
        objects.into_iter().map(|object| Value::reference_or_none(RefKind::Object, Some(object.0))).collect::<Vec<_>>(),
    )
}

/// The struct of the player that controls an instance. One that has finished controls nothing.
fn controller(vm: &Vm, at: BuiltinLocation) -> Option<StructId> {
    let sequences = &vm.host.sequences;
    let player = sequences.player(*sequences.members.get(&vm.host.instances[at.slot].id)?)?;
    Some(player.fields).filter(|&id| !Fields(vm.heap, id).flag("finished"))
}

fn set_drawn_by_sequence(vm: &mut Vm, at: BuiltinLocation, value: Value) -> Result<()> {
    let id = vm.host.instances[at.slot].id;
    if vm.truth(value)? {
        vm.host.sequences.self_drawn.remove(&id);
        return Ok(());
    }
    let world = &mut *vm.host;
    world.sequences.self_drawn.insert(id);
    // Forgetting the instances that have gone only now and then keeps each write cheap.
    if world.sequences.self_drawn.len() > 2 * world.instances.count() {
        world.sequences.self_drawn.retain(|&id| world.instances.find(id).is_some());
    }
    Ok(())
}
