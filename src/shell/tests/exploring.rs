//! Exploring: its panel with made-up results, and the app around a real exploration that is stopped at once.

use std::sync::Arc;
use std::time::Duration;

use macroquad::miniquad::KeyCode;

use super::app::Window;
use super::harness::{PanelTest, TestRun, lesson, line};
use crate::base::{Position, SourceId};
use crate::debugger::{MomentView, RoomPlan};
use crate::engine::SKIP_ERRORS;
use crate::explain::{CodedEvent, Coverage, Finding, FindingKind, Fix, Level, Link, Moment, Reach};
use crate::explore::{Discovery, Exploration, Heat, Playthrough, Reached, Stage, Status};
use crate::playback::{Inputs, RunSource};
use crate::project::RoomId;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::exploring::{DEFAULT_DURATION, ExploreFrom, Exploring, Phase};
use crate::shell::keys::SPACE;
use crate::shell::layout::Panel;
use crate::shell::look::icon;
use crate::shell::look::widgets;
use crate::shell::panels::code::{CodeInput, CodePanel};
use crate::shell::panels::explore::{self, ExploreInput, ExplorePanel};
use crate::shell::panels::findings::{FindingsInput, FindingsPanel};
use crate::shell::selection::Selection;
use crate::shell::state::WorkerStatus;
use crate::trace::{ObjectId, Rect};

/// `n` counts the frames, by 10 while Up is down. Space crashes it.
const GAME: &str = r#"{
  "objects": [{ "name": "obj", "events": {
    "create": "n = 0; bag = [];",
    "step": ["n += keyboard_check(vk_up) ? 10 : 1;", "if (keyboard_check(vk_space))", "    n = bag[n];"],
    "destroy": "n = 0;" } }],
  "instances": [{ "name": "a", "object": "obj", "x": 100, "y": 50 }]
}"#;

/// Longer than any test, so that none depends on the clock.
const FOR_EVER: Duration = Duration::from_secs(3600);

fn game() -> RunSource {
    RunSource::Pasted(GAME.into())
}

fn finding(level: Level, at: Position, message: &str) -> Finding {
    Finding {
        kind: FindingKind::RuntimeError,
        level,
        link: Link { moment: Moment::end_of(0), place: None, at: Some(at), instance: None },
        at,
        message: message.to_owned(),
        fix: Fix { advice: "Look first.".to_owned(), edits: Vec::new() },
        frames: 1,
        fatal: level == Level::Error,
        reorder: None,
    }
}

fn crash_in(view: &MomentView, frame: u32) -> Discovery {
    let mut inputs = Inputs::default();
    inputs.press(SPACE, frame, 1);
    Discovery {
        finding: finding(Level::Error, line(view, "obj.step", 3), "The bag is empty."),
        reached: Reached::Play,
        playthrough: Some(Playthrough { seed: 7, inputs, last_frame: frame }),
        steps: Some("press Space".to_owned()),
        cause: Vec::new(),
    }
}

fn after_eval(mut discovery: Discovery, code: &str) -> Discovery {
    discovery.playthrough.as_mut().unwrap().inputs.eval(code, 1);
    Discovery { reached: Reached::Jump, ..discovery }
}

fn without_run(finding: Finding, reached: Reached) -> Discovery {
    Discovery { finding, reached, playthrough: None, steps: None, cause: Vec::new() }
}

/// Create ran by play, Step after a jump but for its last line, and Destroy never.
fn coverage(view: &MomentView) -> Coverage {
    let reach_of = |source: SourceId| match &*view.legend().source(source).name {
        "obj.create" => Reach::Play,
        "obj.step" => Reach::Jump,
        _ => Reach::Never,
    };
    let object = ObjectId(0);
    let handlers = view.legend().object(object).events.iter();
    Coverage {
        events: handlers.map(|&(event, source)| (CodedEvent { object, event, source }, reach_of(source))).collect(),
        lines: vec![(line(view, "obj.step", 1), Reach::Jump), (line(view, "obj.step", 3), Reach::Never)],
        rooms: vec![("room0".into(), Reach::Play)],
    }
}

