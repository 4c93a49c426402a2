//! Applies the actions of finding one's way in the code.

use super::Controller;
use crate::debugger::MomentView;
use crate::debugger::navigation::{CodeMap, CodeSpan, Visit};
use crate::explain::Direction;
use crate::shell::action::Action;
use crate::shell::layout::Panel;
use crate::shell::navigation::{Lookup, NavigationAction};

impl Controller {
    pub(super) fn apply_navigation(&mut self, action: NavigationAction) {
        let Some(view) = self.state.view.clone() else { return };
        let navigation = &mut self.state.document.navigation;
        match action {
            NavigationAction::Open(place) => self.jump(&view, place, false),
            NavigationAction::Preview(place) => self.jump(&view, place, true),
            NavigationAction::Retrace(direction) => self.retrace(direction),
            // The editor lays the text out otherwise, so the listing would find another name under the pointer.
            NavigationAction::AskCodePane(_) if self.state.document.is_editing_code => {
                self.state.notice = Some("Press Esc to leave the editor, then point at the name".to_owned());
            }
            NavigationAction::AskCodePane(lookup) => {
                self.state.document.navigation.asked_of_code_pane = Some(lookup);
                self.show_code();
            }
            NavigationAction::LookUp(lookup, word) => {
                navigation.asked_of_code_pane = None;
                self.look_up(&view, lookup, word);
            }
            NavigationAction::Mark(word) => navigation.marked = Some(word),
            NavigationAction::StartSearch => self.show_search(),
            NavigationAction::SearchHasKeyboard => navigation.search_wants_keyboard = false,
            NavigationAction::Search(query) => navigation.search(&view, query),
            NavigationAction::ShowQuickOpen(is_shown) => navigation.shows_quick_open = is_shown,
        }
    }

    fn look_up(&mut self, view: &MomentView, lookup: Lookup, word: Option<CodeSpan>) {
        let Some(word) = word else {
            self.state.notice = Some("Point at a name in the code, or click one".to_owned());
            return;
        };
        let navigation = &mut self.state.document.navigation;
        navigation.marked = Some(word);
        if lookup == Lookup::Usages {
            navigation.list_usages(view, word);
            return self.show_search();
        }
        match CodeMap::of(view).definitions(word) {
            Err(reason) => self.state.notice = Some(reason),
            // At the definition itself, what is left to learn is who uses it.
            Ok(places) if places == [word] => self.look_up(view, Lookup::Usages, Some(word)),
            Ok(places) if places.len() == 1 => {
                self.state.document.selection.show_line(view.legend(), word.position(view.legend()));
                self.jump(view, places[0], false);
            }
            Ok(places) => {
                navigation.list_definitions(view, word, places);
                self.show_search();
            }
        }
    }

    fn jump(&mut self, view: &MomentView, place: CodeSpan, is_preview: bool) {
        let legend = view.legend();
        let here = self.visit();
        let document = &mut self.state.document;
        let navigation = &mut document.navigation;
        let marked_source = navigation.marked.map(|marked| marked.source);
        let is_at_preview = navigation.is_previewing && marked_source == document.selection.source_id(legend);
        if let Some(here) = here.filter(|_| !(is_preview && is_at_preview)) {
            navigation.trail.leave(here);
        }
        navigation.is_previewing = is_preview;
        navigation.marked = Some(place);
        let line = (place != CodeSpan::start_of(place.source)).then(|| place.position(legend).line);
        document.selection.show_source(legend, place.source, line);
        self.show_listing();
        self.state.document.navigation.jumps += 1;
    }

    fn retrace(&mut self, direction: Direction) {
        let here = self.visit();
        let document = &mut self.state.document;
        let Some(Visit { source, line }) = document.navigation.trail.go(direction, here) else { return };
        document.selection.source = Some(source);
        document.selection.line = line;
        document.navigation.is_previewing = false;
        document.navigation.marked = None;
        document.navigation.jumps += 1;
        self.show_listing();
    }

    fn visit(&self) -> Option<Visit> {
        let selection = &self.state.document.selection;
        Some(Visit { source: selection.source.clone()?, line: selection.line })
    }

    /// The editor has no marks, so it closes. What was typed is kept.
    fn show_listing(&mut self) {
        self.apply(Action::SetEditingCode(false));
        self.show_code();
    }

    fn show_search(&mut self) {
        self.state.document.navigation.search_wants_keyboard = true;
        self.show_panel(Panel::Search);
    }
}
