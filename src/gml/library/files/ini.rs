//! The one INI file that is open at a time.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ecow::EcoString;

use super::disk::{Content, DiskPath};
use super::ini_document::IniDocument;
use super::{path, put, read};
use crate::base::Limit;
use crate::gml::library::arguments::{reserve_bytes, spend_items, text_argument};
use crate::gml::library::costs;
use crate::gml::library::types::leading_number;
use crate::gml::{Builtins, Fault, Host, Result, Value, Vm};
use crate::trace::GmlError;

/// Formatting a value, and finding its section and its key.
const STEPS_PER_WRITE: usize = 4;

#[derive(Clone)]
pub struct OpenIni {
    /// None if it came from a string.
    path: Option<DiskPath>,
    document: IniDocument,
    changed: bool,
}

impl OpenIni {
    pub fn bytes(&self) -> usize {
        self.document.memory_bytes()
    }
}

impl Hash for OpenIni {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (&self.path, self.document.to_string(), self.changed).hash(hasher);
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("ini_open", 1..=1, open_file);
    builtins.function("ini_open_from_string", 1..=1, |vm, args| {
        close(vm, args)?;
        text_argument(vm, args[0]).and_then(|text| open(vm, None, &text))
    });
    builtins.function("ini_close", 0..=0, close);
    builtins.function("ini_section_exists", 1..=1, |vm, args| {
        let section = text_argument(vm, args[0])?;
        Ok(document(vm)?.has_section(&section).into())
    });
    builtins.function("ini_key_exists", 2..=2, |vm, args| Ok(lookup(vm, args)?.is_some().into()));
    builtins
        .function("ini_read_string", 3..=3, |vm, args| lookup(vm, args)?.map_or(Ok(args[2]), |text| vm.new_text(text)));
    builtins.function("ini_read_real", 3..=3, read_real);
    builtins.function("ini_write_string", 3..=3, |vm, args| {
        text_argument(vm, args[2]).and_then(|text| store(vm, args, &text))
    });
    builtins.function("ini_write_real", 3..=3, |vm, args| store(vm, args, &format!("{:.6}", vm.real(args[2])?)));
    builtins.function("ini_key_delete", 2..=2, delete_key);
    builtins.function("ini_section_delete", 1..=1, delete_section);
}

fn open_file(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    close(vm, args)?;
    let path = path(vm, args[0])?;
    let bytes = read(vm, &path)?.unwrap_or_default();
    open(vm, Some(path), &String::from_utf8_lossy(&bytes))
}

/// The default is for a missing key only. A value that is no number reads as 0.
fn read_real(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let Some(text) = lookup(vm, args)? else { return Ok(args[2]) };
    let (number, _) = leading_number(text.trim()).unwrap_or_default();
    Ok(number.into())
}

fn delete_key(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let section = text_argument(vm, args[0])?;
    let key = text_argument(vm, args[1])?;
    let moved = change(vm, |document| document.remove(&section, &key))?;
    spend_items(vm, moved).map(|()| Value::UNDEFINED)
}

fn delete_section(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let section = text_argument(vm, args[0])?;
    let moved = change(vm, |document| document.remove_section(&section))?;
    spend_items(vm, moved).map(|()| Value::UNDEFINED)
}

fn none_open() -> Fault {
    Fault::error(GmlError::NoIniOpen)
}

fn open(vm: &mut Vm<'_, impl Host>, path: Option<DiskPath>, text: &str) -> Result<Value> {
    reserve_bytes(vm, text.len() + text.matches(['=', '[']).count() * costs::NAMED_ENTRY_BYTES)?;
    vm.spend(text.len() / costs::PARSED_BYTES_PER_STEP)?;
    vm.library.files.ini = Some(Arc::new(OpenIni { path, document: IniDocument::parse(text), changed: false }));
    Ok(Value::UNDEFINED)
}

/// Gives the file's text.
fn close(vm: &mut Vm<'_, impl Host>, _: &[Value]) -> Result<Value> {
    let Some(ini) = vm.library.files.ini.take() else { return vm.new_text("") };
    let text = ini.document.to_string();
    if ini.changed
        && let Some(path) = &ini.path
    {
        put(vm, path.clone(), Content::Bytes(Arc::new(text.clone().into())))?;
    }
    vm.new_text(text)
}

fn document<'v>(vm: &'v Vm<'_, impl Host>) -> Result<&'v IniDocument> {
    vm.library.files.ini.as_ref().map(|ini| &ini.document).ok_or_else(none_open)
}

/// For `f(section, key, ...)`.
fn lookup(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Option<EcoString>> {
    let section = text_argument(vm, args[0])?;
    let key = text_argument(vm, args[1])?;
    let found = document(vm)?.get(&section, &key).cloned();
    vm.spend_bytes(found.as_ref().map_or(0, EcoString::len))?;
    Ok(found)
}

fn store(vm: &mut Vm<'_, impl Host>, args: &[Value], text: &str) -> Result<Value> {
    let section = text_argument(vm, args[0])?;
    let key = text_argument(vm, args[1])?;
    vm.limits.check(Limit::FileBytes, document(vm)?.bytes() + section.len() + key.len() + text.len())?;
    vm.spend(STEPS_PER_WRITE)?;
    let before = document(vm)?.memory_bytes();
    change(vm, |document| document.set(&section, &key, text))?;
    let added = document(vm)?.memory_bytes().saturating_sub(before);
    reserve_bytes(vm, added).map(|()| Value::UNDEFINED)
}

fn change<T>(vm: &mut Vm<'_, impl Host>, edit: impl FnOnce(&mut IniDocument) -> T) -> Result<T> {
    let ini = Arc::make_mut(vm.library.files.ini.as_mut().ok_or_else(none_open)?);
    ini.changed = true;
    Ok(edit(&mut ini.document))
}
