//! Each panel alone: what it shows, and what it returns when it is used.

use egui_macroquad::egui::{self, Rect, Ui, pos2, vec2};

use super::harness::{PanelTest, TestRun, instance, key_event, lesson, line, variable};
use crate::base::Diagnostic;
use crate::debugger::{DebugReply, DebugRequest, MomentView, PlotSeries, StepUnit};
use crate::explain::{Direction, Goal, Moment, Question};
use crate::playback::RunSource;
use crate::profile::Runtime;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::keys::SPACE;
use crate::shell::look::{icon, widgets};
use crate::shell::panels::code::{CodeInput, CodePanel};
use crate::shell::panels::findings::{FindingsInput, FindingsPanel};
use crate::shell::panels::frame::{self, FrameInput, LanesPanel, TracePanel};
use crate::shell::panels::inspector::{InspectorInput, InspectorPanel};
use crate::shell::panels::lesson::{self as lesson_panel, LessonPanel};
use crate::shell::panels::lists::{ListTab, ListsInput, ListsPanel};
use crate::shell::panels::log::{LogInput, LogPanel, ProblemsPanel};
use crate::shell::panels::plot::{PlotInput, PlotPanel};
use crate::shell::panels::timeline::{TimelineInput, TimelinePanel};
use crate::shell::panels::toolbar::{Toolbar, ToolbarInput};
use crate::shell::panels::variables::TrackedVariables;
use crate::shell::panels::welcome::{WelcomeInput, WelcomePanel};
use crate::shell::panels::why::{WhyInput, WhyPanel};
use crate::shell::selection::Selection;
use crate::shell::state::{Progress, WorkerStatus};
use crate::trace::{Event, KeySet, Kind, Slot};

const RESTING: WorkerStatus = WorkerStatus { activity: None, progress: None, is_playing: false, is_resting: true };

fn open(origin: RunSource) -> Action {
    Action::Request(DialogRequest::Open(origin))
}

fn in_header(ui: &mut Ui, controls: impl FnOnce(&mut Ui) -> Vec<Action>) -> Vec<Action> {
    widgets::header(ui, |ui| widgets::from_right(ui, controls))
}

fn toolbar(view: &MomentView) -> PanelTest<'_> {
    let input = ToolbarInput {
        view: Some(view),
        recent: &[],
        is_playing: false,
        is_capturing: false,
        step_unit: StepUnit::Event,
        speed: 1.0,
        latched: KeySet::default(),
        has_breakpoints: true,
        selected_instance: None,
        exploring: None,
        shows_exploring: false,
    };
    let mut toolbar = Toolbar::default();
    PanelTest::new(move |ui| {
        let strip = Rect::from_min_size(ui.max_rect().min, vec2(ui.available_width(), 44.0));
        toolbar.ui(&mut widgets::region(ui, strip, "toolbar"), &input)
    })
}

#[test]
fn the_toolbar_steps_plays_and_latches_keys() {
    let view = TestRun::with_space().view();
    let mut test = toolbar(&view);
    test.screen.assert_shows(&["with and Space", "studio1", "frame", "event", "line"]);
    assert_eq!(test.click(icon::CARET_RIGHT), [Action::Step(StepUnit::Event, Direction::Forwards)]);
    assert_eq!(test.click(icon::SKIP_BACK), [Action::GoToStart]);
    assert_eq!(test.click(egui_phosphor::fill::PLAY), [Action::SetPlaying(true)]);
    assert_eq!(test.click("line"), [Action::SetStepUnit(StepUnit::Line)]);
    assert_eq!(test.click("Space"), [Action::ToggleLatchedKey(SPACE)]);
    assert_eq!(test.click(icon::GAME_CONTROLLER), [Action::ToggleCapture]);
}

