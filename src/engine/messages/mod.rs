//! Asynchronous events. A call, or the engine, posts a message, and the next Async phase gives it to the instances.
//!
//! Nothing here reaches a real network, disk or person.

mod archives;
mod dialogs;
mod images;
mod network;
mod perform;
mod system;
mod transfers;

use std::hash::{Hash, Hasher};

use archives::ZipJob;
use ecow::EcoString;
pub use images::{announce_image, is_url};
pub use system::{announce_audio, announce_gamepad};
use transfers::{Transfer, TransferGroup};

use super::digest::hash_plain_data;
use super::{Builtins, Vm, records};
use crate::base::allocation;
use crate::gml::library::{destroy_map, map_of, reserve_bytes};
use crate::gml::{Result, Value};
use crate::trace::{AsyncEvent, Event, Kind, MessageOrigin, MessageRecord, MessageStage, RefKind};

/// `async_load` outside an asynchronous event.
const NO_MAP: i32 = -1;

#[derive(Clone, Debug, Default)]
pub struct Messages {
    /// Oldest first.
    waiting: Vec<Message>,
    posted_count: u32,
    request_count: u32,
    /// The map in `async_load`.
    open_map: Option<i32>,
    /// Between `buffer_async_group_begin` and its end.
    transfer_group: Option<TransferGroup>,
    network: network::Network,
}

#[derive(Clone, Debug)]
pub struct Message {
    record: MessageRecord,
    /// What `async_load` will hold.
    entries: Vec<(&'static str, Entry)>,
    task: Option<Task>,
}

/// A value of `async_load`, as plain data.
#[derive(Clone, Debug)]
pub enum Entry {
    Real(f64),
    Bool(bool),
    Text(EcoString),
    Reference(RefKind, i32),
}

/// Work that is done as its message arrives, so that the line after the call sees none of it.
#[derive(Clone, Debug, Hash)]
pub enum Task {
    LoadAudioGroup(u32),
    /// Adds the entry `status`.
    Transfer(Vec<Transfer>),
    /// Adds the entry `status`.
    Zip(ZipJob),
}

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Asynchronous events");
    perform::declare(builtins);
    transfers::declare(builtins);
    dialogs::declare(builtins);
    network::declare(builtins);
    archives::declare(builtins);
}

impl Messages {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Those that are posted from now on wait for the next frame, so an event that asks again cannot hang this one.
    pub fn take_waiting(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.waiting)
    }

    /// What a call returns, and its answer holds as `id`.
    fn new_request(&mut self) -> u32 {
        let id = self.request_count;
        self.request_count = id.wrapping_add(1);
        id
    }

    fn async_load(&self) -> Value {
        Value::reference(RefKind::Map, self.open_map.unwrap_or(NO_MAP))
    }

    pub fn bytes(&self) -> usize {
        let grouped = self.transfer_group.iter().flat_map(|group| &group.transfers).map(Transfer::bytes);
        self.waiting.iter().map(Message::bytes).chain(grouped).sum::<usize>() + self.network.bytes()
    }

    pub fn digest(&self, hasher: &mut impl Hasher) {
        let Self { waiting, posted_count, request_count, open_map, transfer_group, network } = self;
        (waiting.len(), posted_count, request_count, open_map, transfer_group).hash(hasher);
        hash_plain_data(network, hasher);
        for Message { record, entries, task } in waiting {
            hash_plain_data(&(record, entries), hasher);
            task.hash(hasher);
        }
    }
}

impl Message {
    pub fn new(event: AsyncEvent, origin: MessageOrigin) -> Self {
        let record = MessageRecord { number: 0, event, origin, stage: MessageStage::Posted };
        Self { record, entries: Vec::new(), task: None }
    }

    pub fn with(mut self, key: &'static str, entry: impl Into<Entry>) -> Self {
        self.entries.push((key, entry.into()));
        self
    }

    pub fn after(self, task: Task) -> Self {
        Self { task: Some(task), ..self }
    }

    pub fn event(&self) -> Event {
        Event::Async(self.record.event)
    }

