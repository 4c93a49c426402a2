//! The selected piece of code: whose it is, what it did, and an editor for it.

mod editor;
mod folding;
mod line_menu;
mod listing;
mod logging;
mod names;
mod notes;
mod runs;
mod wrapping;

use std::sync::Arc;

use egui_macroquad::egui::{Color32, Sense, Ui, vec2};
use folding::Folds;
pub use folding::lesson_header;
use listing::{Listing, ListingInput};
use notes::CodeNotes;

use crate::base::{Diagnostic, SourceId};
use crate::debugger::{Draft, MomentView};
use crate::explain::{Coverage, Reach};
use crate::shell::action::Action;
use crate::shell::editor::CodeSlot;
use crate::shell::look::highlight::Highlighted;
use crate::shell::look::widgets::{self, PADDING, words};
use crate::shell::look::{THEME, icon, medium};
use crate::shell::navigation::{NavigationAction, NavigationState};
use crate::shell::selection::Selection;
use crate::shell::state::WindowState;
use crate::shell::stopping::LineBreakpoint;
use crate::shell::watching::WatchState;
use crate::trace::{InstanceId, Kind, Language, Legend, ObjectInfo, counted};

pub const ONLY_ENTRY_IS_EDITED: &str =
    "Only the script that was opened is edited here. Save this one in your editor, and the run reloads";

const FONT_SIZE: f32 = 13.0;
const LINE_HEIGHT: f32 = 19.0;
const BYLINE_HEIGHT: f32 = 24.0;
/// What a tab takes beside its title.
const TAB_SPACING: f32 = 15.0;

pub struct CodeInput<'a> {
    pub view: &'a MomentView,
    pub view_serial: u64,
    pub selection: &'a Selection,
    pub navigation: &'a NavigationState,
    pub watching: &'a WatchState,
    pub breakpoints: &'a [LineBreakpoint],
    pub draft: Option<&'a Draft>,
    pub is_editing: bool,
    /// Why the draft is not running.
    pub rejection: Option<&'a Diagnostic>,
    /// What exploring ran.
    pub coverage: Option<&'a Coverage>,
}

impl<'a> CodeInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        CodeInput {
            view,
            view_serial: state.view_serial,
            selection: &state.document.selection,
            navigation: &state.document.navigation,
            watching: &state.document.watching,
            breakpoints: state.document.stopping.breakpoints(),
            draft: state.draft(),
            is_editing: state.document.is_editing_code,
            rejection: state.document.rejection.as_ref(),
            coverage: state.shown_exploring().map(|exploring| &*exploring.status.coverage),
        }
    }
}

#[derive(Default)]
pub struct CodePanel {
    listing: Listing,
    highlighted: Option<HighlightedSource>,
    notes: CodeNotes,
    notes_key: Option<NotesKey>,
    was_editing: bool,
    shows_action_comments: bool,
}

struct HighlightedSource {
    legend: Arc<Legend>,
    source: SourceId,
    tokens: Highlighted,
}

/// What the notes were made for.
#[derive(Clone, Copy, PartialEq)]
struct NotesKey {
    view_serial: u64,
    source: SourceId,
    instance: Option<InstanceId>,
}

impl CodePanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &CodeInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let Some(source) = input.selection.source_id(input.view.legend()) else {
            widgets::header(ui, |ui| widgets::title(ui, "Code"));
            widgets::empty_state(ui, icon::CODE, "Select an instance or an event to read its code.");
            let asked = input.navigation.asked_of_code_pane;
            actions.extend(asked.map(|lookup| Action::Navigation(NavigationAction::LookUp(lookup, None))));
            return actions;
        };
        let slot = CodeSlot::of(&input.view.document, source);
        widgets::header(ui, |ui| {
            widgets::from_right(ui, |ui| {
                if slot.is_some() {
                    edit_button(ui, input.is_editing, &mut actions);
                } else if input.view.document.setup.project().is_none() {
                    ui.add_space(6.0);
                    ui.weak("read-only").on_hover_text(ONLY_ENTRY_IS_EDITED);
                }
                if !input.is_editing && folding::has_action_comments(input.view.legend().source(source).text()) {
                    self.action_comments_button(ui);
                }
                if input.view.document.is_project() || has_several_scripts(input.view.legend()) {
                    names::show_find_menu(ui, &mut actions);
                }
                names::show_trail_buttons(ui, &input.navigation.trail, &mut actions);
                widgets::from_left(ui, |ui| show_title(ui, source, input.view.legend(), &mut actions));
            });
        });
        match slot {
            Some(slot) if input.is_editing => actions.extend(editor::ui(ui, slot, source, input, !self.was_editing)),
            _ => self.show_listing(ui, source, input, &mut actions),
        }
        self.was_editing = input.is_editing;
        actions
    }

    fn action_comments_button(&mut self, ui: &mut Ui) {
        let is_on = self.shows_action_comments;
        let tip = if is_on { "Fold the drag-and-drop comments" } else { "Show the drag-and-drop comments" };
        self.shows_action_comments ^= widgets::icon_toggle(ui, icon::PUZZLE_PIECE, is_on, tip).clicked();
    }

    fn show_listing(&mut self, ui: &mut Ui, source: SourceId, input: &CodeInput, actions: &mut Vec<Action>) {
        let view = input.view;
        let legend = view.legend();
        let notes_key = NotesKey { view_serial: input.view_serial, source, instance: input.selection.instance };
        if self.notes_key != Some(notes_key) {
            self.notes_key = Some(notes_key);
            self.notes = CodeNotes::new(view, source, notes_key.instance);
        }
        self.highlighted.take_if(|kept| !Arc::ptr_eq(&kept.legend, &view.document.legend) || kept.source != source);
        let highlighted = self.highlighted.get_or_insert_with(|| HighlightedSource {
            legend: Arc::clone(&view.document.legend),
            source,
            tokens: Highlighted::new(legend.source(source).text(), legend.language),
        });
        show_byline(ui, &self.notes, view, input.coverage.map_or(0, |coverage| lines_never_run(coverage, source)));
        let header = folding::lesson_header(legend.source(source).text(), &view.document);
        let listing = ListingInput {
            code: input,
            source,
            tokens: &highlighted.tokens,
            notes: &self.notes,
            notes_key,
            error_line: error_line(view, source),
            folds: Folds {
                lesson_lines: header.lines().count() as u32,
                hides_action_comments: !self.shows_action_comments,
            },
        };
        self.listing.ui(ui, &listing, actions);
    }
}

