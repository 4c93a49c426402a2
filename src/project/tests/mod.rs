//! Small projects of each generation, written to a folder and opened.
//!
//! A fixture is one text file, in which a line `--- path` starts each of the project's files.

mod arrival;
mod damage;
mod patches;
mod placement;
mod sounds;
mod summary;

use std::fs;
use std::path::Path;

use expect_test::{expect, expect_file};
use tempfile::TempDir;

use super::{Project, open};
use crate::base::{Diagnostic, Limits};
use summary::summary;

const STUDIO1: &str = include_str!("fixtures/studio1.txt");
const STUDIO2: &str = include_str!("fixtures/studio2.txt");
const MODERN: &str = include_str!("fixtures/modern.txt");

fn files(fixture: &str) -> impl Iterator<Item = (&str, &str)> {
    fixture.strip_prefix("--- ").unwrap().split("\n--- ").map(|file| file.split_once('\n').unwrap())
}

fn write(folder: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), bytes).unwrap();
}

fn unpack(fixture: &str) -> TempDir {
    let folder = tempfile::Builder::new().prefix("我的 game").tempdir().unwrap();
    files(fixture).for_each(|(path, text)| write(folder.path(), path, text));
    folder
}

fn load(path: &Path) -> Result<Project, Diagnostic> {
    open(path, &Limits::default(), &mut |_, _| {})
}

fn described(fixture: &str) -> String {
    summary(&load(unpack(fixture).path()).unwrap())
}

fn warnings(fixture: &str) -> String {
    described(fixture).lines().filter(|line| line.starts_with("warning")).collect::<Vec<_>>().join("\n")
}

#[test]
fn reads_each_generation() {
    expect_file!["fixtures/studio1.expected"].assert_eq(&described(STUDIO1));
    expect_file!["fixtures/studio2.expected"].assert_eq(&described(STUDIO2));
    expect_file!["fixtures/modern.expected"].assert_eq(&described(MODERN));
}

#[test]
fn byte_order_marks_line_ends_and_letter_case_change_nothing() {
    for fixture in [STUDIO1, STUDIO2, MODERN] {
        for line_end in ["\r\n", "\r"] {
            let folder = tempfile::tempdir().unwrap();
            for (path, text) in files(fixture) {
                let path = if path.contains('/') { path.to_uppercase() } else { path.to_owned() };
                write(folder.path(), &path, format!("\u{feff}{}", text.replace('\n', line_end)));
            }
            assert_eq!(summary(&load(folder.path()).unwrap()), described(fixture));
        }
    }
}

#[test]
fn the_numbers_of_a_tile_layer_may_have_a_point() {
    let whole = r#""SerialiseWidth":3,"SerialiseHeight":2,"TileCompressedData":[-3,-2147483648,2,4,"#;
    let pointed = r#""SerialiseWidth":3.0,"SerialiseHeight":2.0,"TileCompressedData":[-3.0,-2147483648.0,2.0,4.0,"#;
    assert!(MODERN.contains(whole));
    assert_eq!(described(&MODERN.replace(whole, pointed)), described(MODERN));
}

