//! A room's layers, and the backgrounds, sprites, tiles and tile maps on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use ecow::{EcoString, eco_format};

use super::{Scenery, TileMap};
use crate::base::{Footprint, Name, PagedVec, allocation};
use crate::gml::Value;
use crate::project::{self, Area, ImageId, LayerContent, Room, Transform};

/// Studio 1.4 numbers the tiles placed in its editor from here, and scripts may use those numbers.
const FIRST_EDITOR_TILE: u32 = 10_000_000;

/// In the editor's order, then by age.
#[derive(Clone, Debug, Default)]
pub struct Layers(Vec<Layer>);

#[derive(Clone, Debug)]
pub struct Layer {
    pub id: u32,
    pub name: EcoString,
    pub depth: f64,
    /// Rises with each layer that is created or moved to a depth.
    pub(super) arrival: u32,
    pub visible: bool,
    pub x: f64,
    pub y: f64,
    pub hspeed: f64,
    pub vspeed: f64,
    /// What runs before and after it is drawn.
    pub scripts: [Value; 2],
    pub look: LayerLook,
    /// By id, which is also the order they are drawn in.
    pub(super) elements: Arc<BTreeMap<u32, Element>>,
    /// Whether it has ever held something that can be animated.
    pub(super) may_animate: bool,
}

/// What scripts have set, and the picture does not show.
#[derive(Clone, Debug)]
pub struct LayerLook {
    pub shader: Value,
    /// None until a script sets, clears or asks for it.
    pub filter: Option<Value>,
    pub is_filter_enabled: bool,
}

/// How an image of several frames plays.
pub(super) struct Animation {
    pub frames_per_step: f64,
    pub frame_count: f64,
    /// It has stretched frames or messages, which a sprite element follows in the Animation phase.
    pub is_timed: bool,
}

/// Numbered as the `layerelementtype_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementKind {
    Background = 1,
    Instance = 2,
    Sprite = 4,
    TileMap = 5,
    Particles = 6,
    Tile = 7,
    Sequence = 8,
}

#[derive(Clone, Debug)]
pub struct Element {
    pub kind: ElementKind,
    pub name: Name,
    pub image: Option<ImageId>,
    pub transform: Transform,
    pub visible: bool,
    pub frame: f64,
    pub speed: f64,
    pub tiled_x: bool,
    pub tiled_y: bool,
    pub stretch: bool,
    /// What a tile shows of its image.
    pub part: Area,
    pub tiles: Option<TileMap>,
    /// The sequence that it starts to play, at `frame` and `speed`. How far that has come is in `Sequences`.
    pub sequence: Option<u32>,
    /// The particle system asset that the room editor placed here.
    pub particle_asset: Option<u32>,
}

impl Element {
    pub fn new(kind: ElementKind, image: Option<ImageId>, transform: Transform) -> Self {
        Self {
            kind,
            name: Name::default(),
            image,
            transform,
            visible: true,
            frame: 0.0,
            speed: 1.0,
            tiled_x: false,
            tiled_y: false,
            stretch: false,
            part: Area::default(),
            tiles: None,
            sequence: None,
            particle_asset: None,
        }
    }

    pub fn tile(image: Option<ImageId>, part: Area, transform: Transform) -> Self {
        Self { part, ..Self::new(ElementKind::Tile, image, transform) }
    }

    pub fn tile_map(tiles: TileMap, transform: Transform) -> Self {
        Self { tiles: Some(tiles), ..Self::new(ElementKind::TileMap, None, transform) }
    }

    pub fn sequence(sequence: u32, transform: Transform) -> Self {
        Self { sequence: Some(sequence), ..Self::new(ElementKind::Sequence, None, transform) }
    }

    fn placed_sequence(placed: &project::PlacedSequence) -> Self {
        let element = Self::sequence(placed.sequence, placed.transform);
        Self { name: placed.name, frame: placed.head, speed: placed.speed_scale, ..element }
    }

    fn backdrop(backdrop: &project::Backdrop) -> Self {
        let &project::Backdrop { image, blend, alpha, tiled_x, tiled_y, stretch, image_speed: speed, .. } = backdrop;
        let transform = Transform { blend, alpha, ..Transform::at(0.0, 0.0) };
        Self { tiled_x, tiled_y, stretch, speed, ..Self::new(ElementKind::Background, image, transform) }
    }

