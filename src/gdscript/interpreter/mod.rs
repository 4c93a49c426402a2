//! Runs a program by walking it.
//!
//! The collector runs between statements. Every shared value that an expression yields or allocates is
//! pinned until its statement ends, so Rust's own stack never holds the only reference to one.

mod access;
mod assigning;
mod budget;
mod calls;
mod comparing;
mod converting;
mod evaluating;
mod expressions;
mod functions;
mod inspect;
mod iterables;
mod loading;
mod loop_view;
mod loops;
mod nodes;
mod operators;
mod printing;
mod recording;
mod resources;
mod statements;
mod text_changes;

use std::sync::atomic::AtomicBool;

pub use access::{Provenance, Selector};
pub use budget::CELL_BYTES;
pub use calls::Arguments;
pub use comparing::{Comparison, MAX_RECURSION};
pub use evaluating::{Evaluation, LineHook};
pub use inspect::{Inspector, ProbeScope};
pub use iterables::IntRange;
pub use nodes::{Naming, NodeFact, is_node_member, is_node_signal, node_constant};
pub use resources::{is_resource_member, is_resource_signal};

use super::program::{Function, FunctionId, InitPhase, Local, Program};
use super::value::{Class, ClassId, Heap, Value};
use crate::base::{LimitExceeded, Limits, Name, Position};
use crate::trace::{
    Ending, GdScriptError, GdUnmodelled, Halt, Interest, LoopView, Outcome, Recorder, RuntimeError, Turn,
};

const STACK_BYTES: usize = 64 << 20;

/// Everything that a run changes.
#[derive(Clone, Default)]
pub struct RunState {
    pub heap: Heap,
    /// The object that the script is attached to.
    pub root: Value,
    pub tree: nodes::SceneTree,
    /// The generator's state.
    pub random: u64,
    /// What `printraw` has written of the next line.
    pub partial_line: String,
    /// By `VariableId`; unused for fields.
    statics: Vec<Value>,
    /// By `SourceId`: whether the file's static variables have their first values, or are getting them.
    loaded_files: Vec<bool>,
    /// Beside the program's; null until first used.
    autoloads: Vec<Value>,
    /// By `ConstantId`; none until first used.
    constants: Vec<Option<Value>>,
    /// Of every active call; none while out of scope.
    locals: Vec<Option<Value>>,
    call_stack: Vec<ActiveCall>,
    loops: Vec<loops::LiveLoop>,
    /// The outermost loop that ended last, as it ended.
    last_loop: Option<LoopView>,
    /// What the running statements have yielded or allocated.
    pinned: Vec<Value>,
    calls_made: u32,
    loops_started: u32,
}

#[derive(Clone)]
struct ActiveCall {
    function: FunctionId,
    /// Where its locals start.
    base: usize,
    this: Value,
    at: Position,
    /// Which call of the run it is. The trace knows its locals by this.
    call: u32,
}

pub enum Fault {
    /// Ends the function that it happens in, and no other.
    Error {
        error: GdScriptError,
        help: Option<String>,
    },
    /// Ends the run.
    Fatal(GdScriptError),
    Halted,
    Cancelled,
}

/// The fault is boxed so that a result is no larger than a value.
pub type VmResult<T> = Result<T, Box<Fault>>;

impl From<Halt> for Box<Fault> {
    fn from(_: Halt) -> Self {
        Box::new(Fault::Halted)
    }
}

impl From<LimitExceeded> for Box<Fault> {
    fn from(limit: LimitExceeded) -> Self {
        Box::new(Fault::Fatal(GdScriptError::LimitExceeded(limit)))
    }
}

const _: () = assert!(size_of::<VmResult<Value>>() == size_of::<Value>());

#[cold]
pub fn fail<T>(error: GdScriptError) -> VmResult<T> {
    fail_with_help(error, None)
}

#[cold]
pub fn fail_with_help<T>(error: GdScriptError, help: Option<String>) -> VmResult<T> {
    Err(Box::new(Fault::Error { error, help }))
}

#[cold]
pub fn not_modelled<T>(feature: GdUnmodelled) -> VmResult<T> {
    Err(Box::new(Fault::Fatal(GdScriptError::NotModelled(feature))))
}

struct Watcher<'a> {
    name: Name,
    recorder: Recorder<'a>,
}

pub struct Vm<'a> {
    pub program: &'a Program,
    pub state: RunState,
    pub limits: Limits,
    /// Present while everything is traced.
    recorder: Option<Recorder<'a>>,
    /// Present while only the writes to one name are.
    watcher: Option<Watcher<'a>>,
    hook: Option<&'a mut dyn LineHook>,
    /// Where the operands of the running statement or built-in start among the recorder's values.
    operands: usize,
    log: &'a mut dyn FnMut(&str),
    cancel: &'a AtomicBool,
    ticks: u64,
    /// The tick at which the limits and the cancel flag are next looked at.
    next_check: u64,
    errors: Vec<RuntimeError>,
    /// With those that `errors` had no room for.
    error_count: u64,
    overflows: u32,
    /// See `nested_in_engine`.
    engine_depth: usize,
    /// The constants being evaluated, to catch a cycle.
    unfinished_constants: rustc_hash::FxHashSet<u32>,
}

