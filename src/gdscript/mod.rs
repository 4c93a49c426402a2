//! GDScript without the engine: text to syntax tree to a resolved program, which an interpreter walks.

mod compiler;
mod console;
#[cfg(test)]
mod growth_tests;
mod hooked;
mod interpreter;
pub mod iterators;
mod library;
mod program;
mod rehearsal;
mod script;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use script::Script;
pub use syntax::{Mention, mentions};
