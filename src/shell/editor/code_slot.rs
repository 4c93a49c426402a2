//! Where in a draft a piece of code is kept.

use crate::base::{Source, SourceId};
use crate::debugger::{Document, Draft};
use crate::project::{Project, Scene};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum CodeSlot {
    Event {
        object: String,
        event: String,
    },
    /// A scene's script, by name.
    Script(String),
    /// That of the placed instance with this index.
    CreationCode(usize),
    /// All of a GDScript.
    WholeFile,
    /// Any code of a GameMaker project, by its source's name.
    Source(String),
}

impl CodeSlot {
    /// None for an eval, and for a script that the entry script names.
    pub fn of(document: &Document, id: SourceId) -> Option<Self> {
        let Some(project) = document.setup.project() else {
            return document.is_editable(id).then_some(CodeSlot::WholeFile);
        };
        let Some(scene) = &project.scene else {
            return Some(CodeSlot::Source(project.sources.get(id.0 as usize)?.name.clone()));
        };
        if let Some(event) = event_slot(scene, project, id) {
            return Some(event);
        }
        let placed = &project.rooms[0].instances;
        Some(match placed.iter().position(|instance| instance.creation_code == Some(id)) {
            Some(index) => CodeSlot::CreationCode(index),
            None => CodeSlot::Script(project.sources.get(id.0 as usize)?.name.clone()),
        })
    }

    pub fn text(&self, draft: &Draft) -> Option<String> {
        match draft {
            Draft::Script(source) | Draft::SceneText(source) => Some(source.text().to_owned()),
            Draft::Scene(scene) => self.in_scene(&mut scene.clone()).cloned(),
            Draft::Project(overlay) => overlay.code(self.source_name()?).map(str::to_owned),
        }
    }

    pub fn set_text(&self, draft: &mut Draft, text: &str) {
        match draft {
            Draft::Script(source) | Draft::SceneText(source) => {
                *source = Source::new(&source.name, source.file.clone(), text)
            }
            Draft::Scene(scene) => {
                if let Some(code) = self.in_scene(scene) {
                    text.clone_into(code);
                }
            }
            Draft::Project(overlay) => {
                if let Some(source) = self.source_name() {
                    overlay.set_code(source, Some(text));
                }
            }
        }
    }

    fn source_name(&self) -> Option<&str> {
        if let CodeSlot::Source(name) = self { Some(name) } else { None }
    }

    fn in_scene<'a>(&self, scene: &'a mut Scene) -> Option<&'a mut String> {
        match self {
            CodeSlot::Event { object, event } => {
                scene.objects.iter_mut().find(|written| written.name == *object)?.events.get_mut(event)
            }
            CodeSlot::Script(name) => scene.scripts.get_mut(name),
            CodeSlot::CreationCode(index) => Some(&mut scene.instances.get_mut(*index)?.creation_code),
            CodeSlot::WholeFile | CodeSlot::Source(_) => None,
        }
    }
}

/// The project made from a scene has its objects and their events in the scene's order.
fn event_slot(scene: &Scene, project: &Project, id: SourceId) -> Option<CodeSlot> {
    for (written, object) in scene.objects.iter().zip(&project.objects) {
        for (event_name, (_, source)) in written.events.keys().zip(&object.events) {
            if *source == id {
                return Some(CodeSlot::Event { object: written.name.clone(), event: event_name.clone() });
            }
        }
    }
    None
}
