//! How a built-in is declared, and how its arguments are checked.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Family;
use crate::base::Name;
use crate::gdscript::interpreter::{Provenance, Vm, VmResult, fail};
use crate::gdscript::value::{Array, Callable, Dictionary, Id, Math, Text, Type, Value};
use crate::trace::{CollectionChange, Effect, GdCallee, GdScriptError, GdUtilityRefusal, GdUtilityScope};

/// It gives none if the built-in returns nothing.
type Body = Box<dyn Fn(&mut Vm<'_>, Args<'_>) -> VmResult<Option<Value>> + Send + Sync>;

/// The functions of `@GDScript`; the other global ones are of `@GlobalScope`.
const LANGUAGE_FUNCTIONS: &[&str] =
    &["len", "range", "char", "ord", "is_instance_of", "type_exists", "get_stack", "load", "Color8"];

pub struct Builtin {
    pub name: Name,
    pub effect: Effect,
    /// Its `Log` or `Note` record stands for the call, which gets no `Builtin` record.
    pub is_print: bool,
    /// Whether a call is charged for all the text that it is given, before its body runs.
    reads_all_text: bool,
    family: Family,
    parameters: Vec<Parameter>,
    required: usize,
    has_rest: bool,
    body: Body,
}

#[derive(Clone, Copy)]
enum Parameter {
    Any,
    /// Of the receiver's type.
    Same,
    Of(Type),
}

impl Parameter {
    fn named(name: &str) -> Parameter {
        if name == "Self" {
            return Parameter::Same;
        }
        debug_assert!(name == "Variant" || Type::named(name).is_some(), "{name} is not a type");
        Type::named(name).map_or(Parameter::Any, Parameter::Of)
    }
}

#[derive(Default)]
pub struct Table {
    pub families: FxHashMap<Family, FxHashMap<&'static str, Builtin>>,
}

/// The part of the table for one family.
pub struct Section<'t> {
    family: Family,
    functions: &'t mut FxHashMap<&'static str, Builtin>,
}

/// The entries that one declaration made: a function and its synonyms.
pub struct Declared<'t> {
    names: Vec<Name>,
    functions: &'t mut FxHashMap<&'static str, Builtin>,
}

impl Declared<'_> {
    pub fn effect(self, effect: Effect) {
        self.update(|builtin| builtin.effect = effect);
    }

    pub fn changes(self, change: CollectionChange) {
        self.effect(Effect::ChangesCollection(change));
    }

    pub fn prints(self) {
        self.update(|builtin| builtin.is_print = true);
    }

    /// It reads only a part of its texts, and charges for that itself.
    pub fn skims_text(self) {
        self.update(|builtin| builtin.reads_all_text = false);
    }

    fn update(self, change: impl Fn(&mut Builtin)) {
        for name in self.names {
            if let Some(builtin) = self.functions.get_mut(name.as_str()) {
                change(builtin);
            }
        }
    }
}

impl Table {
    pub fn of(&mut self, family: Family) -> Section<'_> {
        Section { family, functions: self.families.entry(family).or_default() }
    }
}

impl Section<'_> {
    /// Declares a function that returns a value.
    ///
    /// `signature` is like `"find(String int?)"`: types by their GDScript names, `Self` for the receiver's,
    /// `?` after an optional one and `...` for any more. Names joined by `|` are synonyms.
    pub fn function<T: Into<Value>>(
        &mut self,
        signature: &str,
        body: impl Fn(&mut Vm<'_>, Args<'_>) -> VmResult<T> + Send + Sync + Copy + 'static,
    ) -> Declared<'_> {
        self.add(signature, &|| Box::new(move |vm, args| body(vm, args).map(|result| Some(result.into()))))
    }

    /// Declares one that needs nothing but its arguments.
    pub fn pure<T: Into<Value>>(
        &mut self,
        signature: &str,
        body: impl Fn(Args<'_>) -> T + Send + Sync + Copy + 'static,
    ) -> Declared<'_> {
        self.add(signature, &|| Box::new(move |_, args| Ok(Some(body(args).into()))))
    }

    /// Declares one that returns nothing.
    pub fn action(
        &mut self,
        signature: &str,
        body: impl Fn(&mut Vm<'_>, Args<'_>) -> VmResult<()> + Send + Sync + Copy + 'static,
    ) -> Declared<'_> {
        self.add(signature, &|| Box::new(move |vm, args| body(vm, args).map(|()| None)))
    }

    fn add(&mut self, signature: &str, body: &dyn Fn() -> Body) -> Declared<'_> {
        let (names, list) = signature.trim_end_matches(')').split_once('(').unwrap_or((signature, ""));
        let names: Vec<Name> = names.split('|').map(Name::from).collect();
        let words: Vec<&str> = list.split_whitespace().filter(|word| *word != "...").collect();
        for &name in &names {
            let builtin = Builtin {
                name,
                effect: Effect::Plain,
                is_print: false,
                // A container only holds text, and comparing and hashing have their own charges.
                reads_all_text: !matches!(self.family, Family::Sequence | Family::Of(Type::Array | Type::Dictionary)),
                family: self.family,
                parameters: words.iter().map(|word| Parameter::named(word.trim_end_matches('?'))).collect(),
                required: words.iter().filter(|word| !word.ends_with('?')).count(),
                has_rest: list.ends_with("..."),
                body: body(),
            };
            self.functions.insert(name.as_str(), builtin);
        }
        Declared { names, functions: self.functions }
    }
}

