//! No lost work: outside changes, comments, and files that do not compile.

use std::fs::{read, read_to_string, write};
use std::path::PathBuf;
use std::time::Duration;

use macroquad::miniquad::KeyCode;
use tempfile::TempDir;

use super::app::Window;
use super::changes::await_reload;
use crate::playback::{Options, RunSource};
use crate::shell::Shot;
use crate::shell::action::{Action, DialogRequest};
use crate::shell::app::App;
use crate::shell::disk_watcher::WatchedFolder;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::exploring::ExploreFrom;
use crate::shell::layout::{LayoutAction, Panel};

const SCENE: &str = r#"{
  "objects": [{ "name": "o", "events": { "create": "n = 1;", "step": "n += 1;" } }], // Counts.
  "instances": [
    { "object": "o", "name": "a" },
    { "object": "o", "x": 90 } // The spare.
  ]
}"#;

fn open(name: &str, text: impl AsRef<[u8]>) -> (TempDir, PathBuf, Window) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(name);
    write(&file, text).unwrap();
    let window = Window::open(RunSource::Path(file.clone()));
    (folder, file, window)
}

fn set_step(code: &str) -> Action {
    let slot = CodeSlot::Event { object: "o".into(), event: "step".into() };
    Action::Edit(DraftEdit::SetCode { slot, text: code.into() })
}

fn set_script(code: &str) -> Action {
    Action::Edit(DraftEdit::SetCode { slot: CodeSlot::WholeFile, text: code.into() })
}

fn save(window: &mut Window, file: &std::path::Path) {
    window.apply(Action::Save { file: file.to_owned(), then: None });
}

#[test]
fn a_save_asks_before_it_overwrites_each_outside_change() {
    let script = |number: u32| format!("func _init():\n\tprint({number})\n");
    let scene = |number: u32| SCENE.replace("+= 1", &format!("+= {number}"));
    let cases = [
        ("a.json", [1, 2, 3, 4].map(scene), set_step("n += 2;")),
        ("a.gd", [1, 2, 3, 4].map(script), set_script(&script(2))),
    ];
    for (name, [first, mine, theirs, later], edit) in cases {
        let (_folder, file, mut window) = open(name, &first);
        window.apply(edit);
        write(&file, &theirs).unwrap();
        save(&mut window, &file);
        assert_eq!(read_to_string(&file).unwrap(), theirs);
        write(&file, &later).unwrap();
        window.click("Overwrite");
        assert_eq!(read_to_string(&file).unwrap(), later);
        window.click("Overwrite");
        assert_eq!(read_to_string(&file).unwrap(), mine);
    }
}

#[test]
fn a_save_keeps_comments_and_asks_before_it_drops_one() {
    let (_folder, file, mut window) = open("a.json", SCENE);
    window.apply(set_step("n += 2;"));
    save(&mut window, &file);
    let edited = SCENE.replace("+= 1", "+= 2");
    assert_eq!(read_to_string(&file).unwrap(), edited);
    window.apply(Action::Edit(DraftEdit::DeleteInstance { index: 1 }));
    save(&mut window, &file);
    assert_eq!(read_to_string(&file).unwrap(), edited);
    window.click("Save anyway");
    let saved = read_to_string(&file).unwrap();
    assert!(saved.contains("// Counts.") && !saved.contains("spare"), "{saved}");
}

#[test]
fn a_scene_that_does_not_compile_opens_at_its_error_and_runs_once_mended() {
    let (_folder, file, mut window) = open("a.json", SCENE.replace("n += 1;", "if ("));
    window.screen.assert_shows(&["Line 1: ", "Nothing runs until"]);
    assert!(!window.shows("Press "));
    assert_eq!(window.app.state().document.selection.source.as_deref(), Some("o.step"));
    window.apply(Action::Check);
    window.apply(Action::RunFrameWithKey(crate::shell::keys::SPACE));
    assert!(window.app.state().document.checked.is_none());
    assert_eq!(window.state(&[]), "frame 0:");

    let reading = window.view().document.reading;
    write(&file, SCENE.replace("n += 1;", "while (")).unwrap();
    await_reload(&mut window, reading);
    assert!(window.shows("while ("));
    window.apply(set_step("n += ("));
    save(&mut window, &file);
    assert_eq!(read_to_string(&file).unwrap(), SCENE.replace("n += 1;", "n += ("));

    window.apply(set_step("n += 5;"));
    window.apply(Action::RunFrameWithKey(crate::shell::keys::SPACE));
    assert_eq!(window.state(&["a.n"]), "frame 1: 6");
    assert!(!window.shows("Nothing runs until"));
}

