//! Everything that a panel, a dialog or a key can ask of the window.

use std::path::PathBuf;
use std::time::Duration;

use egui_macroquad::egui::Pos2;

use super::changes::{ChangeAction, HeldSave};
use super::console::ConsoleAction;
use super::editor::DraftEdit;
use super::exploring::ExploreFrom;
use super::host::ExportSettings;
use super::layout::{LayoutAction, Panel};
use super::navigation::NavigationAction;
use super::profiling::ProfileAction;
use super::settings::SettingsAction;
use super::stopping::StopAction;
use super::watching::WatchAction;
use crate::base::{Diagnostic, Position, SourceId};
use crate::debugger::StepUnit;
use crate::explain::{Direction, Goal, Link, Moment, Question};
use crate::explore::{Discovery, Playthrough};
use crate::playback::RunSource;
use crate::profile::Runtime;
use crate::trace::{InstanceId, Key, KeySet, Place, Reorder, Slot};

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    // Moving through the run. Each of these pauses it.
    Go(Moment),
    GoToStart,
    Step(StepUnit, Direction),
    Search(Goal, Direction),
    RunToBreakpoint(Direction),
    /// Goes to a link's moment, and there selects what it points at.
    FollowLink(Link),
    UndoFuture,

    // Playing.
    SetPlaying(bool),
    SetSpeed(f64),
    SetStepUnit(StepUnit),
    ToggleBreakpoint(Position),
    ClearBreakpoints,
    /// Stops whatever the worker is doing.
    Interrupt,

    // The game's input.
    /// Starts or stops play with every key and the mouse going to the game.
    ToggleCapture,
    ToggleLatchedKey(Key),
    /// These keys are down on the keyboard.
    HoldKeys(KeySet),
    PressKeyInPlay(Key),
    RunFrameWithKey(Key),
    GiveMouse(GameMouse),
    ReleaseMouse,

    // Asking.
    Ask(Question),
    /// Selects a variable, and asks why it has its value at this moment.
    AskWhyValue(Place),
    BackToLastAnswer,
    Check,
    Reorder {
        frame: u32,
        reorder: Reorder,
    },
    RestoreOrder {
        frame: u32,
    },
    SwitchRuntime(Runtime),
    /// `None` ends the comparison.
    CompareWith(Option<Runtime>),

    // Those that have a module of their own.
    Console(ConsoleAction),
    Watch(WatchAction),
    Profile(ProfileAction),
    Stop(StopAction),
    Navigation(NavigationAction),
    Change(ChangeAction),

    // Exploring.
    Explore {
        from: ExploreFrom,
        duration: Duration,
    },
    StopExploring,
    /// Shows its panel and its marks, or hides them. It goes on either way.
    ShowExploring(bool),
    /// Opens its run at its moment, or its line if it has no run.
    OpenDiscovery(Box<Discovery>),
    ReturnToOwnRun,

    // Choosing what the panels show.
    SelectInstance(InstanceId),
    ShowSource(SourceId),
    ShowLine(Position),
    /// Opens it if it is closed, and brings it to the front.
    ShowPanel(Panel),
    Layout(LayoutAction),
    Settings(SettingsAction),
    SetFilter(String),
    TogglePlot(Place),
    ToggleWatched(Slot),

    // Editing.
    SetEditingCode(bool),
    /// Opens the editor on the source of this name, which an edit may be about to create.
    EditSource(String),
    Edit(DraftEdit),
    /// The next edit is a step of its own to undo.
    EndGesture,
    Undo,
    Redo,

    // Files. A panel asks with `Request`, and the dialogs answer with one of the others once the user has agreed.
    Request(DialogRequest),
    Open(RunSource),
    Reload,
    /// `then` is what was waiting for the edits to be saved.
    Save {
        file: PathBuf,
        then: Option<DialogRequest>,
    },
    SaveRecording(PathBuf),
    SaveFoundRun {
        playthrough: Box<Playthrough>,
        file: PathBuf,
    },
    StartExport(ExportSettings),
    CancelExport,
    Quit,

    // Messages.
    /// `what` names the text in the notice that it was copied.
    Copy {
        text: String,
        what: String,
    },
    DismissNotice,
    ShowFailure(Diagnostic),
    DismissFailure,
}

/// Something that may need a dialog before it can be done.
#[derive(Clone, Debug, PartialEq)]
pub enum DialogRequest {
    Open(RunSource),
    Browse,
    /// What was to be opened holds several projects, which are the refusal's `choices`.
    ChooseProject(Diagnostic),
    /// The files have changed on disk.
    Reload,
    /// Code that is edited over a project has changed on disk too.
    SettleConflicts,
    Save,
    SaveAs,
    ConfirmSave(Box<HeldSave>),
    SaveRecording,
    SaveFoundRun(Box<FoundRecording>),
    ExportGif,
    Help,
    Quit,
}

/// A run that exploring found, on its way to a file.
#[derive(Clone, Debug, PartialEq)]
pub struct FoundRecording {
    /// To offer for the file, with no extension.
    pub name: String,
    pub playthrough: Playthrough,
}

/// What the mouse does over the stage while the game has it. Buttons are bits, as in `trace::Mouse`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameMouse {
    /// In the room. None while the pointer is off the stage.
    pub position: Option<Pos2>,
    pub held: u8,
    pub pressed: u8,
    /// Which way the wheel turned, if it did.
    pub wheel: Option<i8>,
}
