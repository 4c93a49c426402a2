//! What the engine draws by itself: layers, and the sprites of instances that have no Draw event.

use super::brush::Brush;
use super::images::{ImageSource, placement, tints};
use crate::engine::instances::Instance;
use crate::engine::particles::{Place, SystemId};
use crate::engine::scenery::{DrawOrder, Element, ElementKind, Layer};
use crate::engine::world::World;
use crate::gml::InstanceSlot;
use crate::profile::Dialect;
use crate::project::Transform;
use crate::trace::{Affine, Author, Rect, Shape, Sheet, Tint};

#[derive(Clone, Copy, Debug)]
pub enum DrawTask {
    /// Its begin script, then its elements.
    BeginLayer(u32),
    /// Those on a layer. They run code, so the frame draws them.
    Sequences(u32),
    EndLayer(u32),
    Sprite(InstanceSlot),
    /// A system that is on no layer.
    Particles(SystemId),
}

/// The tasks of one Draw pass, which take their turns between the instances' events.
#[derive(Default)]
pub struct DrawQueue {
    /// The next is last.
    tasks: Vec<(DrawOrder, DrawTask)>,
    /// Its tasks change nothing of the game, so it is empty in a frame that is not painted.
    pub is_only_for_stage: bool,
}

fn layer_tasks(world: &World) -> Vec<(DrawOrder, DrawTask)> {
    let tasks_of = |layer: &Layer| {
        let (begin, end) = world.draw_span(layer);
        let sequences = world.sequences.is_any_playing().then_some((begin, DrawTask::Sequences(layer.id)));
        [Some((begin, DrawTask::BeginLayer(layer.id))), sequences, Some((end, DrawTask::EndLayer(layer.id)))]
    };
    world.scenery.room.layers.iter().filter(|layer| layer.visible).flat_map(tasks_of).flatten().collect()
}

impl DrawQueue {
    /// `by_default` says which instances' sprites to draw.
    pub fn new(world: &World, by_default: impl Fn(&Instance) -> bool) -> Self {
        let mut tasks = layer_tasks(world);
        for &slot in world.instances.master() {
            let instance = &world.instances[slot];
            if instance.shape().sprite.is_some() && by_default(instance) {
                tasks.push((world.draw_order(instance), DrawTask::Sprite(slot)));
            }
        }
        for (id, system) in world.particles.systems() {
            if let Place::Depth(depth) = system.place {
                tasks.push((DrawOrder::at_depth(depth, i64::MAX), DrawTask::Particles(id)));
            }
        }
        Self::sorted(tasks)
    }

    pub fn of_layers(world: &World) -> Self {
        Self::sorted(layer_tasks(world))
    }

    fn sorted(mut tasks: Vec<(DrawOrder, DrawTask)>) -> Self {
        tasks.sort_by_key(|(order, _)| *order);
        tasks.reverse();
        Self { tasks, is_only_for_stage: false }
    }

    pub fn is_empty(&self) -> bool {
        self.tasks.is_empty()
    }

    /// The next task that comes before `limit`; with none, the next of all.
    pub fn next_before(&mut self, limit: Option<DrawOrder>) -> Option<DrawTask> {
        self.tasks.pop_if(|(order, _)| limit.is_none_or(|limit| *order < limit)).map(|(_, task)| task)
    }
}

impl Instance {
    pub(super) fn transform(&self) -> Transform {
        let pose = self.shape().pose;
        Transform {
            x: pose.x,
            y: pose.y,
            x_scale: pose.x_scale,
            y_scale: pose.y_scale,
            angle: pose.angle,
            blend: self.image_blend,
            alpha: self.image_alpha,
        }
    }
}

impl World {
    /// Whether it is visible, and so is its layer.
    pub fn is_shown(&self, instance: &Instance) -> bool {
        instance.visible
            && instance.layer.and_then(|id| self.scenery.room.layers.get(id)).is_none_or(|layer| layer.visible)
    }

