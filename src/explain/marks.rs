//! What comparing two states needs to know of the frame that led to them.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::past::slot_name;
use crate::base::Name;
use crate::trace::{Change, Datum, Handle, HandleKind, InstanceId, Kind, Owner, Place, Record, Seq};

const MOST_MARKS: usize = 100_000;

/// What a frame's records say that its end state does not.
#[derive(Default)]
pub struct Marks {
    pub written: FxHashSet<Name>,
    pub created: FxHashSet<InstanceId>,
    /// The collections written to. Their ids are plain numbers, so no variable leads to them.
    pub collections: IndexSet<Handle, FxBuildHasher>,
    made: FxHashSet<Handle>,
    /// Places that hold the id of something made in this frame: a collection, or (None) a path, a sound and so on.
    pub new_ids: FxHashMap<Place, Option<Handle>>,
    in_hand: Vec<(Seq, Datum, Option<Handle>)>,
}

impl Marks {
    pub fn note(&mut self, record: &Record) {
        match &record.kind {
            Kind::Lifecycle { instance, change: Change::Created | Change::Placed, .. } => {
                self.created.extend([*instance])
            }
            Kind::Builtin { name, result, .. } if gives_new_id(name) => {
                let handle = collection(name, result);
                self.made.extend(handle.filter(|_| self.made.len() < MOST_MARKS));
                self.hold(record.seq, result, handle);
            }
            Kind::Return { value, uses } => {
                self.held(uses, value).into_iter().for_each(|made| self.hold(record.seq, value, made))
            }
            Kind::Read { place, value, .. } if !self.new_ids.is_empty() => {
                self.new_ids.get(place).copied().into_iter().for_each(|made| self.hold(record.seq, value, made));
            }
            Kind::Write { place, new, uses, .. } => {
                match place.owner {
                    Owner::Instance(_) | Owner::Global => self.written.extend(slot_name(&place.slot)),
                    Owner::Heap(handle) if is_collection(handle) && !self.made.contains(&handle) => {
                        self.collections.extend([handle])
                    }
                    _ => {}
                }
                match self.held(uses, new) {
                    Some(made) if self.new_ids.len() < MOST_MARKS => drop(self.new_ids.insert(place.clone(), made)),
                    _ if self.new_ids.is_empty() => {}
                    _ => drop(self.new_ids.remove(place)),
                }
            }
            _ => {}
        }
    }

    /// Whether the frame made anything that has an id.
    pub fn made_something(&self) -> bool {
        !self.created.is_empty() || !self.in_hand.is_empty()
    }

    fn hold(&mut self, seq: Seq, value: &Datum, made: Option<Handle>) {
        if self.in_hand.len() == 16 {
            self.in_hand.remove(0);
        }
        self.in_hand.push((seq, value.clone(), made));
    }

    fn held(&self, uses: &[Seq], value: &Datum) -> Option<Option<Handle>> {
        self.in_hand.iter().rfind(|(seq, held, _)| uses.contains(seq) && held == value).map(|(.., made)| *made)
    }
}

pub fn gives_new_id(function: &str) -> bool {
    let creates =
        function.contains("_create") && !["instance_", "array_"].iter().any(|start| function.starts_with(start));
    creates || function.starts_with("audio_play_sound") || ["path_add", "json_decode", "call_later"].contains(&function)
}

fn collection(function: &str, id: &Datum) -> Option<Handle> {
    use HandleKind::*;
    let kind = [List, Map, Grid, Stack, Queue, Priority].into_iter().find(|kind| function.starts_with(kind.name()))?;
    Some(Handle { kind, number: id.number()? as u32 })
}

fn is_collection(handle: Handle) -> bool {
    handle.kind.name().starts_with("ds_")
}
