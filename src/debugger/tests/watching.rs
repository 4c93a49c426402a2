//! Watches, plots of expressions, and logged lines.

use super::*;
use crate::debugger::watching::*;

fn follow(driver: &mut Driver, list: WatchList) {
    driver.ask(DebugRequest::Watch(WatchRequest::Follow(list)));
}

fn watch(driver: &mut Driver, expressions: &[&str], selected: Option<InstanceId>) {
    let expressions = expressions.iter().map(|&text| text.into()).collect();
    follow(driver, WatchList { expressions, selected, ..WatchList::default() });
}

/// With a star if it is marked as changed.
fn shown(driver: &mut Driver, expression: &str) -> String {
    let view = driver.view();
    let watch = view.watch_values.of(expression).unwrap();
    match &watch.value {
        Ok(value) => view.legend().value_label(value) + if watch.previous.is_some() { "*" } else { "" },
        Err(failure) => format!("error: {failure}"),
    }
}

fn log(driver: &mut Driver, source: &str, line: u32, expression: &str, condition: &str) {
    let line = LoggedLine { source: source.into(), line, expression: expression.into(), condition: condition.into() };
    follow(driver, WatchList { logged: vec![line], ..WatchList::default() });
}

fn catch_up(driver: &mut Driver, log: &mut LineLog) {
    for reply in driver.finish_background_tasks() {
        if let DebugReply::Watch(WatchReply::Logged(_, part)) = reply {
            log.append(part);
        }
    }
}

fn whole_log(driver: &mut Driver) -> LineLog {
    let mut log = LineLog::default();
    catch_up(driver, &mut log);
    log
}

fn entries(log: &LineLog) -> Vec<String> {
    let text = |entry: &LogEntry| {
        let value = entry.value.clone().unwrap_or_else(|failure| format!("error: {failure}"));
        format!("{} {} {value}", entry.frame, entry.who)
    };
    log.entries.iter().map(text).collect()
}

fn curve(driver: &mut Driver, expression: &str, this: Option<InstanceId>) -> Curve {
    let plotted = vec![PlottedExpression { expression: expression.into(), this }];
    follow(driver, WatchList { plotted, ..WatchList::default() });
    let last = driver.finish_background_tasks().into_iter().rev().find_map(|reply| match reply {
        DebugReply::Watch(WatchReply::Plotted(_, curve)) => Some(curve),
        _ => None,
    });
    last.unwrap()
}

fn with_step(step: &[&str]) -> Driver {
    let scene = serde_json::json!({
        "objects": [{ "name": "obj", "events": { "create": "n = 0; global.g = 0;", "step": step } }],
        "instances": [{ "name": "a", "object": "obj" }, { "name": "b", "object": "obj" }]
    });
    Driver::open(RunSource::Pasted(scene.to_string().into()))
}

const LOOP: [&str; 2] = ["for (var i = 0; i < 3; i++)", "    n += i;"];

#[test]
fn a_watch_sees_the_selected_instance_and_marks_a_change_for_as_long_as_its_moment_is_shown() {
    let mut driver = Driver::counter();
    watch(&mut driver, &["n", "fours", "id", "n +"], None);
    assert!(shown(&mut driver, "n").starts_with("error"));
    let a = driver.instance("a");
    watch(&mut driver, &["n", "fours", "id", "n +"], Some(a));
    assert_eq!(["n", "id"].map(|text| shown(&mut driver, text)), ["0", "a"]);
    driver.go(4);
    assert_eq!(["n", "n", "fours"].map(|text| shown(&mut driver, text)), ["4*", "4*", "1*"]);
    driver.go(5);
    assert_eq!(["n", "fours"].map(|text| shown(&mut driver, text)), ["5*", "1"]);
    assert!(shown(&mut driver, "n +").starts_with("error"));
}

#[test]
fn a_variable_that_holds_an_enum_shows_its_member_and_arithmetic_on_it_does_not() {
    let mut driver = with_step(&["enum Mood { calm, angry }", "mood = Mood.angry;", "pet = { mood: Mood.calm };"]);
    let expressions = ["mood", "obj.mood", "b.pet.mood", "1 * b.mood", "n"];
    let a = driver.instance("a");
    watch(&mut driver, &expressions, Some(a));
    driver.go(1);
    let view = driver.view();
    let members = expressions.map(|text| view.watch_values.of(text).unwrap().enum_member.as_deref());
    assert_eq!(members, [Some("Mood.angry"), Some("Mood.angry"), Some("Mood.calm"), None, None]);
}

