//! GDScript through the command line: results, refusals, limits, checks and why.

use expect_test::expect;

use crate::support::{Folder, Ran, tickscope};

fn run(script: &str, command: &str) -> Ran {
    Folder::new().with("a.gd", script).run(command)
}

/// The statements as the body of `_ready`.
fn ready(statements: &str) -> String {
    format!("func _ready():\n\t{}\n", statements.replace('\n', "\n\t"))
}

/// The exit status and the first line of the error, for each script.
fn first_errors(scripts: &[String], command: &str) -> String {
    let first = |ran: Ran| format!("{} {}\n", ran.status.unwrap_or(-1), ran.stderr.lines().next().unwrap_or_default());
    scripts.iter().map(|script| first(run(script, command))).collect()
}

#[test]
fn scripts_print_what_stands_beside_them() {
    let ran = tickscope("test tests/gdscript scenes/gdscript");
    assert_eq!(ran.status, Some(0), "{ran}");
}

#[test]
fn a_bom_crlf_and_spaces_change_nothing() {
    let clean = include_str!("../gdscript/classes.gd");
    let saved = format!("\u{feff}{}", clean.replace('\t', "  ").replace('\n', " \r\n"));
    assert_eq!(run(&saved, "run a.gd"), run(clean, "run a.gd"));
}

