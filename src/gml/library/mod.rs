//! The built-ins that need no game.

use super::runtime::{Builtins, Host, Marker};

/// The state that these built-ins keep beside the heap.
#[derive(Clone, Default)]
pub struct Library {}

impl Library {
    /// Marks every value it holds, and counts its own memory.
    pub fn mark(&self, _marker: &mut Marker<'_>) {}
}

pub fn declare<H: Host>(_builtins: &mut Builtins<H>) {}
