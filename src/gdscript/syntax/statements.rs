//! Statements and patterns.

use super::ast::{Arm, Binding, Block, Branch, Else, Expr, ExprKind, Operator, Pattern, Stmt, StmtKind, TypeHint};
use super::parser::{LineEnds, Parsed, Parser};
use super::token::TokenKind::{self, *};
use crate::base::Span;

fn compound_assignment(token: TokenKind) -> Option<Operator> {
    Some(match token {
        PlusEq => Operator::Add,
        MinusEq => Operator::Subtract,
        StarEq => Operator::Multiply,
        SlashEq => Operator::Divide,
        PercentEq => Operator::Modulo,
        StarStarEq => Operator::Power,
        ShiftLeftEq => Operator::ShiftLeft,
        ShiftRightEq => Operator::ShiftRight,
        AmpEq => Operator::BitAnd,
        PipeEq => Operator::BitOr,
        CaretEq => Operator::BitXor,
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn block(&mut self) -> Parsed<Block> {
        let colon = self.ahead(0).span;
        let mut statements = Vec::new();
        self.suite(|parser| {
            parser.annotations()?;
            if !matches!(parser.peek(), Dedent | Eof) {
                statements.push(parser.statement()?);
            }
            Ok(())
        })?;
        let start = statements.first().map_or(colon, |first: &Stmt| first.span);
        Ok(Block { statements, span: self.since(start) })
    }

    /// A colon, then items on the same line or indented below it.
    pub fn suite(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        self.expect(Colon, "\":\"")?;
        let indented = self.eat(Indent);
        // As in `f(func(a):)`, whose body is empty.
        if !indented && self.at_lambda_end() {
            return Ok(());
        }
        if !indented && (self.starts_line() || self.peek() == Eof) {
            return Err(self.expected("an indented block"));
        }
        self.with_line_ends(LineEnds::EndStatements, |parser| {
            loop {
                parser.nested(&mut item)?;
                while parser.eat(Semicolon) {}
                // An indented block ends only with its `Dedent`, which would otherwise close the block around it.
                let ended = if indented {
                    parser.eat(Dedent)
                } else {
                    parser.starts_line() || parser.peek() == Dedent || parser.at_lambda_end()
                };
                if ended || parser.peek() == Eof {
                    return Ok(());
                }
            }
        })
    }

    fn statement(&mut self) -> Parsed<Stmt> {
        let token = self.ahead(0);
        let kind = match token.kind {
            IfKw => self.branches()?,
            WhileKw => {
                self.bump();
                StmtKind::While(self.expression()?, self.block()?)
            }
            ForKw => self.for_loop()?,
            // `match` is also a valid name for a variable.
            MatchKw if !matches!(self.ahead(1).kind, Eq | Dot) => self.match_statement()?,
            Indent | ElifKw | ElseKw => return Err(self.unexpected("a statement")),
            _ => {
                let kind = self.simple_statement()?;
                self.end_statement()?;
                kind
            }
        };
        Ok(Stmt { kind, span: token.span })
    }

    /// A statement that holds no block.
    fn simple_statement(&mut self) -> Parsed<StmtKind> {
        let keyword = self.ahead(0).span;
        Ok(if self.eat(VarKw) {
            StmtKind::Variable(self.binding()?)
        } else if self.eat(ConstKw) {
            StmtKind::Constant(self.constant()?)
        } else if self.eat(ReturnKw) {
            StmtKind::Return(if self.at_statement_end() { None } else { Some(self.expression()?) })
        } else if self.eat(AssertKw) {
            self.assertion(keyword)?
        } else if self.eat(BreakKw) {
            StmtKind::Break
        } else if self.eat(ContinueKw) {
            StmtKind::Continue
        } else if self.eat(PassKw) || self.eat(BreakpointKw) {
            StmtKind::Pass
        } else {
            self.assignment_or_expression()?
        })
    }

    fn assertion(&mut self, keyword: Span) -> Parsed<StmtKind> {
        self.expect(OpenParen, "\"(\" after \"assert\"")?;
        let mut arguments = self.list(CloseParen, Self::expression)?.into_iter();
        match (arguments.next(), arguments.next(), arguments.next()) {
            (Some(test), message, None) => Ok(StmtKind::Assert(test, message)),
            _ => Err(self.error(keyword, "\"assert\" takes a condition and an optional message.")),
        }
    }

    fn assignment_or_expression(&mut self) -> Parsed<StmtKind> {
        let target = self.expression()?;
        let operator = self.peek_on_line().and_then(compound_assignment);
        if operator.is_none() && self.peek_on_line() != Some(Eq) {
            return Ok(StmtKind::Expression(target));
        }
        self.bump();
        if self.starts_line() {
            return Err(self.expected("a value to assign"));
        }
        Ok(StmtKind::Assign(target, operator, self.expression()?))
    }

    fn branches(&mut self) -> Parsed<StmtKind> {
        let mut branches = vec![self.branch()?];
        while self.peek() == ElifKw {
            branches.push(self.branch()?);
        }
        let keyword = self.ahead(0).span;
        let otherwise = if self.eat(ElseKw) { Some(Else { keyword, body: self.block()? }) } else { None };
        Ok(StmtKind::If(branches, otherwise))
    }

    fn branch(&mut self) -> Parsed<Branch> {
        Ok(Branch { keyword: self.bump().span, test: self.expression()?, body: self.block()? })
    }

    fn for_loop(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let word = self.word("a loop variable after \"for\"")?;
        let hint = if self.eat(Colon) { TypeHint::Named(self.type_name()?) } else { TypeHint::None };
        self.expect(InKw, "\"in\" after the loop variable")?;
        Ok(StmtKind::For(Binding { word, hint, value: None }, self.expression()?, self.block()?))
    }

    fn match_statement(&mut self) -> Parsed<StmtKind> {
        self.bump();
        let subject = self.expression()?;
        let mut arms = Vec::new();
        self.suite(|parser| {
            parser.annotations()?;
            if !parser.eat(PassKw) {
                arms.push(parser.arm()?);
            }
            Ok(())
        })?;
        Ok(StmtKind::Match(subject, arms))
    }

    fn arm(&mut self) -> Parsed<Arm> {
        let start = self.ahead(0).span;
        let mut patterns = vec![self.pattern()?];
        while self.eat(Comma) {
            patterns.push(self.pattern()?);
        }
        let guard = if self.eat(WhenKw) { Some(self.expression()?) } else { None };
        Ok(Arm { patterns, guard, span: self.since(start), body: self.block()? })
    }

    fn pattern(&mut self) -> Parsed<Pattern> {
        self.nested(|parser| {
            if parser.eat(VarKw) {
                return Ok(Pattern::Bind(parser.word("a name after \"var\"")?));
            }
            if parser.eat(OpenBracket) {
                let (items, open) = parser.open_list(CloseBracket, Self::pattern)?;
                return Ok(Pattern::Array { items, open });
            }
            if parser.eat(OpenBrace) {
                let (entries, open) = parser.open_list(CloseBrace, Self::entry_pattern)?;
                return Ok(Pattern::Dictionary { entries, open });
            }
            let value = parser.expression()?;
            let is_wildcard = matches!(value.kind, ExprKind::Name(name) if name == "_");
            Ok(if is_wildcard { Pattern::Anything } else { Pattern::Equal(value) })
        })
    }

    /// A key alone matches whatever its value is.
    fn entry_pattern(&mut self) -> Parsed<(Expr, Pattern)> {
        let key = self.expression()?;
        let value = if self.eat(Colon) { self.pattern()? } else { Pattern::Anything };
        Ok((key, value))
    }

    /// A list, and whether it ends in `..`.
    fn open_list<T>(&mut self, close: TokenKind, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<(Vec<T>, bool)> {
        let mut open = false;
        let items = self.list(close, |parser| {
            if open {
                return Err(parser.expected("nothing after \"..\""));
            }
            open = parser.eat(DotDot);
            if open { Ok(None) } else { item(parser).map(Some) }
        })?;
        Ok((items.into_iter().flatten().collect(), open))
    }
}
