//! Records and places as short plain text: one line each, free of control codes.

use super::{
    Cause, Change, Construct, Context, Datum, Dispatch, Event, HandleKind, InstanceId, Iteration, Kind, Language,
    Legend, ObjectId, Owner, Place, Query, Record, SkipReason, Slot, Stage, Through,
};
use crate::base::{Name, Position, Span, clip, is_identifier};

/// Code and a script's text may be of any length, so they are cut to keep a record to one readable line.
const CODE_WIDTH: usize = 100;
const LINE_WIDTH: usize = 400;
/// How many instances a list names before it only counts the rest.
const LISTED: usize = 8;

const NOT_MODELLED: &str = " (not modelled)";

impl Legend {
    /// `a3.n`, `global.gold`, `room`, `i`, `array#4[0]`.
    pub fn place_label(&self, place: &Place) -> String {
        let owner = match place.owner {
            Owner::Instance(id) => self.instance_label(id),
            Owner::Global if self.is_builtin_global(&place.slot) => return place.slot.to_string(),
            Owner::Global if self.language == Language::Gml => "global".to_owned(),
            Owner::Global | Owner::Local(_) => return place.slot.to_string(),
            Owner::Heap(handle) if handle.kind == HandleKind::Class => match self.class_name(place.owner) {
                Some(name) => name.to_string(),
                None => return place.slot.to_string(),
            },
            Owner::Heap(handle) => handle.label(),
        };
        match &place.slot {
            Slot::Name(_) | Slot::Element(..) => format!("{owner}.{}", place.slot),
            // An instance's or a global variable reads the same, whether code named it or a string did.
            Slot::Key(key) if is_identifier(key) && !matches!(place.owner, Owner::Heap(_)) => {
                format!("{owner}.{}", place.slot)
            }
            Slot::Key(_) => format!("{owner}[\"{}\"]", place.slot),
            Slot::Index(_) | Slot::Cell(..) | Slot::Whole => format!("{owner}{}", place.slot),
        }
    }

    /// Of the owner of a GDScript's static variable.
    pub(super) fn class_name(&self, owner: Owner) -> Option<Name> {
        match owner {
            Owner::Heap(handle) if handle.kind == HandleKind::Class => *self.class_names.get(handle.number as usize)?,
            _ => None,
        }
    }

    fn is_builtin_global(&self, slot: &Slot) -> bool {
        matches!(slot, Slot::Name(name) | Slot::Element(name, _) if self.builtin_globals.contains(name))
    }

    /// `obj_A.step:3`.
    pub fn position_label(&self, at: Position) -> String {
        format!("{}:{}", clip(&self.source(at.source).name, CODE_WIDTH), at.line)
    }

    /// The code on a line, without its indentation.
    pub fn line_text(&self, at: Position) -> String {
        one_line(self.source(at.source).line(at.line))
    }

    /// The code of `span` in the source that `record` ran.
    pub fn span_text(&self, record: &Record, span: Span) -> String {
        record.at.map(|at| one_line(self.source(at.source).slice(span))).unwrap_or_default()
    }

    /// `a1, a2, a3`, or the first few and how many more.
    pub fn instance_list(&self, instances: &[InstanceId]) -> String {
        list(instances.iter().map(|&id| self.instance_label(id)))
    }

    /// What a record says, without its position and its rule.
    pub fn describe(&self, record: &Record) -> String {
        clip(&self.describe_in_full(record), LINE_WIDTH)
    }

