//! The running room, the persistent ones that wait, and where the game is going next.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::editable::Editable;
use super::instances::State;
use crate::base::Name;
use crate::gml::InstanceSlot;
use crate::project::{Layer, LayerContent, Project, Room, RoomId};

/// What a script asked for. It happens once the running phase is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Departure {
    To(RoomId),
    RestartGame,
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
    pub instances: Vec<(InstanceSlot, State)>,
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

    pub fn edited_bytes(&self) -> usize {
        let tiles =
            |layer: &Layer| if let LayerContent::Tiles(map) = &layer.content { size_of_val(&map.cells[..]) } else { 0 };
        let bytes = |room: &Room| {
            size_of::<Room>() + size_of_val(&room.instances[..]) + room.layers.iter().map(tiles).sum::<usize>()
        };
        self.definitions.edited().map(bytes).sum()
    }
}
