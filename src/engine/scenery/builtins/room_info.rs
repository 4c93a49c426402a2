//! `room_get_info`: a room as nested structs, as it will start or as it is now.

use super::{NONE, record};
use crate::base::SourceId;
use crate::engine::builtins::{existing, flag, optional};
use crate::engine::rooms::LiveRoom;
use crate::engine::scenery::{Element, ElementKind, Layer, Layers, VIEWS, Views};
use crate::engine::{Builtins, Vm};
use crate::gml::{InstanceSlot, Result, Value};
use crate::project::{AnimationSpeed, ImageId, PlacedInstance, Room, RoomId, Transform};
use crate::trace::{InstanceId, RefKind, Wanted};

type Fields = Vec<(&'static str, Value)>;

/// Which parts the script wants.
#[derive(Clone, Copy)]
struct Parts {
    views: bool,
    instances: bool,
    layers: bool,
    elements: bool,
    tiles: bool,
}

/// A room's definition and a running room, in one form.
struct Contents {
    room: LiveRoom,
    views: Views,
    layers: Layers,
    instances: Vec<PlacedInstance>,
    /// Each instance that is on a layer, with that layer's id.
    on_layers: Vec<(InstanceId, u32)>,
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Rooms");
    builtins.function("room_get_info", 1..=7, room_info);
}

fn room_info(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let id = RoomId(existing(vm, args[0], Wanted::Room, |index| vm.host.rooms.definitions.get(index).is_some())?);
    let wants = |index| optional(args, index).map_or(Ok(true), |wanted| vm.truth(wanted));
    let parts =
        Parts { views: wants(1)?, instances: wants(2)?, layers: wants(3)?, elements: wants(4)?, tiles: wants(5)? };
    let definition = vm.host.rooms.definitions.get(id.0).cloned().unwrap_or_default();
    // The settings of its physics are not read.
    if definition.uses_physics {
        vm.give_stand_in();
    }
    let live = if flag(vm, args, 6)? { as_it_is(vm, id) } else { None };
    let contents = live.unwrap_or_else(|| as_it_starts(vm, id, &definition));
    vm.spend(contents.instances.len() * (1 + contents.layers.count()))?;
    let mut fields = room_fields(vm, &definition, &contents);
    if parts.views {
        let views = (0..VIEWS).map(|view| view_fields(vm, &contents.views, view)).collect();
        fields.push(("views", structs(vm, views)?));
    }
    if parts.instances {
        let instances = contents.instances.iter().map(|placed| instance_fields(vm, placed)).collect();
        fields.push(("instances", structs_or_zero(vm, instances)?));
    }
    if parts.layers {
        let mut layers: Vec<&Layer> = contents.layers.iter().collect();
        layers.sort_by(|a, b| a.depth.total_cmp(&b.depth));
        let layers =
            layers.into_iter().map(|layer| layer_fields(vm, layer, &contents, parts)).collect::<Result<_>>()?;
        fields.push(("layers", structs_or_zero(vm, layers)?));
    }
    new_struct(vm, fields)
}

fn as_it_starts(vm: &Vm, id: RoomId, room: &Room) -> Contents {
    let scenery = &vm.host.scenery;
    let first_layer = vm.host.first_layer_id(id);
    // Elements get their ids as the room starts. These stand-ins are too low to be taken for one.
    let mut element_ids = 0..;
    let new_layers = || Layers::of(room, first_layer, || element_ids.next().unwrap_or_default());
    let on_layer = |placed: &PlacedInstance| Some((placed.id, first_layer + placed.layer? as u32));
    Contents {
        room: LiveRoom::new(id, room),
        views: Views::of(room, |view| scenery.assigned_cameras.get(&(id, view)).copied()),
        layers: scenery.prepared.get(&id).cloned().unwrap_or_else(new_layers),
        instances: room.instances.clone(),
        on_layers: room.instances.iter().filter_map(on_layer).collect(),
    }
}

/// None unless the room is running, or is persistent and has run.
fn as_it_is(vm: &Vm, id: RoomId) -> Option<Contents> {
    let world = &*vm.host;
    let active = world.instances.all().members.iter().copied().filter(|&slot| world.instances[slot].is_active());
    let (room, scenery, listed, on_layers): (_, _, Vec<_>, Vec<_>) = if id == world.rooms.current.id {
        (&world.rooms.current, &world.scenery.room, active.clone().collect(), active.collect())
    } else {
        // Only its persistent instances are active, since they came along. The others wait on its layers.
        let stored = world.rooms.stored.get(&id)?;
        let travellers: Vec<_> = active.filter(|&slot| world.instances[slot].persistent).collect();
        let waiting = stored.instances.iter().map(|stored| stored.slot);
        (&stored.room, world.scenery.stored.get(&id)?, travellers.clone(), waiting.chain(travellers).collect())
    };
    let on_layer = |slot: InstanceSlot| Some((world.instances[slot].id, world.instances[slot].layer?));
    Some(Contents {
        room: room.clone(),
        views: scenery.views.clone(),
        layers: scenery.layers.clone(),
        instances: listed.into_iter().map(|slot| as_placed(vm, slot)).collect(),
        on_layers: on_layers.into_iter().filter_map(on_layer).collect(),
    })
}

fn as_placed(vm: &Vm, slot: InstanceSlot) -> PlacedInstance {
    let instance = &vm.host.instances[slot];
    let pose = instance.shape().pose;
    let transform = Transform {
        x_scale: pose.x_scale,
        y_scale: pose.y_scale,
        angle: pose.angle,
        blend: instance.image_blend,
        ..Transform::at(pose.x, pose.y)
    };
    let placed = PlacedInstance::new(instance.id, instance.object(), transform);
    PlacedInstance { image_index: instance.image_index, image_speed: instance.image_speed, ..placed }
}

fn code(vm: &Vm, source: Option<SourceId>) -> Value {
    source.map_or(NONE, |source| vm.host.function(source).into())
}

/// The settings of physics and of clearing are not read from a project, so they have the editor's defaults.
fn room_fields(vm: &Vm, definition: &Room, contents: &Contents) -> Fields {
    vec![
        ("width", contents.room.width.into()),
        ("height", contents.room.height.into()),
        ("creationCode", code(vm, definition.creation_code)),
        ("physicsWorld", definition.uses_physics.into()),
        ("physicsGravityX", 0.into()),
        ("physicsGravityY", 10.into()),
        ("physicsPixToMeters", 0.1.into()),
        ("persistent", contents.room.persistent.into()),
        ("enableViews", contents.views.enabled.into()),
        ("clearDisplayBuffer", true.into()),
        ("clearViewportBackground", false.into()),
        ("colour", definition.colour.unwrap_or_default().into()),
    ]
}

fn view_fields(vm: &Vm, views: &Views, view: usize) -> Fields {
    let port = views.ports[view];
    let camera = vm.host.scenery.cameras.get(&port.camera).unwrap_or(&views.cameras[view]);
    vec![
        ("visible", port.visible.into()),
        ("cameraID", port.camera.into()),
        ("xview", camera.area.x.into()),
        ("yview", camera.area.y.into()),
        ("wview", camera.area.width.into()),
        ("hview", camera.area.height.into()),
        ("hspeed", camera.speed.0.into()),
        ("vspeed", camera.speed.1.into()),
        ("xport", port.area.x.into()),
        ("yport", port.area.y.into()),
        ("wport", port.area.width.into()),
        ("hport", port.area.height.into()),
        ("object", Value::from(camera.target).referring_to(RefKind::Instance)),
        ("hborder", camera.border.0.into()),
        ("vborder", camera.border.1.into()),
    ]
}

fn instance_fields(vm: &mut Vm, placed: &PlacedInstance) -> Fields {
    let object = vm.host.project.objects[placed.object.0 as usize].name;
    vec![
        ("id", Value::reference(RefKind::Instance, placed.id.0 as i32)),
        ("object_index", vm.heap.new_text(object)),
        ("x", placed.transform.x.into()),
        ("y", placed.transform.y.into()),
        ("xscale", placed.transform.x_scale.into()),
        ("yscale", placed.transform.y_scale.into()),
        ("angle", placed.transform.angle.into()),
        ("image_index", placed.image_index.into()),
        ("image_speed", placed.image_speed.into()),
        ("colour", placed.transform.blend.into()),
        ("creation_code", code(vm, placed.creation_code)),
        ("pre_creation_code", code(vm, placed.pre_create)),
    ]
}

fn layer_fields(vm: &mut Vm, layer: &Layer, contents: &Contents, parts: Parts) -> Result<Fields> {
    let mut fields = vec![
        ("id", Value::reference(RefKind::Layer, layer.id as i32)),
        ("name", vm.heap.new_text(&layer.name)),
        ("visible", layer.visible.into()),
        ("depth", layer.depth.into()),
        ("xoffset", layer.x.into()),
        ("yoffset", layer.y.into()),
        ("hspeed", layer.hspeed.into()),
        ("vspeed", layer.vspeed.into()),
        // Filters and shaders are not modelled.
        ("effectEnabled", true.into()),
        ("effectToBeEnabled", true.into()),
        ("effect", NONE),
        ("shaderID", NONE),
    ];
    if parts.elements {
        let mut elements = Vec::new();
        for (&id, element) in layer.elements() {
            let mut fields = vec![("id", id.into()), ("type", (element.kind as i32).into())];
            fields.extend(element_fields(vm, element, parts)?);
            elements.push(fields);
        }
        for (instance, _) in contents.on_layers.iter().filter(|(_, on)| *on == layer.id) {
            let id = Value::reference(RefKind::Instance, instance.0 as i32);
            elements.push(vec![
                ("id", instance.0.into()),
                ("type", (ElementKind::Instance as i32).into()),
                ("inst_id", id),
            ]);
        }
        fields.push(("elements", structs(vm, elements)?));
    }
    Ok(fields)
}

fn element_fields(vm: &mut Vm, element: &Element, parts: Parts) -> Result<Fields> {
    let Transform { x, y, x_scale, y_scale, angle, blend, alpha } = element.transform;
    let image = match element.image {
        Some(ImageId::Sprite(sprite)) => Value::reference(RefKind::Sprite, sprite.0 as i32),
        Some(ImageId::Background(index)) => index.into(),
        None => NONE,
    };
    let name = ("name", vm.heap.new_text(element.name));
    let placement = [
        ("x", x.into()),
        ("y", y.into()),
        ("image_xscale", x_scale.into()),
        ("image_yscale", y_scale.into()),
        ("image_angle", angle.into()),
        ("image_alpha", alpha.into()),
        ("image_blend", blend.into()),
    ];
    let speed = element.image.and_then(|image| vm.host.image(image)).map(|sprite| sprite.speed);
    let animation = [
        ("sprite_index", image),
        ("image_index", element.frame.into()),
        ("image_speed", element.speed.into()),
        ("speed_type", i32::from(matches!(speed, Some(AnimationSpeed::PerGameFrame(_)))).into()),
        name,
    ];
    if let Some(map) = &element.tiles {
        let mut fields = vec![
            ("x", x.into()),
            ("y", y.into()),
            ("tileset_index", Value::reference(RefKind::TileSet, map.set)),
            ("data_mask", map.mask.into()),
            ("width", map.columns.into()),
            ("height", map.rows.into()),
            name,
        ];
        if parts.tiles {
            vm.spend(map.cells.len())?;
            fields.push(("tiles", vm.new_array(map.cells.iter().map(Value::from).collect::<Vec<_>>())?));
        }
        return Ok(fields);
    }
    Ok(match element.kind {
        ElementKind::Background => {
            let backdrop = [
                ("xscale", x_scale.into()),
                ("yscale", y_scale.into()),
                ("htiled", element.tiled_x.into()),
                ("vtiled", element.tiled_y.into()),
                ("stretch", element.stretch.into()),
                ("visible", element.visible.into()),
                ("blendColour", blend.into()),
                ("blendAlpha", alpha.into()),
            ];
            [&animation[..], &backdrop].concat()
        }
        ElementKind::Sprite => [&animation[..], &placement].concat(),
        ElementKind::Tile => {
            let tile = [
                ("visible", element.visible.into()),
                ("sprite_index", image),
                ("xo", element.part.x.into()),
                ("yo", element.part.y.into()),
                ("width", element.part.width.into()),
                ("height", element.part.height.into()),
            ];
            [&tile[..], &placement].concat()
        }
        ElementKind::Sequence => {
            let sequence = element.sequence.map_or(NONE, |index| Value::reference(RefKind::Sequence, index as i32));
            let playing = [
                ("seq_id", sequence),
                ("head_position", element.frame.into()),
                ("image_speed", element.speed.into()),
                ("speedType", 0.into()),
                name,
            ];
            [&playing[..], &placement].concat()
        }
        _ => [&placement[..], &[name]].concat(),
    })
}

fn new_struct(vm: &mut Vm, fields: Fields) -> Result<Value> {
    vm.spend(fields.len())?;
    record(vm, &fields)
}

fn structs(vm: &mut Vm, list: Vec<Fields>) -> Result<Value> {
    let items = list.into_iter().map(|fields| new_struct(vm, fields)).collect::<Result<Vec<_>>>()?;
    vm.new_array(items)
}

fn structs_or_zero(vm: &mut Vm, list: Vec<Fields>) -> Result<Value> {
    if list.is_empty() { Ok(Value::ZERO) } else { structs(vm, list) }
}
