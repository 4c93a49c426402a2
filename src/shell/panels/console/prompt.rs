//! The line that code is typed on, with its completion and its history.

use egui_macroquad::egui::{
    Align2, Area, Context, Frame, Id, Key, Modifiers, Order, Response, RichText, TextEdit, Ui, pos2, vec2,
};

use super::ConsoleInput;
use crate::base::clip;
use crate::debugger::console::Completions;
use crate::shell::action::Action;
use crate::shell::console::ConsoleAction;
use crate::shell::look::widgets::{self, PADDING, ROW_HEIGHT, code, words};
use crate::shell::look::{ListKey, THEME, icon, mono};
use crate::trace::Owner;

const FONT_SIZE: f32 = 13.0;
const LONGEST_SPEAKER: usize = 28;
const SHOWN_CANDIDATES: usize = 8;
const LIST_WIDTH: f32 = 330.0;

#[derive(Default)]
pub struct Prompt {
    text: String,
    /// For the text before the cursor. It has no candidates while the list is closed.
    completions: Completions,
    chosen: usize,
    /// How far back in the history the text is from. 0 is `unsent`.
    recalled: usize,
    unsent: String,
    focus_serial: u64,
    /// A click on the list takes the focus from the field, and must not close the list before it counts.
    is_list_hovered: bool,
}

impl Prompt {
    pub fn ui(&mut self, ui: &mut Ui, input: &ConsoleInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let id = ui.id().with("field");
        let area = ui.max_rect().with_min_x(ui.max_rect().left() + PADDING).with_max_x(ui.max_rect().right() - 6.0);
        let ui = &mut widgets::strip(ui, area);
        show_speaker(ui, input);
        let mut is_entered = false;
        if ui.memory(|memory| memory.has_focus(id)) {
            is_entered = self.take_keys(ui, id, input);
            if input.console.vocabulary_build != Some(input.view.document.build) {
                actions.push(ConsoleAction::FetchVocabulary);
            }
        }
        let field = widgets::from_right(ui, |ui| {
            if !input.console.entries.is_empty() && widgets::icon_button(ui, icon::BROOM, "Clear").clicked() {
                actions.push(ConsoleAction::Clear);
            }
            self.show_field(ui, id)
        });
        if std::mem::replace(&mut self.focus_serial, input.console.focus_serial) != input.console.focus_serial {
            field.request_focus();
        }
        if field.changed() {
            self.recalled = 0;
            self.complete(ui.ctx(), id, input);
        }
        // Only now does the field have the letters that came in the same redraw as Enter.
        if is_entered && !self.text.trim().is_empty() {
            self.completions = Completions::default();
            self.recalled = 0;
            actions.push(ConsoleAction::Run(std::mem::take(&mut self.text)));
        }
        if !field.has_focus() && !self.is_list_hovered {
            self.completions = Completions::default();
        }
        self.show_candidates(ui, &field);
        actions.into_iter().map(Action::Console).collect()
    }

    fn show_field(&mut self, ui: &mut Ui, id: Id) -> Response {
        let hint = RichText::new("An expression or a statement").color(THEME.text.faint);
        let field = TextEdit::singleline(&mut self.text).id(id).hint_text(hint).font(mono(FONT_SIZE));
        // Tab completes, so it must not move the focus on.
        let field = field.lock_focus(true).frame(false).text_color(THEME.text.strong);
        ui.add(field.desired_width(ui.available_width()))
    }

    /// Takes the keys that mean more here than in any other field, and returns whether Enter was one.
    fn take_keys(&mut self, ui: &Ui, id: Id, input: &ConsoleInput) -> bool {
        let count = self.completions.candidates.len();
        let history = &input.console.history;
        if ui.input_mut(|events| events.consume_key(Modifiers::NONE, Key::Tab)) {
            if count == 0 {
                self.complete(ui.ctx(), id, input);
            } else {
                self.accept(ui.ctx(), id, self.chosen);
            }
        }
        let mut is_entered = false;
        for key in ListKey::take(ui) {
            match key {
                ListKey::Up if count > 0 => self.chosen = (self.chosen + count - 1) % count,
                ListKey::Down if count > 0 => self.chosen = (self.chosen + 1) % count,
                ListKey::Up => self.recall(ui.ctx(), id, history, self.recalled + 1),
                ListKey::Down => self.recall(ui.ctx(), id, history, self.recalled.saturating_sub(1)),
                ListKey::Enter => is_entered = true,
            }
        }
        is_entered
    }