/// The line of `source` with a runtime error, once the frame has ended, or else with a compile error.
fn error_line(view: &MomentView, source: SourceId) -> Option<u32> {
    let runtime_errors = if view.moment.seq.is_none() { &view.errors[..] } else { &[] };
    let failed_at = runtime_errors.iter().filter_map(|error| error.stack.first()).map(|call| call.at);
    let compile_errors = view.document.problems.iter().filter(|problem| problem.is_error());
    let refused_at = compile_errors.filter_map(|problem| problem.at);
    failed_at.chain(refused_at).find(|at| at.source == source).map(|at| at.line)
}

fn edit_button(ui: &mut Ui, is_editing: bool, actions: &mut Vec<Action>) {
    let tip = if is_editing { "Stop editing (Esc)" } else { "Edit this code; the run replays as you type (F2)" };
    if widgets::icon_toggle(ui, icon::PENCIL_SIMPLE, is_editing, tip).clicked() {
        actions.push(Action::SetEditingCode(!is_editing));
    }
}

fn has_several_scripts(legend: &Legend) -> bool {
    legend.language == Language::GdScript && legend.sources.len() > 1
}

fn show_title(ui: &mut Ui, source: SourceId, legend: &Legend, actions: &mut Vec<Action>) {
    let declares_it = |object: &&ObjectInfo| object.events.iter().any(|&(_, handler)| handler == source);
    let Some(object) = legend.objects.iter().find(declares_it) else {
        widgets::title(ui, &legend.source(source).name);
        return;
    };
    widgets::title(ui, &object.name);
    ui.add_space(6.0);
    let chosen = choose_handler(ui, object, source, legend);
    if chosen != source {
        actions.push(Action::ShowSource(chosen));
    }
}

/// An object's handlers as tabs, or as a menu where those would not fit.
fn choose_handler(ui: &mut Ui, object: &ObjectInfo, current: SourceId, legend: &Legend) -> SourceId {
    let handlers: Vec<_> = object.events.iter().map(|&(event, source)| (legend.event_title(event), source)).collect();
    let tabs_width: f32 =
        handlers.iter().map(|(title, _)| widgets::text_width(ui, title, medium(13.5)) + TAB_SPACING).sum();
    let mut chosen = current;
    if tabs_width <= ui.available_width() {
        for (title, source) in &handlers {
            widgets::tab(ui, &mut chosen, *source, title, None);
        }
    } else if let Some((current_title, _)) = handlers.iter().find(|(_, source)| *source == current) {
        let button = widgets::dropdown(ui, current_title, ui.available_width());
        widgets::menu(ui, &button, |ui| {
            for (title, source) in &handlers {
                if widgets::menu_choice(ui, title, *source == current) {
                    chosen = *source;
                }
            }
        });
    }
    chosen
}

fn lines_never_run(coverage: &Coverage, source: SourceId) -> usize {
    let first = coverage.lines.partition_point(|(at, _)| at.source < source);
    let own_lines = coverage.lines[first..].iter().take_while(|(at, _)| at.source == source);
    own_lines.filter(|(_, reach)| *reach == Reach::Never).count()
}

/// `never_run` is how many lines exploring did not reach, for the key to their marks.
fn show_byline(ui: &mut Ui, notes: &CodeNotes, view: &MomentView, never_run: usize) {
    let (text, colour) = byline(notes, view);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), BYLINE_HEIGHT), Sense::hover());
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.painter().rect_filled(rect, 0.0, THEME.surface.floor);
    let mut area = rect.shrink2(vec2(PADDING, 0.0));
    if never_run > 0 {
        let key = words(format!("{} never ran", counted(never_run, "line")), THEME.text.muted);
        let left = key.paint_right(ui.painter(), area);
        listing::paint_never_ran_mark(ui, left - 6.0, rect.shrink(6.0).y_range());
        area.max.x = left - 16.0;
    }
    words(&text, colour).paint(ui.painter(), area);
    response.on_hover_text(text);
}

/// Who ran the code. It is lit if the code is a parent's, or replaces a parent's.
fn byline(notes: &CodeNotes, view: &MomentView) -> (String, Color32) {
    let Some(trace) = view.trace() else { return (String::new(), THEME.text.faint) };
    let Some(start) = notes.start.and_then(|seq| trace.get(seq)) else {
        let text = if runs::searches_whole_frame(view) {
            format!("This code did not run in frame {}", view.moment.frame)
        } else {
            "This frame is large, and no run of this code is near this moment".to_owned()
        };
        return (text, THEME.text.faint);
    };
    if matches!(start.kind, Kind::Call { .. }) && notes.run_count > 1 {
        return ("Values are from the nearest call of each function".to_owned(), THEME.text.muted);
    }
    let involves_parent = match start.kind {
        Kind::Event { owner, replaces, .. } => replaces.is_some() || start.context.object != Some(owner),
        _ => false,
    };
    (view.legend().describe(start), if involves_parent { THEME.signal.other } else { THEME.text.muted })
}
