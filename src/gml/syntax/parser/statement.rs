//! Statements. Semicolons are optional everywhere, and so are the brackets round a condition.

use super::expression::is_place;
use super::{Parse, Parser};
use crate::base::{Diagnostic, Span, clip, did_you_mean};
use crate::gml::syntax::ast::{BinaryOp, Case, Declarator, Expr, ExprKind, Stmt, StmtKind};
use crate::gml::syntax::token::{Symbol, TokenKind};
use crate::profile::Dialect;

/// For `=` and its kin, the operation done before storing.
pub(super) fn assignment_operator(symbol: Symbol) -> Option<Option<BinaryOp>> {
    Some(Some(match symbol {
        Symbol::Assign => return Some(None),
        Symbol::PlusAssign => BinaryOp::Add,
        Symbol::MinusAssign => BinaryOp::Subtract,
        Symbol::StarAssign => BinaryOp::Multiply,
        Symbol::SlashAssign => BinaryOp::Divide,
        Symbol::PercentAssign => BinaryOp::Modulo,
        Symbol::AmpersandAssign => BinaryOp::BitAnd,
        Symbol::BarAssign => BinaryOp::BitOr,
        Symbol::CaretAssign => BinaryOp::BitXor,
        Symbol::CoalesceAssign => BinaryOp::Coalesce,
        _ => return None,
    }))
}

/// The word of GML for one that other languages use.
fn translation(foreign: &str) -> Option<&'static str> {
    Some(match foreign {
        "elif" | "elseif" | "elsif" => "else if",
        "let" | "const" | "local" | "int" | "float" => "var",
        "func" | "def" | "fn" => "function",
        _ => return None,
    })
}

