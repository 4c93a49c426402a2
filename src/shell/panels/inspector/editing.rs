//! Editing a value in the inspector: the pencil on a row, and the field that it opens.

use egui_macroquad::egui::{Rect, Response, Ui};

use super::rows::{self, InspectorRow};
use super::{CARET_WIDTH, INDENT, LEAST_NAME_WIDTH, NAME_SHARE};
use crate::debugger::MomentView;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, code};
use crate::shell::look::{THEME, icon};
use crate::shell::panels::value_editor::{EditorOutcome, ValueEditor};

#[derive(Default)]
pub struct Editing {
    editor: Option<ValueEditor>,
}

impl Editing {
    /// It is taken from the right of `area`.
    pub fn show_pencil(
        &mut self,
        ui: &Ui,
        rows: &[InspectorRow],
        index: usize,
        response: &Response,
        area: &mut Rect,
        view: &MomentView,
    ) -> Option<Action> {
        if !response.contains_pointer() {
            return None;
        }
        let InspectorRow::Variable(row) = &rows[index] else { return None };
        let editor = ValueEditor::open(view, rows::path_to(rows, index), &row.value)?;
        widgets::row_button(ui, response, area, icon::PENCIL_SIMPLE, "Change it, and start a new future").then(|| {
            self.editor = Some(editor);
            ui.ctx().request_repaint();
            Action::SetPlaying(false)
        })
    }

    /// Draws the whole row if it is the one being edited, and returns whether it is.
    pub fn show_field(
        &mut self,
        ui: &mut Ui,
        row: &InspectorRow,
        response: &Response,
        view: &MomentView,
        actions: &mut Vec<Action>,
    ) -> bool {
        let (InspectorRow::Variable(row), Some(editor)) = (row, &mut self.editor) else { return false };
        if !editor.is_for(&row.place, row.depth) {
            return false;
        }
        let area = widgets::row_background(ui, response, true);
        let name_left = area.left() + CARET_WIDTH + row.depth as f32 * INDENT;
        let value_left = (response.rect.left() + response.rect.width() * NAME_SHARE).max(name_left + LEAST_NAME_WIDTH);
        let name_area = area.with_min_x(name_left).with_max_x(value_left - 6.0);
        code(row.place.slot.to_string(), THEME.text.normal).paint(ui.painter(), name_area);
        match editor.ui(ui, area.with_min_x(value_left - 4.0), view) {
            EditorOutcome::Open => return true,
            EditorOutcome::Dropped => {}
            EditorOutcome::Entered(action) => actions.push(action),
        }
        self.editor = None;
        ui.ctx().request_repaint();
        true
    }
}
