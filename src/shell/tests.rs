//! The whole app, driven with no display. A test finds what it clicks by the text drawn there.

use std::time::Duration;

use egui_macroquad::egui::{Context, Event, Modifiers, PointerButton, Pos2, RawInput, Rect, Shape, vec2};
use expect_test::expect;
use macroquad::miniquad::KeyCode;

use super::app::App;
use super::desk::Dock;
use super::dialogs::Request;
use super::host::Keystroke;
use super::look;
use crate::playback::{BuiltInLesson, LESSONS, Options, Origin};

struct Window {
    ctx: Context,
    app: App,
    /// Each text in view, with where it is.
    texts: Vec<(String, Rect)>,
    time: f64,
}

impl Window {
    fn open(origin: Origin) -> Self {
        let mut window = Self {
            ctx: Context::default(),
            app: App::new(origin, Options::default()).unwrap(),
            texts: Vec::new(),
            time: 0.0,
        };
        look::install(&window.ctx);
        window.settle();
        window
    }

    fn lesson(id: &str) -> Self {
        Self::open(Origin::Lesson(BuiltInLesson::find(id).unwrap()))
    }

    fn draw(&mut self, events: Vec<Event>, strokes: &[Keystroke]) {
        self.time += 1.0;
        let screen = Rect::from_min_size(Pos2::ZERO, vec2(1024.0, 640.0));
        let input = RawInput { screen_rect: Some(screen), time: Some(self.time), events, ..RawInput::default() };
        let mut strokes = Some(strokes);
        let output = self.ctx.run(input, |ctx| self.app.ui(ctx, strokes.take().unwrap_or_default()));
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect().intersect(clipped.clip_rect)))
            }
            _ => None,
        });
        self.texts = texts.filter(|(_, rect)| rect.is_positive()).collect();
    }

    fn settle(&mut self) {
        self.draw(Vec::new(), &[]);
        while self.app.is_busy() {
            self.app.desk.worker.wait(Duration::from_millis(100));
            self.draw(Vec::new(), &[]);
        }
        self.draw(Vec::new(), &[]);
    }

    fn strike(&mut self, code: KeyCode, modifiers: Modifiers, repeat: bool) {
        self.draw(Vec::new(), &[Keystroke::Down { code, modifiers, repeat }, Keystroke::Up { code }]);
    }

    fn press(&mut self, codes: &[KeyCode]) {
        codes.iter().for_each(|&code| self.strike(code, Modifiers::NONE, false));
        self.settle();
    }

    fn type_text(&mut self, text: &str) {
        self.draw(vec![Event::Text(text.to_owned())], &[]);
        self.settle();
    }

    /// The one drawn last, and so on top.
    #[track_caller]
    fn find(&self, text: &str) -> Pos2 {
        let found = self.texts.iter().rfind(|(drawn, _)| drawn.contains(text));
        found.unwrap_or_else(|| panic!("no `{text}` among {:#?}", self.texts)).1.center()
    }

    fn shows(&self, text: &str) -> bool {
        self.texts.iter().any(|(drawn, _)| drawn.contains(text))
    }

    /// Presses at the first point, and lets go at the last.
    fn drag(&mut self, path: &[Pos2]) {
        let button = |pos, pressed| {
            vec![Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }]
        };
        self.draw(vec![Event::PointerMoved(path[0])], &[]);
        self.draw(button(path[0], true), &[]);
        path[1..].iter().for_each(|&pos| self.draw(vec![Event::PointerMoved(pos)], &[]));
        self.time -= 0.9;
        self.draw(button(path[path.len() - 1], false), &[]);
        self.draw(vec![Event::PointerGone], &[]);
        self.settle();
    }

    #[track_caller]
    fn click(&mut self, text: &str) {
        self.drag(&[self.find(text)]);
    }

    /// The frame, and each expression's value at this moment.
    fn state(&self, expressions: &[&str]) -> String {
        let shown = self.app.desk.shown.as_ref().unwrap();
        let values = expressions
            .iter()
            .map(|expression| format!(" {}", shown.now.machine.evaluate(expression, None).unwrap().1));
        format!("frame {}:{}", shown.moment.frame, values.collect::<String>())
    }

    fn has_quit(&mut self) -> bool {
        self.app.after_frame(false, |_| unreachable!()).is_some()
    }
}

const LOSSES: [&str; 3] = ["a1.n", "a2.n", "a3.n"];

#[test]
fn chords_modifiers_repeats_and_typing_run_no_frame() {
    let mut window = Window::lesson("with-space");
    window.strike(KeyCode::A, Modifiers::COMMAND, false);
    window.strike(KeyCode::LeftShift, Modifiers::SHIFT, false);
    window.strike(KeyCode::Space, Modifiers::NONE, true);
    window.strike(KeyCode::Period, Modifiers::NONE, true);
    window.click("Filter");
    window.press(&[KeyCode::Space, KeyCode::Period]);
    assert_eq!(window.state(&LOSSES), "frame 0: 0 0 0");
}

#[test]
fn space_goes_to_the_game_and_not_to_a_focused_button() {
    let mut window = Window::lesson("with-space");
    window.press(&[KeyCode::Space]);
    window.click("Findings");
    let key =
        |key| vec![Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE }];
    for _ in 0..8 {
        window.draw(key(egui_macroquad::egui::Key::Tab), &[]);
        window.draw(key(egui_macroquad::egui::Key::Space), &[]);
    }
    window.settle();
    assert_eq!(window.state(&LOSSES), "frame 1: -5 -5 -5");
    assert!(!window.app.desk.is_inside_frame());
}

