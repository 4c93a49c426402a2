//! Assignments that change a long text where it is, when nothing but their target holds it.
//!
//! Whether they can decides what they cost, so a record must never hold a script's `Text`.

use super::access::{Provenance, Selector};
use super::assigning::Location;
use super::inspect::text_datum;
use super::{Vm, VmResult};
use crate::base::with_room_to_recurse;
use crate::gdscript::program::{Expr, Member, Operator, VariableId};
use crate::gdscript::value::{Array, Dictionary, DictionaryKey, Id, LONG_TEXT, Text, Type, Value, position};
use crate::trace::{Cause, Datum, Place, Slot};

/// So many of the latest pins are searched for the text. An older one makes the change a copy.
const SEARCHED_PINS: usize = 64;

/// The result of `+`. What is added to a long text is not joined to it until its destination is known.
pub(super) struct Sum {
    start: Value,
    added: Vec<Text>,
}

impl From<Value> for Sum {
    fn from(start: Value) -> Sum {
        Sum { start, added: Vec::new() }
    }
}

/// Storage that a write reaches with no setter or refusal on the way.
enum Cell {
    Local(usize),
    Variable { holder: Value, id: VariableId },
    Item { kind: Type, id: Id<Array>, index: usize },
    Entry { id: Id<Dictionary>, key: DictionaryKey, written: Value },
}

fn total_bytes(parts: &[Text]) -> usize {
    parts.iter().map(|part| part.len()).sum()
}

impl<'a> Vm<'a> {
    /// `evaluate`, which leaves a chain such as `text + a + b` unjoined.
    pub(super) fn evaluate_sum(&mut self, expression: &'a Expr) -> VmResult<Sum> {
        let Expr::Binary(Operator::Add, pair) = expression else { return self.evaluate(expression).map(Sum::from) };
        self.ticks += 1;
        let left = with_room_to_recurse(|| self.evaluate_sum(&pair[0]))?;
        let right = self.evaluate(&pair[1])?;
        self.add_to_sum(left, &right)
    }

    pub(super) fn add_to_sum(&mut self, mut sum: Sum, right: &Value) -> VmResult<Sum> {
        if let (Value::String(start), Some(more)) = (&sum.start, right.text())
            && start.len() > LONG_TEXT
        {
            sum.added.push(more.clone());
            return Ok(sum);
        }
        let left = self.total_of(sum)?;
        let total = self.binary(Operator::Add, &left, right)?;
        self.count_unreserved(&total);
        Ok(self.pin(total).into())
    }

    fn total_of(&mut self, Sum { start, added }: Sum) -> VmResult<Value> {
        let Some(text) = start.text().filter(|_| !added.is_empty()) else { return Ok(start) };
        self.check_text(text.len() + total_bytes(&added))?;
        let parts: Vec<_> = [text].into_iter().chain(&added).map(|part| part.as_str()).collect();
        let total = self.new_string(parts.concat())?;
        Ok(self.pin(total))
    }

    pub(super) fn store_sum(&mut self, location: Location<'_>, sum: Sum, provenance: Provenance) -> VmResult<()> {
        if let Some(text) = sum.start.text().filter(|_| !sum.added.is_empty())
            && let Some(cell) = self.sole_holder(&location, text)?
        {
            let added_bytes = total_bytes(&sum.added);
            self.check_text(text.len() + added_bytes)?;
            self.reserve(text.growth_for(added_bytes))?;
            self.spend(4 + added_bytes / 128)?;
            let Sum { start, added } = sum;
            drop(start);
            return self.change_text(&cell, |text| text.append(&added));
        }
        let value = self.total_of(sum)?;
        if let Location::Part { owner: Value::String(text), selector, home: Some(home) } = &location
            && text.len() > LONG_TEXT
            && let Some(index) = selector.index().and_then(|index| position(index, text.characters()))
            && let Some(new) = value.text().map(|new| new.part(0, 1))
            && new.len() == text.part(index, 1).len()
            && let Some(cell) = self.sole_holder(home, text)?
        {
            let bytes = text.bytes_of(index, 1);
            self.spend(6)?;
            drop(location);
            return self.change_text(&cell, |text| text.overwrite(bytes, new));
        }
        self.store(&location, value, provenance)
    }

