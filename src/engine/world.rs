//! All the state of a game outside the heap, as one value of plain data.

use std::sync::Arc;

use ustr::UstrMap;

use super::audio::Audio;
use super::collision::SpatialIndex;
use super::controls::{Controls, Polled};
use super::editable::Editable;
use super::instances::Instances;
use super::lifecycle::ListEdit;
use super::messages::Messages;
use super::navigation::Navigation;
use super::objects::{Handler, Objects};
use super::particles::Particles;
use super::picture::Canvas;
use super::rooms::Rooms;
use super::saved_games::SavedGames;
use super::scenery::Scenery;
use super::sequences::Sequences;
use super::time_sources::TimeSources;
use super::timelines::Timeline;
use crate::base::SourceId;
use crate::gml::{FunctionId, InstanceSlot};
use crate::profile::{Profile, SpawnIds};
use crate::project::{AssetKind, FIRST_INSTANCE_ID, Object, Project, RoomId, Sprite};
use crate::trace::{Event, InstanceId, Kind, Roster};

/// The first id that code hands out under `SpawnIds::FromMillion`.
const MILLION: u32 = 1_000_000;

#[derive(Clone, Debug)]
pub struct World {
    pub project: Arc<Project>,
    pub objects: Arc<Objects>,
    pub assets: Arc<UstrMap<(AssetKind, u32)>>,
    /// By source.
    pub(super) code: Arc<[FunctionId]>,
    /// The runtime's, as the project's options change them.
    pub rules: Profile,

    pub instances: Instances,
    pub roster: Roster,
    pub spatial_index: SpatialIndex,
    pub rooms: Rooms,
    pub scenery: Scenery,
    pub sequences: Sequences,
    pub canvas: Canvas,
    pub particles: Particles,
    pub sprites: Editable<Sprite>,
    /// What new instances start with.
    pub object_settings: Editable<Object>,
    /// Of the assets whose tags code has changed.
    pub changed_tags: Arc<UstrMap<Vec<String>>>,
    pub timelines: Arc<Vec<Option<Timeline>>>,
    pub time_sources: TimeSources,
    pub audio: Audio,
    pub messages: Messages,
    pub navigation: Navigation,
    pub controls: Controls,
    pub clock: Clock,
    pub scores: Scores,
    pub saved_games: SavedGames,
    pub(super) next_id: u32,
    /// Falls with each instance that goes behind the others of its depth.
    pub back_draw_rank: i64,

    pub running: Running,
    pub scratch: Scratch,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    pub frames_per_second: f64,
    pub microseconds: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub score: f64,
    pub lives: f64,
    pub health: f64,
    /// Highest first.
    pub table: Vec<(String, f64)>,
}

/// What holds only while a frame runs.
#[derive(Clone, Debug, Default)]
pub struct Running {
    pub handler: Option<Handler>,
    /// The Draw event that a layer's script is running around.
    pub layer_script_event: Option<Event>,
    /// The instance whose Clean Up runs because the room or the game is ending.
    pub leaver: Option<InstanceSlot>,
    pub list_edit: Option<ListEdit>,
    /// Phases and passes that have begun, and go into the trace once something happens in them.
    pub headings: Vec<Kind>,
    /// These two are for whoever makes up the next frame's input. No script sees them.
    pub polled: Polled,
    pub entered_room: bool,
}

/// Spare lists of instances, so that a frame allocates none.
#[derive(Debug, Default)]
pub struct Scratch(Vec<Vec<InstanceSlot>>);

impl World {
    pub fn new(project: &Arc<Project>, code: Arc<[FunctionId]>, rules: Profile, first_room: RoomId) -> Self {
        let objects = Arc::new(Objects::new(project));
        let placed = project.rooms.iter().flat_map(|room| &room.instances);
        let after_placed = placed.map(|placed| placed.id.0.saturating_add(1)).max().unwrap_or(FIRST_INSTANCE_ID);
        let timelines = project.timelines.iter().map(|timeline| Some(Timeline::new(timeline)));
        Self {
            project: project.clone(),
            instances: Instances::new(objects.clone()),
            objects,
            assets: Arc::new(project.assets().into_iter().map(|(name, kind, index)| (name, (kind, index))).collect()),
            code,
            rules,
            roster: super::naming::first_roster(project),
            spatial_index: SpatialIndex::default(),
            rooms: Rooms::new(project, first_room),
            scenery: Scenery::new(project),
            sequences: Sequences::new(project),
            canvas: Canvas::new(project),
            particles: Particles::new(project),
            sprites: Editable::new(project, |project| &project.sprites),
            object_settings: Editable::new(project, |project| &project.objects),
            changed_tags: Arc::default(),
            timelines: Arc::new(timelines.collect()),
            time_sources: TimeSources::new(),
            audio: Audio::new(),
            messages: Messages::default(),
            navigation: Navigation::new(project),
            controls: Controls::new(),
            clock: Clock { frames_per_second: project.game_speed, microseconds: 0.0 },
            scores: Scores::new(),
            saved_games: SavedGames::default(),
            next_id: match rules.spawn_ids {
                SpawnIds::AfterPlaced => after_placed,
                SpawnIds::FromMillion => after_placed.max(MILLION),
            },
            back_draw_rank: 0,
            running: Running::default(),
            scratch: Scratch::default(),
        }
    }

    #[inline]
    pub fn function(&self, source: SourceId) -> FunctionId {
        self.code[source.0 as usize]
    }

    pub fn new_id(&mut self) -> InstanceId {
        let id = InstanceId(self.next_id);
        self.next_id = self.next_id.wrapping_add(1);
        id
    }

    pub fn timeline(&self, index: u32) -> Option<&Timeline> {
        self.timelines.get(index as usize)?.as_ref()
    }
}

impl Clock {
    /// A script may set any speed, so one frame a second is taken as the slowest.
    pub fn frame_seconds(&self) -> f64 {
        1.0 / self.frames_per_second.max(1.0)
    }

    pub fn tick(&mut self) {
        self.microseconds += self.frame_seconds() * 1e6;
    }
}

impl Scores {
    pub fn new() -> Self {
        Self { score: 0.0, lives: -1.0, health: 100.0, table: Vec::new() }
    }
}

/// The lists hold nothing, so a snapshot goes without them.
impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scratch {
    #[inline]
    pub fn take(&mut self) -> Vec<InstanceSlot> {
        self.0.pop().unwrap_or_default()
    }

    #[inline]
    pub fn give_back(&mut self, mut list: Vec<InstanceSlot>) {
        list.clear();
        self.0.push(list);
    }
}
