//! Expressions.

use super::{Parse, Parser};
use crate::base::{Name, Span};
use crate::gml::syntax::ast::{Accessor, BinaryOp, Declarator, Expr, ExprKind, Function, UnaryOp};
use crate::gml::syntax::token::{Symbol, TemplatePiece, TokenKind};
use crate::profile::Dialect;

/// An operator and how tightly it binds. Unlike in C, `&`, `|` and `^` are one level, above the comparisons.
fn binary_operator(symbol: Symbol) -> Option<(BinaryOp, u8)> {
    Some(match symbol {
        Symbol::Coalesce => (BinaryOp::Coalesce, 1),
        Symbol::BarBar | Symbol::Or => (BinaryOp::Or, 2),
        Symbol::AndAnd | Symbol::And => (BinaryOp::And, 3),
        Symbol::CaretCaret | Symbol::Xor => (BinaryOp::Xor, 4),
        Symbol::Equal | Symbol::Assign => (BinaryOp::Equal, 5),
        Symbol::NotEqual => (BinaryOp::NotEqual, 5),
        Symbol::Less => (BinaryOp::Less, 5),
        Symbol::LessEqual => (BinaryOp::LessEqual, 5),
        Symbol::Greater => (BinaryOp::Greater, 5),
        Symbol::GreaterEqual => (BinaryOp::GreaterEqual, 5),
        Symbol::Ampersand => (BinaryOp::BitAnd, 6),
        Symbol::Bar => (BinaryOp::BitOr, 6),
        Symbol::Caret => (BinaryOp::BitXor, 6),
        Symbol::ShiftLeft => (BinaryOp::ShiftLeft, 7),
        Symbol::ShiftRight => (BinaryOp::ShiftRight, 7),
        Symbol::Plus => (BinaryOp::Add, 8),
        Symbol::Minus => (BinaryOp::Subtract, 8),
        Symbol::Star => (BinaryOp::Multiply, 9),
        Symbol::Slash => (BinaryOp::Divide, 9),
        Symbol::Div => (BinaryOp::IntDivide, 9),
        Symbol::Percent | Symbol::Mod => (BinaryOp::Modulo, 9),
        _ => return None,
    })
}

fn accessor(symbol: Symbol) -> Option<Accessor> {
    Some(match symbol {
        Symbol::OpenBracket => Accessor::Plain,
        Symbol::OpenInPlace => Accessor::InPlace,
        Symbol::OpenList => Accessor::List,
        Symbol::OpenMap => Accessor::Map,
        Symbol::OpenGrid => Accessor::Grid,
        Symbol::OpenStruct => Accessor::Struct,
        _ => return None,
    })
}

fn increment(symbol: Option<Symbol>) -> Option<BinaryOp> {
    match symbol? {
        Symbol::Increment => Some(BinaryOp::Add),
        Symbol::Decrement => Some(BinaryOp::Subtract),
        _ => None,
    }
}

pub(super) fn is_place(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Name(_) | ExprKind::Field(..) | ExprKind::Index { .. })
}

