//! The keyboard, the mouse and the simulated gamepad.

use super::{DONE, index};
use crate::engine::controls::{ButtonState, Gamepad, Keyboard, Pointer, SimulatedKey};
use crate::engine::world::World;
use crate::engine::{Builtins, Vm};
use crate::gml::{Getter, Result, Scope, Setter, Value};
use crate::profile::Platform;
use crate::trace::{Effect, Key};

/// `gp_face1`. The other buttons follow it, and then the axes.
const FIRST_BUTTON: i64 = 32769;
const BUTTONS: i64 = 16;
const FIRST_AXIS: i64 = FIRST_BUTTON + BUTTONS;
/// How many slots a script is told of. Only the first ever has a pad.
const PAD_SLOTS: i32 = 12;

/// Declares a test of a button, and its `_pressed` and `_released` forms.
macro_rules! button_tests {
    ($builtins:ident, $name:literal, $count:literal, $check:ident) => {
        $builtins
            .function($name, $count..=$count, |vm, arguments| $check(vm, arguments, ButtonState::Held))
            .effect(Effect::UsesInput);
        $builtins
            .function(concat!($name, "_pressed"), $count..=$count, |vm, arguments| {
                $check(vm, arguments, ButtonState::Pressed)
            })
            .effect(Effect::UsesInput);
        $builtins
            .function(concat!($name, "_released"), $count..=$count, |vm, arguments| {
                $check(vm, arguments, ButtonState::Released)
            })
            .effect(Effect::UsesInput);
    };
}

pub fn declare(builtins: &mut Builtins) {
    keyboard(builtins);
    mouse(builtins);
    gamepad(builtins);
}

fn keyboard(builtins: &mut Builtins) {
    builtins.topic("Keyboard");
    builtins
        .function("keyboard_check", 1..=1, |vm, arguments| check_key(vm, arguments, ButtonState::Held))
        .effect(Effect::TestsKey);
    builtins
        .function("keyboard_check_pressed", 1..=1, |vm, arguments| check_key(vm, arguments, ButtonState::Pressed))
        .effect(Effect::TestsKeyPress);
    builtins
        .function("keyboard_check_released", 1..=1, |vm, arguments| check_key(vm, arguments, ButtonState::Released))
        .effect(Effect::TestsKey);
    builtins.function("keyboard_check_direct", 1..=1, check_key_directly).effect(Effect::TestsKey);
    builtins
        .function("keyboard_key_press", 1..=1, |vm, arguments| {
            with_key(vm, arguments[0], |vm, key| vm.host.controls.keyboard.simulate(SimulatedKey::Press(key)))
        })
        .effect(Effect::UsesInput);
    builtins
        .function("keyboard_key_release", 1..=1, |vm, arguments| {
            with_key(vm, arguments[0], |vm, key| vm.host.controls.keyboard.simulate(SimulatedKey::Release(key)))
        })
        .effect(Effect::UsesInput);
    builtins
        .function("keyboard_clear", 1..=1, |vm, arguments| {
            with_key(vm, arguments[0], |vm, key| vm.host.controls.keyboard.clear(key))
        })
        .effect(Effect::UsesInput);
    builtins
        .function("io_clear", 0..=0, |vm, _| {
            let controls = &mut vm.host.controls;
            controls.keyboard.keys = Default::default();
            controls.keyboard.current = 0;
            controls.pointer.buttons = Default::default();
            DONE
        })
        .effect(Effect::UsesInput);
    builtins.function("keyboard_set_map", 2..=2, set_key_map);
    builtins
        .function("keyboard_get_map", 1..=1, |vm, arguments| {
            Ok(key(vm, arguments[0])?.map_or(0, |key| i32::from(vm.host.controls.keyboard.mapped(key).0)).into())
        })
        .effect(Effect::UsesInput);
    builtins.function("keyboard_unset_map", 0..=0, |vm, _| {
        vm.host.controls.keyboard.remapped.clear();
        DONE
    });
    typing_variables(builtins);

    key_constants(builtins);
}

