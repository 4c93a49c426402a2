//! The names that can finish what is being typed. It only looks values up, so typing never runs any code.

use std::collections::BTreeMap;
use std::str::Split;

use rustc_hash::FxHashSet;

use super::owner_within;
use crate::base::{Name, is_identifier, is_name_character};
use crate::debugger::{Document, MomentView};
use crate::trace::{ConsoleScope, Datum, Machine, NameKind, ObjectId, Owner, Place, Slot, Status, Variable};

const MOST_CANDIDATES: usize = 50;
/// Of one owner. Only an array or a `ds_*` structure has more, and those have no names.
const MOST_VARIABLES: usize = 10_000;

/// The nearest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CandidateKind {
    Local,
    Variable,
    Global,
    Instance,
    Asset,
    Function,
    Constant,
    BuiltIn,
}

impl CandidateKind {
    pub fn name(self) -> &'static str {
        match self {
            CandidateKind::Local => "local",
            CandidateKind::Variable => "variable",
            CandidateKind::Global => "global",
            CandidateKind::Instance => "instance",
            CandidateKind::Asset => "asset",
            CandidateKind::Function => "function",
            CandidateKind::Constant => "constant",
            CandidateKind::BuiltIn => "built-in",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub text: String,
    pub kind: CandidateKind,
}

/// The names of a program that are the same at every moment.
#[derive(Default)]
pub struct Vocabulary {
    names: Vec<(Name, CandidateKind)>,
    enums: BTreeMap<Name, Vec<Name>>,
}

impl Vocabulary {
    pub(super) fn of(document: &Document, machine: &dyn Machine) -> Self {
        let index = machine.source_index();
        let mut names: FxHashSet<_> = index.builtins.all().map(|name| (name, CandidateKind::BuiltIn)).collect();
        let mut enums: BTreeMap<Name, Vec<Name>> = BTreeMap::new();
        if let Some(project) = document.setup.project() {
            names.extend(project.assets().into_iter().map(|(name, ..)| (name, CandidateKind::Asset)));
            names.extend(["global", "self", "other"].map(|name| (Name::from(name), CandidateKind::Constant)));
        }
        for reference in index.references.all() {
            match reference.kind {
                NameKind::ScriptFunction => _ = names.insert((reference.name, CandidateKind::Function)),
                NameKind::Enum | NameKind::Macro => _ = names.insert((reference.name, CandidateKind::Constant)),
                NameKind::EnumMember { of } => enums.entry(of).or_default().push(reference.name),
                _ => {}
            }
        }
        Self { names: names.into_iter().collect(), enums }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Completions {
    /// The byte at which the word starts that a candidate replaces.
    pub start: usize,
    /// The best first.
    pub candidates: Vec<Candidate>,
}

impl Completions {
    /// `typed` is the text before the cursor.
    pub fn of(typed: &str, view: &MomentView, scope: ConsoleScope, vocabulary: &Vocabulary) -> Self {
        let before = typed.trim_end_matches(is_name_character);
        let word = &typed[before.len()..];
        let is_in_string = typed.replace("\\\"", "").matches('"').count() % 2 == 1;
        let names = Names { view, scope, vocabulary };
        let all = match before.strip_suffix('.') {
            _ if is_in_string || word.starts_with(|first: char| first.is_ascii_digit()) => Vec::new(),
            Some(owner) => names.members_of(path_at_end(owner)),
            None if word.is_empty() => Vec::new(),
            None => names.bare(),
        };
        Self { start: before.len(), candidates: best_matches(all, word) }
    }
}

/// Whether the word is only inside it, its kind, its name in lower case, and its text.
type Ranked = (bool, CandidateKind, String, String);

/// Those that start with the word come before those that only hold it. A nearer name hides a farther one.
fn best_matches(all: Vec<Candidate>, word: &str) -> Vec<Candidate> {
    let word = word.to_lowercase();
    let ranked = all.into_iter().filter_map(|candidate| {
        let name = candidate.text.strip_prefix("global.").unwrap_or(&candidate.text).to_lowercase();
        Some((name.find(&word)? > 0, candidate.kind, name, candidate.text))
    });
    let mut ranked: Vec<Ranked> = ranked.collect();
    ranked.sort_unstable();
    let mut seen: FxHashSet<String> = FxHashSet::default();
    let distinct = ranked.into_iter().filter(|(.., text)| seen.insert(text.clone()));
    distinct.take(MOST_CANDIDATES).map(|(_, kind, _, text)| Candidate { text, kind }).collect()
}

/// The `a.b[2].c` that some code ends in.
fn path_at_end(code: &str) -> &str {
    let mut depth: i32 = 0;
    let rest = code.trim_end_matches(|character: char| {
        depth += i32::from(character == ']') - i32::from(character == '[');
        depth >= 0 && (is_name_character(character) || ".[]".contains(character))
    });
    &code[rest.len()..]
}

struct Names<'a> {
    view: &'a MomentView,
    scope: ConsoleScope,
    vocabulary: &'a Vocabulary,
}

impl Names<'_> {
    fn bare(&self) -> Vec<Candidate> {
        let mut all = named(self.locals(), CandidateKind::Local);
        if self.scope.this != Owner::Global {
            all.extend(self.variables(self.scope.this));
        }
        for Candidate { text, .. } in self.variables(Owner::Global) {
            let text = if self.view.legend().has_frames { format!("global.{text}") } else { text };
            all.push(Candidate { text, kind: CandidateKind::Global });
        }
        let instances = self.view.now.view.instances.iter();
        let instances = instances.filter_map(|instance| self.view.legend().instance_name(instance.id));
        let names = instances.map(|name| (name, CandidateKind::Instance)).chain(self.vocabulary.names.iter().copied());
        all.extend(names.map(|(name, kind)| Candidate { text: name.to_string(), kind }));
        all
    }

