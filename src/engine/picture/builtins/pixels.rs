//! Reading pixels back: one at a time, into a buffer, or as a sprite. Where a pixel is not known, the call is a stub.

use std::sync::Arc;

use crate::base::Limit;
use crate::base::allocation;
use crate::engine::builtins::index as asset_index;
use crate::engine::picture::APPLICATION_SURFACE;
use crate::engine::picture::brush::Brush;
use crate::engine::picture::digest::fingerprint;
use crate::engine::picture::raster::{PixelArea, Raster, Renderer, Texel};
use crate::engine::picture::surfaces::SurfaceImage;
use crate::engine::{Builtins, Vm};
use crate::gml::library::{buffer_bytes, paste_into_buffer, reals, reserve_bytes};
use crate::gml::{Result, Value};
use crate::project::{Captured, SpriteFrame, WHITE};
use crate::trace::{Affine, Item, Pixels, Rect, Shape, Sheet, Tint};

/// A larger sprite is a screenshot, which may be taken in every frame and which nothing collides with. It stays a list.
const MOST_SPRITE_PIXELS: usize = 512 * 512;
/// Studio 1.4 and 2.2 give the buffer functions a mode before the offset, and a modulo after it.
const OLDER_BUFFER_ARGUMENTS: usize = 5;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Surfaces");
    builtins.function("surface_getpixel", 3..=3, |vm, args| Ok((surface_pixel(vm, args)? & WHITE).into()));
    builtins.function("surface_getpixel_ext", 3..=3, |vm, args| Ok(surface_pixel(vm, args)?.into()));
    builtins.function("draw_getpixel", 2..=2, |vm, args| Ok((target_pixel(vm, args)? & WHITE).into()));
    builtins.function("draw_getpixel_ext", 2..=2, |vm, args| Ok(target_pixel(vm, args)?.into()));
    builtins.function("buffer_get_surface", 3..=OLDER_BUFFER_ARGUMENTS, surface_to_buffer);
    builtins.function("buffer_set_surface", 3..=OLDER_BUFFER_ARGUMENTS, buffer_to_surface);
}

fn image(vm: &Vm, surface: Value) -> Option<SurfaceImage> {
    vm.host.surface_image(asset_index(vm, surface)?)
}

/// Marks the call as a stub unless every pixel is known.
fn render(vm: &mut Vm, image: Option<&SurfaceImage>, area: PixelArea) -> Result<Option<Raster>> {
    let canvas = &vm.host.canvas;
    let Some(image) = image.filter(|_| !canvas.has_unkept_view && area.count() > 0) else {
        vm.give_stand_in();
        return Ok(None);
    };
    let steps_left = vm.limits.steps.saturating_sub(vm.steps() as usize);
    let mut renderer = Renderer::new(&vm.host.project, &canvas.files, steps_left);
    let raster = renderer.render(&image.sheet, area);
    let steps = renderer.steps();
    let (width, height) = image.size;
    let is_inside =
        area.left >= 0 && area.top >= 0 && f64::from(area.right) <= width && f64::from(area.bottom) <= height;
    if !is_inside || image.has_other_format || !raster.as_ref().is_some_and(Raster::is_known) {
        vm.give_stand_in();
    }
    vm.spend(steps)?;
    Ok(raster)
}

/// As `0xAABBGGRR`. `point` is x and y.
fn pixel(vm: &mut Vm, image: Option<SurfaceImage>, point: &[Value]) -> Result<u32> {
    let [x, y] = reals(vm, point)?;
    let area = PixelArea::sized(x, y, 1.0, 1.0);
    let texel = render(vm, image.as_ref(), area)?.map_or(Texel::UNKNOWN, |raster| raster.get(area.left, area.top));
    Ok(u32::from_le_bytes(texel.rgba))
}

fn surface_pixel(vm: &mut Vm, args: &[Value]) -> Result<u32> {
    pixel(vm, image(vm, args[0]), &args[1..])
}

fn target_pixel(vm: &mut Vm, args: &[Value]) -> Result<u32> {
    let target = vm.host.canvas.target_id();
    // Outside the views the target is the window, for which the application surface stands in.
    if target.is_none() {
        vm.give_stand_in();
    }
    pixel(vm, vm.host.surface_image(target.unwrap_or(APPLICATION_SURFACE)), args)
}