fn typing_variables(builtins: &mut Builtins) {
    let mut declare = |name: &str, get: Getter<World>, set: Setter<World>| {
        builtins.variable(name, Scope::Global, get, Some(set));
    };
    declare(
        "keyboard_key",
        |vm, _| Ok(typing(vm).current.into()),
        |vm, _, value| vm.real(value).map(|code| vm.host.controls.keyboard.current = code as i32),
    );
    declare(
        "keyboard_lastkey",
        |vm, _| Ok(typing(vm).last.into()),
        |vm, _, value| vm.real(value).map(|code| vm.host.controls.keyboard.last = code as i32),
    );
    declare(
        "keyboard_lastchar",
        |vm, _| {
            let character = typing(vm).last_character.clone();
            vm.new_text(character)
        },
        |vm, _, value| vm.display(value).map(|text| vm.host.controls.keyboard.last_character = text.into()),
    );
    declare(
        "keyboard_string",
        |vm, _| {
            let typed = typing(vm).typed.clone();
            vm.new_text(typed)
        },
        |vm, _, value| vm.display(value).map(|text| vm.host.controls.keyboard.typed = text.into()),
    );
}

fn key_constants(builtins: &mut Builtins) {
    for (first, names) in [
        (0, "vk_nokey vk_anykey"),
        (8, "vk_backspace vk_tab"),
        (13, "vk_enter"),
        (13, "vk_return"),
        (16, "vk_shift vk_control vk_alt vk_pause"),
        (27, "vk_escape"),
        (32, "vk_space vk_pageup vk_pagedown vk_end vk_home vk_left vk_up vk_right vk_down"),
        (44, "vk_printscreen vk_insert vk_delete"),
        (106, "vk_multiply vk_add"),
        (109, "vk_subtract vk_decimal vk_divide"),
        (160, "vk_lshift vk_rshift vk_lcontrol vk_rcontrol vk_lalt vk_ralt"),
    ] {
        builtins.numbered(first, names);
    }
    builtins.numbered(96, "vk_numpad0 vk_numpad1 vk_numpad2 vk_numpad3 vk_numpad4 vk_numpad5 vk_numpad6 vk_numpad7");
    builtins.numbered(104, "vk_numpad8 vk_numpad9");
    builtins.numbered(112, "vk_f1 vk_f2 vk_f3 vk_f4 vk_f5 vk_f6 vk_f7 vk_f8 vk_f9 vk_f10 vk_f11 vk_f12");
}

fn set_key_map(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let from = key(vm, arguments[0])?;
    let to = key(vm, arguments[1])?;
    let Some(from) = from else { return Ok(Value::FALSE) };
    let Some(to) = to else { return Ok(Value::FALSE) };
    let remapped = &mut vm.host.controls.keyboard.remapped;
    remapped.retain(|(earlier, _)| *earlier != from);
    remapped.push((from, to));
    Ok(Value::TRUE)
}

fn key(vm: &Vm, code: Value) -> Result<Option<Key>> {
    Ok(u8::try_from(vm.int(code)?).ok().map(Key))
}

fn with_key(vm: &mut Vm, code: Value, change: impl FnOnce(&mut Vm, Key)) -> Result<Value> {
    if let Some(key) = key(vm, code)? {
        change(vm, key);
    }
    DONE
}

/// The keyboard, for code that reads what was typed and so may answer to any key.
fn typing<'v>(vm: &'v mut Vm) -> &'v Keyboard {
    vm.host.running.polled.text = true;
    &vm.host.controls.keyboard
}

fn tested_key(vm: &mut Vm, code: Value) -> Result<Option<Key>> {
    Ok(key(vm, code)?.inspect(|&key| vm.host.running.polled.keys.insert(key)))
}

fn check_key(vm: &mut Vm, arguments: &[Value], state: ButtonState) -> Result<Value> {
    Ok(tested_key(vm, arguments[0])?.is_some_and(|key| vm.host.controls.keyboard.check(key, state)).into())
}

fn check_key_directly(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    if vm.host.rules.platform == Platform::Browser {
        return check_key(vm, arguments, ButtonState::Held);
    }
    Ok(tested_key(vm, arguments[0])?.is_some_and(|key| vm.host.controls.keyboard.check_hardware(key)).into())
}

