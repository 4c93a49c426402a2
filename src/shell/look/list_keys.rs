//! The keys that move through a list while the text field over it has the keyboard.

use egui_macroquad::egui::{Event, Key, Ui};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListKey {
    Up,
    Down,
    Enter,
}

impl ListKey {
    /// Call it before the field is drawn, which would take Enter as its cue to give up the keyboard.
    pub fn take(ui: &Ui) -> Vec<ListKey> {
        let of_event = |event: &Event| match event {
            Event::Key { key: Key::ArrowUp, pressed: true, .. } => Some(ListKey::Up),
            Event::Key { key: Key::ArrowDown, pressed: true, .. } => Some(ListKey::Down),
            Event::Key { key: Key::Enter, pressed: true, .. } => Some(ListKey::Enter),
            _ => None,
        };
        ui.input_mut(|input| {
            let keys: Vec<ListKey> = input.events.iter().filter_map(of_event).collect();
            input.events.retain(|event| of_event(event).is_none());
            keys
        })
    }
}
