//! Running events from code, and asking which one is running.

use super::{DONE, index, object};
use crate::engine::instances::ROOM_CODE_INSTANCE;
use crate::engine::objects::Handler;
use crate::engine::{Builtins, Vm, events, records};
use crate::gml::{Result, Scope, Value};
use crate::profile::{CleanUpCalls, Rule};
use crate::trace::{Dispatch, Event, ObjectId, SkipReason, Wanted};

const USER_EVENTS: u32 = 16;
/// How far a global gesture's number is from its local form's.
const GLOBAL_GESTURE_OFFSET: i32 = 64;

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Events");
    builtins.function("event_inherited", 0..=0, |vm, _| match vm.host.running.handler {
        Some(running) => run(vm, running.event, vm.host.objects.inherited(running), Dispatch::Inherited),
        None => DONE,
    });
    builtins.function("event_user", 1..=1, perform_user_event);
    builtins.function("event_perform", 2..=2, |vm, arguments| perform(vm, None, named_event(vm, arguments)));
    builtins.function("event_perform_object", 3..=3, |vm, arguments| {
        perform(vm, Some(object(vm, arguments[0])?), named_event(vm, &arguments[1..]))
    });
    builtins.variable("event_type", Scope::Global, |vm, _| Ok(running_code(vm).0.into()), None);
    builtins.variable("event_number", Scope::Global, |vm, _| Ok(running_code(vm).1.into()), None);
    builtins.variable("event_object", Scope::Global, |vm, _| Ok(running_object(vm)), None);
    builtins.variable("event_action", Scope::Global, |_, _| Ok(Value::ZERO), None);
    constants(builtins);
}

fn running_object(vm: &Vm) -> Value {
    vm.host.running.handler.map_or(Value::ZERO, |handler| handler.owner.into())
}

/// The type and the number of the running event.
fn running_code(vm: &Vm) -> (u32, u32) {
    let running = &vm.host.running;
    running.handler.map(|handler| handler.event).or(running.layer_script_event).map_or((0, 0), |event| event.code())
}

fn perform_user_event(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    match index(vm, arguments[0]) {
        Some(number) if number < USER_EVENTS => perform(vm, None, Some(Event::User(number as u8))),
        _ => Err(vm.expected(Wanted::UserEventNumber, arguments[0])),
    }
}

/// From a type and a number. None for what is no event, such as a collision with an object that does not exist.
fn named_event(vm: &Vm, arguments: &[Value]) -> Option<Event> {
    let event = Event::from_code(index(vm, arguments[0])?, index(vm, arguments[1]).unwrap_or(0))?;
    match event {
        Event::Collision(object) if object.0 as usize >= vm.host.objects.count() => None,
        _ => Some(event),
    }
}

fn perform(vm: &mut Vm, object: Option<ObjectId>, event: Option<Event>) -> Result<Value> {
    let Some(event) = event else { return DONE };
    let this = &vm.host.instances[vm.this_instance()?];
    let own_object = (this.id != ROOM_CODE_INSTANCE).then(|| this.object());
    let Some(object) = object.or(own_object) else { return DONE };
    run(vm, event, vm.host.objects.handler(object, event), Dispatch::Performed)
}

/// `self` and `other` stay as they are.
fn run(vm: &mut Vm, event: Event, handler: Option<Handler>, dispatch: Dispatch) -> Result<Value> {
    let this = vm.this_instance()?;
    let is_silenced = dispatch == Dispatch::Performed
        && vm.host.running.leaver == Some(this)
        && vm.host.rules.clean_up_calls == CleanUpCalls::OnlyIfDestroyed;
    match handler {
        Some(_) if is_silenced => records::skipped(vm, this, event, SkipReason::RoomChanging, Some(Rule::CleanUpCalls)),
        Some(handler) => events::run(vm, this, vm.other(), handler, dispatch),
        None => records::skipped(vm, this, event, SkipReason::NoHandler, None),
    }?;
    DONE
}

fn constants(builtins: &mut Builtins) {
    builtins.numbered(
        0,
        "ev_create ev_destroy ev_alarm ev_step ev_collision ev_keyboard ev_mouse ev_other ev_draw ev_keypress
         ev_keyrelease ev_trigger ev_cleanup ev_gesture ev_pre_create",
    );
    builtins.numbered(0, "ev_step_normal ev_step_begin ev_step_end");
    builtins.numbered(
        0,
        "ev_left_button ev_right_button ev_middle_button ev_no_button ev_left_press ev_right_press ev_middle_press
         ev_left_release ev_right_release ev_middle_release ev_mouse_enter ev_mouse_leave",
    );
    builtins.numbered(
        50,
        "ev_global_left_button ev_global_right_button ev_global_middle_button ev_global_left_press
         ev_global_right_press ev_global_middle_press ev_global_left_release ev_global_right_release
         ev_global_middle_release",
    );
    builtins.numbered(60, "ev_mouse_wheel_up ev_mouse_wheel_down");
    builtins.numbered(
        0,
        "ev_outside ev_boundary ev_game_start ev_game_end ev_room_start ev_room_end ev_no_more_lives ev_animation_end
         ev_end_of_path ev_no_more_health",
    );
    for (name, first, count) in [("ev_user", 10, 16), ("ev_outside_view", 40, 8), ("ev_boundary_view", 50, 8)] {
        for number in 0..count {
            builtins.constant(&format!("{name}{number}"), first + number);
        }
    }
    let gestures = "tap double_tap drag_start dragging drag_end flick pinch_start pinch_in pinch_out pinch_end
        rotate_start rotating rotate_end";
    for (gesture, number) in gestures.split_whitespace().zip(0..) {
        builtins.constant(&format!("ev_gesture_{gesture}"), number);
        builtins.constant(&format!("ev_global_gesture_{gesture}"), GLOBAL_GESTURE_OFFSET + number);
    }
    builtins.numbered(58, "ev_animation_update ev_animation_event");
    builtins.constant("ev_draw_normal", 0);
    builtins.constant("ev_close_button", 30);
    builtins.constant("ev_gui", 64);
    builtins.numbered(72, "ev_draw_begin ev_draw_end ev_gui_begin ev_gui_end ev_draw_pre ev_draw_post");
    builtins.numbered(60, "ev_async_web_image_load ev_web_sound_load ev_async_web ev_async_dialog");
    builtins.numbered(
        66,
        "ev_async_web_iap ev_async_web_cloud ev_async_web_networking ev_async_web_steam ev_async_social
         ev_async_push_notification ev_async_save_load ev_async_audio_recording ev_async_audio_playback
         ev_async_system_event ev_broadcast_message",
    );
}
