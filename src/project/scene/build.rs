//! From a scene to a project, checking every name that it uses.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Scene, SceneObject};
use crate::base::{Diagnostic, Name, SourceId, did_you_mean, is_identifier};
use crate::profile::Dialect;
use crate::project::json::JsonPath;
use crate::project::*;
use crate::trace::{Event, InstanceId, ObjectId};

/// Leaves room above for the ids of the instances that a run creates.
const LAST_INSTANCE_ID: u32 = 999_999_999;

pub struct Mistake {
    pub path: JsonPath,
    problem: Diagnostic,
}

impl Mistake {
    fn new(path: JsonPath, message: String, help: impl Into<Option<String>>) -> Self {
        Self { path, problem: Diagnostic::error(message).with_help(help) }
    }

    pub fn describe(&self, file: &Path) -> Diagnostic {
        self.problem.clone().in_file(file).in_part(self.path.to_string())
    }
}

pub fn project(scene: &Scene) -> Result<Project, Mistake> {
    check_names(scene)?;
    check_numbers(scene)?;
    check_watched_instances(scene)?;
    let stem = || scene.file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let name = if scene.title.is_empty() { stem() } else { scene.title.clone() };
    let names: Vec<Name> = scene.objects.iter().map(|object| Name::from(&object.name)).collect();
    let ids = scene.objects.iter().zip(0..).map(|(object, id)| (object.name.as_str(), ObjectId(id))).collect();
    let mut builder =
        ProjectBuilder { scene, project: Project::empty(name, Dialect::Scene, scene.runtime), names, ids };
    builder.add_scripts();
    for (index, object) in scene.objects.iter().enumerate() {
        builder.add_object(object, &JsonPath::of("objects").index(index))?;
    }
    builder.refuse_parent_cycle()?;
    builder.add_room()?;
    Ok(Project { default_mask: Some(Sprite::scene_box()), room_order: vec![RoomId(0)], ..builder.project })
}

struct ProjectBuilder<'a> {
    scene: &'a Scene,
    project: Project,
    names: Vec<Name>,
    ids: FxHashMap<&'a str, ObjectId>,
}

impl ProjectBuilder<'_> {
    fn add_source(&mut self, name: String, code: &str) -> SourceId {
        self.project.add_source(name, Some(self.scene.file.clone()), code)
    }

    fn add_scripts(&mut self) {
        for (name, code) in &self.scene.scripts {
            let source = self.add_source(name.clone(), code);
            self.project.scripts.push(Script { name: Name::from(name), source, kind: ScriptKind::TopLevel });
        }
    }

    fn object_id(&self, name: &str, role: &str, path: &JsonPath) -> Result<ObjectId, Mistake> {
        self.ids.get(name).copied().ok_or_else(|| {
            let help = did_you_mean(name, self.names.iter().map(Name::as_str));
            Mistake::new(path.field(role), format!("unknown {role} `{name}`"), help)
        })
    }

    fn add_object(&mut self, object: &SceneObject, path: &JsonPath) -> Result<(), Mistake> {
        let parent = object.parent.as_ref().map(|parent| self.object_id(parent, "parent", path)).transpose()?;
        let mut events = Vec::new();
        let mut seen = FxHashSet::default();
        for (key, code) in &object.events {
            let path = path.field("events").key(key);
            let event = Event::parse(key, &self.names).map_err(|problem| Mistake { path: path.clone(), problem })?;
            let event_name = event.name(|other| self.names[other.0 as usize]);
            if !seen.insert(event) {
                return Err(Mistake::new(path, format!("`{}` has the event `{event_name}` twice", object.name), None));
            }
            events.push((event, self.add_source(format!("{}.{event_name}", object.name), code)));
        }
        let &SceneObject { solid, visible, persistent, depth, .. } = object;
        let name = Name::from(&object.name);
        self.project.objects.push(Object {
            name,
            parent,
            solid,
            visible,
            persistent,
            depth,
            events,
            ..Object::default()
        });
        Ok(())
    }

    fn refuse_parent_cycle(&self) -> Result<(), Mistake> {
        let Some(&start) = self.project.parent_cycles().first() else { return Ok(()) };
        let path = JsonPath::of("objects").index(start.0 as usize).field("parent");
        Err(Mistake::new(path, self.project.describe_cycle(start), None))
    }

    fn add_room(&mut self) -> Result<(), Mistake> {
        let mut instances = Vec::new();
        for (index, (instance, id)) in self.scene.instances.iter().zip(instance_ids(self.scene)?).enumerate() {
            let object = self.object_id(&instance.object, "object", &JsonPath::of("instances").index(index))?;
            let mut placed = PlacedInstance::new(InstanceId(id), object, Transform::at(instance.x, instance.y));
            placed.name = instance.name.as_deref().map(Name::from);
            // The room's one layer is at depth 0, and an object with another depth keeps its instances off it.
            placed.layer = (self.project.objects[object.0 as usize].depth == 0.0).then_some(0);
            if !instance.creation_code.is_empty() {
                let label = instance.name.clone().unwrap_or_else(|| id.to_string());
                placed.creation_code = Some(self.add_source(format!("{label}.creation_code"), &instance.creation_code));
            }
            instances.push(placed);
        }
        let layers = vec![Layer::new("Instances".into(), 0.0, LayerContent::Instances)];
        let width = self.scene.room.width;
        let height = self.scene.room.height;
        self.project.rooms.push(Room { name: "room0".into(), width, height, layers, instances, ..Room::default() });
        Ok(())
    }
}

