//! Code to read: wrapped to the panel, with the current line lit and values beside it.

use egui_macroquad::egui::emath::GuiRounding;
use egui_macroquad::egui::{Align2, Color32, Rangef, Rect, Response, Sense, Ui, pos2, vec2};

use super::folding::Folds;
use super::line_menu::{self, MenuLine};
use super::logging;
use super::names::{NamePicker, RowText};
use super::notes::{CodeNotes, Note};
use super::wrapping::{RowPlan, WrappedRow, wrap};
use super::{CodeInput, FONT_SIZE, LINE_HEIGHT, NotesKey};
use crate::base::{Position, SourceId};
use crate::explain::{Moment, Reach};
use crate::shell::action::Action;
use crate::shell::look::highlight::Highlighted;
use crate::shell::look::widgets::{self, Phrase};
use crate::shell::look::{RowList, THEME, icon, mix, mono, regular};
use crate::shell::navigation::NavigationAction;
use crate::shell::panels::breakpoints::{self, mark};

const NOTE_FONT_SIZE: f32 = 12.0;
/// What the gutter takes beside its digits: a breakpoint's dot, and the gaps.
const GUTTER_PADDING: f32 = 28.0;
const SCROLL_BAR_WIDTH: f32 = 10.0;
/// Kept clear at the right, for the question mark or the count of values left out.
const MARGIN_WIDTH: f32 = 18.0;
/// Wrapping needs room for some code after the indentation.
const FEWEST_COLUMNS: usize = 12;

pub(super) struct ListingInput<'a> {
    pub code: &'a CodeInput<'a>,
    pub source: SourceId,
    pub tokens: &'a Highlighted,
    pub notes: &'a CodeNotes,
    /// Changes whenever the text or the notes do.
    pub notes_key: NotesKey,
    pub error_line: Option<u32>,
    pub folds: Folds,
}

impl ListingInput<'_> {
    fn reach(&self, at: Position) -> Option<Reach> {
        self.code.coverage?.line(at)
    }

    fn menu_line(&self, at: Position) -> MenuLine<'_> {
        MenuLine { at, name: None, has_run: self.notes.lines.contains_key(&at.line), code: self.code }
    }
}

#[derive(Default)]
pub struct Listing {
    list: RowList,
    rows: Vec<WrappedRow>,
    rows_key: Option<WrappingKey>,
    revealed: Option<Position>,
    names: NamePicker,
}

/// What the rows were made for.
#[derive(Clone, Copy, PartialEq)]
struct WrappingKey {
    notes_key: NotesKey,
    plan: RowPlan,
}

impl Listing {
    pub(super) fn ui(&mut self, ui: &mut Ui, input: &ListingInput, actions: &mut Vec<Action>) {
        let source = input.code.view.legend().source(input.source);
        let column_width = widgets::column_width(ui, FONT_SIZE);
        let gutter = GUTTER_PADDING + column_width * source.line_count().to_string().len() as f32;
        let text_width = ui.available_width() - gutter - SCROLL_BAR_WIDTH - MARGIN_WIDTH;
        let plan = RowPlan {
            width: ((text_width / column_width) as usize).max(FEWEST_COLUMNS),
            folds: input.folds,
            // A lesson's code is short, and its values are what it is about.
            spreads_notes: input.code.view.document.lesson.is_some(),
            open_line: input.code.selection.line,
        };
        let key = WrappingKey { notes_key: input.notes_key, plan };
        if self.rows_key != Some(key) {
            self.rows_key = Some(key);
            self.rows = wrap(source, input.notes, plan, &|character| glyph_columns(ui, character, column_width));
        }
        let wanted = Position { source: input.source, line: input.code.selection.line.unwrap_or(1) };
        if self.names.begin(ui, input) || self.revealed != Some(wanted) {
            self.revealed = Some(wanted);
            self.list.reveal(self.rows.partition_point(|row| row.line < wanted.line));
        }
        ui.add_space(4.0);
        self.list.show(ui, self.rows.len(), LINE_HEIGHT, |ui, index, response| {
            let row = &self.rows[index];
            let at = Position { source: input.source, line: row.line };
            paint_line_marks(ui, response.rect, gutter, at, input);
            let text_area = response.rect.with_min_x(response.rect.left() + gutter + row.indent as f32 * column_width);
            let text = RowText { input, bytes: row.bytes.clone(), area: text_area };
            let is_on_link = self.names.show_row(ui, &response, &text, actions);
            paint_code_and_notes(ui, text_area, row, column_width, input);
            if row.notes_left_out > 0 {
                show_left_out_notes(ui, &response, row, input);
            }
            let starts_line = index == 0 || self.rows[index - 1].line != row.line;
            if starts_line {
                show_line_controls(ui, &response, gutter, at, input, actions);
            }
            if !is_on_link {
                respond_for_line(&response, at, input, actions);
            }
            let name = self.names.in_menu(input);
            response.context_menu(|ui| line_menu::show(ui, &MenuLine { name, ..input.menu_line(at) }, actions));
        });
        if let Some(lookup) = input.code.navigation.asked_of_code_pane {
            actions.push(Action::Navigation(NavigationAction::LookUp(lookup, self.names.meant(input))));
        }
    }
}

