//! Choosing among the projects of a folder or an archive.

use std::path::Path;

use egui_macroquad::egui::{ScrollArea, Ui, vec2};

use super::{Answer, heading};
use crate::base::{Diagnostic, path_text};
use crate::shell::look::widgets::{self, words};
use crate::shell::look::{THEME, icon};

const ROW_HEIGHT: f32 = 28.0;
const ROWS_IN_VIEW: f32 = 10.5;

pub fn ask_which(ui: &mut Ui, refusal: &Diagnostic) -> Option<Answer> {
    let holder = Path::new(refusal.file.as_deref().unwrap_or_default());
    heading(ui, "Which project?");
    let name = path_text(holder.file_name().map_or(holder, Path::new));
    words(format!("{name} holds {} projects.", refusal.choices.len()), THEME.text.normal).show(ui);

    let height = ROW_HEIGHT * ROWS_IN_VIEW;
    let mut chosen = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let list = ScrollArea::vertical().max_height(height).min_scrolled_height(height);
        list.show_rows(ui, ROW_HEIGHT, refusal.choices.len(), |ui, in_view| {
            for index in in_view {
                let project = &refusal.choices[index];
                if show_project(ui, project.strip_prefix(holder).unwrap_or(project)) {
                    chosen = Some(Answer::OpenProject(index));
                }
            }
        });
    });
    let cancelled = ui.horizontal(|ui| widgets::from_right(ui, |ui| ui.button("Cancel").clicked())).inner;
    chosen.or(cancelled.then_some(Answer::Cancel))
}

/// Returns whether it was clicked.
fn show_project(ui: &mut Ui, project: &Path) -> bool {
    let name = project.file_name().unwrap_or_default().to_string_lossy();
    let folder = project.parent().map(path_text).unwrap_or_default();
    let row = widgets::clickable(ui, vec2(ui.available_width(), ROW_HEIGHT), &name);
    let area = widgets::row_background(ui, &row, false);
    words(icon::GAME_CONTROLLER, THEME.signal.accent)
        .words(format!("   {name}"), THEME.text.strong)
        .words(format!("   {folder}"), THEME.text.muted)
        .paint(ui.painter(), area);
    row.clicked()
}
