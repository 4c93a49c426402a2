//! Why the instance that an error asked for was not there.
//!
//! No record says that an instance is missing, so this looks for the last frame that had one, and reads that frame.

use super::{Explainer, StepId};
use crate::base::Position;
use crate::explain::code::is_a;
use crate::explain::past::{PastRecord, search_backwards, watch};
use crate::explain::phrase::listed;
use crate::explain::values::{instance_in, object_in};
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::trace::{
    Change, Datum, Effect, EngineError, ErrorKind, FieldOwner, GmlError, InstanceId, Interest, Kind, Legend, Machine,
    MissingTarget, ObjectId, Phase, Record, Status,
};

const NOONE: f64 = -4.0;

/// How the last instance that would have done came to be missing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Absence {
    /// `at` is None where the engine did it.
    Destroyed {
        frame: u32,
        at: Option<Position>,
    },
    Deactivated {
        frame: u32,
    },
    /// It belonged to a room that has ended, or to a game that a saved one has replaced.
    LeftBehind,
    NeverThere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sought {
    /// Any instance of the object or of its descendants.
    Family(ObjectId),
    Instance(InstanceId),
}

impl Sought {
    pub(super) fn by_error(legend: &Legend, error: &ErrorKind) -> Option<Sought> {
        match *error {
            ErrorKind::Engine(EngineError::Unreachable { target: MissingTarget::Object(name), .. }) => {
                let index = legend.objects.iter().position(|object| object.name == name)?;
                Some(Sought::Family(ObjectId(index as u32)))
            }
            ErrorKind::Engine(EngineError::Unreachable { target: MissingTarget::Id(id), .. }) => {
                instance_in(&Datum::Int(id)).map(Sought::Instance)
            }
            ErrorKind::Gml(GmlError::FieldNotSet { owner: FieldOwner::RemovedInstance(id), .. }) => {
                Some(Sought::Instance(id))
            }
            _ => None,
        }
    }

    /// What a call such as `instance_nearest` looked for, if it gave `noone`.
    pub(super) fn in_vain_by(legend: &Legend, call: &Record) -> Option<Sought> {
        let Kind::Builtin { arguments, result, effect, .. } = &call.kind else { return None };
        let target = match effect {
            Effect::PicksByRank if arguments.len() == 2 => arguments.first()?,
            Effect::MeasuresInstances => arguments.last()?,
            _ => return None,
        };
        object_in(legend, target).filter(|_| result.number() == Some(NOONE)).map(Sought::Family)
    }

    fn matches(self, legend: &Legend, instance: InstanceId, object: ObjectId) -> bool {
        match self {
            Sought::Family(family) => is_a(legend, object, family),
            Sought::Instance(id) => id == instance,
        }
    }

    fn present_in(self, machine: &dyn Machine) -> Vec<InstanceId> {
        let active = machine.view().instances.into_iter().filter(|instance| instance.status == Status::Active);
        let matching = active.filter(|instance| self.matches(machine.legend(), instance.id, instance.object));
        matching.map(|instance| instance.id).collect()
    }
}

/// What one frame did to the instances that are sought.
enum Fate {
    /// It had none at any time.
    Untouched,
    /// The record of the last one's going, or the start of the room that it did not come along to.
    Went(Box<PastRecord>),
    /// One is there by the records, and so is missing for another reason, such as `instance_change`.
    Unclear,
}

