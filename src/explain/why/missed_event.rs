//! Why an event did not run.
//!
//! The possible reasons are tried from the most basic on, and only the first that holds is told. It would be true that
//! a destroyed instance's alarm was not due, and beside the point.
//!
//! 1. The instance was not in the room at all.
//! 2. Its object has no such event, or it has been changed into one that has none.
//! 3. It was destroyed, deactivated or not yet created when its turn would have come.
//! 4. A rule of the runtime passed over it.
//! 5. An error or a change of room ended the frame first.
//! 6. What sets the event off did not happen.

use super::absence::Sought;
use super::alarm::alarm_place;
use super::event_summary::{EventSummary, InstanceChange, Skip, phase_of};
use super::keys::KeyTest;
use super::lifecycle::Consequence;
use super::role::Role;
use super::writes::{ChainRole, Relevance};
use super::{Causes, Explainer, StepId};
use crate::base::Name;
use crate::explain::code::handlers;
use crate::explain::past::writes_to;
use crate::explain::phrase::Phrases;
use crate::explain::values::object_in;
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::profile::{CleanUpEvent, Profile, Rule, ViewBoundary};
use crate::trace::{
    Change, Event, InstanceId, Interest, Kind, ObjectId, Owner, Phase, Place, Record, Seq, SkipReason, Slot, Status,
};

/// How an instance came to be away when its turn would have come.
enum Absence {
    /// By this record of the same frame.
    ChangedInFrame { seq: Seq, consequence: Consequence },
    /// It was deactivated in an earlier frame, and still was at `turn`.
    StillDeactivated { turn: Seq },
}

