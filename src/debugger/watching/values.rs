//! The watches' values at the moment on show.

use std::sync::Arc;

use super::failure_text;
use crate::base::Name;
use crate::debugger::MachineState;
use crate::debugger::session::Session;
use crate::trace::{Datum, InstanceId, Owner, Place, Slot, Viewpoint};

pub struct WatchValues {
    /// Where they were evaluated.
    pub viewpoint: Viewpoint,
    values: Vec<WatchValue>,
}

#[derive(Clone, Debug)]
pub struct WatchValue {
    pub expression: Arc<str>,
    /// Or why it has none here.
    pub value: Result<Datum, String>,
    /// The value as an enum's member, if the expression is a variable that holds one.
    pub enum_member: Option<String>,
    /// What was on show before, if that was another value.
    pub previous: Option<Datum>,
}

impl WatchValues {
    pub fn of(&self, expression: &str) -> Option<&WatchValue> {
        self.values.iter().find(|value| *value.expression == *expression)
    }
}

impl Session {
    /// `now` is the machine at the current moment.
    pub fn read_watches(&mut self, now: &MachineState) -> Arc<WatchValues> {
        let viewpoint = Viewpoint::of(&now.view, self.watching.list.selected);
        let last_shown = self.watching.last_shown.take();
        let mut values: Vec<WatchValue> = Vec::new();
        for expression in &self.watching.list.expressions {
            let evaluated = match self.document.refusal_to_evaluate() {
                Some(refusal) => Err(refusal),
                None => now.machine.evaluate_from(expression, viewpoint),
            };
            let value = evaluated.map(|(value, _)| value).map_err(|failure| failure_text(&failure));
            let previous = match (&last_shown, &value) {
                (Some((moment, shown)), Ok(value)) => previous_of(value, shown.of(expression), *moment == self.moment),
                _ => None,
            };
            let enum_member = value.as_ref().ok().and_then(|value| {
                now.machine.legend().enum_member_label(&enum_variable(expression, viewpoint, now)?, value)
            });
            values.push(WatchValue { expression: Arc::clone(expression), value, enum_member, previous });
        }
        let values = Arc::new(WatchValues { viewpoint, values });
        self.watching.last_shown = Some((self.moment, Arc::clone(&values)));
        values
    }
}

/// The variable that `state` or `obj_player.state` reads, if one of that name ever holds an enum.
fn enum_variable(expression: &str, viewpoint: Viewpoint, now: &MachineState) -> Option<Place> {
    if !expression.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '.')) {
        return None;
    }
    let (path, name) = expression.rsplit_once('.').unwrap_or(("", expression));
    let name = Name::from_existing(name).filter(|name| now.machine.legend().enums.clues.contains_key(name))?;
    let slot = Slot::Name(name);
    let evaluate = |text: &str| -> Option<Datum> { Some(now.machine.evaluate_from(text, viewpoint).ok()?.0) };
    let owner = match (path, viewpoint) {
        ("global", _) | ("", Viewpoint::Global) => Owner::Global,
        ("", Viewpoint::Instance(id)) => Owner::Instance(id),
        ("", Viewpoint::Call(depth)) => {
            let call = now.view.stack.get(depth)?;
            call.this.filter(|_| call.locals.iter().all(|local| local.slot != slot))?
        }
        _ => match evaluate(path)?.handle() {
            Some(handle) => Owner::Heap(handle),
            None => Owner::Instance(InstanceId(evaluate(&format!("{path}.id"))?.number()? as u32)),
        },
    };
    Some(Place { owner, slot })
}

/// One moment is shown several times, as when its trace arrives, and a change must stay marked through those.
fn previous_of(value: &Datum, shown: Option<&WatchValue>, is_same_moment: bool) -> Option<Datum> {
    let shown = shown?;
    let old = shown.value.as_ref().ok()?;
    let is_nan = |value: &Datum| -> bool { value.number().is_some_and(f64::is_nan) };
    if old != value && !(is_nan(old) && is_nan(value)) {
        Some(old.clone())
    } else if is_same_moment {
        shown.previous.clone()
    } else {
        None
    }
}