#[test]
fn mistakes_and_missing_parts_are_refused_by_name() {
    let scripts = [
        ready("print(1 +)"),
        ready("var total = 0\nprint(totl)"),
        ready("var n: int = \"a\""),
        ready("const A = 1\nA = 2"),
        ready("for x in true: pass"),
        ready("break"),
        ready("Sprite2D.new()"),
        ready("preload(\"res://b.gd\")"),
        "extends CharacterBody2D\n".to_owned(),
        "class A extends B: pass\nclass B extends A: pass\n".to_owned(),
        "func _iter_get(index: int): return index\n".to_owned(),
        "@abstract class A:\n\t@abstract func f()\nclass B extends A: pass\n".to_owned(),
        "func _redy(): pass\n".to_owned(),
        format!("signal done\n{}", ready("await done")),
    ];
    expect![[r#"
        2 error: Expected an expression, found ")".
        2 error: "totl" is not declared in the current scope.
        2 error: Cannot assign a value of type "String" as "int".
        2 error: Cannot assign a new value to a constant.
        2 error: Unable to iterate on value of type "bool".
        2 error: Cannot use "break" outside of a loop.
        1 error: The engine's class "Sprite2D" is not modelled.
        1 error: Cannot load "res://b.gd": the project has no such file.
        2 error: The engine's class "CharacterBody2D" is not modelled.
        2 error: Cyclic inheritance.
        2 error: The function signature doesn't match the parent. Parent signature is "_iter_get(Variant) -> Variant".
        2 error: Class "B" must implement "f()" or be marked as "@abstract".
        2 error: The script has no function "_ready" to run.
        1 error: Waiting for a signal with await is not modelled.
    "#]]
    .assert_eq(&first_errors(&scripts, "run a.gd"));
    expect![[r#"
        ! error: "totl" is not declared in the current scope.
        !   at a.gd:3:8
        !      print(totl)
        !            ^
        !   did you mean `total`?
        exit 2
    "#]]
    .assert_eq(&run(&scripts[1], "run a.gd").to_string());
}

#[test]
fn runaway_scripts_meet_a_limit() {
    let scripts = [
        ready("while true: pass"),
        ready("var a = [1]\nfor x in a: a.append(x)"),
        ready("var s = \"x\"\nwhile true: s += s"),
        ready("[].resize(1000000000)"),
        ready("var a = []\na[1e9] = 0"),
        ready("range(1 << 60)"),
        ready("\"%999999999999d\" % 1"),
        ready("var a = []\nwhile true: a = [a, range(1000)]"),
        ready("var a = []\na.append(a)\nstr(a)"),
        ready("var a = {}\na.me = a\nJSON.stringify(a)"),
        ready("var a = []\na.append_array([a, a])\na.duplicate(true)"),
        format!("signal again\n{}", ready("again.connect(again.emit)\nagain.emit()")),
        ready(&"[".repeat(20_000)),
        ready(&format!("print(1{})", " + 1".repeat(2_000))),
    ];
    expect![[r#"
        1 error: The script went past the limit of 100000 steps (loop rounds and calls) in one frame: is this an endless loop? --max-steps raises the limit
        1 error: The script went past the limit of 100000 steps (loop rounds and calls) in one frame: is this an endless loop? --max-steps raises the limit
        1 error: The script went past the limit of 100000 bytes in one string. --max-string-bytes raises the limit
        1 error: The script went past the limit of 32000000 items in one array or collection. --max-array-length raises the limit
        1 error: Out of bounds set index '1000000000.0' (on base: 'Array')
        1 error: The script went past the limit of 32000000 items in one array or collection. --max-array-length raises the limit
        1 error: The script went past the limit of 100000 bytes in one string. --max-string-bytes raises the limit
        1 error: The script went past the limit of 2000000 bytes of script memory. --max-heap-bytes raises the limit
        1 error: Maximum recursion reached while turning a container into text.
        1 error: Converting circular structure to JSON.
        1 error: Max recursion reached
        1 error: The script went past the limit of 10000 nested calls: is this an endless recursion? --max-call-depth raises the limit
        2 error: The code is past the limit of 500 levels of nesting. --max-nesting raises the limit
        2 error: The code is past the limit of 500 levels of nesting. --max-nesting raises the limit
    "#]].assert_eq(&first_errors(&scripts, "run a.gd --max-steps 100000 --max-heap-bytes 2000000 --max-string-bytes 100000"));
}

#[test]
fn a_stack_overflow_is_outlived_but_not_for_ever() {
    let straight = run(&format!("func down(): down()\n{}", ready("down()\nprint(\"after\")")), "run a.gd");
    let branching = run(&ready("_ready()\n_ready()"), "run a.gd");
    assert_eq!((straight.stdout.as_str(), straight.status, branching.status), ("after\n", Some(1), Some(1)));
    assert!(straight.stderr.contains("Stack overflow") && straight.stderr.contains("--max-call-depth"), "{straight}");
    assert!(branching.stderr.contains("the run ends here"), "{branching}");
}

#[test]
fn cyclic_garbage_is_collected() {
    let script = ready("for i in 2000:\n\tvar a = range(200)\n\ta.append({\"owner\": a})\nprint(\"done\")");
    assert_eq!(run(&script, "run a.gd --max-heap-bytes 2000000").to_string(), "done\nexit 0\n");
}

fn kinds(script: &str) -> String {
    let report: serde_json::Value = serde_json::from_str(&run(script, "check a.gd --format json").stdout).unwrap();
    let findings = report["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn finding_in(lesson: &str) -> String {
    let report: serde_json::Value =
        serde_json::from_str(&tickscope(&format!("check lesson:{lesson} --format json")).stdout).unwrap();
    let finding = &report["findings"][0];
    format!("{}: {}\n{}\n", finding["line"], finding["message"].as_str().unwrap(), finding["fix"].as_str().unwrap())
}

/// A class with these bodies for init, next and get, and code that uses `it`, one of its objects.
fn iterator([init, next, get]: [&str; 3], code: &str) -> String {
    format!(
        "class It:\n\tvar items := [1, 2, 3]\n\tvar at := 0\n\tvar work := []\n\
         \tfunc _iter_init(iter): {init}\n\tfunc _iter_next(iter): {next}\n\tfunc _iter_get(state): {get}\n{}",
        ready(&format!("var it := It.new()\n{code}"))
    )
}

const NESTED: &str = "for a in it:\n\tfor b in it: pass";
const IN_STATE: [&str; 3] =
    ["iter[0] = 0; return true", "iter[0] += 1; return iter[0] < items.size()", "return items[state]"];
const IN_FIELD: [&str; 3] = ["at = 0; return true", "at += 1; return at < items.size()", "return items[at]"];

#[test]
fn state_that_two_live_loops_share_is_found() {
    let stack =
        ["work = items.duplicate(); return true", "work.pop_back(); return not work.is_empty()", "return work.back()"];
    let refilled = ["work.assign(items); return true", stack[1], stack[2]];
    let never_reset = ["return at < 3", IN_FIELD[1], IN_FIELD[2]];
    let copied_to_state = ["at = 0; iter[0] = at; return true", "at += 1; iter[0] = at; return at < 3", IN_STATE[2]];
    for methods in [IN_FIELD, stack, refilled, never_reset, copied_to_state] {
        assert_eq!(kinds(&iterator(methods, NESTED)), "shared-iterator-state", "{methods:?}");
    }
    expect![[r#"
        18: The loop over `numbers` on line 27 keeps its place in the field `index`. The loop on line 28 uses it too and moved it from 0 to 3, so the outer loop went on from the wrong place.
        Keep the place in the loop's own state: set `iter[0]` in `_iter_init`, move `iter[0]` on in `_iter_next`, and use the argument of `_iter_get`.
    "#]].assert_eq(&finding_in("nested-field"));
}

#[test]
fn a_cursor_object_in_a_field_is_shared_but_a_helper_that_never_moves_is_not() {
    let helper = "class Helper:\n\tvar at := 0\n\tvar size := 3\n\
        \tfunc has_more(): return at < size\n\tfunc advance(): at += 1\n\tfunc holds(index): return index < size\n";
    let with_helper = |methods| helper.to_owned() + &iterator(methods, NESTED).replace("var work := []", "var work");
    let cursor = ["work = Helper.new(); return true", "work.advance(); return work.has_more()", "return work.at"];
    assert_eq!(kinds(&with_helper(cursor)), "shared-iterator-state");
    let measure =
        ["work = Helper.new(); iter[0] = 0; return true", "iter[0] += 1; return work.holds(iter[0])", "return state"];
    assert_eq!(kinds(&with_helper(measure)), "");
}

#[test]
fn a_change_under_a_loop_that_goes_on_is_found() {
    let changes = ["a.erase(x)", "if x == 1: a.append(9)", "a.reverse()", "a.pop_back()", "a.clear()"];
    for script in changes.map(|change| ready(&format!("var a = [1, 2, 3]\nfor x in a:\n\t{change}"))) {
        assert_eq!(kinds(&script), "changed-during-iteration", "{script}");
    }
    assert_eq!(kinds(&iterator(IN_STATE, "for x in it: it.items.erase(x)")), "changed-during-iteration");
    expect![[r#"
        13: This line erases from `stock` while the loop on line 10 is going through it. Erasing the current key ends the loop with no error, and an erased later key is never visited.
        Loop over a copy of the keys, `stock.keys()`, or collect the changes and make them after the loop.
    "#]].assert_eq(&finding_in("change-dictionary"));
}

#[test]
fn sound_loops_get_no_finding() {
    let counts_calls = ["at += 1; iter[0] = 0; return true", "at += 1; iter[0] += 1; return iter[0] < 3", IN_STATE[2]];
    let caches =
        [IN_STATE[0], "iter[0] += 1; work.resize(maxi(work.size(), iter[0])); return iter[0] < 3", IN_STATE[2]];
    let notes_size = ["at = items.size(); iter[0] = 0; return true", "iter[0] += 1; return iter[0] < at", IN_STATE[2]];
    let copies = [
        "work = items.duplicate(); iter[0] = 0; return true",
        "iter[0] += 1; return iter[0] < work.size()",
        "return work[state]",
    ];
    let scripts = [
        iterator(copies, NESTED),
        iterator(IN_STATE, NESTED),
        iterator(counts_calls, NESTED),
        iterator(caches, NESTED),
        iterator(notes_size, NESTED),
        iterator(IN_FIELD, "for a in it: pass\nfor b in it: pass"),
        iterator(IN_FIELD, "for a in it:\n\tfor b in It.new(): pass"),
        iterator(IN_FIELD, "for a in it:\n\tit.items.erase(a)\n\tit.at -= 1\n\tif it.items.is_empty(): break"),
        ready("var a = [1, 2]\nfor x in a:\n\ta.erase(x)\n\tbreak"),
        ready("var a = [1, 2]\nfor x in a:\n\ta[0] = x\n\ta.erase(7)\n\ta.fill(0)\n\ta.append(3)\n\ta.pop_back()"),
        ready("var d = {1: 1, 2: 2}\nfor k in d: d[k] += 1\nfor k in d.keys(): d.erase(k)"),
        ready("var a = [[1], [2]]\nfor x in a: x.append(0)\nfor x in a: a = []"),
    ];
    for script in scripts {
        assert_eq!(kinds(&script), "", "{script}");
    }
}

#[test]
fn why_follows_a_printed_value_through_the_protocol() {
    let answer = tickscope("why lesson:range log:2").stdout;
    let mut rest = answer.as_str();
    for line in ["print(n)", "for n in", "return state", "iter[0] += 1", "iter[0] = first", "first = from"] {
        rest = rest.split_once(line).unwrap_or_else(|| panic!("no `{line}` in its turn in:\n{answer}")).1;
    }
}

#[test]
fn a_change_far_into_a_long_string_is_traced_and_explained() {
    let script = "var s = ''\nfunc _ready():\n\ts = 'a'.repeat(5000)\n\ts[4500] = 'b'\n";
    let folder = Folder::new().with("x.gd", script);
    let changed = format!("\"new\":\"{}b{}\"", "a".repeat(4500), "a".repeat(499));
    assert!(folder.run("trace x.gd --format jsonl").stdout.contains(&changed));
    let why = folder.run("why x.gd s").stdout;
    assert!(why.contains("s[4500] = 'b'"), "{why}");
}
