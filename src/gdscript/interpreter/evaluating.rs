//! Evaluating a user's expression in a state, and calling out as lines are reached.

use std::sync::atomic::AtomicBool;

use super::inspect::ProbeScope;
use super::{Arguments, RunState, Vm, VmResult};
use crate::base::{Limits, Position};
use crate::gdscript::program::{Expr, FunctionId, Program, Stmt, StmtKind, Variable};
use crate::gdscript::value::Value;
use crate::trace::{Halt, Input, Outcome, Turn};

pub trait LineHook {
    /// A statement is about to start at `at`. The state must be left as it was found.
    fn reached(&mut self, state: &mut RunState, at: Position) -> Result<(), Halt>;
}

/// A function from `compile_probe`, and what it is called with.
#[derive(Clone, Copy)]
pub struct Evaluation<'a> {
    pub program: &'a Program,
    pub function: FunctionId,
    pub scope: &'a ProbeScope,
    pub limits: Limits,
    pub cancel: &'a AtomicBool,
}

impl Evaluation<'_> {
    /// Leaves `state` as it was. `finish` gets the value while that still exists.
    pub fn aside<T>(
        self,
        state: &mut RunState,
        finish: impl Fn(&mut Vm<'_>, &Value) -> VmResult<T>,
    ) -> Result<T, Outcome> {
        if !only_reads(self.program, self.function, state) {
            return self.on_copy(state, finish);
        }
        let calls_made = state.calls_made;
        let calls = state.call_stack.len();
        let locals = state.locals.len();
        let pinned = state.pinned.len();
        let constants = state.constants.len();
        let (used, result) = self.run(std::mem::take(state), &mut |_| {}, finish);
        *state = used;
        state.calls_made = calls_made;
        state.call_stack.truncate(calls);
        state.locals.truncate(locals);
        state.pinned.truncate(pinned);
        // Those of a script that only this expression names have numbers that another expression gives to others.
        state.constants.truncate(constants);
        result
    }

    pub fn on_copy<T>(
        self,
        state: &RunState,
        finish: impl Fn(&mut Vm<'_>, &Value) -> VmResult<T>,
    ) -> Result<T, Outcome> {
        self.run(state.clone(), &mut |_| {}, finish).1
    }

    /// With the state that it leaves.
    pub fn run<T>(
        self,
        state: RunState,
        log: &mut dyn FnMut(&str),
        finish: impl Fn(&mut Vm<'_>, &Value) -> VmResult<T>,
    ) -> (RunState, Result<T, Outcome>) {
        let Evaluation { program, function, scope, limits, cancel } = self;
        let input = Input::default();
        let turn = Turn { input: &input, tracer: None, log, reorder: None, paint: false, cancel };
        let mut vm = Vm::new(program, state, limits, turn);
        let mut finished = None;
        let result =
            vm.call_function(function, &scope.this, &Arguments::from(&scope.values[..]), &[]).and_then(|value| {
                finished = Some(finish(&mut vm, &value)?);
                Ok(())
            });
        let outcome = vm.finish(result);
        (vm.state, finished.filter(|_| outcome.errors.is_empty()).ok_or(outcome))
    }
}

fn only_reads(program: &Program, function: FunctionId, state: &RunState) -> bool {
    let [Stmt { kind: StmtKind::Return(Some(value)), .. }] = &program[function].body.statements[..] else {
        return false;
    };
    // Which getter a dot or an index reaches is known only as it runs.
    let runs_code = |variable: &Variable| {
        variable.getter.is_some() || (variable.field.is_none() && !state.has_loaded(program[variable.class].source))
    };
    let has_getters = program.variables.iter().any(runs_code);
    let has_fallback =
        program.functions.iter().any(|function| function.name == "_get" || function.name == "_to_string");
    let runs_no_script = !has_getters && !has_fallback;
    let mut pending = vec![value];
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Literal(_) | Expr::Local(_) | Expr::This => {}
            Expr::Variable(id) if !runs_code(&program[*id]) => {}
            Expr::Unary(_, operand) => pending.push(operand),
            Expr::Logical(_, pair) => pending.extend(&**pair),
            Expr::Binary(_, pair) | Expr::Index(pair) if runs_no_script => pending.extend(&**pair),
            Expr::Attribute(owner, _) if runs_no_script => pending.push(owner),
            Expr::Ternary(ternary) => pending.extend([&ternary.test.value, &ternary.if_true, &ternary.if_false]),
            _ => return false,
        }
    }
    true
}

impl Vm<'_> {
    #[cold]
    #[inline(never)]
    pub(super) fn reach_hook(&mut self) -> VmResult<()> {
        if let Some(at) = self.position()
            && let Some(hook) = &mut self.hook
        {
            hook.reached(&mut self.state, at)?;
        }
        Ok(())
    }
}

impl RunState {
    /// How many calls are running, and which call of the run the innermost is.
    pub fn running_call(&self) -> (usize, u32) {
        (self.call_stack.len(), self.call_stack.last().map_or(0, |call| call.call))
    }
}