    fn describe_in_full(&self, record: &Record) -> String {
        let context = &record.context;
        let label = |id: &InstanceId| self.instance_label(*id);
        match &record.kind {
            Kind::Phase => context.phase.title().to_owned(),
            Kind::Pass { event, order, .. } => {
                let title = event.map_or_else(|| context.phase.title().to_owned(), |event| self.event_title(event));
                format!("{title} order: {}", self.instance_list(order))
            }
            Kind::Event { owner, replaces, dispatch } => self.describe_event(context, *owner, *replaces, *dispatch),
            Kind::Code { name } => match &context.this {
                Some(this) => format!("{} runs {name}", label(this)),
                None => format!("run {name}"),
            },
            Kind::Skipped { instance, event, reason, .. } => match event {
                Some(event) => format!("{} skips {}: {}", label(instance), self.event_title(*event), reason.words()),
                None => format!("with skips {}: {}", label(instance), reason.words()),
            },
            Kind::Line => record.at.map(|at| self.line_text(at)).unwrap_or_default(),
            Kind::Branch { construct, taken, test, .. } => {
                describe_branch(*construct, *taken, &self.span_text(record, *test))
            }
            Kind::With { target, count, .. } => {
                format!("with {} finds {}", self.span_text(record, *target), counted(*count as usize, "instance"))
            }
            Kind::Visit => {
                let roles = [("self", context.this), ("other", context.other)];
                let filled_roles: Vec<String> =
                    roles.iter().filter_map(|(role, id)| Some(format!("{role} is {}", label(id.as_ref()?)))).collect();
                format!("visit: {}", list(filled_roles.into_iter()))
            }
            Kind::Read { place, value, through } => {
                let stand_in = if self.omissions.holds_stand_in(place) { NOT_MODELLED } else { "" };
                let value = self.held_value_label(place, value);
                format!("read {} = {value}{}{stand_in}", self.place_label(place), self.describe_through(*through))
            }
            Kind::Write { place, old, new, cause, .. } => {
                let cause = cause.words().map(|words| format!(" ({words})")).unwrap_or_default();
                let stand_in = if self.omissions.holds_stand_in(place) { NOT_MODELLED } else { "" };
                let name = self.place_label(place);
                let new = self.held_value_label(place, new);
                match old {
                    Datum::Unset => format!("set {name} = {new}{cause}{stand_in}"),
                    _ => format!("set {name}: {} → {new}{cause}{stand_in}", self.held_value_label(place, old)),
                }
            }
            Kind::Builtin { name, arguments, result, stubbed, .. } => {
                let arguments: Vec<String> = arguments.iter().map(|argument| self.value_label(argument)).collect();
                let result = if matches!(result, Datum::Undefined | Datum::Unset) {
                    String::new()
                } else {
                    format!(" → {}", self.value_label(result))
                };
                format!("{name}({}){result}{}", arguments.join(", "), if *stubbed { NOT_MODELLED } else { "" })
            }
            Kind::Call { name } => format!("call {name}"),
            Kind::Return { value, .. } => format!("return {}", self.value_label(value)),
            Kind::Query(query) => format!("{} {}", query.function, self.describe_query_result(query)),
            Kind::Contact { leader, partner, overlap, solid, .. } => {
                let width = Datum::Real(overlap.right - overlap.left);
                let height = Datum::Real(overlap.bottom - overlap.top);
                let solid = if *solid { ", solid" } else { "" };
                format!("{} meets {}: {width} x {height} px overlap{solid}", label(leader), label(partner))
            }
            Kind::Lifecycle { instance, object, change } => {
                format!("{} is {}", self.instance_with_object(*instance, *object), change.words())
            }
            Kind::Key { key, down } => format!("{} goes {}", key.title(), if *down { "down" } else { "up" }),
            Kind::Voice(voice) => voice.to_string(),
            Kind::Timer(timer) => timer.to_string(),
            Kind::Message(message) => {
                let title = self.event_title(Event::Async(message.event));
                format!("message {} for {title} {}: {}", message.number, message.stage.name(), message.origin.words())
            }
            Kind::Iteration(iteration) => describe_iteration(iteration),
            Kind::Log { text, .. } => format!("log \"{}\"", clip(text, LINE_WIDTH)),
            Kind::Note { text, .. } => clip(text, LINE_WIDTH),
            Kind::Error { error, .. } => format!("error: {}", clip(&error.to_string(), LINE_WIDTH)),
        }
    }

    fn describe_event(
        &self,
        context: &Context,
        owner: ObjectId,
        replaces: Option<ObjectId>,
        dispatch: Dispatch,
    ) -> String {
        let this = context.this.map(|id| self.instance_label(id)).unwrap_or_default();
        let title = context.event.map(|event| self.event_title(event)).unwrap_or_default();
        let owner_name = self.object(owner).name;
        let object = context.object.unwrap_or(owner);
        if dispatch == Dispatch::Inherited {
            return format!("{this} calls {owner_name}'s {title}");
        }
        let verb = if dispatch == Dispatch::Performed { "performs" } else { "runs" };
        let origin = match replaces {
            _ if object != owner => format!(", inherited from {owner_name}"),
            Some(ancestor) => format!(", replacing {}'s", self.object(ancestor).name),
            None => String::new(),
        };
        let this = context.this.map(|id| self.instance_with_object(id, object)).unwrap_or_default();
        format!("{this} {verb} {title}{origin}")
    }

    fn describe_through(&self, through: Option<Through>) -> String {
        match through {
            Some(Through { object, matches, disagreeing }) if matches > 1 => {
                let differs =
                    disagreeing.map(|id| format!("; {} differs", self.instance_label(id))).unwrap_or_default();
                format!(" (one of {matches} {}{differs})", self.object(object).name)
            }
            _ => String::new(),
        }
    }

