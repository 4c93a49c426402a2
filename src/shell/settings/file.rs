//! Reading and writing the settings file, with no loss of what someone else has put in it.

use std::path::PathBuf;

use serde::de::IgnoredAny;

use super::{Settings, format};
use crate::base::{Diagnostic, Limits, replace_file};
use crate::project::read_text;

/// Names another file, or with an empty value none.
const PATH_VARIABLE: &str = "TICKSCOPE_SETTINGS";

pub struct SettingsFile {
    path: PathBuf,
    /// The window's settings as they were when it last read or wrote the file.
    known: Settings,
    /// After a problem nothing is written, until the user has the file replaced.
    is_left_alone: bool,
}

impl SettingsFile {
    pub fn users_path() -> Option<PathBuf> {
        match std::env::var_os(PATH_VARIABLE) {
            Some(path) => (!path.is_empty()).then(|| path.into()),
            None => Some(dirs::config_dir()?.join("tickscope").join("settings.json")),
        }
    }

    pub fn new(path: PathBuf) -> Self {
        Self { path, known: Settings::default(), is_left_alone: false }
    }

    pub fn load(&mut self) -> Result<Settings, Diagnostic> {
        self.known = self.read().inspect_err(|_| self.is_left_alone = true)?.0;
        Ok(self.known.clone())
    }

    /// Another window or an editor may have changed the file meanwhile, so only this window's changes go into it.
    pub fn save(&mut self, settings: &Settings) -> Result<(), Diagnostic> {
        if self.is_left_alone || *settings == self.known {
            return Ok(());
        }
        self.is_left_alone = true;
        let (mut on_disk, has_extras) = self.read()?;
        if has_extras {
            return Err(self.error("saving would lose the comments or trailing commas in this file".to_owned()));
        }
        on_disk.take_changes(&self.known, settings);
        self.write(&on_disk)?;
        self.known = settings.clone();
        self.is_left_alone = false;
        Ok(())
    }

    /// Returns where the old file now is, if there was one.
    pub fn replace(&mut self, settings: &Settings) -> Result<Option<PathBuf>, Diagnostic> {
        let kept = self.path.is_file().then(|| self.free_backup_path());
        if let Some(kept) = &kept {
            std::fs::copy(&self.path, kept).map_err(|error| self.error(format!("cannot copy the file: {error}")))?;
        }
        self.write(settings)?;
        self.known = settings.clone();
        self.is_left_alone = false;
        Ok(kept)
    }

    /// Also tells whether the file has more in it than plain JSON.
    fn read(&self) -> Result<(Settings, bool), Diagnostic> {
        self.refuse_special_file()?;
        if self.path.try_exists().is_ok_and(|exists| !exists) {
            return Ok((self.known.clone(), false));
        }
        let text = read_text(&self.path, &Limits::default())?;
        Ok((format::parse(&text, &self.path)?, serde_json::from_str::<IgnoredAny>(&text).is_err()))
    }

    fn write(&self, settings: &Settings) -> Result<(), Diagnostic> {
        self.refuse_special_file()?;
        if let Some(folder) = self.path.parent() {
            std::fs::create_dir_all(folder).map_err(|error| self.error(format!("cannot make its folder: {error}")))?;
        }
        replace_file(&self.path, |out| out.write_all(format::to_text(settings)?.as_bytes()))
    }

    /// Reading a pipe could take for ever, and a device or a folder must not be replaced.
    fn refuse_special_file(&self) -> Result<(), Diagnostic> {
        if self.path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(self.error("this is not a file".to_owned()));
        }
        Ok(())
    }

    fn free_backup_path(&self) -> PathBuf {
        let mut path = self.path.with_extension("old.json");
        let mut number = 1;
        while path.exists() {
            number += 1;
            path = self.path.with_extension(format!("old{number}.json"));
        }
        path
    }

    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(message).in_file(&self.path)
    }
}
