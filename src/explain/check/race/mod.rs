//! `order-dependent`: running a pass's instances in another order changes how the frame ends.
//!
//! ```gml
//! if (global.purse >= 5) { global.purse -= 5; has = true; } // With 5 in the purse, only the first buyer gets one.
//! ```
//!
//! A *pass* is one sweep over instances, such as every Step, and a *turn* is one instance's part of it. Sharing a
//! variable is usually harmless, so nothing is reported on the records' evidence alone. Only a re-run can say:
//!
//! 1. `conflicts` reads the real frame, and notes which turns touch the same things;
//! 2. `orders` picks other orders from that, the likeliest first;
//! 3. `experiment` runs them, and narrows a different ending down to two instances changing places;
//! 4. `study` weighs the harm: `stakes` reads the two turns, and `aftermath` runs both orders on;
//! 5. `witness` finds the line at which the two meet, and `wording` tells it.
//!
//! This file drives those steps, within a budget.

mod aftermath;
mod conflicts;
mod experiment;
mod orders;
mod stakes;
mod study;
mod turn_log;
mod witness;
mod wording;

use rustc_hash::FxHashMap;

use super::draft::Harm;
use super::{CheckContext, FindingKind};
use crate::base::Position;
use crate::explain::compare::{Aspect, Difference};
use crate::explain::past::slot_name;
use crate::explain::{Link, Moment};
use crate::playback::{Stop, Timeline};
use crate::trace::{InstanceId, Record};
use conflicts::ConflictFinder;
use experiment::Experiment;
pub use experiment::RealFrame;
pub use orders::Effort;
use orders::{LIKELY_ORDERS, Plan, Planner};
use study::Study;

// The budget is counted in records and not in time, so that a check gives the same findings on any machine.

/// What may be spent before any is earned. A small scene seldom runs out.
const STARTING_BUDGET: i64 = 12_000_000;
/// Long shots stop at this much, to leave some for the likely orders of later frames.
const LONG_SHOT_BUDGET: i64 = STARTING_BUDGET / 2;
/// Each frame earns the cost of this many re-runs of it, so a big game slows down by a fixed factor.
const RERUNS_EARNED_PER_FRAME: i64 = 2;
/// A re-run costs its frame's records, and these for copying and hashing the state: a fixed part,
const COST_OF_A_RERUN: i64 = 1000;
/// a part for each instance,
const COST_OF_AN_INSTANCE: i64 = 40;
/// and one record for this many bytes.
const BYTES_PER_RECORD: usize = 100;

/// The later sightings at which a harmless race is judged again.
const JUDGED_AGAIN_AT: [u32; 2] = [4, 32];

/// What was made of an aspect that differed.
#[derive(Clone, Copy)]
enum Verdict {
    /// It is the finding at this line.
    Race { at: Position, harm: Harm },
    /// No line is to blame, as after `shade = id mod 2;`, where only the ids of new instances differ.
    Dismissed,
}

#[derive(Default)]
pub struct Races {
    conflicts: ConflictFinder,
    planner: Planner,
    /// The cost of the re-runs so far, less what the frames have earned.
    net_spent: i64,
    /// Narrowing a difference down takes many re-runs, so it is done once for each aspect.
    verdicts: FxHashMap<Aspect, Verdict>,
    /// How often each has differed since its first verdict.
    sightings: FxHashMap<Aspect, u32>,
    /// How many passes with conflicts had orders left untried.
    passes_sampled: usize,
}

impl Races {
    #[inline]
    pub fn record(&mut self, record: &Record, review: &CheckContext) {
        self.conflicts.record(record, review);
    }

    pub fn begin_frame(&mut self) {
        self.conflicts.passes.clear();
    }

    pub fn sampling_note(&self) -> Option<String> {
        let count = self.passes_sampled;
        (count > 0).then(|| {
            format!(
                "other orders were sampled, to save time: {count} passes that were like earlier ones got fewer re-runs"
            )
        })
    }

    /// Gives the work done, in untraced runs.
    pub fn try_other_orders(
        &mut self,
        timeline: &mut Timeline,
        review: &mut CheckContext,
        effort: Effort,
        real: &mut RealFrame,
    ) -> Result<u64, Stop> {
        let mut passes = std::mem::take(&mut self.conflicts.passes);
        passes.retain(|pass| pass.order.len() > 1 && pass.had_turns);
        if passes.is_empty() {
            return Ok(0);
        }
        // A sparing plan has only orders that are guaranteed, so it needs no accounts.
        let rerun_cost = if effort == Effort::Thorough { cost_of_rerun(real) } else { 0 };
        self.net_spent -= rerun_cost * RERUNS_EARNED_PER_FRAME;
        // The passes take turns at going first, or an early one would always use up what the frame has earned.
        let first = review.frame as usize % passes.len();
        passes.rotate_left(first);

        let mut reruns = 0;
        for pass in &mut passes {
            if review.failure.is_some() {
                // Those whose turn never came left no records, yet they may be what the failing line lacked.
                pass.contested.extend(pass.order.iter());
            }
            let plan = self.planner.plan(pass, effort);
            let mut experiment = Experiment::new(timeline, review.frame, pass, real);
            self.carry_out(&plan, &mut experiment, rerun_cost, review)?;
            self.net_spent += experiment.reruns * rerun_cost;
            reruns += experiment.reruns.unsigned_abs();
        }
        Ok(reruns)
    }