/// The older runners put the channels in an order of the platform's own.
fn buffer_offset(vm: &mut Vm, args: &[Value]) -> Value {
    if args.len() < OLDER_BUFFER_ARGUMENTS {
        return args[2];
    }
    vm.give_stand_in();
    args[3]
}

fn surface_to_buffer(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let offset = buffer_offset(vm, args);
    let Some(image) = image(vm, args[1]) else { return Ok(Value::UNDEFINED) };
    let (width, height) = image.size;
    match render(vm, Some(&image), PixelArea::sized(0.0, 0.0, width, height))? {
        Some(raster) => paste_into_buffer(vm, args[0], offset, &raster.to_pixels().rgba),
        None => Ok(Value::UNDEFINED),
    }
}

/// With too few bytes in the buffer, nothing happens.
fn buffer_to_surface(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let offset = buffer_offset(vm, args);
    let Some((id, image)) = asset_index(vm, args[1]).zip(image(vm, args[1])) else { return Ok(Value::UNDEFINED) };
    let (width, height) = image.size;
    let length = width * height * 4.0;
    let rgba = buffer_bytes(vm, &[args[0], offset, length.min(vm.limits.get(Limit::BufferBytes) as f64).into()])?;
    if id == APPLICATION_SURFACE {
        vm.give_stand_in();
        vm.host.canvas.doubt_application();
    } else if image.has_other_format {
        vm.give_stand_in();
    } else if rgba.len() as f64 == length {
        reserve_bytes(vm, rgba.len())?;
        let pixels = Arc::new(Pixels { width: width as u32, height: height as u32, rgba });
        if let Some(surface) = vm.host.canvas.surfaces.get_mut(&id) {
            surface.sheet = sheet_of(Shape::Pixels(pixels));
            surface.room_copy = None;
        }
    }
    Ok(Value::UNDEFINED)
}

fn sheet_of(shape: Shape) -> Arc<Sheet> {
    let mut brush = Brush::exact(Sheet::default());
    brush.replace(Affine::default(), shape);
    Arc::new(brush.into_sheet())
}

/// A part of a surface as it is now. `args` are the surface, x, y, the width, the height, and whether to remove the
/// background and to smooth the edges that this leaves.
pub fn capture(vm: &mut Vm, args: &[Value]) -> Result<SpriteFrame> {
    let [x, y, width, height] = reals(vm, &args[1..])?.map(f64::trunc);
    let removes_background = vm.truth(args[5])?;
    let area = PixelArea::sized(x, y, width, height);
    let image = image(vm, args[0]);
    let raster = render(vm, image.as_ref().filter(|_| area.count() <= MOST_SPRITE_PIXELS), area)?;
    let Some(image) = image else { return Ok(SpriteFrame::blank()) };
    if removes_background && vm.truth(args[6])? {
        vm.give_stand_in();
    }
    let mut pixels = raster.as_ref().map(Raster::to_pixels);
    if removes_background && let Some(pixels) = &mut pixels {
        remove_background(pixels);
    }
    let pixels = pixels.map(Arc::new);
    // The list shows more than the pixels do where those are not known.
    let sheet = match pixels.clone().filter(|_| removes_background || raster.as_ref().is_some_and(Raster::is_known)) {
        Some(pixels) => sheet_of(Shape::Pixels(pixels)),
        None => {
            sheet_of(Shape::Sheet { sheet: image.sheet, part: Rect::sized(x, y, width, height), tint: Tint::WHITE })
        }
    };
    let holders = allocation::shared::<Captured>() + allocation::shared::<Sheet>() + allocation::shared::<Pixels>();
    let bytes =
        holders + allocation::list::<Item>(sheet.weight) + pixels.as_ref().map_or(0, |pixels| pixels.rgba.len());
    vm.heap.charge(bytes);
    let fingerprint = pixels.as_deref().map_or(0, fingerprint);
    Ok(SpriteFrame::captured(Captured { sheet, pixels, fingerprint, bytes }))
}

/// What has the colour of the bottom left pixel becomes clear, and all the rest opaque.
fn remove_background(pixels: &mut Pixels) {
    let Some(background) = pixels.get(0, pixels.height as i32 - 1) else { return };
    for pixel in pixels.rgba.chunks_exact_mut(4) {
        pixel[3] = if pixel[..3] == background[..3] { 0 } else { 255 };
    }
}
