//! The live loops as the stage draws them.

use super::Inspector;
use super::iterables::{IntRange, Walk};
use super::loops::{Backing, LiveLoop, StateField, StepValues};
use crate::base::{SourceId, clip};
use crate::gdscript::value::{Array, Dictionary, Id, Type, Value, float_text};
use crate::trace::{FieldState, LoopView, Owner, Place, Row, Slot, Stage, Step};

const SHOWN_LOOPS: usize = 8;
const SHOWN_CELLS: i64 = 48;
const ITERABLE_WIDTH: usize = 60;
/// How many of an object's fields are searched for the array behind it. The search runs for every item yielded.
const SEARCHED_FIELDS: usize = 16;

impl Inspector<'_> {
    pub fn loops(&self) -> Vec<LoopView> {
        let loops = &self.state.loops;
        if loops.is_empty() {
            return self.state.last_loop.iter().cloned().collect();
        }
        loops[loops.len().saturating_sub(SHOWN_LOOPS)..].iter().map(|live| self.loop_view(live)).collect()
    }

    pub(super) fn loop_view(&self, live: &LiveLoop) -> LoopView {
        let source = &self.program[live.source].source;
        let iterable = clip(&source.slice(live.span).split_whitespace().collect::<Vec<_>>().join(" "), ITERABLE_WIDTH);
        let (row, cursor) = self.row(live, &iterable);
        // The stage shows the first, and an index says more than the copy of the keys that is written beside it.
        let mut fields: Vec<_> = live.fields.iter().collect();
        fields.sort_by_key(|field| !matches!(field.left, Value::Int(_)));
        LoopView {
            number: live.number,
            file: (live.source != SourceId::ENTRY_SCRIPT).then(|| source.name.clone()),
            line: live.line,
            variable: live.variable.to_string(),
            iterable,
            row,
            cursor,
            scripted: live.is_scripted(),
            stage: live.stage,
            round: live.round,
            state: self.preview(self.current_state(live)),
            fields: fields.into_iter().filter_map(|field| self.field_state(field)).collect(),
            init: self.advancing_step_view(live, &live.init),
            get: self.step_view(&live.get),
            next: self.advancing_step_view(live, &live.next),
        }
    }

    fn step_view(&self, step: &StepValues) -> Step {
        Step {
            argument: step.argument.as_ref().map(|state| self.preview(state)),
            result: step.result.as_ref().map(|result| self.preview(result)),
        }
    }

    /// A script's `_iter_init` and `_iter_next` receive the state in an array.
    fn advancing_step_view(&self, live: &LiveLoop, step: &StepValues) -> Step {
        let mut view = self.step_view(step);
        if live.is_scripted() {
            view.argument = view.argument.map(|state| format!("[{state}]"));
        }
        view
    }

    /// The state, as the running `_iter_init` or `_iter_next` has changed it so far.
    fn current_state<'s>(&'s self, live: &'s LiveLoop) -> &'s Value {
        match (live.stage, &live.state_array) {
            (Stage::Init | Stage::Next, &Value::Array(_, id)) => {
                self.state.heap.arrays[id].items.first().unwrap_or(&live.state)
            }
            _ => &live.state,
        }
    }

    fn field_state(&self, field: &StateField) -> Option<FieldState> {
        let owner = Owner::Heap(self.state.heap.handle(&field.holder)?);
        let value = self.preview(self.stored(&field.holder, field.variable)?);
        let left = self.preview(&field.left);
        Some(FieldState {
            place: Place { owner, slot: Slot::Name(self.program[field.variable].name) },
            lost: (left != value).then_some(left),
            value,
        })
    }

    /// The int that an object's loop keeps its place in: its state, or else a field.
    fn kept_index(&self, live: &LiveLoop) -> Option<i64> {
        let fields = live.fields.iter().filter_map(|field| self.stored(&field.holder, field.variable));
        [self.current_state(live)]
            .into_iter()
            .chain(fields)
            .find_map(|value| if let Value::Int(index) = value { Some(*index) } else { None })
    }

    /// The arrays in an object's first fields, and in theirs.
    fn held_arrays(&self, object: &Value) -> impl Iterator<Item = Id<Array>> {
        let fields = |value: &Value| match *value {
            Value::Object(id) => self.state.heap.objects[id].fields.iter().take(SEARCHED_FIELDS),
            _ => [].iter().take(0),
        };
        let values = fields(object).chain(fields(object).flat_map(fields));
        values.filter_map(|value| if let Value::Array(_, id) = value { Some(*id) } else { None })
    }

    /// What is known of a loop's backing once it has yielded an item.
    pub(super) fn backing_after(&self, live: &LiveLoop, is_item: impl Fn(&Value) -> bool) -> Backing {
        if matches!(live.backing, Backing::None) {
            return Backing::None;
        }
        let Some(index) = self.kept_index(live).and_then(|index| usize::try_from(index).ok()) else {
            return Backing::None;
        };
        let holds_item = |id: &Id<Array>| self.state.heap.arrays[*id].items.get(index).is_some_and(&is_item);
        self.held_arrays(&live.collection).find(holds_item).map_or(Backing::None, Backing::Array)
    }

    /// The cells around the cursor, and the cursor's index.
    fn row(&self, live: &LiveLoop, iterable: &str) -> (Row, Option<i64>) {
        let title = iterable.to_owned();
        match &live.walk {
            Walk::Protocol => self.object_row(live, iterable),
            &Walk::Items(id) => self.array_row(id, title, live.state.integer()),
            &Walk::Keys(id) => self.keys_row(live, id, title),
            &Walk::Ints(range) => {
                let count_up_to = |to| i64::try_from(IntRange { to, ..range }.count()).unwrap_or(i64::MAX);
                let cursor = live.state.integer().map(count_up_to);
                let cell = |index| Some(range.nth(index as i64).to_string());
                (window(title, count_up_to(range.to), cursor, cell), cursor)
            }
            &Walk::Floats { from, to, step } => {
                let length = if step == 0.0 { 0 } else { (((to - from) / step).ceil() as i64).max(0) };
                let cursor = live.state.number().map(|at| ((at - from) / step).round() as i64);
                let cell = |index| Some(float_text(from + step * index as f64));
                (window(title, length, cursor, cell), cursor)
            }
            Walk::Characters { text, .. } => {
                let cursor = live.state.integer();
                let cell = |index| text.character(index).map(|character| self.preview(&Value::string(character)));
                (window(title, text.characters() as i64, cursor, cell), cursor)
            }
        }
    }

    fn keys_row(&self, live: &LiveLoop, id: Id<Dictionary>, title: String) -> (Row, Option<i64>) {
        let dictionary = &self.state.heap.dictionaries[id];
        let keys = || dictionary.iter().map(|(key, _)| key);
        let is_current =
            |key: &Value| key.kind() == live.state.kind() && self.preview(key) == self.preview(&live.state);
        let has_started = live.init.result.is_some();
        // After the last key the state stays on it, so the cursor is moved past it here.
        let has_ended = [&live.init, &live.next].iter().any(|step| matches!(step.result, Some(Value::Bool(false))));
        let current = if has_started { keys().position(is_current) } else { None };
        let cursor = current.map(|index| index as i64 + i64::from(has_ended));
        let row =
            window(title, dictionary.len() as i64, cursor, |index| keys().nth(index).map(|key| self.preview(key)));
        (Row { handle: self.state.heap.handle(&live.collection), ..row }, cursor)
    }

    fn array_row(&self, id: Id<Array>, title: String, cursor: Option<i64>) -> (Row, Option<i64>) {
        let items = &self.state.heap.arrays[id].items;
        let row = window(title, items.len() as i64, cursor, |index| items.get(index).map(|item| self.preview(item)));
        (Row { handle: self.state.heap.handle(&Value::Array(Type::Array, id)), ..row }, cursor)
    }

    /// The array behind the object, or else the items that it has yielded so far.
    fn object_row(&self, live: &LiveLoop, iterable: &str) -> (Row, Option<i64>) {
        let backing = match live.backing {
            Backing::Unknown => self.held_arrays(&live.collection).next(),
            Backing::Array(id) => self.held_arrays(&live.collection).find(|&held| held == id),
            Backing::None => None,
        };
        if let Some(id) = backing {
            return self.array_row(id, self.array_title(&live.collection, id, iterable), self.kept_index(live));
        }
        let cells: Vec<String> = live.yielded.iter().map(|item| self.preview(item)).collect();
        let round = live.round as i64;
        let on_latest = live.stage == Stage::Body || (live.stage == Stage::Get && live.get.result.is_some());
        let ended = live.stage == Stage::End;
        let row = Row {
            handle: None,
            title: iterable.to_owned(),
            first: round - cells.len() as i64,
            cells,
            length: ended.then_some(round),
        };
        (row, Some(round - i64::from(on_latest)))
    }

    /// Such as `bag.items`.
    fn array_title(&self, object: &Value, array: Id<Array>, iterable: &str) -> String {
        let Value::Object(id) = *object else { return iterable.to_owned() };
        let variables = self.program.all_variables(self.state.heap.objects[id].class);
        let field = variables
            .into_iter()
            .find(|&id| matches!(self.stored(object, id), Some(Value::Array(_, held)) if *held == array));
        match field.map(|id| self.program[id].name) {
            Some(name) if iterable.chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
                format!("{iterable}.{name}")
            }
            Some(name) => name.to_string(),
            None => iterable.to_owned(),
        }
    }
}

fn window(title: String, length: i64, cursor: Option<i64>, cell: impl Fn(usize) -> Option<String>) -> Row {
    let first = cursor.unwrap_or(0).saturating_sub(SHOWN_CELLS / 2).clamp(0, (length - SHOWN_CELLS).max(0));
    let cells =
        (first..length.min(first.saturating_add(SHOWN_CELLS))).filter_map(|index| cell(index as usize)).collect();
    Row { handle: None, title, first, cells, length: Some(length) }
}
