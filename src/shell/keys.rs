//! Who gets a key: a text field, the window or the game. Keys go by their code, which no input method changes.

use egui_macroquad::egui::{self, Context, Event, Modifiers, TextEdit};
use macroquad::miniquad::KeyCode;

use super::action::{Action, DialogRequest};
use super::console::ConsoleAction;
use super::host::{Keystroke, is_from_keyboard};
use super::layout::{LayoutAction, LayoutKind, ZoomStep};
use super::navigation::{Lookup, NavigationAction};
use super::stopping::StopAction;
use crate::debugger::StepUnit;
use crate::explain::{Direction, Moment};
use crate::playback::RunSource;
use crate::trace::{Key, KeySet};

/// The help dialog's rows: keys, and what they do.
pub const SHORTCUTS: &[(&[&str], &str)] = &[
    (&[".", ","], "One frame forwards or back"),
    (&["F10", "Shift+F10"], "One event forwards or back"),
    (&["F11", "Shift+F11"], "One line forwards or back"),
    (&["F7", "F6"], "Step over or out of a call. With Shift, backwards"),
    (&["F4"], "Step only in the selected instance, or in all again"),
    (&["F8", "Shift+F8"], "To the next or the last breakpoint"),
    (&["F5"], "Play or pause"),
    (&["Home", "End"], "To frame 0, or to the last frame run"),
    (&["Space", "A–Z", "←", "→"], "The game's. While paused, each runs one frame"),
    (&["F9"], "Play with every key and the mouse"),
    (&["Esc"], "Stop a long search or a slow frame"),
    (&["Ctrl+P", "Ctrl+Shift+F"], "Open anything by name, or search the code"),
    (&["F12", "Shift+F12"], "A name's definition, or who writes and reads it"),
    (&["Alt+←", "Alt+→"], "Back or forwards through places in the code"),
    (&["Ctrl+`"], "Type in the console"),
    (&["F2"], "Edit the code"),
    (&["Ctrl+Z", "Ctrl+Y"], "Undo or redo an edit"),
    (&["Ctrl+O", "Ctrl+S"], "Open or save"),
    (&["Ctrl+V"], "Open a pasted scene or GDScript"),
    (&["Ctrl+1", "Ctrl+2", "Ctrl+3"], "The layout for a lesson, playing or debugging"),
    (&["Ctrl+M"], "Fill the window with the panel under the pointer"),
    (&["Ctrl+plus", "Ctrl+minus", "Ctrl+0"], "Zoom the window"),
    (&["F1"], "This list"),
];

pub const SPACE: Key = Key(32);
pub const LEFT: Key = Key(37);
pub const UP: Key = Key(38);
pub const RIGHT: Key = Key(39);
pub const DOWN: Key = Key(40);
const SHIFT: Key = Key(16);
const CONTROL: Key = Key(17);
const ALT: Key = Key(18);

#[derive(Clone, Copy, Default)]
pub struct KeysInput {
    pub is_dialog_open: bool,
    pub is_typing: bool,
    pub is_playing: bool,
    pub game_has_input: bool,
    pub is_inside_frame: bool,
    pub is_editing_code: bool,
    pub last_frame: u32,
}

#[derive(Default)]
pub struct KeyRouter {
    /// The game's keys that went down during play and have not come up.
    held: KeySet,
}

#[derive(Clone, Copy)]
struct KeyDown {
    code: KeyCode,
    modifiers: Modifiers,
    is_repeat: bool,
}

enum Recipient {
    Window(Action),
    Game,
    /// A text field has it already, or it means nothing.
    Nobody,
}

impl KeyRouter {
    pub fn held(&self) -> KeySet {
        self.held
    }

    pub fn route(&mut self, stroke: Keystroke, input: &KeysInput) -> Vec<Action> {
        let mut actions = Vec::new();
        match stroke {
            Keystroke::Down { .. } if input.is_dialog_open => {}
            Keystroke::Down { code, modifiers, repeat } => {
                actions.push(Action::DismissNotice);
                let down = KeyDown { code, modifiers, is_repeat: repeat };
                match recipient(down, input) {
                    Recipient::Window(action) => actions.push(action),
                    Recipient::Game => actions.extend(self.give_to_game(down, input)),
                    Recipient::Nobody => {}
                }
            }
            Keystroke::Up { code } => {
                if let Some(key) = game_key(code) {
                    self.held.remove(key);
                }
            }
            Keystroke::FocusLost => self.held = KeySet::default(),
            Keystroke::Typed(_) => {}
        }
        actions
    }

