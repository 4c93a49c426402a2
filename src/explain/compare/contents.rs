//! Compares what two owners hold, down through the containers and the new instances that their variables lead to.

use indexmap::IndexMap;

use super::activity::NewId;
use super::{Comparer, FrameActivity};
use crate::explain::past::slot_name;
use crate::explain::values::{Precision, instance_in, is_close};
use crate::trace::{Datum, Handle, InstanceId, Owner, Place, Slot, Variable};

/// Bounds the time that one comparison takes. Cells past it count as equal.
const MOST_CELLS: usize = 2_000_000;
/// Bounds the recursion on a long chain of structs. Cells below it count as equal.
const DEEPEST: usize = 64;
/// Built-in variables whose values are themselves numbers handed out in turn.
const NUMBERED_IN_TURN: [&str; 2] = ["id", "layer"];

/// Where the contents of two owners part.
pub struct Mismatch {
    /// The slots that lead from the owners down to `places`, outermost first. It is never empty.
    pub path: Vec<Slot>,
    pub places: [Place; 2],
    pub values: [Datum; 2],
}

/// A variable, field or cell, with its value in each run.
struct Member {
    slot: Slot,
    values: [Datum; 2],
    is_builtin: bool,
}

/// What is to be done with the two values of one member.
enum Verdict {
    Same,
    Different,
    /// They are containers, which are the same if their cells are.
    CompareContainers([Handle; 2]),
    /// They are new instances, which are the same if their variables are.
    CompareInstances([InstanceId; 2]),
}

impl Verdict {
    fn same_if(is_same: bool) -> Self {
        if is_same { Verdict::Same } else { Verdict::Different }
    }
}

impl Comparer<'_> {
    /// The first `most` members in which two owners differ. `depth` counts the containers gone through.
    pub(super) fn mismatches(&mut self, owners: [Owner; 2], depth: usize, most: usize) -> Vec<Mismatch> {
        let mut found = Vec::new();
        for member in self.members(owners) {
            found.extend(self.member_mismatch(owners, member, depth));
            if found.len() == most {
                break;
            }
        }
        found
    }

    pub(super) fn first_mismatch(&mut self, owners: [Owner; 2], depth: usize) -> Option<Mismatch> {
        self.mismatches(owners, depth, 1).pop()
    }

    pub(super) fn container_mismatch(&mut self, handles: [Handle; 2], depth: usize) -> Option<Mismatch> {
        if depth > DEEPEST {
            self.is_complete &= self.entered_containers.contains(&handles);
            return None;
        }
        // Each pair is entered once, since containers may hold each other.
        if !self.entered_containers.insert(handles) {
            return None;
        }
        self.first_mismatch(handles.map(Owner::Heap), depth + 1)
    }

    fn members(&mut self, owners: [Owner; 2]) -> Vec<Member> {
        let cells_left = MOST_CELLS.saturating_sub(self.cells_compared);
        let mut variables = [0, 1].map(|side| self.runs[side].machine.variables(owners[side], 0, cells_left));
        self.cells_compared += variables[0].len();
        self.is_complete &= self.cells_compared < MOST_CELLS;
        for list in &mut variables {
            list.retain(|variable| !variable.builtin || self.builtin_can_matter(variable));
        }
        align(variables)
    }

    /// A built-in variable that nothing wrote is the same in both runs, or only follows from others, as `bbox_left`
    /// does from `x`. Comparing it would report one difference twice.
    fn builtin_can_matter(&self, variable: &Variable) -> bool {
        let Some(name) = slot_name(&variable.slot) else { return false };
        self.runs.iter().any(|run| run.activity.written_names.contains(&name))
            && !NUMBERED_IN_TURN.contains(&name.as_str())
    }

    fn member_mismatch(&mut self, owners: [Owner; 2], member: Member, depth: usize) -> Option<Mismatch> {
        let places = owners.map(|owner| Place { owner, slot: member.slot.clone() });
        let mut mismatch = match self.judge(&places, &member, depth) {
            Verdict::Same => return None,
            Verdict::Different => Mismatch { path: Vec::new(), places, values: member.values },
            Verdict::CompareContainers(handles) => self.container_mismatch(handles, depth)?,
            Verdict::CompareInstances(ids) => self.first_mismatch(ids.map(Owner::Instance), depth + 1)?,
        };
        mismatch.path.insert(0, member.slot);
        Some(mismatch)
    }

    fn judge(&mut self, places: &[Place; 2], member: &Member, depth: usize) -> Verdict {
        let [one, other] = &member.values;
        let new_ids = [0, 1].map(|side| self.runs[side].activity.new_ids.get(&places[side]).copied());
        if let [Some(NewId::Structure(one)), Some(NewId::Structure(other))] = new_ids
            && one.kind == other.kind
        {
            return Verdict::CompareContainers([one, other]);
        }
        if let (Some(one), Some(other)) = (one.handle(), other.handle())
            && one.kind == other.kind
        {
            return Verdict::CompareContainers([one, other]);
        }
        if let [Some(NewId::Resource), Some(NewId::Resource)] = new_ids {
            return Verdict::Same;
        }
        // A reference may be a plain number in the other run, but a sprite is never an object.
        if one.referent().zip(other.referent()).is_some_and(|(one, other)| one.kind != other.kind) {
            return Verdict::Different;
        }
        if let (Some(one), Some(other)) = (instance_in(one), instance_in(other)) {
            return self.judge_instance_ids(one, other, depth);
        }
        if let (Some(one), Some(other)) = (one.number(), other.number()) {
            let precision = if member.is_builtin { Precision::Single } else { Precision::Double };
            return Verdict::same_if(is_close(one, other, precision));
        }
        if let (Datum::Text(one), Datum::Text(other)) = (one, other)
            && one != other
        {
            let one = TextWithoutNewIds::of(one, self.runs[0].activity);
            let other = TextWithoutNewIds::of(other, self.runs[1].activity);
            return Verdict::same_if(one == other);
        }
        Verdict::same_if(one == other)
    }

    /// After `egg = instance_create_depth(...)`, whatever `egg` holds in one run stands for what it holds in the other.
    fn judge_instance_ids(&mut self, one: InstanceId, other: InstanceId, depth: usize) -> Verdict {
        if !self.are_new_and_unpaired(one, other) {
            return Verdict::same_if(self.pairing.partner(one).unwrap_or(one) == other);
        }
        self.pair(one, other);
        let object = self.instances[0].get(&one).map(|instance| instance.object);
        let other_object = self.instances[1].get(&other).map(|instance| instance.object);
        let are_alive = object.is_some();
        if object == other_object && are_alive && depth <= DEEPEST {
            Verdict::CompareInstances([one, other])
        } else {
            Verdict::same_if(object == other_object)
        }
    }

    fn are_new_and_unpaired(&self, one: InstanceId, other: InstanceId) -> bool {
        !self.pairing.has_partner(one)
            && !self.pairing.is_taken(other)
            && self.runs[0].activity.created_instances.contains(&one)
            && self.runs[1].activity.created_instances.contains(&other)
    }
}

