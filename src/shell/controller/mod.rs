//! The one place where actions change the window's state and reach the worker.

mod changes;
mod console;
mod exploring;
mod layout;
mod navigation;
mod profiling;
mod saving;
mod settings;
mod stopping;
mod watching;

use std::time::Duration;

use egui_macroquad::egui::ColorImage;

use super::action::{Action, DialogRequest, GameMouse};
use super::editor::{Editor, SaveLoss};
use super::exploring::Explorer;
use super::host::{Crop, ExportSettings, PictureExport};
use super::layout::{LayoutKind, Panel};
use super::selection::Selection;
use super::settings::SettingsFile;
use super::state::{Progress, WindowState, WorkerStatus};
use super::worker::Worker;
use crate::base::Diagnostic;
use crate::debugger::{DebugRequest, LiveInput, MomentView, PlaySettings, PlotSeries, StepUnit};
use crate::explain::{Link, Moment, Question};
use crate::playback::{Options, RunSource};
use crate::trace::{Key, KeySet, Mouse, Place};

/// Short enough that the next key is not felt to wait for it.
const WAIT_WHILE_TYPING: Duration = Duration::from_millis(10);

pub struct Controller {
    worker: Worker,
    /// There for as long as the state's exploration runs.
    explorer: Option<Explorer>,
    disk_watch: changes::DiskWatch,
    state: WindowState,
    /// What carries over from the command line to whatever is opened next.
    lasting_options: Options,
    /// Whether the user has opened anything from inside the window.
    has_opened_by_hand: bool,
    /// On its way to the clipboard.
    copied_text: Option<String>,
    settings_file: Option<SettingsFile>,
}

impl Controller {
    /// Starts the worker, and has it open `origin`.
    pub fn new(origin: RunSource, options: Options) -> Result<Self, Diagnostic> {
        let worker = Worker::spawn().map_err(|error| Diagnostic::error(format!("cannot start a thread: {error}")))?;
        let lasting_options =
            Options { limits: options.limits, keyframe_bytes: options.keyframe_bytes, ..Options::default() };
        worker.send(DebugRequest::Open(origin, Box::new(options)));
        Ok(Self {
            worker,
            explorer: None,
            disk_watch: changes::DiskWatch::default(),
            state: WindowState::new(),
            lasting_options,
            has_opened_by_hand: false,
            copied_text: None,
            settings_file: None,
        })
    }

    pub fn state(&self) -> &WindowState {
        &self.state
    }

    pub fn apply_all(&mut self, actions: Vec<Action>) {
        for action in actions {
            self.apply(action);
        }
    }

    pub fn apply(&mut self, action: Action) {
        let names_code = matches!(action, Action::ShowSource(_) | Action::ShowLine(_) | Action::EditSource(_));
        // Selecting an instance selects its code too, but is no request to read it.
        let may_ask_for_code = !matches!(action, Action::SelectInstance(_) | Action::SetEditingCode(false));
        let code_before = self.code_on_show();
        self.carry_out(action);
        self.send_watch_list();
        if names_code || (may_ask_for_code && self.code_on_show() != code_before) {
            self.show_code();
        }
    }

    fn code_on_show(&self) -> (Option<String>, Option<u32>, bool) {
        let document = &self.state.document;
        (document.selection.source.clone(), document.selection.line, document.is_editing_code)
    }