#[test]
fn the_toolbars_menus_open_compare_and_search() {
    let view = TestRun::with_space().view();
    let mut test = toolbar(&view);
    assert_eq!(test.choose("with and Space", "The hspeed gap"), [open(lesson("hspeed-gap"))]);
    assert_eq!(test.choose("studio1", "Today's GameMaker"), [Action::SwitchRuntime(Runtime::Modern)]);
    let release = Runtime::from_name("2023.8");
    assert_eq!(test.choose("studio1", "2023.8"), [Action::CompareWith(release)]);
    assert_eq!(test.choose("studio1", "html5"), [Action::CompareWith(Some(Runtime::Html5))]);
    assert_eq!(test.choose("1×", "Max"), [Action::SetSpeed(f64::INFINITY)]);
    assert_eq!(test.choose(icon::FLAG_CHECKERED, "Clear the breakpoints"), [Action::ClearBreakpoints]);
    test.choose(icon::FLAG_CHECKERED, "a condition");
    test.type_text("a1.n < 0");
    let goal = Goal::Holds { expression: "a1.n < 0".to_owned(), this: None };
    assert_eq!(test.send([key_event(egui::Key::Enter)]), [Action::Search(goal, Direction::Forwards)]);
}

#[test]
fn a_scripts_toolbar_has_no_frames_and_no_game_keys() {
    let view = TestRun::lesson("nested-field").view();
    let test = toolbar(&view);
    assert!(test.screen.shows("loop step"));
    assert!(!test.screen.shows("frame"));
    assert!(!test.screen.shows(icon::GAME_CONTROLLER));
}

#[test]
fn the_welcome_panel_shows_a_failure_or_the_work_under_way() {
    let failure = Diagnostic::error("no such file");
    let input = WelcomeInput { status: RESTING, failure: Some(&failure) };
    let mut test = PanelTest::new(|ui| WelcomePanel::default().ui(ui, &input));
    test.screen.assert_shows(&["no such file"]);
    assert_eq!(test.click("Open a file"), [Action::Request(DialogRequest::Browse)]);

    let status = WorkerStatus { activity: Some("Opening"), ..WorkerStatus::default() };
    let mut test = PanelTest::new(|ui| WelcomePanel::default().ui(ui, &WelcomeInput { status, failure: None }));
    test.screen.assert_shows(&["Opening…"]);
    assert_eq!(test.click("Stop"), [Action::Interrupt]);
}

fn timeline(view: &MomentView, export: Option<Progress>) -> PanelTest<'_> {
    let input = TimelineInput { view, view_serial: 1, status: RESTING, findings: &[], export };
    let mut panel = TimelinePanel::default();
    PanelTest::new(move |ui| panel.ui(ui, &input))
}

#[test]
fn the_timeline_goes_to_a_frame_or_a_keys_mark_and_cancels_an_export() {
    let view = TestRun::with_space().view_after(3);
    let mut test = timeline(&view, None);
    test.screen.assert_shows(&["Frame  3"]);
    assert_eq!(test.click("10"), [Action::Go(Moment::end_of(10))]);
    // The track under the mark answers to the press as well.
    assert_eq!(test.click(egui_phosphor::fill::CARET_DOWN).last(), Some(&Action::Go(Moment::end_of(1))));

    let mut test = timeline(&view, Some(Progress { done: 2, total: 9 }));
    test.screen.assert_shows(&["Exporting frame 3 of 9"]);
    assert_eq!(test.click("Cancel"), [Action::CancelExport]);
}

#[test]
fn a_scripts_timeline_counts_records() {
    let view = TestRun::lesson("nested-field").view();
    let mut test = timeline(&view, None);
    test.screen.assert_shows(&["Record  "]);
    assert_eq!(test.click("0"), [Action::Go(Moment::at(0, crate::trace::Seq(0)))]);
}

#[test]
fn the_lesson_panel_opens_another_variant_or_the_next_lesson() {
    let view = TestRun::lesson("with-space").view();
    let mut panel = LessonPanel::default();
    let mut test = PanelTest::new(|ui| {
        let controls =
            widgets::header(ui, |ui| widgets::from_right(ui, |ui| lesson_panel::controls(ui, &view.document)));
        [controls, panel.ui(ui, &view.document)].concat()
    });
    test.screen.assert_shows(&["1 of ", "What does one press cost them?", "Try"]);
    let fixed = crate::playback::BuiltInLesson::find("with-space-fixed").unwrap().lesson().variant;
    assert_eq!(test.click(&fixed), [open(lesson("with-space-fixed"))]);
    let actions = test.click(icon::CARET_RIGHT);
    let [Action::Request(DialogRequest::Open(RunSource::Lesson(next)))] = actions[..] else { panic!("{actions:?}") };
    assert_ne!(next.lesson().name, "with and Space");
}

