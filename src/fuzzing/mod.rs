//! What each target of the `fuzz` folder does with its bytes. Each gives the refusal as a user would read it, or runs
//! what it opened. Only a panic, a hang or unbounded memory is a fault.

#[cfg(test)]
mod tests;

use std::fs;
use std::hint::black_box;
use std::path::{Component, Path};
use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::base::{Diagnostic, Limit, Limits};
use crate::explain::Bench;
use crate::playback::{DigestLog, Options, Program, Rerun, RunSetup, RunSource};
use crate::profile::{Dialect, Runtime};
use crate::project::{self, Scene};
use crate::trace::FrameTracer;

const LAST_FRAME: u32 = 3;
const RECORDS_KEPT: u32 = 200;

/// The events of the objects `A` to `D`. A line such as `//! on B.step` starts one, and the first is `A`'s Create.
/// The first byte picks the dialect and the runtime.
pub fn gml(bytes: &[u8]) -> Result<(), String> {
    let Some((&choice, code)) = bytes.split_first() else { return Ok(()) };
    let (dialect, runtime) = match choice % 5 {
        0 => (Dialect::Modern, Runtime::Modern),
        1 => (Dialect::Studio1, Runtime::Studio1),
        2 => (Dialect::Studio2, Runtime::Modern),
        3 => (Dialect::Scene, Runtime::Html5),
        _ => (Dialect::Scene, Runtime::Studio1),
    };
    let scene = Scene::parse(&scene_around(&String::from_utf8_lossy(code)).to_string(), "scene.json");
    let mut project = scene.and_then(|scene| scene.to_project()).map_err(worded)?;
    project.dialect = dialect;
    project.runtime = runtime;
    let origin = RunSource::Path("scene.json".into());
    play(&RunSetup::new(origin, tight_options(), Program::Game(Arc::new(project)), None))
}

/// `main.gd`, and then the other files of a Godot project, each after a line `--- path`.
pub fn gdscript(bytes: &[u8]) -> Result<(), String> {
    let folder = folder_of(&[b"--- main.gd\n", bytes].concat());
    let setup = open(&folder.path().join("main.gd"))?;
    if let Some(bench) = Bench::of_script(&setup) {
        black_box(bench.check().map_err(worded)?);
    }
    play(&setup)
}

/// Files, each after a line `--- path`: `scene.json`, or else a GameMaker project of any generation.
pub fn project(bytes: &[u8]) -> Result<(), String> {
    let folder = folder_of(bytes);
    let scene = folder.path().join("scene.json");
    let setup = open(if scene.is_file() { &scene } else { folder.path() })?;
    if let Some(scene) = setup.scene() {
        assert!(scene.is_written_in(&scene.to_text()), "saving changes the scene");
    }
    play(&setup)
}

pub fn archive(bytes: &[u8]) -> Result<(), String> {
    play_as_file("game.yyz", bytes)
}

/// A recording that names a place outside its own folder is left out, so that the fuzzer does not read the disk.
pub fn recording(bytes: &[u8]) -> Result<(), String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let leads_out = |place: &Value| place.as_str().is_some_and(|path| !stays_inside(Path::new(path)));
    match project::parse_json::<Value>(&text, Path::new("")) {
        Ok(Value::Array(fields)) if fields.iter().any(leads_out) => Ok(()),
        Ok(fields) if leads_out(&fields["path"]) || leads_out(&fields["project"]) => Ok(()),
        _ => play_as_file("run.tickscope", bytes),
    }
}

