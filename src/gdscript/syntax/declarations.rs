//! Classes and their members.

use super::ast::{
    Accessor, Binding, Block, Class, Extends, Function, Identifier, Member, Stmt, StmtKind, TypeHint, Variable,
};
use super::parser::{Parsed, Parser};
use super::token::TokenKind::*;

/// The annotations that change what a script does. The rest speak to the editor.
#[derive(Default)]
pub struct Annotations {
    is_abstract: bool,
    on_ready: bool,
    is_exported: bool,
}

impl Parser<'_> {
    pub fn script(&mut self) -> Parsed<Class> {
        let mut class = Class::default();
        while !matches!(self.peek(), Eof | Dedent) {
            self.member(&mut class)?;
            while self.eat(Semicolon) {}
        }
        self.expect(Eof, "a declaration")?;
        Ok(class)
    }

    pub fn annotations(&mut self) -> Parsed<Annotations> {
        let mut found = Annotations::default();
        while self.eat(At) {
            let name = self.word("an annotation's name after \"@\"")?.name;
            match name.as_str() {
                "abstract" => found.is_abstract = true,
                "onready" => found.on_ready = true,
                // These only put a heading in the editor's inspector.
                "export_category" | "export_group" | "export_subgroup" => {}
                other => found.is_exported |= other.starts_with("export"),
            }
            if self.eat_on_line(OpenParen) {
                self.list(CloseParen, Self::expression)?;
            }
        }
        Ok(found)
    }

    fn member(&mut self, class: &mut Class) -> Parsed<()> {
        let annotations = self.annotations()?;
        let is_static = self.eat(StaticKw);
        if is_static && !matches!(self.peek(), VarKw | FuncKw) {
            return Err(self.expected("\"var\" or \"func\" after \"static\""));
        }
        let member = match self.peek() {
            VarKw => Member::Variable(Box::new(self.variable(is_static, &annotations)?)),
            FuncKw => Member::Function(self.function(is_static, &annotations)?),
            ConstKw => {
                self.bump();
                Member::Constant(self.constant()?)
            }
            EnumKw => self.enumeration()?,
            SignalKw => self.signal()?,
            ClassKw => self.inner_class(&annotations)?,
            ClassNameKw | ExtendsKw => {
                class.is_abstract |= annotations.is_abstract;
                return self.class_header(class);
            }
            // A string may stand alone, as a comment over several lines.
            PassKw | Str => {
                self.bump();
                return self.end_statement();
            }
            Eof | Dedent => return Ok(()),
            _ => {
                let help = "statements go in a function, such as `func _ready():`".to_owned();
                return Err(self.unexpected("a declaration").with_help(help));
            }
        };
        if !ends_with_block(&member) {
            self.end_statement()?;
        }
        class.members.push(member);
        Ok(())
    }

    /// `class_name` or `extends`. The other may follow on the same line.
    fn class_header(&mut self, class: &mut Class) -> Parsed<()> {
        if self.bump().kind == ExtendsKw {
            return self.extends(class);
        }
        class.name = Some(self.word("a name after \"class_name\"")?);
        Ok(())
    }

    fn extends(&mut self, class: &mut Class) -> Parsed<()> {
        let token = self.ahead(0);
        let (file, path) = if token.kind == Str {
            let (file, path) = self.expression()?.into_owner_and_path();
            (Some(Box::new(file)), path)
        } else {
            (None, self.type_name()?.path)
        };
        if class.extends.replace(Extends { file, path, span: self.since(token.span) }).is_some() {
            return Err(self.error(token.span, "\"extends\" can only be used once."));
        }
        Ok(())
    }

    fn inner_class(&mut self, annotations: &Annotations) -> Parsed<Member> {
        self.bump();
        let word = self.word("a name after \"class\"")?;
        let mut class = Class { name: Some(word), is_abstract: annotations.is_abstract, ..Class::default() };
        if self.eat(ExtendsKw) {
            self.extends(&mut class)?;
        }
        self.suite(|parser| parser.member(&mut class))?;
        Ok(Member::Class(word, class))
    }

    fn signal(&mut self) -> Parsed<Member> {
        self.bump();
        let word = self.word("a name after \"signal\"")?;
        if self.eat_on_line(OpenParen) {
            self.list(CloseParen, Self::binding)?;
        }
        Ok(Member::Signal(word))
    }

    fn enumeration(&mut self) -> Parsed<Member> {
        self.bump();
        let word = self.optional_word();
        self.expect(OpenBrace, "\"{\" after \"enum\"")?;
        Ok(Member::Enum(word, self.list(CloseBrace, Self::binding)?))
    }

    pub fn binding(&mut self) -> Parsed<Binding> {
        let word = self.word("a name")?;
        let hint = self.type_hint()?;
        // The `=` of `:=` has been taken with the hint.
        let has_value = matches!(hint, TypeHint::Inferred) || self.eat_on_line(Eq);
        if !has_value {
            return Ok(Binding { word, hint, value: None });
        }
        if self.peek_on_line().is_none() {
            return Err(self.expected("a value after \"=\""));
        }
        Ok(Binding { word, hint, value: Some(self.expression()?) })
    }

    fn type_hint(&mut self) -> Parsed<TypeHint> {
        if self.eat_on_line(ColonEq) {
            return Ok(TypeHint::Inferred);
        }
        let after_colon = self.ahead(1);
        let opens_accessors = after_colon.kind == Indent || matches!(self.text(after_colon), "get" | "set");
        if opens_accessors || !self.eat_on_line(Colon) {
            return Ok(TypeHint::None);
        }
        // `: =` is `:=` too.
        if self.eat(Eq) { Ok(TypeHint::Inferred) } else { Ok(TypeHint::Named(self.type_name()?)) }
    }

    pub fn constant(&mut self) -> Parsed<Binding> {
        let binding = self.binding()?;
        if binding.value.is_none() { Err(self.expected("the constant's value")) } else { Ok(binding) }
    }

    fn variable(&mut self, is_static: bool, annotations: &Annotations) -> Parsed<Variable> {
        self.bump();
        let mut variable = Variable {
            binding: self.binding()?,
            is_static,
            on_ready: annotations.on_ready,
            is_exported: annotations.is_exported,
            getter: None,
            setter: None,
        };
        if self.peek_on_line() == Some(Colon) {
            self.suite(|parser| parser.accessor(&mut variable))?;
        }
        Ok(variable)
    }

    fn accessor(&mut self, variable: &mut Variable) -> Parsed<()> {
        let token = self.ahead(0);
        let (slot, parameter_count) = match self.text(token) {
            "get" => (&mut variable.getter, 0),
            "set" => (&mut variable.setter, 1),
            _ => return Err(self.unexpected("\"get\" or \"set\"")),
        };
        self.bump();
        if self.eat(Eq) {
            *slot = Some(Accessor::Named(self.word("a function's name")?));
            self.eat(Comma);
            return Ok(());
        }
        let parameters = if self.eat(OpenParen) { self.list(CloseParen, Self::binding)? } else { Vec::new() };
        if parameters.len() != parameter_count {
            return Err(self.error(token.span, "A setter takes one parameter, and a getter none."));
        }
        // Godot's name for it, such as `@hp_setter`.
        let name = format!("@{}_{}ter", variable.binding.word.name, self.text(token));
        let word = Identifier { name: name.into(), span: token.span };
        let body = Some(self.member_body()?);
        *slot = Some(Accessor::Inline(Box::new(Function {
            word,
            is_static: variable.is_static,
            parameters,
            rest: None,
            returns: None,
            body,
            span: self.since(token.span),
        })));
        Ok(())
    }

    fn function(&mut self, is_static: bool, annotations: &Annotations) -> Parsed<Function> {
        let keyword = self.bump().span;
        let word = self.word("a name after \"func\"")?;
        let function = self.signature(word)?;
        let body = if annotations.is_abstract { None } else { Some(self.member_body()?) };
        Ok(Function { is_static, body, span: self.since(keyword), ..function })
    }

    fn member_body(&mut self) -> Parsed<Block> {
        let span = self.ahead(0).span;
        Ok(self.or_skip_block(Self::block)?.unwrap_or_else(|mistake| Block {
            statements: vec![Stmt { kind: StmtKind::Unparsed(mistake), span }],
            span: self.since(span),
        }))
    }

    /// A function's parameters and return type.
    pub fn signature(&mut self, word: Identifier) -> Parsed<Function> {
        let mut function = Function {
            word,
            is_static: false,
            parameters: Vec::new(),
            rest: None,
            returns: None,
            body: None,
            span: word.span,
        };
        self.expect(OpenParen, "\"(\" to open the parameters")?;
        self.list(CloseParen, |parser| parser.parameter(&mut function))?;
        if self.eat(Arrow) {
            function.returns = Some(self.type_name()?);
        }
        Ok(function)
    }

    fn parameter(&mut self, function: &mut Function) -> Parsed<()> {
        if function.rest.is_some() {
            return Err(self.expected("no parameter after the rest parameter"));
        }
        if self.eat(Ellipsis) {
            function.rest = Some(self.binding()?);
            return Ok(());
        }
        let parameter = self.binding()?;
        let follows_optional = function.parameters.last().is_some_and(|last| last.value.is_some());
        if follows_optional && parameter.value.is_none() {
            return Err(self.error(parameter.word.span, "Cannot have mandatory parameters after optional parameters."));
        }
        function.parameters.push(parameter);
        Ok(())
    }
}

fn ends_with_block(member: &Member) -> bool {
    match member {
        Member::Function(function) => function.body.is_some(),
        Member::Variable(variable) => variable.getter.is_some() || variable.setter.is_some(),
        Member::Class(..) => true,
        Member::Constant(_) | Member::Enum(..) | Member::Signal(_) => false,
    }
}
