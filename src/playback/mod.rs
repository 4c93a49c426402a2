//! A run over time: inputs, keyframes, seeking, reloading.

mod control;
mod inputs;
mod keyframes;
mod log;
mod timeline;

pub use control::Control;
pub use inputs::Inputs;
pub use log::{Log, LogLine};
pub use timeline::{Budget, End, Replay, Rerun, Stop, Timeline};