impl Explainer<'_> {
    pub(super) fn tell_why_event_missed(&mut self, parent: StepId, summary: &EventSummary) -> Result<(), Stop> {
        let at_start = self.instance_at_start(summary.instance, summary.frame)?;
        let Some(object) = summary.object.or(at_start.as_ref().map(|instance| instance.object)) else {
            return self.tell_not_in_room(parent, summary.instance, summary.frame);
        };
        // A load comes last in its frame, so what it brings back was not there for any of it.
        if at_start.is_none()
            && let Some(restored) = summary.changes.iter().find(|change| change.change == Change::Restored)
            && let Some(record) = self.past.get(summary.frame, restored.seq)?
        {
            self.tell_change(parent, &record, None);
            return Ok(());
        }
        if !self.has_handler(object, summary.event) {
            let object = self.legend.object(object).name;
            let title = self.legend.event_title(summary.event);
            self.remark(parent, Topic::Condition, format!("{object} has no {title} event, of its own or inherited."));
            return Ok(());
        }
        if self.tell_if_changed_object(parent, summary)? {
            return Ok(());
        }
        if let Some(absence) = absence(summary, at_start.map(|instance| instance.status)) {
            return self.tell_absence(parent, summary, absence);
        }
        if self.tell_if_passed_over(parent, summary)? || self.tell_if_frame_ended_first(parent, summary)? {
            return Ok(());
        }
        self.tell_missing_trigger(parent, summary)
    }

    fn tell_not_in_room(&mut self, parent: StepId, instance: InstanceId, frame: u32) -> Result<(), Stop> {
        if !self.tell_decisive_absence(parent, Sought::Instance(instance), Moment::end_of(frame))? {
            let text = format!("{} had not been in any room by frame {frame}.", self.who(instance));
            self.remark(parent, Topic::Condition, text);
        }
        Ok(())
    }

    fn has_handler(&self, object: ObjectId, event: Event) -> bool {
        let has = |event| handlers(&self.legend, object, event).next().is_some();
        match event {
            // An event for collisions with a parent handles its children too.
            Event::Collision(target) => self.legend.lineage(target).any(|target| has(Event::Collision(target))),
            _ => has(event),
        }
    }

    /// Returns whether `instance_change` had made it, before the event's phase, into an object with no such event.
    fn tell_if_changed_object(&mut self, parent: StepId, summary: &EventSummary) -> Result<bool, Stop> {
        if phase_of(summary.event).is_none() {
            return Ok(false);
        }
        let phase_start = Moment { frame: summary.frame, seq: summary.phase_reached };
        let object_index = variable_of(summary.instance, "object_index");
        let is_change = |record: &Record| record.at.is_some() && writes_to(record, &object_index);
        let Some(write) = self.past.last_in_frame(phase_start, is_change)? else {
            return Ok(false);
        };
        let Kind::Write { new, .. } = &write.kind else { return Ok(false) };
        let Some(object) = object_in(&self.legend, new).filter(|&object| !self.has_handler(object, summary.event))
        else {
            return Ok(false);
        };
        let name = self.legend.object(object).name;
        let title = self.legend.event_title(summary.event);
        let did = format!("changed {} into {name}, which has no {title} event", self.who(summary.instance));
        self.tell_decisive_act(parent, &did, &write);
        Ok(true)
    }

    fn tell_absence(&mut self, parent: StepId, summary: &EventSummary, absence: Absence) -> Result<(), Stop> {
        match absence {
            Absence::ChangedInFrame { seq, consequence } => {
                if let Some(change) = self.past.get(summary.frame, seq)? {
                    self.tell_change(parent, &change, Some(consequence));
                }
            }
            Absence::StillDeactivated { turn } => {
                let text = format!("{} was deactivated, and so ran no events.", self.who(summary.instance));
                let step = self.remark(parent, Topic::Condition, text);
                self.steps.set_role(step, Role::Lead { consequence: Some("it ran no events".to_owned()) });
                self.tell_last_change(step, summary.instance, Change::Deactivated, Moment::at(summary.frame, turn))?;
            }
        }
        Ok(())
    }

    /// Returns whether a rule kept the event from an instance that was there to have it.
    fn tell_if_passed_over(&mut self, parent: StepId, summary: &EventSummary) -> Result<bool, Stop> {
        let Some(Skip { seq, rule: Some(rule), .. }) = summary.skip else { return Ok(false) };
        let what_happened = match rule {
            Rule::PassList => "It moved in the list of active instances, and missed its turn",
            Rule::CleanUpCalls => "A line called it during the instance's Clean Up",
            // An event with a phase is told of the line that asked for the change.
            Rule::RoomChange if phase_of(summary.event).is_none() => "The room was changing",
            _ => return Ok(false),
        };
        let Some(skip) = self.past.get(summary.frame, seq)? else { return Ok(false) };
        self.say(parent, Topic::Order, format!("{what_happened}: {}.", self.legend.ruling(rule)), &skip);
        Ok(true)
    }

    /// Returns whether an error or a change of room ended the frame before the instance's turn, and a reason was told.
    fn tell_if_frame_ended_first(&mut self, parent: StepId, summary: &EventSummary) -> Result<bool, Stop> {
        let Some(phase) = phase_of(summary.event) else { return Ok(false) };
        let Some(ending) = self.past.get_if_any(summary.frame, summary.error.or(summary.room_change))? else {
            return Ok(false);
        };
        let is_error = matches!(ending.kind, Kind::Error { .. });
        let is_to_blame = if summary.frame == 0 {
            // Frame 0 has none of the usual phases, so a change of room takes none away. An error still stops the game.
            is_error
        } else {
            // A room_goto() in Draw is not why an alarm did not go off.
            ending.context.phase <= phase
        };
        if !is_to_blame {
            return Ok(false);
        }
        if summary.frame > 0
            && ending.context.phase == phase
            && self.tell_if_not_due(parent, summary, ending.moment())?
        {
            return Ok(true);
        }
        let actor = self.actor(&ending);
        let line = self.quoted_line(&ending);
        let text = match &ending.kind {
            Kind::Error { error, .. } => format!("The run had stopped in {actor}, with \"{error}\"{line}."),
            _ => actor
                .followed_by(format!(" had ended the frame early{line}: {}", self.legend.ruling(Rule::RoomChange)))
                .into_sentence(),
        };
        let step = self.say(parent, Topic::Condition, text, &ending);
        self.queue_causes(step, &ending, Causes::ValuesAndConditions);
        Ok(true)
    }

    /// Returns whether an alarm or a key event would not have run even if its phase had gone on past `ending`.
    fn tell_if_not_due(&mut self, parent: StepId, summary: &EventSummary, ending: Moment) -> Result<bool, Stop> {
        if let Event::Alarm(alarm) = summary.event {
            return self.tell_if_alarm_not_due(parent, &alarm_place(summary.instance, alarm), ending);
        }
        let lacks_key = KeyTest::of_event(summary.event).is_some_and(|test| !self.input_passes(test, summary.frame));
        if lacks_key {
            self.tell_missing_key(parent, summary, ending)?;
        }
        Ok(lacks_key)
    }

    fn tell_missing_trigger(&mut self, parent: StepId, summary: &EventSummary) -> Result<(), Stop> {
        let &EventSummary { instance, event, frame, .. } = summary;
        if frame == 0 && phase_of(event).is_some() {
            self.remark(
                parent,
                Topic::Condition,
                "Frame 0 is only the room's start. The frames proper begin with frame 1.",
            );
            return Ok(());
        }
        let phase_start = Moment { frame, seq: summary.phase_reached };
        let destruction = summary.changes.iter().find(|it| it.change == Change::Destroyed).map(|it| it.seq);
        match event {
            Event::Alarm(alarm) => self.tell_alarm_not_due(parent, &alarm_place(instance, alarm), phase_start)?,
            Event::Collision(target) => self.tell_missed_collision(parent, instance, target, phase_start)?,
            Event::KeyDown(_) | Event::KeyPress(_) | Event::KeyRelease(_) => {
                self.tell_missing_key(parent, summary, phase_start)?;
            }
            Event::Destroy if destruction.is_some() => {
                if let Some(record) = self.past.get_if_any(frame, destruction)? {
                    self.tell_change(parent, &record, Some(Consequence::DestroyedWithoutEvent));
                }
            }
            Event::Create | Event::PreCreate => self.tell_when_created(parent, summary)?,
            _ if summary.skip.is_some_and(|skip| skip.reason == SkipReason::HiddenBySequence) => {
                let text = "A sequence draws it, and its track or the sequence's layer was not shown.";
                self.remark(parent, Topic::Condition, text);
            }
            _ if phase_of(event) == Some(Phase::Draw) => self.tell_not_drawn(parent, summary)?,
            _ => {
                let step = self.remark(parent, Topic::Condition, standing_reason(summary, self.legend.rules.as_ref()));
                let gist = format!("{} did not run. {}", self.event_of(summary), self.steps.gist(step));
                self.steps.set_gist(step, &gist);
                self.tell_if_server_is_stubbed(parent, event);
            }
        }
        Ok(())
    }

    fn tell_missing_key(&mut self, parent: StepId, summary: &EventSummary, phase_start: Moment) -> Result<(), Stop> {
        let Some(test) = KeyTest::of_event(summary.event) else { return Ok(()) };
        if self.tell_if_not_by_input(parent, "The event did not run", test, false, phase_start)?.is_none() {
            let state = self.key_state(test, summary.frame);
            self.steps.add(parent, Topic::Input, &state.clause().into_sentence(), state.link_to_press());
        }
        Ok(())
    }

    fn tell_not_drawn(&mut self, parent: StepId, summary: &EventSummary) -> Result<(), Stop> {
        let who = self.who(summary.instance);
        let skip = summary.skip.filter(|skip| skip.reason == SkipReason::Invisible);
        // An earlier Draw event of the same frame may have hidden it.
        let turn = Moment { frame: summary.frame, seq: skip.map(|skip| skip.seq).or(summary.phase_reached) };
        let visible = variable_of(summary.instance, "visible");
        if self.value_at(&visible, turn)?.number() == Some(0.0) {
            self.tell_chain(parent, &visible, turn, &ChainRole::Side(Relevance::HidInstance { instance: who }))?;
        } else if skip.is_some() {
            self.remark(parent, Topic::Condition, format!("{who}'s layer was hidden, so it got no Draw events."));
        } else {
            let step = self.remark(parent, Topic::Condition, format!("No pass of that event came to {who}."));
            self.tell_last_call(step, &["draw_enable_drawevent"], turn, |_| true)?;
        }
        Ok(())
    }

    fn event_of(&self, summary: &EventSummary) -> String {
        format!("{}'s {}", self.who(summary.instance), self.legend.event_title(summary.event))
    }

    fn tell_when_created(&mut self, parent: StepId, summary: &EventSummary) -> Result<(), Stop> {
        let step = self.remark(
            parent,
            Topic::Condition,
            format!("{} runs only once, when the instance is created.", self.event_of(summary)),
        );
        let is_run = |record: &Record| is_run_of(record, summary.instance, summary.event);
        if let Some(run) = self.past.last_in_run(Moment::end_of(summary.frame), Interest::Everything, is_run)? {
            self.say(step, Topic::Condition, format!("That was in frame {}: ask about that frame.", run.frame), &run);
        }
        Ok(())
    }
}

