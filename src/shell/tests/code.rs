//! What the code pane shows of real code.

use std::sync::Arc;

use egui_macroquad::egui::{Rect, vec2};

use super::harness::{PanelTest, TestRun, line};
use crate::debugger::{DebugRequest, MomentView, StepUnit};
use crate::explain::{Direction, Goal};
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::editor::DraftEdit;
use crate::shell::look::{icon, widgets};
use crate::shell::panels::code::{CodeInput, CodePanel};
use crate::shell::state::WindowState;

const NARROW: f32 = 330.0;
const WIDE: f32 = 900.0;

fn run_of_step(code: &str) -> TestRun {
    let scene = serde_json::json!({
        "format": 1,
        "objects": [{"name": "obj_a", "events": {"step": code}}],
        "instances": [{"object": "obj_a", "x": 0, "y": 0}],
    });
    TestRun::open(RunSource::Pasted(scene.to_string().into()))
}

fn state_of(view: MomentView) -> WindowState {
    let mut state = WindowState::new();
    state.receive_view(Arc::new(view));
    state
}

fn pane(state: &WindowState, width: f32) -> PanelTest<'_> {
    let mut panel = CodePanel::default();
    PanelTest::new(move |ui| {
        let area = Rect::from_min_size(ui.max_rect().min, vec2(width, ui.max_rect().height()));
        panel.ui(&mut widgets::region(ui, area, "pane"), &CodeInput::of(state.view.as_ref().unwrap(), state))
    })
}

const DECLARES_AND_CALLS: &str = "a = 1;
function sign_of(n) {
    if (n < 0) {
        return -7;
    }
    return 7;
}
b = sign_of(-2);
c = sign_of(3);";

#[test]
fn an_event_that_declares_and_calls_a_function_keeps_its_values() {
    let mut run = run_of_step(DECLARES_AND_CALLS);
    let state = state_of(run.view_after(1));
    let test = pane(&state, WIDE);
    test.screen.assert_shows(&["a=1", "b=-7", "c=7", "returns 7"]);
    assert!(!test.screen.shows("call sign_of"));
    assert!(!test.screen.shows("returns -7"), "two calls are mixed");

    let in_first_call = line(state.view.as_ref().unwrap(), "obj_a.step", 4);
    run.ask(DebugRequest::Search(Goal::Lines(vec![in_first_call]), Direction::Back));
    let state = state_of(run.view());
    let test = pane(&state, WIDE);
    test.screen.assert_shows(&["a=1", "returns -7"]);
    assert!(!test.screen.shows("returns 7"));
}

#[test]
fn a_long_line_loses_no_text() {
    let code = format!("if (false) a = [{}0];", "1,\t\t22, ".repeat(14));
    let state = state_of(run_of_step(&code).view_after(1));
    let test = pane(&state, NARROW);
    let rows: Vec<_> = test.screen.texts.iter().filter(|(text, _)| text.contains([',', '[', ']'])).collect();
    assert!(rows.iter().map(|(text, _)| text.as_str()).collect::<String>().ends_with(&code));
    let margin = PanelTest::AREA.left() + NARROW - 20.0;
    assert!(rows.iter().all(|(text, rect)| !code.contains(text) || rect.right() < margin), "{rows:?}");
}

#[test]
fn values_take_no_rows_from_the_code_but_on_the_chosen_line() {
    let code = "first = 1000; second = 2000;\nsum = first + second;\n// end";
    let mut state = state_of(run_of_step(code).view_after(1));
    let test = pane(&state, 400.0);
    assert_eq!(((test.screen.find("3").y - test.screen.find("1").y) / 19.0).round(), 2.0);
    test.screen.assert_shows(&["sum=3000", "+2"]);
    drop(test);
    state.document.selection.line = Some(2);
    pane(&state, 400.0).screen.assert_shows(&["first=1000", "second=2000", "sum=3000"]);
}

#[test]
fn drag_and_drop_comments_are_folded_and_lines_keep_their_numbers() {
    let code = "/// @DnDAction : If\n/// @DnDVersion : 1\nif(true){\t/// @DnDAction : Speed\n\t/// @DnDComment : Off we go\n\
        \t/// @DnDHash : 1F\n\tspeed = 9;}";
    let state = state_of(run_of_step(code).view_after(1));
    let mut test = pane(&state, WIDE);
    test.screen.assert_shows(&["if(true){", "Off we go"]);
    assert!(!test.screen.shows("@DnDAction") && !test.screen.shows("@DnDHash"));
    assert!((test.screen.find("6").y - test.screen.find("speed = 9;}").y).abs() < 4.0);
    test.click(icon::PUZZLE_PIECE);
    test.screen.assert_shows(&["@DnDAction : Speed", "@DnDHash"]);
}

#[test]
fn a_gdscript_lesson_hides_its_own_text_and_keeps_it_through_an_edit() {
    let mut state = state_of(TestRun::lesson("empty").view());
    let test = pane(&state, WIDE);
    assert!(test.screen.shows("extends Node") && !test.screen.shows("## "));
    drop(test);
    state.document.is_editing_code = true;
    let mut test = pane(&state, WIDE);
    assert!(test.screen.shows("extends Node") && !test.screen.shows("## "));
    let actions = test.type_text("#");
    assert!(matches!(&actions[..], [Action::Edit(DraftEdit::SetCode { text, .. })] if text.starts_with("## lesson:")));
}

#[test]
fn a_switch_shows_the_case_that_it_took() {
    for (subject, note) in [(2, "case 2"), (7, "no case matches")] {
        let code = format!("switch (real({subject})) {{\ncase 1: break;\ncase  2: break;\n}}");
        let state = state_of(run_of_step(&code).view_after(1));
        let test = pane(&state, 600.0);
        assert!(test.screen.texts.iter().any(|(text, _)| text == note), "{:?}", test.screen.texts);
        assert!(!test.screen.shows("false"));
    }
}

#[test]
fn code_that_ran_far_back_in_a_large_frame_is_not_said_not_to_have_run() {
    for (calls, source, is_denied) in [(30_000, "obj_a.begin_step", false), (3, "obj_a.create", true)] {
        let step = format!("var idle = function() {{}}; repeat ({calls}) idle();");
        let scene = serde_json::json!({
            "objects": [{"name": "obj_a", "events": {"create": "n = 0;", "begin_step": "n += 1;", "step": step}}],
            "instances": [{"object": "obj_a"}],
        });
        let mut run = TestRun::open(RunSource::Pasted(scene.to_string().into()));
        run.view_after(1);
        // A large frame is traced only once it is entered.
        run.ask(DebugRequest::Step(StepUnit::Line, Direction::Back, Default::default()));
        let mut state = state_of(run.view());
        state.document.selection.source = Some(source.to_owned());
        let test = pane(&state, WIDE);
        assert_eq!([test.screen.shows("did not run"), test.screen.shows("is large")], [is_denied, !is_denied]);
    }
}
