//! What every detector knows of the run, and where it leaves its findings.

use std::sync::Arc;

use indexmap::IndexMap;

use super::draft::{DraftFinding, Harm};
use super::remedy::Remedy;
use super::silencing::is_silenced;
use super::{Finding, FindingKind, Level, LoopsRun};
use crate::base::{Position, SourceId};
use crate::explain::Link;
use crate::explain::code::Code;
use crate::explain::past::{is_still_inside, slot_name};
use crate::playback::RunSetup;
use crate::trace::{
    ErrorKind, Event, GmlError, InstanceId, Kind, Legend, Machine, ObjectId, Place, Record, RuntimeError, Seq,
};

/// An event or other top-level code that is running.
#[derive(Clone, Copy, Debug)]
pub struct RunningHandler {
    /// The record that opened it.
    pub seq: Seq,
    pub this: Option<InstanceId>,
    pub other: Option<InstanceId>,
    /// None for a creation code or a script.
    pub event: Option<Event>,
    /// The object that declares it.
    pub owner: Option<ObjectId>,
    pub source: Option<SourceId>,
    /// The line of `source` that it has reached. It stays there while a function of another source runs.
    pub line: u32,
}

impl RunningHandler {
    /// None unless the record opens an event or other top-level code.
    #[inline]
    pub fn opened_by(record: &Record) -> Option<RunningHandler> {
        let context = record.context;
        let (owner, event) = match record.kind {
            Kind::Event { owner, .. } => (Some(owner), context.event),
            Kind::Code { .. } => (None, None),
            _ => return None,
        };
        let source = record.at.map(|at| at.source);
        Some(RunningHandler {
            seq: record.seq,
            this: context.this,
            other: context.other,
            event,
            owner,
            source,
            line: 1,
        })
    }

    /// Variable definitions count as the start of Create.
    pub fn is_create(&self) -> bool {
        matches!(self.event, Some(Event::Create | Event::PreCreate))
    }

    pub fn is_create_of(&self, instance: InstanceId) -> bool {
        self.this == Some(instance) && self.is_create()
    }

    pub fn is_creation_code_of(&self, instance: InstanceId) -> bool {
        self.this == Some(instance) && self.event.is_none()
    }
}

/// A finding's words. They are made only the first time that a line is reported.
pub struct Wording {
    pub message: String,
    /// What is advised if no remedy is confirmed.
    pub advice: String,
    /// The least drastic first.
    pub remedies: Vec<Remedy>,
}

impl Wording {
    pub fn new(message: String, advice: impl Into<String>) -> Self {
        Self { message, advice: advice.into(), remedies: Vec::new() }
    }
}

pub struct CheckContext<'a> {
    pub legend: Arc<Legend>,
    pub setup: &'a RunSetup,
    pub code: Code,
    pub frame: u32,
    /// What is running at the latest record, outermost first.
    pub handlers: Vec<RunningHandler>,
    /// The error that ended the run, once its frame is over.
    pub failure: Option<RuntimeError>,
    pub notes: Vec<String>,
    pub loops: LoopsRun,
    /// The first frame in which `--eval` runs code. From there on, the game may be in a state that no player could reach.
    pub first_eval: Option<u32>,
    drafts: IndexMap<(FindingKind, Position), DraftFinding>,
}

impl<'a> CheckContext<'a> {
    pub fn new(machine: &dyn Machine, setup: &'a RunSetup) -> Self {
        Self {
            legend: machine.legend().clone(),
            setup,
            code: Code::of(machine),
            frame: 0,
            handlers: Vec::new(),
            failure: None,
            notes: Vec::new(),
            loops: LoopsRun::None,
            first_eval: None,
            drafts: IndexMap::new(),
        }
    }

    pub fn object_of(&self, instance: InstanceId) -> Option<ObjectId> {
        self.legend.roster.object_of(instance)
    }

    /// `legend` is that of the frame's end, which knows the instances that the frame makes.
    pub fn begin_frame(&mut self, frame: u32, legend: Arc<Legend>) {
        self.legend = legend;
        self.frame = frame;
        self.handlers.clear();
    }

    /// Must see each record before the detectors do.
    #[inline]
    pub fn follow(&mut self, record: &Record) {
        while self.handlers.pop_if(|handler| !is_still_inside(record, handler.seq)).is_some() {}
        match &record.kind {
            Kind::Event { .. } | Kind::Code { .. } => self.handlers.extend(RunningHandler::opened_by(record)),
            Kind::Line => {
                if let Some(handler) = self.handlers.last_mut()
                    && let Some(at) = record.at
                    && handler.source == Some(at.source)
                {
                    handler.line = at.line;
                }
            }
            _ => {}
        }
    }

