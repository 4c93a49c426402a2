//! The whole app: keys and clicks in, through the worker, to what the panels show.

use std::sync::Arc;
use std::time::Duration;

use egui_macroquad::egui::{Event, Key, Modifiers, PointerButton, Pos2};
use expect_test::expect;
use macroquad::miniquad::KeyCode;

use super::harness::{Screen, drag_events, key_event, lesson, line, variable};
use crate::debugger::MomentView;
use crate::explain::Question;
use crate::playback::{BuiltInLesson, LESSONS, Options, RunSource};
use crate::profile::Runtime;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::app::App;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::host::Keystroke;
use crate::shell::layout::Panel;
use crate::shell::look::icon;
use crate::trace::{Owner, Place, Slot};

pub struct Window {
    pub screen: Screen,
    pub app: App,
}

impl Window {
    pub fn open(origin: RunSource) -> Self {
        let mut window = Self { screen: Screen::new(), app: App::new(origin, Options::default()).unwrap() };
        window.settle();
        window
    }

    pub fn lesson(id: &str) -> Self {
        Self::open(lesson(id))
    }

    pub fn draw(&mut self, events: Vec<Event>, strokes: &[Keystroke]) {
        // egui may ask for a second pass, which must not see the keys again.
        let mut strokes = Some(strokes);
        self.screen.draw(events, |ctx| self.app.ui(ctx, strokes.take().unwrap_or_default()));
    }

    pub fn settle(&mut self) {
        self.draw(Vec::new(), &[]);
        while self.app.is_busy() {
            self.app.wait_for_news(Duration::from_millis(100));
            self.draw(Vec::new(), &[]);
        }
        self.draw(Vec::new(), &[]);
    }

    pub fn apply(&mut self, action: Action) {
        self.app.apply(action);
        self.settle();
    }

    pub fn strike(&mut self, code: KeyCode, modifiers: Modifiers, repeat: bool) {
        self.draw(Vec::new(), &[Keystroke::Down { code, modifiers, repeat }, Keystroke::Up { code }]);
    }

    pub fn press(&mut self, codes: &[KeyCode]) {
        for &code in codes {
            self.strike(code, Modifiers::NONE, false);
        }
        self.settle();
    }

    fn type_text(&mut self, text: &str) {
        self.draw(vec![Event::Text(text.to_owned())], &[]);
        self.settle();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.screen.shows(text)
    }

    /// Draws a frame for each event.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            self.draw(vec![event], &[]);
        }
        self.settle();
    }

    pub fn enter(&mut self, text: &str) {
        self.send([Event::Text(text.to_owned()), key_event(Key::Enter)]);
    }

    pub fn drag(&mut self, path: &[Pos2]) {
        self.send(drag_events(PointerButton::Primary, path));
    }

    #[track_caller]
    pub fn click(&mut self, text: &str) {
        self.drag(&[self.screen.find(text)]);
    }

    pub fn view(&self) -> Arc<MomentView> {
        self.app.state().view.clone().unwrap()
    }

    /// The frame, and each expression's value at this moment.
    pub fn state(&self, expressions: &[&str]) -> String {
        let view = self.view();
        let mut state = format!("frame {}:", view.moment.frame);
        for expression in expressions {
            let (_, value) = view.now.machine.evaluate(expression, None).unwrap();
            state += &format!(" {value}");
        }
        state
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
    for _ in 0..8 {
        window.draw(vec![key_event(Key::Tab)], &[]);
        window.draw(vec![key_event(Key::Space)], &[]);
    }
    window.settle();
    assert_eq!(window.state(&LOSSES), "frame 1: -5 -5 -5");
    assert!(!window.app.state().is_inside_frame());
}

