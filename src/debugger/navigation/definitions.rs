//! Where a name is defined.

use super::symbols::{Holder, Kinship, Symbol, span_of};
use super::{CodeMap, CodeSpan};
use crate::base::Name;
use crate::trace::{Event, Language, NameKind, NameReference, NameUse, ObjectId, Receiver};

/// How much an occurrence of a variable looks like its definition. The likeliest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    /// A declaration, or an assignment in Create or in a constructor.
    Declared,
    /// An assignment in a script that Create runs.
    SetUpByScript,
    Assigned,
}

/// The last is how many generations lie between the two objects, or how far a script is from Create.
/// The lowest is the best.
type Rank = (Kinship, Likelihood, usize);

impl CodeMap {
    /// One place, or several if the text cannot tell which is meant. The error says why there is none.
    pub fn definitions(&self, word: CodeSpan) -> Result<Vec<CodeSpan>, String> {
        let text = word.text(&self.legend);
        let places = if self.legend.language == Language::GdScript {
            self.gdscript_definitions(word)
        } else if text == "event_inherited"
            && let Some((object, event)) = self.handler(word.source)
        {
            vec![self.inherited_handler(object, event)?]
        } else {
            let (name, symbol) =
                self.symbol_of(word).ok_or_else(|| format!("`{text}` names nothing in the project"))?;
            self.definitions_of(name, symbol)?
        };
        match self.legend.language {
            _ if !places.is_empty() => Ok(places),
            Language::GdScript if self.legend.sources.len() > 1 => {
                Err(format!("No script of this run declares `{text}`"))
            }
            Language::GdScript => Err(format!("This script does not declare `{text}`")),
            Language::Gml => Err(format!("No code declares `{text}` or assigns to it by name")),
        }
    }

    fn definitions_of(&self, name: Name, symbol: Symbol) -> Result<Vec<CodeSpan>, String> {
        let declared = || {
            let kin = self.kin(name, symbol).map(|(reference, _)| reference);
            kin.filter(|reference| matches!(reference.usage, NameUse::Define | NameUse::Declare)).map(span_of)
        };
        let is_builtin_variable = self.references(name).any(|found| matches!(found.kind, NameKind::BuiltinVariable(_)));
        let built_in = || format!("`{name}` is built into GameMaker");
        match symbol {
            Symbol::Local(_) => Ok(declared().take(1).collect()),
            Symbol::Member(Holder::Object(_) | Holder::Unknown) if is_builtin_variable => Err(built_in()),
            Symbol::Member(_) | Symbol::Global => Ok(self.first_assignments(name, symbol)),
            Symbol::Other(NameKind::BuiltinFunction | NameKind::BuiltinConstant | NameKind::BuiltinVariable(_)) => {
                Err(built_in())
            }
            Symbol::Other(NameKind::Asset) => self.code_of_asset(name).map(|place| vec![place]),
            // Before 2.3 a script is a function, with no header.
            Symbol::Other(NameKind::ScriptFunction) if declared().next().is_none() => {
                let script = self.index.bodies.iter().find(|body| body.enclosing.is_none() && body.name == Some(name));
                Ok(script.map(|body| CodeSpan::start_of(body.source)).into_iter().collect())
            }
            Symbol::Other(_) => Ok(declared().collect()),
        }
    }

    /// The likeliest to give a variable its first value, one for each source.
    fn first_assignments(&self, name: Name, symbol: Symbol) -> Vec<CodeSpan> {
        let set_up = match symbol {
            Symbol::Member(Holder::Object(object)) => self.set_up_bodies(object),
            _ => Vec::new(),
        };
        let mut ranked: Vec<(Rank, CodeSpan)> = Vec::new();
        for (reference, kinship) in self.kin(name, symbol).filter(|&(_, kinship)| kinship != Kinship::Namesake) {
            let Some(likelihood) = self.likelihood(reference, symbol) else { continue };
            let rank = match set_up.iter().position(|&body| body == reference.body) {
                Some(distance)
                    if kinship == Kinship::Possible && reference.surroundings.receiver == Receiver::Runner =>
                {
                    (Kinship::Same, Likelihood::SetUpByScript, distance)
                }
                _ => (kinship, likelihood, self.generations_between(symbol, reference)),
            };
            ranked.push((rank, span_of(reference)));
        }
        let best = ranked.iter().map(|&(rank, _)| rank).min();
        let mut places: Vec<CodeSpan> =
            ranked.into_iter().filter(|&(rank, _)| Some(rank) == best).map(|(_, place)| place).collect();
        places.sort_by_key(|place| (place.source, place.span.start));
        places.dedup_by_key(|place| place.source);
        places
    }

