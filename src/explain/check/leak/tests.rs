use std::path::Path;

use expect_test::expect;
use serde_json::{Value, json};

use super::find_leaks;
use crate::explain::{Finding, Level};
use crate::playback::{LESSONS, Options, Program, RunSetup, RunSource, Timeline};
use crate::trace::Kind;

type Events<'a> = &'a [(&'a str, &'a str)];

/// `obj_maker` has one instance, and `obj_made` none.
fn scene(maker: Events<'_>, made: Events<'_>) -> Value {
    let events = |events: Events<'_>| Value::from_iter(events.iter().copied());
    json!({
        "runtime": "modern",
        "objects": [{ "name": "obj_maker", "events": events(maker) }, { "name": "obj_made", "events": events(made) }],
        "instances": [{ "object": "obj_maker", "x": 100, "y": 100 }],
    })
}

fn timeline(scene: &Value) -> Timeline {
    let any = RunSetup::open(RunSource::Lesson(&LESSONS[0]), Options::default(), &mut |_, _| {}).unwrap();
    any.with_program(Program::parse(Path::new("scene.json"), &scene.to_string()).unwrap()).timeline().unwrap()
}

fn leaks_of(scene: &Value) -> Vec<Finding> {
    let mut timeline = timeline(scene);
    let leaks = find_leaks(&mut timeline, 100).unwrap().findings;
    assert_eq!(timeline.end(), None);
    assert_eq!(timeline.frames(), 101, "playing on must leave the timeline as it was");
    leaks
}

fn levels(maker: Events<'_>, made: Events<'_>) -> Vec<Level> {
    leaks_of(&scene(maker, made)).iter().map(|finding| finding.level).collect()
}

fn told(maker: Events<'_>, made: Events<'_>) -> String {
    let tell = |Finding { level, at, message, fix, .. }: &Finding| {
        format!("{} at line {}: {message}\n{}\n", level.name(), at.line, fix.advice)
    };
    leaks_of(&scene(maker, made)).iter().map(tell).collect()
}

/// A maker's events that run `code` in every `period`th frame.
fn every(period: u32, code: &str) -> String {
    format!("if (++global.t mod {period} == 0) {{ {code} }}")
}

const CLOCK: (&str, &str) = ("create", "global.t = 0;");
const MAKE: &str = "instance_create_depth(x, y, 0, obj_made);";
const DRAWN: (&str, &str) = ("draw", "draw_point(x, y);");

#[test]
fn each_kind_of_resource_leaks_unless_the_advised_call_frees_it() {
    let kinds = [
        ("ds_list_create()", "ds_list_destroy("),
        ("json_decode(\"{\\\"a\\\": [1]}\")", "ds_map_destroy("),
        ("ds_grid_create(2, 2)", "ds_grid_destroy("),
        ("ds_queue_create()", "ds_queue_destroy("),
        ("ds_stack_create()", "ds_stack_destroy("),
        ("ds_priority_create()", "ds_priority_destroy("),
        ("buffer_create(8, buffer_fixed, 1)", "buffer_delete("),
        ("surface_create(8, 8)", "surface_free("),
        ("part_system_create()", "part_system_destroy("),
        ("part_type_create()", "part_type_destroy("),
        ("part_emitter_create(system)", "part_emitter_destroy(system, "),
        ("path_add()", "path_delete("),
        ("mp_grid_create(0, 0, 2, 2, 8, 8)", "mp_grid_destroy("),
        ("camera_create()", "camera_destroy("),
        ("sprite_create_from_surface(sheet, 0, 0, 2, 2, false, false, 0, 0)", "sprite_delete("),
        ("font_add(\"a.ttf\", 12, false, false, 32, 127)", "font_delete("),
        ("time_source_create(time_source_game, 1, time_source_units_frames, function() {})", "time_source_destroy("),
        ("audio_emitter_create()", "audio_emitter_free("),
    ];
    let create = ("create", "system = part_system_create(); sheet = surface_create(2, 2);");
    for (make, free) in kinds {
        let leaking = told(&[create, ("step", &format!("it = {make};"))], &[]);
        assert!(leaking.starts_with("warning") && leaking.contains(&format!("{free}it)")), "{make}: {leaking}");
        assert_eq!(told(&[create, ("step", &format!("it = {make}; {free}it);"))], &[]), "", "{make}");
    }
}

