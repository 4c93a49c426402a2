//! The text field in which a piece of code is edited.

use egui_macroquad::egui::text::{CCursor, LayoutJob};
use egui_macroquad::egui::text_edit::TextEditOutput;
use egui_macroquad::egui::{Align, Align2, Frame, Id, Margin, ScrollArea, TextEdit, TopBottomPanel, Ui, pos2};

use super::{CodeInput, FONT_SIZE, LINE_HEIGHT, folding};
use crate::base::SourceId;
use crate::shell::action::Action;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::look::highlight::Highlighted;
use crate::shell::look::widgets::{self, PADDING};
use crate::shell::look::{THEME, mix, mono};
use crate::shell::panels::messages;
use crate::trace::Language;

/// Room for a line's number of four digits, and the gap after it.
const GUTTER_WIDTH: i8 = 46;
const GAP_AFTER_NUMBER: f32 = 10.0;

/// `is_opening` puts the cursor at the end of the selected line, and brings that into view.
pub fn ui(ui: &mut Ui, slot: CodeSlot, source: SourceId, input: &CodeInput, is_opening: bool) -> Option<Action> {
    let whole_text = slot.text(input.draft?)?;
    let header = folding::lesson_header(&whole_text, &input.view.document);
    let hidden_lines = header.lines().count() as u32;
    let mut text = whole_text[header.len()..].to_owned();
    let legend = input.view.legend();
    let name = &legend.source(source).name;
    let error = input.rejection.filter(|error| error.part.as_ref() == Some(name));
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, THEME.surface.sunken);
    if let Some(error) = error {
        let strip = TopBottomPanel::bottom(ui.id().with("error")).show_separator_line(false);
        strip.frame(Frame::NONE.inner_margin(8)).show_inside(ui, |ui| {
            widgets::card(ui, THEME.signal.error, |ui| messages::diagnostic_under_code(ui, error));
        });
    }
    let error_line = error.and_then(|error| error.place).and_then(|(line, _)| line.checked_sub(hidden_lines));
    let mut layouter = |ui: &Ui, text: &str, width: f32| {
        ui.painter().layout_job(editor_layout(text, legend.language, error_line, width))
    };
    // Each source has a field of its own, and so its own cursor, scrolling and undo history.
    let id = ui.id().with(("code", input.view.document.opening, name));
    let opening_line = input.selection.line.filter(|_| is_opening).and_then(|line| line.checked_sub(hidden_lines));
    let cursor = opening_line.map(|line| put_cursor_after(ui, id, &text, line));
    let is_changed = ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        let field = TextEdit::multiline(&mut text).id(id).code_editor().frame(false).layouter(&mut layouter);
        let margin = Margin { left: GUTTER_WIDTH, ..Margin::symmetric(PADDING as i8, 8) };
        let output = field.margin(margin).desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
        paint_line_numbers(ui, &output, hidden_lines + 1);
        if is_opening {
            output.response.request_focus();
        }
        if let Some(cursor) = cursor {
            let place = output.galley.pos_from_ccursor(cursor).translate(output.galley_pos.to_vec2());
            ui.scroll_to_rect(place, Some(Align::Center));
        }
        output.response.changed()
    });
    is_changed.inner.then(|| Action::Edit(DraftEdit::SetCode { slot, text: format!("{header}{text}") }))
}

fn put_cursor_after(ui: &Ui, id: Id, text: &str, line: u32) -> CCursor {
    let through_line = &text[..bytes_of_line(text, line).end];
    let end = through_line.strip_suffix('\n').unwrap_or(through_line).chars().count();
    widgets::select_text(ui.ctx(), id, end..end);
    CCursor::new(end)
}

/// A line that wraps has its number on its first row.
fn paint_line_numbers(ui: &Ui, output: &TextEditOutput, first_number: u32) {
    let lines = output.galley.rows.split_inclusive(|row| row.ends_with_newline);
    for (rows, number) in lines.zip(first_number..) {
        let row = rows[0].rect.translate(output.galley_pos.to_vec2());
        if ui.clip_rect().y_range().intersects(row.y_range()) {
            let corner = pos2(output.galley_pos.x - GAP_AFTER_NUMBER, row.top());
            ui.painter().text(corner, Align2::RIGHT_TOP, number, mono(FONT_SIZE), THEME.text.faint);
        }
    }
}

fn editor_layout(text: &str, language: Language, error_line: Option<u32>, width: f32) -> LayoutJob {
    let mut job = Highlighted::new(text, language).job(text, 0..text.len(), &mono(FONT_SIZE));
    job.wrap.max_width = width;
    let error_bytes = error_line.map_or(0..0, |line| bytes_of_line(text, line));
    for section in &mut job.sections {
        section.format.line_height = Some(LINE_HEIGHT);
        // The white space after a line runs on into the next one's margin.
        if error_bytes.contains(&section.byte_range.start) && section.byte_range.end <= error_bytes.end {
            section.format.background = mix(THEME.signal.error, 0.22);
        }
    }
    job
}

fn bytes_of_line(text: &str, line: u32) -> std::ops::Range<usize> {
    let mut lengths = text.split_inclusive('\n').map(str::len);
    let start: usize = lengths.by_ref().take((line as usize).saturating_sub(1)).sum();
    start..start + lengths.next().unwrap_or_default()
}
