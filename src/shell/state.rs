//! What more than one panel shows. Only the `Controller` changes it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::action::DialogRequest;
use super::changes::ChangeState;
use super::console::ConsoleState;
use super::editor::{EditStatus, Editor};
use super::exploring::Exploring;
use super::host::PictureExport;
use super::layout::{LayoutState, Measures};
use super::navigation::NavigationState;
use super::profiling::ProfileState;
use super::selection::Selection;
use super::settings::Settings;
use super::stopping::StopState;
use super::watching::WatchState;
use crate::base::Diagnostic;
use crate::debugger::{CheckedFrames, DebugReply, Draft, MomentView, PlotSeries, StepUnit};
use crate::explain::{Explanation, Finding, Link};
use crate::explore::Playthrough;
use crate::playback::RunSource;
use crate::trace::{KeySet, Slot};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: u32,
    pub total: u32,
}

/// What the worker was doing when it was last heard from.
#[derive(Clone, Copy, Debug, Default)]
pub struct WorkerStatus {
    /// A word for the work under way.
    pub activity: Option<&'static str>,
    pub progress: Option<Progress>,
    pub is_playing: bool,
    /// It had nothing left to do.
    pub is_resting: bool,
}

pub struct WindowState {
    /// None until something has opened.
    pub view: Option<Arc<MomentView>>,
    /// Rises whenever `view` changes, so that a panel can keep what it has worked out from it.
    pub view_serial: u64,
    pub status: WorkerStatus,
    /// Of play. 1 is the game's own.
    pub speed: f64,
    /// Shown under the stage until the next key or click.
    pub notice: Option<String>,
    /// Shown over the stage until it is dismissed.
    pub failure: Option<Diagnostic>,
    /// Waiting for the dialogs.
    pub request: Option<DialogRequest>,
    pub export: Option<PictureExport>,
    /// The window is open only to have its picture taken.
    pub is_for_shot: bool,
    pub has_quit: bool,
    pub settings: Settings,
    /// Why the settings are not being saved. Shown until it is dismissed.
    pub settings_problem: Option<Diagnostic>,
    pub measures: Measures,
    pub document: DocumentState,
}

/// What belongs to the open document, and starts afresh with the next.
#[derive(Default)]
pub struct DocumentState {
    pub selection: Selection,

    pub layout: LayoutState,
    pub step_unit: StepUnit,
    pub filter: String,
    /// The keys whose caps in the toolbar are down.
    pub latched: KeySet,
    /// Whether play gives the game every key and the mouse.
    pub is_capturing: bool,
    /// The variables shown on the boxes.
    pub watched: Vec<Slot>,
    pub console: ConsoleState,
    pub watching: WatchState,
    pub profiling: ProfileState,
    pub stopping: StopState,
    pub navigation: NavigationState,
    pub changes: ChangeState,
    /// None until something has opened.
    pub editor: Option<Editor>,
    pub is_editing_code: bool,
    /// Why the latest edit or reload is not running.
    pub rejection: Option<Diagnostic>,
    /// The user chose the file on disk over their edits.
    pub reload_drops_edits: bool,
    /// The document takes this file as its own only once the saved code compiles.
    pub last_saved_to: Option<PathBuf>,
    /// The last is the current one.
    pub explanations: Vec<Explanation>,
    pub difference: Option<Explanation>,
    pub checked: Option<CheckedFrames>,
    pub plots: Vec<PlotSeries>,
    /// What to select once the worker has got to its moment.
    pub followed_link: Option<Link>,
    /// The latest exploration, for as long as the code stays the same.
    pub exploring: Option<Exploring>,
    pub shows_exploring: bool,
    /// How long to explore from here, once the worker has answered with `run_so_far`.
    pub duration_from_here: Option<Duration>,
    pub run_so_far: Option<Playthrough>,
    /// What was last said of a replay that parted from its recording, to take back once the run changes.
    pub parting_notice: Option<String>,
}

