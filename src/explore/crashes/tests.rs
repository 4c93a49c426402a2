//! Each test makes a crash as the search would, from messy input, and reads the finding.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use expect_test::expect;
use serde_json::{Value, json};

use super::*;
use crate::base::Position;
use crate::explain::{FindingKind, Level};
use crate::explore::detour::skip_code;
use crate::explore::tests::with_second_room;
use crate::explore::{Budget, Playthrough};
use crate::playback::{Inputs, Options, Program, RunSource};
use crate::trace::{Ending, Input, Key, Pad, Turn};

const AMPLE: u64 = 400_000;
const SEARCH_STEPS: usize = 20_000;
const REAL_STEPS: usize = 1_000_000;

fn open(scene: Value) -> RunSetup {
    let program = Program::parse(Path::new("scene.json"), &scene.to_string()).unwrap();
    let mut options = Options::default();
    options.limits.steps = REAL_STEPS;
    RunSetup::new(RunSource::Path("scene.json".into()), options, program, None)
}

/// The first object has one instance, and the others none.
fn objects(objects: Value) -> RunSetup {
    open(json!({ "instances": [{ "object": objects[0]["name"] }], "objects": objects }))
}

fn one_object(create: &str, step: &str) -> RunSetup {
    objects(json!([{ "name": "obj_a", "events": { "create": create, "step": step } }]))
}

fn game(setup: &RunSetup) -> Game {
    let project = setup.project().unwrap();
    Game::new(project.clone(), &setup.settings(project)).unwrap()
}

/// Each press is a key, a frame and a hold. Around them go keys, clicks and a pad that the games here ignore.
fn messy(presses: &[(&str, u32, u32)]) -> Inputs {
    let mut random = fastrand::Rng::with_seed(1);
    let mut inputs = Inputs::default();
    inputs.set(3..40, &Input { pad: Some(Pad { held: 3, axes: [1.0, 0.0, 0.0, 0.0] }), ..Input::default() });
    for frame in (1..600).step_by(7) {
        inputs.press(Key(random.u8(112..116)), frame, random.u32(1..20));
        inputs.click(500.0 + f64::from(frame), 700.0, frame + 2);
    }
    for &(key, frame, hold) in presses {
        inputs.press(Key::parse(key).unwrap(), frame, hold);
    }
    inputs
}

fn crash(setup: &RunSetup, mut inputs: Inputs) -> Crash {
    let mut game = game(setup).with_seed(7);
    for frame in 0..1000 {
        let input = inputs.at(frame);
        let cancel = &AtomicBool::new(false);
        let turn = Turn { input: &input, tracer: None, log: &mut |_| (), reorder: None, paint: false, cancel };
        let mut outcome = game.advance_within(turn, SEARCH_STEPS);
        if outcome.ending == Ending::Failed {
            inputs.clear_from(frame + 1);
            let reached = if inputs.evals().next().is_some() { Reached::Jump } else { Reached::Play };
            let playthrough = Playthrough { seed: 7, inputs, last_frame: frame };
            return Crash { error: outcome.errors.pop().unwrap(), reached, playthrough };
        }
    }
    panic!("the run does not fail");
}

/// Also holds each recording to its finding.
fn found_within(setup: &RunSetup, runs: Vec<Inputs>, frames: u64) -> Vec<Discovery> {
    let crashes = runs.into_iter().map(|inputs| crash(setup, inputs)).collect();
    let game = game(setup);
    let allowance = Allowance::new(Budget::Frames(frames));
    let found = investigate(setup, &|seed| game.with_seed(seed), crashes, &allowance, &Progress::default());
    for discovery in found.iter().filter(|discovery| discovery.finding.kind == FindingKind::RuntimeError) {
        let run = discovery.playthrough.as_ref().unwrap();
        let mut player = run.setup(setup).player().unwrap();
        player.run_to(run.last_frame, &mut |_| true);
        let error = &player.errors()[0];
        assert_eq!((error.stack[0].at, player.last_frame()), (discovery.finding.at, run.last_frame));
        assert!(discovery.finding.message.contains(&error.message()), "{}", discovery.finding.message);
        assert_eq!(discovery.finding.link.moment.frame, run.last_frame);
    }
    found
}

