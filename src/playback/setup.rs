//! What was opened, with the user's settings: all that is needed to make a fresh machine.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::lessons::lesson_of_script;
use super::{BuiltInLesson, Inputs, LoadedMachine, Options, Player, RECORDING_EXTENSION, Timeline, recording};
use crate::base::{Diagnostic, FileStamp, Limits, Source};
use crate::engine::{Game, Settings};
use crate::gdscript::Script;
use crate::profile::{Rule, Runtime};
use crate::project::{self, GodotProject, KeyPress, Lesson, Overlay, Project, Scene};

const DEFAULT_LAST_FRAME: u32 = 60;

/// Hears how many resources are read, of how many.
pub(super) type LoadProgress<'a> = &'a mut dyn FnMut(usize, usize);

#[derive(Clone, Debug, PartialEq)]
pub enum RunSource {
    /// A scene, a script, a project, a project's folder or a recording.
    Path(PathBuf),
    Lesson(&'static BuiltInLesson),
    /// Text from the clipboard: a scene if it opens with a brace, and otherwise a script.
    Pasted(Arc<str>),
}

impl RunSource {
    /// A path, or `lesson:ID`.
    pub fn of(path: &Path) -> Result<RunSource, Diagnostic> {
        match path.to_str().and_then(|text| text.strip_prefix("lesson:")) {
            Some(id) => BuiltInLesson::find(id).map(RunSource::Lesson),
            None => Ok(RunSource::Path(path.to_owned())),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Program {
    Game(Arc<Project>),
    Script(Source),
}

/// The input that a recording brought.
#[derive(Clone, Debug)]
pub(super) struct RecordedInput {
    pub inputs: Inputs,
    pub last_frame: u32,
    pub runtime: Option<Runtime>,
    /// None for input that came from no file.
    pub run: Option<recording::RecordedRun>,
}

/// Cheap to clone. To change a setting, change `options` and make a new machine.
#[derive(Clone, Debug)]
pub struct RunSetup {
    pub origin: RunSource,
    pub options: Options,
    pub(super) program: Program,
    /// The file or folder that holds `program`, but for its overlay, if one does.
    pub(super) code_path: Option<PathBuf>,
    /// Where a script finds the others that it names.
    pub(super) godot_project: Option<Arc<GodotProject>>,
    pub(super) recorded: Option<Arc<RecordedInput>>,
    pub(super) warnings: Vec<Diagnostic>,
    stamps: Arc<[FileStamp]>,
}

impl RunSetup {
    /// Reads the files. The code is compiled by `machine`.
    pub fn open(origin: RunSource, options: Options, progress: LoadProgress<'_>) -> Result<RunSetup, Diagnostic> {
        match &origin {
            RunSource::Path(path) if has_extension(path, RECORDING_EXTENSION) => {
                recording::open(path, options, progress)
            }
            _ if options.code.is_some() => Err(Diagnostic::error("`--code` is only for playing a recording")),
            RunSource::Path(path) => {
                let program = Program::read(path, &options.limits, progress)?;
                let code_path = Some(path.clone());
                Ok(RunSetup::new(origin, options, program, code_path))
            }
            RunSource::Pasted(text) => {
                let file = if text.trim_start().starts_with('{') { "pasted.json" } else { "pasted.gd" };
                let program = Program::parse(Path::new(file), text)?;
                Ok(RunSetup::new(origin, options, program, None))
            }
            RunSource::Lesson(lesson) => {
                let program = Program::parse(Path::new(lesson.file), lesson.text)?;
                Ok(RunSetup::new(origin, options, program, None))
            }
        }
    }

    /// `code_path` is the file or folder that holds exactly `program`, if one does.
    pub fn new(origin: RunSource, options: Options, mut program: Program, code_path: Option<PathBuf>) -> RunSetup {
        let mut godot_project = None;
        if let (Program::Script(source), Some(file)) = (&mut program, &code_path)
            && let Some((project, path)) = GodotProject::of_script(file, options.limits)
        {
            source.name = path;
            godot_project = Some(Arc::new(project));
        }
        let (files, warnings) = match &program {
            Program::Game(project) => (project.files_read.clone(), project.warnings.clone()),
            Program::Script(_) => {
                let warning = |file: &PathBuf| project::Decoded::read(file, &options.limits).ok()?.warning;
                (code_path.iter().cloned().collect(), code_path.iter().filter_map(warning).collect())
            }
        };
        let stamps = files.iter().map(|file| FileStamp::of(file)).collect();
        RunSetup { origin, options, program, code_path, godot_project, recorded: None, warnings, stamps }
    }

    /// With `script`, which need be in no file, as the entry script of `project`. Its name is its path there.
    pub fn with_script_in(&self, script: Source, project: Arc<GodotProject>) -> RunSetup {
        RunSetup { godot_project: Some(project), ..self.with_program(Program::Script(script)) }
    }

    pub fn godot_project(&self) -> Option<&Arc<GodotProject>> {
        self.godot_project.as_ref()
    }

    /// Those that it was read from, whether or not its code has been edited since.
    pub fn files_read(&self) -> impl Iterator<Item = &Path> {
        self.stamps.iter().map(|stamp| stamp.path.as_path())
    }

    /// Whether any of its files has changed since it was opened, or since this was last asked.
    pub fn changed_on_disk(&mut self) -> bool {
        // A script's other files are read as it is compiled.
        if let Some(project) = &self.godot_project {
            let is_new = |read: &FileStamp| self.stamps.iter().all(|stamp| stamp.path != read.path);
            self.stamps = self.stamps.iter().cloned().chain(project.stamps().into_iter().filter(is_new)).collect();
        }
        let changed = self.stamps.iter().any(|stamp| FileStamp::of(&stamp.path) != *stamp);
        if changed {
            self.stamps = self.stamps.iter().map(|stamp| FileStamp::of(&stamp.path)).collect();
        }
        changed
    }

    pub fn with_runtime(&self, runtime: Runtime) -> RunSetup {
        RunSetup { options: Options { runtime: Some(runtime), ..self.options.clone() }, ..self.clone() }
    }

    /// With `lender`'s answer to one rule.
    pub fn borrowing(&self, rule: Rule, lender: Runtime) -> RunSetup {
        RunSetup { options: Options { borrowed: Some((rule, lender)), ..self.options.clone() }, ..self.clone() }
    }

    /// As if a recording of this seed and input had been opened.
    pub fn replaying(&self, seed: u32, inputs: Inputs, last_frame: u32) -> RunSetup {
        let options = Options {
            seed: Some(seed),
            presses: Vec::new(),
            clicks: Vec::new(),
            evals: Vec::new(),
            ..self.options.clone()
        };
        let runtime = self.recorded.as_ref().and_then(|recorded| recorded.runtime);
        RunSetup {
            options,
            recorded: Some(Arc::new(RecordedInput { inputs, last_frame, runtime, run: None })),
            ..self.clone()
        }
    }

    /// With a scene or a script that was edited or pasted.
    pub fn with_program(&self, program: Program) -> RunSetup {
        RunSetup { program, code_path: None, warnings: Vec::new(), ..self.clone() }
    }

    pub fn with_scene(&self, scene: &Scene) -> Result<RunSetup, Diagnostic> {
        Ok(self.with_program(Program::Game(Arc::new(scene.to_project()?))))
    }

    /// With these edits over its project's files, in place of any that it had. A recording of it names those files.
    pub fn with_overlay(&self, overlay: &Overlay) -> RunSetup {
        let Some(project) = self.project() else { return self.clone() };
        let edited = overlay.over(Overlay::of(project).base()).to_project();
        RunSetup { program: Program::Game(edited), ..self.clone() }
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn project(&self) -> Option<&Arc<Project>> {
        match &self.program {
            Program::Game(project) => Some(project),
            Program::Script(_) => None,
        }
    }

    pub fn scene(&self) -> Option<&Scene> {
        self.project()?.scene.as_ref()
    }

    pub fn lesson(&self) -> Option<Lesson> {
        match &self.program {
            Program::Game(_) => self.scene()?.lesson.clone(),
            Program::Script(source) => lesson_of_script(source.text()),
        }
    }

    /// What could not be read, and how the code differs from a recording's.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// None for GDScript.
    pub fn runtime(&self) -> Option<Runtime> {
        self.project().map(|project| self.options.runtime.unwrap_or(project.runtime))
    }

    /// Why `runtime` applies, worded to follow "because".
    pub fn reason_for_runtime(&self) -> Option<String> {
        let project = self.project()?;
        let Some(chosen) = self.options.runtime.filter(|&chosen| chosen != project.runtime) else {
            return Some(project.reason_for_runtime());
        };
        let is_recorded = self.recorded.as_ref().is_some_and(|recorded| recorded.runtime == Some(chosen));
        let reason = if is_recorded { "the recording was made with them" } else { "you chose them" };
        Some(format!("{reason} in place of the game's own, {}", project.runtime.name()))
    }

    /// The last frame of a recording.
    pub fn recorded_last_frame(&self) -> Option<u32> {
        self.recorded.as_ref().map(|recorded| recorded.last_frame)
    }

    /// Where a command stops unless it is told otherwise.
    pub fn default_last_frame(&self) -> u32 {
        let expected = || self.scene()?.expect.as_ref()?.frames;
        self.recorded_last_frame().or_else(expected).unwrap_or(DEFAULT_LAST_FRAME)
    }

    /// All the input: the recording's or the scene's, and that of the options.
    pub fn inputs(&self) -> Inputs {
        self.inputs_with(self.scene())
    }

    /// `inputs`, without what an interactive scene leaves to the user.
    pub fn window_inputs(&self) -> Inputs {
        self.inputs_with(self.scene().filter(|scene| !scene.interactive))
    }

    /// What a game is run with.
    pub fn settings(&self, project: &Project) -> Settings {
        let Options { runtime, borrowed, seed, room, limits, .. } = self.options.clone();
        Settings { runtime: runtime.unwrap_or(project.runtime), borrowed, seed: seed.unwrap_or(0), room, limits }
    }

    /// Compiles the code and the evals into a machine before frame 0.
    pub fn machine(&self) -> Result<LoadedMachine, Diagnostic> {
        Ok(match &self.program {
            Program::Game(project) => {
                let mut game = Game::new(project.clone(), &self.settings(project))?;
                if let Some(error) = game.learn_evals(self.inputs().evals().map(|(_, code)| code)) {
                    return Err(error);
                }
                LoadedMachine::Game(Box::new(game))
            }
            Program::Script(source) => {
                let project = self.godot_project.clone();
                let script = Script::new(source.clone(), project, self.options.entry.as_deref(), self.options.limits)?;
                LoadedMachine::Script(Box::new(script))
            }
        })
    }

    pub fn timeline(&self) -> Result<Timeline, Diagnostic> {
        Ok(Timeline::new(self.machine()?, self.inputs(), self.options.keyframe_policy()))
    }

    pub fn player(&self) -> Result<Player, Diagnostic> {
        Ok(Player::new(self.machine()?, self.inputs()))
    }

    fn inputs_with(&self, scene: Option<&Scene>) -> Inputs {
        let mut inputs = self.recorded.as_ref().map(|recorded| recorded.inputs.clone()).unwrap_or_default();
        let mut presses = Vec::new();
        // A recording already holds the presses of its scene.
        if let Some(scene) = scene
            && self.recorded.is_none()
        {
            presses.extend(&scene.input);
        }
        presses.extend(&self.options.presses);
        // In frame order, each press lands at the end of the input's lists.
        presses.sort_by_key(|press: &&KeyPress| press.frame);
        for press in presses {
            inputs.press(press.key, press.frame, press.hold);
        }
        // A move to where the mouse already is leaves no trace, so an earlier move must not be made after it.
        let mut clicks = self.options.clicks.clone();
        clicks.sort_by_key(|click| click.frame);
        for click in clicks {
            inputs.click_button(click.button, (click.x, click.y), click.frame, click.hold);
        }
        for eval in &self.options.evals {
            inputs.eval(eval.code.clone(), eval.frame);
        }
        inputs
    }
}

impl Program {
    pub(super) fn read(path: &Path, limits: &Limits, progress: LoadProgress<'_>) -> Result<Program, Diagnostic> {
        if has_extension(path, "gd") && !path.is_dir() {
            return Program::parse(path, &project::Decoded::read(path, limits)?.text);
        }
        Ok(Program::Game(Arc::new(project::open(path, limits, progress)?)))
    }

    /// A script if `file` ends in `.gd`, and otherwise a scene.
    pub fn parse(file: &Path, text: &str) -> Result<Program, Diagnostic> {
        if has_extension(file, "gd") {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            return Ok(Program::Script(Source::new(name, Some(file.to_owned()), text)));
        }
        Ok(Program::Game(Arc::new(Scene::parse(text, file)?.to_project()?)))
    }
}

/// In any letter case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
