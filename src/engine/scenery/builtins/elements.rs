//! The backgrounds, sprites and single tiles on layers.

use super::layers::{find_layer, layer_id};
use super::{NONE, asset_index, charge_layer_search, image_index, list, or_none};
use crate::engine::scenery::{Element, ElementKind};
use crate::engine::{Builtins, Vm};
use crate::gml::library::reals;
use crate::gml::{Result, Value};
use crate::project::{Area, ImageId, SpriteId, Transform};
use crate::trace::Effect;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Layer elements");
    declare_properties(builtins);
    builtins
        .function("layer_background_create", 2..=2, |vm, args| {
            add(vm, args[0], Element::new(ElementKind::Background, sprite(vm, args[1]), Transform::at(0.0, 0.0)))
        })
        .effect(Effect::CreatesResource);
    builtins
        .function("layer_sprite_create", 4..=4, |vm, args| {
            let [x, y] = reals(vm, &args[1..])?;
            add(vm, args[0], Element::new(ElementKind::Sprite, sprite(vm, args[3]), Transform::at(x, y)))
        })
        .effect(Effect::CreatesResource);
    builtins
        .function("layer_tile_create", 8..=8, |vm, args| {
            let [x, y] = reals(vm, &args[1..])?;
            add(vm, args[0], Element::tile(sprite(vm, args[3]), area(vm, &args[4..])?, Transform::at(x, y)))
        })
        .effect(Effect::CreatesResource);
    builtins.function(
        "layer_background_destroy layer_sprite_destroy layer_tile_destroy layer_tilemap_destroy",
        1..=1,
        destroy,
    );
    builtins.function("layer_background_exists", 1..=2, |vm, args| exists(vm, args, ElementKind::Background));
    builtins.function("layer_sprite_exists", 1..=2, |vm, args| exists(vm, args, ElementKind::Sprite));
    builtins.function("layer_tile_exists", 1..=2, |vm, args| exists(vm, args, ElementKind::Tile));
    builtins.function("layer_tilemap_exists", 1..=2, |vm, args| exists(vm, args, ElementKind::TileMap));
    builtins.function("layer_background_get_id", 1..=1, |vm, args| first_of_kind(vm, args[0], ElementKind::Background));
    builtins.function("layer_tilemap_get_id", 1..=1, |vm, args| first_of_kind(vm, args[0], ElementKind::TileMap));
    builtins.function("layer_sprite_get_id layer_particle_get_id", 2..=2, find_by_name);
    builtins.function("layer_background_get_sprite layer_sprite_get_sprite layer_tile_get_sprite", 1..=1, get_image);
    builtins.function(
        "layer_background_sprite layer_background_change layer_sprite_change layer_tile_change",
        2..=2,
        |vm, args| {
            let image = sprite(vm, args[1]);
            change(vm, args[0], |element| element.image = image)
        },
    );
    builtins.function("layer_background_index layer_sprite_index", 2..=2, set_frame);
    builtins.function("layer_tile_region", 5..=5, set_region);
    builtins.function("layer_tile_get_region", 1..=1, |vm, args| match find(vm, args[0])?.map(|tile| tile.part) {
        Some(part) => list(vm, [part.x, part.y, part.width, part.height]),
        None => Ok(NONE),
    });
}

fn declare_properties(builtins: &mut Builtins) {
    properties!(builtins, find, find_mut, |element| {
        "layer_sprite_get_x layer_tile_get_x tilemap_get_x" "layer_sprite_x layer_tile_x tilemap_x" element.transform.x;
        "layer_sprite_get_y layer_tile_get_y tilemap_get_y" "layer_sprite_y layer_tile_y tilemap_y" element.transform.y;
        "layer_background_get_xscale layer_sprite_get_xscale layer_tile_get_xscale"
        "layer_background_xscale layer_sprite_xscale layer_tile_xscale" element.transform.x_scale;
        "layer_background_get_yscale layer_sprite_get_yscale layer_tile_get_yscale"
        "layer_background_yscale layer_sprite_yscale layer_tile_yscale" element.transform.y_scale;
        "layer_background_get_blend layer_sprite_get_blend layer_tile_get_blend"
        "layer_background_blend layer_sprite_blend layer_tile_blend" element.transform.blend;
        "layer_background_get_alpha layer_sprite_get_alpha layer_tile_get_alpha"
        "layer_background_alpha layer_sprite_alpha layer_tile_alpha" element.transform.alpha;
        "layer_particle_get_x" "layer_particle_x" element.transform.x;
        "layer_particle_get_y" "layer_particle_y" element.transform.y;
        "layer_particle_get_xscale" "layer_particle_xscale" element.transform.x_scale;
        "layer_particle_get_yscale" "layer_particle_yscale" element.transform.y_scale;
        "layer_particle_get_angle" "layer_particle_angle" element.transform.angle;
        "layer_particle_get_blend" "layer_particle_blend" element.transform.blend;
        "layer_particle_get_alpha" "layer_particle_alpha" element.transform.alpha;
        "layer_sprite_get_angle" "layer_sprite_angle" element.transform.angle;
        "layer_background_get_visible layer_tile_get_visible" "layer_background_visible layer_tile_visible" element.visible;
        "layer_background_get_index layer_sprite_get_index"
        "" element.frame;
        "layer_background_get_speed layer_sprite_get_speed" "layer_background_speed layer_sprite_speed" element.speed;
        "layer_background_get_htiled" "layer_background_htiled" element.tiled_x;
        "layer_background_get_vtiled" "layer_background_vtiled" element.tiled_y;
        "layer_background_get_stretch" "layer_background_stretch" element.stretch;
    });
}

