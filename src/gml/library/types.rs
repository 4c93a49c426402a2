//! Asking what a value is, and converting it.

use ecow::EcoString;

use super::arguments::{spend_items, text_argument};
use super::costs;
use crate::gml::{Builtins, Heap, Host, Result, Role, Text, Value, ValueKind, Vm};
use crate::profile::{Dialect, Int32, NumberTrailing, References};
use crate::trace::{Effect, Owner, Wanted};

const INVALID_ADDRESS: u32 = u32::MAX;
/// Made-up addresses of containers start here, clear of the small numbers that scripts turn into pointers.
const FIRST_ADDRESS: u32 = 1 << 30;

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    macro_rules! predicates {
        ($($name:literal $kinds:pat,)*) => {$(
            builtins.function($name, 1..=1, |vm, args| Ok(matches!(vm.heap.kind(args[0]), $kinds).into()))
                .effect(Effect::TestsType);
        )*};
    }
    builtins.topic("Types");
    predicates! {
        "is_undefined" ValueKind::Undefined,
        "is_bool" ValueKind::Bool(_),
        "is_string" ValueKind::Text(_),
        "is_array" ValueKind::Array(_),
        "is_method" ValueKind::Method(_),
        "is_ptr" ValueKind::Pointer(_),
    }
    builtins.stub("is_vec3 is_vec4 is_matrix", false).effect(Effect::TestsType);
    builtins.function("is_real", 1..=1, |vm, args| Ok(is_real(vm, args[0]).into())).effect(Effect::TestsType);
    builtins.function("is_numeric", 1..=1, |vm, args| Ok(is_numeric(vm, args[0]).into())).effect(Effect::TestsType);
    builtins.function("is_int32", 1..=1, |vm, args| Ok(is_int32(vm, args[0]).into())).effect(Effect::TestsType);
    builtins
        .function("is_int64", 1..=1, |_, args| Ok((args[0].is_integer() && !args[0].is_int32()).into()))
        .effect(Effect::TestsType);
    builtins
        .function("is_handle", 1..=1, |vm, args| Ok(vm.typed_reference(args[0]).is_some().into()))
        .effect(Effect::TestsType);
    builtins.function("is_struct", 1..=1, |vm, args| Ok(is_struct(vm.heap, args[0]).into())).effect(Effect::TestsType);
    builtins
        .function("is_callable", 1..=1, |vm, args| Ok(vm.function_of(args[0]).is_some().into()))
        .effect(Effect::TestsType);
    builtins
        .function("is_infinity", 1..=1, |_, args| Ok(args[0].as_real().is_some_and(f64::is_infinite).into()))
        .effect(Effect::TestsType);
    builtins.function("is_nan", 1..=1, is_nan).effect(Effect::TestsType);
    builtins.function("typeof", 1..=1, |vm, args| vm.new_text(type_name(vm, args[0]))).effect(Effect::TestsType);
    builtins.function("real", 1..=1, |vm, args| real(vm, args[0]).map(Value::from)).effect(Effect::PassesNumber);
    builtins.function("int64", 1..=1, int64).effect(Effect::PassesNumber);
    builtins.function("bool", 1..=1, to_bool);
    builtins.function("ptr", 1..=1, |vm, args| address(vm, args[0]).map(Value::pointer));
    builtins.function("handle_parse", 1..=1, parse_handle);
    builtins.constant("pointer_null", Value::pointer(0));
    builtins.constant("pointer_invalid", Value::pointer(INVALID_ADDRESS));
}

/// Whatever cannot be read as a number counts as NaN too.
fn is_nan(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let is_number =
        matches!(vm.heap.kind(args[0]), ValueKind::Pointer(_)) || vm.real(args[0]).is_ok_and(|n| !n.is_nan());
    Ok((!is_number).into())
}

/// Unlike a condition, it refuses the empty string.
fn to_bool(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    if args[0].as_text().is_some_and(|id| vm.heap.text(id).characters() == 0) {
        return Err(vm.expected(Wanted::Bool, args[0]));
    }
    vm.truth(args[0]).map(Value::from)
}

fn is_struct(heap: &Heap, value: Value) -> bool {
    let is_plain = |id| !matches!(heap.role(id), Role::Instance(_) | Role::Removed);
    value.as_method().is_some() || value.as_struct().is_some_and(is_plain)
}

fn is_real(vm: &Vm<'_, impl Host>, value: Value) -> bool {
    matches!(vm.heap.kind(value), ValueKind::Real(_) | ValueKind::Function(_) | ValueKind::Native(_))
        && vm.typed_reference(value).is_none()
}

fn is_numeric(vm: &Vm<'_, impl Host>, value: Value) -> bool {
    match vm.typed_reference(value) {
        Some(_) => vm.library.rules.references != References::Few,
        None => is_real(vm, value) || matches!(vm.heap.kind(value), ValueKind::Int(_) | ValueKind::Bool(_)),
    }
}

fn is_int32(vm: &Vm<'_, impl Host>, value: Value) -> bool {
    let fits = || is_real(vm, value) && vm.heap.number(value).is_some_and(|real| f64::from(real as i32) == real);
    value.is_int32() || (vm.library.rules.int32 == Int32::AnyWhole && fits())
}

