//! The stage alone.

use egui_macroquad::egui::{Event, vec2};

use super::harness::{PanelTest, TestRun, instance, variable};
use crate::base::Diagnostic;
use crate::debugger::{DebugRequest, MomentView, StepUnit};
use crate::explain::{Direction, Question};
use crate::playback::RunSource;
use crate::profile::Runtime;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::editor::{DraftEdit, EditStatus};
use crate::shell::look::icon;
use crate::shell::selection::Selection;
use crate::shell::stage::{StageInput, StagePanel};
use crate::trace::{KeySet, Slot};

static NOTHING_SELECTED: Selection = Selection { instance: None, place: None, source: None, line: None };

fn plain(view: &MomentView) -> StageInput<'_> {
    StageInput {
        view,
        selection: &NOTHING_SELECTED,
        watched: &[],
        game_has_input: false,
        latched: KeySet::default(),
        draft: None,
        edit_status: EditStatus::default(),
        is_editing_code: false,
        notice: None,
        failure: None,
        rejection: None,
        findings: &[],
        exploring: None,
    }
}

fn stage(input: StageInput<'_>) -> PanelTest<'_> {
    let mut panel = StagePanel::default();
    PanelTest::new(move |ui| panel.ui(ui, &input))
}

#[test]
fn only_a_physics_room_has_the_banner() {
    let mut view = TestRun::open(RunSource::Path("tests/projects/unmodelled".into())).view();
    let has_banner = |view: &MomentView| stage(plain(view)).screen.shows("Physics is not simulated.");
    assert!(!has_banner(&view));
    let mut options = view.document.setup.options.clone();
    options.room = Some("rm_yard".into());
    let mut run = TestRun::with_space();
    run.ask(DebugRequest::Open(RunSource::Path("tests/projects/unmodelled".into()), Box::new(options)));
    view = run.view();
    assert!(has_banner(&view));
}

#[test]
fn a_value_on_a_box_asks_why() {
    let view = TestRun::with_space().view();
    let watched = [Slot::Name("n".into())];
    let mut test = stage(StageInput { watched: &watched, ..plain(&view) });
    test.screen.assert_shows(&["a1  obj_A", "After frame 1", "Space went down in it."]);
    let expected = [Action::SelectInstance(instance(&view, "a3")), Action::AskWhyValue(variable(&view, "a3", "n"))];
    assert_eq!(test.click("n -5"), expected);
}

#[test]
fn a_drag_moves_an_instance_only_where_there_is_a_draft() {
    let view = TestRun::with_space().view();
    let draft = view.document.to_draft();
    // The middle box, at a zoom of 2.
    let path = [0.0, 20.0, 40.0].map(|down| PanelTest::AREA.center() + vec2(0.0, down));
    let actions = stage(StageInput { draft: Some(&draft), ..plain(&view) }).drag(&path);
    assert_eq!(actions.first(), Some(&Action::SelectInstance(instance(&view, "a2"))));
    assert_eq!(actions.last(), Some(&Action::Edit(DraftEdit::MoveInstance { index: 1, x: 320.0, y: 220.0 })));
    assert_eq!(stage(plain(&view)).drag(&path), []);
}

#[test]
fn a_game_that_has_the_input_gets_the_mouse_in_room_coordinates() {
    let view = TestRun::with_space().view();
    let mut test = stage(StageInput { game_has_input: true, ..plain(&view) });
    test.screen.assert_shows(&["The game has the keys and the mouse."]);
    test.send([Event::PointerGone]);
    let actions = test.drag(&[PanelTest::AREA.center()]);
    let press = actions.iter().find_map(|action| match action {
        Action::GiveMouse(mouse) if mouse.pressed == 1 => mouse.position,
        _ => None,
    });
    let bounds = view.instance(instance(&view, "a2")).unwrap().bounds.unwrap();
    assert_eq!(f64::from(press.unwrap().x), (bounds.left + bounds.right) / 2.0);
    assert!(actions.iter().all(|action| matches!(action, Action::GiveMouse(_))));
}

#[test]
fn the_banners_and_the_edit_bar_return_their_buttons() {
    let scene = r#"{"objects": [{"name": "o", "events": {"step": "x = nope;"}}], "instances": [{"object": "o"}]}"#;
    let view = TestRun::open(RunSource::Pasted(scene.into())).view_after(1);
    let failure = Diagnostic::error("the disk is full");
    let edit_status = EditStatus { can_undo: true, can_redo: false, is_unsaved: true };
    let mut test = stage(StageInput { failure: Some(&failure), edit_status, ..plain(&view) });
    test.screen.assert_shows(&["the disk is full", "nope", "Stopped in frame 1"]);
    assert_eq!(test.click(icon::X), [Action::DismissFailure]);
    assert!(matches!(test.click("Why?")[..], [Action::Ask(Question::Record { frame: 1, .. })]));
    assert_eq!(test.click(icon::ARROW_U_UP_LEFT), [Action::Undo]);
    assert_eq!(test.click("Save edits"), [Action::Request(DialogRequest::Save)]);
}

#[test]
fn a_second_pane_shows_another_runtime_or_the_real_order() {
    let mut run = TestRun::with_space();
    run.ask(DebugRequest::Compare(Some(Runtime::Html5)));
    stage(plain(&run.view())).screen.assert_shows(&["studio1", "html5"]);

    let reorder = run.check().report.findings[0].reorder.clone();
    run.ask(DebugRequest::Reorder(1, reorder));
    let view = run.view();
    let mut test = stage(plain(&view));
    test.screen.assert_shows(&["What if", "In the other order", "As it really ended"]);
    assert_eq!(test.click(icon::X), [Action::RestoreOrder { frame: 1 }]);
}

#[test]
fn a_scripts_stage_shows_two_loops_that_share_a_field() {
    let mut run = TestRun::lesson("nested-field");
    for _ in 0..7 {
        run.ask(DebugRequest::Step(StepUnit::Event, Direction::Forwards, Default::default()));
    }
    let view = run.view();
    let test = stage(plain(&view));
    test.screen.assert_shows(&["for a in numbers", "for b in numbers", "_iter_next", "one field for 2 loops"]);
}

/// In the middle of its picture: a small drawing, a larger one over it, an unseen instance, and a veil over all.
const PILED_UP: &str = r#"{
    "picture": true,
    "objects": [
        {"name": "under", "depth": 1, "events": {"draw": "draw_circle(512, 384, 40, false);"}},
        {"name": "over", "events": {"draw": "draw_circle(512, 384, 90, false);"}},
        {"name": "unseen", "visible": false},
        {"name": "veil", "events": {"draw_gui": "draw_set_alpha(0.5); draw_rectangle(0, 0, 1024, 768, false);"}}
    ],
    "instances": [{"object": "under"}, {"object": "over"}, {"object": "unseen", "x": 512, "y": 384}, {"object": "veil"}]
}"#;

