//! What a panel is held by: its tab, or a grip, with the menu on them.

use egui_macroquad::egui::{Align2, Color32, CursorIcon, Id, Rect, Response, Sense, Ui, Vec2, pos2, vec2};

use super::{LayoutAction, Panel};
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, HEADER_HEIGHT, PADDING, menu_item};
use crate::shell::look::{THEME, icon, medium, regular, tint};

/// To be clicked and dragged, but never to take the keyboard's focus.
const HELD: Sense = Sense::CLICK.union(Sense::DRAG);
/// After a tab's text. Its close button comes up here, so that nothing moves.
const TAB_GAP: f32 = 15.0;
const BADGE_GAP: f32 = 5.0;
const GRIP_SIZE: Vec2 = vec2(44.0, 14.0);

pub struct Tab {
    pub panel: Panel,
    pub title: &'static str,
    pub count: Option<(usize, Color32)>,
    pub is_first: bool,
    /// It then looks like a title.
    pub is_alone: bool,
    pub is_in_front: bool,
    pub fills_window: bool,
}

impl Tab {
    pub fn width(&self, ui: &Ui) -> f32 {
        let badge_width = self.badge().map_or(0.0, |(text, _)| BADGE_GAP + widgets::badge_width(ui, &text));
        self.indent() + widgets::text_width(ui, self.title, medium(13.5)) + badge_width + TAB_GAP
    }

    pub fn show(&self, ui: &mut Ui, id: Id, actions: &mut Vec<Action>) -> Response {
        let (_, rect) = ui.allocate_space(vec2(self.width(ui), HEADER_HEIGHT));
        let response = ui.interact(rect, id, HELD).on_hover_cursor(CursorIcon::PointingHand);
        let label = rect.with_min_x(rect.left() + self.indent()).with_max_x(rect.right() - TAB_GAP);
        let is_pointed_at = response.contains_pointer() && ui.ctx().dragged_id().is_none();
        let ink = if self.is_in_front || is_pointed_at { THEME.text.strong } else { THEME.text.muted };
        ui.painter().text(label.left_center(), Align2::LEFT_CENTER, self.title, medium(13.5), ink);
        if let Some((text, colour)) = self.badge() {
            widgets::badge(ui.painter(), label.right_center(), Align2::RIGHT_CENTER, &text, colour);
        }
        if self.is_in_front && !self.is_alone {
            ui.painter().rect_filled(label.with_min_y(label.bottom() - 2.0), 1.0, THEME.signal.accent);
        }
        // Only on the tab in front, so that a click meant to choose a tab cannot close it.
        if is_pointed_at && self.is_in_front && close_button(ui, rect.with_min_x(label.right()), id) {
            actions.push(Action::Layout(LayoutAction::Close(self.panel)));
        }
        if response.clicked() {
            actions.push(Action::ShowPanel(self.panel));
        }
        offer_fill_and_close(&response, self.panel, self.fills_window, actions);
        response
    }

    fn indent(&self) -> f32 {
        if self.is_first { PADDING } else { 0.0 }
    }

    fn badge(&self) -> Option<(String, Color32)> {
        let (count, colour) = self.count.filter(|(count, _)| *count > 0)?;
        Some((widgets::thousands(count as u64), colour))
    }
}

fn close_button(ui: &Ui, rect: Rect, tab: Id) -> bool {
    let response = ui.interact(rect.shrink2(vec2(0.0, 7.0)), tab.with("close"), Sense::CLICK);
    let ink = if response.hovered() { THEME.text.strong } else { THEME.text.faint };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::X, regular(11.0), ink);
    response.on_hover_text("Close").clicked()
}

/// The header of a panel with no tab. It must come before the panel, to lie under the header's buttons.
pub fn header_handle(ui: &Ui, panel: Panel, actions: &mut Vec<Action>) -> Response {
    let area = ui.max_rect();
    let response = ui.interact(area.with_max_y(area.top() + HEADER_HEIGHT), ui.id().with("handle"), HELD);
    offer_fill_and_close(&response, panel, false, actions);
    response
}

/// For the stage, which has no header. It is seen only while the pointer is on the stage.
pub fn grip(ui: &Ui, panel: Panel, actions: &mut Vec<Action>) -> Response {
    let area = ui.max_rect();
    let rect = Align2::CENTER_TOP.anchor_size(pos2(area.center().x, area.top() + 4.0), GRIP_SIZE);
    let response = ui.interact(rect, ui.id().with("grip"), HELD).on_hover_cursor(CursorIcon::Grab);
    if ui.rect_contains_pointer(area) {
        let ink = if response.hovered() { THEME.text.strong } else { THEME.text.faint };
        ui.painter().rect_filled(rect, 5.0, tint(THEME.surface.panel, 0.9));
        ui.painter().text(rect.center(), Align2::CENTER_CENTER, icon::DOTS_SIX, regular(15.0), ink);
    }
    offer_fill_and_close(&response, panel, false, actions);
    response.on_hover_text("Drag to move the stage, or double-click to fill the window")
}

fn offer_fill_and_close(handle: &Response, panel: Panel, fills_window: bool, actions: &mut Vec<Action>) {
    let toggle_fill = Action::Layout(LayoutAction::ToggleFill(Some(panel)));
    if handle.double_clicked() {
        actions.push(toggle_fill.clone());
    }
    handle.context_menu(|ui| {
        let (glyph, label) =
            if fills_window { (icon::ARROWS_IN, "Back to the layout") } else { (icon::ARROWS_OUT, "Fill the window") };
        if menu_item(ui, glyph, label, "Ctrl+M") {
            actions.push(toggle_fill);
        }
        if menu_item(ui, icon::X, "Close", "") {
            actions.push(Action::Layout(LayoutAction::Close(panel)));
        }
    });
}