/// A text split at its digits, less the ids of new instances, so that `"egg " + string(egg)` is the same in both runs.
#[derive(PartialEq)]
struct TextWithoutNewIds<'t> {
    between_numbers: Vec<&'t str>,
    numbers: Vec<&'t str>,
}

impl<'t> TextWithoutNewIds<'t> {
    fn of(text: &'t str, activity: &FrameActivity) -> Self {
        let is_new_id =
            |digits: &str| digits.parse().is_ok_and(|id| activity.created_instances.contains(&InstanceId(id)));
        let between_numbers = text.split(|character: char| character.is_ascii_digit());
        let numbers = text.split(|character: char| !character.is_ascii_digit());
        Self {
            between_numbers: between_numbers.filter(|piece| !piece.is_empty()).collect(),
            numbers: numbers.filter(|digits| !digits.is_empty() && !is_new_id(digits)).collect(),
        }
    }
}

/// Each slot of either list. Slots are matched by name, since the order in which keys were added is no difference.
fn align([first, second]: [Vec<Variable>; 2]) -> Vec<Member> {
    let have_same_slots = first.iter().map(|one| &one.slot).eq(second.iter().map(|other| &other.slot));
    if have_same_slots {
        let join = |(one, other): (Variable, Variable)| Member {
            slot: one.slot,
            values: [one.value, other.value],
            is_builtin: one.builtin,
        };
        return first.into_iter().zip(second).map(join).collect();
    }
    let mut members = IndexMap::new();
    for (side, variables) in [first, second].into_iter().enumerate() {
        for Variable { slot, value, builtin } in variables {
            let unset = Member { slot: slot.clone(), values: [Datum::Unset, Datum::Unset], is_builtin: builtin };
            members.entry(slot).or_insert(unset).values[side] = value;
        }
    }
    members.into_values().collect()
}
