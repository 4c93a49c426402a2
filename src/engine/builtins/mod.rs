//! The built-ins that need a game, one table per topic.

/// Declares a global variable that is a field of the world, and how a value for it is converted.
macro_rules! global {
    ($builtins:ident, $name:literal, $convert:ident, $($field:ident).+) => {
        $builtins.variable($name, Scope::Global, |vm, _| Ok(vm.host.$($field).+.into()), Some(|vm, _, value| {
            vm.host.$($field).+ = vm.$convert(value)? as _;
            Ok(())
        }))
    };
}

mod assets;
mod collision_spaces;
mod collisions;
mod events;
mod game;
mod input;
mod instances;
mod movement;
mod paths;
mod planning;
mod planning_grids;
mod references;
mod rooms;
mod skipping;
mod tags;
mod time_sources;
mod timelines;
mod variables;

use std::sync::OnceLock;

pub use self::references::asset_reference;
pub use self::skipping::SKIP_ERRORS;
use super::collision::InstanceSelection;
use super::{Builtins, Vm, audio, messages, picture, scenery, sequences, stubs};
pub use crate::gml::library::{flag, optional, reals};
use crate::gml::{self, InstanceSlot, Result, Value};
use crate::profile::Dialect;
use crate::project::Project;
use crate::trace::{ObjectId, Wanted};

/// Those of the language and of the engine.
pub fn standard(dialect: Dialect) -> Builtins {
    let mut builtins = Builtins::default();
    stubs::declare(&mut builtins);
    gml::library::declare(&mut builtins);
    variables::declare(&mut builtins);
    instances::declare(&mut builtins);
    events::declare(&mut builtins);
    collisions::declare(&mut builtins);
    collision_spaces::declare(&mut builtins);
    movement::declare(&mut builtins);
    paths::declare(&mut builtins);
    planning::declare(&mut builtins);
    planning_grids::declare(&mut builtins);
    timelines::declare(&mut builtins);
    time_sources::declare(&mut builtins);
    rooms::declare(&mut builtins);
    assets::declare(&mut builtins);
    tags::declare(&mut builtins);
    game::declare(&mut builtins);
    super::saved_games::declare(&mut builtins);
    input::declare(&mut builtins);
    audio::declare(&mut builtins, dialect);
    messages::declare(&mut builtins);
    scenery::declare(&mut builtins, dialect);
    super::particles::declare(&mut builtins);
    sequences::declare(&mut builtins);
    picture::declare(&mut builtins, dialect);
    skipping::declare(&mut builtins);
    references::declare(&mut builtins);
    builtins
}

/// With a stub for each function of the project's native extensions.
pub fn all(project: &Project) -> Builtins {
    // Copying the tables is much quicker than declaring them, which is most of the work of starting a small game.
    static BY_DIALECT: [OnceLock<Builtins>; Dialect::COUNT] = [const { OnceLock::new() }; Dialect::COUNT];
    let mut builtins = BY_DIALECT[project.dialect as usize].get_or_init(|| standard(project.dialect)).clone();
    if !project.sequences.is_empty() {
        sequences::declare_player_fields(&mut builtins);
    }
    builtins.topic("Extensions");
    for function in &project.native_functions {
        if builtins.catalog.function(function.name).is_some() {
            continue;
        }
        if function.returns_string {
            builtins.stub_with(&function.name, |vm, _| vm.new_text(""));
        } else {
            builtins.stub(&function.name, 0);
        }
    }
    builtins
}

#[inline]
pub fn point(vm: &Vm, arguments: &[Value]) -> Result<(f64, f64)> {
    reals(vm, arguments).map(|[x, y]| (x, y))
}

/// An optional number.
pub fn real_or(vm: &Vm, arguments: &[Value], index: usize, default: f64) -> Result<f64> {
    optional(arguments, index).map_or(Ok(default), |value| vm.real(value))
}

/// An asset's index; none for a negative number, or for what is no number.
pub fn index(vm: &Vm, value: Value) -> Option<u32> {
    vm.heap.number(value).filter(|number| *number >= 0.0).map(|number| number as u32)
}

/// The index of an asset that must exist.
pub fn existing(vm: &Vm, value: Value, kind: Wanted, exists: impl FnOnce(u32) -> bool) -> Result<u32> {
    index(vm, value).filter(|index| exists(*index)).ok_or_else(|| vm.expected(kind, value))
}

/// A function or a method to call later.
fn callback(vm: &Vm, value: Value) -> Result<Value> {
    if vm.function_of(value).is_some() { Ok(value) } else { Err(vm.expected(Wanted::Function, value)) }
}

pub fn object(vm: &Vm, value: Value) -> Result<ObjectId> {
    existing(vm, value, Wanted::Object, |index| (index as usize) < vm.host.objects.count()).map(ObjectId)
}

#[inline]
pub fn among(vm: &Vm, value: Value) -> Result<InstanceSelection> {
    Ok(vm.host.among(vm.target(value)?))
}

fn id_or_noone(vm: &Vm, slot: Option<InstanceSlot>) -> Value {
    slot.map_or(Value::NOONE, |slot| vm.host.instances[slot].id.into())
}

/// Passes on an error, and otherwise gives `DONE`.
fn done_after<T>(result: Result<T>) -> Result<Value> {
    result.map(|_| Value::UNDEFINED)
}

/// The result of a function that has none.
pub const DONE: Result<Value> = Ok(Value::UNDEFINED);
