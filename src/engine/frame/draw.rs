//! The Draw events, deepest instance first.

use super::Frame;
use crate::engine::records;
use crate::gml::{InstanceSlot, Result};
use crate::profile::{Order, Rule};
use crate::trace::{Event, SkipReason};

const DRAW_EVENTS: [Event; 8] = [
    Event::PreDraw,
    Event::DrawBegin,
    Event::Draw,
    Event::DrawEnd,
    Event::PostDraw,
    Event::DrawGuiBegin,
    Event::DrawGui,
    Event::DrawGuiEnd,
];

impl Frame<'_, '_> {
    pub(super) fn draw(&mut self) -> Result<()> {
        DRAW_EVENTS.into_iter().try_for_each(|event| self.draw_pass(event))
    }

    fn draw_pass(&mut self, event: Event) -> Result<()> {
        let Some(listeners) = self.objects.listeners(event) else { return Ok(()) };
        let mut members = self.lined_up(Order::ByObject, Some(listeners));
        self.sort_for_drawing(&mut members);
        self.sweep(Some(event), Rule::DrawTies, members, |frame, slot| {
            let instance = &frame.vm.host.instances[slot];
            match listeners.handler(instance.object()) {
                Some(handler) if instance.visible || !instance.is_active() => frame.take_turn(slot, handler),
                Some(_) => records::skipped(frame.vm, slot, event, SkipReason::Invisible, None),
                None => Ok(()),
            }
        })
    }

    fn sort_for_drawing(&self, members: &mut [InstanceSlot]) {
        let instances = &self.vm.host.instances;
        members.sort_unstable_by(|a, b| {
            let (a, b) = (&instances[*a], &instances[*b]);
            (b.depth + 0.0).total_cmp(&(a.depth + 0.0)).then(a.draw_rank.cmp(&b.draw_rank))
        });
    }
}
