//! Edits to a scene, a script or a project: undo, redo and saving.

mod code_slot;
mod edit;
mod saving;

use std::path::Path;

pub use code_slot::CodeSlot;
pub use edit::{DraftEdit, placed_ids};
use egui_macroquad::egui::Id;
use saving::PlannedSave;
pub use saving::{DraftHome, SaveLoss};

use crate::base::{Diagnostic, Limits, replace_file};
use crate::debugger::Draft;
use crate::project::{Overlay, Patch};
use crate::trace::counted;

/// Each step is a whole copy of the draft, so their number is bounded.
const MOST_UNDO_STEPS: usize = 200;

pub struct Editor {
    draft: Draft,
    /// For a project, what was last exported.
    saved: Draft,
    /// What the file held when the draft was taken from it or saved to it. Anything else there is an outside change.
    basis: Draft,
    undo: Vec<Draft>,
    redo: Vec<Draft>,
    /// The drag or text field that made the last change. Its changes in a row undo as one.
    gesture: Option<Id>,
}

#[derive(Clone, Copy, Default)]
pub struct EditStatus {
    pub can_undo: bool,
    pub can_redo: bool,
    pub is_unsaved: bool,
}

pub enum SaveOutcome {
    Saved,
    /// Nothing was written.
    WouldLose(SaveLoss),
}

impl Editor {
    pub fn new(draft: Draft) -> Self {
        Self { saved: draft.clone(), basis: draft.clone(), draft, undo: Vec::new(), redo: Vec::new(), gesture: None }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn status(&self) -> EditStatus {
        EditStatus { can_undo: !self.undo.is_empty(), can_redo: !self.redo.is_empty(), is_unsaved: self.is_unsaved() }
    }

    fn is_unsaved(&self) -> bool {
        self.draft != self.saved && !self.draft.overlay().is_some_and(Overlay::is_empty)
    }

    pub fn change(&mut self, gesture: Option<Id>, change: impl FnOnce(&mut Draft)) {
        let before = self.draft.clone();
        change(&mut self.draft);
        if self.draft == before {
            return;
        }
        let continues_gesture = gesture.is_some() && gesture == self.gesture;
        self.gesture = gesture;
        if !continues_gesture {
            self.undo.drain(..self.undo.len().saturating_sub(MOST_UNDO_STEPS));
            self.undo.push(before);
        }
        self.redo.clear();
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.undo.pop() {
            self.redo.push(std::mem::replace(&mut self.draft, earlier));
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.redo.pop() {
            self.undo.push(std::mem::replace(&mut self.draft, later));
        }
    }

    /// Takes what the file holds, unless there are unsaved edits to keep. Undo brings dropped edits back.
    pub fn reloaded(&mut self, on_disk: Draft, drops_edits: bool) {
        if let Some(running) = on_disk.overlay() {
            return self.lay_over_reloaded(running);
        }
        if drops_edits || !self.is_unsaved() {
            self.change(None, |draft| *draft = on_disk.clone());
            self.basis = on_disk.clone();
        }
        self.saved = on_disk;
    }

    /// A project's edits outlast a reload, and so does their history.
    fn lay_over_reloaded(&mut self, running: &Overlay) {
        let drafts = [&mut self.draft, &mut self.saved].into_iter().chain(&mut self.undo).chain(&mut self.redo);
        for draft in drafts {
            if let Draft::Project(overlay) = draft {
                *overlay = overlay.over(running.base());
            }
        }
        // Steps whose edits the files now have would undo nothing.
        for steps in [&mut self.undo, &mut self.redo] {
            steps.dedup();
            steps.pop_if(|step| *step == self.draft);
        }
        self.end_gesture();
    }

    /// `file` is replaced whole or not at all. A project's edits are saved as a patch.
    pub fn save(
        &mut self,
        file: &Path,
        home: DraftHome,
        limits: &Limits,
        agreed: &SaveLoss,
    ) -> Result<SaveOutcome, Diagnostic> {
        if let Some(overlay) = self.draft.overlay() {
            export_patch(overlay, file)?;
        } else if let Some(PlannedSave { bytes, loss }) = PlannedSave::of(&self.draft, &self.basis, home, file, limits)
        {
            if loss != SaveLoss::default() && loss != *agreed {
                return Ok(SaveOutcome::WouldLose(loss));
            }
            replace_file(file, |out| out.write_all(&bytes))?;
        }
        self.saved = self.draft.clone();
        self.basis = self.draft.clone();
        Ok(SaveOutcome::Saved)
    }
}

/// A patch that lacks some edits is written and yet fails, since those are still unsaved.
fn export_patch(overlay: &Overlay, file: &Path) -> Result<(), Diagnostic> {
    let patch = Patch::of(overlay);
    patch.export(overlay.base(), file)?;
    let Some(reasons) = patch.describe_left_out() else { return Ok(()) };
    let message = format!("the patch is saved, but without {}", counted(patch.left_out().count(), "edit"));
    Err(Diagnostic::warning(message).in_file(file).with_help(reasons))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Source;

    fn script(text: &str) -> Draft {
        Draft::Script(Source::new("a.gd", None, text))
    }

    #[test]
    fn one_gesture_undoes_as_one_and_undoing_everything_leaves_nothing_to_save() {
        let mut editor = Editor::new(script(""));
        for (gesture, text) in [(1, "a"), (1, "ab"), (2, "abc")] {
            editor.change(Some(Id::new(gesture)), |draft| *draft = script(text));
        }
        editor.undo();
        assert_eq!((editor.draft(), editor.is_unsaved()), (&script("ab"), true));
        editor.undo();
        assert_eq!((editor.draft(), editor.is_unsaved()), (&script(""), false));
        editor.redo();
        assert_eq!(editor.draft(), &script("ab"));
    }
}
