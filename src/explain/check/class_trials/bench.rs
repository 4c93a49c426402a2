//! The iterator classes of what the user opened, and the project that drivers for them run in.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::judging::Judge;
use super::trial::{GIVEN_STEPS, comes_to_loop};
use super::{ClassVerdict, Evidence, JudgedClass};
use crate::base::{Diagnostic, Limits, Source, SourceId, path_text};
use crate::gdscript::iterators::{Catalog, ClassIndex, Exercise, Recipe, driver_text};
use crate::playback::{Options, Program, RunSetup, RunSource};
use crate::project::{GODOT_SETTINGS_FILE, GodotProject};
use crate::trace::{Iteration, Language, Legend, ProgramLegend, Roster};

/// No file can be called this, so it is never taken for one of the project's.
const DRIVER_NAME: &str = "<driver>";
/// A script that extends nothing but these inherits no protocol.
const PLAIN_PARENTS: [&str; 4] = ["Node", "RefCounted", "Object", "Resource"];

pub struct Bench {
    /// What each driver takes the place of.
    setup: RunSetup,
    project: Arc<GodotProject>,
    pub(super) catalog: Catalog,
    /// Those of the project that the user asked about.
    pub(super) scripts: Vec<SourceId>,
    pub(super) classes: Vec<ClassIndex>,
    /// Why some files could not be read.
    read_errors: Vec<Diagnostic>,
}

impl Bench {
    /// None unless it is a script in a file, with an iterator class in it.
    pub fn of_script(setup: &RunSetup) -> Option<Bench> {
        let Program::Script(script) = setup.program() else { return None };
        let is_recording = setup.recorded_last_frame().is_some();
        let project = setup.godot_project().filter(|_| !is_recording && may_hold_iterator(script.text()))?;
        let mut paths = project.scripts().to_vec();
        if !paths.contains(&script.name) {
            paths.push(script.name.clone());
        }
        let bench = Bench::new(setup.clone(), project.clone(), &paths, |path| path == script.name);
        (!bench.classes.is_empty()).then_some(bench)
    }

    /// None unless `origin` is a `project.godot`, or a folder with scripts or with one Godot project in it.
    pub fn of_project(origin: &RunSource, options: &Options) -> Option<Bench> {
        let RunSource::Path(path) = origin else { return None };
        let folder = godot_folder(&path.canonicalize().ok()?)?;
        let project = Arc::new(GodotProject::around(&folder, options.limits).ok()?);
        let prefix = folder.strip_prefix(project.root()).ok()?;
        let is_wanted = |path: &str| Path::new(path).starts_with(prefix);
        if !folder.join(GODOT_SETTINGS_FILE).is_file() && !project.scripts().iter().any(|path| is_wanted(path)) {
            return None;
        }
        let nothing = Source::new(DRIVER_NAME, None, "");
        let setup = RunSetup::new(origin.clone(), options.clone(), Program::Script(nothing.clone()), None);
        Some(Bench::new(setup.with_script_in(nothing, project.clone()), project.clone(), project.scripts(), is_wanted))
    }

    fn new(setup: RunSetup, project: Arc<GodotProject>, paths: &[String], is_wanted: impl Fn(&str) -> bool) -> Bench {
        let mut sources = Vec::new();
        let mut read_errors = Vec::new();
        for path in paths {
            match project.read(path) {
                Ok(source) => sources.push(source),
                Err(error) if is_wanted(path) => read_errors.push(error),
                Err(_) => {}
            }
        }
        let catalog = Catalog::new(project.clone(), sources, &setup.options.limits);
        let ids = (0..catalog.sources().len() as u32).map(SourceId);
        let scripts: Vec<_> = ids.filter(|&id| is_wanted(&catalog.source(id).name)).collect();
        let classes = catalog.iterators().filter(|&class| scripts.contains(&catalog.header(class).source)).collect();
        Bench { setup, project, catalog, scripts, classes, read_errors }
    }

    pub fn setup(&self) -> &RunSetup {
        &self.setup
    }

    /// Whether the script's own class is an iterator, as opposed to only its inner ones.
    pub fn is_script_an_iterator(&self) -> bool {
        self.classes.iter().any(|&class| !self.catalog.is_inner(class))
    }

    /// Whether the script has a function that a run starts with, other than its constructor.
    pub fn has_entry(&self) -> bool {
        self.setup.options.entry.is_some() || self.classes.iter().any(|&class| self.catalog.script_has_entry(class))
    }

    /// Whether the window should run the script as it is.
    pub fn is_own_driver(&self) -> bool {
        let is_iterator = self.is_script_an_iterator();
        let options = &self.setup.options;
        match self.has_entry() {
            _ if !options.make.is_empty() => false,
            true => !is_iterator || options.entry.is_some() || comes_to_loop(&self.setup, Iteration::is_over_object),
            false => !is_iterator && comes_to_loop(&self.setup, Iteration::is_over_object),
        }
    }

    /// A constructor that runs no loop has nothing to check, and may not be meant to run at all.
    pub fn has_run_to_check(&self) -> bool {
        self.has_entry() || (!self.is_script_an_iterator() && comes_to_loop(&self.setup, |_| true))
    }

