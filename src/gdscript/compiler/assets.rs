//! Variables whose first value only loads images, scenes and the like. None of those is modelled, but loading one
//! changes nothing, so the run ends only if it reads the variable.

use super::Compiler;
use crate::base::Diagnostic;
use crate::gdscript::syntax::ast::{self, ExprKind};
use crate::gdscript::value::ClassId;

impl Compiler<'_> {
    /// What such a variable holds until it is assigned. None for any other variable.
    pub(super) fn stand_in_for_assets(&mut self, class: ClassId, binding: &ast::Binding) -> Option<ClassId> {
        let mut refusal = None;
        let mut pending = vec![binding.value.as_ref()?];
        while let Some(tree) = pending.pop() {
            match &tree.kind {
                ExprKind::Literal(_) => {}
                ExprKind::Array(items) => pending.extend(items),
                ExprKind::Dictionary(entries) => pending.extend(entries.iter().flat_map(|(key, value)| [key, value])),
                ExprKind::As(value, _) => pending.push(value),
                ExprKind::Name(name) => {
                    let (class, value) = self.constant_syntax(class, *name)?;
                    refusal = Some(self.refusal_of_asset(class, value)?);
                }
                _ => refusal = Some(self.refusal_of_asset(class, tree)?),
            }
        }
        let refusal = refusal?.at(self.source, binding.word.span);
        Some(self.refused_class("<not loaded>".into(), refusal))
    }

    /// None unless `tree`, in the code of `class`, loads something other than a script by a path that is written out.
    fn refusal_of_asset(&self, class: ClassId, tree: &ast::Expr) -> Option<Diagnostic> {
        let ExprKind::Call(callee, arguments) = &tree.kind else { return None };
        let (ExprKind::Name(function), [path]) = (&callee.kind, &arguments[..]) else { return None };
        let from = match function.as_str() {
            "preload" => self.program[self.program[class].source].source.name.as_str(),
            "load" => "",
            _ => return None,
        };
        let written = self.constant_text(class, path, 0).filter(|written| !written.ends_with(".gd"))?;
        self.resolved_path(&written, from).err()
    }
}
