//! The console in a GDScript run, which can be read and not changed.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::compiler::compile_probe;
use super::interpreter::{Evaluation, Inspector};
use super::script::{Script, failure_of};
use crate::base::{Diagnostic, Source};
use crate::trace::{Trial, TrialResult};

impl Script {
    pub(super) fn try_console_code(&self, code: &str, cancel: &AtomicBool) -> Trial {
        let mut printed = Vec::new();
        let result = self.read_on_copy(code, &mut |line| printed.push(line.to_owned()), cancel);
        Trial { printed, result }
    }

    fn read_on_copy(
        &self,
        code: &str,
        log: &mut dyn FnMut(&str),
        cancel: &AtomicBool,
    ) -> Result<TrialResult, Diagnostic> {
        let before = Inspector { program: &self.program, state: &self.state };
        let scope = &before.call_scope(0).unwrap_or_else(|| before.root_scope());
        let compile = |text: &str| {
            let text = Source::new("console", None, text.trim());
            compile_probe(&self.code, &text, scope.class, &scope.names, &self.limits)
        };
        let (program, function) = compile(code).map_err(|error| {
            // No expression has an `=`, so what is wrong with an assignment is its target, or that it is one.
            let error = match assigned_part(code).map(compile) {
                Some(Ok(_)) => return Trial::refusal_to_change_a_script(),
                Some(Err(in_target)) if !code.contains(['(', '{', '"']) => in_target,
                _ => error,
            };
            Diagnostic::error(&error.message).with_help(error.help.clone())
        })?;
        let evaluation = Evaluation { program: &program, function, scope, limits: self.limits, cancel };
        let (state, value) = evaluation.run((*self.state).clone(), log, |vm, value| Ok(vm.inspector().datum(value)));
        let digest = |inspector: Inspector<'_>| inspector.digest_of_values(scope, &self.state);
        let has_changed_state = digest(Inspector { program: &program, state: &state }) != digest(before);
        let value = match value {
            Ok(value) => value,
            // A method that changes something often has no result, which is an error too but not the one to report.
            Err(_) if has_changed_state => return Err(Trial::refusal_to_change_a_script()),
            Err(outcome) => return Err(failure_of(&outcome)),
        };
        let mut after = self.clone();
        after.program = Arc::new(program);
        after.state = Arc::new(state);
        Ok(TrialResult { value: Some(value), has_changed_state, locals: Vec::new(), after: Box::new(after) })
    }
}

/// What stands before an `=` or a `+=`, if `code` has one.
fn assigned_part(code: &str) -> Option<&str> {
    let (target, value) = code.split_once('=')?;
    let is_comparison = value.starts_with('=') || target.ends_with(['<', '>', '!']);
    (!is_comparison).then(|| target.trim_end_matches(['+', '-', '*', '/', '%', '&', '|', '^']))
}
