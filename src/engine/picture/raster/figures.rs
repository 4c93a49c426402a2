//! Triangles and lines, a pixel at a time.

use super::mixing::tinted;
use super::textures::{sample, texel_of};
use super::{PixelArea, Raster, Renderer, Stroke, Texel};
use crate::base::{Name, PortableMaths};
use crate::trace::{Point, Tint, Vertex};

/// Graphics cards differ by up to a pixel in where they put a line.
const LINE_DOUBT: f32 = 1.0;

impl Renderer<'_> {
    pub(super) fn triangles(&mut self, raster: &mut Raster, vertices: &[Vertex], image: Option<Name>, stroke: Stroke) {
        let pixels = image.map(|image| self.files.get(self.project, image));
        self.spend(vertices.len());
        for triangle in vertices.chunks_exact(3) {
            let corners = [0, 1, 2].map(|corner| stroke.placement.apply(triangle[corner].at));
            self.cover(raster, PixelArea::around(corners, 0.0), stroke.mixing, |centre| {
                let shares = shares(corners, centre)?;
                let blended = |value: &dyn Fn(&Vertex) -> f32| -> f32 {
                    triangle.iter().zip(shares).map(|(corner, share)| value(corner) * share).sum()
                };
                let tint =
                    Tint([0, 1, 2, 3].map(|channel| blended(&|corner| corner.tint.0[channel].into()).round() as u8));
                Some(match &pixels {
                    None => Texel::of(tint),
                    Some(None) => Texel::UNKNOWN,
                    Some(Some(pixels)) => {
                        let [u, v] = [0, 1].map(|axis| blended(&|corner| corner.uv[axis]));
                        let whole = PixelArea::sized(0.0, 0.0, pixels.width.into(), pixels.height.into());
                        let at = [u * pixels.width as f32, v * pixels.height as f32];
                        tinted(sample(at, whole, |x, y| texel_of(pixels, x, y)), tint)
                    }
                })
            });
        }
    }

    /// No pixel on or beside a line is known.
    pub(super) fn lines(&mut self, raster: &mut Raster, vertices: &[Vertex], width: f32, stroke: Stroke) {
        let [across, down] = stroke.placement.down;
        let half_width = (width.abs() * across.portable_hypot(down)).max(1.0) / 2.0;
        self.spend(vertices.len());
        for line in vertices.chunks_exact(2) {
            let ends = [0, 1].map(|end| stroke.placement.apply(line[end].at));
            self.cover(raster, PixelArea::around(ends, half_width + LINE_DOUBT), stroke.mixing, |centre| {
                let distance = distance_to(ends, centre);
                let colour = if distance <= half_width { Texel::of(line[0].tint) } else { Texel::CLEAR };
                (distance <= half_width + LINE_DOUBT).then(|| colour.doubted_if(true))
            });
        }
    }
}

/// How much each corner counts at a point, if the point is in the triangle. Of two triangles with an edge in common,
/// only one has the points on it: the one whose top or left edge it is.
fn shares(corners: [Point; 3], point: Point) -> Option<[f32; 3]> {
    let [x, y] = point.map(f64::from);
    let edges = [(1, 2), (2, 0), (0, 1)].map(|(from, to)| {
        let [from_x, from_y] = corners[from].map(f64::from);
        let [to_x, to_y] = corners[to].map(f64::from);
        let across = to_x - from_x;
        let down = to_y - from_y;
        (across * (y - from_y) - down * (x - from_x), across, down)
    });
    let whole: f64 = edges.iter().map(|(area, ..)| area).sum();
    let winding = whole.signum();
    let holds = |&(area, across, down): &(f64, f64, f64)| {
        let is_top_or_left = down * winding < 0.0 || (down == 0.0 && across * winding > 0.0);
        area * winding > 0.0 || (area == 0.0 && is_top_or_left)
    };
    (whole != 0.0 && edges.iter().all(holds)).then(|| edges.map(|(area, ..)| (area / whole) as f32))
}

fn distance_to([[from_x, from_y], [to_x, to_y]]: [Point; 2], [x, y]: Point) -> f32 {
    let across = to_x - from_x;
    let down = to_y - from_y;
    let length_squared = (across * across + down * down).max(f32::EPSILON);
    let along = (((x - from_x) * across + (y - from_y) * down) / length_squared).clamp(0.0, 1.0);
    (x - from_x - along * across).portable_hypot(y - from_y - along * down)
}