    /// The cell at `location`, if only it and the caller hold `text`. The cell then takes over from any pins.
    fn sole_holder(&mut self, location: &Location<'_>, text: &Text) -> VmResult<Option<Cell>> {
        let is_it = |value: &Value| matches!(value, Value::String(other) if other.address() == text.address());
        let Some(cell) = self.cell_at(location)? else { return Ok(None) };
        if !self.value_in(&cell).is_some_and(|value| is_it(value)) {
            return Ok(None);
        }
        let first_searched = self.state.pinned.len().saturating_sub(SEARCHED_PINS);
        let pins = &mut self.state.pinned[first_searched..];
        if text.holders() != 2 + pins.iter().filter(|pin| is_it(pin)).count() {
            return Ok(None);
        }
        for pin in pins.iter_mut().filter(|pin| is_it(pin)) {
            *pin = Value::Nil;
        }
        Ok(Some(cell))
    }

    fn cell_at(&mut self, location: &Location<'_>) -> VmResult<Option<Cell>> {
        Ok(match location {
            Location::Local(local) => Some(Cell::Local(*local)),
            Location::Variable(id) => self.variable_cell(&self.this(), *id),
            Location::Part { owner, selector, home: None } if !self.is_read_only(owner) => {
                self.part_cell(owner, selector)?
            }
            Location::Part { .. } | Location::Temporary(_) => None,
        })
    }

    fn variable_cell(&self, owner: &Value, id: VariableId) -> Option<Cell> {
        self.program[id].setter.is_none().then(|| Cell::Variable { holder: self.holder(owner, id), id })
    }

    fn part_cell(&mut self, owner: &Value, selector: &Selector<'_>) -> VmResult<Option<Cell>> {
        Ok(match (owner, selector.index(), selector.name()) {
            (&Value::Array(kind, id), Some(index), _) => {
                position(index, self.heap().arrays[id].items.len()).map(|index| Cell::Item { kind, id, index })
            }
            (&Value::Dictionary(id), ..) => {
                let written = selector.key();
                Some(Cell::Entry { id, key: self.key_of(&written)?, written })
            }
            (_, _, Some(name)) => match self.class_of(owner).and_then(|class| self.program.member(class, name)) {
                Some(Member::Variable(id)) => self.variable_cell(owner, id),
                _ => None,
            },
            _ => None,
        })
    }

    fn value_in(&mut self, cell: &Cell) -> Option<&mut Value> {
        match cell {
            Cell::Local(local) => {
                let slot = self.locals_start() + local;
                self.state.locals[slot].as_mut()
            }
            Cell::Variable { holder, id } => self.storage_of(holder, *id),
            Cell::Item { id, index, .. } => self.state.heap.arrays[*id].items.get_mut(*index),
            Cell::Entry { id, key, .. } => self.state.heap.dictionaries[*id].get_mut(key),
        }
    }

    /// None unless its writes are traced.
    fn traced_place(&self, cell: &Cell) -> Option<Place> {
        match cell {
            _ if !self.tracing_writes() => None,
            Cell::Local(local) => self.tracing().then(|| self.local_place(*local)),
            Cell::Variable { holder, id } => self.place(holder, |vm| Slot::Name(vm.program[*id].name)),
            &Cell::Item { kind, id, index } => self.place(&Value::Array(kind, id), |_| Slot::Index(index as u32)),
            Cell::Entry { id, written, .. } => {
                self.place(&Value::Dictionary(*id), |vm| vm.inspector().key_slot(written))
            }
        }
    }

    fn change_text(&mut self, cell: &Cell, change: impl FnOnce(&mut Text)) -> VmResult<()> {
        let place = self.traced_place(cell);
        let is_whole = self.wants_whole_text();
        let Some(Value::String(text)) = self.value_in(cell) else { return Ok(()) };
        let before = place.map(|place| (place, if is_whole { Datum::text(text.as_str()) } else { text_datum(text) }));
        change(text);
        let new = Value::String(text.clone());
        if let Cell::Variable { holder, id } = cell {
            self.notice_field_state(holder, *id, &new);
        }
        let Some((place, old)) = before else { return Ok(()) };
        self.emit_write(place, [old, self.datum(Some(&new))], Cause::Assignment)
    }
}
