//! Adding to the sheet that is being drawn on, within its bounds and as far as its blend mode can be shown.

use std::sync::Arc;

use super::{APPLICATION_SURFACE, Canvas, GpuState, Surface};
use crate::engine::Vm;
use crate::engine::world::World;
use crate::gml::{Result, Value};
use crate::trace::factor::{INVERSE_SOURCE_ALPHA, INVERSE_SOURCE_COLOUR, ONE, SOURCE_ALPHA, ZERO};
use crate::trace::{Affine, Author, Item, Mixing, Rect, Shape, Sheet, Tint};

/// The most weight in the room's list, and in the overlay's.
const SCREEN_CAPACITY: usize = 250_000;
/// The most weight in one surface.
const SURFACE_CAPACITY: usize = 60_000;
/// Shared out evenly, so that many surfaces hold less each.
const ALL_SURFACES_CAPACITY: usize = 400_000;
/// Of surfaces within a surface. Two that are drawn on each other in every frame would nest without end.
const MOST_NESTING: u8 = 6;
/// So would a sprite that is made from the screen in every frame, and drawn on it.
const MOST_SCREEN_NESTING: u8 = 12;
/// What one call that draws counts towards the step limit, whether or not anything is kept.
const STEPS_PER_CALL: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Blend {
    Normal,
    Additive,
    /// It takes colour away from what lies below.
    Erasing,
    /// Its result depends on what lies below in a way that a list cannot show.
    Hidden,
}

/// What the new colour and the one below are multiplied by, as `bm_` constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlendFactors {
    pub source: u8,
    pub destination: u8,
}

impl BlendFactors {
    pub const NORMAL: Self = Self { source: SOURCE_ALPHA, destination: INVERSE_SOURCE_ALPHA };
    const ADD: Self = Self { source: SOURCE_ALPHA, destination: ONE };
    const MAX: Self = Self { source: SOURCE_ALPHA, destination: INVERSE_SOURCE_COLOUR };
    pub const SUBTRACT: Self = Self { source: ZERO, destination: INVERSE_SOURCE_COLOUR };
    /// By the number of the `bm_` constant.
    pub const MODES: [Self; 4] = [Self::NORMAL, Self::ADD, Self::MAX, Self::SUBTRACT];
}

impl GpuState {
    fn mixing(self) -> Mixing {
        let BlendFactors { source, destination } = self.factors;
        let is_exact = self.features == 0;
        if self.blends { Mixing { source, destination, is_exact } } else { Mixing { is_exact, ..Mixing::REPLACE } }
    }
}

impl Blend {
    fn of(gpu: GpuState) -> Self {
        let mixing = gpu.mixing();
        match (mixing.source, mixing.destination) {
            (ZERO, _) => Blend::Erasing,
            _ if !gpu.writes_colour => Blend::Hidden,
            (ONE | SOURCE_ALPHA, ZERO | INVERSE_SOURCE_ALPHA) => Blend::Normal,
            (ONE | SOURCE_ALPHA, ONE | INVERSE_SOURCE_COLOUR) => Blend::Additive,
            _ => Blend::Hidden,
        }
    }
}

pub struct Brush {
    sheet: Sheet,
    /// From the coordinates that scripts use to the sheet's.
    pub view: Affine,
    blend: Blend,
    mixing: Mixing,
    /// The sheet may be read back, so it also takes what the stage cannot show.
    keeps_hidden: bool,
    /// A shader decides a flat shape's colour, and it is often one that covers the screen.
    hides_flat_shapes: bool,
    on_surface: bool,
    capacity: usize,
    pub author: Author,
}

impl Brush {
    pub fn plain(sheet: Sheet) -> Self {
        Self {
            sheet,
            view: Affine::default(),
            blend: Blend::Normal,
            mixing: Mixing::NORMAL,
            keeps_hidden: false,
            hides_flat_shapes: false,
            on_surface: false,
            capacity: SCREEN_CAPACITY,
            author: Author::default(),
        }
    }