/// An instance with no id of its own takes the lowest one left.
fn instance_ids(scene: &Scene) -> Result<Vec<u32>, Mistake> {
    let mut taken = FxHashSet::default();
    for (index, instance) in scene.instances.iter().enumerate() {
        let Some(id) = instance.id else { continue };
        let mistake = |message| Err(Mistake::new(JsonPath::of("instances").index(index).field("id"), message, None));
        if !(FIRST_INSTANCE_ID..=LAST_INSTANCE_ID).contains(&id) {
            return mistake(format!("the id {id} is not between {FIRST_INSTANCE_ID} and {LAST_INSTANCE_ID}"));
        }
        if !taken.insert(id) {
            return mistake(format!("two instances have the id {id}"));
        }
    }
    let mut free = (FIRST_INSTANCE_ID..).filter(|id| !taken.contains(id));
    Ok(scene.instances.iter().filter_map(|instance| instance.id.or_else(|| free.next())).collect())
}

/// Scripts, objects and instances all become constants, so they share one set of names.
fn check_names(scene: &Scene) -> Result<(), Mistake> {
    let name_path = |list, index| JsonPath::of(list).index(index).field("name");
    let scripts = scene.scripts.keys().map(|name| (name, "a script", JsonPath::of("scripts").key(name)));
    let objects =
        scene.objects.iter().enumerate().map(|(at, object)| (&object.name, "an object", name_path("objects", at)));
    let instances = scene.instances.iter().enumerate();
    let instances =
        instances.filter_map(|(at, placed)| Some((placed.name.as_ref()?, "an instance", name_path("instances", at))));
    let mut owners = FxHashMap::default();
    for (name, kind, path) in scripts.chain(objects).chain(instances) {
        if !is_identifier(name) {
            let help = "a name is letters, digits and `_`, and does not start with a digit".to_owned();
            return Err(Mistake::new(path, format!("`{name}` cannot be the name of {kind}"), help));
        }
        if let Some(owner) = owners.insert(name, kind) {
            return Err(Mistake::new(path, format!("`{name}` is already the name of {owner}"), None));
        }
    }
    Ok(())
}

fn check_numbers(scene: &Scene) -> Result<(), Mistake> {
    for (side, size) in [("width", scene.room.width), ("height", scene.room.height)] {
        if size < 1.0 {
            let message = format!("the room's {side} is {size}, and must be 1 or more");
            return Err(Mistake::new(JsonPath::of("room").field(side), message, None));
        }
    }
    if let Some(index) = scene.input.iter().position(|press| press.hold == 0) {
        let path = JsonPath::of("input").index(index).field("hold");
        return Err(Mistake::new(path, "a key is held for 1 frame or more, not 0".to_owned(), None));
    }
    Ok(())
}

fn check_watched_instances(scene: &Scene) -> Result<(), Mistake> {
    let known: FxHashSet<&str> = scene.instances.iter().filter_map(|instance| instance.name.as_deref()).collect();
    let ruler = scene.ruler.as_ref().map_or(&[][..], |pair| pair);
    for (key, names) in [("ruler", ruler), ("follow", &scene.follow)] {
        if let Some((index, name)) = names.iter().enumerate().find(|(_, name)| !known.contains(name.as_str())) {
            let help = did_you_mean(name, known.iter().copied());
            return Err(Mistake::new(JsonPath::of(key).index(index), format!("unknown instance `{name}`"), help));
        }
    }
    Ok(())
}
