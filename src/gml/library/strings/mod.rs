//! Strings, by their characters. Positions count from 1, and any value is taken as its text.

mod compose;
mod search;

pub use compose::formatted;
use ecow::EcoString;

use super::arguments::{Selection, call_back, non_negative, optional, text_argument};
use crate::gml::{Builtins, Fault, Host, Result, Text, TextId, Value, Vm};
use crate::trace::{GmlError, Wanted};

/// Decoding characters counts as this many times the work of copying their bytes.
const CHARACTER_WALK_COST: usize = 4;

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Strings");
    builtins
        .function("string_length", 1..=1, |vm, args| text(vm, args[0]).map(|id| vm.heap.text(id).characters().into()));
    builtins.function("string_byte_length", 1..=1, |vm, args| {
        text(vm, args[0]).map(|id| vm.heap.text(id).as_str().len().into())
    });
    builtins.function("ord", 1..=1, |vm, args| {
        let id = text(vm, args[0])?;
        Ok(vm.heap.text(id).as_str().chars().next().map_or(0, u32::from).into())
    });
    builtins.function("chr", 1..=1, |vm, args| new_character(vm, char::from_u32(vm.int(args[0])? as u32)));
    builtins.function("ansi_char", 1..=1, |vm, args| new_character(vm, Some(char::from(vm.int(args[0])? as u8))));
    builtins.function("string_char_at", 2..=2, |vm, args| {
        character_at(vm, args).and_then(|found| new_character(vm, found))
    });
    builtins.function("string_ord_at", 2..=2, |vm, args| {
        Ok(character_at(vm, args)?.map_or(-1, |found| found as i32).into())
    });
    builtins.function("string_byte_at", 2..=2, byte_at);
    builtins.function("string_set_byte_at", 3..=3, set_byte);
    builtins.function("string_copy", 3..=3, copy);
    builtins.function("string_delete", 3..=3, delete);
    builtins.function("string_insert", 3..=3, insert);
    builtins.function("string_foreach", 2..=4, for_each);
    builtins.function("string_upper", 1..=1, |vm, args| convert(vm, args[0], str::to_ascii_uppercase));
    builtins.function("string_lower", 1..=1, |vm, args| convert(vm, args[0], str::to_ascii_lowercase));
    builtins.function("string_digits", 1..=1, |vm, args| keep_only(vm, args[0], char::is_ascii_digit));
    builtins.function("string_letters", 1..=1, |vm, args| keep_only(vm, args[0], char::is_ascii_alphabetic));
    builtins.function("string_lettersdigits", 1..=1, |vm, args| keep_only(vm, args[0], char::is_ascii_alphanumeric));
    builtins.function("string_hash_to_newline", 1..=1, |vm, args| {
        // The second replacement puts back a `#` that had a backslash before it.
        convert(vm, args[0], |text| text.replace('#', "\r\n").replace("\\\r\n", "#"))
    });
    search::declare(builtins);
    compose::declare(builtins);
    builtins.function("clipboard_has_text", 0..=0, |vm, _| Ok((!vm.library.clipboard.is_empty()).into()));
    builtins.function("clipboard_get_text", 0..=0, |vm, _| vm.new_text(vm.library.clipboard.clone()));
    builtins.function("clipboard_set_text", 1..=1, |vm, args| {
        vm.library.clipboard = vm.display(args[0])?;
        Ok(Value::UNDEFINED)
    });
}

/// A position past the end gives the last byte.
fn byte_at(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = text(vm, args[0])?;
    let index = index_from_one(vm, args[1])?;
    let bytes = vm.heap.text(id).as_str().as_bytes();
    Ok(bytes.get(index).or(bytes.last()).map_or(0, |&byte| u32::from(byte)).into())
}

fn insert(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let inserted = text_argument(vm, args[0])?;
    let id = text(vm, args[1])?;
    let at = offset(vm, id, index_from_one(vm, args[2])?)?;
    replace_bytes(vm, id, at..at, &inserted)
}

