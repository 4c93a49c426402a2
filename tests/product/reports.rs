//! The command line of `explore`, and the reports that it and `check` print.

use std::fs;

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Folder, Ran, scene};

const BUDGET: &str = "--play-frames 3000";

/// Space crashes it, on line 2 of the event and line 4 of the file. Nothing can run the alarm.
const OBJECT: &str = r#"<object><events>
<event eventtype="9" enumb="32"><action><kind>7</kind><arguments><argument>
<string>var none = noone;
x = none.x;</string></argument></arguments></action></event>
<event eventtype="2" enumb="0"><action><kind>7</kind><arguments><argument>
<string>y = 0;</string></argument></arguments></action></event>
</events></object>"#;

/// A project in the folder `my game` of a repository.
fn repository() -> Folder {
    let index =
        "<assets><objects><object>objects\\hero</object></objects><rooms><room>rooms\\r</room></rooms></assets>";
    let room = r#"<room><width>99</width><height>99</height><instances><instance objName="hero" name="i"/></instances></room>"#;
    Folder::new()
        .with(".git/HEAD", "")
        .with("my game/g.project.gmx", index)
        .with("my game/objects/Hero.object.gmx", OBJECT)
        .with("my game/rooms/r.room.gmx", room)
}

fn explore(folder: &Folder, from: &str, path: &str, flags: &str) -> Ran {
    let mut command = folder.command(crate::support::BINARY);
    command.current_dir(folder.path(from)).envs(["TMPDIR", "TMP"].map(|name| (name, folder.path(".git"))));
    Ran::of(command.args(["explore", path]).args(BUDGET.split(' ')).args(flags.split_whitespace()))
}

fn json_of(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran}"))
}

#[test]
fn a_crash_comes_with_its_place_and_a_recording_that_ends_in_it() {
    let folder = repository();
    let ran = explore(&folder, "", "my game", "--format json");
    let report = json_of(&ran);
    let finding = &report["findings"][0];
    let keys = ["kind", "level", "reached", "source", "line"].map(|key| &finding[key]);
    assert_eq!(json!(keys), json!(["runtime-error", "error", "play", "hero.key_press:space", 2]));
    assert!(finding["file"].as_str().unwrap().eq_ignore_ascii_case("objects/Hero.object.gmx"));
    assert_eq!(report["coverage"]["events"], json!({ "total": 2, "run": 1, "by_play": 1 }));
    assert_eq!(report["never_ran"]["events"][0]["event"], "alarm_0");
    assert_eq!(ran.status, Some(1));

    let recording = finding["recording"].as_str().unwrap();
    assert_eq!(recording.replace('\\', "/"), "tickscope-findings/hero-key_press-space-2.tickscope");
    let replay = folder.run(&format!("run {recording}"));
    assert!(replay.status == Some(1) && replay.stderr.contains("hero.key_press:space:2"), "{replay}");

    let text = explore(&folder, "", "my game", "").stdout;
    for part in [
        "error: runtime-error at hero.key_press:space:2 (objects/",
        ".object.gmx:4)",
        "    x = none.x;\n",
        "  Open: tickscope tickscope-findings",
        "Ran 1 of 2 events",
        "  hero: Alarm 0\n",
    ] {
        assert!(text.contains(part), "{part} is not in\n{text}");
    }
}

#[test]
fn recordings_stay_out_of_the_project_and_replace_only_their_own_kind() {
    let folder = repository().with("out/hero-key_press-space-2.tickscope", "mine");
    let names = |path: &str| fs::read_dir(folder.path(path)).unwrap().count();
    let report = json_of(&explore(&folder, "my game", ".", "--format json"));
    assert!(fs::exists(report["findings"][0]["recording"].as_str().unwrap()).unwrap());
    assert_eq!(names("my game"), 3);

    for _ in 0..2 {
        explore(&folder, "", "my game", "--out out");
        assert_eq!(names("out"), 2);
    }
    assert_eq!(fs::read_to_string(folder.path("out/hero-key_press-space-2.tickscope")).unwrap(), "mine");
}

