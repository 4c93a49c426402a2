//! The facts about order that surprise people, told where they bear on an answer.
//!
//! None of these is a cause that a record links to. Each looks at the records around one that is being told, for
//! something that came a moment too late or too soon, and stays silent if there is nothing of the kind.

use super::event::has_changed_list;
use super::event_summary::asks_to_leave;
use super::role::{Role, Surprise};
use super::writes::builds_on_old_value;
use super::{Causes, Explainer, StepId};
use crate::explain::Topic;
use crate::explain::past::{PastRecord, writes_to};
use crate::explain::phrase::Phrases;
use crate::profile::Rule;
use crate::trace::{Cause, Change, Event, InstanceId, Kind, Owner, Place, Record};

impl Explainer<'_> {
    /// `obj_stall.price` had several instances to choose from.
    pub(super) fn tell_choice_of_instance(&mut self, parent: StepId, read: &PastRecord) {
        let Kind::Read { place, through: Some(through), .. } = &read.kind else { return };
        let Owner::Instance(chosen) = place.owner else { return };
        let count = through.matches;
        if count < 2 {
            return;
        }
        let object = self.legend.object(through.object).name;
        let slot = &place.slot;
        let chosen = self.who(chosen);
        let differs = through.disagreeing.map(|id| format!(", and {} holds another value", self.who(id)));
        let differs = differs.unwrap_or_default();
        let rule = self.legend.ruling(Rule::DotRead);
        let text = format!("`{object}.{slot}` meant {chosen}, one of {count} instances{differs}: {rule}.");
        let step = self.say(parent, Topic::Order, text, read);
        let made_a_difference = through.disagreeing.is_some();
        self.steps.set_role(step, if made_a_difference { Role::Surprise(Surprise::Rule) } else { Role::Aside });
    }

    /// `x = obj_hero.x;` got a value that the engine or another instance changed later in the same frame.
    pub(super) fn tell_if_written_after_read(&mut self, parent: StepId, read: &PastRecord) {
        let Kind::Read { place, value, .. } = &read.kind else { return };
        let (Some(reader), Owner::Instance(_) | Owner::Global) = (read.handler(), place.owner) else { return };
        let Some(change) = read.later().iter().find(|later| writes_to(later, place) && changes_value(later)) else {
            return;
        };
        let change = read.in_same_window(change);
        if is_out_of_readers_hands(&change, &reader, place) && self.pointed_out.insert(read.moment()) {
            let text =
                format!("That read came first: only later in frame {}, {}.", read.frame, self.write_clause(&change));
            let step = self.say(parent, Topic::Order, text, &change);
            let shared_pass = read.ancestors().find(|outer| {
                matches!(outer.kind, Kind::Pass { .. }) && change.ancestors().any(|other| other.seq == outer.seq)
            });
            let rule = shared_pass.and_then(|pass| pass.kind.rule());
            let rule = rule.map(|rule| format!("; they run {}", self.legend.ruling(rule))).unwrap_or_default();
            let gist = self.actor(read).followed_by(format!(
                " read {} too early, as {}{}: only later in frame {}, {}{rule}",
                self.label(place),
                self.legend.held_value(place, value),
                self.legend.position_note(read.at),
                read.frame,
                self.write_clause(&change)
            ));
            self.steps.set_gist(step, &gist.into_sentence());
            let is_gradual = builds_on_old_value(&change);
            // Inside a `with`, the visited instance's move after Step is as expected as the reader's own.
            let is_own_move = change.at.is_none() && read.context.this.map(Owner::Instance) == Some(place.owner);
            self.steps.set_role(
                step,
                if is_own_move { Role::Aside } else { Role::Surprise(Surprise::ReadTooEarly { is_gradual }) },
            );
        }
    }

    /// `place_meeting` in Step missed an instance that the engine moved afterwards, so the picture shows them touching.
    pub(super) fn tell_if_moved_after_search(&mut self, parent: StepId, search: &PastRecord, missed: InstanceId) {
        let moves_it = |record: &&Record| {
            let is_its_variable =
                matches!(&record.kind, Kind::Write { place, .. } if place.owner == Owner::Instance(missed));
            is_its_variable && is_engine_move(record) && changes_value(record)
        };
        let Some(later_move) = search.later().iter().find(moves_it) else { return };
        let later_move = search.in_same_window(later_move);
        let text =
            format!("The test could not see a move still to come: only later, {}.", self.write_clause(&later_move));
        let step = self.say(parent, Topic::Order, text, &later_move);
        if self.first_mention(&later_move) {
            self.queue_causes(step, &later_move, Causes::Values);
        }
    }

    /// The line ran after `instance_destroy();` or `room_goto(...);` in the same event. Neither stops the event.
    pub(super) fn tell_if_event_ran_on(&mut self, parent: StepId, record: &PastRecord) {
        let Some(handler) = record.handler() else { return };
        for earlier in handler.descendants().iter().take_while(|earlier| earlier.seq < record.seq) {
            let text = match earlier.kind {
                Kind::Lifecycle { instance, change: Change::Destroyed, .. }
                    if Some(instance) == handler.context.this =>
                {
                    format!(
                        "{} had been destroyed already{}. That does not stop the running event; only later ones are \
                        dropped.",
                        self.who(instance),
                        self.quoted_line(earlier)
                    )
                }
                Kind::Builtin { name, effect, .. } if asks_to_leave(effect) => format!(
                    "The event had called {name}() already{}. That only asks for the change: the rest of the event \
                    runs first.",
                    self.quoted_line(earlier)
                ),
                _ => continue,
            };
            let earlier = record.in_same_window(earlier);
            if self.pointed_out.insert(earlier.moment()) {
                let step = self.say(parent, Topic::Order, text, &earlier);
                // It takes two sentences, which a conclusion has no room for.
                self.steps.set_role(step, Role::Aside);
                if self.first_mention(&earlier) {
                    self.queue_causes(step, &earlier, Causes::ValuesAndConditions);
                }
            }
        }
    }

    /// One instance wrote another's variable in a pass that runs them both. Whether the owner saw that in this frame or
    /// the next rests on whose turn came first.
    pub(super) fn tell_turn_order(&mut self, parent: StepId, write: &PastRecord) {
        let Kind::Write { place: ref place @ Place { owner: Owner::Instance(owner), .. }, .. } = write.kind else {
            return;
        };
        let Some(writer) = write.handler().and_then(|handler| handler.context.this) else { return };
        let Some(pass) = write.ancestors().find(|outer| matches!(outer.kind, Kind::Pass { .. })) else { return };
        let Kind::Pass { event: Some(event), rule, order, .. } = &pass.kind else { return };
        // A Create has no later frame in which to see it, and a collision's turns go by pairs and not by this order.
        if owner == writer || matches!(event, Event::Create | Event::Collision(_)) || has_changed_list(&pass) {
            return;
        }
        if write.is_by_console() {
            return;
        }
        let turn_of = |id| order.iter().position(|member| *member == id);
        let (Some(owners_turn), Some(writers_turn)) = (turn_of(owner), turn_of(writer)) else { return };

        let owner = self.who(owner);
        let writer = self.who(writer);
        let title = self.legend.event_title(*event);
        let outcome = if owners_turn < writers_turn {
            format!("{owner}'s {title} had run before {writer}'s, so it could see this only in a later frame")
        } else {
            format!("{owner}'s {title} ran after {writer}'s, so it could see this in the same frame")
        };
        // The rule is given once for each pass.
        let text = if self.pointed_out.insert(pass.moment()) {
            format!("{outcome}: they run {}.", self.legend.ruling(*rule))
        } else {
            format!("{outcome}.")
        };
        let step = self.say(parent, Topic::Order, text, &pass);
        // A write that its owner sees in the same frame is what people expect.
        if owners_turn > writers_turn {
            self.steps.set_role(step, Role::Aside);
            return;
        }
        let gist = format!(
            "{writer}'s {title} wrote {} in frame {}{}, after {owner}'s own had run: they run {}.",
            self.label(place),
            write.frame,
            self.legend.position_note(write.at),
            self.legend.ruling(*rule)
        );
        self.steps.set_gist(step, &gist);
        self.steps.set_role(step, Role::Surprise(Surprise::TurnOrder));
    }

    /// An instance whose turn is last gets nothing more from the others' `with` loops in that pass. It is told only of
    /// an event that has a `with` itself, which is the sign that the others, running the same code, have one too.
    pub(super) fn tell_if_last_in_pass(&mut self, parent: StepId, run: &PastRecord) {
        let Some(pass) = run.enclosing() else { return };
        let Kind::Pass { order, rule, .. } = &pass.kind else { return };
        let &[_, .., last] = order.as_slice() else { return };
        let visits_others = || run.descendants().iter().any(|record| matches!(record.kind, Kind::Visit));
        if run.context.this == Some(last) && visits_others() && !has_changed_list(&pass) {
            let who = self.who(last);
            let order = self.legend.instance_list(order);
            let rule = self.legend.ruling(*rule);
            let text = format!(
                "{who} runs last ({order}), so no `with` of the others reaches it after its turn: they run {rule}."
            );
            self.say(parent, Topic::Order, text, &pass);
        }
    }
}

/// Whether the order of a read and a later `change` of `place` was decided by the runtime, and not by the reader's own
/// code. `reader` is the event or other top-level code that made the read.
fn is_out_of_readers_hands(change: &PastRecord, reader: &PastRecord, place: &Place) -> bool {
    let by_another = match change.handler() {
        // `if (hp > 0) hp -= 1;` reads and then writes, as anyone can see.
        Some(writer) if writer.seq == reader.seq => false,
        // An instance's own events come in a fixed order. But people do not expect its creation code to follow Create.
        Some(writer) => writer.context.this != reader.context.this || matches!(writer.kind, Kind::Code { .. }),
        // The engine's bookkeeping, such as counting an alarm down, surprises nobody.
        None => is_engine_move(change),
    };
    // Nor does an instance's own move after its Step.
    let is_readers_own_move = change.at.is_none() && reader.context.this.map(Owner::Instance) == Some(place.owner);
    by_another && !is_readers_own_move
}

fn is_engine_move(record: &Record) -> bool {
    matches!(record.kind, Kind::Write { cause: Cause::Motion | Cause::Path, .. })
}

fn changes_value(record: &Record) -> bool {
    matches!(&record.kind, Kind::Write { old, new, .. } if !old.is_same_as(new))
}
