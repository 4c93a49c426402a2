//! Equality, order and dictionary keys.

use std::cmp::Ordering;

use super::{Vm, VmResult};
use crate::base::with_room_to_recurse;
use crate::gdscript::value::{
    Array, CallTarget, Callable, Dictionary, DictionaryKey, Id, Type, Value, without_negative_zero,
};
use crate::trace::GdScriptError;

/// How far Godot follows containers inside containers.
pub const MAX_RECURSION: usize = 100;
const COMPARED_BYTES_PER_TICK: usize = 128;
const HASHED_BYTES_PER_TICK: usize = 32;

/// How two values stand for `<` and its kin.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Ordered(Ordering),
    /// A NaN took part.
    Unordered,
    /// `<` does not take these types.
    Refused,
}

impl From<Option<Ordering>> for Comparison {
    fn from(order: Option<Ordering>) -> Self {
        order.map_or(Comparison::Unordered, Comparison::Ordered)
    }
}

impl Vm<'_> {
    /// Equal and of one type, as `has` and `match` need. String and StringName count as one.
    pub fn equivalent(&mut self, left: &Value, right: &Value) -> VmResult<bool> {
        if let Some(left) = left.text()
            && let Some(right) = right.text()
        {
            self.spend(1 + left.len().min(right.len()) / COMPARED_BYTES_PER_TICK)?;
            return Ok(left == right);
        }
        self.equal_at(left, right, 0)
    }

    fn equal_at(&mut self, left: &Value, right: &Value, depth: usize) -> VmResult<bool> {
        self.spend(1 + text_length(left).min(text_length(right)) / COMPARED_BYTES_PER_TICK)?;
        if self.is_same(left, right) {
            return Ok(true);
        }
        if depth > MAX_RECURSION {
            self.report_and_go_on::<()>(GdScriptError::ContainersTooDeep)?;
            return Ok(true);
        }
        match (left, right) {
            (&Value::Array(kind, left), &Value::Array(other, right)) if kind == other => {
                self.arrays_equal(left, right, depth)
            }
            (&Value::Dictionary(left), &Value::Dictionary(right)) => self.dictionaries_equal(left, right, depth),
            (Value::Callable(_), Value::Callable(_)) => Ok(self.key_of(left)? == self.key_of(right)?),
            _ => Ok(false),
        }
    }

    fn arrays_equal(&mut self, left: Id<Array>, right: Id<Array>, depth: usize) -> VmResult<bool> {
        let length = self.heap().arrays[left].items.len();
        if length != self.heap().arrays[right].items.len() {
            return Ok(false);
        }
        for index in 0..length {
            let left_item = self.heap().arrays[left].items[index].clone();
            let right_item = self.heap().arrays[right].items[index].clone();
            if !with_room_to_recurse(|| self.equal_at(&left_item, &right_item, depth + 1))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn dictionaries_equal(&mut self, left: Id<Dictionary>, right: Id<Dictionary>, depth: usize) -> VmResult<bool> {
        if self.heap().dictionaries[left].len() != self.heap().dictionaries[right].len() {
            return Ok(false);
        }
        for (key, value) in self.entries(left)? {
            let key = self.key_of(&key)?;
            let Some(other) = self.heap().dictionaries[right].get(&key).cloned() else { return Ok(false) };
            if !with_room_to_recurse(|| self.equal_at(&value, &other, depth + 1))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The same value, or the same shared one.
    pub fn is_same(&self, left: &Value, right: &Value) -> bool {
        let same_number = |left: f64, right: f64| left == right || (left.is_nan() && right.is_nan());
        match (left, right) {
            (Value::Nil, Value::Nil) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Float(left), Value::Float(right)) => same_number(*left, *right),
            (Value::String(left), Value::String(right))
            | (Value::StringName(left), Value::StringName(right))
            | (Value::NodePath(left), Value::NodePath(right)) => left == right,
            (Value::Math(left), Value::Math(right)) => {
                left.kind == right.kind
                    && left.parts.iter().zip(&right.parts).all(|(left, right)| same_number(*left, *right))
            }
            (Value::Array(_, left), Value::Array(_, right)) => left == right,
            (Value::Dictionary(left), Value::Dictionary(right)) => left == right,
            (Value::Object(left), Value::Object(right)) => left == right,
            (Value::Class(left), Value::Class(right)) => left == right,
            (Value::Callable(left), Value::Callable(right)) => left == right,
            (Value::Signal(left, name), Value::Signal(right, other)) => left == right && name == other,
            _ => false,
        }
    }

    /// `left == right`; none for types that `==` refuses.
    pub(super) fn equals(&mut self, left: &Value, right: &Value) -> VmResult<Option<bool>> {
        Ok(Some(match (left, right) {
            (Value::Nil, other) | (other, Value::Nil) => matches!(other, Value::Nil) || self.is_freed(other),
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => left.number() == right.number(),
            (Value::Math(left), Value::Math(right)) if left.kind == right.kind => left == right,
            _ if left.kind() == right.kind() || (left.text().is_some() && right.text().is_some()) => {
                self.equivalent(left, right)?
            }
            _ => return Ok(None),
        }))
    }

    pub fn order(&mut self, left: &Value, right: &Value) -> VmResult<Comparison> {
        self.order_at(left, right, 0)
    }

    fn order_at(&mut self, left: &Value, right: &Value, depth: usize) -> VmResult<Comparison> {
        self.spend(1 + text_length(left).min(text_length(right)) / COMPARED_BYTES_PER_TICK)?;
        Ok(match (left, right) {
            (Value::Int(left), Value::Int(right)) => Comparison::Ordered(left.cmp(right)),
            (Value::Int(_) | Value::Float(_), Value::Int(_) | Value::Float(_)) => {
                left.number().partial_cmp(&right.number()).into()
            }
            (Value::Bool(left), Value::Bool(right)) => Comparison::Ordered(left.cmp(right)),
            (Value::String(left) | Value::StringName(left), Value::String(right) | Value::StringName(right)) => {
                Comparison::Ordered(left.as_str().cmp(right.as_str()))
            }
            (Value::Math(left), Value::Math(right)) if left.kind == right.kind && left.kind.is_vector() => {
                left.parts.partial_cmp(&right.parts).into()
            }
            (&Value::Array(Type::Array, left), &Value::Array(Type::Array, right)) if depth < MAX_RECURSION => {
                Comparison::Ordered(self.order_arrays(left, right, depth)?)
            }
            _ => Comparison::Refused,
        })
    }

    /// The first pair of items of which one is less decides, and else the lengths do.
    fn order_arrays(&mut self, left: Id<Array>, right: Id<Array>, depth: usize) -> VmResult<Ordering> {
        let left_length = self.heap().arrays[left].items.len();
        let right_length = self.heap().arrays[right].items.len();
        for index in 0..left_length.min(right_length) {
            let left_item = self.heap().arrays[left].items[index].clone();
            let right_item = self.heap().arrays[right].items[index].clone();
            let comparison = with_room_to_recurse(|| self.order_at(&left_item, &right_item, depth + 1))?;
            if let Comparison::Ordered(order) = comparison
                && order.is_ne()
            {
                return Ok(order);
            }
        }
        Ok(left_length.cmp(&right_length))
    }

    pub fn key_of(&mut self, value: &Value) -> VmResult<DictionaryKey> {
        self.key_at(value, 0)
    }

    fn key_at(&mut self, value: &Value, depth: usize) -> VmResult<DictionaryKey> {
        self.spend(2 + text_length(value) / HASHED_BYTES_PER_TICK)?;
        let kind = value.kind();
        if depth > MAX_RECURSION {
            self.report_and_go_on::<()>(GdScriptError::ContainersTooDeep)?;
            return self.composite_key(kind, &[], depth);
        }
        let heap = &self.state.heap;
        match value {
            Value::Nil => Ok(DictionaryKey::Scalar(kind, 0)),
            Value::Bool(flag) => Ok(DictionaryKey::Scalar(kind, u64::from(*flag))),
            Value::Int(int) => Ok(DictionaryKey::Scalar(kind, *int as u64)),
            Value::Float(float) => Ok(float_key(*float)),
            Value::String(text) | Value::StringName(text) => Ok(DictionaryKey::Text(text.clone())),
            Value::Class(class) => Ok(DictionaryKey::Class(*class)),
            Value::Object(id) => Ok(DictionaryKey::Scalar(kind, heap.objects.number(*id).into())),
            Value::Math(math) => {
                Ok(DictionaryKey::Composite(kind, math.parts.iter().copied().map(float_key).collect()))
            }
            Value::NodePath(text) => self.composite_key(kind, &[Value::String(text.clone())], depth),
            Value::Signal(object, name) => {
                self.composite_key(kind, &[Value::Object(*object), Value::string(name.as_str())], depth)
            }
            Value::Array(_, id) => {
                let items = heap.arrays[*id].items.clone();
                self.composite_key(kind, &items, depth)
            }
            Value::Dictionary(id) => {
                let entries = heap.dictionaries[*id].iter();
                let parts: Vec<Value> = entries.flat_map(|(key, value)| [key.clone(), value.clone()]).collect();
                self.composite_key(kind, &parts, depth)
            }
            Value::Callable(id) => self.callable_key(*id, depth),
        }
    }

    /// A lambda equals only itself. Of bound arguments only the count matters.
    fn callable_key(&mut self, id: Id<Callable>, depth: usize) -> VmResult<DictionaryKey> {
        let callables = &self.heap().callables;
        let callable = &callables[id];
        let target = match &callable.target {
            CallTarget::Lambda(_) | CallTarget::Nothing => {
                return Ok(DictionaryKey::Scalar(Type::Callable, callables.number(id).into()));
            }
            CallTarget::Method(name) => Value::String(name.clone()),
            CallTarget::Builtin(builtin) => Value::string(builtin.name.as_str()),
            CallTarget::Bind => Value::from(callable.values.len()),
            // A float, to differ from a `bind` of as many arguments.
            CallTarget::Unbind(count) => Value::Float(*count as f64),
        };
        let parts = [callable.subject.clone(), target];
        self.composite_key(Type::Callable, &parts, depth)
    }

    fn composite_key(&mut self, kind: Type, parts: &[Value], depth: usize) -> VmResult<DictionaryKey> {
        self.reserve(parts.len() * (size_of::<DictionaryKey>() + size_of::<Value>()))?;
        let keys = parts.iter().map(|part| with_room_to_recurse(|| self.key_at(part, depth + 1)));
        Ok(DictionaryKey::Composite(kind, keys.collect::<VmResult<_>>()?))
    }

    /// A copy of a dictionary's entries, to walk while it may change.
    pub fn entries(&mut self, id: Id<Dictionary>) -> VmResult<Vec<(Value, Value)>> {
        self.spend(self.heap().dictionaries[id].len())?;
        Ok(self.heap().dictionaries[id].iter().cloned().collect())
    }
}

fn text_length(value: &Value) -> usize {
    value.text().map_or(0, |text| text.len())
}

/// All NaNs are one key, and so are both zeros.
fn float_key(float: f64) -> DictionaryKey {
    let canonical = if float.is_nan() { f64::NAN } else { without_negative_zero(float) };
    DictionaryKey::Scalar(Type::Float, canonical.to_bits())
}
