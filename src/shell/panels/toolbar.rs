//! What is open, under which runtime; the transport; and the game's keys.

use egui_macroquad::egui::{self, Align2, ColorImage, Rect, TextEdit, TextureHandle, Ui, vec2};

use super::lesson::first_variants;
use crate::explain::{Direction, Goal};
use crate::playback::Origin;
use crate::profile::Runtime;
use crate::shell::desk::{Desk, Dock};
use crate::shell::dialogs::Request;
use crate::shell::look::widgets::{self, caption, icon_button, menu_choice, menu_item};
use crate::shell::look::{THEME, filled_icons, icon, medium, mono};
use crate::shell::worker::{Command, Shown, Unit};
use crate::trace::Key;

const SPEEDS: [f64; 8] = [0.03, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, f64::INFINITY];
const TRANSPORT_WIDTH: f32 = 400.0;

#[derive(Default)]
pub struct Toolbar {
    logo: Option<TextureHandle>,
    condition: String,
}

impl Toolbar {
    pub fn ui(&mut self, ui: &mut Ui, shown: Option<&Shown>, desk: &mut Desk) {
        let whole = ui.max_rect();
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(whole.shrink2(vec2(10.0, 0.0))).layout(layout));
        self.show_logo(ui);
        document_menu(ui, shown, (whole.width() * 0.17).max(120.0), desk);
        if let Some(shown) = shown {
            runtime_menu(ui, shown, desk);
            let centred = (whole.width() - TRANSPORT_WIDTH) / 2.0 - if whole.width() < 1200.0 { 60.0 } else { 0.0 };
            ui.add_space((centred - ui.cursor().left()).max(6.0));
            transport(ui, shown, desk);
            self.run_until_menu(ui, desk);
        }
        widgets::from_right(ui, |ui| {
            if icon_button(ui, icon::QUESTION, "Keys (F1)").clicked() {
                desk.request = Some(Request::Help);
            }
            if let Some(shown) = shown.filter(|shown| shown.legend().runtime.is_some()) {
                game_keys(ui, shown, desk);
            }
        });
    }

    fn show_logo(&mut self, ui: &mut Ui) {
        if self.logo.is_none() {
            let image = crate::shell::host::logo()
                .map(|logo| ColorImage::from_rgba_unmultiplied([logo.width(), logo.height()], &logo.bytes));
            self.logo = image.map(|image| ui.ctx().load_texture("logo", image, Default::default()));
        }
        if let Some(logo) = &self.logo {
            ui.image((logo.id(), vec2(28.0, 28.0))).on_hover_text(concat!("tickscope ", env!("CARGO_PKG_VERSION")));
        }
    }

    fn run_until_menu(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let button = icon_button(ui, icon::FLAG_CHECKERED, "Run to a breakpoint, or until something holds");
        widgets::menu(ui, &button, |ui| {
            if menu_item(ui, icon::FAST_FORWARD, "Run to the next breakpoint", "F8") {
                desk.run_to_breakpoint(Direction::Forwards);
            }
            if menu_item(ui, icon::REWIND, "Run back to the last breakpoint", "Shift+F8") {
                desk.run_to_breakpoint(Direction::Back);
            }
            if !desk.breakpoints().is_empty() && menu_item(ui, icon::X, "Clear the breakpoints", "") {
                desk.clear_breakpoints();
            }
            ui.separator();
            let hint = egui::RichText::new("a condition, such as x > 300").color(THEME.text.faint);
            let field = ui.add(
                TextEdit::singleline(&mut self.condition)
                    .hint_text(hint)
                    .font(mono(13.0))
                    .margin(6.0)
                    .desired_width(290.0),
            );
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            ui.add_enabled_ui(!self.condition.trim().is_empty(), |ui| {
                let goal = Goal::Holds { expression: self.condition.clone(), this: desk.selection.instance };
                if menu_item(ui, icon::FAST_FORWARD, "Run until it holds", "Enter") || is_entered && ui.is_enabled() {
                    desk.search(goal.clone(), Direction::Forwards);
                    ui.close_menu();
                }
                if menu_item(ui, icon::REWIND, "Run back to where it came true", "") {
                    desk.search(goal, Direction::Back);
                }
            });
        });
    }
}

