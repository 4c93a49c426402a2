//! Who writes, reads and calls a name.

use std::collections::BTreeMap;

use super::symbols::{Kinship, Symbol, span_of};
use super::{CodeMap, CodeSpan, HitGroup, TextQuery, search_text};
use crate::base::Name;
use crate::gdscript::Mention;
use crate::trace::{Language, NameKind, NameReference, NameUse};

/// In the order in which they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Declarations,
    Writes,
    PossibleWrites,
    InStrings,
    Reads,
    Calls,
    Uses,
    PossibleReads,
    Namesakes,
    /// For a word that the index does not know.
    Mentions,
}

impl Section {
    fn of(reference: &NameReference, kinship: Kinship, symbol: Symbol) -> Self {
        let is_variable = match symbol {
            Symbol::Other(kind) => matches!(kind, NameKind::BuiltinVariable(_)),
            _ => true,
        };
        let is_write = matches!(reference.usage, NameUse::Write | NameUse::Update | NameUse::Define);
        match (kinship, reference.usage) {
            (Kinship::Namesake, _) => Section::Namesakes,
            (Kinship::Possible, _) if is_write => Section::PossibleWrites,
            (Kinship::Possible, _) => Section::PossibleReads,
            (_, NameUse::Declare) => Section::Declarations,
            (_, NameUse::Define) if !is_variable => Section::Declarations,
            (_, NameUse::Call) => Section::Calls,
            _ if is_write => Section::Writes,
            _ if is_variable => Section::Reads,
            _ => Section::Uses,
        }
    }

    fn of_gdscript(mention: &Mention) -> Self {
        match mention.usage {
            NameUse::Declare | NameUse::Define => Section::Declarations,
            NameUse::Write | NameUse::Update => Section::Writes,
            NameUse::Call => Section::Calls,
            NameUse::Read => Section::Reads,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Section::Declarations => "Declared",
            Section::Writes => "Writes",
            Section::PossibleWrites => "May write it: the code does not say whose",
            Section::InStrings => "Named in a string",
            Section::Reads => "Reads",
            Section::Calls => "Calls",
            Section::Uses => "Uses",
            Section::PossibleReads => "May read it: the code does not say whose",
            Section::Namesakes => "The same name in other objects",
            Section::Mentions => "Mentions",
        }
    }
}

impl CodeMap {
    /// Writes come apart from reads. A line that does both is under each, but `+=` is only a write.
    pub fn usages(&self, word: CodeSpan) -> Vec<HitGroup> {
        let mut sections: BTreeMap<Section, Vec<CodeSpan>> = BTreeMap::new();
        if self.legend.language == Language::GdScript {
            for (at, mention) in self.gdscript_kin(word) {
                sections.entry(Section::of_gdscript(&mention)).or_default().push(at);
            }
        } else if let Some((name, symbol)) = self.symbol_of(word) {
            for (reference, kinship) in self.kin(name, symbol) {
                sections.entry(Section::of(reference, kinship, symbol)).or_default().push(span_of(reference));
            }
            if !matches!(symbol, Symbol::Local(_)) {
                sections.insert(Section::InStrings, self.strings_spelling(name));
            }
        }
        if sections.is_empty() {
            sections.insert(Section::Mentions, self.hits(&TextQuery::word(word.text(&self.legend))));
        }
        sections
            .into_iter()
            .filter(|(_, hits)| !hits.is_empty())
            .map(|(section, hits)| self.group(section, hits))
            .collect()
    }

    /// As `variable_instance_set` and `asset_get_index` take.
    fn strings_spelling(&self, name: Name) -> Vec<CodeSpan> {
        let quoted =
            |quote: char| TextQuery { text: format!("{quote}{name}{quote}"), matches_case: true, is_whole_word: false };
        ['"', '\''].into_iter().flat_map(|quote| self.hits(&quoted(quote))).collect()
    }

    fn hits(&self, query: &TextQuery) -> Vec<CodeSpan> {
        search_text(&self.legend, query).into_iter().flat_map(|group| group.hits).collect()
    }

    fn group(&self, section: Section, mut hits: Vec<CodeSpan>) -> HitGroup {
        hits.sort_by_key(|hit| (hit.source, hit.span.start));
        hits.dedup_by_key(|hit| hit.position(&self.legend));
        HitGroup { title: section.title().to_owned(), hits, is_aside: section == Section::Namesakes }
    }
}
