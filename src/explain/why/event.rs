//! Why an event ran where it did.
//!
//! Three things are told of a run: what set it off, where it came among the other instances' turns, and which object's
//! code it was. Each is read from the records that the run nests in, or that nest in it.

use super::alarm::alarm_place;
use super::conditions::ContactRole;
use super::event_summary::EventSummary;
use super::keys::KeyTest;
use super::role::{Role, Surprise};
use super::{Causes, Explainer, StepId};
use crate::explain::past::PastRecord;
use crate::explain::phrase::{Phrases, number, ordinal, phase_title, times};
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::profile::Rule;
use crate::trace::{Dispatch, Event, InstanceId, Kind, Record};

/// How much is said of inheritance.
#[derive(Clone, Copy, PartialEq)]
enum InheritanceDetail {
    /// Only what may surprise. That a child called event_inherited() does not.
    Surprises,
    Everything,
}

impl Explainer<'_> {
    pub(super) fn answer_event(
        &mut self,
        parent: StepId,
        instance: InstanceId,
        event: Event,
        frame: u32,
    ) -> Result<String, Stop> {
        let mut summary = EventSummary::new(instance, event, frame);
        self.past.scan(Moment::end_of(frame), |record| summary.note(&self.legend, record))?;
        let name = format!("{}'s {}", self.who(instance), self.legend.event_title(event));
        if summary.run_count == 0 {
            self.tell_why_event_missed(parent, &summary)?;
            return Ok(format!("{name} did not run in frame {frame}."));
        }
        if let [first, second, ..] = summary.first_runs[..]
            && let (Some(first), Some(second)) = (self.past.get(frame, first)?, self.past.get(frame, second)?)
        {
            let step = self.tell_twice(parent, &format!("{name} ran {}", times(summary.run_count)), &first, &second);
            self.steps.make_decisive(step);
        }
        for &seq in &summary.first_runs {
            let Some(run) = self.past.get(frame, seq)? else { continue };
            if !self.first_mention(&run) {
                continue;
            }
            self.tell_trigger(parent, &run)?;
            // Each run has a trigger of its own, but the rest is the same for all, and is told once.
            if Some(&seq) == summary.first_runs.last() {
                self.tell_place_in_pass(parent, &run);
                self.tell_inheritance(parent, &run, InheritanceDetail::Everything);
            }
        }
        Ok(format!("{name} ran {} in frame {frame}.", times(summary.run_count)))
    }

    /// What set the event off, where that is more than the frame coming round.
    pub(super) fn tell_trigger(&mut self, parent: StepId, run: &PastRecord) -> Result<(), Stop> {
        let (Some(this), Some(event), Some(outer)) = (run.context.this, run.context.event, run.enclosing()) else {
            return Ok(());
        };
        // The child's call is told as inheritance, and the child's own trigger after it.
        if is_inherited_run(run) {
            return Ok(());
        }
        // As a Create is set off by instance_create_depth(), or an alarm's event by event_perform() with no countdown.
        let was_set_off_by_code = outer.at.is_some() && outer.handler().is_some();
        if was_set_off_by_code {
            let title = self.legend.event_title(event);
            let actor = self.actor(&outer);
            let line = self.quoted_line(&outer);
            let text =
                format!("This {title} ran to its end inside a line of {actor}, before the next line there{line}.");
            let step = self.say(parent, Topic::Order, text, &outer);
            self.queue_causes(step, &outer, Causes::ValuesAndConditions);
            return Ok(());
        }
        match event {
            Event::Collision(_) => self.tell_contact(parent, ContactRole::CausedEvent, &outer),
            Event::KeyDown(_) | Event::KeyPress(_) | Event::KeyRelease(_) => {
                self.tell_key_trigger(parent, run, this, event)?;
            }
            Event::Async(_) => self.tell_message(parent, run)?,
            Event::BroadcastMessage => {
                // The note that says what was sent holds the pass.
                if let Some(sending) = outer.enclosing()
                    && let Kind::Note { text, .. } = &sending.kind
                {
                    self.say(parent, Topic::Engine, format!("The event ran because {text}."), &sending);
                }
            }
            Event::Alarm(alarm) => {
                let clause = format!("alarm[{alarm}] had counted down to 0");
                let step = self.say(parent, Topic::Engine, format!("The event ran because {clause}."), run);
                self.mark_trigger(step, this, event, clause);
                self.tell_alarm_setting(step, &alarm_place(this, alarm), run.moment())?;
            }
            _ => {}
        }
        Ok(())
    }

    fn tell_key_trigger(
        &mut self,
        parent: StepId,
        run: &PastRecord,
        this: InstanceId,
        event: Event,
    ) -> Result<(), Stop> {
        let Some(test) = KeyTest::of_event(event) else { return Ok(()) };
        if self.tell_if_not_by_input(parent, "The event ran", test, true, run.moment())?.is_none() {
            let state = self.key_state(test, run.frame);
            let clause = state.clause().to_string();
            let text = format!("The event ran because {clause}.");
            let step = self.steps.add(parent, Topic::Input, &text, state.link_to_press());
            self.mark_trigger(step, this, event, clause);
        }
        Ok(())
    }

    fn mark_trigger(&mut self, step: StepId, instance: InstanceId, event: Event, clause: String) {
        let gist = format!("{}'s {} ran because {clause}.", self.who(instance), self.legend.event_title(event));
        self.steps.set_gist(step, &gist);
        self.steps.set_role(step, Role::Trigger { clause });
    }

    pub(super) fn tell_contact(&mut self, parent: StepId, role: ContactRole, contact: &PastRecord) {
        let Kind::Contact { leader, partner, overlap, solid, .. } = contact.kind else { return };
        let opening = match role {
            ContactRole::CausedEvent => "The event ran because",
            ContactRole::CausedEngineMove => "That was because",
        };
        let leader = self.who(leader);
        let partner = self.who(partner);
        let width = number(overlap.right - overlap.left);
        let height = number(overlap.bottom - overlap.top);
        let note = if solid {
            " One of them is solid, so both were first put back where they began the frame."
        } else if self.has_told_contact_near(contact) {
            ""
        } else {
            " It runs in every frame that they overlap, and nothing runs when they part."
        };
        self.pointed_out.insert(contact.moment());
        let clause = format!("{leader} and {partner} overlapped by {width} x {height} px");
        let step = self.say(parent, Topic::Engine, format!("{opening} {clause}.{note}"), contact);
        self.steps.set_gist(step, &format!("{clause}."));
        self.steps.set_role(step, Role::Trigger { clause });
    }

    /// How collision events behave is said once for a frame, however many contacts are told.
    fn has_told_contact_near(&self, contact: &PastRecord) -> bool {
        let in_same_frame = self.pointed_out.iter().filter(|moment| moment.frame == contact.frame);
        let mut records = in_same_frame.filter_map(|moment| contact.nearby(moment.last_seq()));
        records.any(|record| matches!(record.kind, Kind::Contact { .. }))
    }

    fn tell_place_in_pass(&mut self, parent: StepId, run: &PastRecord) {
        let Some(outer) = run.enclosing() else { return };
        let text = match &outer.kind {
            Kind::Pass { order, event: Some(Event::Draw), .. }
                if run.context.event == Some(Event::Draw)
                    && run.context.this.is_some_and(|id| !order.contains(&id)) =>
            {
                "A sequence drew it, in its track's turn.".to_owned()
            }
            // The order that the pass began with no longer tells who came when.
            Kind::Pass { .. } if has_changed_list(&outer) => {
                format!("The list of active instances changed during its pass: {}.", self.legend.ruling(Rule::PassList))
            }
            Kind::Pass { order, rule, .. } => {
                let index = order.iter().position(|id| Some(*id) == run.context.this).unwrap_or_default();
                let previous = order[..index].last().map(|id| format!(", after {}", self.who(*id))).unwrap_or_default();
                let next = order.get(index + 1).map(|id| format!(", before {}", self.who(*id))).unwrap_or_default();
                let nth = ordinal(index + 1);
                let count = order.len();
                let phase = phase_title(run.context.phase);
                let rule = self.legend.ruling(*rule);
                format!(
                    "Its turn came {nth} of {count} in the {phase} phase{previous}{next}, and the order is: {rule}."
                )
            }
            Kind::Contact { .. } => {
                let leader = self.legend.ruling(Rule::CollisionLeader);
                let targets = self.legend.ruling(Rule::CollisionTargets);
                format!("It runs once for each overlap: {leader}; {targets}.")
            }
            _ => return,
        };
        self.say(parent, Topic::Order, text, &outer);
    }

    pub(super) fn tell_surprising_inheritance(&mut self, parent: StepId, run: &PastRecord) {
        self.tell_inheritance(parent, run, InheritanceDetail::Surprises);
    }

    /// Tells whose handler ran, if not the object's own, and what became of the ancestor's that it replaces.
    fn tell_inheritance(&mut self, parent: StepId, run: &PastRecord, detail: InheritanceDetail) {
        let (&Kind::Event { owner, replaces, .. }, Some(event)) = (&run.kind, run.context.event) else { return };
        let declarer = self.legend.object(owner).name;
        let title = self.legend.event_title(event);
        let mut sentences = Vec::new();
        if is_inherited_run(run) {
            let call = run.enclosing().map(|line| self.quoted_line(&line)).unwrap_or_default();
            sentences.push(format!("This is {declarer}'s {title}, called by its child{call}."));
        } else if let Some(object) = run.context.object.filter(|object| *object != owner) {
            let object = self.legend.object(object).name;
            sentences.push(format!("{object} has no {title} of its own, so it runs {declarer}'s."));
        }
        if let Some(ancestor) = replaces {
            let ancestor = self.legend.object(ancestor).name;
            // An inherited run of another instance, such as one that this event created, does not count.
            let is_own_inherited_run =
                |inner: &Record| is_inherited_run(inner) && inner.context.this == run.context.this;
            let has_inherited = run.descendants().iter().any(is_own_inherited_run);
            if !has_inherited && run.has_all_descendants() {
                sentences.push(format!(
                    "{declarer}'s {title} replaces {ancestor}'s, which did not run: event_inherited() was not called."
                ));
            } else if has_inherited && detail == InheritanceDetail::Everything {
                sentences.push(format!("{declarer}'s {title} also ran {ancestor}'s, by event_inherited()."));
            }
        }
        if !sentences.is_empty() {
            let step = self.say(parent, Topic::Order, sentences.join(" "), run);
            let is_asked_about = detail == InheritanceDetail::Everything;
            self.steps.set_role(step, if is_asked_about { Role::Surprise(Surprise::Rule) } else { Role::Aside });
        }
    }
}

fn is_inherited_run(record: &Record) -> bool {
    matches!(record.kind, Kind::Event { dispatch: Dispatch::Inherited, .. })
}

/// Whether a pass went on along a list that had changed under it.
pub fn has_changed_list(pass: &PastRecord) -> bool {
    pass.descendants().iter().any(|record| matches!(record.kind, Kind::Note { rule: Some(Rule::PassList), .. }))
}
