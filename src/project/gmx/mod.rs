//! GameMaker: Studio 1.4 projects: a `.project.gmx` and one XML file for each resource.

mod action_table;
mod actions;
mod assets;
mod rewrite;
mod room;
mod xml;

use std::path::PathBuf;

pub use rewrite::{add_event, remove_event, reorder, replace_code};
use rustc_hash::FxHashSet;

use super::loading::{Entry, Loader, OpenedProject, listed_path};
use super::{AssetKind, GameOptions, IncludedFile, Project, Script, ScriptKind};
use crate::base::{Diagnostic, is_name_character};
use crate::profile::{Dialect, Runtime};
use xml::XmlElement;

/// The project file's tag for each kind of resource, and the ending that it leaves off the file's name.
const KINDS: [(&str, AssetKind, &str); 10] = [
    ("object", AssetKind::Object, ".object.gmx"),
    ("sprite", AssetKind::Sprite, ".sprite.gmx"),
    ("background", AssetKind::Background, ".background.gmx"),
    ("room", AssetKind::Room, ".room.gmx"),
    ("script", AssetKind::Script, ""),
    ("path", AssetKind::Path, ".path.gmx"),
    ("timeline", AssetKind::Timeline, ".timeline.gmx"),
    ("font", AssetKind::Font, ".font.gmx"),
    ("sound", AssetKind::Sound, ".sound.gmx"),
    ("shader", AssetKind::Shader, ""),
];

pub fn load(opened: &OpenedProject, progress: &mut dyn FnMut(usize, usize)) -> Result<Project, Diagnostic> {
    let document = xml::XmlDocument::parse(&opened.contents.text, &opened.file, &opened.folder.limits)?;
    let root = document.root();
    let project = Project {
        options: GameOptions::LEGACY,
        game_speed: 30.0,
        ..Project::empty(opened.game_name(), Dialect::Studio1, Runtime::Studio1)
    };
    let mut loader = Loader::new(opened, project, progress);
    list_resources(&mut loader, root);
    let extensions: Vec<Entry> = listed(root, "extension", ".extension.gmx").collect();

    loader.project.sprites = loader.read_kind(AssetKind::Sprite, assets::sprite);
    loader.project.backgrounds = loader.read_kind(AssetKind::Background, assets::background);
    loader.project.paths = loader.read_kind(AssetKind::Path, assets::path);
    loader.project.fonts = loader.read_kind(AssetKind::Font, assets::font);
    loader.project.sounds = loader.read_kind(AssetKind::Sound, assets::sound);
    loader.project.scripts = loader.read_kind(AssetKind::Script, assets::scripts).concat();
    put_extra_scripts_last(&mut loader);
    loader.read_extensions(&extensions, assets::extension);
    loader.project.objects = loader.read_kind(AssetKind::Object, assets::object);
    loader.break_parent_cycles();
    loader.project.timelines = loader.read_kind(AssetKind::Timeline, assets::timeline);
    loader.project.rooms = loader.read_kind(AssetKind::Room, room::room);
    add_called_actions(&mut loader.project);
    loader.constants.extend(constants(root));
    read_configuration(&mut loader, root);
    loader.finish()
}

fn listed(root: XmlElement, tag: &'static str, ending: &'static str) -> impl Iterator<Item = Entry> {
    root.descendants(tag).map(move |element| Entry::new(listed_path(&format!("{}{ending}", element.text().trim()))))
}

/// Resource order is the order of the tree, depth first.
fn list_resources(loader: &mut Loader, root: XmlElement) {
    for (tag, kind, ending) in KINDS {
        for entry in listed(root, tag, ending) {
            loader.catalogue.add(kind, entry, None);
        }
    }
    let groups = root.descendants("audiogroup").map(|group| group.attribute("name"));
    for name in ["audiogroup_default"].into_iter().chain(groups) {
        loader.catalogue.add(AssetKind::AudioGroup, Entry::new(name.into()), None);
    }
    for file in root.descendants("datafile") {
        let mut parts: Vec<&str> = file.ancestors("datafiles").map(|folder| folder.attribute("name")).collect();
        parts.reverse();
        parts.push(file.child("name").text());
        let name = parts.get(1..).unwrap_or_default().join("/");
        loader.project.included_files.push(IncludedFile::new(name, parts.iter().collect::<PathBuf>()));
    }
}

/// A script's further tabs are scripts too, but must not shift the indices of the listed ones.
fn put_extra_scripts_last(loader: &mut Loader) {
    let catalogue = &loader.catalogue;
    loader.project.scripts.sort_by_key(|script| catalogue.index(AssetKind::Script, &script.name).unwrap_or(u32::MAX));
}

/// Code may call the function behind an action, as decompiled games do.
fn add_called_actions(project: &mut Project) {
    fn action_names(text: &str) -> impl Iterator<Item = &str> {
        text.match_indices("action_").filter_map(|(at, _)| text[at..].split(|c| !is_name_character(c)).next())
    }
    let texts = project.sources.iter().map(|source| source.text()).filter(|text| text.contains("action_"));
    let called: FxHashSet<String> = texts.flat_map(action_names).map(str::to_owned).collect();
    for (name, code) in action_table::scripts().filter(|(name, _)| called.contains(name)) {
        if project.assets().iter().all(|(taken, ..)| *taken != name) {
            let source = project.add_source(&name, None, &code);
            project.scripts.push(Script { name: name.into(), source, kind: ScriptKind::Function });
        }
    }
}

fn constants(root: XmlElement) -> Vec<(String, String)> {
    root.descendants("constant")
        .map(|constant| (constant.attribute("name").to_owned(), constant.text().to_owned()))
        .collect()
}

/// The first configuration is the default one. Repositories often leave its file out.
fn read_configuration(loader: &mut Loader, root: XmlElement) {
    let Some(entry) = listed(root.child("Configs"), "Config", ".config.gmx").next() else { return };
    let configuration = loader.read_aside(|reader| {
        if !reader.exists(&entry.file) {
            return None;
        }
        let read = xml::read(reader, &entry, |_, root| {
            let short_circuit = root.descendants("option_shortcircuit").all(|option| option.flag());
            (short_circuit, constants(root))
        });
        reader.or_warn(read)
    });
    let Some((short_circuit, constants)) = configuration else { return };
    if !short_circuit {
        let warning = "the project turns short-circuit evaluation off, but `&&` and `||` here always short-circuit";
        loader.warn(warning.to_owned());
    }
    loader.constants.extend(constants);
}
