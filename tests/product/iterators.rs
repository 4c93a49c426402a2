//! `check` on iterator classes that nothing loops over.

use expect_test::expect;
use serde_json::Value;

use crate::support::{BINARY, Folder, Ran};

/// A class's other members, and the bodies of its `_iter_init`, `_iter_next` and `_iter_get`.
type Class = [&'static str; 4];

const ITEMS: &str = "var items = []\nvar at = 0\nfunc add(item): items.append(item)";
const CURSOR: &str = "class Cursor:\n\tvar at = 0\n\tfunc advance(): at += 1\nvar cursor := Cursor.new()";
const IN_FIELD: Class =
    [ITEMS, "at = 0; return at < items.size()", "at += 1; return at < items.size()", "return items[at]"];
const IN_STATE: Class = [
    ITEMS,
    "iter[0] = 0; return items.size() > 0",
    "iter[0] += 1; return iter[0] < items.size()",
    "return items[iter]",
];

fn script(header: &str, [members, init, next, get]: Class) -> String {
    format!(
        "{header}\n{members}\nfunc _iter_init(iter): {init}\nfunc _iter_next(iter): {next}\nfunc _iter_get(iter): {get}\n"
    )
}

fn report(folder: &Folder, path: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("check {path} --format json")).stdout).unwrap()
}

