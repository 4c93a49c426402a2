//! The panels that can be docked.

use serde::{Deserialize, Serialize};

use crate::shell::state::WindowState;

/// The settings file has these names in snake case, so none may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Panel {
    Stage,
    Code,
    Inspector,
    /// For a document that is no lesson, its summary.
    Lesson,
    RunOrder,
    Objects,
    Room,
    Log,
    Problems,
    Explore,
    Lanes,
    Trace,
    Why,
    Findings,
    Plot,
    Difference,
    Console,
    Watches,
    LoggedLines,
    Breakpoints,
    Search,
    Changes,
    Profile,
}

impl Panel {
    pub const ALL: [Panel; 23] = [
        Self::Stage,
        Self::Code,
        Self::Inspector,
        Self::Lesson,
        Self::RunOrder,
        Self::Objects,
        Self::Room,
        Self::Log,
        Self::Problems,
        Self::Explore,
        Self::Lanes,
        Self::Trace,
        Self::Why,
        Self::Findings,
        Self::Plot,
        Self::Difference,
        Self::Console,
        Self::Watches,
        Self::LoggedLines,
        Self::Breakpoints,
        Self::Search,
        Self::Changes,
        Self::Profile,
    ];

    pub fn title(self, state: &WindowState) -> &'static str {
        match self {
            Self::Stage => "Stage",
            Self::Code => "Code",
            Self::Inspector => "Inspector",
            Self::Lesson => match state.view.as_ref().map(|view| &view.document) {
                Some(document) if document.is_project() => "Project",
                Some(document) if document.lesson.is_none() && document.scene().is_some() => "Scene",
                Some(document) if document.lesson.is_none() => "Script",
                _ => "Lesson",
            },
            Self::RunOrder => "Run order",
            Self::Objects => "Objects",
            Self::Room => "Room",
            Self::Log => "Log",
            Self::Problems => "Problems",
            Self::Explore => "Explore",
            Self::Lanes => "Lanes",
            Self::Trace => "Trace",
            Self::Why => "Why",
            Self::Findings => "Findings",
            Self::Plot => "Plot",
            Self::Difference => "Difference",
            Self::Console => "Console",
            Self::Watches => "Watches",
            Self::LoggedLines => "Logged lines",
            Self::Breakpoints => "Breakpoints",
            Self::Search => "Search",
            Self::Changes => "Changes",
            Self::Profile => "Profile",
        }
    }

    /// Whether the open document has anything for it. If not, it keeps its place in the layout unseen.
    pub fn applies(self, state: &WindowState) -> bool {
        let Some(view) = &state.view else { return false };
        match self {
            Self::RunOrder | Self::Objects | Self::Lanes | Self::Plot => view.legend().has_frames,
            Self::Room => view.document.scene().is_some(),
            Self::Problems => !view.document.problems.is_empty(),
            Self::Explore => state.document.shows_exploring,
            Self::Difference => view.compared_runtime.is_some(),
            _ => true,
        }
    }

    /// These say for themselves what they show, so they have a tab only when they share their place.
    pub fn stands_without_tab(self) -> bool {
        matches!(self, Self::Stage | Self::Code | Self::Inspector)
    }
}
