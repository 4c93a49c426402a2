//! The digest that recordings hold: of what a user can see of a game, and of nothing about how it is stored.
//!
//! The bytes that are hashed are part of the recording's format. A change to them parts every stored recording from
//! its replay, in frame 0.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::fields::Field;
use super::game::Game;
use super::instances::{ALARMS, InstanceState};
use crate::gml::{Heap, InstanceSlot, StructId, Value, ValueKind};
use crate::trace::{Owner, VisibleDigest};

const FIELDS: [Field; 12] = [
    Field::X,
    Field::Y,
    Field::HSpeed,
    Field::VSpeed,
    Field::Depth,
    Field::Visible,
    Field::ImageIndex,
    Field::ImageXScale,
    Field::ImageYScale,
    Field::ImageAngle,
    Field::ImageAlpha,
    Field::ImageBlend,
];
/// Arrays and structs are entered only until so many values are hashed, which bounds the time and the memory.
const MOST_VALUES: u64 = 1_000_000;
/// A string counts by its length and this many bytes of each end, since one long string may be met many times.
const BYTES_OF_EACH_END: usize = 128;
const BUFFERED_BYTES: usize = 4096;

impl Game {
    pub(super) fn digest_of_what_shows(&self) -> VisibleDigest {
        let world = &self.world;
        let mut writer = DigestWriter::new(&self.heap);
        writer.text(&self.room_name());
        let mut random = self.library.random.clone();
        for number in [world.scores.score, world.scores.lives, world.scores.health, random.draw().into()] {
            writer.number(number);
        }
        writer.fields(Heap::GLOBAL);
        let mut slots = world.instances.master().to_vec();
        slots.retain(|&slot| world.instances[slot].state() != InstanceState::Destroyed);
        slots.sort_unstable_by_key(|&slot| world.instances[slot].id.0);
        for slot in slots {
            self.write_instance(slot, &mut writer);
        }
        writer.finish()
    }

    fn write_instance(&self, slot: InstanceSlot, writer: &mut DigestWriter<'_>) {
        let world = &self.world;
        let instance = &world.instances[slot];
        writer.number(instance.id.0.into());
        writer.text(&world.project.object(instance.object()).name);
        writer.text(world.sprite_of(slot).map_or("", |sprite| sprite.name.as_str()));
        writer.value(instance.is_active().into());
        for field in FIELDS.into_iter().chain((0..ALARMS as u8).map(Field::Alarm)) {
            writer.value(field.get(world, slot));
        }
        writer.fields(instance.variables);
    }
}

struct DigestWriter<'h> {
    heap: &'h Heap,
    hasher: crc32fast::Hasher,
    buffer: Vec<u8>,
    values: u64,
    /// Each array and struct is known by when it was first met, which does not depend on where it lies.
    met: FxHashMap<Value, u32>,
    /// Those whose contents are still to be written.
    pending: VecDeque<Value>,
}

impl<'h> DigestWriter<'h> {
    fn new(heap: &'h Heap) -> Self {
        let hasher = crc32fast::Hasher::new();
        Self { heap, hasher, buffer: Vec::new(), values: 0, met: FxHashMap::default(), pending: VecDeque::new() }
    }

    fn finish(mut self) -> VisibleDigest {
        let heap = self.heap;
        while let Some(container) = self.pending.pop_front().filter(|_| self.values < MOST_VALUES) {
            if let Some(id) = container.as_array() {
                self.tagged(b'[', heap.array(id).len() as u64);
                heap.array(id).iter().take(self.values_left()).for_each(|item| self.value(item));
            } else if let Some(id) = container.as_struct() {
                self.fields(id);
            }
        }
        self.hasher.update(&self.buffer);
        VisibleDigest { hash: self.hasher.finalize(), values: self.values }
    }

    fn values_left(&self) -> usize {
        MOST_VALUES.saturating_sub(self.values) as usize
    }

    /// By name. Functions are left out: they are code, and declaring one more changes nothing of the play.
    fn fields(&mut self, id: StructId) {
        let heap = self.heap;
        let is_code =
            |value| matches!(heap.kind(value), ValueKind::Function(_) | ValueKind::Method(_) | ValueKind::Native(_));
        let data = heap.fields(id).iter().filter(|&&(_, value)| !is_code(value)).take(self.values_left());
        let mut fields: Vec<_> = data.map(|&(key, value)| (heap.key_name(key), value)).collect();
        fields.sort_unstable_by_key(|&(name, _)| name);
        self.tagged(b'{', fields.len() as u64);
        for (name, value) in fields {
            self.text(name);
            self.value(value);
        }
    }

    /// A number counts the same whatever its type.
    fn value(&mut self, value: Value) {
        match self.heap.kind(value) {
            ValueKind::Real(real) => self.number(real),
            ValueKind::Bool(flag) => self.number(u8::from(flag).into()),
            ValueKind::Int(int) if int as f64 as i64 == int => self.number(int as f64),
            ValueKind::Int(int) => self.tagged(b'i', int.cast_unsigned()),
            ValueKind::Text(id) => self.text(self.heap.text(id).as_str()),
            ValueKind::Undefined => self.tagged(b'u', 0),
            ValueKind::Pointer(_) => self.tagged(b'p', 0),
            ValueKind::Function(_) | ValueKind::Method(_) | ValueKind::Native(_) => self.tagged(b'f', 0),
            ValueKind::Array(_) => self.container(value),
            ValueKind::Struct(id) => match self.heap.owner(id) {
                Owner::Instance(instance) => self.number(instance.0.into()),
                Owner::Global => self.tagged(b'g', 0),
                Owner::Heap(_) | Owner::Local(_) => self.container(value),
            },
        }
    }

    fn container(&mut self, container: Value) {
        let next = self.met.len() as u32;
        let place = *self.met.entry(container).or_insert(next);
        if place == next {
            self.pending.push_back(container);
        }
        self.tagged(b'#', place.into());
    }

    /// Every NaN is alike, and so are both zeros.
    fn number(&mut self, number: f64) {
        if number.is_nan() { self.tagged(b'?', 0) } else { self.tagged(b'n', (number + 0.0).to_bits()) }
    }

    fn text(&mut self, text: &str) {
        self.tagged(b's', text.len() as u64);
        let (start, rest) = text.as_bytes().split_at(text.len().min(BYTES_OF_EACH_END));
        self.buffer.extend_from_slice(start);
        self.buffer.extend_from_slice(&rest[rest.len().saturating_sub(BYTES_OF_EACH_END)..]);
    }

    fn tagged(&mut self, tag: u8, payload: u64) {
        if self.buffer.len() >= BUFFERED_BYTES {
            self.hasher.update(&self.buffer);
            self.buffer.clear();
        }
        self.values += 1;
        self.buffer.push(tag);
        self.buffer.extend_from_slice(&payload.to_le_bytes());
    }
}
