//! Who set an alarm, and why it did not go off.
//!
//! The engine writes an alarm in every frame of its countdown, so its last write says little. What matters is the last
//! write by code, and what that found there.

use super::clause::Clause;
use super::role::Role;
use super::writes::{WriteOpening, changes_nothing};
use super::{Explainer, StepId};
use crate::base::Name;
use crate::explain::past::{Lookout, PastRecord, writes_to};
use crate::explain::phrase::{Phrases, number};
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::trace::{Cause, InstanceId, Kind, Owner, Place, Record, Slot};

/// An alarm goes off as it is counted down to 0, so it must hold at least this for that to happen.
const LEAST_RUNNING: f64 = 1.0;
/// What an alarm holds while it is not set.
const NOT_SET: f64 = -1.0;

pub fn alarm_place(instance: InstanceId, alarm: u8) -> Place {
    Place { owner: Owner::Instance(instance), slot: Slot::Element(Name::from("alarm"), alarm.into()) }
}

fn is_countdown(record: &Record, alarm: &Place) -> bool {
    matches!(record.kind, Kind::Write { cause: Cause::Alarm, .. }) && writes_to(record, alarm)
}

/// The write by which code last set an alarm, and the step that tells it.
pub struct AlarmSetting {
    write: PastRecord,
    step: StepId,
}

