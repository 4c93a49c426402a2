//! The built-ins for motion, paths, planning, timers, instances and input.

use expect_test::expect;

use super::game;
use crate::profile::Runtime::Modern;
use crate::trace::{Input, Key, Pad};

/// Runs code once in `a1`, at 100, 100, with a solid wall whose left edge is at 268.
fn beside_a_wall(code: &str, expected: expect_test::Expect) {
    game("b1@300,100 a1", &[("A.create", code)]).with("objects/1/solid", true).frames(0).on(Modern, expected);
}

#[test]
fn speeds_stay_in_step() {
    beside_a_wall(
        "hspeed = 3; vspeed = -4; say(speed, direction); direction = -90; say(hspeed, vspeed, direction);
         vspeed = 0; say(direction); motion_add(0, 2); say(speed); move_towards_point(100, 0, 7); say(vspeed)",
        expect!["5/53.13 0/5/270 270 2 -7"],
    );
}

#[test]
fn friction_and_gravity_act_before_the_move() {
    let events = [
        ("A.create", "hspeed = 3; friction = 2"),
        ("A.end_step", "say(x)"),
        ("B.create", "gravity = 1"),
        ("B.end_step", "say(y)"),
    ];
    game("a1 b1", &events).frames(3).on(Modern, expect!["| 101 101 | 101 103 | 101 106"]);
}

#[test]
fn moving_up_to_and_out_of_a_wall() {
    beside_a_wall(
        "move_contact_solid(0, 50); say(x); move_contact_solid(0, -1); say(x); x = 280; move_outside_all(180, 0); say(x);
         hspeed = 4; vspeed = 1; move_bounce_solid(false); say(hspeed, vspeed); motion_set(0, 4); move_bounce_all(true); say(direction);
         move_snap(32, 32); say(x, y, place_snapped(16, 16)); x = -40; move_wrap(true, false, 32); say(x)",
        expect!["150 236 236 -4/1 180 224/96/1 1048"],
    );
}

#[test]
fn move_and_collide_stops_or_slides() {
    beside_a_wall(
        "x = 226; var hit = move_and_collide(20, 0, B, 4, 0, 0, -1, 0); say(x, y, who(hit[0]));
         x = 236; y = 38; move_and_collide(8, 0, B); say(x > 236, y < 38, place_meeting(x, y, B))",
        expect!["236/100/b1 1/1/0"],
    );
}

#[test]
fn a_path_is_followed_to_its_end() {
    let create = "var p = path_add(); path_set_closed(p, false);
        path_add_point(p, 0, 0, 100); path_add_point(p, 20, 0, 100); path_add_point(p, 20, 20, 100);
        say(path_get_length(p), path_get_y(p, 0.75)); path_start(p, 15, path_action_reverse, false)";
    let events = [("A.create", create), ("A.end_step", "say(x, y)"), ("A.path_ended", "say(\"ended\", path_speed)")];
    game("a1", &events).frames(4).on(Modern, expect!["40/10 | 115/100 | 120/110 | ended/-15 120/115 | 120/100"]);
}

#[test]
fn planning_goes_round_a_wall() {
    beside_a_wall(
        "var grid = mp_grid_create(0, 0, 5, 3, 100, 100), p = path_add(); mp_grid_add_instances(grid, B, false);
         say(mp_grid_get_cell(grid, 2, 0), mp_grid_get_cell(grid, 1, 0), mp_grid_path(grid, p, 150, 50, 450, 50, false));
         say(path_get_length(p));
         mp_grid_add_cell(grid, 2, 2); say(mp_grid_path(grid, p, 150, 50, 450, 50, true));
         say(mp_linear_path(p, 500, 100, 8, false), mp_potential_path(p, 500, 100, 8, 3, false), x);
         say(mp_linear_step(100, 0, 30, false)); say(y, direction)",
        expect!["-1/0/1 700 0 0/1/100 0 70/90"],
    );
}

