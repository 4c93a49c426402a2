//! What playback, the explanations and the window know of a running program.

mod hook;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use self::hook::*;
use super::{
    Census, ConsoleScope, Datum, Diagnostics, EvalReport, Input, InstanceId, Language, Legend, Owner, Place, Resource,
    RuntimeError, SourceIndex, Tracer, Trial, Variable, View,
};
use crate::base::{Diagnostic, Footprint};

/// A program between two frames. Its state and a frame's input alone decide the next state.
pub trait Machine: TotalBytes + Send + Sync + 'static {
    fn legend(&self) -> &Arc<Legend>;

    fn language(&self) -> Language {
        self.legend().language
    }

    /// Whether it runs frame after frame. Otherwise its whole run is frame 0.
    fn has_frames(&self) -> bool {
        self.legend().has_frames
    }

    fn diagnostics(&self) -> &Diagnostics;

    fn source_index(&self) -> Arc<SourceIndex>;

    /// Runs the next frame. After any ending but `Frame`, the machine shows the state where it
    /// stopped and must not be advanced again.
    fn advance(&mut self, turn: Turn<'_>) -> Outcome;

    /// An independent copy. It takes `&mut` to start sharing its storage with that copy.
    fn snapshot(&mut self) -> Box<dyn Machine>;

    /// Makes the clones that follow share their storage with this machine, as a snapshot does.
    fn share_storage(&mut self) {}

    /// A hash of everything a script could observe.
    fn digest(&self) -> u64;

    /// A quicker hash, of only the instances and what `variables` can list.
    fn variables_digest(&self) -> u64 {
        self.digest()
    }

    /// A hash of what a user can see, the same on every system and in every release that plays alike. None for a
    /// machine that has no frames to tell apart.
    fn visible_digest(&self) -> Option<VisibleDigest> {
        None
    }

    fn view(&self) -> View;

    /// The instances, and what has become of each of `resources`.
    fn census(&self, _resources: &[Resource]) -> Census {
        Census::default()
    }

    /// The variables, fields or cells of `owner`: `count` of them from `start`, a script's own first.
    fn variables(&self, owner: Owner, start: usize, count: usize) -> Vec<Variable>;

    fn read(&self, place: &Place) -> Datum;

    /// The value of an expression and its `string()`, leaving the state as it is.
    fn evaluate(&self, expression: &str, this: Option<InstanceId>) -> Result<(Datum, String), Diagnostic>;

    /// `evaluate` with the names that `viewpoint` sees, such as a halted line's locals, and within `evaluation_limits`.
    /// It compiles the text and copies the state, so for many frames or hits use `with_hooks`.
    fn evaluate_from(&self, expression: &str, viewpoint: Viewpoint) -> Result<(Datum, String), Diagnostic>;

    /// Runs what was typed in the console on a copy, and says whether that changed it.
    fn try_code(&self, code: &str, scope: ConsoleScope, cancel: &AtomicBool) -> Trial;

    /// None for a machine that takes no evals.
    fn eval_report(&self) -> Option<&EvalReport> {
        None
    }

    /// A copy that evaluates `hooks` as it runs. This machine must stand between frames.
    fn with_hooks(&self, hooks: &[Hook]) -> Result<Box<dyn HookedMachine>, RefusedHook>;
}

#[derive(Clone, Copy, Debug)]
pub struct VisibleDigest {
    pub hash: u32,
    /// How many went into it, as a measure of what it cost.
    pub values: u64,
}

/// The part of `Footprint` that a trait object can offer.
pub trait TotalBytes {
    /// All the memory held, whether or not a snapshot shares it.
    fn total_bytes(&self) -> usize;
}

impl<T: Footprint + Machine> TotalBytes for T {
    fn total_bytes(&self) -> usize {
        self.bytes_beyond(None)
    }
}

/// What one frame is run with.
pub struct Turn<'a> {
    pub input: &'a Input,
    pub tracer: Option<&'a mut dyn Tracer>,
    /// Receives each log line as it is printed.
    pub log: &'a mut dyn FnMut(&str),
    pub reorder: Option<&'a Reorder>,
    /// Whether to fill the display list. Draw events run either way.
    pub paint: bool,
    pub cancel: &'a AtomicBool,
}

/// Runs one pass of the frame in another order. Members that `order` leaves out follow, in their own order.
/// From that pass on, each turn has random numbers of its own, so that who draws first makes no difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reorder {
    pub pass: u32,
    pub order: Vec<InstanceId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub ending: Ending,
    /// With `Ending::Failed` the last is the fatal one. GDScript outlives the others.
    pub errors: Vec<RuntimeError>,
    /// Steps and instance updates done, the same traced or not. Keyframes are spaced by it.
    pub work: u64,
}

impl Outcome {
    /// Whether the frame met a limit, and after so much work that tracing all of it would take minutes.
    pub fn is_runaway(&self) -> bool {
        const MOST_WORK_TRACED: u64 = 6_000_000;
        self.work > MOST_WORK_TRACED && self.errors.last().is_some_and(|error| error.kind.is_limit())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The frame is complete and another can follow.
    Frame,
    /// The program is over: `game_end()`, or a script's last line.
    Finished,
    Failed,
    /// The tracer stopped it.
    Halted,
    Cancelled,
}