/// For a line that is current, chosen or in error, or that exploring never ran.
fn paint_line_marks(ui: &Ui, rect: Rect, gutter: f32, at: Position, input: &ListingInput) {
    if let Some(colour) = line_colour(at, input) {
        ui.painter().rect_filled(rect, 0.0, mix(colour, 0.13));
        ui.painter().rect_filled(rect.with_max_x(rect.left() + 3.0), 0.0, colour);
    }
    if input.reach(at) == Some(Reach::Never) {
        paint_never_ran_mark(ui, rect.left() + gutter - 5.0, rect.y_range());
    }
}

fn paint_code_and_notes(ui: &Ui, area: Rect, row: &WrappedRow, column_width: f32, input: &ListingInput) {
    let mut right = area.left();
    if !row.bytes.is_empty() {
        let text = input.code.view.legend().source(input.source).text();
        let job = input.tokens.job(text, row.bytes.clone(), &mono(FONT_SIZE));
        // Never cut short: the rows were made to fit.
        right = Phrase { job }.paint(ui.painter(), area.with_max_x(f32::MAX)) + column_width;
    }
    for note in &input.notes.of_line(row.line)[row.notes.clone()] {
        right = paint_note(ui, area.with_min_x(right), note) + 3.0;
    }
}

/// On a line's first row: its number, and the buttons in the margin.
fn show_line_controls(
    ui: &Ui,
    row: &Response,
    gutter: f32,
    at: Position,
    input: &ListingInput,
    actions: &mut Vec<Action>,
) {
    let line = input.menu_line(at);
    logging::paint_mark(ui, row, row.rect.left() + gutter - 6.0, &line);
    show_gutter(ui, row, gutter, at, input, actions);
    let beside_why = margin_of(row).translate(vec2(-MARGIN_WIDTH - 2.0, 0.0));
    logging::show_button(ui, row, beside_why, &line, actions);
    show_why_button(ui, row, at, input, actions);
}

fn glyph_columns(ui: &Ui, character: char, column_width: f32) -> usize {
    let width = ui.fonts(|fonts| fonts.glyph_width(&mono(FONT_SIZE), character));
    // Glyphs are placed on whole pixels, as the column's own width is.
    (width.round_to_pixels(ui.pixels_per_point()) / column_width - 0.01).ceil() as usize
}

/// The strip at the right of a row that code stays out of.
fn margin_of(row: &Response) -> Rect {
    let right = row.rect.right() - SCROLL_BAR_WIDTH;
    row.rect.with_min_x(right - MARGIN_WIDTH).with_max_x(right)
}

/// Their number, and all of the line's values for whoever points at it.
fn show_left_out_notes(ui: &Ui, response: &Response, row: &WrappedRow, input: &ListingInput) {
    let count = format!("+{}", row.notes_left_out);
    ui.painter().text(margin_of(response).center(), Align2::CENTER_CENTER, count, regular(11.5), THEME.text.faint);
    response.clone().on_hover_ui_at_pointer(|ui| {
        for note in input.notes.of_line(row.line) {
            ui.label(widgets::code(&note.text, note_colour(note)).job);
        }
    });
}

fn note_colour(note: &Note) -> Color32 {
    if note.has_happened { note.colour } else { mix(THEME.text.muted, 0.8) }
}

