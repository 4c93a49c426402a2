//! Saving a run and playing it again.

use expect_test::expect;

use crate::support::{Folder, repository, scene, tickscope};

fn walker(stride: u32) -> String {
    let step =
        format!("if (keyboard_check(vk_right)) x += {stride};\nif (mouse_check_button_pressed(mb_left)) y = mouse_y;");
    scene(&[("create", "roll = irandom(99);"), ("step", &step)])
}

const VALUES: &str = "--print a.x --print a.y --print a.roll";

#[test]
fn a_recording_replays_and_says_when_the_code_has_changed() {
    let folder = Folder::new().with("game/s.json", walker(1)).with("bugs/old.tickscope", "to be replaced");
    let flags = "--runtime modern --seed 12345 --press right@2+100 --click 1,7@3 --frames 5";
    let recorded = folder.run(&format!("run game/s.json {flags} --record bugs/old.tickscope {VALUES}"));
    assert_eq!(recorded.stdout, "104\n7\n12\n", "{recorded}");
    let replay = format!("run bugs/old.tickscope {VALUES}");
    assert_eq!(folder.run(&replay), recorded);

    let folder = folder.with("game/s.json", walker(10));
    expect![[r#"
        140
        7
        12
        ! warning: the code has changed since this recording was made, so it may play differently
        !   at bugs/old.tickscope
        !   changed: obj_A.step
        ! note: with the changed code, this replay parts from the recorded run in frame 2
        exit 0
    "#]]
    .assert_eq(&folder.run(&replay).to_string());

    std::fs::rename(folder.path("game/s.json"), folder.path("moved.json")).unwrap();
    assert_eq!(folder.run(&replay), recorded);
    assert_eq!(folder.run(&format!("{replay} --code moved.json")).stdout, "140\n7\n12\n");
}

#[test]
fn a_replay_that_parts_says_where_and_fails_no_test() {
    let folder = Folder::new().with("s.json", walker(1));
    folder.run("run s.json --press right@3+9 --frames 6 --record r.tickscope");
    let mut other_release: serde_json::Value =
        serde_json::from_slice(&std::fs::read(folder.path("r.tickscope")).unwrap()).unwrap();
    other_release["digests"] = serde_json::json!({ "1": other_release["digests"]["1"], "5": 0 });
    let folder = folder.with("other.tickscope", other_release.to_string());
    let mut transcript = folder.transcript(&[
        "run r.tickscope --frames 20",
        "run r.tickscope --press right@1",
        "run r.tickscope --seed 4",
        "run other.tickscope",
    ]);
    transcript += &folder.with("s.json", walker(2)).transcript(&["test r.tickscope"]);
    expect![[r#"
        $ run r.tickscope --frames 20
        exit 0
        $ run r.tickscope --press right@1
        exit 0
        $ run r.tickscope --seed 4
        ! note: with the changed settings, this replay parts from the recorded run in frame 0
        exit 0
        $ run other.tickscope
        ! warning: this replay parts from the recorded run between frames 2 and 5, with the same code, settings and input: an asset may have changed, or tickscope itself
        exit 0
        $ test r.tickscope
        ok   r.tickscope
             note: with the changed code, this replay parts from the recorded run in frame 3
        1 passed, 0 failed
        exit 0
    "#]]
    .assert_eq(&transcript);
}

#[test]
fn a_recording_of_explore_holds_the_state_before_its_crash() {
    let game = |stride| scene(&[("step", &format!("if (++y > 110) x += {stride};\nif (y > 120) x += boost;"))]);
    let folder = Folder::new().with("s.json", game(1));
    folder.run("explore s.json --play-frames 200 --out found --seed 5");
    let replay = "run found/obj_A-step-2.tickscope";
    let same = folder.run(replay);
    assert!(same.status == Some(1) && !same.stderr.contains("parts from"), "{same}");
    let changed = folder.with("s.json", game(2)).run(replay);
    assert!(changed.stderr.contains("parts from the recorded run in frame 11"), "{changed}");
}

#[test]
fn input_in_frame_0_gets_a_warning() {
    let folder = Folder::new().with("s.json", walker(1));
    expect![[r#"
        $ run s.json --press right@0+3 --print a.x
        102
        ! warning: `right` goes down in frame 0, which only starts the room, so no Step sees it pressed
        !   `@1` is the first frame with Step, key and mouse events
        exit 0
    "#]]
    .assert_eq(&folder.transcript(&["run s.json --press right@0+3 --print a.x"]));
    assert!(folder.run("run s.json --click 1,1@0").stderr.contains("the mouse button goes down in frame 0"));
}

#[test]
fn a_recording_of_format_1_still_opens() {
    let ran = tickscope(&format!("run tests/product/stored/format-1.tickscope {VALUES}"));
    assert_eq!(ran.to_string(), "104\n7\n12\nexit 0\n");
}

/// `stored/README.md` says what wrote each file, and its `.out`.
#[test]
fn what_earlier_builds_saved_plays_as_it_did() {
    for file in [
        "a2027cc-scene.json",
        "a2027cc-scene.tickscope",
        "a2027cc-script.tickscope",
        "a2027cc-project.tickscope",
        "digests.tickscope",
    ] {
        let path = format!("tests/product/stored/{file}");
        let values = if file.contains("project") { "--print obj_balloon.x --print obj_basket.y" } else { "" };
        let expected = std::fs::read_to_string(repository().join(format!("{path}.out"))).unwrap();
        assert_eq!(tickscope(&format!("run {path} {values}")).to_string(), expected + "exit 0\n", "{file}");
    }
}

#[test]
fn a_broken_recording_is_refused() {
    let with = |keys: &str| format!(r#"{{ "format": 1, "frames": 1, "checksums": {{}}, {keys} }}"#);
    let folder = Folder::new()
        .with("s.json", scene(&[]))
        .with("newer.tickscope", r#"{ "format": 3, "future": true }"#)
        .with("lost.tickscope", with(r#""path": "../game.yyp""#))
        .with("key.tickscope", with(r#""path": "s.json", "input": [{ "frame": 1, "held": ["spce"] }]"#))
        .with("order.tickscope", with(r#""path": "s.json", "input": [{ "frame": 2 }, { "frame": 1 }]"#))
        .with("itself.tickscope", with(r#""path": "itself.tickscope""#));
    let commands = ["run newer.tickscope", "run lost.tickscope", "run key.tickscope", "run order.tickscope"];
    expect![[r#"
        $ run newer.tickscope
        ! error: this recording has `format` 3, and this tickscope reads formats 1 to 2
        !   at newer.tickscope
        exit 2
        $ run lost.tickscope
        ! error: the recorded project is not at `../game.yyp`
        !   at lost.tickscope
        !   `--code PATH` says where it is now
        exit 2
        $ run key.tickscope
        ! error: unknown key `spce`
        !   at key.tickscope, input[0]
        !   did you mean `space`?
        exit 2
        $ run order.tickscope
        ! error: the frames of `input` must rise
        !   at order.tickscope, input[1]
        exit 2
    "#]]
    .assert_eq(&folder.transcript(&commands));
    assert_eq!(folder.run("run itself.tickscope").status, Some(2));
}

#[test]
fn a_recording_keeps_its_evals_and_its_limits() {
    let folder = Folder::new().with("s.json", scene(&[("create", "n = 0;"), ("step", "repeat (n) x++;")]));
    let recorded = folder.run("run s.json --eval a.n=5000@3 --max-steps 900 --record loop.tickscope");
    assert!(recorded.stderr.contains("past the limit of 900 steps"), "{recorded}");
    assert_eq!(folder.run("run loop.tickscope"), recorded);
    assert_eq!(folder.run("run loop.tickscope --max-steps 100000000 --print a.x").to_string(), "5100\nexit 0\n");

    folder.run("run s.json --max-instances 300000 --record raised.tickscope");
    assert!(folder.run("run raised.tickscope").stderr.contains("raises `--max-instances` to 300000"));
    let unknown = r#"{ "format": 2, "path": "s.json", "frames": 1, "checksums": {}, "limits": { "max-step": 1 } }"#;
    let ran = folder.with("unknown.tickscope", unknown).run("run unknown.tickscope");
    assert!(ran.status == Some(2) && ran.stderr.contains("did you mean `max-steps`?"), "{ran}");
}

#[test]
fn a_recorded_crash_is_a_test_that_fails_until_it_is_fixed() {
    let game = |on_space: &str| scene(&[("key_press:space", on_space), ("step", "if (x < 0) game_end();")]);
    let folder = Folder::new().with("s.json", game("x += boost;")).with("bugs/notes.txt", "");
    let mut transcript = folder.transcript(&["test bugs"]);
    folder.run("run s.json --press space@4 --record bugs/boost.tickscope");
    transcript += &folder.transcript(&["test bugs"]);
    let folder = folder.with("s.json", game("x += 1;"));
    transcript += &folder.transcript(&["test bugs", "test bugs --eval a.x=-1@2"]);
    std::fs::remove_file(folder.path("s.json")).unwrap();
    transcript += &folder.with("bugs/cut.tickscope", "{").transcript(&["test bugs"]);
    expect![[r#"
        $ test bugs
        ! error: found no tests
        !   a test is a scene with `expect`, a `.gd` with a `.out` beside it, or a recording
        exit 1
        $ test bugs
        FAIL bugs/boost.tickscope
             error: variable a.boost (obj_A) not set before reading it
               at obj_A.key_press:space:1 (self is a, bugs/../s.json), in frame 4
                 x += boost;
        0 passed, 1 failed
        exit 1
        $ test bugs
        ok   bugs/boost.tickscope
        1 passed, 0 failed
        exit 0
        $ test bugs --eval a.x=-1@2
        FAIL bugs/boost.tickscope
             the game ended in frame 2, before the last frame, 4
        0 passed, 1 failed
        exit 1
        $ test bugs
        FAIL bugs/boost.tickscope
             error: variable a.boost (obj_A) not set before reading it
               at obj_A.key_press:space:1 (self is a, s.json), in frame 4
                 x += boost;
             note: this played the copy of the code inside the recording; `--code PATH` tests today's
        FAIL bugs/cut.tickscope
             error: this is not valid JSON: it ends in an object
               at bugs/cut.tickscope:1:1
                 {
                 ^
        0 passed, 2 failed
        exit 1
    "#]]
    .assert_eq(&transcript.replace('\\', "/"));
}
