//! A script with its names resolved, ready to run.

use std::ops::{Index, IndexMut, RangeInclusive};

use rustc_hash::FxHashMap;

use super::library::Builtin;
pub use super::syntax::ast::{Connective, Operator, Prefix};
use super::value::{BaseType, Class, ClassId, DeclaredType, Native, Type, Value};
use crate::base::{Diagnostic, Name, Source, SourceId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FunctionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ConstantId(pub u32);

#[derive(Default)]
pub struct Program {
    /// By `SourceId`: the entry script, then the others as they were first named.
    pub files: Vec<ScriptFile>,
    /// The class of each autoload that the code names.
    pub autoloads: Vec<(Name, ClassId)>,
    /// The project's other autoloads, each with why a path cannot lead to it.
    pub absent_autoloads: Vec<(Name, Diagnostic)>,
    /// What `load` gives for each of these paths.
    pub loadable: FxHashMap<String, Result<ClassId, Diagnostic>>,
    /// Whether `load` may be given a path that only a run can tell.
    pub computes_paths: bool,
    /// Each file's class comes before its inner classes, which are in the order written.
    pub classes: Vec<ScriptClass>,
    pub functions: Vec<Function>,
    pub variables: Vec<Variable>,
    pub constants: Vec<Constant>,
    pub warnings: Vec<Diagnostic>,
}

pub struct ScriptFile {
    pub source: Source,
    pub class: ClassId,
    /// Whether its `_static_init` is called before the entry script's.
    pub loads_at_start: bool,
}

macro_rules! indexed_by {
    ($($id:ty => $list:ident: $item:ty),*) => {$(
        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.0 as usize]
            }
        }
    )*};
}

indexed_by! {
    SourceId => files: ScriptFile,
    ClassId => classes: ScriptClass,
    FunctionId => functions: Function,
    VariableId => variables: Variable,
    ConstantId => constants: Constant
}

pub struct ScriptClass {
    pub name: Name,
    pub source: SourceId,
    /// Why none of it can be made: it is one of the engine's that is not modelled, or what it extends is not known.
    pub refusal: Option<Diagnostic>,
    pub outer: Option<ClassId>,
    pub parent: Class,
    pub is_abstract: bool,
    /// Its own, without the inherited ones.
    pub members: FxHashMap<&'static str, Member>,
    /// Its own fields and static variables, as they are written.
    pub variables: Vec<VariableId>,
    /// With the inherited ones.
    pub field_count: usize,
    /// The functions that give its variables their first values, by `InitPhase`.
    pub initializers: [Option<FunctionId>; 3],
}

impl ScriptClass {
    pub fn new(name: Name, source: SourceId, parent: Native) -> ScriptClass {
        ScriptClass {
            name,
            source,
            refusal: None,
            outer: None,
            parent: Class::Native(parent),
            is_abstract: false,
            members: FxHashMap::default(),
            variables: Vec::new(),
            field_count: 0,
            initializers: [None; 3],
        }
    }
}

/// When a variable gets its first value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InitPhase {
    /// A static variable, as the script loads.
    Load,
    /// A field, as its object is made.
    New,
    /// An `@onready` field, just before `_ready`.
    Ready,
}

#[derive(Clone, Copy)]
pub enum Member {
    Variable(VariableId),
    Function(FunctionId),
    Constant(ConstantId),
    Class(ClassId),
    Signal(Name),
}

pub struct Variable {
    pub name: Name,
    pub class: ClassId,
    pub ty: DeclaredType,
    /// Its place among an object's fields; none if it is static.
    pub field: Option<usize>,
    pub is_exported: bool,
    pub getter: Option<Name>,
    pub setter: Option<Name>,
    /// Stands in for a first value that loads assets. Reading it ends the run with this class's refusal.
    pub unloaded: Option<ClassId>,
}

/// Evaluated when it is first used.
pub struct Constant {
    pub name: Name,
    pub ty: DeclaredType,
    pub value: Expr,
}

