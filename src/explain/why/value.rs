//! Why a place holds its value.
//!
//! The usual answer is the chain of writes behind it. Three cases need more: reading the variable stopped the run, the
//! variable has gone with its owner, or it did not change in the frame, when the real question is "why not?".

use super::absence::Sought;
use super::writes::ChainRole;
use super::{Explainer, StepId};
use crate::explain::Moment;
use crate::explain::phrase::Phrases;
use crate::playback::Stop;
use crate::trace::{Datum, HandleKind, Kind, Language, Owner, Place, Record};

impl Explainer<'_> {
    pub(super) fn answer_value(&mut self, place: &Place, moment: Moment) -> Result<String, Stop> {
        let place = &self.as_recorded(place, moment)?;
        let frame = moment.frame;
        let is_frame_end = moment.seq.is_none();
        let value = self.value_at(place, moment)?;
        let is_unset = value == Datum::Unset;
        self.tell_omissions_of_variable(StepId::Headline, place, &value, frame);
        let run_failed_here =
            self.past.timeline.end().is_some_and(|end| end.frame == frame && !end.outcome.errors.is_empty());

        if is_unset
            && is_frame_end
            && run_failed_here
            && self.was_read_last(place, moment)?
            && self.tell_error_cause(frame)?
        {
            return Ok(format!("{} was unset, and reading it stopped the run in frame {frame}.", self.label(place)));
        }

        let have_contents_changed = self.tell_if_contents_changed(place, &value, moment)?;
        let last_write = self.tell_chain(StepId::Headline, place, moment, &ChainRole::Main)?;
        if is_unset && let Some(Kind::Write { old, new, .. }) = last_write.as_ref().map(|write| &write.kind) {
            if let Owner::Instance(owner) = place.owner {
                self.tell_decisive_absence(StepId::Headline, Sought::Instance(owner), moment)?;
            }
            let last_value = self.legend.held_value(place, if *new == Datum::Unset { old } else { new });
            return Ok(format!("{} no longer exists by then. Its last value was {last_value}.", self.label(place)));
        }

        // In mid-frame the lines that set it may be still to come, so nothing is said of them.
        let changed_in_frame = last_write.as_ref().is_some_and(|write| write.frame >= frame);
        if is_frame_end && !changed_in_frame && !have_contents_changed {
            self.tell_idle_writers(StepId::Headline, place, last_write.as_ref(), frame)?;
        }
        let when = self.when_asked(moment, run_failed_here);
        Ok(format!("{} is {} {when}.", self.label(place), self.legend.held_value(place, &value)))
    }

    /// A GDScript's members are shown as its globals, and recorded as those of its object or, if static, of its class.
    fn as_recorded(&mut self, place: &Place, moment: Moment) -> Result<Place, Stop> {
        if place.owner != Owner::Global || self.legend.language == Language::Gml {
            return Ok(place.clone());
        }
        let machine = self.past.timeline.after(moment.frame)?;
        let outermost = machine.view().stack.last().and_then(|call| call.this);
        let script = outermost.or_else(|| Some(Owner::Heap(machine.evaluate("self", None).ok()?.0.handle()?)));
        let is_class = |owner: Owner| matches!(owner, Owner::Heap(handle) if handle.kind == HandleKind::Class);
        let writes_member = |record: &Record| {
            matches!(&record.kind, Kind::Write { place: written, .. }
                if written.slot == place.slot && (Some(written.owner) == script || is_class(written.owner)))
        };
        let write = self.past.last_in_frame(moment, writes_member)?;
        Ok(write.and_then(|write| write.link().place).unwrap_or_else(|| place.clone()))
    }

    pub(super) fn value_at(&mut self, place: &Place, moment: Moment) -> Result<Datum, Stop> {
        let timeline = &mut *self.past.timeline;
        Ok(match moment.seq {
            Some(seq) => timeline.halt_at(moment.frame, seq, false)?.machine.read(place),
            None => timeline.after(moment.frame)?.read(place),
        })
    }

    /// A run that fails on an unset variable fails at that read. Any other unset variable had no part in the error.
    fn was_read_last(&mut self, place: &Place, until: Moment) -> Result<bool, Stop> {
        let last_read = self.past.last_in_frame(until, |record| matches!(record.kind, Kind::Read { .. }))?;
        Ok(last_read.is_some_and(|read| matches!(&read.kind, Kind::Read { place: read, .. } if read == place)))
    }

    fn when_asked(&self, Moment { frame, seq }: Moment, run_failed_here: bool) -> String {
        match seq {
            Some(_) if self.legend.has_frames => format!("at this point of frame {frame}"),
            Some(_) => "at this point".to_owned(),
            None if !self.legend.has_frames => "at the end of the run".to_owned(),
            None if run_failed_here => format!("where the run stopped, in frame {frame}"),
            None => format!("at the end of frame {frame}"),
        }
    }
}
