//! The names in a listing: which one is meant, and the clicks, keys and buttons that follow one.

use std::ops::Range;

use egui_macroquad::egui::epaint::text::Glyph;
use egui_macroquad::egui::{CursorIcon, Pos2, Rangef, Rect, Response, Ui};

use super::FONT_SIZE;
use super::listing::ListingInput;
use crate::debugger::navigation::{CodeSpan, Trail, word_at};
use crate::explain::Direction;
use crate::shell::action::Action;
use crate::shell::look::{THEME, icon, mix, mono, widgets};
use crate::shell::navigation::{Lookup, NavigationAction};

/// A row of code, and where its text is drawn.
pub(super) struct RowText<'a> {
    pub input: &'a ListingInput<'a>,
    /// Of the source's text.
    pub bytes: Range<usize>,
    pub area: Rect,
}

impl RowText<'_> {
    fn source_text(&self) -> &str {
        self.input.code.view.legend().source(self.input.source).text()
    }

    /// Each character's offset in the source, and its place across the screen.
    fn characters(&self, ui: &Ui) -> Vec<(usize, Rangef)> {
        let text = self.source_text();
        let galley = ui.painter().layout_job(self.input.tokens.job(text, self.bytes.clone(), &mono(FONT_SIZE)));
        let left = self.area.left();
        let place = |glyph: &Glyph| Rangef::new(left + glyph.pos.x, left + glyph.max_x());
        let offsets: Vec<usize> =
            text[self.bytes.clone()].char_indices().map(|(offset, _)| self.bytes.start + offset).collect();
        offsets.into_iter().zip(galley.rows.iter().flat_map(|row| &row.glyphs).map(place)).collect()
    }

    fn word_at(&self, ui: &Ui, x: f32) -> Option<CodeSpan> {
        let (offset, _) = self.characters(ui).into_iter().rfind(|(_, place)| place.contains(x))?;
        Some(CodeSpan { source: self.input.source, span: word_at(self.source_text(), offset)? })
    }

    /// Of the part of `place` that is in this row.
    fn rect_of(&self, ui: &Ui, place: CodeSpan) -> Option<Rect> {
        let bytes = place.span.start as usize..place.span.end as usize;
        if place.source != self.input.source || bytes.end <= self.bytes.start || bytes.start >= self.bytes.end {
            return None;
        }
        let inside: Vec<Rangef> =
            self.characters(ui).into_iter().filter(|(at, _)| bytes.contains(at)).map(|(_, place)| place).collect();
        Some(Rect::from_x_y_ranges(inside.first()?.min..=inside.last()?.max, self.area.y_range()))
    }
}

#[derive(Default)]
pub(super) struct NamePicker {
    pointed_at: Option<CodeSpan>,
    /// The name that the line's menu was opened on.
    in_menu: Option<CodeSpan>,
    jumps: u64,
    /// Where the pointer was at the last jump. Until it moves, what came to lie under it is not meant.
    resting_pointer: Option<Pos2>,
}

impl NamePicker {
    /// Call it before the rows. Returns whether there has been a jump since the last call.
    pub fn begin(&mut self, ui: &Ui, input: &ListingInput) -> bool {
        let pointer = ui.ctx().pointer_latest_pos();
        let has_jumped = self.jumps != input.code.navigation.jumps;
        self.jumps = input.code.navigation.jumps;
        self.resting_pointer = pointer.filter(|_| has_jumped || self.resting_pointer == pointer);
        self.pointed_at = None;
        has_jumped
    }

    /// Call it before the row's text is painted. Returns whether it took the row's click.
    pub fn show_row(&mut self, ui: &Ui, row: &Response, text: &RowText, actions: &mut Vec<Action>) -> bool {
        if let Some(rect) = text.input.code.navigation.marked.and_then(|marked| text.rect_of(ui, marked)) {
            ui.painter().rect_filled(rect.expand2([1.0, -1.0].into()), 3.0, mix(THEME.signal.accent, 0.3));
        }
        let pointer = row.interact_pointer_pos().or(row.hover_pos());
        let word = pointer.and_then(|pointer| text.word_at(ui, pointer.x));
        if row.secondary_clicked() {
            self.in_menu = word;
        }
        let Some(word) = word else { return false };
        self.pointed_at = Some(word);
        let is_link = ui.input(|input| input.modifiers.command);
        if is_link && let Some(rect) = text.rect_of(ui, word) {
            ui.painter().hline(rect.x_range(), rect.bottom() - 2.0, (1.0, THEME.signal.accent));
            ui.ctx().set_cursor_icon(CursorIcon::PointingHand);
        }
        if row.clicked() {
            actions.push(Action::Navigation(if is_link {
                NavigationAction::LookUp(Lookup::Definition, Some(word))
            } else {
                NavigationAction::Mark(word)
            }));
        }
        is_link
    }

    /// An edit can replace the text while the menu is open.
    pub fn in_menu(&self, input: &ListingInput) -> Option<CodeSpan> {
        self.in_menu.and_then(|word| whole_word(word, input))
    }

    /// The name that a key is about. Call it after the rows.
    pub fn meant(&self, input: &ListingInput) -> Option<CodeSpan> {
        let pointed_at = self.pointed_at.filter(|_| self.resting_pointer.is_none());
        pointed_at.or_else(|| whole_word(input.code.navigation.marked?, input)).or(self.pointed_at)
    }
}

/// The name that `place` is, or is a part of.
fn whole_word(place: CodeSpan, input: &ListingInput) -> Option<CodeSpan> {
    let span = word_at(input.code.view.legend().source(input.source).text(), place.span.start as usize)?;
    let is_within = place.source == input.source && (span.start + 1..=span.end).contains(&place.span.end);
    is_within.then_some(CodeSpan { span, ..place })
}

/// They appear with the first jump.
pub(super) fn show_trail_buttons(ui: &mut Ui, trail: &Trail, actions: &mut Vec<Action>) {
    if !trail.can_go(Direction::Back) && !trail.can_go(Direction::Forwards) {
        return;
    }
    for (direction, glyph, tip) in [
        (Direction::Forwards, icon::ARROW_RIGHT, "Forwards again (Alt+Right)"),
        (Direction::Back, icon::ARROW_LEFT, "Back to the code that you left (Alt+Left)"),
    ] {
        if ui.add_enabled_ui(trail.can_go(direction), |ui| widgets::icon_button(ui, glyph, tip)).inner.clicked() {
            actions.push(Action::Navigation(NavigationAction::Retrace(direction)));
        }
    }
}

/// For whoever does not know the keys yet.
pub(super) fn show_find_menu(ui: &mut Ui, actions: &mut Vec<Action>) {
    let button = widgets::icon_button(ui, icon::MAGNIFYING_GLASS, "Find other code");
    widgets::menu(ui, &button, |ui| {
        if widgets::menu_item(ui, icon::FILE_CODE, "Open by name", "Ctrl+P") {
            actions.push(Action::Navigation(NavigationAction::ShowQuickOpen(true)));
        }
        if widgets::menu_item(ui, icon::MAGNIFYING_GLASS, "Search all the code", "Ctrl+Shift+F") {
            actions.push(Action::Navigation(NavigationAction::StartSearch));
        }
    });
}
