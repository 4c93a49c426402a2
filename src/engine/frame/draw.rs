//! The Draw phase: the scenery moves, then the Draw events run for each view, deepest instance first.

use super::FrameRunner;
use crate::engine::picture::{DrawQueue, DrawTask};
use crate::engine::records;
use crate::engine::scenery::ViewPass;
use crate::gml::{Heap, InstanceSlot, Result, Value, format_real};
use crate::profile::{Order, Rule};
use crate::trace::{Event, SkipReason};

/// In the order of a layer's `scripts`.
#[derive(Clone, Copy)]
enum LayerScript {
    Begin,
    End,
}

impl FrameRunner<'_, '_> {
    pub(super) fn draw(&mut self) -> Result<()> {
        self.vm.host.move_layers();
        self.vm.host.latch_views();
        self.move_cameras()?;
        if !self.vm.host.canvas.runs_draw_events {
            return Ok(());
        }
        self.draw_pass(Event::PreDraw)?;
        for view_pass in self.vm.host.view_passes().iter() {
            self.draw_sight(view_pass)?;
        }
        self.vm.host.begin_overlay(self.vm.host.scenery.screen.game_area());
        self.draw_pass(Event::PostDraw)?;
        for event in [Event::DrawGuiBegin, Event::DrawGui, Event::DrawGuiEnd] {
            self.vm.host.begin_overlay(self.vm.host.gui_area());
            self.draw_pass(event)?;
        }
        self.vm.host.end_drawing();
        Ok(())
    }

    /// A camera's update script takes the place of following.
    fn move_cameras(&mut self) -> Result<()> {
        let cameras: Vec<_> = self.vm.host.scenery.room.views.shown().map(|(view, port)| (view, port.camera)).collect();
        for (view, id) in cameras {
            let Some(update) = self.vm.host.scenery.camera(id).map(|camera| camera.scripts.update) else { continue };
            if self.is_script(update) {
                self.run_script("camera update script", update)?;
            } else if let Some((x, y)) = self.vm.host.follow_target(id) {
                records::note(self.vm, None, |_| {
                    format!("view {view} follows its target to {}, {}", format_real(x), format_real(y))
                })?;
            }
        }
        Ok(())
    }

    fn draw_sight(&mut self, view_pass: &ViewPass) -> Result<()> {
        let scripts =
            |frame: &Self| frame.vm.host.scenery.camera(view_pass.camera).copied().unwrap_or_default().scripts;
        self.vm.host.begin_view_pass(view_pass);
        self.run_script("camera begin script", scripts(self).begin)?;
        self.draw_pass(Event::DrawBegin)?;
        self.main_draw_pass()?;
        self.draw_pass(Event::DrawEnd)?;
        self.run_script("camera end script", scripts(self).end)?;
        self.vm.host.end_view_pass(view_pass);
        Ok(())
    }

    /// Layers, and the instances that have no Draw event, take their turns between those that do.
    fn main_draw_pass(&mut self) -> Result<()> {
        let world = &*self.vm.host;
        // Their turns bear on the game only if what is drawn is kept, or a layer's script or a sequence runs in one.
        let is_needed =
            world.canvas.state_keeps_drawing() || world.sequences.is_any_playing() || self.has_layer_scripts();
        let mut queue =
            if is_needed || world.canvas.output.is_recording() { self.main_queue() } else { DrawQueue::default() };
        queue.is_only_for_stage = !is_needed;
        self.draw_pass_around(Event::Draw, &mut queue)?;
        self.catch_up(Event::Draw, &mut queue, None)
    }

    fn main_queue(&self) -> DrawQueue {
        let world = &*self.vm.host;
        let listeners = self.objects.listeners(Event::Draw);
        let has_draw_event = |object| listeners.is_some_and(|listeners| listeners.handler(object).is_some());
        DrawQueue::new(world, |instance| !has_draw_event(instance.object()) && !world.sequences.draws(instance.id))
    }

    /// What is left of the main pass after an instance's turn.
    #[cold]
    fn main_queue_after(&self, slot: InstanceSlot) -> DrawQueue {
        let turn = self.vm.host.draw_order(&self.vm.host.instances[slot]);
        let mut queue = self.main_queue();
        while queue.next_before(Some(turn)).is_some() {}
        queue
    }

