//! Which rows the inspector has, given what is folded and what is searched for.

use rustc_hash::FxHashSet;

use crate::base::SourceId;
use crate::debugger::MomentView;
use crate::shell::look::widgets;
use crate::shell::panels::records::has_whole_trace;
use crate::trace::{
    Datum, Event, Handle, HandleKind, InstanceId, InstanceView, Kind, ObjectId, Owner, Place, Slot, Status, Variable,
};

/// How many of an array's or a struct's entries are listed before "Show more".
const CONTAINER_PAGE: usize = 200;
/// An instance's built-in variables come last, and `x` and `y` are among them, so its list must not be cut short.
const INSTANCE_PAGE: usize = 10_000;
/// How many of a `ds_*` structure's entries are shown beside its number.
const PREVIEWED_CELLS: usize = 6;
/// A container can hold itself.
const DEEPEST: usize = 12;
const MOST_CALLS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Locals,
    Stack,
    Events,
    Globals,
    BuiltIn,
}

impl Section {
    pub fn title(self) -> &'static str {
        match self {
            Section::Locals => "Locals",
            Section::Stack => "Call stack",
            Section::Events => "Events in this frame",
            Section::Globals => "Globals",
            Section::BuiltIn => "Built-in variables",
        }
    }
}

/// Something that folds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Section(Section),
    Value { place: Place, depth: usize },
    Page { owner: Owner, start: usize },
}

pub enum InspectorRow {
    Section {
        section: Section,
        is_open: bool,
    },
    Variable(VariableRow),
    /// Stands for the page of an owner's variables that begins at `start`.
    More {
        owner: Owner,
        start: usize,
        depth: usize,
    },
    /// By its index in the call stack.
    Call(usize),
    Handler(HandlerRow),
    Remark(&'static str),
}

pub struct VariableRow {
    pub place: Place,
    pub value: Datum,
    /// What the value leaves unsaid, such as the contents of a `ds_*` structure.
    pub aside: Option<String>,
    pub depth: usize,
    pub is_open: bool,
}

pub struct HandlerRow {
    pub event: Event,
    /// The instance's object, or the ancestor that declares it.
    pub owner: ObjectId,
    pub source: SourceId,
    /// None while that is not known: the frame has no trace, or only a part of one.
    pub has_run: Option<bool>,
}

/// `toggled` holds the folds that are not as they start out.
pub fn list(
    view: &MomentView,
    instance: Option<InstanceId>,
    search: &str,
    toggled: &FxHashSet<Fold>,
) -> Vec<InspectorRow> {
    let mut builder = RowBuilder { view, search, toggled, rows: Vec::new() };
    builder.add_all(instance);
    builder.rows
}

/// The places from a variable down to the row at `index`. Empty unless that row is a variable's.
pub fn path_to(rows: &[InspectorRow], index: usize) -> Vec<Place> {
    let InspectorRow::Variable(last) = &rows[index] else { return Vec::new() };
    let holder_at = |depth: usize| {
        rows[..=index].iter().rev().find_map(|row| match row {
            InspectorRow::Variable(row) if row.depth == depth => Some(row.place.clone()),
            _ => None,
        })
    };
    (0..=last.depth).filter_map(holder_at).collect()
}

struct RowBuilder<'a> {
    view: &'a MomentView,
    search: &'a str,
    toggled: &'a FxHashSet<Fold>,
    rows: Vec<InspectorRow>,
}

impl RowBuilder<'_> {
    fn is_open(&self, fold: &Fold) -> bool {
        let starts_open = match fold {
            // There are dozens of built-in variables, of which a search leaves few.
            Fold::Section(Section::BuiltIn) => !self.search.is_empty(),
            Fold::Section(_) => true,
            Fold::Value { .. } | Fold::Page { .. } => false,
        };
        starts_open != self.toggled.contains(fold)
    }

    fn add_all(&mut self, selected: Option<InstanceId>) {
        let view = self.view;
        let stack = &view.now.view.stack;
        let live = selected.and_then(|id| view.now.instance(id));
        if selected.is_some()
            && let Some(remark) = remark_on(live)
        {
            self.rows.push(InspectorRow::Remark(remark));
        }
        let instance_owner = live.map(|instance| Owner::Instance(instance.id));
        // Inside a method of a struct or of a GDScript object, its fields stand where the instance's would.
        let struct_owner = stack.first().and_then(|call| call.this).filter(|this| matches!(this, Owner::Heap(_)));
        if let Some(owner) = struct_owner.or(instance_owner) {
            self.add_variables(owner, 0, is_prominent);
        }
        if let Some(call) = stack.first() {
            self.add_section(Section::Locals, |builder| {
                for local in &call.locals {
                    builder.add_variable(Owner::Local(call.call), local, 0);
                }
            });
        }
        self.add_section(Section::Stack, |builder| {
            builder.rows.extend((0..stack.len().min(MOST_CALLS)).map(InspectorRow::Call));
        });
        if self.search.is_empty()
            && let Some(instance) = selected.and_then(|id| view.instance(id))
        {
            self.add_section(Section::Events, |builder| {
                builder.rows.extend(handlers(view, instance).into_iter().map(InspectorRow::Handler));
            });
        }
        self.add_section(Section::Globals, |builder| {
            builder.add_variables(Owner::Global, 0, |_| true);
        });
        if let Some(owner) = instance_owner {
            self.add_section(Section::BuiltIn, |builder| {
                builder.add_variables(owner, 0, |variable| !is_prominent(variable));
            });
        }
    }

    /// A folded section's rows are made too, since one with none is left out altogether.
    fn add_section(&mut self, section: Section, add_rows: impl FnOnce(&mut Self)) {
        let title_index = self.rows.len();
        let is_open = self.is_open(&Fold::Section(section));
        self.rows.push(InspectorRow::Section { section, is_open });
        add_rows(self);
        if self.rows.len() == title_index + 1 {
            self.rows.truncate(title_index);
        } else if !is_open {
            self.rows.truncate(title_index + 1);
        }
    }

    fn add_variables(&mut self, owner: Owner, depth: usize, is_wanted: fn(&Variable) -> bool) {
        let page = if matches!(owner, Owner::Heap(_)) { CONTAINER_PAGE } else { INSTANCE_PAGE };
        let mut start = 0;
        loop {
            // One more than a page, to learn whether another follows.
            let variables = self.view.now.machine.variables(owner, start, page + 1);
            for variable in variables.iter().take(page).filter(|variable| is_wanted(variable)) {
                self.add_variable(owner, variable, depth);
            }
            if variables.len() <= page {
                return;
            }
            start += page;
            if !self.is_open(&Fold::Page { owner, start }) {
                self.rows.push(InspectorRow::More { owner, start, depth });
                return;
            }
        }
    }

    fn add_variable(&mut self, owner: Owner, variable: &Variable, depth: usize) {
        if depth == 0 && !widgets::matches(self.search, &variable.slot.to_string()) {
            return;
        }
        let place = Place { owner, slot: variable.slot.clone() };
        let is_open = self.is_open(&Fold::Value { place: place.clone(), depth });
        let value = variable.value.clone();
        let enum_number = self.view.legend().enum_member_label(&place, &value).map(|_| format!("({value})"));
        let aside = enum_number.or_else(|| aside_on(&value, self.view));
        self.rows.push(InspectorRow::Variable(VariableRow { place, value, aside, depth, is_open }));
        if is_open
            && depth < DEEPEST
            && let Some(handle) = variable.value.contents()
        {
            self.add_variables(Owner::Heap(handle), depth + 1, |_| true);
        }
    }
}