fn variable_of(instance: InstanceId, name: &str) -> Place {
    Place { owner: Owner::Instance(instance), slot: Slot::Name(Name::from(name)) }
}

/// Whether the record opens a handler for this event of this instance, its own or an ancestor's.
pub fn is_run_of(record: &Record, instance: InstanceId, event: Event) -> bool {
    matches!(record.kind, Kind::Event { .. })
        && record.context.this == Some(instance)
        && record.context.event == Some(event)
}

fn absence(summary: &EventSummary, status_at_start: Option<Status>) -> Option<Absence> {
    // If the engine never came to the instance, the start of the phase stands for its turn.
    let turn = summary.skip.map(|skip| skip.seq).or(summary.phase_start)?;

    // A new instance's alarms are not due in that frame anyway, so its countdown is the better answer.
    if !matches!(summary.event, Event::Alarm(_))
        && let Some(creation) = summary.changes.iter().find(|change| was_created_too_late(summary, change))
    {
        let consequence = Consequence::CreatedTooLateFor(summary.event);
        return Some(Absence::ChangedInFrame { seq: creation.seq, consequence });
    }
    // Only the last change before the turn counts: an instance that was deactivated and activated again is back.
    let Some(last) = summary.changes.iter().rfind(|change| change.seq < turn) else {
        return (status_at_start == Some(Status::Deactivated)).then_some(Absence::StillDeactivated { turn });
    };
    let consequence = match last.change {
        Change::Destroyed | Change::Dropped => Consequence::NoEventsOnceDestroyed,
        Change::Deactivated => Consequence::NoEventsWhileDeactivated,
        Change::Placed | Change::Created | Change::Activated | Change::Restored => return None,
    };
    Some(Absence::ChangedInFrame { seq: last.seq, consequence })
}

