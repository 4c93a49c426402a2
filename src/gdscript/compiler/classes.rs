//! Classes: their members, ancestors, constants and first values.

use super::names::Named;
use super::{ClassSyntax, Compiled, Compiler, ConstantSyntax, Resolution};
use crate::base::{Diagnostic, Limit, Name, with_room_to_recurse};
use crate::gdscript::program::{
    Constant, ConstantId, Expr, InitPhase, Member, Operator, ScriptClass, Stmt, StmtKind, Variable, VariableId,
};
use crate::gdscript::syntax::ast::{self, Accessor, Identifier};
use crate::gdscript::value::{BaseType, Class, ClassId, DeclaredType, Native, Type, Value};

impl<'a> Compiler<'a> {
    pub(super) fn declare_class(&mut self, tree: &'a ast::Class, outer: Option<ClassId>) -> Compiled<ClassId> {
        let class = ClassId(self.classes.len() as u32);
        let name = tree.name.map_or_else(|| Name::from(&self.source.name), |word| word.name);
        let is_abstract = tree.is_abstract;
        self.program.classes.push(ScriptClass {
            outer,
            is_abstract,
            ..ScriptClass::new(name, self.file, Native::RefCounted)
        });
        self.classes.push(ClassSyntax { tree: Some(tree), ancestry: Resolution::Waiting });
        for member in &tree.members {
            let (word, member) = match member {
                ast::Member::Variable(tree) => (tree.binding.word, self.declare_variable(class, tree)?),
                ast::Member::Function(tree) => (tree.word, self.declare_method(class, tree)),
                ast::Member::Signal(word) => (*word, Member::Signal(word.name)),
                ast::Member::Class(word, tree) => {
                    (*word, Member::Class(with_room_to_recurse(|| self.declare_class(tree, Some(class)))?))
                }
                ast::Member::Constant(tree) => {
                    (tree.word, Member::Constant(self.declare_constant(class, tree.word, ConstantSyntax::Plain(tree))))
                }
                ast::Member::Enum(word, members) => {
                    self.declare_enum(class, *word, members)?;
                    continue;
                }
            };
            self.add_member(class, word, member)?;
        }
        Ok(class)
    }

    /// A class of the engine that is not modelled. It can be named as a type, but nothing here is ever one of it.
    pub(super) fn stand_in(&mut self, name: Name) -> ClassId {
        if let Some(&known) = self.stand_ins.get(&name) {
            return known;
        }
        let class =
            self.refused_class(name, Diagnostic::error(format!("The engine's class \"{name}\" is not modelled.")));
        self.stand_ins.insert(name, class);
        class
    }

    pub(super) fn refused_class(&mut self, name: Name, refusal: Diagnostic) -> ClassId {
        self.program
            .classes
            .push(ScriptClass { refusal: Some(refusal), ..ScriptClass::new(name, self.file, Native::Object) });
        self.classes.push(ClassSyntax { tree: None, ancestry: Resolution::Done });
        ClassId(self.classes.len() as u32 - 1)
    }

    fn add_member(&mut self, class: ClassId, word: Identifier, member: Member) -> Compiled<()> {
        match self.program[class].members.insert(word.name.as_str(), member) {
            Some(_) => Err(self.error(word.span, format!("\"{}\" is already declared in this class.", word.name))),
            None => Ok(()),
        }
    }

    fn declare_method(&mut self, class: ClassId, tree: &'a ast::Function) -> Member {
        let id = self.new_function(class, tree.word, tree.is_static);
        self.methods.push((id, tree));
        Member::Function(id)
    }

    fn declare_variable(&mut self, class: ClassId, tree: &'a ast::Variable) -> Compiled<Member> {
        let getter = self.declare_accessor(class, tree.getter.as_ref())?;
        let setter = self.declare_accessor(class, tree.setter.as_ref())?;
        let id = VariableId(self.variables.len() as u32);
        let name = tree.binding.word.name;
        self.program.variables.push(Variable {
            name,
            class,
            ty: DeclaredType::ANY,
            field: None,
            is_exported: tree.is_exported,
            getter,
            setter,
            unloaded: None,
        });
        self.variables.push(tree);
        self.program[class].variables.push(id);
        Ok(Member::Variable(id))
    }

    /// Gives the name of the method to call.
    fn declare_accessor(&mut self, class: ClassId, accessor: Option<&'a Accessor>) -> Compiled<Option<Name>> {
        match accessor {
            None => Ok(None),
            Some(Accessor::Named(word)) => Ok(Some(word.name)),
            Some(Accessor::Inline(function)) => {
                let member = self.declare_method(class, function);
                self.add_member(class, function.word, member)?;
                Ok(Some(function.word.name))
            }
        }
    }

    pub(super) fn declare_constant(
        &mut self,
        class: ClassId,
        word: Identifier,
        syntax: ConstantSyntax<'a>,
    ) -> ConstantId {
        self.program.constants.push(Constant {
            name: word.name,
            ty: DeclaredType::ANY,
            value: Expr::Literal(Value::Nil),
        });
        self.constants.push((class, syntax));
        ConstantId(self.constants.len() as u32 - 1)
    }

