//! Shows the panels as tiles.

use egui_macroquad::egui::emath::GuiRounding;
use egui_macroquad::egui::{
    Align, Color32, Id, Layout, Rect, Response, Stroke, Style, Ui, UiBuilder, Visuals, WidgetText,
};
use egui_tiles::{Behavior, EditAction, ResizeState, SimplificationOptions, TabState, Tabs, TileId, Tiles, UiResponse};

use super::chrome::{self, Tab};
use super::{Arrangement, LayoutAction, Panel, tiles};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, HEADER_HEIGHT};
use crate::shell::look::{THEME, icon, tint};
use crate::shell::panel_set::{PanelSet, tab_count};
use crate::shell::state::WindowState;

/// A panel's controls may take this much of its header however many tabs there are. The tabs then scroll.
const ROOM_FOR_CONTROLS: f32 = 124.0;
const CONTROLS_MARGIN: f32 = 6.0;

pub struct DockOutput {
    pub actions: Vec<Action>,
    /// None if it is closed, or behind another panel.
    pub stage_area: Option<Rect>,
}

/// Fills `ui` with the layout in use.
pub fn show_dock(ui: &mut Ui, panels: &mut PanelSet, state: &WindowState) -> DockOutput {
    let arrangement = state.filling_panel().map_or_else(|| state.arrangement(), |panel| Arrangement::Tabs(vec![panel]));
    let output = DockOutput { actions: Vec::new(), stage_area: None };
    if !arrangement.panels().iter().any(|panel| panel.applies(state)) {
        widgets::empty_state(ui, icon::LAYOUT, "Every panel is closed. The layout menu at the top right opens them.");
        return output;
    }
    let mut tree = tiles::tree_of(&arrangement, state);
    let dragged = tree.dragged_id(ui.ctx()).and_then(|id| tree.tiles.get_pane(&id).copied());
    let mut dock = Dock { panels, state, arrangement: &arrangement, output, is_rearranged: false };
    tree.ui(&mut dock, ui);
    let mut output = dock.output;
    if dock.is_rearranged
        && state.filling_panel().is_none()
        && let Some(root) = tree.root()
    {
        output.actions.push(Action::Layout(LayoutAction::Arrange(tiles::arrangement_of(&tree.tiles, root, dragged))));
        output.actions.extend(dragged.map(Action::ShowPanel));
    }
    output
}

struct Dock<'a> {
    panels: &'a mut PanelSet,
    state: &'a WindowState,
    arrangement: &'a Arrangement,
    output: DockOutput,
    is_rearranged: bool,
}

impl Dock<'_> {
    /// The panels that have tabs beside this one's, with itself.
    fn tab_row(&self, panel: Panel) -> Vec<Panel> {
        let group = self.arrangement.group_of(panel).unwrap_or_default();
        group.iter().copied().filter(|member| member.applies(self.state)).collect()
    }

    fn tab(&self, panel: Panel) -> Tab {
        let row = self.tab_row(panel);
        Tab {
            panel,
            title: panel.title(self.state),
            count: tab_count(panel, self.state),
            is_first: row.first() == Some(&panel),
            is_alone: row.len() == 1,
            is_in_front: self.state.front_of(&row) == Some(panel),
            fills_window: self.state.filling_panel().is_some(),
        }
    }

    fn has_tab(&self, panel: Panel) -> bool {
        let is_alone = self.arrangement.group_of(panel).is_some_and(|group| group.len() == 1);
        !(is_alone && panel.stands_without_tab()) || self.state.filling_panel().is_some()
    }
}

/// Its id does not depend on where it is docked, so a panel keeps its scrolling and its focus when it is moved.
fn ui_for(parent: &Ui, id: Id, area: Rect, layout: Layout) -> Ui {
    let area = area.round_to_pixels(parent.pixels_per_point()).round_ui();
    Ui::new(parent.ctx().clone(), id, UiBuilder::new().layer_id(parent.layer_id()).max_rect(area).layout(layout))
}

