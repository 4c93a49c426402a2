//! Where systems are in a room, and what becomes of them when it is left.

use ecow::EcoString;

use super::nursery::tend;
use super::{Particles, System, SystemId};
use crate::engine::Vm;
use crate::engine::cost::SCANNED_PER_STEP;
use crate::engine::scenery::{Element, ElementKind, Layer, Layers};
use crate::engine::world::World;
use crate::gml::Result;
use crate::project::Transform;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Depth(f64),
    /// An element of a layer stands for it. The layer's name and depth find it a place in the next room.
    Layer {
        element: u32,
        name: EcoString,
        depth: f64,
    },
}

impl System {
    pub fn element(&self) -> Option<u32> {
        match self.place {
            Place::Depth(_) => None,
            Place::Layer { element, .. } => Some(element),
        }
    }

    /// Its own position, angle and colour, and those of its element.
    pub fn pose(&self, layers: &Layers) -> Transform {
        let element = self.element().and_then(|id| layers.element(id));
        let placed = element.map_or(Transform::at(0.0, 0.0), |(_, element)| element.transform);
        let (x, y) = self.position;
        Transform { x: placed.x + x, y: placed.y + y, angle: placed.angle + self.angle, ..placed }
    }
}

impl Particles {
    pub fn system_of_element(&self, element: u32) -> Option<SystemId> {
        self.systems().find(|(_, system)| system.element() == Some(element)).map(|(id, _)| id)
    }
}

impl Place {
    fn of(layer: &Layer, element: u32) -> Self {
        Self::Layer { element, name: layer.name.clone(), depth: layer.depth }
    }
}

impl World {
    /// Gives a layer an element for a system. A layer of another room than the running one lends only its depth.
    pub(super) fn place_on_layer(&mut self, layer: &Layer) -> Place {
        let is_in_this_room = self.scenery.room.layers.get(layer.id).is_some();
        let element = Element::new(ElementKind::Particles, None, Transform::at(0.0, 0.0));
        let element = is_in_this_room.then(|| self.scenery.add_element(layer.id, element)).flatten();
        element.map_or(Place::Depth(layer.depth), |element| Place::of(layer, element))
    }

    pub(super) fn move_system(&mut self, id: SystemId, place: Place) {
        let Some(system) = self.particles.system_mut(id) else { return };
        if let Some(element) = system.element() {
            self.scenery.room.layers.take_element(element);
        }
        system.place = place;
    }

    pub(super) fn destroy_system(&mut self, id: SystemId) {
        self.move_system(id, Place::Depth(0.0));
        if let Some(system) = self.particles.systems.get_mut(id.0 as usize).and_then(Option::take) {
            self.particles.population -= system.count();
        }
    }
}

/// A new system, with the emitters of an asset if one is given.
pub(super) fn start_system(vm: &mut Vm, mut system: System, asset: Option<u32>) -> Result<SystemId> {
    let template = asset.and_then(|asset| vm.host.particles.template(asset)).cloned();
    if let Some(template) = &template {
        system.template = asset;
        system.name = template.name;
        system.draws_newest_first = template.draws_newest_first;
        system.global_space = template.global_space;
    }
    vm.heap.charge(size_of::<System>() + template.as_ref().map_or(0, |template| template.bytes()));
    vm.spend(vm.host.particles.systems.len() / SCANNED_PER_STEP)?;
    let id = vm.host.particles.add_system(system);
    if let Some(template) = template {
        tend(vm, id, |system, nursery| system.fill_from(&template, nursery))?;
    }
    Ok(id)
}

/// Once the new room has its layers, and before it has instances.
pub fn enter_room(vm: &mut Vm) -> Result<()> {
    let mut placed = Vec::new();
    let mut abandoned = Vec::new();
    for layer in vm.host.scenery.room.layers.iter() {
        for (&id, element) in layer.elements().iter().filter(|(_, element)| element.kind == ElementKind::Particles) {
            match element.particle_asset {
                Some(asset) => placed.push((Place::of(layer, id), asset)),
                None => abandoned.push(id),
            }
        }
    }
    // A persistent room still has the elements of the systems that code made on the last visit.
    for element in abandoned {
        vm.host.scenery.room.layers.take_element(element);
    }
    for index in 0..vm.host.particles.systems.len() as u32 {
        carry_over(vm.host, SystemId(index));
    }
    for (place, asset) in placed {
        start_system(vm, System::new(place, false), Some(asset))?;
    }
    Ok(())
}

/// A persistent system goes to the layer of the same name, which is created if there is none.
fn carry_over(world: &mut World, id: SystemId) {
    let Some(system) = world.particles.system_mut(id) else { return };
    // Its element was left behind, or belongs to a room that is starting afresh.
    let place = std::mem::replace(&mut system.place, Place::Depth(0.0));
    if !system.persistent {
        return world.destroy_system(id);
    }
    let place = match place {
        Place::Depth(_) => place,
        Place::Layer { name, depth, .. } => {
            if world.scenery.room.layers.named(&name).is_none() {
                world.scenery.create_layer(depth, Some(&name));
            }
            let layer = world.scenery.room.layers.named(&name).map(Layer::without_elements);
            layer.map_or(Place::Depth(depth), |layer| world.place_on_layer(&layer))
        }
    };
    world.move_system(id, place);
}
