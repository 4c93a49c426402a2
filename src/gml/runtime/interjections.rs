//! Running the console's code in the middle of a frame, between two statements of the game's own.

use std::sync::Arc;

use super::calls::values;
use super::{CallScope, Code, Function, FunctionId, Heap, Host, Op, Probe, Program, Reg, Result, Target, Value, Vm};
use crate::base::{Position, with_room_to_recurse};
use crate::trace::{ConsoleSelf, Context, EvalOutcome, Kind, Side};

/// The console's code, compiled.
#[derive(Clone, Copy, Debug)]
pub struct ConsoleFunction {
    pub function: FunctionId,
    /// The function whose locals it has, in the same registers and before its own.
    pub within: Option<FunctionId>,
    /// Whether it expects that function's statics, in the register after all the locals.
    pub has_statics: bool,
    /// Whether it ends in an expression, whose value it gives.
    pub has_value: bool,
}

/// One of a frame's console evals.
pub struct Interjection {
    code: ConsoleFunction,
    this: ConsoleSelf,
    /// None for the frame's end.
    point: Option<LinePoint>,
    /// Once the statement that it follows has started: how many frames there were, and the last one's function.
    armed_in: Option<(usize, FunctionId)>,
    pub outcome: EvalOutcome,
}

#[derive(Clone, Copy)]
pub struct LinePoint {
    pub at: Position,
    /// How many more statements must start there, the one that it stands beside included.
    pub runs_left: u32,
    pub side: Side,
}

impl Interjection {
    pub fn new(code: ConsoleFunction, this: ConsoleSelf, point: Option<LinePoint>) -> Self {
        Self { code, this, point, armed_in: None, outcome: EvalOutcome::NotReached }
    }

    /// It will not run.
    pub fn refuse(&mut self, reason: String) {
        self.point = None;
        self.outcome = EvalOutcome::Failed(reason);
    }

    /// Hears that `call` is about to start a statement at `next`, or with None to return.
    fn is_due(&mut self, call: (usize, FunctionId), next: Option<Position>) -> bool {
        if self.armed_in.take_if(|armed| *armed == call).is_some() {
            return true;
        }
        let Some(point) = self.point.as_mut().filter(|point| Some(point.at) == next && point.runs_left > 0) else {
            return false;
        };
        point.runs_left -= 1;
        if point.runs_left == 0 && point.side == Side::After {
            self.armed_in = Some(call);
        }
        point.runs_left == 0 && point.side == Side::Before
    }
}

impl Program {
    /// The functions in which a statement starts at `at`.
    pub fn functions_at(&self, at: Position) -> Vec<FunctionId> {
        let in_source = self.functions.iter().filter(|function| function.source == at.source);
        in_source.filter(|function| function.lines().any(|line| line == at.line)).map(|function| function.id).collect()
    }

    /// Gives a function an `Op::Interject` before each statement and each return. Metered and hooked code are made
    /// from the probed code, so they have them too.
    pub fn open_to_interjections(&mut self, id: FunctionId) {
        let function = self.function(id);
        if function.probed.ops.iter().any(|op| matches!(op, Op::Interject { .. })) {
            return;
        }
        let probed = rewritten(&function.probed, |op, ops| {
            match *op {
                Op::Probe { index } => {
                    if let Probe::Line { line, depth } = function.probes[index as usize] {
                        ops.push(Op::Interject { line: Some(line), depth });
                    }
                }
                Op::Return { .. } => ops.push(Op::Interject { line: None, depth: 0 }),
                _ => {}
            }
            ops.push(op.clone());
        });
        let plain =
            rewritten(&probed, |op, ops| ops.extend(Some(op.clone()).filter(|op| !matches!(op, Op::Probe { .. }))));
        self.functions[id.0 as usize] = Arc::new(Function { plain, probed, ..function.clone() });
    }
}

/// With what `replace` adds for each instruction in its place.
fn rewritten(original: &Code, replace: impl Fn(&Op, &mut Vec<Op>)) -> Code {
    let mut code = Code::default();
    let mut new_index = Vec::with_capacity(original.ops.len());
    for (op, &line) in original.ops.iter().zip(&original.lines) {
        new_index.push(code.ops.len() as u32);
        replace(op, &mut code.ops);
        code.lines.resize(code.ops.len(), line);
    }
    code.relocate(original, &new_index);
    code
}

impl Heap {
    /// Numbers the next array or struct as if none had been made since `earlier`. Only for comparing digests.
    pub fn forget_allocations_since(&mut self, earlier: &Heap) {
        self.handles = earlier.handles;
    }
}