    fn carry_out(&mut self, action: Action) {
        let document = &mut self.state.document;
        match action {
            Action::Go(moment) => self.pause_and_send(DebugRequest::Go(moment)),
            Action::GoToStart => self.pause_and_send(DebugRequest::Start),
            Action::Step(unit, direction) => {
                self.pause_and_send(DebugRequest::Step(unit, direction, self.latched_input()));
            }
            Action::Search(goal, direction) => self.pause_and_send(DebugRequest::Search(goal, direction)),
            Action::RunToBreakpoint(direction) => self.run_to_breakpoint(direction),
            Action::FollowLink(link) => self.follow_link(link),
            Action::UndoFuture => self.pause_and_send(DebugRequest::UndoFuture),

            Action::SetPlaying(is_playing) => self.set_playing(is_playing),
            Action::SetSpeed(speed) => {
                self.state.speed = speed;
                self.send_play_settings();
            }
            Action::SetStepUnit(unit) => {
                document.step_unit = unit;
                self.send_play_settings();
            }
            Action::ToggleBreakpoint(at) => self.toggle_breakpoint(at),
            Action::ClearBreakpoints => {
                document.stopping.clear();
                self.send_play_settings();
            }
            Action::Interrupt => self.worker.interrupt(),

            Action::ToggleCapture => self.toggle_capture(),
            Action::ToggleLatchedKey(key) => toggle_key(&mut document.latched, key),
            Action::HoldKeys(keys) => self.hold_keys(keys),
            Action::PressKeyInPlay(key) => self.worker.update_controls(|input| input.pressed.insert(key)),
            Action::RunFrameWithKey(key) => self.run_frame_with_key(key),
            Action::GiveMouse(mouse) => self.give_mouse(mouse),
            Action::ReleaseMouse => self.worker.update_controls(|input| input.mouse = None),

            Action::Ask(question) => self.ask(question),
            Action::AskWhyValue(place) => self.ask_why_value(place),
            Action::BackToLastAnswer => {
                document.explanations.pop();
            }
            Action::Check => self.pause_and_send(DebugRequest::Check),
            Action::Reorder { frame, reorder } => self.pause_and_send(DebugRequest::Reorder(frame, Some(reorder))),
            Action::RestoreOrder { frame } => self.worker.send(DebugRequest::Reorder(frame, None)),
            Action::SwitchRuntime(runtime) => self.worker.send(DebugRequest::SwitchRuntime(runtime)),
            Action::CompareWith(runtime) => {
                if runtime.is_some() {
                    self.show_panel(Panel::Difference);
                }
                self.worker.send(DebugRequest::Compare(runtime));
            }

            Action::Console(action) => self.apply_console(action),
            Action::Watch(action) => self.apply_watching(action),
            Action::Profile(action) => self.apply_profiling(action),
            Action::Stop(action) => self.apply_stopping(action),
            Action::Navigation(action) => self.apply_navigation(action),
            Action::Change(action) => self.apply_changes(action),
            Action::Explore { from, duration } => self.explore(from, duration),
            Action::StopExploring => self.stop_exploring(),
            Action::ShowExploring(is_shown) => self.show_exploring(is_shown),
            Action::OpenDiscovery(discovery) => self.open_discovery(discovery),
            Action::ReturnToOwnRun => self.return_to_own_run(),

            Action::SelectInstance(id) => self.select(|selection, view| selection.choose_instance(view, id)),
            Action::ShowSource(id) => self.select(|selection, view| selection.show_source(view.legend(), id, None)),
            Action::ShowLine(at) => self.select(|selection, view| selection.show_line(view.legend(), at)),
            Action::ShowPanel(panel) => self.show_panel(panel),
            Action::Layout(action) => self.apply_layout(action),
            Action::Settings(action) => self.apply_settings(action),
            Action::SetFilter(filter) => {
                document.filter.clone_from(&filter);
                self.worker.send(DebugRequest::Filter(filter));
            }
            Action::TogglePlot(place) => self.toggle_plot(place),
            Action::ToggleWatched(slot) => toggle(&mut document.watched, slot),

            Action::SetEditingCode(is_editing) => self.set_editing_code(is_editing),
            Action::EditSource(name) => {
                document.selection.source = Some(name);
                document.is_editing_code = true;
            }
            Action::Edit(edit) => self.edit(&edit),
            Action::EndGesture => {
                if let Some(editor) = &mut document.editor {
                    editor.end_gesture();
                }
                self.finish_typing();
            }
            Action::Undo => self.use_editor(Editor::undo),
            Action::Redo => self.use_editor(Editor::redo),

            Action::Request(request) => self.state.request = Some(request),
            Action::Open(origin) => self.open(origin),
            Action::Reload => self.reload(),
            Action::Save { file, then } => self.save(file, then, &SaveLoss::default()),
            Action::SaveRecording(file) => self.worker.send(DebugRequest::SaveRecording(file)),
            Action::SaveFoundRun { playthrough, file } => self.save_found_run(&playthrough, &file),
            Action::StartExport(settings) => self.start_export(settings),
            Action::CancelExport => self.state.export = None,
            Action::Quit => self.state.has_quit = true,

            Action::Copy { text, what } => {
                self.copied_text = Some(text);
                self.state.notice = Some(format!("Copied {what}"));
            }
            Action::DismissNotice => self.state.notice = None,
            Action::ShowFailure(failure) => self.state.failure = Some(failure),
            Action::DismissFailure => self.state.failure = None,
        }
    }

