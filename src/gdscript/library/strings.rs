//! String and StringName: cutting and changing. Positions count characters.

use super::builtin::{Declared, Section};
use super::{Args, Family, Table, arrays, globals, parsing};
use crate::gdscript::interpreter::{Vm, VmResult, fail};
use crate::gdscript::value::{BaseType, ESCAPES, Type, Value, c_escape};
use crate::trace::GdScriptError;

impl Section<'_> {
    /// Declares a method that makes text no more than a few times as long as what it is given.
    pub fn text<T: Into<String>>(
        &mut self,
        signature: &str,
        body: impl Fn(&str, Args<'_>) -> T + Send + Sync + Copy + 'static,
    ) -> Declared<'_> {
        self.function(signature, move |vm, args| {
            vm.spend(args.this_text().len())?;
            vm.new_string(body(args.this_text(), args))
        })
    }

    /// Declares a method that looks through its text.
    pub fn scan<T: Into<Value>>(
        &mut self,
        signature: &str,
        body: impl Fn(&str, Args<'_>) -> T + Send + Sync + Copy + 'static,
    ) -> Declared<'_> {
        self.function(signature, move |vm, args| {
            vm.spend((args.this_text().len() + args.text(0).len()) / 4)?;
            Ok(body(args.this_text(), args))
        })
    }
}

pub fn declare(table: &mut Table) {
    let mut methods = table.of(Family::Of(Type::String));
    declare_cutting(&mut methods);
    declare_changing(&mut methods);
    methods.function("hash", |vm, args| globals::hash(vm, args.this));
    methods.function("to_utf8_buffer|to_ascii_buffer", |vm, args| {
        vm.check_items(args.this_text().len())?;
        vm.new_typed_array(
            Type::PackedByteArray,
            BaseType::Any,
            args.this_text().bytes().map(|byte| Value::Int(byte.into())).collect(),
        )
    });
}

fn declare_cutting(methods: &mut Section<'_>) {
    methods
        .function("substr(int int?)", |vm, args| {
            let count = if args.int_or(1, -1) == -1 { usize::MAX } else { args.size(1) };
            vm.new_string(if args.int(0) < 0 { "" } else { args.this_indexed().part(args.size(0), count) })
        })
        .skims_text();
    methods.function("left(int)", |vm, args| vm.new_string(args.this_indexed().part(0, kept_count(args)))).skims_text();
    methods
        .function("right(int)", |vm, args| {
            let skipped = args.this_indexed().characters().saturating_sub(kept_count(args));
            vm.new_string(args.this_indexed().part(skipped, usize::MAX))
        })
        .skims_text();
    methods.text("get_slice(String int)", get_slice);
    methods.scan("get_slice_count(String)", |text, args| {
        if text.is_empty() || args.text(0).is_empty() { 0 } else { text.split(args.text(0)).count() }
    });
    methods.function("split(String? bool? int?)", |vm, args| {
        split(vm, args, |text, by| text.split_once(by)).and_then(|parts| string_array(vm, parts))
    });
    methods.function("rsplit(String? bool? int?)", |vm, args| {
        let parts = split(vm, args, |text, by| text.rsplit_once(by).map(|(rest, part)| (part, rest)))?;
        string_array(vm, parts.into_iter().rev().collect())
    });
    methods.function("split_floats(String bool?)", split_floats);
    methods.text("strip_edges(bool? bool?)", |text, args| {
        let text = if args.flag_or(0, true) { text.trim_start_matches(is_blank) } else { text };
        if args.flag_or(1, true) { text.trim_end_matches(is_blank) } else { text }.to_owned()
    });
    methods.text("strip_escapes", |text, _| text.replace(|character| character < ' ', ""));
    methods.text("lstrip(String)", |text, args| text.trim_start_matches(is_one_of(args.text(0))).to_owned());
    methods.text("rstrip(String)", |text, args| text.trim_end_matches(is_one_of(args.text(0))).to_owned());
    methods.text("trim_prefix(String)", |text, args| text.strip_prefix(args.text(0)).unwrap_or(text).to_owned());
    methods.text("trim_suffix(String)", |text, args| text.strip_suffix(args.text(0)).unwrap_or(text).to_owned());
}

