//! Finds one rule whose other answer would have saved a run that failed.
//!
//! Nothing is inferred from the error. The run is played again for each answer that some other runtime gives, with
//! only that answer borrowed, and a rule is named only if such a re-run had no error.

use std::fmt;

use super::past::with_same_inputs;
use crate::base::Position;
use crate::playback::{RunSetup, Stop, Timeline};
use crate::profile::{Answer, Evidence, Profile, Rule, Ruling, Runtime, Version};
use crate::project::Project;
use crate::trace::{Ending, Kind, Record, Tracer};

/// Another order often only puts an error off, so a re-run must go this many frames past it.
const FRAMES_PAST_THE_ERROR: u32 = 60;
/// For all the re-runs together. It takes a second or two, and nobody asked to wait.
const MOST_WORK: u64 = 40_000_000;
/// A re-run builds its state beside the first, which a run that used up its memory cannot afford.
const MOST_BYTES: usize = 64 << 20;
/// A failing frame of more work is not traced, to see whether a re-run reaches the failing line.
const MOST_WORK_TRACED: u64 = 1_000_000;
/// Other random numbers make another game, as another seed does. If that one has no error, it is luck.
const RULES_OF_CHANCE: [Rule; 2] = [Rule::Rng, Rule::Shuffles];

#[derive(Clone, Debug, PartialEq)]
pub struct SavingRule {
    pub rule: Rule,
    /// The runtime that failed, and its answer.
    pub own: (Runtime, Ruling),
    /// The nearest runtime with the answer that saves it.
    pub lender: (Runtime, Ruling),
    pub survival: Survival,
    /// The run has no error with all of the lender's rules either.
    pub runs_on_lender: bool,
}

/// How a re-run with no error went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Survival {
    pub last_frame: u32,
    /// It did not run the failing line in the failing frame, so the line may still fail at another time.
    pub avoids_the_line: bool,
}

/// The timeline must have reached its end. None also if the budget ran out, so it clears no rule.
pub fn saving_rule(timeline: &Timeline, setup: &RunSetup) -> Result<Option<SavingRule>, Stop> {
    first_saving_rule(timeline, setup, |_| true, |_| true)
}

/// `saving_rule` among the rules that are only assumed, and only if the failing line then runs and does not fail.
pub fn saving_assumption(timeline: &Timeline, setup: &RunSetup) -> Result<Option<SavingRule>, Stop> {
    let is_assumed = |ruling: Ruling| ruling.evidence == Evidence::Assumed;
    first_saving_rule(timeline, setup, is_assumed, |survival| !survival.avoids_the_line)
}

fn first_saving_rule(
    timeline: &Timeline,
    setup: &RunSetup,
    is_in_doubt: impl Fn(Ruling) -> bool,
    is_convincing: impl Fn(&Survival) -> bool,
) -> Result<Option<SavingRule>, Stop> {
    let (Some(project), Some(runtime)) = (setup.project(), setup.runtime()) else { return Ok(None) };
    let Some(mut trials) = Trials::after_failure(timeline, project) else { return Ok(None) };
    let own = project.rules(runtime);
    for (rule, lender) in other_answers(project, &own).into_iter().filter(|&(rule, _)| is_in_doubt(own.ruling(rule))) {
        let Some(survival) = trials.run(&setup.borrowing(rule, lender))?.filter(&is_convincing) else { continue };
        return Ok(Some(SavingRule {
            rule,
            own: (runtime, own.ruling(rule)),
            lender: (lender, project.rules(lender).ruling(rule)),
            survival,
            runs_on_lender: trials.run(&setup.with_runtime(lender))?.is_some(),
        }));
    }
    Ok(None)
}

/// Each answer that `own` lacks, once, with the nearest runtime that gives it.
fn other_answers(project: &Project, own: &Profile) -> Vec<(Rule, Runtime)> {
    let mut seen: Vec<Answer> = Vec::new();
    let mut found = Vec::new();
    for lender in nearest_first(own.runtime) {
        let theirs = project.rules(lender);
        for rule in own.differences(&theirs).filter(|rule| !RULES_OF_CHANCE.contains(rule)) {
            if !seen.contains(&theirs.answer(rule)) {
                seen.push(theirs.answer(rule));
                found.push((rule, lender));
            }
        }
    }
    found
}

