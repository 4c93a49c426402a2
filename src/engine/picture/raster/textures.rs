//! Images, text, tiles and surfaces, a pixel at a time.

use std::ops::Range;
use std::path::Path;

use super::mixing::tinted;
use super::{PixelArea, Raster, Renderer, Stroke, Texel};
use crate::base::Name;
use crate::project::ParticleShape;
use crate::trace::{Affine, Pixels, Point, Rect, Shape, Sheet, TextLine, TileGrid, Tint, tile};

/// A point this near a texel's centre takes nothing from its neighbours, even with a filter.
const NEAR_CENTRE: f32 = 1.0 / 512.0;

pub fn texel_of(pixels: &Pixels, x: i32, y: i32) -> Texel {
    pixels.get(x, y).map_or(Texel::UNKNOWN, |rgba| Texel { rgba, is_known: true })
}

/// The nearest texel. Whether a game filters its textures is not modelled, so it is known only if that cannot matter.
pub fn sample([x, y]: Point, part: PixelArea, texel_at: impl Fn(i32, i32) -> Texel) -> Texel {
    let at = |x: f32, y: f32| {
        texel_at(
            (x.floor() as i32).min(part.right - 1).max(part.left),
            (y.floor() as i32).min(part.bottom - 1).max(part.top),
        )
    };
    let nearest = at(x, y);
    let is_centred = |value: f32| (value - value.floor() - 0.5).abs() < NEAR_CENTRE;
    if is_centred(x) && is_centred(y) {
        return nearest;
    }
    let reach = 0.5 - NEAR_CENTRE;
    let neighbours = [(-reach, -reach), (reach, -reach), (-reach, reach), (reach, reach)];
    nearest.doubted_if(neighbours.iter().any(|(across, down)| at(x + across, y + down) != nearest))
}

fn pixel_area(part: Rect) -> PixelArea {
    PixelArea::around([[part.left as f32, part.top as f32], [part.right as f32, part.bottom as f32]], 0.0)
}

/// The pixels that a part may touch, drawn with its corner at the stroke's origin.
fn touched(part: Rect, stroke: Stroke) -> PixelArea {
    let (width, height) = part.size();
    let width = width as f32;
    let height = height as f32;
    let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    PixelArea::around(corners.map(|corner| stroke.placement.apply(corner)), 0.0)
}

/// The columns and rows of a grid with these steps that reach an area.
fn cells_in(area: PixelArea, step: Point) -> [Range<i32>; 2] {
    [(area.left, area.right, step[0]), (area.top, area.bottom, step[1])].map(|(start, end, step)| match step {
        0.0 => 0..1,
        step => (start as f32 / step).floor() as i32..(end as f32 / step).ceil() as i32,
    })
}

impl Renderer<'_> {
    fn textured(
        &mut self,
        raster: &mut Raster,
        part: Rect,
        tint: Tint,
        stroke: Stroke,
        texel_at: impl Fn(i32, i32) -> Texel,
    ) {
        let Some(back) = stroke.placement.inverse() else { return };
        let (width, height) = part.size();
        let texels = pixel_area(part);
        if texels.count() == 0 {
            return;
        }
        self.cover(raster, touched(part, stroke), stroke.mixing, |centre| {
            let [x, y] = back.apply(centre);
            let is_inside = (0.0..width as f32).contains(&x) && (0.0..height as f32).contains(&y);
            is_inside.then(|| tinted(sample([x + part.left as f32, y + part.top as f32], texels, &texel_at), tint))
        });
    }

    pub(super) fn image(&mut self, raster: &mut Raster, image: Name, part: Rect, tints: [Tint; 4], stroke: Stroke) {
        if touched(part, stroke).within(raster.area).count() == 0 {
            return;
        }
        let pixels = self.files.get(self.project, image);
        let is_likeness = ParticleShape::of_image(Path::new(image.as_str())).is_some();
        let has_gradient = tints != [tints[0]; 4];
        self.textured(raster, part, tints[0], stroke, |x, y| {
            let texel = pixels.as_deref().map_or(Texel::UNKNOWN, |pixels| texel_of(pixels, x, y));
            texel.doubted_if(is_likeness || has_gradient)
        });
    }

    pub(super) fn block(&mut self, raster: &mut Raster, pixels: &Pixels, stroke: Stroke) {
        self.textured(raster, pixels.area(), Tint::WHITE, stroke, |x, y| texel_of(pixels, x, y));
    }

    pub(super) fn nested(&mut self, raster: &mut Raster, sheet: &Sheet, part: Rect, tint: Tint, stroke: Stroke) {
        let shown = touched(part, stroke).within(raster.area);
        let from_corner = stroke.placed(Affine::at(-part.left, -part.top));
        // A filter reaches one texel further.
        let Some(needed) = from_corner.source_of(shown, 1.0).filter(|_| shown.count() > 0) else { return };
        let inner = self.render(sheet, needed.within(pixel_area(part)));
        self.textured(raster, part, tint, stroke, |x, y| {
            inner.as_ref().map_or(Texel::UNKNOWN, |inner| inner.get(x, y))
        });
    }

    pub(super) fn text(&mut self, raster: &mut Raster, line: &TextLine, stroke: Stroke) {
        if line.letters.is_empty() {
            let area = Rect::sized(0.0, 0.0, line.size[0].into(), line.size[1].into());
            self.textured(raster, area, Tint::WHITE, stroke, |_, _| Texel::UNKNOWN);
        }
        self.spend(line.letters.len());
        for letter in &line.letters {
            let placement = Affine::at(letter.at[0].into(), letter.at[1].into());
            self.image(raster, letter.image, letter.part, line.tints, stroke.placed(placement));
        }
    }

    pub(super) fn tiles(&mut self, raster: &mut Raster, grid: &TileGrid, stroke: Stroke) {
        let Some(seen) = stroke.source_of(raster.area, 0.0) else { return };
        let [columns, rows] = cells_in(seen, [grid.layout.size.0 as f32, grid.layout.size.1 as f32]);
        let within =
            |range: Range<i32>, count: usize| range.start.max(0) as usize..(range.end.max(0) as usize).min(count);
        let columns = within(columns, grid.columns as usize);
        for row in within(rows, grid.cells.len() / grid.columns.max(1) as usize) {
            if !self.spend(columns.len()) {
                return;
            }
            for column in columns.clone() {
                let cell = grid.cells.get(row * grid.columns as usize + column).unwrap_or(0) & grid.mask;
                if cell & tile::INDEX != 0 {
                    let placement = grid.layout.placement(cell, column, row);
                    self.image(raster, grid.image, grid.layout.part(cell), [Tint::WHITE; 4], stroke.placed(placement));
                }
            }
        }
    }

    pub(super) fn repeated(&mut self, raster: &mut Raster, shape: &Shape, step: Point, stroke: Stroke) {
        let Some(seen) = stroke.source_of(raster.area, 0.0) else { return };
        let [columns, rows] = cells_in(seen, step);
        if !self.spend(columns.len().max(1).saturating_mul(rows.len())) {
            return;
        }
        for row in rows {
            for column in columns.clone() {
                let corner = Affine::at(f64::from(column) * f64::from(step[0]), f64::from(row) * f64::from(step[1]));
                self.shape(raster, shape, stroke.placed(corner));
            }
        }
    }
}
