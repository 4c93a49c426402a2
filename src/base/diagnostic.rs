//! Located messages about a user's input.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Source, Span, path_text};

/// A minified line or a huge string must not flood the terminal, so what is quoted is cut to these widths.
const EXCERPT_WIDTH: usize = 100;
const MESSAGE_WIDTH: usize = 400;
/// How much of a long line stays in view to the right of the mistake.
const WIDTH_AFTER_CARET: usize = 20;
/// Comparing spellings takes the product of their lengths, and no real name is longer.
const LONGEST_COMPARED_NAME: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// A mistake in a file: where it is, what is wrong and what may help.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic(Box<DiagnosticDetails>);

#[derive(Clone, Debug, PartialEq)]
pub struct DiagnosticDetails {
    pub severity: Severity,
    pub message: String,
    pub file: Option<String>,
    /// The part of the file: a source's name or a JSON path.
    pub part: Option<String>,
    /// Line and column, from 1.
    pub place: Option<(u32, u32)>,
    /// The offending line.
    pub excerpt: Option<String>,
    pub help: Option<String>,
    /// Paths of which any would open, where the one given was ambiguous.
    pub choices: Vec<PathBuf>,
}

impl Diagnostic {
    pub fn error(message: impl Into<String>) -> Self {
        Self(Box::new(DiagnosticDetails {
            severity: Severity::Error,
            message: message.into(),
            file: None,
            part: None,
            place: None,
            excerpt: None,
            help: None,
            choices: Vec::new(),
        }))
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::error(message).into_warning()
    }

    pub fn into_warning(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file = Some(path_text(file));
        self
    }

    pub fn in_part(mut self, part: impl Into<String>) -> Self {
        self.0.part = Some(part.into());
        self
    }

    pub fn on_line(mut self, line: u32, column: u32, excerpt: &str) -> Self {
        self.0.place = Some((line, column));
        self.0.excerpt = Some(excerpt.to_owned());
        self
    }

    pub fn at(mut self, source: &Source, span: Span) -> Self {
        self.0.file = source.file.as_ref().map(path_text);
        let line = source.line_of(span.start);
        self.in_part(&source.name).on_line(line, source.column_of(span.start), source.line(line))
    }

    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.0.help = help.into();
        self
    }

    pub fn with_choices(mut self, choices: impl IntoIterator<Item = PathBuf>) -> Self {
        self.0.choices = choices.into_iter().collect();
        self.0.choices.sort();
        self
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = DiagnosticDetails;

    fn deref(&self) -> &DiagnosticDetails {
        &self.0
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{label}: {}", clip(&self.message, MESSAGE_WIDTH))?;
        let mut location: Vec<&str> = [&self.file, &self.part].into_iter().flatten().map(String::as_str).collect();
        location.dedup();
        if !location.is_empty() {
            write!(f, "\n  at {}", clip(&location.join(", "), MESSAGE_WIDTH))?;
        }
        if let Some((line, column)) = self.place {
            write!(f, ":{line}:{column}")?;
            let skipped = (column as usize).saturating_sub(EXCERPT_WIDTH - WIDTH_AFTER_CARET);
            let shown: String = self.excerpt.iter().flat_map(|text| text.chars()).skip(skipped).collect();
            let caret = (column as usize - skipped).max(1);
            write!(f, "\n    {}\n    {:>caret$}", clip(&shown.replace('\t', " "), EXCERPT_WIDTH), "^")?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n  {}", clip(help, MESSAGE_WIDTH))?;
        }
        Ok(())
    }
}

/// A user's text made safe for one line of a terminal: control codes escaped, and cut at `width` characters.
pub fn clip(text: &str, width: usize) -> String {
    let mut clipped = String::new();
    for (count, character) in text.chars().enumerate() {
        if count == width {
            clipped.push('…');
            break;
        }
        if character.is_control() {
            clipped.extend(character.escape_default());
        } else {
            clipped.push(character);
        }
    }
    clipped
}

/// "did you mean `x`?" for the known name closest to a wrong one, if any is close.
pub fn did_you_mean<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let lowered: String = wrong.to_lowercase().chars().take(LONGEST_COMPARED_NAME).collect();
    // Past one slip in three letters, it is more likely another word than a typing mistake.
    let allowed_edits = (lowered.chars().count() / 3).max(1);
    // An edit changes the length by one character, which is four bytes at most.
    let could_be_close = |name: &str| name.len().abs_diff(lowered.len()) <= allowed_edits * 4;
    let (edits, closest) = known
        .into_iter()
        .filter(|name| *name != wrong && could_be_close(name))
        .map(|name| (strsim::osa_distance(&lowered, &name.to_lowercase()), name))
        .min()?;
    let keeps_a_letter = edits < lowered.len();
    (edits <= allowed_edits && keeps_a_letter).then(|| format!("did you mean `{closest}`?"))
}
