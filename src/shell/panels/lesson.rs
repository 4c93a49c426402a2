//! A question, what to try and, on request, the answer, with the lesson's variants one click apart.

use std::sync::LazyLock;

use egui_macroquad::egui::{Align, Align2, Color32, Response, RichText, Ui, vec2};

use crate::debugger::{Document, NOTHING_RUNS};
use crate::playback::{BuiltInLesson, LESSONS, RunSource};
use crate::project::Lesson;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::look::widgets::{self, Phrase, prose};
use crate::shell::look::{THEME, icon, medium, mix, regular};
use crate::trace::counted;

/// The panel's header, the margins above and below the text, and a little air.
const HEIGHT_AROUND_TEXT: f32 = 54.0;
/// The words of a lesson that are drawn as key caps.
const KEY_NAMES: [&str; 13] =
    [".", ",", "Space", "Enter", "Right", "Home", "F2", "F5", "F9", "F10", "F11", "Shift+F10", "Shift+F11"];

const PROJECT_HINT: &str = "Click **Explore** to have it played and its bugs listed.\n\
    Press F9 to play it yourself, F5 to pause, and , to step back.";

pub struct CatalogueEntry {
    pub built_in: &'static BuiltInLesson,
    pub lesson: Lesson,
}

/// Every built-in lesson, with a lesson's variants together.
static CATALOGUE: LazyLock<Vec<CatalogueEntry>> =
    LazyLock::new(|| LESSONS.iter().map(|built_in| CatalogueEntry { built_in, lesson: built_in.lesson() }).collect());

/// The first variant of each lesson.
pub fn first_variants() -> impl Iterator<Item = &'static CatalogueEntry> {
    CATALOGUE.chunk_by(|one, other| one.lesson.name == other.lesson.name).map(|variants| &variants[0])
}

#[derive(Default)]
pub struct LessonPanel {
    wanted_height: f32,
    shows_answer: bool,
    /// In a layout of the user's own the panel does not grow for the answer, and must scroll to it.
    has_scrolled_to_answer: bool,
}

impl LessonPanel {
    /// What it needed to show all its text, when it was last drawn.
    pub fn wanted_height(&self) -> f32 {
        self.wanted_height
    }

    pub fn ui(&mut self, ui: &mut Ui, document: &Document) -> Vec<Action> {
        let mut actions = Vec::new();
        let previous_height = self.wanted_height;
        widgets::padded_scroll(ui, ("lesson", document.opening), |ui| {
            match &document.lesson {
                Some(lesson) => self.show_lesson(ui, lesson, document, &mut actions),
                None => show_summary(ui, document),
            }
            self.wanted_height = ui.min_rect().height() + HEIGHT_AROUND_TEXT;
        });
        // This pass was laid out for the old height, and should not be seen.
        if (previous_height - self.wanted_height).abs() > 1.0 {
            ui.ctx().request_discard("the lesson's height changed");
        }
        actions
    }

    fn show_lesson(&mut self, ui: &mut Ui, lesson: &Lesson, document: &Document, actions: &mut Vec<Action>) {
        let title = title_of(document);
        let has_question = !lesson.ask.is_empty();
        heading(ui, if has_question { &lesson.ask } else { title.unwrap_or(&lesson.name) });
        if let RunSource::Lesson(current) = document.setup.origin {
            show_variants(ui, current, &lesson.name, actions);
        }
        if !lesson.try_this.is_empty() {
            section_title(ui, icon::HAND_POINTING, "Try", THEME.signal.accent);
            paragraphs(ui, &lesson.try_this);
        }
        // A lesson's title sums up its answer.
        let conclusion = title.filter(|_| has_question);
        if conclusion.is_none() && lesson.see.is_empty() {
            return;
        }
        if has_question && !self.shows_answer {
            ui.add_space(2.0);
            self.shows_answer = widgets::button(ui, icon::EYE, "Show the answer").clicked();
            if self.shows_answer {
                // The answer is laid out in the next frame, which a resting window would not draw.
                ui.ctx().request_repaint();
            }
            return;
        }
        let top = ui.cursor().top();
        section_title(ui, icon::EYE, "See", THEME.signal.good);
        if let Some(conclusion) = conclusion {
            Phrase::default().prose_in(conclusion, medium(13.5), THEME.text.strong).show(ui);
        }
        paragraphs(ui, &lesson.see);
        if has_question && !std::mem::replace(&mut self.has_scrolled_to_answer, true) {
            ui.scroll_to_rect(ui.min_rect().with_min_y(top), Some(Align::Min));
        }
    }
}

fn open(entry: &CatalogueEntry) -> Action {
    Action::Request(DialogRequest::Open(RunSource::Lesson(entry.built_in)))
}

/// For the right of its header.
pub fn controls(ui: &mut Ui, document: &Document) -> Vec<Action> {
    let mut actions = Vec::new();
    let lessons: Vec<_> = first_variants().collect();
    let Some(index) = index_among(&lessons, document) else { return actions };
    let mut arrow = |ui: &mut Ui, glyph, entry: &CatalogueEntry| {
        if widgets::icon_button(ui, glyph, &entry.lesson.name).clicked() {
            actions.push(open(entry));
        }
    };
    ui.spacing_mut().item_spacing.x = 0.0;
    arrow(ui, icon::CARET_RIGHT, lessons[(index + 1) % lessons.len()]);
    widgets::caption(ui, &format!("{} of {}", index + 1, lessons.len()));
    arrow(ui, icon::CARET_LEFT, lessons[(index + lessons.len() - 1) % lessons.len()]);
    actions
}

