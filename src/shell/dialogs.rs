//! The questions that come before opening, saving, exporting and quitting.

mod file_chooser;
mod keeping;
mod projects;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui_macroquad::egui::{Context, DragValue, Frame, Grid, Id, Modal, RichText, ScrollArea, Ui};

use self::file_chooser::{Choice, FileChooser, FileQuestion, NewFile};
use super::action::{Action, DialogRequest, FoundRecording};
use super::changes::{ChangeAction, HeldSave};
use super::editor::DraftEdit;
use super::host::{Crop, ExportSettings};
use super::keys::SHORTCUTS;
use super::look::widgets::{self, Segment, prose};
use super::look::{THEME, medium};
use crate::base::Diagnostic;
use crate::debugger::{Document, Draft, PlayedRun};
use crate::playback::{RECORDING_EXTENSION, RunSource, has_extension};
use crate::project::{Change, Overlay, PATCH_EXTENSION};

const PROMPT_WIDTH: f32 = 440.0;
const HELP_WIDTH: f32 = 520.0;
/// How far before the last frame run a GIF starts, unless the user says otherwise.
const DEFAULT_GIF_FRAMES: u32 = 120;
const MOST_GIF_FRAMES: u32 = 10_000;
const DEFAULT_GIF_RATE: f64 = 10.0;
/// The encoder shows a frame for at least two hundredths of a second.
const FASTEST_GIF_RATE: f64 = 50.0;

pub struct DialogsInput<'a> {
    pub document: Option<&'a Document>,
    pub draft: Option<&'a Draft>,
    pub last_saved_to: Option<&'a Path>,
    pub has_unsaved_edits: bool,
    pub unsaved_run: Option<&'a Arc<PlayedRun>>,
    pub last_frame: u32,
}

