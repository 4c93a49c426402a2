//! Runs the checks on what the search reached.
//!
//! Tracing is too slow for every frame of every tour, so the work goes in stages, the most telling first: the frames
//! around new code, leaks, as much ordinary play as there is time for, and last the fixes of what was found.

mod findings;
mod sharing;
mod stretches;
#[cfg(test)]
mod tests;
mod tour_check;

use parking_lot::Mutex;

use super::search::Tour;
use super::watchdog::watched;
use super::{Allowance, Discovery, Progress};
use crate::engine::Game;
use crate::playback::RunSetup;
use findings::Findings;
use sharing::share_out;
use stretches::ORDINARY_ROUNDS;
use tour_check::{Bench, TourCheck};

/// For the machines and the keyframes of all the tours together.
const MOST_BYTES: usize = 256 << 20;
/// What each stage may spend of what is left when it starts.
const NEW_CODE_SHARE: f64 = 0.5;
const LEAK_SHARE: f64 = 0.55;
const ORDINARY_PLAY_SHARE: f64 = 0.6;
/// A trial of a fix cannot stop in the middle, so the last must begin well before the end.
const FIX_SHARE: f64 = 0.7;
/// Of the share for leaks. Playing on costs much, and tells nearly the same of all the tours that end in one room.
const ONE_TOUR_A_ROOM_SHARE: f64 = 0.7;
/// Each round hands what some tours did not need to those that needed more.
const NEW_CODE_ROUNDS: usize = 3;

#[derive(Debug, Default, PartialEq)]
pub struct Review {
    /// The most harmful first.
    pub discoveries: Vec<Discovery>,
    /// What was left unchecked.
    pub notes: Vec<String>,
}

/// `fresh` gives the compiled game before frame 0, for a seed.
pub fn review(
    setup: &RunSetup,
    fresh: &(dyn Fn(u32) -> Game + Sync),
    tours: &[Tour],
    allowance: &Allowance,
    progress: &Progress,
) -> Review {
    watched(allowance, progress, |control| {
        let bench = Bench {
            setup,
            fresh,
            control,
            progress,
            is_timed: allowance.frames_left().is_none(),
            bytes_for_each: MOST_BYTES / tours.len().max(1),
            idle_checkers: Mutex::default(),
        };
        let mut checks: Vec<TourCheck> = (0..tours.len()).map(|index| TourCheck::new(&bench, tours, index)).collect();
        let mut findings = Findings::new(progress);
        let mut left = allowance.clone();

        left.lend(NEW_CODE_SHARE, |share| check_new_code(&mut checks, share));
        findings.gather(&mut checks);

        left.lend(LEAK_SHARE, |share| find_leaks(&mut checks, share));
        findings.gather(&mut checks);

        left.lend(ORDINARY_PLAY_SHARE, |share| {
            // New code that the first stage did not get to still comes first.
            check_new_code(&mut checks, share);
            let stage = share.clone();
            for round in 0..ORDINARY_ROUNDS {
                let check =
                    |check: &mut TourCheck, share: &mut Allowance| check.check_ordinary_play(round, share, &stage);
                share_out(&mut checks, share, TourCheck::own_frames, check);
                findings.gather(&mut checks);
            }
        });

        let mut notes = tour_check::notes_on(&checks);
        notes.extend(findings.confirm_fixes(&mut checks, left.share(FIX_SHARE)));
        Review { discoveries: findings.publish(&checks), notes }
    })
}

fn check_new_code(checks: &mut [TourCheck], share: &mut Allowance) {
    let stage = share.clone();
    for _ in 0..NEW_CODE_ROUNDS {
        share_out(checks, share, TourCheck::new_code_left, |check, share| check.check_new_code(share, &stage));
    }
}

fn find_leaks(checks: &mut [TourCheck], share: &mut Allowance) {
    tour_check::mark_first_in_each_room(checks);
    share.lend(ONE_TOUR_A_ROOM_SHARE, |share| {
        share_out(checks, share, |check| check.is_first_in_its_room.into(), TourCheck::find_leaks);
    });
    share_out(checks, share, |check| check.awaits_leak_check().into(), TourCheck::find_leaks);
}
