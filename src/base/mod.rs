//! What every layer shares: source text, messages, limits and copy-on-write storage.

mod diagnostic;
mod file;
mod limits;
mod paged;
mod source;

pub use diagnostic::{Diagnostic, Severity, clip, did_you_mean};
pub use file::replace_file;
pub use limits::{Limit, LimitExceeded, Limits};
pub use paged::{Footprint, PagedVec};
pub use source::{Position, Source, SourceId, Span};

/// An interned identifier. Interned text is never freed, so only names from source code become one.
pub type Name = ustr::Ustr;