impl<'a> Vm<'a> {
    pub fn new<'t: 'a>(program: &'a Program, state: RunState, limits: Limits, turn: Turn<'t>) -> Self {
        let mut recorder = None;
        let mut watcher = None;
        if let Some(tracer) = turn.tracer {
            match tracer.interest() {
                Interest::Everything => recorder = Some(Recorder::new(tracer)),
                Interest::VoicesAndMessages | Interest::Creations => {}
                Interest::WritesTo(name) => watcher = Some(Watcher { name, recorder: Recorder::new(tracer) }),
            }
        }
        let mut vm = Vm {
            program,
            state,
            limits,
            recorder,
            watcher,
            hook: None,
            operands: 0,
            log: turn.log,
            cancel: turn.cancel,
            ticks: 0,
            next_check: 0,
            errors: Vec::new(),
            error_count: 0,
            overflows: 0,
            engine_depth: 0,
            unfinished_constants: Default::default(),
        };
        vm.state.constants.resize(program.constants.len(), None);
        vm.state.statics.resize(program.variables.len(), Value::Nil);
        vm.state.loaded_files.resize(program.files.len(), false);
        vm.state.autoloads.resize(program.autoloads.len(), Value::Nil);
        vm
    }

    /// Loads the script, makes its object and calls each of `entries` that it has.
    pub fn run(mut self, entries: &[Name]) -> (RunState, Outcome) {
        // One stack for any usual run. A loop that straddled the end of a short one would map a new one each round.
        let result = stacker::grow(STACK_BYTES, || self.start(entries));
        let outcome = self.finish(result);
        (self.state, outcome)
    }

    pub fn with_hook(self, hook: &'a mut dyn LineHook) -> Self {
        Vm { hook: Some(hook), ..self }
    }

    fn start(&mut self, entries: &[Name]) -> VmResult<()> {
        self.open_phase()?;
        self.load_first_files()?;
        let class = Class::Script(ClassId::SCRIPT);
        self.state.root = self.instantiate(class, &Arguments::default())?;
        let node = self.as_node(&self.state.root);
        // The tree itself calls a node's `_enter_tree` and `_ready`.
        let is_called_by_tree = node.is_some() && matches!(entries, [first, _] if first == "_enter_tree");
        if let Some(node) = node {
            self.start_scene(node, is_called_by_tree)?;
        }
        for entry in entries.iter().filter(|_| !is_called_by_tree) {
            let root = self.state.root.clone();
            if let Some(function) = self.program.method(class, entry) {
                self.call_function(function, &root, &Arguments::default(), &[])?;
            } else if entry == "_ready" {
                // A call of `_ready` would have set the `@onready` variables.
                self.initialize(class, InitPhase::Ready, &root)?;
            }
        }
        self.end_frame()?;
        if !self.state.partial_line.is_empty() {
            self.print(String::new())?;
        }
        Ok(())
    }

    fn finish(&mut self, result: VmResult<()>) -> Outcome {
        let unlisted = self.error_count - self.errors.len() as u64;
        if unlisted > 0 {
            self.errors.push(RuntimeError {
                kind: GdScriptError::UnlistedErrors { count: unlisted }.into(),
                help: None,
                stack: Vec::new(),
            });
        }
        let ending = match result.map_err(|fault| *fault) {
            Ok(()) => Ending::Finished,
            Err(Fault::Halted) => Ending::Halted,
            Err(Fault::Cancelled) => Ending::Cancelled,
            Err(Fault::Fatal(error) | Fault::Error { error, .. }) => {
                let halted = self.note_error(&error).is_err();
                self.errors.push(RuntimeError { kind: error.into(), help: None, stack: self.inspector().stack() });
                if halted { Ending::Halted } else { Ending::Failed }
            }
        };
        Outcome { ending, errors: std::mem::take(&mut self.errors), work: self.ticks / budget::TICKS_PER_STEP }
    }

    pub fn inspector(&self) -> Inspector<'_> {
        Inspector { program: self.program, state: &self.state }
    }

    pub fn heap(&self) -> &Heap {
        &self.state.heap
    }

    /// `self`, or the class in a static function.
    pub fn this(&self) -> Value {
        self.state.call_stack.last().map(|frame| frame.this.clone()).unwrap_or_default()
    }

    /// Where the running call's locals start.
    #[inline]
    fn locals_start(&self) -> usize {
        self.state.call_stack.last().map_or(0, |frame| frame.base)
    }

    fn function(&self) -> Option<&'a Function> {
        self.state.call_stack.last().map(|frame| &self.program[frame.function])
    }

    #[inline]
    fn local(&self, index: usize) -> Local {
        let unknown = || Local { name: Name::default(), ty: Default::default() };
        self.function().map_or_else(unknown, |function| function.locals[index])
    }
}
