//! An expression's value at the end of each frame.

use std::sync::Arc;

use super::sweep::Collector;
use super::{LONGEST_TEXT, WatchReply, failure_text};
use crate::base::{Diagnostic, clip};
use crate::debugger::background::PLOTTED_POINTS;
use crate::explain::thinned;
use crate::trace::{Hit, Hook, HookPoint, InstanceId, Legend, Reading};

/// A frame, and the value at its end.
type Point = (u32, f64);

/// A curve with more gaps than this is drawn as loose points.
const MOST_STRETCHES: usize = 200;
/// The lowest and the highest.
const FEWEST_POINTS_OF_A_STRETCH: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlottedExpression {
    pub expression: Arc<str>,
    /// `self`, in the frames at whose end it is in the room.
    pub this: Option<InstanceId>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    /// Thinned so that no spike is lost. Between two stretches the expression was no number.
    pub stretches: Vec<Vec<Point>>,
    /// The name of `this`, if the value ever depended on it.
    pub whose: Option<String>,
    /// Why there is no point at all.
    pub failure: Option<String>,
}

pub struct PlotCollector {
    plotted: PlottedExpression,
    points: Vec<Point>,
    whose: Option<String>,
    last_failure: Option<String>,
    frames: u32,
    frames_reported: u32,
    /// This frame's readings: with no instance as `self`, and with `this`.
    global: Option<Reading>,
    own: Option<Reading>,
}

impl Collector for PlotCollector {
    type Subject = PlottedExpression;

    fn new(plotted: PlottedExpression) -> Self {
        Self {
            plotted,
            points: Vec::new(),
            whose: None,
            last_failure: None,
            frames: 0,
            frames_reported: 0,
            global: None,
            own: None,
        }
    }

    fn subject(&self) -> &PlottedExpression {
        &self.plotted
    }

    /// A global must not lose its curve with the instance that happened to be selected, so both are evaluated.
    fn hooks(&self, _: &Legend) -> Result<Vec<Hook>, Diagnostic> {
        let hook = |this: Option<InstanceId>| -> Hook {
            let expression = Some(Arc::clone(&self.plotted.expression));
            Hook { point: HookPoint::FrameEnd(this), condition: None, expression }
        };
        Ok(std::iter::once(None).chain(self.plotted.this.map(Some)).map(hook).collect())
    }

    fn begin_frame(&mut self) {
        self.global = None;
        self.own = None;
    }

    fn take_hit(&mut self, _: u32, hit: Hit) {
        if hit.hook == 0 {
            self.global = Some(hit.reading);
        } else if hit.object.is_some() {
            self.own = Some(hit.reading);
        }
    }

    fn end_frame(&mut self, frame: u32, legend: &Legend) {
        self.frames = frame + 1;
        let Some(reading) = self.own.as_ref().or(self.global.as_ref()) else { return };
        if let Some(number) = number_of(reading) {
            self.points.push((frame, number));
            if self.whose.is_none() && self.global.as_ref().and_then(number_of) != Some(number) {
                self.whose = self.plotted.this.map(|this| legend.instance_label(this));
            }
        } else if self.points.is_empty() {
            self.last_failure = match reading {
                Reading::Value(value) => Some(format!("it is {}", clip(&legend.value_label(value), LONGEST_TEXT))),
                other => other.failure().map(failure_text),
            };
        }
    }

    /// Thinning takes longer than a slice of a long run, so on the way it is done ever more rarely.
    fn report(&mut self, has_caught_up: bool) -> Option<WatchReply> {
        if !has_caught_up && self.frames <= self.frames_reported + self.frames_reported / 8 {
            return None;
        }
        self.frames_reported = self.frames;
        let failure = (self.last_failure.as_ref())
            .filter(|_| has_caught_up && self.points.is_empty())
            .map(|failure| format!("never a number at a frame's end: {failure}"));
        let curve = Curve { stretches: stretches_of(&self.points), whose: self.whose.clone(), failure };
        Some(WatchReply::Plotted(self.plotted.clone(), curve))
    }

    fn refuse(&self, reason: &Diagnostic) -> WatchReply {
        WatchReply::Plotted(self.plotted.clone(), Curve { failure: Some(failure_text(reason)), ..Curve::default() })
    }
}

fn number_of(reading: &Reading) -> Option<f64> {
    let Reading::Value(value) = reading else { return None };
    value.number().filter(|number| number.is_finite())
}

fn stretches_of(points: &[Point]) -> Vec<Vec<Point>> {
    let stretches: Vec<&[Point]> = points.chunk_by(|one, next| one.0 + 1 == next.0).collect();
    if stretches.len() > MOST_STRETCHES {
        return thinned(points, PLOTTED_POINTS).into_iter().map(|point| vec![point]).collect();
    }
    let thin = |stretch: &[Point]| -> Vec<Point> {
        thinned(stretch, (PLOTTED_POINTS * stretch.len() / points.len()).max(FEWEST_POINTS_OF_A_STRETCH))
    };
    stretches.into_iter().map(thin).collect()
}
