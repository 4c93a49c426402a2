//! A game as plain data, whatever format it came from. Every id in it is in range, and no parent chain loops.

mod assets;
mod particle_shapes;
mod particles;
mod room;
mod rules;
mod sequence;
mod sound;
mod sprite;

use std::path::PathBuf;

pub use assets::*;
pub use particle_shapes::*;
pub use particles::*;
pub use room::*;
pub use rules::*;
pub use sequence::*;
pub use sound::*;
pub use sprite::*;

use super::{Folder, Overlay, Scene};
use crate::base::{Diagnostic, Name, Source, SourceId};
use crate::profile::{Dialect, Runtime};
use crate::trace::{Event, ObjectId, UiLayer};

/// Each list of assets is in resource order: an asset's position is its index in GML.
#[derive(Clone, Debug)]
pub struct Project {
    pub name: String,
    pub dialect: Dialect,
    /// The one to use unless the user picks another.
    pub runtime: Runtime,
    pub dating: Dating,
    pub options: GameOptions,
    /// Frames a second, where the room has no speed of its own.
    pub game_speed: f64,
    /// All the code: one for each event, script, creation code and timeline moment.
    pub sources: Vec<Source>,
    pub objects: Vec<Object>,
    /// The project's own, then those of its extensions.
    pub scripts: Vec<Script>,
    /// Holds a `#macro` line for each constant declared outside code: in a 1.4 project file or an extension.
    /// It is parsed with the other sources, and never run.
    pub macros: Option<SourceId>,
    /// Extension functions that live in a DLL or in JavaScript, to be stubbed.
    pub native_functions: Vec<NativeFunction>,
    pub sprites: Vec<Sprite>,
    /// Studio 1.4's backgrounds, each as a sprite of one frame.
    pub backgrounds: Vec<Sprite>,
    pub tile_sets: Vec<TileSet>,
    /// Never empty.
    pub rooms: Vec<Room>,
    /// Never empty; the game starts in the first.
    pub room_order: Vec<RoomId>,
    pub paths: Vec<Path>,
    pub timelines: Vec<Timeline>,
    pub fonts: Vec<Font>,
    pub sounds: Vec<Sound>,
    pub curves: Vec<AnimationCurve>,
    pub sequences: Vec<Sequence>,
    pub particle_assets: Vec<ParticleAsset>,
    /// Assets of which only the name is kept.
    pub named_assets: Vec<(AssetKind, Name)>,
    pub included_files: Vec<IncludedFile>,
    /// These and the packages of prefabs are not modelled, and are kept only to be named to the user.
    pub ui_layers: Vec<UiLayer>,
    pub prefabs: Vec<Name>,
    pub(super) tag_files: ustr::UstrMap<TagFile>,
    /// What was missing or could not be read.
    pub warnings: Vec<Diagnostic>,
    /// The files without which it is not the game that its author has, relative to its folder.
    pub unreadable: Vec<String>,
    /// The project is out of date once one of these changes.
    pub files_read: Vec<PathBuf>,
    /// Where images and included files are read from, when first needed. A scene has none.
    pub folder: Option<Folder>,
    /// The mask of an instance that has neither sprite nor mask: in a scene, the 64 x 64 box.
    pub default_mask: Option<Sprite>,
    /// The scene that it was made from, if it was.
    pub scene: Option<Scene>,
    /// The edits in which it differs from its files, if it does.
    pub overlay: Option<Overlay>,
}

/// The game options that change what code does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GameOptions {
    /// Bounding boxes are whole, inclusive pixels, as before 2022.
    pub collision_compatibility: bool,
    /// Writing to a borrowed array copies it, as before 2022.
    pub copy_on_write: bool,
    /// A method called without a dot keeps `other`, as before 2024.11.
    pub legacy_other: bool,
    /// Legacy JSON parsing is off.
    pub strict_json: bool,
    /// Legacy Number Conversion is off.
    pub strict_numbers: bool,
}