impl Behavior<Panel> for Dock<'_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, &mut panel: &mut Panel) -> UiResponse {
        let ui = &mut ui_for(ui, Id::new(("panel", panel)), ui.max_rect(), Layout::top_down(Align::Min));
        let area = ui.max_rect();
        let has_tab = self.has_tab(panel);
        let is_stage = panel == Panel::Stage;
        let actions = &mut self.output.actions;
        if is_stage {
            // It is left clear for the backdrop, which macroquad draws under all of egui.
            self.output.stage_area = Some(area);
        } else {
            ui.painter().rect_filled(area, 0.0, THEME.surface.panel);
        }
        let with_tab = if has_tab { area.with_min_y(area.top() - HEADER_HEIGHT) } else { area };
        let is_pointed_at = ui.ctx().rect_contains_pointer(ui.layer_id(), with_tab);
        if is_pointed_at && self.state.document.layout.pointed_at != Some(panel) {
            actions.push(Action::Layout(LayoutAction::Point(panel)));
        }
        let mut handle = (!has_tab && !is_stage).then(|| chrome::header_handle(ui, panel, actions));
        actions.extend(self.panels.show(panel, &mut widgets::region(ui, area, "contents"), self.state));
        if !has_tab && is_stage && !self.state.game_has_input() {
            handle = Some(chrome::grip(ui, panel, actions));
        }
        if handle.is_some_and(|handle| handle.drag_started()) { UiResponse::DragStarted } else { UiResponse::None }
    }

    fn tab_title_for_pane(&mut self, panel: &Panel) -> WidgetText {
        panel.title(self.state).into()
    }

    fn tab_ui(&mut self, tiles: &mut Tiles<Panel>, ui: &mut Ui, id: Id, tile: TileId, state: &TabState) -> Response {
        let Some(&panel) = tiles.get_pane(&tile) else { return ui.response() };
        let response = self.tab(panel).show(ui, id, &mut self.output.actions);
        // While the pointer is on the row, the user may be scrolling to another tab.
        let header = Rect::from_x_y_ranges(ui.ctx().screen_rect().x_range(), response.rect.y_range());
        let is_in_use = ui.ctx().rect_contains_pointer(ui.layer_id(), header);
        let visible = ui.clip_rect().x_range().expand(1.0);
        let is_cut_off = !visible.contains(response.rect.left()) || !visible.contains(response.rect.right());
        if state.active && is_cut_off && !is_in_use && response.rect.width() < visible.span() - 16.0 {
            response.scroll_to_me(None);
        }
        response
    }

    fn top_bar_right_ui(&mut self, tiles: &Tiles<Panel>, ui: &mut Ui, _: TileId, tabs: &Tabs, _: &mut f32) {
        let header = ui.max_rect();
        ui.painter().hline(header.x_range(), header.bottom() - 0.5, THEME.hairline());
        let Some(&front) = tabs.active.and_then(|id| tiles.get_pane(&id)) else { return };
        let tabs_width: f32 = self.tab_row(front).into_iter().map(|panel| self.tab(panel).width(ui)).sum();
        let spare_width = header.width() - tabs_width - 1.0;
        let left = (header.right() - spare_width.max(ROOM_FOR_CONTROLS)).max(header.left());
        let area = header.with_min_x(left).with_max_x(header.right() - CONTROLS_MARGIN);
        let controls = &mut ui_for(ui, Id::new(("controls", front)), area, Layout::right_to_left(Align::Center));
        if self.state.filling_panel().is_some()
            && widgets::icon_toggle(controls, icon::ARROWS_IN, true, "Back to the layout (Ctrl+M)").clicked()
        {
            self.output.actions.push(Action::Layout(LayoutAction::ToggleFill(Some(front))));
        }
        self.output.actions.extend(self.panels.show_controls(front, controls, self.state));
        let used_width = controls.min_rect().width();
        ui.add_space(if used_width > 0.0 {
            spare_width.max(used_width + CONTROLS_MARGIN)
        } else {
            spare_width.max(0.0)
        });
    }

    fn on_edit(&mut self, edit: EditAction) {
        self.is_rearranged |= matches!(edit, EditAction::TileResized | EditAction::TileDropped);
    }

    /// An `Arrangement` is kept simple already.
    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions::OFF
    }

    fn tab_bar_height(&self, _: &Style) -> f32 {
        HEADER_HEIGHT
    }

    /// A panel's header stays in view.
    fn min_size(&self) -> f32 {
        HEADER_HEIGHT + 1.0
    }

    fn tab_bar_color(&self, _: &Visuals) -> Color32 {
        THEME.surface.panel
    }

    fn resize_stroke(&self, _: &Style, state: ResizeState) -> Stroke {
        if state == ResizeState::Idle { THEME.hairline() } else { Stroke::new(2.0, THEME.signal.accent) }
    }

    fn drag_preview_color(&self, _: &Visuals) -> Color32 {
        tint(THEME.signal.accent, 0.25)
    }
}
