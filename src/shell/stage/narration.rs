//! One line under the stage that says what has just happened.

use egui_macroquad::egui::{Align2, Color32, Rect, Sense, Ui, vec2};

use super::StageInput;
use crate::debugger::MomentView;
use crate::shell::look::widgets::{self, PADDING, Phrase};
use crate::shell::look::{THEME, icon, medium, regular};
use crate::shell::panels::records::{evidence_colour, record_icon, rule_card, rule_label};
use crate::trace::{Ending, KeySet, Kind, Legend, Record};

/// In a line no wider than this, the sentence needs all the room.
const WIDTH_FOR_RULE: f32 = 440.0;
const WIDTH_FOR_EVIDENCE: f32 = 640.0;

pub fn ui(ui: &Ui, input: &StageInput) {
    let view = input.view;
    let whole = ui.max_rect();
    let mut area = whole.shrink2(vec2(PADDING, 0.0));
    if let Some(notice) = input.notice {
        show_sentence(ui, area, icon::INFO, THEME.signal.accent, widgets::prose(notice, THEME.signal.accent));
    } else if let Some(record) = view.record() {
        show_rule(ui, &mut area, view);
        let (glyph, colour) = record_icon(record);
        show_sentence(ui, area, glyph, colour, word_record(record, view.legend()));
    } else {
        let (title, detail) = word_frame_end(input);
        let title = Phrase::default().with(title, medium(13.5), THEME.text.strong);
        show_sentence(ui, area, icon::FLAG, THEME.text.muted, title.words(format!("   {detail}"), THEME.text.muted));
    }
}

fn show_sentence(ui: &Ui, area: Rect, glyph: &str, glyph_colour: Color32, sentence: Phrase) {
    ui.painter().text(area.left_center() + vec2(7.0, 0.0), Align2::CENTER_CENTER, glyph, regular(15.0), glyph_colour);
    let text = sentence.job.text.clone();
    let right = sentence.paint(ui.painter(), area.with_min_x(area.left() + 22.0));
    let may_be_cut = right > area.right() - 12.0;
    if may_be_cut {
        ui.interact(area, ui.id().with("text"), Sense::hover()).on_hover_text(text);
    }
}

fn word_record(record: &Record, legend: &Legend) -> Phrase {
    let mut phrase = Phrase::default();
    if legend.has_frames {
        let (_, phase) = record.context.phase.names();
        phrase = phrase.with(format!("{phase}   "), medium(13.5), THEME.text.strong);
    }
    match record.kind {
        Kind::Line => {
            let lead = match record.context.this {
                Some(this) => format!("{} is about to run  ", legend.instance_label(this)),
                None => "Next: ".to_owned(),
            };
            phrase.words(lead, THEME.text.normal).code(legend.describe(record), THEME.text.strong)
        }
        Kind::Phase => phrase.words("The engine begins this phase.", THEME.text.normal),
        _ => phrase.words(legend.describe(record), THEME.text.normal),
    }
}

/// A title, and a detail that may be empty.
fn word_frame_end(input: &StageInput) -> (String, String) {
    let view = input.view;
    let frame = view.moment.frame;
    if view.document.compile_error.is_some() {
        return ("Not running".to_owned(), "The error must be mended first.".to_owned());
    }
    if !view.legend().has_frames {
        return ("The script has ended".to_owned(), "Shift+F11 steps back into it.".to_owned());
    }
    match view.end.as_ref().filter(|end| end.frame == frame) {
        Some(end) if end.outcome.ending == Ending::Failed => {
            (format!("Stopped in frame {frame}"), "Shift+F11 steps back from the error.".to_owned())
        }
        Some(_) => (format!("The game ended in frame {frame}"), String::new()),
        None if input.game_has_input => {
            ("Playing".to_owned(), "The game has the keys and the mouse. F5 pauses.".to_owned())
        }
        None => (format!("After frame {frame}"), paused_detail(view, input.latched)),
    }
}

fn paused_detail(view: &MomentView, latched: KeySet) -> String {
    if !latched.is_empty() {
        format!("Holding {} from the next frame on. Press . to run it.", key_list(latched))
    } else if view.moment.frame == 0 {
        first_step_hint(view)
    } else if !view.input.pressed.is_empty() {
        format!("{} went down in it.", key_list(view.input.pressed))
    } else {
        String::new()
    }
}

fn key_list(keys: KeySet) -> String {
    keys.iter().map(|key| key.title()).collect::<Vec<_>>().join(" and ")
}

fn first_step_hint(view: &MomentView) -> String {
    match view.document.scene().filter(|scene| scene.interactive).and_then(|scene| scene.input.first()) {
        Some(press) => format!("Press {} to run a frame with that key.", press.key.title()),
        None if view.document.shows_picture() => "Press F9 to play, or . for the next frame.".to_owned(),
        None => "The room has started. Press . for the next frame.".to_owned(),
    }
}

/// The rule that put the current record where it is, taken from the right of `area`.
fn show_rule(ui: &Ui, area: &mut Rect, view: &MomentView) {
    if area.width() <= WIDTH_FOR_RULE {
        return;
    }
    let Some(rule) = view.path().find_map(|record| record.kind.rule()) else { return };
    let Some(rules) = &view.legend().rules else { return };
    let evidence = rules.ruling(rule).evidence;
    let label = rule_label(rule, evidence, area.width() > WIDTH_FOR_EVIDENCE);
    let colour = evidence_colour(evidence);
    let badge = widgets::badge(ui.painter(), area.right_center(), Align2::RIGHT_CENTER, &label, colour);
    ui.interact(badge, ui.id().with("rule"), Sense::hover()).on_hover_ui(|ui| rule_card(ui, rule, view.legend()));
    area.max.x = badge.left() - 8.0;
}