    pub fn arrival(&self) -> Kind {
        Kind::Message(MessageRecord { stage: MessageStage::Arrived, ..self.record })
    }

    fn bytes(&self) -> usize {
        let texts = self.entries.iter().map(|(_, entry)| if let Entry::Text(text) = entry { text.len() } else { 0 });
        let task = match &self.task {
            Some(Task::Transfer(transfers)) => allocation::block(transfers.iter().map(Transfer::bytes).sum()),
            Some(Task::Zip(job)) => job.bytes(),
            Some(Task::LoadAudioGroup(_)) | None => 0,
        };
        size_of::<Self>() + allocation::list::<(&str, Entry)>(self.entries.len()) + texts.sum::<usize>() + task
    }

    /// Does its task, and makes the map for `async_load`.
    pub fn open(self, vm: &mut Vm) -> Result<Value> {
        let mut entries = self.entries;
        match self.task {
            Some(Task::LoadAudioGroup(group)) => vm.host.audio.finish_loading(group),
            Some(Task::Transfer(transfers)) => entries.push(("status", transfers::carry_out(vm, transfers)?.into())),
            Some(Task::Zip(job)) => entries.push(("status", job.carry_out(vm)?.into())),
            None => {}
        }
        let values = entries.into_iter().map(|(key, entry)| Ok((key, entry.into_value(vm)?)));
        let values = values.collect::<Result<Vec<_>>>()?;
        map_of(vm, &values)
    }
}

impl Entry {
    fn into_value(self, vm: &mut Vm) -> Result<Value> {
        match self {
            Entry::Real(real) => Ok(real.into()),
            Entry::Bool(flag) => Ok(flag.into()),
            Entry::Text(text) => vm.new_text(text),
            Entry::Reference(kind, number) => Ok(Value::reference(kind, number)),
        }
    }
}

macro_rules! entries_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Entry {
            fn from(value: $source) -> Self {
                Entry::$variant(value.into())
            }
        }
    )*};
}

entries_from!(f64 => Real, i32 => Real, u32 => Real, bool => Bool, &str => Text, EcoString => Text);

pub fn post(vm: &mut Vm, mut message: Message) -> Result<()> {
    reserve_bytes(vm, message.bytes())?;
    let messages = &mut vm.host.messages;
    message.record.number = messages.posted_count;
    messages.posted_count = messages.posted_count.wrapping_add(1);
    let record = message.record;
    messages.waiting.push(message);
    records::emit_voice_or_message(vm, || Kind::Message(record))
}

/// For news that no call asked for: a game in which no object has the event pays nothing for it.
pub fn post_if_heard(vm: &mut Vm, message: Message) -> Result<()> {
    if vm.host.objects.listeners(message.event()).is_some() { post(vm, message) } else { Ok(()) }
}

/// Posts the answer to a call under a new id, and gives that id for the call to return.
pub fn answer(vm: &mut Vm, message: Message) -> Result<Value> {
    let id = vm.host.messages.new_request();
    post(vm, message.with("id", id))?;
    Ok(id.into())
}

/// What `async_load` held before a map was put in it.
#[must_use]
pub struct OuterMap(Option<i32>);

/// Puts a map in `async_load`.
pub fn begin_event(vm: &mut Vm, map: Value) -> Result<OuterMap> {
    let number = vm.real(map)? as i32;
    set_async_load(vm, Some(number)).map(OuterMap)
}

/// Destroys the map in `async_load`, unless an event has done so.
pub fn end_event(vm: &mut Vm, outer: OuterMap) -> Result<()> {
    let map = vm.host.messages.async_load();
    set_async_load(vm, outer.0)?;
    destroy_map(vm, map)
}

fn set_async_load(vm: &mut Vm, map: Option<i32>) -> Result<Option<i32>> {
    let old_value = vm.host.messages.async_load();
    let old = std::mem::replace(&mut vm.host.messages.open_map, map);
    let new_value = vm.host.messages.async_load();
    records::wrote_global(vm, "async_load", old_value, new_value)?;
    Ok(old)
}