#[test]
fn a_script_that_does_not_compile_opens_at_its_error_and_runs_once_mended() {
    let iterator =
        "func _iter_init(_i):\n\treturn (\nfunc _iter_next(_i):\n\treturn false\nfunc _iter_get(_i):\n\treturn 1\n";
    for broken in ["func _init():\n\tprint(1 +)\n", iterator] {
        let (_folder, file, mut window) = open("a.gd", broken);
        window.screen.assert_shows(&["Line ", broken]);
        assert!(!window.shows("F10") && !window.shows("has ended"));
        let mended = "var n = 7\nfunc _init():\n\tpass\n";
        window.apply(set_script(mended));
        window.press(&[KeyCode::Escape]);
        window.apply(Action::Request(DialogRequest::Save));
        assert_eq!(read_to_string(&file).unwrap(), mended);
        assert_eq!(window.view().legend().sources[0].text(), mended);
        assert_eq!(window.app.state().document.rejection, None);
    }
}

#[test]
fn a_shot_of_code_that_does_not_compile_is_refused() {
    let (folder, file, mut window) = open("a.json", SCENE.replace("n += 1;", "if ("));
    let shot = Shot { frames: 0..=0, file: folder.path().join("a.png"), size: None, progress: Box::new(|_, _| {}) };
    window.app = App::for_shot(RunSource::Path(file), Options::default(), shot).unwrap();
    while window.app.state().view.is_none() {
        window.draw(Vec::new(), &[]);
    }
    let refusal = window.app.after_frame(false, |_| unreachable!()).unwrap().unwrap_err();
    assert_eq!(refusal.part.as_deref(), Some("o.step"));
}

#[test]
fn a_save_keeps_the_byte_order_mark_and_the_line_ends() {
    let script = |number: u32| format!("func _init():\n\tprint({number})\n");
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let bytes = |text: &str| encode(format!("\u{feff}{}", text.replace('\n', "\r\n")));
        let cases = [
            ("a.json", SCENE.to_owned(), set_step("n += 2;"), SCENE.replace("+= 1", "+= 2")),
            ("a.gd", script(1), set_script(&script(2)), script(2)),
        ];
        for (name, first, edit, edited) in cases {
            let (_folder, file, mut window) = open(name, bytes(&first));
            window.apply(edit);
            save(&mut window, &file);
            assert_eq!(read(&file).unwrap(), bytes(&edited), "{name}");
        }
    }
}

#[test]
fn a_save_asks_before_it_replaces_what_is_not_utf8() {
    let latin = [b"// Caf\xe9.\n", SCENE.as_bytes()].concat();
    let (_folder, file, mut window) = open("a.json", &latin);
    window.apply(set_step("n += 2;"));
    save(&mut window, &file);
    window.screen.assert_shows(&["Save without some characters?"]);
    assert_eq!(read(&file).unwrap(), latin);
    window.click("Save anyway");
    assert_eq!(read_to_string(&file).unwrap(), format!("// Caf\u{fffd}.\n{}", SCENE.replace("+= 1", "+= 2")));
}

#[test]
fn a_scene_whose_json_is_wrong_opens_as_text_and_runs_once_mended_and_saved() {
    let broken = SCENE.replace("\"x\": 90", "\"x\" 90");
    let (_folder, file, mut window) = open("a.json", &broken);
    window.screen.assert_shows(&["Line 5: ", "not valid JSON", &broken]);
    window.apply(Action::Explore { from: ExploreFrom::Start, duration: Duration::from_secs(1) });
    assert!(window.app.state().document.exploring.is_none());

    let misnamed = SCENE.replace("\"object\": \"o\", \"x\"", "\"object\": \"p\", \"x\"");
    window.apply(set_script(&misnamed));
    save(&mut window, &file);
    assert_eq!(read_to_string(&file).unwrap(), misnamed);
    window.screen.assert_shows(&["Line 5: ", "unknown object", &misnamed]);

    window.apply(set_script(SCENE));
    window.screen.assert_shows(&["The scene is valid now"]);
    save(&mut window, &file);
    assert_eq!(read_to_string(&file).unwrap(), SCENE);
    window.apply(Action::RunFrameWithKey(crate::shell::keys::SPACE));
    assert_eq!(window.state(&["a.n"]), "frame 1: 2");
    assert!(!window.app.state().edit_status().is_unsaved);
}

#[test]
fn a_reload_that_does_not_compile_is_told_of_though_the_stage_is_out_of_view() {
    let (_folder, file, mut window) = open("a.json", SCENE);
    window.apply(Action::Layout(LayoutAction::ToggleFill(Some(Panel::Code))));
    write(&file, SCENE.replace("n += 1;", "if (")).unwrap();
    window.apply(Action::Reload);
    window.screen.assert_shows(&["This is the last run that worked."]);
}

#[test]
fn an_edited_file_is_still_watched() {
    let script = "func _init():\n\tprint(1)\n";
    for (name, text, edit) in
        [("a.json", SCENE, set_step("n += 2;")), ("a.gd", script, set_script("var n = 2\nfunc _init():\n\tpass\n"))]
    {
        let (folder, _file, mut window) = open(name, text);
        window.apply(edit);
        let parent = WatchedFolder::Parents([folder.path().canonicalize().unwrap()].into());
        assert_eq!(WatchedFolder::of(&window.view().document.own_setup), Some(parent));
    }
}
