//! Tests of breakpoints and the ways of stepping.

use egui_macroquad::egui::{Event, Key, PointerButton};
use macroquad::miniquad::KeyCode;

use super::app::Window;
use super::harness::{drag_events, instance, key_event, line};
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::look::icon;

const SCENE: &str = r#"{
  "scripts": { "scr": ["function grow() {", "    size += 1;", "}"] },
  "objects": [{ "name": "obj", "events": {
    "create": "size = 0;", "step": ["grow();", "", "", "", "", "", "seen = size;"] } }],
  "instances": [{ "name": "first", "object": "obj" }, { "name": "second", "object": "obj" }]
}"#;

fn window_on_step_event() -> Window {
    let mut window = Window::open(RunSource::Pasted(SCENE.into()));
    window.apply(Action::ShowLine(line(&window.view(), "obj.step", 7)));
    window
}

fn right_click(window: &mut Window, text: &str) {
    let place = window.screen.find(text);
    window.send(drag_events(PointerButton::Secondary, &[place]));
}

fn open_gutter_menu(window: &mut Window) {
    right_click(window, "7");
}

fn whereabouts(window: &Window) -> String {
    let view = window.view();
    let record = view.record().unwrap();
    let who = view.legend().instance_label(record.context.this.unwrap());
    format!("{} {who} {}", view.moment.frame, view.legend().position_label(record.at.unwrap()))
}

#[test]
fn the_gutters_menu_sets_a_condition_and_an_instance_and_the_panel_lists_them() {
    let mut window = window_on_step_event();
    open_gutter_menu(&mut window);
    window.send([Event::Text("size mod 3 == 0".to_owned()), key_event(Key::Enter)]);
    window.press(&[KeyCode::F8, KeyCode::F8]);
    assert_eq!(whereabouts(&window), "3 second obj.step:7");

    open_gutter_menu(&mut window);
    window.click("Only second");
    window.apply(Action::SetSpeed(f64::INFINITY));
    window.press(&[KeyCode::F5]);
    assert_eq!(whereabouts(&window), "6 second obj.step:7");

    window.click(icon::FLAG_CHECKERED);
    window.click("List the breakpoints");
    assert!(window.shows("Stops for second when size mod 3 == 0"));
    right_click(&mut window, "Stops for");
    window.click("Disable");
    window.press(&[KeyCode::F8]);
    assert!(window.shows("Every breakpoint is disabled") && window.shows("Disabled. Would stop for second"));
    right_click(&mut window, "Would stop");
    window.click("Remove");
    assert!(window.app.state().document.stopping.breakpoints().is_empty());
}

#[test]
fn a_breakpoint_that_cannot_work_says_so() {
    let mut window = window_on_step_event();
    window.apply(Action::ToggleBreakpoint(line(&window.view(), "obj.step", 6)));
    assert!(window.shows("no statement starts on line 6"));
    window.press(&[KeyCode::F8]);
    assert!(window.shows("The breakpoint at obj.step:6 cannot work"));

    open_gutter_menu(&mut window);
    window.send([Event::Text("sise > 1".to_owned()), key_event(Key::Enter)]);
    window.press(&[KeyCode::F8]);
    assert_eq!(whereabouts(&window), "1 first obj.step:7");
    assert!(window.shows("failed in frame 1"));
    window.apply(Action::ToggleBreakpoint(line(&window.view(), "obj.step", 7)));
    assert!(!window.shows("failed in frame 1"));
}

#[test]
fn keys_step_over_and_out_and_follow_and_their_buttons_wait_for_a_halt() {
    let mut window = window_on_step_event();
    assert!(!window.shows(icon::ARROW_ARC_RIGHT));
    window.apply(Action::SelectInstance(instance(&window.view(), "second")));
    window.press(&[KeyCode::F4, KeyCode::F7, KeyCode::F11]);
    assert!(window.shows("Following"));
    assert_eq!(whereabouts(&window), "1 second scr:2");
    window.press(&[KeyCode::F6]);
    assert_eq!(whereabouts(&window), "1 second obj.step:7");

    window.press(&[KeyCode::F4, KeyCode::F7, KeyCode::F7]);
    assert!(!window.shows("Following"));
    window.click(icon::ARROW_ARC_RIGHT);
    assert_eq!(whereabouts(&window), "2 first obj.step:7");
}