fn mouse(builtins: &mut Builtins) {
    builtins.topic("Mouse");
    builtins.numbered(-1, "mb_any mb_none mb_left mb_right mb_middle mb_side1 mb_side2");
    builtins.variable("mouse_x", Scope::Global, |vm, _| Ok(mouse_position(vm).0.into()), None);
    builtins.variable("mouse_y", Scope::Global, |vm, _| Ok(mouse_position(vm).1.into()), None);
    builtins.variable(
        "mouse_button",
        Scope::Global,
        |vm, _| Ok(clicking(vm).current.into()),
        Some(|vm, _, value| vm.real(value).map(|button| vm.host.controls.pointer.current = button as i32)),
    );
    builtins.variable(
        "mouse_lastbutton",
        Scope::Global,
        |vm, _| Ok(clicking(vm).last.into()),
        Some(|vm, _, value| vm.real(value).map(|button| vm.host.controls.pointer.last = button as i32)),
    );
    button_tests!(builtins, "mouse_check_button", 1, check_button);
    button_tests!(builtins, "device_mouse_check_button", 2, check_device_button);
    builtins.function("device_mouse_x", 1..=1, |vm, _| Ok(mouse_position(vm).0.into())).effect(Effect::UsesInput);
    builtins.function("device_mouse_y", 1..=1, |vm, _| Ok(mouse_position(vm).1.into())).effect(Effect::UsesInput);
    builtins.function("mouse_wheel_up", 0..=0, |vm, _| Ok((wheel(vm) > 0).into())).effect(Effect::UsesInput);
    builtins.function("mouse_wheel_down", 0..=0, |vm, _| Ok((wheel(vm) < 0).into())).effect(Effect::UsesInput);
    builtins
        .function("mouse_clear", 1..=1, |vm, arguments| {
            let button = vm.int(arguments[0])?;
            vm.host.controls.pointer.clear(button);
            DONE
        })
        .effect(Effect::UsesInput);
}

fn mouse_position(vm: &mut Vm) -> (f64, f64) {
    vm.host.running.polled.pointer = true;
    vm.host.mouse_in_room()
}

/// The mouse, for code that asks which button was pressed and so may answer to any.
fn clicking(vm: &mut Vm) -> Pointer {
    vm.host.running.polled.buttons = u8::MAX;
    vm.host.controls.pointer
}

fn wheel(vm: &mut Vm) -> i8 {
    vm.host.running.polled.wheel = true;
    vm.host.controls.pointer.wheel
}

fn check_button(vm: &mut Vm, arguments: &[Value], state: ButtonState) -> Result<Value> {
    let button = vm.int(arguments[0])?;
    vm.host.running.polled.buttons |= Pointer::bits(button);
    Ok(vm.host.controls.pointer.check(button, state).into())
}

/// The mouse is device 0, and there are no touches.
fn check_device_button(vm: &mut Vm, arguments: &[Value], state: ButtonState) -> Result<Value> {
    if index(vm, arguments[0]) == Some(0) { check_button(vm, &arguments[1..], state) } else { Ok(Value::FALSE) }
}