#[test]
fn a_latched_cap_holds_its_key_and_a_new_future_can_be_undone() {
    let mut window = Window::lesson("with-space");
    window.press(&[KeyCode::Period, KeyCode::Period, KeyCode::Period, KeyCode::Home]);
    let cap = window.screen.texts.iter().find(|(text, _)| text == "Space").unwrap().1.center();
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
        let view = window.view();
        let ruler = &window.screen.texts.iter().find(|(text, _)| text.ends_with(" px")).unwrap().0;
        story += &format!(
            "{ruler}: {}\n",
            view.record().map_or("the end".to_owned(), |record| view.legend().describe(record))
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
    window.apply(Action::Request(DialogRequest::Quit));
    window.click("Cancel");
    assert!(!window.has_quit());
    window.apply(Action::Request(DialogRequest::Quit));
    window.click("Discard");
    assert!(window.has_quit());
}

#[test]
fn a_dragged_instance_is_saved_and_a_change_on_disk_replays_to_the_same_frame() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gap.json");
    std::fs::write(&file, BuiltInLesson::find("hspeed-gap").unwrap().text).unwrap();
    let mut window = Window::open(RunSource::Path(file.clone()));
    window.press(&[KeyCode::Period, KeyCode::Period]);
    let projection = window.app.backdrops()[0].projection;
    window.drag(&[180.0, 190.0, 200.0].map(|y| projection.point(205.0, y)));
    assert_eq!(window.state(&["b.y"]), "frame 2: 220");
    window.click("Save edits");
    let saved = std::fs::read_to_string(&file).unwrap();
    let reading = window.view().document.reading;
    std::fs::write(&file, saved.replace("hspeed = 10", "hspeed = 100")).unwrap();
    super::changes::await_reload(&mut window, reading);
    assert_eq!(window.state(&["b.x", "b.y"]), "frame 2: 364 220");
    assert!(!window.app.state().edit_status().is_unsaved);
}

#[test]
fn saving_goes_on_to_the_new_file_though_its_code_did_not_compile() {
    let folder = tempfile::tempdir().unwrap();
    let original = folder.path().join("a.gd");
    let copy = folder.path().join("b.gd");
    std::fs::write(&original, "func _init():\n\tprint(1)\n").unwrap();
    let mut window = Window::open(RunSource::Path(original.clone()));
    let set_code = |text: &str| Action::Edit(DraftEdit::SetCode { slot: CodeSlot::WholeFile, text: text.into() });
    window.apply(set_code("func _init(:\n"));
    window.apply(Action::Save { file: copy.clone(), then: None });
    window.apply(set_code("func _init():\n\tprint(2)\n"));
    window.click("Save edits");
    assert_eq!(std::fs::read_to_string(original).unwrap(), "func _init():\n\tprint(1)\n");
    assert_eq!(std::fs::read_to_string(copy).unwrap(), "func _init():\n\tprint(2)\n");
}

fn window_in_an_endless_frame() -> Window {
    let mut options = Options::default();
    options.limits.steps = usize::MAX;
    let scene =
        r#"{"objects": [{"name": "o", "events": {"step": "while (true) {}"}}], "instances": [{"object": "o"}]}"#;
    let mut window = Window::lesson("with-space");
    window.app = App::new(RunSource::Pasted(scene.into()), options).unwrap();
    window.settle();
    window.strike(KeyCode::Period, Modifiers::NONE, false);
    while !window.shows("Running…") {
        window.draw(Vec::new(), &[]);
    }
    window
}

#[test]
fn escape_stops_an_endless_frame_and_leaves_the_last_one() {
    let mut window = window_in_an_endless_frame();
    window.press(&[KeyCode::Escape]);
    assert_eq!(window.state(&[]), "frame 0:");
}

#[test]
fn a_recording_that_waits_behind_slow_work_is_saved_before_something_else_opens() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("run.tickscope");
    let mut window = window_in_an_endless_frame();
    window.app.apply(Action::SaveRecording(file.clone()));
    window.apply(Action::Open(lesson("with-space")));
    assert_eq!((file.exists(), window.view().document.opening), (true, 1));
}

#[test]
fn every_lesson_draws_in_every_tab_inside_a_frame() {
    let mut window = Window::lesson("with-space");
    for lesson in LESSONS {
        window.apply(Action::Request(DialogRequest::Open(RunSource::Lesson(lesson))));
        window.press(&[KeyCode::F10, KeyCode::F11]);
        fill_every_tab(&mut window);
        for tab in Panel::ALL {
            window.app.apply(Action::ShowPanel(tab));
            window.draw(Vec::new(), &[]);
            assert_eq!(window.app.state().is_in_view(tab), tab.applies(window.app.state()), "{}", lesson.file);
            // egui paints this where two widgets share an id.
            assert!(!window.shows("use of widget ID"), "{}", lesson.file);
        }
        if !lesson.is_script() {
            for tab in ["Objects", "Room"] {
                window.click(tab);
                assert!(!window.shows("use of widget ID"), "{}", lesson.file);
            }
        }
        assert_eq!(window.app.state().failure, None, "{}", lesson.file);
        assert!(window.shows(&window.view().document.name()));
    }
}

