//! Open text and binary files. What is written reaches the disk when the file is closed.

use std::sync::Arc;

use super::disk::{Content, DiskPath};
use super::{path, put, read};
use crate::base::{Footprint, Limit, allocation};
use crate::gml::library::arguments::{non_negative, reserve_bytes, text_argument};
use crate::gml::library::encoding::to_text;
use crate::gml::library::pool::Pool;
use crate::gml::library::types::leading_number;
use crate::gml::{Builtins, Fault, Host, Result, Value, Vm};
use crate::trace::{Effect, GmlError, Wanted};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// How far ahead `file_text_read_real` looks. The largest real has 309 digits.
const LONGEST_NUMBER: usize = 400;

#[derive(Clone, Default, Hash)]
pub struct Stream {
    /// Where it is saved, if it is open for writing.
    target: Option<DiskPath>,
    bytes: Arc<Vec<u8>>,
    cursor: usize,
}

impl Stream {
    fn rest(&self) -> &[u8] {
        self.bytes.get(self.cursor..).unwrap_or_default()
    }

    /// The bytes up to the end of the line, without its line break.
    fn line_length(&self) -> usize {
        memchr::memchr2(b'\r', b'\n', self.rest()).unwrap_or(self.rest().len())
    }
}

impl Footprint for Stream {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let is_shared = older.is_some_and(|older| Arc::ptr_eq(&older.bytes, &self.bytes));
        let content = if is_shared { 0 } else { allocation::shared::<Vec<u8>>() + allocation::block(self.bytes.len()) };
        content + self.target.as_ref().map_or(0, DiskPath::cost)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Read,
    Overwrite,
    Update,
    Append,
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("file_text_close file_bin_close", 1..=1, close);
    declare_text(builtins);
    declare_binary(builtins);
}

fn declare_text<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("file_text_open_read", 1..=1, open_text_to_read).effect(Effect::CreatesResource);
    builtins
        .function("file_text_open_from_string", 1..=1, |vm, args| {
            let bytes = Arc::new(text_argument(vm, args[0])?.as_bytes().to_vec());
            add(vm, Stream { bytes, ..Stream::default() })
        })
        .effect(Effect::CreatesResource);
    builtins
        .function("file_text_open_write", 1..=1, |vm, args| open(vm, args[0], Mode::Overwrite))
        .effect(Effect::CreatesResource);
    builtins
        .function("file_text_open_append", 1..=1, |vm, args| open(vm, args[0], Mode::Append))
        .effect(Effect::CreatesResource);
    builtins.function("file_text_eof", 1..=1, |vm, args| Ok(get(vm, args[0])?.rest().is_empty().into()));
    builtins.function("file_text_eoln", 1..=1, |vm, args| {
        Ok(get(vm, args[0])?.rest().first().is_none_or(|byte| b"\r\n".contains(byte)).into())
    });
    builtins
        .function("file_text_read_string", 1..=1, |vm, args| take_text(vm, args[0], get(vm, args[0])?.line_length()));
    builtins.function("file_text_readln", 1..=1, read_line);
    builtins.function("file_text_read_real", 1..=1, read_real);
    builtins.function("file_text_write_string", 2..=2, |vm, args| {
        text_argument(vm, args[1]).and_then(|text| write(vm, args[0], text.as_bytes()))
    });
    builtins.function("file_text_write_real", 2..=2, |vm, args| {
        write(vm, args[0], format!("{} ", vm.real(args[1])?).as_bytes())
    });
    builtins.function("file_text_writeln", 1..=1, |vm, args| write(vm, args[0], b"\r\n"));
}

fn declare_binary<H: Host>(builtins: &mut Builtins<H>) {
    builtins
        .function("file_bin_open", 2..=2, |vm, args| {
            let mode = [Mode::Read, Mode::Overwrite, Mode::Update].get(vm.int(args[1])? as usize).copied();
            open(vm, args[0], mode.ok_or_else(|| vm.expected(Wanted::FileMode, args[1]))?)
        })
        .effect(Effect::CreatesResource);
    builtins.function("file_bin_size", 1..=1, |vm, args| Ok(get(vm, args[0])?.bytes.len().into()));
    builtins.function("file_bin_position", 1..=1, |vm, args| Ok(get(vm, args[0])?.cursor.into()));
    builtins.function("file_bin_seek", 2..=2, |vm, args| {
        edit(vm, args[0])?.cursor = non_negative(vm, args[1])?;
        Ok(Value::UNDEFINED)
    });
    builtins.function("file_bin_rewrite", 1..=1, |vm, args| {
        let stream = edit(vm, args[0])?;
        stream.bytes = Arc::default();
        stream.cursor = 0;
        Ok(Value::UNDEFINED)
    });
    builtins.function("file_bin_read_byte", 1..=1, read_byte);
    builtins.function("file_bin_write_byte", 2..=2, |vm, args| write(vm, args[0], &[vm.int(args[1])? as u8]));
}

