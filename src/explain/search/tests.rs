//! A search that skips frames finds what reading every record finds, and does little work.

use std::collections::HashMap;
use std::path::Path;

use serde_json::json;

use super::*;
use crate::explain::{Question, history, parse_question, why};
use crate::playback::{KeyframeSpacing, Options, Program, Rerun, RunSetup, RunSource};
use crate::trace::{Input, InputEval, Key};

const START: &str = "t = 0; hp = 1; s = { hp: 1, x: 0 }; a = [3, 1, 2]; nested = [[0]]; list = ds_list_create();
    map = ds_map_create(); grid = ds_grid_create(3, 3); queue = ds_queue_create(); stack = ds_stack_create();
    heap = ds_priority_create(); global.g = 0; made = undefined; c = new Counter();";

/// Each runs once, with idle frames between them.
const RARE_STATEMENTS: &[&str] = &[
    "s.hp = 2;",
    "s.hp = 2;",
    "s.x = 5;",
    "s.hp = 7; s.hp = 2;",
    "s[$ \"h\" + \"p\"] = 3;",
    "variable_struct_set(s, \"late\" + string(1), 4);",
    "variable_struct_remove(s, \"x\");",
    "struct_set_from_hash(s, variable_get_hash(\"hp\"), 9);",
    "with (s) hp += 1;",
    "variable_instance_set(id, \"hp\", 2);",
    "variable_instance_set(id, \"y\", 20);",
    "obj_a.hp = 3;",
    "variable_global_set(\"g\", 1);",
    "global.g += 1;",
    "score += 1;",
    "a[1] = 8;",
    "a[5] = 8;",
    "array_push(a, 4);",
    "array_pop(a);",
    "array_sort(a, true);",
    "array_copy(a, 0, [7], 0, 1);",
    "array_resize(a, 2);",
    "nested[0][0] = 1;",
    "ds_list_add(list, 1, 2);",
    "list[| 0] = 5;",
    "ds_list_shuffle(list);",
    "map[? \"k\"] = 1;",
    "ds_map_delete(map, \"k\");",
    "grid[# 1, 1] = 1;",
    "ds_grid_add_region(grid, 0, 0, 2, 2, 1);",
    "ds_queue_enqueue(queue, 1); ds_stack_push(stack, 1); ds_priority_add(heap, 1, 1);",
    "ds_queue_dequeue(queue); ds_stack_pop(stack); ds_priority_delete_min(heap);",
    "ds_list_destroy(list);",
    "list = ds_list_create();",
    "made = { hp: 1, items: [1] }; made.hp = 2; made.items[0] = 2;",
    "made.hp = 3;",
    "c.bump();",
    "try { throw 1; } catch (error) { hp = 4; } finally { global.g = 5; }",
    "repeat (2) switch (t mod 2) { case 0: hp = 5; break; default: hp = 6; }",
    "hspeed = 1; friction = 0.5;",
    "motion_add(90, 1);",
    "alarm[1] = 3;",
    "game_save(\"slot\");",
    "s.hp = 50; a[0] = 50; x = 50; extra = 1;",
    "if (!file_exists(\"loaded\")) { file_text_close(file_text_open_write(\"loaded\")); game_load(\"slot\"); }",
    "with (instance_create_depth(0, 0, 0, obj_busy)) instance_destroy();",
    "with (obj_busy) instance_destroy();",
    "game_restart();",
];
const FRAMES_APART: usize = 3;
const VARIED_FRAMES: u32 = 190;

fn setup_of(scene: &str, options: Options) -> RunSetup {
    let program = Program::parse(Path::new("scene.json"), scene).unwrap();
    let options = Options { keyframe_spacing: KeyframeSpacing::DENSE, ..options };
    RunSetup::new(RunSource::Path("scene.json".into()), options, program, None)
}

fn varied_scene(idle_frames: usize) -> String {
    let guarded = |(index, code)| format!("if (t == {}) {{\n{code}\n}}", idle_frames + (index + 1) * FRAMES_APART);
    let rare: Vec<String> = RARE_STATEMENTS.iter().enumerate().map(guarded).collect();
    let events = json!({
        "create": START,
        "step": format!("t += 1; repeat (20) {{}}\n{}", rare.join("\n")),
        "alarm_1": "hp = 100;",
        "key_press:space": "s.hp = -1; a[0] = -1;",
    });
    let counter = "function Counter() constructor { static total = 0; static bump = function() {
        Counter.total += 1; }; }";
    json!({
        "scripts": { "scr": counter },
        "objects": [
            { "name": "obj_a", "events": events },
            { "name": "obj_busy", "events": { "create": "hp = 0; vspeed = 1;", "step": "hp += 1;" } },
        ],
        "instances": [{ "name": "a1", "object": "obj_a" }, { "object": "obj_busy" }],
    })
    .to_string()
}