fn running(view: &MomentView, discoveries: Vec<Discovery>) -> Exploring {
    let status = Status {
        stage: Stage::Playing,
        frames: 12_345,
        coverage: Arc::new(coverage(view)),
        heat: Arc::new(vec![Heat { room: RoomId(0), cell_size: 32.0, cells: vec![((1, 1), 3)] }]),
        discoveries: Arc::new(discoveries),
    };
    let mut exploring = Exploring::new(&view.document, None, DEFAULT_DURATION);
    exploring.receive_status(status, Duration::from_secs(12));
    exploring
}

fn panel<'a>(view: &'a MomentView, exploring: &'a Exploring) -> PanelTest<'a> {
    let mut panel = ExplorePanel::default();
    let input = ExploreInput { view, exploring: Some(exploring) };
    PanelTest::new(move |ui| {
        let controls = widgets::header(ui, |ui| widgets::from_right(ui, |ui| explore::controls(ui, &input)));
        [controls, panel.ui(ui, &input)].concat()
    })
}

#[test]
fn the_panel_shows_progress_and_findings_with_notes_folded() {
    let view = TestRun::open(game()).view();
    let at = line(&view, "obj.step", 1);
    let trifle = Finding { kind: FindingKind::Leak, ..finding(Level::Note, at, "A trifle.") };
    let note = without_run(trifle, Reached::Static);
    let lag = finding(Level::Warning, at, "It lags. By 3 px.");
    let warning = Discovery { finding: lag, steps: None, ..after_eval(crash_in(&view, 4), "room_goto(room0)") };
    let crash = crash_in(&view, 4);
    let exploring = running(&view, vec![crash.clone(), warning, note]);
    let mut test = panel(&view, &exploring);
    test.screen.assert_shows(&["Playing…", "12,345 frames, 18 s left", "2 / 3", "obj.step:3", "press Space"]);
    test.screen.assert_shows(&["Found after a jump."]);
    assert_eq!(test.click("The bag is empty."), [Action::OpenDiscovery(Box::new(crash))]);
    assert_eq!(test.click("Stop"), [Action::StopExploring]);

    assert!(!test.screen.shows("A trifle.") && !test.screen.shows("By 3 px."));
    test.click("1 note");
    test.screen.assert_shows(&["A trifle."]);

    test.click("Never ran");
    assert_eq!(test.click("Destroy"), [Action::ShowSource(line(&view, "obj.destroy", 1).source)]);
    assert_eq!(test.click("obj.step"), [Action::ShowLine(line(&view, "obj.step", 3))]);
    test.click("Rooms");
    test.screen.assert_shows(&["room0"]);
}

#[test]
fn finding_nothing_is_no_all_clear() {
    let view = TestRun::open(game()).view();
    let mut exploring = running(&view, Vec::new());
    exploring.finish(Ok(Exploration { coverage: coverage(&view), ..Exploration::default() }));
    let mut test = panel(&view, &exploring);
    test.screen.assert_shows(&["No bug found in what ran", "1 event and 1 line never ran"]);
    let longer = Action::Explore { from: ExploreFrom::AsBefore, duration: Duration::from_secs(120) };
    assert_eq!(test.choose("Again", "2 min"), [longer]);
}

#[test]
fn a_crash_that_is_only_a_note_is_no_all_clear() {
    let view = TestRun::open(game()).view();
    let mut crash = after_eval(crash_in(&view, 4), "room_goto(room0)");
    crash.finding.level = Level::Note;
    let mut exploring = running(&view, Vec::new());
    exploring.finish(Ok(Exploration { discoveries: vec![crash], ..Exploration::default() }));
    let test = panel(&view, &exploring);
    test.screen.assert_shows(&["1 doubtful crash"]);
    assert!(!test.screen.shows("No bug found") && !test.screen.shows("harmless"));
}

