//! A project of which only the project file is read yet.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Entry;
use crate::base::{Diagnostic, Limits};
use crate::project::archive::Archive;
use crate::project::{Decoded, Folder};

pub struct OpenedProject {
    /// The project file, as messages name it.
    pub file: PathBuf,
    pub contents: Decoded,
    pub folder: Folder,
}

impl OpenedProject {
    pub fn on_disk(file: PathBuf, limits: &Limits) -> Result<Self, Diagnostic> {
        let contents = Decoded::read(&file, limits)?;
        let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
        let folder = Folder::new(parent.unwrap_or(Path::new(".")), *limits)?;
        Ok(Self { file, contents, folder })
    }

    pub fn in_archive(
        archive: Arc<Archive>,
        member: &Path,
        file: PathBuf,
        limits: &Limits,
    ) -> Result<Self, Diagnostic> {
        let contents = Decoded::of(&archive.read(member, &file, limits)?, &file);
        let folder = Folder::in_archive(archive, member.parent().unwrap_or(Path::new("")), *limits);
        Ok(Self { file, contents, folder })
    }

    pub fn game_name(&self) -> String {
        Entry::new(self.file.clone()).name.to_string()
    }
}
