//! The project's files with changes made to them, in memory only.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Obstacle, diff};
use crate::base::{Diagnostic, Name};
use crate::project::{Folder, Project, has_ending};

const BYTE_ORDER_MARK: &str = "\u{feff}";
/// What tickscope itself writes, and so may write again in a project's folder.
const OWN_ENDINGS: [&str; 3] = [".patch", ".tickscope", ".gif"];

pub struct PatchedFiles<'a> {
    pub project: &'a Project,
    folder: &'a Folder,
    /// By path from the project's folder, as the disk spells it.
    files: BTreeMap<PathBuf, PatchedFile>,
    /// By the change that is being made.
    written: Vec<PathBuf>,
}

/// `None` is no such file. The texts have their byte order marks.
#[derive(Clone)]
struct PatchedFile {
    old: Option<String>,
    new: Option<String>,
}

impl<'a> PatchedFiles<'a> {
    pub(super) fn new(project: &'a Project, folder: &'a Folder) -> Self {
        Self { project, folder, files: BTreeMap::new(), written: Vec::new() }
    }

    /// Returns the files that `change` wrote. If it fails, it has written none.
    pub(super) fn all_or_nothing(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<(), Obstacle>,
    ) -> Result<Vec<PathBuf>, Obstacle> {
        let before = self.files.clone();
        let result = change(self);
        let written = std::mem::take(&mut self.written);
        if result.is_err() {
            self.files = before;
        }
        result.map(|()| written)
    }

    pub(super) fn unified_diff(&self) -> String {
        self.files.iter().map(|(path, file)| diff::unified(path, file.old.as_deref(), file.new.as_deref())).collect()
    }

    /// The file that a resource was read from. One of another kind may have its name, so `usual_folder` comes first.
    pub fn resource_file(&self, name: Name, usual_folder: &str, ending: &str) -> Result<PathBuf, Obstacle> {
        let wanted = format!("{name}{ending}");
        let read = self.project.files_read.iter().filter_map(|file| file.strip_prefix(self.folder.root()).ok());
        let named = read.filter(|file| file.file_name().is_some_and(|found| found.eq_ignore_ascii_case(&wanted)));
        let found = named.min_by_key(|file| !file.starts_with(usual_folder));
        found.map(Path::to_owned).ok_or_else(|| Obstacle::Unreadable(wanted.into()))
    }

    /// Without its byte order mark.
    pub fn text(&mut self, file: &Path) -> Result<String, Obstacle> {
        self.text_if_any(file)?.ok_or_else(|| Obstacle::Unreadable(file.to_owned()))
    }

    pub fn text_if_any(&mut self, file: &Path) -> Result<Option<String>, Obstacle> {
        let (_, file) = self.open(file)?;
        Ok(file.new.as_deref().map(|text| text.trim_start_matches(BYTE_ORDER_MARK).to_owned()))
    }

    /// Before any change. Empty if there is no such file.
    pub(super) fn text_on_disk(&mut self, file: &Path) -> Result<String, Obstacle> {
        let (_, file) = self.open(file)?;
        Ok(file.old.as_deref().unwrap_or_default().trim_start_matches(BYTE_ORDER_MARK).to_owned())
    }

    /// The file keeps its byte order mark.
    pub fn write(&mut self, file: &Path, mut text: String) -> Result<(), Obstacle> {
        let (path, file) = self.open(file)?;
        match &file.old {
            Some(old) if old.starts_with(BYTE_ORDER_MARK) => text.insert_str(0, BYTE_ORDER_MARK),
            // A unified diff cannot make a file of no lines.
            None if text.is_empty() => text.push('\n'),
            _ => {}
        }
        file.new = Some(text);
        self.written.push(path);
        Ok(())
    }

    pub fn delete(&mut self, file: &Path) -> Result<(), Obstacle> {
        let (path, file) = self.open(file)?;
        file.new = None;
        self.written.push(path);
        Ok(())
    }

    fn open(&mut self, file: &Path) -> Result<(PathBuf, &mut PatchedFile), Obstacle> {
        let unreadable = || Obstacle::Unreadable(file.to_owned());
        let existing = self.folder.spelling_on_disk(file);
        let path = existing.clone().or_else(|| self.place_for(file)).ok_or_else(unreadable)?;
        if !self.files.contains_key(&path) {
            let bytes = existing.map(|path| self.folder.read(&path)).transpose().map_err(|_| unreadable())?;
            let old = bytes.map(String::from_utf8).transpose().map_err(|_| Obstacle::NotUtf8(path.clone()))?;
            self.files.insert(path.clone(), PatchedFile { new: old.clone(), old });
        }
        let file = self.files.get_mut(&path).ok_or_else(unreadable)?;
        Ok((path, file))
    }

    /// Where a new file goes. None if a link has its name, since that leads outside the project or nowhere.
    fn place_for(&self, file: &Path) -> Option<PathBuf> {
        let path = self.folder.spelling_on_disk(file.parent()?)?.join(file.file_name()?);
        self.folder.root().join(&path).symlink_metadata().is_err().then_some(path)
    }
}

impl Project {
    /// Refuses a file that is the project's own or the scene itself, under whatever name or link it is given.
    pub fn check_may_write(&self, file: &Path) -> Result<(), Diagnostic> {
        let Some(target) = resolve(file) else { return Ok(()) };
        let refusal =
            |message| Err(Diagnostic::error(message).in_file(file).with_help("choose another name".to_owned()));
        let Some(folder) = &self.folder else {
            let is_scene = self.files_read.iter().any(|read| resolve(read).as_ref() == Some(&target));
            return if is_scene { refusal("this file is the scene that is being run") } else { Ok(()) };
        };
        let is_in_folder = target.strip_prefix(folder.root()).is_ok_and(|inside| {
            let is_included = inside.iter().next().is_some_and(|top| top.eq_ignore_ascii_case("datafiles"));
            let is_earlier_export = !is_included && OWN_ENDINGS.iter().any(|ending| has_ending(inside, ending));
            target.exists() && !is_earlier_export
        });
        if is_in_folder || self.files_read.contains(&target) {
            return refusal("this file is part of the project, which tickscope never writes to");
        }
        Ok(())
    }
}

/// With every link followed, whether or not the file exists.
fn resolve(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    file.canonicalize().ok().or_else(|| Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?)))
}
