//! The whole window for one frame. It needs an egui context and nothing else.

use std::path::PathBuf;
use std::time::Duration;

use egui_macroquad::egui::{CentralPanel, ColorImage, Context, Frame, Rect, Ui};

use super::action::Action;
use super::controller::Controller;
use super::dialogs::{Dialogs, DialogsInput};
use super::host::{Crop, ExportSettings, Keystroke};
use super::keys::{self, KeyRouter, KeysInput};
use super::layout::{LayoutAction, Measures, show_dock};
use super::look::{THEME, widgets};
use super::panel_set::PanelSet;
use super::panels::layout_menu::{self, LayoutMenuInput};
use super::panels::quick_open::QuickOpen;
use super::panels::{edits_in_force, message_bar};
use super::stage::Backdrop;
use super::state::WindowState;
use super::{ProgressCallback, Shot};
use crate::base::Diagnostic;
use crate::playback::{Options, RunSource};

/// How long a frame waits for the answer to its own keys, so that quick work shows with no frame in between.
const WAIT_FOR_ANSWER: Duration = Duration::from_millis(8);
/// How long the first file is given to fail before a window opens for it.
const WAIT_FOR_FIRST_FILE: Duration = Duration::from_millis(500);
const SECONDS_BETWEEN_DISK_CHECKS: f64 = 0.5;
const SHOT_FRAMES_PER_SECOND: f64 = 8.0;
const TOOLBAR_HEIGHT: f32 = 44.0;
const TIMELINE_HEIGHT: f32 = 48.0;
/// At the right of the toolbar: the button, and the margin after it.
const LAYOUT_MENU_WIDTH: f32 = 36.0;
/// The toolbar has a margin of its own, most of which the menu can stand in.
const TOOLBAR_OVERLAP: f32 = 6.0;

pub struct App {
    controller: Controller,
    keys: KeyRouter,
    panels: PanelSet,
    dialogs: Dialogs,
    quick_open: QuickOpen,
    /// On egui's clock.
    last_disk_check: f64,
    crop_areas: CropAreas,
    is_stage_in_view: bool,
    /// As the last redraw ended.
    was_typing: bool,
    shot_progress: Option<ProgressCallback>,
}

/// What each `Crop` takes of the window, in pixels.
struct CropAreas {
    stage: Rect,
    panels: Rect,
    window: Rect,
}

impl CropAreas {
    fn of(&self, crop: Crop) -> Rect {
        match crop {
            Crop::Stage => self.stage,
            Crop::Panels => self.panels,
            Crop::Window => self.window,
        }
    }
}

impl App {
    pub fn new(origin: RunSource, options: Options) -> Result<Self, Diagnostic> {
        Ok(Self {
            controller: Controller::new(origin, options)?,
            keys: KeyRouter::default(),
            panels: PanelSet::default(),
            dialogs: Dialogs::default(),
            quick_open: QuickOpen::default(),
            last_disk_check: 0.0,
            crop_areas: CropAreas { stage: Rect::ZERO, panels: Rect::ZERO, window: Rect::ZERO },
            is_stage_in_view: false,
            was_typing: false,
            shot_progress: None,
        })
    }

    /// `options.presses` must hold the input that an interactive scene leaves to the user.
    pub fn for_shot(origin: RunSource, options: Options, shot: Shot) -> Result<Self, Diagnostic> {
        let mut app = Self::new(origin, options)?;
        app.controller.start_shot(ExportSettings {
            file: shot.file,
            frames: shot.frames,
            frames_per_second: SHOT_FRAMES_PER_SECOND,
            crop: Crop::Window,
        });
        app.shot_progress = Some(shot.progress);
        Ok(app)
    }

    /// Without this, as in a shot or a test, settings are neither read nor written.
    pub fn keep_settings_in(&mut self, file: PathBuf) {
        self.controller.keep_settings_in(file);
    }

    /// Waits a moment, so that a file that is plainly wrong is refused before any window opens.
    pub fn await_first_file(&mut self) -> Result<(), Diagnostic> {
        self.controller.wait_for_news(WAIT_FOR_FIRST_FILE);
        self.controller.receive_news();
        self.controller.take_failure().map_or(Ok(()), Err)
    }

    pub fn state(&self) -> &WindowState {
        self.controller.state()
    }

    pub fn apply(&mut self, action: Action) {
        self.controller.apply(action);
    }

    pub fn wait_for_news(&self, timeout: Duration) {
        self.controller.wait_for_news(timeout);
    }

