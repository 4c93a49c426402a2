//! Finds the hero: the instance that the keys move.

use std::cmp::Reverse;

use super::run_state::RunState;
use super::trail::Controls;
use crate::engine::{Game, Sighting};
use crate::project::Project;
use crate::trace::{Key, Legend, ObjectId, SourceIndex};

/// Long enough for a character that starts slowly, or turns before it moves.
const TRIAL_FRAMES: u32 = 10;

/// So many of the most talked-of objects are taken for possible heroes.
const MOST_FALLBACKS: usize = 3;

pub struct Heroes {
    /// How often each object was seen to answer to keys, the most often first.
    votes: Vec<(ObjectId, u32)>,
    /// The objects with a sprite that code names most. In a game of the mouse alone, the hero is one of them.
    fallbacks: Vec<ObjectId>,
}

impl Heroes {
    pub fn new(project: &Project, index: &SourceIndex) -> Heroes {
        let mentions = |object: ObjectId| index.references.named(project.object(object).name).count();
        let objects = (0..project.objects.len() as u32).map(ObjectId);
        let mut fallbacks: Vec<ObjectId> = objects.filter(|&id| project.object(id).sprite.is_some()).collect();
        fallbacks.sort_by_cached_key(|&object| Reverse(mentions(object)));
        fallbacks.truncate(MOST_FALLBACKS);
        Heroes { votes: Vec::new(), fallbacks }
    }

    pub fn vote(&mut self, object: ObjectId) {
        match self.votes.iter_mut().find(|(known, _)| *known == object) {
            Some((_, votes)) => *votes += 1,
            None => self.votes.push((object, 1)),
        }
        self.votes.sort_by_key(|&(_, votes)| Reverse(votes));
    }

    pub fn find(&self, game: &Game) -> Option<Sighting> {
        self.votes.iter().find_map(|&(object, _)| game.sightings_of(object).next())
    }

    /// For where keys move nothing.
    pub fn find_fallback(&self, game: &Game) -> Option<Sighting> {
        let mut alone = self.fallbacks.iter().filter(|&&object| game.population(object) == 1);
        alone.find_map(|&object| game.sightings_of(object).next())
    }
}

/// Plays a few frames with `key` held and with none, and gives the object that first stands elsewhere for it.
/// `step` runs one frame, and says whether the game is still in its room.
pub fn steered_object(
    legend: &Legend,
    start: &RunState,
    key: Key,
    mut step: impl FnMut(&mut RunState, Controls) -> bool,
) -> Option<ObjectId> {
    let idle_controls = start.controls.released();
    let mut busy_controls = idle_controls;
    busy_controls.keys.insert(key);
    let mut idle = start.clone();
    let mut busy = start.clone();
    for _ in 0..TRIAL_FRAMES {
        if !step(&mut idle, idle_controls) || !step(&mut busy, busy_controls) {
            return None;
        }
        let pairs = idle.game.sightings().zip(busy.game.sightings());
        let moved = pairs.filter(|(left, right)| left.id == right.id && left.position != right.position);
        // Bullets and scenery come in crowds. A camera or a gun may follow at once, but has less code than the hero.
        let few = moved.map(|(left, _)| left.object).filter(|&object| idle.game.population(object) <= 2);
        if let Some(object) = few.max_by_key(|&object| code_size(legend, object)) {
            return Some(object);
        }
    }
    None
}

fn code_size(legend: &Legend, object: ObjectId) -> usize {
    let events = legend.lineage(object).flat_map(|owner| &legend.object(owner).events);
    events.map(|&(_, source)| legend.source(source).text().len()).sum()
}
