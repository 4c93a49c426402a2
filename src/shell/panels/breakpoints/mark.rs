//! A breakpoint's mark: a dot, or a diamond if it stops only sometimes. It is hollow if it will not stop at all.

use egui_macroquad::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

use crate::shell::look::THEME;
use crate::shell::stopping::{BreakRule, LineBreakpoint};

pub const DOT_RADIUS: f32 = 4.5;
/// Larger, so that the two look alike in size.
const DIAMOND_RADIUS: f32 = 5.8;
const OUTLINE_WIDTH: f32 = 1.4;

pub fn paint(painter: &Painter, centre: Pos2, breakpoint: &LineBreakpoint) {
    let (fill, outline) = match (breakpoint.is_enabled, &breakpoint.compiled) {
        (false, _) => (Color32::TRANSPARENT, THEME.text.muted),
        (true, Err(_)) => (Color32::TRANSPARENT, THEME.signal.warning),
        (true, Ok(_)) => (THEME.signal.error, THEME.signal.error),
    };
    let stroke = Stroke::new(OUTLINE_WIDTH, outline);
    if breakpoint.rule == BreakRule::default() {
        painter.circle(centre, DOT_RADIUS - OUTLINE_WIDTH / 2.0, fill, stroke);
    } else {
        let corners = [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)];
        let corners = corners.map(|corner| centre + corner * (DIAMOND_RADIUS - OUTLINE_WIDTH / 2.0));
        painter.add(Shape::convex_polygon(corners.to_vec(), fill, stroke));
    }
}
