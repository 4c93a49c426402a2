//! A script as a machine whose whole run is one frame.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::compiler::{Code, compile_probe};
use super::hooked::HookedScript;
use super::interpreter::{Evaluation, Inspector, ProbeScope, RunState, Vm};
use super::program::{Member, Program};
use super::rehearsal::compile_with_loads;
use super::value::{Class, ClassId};
use crate::base::{Diagnostic, Footprint, Limits, Name, Source, did_you_mean};
use crate::project::GodotProject;
use crate::trace::{
    ConsoleScope, Datum, Diagnostics, Hook, HookedMachine, InstanceId, Language, Legend, Machine, Outcome, Owner,
    Place, ProgramLegend, RefusedHook, Roster, RuntimeError, Slot, SourceIndex, Trial, Turn, Variable, View, Viewpoint,
    evaluation_limits,
};

/// What Godot calls on a node that enters the tree, in order.
pub(super) const DEFAULT_ENTRIES: [&str; 2] = ["_enter_tree", "_ready"];

#[derive(Clone)]
pub struct Script {
    legend: Arc<Legend>,
    /// Only warnings, as a script that does not compile is refused.
    diagnostics: Diagnostics,
    source_index: Arc<SourceIndex>,
    pub(super) code: Arc<Code>,
    pub(super) program: Arc<Program>,
    pub(super) entries: Vec<Name>,
    pub(super) limits: Limits,
    pub(super) state: Arc<RunState>,
}

impl Script {
    /// Compiles a script, with the scripts of `project` that it names. Its run will call `entry`, or else `_ready`.
    /// The name of `source` is its path in the project.
    pub fn new(
        source: Source,
        project: Option<Arc<GodotProject>>,
        entry: Option<&str>,
        limits: Limits,
    ) -> Result<Script, Diagnostic> {
        let mut code = Code { entry: source, project, computed_paths: Vec::new() };
        let entries = match entry {
            Some(entry) => vec![Name::from(entry)],
            None => DEFAULT_ENTRIES.map(Name::from).to_vec(),
        };
        let (program, regions) = compile_with_loads(&mut code, &entries, limits)?;
        if let Some(refusal) = program.refusal(Class::Script(ClassId::SCRIPT)) {
            return Err(refusal.clone());
        }
        check_entries(&program, &entries, entry).map_err(|refusal| refusal.in_part(&code.entry.name))?;
        let source_index = SourceIndex { regions, ..SourceIndex::default() };
        let sources = program.files.iter().map(|file| file.source.clone()).collect();
        // Whoever read the entry script warns of that one.
        let others = program.files.iter().skip(1);
        let misread = others.filter_map(|file| code.project.as_ref()?.encoding_warning(&file.source.name));
        let warnings = misread.chain(program.warnings.iter().cloned()).collect();
        let classes = program.classes.iter();
        let class_names =
            classes.map(|class| Some(class.name).filter(|name| *name != *program[class.source].source.name)).collect();
        let legend = ProgramLegend { language: Language::GdScript, sources, class_names, ..ProgramLegend::default() };
        let legend = Arc::new(Legend::new(legend, Roster::default()));
        Ok(Script {
            legend,
            diagnostics: Diagnostics { warnings, ..Diagnostics::default() },
            source_index: Arc::new(source_index),
            code: Arc::new(code),
            program: Arc::new(program),
            entries,
            limits,
            state: Arc::default(),
        })
    }

    fn inspector(&self) -> Inspector<'_> {
        Inspector { program: &self.program, state: &self.state }
    }

    fn evaluate_in(&self, expression: &str, scope: &ProbeScope, limits: Limits) -> Result<(Datum, String), Diagnostic> {
        let expression = Source::new("expression", None, expression.trim());
        let (program, function) = compile_probe(&self.code, &expression, scope.class, &scope.names, &self.limits)?;
        let cancel = AtomicBool::new(false);
        Evaluation { program: &program, function, scope, limits, cancel: &cancel }
            .on_copy(&self.state, |vm, value| Ok((vm.inspector().datum(value), vm.text_of(value)?)))
            .map_err(|outcome| failure_of(&outcome).at(&expression, Default::default()))
    }
}

