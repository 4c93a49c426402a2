//! The Watches panel: expressions, and their values at this moment.

use std::sync::Arc;

use egui_macroquad::egui::{CursorIcon, Id, Response, Sense, Ui, vec2};

use super::expression_field::{ExpressionField, FieldEnd};
use super::inspector::aside_on;
use crate::base::clip;
use crate::debugger::MomentView;
use crate::debugger::watching::WatchValue;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, Phrase, ROW_HEIGHT, code, prose, row_button, words};
use crate::shell::look::{RowList, THEME, icon, mono};
use crate::shell::state::WindowState;
use crate::shell::watching::{WatchAction, WatchState};
use crate::trace::{Datum, Owner, Viewpoint};

/// The most of a row that the expressions take, and the least.
const WIDEST_SHARE: f32 = 0.55;
const NARROWEST_SHARE: f32 = 0.25;
const COLUMN_GAP: f32 = 16.0;
/// The share of the top strip that is for typing in.
const FIELD_SHARE: f32 = 0.56;
/// In characters. Text is laid out whole before it is cut to the panel.
const LONGEST_VALUE: usize = 600;

pub struct WatchesInput<'a> {
    pub view: &'a MomentView,
    pub watching: &'a WatchState,
    /// How many variables are plotted. They have the first colours.
    pub plotted_variables: usize,
}

impl<'a> WatchesInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        Self { view, watching: &state.document.watching, plotted_variables: state.document.plots.len() }
    }
}

#[derive(Default)]
pub struct WatchesPanel {
    new_watch: ExpressionField,
    /// The watch that is being changed.
    edited: Option<(Arc<str>, ExpressionField)>,
    list: RowList,
    /// When this rises, the list scrolls to its end.
    watch_count: usize,
    focus_serial: u64,
}

impl WatchesPanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &WatchesInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let expressions = &input.watching.expressions;
        if std::mem::replace(&mut self.focus_serial, input.watching.focus_serial) != input.watching.focus_serial {
            self.new_watch.focus();
        }
        widgets::header(ui, |ui| self.show_top_strip(ui, input.view, expressions.is_empty(), &mut actions));
        if expressions.len() > std::mem::replace(&mut self.watch_count, expressions.len()) {
            self.list.reveal(expressions.len());
        }
        if expressions.is_empty() {
            let hint = if input.view.legend().has_frames {
                "Type an expression, such as `obj_shield.x - obj_player.x`, to see its value at every moment and to plot it."
            } else {
                "Type an expression to see its value at every step, with the locals of the line that is running."
            };
            widgets::empty_state(ui, icon::EYEGLASSES, hint);
        } else {
            self.show_rows(ui, input, &mut actions);
        }
        actions.into_iter().map(Action::Watch).collect()
    }

    fn show_top_strip(&mut self, ui: &mut Ui, view: &MomentView, is_empty: bool, actions: &mut Vec<WatchAction>) {
        let width = if is_empty { ui.available_width() - 6.0 } else { ui.available_width() * FIELD_SHARE };
        let end = self.new_watch.show(ui, Id::new("new watch"), "", "Add a watch", width);
        if matches!(&end, Some(FieldEnd::Entered(text)) if !text.trim().is_empty()) {
            self.new_watch.focus();
        }
        actions.extend(end.and_then(FieldEnd::text).filter(|text| !text.is_empty()).map(WatchAction::Add));
        if !is_empty {
            let area = ui.available_rect_before_wrap();
            let (label, tip) = viewpoint_words(view);
            words(&label, THEME.text.muted).paint_right(ui.painter(), area.with_max_x(area.right() - 6.0));
            ui.interact(area, ui.id().with("viewpoint"), Sense::hover()).on_hover_ui(|ui| {
                words(&label, THEME.text.strong).show(ui);
                prose(tip, THEME.text.muted).show(ui);
            });
        }
    }

    fn show_rows(&mut self, ui: &mut Ui, input: &WatchesInput, actions: &mut Vec<WatchAction>) {
        let expressions = &input.watching.expressions;
        let width_of = |text: &Arc<str>| widgets::text_width(ui, &clip(text, LONGEST_VALUE), mono(12.5));
        let widest = expressions.iter().map(width_of).fold(0.0, f32::max);
        let room = ui.available_width().max(0.0);
        let column = (widest + COLUMN_GAP).clamp(room * NARROWEST_SHARE, room * WIDEST_SHARE);
        ui.add_space(3.0);
        self.list.show(ui, expressions.len(), ROW_HEIGHT, |ui, index, row| {
            let expression = &expressions[index];
            if let Some((old, field)) = &mut self.edited
                && old == expression
            {
                let area = row.rect.shrink2(vec2(5.0, 0.0));
                let id = Id::new("edited watch");
                if let Some(end) = field.show(&mut widgets::strip(ui, area), id, expression, "", area.width()) {
                    actions.extend(end.text().map(|new| WatchAction::Replace { old: Arc::clone(old), new }));
                    self.edited = None;
                }
            } else if show_watch(ui, row, expression, column, input, actions) {
                let mut field = ExpressionField::default();
                field.focus();
                self.edited = Some((Arc::clone(expression), field));
            }
        });
    }
}

