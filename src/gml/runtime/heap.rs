//! Everything that values refer to. It is plain data, and a clone shares what neither side has changed.

use std::sync::Arc;

use ecow::EcoString;
use rustc_hash::FxHashMap;

use super::arena::{Arena, ArenaItem};
use super::array_items::ArrayWriter;
use super::fields::{FieldList, Fields};
use super::keys::PermanentData;
use super::long_text::LongText;
use super::statics::Statics;
use super::text::TextCell;
use super::value::tag;
use super::{
    ArrayId, Clue, FunctionId, Hint, InstanceSlot, Key, MethodId, NativeId, StructId, TextId, TouchNotes, Value,
    ValueKind, WriteGuard,
};
use crate::base::{Footprint, PagedVec};
use crate::trace::{Handle, HandleKind, InstanceId, Owner};

/// Small enough that short-lived values stay in the processor's cache.
pub(super) const LEAST_ALLOWANCE: isize = 1 << 17;
/// What GameMaker uses until a script calls `math_set_epsilon`.
const DEFAULT_EPSILON: f64 = 1e-5;

#[derive(Clone, Default)]
pub(super) struct Array {
    pub items: PagedVec<Value>,
    /// Its number as a `Handle`.
    pub number: u32,
    /// Before GameMaker 2.3, the one variable that may write to it without copying.
    pub writer: ArrayWriter,
}

#[derive(Clone, Default)]
pub(super) struct StructData {
    pub fields: Fields,
    pub statics: Option<StructId>,
    pub role: Role,
    /// An instance's id, or else its number as a `Handle`.
    pub number: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Plain,
    Global,
    /// The static variables of a function.
    Statics(FunctionId),
    /// One that the engine defines, and whose writes it checks.
    Guarded(WriteGuard),
    Instance(InstanceSlot),
    /// An instance that has left the room, kept by a reference or a method.
    Removed,
}

#[derive(Clone, Copy, Default)]
pub struct Method {
    /// A `Function` or a `Native`.
    pub function: Value,
    pub this: Option<StructId>,
}

#[derive(Clone)]
pub struct Heap {
    pub(super) structs: Arena<StructData>,
    pub(super) arrays: Arena<Array>,
    pub(super) texts: Arena<TextCell>,
    pub(super) long_texts: Arena<LongText>,
    pub(super) methods: Arena<Method>,
    pub(super) wide_ints: Arena<i64>,
    pub(super) permanent: Arc<PermanentData>,
    pub(super) transient_keys: Arc<FxHashMap<EcoString, TextId>>,
    pub(super) statics: Vec<Statics>,
    /// The bytes that may still be allocated before the next collection.
    pub(super) allowance: isize,
    /// The number of the newest array or struct.
    pub(super) handles: u32,
    /// Where a short string is put together from others.
    pub(super) scratch: String,
    /// Reals this close compare as equal.
    pub epsilon: f64,
    /// Lent for one frame, and no part of the state. They lie here so that no write can pass them by.
    pub notes: TouchNotes,
}

impl Default for Heap {
    fn default() -> Self {
        let mut structs = Arena::<StructData>::default();
        let (_, global) = structs.allocate();
        global.role = Role::Global;
        Self {
            structs,
            arrays: Arena::default(),
            texts: Arena::default(),
            long_texts: Arena::default(),
            methods: Arena::default(),
            wide_ints: Arena::default(),
            permanent: Arc::default(),
            transient_keys: Arc::default(),
            statics: Vec::new(),
            allowance: LEAST_ALLOWANCE,
            handles: 0,
            scratch: String::new(),
            epsilon: DEFAULT_EPSILON,
            notes: TouchNotes::default(),
        }
    }
}

impl Heap {
    pub const GLOBAL: StructId = StructId(0);

    #[inline]
    pub fn kind(&self, value: Value) -> ValueKind {
        let payload = value.payload();
        match value.tag() {
            tag::UNSET | tag::UNDEFINED => ValueKind::Undefined,
            tag::BOOL => ValueKind::Bool(payload != 0),
            tag::SMALL_INT | tag::INT32 => ValueKind::Int((payload as i32).into()),
            tag::WIDE_INT => ValueKind::Int(*self.wide_ints.get(payload)),
            tag::POINTER => ValueKind::Pointer(payload),
            tag::FUNCTION => ValueKind::Function(FunctionId(payload)),
            tag::NATIVE => ValueKind::Native(NativeId(payload as u16)),
            tag::TEXT => ValueKind::Text(TextId(payload)),
            tag::ARRAY => ValueKind::Array(ArrayId(payload)),
            tag::STRUCT => ValueKind::Struct(StructId(payload)),
            tag::METHOD => ValueKind::Method(MethodId(payload)),
            tag::REFERENCE..tag::WIDE_INT => ValueKind::Real((payload as i32).into()),
            _ => ValueKind::Real(value.float()),
        }
    }

