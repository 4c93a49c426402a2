//! Reading a state without running anything.

use std::fmt::Write;
use std::hash::{Hash, Hasher};

use super::{ActiveCall, RunState};
use crate::base::{Name, clip};
use crate::gdscript::program::{Program, VariableId};
use crate::gdscript::value::{CallTarget, Class, ClassId, Native, Text, Type, Value, float_text};
use crate::trace::{Datum, HandleKind, Owner, Slot, StackFrame, Variable};

const PREVIEW_BYTES: usize = 80;
/// A datum keeps so many characters of a text.
const RECORDED_CHARACTERS: usize = 4096;
/// Only the locals of so many innermost calls are copied, as a stack may be thousands deep.
const DETAILED_CALLS: usize = 32;
const SHOWN_LOCALS: usize = 200;

/// What an expression typed by the user can see.
pub struct ProbeScope {
    pub class: ClassId,
    pub this: Value,
    /// The locals, with `values` beside them.
    pub names: Vec<Name>,
    pub values: Vec<Value>,
}

/// A copy, which says so if it is cut short.
pub(super) fn text_datum(text: &Text) -> Datum {
    match text.characters() {
        ..=RECORDED_CHARACTERS => Datum::text(text.as_str()),
        count => Datum::text(format!("{}… ({count} characters)", text.part(0, RECORDED_CHARACTERS))),
    }
}

pub struct Inspector<'a> {
    pub program: &'a Program,
    pub state: &'a RunState,
}

