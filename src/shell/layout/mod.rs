//! Which panels are open, and where. The state holds an `Arrangement`; egui_tiles only shows it and lets it be dragged.

mod arrangement;
mod chrome;
mod dock;
mod panel;
mod presets;
mod tiles;

pub use arrangement::Arrangement;
pub use dock::show_dock;
pub use panel::Panel;
use presets::Preset;
pub use presets::{LayoutKind, Measures};

use super::state::WindowState;
use crate::debugger::Document;

#[derive(Clone, Debug, PartialEq)]
pub enum LayoutAction {
    Choose(LayoutKind),
    /// Puts the layout in use back as it came.
    Reset,
    /// The user has dragged a panel or a border.
    Arrange(Arrangement),
    /// Shows a panel, and keeps it in this layout from now on.
    Add(Panel),
    Close(Panel),
    /// Fills the window with a panel, or goes back. With none, it is the panel that was last pointed at.
    ToggleFill(Option<Panel>),
    Point(Panel),
    Measure(Measures),
    Zoom(ZoomStep),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ZoomStep {
    In,
    Out,
    Reset,
}

/// The part of the layout that starts afresh with each document. What the user has arranged is in the settings.
#[derive(Default)]
pub struct LayoutState {
    pub kind: LayoutKind,
    /// Once the user has chosen a layout, the window no longer changes between playing and debugging by itself.
    pub is_chosen: bool,
    /// The layout that exploring took the place of.
    pub before_exploring: LayoutKind,
    /// These are open whatever the layout has. Of the tabs in a group, the one asked for last is in front.
    pub asked_for: Vec<Panel>,
    pub filling: Option<Panel>,
    pub pointed_at: Option<Panel>,
}

impl LayoutState {
    pub fn new(document: &Document, project_layout: LayoutKind) -> Self {
        let kind = if document.is_project() { project_layout } else { LayoutKind::Lesson }.for_document(document);
        Self { kind, before_exploring: kind, ..Self::default() }
    }

    pub fn bring_to_front(&mut self, panel: Panel) {
        self.asked_for.retain(|&other| other != panel);
        self.asked_for.push(panel);
        self.filling.take_if(|filling| *filling != panel);
    }
}

impl LayoutKind {
    pub fn for_document(self, document: &Document) -> Self {
        match self {
            Self::Lesson | Self::Script if document.legend.has_frames => Self::Lesson,
            Self::Lesson | Self::Script => Self::Script,
            other => other,
        }
    }
}

impl WindowState {
    /// With the panels that do not apply to the document, and whether or not one fills the window.
    pub fn arrangement(&self) -> Arrangement {
        self.arrangement_with(&self.document.layout.asked_for)
    }

    /// Whether the layout in use has it without its being asked for.
    pub fn layout_has(&self, panel: Panel) -> bool {
        self.arrangement_with(&[]).contains(panel)
    }

    fn arrangement_with(&self, asked_for: &[Panel]) -> Arrangement {
        let Some(view) = &self.view else { return Arrangement::EMPTY };
        let kind = self.document.layout.kind;
        let preset = Preset { kind, measures: self.measures, document: &view.document, asked_for }.with_every_panel();
        match self.settings.arrangements.get(&kind) {
            Some(own) => asked_for.iter().fold(own.clone(), |open, &panel| open.with_panel_as_in(&preset, panel)),
            None => preset.keeping(&|panel| kind.starts_with(panel, &view.document) || asked_for.contains(&panel)),
        }
    }

    pub fn front_of(&self, group: &[Panel]) -> Option<Panel> {
        let asked_for = self.document.layout.asked_for.iter().rev().filter(|panel| group.contains(panel));
        asked_for.chain(group).copied().find(|panel| panel.applies(self))
    }

    pub fn filling_panel(&self) -> Option<Panel> {
        self.document.layout.filling.filter(|panel| panel.applies(self))
    }

    /// The one last pointed at, if it is still in view.
    pub fn panel_to_fill(&self) -> Panel {
        self.document.layout.pointed_at.filter(|&panel| self.is_in_view(panel)).unwrap_or(Panel::Stage)
    }

    /// Whether it is on the screen, and not behind another.
    pub fn is_in_view(&self, panel: Panel) -> bool {
        match self.filling_panel() {
            Some(filling) => filling == panel,
            None => self.arrangement().group_of(panel).and_then(|group| self.front_of(group)) == Some(panel),
        }
    }
}
