//! The runtimes' ordering rules and their evidence.

mod choice;
mod history;
mod runtime;
mod table;
#[cfg(test)]
mod tests;
mod version;

pub use choice::*;
pub use history::*;
pub use runtime::*;
pub use table::*;
pub use version::*;

/// Which generation of the language a source is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Studio 1.4: strings take either quote and no escapes, and writing to a borrowed array copies it.
    Studio1,
    /// GameMaker Studio 2.0 to 2.2: today's strings, the older arrays, and a script is one function's body.
    Studio2,
    /// 2.3 and later.
    Modern,
    /// A scene: today's language, and whatever of the older ones does not clash with it.
    Scene,
}

impl Dialect {
    pub const COUNT: usize = Dialect::Scene as usize + 1;
}