impl Parser<'_> {
    /// Statements up to whatever ends a block or a `case`.
    pub(super) fn statements(&mut self) -> Parse<Vec<Stmt>> {
        let mut body = Vec::new();
        loop {
            self.skip_semicolons();
            self.recase(|keyword| matches!(keyword, Symbol::Case | Symbol::Default | Symbol::End));
            if self.at_end()
                || matches!(self.symbol(), Some(Symbol::CloseBrace | Symbol::End | Symbol::Case | Symbol::Default))
            {
                return Ok(body);
            }
            let start = self.token.span;
            let statement = self.statement().map_err(|error| self.suggest_keyword(error, body.last(), start))?;
            body.push(statement);
        }
    }

    /// A misspelt keyword reads as a name or a call, and the error comes just after it.
    fn suggest_keyword(&self, error: Diagnostic, previous: Option<&Stmt>, start: Span) -> Diagnostic {
        let line = error.place.map(|(line, _)| line);
        let suspects = [Some(start), previous.map(|statement| statement.span)].into_iter().flatten();
        let help = suspects.filter(|span| Some(self.source.line_of(span.start)) == line).find_map(|span| {
            let word =
                self.source.slice(span).split(|letter: char| !letter.is_alphanumeric() && letter != '_').next()?;
            match translation(word) {
                Some(ours) => Some(format!("did you mean `{ours}`?")),
                None if word.len() < 3 || Symbol::keyword(word).is_some() => None,
                None => did_you_mean(word, Symbol::KEYWORDS.iter().copied()),
            }
        });
        if error.help.is_some() { error } else { error.with_help(help) }
    }

    fn open_block(&mut self) -> Parse<Span> {
        if self.eat(Symbol::Begin) {
            Ok(self.last_span)
        } else {
            self.expect(Symbol::OpenBrace).map(|()| self.last_span)
        }
    }

    fn close_block(&mut self, open: Span) -> Parse<()> {
        if self.eat(Symbol::End) { Ok(()) } else { self.close(Symbol::CloseBrace, open) }
    }

    pub(super) fn block(&mut self) -> Parse<Vec<Stmt>> {
        let open = self.open_block()?;
        let body = self.statements()?;
        self.close_block(open).map(|()| body)
    }

    fn statement(&mut self) -> Parse<Stmt> {
        let start = self.token.span;
        let kind = self.nested(Self::statement_kind)?;
        Ok(Stmt { kind, span: self.since(start) })
    }

    /// What a loop or a branch governs.
    fn body(&mut self) -> Parse<Box<Stmt>> {
        self.statement().map(Box::new)
    }

    /// Takes the keyword that goes on with a statement, as `else` does, even after semicolons.
    fn continues_with(&mut self, keyword: Symbol) -> bool {
        let end = self.last_span;
        self.skip_semicolons();
        self.last_span = end;
        self.recase(|found| found == keyword);
        self.eat(keyword)
    }

    fn statement_kind(&mut self) -> Parse<StmtKind> {
        self.recase(|_| true);
        let parse: fn(&mut Self) -> Parse<StmtKind> = match self.symbol() {
            Some(Symbol::OpenBrace | Symbol::Begin) => return self.block().map(StmtKind::Block),
            Some(Symbol::Function) if matches!(self.peek(0).kind, TokenKind::Name(_)) => {
                return self.function().map(StmtKind::Function);
            }
            Some(Symbol::Semicolon) => |_| Ok(StmtKind::Block(Vec::new())),
            Some(Symbol::Var) => |parser| parser.declarators().map(StmtKind::Var),
            Some(Symbol::Static) => |parser| parser.declarators().map(StmtKind::Static),
            Some(Symbol::GlobalVar) => Self::global_variables,
            Some(Symbol::Enum) => Self::enumeration,
            Some(Symbol::If) => Self::if_chain,
            Some(Symbol::While) => |parser| parser.headed().map(|(test, body)| StmtKind::While { test, body }),
            Some(Symbol::Repeat) => |parser| parser.headed().map(|(count, body)| StmtKind::Repeat { count, body }),
            Some(Symbol::With) => |parser| parser.headed().map(|(target, body)| StmtKind::With { target, body }),
            Some(Symbol::Do) => Self::do_until,
            Some(Symbol::For) => Self::for_loop,
            Some(Symbol::Switch) => Self::switch,
            Some(Symbol::Try) => Self::try_catch,
            Some(Symbol::Throw) => |parser| parser.expression().map(StmtKind::Throw),
            Some(Symbol::Delete) => |parser| parser.expression().map(StmtKind::Delete),
            Some(Symbol::Return) => Self::return_value,
            Some(Symbol::Exit) => |_| Ok(StmtKind::Return(None)),
            Some(Symbol::Break) => |_| Ok(StmtKind::Break),
            Some(Symbol::Continue) => |_| Ok(StmtKind::Continue),
            _ => return self.simple_statement(),
        };
        self.advance();
        parse(self)
    }

    fn at_value(&self) -> bool {
        use Symbol::*;
        match self.token.kind {
            TokenKind::Symbol(OpenParen | OpenBracket | OpenBrace | Function | New) => true,
            TokenKind::Symbol(symbol) => matches!(symbol, Plus | Minus | Bang | Not | Tilde | Increment | Decrement),
            _ => !self.at_end(),
        }
    }

    /// An assignment, a call or an increment.
    fn simple_statement(&mut self) -> Parse<StmtKind> {
        if !self.at_value() {
            return Err(self.expected("a statement"));
        }
        let target = self.unary()?;
        if let Some(op) = self.symbol().and_then(assignment_operator) {
            if !is_place(&target) {
                return Err(self.error("only a variable can be assigned to", target.span));
            }
            self.advance();
            return Ok(StmtKind::Assign { target, op, value: self.expression()? });
        }
        match target.kind {
            ExprKind::Call { .. } | ExprKind::New { .. } | ExprKind::Increment { .. } => Ok(StmtKind::Expr(target)),
            _ if is_place(&target) && self.at(Symbol::Semicolon) => {
                self.warn(format!("`{}` alone does nothing", self.source.slice(target.span)), target.span);
                Ok(StmtKind::Block(Vec::new()))
            }
            _ => Err(self.not_a_statement(&target)),
        }
    }

    fn not_a_statement(&self, value: &Expr) -> Diagnostic {
        if matches!(self.token.kind, TokenKind::Invalid(_)) {
            return self.expected("a statement");
        }
        let text = clip(self.source.slice(value.span), 40);
        if self.token.starts_line || !is_place(value) {
            return self.error(format!("`{text}` is not a statement: expected an assignment or a call"), value.span);
        }
        let help = self.at(Symbol::Equal).then(|| "did you mean `=`?".to_owned());
        self.expected(&format!("an assignment or a call after `{text}`")).with_help(help)
    }

    fn declarators(&mut self) -> Parse<Vec<Declarator>> {
        let mut declared = Vec::new();
        while !self.at(Symbol::Semicolon) {
            declared.push(self.declarator()?);
            if !(self.eat(Symbol::Comma) && self.at_name() || self.at_name_after_missing_comma()) {
                break;
            }
        }
        Ok(declared)
    }

    /// Studio 1.4 takes `var a b, c;`.
    fn at_name_after_missing_comma(&mut self) -> bool {
        self.dialect == Dialect::Studio1
            && self.at_name()
            && matches!(self.peek(0).kind.symbol(), Some(Symbol::Comma | Symbol::Semicolon))
    }

    fn global_variables(&mut self) -> Parse<StmtKind> {
        let declared = self.declarators()?;
        match declared.iter().find(|declarator| declarator.value.is_some()) {
            Some(valued) => Err(self.error("`globalvar` only declares: assign in a statement of its own", valued.span)),
            None => Ok(StmtKind::GlobalVar(declared.iter().map(|declarator| declarator.name).collect())),
        }
    }

    fn enumeration(&mut self) -> Parse<StmtKind> {
        let name = self.name("the enum's name")?;
        let closer = match self.symbol() {
            Some(Symbol::OpenBrace) => Symbol::CloseBrace,
            Some(Symbol::Begin) => Symbol::End,
            _ => return Err(self.expected("`{`")),
        };
        Ok(StmtKind::Enum { name, members: self.list(closer, Self::declarator)? })
    }

    /// Reads `else if` in a loop, so that a long chain is not deep nesting.
    fn if_chain(&mut self) -> Parse<StmtKind> {
        let mut earlier = Vec::new();
        let mut last = loop {
            let test = self.expression()?;
            self.recase(|keyword| keyword == Symbol::Then);
            self.eat(Symbol::Then);
            let then = self.body()?;
            if !self.continues_with(Symbol::Else) {
                break StmtKind::If { test, then, otherwise: None };
            }
            self.recase(|keyword| keyword == Symbol::If);
            if !self.eat(Symbol::If) {
                break StmtKind::If { test, then, otherwise: Some(self.body()?) };
            }
            self.link()?;
            earlier.push((test, then, self.last_span));
        };
        while let Some((test, then, next_if)) = earlier.pop() {
            last =
                StmtKind::If { test, then, otherwise: Some(Box::new(Stmt { kind: last, span: self.since(next_if) })) };
        }
        Ok(last)
    }

    /// The rest of a `while`, `repeat` or `with`. Old code may put `do` before the braces.
    fn headed(&mut self) -> Parse<(Expr, Box<Stmt>)> {
        let head = self.expression()?;
        if !self.at(Symbol::Do) {
            return Ok((head, self.body()?));
        }
        let start = self.advance().span;
        let body = self.body()?;
        if !self.continues_with(Symbol::Until) {
            return Ok((head, body));
        }
        let kind = StmtKind::DoUntil { body, test: self.expression()? };
        Ok((head, Box::new(Stmt { kind, span: self.since(start) })))
    }

    fn do_until(&mut self) -> Parse<StmtKind> {
        let body = self.body()?;
        if !self.continues_with(Symbol::Until) {
            let help = self.at(Symbol::While).then(|| "GML has no `do ... while`: negate the test".to_owned());
            return Err(self.expected("`until`").with_help(help));
        }
        Ok(StmtKind::DoUntil { body, test: self.expression()? })
    }

    fn for_loop(&mut self) -> Parse<StmtKind> {
        self.expect(Symbol::OpenParen)?;
        let open = self.last_span;
        let init = (!self.at(Symbol::Semicolon)).then(|| self.body()).transpose()?;
        self.eat(Symbol::Semicolon);
        let test = (!self.at(Symbol::Semicolon)).then(|| self.expression()).transpose()?;
        self.skip_semicolons();
        let step = (!self.at(Symbol::CloseParen)).then(|| self.body()).transpose()?;
        self.skip_semicolons();
        self.close(Symbol::CloseParen, open)?;
        Ok(StmtKind::For { init, test, step, body: self.body()? })
    }

    fn switch(&mut self) -> Parse<StmtKind> {
        let subject = self.expression()?;
        let open = self.open_block()?;
        if let Some(stray) = self.statements()?.first() {
            return Err(self.error("in a `switch`, a statement must follow a `case` or `default`", stray.span));
        }
        let mut cases = Vec::new();
        while self.at(Symbol::Case) || self.at(Symbol::Default) {
            let keyword = self.advance();
            let label = (keyword.kind.symbol() == Some(Symbol::Case)).then(|| self.expression()).transpose()?;
            let span = self.since(keyword.span);
            self.expect(Symbol::Colon)?;
            cases.push(Case { label, span, body: self.statements()? });
        }
        self.close_block(open).map(|()| StmtKind::Switch { subject, cases })
    }

    fn try_catch(&mut self) -> Parse<StmtKind> {
        let body = self.body()?;
        let mut catch = None;
        if self.continues_with(Symbol::Catch) {
            let mut name = None;
            if self.eat(Symbol::OpenParen) {
                name = (!self.at(Symbol::CloseParen)).then(|| self.name("a name for the exception")).transpose()?;
                self.expect(Symbol::CloseParen)?;
            }
            catch = Some((name, self.body()?));
        }
        let finally = self.continues_with(Symbol::Finally).then(|| self.body()).transpose()?;
        Ok(StmtKind::Try { body, catch, finally })
    }

    fn return_value(&mut self) -> Parse<StmtKind> {
        self.at_value().then(|| self.expression()).transpose().map(StmtKind::Return)
    }
}
