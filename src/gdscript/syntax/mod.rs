//! Text to tokens to syntax tree.

pub mod ast;
mod declarations;
mod expressions;
mod godot3;
mod indentation;
mod lexer;
mod literals;
mod mentions;
mod parser;
mod regions;
mod statements;
mod token;

pub use godot3::{godot_3_callable_help, godot_3_method_help, godot_3_name_help};
pub use mentions::{Mention, mentions};
pub use parser::MEMORY_PER_SOURCE_BYTE;
pub use regions::regions;

use crate::base::{Diagnostic, Limits, Source};
use crate::project::merge_conflict;
use parser::Parser;
use token::TokenKind;

pub fn parse_script(source: &Source, limits: &Limits) -> Result<ast::Class, Diagnostic> {
    Parser::new(source, limits).and_then(script).map_err(|error| conflict_in(source).unwrap_or(error))
}

/// Like `parse_script`, but a function with a mistake in its body becomes one that holds only the mistake.
pub fn parse_with_recovery(source: &Source, limits: &Limits) -> Result<ast::Class, Diagnostic> {
    let parsed = Parser::new(source, limits).and_then(|mut parser| {
        parser.recovers = true;
        script(parser)
    });
    parsed.map_err(|error| conflict_in(source).unwrap_or(error))
}

fn script(mut parser: Parser) -> Result<ast::Class, Diagnostic> {
    parser.script().map_err(|error| parser.godot_3_error().unwrap_or(error))
}

fn conflict_in(source: &Source) -> Option<Diagnostic> {
    let file = source.file.as_deref().unwrap_or(source.name.as_ref());
    Some(merge_conflict(source.text(), file)?.in_part(&source.name))
}

pub fn parse_expression(source: &Source, limits: &Limits) -> Result<ast::Expr, Diagnostic> {
    let mut parser = Parser::new(source, limits)?;
    let expression = parser.expression()?;
    parser.expect(TokenKind::Eof, "the end of the expression")?;
    Ok(expression)
}