    fn carry_out(
        &mut self,
        plan: &Plan,
        experiment: &mut Experiment,
        rerun_cost: i64,
        review: &mut CheckContext,
    ) -> Result<(), Stop> {
        let has_conflicts = !experiment.pass.contested.is_empty();
        for (tried, order) in plan.orders.iter().enumerate() {
            let budget = if has_conflicts && tried < LIKELY_ORDERS { STARTING_BUDGET } else { LONG_SHOT_BUDGET };
            let is_over_budget = self.net_spent + experiment.reruns * rerun_cost > budget;
            if is_over_budget && tried >= plan.guaranteed {
                if has_conflicts {
                    self.passes_sampled += 1;
                }
                break;
            }
            self.try_order(experiment, order, review)?;
        }
        Ok(())
    }

    fn try_order(
        &mut self,
        experiment: &mut Experiment,
        order: &[InstanceId],
        review: &mut CheckContext,
    ) -> Result<(), Stop> {
        // One swap mostly explains every difference, so it is looked for once.
        let mut studies: Vec<Study> = Vec::new();
        for difference in experiment.new_differences(order)? {
            if !self.needs_judging(&difference.aspect, review) {
                continue;
            }
            let known = studies.iter().find_map(|study| Some((study, study.difference_like(&difference)?)));
            let verdict = if let Some((study, own_difference)) = known {
                judge(experiment, study, own_difference, review)
            } else if let Some(swap) = experiment.narrow(order, &difference.aspect)? {
                let study = Study::of(experiment, swap)?;
                let verdict = judge(experiment, &study, &study.swap.difference, review);
                studies.push(study);
                verdict
            } else {
                continue;
            };
            self.verdicts.insert(difference.aspect, verdict);
        }
        Ok(())
    }

    /// Counts a known race again. One that did no harm is judged anew now and then, since the next time it may.
    fn needs_judging(&mut self, aspect: &Aspect, review: &mut CheckContext) -> bool {
        // The error that stops the run need not be the one that another order gave earlier.
        if *aspect == Aspect::Error && review.failure.is_some() {
            return true;
        }
        let Some(verdict) = self.verdicts.get(aspect) else { return true };
        let &Verdict::Race { at, harm } = verdict else { return false };
        review.count_again(FindingKind::OrderDependent, at, review.frame);
        let sightings = self.sightings.entry(aspect.clone()).or_default();
        *sightings += 1;
        harm != Harm::Likely && JUDGED_AGAIN_AT.contains(sightings) && !is_built_in(aspect, review)
    }
}

/// Such as `x` or `image_index`, which are never a lasting result.
fn is_built_in(aspect: &Aspect, review: &CheckContext) -> bool {
    let Aspect::Variable { object: Some(_), slot } = aspect else { return false };
    slot_name(slot).is_some_and(|name| review.code.assignments_to(name).all(|assignment| assignment.is_built_in))
}

fn cost_of_rerun(real: &RealFrame) -> i64 {
    let instances = real.end.view().instances.len() as i64;
    let state_size = (real.end.total_bytes() / BYTES_PER_RECORD) as i64;
    i64::from(real.record_count) + COST_OF_A_RERUN + COST_OF_AN_INSTANCE * instances + state_size
}

/// Reports the race behind one of a swap's differences, if a line can be found for it.
fn judge(experiment: &Experiment, study: &Study, difference: &Difference, review: &mut CheckContext) -> Verdict {
    let Some(witness) = witness::find(&study.logs, difference) else { return Verdict::Dismissed };
    let pass = experiment.pass;
    let link = Link {
        // The witness is a record of a re-run, whose numbers the real trace does not share from the pass on.
        moment: Moment::at(experiment.frame, pass.seq),
        place: difference.places.as_ref().map(|[real, _]| real.clone()),
        at: witness.entry.record.at,
        instance: witness.entry.turn.this,
    };
    // The error must be the real run's. One that only the other order has is a finding, but has stopped nothing.
    let is_fatal = difference.aspect == Aspect::Error && review.failure.is_some();
    let harm = study.harm_of(&difference.aspect);
    let word = |review: &CheckContext| wording::word(review, pass, study, difference, &witness);
    let Some(draft) = review.report_as(FindingKind::OrderDependent, harm, link, word) else {
        return Verdict::Dismissed;
    };
    if is_fatal {
        draft.mark_fatal();
    }
    draft.root_cause = draft.root_cause.or(study.root_cause());
    draft.finding.reorder.get_or_insert_with(|| experiment.reorder(&study.swap.orders[1]));
    Verdict::Race { at: draft.finding.at, harm }
}