    fn likelihood(&self, reference: &NameReference, symbol: Symbol) -> Option<Likelihood> {
        let body = &self.index.bodies[reference.body.0 as usize];
        let is_top_level = body.enclosing.is_none();
        let sets_up = match (self.handler(body.source), self.symbol(reference)) {
            (_, Symbol::Member(Holder::Struct(constructor))) => constructor == reference.body,
            (Some((object, Event::Create | Event::PreCreate)), found) => {
                is_top_level && (found == Symbol::Global || found == Symbol::Member(Holder::Object(object)))
            }
            (Some((_, event)), _) => symbol == Symbol::Global && event == Event::GameStart,
            // Games often set their globals up in a function, so a Create event is no likelier than a script.
            (None, _) => symbol == Symbol::Global,
        };
        match reference.usage {
            NameUse::Declare | NameUse::Define => Some(Likelihood::Declared),
            // Writing an item makes an array, but no other container.
            NameUse::Write if reference.subscript.is_some_and(|subscript| !subscript.is_array) => None,
            NameUse::Write => Some(if sets_up { Likelihood::Declared } else { Likelihood::Assigned }),
            NameUse::Read | NameUse::Update | NameUse::Call => None,
        }
    }

    /// The object's own code comes first, then each ancestor's, and then that of its descendants.
    fn generations_between(&self, symbol: Symbol, reference: &NameReference) -> usize {
        match (symbol, self.symbol(reference)) {
            (Symbol::Member(Holder::Object(asked)), Symbol::Member(Holder::Object(found))) => {
                self.legend.lineage(asked).position(|object| object == found).unwrap_or(usize::MAX)
            }
            _ => 0,
        }
    }

    fn inherited_handler(&self, object: ObjectId, event: Event) -> Result<CodeSpan, String> {
        let of_ancestor = |ancestor: ObjectId| -> Option<CodeSpan> {
            let events = &self.legend.object(ancestor).events;
            events.iter().find(|known| known.0 == event).map(|&(_, source)| CodeSpan::start_of(source))
        };
        let name = self.legend.object(object).name;
        self.legend
            .lineage(object)
            .skip(1)
            .find_map(of_ancestor)
            .ok_or_else(|| format!("No parent of `{name}` has this event"))
    }

    fn code_of_asset(&self, name: Name) -> Result<CodeSpan, String> {
        let code = match self.object_named(name) {
            Some(object) => self.code_of_object(object),
            None => self.project.iter().flat_map(|project| &project.rooms).find_map(|room| {
                let placed = room.instances.iter().find(|placed| placed.name == Some(name));
                let code = if room.name == name { room.creation_code } else { placed?.creation_code };
                code.map(CodeSpan::start_of).or_else(|| self.code_of_object(placed?.object))
            }),
        };
        code.ok_or_else(|| format!("`{name}` has no code"))
    }

    /// Its Create event, or else any other. An object with no events of its own has its parent's.
    pub(super) fn code_of_object(&self, object: ObjectId) -> Option<CodeSpan> {
        self.legend.lineage(object).find_map(|object| {
            let events = &self.legend.object(object).events;
            let (_, source) = events.iter().min_by_key(|(event, _)| (*event == Event::PreCreate, *event))?;
            Some(CodeSpan::start_of(*source))
        })
    }
}