#[test]
fn a_stop_says_that_the_checks_were_cut_short() {
    let view = TestRun::open(game()).view();
    let mut exploring = running(&view, Vec::new());
    exploring.phase = Phase::Stopping;
    exploring.finish(Ok(Exploration { frames: 500, coverage: coverage(&view), ..Exploration::default() }));
    let test = panel(&view, &exploring);
    test.screen.assert_shows(&["Stopped with no bug so far", "Order bugs and leaks are looked for last"]);
}

#[test]
fn a_crash_behind_another_is_not_said_to_follow_a_jump() {
    let view = TestRun::open(game()).view();
    let crash = after_eval(crash_in(&view, 4), &format!("{SKIP_ERRORS}(\"obj.step\", 1)"));
    let mut exploring = running(&view, vec![crash.clone()]);
    exploring.choose(&crash);
    panel(&view, &exploring).screen.assert_shows(&["Found behind another error. A player meets that one first."]);
}

#[test]
fn an_opened_crash_is_offered_again_once_when_it_has_been_shortened() {
    let view = TestRun::open(game()).view();
    let mut exploring = running(&view, vec![crash_in(&view, 9)]);
    exploring.choose(&crash_in(&view, 9));
    assert!(exploring.take_shortened().is_none());
    exploring.finish(Ok(Exploration { discoveries: vec![crash_in(&view, 1)], ..Exploration::default() }));
    let shortened = exploring.take_shortened().unwrap();
    assert_eq!((shortened.opened_at, shortened.discovery), (Moment::end_of(9), crash_in(&view, 1)));
    assert!(exploring.take_shortened().is_none());
    assert_eq!(panel(&view, &exploring).click("Go there"), [Action::OpenDiscovery(Box::new(crash_in(&view, 1)))]);
}

#[test]
fn the_chosen_crash_stays_chosen_when_it_is_reworded_and_can_be_saved() {
    let view = TestRun::open(game()).view();
    let other = without_run(finding(Level::Error, line(&view, "obj.step", 1), "Another."), Reached::Static);
    let mut exploring = running(&view, vec![crash_in(&view, 9)]);
    exploring.choose(&crash_in(&view, 9));
    let mut shrunk = crash_in(&view, 1);
    shrunk.finding.message = "In other words.".to_owned();
    exploring.finish(Ok(Exploration { discoveries: vec![other, shrunk.clone()], ..Exploration::default() }));
    assert_eq!(exploring.chosen_index(), Some(1));

    let actions = panel(&view, &exploring).click("Save the recording");
    let [Action::Request(DialogRequest::SaveFoundRun(found))] = &actions[..] else { panic!("{actions:?}") };
    assert_eq!((found.name.as_str(), Some(&found.playthrough)), ("obj-step-3", shrunk.playthrough.as_ref()));
}

#[test]
fn the_code_counts_its_lines_that_never_ran() {
    let view = TestRun::open(game()).view();
    let coverage = coverage(&view);
    for (source, is_marked) in [("obj.step", true), ("obj.create", false)] {
        let selection = Selection { source: Some(source.to_owned()), ..Selection::default() };
        let input = CodeInput {
            navigation: &Default::default(),
            view: &view,
            view_serial: 1,
            selection: &selection,
            watching: &Default::default(),
            breakpoints: &[],
            draft: None,
            is_editing: false,
            rejection: None,
            coverage: Some(&coverage),
        };
        let mut panel = CodePanel::default();
        assert_eq!(PanelTest::new(|ui| panel.ui(ui, &input)).screen.shows("1 line never ran"), is_marked);
    }
}

#[test]
fn a_check_with_only_notes_folds_them_and_offers_to_explore() {
    let mut run = TestRun::open(game());
    let view = run.view_after(5);
    let mut checked = run.check();
    checked.report.findings = vec![finding(Level::Note, line(&view, "obj.step", 1), "A trifle.")];
    let input = FindingsInput { view: &view, checked: Some(&checked), status: WorkerStatus::default() };
    let mut panel = FindingsPanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &input));
    test.screen.assert_shows(&["frames 0 to 5, in which 2 of 3 events ran"]);
    assert!(!test.screen.shows("A trifle."));
    assert_eq!(
        test.click("Explore the game"),
        [Action::Explore { from: ExploreFrom::Start, duration: DEFAULT_DURATION }]
    );
    test.click("1 note");
    test.screen.assert_shows(&["A trifle."]);
}

