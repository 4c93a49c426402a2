//! What is remembered between starts, and what becomes of a file that cannot be used.

use std::path::{Path, PathBuf};

use macroquad::miniquad::KeyCode;

use super::app::Window;
use super::harness::{Screen, lesson};
use super::layouts::{outline, project};
use crate::playback::{Options, RunSource};
use crate::shell::action::Action;
use crate::shell::app::App;
use crate::shell::layout::{LayoutAction, LayoutKind, Panel};
use crate::shell::settings::Settings;

/// Must keep opening in every later release, so it is never to be changed.
const FORMAT_1: &str = include_str!("../../../tests/settings-format-1.json");

struct Home(tempfile::TempDir);

impl Home {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(text: &str) -> Self {
        let home = Self::new();
        std::fs::create_dir(home.file().parent().unwrap()).unwrap();
        std::fs::write(home.file(), text).unwrap();
        home
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("tickscope/settings.json")
    }

    fn text(&self) -> String {
        std::fs::read_to_string(self.file()).unwrap()
    }

    fn start(&self, origin: RunSource) -> Window {
        let mut app = App::new(origin, Options::default()).unwrap();
        app.keep_settings_in(self.file());
        let mut window = Window { screen: Screen::new(), app };
        window.settle();
        window
    }
}

fn settings(window: &Window) -> &Settings {
    &window.app.state().settings
}

#[test]
fn layout_zoom_and_recent_projects_outlast_the_window() {
    let home = Home::new();
    home.start(lesson("with-space"));
    assert!(!home.file().exists(), "there was nothing to remember");
    let mut window = home.start(project());
    window.chord(KeyCode::Key2);
    window.chord(KeyCode::Equal);
    window.apply(Action::Layout(LayoutAction::Add(Panel::Console)));
    let arranged = window.outline();
    assert!(arranged.contains("Console"));

    let mut window = home.start(lesson("with-space"));
    assert_eq!(settings(&window).zoom, 1.1);
    window.click("with and Space");
    window.click("balloon");
    assert!(window.view().document.is_project());
    assert_eq!((window.app.state().document.layout.kind, window.outline()), (LayoutKind::Playing, arranged));
}

#[test]
fn format_1_opens_and_a_panel_that_it_lacks_still_does() {
    let home = Home::with(FORMAT_1);
    let mut window = home.start(lesson("with-space"));
    assert_eq!(window.app.state().settings_problem, None);
    let read = settings(&window);
    assert_eq!((read.zoom, read.project_layout), (1.25, LayoutKind::Playing));
    assert_eq!(read.recent, [Path::new("/games/rocks/rocks.yyp"), Path::new("/games/gap.json")]);
    assert_eq!(read.arrangements.len(), 5);
    assert_eq!(read.arrangements[&LayoutKind::Debugging].panels().len(), 22);
    assert_eq!(outline(&read.arrangements[&LayoutKind::Lesson]), "[Lesson (Stage Why+Lanes)]");
    assert_eq!(window.app.backdrops()[0].projection.viewport.left(), 257.0);
    window.apply(Action::ShowPanel(Panel::Console));
    window.apply(Action::ShowPanel(Panel::Code));
    assert_eq!(window.outline(), "[Lesson ([Stage Code] Why+Lanes+Console)]");
    assert_eq!(home.text(), FORMAT_1);
}

#[test]
fn a_file_saved_with_a_byte_order_mark_opens() {
    let text = format!("\u{feff}{FORMAT_1}");
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [utf16, text.into_bytes()] {
        let home = Home::with("");
        std::fs::write(home.file(), bytes).unwrap();
        assert_eq!(settings(&home.start(lesson("with-space"))).zoom, 1.25);
    }
}

#[test]
fn a_file_that_cannot_be_used_is_named_and_left_alone() {
    let layout = |part: &str| format!(r#"{{"format": 1, "layouts": {{"lesson": {part}}}}}"#);
    for (text, cause) in [
        (String::new(), "this file is empty"),
        (FORMAT_1[..200].to_owned(), "not valid JSON"),
        (r#"{"format": 2, "theme": "light"}"#.to_owned(), "has format 2"),
        (r#"{"format": 1, "zom": 2}"#.to_owned(), "unknown key"),
        (r#"{"format": 1, "zoom": 0}"#.to_owned(), "must be from 0.5 to 3"),
        (r#"{"format": 1, "zoom": 1.5 /* for the projector */}"#.to_owned(), "lose the comments"),
        (layout(r#"{"tabs": ["stag"]}"#), "stag"),
        (layout(r#"{"tabs": ["why", "why"]}"#), "in two places"),
        (layout(r#"{"row": [{"share": -1, "tabs": ["why"]}]}"#), "a share is -1"),
        (layout("{}"), "exactly one of"),
        (layout(&r#"{"row": ["#.repeat(10_000)), "not valid JSON"),
    ] {
        let home = Home::with(&text);
        let mut window = home.start(lesson("with-space"));
        window.chord(KeyCode::Equal);
        window.screen.assert_shows(&["settings.json", cause, "Lanes"]);
        assert_eq!(home.text(), text);
    }
}

#[test]
fn replacing_a_file_keeps_every_old_one() {
    let home = Home::with("first");
    for (text, copy) in [("first", "settings.old.json"), ("second", "settings.old2.json")] {
        std::fs::write(home.file(), text).unwrap();
        let mut window = home.start(lesson("with-space"));
        window.click("Replace it");
        window.screen.assert_shows(&[copy]);
        window.chord(KeyCode::Minus);
        assert_eq!(std::fs::read_to_string(home.file().with_file_name(copy)).unwrap(), text);
        assert_eq!(settings(&home.start(lesson("range"))).zoom, 0.9);
    }
}

#[test]
fn what_is_changed_behind_an_open_window_is_not_overwritten() {
    let home = Home::new();
    let mut first = home.start(lesson("with-space"));
    home.start(project());
    first.chord(KeyCode::Equal);
    let both = settings(&home.start(lesson("range"))).clone();
    assert_eq!((both.zoom, both.recent.len()), (1.1, 1));
    std::fs::write(home.file(), r#"{"format": 2}"#).unwrap();
    first.chord(KeyCode::Equal);
    first.screen.assert_shows(&["has format 2"]);
    assert_eq!(home.text(), r#"{"format": 2}"#);
}
