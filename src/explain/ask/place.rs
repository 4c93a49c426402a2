//! Finds the instance, variable or cell that a question names.
//!
//! Only the last step of `a.items[2]` is read here. All before it is an expression, which the machine evaluates.

use super::FORMS;
use crate::base::{Diagnostic, Name, did_you_mean, is_identifier};
use crate::explain::code::words;
use crate::explain::history::is_inherited;
use crate::explain::values::instance_in;
use crate::trace::{Datum, Handle, HandleKind, InstanceId, Language, Machine, Owner, Place, Slot};

/// Bounds the variables that a misspelt name is compared with.
const MOST_SUGGESTED_FROM: usize = 1000;
/// Bounds the line of parents in which a static is looked for.
const MOST_CONSTRUCTORS: usize = 16;
/// The characters that make `[` one of GML's accessors.
const ACCESSORS: [char; 5] = ['|', '?', '#', '$', '@'];

/// By the name that it is shown with, its name in the room, its id, its object, or any expression that gives it.
pub fn find_instance(machine: &dyn Machine, text: &str) -> Result<InstanceId, Diagnostic> {
    let legend = machine.legend();
    let is_numbered =
        text.split_once('#').is_some_and(|(object, id)| is_identifier(object) && id.parse::<u32>().is_ok());
    let by_name = match legend.parse_instance(text) {
        Err(mistake) if is_numbered => return Err(mistake),
        parsed => parsed.ok().and_then(|id| instance_in(&Datum::Int(id.0.into()))),
    };
    let by_expression = || instance_in(&evaluate(machine, &format!("({text}).id"))?);
    if let Some(instance) = by_name.or_else(by_expression) {
        return Ok(instance);
    }
    if legend.objects.iter().any(|object| object.name == text) {
        let help = "ask about another frame, or give an instance's name or id".to_owned();
        return Err(Diagnostic::error(format!("there is no live instance of {text} in this frame")).with_help(help));
    }
    let instance_names = legend.instance_names.iter().map(|(_, name)| name.as_str());
    let object_names = legend.objects.iter().map(|object| object.name.as_str());
    let help = did_you_mean(text, instance_names.chain(object_names)).unwrap_or_else(|| FORMS.to_owned());
    Err(Diagnostic::error(format!("`{text}` names no instance")).with_help(help))
}

pub fn find_place(machine: &dyn Machine, text: &str) -> Result<Place, Diagnostic> {
    if let Some((base, index)) = split_last_index(text) {
        return find_cell(machine, base, index);
    }
    match text.rsplit_once('.') {
        Some((base, name)) if is_identifier(name.trim()) => find_variable(machine, base.trim(), name.trim()),
        _ => Err(Diagnostic::error(format!("`{text}` is no question")).with_help(FORMS.to_owned())),
    }
}

/// `a.b[c[0]]` as `a.b` and `c[0]`.
fn split_last_index(text: &str) -> Option<(&str, &str)> {
    let unclosed = text.strip_suffix(']')?;
    let mut depth = 1;
    for (offset, character) in unclosed.char_indices().rev() {
        match character {
            ']' => depth += 1,
            '[' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some((unclosed[..offset].trim(), unclosed[offset + 1..].trim()));
        }
    }
    None
}

fn find_owner(machine: &dyn Machine, text: &str) -> Result<Owner, Diagnostic> {
    if text == "global" {
        Ok(Owner::Global)
    } else if let Some(container) = evaluate(machine, text).and_then(|value| value.handle()) {
        Ok(Owner::Heap(container))
    } else {
        find_instance(machine, text).map(Owner::Instance)
    }
}

fn find_variable(machine: &dyn Machine, base: &str, name: &str) -> Result<Place, Diagnostic> {
    let owner = find_owner(machine, base)?;
    let place = Place { owner, slot: Slot::Name(Name::from(name)) };
    if let Some(shared) = static_behind(machine, base, &place) {
        return Ok(shared);
    }
    if machine.read(&place) != Datum::Unset || could_have_been_set(machine, name) {
        return Ok(place);
    }
    let variables = machine.variables(owner, 0, MOST_SUGGESTED_FROM);
    let names: Vec<String> = variables.iter().map(|variable| variable.slot.to_string()).collect();
    let help = did_you_mean(name, names.iter().map(String::as_str));
    Err(Diagnostic::error(format!("{base} has no variable `{name}`, and no code names one")).with_help(help))
}

