//! Fonts, and drawing and measuring text.

use std::sync::Arc;

use ecow::EcoString;

use super::{id_or_none, tints};
use crate::engine::builtins::index as asset_index;
use crate::engine::picture::Pen;
use crate::engine::picture::brush::paint;
use crate::engine::picture::fonts::{Face, LetterSpacing};
use crate::engine::picture::text::{Wrapping, measure, with_hashes_as_line_ends};
use crate::engine::scenery::{record, steps_to_scan_frame};
use crate::engine::{Builtins, Vm};
use crate::gml::library::reals;
use crate::gml::{Result, Value};
use crate::profile::Dialect;
use crate::trace::{Affine, Effect};

/// Four corner colours and an alpha.
const COLOUR_ARGUMENTS: usize = 5;
const HIGH_SCORE_ROWS: usize = 10;
/// `font_get_info` builds a struct of eight fields for each.
const STEPS_PER_GLYPH: usize = 16;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Text and fonts");
    builtins.numbered(0, "fa_left fa_center fa_right fa_justify");
    builtins.numbered(0, "fa_top fa_middle fa_bottom");
    builtins.function("draw_get_font", 0..=0, |vm, _| Ok(vm.host.canvas.pen.font.into()));
    builtins.function("draw_get_halign", 0..=0, |vm, _| Ok(vm.host.canvas.pen.halign.into()));
    builtins.function("draw_get_valign", 0..=0, |vm, _| Ok(vm.host.canvas.pen.valign.into()));
    builtins.function("draw_set_font", 1..=1, |vm, args| {
        vm.host.canvas.pen.font = id_or_none(vm, args[0]);
        Ok(Value::UNDEFINED)
    });
    builtins.function("draw_set_halign", 1..=1, |vm, args| {
        vm.host.canvas.pen.halign = vm.int(args[0])? as i32;
        Ok(Value::UNDEFINED)
    });
    builtins.function("draw_set_valign", 1..=1, |vm, args| {
        vm.host.canvas.pen.valign = vm.int(args[0])? as i32;
        Ok(Value::UNDEFINED)
    });
    let mut with_colour_form = |name: &str, count: usize, native| {
        let effect = Effect::DrawsAt { x_argument: 0 };
        builtins.function(name, count..=count, native).effect(effect);
        builtins
            .function(
                &format!("{name}_colour {name}_color"),
                count + COLOUR_ARGUMENTS..=count + COLOUR_ARGUMENTS,
                native,
            )
            .effect(effect);
    };
    with_colour_form("draw_text", 3, |vm, args| draw(vm, args, &[], &[]));
    with_colour_form("draw_text_ext", 5, |vm, args| draw(vm, args, &args[3..5], &[]));
    with_colour_form("draw_text_transformed", 6, |vm, args| draw(vm, args, &[], &args[3..6]));
    with_colour_form("draw_text_ext_transformed", 8, |vm, args| draw(vm, args, &args[3..5], &args[5..8]));
    builtins.function("draw_highscore", 4..=4, high_scores);
    builtins.function("string_width", 1..=1, |vm, args| Ok(size(vm, args)?.0.into()));
    builtins.function("string_height", 1..=1, |vm, args| Ok(size(vm, args)?.1.into()));
    builtins.function("string_width_ext", 3..=3, |vm, args| Ok(size(vm, args)?.0.into()));
    builtins.function("string_height_ext", 3..=3, |vm, args| Ok(size(vm, args)?.1.into()));
    declare_fonts(builtins);
}

