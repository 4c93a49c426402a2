//! Variables and expressions over time.

use egui_macroquad::egui::{Color32, Frame, Margin, Rangef, Ui, vec2};
use egui_plot::{AxisHints, GridMark, Line, Plot, PlotPoint, PlotUi, Points, VLine};

use super::variables::fits_on_plot;
use crate::base::clip;
use crate::debugger::{MomentView, PlotSeries};
use crate::explain::Moment;
use crate::shell::action::Action;
use crate::shell::look::{THEME, icon, widgets};
use crate::shell::state::{WindowState, last_frame};
use crate::shell::watching::{ExpressionPlot, WatchAction};
use crate::trace::Datum;

/// A series of up to this many points has a dot on each.
const MOST_DOTTED_POINTS: usize = 60;
/// The axis reaches at least to this frame, so that a run of one frame still has a scale.
const FEWEST_FRAMES_SPANNED: f64 = 5.0;
/// In points. Labels fade in as they get this far apart.
const FRAME_LABEL_ROOM: Rangef = Rangef { min: 32.0, max: 36.0 };
const VALUE_LABEL_ROOM: Rangef = Rangef { min: 13.0, max: 16.0 };
/// In characters, in the key.
const LONGEST_EXPRESSION: usize = 48;

pub struct PlotInput<'a> {
    pub view: &'a MomentView,
    pub plots: &'a [PlotSeries],
    pub expressions: &'a [ExpressionPlot],
}

impl<'a> PlotInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        PlotInput { view, plots: &state.document.plots, expressions: &state.document.watching.plots }
    }
}

#[derive(Default)]
pub struct PlotPanel {}

impl PlotPanel {
    pub fn ui(&mut self, ui: &mut Ui, input: &PlotInput) -> Vec<Action> {
        let mut actions = Vec::new();
        if input.plots.is_empty() && input.expressions.is_empty() {
            let hint = "Point at a number in the inspector, or add a watch, and click its chart to plot it over time.";
            widgets::empty_state(ui, icon::CHART_LINE, hint);
            return actions;
        }
        Frame::NONE.inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
            show_key(ui, input, &mut actions);
            if let Some(frame) = show_chart(ui, input) {
                actions.push(Action::Go(Moment::end_of(frame.min(last_frame(input.view)))));
            }
        });
        actions
    }
}

fn show_key(ui: &mut Ui, input: &PlotInput, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        for (index, PlotSeries { place, .. }) in input.plots.iter().enumerate() {
            let value = input.view.now.machine.read(place);
            let label = format!("{} = {value}  {}", input.view.legend().place_label(place), icon::X);
            if widgets::chip(ui, &label, THEME.series(index)).on_hover_text("Stop plotting it").clicked() {
                actions.push(Action::TogglePlot(place.clone()));
            }
        }
        for (index, plot) in input.expressions.iter().enumerate() {
            let label = format!("{}  {}", expression_label(plot), icon::X);
            let colour = THEME.series(input.plots.len() + index);
            if widgets::chip(ui, &label, colour).on_hover_text("Stop plotting it").clicked() {
                actions.push(Action::Watch(WatchAction::StopPlotting(plot.plotted.expression.clone())));
            }
        }
    });
    for plot in input.expressions {
        if let Some(failure) = &plot.curve.failure {
            widgets::code(expression_label(plot), THEME.text.strong)
                .prose(&format!(": {failure}"), THEME.signal.error)
                .show(ui);
        }
    }
}

fn expression_label(plot: &ExpressionPlot) -> String {
    let expression = clip(&plot.plotted.expression, LONGEST_EXPRESSION);
    match &plot.curve.whose {
        Some(whose) => format!("{expression} (as {whose})"),
        None => expression,
    }
}

/// Returns the frame that was clicked.
fn show_chart(ui: &mut Ui, input: &PlotInput) -> Option<u32> {
    // egui_plot draws its grid in this colour.
    ui.visuals_mut().widgets.noninteractive.fg_stroke.color = THEME.text.faint;
    let plot = Plot::new("plot")
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_background(false)
        .set_margin_fraction(vec2(0.02, 0.12))
        .include_x(0.0)
        .include_x(FEWEST_FRAMES_SPANNED)
        .min_size(vec2(40.0, 40.0))
        .custom_x_axes(vec![AxisHints::new_x().formatter(|mark, _| frame_label(mark)).label_spacing(FRAME_LABEL_ROOM)])
        .custom_y_axes(vec![AxisHints::new_y().min_thickness(28.0).label_spacing(VALUE_LABEL_ROOM)])
        .label_formatter(point_label);
    let chart = plot.show(ui, |plot| {
        add_series(plot, input);
        plot.pointer_coordinate()
    });
    if chart.response.clicked() { chart.inner.map(|point| point.x.round() as u32) } else { None }
}

fn add_series(plot: &mut PlotUi, input: &PlotInput) {
    plot.vline(VLine::new("", input.view.moment.frame).color(THEME.signal.this));
    for (index, series) in input.plots.iter().enumerate() {
        let name = input.view.legend().place_label(&series.place);
        add_curve(plot, &name, std::slice::from_ref(&series.points), THEME.series(index));
    }
    for (index, expression) in input.expressions.iter().enumerate() {
        let colour = THEME.series(input.plots.len() + index);
        add_curve(plot, &expression_label(expression), &expression.curve.stretches, colour);
    }
}

/// A line for each stretch. A point that stands alone has a dot, or it could not be seen.
fn add_curve(plot: &mut PlotUi, name: &str, stretches: &[Vec<(u32, f64)>], colour: Color32) {
    let is_dotted = stretches.iter().map(Vec::len).sum::<usize>() <= MOST_DOTTED_POINTS;
    let mut dots: Vec<[f64; 2]> = Vec::new();
    for stretch in stretches {
        let points: Vec<[f64; 2]> = (stretch.iter())
            .filter(|point| fits_on_plot(point.1))
            .map(|&(frame, value)| [frame.into(), value])
            .collect();
        if is_dotted || points.len() == 1 {
            dots.extend(&points);
        }
        if points.len() > 1 {
            plot.line(Line::new(name, points).width(1.8).color(colour));
        }
    }
    plot.points(Points::new(name, dots).radius(if is_dotted { 3.0 } else { 1.8 }).color(colour));
}

fn frame_label(mark: GridMark) -> String {
    let is_frame = mark.value.fract() == 0.0 && mark.value >= 0.0;
    if is_frame { mark.value.to_string() } else { String::new() }
}

/// `name` is empty where the pointer is on no series.
fn point_label(name: &str, point: &PlotPoint) -> String {
    if name.is_empty() {
        format!("frame {:.0}", point.x.max(0.0))
    } else {
        format!("{name} = {}\nframe {:.0}", Datum::Real(point.y), point.x)
    }
}