    fn pause_and_send(&mut self, request: DebugRequest) {
        self.finish_typing();
        self.set_playing(false);
        self.worker.send(request);
    }

    fn follow_link(&mut self, link: Link) {
        let moment = link.moment;
        // A link counts records in the real order.
        if self.state.is_in_other_order() {
            self.worker.send(DebugRequest::Reorder(moment.frame, None));
        }
        self.state.document.followed_link = Some(link);
        self.pause_and_send(DebugRequest::Go(moment));
    }

    fn set_playing(&mut self, is_playing: bool) {
        self.state.status.is_playing = is_playing;
        if is_playing {
            self.warn_of_broken_breakpoint();
        }
        self.send_play_settings();
    }

    fn send_play_settings(&self) {
        let state = &self.state;
        let settings = PlaySettings {
            unit: state.document.step_unit,
            speed: state.speed,
            breakpoints: state.document.stopping.active(),
        };
        self.worker.play(state.status.is_playing.then_some(settings));
    }

    /// A pause leaves the capture on, for F5 to resume. From there this must play, not turn the capture off.
    fn toggle_capture(&mut self) {
        let is_capturing = !self.state.game_has_input();
        self.state.document.is_capturing = is_capturing;
        self.state.document.step_unit = StepUnit::Frame;
        self.set_playing(is_capturing);
        if is_capturing {
            self.follow_activity(LayoutKind::Debugging, LayoutKind::Playing);
            self.show_stage();
        }
    }

    fn latched_input(&self) -> LiveInput {
        LiveInput { held: self.state.document.latched, ..LiveInput::default() }
    }

    fn hold_keys(&self, keys: KeySet) {
        let mut held = self.state.document.latched;
        for key in keys.iter() {
            held.insert(key);
        }
        self.worker.update_controls(|input| input.held = held);
    }

    fn run_frame_with_key(&self, key: Key) {
        let mut input = self.latched_input();
        input.pressed.insert(key);
        self.worker.send(DebugRequest::Press(input));
    }

    /// Presses and turns of the wheel add up until the worker runs a frame with them.
    fn give_mouse(&self, given: GameMouse) {
        let last = self.state.view.as_ref().map(|view| view.input.mouse).unwrap_or_default();
        self.worker.update_controls(|input| {
            let mouse = input.mouse.get_or_insert(Mouse { x: last.x, y: last.y, ..Mouse::default() });
            mouse.held = given.held;
            mouse.pressed |= given.pressed;
            if let Some(position) = given.position {
                mouse.x = position.x.round().into();
                mouse.y = position.y.round().into();
                mouse.wheel = given.wheel.unwrap_or(mouse.wheel);
            }
        });
    }

    fn ask(&mut self, question: Question) {
        if self.state.is_in_other_order() {
            self.state.notice = Some("Only the real order can be explained. Close the what-if first.".to_owned());
        } else {
            self.show_panel(Panel::Why);
            self.pause_and_send(DebugRequest::Why(question));
        }
    }

    fn ask_why_value(&mut self, place: Place) {
        let Some(view) = &self.state.view else { return };
        self.state.document.selection.place = Some(place.clone());
        self.ask(Question::Value { place, moment: view.moment });
    }

    fn select(&mut self, change: impl FnOnce(&mut Selection, &MomentView)) {
        if let Some(view) = &self.state.view {
            change(&mut self.state.document.selection, view);
        }
    }

    fn toggle_plot(&mut self, place: Place) {
        let document = &mut self.state.document;
        if let Some(index) = document.plots.iter().position(|plot| plot.place == place) {
            document.plots.remove(index);
        } else {
            document.plots.push(PlotSeries { place, points: Vec::new() });
            self.show_panel(Panel::Plot);
        }
        let places = self.state.document.plots.iter().map(|plot| plot.place.clone()).collect();
        self.worker.send(DebugRequest::Plot(places));
    }

    fn open(&mut self, origin: RunSource) {
        self.state.failure = None;
        self.has_opened_by_hand = true;
        self.worker.send(DebugRequest::Open(origin, Box::new(self.lasting_options.clone())));
    }

    fn reload(&mut self) {
        self.state.document.reload_drops_edits = self.state.edit_status().is_unsaved;
        self.worker.send(DebugRequest::Reload(None));
    }

