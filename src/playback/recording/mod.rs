//! A recording: the code, the settings and the input of a run, in one JSON file.

mod digests;
mod evals;
mod input;
mod limits;
mod parting;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::setup::{LoadProgress, RecordedInput};
use super::{Inputs, Options, Program, RunSetup, RunSource, parse_runtime};
use crate::base::{Diagnostic, Source, path_text, replace_file};
use crate::profile::Runtime;
use crate::project::{self, GodotProject, Overlay, Project, Scene};
use crate::trace::write_json;
pub use digests::{DigestLog, Digests};
use input::InputChange;
use limits::RecordedLimits;
pub use parting::Parting;
pub(super) use parting::RecordedRun;

pub const RECORDING_EXTENSION: &str = "tickscope";
/// Format 2 added evals, limits, digests and `edited`. A file of format 1 reads as one without them.
const FORMAT: u32 = 2;
/// How many changed pieces of code a warning lists by name.
const NAMED_CHANGES: usize = 8;
// The names of the checksums that older recordings lack.
const ROOM_SIZES: &str = "the sizes of the rooms";
const OBJECT_LOOKS: &str = "the sprites and depths of the objects";

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "a recording")]
struct Recording {
    format: u32,
    /// Where the code was, from the recording's folder, with `/` between the parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// Likewise the folder of the other scripts, if a script uses any.
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    runtime: Option<String>,
    /// The release of `modern`, if the run had one.
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(default)]
    seed: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    room: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    limits: RecordedLimits,
    /// The last frame.
    frames: u32,
    #[serde(default)]
    input: Vec<InputChange>,
    checksums: Checksums,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    digests: Digests,
    /// The sources and rooms that were edited over the project's files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edited: Vec<String>,
    /// A scene or a script travels with its recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    copy: Option<CodeCopy>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct CodeCopy {
    file: String,
    text: String,
}

/// The CRC-32 of each piece of code, and of each room's instances, by name.
type Checksums = BTreeMap<String, u32>;

impl RunSetup {
    /// Saves a run through `last_frame`. `path` is replaced whole or not at all.
    pub fn save_recording(
        &self,
        path: &Path,
        inputs: &Inputs,
        last_frame: u32,
        digests: Digests,
    ) -> Result<(), Diagnostic> {
        self.project().map_or(Ok(()), |project| project.check_may_write(path))?;
        let overlay = self.project().and_then(|project| project.overlay.as_ref());
        let checksums = self.checksums();
        let godot_project = self.godot_project().filter(|_| checksums.len() > 1);
        let recording = Recording {
            format: FORMAT,
            path: self.code_path.as_deref().and_then(|code| relative_path(code, folder_of(path))),
            project: godot_project.and_then(|project| relative_path(project.root(), folder_of(path))),
            runtime: self.runtime().map(|runtime| runtime.line_name().to_owned()),
            version: self.runtime().filter(|runtime| matches!(runtime, Runtime::Version(_))).map(Runtime::name),
            seed: self.options.seed.unwrap_or_default(),
            room: self.options.room.clone(),
            entry: self.options.entry.clone(),
            limits: limits::of(&self.options.limits),
            frames: last_frame,
            input: input::changes(inputs, last_frame),
            checksums,
            digests,
            edited: overlay.into_iter().flat_map(Overlay::changes).map(|change| change.subject().to_owned()).collect(),
            copy: copy_of(&self.program),
        };
        replace_file(path, |out| write_json(out, &recording).and_then(|()| writeln!(out)))
    }

    /// Whether `path` is a recording that was made of the same file or folder.
    pub fn is_recorded_in(&self, path: &Path) -> bool {
        let text = project::read_text(path, &self.options.limits);
        let Ok(recording) = text.and_then(|text| Recording::parse(&text, path)) else { return false };
        match self.code_path.as_deref() {
            Some(code) => recording.path.is_some() && recording.path == relative_path(code, folder_of(path)),
            None => recording.path.is_none() && changed_names(&recording.checksums, &self.checksums()).is_empty(),
        }
    }

    /// Which other files a script uses is known only by compiling it.
    fn checksums(&self) -> Checksums {
        let mut checksums = checksums(&self.program);
        if let Some(Ok(machine)) = self.godot_project().map(|_| self.machine()) {
            let others = machine.legend().sources.iter().skip(1);
            checksums.extend(others.map(|source| (source.name.clone(), crc32fast::hash(source.text().as_bytes()))));
        }
        checksums
    }

    /// The file or folder that the code was read from. None for a lesson, or for the copy inside a recording.
    pub fn code_path(&self) -> Option<&Path> {
        self.code_path.as_deref()
    }
}

