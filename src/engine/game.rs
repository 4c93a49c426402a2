//! A project, compiled and ready to run frame by frame.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::mem::swap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use super::collision::{Leader, leaders};
use super::evals::Evals;
use super::frame::FrameRunner;
use super::hooked::HookedGame;
use super::metered::Metering;
use super::world::{Running, World};
use super::{Builtins, Vm, builtins, naming, omissions};
use crate::base::{Diagnostic, Footprint, Limits, Name, did_you_mean};
use crate::gml::library::Library;
use crate::gml::{self, CallScope, Compiled, Heap, LineHook, Program, ScriptSource, VmSetup};
use crate::profile::{Dialect, Profile, Rule, Runtime};
use crate::project::{AssetKind, Project, RoomId, ScriptKind};
use crate::trace::{
    Census, ConsoleScope, Datum, Diagnostics, Ending, EvalReport, Hook, HookedMachine, InstanceId, Language, Legend,
    Machine, ObjectInfo, Outcome, Owner, Place, ProgramLegend, RefusedHook, Resource, SourceIndex, StackFrame, Tracer,
    Trial, Turn, Variable, View, Viewpoint, VisibleDigest, evaluation_limits,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub runtime: Runtime,
    /// One rule to take from another runtime.
    pub borrowed: Option<(Rule, Runtime)>,
    pub seed: u32,
    /// The room to start in, by name, if not the project's first.
    pub room: Option<String>,
    pub limits: Limits,
}

/// What every copy of a game shares.
pub(super) struct Blueprint {
    pub compiled: Compiled,
    pub builtins: Builtins,
    pub rules: Profile,
    pub limits: Limits,
    leaders: Vec<Leader>,
    pub legend: Arc<Legend>,
    diagnostics: Diagnostics,
    /// Built when an explanation first asks.
    source_index: OnceLock<Arc<SourceIndex>>,
}

#[derive(Clone)]
pub struct Game {
    pub(super) blueprint: Arc<Blueprint>,
    pub(super) evals: Option<Arc<Evals>>,
    pub(super) heap: Heap,
    pub(super) library: Library,
    pub(super) world: World,
    pub(super) frames_run: u32,
    pub(super) eval_report: EvalReport,
    /// Where the last frame stopped, if it did not reach its end.
    pub(super) stack: Vec<StackFrame>,
    /// What each call of `stack` could see.
    pub(super) scopes: Vec<CallScope>,
    /// With the present roster. It is made when asked for, and dropped by whatever may outdate it.
    pub(super) legend: OnceLock<Arc<Legend>>,
}

/// What a machine runs with in place of the game's own.
#[derive(Default)]
pub(super) struct StandIns<'a> {
    pub program: Option<&'a Program>,
    pub limits: Option<&'a Limits>,
    /// For a program with hooks.
    pub hook: Option<&'a mut dyn LineHook<World>>,
}

impl Game {
    /// A scene must compile whole. In a project, a statement that does not fails only when it is reached.
    pub fn new(project: Arc<Project>, settings: &Settings) -> Result<Game, Diagnostic> {
        let first_room = first_room(&project, settings.room.as_deref())?;
        let rules = rules_for(&project, settings);
        let builtins = builtins::all(&project);
        let compiled = compile(&project, &builtins, &rules, &settings.limits);
        if project.dialect == Dialect::Scene
            && let Some((first, others)) = compiled.errors.split_first()
        {
            return Err(with_other_errors(first, others));
        }
        let heap = compiled.heap.clone();
        let world = World::new(&project, compiled.code[..].into(), rules, first_room);
        let legend = legend(&project, rules, &compiled, &builtins);
        let blueprint = Blueprint {
            leaders: leaders(&project, &world.objects, rules.collision_leader),
            legend: Arc::new(Legend::new(legend, world.roster.clone())),
            diagnostics: diagnostics(&compiled, &builtins),
            source_index: OnceLock::new(),
            limits: settings.limits,
            compiled,
            builtins,
            rules,
        };
        Ok(Game {
            blueprint: Arc::new(blueprint),
            evals: None,
            heap,
            library: Library::new(rules, settings.seed, Some(project)),
            world,
            frames_run: 0,
            eval_report: EvalReport::default(),
            stack: Vec::new(),
            scopes: Vec::new(),
            legend: OnceLock::new(),
        })
    }

    /// `advance`, with another limit on this frame's steps.
    pub fn advance_within(&mut self, turn: Turn<'_>, steps: usize) -> Outcome {
        let limits = Limits { steps, ..self.blueprint.limits };
        self.advance_with(turn, StandIns { limits: Some(&limits), ..StandIns::default() }, None)
    }

