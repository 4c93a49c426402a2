//! Projects as people share them: packed, nested, in other encodings and half merged.

use std::io::{Cursor, Write};
use std::sync::Arc;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::project::{Overlay, Patch};

const CONFLICT: &str = "<<<<<<< HEAD\n=======\n>>>>>>> theirs\n";

fn zipped<'a>(members: impl IntoIterator<Item = (String, &'a str)>) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn under<'a>(prefix: &'a str, fixture: &'a str) -> impl Iterator<Item = (String, &'a str)> {
    files(fixture).map(move |(path, text)| (format!("{prefix}{path}"), text))
}

fn load_archive(name: &str, bytes: &[u8], limits: &Limits) -> Result<Project, Diagnostic> {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), name, bytes);
    open(&folder.path().join(name), limits, &mut |_, _| {})
}

fn first_code_file() -> &'static str {
    files(MODERN).map(|(path, _)| path).find(|path| path.starts_with("objects") && path.ends_with(".gml")).unwrap()
}

#[test]
fn an_archive_gives_what_its_folder_does() {
    for (name, prefix, fixture) in [("a.gmz", "", STUDIO1), ("a.YYZ", "./", STUDIO2), ("a.zip", "游戏\\src/", MODERN)]
    {
        let litter = ["__MACOSX/Game.yyp", "._Game.yyp", "../Game.yyp"].map(|name| (name.to_owned(), ""));
        let project = load_archive(name, &zipped(under(prefix, fixture).chain(litter)), &Limits::default()).unwrap();
        assert_eq!(summary(&project), described(fixture));
    }
}

#[test]
fn a_path_into_an_archive_chooses_a_project() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "both.zip", zipped(under("new/", MODERN).chain(under("old/", STUDIO1))));
    assert!(load(folder.path()).unwrap_err().help.as_ref().unwrap().ends_with("both.zip`"));
    let archive = folder.path().join("both.zip");
    let help = load(&archive).unwrap_err().help.clone().unwrap();
    assert!(help.contains("both.zip/new/Game.yyp`: new/Game.yyp, old/"), "{help}");
    assert_eq!(summary(&load(&archive.join("OLD")).unwrap()), described(STUDIO1));
    assert_eq!(load(&archive.join("other")).unwrap_err().message, "this archive holds no `other`");

    let project = load(&archive.join("new/Game.yyp")).unwrap();
    assert!(project.files_read.contains(&archive.canonicalize().unwrap()));
    assert!(project.check_may_write(&archive).is_err());
    assert!(project.check_may_write(&folder.path().join("fix.patch")).is_ok());
}

#[test]
fn only_a_package_opens_with_no_room() {
    let listing = r#"{"resources":[{"id":{"name":"s","path":"scripts/s/s.yy"}}]}"#;
    let bytes = zipped([("Tools.yyp".to_owned(), listing), ("scripts/s/s.gml".to_owned(), "function f() {}")]);
    let package = load_archive("a.yymps", &bytes, &Limits::default()).unwrap();
    assert_eq!((package.scripts.len(), package.room_order.len()), (1, 1));
    assert!(package.warnings[0].message.contains("no room"));
    assert!(load_archive("a.zip", &bytes, &Limits::default()).unwrap_err().message.contains("no room"));
}

#[test]
fn a_patch_of_an_archive_is_that_of_its_folder() {
    let folder = unpack(MODERN);
    write(folder.path(), "a.zip", zipped(under("inner/", MODERN)));
    let [of_folder, of_archive] = ["Game.yyp", "a.zip"].map(|name| {
        let mut overlay = Overlay::of(&Arc::new(load(&folder.path().join(name)).unwrap()));
        overlay.set_code("scr_util", Some("mine();"));
        overlay.set_code("obj_base.end_step", Some("added();"));
        overlay.set_code("obj_base.key_press:space", None);
        let patch = Patch::of(&overlay);
        assert_eq!(patch.describe_left_out(), None);
        patch.text
    });
    assert!(of_folder.contains("+mine();") && of_folder.contains("+added();"), "{of_folder}");
    assert_eq!(of_archive, of_folder);
}

#[test]
fn what_is_no_zip_is_named() {
    let refusal = |bytes| load_archive("a.gmz", bytes, &Limits::default()).unwrap_err().message.clone();
    assert!(refusal(b"7z\xBC\xAF\x27\x1C\0\x04").contains("7z archive"));
    assert!(refusal(b"").contains("not a zip archive"));
}

