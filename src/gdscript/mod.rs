//! GDScript without the engine: text to syntax tree to a resolved program, which an interpreter walks.

mod compiler;
mod interpreter;
mod library;
mod program;
mod script;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use script::Script;

/// Gives one more level of recursion over a script, or over its data, the stack it needs.
#[inline]
fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 8 << 20, work)
}