    fn give_to_game(&mut self, down: KeyDown, input: &KeysInput) -> Option<Action> {
        if down.is_repeat {
            return None;
        }
        let key = game_key(down.code)?;
        if input.is_playing {
            self.held.insert(key);
            Some(Action::PressKeyInPlay(key))
        } else if [SHIFT, CONTROL, ALT].contains(&key) {
            // It is most likely the start of a shortcut, which must not run a frame.
            None
        } else {
            Some(Action::RunFrameWithKey(key))
        }
    }
}

/// Whether a text field has the focus.
pub fn is_typing(ctx: &Context) -> bool {
    let focused = ctx.memory(|memory| memory.focused());
    focused.is_some_and(|id| TextEdit::load_state(ctx, id).is_some())
}

/// Hides the keyboard from egui's widgets, or Space and Enter would also press whichever button had the focus.
/// Escape is left to close menus, and pasted text asks to be opened.
pub fn take_from_widgets(ctx: &Context) -> Vec<Action> {
    if let Some(focused) = ctx.memory(|memory| memory.focused()) {
        ctx.memory_mut(|memory| memory.surrender_focus(focused));
    }
    let pasted = ctx.input(|input| input.events.iter().find_map(pasted_origin));
    ctx.input_mut(|input| input.events.retain(|event| !is_from_keyboard(event) || is_escape(event)));
    match pasted {
        Some(origin) => vec![Action::Request(DialogRequest::Open(origin))],
        None => Vec::new(),
    }
}

pub fn is_escape(event: &Event) -> bool {
    matches!(event, Event::Key { key: egui::Key::Escape, pressed: true, .. })
}

fn pasted_origin(event: &Event) -> Option<RunSource> {
    if let Event::Paste(text) = event { Some(RunSource::Pasted(text.as_str().into())) } else { None }
}

fn recipient(down: KeyDown, input: &KeysInput) -> Recipient {
    let ends_capture = matches!(down.code, KeyCode::F5 | KeyCode::F9);
    if input.game_has_input && !input.is_typing && !ends_capture {
        return Recipient::Game;
    }
    if down.modifiers.command {
        return chord(down, input).map_or(Recipient::Nobody, Recipient::Window);
    }
    if let Some(direction) = retracing(down).filter(|_| !input.is_editing_code) {
        return Recipient::Window(Action::Navigation(NavigationAction::Retrace(direction)));
    }
    let works_while_typing = is_function_key(down.code) || down.code == KeyCode::Escape;
    if input.is_typing && !works_while_typing {
        return Recipient::Nobody;
    }
    // Only stepping repeats, and only inside a frame, so that a key left down never runs a new frame.
    let may_repeat =
        matches!(down.code, KeyCode::F6 | KeyCode::F7 | KeyCode::F10 | KeyCode::F11) && input.is_inside_frame;
    if down.is_repeat && !may_repeat {
        return Recipient::Nobody;
    }
    match shortcut(down, input) {
        Some(action) => Recipient::Window(action),
        None if down.modifiers.alt || is_function_key(down.code) => Recipient::Nobody,
        None => Recipient::Game,
    }
}

fn retracing(down: KeyDown) -> Option<Direction> {
    match down.code {
        KeyCode::Left if down.modifiers.alt => Some(Direction::Back),
        KeyCode::Right if down.modifiers.alt => Some(Direction::Forwards),
        _ => None,
    }
}

/// A key pressed with Ctrl, or with Command on a Mac.
fn chord(down: KeyDown, input: &KeysInput) -> Option<Action> {
    let shift = down.modifiers.shift;
    Some(match down.code {
        KeyCode::O => Action::Request(DialogRequest::Browse),
        KeyCode::S if shift => Action::Request(DialogRequest::SaveAs),
        KeyCode::S => Action::Request(DialogRequest::Save),
        KeyCode::P => Action::Navigation(NavigationAction::ShowQuickOpen(true)),
        KeyCode::F if shift => Action::Navigation(NavigationAction::StartSearch),
        KeyCode::Q => Action::Request(DialogRequest::Quit),
        KeyCode::GraveAccent => Action::Console(ConsoleAction::Open),
        KeyCode::Key1 => Action::Layout(LayoutAction::Choose(LayoutKind::Lesson)),
        KeyCode::Key2 => Action::Layout(LayoutAction::Choose(LayoutKind::Playing)),
        KeyCode::Key3 => Action::Layout(LayoutAction::Choose(LayoutKind::Debugging)),
        KeyCode::M if !down.is_repeat => Action::Layout(LayoutAction::ToggleFill(None)),
        KeyCode::Equal | KeyCode::KpAdd => Action::Layout(LayoutAction::Zoom(ZoomStep::In)),
        KeyCode::Minus | KeyCode::KpSubtract => Action::Layout(LayoutAction::Zoom(ZoomStep::Out)),
        KeyCode::Key0 | KeyCode::Kp0 => Action::Layout(LayoutAction::Zoom(ZoomStep::Reset)),
        // A text field has its own, finer undo.
        KeyCode::Z | KeyCode::Y if input.is_typing => return None,
        KeyCode::Z if !shift => Action::Undo,
        KeyCode::Z | KeyCode::Y => Action::Redo,
        _ => return None,
    })
}

