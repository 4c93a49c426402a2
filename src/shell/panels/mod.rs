//! The panels. Each reads what is shown and the desk, and keeps only what it needs to draw itself.

mod code;
mod dock;
mod findings;
mod frame;
mod inspector;
mod lesson;
mod lists;
mod log;
mod plot;
mod timeline;
mod toolbar;
mod why;

pub use code::source_of;
use egui_macroquad::egui::{Align, Layout, ProgressBar, Rect, Ui, UiBuilder, vec2};
pub use frame::{emblem, evidence_colour, rule_card};
pub use toolbar::Toolbar;

use super::desk::{Desk, toggle};
use super::dialogs::Request;
use super::look::widgets::{self, code, menu_item, prose, words};
use super::look::{THEME, icon};
use crate::base::{Diagnostic, clip};
use crate::explain::{Direction, Goal, Question};
use crate::playback::{LESSONS, Origin};
use crate::trace::{Owner, Place};

#[derive(Default)]
pub struct Panels {
    pub lesson: lesson::LessonPanel,
    pub lists: lists::Lists,
    pub dock: dock::DockPanel,
    pub inspector: inspector::Inspector,
    pub code: code::CodePanel,
    pub log: log::LogPanel,
    pub timeline: timeline::TimelinePanel,
}

/// What fills the window until something has opened.
pub fn welcome(ui: &mut Ui, desk: &mut Desk) {
    let area = Rect::from_center_size(ui.max_rect().center(), vec2(560.0_f32.min(ui.available_width() - 40.0), 200.0));
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Min)));
    if !desk.is_settled {
        return activity(ui, desk);
    }
    match &desk.failure {
        Some(failure) => widgets::card(ui, THEME.signal.error, |ui| diagnostic(ui, failure, true)),
        None => {
            drop(words("Nothing is open. Drop a scene, a script or a project file here.", THEME.text.muted).show(ui))
        }
    }
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        if widgets::primary_button(ui, "Open a file…").clicked() {
            desk.request = Some(Request::Browse);
        }
        if ui.button("Start the lessons").clicked() {
            desk.request = Some(Request::Open(Origin::Lesson(&LESSONS[0])));
        }
    });
}

/// What the worker is doing, how far it is, and the way to stop it.
fn activity(ui: &mut Ui, desk: &Desk) {
    ui.horizontal(|ui| {
        ui.label(format!("{}…", desk.activity.map_or("Running", |activity| activity.label)));
        let (done, total) = desk.worker.progress().unwrap_or((0, 0));
        let width = ui.available_width() - 90.0;
        if total > 0 && width > 40.0 {
            progress_bar(ui, done, total, width);
        }
        if widgets::button(ui, icon::STOP, "Stop").on_hover_text("Esc").clicked() {
            desk.worker.interrupt();
        }
    });
}

fn progress_bar(ui: &mut Ui, done: u32, total: u32, width: f32) {
    let bar =
        ProgressBar::new(done as f32 / total as f32).desired_width(width).desired_height(6.0).fill(THEME.signal.accent);
    ui.add(bar).on_hover_text(format!("{done} of {total}"));
}

/// An error with its place and its advice.
pub fn diagnostic(ui: &mut Ui, error: &Diagnostic, with_place: bool) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let line = error.place.filter(|_| !with_place).map(|(line, _)| format!("Line {line}: ")).unwrap_or_default();
    words(format!("{}  {line}", icon::WARNING_OCTAGON), THEME.signal.error)
        .prose(&clip(&error.message, 400), THEME.text.strong)
        .show(ui);
    let mut place: Vec<String> = [&error.file, &error.part].into_iter().flatten().map(|part| clip(part, 200)).collect();
    place.extend(error.place.map(|(line, _)| format!("line {line}")));
    if with_place && !place.is_empty() {
        words(place.join(", "), THEME.text.muted).show(ui);
        error.excerpt.iter().for_each(|excerpt| drop(code(clip(excerpt.trim(), 120), THEME.text.normal).show(ui)));
    }
    error.help.iter().for_each(|help| drop(prose(&clip(help, 400), THEME.text.normal).show(ui)));
}

pub fn ask_why(place: &Place, desk: &mut Desk) {
    if let Some(moment) = desk.shown.as_ref().map(|shown| shown.moment) {
        desk.selection.place = Some(place.clone());
        desk.ask(Question::Value { place: place.clone(), moment });
    }
}

/// What can be done with a variable.
fn place_menu(ui: &mut Ui, place: &Place, desk: &mut Desk) {
    if menu_item(ui, icon::QUESTION, "Why this value?", "") {
        ask_why(place, desk);
    }
    if menu_item(ui, icon::FAST_FORWARD, "Run to its next write", "") {
        desk.search(Goal::Write(place.clone()), Direction::Forwards);
    }
    if menu_item(ui, icon::REWIND, "Run back to its last write", "") {
        desk.search(Goal::Write(place.clone()), Direction::Back);
    }
    let label = if desk.is_plotted(place) { "Stop plotting it" } else { "Plot it over time" };
    if !matches!(place.owner, Owner::Local(_)) && menu_item(ui, icon::CHART_LINE, label, "") {
        desk.toggle_plot(place);
    }
    let label = if desk.watched.contains(&place.slot) { "Hide it from the stage" } else { "Show it on the stage" };
    if matches!(place.owner, Owner::Instance(_)) && menu_item(ui, icon::EYE, label, "") {
        toggle(&mut desk.watched, place.slot.clone());
    }
}