    /// A nested loop over the class of `--make`, or else the first that goes wrong, or else the first that is made.
    pub fn nested_loop(&self) -> Result<RunSetup, Diagnostic> {
        let mut judged = Vec::new();
        if let Some((class, recipe)) = self.given_recipes()?.into_iter().next() {
            let may_be_endless = Judge::new(self, class).judge(Some(&recipe)).may_be_endless;
            return Ok(self.driver(class, &recipe, Exercise::Shown { may_be_endless }, self.setup.options.limits));
        }
        let was_run = |class: &&JudgedClass| matches!(class.evidence, Evidence::Run(_));
        let is_worth_seeing = |class: &&JudgedClass| was_run(class) && class.verdict == ClassVerdict::SharesState;
        for &class in &self.classes {
            judged.push(Judge::new(self, class).judge(None));
            if judged.last().filter(is_worth_seeing).is_some() {
                break;
            }
        }
        let shown = judged.last().filter(is_worth_seeing).or_else(|| judged.iter().find(was_run)).or(judged.first());
        let refusal = match shown {
            Some(&JudgedClass { class, evidence: Evidence::Run(ref recipe), may_be_endless, .. }) => {
                return Ok(self.driver(class, recipe, Exercise::Shown { may_be_endless }, self.setup.options.limits));
            }
            Some(JudgedClass { title, evidence: Evidence::Code(reason), .. }) => {
                let help = "say how with --make EXPR, or let `tickscope check` judge it from its code";
                Diagnostic::error(format!("cannot make an object of `{title}` to loop over: {reason}"))
                    .with_help(help.to_owned())
            }
            None => {
                Diagnostic::error("this project has no iterator class").with_help("open one of its scripts".to_owned())
            }
        };
        Err(refusal)
    }

    pub(super) fn limits(&self) -> Limits {
        self.setup.options.limits
    }

    pub(super) fn driver(&self, class: ClassIndex, recipe: &Recipe, exercise: Exercise, limits: Limits) -> RunSetup {
        let script = Source::new(DRIVER_NAME, None, &driver_text(&self.catalog, class, recipe, exercise));
        let mut setup = self.setup.with_script_in(script, self.project.clone());
        setup.options.entry = None;
        setup.options.limits = limits;
        setup
    }

    /// Each expression of `--make`, with the most derived class that its object is of.
    pub(super) fn given_recipes(&self) -> Result<Vec<(ClassIndex, Recipe)>, Diagnostic> {
        let mut classes = self.classes.clone();
        classes.sort_by_key(|&class| Reverse(self.catalog.lineage(class).count()));
        let recipe_of = |expression: &String| {
            let mut reasons = Vec::new();
            for &class in &classes {
                let recipe = Recipe::given(&self.catalog, class, expression);
                let trial = self.run(class, &recipe, Exercise::Alone, GIVEN_STEPS);
                if !trial.loops.is_empty() {
                    return Ok((class, recipe));
                }
                reasons.extend(trial.error.map(|error| error.message));
            }
            let message = format!("`--make {expression}` gives no object of an iterator class that is declared here");
            Err(Diagnostic::error(message).with_help(reasons.into_iter().next()))
        };
        self.setup.options.make.iter().map(recipe_of).collect()
    }

    pub(super) fn legend(&self) -> Legend {
        let sources = self.catalog.sources().to_vec();
        Legend::new(
            ProgramLegend { language: Language::GdScript, sources, ..ProgramLegend::default() },
            Roster::default(),
        )
    }

    pub(super) fn notes(&self) -> Vec<String> {
        let unparsed =
            self.catalog.unread.iter().filter(|unread| self.scripts.contains(&unread.source)).map(|unread| {
                let line = unread.error.place.map(|(line, _)| format!(":{line}")).unwrap_or_default();
                format!(
                    "{}{line} was not read in full: {}",
                    self.catalog.source(unread.source).name,
                    unread.error.message
                )
            });
        let unread = self
            .read_errors
            .iter()
            .map(|error| format!("{} was not read: {}", error.file.as_deref().unwrap_or_default(), error.message));
        let warnings =
            self.scripts.iter().filter_map(|&id| self.project.encoding_warning(&self.catalog.source(id).name));
        let misread =
            warnings.map(|warning| format!("{}: {}", warning.file.as_deref().unwrap_or_default(), warning.message));
        let is_cut_short = self.scripts.len() > 1 && self.project.is_listed_in_part();
        let cut_short =
            is_cut_short.then(|| format!("{} is too large to list in full", path_text(self.project.root())));
        unparsed.chain(unread).chain(misread).chain(cut_short).collect()
    }

    /// The scripts that may hold an iterator, and that could not be read in full.
    pub(super) fn unreadable(&self) -> Vec<String> {
        let unparsed = self.catalog.unread.iter().map(|unread| unread.source).filter(|id| self.scripts.contains(id));
        let unread = self.read_errors.iter().filter_map(|error| error.file.clone());
        unparsed.map(|id| self.catalog.source(id).name.clone()).chain(unread).collect()
    }
}

/// Spares an ordinary script the reading of its whole project.
fn may_hold_iterator(text: &str) -> bool {
    let is_plain = |rest: &str| {
        let parent = rest.trim_start().split(|letter: char| !letter.is_alphanumeric() && letter != '_').next();
        parent.is_some_and(|parent| PLAIN_PARENTS.contains(&parent))
    };
    text.contains("_iter_") || !text.split("extends").skip(1).all(is_plain)
}

/// A repository often has its project one folder down.
fn godot_folder(path: &Path) -> Option<PathBuf> {
    if !path.is_dir() {
        return path.parent().filter(|_| path.ends_with(GODOT_SETTINGS_FILE)).map(Path::to_owned);
    }
    let is_project = |folder: &Path| folder.join(GODOT_SETTINGS_FILE).is_file();
    let below = fs::read_dir(path).ok()?.flatten().map(|entry| entry.path());
    match &below.filter(|folder| is_project(folder)).collect::<Vec<_>>()[..] {
        [only] if !path.ancestors().any(is_project) => Some(only.clone()),
        _ => Some(path.to_owned()),
    }
}
