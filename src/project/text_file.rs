//! A text file that is about to be saved over, and how it spells its text.

use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::Decoded;
use super::folder::read_file;
use super::patch::{Escaping, line_end_of, respell};
use crate::base::{Diagnostic, Limits};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct TextFile {
    /// Without its byte order mark.
    pub text: String,
    /// Some of its bytes are no characters, and so cannot be written back.
    pub is_malformed: bool,
    /// What its byte order mark says, if it has one.
    marked_as: Option<&'static Encoding>,
    /// Carriage returns alone end its lines, though in `text` line feeds do.
    has_bare_returns: bool,
}

impl TextFile {
    pub fn read(path: &Path, limits: &Limits) -> Result<Self, Diagnostic> {
        let bytes = read_file(path, path, limits)?;
        let decoded = Decoded::of(&bytes, path);
        let marked_as = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        let has_bare_returns = bytes.contains(&b'\r') && !bytes.contains(&b'\n') && decoded.text.contains('\n');
        Ok(Self { is_malformed: decoded.warning.is_some(), text: decoded.text, marked_as, has_bare_returns })
    }

    pub fn holding(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// `code`, whose lines end in `\n`, with the line ends that this file has.
    pub fn with_own_line_ends(&self, code: &str) -> String {
        respell(&self.text, code, Escaping::None, line_end_of(&self.text))
    }

    /// `text` in this file's encoding, after its byte order mark.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        let text = if self.has_bare_returns { text.replace('\n', "\r") } else { text.to_owned() };
        let Some(encoding) = self.marked_as else { return text.into() };
        let marked = format!("\u{feff}{text}");
        // encoding_rs reads UTF-16, but does not write it.
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_that_end_in_carriage_returns_are_saved_so() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "a\rb\r").unwrap();
        let read = TextFile::read(file.path(), &Limits::default()).unwrap();
        assert_eq!(read.encode(&read.with_own_line_ends("a\nc\n")), b"a\rc\r");
    }
}