fn declare_fonts(builtins: &mut Builtins) {
    builtins.function("font_exists", 1..=1, |vm, args| {
        Ok(vm.host.canvas.fonts.get(id_or_none(vm, args[0])).is_some().into())
    });
    builtins.function("font_get_name", 1..=1, |vm, args| vm.new_text(face(vm, args[0]).name.as_str()));
    builtins.function("font_get_fontname", 1..=1, |vm, args| vm.new_text(face(vm, args[0]).family.as_str()));
    builtins.function("font_get_size", 1..=1, |vm, args| Ok(face(vm, args[0]).size.into()));
    builtins.function("font_get_bold", 1..=1, |vm, args| Ok(face(vm, args[0]).bold.into()));
    builtins.function("font_get_italic", 1..=1, |vm, args| Ok(face(vm, args[0]).italic.into()));
    builtins.function("font_get_first", 1..=1, |vm, args| {
        Ok(face(vm, args[0]).glyphs.keys().next().map_or(32, |&character| u32::from(character)).into())
    });
    builtins.function("font_get_last", 1..=1, |vm, args| {
        Ok(face(vm, args[0]).glyphs.keys().next_back().map_or(127, |&character| u32::from(character)).into())
    });
    builtins.function("font_get_info", 1..=1, info);
    builtins.function("font_delete", 1..=1, |vm, args| {
        let font = id_or_none(vm, args[0]);
        vm.host.canvas.fonts.remove(font);
        Ok(Value::UNDEFINED)
    });
    builtins
        .function("font_add_sprite font_add_sprite_ext", 4..=4, |vm, args| from_sprite(vm, None, args))
        .effect(Effect::CreatesResource);
    builtins.function("font_replace_sprite font_replace_sprite_ext", 5..=5, |vm, args| {
        from_sprite(vm, Some(id_or_none(vm, args[0])), &args[1..])
    });
    // The font's file is not read, so its metrics are estimated.
    builtins.stub_with("font_add", |vm, args| from_file(vm, None, args)).effect(Effect::CreatesResource);
    builtins.stub_with("font_replace", |vm, args| match args.split_first() {
        Some((&font, rest)) => from_file(vm, Some(id_or_none(vm, font)), rest),
        None => Ok(Value::UNDEFINED),
    });
}

fn face(vm: &Vm, font: Value) -> Arc<Face> {
    vm.host.canvas.fonts.get_or_default(id_or_none(vm, font)).clone()
}

fn shown_text(vm: &mut Vm, value: Value) -> Result<EcoString> {
    let text = vm.display(value)?;
    vm.spend(text.len() / 2)?;
    Ok(if vm.host.project.dialect == Dialect::Studio1 { with_hashes_as_line_ends(&text).into() } else { text })
}

/// `args` are the spacing and the width, or nothing.
fn wrapping(vm: &Vm, args: &[Value]) -> Result<Wrapping> {
    if args.is_empty() {
        Ok(Wrapping::NATURAL)
    } else {
        reals(vm, args).map(|[spacing, width]| Wrapping { spacing, width })
    }
}

fn size(vm: &mut Vm, args: &[Value]) -> Result<(f64, f64)> {
    let text = shown_text(vm, args[0])?;
    if vm.host.canvas.fonts.get(vm.host.canvas.pen.font).is_some_and(|face| face.is_estimated()) {
        vm.give_stand_in();
    }
    let canvas = &vm.host.canvas;
    Ok(measure(&text, canvas.fonts.get_or_default(canvas.pen.font), wrapping(vm, &args[1..])?))
}

/// `wrapping_args` and `pose` are the parts of `args` that an `_ext` and a `_transformed` form add.
fn draw(vm: &mut Vm, args: &[Value], wrapping_args: &[Value], pose: &[Value]) -> Result<Value> {
    let [x, y] = reals(vm, args)?;
    let text = shown_text(vm, args[2])?;
    let wrapping = wrapping(vm, wrapping_args)?;
    let [x_scale, y_scale, angle] = if pose.is_empty() { [1.0, 1.0, 0.0] } else { reals(vm, pose)? };
    let tints = match &args[3 + wrapping_args.len() + pose.len()..] {
        [colours @ .., alpha] => tints(vm, colours, vm.real(*alpha)?)?,
        [] => [super::pen_tint(vm); 4],
    };
    paint(vm, |world, brush| {
        let pen = &world.canvas.pen;
        let placement = Affine::posed((x, y), (x_scale, y_scale), angle);
        brush.text(&text, world.canvas.fonts.get_or_default(pen.font), pen, wrapping, placement, tints);
    })
}

