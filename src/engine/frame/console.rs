//! What the console runs at the end of a frame.

use super::FrameRunner;
use crate::engine::{lifecycle, records};
use crate::gml::Result;
use crate::trace::{Ending, Phase};

impl FrameRunner<'_, '_> {
    /// A room change that the console asks for happens at once, so that the user sees it without another step.
    pub(super) fn finish_frame(&mut self) -> Result<Ending> {
        let mut ending = self.end_game_if_asked()?;
        while let Some(index) = self.vm.interjection_at_frame_end().filter(|_| ending == Ending::Frame) {
            let departure = self.vm.host.rooms.departure;
            self.phase_even_if_leaving(Phase::Input, |frame| {
                records::open_headings(frame.vm)?;
                frame.vm.run_interjection(index)
            })?;
            lifecycle::remove_destroyed(self.vm);
            if self.vm.host.rooms.departure != departure {
                self.change_room_if_asked()?;
                ending = self.end_game_if_asked()?;
            }
        }
        Ok(ending)
    }
}
