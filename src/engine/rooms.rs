//! The running room, the persistent ones that wait, and where the game is going next.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::digest::hash_plain_data;
use super::editable::Editable;
use super::instances::{InstanceState, Instances};
use super::saved_games::SaveId;
use crate::base::Name;
use crate::base::allocation;
use crate::gml::InstanceSlot;
use crate::project::{Layer, LayerContent, Project, Room, RoomId};

/// What a script asked for. It happens once the running phase is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Departure {
    To(RoomId),
    RestartGame,
    LoadGame(SaveId),
    EndGame,
}

/// What scripts can change about a room while it runs. A persistent room keeps it.
#[derive(Clone, Debug)]
pub struct LiveRoom {
    pub id: RoomId,
    pub name: Name,
    pub width: f64,
    pub height: f64,
    pub persistent: bool,
}

#[derive(Clone, Debug)]
pub struct StoredRoom {
    pub room: LiveRoom,
    /// Oldest first.
    pub instances: Vec<StoredInstance>,
}

#[derive(Clone, Copy, Debug)]
pub struct StoredInstance {
    pub slot: InstanceSlot,
    /// What it goes back to when the room resumes.
    pub state: InstanceState,
}

#[derive(Clone, Debug)]
pub struct Rooms {
    pub definitions: Editable<Room>,
    pub current: LiveRoom,
    pub stored: BTreeMap<RoomId, Arc<StoredRoom>>,
    pub departure: Option<Departure>,
    /// The room's placed instances are being created, so some may be waiting for their turn.
    pub is_filling: bool,
}

impl LiveRoom {
    pub fn new(id: RoomId, room: &Room) -> Self {
        Self { id, name: room.name, width: room.width, height: room.height, persistent: room.persistent }
    }
}

impl Rooms {
    pub fn new(project: &Arc<Project>, first: RoomId) -> Self {
        Self {
            definitions: Editable::new(project, |project| &project.rooms),
            current: LiveRoom::new(first, project.room(first)),
            stored: BTreeMap::new(),
            departure: None,
            is_filling: false,
        }
    }

    /// The instances that wait in persistent rooms.
    pub fn stored_slots(&self) -> impl Iterator<Item = InstanceSlot> {
        self.stored.values().flat_map(|room| &room.instances).map(|stored| stored.slot)
    }

    pub fn edited_bytes(&self) -> usize {
        self.definitions.edited().map(room_bytes).sum()
    }

    pub fn digest(&self, instances: &Instances, hasher: &mut impl Hasher) {
        let Self { definitions, current, stored, departure, is_filling } = self;
        definitions.digest(hasher, hash_plain_data);
        hash_plain_data(current, hasher);
        (departure, is_filling, stored.len()).hash(hasher);
        for stored_room in stored.values() {
            let StoredRoom { room, instances: kept } = &**stored_room;
            hash_plain_data(room, hasher);
            kept.len().hash(hasher);
            for StoredInstance { slot, state } in kept {
                state.hash(hasher);
                instances[*slot].digest(hasher);
            }
        }
    }
}

pub fn room_bytes(room: &Room) -> usize {
    let tile_bytes = |layer: &Layer| match &layer.content {
        LayerContent::Tiles(map) => size_of_val(&map.cells[..]),
        _ => 0,
    };
    allocation::shared::<Room>()
        + size_of_val(&room.layers[..])
        + size_of_val(&room.instances[..])
        + room.layers.iter().map(tile_bytes).sum::<usize>()
}
