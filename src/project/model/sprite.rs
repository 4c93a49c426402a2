//! Sprites, and the pixels and precise masks that are read from their images when first needed.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{ParticleShape, Project, SpriteTiming};
use crate::base::allocation;
use crate::base::{Diagnostic, Limit, Limits, Name, path_text};
use crate::trace::{Pixels, Sheet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SpriteId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImageId {
    Sprite(SpriteId),
    /// An index into `Project::backgrounds`.
    Background(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Sprite {
    pub name: Name,
    pub width: u32,
    pub height: u32,
    pub origin: (f64, f64),
    pub bbox: PixelBox,
    pub shape: MaskShape,
    /// A pixel is in a precise mask if its alpha is above this.
    pub alpha_tolerance: u8,
    pub speed: AnimationSpeed,
    /// Only for one that has stretched frames or broadcast messages.
    pub timing: Option<Arc<SpriteTiming>>,
    /// The left, top, right and bottom borders, which keep their size when it is scaled.
    pub nine_slice: Option<[u32; 4]>,
    /// May be empty.
    pub frames: Vec<SpriteFrame>,
    /// The mask of `MaskShape::Precise`: all the frames together.
    pub(in crate::project) merged_mask: OnceLock<Option<BitMask>>,
}

#[derive(Clone, Debug)]
pub struct SpriteFrame {
    /// Relative to the project. The file may be missing.
    pub image: PathBuf,
    /// Where it starts in an image that holds several side by side.
    pub left: u32,
    /// In place of a file, for a frame that a script took from a surface.
    pub captured: Option<Arc<Captured>>,
    mask: OnceLock<Option<BitMask>>,
    /// `image`, interned. A game that reads its own picture asks for it with every sprite that it draws.
    name: OnceLock<Name>,
}

#[derive(Debug)]
pub struct Captured {
    pub sheet: Arc<Sheet>,
    /// None for one that was too large to work out.
    pub pixels: Option<Arc<Pixels>>,
    /// A hash of the pixels.
    pub fingerprint: u64,
    /// The memory that it keeps alive.
    pub bytes: usize,
}

impl SpriteFrame {
    pub fn new(image: PathBuf) -> Self {
        Self::in_strip(image, 0)
    }

    pub fn in_strip(image: PathBuf, left: u32) -> Self {
        Self { image, left, captured: None, mask: OnceLock::new(), name: OnceLock::new() }
    }

    pub fn captured(captured: Captured) -> Self {
        Self { captured: Some(Arc::new(captured)), ..Self::blank() }
    }

    fn pixels(&self, project: &Project) -> Option<Arc<Pixels>> {
        match &self.captured {
            Some(captured) => captured.pixels.clone(),
            None => project.pixels(&self.image).ok().map(Arc::new),
        }
    }

    /// One that has no image.
    pub fn blank() -> Self {
        Self::new(PathBuf::new())
    }

    /// What a display list calls its image.
    pub fn image_name(&self) -> Name {
        *self.name.get_or_init(|| Name::from(&path_text(&self.image)))
    }
}

/// Pixels of an image, all four edges included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PixelBox {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl PixelBox {
    pub fn whole(width: u32, height: u32) -> Self {
        Self { left: 0, top: 0, right: (width as i32).saturating_sub(1), bottom: (height as i32).saturating_sub(1) }
    }

    pub fn joined(self, other: Self) -> Self {
        let left = self.left.min(other.left);
        let top = self.top.min(other.top);
        Self { left, top, right: self.right.max(other.right), bottom: self.bottom.max(other.bottom) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MaskShape {
    /// Stays upright when the instance turns.
    #[default]
    Rectangle,
    RotatedRectangle,
    Ellipse,
    Diamond,
    Precise,
    PrecisePerFrame,
}

impl MaskShape {
    /// From a project file's collision kind. Before 2.3, "per frame" was a flag beside it.
    pub fn from_code(kind: u32, per_frame: bool) -> Self {
        match kind {
            0 if !per_frame => MaskShape::Precise,
            0 | 4 => MaskShape::PrecisePerFrame,
            2 => MaskShape::Ellipse,
            3 => MaskShape::Diamond,
            5 => MaskShape::RotatedRectangle,
            _ => MaskShape::Rectangle,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AnimationSpeed {
    PerSecond(f64),
    PerGameFrame(f64),
}

impl Default for AnimationSpeed {
    fn default() -> Self {
        AnimationSpeed::PerGameFrame(1.0)
    }
}

impl Sprite {
    /// The mask of a scene's instances: 64 x 64, centred.
    pub fn scene_box() -> Self {
        let bbox = PixelBox { left: 0, top: 0, right: 63, bottom: 63 };
        Self { name: "box".into(), width: 64, height: 64, origin: (32.0, 32.0), bbox, ..Self::default() }
    }

    /// One whose mask is all of it.
    pub fn whole(width: u32, height: u32, origin: (f64, f64), frames: Vec<SpriteFrame>) -> Self {
        Self { width, height, origin, frames, bbox: PixelBox::whole(width, height), ..Self::default() }
    }

    /// All that defines it, for a digest of the state. The cached masks follow from the rest.
    pub fn without_caches(&self) -> impl std::fmt::Debug + '_ {
        let Self {
            name,
            width,
            height,
            origin,
            bbox,
            shape,
            alpha_tolerance,
            speed,
            timing,
            nine_slice,
            frames,
            merged_mask: _,
        } = self;
        let frames: Vec<_> = (frames.iter())
            .map(|SpriteFrame { image, left, captured, mask: _, name: _ }| {
                (path_text(image), left, captured.as_ref().map(|captured| captured.fingerprint))
            })
            .collect();
        (name, width, height, origin, bbox, shape, alpha_tolerance, speed, timing, nine_slice, frames)
    }

    /// With what the frames that were taken from surfaces keep alive.
    pub fn held_bytes(&self) -> usize {
        let captured = self.frames.iter().filter_map(|frame| frame.captured.as_ref()).map(|captured| captured.bytes);
        allocation::shared::<Self>() + allocation::list::<SpriteFrame>(self.frames.len()) + captured.sum::<usize>()
    }

    /// For when its frames or its tolerance have changed.
    pub fn forget_masks(&mut self) {
        self.merged_mask.take();
        for frame in &mut self.frames {
            frame.mask.take();
        }
    }

    /// The least box around a frame's pixels that are above the tolerance, if it has any.
    pub fn visible_box(&self, frame: &SpriteFrame, project: &Project) -> Option<PixelBox> {
        let mask = self.read_mask(std::slice::from_ref(frame), project)?;
        let points = (0..mask.height as i32).flat_map(|y| (0..mask.width as i32).map(move |x| (x, y)));
        let solid = points.filter(|&(x, y)| mask.contains(x, y));
        solid.map(|(x, y)| PixelBox { left: x, top: y, right: x, bottom: y }).reduce(PixelBox::joined)
    }

    /// The pixels that collide in a frame, which wraps around. None if the shape is not precise or an
    /// image cannot be read: then the whole of `bbox` collides. It is not clipped to `bbox`.
    pub fn precise_mask(&self, frame: usize, project: &Project) -> Option<&BitMask> {
        let (cache, frames) = match self.shape {
            MaskShape::Precise => (&self.merged_mask, &self.frames[..]),
            MaskShape::PrecisePerFrame => {
                let frame = &self.frames[frame.checked_rem(self.frames.len())?];
                (&frame.mask, std::slice::from_ref(frame))
            }
            _ => return None,
        };
        cache.get_or_init(|| self.read_mask(frames, project)).as_ref()
    }

    fn read_mask(&self, frames: &[SpriteFrame], project: &Project) -> Option<BitMask> {
        let mut mask = None;
        for frame in frames {
            let pixels = frame.pixels(project)?;
            let empty = || BitMask::new(pixels.width.min(self.width), pixels.height);
            mask.get_or_insert_with(empty).add(&pixels, frame.left, self.alpha_tolerance);
        }
        mask
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BitMask {
    width: u32,
    height: u32,
    bits: Vec<u64>,
}

impl BitMask {
    fn new(width: u32, height: u32) -> Self {
        Self { width, height, bits: vec![0; (width as usize * height as usize).div_ceil(64)] }
    }

    fn add(&mut self, pixels: &Pixels, left: u32, tolerance: u8) {
        for y in 0..self.height.min(pixels.height) as usize {
            for x in 0..self.width.min(pixels.width.saturating_sub(left)) as usize {
                let bit = y * self.width as usize + x;
                let alpha = pixels.rgba[(y * pixels.width as usize + left as usize + x) * 4 + 3];
                self.bits[bit / 64] |= u64::from(alpha > tolerance) << (bit % 64);
            }
        }
    }

    /// False outside the image.
    #[inline]
    pub fn contains(&self, x: i32, y: i32) -> bool {
        // A negative coordinate wraps round to a huge one, so one test covers both sides.
        if x as u32 >= self.width || y as u32 >= self.height {
            return false;
        }
        let bit = y as usize * self.width as usize + x as usize;
        self.bits[bit / 64] >> (bit % 64) & 1 == 1
    }
}

impl Pixels {
    fn from_png(bytes: &[u8], limits: &Limits) -> Result<Self, Box<dyn std::error::Error>> {
        let mut decoder = png::Decoder::new(bytes);
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let (width, height) = decoder.read_header_info()?.size();
        limits.check(Limit::ImagePixels, (width as usize).saturating_mul(height as usize))?;
        let mut reader = decoder.read_info()?;
        let mut rgba = vec![0; reader.output_buffer_size()];
        if reader.next_frame(&mut rgba)?.color_type == png::ColorType::GrayscaleAlpha {
            rgba = rgba.chunks_exact(2).flat_map(|pixel| [pixel[0], pixel[0], pixel[0], pixel[1]]).collect();
        }
        rgba.resize(width as usize * height as usize * 4, 0);
        Ok(Self { width, height, rgba })
    }
}

impl Project {
    /// Reads and decodes a frame's or a font's image. Nothing is cached.
    pub fn pixels(&self, image: &Path) -> Result<Pixels, Diagnostic> {
        if let Some(shape) = ParticleShape::of_image(image) {
            return Ok(shape.pixels());
        }
        let limits = self.folder.as_ref().map(|folder| folder.limits).unwrap_or_default();
        Pixels::from_png(&self.read(image)?, &limits)
            .map_err(|error| Diagnostic::error(format!("cannot read this image: {error}")).in_file(image))
    }
}
