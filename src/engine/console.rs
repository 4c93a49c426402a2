//! The console's code: trying it on a copy of the game, and carrying out what has become part of the input.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::game::{Game, StandIns};
use crate::base::{Diagnostic, Name, Position, SourceId};
use crate::gml::{CallScope, EnclosingLine, FunctionId, Interjection, LinePoint};
use crate::trace::{
    ConsoleOrigin, ConsoleScope, Ending, EvalOutcome, InputEval, InstanceId, LinePlace, Machine, Owner, RuntimeError,
    Trial, TrialResult, Viewpoint, counted,
};

/// A game keeps the sentences about this many evals that were not carried out. The log has them all.
const KEPT_MISSES: usize = 20;

impl Game {
    pub(super) fn try_console_code(&self, code: &str, scope: ConsoleScope, cancel: &AtomicBool) -> Trial {
        let mut printed = Vec::new();
        let result = self.clone().run_on_trial(code, scope, &mut |line: &str| printed.push(line.to_owned()), cancel);
        Trial { printed, result }
    }

    fn run_on_trial(
        mut self,
        code: &str,
        scope: ConsoleScope,
        log: &mut dyn FnMut(&str),
        cancel: &AtomicBool,
    ) -> Result<TrialResult, Diagnostic> {
        let mut call = self.call_scope_of(scope)?;
        let line = (call.function, call.line);
        let locals = if scope.has_locals { self.locals_named(code, line) } else { Vec::new() };
        if locals.is_empty() {
            call.locals.clear();
        }
        let eval = InputEval { code: code.into(), console: Some(Arc::default()) };
        let learnt = self.compile_eval(&eval, (!locals.is_empty()).then_some(line));
        let (None, Some(compiled)) = (&learnt.error, learnt.console) else {
            let error = learnt.error.unwrap_or_else(|| Diagnostic::error("it does not compile"));
            return Err(Diagnostic::error(&error.message).with_help(error.help.clone()));
        };
        self.share_storage();
        let before = self.clone();
        let call_before = call.clone();
        let result = self.with_vm(StandIns::default(), log, None, cancel, |vm, _| {
            vm.run_console_code(compiled, &mut call).map(|value| vm.datum(value))
        });
        let value = result.map_err(|fault| self.failure_in_console(fault.ending(), fault.into_error()))?;
        let has_changed_state = self.observable(&call, &before) != before.observable(&call_before, &before);
        Ok(TrialResult { value: compiled.has_value.then_some(value), has_changed_state, locals, after: Box::new(self) })
    }

    fn call_scope_of(&self, scope: ConsoleScope) -> Result<CallScope, Diagnostic> {
        let viewpoint = |id: Option<InstanceId>| id.map_or(Viewpoint::Global, Viewpoint::Instance);
        if scope.has_locals {
            return self.scope_of(Viewpoint::Call(0));
        }
        let this = if let Owner::Instance(id) = scope.this { Some(id) } else { None };
        let call = self.scope_of(viewpoint(this))?;
        let other = scope.other.and_then(|id| self.scope_of(Viewpoint::Instance(id)).ok());
        Ok(CallScope { other: other.map_or(call.other, |other| other.this), ..call })
    }

    /// Digests of the state and of a call's variables, as if nothing had been allocated or drawn since `earlier`.
    fn observable(&self, call: &CallScope, earlier: &Game) -> (u64, u64) {
        let mut game = self.clone();
        game.heap.forget_allocations_since(&earlier.heap);
        game.library.forget_draws_since(&earlier.library);
        let variables = call.locals.iter().copied().chain([call.this.into(), call.other.into()]);
        (game.state_digest(), game.heap.digest(|marker| marker.mark_all(variables)))
    }

    /// With the line of the game's own code that failed, if one did.
    fn failure_in_console(&self, ending: Ending, error: RuntimeError) -> Diagnostic {
        if ending == Ending::Cancelled {
            return Diagnostic::error("stopped");
        }
        let failure = Diagnostic::error(error.message()).with_help(error.help.clone());
        let legend = self.legend();
        match error.stack.first().map(|call| call.at).filter(|at| !legend.is_eval(at.source)) {
            Some(Position { source, line }) => {
                failure.in_part(&legend.source(source).name).on_line(line, 1, legend.source(source).line(line))
            }
            None => failure,
        }
    }

