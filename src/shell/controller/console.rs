//! Applies the actions of the console.

use super::Controller;
use crate::debugger::DebugRequest;
use crate::debugger::console::{ConsoleRequest, Subject};
use crate::shell::console::ConsoleAction;
use crate::shell::layout::Panel;

impl Controller {
    pub(super) fn apply_console(&mut self, action: ConsoleAction) {
        let document = &mut self.state.document;
        match action {
            ConsoleAction::Open => {
                document.console.focus_serial += 1;
                self.show_panel(Panel::Console);
            }
            ConsoleAction::Run(code) => {
                document.console.remember(&code);
                let subject = Subject::Running { selected: document.selection.instance };
                self.pause_and_send(DebugRequest::Console(ConsoleRequest::Run { code, subject }));
            }
            ConsoleAction::Assign { code, subject } => {
                self.pause_and_send(DebugRequest::Console(ConsoleRequest::Run { code, subject }));
            }
            ConsoleAction::JumpToRoom(room) => {
                self.pause_and_send(DebugRequest::Console(ConsoleRequest::JumpToRoom(room)));
            }
            ConsoleAction::SetSeed(seed) => self.pause_and_send(DebugRequest::Console(ConsoleRequest::SetSeed(seed))),
            ConsoleAction::FetchVocabulary => {
                document.console.vocabulary_build = self.state.view.as_ref().map(|view| view.document.build);
                self.worker.send(DebugRequest::Console(ConsoleRequest::Vocabulary));
            }
            ConsoleAction::Clear => document.console.clear(),
        }
    }

    /// Tells of code that has failed, and of a recorded write that an edit has left out.
    pub(super) fn follow_console(&mut self) {
        if std::mem::take(&mut self.state.document.console.has_unseen_error) && !self.state.is_in_view(Panel::Console) {
            self.show_panel(Panel::Console);
        }
        let report = self.state.view.as_ref().and_then(|view| view.now.machine.eval_report());
        if let Some(news) = report.and_then(|report| self.state.document.console.news_of(&report.missed)) {
            self.state.notice = Some(news);
        }
    }
}
