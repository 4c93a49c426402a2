//! GML, from text to a running program.

mod compiler;
pub mod library;
mod runtime;
pub mod syntax;
#[cfg(test)]
mod tests;

pub use compiler::{Compiled, Input, ScriptSource, compile};
pub use runtime::*;
