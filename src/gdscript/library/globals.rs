//! The global functions that are not maths: printing, types and ranges.

use std::hash::BuildHasher;

use super::builtin::Section;
use super::{Args, Family, Table, convert, formatting};
use crate::gdscript::interpreter::{IntRange, Vm, VmResult, not_modelled};
use crate::gdscript::value::{Dictionary, Native, Type, Value};
use crate::trace::{Cause, GdScriptError, GdText, GdUnmodelled, GdUtilityRefusal};

pub fn declare(table: &mut Table) {
    let mut global = table.of(Family::Global);
    declare_printing(&mut global);
    declare_types(&mut global);
    global.function("len(Variant)", len).skims_text();
    global.function("range(int int? int?)", range);
    global.function("char(int)", |vm, args| match formatting::character(args.int(0)) {
        Some(character) => vm.new_string(character),
        None => args.refuse(GdUtilityRefusal::NotCodePoint),
    });
    global.function("ord(String)", |_, args| match args.text(0).parse::<char>() {
        Ok(character) => Ok(character as i64),
        Err(_) => args.refuse(GdUtilityRefusal::NotOneCharacter),
    });
    global.function("hash(Variant)", |vm, args| hash(vm, args.get(0)));
    global.function("is_same(Variant Variant)", |vm, args| match args.get(0) {
        // A callable is a value, which each mention of a function makes anew.
        callable @ Value::Callable(_) => vm.equivalent(callable, args.get(1)),
        other => Ok(vm.is_same(other, args.get(1))),
    });
    global.function("get_stack", stack);
    global.function("load(String)", |vm, args| vm.script_at(args.text(0)));
}

fn declare_printing(global: &mut Section<'_>) {
    for (names, between) in [("print|printerr|print_debug", ""), ("prints", " "), ("printt", "\t")] {
        global
            .action(&format!("{names}(...)"), move |vm, args| joined(vm, args, between).and_then(|line| vm.print(line)))
            .prints();
    }
    // Godot shows these only when started with --verbose.
    global
        .action("print_verbose(...)", |vm, args| {
            joined(vm, args, "").and_then(|line| vm.note_text(format!("verbose: {line}")))
        })
        .prints();
    global.action("printraw(...)", print_raw).prints();
    global.action("push_error(Variant ...)", |vm, args| {
        joined(vm, args, "").and_then(|message| vm.report_and_go_on(GdScriptError::Pushed(GdText::new(&message))))
    });
    global.action("push_warning(Variant ...)", |vm, args| {
        joined(vm, args, "").and_then(|message| vm.note_text(format!("warning: {message}")))
    });
    global.function("str(...)", |vm, args| joined(vm, args, "").and_then(|text| vm.new_string(text)));
    global.function("var_to_str(Variant)", |vm, args| {
        let mut text = String::new();
        vm.note_contents_read(args.get(0))?;
        vm.write_source(&mut text, args.get(0), 0)?;
        vm.new_string(text)
    });
}

fn declare_types(global: &mut Section<'_>) {
    global.pure("typeof(Variant)", |args| args.get(0).kind() as i64).skims_text();
    global.pure("type_string(int)", |args| {
        Value::string(numbered_type(args.int(0)).map_or("<invalid type>", Type::name))
    });
    global.function("type_convert(Variant int)", type_convert);
    global.function("type_exists(String)", |_, args| match Native::named(args.text(0)) {
        Some(_) => Ok(true),
        None => not_modelled(GdUnmodelled::ClassExistence { class: GdText::new(args.text(0)) }),
    });
    global.function("is_instance_of(Variant Variant)", |vm, args| match args.get(1) {
        Value::Int(_) => Ok(numbered_type(args.int(1)) == Some(args.get(0).kind())),
        Value::Class(class) => vm.is_of_type(args.get(0), (*class).into()),
        _ => args.refuse(GdUtilityRefusal::NotType),
    });
}

fn joined(vm: &mut Vm<'_>, args: Args<'_>, between: &str) -> VmResult<String> {
    let mut text = String::new();
    for (index, value) in args.values.iter().enumerate() {
        if index > 0 {
            text.push_str(between);
        }
        vm.append_text(&mut text, value)?;
    }
    Ok(text)
}

/// Prints the lines that it completes, and keeps the rest for the next print.
fn print_raw(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let text = joined(vm, args, "")?;
    let mut rest = text.as_str();
    if let Some((lines, after)) = text.rsplit_once('\n') {
        vm.print(lines.to_owned())?;
        rest = after;
    }
    vm.check_text(vm.state.partial_line.len() + rest.len())?;
    vm.state.partial_line.push_str(rest);
    Ok(())
}

/// The type that a `TYPE_*` constant stands for.
fn numbered_type(number: i64) -> Option<Type> {
    Type::ALL.get(usize::try_from(number).ok()?).copied()
}

fn type_convert(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let Some(kind) = numbered_type(args.int(1)) else {
        vm.report_and_go_on::<()>(GdScriptError::UnknownTypeNumber)?;
        return Ok(args.get(0).clone());
    };
    convert(vm, args.get(0), kind)
}

fn len(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<usize> {
    vm.note_contents_read(args.get(0))?;
    match args.get(0) {
        Value::String(text) | Value::StringName(text) => Ok(text.characters()),
        Value::Array(_, id) => Ok(vm.heap().arrays[*id].items.len()),
        Value::Dictionary(id) => Ok(vm.heap().dictionaries[*id].len()),
        other => args.refuse(GdUtilityRefusal::NoLength { given: other.kind().name() }),
    }
}

fn range(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let bounds: Vec<i64> = args.values.iter().filter_map(Value::integer).collect();
    let range = IntRange::new(&bounds);
    if range.step == 0 {
        return args.refuse(GdUtilityRefusal::ZeroStep);
    }
    vm.check_items(usize::try_from(range.count()).unwrap_or(usize::MAX))?;
    vm.new_array((0..range.count() as i64).map(|index| Value::Int(range.nth(index))).collect())
}

/// Godot's own number for text, which is its djb2 hash. For the rest, a number that is equal for equal values.
pub fn hash(vm: &mut Vm<'_>, value: &Value) -> VmResult<i64> {
    vm.note_contents_read(value)?;
    Ok(i64::from(match value.text() {
        Some(text) => {
            vm.spend(text.len() / 4)?;
            text.chars().fold(5381u32, |hash, character| hash.wrapping_mul(33).wrapping_add(character.into()))
        }
        None => rustc_hash::FxBuildHasher.hash_one(vm.key_of(value)?) as u32,
    }))
}

fn stack(vm: &mut Vm<'_>, _: Args<'_>) -> VmResult<Value> {
    let mut frames = Vec::new();
    for frame in vm.inspector().stack() {
        let id = vm.new_dictionary(Dictionary::default())?;
        let function = frame.function.rsplit('.').next().unwrap_or_default();
        for (key, value) in [
            ("source", Value::string(&vm.program[frame.at.source].source.name)),
            ("function", Value::string(function)),
            ("line", Value::Int(frame.at.line.into())),
        ] {
            vm.set_entry(id, Value::string(key), value, Cause::Builtin)?;
        }
        frames.push(Value::Dictionary(id));
    }
    vm.new_array(frames)
}