/// The verdict, how it was reached, and each finding.
fn judgement(script: &str) -> String {
    let report = report(&Folder::new().with("a.gd", script), "a.gd");
    let findings = report["findings"].as_array().unwrap().iter().flat_map(|found| [&found["level"], &found["kind"]]);
    let class = &report["iterators"][0];
    let words = [&class["verdict"], &class["judged"]].into_iter().chain(findings);
    words.map(|word| word.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// A `Node2D` cannot be made, so the same class is judged both ways.
fn assert_both_ways(classes: &[Class], verdict: &str, findings: &str) {
    for &class in classes {
        for (parent, way) in [("RefCounted", "run"), ("Node2D", "code")] {
            let script = script(&format!("extends {parent}"), class);
            assert_eq!(judgement(&script), format!("{verdict} {way} {findings}").trim(), "{script}");
        }
    }
}

#[test]
fn a_place_that_all_loops_share_is_a_warning() {
    let classes = [
        IN_FIELD,
        [ITEMS, "return at < items.size()", IN_FIELD[2], IN_FIELD[3]],
        [ITEMS, IN_FIELD[1], "return at < items.size()", "at += 1; return items[at - 1]"],
        ["static var at = 0", "at = 0; return true", "at += 1; return at < 3", "return at"],
        [CURSOR, "cursor = Cursor.new(); return true", "cursor.advance(); return cursor.at < 3", "return cursor.at"],
        [
            CURSOR,
            "cursor.at = 0; iter[0] = cursor; return true",
            "iter[0].advance(); return iter[0].at < 3",
            "return iter.at",
        ],
        ["var work", "work = [1, 2, 3]; return true", "work.pop_back(); return work.size() > 0", "return work.back()"],
        ["var endless = 1", "endless = 1; return true", "endless += 2; return true", "return endless"],
    ];
    assert_both_ways(&classes, "shares-state", "warning shared-iterator-state");
}

#[test]
fn fields_that_hold_no_place_are_no_finding() {
    let step = "iter[0] += 1; return iter[0] < 3";
    let classes = [
        IN_STATE,
        [
            "var calls",
            "calls = 0; iter[0] = 0; return true",
            "calls += 1; iter[0] += 1; return iter[0] < 3",
            "return iter",
        ],
        [
            "var item",
            "iter[0] = 0; item = 0; return true",
            "iter[0] += 1; item = iter[0]; return item < 3",
            "return item",
        ],
        ["var keys", "keys = [4, 5, 6]; iter[0] = 0; return true", step, "return keys[iter]"],
        [CURSOR, "iter[0] = Cursor.new(); return true", "iter[0].advance(); return iter[0].at < 3", "return iter.at"],
        ["", "iter[0] = 0; return true", step, "return [randi(), RefCounted.new()]"],
        ["", "iter[0] = 0; return true", "iter[0] += 1; return true", "return iter"],
    ];
    assert_both_ways(&classes, "nests-correctly", "");
}

#[test]
fn a_class_that_uses_itself_up_by_design_is_a_note() {
    let classes = [
        [ITEMS, "return items.size() > 0", "items.pop_front(); return items.size() > 0", "return items[0]"],
        [
            "var left\nfunc _init(count: int): left = count",
            "return left > 0",
            "left -= 1; return left > 0",
            "return left",
        ],
        [
            "var items = [1, 2]\nvar at = 0\n## Single-use.",
            "return at < 2",
            "at += 1; return at < 2",
            "return items[at]",
        ],
    ];
    assert_both_ways(&classes, "single-use", "note single-use-iterator");
}

#[test]
fn indexing_the_state_in_get_is_an_error() {
    assert_both_ways(&[[ITEMS, IN_STATE[1], IN_STATE[2], "return items[iter[0]]"]], "fails", "error runtime-error");
}

#[test]
fn what_only_a_break_leaves_behind_is_found() {
    let next = "\n\tplaces[-1] += 1\n\tif places[-1] < 3: return true\n\tplaces.pop_back()\n\treturn false";
    let stack = ["var places = []", "places.append(0); return true", next, "return places[-1]"];
    assert_eq!(judgement(&script("", stack)), "not-reset run warning iterator-not-reset");
}

#[test]
fn a_node_is_given_children() {
    let children = [
        "var at",
        "at = 0; return get_child_count() > 0",
        "at += 1; return at < get_child_count()",
        "return get_child(at)",
    ];
    assert_eq!(judgement(&script("extends Node", children)), "shares-state run warning shared-iterator-state");
}

#[test]
fn the_constructor_of_a_script_that_only_holds_iterators_is_not_run() {
    let inner = script("", IN_STATE).replace('\n', "\n\t");
    let folder = Folder::new().with("a.gd", format!("func _init(): assert(false)\nclass Bag:{inner}"));
    let ran = folder.run("check a.gd");
    assert!(ran.status == Some(0) && ran.stdout.starts_with("Bag (a.gd:2) nests correctly."), "{ran}");
}

#[test]
fn a_method_that_never_returns_is_given_up_on() {
    assert_eq!(judgement(&script("", ["", "\n\twhile true: pass", "return true", "return 1"])), "undecided code");
}

#[test]
fn a_project_is_searched_for_inner_and_inherited_classes() {
    let ranges = "class Upto:\n\tvar last\n\tfunc _init(stop: int): last = stop\n\
        \tfunc _iter_init(iter): iter[0] = 0; return last > 0\n\
        \tfunc _iter_next(iter): iter[0] += 1; return iter[0] < last\n\tfunc _iter_get(at): return at\n";
    let folder = Folder::new()
        .with("game/project.godot", "")
        .with("game/lib/bag.gd", script("class_name Bag", IN_FIELD))
        .with("game/lib/ranges.gd", ranges)
        .with("game/loot.gd", "class_name Loot extends \"lib/bag.gd\"\nfunc _init(): Timer.new()\n");
    assert_eq!(folder.run("check game"), folder.run("check game/project.godot"));
    expect![[r#"
        $ check game
        warning: shared-iterator-state at lib/bag.gd:5
            func _iter_init(iter): at = 0; return at < items.size()
          `Bag` keeps a loop's place in `at`, so a loop inside another moves the outer one too. Nested, the outer loop yields [1] in place of [1, 2, 3]. The same goes for `Loot`.
          Fix: Give each loop its own `at`: put its first value in `iter[0]` in `_iter_init`, move `iter[0]` on in `_iter_next`, and in `_iter_get` use the argument, which is that value.

        Loot (loot.gd:1) goes wrong when nested.
          Judged from its code, as it was not run. loot.gd:2: The engine's class "Timer" is not modelled.
        Bag (lib/bag.gd:1) goes wrong when nested.
          Judged by running: it = Bag.new(); it.add(1); it.add(2); it.add(3)
        Upto (lib/ranges.gd:1) nests correctly.
          Judged by running: RangesScript.Upto.new(3)

        1 warning.
        3 iterator classes in 3 scripts: 2 judged by running; 1 judged from the code.
        `--make EXPR` says how to make one that was not run.
        exit 1
        $ check game/loot.gd --format json
        {"findings":[{"kind":"shared-iterator-state","level":"warning","frame":0,"source":"lib/bag.gd","file":"lib/bag.gd","line":5,"message":"`Loot` keeps a loop's place in `at`, so a loop inside another moves the outer one too.","fix":"Give each loop its own `at`: put its first value in `iter[0]` in `_iter_init`, move `iter[0]` on in `_iter_next`, and in `_iter_get` use the argument, which is that value.","classes":["Loot"],"judged":"code"}],"coverage":null,"never_ran":null,"ran_a_loop":false,"iterators":[{"class":"Loot","file":"loot.gd","line":1,"verdict":"shares-state","judged":"code","made_by":null,"not_run_because":"loot.gd:2: The engine's class \"Timer\" is not modelled."}]}
        exit 1
    "#]].assert_eq(&folder.transcript(&["check game", "check game/loot.gd --format json"]));
}

#[test]
fn make_says_how_to_make_what_cannot_be_guessed() {
    let members = "var items = []\nvar at = 0\nfunc _init(word): if word is String and word == \"open\": items = [1, 2]\n\
        func _set(_name, _value): return true\nfunc all(): return get(\"items\")";
    let class = [members, "at = 0; return all().size() > 0", "at += 1; return at < 2", "return all()[at]"];
    let folder = Folder::new().with("safe.gd", script("class_name Safe", class));
    assert_eq!(report(&folder, "safe.gd")["iterators"][0]["judged"], "code");
    let check = |make| Ran::of(folder.command(BINARY).args(["check", "safe.gd", "--make", make])).to_string();
    expect![[r#"
        warning: shared-iterator-state at safe.gd:7
            func _iter_init(iter): at = 0; return all().size() > 0
          `Safe` keeps a loop's place in `at`, so a loop inside another moves the outer one too. Nested, the outer loop yields [1] in place of [1, 2].
          Fix: Give each loop its own `at`: put its first value in `iter[0]` in `_iter_init`, move `iter[0]` on in `_iter_next`, and in `_iter_get` use the argument, which is that value.

        Safe (safe.gd:1) goes wrong when nested.
          Judged by running: Safe.new("open")

        1 warning.
        1 iterator class in 1 script: 1 judged by running.
        exit 1
        ! error: `--make [1, 2]` gives no object of an iterator class that is declared here
        !   Assertion failed: what it gives is not of the class Safe
        exit 2
        ! error: `--make Save.new()` gives no object of an iterator class that is declared here
        !   "Save" is not declared in this script or its project.
        exit 2
    "#]].assert_eq(&["Safe.new(\"open\")", "[1, 2]", "Save.new()"].map(check).concat());
}

#[test]
fn running_no_loop_is_never_no_findings() {
    let folder = Folder::new()
        .with("quiet.gd", "func _ready(): pass")
        .with("sprite.gd", script("extends Node2D", IN_STATE))
        .with("empty/project.godot", "");
    expect![[r#"
        $ check quiet.gd
        No `for` loop ran, so nothing was checked.
        exit 0
        $ check sprite.gd
        sprite.gd (sprite.gd:1) nests correctly.
          Judged from its code, as it was not run. The engine's class "Node2D" is not modelled. (sprite.gd:1)

        No loop ran, so only the code was read.
        1 iterator class in 1 script: 1 judged from the code.
        `--make EXPR` says how to make one that was not run.
        exit 0
        $ check empty
        No `for` loop ran, so nothing was checked.
        There is no iterator class in 0 scripts.
        exit 0
    "#]]
    .assert_eq(&folder.transcript(&["check quiet.gd", "check sprite.gd", "check empty"]));
}

#[test]
fn a_constructors_own_loops_are_checked_beside_the_inner_classes() {
    let script = "class Three:\n\tfunc _iter_init(iter):\n\t\titer[0] = 0\n\t\treturn true\n\
        \tfunc _iter_next(iter):\n\t\titer[0] += 1\n\t\treturn iter[0] < 3\n\tfunc _iter_get(state):\n\t\treturn state\n\
        func _init():\n\tvar items = [1, 2, 3]\n\tfor item in items:\n\t\titems.erase(item)\n";
    let ran = Folder::new().with("main.gd", script).run("check main.gd");
    assert!(ran.stdout.contains("changed-during-iteration") && ran.stdout.contains("nests correctly"), "{ran}");
}

#[test]
fn a_class_that_does_not_parse_is_not_said_to_nest() {
    assert_eq!(judgement(&script("extends RefCounted\nvar = 3", IN_STATE)), "undecided code");
    let [members, init, next, _] = IN_STATE;
    let broken_get = judgement(&script("", [members, init, next, "\n\tat += = 1\n\treturn items[iter]"]));
    assert!(broken_get.starts_with("undecided"), "{broken_get}");
}