    /// A layer's scripts run around every kind of Draw event.
    fn draw_pass(&mut self, event: Event) -> Result<()> {
        let mut queue =
            if self.has_layer_scripts() { DrawQueue::of_layers(self.vm.host) } else { DrawQueue::default() };
        self.draw_pass_around(event, &mut queue)?;
        self.catch_up(event, &mut queue, None)
    }

    fn has_layer_scripts(&self) -> bool {
        self.vm.host.scenery.room.layers.iter().flat_map(|layer| layer.scripts).any(|script| self.is_script(script))
    }

    fn draw_pass_around(&mut self, event: Event, queue: &mut DrawQueue) -> Result<()> {
        let Some(listeners) = self.objects.listeners(event) else { return Ok(()) };
        let mut members = self.lined_up(Order::ByObject, Some(listeners));
        if event == Event::Draw && self.vm.host.sequences.is_any_playing() {
            self.leave_to_sequences(&mut members)?;
        }
        let world = &*self.vm.host;
        members.sort_by_cached_key(|slot| world.draw_order(&world.instances[*slot]));
        self.run_pass(Some(event), Rule::DrawTies, members, |frame, slot| {
            frame.catch_up(event, queue, Some(slot))?;
            let instance = &frame.vm.host.instances[slot];
            let Some(handler) = listeners.handler(instance.object()) else { return Ok(()) };
            // For one that is not active, that is the reason that the trace gives.
            if instance.is_active() && !frame.vm.host.is_shown(instance) {
                return records::skipped(frame.vm, slot, event, SkipReason::Invisible, None);
            }
            frame.run_if_present(slot, handler)?;
            // It has made the game's first surface, and what follows may be drawn on that, painted or not.
            if queue.is_only_for_stage && frame.vm.host.canvas.state_keeps_drawing() {
                *queue = frame.main_queue_after(slot);
            }
            Ok(())
        })
    }

    /// Draws what lies behind the instance `until`, or all that is left.
    fn catch_up(&mut self, event: Event, queue: &mut DrawQueue, until: Option<InstanceSlot>) -> Result<()> {
        if queue.is_empty() {
            return Ok(());
        }
        let until = until.map(|slot| self.vm.host.draw_order(&self.vm.host.instances[slot]));
        while let Some(task) = queue.next_before(until) {
            match task {
                // A script that was set in mid-pass must not run here, since a frame that is not painted has no queue.
                _ if queue.is_only_for_stage => {}
                DrawTask::BeginLayer(layer) => self.run_layer_script(event, layer, LayerScript::Begin)?,
                DrawTask::EndLayer(layer) => self.run_layer_script(event, layer, LayerScript::End)?,
                DrawTask::Sequences(layer) if event == Event::Draw => self.draw_sequences(layer)?,
                DrawTask::Sequences(_) | DrawTask::Sprite(_) | DrawTask::Particles(_) => {}
            }
            if event == Event::Draw {
                self.vm.host.paint_task(task);
            }
        }
        Ok(())
    }

    /// Such a script asks `event_type` and `event_number` which Draw event it is in.
    fn run_layer_script(&mut self, event: Event, layer: u32, which: LayerScript) -> Result<()> {
        let Some(layer) = self.vm.host.scenery.room.layers.get(layer) else { return Ok(()) };
        let script = layer.scripts[which as usize];
        let name = match which {
            LayerScript::Begin => "layer begin script",
            LayerScript::End => "layer end script",
        };
        self.vm.host.running.layer_script_event = Some(event);
        self.run_script(name, script)?;
        self.vm.host.running.layer_script_event = None;
        Ok(())
    }

    /// A negative number stands for no script.
    fn is_script(&self, value: Value) -> bool {
        value.as_real().is_none_or(|number| number >= 0.0) && self.vm.is_callable(value)
    }

    fn run_script(&mut self, name: &str, script: Value) -> Result<()> {
        if self.is_script(script) && !self.is_leaving() {
            self.call_back(name, script, Heap::GLOBAL, &[])
        } else {
            Ok(())
        }
    }
}
