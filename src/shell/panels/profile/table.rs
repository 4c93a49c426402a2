//! The events, functions or lines of a profile, the heaviest first.

use std::cmp::Reverse;

use egui_macroquad::egui::{Align2, CursorIcon, Rect, Response, Sense, Ui, vec2};

use crate::debugger::navigation::CodeSpan;
use crate::debugger::profiling::{Breakdown, ProfileRow, WorkProfile};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, PADDING, Phrase, code, thousands, words};
use crate::shell::look::{RowList, THEME, icon, medium, tint};
use crate::shell::navigation::NavigationAction;
use crate::trace::Legend;

const ROW_HEIGHT: f32 = 20.0;
const COLUMN_WIDTH: f32 = 78.0;
const SHARE_WIDTH: f32 = 50.0;
/// In a narrower panel the names need the room, and only the column that the rows are sorted by is shown.
const WIDTH_FOR_ALL_COLUMNS: f32 = 460.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Total,
    Own,
    Calls,
}

impl Column {
    const FROM_RIGHT: [Column; 3] = [Column::Calls, Column::Own, Column::Total];

    fn of(self, row: &ProfileRow) -> u64 {
        match self {
            Column::Total => row.total,
            Column::Own => row.own,
            Column::Calls => row.calls,
        }
    }

    fn title_and_tip(self, breakdown: Breakdown) -> (&'static str, &'static str) {
        match (self, breakdown) {
            (Column::Total, _) => ("Total", "With the functions and events that it runs"),
            (Column::Own, _) => ("Self", "Its own statements, and the built-in functions that it calls"),
            (Column::Calls, Breakdown::Lines) => ("Runs", "How often the line began"),
            (Column::Calls, _) => ("Calls", "How often it began"),
        }
    }
}

#[derive(Default)]
pub struct Table {
    list: RowList,
    /// The column that the user chose, and for which breakdown.
    sorted_by: Option<(Breakdown, Column)>,
}

impl Table {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        profile: &WorkProfile,
        breakdown: Breakdown,
        legend: &Legend,
        actions: &mut Vec<Action>,
    ) {
        let mut rows: Vec<&ProfileRow> = profile.rows(breakdown).iter().collect();
        if rows.is_empty() {
            let hint = if breakdown == Breakdown::Functions { "No function was called." } else { "No code ran." };
            return widgets::empty_state(ui, icon::GAUGE, hint);
        }
        let sorted_by = match self.sorted_by {
            Some((chosen_for, column)) if chosen_for == breakdown => column,
            _ if breakdown == Breakdown::Lines => Column::Own,
            _ => Column::Total,
        };
        rows.sort_by_key(|row| Reverse(sorted_by.of(row)));
        let has_room = ui.available_width() >= WIDTH_FOR_ALL_COLUMNS;
        let columns: Vec<Column> =
            Column::FROM_RIGHT.into_iter().filter(|&column| has_room || column == sorted_by).collect();
        let layout = TableLayout { profile, breakdown, columns, sorted_by };
        if let Some(column) = layout.show_headings(ui) {
            self.sorted_by = Some((breakdown, column));
            self.list.reveal(0);
        }
        self.list.show(ui, rows.len(), ROW_HEIGHT, |ui, index, response| {
            let row = rows[index];
            layout.show_row(ui, &response, row);
            // An eval may have another number in the code on show.
            if !profile.legend.is_eval(row.at.source) && response.on_hover_cursor(CursorIcon::PointingHand).clicked() {
                let place = match breakdown {
                    Breakdown::Events => Some(CodeSpan::start_of(row.at.source)),
                    Breakdown::Functions | Breakdown::Lines => CodeSpan::of_line(row.at, legend),
                };
                actions.extend(place.map(|place| Action::Navigation(NavigationAction::Preview(place))));
            }
        });
    }
}

struct TableLayout<'a> {
    profile: &'a WorkProfile,
    breakdown: Breakdown,
    /// From the right.
    columns: Vec<Column>,
    sorted_by: Column,
}

impl TableLayout<'_> {
    /// Returns the one that was clicked.
    fn show_headings(&self, ui: &mut Ui) -> Option<Column> {
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        ui.add_space(2.0 - ui.spacing().item_spacing.y);
        ui.painter().hline(rect.x_range(), rect.bottom(), THEME.hairline());
        let mut area = rect.shrink2(vec2(PADDING, 0.0));
        ui.painter().text(area.left_center(), Align2::LEFT_CENTER, "Share", medium(12.5), THEME.text.muted);
        let mut clicked: Option<Column> = None;
        for &column in &self.columns {
            let (title, tip) = column.title_and_tip(self.breakdown);
            let cell = take_cell(&mut area);
            let response =
                ui.interact(cell, ui.id().with(title), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
            let ink = if column == self.sorted_by || response.hovered() { THEME.text.strong } else { THEME.text.muted };
            ui.painter().text(cell.right_center(), Align2::RIGHT_CENTER, title, medium(12.5), ink);
            if response.on_hover_text(format!("{tip}. Click to sort by it.")).clicked() {
                clicked = Some(column);
            }
        }
        clicked
    }

    fn show_row(&self, ui: &Ui, response: &Response, row: &ProfileRow) {
        let mut area = widgets::row_background(ui, response, false);
        for &column in &self.columns {
            let ink = if column == self.sorted_by { THEME.text.strong } else { THEME.text.muted };
            words(thousands(column.of(row)), ink).paint_right(ui.painter(), take_cell(&mut area));
        }
        let share = self.profile.share(if self.sorted_by == Column::Own { row.own } else { row.total });
        let bar = area.with_max_x(area.left() + area.width() * share as f32 / 100.0).shrink2(vec2(0.0, 1.5));
        ui.painter().rect_filled(bar, 3.0, tint(THEME.signal.warning, 0.16));
        let share_cell = area.with_max_x(area.left() + SHARE_WIDTH - 8.0);
        words(format!("{share:.1}%"), THEME.text.muted).paint_right(ui.painter(), share_cell);
        self.name(row).paint(ui.painter(), area.with_min_x(area.left() + SHARE_WIDTH));
    }

    fn name(&self, row: &ProfileRow) -> Phrase {
        let place = self.profile.legend.position_label(row.at);
        match self.breakdown {
            Breakdown::Events => words(&row.name, THEME.text.strong),
            Breakdown::Functions => code(&row.name, THEME.text.strong).words(format!("   {place}"), THEME.text.muted),
            Breakdown::Lines => words(format!("{place}   "), THEME.text.muted).code(&row.name, THEME.text.strong),
        }
    }
}

fn take_cell(area: &mut Rect) -> Rect {
    let cell = area.with_min_x(area.right() - COLUMN_WIDTH);
    area.max.x = cell.left();
    cell
}
