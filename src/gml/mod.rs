//! GML, from text to a running program.

pub mod library;
mod runtime;
pub mod syntax;

pub use runtime::*;