    /// Counts memory that scripts caused to be allocated, in or outside the heap, towards the next collection.
    #[inline]
    pub fn charge(&mut self, bytes: usize) {
        self.allowance = self.allowance.saturating_sub_unsigned(bytes);
    }

    /// Makes the next `clone` cheap.
    pub fn share(&mut self) {
        self.structs.share();
        self.arrays.share();
        self.texts.share();
        self.long_texts.share();
        self.methods.share();
        self.wide_ints.share();
    }

    #[inline]
    pub(super) fn next_handle(&mut self) -> u32 {
        self.handles = self.handles.wrapping_add(1);
        self.handles
    }

    #[inline]
    pub fn new_int(&mut self, int: i64) -> Value {
        i32::try_from(int).map_or_else(|_| self.new_wide_int(int), Value::small_int64)
    }

    fn new_wide_int(&mut self, int: i64) -> Value {
        self.charge(size_of::<i64>());
        let (index, cell) = self.wide_ints.allocate();
        *cell = int;
        Value::tagged(tag::WIDE_INT, index)
    }

    /// Neither traced nor checked against a limit; `Vm::new_array` is both.
    pub fn new_array(&mut self, items: impl Into<PagedVec<Value>>) -> ArrayId {
        let items: PagedVec<Value> = items.into();
        let number = self.next_handle();
        self.charge(size_of::<Array>() + items.len() * size_of::<Value>());
        let (index, cell) = self.arrays.allocate();
        *cell = Array { items, number, writer: ArrayWriter::NOBODY };
        ArrayId(index)
    }

    #[inline(always)]
    pub fn array(&self, id: ArrayId) -> &PagedVec<Value> {
        &self.arrays.get(id.0).items
    }

    /// Whoever grows it calls `Vm::reserve_items` first.
    #[inline(always)]
    pub fn array_mut(&mut self, id: ArrayId) -> &mut PagedVec<Value> {
        self.note_array(id);
        &mut self.arrays.get_mut(id.0).items
    }

    pub fn array_handle(&self, id: ArrayId) -> Handle {
        Handle { kind: HandleKind::Array, number: self.arrays.get(id.0).number }
    }

    #[inline]
    pub fn new_struct(&mut self) -> StructId {
        let number = self.next_handle();
        self.allocate_struct(Role::Plain, number)
    }

    /// The struct for a new instance's own variables.
    pub fn new_instance(&mut self, slot: InstanceSlot, id: InstanceId) -> StructId {
        self.allocate_struct(Role::Instance(slot), id.0)
    }

    /// Cuts an instance's struct loose, before its slot is reused or stored away.
    pub fn detach_instance(&mut self, id: StructId) {
        let object = self.structs.get_mut(id.0);
        object.role = Role::Removed;
        self.notes.add(Clue::instance(object.number, Clue::DEPARTURE_BIT));
    }

    #[inline]
    pub(super) fn allocate_struct(&mut self, role: Role, number: u32) -> StructId {
        self.charge(size_of::<StructData>());
        let (index, cell) = self.structs.allocate();
        cell.fields.clear();
        cell.statics = None;
        cell.role = role;
        cell.number = number;
        StructId(index)
    }

    #[inline(always)]
    pub fn role(&self, id: StructId) -> Role {
        self.structs.get(id.0).role
    }

    #[inline(always)]
    pub fn instance_slot(&self, id: StructId) -> Option<InstanceSlot> {
        if let Role::Instance(slot) = self.role(id) { Some(slot) } else { None }
    }

    /// How the trace names this struct.
    #[inline]
    pub fn owner(&self, id: StructId) -> Owner {
        let object = self.structs.get(id.0);
        match object.role {
            Role::Global => Owner::Global,
            Role::Instance(_) | Role::Removed => Owner::Instance(InstanceId(object.number)),
            Role::Plain | Role::Statics(_) | Role::Guarded(_) => {
                Owner::Heap(Handle { kind: HandleKind::Struct, number: object.number })
            }
        }
    }

