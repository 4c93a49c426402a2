//! Answers about a run: why a value, why an event or a line ran or did not, order bugs, and where runtimes part.

mod answer;
mod check;

pub use answer::*;
pub use check::*;