/// An instance that was created before the event's phase began was in time for it.
fn was_created_too_late(summary: &EventSummary, change: &InstanceChange) -> bool {
    change.change == Change::Created && summary.phase_start.is_none_or(|start| change.seq > start)
}

/// For the events whose trigger leaves no record to point to.
fn standing_reason(summary: &EventSummary, rules: Option<&Profile>) -> &'static str {
    match summary.event {
        Event::CleanUp if rules.is_some_and(|rules| rules.clean_up_event == CleanUpEvent::None) => {
            "This runtime has no Clean Up event."
        }
        Event::Destroy | Event::CleanUp => {
            "Nothing destroyed the instance in this frame. Leaving a room runs no Destroy."
        }
        Event::User(_) => "Only event_user() or event_perform() runs it, and no line called one for this instance.",
        Event::GameStart => "It runs only as the game's first room starts.",
        Event::GameEnd => "It runs only as the game ends.",
        Event::RoomStart => "It runs only as a room starts, for the instances that are there by then.",
        Event::RoomEnd => "It runs only as a room ends.",
        Event::OutsideRoom => "It runs only in the frame where the box has just left the room altogether.",
        Event::IntersectBoundary => "The box lay wholly inside the room.",
        Event::ViewBoundary(_) if rules.is_some_and(|rules| rules.view_boundary == ViewBoundary::WhileOnEdge) => {
            "On this runtime it runs only while the view is shown and the box of a mask touches its edge."
        }
        Event::OutsideView(_) | Event::ViewBoundary(_) => "The box had not left the view, or the view was not shown.",
        Event::AnimationEnd => "Its animation did not pass the last image in this frame.",
        Event::BroadcastMessage => {
            "No sprite's or sequence's message was sent to it. A sprite's waits until after Step, and a room change drops it."
        }
        Event::PathEnded => "It did not reach the end of a path in this frame.",
        Event::Mouse(_) => "The mouse did not do that in this frame, or not over the instance's mask.",
        Event::NoMoreLives => "It runs only when code takes `lives` from above 0 to 0 or less.",
        Event::NoMoreHealth => "It runs only when code takes `health` from above 0 to 0 or less.",
        event @ Event::Async(_) if !event.is_modelled() => {
            "This event is not modelled, so only event_perform_async() runs it here."
        }
        event if !event.is_modelled() => "This event is not modelled, so it never runs here.",
        Event::Async(_) if summary.skip.is_none() => {
            "No message for it was waiting after Begin Step. What a later event asks for is answered in the next frame."
        }
        _ => summary.skip.map_or("It was not among the instances of that pass.", |skip| skip.reason.words()),
    }
}
