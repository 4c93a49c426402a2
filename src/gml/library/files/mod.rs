//! Files and folders, on a disk that is part of the state and rewinds with it.

mod disk;
mod ini;
mod ini_document;
mod names;
mod streams;

use std::sync::Arc;

pub use disk::is_absolute;
use disk::{Content, Disk, DiskPath, HOME};
use ecow::EcoString;
use wildmatch::WildMatch;

use super::arguments::{reserve_bytes, text_argument};
use super::json;
use super::pool::Pool;
use super::structures::{Grid, StructureId};
use crate::base::{Footprint, Limit};
use crate::gml::library::costs;
use crate::gml::{Builtins, Fault, Host, Result, Scope, Value, Vm};
use crate::project::Project;
use crate::trace::{Effect, GmlError, HandleKind};

/// Each folder of a path is stored with its full name, so the cost grows with the square of the length.
const LONGEST_PATH: usize = 1024;
/// About what looking up or storing a file costs.
const STEPS_PER_PATH: usize = 60;
/// `fa_directory`.
const DIRECTORY_ATTRIBUTE: i64 = 16;
/// What looking at one entry costs a search, before the mask is matched.
const STEPS_PER_SEARCHED_ENTRY: usize = 4;
/// About what a cell of a CSV file takes as a string in a grid.
const CSV_CELL_BYTES: usize = 64;
/// The reader builds its tables anew for each file.
const STEPS_TO_PREPARE_CSV: usize = 300;

#[derive(Clone, Hash)]
pub struct Files {
    disk: Disk,
    open: Pool<streams::Stream>,
    ini: Option<Arc<ini::OpenIni>>,
    /// The names that `file_find_next` has still to give, last first.
    found: Arc<Vec<EcoString>>,
}

impl Files {
    pub fn new(project: Option<Arc<Project>>) -> Self {
        Self { disk: Disk::new(project), open: Pool::default(), ini: None, found: Arc::default() }
    }
}

impl Footprint for Files {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        self.disk.bytes_beyond(older.map(|older| &older.disk))
            + self.open.bytes_beyond(older.map(|older| &older.open))
            + self.ini.as_ref().map_or(0, |ini| ini.bytes())
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Files");
    for name in ["working_directory", "program_directory", "game_save_id", "temp_directory", "cache_directory"] {
        builtins.variable(name, Scope::Global, |vm, _| vm.new_text(HOME), None);
    }
    builtins.function("file_exists", 1..=1, |vm, args| {
        path(vm, args[0]).map(|path| vm.library.files.disk.file(&path).is_some().into())
    });
    builtins.function("file_delete", 1..=1, delete);
    builtins.function("file_copy", 2..=2, |vm, args| copy(vm, args).map(|source| source.is_some().into()));
    builtins.function("file_rename", 2..=2, rename);
    builtins.function("directory_exists", 1..=1, |vm, args| {
        path(vm, args[0]).map(|path| vm.library.files.disk.is_folder(&path).into())
    });
    builtins.function("directory_create", 1..=1, |vm, args| {
        let path = path(vm, args[0])?;
        if vm.library.files.disk.get(&path).is_some() { Ok(Value::UNDEFINED) } else { put(vm, path, Content::Folder) }
    });
    builtins.function("directory_destroy", 1..=1, destroy_folder);
    builtins.function("load_csv", 1..=1, load_table).effect(Effect::CreatesStructure(HandleKind::Grid));
    // GameMaker scrambles these files so that only the device that wrote them reads them. Here they are plain JSON.
    builtins.function("ds_map_secure_save", 2..=2, |vm, args| {
        let text = json::encode_map(vm, args[0], false)?;
        save(vm, args[1], vm.text(text)?.as_str().into()).map(|_| Value::TRUE)
    });
    builtins
        .function("ds_map_secure_load", 1..=1, |vm, args| {
            load(vm, args[0])
                .and_then(|bytes| json::decode_map(vm, &String::from_utf8_lossy(&bytes.unwrap_or_default())))
        })
        .effect(Effect::CreatesStructure(HandleKind::Map));
    declare_search(builtins);
    names::declare(builtins);
    streams::declare(builtins);
    ini::declare(builtins);
}

fn declare_search<H: Host>(builtins: &mut Builtins<H>) {
    builtins.numbered(0, "fa_none fa_readonly fa_hidden");
    builtins.constant("fa_sysfile", 4);
    builtins.constant("fa_volumeid", 8);
    builtins.constant("fa_directory", DIRECTORY_ATTRIBUTE as i32);
    builtins.constant("fa_archive", 32);
    builtins.function("file_attributes", 2..=2, |vm, args| {
        let path = path(vm, args[0])?;
        Ok((vm.int(args[1])? == DIRECTORY_ATTRIBUTE && vm.library.files.disk.is_folder(&path)).into())
    });
    builtins.function("file_find_first", 2..=2, find_first);
    builtins.function("file_find_next", 0..=0, next_found);
    builtins.function("file_find_close", 0..=0, |vm, _| {
        vm.library.files.found = Arc::default();
        Ok(Value::UNDEFINED)
    });
}