    /// A named enum is one constant, a dictionary. The members of an unnamed one are members of the class.
    fn declare_enum(&mut self, class: ClassId, word: Option<Identifier>, members: &'a [ast::Binding]) -> Compiled<()> {
        let mut named_enum = None;
        if let Some(word) = word {
            let id = self.declare_constant(class, word, ConstantSyntax::Enum(members));
            self.add_member(class, word, Member::Constant(id))?;
            named_enum = Some(id);
        }
        let mut previous = None;
        for binding in members {
            let syntax = ConstantSyntax::EnumMember { binding, previous, named_enum };
            let id = self.declare_constant(class, binding.word, syntax);
            if named_enum.is_none() {
                self.add_member(class, binding.word, Member::Constant(id))?;
            }
            previous = Some(id);
        }
        Ok(())
    }

    /// Finds what a class extends, and lays its fields after that class's. `depth` counts the names being resolved.
    pub(super) fn resolve_parent(&mut self, class: ClassId, depth: usize) -> Compiled<()> {
        let syntax = &mut self.classes[class.0 as usize];
        if syntax.ancestry != Resolution::Waiting {
            return Ok(());
        }
        syntax.ancestry = Resolution::Started;
        if let Some(extends) = syntax.tree.and_then(|tree| tree.extends.as_ref()) {
            let scopes = std::mem::take(&mut self.scopes);
            let extended = with_room_to_recurse(|| {
                self.or_refuse_class(class, |compiler| compiler.extend(class, extends, depth + 1))
            });
            self.scopes = scopes;
            // Another script may be what asked, and would not pass the mistake on.
            extended.inspect_err(|mistake| self.program[class].refusal = Some(mistake.clone()))?;
        }
        for id in self.program[class].variables.clone() {
            if !self.variables[id.0 as usize].is_static {
                self.program[id].field = Some(self.program[class].field_count);
                self.program[class].field_count += 1;
            }
        }
        self.classes[class.0 as usize].ancestry = Resolution::Done;
        Ok(())
    }

    fn extend(&mut self, class: ClassId, extends: &ast::Extends, depth: usize) -> Compiled<()> {
        let named = match &extends.file {
            Some(file) => self.type_in_file(class, file, &extends.path, depth)?,
            None => self.type_at(class, &extends.path, depth)?,
        };
        let parent = match named {
            Named::Type(BaseType::Class(parent)) => parent,
            Named::Type(_) => return Err(self.error(extends.span, "Only a class can be extended.")),
            Named::Unknown(refusal) => {
                self.program[class].refusal = Some(refusal);
                return Ok(());
            }
        };
        if let Class::Script(id) = parent {
            self.resolve_parent(id, depth)?;
            if self.classes[id.0 as usize].ancestry != Resolution::Done {
                return Err(self.error(extends.span, "Cyclic inheritance."));
            }
            self.program[class].field_count = self.program[id].field_count;
            if self.classes[id.0 as usize].tree.is_none() {
                self.program[class].refusal =
                    self.program[id].refusal.clone().map(|it| it.at(self.source, extends.span));
            }
        }
        let checked = self.limits.check(Limit::Nesting, self.program.lineage(parent).count());
        checked.map_err(|limit| self.error(extends.span, format!("The inheritance is {limit}")))?;
        self.program[class].parent = parent;
        Ok(())
    }

    pub(super) fn resolve_variable_type(&mut self, id: VariableId) -> Compiled<()> {
        let tree = self.variables[id.0 as usize];
        let class = self.program[id].class;
        let word = tree.binding.word;
        if self.program.member(self.program[class].parent, &word.name).is_some() {
            return Err(
                self.error(word.span, format!("The member \"{}\" already exists in a parent class.", word.name))
            );
        }
        for accessor in [&tree.getter, &tree.setter] {
            if let Some(Accessor::Named(word)) = accessor
                && self.program.method(Class::Script(class), &word.name).is_none()
                && self.program.refusal(Class::Script(class)).is_none()
            {
                return Err(self.error(word.span, format!("Function \"{}\" not found.", word.name)));
            }
        }
        self.program[id].ty = self.hinted_type(class, &tree.binding.hint)?;
        Ok(())
    }

    pub(super) fn class_constant(&mut self, id: ConstantId) -> Compiled<()> {
        let (class, syntax) = self.constants[id.0 as usize];
        if let ConstantSyntax::Local(_) = syntax {
            return Ok(());
        }
        self.open_scope(class, true, DeclaredType::ANY);
        // The value of a named enum's member may use the members before it by their bare names.
        if let ConstantSyntax::EnumMember { binding, named_enum: Some(named_enum), .. } = syntax
            && binding.value.is_some()
        {
            for earlier in named_enum.0 + 1..id.0 {
                self.make_constant_visible(ConstantId(earlier));
            }
        }
        if let Err(mistake) = self.within(class, |compiler| compiler.attempt(|compiler| compiler.constant(id)))? {
            self.program[id].value = Expr::Refused(mistake);
        }
        self.scopes.pop();
        Ok(())
    }

