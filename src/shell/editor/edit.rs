//! The changes that the panels can make to a scene, a script or a project.

use egui_macroquad::egui::Id;

use super::CodeSlot;
use crate::debugger::Draft;
use crate::explain;
use crate::project::{Change, Overlay, Scene, SceneInstance, SceneObject};
use crate::trace::InstanceId;

/// Where the first instance of an empty room goes, on both axes.
const FIRST_INSTANCE_AT: f64 = 200.0;
/// A box and a half, at a scene's default size.
const INSTANCE_SPACING: f64 = 96.0;

/// Objects go by name, and instances by their index in the room's order. The draft can be ahead of the run that a
/// panel shows, so an edit of something that is not there does nothing.
#[derive(Clone, Debug, PartialEq)]
pub enum DraftEdit {
    SetCode {
        slot: CodeSlot,
        text: String,
    },
    ApplyFix(Vec<explain::Edit>),
    AddObject {
        object: String,
    },
    /// Its instances go with it.
    DeleteObject {
        object: String,
    },
    MoveObjectEarlier {
        object: String,
    },
    SetParent {
        object: String,
        parent: Option<String>,
    },
    AddEvent {
        object: String,
        event: String,
    },
    DeleteEvent {
        object: String,
        event: String,
    },
    AddInstance {
        object: String,
    },
    DeleteInstance {
        index: usize,
    },
    ReorderInstance {
        from: usize,
        to: usize,
    },
    MoveInstance {
        index: usize,
        x: f64,
        y: f64,
    },
    // For a project.
    Revert(Vec<Change>),
    RevertAll,
    /// Settles the conflicts of these sources for their edits.
    KeepOverDisk(Vec<String>),
}

impl DraftEdit {
    /// Typing and dragging make an edit in every frame. Those in a row that share this id undo as one.
    pub fn gesture(&self) -> Option<Id> {
        match self {
            DraftEdit::SetCode { slot, .. } => Some(Id::new(("typing", slot))),
            DraftEdit::MoveInstance { index, .. } => Some(Id::new(("dragging", index))),
            _ => None,
        }
    }

    pub fn apply(&self, draft: &mut Draft) {
        match (self, draft) {
            (DraftEdit::SetCode { slot, text }, draft) => slot.set_text(draft, text),
            (_, Draft::Project(overlay)) => self.apply_to_overlay(overlay),
            (_, Draft::Script(_) | Draft::SceneText(_))
            | (DraftEdit::Revert(_) | DraftEdit::RevertAll | DraftEdit::KeepOverDisk(_), _) => {}
            (DraftEdit::ApplyFix(edits), Draft::Scene(scene)) => apply_fix(scene, edits),
            (DraftEdit::AddObject { object }, Draft::Scene(scene)) => {
                scene.objects.push(SceneObject::new(object.clone()));
            }
            (DraftEdit::DeleteObject { object }, Draft::Scene(scene)) => delete_object(scene, object),
            (DraftEdit::MoveObjectEarlier { object }, Draft::Scene(scene)) => move_object_earlier(scene, object),
            (DraftEdit::SetParent { object, parent }, Draft::Scene(scene)) => {
                if let Some(object) = object_named(scene, object) {
                    object.parent.clone_from(parent);
                }
            }
            (DraftEdit::AddEvent { object, event }, Draft::Scene(scene)) => {
                if let Some(object) = object_named(scene, object) {
                    object.events.insert(event.clone(), String::new());
                }
            }
            (DraftEdit::DeleteEvent { object, event }, Draft::Scene(scene)) => {
                if let Some(object) = object_named(scene, object) {
                    object.events.shift_remove(event);
                }
            }
            (DraftEdit::AddInstance { object }, Draft::Scene(scene)) => add_instance(scene, object),
            (&DraftEdit::DeleteInstance { index }, Draft::Scene(scene)) => delete_instance(scene, index),
            (&DraftEdit::ReorderInstance { from, to }, Draft::Scene(scene)) => reorder_instance(scene, from, to),
            (&DraftEdit::MoveInstance { index, x, y }, Draft::Scene(scene)) => {
                if let Some(instance) = scene.instances.get_mut(index) {
                    instance.x = x;
                    instance.y = y;
                }
            }
        }
    }

    /// A project's objects and instances are made and placed in GameMaker.
    fn apply_to_overlay(&self, overlay: &mut Overlay) {
        match self {
            DraftEdit::ApplyFix(edits) => edits.iter().for_each(|edit| edit.apply_to_overlay(overlay)),
            DraftEdit::AddEvent { object, event } => overlay.set_code(&format!("{object}.{event}"), Some("")),
            DraftEdit::Revert(changes) => changes.iter().for_each(|change| overlay.revert(change)),
            DraftEdit::RevertAll => overlay.revert_all(),
            DraftEdit::KeepOverDisk(sources) => sources.iter().for_each(|source| overlay.keep_over_disk(source)),
            _ => {}
        }
    }
}

fn apply_fix(scene: &mut Scene, edits: &[explain::Edit]) {
    for edit in edits {
        edit.apply(scene);
    }
}

fn object_named<'a>(scene: &'a mut Scene, name: &str) -> Option<&'a mut SceneObject> {
    scene.objects.iter_mut().find(|object| object.name == name)
}

fn delete_object(scene: &mut Scene, name: &str) {
    pin_ids(scene);
    scene.instances.retain(|instance| instance.object != name);
    scene.objects.retain(|object| object.name != name);
    for object in &mut scene.objects {
        if object.parent.as_deref() == Some(name) {
            object.parent = None;
        }
    }
}

fn move_object_earlier(scene: &mut Scene, name: &str) {
    if let Some(index) = scene.objects.iter().position(|object| object.name == name) {
        scene.objects.swap(index, index.saturating_sub(1));
    }
}

/// To the right of the others.
fn add_instance(scene: &mut Scene, object: &str) {
    let rightmost = scene.instances.iter().max_by(|one, other| one.x.total_cmp(&other.x));
    let x = rightmost.map_or(FIRST_INSTANCE_AT, |instance| instance.x + INSTANCE_SPACING);
    let y = rightmost.map_or(FIRST_INSTANCE_AT, |instance| instance.y);
    scene.instances.push(SceneInstance { object: object.to_owned(), x, y, ..SceneInstance::default() });
}

fn delete_instance(scene: &mut Scene, index: usize) {
    if index < scene.instances.len() {
        pin_ids(scene);
        scene.instances.remove(index);
    }
}

fn reorder_instance(scene: &mut Scene, from: usize, to: usize) {
    if from.max(to) < scene.instances.len() {
        pin_ids(scene);
        let moved = scene.instances.remove(from);
        scene.instances.insert(to, moved);
    }
}

/// The ids of a scene's instances, in the room's order. Empty if the scene is not valid.
pub fn placed_ids(scene: &Scene) -> Vec<InstanceId> {
    let Ok(project) = scene.to_project() else { return Vec::new() };
    project.rooms[0].instances.iter().map(|placed| placed.id).collect()
}

/// Writes each instance's id into the scene, so that it keeps it when the order changes.
fn pin_ids(scene: &mut Scene) {
    for (id, instance) in placed_ids(scene).into_iter().zip(&mut scene.instances) {
        instance.id = Some(id.0);
    }
}
