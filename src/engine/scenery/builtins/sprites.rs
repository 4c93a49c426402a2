//! What scripts can ask of sprites and of Studio 1.4's backgrounds, and how they can change them.

use ecow::eco_format;

use super::{NONE, Property, asset_index, list, or_none, record};
use crate::base::Limit;
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::editable::Editable;
use crate::engine::messages::{announce_image, is_url};
use crate::engine::picture::capture;
use crate::engine::scenery::{STEPS_PER_IMAGE_FILE, steps_to_scan_frame};
use crate::engine::world::World;
use crate::engine::{Builtins, Vm};
use crate::gml::library::{load_file, reals, reserve_bytes};
use crate::gml::{Result, Value};
use crate::profile::SpriteAdd;
use crate::project::{AnimationSpeed, MaskShape, PixelBox, Sprite, SpriteFrame};
use crate::trace::Effect;

/// Chooses between the sprites and the backgrounds.
type ImageList = fn(&mut World) -> &mut Editable<Sprite>;
const SPRITES: ImageList = |world| &mut world.sprites;
const BACKGROUNDS: ImageList = |world| &mut world.scenery.backgrounds;

/// What it costs to make a sprite, or to look for its file.
const STEPS_PER_SPRITE: usize = 32;
const BBOX_AUTOMATIC: i64 = 0;
const BBOX_FULL_IMAGE: i64 = 1;
const BBOX_MANUAL: i64 = 2;
/// Decoding is charged by the size of the pixels, at this many bytes to a step.
const DECODED_BYTES_PER_STEP: usize = 16;

/// Declares functions that tell one thing about an image, and give -1 if there is no such image.
macro_rules! queries {
    ($builtins:ident, $images:ident, |$it:ident| { $($name:literal $answer:expr;)* }) => {$(
        $builtins.function($name, 1..=1, |vm, args| Ok(or_none(find(vm, $images, args[0]).map(|$it| $answer))));
    )*};
}

/// Declares what sprites and backgrounds have in common.
macro_rules! images {
    ($builtins:ident, $images:ident, $kind:literal) => {
        $builtins
            .function(concat!($kind, "_exists"), 1..=1, |vm, args| Ok(find(vm, $images, args[0]).is_some().into()));
        $builtins.function(concat!($kind, "_get_name"), 1..=1, |vm, args| {
            let name = find(vm, $images, args[0]).map_or("<undefined>", |image| image.name.as_str());
            vm.new_text(name)
        });
        $builtins.function(concat!($kind, "_delete"), 1..=1, |vm, args| delete(vm, $images, args[0]));
        $builtins
            .function(concat!($kind, "_duplicate"), 1..=1, |vm, args| {
                let copy = find(vm, $images, args[0]).cloned();
                add(vm, $images, copy)
            })
            .effect(Effect::CreatesResource);
        $builtins.function(concat!($kind, "_assign"), 2..=2, |vm, args| {
            let copy = find(vm, $images, args[1]).cloned();
            replace(vm, $images, args[0], copy)
        });
    };
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Sprites");
    images!(builtins, SPRITES, "sprite");
    builtins.numbered(0, "spritespeed_framespersecond spritespeed_framespergameframe");
    queries!(builtins, SPRITES, |sprite| {
        "sprite_get_width" sprite.width;
        "sprite_get_height" sprite.height;
        "sprite_get_number" sprite.frames.len();
        "sprite_get_xoffset" sprite.origin.0;
        "sprite_get_yoffset" sprite.origin.1;
        "sprite_get_bbox_left" sprite.bbox.left;
        "sprite_get_bbox_top" sprite.bbox.top;
        "sprite_get_bbox_right" sprite.bbox.right;
        "sprite_get_bbox_bottom" sprite.bbox.bottom;
        "sprite_get_speed" speed_number(sprite);
        "sprite_get_speed_type" speed_type(sprite);
    });
    builtins.function("sprite_get_info", 1..=1, info);
    builtins.function("sprite_set_offset", 3..=3, |vm, args| {
        let [x, y] = reals(vm, &args[1..])?;
        change(vm, args[0], |sprite| sprite.origin = (x.trunc(), y.trunc()))
    });
    builtins.function("sprite_set_speed", 3..=3, |vm, args| {
        let kind = if vm.truth(args[2])? { AnimationSpeed::PerGameFrame } else { AnimationSpeed::PerSecond };
        let speed = kind(vm.real(args[1])?);
        change(vm, args[0], |sprite| sprite.speed = speed)
    });
    builtins.function("sprite_merge", 2..=2, |vm, args| {
        let frames = find(vm, SPRITES, args[1]).map(|sprite| sprite.frames.clone()).unwrap_or_default();
        reserve_frames(vm, frames.len())?;
        change(vm, args[0], |sprite| sprite.frames.extend(frames))
    });
    declare_masks(builtins);
    declare_new_sprites(builtins);
}