/// Whose names the expressions see, and more about that.
fn viewpoint_words(view: &MomentView) -> (String, &'static str) {
    match view.watch_values.viewpoint {
        Viewpoint::Global => ("globals only".to_owned(), "Select an instance, or stop on a line, to have a `self`."),
        Viewpoint::Instance(id) => (
            format!("as {}", view.legend().instance_label(id)),
            "No code is running, so `self` is the selected instance.",
        ),
        Viewpoint::Call(depth) => {
            let call = &view.now.view.stack[depth];
            let label = match call.this {
                Some(Owner::Instance(id)) => format!("as {}, line {}", view.legend().instance_label(id), call.at.line),
                _ => format!("in {}, line {}", call.function, call.at.line),
            };
            (label, "Watches see the `self` and the locals of the line that is running.")
        }
    }
}

/// Returns whether the user wants to change it. `column` is the room for the expression.
fn show_watch(
    ui: &Ui,
    row: Response,
    expression: &Arc<str>,
    column: f32,
    input: &WatchesInput,
    actions: &mut Vec<WatchAction>,
) -> bool {
    let view = input.view;
    let mut area = widgets::row_background(ui, &row, false);
    let value_left = area.left() + column;
    if row_button(ui, &row, &mut area, icon::X, "Remove this watch") {
        actions.push(WatchAction::Remove(Arc::clone(expression)));
    }
    let plot_index = input.watching.plot_index(expression);
    if view.legend().has_frames {
        let tip = if plot_index.is_some() { "Stop plotting it" } else { "Plot it over the whole run" };
        if row_button(ui, &row, &mut area, icon::CHART_LINE, tip) {
            let action: fn(Arc<str>) -> WatchAction =
                if plot_index.is_some() { WatchAction::StopPlotting } else { WatchAction::Plot };
            actions.push(action(Arc::clone(expression)));
        }
    }
    if let Some(index) = plot_index {
        widgets::swatch(
            ui.painter(),
            area.right_center() - vec2(8.0, 0.0),
            THEME.series(input.plotted_variables + index),
        );
        area.max.x -= 16.0;
    }
    let text = clip(expression, LONGEST_VALUE);
    code(&text, THEME.text.normal).paint(ui.painter(), area.with_max_x(value_left - 8.0));
    // A new watch has no value until the worker has seen it.
    let watch = view.watch_values.of(expression);
    let value = watch.map_or_else(|| code("…", THEME.text.faint), |watch| value_phrase(watch, view));
    value.clone().paint(ui.painter(), area.with_min_x(value_left));
    let row = row.on_hover_cursor(CursorIcon::Text).on_hover_ui(|ui| {
        ui.set_max_width(ui.spacing().tooltip_width);
        code(&text, THEME.text.normal).show(ui);
        value.show(ui);
        if let Some(previous) = watch.and_then(|watch| watch.previous.as_ref()) {
            words("Last shown as ", THEME.text.muted).code(label_of(previous, view), THEME.text.normal).show(ui);
        }
        words("Click to change the expression.", THEME.text.faint).show(ui);
    });
    row.clicked()
}

fn value_phrase(watch: &WatchValue, view: &MomentView) -> Phrase {
    let value = match &watch.value {
        Ok(value) => value,
        Err(failure) => return prose(failure, THEME.signal.error),
    };
    let ink = if watch.previous.is_some() { THEME.signal.accent } else { THEME.text.strong };
    if let Some(member) = &watch.enum_member {
        return code(member, ink).code(format!(" ({value})"), THEME.text.muted);
    }
    let phrase = code(label_of(value, view), ink);
    match aside_on(value, view) {
        Some(aside) => phrase.code(format!(" {aside}"), THEME.text.muted),
        None => phrase,
    }
}

fn label_of(value: &Datum, view: &MomentView) -> String {
    clip(&view.legend().value_label(value), LONGEST_VALUE)
}