impl Explainer<'_> {
    /// None, with nothing told, if the records do not show the reason.
    pub(super) fn tell_why_missing(
        &mut self,
        parent: StepId,
        sought: Sought,
        until: Moment,
    ) -> Result<Option<Absence>, Stop> {
        let mut fate = self.fate_in_frame(sought, until)?;
        if matches!(fate, Fate::Untouched)
            && let Some(frame) = self.last_frame_with(sought, until.frame)?
        {
            fate = self.fate_in_frame(sought, Moment::end_of(frame))?;
        }
        Ok(match (fate, sought) {
            (Fate::Went(record), _) => Some(self.tell_going(parent, sought, &record)),
            (Fate::Untouched, Sought::Family(object)) => Some(self.tell_never_there(parent, object)),
            (Fate::Untouched | Fate::Unclear, _) => None,
        })
    }

    /// `tell_why_missing`, as the decisive cause under `parent`. Returns whether the records show one.
    pub(super) fn tell_decisive_absence(
        &mut self,
        parent: StepId,
        sought: Sought,
        until: Moment,
    ) -> Result<bool, Stop> {
        let step = self.steps.next_id();
        let is_told = self.tell_why_missing(parent, sought, until)?.is_some();
        self.steps.make_decisive(step);
        Ok(is_told)
    }

    /// For a test or a `with` that found nobody, of which an answer may hold many.
    pub(super) fn tell_absence_in_passing(
        &mut self,
        parent: StepId,
        sought: Sought,
        until: Moment,
    ) -> Result<(), Stop> {
        if self.absence_searches_left > 0 && !self.must_stop_growing() {
            self.absence_searches_left -= 1;
            self.tell_decisive_absence(parent, sought, until)?;
        }
        Ok(())
    }

    fn fate_in_frame(&mut self, sought: Sought, until: Moment) -> Result<Fate, Stop> {
        let mut present = sought.present_in(self.past.timeline.before(until.frame)?);
        let mut last_going = None;
        let legend = self.legend.clone();
        self.past.scan(until, |record| match record.kind {
            Kind::Lifecycle { instance, object, change } if sought.matches(&legend, instance, object) => {
                present.retain(|other| *other != instance);
                match change {
                    Change::Destroyed | Change::Deactivated | Change::Dropped => last_going = Some(record.seq),
                    Change::Placed | Change::Created | Change::Activated | Change::Restored => present.push(instance),
                }
            }
            Kind::Phase if record.context.phase == Phase::RoomStart && !present.is_empty() => {
                present.clear();
                last_going = Some(record.seq);
            }
            _ => {}
        })?;
        if !present.is_empty() {
            return Ok(Fate::Unclear);
        }
        Ok(self.past.get_if_any(until.frame, last_going)?.map(Box::new).map_or(Fate::Untouched, Fate::Went))
    }

    /// One that began with such an instance, or in which one came and went.
    fn last_frame_with(&mut self, sought: Sought, end: u32) -> Result<Option<u32>, Stop> {
        let legend = &self.legend;
        search_backwards(self.past.timeline, end, |timeline, frames| {
            let mut last = None;
            for frame in frames {
                let mut has_one = !sought.present_in(timeline.before(frame)?).is_empty();
                watch(timeline, frame..frame + 1, Interest::Creations, |_, record| {
                    has_one |= matches!(record.kind, Kind::Lifecycle { instance, object, .. }
                        if sought.matches(legend, instance, object));
                })?;
                if has_one {
                    last = Some(frame);
                }
            }
            Ok(last)
        })
    }

    fn tell_going(&mut self, parent: StepId, sought: Sought, record: &PastRecord) -> Absence {
        let frame = record.frame;
        let Kind::Lifecycle { change, .. } = record.kind else {
            let who = match sought {
                Sought::Family(object) => format!("The last {}", self.legend.object(object).name),
                Sought::Instance(id) => self.who(id),
            };
            let text = format!("{who} did not come along when its room ended, in frame {frame}.");
            let step = self.say(parent, Topic::Condition, text, record);
            self.tell_who_asked_to_leave(step, record);
            return Absence::LeftBehind;
        };
        self.tell_change(parent, record, None);
        match change {
            Change::Destroyed => Absence::Destroyed { frame, at: record.at },
            Change::Dropped => Absence::LeftBehind,
            _ => Absence::Deactivated { frame },
        }
    }

    fn tell_never_there(&mut self, parent: StepId, object: ObjectId) -> Absence {
        let rooms = self.setup.project().into_iter().flat_map(|project| &project.rooms);
        let homes = rooms.filter(|room| room.instances.iter().any(|placed| is_a(&self.legend, placed.object, object)));
        let homes: Vec<String> = homes.map(|room| room.name.to_string()).collect();
        let placed = if homes.is_empty() { "no room".to_owned() } else { listed(&homes) };
        let name = self.legend.object(object).name;
        let text = format!("No frame so far had begun with an instance of {name}, which is placed in {placed}.");
        self.remark(parent, Topic::Condition, text);
        Absence::NeverThere
    }
}
