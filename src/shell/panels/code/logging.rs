//! A logged line's mark, and the button that logs a line.

use egui_macroquad::egui::{Align2, Rect, Response, Sense, Ui, vec2};

use super::line_menu::MenuLine;
use crate::shell::action::Action;
use crate::shell::look::{THEME, mix, regular};
use crate::shell::panels::logged_lines::LOG_ICON;

/// A plate for the line's number, which ends at `right`. It starts clear of a breakpoint's dot.
pub(super) fn paint_mark(ui: &Ui, row: &Response, right: f32, line: &MenuLine) {
    if line.is_logged() {
        let plate = row.rect.with_min_x(row.rect.left() + 16.5).with_max_x(right).shrink2(vec2(0.0, 1.5));
        ui.painter().rect_filled(plate, 4.0, mix(THEME.signal.accent, 0.45));
    }
}

pub(super) fn show_button(ui: &Ui, row: &Response, area: Rect, line: &MenuLine, actions: &mut Vec<Action>) {
    if !row.contains_pointer() {
        return;
    }
    ui.painter().rect_filled(area, 4.0, THEME.surface.hover);
    ui.painter().text(area.center(), Align2::CENTER_CENTER, LOG_ICON, regular(15.0), THEME.text.strong);
    let tip = if line.is_logged() { line.log_label() } else { "Log this line: list every time that it ran" };
    if ui.interact(area, row.id.with("log"), Sense::CLICK).on_hover_text(tip).clicked() {
        actions.push(line.log());
    }
}