pub(super) fn open(path: &Path, mut options: Options, progress: LoadProgress<'_>) -> Result<RunSetup, Diagnostic> {
    let recording = Recording::parse(&project::read_text(path, &options.limits)?, path)?;
    let in_this_file = |diagnostic: Diagnostic| diagnostic.in_file(path);
    let raised_limits = limits::apply(&recording.limits, &mut options).map_err(in_this_file)?;
    let mut as_recorded = Options::default();
    limits::apply(&recording.limits, &mut as_recorded).map_err(in_this_file)?;
    let (program, code_path) = recording.program(path, &options, progress)?;
    let inputs = input::inputs(&recording.input).map_err(in_this_file)?;
    let runtime = recording.runtime().map_err(in_this_file)?;
    options.runtime = options.runtime.or(runtime);
    options.seed = options.seed.or(Some(recording.seed));
    options.room = options.room.or_else(|| recording.room.clone());
    options.entry = options.entry.or_else(|| recording.entry.clone());
    let mut setup = RunSetup::new(RunSource::Path(path.to_owned()), options, program, code_path);
    // The copy of a script that was edited, or has gone, still needs the others.
    if let (None, Some(folder), Some(copy)) = (setup.code_path(), &recording.project, &recording.copy)
        && let Ok(project) = GodotProject::around(&folder_of(path).join(folder), setup.options.limits)
    {
        setup = setup.with_script_in(Source::new(&copy.file, None, &copy.text), Arc::new(project));
    }
    let changes = describe_changes(&recording.checksums, &setup.checksums(), &recording.edited);
    let Recording { digests, checksums, seed, room, frames: last_frame, .. } = recording;
    let run = RecordedRun { digests, checksums, seed, room, runtime, limits: as_recorded.limits };
    setup.recorded = Some(Arc::new(RecordedInput { inputs, last_frame, runtime, run: Some(run) }));
    setup.warnings.splice(0..0, changes.into_iter().chain(raised_limits).map(in_this_file));
    Ok(setup)
}

impl Recording {
    fn parse(text: &str, path: &Path) -> Result<Recording, Diagnostic> {
        // The format is read alone first, so that a newer file is refused for it and not for an unknown key.
        #[derive(Deserialize)]
        #[serde(expecting = "a recording")]
        struct Header {
            format: u64,
        }
        let Header { format } = project::parse_json(text, path)?;
        if !(1..=u64::from(FORMAT)).contains(&format) {
            let message =
                format!("this recording has `format` {format}, and this tickscope reads formats 1 to {FORMAT}");
            return Err(Diagnostic::error(message).in_file(path));
        }
        project::parse_json(text, path)
    }

    /// `version` only narrows `modern`, so whoever edits `runtime` alone gets what they wrote.
    fn runtime(&self) -> Result<Option<Runtime>, Diagnostic> {
        let line = self.runtime.as_deref().map(parse_runtime).transpose()?;
        let version = self.version.as_deref().map(parse_runtime).transpose()?;
        Ok(if matches!(line, None | Some(Runtime::Modern)) { version.or(line) } else { line })
    }

    /// The code as it is on disk now, or else the copy.
    fn program(
        &self,
        path: &Path,
        options: &Options,
        progress: LoadProgress<'_>,
    ) -> Result<(Program, Option<PathBuf>), Diagnostic> {
        let recorded_path = self.path.as_ref().map(|code| path.with_file_name(code));
        let on_disk = options
            .code
            .clone()
            .or(recorded_path.filter(|code| code.exists() || project::split_at_archive(code).is_some()));
        match (on_disk, &self.copy) {
            (Some(code), _) => Ok((Program::read(&code, &options.limits, progress)?, Some(code))),
            (None, Some(copy)) => Ok((Program::parse(Path::new(&copy.file), &copy.text)?, None)),
            (None, None) => {
                let message = format!("the recorded project is not at `{}`", self.path.as_deref().unwrap_or_default());
                let help = "`--code PATH` says where it is now".to_owned();
                Err(Diagnostic::error(message).in_file(path).with_help(help))
            }
        }
    }
}

fn copy_of(program: &Program) -> Option<CodeCopy> {
    Some(match program {
        Program::Script(source) => {
            CodeCopy { file: path_text(Path::new(&source.name).with_extension("gd")), text: source.text().to_owned() }
        }
        Program::Game(project) => {
            let scene = project.scene.as_ref()?;
            let stem = scene.file.file_stem().unwrap_or("recorded".as_ref());
            CodeCopy { file: format!("{}.json", stem.display()), text: Scene::to_text(scene) }
        }
    })
}

