//! An expression that a user gives, compiled as if it stood on a line of the program.

use std::sync::Arc;

use super::read_only::Purity;
use super::{Compiled, CompiledEval, Compiler, EvalTarget};
use crate::base::{Diagnostic, Name, Source, SourceId};
use crate::gml::resolve::{Binding, Enclosing, ResolvedSource};
use crate::gml::syntax::ast::{Expr, ExprKind};
use crate::gml::syntax::walk::Node;
use crate::gml::{CompiledExpression, FunctionId, Op, Program, syntax};
use crate::profile::Dialect;

/// The line whose locals and statics an expression sees.
#[derive(Clone, Copy)]
pub struct EnclosingLine<'a> {
    pub function: FunctionId,
    pub line: u32,
    /// The program's, and then those of `evals`.
    pub sources: &'a [Source],
    pub evals: &'a [&'a CompiledEval],
}

impl Compiled {
    /// Adds a function that returns the value of `text`.
    pub fn expression(
        &self,
        text: &str,
        line: Option<EnclosingLine<'_>>,
        target: EvalTarget<'_>,
    ) -> Result<CompiledExpression, Diagnostic> {
        let EvalTarget { program, heap, catalog, profile, limits } = target;
        let text = Source::new("expression", None, text);
        let tree = syntax::parse_expression(&text, &self.macros, Dialect::Scene, limits);
        let enclosing = line.and_then(|line| self.enclosing(line, program.function(line.function).source));
        if let Some(enclosing) = &enclosing {
            enclosing.check_arguments(tree.top_level()).map_err(|error| error.in_part(&text.name))?;
        }
        let function = FunctionId(program.functions.len() as u32);
        let source = self.resolved.resolve_within(enclosing.as_ref(), &text, tree, catalog, function);
        let mut compiler = Compiler::new(catalog, profile, self.copy_on_write, heap);
        if let Some(error) = compiler.source(SourceId(0), &text, &source).into_iter().next() {
            return Err(error);
        }
        program.functions.extend(compiler.into_functions_by_id());
        skip_static_declarations(program, function);
        let has_statics = source.top_level.layout.has_statics;
        Ok(CompiledExpression {
            function,
            statics_of: line.filter(|_| has_statics).map(|line| line.function),
            only_reads: Purity { program, catalog, heap }.only_reads(function),
            unknown_functions: self.unknown_functions(&source),
        })
    }

    pub(super) fn enclosing(&self, line: EnclosingLine<'_>, source: SourceId) -> Option<Enclosing> {
        let evals = line.evals.iter().map(|eval| &*eval.resolved);
        let resolved = self.resolved.sources.iter().chain(evals).nth(source.0 as usize)?;
        Enclosing::new(resolved, line.sources.get(source.0 as usize)?, line.function, line.line)
    }

    fn unknown_functions(&self, source: &ResolvedSource) -> Vec<Name> {
        let mut unknown = Vec::new();
        source.tree.top_level().walk(|node| {
            if let Node::Expr(Expr { kind: ExprKind::Call { callee, .. }, .. }) = node
                && let ExprKind::Name(identifier) = &callee.kind
                && source.binding(identifier) == Binding::OwnVariable
                && !self.resolved.may_be_set(identifier.name)
            {
                unknown.push(identifier.name);
            }
        });
        unknown
    }
}

/// The statics of a user's code are those of the enclosing function, and are in their register before it starts.
pub(super) fn skip_static_declarations(program: &mut Program, id: FunctionId) {
    let function = Arc::make_mut(&mut program.functions[id.0 as usize]);
    for op in function.plain.ops.iter_mut().chain(&mut function.probed.ops) {
        if let Op::Statics { to, .. } = *op {
            *op = Op::Jump { to };
        }
    }
}
