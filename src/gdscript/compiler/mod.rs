//! Syntax tree to program: resolves names and types, and refuses what Godot's analyser would plainly refuse.

mod assets;
mod classes;
pub mod engine_names;
mod expressions;
mod files;
mod functions;
mod names;
mod refusals;
mod statements;
mod typing;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_arena::Arena;

use super::program::{ConstantId, Expr, FunctionId, Member, Program, VariableId};
use super::syntax::{self, ast};
use super::value::{Class, ClassId, Value};
use crate::base::{Diagnostic, Limits, Name, Source, SourceId, Span};
use crate::project::GodotProject;
use crate::trace::Region;
use files::ParsedFile;
use functions::Scope;

type Compiled<T> = Result<T, Diagnostic>;

/// All that a program is compiled from.
#[derive(Clone)]
pub struct Code {
    /// Its name is its path in the project.
    pub entry: Source,
    pub project: Option<Arc<GodotProject>>,
    /// Paths that `load` is given, beyond those that are written out.
    pub computed_paths: Vec<String>,
}

struct Compiler<'a> {
    project: Option<&'a GodotProject>,
    arena: &'a Arena<ParsedFile>,
    /// By `SourceId`.
    files: Vec<&'a ParsedFile>,
    /// The class of each file that was asked for, by its path.
    file_classes: FxHashMap<String, Compiled<ClassId>>,
    /// The classes that stand in for those of the engine that are not modelled.
    stand_ins: FxHashMap<Name, ClassId>,
    /// The file that is being compiled.
    file: SourceId,
    /// The text of that file, or a user's expression.
    source: &'a Source,
    /// How many of the classes, variables and methods have their types.
    typed: Progress,
    is_resolving_types: bool,
    limits: Limits,
    program: Program,
    /// Each of these lies beside the program's list of the same name.
    classes: Vec<ClassSyntax<'a>>,
    variables: Vec<&'a ast::Variable>,
    constants: Vec<(ClassId, ConstantSyntax<'a>)>,
    /// The members of classes. Lambdas are compiled where they stand.
    methods: Vec<(FunctionId, &'a ast::Function)>,
    /// The function being compiled, last, after those that enclose it.
    scopes: Vec<Scope>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Progress {
    classes: usize,
    variables: usize,
    methods: usize,
}

struct ClassSyntax<'a> {
    /// None for a stand-in.
    tree: Option<&'a ast::Class>,
    ancestry: Resolution,
}

#[derive(Clone, Copy, PartialEq)]
enum Resolution {
    Waiting,
    Started,
    Done,
}

#[derive(Clone, Copy)]
enum ConstantSyntax<'a> {
    Plain(&'a ast::Binding),
    /// One in a function, which is compiled with that.
    Local(&'a ast::Binding),
    EnumMember {
        binding: &'a ast::Binding,
        previous: Option<ConstantId>,
        named_enum: Option<ConstantId>,
    },
    /// Its members are the constants that follow it.
    Enum(&'a [ast::Binding]),
}

/// The program, and the regions of each of its files.
pub fn compile(code: &Code, limits: &Limits) -> Compiled<(Program, Vec<Vec<Region>>)> {
    let arena = Arena::new();
    let compiler = Compiler::with_code(code, &arena, limits)?;
    let regions = compiler.files.iter().map(|file| syntax::regions(&file.tree)).collect();
    Ok((compiler.program, regions))
}

/// The program with one more function, which returns `expression`. `locals` are its parameters.
pub fn compile_probe(
    code: &Code,
    expression: &Source,
    class: ClassId,
    locals: &[Name],
    limits: &Limits,
) -> Compiled<(Program, FunctionId)> {
    let value = syntax::parse_expression(expression, limits)?;
    let arena = Arena::new();
    let mut compiler = Compiler::with_code(code, &arena, limits)?;
    let compiled = compiler.declared();
    let first_constant = compiler.constants.len();
    let function = compiler.within(class, |compiler| {
        compiler.source = expression;
        compiler.probe(class, locals, &value)
    })?;
    compiler.compile_members(compiled, first_constant)?;
    Ok((compiler.program, function))
}

impl<'a> Compiler<'a> {
    fn with_code(code: &'a Code, arena: &'a Arena<ParsedFile>, limits: &Limits) -> Compiled<Self> {
        let mut compiler = Compiler {
            project: code.project.as_deref(),
            arena,
            files: Vec::new(),
            file_classes: FxHashMap::default(),
            stand_ins: FxHashMap::default(),
            file: SourceId::ENTRY_SCRIPT,
            source: &code.entry,
            typed: Progress::default(),
            is_resolving_types: false,
            limits: *limits,
            program: Program::default(),
            classes: Vec::new(),
            variables: Vec::new(),
            constants: Vec::new(),
            methods: Vec::new(),
            scopes: Vec::new(),
        };
        let tree = syntax::parse_script(&code.entry, limits)?;
        let class = compiler.declare_file(ParsedFile { source: code.entry.clone(), tree })?;
        compiler.file_classes.insert(code.entry.name.clone(), Ok(class));
        compiler.resolve_types()?;
        compiler.make_loadable(&code.computed_paths);
        compiler.compile_members(Progress::default(), 0)?;
        Ok(compiler)
    }

    fn declared(&self) -> Progress {
        Progress { classes: self.classes.len(), variables: self.variables.len(), methods: self.methods.len() }
    }

    /// Finds the ancestors, variables' types and signatures of all that is declared, which code needs before it can
    /// use a class. These may name further files.
    fn resolve_types(&mut self) -> Compiled<()> {
        if self.is_resolving_types || self.typed == self.declared() {
            return Ok(());
        }
        self.is_resolving_types = true;
        let scopes = std::mem::take(&mut self.scopes);
        let mut result = Ok(());
        while result.is_ok() && self.typed != self.declared() {
            result = self.resolve_next_type();
        }
        self.scopes = scopes;
        self.is_resolving_types = false;
        result
    }

    fn resolve_next_type(&mut self) -> Compiled<()> {
        let Progress { classes, variables, methods } = self.typed;
        if classes < self.classes.len() {
            self.typed.classes += 1;
            self.resolve_parent(ClassId(classes as u32), 0)
        } else if variables < self.variables.len() {
            self.typed.variables += 1;
            let id = VariableId(variables as u32);
            self.or_refuse_class(self.program[id].class, |compiler| compiler.resolve_variable_type(id))
        } else {
            self.typed.methods += 1;
            let (id, tree) = self.methods[methods];
            self.within(self.program[id].class, |compiler| compiler.signature(id, tree))
        }
    }

    /// Compiles what was declared after `done`, and the files that it names in turn. Each pass covers every class
    /// before the next starts, since a member may be used above its declaration.
    fn compile_members(&mut self, mut done: Progress, mut first_constant: usize) -> Compiled<()> {
        while done != self.declared() {
            let end = self.declared();
            let constants = first_constant..self.constants.len();
            first_constant = constants.end;
            for id in constants.map(|id| ConstantId(id as u32)) {
                self.class_constant(id)?;
            }
            let classes = (done.classes..end.classes).map(|id| ClassId(id as u32));
            for class in classes.clone() {
                self.within(class, |compiler| compiler.initializers(class))?;
            }
            for index in done.methods..end.methods {
                let (id, tree) = self.methods[index];
                self.or_refuse_function(id, |compiler| compiler.method(id, tree))?;
            }
            for class in classes {
                self.or_refuse_class(class, |compiler| compiler.check_abstract_methods(class))?;
            }
            done = end;
        }
        self.note_static_constructors();
        self.note_absent_autoloads();
        Ok(())
    }

    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source, span)
    }

    fn line(&self, span: Span) -> u32 {
        self.source.line_of(span.start)
    }
}

/// A member that needs no object to give its value.
fn fixed_value(member: Member) -> Option<Expr> {
    match member {
        Member::Constant(id) => Some(Expr::Constant(id)),
        Member::Class(id) => Some(Expr::Literal(Value::Class(Class::Script(id)))),
        _ => None,
    }
}
