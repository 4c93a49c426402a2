//! What a key was doing in a frame. It is read from the run's inputs, unless the game saw something else than those.

use super::clause::Clause;
use super::role::{Role, Surprise};
use super::{Explainer, StepId};
use crate::engine::{ANY_KEY, ButtonState, NO_KEY, key_is_among};
use crate::explain::past::PastRecord;
use crate::explain::phrase::Phrases;
use crate::explain::{Link, Moment, Topic};
use crate::playback::Stop;
use crate::trace::{Datum, Effect, Event, Key, KeySet, Kind, Record};

/// The built-ins by which a game changes what its own key tests and key events see.
const CHANGE_THE_KEYBOARD: [&str; 5] =
    ["keyboard_key_press", "keyboard_key_release", "keyboard_clear", "keyboard_set_map", "io_clear"];

/// What a key event or a call asks of the keyboard.
#[derive(Clone, Copy)]
pub struct KeyTest {
    key: Key,
    state: ButtonState,
}

impl KeyTest {
    pub fn of_event(event: Event) -> Option<KeyTest> {
        let (key, state) = match event {
            Event::KeyDown(key) => (key, ButtonState::Held),
            Event::KeyPress(key) => (key, ButtonState::Pressed),
            Event::KeyRelease(key) => (key, ButtonState::Released),
            _ => return None,
        };
        Some(KeyTest { key, state })
    }

    pub fn of_call(call: &Record) -> Option<KeyTest> {
        let Kind::Builtin { name, arguments, effect, .. } = &call.kind else { return None };
        let state = match effect {
            Effect::TestsKeyPress => ButtonState::Pressed,
            Effect::TestsKey if *name == "keyboard_check_released" => ButtonState::Released,
            Effect::TestsKey => ButtonState::Held,
            _ => return None,
        };
        Some(KeyTest { key: key_in(arguments.first()?)?, state })
    }

    fn is_about_all_keys(self) -> bool {
        [NO_KEY, ANY_KEY].contains(&self.key)
    }

    /// A test of `vk_shift` is about both Shift keys too.
    fn is_about(self, key: Key) -> bool {
        let mut keys = KeySet::default();
        keys.insert(key);
        self.is_about_all_keys() || key_is_among(self.key, keys)
    }
}

fn key_in(argument: &Datum) -> Option<Key> {
    u8::try_from(argument.number()? as i64).ok().map(Key)
}