pub struct Function {
    pub name: Name,
    /// With its class, if that is an inner one or another file's.
    pub title: Name,
    pub source: SourceId,
    /// Whether a call must first load its file, which has a `_static_init`.
    pub needs_file_loaded: bool,
    pub class: ClassId,
    pub line: u32,
    pub is_static: bool,
    pub is_abstract: bool,
    /// The parameters, the rest parameter, then every other local.
    pub locals: Vec<Local>,
    /// Without the rest parameter.
    pub parameter_count: usize,
    pub required_count: usize,
    pub has_rest: bool,
    /// Those of the last parameters.
    pub defaults: Vec<Expr>,
    /// The locals that receive a lambda's captures.
    pub captures: Vec<usize>,
    pub returns: DeclaredType,
    pub body: Block,
}

#[derive(Clone, Copy)]
pub struct Local {
    pub name: Name,
    pub ty: DeclaredType,
}

#[derive(Default)]
pub struct Block {
    pub statements: Vec<Stmt>,
    /// The locals that end with it.
    pub locals: Vec<usize>,
}

pub struct Stmt {
    pub line: u32,
    pub kind: StmtKind,
}

pub enum StmtKind {
    Declare(usize, Option<Expr>),
    /// A variable's first value, which passes by its setter.
    Initialize(VariableId, Expr),
    Assign(Expr, Option<Operator>, Expr),
    Expression(Expr),
    If(Vec<(Test, Block)>, Block),
    While(Test, Block),
    For(Box<For>),
    Match(Expr, Vec<Arm>),
    Assert(Test, Option<Expr>),
    Return(Option<Expr>),
    Break,
    Continue,
    Pass,
}

pub struct Test {
    pub value: Expr,
    pub span: Span,
    pub line: u32,
}

pub struct For {
    pub local: usize,
    pub iterable: Iterable,
    pub span: Span,
    pub body: Block,
}

pub enum Iterable {
    /// `range(...)` straight after `in`, which builds no array.
    Range(Vec<Expr>),
    /// Known to be an object before the run, which changes Godot's error messages.
    Object(Expr),
    Any(Expr),
}

pub struct Arm {
    pub patterns: Vec<Pattern>,
    pub guard: Option<Expr>,
    /// The locals that its patterns bind.
    pub binds: Vec<usize>,
    pub span: Span,
    pub line: u32,
    pub body: Block,
}

pub enum Pattern {
    Anything,
    Bind(usize),
    Equal(Expr),
    Array { items: Vec<Pattern>, open: bool },
    Dictionary { entries: Vec<(Expr, Pattern)>, open: bool },
}

pub enum Expr {
    Literal(Value),
    Constant(ConstantId),
    Local(usize),
    Variable(VariableId),
    This,
    Array(Vec<Expr>),
    Dictionary(Vec<(Expr, Expr)>),
    Unary(Prefix, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Logical(Connective, Box<[Expr; 2]>),
    Ternary(Box<Ternary>),
    Is(Box<TypeOperation>),
    As(Box<TypeOperation>),
    Attribute(Box<Expr>, Name),
    Index(Box<[Expr; 2]>),
    Call(Box<Call>),
    /// With the locals it captures.
    Lambda(FunctionId, Vec<usize>),
    /// A built-in function as a value.
    Builtin(&'static Builtin),
    /// By its place in `Program::autoloads`.
    Autoload(usize),
    /// What could not be compiled. Reaching it ends the run.
    Refused(Diagnostic),
}

pub struct Ternary {
    pub test: Test,
    pub if_true: Expr,
    pub if_false: Expr,
}

pub struct TypeOperation {
    pub operand: Expr,
    pub ty: DeclaredType,
}

impl Expr {
    /// Whether it writes out a new container, which takes its element types from where it goes.
    pub fn is_container_literal(&self) -> bool {
        match self {
            Expr::Ternary(ternary) => ternary.if_true.is_container_literal() && ternary.if_false.is_container_literal(),
            other => matches!(other, Expr::Array(_) | Expr::Dictionary(_)),
        }
    }
}

pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Expr>,
    /// Whether its result is used.
    pub needs_value: bool,
}

pub enum Callee {
    Method(Expr, Name),
    /// A static function, or one of `super`.
    Exact(FunctionId),
    Builtin(&'static Builtin),
    Construct(Type),
}

impl Program {
    /// The class, then its ancestors in the script.
    pub fn lineage(&self, class: Class) -> impl Iterator<Item = ClassId> + '_ {
        std::iter::successors(class.script(), move |&id| self[id].parent.script())
    }

