//! A GameMaker game as a machine: instances, the phases of a frame, and the built-ins that need a game.

mod audio;
mod builtins;
mod census;
mod code_names;
mod collision;
mod console;
mod controls;
mod cost;
mod digest;
mod editable;
mod evals;
mod events;
mod expressions;
mod fields;
mod frame;
mod game;
mod hooked;
mod host;
mod inspect;
mod instances;
mod lifecycle;
mod messages;
mod metered;
mod naming;
mod navigation;
mod objects;
mod omissions;
mod particles;
mod picture;
mod records;
mod rooms;
mod saved_games;
mod scenery;
mod sequences;
mod sight;
mod stubs;
#[cfg(test)]
mod tests;
mod time_sources;
mod timelines;
mod visible_digest;
mod world;

pub use builtins::SKIP_ERRORS;
pub use controls::{ANY_KEY, ButtonState, NO_KEY, Polled, key_is_among};
pub use game::{Game, Settings};
pub use metered::Metering;
pub use sight::Sighting;

type Vm<'a> = crate::gml::Vm<'a, world::World>;
type Builtins = crate::gml::Builtins<world::World>;