#[test]
fn the_lists_select_instances_and_code_and_edit_the_scene() {
    let view = TestRun::with_space().view();
    let selection = Selection::default();
    let input = ListsInput { view: &view, view_serial: 1, selection: &selection };
    let input = &input;
    let list = |tab| {
        let mut panel = ListsPanel::default();
        PanelTest::new(move |ui| panel.ui(ui, tab, input))
    };
    let mut test = list(ListTab::RunOrder);
    assert_eq!(test.click("a2"), [Action::SelectInstance(instance(&view, "a2"))]);

    let mut test = list(ListTab::Objects);
    assert_eq!(test.click("Step"), [Action::ShowSource(line(&view, "obj_A.step", 1).source)]);
    let add_instance = DraftEdit::AddInstance { object: "obj_A".to_owned() };
    assert_eq!(test.choose(icon::DOTS_THREE, "Add an instance"), [Action::Edit(add_instance)]);
    let delete_event = DraftEdit::DeleteEvent { object: "obj_A".to_owned(), event: "step".to_owned() };
    assert_eq!(test.choose_from_context_menu("Step", "Delete the event"), [Action::Edit(delete_event)]);
    test.click("New object");
    test.type_text(" obj_B ");
    assert_eq!(test.click("Add it"), [Action::Edit(DraftEdit::AddObject { object: "obj_B".to_owned() })]);

    let mut test = list(ListTab::Room);
    assert_eq!(test.click(icon::ARROW_UP), [Action::Edit(DraftEdit::ReorderInstance { from: 2, to: 1 })]);
    assert_eq!(test.click(icon::TRASH), [Action::Edit(DraftEdit::DeleteInstance { index: 2 })]);
}

fn frame_input(view: &MomentView) -> FrameInput<'_> {
    FrameInput { view, status: RESTING, selected_instance: None, tracked: TrackedVariables::default() }
}

#[test]
fn the_lanes_go_to_a_record_and_offer_another_order() {
    let view = TestRun::with_space().view();
    let mut panel = LanesPanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &frame_input(&view)));
    test.screen.assert_shows(&["engine", "a1", "a2", "a3", "Step"]);
    assert_eq!(test.click("a2"), [Action::SelectInstance(instance(&view, "a2"))]);

    let last_loss = variable(&view, "a3", "n");
    let mut records = view.trace().unwrap().records().iter();
    let write = records.find(|record| matches!(&record.kind, Kind::Write { place, .. } if *place == last_loss));
    assert_eq!(test.click("n=-5"), [Action::Go(Moment::at(1, write.unwrap().seq))]);

    let actions = test.choose_from_context_menu("n=-5", "What if a3 ran first?");
    let [Action::Reorder { frame: 1, reorder }] = &actions[..] else { panic!("{actions:?}") };
    assert_eq!(reorder.order, ["a3", "a1", "a2"].map(|name| instance(&view, name)));
}

#[test]
fn the_trace_folds_and_asks_about_a_record() {
    let view = TestRun::lesson("hspeed-gap").view_after(1);
    let mut panel = TracePanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &frame_input(&view)));
    let code = "x = obj_B.x - 64;";
    let seq = view.trace().unwrap().records().iter().find(|record| record.kind == Kind::Line).unwrap().seq;
    assert_eq!(test.click(code), [Action::Go(Moment::at(1, seq))]);
    let question = Question::Record { frame: 1, seq };
    assert_eq!(test.choose_from_context_menu(code, "Why did this happen?"), [Action::Ask(question)]);
    while test.screen.shows(icon::CARET_DOWN) {
        assert_eq!(test.click(icon::CARET_DOWN), []);
    }
    assert!(!test.screen.shows(code));
}

#[test]
fn a_frame_with_no_trace_says_why() {
    let view = MomentView { indexed_trace: None, ..TestRun::with_space().view() };
    let input = FrameInput { status: WorkerStatus { is_playing: true, ..RESTING }, ..frame_input(&view) };
    PanelTest::new(|ui| LanesPanel::default().ui(ui, &input)).screen.assert_shows(&["Pause to see the trace."]);
    PanelTest::new(|ui| TracePanel::default().ui(ui, &input)).screen.assert_shows(&["Pause to see the trace."]);
}

#[test]
fn the_frames_controls_copy_and_filter() {
    let view = TestRun::with_space().view();
    let mut test = PanelTest::new(|ui| in_header(ui, |ui| frame::controls(ui, &view, "")));
    let actions = test.click(icon::COPY);
    assert!(matches!(&actions[..], [Action::Copy { text, .. }] if text.starts_with("frame 1\n")), "{actions:?}");
    test.click("Filter");
    assert_eq!(test.type_text("a3"), [Action::SetFilter("a3".to_owned())]);
}

