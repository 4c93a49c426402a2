//! Starting and leaving rooms, and restarting and ending the game.

use std::sync::Arc;

use super::FrameRunner;
use crate::engine::collision::Pose;
use crate::engine::instances::{Instance, InstanceState, ROOM_CODE_INSTANCE};
use crate::engine::rooms::{Departure, LiveRoom, StoredInstance, StoredRoom};
use crate::engine::sequences::player;
use crate::engine::time_sources::{self, CALL_LATER_SOURCE};
use crate::engine::world::{Scores, World};
use crate::engine::{audio, events, lifecycle, records, saved_games};
use crate::gml::{InstanceSlot, Result};
use crate::profile::{Arrivals, DeadEvents, DrawTies, Order, RestartScore, Rule};
use crate::project::{PlacedInstance, Room, RoomId};
use crate::trace::{Change, Ending, Event, ObjectId, Phase, SkipReason, TimerChange};

impl World {
    /// Keeps the running room, with these instances, for a later visit.
    fn store_room(&mut self, staying: &[InstanceSlot]) {
        let room = self.rooms.current.clone();
        let id = room.id;
        let instances =
            staying.iter().map(|&slot| StoredInstance { slot, state: self.instances[slot].state() }).collect();
        self.rooms.stored.insert(id, Arc::new(StoredRoom { room, instances }));
        self.scenery.store(id);
        self.instances.leave(staying);
    }
}

impl FrameRunner<'_, '_> {
    /// One change a frame: one asked for while a room starts waits for the next frame, so none can loop for ever.
    pub(super) fn change_room_if_asked(&mut self) -> Result<()> {
        match self.vm.host.rooms.departure {
            Some(Departure::To(room)) => {
                self.phase_even_if_leaving(Phase::RoomEnd, Self::end_room)?;
                self.start_room(room, false)
            }
            Some(Departure::RestartGame) => {
                self.phase_even_if_leaving(Phase::RoomEnd, |frame| {
                    frame.end_game()?;
                    frame.forget_game()?;
                    audio::stop(frame.vm, audio::Selection::All)
                })?;
                self.start_room(self.vm.host.project.room_order[0], true)
            }
            Some(Departure::LoadGame(id)) => {
                self.phase_even_if_leaving(Phase::RoomEnd, |frame| saved_games::load(frame.vm, id))
            }
            Some(Departure::EndGame) | None => Ok(()),
        }
    }

    /// The instances stay in the room, for the user to look at.
    pub(super) fn end_game_if_asked(&mut self) -> Result<Ending> {
        if self.vm.host.rooms.departure != Some(Departure::EndGame) {
            return Ok(Ending::Frame);
        }
        self.phase_even_if_leaving(Phase::RoomEnd, Self::end_game)?;
        Ok(Ending::Finished)
    }

    /// An instance whose Create was cut off by a room change gets none of these.
    fn room_event(&mut self, event: Event) -> Result<()> {
        self.admit_newcomers();
        self.listener_pass(event, self.vm.host.rules.room_event_order, Rule::RoomEventOrder, |frame, slot, handler| {
            if frame.vm.host.instances[slot].waiting { Ok(()) } else { frame.run_if_present(slot, handler) }
        })
    }

    fn begin_leaving(&mut self) -> Result<()> {
        let departure = self.vm.host.rooms.departure.take();
        records::note(self.vm, Some(Rule::RoomChange), |world| {
            let name = world.rooms.current.name;
            match departure {
                Some(Departure::To(room)) if room == world.rooms.current.id => {
                    format!("the frame stops here: {name} restarts")
                }
                Some(Departure::RestartGame) => "the frame stops here: the game restarts".into(),
                Some(Departure::EndGame) => "the frame stops here: the game ends".into(),
                _ => format!("the frame stops here: {name} is left"),
            }
        })?;
        lifecycle::remove_destroyed(self.vm);
        self.room_event(Event::RoomEnd)
    }

    /// Only the persistent instances that are active go on to the next room.
    fn end_room(&mut self) -> Result<()> {
        self.begin_leaving()?;
        if self.vm.host.rooms.current.persistent {
            // They start afresh on its return, so their instances must not wait in it.
            self.stop_sequences(player::Departure::Alone)?;
        } else {
            self.clean_up(|frame, slot| !frame.vm.host.instances[slot].persistent)?;
            self.stop_sequences(player::Departure::WithRoom)?;
        }
        lifecycle::remove_destroyed(self.vm);
        let world = &mut *self.vm.host;
        let stays = |slot: &InstanceSlot| !(world.instances[*slot].persistent && world.instances[*slot].is_active());
        let staying: Vec<InstanceSlot> = world.instances.master().iter().copied().filter(stays).collect();
        if world.rooms.current.persistent {
            world.store_room(&staying);
        } else {
            lifecycle::remove(self.vm, &staying);
        }
        Ok(())
    }

