//! Making strings out of other values.

use ecow::EcoString;

use crate::base::Limit;
use crate::gml::library::arguments::{non_negative, text_argument};
use crate::gml::library::arrays::kept_items;
use crate::gml::library::costs;
use crate::gml::{ANY, Builtins, Host, Result, Value, Vm};

/// More decimals than any real has.
const MOST_DECIMALS: usize = 1100;
/// Formatting a real is slow even with no decimals.
const STEPS_PER_FORMAT: usize = 5;

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("string", 0..=ANY, |vm, args| match args {
        [text] if text.as_text().is_some() => Ok(*text),
        _ => formatted(vm, args).and_then(|text| vm.new_text(text)),
    });
    builtins.function("string_ext", 2..=2, |vm, args| {
        let all = [vec![args[0]], kept_items(vm, args[1], &[])?].concat();
        formatted(vm, &all).and_then(|text| vm.new_text(text))
    });
    builtins.function("string_concat", 0..=ANY, |vm, args| join(vm, "", args));
    builtins.function("string_concat_ext", 1..=3, |vm, args| {
        kept_items(vm, args[0], &args[1..]).and_then(|parts| join(vm, "", &parts))
    });
    builtins.function("string_join", 1..=ANY, |vm, args| {
        text_argument(vm, args[0]).and_then(|glue| join(vm, &glue, &args[1..]))
    });
    builtins.function("string_join_ext", 2..=4, |vm, args| {
        let glue = text_argument(vm, args[0])?;
        let parts = kept_items(vm, args[1], &args[2..])?;
        join(vm, &glue, &parts)
    });
    builtins.function("string_repeat", 2..=2, repeat);
    builtins.function("string_format", 3..=3, fixed_point);
}

fn repeat(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let text = text_argument(vm, args[0])?;
    let times = non_negative(vm, args[1])?;
    vm.limits.check(Limit::StringBytes, text.len().saturating_mul(times))?;
    vm.new_text(text.as_str().repeat(times))
}

fn append(vm: &mut Vm<'_, impl Host>, text: &mut EcoString, part: &str) -> Result<()> {
    vm.limits.check(Limit::StringBytes, text.len() + part.len())?;
    text.push_str(part);
    vm.spend(1)
}

fn join(vm: &mut Vm<'_, impl Host>, glue: &str, parts: &[Value]) -> Result<Value> {
    let mut joined = EcoString::new();
    let start = parts.first().and_then(|&first| vm.long_text(first));
    for (index, &part) in parts.iter().enumerate().skip(start.iter().count()) {
        let part = vm.display(part)?;
        append(vm, &mut joined, if index > 0 { glue } else { "" })?;
        append(vm, &mut joined, &part)?;
    }
    vm.new_text_after(start, &joined)
}

/// One value's text, or a format whose `{0}`, `{1}` and so on stand for the values after it.
pub fn formatted(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<EcoString> {
    let Some((&format, values)) = args.split_first() else { return Ok(EcoString::new()) };
    let format = text_argument(vm, format)?;
    if values.is_empty() {
        return Ok(format);
    }
    let mut text = EcoString::new();
    let mut rest = format.as_str();
    while let Some(brace) = rest.find(['{', '}']) {
        append(vm, &mut text, &rest[..brace])?;
        let (brace, after) = rest[brace..].split_at(1);
        let (digits, closing) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        if brace == "{"
            && let Some(&value) = digits.parse().ok().and_then(|index: usize| values.get(index))
            && let Some(remainder) = closing.strip_prefix('}')
        {
            let shown = vm.display(value)?;
            append(vm, &mut text, &shown)?;
            rest = remainder;
        } else {
            // Any other brace stands for itself, and a doubled one for a single one.
            append(vm, &mut text, brace)?;
            rest = after.strip_prefix(brace).unwrap_or(after);
        }
    }
    append(vm, &mut text, rest)?;
    Ok(text)
}

fn fixed_point(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let width = non_negative(vm, args[1])?;
    let decimals = non_negative(vm, args[2])?.min(MOST_DECIMALS);
    vm.limits.check(Limit::StringBytes, width)?;
    vm.spend(STEPS_PER_FORMAT + decimals / costs::PARSED_BYTES_PER_STEP)?;
    let real = if args[0].is_undefined() { f64::NAN } else { vm.real(args[0])? };
    let digits = if is_exact_tie(real, decimals) {
        // Rust would round an exact tie to the even digit; GameMaker rounds it away from zero.
        format!("{:.decimals$}", real * (1.0 + f64::EPSILON))
    } else if real.is_finite() {
        // Adding 0 turns -0 into 0.
        format!("{:.decimals$}", real + 0.0)
    } else {
        vm.display(args[0])?.into()
    };
    let before_point = digits.find('.').unwrap_or(digits.len());
    vm.new_text(" ".repeat(width.saturating_sub(before_point)) + &digits)
}

/// Whether a real lies exactly between two numbers of so many decimals, as only an odd multiple of
/// 2^-(decimals + 1) does. It must be short enough that a nudge in its last bit changes no other digit.
fn is_exact_tie(real: f64, decimals: usize) -> bool {
    let is_short = decimals < 10 && real.abs() < 1e6;
    is_short && (real * 2f64.powi(decimals as i32 + 1)).abs() % 2.0 == 1.0
}