impl Parser<'_> {
    fn finish(&self, start: Span, kind: ExprKind) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    pub(super) fn expression(&mut self) -> Parse<Expr> {
        self.nested(Self::ternary)
    }

    fn ternary(&mut self) -> Parse<Expr> {
        let start = self.token.span;
        let test = self.binary(0)?;
        if !self.eat(Symbol::Question) {
            return Ok(test);
        }
        let then = Box::new(self.expression()?);
        self.expect(Symbol::Colon)?;
        let otherwise = Box::new(self.expression()?);
        Ok(self.finish(start, ExprKind::Ternary { test: Box::new(test), then, otherwise }))
    }

    /// A chain of the operators that bind more tightly than `floor`.
    fn binary(&mut self, floor: u8) -> Parse<Expr> {
        let start = self.token.span;
        let mut left = self.unary()?;
        loop {
            self.recase(|keyword| binary_operator(keyword).is_some());
            let Some((op, level)) = self.symbol().and_then(binary_operator).filter(|(_, level)| *level > floor) else {
                return Ok(left);
            };
            self.advance();
            let beside = std::mem::take(&mut self.links);
            let right = self.binary(level)?;
            self.links = self.links.max(beside);
            self.link()?;
            left = self.finish(start, ExprKind::Binary(op, Box::new(left), Box::new(right)));
        }
    }

    pub(super) fn unary(&mut self) -> Parse<Expr> {
        self.recase(|keyword| keyword == Symbol::Not);
        let op = match self.symbol() {
            Some(Symbol::Minus) => Some(UnaryOp::Negate),
            Some(Symbol::Bang | Symbol::Not) => Some(UnaryOp::Not),
            Some(Symbol::Tilde) => Some(UnaryOp::Complement),
            Some(Symbol::Plus | Symbol::Increment | Symbol::Decrement) => None,
            _ => return self.postfix(),
        };
        let sign = self.advance();
        let operand = self.nested(Self::unary)?;
        let kind = match (op, increment(sign.kind.symbol())) {
            (Some(op), _) => ExprKind::Unary(op, Box::new(operand)),
            (None, Some(op)) if is_place(&operand) => {
                ExprKind::Increment { target: Box::new(operand), op, prefix: true }
            }
            (None, Some(_)) => return Err(self.error(format!("{} needs a variable", sign.kind.describe()), sign.span)),
            (None, None) => return Ok(operand),
        };
        Ok(self.finish(sign.span, kind))
    }

    fn postfix(&mut self) -> Parse<Expr> {
        let start = self.token.span;
        let mut bracketed = self.at(Symbol::OpenParen);
        let mut target = self.primary()?;
        loop {
            target = self.members(start, target)?;
            bracketed &= target.span.end <= self.last_span.start;
            if !(self.at(Symbol::OpenParen) && self.is_called(&target, bracketed)) {
                break;
            }
            let arguments = self.arguments()?;
            self.link()?;
            target = self.finish(start, ExprKind::Call { callee: Box::new(target), arguments });
        }
        let Some(op) = increment(self.symbol()).filter(|_| is_place(&target)) else { return Ok(target) };
        // Without semicolons, the `++` of `if (a) ++b` or at the start of a line belongs to the next statement.
        if (bracketed || self.token.starts_line) && matches!(self.peek(0).kind, TokenKind::Name(_)) {
            return Ok(target);
        }
        self.advance();
        Ok(self.finish(start, ExprKind::Increment { target: Box::new(target), op, prefix: false }))
    }

    /// Whether a `(` calls what stands before it, or starts a statement such as `(other.id).x = 0`.
    fn is_called(&self, callee: &Expr, bracketed: bool) -> bool {
        match callee.kind {
            ExprKind::Function(_) => bracketed || !self.token.starts_line,
            _ if matches!(self.dialect, Dialect::Studio1 | Dialect::Studio2) => {
                matches!(callee.kind, ExprKind::Name(_)) && !bracketed
            }
            _ if bracketed => self.token.span.start <= self.last_span.end,
            ExprKind::Call { .. } | ExprKind::New { .. } => !self.token.starts_line,
            _ => is_place(callee),
        }
    }

    /// Any run of `.name` and `[index]` after `target`.
    fn members(&mut self, start: Span, mut target: Expr) -> Parse<Expr> {
        loop {
            let kind = if self.eat(Symbol::Dot) {
                ExprKind::Field(Box::new(target), self.name("a variable's name after `.`")?)
            } else if let Some(accessor) = self.symbol().and_then(accessor) {
                ExprKind::Index { target: Box::new(target), accessor, indices: self.indices(accessor)? }
            } else {
                return Ok(target);
            };
            self.link()?;
            target = self.finish(start, kind);
        }
    }

    fn indices(&mut self, accessor: Accessor) -> Parse<Vec<Expr>> {
        let open = self.token.span;
        let mut indices = self.list(Symbol::CloseBracket, Self::expression)?;
        // Before 2.3, `a[] = 0` compiles, and games start their arrays that way.
        if indices.is_empty() && matches!(self.dialect, Dialect::Studio1 | Dialect::Studio2) {
            indices.push(self.finish(open, ExprKind::Real(0.0)));
        }
        let (allowed, wanted) = match accessor {
            Accessor::Plain | Accessor::InPlace => (1..=2, "an array takes one index or two"),
            Accessor::Grid => (2..=2, "a grid takes two indices"),
            _ => (1..=1, "this accessor takes one index"),
        };
        if allowed.contains(&indices.len()) { Ok(indices) } else { Err(self.error(wanted, open)) }
    }

    fn arguments(&mut self) -> Parse<Vec<Expr>> {
        self.list(Symbol::CloseParen, |parser| {
            if parser.at(Symbol::Comma) {
                return Ok(Expr { kind: ExprKind::Name(Name::from("undefined")), span: parser.token.span });
            }
            parser.expression()
        })
    }

    fn optional_arguments(&mut self) -> Parse<Vec<Expr>> {
        if self.at(Symbol::OpenParen) { self.arguments() } else { Ok(Vec::new()) }
    }

    fn primary(&mut self) -> Parse<Expr> {
        let start = self.token.span;
        if matches!(self.token.kind, TokenKind::Name(name) if name == "nameof")
            && self.peek(0).kind.symbol() == Some(Symbol::OpenParen)
        {
            return self.name_of();
        }
        let kind = match &self.token.kind {
            TokenKind::Name(name) => ExprKind::Name(*name),
            TokenKind::Real(number) => ExprKind::Real(*number),
            TokenKind::Int(number) => ExprKind::Int(*number),
            TokenKind::Text(text) => ExprKind::Text(text.into()),
            TokenKind::Symbol(Symbol::OpenParen) => {
                self.advance();
                let inner = self.expression()?;
                return self.close(Symbol::CloseParen, start).map(|()| inner);
            }
            _ => return self.compound().map(|kind| self.finish(start, kind)),
        };
        self.advance();
        Ok(Expr { kind, span: start })
    }

    /// `nameof(x)` is its argument's text, as written before any macro.
    fn name_of(&mut self) -> Parse<Expr> {
        let start = self.advance().span;
        let open = self.advance().span;
        let first = self.token.span;
        self.expression()?;
        let text = self.source.slice(self.since(first)).to_owned();
        self.close(Symbol::CloseParen, open).map(|()| self.finish(start, ExprKind::Text(text)))
    }

    fn compound(&mut self) -> Parse<ExprKind> {
        match &self.token.kind {
            TokenKind::TemplateStart(piece) => self.template((**piece).clone()),
            TokenKind::Symbol(Symbol::OpenBracket) => {
                self.list(Symbol::CloseBracket, Self::expression).map(ExprKind::Array)
            }
            TokenKind::Symbol(Symbol::OpenBrace) => self.list(Symbol::CloseBrace, Self::field).map(ExprKind::Struct),
            TokenKind::Symbol(Symbol::Function) => self.function().map(ExprKind::Function),
            TokenKind::Symbol(Symbol::New) => {
                self.advance();
                let callee = Box::new(self.constructor()?);
                Ok(ExprKind::New { callee, arguments: self.optional_arguments()? })
            }
            _ => Err(self.expected("a value")),
        }
    }

    /// What follows `new`, or the `:` of a constructor with a parent, up to its arguments.
    fn constructor(&mut self) -> Parse<Expr> {
        let start = self.token.span;
        let first = self.nested(Self::primary)?;
        self.members(start, first)
    }

    fn template(&mut self, mut piece: TemplatePiece) -> Parse<ExprKind> {
        let mut parts = Vec::new();
        loop {
            let span = self.advance().span;
            if !piece.text.is_empty() {
                parts.push(Expr { kind: ExprKind::Text(piece.text), span });
            }
            if !piece.hole_follows {
                return Ok(ExprKind::Template(parts));
            }
            if !matches!(self.token.kind, TokenKind::TemplateRest(_)) {
                parts.push(self.expression()?);
            }
            let TokenKind::TemplateRest(next) = &self.token.kind else {
                return Err(self.expected("`}` in this string"));
            };
            piece = (**next).clone();
        }
    }

    fn field(&mut self) -> Parse<(Name, Expr)> {
        let name = match &self.token.kind {
            TokenKind::Name(name) => *name,
            TokenKind::Text(text) => Name::from(text),
            TokenKind::Symbol(keyword) if keyword.is_keyword() => Name::from(keyword.text()),
            _ => return Err(self.expected("the name of a struct's variable")),
        };
        let key = self.advance();
        if matches!(key.kind, TokenKind::Name(_)) && matches!(self.symbol(), Some(Symbol::Comma | Symbol::CloseBrace)) {
            return Ok((name, Expr { kind: ExprKind::Name(name), span: key.span }));
        }
        self.expect(Symbol::Colon)?;
        Ok((name, self.expression()?))
    }

    pub(super) fn function(&mut self) -> Parse<Box<Function>> {
        let start = self.advance().span;
        let name = self.at_name().then(|| self.name("a name")).transpose()?;
        if !self.at(Symbol::OpenParen) {
            return Err(self.expected("`(` and the function's parameters"));
        }
        let parameters = self.list(Symbol::CloseParen, Self::declarator)?;
        let parent =
            if self.eat(Symbol::Colon) { Some((self.constructor()?, self.optional_arguments()?)) } else { None };
        let is_constructor = matches!(self.token.kind, TokenKind::Name(word) if word == "constructor");
        if is_constructor {
            self.advance();
        } else if parent.is_some() {
            return Err(self.expected("`constructor`"));
        }
        let body = self.block()?;
        Ok(Box::new(Function { name, parameters, is_constructor, parent, body, span: self.since(start) }))
    }

    /// `name` or `name = value`.
    pub(super) fn declarator(&mut self) -> Parse<Declarator> {
        let start = self.token.span;
        let name = self.name("a name")?;
        let value = self.eat(Symbol::Assign).then(|| self.expression()).transpose()?;
        Ok(Declarator { name, value, span: self.since(start) })
    }
}
