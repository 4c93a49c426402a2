//! An explanation as a chain of sentences, each a link to the moment it speaks of.

use egui_macroquad::egui::{
    Align2, Color32, CursorIcon, Frame, Margin, Rect, Response, ScrollArea, Sense, Ui, pos2, vec2,
};

use crate::debugger::MomentView;
use crate::explain::{Conclusion, Explanation, Moment, Step, Topic};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, Phrase, prose};
use crate::shell::look::{THEME, icon, medium, mix, regular};
use crate::shell::state::WindowState;

const INDENT: f32 = 16.0;
const ICON_WIDTH: f32 = 20.0;
const ASK_BUTTON_WIDTH: f32 = 24.0;
/// What a sentence leaves of its row, for the icon on its left and the button on its right.
const WIDTH_BESIDE_TEXT: f32 = ICON_WIDTH + ASK_BUTTON_WIDTH + 4.0;
/// The most of the panel's height that the conclusion takes from the chain, before it scrolls by itself.
const CONCLUSION_SHARE: f32 = 0.7;

pub struct WhyInput<'a> {
    explanation: Option<&'a Explanation>,
    /// Shown while there is no explanation.
    hint: &'static str,
    /// Shown over the hint: the sentences in which exploring gave the cause.
    known_cause: &'a [String],
    has_earlier_answer: bool,
    moment: Moment,
}

impl<'a> WhyInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        let document = &state.document;
        let chosen = document
            .exploring
            .as_ref()
            .and_then(|exploring| exploring.status.discoveries.get(exploring.chosen_index()?));
        let is_working = !state.status.is_resting && !state.status.is_playing;
        if let Some(chosen) = chosen.filter(|_| is_working && document.explanations.is_empty()) {
            WhyInput::awaited(&chosen.cause, view.moment)
        } else {
            WhyInput::for_answers(&document.explanations, view.moment)
        }
    }

    /// The last of `answers` is shown.
    pub fn for_answers(answers: &'a [Explanation], moment: Moment) -> Self {
        let hint = "Click a variable to ask why it has its value, or an event to ask why it ran or did not.";
        Self { explanation: answers.last(), hint, known_cause: &[], has_earlier_answer: answers.len() > 1, moment }
    }

    /// While a discovery's run is replayed and explained, which for a crash takes a replay under each other rule.
    pub fn awaited(known_cause: &'a [String], moment: Moment) -> Self {
        let hint = if known_cause.is_empty() { "Looking for the cause…" } else { "Looking further…" };
        Self { explanation: None, hint, known_cause, has_earlier_answer: false, moment }
    }

    pub fn for_difference(difference: Option<&'a Explanation>, moment: Moment) -> Self {
        let hint = "Comparing the frames run so far…";
        Self { explanation: difference, hint, known_cause: &[], has_earlier_answer: false, moment }
    }
}

#[derive(Default)]
pub struct WhyPanel {}

impl WhyPanel {
    /// For the right of its header.
    pub fn controls(&mut self, ui: &mut Ui, input: &WhyInput) -> Vec<Action> {
        let mut actions = Vec::new();
        if let Some(explanation) = input.explanation
            && widgets::icon_button(ui, icon::COPY, "Copy as text").clicked()
        {
            actions.push(Action::Copy { text: explanation.to_string(), what: "the explanation".to_owned() });
        }
        if input.has_earlier_answer && widgets::icon_button(ui, icon::ARROW_LEFT, "Back to the last answer").clicked() {
            actions.push(Action::BackToLastAnswer);
        }
        actions
    }

    pub fn ui(&mut self, ui: &mut Ui, input: &WhyInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let Some(explanation) = input.explanation else {
            show_unanswered(ui, input);
            return actions;
        };
        let mut headline_font = medium(14.0);
        if let Some(conclusion) = &explanation.conclusion {
            actions.extend(show_conclusion(ui, conclusion));
            headline_font = medium(13.0);
        }
        widgets::padded_scroll(ui, ("why", &explanation.headline), |ui| {
            Phrase::default().prose_in(&explanation.headline, headline_font, THEME.text.strong).show(ui);
            ui.spacing_mut().item_spacing.y = 0.0;
            for step in &explanation.steps {
                show_step(ui, step, input.moment, &mut actions);
            }
        });
        actions
    }
}

