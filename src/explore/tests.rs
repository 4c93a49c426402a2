//! Whole explorations of small games, under a budget of frames.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};

use super::*;
use crate::engine::Metering;
use crate::explain::{FindingKind, Level, Reach, Tally};
use crate::gml::Meter;
use crate::playback::{Inputs, LESSONS, Options, Program, RunSource};
use crate::project::RoomId;
use crate::trace::{Ending, Input};

fn open(scene: &Value) -> RunSetup {
    let program = Program::parse(Path::new("scene.json"), &scene.to_string()).unwrap();
    RunSetup::new(RunSource::Path("scene.json".into()), Options::default(), program, None)
}

/// Its `input` is one way to its error, and is left out.
fn case(name: &str) -> RunSetup {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/explore/{name}.json"));
    let mut scene: Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
    scene.as_object_mut().unwrap().remove("input");
    open(&scene)
}

pub fn one_object(create: &str, step: &str) -> RunSetup {
    let object = json!({ "name": "obj_a", "events": { "create": create, "step": step } });
    open(&json!({ "objects": [object], "instances": [{ "object": "obj_a" }] }))
}

/// The last instance is moved to a second room, `rm_late`.
pub fn with_second_room(setup: &RunSetup) -> RunSetup {
    let mut project = (**setup.project().unwrap()).clone();
    let mut room = project.rooms[0].clone();
    room.name = "rm_late".into();
    room.instances = project.rooms[0].instances.pop().into_iter().collect();
    project.rooms.push(room);
    project.room_order.push(RoomId(1));
    setup.with_program(Program::Game(Arc::new(project)))
}

fn explored(setup: &RunSetup, frames: u64) -> Exploration {
    explore(setup, &Plan { budget: Budget::Frames(frames), jobs: 2, start: None }, &Progress::default()).unwrap()
}

/// How each crash was reached, its level and its line, once its run has been seen to end there.
fn crashes(setup: &RunSetup, exploration: &Exploration) -> Vec<(Reached, Level, u32)> {
    let crashes = exploration.discoveries.iter().filter(|found| found.finding.kind == FindingKind::RuntimeError);
    let replayed = crashes.inspect(|found| {
        let run = found.playthrough.as_ref().unwrap();
        let mut player = run.setup(setup).player().unwrap();
        player.run_to(run.last_frame, &mut |_| true);
        assert_eq!(player.errors().last().map(|error| error.stack[0].at), Some(found.finding.at), "{found:?}");
    });
    replayed.map(|found| (found.reached, found.finding.level, found.finding.at.line)).collect()
}

#[track_caller]
fn assert_found_by_play(setup: &RunSetup, frames: u64, line: u32) {
    assert_eq!(crashes(setup, &explored(setup, frames)), [(Reached::Play, Level::Error, line)]);
}

#[test]
fn it_walks_a_winding_path() {
    assert_found_by_play(&case("end-of-a-winding-path"), 300_000, 1);
}

#[test]
fn it_finds_what_needs_two_things_at_once() {
    assert_found_by_play(&case("shield-outlives-its-owner"), 100_000, 1);
}

#[test]
fn it_follows_a_comparison_through_a_code_of_ten_keys() {
    assert_found_by_play(&case("ten-key-code"), 200_000, 3);
}

#[test]
fn it_waits_out_a_splash_and_goes_down_a_menu() {
    assert_found_by_play(&case("third-menu-item"), 40_000, 5);
}

#[test]
fn a_sound_game_is_covered_whole_and_gets_no_finding() {
    let exploration = explored(&case("nothing-to-find"), 30_000);
    assert_eq!(exploration.discoveries, []);
    assert_eq!(Tally::of(&exploration.coverage.events), Tally { total: 3, run: 3, by_play: 3 });
    assert_eq!(Tally::of(&exploration.coverage.lines), Tally { total: 7, run: 7, by_play: 7 });
}

#[test]
fn it_uses_every_device() {
    for test in [
        "keyboard_check_pressed(vk_enter) && keyboard_string == \"Open sesame\"",
        "keyboard_key == ord(\"Q\")",
        "mouse_check_button_released(mb_right) && point_in_rectangle(mouse_x, mouse_y, 600, 400, 800, 500)",
        "mouse_check_button(mb_middle)",
        "mouse_wheel_down()",
        "gamepad_axis_value(0, gp_axislh) < -0.5 && gamepad_button_check_pressed(0, gp_face2)",
    ] {
        let step = format!("typed = keyboard_string;\nif ({test}) x = [][0];");
        let step = if test.contains("keyboard_string") { step } else { step.replace("keyboard_string", "0") };
        let setup = one_object("", &step);
        assert_eq!(crashes(&setup, &explored(&setup, 60_000)), [(Reached::Play, Level::Error, 2)], "{test}");
    }
}