fn high_scores(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [left, top, right, bottom] = reals(vm, args)?;
    let tints = [super::pen_tint(vm); 4];
    paint(vm, |world, brush| {
        let face = world.canvas.fonts.get_or_default(world.canvas.pen.font);
        let left_aligned = Pen { halign: 0, valign: 0, ..world.canvas.pen };
        let right_aligned = Pen { halign: 2, ..left_aligned };
        for row in 0..HIGH_SCORE_ROWS {
            let (name, score) = world.scores.table.get(row).map_or(("<nobody>", 0.0), |(name, score)| (name, *score));
            let y = top + (bottom - top) * row as f64 / HIGH_SCORE_ROWS as f64;
            brush.text(name, face, &left_aligned, Wrapping::NATURAL, Affine::at(left, y), tints);
            brush.text(&score.to_string(), face, &right_aligned, Wrapping::NATURAL, Affine::at(right, y), tints);
        }
    })
}

fn put(vm: &mut Vm, index: Option<i32>, face: Face) -> Result<Value> {
    vm.heap.charge(face.bytes());
    Ok(vm.host.canvas.fonts.put(index, face).into())
}

/// `args` are the sprite, its first character or all of them, whether it is proportional, and the gap.
fn from_sprite(vm: &mut Vm, replaced: Option<i32>, args: &[Value]) -> Result<Value> {
    let Some(index) = asset_index(vm, args[0]) else { return Ok((-1).into()) };
    let Some(sprite) = vm.host.sprites.get(index).cloned() else { return Ok((-1).into()) };
    let frame_count = sprite.frames.len();
    vm.spend(frame_count.saturating_mul(steps_to_scan_frame(&sprite)))?;
    let characters: Vec<char> = match vm.text(args[1]) {
        Ok(all) => all.as_str().chars().take(frame_count).collect(),
        Err(_) => {
            let first = u32::from(vm.int(args[1])? as u16);
            (first..).map_while(char::from_u32).take(frame_count).collect()
        }
    };
    let spacing = LetterSpacing { is_proportional: vm.truth(args[2])?, gap: vm.real(args[3])? };
    let face = Face::of_sprite(index, &sprite, &characters, spacing, &vm.host.project);
    put(vm, replaced, face)
}

fn from_file(vm: &mut Vm, replaced: Option<i32>, args: &[Value]) -> Result<Value> {
    let &[name, size, ..] = args else { return Ok((-1).into()) };
    let face = Face::estimated(&vm.display(name)?, vm.real(size)?);
    put(vm, replaced, face)
}

fn info(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(face) = vm.host.canvas.fonts.get(id_or_none(vm, args[0])).cloned() else { return Ok(Value::UNDEFINED) };
    vm.spend(face.glyphs.len() * STEPS_PER_GLYPH)?;
    let glyphs = vm.heap.new_struct();
    for (&character, glyph) in &face.glyphs {
        let (width, height) = glyph.part.size();
        let (offset, _) = glyph.offset;
        let fields = [
            ("char", glyph.frame.unwrap_or(character.into()).into()),
            ("x", glyph.part.left.into()),
            ("y", glyph.part.top.into()),
            ("w", width.into()),
            ("h", height.into()),
            ("shift", glyph.advance.into()),
            ("offset", offset.into()),
            ("yoffset", Value::ZERO),
        ];
        let glyph = record(vm, &fields)?;
        vm.set_named(glyphs, character.encode_utf8(&mut [0; 4]), glyph)?;
    }
    let fields = [
        ("name", vm.new_text(face.family.as_str())?),
        ("size", face.size.into()),
        ("bold", face.bold.into()),
        ("italic", face.italic.into()),
        // An estimate: the loaded font has no ascender.
        ("ascender", (face.line_height * 0.8).round().into()),
        ("ascenderOffset", Value::ZERO),
        ("spriteIndex", face.sprite.map_or((-1).into(), Value::from)),
        ("texture", (-1).into()),
        ("freetype", Value::FALSE),
        ("sdfEnabled", Value::FALSE),
        ("sdfSpread", Value::ZERO),
        ("effectsEnabled", Value::FALSE),
        ("effectParams", record(vm, &[])?),
        ("glyphs", glyphs.into()),
    ];
    record(vm, &fields)
}
