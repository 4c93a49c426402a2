//! Values, their types and the heap that holds the shared ones.

mod connections;
mod dictionary;
mod heap;
mod math;
mod node;
mod notation;
mod text;
mod types;

use std::sync::Arc;

pub use connections::{Connection, ConnectionNumber, Connections};
pub use dictionary::{Dictionary, DictionaryKey};
pub use heap::{Array, CallTarget, Callable, Heap, Id, LONG_TEXT, Object, WeakTarget};
pub use math::Math;
pub use node::{Node, NodeId};
pub use notation::{ESCAPES, c_escape, decimal, float_text, shortest, without_negative_zero};
pub use text::Text;
pub use types::{BaseType, Class, ClassId, DeclaredType, Native, Type};

use crate::base::Name;

#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(Text),
    StringName(Text),
    NodePath(Text),
    Math(Arc<Math>),
    /// `Type::Array` or one of the packed arrays.
    Array(Type, Id<Array>),
    Dictionary(Id<Dictionary>),
    Object(Id<Object>),
    Class(Class),
    Callable(Id<Callable>),
    Signal(Id<Object>, Name),
}

impl Value {
    pub fn string(text: impl Into<String>) -> Value {
        Value::String(Text::from(text.into()))
    }

    pub fn string_name(text: impl Into<String>) -> Value {
        Value::StringName(Text::from(text.into()))
    }

    pub fn kind(&self) -> Type {
        match self {
            Value::Nil => Type::Nil,
            Value::Bool(_) => Type::Bool,
            Value::Int(_) => Type::Int,
            Value::Float(_) => Type::Float,
            Value::String(_) => Type::String,
            Value::StringName(_) => Type::StringName,
            Value::NodePath(_) => Type::NodePath,
            Value::Math(math) => math.kind,
            Value::Array(kind, _) => *kind,
            Value::Dictionary(_) => Type::Dictionary,
            Value::Object(_) | Value::Class(_) => Type::Object,
            Value::Callable(_) => Type::Callable,
            Value::Signal(..) => Type::Signal,
        }
    }

    /// An int or a float.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Value::Int(int) => Some(int as f64),
            Value::Float(float) => Some(float),
            _ => None,
        }
    }

    /// An int, or a float cut towards zero.
    pub fn integer(&self) -> Option<i64> {
        match *self {
            Value::Int(int) => Some(int),
            Value::Float(float) => Some(float as i64),
            _ => None,
        }
    }

    /// A String or a StringName.
    pub fn text(&self) -> Option<&Text> {
        match self {
            Value::String(text) | Value::StringName(text) => Some(text),
            _ => None,
        }
    }

    /// Whether the collector must know of it: it refers to the heap, or is text long enough to count.
    #[inline]
    pub fn holds_memory(&self) -> bool {
        match self {
            Value::Array(..) | Value::Dictionary(_) | Value::Object(_) | Value::Callable(_) | Value::Signal(..) => true,
            Value::String(text) | Value::StringName(text) => text.len() > LONG_TEXT,
            _ => false,
        }
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Value {
        Value::Bool(flag)
    }
}

impl From<i64> for Value {
    fn from(int: i64) -> Value {
        Value::Int(int)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Value {
        Value::Int(count as i64)
    }
}

/// The result of a search: an index, or -1.
impl From<Option<usize>> for Value {
    fn from(found: Option<usize>) -> Value {
        found.map_or(Value::Int(-1), Value::from)
    }
}

impl From<Option<Id<Object>>> for Value {
    fn from(found: Option<Id<Object>>) -> Value {
        found.map_or(Value::Nil, Value::Object)
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Value {
        Value::Float(float)
    }
}

impl From<Math> for Value {
    fn from(math: Math) -> Value {
        Value::Math(Arc::new(math))
    }
}

/// The position that an index names, counting from the end if it is negative.
pub fn position(index: i64, length: usize) -> Option<usize> {
    let index = if index < 0 { index + length as i64 } else { index };
    usize::try_from(index).ok().filter(|&index| index < length)
}
