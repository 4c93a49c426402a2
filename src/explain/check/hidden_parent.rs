//! `hidden-parent-event`: a child's event replaces an ancestor's, and a variable that only the ancestor's sets is read.
//!
//! ```gml
//! stamina = 20; // par_animal's Create. obj_wolf has a Create too, with no event_inherited(), so this never runs.
//! ```
//!
//! Replacing an event is often meant, so that alone is no finding. The detector remembers which events of each instance
//! stopped short of an ancestor's, and waits for the harm: a read of a variable that is unset, or of a built-in that
//! still has its default. Then it looks in the source of the hidden events for a line that would have set it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Harm, RootCause};
use super::remedy::Remedy;
use super::review::Wording;
use super::{CheckContext, Detector, Edit, FindingKind};
use crate::base::{Name, Position, SourceId};
use crate::explain::code::{AssignmentTarget, handlers};
use crate::explain::past::{link_to, slot_name};
use crate::trace::{Cause, Change, Datum, Dispatch, Event, InstanceId, Kind, ObjectId, Owner, Place, Record};

/// The built-in variables whose default shows that no code has set them. One that every object or room gives a value,
/// such as `x` or `depth`, is not missing when the parent's line does not run.
const SET_ONLY_BY_CODE: &[&str] = &[
    "hspeed",
    "vspeed",
    "speed",
    "direction",
    "friction",
    "gravity",
    "gravity_direction",
    "alarm",
    "image_speed",
    "image_alpha",
    "image_angle",
    "image_xscale",
    "image_yscale",
];

/// An instance's event whose last run stopped short of an ancestor's handler.
#[derive(Clone, Copy)]
struct Replacement {
    event: Event,
    /// The highest object whose handler did run. Those above it are hidden.
    highest_run: ObjectId,
    /// The instance's own object.
    object: ObjectId,
}

/// What a read found that suggests a hidden event.
#[derive(Clone, Copy, PartialEq)]
enum Symptom {
    Unset,
    BuiltinAtDefault,
}

/// A line of a hidden handler that would have set the variable.
struct HiddenSetter {
    replacement: Replacement,
    ancestor: ObjectId,
    at: Position,
}

pub struct HiddenParents {
    replacements: FxHashMap<InstanceId, Vec<Replacement>>,
    /// Built-ins that need no further look: something has set them, or no hidden event is to blame for their default.
    cleared_builtins: FxHashSet<Place>,
    /// The instances whose creation was seen. Any other's built-ins may have been set before the survey began.
    seen_from_start: FxHashSet<InstanceId>,
    /// `SET_ONLY_BY_CODE`, interned, since every read and write is looked up.
    set_only_by_code: Vec<Name>,
}

impl Default for HiddenParents {
    fn default() -> Self {
        Self {
            replacements: FxHashMap::default(),
            cleared_builtins: FxHashSet::default(),
            seen_from_start: FxHashSet::default(),
            set_only_by_code: SET_ONLY_BY_CODE.iter().map(|name| Name::from(name)).collect(),
        }
    }
}

impl Detector for HiddenParents {
    fn record(&mut self, record: &Record, review: &mut CheckContext) {
        match &record.kind {
            Kind::Event { owner, replaces, dispatch } if replaces.is_some() || *dispatch == Dispatch::Inherited => {
                self.note_handler(record, *owner, *replaces);
            }
            Kind::Lifecycle { instance, change: Change::Created | Change::Placed, .. } => {
                self.seen_from_start.insert(*instance);
            }
            Kind::Write { place, cause, .. } if *cause != Cause::Initial && self.is_set_only_by_code(place) => {
                self.cleared_builtins.insert(place.clone());
            }
            Kind::Read { place, value: Datum::Unset, .. } => {
                if let Some(setter) = self.hidden_setter(record, place, review) {
                    report(review, record, place, Symptom::Unset, &setter);
                }
            }
            // A read with no line is the engine's own, which does not show that any code needed a value.
            Kind::Read { place, .. } if record.at.is_some() && self.is_suspect_builtin(place) => {
                self.examine_builtin(record, place, review);
            }
            _ => {}
        }
    }
}

impl HiddenParents {
    /// Each handler of an `event_inherited()` chain takes over from the one below it. So when the chain is done, what
    /// is noted is the highest handler that ran, or nothing if that was the top.
    fn note_handler(&mut self, record: &Record, declarer: ObjectId, replaces: Option<ObjectId>) {
        let (Some(this), Some(event)) = (record.context.this, record.context.event) else { return };
        let replacements = self.replacements.entry(this).or_default();
        replacements.retain(|known| known.event != event);
        if replaces.is_some() {
            let object = record.context.object.unwrap_or(declarer);
            replacements.push(Replacement { event, highest_run: declarer, object });
        }
    }

    fn is_set_only_by_code(&self, place: &Place) -> bool {
        slot_name(&place.slot).is_some_and(|name| self.set_only_by_code.contains(&name))
    }

    /// A built-in that still has its default, in an instance whose events have replaced an ancestor's.
    fn is_suspect_builtin(&self, place: &Place) -> bool {
        let Owner::Instance(instance) = place.owner else { return false };
        self.is_set_only_by_code(place)
            && self.replacements.contains_key(&instance)
            && self.seen_from_start.contains(&instance)
            && !self.cleared_builtins.contains(place)
    }

    fn examine_builtin(&mut self, read: &Record, place: &Place, review: &mut CheckContext) {
        let Some(name) = slot_name(&place.slot) else { return };
        match self.hidden_setter(read, place, review) {
            Some(setter) if !has_own_setter(review, setter.replacement, name) => {
                report(review, read, place, Symptom::BuiltinAtDefault, &setter);
            }
            _ => {
                self.cleared_builtins.insert(place.clone());
            }
        }
    }

