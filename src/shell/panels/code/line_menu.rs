//! The menu that a right click on a line of code opens. Each group of items is a function here.

use egui_macroquad::egui::Ui;

use super::CodeInput;
use crate::base::{Position, clip};
use crate::debugger::navigation::CodeSpan;
use crate::explain::{Direction, Goal, Question};
use crate::shell::action::Action;
use crate::shell::look::icon;
use crate::shell::look::widgets::menu_item;
use crate::shell::navigation::{Lookup, NavigationAction};
use crate::shell::panels::breakpoints::menu::BreakpointMenu;
use crate::shell::panels::logged_lines::LOG_ICON;
use crate::shell::stopping::{LineBreakpoint, LineName, StopAction};
use crate::shell::watching::WatchAction;

/// In characters.
const LONGEST_NAME: usize = 32;

/// The line that a menu is about.
pub(super) struct MenuLine<'a> {
    pub at: Position,
    /// The one that was clicked.
    pub name: Option<CodeSpan>,
    /// In the run of the code whose values are shown.
    pub has_run: bool,
    pub code: &'a CodeInput<'a>,
}

impl MenuLine<'_> {
    pub fn why_label(&self) -> &'static str {
        if self.has_run { "Why did this line run?" } else { "Why did this line not run?" }
    }

    pub fn is_logged(&self) -> bool {
        self.code.watching.log_index(self.code.view.legend(), self.at).is_some()
    }

    pub fn log_label(&self) -> &'static str {
        if self.is_logged() { "Show this line's log" } else { "Log this line" }
    }

    pub fn log(&self) -> Action {
        Action::Watch(WatchAction::LogLine(self.at))
    }

    pub fn show_log_item(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        if menu_item(ui, LOG_ICON, self.log_label(), "") {
            actions.push(self.log());
        }
    }

    pub fn breakpoint(&self) -> Option<&LineBreakpoint> {
        let source = &self.code.view.legend().source(self.at.source).name;
        self.code.breakpoints.iter().find(|set| set.line.line == self.at.line && set.line.source == *source)
    }

    pub fn show_breakpoint_menu(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let CodeInput { view, selection, .. } = self.code;
        let line = LineName::of(view.legend(), self.at);
        BreakpointMenu { view, line: &line, existing: self.breakpoint(), selected: selection.instance }
            .show(ui, actions);
    }

    pub fn ask_why(&self) -> Action {
        let CodeInput { view, selection, .. } = self.code;
        Action::Ask(Question::Line { at: self.at, instance: selection.instance, frame: view.moment.frame })
    }
}

pub(super) fn show(ui: &mut Ui, line: &MenuLine, actions: &mut Vec<Action>) {
    name_items(ui, line, actions);
    asking_items(ui, line, actions);
    running_items(ui, line, actions);
    ui.separator();
    text_items(ui, line, actions);
}

fn name_items(ui: &mut Ui, line: &MenuLine, actions: &mut Vec<Action>) {
    let Some(word) = line.name else { return };
    let name = clip(word.text(line.code.view.legend()), LONGEST_NAME);
    if menu_item(ui, icon::ARROW_BEND_DOWN_RIGHT, &format!("Go to the definition of {name}"), "F12") {
        actions.push(Action::Navigation(NavigationAction::LookUp(Lookup::Definition, Some(word))));
    }
    if menu_item(ui, icon::LIST_MAGNIFYING_GLASS, &format!("List the uses of {name}"), "Shift+F12") {
        actions.push(Action::Navigation(NavigationAction::LookUp(Lookup::Usages, Some(word))));
    }
    ui.separator();
}

fn asking_items(ui: &mut Ui, line: &MenuLine, actions: &mut Vec<Action>) {
    if menu_item(ui, icon::QUESTION, line.why_label(), "") {
        actions.push(line.ask_why());
    }
    line.show_log_item(ui, actions);
}

fn running_items(ui: &mut Ui, line: &MenuLine, actions: &mut Vec<Action>) {
    if menu_item(ui, icon::FAST_FORWARD, "Run to this line", "") {
        actions.push(Action::Search(Goal::Lines(vec![line.at]), Direction::Forwards));
    }
    if menu_item(ui, icon::REWIND, "Run back to this line", "") {
        actions.push(Action::Search(Goal::Lines(vec![line.at]), Direction::Back));
    }
    let existing = line.breakpoint();
    if menu_item(ui, icon::HAND_PALM, if existing.is_some() { "Remove the breakpoint" } else { "Set a breakpoint" }, "")
    {
        actions.push(match existing {
            Some(breakpoint) => Action::Stop(StopAction::Remove(breakpoint.line.clone())),
            None => Action::ToggleBreakpoint(line.at),
        });
    }
}

fn text_items(ui: &mut Ui, line: &MenuLine, actions: &mut Vec<Action>) {
    if menu_item(ui, icon::COPY, "Copy this line", "") {
        let text = line.code.view.legend().source(line.at.source).line(line.at.line).trim().to_owned();
        actions.push(Action::Copy { text, what: format!("line {}", line.at.line) });
    }
}
