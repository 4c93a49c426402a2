//! The Logged lines panel: every run of a line, each a link to its moment.

use std::collections::VecDeque;

use egui_macroquad::egui::{CursorIcon, Frame, Id, Margin, Sense, Ui, vec2};

use super::expression_field::{ExpressionField, FieldEnd};
use crate::base::clip;
use crate::debugger::MomentView;
use crate::debugger::watching::{KEPT_ENTRIES, LogEntry, LoggedLine};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, PADDING, Phrase, code, prose, thousands, words};
use crate::shell::look::{RowList, THEME, icon, mono};
use crate::shell::state::WindowState;
use crate::shell::watching::{LogOfLine, WatchAction, WatchState};
use crate::trace::counted;

/// Stands for logging a line, wherever that is offered.
pub const LOG_ICON: &str = icon::LIST_PLUS;

const LINE_HEIGHT: f32 = 19.0;
const COLUMN_GAP: f32 = 12.0;
/// The most of a row that the names take.
const WIDEST_WHO_SHARE: f32 = 0.45;
/// What the word between the two fields takes, with the gaps.
const IF_WIDTH: f32 = 28.0;
/// In characters, of the line's own code.
const LONGEST_CODE: usize = 120;

pub struct LoggedLinesInput<'a> {
    pub view: &'a MomentView,
    pub watching: &'a WatchState,
}

impl<'a> LoggedLinesInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        Self { view, watching: &state.document.watching }
    }
}

#[derive(Default)]
pub struct LoggedLinesPanel {
    expression: ExpressionField,
    condition: ExpressionField,
    /// The last `WatchState::log_requests` that was answered.
    log_requests: u64,
    list: RowList,
    /// The log and the entry that the list last scrolled to.
    revealed: Option<(usize, usize)>,
    /// In characters. It only grows while one log is on show, so that the values stay in one column.
    longest_who: usize,
}

impl LoggedLinesPanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &LoggedLinesInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let Some(shown) = input.watching.logs.get(input.watching.shown_log) else {
            let hint = format!(
                "Point at a line of code and click {LOG_ICON} to list every time that it ran, with the value of any expression."
            );
            widgets::empty_state(ui, LOG_ICON, &hint);
            return actions;
        };
        if std::mem::replace(&mut self.log_requests, input.watching.log_requests) != self.log_requests {
            self.expression.focus();
        }
        widgets::header(ui, |ui| show_title(ui, shown, input, &mut actions));
        let mut changes = Vec::new();
        widgets::header(ui, |ui| self.show_fields(ui, &shown.line, &mut changes));
        if shown.deleted_from.is_some() {
            widgets::empty_state(ui, LOG_ICON, "This line was deleted. Its log comes back if the line does.");
        } else if let Some(refusal) = &shown.log.refusal {
            Frame::NONE.inner_margin(Margin::symmetric(PADDING as i8, 8)).show(ui, |ui| {
                prose(&format!("Cannot log this: {refusal}"), THEME.signal.error).show(ui);
            });
        } else {
            show_summary(ui, shown, input.view);
            self.show_entries(ui, &shown.log.entries, input, &mut actions);
        }
        // The click that leaves a field may also show another log, which must not get its text.
        changes.extend(actions);
        changes
    }

    fn show_fields(&mut self, ui: &mut Ui, line: &LoggedLine, actions: &mut Vec<Action>) {
        let room = ui.available_width() - IF_WIDTH;
        let expression =
            self.expression.show(ui, Id::new("logged expression"), &line.expression, "An expression", room * 0.55);
        ui.label(code("if", THEME.code.keyword).job);
        let room = ui.available_width() - 6.0;
        let condition = self.condition.show(ui, Id::new("logged condition"), &line.condition, "Any condition", room);
        actions.extend(expression.and_then(FieldEnd::text).map(WatchAction::SetLogExpression).map(Action::Watch));
        actions.extend(condition.and_then(FieldEnd::text).map(WatchAction::SetLogCondition).map(Action::Watch));
    }

    fn show_entries(
        &mut self,
        ui: &mut Ui,
        entries: &VecDeque<LogEntry>,
        input: &LoggedLinesInput,
        actions: &mut Vec<Action>,
    ) {
        let view = input.view;
        let reached = reached_entry(entries, input);
        let present = reached.unwrap_or_else(|| entries.partition_point(|entry| entry.frame < view.moment.frame));
        let wanted = (input.watching.shown_log, present);
        if self.revealed.is_none_or(|(log, _)| log != wanted.0) || entries.is_empty() {
            self.longest_who = 0;
        }
        if self.revealed.replace(wanted) != Some(wanted) {
            self.list.reveal(present);
        }
        let last_frame = entries.back().map_or(0, |entry| entry.frame);
        let has_frames = view.legend().has_frames;
        let frame_width = if has_frames { widgets::text_width(ui, &last_frame.to_string(), mono(12.5)) } else { 0.0 };
        let letter = widgets::column_width(ui, 12.5);
        self.list.show(ui, entries.len(), LINE_HEIGHT, |ui, index, row| {
            let entry = &entries[index];
            let mut area = widgets::row_background(ui, &row, reached == Some(index));
            let is_present = entry.frame == view.moment.frame;
            if has_frames {
                let ink = if is_present { THEME.signal.this } else { THEME.text.faint };
                let column = area.with_max_x(area.left() + frame_width + 2.0).with_min_x(area.left() - 4.0);
                code(entry.frame.to_string(), ink).paint_right(ui.painter(), column);
                area.min.x += frame_width + COLUMN_GAP;
            }
            if entry.who.chars().count() > self.longest_who {
                self.longest_who = entry.who.chars().count();
                ui.ctx().request_discard("the rows above have a narrower column");
            }
            if self.longest_who > 0 {
                let width = (self.longest_who as f32 * letter + 2.0).min(area.width() * WIDEST_WHO_SHARE);
                code(&entry.who, THEME.text.muted).paint(ui.painter(), area.with_max_x(area.left() + width));
                area.min.x += width + COLUMN_GAP;
            }
            value_phrase(entry).paint(ui.painter(), area);
            if row.clicked() {
                actions.push(Action::Watch(WatchAction::GoToEntry { frame: entry.frame, run: entry.run }));
            }
            row.on_hover_cursor(CursorIcon::PointingHand).on_hover_ui(|ui| show_entry_tip(ui, entry));
        });
    }
}