    pub(super) fn constant(&mut self, id: ConstantId) -> Compiled<()> {
        let (class, syntax) = self.constants[id.0 as usize];
        let (ty, value) = match syntax {
            ConstantSyntax::Enum(members) => (Type::Dictionary.into(), enum_dictionary(id, members)),
            ConstantSyntax::EnumMember { binding, previous, .. } if binding.value.is_none() => {
                (Type::Int.into(), number_after(previous))
            }
            ConstantSyntax::Plain(binding)
            | ConstantSyntax::Local(binding)
            | ConstantSyntax::EnumMember { binding, .. } => self.written_constant(class, binding)?,
        };
        self.program[id].ty = ty;
        self.program[id].value = value;
        Ok(())
    }

    fn written_constant(&mut self, class: ClassId, binding: &'a ast::Binding) -> Compiled<(DeclaredType, Expr)> {
        let declared = self.hinted_type(class, &binding.hint)?;
        let (ty, value) = self.first_value(declared, binding)?;
        let Some(value) = value.filter(|value| self.is_constant(value)) else {
            let Identifier { name, span } = binding.word;
            let message = format!("Assigned value for constant \"{name}\" isn't a constant expression.");
            return Err(self.error(span, message));
        };
        let ty = if ty == DeclaredType::ANY { self.type_of(&value) } else { ty };
        Ok((ty, value))
    }

    pub(super) fn initializers(&mut self, class: ClassId) -> Compiled<()> {
        self.initializer(class, InitPhase::Load, "@static_initializer")?;
        self.initializer(class, InitPhase::New, "new")?;
        self.initializer(class, InitPhase::Ready, "@implicit_ready")
    }

    /// Makes the function that sets the variables of one phase, if any of them has a first value.
    fn initializer(&mut self, class: ClassId, phase: InitPhase, name: &str) -> Compiled<()> {
        let is_static = phase == InitPhase::Load;
        self.open_scope(class, is_static, DeclaredType::VOID);
        let mut statements = Vec::new();
        let mut first_span = None;
        for id in self.program[class].variables.clone() {
            let tree = self.variables[id.0 as usize];
            if init_phase_of(tree) != phase {
                continue;
            }
            let declared = self.program[id].ty;
            let first = self.attempt(|compiler| compiler.first_value(declared, &tree.binding))?;
            if let (ty, Some(value)) = first.unwrap_or_else(|mistake| (declared, Some(Expr::Refused(mistake)))) {
                self.program[id].ty = ty;
                self.program[id].unloaded = self.stand_in_for_assets(class, &tree.binding);
                let span = tree.binding.word.span;
                first_span.get_or_insert(span);
                statements.push(Stmt { line: self.line(span), kind: StmtKind::Initialize(id, value) });
            }
        }
        let Some(span) = first_span else {
            self.scopes.pop();
            return Ok(());
        };
        let function = self.new_function(class, Identifier { name: name.into(), span }, is_static);
        self.program[class].initializers[phase as usize] = Some(function);
        self.close_scope(function, statements);
        Ok(())
    }

    /// A class that is not abstract must leave no method abstract.
    pub(super) fn check_abstract_methods(&self, class: ClassId) -> Compiled<()> {
        let program = &self.program;
        if program[class].is_abstract {
            return Ok(());
        }
        let this = Class::Script(class);
        let declarers = program.lineage(this).filter(|&id| id == class || program[id].is_abstract);
        let names = declarers.flat_map(|id| program[id].members.keys());
        let is_abstract = |name: &str| program.method(this, name).is_some_and(|id| program[id].is_abstract);
        // The least name, so that the message does not depend on hash order.
        let Some(method) = names.filter(|name| is_abstract(name)).min() else { return Ok(()) };
        let span =
            self.classes[class.0 as usize].tree.and_then(|tree| tree.name).map(|word| word.span).unwrap_or_default();
        let name = program[class].name;
        Err(self.error(span, format!("Class \"{name}\" must implement \"{method}()\" or be marked as \"@abstract\".")))
    }
}

/// The members are the constants that follow the enum's own.
fn enum_dictionary(named_enum: ConstantId, members: &[ast::Binding]) -> Expr {
    let mut entries = Vec::new();
    for (member, id) in members.iter().zip(named_enum.0 + 1..) {
        let key = Expr::Literal(Value::string(member.word.name.as_str()));
        entries.push((key, Expr::Constant(ConstantId(id))));
    }
    Expr::Dictionary(entries)
}

fn number_after(previous: Option<ConstantId>) -> Expr {
    match previous {
        Some(id) => Expr::Binary(Operator::Add, Box::new([Expr::Constant(id), Expr::Literal(Value::Int(1))])),
        None => Expr::Literal(Value::Int(0)),
    }
}

fn init_phase_of(variable: &ast::Variable) -> InitPhase {
    match (variable.is_static, variable.on_ready) {
        (true, _) => InitPhase::Load,
        (false, true) => InitPhase::Ready,
        (false, false) => InitPhase::New,
    }
}
