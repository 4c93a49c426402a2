//! What the loaders of `.yyp` and `.gmx` projects share: reading many resources at once, and outliving the bad ones.

mod catalogue;
mod extension;
mod finish;
mod live_code;
mod opened;
mod pragma;
mod reader;

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

pub use catalogue::{Catalogue, Entry};
pub use extension::{Extension, ExtensionFile, ExtensionFunction, Section, sections};
pub use opened::OpenedProject;
pub use pragma::redo_global_code;
pub use reader::{Reader, Resource};

use super::{AssetKind, Folder, Project};
use crate::base::{Diagnostic, SourceId};

pub struct Loader<'a> {
    pub project: Project,
    pub catalogue: Catalogue,
    /// Name and GML of the constants declared outside code. Of two with one name, the later holds.
    pub constants: Vec<(String, String)>,
    file: PathBuf,
    folder: Folder,
    progress: &'a mut dyn FnMut(usize, usize),
    done: usize,
}

impl<'a> Loader<'a> {
    pub fn new(opened: &OpenedProject, mut project: Project, progress: &'a mut dyn FnMut(usize, usize)) -> Self {
        project.files_read.push(opened.file.clone());
        project.files_read.extend(opened.folder.archive_file().map(Path::to_owned));
        project.warnings.extend(opened.contents.warning.clone());
        Self {
            project,
            catalogue: Catalogue::default(),
            constants: Vec::new(),
            file: opened.file.clone(),
            folder: opened.folder.clone(),
            progress,
            done: 0,
        }
    }

    pub fn read_kind<T: Resource>(&mut self, kind: AssetKind, read: impl Read<T>) -> Vec<T> {
        let entries = self.catalogue.entries(kind).to_vec();
        let resources = self.read_all(&entries, read);
        self.done += entries.len();
        resources
    }

    /// One resource for each entry, in order. One that cannot be read is a warning and a blank, so no index shifts.
    pub fn read_all<T: Resource>(&mut self, entries: &[Entry], read: impl Read<T>) -> Vec<T> {
        let project = &self.project;
        let catalogue = &self.catalogue;
        let folder = &self.folder;
        let next = AtomicUsize::new(0);
        let read_next = || {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let entry = entries.get(index)?;
            let mut reader = Reader::new(project, catalogue, folder);
            let resource = read(&mut reader, entry);
            let resource = reader.or_warn(resource).unwrap_or_else(|| T::blank(entry.name));
            Some((index, resource, reader.byproducts))
        };
        let mut results = Vec::with_capacity(entries.len());
        let total = catalogue.files_to_read();
        let mut collect = |result| {
            results.push(result);
            (self.progress)((self.done + results.len()).min(total), total);
        };
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in std::iter::repeat_n(sender, extra_threads_for(entries.len())) {
                scope.spawn(move || std::iter::from_fn(read_next).try_for_each(|result| sender.send(result).ok()));
            }
            while let Some(result) = read_next() {
                // Only this thread may report progress, so it takes in the others' results as it goes.
                for result in receiver.try_iter().chain([result]) {
                    collect(result);
                }
            }
            for result in receiver {
                collect(result);
            }
        });
        results.sort_by_key(|(index, ..)| *index);
        results.into_iter().map(|(_, resource, byproducts)| self.keep(resource, byproducts)).collect()
    }

    /// Reads files that are no resource, and hold no code.
    pub fn read_aside<T>(&mut self, read: impl FnOnce(&mut Reader) -> T) -> T {
        let mut reader = Reader::new(&self.project, &self.catalogue, &self.folder);
        let value = read(&mut reader);
        reader.byproducts.move_into(&mut self.project);
        value
    }

    /// Adds what reading a resource gave to the project, and renumbers its sources to match.
    fn keep<T: Resource>(&mut self, mut resource: T, byproducts: reader::Byproducts) -> T {
        let first = self.project.sources.len() as u32;
        resource.each_source(&mut |SourceId(id)| *id += first);
        byproducts.move_into(&mut self.project);
        resource
    }

    pub fn warn(&mut self, message: String) {
        self.project.warnings.push(Diagnostic::warning(message).in_file(&self.file));
    }
}

/// How many threads to start besides the calling one.
fn extra_threads_for(files: usize) -> usize {
    // A thread is worth starting only for a fair share of files.
    const FILES_PER_THREAD: usize = 16;
    const MOST_EXTRA_THREADS: usize = 7;
    match (files / FILES_PER_THREAD).min(MOST_EXTRA_THREADS) {
        0 => 0,
        wanted => wanted.min(thread::available_parallelism().map_or(1, NonZero::get) - 1),
    }
}

/// A function that reads one kind of resource.
pub trait Read<T>: Fn(&mut Reader, &Entry) -> Result<T, Diagnostic> + Sync {}

impl<T, F: Fn(&mut Reader, &Entry) -> Result<T, Diagnostic> + Sync> Read<T> for F {}

/// A path as a project file writes it.
pub fn listed_path(text: &str) -> PathBuf {
    text.trim().replace('\\', "/").trim_start_matches("${project_dir}/").into()
}

/// GameMaker stores a blend colour and its alpha as `0xAABBGGRR`.
pub fn split_colour(colour: f64) -> (u32, f64) {
    let colour = colour as i64 as u32;
    (colour & super::WHITE, f64::from(colour >> 24) / 255.0)
}
