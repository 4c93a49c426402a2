//! Who gets a key: a text field, the window or the game. Keys go by their code, which no input method changes.

use egui_macroquad::egui::{Context, Modifiers, TextEdit};
use macroquad::miniquad::KeyCode;

use super::desk::Desk;
use super::dialogs::Request;
use super::editor::Editor;
use super::host::{Keystroke, is_from_keyboard};
use super::worker::{Command, Controls, Unit};
use crate::explain::{Direction, Moment};
use crate::trace::{Key, KeySet};

pub const SHORTCUTS: &[(&str, &str)] = &[
    (".  ,", "One frame forwards or back"),
    ("F10  Shift+F10", "One event forwards or back"),
    ("F11  Shift+F11", "One line forwards or back"),
    ("F8  Shift+F8", "To the next or the last breakpoint"),
    ("F5", "Play or pause"),
    ("Home  End", "To frame 0, or to the last frame run"),
    ("Space  A–Z  ←  →", "The game's. While paused, each runs one frame"),
    ("F9", "Play with every key and the mouse"),
    ("Esc", "Stop a long search or a slow frame"),
    ("F2", "Edit the code"),
    ("Ctrl+Z  Ctrl+Y", "Undo or redo an edit"),
    ("Ctrl+O  Ctrl+S", "Open or save"),
    ("Ctrl+V", "Open a pasted scene or GDScript"),
    ("F1", "This list"),
];

#[derive(Default)]
pub struct Keys {
    held: KeySet,
}

impl Keys {
    pub fn route(&mut self, ctx: &Context, strokes: &[Keystroke], is_dialog_open: bool, desk: &mut Desk) {
        let focused = ctx.memory(|memory| memory.focused());
        let is_typing = focused.is_some_and(|id| TextEdit::load_state(ctx, id).is_some());
        if !is_typing && !is_dialog_open {
            // Else Space and Enter would also press whichever button had the focus.
            focused.into_iter().for_each(|id| ctx.memory_mut(|memory| memory.surrender_focus(id)));
            desk.request = desk.request.take().or_else(|| pasted(ctx).map(Request::Paste));
            ctx.input_mut(|input| input.events.retain(|event| !is_from_keyboard(event) || is_escape(event)));
        }
        for &stroke in strokes {
            match stroke {
                Keystroke::Down { .. } if is_dialog_open => {}
                Keystroke::Down { code, modifiers, repeat } => self.key_down(code, modifiers, repeat, is_typing, desk),
                Keystroke::Up { code } => game_key(code).into_iter().for_each(|key| self.held.remove(key)),
                Keystroke::FocusLost => self.held = KeySet::default(),
                Keystroke::Typed(_) => {}
            }
        }
        let mut held = desk.latched;
        self.held.iter().for_each(|key| held.insert(key));
        desk.worker.update_controls(|controls| controls.held = held);
    }

    fn key_down(&mut self, code: KeyCode, modifiers: Modifiers, repeat: bool, is_typing: bool, desk: &mut Desk) {
        desk.notice = None;
        let is_captured = desk.game_has_input() && !is_typing && !matches!(code, KeyCode::F5 | KeyCode::F9);
        if !is_captured {
            if modifiers.command {
                return chord(code, modifiers.shift, is_typing, desk);
            }
            let is_text = is_typing && !is_function_key(code) && code != KeyCode::Escape;
            if is_text || shortcut(code, modifiers.shift, repeat, desk) || modifiers.alt || is_function_key(code) {
                return;
            }
        }
        let Some(key) = game_key(code).filter(|_| !repeat) else { return };
        if desk.is_playing {
            self.held.insert(key);
            desk.worker.update_controls(|controls| controls.pressed.insert(key));
        } else if !MODIFIERS.contains(&key) {
            let mut controls = Controls { held: desk.latched, ..Controls::default() };
            controls.pressed.insert(key);
            desk.worker.send(Command::Press(controls));
        }
    }
}

fn is_escape(event: &egui_macroquad::egui::Event) -> bool {
    matches!(event, egui_macroquad::egui::Event::Key { key: egui_macroquad::egui::Key::Escape, .. })
}