    pub fn paint_task(&mut self, task: DrawTask) {
        self.paint(Author::default(), |world, brush| brush.task(world, task));
    }

    pub(super) fn paint_room_colour(&mut self) {
        self.paint(Author::default(), |world, brush| brush.room_colour(world));
    }

    /// The room as it would look if no instance had a Draw event.
    pub(super) fn sketch(&self) -> Sheet {
        let mut brush = Brush::plain(Sheet::default());
        let mut queue = DrawQueue::new(self, |_| true);
        brush.room_colour(self);
        while let Some(task) = queue.next_before(None) {
            brush.task(self, task);
            if let DrawTask::Sequences(layer) = task {
                brush.sequences(self, layer);
            }
        }
        brush.into_sheet()
    }
}

impl Brush {
    fn room_colour(&mut self, world: &World) {
        if world.scenery.room.shows_colour {
            self.clear(Tint::new(world.scenery.room.colour, 1.0));
        }
    }

    fn task(&mut self, world: &World, task: DrawTask) {
        match task {
            DrawTask::BeginLayer(id) => {
                let Some(layer) = world.scenery.room.layers.get(id) else { return };
                self.author = Author::default();
                for (&id, element) in layer.elements().iter().filter(|(_, element)| element.visible) {
                    if element.kind == ElementKind::Particles
                        && let Some(system) = world.particles.system_of_element(id)
                    {
                        self.automatic_particles(world, system);
                    }
                    self.element(world, layer, element);
                }
            }
            DrawTask::Sprite(slot) => {
                let instance = &world.instances[slot];
                if instance.is_active() && world.is_shown(instance) {
                    self.author = Author { instance: Some(instance.id), at: None };
                    self.own_sprite(world, instance);
                }
            }
            DrawTask::Particles(id) => {
                self.author = Author::default();
                self.automatic_particles(world, id);
            }
            DrawTask::Sequences(_) | DrawTask::EndLayer(_) => {}
        }
    }

    pub fn own_sprite(&mut self, world: &World, instance: &Instance) {
        let sprite = instance.shape().sprite.and_then(|sprite| world.sprites.get(sprite.0));
        self.sprite(sprite, instance.image_index, &instance.transform());
    }

    fn element(&mut self, world: &World, layer: &Layer, element: &Element) {
        let x = layer.x + element.transform.x;
        let y = layer.y + element.transform.y;
        let transform = Transform { x, y, ..element.transform };
        if let Some(map) = &element.tiles {
            self.tile_map(world, map, (x, y));
            return;
        }
        let Some(image) = element.image else {
            // A background with no image is a flat colour, except in Studio 1.4, where it is an unused slot.
            if element.kind == ElementKind::Background && world.project.dialect != Dialect::Studio1 {
                self.add(Affine::default(), Shape::Fill(Tint::new(transform.blend, transform.alpha)));
            }
            return;
        };
        let Some(source) = world.image(image).and_then(|image| ImageSource::frame(image, element.frame)) else {
            return;
        };
        match element.kind {
            ElementKind::Background => self.background(world, element, source, transform),
            ElementKind::Tile => {
                let part = Rect::sized(element.part.x, element.part.y, element.part.width, element.part.height);
                self.part(&source, part, placement(&transform), tints(&transform));
            }
            ElementKind::Sprite | ElementKind::Instance | ElementKind::TileMap => self.image(&source, &transform),
            ElementKind::Sequence | ElementKind::Particles => {}
        }
    }

    /// A background's corner is at the layer's position, whatever its sprite's origin.
    fn background(&mut self, world: &World, element: &Element, mut source: ImageSource, mut transform: Transform) {
        if element.stretch {
            let (room_width, room_height) = world.room_area().size();
            let (width, height) = source.size;
            transform.x_scale = room_width / width;
            transform.y_scale = room_height / height;
        }
        source.origin = (0.0, 0.0);
        self.tiled(&source, &transform, (element.tiled_x, element.tiled_y));
    }
}