    pub(super) fn advance_with(
        &mut self,
        turn: Turn<'_>,
        stand_ins: StandIns<'_>,
        mut metering: Option<Metering<'_>>,
    ) -> Outcome {
        let Turn { input, tracer, log, reorder, paint, cancel } = turn;
        let is_first = self.frames_run == 0;
        let objects = self.world.objects.clone();
        let evals = self.eval_functions(&input.evals);
        let mut interjections = self.interjections_for(&input.evals);
        self.frames_run = self.frames_run.saturating_add(1);
        self.world.running = Running::default();
        self.world.canvas.begin_frame(paint);
        let (result, steps, scopes) = self.with_vm(stand_ins, log, tracer, cancel, |vm, blueprint| {
            let mut exchange_meters =
                |vm: &mut Vm| metering.iter_mut().for_each(|lent| swap(&mut vm.meter, lent.meter));
            exchange_meters(vm);
            swap(&mut vm.interjections, &mut interjections);
            let frame = FrameRunner::new(vm, &objects, &blueprint.leaders, reorder);
            let result = if is_first {
                frame.start_game(&blueprint.compiled.startup, &blueprint.legend, input, &evals)
            } else {
                frame.advance(input, &evals)
            };
            let result = result.map_err(|fault| vm.call_unhandled_handler(fault));
            exchange_meters(vm);
            swap(&mut vm.interjections, &mut interjections);
            (result, vm.steps(), vm.take_stopped_scopes())
        });
        let is_cut_short = result.as_ref().is_err_and(|fault| fault.ending() != Ending::Failed);
        self.report_on(&input.evals, interjections, !is_cut_short, log);
        self.world.finish_picture();
        self.world.settle_names();
        // Instances cost time even with no code, and so does an empty frame.
        let work = steps + self.world.instances.master().len() as u64 + 1;
        let fault = match result {
            Ok(ending) => return Outcome { ending, errors: Vec::new(), work },
            Err(fault) => fault,
        };
        let ending = fault.ending();
        let error = fault.into_error();
        self.stack.clone_from(&error.stack);
        if !self.stack.is_empty() {
            self.scopes = scopes;
        }
        Outcome { ending, errors: if ending == Ending::Failed { vec![error] } else { Vec::new() }, work }
    }

    pub(super) fn with_vm<'t, T>(
        &mut self,
        StandIns { program, limits, hook }: StandIns<'_>,
        log: &mut dyn FnMut(&str),
        tracer: Option<&mut (dyn Tracer + 't)>,
        cancel: &AtomicBool,
        body: impl FnOnce(&mut Vm, &Blueprint) -> T,
    ) -> T {
        self.legend.take();
        let Game { blueprint, evals, heap, library, world: host, .. } = self;
        let Blueprint { compiled, builtins, limits: own_limits, .. } = &**blueprint;
        let own_program = evals.as_ref().map_or(&compiled.program, |evals| &evals.program);
        let program = program.unwrap_or(own_program);
        let limits = limits.unwrap_or(own_limits);
        VmSetup { program, builtins, limits, heap, library, host, log, tracer, cancel }
            .run_hooked(hook.map(|hook| hook as &mut dyn LineHook<World>), |vm| body(vm, blueprint))
    }
}

/// Opening a scene fails with one message, so that of its first error names the others.
fn with_other_errors(first: &Diagnostic, others: &[Diagnostic]) -> Diagnostic {
    if others.is_empty() {
        return first.clone();
    }
    let mut notes = Vec::from_iter(first.help.clone());
    for other in others {
        let part = other.part.as_deref().unwrap_or_default();
        let line = other.place.map(|(line, _)| format!(":{line}")).unwrap_or_default();
        notes.push(format!("also at {part}{line}: {}", other.message));
    }
    first.clone().with_help(notes.join("; "))
}

fn first_room(project: &Project, name: Option<&str>) -> Result<RoomId, Diagnostic> {
    let Some(name) = name else { return Ok(project.room_order[0]) };
    let names = || project.rooms.iter().map(|room| room.name.as_str());
    let exact = names().position(|room| room == name);
    match exact.or_else(|| names().position(|room| room.eq_ignore_ascii_case(name))) {
        Some(index) => Ok(RoomId(index as u32)),
        None => Err(Diagnostic::error(format!("there is no room `{name}`")).with_help(did_you_mean(name, names()))),
    }
}

fn rules_for(project: &Project, settings: &Settings) -> Profile {
    let own = project.rules(settings.runtime);
    settings.borrowed.map_or(own, |(rule, lender)| own.with(project.rules(lender).answer(rule)))
}

fn instance_names(project: &Project) -> impl Iterator<Item = (InstanceId, Name)> {
    project.rooms.iter().flat_map(|room| &room.instances).filter_map(|placed| Some((placed.id, placed.name?)))
}

fn compile(project: &Project, builtins: &Builtins, profile: &Profile, limits: &Limits) -> Compiled {
    let mut constants: Vec<_> = instance_names(project).map(|(id, name)| (name, id.into())).collect();
    for (name, kind, index) in project.assets() {
        // A script's name stands for its function, not for its number.
        if kind != AssetKind::Script {
            constants.push((name, builtins::asset_reference(kind, index)));
        }
    }
    let scripts: Vec<_> = (project.scripts.iter())
        .map(|script| ScriptSource {
            name: script.name,
            source: script.source,
            runs_at_start: script.kind == ScriptKind::TopLevel,
        })
        .collect();
    gml::compile(&gml::Input {
        sources: &project.sources,
        dialect: project.dialect,
        scripts: &scripts,
        constants: &constants,
        catalog: &builtins.catalog,
        profile,
        limits,
        copy_on_write: project.options.copy_on_write,
    })
}