fn told(setup: &RunSetup, runs: Vec<Inputs>) -> String {
    let mut text = String::new();
    for Discovery { finding, reached, playthrough, steps, cause } in found_within(setup, runs, AMPLE) {
        let Playthrough { seed, last_frame, .. } = playthrough.unwrap();
        let level = finding.level.name();
        let kind = finding.kind.name();
        let reached = reached.name();
        text += &format!("{level} {kind} by {reached}, frame {last_frame}, seed {seed}: {}\n", steps.unwrap());
        text += &format!("  {}\n", finding.message);
        text.extend(cause.iter().map(|sentence| format!("  - {sentence}\n")));
        text += &format!("  Fix: {}\n", finding.fix.advice);
    }
    text
}

fn shield() -> RunSetup {
    open(json!({
        "objects": [
            { "name": "obj_hero", "events": {
                "step": [
                    "x += 5 * (keyboard_check(ord(\"D\")) - keyboard_check(ord(\"A\")));",
                    "if (keyboard_check_pressed(ord(\"E\"))) instance_create_depth(x, y, 0, obj_shield);",
                    "if (keyboard_check_pressed(ord(\"Q\"))) instance_create_depth(x, y, 0, obj_halo);",
                    "if (keyboard_check_pressed(ord(\"W\"))) instance_create_depth(x, y, 0, obj_shield).shines = true;",
                ],
                "collision:obj_spike": "instance_destroy();",
            } },
            { "name": "obj_shield", "events": {
                "create": "alarm[0] = 30; shines = false;",
                "alarm_0": "instance_destroy();",
                "step": "x = obj_hero.x;",
                "draw": "if (shines) draw_circle(obj_hero.x, y, 9, true);",
            } },
            { "name": "obj_halo", "events": { "step": "y = obj_hero.y;" } },
            { "name": "obj_spike", "events": {} },
        ],
        "instances": [{ "object": "obj_hero", "x": 100, "y": 300 }, { "object": "obj_spike", "x": 500, "y": 300 }],
    }))
}

fn into_the_spike(key: &str) -> Inputs {
    messy(&[("a", 20, 10), ("d", 100, 40), ("d", 300, 90), (key, 330, 5)])
}

#[test]
fn a_messy_run_shrinks_to_its_recipe_and_names_what_destroyed_the_instance() {
    expect![[r#"
        error runtime-error by play, frame 69, seed 0: hold D for 68 frames, then press E, until obj_hero touches obj_spike
          The game crashes with "cannot reach obj_hero.x: there is no instance of obj_hero". It had been destroyed at obj_hero.collision:obj_spike:1.
          - In frame 68, obj_hero's Collision with obj_spike destroyed obj_hero: `instance_destroy();` (obj_hero.collision:obj_spike:1).
          - The event ran because obj_hero and obj_spike overlapped by 4 x 64 px. It runs in every frame that they overlap, and nothing runs when they part.
          Fix: Put `if (instance_exists(obj_hero))` around the code that uses it, or destroy obj_shield along with it.
    "#]].assert_eq(&told(&shield(), vec![into_the_spike("e")]));
}

#[test]
fn any_allowance_gives_a_recording_that_fails_and_the_same_one_on_any_number_of_threads() {
    let setup = shield();
    let mut lengths = Vec::new();
    for frames in [0, 2_000, 20_000] {
        let on_threads = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| found_within(&setup, vec![into_the_spike("e"), into_the_spike("q")], frames))
        };
        let found = on_threads(1);
        assert_eq!(found, on_threads(3));
        lengths.push(found[0].playthrough.as_ref().unwrap().last_frame);
    }
    assert!(lengths.is_sorted_by(|longer, shorter| longer >= shorter) && lengths[2] < lengths[0] / 2, "{lengths:?}");
}

#[test]
fn two_events_of_one_object_that_miss_an_instance_are_one_finding_and_another_object_is_another() {
    let setup = shield();
    let found = found_within(&setup, ["e", "w", "q"].map(into_the_spike).into(), AMPLE);
    let mentions_another = |found: &Discovery| found.finding.message.contains("it also stops at obj_shield.");
    assert_eq!(found.iter().map(mentions_another).collect::<Vec<_>>(), [true, false]);
}