fn declare_changing(methods: &mut Section<'_>) {
    methods.function("replace(String String)", |vm, args| {
        replaced(vm, args.this_text(), args.text(0), args.text(1)).and_then(|text| vm.new_string(text))
    });
    methods.function("replacen(String String)", replace_ignoring_case);
    methods.text("remove_char(int)", |text, args| text.replace(|character| character as i64 == args.int(0), ""));
    methods.text("remove_chars(String)", |text, args| text.replace(is_one_of(args.text(0)), ""));
    methods.text("insert(int String)", |text, args| match args.int(0) {
        ..0 => text.to_owned(),
        _ => [part_of(text, 0, args.size(0)), args.text(1), part_of(text, args.size(0), usize::MAX)].concat(),
    });
    methods.text("erase(int int?)", |text, args| {
        let end = args.size(0).saturating_add(args.int_or(1, 1).max(0) as usize);
        [part_of(text, 0, args.size(0)), part_of(text, end, usize::MAX)].concat()
    });
    methods.text("reverse", |text, _| text.chars().rev().collect::<String>());
    methods.function("repeat(int)", repeat);
    methods.function("lpad(int String?)", |vm, args| {
        padding(vm, args).and_then(|padding| vm.new_string(padding + args.this_text()))
    });
    methods.function("rpad(int String?)", |vm, args| {
        padding(vm, args).and_then(|padding| vm.new_string([args.this_text(), &padding].concat()))
    });
    methods.function("join(Variant)", join);
    methods.function("indent(String)", indent);
    methods.text("dedent", |text, _| dedent(text));
    methods.text("c_escape", |text, _| c_escape(text));
    methods.text("c_unescape", |text, _| c_unescape(text));
    methods.text("json_escape", |text, _| c_escape(text).replace("\\'", "'"));
}

fn is_blank(character: char) -> bool {
    character <= ' '
}

fn is_one_of(characters: &str) -> impl Fn(char) -> bool + use<> {
    let set: rustc_hash::FxHashSet<char> = characters.chars().collect();
    move |character| set.contains(&character)
}

/// At most `count` characters, from the one at `from`.
pub fn part_of(text: &str, from: usize, count: usize) -> &str {
    let rest = skip_characters(text, from);
    &rest[..rest.len() - skip_characters(rest, count).len()]
}

fn skip_characters(text: &str, count: usize) -> &str {
    let mut rest = text.chars();
    if count > 0 {
        rest.nth(count - 1);
    }
    rest.as_str()
}

/// How many characters `left` and `right` keep: a negative count leaves that many out.
fn kept_count(args: Args<'_>) -> usize {
    let count = args.int(0);
    if count < 0 {
        args.this_indexed().characters().saturating_sub(count.unsigned_abs() as usize)
    } else {
        count as usize
    }
}

/// `cut` takes the next part off the text, and gives it with the rest.
fn split<'t>(
    vm: &mut Vm<'_>,
    args: Args<'t>,
    cut: for<'s> fn(&'s str, &str) -> Option<(&'s str, &'s str)>,
) -> VmResult<Vec<&'t str>> {
    let mut rest = args.this_text();
    let by = args.text(0);
    let keep_empty = args.flag_or(1, true);
    let mut parts = Vec::new();
    vm.spend(rest.len() / 4)?;
    let most_cuts = if args.int(2) > 0 { args.size(2) } else { usize::MAX };
    while parts.len() < most_cuts {
        let one_character = || rest.char_indices().nth(1).map(|(second, _)| rest.split_at(second));
        let Some((part, after)) = (if by.is_empty() { one_character() } else { cut(rest, by) }) else { break };
        vm.reserve_items(1, parts.len() + 1)?;
        if keep_empty || !part.is_empty() {
            parts.push(part);
        }
        rest = after;
    }
    if keep_empty || !rest.is_empty() {
        parts.push(rest);
    }
    Ok(parts)
}

