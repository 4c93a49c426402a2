//! The words of a `never-assigned` finding, and the edit that corrects a spelling.

use super::{Doubt, Unset, is_bare, is_global};
use crate::base::Name;
use crate::explain::check::reading::runners::Runner;
use crate::explain::check::reading::{Reading, finding};
use crate::explain::{Edit, Finding, FindingKind, Level};
use crate::trace::{CodeBodyId, NameKind, NameReference, NameUse, Purpose};

pub fn word(reading: &Reading, unset: &Unset) -> Finding {
    let first = unset.reads[0];
    let (claim, advice) = match unset.namesake {
        Some(namesake) => set_elsewhere(reading, first, namesake),
        None => set_nowhere(first, unset.meant),
    };
    let doubt = unset.doubt.map_or("", doubt_words);
    let message = format!("{claim}{}{doubt}", reading.other_lines(&unset.reads));
    let level = if unset.doubt.is_some() { Level::Note } else { Level::Warning };
    let mut finding = finding(FindingKind::NeverAssigned, level, first.at, &message, &advice);
    finding.fix.edits = unset.meant.and_then(|meant| respelling(reading, unset, meant)).into_iter().collect();
    finding
}

fn as_written(reference: &NameReference, name: Name) -> String {
    if is_global(reference) { format!("`global.{name}`") } else { format!("`{name}`") }
}

/// The claim and the advice.
fn set_nowhere(read: &NameReference, meant: Option<Name>) -> (String, String) {
    let name = as_written(read, read.name);
    let (claim, advice) = if read.usage == NameUse::Call {
        (format!("{name} is called, but the project has no such function."), "Declare it, or remove the call.")
    } else if read.surroundings.purpose == Purpose::Created {
        (
            format!("{name} is to be created, but the project has no such object or variable."),
            "Name an object that exists.",
        )
    } else if is_bare(read) {
        let advice = "Set it before this line, or name an asset that exists.";
        (format!("{name} is read, but no code sets it and no asset has that name."), advice)
    } else {
        (format!("{name} is read, but no code sets it."), "Set it before this line.")
    };
    match meant.map(|meant| as_written(read, meant)) {
        Some(meant) => {
            (format!("{claim} The nearest spelling is {meant}."), format!("Write {meant}, if that was meant."))
        }
        None => (claim, advice.to_owned()),
    }
}

fn set_elsewhere(reading: &Reading, read: &NameReference, namesake: &NameReference) -> (String, String) {
    let name = read.name;
    let written = as_written(read, name);
    let there = reading.legend.position_label(namesake.at);
    if matches!(namesake.kind, NameKind::Local | NameKind::Parameter) {
        let why = match (is_bare(read), namesake.body == read.body) {
            (true, true) => "which this line comes before",
            (true, false) => "which only its own event or function can see",
            (false, _) => "which cannot be reached through a dot",
        };
        let claim = format!("{written} is read, but no code sets it here. The `{name}` at {there} is a local, {why}.");
        return (
            claim,
            "Declare the local before this line in the same code, or keep the value in a variable.".to_owned(),
        );
    }
    if is_global(read) {
        let claim = format!("{written} is read, but no code sets it. The `{name}` at {there} is not a global.");
        return (claim, format!("Set {written}, or read the variable that is set."));
    }
    if reading.runners.holders(namesake) == [Runner::Global] {
        let claim = format!("{written} is read, but no code sets it here. The one that {there} sets is a global.");
        return (claim, format!("Write `global.{name}`, if that was meant."));
    }
    let reader = objects_of(reading, read);
    let owner = objects_of(reading, namesake);
    let claim =
        format!("{written} is read from {reader}, but no code sets it there. It is set on {owner}, at {there}.");
    (claim, format!("Set it in the Create event of {reader}, or read it from the instance that has it."))
}

/// "obj_a", "obj_a or obj_b", or "obj_a and others".
fn objects_of(reading: &Reading, reference: &NameReference) -> String {
    let name = |runner: &Runner| match *runner {
        Runner::Object(object) => reading.legend.object(object).name.as_str(),
        Runner::Global => "the global scope",
        Runner::Anyone => "an instance or a struct",
    };
    match &reading.runners.holders(reference)[..] {
        [] => String::new(),
        [only] => name(only).to_owned(),
        [one, other] => format!("{} or {}", name(one), name(other)),
        [first, ..] => format!("{} and others", name(first)),
    }
}

fn doubt_words(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::NeverRuns => " Nothing in the project seems to run this code.",
        Doubt::ComputedNames => " The game sets some variables by computed names, which may include this one.",
        Doubt::ForeignStruct => " It may be a field of a struct that comes from JSON or from a built-in.",
        Doubt::MayBeBuiltin => " It may be a built-in that tickscope does not know.",
        Doubt::MayBePrefab => " It may come from a package of prefabs, which tickscope does not read.",
        Doubt::ChangesObject => " An instance may bring it along through `instance_change`.",
    }
}

/// Corrects every read in the event of the first. None outside an event, and where a macro hides the name.
fn respelling(reading: &Reading, unset: &Unset, meant: Name) -> Option<Edit> {
    let source_id = unset.reads[0].at.source;
    let (object, event) = reading.runners.handler(CodeBodyId::top_level_of(source_id))?;
    let source = reading.legend.source(source_id);
    let mut spans: Vec<_> =
        unset.reads.iter().filter(|read| read.at.source == source_id).map(|read| read.span).collect();
    spans.sort_by_key(|span| span.start);
    let mut code = source.text().to_owned();
    for &span in spans.iter().rev() {
        if source.slice(span) != unset.name.as_str() {
            return None;
        }
        code.replace_range(span.start as usize..span.end as usize, &meant);
    }
    Some(Edit::SetHandler { object: reading.legend.object(object).name, event, code: Some(code) })
}
