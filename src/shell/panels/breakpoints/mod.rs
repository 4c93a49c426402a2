//! The Breakpoints panel, and what the code's gutter shares with it.

pub mod mark;
pub mod menu;

use egui_macroquad::egui::{Align2, Rect, Response, Sense, Ui, vec2};

use crate::debugger::MomentView;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, Phrase, code, row_button};
use crate::shell::look::{RowList, THEME, icon, regular};
use crate::shell::state::WindowState;
use crate::shell::stopping::{LineBreakpoint, StopAction};
use crate::trace::InstanceId;
use menu::BreakpointMenu;

const LINE_HEIGHT: f32 = 20.0;
const ROW_HEIGHT: f32 = 2.0 * LINE_HEIGHT + 6.0;
const MARK_WIDTH: f32 = 22.0;

pub struct BreakpointsInput<'a> {
    pub view: &'a MomentView,
    pub breakpoints: &'a [LineBreakpoint],
    pub selected_instance: Option<InstanceId>,
}

impl<'a> BreakpointsInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        let document = &state.document;
        Self { view, breakpoints: document.stopping.breakpoints(), selected_instance: document.selection.instance }
    }
}

#[derive(Default)]
pub struct BreakpointsPanel {
    list: RowList,
}

impl BreakpointsPanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &BreakpointsInput) -> Vec<Action> {
        let mut actions = Vec::new();
        if input.breakpoints.is_empty() {
            let text = "Click a line's number to set a breakpoint, or right-click it to give one a condition.";
            widgets::empty_state(ui, icon::HAND_PALM, text);
            return actions;
        }
        ui.add_space(4.0);
        self.list.show(ui, input.breakpoints.len(), ROW_HEIGHT, |ui, index, row| {
            show_row(ui, &row, &input.breakpoints[index], input, &mut actions);
        });
        actions
    }
}

fn show_row(ui: &Ui, row: &Response, breakpoint: &LineBreakpoint, input: &BreakpointsInput, actions: &mut Vec<Action>) {
    let legend = input.view.legend();
    let line = &breakpoint.line;
    let at = line.position(legend);
    let is_halted_here = at.is_some() && input.view.record().is_some_and(|record| record.at == at);
    let area = widgets::row_background(ui, row, is_halted_here).shrink2(vec2(0.0, 3.0));
    let (mut upper, lower) = area.split_top_bottom_at_fraction(0.5);
    let menu = BreakpointMenu { view: input.view, line, existing: Some(breakpoint), selected: input.selected_instance };

    let mark_area = upper.with_max_x(upper.left() + MARK_WIDTH - 6.0);
    mark::paint(ui.painter(), mark_area.center(), breakpoint);
    let tip = if breakpoint.is_enabled { "Disable" } else { "Enable" };
    if ui.interact(mark_area.expand(3.0), row.id.with("mark"), Sense::CLICK).on_hover_text(tip).clicked() {
        actions.push(Action::Stop(StopAction::SetEnabled(line.clone(), !breakpoint.is_enabled)));
    }
    if row_button(ui, row, &mut upper, icon::X, "Remove") {
        actions.push(Action::Stop(StopAction::Remove(line.clone())));
    }
    let edit_area = upper.with_min_x(upper.right() - MARK_WIDTH);
    upper.max.x = edit_area.left();
    let edit = ui.interact(edit_area, row.id.with("edit"), Sense::CLICK).on_hover_text("Change when it stops");
    let edit_ink = if edit.hovered() { THEME.text.strong } else { THEME.text.muted };
    ui.painter().text(edit_area.center(), Align2::CENTER_CENTER, icon::PENCIL_SIMPLE, regular(15.0), edit_ink);
    widgets::short_menu(ui, &edit, |ui| menu.show(ui, actions));

    let past_mark = |rect: Rect| rect.with_min_x(rect.left() + MARK_WIDTH);
    let ink = if breakpoint.is_enabled { THEME.text.strong } else { THEME.text.muted };
    let text = at.map(|at| legend.source(at.source).line(at.line).trim()).unwrap_or_default();
    let title = code(format!("{}:{}  ", line.source, line.line), ink).code(text, THEME.text.muted);
    title.paint(ui.painter(), past_mark(upper));
    let detail = detail(breakpoint, input.view);
    let whole_detail = detail.job.text.clone();
    if detail.paint(ui.painter(), past_mark(lower)) > lower.right() - 12.0 {
        row.clone().on_hover_text(whole_detail);
    }

    if row.clicked() {
        actions.extend(at.map(Action::ShowLine));
    }
    row.context_menu(|ui| menu.show(ui, actions));
}

/// When it stops, or why it never will.
pub fn detail(breakpoint: &LineBreakpoint, view: &MomentView) -> Phrase {
    let rule = &breakpoint.rule;
    let muted = THEME.text.muted;
    let mut phrase = widgets::words(if breakpoint.is_enabled { "Stops " } else { "Disabled. Would stop " }, muted);
    if let Some(only_for) = rule.only_for {
        phrase = phrase.words("for ", muted).words(only_for.words(view.legend()) + " ", THEME.text.normal);
    }
    if !rule.condition.is_empty() {
        phrase = phrase.words("when ", muted).code(&rule.condition, THEME.text.normal);
    } else if rule.only_for.is_none() {
        phrase = phrase.words("every time", muted);
    }
    match &breakpoint.compiled {
        Ok(_) => phrase,
        Err(problem) => widgets::prose(&format!("Cannot work: {problem}"), THEME.signal.warning),
    }
}
