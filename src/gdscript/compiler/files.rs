//! Other files: finding them by name or path, and adding them to the program.

use super::{Compiled, Compiler, ConstantSyntax};
use crate::base::{Diagnostic, Limit, Name, Source, SourceId, Span, with_room_to_recurse};
use crate::gdscript::program::{Expr, Member, Operator, ScriptFile};
use crate::gdscript::syntax::ast::{self, ExprKind, Identifier};
use crate::gdscript::syntax::{self, MEMORY_PER_SOURCE_BYTE};
use crate::gdscript::value::{Class, ClassId, Value};
use crate::project::PathRefusal;

/// How many constants and `+` a path that is written out may go through.
const DEEPEST_PATH_EXPRESSION: usize = 8;

pub struct ParsedFile {
    pub source: Source,
    pub tree: ast::Class,
}

/// What a name of the whole project stands for.
#[derive(Clone, Copy)]
pub enum ProjectName {
    Class(ClassId),
    Autoload(ClassId),
}

impl<'a> Compiler<'a> {
    /// Does `work` in the file of `class`.
    pub(super) fn within<T>(&mut self, class: ClassId, work: impl FnOnce(&mut Self) -> T) -> T {
        self.within_file(self.program[class].source, work)
    }

    fn within_file<T>(&mut self, file: SourceId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer_file = std::mem::replace(&mut self.file, file);
        let outer_source = std::mem::replace(&mut self.source, &self.files[file.0 as usize].source);
        let result = work(self);
        self.file = outer_file;
        self.source = outer_source;
        result
    }

    pub(super) fn declare_file(&mut self, file: ParsedFile) -> Compiled<ClassId> {
        let file: &'a ParsedFile = self.arena.alloc(file);
        let id = SourceId(self.files.len() as u32);
        let class = ClassId(self.classes.len() as u32);
        self.files.push(file);
        self.program.files.push(ScriptFile { source: file.source.clone(), class, loads_at_start: false });
        self.within_file(id, |compiler| compiler.declare_class(&file.tree, None))
    }

    /// None if the project has no such name.
    pub(super) fn project_name(&mut self, word: Identifier) -> Compiled<Option<ProjectName>> {
        let Some(project) = self.project else { return Ok(None) };
        // The entry script's text may be newer than its file.
        if self.program[ClassId::SCRIPT].name == word.name {
            self.warn_of_namesakes(word, ClassId::SCRIPT);
            return Ok(Some(ProjectName::Class(ClassId::SCRIPT)));
        }
        if let Some(autoload) = project.autoload(&word.name).filter(|autoload| autoload.is_global) {
            let class = self.script_at(&autoload.path, "", word.span)?;
            return Ok(Some(ProjectName::Autoload(class)));
        }
        let Some(path) = project.global_class(&word.name) else { return Ok(None) };
        let class = self.file_class(path, word.span)?;
        self.warn_of_namesakes(word, class);
        Ok(Some(ProjectName::Class(self.depend_on(class))))
    }

    /// Once for each `class_name` that several scripts have.
    fn warn_of_namesakes(&mut self, word: Identifier, taken: ClassId) {
        let taken = &self.program[self.program[taken].source].source.name;
        let namesakes = self.project.map_or(&[][..], |project| project.scripts_named(&word.name));
        let Some(other) = namesakes.iter().find(|&path| path != taken) else { return };
        let message =
            format!("The class_name \"{}\" is taken from {taken}. {other} has it too, which Godot refuses.", word.name);
        if self.program.warnings.iter().all(|warning| warning.message != message) {
            self.program.warnings.push(Diagnostic::warning(message).at(self.source, word.span));
        }
    }

    /// None unless it is a script that can be loaded.
    pub(super) fn class_of_autoload(&mut self, name: Name, mention: Span) -> Option<ClassId> {
        self.script_at(&self.project?.autoload(&name)?.path, "", mention).ok()
    }

    pub(super) fn autoload(&mut self, name: Name, class: ClassId) -> Expr {
        let autoloads = &mut self.program.autoloads;
        Expr::Autoload(autoloads.iter().position(|(known, _)| *known == name).unwrap_or_else(|| {
            autoloads.push((name, class));
            autoloads.len() - 1
        }))
    }

    /// So that a path to one of them is not said to lead nowhere.
    pub(super) fn note_absent_autoloads(&mut self) {
        let Some(project) = self.project else { return };
        let is_absent = |name: &str| self.program.autoloads.iter().all(|(known, _)| known.as_str() != name);
        let absent = project.autoloads().iter().filter(|(name, _)| is_absent(name));
        self.program.absent_autoloads =
            absent.map(|(name, autoload)| (name.as_str().into(), self.why_absent(name, &autoload.path))).collect();
    }

    fn why_absent(&self, autoload: &str, written: &str) -> Diagnostic {
        match self.resolved_path(written, "").map(|path| self.file_classes.get(&path).cloned()) {
            Err(refusal) | Ok(Some(Err(refusal))) => refusal,
            Ok(_) => Diagnostic::error(format!("The autoload \"{autoload}\" is not loaded, since no code names it."))
                .with_help(format!("write its path out as \"/root/{autoload}\"")),
        }
    }

    /// The class of the file that `preload` or `extends` is given, in the code of `class`.
    pub(super) fn preloaded(&mut self, class: ClassId, path: &ast::Expr) -> Compiled<ClassId> {
        let Some(written) = self.constant_text(class, path, 0) else {
            return Err(self.error(path.span, "Preloaded path must be a constant string."));
        };
        let from: &'a str = &self.files[self.file.0 as usize].source.name;
        self.script_at(&written, from, path.span).map(|class| self.depend_on(class))
    }

