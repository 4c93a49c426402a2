//! A change to a game that may cure a finding. The window applies it to a scene or an overlay, and a trial to a copy
//! of the project.

use crate::base::{Name, Source, SourceId};
use crate::project::{FIRST_INSTANCE_ID, Overlay, Project, Scene};
use crate::trace::{Event, InstanceId};

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    /// Gives the object this code for the event, or with `None` removes its handler.
    SetHandler { object: Name, event: Event, code: Option<String> },
    /// Moves `instance` to just before `before` in its room's instance order.
    CreateBefore { instance: InstanceId, before: InstanceId },
}

impl Edit {
    /// Every instance keeps its id.
    pub fn apply(&self, scene: &mut Scene) {
        match self {
            Edit::SetHandler { object, event, code } => set_scene_handler(scene, *object, *event, code.as_deref()),
            Edit::CreateBefore { instance, before } => reorder_scene(scene, *instance, *before),
        }
    }

    pub fn apply_to_overlay(&self, overlay: &mut Overlay) {
        match self {
            Edit::SetHandler { object, event, code } => {
                let source = source_name(overlay.base(), *object, *event);
                // Without the line feed that it ended in, its last line would be in the patch too.
                let had_line_feed = overlay.code(&source).is_some_and(|old| old.ends_with('\n'));
                let ending = |code: &str| if had_line_feed && !code.ends_with('\n') { "\n" } else { "" };
                overlay.set_code(&source, code.as_ref().map(|code| format!("{code}{}", ending(code))).as_deref());
            }
            Edit::CreateBefore { instance, before } => overlay.create_before(*instance, *before),
        }
    }

    /// The name of the source that it gives code to, if it does.
    pub fn source_written(&self, project: &Project) -> Option<String> {
        match self {
            Edit::SetHandler { object, event, code: Some(_) } => Some(source_name(project, *object, *event)),
            _ => None,
        }
    }

    /// New code gets a source of its own, after all those that the project had.
    pub(super) fn apply_to_project(&self, project: &mut Project) {
        match self {
            Edit::SetHandler { object, event, code } => set_project_handler(project, *object, *event, code.as_deref()),
            Edit::CreateBefore { instance, before } => {
                for room in &mut project.rooms {
                    move_before(&mut room.instances, *instance, *before, |placed| placed.id);
                }
            }
        }
    }
}

fn set_scene_handler(scene: &mut Scene, object: Name, event: Event, code: Option<&str>) {
    let object_names: Vec<Name> = scene.objects.iter().map(|object| Name::from(&object.name)).collect();
    let Some(object) = scene.objects.iter_mut().find(|found| found.name == object.as_str()) else { return };
    // A scene may spell an event in any letter case, and must not end up with both `Step` and `step`.
    let is_this_event = |key: &&String| Event::parse(key, &object_names).is_ok_and(|found| found == event);
    let key = object.events.keys().find(is_this_event).cloned().unwrap_or_else(|| event_name(event, &object_names));
    match code {
        Some(code) => object.events.insert(key, code.to_owned()),
        None => object.events.shift_remove(&key),
    };
}

fn reorder_scene(scene: &mut Scene, moved: InstanceId, before: InstanceId) {
    // An instance with no id of its own is numbered by its place in the list, so the ids are written down first.
    let Ok(project) = scene.to_project() else { return };
    let placed_instances = project.rooms.iter().flat_map(|room| &room.instances);
    for (instance, placed) in scene.instances.iter_mut().zip(placed_instances) {
        instance.id = Some(placed.id.0);
    }
    move_before(&mut scene.instances, moved, before, |instance| InstanceId(instance.id.unwrap_or(FIRST_INSTANCE_ID)));
}

fn set_project_handler(project: &mut Project, object: Name, event: Event, code: Option<&str>) {
    let source_name = source_name(project, object, event);
    let Some(object) = project.objects.iter_mut().find(|found| found.name == object) else { return };
    // The old source is emptied, or its macros and functions would be declared twice.
    for (_, old) in object.events.extract_if(.., |(declared, _)| *declared == event) {
        project.sources[old.0 as usize] = Source::new(source_name.clone(), None, "");
    }
    if let Some(code) = code {
        object.events.push((event, SourceId(project.sources.len() as u32)));
        project.sources.push(Source::new(source_name, None, code));
    }
}

fn source_name(project: &Project, object: Name, event: Event) -> String {
    let object_names: Vec<Name> = project.objects.iter().map(|object| object.name).collect();
    format!("{object}.{}", event_name(event, &object_names))
}

fn event_name(event: Event, object_names: &[Name]) -> String {
    event.name(|object| object_names.get(object.0 as usize).copied().unwrap_or_default())
}

/// Does nothing if either is missing, or if `moved` already comes first.
fn move_before<T>(items: &mut [T], moved: InstanceId, before: InstanceId, id_of: impl Fn(&T) -> InstanceId) {
    let index_of = |id| items.iter().position(|item| id_of(item) == id);
    if let (Some(from), Some(to)) = (index_of(moved), index_of(before))
        && from > to
    {
        items[to..=from].rotate_right(1);
    }
}