#[test]
fn the_gutters_menu_limits_a_breakpoint_to_an_object_that_has_no_instance_yet() {
    let scene = r#"{ "objects": [
        { "name": "obj", "events": { "create": "t = 0;",
          "step": ["if (t == 3) instance_create_depth(0, 0, 0, obj_late);", "", "", "", "", "", "t += 1;"] } },
        { "name": "obj_late", "parent": "obj" }], "instances": [{ "name": "first", "object": "obj" }] }"#;
    let mut window = Window::open(RunSource::Pasted(scene.into()));
    open_gutter_menu(&mut window);
    window.click("Another object");
    window.click("obj_late");
    window.press(&[KeyCode::F8]);
    assert!(whereabouts(&window).ends_with(" obj_late obj.step:7"), "{}", whereabouts(&window));
}

#[test]
fn the_stage_and_the_inspector_follow_an_instance() {
    let mut window = window_on_step_event();
    assert!(!window.shows(icon::FOOTPRINTS));
    let first = instance(&window.view(), "first");
    let bounds = window.view().instance(first).map(|instance| (instance.x, instance.y)).unwrap();
    let place = window.app.backdrops()[0].projection.point(bounds.0 + 1.0, bounds.1 + 1.0);
    window.send(drag_events(PointerButton::Secondary, &[place]));
    window.click("Follow first when stepping");
    assert_eq!(window.view().followed, Some(first));
    window.click(icon::FOOTPRINTS);
    assert_eq!(window.view().followed, None);
}

#[test]
fn a_breakpoint_and_the_instance_followed_outlast_an_edit() {
    let mut window = window_on_step_event();
    window.apply(Action::SelectInstance(instance(&window.view(), "second")));
    window.press(&[KeyCode::F4]);
    open_gutter_menu(&mut window);
    window.send([Event::Text("size == 4".to_owned()), key_event(Key::Enter)]);
    let text = "function grow() {\n    size += 2;\n}".to_owned();
    window.apply(Action::Edit(DraftEdit::SetCode { slot: CodeSlot::Script("scr".to_owned()), text }));
    window.press(&[KeyCode::F8]);
    assert_eq!(whereabouts(&window), "2 first obj.step:7");
    window.press(&[KeyCode::F7]);
    assert_eq!(whereabouts(&window), "2 second obj.step:1");
}

#[test]
fn a_breakpoint_moves_with_its_line() {
    let mut window = window_on_step_event();
    window.apply(Action::ToggleBreakpoint(line(&window.view(), "scr", 2)));
    let text = "function grow() {\n    var unused = 0;\n    size += 1;\n}".to_owned();
    window.apply(Action::Edit(DraftEdit::SetCode { slot: CodeSlot::Script("scr".to_owned()), text }));
    window.press(&[KeyCode::F8]);
    assert_eq!(whereabouts(&window), "1 first scr:3");
}

#[test]
fn the_menu_tells_a_lone_instance_from_its_object() {
    let scene = r#"{ "objects": [{ "name": "obj", "events": { "step": ["", "", "", "", "", "", "x += 1;"] } }],
        "instances": [{ "object": "obj" }] }"#;
    let mut window = Window::open(RunSource::Pasted(scene.into()));
    open_gutter_menu(&mut window);
    window.screen.assert_shows(&["Only this obj", "Any obj"]);
}

#[test]
fn a_lines_menu_sets_and_removes_its_breakpoint() {
    let mut window = window_on_step_event();
    for (item, count) in [("Set a breakpoint", 1), ("Remove the breakpoint", 0)] {
        right_click(&mut window, "seen = size;");
        window.click(item);
        assert_eq!(window.app.state().document.stopping.active().len(), count);
    }
}