#[test]
fn waits_repeats_clicks_and_typed_words_are_told() {
    let menu = one_object(
        "item = 0; prices = [5, 9]; t = 0;",
        "if (++t < 100) exit;\nitem += keyboard_check_pressed(vk_down);\n\
         if (keyboard_check_pressed(vk_enter)) paid = prices[item];",
    );
    let button = objects(json!([{ "name": "obj_button", "events": { "mouse_left_press": "clicks += 1;" } }]));
    let mut click = messy(&[]);
    click.click(10.0, 12.0, 200);
    let cheat = one_object("", "if (string_pos(\"gold\", keyboard_string)) show_error(\"cheat\", true);");
    let typed = ["x", "g", "o", "l", "d"].iter().zip(1..).map(|(key, turn)| (*key, 20 * turn, 3));
    let all = [
        told(&menu, vec![messy(&[("down", 50, 3), ("down", 200, 9), ("down", 300, 9), ("enter", 400, 5)])]),
        told(&button, vec![click]),
        told(&cheat, vec![messy(&typed.collect::<Vec<_>>())]),
        told(&one_object("speed_x = 1;", "x += sped_x;"), vec![messy(&[])]),
    ];
    expect![[r#"
        error runtime-error by play, frame 102, seed 0: wait 99 frames, then press Down twice, Enter
          The game crashes with "index 2 is out of range: the array's length is 2".
          - It ran because `keyboard_check_pressed(vk_enter)` was true (line 3).
          - It read obj_a.prices as array#1: in frame 0, obj_a's Create set obj_a.prices to [5, 9]: `item = 0; prices = [5, 9]; t = 0;` (obj_a.create:1).
          - It read obj_a.item as 2: in frame 101, obj_a's Step changed obj_a.item from 1 to 2: `item += keyboard_check_pressed(vk_down);` (obj_a.step:2).
          - The same line had done so once before, in frame 100, starting from 0.
          Fix: Keep the index from 0 to one less than the length, or add the missing entry.
        error runtime-error by play, frame 1, seed 0: click obj_button at (0, 0)
          The game crashes with "variable obj_button.clicks not set before reading it". No code sets `clicks`.
          - It read obj_button.clicks as unset, which no code had changed.
          Fix: Give `clicks` a starting value in obj_button's Create event, before anything uses it.
        error runtime-error by play, frame 4, seed 0: type "gold"
          The game stops itself on purpose, with "show_error: cheat".
          - It ran because `string_pos("gold", keyboard_string)` was true (line 1).
          Fix: Correct what leads here, or deal with the case without stopping the game.
        error runtime-error by play, frame 1, seed 0: start the game
          The game crashes with "variable obj_a.sped_x not set before reading it". No code sets `sped_x`.
          - It read obj_a.sped_x as unset, which no code had changed.
          Fix: Give `sped_x` a starting value in obj_a's Create event, before anything uses it, or correct the name: did you mean `speed_x`?
    "#]].assert_eq(&all.concat());
}

#[test]
fn a_long_run_is_summed_up_but_for_its_last_steps() {
    let mut inputs = Inputs::default();
    for turn in 0..20 {
        inputs.press(Key::parse("left").unwrap(), 1 + 10 * turn, 8);
    }
    inputs.press(Key::parse("up").unwrap(), 201, 10);
    inputs.press(Key::parse("space").unwrap(), 211, 1);
    assert_eq!(
        steps::describe(&gestures::gestures_of(&inputs, 211), 211, &steps::Observations::default()),
        "play for 191 frames with Left, hold Left for 8 frames, hold Up for 10 frames, then press Space"
    );
}

#[test]
fn only_a_write_that_can_reach_the_instance_is_named_as_setting_its_variable() {
    let message = |create: &str, step: &str| {
        let other = json!({ "name": "obj_b", "events": {} });
        let setup = objects(json!([{ "name": "obj_a", "events": { "create": create, "step": step } }, other]));
        found_within(&setup, vec![Inputs::default()], AMPLE).remove(0).finding.message
    };
    assert!(message("if (x > 0) hp = 1;", "x = hp;").ends_with("is set at obj_a.create:1, but had not been by then."));
    assert!(message("with (obj_b) hp = 1;", "x = hp;").ends_with("the `hp` of obj_a.create:1 is another variable."));
    assert!(message("", "bag[| 0] = 1;").ends_with("No code sets `bag`."));
}

#[test]
fn a_variable_that_the_engine_sets_is_not_called_unchanged() {
    let text = told(&one_object("a = [1];", "x = a[current_time + 1];"), vec![Inputs::default()]);
    assert!(text.contains("which the engine sets") && !text.contains("no code had changed"), "{text}");
}

#[test]
fn an_error_whose_cause_was_not_traced_says_so() {
    let setup = one_object("", "x = 1 div steam_get_app_id();");
    let game = game(&setup);
    let untraced = Study { index: Some(game.source_index()), ..Study::new(crash(&setup, Inputs::default())) };
    let message = wording::discovery(&setup, game.legend(), &untraced, &[]).finding.message;
    assert!(message.ends_with("may yet rest on something that is not modelled."), "{message}");
}

#[test]
fn unplugging_a_pad_is_told_only_if_it_matters() {
    let steps = |step| found_within(&one_object("t = 0;", step), vec![messy(&[])], AMPLE).remove(0).steps.unwrap();
    assert_eq!(
        steps("if (gamepad_is_connected(0)) t = 1; else if (t) x = lost;"),
        "connect a pad, then unplug the pad"
    );
    assert_eq!(steps("if (t || gamepad_is_connected(0)) t++;\nif (t > 5) x = lost;"), "connect a pad");
}

#[test]
fn what_fails_only_after_a_skipped_line_of_the_same_event_is_named_in_its_finding() {
    let setup = one_object("", "var a = lost;\nx = a * 2;\ny = also_lost;");
    let source = line_of(&crash(&setup, Inputs::default()).error).unwrap().source;
    let skipping = |lines: u32| {
        let mut inputs = Inputs::default();
        for line in 1..=lines {
            inputs.eval(skip_code(setup.project().unwrap(), Position { source, line }), 0);
        }
        inputs
    };
    let found = found_within(&setup, [0, 1, 2].map(skipping).into(), AMPLE);
    assert_eq!(found.iter().map(|found| found.finding.at.line).collect::<Vec<_>>(), [1, 3]);
    assert!(found[0].finding.message.contains("it stops at obj_a.step:2 too"));
}

#[test]
fn a_missing_file_is_the_games_error_only_if_the_game_would_write_it() {
    let level = |written: &str| {
        let create = "var file = file_text_open_read(\"data/a.txt\");\nx = file_text_read_real(file);";
        let setup = one_object(create, &format!("file_text_open_write(\"{written}\");"));
        found_within(&setup, vec![Inputs::default()], AMPLE).remove(0).finding.level
    };
    assert_eq!((level("data/a.txt"), level("save.txt")), (Level::Error, Level::Note));
}

#[test]
fn a_seed_is_kept_only_if_the_crash_needs_it() {
    let drawn = |seed| {
        let mut game = game(&one_object("global.n = irandom(1000000);", "")).with_seed(seed);
        game.advance_unseen(&Input::default(), &AtomicBool::new(false));
        game.evaluate("global.n", None).unwrap().1
    };
    let setup = one_object(&format!("if (irandom(1000000) == {}) boom += 1;", drawn(7)), "");
    assert_eq!(found_within(&setup, vec![messy(&[])], AMPLE)[0].playthrough.as_ref().unwrap().seed, 7);
}

#[test]
fn an_endless_loop_is_named_once_and_a_slow_frame_is_no_finding() {
    let step = "if (keyboard_check(vk_space)) repeat (100000) n++;\nif (keyboard_check(vk_enter)) repeat (2) {\n\
                n = keyboard_check(vk_shift);\nwhile (n >= 0) {\nfor (var i = 0; i < 3; i++) n++;\n}\n}";
    let runs = [&[("space", 30, 1)][..], &[("enter", 50, 1)], &[("enter", 70, 1), ("shift", 70, 1)]].map(messy);
    let recursion = one_object("f = function() {\n return g();\n};\ng = function() {\n return f();\n};", "f();");
    let all = [told(&one_object("n = 0;", step), runs.into()), told(&recursion, vec![messy(&[])])];
    expect![[r#"
        error runtime-error by play, frame 1, seed 0: press Enter
          The game hangs in an endless loop, in `while (n >= 0) {` (obj_a.step:4): "past the limit of 1000000 steps (loop rounds and calls) in one frame: is this an endless loop? --max-steps raises the limit".
          Fix: Make sure that each round brings the loop's test nearer to its end, or give it a limit of tries.
        error runtime-error by play, frame 1, seed 0: start the game
          The game crashes in an endless recursion through obj_a.create:2 and obj_a.create:5: "past the limit of 10000 nested calls: is this an endless recursion? --max-call-depth raises the limit".
          Fix: Give the calls a case that stops them, or keep one from setting off the other.
    "#]].assert_eq(&all.concat());
}

#[test]
fn a_hang_that_was_not_confirmed_is_only_a_note() {
    let setup = one_object("while (true) {}", "");
    let finding = first_sight(&setup, game(&setup).legend(), &crash(&setup, messy(&[]))).finding;
    assert_eq!((finding.kind, finding.level), (FindingKind::NotModelled, Level::Note));
}

#[test]
fn what_rests_on_a_stand_in_or_a_limit_is_not_the_games_fault() {
    let steps = [
        "var n = steam_get_app_id();\nx = 1 div n;",
        "if (!steam_initialised()) show_error(\"no Steam\", true);",
        "if (!steam_initialised()) x = never_set;",
        "x = array_create(100000000);",
        "x = max(steam_get_app_id(), misspelt);",
        "fly_away();",
    ];
    let all = steps.map(|step| told(&one_object("", step), vec![messy(&[])]));
    expect![[r#"
        note not-modelled by play, frame 1, seed 0: start the game
          tickscope stops here with "divide by zero". GameMaker may go on: it rests on `steam_get_app_id`, which is not modelled.
          - It read n as 0: in frame 1, obj_a's Step set n to 0: `var n = steam_get_app_id();` (obj_a.step:1).
          - steam_get_app_id() gave 0, a stand-in: it is not modelled.
          Fix: Try the same steps in GameMaker. If the game goes on there, nothing needs to change.
        note not-modelled by play, frame 1, seed 0: start the game
          tickscope stops here with "show_error: no Steam". GameMaker may go on: the way there involves `steam_initialised`, which is not modelled.
          - It ran because `!steam_initialised()` was true (line 1).
          - steam_initialised() gave 0, a stand-in: it is not modelled.
          Fix: Try the same steps in GameMaker. If the game goes on there, nothing needs to change.
        error runtime-error by play, frame 1, seed 0: start the game
          The game crashes with "variable obj_a.never_set not set before reading it". No code sets `never_set`.
          - It ran because `!steam_initialised()` was true (line 1).
          - It read obj_a.never_set as unset, which no code had changed.
          Fix: Give `never_set` a starting value in obj_a's Create event, before anything uses it.
        note not-modelled by play, frame 1, seed 0: start the game
          tickscope stops here with "array_create: past the limit of 32000000 items in one array or collection. --max-array-length raises the limit". GameMaker may go on: that limit is tickscope's own.
          Fix: Unless the game grows without end here, raise the limit and explore again.
        error runtime-error by play, frame 1, seed 0: start the game
          The game crashes with "variable obj_a.misspelt not set before reading it". No code sets `misspelt`.
          - It read obj_a.misspelt as unset, which no code had changed.
          Fix: Give `misspelt` a starting value in obj_a's Create event, before anything uses it.
        error runtime-error by play, frame 1, seed 0: start the game
          The game crashes with "unknown function fly_away: it is not set here, and not a built-in that tickscope models". No code sets `fly_away`.
          Fix: Define `fly_away` in a script.
    "#]].assert_eq(&all.concat());
}

/// `obj_menu` is in the first room, and `obj_late` in the one that is jumped to.
fn after_jump(menu_step: &str, late_step: &str) -> Discovery {
    let setup = with_second_room(&open(json!({
        "objects": [
            { "name": "obj_menu", "events": { "create": "global.level = -1; global.sizes = [1, 2];", "step": menu_step } },
            { "name": "obj_late", "events": { "create": "t = 0;", "step": format!("t++;\n{late_step}") } },
            { "name": "obj_other", "events": {} },
        ],
        "instances": [{ "object": "obj_menu" }, { "object": "obj_late" }],
    })));
    let mut inputs = messy(&[("space", 60, 1)]);
    inputs.eval("room_goto(rm_late)", 10);
    found_within(&setup, vec![inputs], AMPLE).remove(0)
}

#[test]
fn after_a_jump_a_crash_is_a_warning_only_if_the_jump_is_not_to_blame() {
    let menu = "if (keyboard_check(vk_enter)) { global.level = 0; global.name = 1; room_goto(rm_late); }";
    let level = |late_step| after_jump(menu, late_step).finding.level;
    assert_eq!(level("x = global.name;"), Level::Note);
    assert_eq!(level("x = obj_other.x;"), Level::Note);
    assert_eq!(level("x = obj_menu.x;"), Level::Note);
    assert_eq!(level("x = global.sizes[global.level];"), Level::Note);
    let counting = "if (keyboard_check(vk_enter)) { global.level += 1; room_goto(rm_late); }";
    assert_eq!(after_jump(counting, "x = global.sizes[global.level];").finding.level, Level::Note);
    assert_eq!(level("x = global.sizes[t];"), Level::Warning);
    assert_eq!(level("x = global.nmae;"), Level::Warning);
    assert_eq!(level("if (t > 99) hp = 1;\nx = hp;"), Level::Warning);
    assert_eq!(level("if (global.level == 0) hp = 1;\nx = hp;"), Level::Note);
    let destroyed = "if (t == 1) instance_create_depth(0, 0, 0, obj_other);\n\
                     if (keyboard_check(vk_space)) instance_destroy(obj_other);\nx = obj_other.x;";
    let found = after_jump(menu, destroyed);
    assert_eq!((found.finding.level, found.reached), (Level::Warning, Reached::Jump));
    assert_eq!(found.steps.unwrap(), "after a jump to rm_late, press Space");
    assert_eq!(
        after_jump("if (keyboard_check(vk_enter)) room_goto_next();", "x = nmae;").finding.level,
        Level::Warning
    );
    // Nothing leads to the room.
    assert_eq!(after_jump("", "if (t > 99) room_goto_next();\nx = nmae;").finding.level, Level::Note);
    assert_eq!(after_jump("", "x = global.nmae;").finding.level, Level::Note);
}

#[test]
fn a_jump_that_is_not_needed_is_dropped() {
    let found = after_jump("if (keyboard_check(vk_space)) room_goto(rm_late);", "if (t > 5) x = obj_other.x;");
    assert_eq!(found.reached, Reached::Jump, "the key comes only after the error");
    let found = after_jump("if (keyboard_check(vk_anykey)) room_goto(rm_late);", "if (t > 50) x = obj_other.x;");
    assert_eq!((found.finding.level, found.reached), (Level::Error, Reached::Play));
}

#[test]
fn a_crash_that_only_an_assumed_rule_causes_is_a_warning_that_names_the_rule() {
    let events = json!({ "global_left_down": "is_held = true;", "mouse_left_press": "visible = is_held;" });
    let objects = json!([{ "name": "obj_button", "events": events }]);
    let setup = open(json!({ "runtime": "modern", "objects": objects, "instances": [{ "object": "obj_button" }] }));
    let mut inputs = Inputs::default();
    inputs.click(10.0, 12.0, 5);
    let finding = found_within(&setup, vec![inputs], AMPLE).remove(0).finding;
    assert_eq!((finding.kind, finding.level), (FindingKind::RuntimeError, Level::Warning));
    assert!(finding.message.contains("the rule `mouse-order`"), "{}", finding.message);
}
