//! A hash of everything that a script could observe.
//!
//! Each part is taken apart with no `..`, so a new field does not compile until it is hashed or left out by name.
//! A `Value` is never hashed here: its cell index depends on when the collector ran. `Host::mark` shows each one to the
//! heap's digest instead.

use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use ustr::UstrMap;

use super::game::Game;
use super::world::{Scores, World};
use crate::base::digest_hasher;
use crate::gml::{Host, Marker, Value};
use crate::project::Sprite;

impl Game {
    pub(super) fn state_digest(&self) -> u64 {
        let mut hasher = digest_hasher();
        self.digest_of_variables().hash(&mut hasher);
        self.library.digest().hash(&mut hasher);
        self.world.digest(&mut hasher);
        hasher.finish()
    }

    pub(super) fn digest_of_variables(&self) -> u64 {
        let roots = |marker: &mut Marker<'_>| {
            self.world.mark(marker);
            self.library.mark(marker);
        };
        let mut hasher = digest_hasher();
        self.heap.digest(roots).hash(&mut hasher);
        self.library.hash_structure_sizes(&mut hasher);
        self.world.instances.digest(&mut hasher);
        let Scores { score, lives, health, .. } = self.world.scores;
        hash_reals(&[score, lives, health], &mut hasher);
        hasher.finish()
    }
}

impl World {
    fn digest(&self, hasher: &mut impl Hasher) {
        let World {
            // Fixed when the game is built.
            project: _,
            objects: _,
            assets: _,
            code: _,
            rules: _,
            // A cache of the instances' boxes.
            spatial_index: _,
            // Reset as each frame begins, and partly filled only by a traced one.
            running: _,
            // Names for people, which no script sees.
            roster: _,
            // Empty lists.
            scratch: _,
            instances,
            rooms,
            scenery,
            sequences,
            canvas,
            particles,
            sprites,
            object_settings,
            changed_tags,
            timelines,
            time_sources,
            audio,
            messages,
            navigation,
            controls,
            clock,
            scores,
            saved_games,
            next_id,
            back_draw_rank,
        } = self;
        // `digest_of_variables` has the instances of the running room.
        rooms.digest(instances, hasher);
        scenery.digest(hasher);
        sequences.digest(hasher);
        canvas.digest(hasher);
        particles.digest(hasher);
        sprites.digest(hasher, hash_sprite);
        object_settings.digest(hasher, hash_plain_data);
        hash_tags(changed_tags, hasher);
        hash_slots(timelines, hasher, |timeline, hasher| timeline.digest(hasher));
        time_sources.digest(hasher);
        hash_plain_data(audio, hasher);
        messages.digest(hasher);
        navigation.digest(hasher);
        saved_games.digest(hasher);
        hash_plain_data(&(controls, clock, scores), hasher);
        (next_id, back_draw_rank).hash(hasher);
    }
}

/// For a type whose floats keep it from deriving `Hash`: a derived `Debug` cannot miss a field either.
/// It must hold no `Value`, cache or hash map.
pub fn hash_plain_data(data: &impl Debug, hasher: &mut impl Hasher) {
    format!("{data:?}").hash(hasher);
}

/// As scripts see them, with every NaN alike.
pub fn hash_reals(reals: &[f64], hasher: &mut impl Hasher) {
    for &real in reals {
        Value::real(real).hash(hasher);
    }
}

/// A list by index, with gaps where an item was deleted.
pub fn hash_slots<T, H: Hasher>(slots: &[Option<T>], hasher: &mut H, hash_item: impl Fn(&T, &mut H)) {
    slots.len().hash(hasher);
    for slot in slots {
        slot.is_some().hash(hasher);
        if let Some(item) = slot {
            hash_item(item, hasher);
        }
    }
}

pub fn hash_sprite(sprite: &Sprite, hasher: &mut impl Hasher) {
    hash_plain_data(&sprite.without_caches(), hasher);
}

fn hash_tags(tags: &UstrMap<Vec<String>>, hasher: &mut impl Hasher) {
    let mut by_asset: Vec<_> = tags.iter().map(|(asset, tags)| (asset.as_str(), tags)).collect();
    by_asset.sort_unstable();
    by_asset.hash(hasher);
}
