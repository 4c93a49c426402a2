//! Which occurrences of a name mean the same thing, as far as the text tells.

use super::{CodeMap, CodeSpan};
use crate::base::Name;
use crate::trace::{CodeBodyId, Event, NameKind, NameReference, NameUse, ObjectId, Receiver, VariableHolder};

/// What a name means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Symbol {
    /// A parameter too.
    Local(CodeBodyId),
    /// A variable of an instance or a struct, or a static.
    Member(Holder),
    Global,
    /// The kind says all that there is to say.
    Other(NameKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holder {
    /// An instance of this object or of a descendant.
    Object(ObjectId),
    /// The struct that a constructor or a literal makes, or the statics of a function.
    Struct(CodeBodyId),
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kinship {
    Same,
    /// The text does not say whose variable it is.
    Possible,
    /// A variable of the same name, of another object or struct.
    Namesake,
}

impl CodeMap {
    /// The occurrence that `word` is. One in a comment, a string or a macro's text is in no tree, so it is taken
    /// for any other of the name that is not local.
    pub(super) fn symbol_of(&self, word: CodeSpan) -> Option<(Name, Symbol)> {
        let name = Name::from(word.text(&self.legend));
        let is_word = |reference: &&NameReference| reference.at.source == word.source && reference.span == word.span;
        if let Some(reference) = self.index.references.named(name).find(is_word) {
            return Some((name, self.symbol(reference)));
        }
        let symbol = self.references(name).find_map(|reference| match self.symbol(reference) {
            Symbol::Local(_) => None,
            Symbol::Member(_) => Some(Symbol::Member(Holder::Unknown)),
            symbol => Some(symbol),
        });
        Some((name, symbol?))
    }

    pub(super) fn references(&self, name: Name) -> impl Iterator<Item = &NameReference> {
        self.index.references.named(name).filter(|reference| self.is_own(reference.at.source))
    }

    /// The occurrences of `name` that are `symbol`, may be, or could be mistaken for it.
    pub(super) fn kin(&self, name: Name, symbol: Symbol) -> impl Iterator<Item = (&NameReference, Kinship)> {
        self.references(name).filter_map(move |reference: &NameReference| {
            let kinship = match (symbol, self.symbol(reference)) {
                (Symbol::Member(asked), Symbol::Member(found)) => self.kinship(asked, found),
                // Code may hold `global` in a variable, and reach its fields through that.
                (Symbol::Global, Symbol::Member(Holder::Unknown)) if self.index.indirect.passes_global => {
                    Kinship::Possible
                }
                (asked, found) if asked == found => Kinship::Same,
                _ => return None,
            };
            Some((reference, kinship))
        })
    }

    fn kinship(&self, asked: Holder, found: Holder) -> Kinship {
        let descends =
            |child: ObjectId, ancestor: ObjectId| self.legend.lineage(child).any(|object| object == ancestor);
        match (asked, found) {
            (Holder::Unknown, _) => Kinship::Same,
            (Holder::Object(one), Holder::Object(other)) if descends(one, other) || descends(other, one) => {
                Kinship::Same
            }
            (Holder::Object(_), Holder::Object(_)) => Kinship::Namesake,
            (Holder::Struct(one), Holder::Struct(other)) if one == other => Kinship::Same,
            // A struct may inherit from another, and its fields may be given to a new instance.
            _ => Kinship::Possible,
        }
    }

    pub(super) fn symbol(&self, reference: &NameReference) -> Symbol {
        match reference.kind {
            NameKind::Parameter | NameKind::Local => Symbol::Local(reference.body),
            NameKind::Variable(VariableHolder::Global) => Symbol::Global,
            NameKind::Static
            | NameKind::Variable(VariableHolder::NewStruct)
            | NameKind::BuiltinVariable(VariableHolder::NewStruct)
                if !self.is_game_wide(reference) =>
            {
                Symbol::Member(Holder::Struct(reference.body))
            }
            NameKind::BuiltinVariable(_) if self.is_game_wide(reference) => {
                Symbol::Other(NameKind::BuiltinVariable(VariableHolder::Global))
            }
            NameKind::Variable(_) | NameKind::BuiltinVariable(_) => Symbol::Member(self.holder(reference)),
            kind => Symbol::Other(kind),
        }
    }

    /// As `room` is, whoever names it.
    fn is_game_wide(&self, reference: &NameReference) -> bool {
        matches!(reference.kind, NameKind::BuiltinVariable(_))
            && self.index.builtins.game_variables.contains(&reference.name)
    }

    fn holder(&self, reference: &NameReference) -> Holder {
        if reference.surroundings.receiver == Receiver::Runner
            && let Some(constructor) = self.enclosing_constructor(reference.body)
        {
            return Holder::Struct(constructor);
        }
        let handler = self.handler(reference.at.source);
        let is_top_level = reference.body == CodeBodyId::top_level_of(reference.at.source);
        let object = match (reference.surroundings.receiver, handler) {
            (Receiver::Runner, Some((object, _))) => Some(object),
            (Receiver::Other, Some((_, Event::Collision(other)))) if is_top_level => Some(other),
            (Receiver::Asset(name), _) => self.object_named(name),
            _ => None,
        };
        object.map_or(Holder::Unknown, Holder::Object)
    }

    /// The function around `body` that gives a struct its fields, so that `body` is most likely a method of it.
    fn enclosing_constructor(&self, body: CodeBodyId) -> Option<CodeBodyId> {
        let outer = self.index.bodies[body.0 as usize].enclosing?;
        let is_function = self.index.bodies[outer.0 as usize].enclosing.is_some();
        let sets_field = |reference: &NameReference| match reference.kind {
            NameKind::Variable(VariableHolder::NewStruct) => reference.usage == NameUse::Write,
            kind => kind == NameKind::Static,
        };
        (is_function && self.index.references.within(outer).iter().any(sets_field)).then_some(outer)
    }

    pub(super) fn object_named(&self, name: Name) -> Option<ObjectId> {
        self.legend.objects.iter().position(|object| object.name == name).map(|index| ObjectId(index as u32))
    }
}

pub(super) fn span_of(reference: &NameReference) -> CodeSpan {
    CodeSpan { source: reference.at.source, span: reference.span }
}