impl GameOptions {
    /// How every version behaved before these became options.
    pub(super) const LEGACY: GameOptions = GameOptions {
        collision_compatibility: true,
        copy_on_write: true,
        legacy_other: true,
        strict_json: false,
        strict_numbers: false,
    };
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Object {
    pub name: Name,
    pub parent: Option<ObjectId>,
    pub sprite: Option<SpriteId>,
    /// None means the sprite's own.
    pub mask: Option<SpriteId>,
    pub solid: bool,
    pub visible: bool,
    pub persistent: bool,
    pub uses_physics: bool,
    /// For an instance that is on no layer.
    pub depth: f64,
    /// The handlers it declares itself. Variable definitions are GML under `Event::PreCreate`, which is
    /// inherited like any event and begins with `event_inherited()` where an ancestor has some too.
    pub events: Vec<(Event, SourceId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Script {
    pub name: Name,
    pub source: SourceId,
    pub kind: ScriptKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptKind {
    /// The body of the function `name`, as before 2.3 and in extensions. It does not run at the start.
    Function,
    /// Runs once at the start, and declares functions. If none has the script's name, it can be called by that too.
    TopLevel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NativeFunction {
    pub name: Name,
    /// Otherwise it returns a number.
    pub returns_string: bool,
}

impl Project {
    /// A project with nothing in it yet, not even the room that it needs.
    pub(super) fn empty(name: String, dialect: Dialect, runtime: Runtime) -> Self {
        Self {
            name,
            dialect,
            runtime,
            dating: if dialect == Dialect::Scene { Dating::Scene } else { Dating::Format },
            options: GameOptions::default(),
            game_speed: 60.0,
            sources: Vec::new(),
            objects: Vec::new(),
            scripts: Vec::new(),
            macros: None,
            native_functions: Vec::new(),
            sprites: Vec::new(),
            backgrounds: Vec::new(),
            tile_sets: Vec::new(),
            rooms: Vec::new(),
            room_order: Vec::new(),
            paths: Vec::new(),
            timelines: Vec::new(),
            fonts: Vec::new(),
            sounds: Vec::new(),
            curves: Vec::new(),
            sequences: Vec::new(),
            particle_assets: Vec::new(),
            named_assets: Vec::new(),
            included_files: Vec::new(),
            ui_layers: Vec::new(),
            prefabs: Vec::new(),
            tag_files: Default::default(),
            warnings: Vec::new(),
            unreadable: Vec::new(),
            files_read: Vec::new(),
            folder: None,
            default_mask: None,
            scene: None,
            overlay: None,
        }
    }

    pub(super) fn add_source(&mut self, name: impl Into<String>, file: Option<PathBuf>, text: &str) -> SourceId {
        self.sources.push(Source::new(name, file, text));
        SourceId(self.sources.len() as u32 - 1)
    }

    pub fn object(&self, id: ObjectId) -> &Object {
        &self.objects[id.0 as usize]
    }

    pub fn sprite(&self, id: SpriteId) -> &Sprite {
        &self.sprites[id.0 as usize]
    }

    pub fn room(&self, id: RoomId) -> &Room {
        &self.rooms[id.0 as usize]
    }

    /// One object from each loop of parents, which a loader must not leave in.
    pub(super) fn parent_cycles(&self) -> Vec<ObjectId> {
        // Each object is walked once. A walk that meets its own trail has gone round a loop.
        let mut reached_from = vec![None; self.objects.len()];
        let mut find_cycle = |start: ObjectId| {
            let mut current = start;
            while reached_from[current.0 as usize].is_none() {
                reached_from[current.0 as usize] = Some(start);
                current = self.object(current).parent?;
            }
            (reached_from[current.0 as usize] == Some(start)).then_some(current)
        };
        (0..self.objects.len() as u32).filter_map(|start| find_cycle(ObjectId(start))).collect()
    }

    pub(super) fn describe_cycle(&self, start: ObjectId) -> String {
        let next = |&id: &ObjectId| self.object(id).parent.filter(|&parent| parent != start);
        let cycle = std::iter::successors(Some(start), next).chain([start]);
        let names: Vec<&str> = cycle.map(|id| self.object(id).name.as_str()).collect();
        format!("a parent cycle: {}", names.join(" -> "))
    }

    /// Every asset's name, kind and index within its kind: the constants that GML knows them by.
    pub fn assets(&self) -> Vec<(Name, AssetKind, u32)> {
        let mut assets = Vec::new();
        let mut add = |kind, names: &mut dyn Iterator<Item = Name>| {
            assets.extend(names.zip(0..).map(|(name, index)| (name, kind, index)));
        };
        add(AssetKind::Object, &mut self.objects.iter().map(|object| object.name));
        add(AssetKind::Sprite, &mut self.sprites.iter().map(|sprite| sprite.name));
        add(AssetKind::Background, &mut self.backgrounds.iter().map(|background| background.name));
        add(AssetKind::TileSet, &mut self.tile_sets.iter().map(|set| set.name));
        add(AssetKind::Room, &mut self.rooms.iter().map(|room| room.name));
        add(AssetKind::Script, &mut self.scripts.iter().map(|script| script.name));
        add(AssetKind::Path, &mut self.paths.iter().map(|path| path.name));
        add(AssetKind::Timeline, &mut self.timelines.iter().map(|timeline| timeline.name));
        add(AssetKind::Font, &mut self.fonts.iter().map(|font| font.name));
        add(AssetKind::Sound, &mut self.sounds.iter().map(|sound| sound.name));
        add(AssetKind::AnimationCurve, &mut self.curves.iter().map(|curve| curve.name));
        add(AssetKind::Sequence, &mut self.sequences.iter().map(|sequence| sequence.name));
        add(AssetKind::ParticleSystem, &mut self.particle_assets.iter().map(|asset| asset.name));
        for kind in AssetKind::NAME_ONLY {
            add(kind, &mut self.named_assets.iter().filter(|(own_kind, _)| *own_kind == kind).map(|(_, name)| *name));
        }
        assets
    }
}
