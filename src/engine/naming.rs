//! Keeps the roster of instances' names up to date. No script can see it.

use ustr::UstrSet;

use super::instances::InstanceState;
use super::world::World;
use crate::base::Name;
use crate::gml::{Catalog, InstanceSlot, Scope};
use crate::project::Project;
use crate::trace::{Placing, Roster};

pub fn first_roster(project: &Project) -> Roster {
    let placed = project.rooms.iter().flat_map(|room| &room.instances);
    Roster::new(
        project.objects.iter().map(|object| object.name).collect(),
        placed.map(|placed| Placing { id: placed.id, object: placed.object, name: placed.name }),
    )
}

/// The built-in variables that belong to no instance, such as `room`. One that the code also spells after `global.` is
/// left out: that is a variable of the game's own, and a record does not say which of the two it is about.
pub fn builtin_globals(project: &Project, catalog: &Catalog) -> UstrSet {
    let globals = catalog.variables.iter().filter(|variable| variable.scope == Scope::Global);
    let mut names: UstrSet = globals.map(|variable| variable.name).collect();
    for rest in project.sources.iter().flat_map(|source| source.text().split("global.").skip(1)) {
        let word = rest.split(|character: char| !character.is_alphanumeric() && character != '_').next();
        if let Some(name) = word.and_then(Name::from_existing) {
            names.remove(&name);
        }
    }
    names
}

impl World {
    /// For an instance that has just come into the room, or changed its object.
    pub fn note_arrival(&mut self, slot: InstanceSlot) {
        let instance = &self.instances[slot];
        let is_alone = self.instances.family(instance.object()).members.len() == 1;
        self.roster.arrive(instance.id, self.objects.lineage(instance.object()), is_alone);
    }

    pub fn settle_names(&mut self) {
        let instances = &self.instances;
        self.roster.settle(|object| {
            let members = instances.family(object).members.iter().map(|&slot| &instances[slot]);
            members.filter(|instance| instance.state() != InstanceState::Destroyed).map(|instance| instance.id)
        });
        if self.roster.is_too_long() {
            let stored = self.rooms.stored_slots();
            self.roster.shorten(instances.master().iter().copied().chain(stored).map(|slot| instances[slot].id));
        }
    }
}