    /// Its own fields, in the order they were first set.
    pub fn fields(&self, id: StructId) -> FieldList<'_> {
        self.structs.get(self.store_of(id).0).fields.entries()
    }

    /// `field`, by a name that the code may never have used.
    pub fn field_named(&self, id: StructId, name: &str) -> Option<Value> {
        self.field(id, self.find_key(name)?)
    }

    /// Its own field, or else a static one.
    pub fn field(&self, id: StructId, key: Key) -> Option<Value> {
        self.searched_field(id, key, &Hint::default())
    }

    #[cold]
    #[inline(never)]
    pub(super) fn searched_field(&self, id: StructId, key: Key, hint: &Hint) -> Option<Value> {
        self.find_field(id, key, hint).map(|(_, value)| value)
    }

    /// With the struct that holds it.
    #[inline]
    pub(super) fn find_field(&self, mut id: StructId, key: Key, hint: &Hint) -> Option<(StructId, Value)> {
        loop {
            let object = self.structs.get(id.0);
            if let Some(value) = object.fields.get(key, hint) {
                return Some((id, value));
            }
            id = object.statics?;
        }
    }

    /// Not traced; `Vm::set_field` is. Returns the value it replaced.
    pub fn set_field(&mut self, id: StructId, key: Key, value: Value) -> Option<Value> {
        self.set_field_hinted(id, key, value, &Hint::default())
    }

    #[inline(always)]
    pub(super) fn set_field_hinted(&mut self, id: StructId, key: Key, value: Value, hint: &Hint) -> Option<Value> {
        self.note_field(id, key);
        let old = self.structs.get_mut(id.0).fields.set(key, value, hint);
        if old.is_none() {
            self.charge(size_of::<(Key, Value)>());
        }
        old
    }

    pub fn remove_field(&mut self, id: StructId, key: Key) -> Option<Value> {
        self.note_field(id, key);
        self.structs.get_mut(id.0).fields.remove(key)
    }

    pub fn new_method(&mut self, method: Method) -> MethodId {
        self.charge(size_of::<Method>());
        let (index, cell) = self.methods.allocate();
        *cell = method;
        MethodId(index)
    }

    #[inline(always)]
    pub fn method(&self, id: MethodId) -> Method {
        *self.methods.get(id.0)
    }

    /// The array or struct that the trace knows by this handle, if it is still alive.
    pub fn find_handle(&self, handle: Handle) -> Option<Value> {
        match handle.kind {
            HandleKind::Array => {
                let (index, _) = self.arrays.live_cells().find(|(_, array)| array.number == handle.number)?;
                Some(ArrayId(index).into())
            }
            HandleKind::Struct => {
                let mut structs = self.structs.live_cells().map(|(index, _)| StructId(index));
                structs.find(|&id| self.owner(id) == Owner::Heap(handle)).map(Value::from)
            }
            _ => None,
        }
    }
}

impl Footprint for Heap {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let keys_shared = older.is_some_and(|older| Arc::ptr_eq(&older.transient_keys, &self.transient_keys));
        self.structs.bytes_beyond(older.map(|older| &older.structs))
            + self.arrays.bytes_beyond(older.map(|older| &older.arrays))
            + self.texts.bytes_beyond(older.map(|older| &older.texts))
            + self.long_texts.bytes_beyond(older.map(|older| &older.long_texts))
            + self.methods.bytes_beyond(older.map(|older| &older.methods))
            + self.wide_ints.bytes_beyond(older.map(|older| &older.wide_ints))
            + size_of_val(&self.statics[..])
            + if keys_shared { 0 } else { self.transient_keys.capacity() * size_of::<(EcoString, TextId)>() }
    }
}

impl Footprint for StructData {
    #[inline]
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        self.fields.bytes()
    }
}

impl ArenaItem for StructData {}

impl Footprint for Array {
    #[inline]
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        self.items.bytes_beyond(older.map(|older| &older.items))
    }
}

impl ArenaItem for Array {}

impl Footprint for Method {
    #[inline]
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        0
    }
}

impl ArenaItem for Method {}

impl Footprint for i64 {
    #[inline]
    fn bytes_beyond(&self, _: Option<&Self>) -> usize {
        0
    }
}

impl ArenaItem for i64 {}
