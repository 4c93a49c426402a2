//! The GML that sets a value which the inspector shows.

use crate::base::is_identifier;
use crate::trace::{Datum, HandleKind, Legend, Naming, Owner, Place, Slot};

/// A longer string may have been cut short on its way here, so it is not offered for editing.
const LONGEST_LITERAL: usize = 4000;

/// What stands left of the `=`. `path` leads from a variable down through its fields and items, and an instance or a
/// struct at its start is `self`. None if GML has no way to say it.
pub fn assignment_target(path: &[Place], legend: &Legend, copies_arrays: bool) -> Option<String> {
    let (first, inner) = path.split_first()?;
    let mut target = match first.owner {
        Owner::Local(_) => first.slot.to_string(),
        // `score` is not `global.score`.
        Owner::Global if matches!(&first.slot, Slot::Name(name) if legend.builtin_globals.contains(name)) => {
            first.slot.to_string()
        }
        Owner::Global => member("global", &first.slot)?,
        Owner::Instance(_) | Owner::Heap(_) => member("self", &first.slot)?,
    };
    for place in inner {
        let Owner::Heap(handle) = place.owner else { return None };
        target = match (handle.kind, &place.slot) {
            (HandleKind::Struct, slot) => member(&target, slot)?,
            // Without the `@`, an older game would write to a copy that the array's other holders do not see.
            (HandleKind::Array, Slot::Index(index)) if copies_arrays => format!("{target}[@ {index}]"),
            (HandleKind::Array, Slot::Index(index)) => format!("{target}[{index}]"),
            (HandleKind::List, Slot::Index(index)) => format!("{target}[| {index}]"),
            (HandleKind::Grid, Slot::Cell(column, row)) => format!("{target}[# {column}, {row}]"),
            (HandleKind::Map, Slot::Key(key)) => format!("{target}[? {}]", map_key(&target, key)?),
            _ => return None,
        };
    }
    Some(target)
}

/// GML for a value, to start editing it from. Empty for one that has no short literal.
pub fn literal_of(value: &Datum) -> String {
    match value {
        Datum::Real(real) if real.is_infinite() => if *real > 0.0 { "infinity" } else { "-infinity" }.to_owned(),
        Datum::Real(real) => real.to_string(),
        Datum::Text(text) if text.len() <= LONGEST_LITERAL => quoted(text),
        Datum::Typed(referent) => match referent.name.filter(|_| referent.naming == Naming::Own) {
            Some(name) => name.to_string(),
            None => referent.number.cast_signed().to_string(),
        },
        Datum::Undefined | Datum::Bool(_) | Datum::Int(_) => value.to_string(),
        _ => String::new(),
    }
}

fn member(owner: &str, slot: &Slot) -> Option<String> {
    let name = match slot {
        Slot::Name(name) => name.as_str(),
        Slot::Key(key) => key.as_str(),
        Slot::Element(name, index) => return Some(format!("{owner}.{name}[{index}]")),
        _ => return None,
    };
    Some(if is_identifier(name) { format!("{owner}.{name}") } else { format!("{owner}[$ {}]", quoted(name)) })
}

/// A slot shows a key as text, whether it is a string, a number or a container, and cuts a long one short.
fn map_key(map: &str, key: &str) -> Option<String> {
    if key.parse::<f64>().is_ok_and(f64::is_finite) {
        return Some(format!("(ds_map_exists({map}, {key}) ? {key} : {})", quoted(key)));
    }
    let is_inexact = key.ends_with('…') || key.starts_with("struct#") || key.starts_with("array#");
    (!is_inexact).then(|| quoted(key))
}

fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t"))
}