    /// The engine's class that it extends in the end.
    pub fn native(&self, mut class: Class) -> Native {
        loop {
            match class {
                Class::Native(native) => return native,
                Class::Script(id) => class = self[id].parent,
            }
        }
    }

    /// Why no object of it can be made.
    pub fn refusal(&self, class: Class) -> Option<&Diagnostic> {
        self.lineage(class).find_map(|id| self[id].refusal.as_ref())
    }

    /// Its own, since each class's is called.
    pub fn static_constructor(&self, class: ClassId) -> Option<FunctionId> {
        self.method(Class::Script(class), "_static_init").filter(|&function| self[function].class == class)
    }

    pub fn is_a(&self, class: Class, ancestor: Class) -> bool {
        match ancestor {
            Class::Native(ancestor) => self.native(class).is_a(ancestor),
            Class::Script(ancestor) => self.lineage(class).any(|id| id == ancestor),
        }
    }

    pub fn member(&self, class: Class, name: &str) -> Option<Member> {
        self.lineage(class).find_map(|id| self[id].members.get(name).copied())
    }

    pub fn method(&self, class: Class, name: &str) -> Option<FunctionId> {
        if let Some(Member::Function(function)) = self.member(class, name) { Some(function) } else { None }
    }

    /// The variables of a class, the inherited ones first.
    pub fn all_variables(&self, class: Class) -> Vec<VariableId> {
        let lineage: Vec<_> = self.lineage(class).collect();
        lineage.into_iter().rev().flat_map(|id| self[id].variables.iter().copied()).collect()
    }

    /// Its variables that are not static, in the order of an object's fields.
    pub fn fields(&self, class: Class) -> impl Iterator<Item = &Variable> {
        self.all_variables(class).into_iter().map(|id| &self[id]).filter(|variable| variable.field.is_some())
    }

    pub fn class_name(&self, class: Class) -> &'static str {
        match class {
            Class::Native(native) => native.name(),
            Class::Script(id) => self[id].name.as_str(),
        }
    }

    pub fn base_name(&self, base: BaseType) -> &'static str {
        match base {
            BaseType::Any | BaseType::Inferred => "Variant",
            BaseType::Builtin(Type::Nil) => "void",
            BaseType::Builtin(kind) => kind.name(),
            BaseType::Class(class) => self.class_name(class),
        }
    }

    pub fn type_name(&self, ty: DeclaredType) -> String {
        let [base, key, item] = [ty.base, ty.key, ty.item].map(|base| self.base_name(base));
        match ty.base {
            _ if !ty.has_element_types() => base.to_owned(),
            BaseType::Builtin(Type::Dictionary) => format!("{base}[{key}, {item}]"),
            _ => format!("{base}[{item}]"),
        }
    }
}

impl Function {
    /// Whether it is an inline getter or setter, or one of the two initialisers that are named like those.
    pub fn is_implicit(&self) -> bool {
        self.name.starts_with('@')
    }

    /// How many arguments it takes.
    pub fn counts(&self) -> RangeInclusive<usize> {
        let most = if self.has_rest { usize::MAX } else { self.parameter_count };
        self.required_count..=most
    }
}
