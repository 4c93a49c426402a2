//! Everything that has a name, and finding it from a few of its letters.

use std::cmp::Reverse;

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32String};

use super::symbols::span_of;
use super::{CodeMap, CodeSpan, word_at};
use crate::base::SourceId;
use crate::debugger::MomentView;
use crate::trace::{InstanceId, NameKind, NameUse, ObjectId, RegionKind, Status};

/// Among equal matches, the earlier kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedKind {
    Object,
    Function,
    Script,
    Event,
    RoomCode,
    Enum,
    Macro,
    EnumMember,
    Instance,
    /// Such as a timeline's moment.
    OtherCode,
}

impl NamedKind {
    pub fn label(self) -> &'static str {
        match self {
            NamedKind::Object => "object",
            NamedKind::Function => "function",
            NamedKind::Script => "script",
            NamedKind::Event => "event",
            NamedKind::RoomCode => "room code",
            NamedKind::Enum => "enum",
            NamedKind::Macro => "macro",
            NamedKind::EnumMember => "enum member",
            NamedKind::Instance => "instance",
            NamedKind::OtherCode => "code",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    Code(CodeSpan),
    Instance(InstanceId),
    /// That of an object with no events.
    Nowhere,
}

#[derive(Clone, Debug)]
pub struct Named {
    pub name: String,
    pub kind: NamedKind,
    /// Tells it from others of the name: where it is, or what it descends from.
    pub detail: String,
    pub destination: Destination,
}

pub struct NameMatch {
    pub named: Named,
    /// Which characters of its name matched, in order.
    pub matched: Vec<u32>,
}

pub struct NameCatalogue {
    /// Each with its name in the matcher's form.
    entries: Vec<(Named, Utf32String)>,
    matcher: Matcher,
}

impl NameCatalogue {
    /// The instances are those that exist at the view's moment.
    pub fn of(view: &MomentView) -> Self {
        let map = CodeMap::of(view);
        let all =
            map.objects().chain(map.sources()).chain(map.functions()).chain(map.constants()).chain(instances(view));
        let with_form = |named: Named| {
            let form = Utf32String::from(named.name.as_str());
            (named, form)
        };
        Self { entries: all.map(with_form).collect(), matcher: Matcher::new(Config::DEFAULT) }
    }

    /// The best `most`, and how many match in all. Each word of `query` must match, in any order.
    pub fn find(&mut self, query: &str, most: usize) -> (Vec<NameMatch>, usize) {
        let pattern = Pattern::new(query, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let mut scored: Vec<(bool, Reverse<u32>, usize, NamedKind, usize)> = Vec::new();
        for (index, (named, form)) in self.entries.iter().enumerate() {
            if let Some(score) = pattern.score(form.slice(..), &mut self.matcher) {
                // With nothing typed, the project's own order says more than the length of a name.
                let length = if query.trim().is_empty() { 0 } else { named.name.len() };
                let is_exact = named.name.eq_ignore_ascii_case(query.trim());
                scored.push((!is_exact, Reverse(score), length, named.kind, index));
            }
        }
        scored.sort_unstable();
        let best = scored.iter().take(most).map(|&(.., index)| {
            let (named, form) = &self.entries[index];
            let mut matched: Vec<u32> = Vec::new();
            pattern.indices(form.slice(..), &mut self.matcher, &mut matched);
            matched.sort_unstable();
            matched.dedup();
            NameMatch { named: named.clone(), matched }
        });
        (best.collect(), scored.len())
    }
}

fn instances(view: &MomentView) -> impl Iterator<Item = Named> {
    let live = view.now.view.instances.iter().filter(|instance| instance.status != Status::Destroyed);
    live.map(|instance| Named {
        name: view.legend().instance_label(instance.id),
        kind: NamedKind::Instance,
        detail: format!("at {:.0}, {:.0}", instance.x, instance.y),
        destination: Destination::Instance(instance.id),
    })
}

impl CodeMap {
    fn objects(&self) -> impl Iterator<Item = Named> {
        self.legend.objects.iter().zip(0..).map(|(object, id)| Named {
            name: object.name.to_string(),
            kind: NamedKind::Object,
            detail: object
                .parent
                .map(|parent| format!("child of {}", self.legend.object(parent).name))
                .unwrap_or_default(),
            destination: self.code_of_object(ObjectId(id)).map_or(Destination::Nowhere, Destination::Code),
        })
    }

