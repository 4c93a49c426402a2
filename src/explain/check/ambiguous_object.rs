//! `ambiguous-object`: `obj.v` is read while several instances disagree.
//!
//! ```gml
//! quote = obj_stall.price; // With two stalls, the runtime's order picks whose price this is.
//! ```
//!
//! The engine already notes on such a read whether another instance holds another value. That leaves one false alarm
//! to rule out here: two arrays or structs are other values even if their contents are the same.

use super::draft::{Harm, RootCause};
use super::review::Wording;
use super::{CheckContext, Detector, FindingKind};
use crate::base::SourceId;
use crate::explain::Link;
use crate::explain::code::is_a;
use crate::explain::past::link_to;
use crate::explain::phrase::Phrases;
use crate::profile::Rule;
use crate::trace::{
    Datum, InstanceId, InstanceView, Kind, Machine, ObjectId, Owner, Place, Record, Slot, Status, Through,
};

/// These bound the work, which is done in every frame: a read's containers are compared this deep, and by this many
/// cells in all.
const DEEPEST: usize = 4;
const MOST_CELLS: usize = 1000;

#[derive(Default)]
pub struct AmbiguousObjects {
    /// The first on each line. They wait for the frame's end, where containers can be looked into.
    reads: Vec<AmbiguousRead>,
}

struct AmbiguousRead {
    link: Link,
    through: Through,
    slot: Slot,
    /// The instance that gave the value.
    chosen: InstanceId,
    value: Datum,
    /// An instance that would have given another.
    disagreeing: InstanceId,
    /// The one of the object's instances that the code is running for, if there is one. It is likely the one meant.
    at_hand: Option<InstanceId>,
    event: Option<SourceId>,
}

impl Detector for AmbiguousObjects {
    fn record(&mut self, record: &Record, review: &mut CheckContext) {
        if let Kind::Read { place, value, through: Some(through) } = &record.kind
            && let Some(disagreeing) = through.disagreeing
            && let Owner::Instance(chosen) = place.owner
            && self.reads.iter().all(|read| read.link.at != record.at)
        {
            self.reads.push(AmbiguousRead {
                link: link_to(review.frame, record),
                through: *through,
                slot: place.slot.clone(),
                chosen,
                value: value.clone(),
                disagreeing,
                at_hand: instance_at_hand(record, through.object, review),
                event: review.handlers.last().and_then(|handler| handler.source),
            });
        }
    }

    fn end_frame(&mut self, machine: &dyn Machine, review: &mut CheckContext) {
        for mut read in self.reads.drain(..) {
            let Some(disagreeing) = really_disagreeing(machine, &read, review) else { continue };
            read.disagreeing = disagreeing;
            let harm = harm(machine, &read, review);
            let word = |review: &CheckContext| word(review, &read, harm);
            if let Some(draft) = review.report_as(FindingKind::AmbiguousObject, harm, read.link.clone(), word) {
                let access = read.event.map(|event| RootCause::Access { event, object: read.through.object });
                draft.root_cause = draft.root_cause.or(access);
            }
        }
    }
}

fn instance_at_hand(read: &Record, object: ObjectId, review: &CheckContext) -> Option<InstanceId> {
    let of_event = review.handlers.last().into_iter().flat_map(|handler| [handler.this, handler.other]);
    let mut involved = [read.context.this, read.context.other].into_iter().chain(of_event).flatten();
    involved.find(|&id| review.object_of(id).is_some_and(|own| is_a(&review.legend, own, object)))
}

/// Naming an object says that there is one. Where there are several, the code goes by the wrong one for all the others.
fn harm(machine: &dyn Machine, read: &AmbiguousRead, review: &CheckContext) -> Harm {
    let is_gone = |id| machine.read(&Place { owner: Owner::Instance(id), slot: read.slot.clone() }) == Datum::Unset;
    let is_handover = read.through.matches == 2 && (is_gone(read.chosen) || is_gone(read.disagreeing));
    if is_handover && read.at_hand.is_none() {
        Harm::Unlikely("one of the two is gone by the end of that frame")
    } else if is_only_one_of_its_object(machine, read, review) {
        Harm::Unlikely("it gave the only instance of that very object, and the others are of its children")
    } else if may_be_doubled_by_a_jump(machine, read, review) {
        Harm::Unlikely("it is persistent, and a jump that no player makes may have brought it to a room with its own")
    } else {
        Harm::Likely
    }
}