/// A struct shows its constructor's statics as its own fields, but their writes are those of the struct that has them.
fn static_behind(machine: &dyn Machine, base: &str, field: &Place) -> Option<Place> {
    if machine.language() != Language::Gml || !matches!(field.owner, Owner::Heap(_)) {
        return None;
    }
    let mut holder = base.to_owned();
    let mut place = field.clone();
    for _ in 0..MOST_CONSTRUCTORS {
        if machine.read(&place) == Datum::Unset {
            return None;
        }
        if !is_inherited(machine, &place) {
            return Some(place);
        }
        holder = format!("static_get({holder})");
        place.owner = Owner::Heap(evaluate(machine, &holder)?.handle()?);
    }
    None
}

/// An unset variable is worth asking about ("why is it not set?") unless it is a misspelling.
/// A destroyed instance has no variables left, yet it had a position, whether or not any code names it.
fn could_have_been_set(machine: &dyn Machine, name: &str) -> bool {
    let sources = &machine.legend().sources;
    matches!(name, "x" | "y") || sources.iter().any(|source| words(source.text()).any(|word| word == name))
}

/// `bracketed` is what stands between the brackets, with its accessor: `2`, `| 0`, `? "k"`.
fn find_cell(machine: &dyn Machine, base: &str, bracketed: &str) -> Result<Place, Diagnostic> {
    let index = bracketed.trim_start_matches(ACCESSORS).trim();
    if let Some(element) = builtin_array_element(machine, base, index) {
        return Ok(element);
    }
    let (base_value, _) = machine.evaluate(base, None)?;
    let container = base_value.handle().or_else(|| structure(&base_value, bracketed));
    let container =
        container.ok_or_else(|| Diagnostic::error(format!("`{base}` is no array, struct or collection")))?;
    let mut places = possible_slots(machine, container.kind, index)
        .into_iter()
        .map(|slot| Place { owner: Owner::Heap(container), slot });
    let filled = places.find(|place| machine.read(place) != Datum::Unset);
    filled.ok_or_else(|| Diagnostic::error(format!("`{base}` has nothing at [{index}]")))
}

/// `a.alarm[0]` is a variable of the instance, and no cell of an array. It is there even if no code names it.
fn builtin_array_element(machine: &dyn Machine, base: &str, index: &str) -> Option<Place> {
    let (owner, name) = base.rsplit_once('.').filter(|(_, name)| is_identifier(name.trim()))?;
    let owner = find_owner(machine, owner.trim()).ok()?;
    let name = Name::from(name.trim());
    let element = Place { owner, slot: Slot::Element(name, evaluate_index(machine, index)?) };
    // A destroyed instance's alarms read as unset, and can still be asked about.
    let is_alarm = name == "alarm" && matches!(owner, Owner::Instance(_));
    (machine.read(&element) != Datum::Unset || is_alarm).then_some(element)
}

/// A `ds_*` structure's id is a plain number, so only the accessor says what kind it is.
fn structure(id: &Datum, bracketed: &str) -> Option<Handle> {
    let kind = match bracketed.chars().next()? {
        '|' => HandleKind::List,
        '?' => HandleKind::Map,
        '#' => HandleKind::Grid,
        _ => return None,
    };
    Some(Handle { kind, number: as_index(id)? })
}

/// Every way in which a container might be indexed by this text: as a grid, a list, a struct or a map.
fn possible_slots(machine: &dyn Machine, kind: HandleKind, index: &str) -> Vec<Slot> {
    let mut slots = Vec::new();
    if let Some((column, row)) = index.split_once(',')
        && let Some(column) = evaluate_index(machine, column)
        && let Some(row) = evaluate_index(machine, row)
    {
        slots.push(Slot::Cell(column, row));
    }
    if let Ok((value, key)) = machine.evaluate(index, None) {
        slots.extend(as_index(&value).map(Slot::Index));
        // A name and a key of the same text are one slot, so this choice only decides how the answer words it.
        let has_keys = matches!(kind, HandleKind::Map | HandleKind::Dictionary);
        slots.push(if has_keys { Slot::Key(key.into()) } else { Slot::Name(Name::from(&key)) });
    }
    slots
}

fn evaluate(machine: &dyn Machine, expression: &str) -> Option<Datum> {
    let (value, _) = machine.evaluate(expression, None).ok()?;
    Some(value)
}

fn evaluate_index(machine: &dyn Machine, expression: &str) -> Option<u32> {
    as_index(&evaluate(machine, expression)?)
}

fn as_index(value: &Datum) -> Option<u32> {
    value.number().filter(|number| *number >= 0.0).map(|number| number as u32)
}
