//! A path as something to follow: its points joined by straight pieces, measured along the way.

use std::hash::Hasher;
use std::sync::OnceLock;

use crate::base::PortableMaths;
use crate::engine::digest::hash_plain_data;
use crate::project::{Path, PathPoint};

/// As in the HTML5 runner, a piece of a curve that is no longer than this is not halved again.
const SHORT_PIECE: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Track {
    path: Path,
    /// The corners, each with its distance from the start. Worked out when first needed.
    corners: OnceLock<Vec<(PathPoint, f64)>>,
    /// A script has been charged for the corners since the last edit. `corners` cannot tell that, since any copy of
    /// the game may fill it.
    pub is_paid_for: bool,
}

fn between(from: PathPoint, to: PathPoint, along: f64) -> PathPoint {
    let mix = |from: f64, to: f64| from + (to - from) * along;
    PathPoint { x: mix(from.x, to.x), y: mix(from.y, to.y), speed: mix(from.speed, to.speed) }
}

fn distance(from: PathPoint, to: PathPoint) -> f64 {
    (to.x - from.x).portable_hypot(to.y - from.y)
}

/// Adds the inner points of the curve that leaves `from` towards `control` and arrives at `to`.
fn subdivide(from: PathPoint, control: PathPoint, to: PathPoint, depth: u32, points: &mut Vec<PathPoint>) {
    let Some(depth) = depth.checked_sub(1) else { return };
    let before = between(from, control, 0.5);
    let after = between(control, to, 0.5);
    let middle = between(before, after, 0.5);
    if distance(from, control) > SHORT_PIECE {
        subdivide(from, before, middle, depth, points);
    }
    points.push(middle);
    if distance(control, to) > SHORT_PIECE {
        subdivide(middle, after, to, depth, points);
    }
}

fn corner_points(path: &Path) -> Vec<PathPoint> {
    let mut points = if path.smooth { smoothed_points(path) } else { path.points.clone() };
    if path.closed
        && let Some(&first) = points.first()
    {
        points.push(first);
    }
    points
}

/// Each point bends a curve between the middles of its two sides. An open path keeps its ends as they are.
fn smoothed_points(path: &Path) -> Vec<PathPoint> {
    let count = path.points.len();
    let curves = if path.closed { count } else { count.saturating_sub(2) };
    let mut points = Vec::new();
    if !path.closed {
        points.extend(path.points.first());
    }
    for start in 0..curves {
        let before = path.points[start];
        let control = path.points[(start + 1) % count];
        let after = path.points[(start + 2) % count];
        let from = between(before, control, 0.5);
        let to = between(control, after, 0.5);
        subdivide(from, control, to, path.precision.min(Path::HIGHEST_PRECISION), &mut points);
    }
    if !path.closed {
        points.extend(path.points.last());
    }
    points
}

impl Track {
    pub fn new(path: Path) -> Self {
        Self { path, corners: OnceLock::new(), is_paid_for: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn edit(&mut self) -> &mut Path {
        self.corners.take();
        self.is_paid_for = false;
        &mut self.path
    }

    pub fn corners(&self) -> &[(PathPoint, f64)] {
        self.corners.get_or_init(|| {
            let mut corners: Vec<(PathPoint, f64)> = Vec::new();
            for point in corner_points(&self.path) {
                let along = corners.last().map_or(0.0, |&(last, along)| along + distance(last, point));
                corners.push((point, along));
            }
            corners
        })
    }

    pub fn length(&self) -> f64 {
        self.corners().last().map_or(0.0, |&(_, along)| along)
    }

    /// The point at `position`, from 0 to 1.
    pub fn at(&self, position: f64) -> PathPoint {
        let corners = self.corners();
        let along = self.length() * position;
        let next = corners.partition_point(|&(_, corner_along)| corner_along <= along);
        match (corners[..next].last(), corners.get(next)) {
            (Some(&(from, from_along)), Some(&(to, to_along))) => {
                between(from, to, (along - from_along) / (to_along - from_along))
            }
            (Some(&(end, _)), None) | (None, Some(&(end, _))) => end,
            (None, None) => PathPoint { x: 0.0, y: 0.0, speed: 0.0 },
        }
    }

    /// An estimate, which allows for the corners whether or not they have been worked out.
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + 3 * size_of_val(&self.path.points[..])
    }

    pub fn digest(&self, hasher: &mut impl Hasher) {
        // The corners follow from the path, and no script can read what it has paid.
        let Self { path, corners: _, is_paid_for: _ } = self;
        hash_plain_data(path, hasher);
    }
}
