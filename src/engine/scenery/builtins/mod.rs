//! The built-ins for layers, tile maps, cameras, the window, sprites and animation curves.

/// Declares a getter and a setter for each field of what `$find` and `$find_mut` look up by the first argument.
/// Where they find nothing, a getter gives -1 and a setter does nothing. An empty name declares nothing.
macro_rules! properties {
    ($builtins:ident, $find:ident, $find_mut:ident, |$it:ident| { $($get:literal $set:literal $field:expr;)* }) => {$(
        $builtins.function($get, 1..=1, |vm, args| Ok($find(vm, args[0])?.map_or(super::NONE, |$it| $field.into())));
        $builtins.function($set, 2..=2, |vm, args| {
            let value = super::Property::of(vm, args[1])?;
            if let Some($it) = $find_mut(vm, args[0])? {
                $field = value;
            }
            Ok(Value::UNDEFINED)
        });
    )*};
}

mod cameras;
mod curves;
mod elements;
mod filters;
mod layers;
mod legacy;
mod matrices;
mod room_info;
mod sprites;
mod tile_maps;
mod window;

pub use curves::{curve_channels, curve_struct, curve_value_at, new_curve, read_curve_channel};
pub use layers::find_layer;

use crate::engine::builtins::index as asset_index;
use crate::engine::{Builtins, Vm, stubs};
use crate::gml::{Result, Value};
use crate::profile::Dialect;
use crate::project::ImageId;
use crate::trace::{RefKind, Wanted};

/// What GameMaker gives for a layer, an element, a camera or an asset that does not exist.
const NONE: Value = Value::real(-1.0);
/// How many layers or elements are searched for the cost of one step.
const SEARCHED_PER_STEP: usize = 8;

pub fn declare(builtins: &mut Builtins, dialect: Dialect) {
    layers::declare(builtins);
    elements::declare(builtins);
    filters::declare(builtins);
    tile_maps::declare(builtins);
    cameras::declare(builtins);
    window::declare(builtins);
    sprites::declare(builtins);
    curves::declare(builtins);
    room_info::declare(builtins);
    legacy::declare_colour(builtins);
    // Later versions leave these names free for a game's own variables, except those of the views.
    if matches!(dialect, Dialect::Studio1 | Dialect::Scene) {
        legacy::declare(builtins);
        cameras::declare_legacy(builtins);
        stubs::declare_studio1(builtins);
    } else {
        cameras::declare_obsolete(builtins);
    }
}

/// A field that scripts set.
trait Property: Sized {
    fn of(vm: &Vm, value: Value) -> Result<Self>;
}

impl Property for f64 {
    fn of(vm: &Vm, value: Value) -> Result<Self> {
        vm.real(value)
    }
}

impl Property for bool {
    fn of(vm: &Vm, value: Value) -> Result<Self> {
        vm.truth(value)
    }
}

impl Property for u32 {
    fn of(vm: &Vm, value: Value) -> Result<Self> {
        Ok(vm.int(value)? as u32)
    }
}

/// An id. Whatever is no number means none.
impl Property for i32 {
    fn of(vm: &Vm, value: Value) -> Result<Self> {
        Ok(vm.heap.number(value).map_or(-1, |number| number as i32))
    }
}

/// A function to run, or a number such as -1 for none.
impl Property for Value {
    fn of(vm: &Vm, value: Value) -> Result<Self> {
        let is_script = vm.function_of(value).is_some() || vm.heap.number(value).is_some();
        if is_script { Ok(value) } else { Err(vm.expected(Wanted::Function, value)) }
    }
}

/// Charges for a search of the layers, so that an endless loop of such calls meets the step limit in good time.
fn charge_layer_search(vm: &mut Vm) -> Result<()> {
    vm.spend(vm.host.scenery.layers().count() / SEARCHED_PER_STEP)
}

fn or_none(id: Option<impl Into<Value>>) -> Value {
    id.map_or(NONE, Into::into)
}

fn image_index(image: Option<ImageId>) -> Value {
    or_none(image.map(|image| match image {
        ImageId::Sprite(sprite) => sprite.into(),
        ImageId::Background(index) => Value::reference(RefKind::Background, index as i32),
    }))
}

fn list(vm: &mut Vm, items: impl IntoIterator<Item = impl Into<Value>>) -> Result<Value> {
    let items: Vec<Value> = items.into_iter().map(Into::into).collect();
    vm.spend(items.len())?;
    vm.new_array(items)
}

/// A new struct with these fields.
pub fn record(vm: &mut Vm, fields: &[(&str, Value)]) -> Result<Value> {
    vm.spend(fields.len())?;
    let id = vm.heap.new_struct();
    for &(name, value) in fields {
        vm.set_named(id, name, value)?;
    }
    Ok(id.into())
}
