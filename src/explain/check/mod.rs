//! Finds order bugs in a run, with no hint from the user.

mod finding;

pub use finding::{Edit, Finding, FindingKind, Fix};