fn delete(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let path = path(vm, args[0])?;
    let disk = &mut vm.library.files.disk;
    let exists = disk.file(&path).is_some();
    if exists {
        disk.remove(&path);
    }
    Ok(exists.into())
}

fn rename(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let Some(source) = copy(vm, args)? else { return Ok(Value::FALSE) };
    vm.library.files.disk.remove(&source);
    Ok(Value::TRUE)
}

fn destroy_folder(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let path = path(vm, args[0])?;
    let disk = &mut vm.library.files.disk;
    if disk.is_folder(&path) {
        disk.remove(&path);
    }
    Ok(Value::UNDEFINED)
}

fn find_first(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let mask = path(vm, args[0])?;
    let with_folders = vm.int(args[1])? & DIRECTORY_ATTRIBUTE != 0;
    // As on Windows, `*.*` matches a name with no dot too.
    let pattern = WildMatch::new_case_insensitive(if mask.name() == "*.*" { "*" } else { mask.name() });
    let folder = mask.parent().unwrap_or_default();
    vm.spend(vm.library.files.disk.below(&folder).count() * (STEPS_PER_SEARCHED_ENTRY + mask.name().len()))?;
    let children = vm.library.files.disk.children(&folder);
    let candidates = children.filter(|(_, content)| with_folders || !matches!(content, Content::Folder));
    let mut names: Vec<EcoString> = candidates.map(|(path, _)| path.name().into()).collect();
    names.retain(|name| pattern.matches(name));
    names.reverse();
    vm.library.files.found = Arc::new(names);
    next_found(vm, args)
}

fn next_found(vm: &mut Vm<'_, impl Host>, _: &[Value]) -> Result<Value> {
    let name = Arc::make_mut(&mut vm.library.files.found).pop();
    vm.new_text(name.unwrap_or_default())
}

fn path(vm: &mut Vm<'_, impl Host>, name: Value) -> Result<DiskPath> {
    let name = text_argument(vm, name)?;
    if name.len() > LONGEST_PATH {
        return Err(Fault::error(GmlError::FileNameTooLong { length: name.len(), limit: LONGEST_PATH }));
    }
    vm.spend(STEPS_PER_PATH + name.len())?;
    Ok(DiskPath::new(&name))
}

fn read(vm: &mut Vm<'_, impl Host>, path: &DiskPath) -> Result<Option<Arc<Vec<u8>>>> {
    let bytes = vm.library.files.disk.read(path).map_err(GmlError::UnreadableIncludedFile)?;
    reserve_bytes(vm, bytes.as_ref().map_or(0, |bytes| bytes.len()))?;
    Ok(bytes)
}

/// A folder is never overwritten.
fn put(vm: &mut Vm<'_, impl Host>, path: DiskPath, content: Content) -> Result<Value> {
    let size = if let Content::Bytes(bytes) = &content { bytes.len() } else { 0 };
    vm.limits.check(Limit::FileBytes, size)?;
    reserve_bytes(vm, size + path.cost())?;
    if !vm.library.files.disk.is_folder(&path) {
        vm.library.files.disk.put(path, content);
    }
    Ok(Value::UNDEFINED)
}

/// None if there is no such file.
pub fn load(vm: &mut Vm<'_, impl Host>, name: Value) -> Result<Option<Arc<Vec<u8>>>> {
    path(vm, name).and_then(|path| read(vm, &path))
}

pub fn save(vm: &mut Vm<'_, impl Host>, name: Value, bytes: Vec<u8>) -> Result<Value> {
    path(vm, name).and_then(|path| put(vm, path, Content::Bytes(bytes.into())))
}

/// Gives the source's path, if there was such a file. It never replaces one.
fn copy(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Option<DiskPath>> {
    let source = path(vm, args[0])?;
    let target = path(vm, args[1])?;
    if vm.library.files.disk.get(&target).is_some() {
        return Ok(None);
    }
    let Some(content) = vm.library.files.disk.file(&source).cloned() else { return Ok(None) };
    put(vm, target, content)?;
    Ok(Some(source))
}

fn load_table(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let Some(bytes) = load(vm, args[0])? else { return Ok((-1).into()) };
    reserve_bytes(vm, bytes.iter().filter(|byte| b",\r\n".contains(byte)).count() * CSV_CELL_BYTES)?;
    vm.spend(STEPS_TO_PREPARE_CSV + bytes.len() / costs::PARSED_BYTES_PER_STEP)?;
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(&bytes[..]);
    let cells = |row: csv::ByteRecord| row.iter().map(|cell| vm.heap.new_text(String::from_utf8_lossy(cell))).collect();
    let rows: Vec<Vec<Value>> = reader.byte_records().map_while(|row| row.ok()).map(cells).collect();
    let size = (rows.iter().map(Vec::len).max().unwrap_or(0), rows.len());
    let blank = vm.heap.new_text("");
    let grid = Grid::build(vm, size, |_, (column, row)| rows[row].get(column).copied().unwrap_or(blank))?;
    StructureId::create(vm, grid).map(Value::from)
}
