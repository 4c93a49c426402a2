//! A field for one expression, which takes effect when the user has finished typing it.

use egui_macroquad::egui::{Id, Key, RichText, TextEdit, Ui, vec2};

use crate::shell::look::{THEME, mono, widgets};

const SIDE_MARGIN: f32 = 7.0;

#[derive(Default)]
pub struct ExpressionField {
    /// None unless it is being typed in.
    typed: Option<String>,
    wants_focus: bool,
}

pub enum FieldEnd {
    /// By Enter.
    Entered(String),
    /// By a click elsewhere, or Tab.
    Left(String),
    /// By Esc.
    Dropped,
}

impl FieldEnd {
    pub fn text(self) -> Option<String> {
        match self {
            FieldEnd::Entered(text) | FieldEnd::Left(text) => Some(text),
            FieldEnd::Dropped => None,
        }
    }
}

impl ExpressionField {
    /// Puts the cursor at the end of its text, when it is next shown.
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    /// `current` is what it holds until the user types.
    pub fn show(&mut self, ui: &mut Ui, id: Id, current: &str, hint: &str, width: f32) -> Option<FieldEnd> {
        let mut text = self.typed.take().unwrap_or_else(|| current.to_owned());
        let field = TextEdit::singleline(&mut text)
            .id(id)
            .hint_text(RichText::new(hint).color(THEME.text.faint).size(13.0))
            .font(mono(12.5))
            .margin(vec2(SIDE_MARGIN, 3.0))
            .desired_width((width - 2.0 * SIDE_MARGIN).max(0.0));
        let response = ui.add(field);
        if std::mem::take(&mut self.wants_focus) {
            let end = text.chars().count();
            widgets::select_text(ui.ctx(), id, end..end);
            response.request_focus();
        }
        if response.has_focus() {
            self.typed = Some(text);
            return None;
        }
        let is_pressed = |key: Key| ui.input(|input| input.key_pressed(key));
        if !response.lost_focus() && text == current {
            None
        } else if is_pressed(Key::Escape) {
            Some(FieldEnd::Dropped)
        } else if is_pressed(Key::Enter) {
            Some(FieldEnd::Entered(text))
        } else {
            Some(FieldEnd::Left(text))
        }
    }
}
