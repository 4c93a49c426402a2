//! The selected instance's variables and events, the call stack and the globals, as they are at this moment.

mod editing;
mod rows;

use editing::Editing;
use egui_macroquad::egui::emath::RectTransform;
use egui_macroquad::egui::{Align2, Color32, CursorIcon, Pos2, Rect, Response, Sense, Ui, pos2, vec2};
pub use rows::aside_on;
use rows::{Fold, HandlerRow, InspectorRow, VariableRow};
use rustc_hash::FxHashSet;

use super::following;
use super::records::paint_instance_title;
use super::variables::{TrackedVariables, fits_on_plot, outlives_frame, variable_menu};
use crate::debugger::MomentView;
use crate::explain::{Direction, Goal, Question};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, Phrase, ROW_HEIGHT, code, row_button, words};
use crate::shell::look::{RowList, THEME, icon, medium, mono, regular};
use crate::shell::selection::Selection;
use crate::shell::state::WindowState;
use crate::trace::{Datum, InstanceId, Language};

/// A list longer than this gets a search box.
const SHORT_LIST: usize = 30;
const CARET_WIDTH: f32 = 17.0;
const INDENT: f32 = 12.0;
/// The share of a row that lies left of the values.
const NAME_SHARE: f32 = 0.42;
const NAME_GAP: f32 = 6.0;
const LEAST_NAME_WIDTH: f32 = 40.0;
/// In bytes. A longer name may have been cut, so its row has a tooltip.
const SHORT_NAME: usize = 12;
const VALUE_SIZE: f32 = 12.5;
const SPARKLINE_WIDTH: f32 = 60.0;

pub struct InspectorInput<'a> {
    pub view: &'a MomentView,
    pub view_serial: u64,
    pub selection: &'a Selection,
    pub tracked: TrackedVariables<'a>,
}

impl<'a> InspectorInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        InspectorInput {
            view,
            view_serial: state.view_serial,
            selection: &state.document.selection,
            tracked: TrackedVariables::of(state),
        }
    }
}

#[derive(Default)]
pub struct InspectorPanel {
    list: RowList,
    rows: Vec<InspectorRow>,
    /// None when `rows` must be made again.
    rows_key: Option<RowsKey>,
    /// The folds that are not as they start out.
    toggled: FxHashSet<Fold>,
    search: String,
    editing: Editing,
}

/// What the rows were made for.
#[derive(Clone, Copy, PartialEq)]
struct RowsKey {
    view_serial: u64,
    instance: Option<InstanceId>,
}

impl InspectorPanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &InspectorInput) -> Vec<Action> {
        let mut actions = Vec::new();
        widgets::header(ui, |ui| widgets::from_right(ui, |ui| self.show_header(ui, input, &mut actions)));
        let key = RowsKey { view_serial: input.view_serial, instance: input.selection.instance };
        if self.rows_key != Some(key) {
            self.rows_key = Some(key);
            self.rows = rows::list(input.view, key.instance, &self.search, &self.toggled);
        }
        if self.rows.is_empty() {
            let hint = match input.view.legend().language {
                _ if !self.search.is_empty() => "No variable matches.",
                Language::Gml => "Click an instance to see its variables.",
                Language::GdScript => "Step into the script to see its variables.",
            };
            widgets::empty_state(ui, icon::CURSOR_CLICK, hint);
            return actions;
        }
        ui.add_space(3.0);
        self.list.show(ui, self.rows.len(), ROW_HEIGHT, |ui, index, response| {
            if self.editing.show_field(ui, &self.rows[index], &response, input.view, &mut actions) {
                return;
            }
            let is_chosen =
                matches!(&self.rows[index], InspectorRow::Variable(row) if input.selection.place.as_ref() == Some(&row.place));
            let mut area = widgets::row_background(ui, &response, is_chosen);
            actions.extend(self.editing.show_pencil(ui, &self.rows, index, &response, &mut area, input.view));
            if let Some(fold) = show_row(ui, &self.rows[index], area, response, input, &mut actions) {
                if !self.toggled.remove(&fold) {
                    self.toggled.insert(fold);
                }
                self.rows_key = None;
            }
        });
        actions
    }

    fn show_header(&mut self, ui: &mut Ui, input: &InspectorInput, actions: &mut Vec<Action>) {
        let has_search_box = self.rows.len() > SHORT_LIST || !self.search.is_empty();
        if has_search_box && widgets::search_box(ui, &mut self.search, "Find", 70.0).changed() {
            self.rows_key = None;
        }
        if let Some(id) = input.selection.instance {
            // It is about stepping, so it keeps out of the way until then.
            if input.view.moment.seq.is_some()
                || input.view.followed.is_some()
                || ui.rect_contains_pointer(ui.clip_rect())
            {
                following::button(ui, input.view, id, actions);
            }
            show_title(ui, id, input.view);
        } else {
            widgets::from_left(ui, |ui| widgets::title(ui, "Inspector"));
        }
    }
}

