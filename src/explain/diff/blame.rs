//! Finds the ordering rules behind a discrepancy by experiment: one runtime is run again with a single rule borrowed
//! from the other, and compared with its own plain run.

use super::divergence::{Discrepancy, Verdict, first_divergence};
use crate::explain::Unanswered;
use crate::explain::past::with_same_inputs;
use crate::playback::{RunSetup, Timeline};
use crate::profile::{Rule, Runtime};

pub struct Blame {
    /// Each of them has the effect alone. It is never empty.
    pub rules: Vec<Rule>,
    pub effect: BorrowingEffect,
    pub borrower: Runtime,
    pub lender: Runtime,
}

/// What borrowing one rule does to the discrepancy.
#[derive(Clone, Copy)]
pub enum BorrowingEffect {
    /// The borrower then gives the lender's result, so that rule is the whole cause.
    GivesLendersResult,
    /// The borrower then gives a third result, so that rule is part of the cause.
    ChangesResult,
}

/// None if no single rule has any effect on `discrepancy`, which the two `runs` show in `frame`.
pub fn blame(
    runs: [&mut Timeline; 2],
    setup: &RunSetup,
    runtimes: [Runtime; 2],
    frame: u32,
    discrepancy: &Discrepancy,
) -> Result<Option<Blame>, Unanswered> {
    let [Some(here), Some(there)] = runs.each_ref().map(|run| run.legend().rules) else { return Ok(None) };
    let differing: Vec<Rule> = here.differences(&there).collect();
    // Both ways round are tried. Where several rules must act together, none alone makes the result on one runtime,
    // but each alone unmakes it on the other.
    for (borrower_side, run) in runs.into_iter().enumerate() {
        let lender_side = 1 - borrower_side;
        let borrower = runtimes[borrower_side];
        let lender = runtimes[lender_side];
        let mut whole_causes = Vec::new();
        let mut partial_causes = Vec::new();
        for &rule in &differing {
            let hybrid_setup = setup.with_runtime(borrower).borrowing(rule, lender);
            let mut hybrid = with_same_inputs(run, &hybrid_setup)?;
            let Verdict::Part(divergence) = first_divergence(run, &mut hybrid, frame)? else { continue };
            let Some(change) = divergence.discrepancies.iter().find(|found| found.has_same_subject(discrepancy)) else {
                continue;
            };
            let is_reproduced = change.has_same_result(0, discrepancy, borrower_side)
                && change.has_same_result(1, discrepancy, lender_side);
            if is_reproduced {
                whole_causes.push(rule);
            } else {
                partial_causes.push(rule);
            }
        }
        if !whole_causes.is_empty() {
            return Ok(Some(Blame {
                rules: whole_causes,
                effect: BorrowingEffect::GivesLendersResult,
                borrower,
                lender,
            }));
        }
        if !partial_causes.is_empty() {
            return Ok(Some(Blame { rules: partial_causes, effect: BorrowingEffect::ChangesResult, borrower, lender }));
        }
    }
    Ok(None)
}
