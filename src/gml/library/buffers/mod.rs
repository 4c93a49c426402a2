//! Buffers: making them, and reading and writing single values.

mod buffer;
mod bulk;
mod datatype;

pub use buffer::Buffer;
use buffer::BufferKind;
pub use bulk::load_into_buffer;
pub use bulk::{all_bytes as bytes_of_buffer, write_over as write_over_buffer};
pub use bulk::{paste as paste_into_buffer, selected_bytes as buffer_bytes};
use datatype::Datatype;

use super::arguments::{index_from_zero, non_negative, reserve_bytes};
use super::pool::Pool;
use crate::base::Limit;
use crate::gml::{Builtins, Fault, Host, Result, Value, Vm};
use crate::trace::{Effect, GmlError, Wanted};

const KINDS: [BufferKind; 5] =
    [BufferKind::Fixed, BufferKind::Grow, BufferKind::Wrap, BufferKind::Fast, BufferKind::Vertex];
const MOST_ALIGNMENT: usize = 1024;
/// `buffer_error_out_of_space`.
const OUT_OF_SPACE: i32 = -2;
/// `buffer_error_invalid_type`.
const INVALID_TYPE: i32 = -4;
const SEEK_RELATIVE: i64 = 1;
const SEEK_END: i64 = 2;
/// Made-up addresses of buffers start here.
const FIRST_ADDRESS: u32 = 1 << 29;

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Buffers");
    builtins.numbered(0, "buffer_fixed buffer_grow buffer_wrap buffer_fast buffer_vbuffer");
    builtins.numbered(0, "buffer_seek_start buffer_seek_relative buffer_seek_end");
    builtins.numbered(1, datatype::NAMES);
    builtins.numbered(
        -4,
        "buffer_error_invalid_type buffer_error_out_of_bounds buffer_error_out_of_space buffer_error_general",
    );
    builtins.function("buffer_create", 3..=3, create_from_arguments).effect(Effect::CreatesResource);
    builtins.function("buffer_exists", 1..=1, |vm, args| Ok(find(vm, args[0]).is_ok().into()));
    builtins.function("buffer_delete", 1..=1, |vm, args| {
        vm.library.buffers.remove(find(vm, args[0])?);
        Ok(Value::UNDEFINED)
    });
    builtins.function("buffer_get_size", 1..=1, |vm, args| Ok(get(vm, args[0])?.size().into()));
    builtins.function("buffer_get_used_size", 1..=1, |vm, args| Ok(get(vm, args[0])?.used.into()));
    builtins.function("buffer_get_type", 1..=1, |vm, args| Ok((get(vm, args[0])?.kind as i32).into()));
    builtins.function("buffer_get_alignment", 1..=1, |vm, args| Ok(get(vm, args[0])?.alignment.into()));
    builtins.function("buffer_get_address", 1..=1, |vm, args| Ok(Value::pointer(FIRST_ADDRESS + find(vm, args[0])?)));
    builtins.function("buffer_tell", 1..=1, |vm, args| Ok(get(vm, args[0])?.cursor.into()));
    builtins.function("buffer_sizeof", 1..=1, |vm, args| Ok(Datatype::named(vm, args[0])?.size().into()));
    builtins.function("buffer_resize", 2..=2, |vm, args| {
        let id = find(vm, args[0])?;
        let size = non_negative(vm, args[1])?;
        vm.limits.check(Limit::BufferBytes, size)?;
        vm.make_room(size.saturating_sub(vm.library.buffers.get(id).size()))?;
        resize(vm, id, size).map(|()| Value::UNDEFINED)
    });
    builtins.function("buffer_set_used_size", 2..=2, set_used_size);
    builtins.function("buffer_seek", 3..=3, seek);
    builtins.function("buffer_read", 2..=2, read);
    builtins.function("buffer_write", 3..=3, write);
    builtins.function("buffer_peek", 3..=3, peek);
    builtins.function("buffer_poke", 4..=4, poke);
    bulk::declare(builtins);
}

fn create_from_arguments(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let kind = KINDS.get(vm.int(args[1])? as usize).ok_or_else(|| vm.expected(Wanted::BufferKind, args[1]))?;
    let size = non_negative(vm, args[0])?;
    let alignment = non_negative(vm, args[2])?.clamp(1, MOST_ALIGNMENT);
    vm.limits.check(Limit::BufferBytes, size)?;
    vm.make_room(size)?;
    create(vm, size, *kind, alignment).map(Value::from)
}

fn set_used_size(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let used = non_negative(vm, args[1])?;
    let buffer = vm.library.buffers.edit(find(vm, args[0])?);
    buffer.used = used.min(buffer.size());
    Ok(Value::UNDEFINED)
}

