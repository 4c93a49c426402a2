//! That each target gets as far as running what it is given, and what the targets have found.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const MODERN: &str = include_str!("../project/tests/fixtures/modern.txt");

#[track_caller]
fn assert_refused(outcome: Result<(), String>, cause: &str) {
    let refusal = outcome.unwrap_err();
    assert!(refusal.contains(cause), "{refusal}");
}

#[test]
fn the_gml_target_reaches_each_dialect_and_event() {
    for choice in 0..5 {
        assert_eq!(gml(&[&[choice][..], b"n = 1;\n//! on B.step\nx += 1;"].concat()), Ok(()));
    }
    assert_refused(gml(b"\x03n = 1;\n//! on B.step\nif ("), "B.step");
}

#[test]
fn the_gdscript_target_reaches_other_files() {
    let main = "extends \"items/bag.gd\"\nfunc _ready():\n\tpass\n";
    assert_eq!(gdscript(format!("{main}--- items/bag.gd\nclass_name Bag\n").as_bytes()), Ok(()));
    assert_refused(gdscript(main.as_bytes()), "no such file");
}

#[test]
fn the_project_target_opens_scenes_and_projects() {
    assert_eq!(project(MODERN.as_bytes()), Ok(()));
    assert_eq!(project(b"--- scene.json\n{\"objects\": [], \"instances\": []}"), Ok(()));
    assert_refused(project(b"--- ../Game.yyp\n{}"), "holds no");
}

#[test]
fn the_archive_target_unpacks_a_project() {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("Game.project.gmx", SimpleFileOptions::default()).unwrap();
    zip.write_all(b"<assets>").unwrap();
    assert_refused(archive(&zip.finish().unwrap().into_inner()), "`<assets>` is never closed");
}

#[test]
fn the_recording_target_stays_in_its_folder() {
    let copy = json!({ "file": "a.gd", "text": "func _ready():\n\tpass\n" });
    let with_copy = json!({ "format": 1, "frames": 0, "checksums": {}, "copy": copy });
    assert_eq!(recording(with_copy.to_string().as_bytes()), Ok(()));
    let of = |path: &str| json!({ "format": 1, "path": path, "frames": 1, "checksums": {} }).to_string();
    assert_refused(recording(of("gone").as_bytes()), "is not at");
    assert_eq!(recording(of("../gone").as_bytes()), Ok(()));
}

#[test]
fn a_recording_is_refused_in_the_words_of_json() {
    assert_refused(recording(br#"{"format": "2"}"#), "expected a whole number, 0 or more");
    assert_refused(recording(br#"{"format": 2, "input": [{"wheel": 0.5}]}"#), "from -128 to 127");
}