#[test]
fn a_room_is_planned_from_the_masks_of_its_instances() {
    let view = TestRun::open(game()).view();
    let project = view.document.setup.project().unwrap();
    let mut room = project.rooms[0].clone();
    let upright = Rect { left: 68.0, top: 18.0, right: 132.0, bottom: 82.0 };
    assert_eq!(RoomPlan::of(&room, project).instances, [(upright, ObjectId(0))]);
    room.instances[0].transform.x_scale = -2.0;
    assert_eq!(RoomPlan::of(&room, project).instances[0].0, Rect { left: 36.0, right: 164.0, ..upright });
    room.instances[0].transform.x_scale = 100.0;
    room.instances[0].transform.y_scale = 100.0;
    assert_eq!(RoomPlan::of(&room, project).instances, [], "a backdrop");
}

impl Window {
    fn exploring(&self) -> &Exploring {
        self.app.state().document.exploring.as_ref().unwrap()
    }

    fn explore_and_stop(&mut self, from: ExploreFrom) {
        self.apply(Action::Explore { from, duration: FOR_EVER });
        self.stop_exploring();
    }

    fn stop_exploring(&mut self) {
        self.apply(Action::StopExploring);
        while self.app.is_exploring() {
            self.let_explore();
        }
    }

    fn explore_until_a_crash(&mut self) {
        self.apply(Action::Explore { from: ExploreFrom::Start, duration: FOR_EVER });
        while !self.exploring().status.discoveries.iter().any(|discovery| discovery.finding.fatal) {
            assert!(self.app.is_exploring());
            self.let_explore();
        }
    }

    fn let_explore(&mut self) {
        std::thread::sleep(Duration::from_millis(10));
        self.settle();
    }

    /// Its line is one at which exploring finds nothing, so that no real crash takes its place.
    fn open_crash_in(&mut self, frame: u32) {
        let mut crash = crash_in(&self.view(), frame);
        crash.finding.at = line(&self.view(), "obj.step", 2);
        self.apply(Action::OpenDiscovery(Box::new(crash)));
    }

    fn set_step_code(&mut self, text: &str) {
        let view = self.view();
        let slot = CodeSlot::of(&view.document, line(&view, "obj.step", 1).source).unwrap();
        self.apply(Action::Edit(DraftEdit::SetCode { slot, text: text.to_owned() }));
    }
}

#[test]
fn only_a_game_can_be_explored() {
    let button = format!("{}  Explore", icon::COMPASS);
    assert!(!Window::lesson("nested-field").shows(&button));
    let mut window = Window::open(game());
    window.click(&button);
    assert_eq!(window.exploring().duration, DEFAULT_DURATION);
    window.screen.assert_shows(&["Events", "Lines", "Rooms"]);
    window.click(&button);
    window.screen.assert_shows(&["Run order"]);
    assert!(window.app.state().document.exploring.is_some(), "it is only hidden");
}

#[test]
fn exploring_from_here_leaves_out_what_comes_later() {
    let mut window = Window::open(game());
    window.press(&[KeyCode::Up, KeyCode::Period, KeyCode::Up]);
    window.press(&[KeyCode::Comma]);
    window.explore_and_stop(ExploreFrom::Here);
    assert_eq!(window.exploring().phase, Phase::Stopped);
    let start = window.exploring().start.clone().unwrap();
    let pressed_in: Vec<u32> = start.inputs.presses(10).map(|(frame, _)| frame).collect();
    assert_eq!((start.last_frame, pressed_in), (2, vec![1]));
    window.explore_and_stop(ExploreFrom::AsBefore);
    assert_eq!(window.exploring().start, Some(start));
}