    /// A call of `preload`, or of `load` with a path that is written out. None for any other call.
    pub(super) fn loaded_script(&mut self, callee: &ast::Expr, arguments: &[ast::Expr]) -> Option<Expr> {
        let (ExprKind::Name(name), [path]) = (&callee.kind, arguments) else { return None };
        let class = self.scope().class;
        let loaded = match name.as_str() {
            "preload" => self.preloaded(class, path),
            "load" => {
                let written = self.constant_text(class, path, 0)?;
                self.script_at(&written, "", path.span)
            }
            _ => return None,
        };
        Some(loaded.map_or_else(Expr::Refused, |class| Expr::Literal(Value::Class(Class::Script(class)))))
    }

    pub(super) fn make_loadable(&mut self, paths: &[String]) {
        for path in paths {
            let class = self.resolved_path(path, "").and_then(|path| self.class_of_file(&path));
            self.program.loadable.insert(path.clone(), class);
        }
    }

    /// Marks what has to wait for a `_static_init`.
    pub(super) fn note_static_constructors(&mut self) {
        let program = &mut self.program;
        let mut has_constructor = vec![false; program.files.len()];
        for function in program.functions.iter().filter(|function| function.name == "_static_init") {
            has_constructor[function.source.0 as usize] = true;
        }
        for function in &mut program.functions {
            function.needs_file_loaded = has_constructor[function.source.0 as usize];
        }
        for (file, has_constructor) in program.files.iter_mut().zip(has_constructor) {
            file.loads_at_start &= has_constructor;
        }
    }

    fn script_at(&mut self, written: &str, from: &str, mention: Span) -> Compiled<ClassId> {
        let path = self.resolved_path(written, from).map_err(|refusal| refusal.at(self.source, mention))?;
        self.file_class(&path, mention)
    }

    pub(super) fn resolved_path(&self, written: &str, from: &str) -> Compiled<String> {
        let path = self.project.ok_or(PathRefusal::NoProject).and_then(|project| project.resolve(written, from));
        path.map_err(|refusal| Diagnostic::error(format!("Cannot load \"{written}\": {refusal}.")))
    }

    fn file_class(&mut self, path: &str, mention: Span) -> Compiled<ClassId> {
        self.class_of_file(path).map_err(|refusal| match refusal.place {
            Some(_) => refusal,
            None => self.error(mention, format!("Cannot load \"{path}\": {}", refusal.message)),
        })
    }

    /// Godot loads a script that another names or preloads before that one.
    fn depend_on(&mut self, class: ClassId) -> ClassId {
        let file = self.program[class].source;
        self.program[file].loads_at_start |= self.file == SourceId::ENTRY_SCRIPT && file != self.file;
        class
    }

    fn class_of_file(&mut self, path: &str) -> Compiled<ClassId> {
        if let Some(class) = self.file_classes.get(path) {
            return class.clone();
        }
        let class = self.parse_file(path).and_then(|file| self.declare_file(file));
        self.file_classes.insert(path.to_owned(), class.clone());
        self.resolve_types()?;
        class
    }

    fn parse_file(&self, path: &str) -> Compiled<ParsedFile> {
        let project = self.project.ok_or_else(|| Diagnostic::error(PathRefusal::NoProject.to_string()))?;
        let source = project.read(path)?;
        let bytes: usize = self.files.iter().map(|file| &file.source).chain([&source]).map(|it| it.text().len()).sum();
        let checked = self.limits.check(Limit::HeapBytes, bytes.saturating_mul(MEMORY_PER_SOURCE_BYTE));
        checked.map_err(|limit| Diagnostic::error(format!("compiling it too would go {limit}")))?;
        Ok(ParsedFile { tree: syntax::parse_with_recovery(&source, &self.limits)?, source })
    }

    /// The value of a text that is made of literals and the constants of `class`.
    pub(super) fn constant_text(&self, class: ClassId, tree: &ast::Expr, depth: usize) -> Option<String> {
        if depth > DEEPEST_PATH_EXPRESSION {
            return None;
        }
        let part = |class, tree| with_room_to_recurse(|| self.constant_text(class, tree, depth + 1));
        match &tree.kind {
            ExprKind::Literal(value) => value.text().map(|text| text.to_string()),
            ExprKind::Binary(Operator::Add, pair) => Some(part(class, &pair[0])? + &part(class, &pair[1])?),
            ExprKind::Name(name) => self.constant_syntax(class, *name).and_then(|(class, value)| part(class, value)),
            _ => None,
        }
    }

    /// The value of the constant that the code of `class` knows by this name, with the class that declares it.
    pub(super) fn constant_syntax(&self, class: ClassId, name: Name) -> Option<(ClassId, &'a ast::Expr)> {
        let mut around = std::iter::successors(Some(class), |&class| self.program[class].outer);
        let member = match self.local_member(name) {
            Some(local) => local,
            None => around.find_map(|class| self.program.member(Class::Script(class), &name)),
        };
        let Member::Constant(id) = member? else { return None };
        match self.constants[id.0 as usize] {
            (class, ConstantSyntax::Plain(binding) | ConstantSyntax::Local(binding)) => {
                Some((class, binding.value.as_ref()?))
            }
            _ => None,
        }
    }
}
