//! What every layer shares: source text, messages, limits and copy-on-write storage.

pub mod allocation;
mod diagnostic;
mod file;
#[cfg(test)]
mod fuzz;
mod identifier;
mod limits;
mod paged;
mod portable_maths;
mod source;
mod speed;
mod stack;

pub use diagnostic::{Diagnostic, Severity, clip, did_you_mean};
pub use file::{FileStamp, path_text, replace_file};
#[cfg(test)]
pub use fuzz::fuzz;
pub use identifier::{is_identifier, is_name_character};
pub use limits::{Limit, LimitExceeded, Limits};
pub use paged::{Footprint, PagedVec};
pub use portable_maths::PortableMaths;
pub use source::{Placement, Position, Source, SourceId, Span};
pub use speed::{cold_path, digest_hasher};
pub use stack::with_room_to_recurse;

/// An interned identifier. Interned text is never freed, so only names from source code become one.
pub type Name = ustr::Ustr;
