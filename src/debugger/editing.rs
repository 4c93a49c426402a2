//! Putting other code under the same input: reloading, editing and switching runtime.

use std::path::PathBuf;
use std::sync::Arc;

use super::found_runs::setup_of;
use super::session::{Session, new_timeline};
use super::stand_in::stand_in_for;
use super::{DebugReply, Document, Draft};
use crate::base::Diagnostic;
use crate::explain::Moment;
use crate::playback::{Inputs, LoadedMachine, Program, RunSetup, RunSource};
use crate::profile::Runtime;

impl Session {
    pub fn check_disk(&mut self) {
        if self.on_disk.changed_on_disk() {
            self.replies.push(DebugReply::ChangedOnDisk);
        }
    }

    /// Reads the files again, or `file`, which the edits were just saved to.
    pub fn reload(&mut self, file: Option<PathBuf>) -> Result<(), Diagnostic> {
        // Asking notes the files as seen, so that one which does not load is not reported as changed again.
        self.on_disk.changed_on_disk();
        let origin = file.map_or_else(|| self.on_disk.origin.clone(), RunSource::Path);
        if self.document.scene_text.is_some() {
            return self.reload_scene_text(origin);
        }
        let setup = self.host.read_files(origin, self.document.own_setup.options.clone());
        // A save may have gone on while the files were being read.
        self.check_disk();
        if let Ok(setup) = &setup {
            self.on_disk = setup.clone();
        }
        let setup = match self.document.overlay() {
            Some(overlay) => setup.map(|setup| setup.with_overlay(overlay)),
            None => setup,
        };
        self.rebuild(setup, self.document.reading + 1)
    }

    pub fn switch_runtime(&mut self, runtime: Runtime) -> Result<(), Diagnostic> {
        self.rebuild(Ok(self.document.own_setup.with_runtime(runtime)), self.document.reading)
    }

    pub fn switch_seed(&mut self, seed: u32) -> Result<(), Diagnostic> {
        let old = &self.document;
        let mut own_setup = old.own_setup.clone();
        let mut found_run = old.found_run.clone();
        // A found run has a seed of its own, and the user's run that waits behind it keeps theirs.
        match &mut found_run {
            Some(found_run) => found_run.seed = seed,
            None => own_setup.options.seed = Some(seed),
        }
        let setup = setup_of(&own_setup, found_run.as_ref());
        let machine = setup.machine()?;
        let fresh = Document::new(setup, &*machine, old.opening);
        self.replace_code(
            machine,
            Document { reading: old.reading, build: old.build + 1, own_setup, found_run, ..fresh },
        )
    }

    pub fn edit(&mut self, draft: Draft) -> Result<(), Diagnostic> {
        let setup = match draft {
            Draft::Scene(scene) => self.document.own_setup.with_scene(&scene),
            Draft::Script(source) => Ok(self.document.own_setup.with_program(Program::Script(source))),
            Draft::Project(overlay) => Ok(self.document.own_setup.with_overlay(&overlay)),
            Draft::SceneText(text) => {
                self.check_scene_text(&text);
                return Ok(());
            }
        };
        self.rebuild(setup, self.document.reading)
    }

    /// Takes the code from `machine` under the input so far. `scripted` is the input that the last code brought.
    pub fn replace_machine(&mut self, machine: LoadedMachine, scripted: &Inputs) {
        let has_other_input = self.document.setup.window_inputs() != *scripted;
        if has_other_input && self.timeline.inputs() == scripted {
            self.timeline = new_timeline(machine, &self.document.setup, &self.host);
            return;
        }
        if has_other_input {
            let notice = "The file's input has changed, and what you played is kept. Open it again for its own input.";
            self.replies.push(DebugReply::Notice(notice.to_owned()));
        }
        self.timeline.replace_machine(machine);
        self.timeline.digest_log = Some(self.document.setup.digest_log());
    }

    /// Code that does not load or compile leaves the run as it is.
    fn rebuild(&mut self, own_setup: Result<RunSetup, Diagnostic>, reading: u64) -> Result<(), Diagnostic> {
        match own_setup.and_then(|own_setup| self.compile(own_setup, reading)) {
            Ok((machine, document)) => {
                self.replies.push(DebugReply::Rebuilt(document.compile_error.clone()));
                self.replace_code(machine, document)
            }
            Err(rejection) => {
                self.replies.push(DebugReply::Rebuilt(Some(rejection)));
                Ok(())
            }
        }
    }

    /// A found run stays on show, so that a fix is seen to work on it.
    fn compile(&self, own_setup: RunSetup, reading: u64) -> Result<(LoadedMachine, Document), Diagnostic> {
        let old = &self.document;
        let found_run = old.found_run.clone();
        let setup = setup_of(&own_setup, found_run.as_ref());
        let machine = match setup.machine() {
            Err(error) if old.compile_error.is_some() => {
                let (machine, document) = stand_in_for(own_setup, error, old.opening)?;
                return Ok((machine, Document { reading, build: old.build + 1, ..document }));
            }
            compiled => compiled?,
        };
        if reading == old.reading {
            self.check_edits_compile(&setup, &machine)?;
        }
        // Saving a scene reads it again, which changes nothing.
        let is_same = old.scene().is_some() && old.scene() == setup.scene() && old.setup.runtime() == setup.runtime();
        let build = if is_same { old.build } else { old.build + 1 };
        let document =
            Document { reading, build, own_setup, found_run, ..Document::new(setup, &*machine, old.opening) };
        Ok((machine, document))
    }

    /// A project runs with mistakes in it, each an error once it is reached. But an edit must bring no new one, or
    /// every half-typed line would end the run.
    fn check_edits_compile(&self, setup: &RunSetup, machine: &LoadedMachine) -> Result<(), Diagnostic> {
        let Some(overlay) = setup.project().and_then(|project| project.overlay.as_ref()) else { return Ok(()) };
        let running = self.document.overlay();
        let has_new_code =
            overlay.changes().any(|change| running.is_none_or(|old| old.changes().all(|old| old != change)));
        if !has_new_code {
            return Ok(());
        }
        let is_reverted = |source: &String| {
            overlay.edit_of(source).is_none() && running.is_some_and(|running| running.edit_of(source).is_some())
        };
        // By their words, since an edit moves the lines after it.
        let mut known: Vec<&Diagnostic> = self.timeline.machine().diagnostics().compile_errors.iter().collect();
        for error in &machine.diagnostics().compile_errors {
            match known.iter().position(|known| known.part == error.part && known.message == error.message) {
                Some(index) => {
                    known.swap_remove(index);
                }
                None if error.part.as_ref().is_some_and(is_reverted) => {}
                None => return Err(error.clone()),
            }
        }
        Ok(())
    }

    pub fn replace_code(&mut self, machine: LoadedMachine, document: Document) -> Result<(), Diagnostic> {
        let scripted = self.document.setup.window_inputs();
        self.document = Arc::new(document);
        self.replace_machine(machine, &scripted);
        let frame = *self.frame_before_edits.get_or_insert(self.moment.frame);
        self.moment = Moment::end_of(frame);
        self.forget_answers();
        self.replay_later();
        self.restart_comparison()
    }
}
