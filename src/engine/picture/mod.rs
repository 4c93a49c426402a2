//! Drawing: the pen, fonts and surfaces that scripts see, and the display list that they do not.
//!
//! The list is filled only in a frame that is painted, unless the game may copy or read its own picture: then in every
//! frame. What goes to a surface is always kept, since a game may draw it once and show it for ever. So painting changes
//! no result.

mod brush;
mod builtins;
mod digest;
mod fonts;
mod images;
mod masks;
mod output;
mod particles;
mod raster;
mod room;
mod sequences;
mod shapes;
mod surfaces;
mod text;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use builtins::{capture, declare};
pub use output::Output;
pub use particles::draw_particles;
pub use room::{DrawQueue, DrawTask};

use self::brush::BlendFactors;
use self::fonts::Fonts;
use self::raster::ImageFiles;
use self::surfaces::{Readback, Surface, unknown_sheet};
use super::scenery::ViewPass;
use crate::base::{Footprint, allocation};
use crate::gml::Marker;
use crate::project::{Project, WHITE};
use crate::trace::{Affine, Item, Shape, Sheet, Vertex};

/// The id of the surface that the room is drawn to. It is never in `Canvas::surfaces`.
const APPLICATION_SURFACE: u32 = 0;

#[derive(Clone, Debug)]
pub struct Canvas {
    pen: Pen,
    gpu: GpuState,
    saved_gpu: Vec<GpuState>,
    /// The shader in use, or -1.
    shader: i32,
    fonts: Fonts,
    surfaces: BTreeMap<u32, Surface>,
    next_surface: u32,
    readback: Readback,
    /// What the views have drawn on the application surface. Nothing is known of it unless the room is kept.
    application: Arc<Sheet>,
    /// The view that is being drawn.
    view_pass: Option<ViewPass>,
    /// How many frames have drawn the room.
    rooms_drawn: u64,
    has_drawn_room: bool,
    /// A lesser view has gone to a surface in painted frames only, so no surface can be read.
    has_unkept_view: bool,
    files: ImageFiles,
    /// The surfaces being drawn to, the innermost last.
    targets: Vec<SurfaceTarget>,
    primitive: Option<Primitive>,
    /// Off while `draw_enable_drawevent` says so.
    pub runs_draw_events: bool,
    /// The sprite drawn at the mouse, or -1.
    cursor_sprite: i32,
    pub output: Output,
}

#[derive(Clone, Copy, Debug)]
struct Pen {
    colour: u32,
    alpha: f64,
    font: i32,
    /// 0, 1 and 2 are the start, the middle and the end.
    halign: i32,
    valign: i32,
    /// The sides of a circle.
    circle_precision: u32,
}

/// The part of the GPU's state that decides whether something drawn can be shown.
#[derive(Clone, Copy, Debug)]
struct GpuState {
    factors: BlendFactors,
    writes_colour: bool,
    blends: bool,
    /// One bit for each `GpuFeature` that is in use.
    features: u8,
}

/// What changes the pixels that are drawn, and is not modelled.
#[derive(Clone, Copy, Debug)]
enum GpuFeature {
    ChannelMask,
    /// A blend mode that two factors do not describe.
    OtherBlending,
    OtherEquation,
    AlphaTest,
    DepthTest,
    Stencil,
    Fog,
    Scissor,
}

#[derive(Clone, Copy, Debug)]
struct SurfaceTarget {
    surface: u32,
    /// What `camera_apply` has set.
    view: Affine,
}

/// What lies between `draw_primitive_begin` and `draw_primitive_end`.
#[derive(Clone, Debug)]
struct Primitive {
    /// A `pr_` constant.
    kind: i64,
    texture: Option<u32>,
    vertices: Vec<Vertex>,
}

impl GpuState {
    fn uses(self, feature: GpuFeature) -> bool {
        self.features & (1 << feature as u8) != 0
    }

    fn switch(&mut self, feature: GpuFeature, is_on: bool) {
        let bit = 1 << feature as u8;
        self.features = if is_on { self.features | bit } else { self.features & !bit };
    }
}

impl Default for GpuState {
    fn default() -> Self {
        Self { factors: BlendFactors::NORMAL, writes_colour: true, blends: true, features: 0 }
    }
}

impl Canvas {
    pub fn new(project: &Project) -> Self {
        Self {
            pen: Pen { colour: WHITE, alpha: 1.0, font: -1, halign: 0, valign: 0, circle_precision: 24 },
            gpu: GpuState::default(),
            saved_gpu: Vec::new(),
            shader: -1,
            fonts: Fonts::new(project),
            surfaces: BTreeMap::new(),
            next_surface: APPLICATION_SURFACE + 1,
            readback: Readback::of(project),
            application: unknown_sheet(),
            view_pass: None,
            rooms_drawn: 0,
            has_drawn_room: false,
            has_unkept_view: false,
            files: ImageFiles::default(),
            targets: Vec::new(),
            primitive: None,
            runs_draw_events: true,
            cursor_sprite: -1,
            output: Output::default(),
        }
    }

    pub fn begin_frame(&mut self, paint: bool) {
        self.output.reset(paint, self.readback.keeps_room);
        self.targets.clear();
        self.view_pass = None;
        self.has_drawn_room = false;
        self.gpu.switch(GpuFeature::Scissor, false);
    }

    /// Whether anything that is drawn in this frame may be kept.
    fn may_keep(&self) -> bool {
        self.output.is_recording() || !self.surfaces.is_empty()
    }

    /// Whether what is drawn may become part of the state. The answer is the same in a frame that is not painted.
    #[inline]
    pub fn state_keeps_drawing(&self) -> bool {
        self.readback.keeps_room || !self.surfaces.is_empty()
    }

    pub fn surface_size(&self, id: u32) -> Option<(f64, f64)> {
        self.surfaces.get(&id).map(|surface| surface.size)
    }

    pub fn has_font(&self, index: i32) -> bool {
        self.fonts.get(index).is_some()
    }

    pub fn mark(&self, marker: &mut Marker<'_>) {
        marker.count(allocation::tree::<(u32, Surface)>(self.surfaces.len()) + self.fonts.bytes());
        for surface in self.surfaces.values() {
            marker.count(allocation::shared::<Sheet>() + allocation::list::<Item>(surface.sheet.items.len()));
            // The lists' own bounds do not cover a block of pixels that fills a surface.
            if let Some(Item { shape: Shape::Pixels(pixels), .. }) = surface.sheet.items.first() {
                marker.count(pixels.rgba.len());
            }
        }
    }
}

impl Footprint for Canvas {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        let unshared_bytes = |(id, surface): (&u32, &Surface)| {
            let older = older.and_then(|older| older.surfaces.get(id));
            let shared = older.is_some_and(|older| Arc::ptr_eq(&older.sheet, &surface.sheet));
            size_of::<Surface>() + if shared { 0 } else { surface.sheet.weight * size_of::<Item>() }
        };
        let is_shared = older.is_some_and(|older| Arc::ptr_eq(&older.application, &self.application));
        let application = if is_shared { 0 } else { self.application.weight * size_of::<Item>() };
        application + self.surfaces.iter().map(unshared_bytes).sum::<usize>()
    }
}
