//! The machine for one frame: what it runs on, and what it offers to built-ins and the engine.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use super::calls::{CallFrame, EventCaller};
use super::control::WithLoop;
use super::exceptions::{SuspendedFault, TryBlock};
use super::fault::FaultReason;
use super::probes::TraceState;
use super::{
    Builtins, CallScope, Fault, Heap, Host, InstanceSlot, Interjection, Key, LineHook, Marker, Meter, Program, Result,
    StructId, Value,
};
use crate::base::{Limit, Limits, Name};
use crate::gml::library::Library;
use crate::trace::{GmlError, Interest, Recorder, Tracer};

/// Every register number fits a window of this size, so the interpreter needs no bounds checks.
pub(super) const REGISTER_WINDOW: usize = 1 << 16;
/// The stack has this many registers for each call that the depth limit allows. Larger calls reach the limit sooner.
const REGISTERS_PER_CALL: usize = 64;
/// The stack is sized for a depth in this range, so that no setting of the limit makes it tiny or huge.
const LEAST_STACK_CALLS: usize = 1 << 10;
const MOST_STACK_CALLS: usize = 1 << 21;
/// How many steps pass between two looks at the limits and the cancel flag.
const POLL_INTERVAL: i64 = 10_000;
/// Handling this many bytes counts as one step, so that an endless loop of heavy calls ends as soon as a light one.
const BYTES_PER_STEP: usize = 128;
/// One allocation may take the heap past its limit by this fraction, until the next collection.
const TOLERATED_EXCESS_DIVISOR: usize = 8;
const NO_KEY: Key = Key(u32::MAX);

thread_local! {
    /// Zeroed registers, kept from one frame to the next.
    static SPARE_STACK: Cell<Vec<u64>> = const { Cell::new(Vec::new()) };
}

/// What a `Vm` works on.
pub struct VmSetup<'a, 't, H: Host> {
    pub program: &'a Program,
    pub builtins: &'a Builtins<H>,
    pub limits: &'a Limits,
    pub heap: &'a mut Heap,
    pub library: &'a mut Library,
    pub host: &'a mut H,
    pub log: &'a mut dyn FnMut(&str),
    pub tracer: Option<&'a mut (dyn Tracer + 't)>,
    pub cancel: &'a AtomicBool,
}

/// The collector runs only while script code does. A value that Rust code holds across a call
/// into script code, and that nothing else refers to, must be passed to `keep`.
pub struct Vm<'a, H: Host> {
    pub program: &'a Program,
    pub builtins: &'a Builtins<H>,
    pub limits: &'a Limits,
    pub heap: &'a mut Heap,
    pub library: &'a mut Library,
    pub host: &'a mut H,
    /// Empty, unless whoever runs metered code lends one.
    pub meter: Meter,
    /// What the console runs in this frame.
    pub interjections: Vec<Interjection>,
    pub(super) log: &'a mut dyn FnMut(&str),
    pub(super) recorder: Option<Recorder<'a>>,
    /// Whether the tracer wants everything.
    pub(super) traced: bool,
    /// Whether it wants only `Interest::Creations`.
    pub(super) notes_creations: bool,
    /// The one variable whose writes the tracer wants otherwise.
    pub(super) watched_name: Option<Name>,
    /// The key that instructions use for that name, or `NO_KEY`. Built-ins may use another: see `wants_writes_to`.
    pub(super) watched_key: Key,
    pub(super) tracing: TraceState,
    pub(super) this: StructId,
    pub(super) other: StructId,
    pub(super) stack: &'a [Cell<u64>],
    /// No register from here on has been used.
    pub(super) stack_used: usize,
    pub(super) frames: Vec<CallFrame<'a>>,
    pub(super) event_callers: Vec<EventCaller>,
    /// How many built-ins are calling built-ins; those have no frames to count.
    pub(super) native_depth: usize,
    pub(super) withs: Vec<WithLoop>,
    /// The instances that the running `with` loops and writes through objects visit, one list after another.
    pub(super) members: Vec<StructId>,
    pub(super) try_blocks: Vec<TryBlock>,
    pub(super) suspended: Vec<SuspendedFault>,
    /// What `keep` protects from the collector.
    pub(super) kept: Vec<Value>,
    /// Steps left until the next poll.
    pub(super) fuel: i64,
    /// What hooked code calls out to.
    pub(super) hook: Option<&'a mut dyn LineHook<H>>,
    /// It evaluates an expression on a state that other code is running on, and so must change nothing.
    pub(super) only_reads: bool,
    /// The calls that stood when the last fault arose that no `catch` waited for.
    pub(super) stopped_scopes: Vec<CallScope>,
    steps_at_next_poll: u64,
    pub(super) cancel: &'a AtomicBool,
}