    fn members_of(&self, path: &str) -> Vec<Candidate> {
        if let Some((_, members)) = self.vocabulary.enums.iter().find(|(name, _)| **name == path) {
            let candidate = |name: &Name| Candidate { text: name.to_string(), kind: CandidateKind::Constant };
            return members.iter().map(candidate).collect();
        }
        self.owner_at(path).map_or_else(Vec::new, |owner| self.variables(owner))
    }

    fn owner_at(&self, path: &str) -> Option<Owner> {
        let mut steps: Split<'_, [char; 2]> = path.split(['.', '[']);
        let mut owner = self.owner_named(steps.next()?)?;
        for step in steps {
            let slot: Slot = match step.strip_suffix(']') {
                Some(index) => Slot::Index(index.parse().ok()?),
                None => Slot::Key(step.to_owned().into()),
            };
            owner = self.owner_of(&self.view.now.machine.read(&Place { owner, slot }))?;
        }
        Some(owner)
    }

    fn owner_named(&self, name: &str) -> Option<Owner> {
        let view = self.view;
        match name {
            "self" => return Some(self.scope.this),
            "global" => return Some(Owner::Global),
            "other" => return view.record()?.context.other.map(Owner::Instance),
            _ => {}
        }
        let slot: Slot = Slot::Key(name.to_owned().into());
        if let Some(local) = self.locals().iter().find(|local| local.slot == slot) {
            return self.owner_of(&local.value);
        }
        if let Some(index) = view.legend().objects.iter().position(|object| object.name == name) {
            return self.first_instance_of(ObjectId(index as u32));
        }
        let mut instances = view.now.view.instances.iter().map(|instance| instance.id);
        if let Some(id) = instances.find(|&id| view.legend().instance_name(id).is_some_and(|own| own == name)) {
            return Some(Owner::Instance(id));
        }
        let value_in = |owner: Owner| view.now.machine.read(&Place { owner, slot: slot.clone() });
        [self.scope.this, Owner::Global].into_iter().find_map(|owner| self.owner_of(&value_in(owner)))
    }

    /// An older game keeps an instance's id as a plain number.
    fn owner_of(&self, value: &Datum) -> Option<Owner> {
        let mut ids = self.view.now.view.instances.iter().map(|instance| instance.id);
        owner_within(value).or_else(|| ids.find(|id| value.number() == Some(id.0.into())).map(Owner::Instance))
    }

    fn first_instance_of(&self, object: ObjectId) -> Option<Owner> {
        let mut active = self.view.now.view.instances.iter().filter(|instance| instance.status == Status::Active);
        let first = active.find(|instance| self.view.legend().lineage(instance.object).any(|own| own == object))?;
        Some(Owner::Instance(first.id))
    }

    fn locals(&self) -> &[Variable] {
        let call = self.view.now.view.stack.first().filter(|_| self.scope.has_locals);
        call.map_or(&[], |call| &call.locals)
    }

    fn variables(&self, owner: Owner) -> Vec<Candidate> {
        let mut variables = self.view.now.machine.variables(owner, 0, MOST_VARIABLES);
        // `score` is not `global.score`.
        variables.retain(|variable| !(variable.builtin && owner == Owner::Global));
        named(&variables, CandidateKind::Variable)
    }
}

fn named(variables: &[Variable], kind: CandidateKind) -> Vec<Candidate> {
    let candidates = variables.iter().filter(|variable| variable.value != Datum::Unset).filter_map(|variable| {
        let text = match &variable.slot {
            Slot::Name(name) | Slot::Element(name, _) => name.to_string(),
            Slot::Key(key) => key.to_string(),
            _ => return None,
        };
        let kind = if variable.builtin { CandidateKind::BuiltIn } else { kind };
        is_identifier(&text).then_some(Candidate { text, kind })
    });
    candidates.collect()
}
