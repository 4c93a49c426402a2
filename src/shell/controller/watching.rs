//! Applies the actions of watches and logged lines.

use super::Controller;
use crate::debugger::DebugRequest;
use crate::debugger::watching::{PlottedExpression, WatchRequest};
use crate::shell::layout::Panel;
use crate::shell::state::DocumentState;
use crate::shell::watching::WatchAction;

impl Controller {
    pub(super) fn apply_watching(&mut self, action: WatchAction) {
        let DocumentState { watching, selection, .. } = &mut self.state.document;
        match action {
            WatchAction::Add(text) => {
                watching.add(text.trim());
                self.show_panel(Panel::Watches);
            }
            WatchAction::Replace { old, new } => watching.replace(&old, new.trim()),
            WatchAction::Remove(expression) => watching.remove(&expression),
            WatchAction::Plot(expression) => {
                watching.plot(PlottedExpression { expression, this: selection.instance });
                self.show_panel(Panel::Plot);
            }
            WatchAction::StopPlotting(expression) => watching.stop_plotting(&expression),
            WatchAction::LogLine(at) => {
                let Some(view) = &self.state.view else { return };
                watching.log_line(view.legend(), at);
                self.show_panel(Panel::LoggedLines);
            }
            WatchAction::ShowLog(index) => watching.shown_log = index,
            WatchAction::SetLogExpression(text) => {
                watching.change_shown_log(|line| text.trim().clone_into(&mut line.expression));
            }
            WatchAction::SetLogCondition(text) => {
                watching.change_shown_log(|line| text.trim().clone_into(&mut line.condition));
            }
            WatchAction::RemoveLog => watching.remove_shown_log(),
            WatchAction::GoToEntry { frame, run } => {
                self.pause_and_send(DebugRequest::Watch(WatchRequest::GoToEntry { frame, run }));
            }
        }
    }

    /// Tells the debugger what to follow, which the selection and an edit can change too.
    pub(super) fn send_watch_list(&mut self) {
        let DocumentState { watching, selection, .. } = &mut self.state.document;
        if let Some(list) = watching.take_changed_list(selection.instance) {
            self.worker.send(DebugRequest::Watch(WatchRequest::Follow(list)));
        }
    }
}