    fn sprite(placed: &project::PlacedSprite) -> Self {
        let element = Self::new(ElementKind::Sprite, Some(ImageId::Sprite(placed.sprite)), placed.transform);
        Self { name: placed.name, frame: placed.image_index, speed: placed.image_speed, ..element }
    }
}

impl Layer {
    fn new(id: u32, name: EcoString, depth: f64) -> Self {
        Self {
            id,
            name,
            depth,
            arrival: id,
            visible: true,
            x: 0.0,
            y: 0.0,
            hspeed: 0.0,
            vspeed: 0.0,
            scripts: [Value::real(-1.0); 2],
            look: LayerLook { shader: Value::real(-1.0), filter: None, is_filter_enabled: true },
            elements: Arc::default(),
            may_animate: false,
        }
    }

    fn of(definition: &project::Layer, id: u32, new_id: &mut impl FnMut() -> u32) -> Self {
        let &project::Layer { name, depth, visible, x, y, hspeed, vspeed, .. } = definition;
        let mut layer = Self { visible, x, y, hspeed, vspeed, ..Self::new(id, name.as_str().into(), depth) };
        match &definition.content {
            LayerContent::Instances => {}
            LayerContent::Background(backdrop) => layer.insert(new_id(), Element::backdrop(backdrop)),
            LayerContent::Tiles(map) => layer.insert(new_id(), Element::tile_map(map.into(), Transform::at(0.0, 0.0))),
            LayerContent::Assets { sprites, tiles, sequences, particles } => {
                for tile in tiles {
                    let keeps_id = tile.id >= FIRST_EDITOR_TILE && !layer.elements.contains_key(&tile.id);
                    let id = if keeps_id { tile.id } else { new_id() };
                    layer.insert(id, Element::tile(Some(tile.image), tile.part, tile.transform));
                }
                for sprite in sprites {
                    layer.insert(new_id(), Element::sprite(sprite));
                }
                for &project::PlacedParticles { name, asset, transform } in particles {
                    let element = Element::new(ElementKind::Particles, None, transform);
                    layer.insert(new_id(), Element { name, particle_asset: Some(asset), ..element });
                }
                for sequence in sequences {
                    layer.insert(new_id(), Element::placed_sequence(sequence));
                }
            }
        }
        layer
    }

    /// All that it holds of the heap's.
    pub(super) fn values(&self) -> [Value; 4] {
        [self.scripts[0], self.scripts[1], self.look.shader, self.look.filter.unwrap_or_default()]
    }

    /// A copy to hold while the layer is added to. With the elements, each addition would copy them all.
    pub fn without_elements(&self) -> Self {
        Self { elements: Arc::default(), ..self.clone() }
    }

    pub fn elements(&self) -> &BTreeMap<u32, Element> {
        &self.elements
    }

    pub fn elements_mut(&mut self) -> &mut BTreeMap<u32, Element> {
        Arc::make_mut(&mut self.elements)
    }

    pub fn insert(&mut self, id: u32, element: Element) {
        self.may_animate |= matches!(element.kind, ElementKind::Background | ElementKind::Sprite);
        self.elements_mut().insert(id, element);
    }

    /// The id of its first element of a kind.
    pub fn first(&self, kind: ElementKind) -> Option<u32> {
        self.elements.iter().find(|(_, element)| element.kind == kind).map(|(id, _)| *id)
    }
}