#[test]
fn a_latched_cap_holds_its_key_and_a_new_future_can_be_undone() {
    let mut window = Window::lesson("with-space");
    window.press(&[KeyCode::Period, KeyCode::Period, KeyCode::Period, KeyCode::Home]);
    let cap = window.texts.iter().find(|(text, _)| text == "Space").unwrap().1.center();
    window.drag(&[cap]);
    window.press(&[KeyCode::Period, KeyCode::Period]);
    assert_eq!(window.state(&LOSSES), "frame 2: -10 -10 -5");
    window.click("Undo new future");
    window.press(&[KeyCode::End]);
    assert_eq!(window.state(&LOSSES), "frame 3: 0 0 0");
}

#[test]
fn the_gap_opens_at_the_engines_move_and_its_fix_closes_it_until_undone() {
    let mut window = Window::lesson("hspeed-gap");
    window.press(&[KeyCode::Period]);
    let mut story = String::new();
    for _ in 0..4 {
        window.press(&[KeyCode::F11]);
        let shown = window.app.desk.shown.clone().unwrap();
        let ruler = &window.texts.iter().find(|(text, _)| text.ends_with(" px")).unwrap().0;
        story += &format!(
            "{ruler}: {}\n",
            shown.record().map_or("the end".to_owned(), |record| shown.legend().describe(record))
        );
    }
    expect![[r#"
        10 px: x = obj_B.x - 64;
        0 px: Motion
        10 px: set b.x: 174 → 184 (moved by the engine)
        10 px: the end
    "#]]
    .assert_eq(&story);
    window.click("Findings");
    window.click("Try the fix");
    assert_eq!(window.state(&["b.x - a.x"]), "frame 2: 64");
    window.strike(KeyCode::Z, Modifiers::COMMAND, false);
    window.settle();
    assert_eq!(window.state(&["b.x - a.x"]), "frame 2: 74");
}

#[test]
fn broken_code_keeps_the_last_run_and_edits_are_not_dropped_unasked() {
    let mut window = Window::lesson("hspeed-gap");
    window.press(&[KeyCode::Period, KeyCode::Period, KeyCode::F2]);
    window.type_text(" x += (");
    assert!(window.shows("Line 1: "));
    assert_eq!(window.state(&["a.x"]), "frame 2: 110");
    window.type_text("7);");
    assert_eq!(window.state(&["a.x"]), "frame 2: 117");
    window.app.desk.request = Some(Request::Quit);
    window.settle();
    window.click("Cancel");
    assert!(!window.has_quit());
    window.app.desk.request = Some(Request::Quit);
    window.settle();
    window.click("Discard");
    assert!(window.has_quit());
}

#[test]
fn a_dragged_instance_is_saved_and_a_change_on_disk_replays_to_the_same_frame() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gap.json");
    std::fs::write(&file, BuiltInLesson::find("hspeed-gap").unwrap().text).unwrap();
    let mut window = Window::open(Origin::Path(file.clone()));
    window.press(&[KeyCode::Period, KeyCode::Period]);
    let lens = window.app.backdrops()[0].lens;
    window.drag(&[180.0, 190.0, 200.0].map(|y| lens.point(205.0, y)));
    assert_eq!(window.state(&["b.y"]), "frame 2: 220");
    window.click("Save edits");
    let saved = std::fs::read_to_string(&file).unwrap();
    std::fs::write(&file, saved.replace("hspeed = 10", "hspeed = 100")).unwrap();
    window.press(&[KeyCode::LeftShift]);
    assert_eq!(window.state(&["b.x", "b.y"]), "frame 2: 364 220");
    assert!(!window.app.desk.has_unsaved_edits());
}

#[test]
fn escape_stops_an_endless_frame_and_leaves_the_last_one() {
    let mut options = Options::default();
    options.limits.steps = usize::MAX;
    let scene =
        r#"{"objects": [{"name": "o", "events": {"step": "while (true) {}"}}], "instances": [{"object": "o"}]}"#;
    let mut window = Window::lesson("with-space");
    window.app = App::new(Origin::Pasted(scene.into()), options).unwrap();
    window.settle();
    window.strike(KeyCode::Period, Modifiers::NONE, false);
    while !window.shows("Running…") {
        window.draw(Vec::new(), &[]);
    }
    window.press(&[KeyCode::Escape]);
    assert_eq!(window.state(&[]), "frame 0:");
}

#[test]
fn every_lesson_draws_in_every_tab_inside_a_frame() {
    let mut window = Window::lesson("with-space");
    for lesson in LESSONS {
        window.app.desk.request = Some(Request::Open(Origin::Lesson(lesson)));
        window.settle();
        window.press(&[KeyCode::F10, KeyCode::F11]);
        for dock in [Dock::Lanes, Dock::Tree, Dock::Findings] {
            window.app.desk.dock = dock;
            window.draw(Vec::new(), &[]);
            // egui paints this where two widgets share an id.
            assert!(!window.shows("use of widget ID"), "{}", lesson.file);
        }
        assert_eq!(window.app.desk.failure, None, "{}", lesson.file);
        assert!(window.shows(&window.app.desk.shown.as_ref().unwrap().document.name()));
    }
}