/// Gives Why an answer and, in a game, Plot a series and Difference a comparison.
fn fill_every_tab(window: &mut Window) {
    let view = window.view();
    if let Some(running) = view.document.setup.runtime() {
        let place = Place { owner: Owner::Instance(view.now.view.instances[0].id), slot: Slot::Name("x".into()) };
        window.apply(Action::AskWhyValue(place.clone()));
        window.apply(Action::TogglePlot(place));
        window.apply(Action::CompareWith(Runtime::ALL.into_iter().find(|&runtime| runtime != running)));
        assert!(!window.app.state().document.plots[0].points.is_empty());
        assert!(window.app.state().document.difference.is_some());
    } else {
        let seq = view.trace().unwrap().records().last().unwrap().seq;
        window.apply(Action::Ask(Question::Record { frame: 0, seq }));
    }
    assert_eq!(window.app.state().document.explanations.len(), 1);
}

#[test]
fn play_stops_at_a_breakpoint() {
    let mut window = Window::lesson("hspeed-gap");
    window.press(&[KeyCode::F8]);
    assert!(window.shows("Click a line's number to set a breakpoint"));
    let at = line(&window.view(), "obj_A.step", 1);
    window.apply(Action::ToggleBreakpoint(at));
    window.press(&[KeyCode::F5]);
    assert!(!window.app.state().status.is_playing);
    assert_eq!(window.state(&[]), "frame 1:");
    assert_eq!(window.view().record().unwrap().at, Some(at));
}

#[test]
fn f9_plays_again_after_f5_has_paused() {
    let mut window = Window::lesson("with-space");
    for (code, game_has_input) in [(KeyCode::F9, true), (KeyCode::F5, false), (KeyCode::F9, true), (KeyCode::F9, false)]
    {
        window.strike(code, Modifiers::NONE, false);
        assert_eq!(window.app.state().game_has_input(), game_has_input, "after {code:?}");
        assert_eq!(window.app.state().status.is_playing, game_has_input, "after {code:?}");
    }
}

#[test]
fn a_sentence_of_an_answer_goes_to_its_moment_and_the_answer_can_be_copied() {
    let mut window = Window::lesson("with-space");
    window.press(&[KeyCode::Space, KeyCode::Period]);
    window.apply(Action::AskWhyValue(variable(&window.view(), "a3", "n")));
    let answer = window.app.state().document.explanations[0].clone();
    let link = answer.steps[0].link.clone().unwrap();
    window.click(&answer.steps[0].text.replace('`', ""));
    assert_eq!(window.view().moment, link.moment);
    assert_eq!(window.app.state().document.selection.line, Some(7));
    window.click(icon::COPY);
    assert_eq!(window.screen.clipboard, [answer.to_string()]);
    assert!(window.shows("Copied the explanation"));
}

#[test]
fn another_order_is_shown_but_not_explained() {
    let mut window = Window::lesson("with-space");
    window.press(&[KeyCode::Space]);
    let finding = window.app.state().document.checked.as_ref().unwrap().report.findings[0].clone();
    window.apply(Action::Reorder { frame: 1, reorder: finding.reorder.unwrap() });
    assert!(window.shows("As it really ended"));
    window.apply(Action::AskWhyValue(variable(&window.view(), "a1", "n")));
    assert!(window.shows("Only the real order can be explained."));
    window.apply(Action::FollowLink(finding.link));
    assert!(!window.shows("As it really ended"));
}

#[test]
fn a_panel_opened_from_the_menu_takes_the_keys_even_those_that_come_with_escape() {
    for panel in [Panel::Watches, Panel::Console, Panel::Search] {
        let mut window = Window::lesson("with-space");
        window.apply(Action::Layout(crate::shell::layout::LayoutAction::Add(panel)));
        window.press(&[KeyCode::A]);
        let down = |code| Keystroke::Down { code, modifiers: Modifiers::NONE, repeat: false };
        window.draw(vec![key_event(Key::Escape)], &[down(KeyCode::Backspace), down(KeyCode::Escape)]);
        window.settle();
        assert_eq!(window.state(&[]), "frame 0:", "{panel:?}");
        window.press(&[KeyCode::A]);
        assert_eq!(window.state(&[]), "frame 1:", "{panel:?}");
    }
}
