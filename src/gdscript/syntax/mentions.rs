//! Where a name occurs in the code, and what its neighbours say is done with it there.

use super::lexer::tokenize;
use super::token::TokenKind;
use crate::base::{Source, Span};
use crate::trace::NameUse;

const DECLARERS: [&str; 8] = ["func", "var", "const", "class", "class_name", "enum", "signal", "for"];
const UPDATERS: [&str; 11] = ["+=", "-=", "*=", "/=", "%=", "**=", "&=", "|=", "^=", "<<=", ">>="];

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub usage: NameUse,
    /// It declares a variable or a parameter, as against a function or a type.
    pub declares_variable: bool,
    pub is_after_dot: bool,
}

/// In order, without those in comments and strings.
pub fn mentions(source: &Source, name: &str) -> Vec<Mention> {
    let tokens = tokenize(source).unwrap_or_default();
    let texts: Vec<&str> = tokens.iter().map(|token| source.slice(token.span)).collect();
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind != TokenKind::Ident || texts[index] != name {
            continue;
        }
        let previous: &str = texts[..index].last().unwrap_or(&"");
        let list_owner: &[&str] = if matches!(previous, "(" | "," | "{") { before_list(&texts[..index]) } else { &[] };
        let is_parameter = matches!(list_owner, [.., "func" | "set"] | [.., "func", _])
            && (list_owner.last() != Some(&"set")
                || tokens[list_owner.len() - 1].starts_line && is_setter(&texts[index..]));
        let is_enum_member = matches!(list_owner, [.., "enum"] | [.., "enum", _]);
        let usage = match after_subscripts(&texts[index + 1..]) {
            _ if is_parameter || is_enum_member || DECLARERS.contains(&previous) => NameUse::Define,
            "=" => NameUse::Write,
            next if UPDATERS.contains(&next) => NameUse::Update,
            "(" => NameUse::Call,
            _ => NameUse::Read,
        };
        let declares_variable = is_parameter || matches!(previous, "var" | "const" | "for");
        found.push(Mention { span: token.span, usage, declares_variable, is_after_dot: previous == "." });
    }
    found
}

/// Whether `rest`, from the name in `set(name`, goes on as a setter's header and not as a call.
fn is_setter(rest: &[&str]) -> bool {
    matches!(rest, [_, ")", ":", ..])
}

/// What stands before the bracket that is still open at the end of `texts`.
fn before_list<'t>(texts: &'t [&'t str]) -> &'t [&'t str] {
    let mut depth = 0;
    for (index, text) in texts.iter().enumerate().rev() {
        match *text {
            ")" | "]" | "}" => depth += 1,
            "(" | "[" | "{" if depth == 0 => return &texts[..index],
            "(" | "[" | "{" => depth -= 1,
            _ => {}
        }
    }
    &[]
}

/// The first of `texts` that is no part of a leading `[...]`, so that a write to an item counts as one.
fn after_subscripts<'t>(texts: &[&'t str]) -> &'t str {
    let mut depth = 0;
    for &text in texts {
        match text {
            "[" => depth += 1,
            "]" if depth > 0 => depth -= 1,
            _ if depth == 0 => return text,
            _ => {}
        }
    }
    ""
}
