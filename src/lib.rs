//! tickscope shows what a game's scripts did, in which order, and why.

mod base;
mod cli;
mod engine;
mod explain;
mod gdscript;
mod gml;
mod playback;
mod profile;
mod project;
#[cfg(feature = "gui")]
mod shell;
mod trace;

pub use cli::run_command_line;
