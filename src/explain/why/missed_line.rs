//! Why a line did not run.
//!
//! The answer rests on how near the code got:
//!
//! 1. a test that guards the line failed, or its `with` found nobody;
//! 2. a statement above it ran, and then the code failed or left;
//! 3. nothing of its function ran, so the lines that call that are asked in turn;
//! 4. nothing of its event ran, so the event is asked about, for each instance that could have run it.

use super::absence::Sought;
use super::conditions::TestRole;
use super::line_summary::{LineQuestion, LineSummary};
use super::missed_event::is_run_of;
use super::role::Role;
use super::{Causes, Explainer, StepId};
use crate::base::{Name, Position, SourceId, Span};
use crate::explain::code::{handler_of, handlers, is_a, words};
use crate::explain::past::PastRecord;
use crate::explain::phrase::Phrases;
use crate::explain::{Link, Moment, Topic};
use crate::playback::Stop;
use crate::project::ScriptKind;
use crate::trace::{Construct, Event, InstanceId, InstanceView, Kind, NameUse, ObjectId, Record};

/// Each instance, and each caller, brings its own reasons with it, so only a few fit.
const MOST_INSTANCES: usize = 3;
const MOST_CALLERS: usize = 2;
/// Leaving makes no record of its own, so it is told by these words on the last line that ran.
const LEAVING_KEYWORDS: [&str; 5] = ["exit", "return", "break", "continue", "throw"];

/// One object's code for one event.
#[derive(Clone, Copy)]
struct EventCode {
    declarer: ObjectId,
    event: Event,
}

/// A descendant's handler that runs in place of the one asked about.
struct Overrider {
    object: ObjectId,
    source: SourceId,
}

