//! The last steps of loading, which make a project keep the model's promises.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Loader, Resource};
use crate::base::{Diagnostic, Name, is_identifier, path_text};
use crate::project::{
    AssetKind, FIRST_INSTANCE_ID, LayerContent, MaskShape, Project, Room, RoomId, STAND_IN_ROOM, has_ending,
};
use crate::trace::InstanceId;

/// GameMaker numbers tiles from here, clear of the instances' ids.
const FIRST_TILE_ID: u32 = 10_000_000;
const NAMES_SHOWN: usize = 5;

impl Loader<'_> {
    pub fn break_parent_cycles(&mut self) {
        for object in self.project.parent_cycles() {
            let name = self.project.object(object).name;
            self.warn(format!("{}; `{name}` is given no parent", self.project.describe_cycle(object)));
            self.project.objects[object.0 as usize].parent = None;
        }
    }

    /// With an empty `room_order`, rooms follow their resource order.
    pub fn finish(mut self) -> Result<Project, Diagnostic> {
        if self.project.rooms.is_empty() {
            self.add_stand_in_room()?;
        }
        if self.project.room_order.is_empty() {
            self.project.room_order = (0..self.project.rooms.len() as u32).map(RoomId).collect();
        }
        for kind in AssetKind::NAME_ONLY {
            self.project.named_assets.extend(self.catalogue.names(kind).map(|name| (kind, name)));
        }
        self.number_instances_and_tiles();
        self.add_macros();
        super::pragma::add_global_code(&mut self.project);
        self.warn_of_what_will_differ();
        self.list_unreadable();
        let mut said = FxHashSet::default();
        self.project.warnings.retain(|warning| said.insert((warning.message.clone(), warning.file.clone())));
        Ok(Project { folder: Some(self.folder), ..self.project })
    }

    /// A package is a library, and seldom has a room. Any other project with none is no game.
    fn add_stand_in_room(&mut self) -> Result<(), Diagnostic> {
        if !self.folder.archive_file().is_some_and(|archive| has_ending(archive, ".yymps")) {
            return Err(Diagnostic::error("this project has no room to start in").in_file(&self.file));
        }
        self.warn("this package has no room, so it starts in an empty one".to_owned());
        self.project.rooms.push(Room::blank(STAND_IN_ROOM.into()));
        Ok(())
    }

    /// Games often lack images, sounds and empty code files. One that lacks an object or a room is another game.
    fn list_unreadable(&mut self) {
        let kinds = [AssetKind::Object, AssetKind::Room, AssetKind::Timeline];
        let entries = kinds.into_iter().flat_map(|kind| self.catalogue.entries(kind));
        let missing = entries.filter(|entry| self.folder.locate(&entry.file).is_err());
        self.project.unreadable.extend(missing.map(|entry| path_text(&entry.file)));
        self.project.unreadable.sort();
        self.project.unreadable.dedup();
    }

    /// A copied or inherited room repeats its instances' names. The first keeps each.
    fn number_instances_and_tiles(&mut self) {
        let mut names: ustr::UstrSet = self.project.assets().iter().map(|&(name, ..)| name).collect();
        let instances = self.project.rooms.iter_mut().flat_map(|room| &mut room.instances);
        for (instance, id) in instances.zip(FIRST_INSTANCE_ID..) {
            instance.id = InstanceId(id);
            instance.name = instance.name.filter(|&name| is_identifier(&name) && names.insert(name));
        }
        let layers = self.project.rooms.iter_mut().flat_map(|room| &mut room.layers);
        let tiles = layers.flat_map(|layer| match &mut layer.content {
            LayerContent::Assets { tiles, .. } => &mut tiles[..],
            _ => &mut [],
        });
        // Only Studio 1.4 stores a tile's id.
        let unnumbered = tiles.filter(|tile| tile.id == 0);
        for (tile, id) in unnumbered.zip(FIRST_TILE_ID..) {
            tile.id = id;
        }
    }

    fn add_macros(&mut self) {
        let usable = self.constants.drain(..).filter(|(name, value)| is_identifier(name) && !value.trim().is_empty());
        let constants: IndexMap<String, String> = usable.collect();
        let line = |(name, value): (&String, &String)| format!("#macro {name} {}\n", value.replace(['\r', '\n'], " "));
        if !constants.is_empty() {
            let text: String = constants.iter().map(line).collect();
            self.project.macros = Some(self.project.add_source("constants", None, &text));
        }
    }

    fn warn_of_what_will_differ(&mut self) {
        let precise = self.project.sprites.iter().filter(|sprite| {
            matches!(sprite.shape, MaskShape::Precise | MaskShape::PrecisePerFrame)
                && sprite.frames.first().is_some_and(|frame| self.folder.locate(&frame.image).is_err())
        });
        let without_image = precise.map(|sprite| sprite.name).collect();
        self.warn_of("precise masks whose images are missing collide as rectangles", without_image);
        let physical = self.project.rooms.iter().filter(|room| room.uses_physics).map(|room| room.name).collect();
        self.warn_of("physics is not simulated, so it moves nothing in", physical);
    }

    fn warn_of(&mut self, message: &str, names: Vec<Name>) {
        if names.is_empty() {
            return;
        }
        let shown: Vec<&str> = names.iter().take(NAMES_SHOWN).map(Name::as_str).collect();
        match names.len() - shown.len() {
            0 => self.warn(format!("{message}: {}", shown.join(", "))),
            more => self.warn(format!("{message}: {} and {more} more", shown.join(", "))),
        }
    }
}
