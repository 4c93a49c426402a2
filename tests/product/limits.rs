//! GML that asks for too much gets a message that names the limit and its flag, within 2 GB of memory.

use crate::support::{BINARY, Folder, Ran, scene};

fn run_capped(code: &str, flags: &str) -> Ran {
    let folder = Folder::new().with("s.json", scene(&[("create", code)]));
    let arguments = format!("run s.json --frames 1 {flags}");
    if !cfg!(target_os = "linux") {
        return folder.run(&arguments);
    }
    Ran::of(folder.command("sh").args(["-c", &format!("ulimit -v 2097152 && exec \"$0\" {arguments}"), BINARY]))
}

#[track_caller]
fn check(code: &str, flags: &str, status: i32, message: &str) {
    let ran = run_capped(code, flags);
    assert!(ran.status == Some(status) && ran.stderr.contains(message), "{ran}");
    assert!(ran.stderr.len() < 4000 && ran.stderr.contains("obj_A.create:1"), "{ran}");
}

#[test]
fn an_endless_loop() {
    for code in
        ["while (true) {}", "for (;;) x += 1;", "do {} until (false);", "while (true) try { throw 1; } catch (e) {}"]
    {
        check(code, "--max-steps 100000", 1, "--max-steps");
    }
}

#[test]
fn an_endless_recursion() {
    check("function f() { return f() + 1; } f();", "", 1, "--max-call-depth");
    check("function f(v) { return array_map([1], f); } f(0);", "", 1, "--max-call-depth");
    check("event_perform(ev_create, 0);", "", 1, "--max-call-depth");
    check(
        "var a = [script_execute_ext, 0]; a[1] = a; script_execute_ext(script_execute_ext, a);",
        "",
        1,
        "--max-call-depth",
    );
}

#[test]
fn an_instance_that_creates_itself() {
    check("instance_create_depth(x, y, 0, obj_A);", "", 1, "--max-call-depth");
    check(
        "if (id == a) while (true) instance_create_depth(x, y, 0, obj_A);",
        "--max-instances 5000",
        1,
        "--max-instances",
    );
}

#[test]
fn a_string_that_doubles() {
    check("var s = \"ab\"; while (true) s += s;", "", 1, "--max-string-bytes");
    check("s = string_repeat(\"ab\", 10000000000);", "", 1, "--max-string-bytes");
}

#[test]
fn a_huge_array_grid_or_buffer() {
    check("cells[1000000000] = 0;", "", 1, "--max-array-length");
    check("cells = array_create(1000000000);", "", 1, "--max-array-length");
    check("grid = ds_grid_create(100000, 100000);", "", 1, "--max-array-length");
    check("bytes = buffer_create(4000000000, buffer_fixed, 1);", "", 1, "--max-buffer-bytes");
}

#[test]
fn a_heap_that_only_grows() {
    check(
        "kept = []; while (true) array_push(kept, array_create(100000));",
        "--max-heap-bytes 20000000",
        1,
        "--max-heap-bytes",
    );
    check("chain = 0; while (true) chain = { next: chain };", "--max-heap-bytes 20000000", 1, "--max-heap-bytes");
    let strings =
        "kept = []; s = string_repeat(\"x\", 10000000); while (true) array_push(kept, s + string(array_length(kept)));";
    check(strings, "", 1, "--max-heap-bytes");
}

#[test]
fn a_cyclic_struct_prints_and_stringifies() {
    let cycle = "ring = { items: [] }; ring.me = ring; ring.items[0] = ring.items;";
    for call in ["string(ring)", "json_stringify(ring)"] {
        let ran = run_capped(&format!("{cycle} show_debug_message({call});"), "");
        assert!(ran.status == Some(0) && ran.stdout.contains("items") && ran.stdout.len() < 1000, "{ran}");
    }
}

#[test]
fn a_hundred_thousand_nested_brackets() {
    for (open, close) in [("(", ")"), ("[", "]"), ("{a:", "}"), ("-", ""), ("abs(", ")")] {
        check(
            &format!("n = {}1{};", format!("{open} ").repeat(100_000), close.repeat(100_000)),
            "",
            2,
            "--max-nesting",
        );
    }
    check(&format!("{}{}", "{".repeat(100_000), "}".repeat(100_000)), "", 2, "--max-nesting");
    let ran = Folder::new().with("s.json", format!("{{\"objects\": {}", "[".repeat(100_000))).run("run s.json");
    assert!(ran.status == Some(2) && ran.stderr.len() < 1000, "{ran}");
}

#[test]
fn a_big_file_and_a_long_trace() {
    let folder = Folder::new().with("s.json", scene(&[("create", "repeat (100) x += 1;")]));
    let file = folder.run("run s.json --max-file-bytes 10");
    let trace = folder.run("trace s.json --max-trace-records 50");
    assert!(file.status == Some(2) && file.stderr.contains("--max-file-bytes"), "{file}");
    assert!(trace.status == Some(1) && trace.stderr.contains("--max-trace-records"), "{trace}");
}

#[test]
fn finite_work_is_charged_for_no_more_than_it_does() {
    let replacing = "var s = string_repeat(\"a\", 64000); repeat (100) s = string_replace(s, \"a\", \"b\");";
    let close_points = "repeat (20) { var p = path_add(); path_set_kind(p, 1); path_set_precision(p, 8); \
        for (var i = 0; i < 100; i++) path_add_point(p, i * 8, 0, 100); } gc_collect();";
    for ran in [run_capped(replacing, "--max-steps 350000"), run_capped(close_points, "--max-heap-bytes 4000000")] {
        assert_eq!(ran.status, Some(0), "{ran}");
    }
}

#[test]
fn a_flag_raises_its_limit() {
    let deep = "function f(n) { return n == 0 ? 0 : f(n - 1) + 1; } show_debug_message(f(20000));";
    check(deep, "", 1, "--max-call-depth");
    assert_eq!(run_capped(deep, "--max-call-depth 30000").to_string(), "20000\nexit 0\n");
}

#[test]
fn an_endless_loop_is_not_traced_to_its_end() {
    let folder = Folder::new().with("s.json", scene(&[("create", "n = 0;"), ("step", "while (true) n++;")]));
    let why = folder.run("why s.json error --max-steps 6100000");
    assert!(why.status == Some(1) && why.stdout.contains("`--frame 1` to wait"), "{why}");
    let trace = folder.run("trace s.json --var x --max-steps 6100000");
    assert!(trace.status == Some(1) && trace.stderr.contains("stops after 1000000 records"), "{trace}");
    assert!([why, trace].iter().all(|ran| ran.stderr.contains("is this an endless loop?")));
}
