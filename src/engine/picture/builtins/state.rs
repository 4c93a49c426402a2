//! The pen, clearing, and the part of the GPU's state that the picture heeds.

use super::{colour, id_or_none};
use crate::engine::picture::brush::{BlendFactors, paint};
use crate::engine::picture::{GpuFeature, GpuState};
use crate::engine::{Builtins, Vm};
use crate::gml::library::{flag, optional, reals};
use crate::gml::{Result, Scope, Value};
use crate::project::WHITE;
use crate::trace::{RefKind, Tint};

/// Keeps a game that pushes and never pops from growing without end.
const MOST_SAVED_STATES: usize = 64;
/// `bm_eq_add`, the first of the equations and the default.
const EQUATION_ADD: f64 = 1.0;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Drawing");
    builtins.function("draw_get_colour draw_get_color", 0..=0, |vm, _| Ok(vm.host.canvas.pen.colour.into()));
    builtins.function("draw_set_colour draw_set_color", 1..=1, |vm, args| {
        vm.host.canvas.pen.colour = colour(vm, args[0])? & WHITE;
        Ok(Value::UNDEFINED)
    });
    builtins.function("draw_get_alpha", 0..=0, |vm, _| Ok(vm.host.canvas.pen.alpha.into()));
    builtins.function("draw_set_alpha", 1..=1, |vm, args| {
        vm.host.canvas.pen.alpha = vm.real(args[0])?.clamp(0.0, 1.0);
        Ok(Value::UNDEFINED)
    });
    builtins.function("draw_get_circle_precision", 0..=0, |vm, _| Ok(vm.host.canvas.pen.circle_precision.into()));
    builtins.function("draw_set_circle_precision", 1..=1, |vm, args| {
        // GameMaker takes a multiple of 4, from 4 to 64.
        vm.host.canvas.pen.circle_precision = vm.int(args[0])?.clamp(4, 64) as u32 / 4 * 4;
        Ok(Value::UNDEFINED)
    });
    builtins.function("draw_clear", 1..=1, |vm, args| clear(vm, args[0], 1.into()));
    builtins.function("draw_clear_alpha", 2..=2, |vm, args| clear(vm, args[0], args[1]));
    builtins.function("draw_clear_ext", 0..=4, |vm, args| {
        let Some(colour) = optional(args, 0) else { return Ok(Value::UNDEFINED) };
        clear(vm, colour, optional(args, 1).unwrap_or(1.into()))
    });
    builtins.function("draw_enable_drawevent", 1..=1, |vm, args| {
        vm.host.canvas.runs_draw_events = vm.truth(args[0])?;
        Ok(Value::UNDEFINED)
    });
    builtins.variable(
        "cursor_sprite",
        Scope::Global,
        |vm, _| Ok(Value::reference(RefKind::Sprite, vm.host.canvas.cursor_sprite)),
        Some(|vm, _, value| {
            vm.host.canvas.cursor_sprite = id_or_none(vm, value);
            Ok(())
        }),
    );
    declare_blending(builtins);
    declare_gpu(builtins);
    declare_unmodelled_drawing(builtins);
}

fn declare_blending(builtins: &mut Builtins) {
    builtins.numbered(-1, "bm_complex bm_normal bm_add bm_max bm_subtract bm_min bm_reverse_subtract");
    for colour in ["colour", "color"] {
        let factors =
            "bm_zero bm_one bm_src_# bm_inv_src_# bm_src_alpha bm_inv_src_alpha bm_dest_alpha bm_inv_dest_alpha
            bm_dest_# bm_inv_dest_# bm_src_alpha_sat";
        builtins.numbered(1, &factors.replace('#', colour));
    }
    builtins.function("gpu_set_blendmode draw_set_blend_mode", 1..=1, |vm, args| {
        // `bm_min` and `bm_reverse_subtract` have no factors of their own here.
        let mode = BlendFactors::MODES.get(vm.int(args[0])? as usize);
        vm.host.canvas.gpu.factors = mode.copied().unwrap_or(BlendFactors::SUBTRACT);
        vm.host.canvas.gpu.switch(GpuFeature::OtherBlending, mode.is_none());
        vm.host.canvas.gpu.switch(GpuFeature::OtherEquation, false);
        Ok(Value::UNDEFINED)
    });
    builtins.function(
        "gpu_set_blendmode_ext gpu_set_blendmode_ext_sepalpha draw_set_blend_mode_ext",
        1..=4,
        |vm, args| {
            let [source, destination, alpha_source, alpha_destination] = numbers_or_array(vm, args)?;
            let has_own_alpha = alpha_source != 0.0 && (alpha_source, alpha_destination) != (source, destination);
            vm.host.canvas.gpu.factors = BlendFactors { source: source as u8, destination: destination as u8 };
            vm.host.canvas.gpu.switch(GpuFeature::OtherBlending, has_own_alpha);
            Ok(Value::UNDEFINED)
        },
    );
    builtins.function("gpu_get_blendmode", 0..=0, |vm, _| {
        let factors = reported_factors(vm);
        let mode = BlendFactors::MODES.iter().position(|&mode| mode == factors);
        Ok(mode.map_or((-1).into(), Value::from))
    });
    builtins.function("gpu_get_blendmode_src gpu_get_blendmode_srcalpha", 0..=0, |vm, _| Ok(factors(vm)[0]));
    builtins.function("gpu_get_blendmode_dest gpu_get_blendmode_destalpha", 0..=0, |vm, _| Ok(factors(vm)[1]));
    builtins.function("gpu_get_blendmode_ext", 0..=0, |vm, _| factor_array(vm, 1));
    builtins.function("gpu_get_blendmode_ext_sepalpha", 0..=0, |vm, _| factor_array(vm, 2));
}

