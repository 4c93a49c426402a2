//! A run over time: inputs, keyframes, seeking, reloading.

mod control;
mod hooked;
mod inputs;
mod keyframes;
mod lessons;
mod loaded;
mod log;
mod options;
mod player;
mod recording;
mod room_visits;
mod setup;
#[cfg(test)]
mod tests;
mod timeline;

pub use control::Control;
pub use hooked::{HookedRun, halt_at_line};
pub use inputs::Inputs;
pub use keyframes::{KeyframePolicy, KeyframeSpacing};
pub use lessons::{BuiltInLesson, LESSONS};
pub use loaded::LoadedMachine;
pub use log::{Log, LogLine, print_log_line};
pub use options::{Click, Eval, Options, parse_runtime};
pub use player::Player;
pub use recording::{DigestLog, Digests, Parting, RECORDING_EXTENSION};
pub use room_visits::RoomVisits;
pub use setup::{Program, RunSetup, RunSource, has_extension};
pub use timeline::{End, Replay, Rerun, Stop, Timeline};
