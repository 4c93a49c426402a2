//! Comes to a verdict on one class, by running it if that can be done.

use super::trial::{GIVEN_STEPS, GUESS_STEPS, Trial, TrialError, TrialErrorKind};
use super::wording::{Symptom, Words};
use super::{Bench, ClassVerdict, Evidence, JudgedClass};
use crate::explain::{Finding, FindingKind};
use crate::gdscript::iterators::{
    ClassIndex, ClassReading, Exercise, Keeping, MOST_ITEMS, Recipe, guess_recipes, read_class,
};

/// Guessing is given up after so many guesses that could not run, or ran on and on.
const MOST_UNRUNNABLE: usize = 6;
const MOST_RUNAWAYS: usize = 4;
/// An adapter that goes wrong is tried with so many sources, as the fault may be the source's.
const MOST_SOURCES: usize = 4;

pub struct Judge<'a> {
    bench: &'a Bench,
    class: ClassIndex,
    reading: ClassReading,
    /// The guesses that were of no use.
    failures: Vec<Failure>,
}

struct Failure {
    recipe: Recipe,
    trial: Trial,
}

/// What the loops over one object showed.
struct Outcome {
    recipe: Recipe,
    verdict: ClassVerdict,
    finding: Option<Finding>,
    may_be_endless: bool,
}

/// What every whole loop over the object should yield.
struct Expected<'a> {
    items: &'a [String],
    /// The items differ from loop to loop, being random or new objects, so only their number counts.
    varies: bool,
}

impl Expected<'_> {
    fn is_met_by(&self, items: &[String]) -> bool {
        items.len() == self.items.len() && (self.varies || items == self.items)
    }
}

impl<'a> Judge<'a> {
    pub fn new(bench: &'a Bench, class: ClassIndex) -> Self {
        Self { bench, class, reading: read_class(&bench.catalog, class), failures: Vec::new() }
    }

    pub fn judge(mut self, given: Option<&Recipe>) -> JudgedClass {
        let outcome = match given {
            Some(recipe) => self.try_given(recipe),
            None => self.try_guesses(),
        };
        let (verdict, evidence, may_be_endless, findings) = match outcome {
            Ok(Outcome { recipe, verdict, finding, may_be_endless }) => {
                let mut findings = Vec::from_iter(finding);
                // It could not be nested, so its code must say what it will do once it is mended.
                if verdict == ClassVerdict::Fails {
                    findings
                        .extend(self.judge_code().1.into_iter().filter(|read| read.kind != FindingKind::RuntimeError));
                }
                (verdict, Evidence::Run(recipe), may_be_endless, findings)
            }
            Err(reason) => {
                let (verdict, findings) = self.judge_code();
                (verdict, Evidence::Code(reason), true, findings)
            }
        };
        let Self { bench: Bench { catalog, .. }, class, .. } = self;
        JudgedClass {
            class,
            title: catalog.title(class),
            at: catalog.header(class),
            verdict,
            evidence,
            may_be_endless,
            findings,
        }
    }

