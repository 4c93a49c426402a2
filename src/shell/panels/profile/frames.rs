//! The work of each frame of the run as a bar, and the heaviest frames as links.

use std::sync::Arc;

use egui_macroquad::egui::{CursorIcon, Rect, Sense, Ui, vec2};

use crate::debugger::profiling::WorkProfile;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, PADDING, thousands};
use crate::shell::look::{THEME, mix};
use crate::shell::profiling::ProfileAction;

const HEIGHT: f32 = 38.0;
const NARROWEST_BAR: f32 = 2.0;
const WIDEST_BAR: f32 = 14.0;
const LINKED_FRAMES: usize = 3;
const USUAL_PERCENTILE: usize = 90;
/// How many times the usual work the chart has room for.
const HEADROOM: u64 = 4;

#[derive(Default)]
pub struct FrameChart {
    ranking: Option<Ranking>,
}

/// Kept with the run that it is of, since making it sorts every frame.
struct Ranking {
    run: Arc<WorkProfile>,
    heaviest: Vec<(u32, u64)>,
    /// The work that a bar of full height stands for.
    tallest: u64,
}

impl Ranking {
    fn of(run: &Arc<WorkProfile>) -> Self {
        Self { run: Arc::clone(run), heaviest: run.heaviest_frames(LINKED_FRAMES), tallest: scale(&run.frame_work) }
    }
}

/// Frames that load the game or a room can dwarf all the others, so the few that do are cut off.
fn scale(frame_work: &[u64]) -> u64 {
    let mut sorted = frame_work.to_vec();
    sorted.sort_unstable();
    let Some(&heaviest) = sorted.last() else { return 1 };
    let usual = sorted[(sorted.len() - 1) * USUAL_PERCENTILE / 100];
    heaviest.min(usual.saturating_mul(HEADROOM)).max(1)
}

impl FrameChart {
    pub fn ui(&mut self, ui: &mut Ui, run: &Arc<WorkProfile>, shown_frame: u32, actions: &mut Vec<Action>) {
        self.ranking.take_if(|ranking| !Arc::ptr_eq(&ranking.run, run));
        let ranking = self.ranking.get_or_insert_with(|| Ranking::of(run));
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
        ui.add_space(-ui.spacing().item_spacing.y);
        let mut chosen = None;
        widgets::from_right(&mut widgets::strip(ui, rect.shrink2(vec2(PADDING, 4.0))), |ui| {
            for &(frame, work) in ranking.heaviest.iter().rev() {
                let colour = if frame == shown_frame { THEME.signal.accent } else { THEME.signal.warning };
                let link = widgets::chip(ui, &frame.to_string(), colour).on_hover_cursor(CursorIcon::PointingHand);
                if link.on_hover_text(describe(frame, work)).clicked() {
                    chosen = Some(frame);
                }
            }
            widgets::caption(ui, "Heaviest");
            chosen = show_bars(ui, ui.available_rect_before_wrap(), run, ranking.tallest, shown_frame).or(chosen);
        });
        actions.extend(chosen.map(|frame| Action::Profile(ProfileAction::ShowFrame(frame))));
    }
}

fn describe(frame: u32, work: u64) -> String {
    format!("Frame {frame}: {} units. Click to go there.", thousands(work))
}

/// Where several frames share a bar, it stands for the heaviest of them. Returns the frame that was clicked.
fn show_bars(ui: &Ui, area: Rect, run: &WorkProfile, tallest: u64, shown_frame: u32) -> Option<u32> {
    let most_bars = ((area.width() / NARROWEST_BAR) as usize).max(1);
    let frames_in_bar = run.frame_work.len().div_ceil(most_bars).max(1);
    let width = (area.width() / run.frame_work.len().div_ceil(frames_in_bar) as f32).min(WIDEST_BAR);
    let response = ui.interact(area, ui.id().with("bars"), Sense::CLICK);
    let pointer = response.hover_pos().or(response.interact_pointer_pos());
    let pointed_bar = pointer.map(|pointer| ((pointer.x - area.left()) / width) as usize);
    let mut pointed = None;
    for (bar, works) in run.frame_work.chunks(frames_in_bar).enumerate() {
        let first = run.first_frame + (bar * frames_in_bar) as u32;
        let Some((frame, &work)) = (first..).zip(works).max_by_key(|&(_, work)| work) else { continue };
        let colour = if pointed_bar == Some(bar) {
            pointed = Some((frame, work));
            THEME.text.strong
        } else if (first..first + works.len() as u32).contains(&shown_frame) {
            THEME.signal.accent
        } else if work > tallest {
            THEME.signal.warning
        } else {
            mix(THEME.signal.engine, 0.7)
        };
        let height = (area.height() * work as f32 / tallest as f32).max(1.0).min(area.height());
        let left = area.left() + bar as f32 * width;
        let gap = if width > 2.0 * NARROWEST_BAR { 1.0 } else { 0.0 };
        let rect = Rect::from_x_y_ranges(left..=left + width - gap, area.bottom() - height..=area.bottom());
        ui.painter().rect_filled(rect, 0.0, colour);
    }
    let (frame, work) = pointed?;
    response.on_hover_text_at_pointer(describe(frame, work)).clicked().then_some(frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_that_load_the_game_do_not_flatten_the_rest() {
        assert_eq!(scale(&[[900_000, 500_000].as_slice(), &[100; 60]].concat()), 400);
        assert_eq!(scale(&[100, 150, 120]), 150);
        assert_eq!((scale(&[]), scale(&[0])), (1, 1));
    }
}