#[test]
fn clicks_in_one_place_go_through_everyone_there() {
    let view = TestRun::open(RunSource::Pasted(PILED_UP.into())).view_after(1);
    let mut test = stage(plain(&view));
    let middle = PanelTest::AREA.center() - vec2(0.0, 16.0);
    let mut click = |at| match test.drag(&[at])[..] {
        [Action::SelectInstance(id), ..] => view.legend().instance_label(id),
        ref actions => panic!("{actions:?}"),
    };
    assert_eq!([middle; 5].map(&mut click), ["over", "under", "unseen", "veil", "over"]);
    assert_eq!(click(middle + vec2(8.0, 0.0)), "over");
}

#[test]
fn no_button_lies_over_a_games_picture() {
    let view = TestRun::open(RunSource::Pasted(PILED_UP.into())).view_after(1);
    let edit_status = EditStatus { can_undo: true, can_redo: false, is_unsaved: false };
    let input = StageInput { edit_status, ..plain(&view) };
    let picture = std::cell::Cell::new(PanelTest::AREA);
    let mut panel = StagePanel::default();
    let test = PanelTest::new(|ui| {
        let actions = panel.ui(ui, &input);
        picture.set(panel.backdrops()[0].projection.viewport);
        actions
    });
    for button in [icon::CROSSHAIR, icon::CORNERS_OUT, icon::MAP_TRIFOLD, icon::BOUNDING_BOX, icon::ARROW_U_UP_LEFT] {
        assert!(!picture.get().expand(12.0).contains(test.screen.find(button)));
    }
}