fn peek(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = find(vm, args[0])?;
    let Some(offset) = index_from_zero(vm, args[1])? else { return Ok(Value::UNDEFINED) };
    let decoded = Datatype::named(vm, args[2])?.decode(vm, id, offset)?;
    Ok(decoded.map_or(Value::UNDEFINED, |(value, _)| value))
}

fn poke(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let bytes = Datatype::named(vm, args[2])?.encode(vm, args[3])?;
    let id = find(vm, args[0])?;
    if let Some(offset) = index_from_zero(vm, args[1])?
        && vm.library.buffers.get(id).fits(offset, bytes.len())
    {
        vm.library.buffers.edit(id).write(offset, &bytes);
    }
    Ok(Value::UNDEFINED)
}

#[inline]
fn find(vm: &Vm<'_, impl Host>, value: Value) -> Result<u32> {
    let found = vm.heap.number(value).and_then(|number| vm.library.buffers.find(number as i64));
    found.ok_or_else(|| vm.expected(Wanted::Buffer, value))
}

/// The number of a buffer that must exist.
pub fn buffer_number(vm: &Vm<'_, impl Host>, value: Value) -> Result<u32> {
    find(vm, value)
}

fn get<'v>(vm: &'v Vm<'_, impl Host>, value: Value) -> Result<&'v Buffer> {
    find(vm, value).map(|id| vm.library.buffers.get(id))
}

fn create(vm: &mut Vm<'_, impl Host>, size: usize, kind: BufferKind, alignment: usize) -> Result<u32> {
    vm.limits.check(Limit::BufferBytes, size)?;
    reserve_bytes(vm, size + Pool::<Buffer>::SLOT_BYTES)?;
    Ok(vm.library.buffers.add(Buffer::new(size, kind, alignment)))
}

fn resize(vm: &mut Vm<'_, impl Host>, id: u32, size: usize) -> Result<()> {
    vm.limits.check(Limit::BufferBytes, size)?;
    vm.limits.check(Limit::HeapBytes, size)?;
    reserve_bytes(vm, size.saturating_sub(vm.library.buffers.get(id).size()))?;
    vm.library.buffers.edit(id).resize(size);
    Ok(())
}

/// Writes at the cursor and moves it, if there is room. A growing buffer doubles to make some.
fn append(vm: &mut Vm<'_, impl Host>, id: u32, bytes: &[u8]) -> Result<bool> {
    let buffer = vm.library.buffers.get(id);
    let start = buffer.aligned(buffer.cursor);
    let size = buffer.size().max(1);
    let end = start + bytes.len();
    if buffer.kind == BufferKind::Grow && end > buffer.size() {
        let doubled = size * end.div_ceil(size).next_power_of_two();
        resize(vm, id, doubled.min(vm.limits.buffer_bytes).max(end))?;
    }
    let buffer = vm.library.buffers.edit(id);
    let fits = buffer.fits(start, bytes.len());
    if fits {
        buffer.write(start, bytes);
        buffer.cursor = buffer.confine(end as i64);
    }
    Ok(fits)
}

fn write(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = find(vm, args[0])?;
    let datatype = Datatype::named(vm, args[1])?;
    let is_text_as_number = args[2].as_text().is_some() && datatype.size() > 0;
    let is_too_wide =
        vm.library.buffers.get(id).kind == BufferKind::Fast && !matches!(datatype, Datatype::U8 | Datatype::S8);
    if is_text_as_number || is_too_wide {
        return Ok(INVALID_TYPE.into());
    }
    let bytes = datatype.encode(vm, args[2])?;
    Ok(if append(vm, id, &bytes)? { 0 } else { OUT_OF_SPACE }.into())
}

fn read(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = find(vm, args[0])?;
    let buffer = get(vm, args[0])?;
    let start = buffer.aligned(buffer.cursor);
    let size = buffer.size();
    let outside = || Fault::error(GmlError::ReadOutsideBuffer { offset: start, size });
    let (value, length) = Datatype::named(vm, args[1])?.decode(vm, id, start)?.ok_or_else(outside)?;
    let buffer = vm.library.buffers.edit(id);
    buffer.cursor = buffer.confine((start + length) as i64);
    Ok(value)
}

fn seek(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let base = vm.int(args[1])?;
    let offset = vm.int(args[2])?;
    let buffer = vm.library.buffers.edit(find(vm, args[0])?);
    buffer.cursor = buffer.confine(match base {
        SEEK_RELATIVE => offset.saturating_add(buffer.cursor as i64),
        SEEK_END => (buffer.size() as i64).saturating_sub(offset),
        _ => offset,
    });
    Ok(buffer.cursor.into())
}
