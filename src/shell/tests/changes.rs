//! Trying a fix on a project, following its files, and keeping the user's work.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use egui_macroquad::egui::Event;
use macroquad::miniquad::KeyCode;
use tempfile::TempDir;
use walkdir::WalkDir;

use super::app::Window;
use super::harness::lesson;
use crate::explain::Moment;
use crate::playback::RunSource;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::changes::ChangeAction;
use crate::shell::disk_watcher::{DiskNews, DiskWatcher, WatchedFolder};
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::keys::RIGHT;
use crate::shell::layout::{LayoutAction, Panel};
use crate::shell::look::icon;

const BASKET_STEP: &str = "objects/obj_basket/Step_0.gml";
const BASKET_END_STEP: &str = "objects/obj_basket/Step_2.gml";
const BASKET: &str = "objects/obj_basket/obj_basket.yy";
const END_STEP_LISTING: &str = r#"{"eventType": 3, "eventNum": 2, "collisionObjectId": null},"#;
const GAP: [&str; 1] = ["round(balloon.x - basket.x)"];

/// A copy of the balloon game, whose basket lags behind, and here has no End Step yet.
struct Balloon(TempDir);

impl Balloon {
    fn new() -> Self {
        let balloon = Self(tempfile::tempdir().unwrap());
        for (path, bytes) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/balloon")) {
            let copy = balloon.folder().join(path);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::write(copy, bytes).unwrap();
        }
        let listing = fs::read_to_string(balloon.folder().join(BASKET)).unwrap();
        fs::write(balloon.folder().join(BASKET), listing.replace(END_STEP_LISTING, "")).unwrap();
        fs::remove_file(balloon.folder().join(BASKET_END_STEP)).unwrap();
        balloon
    }

    fn folder(&self) -> PathBuf {
        self.0.path().join("game")
    }

    fn beside(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// With Right held through frame 12.
    fn played(&self) -> Window {
        let mut window = Window::open(RunSource::Path(self.folder()));
        window.apply(Action::ToggleLatchedKey(RIGHT));
        window.press(&[KeyCode::Period; 12]);
        window
    }

    /// The window gets no input, so only the watcher can tell it.
    fn save(&self, window: &mut Window, file: &str, text: &str) {
        let reading = window.view().document.reading;
        let file = self.folder().join(file);
        // Wine hears of changes in a subfolder only once that has been opened.
        fs::read_dir(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
        await_reload(window, reading);
    }
}

pub fn await_reload(window: &mut Window, reading: u64) {
    for _ in 0..3000 {
        window.settle();
        if window.view().document.reading != reading {
            return;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    panic!("the save was never heard of");
}

pub fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten().filter(|entry| entry.path().is_file());
    files.map(|file| (file.path().strip_prefix(folder).unwrap().into(), fs::read(file.path()).unwrap())).collect()
}

fn set_code(source: &str, text: &str) -> Action {
    Action::Edit(DraftEdit::SetCode { slot: CodeSlot::Source(source.into()), text: text.into() })
}

fn basket_at(y: u32) -> Action {
    set_code("obj_basket.step", &format!("y = {y};"))
}

fn open_lesson(id: &str) -> Action {
    Action::Request(DialogRequest::Open(lesson(id)))
}

fn warnings_of(window: &Window) -> Vec<String> {
    window.view().document.setup.warnings().iter().map(|warning| warning.message.clone()).collect()
}

#[test]
fn a_fix_is_tried_on_a_project_and_its_patch_gives_the_same_run() {
    let balloon = Balloon::new();
    let untouched = files_in(&balloon.folder());
    let mut window = balloon.played();
    let lagging = window.state(&GAP);
    assert_ne!(lagging, "frame 12: 0");
    window.apply(Action::Check);
    let fix = window.app.state().findings()[0].fix.edits.clone();
    window.apply(Action::Edit(DraftEdit::ApplyFix(fix)));
    assert_eq!(window.state(&GAP), "frame 12: 0");
    window.screen.assert_shows(&["2 edits in force", "Export a patch…"]);
    window.apply(Action::Undo);
    assert_eq!((window.state(&GAP), window.shows("in force")), (lagging, false));
    window.apply(Action::Redo);
    window.apply(Action::Check);
    assert_eq!(window.app.state().findings(), []);

    let recording = balloon.beside("run.tickscope");
    let patch = balloon.beside("fix.patch");
    window.apply(Action::SaveRecording(recording.clone()));
    window.apply(Action::Save { file: balloon.folder().join(BASKET_STEP), then: None });
    assert!(window.shows("never writes to"));
    window.apply(Action::Save { file: patch.clone(), then: None });
    assert!(!window.app.state().has_work_to_lose());
    assert_eq!(files_in(&balloon.folder()), untouched);
    let replay = || Window::open(RunSource::Path(recording.clone()));
    assert!(warnings_of(&replay())[0].contains("made with edits that the project's files do not have"));
    assert!(replay().shows("With the changed code, this replay parts from the recorded run"));

    let applied = std::process::Command::new("git").arg("apply").arg(patch).current_dir(balloon.folder()).status();
    assert!(applied.unwrap().success());
    let afresh = replay();
    assert_eq!(warnings_of(&afresh), [""; 0]);
    assert_eq!(afresh.app.state().notice, None);
    let places = ["basket.x", "basket.y", "balloon.x", "balloon.y"];
    assert_eq!(afresh.state(&places), window.state(&places));
    await_reload(&mut window, 0);
    assert!(window.shows("now has 2 edits of yours") && !window.shows("in force"));
    assert_eq!(window.state(&GAP), "frame 12: 0");
}

#[test]
fn f2_edits_a_project_and_code_that_does_not_compile_leaves_the_last_run() {
    let balloon = Balloon::new();
    let mut window = balloon.played();
    window.apply(Action::ShowSource(super::harness::line(&window.view(), "obj_basket.step", 1).source));
    window.press(&[KeyCode::F2]);
    let before = window.state(&["basket.image_angle"]);
    window.draw(vec![Event::Text("\nimage_angle = (".into())], &[]);
    assert!(window.app.state().document.changes.typed_at.is_some(), "a key alone must not rebuild");
    window.settle();
    assert!(window.app.state().document.rejection.is_some());
    assert_eq!(window.state(&["basket.image_angle"]), before);
    window.draw(vec![Event::Text("7);\n".into())], &[]);
    window.settle();
    assert_eq!(window.state(&["basket.image_angle"]), "frame 12: 7");
}

#[test]
fn f2_says_why_when_there_is_nothing_to_edit() {
    let mut window = Window::open(RunSource::Pasted(r#"{"objects": [{"name": "o"}], "instances": []}"#.into()));
    window.press(&[KeyCode::F2]);
    assert!(window.shows("F2 edits its code"));
}

#[test]
fn a_mistake_that_the_project_already_has_does_not_bar_edits() {
    let balloon = Balloon::new();
    fs::write(balloon.folder().join(BASKET_STEP), "if (false) { x = * 2; }").unwrap();
    let mut window = balloon.played();
    window.apply(set_code("obj_basket.step", "y = 5;\nif (false) { x = * 2; }"));
    assert_eq!(window.state(&["basket.y"]), "frame 12: 5");
    window.apply(basket_at(6));
    window.apply(Action::Edit(DraftEdit::RevertAll));
    assert_eq!((&window.app.state().document.rejection, window.view().document.overlay()), (&None, None));
}

#[test]
fn the_changes_panel_shows_copies_and_reverts() {
    let balloon = Balloon::new();
    let mut window = balloon.played();
    window.apply(basket_at(5));
    window.click("1 edit in force");
    assert!(window.app.state().is_in_view(Panel::Changes));
    window.screen.assert_shows(&[BASKET_STEP, "x = obj_balloon.x;"]);
    window.click(icon::COPY);
    assert_eq!(window.screen.clipboard, ["y = 5;"]);
    window.click(icon::ARROW_COUNTER_CLOCKWISE);
    assert!(window.view().document.overlay().is_none());
}

#[test]
fn a_save_reloads_by_itself_and_keeps_edits_to_other_code() {
    let balloon = Balloon::new();
    let mut window = balloon.played();
    window.apply(basket_at(5));
    balloon.save(&mut window, "objects/obj_balloon/Step_0.gml", "y = 77;");
    assert_eq!(window.state(&["balloon.y", "basket.y"]), "frame 12: 77 5");
    assert!(window.app.state().run_to_lose().is_some());
}

#[test]
fn a_save_of_edited_code_asks_which_to_keep() {
    let balloon = Balloon::new();
    let mut window = balloon.played();
    window.apply(basket_at(5));
    balloon.save(&mut window, BASKET_STEP, "y = 60;");
    window.click("Keep mine");
    assert_eq!(window.state(&["basket.y"]), "frame 12: 5");
    assert!(window.app.state().document.changes.patch.text.contains("-y = 60;"));
    balloon.save(&mut window, BASKET_STEP, "y = 700;");
    window.click("Use the disk's");
    assert_eq!(window.state(&["basket.y"]), "frame 12: 700");
}

#[test]
fn a_save_that_is_read_half_done_is_read_again() {
    let balloon = Balloon::new();
    let mut window = balloon.played();
    window.apply(basket_at(5));
    let listing = fs::read_to_string(balloon.folder().join(BASKET)).unwrap();
    balloon.save(&mut window, BASKET, &listing[..listing.len() / 2]);
    let with_event = listing.replacen('[', &format!("[{END_STEP_LISTING}"), 1);
    balloon.save(&mut window, BASKET, &with_event);
    assert!(!window.shows("has changed on disk"));
    balloon.save(&mut window, BASKET_END_STEP, "x = 9;");
    assert_eq!(window.state(&["basket.x", "basket.y"]), "frame 12: 9 5");
}

#[test]
fn a_file_that_is_renamed_over_wakes_the_window_each_time() {
    let folder = tempfile::tempdir().unwrap();
    let (wake, woken) = mpsc::channel();
    let watcher =
        DiskWatcher::start(WatchedFolder::Parents([folder.path().into()].into()), move || wake.send(()).unwrap_or(()));
    for text in ["one", "two", "three"] {
        woken.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!([watcher.take_news(), watcher.take_news()], [DiskNews::Written, DiskNews::None]);
        fs::write(folder.path().join("a.tmp"), text).unwrap();
        fs::rename(folder.path().join("a.tmp"), folder.path().join("a.gml")).unwrap();
    }
}

#[test]
fn a_played_run_is_not_dropped_without_asking() {
    let balloon = Balloon::new();
    let mut window = balloon.played();
    let pasted = DialogRequest::Open(RunSource::Pasted("{}".into()));
    for request in [DialogRequest::Open(lesson("with-space")), pasted, DialogRequest::Quit] {
        window.apply(Action::Request(request));
        assert!(window.shows("Save the run that you played?"));
        window.click("Cancel");
        assert_eq!((window.view().moment.frame, window.app.state().has_quit), (12, false));
    }
    // A recording that stops short of the last input does not save the run.
    window.apply(Action::Go(Moment::end_of(3)));
    window.apply(Action::SaveRecording(balloon.beside("start.tickscope")));
    let run = window.app.state().run_to_lose().unwrap().clone();
    let file = balloon.beside("all.tickscope");
    let then = DialogRequest::Open(RunSource::Path(file.clone()));
    window.apply(Action::Change(ChangeAction::SaveRun { run, file, then }));
    assert!(window.view().document.setup.has_digests() && !window.shows("parts from"));
    assert_eq!((window.view().document.opening, window.view().moment.frame), (1, 12));
    assert!(!window.app.state().has_work_to_lose());
}

#[test]
fn a_projects_edits_are_not_dropped_without_asking() {
    let balloon = Balloon::new();
    let mut window = Window::open(RunSource::Path(balloon.folder()));
    window.apply(basket_at(5));
    window.apply(open_lesson("with-space"));
    assert!(window.shows("Export your edits?"));
    window.click("Discard");
    assert!(!window.view().document.is_project());
}

#[test]
fn following_a_lesson_asks_nothing_but_playing_on_in_one_does() {
    let mut window = Window::lesson("hspeed-gap");
    window.press(&[KeyCode::Period, KeyCode::Space, KeyCode::Period]);
    let fix = window.app.state().findings()[0].fix.edits.clone();
    window.apply(Action::Edit(DraftEdit::ApplyFix(fix)));
    window.apply(open_lesson("with-space"));
    assert_eq!(window.view().document.opening, 1);
    window.press(&[KeyCode::Space, KeyCode::Period].repeat(20));
    window.apply(open_lesson("hspeed-gap"));
    assert!(window.shows("Save the run that you played?"));
}

#[test]
fn a_played_run_outlasts_a_change_to_its_scenes_input() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("scene.json");
    let scene = |input: &str| {
        let object = r#"{"name": "o", "events": {"key_press:space": "x += 1;"}}"#;
        format!(r#"{{"objects": [{object}], "instances": [{{"object": "o"}}], "input": [{input}]}}"#)
    };
    fs::write(&file, scene("")).unwrap();
    let mut window = Window::open(RunSource::Path(file.clone()));
    window.press(&[KeyCode::Space, KeyCode::Period]);
    fs::write(&file, scene(r#"{"frame": 9, "key": "a"}"#)).unwrap();
    await_reload(&mut window, 0);
    assert_eq!(window.state(&["o.x"]), "frame 2: 1");
}

#[test]
fn a_merge_conflict_is_named_as_the_project_opens_and_each_error_has_its_place() {
    let balloon = Balloon::new();
    fs::write(balloon.folder().join(BASKET_STEP), "<<<<<<< HEAD\nx = 1;\n=======\nx = 2;\n>>>>>>> other\n").unwrap();
    let mut window = Window::open(RunSource::Path(balloon.folder()));
    window.screen.assert_shows(&[&format!("{BASKET_STEP} could not be read")]);
    window.apply(Action::Layout(LayoutAction::ToggleFill(Some(Panel::Problems))));
    window.screen.assert_shows(&["merge conflict", "obj_basket.step:1"]);
}
