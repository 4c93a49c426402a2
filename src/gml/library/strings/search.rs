//! Finding, replacing, trimming and splitting.

use std::ops::Range;

use ecow::EcoString;

use super::{index_from_one, offset, text};
use crate::base::Limit;
use crate::gml::library::arguments::{flag, non_negative, optional, reserve_bytes, text_argument};
use crate::gml::library::costs;
use crate::gml::{Builtins, Host, Result, Text, Value, Vm};

/// The search starts afresh after each match, so matches cost more than the bytes between them.
const MATCHES_PER_STEP: usize = 2;
const STEPS_TO_PREPARE_SEARCH: usize = 2;

#[derive(Clone, Copy, PartialEq)]
enum Ends {
    Start,
    End,
    Both,
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("string_pos", 2..=2, find);
    builtins.function("string_pos_ext", 3..=3, find);
    builtins.function("string_last_pos", 2..=2, find_last);
    builtins.function("string_last_pos_ext", 3..=3, find_last);
    builtins.function("string_count", 2..=2, |vm, args| {
        let part = text_argument(vm, args[0])?;
        let whole = text_argument(vm, args[1])?;
        count(vm, &whole, &part, usize::MAX).map(Value::from)
    });
    builtins
        .function("string_starts_with", 2..=2, |vm, args| test_end(vm, args, |whole, part| whole.starts_with(part)));
    builtins.function("string_ends_with", 2..=2, |vm, args| test_end(vm, args, |whole, part| whole.ends_with(part)));
    builtins.function("string_replace", 3..=3, |vm, args| replace(vm, args, 1));
    builtins.function("string_replace_all", 3..=3, |vm, args| replace(vm, args, usize::MAX));
    builtins.function("string_trim", 1..=2, |vm, args| trim(vm, args, Ends::Both));
    builtins.function("string_trim_start", 1..=2, |vm, args| trim(vm, args, Ends::Start));
    builtins.function("string_trim_end", 1..=2, |vm, args| trim(vm, args, Ends::End));
    builtins.function("string_split", 2..=4, |vm, args| {
        let delimiter = text_argument(vm, args[1])?;
        split(vm, args, &[delimiter])
    });
    builtins
        .function("string_split_ext", 2..=4, |vm, args| strings_of(vm, args[1]).and_then(|all| split(vm, args, &all)));
}

/// For `f(whole, part)`, which costs only as much as `part` is long.
fn test_end(vm: &mut Vm<'_, impl Host>, args: &[Value], test: fn(&str, &str) -> bool) -> Result<Value> {
    let whole = text(vm, args[0])?;
    let part = text_argument(vm, args[1])?;
    Ok(test(vm.heap.text(whole).as_str(), &part).into())
}

/// The position of the character that starts at a byte, or 0 for none.
#[inline]
fn character_position(whole: Text<'_>, byte: Option<usize>) -> Value {
    let Some(byte) = byte else { return Value::ZERO };
    (whole.characters_before(byte) + 1).into()
}

fn find(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let part = text(vm, args[0])?;
    let whole = text(vm, args[1])?;
    let start = args.get(2).map_or(Ok(0), |&from| offset(vm, whole, index_from_one(vm, from)?))?;
    let part = vm.heap.text(part).as_str().as_bytes();
    let whole = vm.heap.text(whole);
    let searched = &whole.as_str().as_bytes()[start..];
    let found = match part {
        [] => None,
        &[byte] => memchr::memchr(byte, searched),
        _ => memchr::memmem::find(searched, part),
    };
    let result = character_position(whole, found.map(|byte| start + byte));
    vm.spend_bytes(found.unwrap_or(searched.len()) + part.len())?;
    Ok(result)
}

fn find_last(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let part = text(vm, args[0])?;
    let whole = text(vm, args[1])?;
    let last_start = args.get(2).map_or(Ok(usize::MAX), |&from| non_negative(vm, from))?;
    let end = offset(vm, whole, last_start.saturating_sub(1).saturating_add(vm.heap.text(part).characters()))?;
    let part = vm.heap.text(part).as_str().as_bytes();
    let whole = vm.heap.text(whole);
    if last_start == 0 || part.is_empty() {
        return Ok(Value::ZERO);
    }
    let searched = &whole.as_str().as_bytes()[..end];
    let found = match part {
        &[byte] => memchr::memrchr(byte, searched),
        _ => memchr::memmem::rfind(searched, part),
    };
    let result = character_position(whole, found);
    vm.spend_bytes(end - found.unwrap_or(0) + part.len())?;
    Ok(result)
}