#[test]
fn the_size_limit_counts_unpacked_bytes_whatever_the_header_says() {
    let mut bytes = zipped([("Game.yyp".to_owned(), " ".repeat(100_000).as_str())]);
    let true_size = 100_000_u32.to_le_bytes();
    while let Some(at) = memchr::memmem::find(&bytes, &true_size) {
        bytes[at..at + 4].copy_from_slice(&9_000_u32.to_le_bytes());
    }
    let refusal = load_archive("a.yyz", &bytes, &Limits { file_bytes: 10_000, ..Limits::default() }).unwrap_err();
    assert!(refusal.message.starts_with("cannot read this file"), "{refusal}");
}

#[test]
fn the_files_of_an_archive_have_a_limit_together() {
    let code = " ".repeat(9_000);
    let listed: String = (0..20).map(|number| format!("<script>{number}.gml</script>")).collect();
    let fixture = STUDIO1.replace("</scripts>", &format!("{listed}</scripts>"));
    let scripts = (0..20).map(|number| (format!("{number}.gml"), code.as_str()));
    let limits = Limits { file_bytes: 9_000, ..Limits::default() };
    let project = load_archive("a.zip", &zipped(under("", &fixture).chain(scripts)), &limits).unwrap();
    assert!(project.warnings.iter().any(|warning| warning.message.contains("unpacks past the limit of 144000")));
}

#[test]
fn a_project_is_found_some_levels_down_among_the_files_of_macos() {
    let folder = tempfile::tempdir().unwrap();
    under("a/b/c/", MODERN).for_each(|(path, text)| write(folder.path(), &path, text));
    write(folder.path(), "__MACOSX/Game.yyp", "");
    write(folder.path(), "a/b/c/._Game.yyp", "");
    assert_eq!(load(folder.path()).unwrap().name, "Game");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_project_is_no_second_project() {
    let folder = tempfile::tempdir().unwrap();
    under("v2/", MODERN).for_each(|(path, text)| write(folder.path(), &path, text));
    std::os::unix::fs::symlink("v2", folder.path().join("latest")).unwrap();
    assert_eq!(load(folder.path()).unwrap().name, "Game");
}

#[test]
fn a_byte_order_mark_is_honoured_and_malformed_text_is_named() {
    let folder = unpack(MODERN);
    let file = first_code_file();
    let is_warned = |project: &Project| {
        project.warnings.iter().any(|said| said.message.contains("not UTF-8") && said.file.as_deref() == Some(file))
    };
    write(folder.path(), file, "\u{feff}// café".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let project = load(folder.path()).unwrap();
    assert!(project.sources.iter().any(|source| source.text() == "// café") && !is_warned(&project));
    write(folder.path(), file, b"// caf\xE9");
    let project = load(folder.path()).unwrap();
    assert!(is_warned(&project) && project.unreadable.is_empty());
}

#[test]
fn a_merge_conflict_is_called_that_in_any_file() {
    let scene = "--- scene.json\n{}";
    for fixture in [STUDIO1, MODERN, scene] {
        let is_always_read = |path: &str| {
            !path.contains('/')
                || path.contains(".object.")
                || path.ends_with("obj_base.yy")
                || path == first_code_file()
        };
        let project_file = files(fixture).next().unwrap().0;
        for (path, text) in files(fixture).filter(|(path, _)| is_always_read(path)) {
            let folder = unpack(fixture);
            write(folder.path(), path, format!("{CONFLICT}{text}"));
            let messages = load(&folder.path().join(project_file)).map_or_else(
                |refusal| vec![refusal],
                |project| {
                    assert_eq!(project.unreadable, [path]);
                    project.warnings
                },
            );
            assert!(messages.iter().any(|said| said.message.contains("merge conflict")), "{path}");
        }
    }
}

#[test]
fn a_conflict_within_a_comment_is_only_a_warning() {
    let folder = unpack(MODERN);
    for (code, is_unreadable) in
        [(format!("/*\n{CONFLICT}*/"), false), (format!("/*\n{}", CONFLICT.replace("=\n", "=\n*/\n")), true)]
    {
        write(folder.path(), first_code_file(), code);
        let project = load(folder.path()).unwrap();
        assert!(project.warnings.iter().any(|said| said.message.contains("merge conflict")));
        assert_eq!(project.unreadable.len(), usize::from(is_unreadable));
    }
}

#[test]
fn a_missing_object_is_unreadable_and_missing_code_is_not() {
    let folder = unpack(MODERN);
    fs::remove_file(folder.path().join(first_code_file())).unwrap();
    assert!(load(folder.path()).unwrap().unreadable.is_empty());
    fs::remove_file(folder.path().join("objects/obj_base/obj_base.yy")).unwrap();
    assert_eq!(load(folder.path()).unwrap().unreadable, ["objects/obj_base/obj_base.yy"]);
}
