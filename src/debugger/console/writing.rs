//! Making code that changes the state part of the run's input.

use std::sync::Arc;

use super::place::PlaceFinder;
use super::{ConsoleAnswer, RecordedWrite, StateChange};
use crate::base::Diagnostic;
use crate::debugger::MomentView;
use crate::debugger::session::Session;
use crate::explain::Moment;
use crate::playback::Stop;
use crate::trace::{
    ConsoleOrigin, ConsoleScope, ConsoleSelf, Datum, Ending, EvalOutcome, Halt, Input, InputEval, LinePlace, Owner,
    Record, Seq, Side, Tracer, TrialResult, Turn,
};

/// The outer error stops the request. The inner one is the console's answer, and leaves the run as it was.
type Refusable<T> = Result<Result<T, Diagnostic>, Stop>;

fn refuse<T>(reason: &str, help: &str) -> Refusable<T> {
    Ok(Err(Diagnostic::error(reason).with_help(help.to_owned())))
}

/// A write that has worked on a copy of its frame.
struct Rehearsed {
    value: Datum,
    /// Where it has just happened.
    seq: Option<Seq>,
}

impl Session {
    /// Starts a new future in which `code` runs at the moment of `view`.
    pub(super) fn write(
        &mut self,
        view: &MomentView,
        code: &str,
        scope: ConsoleScope,
        tried: TrialResult,
    ) -> Refusable<ConsoleAnswer> {
        let line = match self.place_for_write(view)? {
            Ok(line) => line,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let place = describe(line.as_ref(), view.moment.frame);
        let this = match scope.this {
            Owner::Global if line.is_some() => ConsoleSelf::Global,
            // The code of a room runs as an instance that nothing else can find.
            Owner::Instance(id) if view.now.instance(id).is_some() => ConsoleSelf::Instance(id),
            _ => ConsoleSelf::OfLine,
        };
        let origin = ConsoleOrigin { line, this, locals: tried.locals };
        let mut input = input_so_far(view);
        input.evals.push(InputEval { code: code.into(), console: Some(Arc::new(origin)) });
        let Rehearsed { value, seq } = match self.rehearse(&input, scope)? {
            Ok(rehearsed) => rehearsed,
            Err(refusal) => return Ok(Err(refusal)),
        };
        let frame = view.moment.frame;
        let writes_before = self.count_writes();
        self.timeline.set_evals(frame, input.evals);
        let written = RecordedWrite {
            place,
            writes_dropped: (writes_before + 1).saturating_sub(self.count_writes()),
            is_picture_behind: seq.is_none() && view.document.shows_picture(),
        };
        if let Some(compared) = &mut self.compared {
            compared.timeline.follow_fork(frame, self.timeline.inputs());
        }
        self.frame_before_edits = None;
        self.forget_answers();
        self.go(Moment { frame, seq })?;
        let mut halt = |record: Record| if Some(record.seq) == seq { Err(Halt) } else { Ok(()) };
        let tracer = seq.map(|_| &mut halt as &mut dyn Tracer);
        let after = self.rerun_frame(tracer, false)?.replay.machine;
        Ok(Ok(ConsoleAnswer::new(tried.value.map(|_| value), after, StateChange::Recorded(written))))
    }

    fn count_writes(&self) -> usize {
        self.timeline.inputs().evals().filter(|(_, eval)| eval.console.is_some()).count()
    }

    /// None for the frame's end.
    fn place_for_write(&mut self, view: &MomentView) -> Refusable<Option<LinePlace>> {
        if self.reordered.is_some() {
            return refuse("a frame that is shown in another order cannot be changed", "close the what-if first");
        }
        let ending = self.frame()?.outcome.ending;
        let mut finder = PlaceFinder::new(view.moment.seq);
        if view.moment.seq.is_some() || ending == Ending::Failed {
            self.rerun_frame(Some(&mut finder), false)?;
        }
        let Some((line, side)) = finder.found else {
            let has_ended = ending != Ending::Frame;
            return if has_ended {
                refuse("the run has ended here", "step back, and write there")
            } else {
                Ok(Ok(None))
            };
        };
        if view.legend().is_eval(line.at.source) {
            return refuse("the code of an eval or of the console is running here", "step past it, and write there");
        }
        let source = view.legend().source(line.at.source);
        let text = source.line(line.at.line).trim().to_owned();
        Ok(Ok(Some(LinePlace { source: source.name.clone(), line: line.at.line, text, run: line.run, side })))
    }

    /// Runs the frame on a copy, with the write as the last eval of `input`.
    fn rehearse(&mut self, input: &Input, scope: ConsoleScope) -> Refusable<Rehearsed> {
        let side = input.evals.last().and_then(|eval| Some(eval.console.as_ref()?.line.as_ref()?.side));
        self.timeline.before(self.moment.frame)?;
        let mut machine = self.timeline.snapshot();
        let mut count_only = |_: Record| Ok::<(), Halt>(());
        let tracer = side.map(|_| &mut count_only as &mut dyn Tracer);
        let cancel = self.host.control.flag();
        let outcome = machine.advance(Turn { input, tracer, log: &mut |_| {}, reorder: None, paint: false, cancel });
        if outcome.ending == Ending::Cancelled {
            return Err(Stop::Cancelled);
        }
        let between_lines = "step to a line with F11, and write there";
        match machine.eval_report().and_then(|report| report.outcomes.last()) {
            Some(EvalOutcome::Ran { value, this, records }) if *this == scope.this => {
                // The line's own record follows the write, and a note of the write ends one that comes after a line.
                let seq = side.map(|side| Seq(if side == Side::Before { *records } else { records - 1 }));
                Ok(Ok(Rehearsed { value: value.clone(), seq }))
            }
            Some(EvalOutcome::Ran { .. }) => refuse("`self` is another by the end of this statement", between_lines),
            Some(EvalOutcome::Failed(message)) => Ok(Err(Diagnostic::error(message.clone()))),
            _ => refuse("the frame ends before the next point where code can run", between_lines),
        }
    }
}

/// The frame's input, without the console's writes that come after the moment. Those belong to the old future.
fn input_so_far(view: &MomentView) -> Input {
    let mut outcomes = view.now.machine.eval_report().into_iter().flat_map(|report| &report.outcomes);
    let mut input = view.input.clone();
    input.evals.retain(|eval| eval.console.is_none() || outcomes.next() != Some(&EvalOutcome::NotReached));
    input
}

fn describe(line: Option<&LinePlace>, frame: u32) -> String {
    match line {
        None => format!("at the end of frame {frame}"),
        Some(LinePlace { source, line, side: Side::Before, .. }) => format!("before {source}:{line} in frame {frame}"),
        Some(LinePlace { source, line, side: Side::After, .. }) => format!("after {source}:{line} in frame {frame}"),
    }
}
