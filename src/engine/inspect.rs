//! Looking at a game's state without changing it.

use super::fields::Field;
use super::game::{Blueprint, Game};
use super::instances::InstanceState;
use crate::base::Name;
use crate::gml::{Heap, InstanceSlot, Scope, StructId, Value};
use crate::trace::{Datum, InstanceView, Owner, Place, RoomView, Slot, Status, Variable, View, Viewpoint};

impl Game {
    pub fn room_name(&self) -> Name {
        self.world.rooms.current.name
    }

    pub(super) fn current_view(&self) -> View {
        let world = &self.world;
        let mut slots = Vec::new();
        world.line_up(world.rules.step_order, None, &mut slots);
        let room = &world.rooms.current;
        let frames_per_second = world.clock.frames_per_second;
        let shown = (0..super::scenery::VIEWS).find_map(|view| world.view_area(view));
        let shown_width = shown.map_or(room.width, |area| area.right - area.left);
        View {
            room: Some(RoomView {
                name: room.name,
                width: room.width,
                height: room.height,
                shown_width,
                frames_per_second,
            }),
            instances: slots.into_iter().map(|slot| self.instance_view(slot)).collect(),
            stack: self.stack.clone(),
            picture: world.canvas.output.picture(),
            ..View::default()
        }
    }

    fn instance_view(&self, slot: InstanceSlot) -> InstanceView {
        let instance = &self.world.instances[slot];
        let status = match instance.state() {
            InstanceState::Active if instance.waiting => Status::Waiting,
            InstanceState::Active => Status::Active,
            InstanceState::Deactivated => Status::Deactivated,
            InstanceState::Destroyed | InstanceState::Absent => Status::Destroyed,
        };
        let (x, y) = instance.position();
        let bounds = self.world.bounds(slot);
        InstanceView {
            id: instance.id,
            object: instance.object(),
            x,
            y,
            bounds,
            status,
            visible: instance.visible,
            solid: instance.solid,
        }
    }

    fn datum(&self, value: Value) -> Datum {
        let other = || self.heap.datum(value, self.program(), &self.blueprint.builtins.catalog, &self.world);
        value.as_float().map_or_else(other, Datum::Real)
    }

    /// The struct or the array that keeps an owner's variables.
    fn storage(&self, owner: Owner) -> Option<Value> {
        match owner {
            Owner::Instance(id) => Some(self.world.instances[self.world.instances.find(id)?].variables.into()),
            Owner::Global => Some(Heap::GLOBAL.into()),
            Owner::Heap(handle) => self.heap.find_handle(handle),
            Owner::Local(_) => None,
        }
    }

    /// What a `ds_*` structure holds.
    fn structure_cells(&self, owner: Owner) -> Option<impl Iterator<Item = (Slot, Value)>> {
        let Owner::Heap(handle) = owner else { return None };
        self.library.cells(&self.heap, handle)
    }

    fn locals(&self, call: u32) -> &[Variable] {
        self.stack.iter().find(|frame| frame.call == call).map_or(&[], |frame| &frame.locals)
    }

    pub(super) fn variables_of(&self, owner: Owner, start: usize, count: usize) -> Vec<Variable> {
        if let Owner::Local(call) = owner {
            return self.locals(call).iter().skip(start).take(count).cloned().collect();
        }
        let variable = |(slot, value)| Variable { slot, value: self.datum(value), builtin: false };
        if let Some(cells) = self.structure_cells(owner) {
            return cells.skip(start).take(count).map(variable).collect();
        }
        if owner == Owner::Global {
            let own = self.heap.fields(Heap::GLOBAL).iter().map(|&(key, value)| variable((self.heap.slot(key), value)));
            return own.chain(self.scores_in_use()).skip(start).take(count).collect();
        }
        let Some(storage) = self.storage(owner) else { return Vec::new() };
        if let Some(array) = storage.as_array() {
            let items = self.heap.array(array);
            let cells = (start..items.len()).filter_map(|index| Some((Slot::Index(index as u32), items.get(index)?)));
            return cells.take(count).map(variable).collect();
        }
        storage.as_struct().map_or_else(Vec::new, |id| self.members(id, start, count))
    }

    /// A game that uses `score`, `lives` or `health` thinks of it as a global of its own.
    fn scores_in_use(&self) -> impl Iterator<Item = Variable> {
        let Blueprint { builtins, compiled, legend, .. } = &*self.blueprint;
        let scores = &self.world.scores;
        let all = [("score", scores.score), ("lives", scores.lives), ("health", scores.health)];
        all.into_iter().filter_map(|(name, value)| {
            let name = Name::from(name);
            let uses = compiled.variable_uses[builtins.catalog.variable(name)?.0 as usize];
            let is_in_use = uses > 0 && legend.builtin_globals.contains(&name);
            is_in_use.then_some(Variable { slot: Slot::Name(name), value: Datum::Real(value), builtin: true })
        })
    }

    /// A struct's fields and then, if it is an instance, its built-in variables.
    fn members(&self, id: StructId, start: usize, count: usize) -> Vec<Variable> {
        let fields = self.heap.fields(id);
        let mut members = Vec::new();
        for &(key, value) in fields.iter().skip(start).take(count) {
            members.push(Variable { slot: self.heap.slot(key), value: self.datum(value), builtin: false });
        }
        if let Some(instance) = self.heap.instance_slot(id) {
            for field in Field::all().skip(start.saturating_sub(fields.len())).take(count - members.len()) {
                let value = self.datum(field.get(&self.world, instance));
                members.push(Variable { slot: field.slot(), value, builtin: true });
            }
        }
        members
    }

    pub(super) fn read_place(&self, place: &Place) -> Option<Datum> {
        if let Owner::Local(call) = place.owner {
            return self.locals(call).iter().find(|local| local.slot == place.slot).map(|local| local.value.clone());
        }
        if let Owner::Heap(handle) = place.owner
            && let Some(mut cells) = self.structure_cells(place.owner)
        {
            return match &place.slot {
                Slot::Whole => Some(Datum::Reference(handle)),
                wanted => cells.find(|(slot, _)| slot == wanted).map(|(_, value)| self.datum(value)),
            };
        }
        let storage = self.storage(place.owner)?;
        let value = match (&place.slot, storage.as_struct()) {
            (Slot::Whole, _) => storage,
            (Slot::Index(index), None) => self.heap.array(storage.as_array()?).get(*index as usize)?,
            (slot, Some(id)) => match self.read_member(id, slot) {
                Some(value) => value,
                None if place.owner == Owner::Global => return self.read_global_builtin(slot),
                None => return None,
            },
            _ => return None,
        };
        Some(self.datum(value))
    }

    fn read_member(&self, id: StructId, slot: &Slot) -> Option<Value> {
        if let Some(instance) = self.heap.instance_slot(id)
            && let Some(field) = Field::all().find(|field| field.slot() == *slot)
        {
            return Some(field.get(&self.world, instance));
        }
        let key = match slot {
            Slot::Name(name) => self.heap.find_key(name),
            Slot::Key(name) => self.heap.find_key(name),
            _ => None,
        };
        self.heap.field(id, key?)
    }

    /// These have getters that need a running machine.
    fn read_global_builtin(&self, slot: &Slot) -> Option<Datum> {
        let (Slot::Name(name) | Slot::Element(name, _)) = slot else { return None };
        let catalog = &self.blueprint.builtins.catalog;
        if catalog.info(catalog.variable(*name)?).scope != Scope::Global {
            return None;
        }
        self.clone().evaluate_in_place(&slot.to_string(), Viewpoint::Global, None).ok().map(|(value, _)| value)
    }
}
