//! The audio built-ins, and the kinds of argument that they share.

mod created;
mod emitters;
mod groups;
mod legacy;
mod play;
mod settings;
mod sync_groups;

use super::playing::{note, spend_on_voices};
use super::voice::Voice;
use super::{FIRST_VOICE, Selection, SoundId, VoiceId};
use crate::base::Limit;
use crate::engine::builtins::{DONE, index, real_or};
use crate::engine::cost::SCANNED_PER_STEP;
use crate::engine::{Builtins, Vm, records};
use crate::gml::library::reserve_bytes;
use crate::gml::{Result, Value};
use crate::profile::{AudioErrors, Dialect, Rule};
use crate::trace::{VoiceChange, Wanted};

/// What a function gives in place of a handle or a length.
const NONE: i32 = -1;

pub fn declare(builtins: &mut Builtins, dialect: Dialect) {
    builtins.topic("Audio");
    play::declare(builtins);
    settings::declare(builtins);
    emitters::declare(builtins);
    groups::declare(builtins);
    sync_groups::declare(builtins);
    created::declare(builtins);
    // Later versions leave these names free for a game's own functions.
    if matches!(dialect, Dialect::Studio1 | Dialect::Scene) {
        legacy::declare(builtins);
    }
}

/// An argument that may be a sound, for all its voices, or one voice.
#[derive(Clone, Copy)]
enum Subject {
    Sound(SoundId),
    Voice(VoiceId),
}

impl Subject {
    /// None if there is no such sound, or the voice has ended. Games pass -1 or `noone` for "nothing yet".
    fn of(vm: &mut Vm, value: Value) -> Result<Option<Self>> {
        spend_on_voices(vm)?;
        Ok(match index(vm, value) {
            Some(number @ FIRST_VOICE..) => vm.host.audio.voice(VoiceId(number)).map(|voice| Subject::Voice(voice.id)),
            Some(number) => vm.host.sound_exists(SoundId(number)).then_some(Subject::Sound(SoundId(number))),
            None => None,
        })
    }

    fn voices(self) -> Selection {
        match self {
            Subject::Sound(sound) => Selection::Sound(sound),
            Subject::Voice(voice) => Selection::Voice(voice),
        }
    }
}

/// The sound that an argument names, itself or by one of its voices.
fn sound_behind(vm: &mut Vm, value: Value) -> Result<Option<SoundId>> {
    Ok(match Subject::of(vm, value)? {
        Some(Subject::Sound(sound)) => Some(sound),
        Some(Subject::Voice(voice)) => vm.host.audio.voice(voice).map(|voice| voice.sound),
        None => None,
    })
}

/// For an argument that must be a sound.
fn required_sound(vm: &mut Vm, value: Value) -> Result<Option<SoundId>> {
    let sound = index(vm, value).map(SoundId).filter(|sound| vm.host.sound_exists(*sound));
    if sound.is_none() {
        refuse(vm, Wanted::Sound, value)?;
    }
    Ok(sound)
}

/// An argument names nothing: that is an error, or else the call does nothing.
fn refuse(vm: &mut Vm, wanted: Wanted, value: Value) -> Result<()> {
    let is_error = match vm.host.rules.audio_errors {
        AudioErrors::Ignored => false,
        AudioErrors::EmittersOnly => wanted == Wanted::AudioEmitter,
        AudioErrors::Thrown => true,
    };
    // A scene cannot declare sounds, so code in one that plays any is not at fault.
    let could_not_exist =
        wanted == Wanted::Sound && vm.host.project.scene.is_some() && vm.host.project.sounds.is_empty();
    if is_error && vm.host.audio.setup.may_throw && !could_not_exist {
        return Err(vm.expected(wanted, value));
    }
    records::note(vm, Some(Rule::AudioErrors), |_| format!("the call does nothing: it needs {wanted}"))
}

/// The voice that a question about several is answered by: one that is paused, if that is asked, or else the newest.
/// The trace is told of it, so that `why` can follow that voice.
fn find_voice(vm: &mut Vm, selection: Selection, prefers_paused: bool) -> Result<Option<Voice>> {
    let selected = || vm.host.audio.voices.iter().rev().filter(|voice| selection.holds(voice));
    let preferred = selected().find(|voice| voice.is_paused == prefers_paused);
    let Some(voice) = preferred.or_else(|| selected().next()).cloned() else { return Ok(None) };
    let Voice { position, length, loops, is_paused, .. } = voice;
    if vm.is_traced() {
        note(vm, voice.record(VoiceChange::Found { position, length, loops, is_paused }))?;
    }
    Ok(Some(voice))
}

/// Checks and counts one more item for a list of `count`, which is searched for a free place.
fn reserve_one<T>(vm: &mut Vm, count: usize) -> Result<()> {
    vm.limits.check(Limit::Instances, count)?;
    vm.spend(count / SCANNED_PER_STEP)?;
    reserve_bytes(vm, size_of::<T>())
}

/// Takes the lowest free number, as GameMaker does.
fn add_to<T>(slots: &mut Vec<Option<T>>, item: T) -> u32 {
    let free = slots.iter().position(Option::is_none).unwrap_or(slots.len());
    if free == slots.len() {
        slots.push(None);
    }
    slots[free] = Some(item);
    free as u32
}
