//! What is open, in the form that is shown.

use std::path::Path;
use std::sync::Arc;

use super::game_keys::mentioned_keys;
use crate::base::{Diagnostic, Name, Position, Severity, Source, SourceId};
use crate::explore::Playthrough;
use crate::playback::{Program, RunSetup, RunSource, has_extension};
use crate::project::{Lesson, Overlay, Scene};
use crate::trace::{Key, Language, Legend, Machine, Omission, counted};

pub struct Document {
    /// Rises when something else is opened.
    pub opening: u64,
    /// Rises when the files are read, whether anew or again.
    pub reading: u64,
    /// Rises when the code or the rules may have changed.
    pub build: u64,
    /// That of the run on show.
    pub setup: RunSetup,
    /// As the user opened it. It is `setup` unless a found run is on show.
    pub own_setup: RunSetup,
    /// The run that exploring found, while it is on show in place of the user's own.
    pub found_run: Option<Playthrough>,
    pub legend: Arc<Legend>,
    pub lesson: Option<Lesson>,
    /// The keys that the code mentions, to offer as buttons.
    pub keys: Vec<Key>,
    pub problems: Vec<Problem>,
    /// Whether the log and the problems are likely to need room.
    pub has_messages: bool,
    /// Why `own_setup` cannot run, if no code has compiled since it was opened. `setup` is then a copy with no code.
    pub compile_error: Option<Diagnostic>,
    /// The file, if it cannot be read as a scene at all. Even `own_setup` is then only a stand-in.
    pub scene_text: Option<Source>,
}

/// What is being edited.
#[derive(Clone, Debug, PartialEq)]
pub enum Draft {
    Scene(Box<Scene>),
    Script(Source),
    /// The JSON of a file that cannot be read as a scene.
    SceneText(Source),
    /// The edits alone, since a GameMaker project's files are never written.
    Project(Overlay),
}

