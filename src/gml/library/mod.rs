//! The built-ins that need no game.

mod arguments;
mod arrays;
mod buffers;
mod clock;
mod colours;
mod costs;
mod debug;
mod encoding;
mod files;
mod functions;
mod json;
mod maths;
mod memory;
mod pool;
mod records;
mod sorting;
mod strings;
mod structures;
mod types;
mod variables;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

pub use arguments::{flag, optional, reals, reserve_bytes};
pub use buffers::{buffer_bytes, paste_into_buffer};
pub use buffers::{buffer_number, load_into_buffer};
pub use buffers::{bytes_of_buffer, write_over_buffer};
pub use colours::{from_hsv as colour_from_hsv, merge as merge_colours};
pub use files::{is_absolute, load as load_file, save as save_file};
pub use maths::{Generator, direction_by};
pub use structures::{add_to_list, destroy_map, map_of};

use super::runtime::{Builtins, ErrorSkipping, Heap, Host, Marker, StructId, Value};
use crate::base::Footprint;
use crate::profile::{Dialect, Profile, Shuffles};
use crate::project::Project;
use crate::trace::{Handle, RefKind, Slot};

/// The state that these built-ins keep beside the heap.
#[derive(Clone)]
pub struct Library {
    pub random: Generator,
    /// For what a runner draws with no regard to the game's seed.
    unseeded_random: Generator,
    pub(super) rules: Profile,
    pub(super) dialect: Dialect,
    /// The end of every static chain, once a script has reached it.
    pub(super) root_statics: Option<StructId>,
    /// What `exception_unhandled_handler` has set.
    pub(super) unhandled_handler: Option<Value>,
    pub skipping: ErrorSkipping,
    structures: structures::Structures,
    buffers: pool::Pool<buffers::Buffer>,
    files: files::Files,
    clock: clock::Clock,
    matrices: maths::Matrices,
    collector: memory::CollectorState,
    reflection: variables::Reflection,
    clipboard: ecow::EcoString,
}

impl Library {
    /// The simulated disk starts with the project's included files.
    pub fn new(rules: Profile, seed: u32, project: Option<Arc<Project>>) -> Self {
        Self {
            random: Generator::new(rules.rng, seed),
            unseeded_random: Generator::new(rules.rng, !seed),
            rules,
            root_statics: None,
            unhandled_handler: None,
            skipping: ErrorSkipping::default(),
            dialect: project.as_ref().map_or(Dialect::Scene, |project| project.dialect),
            structures: structures::Structures::default(),
            buffers: pool::Pool::default(),
            files: files::Files::new(project),
            clock: clock::Clock::default(),
            matrices: maths::Matrices::default(),
            collector: memory::CollectorState::default(),
            reflection: variables::Reflection::default(),
            clipboard: ecow::EcoString::new(),
        }
    }

    /// Marks every value it holds, and counts its own memory.
    pub fn mark(&self, marker: &mut Marker<'_>) {
        self.structures.mark(marker);
        self.collector.mark(marker);
        marker.mark_all(self.root_statics);
        marker.mark_all(self.unhandled_handler);
        marker.count(self.bytes_beyond(None));
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        match self.rules.shuffles {
            Shuffles::Seeded => self.random.shuffle(items),
            Shuffles::Unseeded => self.unseeded_random.shuffle(items),
        }
    }

    /// What `matrix_set(matrix_world, ...)` last set, row by row.
    pub fn world_matrix(&self) -> [[f64; 4]; 4] {
        self.matrices.world()
    }

    /// A hash of the state that `mark` does not show.
    pub fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (&self.random, &self.unseeded_random, &self.buffers, &self.files, &self.clock, &self.clipboard)
            .hash(&mut hasher);
        self.world_matrix().map(|row| row.map(f64::to_bits)).hash(&mut hasher);
        hasher.finish()
    }

    /// With the values that `mark` shows, this tells one state of the `ds_*` structures from another.
    pub fn hash_structure_sizes(&self, hasher: &mut impl Hasher) {
        self.structures.hash_sizes(hasher);
    }

    /// Puts back the random numbers drawn since `earlier`, unless the seed has been set since.
    pub fn forget_draws_since(&mut self, earlier: &Library) {
        let seed = self.random.seed();
        let is_reseeded = seed != earlier.random.seed() || self.random == Generator::new(self.rules.rng, seed);
        if !is_reseeded {
            self.random.clone_from(&earlier.random);
        }
        self.unseeded_random.clone_from(&earlier.unseeded_random);
    }

    /// The bytes in a buffer or a `ds_*` structure, if it exists.
    pub fn size_of(&self, kind: RefKind, number: u32) -> Option<usize> {
        match kind {
            RefKind::Buffer => Some(self.buffers.get(self.buffers.find(number.into())?).size()),
            _ => self.structures.size_of(kind, number),
        }
    }

    /// What a `ds_*` structure holds, if it exists.
    pub fn cells<'a>(&'a self, heap: &'a Heap, handle: Handle) -> Option<Box<dyn Iterator<Item = (Slot, Value)> + 'a>> {
        self.structures.cells(heap, handle)
    }
}

impl Footprint for Library {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        self.structures.bytes_beyond(older.map(|older| &older.structures))
            + self.buffers.bytes_beyond(older.map(|older| &older.buffers))
            + self.files.bytes_beyond(older.map(|older| &older.files))
            + self.reflection.bytes_beyond(older.map(|older| &older.reflection))
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    types::declare(builtins);
    maths::declare(builtins);
    strings::declare(builtins);
    arrays::declare(builtins);
    variables::declare(builtins);
    functions::declare(builtins);
    memory::declare(builtins);
    structures::declare(builtins);
    json::declare(builtins);
    encoding::declare(builtins);
    buffers::declare(builtins);
    files::declare(builtins);
    clock::declare(builtins);
    colours::declare(builtins);
    debug::declare(builtins);
}
