//! A file whose code does not compile opens all the same, to be edited. A copy with no code stands in for its run.

use std::sync::Arc;

use super::console::ConsoleRequest;
use super::{DebugRequest, Document};
use crate::base::{Diagnostic, Source};
use crate::playback::{LoadedMachine, Program, RunSetup};

pub const NOTHING_RUNS: &str = "Nothing runs until the code compiles.";

/// `error` is why `setup` makes no machine. It is given back unless an edit of the file's code could cure it.
pub fn stand_in_for(setup: RunSetup, error: Diagnostic, opening: u64) -> Result<(LoadedMachine, Document), Diagnostic> {
    let is_about_option = error.place.is_none() && setup.options.entry.is_some();
    let Some(program) = without_code(&setup).filter(|_| !is_about_option) else { return Err(error) };
    let mut empty = setup.with_program(program);
    empty.options.entry = None;
    let Ok(machine) = empty.machine() else { return Err(error) };
    let document = Document::new(empty, &*machine, opening);
    if document.file().is_none() {
        return Err(error);
    }
    Ok((machine, document.standing_in_for(setup, error)))
}

/// Each source keeps its name, so that it can be selected and edited. None for a GameMaker project.
fn without_code(setup: &RunSetup) -> Option<Program> {
    if let Program::Script(source) = setup.program() {
        let text = stand_in_comment("#") + "\nfunc _ready(): pass\n";
        return Some(Program::Script(Source::new(&source.name, source.file.clone(), &text)));
    }
    let mut scene = setup.scene()?.clone();
    let events = scene.objects.iter_mut().flat_map(|object| object.events.values_mut());
    let creation_code = scene.instances.iter_mut().map(|instance| &mut instance.creation_code);
    for code in events.chain(scene.scripts.values_mut()).chain(creation_code.filter(|code| !code.is_empty())) {
        *code = stand_in_comment("//");
    }
    Some(Program::Game(Arc::new(scene.to_project().ok()?)))
}

/// What is shown in place of the user's code. `opener` starts a comment.
pub fn stand_in_comment(opener: &str) -> String {
    format!("{opener} {NOTHING_RUNS}\n{opener} Press F2 to see and edit the code.")
}

/// Whether its answer would pass for one about the user's code. The console and watches say so in their own answers.
pub fn needs_real_code(request: &DebugRequest, document: &Document) -> bool {
    use DebugRequest::*;
    match request {
        Check | Compare(Some(_)) | Profile(_) | Reorder(_, Some(_)) | Search(..) | Why(_) => true,
        Press(_) | Step(..) | RunSoFar | SaveRecording(_) => true,
        Console(request) => matches!(request, ConsoleRequest::JumpToRoom(_) | ConsoleRequest::SetSeed(_)),
        // Code may compile under another runtime, but no runtime mends JSON.
        SwitchRuntime(_) => document.scene_text.is_some(),
        _ => false,
    }
}
