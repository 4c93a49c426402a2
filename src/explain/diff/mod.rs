//! Where two runtimes first part on the same input, and which rule did it.
//!
//! Both runs are played until a frame ends differently (`divergence`). The first discrepancy is traced to its line in
//! each run, and its rule is proved by a re-run with that rule exchanged (`blame`).

mod blame;
mod divergence;
mod wording;

use super::compare::{Aspect, Difference};
use super::past::{Past, PastRecord, link_to, with_same_inputs, writes_to};
use super::{Explanation, Link, Moment, Step, Topic, Unanswered};
use crate::base::{Diagnostic, clip};
use crate::playback::{RunSetup, Stop, Timeline};
use crate::profile::{Rule, Runtime};
use crate::trace::{Kind, Record};
use blame::blame;
use divergence::{Discrepancy, Divergence, Verdict, first_divergence, runs_away};

/// Keeps the answer short. Only the first discrepancy is explained, and the others show how far the effect spreads.
const MOST_SHOWN: usize = 6;
/// Bounds the memory taken by a rule that is cited in a long loop.
const MOST_DECISIONS: usize = 2000;
/// Room for both runs' quotes, and the words around them.
const STEP_WIDTH: usize = 3 * wording::QUOTE_WIDTH;

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    /// None if the runs agree throughout.
    pub parting: Option<Parting>,
    /// Its links lead into the first run.
    pub explanation: Explanation,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parting {
    pub frame: u32,
    pub rules: Vec<Rule>,
    /// The record behind the first difference, in each run.
    pub here: Option<Link>,
    pub there: Option<Link>,
}

/// Runs `setup` on `against` with the inputs of `timeline`, and compares them frame by frame.
pub fn diff(
    timeline: &mut Timeline,
    setup: &RunSetup,
    against: Runtime,
    last_frame: u32,
) -> Result<Comparison, Unanswered> {
    let Some(own) = setup.runtime() else {
        return Err(Diagnostic::error("GDScript has only one runtime, so there is nothing to compare").into());
    };
    let runtimes = [own, against];
    let mut other = with_same_inputs(timeline, &setup.with_runtime(against))?;
    let verdict = first_divergence(timeline, &mut other, last_frame)?;
    let Verdict::Part(Divergence { frame, discrepancies }) = verdict else {
        let frame = timeline.run_to(last_frame)?;
        let headline = if runs_away(timeline, frame) || runs_away(&other, frame) {
            wording::both_run_away(runtimes, frame)
        } else if matches!(verdict, Verdict::AgreeInPart) {
            wording::partial_agreement(runtimes, frame)
        } else {
            wording::agreement(runtimes, frame)
        };
        return Ok(Comparison {
            parting: None,
            explanation: Explanation { conclusion: None, headline, steps: Vec::new() },
        });
    };
    if runs_away(timeline, frame) || runs_away(&other, frame) {
        let mut report = Report { runs: [timeline, &mut other], runtimes, frame, steps: Vec::new() };
        for discrepancy in &discrepancies {
            report.tell_discrepancy(discrepancy);
        }
        report.add(0, Topic::Order, wording::NO_RULE_TRIED, None);
        return Ok(report.finish(Parting { frame, rules: Vec::new(), here: None, there: None }));
    }
    let first = &discrepancies[0];
    let blame = blame([timeline, &mut other], setup, runtimes, frame, first)?;

    let mut report = Report { runs: [timeline, &mut other], runtimes, frame, steps: Vec::new() };
    report.tell_discrepancy(first);
    let here = report.tell_source(first, 0)?;
    let there = report.tell_source(first, 1)?;
    for discrepancy in discrepancies.iter().take(MOST_SHOWN).skip(1) {
        report.tell_discrepancy(discrepancy);
    }
    if let Some(blame) = &blame {
        for &rule in &blame.rules {
            report.tell_rule(rule)?;
        }
        report.add(1, Topic::Order, &wording::proof(blame), None);
    } else {
        report.add(0, Topic::Order, wording::NO_RULE_BLAMED, None);
    }
    let rules = blame.map(|blame| blame.rules).unwrap_or_default();
    Ok(report.finish(Parting { frame, rules, here, there }))
}

