//! Reading one resource, on any thread.

use std::path::{Component, Path, PathBuf};

use super::live_code::live_code;
use super::{Catalogue, Entry};
use crate::base::{Diagnostic, Limits, Name, Placement, Source, SourceId};
use crate::project::folder::is_missing;
use crate::project::text::{CONFLICT_MARKS, Decoded, merge_conflict};
use crate::project::{self, AssetKind, Folder, Font, Object, Project, Room, Script, Sound, Sprite, TileSet, Timeline};
use crate::trace::{Event, ObjectId};

pub struct Reader<'a> {
    /// The kinds of resource that are already read.
    pub project: &'a Project,
    pub catalogue: &'a Catalogue,
    folder: &'a Folder,
    pub(super) byproducts: Byproducts,
}

/// What reading a resource gave, besides the resource.
#[derive(Default)]
pub struct Byproducts {
    sources: Vec<Source>,
    warnings: Vec<Diagnostic>,
    unreadable: Vec<String>,
    files: Vec<PathBuf>,
}

impl Byproducts {
    pub fn move_into(self, project: &mut Project) {
        project.sources.extend(self.sources);
        project.warnings.extend(self.warnings);
        project.unreadable.extend(self.unreadable);
        project.files_read.extend(self.files);
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(project: &'a Project, catalogue: &'a Catalogue, folder: &'a Folder) -> Self {
        Self { project, catalogue, folder, byproducts: Byproducts::default() }
    }

    pub fn limits(&self) -> &'a Limits {
        &self.folder.limits
    }

    pub fn exists(&self, file: &Path) -> bool {
        self.folder.locate(file).is_ok()
    }

    pub fn text(&mut self, file: &Path) -> Result<String, Diagnostic> {
        let real = self.folder.locate(file).inspect_err(|_| self.await_file(file))?;
        let bytes = self.folder.read_located(&real, file);
        self.byproducts.files.push(real);
        let Decoded { text, warning } = Decoded::of(&bytes?, file);
        self.byproducts.warnings.extend(warning);
        // The rest of such code still compiles. In other files, the parser refuses a conflict.
        if project::has_ending(file, ".gml")
            && let Some(conflict) = merge_conflict(&text, file)
        {
            // GameMaker builds a game whose marks are all in comments or strings, so that is the same game.
            let is_mark = |code: &str| CONFLICT_MARKS.iter().any(|mark| code.starts_with(mark));
            if live_code(&text, self.project.dialect).any(is_mark) {
                self.note_failure(conflict);
            } else {
                self.byproducts.warnings.push(conflict.into_warning());
            }
        }
        Ok(text)
    }

    /// A save that is half done may list a file before it has written it.
    fn await_file(&mut self, file: &Path) {
        if file.components().all(|part| matches!(part, Component::Normal(_))) {
            self.byproducts.files.push(self.folder.root().join(file));
        }
    }

    /// The id counts from this resource's first source, until the loader keeps it.
    pub fn add_source(&mut self, name: impl Into<String>, file: &Path, text: &str) -> SourceId {
        self.add_placed_source(name, file, text, Placement::Unknown)
    }

    pub fn add_placed_source(
        &mut self,
        name: impl Into<String>,
        file: &Path,
        text: &str,
        placement: Placement,
    ) -> SourceId {
        let mut source = Source::new(name, Some(file.to_owned()), text);
        source.placement = placement;
        self.byproducts.sources.push(source);
        SourceId(self.byproducts.sources.len() as u32 - 1)
    }

    /// A missing file is a warning, and empty code.
    pub fn read_source(&mut self, name: impl Into<String>, file: &Path) -> SourceId {
        let text = self.text(file);
        let text = self.or_warn(text).unwrap_or_default();
        self.add_placed_source(name, file, &text, Placement::WholeFile)
    }

