//! Finding a project's scripts, and the names that they go by.

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::Read;
use std::path::Path;

use super::GODOT_SETTINGS_FILE;
use crate::project::{Decoded, Folder};

/// How many files and folders are looked at in a folder that has a `project.godot`.
const MOST_ENTRIES_OF_PROJECT: usize = 500_000;
/// Any other folder may be a whole disk.
const MOST_ENTRIES_OF_FOLDER: usize = 10_000;
/// Only comments and annotations come before `class_name`.
const HEAD_BYTES: u64 = 32 << 10;

#[derive(Debug, Default)]
pub struct Listing {
    pub scripts: Vec<String>,
    uid_files: Vec<String>,
    pub is_cut_short: bool,
}

impl Listing {
    /// Like Godot, it leaves out what is hidden, a folder with a `.gdignore`, and another project's folder.
    pub fn of(root: &Path) -> Listing {
        let mut room =
            if root.join(GODOT_SETTINGS_FILE).exists() { MOST_ENTRIES_OF_PROJECT } else { MOST_ENTRIES_OF_FOLDER };
        let mut listing = Listing::default();
        let mut pending = VecDeque::from([String::new()]);
        while let Some(prefix) = pending.pop_front() {
            let folder = root.join(&prefix);
            if !prefix.is_empty() && [".gdignore", GODOT_SETTINGS_FILE].iter().any(|mark| folder.join(mark).exists()) {
                continue;
            }
            let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().take(room).collect();
            entries.sort_by_cached_key(fs::DirEntry::file_name);
            room -= entries.len();
            for entry in entries {
                let Some(name) = entry.file_name().into_string().ok().filter(|name| !name.starts_with('.')) else {
                    continue;
                };
                // A link to a folder is not followed.
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    pending.push_back(format!("{prefix}{name}/"));
                } else if name.ends_with(".gd") {
                    listing.scripts.push(format!("{prefix}{name}"));
                } else if name.ends_with(".gd.uid") {
                    listing.uid_files.push(format!("{prefix}{name}"));
                }
            }
            if room == 0 {
                listing.is_cut_short = true;
                break;
            }
        }
        listing
    }

    /// The scripts that have each `class_name`, the shallowest first.
    pub fn global_classes(&self, folder: &Folder) -> BTreeMap<String, Vec<String>> {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for path in &self.scripts {
            if let Some(name) = head(folder, path).as_deref().and_then(class_name_in) {
                classes.entry(name.to_owned()).or_default().push(path.clone());
            }
        }
        classes
    }

    pub fn uids(&self, folder: &Folder) -> BTreeMap<String, String> {
        let script =
            |path: &String| Some((head(folder, path)?.trim().to_owned(), path.strip_suffix(".uid")?.to_owned()));
        self.uid_files.iter().rev().filter_map(script).collect()
    }
}

fn head(folder: &Folder, path: &str) -> Option<String> {
    let file = folder.locate(Path::new(path)).ok().filter(|file| file.is_file())?;
    let mut bytes = Vec::new();
    fs::File::open(file).ok()?.take(HEAD_BYTES).read_to_end(&mut bytes).ok()?;
    Some(Decoded::of(&bytes, Path::new(path)).text)
}

/// A `#` in a string, such as an icon's path, starts none.
fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let starts_comment = |letter| {
        is_quoted ^= letter == '"';
        letter == '#' && !is_quoted
    };
    line.find(starts_comment).map_or(line, |start| &line[..start])
}

fn class_name_in(head: &str) -> Option<&str> {
    let mut is_in_text = false;
    for line in head.lines() {
        let code = without_comment(line);
        if !is_in_text && ["class_name", "extends", "@"].iter().any(|start| code.starts_with(start)) {
            let words = code.split(|letter: char| letter.is_whitespace() || matches!(letter, ';' | ',' | ':'));
            if let Some(name) = words.filter(|word| !word.is_empty()).skip_while(|word| *word != "class_name").nth(1) {
                return Some(name);
            }
        }
        is_in_text ^= (if is_in_text { line } else { code }).matches("\"\"\"").count() % 2 == 1;
    }
    None
}