/// Each place written and each line run, with all its moments, from a full trace of every frame.
fn every_moment(timeline: &mut Timeline, last_frame: u32) -> Vec<(Goal, Vec<Moment>)> {
    let mut writes: Vec<(Record, Moment)> = Vec::new();
    let mut lines: HashMap<Position, Vec<Moment>> = HashMap::new();
    for frame in 0..=last_frame {
        let mut collect = |record: Record| {
            let moment = Moment::at(frame, record.seq);
            match &record.kind {
                Kind::Write { place, .. } if !matches!(place.owner, Owner::Local(_)) => writes.push((record, moment)),
                Kind::Line => lines.entry(record.at.unwrap()).or_default().push(moment),
                _ => {}
            }
            Ok(())
        };
        timeline.rerun(frame, Rerun { tracer: Some(&mut collect), ..Rerun::default() }).unwrap();
    }
    let mut places: HashMap<&Place, Vec<Moment>> = HashMap::new();
    for (write, _) in &writes {
        let Kind::Write { place, .. } = &write.kind else { continue };
        let moments = || writes.iter().filter(|(write, _)| writes_to(write, place)).map(|write| write.1).collect();
        places.entry(place).or_insert_with(moments);
    }
    let places = places.into_iter().map(|(place, moments)| (Goal::Write(place.clone()), moments));
    places.chain(lines.into_iter().map(|(at, moments)| (Goal::Lines(vec![at]), moments))).collect()
}

fn assert_nothing_is_ruled_out(timeline: &mut Timeline, last_frame: u32) -> Vec<(Goal, Vec<Moment>)> {
    let last_frame = timeline.run_to(last_frame).unwrap();
    let all = every_moment(timeline, last_frame);
    for (goal, moments) in &all {
        let mut frames: Vec<u32> = moments.iter().map(|moment| moment.frame).collect();
        frames.dedup();
        for frame in frames {
            assert_eq!(goal.first_possible_frame(timeline, frame), frame, "{goal:?}");
        }
    }
    all
}

fn assert_searches_agree(timeline: &mut Timeline, last_frame: u32) {
    let rare = assert_nothing_is_ruled_out(timeline, last_frame).into_iter().filter(|(_, moments)| moments.len() < 12);
    for (goal, moments) in rare {
        let mut stops = |direction, from| {
            let next = |from: &Moment| search(timeline, &goal, *from, direction, last_frame).unwrap();
            std::iter::successors(Some(from), next).skip(1).collect::<Vec<Moment>>()
        };
        assert!(stops(Direction::Back, Moment::end_of(last_frame)).iter().rev().eq(&moments), "{goal:?}");
        assert_eq!(stops(Direction::Forwards, moments[0]), moments[1..], "{goal:?}");
    }
}

#[test]
fn searches_find_every_kind_of_write_and_line() {
    let mut timeline = setup_of(&varied_scene(0), Options::default()).timeline().unwrap();
    assert_searches_agree(&mut timeline, VARIED_FRAMES);
    assert!(timeline.end().is_none(), "{:?}", timeline.end());
    assert!(timeline.keyframe_count() > 30);
}

#[test]
fn notes_outlast_thinning_new_futures_evals_and_edits() {
    let roomy = setup_of(&varied_scene(0), Options::default());
    let mut unthinned = roomy.timeline().unwrap();
    unthinned.run_to(VARIED_FRAMES).unwrap();
    let options = Options { keyframe_bytes: unthinned.keyframe_bytes() / 3, ..Options::default() };
    let mut thinned = setup_of(&varied_scene(0), options).timeline().unwrap();
    assert_nothing_is_ruled_out(&mut thinned, VARIED_FRAMES);
    assert!((2..unthinned.keyframe_count() / 2).contains(&thinned.keyframe_count()));

    let mut space = Input::default();
    space.pressed.insert(Key(32));
    let eval =
        Input { evals: vec![InputEval::at_frame_start("a1.s.novel = 1; a1.hp = 0; a1.t -= 7;")], ..Input::default() };
    for timeline in [&mut unthinned, &mut thinned] {
        timeline.set_input(100, &space);
        timeline.run_to(120).unwrap();
        timeline.set_input(41, &eval);
        // Frames that first run under a tracer, or are halted the first time.
        timeline.play(50, Some(&mut |_: Record| Err(crate::trace::Halt)), false).unwrap();
        for frame in 50..70 {
            timeline.play(frame, Some(&mut |_: Record| Ok(())), false).unwrap();
        }
        assert_nothing_is_ruled_out(timeline, VARIED_FRAMES);
        timeline.undo_future().unwrap();
        assert_nothing_is_ruled_out(timeline, VARIED_FRAMES);
        timeline.replace_machine(setup_of(&varied_scene(13), Options::default()).machine().unwrap());
        assert_nothing_is_ruled_out(timeline, VARIED_FRAMES);
    }
}

