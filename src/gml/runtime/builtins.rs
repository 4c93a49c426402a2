//! The tables of built-in functions, variables and constants.

use std::ops::RangeInclusive;

use ustr::UstrMap;

use super::{Host, InstanceSlot, Result, Value, Vm};
use crate::base::Name;
use crate::trace::{BuiltinNames, Effect, GmlError, RefKind};

/// The upper bound for a function that takes any number of arguments.
pub const ANY: usize = usize::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NativeId(pub u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub u16);

/// The argument count is checked before the call, and the arguments are safe from the collector during it.
pub type Native<H> = fn(&mut Vm<'_, H>, &[Value]) -> Result<Value>;

pub type Getter<H> = fn(&mut Vm<'_, H>, BuiltinLocation) -> Result<Value>;
pub type Setter<H> = fn(&mut Vm<'_, H>, BuiltinLocation, Value) -> Result<()>;

/// Which copy of a built-in variable is meant. A global one ignores `slot`, and a scalar `index`.
#[derive(Clone, Copy, Debug)]
pub struct BuiltinLocation {
    pub slot: InstanceSlot,
    pub index: u32,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: Name,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the docs from it"))]
    pub topic: &'static str,
    pub arguments: RangeInclusive<usize>,
    /// What a function that is not modelled returns.
    pub stub: Option<Value>,
    /// Set for a function of one real, which the VM can run with no call.
    pub math: Option<fn(f64) -> f64>,
    pub effect: Effect,
    /// What a whole number that it returns refers to.
    pub returns: Option<RefKind>,
    pub takes: Vec<ReferenceParameter>,
}

/// A parameter that refuses a reference of any other kind.
#[derive(Clone, Copy, Debug)]
pub struct ReferenceParameter {
    pub position: usize,
    pub kind: RefKind,
    /// The function asks whether the thing exists, so another kind gives false and is no error.
    pub is_tested: bool,
}

impl Signature {
    /// What is wrong with a call that has `given` arguments.
    #[cold]
    pub fn count_error(&self, given: usize) -> GmlError {
        let least = *self.arguments.start();
        let most = Some(*self.arguments.end()).filter(|&most| most != ANY);
        GmlError::ArgumentCount { function: self.name, least, most, given }
    }

    /// `count_error` in words, for the compiler's warning.
    pub fn complaint(&self, given: usize) -> String {
        self.count_error(given).to_string()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Instance,
    Global,
}

#[derive(Clone, Debug)]
pub struct VariableInfo {
    pub name: Name,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the docs from it"))]
    pub topic: &'static str,
    pub scope: Scope,
    /// For an array such as `alarm`, how many entries it has. The VM checks the index.
    pub length: Option<u32>,
    pub writable: bool,
    /// The variables that a write to this one may change too. The VM traces those changes.
    pub linked: &'static [&'static str],
    /// It is not modelled, and holds a stand-in.
    pub is_stub: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    Value(Value),
    Text(&'static str),
}

/// What the compiler and the docs know of the built-ins.
#[derive(Clone, Default)]
pub struct Catalog {
    pub functions: Vec<Signature>,
    pub variables: Vec<VariableInfo>,
    function_ids: UstrMap<NativeId>,
    variable_ids: UstrMap<VariableId>,
    constants: UstrMap<Constant>,
    struct_fields: ustr::UstrSet,
}

impl Catalog {
    pub fn function(&self, name: Name) -> Option<NativeId> {
        self.function_ids.get(&name).copied()
    }

    pub fn variable(&self, name: Name) -> Option<VariableId> {
        self.variable_ids.get(&name).copied()
    }

    /// Whether the engine runs code with a `self` that has a field of this name.
    pub fn is_struct_field(&self, name: Name) -> bool {
        self.struct_fields.contains(&name)
    }

    pub fn names(&self) -> BuiltinNames {
        let values = self.variable_ids.keys().chain(self.constants.keys()).chain(&self.struct_fields);
        let of_the_game = self.variables.iter().filter(|variable| matches!(variable.scope, Scope::Global));
        BuiltinNames {
            functions: self.function_ids.keys().copied().collect(),
            values: values.copied().collect(),
            game_variables: of_the_game.map(|variable| variable.name).collect(),
        }
    }

    pub fn constant(&self, name: Name) -> Option<Constant> {
        self.constants.get(&name).copied()
    }

    #[inline]
    pub fn signature(&self, id: NativeId) -> &Signature {
        &self.functions[usize::from(id.0)]
    }

    #[inline]
    pub fn info(&self, id: VariableId) -> &VariableInfo {
        &self.variables[usize::from(id.0)]
    }
}

/// The table entry just made.
pub struct Declared<'a> {
    catalog: &'a mut Catalog,
    names: &'a str,
}

impl Declared<'_> {
    /// Makes the result a reference, if it is a whole number and not negative.
    pub fn returns(self, kind: RefKind) -> Self {
        for name in self.names.split_whitespace() {
            if let Some(NativeId(id)) = self.catalog.function(name.into()) {
                self.catalog.functions[usize::from(id)].returns = Some(kind);
            }
        }
        self
    }

    /// Where references are typed, one of another kind at this position is an error.
    pub fn takes(self, position: usize, kind: RefKind) -> Self {
        self.with_parameter(ReferenceParameter { position, kind, is_tested: false })
    }

    /// Where references are typed, one of another kind as the first argument gives false.
    pub fn tests(self, kind: RefKind) -> Self {
        self.with_parameter(ReferenceParameter { position: 0, kind, is_tested: true })
    }

    fn with_parameter(self, parameter: ReferenceParameter) -> Self {
        for name in self.names.split_whitespace() {
            if let Some(NativeId(id)) = self.catalog.function(name.into()) {
                self.catalog.functions[usize::from(id)].takes.push(parameter);
            }
        }
        self
    }

    pub fn effect(self, effect: Effect) {
        for name in self.names.split_whitespace() {
            if let Some(NativeId(id)) = self.catalog.function(name.into()) {
                self.catalog.functions[usize::from(id)].effect = effect;
            }
        }
    }
}

/// Wherever a method takes `names`, they are separated by white space and all mean the same.
/// A name that is declared again takes its later meaning.
#[derive(Clone)]
pub struct Builtins<H: Host> {
    pub catalog: Catalog,
    pub(super) natives: Vec<Option<Native<H>>>,
    pub(super) getters: Vec<Getter<H>>,
    pub(super) setters: Vec<Option<Setter<H>>>,
    topic: &'static str,
}

impl<H: Host> Default for Builtins<H> {
    fn default() -> Self {
        Self { catalog: Catalog::default(), natives: Vec::new(), getters: Vec::new(), setters: Vec::new(), topic: "" }
    }
}

impl<H: Host> Builtins<H> {
    /// The heading in the docs for what is declared next.
    pub fn topic(&mut self, topic: &'static str) {
        self.topic = topic;
    }

    pub fn function<'a>(
        &'a mut self,
        names: &'a str,
        arguments: RangeInclusive<usize>,
        native: Native<H>,
    ) -> Declared<'a> {
        self.declare(names, arguments, Some(native), None, None)
    }

    /// The entries of functions that are declared already. An unknown name is passed over.
    pub fn declared<'a>(&'a mut self, names: &'a str) -> Declared<'a> {
        Declared { catalog: &mut self.catalog, names }
    }

    /// A function from one real to a real that cannot fail.
    pub fn math<'a>(&'a mut self, names: &'a str, math: fn(f64) -> f64) -> Declared<'a> {
        self.declare(names, 1..=1, None, None, Some(math))
    }

    /// Functions that are not modelled: they take any arguments, do nothing and return `result`.
    pub fn stub<'a>(&'a mut self, names: &'a str, result: impl Into<Value>) -> Declared<'a> {
        self.declare(names, 0..=ANY, None, Some(result.into()), None)
    }

    /// Functions that are not modelled, and whose harmless result takes code to make, such as a string.
    pub fn stub_with<'a>(&'a mut self, names: &'a str, native: Native<H>) -> Declared<'a> {
        self.declare(names, 0..=ANY, Some(native), Some(Value::UNDEFINED), None)
    }

    fn declare<'a>(
        &'a mut self,
        names: &'a str,
        arguments: RangeInclusive<usize>,
        native: Option<Native<H>>,
        stub: Option<Value>,
        math: Option<fn(f64) -> f64>,
    ) -> Declared<'a> {
        for name in names.split_whitespace().map(Name::from) {
            let signature = Signature {
                name,
                topic: self.topic,
                arguments: arguments.clone(),
                stub,
                math,
                effect: Effect::Plain,
                returns: None,
                takes: Vec::new(),
            };
            if let Some(NativeId(known)) = self.catalog.function(name) {
                self.catalog.functions[usize::from(known)] = signature;
                self.natives[usize::from(known)] = native;
            } else if let Ok(id) = u16::try_from(self.natives.len()) {
                self.catalog.function_ids.insert(name, NativeId(id));
                self.catalog.functions.push(signature);
                self.natives.push(native);
            }
        }
        Declared { catalog: &mut self.catalog, names }
    }

    /// With no setter it is read-only. Set `length` and `linked` on what this returns.
    pub fn variable(&mut self, name: &str, scope: Scope, get: Getter<H>, set: Option<Setter<H>>) -> &mut VariableInfo {
        let name = Name::from(name);
        let id = self.getters.len();
        self.catalog.variable_ids.insert(name, VariableId(id as u16));
        self.getters.push(get);
        self.setters.push(set);
        let info = VariableInfo {
            name,
            topic: self.topic,
            scope,
            length: None,
            writable: set.is_some(),
            linked: &[],
            is_stub: false,
        };
        self.catalog.variables.push(info);
        &mut self.catalog.variables[id]
    }

    /// A variable that is not modelled: `get` gives a harmless value.
    pub fn stub_variable(
        &mut self,
        name: &str,
        scope: Scope,
        get: Getter<H>,
        set: Option<Setter<H>>,
    ) -> &mut VariableInfo {
        let info = self.variable(name, scope, get, set);
        info.is_stub = true;
        info
    }

    pub fn constant(&mut self, names: &str, value: impl Into<Value>) {
        let constant = Constant::Value(value.into());
        self.catalog.constants.extend(names.split_whitespace().map(|name| (Name::from(name), constant)));
    }

    /// The fields of a struct that the engine makes and then runs code in.
    pub fn struct_fields(&mut self, names: &str) {
        self.catalog.struct_fields.extend(names.split_whitespace().map(Name::from));
    }

    pub fn text_constant(&mut self, name: &str, text: &'static str) {
        self.catalog.constants.insert(name.into(), Constant::Text(text));
    }

    /// Constants numbered from `first`, one after the other.
    pub fn numbered(&mut self, first: i32, names: &str) {
        for (name, number) in names.split_whitespace().zip(first..) {
            self.constant(name, number);
        }
    }
}