/// Stubs all, which keep just enough for the picture to leave out what it would show wrongly.
fn declare_gpu(builtins: &mut Builtins) {
    builtins.topic("GPU state and shaders");
    builtins.stub_with(
        "gpu_set_colourwriteenable gpu_set_colorwriteenable draw_set_colour_write_enable draw_set_color_write_enable",
        |vm, args| {
            let channels: [f64; 4] = numbers_or_array(vm, args)?;
            vm.host.canvas.gpu.writes_colour = channels[..3] != [0.0; 3];
            vm.host.canvas.gpu.switch(GpuFeature::ChannelMask, channels.contains(&0.0));
            Ok(Value::UNDEFINED)
        },
    );
    builtins.stub_with("gpu_push_state", |vm, _| {
        let canvas = &mut vm.host.canvas;
        if canvas.saved_gpu.len() < MOST_SAVED_STATES {
            canvas.saved_gpu.push(canvas.gpu);
        }
        Ok(Value::UNDEFINED)
    });
    builtins.stub_with("gpu_pop_state", |vm, _| {
        vm.host.canvas.gpu = vm.host.canvas.saved_gpu.pop().unwrap_or_default();
        Ok(Value::UNDEFINED)
    });
    // `gpu_get_state` gives an empty map, so there is nothing to restore but the default.
    builtins.stub_with("gpu_set_state", |vm, _| {
        vm.host.canvas.gpu = GpuState::default();
        Ok(Value::UNDEFINED)
    });
    builtins.stub_with("shader_set", |vm, args| {
        vm.host.canvas.shader = args.first().map_or(-1, |&shader| id_or_none(vm, shader));
        Ok(Value::UNDEFINED)
    });
    builtins.stub_with("shader_reset", |vm, _| {
        vm.host.canvas.shader = -1;
        Ok(Value::UNDEFINED)
    });
    builtins.stub_with("shader_current", |vm, _| Ok(vm.host.canvas.shader.into()));
}

/// Stubs that leave the pixels after them unknown, for scripts that read those back.
fn declare_unmodelled_drawing(builtins: &mut Builtins) {
    builtins.stub_with("gpu_set_blendenable draw_enable_alphablend", |vm, args| {
        vm.host.canvas.gpu.blends = flag(vm, args, 0)?;
        Ok(Value::UNDEFINED)
    });
    builtins
        .stub_with("gpu_set_alphatestenable draw_set_alpha_test", |vm, args| switch(vm, args, GpuFeature::AlphaTest));
    builtins.stub_with("gpu_set_ztestenable", |vm, args| switch(vm, args, GpuFeature::DepthTest));
    builtins.stub_with("gpu_set_stencil_enable", |vm, args| switch(vm, args, GpuFeature::Stencil));
    builtins.stub_with("gpu_set_fog", |vm, args| switch(vm, args, GpuFeature::Fog));
    builtins.stub_with("gpu_set_blendequation gpu_set_blendequation_sepalpha", |vm, args| {
        // The getters' stand-in, 0, counts as the default too.
        let equations: [f64; 2] = numbers_or_array(vm, args)?;
        vm.host.canvas.gpu.switch(GpuFeature::OtherEquation, equations.iter().any(|&equation| equation > EQUATION_ADD));
        Ok(Value::UNDEFINED)
    });
    builtins.stub_with("gpu_set_scissor", |vm, _| switch(vm, &[Value::TRUE], GpuFeature::Scissor));
    builtins.topic("Vertex buffers");
    builtins.stub_with("vertex_submit vertex_submit_ext", |vm, _| paint(vm, |_, brush| brush.doubt()));
}

fn switch(vm: &mut Vm, args: &[Value], feature: GpuFeature) -> Result<Value> {
    let [setting] = numbers_or_array(vm, args)?;
    vm.host.canvas.gpu.switch(feature, setting != 0.0);
    Ok(Value::UNDEFINED)
}

/// Only two factors are kept, so they are a stand-in for a mode that takes more to describe.
fn reported_factors(vm: &mut Vm) -> BlendFactors {
    if vm.host.canvas.gpu.uses(GpuFeature::OtherBlending) {
        vm.give_stand_in();
    }
    vm.host.canvas.gpu.factors
}

fn factors(vm: &mut Vm) -> [Value; 2] {
    let BlendFactors { source, destination } = reported_factors(vm);
    [source, destination].map(|factor| u32::from(factor).into())
}

fn factor_array(vm: &mut Vm, pairs: usize) -> Result<Value> {
    let items = factors(vm).repeat(pairs);
    vm.new_array(items)
}

/// Numbers that are given one by one, or in one array.
fn numbers_or_array<const N: usize>(vm: &Vm, args: &[Value]) -> Result<[f64; N]> {
    match args.first().and_then(|first| first.as_array()) {
        Some(array) => reals(vm, &vm.heap.array(array).iter().take(N).collect::<Vec<_>>()),
        None => reals(vm, args),
    }
}

fn clear(vm: &mut Vm, with: Value, alpha: Value) -> Result<Value> {
    let tint = Tint::new(colour(vm, with)?, vm.real(alpha)?);
    vm.host.canvas.forget_room();
    paint(vm, |_, brush| brush.clear(tint))
}
