//! Paths, following them, and planning a way around obstacles.

mod follow;
mod grid;
mod track;

use std::sync::Arc;

pub use follow::{PathEnd, PathRun};
pub use grid::PlanningGrid;
pub use track::Track;

use crate::base::Footprint;
use crate::project::Project;

#[derive(Clone, Debug)]
pub struct Navigation {
    /// By index; none once deleted.
    pub paths: Arc<Vec<Option<Arc<Track>>>>,
    pub grids: Vec<Option<PlanningGrid>>,
    pub steering: Steering,
}

/// What `mp_potential_settings` sets. Angles are in degrees.
#[derive(Clone, Copy, Debug)]
pub struct Steering {
    pub most_turn: f64,
    pub turn_step: f64,
    pub steps_ahead: f64,
    pub turns_on_spot: bool,
}

impl Navigation {
    pub fn new(project: &Project) -> Self {
        Self {
            paths: Arc::new(project.paths.iter().map(|path| Some(Arc::new(Track::new(path.clone())))).collect()),
            grids: Vec::new(),
            steering: Steering { most_turn: 30.0, turn_step: 10.0, steps_ahead: 3.0, turns_on_spot: true },
        }
    }

    /// The memory that scripts have made it hold.
    pub fn bytes(&self) -> usize {
        self.bytes_beyond(None)
    }

    pub fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let older_cells = |index: usize| Some(&older?.grids.get(index)?.as_ref()?.blocked);
        let grids = self
            .grids
            .iter()
            .enumerate()
            .filter_map(|(index, grid)| Some(grid.as_ref()?.blocked.bytes_beyond(older_cells(index))));
        let shared = older.is_some_and(|older| Arc::ptr_eq(&older.paths, &self.paths));
        let paths = self
            .paths
            .iter()
            .flatten()
            .filter(|_| !shared)
            .map(|track| size_of::<Track>() + 3 * size_of_val(&track.path().points[..]));
        grids.chain(paths).sum::<usize>() + size_of_val(&self.grids[..])
    }

    pub fn track(&self, index: u32) -> Option<&Track> {
        self.paths.get(index as usize)?.as_deref()
    }

    pub fn track_mut(&mut self, index: u32) -> Option<&mut Track> {
        Arc::make_mut(&mut self.paths).get_mut(index as usize)?.as_mut().map(Arc::make_mut)
    }
}
