//! Docking, closing and reopening panels, and the layouts as they come.

use egui_macroquad::egui::{Event, Modifiers, PointerButton, Pos2, Rect, Vec2, vec2};
use macroquad::miniquad::KeyCode;

use super::app::Window;
use super::harness::{drag_events, variable};
use crate::base::Diagnostic;
use crate::playback::RunSource;
use crate::shell::action::Action;
use crate::shell::host::{Crop, ExportSettings};
use crate::shell::layout::{Arrangement, LayoutAction, LayoutKind, Panel};
use crate::shell::look::{Axis, icon};

const SMALL_SCREEN: Vec2 = vec2(1280.0, 720.0);

pub fn project() -> RunSource {
    RunSource::Path(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/balloon").into())
}

/// Rows in square brackets, columns in round ones, and tabs joined by `+`.
pub fn outline(arrangement: &Arrangement) -> String {
    match arrangement {
        Arrangement::Tabs(panels) => panels.iter().map(|panel| format!("{panel:?}")).collect::<Vec<_>>().join("+"),
        Arrangement::Split(axis, parts) => {
            let inner = parts.iter().map(|part| outline(&part.content)).collect::<Vec<_>>().join(" ");
            if *axis == Axis::X { format!("[{inner}]") } else { format!("({inner})") }
        }
    }
}

impl Window {
    pub fn chord(&mut self, code: KeyCode) {
        self.strike(code, Modifiers::COMMAND, false);
        self.settle();
    }

    pub fn outline(&self) -> String {
        let state = self.app.state();
        outline(&state.arrangement().keeping(&|panel| panel.applies(state)))
    }

    fn layout_kind(&self) -> LayoutKind {
        self.app.state().document.layout.kind
    }

    fn stage(&self) -> Rect {
        self.app.backdrops()[0].projection.viewport
    }

    fn resize(&mut self, size: Vec2) {
        self.screen.size = size;
        self.settle();
    }

    /// egui_tiles takes a frame to pick a tile up, and one to find where it would go.
    fn carry(&mut self, from: Pos2, to: Pos2) {
        self.drag(&[from, from + vec2(0.0, 12.0), from.lerp(to, 0.5), to, to]);
    }
}

const LESSON: &str = "[(Lesson RunOrder+Objects+Room) (Stage Lanes+Trace+Why+Findings+Plot) (Inspector Code Log)]";

#[test]
fn each_kind_of_document_opens_with_its_own_few_panels() {
    let window = Window::lesson("with-space");
    assert_eq!(window.outline(), LESSON);
    for title in ["Stage", "Inspector", "Code", "Console"] {
        assert!(window.screen.texts.iter().all(|(text, _)| text != title), "{title} has a tab");
    }
    assert_eq!(Window::lesson("range").outline(), "[(Lesson Log) (Stage Trace+Why+Findings) (Inspector Code)]");
    assert_eq!(Window::open(project()).layout_kind(), LayoutKind::Debugging);
}

#[test]
fn every_panel_opens_and_comes_into_view_in_every_layout_even_one_with_nothing_left() {
    let mut window = Window::lesson("with-space");
    for kind in [LayoutKind::Lesson, LayoutKind::Playing, LayoutKind::Debugging] {
        for is_emptied in [false, true] {
            window.apply(Action::Layout(LayoutAction::Choose(kind)));
            if is_emptied {
                Panel::ALL.into_iter().for_each(|panel| window.app.apply(Action::Layout(LayoutAction::Close(panel))));
                window.settle();
                window.screen.assert_shows(&["Every panel is closed"]);
            }
            for panel in Panel::ALL {
                window.apply(Action::ShowPanel(panel));
                let state = window.app.state();
                assert_eq!(state.is_in_view(panel), panel.applies(state), "{panel:?} in {kind:?}");
                assert_eq!(state.arrangement().panels().iter().filter(|&&open| open == panel).count(), 1);
                assert!(!window.shows("use of widget ID"), "{panel:?} in {kind:?}");
            }
        }
    }
}

#[test]
fn a_tab_is_dragged_into_another_group_or_beside_a_panel_and_reset_undoes_it() {
    let mut window = Window::lesson("with-space");
    window.carry(window.screen.find("Why"), window.screen.find("Log") + vec2(45.0, 0.0));
    assert!(window.outline().ends_with("Lanes+Trace+Findings+Plot) (Inspector Code Log+Why)]"), "{}", window.outline());
    assert!(window.app.state().is_in_view(Panel::Why) && window.app.state().is_in_view(Panel::Lanes));
    let stage = window.stage();
    window.carry(window.screen.find("Trace"), stage.center() + vec2(stage.width() / 4.0, 16.0));
    assert!(window.outline().contains("([Stage Trace] Lanes+Findings+Plot)"), "{}", window.outline());
    assert!(window.stage().width() < stage.width() * 0.6);
    window.click(icon::LAYOUT);
    window.click("Reset this layout");
    assert_eq!((window.outline().as_str(), window.stage()), (LESSON, stage));
}

#[test]
fn a_border_is_dragged() {
    let mut window = Window::lesson("with-space");
    let before = window.stage();
    let border = before.left_center() - vec2(0.5, 0.0);
    window.carry(border, border + vec2(60.0, 0.0));
    assert!((window.stage().left() - before.left() - 60.0).abs() <= 1.0, "{:?}", window.stage());
    assert_eq!((window.outline().as_str(), window.stage().right()), (LESSON, before.right()));
}

#[test]
fn a_closed_panel_comes_back_to_its_place_from_the_menu_or_when_it_has_an_answer() {
    let mut window = Window::lesson("with-space");
    window.send(drag_events(PointerButton::Secondary, &[window.screen.find("Why")]));
    window.click("Close");
    window.apply(Action::Layout(LayoutAction::Close(Panel::Inspector)));
    assert!(window.outline().ends_with("Lanes+Trace+Findings+Plot) (Code Log)]"), "{}", window.outline());
    window.click(icon::LAYOUT);
    window.click("Inspector");
    window.apply(Action::AskWhyValue(variable(&window.view(), "a1", "n")));
    assert!(window.outline().ends_with("Findings+Plot+Why) (Inspector Code Log)]"), "{}", window.outline());
    assert!(window.app.state().is_in_view(Panel::Why));
}

#[test]
fn the_panel_under_the_pointer_fills_the_window_and_messages_still_show() {
    let mut window = Window::lesson("with-space");
    window.draw(vec![Event::PointerMoved(window.screen.find("keyboard_check_pressed"))], &[]);
    window.settle();
    window.chord(KeyCode::M);
    assert_eq!(window.app.state().filling_panel(), Some(Panel::Code));
    assert!(window.app.backdrops().is_empty() && !window.shows("Run order"));
    window.apply(Action::ShowFailure(Diagnostic::error("the disk is full")));
    window.apply(Action::Copy { text: String::new(), what: "nothing".to_owned() });
    window.screen.assert_shows(&["the disk is full", "Copied nothing"]);
    window.chord(KeyCode::M);
    assert_eq!((window.outline().as_str(), window.app.backdrops().len()), (LESSON, 1));
}

#[test]
fn a_gif_of_the_stage_brings_it_back_and_is_cropped_to_it() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::lesson("with-space");
    window.apply(Action::Layout(LayoutAction::ToggleFill(Some(Panel::Code))));
    let file = folder.path().join("stage.gif");
    window.app.apply(Action::StartExport(ExportSettings {
        file,
        frames: 0..=0,
        frames_per_second: 8.0,
        crop: Crop::Stage,
    }));
    let mut crop = None;
    while crop.is_none() {
        window.draw(Vec::new(), &[]);
        window.app.after_frame(false, |area| {
            crop = Some(area);
            egui_macroquad::egui::ColorImage::example()
        });
    }
    let crop = crop.unwrap();
    assert_eq!((crop.min, crop.width()), (window.stage().min, window.stage().width()));
}