    fn clean_up(&mut self, leaves: impl Fn(&Self, InstanceSlot) -> bool) -> Result<()> {
        let Some(listeners) = self.objects.listeners(Event::CleanUp) else { return Ok(()) };
        let mut members = self.lined_up(Order::OldestFirst, Some(listeners));
        members.retain(|slot| leaves(self, *slot));
        self.run_pass(Some(Event::CleanUp), Rule::CleanUpEvent, members, |frame, slot| {
            let instance = &mut frame.vm.host.instances[slot];
            if !instance.is_active() || instance.waiting {
                return Ok(());
            }
            instance.dying = true;
            frame.vm.host.running.leaver = Some(slot);
            lifecycle::clean_up(frame.vm, slot)?;
            frame.vm.host.running.leaver = None;
            Ok(())
        })
    }

    fn end_game(&mut self) -> Result<()> {
        self.begin_leaving()?;
        self.room_event(Event::GameEnd)?;
        self.clean_up(|_, _| true)?;
        self.stop_sequences(player::Departure::WithGame)
    }

    /// Global variables outlive a restart.
    fn forget_game(&mut self) -> Result<()> {
        lifecycle::remove_destroyed(self.vm);
        while let Some(&room) = self.vm.host.rooms.stored.keys().next() {
            lifecycle::forget_room(self.vm, room);
        }
        let world = &mut *self.vm.host;
        let everyone = world.instances.master().to_vec();
        if world.rules.restart_score == RestartScore::Reset {
            world.scores = Scores { table: std::mem::take(&mut world.scores.table), ..Scores::new() };
        }
        world.rooms.departure = None;
        for id in world.time_sources.tree(CALL_LATER_SOURCE) {
            time_sources::discard(self.vm, id, TimerChange::Dropped)?;
        }
        lifecycle::remove(self.vm, &everyone);
        Ok(())
    }

    pub(super) fn start_room(&mut self, id: RoomId, starts_game: bool) -> Result<()> {
        let Some(room) = self.vm.host.rooms.definitions.get(id.0).cloned() else { return Ok(()) };
        self.phase_even_if_leaving(Phase::RoomStart, |frame| frame.enter_room(id, &room, starts_game))
    }

    fn enter_room(&mut self, id: RoomId, room: &Room, starts_game: bool) -> Result<()> {
        let world = &mut *self.vm.host;
        world.running.entered_room = true;
        world.roster.enter_room();
        let stored = world.rooms.stored.remove(&id);
        let resumes = stored.is_some();
        world.rooms.current = match &stored {
            Some(stored) => stored.room.clone(),
            None => LiveRoom::new(id, room),
        };
        if let Some(speed) = room.speed {
            world.clock.frames_per_second = speed;
        }
        let arrivals = world.instances.master().to_vec();
        world.enter_scenery(id, room, resumes, &arrivals);
        world.canvas.output.wipe();
        crate::engine::particles::enter_room(self.vm)?;
        if !starts_game {
            let verb = if resumes { "resumes" } else { "starts" };
            records::note(self.vm, None, |_| format!("{} {verb}", room.name))?;
        }
        if room.uses_physics {
            records::note(self.vm, None, |_| format!("not modelled: the physics of {}", room.name))?;
        }
        player::start_placed(self.vm)?;
        if let Some(stored) = &stored {
            for instance in &stored.instances {
                self.vm.host.instances.enter(instance.slot, instance.state);
                self.vm.host.note_arrival(instance.slot);
            }
        } else {
            self.create_placed(room)?;
        }
        self.order_arrivals(arrivals);
        saved_games::retake_unfinished(self.vm)?;
        if starts_game {
            self.room_event(Event::GameStart)?;
        }
        if !resumes {
            self.run_room_code(room)?;
        }
        self.room_event(Event::RoomStart)
    }