fn checksums(program: &Program) -> Checksums {
    let project = match program {
        Program::Script(source) => {
            return [("the script".to_owned(), crc32fast::hash(source.text().as_bytes()))].into();
        }
        Program::Game(project) => project,
    };
    let code = project.sources.iter().map(|source| (source.name.clone(), source.text().to_owned()));
    let mut checksums = Checksums::new();
    for (name, text) in code.chain(layout(project)) {
        // Pieces that share a name share a checksum, whatever their order.
        *checksums.entry(name).or_default() ^= crc32fast::hash(text.as_bytes());
    }
    checksums
}

/// What decides a run besides the code, as named texts. Their wording is part of the format.
fn layout(project: &Project) -> impl Iterator<Item = (String, String)> + '_ {
    let objects = project.objects.iter().map(|object| {
        let parent = object.parent.map(|parent| project.object(parent).name).unwrap_or_default();
        format!("{} {parent} {} {} {}\n", object.name, object.solid, object.visible, object.persistent)
    });
    let rooms = project.rooms.iter().map(|room| {
        let instances = room.instances.iter().map(|placed| {
            format!("{} {} {}\n", project.object(placed.object).name, placed.transform.x, placed.transform.y)
        });
        (instances_of(&room.name), instances.collect())
    });
    let sizes = project.rooms.iter().map(|room| format!("{} {}\n", room.width, room.height));
    let looks = project.objects.iter().map(|object| {
        let [sprite, mask] =
            [object.sprite, object.mask].map(|id| id.map(|id| project.sprite(id).name).unwrap_or_default());
        format!("{sprite} {mask} {}\n", object.depth)
    });
    rooms.chain([
        ("the list of objects".to_owned(), objects.collect()),
        (ROOM_SIZES.to_owned(), sizes.collect()),
        (OBJECT_LOOKS.to_owned(), looks.collect()),
    ])
}

fn instances_of(room: &str) -> String {
    format!("the instances of {room}")
}

fn changed_names<'a>(recorded: &'a Checksums, current: &'a Checksums) -> Vec<&'a str> {
    let is_comparable =
        |name: &&String| recorded.contains_key(*name) || ![ROOM_SIZES, OBJECT_LOOKS].contains(&name.as_str());
    let changed_or_added =
        current.keys().filter(is_comparable).filter(|name| recorded.get(*name) != current.get(*name));
    let removed = recorded.keys().filter(|name| !current.contains_key(*name));
    changed_or_added.chain(removed).map(String::as_str).collect()
}

fn describe_changes(recorded: &Checksums, current: &Checksums, edited: &[String]) -> Option<Diagnostic> {
    let names = changed_names(recorded, current);
    if names.is_empty() {
        return None;
    }
    let (named, others) = names.split_at(names.len().min(NAMED_CHANGES));
    let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    let lacks_edit = edited.iter().any(|name| names.contains(&name.as_str()) || names.contains(&&*instances_of(name)));
    let warning = Diagnostic::warning(if lacks_edit {
        "this recording was made with edits that the project's files do not have, so it may play differently"
    } else {
        "the code has changed since this recording was made, so it may play differently"
    });
    Some(warning.with_help(format!("changed: {}{more}", named.join(", "))))
}

fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn relative_path(code: &Path, folder: &Path) -> Option<String> {
    let (on_disk, inside) = project::split_at_archive(code).unwrap_or((code, Path::new("")));
    let mut code = on_disk.canonicalize().ok()?;
    code.extend(inside);
    let folder = folder.canonicalize().ok()?;
    let relative = pathdiff::diff_paths(&code, &folder)?;
    // No relative path leads to another drive.
    let is_on_one_drive = code.components().next() == folder.components().next();
    let text = path_text(if is_on_one_drive { &relative } else { &code });
    Some(if text.is_empty() { ".".to_owned() } else { text })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checksums_of(width: u32, depth: u32) -> Checksums {
        let scene = serde_json::json!({ "room": { "width": width }, "objects": [{ "name": "o", "depth": depth }], "instances": [] });
        checksums(&Program::parse(Path::new("a.json"), &scene.to_string()).unwrap())
    }

    #[test]
    fn a_size_or_a_depth_is_a_change_unless_the_recording_is_too_old_to_know() {
        let mut recorded = checksums_of(100, 0);
        assert_eq!(changed_names(&recorded, &checksums_of(200, 0)), [ROOM_SIZES]);
        assert_eq!(changed_names(&recorded, &checksums_of(100, 5)), [OBJECT_LOOKS]);
        recorded.retain(|name, _| name != ROOM_SIZES && name != OBJECT_LOOKS);
        assert!(changed_names(&recorded, &checksums_of(200, 5)).is_empty());
    }
}
