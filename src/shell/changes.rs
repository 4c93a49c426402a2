//! What the window keeps of the changes tried on a project and of unsaved work, and what can be asked of it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::action::DialogRequest;
use super::editor::SaveLoss;
use super::state::WindowState;
use crate::debugger::PlayedRun;
use crate::playback::RunSource;
use crate::project::Patch;

#[derive(Clone, Debug, PartialEq)]
pub enum ChangeAction {
    Show,
    SaveAnyway(Box<HeldSave>),
    /// `then` is what was waiting for the run to be saved.
    SaveRun {
        run: Arc<PlayedRun>,
        file: PathBuf,
        then: DialogRequest,
    },
}

/// A save that waits for the user to agree to its loss.
#[derive(Clone, Debug, PartialEq)]
pub struct HeldSave {
    pub file: PathBuf,
    pub then: Option<DialogRequest>,
    pub loss: SaveLoss,
}

#[derive(Default)]
pub struct ChangeState {
    /// Of the overlay that the worker was last given.
    pub patch: Arc<Patch>,
    /// When the last key was typed, until the worker is given the code.
    pub typed_at: Option<Instant>,
    /// The `Document::reading` that `patch` was made for.
    pub reading: u64,
    /// As against by "Try the fix" alone.
    pub has_edited_by_hand: bool,
    /// As the worker last gave them.
    pub unsaved_runs: Vec<Arc<PlayedRun>>,
    /// Those of them that the window has since saved by itself.
    pub saved_runs: Vec<Arc<PlayedRun>>,
}

impl WindowState {
    /// A lesson's own fix is one of its steps, and one click away.
    pub fn has_edits_to_lose(&self) -> bool {
        let is_lesson =
            self.view.as_ref().is_some_and(|view| matches!(view.document.setup.origin, RunSource::Lesson(_)));
        self.edit_status().is_unsaved && (self.document.changes.has_edited_by_hand || !is_lesson)
    }

    /// The first that the user has played and not saved.
    pub fn run_to_lose(&self) -> Option<&Arc<PlayedRun>> {
        let ChangeState { unsaved_runs, saved_runs, .. } = &self.document.changes;
        unsaved_runs.iter().find(|run| !saved_runs.contains(run))
    }

    pub fn has_work_to_lose(&self) -> bool {
        self.has_edits_to_lose() || self.run_to_lose().is_some()
    }
}