/// It stands above the scrolling chain, so that it stays in view.
fn show_conclusion(ui: &mut Ui, conclusion: &Conclusion) -> Option<Action> {
    let most_height = ui.available_height() * CONCLUSION_SHARE;
    let margin = Margin { left: 8, right: 8, top: 8, bottom: 0 };
    let shown = Frame::NONE.inner_margin(margin).show(ui, |ui| {
        widgets::card(ui, THEME.signal.accent, |ui| {
            let scroll = ScrollArea::vertical().id_salt(("conclusion", &conclusion.text));
            let words =
                scroll.max_height(most_height).min_scrolled_height(0.0).auto_shrink([false, true]).show(ui, |ui| {
                    Phrase::default().prose_in(&conclusion.text, regular(14.0), THEME.text.strong).show(ui);
                    if let Some(caveat) = &conclusion.caveat {
                        prose(caveat, THEME.signal.warning).show(ui);
                    }
                    ui.interact(ui.min_rect(), ui.id().with("go there"), Sense::CLICK)
                });
            words.inner
        })
    });
    let tip = format!("Go to this moment, in frame {}", conclusion.link.moment.frame);
    let card = shown.inner.on_hover_cursor(CursorIcon::PointingHand).on_hover_text(tip);
    card.clicked().then(|| Action::FollowLink(conclusion.link.clone()))
}

fn show_unanswered(ui: &mut Ui, input: &WhyInput) {
    if input.known_cause.is_empty() {
        widgets::empty_state(ui, icon::QUESTION, input.hint);
        return;
    }
    widgets::padded_scroll(ui, "known cause", |ui| {
        for sentence in input.known_cause {
            prose(sentence, THEME.text.normal).show(ui);
        }
        prose(input.hint, THEME.text.muted).show(ui);
    });
}

fn topic_icon(topic: Topic) -> (&'static str, Color32) {
    match topic {
        Topic::Value => (icon::PENCIL_SIMPLE, THEME.signal.accent),
        Topic::Condition => (icon::GIT_BRANCH, THEME.signal.good),
        Topic::Engine => (icon::GEAR_SIX, THEME.signal.engine),
        Topic::Input => (icon::KEYBOARD, THEME.signal.other),
        Topic::Order => (icon::LIST_NUMBERS, THEME.signal.warning),
    }
}

fn show_step(ui: &mut Ui, step: &Step, moment: Moment, actions: &mut Vec<Action>) {
    let row = paint_step(ui, step, moment);
    let Some(link) = &step.link else { return };
    let offers_more = step.cut || row.contains_pointer();
    if offers_more
        && let Some(question) = link.question()
        && ask_button(ui, &row).clicked()
    {
        actions.push(Action::FollowLink(link.clone()));
        actions.push(Action::Ask(question));
    }
    if row.on_hover_cursor(CursorIcon::PointingHand).clicked() {
        actions.push(Action::FollowLink(link.clone()));
    }
}

fn paint_step(ui: &mut Ui, step: &Step, moment: Moment) -> Response {
    let width = ui.available_width();
    let (glyph, colour) = topic_icon(step.topic);
    // However deep the chain goes, two thirds of the width are left for it.
    let depth = step.depth.min((width / 3.0 / INDENT) as usize);
    let indent = depth as f32 * INDENT;
    let mut job = prose(&step.text, if step.topic == Topic::Order { colour } else { THEME.text.normal }).job;
    job.wrap.max_width = width - indent - WIDTH_BESIDE_TEXT;
    let galley = ui.painter().layout_job(job);
    let (rect, row) = ui.allocate_exact_size(vec2(width, galley.size().y + 7.0), Sense::CLICK);
    let painter = ui.painter();
    if let Some(link) = &step.link {
        let highlight = rect.expand2(vec2(6.0, 0.0));
        if link.moment == moment && moment.seq.is_some() {
            painter.rect_filled(highlight, 5.0, mix(THEME.signal.accent, 0.2));
        } else if row.contains_pointer() {
            painter.rect_filled(highlight, 5.0, THEME.surface.raised);
        }
    }
    for level in 0..depth {
        painter.vline(rect.left() + level as f32 * INDENT + 7.5, rect.y_range(), THEME.hairline());
    }
    let icon_centre = pos2(rect.left() + indent + 7.0, rect.top() + 11.5);
    painter.text(icon_centre, Align2::CENTER_CENTER, glyph, regular(14.0), colour);
    painter.galley(rect.min + vec2(indent + ICON_WIDTH, 3.5), galley, THEME.text.normal);
    row
}

fn ask_button(ui: &Ui, row: &Response) -> Response {
    let area = Rect::from_min_size(row.rect.right_top() - vec2(ASK_BUTTON_WIDTH, 0.0), vec2(ASK_BUTTON_WIDTH, 23.0));
    let button = ui.interact(area, row.id.with("more"), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
    let ink = if button.hovered() { THEME.text.strong } else { THEME.signal.accent };
    ui.painter().text(area.center(), Align2::CENTER_CENTER, icon::ARROW_CIRCLE_RIGHT, regular(17.0), ink);
    button.on_hover_text("Go on asking from here")
}