    fn start_export(&mut self, settings: ExportSettings) {
        if let Some(Err(refusal)) = self.overlay().map(|overlay| overlay.base().check_may_write(&settings.file)) {
            self.state.failure = Some(refusal);
            return;
        }
        if settings.crop == Crop::Stage {
            self.show_stage();
        }
        self.pause_and_send(DebugRequest::Go(Moment::end_of(*settings.frames.start())));
        self.state.export = Some(PictureExport::start(settings));
    }
}

/// What the event loop needs, as against what the user asks for.
impl Controller {
    /// Takes in what the worker has published and answered.
    pub fn receive_news(&mut self) {
        let news = self.worker.news();
        let was_halted = self.state.is_inside_frame();
        self.state.status = WorkerStatus {
            activity: news.activity.map(|activity| activity.label),
            progress: self.worker.progress().map(|(done, total)| Progress { done, total }),
            is_playing: news.playing,
            is_resting: news.resting,
        };
        if let Some(view) = news.shown {
            self.state.receive_view(view);
            self.state.document.changes.unsaved_runs = news.unsaved_runs;
        }
        for reply in news.replies {
            self.state.receive_reply(reply);
        }
        self.follow_changes();
        self.follow_console();
        self.send_watch_list();
        self.follow_exploration();
        self.follow_code_with_breakpoints();
        if self.state.is_inside_frame() && !was_halted {
            self.follow_activity(LayoutKind::Playing, LayoutKind::Debugging);
        }
    }

    /// Waits until the worker has news, but no longer than `timeout`.
    pub fn wait_for_news(&self, timeout: Duration) {
        if self.is_awaiting_pause_in_typing() {
            std::thread::sleep(timeout.min(WAIT_WHILE_TYPING));
        } else {
            self.worker.wait(timeout);
        }
    }

    /// Whether the worker rests, and all that it had to say has been received.
    pub fn is_worker_quiet(&self) -> bool {
        self.worker.is_quiet() && !self.is_awaiting_pause_in_typing()
    }

    pub fn take_request(&mut self) -> Option<DialogRequest> {
        self.state.request.take()
    }

    pub fn take_copied_text(&mut self) -> Option<String> {
        self.copied_text.take()
    }

    pub fn take_failure(&mut self) -> Option<Diagnostic> {
        self.state.failure.take()
    }

    /// A failure that is the command line's to report: any during a shot, or that of the file that it named.
    pub fn take_fatal_failure(&mut self) -> Option<Diagnostic> {
        if self.state.is_for_shot
            && let Some(error) = self.state.view.as_ref().and_then(|view| view.document.compile_error.clone())
        {
            return Some(error);
        }
        let is_opening_first_file = self.state.view.is_none() && !self.has_opened_by_hand;
        if self.state.is_for_shot || is_opening_first_file { self.take_failure() } else { None }
    }

    pub fn start_shot(&mut self, settings: ExportSettings) {
        self.state.is_for_shot = true;
        self.start_export(settings);
    }

    /// Offers the export a picture of the frame that is shown, and moves on to the next if it takes it.
    pub fn export_frame(&mut self, grab: impl FnOnce(Crop) -> ColorImage) -> Option<Progress> {
        let export = self.state.export.as_mut()?;
        let view = self.state.view.as_ref()?;
        let is_taken = export.offer(grab(export.settings.crop), view.is_at_last_frame());
        let progress = export.progress();
        if is_taken && !export.is_complete() {
            let next = Moment::end_of(export.next_frame);
            self.pause_and_send(DebugRequest::Go(next));
        }
        Some(progress)
    }

    /// Closes the file of an export that has all its frames. Returns the result if it was a shot's.
    pub fn finish_export(&mut self) -> Option<Result<(), Diagnostic>> {
        let export = self.state.export.take_if(|export| export.is_complete())?;
        let notice = format!("Saved {}", export.settings.file.display());
        let result = export.finish();
        if self.state.is_for_shot {
            return Some(result);
        }
        match result {
            Ok(()) => self.state.notice = Some(notice),
            Err(failure) => self.state.failure = Some(failure),
        }
        // The worker's answer makes the loop draw again, and so show the outcome.
        self.worker.send(DebugRequest::Refresh);
        None
    }
}

/// Takes an item out of a list, or puts it in if it was not there.
fn toggle<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.contains(&item) {
        list.retain(|other| *other != item);
    } else {
        list.push(item);
    }
}

fn toggle_key(keys: &mut KeySet, key: Key) {
    if keys.contains(key) {
        keys.remove(key);
    } else {
        keys.insert(key);
    }
}
