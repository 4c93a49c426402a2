//! Samples a variable over time, for a plot.

use std::ops::Range;

use crate::gml::TouchQuery;
use crate::playback::{Stop, Timeline};
use crate::trace::{Datum, HandleKind, Machine, Owner, Place};

/// Bounds the time taken to tell that a field is a struct's own. One further on is sampled in every frame.
const MOST_FIELDS_CHECKED: usize = 1000;

#[derive(Clone, Copy)]
struct Sample {
    frame: u32,
    value: f64,
}

/// The lowest and the highest sample of a stretch of frames, in the order of their frames.
#[derive(Default)]
struct Extremes(Vec<Sample>);

impl Extremes {
    /// How many points one stretch gives at most.
    const COUNT: usize = 2;

    fn add(&mut self, sample: Sample) {
        self.0.push(sample);
        if self.0.len() > Self::COUNT {
            // Of three, the middle one is neither extreme.
            self.0.sort_by(|one, other| one.value.total_cmp(&other.value));
            self.0.remove(1);
            self.0.sort_by_key(|sample| sample.frame);
        }
    }

    fn move_to(&mut self, points: &mut Vec<(u32, f64)>) {
        points.extend(self.0.drain(..).map(|sample| (sample.frame, sample.value)));
    }
}

fn stretch_length(samples: usize, max_points: usize) -> usize {
    let most_stretches = (max_points / Extremes::COUNT).max(1);
    if samples <= max_points { 1 } else { samples.div_ceil(most_stretches) }
}

/// At most `max_points` of them, chosen as `history` does.
pub fn thinned(samples: &[(u32, f64)], max_points: usize) -> Vec<(u32, f64)> {
    let mut points = Vec::new();
    let mut extremes = Extremes::default();
    for stretch in samples.chunks(stretch_length(samples.len(), max_points)) {
        for &(frame, value) in stretch {
            extremes.add(Sample { frame, value });
        }
        extremes.move_to(&mut points);
    }
    points
}

/// A number's value at the end of each frame that it has one, as (frame, value). Over more than `max_points`
/// frames it keeps the lowest and the highest of each stretch, so a plot loses no spike.
pub fn history(
    timeline: &mut Timeline,
    place: &Place,
    frames: Range<u32>,
    max_points: usize,
) -> Result<Vec<(u32, f64)>, Stop> {
    let frame_count = frames.len();
    let stretch_length = stretch_length(frame_count, max_points);
    let mut points = Vec::new();
    let mut extremes = Extremes::default();
    let query = timeline.change_query(place);
    let mut steady = Steady { value: None, end: frames.start };
    for (done, frame) in frames.enumerate() {
        timeline.control().report(done as u32, frame_count as u32);
        if frame == steady.end {
            steady = match steady_from(timeline, place, &query, frame) {
                Ok(steady) => steady,
                Err(Stop::Ended { .. }) => break,
                Err(stop) => return Err(stop),
            };
        }
        if done % stretch_length == 0 {
            extremes.move_to(&mut points);
        }
        if let Some(value) = steady.value {
            extremes.add(Sample { frame, value });
        }
    }
    timeline.control().clear_progress();
    extremes.move_to(&mut points);
    Ok(points)
}

/// What a place holds at the end of each frame, from some frame up to `end`.
struct Steady {
    value: Option<f64>,
    end: u32,
}

fn steady_from(timeline: &mut Timeline, place: &Place, query: &TouchQuery, frame: u32) -> Result<Steady, Stop> {
    let next = frame.saturating_add(1);
    let value = timeline.after(frame)?.read(place);
    let untouched_end = timeline.first_touching(next, query);
    // Trying is worth a seek only where it starts, at a keyframe. A place can come or go with no write, as when its
    // struct is collected, but not both. So it is steady if it is the same at both ends.
    let is_steady = untouched_end > next
        && timeline.keyframe_before(next) == next
        && (value == Datum::Unset || !is_inherited(timeline.machine(), place))
        && timeline.after(untouched_end - 1)?.read(place) == value;
    let value = value.number().filter(|number| number.is_finite());
    Ok(Steady { value, end: if is_steady { untouched_end } else { next } })
}

/// Whether the value is a static one, which is written in another place.
pub(super) fn is_inherited(machine: &dyn Machine, place: &Place) -> bool {
    let can_inherit = match place.owner {
        Owner::Heap(handle) => handle.kind == HandleKind::Struct,
        owner => owner != Owner::Global,
    };
    can_inherit && !machine.variables(place.owner, 0, MOST_FIELDS_CHECKED).iter().any(|own| own.slot == place.slot)
}
