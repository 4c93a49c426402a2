//! A file's bytes as text, and the marks that a merge leaves in it.

use std::path::Path;

use super::folder::{cannot_read, read_file};
use crate::base::{Diagnostic, Limits};

const NOT_UTF8: &str = "this file is not UTF-8, so some of its characters are read as U+FFFD";
const OPENING: &str = "<<<<<<<";
const DIVIDER: &str = "=======";
pub(super) const CONFLICT_MARKS: [&str; 3] = [OPENING, DIVIDER, ">>>>>>>"];

pub struct Decoded {
    /// Without its byte order mark.
    pub text: String,
    /// That some bytes were malformed.
    pub warning: Option<Diagnostic>,
}

impl Decoded {
    /// As UTF-8, unless a byte order mark says UTF-16.
    pub(super) fn of(bytes: &[u8], file: &Path) -> Self {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let warning =
            is_malformed.then(|| Diagnostic::warning(NOT_UTF8).in_file(file).with_help("save it as UTF-8".to_owned()));
        // Where carriage returns alone end the lines, whatever reads line by line would see a single one.
        let text = if text.contains('\n') { text.into_owned() } else { text.replace('\r', "\n") };
        Self { text, warning }
    }

    /// Such a warning is about a file that was read all the same.
    pub fn is_its_warning(warning: &Diagnostic) -> bool {
        warning.message == NOT_UTF8
    }

    /// Reads a file that the user named.
    pub fn read(path: &Path, limits: &Limits) -> Result<Self, Diagnostic> {
        Ok(Self::of(&read_file(path, path, limits)?, path))
    }
}

/// Reads a file that the user named, and that is of no use unless every character is right.
pub fn read_text(path: &Path, limits: &Limits) -> Result<String, Diagnostic> {
    let Decoded { text, warning } = Decoded::read(path, limits)?;
    if warning.is_some() { Err(cannot_read(path, &"it is not UTF-8 text")) } else { Ok(text) }
}

/// Points at the first conflict that version control has marked in the text.
pub fn merge_conflict(text: &str, file: &Path) -> Option<Diagnostic> {
    // Much quicker than going through the lines of a large room.
    memchr::memmem::find(text.as_bytes(), OPENING.as_bytes())?;
    let mut lines = text.lines().zip(1..);
    let (opening, number) = lines.find(|(line, _)| line.split(' ').next() == Some(OPENING))?;
    lines.find(|(line, _)| line.trim_end() == DIVIDER)?;
    let error = Diagnostic::error("this file has an unresolved merge conflict").in_file(file);
    let help = "keep one side, and delete the lines of `<<<<<<<`, `=======` and `>>>>>>>`";
    Some(error.on_line(number, 1, opening).with_help(help.to_owned()))
}
