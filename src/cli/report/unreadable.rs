//! The files of a project that could not be read, which keep a report from being an all-clear.

use std::io::{self, Write};

use serde_json::Value;

use super::tally_by_level;
use crate::base::clip;
use crate::explain::Level;
use crate::playback::RunSetup;

const FILES_SHOWN: usize = 5;

#[derive(Clone, Copy)]
pub struct Unreadable<'a>(pub &'a [String]);

impl<'a> Unreadable<'a> {
    pub fn of(setup: &'a RunSetup) -> Self {
        Self(setup.project().map_or(&[], |project| &project.unreadable))
    }

    pub fn any(self) -> bool {
        !self.0.is_empty()
    }

    /// `tally_by_level`, which says "No findings" only of a whole project.
    pub fn tally(self, levels: impl Iterator<Item = Level> + Clone, shows_notes: bool) -> String {
        if self.any() && levels.clone().next().is_none() {
            return "No verdict on this damaged project: what could be read showed no fault".to_owned();
        }
        tally_by_level(levels, shows_notes)
    }

    /// None for a whole project.
    pub fn sentence(self) -> Option<String> {
        let (shown, others) = self.0.split_at(self.0.len().min(FILES_SHOWN));
        let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        self.any().then(|| format!("Could not be read in full: {}{more}.", clip(&shown.join(", "), usize::MAX)))
    }

    pub fn print(self, out: &mut dyn Write) -> io::Result<()> {
        self.sentence().map_or(Ok(()), |sentence| writeln!(out, "{sentence}"))
    }

    pub fn add_to(self, report: &mut Value) {
        if self.any() {
            report["unreadable"] = self.0.into();
        }
    }
}
