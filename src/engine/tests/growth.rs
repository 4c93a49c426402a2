//! Work at a large size: it gives the same results, and its steps grow in proportion.

use super::{Case, game};
use crate::base::Limits;
use crate::engine::Settings;
use crate::trace::Machine;

fn script(code: &str) -> Case {
    game("a1", &[("A.create", code)]).frames(0)
}

fn log_of(code: &str) -> String {
    script(code).log(&Settings::default())
}

fn work_of(case: &Case) -> u64 {
    let mut game = case.start(&Settings::default());
    let mut work = 0;
    for _ in 0..=case.frames {
        let outcome = case.advance(&mut game, &mut Vec::new(), None, None);
        assert!(outcome.errors.is_empty(), "{:?}", outcome.errors);
        work += outcome.work;
    }
    work
}

#[test]
fn twice_the_size_takes_about_twice_the_steps() {
    for code in [
        "var p = path_add(); repeat (n) path_add_point(p, 1, 1, 100);
         for (var i = 0; i < n; i++) path_change_point(p, i, i, 1, 100);
         repeat (n) path_delete_point(p, path_get_number(p) - 1);",
        "var q = ds_priority_create(); repeat (n) ds_priority_add(q, 1, random(1));
         repeat (n / 2) { ds_priority_delete_min(q); ds_priority_delete_max(q); }",
        r#"var s = string_repeat("é", n); for (var i = 1; i <= n; i++) string_char_at(s, i);"#,
        r#"s = {}; for (var i = 0; i < n; i++) s[$ string(i)] = i;
           for (var i = 0; i < n; i++) struct_remove(s, string(i));"#,
        r#"s = ""; repeat (n) { s += "é"; string_char_at(s, string_length(s)); }"#,
        r#"s = ""; repeat (n) { s += "é"; string_starts_with(s, "a"); string_ends_with(s, "a"); }"#,
        r#"ini_open("a"); repeat (n) { ini_write_real("a", "b", 1); ini_key_delete("a", "b"); }"#,
        r#"s = ""; for (var i = 0; i < n; i++) s = $"{s}{i}, ";"#,
        r#"s = ""; for (var i = 0; i < n; i++) { s = string_concat(s, i); s = string_join(", ", s, i); }"#,
        "var q = ds_priority_create(); for (var i = 0; i < n; i++) ds_priority_add(q, i, i);
         for (var i = n - 1; i >= 0; i--) { ds_priority_change_priority(q, i, -i); ds_priority_delete_value(q, i); }",
        "var q = ds_priority_create(), nodes = array_create_ext(n, function() { return {}; });
         for (var i = 0; i < n; i++) ds_priority_add(q, nodes[i], string(i));
         for (var i = 0; i < n; i++) ds_priority_find_priority(q, nodes[i]);
         repeat (n) ds_priority_delete_min(q);",
        "var p = path_add(); for (var i = 0; i < n; i++) { path_add_point(p, i, 1, 100); path_get_length(p); }",
        "var a = [], l = ds_list_create(); repeat (n) { array_insert(a, 0, 1); ds_list_insert(l, 0, 1); }
         repeat (n) { array_shift(a); ds_list_delete(l, 0); }",
        "repeat (n) room_add();",
        "repeat (n) time_source_start(time_source_create(time_source_game, 5, time_source_units_frames, say));",
        r#"var s = string_repeat("a,", n); for (var at = 2 * n; at > 0;) at = string_last_pos_ext(",", s, at) - 1;"#,
        "var t = timeline_add(); for (var i = 0; i < n; i++) timeline_moment_add_script(t, i, say);",
        "repeat (n) audio_create_play_queue(buffer_u8, 8000, audio_mono);",
    ] {
        let [small, large] = [10_000, 20_000].map(|size| work_of(&script(&format!("var n = {size}; {code}"))));
        assert!(large < small * 5 / 2, "{small} steps, then {large}: {code}");
    }
}