    fn hidden_setter(&self, read: &Record, place: &Place, review: &CheckContext) -> Option<HiddenSetter> {
        let name = slot_name(&place.slot)?;
        let (whose, mut replacements) = match place.owner {
            Owner::Instance(id) => (AssignmentTarget::Own, self.replacements.get(&id).cloned().unwrap_or_default()),
            // Any instance's hidden event might have set a global.
            Owner::Global => (AssignmentTarget::Global, self.replacements.values().flatten().copied().collect()),
            Owner::Local(_) | Owner::Heap(_) => return None,
        };
        if replacements.iter().all(|known| known.event != Event::Create) {
            replacements.extend(unseen_create(read, place, review));
        }
        // Create is the likeliest, and sorts before the other events. Sorting also keeps hash order out of the result.
        replacements.sort_by_key(|known| (known.event, known.highest_run));
        for replacement in replacements {
            for (ancestor, source) in hidden_handlers(review, replacement) {
                if let Some(at) = review.code.sets(source, name, whose) {
                    return Some(HiddenSetter { replacement, ancestor, at });
                }
            }
        }
        None
    }
}

/// A survey that starts in mid-run has not seen the instance's Create, so how far that went is judged by the source.
/// This is only done for an instance's read of its own variable, where the record says what its object is.
fn unseen_create(read: &Record, place: &Place, review: &CheckContext) -> Option<Replacement> {
    let reads_own_variable = read.context.this.map(Owner::Instance) == Some(place.owner);
    if review.frame == 0 || !reads_own_variable {
        return None;
    }
    let object = read.context.object?;
    let (highest_run, _) =
        handlers(&review.legend, object, Event::Create).find(|(_, source)| !inherits(review, *source))?;
    Some(Replacement { event: Event::Create, highest_run, object })
}

fn inherits(review: &CheckContext, source: SourceId) -> bool {
    review.code.inherits_at(source).is_some()
}

/// The handlers that did not run, each with its object, the nearest first.
fn hidden_handlers(review: &CheckContext, replacement: Replacement) -> Vec<(ObjectId, SourceId)> {
    handlers(&review.legend, replacement.highest_run, replacement.event).skip(1).collect()
}

/// Whether a handler that the instance does run could set the variable too. A default is a value like any other, so
/// with `if (hit) hspeed = 2;` somewhere in the child, an `hspeed` of 0 may be just what was meant.
fn has_own_setter(review: &CheckContext, replacement: Replacement, name: Name) -> bool {
    let legend = &review.legend;
    let hidden: Vec<SourceId> = hidden_handlers(review, replacement).into_iter().map(|(_, source)| source).collect();
    let all_handlers = legend.lineage(replacement.object).flat_map(|object| &legend.object(object).events);
    let mut not_hidden = all_handlers.map(|(_, source)| *source).filter(|source| !hidden.contains(source));
    not_hidden.any(|source| review.code.reached_from(source).iter().any(|assignment| assignment.name == name))
}

fn report(review: &mut CheckContext, read: &Record, place: &Place, symptom: Symptom, setter: &HiddenSetter) {
    let link = link_to(review.frame, read);
    let harm = match symptom {
        Symptom::Unset => Harm::Likely,
        Symptom::BuiltinAtDefault => Harm::Unlikely("replacing an event is mostly meant, and a default is a value too"),
    };
    let Replacement { event, highest_run, .. } = setter.replacement;
    let replacing = handlers(&review.legend, highest_run, event).next().map(|(_, source)| source);
    let word = |review: &CheckContext| word(review, place, symptom, setter);
    if let Some(draft) = review.report_as(FindingKind::HiddenParentEvent, harm, link, word) {
        draft.root_cause = draft.root_cause.or(replacing.map(RootCause::Replacement));
    }
}

fn word(review: &CheckContext, place: &Place, symptom: Symptom, setter: &HiddenSetter) -> Wording {
    let legend = &review.legend;
    let Replacement { event, highest_run, .. } = setter.replacement;
    let below_ancestor: Vec<(ObjectId, SourceId)> =
        handlers(legend, highest_run, event).take_while(|(object, _)| *object != setter.ancestor).collect();
    let child_has_call = below_ancestor.first().is_some_and(|(_, source)| inherits(review, *source));

    let label = review.label(place);
    let state = match symptom {
        Symptom::Unset => "was never set",
        Symptom::BuiltinAtDefault => "still has its default value",
    };
    let child = legend.object(highest_run).name;
    let parent = legend.object(setter.ancestor).name;
    let title = legend.event_title(event);
    let at = legend.position_label(setter.at);
    let how =
        if child_has_call { "and had not reached its event_inherited()" } else { "and never calls event_inherited()" };
    let message = format!(
        "{label} is read, but {state}. {parent}'s {title} would set it ({at}), but {child}'s {title} replaces that \
        event {how}."
    );
    let advice_for = |objects: &str| {
        format!("Call event_inherited() on the first line of {objects}'s {title}, or set the variable there.")
    };

    // The call comes too late, or under a test. Adding another would run the ancestor's event twice.
    if child_has_call {
        return Wording::new(message, advice_for(&child));
    }
    // The ancestor's event runs only if every handler on the way up calls the next.
    let mut names = Vec::new();
    let mut edits = Vec::new();
    for (object, source) in below_ancestor.into_iter().filter(|(_, source)| !inherits(review, *source)) {
        let object = legend.object(object).name;
        let code = format!("event_inherited();\n{}", legend.source(source).text());
        names.push(object.as_str());
        edits.push(Edit::SetHandler { object, event, code: Some(code) });
    }
    let advice = advice_for(&names.join("'s and "));
    Wording { message, remedies: vec![Remedy::new(advice.clone(), edits)], advice }
}
