//! The simulated disk. Nothing that a script does reaches the real one.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::base::{Diagnostic, Footprint};
use crate::project::Project;

/// Where the game and its saves are.
pub const HOME: &str = "/game/";
const ENTRY_BYTES: usize = 256;

pub fn is_absolute(written: &str) -> bool {
    written.starts_with(['/', '\\']) || written.get(1..2) == Some(":")
}

/// An absolute path with `/` between its parts. Letter case does not count, as on Windows.
#[derive(Clone, Default, Hash)]
pub struct Path {
    key: String,
    shown: String,
}

impl Path {
    pub fn new(written: &str) -> Self {
        let mut parts = Vec::new();
        for part in if is_absolute(written) { "" } else { HOME }.split('/').chain(written.split(['/', '\\'])) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop(),
                _ => parts.push(part),
            }
        }
        let shown = format!("/{}", parts.join("/"));
        Self { key: shown.to_lowercase(), shown }
    }

    pub fn name(&self) -> &str {
        self.shown.rsplit('/').next().unwrap_or_default()
    }

    pub fn parent(&self) -> Option<Path> {
        self.shown.rsplit_once('/').filter(|(parent, _)| !parent.is_empty()).map(|(parent, _)| Path::new(parent))
    }

    pub fn cost(&self) -> usize {
        (ENTRY_BYTES + 3 * self.key.len()) * self.key.matches('/').count()
    }
}

#[derive(Clone, Hash)]
pub enum Content {
    Folder,
    Bytes(Arc<Vec<u8>>),
    /// One of the project's included files, by its index, read when it is first opened.
    Included(usize),
}

#[derive(Clone)]
pub struct Disk {
    entries: Arc<BTreeMap<String, (Path, Content)>>,
    project: Option<Arc<Project>>,
}

impl Disk {
    pub fn new(project: Option<Arc<Project>>) -> Self {
        let mut disk = Self { entries: Arc::default(), project: project.clone() };
        disk.put(Path::new(HOME), Content::Folder);
        let Some(project) = project else { return disk };
        for (index, file) in project.included_files.iter().enumerate().filter(|(_, file)| file.exists(&project)) {
            disk.put(Path::new(&file.name), Content::Included(index));
        }
        disk
    }

    pub fn get(&self, path: &Path) -> Option<&Content> {
        self.entries.get(&path.key).map(|(_, content)| content)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        matches!(self.get(path), Some(Content::Folder))
    }

    pub fn file(&self, path: &Path) -> Option<&Content> {
        self.get(path).filter(|content| !matches!(content, Content::Folder))
    }

    pub fn read(&self, path: &Path) -> Result<Option<Arc<Vec<u8>>>, Diagnostic> {
        Ok(match (self.get(path), &self.project) {
            (Some(Content::Bytes(bytes)), _) => Some(bytes.clone()),
            (Some(&Content::Included(index)), Some(project)) => {
                Some(project.included_files[index].bytes(project)?.to_vec().into())
            }
            _ => None,
        })
    }

    /// Makes the folders on the way too.
    pub fn put(&mut self, path: Path, content: Content) {
        let entries = Arc::make_mut(&mut self.entries);
        for folder in std::iter::successors(path.parent(), Path::parent) {
            entries.entry(folder.key.clone()).or_insert((folder, Content::Folder));
        }
        entries.insert(path.key.clone(), (path, content));
    }

    /// With all that is inside it.
    pub fn remove(&mut self, path: &Path) {
        let doomed: Vec<String> = self.below(path).map(|(inner, _)| inner.key.clone()).collect();
        let entries = Arc::make_mut(&mut self.entries);
        doomed.iter().chain([&path.key]).for_each(|key| _ = entries.remove(key));
    }

    /// Everything inside a folder at any depth, in alphabetical order.
    pub fn below(&self, folder: &Path) -> impl Iterator<Item = &(Path, Content)> {
        let prefix = format!("{}/", folder.key.trim_end_matches('/'));
        self.entries
            .range(prefix.clone()..)
            .take_while(move |(key, _)| key.starts_with(&prefix))
            .map(|(_, entry)| entry)
    }

    pub fn children(&self, folder: &Path) -> impl Iterator<Item = &(Path, Content)> {
        let depth = folder.key.trim_end_matches('/').matches('/').count() + 1;
        self.below(folder).filter(move |(path, _)| path.key.matches('/').count() == depth)
    }
}

impl Footprint for Disk {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        if older.is_some_and(|older| Arc::ptr_eq(&older.entries, &self.entries)) {
            return 0;
        }
        let held = |(path, content): &(Path, Content)| match (content, older.and_then(|older| older.get(path))) {
            (Content::Bytes(bytes), Some(Content::Bytes(old))) if Arc::ptr_eq(bytes, old) => 0,
            (Content::Bytes(bytes), _) => bytes.len(),
            _ => 0,
        };
        self.entries.values().map(|entry| ENTRY_BYTES + 3 * entry.0.key.len() + held(entry)).sum()
    }
}

impl Hash for Disk {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.entries.hash(hasher);
    }
}
