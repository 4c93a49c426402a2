//! Why a collision event did not run.
//!
//! Two instances that miss each other leave no record. So the frame is run again up to the start of its collisions, and
//! the boxes are measured there.

use super::{Explainer, StepId};
use crate::explain::code::is_a;
use crate::explain::phrase::how_boxes_missed;
use crate::explain::values::{box_distance, instance_in};
use crate::explain::{Link, Moment, Topic};
use crate::playback::Stop;
use crate::trace::{InstanceId, InstanceView, Kind, ObjectId, Record, Rect, Status};

enum NoCollision {
    NoOwnMask,
    NoTargets,
    AllDeactivated,
    NoTargetHasMask,
    Missed {
        nearest: InstanceId,
        own_box: Rect,
        nearest_box: Rect,
    },
    /// They did overlap as the phase began, so an earlier collision's event must have parted them.
    PartedEarlier {
        nearest: InstanceId,
    },
}

impl Explainer<'_> {
    pub(super) fn tell_missed_collision(
        &mut self,
        parent: StepId,
        instance: InstanceId,
        target: ObjectId,
        phase_start: Moment,
    ) -> Result<(), Stop> {
        let machine = self.past.timeline.halt_at(phase_start.frame, phase_start.last_seq(), false)?.machine;
        let name = self.legend.object(target).name;
        // Boxes can overlap where the masks do not, so the game's own test is asked.
        let touched = machine.evaluate(&format!("instance_place(x, y, {name})"), Some(instance)).ok();
        let touched = touched.and_then(|(found, _)| instance_in(&found));
        let is_contact = |record: &Record| matches!(record.kind, Kind::Contact { .. });
        let reason = match touched {
            Some(nearest) if self.past.last_in_frame(Moment::end_of(phase_start.frame), is_contact)?.is_some() => {
                NoCollision::PartedEarlier { nearest }
            }
            _ => self.why_no_collision(&machine.view().instances, instance, target),
        };
        let text = match reason {
            NoCollision::NoOwnMask => format!("{} has no collision mask.", self.who(instance)),
            NoCollision::NoTargets => format!("There was no {name} to collide with."),
            NoCollision::AllDeactivated => format!("Every {name} was deactivated."),
            NoCollision::NoTargetHasMask => format!("No {name} has a collision mask."),
            NoCollision::Missed { nearest, own_box, nearest_box } => {
                let how = how_boxes_missed(own_box, nearest_box);
                format!("The nearest {name} was {}, and the boxes {how}.", self.who(nearest))
            }
            NoCollision::PartedEarlier { nearest } => format!(
                "It overlapped {} as the collisions began, but an earlier one moved, changed or removed one of the two.",
                self.who(nearest)
            ),
        };
        let link = Link { moment: phase_start, place: None, at: None, instance: Some(instance) };
        self.steps.add(parent, Topic::Condition, &text, Some(link));
        Ok(())
    }

    fn why_no_collision(&self, instances: &[InstanceView], instance: InstanceId, target: ObjectId) -> NoCollision {
        let Some(own_box) = instances.iter().find(|own| own.id == instance).and_then(|own| own.bounds) else {
            return NoCollision::NoOwnMask;
        };
        let targets_that_are = |status: Status| {
            let others = instances.iter().filter(move |other| other.id != instance && other.status == status);
            others.filter(|other| is_a(&self.legend, other.object, target))
        };
        let with_boxes = targets_that_are(Status::Active).filter_map(|other| Some((other.id, other.bounds?)));
        let distance = |other_box: &Rect| box_distance(own_box, *other_box);
        match with_boxes.min_by(|(_, one), (_, other)| distance(one).total_cmp(&distance(other))) {
            Some((nearest, nearest_box)) => NoCollision::Missed { nearest, own_box, nearest_box },
            None if targets_that_are(Status::Active).next().is_some() => NoCollision::NoTargetHasMask,
            None if targets_that_are(Status::Deactivated).next().is_some() => NoCollision::AllDeactivated,
            None => NoCollision::NoTargets,
        }
    }
}