fn document_menu(ui: &mut Ui, shown: Option<&Shown>, widest: f32, desk: &mut Desk) {
    let name = shown.map_or_else(|| "tickscope".to_owned(), |shown| shown.document.name());
    let button = widgets::dropdown(ui, &name, widest).on_hover_text("Lessons and files");
    widgets::menu(ui, &button, |ui| {
        ui.horizontal_top(|ui| {
            for (title, is_script) in [("GameMaker lessons", false), ("GDScript lessons", true)] {
                column(ui, title, |ui| {
                    for (built_in, lesson) in first_variants().filter(|(built_in, _)| built_in.is_script() == is_script)
                    {
                        if menu_choice(ui, &lesson.name, lesson.name == name) {
                            desk.request = Some(Request::Open(Origin::Lesson(built_in)));
                        }
                    }
                });
            }
            column(ui, "Files", |ui| file_items(ui, shown.is_some(), desk));
        });
    });
}

fn column(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(vec2(232.0, 0.0), egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        widgets::menu_caption(ui, title);
        contents(ui);
    });
}

fn file_items(ui: &mut Ui, is_open: bool, desk: &mut Desk) {
    let is_editable = desk.editor.is_some();
    for (glyph, label, shortcut, request, is_enabled) in [
        (icon::FOLDER_OPEN, "Open…", "Ctrl+O", Request::Browse, true),
        (icon::FLOPPY_DISK, "Save", "Ctrl+S", Request::Save, is_editable),
        (icon::FLOPPY_DISK_BACK, "Save as…", "", Request::SaveAs, is_editable),
        (icon::RECORD, "Save a recording…", "", Request::SaveRecording, is_open),
        (icon::GIF, "Export a GIF…", "", Request::ExportGif, is_open),
    ] {
        if ui.add_enabled_ui(is_enabled, |ui| menu_item(ui, glyph, label, shortcut)).inner {
            desk.request = Some(request);
        }
        ui.add_space(-5.0);
    }
}

fn runtime_menu(ui: &mut Ui, shown: &Shown, desk: &mut Desk) {
    let Some(running) = shown.legend().runtime else { return };
    let label =
        shown.rival.map_or_else(|| running.name().to_owned(), |rival| format!("{} | {}", running.name(), rival.name()));
    let button = widgets::dropdown(ui, &label, 170.0).on_hover_text("Whose ordering rules apply");
    widgets::menu(ui, &button, |ui| {
        widgets::menu_caption(ui, "Run as");
        for runtime in Runtime::ALL {
            let glyph = if runtime == running { icon::CHECK } else { " " };
            if menu_item(ui, glyph, runtime.name(), product(runtime)) {
                desk.worker.send(Command::SwitchRuntime(runtime));
            }
        }
        ui.separator();
        widgets::menu_caption(ui, "Side by side with");
        for runtime in Runtime::ALL.into_iter().filter(|&runtime| runtime != running) {
            let is_rival = shown.rival == Some(runtime);
            if menu_choice(ui, runtime.name(), is_rival) {
                desk.worker.send(Command::Compare((!is_rival).then_some(runtime)));
                desk.dock = Dock::Difference;
            }
        }
    });
}

fn product(runtime: Runtime) -> &'static str {
    match runtime {
        Runtime::Studio1 => "GameMaker: Studio 1.4",
        Runtime::Modern => "Today's GameMaker",
        Runtime::Html5 => "The HTML5 runner",
    }
}