impl Builtin {
    pub fn counts(&self) -> RangeInclusive<usize> {
        self.required..=if self.has_rest { usize::MAX } else { self.parameters.len() }
    }

    pub fn parameter_count(&self) -> usize {
        self.parameters.len()
    }

    /// What its text as a callable starts with.
    pub fn scope(&self) -> &'static str {
        match (self.family, utility_scope(self.name)) {
            (Family::Static(kind), _) => kind.name(),
            (_, GdUtilityScope::GdScript) => "@GDScript",
            (_, GdUtilityScope::GlobalScope) => "@GlobalScope",
        }
    }

    pub fn callee(&self, vm: &Vm<'_>, this: &Value) -> GdCallee {
        match self.family {
            Family::Global | Family::Static(_) => GdCallee::Utility(self.name),
            _ => GdCallee::Method { name: self.name, base: vm.described_type(this) },
        }
    }

    pub fn call(&self, vm: &mut Vm<'_>, this: &Value, given: &[Value]) -> VmResult<Option<Value>> {
        vm.check_count(given.len(), self.counts(), || self.callee(vm, this))?;
        let mut values = SmallVec::<[Value; 4]>::from(given);
        for (index, (value, parameter)) in values.iter_mut().zip(&self.parameters).enumerate() {
            let wanted = match parameter {
                Parameter::Any => continue,
                Parameter::Same => this.kind(),
                Parameter::Of(kind) => *kind,
            };
            let Some(fitted) = vm.coerce(value, wanted.into(), Provenance::Other)? else {
                let mismatch = vm.argument_mismatch(index, value, wanted);
                return fail(GdScriptError::WrongArgument { callee: self.callee(vm, this), mismatch });
            };
            *value = fitted;
        }
        let text_bytes = given.iter().chain([this]).filter_map(Value::text).map(|text| text.len()).sum::<usize>();
        vm.spend(given.len() + if self.reads_all_text { text_bytes / 128 } else { 0 })?;
        (self.body)(vm, Args { this, values: &values, name: self.name })
    }
}

fn utility_scope(name: Name) -> GdUtilityScope {
    if LANGUAGE_FUNCTIONS.contains(&name.as_str()) { GdUtilityScope::GdScript } else { GdUtilityScope::GlobalScope }
}

impl fmt::Debug for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// Arguments that fit the signature. Reading one that is absent, or as another type, gives a zero.
#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub this: &'a Value,
    pub values: &'a [Value],
    pub name: Name,
}

static ZERO_VECTOR: LazyLock<Math> = LazyLock::new(|| Math::initial(Type::Vector4));
static EMPTY_TEXT: LazyLock<Text> = LazyLock::new(Text::default);

impl<'a> Args<'a> {
    pub fn get(self, index: usize) -> &'a Value {
        self.values.get(index).unwrap_or(&Value::Nil)
    }

    pub fn int(self, index: usize) -> i64 {
        self.int_or(index, 0)
    }

    pub fn int_or(self, index: usize, default: i64) -> i64 {
        self.get(index).integer().unwrap_or(default)
    }

    /// An int, or 0 for a negative one.
    pub fn size(self, index: usize) -> usize {
        usize::try_from(self.int(index)).unwrap_or(0)
    }

    pub fn float(self, index: usize) -> f64 {
        self.float_or(index, 0.0)
    }

    pub fn float_or(self, index: usize, default: f64) -> f64 {
        self.get(index).number().unwrap_or(default)
    }

    pub fn flag_or(self, index: usize, default: bool) -> bool {
        if let Value::Bool(flag) = self.get(index) { *flag } else { default }
    }

    pub fn text(self, index: usize) -> &'a str {
        self.text_or(index, "")
    }

    pub fn text_or(self, index: usize, default: &'a str) -> &'a str {
        self.get(index).text().map_or(default, |text| text)
    }

    pub fn math(self, index: usize) -> &'a Math {
        self.on(index).this_math()
    }

    pub fn callable(self, index: usize) -> Id<Callable> {
        self.on(index).this_callable()
    }

    pub fn dictionary(self, index: usize) -> Id<Dictionary> {
        self.on(index).this_dictionary()
    }

    /// With an argument as the receiver.
    pub fn on(self, index: usize) -> Args<'a> {
        Args { this: self.get(index), ..self }
    }

    pub fn this_text(self) -> &'a str {
        match self.this {
            Value::String(text) | Value::StringName(text) | Value::NodePath(text) => text,
            _ => "",
        }
    }

    /// The receiver's text, with its index of characters.
    pub fn this_indexed(self) -> &'a Text {
        self.this.text().unwrap_or(&EMPTY_TEXT)
    }

    pub fn this_math(self) -> &'a Math {
        if let Value::Math(math) = self.this { math } else { &ZERO_VECTOR }
    }

    pub fn this_callable(self) -> Id<Callable> {
        if let Value::Callable(id) = *self.this { id } else { Id::NULL }
    }

    pub fn this_array(self) -> Id<Array> {
        if let Value::Array(_, id) = *self.this { id } else { Id::NULL }
    }

    pub fn this_dictionary(self) -> Id<Dictionary> {
        if let Value::Dictionary(id) = *self.this { id } else { Id::NULL }
    }

    /// The error of a global function that was given a value it cannot use.
    pub fn refuse<T>(self, refusal: GdUtilityRefusal) -> VmResult<T> {
        fail(GdScriptError::UtilityRefused { scope: utility_scope(self.name), function: self.name, refusal })
    }
}
