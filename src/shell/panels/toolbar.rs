//! What is open, under which runtime; the transport; and the game's keys.

mod call_steps;
mod key_caps;

use std::path::{Path, PathBuf};

use egui_macroquad::egui::{self, Align2, ColorImage, Rect, TextEdit, TextureHandle, Ui, Vec2, vec2};

use super::explore::buttons;
use super::lesson::first_variants;
use super::room_menu::RoomMenu;
use super::runtime_menu;
use crate::base::clip;
use crate::debugger::{MomentView, StepUnit};
use crate::explain::{Direction, Goal};
use crate::playback::RunSource;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::exploring::Exploring;
use crate::shell::host;
use crate::shell::layout::Panel;
use crate::shell::look::widgets::{self, Segment, caption, icon_button, menu_choice, menu_column, menu_item};
use crate::shell::look::{THEME, filled_icons, icon, mono};
use crate::shell::state::WindowState;
use crate::trace::{InstanceId, KeySet};

const SPEEDS: [f64; 8] = [0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, f64::INFINITY];
/// About what the transport takes. It only centres it.
const TRANSPORT_WIDTH: f32 = 400.0;
/// In a toolbar narrower than this, the transport moves left by `NARROW_SHIFT` to leave room for the key caps.
const NARROW_WIDTH: f32 = 1200.0;
const NARROW_SHIFT: f32 = 60.0;
/// The share of the toolbar that the document's name may take.
const NAME_SHARE: f32 = 0.17;
const ROOM_SHARE: f32 = 0.13;
const LEAST_ROOM_FOR_NAME: f32 = 120.0;
const CROWDED_NAME_WIDTH: f32 = 114.0;
const MENU_COLUMN_WIDTH: f32 = 232.0;
/// In characters, of a recent file's name and of its folder's.
const LONGEST_FILE_NAME: usize = 26;
const PLAY_BUTTON_RADIUS: f32 = 15.0;

pub struct ToolbarInput<'a> {
    pub view: Option<&'a MomentView>,
    pub recent: &'a [PathBuf],
    pub is_playing: bool,
    pub is_capturing: bool,
    pub step_unit: StepUnit,
    pub speed: f64,
    pub latched: KeySet,
    pub has_breakpoints: bool,
    /// The `self` of a condition to run to.
    pub selected_instance: Option<InstanceId>,
    pub exploring: Option<&'a Exploring>,
    pub shows_exploring: bool,
}

impl<'a> ToolbarInput<'a> {
    pub fn of(state: &'a WindowState) -> Self {
        ToolbarInput {
            view: state.view.as_deref(),
            recent: &state.settings.recent,
            is_playing: state.status.is_playing,
            is_capturing: state.document.is_capturing,
            step_unit: state.document.step_unit,
            speed: state.speed,
            latched: state.document.latched,
            has_breakpoints: !state.document.stopping.breakpoints().is_empty(),
            selected_instance: state.document.selection.instance,
            exploring: state.document.exploring.as_ref(),
            shows_exploring: state.document.shows_exploring,
        }
    }
}

#[derive(Default)]
pub struct Toolbar {
    logo: Option<TextureHandle>,
    condition: String,
    room_menu: RoomMenu,
}