    fn recall(&mut self, ctx: &Context, id: Id, history: &[String], back: usize) {
        if back == self.recalled || back > history.len() {
            return;
        }
        if self.recalled == 0 {
            self.unsent = std::mem::take(&mut self.text);
        }
        self.recalled = back;
        self.text = history.get(history.len() - back).unwrap_or(&self.unsent).clone();
        self.set_cursor(ctx, id, self.text.len());
    }

    fn complete(&mut self, ctx: &Context, id: Id, input: &ConsoleInput) {
        let typed = &self.text[..self.cursor(ctx, id)];
        self.completions = Completions::of(typed, input.view, input.scope, &input.console.vocabulary);
        self.chosen = 0;
        let Completions { start, candidates } = &mut self.completions;
        if matches!(&candidates[..], [only] if only.text == typed[*start..]) {
            candidates.clear();
        }
    }

    fn accept(&mut self, ctx: &Context, id: Id, index: usize) {
        let Completions { start, candidates } = std::mem::take(&mut self.completions);
        let end = self.cursor(ctx, id);
        // The cursor may have been moved out of the word since.
        let is_in_word = |word: &str| word.chars().all(|character| character.is_alphanumeric() || character == '_');
        if let Some(candidate) = candidates.get(index).filter(|_| self.text.get(start..end).is_some_and(is_in_word)) {
            self.text.replace_range(start..end, &candidate.text);
            self.set_cursor(ctx, id, start + candidate.text.len());
        }
    }

    /// In bytes.
    fn cursor(&self, ctx: &Context, id: Id) -> usize {
        let range = TextEdit::load_state(ctx, id).and_then(|state| state.cursor.char_range());
        let character = range.and_then(|range| self.text.char_indices().nth(range.primary.index));
        character.map_or(self.text.len(), |(offset, _)| offset)
    }

    fn set_cursor(&self, ctx: &Context, id: Id, offset: usize) {
        let at = self.text[..offset].chars().count();
        widgets::select_text(ctx, id, at..at);
    }

    fn show_candidates(&mut self, ui: &Ui, field: &Response) {
        self.is_list_hovered = false;
        let Some(before) = self.text.get(..self.completions.start) else { return };
        if self.completions.candidates.is_empty() {
            return;
        }
        let indent = widgets::text_width(ui, before, mono(FONT_SIZE)).min(field.rect.width());
        let corner = pos2(field.rect.left() + indent - PADDING, field.rect.top() - 8.0);
        let area = Area::new(field.id.with("candidates")).order(Order::Foreground).pivot(Align2::LEFT_BOTTOM);
        let list = area
            .fixed_pos(corner)
            .show(ui.ctx(), |ui| Frame::menu(ui.style()).inner_margin(3).show(ui, |ui| self.show_rows(ui)).inner);
        self.is_list_hovered = list.response.contains_pointer();
        if let Some(index) = list.inner {
            self.accept(ui.ctx(), field.id, index);
            field.request_focus();
        }
    }

    /// Returns the one that was clicked.
    fn show_rows(&self, ui: &mut Ui) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = 0.0;
        let first = (self.chosen + 1).saturating_sub(SHOWN_CANDIDATES);
        let mut clicked: Option<usize> = None;
        for (index, candidate) in self.completions.candidates.iter().enumerate().skip(first).take(SHOWN_CANDIDATES) {
            let row = widgets::clickable(ui, vec2(LIST_WIDTH, ROW_HEIGHT), &candidate.text);
            let area = widgets::row_background(ui, &row, index == self.chosen);
            let kind_left = words(candidate.kind.name(), THEME.text.faint).paint_right(ui.painter(), area);
            code(&candidate.text, THEME.text.strong).paint(ui.painter(), area.with_max_x(kind_left - 8.0));
            clicked = clicked.or(row.clicked().then_some(index));
        }
        clicked
    }
}

fn show_speaker(ui: &mut Ui, input: &ConsoleInput) {
    let speaker = input.view.speaker(input.scope);
    let tip = match input.scope.this {
        _ if input.scope.has_locals => format!("Code runs as {speaker}, with the locals of the halted line"),
        Owner::Instance(_) => format!("Code runs as {speaker}. Select another instance to run as that one"),
        _ => "Code runs as no instance. Select one to run as it".to_owned(),
    };
    let label = RichText::new(format!("{} ›", clip(&speaker, LONGEST_SPEAKER))).font(mono(FONT_SIZE));
    ui.label(label.color(THEME.signal.this)).on_hover_text(tip);
}