fn pasted(ctx: &Context) -> Option<String> {
    ctx.input(|input| {
        input.events.iter().find_map(|event| {
            if let egui_macroquad::egui::Event::Paste(text) = event { Some(text.clone()) } else { None }
        })
    })
}

fn chord(code: KeyCode, shift: bool, is_typing: bool, desk: &mut Desk) {
    match code {
        KeyCode::O => desk.request = Some(Request::Browse),
        KeyCode::S => desk.request = Some(if shift { Request::SaveAs } else { Request::Save }),
        KeyCode::Q => desk.request = Some(Request::Quit),
        // A text field has its own, finer undo.
        KeyCode::Z | KeyCode::Y if is_typing => {}
        KeyCode::Z if !shift => desk.with_editor(Editor::undo),
        KeyCode::Z | KeyCode::Y => desk.with_editor(Editor::redo),
        _ => {}
    }
}

/// Returns whether the key is the window's.
fn shortcut(code: KeyCode, shift: bool, repeat: bool, desk: &mut Desk) -> bool {
    let direction = if shift { Direction::Back } else { Direction::Forwards };
    match code {
        KeyCode::Period | KeyCode::Comma if repeat => {}
        KeyCode::Period => desk.step(Unit::Frame, Direction::Forwards),
        KeyCode::Comma => desk.step(Unit::Frame, Direction::Back),
        KeyCode::F10 | KeyCode::F11 if repeat && !desk.is_inside_frame() => {}
        KeyCode::F10 => desk.step(Unit::Event, direction),
        KeyCode::F11 => desk.step(Unit::Line, direction),
        _ if repeat => return true,
        KeyCode::F1 => desk.request = Some(Request::Help),
        KeyCode::F2 => desk.is_editing_code = !desk.is_editing_code && desk.editor.is_some(),
        KeyCode::F5 => desk.set_playing(!desk.is_playing),
        KeyCode::F8 => desk.run_to_breakpoint(direction),
        KeyCode::F9 => desk.toggle_capture(),
        KeyCode::Home => desk.pause_and(Command::Start),
        KeyCode::End => desk.go(Moment::end_of(desk.shown.as_ref().map_or(0, |shown| shown.frames.saturating_sub(1)))),
        KeyCode::Escape if desk.is_editing_code => desk.is_editing_code = false,
        KeyCode::Escape => desk.worker.interrupt(),
        _ => return false,
    }
    true
}

fn is_function_key(code: KeyCode) -> bool {
    (KeyCode::F1 as u16..=KeyCode::F12 as u16).contains(&(code as u16))
}

/// Shift, Ctrl and Alt.
const MODIFIERS: [Key; 3] = [Key(16), Key(17), Key(18)];

/// The Windows virtual key, which is what GameMaker uses everywhere.
#[rustfmt::skip]
fn game_key(code: KeyCode) -> Option<Key> {
    use KeyCode::*;
    let among = |first: KeyCode, last: KeyCode, base: u8| {
        (first as u16..=last as u16).contains(&(code as u16)).then(|| base + (code as u16 - first as u16) as u8)
    };
    let ranged = among(A, Z, b'A').or(among(Key0, Key9, b'0')).or(among(Kp0, Kp9, 96)).or(among(F1, F12, 112));
    let named = [
        (Backspace, 8), (Tab, 9), (Enter, 13), (KpEnter, 13), (LeftShift, 16), (RightShift, 16), (LeftControl, 17),
        (RightControl, 17), (LeftAlt, 18), (RightAlt, 18), (Pause, 19), (Escape, 27), (Space, 32), (PageUp, 33),
        (PageDown, 34), (End, 35), (Home, 36), (Left, 37), (Up, 38), (Right, 39), (Down, 40), (Insert, 45), (Delete, 46),
        (KpMultiply, 106), (KpAdd, 107), (KpSubtract, 109), (KpDecimal, 110), (KpDivide, 111), (Semicolon, 186),
        (Equal, 187), (Comma, 188), (Minus, 189), (Period, 190), (Slash, 191), (GraveAccent, 192), (LeftBracket, 219),
        (Backslash, 220), (RightBracket, 221), (Apostrophe, 222),
    ];
    ranged.or_else(|| named.into_iter().find_map(|(named, key)| (named == code).then_some(key))).map(Key)
}
