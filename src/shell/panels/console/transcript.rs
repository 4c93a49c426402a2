//! What the console has run, and what came of each.

use egui_macroquad::egui::{Frame, Margin, Rect, Response, ScrollArea, Sense, Ui, vec2};
use rustc_hash::FxHashSet;

use super::ConsoleInput;
use crate::base::Diagnostic;
use crate::debugger::console::{ConsoleAnswer, ConsoleEntry, RecordedWrite, StateChange, owner_within};
use crate::explain::Moment;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, PADDING, Phrase, ROW_HEIGHT, code, prose, words};
use crate::shell::look::{THEME, icon};
use crate::trace::{Datum, Language, Machine, Owner, Slot, counted};

const INDENT: f32 = 17.0;
/// How many entries of a container are listed before "Show more".
const PAGE: usize = 100;
const MOST_PRINTED_LINES: usize = 200;

#[derive(Default)]
pub struct Transcript {
    open: FxHashSet<Fold>,
    /// The number of the entry after the last that was drawn.
    entries_seen: usize,
}

/// A value of one entry, by the slots that lead to it, and one page of what it holds.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fold {
    entry: usize,
    path: Vec<Slot>,
    page: usize,
}

impl Transcript {
    pub fn ui(&mut self, ui: &mut Ui, input: &ConsoleInput) -> Vec<Action> {
        let console = input.console;
        let missed = input.view.now.machine.eval_report().map_or(&[][..], |report| &report.missed);
        if console.entries.is_empty() && missed.is_empty() {
            widgets::empty_state(ui, icon::TERMINAL, invitation(input.view.legend().language));
            return Vec::new();
        }
        let mut actions = Vec::new();
        let count = console.dropped + console.entries.len();
        let has_news = std::mem::replace(&mut self.entries_seen, count) != count;
        ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (index, entry) in console.entries.iter().enumerate() {
                ui.add_space(4.0);
                actions.extend(self.show_entry(ui, console.dropped + index, entry, input.view.legend().has_frames));
            }
            for sentence in missed {
                paragraph(ui, prose(sentence, THEME.signal.warning));
            }
            ui.add_space(4.0);
            if has_news {
                ui.scroll_to_cursor(None);
                // The scrolling shows only in the next drawing.
                ui.ctx().request_repaint();
            }
        });
        actions
    }

    fn show_entry(&mut self, ui: &mut Ui, number: usize, entry: &ConsoleEntry, has_frames: bool) -> Option<Action> {
        let (label, target) = match entry.moment.seq {
            _ if has_frames => {
                // A record's number does not outlast a write, and a frame's does.
                (format!("frame {}", entry.moment.frame), Moment::end_of(entry.moment.frame))
            }
            Some(seq) => (format!("record {}", seq.0), entry.moment),
            None => ("the end".to_owned(), entry.moment),
        };
        let (row, area) = new_row(ui);
        let when = words(label, THEME.text.faint).paint_right(ui.painter(), area);
        let typed = code(format!("{} › ", entry.speaker), THEME.text.faint).code(&entry.code, THEME.text.normal);
        typed.paint(ui.painter(), area.with_max_x(when - 8.0));
        for line in entry.printed.iter().take(MOST_PRINTED_LINES) {
            paragraph(ui, code(line, THEME.text.muted));
        }
        if let Some(more) = entry.printed.len().checked_sub(MOST_PRINTED_LINES).filter(|&more| more > 0) {
            paragraph(ui, words(format!("and {} more", widgets::thousands(more as u64)), THEME.text.faint));
        }
        match &entry.result {
            Ok(answer) => self.show_answer(ui, number, answer, !entry.printed.is_empty()),
            Err(error) => show_error(ui, error),
        }
        let row = row.on_hover_text(format!("{}\n\nClick to go there", entry.code));
        row.clicked().then_some(Action::Go(target))
    }

    fn show_answer(&mut self, ui: &mut Ui, number: usize, answer: &ConsoleAnswer, has_printed: bool) {
        let has_done_something = has_printed || answer.change != StateChange::None;
        match &answer.value {
            Some(Datum::Undefined) | None if has_done_something => {}
            Some(value) => {
                let fold = Fold { entry: number, path: Vec::new(), page: 0 };
                self.show_value(ui, answer.state.as_deref(), value, &fold);
            }
            None => paragraph(ui, words("Nothing changed", THEME.text.faint)),
        }
        match &answer.change {
            StateChange::None => {}
            StateChange::Dropped => paragraph(ui, words("What it changed was dropped", THEME.text.faint)),
            StateChange::Recorded(written) => paragraph(ui, describe_write(written)),
        }
    }

    fn show_value(&mut self, ui: &mut Ui, state: Option<&dyn Machine>, value: &Datum, fold: &Fold) {
        let (row, area) = new_row(ui);
        let area = area.with_min_x(area.left() + fold.path.len() as f32 * INDENT);
        let name = fold.path.last().map(|slot| format!("{slot}  ")).unwrap_or_default();
        let phrase = code(name, THEME.text.muted).code(value.to_string(), THEME.text.strong);
        phrase.paint(ui.painter(), area.with_min_x(area.left() + INDENT));
        if let Datum::Text(text) = value {
            row.clone().on_hover_text(text.as_str());
        }
        let Some((state, owner)) = state.zip(owner_within(value)) else { return };
        let is_open = self.open.contains(fold);
        if (widgets::disclosure(ui, area, row.id, is_open) || row.clicked()) && !self.open.remove(fold) {
            self.open.insert(fold.clone());
        }
        if is_open {
            self.show_contents(ui, state, owner, fold);
        }
    }

    fn show_contents(&mut self, ui: &mut Ui, state: &dyn Machine, owner: Owner, fold: &Fold) {
        // One more than a page, to learn whether another follows.
        let variables = state.variables(owner, fold.page * PAGE, PAGE + 1);
        for variable in variables.iter().take(PAGE) {
            let path: Vec<Slot> = fold.path.iter().chain([&variable.slot]).cloned().collect();
            self.show_value(ui, Some(state), &variable.value, &Fold { entry: fold.entry, path, page: 0 });
        }
        if variables.len() <= PAGE {
            return;
        }
        let next = Fold { page: fold.page + 1, ..fold.clone() };
        if self.open.contains(&next) {
            return self.show_contents(ui, state, owner, &next);
        }
        let (row, area) = new_row(ui);
        let area = area.with_min_x(area.left() + (fold.path.len() + 2) as f32 * INDENT);
        words("Show more", THEME.signal.accent).paint(ui.painter(), area);
        if row.clicked() {
            self.open.insert(next);
        }
    }
}

