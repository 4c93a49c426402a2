//! tickscope shows what a game's scripts did, in which order, and why.
//!
//! A [`Simulation`] runs a scene, a GameMaker project or a GDScript file, forwards and back:
//!
//! ```
//! use tickscope::{Options, Simulation};
//!
//! let scene = r#"{
//!   "objects": [{ "name": "obj_A", "events": {
//!     "create": "n = 0;",
//!     "key_press:space": "n -= 5; show_debug_message(n);" } }],
//!   "instances": [{ "name": "a", "object": "obj_A" }]
//! }"#;
//! let mut game = Simulation::from_text("scene.json", scene, &Options::default())?;
//! game.step(&[])?; // Frame 0 starts the room.
//! game.step(&["space"])?;
//! assert_eq!(game.evaluate("a.n")?, "-5");
//! assert_eq!(game.log().collect::<Vec<_>>(), [(1, "-5")]);
//!
//! let (trace, a) = (game.trace(1, ..)?, game.instance("a").unwrap());
//! let write = trace.of_instance(a).find(|record| record.kind() == "write").unwrap();
//! assert_eq!(write.to_string(), "set a.n: 0 → -5");
//!
//! game.seek(0)?;
//! assert_eq!(game.evaluate("a.n")?, "0");
//! # Ok::<(), tickscope::Error>(())
//! ```

// Part of the core serves the window alone. The default build still reports what nothing uses.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod api;
mod base;
mod cli;
mod clock;
mod debugger;
mod engine;
mod explain;
mod explore;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod gdscript;
mod gml;
mod playback;
mod profile;
mod project;
#[cfg(feature = "gui")]
mod shell;
mod trace;

pub use api::{Error, Options, Record, Simulation, Trace};
pub use cli::run_command_line;