/// Why an expression has no value.
pub(super) fn failure_of(outcome: &Outcome) -> Diagnostic {
    Diagnostic::error(outcome.errors.first().map(RuntimeError::message).unwrap_or_default())
}

/// Refuses a run that could not start, or would do nothing. `asked_for` is the entry that the user named.
fn check_entries(program: &Program, entries: &[Name], asked_for: Option<&str>) -> Result<(), Diagnostic> {
    let method = |name: &str| program.method(Class::Script(ClassId::SCRIPT), name).map(|id| &program[id]);
    for name in entries.iter().map(Name::as_str).chain(["_init"]) {
        if let Some(function) = method(name)
            && function.required_count > 0
        {
            let line = function.line;
            let message = format!("\"{name}\" on line {line} needs arguments, so a run cannot start with it.");
            return Err(Diagnostic::error(message));
        }
    }
    let has_entry = entries.iter().any(|name| method(name).is_some());
    let has_constructor = method("_init").is_some() || method("_static_init").is_some();
    if has_entry || (has_constructor && asked_for.is_none()) {
        return Ok(());
    }
    let wanted = asked_for.unwrap_or("_ready");
    let members = program[ClassId::SCRIPT].members.iter();
    let functions = members.filter(|(_, member)| matches!(member, Member::Function(_))).map(|(name, _)| *name);
    let help =
        did_you_mean(wanted, functions).unwrap_or_else(|| "add it, or name another function with --entry".to_owned());
    Err(Diagnostic::error(format!("The script has no function \"{wanted}\" to run.")).with_help(help))
}

impl Machine for Script {
    fn legend(&self) -> &Arc<Legend> {
        &self.legend
    }

    fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    fn source_index(&self) -> Arc<SourceIndex> {
        self.source_index.clone()
    }

    fn advance(&mut self, turn: Turn<'_>) -> Outcome {
        let (state, outcome) = Vm::new(&self.program, RunState::default(), self.limits, turn).run(&self.entries);
        self.state = Arc::new(state);
        outcome
    }

    fn snapshot(&mut self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }

    fn digest(&self) -> u64 {
        self.inspector().digest()
    }

    fn view(&self) -> View {
        View {
            stack: self.inspector().stack(),
            loops: self.inspector().loops(),
            nodes: self.inspector().node_tree(),
            ..View::default()
        }
    }

    fn variables(&self, owner: Owner, start: usize, count: usize) -> Vec<Variable> {
        self.inspector().variables(owner, start, count)
    }

    fn read(&self, place: &Place) -> Datum {
        let inspector = self.inspector();
        let value = match place.slot {
            Slot::Whole => inspector.owner(place.owner),
            _ => inspector.contents(place.owner).find(|(slot, _)| *slot == place.slot).map(|(_, value)| value.clone()),
        };
        value.map_or(Datum::Unset, |value| inspector.datum(&value))
    }

    fn evaluate(&self, expression: &str, _: Option<InstanceId>) -> Result<(Datum, String), Diagnostic> {
        let inspector = self.inspector();
        self.evaluate_in(expression, &inspector.call_scope(0).unwrap_or_else(|| inspector.root_scope()), self.limits)
    }

    fn evaluate_from(&self, expression: &str, viewpoint: Viewpoint) -> Result<(Datum, String), Diagnostic> {
        let scope = match viewpoint {
            Viewpoint::Call(depth) => {
                self.inspector().call_scope(depth).ok_or_else(|| Diagnostic::error("that call is not running"))?
            }
            Viewpoint::Global | Viewpoint::Instance(_) => self.inspector().root_scope(),
        };
        self.evaluate_in(expression, &scope, evaluation_limits(self.limits))
    }

    fn try_code(&self, code: &str, _: ConsoleScope, cancel: &AtomicBool) -> Trial {
        self.try_console_code(code, cancel)
    }

    fn with_hooks(&self, hooks: &[Hook]) -> Result<Box<dyn HookedMachine>, RefusedHook> {
        Ok(Box::new(HookedScript::new(self.clone(), hooks)?))
    }
}

impl Footprint for Script {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let heap = &self.state.heap;
        if older.is_some_and(|older| Arc::ptr_eq(&older.state, &self.state)) {
            0
        } else {
            heap.live_bytes + heap.new_bytes
        }
    }
}