impl WindowState {
    pub fn new() -> Self {
        Self {
            view: None,
            view_serial: 0,
            status: WorkerStatus::default(),
            speed: 1.0,
            notice: None,
            failure: None,
            request: None,
            export: None,
            is_for_shot: false,
            has_quit: false,
            settings: Settings::default(),
            settings_problem: None,
            measures: Measures::default(),
            document: DocumentState::default(),
        }
    }

    /// A paused game leaves the keys and the mouse to the window.
    pub fn game_has_input(&self) -> bool {
        self.document.is_capturing && self.status.is_playing
    }

    pub fn is_inside_frame(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.moment.seq.is_some())
    }

    pub fn is_in_other_order(&self) -> bool {
        self.view.as_ref().is_some_and(|view| view.reorder.is_some())
    }

    pub fn last_frame(&self) -> u32 {
        self.view.as_deref().map_or(0, last_frame)
    }

    pub fn findings(&self) -> &[Finding] {
        self.document.checked.as_ref().map_or(&[], |checked| &checked.report.findings)
    }

    pub fn draft(&self) -> Option<&Draft> {
        self.document.editor.as_ref().map(Editor::draft)
    }

    pub fn edit_status(&self) -> EditStatus {
        self.document.editor.as_ref().map(Editor::status).unwrap_or_default()
    }

    /// The exploration, unless the user has hidden it.
    pub fn shown_exploring(&self) -> Option<&Exploring> {
        self.document.exploring.as_ref().filter(|_| self.document.shows_exploring)
    }

    /// None during a shot, whose picture would have the progress bar in it.
    pub fn visible_export_progress(&self) -> Option<Progress> {
        if self.is_for_shot { None } else { self.export.as_ref().map(PictureExport::progress) }
    }

    pub fn receive_view(&mut self, view: Arc<MomentView>) {
        if self.view.as_ref().is_some_and(|current| Arc::ptr_eq(current, &view)) {
            return;
        }
        let previous = self.view.replace(Arc::clone(&view));
        self.view_serial += 1;
        let previous = previous.filter(|previous| previous.document.opening == view.document.opening);
        if previous.is_none() {
            self.document = DocumentState::new(&view);
            self.document.layout = LayoutState::new(&view.document, self.settings.project_layout);
            if let RunSource::Path(path) = &view.document.own_setup.origin {
                self.settings.note_opened(path);
            }
        }
        self.document.follow_view(&view, previous.as_deref());
    }

    pub fn receive_reply(&mut self, reply: DebugReply) {
        let document = &mut self.document;
        match reply {
            DebugReply::Failed(refusal) if !refusal.choices.is_empty() && !self.is_for_shot => {
                self.request = Some(DialogRequest::ChooseProject(refusal));
            }
            DebugReply::Failed(failure) => self.failure = Some(failure),
            DebugReply::Rebuilt(rejection) => document.rejection = rejection,
            // That save has looked at the disk itself.
            DebugReply::ChangedOnDisk if matches!(self.request, Some(DialogRequest::ConfirmSave(_))) => {}
            DebugReply::ChangedOnDisk => self.request = Some(DialogRequest::Reload),
            DebugReply::Notice(notice) => self.notice = Some(notice),
            DebugReply::Explained(explanation) => document.explanations.push(explanation),
            DebugReply::Compared(explanation) => document.difference = Some(explanation),
            DebugReply::Checked(checked) => document.checked = Some(checked),
            DebugReply::Parted(parting) => {
                document.parting_notice = Some(parting.sentence());
                self.notice.clone_from(&document.parting_notice);
            }
            DebugReply::Outdated => {
                if self.notice == document.parting_notice.take() {
                    self.notice = None;
                }
                document.forget_answers();
            }
            DebugReply::Plotted(plots) => document.receive_plots(plots),
            DebugReply::Console(reply) => document.console.receive(reply),
            DebugReply::Watch(reply) => document.watching.receive(reply),
            DebugReply::Profile(reply) => document.profiling.receive(reply),
            DebugReply::RunSoFar(playthrough) => document.run_so_far = Some(*playthrough),
        }
    }
}