    fn locals_named(&self, code: &str, (function, line): (FunctionId, u32)) -> Vec<Name> {
        let evals: Vec<_> = self.evals.iter().flat_map(|evals| evals.compiled()).collect();
        let line = EnclosingLine { function, line, sources: &self.legend().sources, evals: &evals };
        self.blueprint.compiled.locals_named(code, line, self.program())
    }

    /// Where a place is in the present code.
    pub(super) fn position_of(&self, place: &LinePlace) -> Option<Position> {
        let mut sources = self.legend().own_sources().iter().zip(0..);
        let (source, index) = sources.find(|(source, _)| source.name == place.source)?;
        Some(Position { source: SourceId(index), line: place.line_in(source) })
    }

    /// The function on its line that has all the locals which an eval used when it was typed.
    pub(super) fn line_with_locals(&self, code: &str, origin: &ConsoleOrigin) -> Option<(FunctionId, u32)> {
        let at = self.position_of(origin.line.as_ref().filter(|_| !origin.locals.is_empty())?)?;
        let mut lines = self.program().functions_at(at).into_iter().map(|function| (function, at.line));
        lines.find(|&line| {
            let named = self.locals_named(code, line);
            origin.locals.iter().all(|local| named.contains(local))
        })
    }

    /// One for each console eval among `evals`, in order.
    pub(super) fn interjections_for(&mut self, evals: &[InputEval]) -> Vec<Interjection> {
        let mut interjections = Vec::new();
        for eval in evals {
            let Some(origin) = &eval.console else { continue };
            let Some(code) = self.learn_eval(eval).console else { continue };
            let point = origin.line.as_ref().map(|place| LinePoint {
                // No source has this number, so the place of one that is gone is never reached.
                at: self.position_of(place).unwrap_or(Position { source: SourceId(u32::MAX), line: 0 }),
                runs_left: place.run,
                side: place.side,
            });
            let mut interjection = Interjection::new(code, origin.this, point);
            if !origin.locals.is_empty() && code.within.is_none() {
                let locals: Vec<_> = origin.locals.iter().map(|name| format!("`{name}`")).collect();
                interjection.refuse(format!("the code there does not have the local {}", locals.join(" and ")));
            }
            interjections.push(interjection);
        }
        interjections
    }

    /// Notes what became of a frame's console evals, and logs those that were not carried out.
    pub(super) fn report_on(
        &mut self,
        evals: &[InputEval],
        interjections: Vec<Interjection>,
        is_frame_over: bool,
        log: &mut dyn FnMut(&str),
    ) {
        self.eval_report.outcomes = interjections.into_iter().map(|interjection| interjection.outcome).collect();
        let frame = self.frames_run - 1;
        let from_console = evals.iter().filter_map(|eval| Some((&eval.code, eval.console.as_ref()?)));
        for ((code, origin), outcome) in from_console.zip(&self.eval_report.outcomes).filter(|_| is_frame_over) {
            let what = match (outcome, &origin.line) {
                (EvalOutcome::Failed(reason), _) => format!("failed in frame {frame}: {reason}"),
                (EvalOutcome::NotReached, Some(place)) => format!("did not run in frame {frame}: {}", unreached(place)),
                (EvalOutcome::NotReached, None) => format!("did not run: the run ends in frame {frame}, before it"),
                (EvalOutcome::Begun | EvalOutcome::Ran { .. }, _) => continue,
            };
            let sentence = format!("The console's `{code}` {what}.");
            log(&sentence);
            if self.eval_report.missed.len() < KEPT_MISSES {
                self.eval_report.missed.push(sentence.into());
            }
        }
    }
}

fn unreached(LinePlace { source, line, run, .. }: &LinePlace) -> String {
    let times = if *run > 1 { format!(" {}", counted(*run as usize, "time")) } else { String::new() };
    format!("its place, {source}:{line}, is no longer reached{times}")
}