/// A game that fails was most likely written for an earlier version, and least likely for the browser.
fn nearest_first(own: Runtime) -> Vec<Runtime> {
    let Some(version) = own.version() else {
        let releases = Version::releases().rev().map(Runtime::Version);
        return [Runtime::Modern, Runtime::Studio1, Runtime::Html5].into_iter().chain(releases).collect();
    };
    let earlier = Version::releases().rev().filter(|&release| release < version);
    let later = Version::releases().filter(|&release| release > version);
    earlier.chain(later).map(Runtime::Version).chain(Runtime::ALL).collect()
}

/// The re-runs of one failed run, which share a budget.
struct Trials<'a> {
    failed: &'a Timeline,
    failing_frame: u32,
    /// None if the frame is too long to trace.
    failing_line: Option<Position>,
    /// Compiling a byte of code takes about as long as a unit of work.
    work_to_compile: u64,
    /// What the failed run took, and so about the least that a re-run does.
    work_to_fail: u64,
    work_left: u64,
}

impl<'a> Trials<'a> {
    fn after_failure(failed: &'a Timeline, project: &Project) -> Option<Self> {
        let end = failed.end().filter(|end| end.outcome.ending == Ending::Failed)?;
        // A run that met a limit is slow to repeat, and a limit must act quickly.
        let error = end.outcome.errors.last().filter(|error| !error.kind.is_limit())?;
        let innermost_call = error.stack.first();
        let trials = Trials {
            failed,
            failing_frame: end.frame,
            failing_line: innermost_call.map(|call| call.at).filter(|_| end.outcome.work <= MOST_WORK_TRACED),
            work_to_compile: project.sources.iter().map(|source| source.text().len() as u64).sum(),
            work_to_fail: end.total_work,
            work_left: MOST_WORK,
        };
        (failed.machine().total_bytes() <= MOST_BYTES).then_some(trials)
    }

    /// None if `setup` fails too, or if the budget does not let it show otherwise.
    fn run(&mut self, setup: &RunSetup) -> Result<Option<Survival>, Stop> {
        if self.work_left < self.work_to_compile.saturating_add(self.work_to_fail) {
            return Ok(None);
        }
        self.work_left -= self.work_to_compile;
        let mut setup = setup.clone();
        setup.options.keyframe_bytes = 0;
        // Under another rule a loop may never end.
        setup.options.limits.steps = setup.options.limits.steps.min(self.work_left as usize);
        let Ok(mut rerun) = with_same_inputs(self.failed, &setup) else { return Ok(None) };

        let mut survival = Survival { last_frame: 0, avoids_the_line: self.failing_line.is_some() };
        for frame in 0..=self.failing_frame.saturating_add(FRAMES_PAST_THE_ERROR) {
            let mut look_for_line = |record: Record| {
                survival.avoids_the_line &= !(record.kind == Kind::Line && record.at == self.failing_line);
                Ok(())
            };
            let is_traced = frame == self.failing_frame && self.failing_line.is_some();
            let outcome = rerun.play(frame, is_traced.then_some(&mut look_for_line as &mut dyn Tracer), false)?;
            self.work_left = self.work_left.saturating_sub(outcome.work);
            survival.last_frame = frame;
            match outcome.ending {
                Ending::Frame if self.work_left > 0 => {}
                // A game that is over before the failing frame was not saved.
                Ending::Finished if frame >= self.failing_frame => break,
                _ => return Ok(None),
            }
        }
        Ok(Some(survival))
    }
}

impl SavingRule {
    /// What the re-run showed.
    pub fn claim(&self) -> String {
        let rule = self.rule.id();
        let lender = self.lender.0.name();
        let last_frame = self.survival.last_frame;
        let reservation = self.reservation();
        format!(
            "One other rule would have saved this run: with `{rule}` taken from {lender}, the same input has no error \
             through frame {last_frame}{reservation}."
        )
    }

    /// What must follow any claim that the re-run had no error.
    pub(super) fn reservation(&self) -> &'static str {
        if self.survival.avoids_the_line { ", though it does not reach that line in that frame" } else { "" }
    }

    /// Both answers, then what to do.
    pub fn details(&self) -> Vec<String> {
        let mut details: Vec<String> = [self.own, self.lender]
            .iter()
            .map(|(runtime, ruling)| format!("On {}: {} ({}).", runtime.name(), ruling.statement, ruling.grounds()))
            .collect();
        if self.runs_on_lender {
            details.push(format!("With `--runtime {}` the run has no error either.", self.lender.0.name()));
        }
        details
    }
}

impl fmt::Display for SavingRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.claim())?;
        self.details().iter().try_for_each(|detail| write!(f, "\n  {detail}"))
    }
}
