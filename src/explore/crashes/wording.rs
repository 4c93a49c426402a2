//! A crash as the finding that the user reads.

use super::advice::advice;
use super::gestures::{last_jump, skips};
use super::steps;
use super::study::Study;
use super::symptom::{Symptom, line_of};
use super::verdict::{Verdict, always_fails};
use crate::base::{Position, SourceId, clip};
use crate::explain::{Absence, Finding, Fix, Link, Moment, SavingRule, listed};
use crate::explore::{Discovery, Reached};
use crate::playback::RunSetup;
use crate::trace::Legend;

/// An error's text may hold a string of the game's, of any length.
const ERROR_WIDTH: usize = 400;
/// The calls that are searched for the circle that a recursion goes round.
const CIRCLE_CALLS: usize = 32;

/// `also_at` are the other lines that fail for the same cause.
pub fn discovery(setup: &RunSetup, legend: &Legend, study: &Study, also_at: &[Position]) -> Discovery {
    let verdict = Verdict::of(setup, legend, study);
    let run = &study.crash.playthrough;
    // An eval is in no file, and nor is an error of the engine's own.
    let line = line_of(&study.crash.error).filter(|at| (at.source.0 as usize) < legend.own_sources().len());
    let at = line.unwrap_or(Position { source: SourceId(0), line: 1 });
    let at_the_end = || Link { moment: Moment::end_of(run.last_frame), place: None, at: line, instance: study.actor() };
    let link = study.failure.as_ref().map(|failure| failure.link.clone()).or_else(|| study.stuck_loop.clone());

    let mut sentences = vec![what_happens(legend, study, &verdict)];
    if line.is_none() {
        sentences.push("The line named here is only a stand-in for the error's place.".to_owned());
    }
    sentences.extend(what_became_of_it(legend, study));
    if !also_at.is_empty() {
        sentences.push(format!("For the same reason it also stops at {}.", labels(legend, also_at)));
    }
    sentences.extend(reservation(study, &verdict));
    if verdict == Verdict::Met && is_unchecked_for_stubs(study) {
        sentences.push("Its cause was not traced, so it may yet rest on something that is not modelled.".to_owned());
    }
    if !study.followers.is_empty() {
        sentences.push(format!(
            "With this error skipped, it stops at {} too, which may only follow from it.",
            labels(legend, &study.followers)
        ));
    }
    let finding = Finding {
        kind: verdict.kind(),
        level: verdict.level(),
        link: link.unwrap_or_else(at_the_end),
        at,
        message: sentences.join(" "),
        fix: Fix { advice: advice(legend, study, &verdict), edits: Vec::new() },
        frames: 1,
        fatal: true,
        reorder: None,
    };
    Discovery {
        finding,
        reached: study.crash.reached,
        playthrough: Some(run.clone()),
        steps: Some(steps::describe(&study.gestures, run.last_frame, &study.observations)),
        cause: cause(legend, study),
    }
}

/// The lines that an endless recursion goes round, rising.
pub fn circle_of_calls(study: &Study) -> Vec<Position> {
    let mut lines: Vec<Position> = study.crash.error.stack.iter().take(CIRCLE_CALLS).map(|call| call.at).collect();
    lines.sort_unstable();
    let repeated = lines.chunk_by(|one, other| one == other).filter(|calls| calls.len() > 1);
    repeated.map(|calls| calls[0]).collect()
}

fn labels(legend: &Legend, lines: &[Position]) -> String {
    let own = lines.iter().filter(|at| (at.source.0 as usize) < legend.sources.len());
    listed(&own.map(|&at| legend.position_label(at)).collect::<Vec<_>>())
}