#[test]
fn the_window_changes_between_playing_and_debugging_until_a_layout_is_chosen() {
    let mut window = Window::open(project());
    let small_stage = window.stage();
    window.strike(KeyCode::F9, Modifiers::NONE, false);
    window.press(&[KeyCode::F5]);
    assert_eq!(window.layout_kind(), LayoutKind::Playing);
    assert!(window.stage().area() > small_stage.area() * 2.0);
    window.press(&[KeyCode::F11]);
    assert_eq!(window.layout_kind(), LayoutKind::Debugging);
    window.chord(KeyCode::Key2);
    window.apply(Action::ShowPanel(Panel::Why));
    assert_eq!(window.layout_kind(), LayoutKind::Playing);
    assert!(window.app.state().is_in_view(Panel::Why));
}

#[test]
fn debugging_shows_twenty_lines_of_code_on_a_small_screen() {
    let code: Vec<String> = (1..=300).map(|number| format!("total += {number}; // line")).collect();
    let scene =
        serde_json::json!({"objects": [{"name": "o", "events": {"step": code}}], "instances": [{"object": "o"}]});
    let mut window = Window::open(RunSource::Pasted(scene.to_string().into()));
    window.resize(SMALL_SCREEN);
    window.chord(KeyCode::Key3);
    let lines_in_view = window.screen.texts.iter().filter(|(text, _)| text.contains("// line")).count();
    assert!(lines_in_view >= 20, "{lines_in_view}");
}

#[test]
fn debugging_shows_most_of_a_long_answer_on_a_small_screen_and_all_on_a_large_one() {
    let mut window = Window::lesson("with-space");
    window.chord(KeyCode::Key3);
    window.press(&[KeyCode::Space, KeyCode::Period]);
    window.apply(Action::AskWhyValue(variable(&window.view(), "a1", "n")));
    let answer = window.app.state().document.explanations[0].clone();
    assert!(answer.steps.len() > 10, "{answer}");
    for (size, step_count) in [(SMALL_SCREEN, 8), (vec2(1920.0, 1080.0), answer.steps.len())] {
        window.resize(size);
        for text in [&answer.headline].into_iter().chain(answer.steps[..step_count].iter().map(|step| &step.text)) {
            window.screen.assert_shows(&[&text.replace('`', "")]);
        }
    }
}
