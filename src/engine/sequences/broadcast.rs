//! Broadcast messages, and the map in `event_data` that describes one while it is sent.

use ecow::EcoString;

use crate::engine::world::World;
use crate::engine::{Vm, records};
use crate::gml::library::{destroy_map, map_of};
use crate::gml::{Result, Value, format_real};
use crate::project::SpriteId;
use crate::trace::RefKind;

#[derive(Clone, Debug)]
pub struct Broadcast {
    pub sender: Sender,
    /// The id of the layer element, which for an instance is its own.
    pub element: u32,
    pub frame: f64,
    pub text: EcoString,
}

#[derive(Clone, Debug)]
pub enum Sender {
    Sprite(SpriteId),
    /// By name.
    Sequence(EcoString),
}

impl Broadcast {
    /// For the trace.
    pub fn describe(&self, world: &World) -> String {
        let sender = match &self.sender {
            Sender::Sprite(id) => format!("the sprite {}", world.sprites.get(id.0).map_or("", |own| own.name.as_str())),
            Sender::Sequence(name) if name.is_empty() => "a sequence".to_owned(),
            Sender::Sequence(name) => format!("the sequence {name}"),
        };
        format!("{sender} passed its frame {}, which broadcasts {:?}", format_real(self.frame), self.text)
    }
}

pub(super) fn event_data(vm: &Vm) -> Value {
    Value::reference(RefKind::Map, vm.host.sequences.event_data.unwrap_or(-1))
}

pub fn open_event_data(vm: &mut Vm, message: &Broadcast) -> Result<()> {
    let kind = if matches!(message.sender, Sender::Sprite(_)) { "sprite event" } else { "sequence event" };
    let entries = [
        ("event_type", vm.new_text(kind)?),
        ("element_id", message.element.into()),
        ("message", vm.new_text(&message.text)?),
    ];
    let map = map_of(vm, &entries)?;
    set_event_data(vm, Some(vm.int(map)? as i32))
}

pub fn close_event_data(vm: &mut Vm) -> Result<()> {
    let map = event_data(vm);
    set_event_data(vm, None)?;
    destroy_map(vm, map)
}

fn set_event_data(vm: &mut Vm, map: Option<i32>) -> Result<()> {
    let old = event_data(vm);
    vm.host.sequences.event_data = map;
    let new = event_data(vm);
    records::wrote_global(vm, "event_data", old, new)
}