impl Toolbar {
    pub fn ui(&mut self, ui: &mut Ui, input: &ToolbarInput) -> Vec<Action> {
        let mut actions = Vec::new();
        let whole = ui.max_rect();
        let ui = &mut widgets::strip(ui, whole.shrink2(vec2(10.0, 0.0)));
        self.show_logo(ui);
        // In a narrow window, a project's name gives way to its room's.
        let is_crowded = whole.width() < NARROW_WIDTH && input.view.is_some_and(|view| view.document.is_project());
        let widest =
            |share: f32| if is_crowded { CROWDED_NAME_WIDTH } else { (whole.width() * share).max(LEAST_ROOM_FOR_NAME) };
        document_menu(ui, input, widest(NAME_SHARE), &mut actions);
        if let Some(view) = input.view {
            runtime_menu::ui(ui, view, &mut actions);
            self.room_menu.ui(ui, view, widest(ROOM_SHARE), &mut actions);
            ui.add_space((transport_left(whole) - ui.cursor().left()).max(6.0));
            transport(ui, view.legend().has_frames, input, &mut actions);
            self.run_until_menu(ui, input, &mut actions);
            if view.legend().has_frames {
                ui.add_space(6.0);
                actions.extend(buttons::in_toolbar(ui, view, input.exploring, input.shows_exploring));
            }
        }
        widgets::from_right(ui, |ui| {
            if icon_button(ui, icon::QUESTION, "Keys (F1)").clicked() {
                actions.push(Action::Request(DialogRequest::Help));
            }
            if let Some(view) = input.view.filter(|view| view.legend().has_frames) {
                game_keys(ui, view, input, &mut actions);
            }
        });
        actions
    }

    fn show_logo(&mut self, ui: &mut Ui) {
        if self.logo.is_none()
            && let Some(logo) = host::logo()
        {
            let image = ColorImage::from_rgba_unmultiplied([logo.width(), logo.height()], &logo.bytes);
            self.logo = Some(ui.ctx().load_texture("logo", image, Default::default()));
        }
        if let Some(logo) = &self.logo {
            ui.image((logo.id(), vec2(28.0, 28.0))).on_hover_text(concat!("tickscope ", env!("CARGO_PKG_VERSION")));
        }
    }

    fn run_until_menu(&mut self, ui: &mut Ui, input: &ToolbarInput, actions: &mut Vec<Action>) {
        let button = icon_button(
            ui,
            icon::FLAG_CHECKERED,
            "Step over or out, run to a breakpoint, or run until something holds",
        );
        widgets::menu(ui, &button, |ui| {
            if let Some(view) = input.view {
                call_steps::menu_items(ui, view, input.selected_instance, actions);
                ui.separator();
            }
            if menu_item(ui, icon::FAST_FORWARD, "Run to the next breakpoint", "F8") {
                actions.push(Action::RunToBreakpoint(Direction::Forwards));
            }
            if menu_item(ui, icon::REWIND, "Run back to the last breakpoint", "Shift+F8") {
                actions.push(Action::RunToBreakpoint(Direction::Back));
            }
            if input.has_breakpoints && menu_item(ui, icon::LIST, "List the breakpoints", "") {
                actions.push(Action::ShowPanel(Panel::Breakpoints));
            }
            if input.has_breakpoints && menu_item(ui, icon::X, "Clear the breakpoints", "") {
                actions.push(Action::ClearBreakpoints);
            }
            ui.separator();
            self.condition_items(ui, input.selected_instance, actions);
        });
    }

    fn condition_items(&mut self, ui: &mut Ui, this: Option<InstanceId>, actions: &mut Vec<Action>) {
        let hint = egui::RichText::new("a condition, such as x > 300").color(THEME.text.faint);
        let field = TextEdit::singleline(&mut self.condition).hint_text(hint).font(mono(13.0));
        let field = ui.add(field.margin(6.0).desired_width(290.0));
        let has_condition = !self.condition.trim().is_empty();
        let is_entered = has_condition && field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let goal = Goal::Holds { expression: self.condition.clone(), this };
        ui.add_enabled_ui(has_condition, |ui| {
            if menu_item(ui, icon::FAST_FORWARD, "Run until it holds", "Enter") || is_entered {
                actions.push(Action::Search(goal.clone(), Direction::Forwards));
                ui.close_menu();
            }
            if menu_item(ui, icon::REWIND, "Run back to where it came true", "") {
                actions.push(Action::Search(goal, Direction::Back));
            }
        });
    }
}