#[test]
fn the_why_panel_follows_a_sentence_and_asks_on_from_it() {
    let mut run = TestRun::with_space();
    let view = run.view();
    let question = Question::Value { place: variable(&view, "a1", "n"), moment: view.moment };
    let Some(DebugReply::Explained(answer)) = run.ask(DebugRequest::Why(question)).pop() else { panic!() };
    let answers = [answer.clone(), answer.clone()];
    let input = WhyInput::for_answers(&answers, view.moment);
    let mut panel = WhyPanel::default();
    let mut test = PanelTest::new(|ui| {
        let mut actions = in_header(ui, |ui| panel.controls(ui, &input));
        actions.extend(panel.ui(ui, &input));
        actions
    });
    test.screen.assert_shows(&[&answer.headline.replace('`', "")]);
    let conclusion = answer.conclusion.clone().unwrap();
    let words = conclusion.text.replace('`', "");
    assert!(test.screen.find(&words).y < test.screen.find(&answer.headline).y);
    assert_eq!(test.click(&words), [Action::FollowLink(conclusion.link)]);
    let sentence = answer.steps[0].text.replace('`', "");
    let link = answer.steps[0].link.clone().unwrap();
    assert_eq!(test.click(&sentence), [Action::FollowLink(link.clone())]);
    let ask_button = pos2(PanelTest::AREA.right() - 24.0, test.screen.find(&sentence).y);
    test.hover(&sentence);
    assert_eq!(test.drag(&[ask_button]), [Action::FollowLink(link.clone()), Action::Ask(link.question().unwrap())]);
    assert_eq!(test.click(icon::ARROW_LEFT), [Action::BackToLastAnswer]);
    assert_eq!(test.click(icon::COPY), [Action::Copy { text: answer.to_string(), what: "the explanation".to_owned() }]);

    let waiting = WhyInput::for_difference(None, view.moment);
    PanelTest::new(|ui| WhyPanel::default().ui(ui, &waiting)).screen.assert_shows(&["Comparing the frames"]);
}

fn findings(input: FindingsInput<'_>) -> PanelTest<'_> {
    let mut panel = FindingsPanel::default();
    PanelTest::new(move |ui| {
        let mut actions = in_header(ui, |ui| panel.controls(ui, &input));
        actions.extend(panel.ui(ui, &input));
        actions
    })
}

#[test]
fn the_findings_offer_a_check_and_then_a_fix() {
    let mut run = TestRun::lesson("hspeed-gap");
    let view = run.view_after(3);
    let mut test = findings(FindingsInput { view: &view, checked: None, status: RESTING });
    assert_eq!(test.click(&format!("{}  Check", icon::BUG)), [Action::Check]);

    let checked = run.check();
    let finding = &checked.report.findings[0];
    let mut test = findings(FindingsInput { view: &view, checked: Some(&checked), status: RESTING });
    test.screen.assert_shows(&["stale-read", "obj_A.step"]);
    assert_eq!(test.click("Go there"), [Action::FollowLink(finding.link.clone())]);
    assert_eq!(test.click("Try the fix"), [Action::Edit(DraftEdit::ApplyFix(finding.fix.edits.clone()))]);
}

#[test]
fn the_plot_goes_to_a_frame_that_has_run_and_drops_a_series() {
    let view = TestRun::with_space().view_after(2);
    let place = variable(&view, "a1", "n");
    let plots = [PlotSeries { place: place.clone(), points: vec![(0, 0.0), (1, -5.0), (2, -10.0)] }];
    let mut test =
        PanelTest::new(|ui| PlotPanel::default().ui(ui, &PlotInput { view: &view, plots: &plots, expressions: &[] }));
    let beyond_the_run = PanelTest::AREA.right_center() - vec2(60.0, 0.0);
    assert_eq!(test.drag(&[beyond_the_run]), [Action::Go(Moment::end_of(2))]);
    assert_eq!(test.click("a1.n = -10"), [Action::TogglePlot(place)]);
}

#[test]
fn the_inspector_shows_changes_and_asks_about_variables_and_events() {
    let view = TestRun::with_space().view();
    let a1 = instance(&view, "a1");
    let place = variable(&view, "a1", "n");
    let selection = Selection { instance: Some(a1), ..Selection::default() };
    let input = InspectorInput { view: &view, view_serial: 1, selection: &selection, tracked: Default::default() };
    let mut panel = InspectorPanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &input));
    test.screen.assert_shows(&["a1", "obj_A", "0 → -5", "Events in this frame"]);
    assert_eq!(test.click("n"), [Action::AskWhyValue(place.clone())]);
    test.hover("n");
    assert_eq!(test.click(icon::CHART_LINE), [Action::TogglePlot(place)]);
    assert_eq!(
        test.choose_from_context_menu("n", "Show it on the stage"),
        [Action::ToggleWatched(Slot::Name("n".into()))]
    );
    let question = Question::Event { instance: a1, event: Event::Step, frame: 1 };
    assert_eq!(test.click("Step"), [Action::ShowSource(line(&view, "obj_A.step", 1).source), Action::Ask(question)]);

    assert!(!test.screen.shows("xprevious"));
    assert_eq!(test.click("Built-in variables"), []);
    assert!(test.screen.shows("xprevious"));
}

