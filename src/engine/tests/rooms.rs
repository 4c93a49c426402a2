//! Room changes, persistence, and restarting and ending the game.

use expect_test::expect;

use super::game;
use crate::base::Limits;
use crate::engine::Settings;
use crate::profile::Runtime::Modern;
use crate::project::{Project, Room, RoomId};

/// Moves the last instance to a second room.
fn two_rooms(project: &mut Project) {
    let instances = project.rooms[0].instances.pop().into_iter().collect();
    project.rooms.push(Room { name: "second".into(), instances, ..project.rooms[0].clone() });
    project.room_order.push(RoomId(1));
}

#[test]
fn a_room_change_drops_the_rest_of_the_frame() {
    let events = [
        ("A.step", "say(who(id)); room_goto_next(); say(\"still here\")"),
        ("A.end_step", "say(\"end step\")"),
        ("A.destroy", "say(\"destroy\")"),
        ("A.room_end", "say(\"room end\")"),
        ("A.clean_up", "say(\"clean up\")"),
        ("B.create", "say(room_get_name(room), instance_number(all))"),
        ("B.step", "say(\"step\")"),
    ];
    let case = game("a1 a2 b1", &events).adjusted(two_rooms).frames(2);
    case.on(Modern, expect!["| a1 still here room end room end clean up clean up second/1 | step"]);
}

#[test]
fn a_persistent_instance_arrives_once_and_runs_last() {
    let events = [
        ("A.create", "say(\"create\", who(id))"),
        ("A.room_start", "say(who(id))"),
        ("B.step", "if (first_time()) room_restart()"),
        ("C.end_step", "with (A) say(\"with\", who(id))"),
    ];
    let case = game("a1 a2 a3 b1 c1", &events).with("instances/0/creation_code", "persistent = true");
    case.with("instances/1/creation_code", "persistent = true").frames(2).on_each(expect![[r#"
        studio1 create/a1 create/a2 create/a3 a1 a2 a3 | create/a3 a3 a1 a2 | with/a3 with/a1 with/a2
        modern  create/a1 create/a2 create/a3 a1 a2 a3 | create/a3 a3 a1 a2 | with/a3 with/a1 with/a2
        html5   create/a1 create/a2 create/a3 a3 a2 a1 | create/a3 a1 a2 a3 | with/a1 with/a2 with/a3
    "#]]);
}

#[test]
fn a_persistent_room_keeps_its_instances() {
    let events = [
        ("A.create", "say(\"create\"); visits = 0; room_persistent = true"),
        ("A.room_start", "say(\"visit\", ++visits, instance_exists(c1))"),
        ("A.step", "instance_deactivate_object(C); room_goto(second)"),
        ("B.step", "say(instance_exists(a1)); gc_collect(); room_goto_previous()"),
    ];
    game("c1 a1 b1", &events).adjusted(two_rooms).frames(2).on(Modern, expect!["create visit/1/1 | | 0 visit/2/0"]);
}

#[test]
fn a_restart_keeps_globals_and_an_end_finishes() {
    let events = [
        ("A.game_start", "say(\"start\", score)"),
        ("A.step", "score = 5; if (first_time()) game_restart(); else game_end()"),
        ("A.game_end", "say(\"end\")"),
    ];
    game("a1", &events).with("objects/0/persistent", true).frames(5).on_each(expect![[r#"
        studio1 start/0 | end start/0 | end finished
        modern  start/0 | end start/5 | end finished
        html5   start/0 | end start/0 | end finished
    "#]]);
}

#[test]
fn a_room_that_restarts_at_once_does_so_once_a_frame() {
    game("a1", &[("A.create", "say(\"create\"); room_restart()")])
        .frames(2)
        .on(Modern, expect!["create | create | create"]);
}

#[test]
fn too_many_instances_is_an_error() {
    let settings = Settings { limits: Limits { instances: 5, ..Limits::default() }, ..Settings::default() };
    expect!["| | | error: instance_create_depth: past the limit of 5 instances. --max-instances raises the limit"]
        .assert_eq(&game("a1", &[("A.step", "spawn(A, 0)")]).frames(9).log(&settings));
}

#[test]
fn the_creation_code_of_a_room_has_an_instance_that_nothing_finds() {
    let case = game(
        "a1",
        &[
            ("B.user_0", "x = 3; own = x; say(own, instance_number(all)); instance_destroy()"),
            ("A.room_start", "say(who(id))"),
        ],
    );
    let case = case.adjusted(|project| project.rooms[0].creation_code = Some(project.objects[1].events[0].1));
    case.frames(0).on(Modern, expect!["3/1 a1"]);
}

#[test]
fn the_layers_of_a_stored_room_can_be_changed_from_another() {
    let change = r#"layer_set_target_room(room_first); say(layer_exists("Mine")); layer_create(9, "Added");
        layer_reset_target_room(); room_goto_previous()"#;
    let events = [
        ("A.create", r#"room_persistent = true; layer_create(3, "Mine")"#),
        ("A.room_start", r#"say(layer_exists("Added"))"#),
        ("A.step", "room_goto(second)"),
        ("B.step", change),
    ];
    game("a1 b1", &events).adjusted(two_rooms).frames(2).on(Modern, expect!["0 | | 1 1"]);
}

#[test]
fn the_creation_code_of_a_room_has_no_events_to_perform() {
    let events = [("A.user_0", r#"say("A's")"#), ("B.user_0", r#"event_user(0); say("done")"#)];
    let case = game("a1", &events);
    let case = case.adjusted(|project| project.rooms[0].creation_code = Some(project.objects[1].events[0].1));
    case.frames(0).on(Modern, expect!["done"]);
}