fn transport_left(toolbar: Rect) -> f32 {
    let shift = if toolbar.width() < NARROW_WIDTH { NARROW_SHIFT } else { 0.0 };
    toolbar.left() + (toolbar.width() - TRANSPORT_WIDTH) / 2.0 - shift
}

fn document_menu(ui: &mut Ui, input: &ToolbarInput, widest: f32, actions: &mut Vec<Action>) {
    let name = input.view.map_or_else(|| "tickscope".to_owned(), |view| view.document.name());
    let button = widgets::dropdown(ui, &name, widest).on_hover_text("Lessons and files");
    widgets::menu(ui, &button, |ui| {
        ui.horizontal_top(|ui| {
            for (title, is_script) in [("GameMaker lessons", false), ("GDScript lessons", true)] {
                menu_column(ui, title, MENU_COLUMN_WIDTH, |ui| {
                    for entry in first_variants().filter(|entry| entry.built_in.is_script() == is_script) {
                        if menu_choice(ui, &entry.lesson.name, entry.lesson.name == name) {
                            actions.push(Action::Request(DialogRequest::Open(RunSource::Lesson(entry.built_in))));
                        }
                    }
                });
            }
            menu_column(ui, "Files", MENU_COLUMN_WIDTH, |ui| {
                file_items(ui, input, actions);
                recent_items(ui, input.recent, actions);
            });
        });
    });
}

fn file_items(ui: &mut Ui, input: &ToolbarInput, actions: &mut Vec<Action>) {
    let is_open = input.view.is_some();
    for (glyph, label, shortcut, request, is_enabled) in [
        (icon::FOLDER_OPEN, "Open…", "Ctrl+O", DialogRequest::Browse, true),
        (icon::FLOPPY_DISK, "Save", "Ctrl+S", DialogRequest::Save, is_open),
        (icon::FLOPPY_DISK_BACK, "Save as…", "", DialogRequest::SaveAs, is_open),
        (icon::RECORD, "Save a recording…", "", DialogRequest::SaveRecording, is_open),
        (icon::GIF, "Export a GIF…", "", DialogRequest::ExportGif, is_open),
    ] {
        if ui.add_enabled_ui(is_enabled, |ui| menu_item(ui, glyph, label, shortcut)).inner {
            actions.push(Action::Request(request));
        }
        // Each item is in a scope of its own, which its tighter spacing does not outlast.
        ui.add_space(-5.0);
    }
}

fn recent_items(ui: &mut Ui, recent: &[PathBuf], actions: &mut Vec<Action>) {
    if !recent.is_empty() {
        ui.add_space(10.0);
        widgets::menu_caption(ui, "Recent");
    }
    let name_of = |path: &Path| clip(&path.file_name().unwrap_or_default().to_string_lossy(), LONGEST_FILE_NAME);
    for path in recent {
        let name = name_of(path);
        let has_namesake = recent.iter().any(|other| other != path && name_of(other) == name);
        let folder = path.parent().filter(|_| has_namesake).map(name_of).unwrap_or_default();
        if menu_item(ui, icon::CLOCK_COUNTER_CLOCKWISE, &name, &folder) {
            actions.push(Action::Request(DialogRequest::Open(RunSource::Path(path.clone()))));
        }
    }
}

const BY_LINE: Segment<StepUnit> =
    Segment { value: StepUnit::Line, label: "line", tip: "Step and play a line at a time" };
const UNITS_WITH_FRAMES: [Segment<StepUnit>; 3] = [
    Segment { value: StepUnit::Frame, label: "frame", tip: "Step and play a frame at a time" },
    Segment { value: StepUnit::Event, label: "event", tip: "Step and play an event at a time" },
    BY_LINE,
];
const UNITS_WITHOUT_FRAMES: [Segment<StepUnit>; 2] = [
    Segment { value: StepUnit::Event, label: "loop step", tip: "Step and play through init, get, body and next" },
    BY_LINE,
];