fn type_name(vm: &Vm<'_, impl Host>, value: Value) -> &'static str {
    if vm.typed_reference(value).is_some() {
        // The HTML5 runner's `typeof` does not know its own references.
        return if vm.library.rules.references == References::Few { "struct" } else { "ref" };
    }
    match vm.heap.kind(value) {
        ValueKind::Int(_) if value.is_int32() => "int32",
        ValueKind::Real(_) | ValueKind::Function(_) | ValueKind::Native(_) => "number",
        ValueKind::Int(_) => "int64",
        ValueKind::Bool(_) => "bool",
        ValueKind::Undefined => "undefined",
        ValueKind::Pointer(_) => "ptr",
        ValueKind::Text(_) => "string",
        ValueKind::Array(_) => "array",
        ValueKind::Struct(_) => "struct",
        ValueKind::Method(_) => "method",
    }
}

/// The number that a text starts with, and the bytes it takes up.
pub fn leading_number(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let skip_sign = |at: usize| at + usize::from(matches!(bytes.get(at), Some(b'+' | b'-')));
    let skip_digits = |at: usize| at + bytes[at..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let mut end = skip_digits(skip_sign(0));
    if bytes.get(end) == Some(&b'.') {
        end = skip_digits(end + 1);
    }
    if matches!(bytes.get(end), Some(b'e' | b'E')) && bytes.get(skip_sign(end + 1)).is_some_and(u8::is_ascii_digit) {
        end = skip_digits(skip_sign(end + 1));
    }
    Some((text[..end].parse().ok()?, end))
}

fn spelled_number(text: &str, trailing: NumberTrailing) -> Option<f64> {
    let text = text.trim();
    match text.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|bits| bits as f64),
        None => {
            let (number, length) = leading_number(text)?;
            (length == text.len() || trailing == NumberTrailing::Ignored).then_some(number)
        }
    }
}

fn real(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<f64> {
    spend_comparing(vm, value, 0)?;
    let is_old = matches!(vm.library.dialect, Dialect::Studio1 | Dialect::Studio2);
    let number = match vm.heap.kind(value) {
        // Older versions read a string that is no number as 0, and their games count on that.
        ValueKind::Text(id) => {
            spelled_number(vm.heap.text(id).as_str(), vm.library.rules.number_trailing).or(is_old.then_some(0.0))
        }
        ValueKind::Struct(_) | ValueKind::Method(_) => vm.heap.number(value).or(Some(f64::NAN)),
        _ => vm.heap.number(value),
    };
    number.ok_or_else(|| vm.expected(Wanted::NumberOrNumericText, value))
}

fn int64(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    // Going by way of a real would lose the low bits of these.
    let exact = match vm.heap.kind(args[0]) {
        ValueKind::Int(int) => Some(int),
        ValueKind::Pointer(INVALID_ADDRESS) => Some(-1),
        ValueKind::Pointer(address) => Some(address.into()),
        ValueKind::Text(id) => match vm.heap.text(id).as_str().trim() {
            text if text.starts_with("0x") => u64::from_str_radix(&text[2..], 16).ok().map(|bits| bits as i64),
            text => text.parse().ok(),
        },
        _ => None,
    };
    let int = match exact {
        Some(int) => int,
        None => real(vm, args[0])? as i64,
    };
    Ok(vm.heap.new_int(int))
}

fn address(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<u32> {
    Ok(match vm.heap.kind(value) {
        ValueKind::Array(id) => FIRST_ADDRESS.wrapping_add(vm.heap.array_handle(id).number),
        ValueKind::Struct(id) => match vm.heap.owner(id) {
            Owner::Heap(handle) => FIRST_ADDRESS.wrapping_add(handle.number),
            _ => vm.int(value)? as u32,
        },
        ValueKind::Method(id) => return address(vm, vm.heap.method(id).function),
        ValueKind::Text(id) => {
            let digits = vm.heap.text(id).as_str().split(|digit: char| !digit.is_ascii_hexdigit()).next();
            digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()).unwrap_or(0) as u32
        }
        _ => vm.int(value)? as u32,
    })
}

/// Reads `ref sprite spr_hero` or `ref ds_list 3`.
fn parse_handle(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let text = text_argument(vm, args[0])?;
    let parts = text.strip_prefix("ref ").and_then(|rest| rest.rsplit_once(' '));
    let reference = parts.and_then(|(kind, which)| vm.parse_reference(kind, which));
    // A reference that code takes for a number was written as one.
    let is_mostly_numbers = vm.library.rules.references != References::All;
    let number = || text.parse::<i32>().ok().filter(|_| is_mostly_numbers).map(Value::from);
    Ok(reference.or_else(number).unwrap_or_default())
}

/// Counts comparing a value with so many items, or reading it once, towards the step limit.
#[inline]
pub fn spend_comparing(vm: &mut Vm<'_, impl Host>, value: Value, items: usize) -> Result<()> {
    let bytes = value.as_text().map_or(0, |id| vm.heap.text(id).as_str().len());
    let for_long_text = items.max(1).saturating_mul(bytes / costs::COMPARED_BYTES_PER_ITEM);
    spend_items(vm, items.saturating_add(for_long_text))
}

/// A value as the key of a map or a set: strings by their text, numbers by their value, the rest by identity.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum ValueKey<T = EcoString> {
    Text(T),
    Whole(i64),
    Other(Value),
}

impl ValueKey {
    #[inline]
    pub fn of(heap: &Heap, value: Value) -> Self {
        Self::with_text(heap, value, Text::shared)
    }
}

impl<T> ValueKey<T> {
    /// A key that need not outlive the heap's borrow takes `Text::as_str`, which copies nothing.
    #[inline]
    pub fn with_text<'h>(heap: &'h Heap, value: Value, hold: impl FnOnce(Text<'h>) -> T) -> Self {
        match (heap.kind(value), heap.number(value)) {
            (ValueKind::Text(id), _) => ValueKey::Text(hold(heap.text(id))),
            (ValueKind::Int(int), _) => ValueKey::Whole(int),
            (_, Some(real)) if real as i64 as f64 == real => ValueKey::Whole(real as i64),
            _ => ValueKey::Other(value),
        }
    }
}
