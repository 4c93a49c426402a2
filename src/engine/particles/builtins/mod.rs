//! The `part_`, `particle_`, `layer_particle_` and `effect_` functions.

mod assets;
mod effects;
mod emitters;
mod info;
mod systems;
mod types;

use super::SystemId;
use crate::engine::builtins::{DONE, index};
use crate::engine::scenery::{Layer, find_layer};
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::profile::MissingParticles;
use crate::project::{ParticleTypeId, WHITE};
use crate::trace::{RefKind, Wanted};

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Particles and effects");
    systems::declare(builtins);
    types::declare(builtins);
    emitters::declare(builtins);
    assets::declare(builtins);
    effects::declare(builtins);
}

/// The number in a handle, unless the game's version can tell that the handle is of another kind.
fn number_of(vm: &Vm, handle: Value, kind: RefKind) -> Option<u32> {
    index(vm, handle).filter(|_| !vm.is_other_kind(handle, kind))
}

fn find_system(vm: &Vm, handle: Value) -> Option<SystemId> {
    number_of(vm, handle, RefKind::ParticleSystem).map(SystemId).filter(|&id| vm.host.particles.system(id).is_some())
}

fn find_type(vm: &Vm, handle: Value) -> Option<ParticleTypeId> {
    let id = number_of(vm, handle, RefKind::ParticleType).map(ParticleTypeId);
    id.filter(|&id| vm.host.particles.particle_type(id).is_some())
}

fn find_asset(vm: &Vm, handle: Value) -> Option<u32> {
    number_of(vm, handle, RefKind::ParticleAsset).filter(|&index| vm.host.particles.template(index).is_some())
}

/// A handle that names nothing is an error, or else the call does nothing, as the runtime has it.
fn needed<T>(vm: &Vm, found: Option<T>, wanted: Wanted, handle: Value) -> Result<Option<T>> {
    let is_error = found.is_none() && vm.host.rules.missing_particles == MissingParticles::Error;
    if is_error { Err(vm.expected(wanted, handle)) } else { Ok(found) }
}

fn system(vm: &Vm, handle: Value) -> Result<Option<SystemId>> {
    needed(vm, find_system(vm, handle), Wanted::ParticleSystem, handle)
}

fn particle_type(vm: &Vm, handle: Value) -> Result<Option<ParticleTypeId>> {
    needed(vm, find_type(vm, handle), Wanted::ParticleType, handle)
}

fn asset(vm: &Vm, handle: Value) -> Result<Option<u32>> {
    needed(vm, find_asset(vm, handle), Wanted::ParticleAsset, handle)
}

fn layer(vm: &mut Vm, handle: Value) -> Result<Option<Layer>> {
    let found = find_layer(vm, handle)?.cloned();
    needed(vm, found, Wanted::LayerOfThisRoom, handle)
}

fn colour(vm: &Vm, value: Value) -> Result<u32> {
    Ok(vm.int(value)? as u32 & WHITE)
}