#[test]
fn the_seed_varies_only_for_a_game_that_calls_randomize() {
    let rare = "if (irandom(3) != first) x = [][0];";
    let first = one_object("first = irandom(3);", "").machine().unwrap().evaluate("irandom(3)", None).unwrap().1;
    let fixed = one_object(&rare.replace("first", &first), "");
    assert_eq!(crashes(&fixed, &explored(&fixed, 5_000)), []);
    let varied = one_object(&format!("{}\nrandomize();", rare.replace("first", &first)), "");
    assert_found_by_play(&varied, 100_000, 1);
}

#[test]
fn a_room_that_play_cannot_reach_is_jumped_to_after_start_up() {
    let start = json!({ "alarm_0": "global.ready = 1;", "create": "alarm[0] = 20;\nif (x > 5) room_goto_next();" });
    let late = json!({ "create": "y = global.ready;", "key_press:space": "x = [][0];" });
    let setup = with_second_room(&open(&json!({
        "objects": [{ "name": "obj_start", "events": start }, { "name": "obj_late", "events": late }],
        "instances": [{ "object": "obj_start" }, { "object": "obj_late" }],
    })));
    let exploration = explored(&setup, 20_000);
    assert_eq!(crashes(&setup, &exploration)[0], (Reached::Jump, Level::Warning, 1));
    assert_eq!(Tally::of(&exploration.coverage.events), Tally { total: 4, run: 4, by_play: 2 });
    assert_eq!(exploration.coverage.rooms[1], ("rm_late".into(), Reach::Jump));
}

#[test]
fn it_goes_on_past_a_crash_that_stops_all_play() {
    // In the same event, the second error would only be named in the finding of the first.
    for first_event in ["create", "step"] {
        let events =
            json!({ first_event: "y = [][0];", "end_step": "\nif (keyboard_check(vk_space))\n    x = [1][3];" });
        let setup =
            open(&json!({ "objects": [{ "name": "obj_a", "events": events }], "instances": [{ "object": "obj_a" }] }));
        let found = crashes(&setup, &explored(&setup, 5_000));
        assert_eq!(found, [(Reached::Play, Level::Error, 1), (Reached::Jump, Level::Note, 3)]);
    }
}

#[test]
fn an_endless_loop_is_a_finding() {
    let mut endless = one_object("", "if (keyboard_check(vk_space))\n    while (x < 1) y += 1;");
    endless.options.limits.steps = 20_000;
    let exploration = explored(&endless, 500);
    assert_eq!(crashes(&endless, &exploration), [(Reached::Play, Level::Error, 2)]);
    assert!(exploration.discoveries[0].finding.message.contains("endless"));
}

#[test]
fn the_report_does_not_depend_on_the_threads() {
    let setup = case("shield-outlives-its-owner");
    let with =
        |jobs| explore(&setup, &Plan { budget: Budget::Frames(30_000), jobs, start: None }, &Progress::default());
    assert_eq!(with(1), with(5));
}

fn explored_after(setup: &RunSetup, inputs: Inputs, last_frame: u32) -> Result<Exploration, Diagnostic> {
    let start = Some(Playthrough { seed: 0, inputs, last_frame });
    explore(setup, &Plan { budget: Budget::Frames(2_000), jobs: 1, start }, &Progress::default())
}

#[test]
fn it_goes_on_from_a_given_run_and_what_follows_an_eval_is_not_play() {
    let setup = one_object("open = false;", "if (open && keyboard_check(vk_space))\n    x = [][0];");
    let mut inputs = setup.inputs();
    inputs.eval("obj_a.open = true", 7);
    let exploration = explored_after(&setup, inputs, 9).unwrap();
    assert_eq!(crashes(&setup, &exploration), [(Reached::Jump, Level::Warning, 2)]);
    assert_eq!(Tally::of(&exploration.coverage.lines), Tally { total: 3, run: 3, by_play: 2 });
    assert_eq!(crashes(&setup, &explored(&setup, 2_000)), []);
}

