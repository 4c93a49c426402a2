//! The runs that hold input of the user's own, which nothing else could bring back.

use std::path::Path;
use std::sync::Arc;

use super::session::Session;
use crate::base::Diagnostic;
use crate::explore::Playthrough;
use crate::playback::{Digests, Inputs, RunSetup, RunSource, Timeline};

/// A lesson's steps ask for a few key presses, each of which is two changes. More than this is the user's own play.
const MOST_CHANGES_OF_A_LESSON: usize = 24;

#[derive(Clone, Debug)]
pub struct PlayedRun {
    pub playthrough: Playthrough,
    pub(super) digests: Digests,
}

impl PlayedRun {
    pub fn save(&self, own_setup: &RunSetup, path: &Path) -> Result<(), Diagnostic> {
        self.playthrough.save(own_setup, path, self.digests.clone())
    }
}

/// An edit gives it other digests, and it is still the run that the user played.
impl PartialEq for PlayedRun {
    fn eq(&self, other: &Self) -> bool {
        self.playthrough == other.playthrough
    }
}

impl Session {
    /// The one on show first, if it is among them, and then those that are set aside.
    pub fn unsaved_runs(&self) -> Vec<Arc<PlayedRun>> {
        let setup = &self.document.setup;
        let shown = played_run(&self.timeline, &setup.window_inputs(), setup.options.seed);
        let parked = self.parked.iter().rev().filter_map(|parked| parked.played_run(&self.document));
        let is_lesson = matches!(setup.origin, RunSource::Lesson(_));
        let is_own = |run: &PlayedRun| !is_lesson || run.playthrough.inputs.changes().len() > MOST_CHANGES_OF_A_LESSON;
        let is_unsaved = |run: &PlayedRun| !self.saved_inputs.contains(&run.playthrough.inputs);
        shown.into_iter().chain(parked).filter(is_own).filter(is_unsaved).map(Arc::new).collect()
    }

    /// `inputs` count as saved if a recording through `last_frame` has all of them.
    pub fn note_saved(&mut self, inputs: Inputs, last_frame: u32) {
        // The last change may be the release of a key, in the frame after.
        let is_release = |frame: u32| {
            let input = inputs.at(frame);
            frame == last_frame.saturating_add(1) && input.held.is_empty() && input.evals.is_empty()
        };
        let is_whole = last_frame >= self.last_frame()
            || inputs.changes().last().is_none_or(|&last| last <= last_frame || is_release(last));
        if is_whole {
            self.saved_inputs.push(inputs);
        }
    }
}

/// None if it has only the input that its file or the command line brought.
pub fn played_run(timeline: &Timeline, scripted: &Inputs, seed: Option<u32>) -> Option<PlayedRun> {
    let playthrough = (timeline.inputs() != scripted).then(|| Playthrough {
        seed: seed.unwrap_or(0),
        inputs: timeline.inputs().clone(),
        last_frame: timeline.frames().saturating_sub(1),
    })?;
    let digests = timeline.digest_log.as_ref().map(|log| log.taken().clone()).unwrap_or_default();
    Some(PlayedRun { playthrough, digests })
}
