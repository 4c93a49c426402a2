//! A scene file that cannot be read as a scene opens as its text, to be mended. An empty scene stands in for it.

use std::path::Path;
use std::sync::Arc;

use super::session::Session;
use super::stand_in::stand_in_comment;
use super::{DebugReply, Document};
use crate::base::{Diagnostic, Limits, Source};
use crate::playback::{LoadedMachine, Options, Program, RunSetup, RunSource, has_extension};
use crate::project::{Decoded, Project, Scene};

/// The editor lays out all of its text for each key, and a JSON file of more than this is hardly a scene.
const MOST_BYTES: usize = 1 << 20;

/// None unless `origin` is a file with a mistake that an edit of its JSON could cure.
pub fn open_as_text(origin: &RunSource, options: &Options, opening: u64) -> Option<(LoadedMachine, Document)> {
    let RunSource::Path(file) = origin else { return None };
    let text = read_small_json(file, &options.limits)?;
    let mistake = mistake_in(&text)?;
    let program = Program::Game(Arc::new(empty_project(file, &text.name)?));
    let own_setup = RunSetup::new(origin.clone(), options.clone(), program, Some(file.clone()));
    let mut setup = own_setup.clone();
    // An eval or a room of the user's would find nothing here.
    setup.options = Options::default();
    let machine = setup.machine().ok()?;
    let document = Document::new(setup, &*machine, opening).standing_in_for(own_setup, mistake);
    // The text is checked as it is typed, so a list of the file's problems would soon be out of date.
    Some((machine, Document { scene_text: Some(text), problems: Vec::new(), ..document }))
}

fn read_small_json(file: &Path, limits: &Limits) -> Option<Source> {
    if !has_extension(file, "json") {
        return None;
    }
    let text = Decoded::read(file, limits).ok()?.text;
    let name = file.file_name()?.to_string_lossy();
    (text.len() <= MOST_BYTES).then(|| Source::new(name, Some(file.to_owned()), &text))
}

/// It names the text as its part, by which the editor finds it.
fn mistake_in(text: &Source) -> Option<Diagnostic> {
    let mistake = Scene::parse(text.text(), text.file.as_ref()?).err()?;
    Some(mistake.in_part(&text.name))
}

/// It has one source, which the text is edited in place of.
fn empty_project(file: &Path, source_name: &str) -> Option<Project> {
    let scene = serde_json::json!({ "scripts": { "text": stand_in_comment("//") }, "objects": [], "instances": [] });
    let mut project = Scene::parse(&scene.to_string(), file).ok()?.to_project().ok()?;
    source_name.clone_into(&mut project.sources.first_mut()?.name);
    project.files_read = vec![file.to_owned()];
    Some(project)
}

impl Session {
    /// The scene opens only once it is saved, so that the editor does not go away in the middle of the typing.
    pub fn check_scene_text(&mut self, text: &Source) {
        if self.document.scene_text.is_none() {
            return;
        }
        let mistake = mistake_in(text);
        if mistake.is_none() {
            self.replies.push(DebugReply::Notice("The scene is valid now. Save it, and it opens".to_owned()));
        }
        self.replies.push(DebugReply::Rebuilt(mistake));
    }

    /// A scene that has been mended opens as a new document, since nothing of the stand-in applies to it.
    pub fn reload_scene_text(&mut self, origin: RunSource) -> Result<(), Diagnostic> {
        let old = Arc::clone(&self.document);
        let options = &old.own_setup.options;
        let Some((machine, document)) = open_as_text(&origin, options, old.opening) else {
            *self = Session::open(origin, options.clone(), old.opening + 1, self.host.clone())?;
            self.replay_later();
            return Ok(());
        };
        self.on_disk = document.own_setup.clone();
        self.replies.push(DebugReply::Rebuilt(document.compile_error.clone()));
        self.replace_code(machine, Document { reading: old.reading + 1, build: old.build + 1, ..document })
    }
}