#[test]
fn the_crash_that_a_given_run_ends_in_is_a_finding() {
    let setup = one_object("n = 0;", "if (++n == 200 && mouse_x * 7 mod 1000 == 3.5)\n    x = [][0];");
    let mut inputs = setup.inputs();
    // The search points at whole pixels only.
    inputs.click(0.5, 0.0, 200);
    let exploration = explored_after(&setup, inputs, 300).unwrap();
    assert_eq!(crashes(&setup, &exploration), [(Reached::Play, Level::Error, 2)]);
    assert_eq!(Tally::of(&exploration.coverage.lines), Tally { total: 3, run: 3, by_play: 3 });
    assert_eq!(exploration.notes[0], "the given run ends the game in frame 200, so exploring began in frame 141");
}

#[test]
fn a_given_eval_that_fails_is_refused() {
    let setup = one_object("", "");
    let mut inputs = setup.inputs();
    inputs.eval("global.a = [][0]", 3);
    assert!(explored_after(&setup, inputs, 5).unwrap_err().to_string().contains("an eval fails in frame 3"));
}

#[test]
fn a_given_run_may_stop_one_frame_before_the_game_ends() {
    let step = "if (++n < 10) exit;\nif (keyboard_check(vk_f9)) x = [][0];\ngame_end();";
    let setup = one_object("n = 0;", &format!("keyboard_check(vk_f9);\n{step}"));
    assert_eq!(
        crashes(&setup, &explored_after(&setup, setup.inputs(), 9).unwrap()),
        [(Reached::Play, Level::Error, 3)]
    );
}

#[test]
fn the_least_budget_ends_after_a_given_run() {
    let setup = one_object("", "x += 1;");
    let start = Some(Playthrough { seed: 0, inputs: Inputs::default(), last_frame: 2 });
    let exploration = explore(&setup, &Plan { budget: Budget::Frames(1), jobs: 1, start }, &Progress::default());
    assert_eq!(Tally::of(&exploration.unwrap().coverage.lines), Tally { total: 1, run: 1, by_play: 1 });
}

#[test]
fn an_error_in_a_game_with_no_code_is_a_note() {
    let placed = json!({ "object": "obj_a" });
    let mut setup = open(&json!({ "objects": [{ "name": "obj_a" }], "instances": [placed, placed] }));
    setup.options.limits.instances = 1;
    let exploration = explored(&setup, 50);
    assert_eq!(exploration.discoveries, []);
    assert!(exploration.notes[0].contains("--max-instances"), "{:?}", exploration.notes);
}

#[test]
fn a_game_that_ends_as_it_starts_is_said_to() {
    assert!(explored(&one_object("game_end();", ""), 2_000).notes[0].contains("never got past its first frame"));
}

#[test]
fn a_crash_may_be_in_a_room_that_a_script_has_added() {
    let create = "if (room == room_first) { var r = room_add(); room_instance_add(r, 5, 5, obj_a); room_goto(r); }";
    let setup = one_object(create, "if (keyboard_check(vk_right)) x += 4;\nif (x > 50) y = [][0];");
    let progress = Progress::default();
    let exploration = explore(&setup, &Plan { budget: Budget::Frames(3_000), jobs: 1, start: None }, &progress);
    assert_eq!(crashes(&setup, &exploration.unwrap()), [(Reached::Play, Level::Error, 2)]);
    assert!(progress.status().heat.iter().all(|heat| heat.room == RoomId(0)));
}

#[test]
fn metered_code_does_what_plain_code_does() {
    for lesson in LESSONS {
        let setup = RunSetup::open(RunSource::Lesson(lesson), Options::default(), &mut |_, _| {}).unwrap();
        let Some(project) = setup.project() else { continue };
        let mut plain = Game::new(project.clone(), &setup.settings(project)).unwrap();
        let mut metered = plain.clone();
        let program = metered.metered_program();
        let mut meter = Meter::new(&program);
        let cancel = AtomicBool::new(false);
        for frame in 0..30 {
            let input: Input = setup.inputs().at(frame);
            let metering = Metering { program: &program, meter: &mut meter, limits: &setup.options.limits };
            let outcome = plain.advance_unseen(&input, &cancel);
            assert_eq!(metered.advance_metered(&input, metering, &cancel), outcome, "{}", lesson.file);
            assert_eq!(metered.digest(), plain.digest(), "{}", lesson.file);
            if outcome.ending != Ending::Frame {
                break;
            }
        }
        assert!(!meter.fresh.is_empty(), "{}", lesson.file);
    }
}
