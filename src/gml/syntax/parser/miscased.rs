//! Keywords with capitals, as tutorials print them. They count only where they cannot be a name.

use super::Parser;
use super::statement::assignment_operator;
use crate::gml::syntax::token::{Symbol, TokenKind};

/// How far to look for the `)` that tells `Repeat (3) jump()` from a call of a function named `Repeat`.
const LOOKAHEAD: usize = 200;

impl Parser<'_> {
    /// Turns the current name into the keyword it spells, if `fits` takes that keyword here.
    pub(super) fn recase(&mut self, fits: impl Fn(Symbol) -> bool) {
        let TokenKind::Name(name) = self.token.kind else { return };
        if !name.starts_with(|first: char| first.is_ascii_uppercase()) || name.len() > "globalvar".len() {
            return;
        }
        let Some(keyword) = Symbol::keyword(&name.to_ascii_lowercase()).filter(|keyword| fits(*keyword)) else {
            return;
        };
        if !self.could_be_a_name(keyword) {
            let message =
                format!("GameMaker would refuse `{name}`: keywords are lower case, so write `{}`", keyword.text());
            self.warn(message, self.token.span);
            self.token.kind = TokenKind::Symbol(keyword);
        }
    }

    fn could_be_a_name(&mut self, keyword: Symbol) -> bool {
        use Symbol::*;
        let starts_line = self.token.starts_line;
        let next = self.peek(0);
        match (keyword, next.kind.symbol()) {
            (Not, _) => next.starts_line || !matches!(next.kind, TokenKind::Name(_)),
            (_, Some(Dot | Increment | Decrement)) => true,
            (_, Some(OpenBracket | OpenInPlace | OpenList | OpenMap | OpenGrid | OpenStruct)) => true,
            (And | Or | Xor | Div | Mod, Some(OpenParen)) => starts_line,
            (_, Some(OpenParen)) => self.could_be_a_call(keyword),
            (_, next) => next.and_then(assignment_operator).is_some(),
        }
    }

    fn could_be_a_call(&mut self, keyword: Symbol) -> bool {
        let mut open = 0;
        let closed = (0..LOOKAHEAD).find(|&index| {
            match self.peek(index).kind.symbol() {
                Some(Symbol::OpenParen) => open += 1,
                Some(Symbol::CloseParen) => open -= 1,
                _ => {}
            }
            open == 0
        });
        let is_control = matches!(keyword, Symbol::If | Symbol::While | Symbol::For | Symbol::With);
        let Some(closed) = closed.filter(|closed| *closed > 1) else { return !is_control || closed.is_some() };
        let after = self.peek(closed + 1);
        match after.kind {
            TokenKind::End | TokenKind::Symbol(Symbol::Semicolon | Symbol::CloseBrace | Symbol::Dot | Symbol::Else) => {
                true
            }
            TokenKind::Symbol(Symbol::OpenBrace) => false,
            _ => after.starts_line && !is_control,
        }
    }
}