impl<'a, H: Host> Vm<'a, H> {
    /// The first of those that wait for the frame's end.
    pub fn interjection_at_frame_end(&self) -> Option<usize> {
        let is_waiting = |waiting: &Interjection| waiting.point.is_none() && waiting.outcome == EvalOutcome::NotReached;
        self.interjections.iter().position(is_waiting)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn interject(&mut self, line: Option<u32>, depth: u16) -> Result<()> {
        let function = self.running()?.function;
        let call = (self.frames.len(), function.id);
        let next = line.map(|line| Position { source: function.source, line });
        // All are told before any runs, since the code of one may come through this line again.
        let all = self.interjections.iter_mut().enumerate();
        let due: Vec<usize> = all.filter_map(|(index, waiting)| waiting.is_due(call, next).then_some(index)).collect();
        for index in due {
            // Its records must not nest in the last statement, whose conditions have no say in them.
            if let Some(line) = line.filter(|_| self.traced) {
                self.probe(Probe::Resume { line, depth })?;
            }
            self.run_interjection(index)?;
        }
        Ok(())
    }

    /// An error in it does not end the run: an edit may have taken away what it was about.
    pub fn run_interjection(&mut self, index: usize) -> Result<()> {
        let Interjection { code, this, point, .. } = self.interjections[index];
        self.interjections[index].outcome = EvalOutcome::Begun;
        let mut scope = match self.scope_for(code, this) {
            Ok(scope) => scope,
            Err(reason) => {
                self.interjections[index].outcome = EvalOutcome::Failed(reason.to_owned());
                return Ok(());
            }
        };
        let result = self.run_recorded_console_code(code, &mut scope);
        self.put_back_locals(&scope.locals);
        let value = match result {
            Ok(value) => self.datum(value),
            Err(fault) if fault.is_catchable() => {
                self.interjections[index].outcome = EvalOutcome::Failed(fault.into_error().message());
                return Ok(());
            }
            Err(fault) => return Err(fault),
        };
        // No record of the game's own need follow in this call, and the user must have one to stand at.
        let needs_note = self.traced && point.is_some_and(|point| point.side == Side::After);
        let records = self.recorder.as_ref().map_or(0, |recorder| recorder.count()) + u32::from(needs_note);
        self.interjections[index].outcome = EvalOutcome::Ran { value, this: self.heap.owner(scope.this), records };
        if needs_note {
            self.emit(Kind::Note { text: Arc::new("the game goes on".to_owned()), rule: None })?;
        }
        Ok(())
    }

    fn scope_for(&self, code: ConsoleFunction, this: ConsoleSelf) -> std::result::Result<CallScope, &'static str> {
        let running = self.call_scopes().next();
        let mut scope = running.unwrap_or_else(|| CallScope::outside_code(Heap::GLOBAL));
        match code.within {
            Some(within) if self.frames.is_empty() || within != scope.function => {
                return Err("the locals that it uses are not those of the code that is running there");
            }
            Some(_) => {}
            None => scope.locals.clear(),
        }
        let wanted = match this {
            ConsoleSelf::Global => Heap::GLOBAL,
            ConsoleSelf::Instance(id) if Some(id) != self.instance_id(scope.this) => {
                self.host.first(Target(id.0.cast_signed())).ok_or("the instance that was `self` is not in the room")?
            }
            ConsoleSelf::Instance(_) | ConsoleSelf::OfLine => scope.this,
        };
        if wanted != scope.this {
            scope.this = wanted;
            scope.other = wanted;
        }
        Ok(scope)
    }

    fn put_back_locals(&mut self, locals: &[Value]) {
        let Some(frame) = self.frames.last() else { return };
        for (register, value) in self.stack[frame.base as usize..].iter().zip(locals) {
            register.set(value.0);
        }
        self.refresh_traced_locals(locals);
    }

    fn run_recorded_console_code(&mut self, code: ConsoleFunction, scope: &mut CallScope) -> Result<Value> {
        let function = self.program.function(code.function);
        let this = self.instance_id(scope.this);
        let other = self.instance_id(scope.other);
        let object = self.heap.instance_slot(scope.this).map(|slot| self.host.object_of(slot));
        let Some(recorder) = &mut self.recorder else { return self.run_console_code(code, scope) };
        let context = recorder.context;
        let depth = recorder.depth();
        let at = recorder.at.replace(Position { source: function.source, line: 1 });
        recorder.context = Context { event: None, this, other, object, ..context };
        if self.traced {
            recorder.open(Kind::Code { name: function.name })?;
        }
        let result = self.run_console_code(code, scope);
        if let Some(recorder) = &mut self.recorder {
            recorder.context = context;
            recorder.at = at;
            recorder.close_to(depth);
        }
        result
    }

    /// Leaves in `scope` what the code has made of its locals.
    pub fn run_console_code(&mut self, code: ConsoleFunction, scope: &mut CallScope) -> Result<Value> {
        let function = self.program.function(code.function);
        let base = self.stack_top();
        let floor = self.frames.len();
        self.enter(function, base, 0, Reg::NONE, Some(scope.this), false)?;
        self.other = scope.other;
        let stack = self.stack;
        let registers = &stack[base..][..scope.locals.len()];
        for (register, value) in registers.iter().zip(&scope.locals) {
            register.set(value.0);
        }
        if let Some(owner) = code.within.filter(|_| code.has_statics) {
            let statics = self.heap.existing_statics(owner).map_or(Value::UNDEFINED, Value::from);
            stack[base + function.locals.len()].set(statics.0);
        }
        let result = with_room_to_recurse(|| {
            if self.traced { self.run_traced_as_caller(floor, registers.len()) } else { self.run::<false>(floor) }
        });
        scope.locals = values(registers);
        result
    }
}