pub(super) fn find<'a>(vm: &'a mut Vm, id: Value) -> Result<Option<&'a Element>> {
    charge_layer_search(vm)?;
    Ok(asset_index(vm, id).and_then(|id| vm.host.scenery.layers().element(id)).map(|(_, element)| element))
}

pub(super) fn find_mut<'a>(vm: &'a mut Vm, id: Value) -> Result<Option<&'a mut Element>> {
    charge_layer_search(vm)?;
    Ok(asset_index(vm, id).and_then(|id| vm.host.scenery.layers_mut().element_mut(id)))
}

pub(super) fn change(vm: &mut Vm, id: Value, change: impl FnOnce(&mut Element)) -> Result<Value> {
    if let Some(element) = find_mut(vm, id)? {
        change(element);
    }
    Ok(Value::UNDEFINED)
}

pub(super) fn add(vm: &mut Vm, layer: Value, element: Element) -> Result<Value> {
    vm.heap.charge(size_of::<Element>());
    Ok(or_none(layer_id(vm, layer)?.and_then(|layer| vm.host.scenery.add_element(layer, element))))
}

pub(super) fn destroy(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    if let Some(id) = asset_index(vm, args[0]) {
        vm.host.scenery.layers_mut().take_element(id);
    }
    Ok(Value::UNDEFINED)
}

pub(super) fn get_image(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    Ok(image_index(find(vm, args[0])?.and_then(|element| element.image)))
}

/// A frame that the image does not have wraps round.
fn set_frame(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let frame = vm.real(args[1])?;
    let image = find(vm, args[0])?.and_then(|element| element.image);
    let count = image.and_then(|image| vm.host.image(image)).map_or(0, |image| image.frames.len());
    change(vm, args[0], |element| element.frame = if count > 0 { frame.rem_euclid(count as f64) } else { frame })
}

pub(super) fn set_region(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let part = area(vm, &args[1..])?;
    change(vm, args[0], |tile| tile.part = part)
}

/// Takes a layer and an element, or the element alone.
pub(super) fn exists(vm: &mut Vm, args: &[Value], kind: ElementKind) -> Result<Value> {
    let id = asset_index(vm, args[args.len() - 1]);
    let element = match args {
        [layer, _] => find_layer(vm, *layer)?.and_then(|layer| layer.elements().get(&id?)),
        _ => find(vm, args[0])?,
    };
    Ok(element.is_some_and(|element| element.kind == kind).into())
}

pub(super) fn area(vm: &Vm, args: &[Value]) -> Result<Area> {
    reals(vm, args).map(|[x, y, width, height]| Area { x, y, width, height })
}

fn sprite(vm: &Vm, value: Value) -> Option<ImageId> {
    asset_index(vm, value).map(|index| ImageId::Sprite(SpriteId(index)))
}

fn first_of_kind(vm: &mut Vm, layer: Value, kind: ElementKind) -> Result<Value> {
    Ok(or_none(find_layer(vm, layer)?.and_then(|layer| layer.first(kind))))
}

fn find_by_name(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let name = vm.text(args[1])?.shared();
    let Some(layer) = find_layer(vm, args[0])? else { return Ok(NONE) };
    let found = layer.elements().iter().find(|(_, element)| element.name.eq_ignore_ascii_case(&name));
    Ok(or_none(found.map(|(id, _)| *id)))
}
