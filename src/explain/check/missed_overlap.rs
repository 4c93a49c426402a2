//! `missed-overlap`: a search such as `instance_place` picked one of several, and the result was used for more than a yes or no.
//!
//! ```gml
//! with (instance_place(x, y, obj_bat)) hp -= 1; // With two bats under the blade, only one is hurt.
//! ```
//!
//! A call that had several to choose from is a *pick*. Its result is followed through variables and function results,
//! as far as later frames, until the code does something for which it matters which instance it got: it reaches into
//! the instance, passes it to a function, visits it by `with`, or compares it with another. Mere tests such as
//! `if (_hit != noone)` come out the same for any of them, and are passed over.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Harm;
use super::review::Wording;
use super::tags::RecordTags;
use super::{CheckContext, Detector, FindingKind};
use crate::base::{Name, SourceId};
use crate::explain::Link;
use crate::explain::code::words;
use crate::explain::past::{link_to, slot_name};
use crate::explain::phrase::Phrases;
use crate::explain::values::instance_in;
use crate::profile::{Dialect, Rule, Runtime};
use crate::trace::{Datum, Effect, InstanceId, Kind, Machine, Owner, Place, Query, Record, Seq, Slot};

/// Bounds the variables that are compared between a pick and those passed over.
const MOST_ASKED: usize = 16;
/// Bounds the memory taken by picks made in a long loop: both the places followed, and the uses that await judging.
const MOST_PICKS: usize = 10_000;

/// One call that had several instances to choose from.
struct Pick {
    link: Link,
    function: Name,
    picked: InstanceId,
    passed_over: Vec<InstanceId>,
    /// Whether a variable that holds it was ever read.
    was_read: Cell<bool>,
    /// A pick is judged at its first use only, or each later frame that uses it would count as seeing it again.
    was_judged: Cell<bool>,
    /// The variables of the instance that the code read.
    asked: RefCell<Vec<Slot>>,
    /// Whether the code wrote to any.
    was_changed: Cell<bool>,
}

impl Pick {
    fn is(&self, value: &Datum) -> bool {
        instance_in(value) == Some(self.picked)
    }

    /// A shot is meant to hit one enemy, and either of two walls will stop a fall. The harm is in asking one instance
    /// for what the game says of it, such as its damage, where another would have answered otherwise.
    fn harm(&self, machine: Option<&dyn Machine>, review: &CheckContext) -> Harm {
        if self.was_changed.get() {
            return Harm::Unlikely("dealing with one instance at a time is mostly meant");
        }
        let is_the_games_own = |slot: &Slot| {
            slot_name(slot).is_some_and(|name| review.code.assignments_to(name).any(|it| !it.is_built_in))
        };
        let asked = self.asked.borrow();
        let mut asked = asked.iter().filter(|slot| is_the_games_own(slot));
        if machine.is_some_and(|machine| asked.any(|slot| self.others_answer_otherwise(slot, machine))) {
            Harm::Likely
        } else {
            Harm::Unlikely("the code was not seen to read any of the game's own variables in which they differ")
        }
    }

    fn others_answer_otherwise(&self, slot: &Slot, machine: &dyn Machine) -> bool {
        let answer_of = |id| machine.read(&Place { owner: Owner::Instance(id), slot: slot.clone() });
        // One that has been used up is gone, and the next gets its turn in the next frame. Containers always differ.
        let is_plain = |answer: &Datum| *answer != Datum::Unset && answer.handle().is_none();
        let answer = answer_of(self.picked);
        is_plain(&answer) && self.passed_over.iter().map(|&id| answer_of(id)).any(|it| is_plain(&it) && it != answer)
    }
}

/// An instance, and the event or script in which it calls the function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Caller {
    instance: Option<InstanceId>,
    source: Option<SourceId>,
}

impl Caller {
    fn at(link: &Link) -> Self {
        Self { instance: link.instance, source: link.at.map(|at| at.source) }
    }
}