#[test]
fn the_advice_follows_where_the_handle_was_kept() {
    let short_lived = |create| [("create", create), ("step", "instance_destroy();")];
    let all = [
        told(&[("step", "var a = ds_list_create(); ds_list_destroy(a);\nvar near = ds_list_create();")], &[]),
        told(&[("step", "global.seen = ds_map_create();")], &[]),
        told(&[("create", "make = function() { return path_add(); };"), ("step", "var p = make();")], &[]),
        told(
            &[CLOCK, ("step", &every(10, MAKE))],
            &short_lived("fire = part_system_create();\nspark = part_type_create();"),
        ),
    ];
    expect![[r#"
        warning at line 2: This line makes a ds_list that is never freed, 1 in every frame. By frame 100, 100 existed whose handles no variable held any more, so nothing can free them.
        Call ds_list_destroy(near) after its last use, on every way out of this code.

        warning at line 1: This line makes a ds_map that is never freed, 1 in every frame. By frame 100, 99 existed whose handles no variable held any more, so nothing can free them.
        Make it only once, or call ds_map_destroy(global.seen) on the old one before this line replaces it.

        warning at line 1: This line makes a path that is never freed, 1 in every frame. By frame 100, 100 existed whose handles no variable held any more, so nothing can free them.
        The handle is returned, so each caller must call path_delete when it has finished with it.

        warning at line 1: This line makes a particle system that is never freed, about 6 a second. By frame 910, playing on with the last input repeated, 90 existed whose handles no variable held any more, so nothing can free them. Line 2 leaks too.
        Call part_system_destroy(fire) in obj_made's Clean Up event. Do the same for the others, with part_type_destroy.
    "#]].assert_eq(&all.join("\n"));
}

#[test]
fn harm_rests_on_how_often_and_how_heavy() {
    let now_and_then = |code| levels(&[CLOCK, ("step", &every(45, code))], &[]);
    assert_eq!(now_and_then("var a = ds_list_create();"), [Level::Note]);
    assert_eq!(now_and_then("var a = surface_create(8, 8);"), [Level::Warning]);
    let for_each_room = |code| levels(&[("create", code), ("step", "if (++t == 20) room_restart();")], &[]);
    assert_eq!(for_each_room("t = 0; a = ds_list_create();"), [Level::Note]);
    assert_eq!(for_each_room("t = 0; a = surface_create(1024, 768);"), [Level::Warning]);
    assert_eq!(levels(&[("create", "repeat (500) ds_list_create();")], &[]), []);
}

#[test]
fn what_is_held_leaks_only_if_it_never_stops_growing() {
    let keeping = |step| levels(&[("create", "all_made = [];"), ("step", step)], &[]);
    assert_eq!(keeping("array_push(all_made, { list: ds_list_create() });"), [Level::Note]);
    assert_eq!(keeping("if (array_length(all_made) < 500) array_push(all_made, ds_list_create());"), []);
    let held_by_the_engine = [(
        "create",
        "var p = path_add(); path_add_point(p, 0, 0, 1); path_add_point(p, 9, 9, 1); path_start(p, 0, 1, false);",
    )];
    let few = every(5, "if (global.t < 90) instance_create_depth(global.t, y, 0, obj_made);");
    assert_eq!(levels(&[CLOCK, ("step", &few)], &held_by_the_engine), []);
}

#[test]
fn instances_that_nobody_could_see_are_a_leak() {
    let shooting = [CLOCK, ("step", &every(30, MAKE))];
    let all = [
        told(&shooting, &[("create", "hspeed = 8;"), DRAWN]),
        told(&shooting, &[("create", "x += global.t / 10;"), ("step", "image_alpha -= 0.1;"), DRAWN]),
        told(&shooting, &[]),
        told(
            &[("create", MAKE), ("room_start", "alarm[0] = 20;"), ("alarm_0", "room_restart();")],
            &[("create", "persistent = true;")],
        ),
    ];
    expect![[r#"
        warning at line 1: Instances of obj_made pile up, about 2 a second. By frame 3700, playing on with the last input repeated, 118 from this line were far outside the room, one by 28412 px. The oldest had been so for 59 seconds, and no code destroys one that touches nothing.
        Give obj_made an Outside Room event that calls instance_destroy().

        warning at line 1: Instances of obj_made pile up, about 2 a second. By frame 3700, playing on with the last input repeated, 123 from this line had faded to an image_alpha of 0. The oldest had been so for 61 seconds, and no code destroys one that touches nothing.
        Add `if (image_alpha <= 0) instance_destroy();` to obj_made's Step.

        warning at line 1: Instances of obj_made pile up, about 2 a second. By frame 3700, playing on with the last input repeated, 123 from this line lay unseen on top of one another, as at 100, 100. The oldest had been so for 61 seconds, and no code destroys one that touches nothing.
        If one is enough, guard the line with `if (!instance_exists(obj_made))`, or clear the condition that lets it run. Otherwise destroy each when its work is done.

        warning at line 1: obj_made is persistent, and this line makes another each time that the room starts. By frame 3700, playing on with the last input repeated, there were 186, all running their events.
        Guard the line with `if (!instance_exists(obj_made))`.
    "#]].assert_eq(&all.join("\n"));
}

#[test]
fn in_a_short_lived_room_shots_leak_only_if_no_code_could_destroy_them() {
    let step = format!("{} if (global.t == 400) room_restart();", every(20, MAKE));
    let flies = ("create", "hspeed = 20;");
    assert_eq!(levels(&[CLOCK, ("step", &step)], &[flies]), [Level::Warning]);
    assert_eq!(levels(&[CLOCK, ("step", &step)], &[flies, ("step", "if (x > 10000) instance_destroy();")]), []);
    let sweeper = ("end_step", "with (obj_made) if (x > 10000) instance_destroy();");
    assert_eq!(levels(&[CLOCK, ("step", &step), sweeper], &[flies]), []);
}

#[test]
fn growth_that_levels_off_or_is_meant_is_none() {
    let shooting = [CLOCK, ("step", &every(30, MAKE))];
    let flies = ("create", "hspeed = 8; alarm[0] = 1800;");
    assert_eq!(levels(&shooting, &[flies, ("outside_room", "instance_destroy();")]), []);
    assert_eq!(levels(&shooting, &[flies, ("alarm_0", "instance_destroy();")]), []);
    assert_eq!(levels(&shooting, &[flies, ("alarm_0", "x = 0; speed = 0; y = id mod 500;")]), []);
    let enemies_that_gather = [("step", "x = min(x + 5, 300);"), DRAWN];
    assert_eq!(levels(&shooting, &enemies_that_gather), []);
    let pool = every(30, &format!("if (instance_number(obj_made) < 50) {MAKE}"));
    assert_eq!(levels(&[CLOCK, ("step", &pool)], &[]), []);
}

#[test]
fn the_line_that_names_the_object_is_blamed_and_can_be_silenced() {
    let wrapper = ("create", "global.t = 0; spawn = function(kind) { instance_create_depth(0, 0, 0, kind); };");
    let step = format!("\n{}", every(30, "spawn(obj_made);"));
    let scene = scene(&[wrapper, ("step", &step)], &[]);
    let [leak] = &leaks_of(&scene)[..] else { panic!("expected one leak") };
    let mut timeline = timeline(&scene);
    assert_eq!(timeline.legend().position_label(leak.at), "obj_maker.step:2");
    let moment = leak.link.moment;
    let trace = timeline.trace(moment.frame, moment.last_seq()).unwrap();
    assert!(matches!(trace.get(moment.last_seq()).unwrap().kind, Kind::Lifecycle { .. }));

    assert_eq!(levels(&[("step", "ds_list_create(); // tickscope: ignore leak")], &[]), []);
    assert_eq!(levels(&[("step", "ds_list_create(); // tickscope: ignore stale-read")], &[]), [Level::Warning]);
}

#[test]
fn a_run_too_short_to_judge_says_so_if_it_made_something() {
    let notes = |step| find_leaks(&mut timeline(&scene(&[("step", step)], &[])), 10).unwrap().notes;
    assert_eq!(notes("list = ds_list_create();"), ["leaks are looked for only in a run of 50 frames or more"]);
    assert_eq!(notes("x += 1;"), [""; 0]);
}

#[test]
fn a_silenced_leak_hides_no_other() {
    let step = "ds_list_create(); // tickscope: ignore\nds_map_create();";
    assert!(told(&[("step", step)], &[]).starts_with("warning at line 2"));
}

#[test]
fn leaks_that_are_left_out_are_not_left_out_silently() {
    let names: Vec<String> = (0..13).map(|number| format!("user_{number}")).collect();
    let report = |code| {
        let mut events: Vec<_> = names.iter().map(|name| (name.as_str(), code)).collect();
        events.push(("step", "for (var i = 0; i < 13; i++) event_user(i);"));
        events.push(("end_step", "ds_map_create();"));
        find_leaks(&mut timeline(&scene(&events, &[])), 60).unwrap()
    };
    assert_eq!(report("repeat (2) ds_list_create();").notes, ["only the 12 worst leaks are listed"]);
    assert_eq!(report("repeat (2) ds_list_create(); // tickscope: ignore").findings.len(), 1);
}
