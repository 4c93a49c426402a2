//! Stopping play at a breakpoint. A frame that may have run one's line is run again with hooks, to see what it passed.

use super::DebugReply;
use super::session::Session;
use crate::explain::{Breakpoint, BreakpointSearch, Direction, Moment, Unanswered};
use crate::playback::Stop;
use crate::trace::Seq;

impl Session {
    /// Goes back to the first breakpoint that the frame passed after `from`, or with `None` since its start, and up to
    /// the moment. Returns whether play must stop, which it also must for a breakpoint that cannot work.
    pub fn return_to_breakpoint(&mut self, breakpoints: &[Breakpoint], from: Option<Seq>) -> Result<bool, Stop> {
        let search = BreakpointSearch(breakpoints);
        let frame = self.moment.frame;
        if breakpoints.is_empty() || self.timeline.first_touching(frame, &search.query(&self.timeline)) > frame {
            return Ok(false);
        }
        let mut start = self.frame_start()?;
        match search.in_frame(&self.timeline, &mut *start, Moment { frame, seq: from }, Direction::Forwards) {
            Ok(Some(stop)) if self.moment.seq.is_none_or(|now| stop.moment.seq.is_some_and(|seq| seq <= now)) => {
                self.moment = stop.moment;
                self.replies.extend(stop.failure.map(DebugReply::Failed));
                Ok(true)
            }
            Ok(_) => Ok(false),
            Err(Unanswered::Refused(refusal)) => {
                self.replies.push(DebugReply::Failed(refusal));
                Ok(true)
            }
            Err(Unanswered::Stopped(stop)) => Err(stop),
        }
    }
}