    /// For a sheet that may be read back.
    pub fn exact(sheet: Sheet) -> Self {
        Self { keeps_hidden: true, ..Self::plain(sheet) }
    }

    /// Draws as this one does, but on a sheet of its own.
    pub fn aside(&self) -> Self {
        Self { sheet: Sheet::default(), ..*self }
    }

    pub fn into_sheet(self) -> Sheet {
        self.sheet
    }

    pub fn add(&mut self, placement: Affine, shape: Shape) {
        if self.blend == Blend::Erasing && self.on_surface {
            self.sheet.erased = true;
        }
        let is_hidden_by_blend = matches!(self.blend, Blend::Erasing | Blend::Hidden);
        let is_hidden_by_shader = self.hides_flat_shapes && shape.is_flat();
        self.push(Item {
            shape,
            placement: placement.then(&self.view),
            additive: self.blend == Blend::Additive,
            hidden: is_hidden_by_blend || is_hidden_by_shader,
            mixing: self.mixing,
            author: self.author,
        });
    }

    /// Draws with `bm_add`, or else with the blend mode that is set.
    pub fn adding_if(&mut self, is_additive: bool, draw: impl FnOnce(&mut Self)) {
        let before = (self.blend, self.mixing);
        if is_additive {
            self.blend = Blend::Additive;
            self.mixing = Mixing { source: SOURCE_ALPHA, destination: ONE, ..self.mixing };
        }
        draw(self);
        (self.blend, self.mixing) = before;
    }

    /// Takes the place of what lies below. No view or blend mode applies.
    pub fn replace(&mut self, placement: Affine, shape: Shape) {
        let hidden = matches!(shape, Shape::Fill(Tint([.., 0])));
        self.push(Item { shape, placement, additive: false, hidden, mixing: Mixing::REPLACE, author: self.author });
    }

    /// Replaces all that the sheet holds.
    pub fn clear(&mut self, tint: Tint) {
        self.sheet = Sheet::default();
        if tint != Tint([0; 4]) {
            self.replace(Affine::default(), Shape::Fill(tint));
        }
    }

    /// Something was drawn that is not modelled, and it may lie anywhere.
    pub fn doubt(&mut self) {
        let mixing = Mixing { is_exact: false, ..Mixing::NORMAL };
        let is_doubt = |item: &Item| matches!(item.shape, Shape::Fill(_)) && !item.mixing.is_exact;
        if !self.sheet.items.last().is_some_and(is_doubt) {
            let shape = Shape::Fill(Tint([0; 4]));
            self.push(Item {
                shape,
                placement: Affine::default(),
                additive: false,
                hidden: true,
                mixing,
                author: self.author,
            });
        }
    }

    /// Something was drawn that is too much to keep.
    pub fn leave_out(&mut self) {
        self.sheet.overflowed = true;
    }

    /// The screen keeps what came first. A surface may be added to for ever, so it keeps what came last.
    pub fn push(&mut self, item: Item) {
        if item.hidden && !self.keeps_hidden {
            return;
        }
        let weight = item.shape.weight();
        let nesting = item.shape.nesting();
        let is_too_deep = nesting > if self.on_surface { MOST_NESTING } else { MOST_SCREEN_NESTING };
        let is_too_heavy = weight > self.capacity;
        let is_full = self.sheet.weight + weight > self.capacity;
        if is_too_deep || is_too_heavy || (is_full && !self.on_surface) {
            return self.leave_out();
        }
        if is_full {
            // Freeing a quarter at once saves shifting the whole list for each later item.
            self.drop_oldest_down_to((self.capacity - weight) / 4 * 3);
        }
        self.sheet.weight += weight;
        self.sheet.nesting = self.sheet.nesting.max(nesting);
        self.sheet.items.push(item);
    }