fn show_title(ui: &Ui, id: InstanceId, view: &MomentView) {
    let legend = view.legend();
    let area = ui.available_rect_before_wrap();
    let colour = legend.roster.object_of(id).map_or(THEME.text.faint, |object| THEME.object(object));
    widgets::swatch(ui.painter(), area.left_center() + vec2(5.0, 0.0), colour);
    paint_instance_title(ui.painter(), area.with_min_x(area.left() + 17.0), id, legend, medium(13.5));
    ui.interact(area, ui.id().with("title"), Sense::hover()).on_hover_text(legend.instance_details(id));
}

/// Returns what the user folded or unfolded.
fn show_row(
    ui: &Ui,
    row: &InspectorRow,
    area: Rect,
    response: Response,
    input: &InspectorInput,
    actions: &mut Vec<Action>,
) -> Option<Fold> {
    let painter = ui.painter();
    let indented = |depth: usize| area.with_min_x(area.left() + CARET_WIDTH + depth as f32 * INDENT);
    match row {
        &InspectorRow::Section { section, is_open } => {
            Phrase::default().with(section.title(), medium(12.5), THEME.text.muted).paint(painter, indented(0));
            let is_toggled = widgets::disclosure(ui, area, response.id, is_open) || response.clicked();
            is_toggled.then_some(Fold::Section(section))
        }
        InspectorRow::Variable(row) => {
            let caret = indented(row.depth).translate(vec2(-CARET_WIDTH, 0.0));
            let is_toggled = row.value.contents().is_some() && widgets::disclosure(ui, caret, response.id, row.is_open);
            show_variable(ui, indented(row.depth), response, row, input, actions);
            is_toggled.then(|| Fold::Value { place: row.place.clone(), depth: row.depth })
        }
        &InspectorRow::More { owner, start, depth } => {
            words("Show more", THEME.signal.accent).paint(painter, indented(depth));
            response.clicked().then_some(Fold::Page { owner, start })
        }
        &InspectorRow::Call(index) => {
            show_call(ui, indented(0), &response, index, input.view, actions);
            None
        }
        InspectorRow::Handler(row) => {
            show_handler(ui, area, response, row, input, actions);
            None
        }
        InspectorRow::Remark(text) => {
            words(text, THEME.signal.warning).paint(painter, area);
            None
        }
    }
}

fn show_variable(
    ui: &Ui,
    mut area: Rect,
    response: Response,
    row: &VariableRow,
    input: &InspectorInput,
    actions: &mut Vec<Action>,
) {
    let place = &row.place;
    let name = place.slot.to_string();
    let value = value_phrase(row, input.view);
    let value_text = value.job.text.clone();
    let mut value_left =
        (response.rect.left() + response.rect.width() * NAME_SHARE).max(area.left() + LEAST_NAME_WIDTH);
    // A long name takes the room that its value leaves, unless the buttons need it.
    if !response.contains_pointer() {
        let width_of = |text: &str| widgets::text_width(ui, text, mono(VALUE_SIZE));
        let after_name = area.left() + width_of(&name) + NAME_GAP + 1.0;
        value_left = value_left.max(after_name.min(area.right() - width_of(&value_text) - 1.0));
    }
    if response.contains_pointer() {
        variable_buttons(ui, &response, &mut area, row, input.view, actions);
    } else if let Some(index) = input.tracked.plot_index(place) {
        let sparkline_area = area.with_min_x(area.right() - SPARKLINE_WIDTH + 6.0);
        area.max.x -= SPARKLINE_WIDTH;
        paint_sparkline(ui, sparkline_area, &input.tracked.plots[index].points, THEME.series(index));
    }
    code(&name, THEME.text.normal).paint(ui.painter(), area.with_max_x(value_left - NAME_GAP));
    // Beside the buttons there may be room for only one value, which must be the present one.
    let is_crowded = response.contains_pointer()
        && value_left + widgets::text_width(ui, &value_text, mono(VALUE_SIZE)) > area.right();
    let value = if is_crowded { code(input.view.legend().value_label(&row.value), THEME.text.strong) } else { value };
    let value_right = value.paint(ui.painter(), area.with_min_x(value_left));
    if response.clicked() {
        actions.push(Action::AskWhyValue(place.clone()));
    }
    response.context_menu(|ui| variable_menu(ui, place, input.view.legend(), input.tracked, actions));
    let response = response.on_hover_cursor(CursorIcon::PointingHand);
    let may_be_cut = is_crowded || value_right > area.right() - 10.0 || name.len() > SHORT_NAME;
    if may_be_cut {
        response.on_hover_text(format!("{} = {value_text}", input.view.legend().place_label(place)));
    }
}

