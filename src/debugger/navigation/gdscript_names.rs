//! Which mentions of a name in a GDScript mean the same thing. Types are not followed, so members go by name alone.

use super::{CodeMap, CodeSpan};
use crate::base::{SourceId, Span};
use crate::gdscript::{Mention, mentions};
use crate::trace::{NameUse, Region, RegionKind};

impl CodeMap {
    /// Those of the local that `word` is, or else all that are no local's, in every file.
    pub(super) fn gdscript_kin(&self, word: CodeSpan) -> Vec<(CodeSpan, Mention)> {
        let name = word.text(&self.legend);
        let own = self.mentions_with_locals(word.source, name);
        let meant = own.iter().find(|(mention, _)| mention.span == word.span).and_then(|&(_, local)| local);
        let sources = (0..self.legend.sources.len() as u32).map(SourceId);
        let mut kin = Vec::new();
        for source in sources.filter(|&source| meant.is_none() || source == word.source) {
            let alike = self.mentions_with_locals(source, name).into_iter().filter(|&(_, local)| local == meant);
            kin.extend(alike.map(|(mention, _)| (CodeSpan { source, span: mention.span }, mention)));
        }
        kin
    }

    /// A name without a dot before it means its own file's declaration, if that has one.
    pub(super) fn gdscript_definitions(&self, word: CodeSpan) -> Vec<CodeSpan> {
        let mut kin = self.gdscript_kin(word);
        let is_bare = kin.iter().any(|(at, mention)| *at == word && !mention.is_after_dot);
        kin.retain(|(_, mention)| mention.usage == NameUse::Define);
        if is_bare && kin.iter().any(|(at, _)| at.source == word.source) {
            kin.retain(|(at, _)| at.source == word.source);
        }
        kin.into_iter().map(|(at, _)| at).collect()
    }

    /// Each with the declaration of the local that it means, if it means one.
    fn mentions_with_locals(&self, source: SourceId, name: &str) -> Vec<(Mention, Option<Span>)> {
        let text = self.legend.source(source);
        let all = if text.text().contains(name) { mentions(text, name) } else { Vec::new() };
        let locals: Vec<_> = all.iter().filter_map(|mention| self.scope_of(source, mention)).collect();
        let local_of = |mention: &Mention| {
            let is_seen = |&&(name, scope): &&(Span, Span)| (name.start..scope.end).contains(&mention.span.start);
            locals.iter().rfind(is_seen).filter(|_| !mention.is_after_dot).map(|&(name, _)| name)
        };
        all.iter().map(|mention| (*mention, local_of(mention))).collect()
    }

    /// For the declaration of a local: its name, and the innermost block or function that holds it.
    fn scope_of(&self, source: SourceId, mention: &Mention) -> Option<(Span, Span)> {
        let holds = |region: &&Region| -> bool { (region.span.start..region.span.end).contains(&mention.span.start) };
        let around: Vec<&Region> = self.index.regions.get(source.0 as usize)?.iter().filter(holds).collect();
        let is_in_function = around.iter().any(|region| matches!(region.kind, RegionKind::Function { .. }));
        (mention.declares_variable && is_in_function).then_some((mention.span, around.last()?.span))
    }
}