/// A string as it is, with no copy, or else the text of another value.
#[inline(always)]
fn text(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<TextId> {
    value.as_text().map_or_else(|| converted(vm, value), Ok)
}

#[inline(never)]
fn converted(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<TextId> {
    let shown = vm.display(value)?;
    let made = vm.new_text(shown)?;
    vm.keep(made).as_text().ok_or_else(|| vm.expected(Wanted::Text, value))
}

/// The index from 0 of a position. Anything below 1 means the first.
#[inline(always)]
fn index_from_one(vm: &Vm<'_, impl Host>, position: Value) -> Result<usize> {
    Ok(non_negative(vm, position)?.saturating_sub(1))
}

/// The byte where a character starts. Only text beyond ASCII has to be walked for that, and only one block of it.
#[inline(always)]
fn offset(vm: &mut Vm<'_, impl Host>, id: TextId, index: usize) -> Result<usize> {
    let text = vm.heap.text(id);
    let offset = text.offset_of(index);
    if !text.is_ascii() {
        vm.spend_bytes(offset.min(Text::BLOCK_BYTES) * CHARACTER_WALK_COST)?;
    }
    Ok(offset)
}

#[inline(always)]
fn character_at(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Option<char>> {
    let id = text(vm, args[0])?;
    let start = offset(vm, id, index_from_one(vm, args[1])?)?;
    Ok(vm.heap.text(id).as_str()[start..].chars().next())
}

/// GameMaker's strings end at a zero, so that character is the empty string.
#[inline]
fn new_character(vm: &mut Vm<'_, impl Host>, character: Option<char>) -> Result<Value> {
    let mut buffer = [0; 4];
    match character {
        None | Some('\0') => vm.new_text(""),
        Some(character) => vm.new_text(character.encode_utf8(&mut buffer)),
    }
}

fn copy(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = text(vm, args[0])?;
    let index = index_from_one(vm, args[1])?;
    let count = non_negative(vm, args[2])?;
    let start = offset(vm, id, index)?;
    let end = offset(vm, id, index.saturating_add(count))?;
    Ok(vm.heap.new_substring(id, start..end))
}

/// The offset that `Selection` wants, for a position that may count from the end.
fn offset_of_position(position: i64) -> i64 {
    if position > 0 { position - 1 } else { position }
}

fn delete(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let id = text(vm, args[0])?;
    let position = vm.int(args[1])?;
    let count = vm.int(args[2])?;
    let length = vm.heap.text(id).characters();
    if position > length as i64 {
        return Ok(id.into());
    }
    let selection = Selection::new(length, offset_of_position(position), count);
    let bytes = offset(vm, id, selection.lowest())?..offset(vm, id, selection.lowest() + selection.count)?;
    replace_bytes(vm, id, bytes, "")
}

fn replace_bytes(vm: &mut Vm<'_, impl Host>, id: TextId, bytes: std::ops::Range<usize>, with: &str) -> Result<Value> {
    let text = vm.heap.text(id).as_str();
    let mut changed = EcoString::with_capacity(text.len() - bytes.len() + with.len());
    changed.push_str(&text[..bytes.start]);
    changed.push_str(with);
    changed.push_str(&text[bytes.end..]);
    vm.new_text(changed)
}

fn set_byte(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let mut bytes = text_argument(vm, args[0])?.as_bytes().to_vec();
    let position = non_negative(vm, args[1])?;
    let length = bytes.len();
    let outside = || Fault::error(GmlError::ByteOutOfRange { position, length });
    *bytes.get_mut(position.wrapping_sub(1)).ok_or_else(outside)? = vm.int(args[2])? as u8;
    vm.new_text(String::from_utf8_lossy(&bytes))
}

fn for_each(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let characters: Vec<char> = text_argument(vm, args[0])?.chars().collect();
    let position = optional(args, 2).map_or(Ok(1), |position| vm.int(position))?;
    let count = optional(args, 3).map_or(Ok(i64::MAX), |count| vm.int(count))?;
    for index in Selection::new(characters.len(), offset_of_position(position), count).indices() {
        let character = new_character(vm, Some(characters[index]))?;
        call_back(vm, args[1], &[character, (index + 1).into()])?;
    }
    Ok(Value::UNDEFINED)
}

fn convert(vm: &mut Vm<'_, impl Host>, value: Value, change: impl FnOnce(&str) -> String) -> Result<Value> {
    let changed = change(&text_argument(vm, value)?);
    vm.new_text(changed)
}

fn keep_only(vm: &mut Vm<'_, impl Host>, value: Value, wanted: fn(&char) -> bool) -> Result<Value> {
    let text = text_argument(vm, value)?;
    vm.spend(1 + text.len() / super::costs::CODED_BYTES_PER_STEP)?;
    vm.new_text(text.chars().filter(wanted).collect::<String>())
}
