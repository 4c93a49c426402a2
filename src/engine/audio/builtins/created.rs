//! The sounds that code makes: streams from files, sounds from buffers, and queues of buffers.

use std::collections::VecDeque;

use super::super::playing::shut_down_queue;
use super::super::setup::{CreatedSound, Queue, QueuedBuffer, SoundSettings};
use super::super::{FIRST_CREATED_SOUND, FIRST_VOICE, Selection, SoundId, stop};
use super::{DONE, NONE};
use crate::base::Limit;
use crate::engine::builtins::{index, reals};
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::{Builtins, Vm, records};
use crate::gml::library::{buffer_number, load_file, reserve_bytes};
use crate::gml::{Result, Value};
use crate::project::length_of_audio;
use crate::trace::{Effect, SoundLength};

const BUFFER_U8: f64 = 1.0;
const BUFFER_S16: f64 = 4.0;
/// By `audio_mono`, `audio_stereo` and `audio_3d`, which is 5.1.
const CHANNEL_COUNTS: [f64; 3] = [1.0, 2.0, 6.0];
const LOWEST_SAMPLE_RATE: f64 = 1000.0;
const HIGHEST_SAMPLE_RATE: f64 = 48_000.0;
/// Finding the packets of a file takes far longer than copying it.
const MEASURED_BYTES_PER_STEP: usize = 16;

pub fn declare(builtins: &mut Builtins) {
    builtins.numbered(0, "audio_mono audio_stereo audio_3d");
    builtins.function("audio_create_stream", 1..=1, create_stream).effect(Effect::CreatesResource);
    builtins.function("audio_create_buffer_sound", 6..=6, create_buffer_sound).effect(Effect::CreatesResource);
    builtins.function("audio_create_play_queue", 3..=3, create_queue).effect(Effect::CreatesResource);
    builtins.function("audio_queue_sound", 4..=4, add_to_queue);
    builtins.function("audio_destroy_stream", 1..=1, |vm, arguments| {
        Ok(if destroy(vm, arguments[0])? { 1 } else { NONE }.into())
    });
    builtins.function("audio_free_buffer_sound audio_free_play_queue", 1..=1, |vm, arguments| {
        destroy(vm, arguments[0]).and(DONE)
    });
}

/// Takes the lowest free number. Gives -1 once they would run into those of voices.
fn add(vm: &mut Vm, sound: CreatedSound) -> Result<Value> {
    let created = &vm.host.audio.setup.created;
    let count = created.len();
    let has_gap = created.last_key_value().is_some_and(|(last, _)| last.0 >= FIRST_CREATED_SOUND + count as u32);
    let before_gap = || created.keys().zip(FIRST_CREATED_SOUND..).take_while(|(id, number)| id.0 == *number).count();
    let taken = if has_gap { before_gap() } else { count };
    vm.limits.check(Limit::Instances, count)?;
    vm.spend(if has_gap { taken / HANDLED_PER_STEP } else { 0 })?;
    reserve_bytes(vm, size_of::<(CreatedSound, SoundSettings)>())?;
    let number = FIRST_CREATED_SOUND + taken as u32;
    if number >= FIRST_VOICE {
        return Ok(NONE.into());
    }
    vm.host.audio.setup_mut().created.insert(SoundId(number), sound);
    Ok(number.into())
}

/// Gives whether there was such a sound.
fn destroy(vm: &mut Vm, value: Value) -> Result<bool> {
    let is_created = |sound: &SoundId| vm.host.audio.setup.created.contains_key(sound);
    let Some(sound) = index(vm, value).map(SoundId).filter(is_created) else { return Ok(false) };
    stop(vm, Selection::Sound(sound))?;
    shut_down_queue(vm, sound)?;
    let setup = vm.host.audio.setup_mut();
    setup.created.remove(&sound);
    setup.settings.remove(&sound);
    Ok(true)
}

/// GameMaker opens the file only to play it, so one that is missing still makes a stream.
fn create_stream(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let bytes = load_file(vm, arguments[0])?.unwrap_or_default();
    vm.spend(bytes.len() / MEASURED_BYTES_PER_STEP)?;
    let length = length_of_audio(&bytes).map_or(SoundLength::Unknown, SoundLength::Seconds);
    if length == SoundLength::Unknown {
        let file = vm.display(arguments[0])?;
        records::note(vm, None, |_| format!("{file} is missing or damaged, so it is given {length}"))?;
    }
    add(vm, CreatedSound::Stream(length))
}

/// None for a format or a number of channels that GameMaker does not take.
fn bytes_per_second(format: f64, sample_rate: f64, channels: f64) -> Option<f64> {
    let sample_bytes = match format {
        BUFFER_U8 => 1.0,
        BUFFER_S16 => 2.0,
        _ => return None,
    };
    let channel_count = CHANNEL_COUNTS.get(channels as usize).filter(|_| !sample_rate.is_nan())?;
    Some(sample_bytes * channel_count * sample_rate.clamp(LOWEST_SAMPLE_RATE, HIGHEST_SAMPLE_RATE))
}

fn create_buffer_sound(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    buffer_number(vm, arguments[0])?;
    let [format, sample_rate, _offset, bytes, channels] = reals(vm, &arguments[1..])?;
    match bytes_per_second(format, sample_rate, channels).filter(|_| bytes.is_finite() && bytes > 0.0) {
        Some(rate) => add(vm, CreatedSound::Buffer { seconds: bytes / rate }),
        None => Ok(NONE.into()),
    }
}

fn create_queue(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let [format, sample_rate, channels] = reals(vm, arguments)?;
    match bytes_per_second(format, sample_rate, channels) {
        Some(bytes_per_second) => add(vm, CreatedSound::Queue(Queue { bytes_per_second, buffers: VecDeque::new() })),
        None => Ok(NONE.into()),
    }
}

fn add_to_queue(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let buffer = buffer_number(vm, arguments[1])? as i32;
    let bytes = vm.real(arguments[3])?.max(0.0);
    reserve_bytes(vm, size_of::<QueuedBuffer>())?;
    if let Some(sound) = index(vm, arguments[0])
        && let Some(queue) = vm.host.audio.setup_mut().queue_mut(SoundId(sound))
    {
        queue.buffers.push_back(QueuedBuffer { buffer, seconds: bytes / queue.bytes_per_second });
    }
    DONE
}
