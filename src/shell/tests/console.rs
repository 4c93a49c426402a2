//! The console's panel, the room button, and editing a value.

use egui_macroquad::egui::{Event, Key, Modifiers};
use macroquad::miniquad::KeyCode;

use super::app::Window;
use super::harness::{PanelTest, TestRun, key_event};
use crate::debugger::console::{ConsoleRequest, Subject};
use crate::debugger::{DebugReply, DebugRequest};
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::console::{ConsoleAction, ConsoleState};
use crate::shell::layout::Panel;
use crate::shell::look::icon;
use crate::shell::panels::console::{ConsoleInput, ConsolePanel};
use crate::shell::panels::room_menu::RoomMenu;

const SCENE: &str = r#"{
  "objects": [{ "name": "obj", "events": { "create": "shield = 3; bag = { coins: [7, 8] };" } }],
  "instances": [{ "name": "hero", "object": "obj" }]
}"#;

fn run(code: &str) -> Action {
    Action::Console(ConsoleAction::Run(code.to_owned()))
}

#[test]
fn the_console_completes_recalls_and_opens_values() {
    let mut game = TestRun::open(RunSource::Pasted(SCENE.into()));
    let subject = Subject::Running { selected: game.view().now.view.instances.first().map(|instance| instance.id) };
    let mut console = ConsoleState::default();
    for code in ["bag", "shield = 4", "nothing"] {
        console.remember(code);
        for reply in game.ask(DebugRequest::Console(ConsoleRequest::Run { code: code.into(), subject })) {
            if let DebugReply::Console(reply) = reply {
                console.receive(reply);
                assert_eq!(console.has_unseen_error, code == "nothing");
            }
        }
    }
    let view = game.view();
    console.vocabulary_build = Some(view.document.build);
    console.focus_serial = 1;
    let input = ConsoleInput { view: &view, console: &console, scope: view.console_scope(subject) };
    let mut panel = ConsolePanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &input));
    test.screen.assert_shows(&["hero ›", "New future, at the end of frame 0", "nothing"]);

    test.type_text("1 + shi");
    assert_eq!(test.send([key_event(Key::Tab), key_event(Key::Enter)]), [run("1 + shield")]);
    let keys = [Key::ArrowUp, Key::ArrowUp, Key::ArrowUp, Key::ArrowDown, Key::Enter];
    assert_eq!(test.send(keys.map(key_event)), [run("shield = 4")]);

    test.click("{coins: [7, 8]}");
    test.click("coins  [7, 8]");
    test.screen.assert_shows(&["[1]  8"]);
}

#[test]
fn the_room_button_jumps_and_takes_a_seed() {
    let project = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/projects/rooms");
    let view = TestRun::open(RunSource::Path(project.into())).view();
    let here = view.now.view.room.as_ref().unwrap().name;
    let mut menu = RoomMenu::default();
    let mut test = PanelTest::new(|ui| {
        let mut actions = Vec::new();
        menu.ui(ui, &view, 200.0, &mut actions);
        actions
    });
    assert_eq!(test.choose(&here, "rm_cave"), [Action::Console(ConsoleAction::JumpToRoom("rm_cave".into()))]);
    test.choose(&here, "0");
    test.send([key_event(Key::End)]);
    test.type_text("x");
    assert_eq!(test.send([key_event(Key::Enter)]), []);
    test.screen.assert_shows(&["A seed is a whole number"]);
    test.send([key_event(Key::Backspace)]);
    test.type_text("42");
    assert_eq!(test.send([key_event(Key::Enter)]), [Action::Console(ConsoleAction::SetSeed(42))]);
}

#[test]
fn a_write_at_a_halted_line_can_be_stepped_back_into_in_every_panel() {
    let mut window = Window::lesson("with-space");
    window.press(&[KeyCode::Space, KeyCode::F11, KeyCode::F11]);
    window.chord(KeyCode::GraveAccent);
    window.enter("n = 41 + 1");
    assert!(window.shows("New future, before obj_A.step"));
    window.strike(KeyCode::F11, Modifiers::SHIFT, false);
    window.settle();
    let view = window.view();
    assert!(view.legend().is_console(view.record().unwrap().at.unwrap().source));
    assert!(window.shows("console-1"));
    for panel in Panel::ALL.into_iter().filter(|&panel| panel != Panel::Explore) {
        window.apply(Action::ShowPanel(panel));
    }
}

#[test]
fn the_inspectors_pencil_writes_and_a_mistake_brings_up_the_console() {
    let mut window = Window::open(RunSource::Pasted(SCENE.into()));
    for (typed, state) in [("shield * 5", "frame 0: 15"), ("nothing", "frame 0: 15")] {
        assert!(!window.shows("hero ›"));
        let row = window.screen.find("shield");
        for _ in 0..2 {
            window.draw(vec![Event::PointerMoved(row)], &[]);
        }
        let is_pencil = |(text, rect): &&(String, egui_macroquad::egui::Rect)| {
            text == icon::PENCIL_SIMPLE && (rect.center().y - row.y).abs() < 8.0
        };
        let pencil = window.screen.texts.iter().find(is_pencil).unwrap().1.center();
        window.drag(&[pencil]);
        window.enter(typed);
        assert_eq!(window.state(&["hero.shield"]), state);
    }
    window.screen.assert_shows(&["self.shield = shield * 5", "self.shield = nothing"]);
}

#[test]
fn a_room_goto_leaves_no_instance_of_the_old_room_selected() {
    let project = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/projects/rooms");
    let mut window = Window::open(RunSource::Path(project.into()));
    window.apply(run("room_goto(rm_cave)"));
    let selected = window.app.state().document.selection.instance.unwrap();
    assert!(window.view().now.instance(selected).is_some());
    window.screen.assert_shows(&["rm_cave", "Console"]);
}

#[test]
fn letters_that_come_in_one_redraw_with_enter_are_part_of_the_line() {
    let mut window = Window::open(RunSource::Pasted(SCENE.into()));
    window.apply(Action::Console(ConsoleAction::Open));
    window.draw(vec![Event::Text("shield = 1".to_owned())], &[]);
    window.draw(vec![Event::Text("25".to_owned()), key_event(Key::Enter)], &[]);
    window.settle();
    assert_eq!(window.state(&["hero.shield"]), "frame 0: 125");
}