fn scene_around(code: &str) -> Value {
    let mut scripts = IndexMap::new();
    let mut objects = IndexMap::from(["A", "B", "C", "D"].map(|name| (name, IndexMap::new())));
    for section in format!("A.create\n{code}").split("\n//! on ") {
        let (heading, code) = section.split_once('\n').unwrap_or((section, ""));
        match heading.split_once('.').and_then(|(name, event)| Some((objects.get_mut(name)?, event))) {
            Some((events, event)) => events.insert(event.to_owned(), code.to_owned()),
            None => scripts.insert(heading.to_owned(), code.to_owned()),
        };
    }
    let as_json = |code: &IndexMap<String, String>| Value::from_iter(code.clone());
    let objects: Vec<_> =
        objects.iter().map(|(name, events)| json!({ "name": name, "events": as_json(events) })).collect();
    let instances = json!([
        { "name": "b1", "object": "B", "x": 130, "y": 100 },
        { "name": "a1", "object": "A", "x": 100, "y": 100 },
    ]);
    json!({ "scripts": as_json(&scripts), "objects": objects, "instances": instances })
}

/// A file whose name the system refuses is left out.
fn folder_of(bundle: &[u8]) -> TempDir {
    const MARK: &[u8] = b"\n--- ";
    let folder = tempfile::tempdir().expect("a temporary folder");
    let bundle = [b"\n", bundle, MARK].concat();
    let marks: Vec<_> = memchr::memmem::find_iter(&bundle, MARK).collect();
    for bounds in marks.windows(2) {
        let file = &bundle[bounds[0] + MARK.len()..bounds[1]];
        let Some(name_end) = memchr::memchr(b'\n', file) else { continue };
        let name = String::from_utf8_lossy(&file[..name_end]);
        if stays_inside(Path::new(&*name)) {
            let path = folder.path().join(&*name);
            _ = path.parent().map(fs::create_dir_all);
            _ = fs::write(path, &file[name_end + 1..]);
        }
    }
    folder
}

fn stays_inside(path: &Path) -> bool {
    path.components().next().is_some() && path.components().all(|part| matches!(part, Component::Normal(_)))
}

fn play_as_file(name: &str, bytes: &[u8]) -> Result<(), String> {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let file = folder.path().join(name);
    fs::write(&file, bytes).expect("a temporary file");
    play(&open(&file)?)
}

fn open(path: &Path) -> Result<RunSetup, String> {
    RunSetup::open(RunSource::Path(path.to_owned()), tight_options(), &mut |_, _| ()).map_err(worded)
}

/// Runs each frame traced and painted, then plainly, and words all that it has to say.
fn play(setup: &RunSetup) -> Result<(), String> {
    let mut timeline = setup.timeline().map_err(worded)?;
    timeline.digest_log = Some(setup.digest_log());
    let diagnostics = timeline.machine().diagnostics();
    for diagnostic in setup.warnings().iter().chain(&diagnostics.compile_errors).chain(&diagnostics.warnings) {
        black_box(diagnostic.to_string());
    }
    black_box(timeline.machine().source_index());
    for frame in 0..=LAST_FRAME {
        let mut tracer = FrameTracer::new(0..RECORDS_KEPT, usize::MAX);
        let rerun = Rerun { tracer: Some(&mut tracer), paint: true, ..Rerun::default() };
        let Ok(traced) = timeline.rerun(frame, rerun) else { break };
        let legend = traced.machine.legend();
        for record in tracer.finish().records() {
            black_box(legend.describe(record));
        }
        for error in &traced.outcome.errors {
            black_box(error.report(legend, frame));
        }
        black_box(timeline.play(frame, None, false).is_ok());
    }
    let frames = timeline.digest_log.as_mut().and_then(DigestLog::take_parting);
    black_box(frames.and_then(|frames| setup.parting(frames, timeline.inputs())).map(|parting| parting.sentence()));
    Ok(())
}

/// Every limit counts as chosen, so that a recording cannot raise it.
fn tight_options() -> Options {
    let limits = Limits {
        file_bytes: 1 << 20,
        image_pixels: 1 << 16,
        call_depth: 100,
        steps: 5_000,
        instances: 200,
        particles: 500,
        array_length: 10_000,
        string_bytes: 100_000,
        buffer_bytes: 100_000,
        heap_bytes: 8 << 20,
        ..Limits::default()
    };
    Options { limits, chosen_limits: Limit::ALL.to_vec(), ..Options::default() }
}

fn worded(refusal: Diagnostic) -> String {
    refusal.to_string()
}
