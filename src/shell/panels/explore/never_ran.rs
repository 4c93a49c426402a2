//! The code that exploring did not reach: whole events, and then lines of the rest.

use egui_macroquad::egui::{Ui, vec2};
use rustc_hash::FxHashSet;

use crate::base::Position;
use crate::explain::{CodedEvent, Coverage, Reach};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, ROW_HEIGHT, code, words};
use crate::shell::look::{RowList, THEME, icon};
use crate::trace::{Legend, counted};

pub enum Gap {
    Event(CodedEvent),
    /// In a script, or in an event that did run.
    Lines {
        first: Position,
        count: usize,
    },
}

pub fn gaps(coverage: &Coverage) -> Vec<Gap> {
    let events = never_reached(&coverage.events);
    let listed: FxHashSet<_> = events.iter().map(|event| event.source).collect();
    let mut lines = never_reached(&coverage.lines);
    lines.retain(|at| !listed.contains(&at.source));
    let by_source = lines.chunk_by(|one, next| one.source == next.source);
    let in_part = by_source.map(|lines| Gap::Lines { first: lines[0], count: lines.len() });
    events.into_iter().map(Gap::Event).chain(in_part).collect()
}

fn never_reached<T: Copy>(items: &[(T, Reach)]) -> Vec<T> {
    items.iter().filter(|(_, reach)| *reach == Reach::Never).map(|&(item, _)| item).collect()
}

pub fn ui(ui: &mut Ui, list: &mut RowList, gaps: &[Gap], legend: &Legend, actions: &mut Vec<Action>) {
    if gaps.is_empty() {
        widgets::empty_state(ui, icon::CODE, "Events and lines that never ran are listed here.");
        return;
    }
    ui.add_space(4.0);
    list.show(ui, gaps.len(), ROW_HEIGHT, |ui, index, row| {
        let area = widgets::row_background(ui, &row, false);
        let text_area = area.with_min_x(area.left() + 17.0);
        let painter = ui.painter();
        let action = match gaps[index] {
            Gap::Event(CodedEvent { object, event, source }) => {
                widgets::swatch(painter, area.left_center() + vec2(5.0, 0.0), THEME.object(object));
                let title = format!("  {}", legend.event_title(event));
                words(legend.object(object).name, THEME.text.strong)
                    .words(title, THEME.text.muted)
                    .paint(painter, text_area);
                Action::ShowSource(source)
            }
            Gap::Lines { first, count } => {
                words(icon::CODE, THEME.text.faint).paint(painter, area.translate(vec2(-2.0, 0.0)));
                let left = words(counted(count, "line"), THEME.text.muted).paint_right(painter, text_area);
                // An eval's source belongs to the run that has it.
                let name = legend.sources.get(first.source.0 as usize).map_or("eval", |source| &source.name);
                code(name, THEME.text.normal).paint(painter, text_area.with_max_x(left - 6.0));
                Action::ShowLine(first)
            }
        };
        if row.clicked() {
            actions.push(action);
        }
    });
}
