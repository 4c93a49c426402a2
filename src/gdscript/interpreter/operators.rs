//! The unary and binary operators.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

use super::loops::PROTOCOL_METHODS;
use super::{CELL_BYTES, Comparison, Vm, VmResult, fail, fail_with_help, not_modelled};
use crate::base::PortableMaths;
use crate::gdscript::library;
use crate::gdscript::program::{Operator, Prefix};
use crate::gdscript::value::{Array, BaseType, Id, Math, Type, Value};
use crate::trace::{GdScriptError, GdScriptHelp, GdUnmodelled};

pub fn unary(prefix: Prefix, operand: Value) -> VmResult<Value> {
    Ok(match (prefix, operand) {
        (Prefix::Await, operand) | (Prefix::Plus, operand @ (Value::Int(_) | Value::Float(_) | Value::Math(_))) => {
            operand
        }
        (Prefix::Minus, Value::Int(int)) => Value::Int(int.wrapping_neg()),
        (Prefix::Minus, Value::Float(float)) => Value::Float(-float),
        (Prefix::Minus, Value::Math(color)) if color.kind == Type::Color => color.map(|part| 1.0 - part).into(),
        // The types of more than four parts are boxes and matrices, which have no negative.
        (Prefix::Minus, Value::Math(math)) if math.parts.len() <= 4 => math.map(|part| -part).into(),
        (Prefix::Invert, Value::Int(int)) => Value::Int(!int),
        (_, operand) => {
            return fail(GdScriptError::InvalidUnaryOperand { operand: operand.kind().name() });
        }
    })
}

/// Here and below, none means that the operator does not take these operands.
fn integers(operator: Operator, left: i64, right: i64) -> VmResult<Option<Value>> {
    Ok(Some(Value::Int(match operator {
        Operator::Add => left.wrapping_add(right),
        Operator::Subtract => left.wrapping_sub(right),
        Operator::Multiply => left.wrapping_mul(right),
        Operator::Divide if right == 0 => return fail(GdScriptError::DivisionByZero),
        Operator::Divide => left.wrapping_div(right),
        Operator::Modulo if right == 0 => return fail(GdScriptError::ModuloByZero),
        Operator::Modulo => left.wrapping_rem(right),
        Operator::Power => (left as f64).portable_powf(right as f64) as i64,
        Operator::ShiftLeft | Operator::ShiftRight if right < 0 => {
            return fail(GdScriptError::NegativeShift);
        }
        Operator::ShiftLeft => left.wrapping_shl(right as u32),
        Operator::ShiftRight => left.wrapping_shr(right as u32),
        Operator::BitAnd => left & right,
        Operator::BitOr => left | right,
        Operator::BitXor => left ^ right,
        _ => return Ok(compared(operator, left.cmp(&right)).map(Value::Bool)),
    })))
}

fn floats(operator: Operator, left: f64, right: f64) -> Option<f64> {
    match operator {
        Operator::Add => Some(left + right),
        Operator::Subtract => Some(left - right),
        Operator::Multiply => Some(left * right),
        Operator::Divide => Some(left / right),
        Operator::Power => Some(left.portable_powf(right)),
        _ => None,
    }
}

fn compared(operator: Operator, order: Ordering) -> Option<bool> {
    let test = match operator {
        Operator::Equal => Ordering::is_eq,
        Operator::NotEqual => Ordering::is_ne,
        Operator::Less => Ordering::is_lt,
        Operator::LessOrEqual => Ordering::is_le,
        Operator::Greater => Ordering::is_gt,
        Operator::GreaterOrEqual => Ordering::is_ge,
        _ => return None,
    };
    Some(test(order))
}

/// Arithmetic part by part, where one side is a vector or a colour.
fn componentwise(operator: Operator, left: &Value, right: &Value) -> VmResult<Option<Value>> {
    let takes_scalar = matches!(operator, Operator::Multiply | Operator::Divide | Operator::Modulo);
    let (math, right_parts) = match (left, right, right.number()) {
        (Value::Math(left), Value::Math(right), _) if left.kind == right.kind => (left, right.parts.clone()),
        (Value::Math(math), _, Some(scalar)) if takes_scalar => (math, smallvec![scalar; math.parts.len()]),
        (Value::Int(_) | Value::Float(_), Value::Math(_), _) if operator == Operator::Multiply => {
            return componentwise(operator, right, left);
        }
        (Value::Math(math), Value::Math(_), _) | (Value::Math(_), Value::Math(math), _) if math.kind.is_transform() => {
            (math, SmallVec::new())
        }
        _ => return Ok(None),
    };
    if math.kind.is_transform() {
        return not_modelled(GdUnmodelled::Arithmetic { operand: math.kind.name() });
    }
    let has_arithmetic = math.kind.is_vector() || math.kind == Type::Color;
    let is_arithmetic = takes_scalar || matches!(operator, Operator::Add | Operator::Subtract);
    if !has_arithmetic || !is_arithmetic {
        return Ok(None);
    }
    // A vector of ints times a float is a vector of floats.
    let stays_whole = math.has_int_parts() && !matches!(right, Value::Float(_));
    let mut parts = SmallVec::<[f64; 4]>::new();
    for (&left, right) in math.parts.iter().zip(right_parts) {
        let part = if stays_whole {
            let result = integers(operator, left as i64, right as i64)?;
            result.and_then(|result| result.integer()).map(|int| f64::from(int as i32))
        } else {
            floats(operator, left, f64::from(right as f32))
        };
        let Some(part) = part else { return Ok(None) };
        parts.push(part);
    }
    let kind = if stays_whole { math.kind } else { math.kind.with_floats() };
    Ok(Some(Math::new(kind, parts).into()))
}