#[derive(Clone, Copy)]
pub enum KeyState {
    NoKeyEverPressed,
    NeverPressed(Key),
    /// `key` last went down in frame `pressed_in`.
    Pressed {
        key: Key,
        pressed_in: u32,
        since: SincePress,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum SincePress {
    /// That is the frame asked about.
    SameFrame,
    StillHeld,
    ReleasedIn(u32),
    ReleasedEarlier,
}

impl KeyState {
    pub fn clause(self) -> Clause {
        let (key, pressed_in, since) = match self {
            KeyState::NoKeyEverPressed => return Clause::ordinary("no key has been pressed"),
            KeyState::NeverPressed(key) => return Clause::verbatim(format!("{} has not been pressed", key.title())),
            KeyState::Pressed { key, pressed_in, since } => (key.title(), pressed_in, since),
        };
        Clause::verbatim(match since {
            SincePress::SameFrame => format!("{key} was pressed in frame {pressed_in}"),
            SincePress::StillHeld => format!("{key} has been held since it was pressed in frame {pressed_in}"),
            SincePress::ReleasedIn(frame) => format!("{key} was let go in frame {frame}"),
            SincePress::ReleasedEarlier => format!("{key} was up, and was last pressed in frame {pressed_in}"),
        })
    }

    pub fn link_to_press(self) -> Option<Link> {
        let KeyState::Pressed { pressed_in, .. } = self else { return None };
        Some(Link { moment: Moment::end_of(pressed_in), place: None, at: None, instance: None })
    }

    fn was_pressed_in_earlier_frame(self) -> bool {
        matches!(self, KeyState::Pressed { since, .. } if since != SincePress::SameFrame)
    }
}

impl Explainer<'_> {
    pub(super) fn key_state(&self, test: KeyTest, frame: u32) -> KeyState {
        let inputs = self.past.timeline.inputs();
        let presses = || inputs.presses(frame.saturating_add(1)).filter(|&(_, key)| test.is_about(key));
        // Of several keys, one that is still down says more than a later one that has been let go.
        let held = inputs.at(frame).held;
        let still_held = presses().filter(|&(_, key)| test.state == ButtonState::Held && held.contains(key)).last();
        let Some((pressed_in, key)) = still_held.or_else(|| presses().last()) else {
            return if test.is_about_all_keys() {
                KeyState::NoKeyEverPressed
            } else {
                KeyState::NeverPressed(test.key)
            };
        };
        let is_held_in = |frame| inputs.at(frame).held.contains(key);
        let since = if pressed_in == frame {
            SincePress::SameFrame
        } else if is_held_in(frame) {
            SincePress::StillHeld
        } else if is_held_in(frame.saturating_sub(1)) {
            SincePress::ReleasedIn(frame)
        } else {
            SincePress::ReleasedEarlier
        };
        KeyState::Pressed { key, pressed_in, since }
    }

    /// How the test would come out by the player's input alone.
    pub(super) fn input_passes(&self, test: KeyTest, frame: u32) -> bool {
        let inputs = self.past.timeline.inputs();
        let now = inputs.at(frame);
        let held_before = frame.checked_sub(1).map(|before| inputs.at(before).held).unwrap_or_default();
        let is_in_state = |key: &Key| match test.state {
            ButtonState::Held => now.held.contains(*key),
            ButtonState::Pressed => now.pressed.contains(*key) || !held_before.contains(*key),
            ButtonState::Released => {
                held_before.contains(*key) && (now.pressed.contains(*key) || !now.held.contains(*key))
            }
        };
        let mut keys = KeySet::default();
        now.held.union(held_before).iter().filter(is_in_state).for_each(|key| keys.insert(key));
        key_is_among(test.key, keys)
    }

    /// `outcome` is a clause for what came of the test, which `passed` or not at `moment`. None, with nothing told, if
    /// the player's input accounts for that.
    pub(super) fn tell_if_not_by_input(
        &mut self,
        parent: StepId,
        outcome: &str,
        test: KeyTest,
        passed: bool,
        moment: Moment,
    ) -> Result<Option<StepId>, Stop> {
        if self.input_passes(test, moment.frame) == passed {
            return Ok(None);
        }
        let input = self.key_state(test, moment.frame).clause();
        let text = format!("{outcome}, though by the player's input {input}.");
        let link = Link { moment, place: None, at: None, instance: None };
        let step = self.steps.add(parent, Topic::Input, &text, Some(link));
        let is_about_key = |arguments: &[Datum]| {
            arguments.is_empty() || arguments.iter().filter_map(key_in).any(|key| test.is_about(key))
        };
        self.tell_last_call(step, &CHANGE_THE_KEYBOARD, moment, is_about_key)?;
        Ok(Some(step))
    }

    /// Tells why a call of `keyboard_check` or its kin gave its result.
    pub(super) fn tell_key_test(&mut self, parent: StepId, call: &PastRecord, test: KeyTest) -> Result<StepId, Stop> {
        let passed = matches!(&call.kind, Kind::Builtin { result, .. } if result.number() == Some(1.0));
        if let Some(step) = self.tell_if_not_by_input(parent, &self.call_gave(call), test, passed, call.moment())? {
            return Ok(step);
        }
        let state = self.key_state(test, call.frame);
        let tests_press = test.state == ButtonState::Pressed;
        // "It gave false: Space has been held" would read as a contradiction.
        let note = if tests_press && state.was_pressed_in_earlier_frame() {
            ", and a press counts in that frame only"
        } else {
            ""
        };
        let text = format!("{}: {}{note}.", self.call_gave(call), state.clause());
        let link = state.link_to_press().unwrap_or_else(|| call.link());
        let step = self.steps.add(parent, Topic::Input, &text, Some(link));
        if tests_press {
            self.tell_if_press_seen_before(step, call);
        }
        Ok(step)
    }

    /// One press that both closes a menu and makes the hero jump surprises those who expect the first to use it up.
    fn tell_if_press_seen_before(&mut self, parent: StepId, call: &PastRecord) {
        let Some(first) = call.earlier().iter().find(|earlier| saw_same_press(earlier, call)) else { return };
        let first = call.in_same_window(first);
        let handler_of = |record: &PastRecord| record.handler().map(|handler| handler.seq);
        let is_in_other_event = handler_of(&first) != handler_of(call);
        if is_in_other_event && self.first_mention(&first) {
            let actor = self.actor(&first);
            let at = self.legend.position_note(first.at);
            let text = format!(
                "{actor} had seen the same press{at}. Reading it does not use it up: it lasts the whole frame."
            );
            let step = self.say(parent, Topic::Order, text, &first);
            let gist = actor.followed_by(format!(" had seen the same press{at}, which lasts the whole frame"));
            self.steps.set_gist(step, &gist.into_sentence());
            self.steps.set_role(step, Role::Surprise(Surprise::Rule));
        }
    }
}

/// Whether `earlier` tested for a press of the key that `call` does, and found one.
fn saw_same_press(earlier: &Record, call: &Record) -> bool {
    let Kind::Builtin { arguments: key, .. } = &call.kind else { return false };
    let Kind::Builtin { effect: Effect::TestsKeyPress, arguments, result, .. } = &earlier.kind else { return false };
    arguments == key && result.number() == Some(1.0)
}