/// None unless the document is built in: a saved copy of a lesson has its name too.
fn index_among(lessons: &[&CatalogueEntry], document: &Document) -> Option<usize> {
    let RunSource::Lesson(_) = document.setup.origin else { return None };
    let name = &document.lesson.as_ref()?.name;
    lessons.iter().position(|entry| entry.lesson.name == *name)
}

fn title_of(document: &Document) -> Option<&str> {
    document.scene().map(|scene| scene.title.as_str()).filter(|title| !title.is_empty())
}

fn heading(ui: &mut Ui, text: &str) {
    Phrase::default().prose_in(text, medium(15.0), THEME.text.strong).show(ui);
}

fn show_variants(ui: &mut Ui, current: &BuiltInLesson, name: &str, actions: &mut Vec<Action>) {
    let variants: Vec<_> = CATALOGUE.iter().filter(|entry| entry.lesson.name == name).collect();
    if variants.len() < 2 {
        return;
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
        for entry in variants {
            if variant_button(ui, &entry.lesson.variant, entry.built_in.file == current.file).clicked() {
                actions.push(open(entry));
            }
        }
    });
}

fn variant_button(ui: &mut Ui, label: &str, is_current: bool) -> Response {
    let width = widgets::text_width(ui, label, regular(12.5)) + 18.0;
    let button = widgets::clickable(ui, vec2(width, 24.0), label);
    let fill = if is_current {
        mix(THEME.signal.accent, 0.3)
    } else if button.hovered() {
        THEME.surface.hover
    } else {
        THEME.surface.raised
    };
    let ink = if is_current || button.hovered() { THEME.text.strong } else { THEME.text.muted };
    ui.painter().rect_filled(button.rect, 12.0, fill);
    ui.painter().text(button.rect.center(), Align2::CENTER_CENTER, label, regular(12.5), ink);
    button
}

fn section_title(ui: &mut Ui, glyph: &str, title: &str, colour: Color32) {
    ui.add_space(2.0);
    ui.label(RichText::new(format!("{glyph}  {title}")).font(medium(13.0)).color(colour));
    ui.add_space(-3.0);
}

fn paragraphs(ui: &mut Ui, text: &str) {
    for line in text.lines() {
        with_key_caps(line).show(ui);
    }
}

/// Prose in which the names of the window's keys look like keys.
fn with_key_caps(line: &str) -> Phrase {
    let mut phrase = Phrase::default();
    let mut plain = String::new();
    for word in line.split_inclusive(' ') {
        let is_inside_code = plain.matches('`').count() % 2 == 1;
        match key_named_by(word) {
            Some(key) if !is_inside_code => {
                phrase = with_labels(phrase, &plain).key(key);
                plain = word[key.len()..].to_owned();
            }
            _ => plain += word,
        }
    }
    with_labels(phrase, &plain)
}

/// Prose in which `**` sets off the label of something to click. In code it is an operator.
fn with_labels(mut phrase: Phrase, text: &str) -> Phrase {
    for (index, part) in text.split('`').enumerate() {
        if index % 2 == 1 {
            phrase = phrase.code(part, THEME.code.function);
            continue;
        }
        for (index, words) in part.split("**").enumerate() {
            let is_label = index % 2 == 1;
            phrase = if is_label {
                phrase.with(words, medium(13.5), THEME.text.strong)
            } else {
                phrase.words(words, THEME.text.normal)
            };
        }
    }
    phrase
}

/// A full stop or a comma is a key where it stands alone, and punctuation after another key.
fn key_named_by(word: &str) -> Option<&str> {
    let alone = word.trim_end();
    let unpunctuated = word.trim_end_matches([' ', '.', ',', ':']);
    [alone, unpunctuated].into_iter().find(|name| KEY_NAMES.contains(name))
}

/// For a document that is no lesson.
fn show_summary(ui: &mut Ui, document: &Document) {
    heading(ui, title_of(document).unwrap_or(&document.name()));
    let text = match (document.scene(), document.setup.project()) {
        (Some(scene), _) if !scene.description.is_empty() => scene.description.as_str(),
        _ if document.compile_error.is_some() => NOTHING_RUNS,
        (Some(_), _) => "Press . to run a frame, or F11 to run a line.",
        (None, Some(project)) => {
            let counts = [
                counted(project.objects.len(), "object"),
                counted(project.rooms.len(), "room"),
                counted(project.scripts.len(), "script"),
            ];
            prose(&counts.join(", "), THEME.text.muted).show(ui);
            show_unreadable(ui, &project.unreadable);
            if project.folder.as_ref().is_some_and(|folder| folder.archive_file().is_some()) {
                PROJECT_HINT
            } else {
                &format!("{PROJECT_HINT} Saving in GameMaker reloads it here.")
            }
        }
        (None, None) => "Press F11 to run a line, or F10 for the next step of a loop. Shift goes back.",
    };
    paragraphs(ui, text);
}

/// Without them, what runs is not the game that its author has.
fn show_unreadable(ui: &mut Ui, files: &[String]) {
    let Some((first, others)) = files.split_first() else { return };
    let more = if others.is_empty() { String::new() } else { format!(" and {}", counted(others.len(), "more file")) };
    let warning = format!("{}  `{first}`{more} could not be read. The Problems panel says why.", icon::WARNING);
    prose(&warning, THEME.signal.warning).show(ui);
}
