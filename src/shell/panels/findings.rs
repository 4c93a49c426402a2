//! What checking the run so far has found, each with its cause and its fix.

use egui_macroquad::egui::Ui;

use super::explore::buttons;
use super::finding_parts::{self, MOST_CARDS, is_minor, level_colour};
use crate::debugger::{CheckedFrames, MomentView};
use crate::explain::{Finding, LoopsRun, Tally};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, code, prose, words};
use crate::shell::look::{THEME, icon};
use crate::shell::state::{WindowState, WorkerStatus, last_frame};
use crate::trace::{Legend, counted};

pub struct FindingsInput<'a> {
    pub view: &'a MomentView,
    pub checked: Option<&'a CheckedFrames>,
    pub status: WorkerStatus,
}

impl<'a> FindingsInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        FindingsInput { view, checked: state.document.checked.as_ref(), status: state.status }
    }
}

#[derive(Default)]
pub struct FindingsPanel {
    shows_notes: bool,
}

impl FindingsPanel {
    /// For the right of its header.
    pub fn controls(&mut self, ui: &mut Ui, input: &FindingsInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let findings = input.checked.map_or(&[][..], |checked| &checked.report.findings);
        if !findings.is_empty() && widgets::icon_button(ui, icon::COPY, "Copy as text").clicked() {
            let text = findings.iter().map(|finding| as_text(finding, input.view.legend())).collect();
            actions.push(Action::Copy { text, what: "the findings".to_owned() });
        }
        let last = last_frame(input.view);
        let is_behind = input.checked.is_none_or(|checked| checked.last_frame < last);
        // A worker that is paused and still busy may be about to check by itself.
        let may_check_unasked = !input.status.is_resting && !input.status.is_playing;
        if is_behind && !may_check_unasked {
            let tip = format!("Look for order bugs in frames 0 to {last}");
            if widgets::button(ui, icon::BUG, "Check").on_hover_text(tip).clicked() {
                actions.push(Action::Check);
            }
        }
        actions
    }

    pub fn ui(&mut self, ui: &mut Ui, input: &FindingsInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let Some(CheckedFrames { last_frame, report, events }) = input.checked else {
            let hint = "Check runs the frames again in other orders, and lists what depends on the order.";
            widgets::empty_state(ui, icon::BUG, hint);
            return actions;
        };
        let is_script = events.is_none();
        if is_script && report.findings.is_empty() && report.notes.is_empty() {
            match report.loops {
                LoopsRun::None => widgets::empty_state(ui, icon::BUG, "No loop ran, so nothing was checked."),
                _ => widgets::empty_state(ui, icon::CHECK_CIRCLE, "No iterator bug in this run."),
            };
            return actions;
        }
        let (notes, harmful): (Vec<_>, Vec<_>) =
            report.findings.iter().partition(|finding| is_minor(finding, &input.view.document));
        widgets::padded_scroll(ui, "findings", |ui| {
            show_cards(ui, &harmful, input, &mut actions);
            finding_parts::notes_fold(ui, notes.len(), &mut self.shows_notes);
            if self.shows_notes {
                show_cards(ui, &notes, input, &mut actions);
            }
            for note in &report.notes {
                prose(note, THEME.text.muted).show(ui);
            }
            if let Some(events) = events {
                let verdict = match (harmful.is_empty(), input.view.document.has_unreadable_part()) {
                    (_, true) => "Part of the project could not be read.  ",
                    (true, false) => "No bug found in what ran.  ",
                    (false, false) => "",
                };
                words(verdict, THEME.text.strong).words(extent(*last_frame, *events), THEME.text.muted).show(ui);
                buttons::plain(ui, "Explore the game", &mut actions);
            }
        });
        actions
    }
}

/// How little of the game one run is.
fn extent(last_frame: u32, events: Tally) -> String {
    let frames = if last_frame == 0 { "frame 0".to_owned() } else { format!("frames 0 to {last_frame}") };
    format!(
        "Only this one run was checked: {frames}, in which {} of {} ran.",
        events.run,
        counted(events.total, "event")
    )
}

fn show_cards(ui: &mut Ui, findings: &[&Finding], input: &FindingsInput, actions: &mut Vec<Action>) {
    for finding in findings.iter().take(MOST_CARDS) {
        widgets::card(ui, level_colour(finding.level), |ui| show_finding(ui, finding, input, actions));
    }
    finding_parts::show_overflow(ui, findings.len());
}

fn as_text(finding: &Finding, legend: &Legend) -> String {
    let kind = finding.kind.name();
    let at = legend.position_label(finding.at);
    let level = finding.level.name();
    let when = if finding.has_run() { format!(", frame {}", finding.link.moment.frame) } else { String::new() };
    format!("{level}: {kind} at {at}{when}\n  {}\n  Fix: {}\n", finding.message, finding.fix.advice)
}

fn show_finding(ui: &mut Ui, finding: &Finding, input: &FindingsInput, actions: &mut Vec<Action>) {
    let legend = input.view.legend();
    let frame = finding.link.moment.frame;
    ui.spacing_mut().item_spacing.y = 4.0;
    ui.horizontal_wrapped(|ui| {
        widgets::chip(ui, finding.level.name(), level_colour(finding.level));
        widgets::chip(ui, finding.kind.name(), THEME.text.muted);
        let again = if finding.frames > 1 { format!(" and {} more", finding.frames - 1) } else { String::new() };
        let when =
            if legend.has_frames && finding.has_run() { format!("   frame {frame}{again}") } else { String::new() };
        ui.label(code(legend.position_label(finding.at), THEME.text.normal).words(when, THEME.text.muted).job);
    });
    prose(&finding.message, THEME.text.strong).show(ui);
    finding_parts::show_fix(ui, finding);
    ui.horizontal_wrapped(|ui| {
        finding_parts::fix_button(ui, finding, actions);
        if widgets::button(ui, icon::CROSSHAIR, "Go there").clicked() {
            actions.push(if finding.has_run() {
                Action::FollowLink(finding.link.clone())
            } else {
                Action::ShowLine(finding.at)
            });
        }
        finding_parts::other_order_button(ui, finding, actions);
    });
}