fn shortcut(down: KeyDown, input: &KeysInput) -> Option<Action> {
    let direction = if down.modifiers.shift { Direction::Back } else { Direction::Forwards };
    Some(match down.code {
        KeyCode::Period => Action::Step(StepUnit::Frame, Direction::Forwards),
        KeyCode::Comma => Action::Step(StepUnit::Frame, Direction::Back),
        KeyCode::F10 => Action::Step(StepUnit::Event, direction),
        KeyCode::F11 => Action::Step(StepUnit::Line, direction),
        KeyCode::F7 => Action::Step(StepUnit::Over, direction),
        KeyCode::F6 => Action::Step(StepUnit::Out, direction),
        KeyCode::F4 => Action::Stop(StopAction::ToggleFollowing),
        KeyCode::F1 => Action::Request(DialogRequest::Help),
        KeyCode::F2 => Action::SetEditingCode(!input.is_editing_code),
        KeyCode::F5 => Action::SetPlaying(!input.is_playing),
        KeyCode::F8 => Action::RunToBreakpoint(direction),
        KeyCode::F9 => Action::ToggleCapture,
        KeyCode::F12 if down.modifiers.shift => Action::Navigation(NavigationAction::AskCodePane(Lookup::Usages)),
        KeyCode::F12 => Action::Navigation(NavigationAction::AskCodePane(Lookup::Definition)),
        KeyCode::Home => Action::GoToStart,
        KeyCode::End => Action::Go(Moment::end_of(input.last_frame)),
        KeyCode::Escape if input.is_editing_code => Action::SetEditingCode(false),
        KeyCode::Escape => Action::Interrupt,
        _ => return None,
    })
}

fn is_function_key(code: KeyCode) -> bool {
    offset_among(code, KeyCode::F1, KeyCode::F12).is_some()
}

fn offset_among(code: KeyCode, first: KeyCode, last: KeyCode) -> Option<u8> {
    let is_among = (first as u16..=last as u16).contains(&(code as u16));
    is_among.then(|| (code as u16 - first as u16) as u8)
}

/// The Windows virtual key, which is what GameMaker uses everywhere.
fn game_key(code: KeyCode) -> Option<Key> {
    // Runs of keys that both numberings have in the same order: the first, the last, and the first's virtual key.
    const RUNS: [(KeyCode, KeyCode, u8); 4] = [
        (KeyCode::A, KeyCode::Z, b'A'),
        (KeyCode::Key0, KeyCode::Key9, b'0'),
        (KeyCode::Kp0, KeyCode::Kp9, 96),
        (KeyCode::F1, KeyCode::F12, 112),
    ];
    for (first, last, first_key) in RUNS {
        if let Some(offset) = offset_among(code, first, last) {
            return Some(Key(first_key + offset));
        }
    }
    Some(match code {
        KeyCode::Backspace => Key(8),
        KeyCode::Tab => Key(9),
        KeyCode::Enter | KeyCode::KpEnter => Key(13),
        KeyCode::LeftShift | KeyCode::RightShift => SHIFT,
        KeyCode::LeftControl | KeyCode::RightControl => CONTROL,
        KeyCode::LeftAlt | KeyCode::RightAlt => ALT,
        KeyCode::Pause => Key(19),
        KeyCode::Escape => Key(27),
        KeyCode::Space => SPACE,
        KeyCode::PageUp => Key(33),
        KeyCode::PageDown => Key(34),
        KeyCode::End => Key(35),
        KeyCode::Home => Key(36),
        KeyCode::Left => LEFT,
        KeyCode::Up => UP,
        KeyCode::Right => RIGHT,
        KeyCode::Down => DOWN,
        KeyCode::Insert => Key(45),
        KeyCode::Delete => Key(46),
        KeyCode::KpMultiply => Key(106),
        KeyCode::KpAdd => Key(107),
        KeyCode::KpSubtract => Key(109),
        KeyCode::KpDecimal => Key(110),
        KeyCode::KpDivide => Key(111),
        KeyCode::Semicolon => Key(186),
        KeyCode::Equal => Key(187),
        KeyCode::Comma => Key(188),
        KeyCode::Minus => Key(189),
        KeyCode::Period => Key(190),
        KeyCode::Slash => Key(191),
        KeyCode::GraveAccent => Key(192),
        KeyCode::LeftBracket => Key(219),
        KeyCode::Backslash => Key(220),
        KeyCode::RightBracket => Key(221),
        KeyCode::Apostrophe => Key(222),
        _ => return None,
    })
}