#[derive(Default)]
pub struct MissedOverlaps {
    /// A search's record comes just before that of its function, which is the one that later records use.
    awaiting_result: Option<Rc<Pick>>,
    /// The records whose value is a pick.
    tags: RecordTags<Rc<Pick>>,
    /// The places that hold a pick.
    stored: FxHashMap<Place, Rc<Pick>>,
    /// The picks that the running statement has got hold of.
    in_statement: Vec<Rc<Pick>>,
    /// The picks whose instance has mattered. They are judged at the frame's end, once any loop is over.
    used: Vec<Rc<Pick>>,
    /// Every instance that the function returned to each caller in this frame.
    returned: FxHashSet<(Caller, InstanceId)>,
}

impl Detector for MissedOverlaps {
    fn record(&mut self, record: &Record, review: &mut CheckContext) {
        if let Kind::Query(query) = &record.kind {
            self.note_search(link_to(review.frame, record), query);
        } else if let Kind::Builtin { effect: Effect::UsesInstances, .. } = record.kind
            && let Some(pick) = self.awaiting_result.take()
        {
            self.tag(record, pick);
        } else if !self.stored.is_empty() || !self.in_statement.is_empty() {
            self.follow(record, review);
        }
        if self.used.len() > MOST_PICKS {
            self.judge_used(None, review);
        }
    }

    fn end_frame(&mut self, machine: &dyn Machine, review: &mut CheckContext) {
        self.judge_used(Some(machine), review);
        // The other stored picks stay: one that is used in a later frame is judged then.
        self.stored.retain(|place, _| !matches!(place.owner, Owner::Local(_)));
        self.tags.clear();
        self.in_statement.clear();
        self.returned.clear();
    }

    /// After `target = instance_place(x, y, obj_bat);` with no read of `target`, nothing shows that a yes or no was all
    /// that was wanted, and the pick is part of the game's state.
    fn end_run(&mut self, review: &mut CheckContext) {
        self.used.extend(self.stored.values().filter(|pick| !pick.was_read.get()).cloned());
        // This keeps hash order out of the findings.
        self.used.sort_by_key(|pick| (pick.link.moment.frame, pick.link.moment.seq));
        self.judge_used(None, review);
    }
}

impl MissedOverlaps {
    fn note_search(&mut self, link: Link, query: &Query) {
        // A search that gives a yes or no, or a list, picks none.
        let Some(picked) = query.picked else { return };
        self.returned.insert((Caller::at(&link), picked));
        let others = query.candidates.iter().filter(|candidate| candidate.hit && candidate.instance != picked);
        let passed_over: Vec<InstanceId> = others.map(|candidate| candidate.instance).collect();
        self.awaiting_result = if passed_over.is_empty() {
            None
        } else {
            Some(Rc::new(Pick {
                link,
                function: query.function,
                picked,
                passed_over,
                was_read: Cell::default(),
                was_judged: Cell::default(),
                asked: RefCell::default(),
                was_changed: Cell::default(),
            }))
        };
    }

    fn follow(&mut self, record: &Record, review: &CheckContext) {
        match &record.kind {
            Kind::Line => self.in_statement.clear(),
            Kind::Read { place, value, .. } => {
                self.note_reaching_into(place, false);
                if let Some(pick) = self.stored.get(place).filter(|pick| pick.is(value)).cloned() {
                    pick.was_read.set(true);
                    self.tag(record, pick);
                }
            }
            Kind::Write { place, new, uses, .. } => {
                self.note_reaching_into(place, true);
                match self.pick_in(new, uses) {
                    Some(pick) if self.stored.len() < MOST_PICKS => self.stored.insert(place.clone(), pick),
                    _ => self.stored.remove(place),
                };
            }
            Kind::Return { value, uses } => {
                if let Some(pick) = self.pick_in(value, uses) {
                    self.tag(record, pick);
                }
            }
            Kind::Builtin { arguments, result, effect, uses, .. } => {
                if let Some(pick) = self.pick_in(result, uses) {
                    // The function only handed it back.
                    self.tag(record, pick);
                } else if !only_tests_argument(*effect) {
                    for argument in arguments {
                        self.used.extend(self.pick_in(argument, uses));
                    }
                }
            }
            Kind::With { uses, .. } => self.used.extend(self.tags.on(uses).cloned()),
            Kind::Branch { uses, test, .. }
                if self.tags.any_on(uses) && asks_which_instance(&review.legend.span_text(record, *test)) =>
            {
                self.used.extend(self.tags.on(uses).cloned());
            }
            _ => {}
        }
    }