fn declare_masks(builtins: &mut Builtins) {
    builtins.numbered(0, "bboxmode_automatic bboxmode_fullimage bboxmode_manual");
    builtins.numbered(0, "bboxkind_precise bboxkind_rectangular bboxkind_ellipse bboxkind_diamond bboxkind_spine");
    builtins.function("sprite_get_bbox_mode", 1..=1, get_bbox_mode);
    builtins.function("sprite_set_bbox", 5..=5, |vm, args| {
        let bbox = pixel_box(vm, &args[1..])?;
        change(vm, args[0], |sprite| sprite.bbox = bbox)
    });
    builtins.function("sprite_set_bbox_mode", 2..=2, |vm, args| {
        let bbox = box_by_mode(vm, args[0], vm.int(args[1])?)?;
        change(vm, args[0], |sprite| sprite.bbox = bbox.unwrap_or(sprite.bbox))
    });
    builtins.function("sprite_collision_mask", 9..=9, set_collision_mask);
}

fn declare_new_sprites(builtins: &mut Builtins) {
    builtins
        .function("sprite_add", 6..=6, |vm, args| {
            skip_background_removal(vm, args[2]);
            let is_announced = vm.host.rules.sprite_add == SpriteAdd::EventAlways || is_url(&vm.display(args[0])?);
            if is_announced {
                return add_and_announce(vm, &args[..2], &args[4..]);
            }
            let image = load(vm, &args[..2], &args[4..])?;
            add(vm, SPRITES, image)
        })
        .effect(Effect::CreatesResource);
    builtins
        .function("sprite_add_ext", 4..=5, |vm, args| add_and_announce(vm, &args[..2], &args[2..4]))
        .effect(Effect::CreatesResource);
    builtins.function("sprite_replace", 7..=7, |vm, args| {
        skip_background_removal(vm, args[3]);
        let image = load(vm, &args[1..3], &args[5..])?;
        replace(vm, SPRITES, args[0], image)
    });
    builtins
        .function("sprite_create_from_surface", 9..=9, |vm, args| from_surface(vm, SPRITES, args))
        .effect(Effect::CreatesResource);
    builtins.function("sprite_add_from_surface", 8..=8, add_frame_from_surface);
}

pub fn declare_backgrounds(builtins: &mut Builtins) {
    images!(builtins, BACKGROUNDS, "background");
    queries!(builtins, BACKGROUNDS, |image| {
        "background_get_width" image.width;
        "background_get_height" image.height;
    });
    builtins
        .function("background_add", 3..=3, |vm, args| {
            skip_background_removal(vm, args[1]);
            let image = load(vm, &args[..1], &[])?;
            add(vm, BACKGROUNDS, image)
        })
        .effect(Effect::CreatesResource);
    builtins.function("background_replace", 4..=4, |vm, args| {
        skip_background_removal(vm, args[2]);
        let image = load(vm, &args[1..2], &[])?;
        replace(vm, BACKGROUNDS, args[0], image)
    });
    builtins
        .function("background_create_from_surface", 7..=7, |vm, args| from_surface(vm, BACKGROUNDS, args))
        .effect(Effect::CreatesResource);
    builtins
        .stub_with("background_create_colour background_create_color background_create_gradient", blank_background)
        .effect(Effect::CreatesResource);
}

