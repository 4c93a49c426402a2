//! The sizes of the simulated window, display and GUI layer, and the mouse's place on each.

use super::list;
use crate::engine::scenery::screen::GuiSize;
use crate::engine::scenery::{DISPLAY, ViewPass};
use crate::engine::{Builtins, Vm};
use crate::gml::library::{optional, reals};
use crate::gml::{Result, Scope, Value};
use crate::trace::{Effect, Rect};

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Window and GUI layer");
    builtins.function("display_get_width", 0..=0, |_, _| Ok(DISPLAY.0.into()));
    builtins.function("display_get_height", 0..=0, |_, _| Ok(DISPLAY.1.into()));
    builtins.function("window_get_width", 0..=0, |vm, _| Ok(vm.host.scenery.screen.window().0.into()));
    builtins.function("window_get_height", 0..=0, |vm, _| Ok(vm.host.scenery.screen.window().1.into()));
    builtins.variable("browser_width", Scope::Global, |vm, _| Ok(vm.host.scenery.screen.window().0.into()), None);
    builtins.variable("browser_height", Scope::Global, |vm, _| Ok(vm.host.scenery.screen.window().1.into()), None);
    builtins.function("window_set_size", 2..=2, set_size);
    builtins.function("window_set_rectangle", 4..=4, |vm, args| set_size(vm, &args[2..]));
    builtins.function("window_get_fullscreen", 0..=0, |vm, _| Ok(vm.host.scenery.screen.fullscreen.into()));
    builtins.function("window_set_fullscreen", 1..=1, |vm, args| {
        vm.host.scenery.screen.fullscreen = vm.truth(args[0])?;
        Ok(Value::UNDEFINED)
    });
    builtins.function("application_get_position", 0..=0, |vm, _| {
        let Rect { left, top, right, bottom } = vm.host.scenery.screen.game_area();
        list(vm, [left, top, right, bottom])
    });
    builtins.function("display_get_gui_width", 0..=0, |vm, _| Ok(vm.host.gui_area().right.into()));
    builtins.function("display_get_gui_height", 0..=0, |vm, _| Ok(vm.host.gui_area().bottom.into()));
    builtins.function("display_set_gui_size", 2..=2, |vm, args| {
        let [width, height] = reals(vm, args)?.map(f64::trunc);
        set_gui(vm, (width, height), GuiSize::Sized)
    });
    builtins.function("display_set_gui_maximise display_set_gui_maximize", 0..=4, |vm, args| {
        let [across, down] = if args.len() < 2 { [1.0; 2] } else { reals(vm, args)? };
        set_gui(vm, (across, down), GuiSize::Maximised)
    });
    declare_mouse(builtins);
}

fn declare_mouse(builtins: &mut Builtins) {
    builtins.function("device_mouse_x_to_gui", 1..=1, |vm, _| Ok(mouse_on_gui(vm).0.into())).effect(Effect::UsesInput);
    builtins.function("device_mouse_y_to_gui", 1..=1, |vm, _| Ok(mouse_on_gui(vm).1.into())).effect(Effect::UsesInput);
    builtins
        .function("window_mouse_get_x display_mouse_get_x device_mouse_raw_x", 0..=1, |vm, _| {
            Ok(mouse_in_window(vm).0.into())
        })
        .effect(Effect::UsesInput);
    builtins
        .function("window_mouse_get_y display_mouse_get_y device_mouse_raw_y", 0..=1, |vm, _| {
            Ok(mouse_in_window(vm).1.into())
        })
        .effect(Effect::UsesInput);
    builtins
        .function("window_view_mouse_get_x window_views_mouse_get_x", 0..=1, |vm, args| {
            Ok(mouse_in_view(vm, args)?.0.into())
        })
        .effect(Effect::UsesInput);
    builtins
        .function("window_view_mouse_get_y window_views_mouse_get_y", 0..=1, |vm, args| {
            Ok(mouse_in_view(vm, args)?.1.into())
        })
        .effect(Effect::UsesInput);
}

fn mouse_in(vm: &mut Vm, area: Rect) -> (f64, f64) {
    vm.host.running.polled.pointer = true;
    let (x, y) = vm.host.mouse_over(area);
    // Adding 0 turns -0 into 0.
    (x.round() + 0.0, y.round() + 0.0)
}

fn mouse_on_gui(vm: &mut Vm) -> (f64, f64) {
    let area = vm.host.gui_area();
    mouse_in(vm, area)
}

fn mouse_in_window(vm: &mut Vm) -> (f64, f64) {
    let area = vm.host.scenery.screen.game_area();
    mouse_in(vm, area)
}

/// The point of the room under the mouse, through the view that `args` may name, or else through the main one.
fn mouse_in_view(vm: &mut Vm, args: &[Value]) -> Result<(f64, f64)> {
    let view = optional(args, 0).map(|view| vm.int(view)).transpose()?;
    let main_view = vm.host.main_view_pass().view;
    let is_wanted = |pass: &ViewPass| pass.view != main_view && Some(pass.view as i64) == view;
    if let Some(pass) = vm.host.view_passes().into_iter().find(is_wanted) {
        return Ok(mouse_in(vm, pass.screen()));
    }
    vm.host.running.polled.pointer = true;
    Ok(vm.host.mouse_in_room())
}

fn set_size(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let [width, height] = reals(vm, args)?.map(|length| length.trunc().max(1.0));
    vm.host.scenery.screen.windowed = (width, height);
    Ok(Value::UNDEFINED)
}

/// A negative number brings the default back.
fn set_gui(vm: &mut Vm, (x, y): (f64, f64), size: fn((f64, f64)) -> GuiSize) -> Result<Value> {
    vm.host.scenery.screen.gui = if x > 0.0 && y > 0.0 { size((x, y)) } else { GuiSize::Natural };
    Ok(Value::UNDEFINED)
}
