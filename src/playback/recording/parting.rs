//! A replay that has parted from the recorded run: where, and what may have caused it.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Checksums, DigestLog, Digests, changed_names};
use crate::base::Limits;
use crate::playback::{Inputs, RunSetup};
use crate::profile::Runtime;

/// What a recording's file tells of the run that made it.
#[derive(Clone, Debug)]
pub struct RecordedRun {
    pub(super) digests: Digests,
    pub(super) checksums: Checksums,
    pub(super) seed: u32,
    pub(super) room: Option<String>,
    pub(super) runtime: Option<Runtime>,
    pub(super) limits: Limits,
}

pub struct Parting {
    frames: RangeInclusive<u32>,
    cause: PartingCause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PartingCause {
    Code,
    Settings,
    Unknown,
}

impl RunSetup {
    /// Whether it is a recording that a replay can be held to.
    pub fn has_digests(&self) -> bool {
        self.recorded_run().is_some_and(|run| !run.digests.is_empty())
    }

    /// For a run from frame 0. It holds that run to the recording, if there is one.
    pub fn digest_log(&self) -> DigestLog {
        DigestLog::held_to(self.recorded_run().map(|run| run.digests.clone()).unwrap_or_default())
    }

    /// What to say of a run of `inputs` that parted within `frames`. None if it had other input by then, since that
    /// is no replay.
    pub fn parting(&self, frames: RangeInclusive<u32>, inputs: &Inputs) -> Option<Parting> {
        let run = self.recorded_run()?;
        let so_far = |inputs: &Inputs| {
            let mut inputs = inputs.clone();
            inputs.clear_from(frames.end().saturating_add(1));
            inputs
        };
        if so_far(inputs) != so_far(&self.recorded.as_ref()?.inputs) {
            return None;
        }
        let has_same_settings = self.options.seed == Some(run.seed)
            && self.options.room == run.room
            && self.options.runtime == run.runtime
            && self.options.limits == run.limits;
        let cause = if !has_same_settings {
            PartingCause::Settings
        } else if changed_names(&run.checksums, &self.checksums()).is_empty() {
            PartingCause::Unknown
        } else {
            PartingCause::Code
        };
        Some(Parting { frames, cause })
    }

    fn recorded_run(&self) -> Option<&RecordedRun> {
        self.recorded.as_ref()?.run.as_ref()
    }
}

impl Parting {
    /// How a message about it begins. One that the user has caused is no fault.
    pub fn label(&self) -> &'static str {
        if self.cause == PartingCause::Unknown { "warning" } else { "note" }
    }

    /// With a capital, to stand without a label.
    pub fn sentence(&self) -> String {
        let mut text = self.to_string();
        text[..1].make_ascii_uppercase();
        text
    }
}

impl fmt::Display for Parting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let first = self.frames.start();
        let last = self.frames.end();
        let when =
            if first == last { format!("in frame {last}") } else { format!("between frames {first} and {last}") };
        let parts = format!("this replay parts from the recorded run {when}");
        match self.cause {
            PartingCause::Code => write!(f, "with the changed code, {parts}"),
            PartingCause::Settings => write!(f, "with the changed settings, {parts}"),
            PartingCause::Unknown => write!(
                f,
                "{parts}, with the same code, settings and input: an asset may have changed, or tickscope itself"
            ),
        }
    }
}
