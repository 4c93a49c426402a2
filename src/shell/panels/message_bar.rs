//! Above the panels: what is wrong with the settings, and the stage's messages while the stage is out of view.

use egui_macroquad::egui::{self, Ui};

use super::messages;
use crate::base::Diagnostic;
use crate::shell::action::Action;
use crate::shell::layout::Panel;
use crate::shell::look::widgets::{self, banner, icon_button, words};
use crate::shell::look::{THEME, icon};
use crate::shell::settings::SettingsAction;
use crate::shell::stage::{StageInput, banners};
use crate::shell::state::WindowState;

/// Takes no room when there is nothing to say.
pub fn ui(ui: &mut Ui, state: &WindowState) -> Vec<Action> {
    let mut actions = Vec::new();
    ui.spacing_mut().item_spacing.y = 0.0;
    if let Some(problem) = &state.settings_problem {
        show_settings_problem(ui, problem, &mut actions);
    }
    if let Some(view) = state.view.as_deref().filter(|_| !state.is_in_view(Panel::Stage)) {
        banners::errors(ui, &StageInput::of(view, state), &mut actions);
    }
    actions
}

/// It floats, since the click that dismisses it must not move what is being clicked.
pub fn show_notice(ui: &Ui, state: &WindowState) {
    let Some(notice) = state.notice.as_ref().filter(|_| !state.is_in_view(Panel::Stage)) else { return };
    let foot = ui.max_rect().center_bottom() - egui::vec2(0.0, 10.0);
    let area = egui::Area::new(ui.id().with("notice")).pivot(egui::Align2::CENTER_BOTTOM).fixed_pos(foot);
    area.interactable(false).show(ui.ctx(), |ui| {
        widgets::floating().inner_margin(8).show(ui, |ui| {
            ui.add(egui::Label::new(widgets::prose(notice, THEME.text.strong).job).extend());
        });
    });
}

fn show_settings_problem(ui: &mut Ui, problem: &Diagnostic, actions: &mut Vec<Action>) {
    let buttons = |ui: &mut Ui| {
        if icon_button(ui, icon::X, "Dismiss, and leave the file as it is").clicked() {
            actions.push(Action::Settings(SettingsAction::DismissProblem));
        }
        if ui.button("Replace it").on_hover_text("A copy of the old file is kept beside it").clicked() {
            actions.push(Action::Settings(SettingsAction::ReplaceFile));
        }
    };
    banner(ui, THEME.signal.warning, buttons, |ui| {
        words("The settings file is left as it is, so nothing that you change here is remembered.", THEME.text.strong)
            .show(ui);
        messages::diagnostic(ui, problem);
    });
}
