//! Where the recordings of an exploration go, and what they are called.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::base::{Diagnostic, is_name_character};
use crate::cli::report::Location;
use crate::clock::system_clock;
use crate::explore::Playthrough;
use crate::playback::{LoadedMachine, RECORDING_EXTENSION, RunSetup, RunSource};

const DEFAULT_FOLDER: &str = "tickscope-findings";
/// Well under the 255 bytes that file systems allow a name.
const MOST_NAME_BYTES: usize = 100;

pub struct RecordingFolder<'a> {
    setup: &'a RunSetup,
    /// The game before frame 0, on which each run is played for its digests,
    start: LoadedMachine,
    /// until the command's time is up.
    time_limit: Option<Duration>,
    /// None until a temporary one is needed.
    path: Option<PathBuf>,
    /// In lower case, as some file systems compare them.
    saved_names: BTreeSet<String>,
    first_failure: Option<Diagnostic>,
}

impl<'a> RecordingFolder<'a> {
    /// Makes a folder that the user named at once, and any other when it is first needed.
    pub fn new(
        named: Option<&Path>,
        setup: &'a RunSetup,
        start: LoadedMachine,
        time_limit: Option<Duration>,
    ) -> Result<Self, Diagnostic> {
        named.map(create).transpose()?;
        let default = || (!would_be_in_project(setup)).then(|| PathBuf::from(DEFAULT_FOLDER));
        let path = named.map(Path::to_owned).or_else(default);
        Ok(Self { setup, start, time_limit, path, saved_names: BTreeSet::new(), first_failure: None })
    }

    /// None if nothing was saved.
    pub fn used(&self) -> Option<&Path> {
        self.path.as_deref().filter(|_| !self.saved_names.is_empty())
    }

    pub fn first_failure(&self) -> Option<Diagnostic> {
        self.first_failure.clone()
    }

    /// A failure is kept for later, since the findings are worth printing without their recordings.
    pub fn save(&mut self, playthrough: &Playthrough, location: &Location) -> Option<PathBuf> {
        let saved = self.try_to_save(playthrough, &file_stem(&location.source, location.line));
        self.first_failure = self.first_failure.take().or_else(|| saved.clone().err());
        saved.ok()
    }

    fn try_to_save(&mut self, playthrough: &Playthrough, stem: &str) -> Result<PathBuf, Diagnostic> {
        let folder = self.made()?;
        let mut name = format!("{stem}.{RECORDING_EXTENSION}");
        let mut number = 1;
        while self.saved_names.contains(&name.to_lowercase()) || !self.may_write(&folder.join(&name)) {
            number += 1;
            name = format!("{stem}-{number}.{RECORDING_EXTENSION}");
        }
        let file = folder.join(&name);
        let has_time = || self.time_limit.is_none_or(|limit| system_clock() < limit);
        playthrough.save(self.setup, &file, playthrough.digests(&self.start, has_time))?;
        self.saved_names.insert(name.to_lowercase());
        Ok(file)
    }

    fn made(&mut self) -> Result<PathBuf, Diagnostic> {
        let path = self.path.clone().map_or_else(temporary_folder, Ok)?;
        create(&path)?;
        Ok(self.path.insert(path).clone())
    }

    /// Only an earlier recording of the same game is replaced, and never the one that is being explored from.
    fn may_write(&self, file: &Path) -> bool {
        let Ok(metadata) = fs::symlink_metadata(file) else { return true };
        let is_start = matches!(&self.setup.origin, RunSource::Path(start) if start.canonicalize().ok() == file.canonicalize().ok());
        metadata.is_file() && !is_start && self.setup.is_recorded_in(file)
    }
}

/// Whether the default folder would be in the project's, or in a folder that the user opened as the project.
fn would_be_in_project(setup: &RunSetup) -> bool {
    let Ok(here) = Path::new(".").canonicalize() else { return true };
    let default = here.join(DEFAULT_FOLDER);
    let default = default.canonicalize().unwrap_or(default);
    let own = setup.project().and_then(|project| project.folder.as_ref()).map(|folder| folder.root().to_owned());
    let opened = setup.code_path().and_then(|path| path.canonicalize().ok());
    own.into_iter().chain(opened).any(|folder| default.starts_with(folder))
}

fn create(folder: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(folder)
        .map_err(|error| Diagnostic::error(format!("cannot make the folder: {error}")).in_file(folder))
}

fn temporary_folder() -> Result<PathBuf, Diagnostic> {
    let made = tempfile::Builder::new().prefix(&format!("{DEFAULT_FOLDER}-")).tempdir();
    made.map(tempfile::TempDir::keep).map_err(|error| {
        Diagnostic::error(format!("cannot make a temporary folder: {error}"))
            .with_help("`--out DIR` says where recordings go".to_owned())
    })
}

/// `obj_shield-step-5`. It is one word to any shell, and cannot lead out of the folder.
fn file_stem(source: &str, line: u32) -> String {
    let mut stem = String::new();
    for word in source.split(|c| !is_name_character(c)).filter(|word| !word.is_empty()) {
        stem += word;
        stem.push('-');
    }
    while stem.len() > MOST_NAME_BYTES {
        stem.pop();
    }
    let stem = stem.trim_end_matches('-');
    format!("{}-{line}", if stem.is_empty() { "code" } else { stem })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_source_has_a_safe_file_name() {
        assert_eq!(file_stem("obj_shield.step", 5), "obj_shield-step-5");
        assert_eq!(file_stem("../-a b.collision:C:\\d", 1), "a-b-collision-C-d-1");
        assert_eq!(file_stem("..", 2), "code-2");
        assert_eq!(file_stem(&"é".repeat(999), 3), format!("{}-3", "é".repeat(50)));
    }
}
