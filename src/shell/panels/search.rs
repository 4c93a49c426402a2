//! The Search panel: the lines that have a text, or that write and read a name.

use std::collections::BTreeSet;

use egui_macroquad::egui::{Align2, Id, Response, Ui};

use crate::base::{Span, clip};
use crate::debugger::MomentView;
use crate::debugger::navigation::{CodeSpan, HitGroup};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, Phrase, code, thousands, words};
use crate::shell::look::{ListKey, RowList, THEME, icon, medium, mix, mono};
use crate::shell::navigation::{FoundPlaces, Lookup, NavigationAction, NavigationState};
use crate::shell::state::WindowState;
use crate::trace::{Legend, counted};

const ROW_HEIGHT: f32 = 20.0;
const HIT_INDENT: f32 = 18.0;
const LINE_NUMBER_WIDTH: f32 = 36.0;
/// In characters. More than this before a match could push it out of a narrow panel.
const MOST_BEFORE_MATCH: usize = 36;
const MOST_AFTER_MATCH: usize = 200;

pub struct SearchInput<'a> {
    pub view: &'a MomentView,
    pub navigation: &'a NavigationState,
}

impl<'a> SearchInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        Self { view, navigation: &state.document.navigation }
    }
}

#[derive(Clone, Copy)]
enum Row {
    Heading { group: usize },
    Hit(CodeSpan),
}

#[derive(Default)]
pub struct SearchPanel {
    list: RowList,
    rows: Vec<Row>,
    /// Of the results that `rows` were made from.
    serial: u64,
    folded: BTreeSet<usize>,
    chosen: Option<usize>,
    field: Option<Id>,
}

impl SearchPanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &SearchInput) -> Vec<Action> {
        let results = &input.navigation.results;
        if self.serial != results.serial {
            self.serial = results.serial;
            self.folded = (0..results.groups.len()).filter(|&group| results.groups[group].is_aside).collect();
            self.lay_out(results);
            self.list.reveal(0);
        }
        let mut actions = Vec::new();
        widgets::header(ui, |ui| self.show_controls(ui, input, &mut actions));
        if results.groups.is_empty() {
            widgets::empty_state(ui, icon::MAGNIFYING_GLASS, &empty_hint(input.navigation));
        } else {
            ui.add_space(3.0);
            self.show_rows(ui, input, &mut actions);
        }
        actions.into_iter().map(Action::Navigation).collect()
    }

    fn lay_out(&mut self, results: &FoundPlaces) {
        self.chosen = None;
        self.rows.clear();
        for (group, HitGroup { hits, .. }) in results.groups.iter().enumerate() {
            self.rows.push(Row::Heading { group });
            if !self.folded.contains(&group) {
                self.rows.extend(hits.iter().copied().map(Row::Hit));
            }
        }
    }

    fn show_controls(&mut self, ui: &mut Ui, input: &SearchInput, actions: &mut Vec<NavigationAction>) {
        let navigation = input.navigation;
        let mut query = navigation.query.clone();
        if self.field.is_some_and(|field| ui.memory(|memory| memory.has_focus(field))) {
            for key in ListKey::take(ui) {
                actions.extend(self.move_choice(key).map(NavigationAction::Preview));
            }
        }
        let width = (ui.available_width() * 0.45).clamp(60.0, 280.0);
        let field = widgets::search_box(ui, &mut query.text, "Search the code", width);
        self.field = Some(field.id);
        if navigation.search_wants_keyboard {
            field.request_focus();
            widgets::select_text(ui.ctx(), field.id, 0..query.text.chars().count());
            actions.push(NavigationAction::SearchHasKeyboard);
        }
        query.matches_case ^= widgets::icon_toggle(ui, icon::TEXT_AA, query.matches_case, "Match case").clicked();
        query.is_whole_word ^=
            widgets::icon_toggle(ui, icon::TEXT_UNDERLINE, query.is_whole_word, "Whole word").clicked();
        words(summary(navigation), THEME.text.muted).paint(ui.painter(), ui.available_rect_before_wrap());
        if query != navigation.query {
            actions.push(NavigationAction::Search(query));
        }
    }

    /// Goes round at either end.
    fn move_choice(&mut self, key: ListKey) -> Option<CodeSpan> {
        let count = self.rows.len();
        let (start, step) = match key {
            ListKey::Up => (self.chosen.unwrap_or(0), count.checked_sub(1)?),
            ListKey::Down | ListKey::Enter => (self.chosen.unwrap_or(0), 1),
        };
        let (index, hit) =
            (1..=count).map(|steps| (start + steps * step) % count).find_map(|index| match self.rows[index] {
                Row::Hit(hit) => Some((index, hit)),
                Row::Heading { .. } => None,
            })?;
        self.chosen = Some(index);
        self.list.reveal(index);
        Some(hit)
    }

    fn show_rows(&mut self, ui: &mut Ui, input: &SearchInput, actions: &mut Vec<NavigationAction>) {
        let results = &input.navigation.results;
        let mut toggled = None;
        self.list.show(ui, self.rows.len(), ROW_HEIGHT, |ui, index, response| {
            match self.rows[index] {
                Row::Heading { group } => {
                    if show_heading(ui, &response, &results.groups[group], !self.folded.contains(&group)) {
                        toggled = Some(group);
                    }
                }
                Row::Hit(hit) => {
                    show_hit(ui, &response, hit, self.chosen == Some(index), input);
                    if response.clicked() {
                        self.chosen = Some(index);
                        actions.push(NavigationAction::Preview(hit));
                        // Or the arrow key meant for the next result would run a frame of the game.
                        if let Some(field) = self.field {
                            ui.memory_mut(|memory| memory.request_focus(field));
                        }
                    }
                }
            }
        });
        if let Some(group) = toggled {
            if !self.folded.remove(&group) {
                self.folded.insert(group);
            }
            self.lay_out(results);
            ui.ctx().request_repaint();
        }
    }
}