/// How often `part` occurs, up to `most`. The empty string never does.
fn count(vm: &mut Vm<'_, impl Host>, whole: &str, part: &str, most: usize) -> Result<usize> {
    let matches = whole.match_indices(part).take(if part.is_empty() { 0 } else { most });
    let (count, last_start) = matches.fold((0, 0), |(count, _), (start, _)| (count + 1, start));
    let searched = if count == most { last_start } else { whole.len() };
    vm.spend(
        STEPS_TO_PREPARE_SEARCH + count / MATCHES_PER_STEP + (searched + part.len()) / costs::CODED_BYTES_PER_STEP,
    )?;
    Ok(count)
}

fn replace(vm: &mut Vm<'_, impl Host>, args: &[Value], most: usize) -> Result<Value> {
    let whole = text_argument(vm, args[0])?;
    let old = text_argument(vm, args[1])?;
    let new = vm.display(args[2])?;
    let count = count(vm, &whole, &old, most)?;
    let unchanged_bytes = whole.len() - count * old.len();
    vm.limits.check(Limit::StringBytes, count.saturating_mul(new.len()).saturating_add(unchanged_bytes))?;
    vm.new_text(if count == 0 { whole } else { whole.as_str().replacen(old.as_str(), &new, count).into() })
}

fn strings_of(vm: &mut Vm<'_, impl Host>, array: Value) -> Result<Vec<EcoString>> {
    let items = crate::gml::library::arrays::items(vm, array)?;
    let copied_bytes = items.iter().filter_map(|item| item.as_text()).map(|id| vm.heap.text(id).bytes_to_share()).sum();
    reserve_bytes(vm, copied_bytes)?;
    items.into_iter().map(|item| vm.text(item).map(Text::shared)).collect()
}

fn trim(vm: &mut Vm<'_, impl Host>, args: &[Value], ends: Ends) -> Result<Value> {
    let whole = text_argument(vm, args[0])?;
    let Some(parts) = optional(args, 1) else {
        let rest = if ends == Ends::End { &whole } else { whole.trim_start() };
        return vm.new_text(if ends == Ends::Start { rest } else { rest.trim_end() });
    };
    let parts = strings_of(vm, parts)?;
    let mut rest = whole.as_str();
    let cost = parts.iter().map(|part| 1 + part.len() / costs::COMPARED_BYTES_PER_ITEM).sum();
    loop {
        vm.spend(cost)?;
        let shorter = parts.iter().filter(|part| !part.is_empty()).find_map(|part| strip_once(rest, part, ends));
        let Some(shorter) = shorter else { return vm.new_text(rest) };
        rest = shorter;
    }
}

fn strip_once<'t>(text: &'t str, part: &str, ends: Ends) -> Option<&'t str> {
    match ends {
        Ends::Start => text.strip_prefix(part),
        Ends::End => text.strip_suffix(part),
        Ends::Both => text.strip_prefix(part).or_else(|| text.strip_suffix(part)),
    }
}

/// Where a delimiter next occurs. It is searched for again only once that place has been passed.
struct NextDelimiter<'d> {
    text: &'d str,
    at: Option<usize>,
}

/// The bytes of the first delimiter from `from` on. Of two that start together, the one listed first wins.
fn first_delimiter(whole: &str, from: usize, delimiters: &mut [NextDelimiter<'_>]) -> Option<Range<usize>> {
    for delimiter in delimiters.iter_mut() {
        if delimiter.at.is_some_and(|at| at < from) {
            delimiter.at = whole[from..].find(delimiter.text).map(|at| from + at);
        }
    }
    let occurrences = delimiters.iter().filter_map(|delimiter| delimiter.at.map(|at| at..at + delimiter.text.len()));
    occurrences.min_by_key(|bytes| bytes.start)
}

fn split(vm: &mut Vm<'_, impl Host>, args: &[Value], delimiters: &[EcoString]) -> Result<Value> {
    let whole = text_argument(vm, args[0])?;
    let drop_empty = flag(vm, args, 2)?;
    let mut splits_left = optional(args, 3).map_or(Ok(usize::MAX), |most| non_negative(vm, most))?;
    vm.spend_bytes(whole.len().saturating_mul(delimiters.len()))?;
    let mut next: Vec<NextDelimiter<'_>> = delimiters
        .iter()
        .filter(|text| !text.is_empty())
        .map(|text| NextDelimiter { text, at: whole.find(text.as_str()) })
        .collect();
    let mut pieces = Vec::new();
    let mut from = 0;
    loop {
        vm.spend(next.len())?;
        let found = if splits_left > 0 { first_delimiter(&whole, from, &mut next) } else { None };
        let piece = &whole[from..found.as_ref().map_or(whole.len(), |bytes| bytes.start)];
        if !(drop_empty && piece.is_empty()) {
            vm.limits.check(Limit::HeapBytes, pieces.len() * (Text::CELL_BYTES + 2 * size_of::<Value>()))?;
            pieces.push(vm.heap.new_text(piece));
        }
        let Some(found) = found else { break };
        from = found.end;
        splits_left -= 1;
    }
    reserve_bytes(vm, size_of_val(&pieces[..]))?;
    vm.new_array(pieces)
}