impl Explainer<'_> {
    pub(super) fn tell_why_line_missed(
        &mut self,
        parent: StepId,
        question: LineQuestion,
        summary: &LineSummary,
        caller_levels: usize,
    ) -> Result<(), Stop> {
        let nearest = summary.deciding_test().or(summary.nearest_statement);
        let Some(nearest) = self.past.get_if_any(question.frame, nearest)? else {
            return self.tell_why_code_never_began(parent, question, caller_levels);
        };
        match nearest.kind {
            Kind::Branch { .. } => self.tell_test(parent, TestRole::Prevented, &nearest),
            Kind::With { target, .. } => {
                let target = self.legend.span_text(&nearest, target);
                let text = format!("In {}, `with` found no live, active instance of {target}.", self.actor(&nearest));
                let step = self.say(parent, Topic::Condition, text, &nearest);
                self.queue_causes(step, &nearest, Causes::Values);
                let name = target.trim_matches(['(', ')', ' ']);
                if let Some(index) = self.legend.objects.iter().position(|object| object.name == name) {
                    self.tell_absence_in_passing(step, Sought::Family(ObjectId(index as u32)), nearest.moment())?;
                }
            }
            _ => {
                self.tell_where_code_stopped(parent, &nearest);
                return Ok(());
            }
        }
        // When the question is why one instance's variable stayed as it was, its place in the order may be the rest.
        let is_part_of_answer_about_instance = question.instance.is_some() && parent != StepId::Headline;
        if is_part_of_answer_about_instance && let Some(run) = nearest.handler() {
            self.tell_if_last_in_pass(parent, &run);
        }
        Ok(())
    }

    /// The code ran as far as the statement `last`, and no guard of the line kept it out.
    fn tell_where_code_stopped(&mut self, parent: StepId, last: &PastRecord) {
        let Some(at) = last.at else { return };
        let actor = self.actor(last);
        let quote = self.legend.quote(at);
        let error = last.descendants().iter().find_map(|record| match &record.kind {
            Kind::Error { error, .. } => Some(error),
            _ => None,
        });
        // Had `if (done) exit;` left, the last statement would be its `exit`, which makes no test.
        let is_its_test = |record: &Record| {
            record.parent == Some(last.seq) && matches!(record.kind, Kind::Branch { construct: Construct::If, .. })
        };
        let leaves = words(self.legend.source(at.source).line(at.line)).any(|word| LEAVING_KEYWORDS.contains(&word))
            && !last.descendants().iter().any(is_its_test);
        let text = match error {
            Some(error) => format!("{actor} failed before it, with \"{error}\": {quote}."),
            None if leaves => format!("{actor} left before it: {quote}."),
            // The line may be a comment, a brace or the middle of a statement, so "it was skipped" could be false.
            None => format!("No statement that ran starts on that line. The last one above it was {quote}."),
        };
        let step = self.say(parent, Topic::Condition, text, last);
        if leaves && error.is_none() {
            self.steps.set_role(step, Role::Act);
            self.steps.set_gist(step, &self.actor(last).followed_by(format!(" left early at {quote}")).into_sentence());
        }
        self.queue_causes(step, last, Causes::ValuesAndConditions);
    }

    /// Nothing of the line's function or event ran.
    fn tell_why_code_never_began(
        &mut self,
        parent: StepId,
        question: LineQuestion,
        caller_levels: usize,
    ) -> Result<(), Stop> {
        let source = question.at.source;
        if let Some(function) = self.code.enclosure(question.at).function {
            return self.tell_why_function_idled(parent, function, question, caller_levels);
        }
        if self.legend.is_console(source) {
            self.remark(parent, Topic::Input, "The console's code runs only once, at the moment that it was typed at.");
            return Ok(());
        }
        if self.legend.is_eval(source) {
            self.remark(parent, Topic::Input, "An eval runs only in the frames that the input gives it.");
            return Ok(());
        }
        if let Some((declarer, event)) = handler_of(&self.legend, source) {
            return self.tell_why_handler_missed(parent, EventCode { declarer, event }, question);
        }
        if let Some(name) = self.name_as_function(source) {
            let step = self.tell_not_called(parent, Some(name), question);
            return self.tell_idle_callers(step, name, question, caller_levels);
        }
        let timelines = self.setup.project().into_iter().flat_map(|project| &project.timelines);
        let text = if timelines.flat_map(|timeline| &timeline.moments).any(|&(_, moment)| moment == source) {
            "This is a moment of a timeline, which runs only as an instance's timeline passes it."
        } else {
            "This code runs only once, as the game or its room starts."
        };
        self.remark(parent, Topic::Condition, text);
        Ok(())
    }

    /// `function` is the name in its header, and its span.
    pub(super) fn tell_why_function_idled(
        &mut self,
        parent: StepId,
        function @ (name, span): (Option<Name>, Span),
        question: LineQuestion,
        caller_levels: usize,
    ) -> Result<(), Stop> {
        let body = self.code.function_at(question.at.source, span).copied();
        let name = name.or(body.and_then(|body| body.known_as));
        let step = self.tell_not_called(parent, name, question);
        // The past is searched only for a function that code hands on, as it must to have a timer call it.
        let is_handed_on = name.is_none_or(|name| {
            let is_assigned = function.0.is_none();
            is_assigned || self.code.references(name).any(|mention| mention.usage == NameUse::Read)
        });
        match body {
            Some(body) if is_handed_on && self.code.uses_timers() => {
                let timer = self.steps.next_id();
                if self.tell_timer_of_function(step, body.number, question)? {
                    self.steps.make_decisive(timer);
                }
            }
            Some(_) => {}
            None => self.tell_if_setter_was_skipped(step, question.at, function, question.frame)?,
        }
        match name {
            Some(name) => self.tell_idle_callers(step, name, question, caller_levels),
            None => Ok(()),
        }
    }

    fn tell_not_called(&mut self, parent: StepId, name: Option<Name>, question: LineQuestion) -> StepId {
        let function = name.map_or_else(|| "the function that holds it".to_owned(), |name| format!("{name}()"));
        let for_whom = question.instance.map(|id| format!(" for {}", self.who(id))).unwrap_or_default();
        let step = self.remark(parent, Topic::Condition, format!("Nothing called {function}{for_whom}."));
        let consequence = name.map(|name| format!("{name}() was not called"));
        self.steps.set_role(step, Role::Lead { consequence });
        step
    }

    /// In older projects a whole script is one function. A later script is one too, if code calls it or hands it on.
    fn name_as_function(&self, source: SourceId) -> Option<Name> {
        let script = self.setup.project()?.scripts.iter().find(|script| script.source == source)?;
        let is_used = self.code.references(script.name).any(|it| matches!(it.usage, NameUse::Call | NameUse::Read));
        (script.kind == ScriptKind::Function || is_used).then_some(script.name)
    }

    fn tell_idle_callers(
        &mut self,
        step: StepId,
        function: Name,
        question: LineQuestion,
        caller_levels: usize,
    ) -> Result<(), Stop> {
        let Some(levels_left) = caller_levels.checked_sub(1) else { return Ok(()) };
        let callers: Vec<Position> = self.code.calls_to(function).take(MOST_CALLERS).collect();
        for at in callers {
            let text = format!("A line that would call it: {}.", self.legend.quote(at));
            let caller_step = self.steps.add(step, Topic::Condition, &text, Some(link_to_line(at, question)));
            self.steps.set_role(caller_step, Role::Lead { consequence: None });
            self.tell_what_stopped_line(caller_step, LineQuestion { at, ..question }, levels_left)?;
        }
        Ok(())
    }

    fn tell_why_handler_missed(&mut self, parent: StepId, code: EventCode, question: LineQuestion) -> Result<(), Stop> {
        let runners = self.possible_runners(code.declarer, question)?;
        if runners.is_empty() {
            return self.tell_no_instance(parent, code.declarer, question);
        }
        for runner in runners.iter().take(MOST_INSTANCES) {
            if let Some(overrider) = self.overrider(runner, code, question.frame)? {
                self.tell_overridden(parent, runner.id, code, &overrider, question.frame)?;
            } else {
                let step = self.remark(parent, Topic::Condition, "");
                let text = self.answer_event(step, runner.id, code.event, question.frame)?;
                self.steps.set_text(step, &text);
                self.steps.set_role(step, Role::Lead { consequence: None });
            }
        }
        if runners.len() > MOST_INSTANCES {
            self.remark(
                parent,
                Topic::Condition,
                format!("Nor did it run for {} more.", runners.len() - MOST_INSTANCES),
            );
        }
        Ok(())
    }

    /// The instances of the object or its descendants that were there as the frame began or as it ended.
    fn possible_runners(&mut self, declarer: ObjectId, question: LineQuestion) -> Result<Vec<InstanceView>, Stop> {
        let mut instances = self.past.timeline.before(question.frame)?.view().instances;
        instances.append(&mut self.past.timeline.after(question.frame)?.view().instances);
        instances.retain(|found| is_asked(question, found.id) && is_a(&self.legend, found.object, declarer));
        instances.sort_by_key(|found| (found.object, found.id));
        instances.dedup_by_key(|found| found.id);
        Ok(instances)
    }

    fn tell_no_instance(&mut self, parent: StepId, declarer: ObjectId, question: LineQuestion) -> Result<(), Stop> {
        let frame = question.frame;
        let text = match question.instance {
            Some(id) => format!(
                "{} was not in the room in frame {frame} as {}.",
                self.who(id),
                self.legend.object(declarer).name
            ),
            None => format!("There was no {} in the room in frame {frame}.", self.legend.object(declarer).name),
        };
        let step = self.remark(parent, Topic::Condition, text);
        let sought = question.instance.map_or(Sought::Family(declarer), Sought::Instance);
        self.tell_decisive_absence(step, sought, Moment::end_of(frame))?;
        Ok(())
    }

    /// The handler of a descendant that stands between the instance and `code`, if one does.
    fn overrider(&mut self, instance: &InstanceView, code: EventCode, frame: u32) -> Result<Option<Overrider>, Stop> {
        let is_run = |record: &Record| is_run_of(record, instance.id, code.event);
        let last_run = self.past.last_in_frame(Moment::end_of(frame), is_run)?;
        let chain = handlers(&self.legend, instance.object, code.event);
        let mut below = chain.take_while(|(object, _)| *object != code.declarer);
        let found = match last_run.as_ref().map(|run| &run.kind) {
            // The event ran, so the chain of event_inherited() calls broke off at the last handler to begin.
            Some(Kind::Event { owner: highest_run, .. }) => below.find(|(object, _)| object == highest_run),
            // It did not. But if a handler on the way never calls its parent, the line would not have run anyway.
            _ => below.find(|(_, source)| self.code.inherits_at(*source).is_none()),
        };
        Ok(found.map(|(object, source)| Overrider { object, source }))
    }

    fn tell_overridden(
        &mut self,
        parent: StepId,
        instance: InstanceId,
        code: EventCode,
        overrider: &Overrider,
        frame: u32,
    ) -> Result<(), Stop> {
        let who = self.who(instance);
        let child = self.legend.object(overrider.object).name;
        let ancestor = self.legend.object(code.declarer).name;
        let title = self.legend.event_title(code.event);
        let call = self.code.inherits_at(overrider.source);
        let how = if call.is_some() { "did not reach its" } else { "never calls" };
        let text = format!("For {who}, {child}'s {title} replaces {ancestor}'s, and {how} event_inherited().");
        let first_line = Position { source: overrider.source, line: 1 };
        let link = Link { moment: Moment::end_of(frame), place: None, at: Some(first_line), instance: Some(instance) };
        let step = self.steps.add(parent, Topic::Order, &text, Some(link));
        if let Some(call) = call {
            self.tell_why_line_did_nothing(step, call, Some(instance), frame)?;
        }
        Ok(())
    }
}

fn is_asked(question: LineQuestion, instance: InstanceId) -> bool {
    question.instance.is_none_or(|asked| asked == instance)
}

fn link_to_line(at: Position, question: LineQuestion) -> Link {
    Link { moment: Moment::end_of(question.frame), place: None, at: Some(at), instance: question.instance }
}
