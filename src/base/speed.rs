//! Small aids for hot code.

use std::hash::{BuildHasher, Hasher};

/// Tells the optimiser to lay a branch out of the way.
#[cold]
pub const fn cold_path() {}

/// For the digest of a state, which `check` takes several times a frame. It mixes well enough to stand for equality.
pub fn digest_hasher() -> impl Hasher {
    foldhash::quality::FixedState::default().build_hasher()
}
