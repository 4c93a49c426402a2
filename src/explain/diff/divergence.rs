//! Plays two runs side by side, up to the first frame that they end differently.

use crate::explain::compare::{Difference, FrameActivity, FrameEnd, Pairing, compare};
use crate::playback::{Rerun, Stop, Timeline};
use crate::trace::{Ending, Halt, Outcome, Record};

/// A frame that meets a limit after more work than this is not run again, since a limit must act quickly.
const MOST_WORK_REPEATED: u64 = 2_000_000;

/// The first frame that two runs end differently.
pub struct Divergence {
    pub frame: u32,
    /// The log's first, then the ending's, then the state's. It is never empty.
    pub discrepancies: Vec<Discrepancy>,
}

/// One way in which two runs differ at a frame's end. Each array holds the first run's side, then the second's.
pub enum Discrepancy {
    /// The frame's log differs at line `index`, from 0. A side of None printed fewer lines.
    Log {
        index: usize,
        lines: [Option<String>; 2],
    },
    Ending([RunStatus; 2]),
    State(Difference),
}

#[derive(Clone, PartialEq)]
pub enum RunStatus {
    Running,
    GameOver,
    Failed { message: String },
}

impl Discrepancy {
    /// Whether both are about the same thing, whatever its values.
    pub fn has_same_subject(&self, other: &Discrepancy) -> bool {
        match (self, other) {
            (Discrepancy::Log { .. }, Discrepancy::Log { .. }) => true,
            (Discrepancy::Ending(_), Discrepancy::Ending(_)) => true,
            (Discrepancy::State(one), Discrepancy::State(other)) => one.aspect == other.aspect,
            _ => false,
        }
    }

    /// Whether this one's `side` came out as the `other_side` of `other` did.
    pub fn has_same_result(&self, side: usize, other: &Discrepancy, other_side: usize) -> bool {
        match (self, other) {
            (Discrepancy::Log { lines: one, .. }, Discrepancy::Log { lines: other, .. }) => {
                one[side] == other[other_side]
            }
            (Discrepancy::Ending(one), Discrepancy::Ending(other)) => one[side] == other[other_side],
            (Discrepancy::State(one), Discrepancy::State(other)) => {
                one.results[side].agrees_with(&other.results[other_side])
            }
            _ => false,
        }
    }
}

pub enum Verdict {
    Part(Divergence),
    /// Through the last frame, or up to an end that they share.
    Agree,
    /// In all that was compared, but some state was too large or too deeply nested.
    AgreeInPart,
}

pub fn first_divergence(first: &mut Timeline, second: &mut Timeline, last_frame: u32) -> Result<Verdict, Stop> {
    let mut pairing = Pairing::default();
    let mut verdict = Verdict::Agree;
    for frame in 0..=last_frame {
        first.control().report(frame, last_frame.saturating_add(1));
        let (first_activity, first_status) = play(first, frame)?;
        let (second_activity, second_status) = play(second, frame)?;
        let has_ended = first_status != RunStatus::Running;

        let mut discrepancies = Vec::from_iter(log_discrepancy([first, second], frame));
        if first_status != second_status {
            discrepancies.push(Discrepancy::Ending([first_status, second_status]));
        }
        if let (Some(first_activity), Some(second_activity)) = (&first_activity, &second_activity) {
            let ends = [
                FrameEnd { machine: first.machine(), activity: first_activity },
                FrameEnd { machine: second.machine(), activity: second_activity },
            ];
            let compared = compare(ends, &mut pairing);
            discrepancies.extend(compared.differences.into_iter().map(Discrepancy::State));
            if !compared.is_complete {
                verdict = Verdict::AgreeInPart;
            }
        }

        if !discrepancies.is_empty() {
            verdict = Verdict::Part(Divergence { frame, discrepancies });
            break;
        }
        if has_ended {
            break;
        }
    }
    first.control().clear_progress();
    Ok(verdict)
}

/// Whether the run ended in `frame`, at a limit that it took long to reach.
pub fn runs_away(run: &Timeline, frame: u32) -> bool {
    run.end().is_some_and(|end| {
        let met_limit = end.outcome.errors.last().is_some_and(|error| error.kind.is_limit());
        end.frame == frame && met_limit && end.outcome.work > MOST_WORK_REPEATED
    })
}

/// The frame runs untraced first, and has no activity if it runs away.
fn play(run: &mut Timeline, frame: u32) -> Result<(Option<FrameActivity>, RunStatus), Stop> {
    run.before(frame)?;
    let start = run.snapshot();
    let untraced = run.play(frame, None, false)?;
    if runs_away(run, frame) {
        return Ok((None, status_after(&untraced)));
    }
    let mut activity = FrameActivity::default();
    let mut tracer = |record: Record| -> Result<(), Halt> {
        activity.note(&record);
        Ok(())
    };
    let rerun = Rerun { tracer: Some(&mut tracer), reorder: None, paint: false };
    let traced = run.rerun_on(start, frame, rerun, &mut |_| ())?.outcome;
    // Only the traced run can meet the limit on records.
    Ok((Some(activity), status_after(&traced)))
}

fn status_after(outcome: &Outcome) -> RunStatus {
    match (outcome.ending, outcome.errors.last()) {
        (Ending::Frame, _) => RunStatus::Running,
        (_, Some(error)) => RunStatus::Failed { message: error.message() },
        (_, None) => RunStatus::GameOver,
    }
}

fn log_discrepancy(runs: [&Timeline; 2], frame: u32) -> Option<Discrepancy> {
    let [one, other] = runs.map(|run| run.log().of_frame(frame).map(|line| &line.text).collect::<Vec<_>>());
    let index = (0..one.len().max(other.len())).find(|&index| one.get(index) != other.get(index))?;
    let lines = [one, other].map(|lines| lines.get(index).map(|text| text.to_string()));
    Some(Discrepancy::Log { index, lines })
}
