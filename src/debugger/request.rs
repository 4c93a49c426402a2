//! What can be asked of a debugger, and what it answers.

use std::path::PathBuf;

use super::console::{ConsoleReply, ConsoleRequest};
use super::profiling::{ProfileReply, ProfileRequest};
use super::watching::{WatchReply, WatchRequest};
use super::{Draft, LiveInput};
use crate::base::Diagnostic;
use crate::explain::{Breakpoint, CheckReport, Direction, Explanation, Goal, Moment, Question, Tally};
use crate::explore::{Discovery, Playthrough};
use crate::playback::{Options, Parting, RunSource};
use crate::profile::Runtime;
use crate::trace::{InstanceId, Place, Reorder, Stride};

pub enum DebugRequest {
    Open(RunSource, Box<Options>),
    /// Reads the files again, or the file just saved to, and replays to the same frame.
    Reload(Option<PathBuf>),
    CheckDisk,
    /// Only makes the view stale, so that one which was cut short for play is made again in full.
    Refresh,
    SwitchRuntime(Runtime),
    Edit(Draft),
    SaveRecording(PathBuf),
    Go(Moment),
    Start,
    /// The input applies if the step enters a new frame.
    Step(StepUnit, Direction, LiveInput),
    /// Runs the next frame at once.
    Press(LiveInput),
    UndoFuture,
    /// Makes steps inside a frame stop only where this instance is `self`, or with `None` anywhere.
    Follow(Option<InstanceId>),
    Search(Goal, Direction),
    /// Shows a frame with one pass in another order, or with `None` in its real order.
    Reorder(u32, Option<Reorder>),
    /// Runs the same input under another runtime, side by side.
    Compare(Option<Runtime>),
    Filter(String),
    Why(Question),
    Check,
    Plot(Vec<Place>),
    /// Asks for the run through this frame, to explore from.
    RunSoFar,
    /// Shows and explains it in its own run, and sets the user's aside. It was found in this `Document::build`.
    OpenDiscovery {
        discovery: Box<Discovery>,
        build: u64,
    },
    ReturnToParkedRun,
    Profile(ProfileRequest),
    Watch(WatchRequest),
    Console(ConsoleRequest),
}

impl DebugRequest {
    /// Whether the user chooses a new moment by it.
    pub(super) fn is_move(&self) -> bool {
        matches!(self, Self::Go(_) | Self::Start | Self::Step(..) | Self::Press(_) | Self::Search(..))
    }

    /// Whether it puts in other code or rules, and then replays the run from its start.
    pub fn replaces_code(&self) -> bool {
        matches!(self, Self::Open(..) | Self::Reload(_) | Self::SwitchRuntime(_) | Self::Edit(_))
            || matches!(self, Self::Console(ConsoleRequest::SetSeed(_)))
    }
}

pub enum DebugReply {
    /// A file did not open, or something else that was asked for failed. The debugger returns such an error, and
    /// a driver that queues replies puts it among them.
    Failed(Diagnostic),
    /// What came of an edit or a reload. After an error the last good run stays.
    Rebuilt(Option<Diagnostic>),
    ChangedOnDisk,
    Notice(String),
    /// It holds until `Outdated`.
    Parted(Parting),
    Explained(Explanation),
    Compared(Explanation),
    Checked(CheckedFrames),
    /// The code or the past has changed, so earlier answers no longer hold.
    Outdated,
    Plotted(Vec<PlotSeries>),
    RunSoFar(Box<Playthrough>),
    Profile(ProfileReply),
    Watch(WatchReply),
    Console(ConsoleReply),
}

/// The findings of the frames through `last_frame`.
pub struct CheckedFrames {
    pub last_frame: u32,
    pub report: CheckReport,
    /// How many of the game's events those frames ran. None for a script.
    pub events: Option<Tally>,
}

pub struct PlotSeries {
    pub place: Place,
    /// Frames, each with the value at its end.
    pub points: Vec<(u32, f64)>,
}

/// How much one call may run, in the units of `Outcome::work`.
///
/// It is checked between the frames of a seek, of a replay, and of a search forwards for a line or a write, so a call
/// overruns it by a frame or two. Any other request is done in one piece, and only cancelling stops it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkBudget(pub u64);

impl WorkBudget {
    pub const NONE: WorkBudget = WorkBudget(0);
    pub const UNLIMITED: WorkBudget = WorkBudget(u64::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    Done,
    /// `Debugger::resume` goes on from here.
    BudgetSpent,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StepUnit {
    #[default]
    Frame,
    Event,
    Line,
    /// A line, passing over calls.
    Over,
    /// To a line of the caller.
    Out,
}

impl StepUnit {
    pub(super) fn stride(self) -> Option<Stride> {
        match self {
            StepUnit::Frame => None,
            StepUnit::Event => Some(Stride::Event),
            StepUnit::Line | StepUnit::Over | StepUnit::Out => Some(Stride::Line),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct PlaySettings {
    pub unit: StepUnit,
    /// For whoever sets the pace. 1 is the game's own speed.
    pub speed: f64,
    pub breakpoints: Vec<Breakpoint>,
}