#[test]
fn a_damaged_resource_keeps_its_index() {
    let project = load(unpack(&MODERN.replacen("{\"solid\":true,", "<<<<<<< HEAD\n{", 1)).path()).unwrap();
    assert_eq!(
        project.objects.iter().map(|object| object.name.as_str()).collect::<Vec<_>>(),
        ["obj_base", "obj_child"]
    );
    expect![[r#"
        warning: this is not valid JSON: expected value
          at objects/obj_base/obj_base.yy:1:1
            <<<<<<< HEAD
            ^"#]]
    .assert_eq(&project.warnings[0].to_string());
}

#[test]
fn rooms_in_groups_keep_their_place_in_the_order() {
    let level = r#"{"roomId":{"name":"rm_level",},},"#;
    let grouped =
        format!(r#"{{"children":[{{"children":[{level}],"groupName":"World 1",}},],"groupName":"Levels",}},"#);
    assert!(MODERN.contains(level));
    let project = load(unpack(&MODERN.replacen(level, &grouped, 1)).path()).unwrap();
    let names: Vec<_> = project.room_order.iter().map(|&id| project.room(id).name.as_str()).collect();
    assert_eq!(names, ["rm_level", "rm_child"]);
}

#[test]
fn a_parent_cycle_is_broken() {
    expect![[r#"
        warning: the project lists this file, but it is missing
        warning: a parent cycle: obj_wall -> obj_ball -> obj_wall; `obj_wall` is given no parent
        warning: `rm_one` refers to `obj_gone`, which is not in the project"#]]
    .assert_eq(&warnings(&STUDIO1.replace("<parentName>&lt;undefined&gt;", "<parentName>obj_ball")));
}

#[test]
fn an_option_that_is_not_followed_is_named() {
    assert!(warnings(&STUDIO1.replace("shortcircuit>True", "shortcircuit>False")).contains("short-circuit"));
}

#[test]
fn deep_and_huge_input_is_left_out() {
    let deep = STUDIO1.replace("<smooth/>", &"<a>".repeat(100_000));
    let nested = STUDIO1.replace("<action><kind>4</kind></action>", &"<action><kind>1</kind></action>".repeat(100_000));
    let huge = MODERN.replace("\"SerialiseWidth\":3", "\"SerialiseWidth\":4000000000");
    for fixture in [&deep, &nested, &huge] {
        assert!(!load(unpack(fixture).path()).unwrap().unreadable.is_empty());
    }
    expect![[r#"
        warning: cannot read this XML: past the limit of 500 levels of nesting. --max-nesting raises the limit
        warning: the project lists this file, but it is missing
        warning: `rm_one` refers to `obj_gone`, which is not in the project

        warning: the project lists this file, but it is missing
        warning: an event's actions nest more than 100 deep: it is left empty
        warning: `rm_one` refers to `obj_gone`, which is not in the project

        warning: `obj_base` has an event that is listed twice or names nothing: it is left out
        warning: the tiles of `Ground` are left out, being past the limit of 32000000 items in one array or collection. --max-array-length raises the limit
        warning: precise masks whose images are missing collide as rectangles: spr_hero"#]].assert_eq(&[deep, nested, huge].map(|fixture| warnings(&fixture)).join("\n\n"));
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_read() {
    let outer = tempfile::tempdir().unwrap();
    write(outer.path(), "private.gml", "secret");
    let private = outer.path().join("private.gml");
    let listed = format!(
        "<script>..\\private.gml</script><script>{}</script><script>link.gml</script>",
        private.with_file_name("other.gml").display()
    );
    write(outer.path(), "other.gml", "secret");
    let game = outer.path().join("game");
    files(&STUDIO1.replace("</scripts>", &format!("{listed}</scripts>")))
        .for_each(|(path, text)| write(&game, path, text));
    std::os::unix::fs::symlink(private, game.join("link.gml")).unwrap();
    let project = load(&game).unwrap();
    assert!(project.sources.iter().all(|source| !source.text().contains("secret")));
    assert_eq!(project.warnings.iter().filter(|warning| warning.message.contains("outside the project")).count(), 3);
}

#[test]
fn a_folder_needs_exactly_one_project() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(load(folder.path()).unwrap_err().message, "this folder holds no `.yyp` or `.project.gmx` file");
    files(MODERN).for_each(|(path, text)| write(&folder.path().join("below"), path, text));
    assert_eq!(load(folder.path()).unwrap().name, "Game");
    write(folder.path(), "below/Old.PROJECT.GMX", "");
    assert!(load(folder.path()).unwrap_err().help.as_ref().unwrap().contains("Old.PROJECT.GMX"));
}

#[test]
fn precise_masks_come_from_the_images_within_the_limit() {
    let folder = unpack(MODERN);
    for (frame, alphas) in [("a", [255, 0, 0]), ("b", [0, 10, 11])] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
        encoder.set_color(png::ColorType::GrayscaleAlpha);
        encoder.write_header().unwrap().write_image_data(&alphas.map(|alpha| [9, alpha]).concat()).unwrap();
        write(folder.path(), &format!("sprites/spr_hero/{frame}.png"), bytes);
    }
    let project = load(folder.path()).unwrap();
    let mask = project.sprites[0].precise_mask(0, &project).unwrap();
    assert_eq!([-1, 0, 1, 2, 3].map(|x| mask.contains(x, 0)), [false, true, false, true, false]);

    let limited = open(folder.path(), &Limits { image_pixels: 2, ..Limits::default() }, &mut |_, _| {}).unwrap();
    assert!(limited.pixels(&limited.sprites[0].frames[0].image).unwrap_err().message.contains("--max-image-pixels"));
}

#[test]
fn an_image_has_one_name_on_every_system() {
    let frame = super::SpriteFrame::new(Path::new("sprites").join("a.png"));
    assert_eq!(frame.image_name(), "sprites/a.png");
}
