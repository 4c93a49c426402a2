//! When and where an instance was created, destroyed or deactivated, which many answers come down to.

use super::clause::Clause;
use super::event_summary::{asks_to_leave, phase_of};
use super::role::Role;
use super::{Causes, Explainer, StepId};
use crate::explain::past::PastRecord;
use crate::explain::phrase::{Phrases, phase_title};
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::profile::Rule;
use crate::trace::{Change, Event, InstanceId, InstanceView, Interest, Kind, Record};

/// Why a change to an instance cost it an event.
#[derive(Clone, Copy)]
pub enum Consequence {
    CreatedTooLateFor(Event),
    DestroyedWithoutEvent,
    NoEventsOnceDestroyed,
    NoEventsWhileDeactivated,
}

impl Explainer<'_> {
    pub(super) fn instance_at_start(&mut self, id: InstanceId, frame: u32) -> Result<Option<InstanceView>, Stop> {
        Ok(self.past.timeline.before(frame)?.view().instances.into_iter().find(|instance| instance.id == id))
    }

    /// Tells the last time that the instance underwent `change`. Returns whether it ever did.
    pub(super) fn tell_last_change(
        &mut self,
        parent: StepId,
        id: InstanceId,
        change: Change,
        until: Moment,
    ) -> Result<bool, Stop> {
        let is_that_change = |record: &Record| match record.kind {
            Kind::Lifecycle { instance, change: found, .. } => instance == id && found == change,
            _ => false,
        };
        let Some(record) = self.past.last_in_run(until, Interest::Creations, is_that_change)? else {
            return Ok(false);
        };
        self.tell_change(parent, &record, None);
        Ok(true)
    }

    pub(super) fn tell_change(&mut self, parent: StepId, record: &PastRecord, consequence: Option<Consequence>) {
        let Kind::Lifecycle { instance, change, .. } = record.kind else { return };
        let who = self.who(instance);
        let by_loading =
            |what: String| self.in_frame(record.frame, Clause::ordinary(format!("loading a saved game {what}")));
        let clause = match change {
            Change::Dropped => by_loading(format!("took away {who}, which was not in it")),
            Change::Restored => by_loading(format!("brought {who} back")),
            _ => self.actor_did(record, &format!("{} {who}", change.words())),
        };
        let act = clause.into_sentence();
        let mut text = act.clone();
        if let Some(consequence) = consequence {
            text = format!("{text} {}", self.consequence_sentence(consequence));
        }
        let step = self.say(parent, Topic::Condition, text, record);
        match (change, consequence) {
            (Change::Dropped | Change::Restored, _) => self.tell_who_asked_to_leave(step, record),
            // There the rule is the point, and not what made the instance.
            (_, Some(Consequence::CreatedTooLateFor(_) | Consequence::DestroyedWithoutEvent)) => {}
            _ => {
                self.steps.set_role(step, Role::Act);
                self.steps.set_gist(step, &act);
            }
        }
        if self.first_mention(record) {
            self.queue_causes(step, record, Causes::ValuesAndConditions);
        }
    }

    /// `effect` comes of a change of room, a restart or a load. Tells the line that asked for that.
    pub(super) fn tell_who_asked_to_leave(&mut self, parent: StepId, effect: &PastRecord) {
        let is_request =
            |record: &&Record| matches!(record.kind, Kind::Builtin { effect, .. } if asks_to_leave(effect));
        let Some(request) = effect.earlier().iter().rfind(is_request).map(|it| effect.in_same_window(it)) else {
            return;
        };
        let text = self.actor(&request).followed_by(format!(" had asked for that{}", self.quoted_line(&request)));
        let step = self.say(parent, Topic::Condition, text.into_sentence(), &request);
        self.steps.set_role(step, Role::Act);
        if self.first_mention(&request) {
            self.queue_causes(step, &request, Causes::ValuesAndConditions);
        }
    }

    /// The record that put the instance in its room.
    pub(super) fn creation_of(&mut self, id: InstanceId, until: Moment) -> Result<Option<PastRecord>, Stop> {
        let makes_it = |record: &Record| matches!(record.kind, Kind::Lifecycle { instance, change: Change::Created | Change::Placed, .. } if instance == id);
        self.past.last_in_run(until, Interest::Creations, makes_it)
    }

    fn consequence_sentence(&self, consequence: Consequence) -> String {
        match consequence {
            Consequence::CreatedTooLateFor(event) => {
                let phase = phase_of(event).map_or("its", phase_title);
                format!("That was too late for the {phase} phase: {}.", self.legend.ruling(Rule::SpawnSamePhase))
            }
            Consequence::DestroyedWithoutEvent => "That way of destroying it runs no Destroy event.".to_owned(),
            Consequence::NoEventsOnceDestroyed => "A destroyed instance gets no later events.".to_owned(),
            Consequence::NoEventsWhileDeactivated => "A deactivated instance runs no events.".to_owned(),
        }
    }
}
