//! Particle systems, and the effects that are made of them.
//!
//! Scripts can only count particles, but making one takes numbers from the game's generator. So they are part of the
//! state, and live whether or not a frame is painted.

mod builtins;
mod chance;
mod effects;
mod nursery;
mod particle;
mod places;
mod system;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub use builtins::declare;
pub use particle::Particle;
pub use places::{Place, enter_room};
pub use system::{System, update_all};

use super::digest::{hash_plain_data, hash_slots};
use crate::base::allocation;
use crate::base::{Footprint, Name};
use crate::gml::library::Generator;
use crate::profile::Rng;
use crate::project::{EmitterSettings, ParticleAsset, ParticleType, ParticleTypeId, Project};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SystemId(pub u32);

#[derive(Clone, Debug)]
pub struct Particles {
    /// A new one takes the first gap.
    systems: Vec<Option<Arc<System>>>,
    types: Types,
    /// The project's assets, then those from `particle_add`.
    templates: Arc<Vec<Option<Arc<Template>>>>,
    /// The types that effects have used so far.
    effect_types: BTreeMap<effects::Layering, ParticleTypeId>,
    /// How many particles all the systems hold.
    population: usize,
    /// For the numbers that a runtime does not take from the game's generator.
    own_generator: Generator,
}

/// An id is never used twice.
#[derive(Clone, Debug, Default)]
struct Types {
    by_id: Arc<BTreeMap<ParticleTypeId, ParticleType>>,
    next_id: u32,
}

/// A particle system asset, whose types have their ids.
#[derive(Clone, Debug, Default)]
struct Template {
    name: Name,
    origin: (f64, f64),
    draws_newest_first: bool,
    global_space: bool,
    /// In the editor's order, front first.
    emitters: Vec<EmitterSettings>,
    /// They are destroyed with it.
    owned_types: Vec<ParticleTypeId>,
}

impl Types {
    fn add(&mut self, particle_type: ParticleType) -> ParticleTypeId {
        let id = ParticleTypeId(self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        Arc::make_mut(&mut self.by_id).insert(id, particle_type);
        id
    }

    fn get(&self, id: ParticleTypeId) -> Option<&ParticleType> {
        self.by_id.get(&id)
    }

    fn get_mut(&mut self, id: ParticleTypeId) -> Option<&mut ParticleType> {
        Arc::make_mut(&mut self.by_id).get_mut(&id)
    }
}

impl Template {
    fn of(asset: &ParticleAsset, types: &mut Types) -> Self {
        let first = types.next_id;
        let renumbered = |id: Option<ParticleTypeId>| id.map(|ParticleTypeId(index)| ParticleTypeId(first + index));
        let mut emitters = asset.emitters.clone();
        for (settings, particle_type) in &mut emitters {
            particle_type.each_step.particle_type = renumbered(particle_type.each_step.particle_type);
            particle_type.on_death.particle_type = renumbered(particle_type.on_death.particle_type);
            settings.particle_type = Some(types.add(*particle_type));
        }
        Self {
            name: asset.name,
            origin: asset.origin,
            draws_newest_first: asset.draws_newest_first,
            emitters: emitters.into_iter().map(|(settings, _)| settings).collect(),
            ..Self::default()
        }
    }

    fn bytes(&self) -> usize {
        allocation::shared::<Self>() + allocation::list::<EmitterSettings>(self.emitters.len())
    }
}

impl Particles {
    pub fn new(project: &Project) -> Self {
        let mut types = Types::default();
        let templates = project.particle_assets.iter().map(|asset| Some(Arc::new(Template::of(asset, &mut types))));
        Self {
            systems: Vec::new(),
            templates: Arc::new(templates.collect()),
            types,
            effect_types: BTreeMap::new(),
            population: 0,
            own_generator: Generator::new(Rng::Seed16, 0),
        }
    }

    pub fn system(&self, id: SystemId) -> Option<&System> {
        self.systems.get(id.0 as usize)?.as_deref()
    }

    fn system_mut(&mut self, id: SystemId) -> Option<&mut System> {
        self.systems.get_mut(id.0 as usize)?.as_mut().map(Arc::make_mut)
    }

    pub fn systems(&self) -> impl Iterator<Item = (SystemId, &System)> {
        self.systems.iter().zip(0..).filter_map(|(system, id)| Some((SystemId(id), system.as_deref()?)))
    }

    pub fn particle_type(&self, id: ParticleTypeId) -> Option<&ParticleType> {
        self.types.get(id)
    }

    fn template(&self, index: u32) -> Option<&Arc<Template>> {
        self.templates.get(index as usize)?.as_ref()
    }

    fn add_system(&mut self, system: System) -> SystemId {
        let index = self.systems.iter().position(Option::is_none).unwrap_or_else(|| {
            self.systems.push(None);
            self.systems.len() - 1
        });
        self.systems[index] = Some(Arc::new(system));
        SystemId(index as u32)
    }

    fn remove_particles(&mut self, id: SystemId, goes: impl Fn(&Particle) -> bool) {
        let Some(system) = self.system_mut(id) else { return };
        let before = system.count();
        for emitter in &mut system.emitters {
            emitter.particles.retain(|particle| !goes(particle));
            emitter.particles.shrink_to_fit();
        }
        self.population -= before - system.count();
    }

    /// Its particles go with it.
    fn remove_type(&mut self, id: ParticleTypeId) {
        Arc::make_mut(&mut self.types.by_id).remove(&id);
        for index in 0..self.systems.len() as u32 {
            self.remove_particles(SystemId(index), |particle| particle.particle_type == id);
        }
    }

    pub fn digest<H: Hasher>(&self, hasher: &mut H) {
        let Self { systems, types, templates, effect_types, population, own_generator } = self;
        hash_slots(systems, hasher, |system, hasher| system.digest(hasher));
        hash_plain_data(&(types, templates, effect_types), hasher);
        (population, own_generator).hash(hasher);
    }
}

impl Footprint for Particles {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let mut bytes = size_of_val(&self.systems[..]);
        for (id, system) in self.systems() {
            let is_shared = older.and_then(|older| older.system(id)).is_some_and(|older| std::ptr::eq(older, system));
            bytes += if is_shared { 0 } else { system.bytes() };
        }
        if !older.is_some_and(|older| Arc::ptr_eq(&older.types.by_id, &self.types.by_id)) {
            // A tree's nodes are about half full.
            bytes += 2 * self.types.by_id.len() * size_of::<ParticleType>();
        }
        if !older.is_some_and(|older| Arc::ptr_eq(&older.templates, &self.templates)) {
            bytes += size_of_val(&self.templates[..]);
            bytes += self.templates.iter().flatten().map(|template| template.bytes()).sum::<usize>();
        }
        bytes
    }
}
