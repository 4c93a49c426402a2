//! The Profile panel: where the work of a frame or of the whole run goes.

mod frames;
mod table;

use egui_macroquad::egui::{Sense, Ui, vec2};
use table::Table;

use crate::debugger::profiling::{Breakdown, NOT_TIME, ProfileRequest, WorkProfile};
use crate::debugger::{MomentView, NOTHING_RUNS};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, PADDING, Segment, thousands, words};
use crate::shell::look::{THEME, icon};
use crate::shell::profiling::{ProfileAction, ProfileScope, ProfileState};
use crate::shell::state::{WindowState, WorkerStatus, last_frame};
use crate::trace::Language;

const SUMMARY_HEIGHT: f32 = 22.0;

const SCOPES: [Segment<ProfileScope>; 2] = [
    Segment { value: ProfileScope::Frame, label: "This frame", tip: "The whole of the frame on show" },
    Segment { value: ProfileScope::WholeRun, label: "Whole run", tip: "Runs every frame again to measure it" },
];
const BREAKDOWNS: [Segment<Breakdown>; 3] = [
    Segment { value: Breakdown::Events, label: "Events", tip: "With creation code and what scripts do at the start" },
    Segment { value: Breakdown::Functions, label: "Functions", tip: "Scripts, functions and methods" },
    Segment { value: Breakdown::Lines, label: "Lines", tip: "A built-in function counts at the line that calls it" },
];

pub struct ProfileInput<'a> {
    pub view: &'a MomentView,
    pub profiling: &'a ProfileState,
    pub status: WorkerStatus,
}

impl<'a> ProfileInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        Self { view, profiling: &state.document.profiling, status: state.status }
    }

    /// What the scope asks for, and the answer if there is one.
    fn wanted(&self) -> (ProfileRequest, Option<&'a WorkProfile>) {
        let frame = self.view.moment.frame;
        match self.profiling.scope {
            ProfileScope::Frame => (
                ProfileRequest::Frame(frame),
                self.profiling.of_frame.as_deref().filter(|known| known.first_frame == frame),
            ),
            ProfileScope::WholeRun => (ProfileRequest::WholeRun, self.profiling.of_run.as_deref()),
        }
    }
}

#[derive(Default)]
pub struct ProfilePanel {
    breakdown: Breakdown,
    table: Table,
    frames: frames::FrameChart,
}

impl ProfilePanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &ProfileInput) -> Vec<Action> {
        let mut actions = Vec::new();
        if input.view.legend().language != Language::Gml {
            widgets::empty_state(ui, icon::GAUGE, "Only GameMaker code can be profiled.");
            return actions;
        }
        if input.view.document.compile_error.is_some() {
            widgets::empty_state(ui, icon::GAUGE, NOTHING_RUNS);
            return actions;
        }
        let (request, profile) = input.wanted();
        let is_due = profile.is_none() && input.profiling.asked != Some(request);
        if is_due && input.profiling.scope == ProfileScope::Frame && !input.status.is_playing {
            actions.push(Action::Profile(ProfileAction::Measure(request)));
        }
        widgets::header(ui, |ui| self.show_controls(ui, input, &mut actions));
        if let Some(run) = &input.profiling.of_run {
            self.frames.ui(ui, run, input.view.moment.frame, &mut actions);
        }
        match profile {
            Some(profile) => {
                show_summary(ui, profile);
                self.table.ui(ui, profile, self.breakdown, input.view.legend(), &mut actions);
            }
            None if input.status.is_playing => {
                widgets::empty_state(ui, icon::GAUGE, "Pause to see where the work goes.")
            }
            None if input.status.is_resting && !is_due => {
                widgets::empty_state(ui, icon::GAUGE, "Measuring was stopped.")
            }
            None => widgets::empty_state(ui, icon::GAUGE, "Measuring…"),
        }
        actions
    }

    fn show_controls(&mut self, ui: &mut Ui, input: &ProfileInput, actions: &mut Vec<Action>) {
        if let Some(scope) = widgets::segmented(ui, input.profiling.scope, &SCOPES) {
            actions.push(Action::Profile(ProfileAction::SetScope(scope)));
        }
        self.breakdown = widgets::segmented(ui, self.breakdown, &BREAKDOWNS).unwrap_or(self.breakdown);
        let (request, profile) = input.wanted();
        let is_behind =
            |run: &WorkProfile| request == ProfileRequest::WholeRun && run.last_frame() < last_frame(input.view);
        if input.status.is_resting
            && profile.is_none_or(is_behind)
            && widgets::icon_button(ui, icon::ARROW_CLOCKWISE, "Measure again").clicked()
        {
            actions.push(Action::Profile(ProfileAction::Measure(request)));
        }
    }
}

fn show_summary(ui: &mut Ui, profile: &WorkProfile) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), SUMMARY_HEIGHT), Sense::hover());
    ui.add_space(-ui.spacing().item_spacing.y);
    let frames = match (profile.first_frame, profile.last_frame()) {
        (first, last) if first == last => format!("Frame {first}"),
        (first, last) => format!("Frames {first} to {}", thousands(last.into())),
    };
    let [code, engine, collector] = [profile.code, profile.engine, profile.collector].map(|work| profile.share(work));
    let shares = format!("Code {code:.0}%, engine {engine:.0}%, collector {collector:.0}%");
    words(format!("{frames}: {} units", thousands(profile.total())), THEME.text.strong)
        .words(format!(" of the simulator's work, not GameMaker's time. {shares}"), THEME.text.muted)
        .paint(ui.painter(), rect.shrink2(vec2(PADDING, 0.0)));
    response.on_hover_text(format!("{shares}.\n\n{NOT_TIME}"));
}