#[test]
fn an_entry_leads_to_its_own_run_of_the_line_where_a_watch_has_the_same_value() {
    let mut driver = with_step(&LOOP);
    driver.go(2);
    log(&mut driver, "obj.step", 2, "n * 10 + i", "i > 0");
    let log = whole_log(&mut driver);
    assert_eq!(entries(&log), ["1 a 1", "1 a 12", "1 b 1", "1 b 12", "2 a 31", "2 a 42", "2 b 31", "2 b 42"]);
    assert_eq!((log.runs, log.unmet), (12, 4));
    watch(&mut driver, &["n * 10 + i", "id"], None);
    for entry in &log.entries {
        driver.ask(DebugRequest::Watch(WatchRequest::GoToEntry { frame: entry.frame, run: entry.run }));
        assert_eq!(driver.view().moment.frame, entry.frame);
        assert_eq!(shown(&mut driver, "n * 10 + i").trim_end_matches('*'), entry.value.as_ref().unwrap());
        assert_eq!(shown(&mut driver, "id").trim_end_matches('*'), entry.who);
    }
}

#[test]
fn a_log_grows_with_the_run_and_starts_over_after_a_new_future_or_an_edit() {
    let mut driver = Driver::counter();
    let mut lines = LineLog::default();
    driver.go(5);
    log(&mut driver, "obj.step", 3, "n", "");
    catch_up(&mut driver, &mut lines);
    assert_eq!(entries(&lines), ["4 a 4"]);
    driver.go(9);
    catch_up(&mut driver, &mut lines);
    assert_eq!(entries(&lines), ["4 a 4", "8 a 8"]);
    driver.go(2);
    driver.press_space();
    catch_up(&mut driver, &mut lines);
    assert_eq!(entries(&lines), ["3 a 12"]);
    driver.ask(edit_of_counter("n % 4", "n % 2"));
    catch_up(&mut driver, &mut lines);
    assert_eq!(entries(&lines), ["2 a 2", "3 a 12"]);
}

#[test]
fn expressions_that_write_print_or_draw_random_numbers_change_nothing() {
    const MEDDLING: &str =
        "[variable_instance_set(a, \"n\", 99), irandom(9), show_debug_message(1), instance_destroy(b)]";
    let step = ["n += irandom(100);"];
    let mut plain = with_step(&step);
    let mut driver = with_step(&step);
    let line = LoggedLine { source: "obj.step".into(), line: 1, expression: MEDDLING.into(), condition: "".into() };
    let plotted = vec![PlottedExpression { expression: MEDDLING.into(), this: None }];
    follow(&mut driver, WatchList { expressions: vec![MEDDLING.into()], selected: None, plotted, logged: vec![line] });
    for frame in [3, 6, 2] {
        plain.go(frame);
        driver.go(frame);
        assert!(!shown(&mut driver, MEDDLING).starts_with("error"));
        driver.finish_background_tasks();
        assert_eq!(driver.view().now.machine.digest(), plain.view().now.machine.digest());
    }
    assert!(driver.printed.lock().is_empty());
}

#[test]
fn a_long_log_comes_in_slices_outlives_cancelling_and_keeps_its_latest_entries() {
    let mut driver = with_step(&["repeat (500)", "    n += 1;"]);
    driver.go(60);
    driver.finish_background_tasks();
    log(&mut driver, "obj.step", 2, "n", "");
    let mut lines = LineLog::default();
    let mut slices = 0;
    while let Some(task) = driver.debugger.next_task_during_play() {
        slices += 1;
        if slices % 3 == 0 {
            driver.control.cancel();
        }
        let result = driver.debugger.run_background_task(task);
        assert!(matches!(result, Ok(()) | Err(Unanswered::Stopped(Stop::Cancelled))));
        driver.control.resume();
    }
    catch_up(&mut driver, &mut lines);
    assert!(slices > 30, "{slices}");
    assert_eq!((lines.runs, lines.entries.len()), (60_000, KEPT_ENTRIES));
    let entries = entries(&lines);
    assert_eq!([&entries[0], &entries[KEPT_ENTRIES - 1]], ["11 a 5000", "60 b 29999"]);
}