/// They are taken from the right of `area`.
fn variable_buttons(
    ui: &Ui,
    response: &Response,
    area: &mut Rect,
    row: &VariableRow,
    view: &MomentView,
    actions: &mut Vec<Action>,
) {
    let place = &row.place;
    if row_button(ui, response, area, icon::QUESTION, "Why this value?") {
        actions.push(Action::AskWhyValue(place.clone()));
    }
    let can_plot = row.value.number().is_some() && view.legend().has_frames && outlives_frame(place);
    if can_plot && row_button(ui, response, area, icon::CHART_LINE, "Plot it over time") {
        actions.push(Action::TogglePlot(place.clone()));
    }
    if row_button(ui, response, area, icon::CARET_DOUBLE_RIGHT, "Run to its next write") {
        actions.push(Action::Search(Goal::Write(place.clone()), Direction::Forwards));
    }
    if row_button(ui, response, area, icon::CARET_DOUBLE_LEFT, "Run back to its last write") {
        actions.push(Action::Search(Goal::Write(place.clone()), Direction::Back));
    }
}

/// The value, after the one that it had as the frame began if that was another.
fn value_phrase(row: &VariableRow, view: &MomentView) -> Phrase {
    let value = &row.value;
    let label = |value: &Datum| view.legend().held_value_label(&row.place, value);
    let mut phrase = code(label(value), THEME.text.strong);
    if outlives_frame(&row.place) && value.handle().is_none() {
        let old = view.before.machine.read(&row.place);
        if old != *value && old != Datum::Unset {
            phrase = code(format!("{} → ", label(&old)), THEME.text.faint).code(label(value), THEME.signal.accent);
        }
    }
    match &row.aside {
        Some(aside) => phrase.code(format!(" {aside}"), THEME.text.muted),
        None => phrase,
    }
}

fn paint_sparkline(ui: &Ui, area: Rect, series: &[(u32, f64)], colour: Color32) {
    // No more points than it is pixels wide.
    let stride = series.len() / SPARKLINE_WIDTH as usize + 1;
    let fitting = series.iter().step_by(stride).filter(|&&(_, value)| fits_on_plot(value));
    let points: Vec<Pos2> = fitting.map(|&(frame, value)| pos2(frame as f32, -value as f32)).collect();
    // A constant's bounds have no height to scale by.
    let bounds = Rect::from_points(&points).expand(1e-3);
    let to_screen = RectTransform::from_to(bounds, area.shrink2(vec2(0.0, 5.0)));
    let line = points.into_iter().map(|point| to_screen * point).filter(|point| point.is_finite()).collect();
    ui.painter().line(line, (1.3, colour));
}

fn show_call(ui: &Ui, area: Rect, response: &Response, index: usize, view: &MomentView, actions: &mut Vec<Action>) {
    let call = &view.now.view.stack[index];
    let line_left = code(format!("line {}", call.at.line), THEME.text.faint).paint_right(ui.painter(), area);
    let ink = if index == 0 { THEME.signal.this } else { THEME.text.normal };
    code(call.function, ink).paint(ui.painter(), area.with_max_x(line_left - 8.0));
    if response.clicked() {
        actions.push(Action::ShowLine(call.at));
    }
}

fn show_handler(
    ui: &Ui,
    area: Rect,
    response: Response,
    row: &HandlerRow,
    input: &InspectorInput,
    actions: &mut Vec<Action>,
) {
    let view = input.view;
    let legend = view.legend();
    let has_run = row.has_run == Some(true);
    let glyph = match row.has_run {
        Some(true) => icon::CHECK,
        Some(false) => icon::MINUS,
        None => icon::DOT,
    };
    let glyph_ink = if has_run { THEME.signal.good } else { THEME.text.faint };
    ui.painter().text(area.left_center() + vec2(6.0, 0.0), Align2::CENTER_CENTER, glyph, regular(13.0), glyph_ink);
    let Some(instance) = input.selection.instance.and_then(|id| view.instance(id)) else { return };
    let mut title = words(legend.event_title(row.event), if has_run { THEME.text.strong } else { THEME.text.muted });
    if row.owner != instance.object {
        title = title.words(format!("  of {}", legend.object(row.owner).name), THEME.object(row.owner));
    }
    title.paint(ui.painter(), area.with_min_x(area.left() + CARET_WIDTH));
    let tip = match row.has_run {
        Some(false) => "Click to ask why it has not run.",
        Some(true) => "Click to ask why it ran where it did.",
        None => "Click to ask whether it ran, and why.",
    };
    if response.on_hover_text(tip).clicked() {
        actions.push(Action::ShowSource(row.source));
        actions.push(Action::Ask(Question::Event {
            instance: instance.id,
            event: row.event,
            frame: view.moment.frame,
        }));
    }
}