#[test]
fn a_finding_opens_at_its_crash_with_why_and_every_played_run_comes_back() {
    let mut window = Window::open(game());
    window.press(&[KeyCode::Up, KeyCode::Period]);
    window.explore_and_stop(ExploreFrom::Start);
    window.open_crash_in(9);
    window.open_crash_in(4);
    assert_eq!((window.state(&["a.n"]).as_str(), window.view().errors.len()), ("frame 4: 4", 1));
    assert_eq!(window.view().document.setup.options.seed, Some(7));
    assert!(window.view().picture_before_error().is_some());
    let document = &window.app.state().document;
    assert_eq!((window.app.state().is_in_view(Panel::Why), document.selection.line), (true, Some(2)));
    assert!(document.explanations[0].to_string().contains("bag"), "{}", document.explanations[0]);
    window.apply(Action::Explore { from: ExploreFrom::Here, duration: FOR_EVER });
    window.screen.assert_shows(&["The run ends in this frame"]);

    window.press(&[KeyCode::Comma, KeyCode::Up]);
    window.open_crash_in(6);
    window.click("Back to your run");
    assert_eq!(window.state(&["a.n"]), "frame 4: 13");
    window.click("Back to your run");
    assert_eq!(window.state(&["a.n"]), "frame 2: 11");
    assert_eq!(window.view().document.setup.options.seed, None);
    assert!(!window.shows("Back to your run"));
}

#[test]
fn a_crash_at_once_takes_the_place_of_the_warning_that_foretold_it() {
    let mut window = Window::open(RunSource::Pasted(GAME.replace("bag[n]", "sack").into()));
    window.explore_until_a_crash();
    let at = line(&window.view(), "obj.step", 3);
    assert_eq!(window.exploring().status.discoveries.iter().filter(|found| found.finding.at == at).count(), 1);
}

#[test]
fn a_long_run_gives_way_to_the_short_one() {
    let mut window = Window::open(game());
    window.explore_until_a_crash();
    window.apply(Action::OpenDiscovery(Box::new(crash_in(&window.view(), 900))));
    assert_eq!(window.view().moment.frame, 900);
    window.stop_exploring();
    assert_eq!(window.view().document.found_run, window.exploring().status.discoveries[0].playthrough);
    assert_eq!(window.view().errors.len(), 1);
}

#[test]
fn a_finding_after_a_jump_opens_with_its_eval_and_leaves_none_behind() {
    let mut window = Window::open(game());
    window.explore_and_stop(ExploreFrom::Start);
    let mut crash = after_eval(crash_in(&window.view(), 4), "a.n = 500");
    crash.finding.at = line(&window.view(), "obj.step", 2);
    window.apply(Action::OpenDiscovery(Box::new(crash)));
    assert_eq!((window.state(&["a.n"]).as_str(), window.view().errors.len()), ("frame 4: 504", 1));
    let eval = SourceId(window.view().legend().sources.len() as u32 - 1);
    window.apply(Action::ShowSource(eval));
    window.click("Back to your run");
    window.press(&[KeyCode::Period, KeyCode::Period]);
    assert_eq!(window.state(&["a.n"]), "frame 2: 2");
}

#[test]
fn an_edit_drops_the_results_and_replays_both_runs() {
    let mut window = Window::open(game());
    window.press(&[KeyCode::Up, KeyCode::Period]);
    window.apply(Action::Explore { from: ExploreFrom::Start, duration: FOR_EVER });
    window.open_crash_in(4);
    window.set_step_code("n += keyboard_check(vk_space) * 100 + keyboard_check(vk_up) * 1000;");
    assert!(window.app.state().document.exploring.is_none() && !window.app.is_exploring());
    window.screen.assert_shows(&["The game has changed"]);
    assert_eq!(window.state(&["a.n"]), "frame 4: 100");
    window.click("Back to your run");
    assert_eq!(window.state(&["a.n"]), "frame 2: 1000");
}

#[test]
fn opening_something_else_stops_exploring() {
    let mut window = Window::open(game());
    window.apply(Action::Explore { from: ExploreFrom::Start, duration: FOR_EVER });
    window.apply(Action::Open(lesson("with-space")));
    assert!(window.app.state().document.exploring.is_none() && !window.app.is_exploring());
}
