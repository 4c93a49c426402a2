//! The model of a game, and one loader per format.

mod archive;
mod folder;
mod gmx;
mod godot;
mod json;
mod loading;
mod model;
mod overlay;
mod patch;
mod scene;
mod scene_lines;
mod search;
#[cfg(test)]
mod tests;
mod text;
mod text_file;
mod yyp;

use std::fs;
use std::path::{self, PathBuf};
use std::sync::Arc;

pub use archive::{ARCHIVE_EXTENSIONS, split_at_archive};
pub use folder::Folder;
pub use godot::{GODOT_SETTINGS_FILE, GodotProject, PathRefusal, path_in_project};
pub use json::parse as parse_json;
pub use model::*;
pub use overlay::{Change, CodeEdit, InstanceMove, Overlay};
pub use patch::{LineChange, Obstacle, PATCH_EXTENSION, Patch, PatchEntry, hunks};
pub use scene::*;
pub use text::{Decoded, merge_conflict, read_text};
pub use text_file::TextFile;

use crate::base::{Diagnostic, Limits};
use archive::Archive;
use loading::OpenedProject;

/// Opens a scene, a project file, or a folder or an archive that holds a project. A path may lead into an archive.
/// `progress` hears how many resources are read, of how many.
pub fn open(path: &path::Path, limits: &Limits, progress: &mut dyn FnMut(usize, usize)) -> Result<Project, Diagnostic> {
    let opened = if let Some((file, inside)) = split_at_archive(path) {
        let archive = Arc::new(Archive::open(file)?);
        let member = search::project_in_archive(&archive, inside, file)?;
        OpenedProject::in_archive(archive, &member, file.join(&member), limits)?
    } else if path.is_dir() {
        OpenedProject::on_disk(search::project_in_folder(path)?, limits)?
    } else if search::is_project_file(path) {
        OpenedProject::on_disk(path.to_owned(), limits)?
    } else if has_ending(path, ".json") {
        return open_scene(path.to_owned(), limits);
    } else {
        fs::metadata(path).map_err(|error| folder::cannot_read(path, &error))?;
        let help = "open a scene (.json), a script (.gd), a project (.yyp, .project.gmx), or a project's folder or \
            archive (.yyz, .gmz, .yymps, .zip)";
        return Err(Diagnostic::error("tickscope cannot open this kind of file")
            .in_file(path)
            .with_help(help.to_owned()));
    };
    if has_ending(&opened.file, ".yyp") { yyp::load(&opened, progress) } else { gmx::load(&opened, progress) }
}

fn open_scene(file: PathBuf, limits: &Limits) -> Result<Project, Diagnostic> {
    let Decoded { text, warning } = Decoded::read(&file, limits)?;
    let mut project = Scene::parse(&text, &file)?.to_project()?;
    scene_lines::place(&mut project.sources, &text);
    project.warnings.extend(warning);
    Ok(Project { files_read: vec![file], ..project })
}

fn has_ending(path: &path::Path, ending: &str) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().ends_with(ending))
}