fn describe_write(written: &RecordedWrite) -> Phrase {
    let mut phrase = words(format!("{}  New future, {}", icon::GIT_BRANCH, written.place), THEME.signal.accent);
    if written.writes_dropped > 0 {
        let dropped = counted(written.writes_dropped, "later write");
        phrase = phrase.words(format!(", without {dropped}"), THEME.signal.warning);
    }
    if written.is_picture_behind {
        phrase = phrase.words("  The next frame draws it", THEME.text.faint);
    }
    phrase
}

fn invitation(language: Language) -> &'static str {
    match language {
        Language::Gml => {
            "Read anything, such as `x`, or start a new future with `x = 100`. `? f()` calls and keeps nothing."
        }
        Language::GdScript => "Read anything that the halted line can see. A GDScript run cannot be changed.",
    }
}

/// With the part of it that is inside the margins.
fn new_row(ui: &mut Ui) -> (Response, Rect) {
    let (_, row) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::CLICK);
    let area = widgets::row_background(ui, &row, false);
    (row, area)
}

/// Text that wraps, in line with the values.
fn paragraph(ui: &mut Ui, phrase: Phrase) {
    let margin = Margin { left: (PADDING + INDENT) as i8, right: PADDING as i8, top: 1, bottom: 2 };
    Frame::NONE.inner_margin(margin).show(ui, |ui| phrase.show(ui));
}

fn show_error(ui: &mut Ui, error: &Diagnostic) {
    paragraph(ui, prose(&error.message, THEME.signal.error));
    if let (Some(source), Some((line, _))) = (&error.part, error.place) {
        let place = words(format!("at {source}:{line}  "), THEME.text.muted);
        paragraph(ui, place.code(error.excerpt.as_deref().unwrap_or_default().trim(), THEME.text.normal));
    }
    if let Some(help) = &error.help {
        paragraph(ui, prose(help, THEME.text.muted));
    }
}
