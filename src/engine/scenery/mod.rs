//! What a room holds besides instances, and how it is looked at: layers, tile maps, cameras and the screen.

mod builtins;
mod digest;
mod draw_order;
mod layers;
mod pointer;
mod screen;
mod tile_map;
mod views;

use std::collections::BTreeMap;

pub use builtins::{
    curve_channels, curve_struct, curve_value_at, declare, find_layer, new_curve, read_curve_channel, record,
};
pub use draw_order::DrawOrder;
pub use layers::{Element, ElementKind, Layer, Layers};
pub use screen::{DISPLAY, Screen};
pub use tile_map::{PlacedTiles, TileMap};
pub use views::{Camera, VIEWS, ViewPass, Views};

use super::cost::HANDLED_PER_STEP;
use super::editable::Editable;
use super::world::World;
use crate::base::{Footprint, allocation};
use crate::gml::{InstanceSlot, Marker, Value};
use crate::project::{AnimationSpeed, ImageId, Project, Room, RoomId, Sprite};

/// Layers that scripts create are numbered from here; those of the rooms come before.
const FIRST_NEW_LAYER: u32 = 50_000;
/// Far above the ids of instances, since collision functions take either.
const FIRST_ELEMENT: u32 = 1_000_000_000;
/// What reading an image's file counts towards the step limit, however small the image.
const STEPS_PER_IMAGE_FILE: usize = 1000;

#[derive(Clone, Debug)]
pub struct Scenery {
    pub room: RoomScenery,
    /// Of the persistent rooms that are not running.
    stored: BTreeMap<RoomId, RoomScenery>,
    /// The layers that rooms will start with, where `layer_set_target_room` has let scripts at them.
    prepared: BTreeMap<RoomId, Layers>,
    /// The room whose layers the layer functions mean. With none it is the running one.
    target: Option<RoomId>,
    /// The cameras that scripts have created. Each room's own are in its `Views`.
    cameras: BTreeMap<i32, Camera>,
    /// The view and projection matrices that scripts have given cameras.
    matrices: BTreeMap<i32, views::GivenMatrices>,
    /// What `room_set_camera` has set, by room and view.
    assigned_cameras: BTreeMap<(RoomId, usize), i32>,
    pub screen: Screen,
    pub backgrounds: Editable<Sprite>,
    /// The struct of each animation curve that a script has asked for.
    curves: BTreeMap<u32, Value>,
    /// The bits that count in every tile map's cells.
    pub tile_mask: u32,
    forced_depth: ForcedDepth,
    default_camera: i32,
    next_layer: u32,
    next_element: u32,
    next_camera: i32,
}

/// What `layer_force_draw_depth` has set.
#[derive(Clone, Debug, Default)]
struct ForcedDepth {
    is_forced: bool,
    depth: f64,
}

#[derive(Clone, Debug, Default)]
pub struct RoomScenery {
    id: Option<RoomId>,
    pub layers: Layers,
    /// The id of the first of those that the room was made with.
    first_layer: u32,
    pub views: Views,
    /// What Studio 1.4 clears the room with.
    pub colour: u32,
    pub shows_colour: bool,
}

impl Scenery {
    pub fn new(project: &std::sync::Arc<Project>) -> Self {
        Self {
            room: RoomScenery::default(),
            stored: BTreeMap::new(),
            prepared: BTreeMap::new(),
            target: None,
            cameras: BTreeMap::from([(views::DEFAULT_CAMERA, Camera::default())]),
            matrices: BTreeMap::new(),
            assigned_cameras: BTreeMap::new(),
            screen: Screen::new(project.room(project.room_order[0])),
            backgrounds: Editable::new(project, |project| &project.backgrounds),
            curves: BTreeMap::new(),
            tile_mask: u32::MAX,
            forced_depth: ForcedDepth::default(),
            default_camera: views::DEFAULT_CAMERA,
            next_layer: FIRST_NEW_LAYER,
            next_element: FIRST_ELEMENT,
            next_camera: views::FIRST_NEW_CAMERA,
        }
    }

    /// Keeps the running room's scenery for its return.
    pub fn store(&mut self, room: RoomId) {
        self.stored.insert(room, self.room.clone());
    }

    /// The room will start afresh.
    pub fn forget(&mut self, room: RoomId) {
        self.stored.remove(&room);
    }

    /// Takes the scenery of the running and the persistent rooms from a saved game.
    pub fn restore_rooms(&mut self, saved: &Scenery) {
        self.room.clone_from(&saved.room);
        self.stored.clone_from(&saved.stored);
        self.target = None;
    }

    fn other_target(&self) -> Option<RoomId> {
        self.target.filter(|&room| Some(room) != self.room.id)
    }

    /// The layers that the layer functions mean.
    pub fn layers(&self) -> &Layers {
        let Some(room) = self.other_target() else { return &self.room.layers };
        let stored = self.stored.get(&room).map(|stored| &stored.layers);
        stored.or(self.prepared.get(&room)).unwrap_or(&self.room.layers)
    }

    pub fn layers_mut(&mut self) -> &mut Layers {
        let Some(room) = self.other_target() else { return &mut self.room.layers };
        let stored = self.stored.get_mut(&room).map(|stored| &mut stored.layers);
        stored.or(self.prepared.get_mut(&room)).unwrap_or(&mut self.room.layers)
    }

