//! Giving edits to the worker, and following the files on disk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Controller;
use crate::debugger::{DebugRequest, Document, Draft};
use crate::explain;
use crate::project::{Overlay, Patch};
use crate::shell::action::DialogRequest;
use crate::shell::changes::ChangeAction;
use crate::shell::disk_watcher::{DiskNews, DiskWatcher, WatchedFolder};
use crate::shell::editor::{DraftEdit, Editor};
use crate::shell::host::wake_window;
use crate::shell::layout::Panel;
use crate::shell::panels::code::ONLY_ENTRY_IS_EDITED;
use crate::trace::counted;

/// A project may take seconds to compile and replay, so it is given typed code only after a pause this long.
const TYPING_PAUSE: Duration = Duration::from_millis(450);

/// The watch on the open document's files.
#[derive(Default)]
pub struct DiskWatch {
    /// The `Document::opening`, `reading` and `build` that it was last set up for.
    document: Option<(u64, u64, u64)>,
    folder: Option<WatchedFolder>,
    watcher: Option<DiskWatcher>,
}

impl Controller {
    pub(super) fn apply_changes(&mut self, action: ChangeAction) {
        match action {
            ChangeAction::Show => self.show_panel(Panel::Changes),
            ChangeAction::SaveAnyway(held) => self.save(held.file, held.then, &held.loss),
            ChangeAction::SaveRun { run, file, then } => {
                let Some(view) = &self.state.view else { return };
                match run.save(&view.document.own_setup, &file) {
                    Ok(()) => {
                        self.state.document.changes.saved_runs.push(run);
                        self.state.request = Some(then);
                    }
                    Err(failure) => self.state.failure = Some(failure),
                }
            }
        }
    }

    pub(super) fn edit(&mut self, edit: &DraftEdit) {
        let is_changed = self.change_draft(|editor| editor.change(edit.gesture(), |draft| edit.apply(draft)));
        let is_project = self.overlay().is_some();
        let changes = &mut self.state.document.changes;
        changes.has_edited_by_hand |= !matches!(edit, DraftEdit::ApplyFix(_));
        match edit {
            DraftEdit::ApplyFix(_) if !is_changed => {
                self.state.notice = Some("This fix changes nothing here. Make it in GameMaker.".to_owned());
            }
            _ if !is_changed => {}
            DraftEdit::SetCode { .. } if is_project => changes.typed_at = Some(Instant::now()),
            DraftEdit::ApplyFix(edits) if is_project => {
                self.send_draft();
                self.show_fix(edits);
            }
            _ => self.send_draft(),
        }
    }

    /// Replays the run if `act` changes the draft.
    pub(super) fn use_editor(&mut self, act: impl FnOnce(&mut Editor)) {
        if self.change_draft(act) {
            self.send_draft();
        }
    }

    /// Whatever the user does next is done on the code that they see.
    pub(super) fn finish_typing(&mut self) {
        if self.is_awaiting_pause_in_typing() {
            self.send_draft();
        }
    }

    pub(super) fn is_awaiting_pause_in_typing(&self) -> bool {
        self.state.document.changes.typed_at.is_some()
    }

    /// Says why, if the code on show cannot be edited.
    pub(super) fn set_editing_code(&mut self, is_editing: bool) {
        let Some(view) = &self.state.view else { return };
        let document = &mut self.state.document;
        let refusal = match document.selection.source_id(view.legend()) {
            None => Some("Select an instance or an event, and F2 edits its code"),
            Some(source) if !view.document.is_editable(source) && view.document.setup.project().is_none() => {
                Some(ONLY_ENTRY_IS_EDITED)
            }
            Some(source) if !view.document.is_editable(source) => {
                Some("This code is input to the run, and cannot be edited")
            }
            Some(_) => None,
        };
        document.is_editing_code = is_editing && refusal.is_none();
        if is_editing {
            self.state.notice = refusal.map(str::to_owned);
        }
        self.finish_typing();
    }

    /// Comes after the worker's news.
    pub(super) fn follow_changes(&mut self) {
        let Some(document) = self.state.view.as_ref().map(|view| Arc::clone(&view.document)) else { return };
        let changes = &mut self.state.document.changes;
        let has_paused = changes.typed_at.is_some_and(|typed_at| typed_at.elapsed() >= TYPING_PAUSE);
        if std::mem::replace(&mut changes.reading, document.reading) != document.reading {
            self.follow_reload(&document);
        } else if has_paused {
            self.send_draft();
        }
        if !self.state.is_for_shot {
            self.follow_disk(&document);
        }
    }

    /// For a folder that gives no word of changes, as on a network. It waits for the end of a save that is heard.
    pub fn check_disk(&self) {
        if !self.disk_watch.watcher.as_ref().is_some_and(DiskWatcher::is_being_written) {
            self.worker.check_disk();
        }
    }

    pub(super) fn overlay(&self) -> Option<&Overlay> {
        self.state.draft()?.overlay()
    }

    /// Returns whether the draft changed.
    fn change_draft(&mut self, act: impl FnOnce(&mut Editor)) -> bool {
        let Some(editor) = &mut self.state.document.editor else { return false };
        let before = editor.draft().clone();
        act(editor);
        *editor.draft() != before
    }

    fn send_draft(&mut self) {
        let Some(draft) = self.state.draft().cloned() else { return };
        self.state.document.changes.typed_at = None;
        if let Draft::Project(overlay) = &draft {
            self.state.document.changes.patch = Arc::new(Patch::of(overlay));
        }
        self.worker.send(DebugRequest::Edit(draft));
    }

    /// The code goes to where the fix put its lines, since the event that they came from may be gone.
    fn show_fix(&mut self, edits: &[explain::Edit]) {
        let Some(overlay) = self.overlay() else { return };
        if let Some(source) = edits.iter().rev().find_map(|edit| edit.source_written(overlay.base())) {
            self.state.document.selection.source = Some(source);
            self.state.document.selection.line = None;
        }
        self.apply_changes(ChangeAction::Show);
    }

    /// The editor has by now laid its overlay over the new files.
    fn follow_reload(&mut self, document: &Document) {
        let Some(overlay) = self.overlay().cloned() else { return };
        let is_done = |subject: &str| overlay.changes().all(|change| change.subject() != subject);
        let earlier = &self.state.document.changes.patch.entries;
        self.state.notice = Some(match earlier.iter().filter(|entry| is_done(entry.change.subject())).count() {
            0 => "Reloaded the project".to_owned(),
            done => format!("Reloaded the project, which now has {} of yours", counted(done, "edit")),
        });
        if overlay.conflicts().next().is_some() {
            self.state.request = Some(DialogRequest::SettleConflicts);
        }
        if document.to_draft().overlay() == Some(&overlay) {
            self.state.document.changes.patch = Arc::new(Patch::of(&overlay));
        } else {
            self.send_draft();
        }
    }

    fn follow_disk(&mut self, document: &Document) {
        let watch = &mut self.disk_watch;
        let current = (document.opening, document.reading, document.build);
        if watch.document.replace(current) != Some(current) {
            let folder = WatchedFolder::of(&document.own_setup);
            if folder != watch.folder {
                watch.watcher = folder.clone().map(|folder| DiskWatcher::start(folder, wake_window));
                watch.folder = folder;
            }
        }
        match watch.watcher.as_ref().map(DiskWatcher::take_news) {
            Some(DiskNews::Written) => self.worker.check_disk(),
            Some(DiskNews::CannotWatch(cause)) => {
                self.state.notice = Some(format!("A save will reload only at your next key or pointer move: {cause}"));
            }
            _ => {}
        }
    }
}