/// `args` are those of `capture`, and then perhaps the origin.
fn from_surface(vm: &mut Vm, images: ImageList, args: &[Value]) -> Result<Value> {
    let [width, height] = reals(vm, &args[3..])?;
    let [x, y] = reals(vm, &args[7..])?;
    let frame = capture(vm, args)?;
    let has_pixels = frame.captured.as_ref().is_some_and(|captured| captured.pixels.is_some());
    let mut sprite = Sprite::whole(width as u32, height as u32, (x, y), vec![frame]);
    if has_pixels {
        sprite.bbox = visible_box(vm, &sprite)?.unwrap_or(sprite.bbox);
    }
    add(vm, images, Some(sprite))
}

/// Gives the new frame's number.
fn add_frame_from_surface(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(number) = find(vm, SPRITES, args[0]).map(|sprite| sprite.frames.len()) else { return Ok(NONE) };
    reserve_frames(vm, 1)?;
    let frame = capture(vm, &args[1..])?;
    change(vm, args[0], |sprite| sprite.frames.push(frame))?;
    Ok(number.into())
}

fn blank_background(vm: &mut Vm, size: &[Value]) -> Result<Value> {
    let [width, height] = reals(vm, size)?;
    add(vm, BACKGROUNDS, Some(Sprite::whole(width as u32, height as u32, (0.0, 0.0), vec![SpriteFrame::blank()])))
}

fn find<'a>(vm: &'a mut Vm, images: ImageList, index: Value) -> Option<&'a Sprite> {
    let index = asset_index(vm, index)?;
    images(vm.host).get(index)
}

fn speed_number(sprite: &Sprite) -> f64 {
    let (AnimationSpeed::PerSecond(speed) | AnimationSpeed::PerGameFrame(speed)) = sprite.speed;
    speed
}

/// As a `spritespeed_` constant.
fn speed_type(sprite: &Sprite) -> u32 {
    match sprite.speed {
        AnimationSpeed::PerSecond(_) => 0,
        AnimationSpeed::PerGameFrame(_) => 1,
    }
}

fn reserve_frames(vm: &mut Vm, frames: usize) -> Result<()> {
    let bytes = frames.saturating_mul(size_of::<SpriteFrame>() * 2).saturating_add(size_of::<Sprite>());
    reserve_bytes(vm, bytes)?;
    vm.spend(frames + STEPS_PER_SPRITE)
}

fn reshape_instances(vm: &mut Vm) -> Result<()> {
    vm.host.instances.reshape_all();
    vm.spend(vm.host.instances.master().len() / HANDLED_PER_STEP)
}

fn add(vm: &mut Vm, images: ImageList, image: Option<Sprite>) -> Result<Value> {
    let Some(mut image) = image else { return Ok(NONE) };
    reserve_frames(vm, image.frames.len())?;
    vm.limits.check(Limit::Instances, images(vm.host).count() as usize)?;
    image.name = eco_format!("__newsprite{}", images(vm.host).count()).as_str().into();
    // An instance may hold the new index already.
    reshape_instances(vm)?;
    Ok(images(vm.host).add(image).into())
}

/// Adds a sprite that Image Loaded will report on. One that cannot be loaded stays the 1 x 1 placeholder.
fn add_and_announce(vm: &mut Vm, file: &[Value], origin: &[Value]) -> Result<Value> {
    let name = vm.display(file[0])?;
    let image = if is_url(&name) { None } else { load(vm, file, origin)? };
    let is_loaded = image.is_some();
    let placeholder = || Sprite::whole(1, 1, (0.0, 0.0), vec![SpriteFrame::blank()]);
    let sprite = add(vm, SPRITES, Some(image.unwrap_or_else(placeholder)))?;
    announce_image(vm, name, sprite, is_loaded)?;
    Ok(sprite)
}

fn replace(vm: &mut Vm, images: ImageList, index: Value, image: Option<Sprite>) -> Result<Value> {
    let Some(old) = asset_index(vm, index).and_then(|index| images(vm.host).get_mut(index)) else { return Ok(NONE) };
    let Some(mut image) = image else { return Ok(NONE) };
    image.name = old.name;
    *old = image;
    reshape_instances(vm)?;
    Ok(Value::TRUE)
}

fn delete(vm: &mut Vm, images: ImageList, index: Value) -> Result<Value> {
    let existing = asset_index(vm, index).filter(|&index| images(vm.host).get(index).is_some());
    if let Some(index) = existing {
        images(vm.host).delete(index);
    }
    reshape_instances(vm)?;
    Ok(existing.is_some().into())
}