impl<H: Host> VmSetup<'_, '_, H> {
    pub fn run<T>(self, body: impl FnOnce(&mut Vm<'_, H>) -> T) -> T {
        self.run_hooked(None, body)
    }

    pub fn run_hooked<T>(self, hook: Option<&mut dyn LineHook<H>>, body: impl FnOnce(&mut Vm<'_, H>) -> T) -> T {
        let mut registers = SPARE_STACK.take();
        let size =
            self.limits.call_depth.clamp(LEAST_STACK_CALLS, MOST_STACK_CALLS) * REGISTERS_PER_CALL + REGISTER_WINDOW;
        if registers.len() != size {
            registers = vec![0; size];
        }
        let recorder = self.tracer.map(|tracer| Recorder::new(tracer as &mut dyn Tracer));
        let interest = recorder.as_ref().map(Recorder::interest);
        let watched_name = match interest {
            Some(Interest::WritesTo(name)) => Some(name),
            _ => None,
        };
        let watched_key = watched_name.and_then(|name| self.heap.find_key(&name)).unwrap_or(NO_KEY);
        let mut vm = Vm {
            program: self.program,
            builtins: self.builtins,
            limits: self.limits,
            heap: self.heap,
            library: self.library,
            host: self.host,
            meter: Meter::default(),
            interjections: Vec::new(),
            log: self.log,
            recorder,
            traced: interest == Some(Interest::Everything),
            notes_creations: interest == Some(Interest::Creations),
            watched_name,
            watched_key,
            tracing: TraceState::default(),
            this: Heap::GLOBAL,
            other: Heap::GLOBAL,
            stack: Cell::from_mut(&mut registers[..]).as_slice_of_cells(),
            stack_used: 0,
            frames: Vec::new(),
            event_callers: Vec::new(),
            native_depth: 0,
            withs: Vec::new(),
            members: Vec::new(),
            try_blocks: Vec::new(),
            suspended: Vec::new(),
            kept: Vec::new(),
            fuel: 0,
            hook: hook.map(|hook| hook as &mut dyn LineHook<H>),
            only_reads: false,
            stopped_scopes: Vec::new(),
            steps_at_next_poll: 0,
            cancel: self.cancel,
        };
        let result = body(&mut vm);
        let used = vm.stack_used;
        drop(vm);
        // A stale register keeps garbage alive, and a frame must not depend on what ran before it.
        registers[..used].fill(0);
        SPARE_STACK.set(registers);
        result
    }
}

impl<H: Host> Vm<'_, H> {
    #[inline]
    pub fn this(&self) -> StructId {
        self.this
    }

    #[inline]
    pub fn other(&self) -> StructId {
        self.other
    }

    /// `self`, for a function that needs it to be an instance.
    #[inline]
    pub fn this_instance(&self) -> Result<InstanceSlot> {
        self.heap.instance_slot(self.this).ok_or_else(|| Fault::error(GmlError::SelfIsNotAnInstance))
    }

    /// Protects a value from the collector until the running built-in returns or, outside one, the frame ends.
    pub fn keep(&mut self, value: impl Into<Value>) -> Value {
        let value = value.into();
        self.kept.push(value);
        value
    }

    /// The steps that this frame has taken.
    pub fn steps(&self) -> u64 {
        self.steps_at_next_poll.saturating_add_signed(self.fuel.saturating_neg())
    }

    /// Counts work towards the step limit, and notices a cancellation.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.fuel -= steps.min(u32::MAX as usize) as i64;
        if self.fuel < 0 { self.poll() } else { Ok(()) }
    }

