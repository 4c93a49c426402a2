//! One way through a game.

use std::path::Path;

use crate::base::Diagnostic;
use crate::playback::{DigestLog, Digests, Inputs, LoadedMachine, Player, RunSetup};

/// A run is played again for its digests only this far, since nobody asked to wait for them.
const MOST_WORK_DIGESTED: u64 = 20_000_000;

/// All that a recording holds besides the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Playthrough {
    pub seed: u32,
    /// From frame 0, jumps included.
    pub inputs: Inputs,
    pub last_frame: u32,
}

impl Playthrough {
    /// The game that was explored, set to play this run and no other input.
    pub fn setup(&self, explored: &RunSetup) -> RunSetup {
        explored.replaying(self.seed, self.inputs.clone(), self.last_frame)
    }

    /// The same run, cut short.
    pub fn through(&self, last_frame: u32) -> Playthrough {
        let mut inputs = self.inputs.clone();
        inputs.clear_from(last_frame.saturating_add(1));
        Playthrough { seed: self.seed, inputs, last_frame }
    }

    pub fn has_evals(&self) -> bool {
        self.inputs.evals().any(|(frame, _)| frame <= self.last_frame)
    }

    /// Plays the run on a copy of `start`, which stands before frame 0, while `has_time`. The last frame is left out,
    /// as it may be an endless loop.
    pub fn digests(&self, start: &LoadedMachine, has_time: impl Fn() -> bool) -> Digests {
        let LoadedMachine::Game(game) = start else { return Digests::new() };
        let mut player = Player::new(LoadedMachine::Game(Box::new(game.with_seed(self.seed))), self.inputs.clone());
        player.digest_log = Some(DigestLog::default());
        while player.is_running()
            && player.frames_run() < self.last_frame
            && player.work() < MOST_WORK_DIGESTED
            && has_time()
        {
            player.step(None, &mut |_| true);
        }
        player.digests()
    }

    pub fn save(&self, explored: &RunSetup, path: &Path, digests: Digests) -> Result<(), Diagnostic> {
        self.setup(explored).save_recording(path, &self.inputs, self.last_frame, digests)
    }
}
