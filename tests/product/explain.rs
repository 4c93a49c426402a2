//! `why`, `check` and `diff` on the small scenes of `tests/explain`.
//!
//! A file there holds cases, each opened by `== title: the kinds that check must find`, where a note's is in brackets.
//! Its other lines are
//!
//! - `obj_child<par_parent event: code`, where `¶` breaks a line, and the parent and the event are optional;
//! - `name = obj_child [x y] [{ creation code }]`; with none, each `obj_` gets one instance, named after it;
//! - `script code`, `runtime NAME` and `press KEY FRAME`;
//! - `$ command arguments`, to run on the scene in place of `check`.
//!
//! What the commands print is kept in the `.out` beside it.

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::support::{Folder, repository};

fn scene(lines: &[&str]) -> Value {
    let mut scene =
        json!({ "runtime": "modern", "objects": [], "instances": [], "input": [], "expect": { "frames": 4 } });
    let mut objects = Vec::<Value>::new();
    let mut instances = Vec::new();
    let code = |text: &str| text.trim().replace(" ¶ ", "\n");
    for line in lines {
        let (head, rest) = line.split_once(' ').unwrap_or((line, ""));
        match head {
            "$" => {}
            "runtime" => scene["runtime"] = json!(rest),
            "script" => scene["scripts"] = json!({ "scr_main": code(rest) }),
            "press" => {
                let (key, frame) = rest.split_once(' ').unwrap();
                scene["input"] = json!([{ "key": key, "frame": frame.parse::<u32>().unwrap() }]);
            }
            name if rest.starts_with("= ") => {
                let (place, creation) = rest[2..].split_once('{').unwrap_or((&rest[2..], "}"));
                let words: Vec<&str> = place.split_whitespace().collect();
                let at = |index: usize, default| words.get(index).map_or(default, |word| word.parse().unwrap());
                let x = at(1, 100 + 200 * instances.len());
                let creation = code(creation.strip_suffix('}').unwrap());
                instances.push(
                    json!({ "name": name, "object": words[0], "x": x, "y": at(2, 100), "creation_code": creation }),
                );
            }
            _ => {
                let (name, parent) = head.split_once('<').map_or((head, None), |(name, parent)| (name, Some(parent)));
                if objects.iter().all(|object| object["name"] != name) {
                    objects.push(json!({ "name": name, "parent": parent, "events": {} }));
                }
                if let Some((event, text)) = rest.split_once(": ") {
                    objects.iter_mut().find(|object| object["name"] == name).unwrap()["events"][event] =
                        json!(code(text));
                }
            }
        }
    }
    if instances.is_empty() {
        let names = objects.iter().filter_map(|object| object["name"].as_str()?.strip_prefix("obj_"));
        let place =
            |(index, name)| json!({ "name": name, "object": format!("obj_{name}"), "x": 100 + 200 * index, "y": 100 });
        instances = names.enumerate().map(place).collect();
    }
    (scene["objects"], scene["instances"]) = (json!(objects), json!(instances));
    scene
}

fn cases(name: &str) {
    let file = repository().join("tests/explain").join(name);
    let text = std::fs::read_to_string(file.with_extension("txt")).unwrap();
    let mut printed = String::new();
    let mut wrong = Vec::new();
    for case in text.strip_prefix("== ").unwrap().split("\n== ") {
        let lines: Vec<&str> = case.lines().filter(|line| !line.is_empty()).collect();
        let (title, kinds) = lines[0].rsplit_once(':').unwrap();
        let folder = Folder::new().with("scene.json", scene(&lines[1..]).to_string());
        let commands: Vec<_> = lines.iter().filter_map(|line| line.strip_prefix("$ ")?.split_once(' ')).collect();
        printed += &format!("== {title}\n");
        for (command, arguments) in &commands {
            printed +=
                &format!("$ {command} {arguments}\n{}", folder.run(&format!("{command} scene.json {arguments}")));
        }
        if commands.is_empty() {
            let ran = folder.run("check scene.json --notes");
            let titles = ran.stdout.lines().filter(|line| !line.starts_with(' '));
            let found = titles.filter_map(|line| line.split_once(" at ")?.0.split_once(": "));
            let found = found.map(|(level, kind)| if level == "note" { format!("({kind})") } else { kind.to_owned() });
            if ran.status == Some(2) || !found.eq(kinds.split_whitespace()) {
                wrong.push(format!("{title}: expected [{kinds} ], got\n{ran}"));
            }
            // The scene is on one line, and how much of it ran is not what these cases are about.
            let findings = ran.stdout.split_inclusive('\n').take_while(|line| !line.starts_with("Ran "));
            printed += &findings.collect::<String>().replace("\n\n", "\n").replace(" (scene.json:1)", "");
        }
        printed += "\n";
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    expect_file![file.with_extension("out")].assert_eq(&printed);
}

macro_rules! case_files {
    ($($test:ident)*) => {$(
        #[test]
        fn $test() {
            cases(&stringify!($test).replace('_', "-"));
        }
    )*};
}

case_files!(stale_read order_dependent read_before_create hidden_parent_event missed_overlap ambiguous_object why why_hidden_causes why_unshown_causes diff);

#[test]
fn why_does_not_blame_the_line_of_another_alarm() {
    let events = [("create", "alarm[0] = 2;"), ("step", "alarm[1] = 4;"), ("alarm_0", "")];
    let ran = Folder::new().with("a.json", crate::support::scene(&events)).run("why a.json a.alarm[0] --frame 6");
    assert!(ran.stdout.contains("alarm[0] = 2") && !ran.stdout.contains("alarm[1]"), "{ran}");
}

/// What `why` says about frame 1 of a scene that is written as the cases are.
fn why_in_first_frame(lines: &[&str], question: &str) -> String {
    let folder = Folder::new().with("scene.json", scene(lines).to_string());
    folder.run(&format!("why scene.json {question} --frame 1")).to_string()
}

#[test]
fn why_names_the_live_list_for_a_turn_that_it_cost() {
    let lines = [
        "runtime html5",
        "obj_a create: alarm[0] = 1;",
        "obj_a alarm_0: if (id == a) instance_deactivate_object(id);",
        "a = obj_a",
        "b = obj_a",
        "c = obj_a",
    ];
    let missed = why_in_first_frame(&lines, "b:alarm_0");
    assert!(missed.contains("missed its turn") && !missed.contains("run out"), "{missed}");
    let ran = why_in_first_frame(&lines, "c:alarm_0");
    assert!(ran.contains("[pass-list") && !ran.contains("3rd of 3"), "{ran}");
}

#[test]
fn why_knows_of_an_event_that_clean_up_called_in_vain() {
    let lines = ["obj_a step: room_restart();", "obj_a clean_up: event_user(0);", "obj_a user_0: x = 0;"];
    let answer = why_in_first_frame(&lines, "a:user_0");
    assert!(answer.contains("[clean-up-calls"), "{answer}");
}

#[test]
fn why_does_not_put_a_box_inside_a_view_that_it_has_left() {
    let lines = [
        "runtime html5",
        "obj_a create: view_enabled = true; view_visible[0] = true; x = -900;",
        "obj_a view_boundary_0: y = 0;",
    ];
    let answer = why_in_first_frame(&lines, "a:view_boundary_0");
    assert!(answer.contains("touches its edge"), "{answer}");
}
