//! GML, from text to a running program.

pub mod syntax;
