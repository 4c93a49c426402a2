//! What a user types in the console: statements or an expression, which may see the names of a halted line.

use std::sync::Arc;

use super::evals::declarations_for_the_whole_game;
use super::watched::skip_static_declarations;
use super::{Compiled, CompiledEval, Compiler, EnclosingLine, EvalTarget};
use crate::base::{Limits, Name, Source, SourceId};
use crate::gml::syntax::ast::{ExprKind, StmtKind, SyntaxTree};
use crate::gml::{ConsoleFunction, FunctionId, Program, syntax};
use crate::profile::Dialect;

impl Compiled {
    /// As with any eval, a statement that does not compile fails when it is reached.
    pub fn console_code(
        &self,
        text: &Source,
        id: SourceId,
        line: Option<EnclosingLine<'_>>,
        target: EvalTarget<'_>,
    ) -> CompiledEval {
        let EvalTarget { program, heap, catalog, profile, limits } = target;
        let mut tree = self.parse_console_code(text, limits);
        let declarations = declarations_for_the_whole_game(text, &tree);
        tree.errors.extend(declarations);
        let has_value = tree.statements.last().is_some_and(|last| matches!(last.kind, StmtKind::Return(Some(_))));
        let enclosing = line.and_then(|line| self.enclosing(line, program.function(line.function).source));
        let misuse = enclosing.as_ref().and_then(|enclosing| enclosing.check_arguments(tree.top_level()).err());
        let has_statics = enclosing.as_ref().is_some_and(|enclosing| enclosing.has_statics());
        let enclosing = enclosing.map(|enclosing| enclosing.with_locals_of(tree.top_level()));
        let within = line.filter(|_| enclosing.is_some()).map(|line| line.function);

        let function = FunctionId(program.functions.len() as u32);
        let resolved = self.resolved.resolve_within(enclosing.as_ref(), text, tree, catalog, function);
        let mut compiler = Compiler::new(catalog, profile, self.copy_on_write, heap);
        let error = compiler.source(id, text, &resolved).into_iter().next().or(misuse);
        program.functions.extend(compiler.into_functions_by_id());
        if has_statics {
            skip_static_declarations(program, function);
        }
        let console = Some(ConsoleFunction { function, within, has_statics, has_value });
        CompiledEval { function, error, console, resolved: Arc::new(resolved) }
    }

    /// The words of `code` that name a local, an argument or a static on `line`.
    pub fn locals_named(&self, code: &str, line: EnclosingLine<'_>, program: &Program) -> Vec<Name> {
        let Some(enclosing) = self.enclosing(line, program.function(line.function).source) else { return Vec::new() };
        let words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
        let mut names: Vec<Name> = words.map(Name::from).filter(|&name| enclosing.knows(name)).collect();
        names.sort();
        names.dedup();
        names
    }

    /// Statements come first, since `a = 1` is a comparison where an expression is expected.
    fn parse_console_code(&self, text: &Source, limits: &Limits) -> SyntaxTree {
        let mut statements = syntax::parse_statements(text, &self.macros, Dialect::Scene, limits);
        if let Some(failure) = statements.errors.first() {
            let expression = syntax::parse_expression(text, &self.macros, Dialect::Scene, limits);
            // The reading that gets further is more likely the one that was meant.
            let is_better = expression.errors.first().is_none_or(|other| other.span.start >= failure.span.start);
            return if is_better { expression } else { statements };
        }
        if let Some(last) = statements.statements.last_mut() {
            last.kind = match std::mem::replace(&mut last.kind, StmtKind::Return(None)) {
                // The value of `a++` is what `a` no longer holds.
                StmtKind::Expr(value) if !matches!(value.kind, ExprKind::Increment { .. }) => {
                    StmtKind::Return(Some(value))
                }
                other => other,
            };
        }
        statements
    }
}
