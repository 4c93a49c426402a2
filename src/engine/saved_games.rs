//! `game_save` and `game_load`.
//!
//! A saved game is kept here, and its file or buffer holds only a label with its number. So scripts can copy, move
//! and delete it as any other, but cannot read what is in it.

use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::collision::SpatialIndex;
use super::digest::hash_plain_data;
use super::fields::Field;
use super::instances::{InstanceState, Instances};
use super::rooms::{Departure, Rooms};
use super::scenery::Scenery;
use super::sequences::player;
use super::world::{Scores, World};
use super::{Builtins, Vm, lifecycle, particles, records};
use crate::base::Footprint;
use crate::gml::library::{bytes_of_buffer, load_file, save_file, write_over_buffer};
use crate::gml::{Fault, InstanceSlot, Marker, Result, SavedValues, Value};
use crate::trace::{Cause, Change, Effect, EngineError, InstanceId};

const LABEL: &str = "tickscope saved game ";
/// A copy of a file may outlive the next saves to it. Keeping them all would exhaust a game that saves often.
const KEPT_FOR_EACH_DESTINATION: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SaveId(u32);

#[derive(Clone, Debug, Default)]
pub struct SavedGames {
    kept: BTreeMap<SaveId, Arc<SavedGame>>,
    next: SaveId,
}

struct SavedGame {
    /// The file's name, or the buffer's number.
    destination: String,
    values: SavedValues,
    instances: Instances,
    rooms: Rooms,
    scenery: Scenery,
    /// Sequences start afresh when it is loaded, and make these again.
    sequence_instances: Vec<InstanceId>,
    scores: Scores,
    frames_per_second: f64,
}

impl fmt::Debug for SavedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the game saved to {}", self.destination)
    }
}

impl SavedGame {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.values.bytes() + self.instances.bytes()
    }
}

impl SavedGames {
    pub fn mark(&self, marker: &mut Marker<'_>) {
        for game in self.kept.values() {
            game.values.mark(marker);
            game.scenery.mark(marker);
            marker.count(game.bytes());
        }
    }

    pub fn digest(&self, hasher: &mut impl Hasher) {
        self.next.hash(hasher);
        for (id, game) in &self.kept {
            // The values are in the heap's digest.
            let SavedGame {
                destination,
                values: _,
                instances,
                rooms,
                scenery,
                scores,
                frames_per_second,
                sequence_instances,
            } = &**game;
            sequence_instances.hash(hasher);
            (id, destination).hash(hasher);
            instances.digest(hasher);
            rooms.digest(instances, hasher);
            scenery.digest(hasher);
            hash_plain_data(&(scores, frames_per_second), hasher);
        }
    }

    fn add(&mut self, game: SavedGame) -> SaveId {
        let earlier = self.kept.iter().rev().filter(|(_, kept)| kept.destination == game.destination);
        if let Some(oldest) = earlier.map(|(&id, _)| id).nth(KEPT_FOR_EACH_DESTINATION - 1) {
            self.kept.remove(&oldest);
        }
        let id = self.next;
        self.next = SaveId(id.0.wrapping_add(1));
        self.kept.insert(id, Arc::new(game));
        id
    }
}

impl Footprint for SavedGames {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let is_new = |id| !older.is_some_and(|older| older.kept.contains_key(id));
        self.kept.iter().filter(|(id, _)| is_new(*id)).map(|(_, game)| game.bytes()).sum()
    }
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Saved games");
    builtins.function("game_save", 1..=1, |vm, arguments| {
        save(vm, arguments[0]).and_then(|label| save_file(vm, arguments[0], label))
    });
    builtins.function("game_save_buffer", 1..=1, |vm, arguments| {
        save(vm, arguments[0]).and_then(|label| write_over_buffer(vm, arguments[0], &label))
    });
    builtins.function("game_load", 1..=1, load_from_file).effect(Effect::LeavesRoom);
    builtins
        .function("game_load_buffer", 1..=1, |vm, arguments| {
            bytes_of_buffer(vm, arguments[0]).and_then(|label| ask_to_load(vm, &label))
        })
        .effect(Effect::LeavesRoom);
}

/// Gives the label.
fn save(vm: &mut Vm, destination: Value) -> Result<Vec<u8>> {
    let destination = vm.display(destination)?.to_lowercase().to_string();
    let game = capture(vm, destination)?;
    vm.spend(vm.host.saved_games.kept.len())?;
    let SaveId(number) = vm.host.saved_games.add(game);
    Ok(format!("{LABEL}{number}\n").into_bytes())
}

/// Those of the running room, and those that persistent rooms keep.
fn everyone(world: &World) -> impl Iterator<Item = InstanceSlot> {
    world.instances.master().iter().copied().chain(world.rooms.stored_slots())
}

fn capture(vm: &mut Vm, destination: String) -> Result<SavedGame> {
    let variables = everyone(vm.host).map(|slot| vm.host.instances[slot].variables).collect();
    let game = SavedGame {
        destination,
        values: vm.save_values(variables)?,
        instances: vm.host.instances.clone(),
        rooms: vm.host.rooms.clone(),
        scenery: vm.host.scenery.clone(),
        sequence_instances: vm.host.sequences.owned_instances(),
        scores: vm.host.scores.clone(),
        frames_per_second: vm.host.clock.frames_per_second,
    };
    vm.heap.charge(game.bytes());
    vm.spend_bytes(game.bytes())?;
    Ok(game)
}

