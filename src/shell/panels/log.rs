//! What the run has printed, and what is wrong with the project or not modelled.

use egui_macroquad::egui::{Align2, Color32, Response, Sense, Ui, vec2};

use crate::base::clip;
use crate::debugger::{MomentView, Problem, ProblemKind};
use crate::explain::{Moment, Question};
use crate::playback::LogLine;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, code, menu_item, prose, words};
use crate::shell::look::{RowList, SearchResults, THEME, icon, mono};
use crate::trace::{Language, Legend, counted};

const LINE_HEIGHT: f32 = 19.0;
/// A list longer than this gets a search box.
const SHORT_LIST: usize = 12;
// In characters. Text is laid out whole before it is cut to the panel, and a printed line can be very long.
const LONGEST_LINE: usize = 300;
const LONGEST_TIP: usize = 1000;
const LONGEST_PROBLEM: usize = 600;
/// Each is wrapped on every redraw, in view or not.
const MOST_PROBLEMS: usize = 200;

pub struct LogInput<'a> {
    pub view: &'a MomentView,
    pub view_serial: u64,
}

#[derive(Default)]
pub struct LogPanel {
    search: String,
    log_list: RowList,
    found_lines: SearchResults,
    /// When this changes, the list scrolls to its end.
    lines_printed: usize,
}

#[derive(Default)]
pub struct ProblemsPanel {
    search: String,
}

/// For the right of a header: a button that copies the lines, and a search box if they are many.
fn list_controls<'a>(
    ui: &mut Ui,
    search: &mut String,
    count: usize,
    lines: impl Iterator<Item = &'a str>,
) -> Vec<Action> {
    let mut actions = Vec::new();
    if count > 0 && widgets::icon_button(ui, icon::COPY, "Copy as text").clicked() {
        actions.push(Action::Copy { text: lines.collect::<Vec<_>>().join("\n"), what: counted(count, "line") });
    }
    if count > SHORT_LIST || !search.is_empty() {
        widgets::search_box(ui, search, "Find", (ui.available_width() - 20.0).clamp(30.0, 130.0));
    }
    actions
}

impl LogPanel {
    pub fn controls(&mut self, ui: &mut Ui, view: &MomentView) -> Vec<Action> {
        list_controls(ui, &mut self.search, view.log.len(), view.log.iter().map(|line| &*line.text))
    }

    pub fn ui(&mut self, ui: &mut Ui, input: &LogInput) -> Vec<Action> {
        let mut actions = Vec::new();
        ui.add_space(3.0);
        self.show_log(ui, input, &mut actions);
        actions
    }

    fn show_log(&mut self, ui: &mut Ui, input: &LogInput, actions: &mut Vec<Action>) {
        let view = input.view;
        let found = self.found_lines.get(input.view_serial, &self.search, || {
            (0..view.log.len()).filter(|&index| widgets::matches(&self.search, &view.log[index].text)).collect()
        });
        if self.lines_printed != view.lines_printed {
            self.lines_printed = view.lines_printed;
            self.log_list.reveal(found.len());
        }
        if found.is_empty() {
            widgets::empty_state(ui, icon::CHAT_TEXT, empty_log_hint(view));
            return;
        }
        // No line is of a later frame than this one, so no number is wider.
        let frame_width = widgets::text_width(ui, &view.moment.frame.to_string(), mono(12.5));
        let gutter = if view.legend().has_frames { frame_width + 12.0 } else { 0.0 };
        self.log_list.show(ui, found.len(), LINE_HEIGHT, |ui, index, row| {
            show_line(ui, row, &view.log[found[index]], view.moment.frame, gutter, actions);
        });
    }
}

impl ProblemsPanel {
    /// How many there are, in the colour of the gravest.
    pub fn count(problems: &[Problem]) -> Option<(usize, Color32)> {
        let (_, colour) = problem_badge(problems.first()?.kind);
        Some((problems.len(), colour))
    }

    pub fn controls(&mut self, ui: &mut Ui, view: &MomentView) -> Vec<Action> {
        let problems = &view.document.problems;
        list_controls(ui, &mut self.search, problems.len(), problems.iter().map(|problem| &*problem.detail))
    }