    /// Puts the persistent instances from the last room among the new room's own.
    fn order_arrivals(&mut self, mut arrivals: Vec<InstanceSlot>) {
        let world = &mut *self.vm.host;
        match world.rules.arrivals {
            Arrivals::AfterPlaced => world.instances.requeue(&arrivals),
            Arrivals::ReversedAfterPlaced => {
                arrivals.reverse();
                world.instances.run_last(&arrivals);
                for &slot in &arrivals {
                    world.put_on_layer(slot, world.instances[slot].layer, world.instances[slot].depth);
                }
            }
        }
        if world.rules.draw_ties == DrawTies::OldestFirst {
            for slot in arrivals {
                let instance = &mut world.instances[slot];
                instance.draw_rank = instance.rank() as i64;
            }
        }
    }

    /// One that has arrived from an earlier visit is not placed again.
    fn create_placed(&mut self, room: &Room) -> Result<()> {
        let is_new = |placed: &&PlacedInstance| self.vm.host.instances.find(placed.id).is_none();
        let mut placed: Vec<&PlacedInstance> = room.instances.iter().filter(is_new).collect();
        if let Some(place) = self.next_reorder().map(super::pass::places) {
            placed.sort_by_key(|placed| place(placed.id));
        }
        let heading = self.begin_listed_pass(Some(Event::Create), Rule::PlacedExist, |_| {
            placed.iter().map(|placed| placed.id).collect()
        });
        let slots = placed.iter().map(|placed| self.place(room, placed)).collect::<Result<Vec<_>>>()?;
        self.vm.host.rooms.is_filling = true;
        for (slot, placed) in slots.into_iter().zip(placed) {
            self.create(slot, placed)?;
        }
        self.vm.host.rooms.is_filling = false;
        records::end_heading(self.vm, heading);
        Ok(())
    }

    fn place(&mut self, room: &Room, placed: &PlacedInstance) -> Result<InstanceSlot> {
        let transform = placed.transform;
        let pose = Pose {
            x_scale: transform.x_scale,
            y_scale: transform.y_scale,
            angle: transform.angle,
            ..Pose::at(transform.x, transform.y)
        };
        let layer = placed.layer.and_then(|index| self.vm.host.placed_layer(room, index));
        lifecycle::add(self.vm, placed.id, placed.object, pose, Change::Placed, |instance| {
            instance.image_index = placed.image_index;
            instance.image_speed = placed.image_speed;
            instance.image_blend = transform.blend;
            instance.image_alpha = transform.alpha;
            instance.waiting = true;
            if let Some((id, depth)) = layer {
                instance.layer = Some(id);
                instance.depth = depth;
            }
        })
    }

    /// It runs even if an earlier instance has deactivated this one.
    fn create(&mut self, slot: InstanceSlot, placed: &PlacedInstance) -> Result<()> {
        if self.vm.host.instances[slot].state() == InstanceState::Destroyed
            && self.vm.host.rules.dead_events == DeadEvents::None
        {
            return records::skipped(self.vm, slot, Event::Create, SkipReason::Destroyed, Some(Rule::DeadEvents));
        }
        let this = self.vm.host.instances[slot].variables;
        // A room change leaves the instance waiting and skips its Create, but not its creation code.
        if !events::is_cut_off(self.vm.host, slot, Event::Create) {
            self.vm.host.instances[slot].waiting = false;
            events::fire(self.vm, slot, Event::PreCreate)?;
            if let Some(source) = placed.pre_create {
                events::run_source(self.vm, source, this)?;
            }
        }
        events::fire(self.vm, slot, Event::Create)?;
        if let Some(source) = placed.creation_code {
            events::run_source(self.vm, source, this)?;
        }
        Ok(())
    }

    /// `self` is a throwaway instance, which nothing can find.
    fn run_room_code(&mut self, room: &Room) -> Result<()> {
        let Some(source) = room.creation_code else { return Ok(()) };
        // An instance needs some object to be of.
        if self.objects.count() == 0 {
            let this = self.vm.heap.new_struct();
            return events::run_source(self.vm, source, this);
        }
        let instances = &mut self.vm.host.instances;
        let this = self.vm.heap.new_instance(instances.next_slot(), ROOM_CODE_INSTANCE);
        let slot = instances.add_absent(Instance::new(
            ROOM_CODE_INSTANCE,
            ObjectId(0),
            &Default::default(),
            this,
            Pose::at(0.0, 0.0),
        ));
        events::run_source(self.vm, source, this)?;
        lifecycle::remove(self.vm, &[slot]);
        Ok(())
    }
}
