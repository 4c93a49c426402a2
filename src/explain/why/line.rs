//! Why a line ran.
//!
//! Its last run in the frame is told: the conditions that it nests in, how its own tests came out, and what it wrote.

use super::conditions::TestRole;
use super::line_summary::{LineQuestion, LineSummary};
use super::role::Role;
use super::writes::WriteOpening;
use super::{Explainer, StepId};
use crate::base::Position;
use crate::explain::past::PastRecord;
use crate::explain::phrase::{Phrases, times};
use crate::explain::{Breakpoint, Moment, RunBy, Topic};
use crate::playback::Stop;
use crate::trace::{InstanceId, Kind, Record};

/// A line that holds a loop makes any number of tests and writes. This many of each are told.
const MOST_OF_A_LINE: usize = 2;
/// How far up "the line that calls it did not run either" is followed, for a line that was asked about,
const CALLER_LEVELS: usize = 3;
/// and for one that is only part of another answer.
const CALLER_LEVELS_IN_PASSING: usize = 1;

impl Explainer<'_> {
    pub(super) fn answer_line(
        &mut self,
        at: Position,
        instance: Option<InstanceId>,
        frame: u32,
    ) -> Result<String, Stop> {
        let question = LineQuestion { at, instance, frame };
        let summary = self.summarise_line(question)?;
        let line = self.legend.quote(at);
        let when = self.when(frame);
        let Some(last_run) = self.past.get_if_any(frame, summary.last_run)? else {
            // A brace or an `else` under a test that failed is asked about for the sake of that test.
            if summary.deciding_test().is_some() || !self.tell_if_no_statement(question)? {
                self.tell_why_line_missed(StepId::Headline, question, &summary, CALLER_LEVELS)?;
            }
            let for_whom = instance.map(|id| format!(" for {}", self.who(id))).unwrap_or_default();
            return Ok(format!("{line} did not run{for_whom}{when}."));
        };
        self.tell_if_run_twice(&summary, &last_run)?;
        let parent = if summary.run_count == 1 {
            StepId::Headline
        } else {
            let text = format!("The last time was in {}.", self.actor(&last_run));
            let step = self.say(StepId::Headline, Topic::Condition, text, &last_run);
            self.steps.set_role(step, Role::Lead { consequence: None });
            step
        };
        self.tell_statement(parent, &last_run)?;
        let for_whom = match summary.runners.as_slice() {
            [] => String::new(),
            runners => format!(", for {}", self.legend.instance_list(runners)),
        };
        Ok(format!("{line} ran {}{when}{for_whom}.", times(summary.run_count)))
    }

    /// Returns whether the line is a comment, a brace or the middle of a statement. Those leave no record even when the
    /// code around them runs, so nothing can be concluded from there being none.
    fn tell_if_no_statement(&mut self, LineQuestion { at, frame, .. }: LineQuestion) -> Result<bool, Stop> {
        if self.legend.is_eval(at.source) || self.legend.is_console(at.source) {
            return Ok(false);
        }
        let breakpoint = Breakpoint { at, run_by: RunBy::Anyone, condition: None };
        let Some(problem) = breakpoint.problem(self.past.timeline.before(frame)?) else { return Ok(false) };
        let nearest = problem.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
        self.remark(StepId::Headline, Topic::Condition, format!("No statement starts on that line{nearest}."));
        Ok(true)
    }

    /// That each instance runs its own Step is no news. That one ran a line twice is, and so are two collisions.
    fn tell_if_run_twice(&mut self, summary: &LineSummary, last_run: &PastRecord) -> Result<(), Stop> {
        let is_in_collision = last_run.ancestors().any(|outer| matches!(outer.kind, Kind::Contact { .. }));
        let first_and_last = summary.first_run.map(|first| [first, last_run.seq]).filter(|_| is_in_collision);
        if let Some([earlier, later]) = summary.repeat.or(first_and_last)
            && let Some(earlier) = self.past.get(last_run.frame, earlier)?
            && let Some(later) = self.past.get(last_run.frame, later)?
        {
            let step = self.tell_twice(
                StepId::Headline,
                &format!("The line ran {}", times(summary.run_count)),
                &earlier,
                &later,
            );
            self.steps.make_decisive(step);
        }
        Ok(())
    }

    /// Why a line had no effect, as part of another answer.
    pub(super) fn tell_why_line_did_nothing(
        &mut self,
        parent: StepId,
        at: Position,
        instance: Option<InstanceId>,
        frame: u32,
    ) -> Result<(), Stop> {
        self.tell_what_stopped_line(parent, LineQuestion { at, instance, frame }, CALLER_LEVELS_IN_PASSING)
    }

    /// Either the line was not reached, or it was and a test of its own failed, as in `if (hit) hp -= 1;`.
    pub(super) fn tell_what_stopped_line(
        &mut self,
        parent: StepId,
        question: LineQuestion,
        caller_levels: usize,
    ) -> Result<(), Stop> {
        let summary = self.summarise_line(question)?;
        match self.past.get_if_any(question.frame, summary.last_run)? {
            Some(statement) => self.tell_own_tests(parent, &statement),
            None => self.tell_why_line_missed(parent, question, &summary, caller_levels)?,
        }
        Ok(())
    }

    /// What a statement that ran did, and what let it run.
    pub(super) fn tell_statement(&mut self, parent: StepId, statement: &PastRecord) -> Result<(), Stop> {
        self.tell_conditions(parent, statement)?;
        self.tell_if_unguarded(parent, statement);
        self.tell_own_tests(parent, statement);
        let writes = on_own_line(statement).filter(|record| matches!(record.kind, Kind::Write { .. }));
        for write in writes.take(MOST_OF_A_LINE) {
            let told = self.tell_write(parent, WriteOpening::Nothing, &statement.in_same_window(write));
            // It is what the line did, and not why it ran.
            self.steps.set_role(told.step, Role::Aside);
        }
        Ok(())
    }

    pub(super) fn tell_if_unguarded(&mut self, parent: StepId, record: &PastRecord) {
        let is_guarded = record.ancestors().any(|outer| matches!(outer.kind, Kind::Branch { .. }));
        if !is_guarded && let Some(handler) = record.handler() {
            self.say(parent, Topic::Condition, format!("No test guards the line in {}.", self.actor(record)), &handler);
        }
    }

    fn tell_own_tests(&mut self, parent: StepId, statement: &PastRecord) {
        let tests = on_own_line(statement).filter(|record| matches!(record.kind, Kind::Branch { .. }));
        for test in tests.take(MOST_OF_A_LINE) {
            let test = statement.in_same_window(test);
            if self.first_mention(&test) {
                self.tell_test(parent, TestRole::OwnTest, &test);
            }
        }
    }

    fn summarise_line(&mut self, question: LineQuestion) -> Result<LineSummary, Stop> {
        let enclosure = self.code.enclosure(question.at);
        let mut summary = LineSummary::new(question, &enclosure, self.legend.source(question.at.source));
        self.past.scan(Moment::end_of(question.frame), |record| summary.note(record))?;
        Ok(summary)
    }
}

/// What a statement did on its own line, as opposed to in the block or the functions that it led to.
fn on_own_line(statement: &PastRecord) -> impl Iterator<Item = &Record> {
    statement.descendants().iter().filter(|record| record.at == statement.at)
}
