//! The assignment statement.

use super::access::{Provenance, Selector};
use super::{CELL_BYTES, Vm, VmResult, fail, fail_with_help};
use crate::base::with_room_to_recurse;
use crate::gdscript::program::{Expr, Operator, VariableId};
use crate::gdscript::value::{Value, position};
use crate::trace::{Cause, GdScriptError, GdText};

/// The target of an assignment, with its owners already evaluated.
pub(super) enum Location<'a> {
    Local(usize),
    Variable(VariableId),
    /// A part of `owner`. A vector or string is a copy, so it goes back to its `home` when changed.
    Part {
        owner: Value,
        selector: Selector<'a>,
        home: Option<Box<Location<'a>>>,
    },
    Temporary(Value),
}

impl<'a> Vm<'a> {
    pub(super) fn assign(&mut self, target: &'a Expr, operator: Option<Operator>, value: &'a Expr) -> VmResult<()> {
        let location = self.locate(target)?;
        let sum = match operator {
            None => self.evaluate_sum(value)?,
            Some(operator) => {
                let operand = self.evaluate(value)?;
                let old = self.load(&location)?;
                match (operator, &old) {
                    (Operator::Add, Value::String(_)) => self.add_to_sum(old.into(), &operand)?,
                    _ => self.binary(operator, &old, &operand)?.into(),
                }
            }
        };
        self.store_sum(location, sum, Provenance::of(value))
    }

    fn locate(&mut self, target: &'a Expr) -> VmResult<Location<'a>> {
        match target {
            Expr::Local(local) => Ok(Location::Local(*local)),
            Expr::Variable(id) => Ok(Location::Variable(*id)),
            Expr::Attribute(owner, name) => self.locate_part(owner, |_| Ok(Selector::Name(name.as_str()))),
            Expr::Index(pair) => self.locate_part(&pair[0], |vm| vm.evaluate(&pair[1]).map(Selector::Index)),
            other => self.evaluate(other).map(Location::Temporary),
        }
    }

    /// Evaluates the owner, and then the selector.
    fn locate_part(
        &mut self,
        owner: &'a Expr,
        selector: impl FnOnce(&mut Self) -> VmResult<Selector<'a>>,
    ) -> VmResult<Location<'a>> {
        let mark = self.mark();
        let home = with_room_to_recurse(|| self.locate(owner))?;
        let owner = self.load(&home)?;
        let is_copy = matches!(owner, Value::Math(_) | Value::String(_));
        if !is_copy {
            // The reads that found a shared owner say where the write goes, not what it writes.
            self.forget(mark);
        }
        let selector = selector(self)?;
        Ok(Location::Part { owner, selector, home: is_copy.then(|| Box::new(home)) })
    }

    fn load(&mut self, location: &Location<'_>) -> VmResult<Value> {
        self.ticks += 1;
        let value = match location {
            Location::Local(local) => self.get_local(*local)?,
            Location::Variable(id) => self.get_variable(&self.this(), *id)?,
            Location::Part { owner, selector, .. } => self.get(owner, selector)?,
            Location::Temporary(value) => value.clone(),
        };
        Ok(self.pin(value))
    }

    pub(super) fn store(&mut self, location: &Location<'_>, value: Value, provenance: Provenance) -> VmResult<()> {
        self.ticks += 1;
        match location {
            Location::Local(local) => self.set_local(*local, value, provenance, Cause::Assignment),
            Location::Variable(id) => {
                let this = self.this();
                let ty = self.program[*id].ty;
                let held = self.inspector().stored(&this, *id).cloned();
                let value = self.assignable(value, ty, provenance, held.as_ref())?;
                self.set_variable(&this, *id, value)
            }
            Location::Part { owner, selector, home: Some(home) } => match self.with_part(owner, selector, &value)? {
                Some(changed) => with_room_to_recurse(|| self.store(home, changed, Provenance::Other)),
                None => self.refuse_set(owner, selector, &value),
            },
            Location::Part { owner, selector, home: None } => {
                if self.set(owner, selector, value.clone(), provenance)? {
                    Ok(())
                } else {
                    self.refuse_set(owner, selector, &value)
                }
            }
            Location::Temporary(_) => Ok(()),
        }
    }

    /// A copy of a vector or string with one part changed.
    fn with_part(&mut self, owner: &Value, selector: &Selector<'_>, value: &Value) -> VmResult<Option<Value>> {
        match (owner, value.text()) {
            (Value::Math(math), _) => {
                let name = selector.index().map_or(selector.name(), |index| math.field_name(index));
                self.reserve(CELL_BYTES)?;
                Ok(name.and_then(|name| math.with_field(name, value)).map(Value::from))
            }
            (Value::String(text), Some(new)) => {
                let Some(index) = selector.index().and_then(|index| position(index, text.characters())) else {
                    return Ok(None);
                };
                self.new_string([text.part(0, index), new.part(0, 1), text.part(index + 1, usize::MAX)].concat())
                    .map(Some)
            }
            _ => Ok(None),
        }
    }

    fn refuse_set(&mut self, owner: &Value, selector: &Selector<'_>, value: &Value) -> VmResult<()> {
        let key = self.text_of(&selector.key())?;
        let base = self.described_type(owner);
        if self.is_read_only(owner) {
            return fail(GdScriptError::SetOnReadOnly { base });
        }
        if let Value::Array(_, id) = *owner
            && let Some(index) = selector.index()
            && position(index, self.heap().arrays[id].items.len()).is_none()
        {
            return fail(GdScriptError::SetOutOfBounds { index: GdText::new(&key), base });
        }
        let error = GdScriptError::InvalidSet { key: GdText::new(&key), given: self.described_type(value), base };
        fail_with_help(error, self.missing_member_help(owner, &key))
    }
}
