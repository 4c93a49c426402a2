//! What a save of a scene or a script would write, and what it would destroy.

use std::path::Path;

use crate::base::{Diagnostic, Limits, Source};
use crate::debugger::Draft;
use crate::project::TextFile;

/// Where the text is that a draft was made from.
#[derive(Clone, Copy)]
pub enum DraftHome<'a> {
    File(&'a Path),
    /// A lesson's, or what was pasted. It is empty if there is none.
    Text(&'a str),
}

/// What the user must agree to before a save. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SaveLoss {
    /// What something else has put in the file. Agreeing to lose that is no agreement to lose a later change.
    pub outside_change: Option<Result<TextFile, Diagnostic>>,
    pub drops_comments: bool,
    /// The file is not UTF-8, and what could not be read of it would be replaced.
    pub drops_characters: bool,
}

pub struct PlannedSave {
    pub bytes: Vec<u8>,
    pub loss: SaveLoss,
}

impl PlannedSave {
    /// Reads the disk now. `basis` is what the draft's home is known to hold. None for a project's edits.
    pub fn of(draft: &Draft, basis: &Draft, home: DraftHome, file: &Path, limits: &Limits) -> Option<Self> {
        let (on_disk, is_replaced) = match home {
            DraftHome::File(home) if home.exists() => {
                (TextFile::read(home, limits), home.canonicalize().ok() == file.canonicalize().ok())
            }
            DraftHome::File(_) => (Ok(TextFile::default()), false),
            DraftHome::Text(text) => (Ok(TextFile::holding(text)), false),
        };
        let earlier = on_disk.clone().unwrap_or_default();
        let (text, drops_comments) = match draft {
            Draft::Scene(scene) => {
                let written = scene.to_text_over(&earlier.text);
                (written.text, written.drops_comments)
            }
            Draft::Script(source) | Draft::SceneText(source) => (earlier.with_own_line_ends(source.text()), false),
            Draft::Project(_) => return None,
        };
        let is_known = on_disk.is_ok() && (is_written_in(basis, &earlier.text) || earlier.text == text);
        let loss = SaveLoss {
            outside_change: (is_replaced && !is_known).then_some(on_disk),
            drops_comments,
            drops_characters: is_replaced && earlier.is_malformed,
        };
        Some(Self { bytes: earlier.encode(&text), loss })
    }
}

/// A scene's comments and layout may differ, since a save keeps them.
fn is_written_in(draft: &Draft, text: &str) -> bool {
    match draft {
        Draft::Scene(scene) => scene.is_written_in(text),
        Draft::Script(source) | Draft::SceneText(source) => source.text() == Source::new("", None, text).text(),
        Draft::Project(_) => false,
    }
}