/// A game saved by a placed instance's Create is taken again once all have had theirs, or some would never get one.
pub fn retake_unfinished(vm: &mut Vm) -> Result<()> {
    let unfinished = vm.host.saved_games.kept.iter().filter(|(_, game)| game.rooms.is_filling);
    for (id, destination) in unfinished.map(|(&id, game)| (id, game.destination.clone())).collect::<Vec<_>>() {
        let game = capture(vm, destination)?;
        vm.host.saved_games.kept.insert(id, Arc::new(game));
    }
    Ok(())
}

fn load_from_file(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    match load_file(vm, arguments[0])? {
        Some(label) => ask_to_load(vm, &label),
        None => {
            records::note(vm, None, |_| "there is no such file, so nothing is loaded".into()).map(|()| Value::UNDEFINED)
        }
    }
}

fn ask_to_load(vm: &mut Vm, label: &[u8]) -> Result<Value> {
    let first_line = label.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let number = std::str::from_utf8(first_line).ok().and_then(|line| line.strip_prefix(LABEL)?.parse().ok());
    let id = number.map(SaveId).ok_or_else(|| Fault::error(EngineError::NotASavedGame))?;
    if !vm.host.saved_games.kept.contains_key(&id) {
        return Err(Fault::error(EngineError::SavedGameNotKept { kept: KEPT_FOR_EACH_DESTINATION }));
    }
    vm.host.rooms.departure = Some(Departure::LoadGame(id));
    Ok(Value::UNDEFINED)
}

/// Replaces the instances, the rooms' state and the variables, with no event.
pub fn load(vm: &mut Vm, id: SaveId) -> Result<()> {
    vm.host.rooms.departure = None;
    let Some(game) = vm.host.saved_games.kept.get(&id).cloned() else { return Ok(()) };
    records::note(vm, None, |_| format!("the frame stops here: {game:?} is loaded"))?;
    let before = if vm.any_recorder().is_some() { builtin_variables(vm.host) } else { FxHashMap::default() };
    let arrivals = if vm.wants_creations() { record_leavers(vm, &game)? } else { Vec::new() };
    for slot in everyone(vm.host) {
        vm.heap.detach_instance(vm.host.instances[slot].variables);
    }
    let changes_room = vm.host.rooms.current.id != game.rooms.current.id;
    restore_world(vm.host, &game);
    vm.restore_values(&game.values)?;
    lifecycle::remove_destroyed(vm);
    // Particle systems are not saved, but those of the room that is left must go.
    if changes_room {
        particles::enter_room(vm)?;
    }
    for (slot, change) in arrivals {
        records::lifecycle(vm, slot, change)?;
    }
    if vm.any_recorder().is_some() {
        record_changes(vm, &before)?;
    }
    player::restart_all(vm, &game.sequence_instances)
}

/// Records the instances that loading takes away, and gives what is to be recorded of the others once it is done.
fn record_leavers(vm: &mut Vm, game: &SavedGame) -> Result<Vec<(InstanceSlot, Change)>> {
    let living = |instances: &Instances| -> BTreeMap<InstanceId, (InstanceSlot, bool)> {
        let all = instances.master().iter().map(|&slot| (slot, &instances[slot]));
        let alive = all.filter(|(_, instance)| !instance.dying && instance.state() != InstanceState::Destroyed);
        alive.map(|(slot, instance)| (instance.id, (slot, instance.is_active()))).collect()
    };
    let present = living(&vm.host.instances);
    let saved = living(&game.instances);
    for (_, &(slot, _)) in present.iter().filter(|(id, _)| !saved.contains_key(id)) {
        records::lifecycle(vm, slot, Change::Dropped)?;
    }
    let mut arrivals = Vec::new();
    for (id, &(slot, is_active)) in &saved {
        let was_active = present.get(id).map(|&(_, was_active)| was_active);
        if was_active.is_none() {
            arrivals.push((slot, Change::Restored));
        }
        if was_active.unwrap_or(true) != is_active {
            arrivals.push((slot, if is_active { Change::Activated } else { Change::Deactivated }));
        }
    }
    Ok(arrivals)
}

fn restore_world(world: &mut World, game: &SavedGame) {
    world.instances.clone_from(&game.instances);
    world.rooms.current.clone_from(&game.rooms.current);
    world.rooms.stored.clone_from(&game.rooms.stored);
    world.scenery.restore_rooms(&game.scenery);
    world.scores = Scores { table: std::mem::take(&mut world.scores.table), ..game.scores };
    world.clock.frames_per_second = game.frames_per_second;
    world.spatial_index = SpatialIndex::default();
    world.instances.reshape_all();
    world.roster.enter_room();
    for slot in world.instances.master().to_vec() {
        world.note_arrival(slot);
        // One that saved the game in its Destroy event was as good as gone.
        if world.instances[slot].dying && world.instances[slot].state() != InstanceState::Destroyed {
            world.instances.set_state(slot, InstanceState::Destroyed);
        }
    }
}

/// Of each instance in the room, in the order of `Field::all`.
fn builtin_variables(world: &World) -> FxHashMap<InstanceId, Vec<Value>> {
    let values = |slot| Field::all().map(|field| field.get(world, slot)).collect();
    world.instances.master().iter().map(|&slot| (world.instances[slot].id, values(slot))).collect()
}

fn record_changes(vm: &mut Vm, before: &FxHashMap<InstanceId, Vec<Value>>) -> Result<()> {
    for slot in vm.host.instances.master().to_vec() {
        let old_values = before.get(&vm.host.instances[slot].id);
        for (index, field) in Field::all().enumerate() {
            let old = old_values.map(|values| values[index]);
            if old != Some(field.get(vm.host, slot)) {
                records::wrote(vm, slot, field, old, Cause::Loaded)?;
            }
        }
    }
    Ok(())
}
