//! Color.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::numbers::lerp;
use super::{Args, Family, Table, vectors};
use crate::gdscript::value::{Math, Type, Value};
use crate::trace::GdScriptError;

/// Godot ignores these, and case, in a colour's name.
const NAME_SEPARATORS: [char; 5] = [' ', '-', '_', '\'', '.'];

/// Each constant's name and bits, by its plain name.
static NAMED: LazyLock<FxHashMap<String, (&str, u32)>> = LazyLock::new(|| {
    let lines = include_str!("../../../assets/godot-colours.txt").lines().filter(|line| !line.starts_with('#'));
    let entries = lines.flat_map(str::split_whitespace).filter_map(|entry| entry.split_once('='));
    entries.filter_map(|(name, code)| Some((plain_name(name), (name, html_bits(code)?)))).collect()
});
/// A text of more bytes is taken for no name, unread.
const LONGEST_NAME: usize = 64;

pub fn declare(table: &mut Table) {
    let mut methods = table.of(Family::Of(Type::Color));
    methods.pure("lerp(Self float)", vectors::blend);
    methods.pure("is_equal_approx(Self)", vectors::all_close);
    methods.pure("inverted", |args| tinted(args, |channel| 1.0 - channel));
    methods.pure("lightened(float)", |args| tinted(args, |channel| lerp(channel, 1.0, args.float(0))));
    methods.pure("darkened(float)", |args| tinted(args, |channel| lerp(channel, 0.0, args.float(0))));
    methods.pure("to_rgba32", |args| i64::from(rgba(args.this_math())));
    methods.pure("to_html(bool?)", |args| {
        let digits = format!("{:08x}", rgba(args.this_math()));
        let with_alpha = args.flag_or(0, true);
        Value::string(if with_alpha { &digits } else { &digits[..6] })
    });
    let mut statics = table.of(Family::Static(Type::Color));
    statics.pure("hex(int)", |args| from_rgba(args.int(0) as u32));
    statics.pure("html_is_valid(String)", |args| html(args.text(0)).is_some());
    statics.pure("from_string(String Color)", |args| color_from(args.get(0)).unwrap_or_else(|| args.math(1).clone()));
    statics.function("html(String)", |vm, args| match html(args.text(0)) {
        Some(color) => Ok(color),
        None => {
            vm.report_and_go_on::<()>(GdScriptError::InvalidColorCode)?;
            Ok(Math::initial(Type::Color))
        }
    });
    statics.pure("from_rgba8(int int int int?)", from_bytes);
    table.of(Family::Global).pure("Color8(int int int int?)", from_bytes);
}

/// Changes every channel but alpha.
fn tinted(args: Args<'_>, change: impl Fn(f64) -> f64) -> Math {
    let parts = &args.this_math().parts;
    Math::new(Type::Color, parts[..3].iter().map(|&channel| change(channel)).chain([parts[3]]))
}

fn rgba(color: &Math) -> u32 {
    color.parts.iter().fold(0, |bits, channel| bits << 8 | u32::from((channel * 255.0).round() as u8))
}

fn from_rgba(bits: u32) -> Math {
    Math::new(Type::Color, bits.to_be_bytes().map(|byte| f64::from(byte) / 255.0))
}

fn from_bytes(args: Args<'_>) -> Math {
    Math::new(Type::Color, (0..4).map(|channel| args.float_or(channel, 255.0) / 255.0))
}

fn plain_name(name: &str) -> String {
    let letters = name.chars().filter(|letter| !NAME_SEPARATORS.contains(letter));
    letters.map(|letter| letter.to_ascii_uppercase()).collect()
}

fn named(name: &str) -> Option<Math> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    NAMED.get(&plain_name(name)).map(|&(_, bits)| from_rgba(bits))
}

/// Such as `Color.DARK_RED`, which has only one spelling.
pub fn constant(name: &str) -> Option<Math> {
    NAMED.get(&plain_name(name)).filter(|(spelling, _)| *spelling == name).map(|&(_, bits)| from_rgba(bits))
}

pub fn html(code: &str) -> Option<Math> {
    html_bits(code).map(from_rgba)
}

fn html_bits(code: &str) -> Option<u32> {
    let code = code.strip_prefix('#').unwrap_or(code);
    let digits = match code.len() {
        3 | 4 => code.chars().flat_map(|digit| [digit, digit]).collect(),
        6 | 8 => code.to_owned(),
        _ => return None,
    };
    // A missing alpha is `ff`.
    u32::from_str_radix(&format!("{digits:f<8}"), 16).ok()
}

/// From a code, a name or 32 bits.
pub fn color_from(value: &Value) -> Option<Math> {
    match value {
        Value::Int(bits) => Some(from_rgba(*bits as u32)),
        _ => value.text().and_then(|text| html(text).or_else(|| named(text))),
    }
}