#[test]
fn sarif_and_lcov_give_the_line_in_the_file_from_the_top_of_the_repository() {
    let folder = repository();
    let log = json_of(&explore(&folder, "", "my game", "--format sarif --lcov lines.info"));
    assert_eq!(log["version"], "2.1.0");
    let run = &log["runs"][0];
    assert_eq!(run["results"][0]["ruleId"], run["tool"]["driver"]["rules"][0]["id"]);
    let place = run["results"][0]["locations"][0]["physicalLocation"].to_string().to_lowercase();
    assert_eq!(place, r#"{"artifactlocation":{"uri":"my%20game/objects/hero.object.gmx"},"region":{"startline":4}}"#);
    let lcov = fs::read_to_string(folder.path("lines.info")).unwrap().replace("Hero", "hero");
    assert_eq!(lcov, "TN:\nSF:my game/objects/hero.object.gmx\nDA:3,1\nDA:4,1\nDA:6,0\nLF:3\nLH:2\nend_of_record\n");
}

#[test]
fn exploring_goes_on_from_a_recording_or_from_the_input_given() {
    let events = [("create", "armed = false; none = noone;"), ("key_press:space", "if (armed) x = none.x;")];
    let folder = Folder::new().with("s.json", scene(&events));
    let alone = explore(&folder, "", "s.json", "");
    assert!(alone.status == Some(0) && alone.stdout.starts_with("No findings in "), "{alone}");
    assert!(!folder.path("tickscope-findings").exists());
    folder.run("run s.json --eval a.armed=true@2 --frames 5 --record armed.tickscope");
    for (path, flags) in [("armed.tickscope", ""), ("s.json", "--eval a.armed=true@2")] {
        let ran = explore(&folder, "", path, &format!("{flags} --format json"));
        assert_eq!(json_of(&ran)["findings"][0]["file"], "s.json", "{ran}");
    }
}

#[test]
fn what_cannot_be_explored_or_saved_is_refused_at_once() {
    let folder = Folder::new().with("s.json", scene(&[])).with("a.gd", "func _ready():\n\tpass\n");
    for (arguments, message) in [
        ("a.gd", "plays GameMaker games"),
        ("s.json --out a.gd", "cannot make the folder"),
        ("s.json --lcov missing/lines.info", "its folder does not exist"),
        ("s.json --seconds nan", "seconds above 0"),
        ("s.json --jobs 0", "--jobs"),
    ] {
        let ran = folder.run(&format!("explore {arguments}"));
        assert!(ran.status == Some(2) && ran.stdout.is_empty() && ran.stderr.contains(message), "{ran}");
    }
}

#[test]
fn check_says_how_much_ran_and_what_never_did() {
    let events = [("step", "if (x < 0) {\n y = 1;\n y = 2;\n}"), ("key_press:space", "x = -1;")];
    let folder = Folder::new().with("s.json", scene(&events));
    let commands = ["check s.json", "check s.json --press space@1", "check s.json --format json"];
    expect![[r#"
        $ check s.json
        No findings through frame 60.
        Ran 1 of 2 events, 1 of 4 lines and 1 of 1 room.
        What never ran is unchecked (`--format json` lists it all):
          obj_A: Key Press Space
          obj_A.step: lines 2-3
        This was one run. `tickscope explore` looks for the input that reaches more.
        exit 0
        $ check s.json --press space@1
        No findings through frame 60.
        Ran 2 of 2 events, 4 of 4 lines and 1 of 1 room.
        This was one run. `tickscope explore` looks for the input that reaches more.
        exit 0
        $ check s.json --format json
        {"findings":[],"coverage":{"events":{"total":2,"run":1,"by_play":1},"lines":{"total":4,"run":1,"by_play":1},"rooms":{"total":1,"run":1,"by_play":1}},"never_ran":{"events":[{"object":"obj_A","event":"key_press:space","source":"obj_A.key_press:space","file":"s.json"}],"lines":[{"source":"obj_A.step","file":"s.json","lines":[2,3]},{"source":"obj_A.key_press:space","file":"s.json","lines":[1]}],"rooms":[]}}
        exit 0
    "#]].assert_eq(&folder.transcript(&commands));
}

#[test]
fn the_finding_for_conflicted_code_names_the_conflict() {
    let project = "<assets><scripts><script>hit.gml</script></scripts><rooms><room>rm</room></rooms></assets>";
    let folder = Folder::new()
        .with("game/Game.project.gmx", project)
        .with("game/rm.room.gmx", "<room></room>")
        .with("game/hit.gml", "a = 1;\n<<<<<<< HEAD\nb = 1;\n=======\nb = 2;\n>>>>>>> theirs\n");
    let stdout = folder.run("check game").stdout;
    assert!(stdout.contains("hit.gml:2") && stdout.contains("it has an unresolved merge conflict"), "{stdout}");
}

#[test]
fn a_project_with_an_unreadable_part_gets_no_all_clear() {
    let folder = Folder::new()
        .with("game/Game.project.gmx", "<assets><rooms><room>rm</room></rooms></assets>")
        .with("game/rm.room.gmx", "<room>\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n</room>");
    for command in ["check game", "explore game --play-frames 50"] {
        let Ran { stdout, stderr, status } = folder.run(command);
        assert_eq!(status, Some(1), "{command}");
        assert!(stderr.contains("merge conflict"), "{stderr}");
        assert!(
            stdout.contains("Could not be read in full: rm.room.gmx.") && !stdout.contains("No findings"),
            "{stdout}"
        );
        let report: Value = serde_json::from_str(&folder.run(&format!("{command} --format json")).stdout).unwrap();
        assert_eq!(report["unreadable"], json!(["rm.room.gmx"]));
    }
    folder.run("run game --record a.tickscope");
    for command in ["test a.tickscope", "diff game --against modern"] {
        let ran = folder.run(command);
        assert!(ran.stdout.contains("Could not be read in full: rm.room.gmx.") && ran.status == Some(1), "{ran}");
    }
    let sarif = json_of(&folder.run("explore game --play-frames 50 --format sarif"));
    let invocation = &sarif["runs"][0]["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    assert!(invocation["toolExecutionNotifications"].to_string().contains("rm.room.gmx\"}"), "{invocation}");
}

#[test]
fn lcov_replaces_an_earlier_tracefile_and_nothing_else_of_the_project() {
    let folder = repository().with("my game/lcov.info", "TN:\n");
    let refused = explore(&folder, "my game", ".", "--lcov objects/Hero.object.gmx");
    assert!(refused.stderr.contains("never writes"), "{refused}");
    assert_eq!(fs::read_to_string(folder.path("my game/objects/Hero.object.gmx")).unwrap(), OBJECT);
    explore(&folder, "my game", ".", "--lcov lcov.info");
    assert!(fs::read_to_string(folder.path("my game/lcov.info")).unwrap().contains("DA:"));
}

#[test]
fn a_run_that_fails_gets_no_all_clear() {
    let script = "func _init():\n\tfor i in 2:\n\t\tprint([][i])\n";
    let events = [("create", "instance_create_depth(0, 0, 0, obj_A);")];
    let folder = Folder::new().with("s.json", scene(&events)).with("a.gd", script);
    for (command, verdict) in [
        ("check s.json --max-instances 1", "The run stopped with an error in frame 0."),
        ("check a.gd", "The run had an error."),
    ] {
        let ran = folder.run(command);
        assert!(ran.status == Some(1) && ran.stdout.starts_with(verdict), "{ran}");
    }
}

#[test]
fn no_output_replaces_the_scene_that_is_run() {
    let text = scene(&[("step", "x += 1;")]);
    let folder = Folder::new().with("s.json", &text);
    let ran = explore(&folder, "", "s.json", "--lcov ./s.json");
    assert!(ran.status == Some(2) && ran.stderr.contains("the scene that is being run"), "{ran}");
    assert_eq!(fs::read_to_string(folder.path("s.json")).unwrap(), text);
}

#[test]
fn an_error_outside_the_code_is_not_laid_on_a_line() {
    let instances = json!([{ "object": "obj_A" }, { "object": "obj_A" }]);
    let scene = json!({ "objects": [{ "name": "obj_A", "events": { "step": "x = 1;" } }], "instances": instances });
    let ran = explore(&Folder::new().with("s.json", scene.to_string()), "", "s.json", "--max-instances 1 --notes");
    assert!(ran.stdout.contains("only a stand-in"), "{ran}");
}
