//! Saving and loading buffers in the background, alone or in groups, on the simulated disk.

use std::sync::Arc;

use ecow::{EcoString, eco_format};

use super::{Message, Task, answer};
use crate::base::allocation;
use crate::engine::{Builtins, Vm, records};
use crate::gml::library::{
    buffer_bytes, buffer_number, is_absolute, load_file, load_into_buffer, reserve_bytes, save_file,
};
use crate::gml::{Result, Value};
use crate::profile::AsyncFolder;
use crate::trace::{AsyncEvent, Effect, MessageOrigin};

/// What a call gives that gets no answer of its own.
const NO_REQUEST: i32 = -1;

#[derive(Clone, Debug, Hash)]
pub enum Transfer {
    /// The bytes are copied by the call, so the buffer may be deleted straight after it.
    Save {
        file: EcoString,
        bytes: Arc<Vec<u8>>,
    },
    Load {
        files: [EcoString; 2],
        buffer: u32,
        offset: usize,
        size: Option<usize>,
    },
}

#[derive(Clone, Debug, Hash)]
pub struct TransferGroup {
    folder: EcoString,
    pub transfers: Vec<Transfer>,
}

impl Transfer {
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Transfer::Save { file, bytes } => allocation::block(file.len()) + allocation::block(bytes.len()),
                Transfer::Load { files, .. } => files.iter().map(EcoString::len).sum(),
            }
    }
}

pub fn declare(builtins: &mut Builtins) {
    builtins.function("buffer_save_async", 4..=4, save).effect(Effect::CreatesResource);
    builtins.function("buffer_load_async", 4..=4, load).effect(Effect::CreatesResource);
    builtins.function("buffer_async_group_begin", 1..=1, |vm, arguments| {
        let folder = vm.display(arguments[0])?;
        vm.host.messages.transfer_group = Some(TransferGroup { folder, transfers: Vec::new() });
        Ok(Value::UNDEFINED)
    });
    // The options are for consoles, and do nothing on a desktop.
    builtins.function("buffer_async_group_option", 2..=2, |_, _| Ok(Value::UNDEFINED));
    builtins.function("buffer_async_group_end", 0..=0, end_group).effect(Effect::CreatesResource);
}

/// Where a file of this name goes: in its group's folder, or else in `default`.
fn in_folder(vm: &Vm, name: &EcoString) -> EcoString {
    match (&vm.host.messages.transfer_group, vm.host.rules.async_folder) {
        _ if is_absolute(name) => name.clone(),
        (Some(group), _) if !group.folder.is_empty() => eco_format!("{}/{name}", group.folder),
        (None, AsyncFolder::Default) => eco_format!("default/{name}"),
        _ => name.clone(),
    }
}

fn save(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let bytes = buffer_bytes(vm, &[arguments[0], arguments[2], arguments[3]])?;
    let name = vm.display(arguments[1])?;
    begin(vm, Transfer::Save { file: in_folder(vm, &name), bytes: bytes.into() })
}

fn load(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let buffer = buffer_number(vm, arguments[0])?;
    let name = vm.display(arguments[1])?;
    let offset = usize::try_from(vm.int(arguments[2])?).unwrap_or(0);
    let size = usize::try_from(vm.int(arguments[3])?).ok();
    // GameMaker's own tests load what `buffer_save` wrote, so a file that is not in the folder is looked for outside it.
    begin(vm, Transfer::Load { files: [in_folder(vm, &name), name], buffer, offset, size })
}

fn begin(vm: &mut Vm, transfer: Transfer) -> Result<Value> {
    reserve_bytes(vm, transfer.bytes())?;
    match &mut vm.host.messages.transfer_group {
        Some(group) => {
            group.transfers.push(transfer);
            Ok(NO_REQUEST.into())
        }
        None => request(vm, vec![transfer]),
    }
}

fn end_group(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    let Some(group) = vm.host.messages.transfer_group.take() else {
        records::note(vm, None, |_| "no group of buffers was begun, so none is saved or loaded".into())?;
        return Ok(NO_REQUEST.into());
    };
    request(vm, group.transfers)
}

fn request(vm: &mut Vm, transfers: Vec<Transfer>) -> Result<Value> {
    answer(vm, Message::new(AsyncEvent::SaveLoad, MessageOrigin::Work).after(Task::Transfer(transfers)))
}

/// Gives whether every one succeeded.
pub fn carry_out(vm: &mut Vm, transfers: Vec<Transfer>) -> Result<bool> {
    let mut has_succeeded = true;
    for transfer in transfers {
        match transfer {
            Transfer::Save { file, bytes } => {
                let name = vm.new_text(file)?;
                save_file(vm, name, Arc::unwrap_or_clone(bytes))?;
            }
            Transfer::Load { files, buffer, offset, size } => {
                let Some(bytes) = first_that_exists(vm, &files)? else {
                    records::note(vm, None, |_| format!("there is no file {} to load", files[0]))?;
                    has_succeeded = false;
                    continue;
                };
                has_succeeded &= load_into_buffer(vm, buffer, offset, size, &bytes)?;
            }
        }
    }
    Ok(has_succeeded)
}

fn first_that_exists(vm: &mut Vm, files: &[EcoString]) -> Result<Option<Arc<Vec<u8>>>> {
    for file in files {
        let name = vm.new_text(file)?;
        if let Some(bytes) = load_file(vm, name)? {
            return Ok(Some(bytes));
        }
    }
    Ok(None)
}
