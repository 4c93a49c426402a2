//! The sentences of a comparison of two runtimes.

use super::blame::{Blame, BorrowingEffect};
use super::divergence::{Discrepancy, RunStatus};
use crate::base::clip;
use crate::explain::past::PastRecord;
use crate::explain::phrase::Phrases;
use crate::profile::{Profile, Rule, Runtime};
use crate::trace::Legend;

/// The most characters quoted of a log line or an error, so that both runs' sides fit in one sentence.
pub const QUOTE_WIDTH: usize = 200;

pub fn agreement(runtimes: [Runtime; 2], last_frame: u32) -> String {
    let [here, there] = runtimes.map(Runtime::name);
    format!(
        "{here} and {there} agree through frame {last_frame}: the same log, instances and variables after every frame."
    )
}

pub fn partial_agreement(runtimes: [Runtime; 2], last_frame: u32) -> String {
    let [here, there] = runtimes.map(Runtime::name);
    format!(
        "{here} and {there} agree through frame {last_frame} in all that was compared. \
        Some state was too large or too deeply nested to compare in full."
    )
}

pub fn both_run_away(runtimes: [Runtime; 2], frame: u32) -> String {
    let [here, there] = runtimes.map(Runtime::name);
    format!(
        "{here} and {there} both stop at the same limit in frame {frame}, and agree until then. \
         That frame's instances and variables are not compared."
    )
}

pub const NO_RULE_TRIED: &str =
    "No rule was tried, since a frame that meets a limit is slow to repeat. With --max-steps 1000000, they are.";

pub fn parting(runtimes: [Runtime; 2], frame: u32) -> String {
    let [here, there] = runtimes.map(Runtime::name);
    format!("{here} and {there} first part in frame {frame}.")
}

pub fn discrepancy(runtimes: [Runtime; 2], discrepancy: &Discrepancy) -> String {
    let [here, there] = runtimes.map(Runtime::name);
    let (opening, [one, other]) = match discrepancy {
        Discrepancy::Log { lines, .. } => ("The log has", lines.each_ref().map(|line| log_line(line.as_deref()))),
        Discrepancy::Ending(statuses) => ("The frame ends with", statuses.each_ref().map(run_status)),
        Discrepancy::State(state) => ("The frame ends with", state.results.each_ref().map(ToString::to_string)),
    };
    format!("{opening} {one} on {here}, and {other} on {there}.")
}

fn log_line(line: Option<&str>) -> String {
    match line {
        Some(text) => format!("\"{}\"", clip(text, QUOTE_WIDTH)),
        None => "no more lines".to_owned(),
    }
}

fn run_status(status: &RunStatus) -> String {
    match status {
        RunStatus::Running => "the game still running".to_owned(),
        RunStatus::GameOver => "the game over".to_owned(),
        RunStatus::Failed { message } => format!("the error \"{}\"", clip(message, QUOTE_WIDTH)),
    }
}

/// Where one runtime's side of a discrepancy comes from.
pub fn source(legend: &Legend, runtime: Runtime, record: &PastRecord) -> String {
    let runtime = runtime.name();
    let Some(at) = record.at else {
        return format!("On {runtime}, it comes from the engine: {}.", legend.describe(record));
    };
    let runner = record.handler().and_then(|handler| handler.context.this);
    let run_by = runner.map(|id| format!(", run by {}", legend.instance_label(id))).unwrap_or_default();
    format!("On {runtime}, it comes from {}{run_by}.", legend.quote(at))
}

pub fn blamed_rule(rule: Rule) -> String {
    // A topic is written as a heading, and here it stands inside a sentence.
    let mut topic = rule.topic().to_owned();
    if let Some(initial) = topic.get_mut(..1) {
        initial.make_ascii_lowercase();
    }
    format!("The rule that did it is {} ({topic}).", rule.id())
}

pub fn ruling(rules: &Profile, rule: Rule) -> String {
    let ruling = rules.ruling(rule);
    let source = ruling.source.map(|source| format!(" ({source})")).unwrap_or_default();
    format!("On {}: {}. Evidence: {}{source}.", rules.runtime.name(), ruling.statement, ruling.grounds())
}

pub fn first_showing(runtimes: [Runtime; 2], one: &str, other: &str) -> String {
    let [here, there] = runtimes.map(Runtime::name);
    format!("It first shows as \"{one}\" on {here}, and \"{other}\" on {there}.")
}

pub fn proof(blame: &Blame) -> String {
    let borrower = blame.borrower.name();
    let lender = blame.lender.name();
    let rules = if blame.rules.len() == 1 { "this one rule" } else { "any one of these rules" };
    let effect = match blame.effect {
        BorrowingEffect::GivesLendersResult => format!("gives {lender}'s result"),
        BorrowingEffect::ChangesResult => "changes this result".to_owned(),
    };
    format!("A re-run of {borrower} with {rules} taken from {lender} {effect}.")
}

pub const NO_RULE_BLAMED: &str =
    "No one rule was found behind it: each was exchanged in turn, and none was seen to change it.";
