//! Particle systems, and making particles in them with no emitter.

use super::{DONE, asset, colour, find_system, layer, particle_type, system};
use crate::engine::builtins::point;
use crate::engine::cost::SCANNED_PER_STEP;
use crate::engine::particles::nursery::tend;
use crate::engine::particles::places::start_system;
use crate::engine::particles::{Place, System};
use crate::engine::{Builtins, Vm, picture};
use crate::gml::library::{flag, optional};
use crate::gml::{Result, Value};
use crate::trace::{Effect, RefKind};

/// Declares functions that set one field of a system from their second argument.
macro_rules! setters {
    ($builtins:ident; $($name:literal $convert:ident $field:ident;)*) => {$(
        $builtins.function($name, 2..=2, |vm, args| {
            let value = vm.$convert(args[1])?;
            change(vm, args[0], |system| system.$field = value)
        });
    )*};
}

pub fn declare(builtins: &mut Builtins) {
    builtins
        .function("part_system_create", 0..=1, |vm, args| create(vm, Place::Depth(0.0), true, optional(args, 0)))
        .effect(Effect::CreatesResource);
    builtins.function("part_system_create_layer", 1..=3, create_on_layer).effect(Effect::CreatesResource);
    builtins.function("part_system_exists", 1..=1, |vm, args| Ok(find_system(vm, args[0]).is_some().into()));
    builtins.function("part_system_destroy", 1..=1, |vm, args| {
        if let Some(id) = find_system(vm, args[0]) {
            vm.host.destroy_system(id);
        }
        DONE
    });
    builtins.function("part_system_clear", 1..=1, clear);
    builtins.function("part_system_update", 1..=1, |vm, args| {
        let Some(id) = system(vm, args[0])? else { return DONE };
        tend(vm, id, System::update).and(DONE)
    });
    builtins.function("part_system_drawit", 1..=1, |vm, args| {
        let Some(id) = system(vm, args[0])? else { return DONE };
        let count = count(vm, args[0])?;
        vm.spend(count)?;
        picture::draw_particles(vm, id)
    });
    declare_settings(builtins);
    declare_places(builtins);
    declare_particles(builtins);
}

fn declare_settings(builtins: &mut Builtins) {
    setters! { builtins;
        "part_system_angle" real angle;
        "part_system_automatic_update" truth updates_itself;
        "part_system_automatic_draw" truth draws_itself;
        "part_system_global_space" truth global_space;
    }
    builtins.function("part_system_draw_order", 2..=2, |vm, args| {
        let old_to_new = vm.truth(args[1])?;
        change(vm, args[0], |system| system.draws_newest_first = !old_to_new)
    });
    builtins.function("part_system_position", 3..=3, |vm, args| {
        let position = point(vm, &args[1..])?;
        change(vm, args[0], |system| system.position = position)
    });
    builtins.function("part_system_colour part_system_color", 3..=3, |vm, args| {
        let blend = (colour(vm, args[1])?, vm.real(args[2])?);
        change(vm, args[0], |system| (system.colour, system.alpha) = blend)
    });
}

fn declare_places(builtins: &mut Builtins) {
    builtins.function("part_system_depth", 2..=2, |vm, args| {
        let depth = vm.real(args[1])?;
        if let Some(id) = system(vm, args[0])? {
            vm.host.move_system(id, Place::Depth(depth));
        }
        DONE
    });
    builtins.function("part_system_layer", 2..=2, |vm, args| {
        if let Some((id, layer)) = system(vm, args[0])?.zip(layer(vm, args[1])?.map(|layer| layer.without_elements())) {
            let place = vm.host.place_on_layer(&layer);
            vm.host.move_system(id, place);
        }
        DONE
    });
    builtins.function("part_system_get_layer", 1..=1, |vm, args| {
        let element = system(vm, args[0])?.and_then(|id| vm.host.particles.system(id)?.element());
        let layer = element.and_then(|id| vm.host.scenery.room.layers.element(id));
        Ok(Value::reference_or_none(RefKind::Layer, layer.map(|(layer, _)| layer.id)))
    });
}

fn declare_particles(builtins: &mut Builtins) {
    builtins.function("part_particles_create", 5..=5, |vm, args| create_particles(vm, args, None, args[4]));
    builtins.function("part_particles_create_colour part_particles_create_color", 6..=6, |vm, args| {
        create_particles(vm, args, Some(colour(vm, args[4])?), args[5])
    });
    builtins.function("part_particles_burst", 4..=4, |vm, args| {
        let at = point(vm, &args[1..])?;
        let id = system(vm, args[0])?;
        let template = asset(vm, args[3])?.and_then(|asset| vm.host.particles.template(asset)).cloned();
        let Some((id, template)) = id.zip(template) else { return DONE };
        vm.spend(template.emitters.len())?;
        tend(vm, id, |system, nursery| system.burst_from(&template, at, nursery)).and(DONE)
    });
    builtins.function("part_particles_count", 1..=1, |vm, args| Ok(count(vm, args[0])?.into()));
    builtins.function("part_particles_clear", 1..=1, |vm, args| {
        count(vm, args[0])?;
        if let Some(id) = find_system(vm, args[0]) {
            vm.host.particles.remove_particles(id, |_| true);
        }
        DONE
    });
}

pub(super) fn change(vm: &mut Vm, handle: Value, change: impl FnOnce(&mut System)) -> Result<Value> {
    if let Some(system) = system(vm, handle)?.and_then(|id| vm.host.particles.system_mut(id)) {
        change(system);
    }
    DONE
}

fn count(vm: &mut Vm, handle: Value) -> Result<usize> {
    let Some(system) = system(vm, handle)?.and_then(|id| vm.host.particles.system(id)) else { return Ok(0) };
    let count = system.count();
    vm.spend(system.emitters.len() / SCANNED_PER_STEP)?;
    Ok(count)
}

fn create(vm: &mut Vm, place: Place, persistent: bool, source: Option<Value>) -> Result<Value> {
    let asset = source.map(|handle| asset(vm, handle)).transpose()?.flatten();
    let id = start_system(vm, System::new(place, persistent), asset)?;
    Ok(Value::reference_or_none(RefKind::ParticleSystem, Some(id.0)))
}

fn create_on_layer(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let persistent = flag(vm, args, 1)?;
    let Some(layer) = layer(vm, args[0])?.map(|layer| layer.without_elements()) else {
        return Ok(Value::reference_or_none(RefKind::ParticleSystem, None));
    };
    let place = vm.host.place_on_layer(&layer);
    create(vm, place, persistent, optional(args, 2))
}

fn clear(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(id) = system(vm, args[0])? else { return DONE };
    vm.host.particles.remove_particles(id, |_| true);
    vm.host.move_system(id, Place::Depth(0.0));
    change(vm, args[0], |system| *system = System::new(Place::Depth(0.0), system.persistent))
}

/// `args` begin with the system, x, y and the type.
fn create_particles(vm: &mut Vm, args: &[Value], colour: Option<u32>, number: Value) -> Result<Value> {
    let at = point(vm, &args[1..])?;
    let count = usize::try_from(vm.int(number)?).unwrap_or(0);
    let Some((id, kind)) = system(vm, args[0])?.zip(particle_type(vm, args[3])?) else { return DONE };
    tend(vm, id, |system, nursery| nursery.create(system.loose_particles(), Some(kind), at, count, colour)).and(DONE)
}