/// The index of the entry that the user went to, while its moment is on show.
fn reached_entry(entries: &VecDeque<LogEntry>, input: &LoggedLinesInput) -> Option<usize> {
    let (moment, run) = input.watching.reached?;
    let order = |entry: &LogEntry| (entry.frame, entry.run.ordinal);
    let index = entries.binary_search_by_key(&(moment.frame, run.ordinal), order).ok()?;
    (moment == input.view.moment && input.view.reorder.is_none() && entries[index].run == run).then_some(index)
}

fn value_phrase(entry: &LogEntry) -> Phrase {
    match &entry.value {
        Ok(value) => code(value, THEME.text.strong),
        Err(failure) => prose(failure, THEME.signal.error),
    }
}

fn show_entry_tip(ui: &mut Ui, entry: &LogEntry) {
    ui.set_max_width(ui.spacing().tooltip_width);
    for phrase in [code(&entry.who, THEME.text.normal), value_phrase(entry)] {
        if !phrase.job.text.is_empty() {
            phrase.show(ui);
        }
    }
    words("Click to go to just before the line ran.", THEME.text.muted).show(ui);
}

/// Which line it is, as a menu if there are others, and its code.
fn show_title(ui: &mut Ui, shown: &LogOfLine, input: &LoggedLinesInput, actions: &mut Vec<Action>) {
    widgets::from_right(ui, |ui| {
        if widgets::icon_button(ui, icon::TRASH, "Stop logging this line").clicked() {
            actions.push(Action::Watch(WatchAction::RemoveLog));
        }
        let entries = &shown.log.entries;
        if !entries.is_empty() && widgets::icon_button(ui, icon::COPY, "Copy as text").clicked() {
            let text = entries.iter().map(entry_text).collect::<Vec<String>>().join("\n");
            actions.push(Action::Copy { text, what: counted(entries.len(), "line") });
        }
        widgets::from_left(ui, |ui| {
            choose_log(ui, shown, input.watching, actions);
            let Some(at) = shown.position(input.view.legend()) else { return };
            let text = clip(input.view.legend().source(at.source).line(at.line).trim(), LONGEST_CODE);
            let area = ui.available_rect_before_wrap();
            let link = ui.interact(area, ui.id().with("code"), Sense::CLICK);
            code(text, if link.hovered() { THEME.text.strong } else { THEME.text.muted }).paint(ui.painter(), area);
            if link.on_hover_cursor(CursorIcon::PointingHand).on_hover_text("Show it in the code").clicked() {
                actions.push(Action::ShowLine(at));
            }
        });
    });
}

fn choose_log(ui: &mut Ui, shown: &LogOfLine, watching: &WatchState, actions: &mut Vec<Action>) {
    let name = |log: &LogOfLine| format!("{}:{}", log.line.source, log.line.line);
    let button = widgets::dropdown(ui, &name(shown), ui.available_width());
    widgets::menu(ui, &button, |ui| {
        for (index, log) in watching.logs.iter().enumerate() {
            if widgets::menu_choice(ui, &name(log), index == watching.shown_log) {
                actions.push(Action::Watch(WatchAction::ShowLog(index)));
            }
        }
    });
}

/// As the `watch` command prints it.
fn entry_text(entry: &LogEntry) -> String {
    let who = if entry.who.is_empty() { String::new() } else { format!(", {}", entry.who) };
    match &entry.value {
        Ok(value) if value.is_empty() => format!("frame {}{who}", entry.frame),
        Ok(value) => format!("frame {}{who}: {value}", entry.frame),
        Err(failure) => format!("frame {}{who}: error: {failure}", entry.frame),
    }
}

fn show_summary(ui: &mut Ui, shown: &LogOfLine, view: &MomentView) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 24.0), Sense::hover());
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, THEME.hairline());
    let text = summary(shown, view);
    words(&text, THEME.text.muted).paint(ui.painter(), rect.shrink2(vec2(PADDING, 0.0)));
    response.on_hover_text(text);
}

/// It names the frames that were looked through, so it is true while there are more to come.
fn summary(shown: &LogOfLine, view: &MomentView) -> String {
    let log = &shown.log;
    let frames = match log.frames.end {
        0 => return "Not looked through yet".to_owned(),
        _ if !view.legend().has_frames => String::new(),
        1 => " in frame 0".to_owned(),
        end => format!(" in frames 0 to {}", end - 1),
    };
    let mut text = match log.runs {
        0 => format!("Did not run{frames}"),
        1 => format!("Ran once{frames}"),
        runs => format!("Ran {} times{frames}", thousands(runs)),
    };
    if log.listed() > KEPT_ENTRIES as u64 {
        let of_all = if log.unmet > 0 { format!(" of {}", thousands(log.listed())) } else { String::new() };
        text += &format!("; the last {}{of_all} listed", thousands(KEPT_ENTRIES as u64));
    } else if log.unmet == log.runs && log.runs > 0 {
        text += "; the condition never held";
    } else if log.unmet > 0 {
        text += &format!("; {} listed", thousands(log.listed()));
    }
    text
}
