//! Finding one's way in the code: its text, where a name is defined and used, and anything by its name.

mod definitions;
mod gdscript_names;
mod quick_open;
mod set_up_scripts;
mod symbols;
#[cfg(test)]
mod tests;
mod text_search;
mod trail;
mod usages;

use std::sync::Arc;

pub use quick_open::{Destination, NameCatalogue, NameMatch, NamedKind};
pub use text_search::{TextQuery, search_text, word_at};
pub use trail::{Trail, Visit};

use super::MomentView;
use crate::base::{Position, SourceId, Span};
use crate::project::Project;
use crate::trace::{Event, Legend, ObjectId, SourceIndex};

/// A stretch of one source, such as a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeSpan {
    pub source: SourceId,
    pub span: Span,
}

impl CodeSpan {
    /// An empty one, for a source as a whole.
    pub fn start_of(source: SourceId) -> Self {
        Self { source, span: Span::default() }
    }

    /// The line's text, less the space around it. None if there is no such source or line.
    pub fn of_line(at: Position, legend: &Legend) -> Option<Self> {
        let mut lines = legend.sources.get(at.source.0 as usize)?.text().split_inclusive('\n');
        let line_start: usize = lines.by_ref().take((at.line as usize).checked_sub(1)?).map(str::len).sum();
        let line = lines.next()?;
        let start = (line_start + line.trim_end().len() - line.trim().len()) as u32;
        Some(Self { source: at.source, span: Span { start, end: start + line.trim().len() as u32 } })
    }

    pub fn position(self, legend: &Legend) -> Position {
        Position { source: self.source, line: legend.source(self.source).line_of(self.span.start) }
    }

    pub fn text(self, legend: &Legend) -> &str {
        legend.source(self.source).slice(self.span)
    }
}

/// Places under one heading, with at most one for each line.
#[derive(Clone, Debug, PartialEq)]
pub struct HitGroup {
    pub title: String,
    pub hits: Vec<CodeSpan>,
    /// It is most likely not what was asked for, and is listed only so that nothing is missed.
    pub is_aside: bool,
}

/// What is known of a program's code without running it.
pub struct CodeMap {
    legend: Arc<Legend>,
    index: Arc<SourceIndex>,
    project: Option<Arc<Project>>,
    /// By source: the event that it handles.
    handlers: Vec<Option<(ObjectId, Event)>>,
}

impl CodeMap {
    /// The first one of a program builds its index.
    pub fn of(view: &MomentView) -> Self {
        let legend = Arc::clone(&view.legend);
        let mut handlers: Vec<Option<(ObjectId, Event)>> = vec![None; legend.sources.len()];
        for (object, id) in legend.objects.iter().zip(0..) {
            for &(event, source) in &object.events {
                handlers[source.0 as usize] = Some((ObjectId(id), event));
            }
        }
        let project = view.document.setup.project().cloned();
        Self { legend, index: view.now.machine.source_index(), project, handlers }
    }

    fn handler(&self, source: SourceId) -> Option<(ObjectId, Event)> {
        *self.handlers.get(source.0 as usize)?
    }

    /// Evals are input, and no part of the project.
    fn is_own(&self, source: SourceId) -> bool {
        !self.legend.is_eval(source)
    }
}
