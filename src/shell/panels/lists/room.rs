//! A scene's placed instances in the room's order, which can be changed.

use egui_macroquad::egui::{Ui, vec2};

use super::{INSTANCE_ROW_HEIGHT, ListsInput};
use crate::shell::action::Action;
use crate::shell::editor::DraftEdit;
use crate::shell::look::widgets::{self, row_button};
use crate::shell::look::{RowList, THEME, icon, regular};
use crate::shell::panels::records::paint_instance_title;

pub fn ui(ui: &mut Ui, list: &mut RowList, input: &ListsInput, actions: &mut Vec<Action>) {
    let Some(project) = input.view.document.setup.project() else { return };
    let placed = &project.rooms[0].instances;
    if placed.is_empty() {
        widgets::empty_state(ui, icon::CUBE, "Add an instance from its object's menu, under Objects.");
        return;
    }
    list.show(ui, placed.len(), INSTANCE_ROW_HEIGHT, |ui, index, row| {
        let instance = &placed[index];
        let mut area = widgets::row_background(ui, &row, input.selection.instance == Some(instance.id));
        if row_button(ui, &row, &mut area, icon::TRASH, "Delete it") {
            actions.push(Action::Edit(DraftEdit::DeleteInstance { index }));
        }
        if row_button(ui, &row, &mut area, icon::ARROW_DOWN, "Create it later") {
            actions.push(Action::Edit(DraftEdit::ReorderInstance { from: index, to: index + 1 }));
        }
        if row_button(ui, &row, &mut area, icon::ARROW_UP, "Create it earlier") && index > 0 {
            actions.push(Action::Edit(DraftEdit::ReorderInstance { from: index, to: index - 1 }));
        }
        widgets::swatch(ui.painter(), area.left_center() + vec2(5.0, 0.0), THEME.object(instance.object));
        let title_area = area.with_min_x(area.left() + 17.0);
        paint_instance_title(ui.painter(), title_area, instance.id, input.view.legend(), regular(13.5));
        if row.clicked() {
            actions.push(Action::SelectInstance(instance.id));
        }
    });
}