    /// What a search found, worded to follow the name of its function.
    pub fn describe_query_result(&self, Query { candidates, picked, hits_tile, .. }: &Query) -> String {
        let unpicked = || candidates.iter().filter(|candidate| Some(candidate.instance) != *picked);
        let hits: Vec<InstanceId> = unpicked().filter(|candidate| candidate.hit).map(|hit| hit.instance).collect();
        let misses: Vec<InstanceId> = unpicked().filter(|candidate| !candidate.hit).map(|miss| miss.instance).collect();
        match picked.map(|id| self.instance_label(id)) {
            Some(picked) if hits.is_empty() => format!("picks {picked}"),
            Some(picked) => format!("picks {picked}, passing over {}", self.instance_list(&hits)),
            None if !hits.is_empty() => format!("hits {}", self.instance_list(&hits)),
            None if *hits_tile == Some(true) => "hits a tile".to_owned(),
            None if misses.is_empty() => "hits nothing".to_owned(),
            None => format!("misses {}", self.instance_list(&misses)),
        }
    }
}

impl SkipReason {
    pub fn words(self) -> &'static str {
        match self {
            SkipReason::Destroyed => "it was destroyed",
            SkipReason::Deactivated => "it was deactivated",
            SkipReason::CreatedDuringPass => "it was created after the pass began",
            SkipReason::HiddenBySequence => "its sequence does not show it",
            SkipReason::Invisible => "it is not visible",
            SkipReason::NotYetCreated => "its Create has not run yet",
            SkipReason::MovedInList => "it moved in the list of active instances, and missed its turn",
            SkipReason::RoomChanging => "the room is changing",
            SkipReason::NoHandler => "it has no such event",
        }
    }
}

impl Cause {
    /// None where the line itself says it.
    pub fn words(self) -> Option<&'static str> {
        Some(match self {
            Cause::Assignment | Cause::Builtin => return None,
            Cause::ThroughObject => "through its object's name",
            Cause::Parameter => "parameter",
            Cause::Derived => "kept in step",
            Cause::Initial => "starting value",
            Cause::Motion => "moved by the engine",
            Cause::Friction => "friction",
            Cause::Gravity => "gravity",
            Cause::Path => "following a path",
            Cause::SolidPushBack => "pushed back from a solid",
            Cause::SolidReadvance => "moved on after hitting a solid",
            Cause::Previous => "saved at the frame's start",
            Cause::Alarm => "counting down",
            Cause::Animation => "animation",
            Cause::Timeline => "the timeline",
            Cause::Sequence => "a sequence",
            Cause::Loaded => "from the saved game",
            Cause::Iteration => "by the loop",
            Cause::PastSetter => "initial value, which skips the setter",
        })
    }
}

impl Change {
    pub fn words(self) -> &'static str {
        match self {
            Change::Placed => "placed",
            Change::Created => "created",
            Change::Destroyed => "destroyed",
            Change::Deactivated => "deactivated",
            Change::Activated => "activated",
            Change::Dropped => "dropped",
            Change::Restored => "restored",
        }
    }
}

impl Stage {
    pub fn name(self) -> &'static str {
        match self {
            Stage::Init => "init",
            Stage::Get => "get",
            Stage::Body => "body",
            Stage::Next => "next",
            Stage::End => "end",
        }
    }
}

/// "1 instance", "3 instances".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn describe_branch(construct: Construct, taken: bool, test: &str) -> String {
    match (construct, taken) {
        (Construct::If | Construct::Ternary, _) => format!("{test} is {taken}"),
        (Construct::Loop, true) | (Construct::Until, false) => format!("{test}: the loop goes on"),
        (Construct::Loop, false) | (Construct::Until, true) => format!("{test}: the loop ends"),
        (Construct::Case, true) => format!("{} matches", case_title(test)),
        (Construct::Case, false) => format!("{} does not match", case_title(test)),
    }
}

/// A GML label has its keyword in it, and a GDScript pattern has none.
pub fn case_title(label: &str) -> String {
    let keyword = label.split([' ', '(']).next();
    if matches!(keyword, Some("case" | "default")) { label.to_owned() } else { format!("case {label}") }
}

fn describe_iteration(Iteration { loop_number, stage, collection, argument, result, state }: &Iteration) -> String {
    let is_object =
        collection.handle().is_some_and(|handle| matches!(handle.kind, HandleKind::Object | HandleKind::Class));
    let method = format!("{}{}", if is_object { "_iter_" } else { "" }, stage.name());
    match stage {
        Stage::Init => format!("loop {loop_number} over {collection}: {method}({argument}) → {result}, state {state}"),
        Stage::Next => format!("loop {loop_number}: {method}({argument}) → {result}, state {state}"),
        Stage::Get => format!("loop {loop_number}: {method}({argument}) → {result}"),
        Stage::Body => format!("loop {loop_number}: the body runs with {result}"),
        Stage::End => format!("loop {loop_number} ends"),
    }
}

fn one_line(code: &str) -> String {
    let words: Vec<&str> = code.split_whitespace().take(CODE_WIDTH).collect();
    clip(&words.join(" "), CODE_WIDTH)
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let shown = items.take(LISTED).collect::<Vec<_>>().join(", ");
    match count {
        0 => "no instance".to_owned(),
        1..=LISTED => shown,
        _ => format!("{shown} and {} more", count - LISTED),
    }
}
