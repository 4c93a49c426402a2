//! The model of a game, and one loader per format.

mod folder;
mod json;
mod model;
mod scene;

use std::path::Path;

pub use folder::{Folder, read_text};
pub use json::parse as parse_json;
pub use model::*;
pub use scene::*;

use crate::base::{Diagnostic, Limits};

/// Opens a scene, a project file or a project's folder. `progress` hears how many resources are read, of how many.
pub fn open(path: &Path, limits: &Limits, progress: &mut dyn FnMut(usize, usize)) -> Result<Project, Diagnostic> {
    let project = Scene::read(path, limits)?.to_project()?;
    progress(1, 1);
    Ok(Project { files_read: vec![path.to_owned()], ..project })
}
