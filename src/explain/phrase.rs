//! The phrases that answers and findings are built from.

use crate::base::Position;
use crate::profile::Rule;
use crate::project::FIRST_INSTANCE_ID;
use crate::trace::{Datum, InstanceId, Legend, ObjectId, Rect};

/// The instance that a value stands for, if it could stand for one.
pub fn instance_in(value: &Datum) -> Option<InstanceId> {
    let number = value.number()?;
    let is_id = number.fract() == 0.0 && (f64::from(FIRST_INSTANCE_ID)..=f64::from(u32::MAX)).contains(&number);
    is_id.then_some(InstanceId(number as u32))
}

/// The object that a value stands for, if it could stand for one.
pub fn object_in(legend: &Legend, value: &Datum) -> Option<ObjectId> {
    let index = value.number().filter(|number| *number >= 0.0)? as usize;
    (index < legend.objects.len()).then_some(ObjectId(index as u32))
}

pub fn number(value: f64) -> Datum {
    Datum::Real(value)
}

/// "frame 3", "frames 3 and 4", "frames 3 to 9".
pub fn frames(first: u32, last: u32) -> String {
    match last.saturating_sub(first) {
        0 => format!("frame {first}"),
        1 => format!("frames {first} and {last}"),
        _ => format!("frames {first} to {last}"),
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
pub fn miss(one: Rect, other: Rect) -> String {
    match one.gap(other) {
        (x, y) if x > 0.0 && y > 0.0 => format!("missed by {} px across and {} px down", number(x), number(y)),
        (x, _) if x > 0.0 => format!("missed by {} px across", number(x)),
        (_, y) if y > 0.0 => format!("missed by {} px down", number(y)),
        (x, y) if x.max(y) == 0.0 => "only touched, which is no overlap".to_owned(),
        _ => "overlapped, but no pixel of the masks did".to_owned(),
    }
}

pub trait Phrases {
    /// A value, with the name of the instance if it is a named one's id.
    fn value(&self, value: &Datum) -> String;
    /// An instance by its name; if that says nothing, by its object and id.
    fn introduce(&self, instance: InstanceId, object: Option<ObjectId>) -> String;
    /// A line's code and where it is.
    fn quote(&self, at: Position) -> String;
    /// What the runtime's rule says, with its name and evidence.
    fn ruling(&self, rule: Rule) -> String;
}

impl Phrases for Legend {
    fn value(&self, value: &Datum) -> String {
        let named = instance_in(value).and_then(|id| Some((id, self.instance_name(id)?)));
        named.map_or_else(|| value.to_string(), |(id, name)| format!("{} ({name})", id.0))
    }

    fn introduce(&self, instance: InstanceId, object: Option<ObjectId>) -> String {
        let label = self.instance_label(instance);
        let is_bare = label.starts_with("inst_") || label.starts_with(|first: char| first.is_ascii_digit());
        object.filter(|_| is_bare).map_or(label, |object| format!("{}#{}", self.object(object).name, instance.0))
    }

    fn quote(&self, at: Position) -> String {
        format!("`{}` ({})", self.line_text(at), self.position_label(at))
    }

    fn ruling(&self, rule: Rule) -> String {
        let ruling = self.runtime.unwrap_or_default().ruling(rule);
        format!("{} [{}, {}]", ruling.statement, rule.id(), ruling.evidence.name())
    }
}
