//! The phrases that answers and findings are built from.

use super::values::instance_in;
use crate::base::Position;
use crate::profile::{References, Rule, Runtime};
use crate::trace::{Datum, InstanceId, Legend, ObjectId, Phase, Place, Rect, Slot};

/// A number as every view shows it: rounded to five decimals.
pub fn number(value: f64) -> String {
    Datum::Real(value).to_string()
}

/// What follows a container's name to name one of its slots: `.hp`, `["key"]`, `[2]`.
pub fn accessor(slot: &Slot) -> String {
    match slot {
        Slot::Name(_) | Slot::Element(..) => format!(".{slot}"),
        Slot::Key(_) => format!("[\"{slot}\"]"),
        Slot::Index(_) | Slot::Cell(..) | Slot::Whole => slot.to_string(),
    }
}

/// "Begin Step", "Collisions".
pub fn phase_title(phase: Phase) -> &'static str {
    let (_, title) = phase.names();
    title
}

/// "frame 3", "frames 3 and 4", "frames 3 to 9".
pub fn frames(first: u32, last: u32) -> String {
    match last.saturating_sub(first) {
        0 => format!("frame {first}"),
        1 => format!("frames {first} and {last}"),
        _ => format!("frames {first} to {last}"),
    }
}

/// "a", "a and b", "a, b and c", or the first few and how many more.
pub fn listed(items: &[String]) -> String {
    const MOST: usize = 5;
    match items {
        _ if items.len() > MOST + 1 => format!("{} and {} more", items[..MOST].join(", "), items.len() - MOST),
        [earlier @ .., last] if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => items.concat(),
    }
}

/// "once", "twice", "5 times".
pub fn times(count: usize) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}

/// "1st", "12th", "23rd".
pub fn ordinal(number: usize) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) | (_, 0 | 4..) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        _ => "rd",
    };
    format!("{number}{ending}")
}

/// How two boxes that did not collide lie, worded to follow "the boxes".
pub fn how_boxes_missed(one: Rect, other: Rect) -> String {
    match one.gap(other) {
        (x, y) if x > 0.0 && y > 0.0 => format!("missed by {} px across and {} px down", number(x), number(y)),
        (x, _) if x > 0.0 => format!("missed by {} px across", number(x)),
        (_, y) if y > 0.0 => format!("missed by {} px down", number(y)),
        (x, y) if x.max(y) == 0.0 => "only touched, which is no overlap".to_owned(),
        // Some runtimes round the boxes first.
        (x, y) if x.max(y) > -1.0 => "overlapped by less than a pixel, which did not count".to_owned(),
        _ => "overlapped, but the shapes inside them did not".to_owned(),
    }
}

pub trait Phrases {
    /// A value, with the name of the instance whose id it is.
    fn value(&self, value: &Datum) -> String;
    /// `value`, or an enum's member if that is what `place` holds.
    fn held_value(&self, place: &Place, value: &Datum) -> String;
    /// `instance_label`, for an instance whose object the caller knows: one of another run, perhaps.
    fn introduce(&self, instance: InstanceId, object: Option<ObjectId>) -> String;
    /// A line's code and where it is.
    fn quote(&self, at: Position) -> String;
    /// " (obj_A.step:3)", or nothing for what the engine did itself.
    fn position_note(&self, at: Option<Position>) -> String;
    /// What the runtime's rule says, with its name and evidence.
    fn ruling(&self, rule: Rule) -> String;
}

impl Phrases for Legend {
    fn value(&self, value: &Datum) -> String {
        // A reference shows its own name. Only under these rules does code come by an id that is a plain number.
        let references = self.rules.map(|rules| rules.references);
        let has_plain_ids =
            !matches!(references, None | Some(References::None | References::Scripts | References::All));
        match instance_in(value).filter(|&id| self.roster.object_of(id).is_some()) {
            Some(id) if has_plain_ids && value.referent().is_none() => {
                format!("{} (the id of {})", id.0, self.instance_label(id))
            }
            _ => self.value_label(value),
        }
    }

    fn held_value(&self, place: &Place, value: &Datum) -> String {
        self.enum_member_label(place, value).unwrap_or_else(|| self.value(value))
    }

    fn introduce(&self, instance: InstanceId, object: Option<ObjectId>) -> String {
        self.roster.name_as(instance, object.or_else(|| self.roster.object_of(instance))).to_string()
    }

    fn position_note(&self, at: Option<Position>) -> String {
        at.map(|at| format!(" ({})", self.position_label(at))).unwrap_or_default()
    }

    fn quote(&self, at: Position) -> String {
        format!("`{}` ({})", self.line_text(at), self.position_label(at))
    }

    fn ruling(&self, rule: Rule) -> String {
        let ruling = self.rules.unwrap_or_else(|| Runtime::default().profile()).ruling(rule);
        format!("{} [{}, {}]", ruling.statement, rule.id(), ruling.grounds())
    }
}