    /// Notes a warning at the line of `link`, if it has one. A line gets one of each kind, however often it happens.
    pub fn report(
        &mut self,
        kind: FindingKind,
        link: Link,
        word: impl FnOnce(&Self) -> Wording,
    ) -> Option<&mut DraftFinding> {
        self.report_as(kind, Harm::Likely, link, word)
    }

    /// A line's finding tells of the first time that it happened, unless a later time does more harm.
    pub(super) fn report_as(
        &mut self,
        kind: FindingKind,
        harm: Harm,
        link: Link,
        word: impl FnOnce(&Self) -> Wording,
    ) -> Option<&mut DraftFinding> {
        let at = link.at?;
        self.count_again(kind, at, link.moment.frame);
        let known = self.drafts.get(&(kind, at));
        if known.is_none_or(|known| harm.level() < known.level()) {
            let mut draft = DraftFinding::new(kind, harm, link, at, word(self), &self.legend);
            draft.finding.frames = known.map_or(1, |known| known.finding.frames);
            self.drafts.insert((kind, at), draft);
        }
        self.draft_at(kind, at)
    }

    pub fn draft_at(&mut self, kind: FindingKind, at: Position) -> Option<&mut DraftFinding> {
        self.drafts.get_mut(&(kind, at))
    }

    /// Counts `frame` for the finding of that kind at that line, unless it has been counted.
    pub fn count_again(&mut self, kind: FindingKind, at: Position, frame: u32) {
        if let Some(draft) = self.drafts.get_mut(&(kind, at))
            && draft.last_seen_frame < frame
        {
            draft.finding.frames += 1;
            draft.last_seen_frame = frame;
        }
    }

    /// The findings that no comment silences, the most harmful first.
    pub fn take_ranked_drafts(&mut self) -> Vec<DraftFinding> {
        let all = std::mem::take(&mut self.drafts);
        // A follower that runs before its owner moves is in a race too, but the lag is the plainer way to tell it.
        let is_told_as_lag = |draft: &DraftFinding| {
            let Finding { kind, level, at, .. } = draft.finding;
            kind == FindingKind::OrderDependent
                && level == Level::Note
                && all.contains_key(&(FindingKind::StaleRead, at))
        };
        let mut drafts: Vec<DraftFinding> = all.values().filter(|draft| !is_told_as_lag(draft)).cloned().collect();
        drafts.retain(|draft| !is_silenced(&self.legend, &draft.finding));
        for draft in &mut drafts {
            if self.caused_failure(draft) {
                draft.mark_fatal();
            }
        }
        drafts.sort_by_key(|draft| draft.finding.rank());
        drafts
    }

    /// Being on the failing line is not enough: the finding must have been seen in the failing frame, and be of a read
    /// that found nothing. A race is marked as fatal by the re-run that shows it to be.
    fn caused_failure(&self, draft: &DraftFinding) -> bool {
        let Some(error) = &self.failure else { return false };
        let Finding { kind, level, at, ref link, .. } = draft.finding;
        let variable_read = link.place.as_ref().and_then(|place| slot_name(&place.slot));
        let found_nothing = match kind {
            FindingKind::ReadBeforeCreate => true,
            FindingKind::HiddenParentEvent => variable_read.is_some() && level != Level::Note,
            _ => false,
        };
        let is_of_another_variable = matches!(error.kind, ErrorKind::Gml(GmlError::FieldNotSet { variable, .. })
            if variable_read.is_some_and(|read| read != variable));
        found_nothing
            && !is_of_another_variable
            && error.stack.first().is_some_and(|call| call.at == at)
            && draft.last_seen_frame == self.frame
    }
}

/// What findings call things.
impl CheckContext<'_> {
    /// "a1", or "obj_enemy#100013".
    pub fn who(&self, instance: InstanceId) -> String {
        self.legend.instance_label(instance)
    }

    /// "a1.hp".
    pub fn label(&self, place: &Place) -> String {
        self.legend.place_label(place)
    }

    /// "a1's Step", to open a sentence with.
    pub fn actor(&self, handler: Option<&RunningHandler>) -> String {
        let Some(&RunningHandler { this: Some(this), event, .. }) = handler else { return "Top-level code".to_owned() };
        match event {
            Some(event) => format!("{}'s {}", self.who(this), self.legend.event_title(event)),
            None => format!("{}'s creation code", self.who(this)),
        }
    }
}