    /// `spend` for a built-in that walks over so many bytes.
    #[inline]
    pub fn spend_bytes(&mut self, bytes: usize) -> Result<()> {
        self.spend(bytes / BYTES_PER_STEP)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn poll(&mut self) -> Result<()> {
        let steps = self.steps();
        self.limits.check(Limit::Steps, steps as usize)?;
        self.check_cancel_flag()?;
        if let Some(recorder) = &self.recorder {
            self.limits.check(Limit::TraceRecords, recorder.count() as usize)?;
        }
        self.fuel = (self.limits.steps as u64 - steps).min(POLL_INTERVAL as u64) as i64;
        self.steps_at_next_poll = steps + self.fuel as u64;
        Ok(())
    }

    pub fn check_cancel_flag(&self) -> Result<()> {
        if self.cancel.load(Ordering::Relaxed) {
            return Err(Fault::new(FaultReason::Cancelled, GmlError::Interrupted.into()));
        }
        Ok(())
    }

    /// For the engine to call where it holds no loose values, since it allocates with no script running too.
    #[inline(always)]
    pub fn collect_if_due(&mut self) -> Result<()> {
        if self.heap.allowance < 0 { self.collect(|_, _| {}) } else { Ok(()) }
    }

    /// For a built-in that holds no loose values, before it allocates `bytes` in one go. A block that fits the limit
    /// alone may not fit beside what is alive, and the next collection would find that out too late.
    #[inline]
    pub fn make_room(&mut self, bytes: usize) -> Result<()> {
        let tolerated = self.limits.heap_bytes / TOLERATED_EXCESS_DIVISOR;
        if bytes > tolerated {
            let live = if self.only_reads { 0 } else { self.collect_and_count(|_, _| {})? };
            self.limits.check(Limit::HeapBytes, live.saturating_add(bytes - tolerated))?;
        }
        Ok(())
    }

    /// Collects garbage now. `inspect` may ask what is reachable, before anything is freed.
    #[cold]
    #[inline(never)]
    pub fn collect(&mut self, inspect: impl FnOnce(&mut Library, &mut Marker<'_>)) -> Result<()> {
        self.collect_and_count(inspect).map(drop)
    }

    /// Gives the bytes that are alive.
    #[cold]
    fn collect_and_count(&mut self, inspect: impl FnOnce(&mut Library, &mut Marker<'_>)) -> Result<usize> {
        let top = self.stack_top();
        let reached = self.heap.reach(|marker| {
            marker.mark_all(self.stack[..top].iter().map(|register| Value(register.get())));
            marker.mark_all(self.kept.iter().copied());
            marker.mark_all([self.this, self.other]);
            marker.mark_all(self.frames.iter().flat_map(|frame| [frame.outer_this, frame.outer_other]));
            marker.mark_all(self.withs.iter().flat_map(|with| [with.outer_this, with.outer_other]));
            marker.mark_all(self.event_callers.iter().flat_map(|caller| [caller.this, caller.other]));
            marker.mark_all(self.members.iter().copied());
            marker.mark_all(self.stopped_scopes.iter().flat_map(CallScope::values));
            self.library.mark(marker);
            self.host.mark(marker);
            inspect(self.library, marker);
        });
        let live = reached.bytes;
        self.heap.sweep(reached, self.limits.heap_bytes);
        self.limits.check(Limit::HeapBytes, live)?;
        let steps = live.max(self.heap.allowance as usize) / BYTES_PER_STEP;
        if let Some(ledger) = &mut self.meter.ledger {
            ledger.book_collection(steps as u64);
        }
        self.spend(steps).map(|()| live)
    }
}
