//! The rules of the runtime that decide a test or a write where no order of events is involved.
//!
//! Each is told only where the records show that it made the difference.

use super::role::{Role, Surprise};
use super::{Explainer, StepId};
use crate::explain::Topic;
use crate::explain::code::is_a;
use crate::explain::past::PastRecord;
use crate::explain::phrase::{Phrases, number};
use crate::profile::{PlacedExist, Rule};
use crate::trace::{Cause, Construct, Datum, Dispatch, Event, Kind, ObjectId, Phase, Record};

/// Numbers this near compare as equal, and are shown alike.
const EPSILON: f64 = 0.00001;
/// The greatest number that is false.
const HALF: f64 = 0.5;

type Comparison = fn(&f64, &f64) -> bool;
/// Each sign with its exact meaning. `<=` comes before the `<` that it holds.
const COMPARISONS: [(&str, Comparison); 6] =
    [("==", f64::eq), ("!=", f64::ne), ("<=", f64::le), (">=", f64::ge), ("<", f64::lt), (">", f64::gt)];

impl Explainer<'_> {
    pub(super) fn tell_rule_of_test(&mut self, parent: StepId, branch: &PastRecord) {
        let Kind::Branch { construct: Construct::If | Construct::Ternary, test, uses, taken, .. } = &branch.kind else {
            return;
        };
        // GDScript has neither rule.
        if self.legend.rules.is_none() {
            return;
        }
        let test = self.legend.span_text(branch, *test);
        let values: Vec<f64> = uses.iter().filter_map(|&seq| value_of(branch.nearby(seq)?)?.number()).collect();
        let is_bare_name = test.chars().all(|it| it.is_alphanumeric() || "_.!() ".contains(it)) && uses.len() == 1;
        if let [value] = values[..]
            && is_bare_name
            && !test.trim().contains(' ')
            && value != 0.0
            && value <= HALF
        {
            self.tell_rule(parent, &format!("{} counts as false", number(value)), Rule::Truthy, branch);
            return;
        }
        // Only a plain comparison shows which two numbers were compared.
        let split = |&(sign, exactly): &(&str, Comparison)| Some((test.split_once(sign)?, exactly));
        let Some(((left, right), exactly)) = COMPARISONS.iter().find_map(split) else { return };
        let sides = [left, right].map(|side| side.trim_matches(['(', ')', ' ']));
        let mut values = values.into_iter();
        let compared = sides.map(|side| side.parse::<f64>().ok().or_else(|| values.next()));
        // `math_set_epsilon` changes the margin, so the outcome must show that it applied.
        if let [Some(one), Some(other)] = compared
            && values.next().is_none()
            && sides.iter().all(|side| side.chars().all(|it| it.is_alphanumeric() || "_.".contains(it)))
            && (one - other).abs() < EPSILON
            && exactly(&one, &other) != *taken
        {
            self.tell_rule(parent, &format!("{one} counts as equal to {other}"), Rule::Epsilon, branch);
        }
    }

    pub(super) fn tell_rule_of_write(&mut self, parent: StepId, write: &PastRecord) {
        let is_of_same_assignment = |record: &Record| {
            record.parent == write.parent && matches!(record.kind, Kind::Write { cause: Cause::ThroughObject, .. })
        };
        match write.kind {
            Kind::Write { cause: Cause::ThroughObject, .. } => {
                let Some(statement) = write.enclosing() else { return };
                let count = statement.descendants().iter().filter(|record| is_of_same_assignment(record)).count();
                if count > 1 {
                    self.tell_rule(parent, &format!("The line wrote to {count} instances"), Rule::DotWrite, write);
                }
            }
            Kind::Write { cause: Cause::SolidReadvance, .. } => {
                self.tell_rule(parent, "One of the two is solid", Rule::SolidReadvance, write);
            }
            _ => {}
        }
    }

    /// `call` counted the instances of `family` as a room was filled, with the Create of one still to come.
    pub(super) fn tell_if_counted_too_early(&mut self, parent: StepId, call: &PastRecord, family: ObjectId) -> bool {
        if self.legend.rules.is_none_or(|rules| rules.placed_exist == PlacedExist::All) {
            return false;
        }
        let is_placed_create = |record: &&Record| {
            matches!(record.kind, Kind::Event { dispatch: Dispatch::Engine, .. })
                && record.context.event == Some(Event::Create)
                && record.context.object.is_some_and(|object| is_a(&self.legend, object, family))
                && call.in_same_window(record).handler().is_none()
        };
        let mut rest_of_phase = call.later().iter().take_while(|record| record.context.phase == Phase::RoomStart);
        let Some(later) = rest_of_phase.find(is_placed_create).and_then(|create| create.context.this) else {
            return false;
        };
        let what = format!("The room places {}, whose Create had not run yet", self.who(later));
        let step = self.steps.next_id();
        self.tell_rule(parent, &what, Rule::PlacedExist, call);
        self.steps.make_decisive(step);
        true
    }

    fn tell_rule(&mut self, parent: StepId, what: &str, rule: Rule, record: &PastRecord) {
        let step = self.say(parent, Topic::Order, format!("{what}: {}.", self.legend.ruling(rule)), record);
        self.steps.set_role(step, Role::Surprise(Surprise::Rule));
    }
}

/// What a read, a built-in or a function gave.
pub fn value_of(record: &Record) -> Option<&Datum> {
    match &record.kind {
        Kind::Read { value, .. } | Kind::Return { value, .. } | Kind::Builtin { result: value, .. } => Some(value),
        _ => None,
    }
}
