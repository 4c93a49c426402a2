//! Finding one's way in the code, in the whole app.

use egui_macroquad::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use macroquad::miniquad::KeyCode;
use serde_json::json;

use super::app::Window;
use super::harness::{drag_events, key_event};
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::host::Keystroke;
use crate::shell::look::icon;

fn window() -> Window {
    let scene = json!({
        "scripts": {"scr_util": "// Helpers\nfunction mend() {\n  return 1;\n}"},
        "objects": [{"name": "obj_a", "events": {"create": "hp = 3;", "step": "// The longest event\nhp += 2;\nmend();\nx = hp;"}}],
        "instances": [{"object": "obj_a", "x": 0, "y": 0}],
    });
    Window::open(RunSource::Pasted(scene.to_string().into()))
}

fn chord(window: &mut Window, modifiers: Modifiers, code: KeyCode) {
    window.draw(Vec::new(), &[Keystroke::Down { code, modifiers, repeat: false }, Keystroke::Up { code }]);
    window.settle();
}

/// As the keyboard gives it: to the window's own keys and to egui.
fn strike(window: &mut Window, code: KeyCode, event: Event) {
    window.draw(
        vec![event],
        &[Keystroke::Down { code, modifiers: Modifiers::NONE, repeat: false }, Keystroke::Up { code }],
    );
    window.settle();
}

fn first_letter(window: &Window, line: &str) -> Pos2 {
    let (_, rect) = window.screen.texts.iter().rfind(|(text, _)| text == line).unwrap();
    rect.left_center() + vec2(4.0, 0.0)
}

fn point_at(window: &mut Window, line: &str) {
    window.draw(vec![Event::PointerMoved(first_letter(window, line))], &[]);
}

fn place(window: &Window) -> String {
    let selection = &window.app.state().document.selection;
    format!("{}:{}", selection.source.as_deref().unwrap(), selection.line.unwrap_or(0))
}

#[test]
fn f12_goes_to_the_definition_and_the_arrows_retrace_the_jump() {
    let mut window = window();
    point_at(&mut window, "mend();");
    window.press(&[KeyCode::F12]);
    assert_eq!(place(&window), "scr_util:2");
    chord(&mut window, Modifiers::ALT, KeyCode::Left);
    assert_eq!(place(&window), "obj_a.step:3");
    chord(&mut window, Modifiers::ALT, KeyCode::Right);
    assert_eq!((place(&window).as_str(), window.view().moment.frame), ("scr_util:2", 0));
}

#[test]
fn a_control_click_follows_a_name_and_the_next_key_is_about_that_name() {
    let mut window = window();
    window.screen.modifiers = Modifiers::COMMAND;
    for event in drag_events(PointerButton::Primary, &[first_letter(&window, "hp += 2;")]) {
        if event != Event::PointerGone {
            window.draw(vec![event], &[]);
        }
    }
    window.screen.modifiers = Modifiers::NONE;
    window.settle();
    assert_eq!((place(&window).as_str(), window.view().moment.seq), ("obj_a.create:1", None));
    window.press(&[KeyCode::F12]);
    window.screen.assert_shows(&["Writes", "obj_a.step:4"]);
    window.click(icon::ARROW_LEFT);
    assert_eq!(place(&window), "obj_a.step:2");
}

#[test]
fn a_key_with_no_name_to_look_up_says_so() {
    let mut window = window();
    window.press(&[KeyCode::F12]);
    assert!(window.shows("Point at a name"));
    window.press(&[KeyCode::F2, KeyCode::F12]);
    assert!(window.shows("leave the editor") && window.app.state().document.is_editing_code);
}

#[test]
fn the_menu_of_a_name_goes_to_its_assignment_in_create() {
    let mut window = window();
    window.send(drag_events(PointerButton::Secondary, &[first_letter(&window, "hp += 2;")]));
    window.click("Go to the definition of hp");
    assert_eq!(place(&window), "obj_a.create:1");
}

#[test]
fn the_uses_of_a_name_are_walked_with_the_arrows_and_left_in_one_step_back() {
    let mut window = window();
    point_at(&mut window, "hp += 2;");
    chord(&mut window, Modifiers::SHIFT, KeyCode::F12);
    window.screen.assert_shows(&["Writes", "Reads"]);
    for expected in ["obj_a.create:1", "obj_a.step:2", "obj_a.step:4"] {
        strike(&mut window, KeyCode::Down, key_event(Key::ArrowDown));
        assert_eq!(place(&window), expected);
    }
    chord(&mut window, Modifiers::ALT, KeyCode::Left);
    assert_eq!((place(&window).as_str(), window.view().moment.frame), ("obj_a.step:0", 0));
}

#[test]
fn a_search_takes_the_keys_from_the_game_and_follows_an_edit() {
    let mut window = window();
    chord(&mut window, Modifiers::COMMAND | Modifiers::SHIFT, KeyCode::F);
    strike(&mut window, KeyCode::H, Event::Text("HELP".to_owned()));
    window.screen.assert_shows(&["1 line in 1 source"]);
    strike(&mut window, KeyCode::Enter, key_event(Key::Enter));
    assert_eq!((place(&window).as_str(), window.view().moment.frame), ("scr_util:1", 0));
    let slot = CodeSlot::Event { object: "obj_a".to_owned(), event: "step".to_owned() };
    window.apply(Action::Edit(DraftEdit::SetCode { slot, text: "// help".to_owned() }));
    window.screen.assert_shows(&["2 lines in 2 sources"]);
}

#[test]
fn a_search_does_not_give_a_gdscript_lesson_s_answer_away() {
    let mut window = Window::open(RunSource::Path("scenes/gdscript/nested-field.gd".into()));
    chord(&mut window, Modifiers::COMMAND | Modifiers::SHIFT, KeyCode::F);
    strike(&mut window, KeyCode::I, Event::Text("index".to_owned()));
    assert!(window.shows("5 lines in 1 source") && !window.shows("two cursors"));
}

#[test]
fn a_project_s_code_pane_offers_the_search_to_the_mouse() {
    let mut window = Window::open(RunSource::Path("scenes/balloon".into()));
    window.click(icon::MAGNIFYING_GLASS);
    window.click("Open by name");
    assert!(window.shows("Enter opens"));
}

#[test]
fn anything_opens_by_name_with_no_key_going_to_the_game() {
    let mut window = window();
    chord(&mut window, Modifiers::COMMAND, KeyCode::P);
    strike(&mut window, KeyCode::M, Event::Text("mnd".to_owned()));
    strike(&mut window, KeyCode::Enter, key_event(Key::Enter));
    assert_eq!((place(&window).as_str(), window.view().moment.frame), ("scr_util:2", 0));
    chord(&mut window, Modifiers::COMMAND, KeyCode::P);
    assert!(window.shows("Enter opens"));
    strike(&mut window, KeyCode::Escape, key_event(Key::Escape));
    assert!(!window.shows("Enter opens"));
    window.press(&[KeyCode::Space]);
    assert_eq!(window.view().moment.frame, 1);
}