    fn drop_oldest_down_to(&mut self, weight: usize) {
        let sheet = &mut self.sheet;
        let mut dropped = 0;
        while sheet.weight > weight {
            sheet.weight -= sheet.items[dropped].shape.weight();
            dropped += 1;
        }
        sheet.items.drain(..dropped);
        sheet.overflowed = true;
    }
}

impl Canvas {
    /// The surface that is being drawn to, unless it is the screen.
    fn target(&self) -> Option<super::SurfaceTarget> {
        self.targets.last().copied().filter(|target| target.surface != APPLICATION_SURFACE)
    }

    fn is_keeping(&self) -> bool {
        self.target().is_some() || self.output.is_open()
    }

    /// The surface that drawing goes to. None for the window.
    pub(super) fn target_id(&self) -> Option<u32> {
        let of_view = self.view_pass.map(|view_pass| u32::try_from(view_pass.surface).unwrap_or(APPLICATION_SURFACE));
        self.targets.last().map(|target| target.surface).or(of_view)
    }

    pub(super) fn target_surface(&mut self) -> Option<&mut Surface> {
        self.surfaces.get_mut(&self.target()?.surface)
    }

    fn sheet(&mut self) -> Option<(&mut Sheet, Affine)> {
        match self.target() {
            Some(target) => Some((Arc::make_mut(&mut self.target_surface()?.sheet), target.view)),
            None => self.output.sheet(),
        }
    }

    pub(super) fn forget_room(&mut self) {
        if let Some(surface) = self.target_surface() {
            surface.room_copy = None;
        }
    }
}

impl World {
    /// Runs `draw` only if what it draws is kept.
    pub(super) fn paint(&mut self, author: Author, draw: impl FnOnce(&World, &mut Brush)) {
        let canvas = &mut self.canvas;
        let on_surface = canvas.target().is_some();
        let blend = Blend::of(canvas.gpu);
        let hides_flat_shapes = canvas.shader >= 0;
        let mixing = Mixing { is_exact: canvas.gpu.mixing().is_exact && canvas.shader < 0, ..canvas.gpu.mixing() };
        let keeps_hidden = on_surface || canvas.readback.keeps_room;
        // After the views, what is drawn on the application surface is shown on the overlay.
        let is_over_views = !on_surface && !canvas.targets.is_empty() && canvas.view_pass.is_none();
        let capacity = if on_surface {
            SURFACE_CAPACITY.min(ALL_SURFACES_CAPACITY / canvas.surfaces.len().max(1))
        } else {
            SCREEN_CAPACITY
        };
        // The sheet is taken out while `draw` borrows the world.
        let Some((sheet, view)) = canvas.sheet() else { return };
        let (width, height) = self.scenery.screen.application;
        let view = if is_over_views { Affine::between(Rect::sized(0.0, 0.0, width, height), Rect::UNIT) } else { view };
        let mut brush = Brush {
            sheet: std::mem::take(sheet),
            view,
            blend,
            mixing,
            keeps_hidden,
            hides_flat_shapes,
            on_surface,
            capacity,
            author,
        };
        draw(self, &mut brush);
        if let Some((sheet, _)) = self.canvas.sheet() {
            *sheet = brush.sheet;
        }
    }
}

/// Draws for the running script, through the world matrix. `draw` must not affect what scripts can see.
pub fn paint(vm: &mut Vm, draw: impl FnOnce(&World, &mut Brush)) -> Result<Value> {
    if vm.host.canvas.is_keeping() {
        let author = Author { instance: vm.instance_id(vm.this()), at: vm.position() };
        let [across, down, _, origin] = vm.library.world_matrix().map(|row| [row[0] as f32, row[1] as f32]);
        vm.host.paint(author, |world, brush| {
            brush.view = Affine { across, down, origin }.then(&brush.view);
            draw(world, brush);
        });
    }
    vm.spend(STEPS_PER_CALL)?;
    Ok(Value::UNDEFINED)
}
