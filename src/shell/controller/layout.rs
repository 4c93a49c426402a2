//! Opening, closing and arranging panels, and changing between layouts.

use super::Controller;
use crate::shell::layout::{Arrangement, LayoutAction, LayoutKind, Panel};

/// These are about one moment, which is what the layout for debugging is for.
const DEBUGGING_PANELS: [Panel; 4] = [Panel::Code, Panel::Why, Panel::Lanes, Panel::Trace];

impl Controller {
    pub(super) fn apply_layout(&mut self, action: LayoutAction) {
        match action {
            LayoutAction::Choose(kind) => self.choose_layout(kind),
            LayoutAction::Reset => self.reset_layout(),
            LayoutAction::Arrange(arrangement) => self.keep_arrangement(arrangement),
            LayoutAction::Add(panel) => {
                self.add_panel(panel);
                self.give_keyboard_to(panel);
            }
            LayoutAction::Close(panel) => self.close_panel(panel),
            LayoutAction::ToggleFill(panel) => self.toggle_fill(panel),
            LayoutAction::Point(panel) => self.state.document.layout.pointed_at = Some(panel),
            LayoutAction::Measure(measures) => self.state.measures = measures,
            LayoutAction::Zoom(step) => self.state.settings.step_zoom(step),
        }
    }

    /// Whoever opens a panel with a field types next, and those keys must not reach the game.
    fn give_keyboard_to(&mut self, panel: Panel) {
        let document = &mut self.state.document;
        match panel {
            Panel::Console => document.console.focus_serial += 1,
            Panel::Watches => document.watching.focus_serial += 1,
            Panel::Search => document.navigation.search_wants_keyboard = true,
            _ => {}
        }
    }

    /// Opens it if it is closed, and brings it to the front.
    pub(super) fn show_panel(&mut self, panel: Panel) {
        if DEBUGGING_PANELS.contains(&panel) && !self.state.arrangement().contains(panel) {
            self.follow_activity(LayoutKind::Playing, LayoutKind::Debugging);
        }
        self.state.document.layout.bring_to_front(panel);
    }

    pub(super) fn show_code(&mut self) {
        self.show_if_out_of_view(Panel::Code);
    }

    pub(super) fn show_stage(&mut self) {
        self.show_if_out_of_view(Panel::Stage);
    }

    fn show_if_out_of_view(&mut self, panel: Panel) {
        if !self.state.is_in_view(panel) {
            self.show_panel(panel);
        }
    }

    /// Changes the layout for what the user is now doing, unless they have chosen it.
    pub(super) fn follow_activity(&mut self, from: LayoutKind, to: LayoutKind) {
        let layout = &self.state.document.layout;
        if layout.kind == from && !layout.is_chosen {
            self.switch_layout(to);
        }
    }

    pub(super) fn show_exploring(&mut self, is_shown: bool) {
        self.state.document.shows_exploring = is_shown;
        let layout = &mut self.state.document.layout;
        if is_shown && layout.kind != LayoutKind::Exploring {
            layout.before_exploring = layout.kind;
            self.switch_layout(LayoutKind::Exploring);
        } else if !is_shown && layout.kind == LayoutKind::Exploring {
            let before = layout.before_exploring;
            self.switch_layout(before);
        }
        if is_shown {
            self.show_panel(Panel::Explore);
        }
    }

    fn choose_layout(&mut self, kind: LayoutKind) {
        let Some(view) = &self.state.view else { return };
        if kind == LayoutKind::Exploring {
            return self.show_exploring(true);
        }
        if view.document.is_project() {
            self.state.settings.project_layout = kind;
        }
        self.switch_layout(kind.for_document(&view.document));
        self.state.document.layout.is_chosen = true;
    }

    /// What was asked for in one layout would crowd another, so only the tabs that it has stay in front.
    fn switch_layout(&mut self, kind: LayoutKind) {
        let layout = &mut self.state.document.layout;
        layout.kind = kind;
        layout.filling = None;
        let mut asked_for = std::mem::take(&mut layout.asked_for);
        asked_for.retain(|&panel| panel != Panel::Explore && self.state.layout_has(panel));
        self.state.document.layout.asked_for = asked_for;
    }

    fn reset_layout(&mut self) {
        let layout = &mut self.state.document.layout;
        layout.asked_for.clear();
        layout.filling = None;
        self.state.settings.arrangements.remove(&layout.kind);
    }

    fn keep_arrangement(&mut self, arrangement: Arrangement) {
        self.state.settings.arrangements.insert(self.state.document.layout.kind, arrangement);
    }

    fn add_panel(&mut self, panel: Panel) {
        self.state.document.layout.bring_to_front(panel);
        if !self.state.layout_has(panel) {
            self.keep_arrangement(self.state.arrangement());
        }
    }

    fn close_panel(&mut self, panel: Panel) {
        if panel == Panel::Explore {
            return self.show_exploring(false);
        }
        if self.state.layout_has(panel) {
            self.keep_arrangement(self.state.arrangement().keeping(&|other| other != panel));
        }
        let layout = &mut self.state.document.layout;
        layout.asked_for.retain(|&other| other != panel);
        layout.filling = None;
    }

    fn toggle_fill(&mut self, panel: Option<Panel>) {
        let state = &mut self.state;
        if state.filling_panel().is_some() {
            state.document.layout.filling = None;
        } else {
            let panel = panel.unwrap_or_else(|| state.panel_to_fill());
            state.document.layout.bring_to_front(panel);
            state.document.layout.filling = Some(panel);
        }
    }
}