impl DocumentState {
    fn new(view: &MomentView) -> Self {
        let has_frames = view.legend().has_frames;
        let watched = view.document.scene().map_or(&[][..], |scene| &scene.watch);
        Self {
            selection: Selection::initial(view),
            is_editing_code: view.document.compile_error.is_some(),
            rejection: view.document.compile_error.clone(),
            step_unit: if has_frames { StepUnit::Frame } else { StepUnit::Line },
            watched: watched.iter().map(|name| parse_slot(name)).collect(),
            editor: Some(Editor::new(view.document.to_draft())),
            ..Self::default()
        }
    }

    /// `previous` is the view before this one, if it was of the same document.
    fn follow_view(&mut self, view: &MomentView, previous: Option<&MomentView>) {
        if previous.is_some_and(|previous| previous.document.reading != view.document.reading) {
            self.take_reloaded_draft(view);
        }
        if previous.is_some_and(|previous| previous.document.build != view.document.build) {
            self.leave_removed_source(view);
        }
        // Its lines and its moments are those of the code that was explored.
        self.exploring.take_if(|exploring| !exploring.is_about(&view.document));
        if let Some(previous) = previous.filter(|previous| !Arc::ptr_eq(&previous.document, &view.document)) {
            self.navigation.follow_code(view, previous);
            self.watching.follow_code(previous.legend(), view.legend());
            self.stopping.move_with_edit(previous.legend(), view.legend());
        }
        let has_moved = previous.is_none_or(|previous| previous.moment != view.moment);
        // The editor shows the selected source, which must not change under the user's typing. The console can change
        // the room without leaving the moment.
        if let Some(previous) = previous.filter(|_| !self.is_editing_code) {
            self.selection.follow_room(view, previous);
        }
        if has_moved && !self.is_editing_code {
            self.selection.follow_moment(view);
        }
        if let Some(link) = self.followed_link.take_if(|link| link.moment == view.moment) {
            self.selection.follow_link(view.legend(), link);
        }
        if view.moment.seq.is_none() {
            self.extend_plots(view);
        }
    }

    fn leave_removed_source(&mut self, view: &MomentView) {
        if self.selection.source_id(view.legend()).is_none() {
            self.is_editing_code = false;
            if let Some(instance) = self.selection.instance {
                self.selection.choose_instance(view, instance);
            }
        }
    }

    fn take_reloaded_draft(&mut self, view: &MomentView) {
        let drops_edits = std::mem::take(&mut self.reload_drops_edits);
        if let Some(editor) = &mut self.editor {
            editor.reloaded(view.document.to_draft(), drops_edits);
        }
    }

    /// The worker plots only when it is idle, so during play the plots grow from the frames that are shown.
    fn extend_plots(&mut self, view: &MomentView) {
        let frame = view.moment.frame;
        for plot in &mut self.plots {
            let is_behind = plot.points.last().is_some_and(|&(last, _)| last < frame);
            if is_behind && let Some(value) = view.now.machine.read(&plot.place).number() {
                plot.points.push((frame, value));
            }
        }
    }

    /// A variable may have been taken off the plot while the worker was busy with it.
    fn receive_plots(&mut self, plots: Vec<PlotSeries>) {
        for series in plots {
            if let Some(plot) = self.plots.iter_mut().find(|plot| plot.place == series.place) {
                *plot = series;
            }
        }
    }

    fn forget_answers(&mut self) {
        self.explanations.clear();
        self.difference = None;
        self.checked = None;
        self.profiling.forget();
        self.watching.forget_results();
    }
}

/// The last frame that has run.
pub fn last_frame(view: &MomentView) -> u32 {
    view.frames.saturating_sub(1)
}

/// `n`, or `alarm[0]`.
fn parse_slot(text: &str) -> Slot {
    parse_element(text).unwrap_or_else(|| Slot::Name(text.into()))
}

fn parse_element(text: &str) -> Option<Slot> {
    let (name, index) = text.strip_suffix(']')?.split_once('[')?;
    Some(Slot::Element(name.into(), index.parse().ok()?))
}