#[test]
fn the_code_panel_sets_breakpoints_asks_about_lines_and_edits() {
    let view = TestRun::with_space().view();
    let at = line(&view, "obj_A.step", 7);
    let draft = view.document.to_draft();
    let selection = Selection::initial(&view);
    let navigation = Default::default();
    let watching = Default::default();
    let input = |is_editing| CodeInput {
        navigation: &navigation,
        view: &view,
        view_serial: 1,
        selection: &selection,
        watching: &watching,
        breakpoints: &[],
        draft: Some(&draft),
        is_editing,
        rejection: None,
        coverage: None,
    };
    let mut panel = CodePanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &input(false)));
    test.screen.assert_shows(&["obj_A", "n -= 5;", "n 0 → -5"]);
    assert_eq!(test.click("7"), [Action::ToggleBreakpoint(at)]);
    let actions = test.click("n -= 5;");
    assert!(matches!(actions[..], [.., Action::ShowLine(shown), Action::Go(_)] if shown == at), "{actions:?}");
    let question = Question::Line { at, instance: selection.instance, frame: 1 };
    assert_eq!(test.choose_from_context_menu("n -= 5;", "Why did this line run?"), [Action::Ask(question)]);
    assert_eq!(test.click("Create"), [Action::ShowSource(line(&view, "obj_A.create", 1).source)]);
    assert_eq!(test.click(icon::PENCIL_SIMPLE), [Action::SetEditingCode(true)]);

    let mut panel = CodePanel::default();
    let mut test = PanelTest::new(|ui| panel.ui(ui, &input(true)));
    let slot = CodeSlot::Event { object: "obj_A".to_owned(), event: "step".to_owned() };
    let text = slot.text(&draft).unwrap() + " n = 0;";
    assert_eq!(test.type_text(" n = 0;"), [Action::Edit(DraftEdit::SetCode { slot, text })]);
}

#[test]
fn the_log_searches_its_lines_asks_about_one_and_lists_problems() {
    let scene = r#"{"objects": [{"name": "o", "events": {"create": "n = 0;",
        "step": "n += 1; show_debug_message(\"tick \" + string(n));", "destroy": "audio_debug(true);"}}],
        "instances": [{"object": "o"}]}"#;
    let view = TestRun::open(RunSource::Pasted(scene.into())).view_after(15);
    let mut panel = LogPanel::default();
    let mut test = PanelTest::new(|ui| {
        let controls = widgets::header(ui, |ui| widgets::from_right(ui, |ui| panel.controls(ui, &view)));
        [controls, panel.ui(ui, &LogInput { view: &view, view_serial: 1 })].concat()
    });
    assert_eq!(test.click("tick 2"), [Action::Ask(Question::Log { frame: 2, index: 0 })]);
    assert_eq!(test.choose_from_context_menu("tick 3", "Go to frame 3"), [Action::Go(Moment::end_of(3))]);
    PanelTest::new(|ui| ProblemsPanel::default().ui(ui, &view)).screen.assert_shows(&["stubbed", "audio_debug"]);
    test.click("Find");
    assert_eq!(test.type_text("14"), []);
    assert!(test.screen.shows("tick 14"));
    assert!(!test.screen.shows("tick 2"));
}