impl DialogsInput<'_> {
    fn overlay(&self) -> Option<&Overlay> {
        self.draft?.overlay()
    }

    fn loses_work_by(&self, request: &DialogRequest) -> bool {
        match request {
            DialogRequest::Open(_) | DialogRequest::Quit => self.has_unsaved_edits || self.unsaved_run.is_some(),
            // A project's edits outlast it, and so does any run.
            DialogRequest::Reload => self.has_unsaved_edits && self.overlay().is_none(),
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Dialogs {
    file_chooser: Option<(FilePurpose, FileChooser)>,
    prompt: Option<Prompt>,
}

enum FilePurpose {
    Open,
    /// `then` is what to go on with once the edits are saved.
    Save {
        then: Option<DialogRequest>,
    },
    Recording,
    /// The whole of a run that `then` would drop.
    PlayedRun {
        run: Arc<PlayedRun>,
        then: DialogRequest,
    },
    FoundRun(Box<FoundRecording>),
    Gif(GifChoices),
}

#[derive(Clone, Copy)]
struct GifChoices {
    first: u32,
    last: u32,
    frames_per_second: f64,
    crop: Crop,
}

enum Prompt {
    /// Holds the request that would drop unsaved edits or a played run.
    Unsaved(DialogRequest),
    Conflicts,
    LossySave(Box<HeldSave>),
    Projects(Diagnostic),
    Gif(GifChoices),
    Help,
}

/// The button of a prompt that was clicked.
#[derive(Clone, Copy)]
enum Answer {
    SaveEdits,
    SaveAnyway,
    SaveElsewhere,
    SaveRun,
    Discard,
    Compare,
    KeepMine,
    UseDisks,
    /// By its index among the choices.
    OpenProject(usize),
    Export,
    Cancel,
}

impl Dialogs {
    pub fn is_open(&self) -> bool {
        self.file_chooser.is_some() || self.prompt.is_some()
    }

    /// `request` is what has been asked for since the last frame.
    pub fn ui(&mut self, ctx: &Context, request: Option<DialogRequest>, input: &DialogsInput) -> Vec<Action> {
        let mut actions = Vec::new();
        // News of a change on disk must not replace the question about that very change.
        let is_asking_about_disk =
            matches!(&self.prompt, Some(Prompt::LossySave(held)) if held.loss.outside_change.is_some());
        if let Some(request) = request.filter(|request| !(is_asking_about_disk && *request == DialogRequest::Reload)) {
            if input.loses_work_by(&request) {
                actions.extend(input.unsaved_run.map(|_| Action::SetPlaying(false)));
                self.prompt = Some(Prompt::Unsaved(request));
            } else {
                actions.extend(self.carry_out(request, input));
            }
        }
        actions.extend(self.show_prompt(ctx, input));
        actions.extend(self.show_file_chooser(ctx, input));
        actions
    }

    fn carry_out(&mut self, request: DialogRequest, input: &DialogsInput) -> Option<Action> {
        match request {
            DialogRequest::Open(origin) => Some(Action::Open(origin)),
            DialogRequest::Reload => Some(Action::Reload),
            DialogRequest::Quit => Some(Action::Quit),
            DialogRequest::Save | DialogRequest::SaveAs if input.draft.is_none() => None,
            DialogRequest::Save | DialogRequest::SaveAs if input.overlay().is_some_and(Overlay::is_empty) => {
                Some(Action::Change(ChangeAction::Show))
            }
            DialogRequest::SettleConflicts => {
                // Another question that is open comes first, and the Changes panel asks this one too.
                self.prompt.get_or_insert(Prompt::Conflicts);
                None
            }
            DialogRequest::ConfirmSave(held) => {
                self.prompt = Some(Prompt::LossySave(held));
                None
            }
            DialogRequest::ChooseProject(refusal) => {
                self.prompt = Some(Prompt::Projects(refusal));
                Some(Action::SetPlaying(false))
            }
            DialogRequest::Save => Some(self.save(None, input)),
            DialogRequest::SaveAs => Some(self.choose_file(FilePurpose::Save { then: None }, input)),
            DialogRequest::Browse => Some(self.choose_file(FilePurpose::Open, input)),
            DialogRequest::SaveRecording => Some(self.choose_file(FilePurpose::Recording, input)),
            DialogRequest::SaveFoundRun(found) => Some(self.choose_file(FilePurpose::FoundRun(found), input)),
            DialogRequest::ExportGif => {
                self.prompt = Some(Prompt::Gif(GifChoices {
                    first: input.last_frame.saturating_sub(DEFAULT_GIF_FRAMES),
                    last: input.last_frame,
                    frames_per_second: DEFAULT_GIF_RATE,
                    crop: Crop::Stage,
                }));
                None
            }
            DialogRequest::Help => {
                self.prompt = Some(Prompt::Help);
                None
            }
        }
    }

    fn save(&mut self, then: Option<DialogRequest>, input: &DialogsInput) -> Action {
        match input.last_saved_to.or_else(|| input.document?.file()).filter(|_| input.overlay().is_none()) {
            Some(file) => Action::Save { file: file.to_owned(), then },
            None => self.choose_file(FilePurpose::Save { then }, input),
        }
    }

    /// Opens the file dialog, and returns the action that pauses the game behind it.
    fn choose_file(&mut self, purpose: FilePurpose, input: &DialogsInput) -> Action {
        let origin = input.document.map(|document| &document.setup.origin);
        let stem = match &purpose {
            FilePurpose::FoundRun(found) => found.name.clone(),
            _ => file_stem_for(origin),
        };
        let extension = purpose.written_extension(input.draft);
        let title = match extension {
            None => "Open",
            Some(PATCH_EXTENSION) => "Export a patch",
            Some(_) => "Save as",
        };
        let new_file = extension.map(|extension| NewFile { stem, extension });
        let chooser = FileChooser::open(FileQuestion { title, folder: origin.and_then(folder_of), new_file });
        self.file_chooser = Some((purpose, chooser));
        Action::SetPlaying(false)
    }

    fn show_file_chooser(&mut self, ctx: &Context, input: &DialogsInput) -> Option<Action> {
        let (_, chooser) = self.file_chooser.as_mut()?;
        let choice = chooser.ui(ctx);
        if matches!(choice, Choice::Pending) {
            return None;
        }
        // This frame still has the dialog in it.
        ctx.request_repaint();
        let (purpose, _) = self.file_chooser.take()?;
        let Choice::Made(file) = choice else { return None };
        Some(purpose.action_for(file, input.draft))
    }

    fn show_prompt(&mut self, ctx: &Context, input: &DialogsInput) -> Option<Action> {
        let prompt = self.prompt.as_mut()?;
        let frame = Frame::window(&ctx.style()).inner_margin(20);
        let id = Id::new(std::mem::discriminant(&*prompt));
        let modal = Modal::new(id).frame(frame).show(ctx, |ui| prompt.show(ui, input));
        if modal.inner.is_none() && !modal.should_close() {
            return None;
        }
        // This frame still has the prompt in it.
        ctx.request_repaint();
        match (self.prompt.take()?, modal.inner?) {
            (Prompt::Unsaved(request), Answer::SaveEdits) => Some(self.save(Some(request), input)),
            (Prompt::Unsaved(request), Answer::Discard) => self.carry_out(request, input),
            (Prompt::Unsaved(then), Answer::SaveRun) => {
                Some(self.choose_file(FilePurpose::PlayedRun { run: Arc::clone(input.unsaved_run?), then }, input))
            }
            (Prompt::LossySave(held), Answer::SaveAnyway) => Some(Action::Change(ChangeAction::SaveAnyway(held))),
            (Prompt::LossySave(held), Answer::SaveElsewhere) => {
                Some(self.choose_file(FilePurpose::Save { then: held.then }, input))
            }
            (Prompt::LossySave(_), Answer::Discard) => Some(Action::Reload),
            (Prompt::Conflicts, Answer::Compare) => Some(Action::Change(ChangeAction::Show)),
            (Prompt::Conflicts, Answer::KeepMine) => {
                let sources = input.overlay()?.conflicts().map(|edit| edit.source.clone());
                Some(Action::Edit(DraftEdit::KeepOverDisk(sources.collect())))
            }
            (Prompt::Conflicts, Answer::UseDisks) => {
                Some(Action::Edit(DraftEdit::Revert(input.overlay()?.conflicts().cloned().map(Change::Code).collect())))
            }
            // The user has answered for any unsaved work already, to get this far.
            (Prompt::Projects(refusal), Answer::OpenProject(index)) => {
                Some(Action::Open(RunSource::Path(refusal.choices[index].clone())))
            }
            (Prompt::Gif(choices), Answer::Export) => Some(self.choose_file(FilePurpose::Gif(choices), input)),
            _ => None,
        }
    }
}

impl FilePurpose {
    /// None for opening.
    fn written_extension(&self, draft: Option<&Draft>) -> Option<&'static str> {
        match self {
            FilePurpose::Open => None,
            FilePurpose::Save { .. } if matches!(draft, Some(Draft::Script(_))) => Some("gd"),
            FilePurpose::Save { .. } if matches!(draft, Some(Draft::Project(_))) => Some(PATCH_EXTENSION),
            FilePurpose::Save { .. } => Some("json"),
            FilePurpose::Recording | FilePurpose::PlayedRun { .. } | FilePurpose::FoundRun(_) => {
                Some(RECORDING_EXTENSION)
            }
            FilePurpose::Gif(_) => Some("gif"),
        }
    }

    fn action_for(self, mut file: PathBuf, draft: Option<&Draft>) -> Action {
        if self.written_extension(draft).is_some()
            && let Some(Err(refusal)) = draft.and_then(Draft::overlay).map(|edits| edits.base().check_may_write(&file))
        {
            return Action::ShowFailure(refusal);
        }
        if let Some(extension) = self.written_extension(draft)
            && !has_extension(&file, extension)
        {
            file.as_mut_os_string().push(format!(".{extension}"));
            // The dialog has asked only about replacing the name as it was typed.
            if file.exists() {
                let refusal = Diagnostic::error("this file exists; to replace it, give its whole name");
                return Action::ShowFailure(refusal.in_file(file));
            }
        }
        match self {
            FilePurpose::Open => Action::Request(DialogRequest::Open(RunSource::Path(file))),
            FilePurpose::Save { then } => Action::Save { file, then },
            FilePurpose::Recording => Action::SaveRecording(file),
            FilePurpose::PlayedRun { run, then } => Action::Change(ChangeAction::SaveRun { run, file, then }),
            FilePurpose::FoundRun(found) => Action::SaveFoundRun { playthrough: Box::new(found.playthrough), file },
            FilePurpose::Gif(GifChoices { first, last, frames_per_second, crop }) => {
                Action::StartExport(ExportSettings { file, frames: first..=last, frames_per_second, crop })
            }
        }
    }
}

/// The path may lead into an archive, whose folders a file dialog cannot list.
fn folder_of(origin: &RunSource) -> Option<PathBuf> {
    let RunSource::Path(path) = origin else { return None };
    std::path::absolute(path).ok()?.ancestors().skip(1).find(|folder| folder.is_dir()).map(Path::to_owned)
}

fn file_stem_for(origin: Option<&RunSource>) -> String {
    match origin {
        Some(RunSource::Path(path)) => path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        Some(RunSource::Lesson(lesson)) => lesson.id().to_owned(),
        Some(RunSource::Pasted(_)) | None => "untitled".to_owned(),
    }
}

impl Prompt {
    fn show(&mut self, ui: &mut Ui, input: &DialogsInput) -> Option<Answer> {
        ui.set_width(if matches!(self, Prompt::Help) { HELP_WIDTH } else { PROMPT_WIDTH });
        ui.spacing_mut().item_spacing.y = 10.0;
        match self {
            Prompt::Unsaved(DialogRequest::Reload) => keeping::ask_about_reloading(ui),
            Prompt::Unsaved(_) => keeping::ask_about_saving(ui, input),
            Prompt::LossySave(held) => keeping::ask_about_loss(ui, held),
            Prompt::Conflicts => keeping::ask_about_conflicts(ui, input),
            Prompt::Projects(refusal) => projects::ask_which(ui, refusal),
            Prompt::Gif(choices) => ask_about_gif(ui, choices),
            Prompt::Help => show_help(ui),
        }
    }
}

fn ask_about_gif(ui: &mut Ui, gif: &mut GifChoices) -> Option<Answer> {
    heading(ui, "Export a GIF");
    Grid::new("gif").spacing([16.0, 10.0]).show(ui, |ui| {
        ui.label("Frames");
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut gif.first).range(0..=gif.last));
            ui.label("to");
            ui.add(DragValue::new(&mut gif.last).range(gif.first..=gif.first.saturating_add(MOST_GIF_FRAMES)));
        });
        ui.end_row();
        ui.label("Frames a second");
        ui.add(DragValue::new(&mut gif.frames_per_second).range(1.0..=FASTEST_GIF_RATE).max_decimals(0));
        ui.end_row();
        ui.label("Picture");
        let crops = [
            Segment { value: Crop::Stage, label: "The stage", tip: "The stage alone" },
            Segment { value: Crop::Panels, label: "Every panel", tip: "All but the timeline" },
        ];
        if let Some(crop) = widgets::segmented(ui, gif.crop, &crops) {
            gif.crop = crop;
        }
    });
    buttons(ui, &[("Export…", Answer::Export), ("Cancel", Answer::Cancel)])
}