fn string_array(vm: &mut Vm<'_>, parts: Vec<&str>) -> VmResult<Value> {
    let items = parts.into_iter().map(|part| vm.new_string(part)).collect::<VmResult<_>>()?;
    vm.new_typed_array(Type::PackedStringArray, BaseType::Any, items)
}

pub fn replaced(vm: &mut Vm<'_>, text: &str, old: &str, new: &str) -> VmResult<String> {
    let count = if old.is_empty() { 0 } else { text.matches(old).count() };
    vm.check_text((text.len() - count * old.len()).saturating_add(count.saturating_mul(new.len())))?;
    vm.spend(text.len() / 4 + count * 2)?;
    Ok(text.replacen(old, new, count))
}

pub fn repeated(vm: &mut Vm<'_>, text: &str, count: usize) -> VmResult<String> {
    vm.check_text(text.len().saturating_mul(count))?;
    vm.spend(text.len() * count / 128)?;
    Ok(text.repeat(count))
}

fn padding(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<String> {
    repeated(vm, args.text_or(1, " "), args.size(0).saturating_sub(args.this_indexed().characters()))
}

fn repeat(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    if args.int(0) < 0 {
        vm.report_and_go_on::<()>(GdScriptError::NegativeRepeatCount)?;
        return Ok(Value::string(""));
    }
    let text = repeated(vm, args.this_text(), args.size(0))?;
    vm.new_string(text)
}

/// A text without the delimiter is its own slice, at any index.
fn get_slice(text: &str, args: Args<'_>) -> String {
    let delimiter = args.text(0);
    if delimiter.is_empty() || args.int(1) < 0 {
        String::new()
    } else if text.contains(delimiter) {
        text.split(delimiter).nth(args.size(1)).unwrap_or_default().to_owned()
    } else {
        text.to_owned()
    }
}

fn split_floats(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let parts = split(vm, args, |text, by| text.split_once(by))?;
    let floats = parts.into_iter().map(|part| Value::Float(parsing::to_float(part))).collect();
    vm.new_typed_array(Type::PackedFloat64Array, BaseType::Any, floats)
}

/// Only ASCII's case is ignored, which keeps the offsets of a match valid in the original.
fn replace_ignoring_case(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let text = args.this_text();
    let old = args.text(0).to_ascii_lowercase();
    vm.spend(text.len())?;
    let mut result = String::new();
    let mut copied = 0;
    if !old.is_empty() {
        for (start, _) in text.to_ascii_lowercase().match_indices(&old) {
            result.push_str(&text[copied..start]);
            vm.append(&mut result, args.text(1))?;
            copied = start + old.len();
        }
    }
    vm.new_string(result + &text[copied..])
}

fn join(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    if !args.get(0).kind().is_array() {
        return fail(GdScriptError::JoinedNonArray(vm.argument_mismatch(0, args.get(0), Type::PackedStringArray)));
    }
    let mut joined = String::new();
    for (index, part) in arrays::pinned_items(vm, args.on(0))?.iter().enumerate() {
        vm.append(&mut joined, if index > 0 { args.this_text() } else { "" })?;
        vm.append_text(&mut joined, part)?;
    }
    vm.new_string(joined)
}

/// Empty lines stay empty.
fn indent(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let mut indented = String::new();
    for line in args.this_text().split_inclusive('\n') {
        vm.append(&mut indented, if line == "\n" { "" } else { args.text(0) })?;
        vm.append(&mut indented, line)?;
    }
    vm.new_string(indented)
}

/// Each line loses as much as it shares of the indentation of the first line that has text.
fn dedent(text: &str) -> String {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let margin = &first[..first.len() - first.trim_start_matches([' ', '\t']).len()];
    let shared = |line: &str| line.bytes().zip(margin.bytes()).take_while(|(own, common)| own == common).count();
    text.split_inclusive('\n').map(|line| &line[shared(line)..]).collect()
}

fn c_unescape(text: &str) -> String {
    let mut plain = text.to_owned();
    // Backwards, so that a doubled backslash is undone last and starts no new escape.
    for (letter, meaning) in ESCAPES.iter().rev() {
        plain = plain.replace(&format!("\\{letter}"), &meaning.to_string());
    }
    plain
}
