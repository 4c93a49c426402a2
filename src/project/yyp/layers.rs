//! A room's layers and what is placed on them.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Deserialize;

use super::assets::animation_speed;
use super::values::{Colour, LooseText, NullableList, Reference};
use super::variables::Override;
use crate::base::{Limit, LimitExceeded, Limits};
use crate::project::loading::{Entry, Reader};
use crate::project::*;

/// The editor's own mark on a tile that a child room inherits.
const INHERITED_TILE: u32 = 1 << 31;

/// The keys of every kind of layer.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerEntry {
    #[serde(alias = "modelName")]
    resource_type: String,
    name: String,
    depth: f64,
    visible: Option<bool>,
    inherit_visibility: bool,
    layers: NullableList<LayerEntry>,
    pub instances: NullableList<LayerItem>,
    assets: NullableList<LayerItem>,
    x: f64,
    y: f64,
    hspeed: f64,
    vspeed: f64,
    sprite_id: Reference,
    colour: Colour,
    htiled: bool,
    vtiled: bool,
    stretch: bool,
    #[serde(rename = "userdefinedAnimFPS", alias = "userdefined_animFPS")]
    has_own_speed: bool,
    #[serde(rename = "animationFPS")]
    animation_fps: f64,
    animation_speed_type: LooseText,
    tileset_id: Reference,
    tiles: Option<Tiles>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Tiles {
    serialise_width: f64,
    serialise_height: f64,
    tile_serialise_data: NullableList<f64>,
    tile_compressed_data: NullableList<f64>,
}

/// The keys of an instance, a sprite, a sequence, a particle system and a tile.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerItem {
    pub id: Option<String>,
    pub name: String,
    pub ignore: bool,
    x: f64,
    y: f64,
    scale_x: Option<f64>,
    scale_y: Option<f64>,
    rotation: f64,
    colour: Colour,
    #[serde(alias = "headPosition", alias = "frameIndex")]
    pub image_index: f64,
    #[serde(alias = "animationSpeed")]
    pub image_speed: Option<f64>,
    #[serde(alias = "objId")]
    pub object_id: Reference,
    pub properties: NullableList<Override>,
    pub has_creation_code: bool,
    pub creation_code_file: Option<String>,
    pub inherit_code: bool,
    pub inherited_item_id: Option<Box<Original>>,
    sprite_id: Reference,
    sequence_id: Reference,
    particle_system_id: Reference,
    /// A tile's size in the room, and its corners in the image.
    w: f64,
    h: f64,
    u0: Option<f64>,
    v0: f64,
    u1: f64,
    v1: f64,
}

/// The item of a parent room that another inherits from.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Original {
    pub name: String,
    pub path: String,
}

impl LayerItem {
    pub fn transform(&self) -> Transform {
        let (blend, alpha) = self.colour.blend_and_alpha();
        let x_scale = self.scale_x.unwrap_or(1.0);
        let y_scale = self.scale_y.unwrap_or(1.0);
        Transform { x: self.x, y: self.y, x_scale, y_scale, angle: self.rotation, blend, alpha }
    }

    fn tile(&self, sprite: SpriteId) -> Option<PlacedTile> {
        let part = Area { x: self.u0?, y: self.v0, width: self.u1 - self.u0?, height: self.v1 - self.v0 };
        let scale = |size: f64, original: f64| if original > 0.0 { size / original } else { 1.0 };
        let transform =
            Transform { x_scale: scale(self.w, part.width), y_scale: scale(self.h, part.height), ..self.transform() };
        Some(PlacedTile { id: 0, image: ImageId::Sprite(sprite), part, transform })
    }
}

/// Each layer but the folders, front first, and whether it shows.
pub fn flatten(layers: &[LayerEntry]) -> Vec<(&LayerEntry, bool)> {
    let mut flat = Vec::new();
    let mut pending: Vec<(&LayerEntry, bool)> = layers.iter().rev().map(|layer| (layer, true)).collect();
    while let Some((layer, parent_shows)) = pending.pop() {
        let visible = layer.visible.unwrap_or(true) && (parent_shows || !layer.inherit_visibility);
        let is_folder = layer.resource_type == "GMRLayer";
        if !is_folder {
            flat.push((layer, visible));
        }
        pending.extend(layer.layers.iter().rev().map(|child| (child, visible)));
    }
    flat
}