pub(super) fn paint_never_ran_mark(ui: &Ui, x: f32, span: Rangef) {
    ui.painter().vline(x.round(), span, (2.0, mix(THEME.signal.warning, 0.7)));
}

fn line_colour(at: Position, input: &ListingInput) -> Option<Color32> {
    if input.error_line == Some(at.line) {
        Some(THEME.signal.error)
    } else if input.code.view.record().is_some_and(|record| record.at == Some(at)) {
        Some(THEME.signal.this)
    } else if input.code.selection.line == Some(at.line) {
        Some(THEME.signal.accent)
    } else {
        None
    }
}

/// Returns where it ends.
fn paint_note(ui: &Ui, area: Rect, note: &Note) -> f32 {
    let colour = note_colour(note);
    let width = (widgets::text_width(ui, &note.text, mono(NOTE_FONT_SIZE)) + 9.0).min(area.width() - 4.0);
    let plate = Rect::from_min_size(pos2(area.left(), area.top() + 1.5), vec2(width, area.height() - 3.0));
    ui.painter().rect_filled(plate, 4.0, mix(colour, if note.has_happened { 0.17 } else { 0.08 }));
    let text = Phrase::default().with(&note.text, mono(NOTE_FONT_SIZE), colour);
    text.paint(ui.painter(), plate.with_min_x(plate.left() + 4.0));
    plate.right()
}

/// The line's number, which is lit if the line ran and sets a breakpoint.
fn show_gutter(ui: &Ui, row: &Response, gutter: f32, at: Position, input: &ListingInput, actions: &mut Vec<Action>) {
    let area = row.rect.with_max_x(row.rect.left() + gutter - 4.0);
    let tip = match input.reach(at) {
        Some(Reach::Never) => "This line never ran while exploring. Click for a breakpoint.",
        Some(Reach::Jump) => "Exploring ran this line only after a jump. Click for a breakpoint.",
        Some(Reach::Play) | None => "Click for a breakpoint, or right-click for one with a condition.",
    };
    let line = input.menu_line(at);
    let response = ui.interact(area, row.id.with("gutter"), Sense::CLICK).on_hover_ui(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        match line.breakpoint() {
            Some(breakpoint) => ui.label(breakpoints::detail(breakpoint, input.code.view).job),
            None => ui.label(tip),
        };
    });
    let ink = if line.has_run || line.is_logged() { THEME.text.normal } else { THEME.text.faint };
    ui.painter().text(area.right_center() - vec2(5.0, 0.0), Align2::RIGHT_CENTER, at.line, mono(12.0), ink);
    let dot_centre = area.left_center() + vec2(11.0, 0.0);
    if let Some(breakpoint) = line.breakpoint() {
        mark::paint(ui.painter(), dot_centre, breakpoint);
    } else if response.hovered() {
        ui.painter().circle_filled(dot_centre, mark::DOT_RADIUS, mix(THEME.signal.error, 0.4));
    }
    if response.clicked() {
        actions.push(Action::ToggleBreakpoint(at));
    }
    response.context_menu(|ui| {
        line.show_breakpoint_menu(ui, actions);
        ui.separator();
        line.show_log_item(ui, actions);
    });
}

fn show_why_button(ui: &Ui, row: &Response, at: Position, input: &ListingInput, actions: &mut Vec<Action>) {
    if !row.contains_pointer() {
        return;
    }
    let area = margin_of(row);
    let line = input.menu_line(at);
    ui.painter().rect_filled(area, 4.0, THEME.surface.hover);
    ui.painter().text(area.center(), Align2::CENTER_CENTER, icon::QUESTION, regular(15.0), THEME.text.strong);
    if ui.interact(area, row.id.with("why"), Sense::CLICK).on_hover_text(line.why_label()).clicked() {
        actions.push(line.ask_why());
    }
}

fn respond_for_line(response: &Response, at: Position, input: &ListingInput, actions: &mut Vec<Action>) {
    if response.double_clicked() {
        actions.push(Action::SetEditingCode(true));
    } else if response.clicked() {
        actions.push(Action::ShowLine(at));
        if let Some(line) = input.notes.lines.get(&at.line) {
            actions.push(Action::Go(Moment::at(input.code.view.moment.frame, line.seq)));
        }
    }
}
