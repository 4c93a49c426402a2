//! What is not modelled. Each function here gives a harmless value in place of doing its work, and is counted as a stub.

mod audio;
mod consoles;
mod constants;
mod effects;
mod flex_panels;
mod graphics;
mod physics;
mod platform;
mod steam;
mod stores;
mod studio1;

pub use studio1::declare as declare_studio1;

use super::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::project::AssetKind;

/// What a function that creates something gives: it passes for a handle, and for true.
const HANDLE: i32 = 1;
const NOTHING: Value = Value::UNDEFINED;

/// The functions that only Studio 1.4 has are declared apart, by `declare_studio1`.
pub fn declare(builtins: &mut Builtins) {
    audio::declare(builtins);
    effects::declare(builtins);
    graphics::declare(builtins);
    physics::declare(builtins);
    platform::declare(builtins);
    steam::declare(builtins);
    consoles::declare(builtins);
    stores::declare(builtins);
    flex_panels::declare(builtins);
    constants::declare(builtins);
}

/// Puts a prefix before each name. One with `colour` in it comes in both spellings.
fn family(prefix: &str, names: &str) -> String {
    let mut full_names = String::new();
    for name in names.split_whitespace() {
        if name.contains("colour") {
            full_names.extend([prefix, &name.replace("colour", "color"), " "]);
        }
        full_names.extend([prefix, name, " "]);
    }
    full_names
}

/// Declares constants that share a prefix, numbered from 0.
fn numbered_family(builtins: &mut Builtins, prefix: &str, names: &str) {
    for (name, number) in names.split_whitespace().zip(0..) {
        builtins.constant(&family(prefix, name), number);
    }
}

fn empty_text(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    vm.new_text("")
}

fn empty_array(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    vm.new_array(Vec::new())
}

fn empty_struct(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    Ok(vm.heap.new_struct().into())
}

fn empty_map(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    let create = vm.builtins.catalog.function("ds_map_create".into());
    create.map_or(Ok(NOTHING), |create| vm.call(create.into(), &[]))
}

fn numbers(vm: &mut Vm, numbers: &[f64]) -> Result<Value> {
    vm.new_array(numbers.iter().copied().map(Value::from).collect::<Vec<_>>())
}

fn asset_name(vm: &mut Vm, args: &[Value], kind: AssetKind) -> Result<Value> {
    let index = args.first().and_then(|&value| super::builtins::index(vm, value));
    let mut assets_of_kind = vm.host.project.named_assets.iter().filter(|(asset_kind, _)| *asset_kind == kind);
    let asset = index.and_then(|index| assets_of_kind.nth(index as usize));
    vm.new_text(asset.map_or("<undefined>", |(_, name)| name.as_str()))
}
