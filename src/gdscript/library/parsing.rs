//! Numbers read from text, and tests of what a text looks like.

use super::{Family, Table};
use crate::base::is_identifier;
use crate::gdscript::value::Type;

pub fn declare(table: &mut Table) {
    let mut methods = table.of(Family::Of(Type::String));
    methods.scan("to_int", |text, _| to_int(text));
    methods.scan("to_float", |text, _| to_float(text));
    methods.scan("hex_to_int", |text, _| in_radix(text, "0x", 16));
    methods.scan("bin_to_int", |text, _| in_radix(text, "0b", 2));
    methods.scan("is_valid_int", |text, _| all_digits(unsigned(text), 10));
    methods.scan("is_valid_float", |text, _| !text.is_empty() && float_length(text) == text.len());
    methods.scan("is_valid_hex_number(bool?)", |text, args| {
        unsigned(text)
            .strip_prefix(if args.flag_or(0, false) { "0x" } else { "" })
            .is_some_and(|digits| all_digits(digits, 16))
    });
    methods.scan("is_valid_identifier|is_valid_ascii_identifier", |text, _| text.is_ascii() && is_identifier(text));
    methods.scan("is_valid_unicode_identifier", |text, _| is_identifier(text));
    methods.scan("is_valid_html_color", |text, _| super::colors::html(text).is_some());
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn all_digits(text: &str, radix: u32) -> bool {
    !text.is_empty() && text.chars().all(|digit| digit.is_digit(radix))
}

/// Every digit before the first point counts, whatever lies between them. A number too large stops at the limit.
pub fn to_int(text: &str) -> i64 {
    let mut size = 0i128;
    let mut negative = false;
    for character in text.chars().take_while(|&character| character != '.') {
        match character.to_digit(10) {
            Some(digit) => size = (size * 10 + i128::from(digit)).min(1 << 63),
            None if character == '-' && size == 0 => negative = !negative,
            None => {}
        }
    }
    (if negative { -size } else { size }).min(i64::MAX.into()) as i64
}

/// The length of the number that the text starts with.
fn float_length(text: &str) -> usize {
    fn after_digits(text: &str) -> &str {
        text.trim_start_matches(|digit: char| digit.is_ascii_digit())
    }
    let rest = after_digits(unsigned(text));
    let rest = rest.strip_prefix('.').map_or(rest, after_digits);
    if !text[..text.len() - rest.len()].contains(|digit: char| digit.is_ascii_digit()) {
        return 0;
    }
    let exponent = rest.strip_prefix(['e', 'E']).map(unsigned);
    let rest = match exponent {
        Some(digits) if digits.starts_with(|digit: char| digit.is_ascii_digit()) => after_digits(digits),
        _ => rest,
    };
    text.len() - rest.len()
}

pub fn to_float(text: &str) -> f64 {
    let text = text.trim_start();
    text[..float_length(text)].parse().unwrap_or(0.0)
}

fn in_radix(text: &str, prefix: &str, radix: u32) -> i64 {
    let size = i64::from_str_radix(unsigned(&text.to_ascii_lowercase()).trim_start_matches(prefix), radix).unwrap_or(0);
    if text.starts_with('-') { size.wrapping_neg() } else { size }
}