    pub fn or_warn<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.note_failure(error)).ok()
    }

    fn note_failure(&mut self, error: Diagnostic) {
        if !is_missing(&error) {
            self.byproducts.unreadable.extend(error.file.clone());
        }
        self.byproducts.warnings.push(error.into_warning());
    }

    /// For a part of a resource that is too large to read.
    pub fn leave_out(&mut self, entry: &Entry, message: String) {
        self.note_failure(Diagnostic::error(message).in_file(&entry.file));
    }

    /// Says each thing once for a resource.
    pub fn warn(&mut self, entry: &Entry, message: impl Into<String>) {
        // Looking for a repeat is linear, and a damaged room could warn of each of its instances.
        const MOST_WARNINGS: usize = 100;
        let warning = Diagnostic::warning(message).in_file(&entry.file);
        if self.byproducts.warnings.len() < MOST_WARNINGS && !self.byproducts.warnings.contains(&warning) {
            self.byproducts.warnings.push(warning);
        }
    }

    /// The index of the resource that `entry` refers to by name or GUID. Each version has its own way to say "none".
    pub fn find(&mut self, kind: AssetKind, key: &str, entry: &Entry) -> Option<u32> {
        const SPELLINGS_OF_NONE: [&str; 4] = ["", "<undefined>", "self", "00000000-0000-0000-0000-000000000000"];
        let index = self.catalogue.index(kind, key);
        if index.is_none() && !SPELLINGS_OF_NONE.contains(&key) {
            self.warn(entry, format!("`{}` refers to `{key}`, which is not in the project", entry.name));
        }
        index
    }

    pub fn find_object(&mut self, key: &str, entry: &Entry) -> Option<ObjectId> {
        self.find(AssetKind::Object, key, entry).map(ObjectId)
    }

    pub fn find_sprite(&mut self, key: &str, entry: &Entry) -> Option<project::SpriteId> {
        self.find(AssetKind::Sprite, key, entry).map(project::SpriteId)
    }

    /// An event of `object` and its source's name, unless it can never run. `other` is a collision's partner.
    pub fn event(&mut self, code: (u32, u32), other: &str, object: &Object, entry: &Entry) -> Option<(Event, String)> {
        let (kind, number) = code;
        let event = match Event::from_code(kind, number) {
            // A project file gives the partner by name, whatever the event's number.
            Some(Event::Collision(_)) => self.find_object(other, entry).map(Event::Collision),
            event => event,
        };
        let is_new = |event: &Event| object.events.iter().all(|(known, _)| known != event);
        let Some(event) = event.filter(is_new) else {
            self.warn(
                entry,
                format!("`{}` has an event that is listed twice or names nothing: it is left out", entry.name),
            );
            return None;
        };
        let name = event.name(|other| self.catalogue.entries(AssetKind::Object)[other.0 as usize].name);
        Some((event, format!("{}.{name}", entry.name)))
    }
}

pub trait Resource: Send {
    /// What stands in for one that cannot be read.
    fn blank(name: Name) -> Self;

    fn each_source(&mut self, _visit: &mut dyn FnMut(&mut SourceId)) {}
}

macro_rules! resources_without_code {
    ($($kind:ty),*) => {$(
        impl Resource for $kind {
            fn blank(name: Name) -> Self {
                Self { name, ..Self::default() }
            }
        }
    )*};
}

resources_without_code!(
    Sprite,
    Font,
    Sound,
    project::AnimationCurve,
    project::ParticleAsset,
    project::Path,
    project::Sequence
);

impl Resource for TileSet {
    fn blank(name: Name) -> Self {
        Self { name, tile_width: 1, tile_height: 1, ..Self::default() }
    }
}

impl Resource for Object {
    fn blank(name: Name) -> Self {
        Self { name, visible: true, ..Self::default() }
    }

    fn each_source(&mut self, visit: &mut dyn FnMut(&mut SourceId)) {
        for (_, source) in &mut self.events {
            visit(source);
        }
    }
}

impl Resource for Timeline {
    fn blank(name: Name) -> Self {
        Self { name, ..Self::default() }
    }

    fn each_source(&mut self, visit: &mut dyn FnMut(&mut SourceId)) {
        for (_, source) in &mut self.moments {
            visit(source);
        }
    }
}

impl Resource for Room {
    fn blank(name: Name) -> Self {
        Self { name, width: 1024.0, height: 768.0, ..Self::default() }
    }

    fn each_source(&mut self, visit: &mut dyn FnMut(&mut SourceId)) {
        let placed = self.instances.iter_mut().flat_map(|placed| [&mut placed.pre_create, &mut placed.creation_code]);
        for source in placed.chain([&mut self.creation_code]).flatten() {
            visit(source);
        }
    }
}

/// One file may hold several scripts.
impl Resource for Vec<Script> {
    fn blank(_: Name) -> Self {
        Vec::new()
    }

    fn each_source(&mut self, visit: &mut dyn FnMut(&mut SourceId)) {
        for script in self {
            visit(&mut script.source);
        }
    }
}

/// A resource, and what the loader still has to settle about it.
impl<T: Resource, Rest: Default + Send> Resource for (T, Rest) {
    fn blank(name: Name) -> Self {
        (T::blank(name), Rest::default())
    }

    fn each_source(&mut self, visit: &mut dyn FnMut(&mut SourceId)) {
        self.0.each_source(visit);
    }
}
