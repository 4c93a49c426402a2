//! Counting instances, and finding the resources whose handles code has lost.

use rustc_hash::FxHashSet;

use super::audio::EmitterId;
use super::game::Game;
use super::instances::InstanceState;
use super::particles::SystemId;
use super::scenery::VIEWS;
use super::time_sources::GAME_SOURCE;
use super::world::World;
use crate::gml::{Host, InstanceSlot, Value};
use crate::project::{ImageId, ParticleTypeId, Sprite};
use crate::trace::{Census, CountedInstance, Custody, Event, Look, Rect, RefKind, Resource};

const BYTES_PER_PIXEL: usize = 4;

type HeldHandles = FxHashSet<(RefKind, i32)>;

impl Game {
    pub(super) fn take_census(&self, resources: &[Resource]) -> Census {
        let world = &self.world;
        let areas = world.shown_areas();
        let slots = world.instances.master().iter().copied();
        let living = slots.filter(|&slot| world.instances[slot].state() != InstanceState::Destroyed);
        // Walking the heap is the costly part, and is not needed while all that was made has been freed.
        let mut held = None;
        let mut custody_of = |resource: &Resource| match self.size_of(*resource) {
            None => Custody::Freed,
            Some(_) if world.is_kept(*resource, held.get_or_insert_with(|| self.held_handles())) => Custody::Held,
            Some(bytes) => Custody::Lost { bytes },
        };
        Census {
            instances: living.map(|slot| world.count_instance(slot, &areas)).collect(),
            custody: resources.iter().map(&mut custody_of).collect(),
            frames_per_second: 1.0 / world.clock.frame_seconds(),
        }
    }

    /// None if it does not exist.
    fn size_of(&self, Resource { kind, number, system }: Resource) -> Option<usize> {
        let world = &self.world;
        let small = |exists: bool| exists.then_some(0);
        let image_bytes =
            |image: &Sprite| image.width as usize * image.height as usize * image.frames.len().max(1) * BYTES_PER_PIXEL;
        match kind {
            RefKind::Surface => {
                let (width, height) = world.canvas.surface_size(number)?;
                Some(((width * height) as usize).saturating_mul(BYTES_PER_PIXEL))
            }
            RefKind::Sprite => world.sprites.get(number).map(image_bytes),
            RefKind::Background => world.scenery.backgrounds.get(number).map(image_bytes),
            RefKind::Font => small(world.canvas.has_font(number as i32)),
            RefKind::Camera => small(world.scenery.camera(number as i32).is_some()),
            RefKind::Path => small(world.navigation.track(number).is_some()),
            // GameMaker keeps four bytes for each cell.
            RefKind::PlanningGrid => Some(world.navigation.grids.get(number as usize)?.as_ref()?.blocked.len() * 4),
            RefKind::TimeSource => small(world.time_sources.get(number).is_some()),
            RefKind::AudioEmitter => small(world.audio.has_emitter(EmitterId(number))),
            RefKind::ParticleSystem => small(world.particles.system(SystemId(number)).is_some()),
            RefKind::ParticleType => small(world.particles.particle_type(ParticleTypeId(number)).is_some()),
            RefKind::ParticleEmitter => small(world.particles.system(SystemId(system?))?.has_emitter(number as usize)),
            _ => self.library.size_of(kind, number),
        }
    }

    /// What a lost structure holds counts as held, so only the outermost one of a nest is lost.
    fn held_handles(&self) -> HeldHandles {
        let mut held = HeldHandles::default();
        self.heap.visit(&mut |value: Value| held.extend(value.as_reference()), |marker| {
            self.library.mark(marker);
            self.world.mark(marker);
        });
        self.world.add_handles_in_use(&mut held);
        held
    }
}

impl World {
    fn is_kept(&self, Resource { kind, number, system }: Resource, held: &HeldHandles) -> bool {
        let goes_with_parent = match (kind, system) {
            // The leak is that of the system.
            (_, Some(system)) => !held.contains(&(RefKind::ParticleSystem, system as i32)),
            (RefKind::TimeSource, _) => self.time_sources.get(number).is_some_and(|source| source.parent > GAME_SOURCE),
            _ => false,
        };
        goes_with_parent || held.contains(&(kind, number as i32))
    }

    /// The handles that code can get back from the engine, as from `sprite_index` or `view_camera`.
    fn add_handles_in_use(&self, held: &mut HeldHandles) {
        for slot in self.instances.master().iter().copied().chain(self.rooms.stored_slots()) {
            let instance = &self.instances[slot];
            let sprites = [instance.shape().sprite, instance.shape().mask];
            held.extend(sprites.into_iter().flatten().map(|sprite| (RefKind::Sprite, sprite.0 as i32)));
            held.extend(instance.path_run().index.map(|path| (RefKind::Path, path as i32)));
        }
        for port in &self.scenery.room.views.ports {
            held.extend([(RefKind::Camera, port.camera), (RefKind::Surface, port.surface)]);
        }
        let elements = self.scenery.room.layers.iter().flat_map(|layer| layer.elements().values());
        held.extend(elements.filter_map(|element| element.image).map(|image| match image {
            ImageId::Sprite(sprite) => (RefKind::Sprite, sprite.0 as i32),
            ImageId::Background(index) => (RefKind::Background, index as i32),
        }));
    }

    /// The room, then its views: an endless runner's camera leaves the room behind.
    fn shown_areas(&self) -> Vec<Rect> {
        let room = Rect::sized(0.0, 0.0, self.rooms.current.width, self.rooms.current.height);
        std::iter::once(room).chain((0..VIEWS).filter_map(|view| self.view_area(view))).collect()
    }

    fn count_instance(&self, slot: InstanceSlot, areas: &[Rect]) -> CountedInstance {
        let instance = &self.instances[slot];
        let distance_of = |bounds: Rect| {
            let gaps = areas.iter().map(|&area| bounds.gap(area)).map(|(across, down)| across.max(down));
            gaps.fold(f64::INFINITY, f64::min).max(0.0)
        };
        let has_draw_code = [Event::Draw, Event::DrawBegin, Event::DrawEnd, Event::DrawGui]
            .into_iter()
            .any(|event| self.objects.handler(instance.object(), event).is_some());
        let look = if instance.image_alpha <= 0.0 {
            Look::Faded
        } else if instance.visible && (instance.shape().sprite.is_some() || has_draw_code) {
            Look::Drawn
        } else {
            Look::Undrawn
        };
        CountedInstance {
            id: instance.id,
            object: instance.object(),
            position: instance.position(),
            start: (instance.xstart, instance.ystart),
            distance_outside: distance_of(self.bbox(slot)),
            started_outside: distance_of(Rect::sized(instance.xstart, instance.ystart, 0.0, 0.0)) > 0.0,
            look,
            is_persistent: instance.persistent,
        }
    }
}
