//! Arenas of shared values, and their collector.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashSet;

use super::{BaseType, Class, Connections, Dictionary, Math, Node, Text, Value};
use crate::base::Name;
use crate::gdscript::library::Builtin;
use crate::gdscript::program::FunctionId;
use crate::trace::{Handle, HandleKind};

/// Longer text is counted once, however many values share it.
pub const LONG_TEXT: usize = 64;
/// An estimate of what a text costs beyond its bytes: its `Arc`, its counts and the allocator's share.
const TEXT_OVERHEAD_BYTES: usize = 88;
const ALLOCATION_OVERHEAD_BYTES: usize = 16;

#[derive(Debug)]
pub struct Id<T>(u32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    /// The first slot of each arena is never handed out. It is the null callable, and the null signal's object.
    pub const NULL: Self = Id(0, PhantomData);
}

impl<T> Clone for Id<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Id<T> {}

impl<T> PartialEq for Id<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

#[derive(Clone, Debug, Default)]
pub struct Array {
    pub items: Vec<Value>,
    pub item_type: BaseType,
    pub read_only: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Object {
    pub class: Class,
    pub fields: Vec<Value>,
    /// Those of a Resource that have been set.
    pub resource_properties: Vec<(Name, Value)>,
    pub connections: Connections,
    /// Only a `WeakRef` has one.
    pub weak_target: Option<WeakTarget>,
    /// A Node has one from the first change to it.
    pub node: Option<Box<Node>>,
    pub freed: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct WeakTarget {
    pub id: Id<Object>,
    /// It tells whether the slot has gone to another object since.
    pub number: u32,
    /// Only a `RefCounted` goes with its last reference. Any other object stays until it is freed.
    pub is_counted: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Callable {
    pub target: CallTarget,
    /// The receiver, a lambda's `self`, or the callable that it binds.
    pub subject: Value,
    /// A lambda's captures, or the bound arguments.
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
pub enum CallTarget {
    #[default]
    Nothing,
    Method(Text),
    Lambda(FunctionId),
    Builtin(&'static Builtin),
    Bind,
    Unbind(usize),
}

#[derive(Clone, Debug, Default)]
struct ArenaSlot<T> {
    item: T,
    /// Its name in the trace; 0 while the slot is free.
    number: u32,
    marked: bool,
}

#[derive(Clone, Debug)]
pub struct Arena<T> {
    slots: Vec<ArenaSlot<T>>,
    free: Vec<u32>,
    made: u32,
}

impl<T: Default> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: vec![ArenaSlot::default()], free: Vec::new(), made: 0 }
    }
}

impl<T: Default> Arena<T> {
    const SLOT_BYTES: usize = size_of::<ArenaSlot<T>>() + ALLOCATION_OVERHEAD_BYTES;

    pub fn add(&mut self, item: T) -> Id<T> {
        // 0 marks a free slot, so the count wraps to 1.
        self.made = self.made.checked_add(1).unwrap_or(1);
        self.add_as(item, self.made)
    }

    /// Adds an item that the trace takes for an earlier one.
    pub fn add_as(&mut self, item: T, number: u32) -> Id<T> {
        let index = self.free.pop().unwrap_or_else(|| {
            self.slots.push(ArenaSlot::default());
            self.slots.len() as u32 - 1
        });
        self.slots[index as usize] = ArenaSlot { item, number, marked: false };
        Id(index, PhantomData)
    }

    pub fn number(&self, id: Id<T>) -> u32 {
        self.slots[id.0 as usize].number
    }

    /// The number of the latest item.
    pub fn made(&self) -> u32 {
        self.made
    }

    pub fn find(&self, number: u32) -> Option<Id<T>> {
        let index = self.slots.iter().rposition(|slot| slot.number == number && number != 0)?;
        Some(Id(index as u32, PhantomData))
    }

    /// The item, the first time it is marked.
    fn mark(&mut self, id: Id<T>) -> Option<&T> {
        let slot = &mut self.slots[id.0 as usize];
        if slot.marked {
            return None;
        }
        slot.marked = true;
        Some(&slot.item)
    }

    /// Returns the bytes of the slots that stay.
    fn sweep(&mut self) -> usize {
        for (index, slot) in self.slots.iter_mut().enumerate().skip(1) {
            let is_garbage = !slot.marked && slot.number != 0;
            slot.marked = false;
            if is_garbage {
                *slot = ArenaSlot::default();
                self.free.push(index as u32);
            }
        }
        (self.slots.len() - self.free.len()) * Self::SLOT_BYTES
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.slots[id.0 as usize].item
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.slots[id.0 as usize].item
    }
}

#[derive(Clone, Debug, Default)]
pub struct Heap {
    pub arrays: Arena<Array>,
    pub dictionaries: Arena<Dictionary>,
    pub objects: Arena<Object>,
    pub callables: Arena<Callable>,
    /// What the last collection kept.
    pub live_bytes: usize,
    /// What has been allocated since.
    pub new_bytes: usize,
}

/// The values that a collection has reached.
#[derive(Default)]
struct Marking {
    pending: Vec<Value>,
    texts: FxHashSet<usize>,
    bytes: usize,
}

impl Marking {
    fn reach(&mut self, value: &Value) {
        match value {
            Value::String(text) | Value::StringName(text) | Value::NodePath(text) => {
                let is_uncounted = text.len() <= LONG_TEXT || self.texts.insert(text.address());
                if is_uncounted {
                    self.bytes += Heap::text_bytes(text.allocated_bytes());
                }
            }
            Value::Math(math) => self.bytes += size_of::<Math>() + size_of::<f64>() * math.parts.len(),
            _ if value.holds_memory() => self.pending.push(value.clone()),
            _ => {}
        }
    }

    fn reach_all(&mut self, values: &Vec<Value>) {
        self.bytes += values.capacity() * size_of::<Value>();
        for value in values {
            self.reach(value);
        }
    }
}

impl Heap {
    pub fn text_bytes(length: usize) -> usize {
        length.saturating_add(TEXT_OVERHEAD_BYTES)
    }

    pub fn handle(&self, value: &Value) -> Option<Handle> {
        let (kind, number) = match *value {
            Value::Array(_, id) => (HandleKind::Array, self.arrays.number(id)),
            Value::Dictionary(id) => (HandleKind::Dictionary, self.dictionaries.number(id)),
            Value::Object(id) => (HandleKind::Object, self.objects.number(id)),
            Value::Class(Class::Script(class)) => (HandleKind::Class, class.0),
            _ => return None,
        };
        Some(Handle { kind, number })
    }

    pub fn is_true(&self, value: &Value) -> bool {
        match value {
            Value::Nil => false,
            Value::Bool(flag) => *flag,
            Value::Int(int) => *int != 0,
            Value::Float(float) => *float != 0.0,
            Value::String(text) | Value::StringName(text) | Value::NodePath(text) => !text.is_empty(),
            Value::Math(math) => **math != Math::initial(math.kind),
            Value::Array(_, id) => !self.arrays[*id].items.is_empty(),
            Value::Dictionary(id) => self.dictionaries[*id].len() > 0,
            Value::Object(id) => !self.objects[*id].freed,
            Value::Class(_) => true,
            Value::Callable(id) => *id != Id::NULL,
            Value::Signal(object, _) => *object != Id::NULL,
        }
    }

    /// Frees all that `roots` do not reach, cycles included, and returns how many slots it looked at.
    /// `held` sees each shared value that a kept one holds.
    pub fn collect<'v>(&mut self, roots: impl Iterator<Item = &'v Value>, mut held: impl FnMut(&Value)) -> usize {
        let mut marking = Marking::default();
        for root in roots {
            marking.reach(root);
        }
        while let Some(value) = marking.pending.pop() {
            let before = marking.pending.len();
            self.mark(&value, &mut marking);
            for inner in &marking.pending[before..] {
                held(inner);
            }
        }
        let slot_bytes =
            self.arrays.sweep() + self.dictionaries.sweep() + self.objects.sweep() + self.callables.sweep();
        self.live_bytes = marking.bytes + slot_bytes;
        self.new_bytes = 0;
        self.arrays.slots.len() + self.dictionaries.slots.len() + self.objects.slots.len() + self.callables.slots.len()
    }

    /// Marks a value and, the first time, reaches all that it holds.
    fn mark(&mut self, value: &Value, marking: &mut Marking) {
        match *value {
            Value::Array(_, id) => {
                let Some(array) = self.arrays.mark(id) else { return };
                marking.reach_all(&array.items);
            }
            Value::Dictionary(id) => {
                let Some(dictionary) = self.dictionaries.mark(id) else { return };
                marking.bytes += dictionary.bytes();
                for (key, value) in dictionary.iter() {
                    marking.reach(key);
                    marking.reach(value);
                }
            }
            Value::Object(id) | Value::Signal(id, _) => {
                let Some(object) = self.objects.mark(id) else { return };
                marking.reach_all(&object.fields);
                if let Some(node) = &object.node {
                    marking.bytes += node.bytes();
                    marking.pending.extend(node.relatives().map(Value::Object));
                }
                if let Some(WeakTarget { id, is_counted: false, .. }) = object.weak_target {
                    marking.pending.push(Value::Object(id));
                }
                object.resource_properties.iter().for_each(|(_, value)| marking.reach(value));
                for connection in object.connections.all() {
                    marking.bytes += Connections::ENTRY_BYTES;
                    marking.pending.push(Value::Callable(connection.callable));
                }
            }
            Value::Callable(id) => {
                let Some(callable) = self.callables.mark(id) else { return };
                marking.reach(&callable.subject);
                marking.reach_all(&callable.values);
            }
            _ => {}
        }
    }
}