    fn new_layer_id(&mut self) -> u32 {
        self.next_layer = self.next_layer.wrapping_add(1);
        self.next_layer
    }

    fn new_element_id(&mut self) -> u32 {
        self.next_element = self.next_element.wrapping_add(1);
        self.next_element
    }

    fn all_layers(&self) -> impl Iterator<Item = &Layers> {
        self.stored.values().chain([&self.room]).map(|room| &room.layers).chain(self.prepared.values())
    }

    pub fn mark(&self, marker: &mut Marker<'_>) {
        let layer_values = self.all_layers().flat_map(Layers::iter).flat_map(Layer::values);
        let room_cameras = self.stored.values().chain([&self.room]).flat_map(|room| &room.views.cameras);
        let camera_scripts = room_cameras.chain(self.cameras.values()).flat_map(|camera| camera.scripts.all());
        for value in layer_values.chain(camera_scripts).chain(self.curves.values().copied()) {
            marker.mark(value);
        }
        marker.count(self.bytes_beyond(None));
    }
}

impl Footprint for Scenery {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let mut older_layers = older.into_iter().flat_map(Self::all_layers);
        let layers: usize = self.all_layers().map(|layers| layers.bytes_beyond(older_layers.next())).sum();
        layers
            + allocation::tree::<(i32, Camera)>(self.cameras.len())
            + allocation::tree::<(i32, views::GivenMatrices)>(self.matrices.len())
            + self.stored.len() * size_of::<RoomScenery>()
    }
}

impl World {
    pub fn image(&self, image: ImageId) -> Option<&Sprite> {
        match image {
            ImageId::Sprite(sprite) => self.sprites.get(sprite.0),
            ImageId::Background(index) => self.scenery.backgrounds.get(index),
        }
    }

    /// A room's layers keep their ids from one visit to the next, and no two rooms share one.
    fn first_layer_id(&self, room: RoomId) -> u32 {
        self.project.rooms.iter().take(room.0 as usize).map(|room| room.layers.len() as u32).sum()
    }

    /// The id and the depth of the starting room's layer that has this index.
    pub fn placed_layer(&self, room: &Room, index: usize) -> Option<(u32, f64)> {
        let id = self.scenery.room.first_layer + index as u32;
        let depth_in_editor = room.layers.get(index)?.depth;
        let depth = self.scenery.room.layers.get(id).map_or(depth_in_editor, |layer| layer.depth);
        Some((id, depth))
    }

    fn starting_layers(&mut self, id: RoomId, room: &Room) -> Layers {
        let first = self.first_layer_id(id);
        let scenery = &mut self.scenery;
        scenery.prepared.get(&id).cloned().unwrap_or_else(|| Layers::of(room, first, || scenery.new_element_id()))
    }

    /// Sets a room's scenery up. The instances that arrive keep the names of their layers.
    pub fn enter_scenery(&mut self, id: RoomId, room: &Room, resumes: bool, arrivals: &[InstanceSlot]) {
        let entered = match self.scenery.stored.remove(&id) {
            Some(stored) if resumes => stored,
            _ => self.starting_scenery(id, room),
        };
        let left = std::mem::replace(&mut self.scenery.room, entered);
        self.scenery.target = None;
        for &slot in arrivals {
            if let Some(old_layer) = self.instances[slot].layer.and_then(|layer| left.layers.get(layer)) {
                self.put_on_layer_like(slot, old_layer);
            }
        }
    }

    fn starting_scenery(&mut self, id: RoomId, room: &Room) -> RoomScenery {
        RoomScenery {
            id: Some(id),
            layers: self.starting_layers(id, room),
            first_layer: self.first_layer_id(id),
            views: Views::of(room, |view| self.scenery.assigned_cameras.get(&(id, view)).copied()),
            colour: room.colour.unwrap_or_default(),
            shows_colour: room.colour.is_some(),
        }
    }

    /// Puts an instance on the running room's layer of the same name, which is created if there is none.
    fn put_on_layer_like(&mut self, slot: InstanceSlot, old_layer: &Layer) {
        let instance = &mut self.instances[slot];
        if let Some(layer) = self.scenery.room.layers.named(&old_layer.name) {
            instance.layer = Some(layer.id);
            instance.depth = layer.depth;
        } else {
            instance.layer = Some(self.scenery.create_layer(old_layer.depth, Some(&old_layer.name)));
            instance.depth = old_layer.depth;
        }
    }

    /// Scrolls the layers and animates what is on them.
    pub fn move_layers(&mut self) {
        let sprites = &self.sprites;
        let seconds = self.clock.frame_seconds();
        self.scenery.room.layers.advance(|image| {
            let ImageId::Sprite(sprite) = image else { return None };
            let sprite = sprites.get(sprite.0).filter(|sprite| sprite.frames.len() > 1)?;
            let speed = match sprite.speed {
                AnimationSpeed::PerSecond(speed) => speed * seconds,
                AnimationSpeed::PerGameFrame(speed) => speed,
            };
            let frame_count = sprite.frames.len() as f64;
            Some(layers::Animation { frames_per_step: speed, frame_count, is_timed: sprite.timing.is_some() })
        });
    }
}

/// What it costs to read one frame of a sprite and look at each of its pixels.
pub fn steps_to_scan_frame(sprite: &Sprite) -> usize {
    sprite.width as usize * sprite.height as usize / HANDLED_PER_STEP + STEPS_PER_IMAGE_FILE
}
