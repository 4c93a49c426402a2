//! The window. A worker thread owns the run; the panels draw what it publishes and send it commands.

mod app;
mod desk;
mod dialogs;
mod editor;
mod host;
mod keys;
mod layout;
mod look;
mod panels;
mod selection;
mod stage;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::RangeInclusive;
use std::path::PathBuf;

use app::App;
use host::Progress;

use crate::base::Diagnostic;
use crate::playback::{Options, Origin};

const DEFAULT_SIZE: (u16, u16) = (1360, 850);

/// Opens the window, and returns when it closes.
pub fn open(origin: Origin, options: Options) -> Result<(), Diagnostic> {
    let mut app = App::new(origin, options)?;
    app.await_first_file()?;
    host::screen::fitted(DEFAULT_SIZE, |size| host::run(app, size)).map(drop)
}

/// A picture to take of the window: a PNG, or with several frames a GIF.
pub struct Shot {
    pub frames: RangeInclusive<u32>,
    pub file: PathBuf,
    pub size: Option<(u16, u16)>,
    pub progress: Progress,
}

/// Returns the report of the runtime error that the picture shows, if it shows one.
pub fn shoot(origin: Origin, options: Options, shot: Shot) -> Result<Option<String>, Diagnostic> {
    let size = shot.size.unwrap_or(DEFAULT_SIZE);
    let shown = host::run(App::for_shot(origin, options, shot)?, size)?;
    Ok(shown.and_then(|shown| Some(shown.errors.last()?.report(shown.legend(), shown.moment.frame))))
}
