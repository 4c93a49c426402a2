//! Rooms as they are before they start. Colours are GML's: `0xBBGGRR`.

use super::{ImageId, PlacedParticles, PlacedSequence, SpriteId};
use crate::base::{Name, SourceId};
use crate::trace::{InstanceId, ObjectId};

pub const FIRST_INSTANCE_ID: u32 = 100_000;
/// How many views a room has, and how many backgrounds in Studio 1.4.
pub(in crate::project) const SLOTS: usize = 8;
/// The name of the empty room that a package with none is given. No asset can have it.
pub const STAND_IN_ROOM: &str = "<empty room>";
pub const WHITE: u32 = 0xff_ff_ff;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RoomId(pub u32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Room {
    pub name: Name,
    pub width: f64,
    pub height: f64,
    /// Frames a second. Only Studio 1.4 has one for each room.
    pub speed: Option<f64>,
    pub persistent: bool,
    pub uses_physics: bool,
    /// What Studio 1.4 clears the room with; later versions use a background layer.
    pub colour: Option<u32>,
    pub creation_code: Option<SourceId>,
    pub views_enabled: bool,
    /// Eight at most.
    pub views: Vec<RoomCamera>,
    /// In the editor's order, front first, with folders flattened. A scene has one, `Instances`.
    /// A 1.4 room has its eight backgrounds, in order, then one asset layer for each depth that has tiles.
    pub layers: Vec<Layer>,
    /// In creation order.
    pub instances: Vec<PlacedInstance>,
}

/// A view: the part of the room that it shows, and its port on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RoomCamera {
    pub visible: bool,
    pub view: Area,
    pub port: Area,
    pub follows: Option<ObjectId>,
    pub border: (f64, f64),
    /// The most it moves in a frame; negative for no limit.
    pub speed: (f64, f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlacedInstance {
    /// No two in a project are the same.
    pub id: InstanceId,
    /// A constant for `id`.
    pub name: Option<Name>,
    pub object: ObjectId,
    /// An index into the room's layers. With none, as in a scene and in 1.4, it takes its object's depth.
    pub layer: Option<usize>,
    pub transform: Transform,
    pub image_index: f64,
    pub image_speed: f64,
    /// The room's overrides of variable definitions: runs after `Event::PreCreate` and before Create.
    pub pre_create: Option<SourceId>,
    pub creation_code: Option<SourceId>,
}

impl PlacedInstance {
    pub fn new(id: InstanceId, object: ObjectId, transform: Transform) -> Self {
        Self {
            id,
            name: None,
            object,
            layer: None,
            transform,
            image_index: 0.0,
            image_speed: 1.0,
            pre_create: None,
            creation_code: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub x: f64,
    pub y: f64,
    pub x_scale: f64,
    pub y_scale: f64,
    /// In degrees, anticlockwise.
    pub angle: f64,
    pub blend: u32,
    pub alpha: f64,
}

impl Transform {
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, x_scale: 1.0, y_scale: 1.0, angle: 0.0, blend: WHITE, alpha: 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub name: Name,
    pub depth: f64,
    pub visible: bool,
    pub x: f64,
    pub y: f64,
    pub hspeed: f64,
    pub vspeed: f64,
    pub content: LayerContent,
}

impl Layer {
    pub fn new(name: Name, depth: f64, content: LayerContent) -> Self {
        Self { name, depth, visible: true, x: 0.0, y: 0.0, hspeed: 0.0, vspeed: 0.0, content }
    }
}

/// Backgrounds and foregrounds have no depth in Studio 1.4; this puts them beyond any that a game uses.
pub fn background_depth(slot: u32, foreground: bool) -> f64 {
    2_147_483_500_f64.copysign(if foreground { -1.0 } else { 1.0 }) - f64::from(slot)
}

#[derive(Clone, Debug, PartialEq)]
pub enum LayerContent {
    /// Its instances are in `Room::instances`. Path and effect layers are kept as empty ones of these.
    Instances,
    Background(Backdrop),
    Tiles(TileMap),
    Assets {
        sprites: Vec<PlacedSprite>,
        tiles: Vec<PlacedTile>,
        sequences: Vec<PlacedSequence>,
        particles: Vec<PlacedParticles>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Backdrop {
    /// With none, a layer is filled with `blend`, and a 1.4 background shows nothing.
    pub image: Option<ImageId>,
    pub blend: u32,
    pub alpha: f64,
    pub tiled_x: bool,
    pub tiled_y: bool,
    pub stretch: bool,
    /// Studio 1.4: drawn over the instances.
    pub foreground: bool,
    /// Multiplies the sprite's own speed.
    pub image_speed: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TileMap {
    /// An index into `Project::tile_sets`.
    pub tile_set: Option<u32>,
    pub columns: u32,
    pub rows: u32,
    /// Exactly `columns * rows`, row by row, as `tilemap_get` gives them: index and flip bits.
    pub cells: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedSprite {
    pub name: Name,
    pub sprite: SpriteId,
    pub transform: Transform,
    pub image_index: f64,
    pub image_speed: f64,
}

/// A 1.4 tile, also found in projects imported from 1.4. Its depth is its layer's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTile {
    pub id: u32,
    pub image: ImageId,
    /// The part of the image that it shows.
    pub part: Area,
    pub transform: Transform,
}