impl Layers {
    pub(super) fn of(room: &Room, first_id: u32, mut new_element_id: impl FnMut() -> u32) -> Self {
        Self(room.layers.iter().zip(first_id..).map(|(layer, id)| Layer::of(layer, id, &mut new_element_id)).collect())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Layer> {
        self.0.iter()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Ids rise along the list.
    fn index_of(&self, id: u32) -> Option<usize> {
        self.0.binary_search_by_key(&id, |layer| layer.id).ok()
    }

    pub fn get(&self, id: u32) -> Option<&Layer> {
        Some(&self.0[self.index_of(id)?])
    }

    pub fn get_mut(&mut self, id: u32) -> Option<&mut Layer> {
        self.index_of(id).map(|index| &mut self.0[index])
    }

    pub fn named(&self, name: &str) -> Option<&Layer> {
        self.iter().find(|layer| layer.name.eq_ignore_ascii_case(name))
    }

    pub fn remove(&mut self, id: u32) {
        self.0.retain(|layer| layer.id != id);
    }

    pub fn element(&self, id: u32) -> Option<(&Layer, &Element)> {
        self.iter().find_map(|layer| Some((layer, layer.elements.get(&id)?)))
    }

    fn layer_holding(&mut self, element: u32) -> Option<&mut Layer> {
        self.0.iter_mut().find(|layer| layer.elements.contains_key(&element))
    }

    pub fn element_mut(&mut self, id: u32) -> Option<&mut Element> {
        self.layer_holding(id)?.elements_mut().get_mut(&id)
    }

    pub fn take_element(&mut self, id: u32) -> Option<Element> {
        self.layer_holding(id)?.elements_mut().remove(&id)
    }

    /// The layer must exist.
    pub fn move_element(&mut self, id: u32, layer: u32) {
        if let Some(element) = self.take_element(id)
            && let Some(layer) = self.get_mut(layer)
        {
            layer.insert(id, element);
        }
    }

    /// `animation_of` gives none for an image that has one frame.
    pub(super) fn advance(&mut self, animation_of: impl Fn(ImageId) -> Option<Animation>) {
        let animation = |element: &Element| match element.kind {
            ElementKind::Tile => None,
            ElementKind::Sprite => animation_of(element.image?).filter(|animation| !animation.is_timed),
            _ => animation_of(element.image?),
        };
        for layer in &mut self.0 {
            layer.x += layer.hspeed;
            layer.y += layer.vspeed;
            // Looking first keeps a still layer's elements shared with earlier snapshots.
            let animates = layer.may_animate && layer.elements.values().any(|element| animation(element).is_some());
            if !animates {
                continue;
            }
            for element in layer.elements_mut().values_mut() {
                if let Some(Animation { frames_per_step, frame_count, .. }) = animation(element) {
                    element.frame = (element.frame + element.speed * frames_per_step).rem_euclid(frame_count);
                }
            }
        }
    }
}

impl Footprint for Layers {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let unshared_bytes = |layer: &Layer| {
            let older = older.and_then(|older| older.get(layer.id)).map(|older| &older.elements);
            if older.is_some_and(|older| Arc::ptr_eq(older, &layer.elements)) {
                return 0;
            }
            let older_cells = |id| Some(&*older?.get(id)?.tiles.as_ref()?.cells);
            let maps = layer.elements.iter().filter_map(|(id, element)| Some((id, element.tiles.as_ref()?)));
            let cells = maps
                .map(|(id, tiles)| tiles.cells.bytes_beyond(older_cells(id)) + allocation::shared::<PagedVec<u32>>());
            let elements = allocation::tree::<(u32, Element)>(layer.elements.len());
            allocation::shared::<BTreeMap<u32, Element>>() + elements + cells.sum::<usize>() + layer.name.len()
        };
        size_of_val(&self.0[..]) + self.iter().map(unshared_bytes).sum::<usize>()
    }
}

impl Scenery {
    pub fn create_layer(&mut self, depth: f64, name: Option<&str>) -> u32 {
        let id = self.new_layer_id();
        let name = name.map_or_else(|| eco_format!("_layer_{id:08x}"), EcoString::from);
        self.layers_mut().0.push(Layer::new(id, name, depth));
        id
    }

    /// It counts as the newest layer of that depth.
    pub(super) fn move_layer(&mut self, id: u32, depth: f64) {
        if self.layers().get(id).is_none_or(|layer| layer.depth == depth) {
            return;
        }
        let arrival = self.new_layer_id();
        if let Some(layer) = self.layers_mut().get_mut(id) {
            layer.depth = depth;
            layer.arrival = arrival;
        }
    }

    /// The new element's id, if there is such a layer.
    pub fn add_element(&mut self, layer: u32, element: Element) -> Option<u32> {
        let id = self.new_element_id();
        self.layers_mut().get_mut(layer)?.insert(id, element);
        Some(id)
    }
}
