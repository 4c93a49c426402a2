//! Choosing records by instance, object, event and variable.

use super::{Event, InstanceId, Kind, Legend, ObjectId, Owner, Place, Record, Slot};
use crate::base::{Diagnostic, did_you_mean};

/// A record must meet every part that is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// As `self` or `other`, or as what the record is about.
    pub instance: Option<InstanceId>,
    /// The object of `self`, or an ancestor of it.
    pub object: Option<ObjectId>,
    pub event: Option<Event>,
    /// Reads and writes of `n`, or of one owner's: `a3.n`, `global.n`.
    pub variable: Option<String>,
}

impl Filter {
    pub fn matches(&self, record: &Record, legend: &Legend) -> bool {
        let descends =
            |wanted| record.context.object.is_some_and(|object| legend.lineage(object).any(|id| id == wanted));
        self.instance.is_none_or(|instance| record.involves(instance))
            && self.object.is_none_or(descends)
            && self.event.is_none_or(|event| record.event() == Some(event))
            && self
                .variable
                .as_deref()
                .is_none_or(|name| record.place().is_some_and(|place| is_named(place, name, legend)))
    }
}

fn is_named(place: &Place, wanted: &str, legend: &Legend) -> bool {
    let (owner, variable) = wanted.rsplit_once('.').map_or((None, wanted), |(owner, name)| (Some(owner), name));
    let slot_matches = match &place.slot {
        Slot::Name(name) => *name == variable,
        Slot::Element(name, _) => *name == variable || place.slot.to_string() == variable,
        Slot::Key(key) => **key == variable,
        Slot::Index(_) | Slot::Cell(..) | Slot::Whole => false,
    };
    let is_owner = |owner: &str| match place.owner {
        Owner::Instance(id) => owner.parse() == Ok(id.0) || owner == legend.instance_label(id),
        Owner::Global => owner == "global",
        Owner::Local(_) => owner == "local",
        Owner::Heap(handle) => owner == handle.to_string(),
    };
    slot_matches && owner.is_none_or(is_owner)
}

impl Record {
    /// What a read or a write touches.
    pub fn place(&self) -> Option<&Place> {
        match &self.kind {
            Kind::Read { place, .. } | Kind::Write { place, .. } => Some(place),
            _ => None,
        }
    }

    /// The event that it is about, or else the one that it happened in.
    pub fn event(&self) -> Option<Event> {
        match self.kind {
            Kind::Pass { event, .. } | Kind::Skipped { event, .. } => event.or(self.context.event),
            _ => self.context.event,
        }
    }

    pub fn involves(&self, id: InstanceId) -> bool {
        let is_about = match &self.kind {
            Kind::Skipped { instance, .. } | Kind::Lifecycle { instance, .. } => *instance == id,
            Kind::Contact { leader, partner, .. } => [*leader, *partner].contains(&id),
            _ => self.place().is_some_and(|place| place.owner == Owner::Instance(id)),
        };
        is_about || [self.context.this, self.context.other].contains(&Some(id))
    }
}

impl Legend {
    /// By its name in the room, or its id.
    pub fn parse_instance(&self, text: &str) -> Result<InstanceId, Diagnostic> {
        let named = self.instance_names.iter().find(|(_, name)| *name == text).map(|(id, _)| *id);
        named.or_else(|| text.parse().ok().map(InstanceId)).ok_or_else(|| {
            let help = did_you_mean(text, self.instance_names.iter().map(|(_, name)| name.as_str()));
            let help = help.unwrap_or_else(|| "give an instance's name in the room, or its id".to_owned());
            Diagnostic::error(format!("unknown instance `{text}`")).with_help(help)
        })
    }

    pub fn parse_object(&self, text: &str) -> Result<ObjectId, Diagnostic> {
        let names = || self.objects.iter().map(|object| object.name.as_str());
        let unknown = || Diagnostic::error(format!("unknown object `{text}`")).with_help(did_you_mean(text, names()));
        names().position(|name| name == text).map(|index| ObjectId(index as u32)).ok_or_else(unknown)
    }
}