fn change(vm: &mut Vm, index: Value, change: impl FnOnce(&mut Sprite)) -> Result<Value> {
    if let Some(sprite) = asset_index(vm, index).and_then(|index| vm.host.sprites.get_mut(index)) {
        change(sprite);
        sprite.forget_masks();
        let frames = sprite.frames.len();
        vm.host.instances.reshape_all();
        vm.spend(frames / HANDLED_PER_STEP)?;
    }
    vm.spend(vm.host.instances.master().len() / HANDLED_PER_STEP)?;
    Ok(Value::UNDEFINED)
}

/// A loaded image keeps its background, so its pixels and its box are not those that such a call asks for.
fn skip_background_removal(vm: &mut Vm, removes_background: Value) {
    if vm.heap.number(removes_background).is_some_and(|flag| flag > 0.5) {
        vm.give_stand_in();
    }
}

/// Reads an included PNG. `file` is its name and how many frames lie side by side in it.
/// For any other file that exists the call is a stub, since GameMaker may well load it.
fn load(vm: &mut Vm, file: &[Value], origin: &[Value]) -> Result<Option<Sprite>> {
    let name = vm.display(file[0])?.replace("\\", "/").to_lowercase();
    let project = vm.host.project.clone();
    vm.spend(STEPS_PER_SPRITE + project.included_files.len())?;
    let [frames] = reals(vm, &file[1..])?;
    let [x, y] = reals(vm, origin)?;
    // Scripts put a folder such as `working_directory` first, so the file with the longest matching end is taken.
    let is_meant = |own: String| name.strip_suffix(&own).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    let included = project.included_files.iter().filter(|file| is_meant(file.name.to_lowercase()));
    let Some(path) = included.max_by_key(|file| file.name.len()).map(|file| file.path()) else {
        // A data URL is the image itself, and too long for a file's name.
        if name.starts_with("data:") || vm.new_text(name.as_str()).and_then(|name| load_file(vm, name))?.is_some() {
            vm.give_stand_in();
        }
        return Ok(None);
    };
    let Ok(pixels) = project.pixels(path) else {
        vm.give_stand_in();
        return Ok(None);
    };
    vm.spend(pixels.rgba.len() / DECODED_BYTES_PER_STEP + STEPS_PER_IMAGE_FILE)?;
    let count = (frames as u32).min(pixels.width).max(1);
    let width = pixels.width / count;
    let frames = (0..count).map(|index| SpriteFrame::in_strip(path.to_owned(), index * width)).collect();
    let mut sprite = Sprite::whole(width, pixels.height, (x, y), frames);
    sprite.bbox = visible_box(vm, &sprite)?.unwrap_or(sprite.bbox);
    Ok(Some(sprite))
}

fn pixel_box(vm: &Vm, args: &[Value]) -> Result<PixelBox> {
    let [left, top, right, bottom] = reals(vm, args)?.map(|edge| edge as i32);
    Ok(PixelBox { left, top, right, bottom })
}

/// None for `bboxmode_manual`.
fn box_by_mode(vm: &mut Vm, index: Value, mode: i64) -> Result<Option<PixelBox>> {
    let Some(sprite) = find(vm, SPRITES, index).cloned() else { return Ok(None) };
    match mode {
        BBOX_AUTOMATIC => visible_box(vm, &sprite),
        BBOX_FULL_IMAGE => Ok(Some(PixelBox::whole(sprite.width, sprite.height))),
        _ => Ok(None),
    }
}

fn visible_box(vm: &mut Vm, sprite: &Sprite) -> Result<Option<PixelBox>> {
    let mut all: Option<PixelBox> = None;
    for frame in &sprite.frames {
        vm.spend(steps_to_scan_frame(sprite))?;
        if let Some(visible) = sprite.visible_box(frame, &vm.host.project) {
            all = Some(all.map_or(visible, |all| all.joined(visible)));
        }
    }
    Ok(all)
}

