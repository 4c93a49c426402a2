//! The Profile panel, in the whole app.

use serde_json::json;

use super::app::Window;
use crate::explain::Moment;
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::keys::SPACE;
use crate::shell::layout::Panel;

fn window_after_a_spike() -> Window {
    let step = "n++;\nif (n == 17)\n  burn(400);\nburn(1);";
    let scene = json!({
        "scripts": {"scr_work": "function burn(count) {\n  repeat (count)\n    var waste = 1;\n}"},
        "objects": [{"name": "obj_a", "events": {"create": "n = 0;", "step": step}}],
        "instances": [{"object": "obj_a", "x": 0, "y": 0}],
    });
    let mut window = Window::open(RunSource::Pasted(scene.to_string().into()));
    window.apply(Action::Go(Moment::end_of(30)));
    window.apply(Action::ShowPanel(Panel::Profile));
    window
}

#[test]
fn the_heaviest_frame_and_then_its_heaviest_line_are_a_click_each() {
    let mut window = window_after_a_spike();
    window.screen.assert_shows(&["Frame 30: ", "not GameMaker's time", "obj_a.step"]);
    window.click("Whole run");
    window.screen.assert_shows(&["Frames 0 to 30: "]);
    window.click("17");
    assert_eq!(window.view().moment, Moment::end_of(17));
    window.screen.assert_shows(&["Frame 17: "]);
    window.click("Lines");
    window.click("scr_work:3");
    let selection = &window.app.state().document.selection;
    assert_eq!((selection.source.as_deref(), selection.line), (Some("scr_work"), Some(3)));
}

#[test]
fn an_edit_is_measured_afresh_at_the_same_frame() {
    let mut window = window_after_a_spike();
    window.click("Lines");
    let slot = CodeSlot::Event { object: "obj_a".to_owned(), event: "step".to_owned() };
    window.apply(Action::Edit(DraftEdit::SetCode { slot, text: "burn(77);".to_owned() }));
    window.screen.assert_shows(&["Frame 30: ", "obj_a.step:1   burn(77);"]);
    assert!(!window.shows("n == 17"));
}

#[test]
fn a_new_future_drops_the_old_figures() {
    let mut window = window_after_a_spike();
    window.click("Whole run");
    window.apply(Action::Go(Moment::end_of(3)));
    window.apply(Action::RunFrameWithKey(SPACE));
    assert!(window.shows("Frame 4: ") && !window.shows("Heaviest"));
}
