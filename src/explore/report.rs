//! What exploring found.

use super::Playthrough;
use super::detour::{jump_target, skipped_line};
use crate::explain::{Coverage, Finding};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exploration {
    /// How many frames the search played.
    pub frames: u64,
    pub coverage: Coverage,
    /// The most harmful first.
    pub discoveries: Vec<Discovery>,
    /// What was left unchecked, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Discovery {
    pub finding: Finding,
    pub reached: Reached,
    /// The run that `finding.link` points into. None for what was found by reading the code.
    pub playthrough: Option<Playthrough>,
    /// That run in words: "press E, then touch obj_spike within 30 frames".
    pub steps: Option<String>,
    /// For a crash, the sentences in which `why` gives its cause.
    pub cause: Vec<String>,
}

impl Discovery {
    pub(super) fn by_reading(finding: Finding) -> Discovery {
        Discovery { finding, reached: Reached::Static, playthrough: None, steps: None, cause: Vec::new() }
    }

    pub fn is_after_a_jump(&self) -> bool {
        let mut evals = self.playthrough.iter().flat_map(|run| run.inputs.evals());
        evals.any(|(_, eval)| jump_target(&eval.code).is_some())
    }

    /// Whether its run goes on past another error, and makes no jump.
    pub fn is_only_past_an_error(&self) -> bool {
        let mut evals = self.playthrough.iter().flat_map(|run| run.inputs.evals());
        self.reached == Reached::Jump && evals.all(|(_, eval)| skipped_line(&eval.code).is_some())
    }
}

/// The most convincing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reached {
    /// By input alone.
    Play,
    /// After something that no player did: a room change, going on past an error, or an eval of the user's.
    Jump,
    /// By reading the code.
    Static,
}

impl Reached {
    pub fn name(self) -> &'static str {
        match self {
            Reached::Play => "play",
            Reached::Jump => "jump",
            Reached::Static => "static",
        }
    }
}
