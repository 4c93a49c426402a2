//! The keyboard, mouse and gamepad as scripts see them: the player's input, plus what scripts have done to it.

use crate::trace::{Input, Key, KeySet, Pad, Rect};

pub const NO_KEY: Key = Key(0);
pub const ANY_KEY: Key = Key(1);
const BACKSPACE: Key = Key(8);
const SHIFT: Key = Key(16);
const ALT: Key = Key(18);
/// From here come the left and the right key of Shift, Control and Alt, in the order of the plain ones.
const LEFT_SHIFT: Key = Key(160);
/// The length at which `keyboard_string` starts to lose its oldest characters.
const MOST_TYPED: usize = 1024;
/// `mb_none`.
const NO_BUTTON: i64 = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonState {
    Held,
    Pressed,
    Released,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ButtonSets<T> {
    pub held: T,
    pub pressed: T,
    pub released: T,
}

impl<T: Copy> ButtonSets<T> {
    pub fn get(&self, state: ButtonState) -> T {
        match state {
            ButtonState::Held => self.held,
            ButtonState::Pressed => self.pressed,
            ButtonState::Released => self.released,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SimulatedKey {
    Press(Key),
    Release(Key),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keyboard {
    pub keys: ButtonSets<KeySet>,
    /// What the player held in the last frame, after `remapped`.
    physical: KeySet,
    /// What the player holds, whatever scripts have done.
    hardware: KeySet,
    /// What scripts asked for, which takes effect in the next frame.
    simulated: Vec<SimulatedKey>,
    /// Each a key, and the key that it counts as.
    pub remapped: Vec<(Key, Key)>,
    /// `keyboard_key`.
    pub current: i32,
    /// `keyboard_lastkey`.
    pub last: i32,
    pub last_character: String,
    pub typed: String,
}

impl Keyboard {
    pub fn check(&self, key: Key, state: ButtonState) -> bool {
        key_is_among(key, self.keys.get(state))
    }

    /// Neither clearing a key nor mapping it hides it from this.
    pub fn check_hardware(&self, key: Key) -> bool {
        let mut keys = self.hardware;
        // What a script presses counts too.
        for simulated in self.keys.held.iter().filter(|held| !self.physical.contains(*held)) {
            keys.insert(simulated);
        }
        key_is_among(key, keys)
    }

    pub fn mapped(&self, key: Key) -> Key {
        self.remapped.iter().find(|(from, _)| *from == key).map_or(key, |(_, to)| *to)
    }

    pub fn simulate(&mut self, action: SimulatedKey) {
        self.simulated.retain(|earlier| *earlier != action);
        self.simulated.push(action);
    }

    /// The key counts as up until it is next pressed.
    pub fn clear(&mut self, key: Key) {
        for keys in [&mut self.keys.held, &mut self.keys.pressed, &mut self.keys.released] {
            keys.remove(key);
        }
    }

    fn update(&mut self, input: &Input) {
        self.keys.pressed = KeySet::default();
        self.keys.released = KeySet::default();
        self.hardware = input.held;
        let mut physical = KeySet::default();
        for key in input.held.iter() {
            physical.insert(self.mapped(key));
        }
        let before = std::mem::replace(&mut self.physical, physical);
        for key in before.iter().filter(|key| !physical.contains(*key)) {
            self.release(key);
        }
        for key in input.held.iter() {
            let mapped = self.mapped(key);
            if !before.contains(mapped) || input.pressed.contains(key) {
                // A key that is pressed while it counts as held was let go between the frames.
                self.release(mapped);
                self.press(mapped);
            }
        }
        for action in std::mem::take(&mut self.simulated) {
            match action {
                SimulatedKey::Press(key) if self.keys.held.contains(key) => {}
                SimulatedKey::Press(key) => self.press(key),
                SimulatedKey::Release(key) => self.release(key),
            }
        }
    }

    fn release(&mut self, key: Key) {
        if self.keys.held.contains(key) {
            self.keys.held.remove(key);
            self.keys.released.insert(key);
            if self.current == i32::from(key.0) {
                self.current = 0;
            }
        }
    }

    fn press(&mut self, key: Key) {
        self.keys.held.insert(key);
        self.keys.pressed.insert(key);
        self.current = key.0.into();
        self.last = key.0.into();
        if key == BACKSPACE {
            self.typed.pop();
        } else if let Some(character) = character(key, self.check(SHIFT, ButtonState::Held)) {
            self.last_character = character.into();
            self.typed.push(character);
            if self.typed.len() > MOST_TYPED {
                self.typed.remove(0);
            }
        }
    }
}

/// Whether a test of `key` finds it in `keys`.
pub fn key_is_among(key: Key, keys: KeySet) -> bool {
    match key {
        NO_KEY => keys.is_empty(),
        ANY_KEY => !keys.is_empty(),
        // The left and right Shift, Control and Alt keys also count as the plain ones.
        Key(code) if (SHIFT.0..=ALT.0).contains(&code) => {
            let left = LEFT_SHIFT.0 + 2 * (code - SHIFT.0);
            keys.contains(key) || keys.contains(Key(left)) || keys.contains(Key(left + 1))
        }
        _ => keys.contains(key),
    }
}

/// What a key types on a US keyboard.
fn character(Key(code): Key, shifted: bool) -> Option<char> {
    let from_row = |first: u8, plain: &[u8], with_shift: &[u8]| {
        let row = if shifted { with_shift } else { plain };
        row[usize::from(code - first)]
    };
    let typed = match code {
        b' ' => code,
        b'A'..=b'Z' if shifted => code,
        b'A'..=b'Z' => code.to_ascii_lowercase(),
        b'0'..=b'9' => from_row(b'0', b"0123456789", b")!@#$%^&*("),
        // The number pad.
        96..=105 => b'0' + (code - 96),
        186..=192 => from_row(186, b";=,-./`", b":+<_>?~"),
        219..=222 => from_row(219, b"[\\]'", b"{|}\""),
        _ => return None,
    };
    Some(char::from(typed))
}

/// What ties the mouse to the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PointerAnchor {
    /// It has never moved from the screen's corner.
    #[default]
    Corner,
    /// It has just been put on a point of the room.
    Room,
    /// It was put on that point when the screen covered this part of the room.
    Screen(Rect),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pointer {
    /// The point of the room that input last put it on. `World::mouse_in_room` says where it is now.
    pub x: f64,
    pub y: f64,
    pub anchor: PointerAnchor,
    /// Bits: 1 left, 2 right, 4 middle.
    pub buttons: ButtonSets<u8>,
    physical: u8,
    pub wheel: i8,
    /// As `mb_*` numbers.
    pub current: i32,
    pub last: i32,
}

impl Pointer {
    /// The bits that an `mb_*` number stands for. `mb_any` and `mb_none` are about all of them.
    pub fn bits(button: i64) -> u8 {
        match button {
            1..=5 => 1 << (button - 1),
            _ => u8::MAX,
        }
    }

    pub fn check(&self, button: i64, state: ButtonState) -> bool {
        let is_any = self.buttons.get(state) & Self::bits(button) != 0;
        if button == NO_BUTTON { !is_any } else { is_any }
    }

    pub fn clear(&mut self, button: i64) {
        let ButtonSets { held, pressed, released } = &mut self.buttons;
        for buttons in [held, pressed, released] {
            *buttons &= !Self::bits(button);
        }
    }

    fn update(&mut self, input: &Input) {
        let mouse = input.mouse;
        let pressed = mouse.held & (mouse.pressed | !self.physical);
        let released = self.buttons.held & (!mouse.held | pressed);
        // A button that a script has cleared stays up until it is pressed again.
        let held = (self.buttons.held & mouse.held) | pressed;
        self.buttons = ButtonSets { held, pressed, released };
        if pressed != 0 || (mouse.x, mouse.y) != (self.x, self.y) {
            self.anchor = PointerAnchor::Room;
        }
        self.x = mouse.x;
        self.y = mouse.y;
        self.wheel = mouse.wheel;
        self.physical = mouse.held;
        if pressed != 0 {
            self.last = pressed.trailing_zeros() as i32 + 1;
        }
        self.current = if self.buttons.held == 0 { 0 } else { self.last };
    }
}

/// The gamepad in slot 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gamepad {
    pub connected: bool,
    /// Bit `n` is the button `gp_face1 + n`.
    pub buttons: ButtonSets<u16>,
    pub axes: [f32; 4],
    pub dead_zone: f64,
    pub button_threshold: f64,
}

/// The input that a game has shown an interest in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Polled {
    pub keys: KeySet,
    /// It read what was typed, or which key was pressed.
    pub text: bool,
    /// As `Pointer::buttons`.
    pub buttons: u8,
    pub pointer: bool,
    pub wheel: bool,
    pub pad: bool,
}

impl Polled {
    pub fn union(self, other: Polled) -> Polled {
        Polled {
            keys: self.keys.union(other.keys),
            text: self.text | other.text,
            buttons: self.buttons | other.buttons,
            pointer: self.pointer | other.pointer,
            wheel: self.wheel | other.wheel,
            pad: self.pad | other.pad,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Controls {
    pub keyboard: Keyboard,
    pub pointer: Pointer,
    pub gamepad: Gamepad,
}

impl Controls {
    pub fn new() -> Self {
        let gamepad = Gamepad { dead_zone: 0.15, button_threshold: 0.5, ..Gamepad::default() };
        Self { keyboard: Keyboard::default(), pointer: Pointer::default(), gamepad }
    }

    pub fn update(&mut self, input: &Input) {
        self.keyboard.update(input);
        self.pointer.update(input);
        let Pad { held, axes } = input.pad.unwrap_or_default();
        let before = self.gamepad.buttons.held;
        let buttons = ButtonSets { held, pressed: held & !before, released: before & !held };
        self.gamepad = Gamepad { connected: input.pad.is_some(), buttons, axes, ..self.gamepad };
    }
}
