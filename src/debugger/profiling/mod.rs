//! Where the work of a run goes.

mod measuring;
mod report;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use measuring::Profiler;
pub use report::{Breakdown, NOT_TIME, ProfileRow, WorkProfile};

use super::DebugReply;
use super::session::Session;
use crate::explain::Unanswered;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProfileRequest {
    Frame(u32),
    /// Every frame that has run.
    WholeRun,
}

pub struct ProfileReply {
    pub request: ProfileRequest,
    pub profile: Arc<WorkProfile>,
}

impl Session {
    pub fn begin_profiling(&mut self, request: ProfileRequest) -> Result<(), Unanswered> {
        let frames = match request {
            ProfileRequest::Frame(frame) => frame..=frame,
            ProfileRequest::WholeRun => 0..=self.last_frame(),
        };
        let limits = &self.document.setup.options.limits;
        let profile = self.profiler.measure(&mut self.timeline, frames, limits)?;
        self.replies.push(DebugReply::Profile(ProfileReply { request, profile: Arc::new(profile) }));
        Ok(())
    }
}