fn show_help(ui: &mut Ui) -> Option<Answer> {
    /// The heading, the hint, the button and the margins.
    const HEIGHT_AROUND_KEYS: f32 = 170.0;
    heading(ui, "Keys");
    let tallest = (ui.ctx().screen_rect().height() - HEIGHT_AROUND_KEYS).max(100.0);
    ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, show_shortcuts);
    prose("Click a variable to ask why it has its value. Right-click anything for more.", THEME.text.muted).show(ui);
    buttons(ui, &[("Close", Answer::Cancel)])
}

fn show_shortcuts(ui: &mut Ui) {
    Grid::new("keys").spacing([18.0, 4.0]).show(ui, |ui| {
        for &(keys, meaning) in SHORTCUTS {
            ui.horizontal(|ui| {
                for key in keys {
                    widgets::key_cap(ui, key, false);
                }
            });
            ui.label(meaning);
            ui.end_row();
        }
    });
}

fn heading(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).font(medium(17.0)).color(THEME.text.strong));
}

/// A prompt's buttons, the likeliest first and rightmost.
fn buttons(ui: &mut Ui, choices: &[(&str, Answer)]) -> Option<Answer> {
    ui.add_space(4.0);
    let mut clicked = None;
    ui.horizontal(|ui| {
        widgets::from_right(ui, |ui| {
            for (index, &(label, answer)) in choices.iter().enumerate() {
                let button = if index == 0 { widgets::primary_button(ui, label) } else { ui.button(label) };
                if button.clicked() {
                    clicked = Some(answer);
                }
            }
        });
    });
    clicked
}
