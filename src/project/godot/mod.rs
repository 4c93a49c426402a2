//! The files of a Godot project. Each is read when it is first asked for, and then kept.

mod listing;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::{Decoded, Folder};
use crate::base::{Diagnostic, FileStamp, Limits, Placement, Source, path_text};
use listing::Listing;

pub const GODOT_SETTINGS_FILE: &str = "project.godot";

#[derive(Debug)]
struct FileRead {
    /// The file as it was then.
    stamp: FileStamp,
    source: Result<Source, Diagnostic>,
    encoding_warning: Option<Diagnostic>,
}

/// A path in it is relative to its folder, with `/` between the parts and no `res://`.
#[derive(Debug)]
pub struct GodotProject {
    folder: Folder,
    listing: OnceLock<Listing>,
    global_classes: OnceLock<BTreeMap<String, Vec<String>>>,
    uids: OnceLock<BTreeMap<String, String>>,
    autoloads: OnceLock<BTreeMap<String, Autoload>>,
    files_read: Mutex<BTreeMap<String, FileRead>>,
}

impl GodotProject {
    /// The project that `folder` is in: that of the nearest `project.godot`, or else the folder itself.
    pub fn around(folder: &Path, limits: Limits) -> Result<GodotProject, Diagnostic> {
        let own = Folder::new(folder, limits)?;
        let marked = own.root().ancestors().find(|folder| folder.join(GODOT_SETTINGS_FILE).is_file());
        Ok(GodotProject {
            folder: Folder::new(marked.unwrap_or(own.root()), limits)?,
            listing: OnceLock::new(),
            global_classes: OnceLock::new(),
            uids: OnceLock::new(),
            autoloads: OnceLock::new(),
            files_read: Mutex::default(),
        })
    }

    /// A script's project, and its path there.
    pub fn of_script(file: &Path, limits: Limits) -> Option<(GodotProject, String)> {
        let folder = std::path::absolute(file).ok()?.parent()?.canonicalize().ok()?;
        let project = GodotProject::around(&folder, limits).ok()?;
        let path = folder.strip_prefix(project.root()).ok()?.join(file.file_name()?);
        Some((project, path_text(path)))
    }

    pub fn root(&self) -> &Path {
        self.folder.root()
    }

    /// The paths of its `.gd` files, the shallowest first.
    pub fn scripts(&self) -> &[String] {
        &self.listing().scripts
    }

    /// Whether the folder is so large that `scripts` lacks some.
    pub fn is_listed_in_part(&self) -> bool {
        self.listing().is_cut_short
    }

    /// A file as a source, which is named by its path.
    pub fn read(&self, path: &str) -> Result<Source, Diagnostic> {
        self.files_read.lock().entry(path.to_owned()).or_insert_with(|| self.read_afresh(path)).source.clone()
    }

    fn read_afresh(&self, path: &str) -> FileRead {
        let stamp = FileStamp::of(&self.root().join(path));
        let Decoded { text, warning } = match self.folder.read(Path::new(path)) {
            Ok(bytes) => Decoded::of(&bytes, Path::new(path)),
            Err(error) => return FileRead { stamp, source: Err(error), encoding_warning: None },
        };
        let mut source = Source::new(path, Some(path.into()), &text);
        source.placement = Placement::WholeFile;
        FileRead { stamp, source: Ok(source), encoding_warning: warning }
    }

    /// That a file which `read` has given is not UTF-8.
    pub fn encoding_warning(&self, path: &str) -> Option<Diagnostic> {
        self.files_read.lock().get(path)?.encoding_warning.clone()
    }

    /// Each file that `read` has given, as it was then.
    pub fn stamps(&self) -> Vec<FileStamp> {
        self.files_read.lock().values().map(|read| read.stamp.clone()).collect()
    }

    /// The path of the script that has this `class_name`. Of several, it is the shallowest.
    pub fn global_class(&self, name: &str) -> Option<&str> {
        self.scripts_named(name).first().map(String::as_str)
    }

    /// Godot allows only one.
    pub fn scripts_named(&self, name: &str) -> &[String] {
        self.global_classes().get(name).map_or(&[], Vec::as_slice)
    }

    pub fn global_class_names(&self) -> impl Iterator<Item = &str> {
        self.global_classes().keys().map(String::as_str)
    }

    pub fn autoload(&self, name: &str) -> Option<&Autoload> {
        self.autoloads().get(name)
    }

    /// By name.
    pub fn autoloads(&self) -> &BTreeMap<String, Autoload> {
        let read = || self.read(GODOT_SETTINGS_FILE).map(|settings| autoloads_in(settings.text())).unwrap_or_default();
        self.autoloads.get_or_init(read)
    }

    /// The path of the script that `written` means. A relative path starts from the folder of the file `from`.
    pub fn resolve(&self, written: &str, from: &str) -> Result<String, PathRefusal> {
        if written.starts_with("uid://") {
            let uids = self.uids.get_or_init(|| self.listing().uids(&self.folder));
            return uids.get(written).cloned().ok_or(PathRefusal::UnknownUid);
        }
        let path = path_in_project(written, from).ok_or(PathRefusal::Outside)?;
        if !path.ends_with(".gd") {
            return Err(PathRefusal::NotScript);
        }
        // What is there, and yet cannot be reached, is behind a link that leads out.
        let refusal = || if self.root().join(&path).exists() { PathRefusal::Outside } else { PathRefusal::Missing };
        self.folder.spelling_on_disk(Path::new(&path)).map(path_text).ok_or_else(refusal)
    }

    fn global_classes(&self) -> &BTreeMap<String, Vec<String>> {
        self.global_classes.get_or_init(|| self.listing().global_classes(&self.folder))
    }

    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| Listing::of(self.root()))
    }
}

#[derive(Debug)]
pub struct Autoload {
    /// As the settings write it.
    pub path: String,
    /// Whether scripts know it by its name. Any autoload is a child of `root`.
    pub is_global: bool,
}

/// Why a path leads to no script.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum PathRefusal {
    #[error("it is outside the project")]
    Outside,
    #[error("the project has no such file")]
    Missing,
    #[error("resources other than scripts are not modelled")]
    NotScript,
    #[error("no script of the project has that uid, and other resources are not modelled")]
    UnknownUid,
    #[error("this script is in no folder")]
    NoProject,
}

/// Without `res://`, `.` and `..`. None if it leads outside.
pub fn path_in_project(written: &str, from: &str) -> Option<String> {
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    let rest = match written.strip_prefix("res://") {
        Some(rest) => {
            parts.clear();
            rest
        }
        None if written.starts_with(['/', '\\']) || written.contains(':') => return None,
        None => written,
    };
    for part in rest.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

fn autoloads_in(settings: &str) -> BTreeMap<String, Autoload> {
    let section = settings.lines().map(str::trim).skip_while(|line| !line.starts_with("[autoload]")).skip(1);
    let entries = section.take_while(|line| !line.starts_with('[')).filter_map(|line| line.split_once('='));
    let autoload = |(name, value): (&str, &str)| {
        let quoted = value.split('"').nth(1).unwrap_or(value.trim());
        let path = quoted.trim_start_matches('*').to_owned();
        (name.trim().to_owned(), Autoload { path, is_global: quoted.starts_with('*') })
    };
    entries.map(autoload).collect()
}
