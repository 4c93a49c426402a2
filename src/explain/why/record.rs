//! Why one record happened. A line of the log and an error are records too.
//!
//! A write, an event and the like have fuller answers of their own, so this mostly hands the question on. Any other
//! record is described, and its causes are queued.

use super::absence::Sought;
use super::clause::Clause;
use super::functions::has_hidden_cause;
use super::role::{Role, Surprise};
use super::writes::ChainRole;
use super::{Explainer, StepId};
use crate::base::{Diagnostic, Name};
use crate::explain::past::PastRecord;
use crate::explain::phrase::Phrases;
use crate::explain::{Moment, Topic, Unanswered, error_cause, saving_rule};
use crate::playback::Stop;
use crate::trace::{Datum, ErrorKind, GmlError, Kind, Seq, counted};

impl Explainer<'_> {
    pub(super) fn answer_record(&mut self, frame: u32, seq: Seq) -> Result<String, Unanswered> {
        let Some(record) = self.past.get(frame, seq)? else {
            return Err(Diagnostic::error(format!("frame {frame} has no record {}", seq.0)).into());
        };
        self.learn_aliases(&record);
        let top = StepId::Headline;
        let headline = match (&record.kind, record.context.this, record.context.event) {
            (Kind::Write { place, .. }, ..) => {
                self.tell_chain(top, place, record.moment(), &ChainRole::Main)?;
                format!("Where {} came from:", self.label(place))
            }
            (Kind::Read { place, value, .. }, ..) => {
                let origin = self.steps.next_id();
                self.tell_read(top, &record)?;
                self.steps.make_decisive(origin);
                self.tell_conditions(top, &record)?;
                self.actor_did(&record, &format!("read {}", self.what_was_read(place, value))).into_sentence()
            }
            (Kind::Event { .. }, Some(instance), Some(event))
            | (&Kind::Skipped { instance, event: Some(event), .. }, ..) => {
                self.answer_event(top, instance, event, frame)?
            }
            (Kind::Builtin { .. }, ..) => {
                let result = self.steps.next_id();
                self.tell_builtin(top, &record)?;
                if has_hidden_cause(&record) {
                    self.steps.make_decisive(result);
                }
                self.tell_conditions(top, &record)?;
                self.actor_did(&record, &format!("called {}", self.legend.describe(&record))).into_sentence()
            }
            (Kind::Line, ..) => {
                self.tell_statement(top, &record)?;
                self.actor_did(&record, "ran this line").into_sentence()
            }
            _ => self.answer_other_record(&record)?,
        };
        Ok(headline)
    }

    fn answer_other_record(&mut self, record: &PastRecord) -> Result<String, Stop> {
        let headline = match &record.kind {
            Kind::Log { text, .. } => self.actor_did(record, &format!("printed \"{text}\"")),
            Kind::Error { error, .. } => {
                self.tell_causes_of_error(record, error)?;
                return Ok(self.actor_did(record, &format!("failed with \"{error}\"")).into_sentence());
            }
            _ if record.at.is_none() => self.in_frame(record.frame, Clause::verbatim(self.legend.describe(record))),
            _ => self.actor_did(record, &format!("got here: {}", self.legend.describe(record))),
        };
        if let Some(rule) = record.kind.rule() {
            self.say(StepId::Headline, Topic::Order, format!("The rule: {}.", self.legend.ruling(rule)), record);
        }
        self.tell_values_used(StepId::Headline, record)?;
        self.tell_conditions(StepId::Headline, record)?;
        if record.at.is_some() && self.steps.children(StepId::Headline).next().is_none() {
            self.tell_if_unguarded(StepId::Headline, record);
        }
        Ok(headline.into_sentence())
    }

    /// The most particular cause is told first, and so is the one that the conclusion gives.
    fn tell_causes_of_error(&mut self, record: &PastRecord, error: &ErrorKind) -> Result<(), Stop> {
        let top = StepId::Headline;
        let is_out_of_scope = match missing_name(error) {
            Some(name) => self.tell_if_out_of_scope(record, name)?,
            None => false,
        };
        let is_explained = is_out_of_scope || self.tell_error_cause(record.frame)?;
        self.tell_saving_rule(record.frame)?;
        self.tell_omissions_of_error(record);
        if let Some(sought) = Sought::by_error(&self.legend, error) {
            self.tell_decisive_absence(top, sought, record.moment())?;
        }
        self.tell_if_freed(top, record, error)?;
        self.tell_values_used(top, record)?;
        // A statement fails at the last value that it took.
        let at_fault =
            self.steps.children(top).filter(|&step| matches!(self.steps.role(step), Role::Operand { .. })).last();
        if !is_explained
            && let Some(Kind::Read { place, value: Datum::Unset, .. }) = record.earlier().last().map(|last| &last.kind)
        {
            self.tell_idle_writers(top, place, None, record.frame)?;
        }
        if let Some(step) = at_fault.filter(|_| !self.steps.children(top).any(|step| self.steps.is_decisive(step))) {
            self.steps.make_decisive(step);
        }
        self.tell_conditions(top, record)
    }

    /// `index` counts the lines that `frame` printed, from 0.
    pub(super) fn answer_log_line(&mut self, frame: u32, index: usize) -> Result<String, Unanswered> {
        let mut printed = 0;
        let mut found = None;
        self.past.scan(Moment::end_of(frame), |record| {
            if matches!(record.kind, Kind::Log { .. }) {
                if printed == index {
                    found = Some(record.seq);
                }
                printed += 1;
            }
        })?;
        match found {
            Some(seq) => self.answer_record(frame, seq),
            None => Err(Diagnostic::error(format!("frame {frame} printed only {}", counted(printed, "line"))).into()),
        }
    }

    /// If the run failed in `frame` and one other rule would have saved it, says so.
    fn tell_saving_rule(&mut self, frame: u32) -> Result<(), Stop> {
        if self.past.timeline.end().is_some_and(|end| end.frame == frame)
            && let Some(saving) = saving_rule(self.past.timeline, self.setup)?
        {
            let step = self.remark(StepId::Headline, Topic::Order, saving.claim());
            self.steps.set_role(step, Role::Surprise(Surprise::Rule));
            let gist = format!(
                "The rule that decided it: {}; {} answers otherwise, and with that answer the run has no error{}.",
                self.legend.ruling(saving.rule),
                saving.lender.0.name(),
                saving.reservation()
            );
            self.steps.set_gist(step, &gist);
            for detail in saving.details() {
                self.remark(step, Topic::Order, detail);
            }
        }
        Ok(())
    }

    /// If an order bug ended the run in `frame`, tells it and its fix. Returns whether one did.
    pub(super) fn tell_error_cause(&mut self, frame: u32) -> Result<bool, Stop> {
        self.past.timeline.run_to(frame)?;
        if self.past.timeline.end().is_some_and(|end| end.frame == frame)
            && let Some(finding) = error_cause(self.past.timeline, self.setup)?
        {
            let step = self.steps.add(StepId::Headline, Topic::Order, &finding.message, Some(finding.link));
            self.steps.make_decisive(step);
            let fix = self.remark(step, Topic::Order, format!("Fix: {}", finding.fix.advice));
            self.steps.set_role(fix, Role::Aside);
            return Ok(true);
        }
        Ok(false)
    }
}

/// The variable or function that an error did not find.
fn missing_name(error: &ErrorKind) -> Option<Name> {
    match *error {
        ErrorKind::Gml(GmlError::FieldNotSet { variable: name, .. } | GmlError::UnknownFunction { function: name }) => {
            Some(name)
        }
        _ => None,
    }
}