impl Draft {
    pub fn overlay(&self) -> Option<&Overlay> {
        match self {
            Draft::Project(overlay) => Some(overlay),
            Draft::Scene(_) | Draft::Script(_) | Draft::SceneText(_) => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProblemKind {
    Error,
    Missing,
    Warning,
    /// Something other than a function that is not modelled.
    Omitted,
    Stubbed,
}

/// Something in the project that does not compile, was not found or is not modelled.
pub struct Problem {
    pub kind: ProblemKind,
    pub text: String,
    pub detail: String,
    pub at: Option<Position>,
}

impl Problem {
    pub fn is_error(&self) -> bool {
        self.kind == ProblemKind::Error
    }

    fn of_function(kind: ProblemKind, (name, uses): (Name, u32)) -> Self {
        let text = format!("`{name}`, in {}", counted(uses as usize, "place"));
        let meaning = match kind {
            ProblemKind::Missing => "is neither in the project nor built in; reaching it stops the run",
            _ => "is not modelled; it does nothing and returns a harmless value",
        };
        Self { kind, detail: format!("{text}, {meaning}"), text, at: None }
    }

    fn of_omission(Omission { name, consequence, .. }: &Omission) -> Self {
        let text = format!("`{name}`, {consequence}");
        Self { kind: ProblemKind::Omitted, detail: format!("Not modelled: {text}"), text, at: None }
    }

    fn of(diagnostic: &Diagnostic, legend: &Legend) -> Self {
        let at = position_of(diagnostic, legend);
        let kind = if diagnostic.severity == Severity::Error { ProblemKind::Error } else { ProblemKind::Warning };
        // With no line to go to, only the text can say where it is.
        let text = match diagnostic.file.as_ref().filter(|_| at.is_none()) {
            Some(file) => format!("`{file}`: {}", diagnostic.message),
            None => diagnostic.message.clone(),
        };
        Self { kind, text, detail: diagnostic.to_string(), at }
    }
}

impl Document {
    pub fn new(setup: RunSetup, machine: &dyn Machine, opening: u64) -> Self {
        let legend = Arc::clone(machine.legend());
        let lesson = setup.lesson();
        let keys = mentioned_keys(&legend, setup.scene());
        let problems = problems_of(&setup, machine);
        let has_messages = is_likely_to_print(&legend) || !problems.is_empty();
        let own_setup = setup.clone();
        Self {
            opening,
            reading: 0,
            build: 0,
            setup,
            own_setup,
            found_run: None,
            legend,
            lesson,
            keys,
            problems,
            has_messages,
            compile_error: None,
            scene_text: None,
        }
    }

    pub(super) fn standing_in_for(self, own_setup: RunSetup, error: Diagnostic) -> Self {
        let problems = vec![Problem::of(&error, &self.legend)];
        Self { own_setup, problems, has_messages: true, compile_error: Some(error), ..self }
    }

    /// Why no expression can be evaluated, while a stand-in is on show.
    pub(super) fn refusal_to_evaluate(&self) -> Option<Diagnostic> {
        self.compile_error.as_ref().map(|_| Diagnostic::error("nothing runs until the code compiles"))
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.setup.scene()
    }

    pub fn has_unreadable_part(&self) -> bool {
        self.setup.project().is_some_and(|project| !project.unreadable.is_empty())
    }

    /// Whether it is a GameMaker project, and not a scene or a script.
    pub fn is_project(&self) -> bool {
        self.setup.project().is_some_and(|project| project.scene.is_none())
    }

    /// Whether the stage shows what the game draws, as against a box for each instance.
    pub fn shows_picture(&self) -> bool {
        self.is_project() || self.scene().is_some_and(|scene| scene.picture)
    }

    pub fn name(&self) -> String {
        match (&self.setup.origin, self.setup.project()) {
            (_, Some(project)) if self.is_project() => project.name.clone(),
            (RunSource::Path(path), _) => path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            (RunSource::Pasted(_), _) => "Pasted".to_owned(),
            (RunSource::Lesson(built_in), _) => {
                self.lesson.as_ref().map_or(built_in.id(), |lesson| &lesson.name).to_owned()
            }
        }
    }

    pub fn to_draft(&self) -> Draft {
        if let Some(text) = &self.scene_text {
            return Draft::SceneText(text.clone());
        }
        let setup = if self.compile_error.is_some() { &self.own_setup } else { &self.setup };
        match setup.program() {
            Program::Game(project) => match &project.scene {
                Some(scene) => Draft::Scene(Box::new(scene.clone())),
                None => Draft::Project(Overlay::of(project)),
            },
            Program::Script(source) => Draft::Script(source.clone()),
        }
    }

    /// The edits that are in force on a project, if any are.
    pub fn overlay(&self) -> Option<&Overlay> {
        self.setup.project()?.overlay.as_ref()
    }

    /// An eval is not: it is input, and comes after the project's own sources. Nor is a script that another names.
    pub fn is_editable(&self, source: SourceId) -> bool {
        match self.setup.project() {
            Some(project) => (source.0 as usize) < project.sources.len(),
            None => source == SourceId::ENTRY_SCRIPT,
        }
    }

    /// The file that saving would replace.
    pub fn file(&self) -> Option<&Path> {
        match &self.setup.origin {
            // A driver that was written for a class must not be saved over that class.
            _ if matches!(self.setup.program(), Program::Script(script) if script.file.is_none()) => None,
            RunSource::Path(path) if ["json", "gd"].iter().any(|extension| has_extension(path, extension)) => {
                Some(path)
            }
            _ => None,
        }
    }
}

fn position_of(diagnostic: &Diagnostic, legend: &Legend) -> Option<Position> {
    let source_name = diagnostic.part.as_ref()?;
    let (line, _column) = diagnostic.place?;
    let index = legend.sources.iter().position(|source| source.name == *source_name)?;
    Some(Position { source: SourceId(index as u32), line })
}

/// The gravest first.
fn problems_of(setup: &RunSetup, machine: &dyn Machine) -> Vec<Problem> {
    let diagnostics = machine.diagnostics();
    let messages = setup.warnings().iter().chain(&diagnostics.compile_errors).chain(&diagnostics.warnings);
    let mut problems: Vec<Problem> = messages.map(|message| Problem::of(message, machine.legend())).collect();
    problems.extend(diagnostics.missing.iter().map(|&function| Problem::of_function(ProblemKind::Missing, function)));
    problems.extend(diagnostics.stubbed.iter().map(|&function| Problem::of_function(ProblemKind::Stubbed, function)));
    problems.extend(machine.legend().omissions_not_warned_of().iter().map(Problem::of_omission));
    problems.sort_by_key(|problem| problem.kind);
    problems
}

/// The log is given its room before anything has run, so this is a guess from the text. A GDScript run's only result
/// is what it prints, and GML prints with `show_debug_message`, `show_message` and their like. A wrong guess costs
/// only a panel of the wrong height.
fn is_likely_to_print(legend: &Legend) -> bool {
    legend.language == Language::GdScript || legend.sources.iter().any(|source| source.text().contains("show_"))
}