#[test]
fn copies_of_a_string_that_was_appended_to_count_towards_the_limits() {
    let settings = Settings { limits: Limits { heap_bytes: 4 << 20, ..Limits::default() }, ..Settings::default() };
    let start = r#"var s = string_repeat("a", 100000) + "b";"#;
    for code in [
        r#"var m = ds_map_create(); repeat (100) { s += "x"; m[? s] = 1; }"#,
        r#"var longer = s + "x"; string_split_ext("a", array_create(100, s));"#,
    ] {
        let log = script(&format!("{start} {code}")).log(&settings);
        assert!(log.contains("--max-heap-bytes"), "{code}: {log}");
    }
    let copying = script(&format!(r#"{start} repeat (100) {{ s += "x"; clipboard_set_text(s); }}"#));
    assert!(work_of(&copying) > 50_000);
}

#[test]
fn caught_errors_are_collected_and_charged() {
    let case = script("repeat (20000) { try { x = nope; } catch (e) {} }");
    let mut game = case.start(&Settings::default());
    let outcome = case.advance(&mut game, &mut Vec::new(), None, None);
    assert!(outcome.work > 20 * 20_000);
    let bytes = crate::base::Footprint::bytes_beyond(&game.heap, None);
    assert!(bytes < 1 << 20, "{bytes} bytes");

    let settings = Settings { limits: Limits { steps: 100_000, ..Limits::default() }, ..Settings::default() };
    let log = script("while (true) { try { x = nope; } catch (e) {} }").log(&settings);
    assert!(log.contains("past the limit of 100000 steps"), "{log}");
}

#[test]
fn a_contact_in_a_pile_costs_several_steps() {
    let events = [("A.create", "repeat (400) spawn(B, 0);"), ("B.collision:B", "n = 1;")];
    assert!(work_of(&game("a1", &events)) > 4 * (400 * 399 / 2));
}

#[test]
fn a_long_queue_gives_the_oldest_of_equal_priorities() {
    // The array is the model: a plain scan in the order added.
    let code = r#"var q = ds_priority_create(), model = [], wrong = 0;
        for (var i = 0; i < 900; i++) {
            if (i < 150 || (i < 600 && irandom(1))) {
                var priority = i == 300 ? int64(1) << 40 : irandom(6) * choose(-0.5, 0.5);
                ds_priority_add(q, i, priority);
                array_push(model, [i, priority]);
            } else if (array_length(model) > 0) {
                var changed = model[irandom(array_length(model) - 1)], side = choose(-1, 1), best = 0;
                changed[1] = irandom(4) - 2;
                ds_priority_change_priority(q, changed[0], changed[1]);
                for (var j = 1; j < array_length(model); j++) if (side * model[j][1] > side * model[best][1]) best = j;
                wrong += (side < 0 ? ds_priority_delete_min(q) : ds_priority_delete_max(q)) != model[best][0];
                array_delete(model, best, 1);
            }
            wrong += ds_priority_size(q) != array_length(model);
        }
        say(wrong, ds_priority_size(q));"#;
    assert_eq!(log_of(code), "0/0");
}

#[test]
fn a_long_queue_finds_the_oldest_value_that_a_scan_would() {
    let code = r#"var q = ds_priority_create(), values = ds_list_create(), priorities = [], wrong = 0;
        var kinds = [1, 1 + 0.00000001, int64(1), true, "1", " 1", 2, "2", "a", "b", undefined, NaN, [], [], {}, {},
            self, id, say, int64(1) << 60, (int64(1) << 60) + int64(1), infinity];
        for (var i = 0; i < 1500; i++) {
            var value = kinds[irandom(array_length(kinds) - 1)], at = ds_list_find_index(values, value);
            wrong += ds_priority_find_priority(q, value) != (at < 0 ? undefined : priorities[at]);
            if (i < 100 || (i < 900 && irandom(1))) {
                ds_priority_add(q, value, i);
                ds_list_add(values, value);
                array_push(priorities, i);
            } else if (at >= 0) {
                ds_priority_delete_value(q, value);
                ds_list_delete(values, at);
                array_delete(priorities, at, 1);
            }
        }
        say(wrong, ds_priority_size(q) == ds_list_size(values));"#;
    assert_eq!(log_of(code), "0/1");
}

#[test]
fn a_long_queue_puts_numbers_before_strings() {
    let code = r#"var q = ds_priority_create(), sorted = [], wrong = 0;
        for (var i = 0; i < 200; i++) {
            array_push(sorted, choose(irandom(50), string(irandom(50)), int64(irandom(50)) << 40));
            ds_priority_add(q, sorted[i], sorted[i]);
        }
        array_sort(sorted, true);
        for (var i = 0; i < 200; i++) wrong += ds_priority_delete_min(q) != sorted[i];
        say(wrong);"#;
    assert_eq!(log_of(code), "0");
}

#[test]
fn a_path_that_is_measured_as_it_grows_ends_the_same() {
    let code = "var wrong = 0;
        for (var shape = 0; shape < 4; shape++) {
            var p = path_add();
            path_set_kind(p, shape % 2);
            path_set_closed(p, shape div 2);
            repeat (12) {
                path_add_point(p, random(200), random(200), 100);
                var fresh = path_duplicate(p);
                wrong += path_get_length(p) != path_get_length(fresh) || path_get_x(p, 0.7) != path_get_x(fresh, 0.7);
            }
        }
        say(wrong);";
    assert_eq!(log_of(code), "0");
}

#[test]
fn a_template_that_starts_with_a_long_string_leaves_it_as_it_was() {
    let code = r#"var s = string_repeat("é", 300), a = $"{s}{1}x", b = $"{a}y", c = string_join("-", a, 2, s);
        say(a == s + "1x", b == s + "1xy", c == s + "1x-2-" + s, $"<{s}" == "<" + s, string_length(s));"#;
    assert_eq!(log_of(code), "1/1/1/1/300");
}

/// Each figure is about what one round was measured to take from the system, in bytes.
#[test]
fn the_heap_limit_counts_overheads() {
    const LIMIT: usize = 2 << 20;
    let settings = Settings { limits: Limits { heap_bytes: LIMIT, ..Limits::default() }, ..Settings::default() };
    for (start, round, bytes) in [
        ("c = 0;", "c = { next: c };", 130),
        ("c = {};", "c[$ string(i)] = i;", 160),
        ("c = [];", "array_push(c, array_create(300));", 4200),
        ("", "ds_map_add(ds_map_create(), 1, 1);", 780),
        ("", "surface_create(1, 1);", 220),
        ("", "camera_create();", 200),
        (r#"ini_open("a");"#, r#"ini_write_real(string(i), "k", 1);"#, 300),
    ] {
        let rounds = LIMIT * 5 / 4 / bytes;
        let log = script(&format!("{start} for (var i = 0; i < {rounds}; i++) {round}")).log(&settings);
        assert!(log.contains("--max-heap-bytes"), "{round}: {log}");
    }
    let log = script("a = array_create(200000); b = array_create(200000); say(1);").log(&settings);
    assert!(log.contains("array_create: past the limit"), "{log}");
}

#[test]
fn an_ini_key_that_is_deleted_no_longer_counts_towards_the_file() {
    let settings = Settings { limits: Limits { file_bytes: 10_000, ..Limits::default() }, ..Settings::default() };
    let code =
        r#"ini_open("a"); repeat (1000) { ini_write_real("s", "k", 1); ini_key_delete("s", "k"); } say("done");"#;
    assert_eq!(script(code).log(&settings), "done");
}

#[test]
fn removing_keys_keeps_the_order_of_the_rest() {
    let code = r#"var s = {}, model = [], wrong = 0;
        for (var i = 0; i < 300; i++) {
            if (i % 100 < 40 || i % 5 == 0 || array_length(model) == 0) {
                s[$ string(i)] = i;
                array_push(model, string(i));
                wrong += s[$ string(i)] != i;
            } else {
                var at = irandom(array_length(model) - 1);
                struct_remove(s, model[at]);
                wrong += struct_exists(s, model[at]);
                array_delete(model, at, 1);
            }
            wrong += !array_equals(struct_get_names(s), model) + (struct_names_count(s) != array_length(model));
        }
        say(wrong);"#;
    assert_eq!(log_of(code), "0");
}

#[test]
fn appending_leaves_earlier_strings_as_they_were() {
    let code = r#"var letters = ["a", "é", "語", "😀"], s = string_repeat("-", 300) + "-", earlier = [], wrong = 0;
        for (var i = 0; i < 400; i++) { array_push(earlier, s); s += letters[i % 4]; }
        gc_collect();
        for (var i = 0; i < 400; i++) {
            var fork = earlier[i] + "!";
            wrong += fork != string_copy(s, 1, 301 + i) + "!";
            wrong += string_char_at(s, 302 + i) != letters[i % 4];
            wrong += string_char_at(earlier[i], 302 + i) != "";
            wrong += string_pos("!", fork) != 302 + i;
            wrong += string_length(string(earlier[i])) != 301 + i;
        }
        say(wrong, s + s == string_repeat(s, 2), string_byte_length(s));"#;
    assert_eq!(log_of(code), "0/1/1301");
}

#[test]
fn a_snapshot_changes_neither_the_text_nor_the_steps_of_appending() {
    let events = [("A.create", r#"s = "";"#), ("A.step", r#"repeat (5000) s += "é"; say(string_length(s));"#)];
    assert_eq!(game("a1", &events).frames(2).log(&Settings::default()), "| 5000 | 10000");
}

#[test]
fn measuring_a_path_in_a_copy_of_the_game_changes_no_steps() {
    let events = [
        ("A.create", "global.p = path_add(); repeat (100) path_add_point(global.p, 1, 1, 100);"),
        ("A.step", "path_add_point(global.p, 2, 2, 100); path_get_length(global.p);"),
    ];
    let case = game("a1", &events);
    let [alone, watched] = ["0", "path_get_length(global.p)"].map(|expression| {
        let mut game = case.start(&Settings::default());
        case.advance(&mut game, &mut Vec::new(), None, None);
        game.evaluate(expression, None).unwrap();
        case.advance(&mut game, &mut Vec::new(), None, None).work
    });
    assert_eq!(alone, watched);
    assert!(alone > 200, "{alone}");
}

#[test]
fn deleting_a_sprite_is_charged_for_the_instances_that_it_reshapes() {
    let work_with = |call: &str| work_of(&script(&format!("repeat (1000) spawn(B, 0); repeat (100) {call}(99);")));
    assert!(work_with("sprite_delete") > work_with("sprite_exists") + 1000);
}