#[test]
fn a_log_says_why_it_cannot_work_and_a_failure_is_an_entry() {
    let mut driver = with_step(&["// Nothing runs here.", "n += 1;"]);
    driver.go(1);
    for (source, line, expression, reason) in [
        ("obj.step", 1, "n", "the nearest starts on line 2"),
        ("obj.step", 9, "n", "has no line 9"),
        ("obj.gone", 1, "n", "no code called obj.gone"),
        ("obj.step", 2, "n +", "expected"),
    ] {
        log(&mut driver, source, line, expression, "");
        let refusal = whole_log(&mut driver).refusal.unwrap();
        assert!(refusal.contains(reason), "{refusal}");
    }
    log(&mut driver, "obj.step", 2, "n", "missing > 0");
    assert!(entries(&whole_log(&mut driver))[1].starts_with("1 b error: in the condition"));
    log(&mut driver, "obj.step", 2, "string_repeat(\"x\", 5000)", "");
    assert!(entries(&whole_log(&mut driver))[0].chars().count() < 210);
    log(&mut driver, "obj.step", 2, "", "");
    assert_eq!(entries(&whole_log(&mut driver)), ["1 a ", "1 b "]);
}

#[test]
fn a_plot_has_gaps_and_ends_with_its_instance_only_if_it_needs_that() {
    let mut driver =
        with_step(&["n += 1;", "if (id == b) global.g += 1;", "if (id == a && n == 3) instance_destroy();"]);
    let a = Some(driver.instance("a"));
    driver.go(4);
    let own = curve(&mut driver, "n * 2", a);
    assert_eq!((own.stretches, own.whose), (vec![vec![(0, 0.0), (1, 2.0), (2, 4.0)]], Some("a".into())));
    let global = curve(&mut driver, "global.g == 2 ? undefined : global.g", a);
    assert_eq!((global.stretches, global.whose), (vec![vec![(0, 0.0), (1, 1.0)], vec![(3, 3.0), (4, 4.0)]], None));
    assert_eq!(curve(&mut driver, "\"text\"", a).failure.unwrap(), "never a number at a frame's end: it is \"text\"");
    assert!(curve(&mut driver, "nothing()", a).failure.unwrap().contains("no function"));
}

#[test]
fn a_log_follows_a_write_from_the_console_at_its_own_line() {
    use crate::debugger::console::{ConsoleRequest, Subject};
    let mut driver = with_step(&LOOP);
    driver.go(1);
    log(&mut driver, "obj.step", 2, "n", "id == a");
    let second = whole_log(&mut driver).entries[1].clone();
    driver.ask(DebugRequest::Watch(WatchRequest::GoToEntry { frame: second.frame, run: second.run }));
    driver.ask(DebugRequest::Console(ConsoleRequest::Run {
        code: "n = 100".into(),
        subject: Subject::Running { selected: None },
    }));
    let log = whole_log(&mut driver);
    assert_eq!(log.entries.len(), 3);
    assert_eq!(entries(&log)[2], "1 a 101");
    driver.ask(DebugRequest::Watch(WatchRequest::GoToEntry { frame: 1, run: log.entries[2].run }));
    assert_eq!(values(&driver.view().now, &["a.n"]), "101");
}

#[test]
fn nothing_answers_for_code_that_does_not_compile() {
    use crate::debugger::console::{ConsoleReply, ConsoleRequest, Subject};
    use crate::debugger::profiling::ProfileRequest;

    const REFUSAL: &str = "nothing runs until the code compiles";
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.json");
    std::fs::write(&file, COUNTER.replace("n = 0;", "n = (;")).unwrap();
    let mut driver = Driver::open(RunSource::Path(file));

    watch(&mut driver, &["a.x"], None);
    assert_eq!(shown(&mut driver, "a.x"), format!("error: {REFUSAL}"));
    assert_eq!(curve(&mut driver, "a.x", None).failure.as_deref(), Some(REFUSAL));
    log(&mut driver, "obj.step", 1, "", "");
    assert_eq!(whole_log(&mut driver).refusal.as_deref(), Some(REFUSAL));
    assert_eq!(notice(&driver.ask(DebugRequest::Profile(ProfileRequest::WholeRun))), NOTHING_RUNS);

    let write = ConsoleRequest::Run { code: "a.x = 5".to_owned(), subject: Subject::Running { selected: None } };
    let replies = driver.ask(DebugRequest::Console(write));
    let [DebugReply::Console(ConsoleReply::Answered(entry))] = &replies[..] else { panic!("expected one answer") };
    assert_eq!(entry.result.as_ref().err().unwrap().message, REFUSAL);
    assert!(driver.debugger.unsaved_runs().is_empty());
}
