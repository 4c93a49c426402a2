//! The model of a game, and one loader per format.

mod folder;
mod model;

pub use folder::Folder;
pub use model::*;