fn summary(navigation: &NavigationState) -> String {
    let groups = &navigation.results.groups;
    let lines: usize = groups.iter().map(|group| group.hits.len()).sum();
    match navigation.results.lookup {
        _ if groups.is_empty() => String::new(),
        None => format!("{} in {}", counted(lines, "line"), counted(groups.len(), "source")),
        Some(Lookup::Usages) => "Who uses this name".to_owned(),
        Some(Lookup::Definition) => "Choose a definition".to_owned(),
    }
}

fn empty_hint(navigation: &NavigationState) -> String {
    match navigation.query.text.trim() {
        "" => {
            "Type to search all the code. For who writes and reads a name, point at it and press Shift+F12.".to_owned()
        }
        text => format!("No line has `{}`.", clip(text, MOST_BEFORE_MATCH)),
    }
}

/// Returns whether it was clicked.
fn show_heading(ui: &Ui, row: &Response, group: &HitGroup, is_open: bool) -> bool {
    let area = widgets::row_background(ui, row, false);
    let is_toggled = widgets::disclosure(ui, area, row.id, is_open);
    let ink = if group.is_aside { THEME.text.muted } else { THEME.text.strong };
    let title = Phrase::default().with(&group.title, medium(13.0), ink);
    let end = title.paint(ui.painter(), area.with_min_x(area.left() + HIT_INDENT).with_max_x(area.right() - 40.0));
    let count = thousands(group.hits.len() as u64);
    widgets::badge(
        ui.painter(),
        area.with_min_x(end + 6.0).left_center(),
        Align2::LEFT_CENTER,
        &count,
        THEME.text.muted,
    );
    is_toggled || row.clicked()
}

fn show_hit(ui: &Ui, row: &Response, hit: CodeSpan, is_chosen: bool, input: &SearchInput) {
    let legend = input.view.legend();
    let at = hit.position(legend);
    let mut area = widgets::row_background(ui, row, is_chosen);
    area.min.x += HIT_INDENT;
    if input.navigation.results.lookup.is_some() {
        let place = area.with_min_x(area.right() - area.width() * 0.45);
        area.max.x = words(legend.position_label(at), THEME.text.muted).paint_right(ui.painter(), place) - 8.0;
    } else {
        code(at.line.to_string(), THEME.text.faint)
            .paint_right(ui.painter(), area.with_max_x(area.left() + LINE_NUMBER_WIDTH));
        area.min.x += LINE_NUMBER_WIDTH + 8.0;
    }
    excerpt(hit, legend).paint(ui.painter(), area);
}

/// The line of `hit`, with the hit lit.
fn excerpt(hit: CodeSpan, legend: &Legend) -> Phrase {
    let source = legend.source(hit.source);
    let before =
        source.slice(Span { start: 0, end: hit.span.start }).rsplit('\n').next().unwrap_or_default().trim_start();
    let after = source.text()[hit.span.end as usize..].lines().next().unwrap_or_default();
    let before = match before.char_indices().nth_back(MOST_BEFORE_MATCH) {
        Some((start, _)) => format!("…{}", &before[start..]),
        None => before.to_owned(),
    };
    let mut phrase =
        code(before.replace('\t', " "), THEME.text.normal).with(hit.text(legend), mono(12.5), THEME.text.strong);
    phrase.job.sections[1].format.background = mix(THEME.signal.accent, 0.3);
    phrase.code(clip(&after.replace('\t', " "), MOST_AFTER_MATCH), THEME.text.normal)
}