    pub fn ui(&mut self, ui: &mut Ui, view: &MomentView) -> Vec<Action> {
        let mut actions = Vec::new();
        let problems = view.document.problems.iter();
        let found: Vec<_> = problems.filter(|problem| widgets::matches(&self.search, &problem.text)).collect();
        widgets::padded_scroll(ui, "problems", |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for problem in found.iter().take(MOST_PROBLEMS) {
                show_problem(ui, problem, view.legend(), &mut actions);
            }
            if found.len() > MOST_PROBLEMS {
                let hidden = counted(found.len() - MOST_PROBLEMS, "more problem");
                prose(&format!("Search, or copy as text, to get {hidden}."), THEME.text.muted).show(ui);
            }
        });
        actions
    }
}

fn show_problem(ui: &mut Ui, problem: &Problem, legend: &Legend, actions: &mut Vec<Action>) {
    let (label, colour) = problem_badge(problem.kind);
    let indent = widgets::badge_width(ui, label) + 7.0;
    let place = problem.at.map(|at| format!("  {}", legend.position_label(at))).unwrap_or_default();
    let mut job = prose(&clip(&problem.text, LONGEST_PROBLEM), THEME.text.normal).code(place, THEME.text.muted).job;
    job.wrap.max_width = ui.available_width() - indent;
    let galley = ui.painter().layout_job(job);
    let (rect, row) = ui.allocate_exact_size(vec2(ui.available_width(), galley.size().y + 6.0), Sense::CLICK);
    if row.contains_pointer() {
        ui.painter().rect_filled(rect.expand2(vec2(6.0, 0.0)), 5.0, THEME.surface.raised);
    }
    widgets::badge(ui.painter(), rect.left_top() + vec2(0.0, 2.0), Align2::LEFT_TOP, label, colour);
    ui.painter().galley(rect.min + vec2(indent, 3.0), galley, THEME.text.normal);
    if row.clicked() {
        actions.extend(problem.at.map(Action::ShowLine));
    }
    row.on_hover_ui(|ui| {
        code(&problem.detail, THEME.text.normal).show(ui);
    });
}

fn empty_log_hint(view: &MomentView) -> &'static str {
    match view.legend().language {
        _ if !view.log.is_empty() => "No line matches.",
        Language::Gml => "`show_debug_message` writes here.",
        Language::GdScript => "`print` writes here.",
    }
}

/// `gutter` is the room for the line's frame, if it is to be shown.
fn show_line(ui: &Ui, row: Response, line: &LogLine, current_frame: u32, gutter: f32, actions: &mut Vec<Action>) {
    let frame = line.frame;
    let area = widgets::row_background(ui, &row, false);
    if gutter > 0.0 {
        let number_area = area.with_max_x(area.left() + gutter - 10.0).expand2(vec2(4.0, 0.0));
        code(frame.to_string(), THEME.text.faint).paint_right(ui.painter(), number_area);
    }
    let ink = if frame == current_frame { THEME.text.strong } else { THEME.text.muted };
    code(clip(&line.text, LONGEST_LINE), ink).paint(ui.painter(), area.with_min_x(area.left() + gutter + 2.0));
    if row.clicked() {
        actions.push(Action::Ask(Question::Log { frame, index: line.index }));
    }
    row.context_menu(|ui| {
        if menu_item(ui, icon::CROSSHAIR, &format!("Go to frame {frame}"), "") {
            actions.push(Action::Go(Moment::end_of(frame)));
        }
    });
    row.on_hover_ui(|ui| {
        code(clip(&line.text, LONGEST_TIP), THEME.text.strong).show(ui);
        words("Click to ask why this was printed.", THEME.text.muted).show(ui);
    });
}

fn problem_badge(kind: ProblemKind) -> (&'static str, Color32) {
    match kind {
        ProblemKind::Error => ("error", THEME.signal.error),
        ProblemKind::Missing => ("missing", THEME.signal.error),
        ProblemKind::Warning => ("warning", THEME.signal.warning),
        ProblemKind::Omitted => ("left out", THEME.signal.warning),
        ProblemKind::Stubbed => ("stubbed", THEME.text.muted),
    }
}