#[test]
fn timelines_and_time_sources() {
    let create = "timeline_index = timeline_add(); timeline_running = true;
        timeline_moment_add_script(timeline_index, 1, function() { say(\"moment\", timeline_position) });
        call_later(0.05, time_source_units_seconds, function() { say(\"later\") });
        source = time_source_create(time_source_game, 2, time_source_units_frames, function(word) { say(word) }, [\"tick\"], 2);
        time_source_start(source)";
    let events = [("A.create", create), ("A.step", "gc_collect(); say(time_source_get_state(source))")];
    game("a1", &events).frames(5).on(Modern, expect!["| 1 | moment/2 tick 1 | later 1 | tick 3 | 3"]);
}

#[test]
fn finding_copying_and_changing_instances() {
    let code = "hp = 3; var twin = instance_copy(false); twin.x = 500; say(twin.hp, instance_number(A));
        say(instance_nearest(480, 0, A) == twin, who(instance_furthest(480, 0, A)), who(instance_find(all, 0)), who(instance_find(B, 1)));
        say(distance_to_object(B), distance_to_point(100, 142));
        instance_change(C, false); say(object_get_name(object_index), instance_number(A), hp);
        instance_deactivate_region(0, 0, 400, 400, true, true); say(instance_number(all), b1.x);
        say(asset_get_index(\"C\"), asset_get_index(\"nothing\"), object_is_ancestor(A, A), object_get_parent(A))";
    beside_a_wall(code, expect!["3/2 1/a1/b1/noone 136/10 C/1/3 2/300 ref object C/-1/0/-100"]);
}

#[test]
fn a_removed_instance_is_out_of_reach() {
    let events = [("A.step", "instance_destroy(b1); say(b1.x)")];
    game("a1 b1", &events)
        .frames(2)
        .on(Modern, expect!["| 100 | error: cannot reach .x of b1: that instance is not in the room"]);
}

#[test]
fn performed_events_keep_other() {
    let events = [
        ("A.collision:B", "event_perform_object(C, ev_other, ev_user1); event_user(3)"),
        ("C.user_1", "say(who(id), who(other.id), event_type, event_number)"),
    ];
    game("a1 b1", &events).on(Modern, expect!["| a1/b1/7/11"]);
}

#[test]
fn keys_can_be_cleared_simulated_and_typed() {
    let code = "say(keyboard_check(ord(\"A\")), keyboard_check_released(ord(\"A\")), keyboard_check_pressed(vk_space), keyboard_string,
            gamepad_button_check_pressed(0, gp_face2), gamepad_axis_value(0, gp_axislv));
        if (first_time()) { keyboard_clear(ord(\"A\")); keyboard_key_press(vk_space); }";
    let input = |frame| {
        let mut input =
            Input { pad: (frame > 1).then_some(Pad { held: 2, axes: [0.0, -1.0, 0.0, 0.0] }), ..Input::default() };
        (frame > 0).then(|| input.held.insert(Key(b'A')));
        input
    };
    game("a1", &[("A.step", code)])
        .input(input)
        .frames(3)
        .on(Modern, expect!["| 1/0/0/a/0/0 | 0/0/1/a /1/-1 | 0/0/0/a /0/-1"]);
}

#[test]
fn tags() {
    let code = r#"say(asset_add_tags(B, ["foe", "big"], asset_object)); say(asset_add_tags("B", "foe"), asset_add_tags("C", "foe"));
        say(asset_has_tags("C", ["foe", "big"]), asset_has_any_tag("C", ["foe", "big"]), tag_get_asset_ids("foe", asset_object));
        say(asset_remove_tags("B", "foe")); say(asset_get_tags("B"), asset_clear_tags("A"), tag_get_assets("foe"))"#;
    let log = game("a1", &[("A.create", code)]).frames(0).log(&super::Settings::default());
    assert_eq!(log, r#"1 0/1 0/1/[ 1,2 ] 1 [ "big" ]/0/[ "C" ]"#);

    let case =
        game("a1", &[("A.create", r#"say(asset_get_tags(Cat, asset_script), tag_get_assets("@@constructor"))"#)]);
    let case = case.with("scripts/pets", "function Pet() constructor {} function Cat() : Pet() constructor {}");
    let log = case.frames(0).log(&super::Settings::default());
    assert_eq!(log, r#"[ "@@constructor","@@parent=Pet" ]/[ "Pet","Cat" ]"#);
}

#[test]
fn messages_reach_the_log() {
    beside_a_wall(
        r#"show_debug_message("{0}+{1}", 1, "b"); show_debug_message_ext("{1}{0}", [1, 2]); show_message([0.5])"#,
        expect!["1+b 21 [ 0.50 ]"],
    );
}

#[test]
fn the_handler_of_uncaught_errors_runs_last_and_the_game_still_ends() {
    let handler = "exception_unhandled_handler(function(error) { say(error.line, error.message); game_restart(); });";
    beside_a_wall(
        &format!("{handler} try {{ throw 1; }} catch (e) {{}}\ntry {{ missing += 1; }}\nfinally {{ say(\"tidy\"); }}"),
        expect![
            "tidy 2/variable A.missing (instance 100001) not set before reading it error: variable a1.missing (A) not set before reading it"
        ],
    );
    beside_a_wall(
        r#"exception_unhandled_handler(function(error) { say(error.code); throw "again"; }); throw { code: 7, message: "m" };"#,
        expect!["7 error: uncaught exception: m"],
    );
}

#[test]
fn an_uncaught_error_keeps_its_line_through_finally() {
    let case = game("a1", &[("A.create", "try {\n[].a = 1;\n} finally {\nx = 0;\n}")]);
    let outcome = case.advance(&mut case.start(&super::Settings::default()), &mut Vec::new(), None, None);
    assert_eq!(outcome.errors[0].stack[0].at.line, 2);
}

#[test]
fn every_way_to_read_the_mouse_counts_as_polling_it() {
    let polled = |code: &str| {
        let case = game("a1", &[("A.create", &format!("seen = {code}"))]);
        let mut game = case.start(&super::Settings::default());
        case.advance(&mut game, &mut Vec::new(), None, None);
        game.polled()
    };
    assert!(!polled("x").pointer);
    for code in ["mouse_x", "device_mouse_x_to_gui(0)", "window_mouse_get_y()", "window_views_mouse_get_x()"] {
        assert!(polled(code).pointer, "{code}");
    }
    for code in ["mouse_button", "mouse_lastbutton"] {
        assert_ne!(polled(code).buttons, 0, "{code}");
    }
}