fn what_happens(legend: &Legend, study: &Study, verdict: &Verdict) -> String {
    let error = clip(&study.crash.error.message(), ERROR_WIDTH);
    let stuck = study.stuck_loop.as_ref().and_then(|round| round.at).filter(|at| !legend.is_eval(at.source));
    let in_loop = stuck.map(|at| format!(", in `{}` ({})", legend.line_text(at), legend.position_label(at)));
    let in_loop = in_loop.unwrap_or_default();
    match (verdict, study.symptom()) {
        (Verdict::Unconfirmed, Symptom::EndlessLoop { allowed }) => format!(
            "A frame was still running after {allowed} steps{in_loop}. It is not known yet whether it is slow or endless."
        ),
        (Verdict::NotModelled(lack), _) => {
            format!("tickscope stops here with \"{error}\". GameMaker may go on: {lack}.")
        }
        (_, Symptom::EndlessLoop { .. }) => format!("The game hangs in an endless loop{in_loop}: \"{error}\"."),
        (_, Symptom::EndlessRecursion) => {
            format!(
                "The game crashes in an endless recursion through {}: \"{error}\".",
                labels(legend, &circle_of_calls(study))
            )
        }
        (_, Symptom::Deliberate) => format!("The game stops itself on purpose, with \"{error}\"."),
        _ => format!("The game crashes with \"{error}\"."),
    }
}

/// The one fact of the cause that most often is all that the reader needs.
fn what_became_of_it(legend: &Legend, study: &Study) -> Option<String> {
    if let (Some(name), Some(found), None) = (study.symptom().unset_name(), &study.assignments, &study.order_bug) {
        return match (&found.own[..], &found.namesakes[..]) {
            ([], _) if found.may_be_indirect => None,
            ([], []) => Some(format!("No code sets `{name}`.")),
            ([], others) => {
                Some(format!("No code sets it: the `{name}` of {} is another variable.", labels(legend, others)))
            }
            (own, _) => Some(format!("`{name}` is set at {}, but had not been by then.", labels(legend, own))),
        };
    }
    match study.failure.as_ref()?.missing?.1 {
        Absence::Destroyed { at: Some(at), .. } if !legend.is_eval(at.source) => {
            Some(format!("It had been destroyed at {}.", legend.position_label(at)))
        }
        Absence::Deactivated { .. } => Some("It had been deactivated.".to_owned()),
        _ => None,
    }
}

/// Time ran out, or the frame was too long to trace. At first sight the tracing is still to come.
fn is_unchecked_for_stubs(study: &Study) -> bool {
    let is_first_sight = study.index.is_none();
    !is_first_sight && study.failure.is_none() && !study.crash.error.kind.is_limit() && !always_fails(study)
}

fn reservation(study: &Study, verdict: &Verdict) -> Option<String> {
    if let Some(SavingRule { rule, own: (_, own), lender: (lender, _), .. }) = &study.assumption {
        return Some(format!(
            "GameMaker may differ: this rests on the rule `{}` ({}), which is only assumed. With the answer of {} the line does not fail.",
            rule.id(),
            own.statement,
            lender.name()
        ));
    }
    if study.crash.reached != Reached::Jump {
        return None;
    }
    let skipped = skips(&study.gestures);
    let errors = if skipped.len() == 1 { "error" } else { "errors" };
    let skipping = (!skipped.is_empty()).then(|| format!("going on past the {errors} at {}", listed(&skipped)));
    let jumping = last_jump(&study.gestures).map(|(_, room)| format!("a jump to {room}"));
    let detours: Vec<String> = jumping.into_iter().chain(skipping).collect();
    let jump = if detours.is_empty() { "an eval".to_owned() } else { detours.join(" and ") };
    Some(match verdict {
        Verdict::Likely => format!("This came after {jump}, but seems to rest on nothing that was skipped."),
        Verdict::MayFollow => format!("This came after {jump}, and may only follow from that."),
        Verdict::MayBeTheJump(reason) => format!("This came after {jump}, and a player may never meet it: {reason}."),
        _ => format!("This came after {jump}."),
    })
}

fn cause(legend: &Legend, study: &Study) -> Vec<String> {
    if let Some(bug) = &study.order_bug {
        return vec![bug.message.clone()];
    }
    let mut sentences = study.failure.as_ref().map(|failure| failure.sentences.clone()).unwrap_or_default();
    if sentences.is_empty()
        && !study.crash.error.kind.is_limit()
        && let Some(caller) = study.crash.error.stack.get(1).filter(|call| !legend.is_eval(call.at.source))
    {
        sentences.push(format!(
            "It ran in a call from `{}` ({}).",
            legend.line_text(caller.at),
            legend.position_label(caller.at)
        ));
    }
    sentences
}
