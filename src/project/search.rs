//! Finding the one project in a folder or in an archive. Those nearest the top hide any further down.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::archive::{Archive, is_archive};
use super::has_ending;
use crate::base::{Diagnostic, path_text};

/// These keep the search short when the folder is someone's home.
const MOST_LEVELS_DOWN: usize = 6;
const MOST_ENTRIES: usize = 100_000;

pub fn is_project_file(path: &Path) -> bool {
    has_ending(path, ".yyp") || has_ending(path, ".project.gmx")
}

pub fn project_in_folder(folder: &Path) -> Result<PathBuf, Diagnostic> {
    let refusal = |message: &str, help| Diagnostic::error(message).in_file(folder).with_help(help);
    let mut level = vec![folder.to_owned()];
    let mut room = MOST_ENTRIES;
    let mut first_archive = None;
    // Links can lead to one folder in several ways, or round in a circle.
    let mut entered = BTreeSet::from_iter(folder.canonicalize().ok());
    let mut is_new_folder =
        |path: &PathBuf| path.is_dir() && path.canonicalize().is_ok_and(|real| entered.insert(real));
    for _ in 0..=MOST_LEVELS_DOWN {
        let entries = level.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
        let mut paths: Vec<_> = entries.take(room).map(|entry| entry.path()).collect();
        room -= paths.len();
        if room == 0 {
            let help = "open the project's own folder, or its `.yyp` or `.project.gmx` file".to_owned();
            return Err(refusal("this folder is too large to search for a project", Some(help)));
        }
        paths.retain(|path| !path.file_name().is_some_and(is_hidden));
        paths.sort();
        first_archive = first_archive.or_else(|| paths.iter().find(|path| is_archive(path)).cloned());
        let found: Vec<_> = paths.iter().filter(|path| is_project_file(path) && path.is_file()).collect();
        match found[..] {
            [] => level = paths.into_iter().filter(&mut is_new_folder).collect(),
            [only] => return Ok(only.clone()),
            _ => {
                let names = listed(found.iter().map(|path| path.strip_prefix(folder).unwrap_or(path)));
                let refusal = refusal("this folder holds several projects", Some(format!("open one of them: {names}")));
                return Err(refusal.with_choices(found.into_iter().cloned()));
            }
        }
    }
    let help = match first_archive {
        Some(archive) => Some(format!("to search an archive, open it by name, as in `{}`", path_text(archive))),
        None => (!level.is_empty()).then(|| format!("the search goes {MOST_LEVELS_DOWN} levels down")),
    };
    Err(refusal("this folder holds no `.yyp` or `.project.gmx` file", help))
}

/// `inside` is a project file or a folder in the archive, and may be empty. Messages call the archive `shown`.
pub fn project_in_archive(archive: &Archive, inside: &Path, shown: &Path) -> Result<PathBuf, Diagnostic> {
    let refusal = |message: &str| Diagnostic::error(message).in_file(shown);
    let inside =
        archive.spelling(inside).ok_or_else(|| refusal(&format!("this archive holds no `{}`", path_text(inside))))?;
    let is_in_view = |path: &Path| path.strip_prefix(&inside).is_ok_and(|rest| !rest.iter().any(is_hidden));
    let mut found: Vec<_> = archive.names().filter(|path| is_project_file(path) && is_in_view(path)).collect();
    let top = found.iter().map(|path| path.iter().count()).min();
    found.retain(|path| Some(path.iter().count()) == top);
    match found[..] {
        [only] => Ok(only.iter().collect()),
        [] if inside.as_os_str().is_empty() => Err(refusal("this archive holds no `.yyp` or `.project.gmx` file")),
        [] => Err(refusal(&format!("this archive has no project at `{}`", path_text(&inside)))),
        [first, ..] => {
            let example = path_text(shown.join(first));
            let help = format!("add one to the archive's path, as in `{example}`: {}", listed(found.iter().copied()));
            let choices = found.iter().map(|member| shown.join(member));
            Err(refusal("this archive holds several projects").with_help(help).with_choices(choices))
        }
    }
}

/// Such as `.git`, and the `._Game.yyp` in which macOS keeps a file's attributes.
fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name == "__MACOSX" || name.as_encoded_bytes().starts_with(b".")
}

fn listed<'a>(paths: impl Iterator<Item = &'a Path>) -> String {
    let mut names: Vec<_> = paths.map(path_text).collect();
    names.sort();
    names.join(", ")
}