pub fn aside_on(value: &Datum, view: &MomentView) -> Option<String> {
    let referent = value.referent()?;
    match referent.structure() {
        Some(structure) => Some(preview(structure, view)),
        None => referent.is_gone.then(|| "(not in the room)".to_owned()),
    }
}

/// As a struct or an array is previewed.
fn preview(structure: Handle, view: &MomentView) -> String {
    let owner = Owner::Heap(structure);
    let machine = &view.now.machine;
    if machine.read(&Place { owner, slot: Slot::Whole }) == Datum::Unset {
        return "(destroyed)".to_owned();
    }
    let cells = machine.variables(owner, 0, PREVIEWED_CELLS + 1);
    let has_keys = structure.kind == HandleKind::Map;
    let word = |(index, cell): (usize, &Variable)| match view.legend().value_label(&cell.value) {
        _ if index == PREVIEWED_CELLS => "…".to_owned(),
        value if has_keys => format!("{}: {value}", cell.slot),
        value => value,
    };
    let items = cells.iter().enumerate().map(word).collect::<Vec<_>>().join(", ");
    if has_keys { format!("{{{items}}}") } else { format!("[{items}]") }
}

fn remark_on(instance: Option<&InstanceView>) -> Option<&'static str> {
    match instance.map(|instance| instance.status) {
        Some(Status::Active) => None,
        Some(Status::Waiting) => Some("Placed in the room; its Create has not run yet."),
        Some(Status::Deactivated) => Some("Deactivated."),
        Some(Status::Destroyed) => Some("Destroyed; it is removed at the end of the frame."),
        None => Some("It does not exist at this moment."),
    }
}

/// What is worth a place at the top: the game's own variables, the position, and any motion or alarm under way.
fn is_prominent(variable: &Variable) -> bool {
    if !variable.builtin {
        return true;
    }
    let number = variable.value.number();
    match &variable.slot {
        Slot::Name(name) => match name.as_str() {
            "x" | "y" => true,
            "hspeed" | "vspeed" | "gravity" | "friction" => number.is_some_and(|number| number != 0.0),
            _ => false,
        },
        // An alarm that is off holds -1.
        Slot::Element(name, _) => *name == "alarm" && number.is_some_and(|number| number >= 0.0),
        _ => false,
    }
}

/// The handlers that an instance has, its own and its ancestors', and whether each has run.
fn handlers(view: &MomentView, instance: &InstanceView) -> Vec<HandlerRow> {
    let legend = view.legend();
    let run_so_far = handlers_run(view, instance.id);
    let mut rows = Vec::new();
    for owner in legend.lineage(instance.object) {
        for &(event, source) in &legend.object(owner).events {
            let is_found = run_so_far.as_ref().is_some_and(|run| run.contains(&(owner, event)));
            let has_run = (is_found || has_whole_trace(view)).then_some(is_found);
            rows.push(HandlerRow { event, owner, source, has_run });
        }
    }
    rows.sort_by_key(|row| row.event);
    rows
}

fn handlers_run(view: &MomentView, id: InstanceId) -> Option<FxHashSet<(ObjectId, Event)>> {
    let trace = view.indexed_trace.as_ref()?;
    let mut run = FxHashSet::default();
    for start in trace.records(&trace.activations).take_while(|start| view.has_happened(start)) {
        if let Kind::Event { owner, .. } = start.kind
            && start.context.this == Some(id)
            && let Some(event) = start.context.event
        {
            run.insert((owner, event));
        }
    }
    Some(run)
}