fn gamepad(builtins: &mut Builtins) {
    builtins.topic("Gamepad");
    builtins.numbered(
        FIRST_BUTTON as i32,
        "gp_face1 gp_face2 gp_face3 gp_face4 gp_shoulderl gp_shoulderr gp_shoulderlb gp_shoulderrb gp_select gp_start
         gp_stickl gp_stickr gp_padu gp_padd gp_padl gp_padr gp_axislh gp_axislv gp_axisrh gp_axisrv
         gp_axis_acceleration_x gp_axis_acceleration_y gp_axis_acceleration_z gp_axis_angular_velocity_x
         gp_axis_angular_velocity_y gp_axis_angular_velocity_z gp_axis_orientation_x gp_axis_orientation_y
         gp_axis_orientation_z gp_axis_orientation_w gp_home gp_extra1 gp_extra2 gp_extra3 gp_extra4 gp_paddler
         gp_paddlel gp_paddlerb gp_paddlelb gp_touchpadbutton gp_extra5 gp_extra6",
    );
    builtins.function("gamepad_is_supported", 0..=0, |_, _| Ok(Value::TRUE));
    builtins.function("gamepad_get_device_count", 0..=0, |_, _| Ok(PAD_SLOTS.into()));
    builtins
        .function("gamepad_is_connected", 1..=1, |vm, arguments| Ok(pad(vm, arguments).is_some().into()))
        .effect(Effect::UsesInput);
    builtins
        .function("gamepad_get_description", 1..=1, |vm, arguments| {
            let description = pad(vm, arguments).map_or("", |_| "Simulated gamepad");
            vm.new_text(description)
        })
        .effect(Effect::UsesInput);
    builtins.function("gamepad_get_guid", 1..=1, |vm, arguments| {
        let is_slot = (0..i64::from(PAD_SLOTS)).contains(&vm.int(arguments[0])?);
        vm.new_text(if is_slot { "none" } else { "device index out of range" })
    });
    builtins
        .function("gamepad_button_count", 1..=1, |vm, arguments| {
            Ok(pad(vm, arguments).map_or(0, |_| BUTTONS as i32).into())
        })
        .effect(Effect::UsesInput);
    builtins
        .function("gamepad_axis_count", 1..=1, |vm, arguments| {
            Ok(pad(vm, arguments).map_or(0, |pad| pad.axes.len()).into())
        })
        .effect(Effect::UsesInput);
    builtins.function("gamepad_hat_count", 1..=1, |_, _| Ok(Value::ZERO));
    builtins.function("gamepad_hat_value", 2..=2, |_, _| Ok(Value::ZERO));
    button_tests!(builtins, "gamepad_button_check", 2, check_pad_button);
    builtins
        .function("gamepad_button_value", 2..=2, |vm, arguments| {
            Ok(f64::from(check_pad_button(vm, arguments, ButtonState::Held)? == Value::TRUE).into())
        })
        .effect(Effect::UsesInput);
    builtins.function("gamepad_axis_value", 2..=2, axis_value).effect(Effect::UsesInput);
    builtins
        .function("gamepad_get_axis_deadzone", 1..=1, |vm, _| Ok(vm.host.controls.gamepad.dead_zone.into()))
        .effect(Effect::UsesInput);
    builtins
        .function("gamepad_get_button_threshold", 1..=1, |vm, _| Ok(vm.host.controls.gamepad.button_threshold.into()))
        .effect(Effect::UsesInput);
    builtins.function("gamepad_set_axis_deadzone", 2..=2, |vm, arguments| {
        set_pad_setting(vm, arguments, |pad| &mut pad.dead_zone)
    });
    builtins.function("gamepad_set_button_threshold", 2..=2, |vm, arguments| {
        set_pad_setting(vm, arguments, |pad| &mut pad.button_threshold)
    });
}

/// The pad in the slot that the first argument names.
fn pad(vm: &mut Vm, arguments: &[Value]) -> Option<Gamepad> {
    vm.host.running.polled.pad = true;
    let pad = vm.host.controls.gamepad;
    (pad.connected && index(vm, arguments[0]) == Some(0)).then_some(pad)
}

/// A `gp_*` constant or a raw number, counted from 0.
fn control(vm: &Vm, control: Value, first: i64) -> Option<usize> {
    let number = i64::from(index(vm, control)?);
    usize::try_from(if number >= FIRST_BUTTON { number - first } else { number }).ok()
}

fn check_pad_button(vm: &mut Vm, arguments: &[Value], state: ButtonState) -> Result<Value> {
    let Some(pad) = pad(vm, arguments) else { return Ok(Value::FALSE) };
    let button = control(vm, arguments[1], FIRST_BUTTON).filter(|button| *button < BUTTONS as usize);
    Ok(button.is_some_and(|button| pad.buttons.get(state) & (1 << button) != 0).into())
}

/// What lies beyond the dead zone is stretched to run from 0 to 1.
fn axis_value(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let Some(pad) = pad(vm, arguments) else { return Ok(Value::ZERO) };
    let Some(&tilt) = control(vm, arguments[1], FIRST_AXIS).and_then(|axis| pad.axes.get(axis)) else {
        return Ok(Value::ZERO);
    };
    let tilt = f64::from(tilt);
    if tilt.abs() > pad.dead_zone {
        Ok((tilt.signum() * (tilt.abs() - pad.dead_zone) / (1.0 - pad.dead_zone)).into())
    } else {
        Ok(Value::ZERO)
    }
}

fn set_pad_setting(vm: &mut Vm, arguments: &[Value], setting: impl FnOnce(&mut Gamepad) -> &mut f64) -> Result<Value> {
    if index(vm, arguments[0]) == Some(0) {
        *setting(&mut vm.host.controls.gamepad) = vm.real(arguments[1])?;
    }
    DONE
}
