//! Makes one discovery of what several tours found.

use std::sync::Arc;

use super::tour_check::TourCheck;
use crate::explain::{CheckedRun, DraftFinding, Finding, Leak, confirm_fixes, merge_preferring};
use crate::explore::search::Tour;
use crate::explore::{Allowance, Discovery, Progress, Reached};
use crate::playback::Timeline;

/// A recording goes on for so long after its finding, to show what came of it.
const FRAMES_AFTER: u32 = 30;

/// Each finding comes with the index of its tour.
pub struct Findings<'a> {
    progress: &'a Progress,
    drafts: Vec<(DraftFinding, usize)>,
    leaks: Vec<(Leak, usize)>,
    published: Vec<Discovery>,
}

impl<'a> Findings<'a> {
    pub fn new(progress: &'a Progress) -> Self {
        Self { progress, drafts: Vec::new(), leaks: Vec::new(), published: Vec::new() }
    }

    /// Takes what the tours have found since the last call. Of findings of one level, play is preferred to a jump,
    /// and then the shorter run.
    pub fn gather(&mut self, checks: &mut [TourCheck]) {
        for (index, check) in checks.iter_mut().enumerate() {
            self.drafts.extend(check.drafts.drain(..).map(|draft| (draft, index)));
            self.leaks.extend(check.leaks.drain(..).map(|leak| (leak, index)));
        }
        let preference =
            |draft: &DraftFinding, index: &usize| (reached_by(checks[*index].tour, draft.frame()), draft.frame());
        self.drafts = merge_preferring(std::mem::take(&mut self.drafts), preference);

        let mut leaks = std::mem::take(&mut self.leaks);
        leaks.sort_by_key(|(leak, index)| (leak.finding.level, checks[*index].tour.reached, leak.shown_by_frame));
        for (leak, index) in leaks {
            if !self.leaks.iter().any(|(known, _)| known.has_same_cause(&leak)) {
                self.leaks.push((leak, index));
            }
        }
        self.publish(checks);
    }

    /// Gives a note on those that were not tried.
    pub fn confirm_fixes(&mut self, checks: &mut [TourCheck], mut share: Allowance) -> Option<String> {
        if !self.drafts.iter().any(|(draft, _)| draft.has_untried_fix()) {
            return None;
        }
        let mut timelines: Vec<Timeline> = checks.iter_mut().map(TourCheck::take_timeline).collect();
        let runs =
            timelines.iter_mut().zip(&*checks).map(|(timeline, check)| CheckedRun { timeline, setup: &check.setup });
        let mut may_go_on = |work: u64| {
            share.spend(work);
            !share.is_spent()
        };
        confirm_fixes(&mut runs.collect::<Vec<_>>(), &mut self.drafts, &mut may_go_on)
            .unwrap_or_else(|_| Some("exploring ended before every fix had been tried".to_owned()))
    }

    /// Replaces what it published before, and leaves the other stages' discoveries as they are.
    pub fn publish(&mut self, checks: &[TourCheck]) -> Vec<Discovery> {
        let of_drafts = self.drafts.iter().map(|(draft, index)| {
            let tour = checks[*index].tour;
            discovery(draft.to_finding(), tour, reached_by(tour, draft.frame()), draft.frame())
        });
        let of_leaks = self.leaks.iter().map(|(leak, index)| {
            let tour = checks[*index].tour;
            discovery(leak.finding.clone(), tour, tour.reached, leak.shown_by_frame)
        });
        let mut discoveries: Vec<Discovery> = of_drafts.chain(of_leaks).collect();
        discoveries.sort_by_key(|discovery| discovery.finding.rank());
        if discoveries != self.published {
            self.progress.update(|status| {
                let all = Arc::make_mut(&mut status.discoveries);
                all.retain(|known| !self.published.contains(known));
                all.extend(discoveries.iter().cloned());
            });
            self.published.clone_from(&discoveries);
        }
        discoveries
    }
}

fn first_jump(tour: &Tour) -> Option<u32> {
    let (frame, _) = tour.playthrough.inputs.evals().next().filter(|_| tour.reached == Reached::Jump)?;
    Some(frame)
}

/// What a tour does before its jump, a player can do.
fn reached_by(tour: &Tour, frame: u32) -> Reached {
    if first_jump(tour).is_some_and(|jump| frame < jump) { Reached::Play } else { tour.reached }
}

fn discovery(finding: Finding, tour: &Tour, reached: Reached, shown_by_frame: u32) -> Discovery {
    let whole = &tour.playthrough;
    let before_jump = first_jump(tour).filter(|_| reached == Reached::Play).map_or(u32::MAX, |jump| jump - 1);
    let cut = shown_by_frame.saturating_add(FRAMES_AFTER).min(whole.last_frame).min(before_jump);
    // A stretch may read a few frames past the tour's end.
    let playthrough = whole.through(cut.max(shown_by_frame));
    Discovery { finding, reached, playthrough: Some(playthrough), steps: None, cause: Vec::new() }
}