fn transport(ui: &mut Ui, shown: &Shown, desk: &mut Desk) {
    let is_game = shown.legend().runtime.is_some();
    let (noun, back, forwards) = match desk.unit {
        Unit::Frame => ("frame", ",", "."),
        Unit::Event => (if is_game { "event" } else { "loop step" }, "Shift+F10", "F10"),
        Unit::Line => ("line", "Shift+F11", "F11"),
    };
    ui.spacing_mut().item_spacing.x = 3.0;
    if icon_button(ui, icon::SKIP_BACK, "Back to the start (Home)").clicked() {
        desk.pause_and(Command::Start);
    }
    if icon_button(ui, icon::CARET_LEFT, &format!("One {noun} back ({back})")).clicked() {
        desk.step(desk.unit, Direction::Back);
    }
    play_button(ui, desk);
    if icon_button(ui, icon::CARET_RIGHT, &format!("One {noun} forwards ({forwards})")).clicked() {
        desk.step(desk.unit, Direction::Forwards);
    }
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.add_space(8.0);
    caption(ui, "by");
    let by_line = (Unit::Line, "line", "Step and play a line at a time");
    let for_game = [
        (Unit::Frame, "frame", "Step and play a frame at a time"),
        (Unit::Event, "event", "Step and play an event at a time"),
        by_line,
    ];
    let for_script = [(Unit::Event, "loop step", "Step and play through init, get, body and next"), by_line];
    if let Some(unit) = widgets::segmented(ui, desk.unit, if is_game { &for_game } else { &for_script }) {
        desk.unit = unit;
        desk.set_playing(desk.is_playing);
    }
    speed_menu(ui, desk);
}

fn play_button(ui: &mut Ui, desk: &mut Desk) {
    let (glyph, tip) = if desk.is_playing {
        (egui_phosphor::fill::PAUSE, "Pause (F5)")
    } else {
        (egui_phosphor::fill::PLAY, "Play (F5)")
    };
    let button = widgets::clickable(ui, vec2(30.0, 30.0), tip);
    let fill = if button.hovered() { THEME.text.strong } else { THEME.signal.accent };
    ui.painter().circle_filled(button.rect.center(), 15.0, fill);
    ui.painter().text(button.rect.center(), Align2::CENTER_CENTER, glyph, filled_icons(15.0), THEME.surface.sunken);
    if button.on_hover_text(tip).clicked() {
        desk.set_playing(!desk.is_playing);
    }
}

fn speed_menu(ui: &mut Ui, desk: &mut Desk) {
    let label = |speed: f64| if speed.is_finite() { format!("{speed}×") } else { "Max".to_owned() };
    let button = widgets::dropdown(ui, &label(desk.speed), 80.0).on_hover_text("Speed of play");
    widgets::menu(ui, &button, |ui| {
        for speed in SPEEDS {
            if menu_choice(ui, &label(speed), speed == desk.speed) {
                desk.speed = speed;
                desk.set_playing(desk.is_playing);
            }
        }
    });
}

/// From the right: the capture toggle, then a cap for each key that fits.
fn game_keys(ui: &mut Ui, shown: &Shown, desk: &mut Desk) {
    let tip = "Play, giving the game every key and the mouse (F9)";
    if widgets::icon_toggle(ui, icon::GAME_CONTROLLER, desk.is_capturing, tip).clicked() {
        desk.toggle_capture();
    }
    ui.spacing_mut().item_spacing.x = 4.0;
    let mut room = ui.available_width() - 8.0;
    let fits = |key: &&Key| {
        room -= (widgets::text_width(ui, &cap_label(**key), medium(12.5)) + 16.0).max(26.0) + 4.0;
        room > 0.0
    };
    let keys: Vec<Key> = shown.document.keys.iter().take(10).take_while(fits).copied().collect();
    for key in keys.into_iter().rev() {
        let cap = widgets::key_cap(ui, &cap_label(key), desk.latched.contains(key));
        if shown.input.held.contains(key) {
            let light =
                Rect::from_center_size(cap.rect.center_bottom() + vec2(0.0, 3.5), vec2(cap.rect.width() - 8.0, 2.0));
            ui.painter().rect_filled(light, 1.0, THEME.signal.other);
        }
        let tip = format!(
            "Press {} on your keyboard to run a frame with it, or click here to hold it down while you step",
            key.title()
        );
        match (cap.on_hover_text(tip).clicked(), desk.latched.contains(key)) {
            (true, true) => desk.latched.remove(key),
            (true, false) => desk.latched.insert(key),
            (false, _) => {}
        }
    }
}

fn cap_label(key: Key) -> String {
    let arrows = [icon::ARROW_LEFT, icon::ARROW_UP, icon::ARROW_RIGHT, icon::ARROW_DOWN];
    arrows.get(usize::from(key.0).wrapping_sub(37)).map_or_else(|| key.title(), |&arrow| arrow.to_owned())
}