    fn sources(&self) -> impl Iterator<Item = Named> {
        let kind = if self.project.is_some() { NamedKind::OtherCode } else { NamedKind::Script };
        let mut kinds = vec![kind; self.legend.sources.len()];
        if let Some(project) = &self.project {
            for script in &project.scripts {
                kinds[script.source.0 as usize] = NamedKind::Script;
            }
            for room in &project.rooms {
                let of_instances = room.instances.iter().filter_map(|placed| placed.creation_code);
                for source in of_instances.chain(room.creation_code) {
                    kinds[source.0 as usize] = NamedKind::RoomCode;
                }
            }
        }
        self.legend.own_sources().iter().zip(kinds).zip(0..).map(|((source, kind), id)| {
            let handler = self.handler(SourceId(id));
            Named {
                name: source.name.clone(),
                kind: if handler.is_some() { NamedKind::Event } else { kind },
                detail: String::new(),
                destination: Destination::Code(CodeSpan::start_of(SourceId(id))),
            }
        })
    }

    fn functions(&self) -> impl Iterator<Item = Named> {
        let bodies = self.index.bodies.iter().filter(|body| body.enclosing.is_some() && self.is_own(body.source));
        let of_gml = bodies.filter_map(|body| Some((body.known_as?, body.source, body.span)));
        // A GDScript's index has only regions.
        let files = (0..).map(SourceId).zip(&self.index.regions).filter(|_| self.index.bodies.is_empty());
        let regions = files.flat_map(|(source, regions)| regions.iter().map(move |region| (source, region)));
        let of_gdscript = regions.filter_map(|(source, region)| match region.kind {
            RegionKind::Function { name } => Some((name?, source, region.span)),
            RegionKind::Guarded { .. } => None,
        });
        of_gml.chain(of_gdscript).map(|(name, source, span)| {
            self.declared(name.to_string(), NamedKind::Function, self.name_in_header(&name, CodeSpan { source, span }))
        })
    }

    /// On the function's first line, where it may also stand before `function`.
    fn name_in_header(&self, name: &str, function: CodeSpan) -> CodeSpan {
        let line = CodeSpan::of_line(function.position(&self.legend), &self.legend).unwrap_or(function);
        let text = self.legend.source(function.source).text();
        let word = |(offset, _): (usize, &str)| -> Option<CodeSpan> {
            Some(CodeSpan { span: word_at(text, line.span.start as usize + offset)?, ..line })
        };
        let is_name = |word: &CodeSpan| -> bool { word.text(&self.legend) == name };
        line.text(&self.legend).match_indices(name).filter_map(word).find(is_name).unwrap_or(line)
    }

    fn constants(&self) -> impl Iterator<Item = Named> {
        let all = self.index.references.all().iter();
        let defined = all.filter(|reference| reference.usage == NameUse::Define && self.is_own(reference.at.source));
        defined.filter_map(|reference| {
            let name = reference.name;
            let (name, kind) = match reference.kind {
                NameKind::Macro => (name.to_string(), NamedKind::Macro),
                NameKind::Enum => (name.to_string(), NamedKind::Enum),
                NameKind::EnumMember { of } => (format!("{of}.{name}"), NamedKind::EnumMember),
                _ => return None,
            };
            Some(self.declared(name, kind, span_of(reference)))
        })
    }

    fn declared(&self, name: String, kind: NamedKind, place: CodeSpan) -> Named {
        let detail = self.legend.position_label(place.position(&self.legend));
        Named { name, kind, detail, destination: Destination::Code(place) }
    }
}
