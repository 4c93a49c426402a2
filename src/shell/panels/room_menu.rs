//! The toolbar's room button: the room that the run is in, the others to jump to, and the seed.

use egui_macroquad::egui::{Frame, Key, Margin, TextEdit, Ui};

use crate::debugger::MomentView;
use crate::project::Project;
use crate::shell::action::Action;
use crate::shell::console::ConsoleAction;
use crate::shell::look::widgets::{self, menu_choice, words};
use crate::shell::look::{THEME, icon, mono};

const MENU_WIDTH: f32 = 250.0;
/// A list longer than this gets a search box.
const SHORT_LIST: usize = 12;

#[derive(Default)]
pub struct RoomMenu {
    search: String,
    /// What is being typed. The run's own seed shows while nothing is.
    seed: Option<String>,
}

impl RoomMenu {
    /// A scene has only one room and no use for its name, so it gets only a die, and a lesson not even that.
    pub fn ui(&mut self, ui: &mut Ui, view: &MomentView, widest: f32, actions: &mut Vec<Action>) {
        let document = &view.document;
        let (Some(project), Some(room)) = (document.setup.project(), &view.now.view.room) else { return };
        let has_rooms = document.is_project();
        let button = if has_rooms {
            let tip = format!("In {}. Jump to another room, or choose the seed", room.name);
            widgets::dropdown(ui, &room.name, widest).on_hover_text(tip)
        } else if document.lesson.is_none() {
            widgets::icon_button(ui, icon::DICE_FIVE, "Choose the seed")
        } else {
            return;
        };
        widgets::menu(ui, &button, |ui| {
            ui.set_width(MENU_WIDTH);
            actions.extend(self.seed_row(ui, document.setup.options.seed.unwrap_or(0)).map(Action::Console));
            if has_rooms {
                ui.separator();
                actions.extend(self.room_items(ui, project, &room.name).map(Action::Console));
            }
        });
    }

    fn seed_row(&mut self, ui: &mut Ui, seed: u32) -> Option<ConsoleAction> {
        let mut text = self.seed.take().unwrap_or_else(|| seed.to_string());
        let mut chosen = None;
        Frame::NONE.inner_margin(Margin::symmetric(8, 2)).show(ui, |ui| {
            ui.horizontal(|ui| {
                widgets::caption(ui, "Seed");
                let field = ui.add(TextEdit::singleline(&mut text).font(mono(13.0)).margin(4.0).desired_width(110.0));
                let field = field.on_hover_text("Enter replays the same input with this seed");
                if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                    chosen = text.trim().parse().ok();
                    match chosen {
                        Some(_) => ui.close_menu(),
                        None => field.request_focus(),
                    }
                }
                if widgets::icon_button(ui, icon::DICE_FIVE, "Replay with the next seed").clicked() {
                    chosen = Some(seed.wrapping_add(1));
                }
                self.seed = field.has_focus().then(|| text.clone());
            });
            if text.trim().parse::<u32>().is_err() {
                words("A seed is a whole number from 0 to 4294967295.", THEME.signal.error).show(ui);
            }
        });
        chosen.filter(|&chosen| chosen != seed).map(ConsoleAction::SetSeed)
    }

    /// In the game's own order, and then those that it leaves out.
    fn room_items(&mut self, ui: &mut Ui, project: &Project, current: &str) -> Option<ConsoleAction> {
        widgets::menu_caption(ui, "Jump to");
        if project.rooms.len() > SHORT_LIST {
            widgets::search_box(ui, &mut self.search, "Find", MENU_WIDTH - 16.0);
        }
        let mut names: indexmap::IndexSet<_> = project.room_order.iter().map(|&id| project.room(id).name).collect();
        names.extend(project.rooms.iter().map(|room| room.name));
        let mut chosen = None;
        for name in names.into_iter().filter(|name| widgets::matches(&self.search, name)) {
            if menu_choice(ui, &name, name == current) {
                chosen = Some(ConsoleAction::JumpToRoom(name));
            }
        }
        chosen
    }
}