/// `obj_sun.x` is right enough where the planets are children of obj_sun, and come after it.
fn is_only_one_of_its_object(machine: &dyn Machine, read: &AmbiguousRead, review: &CheckContext) -> bool {
    let named = read.through.object;
    if review.object_of(read.chosen) != Some(named) || review.object_of(read.disagreeing) == Some(named) {
        return false;
    }
    let instances = machine.view().instances;
    !instances.iter().any(|other| other.object == named && other.id != read.chosen && other.status == Status::Active)
}

fn may_be_doubled_by_a_jump(machine: &dyn Machine, read: &AmbiguousRead, review: &CheckContext) -> bool {
    let persistent = Place { owner: Owner::Instance(read.chosen), slot: Slot::Name("persistent".into()) };
    let is_persistent = || match machine.read(&persistent) {
        Datum::Bool(is_persistent) => is_persistent,
        other => other.number().is_some_and(|number| number > 0.5),
    };
    review.first_eval.is_some_and(|frame| frame <= review.frame) && is_persistent()
}

/// After `stock = [1, 2];` in Create, each stall has an array of its own, yet `obj_stall.stock[0]` is 1 for all.
fn really_disagreeing(machine: &dyn Machine, read: &AmbiguousRead, review: &CheckContext) -> Option<InstanceId> {
    let mut cells_left = MOST_CELLS;
    let mut differs = |id: &InstanceId| {
        let other = machine.read(&Place { owner: Owner::Instance(*id), slot: read.slot.clone() });
        !have_same_contents(machine, &read.value, &other, DEEPEST, &mut cells_left)
    };
    if read.value.handle().is_none() || differs(&read.disagreeing) {
        return Some(read.disagreeing);
    }
    // The engine names only the first that has another container.
    let instances = if read.through.matches > 2 { machine.view().instances } else { Vec::new() };
    let is_rival = |other: &&InstanceView| {
        other.status == Status::Active
            && ![read.chosen, read.disagreeing].contains(&other.id)
            && is_a(&review.legend, other.object, read.through.object)
    };
    instances.iter().filter(is_rival).map(|other| other.id).find(differs)
}

fn have_same_contents(
    machine: &dyn Machine,
    one: &Datum,
    other: &Datum,
    levels_left: usize,
    cells_left: &mut usize,
) -> bool {
    let containers = match (one.handle(), other.handle()) {
        (Some(one), Some(other)) if levels_left > 0 => [one, other],
        _ => return one == other,
    };
    let [cells, other_cells] = containers.map(|handle| machine.variables(Owner::Heap(handle), 0, *cells_left));
    *cells_left = cells_left.saturating_sub(cells.len());
    cells.len() == other_cells.len()
        && cells.iter().zip(&other_cells).all(|(cell, other)| {
            cell.slot == other.slot
                && have_same_contents(machine, &cell.value, &other.value, levels_left - 1, cells_left)
        })
}

fn word(review: &CheckContext, read: &AmbiguousRead, harm: Harm) -> Wording {
    let AmbiguousRead { slot, value, .. } = read;
    let object = review.legend.object(read.through.object).name;
    let count = read.through.matches;
    // One may have been left alone by the frame's end, but here the object's bare name would not say which is meant.
    let [chosen, other] = [read.chosen, read.disagreeing].map(|id| review.legend.roster.name(id).numbered());
    let value = review.legend.value_label(value);
    let rule = review.legend.ruling(Rule::DotRead);
    let message = format!(
        "`{object}.{slot}` gave {chosen}'s {value}, but there are {count} instances of {object} and {other} holds \
        another value: {rule}."
    );
    // If the read is likely right, the instance at hand is not the one meant.
    let advice = match read.at_hand.filter(|_| harm == Harm::Likely) {
        Some(at_hand) => format!(
            "This code runs for {}, which is one of them. Reach it as `self` or `other`, or keep its id in a variable.",
            review.who(at_hand)
        ),
        None => format!(
            "Say which one is meant: keep its id in a variable, use instance_nearest(x, y, {object}), or visit them \
            all by `with ({object})`."
        ),
    };
    Wording::new(message, advice)
}