    /// Notes that the record's value is `pick`.
    fn tag(&mut self, record: &Record, pick: Rc<Pick>) {
        self.tags.add(record.seq, pick.clone());
        self.in_statement.push(pick);
    }

    /// The pick that `value` is, if it came unchanged from one of `uses`. In `touching = _hit != noone;` it is none.
    fn pick_in(&self, value: &Datum, uses: &[Seq]) -> Option<Rc<Pick>> {
        self.tags.on(uses).find(|pick| pick.is(value)).cloned()
    }

    /// The record of `_hit.hp` does not say how its instance was named. So touching a variable of the picked instance
    /// counts as a use if the same statement has got hold of the pick.
    fn note_reaching_into(&mut self, place: &Place, is_write: bool) {
        for pick in self.in_statement.iter().filter(|pick| place.owner == Owner::Instance(pick.picked)) {
            let mut asked = pick.asked.borrow_mut();
            if is_write {
                pick.was_changed.set(true);
            } else if asked.len() < MOST_ASKED && !asked.contains(&place.slot) {
                asked.push(place.slot.clone());
            }
            self.used.push(pick.clone());
        }
    }

    /// Without the `machine` at the frame's end, the instances cannot be told apart.
    fn judge_used(&mut self, machine: Option<&dyn Machine>, review: &mut CheckContext) {
        for pick in std::mem::take(&mut self.used) {
            let was_judged = pick.was_judged.replace(true);
            if !was_judged && !self.were_others_picked_too(&pick) {
                let harm = pick.harm(machine, review);
                review.report_as(FindingKind::MissedOverlap, harm, pick.link.clone(), |review| word(review, &pick));
            }
        }
    }

    /// `while (_hit != noone) { instance_destroy(_hit); _hit = instance_place(x, y, obj_bat); }` misses none.
    fn were_others_picked_too(&self, pick: &Pick) -> bool {
        let caller = Caller::at(&pick.link);
        pick.passed_over.iter().all(|other| self.returned.contains(&(caller, *other)))
    }
}

/// `instance_exists(_hit)` and `is_undefined(_hit)` give the same answer whichever was picked.
fn only_tests_argument(effect: Effect) -> bool {
    matches!(effect, Effect::TestsExistence | Effect::TestsType)
}

/// Whether the code of a test asks which instance it has, as `_hit == boss` does, and not only whether it has one.
/// No record says what a value was compared with, so this goes by the code's tokens, and says no when in doubt.
fn asks_which_instance(test: &str) -> bool {
    let has_equality = test.contains('=');
    // In `_hit && hp == 3` the equality may be about something else.
    let has_several_parts = test.contains(['&', '|']) || words(test).any(|word| matches!(word, "and" | "or"));
    // `_hit != noone` and `_hit >= 0` compare it with something that is no instance.
    let is_no_instance = |word: &str| {
        matches!(word, "noone" | "undefined" | "true" | "false" | "instance_exists") || word.parse::<u8>().is_ok()
    };
    has_equality && !has_several_parts && !words(test).any(is_no_instance)
}

fn word(review: &CheckContext, pick: &Pick) -> Wording {
    let caller = pick.link.instance.map_or_else(|| "The caller".to_owned(), |id| review.who(id));
    let count = pick.passed_over.len() + 1;
    let picked = review.who(pick.picked);
    let missed = review.legend.instance_list(&pick.passed_over);
    let rule = review.legend.ruling(Rule::FirstHit);
    let function = pick.function;
    let message = format!(
        "{caller} found {count} instances, but {function} returns one: the code used {picked} and missed {missed}. \
        Distance plays no part in the pick: {rule}."
    );
    let is_studio1 = review.setup.runtime() == Some(Runtime::Studio1)
        || review.setup.project().is_some_and(|project| project.dialect == Dialect::Studio1);
    // Studio 1.4 has no `_list` functions.
    let way_to_all = if is_studio1 {
        "Test each of them in a `with` over their object".to_owned()
    } else {
        format!("Get them all with {function}_list and loop over the list")
    };
    let advice = format!("{way_to_all}, or use a collision event, which runs once for each.");
    Wording::new(message, advice)
}
