//! The pen, clearing, and the part of the GPU's state that the picture heeds.

use super::{colour, handle, set};
use crate::engine::picture::Gpu;
use crate::engine::picture::brush::{Blend, paint};
use crate::engine::{Builtins, Vm};
use crate::gml::library::{optional, reals};
use crate::gml::{Result, Scope, Value};
use crate::project::WHITE;
use crate::trace::Tint;

const MOST_SAVED_STATES: usize = 64;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Drawing");
    builtins.function("draw_get_colour draw_get_color", 0..=0, |vm, _| Ok(vm.host.canvas.pen.colour.into()));
    builtins.function("draw_set_colour draw_set_color", 1..=1, |vm, args| {
        set(vm, colour(vm, args[0])?, |canvas, colour| canvas.pen.colour = colour & WHITE)
    });
    builtins.function("draw_get_alpha", 0..=0, |vm, _| Ok(vm.host.canvas.pen.alpha.into()));
    builtins.function("draw_set_alpha", 1..=1, |vm, args| {
        set(vm, vm.real(args[0])?, |canvas, alpha| canvas.pen.alpha = alpha.clamp(0.0, 1.0))
    });
    builtins.function("draw_get_circle_precision", 0..=0, |vm, _| Ok(vm.host.canvas.pen.circle_precision.into()));
    builtins.function("draw_set_circle_precision", 1..=1, |vm, args| {
        set(vm, vm.int(args[0])?, |canvas, sides| canvas.pen.circle_precision = sides.clamp(4, 64) as u32 / 4 * 4)
    });
    builtins.function("draw_clear", 1..=1, |vm, args| clear(vm, args[0], 1.into()));
    builtins.function("draw_clear_alpha", 2..=2, |vm, args| clear(vm, args[0], args[1]));
    builtins.function("draw_clear_ext", 0..=4, |vm, args| {
        optional(args, 0)
            .map_or(Ok(Value::UNDEFINED), |colour| clear(vm, colour, optional(args, 1).unwrap_or(1.into())))
    });
    builtins.function("draw_enable_drawevent", 1..=1, |vm, args| {
        set(vm, vm.truth(args[0])?, |canvas, enabled| canvas.runs_draw_events = enabled)
    });
    builtins.variable(
        "cursor_sprite",
        Scope::Global,
        |vm, _| Ok(vm.host.canvas.cursor_sprite.into()),
        Some(|vm, _, value| set(vm, handle(vm, value), |canvas, sprite| canvas.cursor_sprite = sprite).map(drop)),
    );
    declare_blending(builtins);
    declare_gpu(builtins);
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
        let factors = Blend::MODES.get(vm.int(args[0])? as usize).unwrap_or(&Blend::MODES[3]);
        set(vm, *factors, |canvas, factors| canvas.gpu.factors = factors)
    });
    builtins.function(
        "gpu_set_blendmode_ext gpu_set_blendmode_ext_sepalpha draw_set_blend_mode_ext",
        1..=4,
        |vm, args| {
            let [source, destination] = spread(vm, args)?;
            set(vm, (source as i32, destination as i32), |canvas, factors| canvas.gpu.factors = factors)
        },
    );
    builtins.function("gpu_get_blendmode", 0..=0, |vm, _| {
        Ok(Blend::MODES.iter().position(|&mode| mode == vm.host.canvas.gpu.factors).map_or((-1).into(), Value::from))
    });
    builtins.function("gpu_get_blendmode_src gpu_get_blendmode_srcalpha", 0..=0, |vm, _| Ok(factors(vm)[0]));
    builtins.function("gpu_get_blendmode_dest gpu_get_blendmode_destalpha", 0..=0, |vm, _| Ok(factors(vm)[1]));
    builtins.function("gpu_get_blendmode_ext", 0..=0, |vm, _| vm.new_array(factors(vm).to_vec()));
    builtins.function("gpu_get_blendmode_ext_sepalpha", 0..=0, |vm, _| vm.new_array(factors(vm).repeat(2)));
}

/// Stubs all, which keep just enough for the picture to leave out what it would show wrongly.
fn declare_gpu(builtins: &mut Builtins) {
    builtins.topic("GPU state and shaders");
    builtins.stub_with(
        "gpu_set_colourwriteenable gpu_set_colorwriteenable draw_set_colour_write_enable draw_set_color_write_enable",
        |vm, args| set(vm, spread::<3>(vm, args)? != [0.0; 3], |canvas, writes| canvas.gpu.writes_colour = writes),
    );
    builtins.stub_with("gpu_push_state", |vm, _| {
        set(vm, (), |canvas, ()| {
            canvas.saved_gpu.extend(Some(canvas.gpu).filter(|_| canvas.saved_gpu.len() < MOST_SAVED_STATES))
        })
    });
    builtins.stub_with("gpu_pop_state", |vm, _| {
        set(vm, (), |canvas, ()| canvas.gpu = canvas.saved_gpu.pop().unwrap_or_default())
    });
    builtins.stub_with("gpu_set_state", |vm, _| set(vm, Gpu::default(), |canvas, gpu| canvas.gpu = gpu));
    builtins.stub_with("shader_set", |vm, args| {
        set(vm, args.first().map_or(-1, |&shader| handle(vm, shader)), |canvas, shader| canvas.shader = shader)
    });
    builtins.stub_with("shader_reset", |vm, _| set(vm, -1, |canvas, shader| canvas.shader = shader));
    builtins.stub_with("shader_current", |vm, _| Ok(vm.host.canvas.shader.into()));
}

fn factors(vm: &Vm) -> [Value; 2] {
    let (source, destination) = vm.host.canvas.gpu.factors;
    [source.into(), destination.into()]
}

/// Numbers that are given one by one, or in one array.
fn spread<const N: usize>(vm: &Vm, args: &[Value]) -> Result<[f64; N]> {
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