/// The keys that step back and forwards.
fn step_keys(unit: StepUnit) -> (&'static str, &'static str) {
    match unit {
        StepUnit::Frame => (",", "."),
        StepUnit::Event => ("Shift+F10", "F10"),
        StepUnit::Line => ("Shift+F11", "F11"),
        StepUnit::Over => ("Shift+F7", "F7"),
        StepUnit::Out => ("Shift+F6", "F6"),
    }
}

fn transport(ui: &mut Ui, has_frames: bool, input: &ToolbarInput, actions: &mut Vec<Action>) {
    let unit = input.step_unit;
    let units: &[Segment<StepUnit>] = if has_frames { &UNITS_WITH_FRAMES } else { &UNITS_WITHOUT_FRAMES };
    let noun = units.iter().find(|segment| segment.value == unit).map_or("frame", |segment| segment.label);
    let (back_key, forwards_key) = step_keys(unit);
    ui.spacing_mut().item_spacing.x = 3.0;
    if icon_button(ui, icon::SKIP_BACK, "Back to the start (Home)").clicked() {
        actions.push(Action::GoToStart);
    }
    if icon_button(ui, icon::CARET_LEFT, &format!("One {noun} back ({back_key})")).clicked() {
        actions.push(Action::Step(unit, Direction::Back));
    }
    if play_button(ui, input.is_playing).clicked() {
        actions.push(Action::SetPlaying(!input.is_playing));
    }
    if icon_button(ui, icon::CARET_RIGHT, &format!("One {noun} forwards ({forwards_key})")).clicked() {
        actions.push(Action::Step(unit, Direction::Forwards));
    }
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.add_space(8.0);
    caption(ui, "by");
    if let Some(chosen) = widgets::segmented(ui, unit, units) {
        actions.push(Action::SetStepUnit(chosen));
    }
    // Speed matters in play, and these only at a halt. Taking turns keeps the toolbar as narrow as it is.
    let is_halted_in_frame = !input.is_playing && input.view.is_some_and(|view| view.moment.seq.is_some());
    if is_halted_in_frame && has_frames {
        call_steps::buttons(ui, actions);
    } else {
        speed_menu(ui, input.speed, actions);
    }
}

fn play_button(ui: &mut Ui, is_playing: bool) -> egui::Response {
    let glyph = if is_playing { egui_phosphor::fill::PAUSE } else { egui_phosphor::fill::PLAY };
    let tip = if is_playing { "Pause (F5)" } else { "Play (F5)" };
    let button = widgets::clickable(ui, Vec2::splat(2.0 * PLAY_BUTTON_RADIUS), tip);
    let fill = if button.hovered() { THEME.text.strong } else { THEME.signal.accent };
    ui.painter().circle_filled(button.rect.center(), PLAY_BUTTON_RADIUS, fill);
    ui.painter().text(button.rect.center(), Align2::CENTER_CENTER, glyph, filled_icons(15.0), THEME.surface.sunken);
    button.on_hover_text(tip)
}

fn speed_menu(ui: &mut Ui, current: f64, actions: &mut Vec<Action>) {
    let label = |speed: f64| if speed.is_finite() { format!("{speed}×") } else { "Max".to_owned() };
    let button = widgets::dropdown(ui, &label(current), 80.0).on_hover_text("Speed of play");
    widgets::menu(ui, &button, |ui| {
        for speed in SPEEDS {
            if menu_choice(ui, &label(speed), speed == current) {
                actions.push(Action::SetSpeed(speed));
            }
        }
    });
}

/// From the right: the capture toggle, then the key caps.
fn game_keys(ui: &mut Ui, view: &MomentView, input: &ToolbarInput, actions: &mut Vec<Action>) {
    let tip = "Play, giving the game every key and the mouse (F9)";
    if widgets::icon_toggle(ui, icon::GAME_CONTROLLER, input.is_capturing, tip).clicked() {
        actions.push(Action::ToggleCapture);
    }
    key_caps::ui(ui, view, input.latched, actions);
}
