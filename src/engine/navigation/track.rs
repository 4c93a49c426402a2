//! A path as something to follow: its points joined by straight pieces, measured along the way.

use std::hash::Hasher;
use std::sync::OnceLock;

use crate::base::{PortableMaths, allocation};
use crate::engine::digest::hash_plain_data;
use crate::project::{Path, PathPoint};

/// As in the HTML5 runner, a piece of a curve that is no longer than this is not halved again.
const SHORT_PIECE: f64 = 4.0;

#[derive(Clone, Debug)]
pub struct Track {
    path: Path,
    /// Worked out when first needed.
    corners: OnceLock<Corners>,
    /// A script has been charged for the corners since the last edit. `corners` cannot tell that, since any copy of
    /// the game may fill it.
    pub is_paid_for: bool,
}

#[derive(Clone, Debug, Default)]
struct Corners {
    /// Each with its distance from the start.
    all: Vec<(PathPoint, f64)>,
    /// How many of them stay as they are when a point is added to the end. The rest lead to that end, or back from it.
    settled: usize,
    points_seen: usize,
}

fn between(from: PathPoint, to: PathPoint, along: f64) -> PathPoint {
    let mix = |from: f64, to: f64| from + (to - from) * along;
    PathPoint { x: mix(from.x, to.x), y: mix(from.y, to.y), speed: mix(from.speed, to.speed) }
}

fn distance(from: PathPoint, to: PathPoint) -> f64 {
    (to.x - from.x).portable_hypot(to.y - from.y)
}

/// Adds the inner points of the curve that leaves `from` towards `control` and arrives at `to`.
fn subdivide(from: PathPoint, control: PathPoint, to: PathPoint, depth: u32, points: &mut Corners) {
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

impl Corners {
    /// Takes in the points that were added to the end of `path` since the last call.
    fn catch_up(&mut self, path: &Path) {
        self.all.truncate(self.settled);
        let count = path.points.len();
        for index in self.points_seen..count {
            match index {
                _ if !path.smooth || (index == 0 && !path.closed) => self.push(path.points[index]),
                0 | 1 => {}
                _ => self.push_curve(path, index - 2),
            }
        }
        self.points_seen = count;
        self.settled = self.all.len();
        if path.closed {
            for start in (count.saturating_sub(2)..count).filter(|_| path.smooth) {
                self.push_curve(path, start);
            }
            if let Some(&(first, _)) = self.all.first() {
                self.push(first);
            }
        } else if let Some(&last) = path.points.last().filter(|_| path.smooth) {
            self.push(last);
        }
    }

    /// The point after `start` bends a curve between the middles of its two sides.
    fn push_curve(&mut self, path: &Path, start: usize) {
        let [before, control, after] = [0, 1, 2].map(|offset| path.points[(start + offset) % path.points.len()]);
        let from = between(before, control, 0.5);
        let to = between(control, after, 0.5);
        subdivide(from, control, to, path.precision.min(Path::HIGHEST_PRECISION), self);
    }

    fn push(&mut self, point: PathPoint) {
        let along = self.all.last().map_or(0.0, |&(last, along)| along + distance(last, point));
        self.all.push((point, along));
    }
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

    /// Unlike `edit`, it keeps what has been measured.
    pub fn add_point(&mut self, point: PathPoint) {
        self.path.points.push(point);
        if let Some(corners) = self.corners.get_mut() {
            corners.catch_up(&self.path);
        }
    }

    pub fn most_corners_per_point(&self) -> usize {
        if self.path.smooth { 1 << self.path.precision.min(Path::HIGHEST_PRECISION) } else { 1 }
    }

    pub fn corners(&self) -> &[(PathPoint, f64)] {
        let measure = || {
            let mut corners = Corners::default();
            corners.catch_up(&self.path);
            corners
        };
        &self.corners.get_or_init(measure).all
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
        let sides = self.path.points.iter().zip(self.path.points.iter().cycle().skip(1));
        // Halving stops at short pieces, which may be half as long as the bound.
        let pieces = sides.map(|(from, to)| (distance(*from, *to) * 2.0 / SHORT_PIECE) as usize);
        self.bytes_with(pieces.map(|pieces| pieces.clamp(1, self.most_corners_per_point())).sum())
    }

    /// A bound on `bytes` that needs no walk.
    pub fn most_bytes(&self) -> usize {
        self.bytes_with(self.path.points.len() * self.most_corners_per_point())
    }

    fn bytes_with(&self, corners: usize) -> usize {
        allocation::shared::<Self>()
            + allocation::list::<PathPoint>(self.path.points.len())
            + allocation::list::<(PathPoint, f64)>(corners)
    }

    pub fn digest(&self, hasher: &mut impl Hasher) {
        // The corners follow from the path, and no script can read what it has paid.
        let Self { path, corners: _, is_paid_for: _ } = self;
        hash_plain_data(path, hasher);
    }
}