fn open_text_to_read(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let Some(bytes) = super::load(vm, args[0])? else { return Ok((-1).into()) };
    let cursor = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    add(vm, Stream { target: None, bytes, cursor })
}

/// The rest of the line, with its line break.
fn read_line(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let stream = get(vm, args[0])?;
    let (line, after) = stream.rest().split_at(stream.line_length());
    let line_break = if after.starts_with(b"\r\n") { 2 } else { after.len().min(1) };
    take_text(vm, args[0], line.len() + line_break)
}

fn read_real(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let stream = edit(vm, args[0])?;
    stream.cursor += stream.rest().len() - stream.rest().trim_ascii_start().len();
    let ahead = String::from_utf8_lossy(&stream.rest()[..stream.rest().len().min(LONGEST_NUMBER)]);
    let (number, length) = leading_number(&ahead).unwrap_or_default();
    stream.cursor += length;
    Ok(number.into())
}

fn read_byte(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let stream = edit(vm, args[0])?;
    let byte = stream.rest().first().copied();
    stream.cursor += usize::from(byte.is_some());
    Ok(byte.map_or(-1, i32::from).into())
}

/// Scripts know files by numbers from 1.
fn add(vm: &mut Vm<'_, impl Host>, stream: Stream) -> Result<Value> {
    reserve_bytes(vm, Pool::<Stream>::SLOT_BYTES + stream.bytes.len())?;
    Ok((vm.library.files.open.add(stream) + 1).into())
}

fn find(vm: &Vm<'_, impl Host>, file: Value) -> Result<u32> {
    vm.library.files.open.find(vm.int(file)?.saturating_sub(1)).ok_or_else(|| vm.expected(Wanted::OpenFile, file))
}

fn get<'v>(vm: &'v Vm<'_, impl Host>, file: Value) -> Result<&'v Stream> {
    find(vm, file).map(|id| vm.library.files.open.get(id))
}

fn edit<'v>(vm: &'v mut Vm<'_, impl Host>, file: Value) -> Result<&'v mut Stream> {
    find(vm, file).map(|id| vm.library.files.open.edit(id))
}

/// Creates a file that does not exist, even to read it.
fn open(vm: &mut Vm<'_, impl Host>, name: Value, mode: Mode) -> Result<Value> {
    let path = path(vm, name)?;
    let existing = if mode == Mode::Overwrite { None } else { read(vm, &path)? };
    let bytes = match existing {
        Some(bytes) => bytes,
        None => {
            put(vm, path.clone(), Content::Bytes(Arc::default()))?;
            Arc::default()
        }
    };
    let cursor = if mode == Mode::Append { bytes.len() } else { 0 };
    add(vm, Stream { target: (mode != Mode::Read).then_some(path), bytes, cursor })
}

/// Closing what is not open does nothing, as in GameMaker.
fn close(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let Ok(id) = find(vm, args[0]) else { return Ok(Value::FALSE) };
    let Stream { target, bytes, .. } = Arc::unwrap_or_clone(vm.library.files.open.remove(id));
    if let Some(path) = target {
        put(vm, path, Content::Bytes(bytes))?;
    }
    Ok(Value::TRUE)
}

fn take_text(vm: &mut Vm<'_, impl Host>, file: Value, length: usize) -> Result<Value> {
    let stream = edit(vm, file)?;
    let taken = stream.rest()[..length].to_vec();
    stream.cursor += length;
    to_text(vm, &taken)
}

fn write(vm: &mut Vm<'_, impl Host>, file: Value, bytes: &[u8]) -> Result<Value> {
    let stream = get(vm, file)?;
    if stream.target.is_none() {
        return Err(Fault::error(GmlError::FileNotWritable));
    }
    let start = stream.cursor;
    let end = stream.cursor.saturating_add(bytes.len());
    let size = stream.bytes.len();
    vm.limits.check(Limit::FileBytes, end)?;
    reserve_bytes(vm, end.saturating_sub(size))?;
    let stream = edit(vm, file)?;
    let content = Arc::make_mut(&mut stream.bytes);
    content.resize(size.max(end), 0);
    content[start..end].copy_from_slice(bytes);
    stream.cursor = end;
    Ok(Value::UNDEFINED)
}