    fn words(&self) -> Words<'_> {
        Words { title: self.bench.catalog.title(self.class), reading: &self.reading }
    }

    fn try_given(&mut self, recipe: &Recipe) -> Result<Outcome, String> {
        let alone = self.bench.run(self.class, recipe, Exercise::Alone, GIVEN_STEPS);
        match &alone.error {
            Some(error) if error.kind != TrialErrorKind::Unrunnable => Ok(self.failing(recipe, &alone, error)),
            Some(error) => Err(self.describe(error)),
            None if alone.items(0).len() < 2 => Err(format!("`{recipe}` yields fewer than two items.")),
            None => self.exercise(recipe, &alone),
        }
    }

    fn try_guesses(&mut self) -> Result<Outcome, String> {
        let mut outcomes = Vec::new();
        let mut endless = None;
        for recipe in guess_recipes(&self.bench.catalog, self.class) {
            if self.failures_of(TrialErrorKind::Unrunnable).any(|(failure, _)| recipe.starts_with(&failure.recipe)) {
                continue;
            }
            let alone = self.bench.run(self.class, &recipe, Exercise::Alone, GUESS_STEPS);
            if let Some(error) = alone.error.as_ref().filter(|error| self.is_unwrapping_error(&alone, error)) {
                return Ok(self.failing(&recipe, &alone, error));
            }
            if alone.error.is_some() || alone.items(0).len() < 2 {
                self.failures.push(Failure { recipe, trial: alone });
            } else if alone.met_item_limit() {
                // The guess may be what makes it endless, so one that ends is preferred.
                endless.get_or_insert((recipe, alone));
            } else {
                let outcome = self.exercise(&recipe, &alone);
                let is_sound = outcome.as_ref().is_ok_and(|outcome| outcome.finding.is_none());
                if is_sound || !matches!(self.reading.keeping, Keeping::Source) {
                    return outcome;
                }
                outcomes.push(outcome);
            }
            if outcomes.len() == MOST_SOURCES || self.is_hopeless() {
                break;
            }
        }
        let of_endless = || endless.map(|(recipe, alone)| self.exercise(&recipe, &alone));
        outcomes.into_iter().next().or_else(of_endless).unwrap_or_else(|| Err(self.why_not_made()))
    }

    fn failures_of(&self, kind: TrialErrorKind) -> impl Iterator<Item = (&Failure, &TrialError)> {
        let errors = self.failures.iter().filter_map(|failure| Some((failure, failure.trial.error.as_ref()?)));
        errors.filter(move |(_, error)| error.kind == kind)
    }

    fn is_hopeless(&self) -> bool {
        self.failures_of(TrialErrorKind::Unrunnable).count() >= MOST_UNRUNNABLE
            || self.failures_of(TrialErrorKind::Limit).count() >= MOST_RUNAWAYS
    }

    /// The most telling of the failures.
    fn why_not_made(&self) -> String {
        if self.failures.is_empty() {
            return "It is abstract.".to_owned();
        }
        let mut errors = self.failures_of(TrialErrorKind::Runtime).chain(self.failures_of(TrialErrorKind::Limit));
        let in_loop = self.failures_of(TrialErrorKind::Runtime).find(|(failure, _)| failure.trial.items(0).len() >= 2);
        let unrunnable = self.failures_of(TrialErrorKind::Unrunnable).next();
        let any_ran = self.failures.iter().any(|failure| failure.trial.error.is_none());
        let otherwise = || errors.next().filter(|_| !any_ran);
        match unrunnable.or(in_loop).or_else(otherwise) {
            Some((_, error)) if error.kind == TrialErrorKind::Unrunnable => self.describe(error),
            Some((failure, error)) => format!("The guess `{}` fails. {}", failure.recipe, self.describe(error)),
            None => "No guess gave it two items.".to_owned(),
        }
    }

    fn describe(&self, error: &TrialError) -> String {
        match error.at {
            Some(at) => format!("{}:{}: {}", self.bench.catalog.source(at.source).name, at.line, error.message),
            None => error.message.clone(),
        }
    }

    /// No guess is to blame for `state[0]` of a state that has no items.
    fn is_unwrapping_error(&self, alone: &Trial, error: &TrialError) -> bool {
        let has_plain_state = alone.loops.first().is_some_and(|seen| !seen.has_container_state);
        error.kind == TrialErrorKind::Runtime
            && error.at.is_some()
            && error.at == self.reading.unwraps_at
            && has_plain_state
    }

    fn failing(&self, recipe: &Recipe, alone: &Trial, error: &TrialError) -> Outcome {
        let finding = match error.at.filter(|_| self.is_unwrapping_error(alone, error)) {
            Some(at) => self.words().unwrapped_state(at, Some(error)),
            None => self.words().failure(error),
        };
        Outcome { recipe: recipe.clone(), verdict: ClassVerdict::Fails, finding: Some(finding), may_be_endless: true }
    }

    /// Fails, with the reason, if the loops can show nothing.
    fn exercise(&self, recipe: &Recipe, alone: &Trial) -> Result<Outcome, String> {
        let steps = GUESS_STEPS + alone.work as usize * 2 * MOST_ITEMS;
        let run = |exercise| {
            let trial = self.bench.run(self.class, recipe, exercise, steps);
            match trial.error.as_ref().filter(|error| error.kind == TrialErrorKind::Unrunnable) {
                Some(error) => Err(self.describe(error)),
                None => Ok(trial),
            }
        };
        let twice = run(Exercise::Twice)?;
        let expected = expectation(alone, &twice)?;
        let nested = run(Exercise::Nested)?;
        let symptom = |trial: &Trial, whole_loops: std::ops::Range<usize>| {
            let wrong = whole_loops.into_iter().find(|&index| !expected.is_met_by(trial.items(index)));
            (wrong.is_some() || trial.error.is_some()).then(|| Symptom {
                expected: expected.items.to_vec(),
                wrong_loop: wrong.map(|index| (index, trial.items(index).to_vec())),
                error: trial.error.clone(),
            })
        };
        let second_loop = symptom(&twice, 1..2);
        let words = self.words();
        let (verdict, finding) = match (second_loop, symptom(&nested, 0..nested.loops.len())) {
            (Some(second), _) if self.reading.may_be_single_use => {
                (ClassVerdict::SingleUse, Some(words.single_use(Some(&second))))
            }
            (second, Some(nested)) if second.is_none() || !matches!(self.reading.keeping, Keeping::LoopState) => {
                (ClassVerdict::SharesState, Some(words.shared_state(Some(&nested), second.is_some())))
            }
            (Some(second), _) => (ClassVerdict::NotReset, Some(words.not_reset(&second, Exercise::Twice))),
            (None, _) => {
                let after_break = symptom(&run(Exercise::AfterBreak)?, 1..2).map(|seen| (seen, Exercise::AfterBreak));
                let inner_break = symptom(&run(Exercise::NestedWithBreak)?, 0..1);
                match after_break.or(inner_break.map(|seen| (seen, Exercise::NestedWithBreak))) {
                    Some((seen, exercise)) => (ClassVerdict::NotReset, Some(words.not_reset(&seen, exercise))),
                    None => (ClassVerdict::NestsCorrectly, None),
                }
            }
        };
        Ok(Outcome { recipe: recipe.clone(), verdict, finding, may_be_endless: nested.met_item_limit() })
    }

    fn judge_code(&self) -> (ClassVerdict, Vec<Finding>) {
        let ClassReading { keeping, may_be_single_use, unwraps_at, has_plain_state, .. } = &self.reading;
        let words = self.words();
        let unwrapping = unwraps_at.filter(|_| *has_plain_state).map(|at| words.unwrapped_state(at, None));
        let (verdict, finding) = match keeping {
            Keeping::Fields(cursor) if !cursor.starts_again && *may_be_single_use => {
                (ClassVerdict::SingleUse, Some(words.single_use(None)))
            }
            Keeping::Fields(cursor) => {
                (ClassVerdict::SharesState, Some(words.shared_state(None, !cursor.starts_again)))
            }
            _ if unwrapping.is_some() => (ClassVerdict::Fails, None),
            // What could not be read may be what moves a field.
            _ if !self.was_read_in_full() => (ClassVerdict::Undecided, None),
            Keeping::LoopState | Keeping::Nowhere => (ClassVerdict::NestsCorrectly, None),
            Keeping::Source => (ClassVerdict::NestsLikeItsSource, None),
            Keeping::Unclear => (ClassVerdict::Undecided, None),
        };
        (verdict, unwrapping.into_iter().chain(finding).collect())
    }

    fn was_read_in_full(&self) -> bool {
        let catalog = &self.bench.catalog;
        let mut scripts = catalog.lineage(self.class).map(|class| catalog.header(class).source);
        scripts.all(|script| catalog.unread.iter().all(|unread| unread.source != script))
    }
}

fn expectation<'t>(alone: &'t Trial, twice: &Trial) -> Result<Expected<'t>, String> {
    let items = alone.items(0);
    let second = twice.items(1);
    let of_another = twice.items(2);
    let is_endless = alone.met_item_limit();
    // With the state in a static variable, a second object is no fresher than the first.
    if of_another.len() != items.len() && second.len() != of_another.len() && twice.error.is_none() {
        return Err("Two objects that are made alike yield different numbers of items.".to_owned());
    }
    let varies = of_another != items || (!is_endless && second.len() == items.len() && second != items);
    if is_endless && (varies || items.iter().all(|item| *item == items[0])) {
        return Err("It does not end, and its items do not tell where a loop stands.".to_owned());
    }
    Ok(Expected { items, varies })
}
