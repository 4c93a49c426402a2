//! Digests of the state along a run: taking them now and then, and holding a replay to those of a recording.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::trace::{Ending, Machine, Outcome};

/// The gap between two digests grows by a frame for every so many frames played, so a long recording stays small.
const FRAMES_PER_GROWTH: u32 = 256;
/// The next digest waits until play has paid for the last: each frame for so many values,
const VALUES_PER_FRAME: u64 = 500;
/// and for one more with each so many units of its work.
const WORK_PER_VALUE: u64 = 4;

/// `Machine::visible_digest` at the end of some frames, by frame. A frame that ended the run has none.
pub type Digests = BTreeMap<u32, u32>;

#[derive(Clone, Debug, Default)]
pub struct DigestLog {
    taken: Digests,
    /// The values of the last digest that play has yet to pay for.
    unpaid_values: u64,
    recorded: Digests,
    /// The frames in one of which the run first differed from the recorded one.
    parting: Option<RangeInclusive<u32>>,
    is_parting_told: bool,
}

impl DigestLog {
    pub(super) fn held_to(recorded: Digests) -> Self {
        Self { recorded, ..Self::default() }
    }

    /// Call it once for each frame, in order, with the machine that has just run it.
    pub(in crate::playback) fn note(&mut self, frame: u32, outcome: &Outcome, machine: &dyn Machine) {
        if outcome.ending != Ending::Frame {
            if self.recorded.range(frame..).next().is_some() {
                self.part_by(frame);
            }
            return;
        }
        self.unpaid_values = self.unpaid_values.saturating_sub(VALUES_PER_FRAME + outcome.work / WORK_PER_VALUE);
        let last = self.taken.last_key_value();
        let is_due = self.unpaid_values == 0 && last.is_none_or(|(&last, _)| frame - last > frame / FRAMES_PER_GROWTH);
        let expected = self.recorded.get(&frame).copied().filter(|_| self.parting.is_none());
        if (is_due || expected.is_some())
            && let Some(digest) = machine.visible_digest()
        {
            self.taken.insert(frame, digest.hash);
            self.unpaid_values = digest.values;
            if expected.is_some_and(|expected| expected != digest.hash) {
                self.part_by(frame);
            }
        }
    }

    /// Forgets `frame` and all later ones, which are to run again.
    pub(in crate::playback) fn clear_from(&mut self, frame: u32) {
        self.taken.split_off(&frame);
        self.parting.take_if(|frames| *frames.end() >= frame);
    }

    pub fn taken(&self) -> &Digests {
        &self.taken
    }

    /// Those for a recording that stops at `last_frame`. `end` stands after that frame, if another can follow it.
    pub fn through(&self, last_frame: u32, end: Option<&dyn Machine>) -> Digests {
        let earlier = self.taken.range(..=last_frame).map(|(&frame, &hash)| (frame, hash));
        earlier.chain(end.and_then(Machine::visible_digest).map(|digest| (last_frame, digest.hash))).collect()
    }

    /// The frames in one of which the run first differed from the recorded one. They are given once.
    pub fn take_parting(&mut self) -> Option<RangeInclusive<u32>> {
        let was_told = std::mem::replace(&mut self.is_parting_told, true);
        self.parting.clone().filter(|_| !was_told)
    }

    fn part_by(&mut self, frame: u32) {
        if self.parting.is_none() {
            let first = self.recorded.range(..frame).next_back().map_or(0, |(&agreed, _)| agreed + 1);
            self.parting = Some(first..=frame);
            self.is_parting_told = false;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::playback::{Options, RunSetup, RunSource};

    fn played(create: &str, step: &str, last_frame: u32, log: DigestLog) -> DigestLog {
        let object = serde_json::json!({ "name": "o", "events": { "create": create, "step": step } });
        let scene = serde_json::json!({ "objects": [object], "instances": [{ "object": "o" }] });
        let origin = RunSource::Pasted(scene.to_string().into());
        let setup = RunSetup::open(origin, Options::default(), &mut |_, _| ()).unwrap();
        let mut player = setup.player().unwrap();
        player.digest_log = Some(log);
        player.run_to(last_frame, &mut |_| true);
        player.digest_log.unwrap()
    }

    fn digest_after(create: &str) -> u32 {
        played(create, "", 0, DigestLog::default()).taken[&0]
    }

    #[test]
    fn what_a_user_can_see_changes_the_digest() {
        for code in [
            "x = N;",
            "alarm[3] = N;",
            "hp = N;",
            "vN = 0;",
            "global.name = \"N\";",
            "bag = [{ items: [0, N] }];",
            "big = (int64(1) << 60) + int64(N);",
            "score = N;",
            "repeat (N) random(1);",
            "if (N == 2) instance_destroy();",
            "if (N == 2) instance_deactivate_object(id);",
        ] {
            assert_ne!(digest_after(&code.replace('N', "1")), digest_after(&code.replace('N', "2")), "{code}");
        }
    }

    #[test]
    fn how_the_state_came_about_does_not() {
        let plain = digest_after("a = 1; b = { c: 0 }; b.me = b;");
        let roundabout = "repeat (9) var waste = [{}]; b = {}; b.me = b; b.c = -0; a = int64(1); function f() {}";
        assert_eq!(digest_after(roundabout), plain);
    }

    #[test]
    fn a_long_run_and_a_large_state_get_few_digests() {
        let long = played("", "", 5000, DigestLog::default()).taken;
        assert!((0..FRAMES_PER_GROWTH).all(|frame| long.contains_key(&frame)) && long.len() < 1000, "{}", long.len());
        let large = played("cells = array_create(9950);", "", 50, DigestLog::default()).taken;
        assert_eq!(Vec::from_iter(large.into_keys()), [0, 20, 40]);
    }

    #[test]
    fn a_parting_lies_after_the_last_digest_that_agrees() {
        let create = "cells = array_create(9950); n = 0;";
        let recorded = played(create, "n++;", 50, DigestLog::default()).taken;
        let parting = |step| played(create, step, 50, DigestLog::held_to(recorded.clone())).take_parting();
        assert_eq!(parting("n += 1;"), None);
        assert_eq!(parting("if (++n == 25) cells[7] = 1;"), Some(21..=40));
        assert_eq!(parting("if (++n == 25) game_end();"), Some(21..=25));
    }
}