    pub fn ui(&mut self, ctx: &Context, strokes: &[Keystroke]) {
        self.route_keys(ctx, strokes);
        if !strokes.is_empty() && !self.state().status.is_playing {
            self.controller.wait_for_news(WAIT_FOR_ANSWER);
        }
        self.controller.receive_news();
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.apply(Action::DismissNotice);
            self.apply(Action::EndGesture);
        }
        CentralPanel::default().frame(Frame::NONE).show(ctx, |ui| self.show_panels(ui));
        if !self.state().game_has_input() {
            self.apply(Action::ReleaseMouse);
        }
        let picked = self.quick_open.ui(ctx, self.controller.state());
        self.controller.apply_all(picked);
        self.show_dialogs(ctx);
        if let Some(text) = self.controller.take_copied_text() {
            ctx.copy_text(text);
        }
        // A border that is being dragged is saved once it is let go.
        if !ctx.input(|input| input.pointer.any_down()) {
            self.controller.save_settings();
        }
        self.check_disk(ctx, strokes);
        self.was_typing = keys::is_typing(ctx);
    }

    fn route_keys(&mut self, ctx: &Context, strokes: &[Keystroke]) {
        let is_dialog_open = self.dialogs.is_open() || self.state().export.is_some();
        // egui lets go of a field as soon as it sees Escape, though the keys before it were meant for that field.
        let is_typing = keys::is_typing(ctx) || self.was_typing;
        if !is_typing && !is_dialog_open && self.state().request.is_none() {
            self.controller.apply_all(keys::take_from_widgets(ctx));
        }
        // One at a time, since a key such as F5 changes what the next one means.
        for &stroke in strokes {
            let state = self.state();
            let input = KeysInput {
                // Their fields get the keyboard only when they are next drawn, and no key may reach the game till then.
                is_dialog_open: is_dialog_open || state.document.navigation.shows_quick_open,
                is_typing: is_typing || state.document.navigation.search_wants_keyboard,
                is_playing: state.status.is_playing,
                game_has_input: state.game_has_input(),
                is_inside_frame: state.is_inside_frame(),
                is_editing_code: state.document.is_editing_code,
                last_frame: state.last_frame(),
            };
            self.controller.apply_all(self.keys.route(stroke, &input));
        }
        self.apply(Action::HoldKeys(self.keys.held()));
    }

    fn show_panels(&mut self, ui: &mut Ui) {
        let window = ui.max_rect();
        let document = self.state().view.as_ref().map(|view| view.document.clone());
        self.panels.follow_document(document.as_deref());
        let (toolbar, under_toolbar) = window.split_top_bottom_at_y(window.top() + TOOLBAR_HEIGHT);
        self.show_toolbar(ui, toolbar);
        let under_messages = self.show_messages(ui, under_toolbar);
        if document.is_none() {
            self.show_part(ui, "welcome", under_messages, PanelSet::show_welcome);
            return;
        }
        let (body, timeline) = under_messages.split_top_bottom_at_y(window.bottom() - TIMELINE_HEIGHT);
        self.show_timeline(ui, timeline);
        let stage = self.show_body(ui, body);
        for y in [toolbar.bottom(), timeline.top()] {
            ui.painter().hline(window.x_range(), y - 0.5, THEME.hairline());
        }
        let scale = ui.pixels_per_point();
        self.is_stage_in_view = stage.is_some();
        self.crop_areas = CropAreas {
            stage: stage.unwrap_or(body) * scale,
            panels: window.with_max_y(timeline.top()) * scale,
            window: window * scale,
        };
    }

    fn show_toolbar(&mut self, ui: &mut Ui, area: Rect) {
        let menu_area = area.with_min_x(area.right() - LAYOUT_MENU_WIDTH);
        self.show_part(ui, "toolbar", area.with_max_x(menu_area.left() + TOOLBAR_OVERLAP), PanelSet::show_toolbar);
        self.show_part(ui, "layout menu", menu_area, |_, ui, state| {
            layout_menu::ui(&mut widgets::strip(ui, menu_area), || LayoutMenuInput::of(state))
        });
    }

    fn show_timeline(&mut self, ui: &mut Ui, mut area: Rect) {
        let edits = self.state().view.as_ref().map_or(0, |view| edits_in_force::count(&view.document));
        if edits > 0 {
            let edits_area;
            (area, edits_area) = area.split_left_right_at_x(area.right() - edits_in_force::WIDTH);
            self.show_part(ui, "edits in force", edits_area, |_, ui, _| edits_in_force::ui(ui, edits));
        }
        self.show_part(ui, "timeline", area, PanelSet::show_timeline);
    }

    /// Returns what they leave of `area`.
    fn show_messages(&mut self, ui: &mut Ui, area: Rect) -> Rect {
        let bar = &mut widgets::region(ui, area, "messages");
        let actions = message_bar::ui(bar, self.controller.state());
        self.controller.apply_all(actions);
        area.with_min_y(bar.cursor().top().round().min(area.center().y))
    }

    /// Returns where the stage is, if it is in view.
    fn show_body(&mut self, ui: &mut Ui, area: Rect) -> Option<Rect> {
        let measures = Measures { size: area.size(), lesson_height: self.panels.lesson_height() };
        self.apply(Action::Layout(LayoutAction::Measure(measures)));
        let body = &mut widgets::region(ui, area, "body");
        let output = show_dock(body, &mut self.panels, self.controller.state());
        message_bar::show_notice(body, self.controller.state());
        // What was asked for shows only in the next frame, which a resting window would not draw.
        if output
            .actions
            .iter()
            .any(|action| matches!(action, Action::ShowPanel(_) | Action::Layout(_) | Action::Navigation(_)))
        {
            ui.ctx().request_repaint();
        }
        self.controller.apply_all(output.actions);
        output.stage_area
    }

    fn show_part(
        &mut self,
        ui: &mut Ui,
        name: &str,
        area: Rect,
        show: impl FnOnce(&mut PanelSet, &mut Ui, &WindowState) -> Vec<Action>,
    ) {
        ui.painter().rect_filled(area, 0.0, THEME.surface.panel);
        let actions = show(&mut self.panels, &mut widgets::region(ui, area, name), self.controller.state());
        self.controller.apply_all(actions);
    }

    fn show_dialogs(&mut self, ctx: &Context) {
        let request = self.controller.take_request();
        let state = self.controller.state();
        let input = DialogsInput {
            document: state.view.as_ref().map(|view| &*view.document),
            draft: state.draft(),
            last_saved_to: state.document.last_saved_to.as_deref(),
            has_unsaved_edits: state.has_edits_to_lose(),
            unsaved_run: state.run_to_lose(),
            last_frame: state.last_frame(),
        };
        let actions = self.dialogs.ui(ctx, request, &input);
        self.controller.apply_all(actions);
    }

    /// Not every folder can be watched, so the files are also looked at when the user does something.
    fn check_disk(&mut self, ctx: &Context, strokes: &[Keystroke]) {
        let now = ctx.input(|input| input.time);
        let has_input = !strokes.is_empty() || ctx.input(|input| !input.events.is_empty());
        let status = self.state().status;
        let is_worker_free = status.is_playing || status.activity.is_none();
        let is_due = now - self.last_disk_check > SECONDS_BETWEEN_DISK_CHECKS;
        if has_input && is_worker_free && is_due {
            self.last_disk_check = now;
            self.controller.check_disk();
        }
    }

    pub fn backdrops(&self) -> &[Backdrop] {
        if self.is_stage_in_view { self.panels.backdrops() } else { &[] }
    }

    /// Whether another frame is needed though the user does nothing.
    pub fn is_busy(&self) -> bool {
        !self.controller.is_worker_quiet() || self.state().request.is_some() || self.state().export.is_some()
    }

    /// Whether there is an exploration's progress to redraw now and then.
    pub fn is_exploring(&self) -> bool {
        self.controller.is_exploring()
    }

    /// Gives an export the frame just drawn. Returns the result once the window is to close.
    pub fn after_frame(
        &mut self,
        is_animating: bool,
        grab: impl FnOnce(Rect) -> ColorImage,
    ) -> Option<Result<(), Diagnostic>> {
        if let Some(failure) = self.controller.take_fatal_failure() {
            return Some(Err(failure));
        }
        let is_picture_final = self.controller.is_worker_quiet() && !is_animating;
        if is_picture_final {
            self.export_frame(grab);
        }
        if let Some(shot_result) = self.controller.finish_export() {
            return Some(shot_result);
        }
        self.state().has_quit.then_some(Ok(()))
    }

    fn export_frame(&mut self, grab: impl FnOnce(Rect) -> ColorImage) {
        let Some(progress) = self.controller.export_frame(|crop| grab(self.crop_areas.of(crop))) else { return };
        if let Some(report) = &self.shot_progress {
            report(progress.done as usize, progress.total as usize);
        }
    }
}