impl Vm<'_> {
    #[inline]
    pub fn binary(&mut self, operator: Operator, left: &Value, right: &Value) -> VmResult<Value> {
        let result = match (left, right) {
            (Value::Int(left), Value::Int(right)) => integers(operator, *left, *right)?,
            _ => self.mixed_binary(operator, left, right)?,
        };
        result.map_or_else(|| self.refuse_operands(operator, left, right), Ok)
    }

    #[cold]
    fn refuse_operands(&self, operator: Operator, left: &Value, right: &Value) -> VmResult<Value> {
        // In the protocol's methods, a null on the left is most likely a state that was never set.
        let in_protocol = self.function().is_some_and(|function| PROTOCOL_METHODS.contains(&function.name.as_str()));
        let may_be_unset_state = in_protocol && matches!(left, Value::Nil);
        let help = may_be_unset_state.then(|| GdScriptHelp::StateStartsNull.to_string());
        let left = left.kind().name();
        let right = right.kind().name();
        fail_with_help(GdScriptError::InvalidOperands { left, right, operator: operator.symbol() }, help)
    }

    /// Any operands but two ints.
    fn mixed_binary(&mut self, operator: Operator, left: &Value, right: &Value) -> VmResult<Option<Value>> {
        self.note_contents_read(left)?;
        self.note_contents_read(right)?;
        Ok(match (operator, left, right) {
            (Operator::In, ..) => self.contains(right, left)?.map(Value::Bool),
            (Operator::Equal | Operator::NotEqual, ..) => {
                self.equals(left, right)?.map(|equal| Value::Bool(equal == (operator == Operator::Equal)))
            }
            _ if operator.is_test() => match self.order(left, right)? {
                Comparison::Ordered(order) => compared(operator, order).map(Value::Bool),
                Comparison::Unordered => Some(Value::Bool(false)),
                Comparison::Refused => None,
            },
            (Operator::Modulo, Value::String(format) | Value::StringName(format), _) => {
                Some(library::percent_format(self, format, right)?)
            }
            (
                Operator::Add,
                Value::String(left) | Value::StringName(left),
                Value::String(right) | Value::StringName(right),
            ) => {
                self.check_text(left.len() + right.len())?;
                Some(self.new_string([left.as_str(), right].concat())?)
            }
            (Operator::Add, &Value::Array(kind, left), &Value::Array(other, right)) if kind == other => {
                Some(self.concatenate(kind, left, right)?)
            }
            (_, Value::Math(_), _) | (_, _, Value::Math(_)) => {
                self.reserve(2 * CELL_BYTES)?;
                componentwise(operator, left, right)?
            }
            _ => match (left.number(), right.number()) {
                (Some(left), Some(right)) => floats(operator, left, right).map(Value::Float),
                _ => None,
            },
        })
    }

    /// The result is typed only if both arrays are, and alike.
    fn concatenate(&mut self, kind: Type, left: Id<Array>, right: Id<Array>) -> VmResult<Value> {
        let first = &self.heap().arrays[left];
        let second = &self.heap().arrays[right];
        let item_type = if first.item_type == second.item_type { first.item_type } else { BaseType::Any };
        self.check_items(first.items.len() + second.items.len())?;
        let joined = self.new_typed_array(kind, item_type, [&first.items[..], &second.items].concat())?;
        self.note_made(&joined)?;
        Ok(joined)
    }

    /// `item in collection`.
    fn contains(&mut self, collection: &Value, item: &Value) -> VmResult<Option<bool>> {
        Ok(match (collection, item.text()) {
            (Value::String(text) | Value::StringName(text), Some(part)) => {
                Some(library::find_text(self, text, part, 0)?.is_some())
            }
            (Value::Array(..), _) => Some(library::find_item(self, collection, item, 0..usize::MAX)?.is_some()),
            (&Value::Dictionary(id), _) => Some(self.entry(id, item)?.is_some()),
            (Value::Object(_) | Value::Class(_), Some(name)) => Some(self.get_member(collection, name)?.is_some()),
            _ => None,
        })
    }
}
