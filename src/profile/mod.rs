//! The runtimes' ordering rules and their evidence.

mod choice;
mod table;

pub use choice::*;
pub use table::*;

/// Whose rules apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Runtime {
    #[default]
    Studio1,
    Modern,
    Html5,
}

impl Runtime {
    pub const ALL: [Runtime; 3] = [Runtime::Studio1, Runtime::Modern, Runtime::Html5];

    pub fn name(self) -> &'static str {
        match self {
            Runtime::Studio1 => "studio1",
            Runtime::Modern => "modern",
            Runtime::Html5 => "html5",
        }
    }

    /// Takes any letter case.
    pub fn from_name(name: &str) -> Option<Runtime> {
        Self::ALL.into_iter().find(|runtime| runtime.name().eq_ignore_ascii_case(name.trim()))
    }
}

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