/// The steps about the frame in which two runs part. Side 0 is the user's own run.
struct Report<'a> {
    runs: [&'a mut Timeline; 2],
    runtimes: [Runtime; 2],
    frame: u32,
    steps: Vec<Step>,
}

impl Report<'_> {
    fn finish(self, parting: Parting) -> Comparison {
        let headline = wording::parting(self.runtimes, self.frame);
        let explanation = Explanation { conclusion: None, headline, steps: self.steps };
        Comparison { parting: Some(parting), explanation }
    }

    fn add(&mut self, depth: usize, topic: Topic, text: &str, link: Option<Link>) {
        self.steps.push(Step { depth, topic, text: clip(text, STEP_WIDTH), link, cut: false });
    }

    fn tell_discrepancy(&mut self, discrepancy: &Discrepancy) {
        self.add(0, Topic::Value, &wording::discrepancy(self.runtimes, discrepancy), None);
    }

    /// Tells the record that gave one side of a discrepancy, and returns a link to it.
    fn tell_source(&mut self, discrepancy: &Discrepancy, side: usize) -> Result<Option<Link>, Stop> {
        let Some(record) = source_of(self.runs[side], self.frame, discrepancy, side)? else { return Ok(None) };
        let text = wording::source(self.runs[side].legend(), self.runtimes[side], &record);
        // A step's link is followed in the user's own run, where the other run's record numbers mean nothing.
        let step_link = if side == 0 { Some(record.link()) } else { None };
        self.add(1, Topic::Value, &text, step_link);
        Ok(Some(record.link()))
    }

    fn tell_rule(&mut self, rule: Rule) -> Result<(), Stop> {
        self.add(0, Topic::Order, &wording::blamed_rule(rule), None);
        let profiles = self.runs.each_ref().map(|run| run.legend().rules);
        for rules in profiles.iter().flatten() {
            self.add(1, Topic::Order, &wording::ruling(rules, rule), None);
        }
        let here = decisions(self.runs[0], self.frame, rule)?;
        let there = decisions(self.runs[1], self.frame, rule)?;
        if let Some((one, other)) = here.into_iter().zip(there).find(|(one, other)| one.shown != other.shown) {
            let text = wording::first_showing(self.runtimes, &one.shown, &other.shown);
            self.add(1, Topic::Engine, &text, Some(one.link));
        }
        Ok(())
    }
}

/// The frame's last record that gave one side of a discrepancy.
fn source_of(
    run: &mut Timeline,
    frame: u32,
    discrepancy: &Discrepancy,
    side: usize,
) -> Result<Option<PastRecord>, Stop> {
    let mut printed = 0;
    let mut is_source = |record: &Record| match (discrepancy, &record.kind) {
        (Discrepancy::Log { index, .. }, Kind::Log { .. }) => {
            printed += 1;
            printed == index + 1
        }
        (Discrepancy::Ending(_), Kind::Error { .. }) => true,
        (Discrepancy::State(Difference { places: Some(places), .. }), _) => writes_to(record, &places[side]),
        (Discrepancy::State(state), Kind::Lifecycle { object, .. }) => state.aspect == Aspect::Existence(*object),
        _ => false,
    };
    let mut past = Past::new(run);
    let mut last = None;
    past.scan(Moment::end_of(frame), |record| {
        if is_source(record) {
            last = Some(record.seq);
        }
    })?;
    past.get_if_any(frame, last)
}

/// A record that cites a rule.
struct Decision {
    /// As the trace shows it. The reader is shown the first two that look different, whatever else differs in them.
    shown: String,
    link: Link,
}

fn decisions(run: &mut Timeline, frame: u32, rule: Rule) -> Result<Vec<Decision>, Stop> {
    let legend = run.legend().clone();
    let mut found = Vec::new();
    Past::new(run).scan(Moment::end_of(frame), |record| {
        if record.kind.rule() == Some(rule) && found.len() < MOST_DECISIONS {
            found.push(Decision { shown: legend.describe(record), link: link_to(frame, record) });
        }
    })?;
    Ok(found)
}
