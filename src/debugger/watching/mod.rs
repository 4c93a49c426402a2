//! Expressions followed through a run: their values now, their plots, and lines logged after they ran.

mod line_log;
mod plotting;
mod sweep;
mod values;

use std::sync::Arc;

pub use line_log::{KEPT_ENTRIES, LineLog, LogEntry, LoggedLine};
pub use plotting::{Curve, PlottedExpression};
pub use values::{WatchValue, WatchValues};

use super::DebugReply;
use super::session::Session;
use crate::base::{Diagnostic, clip};
use crate::explain::{Moment, Unanswered};
use crate::playback::{Stop, halt_at_line};
use crate::trace::{InstanceId, LineRun};
use line_log::LineCollector;
use plotting::PlotCollector;
use sweep::Sweep;

/// In characters, of a value or an error as it is kept.
const LONGEST_TEXT: usize = 200;

/// All that the user follows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WatchList {
    /// Evaluated for each view.
    pub expressions: Vec<Arc<str>>,
    /// `self` for those, where no code is running.
    pub selected: Option<InstanceId>,
    pub plotted: Vec<PlottedExpression>,
    pub logged: Vec<LoggedLine>,
}

pub enum WatchRequest {
    /// Takes the place of the last list. What is on both is not worked out again.
    Follow(WatchList),
    /// Goes to just before one run of a line.
    GoToEntry { frame: u32, run: LineRun },
}

pub enum WatchReply {
    Plotted(PlottedExpression, Curve),
    /// The next frames of a log, for `LineLog::append`.
    Logged(LoggedLine, LineLog),
    /// Where `GoToEntry` went.
    Reached(Moment, LineRun),
}

#[derive(Default)]
pub struct WatchWork {
    list: WatchList,
    last_shown: Option<(Moment, Arc<WatchValues>)>,
    plots: Vec<Sweep<PlotCollector>>,
    logs: Vec<Sweep<LineCollector>>,
}

impl WatchWork {
    /// Whether a plot or a log covers fewer than `frames`.
    pub fn is_behind(&self, frames: u32) -> bool {
        self.plots.iter().any(|plot| plot.is_behind(frames)) || self.logs.iter().any(|log| log.is_behind(frames))
    }

    /// For when the code or the past has changed.
    pub fn start_over(&mut self) {
        self.plots.clear();
        self.logs.clear();
        self.follow_list();
    }

    fn follow_list(&mut self) {
        sweep::keep_only(&mut self.plots, &self.list.plotted);
        sweep::keep_only(&mut self.logs, &self.list.logged);
    }
}

impl Session {
    pub fn begin_watching(&mut self, request: WatchRequest) -> Result<(), Unanswered> {
        match request {
            WatchRequest::Follow(list) => {
                self.watching.list = list;
                self.watching.follow_list();
            }
            WatchRequest::GoToEntry { frame, run } => self.go_to_entry(frame, run)?,
        }
        Ok(())
    }

    /// Takes one plot or log a little further.
    pub fn continue_watching(&mut self) -> Result<(), Stop> {
        let frames = self.timeline.frames();
        let WatchWork { plots, logs, .. } = &mut self.watching;
        if let Some(refusal) = self.document.refusal_to_evaluate() {
            self.replies.extend(logs.iter_mut().map(|log| log.refuse(&refusal)));
            self.replies.extend(plots.iter_mut().map(|plot| plot.refuse(&refusal)));
            Ok(())
        } else if let Some(log) = logs.iter_mut().find(|log| log.is_behind(frames)) {
            log.advance(&mut self.timeline, &mut self.replies)
        } else if let Some(plot) = plots.iter_mut().find(|plot| plot.is_behind(frames)) {
            plot.advance(&mut self.timeline, &mut self.replies)
        } else {
            Ok(())
        }
    }

    fn go_to_entry(&mut self, frame: u32, run: LineRun) -> Result<(), Stop> {
        let Some((seq, _)) = halt_at_line(&mut self.timeline, frame, run)? else {
            self.replies.push(DebugReply::Notice(format!("The line no longer runs there in frame {frame}")));
            return Ok(());
        };
        // An entry counts the line's runs in the real order.
        self.return_to_real_order();
        self.frame_before_edits = None;
        self.go(Moment::at(frame, seq))?;
        self.replies.push(DebugReply::Watch(WatchReply::Reached(self.moment, run)));
        Ok(())
    }
}

/// On one line, with its help.
fn failure_text(failure: &Diagnostic) -> String {
    match &failure.help {
        Some(help) => clip(&format!("{}; {help}", failure.message), LONGEST_TEXT),
        None => clip(&failure.message, LONGEST_TEXT),
    }
}