fn message_info(vm: &mut Vm, sprite: &Sprite) -> Result<Value> {
    let mut messages = Vec::new();
    for cue in sprite.timing.iter().flat_map(|timing| &timing.messages) {
        for text in &cue.texts {
            let text = vm.new_text(text)?;
            messages.push(record(vm, &[("frame", cue.frame.into()), ("message", text)])?);
        }
    }
    list(vm, messages)
}

/// Only a sprite with stretched frames has any.
fn frame_info(vm: &mut Vm, sprite: &Sprite) -> Result<Value> {
    let mut frames = Vec::new();
    let mut start = 0.0;
    for (index, &end) in sprite.timing.iter().flat_map(|timing| &timing.frame_ends).enumerate() {
        let fields = [("frame", start.into()), ("duration", (end - start).into()), ("image_index", index.into())];
        frames.push(record(vm, &fields)?);
        start = end;
    }
    if frames.is_empty() { Ok(Value::UNDEFINED) } else { list(vm, frames) }
}

fn info(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(sprite) = find(vm, SPRITES, args[0]).cloned() else { return Ok(Value::UNDEFINED) };
    // Its `nineslice` is left undefined.
    if sprite.nine_slice.is_some() {
        vm.give_stand_in();
    }
    let width = sprite.width.into();
    let height = sprite.height.into();
    let count = sprite.frames.len();
    let frame = [
        ("x", Value::ZERO),
        ("y", Value::ZERO),
        ("x_offset", Value::ZERO),
        ("y_offset", Value::ZERO),
        ("w", width),
        ("h", height),
        ("original_width", width),
        ("original_height", height),
        ("crop_width", width),
        ("crop_height", height),
        ("texture", NONE),
    ];
    let frames = (0..count).map(|_| record(vm, &frame)).collect::<Result<Vec<_>>>()?;
    let fields = [
        ("name", vm.new_text(sprite.name.as_str())?),
        ("width", width),
        ("height", height),
        ("xoffset", sprite.origin.0.into()),
        ("yoffset", sprite.origin.1.into()),
        ("bbox_left", sprite.bbox.left.into()),
        ("bbox_top", sprite.bbox.top.into()),
        ("bbox_right", sprite.bbox.right.into()),
        ("bbox_bottom", sprite.bbox.bottom.into()),
        ("type", Value::ZERO),
        ("transparent", Value::FALSE),
        ("smooth", Value::FALSE),
        ("num_subimages", count.into()),
        ("use_mask", (!matches!(sprite.shape, MaskShape::Rectangle | MaskShape::RotatedRectangle)).into()),
        ("num_masks", if sprite.shape == MaskShape::PrecisePerFrame { count } else { 1 }.into()),
        ("rotated_bounds", (sprite.shape == MaskShape::RotatedRectangle).into()),
        ("nineslice", Value::UNDEFINED),
        ("frame_speed", speed_number(&sprite).into()),
        ("frame_type", speed_type(&sprite).into()),
        ("messages", message_info(vm, &sprite)?),
        ("frame_info", frame_info(vm, &sprite)?),
        ("frames", list(vm, frames)?),
    ];
    record(vm, &fields)
}

/// A sprite does not keep its mode, so this gives the first one that yields its box.
fn get_bbox_mode(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(bbox) = find(vm, SPRITES, args[0]).map(|sprite| sprite.bbox) else { return Ok(NONE) };
    for mode in [BBOX_AUTOMATIC, BBOX_FULL_IMAGE] {
        if box_by_mode(vm, args[0], mode)? == Some(bbox) {
            return Ok(Value::real(mode as f64));
        }
    }
    Ok(Value::real(BBOX_MANUAL as f64))
}

fn set_collision_mask(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let shape = MaskShape::from_code(Property::of(vm, args[7])?, vm.truth(args[1])?);
    let tolerance = vm.real(args[8])?;
    // The automatic box depends on the tolerance, so that is set first.
    change(vm, args[0], |sprite| {
        sprite.shape = shape;
        sprite.alpha_tolerance = tolerance as u8;
    })?;
    let computed_box = box_by_mode(vm, args[0], vm.int(args[2])?)?;
    let given_box = pixel_box(vm, &args[3..])?;
    change(vm, args[0], |sprite| sprite.bbox = computed_box.unwrap_or(given_box))
}
