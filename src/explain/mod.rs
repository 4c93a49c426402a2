//! Answers about a run: why a value, why an event or a line ran or did not, order bugs, and where runtimes part.
//! Each reports its progress to the timeline's `Control`, and stops when that is cancelled.

mod answer;
mod ask;
mod check;
mod code;
mod diff;
mod marks;
mod past;
mod phrase;
mod search;
mod state;
#[cfg(test)]
mod tests;
mod tree;
mod why;

pub use answer::*;
pub use ask::parse_question;
pub use check::*;
pub use diff::*;
pub use search::{Direction, Goal, history, search};
pub use why::why;
