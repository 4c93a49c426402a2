//! What the window keeps of finding one's way in the code, and what can be asked of it.

use super::panels::code::lesson_header;
use crate::debugger::MomentView;
use crate::debugger::navigation::{CodeMap, CodeSpan, HitGroup, TextQuery, Trail, search_text};
use crate::explain::Direction;

#[derive(Clone, Debug, PartialEq)]
pub enum NavigationAction {
    /// Shows a place, and remembers the one that was left.
    Open(CodeSpan),
    /// The same for one of a list of results, of which only the last one shown is worth coming back to.
    Preview(CodeSpan),
    Retrace(Direction),
    /// From a key. The code pane knows which word is meant, and answers with `LookUp`.
    AskCodePane(Lookup),
    LookUp(Lookup, Option<CodeSpan>),
    Mark(CodeSpan),
    /// Shows the Search panel, with the keyboard in its field.
    StartSearch,
    SearchHasKeyboard,
    Search(TextQuery),
    ShowQuickOpen(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Definition,
    Usages,
}

#[derive(Default)]
pub struct NavigationState {
    pub trail: Trail,
    /// The name that was last clicked or jumped to.
    pub marked: Option<CodeSpan>,
    /// Rises with each jump, so that the code pane scrolls to a line that was chosen already.
    pub jumps: u64,
    pub is_previewing: bool,
    pub asked_of_code_pane: Option<Lookup>,
    pub search_wants_keyboard: bool,
    pub shows_quick_open: bool,
    pub query: TextQuery,
    pub results: FoundPlaces,
}

/// What the Search panel lists.
#[derive(Default)]
pub struct FoundPlaces {
    /// Rises whenever the list changes.
    pub serial: u64,
    /// None for a search of the text, whose groups are its sources.
    pub lookup: Option<Lookup>,
    pub groups: Vec<HitGroup>,
}

impl NavigationState {
    pub fn search(&mut self, view: &MomentView, query: TextQuery) {
        self.set_results(view, None, search_text(view.legend(), &query));
        self.query = query;
    }

    pub fn list_usages(&mut self, view: &MomentView, word: CodeSpan) {
        self.list(view, word, Lookup::Usages, CodeMap::of(view).usages(word));
    }

    pub fn list_definitions(&mut self, view: &MomentView, word: CodeSpan, hits: Vec<CodeSpan>) {
        let group = HitGroup { title: "Defined in more than one place".to_owned(), hits, is_aside: false };
        self.list(view, word, Lookup::Definition, vec![group]);
    }

    /// After an edit, every place that is kept is one of the old text. A list of uses becomes a search for the name.
    pub fn follow_code(&mut self, view: &MomentView, previous: &MomentView) {
        if view.legend().own_sources() != previous.legend().own_sources() {
            self.marked = None;
            self.search(view, self.query.clone());
        }
    }

    fn list(&mut self, view: &MomentView, word: CodeSpan, lookup: Lookup, groups: Vec<HitGroup>) {
        word.text(view.legend()).clone_into(&mut self.query.text);
        self.set_results(view, Some(lookup), groups);
    }

    fn set_results(&mut self, view: &MomentView, lookup: Option<Lookup>, mut groups: Vec<HitGroup>) {
        let is_shown = |hit: &CodeSpan| {
            hit.span.start as usize >= lesson_header(view.legend().source(hit.source).text(), &view.document).len()
        };
        for group in &mut groups {
            group.hits.retain(is_shown);
        }
        groups.retain(|group| !group.hits.is_empty());
        self.results = FoundPlaces { serial: self.results.serial + 1, lookup, groups };
    }
}
