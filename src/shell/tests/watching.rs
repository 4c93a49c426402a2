//! Tests of watches and logged lines.

use egui_macroquad::egui::{Event, Key, PointerButton, Rect, vec2};

use super::app::Window;
use super::harness::{drag_events, key_event, line};
use crate::explain::Moment;
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::layout::Panel;
use crate::shell::look::icon;
use crate::shell::panels::logged_lines::LOG_ICON;
use crate::shell::watching::WatchAction;

const GAME: &str = r#"{
  "objects": [{ "name": "obj", "events": { "create": "n = x;", "step": ["var gain = 7;", "n += gain;"] } }],
  "instances": [{ "name": "a", "object": "obj", "x": 100 }, { "name": "b", "object": "obj", "x": 200 }]
}"#;

fn game_after(frame: u32) -> Window {
    let mut window = Window::open(RunSource::Pasted(GAME.into()));
    window.screen.size = vec2(1400.0, 900.0);
    window.apply(Action::Go(Moment::end_of(frame)));
    window
}

#[test]
fn a_watch_is_added_changed_and_removed_and_follows_the_selection() {
    let mut window = game_after(2);
    window.apply(Action::ShowPanel(Panel::Watches));
    window.click("Add a watch");
    window.enter("n * 3");
    window.enter("gain");
    window.screen.assert_shows(&["342", "as a"]);
    assert!(window.view().watch_values.of("gain").unwrap().value.is_err());
    window.apply(Action::SelectInstance(window.view().legend().parse_instance("b").unwrap()));
    window.screen.assert_shows(&["642", "as b"]);

    window.click("n * 3");
    window.enter("0");
    window.screen.assert_shows(&["n * 30", "6420"]);
    window.click("n * 30");
    window.send([Event::Text("0".to_owned()), key_event(Key::Escape)]);
    assert!(window.shows("6420") && !window.shows("n * 300"));

    window.click(icon::X);
    assert_eq!(window.app.state().document.watching.expressions, ["n * 30".into()]);
}

#[test]
fn a_variable_is_watched_from_the_inspector() {
    let mut window = game_after(2);
    let variable = window.screen.find("107 → 114");
    window.send(drag_events(PointerButton::Secondary, &[variable]));
    window.click("Add to Watches");
    window.screen.assert_shows(&["as a"]);
    assert_eq!(window.view().watch_values.of("n").unwrap().value.as_ref().unwrap().number(), Some(114.0));
}

#[test]
fn a_watch_is_plotted_and_a_click_on_the_plot_goes_to_that_frame() {
    let mut window = game_after(40);
    window.apply(Action::Watch(WatchAction::Add("b.n - n * 2".into())));
    window.click(icon::CHART_LINE);
    let key = window.screen.find("b.n - n * 2 (as a)");
    let curve = &window.app.state().document.watching.plots[0].curve;
    assert_eq!((curve.stretches[0].len(), curve.stretches[0][40]), (41, (40, -280.0)));
    window.drag(&[key + vec2(200.0, 80.0)]);
    assert!((1..39).contains(&window.view().moment.frame));
    window.click("b.n - n * 2 (as a)");
    assert!(window.app.state().document.watching.plots.is_empty());
}

#[test]
fn a_line_is_logged_from_its_button_and_an_entry_leads_to_its_moment() {
    let mut window = game_after(3);
    window.apply(Action::ShowLine(line(&window.view(), "obj.step", 2)));
    let code = window.screen.find("n += gain;");
    window.send([Event::PointerMoved(code)]);
    window.click(LOG_ICON);
    window.screen.assert_shows(&["obj.step:2", "Ran 6 times in frames 0 to 3"]);
    window.enter("n * 100 + gain");
    window.click("Any condition");
    window.enter("id == b");
    window.screen.assert_shows(&["Ran 6 times in frames 0 to 3; 3 listed", "20007", "21407"]);

    window.click("20707");
    assert_eq!(window.state(&["a.n", "b.n"]), "frame 2: 114 207");
    window.apply(Action::Go(Moment::end_of(4)));
    window.screen.assert_shows(&["22107"]);

    window.send(drag_events(PointerButton::Secondary, &[code]));
    window.screen.assert_shows(&["Show this line's log"]);
    window.send([key_event(Key::Escape)]);
    window.click(icon::TRASH);
    assert!(window.app.state().document.watching.logs.is_empty());
}

#[test]
fn a_line_is_logged_from_the_menu_of_its_number() {
    let mut window = game_after(3);
    let code = window.screen.find("n += gain;");
    let beside_code =
        |rect: &Rect| rect.y_range().contains(code.y) && (code.x - 100.0..code.x).contains(&rect.center().x);
    let number = window.screen.texts.iter().find(|(text, rect)| text == "2" && beside_code(rect)).unwrap().1.center();
    window.send(drag_events(PointerButton::Secondary, &[number]));
    window.screen.assert_shows(&["Stop at line 2"]);
    window.click("Log this line");
    window.enter("n * 100");
    window.screen.assert_shows(&["Ran 6 times in frames 0 to 3", "21400"]);
}

#[test]
fn a_log_stays_on_its_line_when_an_edit_moves_that() {
    let script = |before: &str| format!("func _init():\n{before}\tfor i in 3:\n\t\tprint(i)\n");
    let mut window = Window::open(RunSource::Pasted(script("").into()));
    let source = window.view().legend().sources[0].name.clone();
    window.apply(Action::Watch(WatchAction::LogLine(line(&window.view(), &source, 3))));
    window.enter("i + 700");
    window.screen.assert_shows(&["Ran 3 times", "702"]);
    window.apply(Action::Edit(DraftEdit::SetCode { slot: CodeSlot::WholeFile, text: script("\tprint(9)\n") }));
    window.screen.assert_shows(&[&format!("{source}:4"), "Ran 3 times", "702"]);
    window.click("701");
    assert_eq!(window.view().record().unwrap().at.unwrap().line, 4);
}

#[test]
fn the_log_of_a_deleted_line_waits_for_the_line_to_come_back() {
    let script = |body: &str| format!("func _init():\n\tfor i in 3:\n\t\tpass\n{body}");
    let mut window = Window::open(RunSource::Pasted(script("\t\tprint(i)\n").into()));
    let source = window.view().legend().sources[0].name.clone();
    window.apply(Action::Watch(WatchAction::LogLine(line(&window.view(), &source, 4))));
    window.enter("i + 700");
    for body in ["", "\t\t\n\tprint(9)\n"] {
        window.apply(Action::Edit(DraftEdit::SetCode { slot: CodeSlot::WholeFile, text: script(body) }));
        window.screen.assert_shows(&["This line was deleted"]);
    }
    window.apply(Action::Undo);
    window.screen.assert_shows(&["Ran 3 times", "702"]);
}
