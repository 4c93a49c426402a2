//! `run`, `test` and `inspect`: what they print, and their exit status.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use expect_test::expect;

use crate::support::{BINARY, Folder, Ran, scene, tickscope};

#[test]
fn every_lesson_gives_what_it_expects() {
    let ran = tickscope("test scenes");
    assert_eq!(ran.status, Some(0), "{ran}");
    let built_in = tickscope("lessons").stdout;
    for id in built_in.lines().filter_map(|line| line.strip_prefix("lesson:")?.split(' ').next()) {
        assert!(ran.stdout.contains(&format!("{id}.")), "the lesson {id} has no test");
    }
}

#[test]
fn run_prints_the_log_and_then_the_values() {
    let counter = scene(&[("create", "n = 0;"), ("step", "n += 1; if (n <= 2) show_debug_message(n);")]);
    let ending = scene(&[("step", "show_debug_message(\"bye\"); game_end();")]);
    let folder = Folder::new().with("counter.json", counter).with("ending.JSON", ending);
    expect![[r#"
        $ run counter.json --print a.n --print -a.x
        1
        2
        60
        -100
        exit 0
        $ run counter.json --frames 0 --print a.n
        0
        exit 0
        $ run counter.json --frames 1 --print a.m
        1
        ! error: variable a.m (obj_A) not set before reading it
        !   at `a.m`
        exit 2
        $ run ending.JSON --entry main
        bye
        ! warning: `--entry` does nothing for GML
        exit 0
        $ run lesson:with-space --print a1.n --print a3.n
        -10
        -5
        exit 0
        $ run lesson:with-space --print a1.n --print a3.n --runtime HTML5
        -5
        -10
        exit 0
    "#]]
    .assert_eq(&folder.transcript(&[
        "run counter.json --print a.n --print -a.x",
        "run counter.json --frames 0 --print a.n",
        "run counter.json --frames 1 --print a.m",
        "run ending.JSON --entry main",
        "run lesson:with-space --print a1.n --print a3.n",
        "run lesson:with-space --print a1.n --print a3.n --runtime HTML5",
    ]));
}

#[test]
fn flags_give_keys_clicks_and_the_seed() {
    let step = r#"if (keyboard_check(vk_left)) x -= 1;
        if (keyboard_check_pressed(ord("A"))) show_debug_message("a at " + string(x));
        if (mouse_check_button_pressed(mb_left)) show_debug_message(string(mouse_x) + "," + string(mouse_y));"#;
    let folder = Folder::new().with("s.json", scene(&[("create", "roll = irandom(99);"), ("step", step)]));
    expect![[r#"
        $ run s.json --press LEFT@2+3 --press a@1 --press a@9 --click -5,7@4
        a at 100
        -5,7
        a at 97
        exit 0
        $ run s.json --seed 12345 --print a.roll
        26
        exit 0
    "#]]
    .assert_eq(&folder.transcript(&[
        "run s.json --press LEFT@2+3 --press a@1 --press a@9 --click -5,7@4",
        "run s.json --seed 12345 --print a.roll",
    ]));
}

#[test]
fn a_wrong_call_is_refused_with_advice() {
    let folder = Folder::new().with("s.json", scene(&[])).with("notes.txt", "hello");
    for (arguments, advice) in [
        ("run s.json --runtime modren", "did you mean `modern`?"),
        ("run s.json --press spcae@1", "did you mean `space`?"),
        ("run s.json --press space", "like space@1"),
        ("run s.json --press space@1+0", "like space@1"),
        ("run s.json --click nan,1@1", "like 320,240@5"),
        ("run s.json --frames 99999999999", "--frames"),
        ("run s.json --room rm_none", "rm_none"),
        ("run s.json --record s.json", "must end in `.tickscope`"),
        ("trcae s.json", "did you mean `trace`?"),
        ("run missing.json", "missing.json"),
        ("run notes.txt", "notes.txt"),
        ("run lesson:with-spce", "did you mean `with-space`?"),
        ("trace s.json --instance b", "unknown instance `b`"),
        ("trace s.json --event stpe", "did you mean `step`?"),
        ("trace s.json --from 5 --frames 2", "after the last frame"),
        ("test nowhere", "nowhere"),
    ] {
        let ran = folder.run(arguments);
        assert!(ran.status == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(advice), "{arguments}\n{ran}");
    }
}

#[test]
fn a_runtime_error_shows_its_line_and_its_callers() {
    let create = "function ping(n) { return pong(n); }\nfunction pong(n) {\n  return n == 0 ? speeed : ping(n - 1);\n}";
    let step = "show_debug_message(\"before\");\nping(50);";
    let folder = Folder::new().with("s.json", scene(&[("create", create), ("step", step)]));
    expect![[r#"
        $ run s.json --print a.x
        before
        100
        ! error: variable a.speeed (obj_A) not set before reading it
        !   at obj_A.create:3 (in pong, self is a, s.json), in frame 1
        !     return n == 0 ? speeed : ping(n - 1);
        !   called from obj_A.create:1 (in ping, self is a, s.json)
        !   called from obj_A.create:3 (in pong, self is a, s.json)
        !   (the last 2 calls again, 49 times)
        !   called from obj_A.create:1 (in ping, self is a, s.json)
        !   called from obj_A.step:2 (self is a, s.json)
        exit 1
    "#]]
    .assert_eq(&folder.transcript(&["run s.json --print a.x"]));
}

#[test]
fn test_names_each_difference_and_skips_other_files() {
    let expecting = |expect: &str| {
        let scene = scene(&[("create", "n = 1; show_debug_message(\"one\");"), ("alarm_0", "n = 2;")]);
        format!("{{\"expect\": {expect}, {}", &scene[1..])
    };
    let folder = Folder::new()
        .with("all/good.json", expecting(r#"{ "log": ["one"], "values": { "a.n": "1" }, "findings": [] }"#))
        .with(
            "all/deep/wrong.json",
            expecting(r#"{ "log": ["one", "two"], "values": { "a.n": "2" }, "error": "oops" }"#),
        )
        .with("all/findings.json", expecting(r#"{ "findings": ["stale-read"] }"#))
        .with("all/broken.json", "{ \"expect\": ")
        .with("all/script.gd", "func _ready():\n\tprint(1)\n")
        .with("all/script.out", "1\r\n")
        .with("all/other/package.json", "{ \"name\": \"x\" }")
        .with("all/other/no_expect.json", scene(&[]))
        .with("all/other/no_out.gd", "");
    expect![[r#"
        $ test all
        FAIL all/broken.json
             error: this is not valid JSON: it ends in a value
               at all/broken.json, expect:1:11
                 { "expect":
                           ^
        FAIL all/deep/wrong.json
             expected an error with "oops", got none
             log line 2: expected "two", got no more lines
             a.n: expected "2", got "1"
        FAIL all/findings.json
             findings: expected ["stale-read"], got []
        ok   all/good.json
        ok   all/script.gd
        2 passed, 3 failed
        exit 1
        $ test all/other
        ! error: found no tests
        !   a test is a scene with `expect`, a `.gd` with a `.out` beside it, or a recording
        exit 1
    "#]]
    .assert_eq(&folder.transcript(&["test all", "test all/other"]));
}

#[test]
fn inspect_lists_what_is_missing_and_stubbed() {
    let step = "audio_stop_music(); audio_stop_music(); if (x < 0) no_such_function();";
    let folder = Folder::new().with("s.json", scene(&[("step", step)]));
    expect![[r#"
        $ inspect s.json
        1 object, 1 room, 1 code unit; runtime studio1
        0 compile errors, 0 warnings

        The rules of studio1 apply, because that is the scene's runtime.

        1 function missing (reaching one is an error):
          no_such_function                         1 place

        1 function stubbed (a call does nothing, and returns a harmless value):
          audio_stop_music                         2 places
        exit 0
        $ inspect s.json --format json
        {"runtime":"studio1","version":null,"runtime_reason":"that is the scene's runtime","rules":[],"objects":1,"rooms":1,"code_units":1,"compile_errors":[],"missing":["no_such_function"],"stubbed":["audio_stop_music"],"unmodelled":[],"call_sites":{"no_such_function":1,"audio_stop_music":2},"warnings":[]}
        exit 0
        $ run s.json
        ! note: `audio_stop_music` is not modelled, and will do nothing; see `tickscope inspect`
        exit 0
    "#]].assert_eq(&folder.transcript(&["inspect s.json", "inspect s.json --format json", "run s.json"]));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new().with("s.json", scene(&[("step", "repeat (1000) show_debug_message(\"line\");")]));
    for command in ["run", "trace"] {
        let mut child = folder.command(BINARY);
        child.args([command, "s.json", "--frames", "4000000000"]).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = child.spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
fn files_as_people_save_them_run_like_clean_ones() {
    let clean = std::fs::read_to_string(crate::support::repository().join("scenes/collision.json")).unwrap();
    let saved = format!(
        "\u{feff}// 注释\n{}",
        clean.replace("200 }", "200, /* here */ },").replace(",,", ",").replace('\n', "\r\n")
    );
    let script = "func _ready():\n\tfor i in 2:\n\t\tprint(i)\n";
    let folder = Folder::new()
        .with("clean.json", clean)
        .with("我的 游戏/碰撞.Json", saved)
        .with("clean.gd", script)
        .with("我的 游戏/脚本.GD", format!("\u{feff}{}", script.replace('\n', "\r\n")));
    for (clean, saved) in [("clean.json", "我的 游戏/碰撞.Json"), ("clean.gd", "我的 游戏/脚本.GD")] {
        let ran = Ran::of(folder.command(BINARY).args(["run", saved]));
        assert!(ran.status == Some(0) && ran.stdout.lines().count() == 2, "{ran}");
        assert_eq!(ran, folder.run(&format!("run {clean}")));
    }
}

#[cfg(not(feature = "gui"))]
#[test]
fn a_build_without_the_window_says_so() {
    for arguments in ["", "lesson:alarms", "shot lesson:alarms --frame 1 -o shot.png"] {
        let ran = Folder::new().run(arguments);
        assert!(ran.status == Some(2) && ran.stderr.contains("`gui` feature"), "{ran}");
    }
}

#[test]
fn a_script_that_needs_a_caller_does_not_run_at_the_start() {
    let scene = r#"{
      "scripts": { "hurt": "hp -= 1; x += 4;", "greet": "show_debug_message(\"hello\");" },
      "objects": [{ "name": "obj_A", "events": { "create": "hp = 5; hurt(); greet();" } }],
      "instances": [{ "name": "a", "object": "obj_A" }]
    }"#;
    let ran = Folder::new().with("old.json", scene).run("run old.json --print a.hp --print a.x");
    assert_eq!((ran.stdout.as_str(), ran.status), ("hello\nhello\n4\n4\n", Some(0)), "{ran}");
}

#[test]
fn a_scene_that_is_not_utf8_is_still_a_test() {
    let scene = b"{\"title\": \"caf\xE9\", \"objects\": [], \"instances\": [], \"expect\": {\"log\": [\"x\"]}}";
    let ran = Folder::new().with("a.json", scene).run("test .");
    assert!(ran.stdout.ends_with("0 passed, 1 failed\n"), "{ran}");
}