fn legend(project: &Project, rules: Profile, compiled: &Compiled, builtins: &Builtins) -> ProgramLegend {
    let objects = project.objects.iter();
    ProgramLegend {
        language: Language::Gml,
        has_frames: true,
        rules: Some(rules),
        sources: project.sources.clone(),
        eval_count: 0,
        objects: objects
            .map(|object| ObjectInfo { name: object.name, parent: object.parent, events: object.events.clone() })
            .collect(),
        instance_names: instance_names(project).collect::<BTreeMap<_, _>>().into_iter().collect(),
        builtin_globals: naming::builtin_globals(project, &builtins.catalog),
        class_names: Vec::new(),
        enums: compiled.enum_clues(),
        omissions: omissions::find(project, compiled, builtins),
    }
}

fn diagnostics(compiled: &Compiled, builtins: &Builtins) -> Diagnostics {
    Diagnostics {
        compile_errors: compiled.errors.clone(),
        warnings: compiled.warnings.clone(),
        missing: omissions::most_used_first(compiled.missing.clone()),
        stubbed: omissions::stubbed_functions(compiled, builtins),
    }
}

impl Machine for Game {
    fn legend(&self) -> &Arc<Legend> {
        let of_the_code = self.evals.as_ref().map_or(&self.blueprint.legend, |evals| &evals.legend);
        self.legend.get_or_init(|| of_the_code.with_roster(&self.world.roster))
    }

    fn diagnostics(&self) -> &Diagnostics {
        &self.blueprint.diagnostics
    }

    fn source_index(&self) -> Arc<SourceIndex> {
        let Blueprint { source_index, compiled, legend, .. } = &*self.blueprint;
        let of_the_project = || source_index.get_or_init(|| Arc::new(compiled.source_index(&legend.sources))).clone();
        self.source_index_with_evals().unwrap_or_else(of_the_project)
    }

    fn advance(&mut self, turn: Turn<'_>) -> Outcome {
        self.advance_with(turn, StandIns::default(), None)
    }

    fn snapshot(&mut self) -> Box<dyn Machine> {
        self.share_storage();
        Box::new(self.clone())
    }

    fn share_storage(&mut self) {
        self.heap.share();
    }

    fn digest(&self) -> u64 {
        self.state_digest()
    }

    fn variables_digest(&self) -> u64 {
        self.digest_of_variables()
    }

    fn visible_digest(&self) -> Option<VisibleDigest> {
        Some(self.digest_of_what_shows())
    }

    fn view(&self) -> View {
        self.current_view()
    }

    fn census(&self, resources: &[Resource]) -> Census {
        self.take_census(resources)
    }

    fn variables(&self, owner: Owner, start: usize, count: usize) -> Vec<Variable> {
        self.variables_of(owner, start, count)
    }

    fn read(&self, place: &Place) -> Datum {
        self.read_place(place).unwrap_or(Datum::Unset)
    }

    fn evaluate(&self, expression: &str, this: Option<InstanceId>) -> Result<(Datum, String), Diagnostic> {
        self.clone().evaluate_in_place(expression, this.map_or(Viewpoint::Global, Viewpoint::Instance), None)
    }

    fn evaluate_from(&self, expression: &str, viewpoint: Viewpoint) -> Result<(Datum, String), Diagnostic> {
        self.clone().evaluate_in_place(expression, viewpoint, Some(&evaluation_limits(self.blueprint.limits)))
    }

    fn try_code(&self, code: &str, scope: ConsoleScope, cancel: &AtomicBool) -> Trial {
        self.try_console_code(code, scope, cancel)
    }

    fn eval_report(&self) -> Option<&EvalReport> {
        Some(&self.eval_report)
    }

    fn with_hooks(&self, hooks: &[Hook]) -> Result<Box<dyn HookedMachine>, RefusedHook> {
        Ok(Box::new(HookedGame::new(self.clone(), hooks)?))
    }
}

impl Footprint for Game {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        size_of::<Game>()
            + self.heap.bytes_beyond(older.map(|older| &older.heap))
            + self.library.bytes_beyond(older.map(|older| &older.library))
            + self.world.instances.bytes()
            + self.world.saved_games.bytes_beyond(older.map(|older| &older.world.saved_games))
            + self.world.time_sources.iter().map(|(_, source)| source.bytes()).sum::<usize>()
            + self.world.scenery.bytes_beyond(older.map(|older| &older.world.scenery))
            + self.world.sequences.bytes_beyond(older.map(|older| &older.world.sequences))
            + self.world.canvas.bytes_beyond(older.map(|older| &older.world.canvas))
            + self.world.particles.bytes_beyond(older.map(|older| &older.world.particles))
            + self.world.audio.bytes_beyond(older.map(|older| &older.world.audio))
            + self.world.messages.bytes()
            + self.world.navigation.bytes_beyond(older.map(|older| &older.world.navigation))
    }
}
