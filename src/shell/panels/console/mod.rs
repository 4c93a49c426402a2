//! The Console panel: what was run and what came of it, over a prompt.

mod prompt;
mod transcript;

use egui_macroquad::egui::Ui;
use prompt::Prompt;
use transcript::Transcript;

use crate::debugger::MomentView;
use crate::debugger::console::Subject;
use crate::shell::action::Action;
use crate::shell::console::ConsoleState;
use crate::shell::look::{THEME, widgets};
use crate::shell::state::WindowState;
use crate::trace::ConsoleScope;

const PROMPT_HEIGHT: f32 = 32.0;

pub struct ConsoleInput<'a> {
    pub view: &'a MomentView,
    pub console: &'a ConsoleState,
    pub scope: ConsoleScope,
}

impl<'a> ConsoleInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        let scope = view.console_scope(Subject::Running { selected: state.document.selection.instance });
        Self { view, console: &state.document.console, scope }
    }
}

#[derive(Default)]
pub struct ConsolePanel {
    transcript: Transcript,
    prompt: Prompt,
}

impl ConsolePanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &ConsoleInput) -> Vec<Action> {
        let whole = ui.available_rect_before_wrap();
        let (above, below) = whole.split_top_bottom_at_y(whole.bottom() - PROMPT_HEIGHT);
        let mut actions = self.transcript.ui(&mut widgets::region(ui, above, "transcript"), input);
        ui.painter().hline(below.x_range(), below.top() + 0.5, THEME.hairline());
        actions.extend(self.prompt.ui(&mut widgets::region(ui, below, "prompt"), input));
        actions
    }
}
