//! The collision phase under a `Reorder`: pairs go by the places of their members, and the earlier of the two leads.

use rustc_hash::FxHashMap;

use super::Collider;
use crate::engine::frame::FrameRunner;
use crate::engine::frame::pass::places;
use crate::gml::{InstanceSlot, Result};
use crate::trace::InstanceId;

/// Every instance by its place. Those that the order does not list come last, oldest first.
struct Lineup {
    slots: Vec<InstanceSlot>,
    place_of: FxHashMap<InstanceSlot, usize>,
    /// How many the order lists. Only they lead.
    listed: usize,
}

impl FrameRunner<'_, '_> {
    pub(super) fn collide_in_order(&mut self, order: &[InstanceId]) -> Result<()> {
        let lineup = self.line_up_as(order);
        for (place, &leader) in lineup.slots[..lineup.listed].iter().enumerate() {
            let mut last_met = place;
            let mut contacts = 0;
            while let Some(next) = self.next_in_lineup(&lineup, leader, last_met, contacts) {
                self.meet_as_often_as_paired(leader, lineup.slots[next])?;
                last_met = next;
                contacts += 1;
            }
        }
        Ok(())
    }

    fn line_up_as(&self, order: &[InstanceId]) -> Lineup {
        let instances = &self.vm.host.instances;
        let place_in_order = places(order);
        let mut slots = instances.all().members.clone();
        slots.sort_by_cached_key(|slot| place_in_order(instances[*slot].id));
        let listed = slots.partition_point(|slot| place_in_order(instances[*slot].id) < order.len());
        let place_of = slots.iter().copied().zip(0..).collect();
        Lineup { slots, place_of, listed }
    }

    /// The first place after `last_met` whose instance the leader meets where the two are now.
    fn next_in_lineup(
        &mut self,
        lineup: &Lineup,
        leader: InstanceSlot,
        last_met: usize,
        contacts: usize,
    ) -> Option<usize> {
        let world = &mut *self.vm.host;
        world.update_spatial_index();
        let area = *world.spatial_index.extent(leader);
        let mut near = world.scratch.take();
        // As in the real order, each contact makes the index less worth asking.
        let is_narrowed = world.spatial_index.touching(&area, lineup.slots.len() / (contacts + 1), &mut near);
        let is_met = |place: &usize| {
            let partner = lineup.slots[*place];
            self.vm.host.spatial_index.extent(partner).touches(&area)
                && self.times_paired(leader, partner) > 0
                && self.can_meet(leader, partner)
        };
        let next = if is_narrowed {
            let places = near.iter().filter_map(|slot| lineup.place_of.get(slot).copied());
            places.filter(|place| *place > last_met).filter(is_met).min()
        } else {
            (last_met + 1..lineup.slots.len()).find(is_met)
        };
        self.vm.host.scratch.give_back(near);
        next
    }

    fn meet_as_often_as_paired(&mut self, leader: InstanceSlot, partner: InstanceSlot) -> Result<()> {
        for _ in 0..self.times_paired(leader, partner) {
            if self.can_meet(leader, partner) {
                self.contact(leader, partner)?;
            }
        }
        Ok(())
    }

    fn can_meet(&self, leader: InstanceSlot, partner: InstanceSlot) -> bool {
        let are_present = self.is_present(leader) && self.is_present(partner);
        are_present && !self.is_leaving() && self.vm.host.overlap(leader, partner)
    }

    /// How often the real order tests the two against each other. Where each declares an event, that may be twice.
    fn times_paired(&self, one: InstanceSlot, other: InstanceSlot) -> usize {
        self.times_led(one, other) + self.times_led(other, one)
    }

    fn times_led(&self, leader: InstanceSlot, partner: InstanceSlot) -> usize {
        let mut times = 0;
        for leading in self.listings(leader) {
            let Ok(round) = self.leaders.binary_search_by_key(&leading.listed_as, |it| it.object) else { continue };
            let is_tested = |met: &Collider| {
                self.leaders[round].partners.binary_search(&met.listed_as).is_ok()
                    && !self.vm.host.has_met_already(leading, *met)
            };
            times += self.listings(partner).filter(is_tested).count();
        }
        times
    }
}