impl<'a> Inspector<'a> {
    /// A variable's own storage, past any getter.
    pub fn stored(&self, owner: &Value, id: VariableId) -> Option<&'a Value> {
        match (self.program[id].field, owner) {
            (None, _) => self.state.statics.get(id.0 as usize),
            (Some(field), &Value::Object(object)) => self.state.heap.objects[object].fields.get(field),
            _ => None,
        }
    }

    pub fn datum(&self, value: &Value) -> Datum {
        match value {
            Value::Bool(flag) => Datum::Bool(*flag),
            Value::Int(int) => Datum::Int(*int),
            Value::Float(float) => Datum::Real(*float),
            Value::String(text) | Value::StringName(text) => text_datum(text),
            _ => Datum::shown(value.kind().name(), self.preview(value), self.state.heap.handle(value)),
        }
    }

    /// A value in GDScript's notation, cut short.
    pub fn preview(&self, value: &Value) -> String {
        let mut text = String::new();
        self.write_preview(value, &mut text).ok();
        text
    }

    fn write_preview(&self, value: &Value, text: &mut String) -> std::fmt::Result {
        let heap = &self.state.heap;
        match value {
            Value::Nil => text.write_str("null"),
            Value::Bool(flag) => write!(text, "{flag}"),
            Value::Int(int) => write!(text, "{int}"),
            Value::Float(float) => text.write_str(&clip(&float_text(*float), PREVIEW_BYTES)),
            Value::String(string) => write!(text, "\"{}\"", clip(string, PREVIEW_BYTES)),
            Value::StringName(string) => write!(text, "&\"{}\"", clip(string, PREVIEW_BYTES)),
            Value::NodePath(string) => write!(text, "^\"{}\"", clip(string, PREVIEW_BYTES)),
            Value::Math(math) => text.write_str(&math.text()),
            Value::Array(_, id) => {
                self.write_items(('[', ']'), heap.arrays[*id].items.iter().map(|item| (None, item)), text)
            }
            Value::Dictionary(id) => {
                self.write_items(('{', '}'), heap.dictionaries[*id].iter().map(|(key, value)| (Some(key), value)), text)
            }
            Value::Object(id) if heap.objects[*id].freed => text.write_str("<Freed Object>"),
            Value::Object(id) if heap.objects[*id].class == Class::Native(Native::Window) => text.write_str("Window"),
            Value::Object(id) => {
                write!(text, "{}#{}", self.program.class_name(heap.objects[*id].class), heap.objects.number(*id))
            }
            Value::Class(class) => text.write_str(self.program.class_name(*class)),
            Value::Signal(_, name) => write!(text, "signal {name}"),
            Value::Callable(id) => match &heap.callables[*id].target {
                CallTarget::Nothing => text.write_str("Callable()"),
                CallTarget::Method(name) => write!(text, "func {}", clip(name, PREVIEW_BYTES)),
                CallTarget::Builtin(builtin) => write!(text, "func {}", builtin.name),
                CallTarget::Lambda(function) => write!(text, "func at line {}", self.program[*function].line),
                CallTarget::Bind | CallTarget::Unbind(_) => text.write_str("bound func"),
            },
        }
    }

    fn write_items<'v>(
        &self,
        (open, close): (char, char),
        items: impl Iterator<Item = (Option<&'v Value>, &'v Value)>,
        text: &mut String,
    ) -> std::fmt::Result {
        text.push(open);
        for (index, (key, value)) in items.enumerate() {
            if index > 0 {
                text.push_str(", ");
            }
            if text.len() >= PREVIEW_BYTES {
                text.push('…');
                break;
            }
            if let Some(key) = key {
                self.write_preview(key, text)?;
                text.push_str(": ");
            }
            self.write_preview(value, text)?;
        }
        text.write_char(close)
    }

    /// A dictionary's entry as a place: a name stands bare, and any other key in brackets.
    pub fn key_slot(&self, key: &Value) -> Slot {
        let is_name = |text: &str| {
            !text.starts_with(|first: char| first.is_numeric())
                && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        };
        match key.text() {
            Some(text) if (1..PREVIEW_BYTES).contains(&text.len()) && is_name(text) => {
                Slot::Key(text.to_string().into())
            }
            Some(text) => Slot::Key(format!("[{}]", self.preview(&Value::String(text.clone()))).into()),
            None => Slot::Key(format!("[{}]", self.preview(key)).into()),
        }
    }

    fn variable(&self, slot: Slot, value: &Value) -> Variable {
        Variable { slot, value: self.datum(value), builtin: false }
    }

    fn locals(&self, frame: &ActiveCall) -> impl Iterator<Item = (Name, &'a Value)> + use<'a> {
        let named = self.program[frame.function].locals.iter().zip(&self.state.locals[frame.base..]);
        named.filter_map(|(local, value)| Some((local.name, value.as_ref()?)))
    }

    /// That of the script's own object, outside any call.
    pub fn root_scope(&self) -> ProbeScope {
        ProbeScope { class: ClassId::SCRIPT, this: self.state.root.clone(), names: Vec::new(), values: Vec::new() }
    }

    /// The innermost call is at depth 0.
    pub fn call_scope(&self, depth: usize) -> Option<ProbeScope> {
        let call = self.state.call_stack.iter().rev().nth(depth)?;
        Some(ProbeScope {
            class: self.program[call.function].class,
            this: call.this.clone(),
            names: self.locals(call).map(|(name, _)| name).collect(),
            values: self.locals(call).map(|(_, value)| value.clone()).collect(),
        })
    }

    /// Innermost first.
    pub fn stack(&self) -> Vec<StackFrame> {
        let mut stack = Vec::new();
        for call in self.state.call_stack.iter().rev() {
            let locals = self.locals(call).take(if stack.len() < DETAILED_CALLS { SHOWN_LOCALS } else { 0 });
            stack.push(StackFrame {
                function: self.program[call.function].title,
                at: call.at,
                this: self.state.heap.handle(&call.this).map(Owner::Heap),
                call: call.call,
                locals: locals.map(|(name, value)| self.variable(Slot::Name(name), value)).collect(),
            });
        }
        stack
    }

    /// The value that a handle names, while it lives. The globals are the members of the script's own object.
    pub fn owner(&self, owner: Owner) -> Option<Value> {
        let heap = &self.state.heap;
        let handle = match owner {
            Owner::Global => return Some(self.state.root.clone()),
            Owner::Heap(handle) => handle,
            Owner::Instance(_) | Owner::Local(_) => return None,
        };
        match handle.kind {
            HandleKind::Array => {
                // A loop's state arrays all have one number, and the one in use is meant.
                let state_array = self
                    .state
                    .loops
                    .iter()
                    .map(|live| &live.state_array)
                    .find(|state_array| heap.handle(state_array) == Some(handle));
                state_array.cloned().or_else(|| heap.arrays.find(handle.number).map(|id| Value::Array(Type::Array, id)))
            }
            HandleKind::Dictionary => heap.dictionaries.find(handle.number).map(Value::Dictionary),
            HandleKind::Object => heap.objects.find(handle.number).map(Value::Object),
            HandleKind::Class if (handle.number as usize) < self.program.classes.len() => {
                Some(Value::Class(Class::Script(ClassId(handle.number))))
            }
            _ => None,
        }
    }

    pub fn contents(&self, owner: Owner) -> Box<dyn Iterator<Item = (Slot, &'a Value)> + '_> {
        if let Some(frame) = self.state.call_stack.iter().rfind(|frame| owner == Owner::Local(frame.call)) {
            return Box::new(self.locals(frame).map(|(name, value)| (Slot::Name(name), value)));
        }
        let heap = &self.state.heap;
        let owner = self.owner(owner).unwrap_or_default();
        let class = match owner {
            Value::Array(_, id) => return Box::new((0..).map(Slot::Index).zip(&heap.arrays[id].items)),
            Value::Dictionary(id) => {
                return Box::new(heap.dictionaries[id].iter().map(|(key, value)| (self.key_slot(key), value)));
            }
            Value::Object(id) => heap.objects[id].class,
            Value::Class(class) => class,
            _ => Class::default(),
        };
        let variables = self.program.all_variables(class).into_iter();
        Box::new(variables.filter_map(move |id| Some((Slot::Name(self.program[id].name), self.stored(&owner, id)?))))
    }

    pub fn variables(&self, owner: Owner, start: usize, count: usize) -> Vec<Variable> {
        self.contents(owner).skip(start).take(count).map(|(slot, value)| self.variable(slot, value)).collect()
    }

    /// A hash of all that the script's object and statics reach.
    pub fn digest(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        (self.digest_of_values(&self.root_scope(), self.state), &self.state.random).hash(&mut hasher);
        hasher.finish()
    }

    /// With what `scope` reaches too, and without the random numbers or what was first loaded after `earlier`.
    pub fn digest_of_values(&self, scope: &ProbeScope, earlier: &RunState) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        let mut seen = rustc_hash::FxHashSet::default();
        let statics = self.program.variables.iter().zip(&self.state.statics);
        let statics = statics.filter(|(variable, _)| earlier.has_loaded(self.program[variable.class].source));
        let autoloads =
            earlier.autoloads.iter().zip(&self.state.autoloads).filter(|(old, _)| !matches!(old, Value::Nil));
        let mut pending: Vec<&Value> = statics.map(|(_, value)| value).chain(autoloads.map(|(_, new)| new)).collect();
        pending.extend([&self.state.root, &scope.this]);
        pending.extend(&scope.values);
        while let Some(value) = pending.pop() {
            (self.preview(value), value.text(), value.number().map(f64::to_bits)).hash(&mut hasher);
            let heap = &self.state.heap;
            if let Some(handle) = heap.handle(value)
                && seen.insert(handle)
            {
                match *value {
                    Value::Array(_, id) => pending.extend(&heap.arrays[id].items),
                    Value::Dictionary(id) => {
                        pending.extend(heap.dictionaries[id].iter().flat_map(|(key, value)| [key, value]))
                    }
                    Value::Object(id) => pending.extend(&heap.objects[id].fields),
                    _ => handle.hash(&mut hasher),
                }
            }
        }
        hasher.finish()
    }
}
