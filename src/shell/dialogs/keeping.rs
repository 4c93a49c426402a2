//! The questions that stand between the user's work and whatever would drop it.

use egui_macroquad::egui::Ui;

use super::{Answer, DialogsInput, buttons, heading};
use crate::shell::changes::HeldSave;
use crate::shell::look::THEME;
use crate::shell::look::widgets::{code, words};
use crate::trace::counted;

/// More would push the buttons off a small window.
const MOST_CONFLICTS_NAMED: usize = 8;

pub fn ask_about_reloading(ui: &mut Ui) -> Option<Answer> {
    heading(ui, "The file changed on disk");
    words("Reloading it replaces your edits.", THEME.text.normal).show(ui);
    buttons(ui, &[("Keep my edits", Answer::Cancel), ("Reload", Answer::Discard)])
}

fn warn_of_lost_characters(ui: &mut Ui, held: &HeldSave) {
    if held.loss.drops_characters {
        words("The file is not UTF-8. The characters that could not be read will be lost.", THEME.text.normal).show(ui);
    }
}

pub fn ask_about_loss(ui: &mut Ui, held: &HeldSave) -> Option<Answer> {
    if held.loss.outside_change.is_none() {
        let lost = if held.loss.drops_characters { "characters" } else { "comments" };
        heading(ui, &format!("Save without some {lost}?"));
        warn_of_lost_characters(ui, held);
        if held.loss.drops_comments {
            words("This save cannot keep every comment in the scene's JSON. Those in its GML stay.", THEME.text.normal)
                .show(ui);
        }
        return buttons(ui, &[("Cancel", Answer::Cancel), ("Save anyway", Answer::SaveAnyway)]);
    }
    heading(ui, "The file changed on disk");
    let name = held.file.file_name().unwrap_or_default().display();
    let comments = if held.loss.drops_comments { " and some of the file's comments" } else { "" };
    let choice = format!(
        "Something else has changed {name}. Overwriting it loses that change{comments}, and reloading it replaces your edits."
    );
    words(choice, THEME.text.normal).show(ui);
    warn_of_lost_characters(ui, held);
    buttons(
        ui,
        &[
            ("Save as…", Answer::SaveElsewhere),
            ("Overwrite", Answer::SaveAnyway),
            ("Reload", Answer::Discard),
            ("Cancel", Answer::Cancel),
        ],
    )
}

/// One question for the edits and the run. After one is saved, it is asked again of the other.
pub fn ask_about_saving(ui: &mut Ui, input: &DialogsInput) -> Option<Answer> {
    let overlay = input.overlay();
    let (title, save_edits) = match (input.has_unsaved_edits, overlay) {
        (false, _) => ("Save the run that you played?", None),
        (true, None) => ("Save your edits?", Some(("Save", Answer::SaveEdits))),
        (true, Some(_)) => ("Export your edits?", Some(("Export a patch…", Answer::SaveEdits))),
    };
    heading(ui, title);
    if input.has_unsaved_edits {
        let loss = match overlay {
            Some(overlay) => format!("The project's files do not have your {}.", counted(overlay.len(), "edit")),
            None => "If you do not, they are lost.".to_owned(),
        };
        words(loss, THEME.text.normal).show(ui);
    }
    let mut choices = Vec::from_iter(save_edits);
    if let Some(run) = input.unsaved_run {
        let too = if input.has_unsaved_edits { " too" } else { "" };
        let last_frame = run.playthrough.last_frame;
        let loss = format!("Your input through frame {last_frame} is lost{too}, unless a recording keeps it.");
        words(loss, THEME.text.normal).show(ui);
        choices.push(("Save a recording…", Answer::SaveRun));
    }
    choices.extend([("Discard", Answer::Discard), ("Cancel", Answer::Cancel)]);
    buttons(ui, &choices)
}

pub fn ask_about_conflicts(ui: &mut Ui, input: &DialogsInput) -> Option<Answer> {
    let conflicts: Vec<_> = input.overlay().into_iter().flat_map(|overlay| overlay.conflicts()).collect();
    // The rest of a save can undo what its first half seemed to do.
    if conflicts.is_empty() {
        return Some(Answer::Cancel);
    }
    heading(ui, "Code that you edited has changed on disk");
    let mut names: Vec<&str> = conflicts.iter().take(MOST_CONFLICTS_NAMED).map(|edit| edit.source.as_str()).collect();
    if names.len() < conflicts.len() {
        names.push("…");
    }
    code(names.join("\n"), THEME.text.strong).show(ui);
    words("Your edits stay in force until you choose.", THEME.text.normal).show(ui);
    buttons(ui, &[("Compare", Answer::Compare), ("Keep mine", Answer::KeepMine), ("Use the disk's", Answer::UseDisks)])
}