pub fn layer(reader: &mut Reader, entry: &Entry, layer: &LayerEntry, visible: bool, tile_cells: &AtomicUsize) -> Layer {
    let content = match (layer.resource_type.as_str(), &layer.tiles) {
        ("GMRBackgroundLayer", _) => LayerContent::Background(backdrop(reader, entry, layer)),
        ("GMRAssetLayer", _) => assets(reader, entry, layer),
        ("GMRTileLayer", Some(tiles)) => match tiles.cells(reader.limits(), tile_cells) {
            Ok(cells) => LayerContent::Tiles(TileMap {
                tile_set: reader.find(AssetKind::TileSet, layer.tileset_id.key(), entry),
                columns: tiles.columns(),
                rows: tiles.rows(),
                cells,
            }),
            Err(excess) => {
                reader.leave_out(entry, format!("the tiles of `{}` are left out, being {excess}", layer.name));
                LayerContent::Instances
            }
        },
        _ => LayerContent::Instances,
    };
    let &LayerEntry { depth, x, y, hspeed, vspeed, .. } = layer;
    Layer { name: layer.name.as_str().into(), depth, visible, x, y, hspeed, vspeed, content }
}

fn backdrop(reader: &mut Reader, entry: &Entry, layer: &LayerEntry) -> Backdrop {
    let sprite = reader.find_sprite(layer.sprite_id.key(), entry);
    let per_second = |speed| match speed {
        AnimationSpeed::PerSecond(speed) => speed,
        AnimationSpeed::PerGameFrame(speed) => speed * reader.project.game_speed,
    };
    // The editor stores the layer's own speed outright, and the model wants it as a multiple of the sprite's.
    let speed_type = layer.animation_speed_type.0.parse().unwrap_or_default();
    let own_speed = per_second(animation_speed(layer.animation_fps, speed_type));
    let ratio = sprite.map(|sprite| own_speed / per_second(reader.project.sprite(sprite).speed));
    let (blend, alpha) = layer.colour.blend_and_alpha();
    Backdrop {
        image: sprite.map(ImageId::Sprite),
        blend,
        alpha,
        tiled_x: layer.htiled,
        tiled_y: layer.vtiled,
        stretch: layer.stretch,
        foreground: false,
        image_speed: ratio.filter(|ratio| layer.has_own_speed && ratio.is_finite()).unwrap_or(1.0),
    }
}

fn assets(reader: &mut Reader, entry: &Entry, layer: &LayerEntry) -> LayerContent {
    let mut sprites = Vec::new();
    let mut tiles = Vec::new();
    let mut sequences = Vec::new();
    let mut particles = Vec::new();
    for item in layer.assets.iter().filter(|item| !item.ignore) {
        if let Some(sequence) = reader.find(AssetKind::Sequence, item.sequence_id.key(), entry) {
            sequences.push(PlacedSequence {
                name: item.name.as_str().into(),
                sequence,
                transform: item.transform(),
                head: item.image_index,
                speed_scale: item.image_speed.unwrap_or(1.0),
            });
            continue;
        }
        if let Some(asset) = reader.find(AssetKind::ParticleSystem, item.particle_system_id.key(), entry) {
            particles.push(PlacedParticles { name: item.name.as_str().into(), asset, transform: item.transform() });
            continue;
        }
        let Some(sprite) = reader.find_sprite(item.sprite_id.key(), entry) else {
            reader.warn(
                entry,
                format!(
                    "`{}` holds assets other than sprites, sequences and particles, which are left out",
                    layer.name
                ),
            );
            continue;
        };
        match item.tile(sprite) {
            Some(tile) => tiles.push(tile),
            None => sprites.push(PlacedSprite {
                name: item.name.as_str().into(),
                sprite,
                transform: item.transform(),
                image_index: item.image_index,
                image_speed: item.image_speed.unwrap_or(1.0),
            }),
        }
    }
    LayerContent::Assets { sprites, tiles, sequences, particles }
}

impl Tiles {
    fn columns(&self) -> u32 {
        self.serialise_width as u32
    }

    fn rows(&self) -> u32 {
        self.serialise_height as u32
    }

    /// `so_far` counts the whole project's cells, since a few bytes of runs can ask for any number.
    fn cells(&self, limits: &Limits, so_far: &AtomicUsize) -> Result<Vec<u32>, LimitExceeded> {
        let count = (self.columns() as usize).saturating_mul(self.rows() as usize);
        limits.check(Limit::ArrayLength, count)?;
        let total = so_far.fetch_add(count, Ordering::Relaxed).saturating_add(count);
        limits.check(Limit::HeapBytes, total.saturating_mul(size_of::<u32>()))?;
        let cell = |&value: &f64| value as i64 as u32 & !INHERITED_TILE;
        let mut cells: Vec<u32> = self.tile_serialise_data.iter().map(cell).collect();
        // A negative length repeats the next value; a positive one is followed by that many values.
        let mut runs = self.tile_compressed_data.iter();
        while let Some(&length) = runs.next() {
            let wanted = (length.abs() as usize).min(count.saturating_sub(cells.len()));
            if length < 0.0 {
                cells.extend(std::iter::repeat_n(runs.next().map_or(0, cell), wanted));
            } else {
                cells.extend(runs.by_ref().take(wanted).map(cell));
            }
        }
        cells.resize(count, 0);
        Ok(cells)
    }
}
