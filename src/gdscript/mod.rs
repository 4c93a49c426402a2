//! The GDScript interpreter.

mod script;

pub use script::Script;