impl Explainer<'_> {
    /// None if no code has set it by `until`.
    pub(super) fn tell_alarm_setting(
        &mut self,
        parent: StepId,
        alarm: &Place,
        until: Moment,
    ) -> Result<Option<AlarmSetting>, Stop> {
        let is_loaded = |record: &Record| matches!(record.kind, Kind::Write { cause: Cause::Loaded, .. });
        // `alarm[0] = max(alarm[0], 20);` sets nothing when the alarm has that long to go already.
        let leaves_it_running = |record: &Record| {
            changes_nothing(record)
                && matches!(&record.kind, Kind::Write { new, .. } if new.number().is_some_and(|left| left >= LEAST_RUNNING))
        };
        let is_set_by_code = |record: &Record| {
            (is_loaded(record) || (record.at.is_some() && !leaves_it_running(record))) && writes_to(record, alarm)
        };
        let lookout = Lookout::for_writes(self.past.timeline, alarm);
        let Some(write) = self.past.last_seen_by(&lookout, until, is_set_by_code)? else { return Ok(None) };
        let step = self.tell_write(parent, WriteOpening::Nothing, &write).step;
        Ok(Some(AlarmSetting { write, step }))
    }

    /// Returns whether it was not about to go off in a frame whose alarms were broken off at `ending`.
    pub(super) fn tell_if_alarm_not_due(
        &mut self,
        parent: StepId,
        alarm: &Place,
        ending: Moment,
    ) -> Result<bool, Stop> {
        let countdown = self.past.last_in_frame(ending, |record| is_countdown(record, alarm))?;
        let left = match countdown.as_ref().map(|countdown| &countdown.kind) {
            Some(Kind::Write { old, .. }) => old.number(),
            _ => self.value_at(alarm, ending)?.number(),
        };
        let left = left.unwrap_or(NOT_SET);
        if left.floor() == LEAST_RUNNING {
            return Ok(false);
        }
        if countdown.is_some() || left < LEAST_RUNNING {
            self.tell_alarm_not_due(parent, alarm, ending)?;
        } else {
            let text = format!("{} still had {} to go, so it was not due.", self.label(alarm), number(left));
            let step = self.remark(parent, Topic::Condition, text);
            self.tell_alarm_setting(step, alarm, ending)?;
        }
        Ok(true)
    }

    /// `phase_start` is where the frame's alarms began.
    pub(super) fn tell_alarm_not_due(
        &mut self,
        parent: StepId,
        alarm: &Place,
        phase_start: Moment,
    ) -> Result<(), Stop> {
        let countdown =
            self.past.last_in_frame(Moment::end_of(phase_start.frame), |record| is_countdown(record, alarm))?;
        let name = self.label(alarm);
        // The count from 0 to -1 only marks it as not set.
        let is_running = |countdown: &PastRecord| matches!(&countdown.kind, Kind::Write { new, .. } if new.number().is_some_and(|left| left >= 0.0));
        let countdown = countdown.filter(is_running);
        let state = if let Some(countdown) = &countdown {
            let clause = self.write_clause(countdown).followed_by(", and an alarm goes off only as it reaches 0");
            self.say(parent, Topic::Engine, clause.into_sentence(), countdown)
        } else {
            let step = self.remark(parent, Topic::Engine, format!("{name} was not counting down."));
            self.steps.set_role(step, Role::Aside);
            StepId::Dropped
        };
        // A line that sets it later in the frame, as in Step, had no part in this frame's count.
        let turn = countdown.map_or(phase_start, |countdown| countdown.moment());
        match self.tell_alarm_setting(parent, alarm, turn)? {
            Some(setting) => self.tell_what_setting_meant(parent, alarm, &setting, turn.frame, state)?,
            None => {
                self.remark(parent, Topic::Condition, format!("No code had set {name} by then."));
                // One line that would set it may be in an event that another alarm starts, and so on in a circle.
                if self.first_idle_alarm(alarm) {
                    self.tell_idle_writers(parent, alarm, None, turn.frame)?;
                }
            }
        }
        Ok(())
    }

    fn tell_what_setting_meant(
        &mut self,
        parent: StepId,
        alarm: &Place,
        AlarmSetting { write, step }: &AlarmSetting,
        frame: u32,
        countdown: StepId,
    ) -> Result<(), Stop> {
        let Kind::Write { old, new, .. } = &write.kind else { return Ok(()) };
        let name = self.label(alarm);
        let set = self.in_frame(write.frame, self.write_clause(write));
        let left_before = old.number().unwrap_or(NOT_SET);
        let set_to = new.number().unwrap_or(NOT_SET);
        if set_to < LEAST_RUNNING && write.at.is_none() {
            self.conclude_with(*step, set.followed_by(", at which it does not count down"));
        } else if set_to < LEAST_RUNNING {
            let rule = self.say(*step, Topic::Order, "An alarm set to less than 1 never goes off.", write);
            self.steps.set_role(rule, Role::Aside);
            self.conclude_with(*step, set.followed_by(", and an alarm set to less than 1 never goes off"));
        } else if countdown == StepId::Dropped && f64::from(write.frame) + set_to <= f64::from(frame) {
            self.remark(parent, Topic::Condition, "That countdown has run out, and nothing has set the alarm again.");
            let place = self.legend.position_note(write.at);
            let gist = format!(
                "{name} was last set in frame {}{place}, to {}, and that countdown has run out",
                write.frame,
                number(set_to)
            );
            self.conclude_with(*step, Clause::verbatim(gist));
            if self.first_idle_alarm(alarm) {
                self.tell_idle_writers(parent, alarm, Some(write), frame)?;
            }
        } else if left_before >= LEAST_RUNNING && write.at.is_some() {
            // The usual bug: `alarm[0] = 30;` in Step starts it over in every frame.
            let left = number(left_before);
            let text = format!("That reset it while it still had {left} to go, so the countdown started over.");
            self.say(*step, Topic::Order, text, write);
            let streak = self.steps.next_id();
            self.tell_streak(*step, alarm, write)?;
            self.steps.make_decisive(streak);
            let line = self.quoted_line(write);
            let did = format!(" started {name} over in frame {}, with {left} still to go{line}", write.frame);
            self.conclude_with(*step, self.actor(write).followed_by(did));
        } else if countdown != StepId::Dropped {
            self.steps.make_decisive(countdown);
        }
        Ok(())
    }

    fn conclude_with(&mut self, step: StepId, gist: Clause) {
        self.steps.set_gist(step, &gist.into_sentence());
        self.steps.set_role(step, Role::Fact);
        self.steps.make_decisive(step);
    }

    fn first_idle_alarm(&mut self, alarm: &Place) -> bool {
        !self.must_stop_growing() && self.idle_alarms.insert(alarm.clone())
    }
}