#[test]
fn notes_rule_out_nothing_that_happens_in_the_bundled_scenes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["scenes", "tests/scenes"].into_iter().flat_map(|folder| root.join(folder).read_dir().unwrap());
    let scenes = files.map(|file| file.unwrap().path()).filter(|path| path.extension().is_some_and(|it| it == "json"));
    let mut goals = 0;
    for path in scenes {
        let setup = setup_of(&std::fs::read_to_string(path).unwrap(), Options::default());
        goals += assert_nothing_is_ruled_out(&mut setup.timeline().unwrap(), 12).len();
    }
    assert!(goals > 1000, "{goals}");
}

fn place_of(timeline: &mut Timeline, text: &str, frame: u32) -> Place {
    let Ok(Question::Value { place, .. }) = parse_question(timeline, text, frame) else { panic!("{text}") };
    place
}

#[test]
fn a_history_that_skips_is_that_of_every_frame() {
    let mut timeline = setup_of(&varied_scene(0), Options::default()).timeline().unwrap();
    timeline.run_to(VARIED_FRAMES).unwrap();
    for text in ["a1.s.hp", "a1.a[0]", "a1.hp", "a1.x", "a1.bbox_left", "global.g", "a1.c.total", "a1.grid[# 1, 1]"] {
        let mut place = place_of(&mut timeline, text, 1);
        // A static can also be read by way of a struct that only inherits it.
        if text == "a1.c.total" {
            place.owner = Owner::Heap(timeline.machine().evaluate("a1.c", None).unwrap().0.handle().unwrap());
        }
        let sample = |frame| Some((frame, timeline.after(frame).unwrap().read(&place).number()?));
        let every_frame: Vec<_> = (0..VARIED_FRAMES).filter_map(sample).collect();
        assert_eq!(history(&mut timeline, &place, 0..VARIED_FRAMES, 1000).unwrap(), every_frame, "{text}");
    }
}

#[test]
fn a_far_write_or_line_is_found_with_little_work_though_others_write_the_same_names() {
    const FRAMES: u32 = 1000;
    let busy = json!({ "create": "hp = 0; hspeed = 1; own = [0];", "step": "hp += 1; own[0] = { hp: hp };" });
    let keeper = json!({
        "create": "hp = 0; s = { hp: 0 }; a = [0]; list = ds_list_create(); alarm[0] = 5;
            repeat (10) instance_create_depth(0, 0, 0, obj_busy);",
        "alarm_0": "due = true;",
        "step": "if (variable_instance_exists(id, \"due\") && hp == 0) {
            s.hp = 1; a[0] = 1; list[| 0] = 1; hp = 1; x = 1;\n}",
    });
    let scene = json!({
        "objects": [{ "name": "obj_keeper", "events": keeper }, { "name": "obj_busy", "events": busy }],
        "instances": [{ "name": "k", "object": "obj_keeper" }],
    });
    let setup = setup_of(&scene.to_string(), Options::default());
    let mut timeline = setup.timeline().unwrap();
    timeline.run_to(FRAMES).unwrap();
    let allowed = timeline.work_done() / 20;
    let end = Moment::end_of(FRAMES);
    let mut assert_is_quick = |text: &str, ask: &dyn Fn(&mut Timeline, Question)| {
        let question = parse_question(&mut timeline, text, FRAMES).unwrap();
        let before = timeline.work_done();
        ask(&mut timeline, question);
        assert!(timeline.work_done() - before < allowed, "{text}: {}", timeline.work_done() - before);
    };
    let search_both_ways = |timeline: &mut Timeline, question: Question| {
        let goal = match question {
            Question::Value { place, .. } => Goal::Write(place),
            Question::Line { at, .. } => Goal::Lines(vec![at]),
            other => panic!("{other:?}"),
        };
        assert_eq!(search(timeline, &goal, end, Direction::Back, FRAMES).unwrap().unwrap().frame, 5);
        assert_eq!(search(timeline, &goal, Moment::end_of(5), Direction::Forwards, FRAMES), Ok(None));
    };
    for text in ["k.s.hp", "k.a[0]", "k.list[| 0]", "k.hp", "k.x", "obj_keeper.step:2"] {
        assert_is_quick(text, &search_both_ways);
    }
    assert_is_quick("k.s.hp", &|timeline, question| {
        assert!(why(timeline, &setup, &question).unwrap().to_string().contains("frame 5"));
    });
    assert_is_quick("k.s.hp", &|timeline, question| {
        let Question::Value { place, .. } = question else { return };
        assert_eq!(history(timeline, &place, 0..FRAMES, 2000).unwrap().len(), FRAMES as usize);
    });
}
