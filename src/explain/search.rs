//! Runs forwards or back to the next write, a line, a breakpoint, or an expression coming true.
//!
//! A write or a line is a record, so frames are played until one has such a record. An expression is no record: it is
//! tested at each frame's end, and the frame in which it came true is then bisected.

mod breakpoints;
#[cfg(test)]
mod tests;

pub use breakpoints::{Breakpoint, BreakpointSearch, RunBy};

use super::code::words;
use super::past::{Lookout, Past, search_backwards, writes_to};
use super::{Moment, Unanswered};
use crate::base::{Diagnostic, Name, Position};
use crate::playback::{Stop, Timeline};
use crate::trace::{Datum, InstanceId, Kind, Machine, Owner, Place, Record, Seq, Slot};

/// GML takes a number above this as true.
const TRUE_ABOVE: f64 = 0.5;

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Write(Place),
    /// The start of a statement on any of these lines.
    Lines(Vec<Position>),
    Breakpoints(Vec<Breakpoint>),
    /// The record at which `expression` comes true. It is tested at each frame's end, then narrowed down.
    Holds {
        expression: String,
        this: Option<InstanceId>,
    },
}

impl Goal {
    /// The first frame from `frame` on in which it may be met, going by what is known of the frames that have run.
    pub fn first_possible_frame(&self, timeline: &Timeline, frame: u32) -> u32 {
        match self {
            Goal::Write(place) => timeline.first_touching(frame, &timeline.write_query(place)),
            Goal::Lines(lines) => timeline.first_touching(frame, &timeline.line_query(lines)),
            Goal::Breakpoints(all) => timeline.first_touching(frame, &BreakpointSearch(all).query(timeline)),
            Goal::Holds { .. } => frame,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Back,
}

/// The part of a run that is searched.
#[derive(Clone, Copy)]
struct Scope {
    from: Moment,
    direction: Direction,
    /// Where a search forwards gives up.
    last_frame: u32,
}

/// The nearest moment that meets `goal`, not counting `from` itself. Forwards, it gives up after `last_frame`.
pub fn search(
    timeline: &mut Timeline,
    goal: &Goal,
    from: Moment,
    direction: Direction,
    last_frame: u32,
) -> Result<Option<Moment>, Unanswered> {
    Ok(search_with_failure(timeline, goal, from, direction, last_frame)?.moment)
}

#[derive(Default)]
pub struct SearchResult {
    pub moment: Option<Moment>,
    /// Of the goal's condition: at the moment found or, if none was, in some of the frames searched.
    pub failure: Option<Diagnostic>,
}

/// `search`, for a goal with a condition that may fail.
pub fn search_with_failure(
    timeline: &mut Timeline,
    goal: &Goal,
    from: Moment,
    direction: Direction,
    last_frame: u32,
) -> Result<SearchResult, Unanswered> {
    let scope = Scope { from, direction, last_frame };
    let plain = |moment: Option<Moment>| SearchResult { moment, failure: None };
    let found = match goal {
        Goal::Write(place) => find_write(timeline, place, scope).map(plain).map_err(Unanswered::from),
        Goal::Lines(lines) => find_line(timeline, lines, scope).map(plain).map_err(Unanswered::from),
        Goal::Breakpoints(all) => BreakpointSearch(all).find(timeline, scope).map(|stop| {
            stop.map(|stop| SearchResult { moment: Some(stop.moment), failure: stop.failure }).unwrap_or_default()
        }),
        Goal::Holds { expression, this } => ExpressionSearch::new(expression, *this).find(timeline, scope),
    };
    timeline.control().clear_progress();
    match found {
        Err(Unanswered::Stopped(Stop::Ended { .. })) => Ok(SearchResult::default()),
        found => found,
    }
}

fn find_write(timeline: &mut Timeline, place: &Place, scope: Scope) -> Result<Option<Moment>, Stop> {
    let is_write = |record: &Record| writes_to(record, place);
    let lookout = Lookout::for_writes(timeline, place);
    if !matches!(place.owner, Owner::Local(_)) {
        return find_record(timeline, &lookout, is_write, scope);
    }
    // Calls are numbered afresh in each frame, so in another frame the same place is another call's local.
    let own_frame = scope.from.frame;
    if scope.direction == Direction::Forwards {
        return find_record(timeline, &lookout, is_write, Scope { last_frame: own_frame, ..scope });
    }
    let Some(until) = scope.from.before_its_record().filter(|until| until.frame == own_frame) else { return Ok(None) };
    Ok(Past::new(timeline).last_in_frame(until, is_write)?.map(|record| record.moment()))
}

fn find_line(timeline: &mut Timeline, lines: &[Position], scope: Scope) -> Result<Option<Moment>, Stop> {
    let starts_statement =
        |record: &Record| matches!(record.kind, Kind::Line) && record.at.is_some_and(|at| lines.contains(&at));
    let lookout = Lookout::for_lines(timeline, lines);
    find_record(timeline, &lookout, starts_statement, scope)
}

fn find_record(
    timeline: &mut Timeline,
    lookout: &Lookout,
    wanted: impl Fn(&Record) -> bool,
    Scope { from, direction, last_frame }: Scope,
) -> Result<Option<Moment>, Stop> {
    let mut past = Past::new(timeline);
    if direction == Direction::Back {
        let Some(until) = from.before_its_record() else { return Ok(None) };
        return Ok(past.last_seen_by(lookout, until, wanted)?.map(|record| record.moment()));
    }
    if let Some(start) = from.seq
        && let Some(found) = first_in_frame(&mut past, from.frame, |record| record.seq > start && wanted(record))?
    {
        return Ok(Some(found));
    }
    let mut frame = from.frame;
    while let Some(next) = frame.checked_add(1) {
        frame = past.timeline.first_touching(next, &lookout.query);
        if frame > last_frame {
            break;
        }
        past.timeline.control().report(frame - from.frame, last_frame - from.frame);
        let mut has_one = false;
        lookout.watch(past.timeline, [frame], |_, record| has_one |= wanted(record))?;
        if has_one {
            // Only a full trace gives the record its true number.
            return first_in_frame(&mut past, frame, wanted);
        }
    }
    Ok(None)
}

fn first_in_frame(past: &mut Past, frame: u32, wanted: impl Fn(&Record) -> bool) -> Result<Option<Moment>, Stop> {
    let mut first = None;
    past.scan(Moment::end_of(frame), |record| {
        if first.is_none() && wanted(record) {
            first = Some(Moment::at(frame, record.seq));
        }
    })?;
    Ok(first)
}

/// The words that follow no dot.
fn bare_words(expression: &str) -> impl Iterator<Item = &str> {
    expression.split('.').enumerate().flat_map(|(index, part)| words(part).skip(usize::from(index > 0)))
}

/// An expression may fail in some frames, as it does before its instance exists. There it counts as false.
/// One that fails in every frame is refused, or a misspelling would be answered with "it never comes true".
struct ExpressionSearch<'a> {
    expression: &'a str,
    this: Option<InstanceId>,
    last_failure: Option<Diagnostic>,
    has_ever_worked: bool,
    /// Whether it has been seen to name a variable of `this`. If not, it is evaluated without `this` where that is gone.
    needs_this: bool,
}

impl<'a> ExpressionSearch<'a> {
    fn new(expression: &'a str, this: Option<InstanceId>) -> Self {
        Self { expression, this, last_failure: None, has_ever_worked: false, needs_this: false }
    }

    fn find(mut self, timeline: &mut Timeline, scope: Scope) -> Result<SearchResult, Unanswered> {
        let found = match scope.direction {
            Direction::Forwards => self.find_forwards(timeline, scope.from, scope.last_frame),
            Direction::Back => self.find_backwards(timeline, scope.from),
        };
        let found_nothing = matches!(found, Ok(None) | Err(Stop::Ended { .. }));
        match self.last_failure {
            Some(failure) if found_nothing && !self.has_ever_worked => Err(failure.into()),
            failure if found_nothing => Ok(SearchResult { moment: None, failure }),
            _ => Ok(SearchResult { moment: found?, failure: None }),
        }
    }

    /// Who is `self` on this machine.
    fn this_on(&mut self, machine: &dyn Machine) -> Option<InstanceId> {
        let this = self.this?;
        let has = |name: &str| {
            let place = Place { owner: Owner::Instance(this), slot: Slot::Name(Name::from(name)) };
            machine.read(&place) != Datum::Unset
        };
        if has("id") {
            self.needs_this = self.needs_this || bare_words(self.expression).any(|word| word == "self" || has(word));
            return Some(this);
        }
        self.needs_this.then_some(this)
    }

    fn holds(&mut self, machine: &dyn Machine) -> bool {
        match machine.evaluate(self.expression, self.this_on(machine)) {
            Ok((value, _)) => {
                self.has_ever_worked = true;
                value.number().is_some_and(|number| number > TRUE_ABOVE)
            }
            Err(failure) => {
                self.last_failure = Some(failure);
                false
            }
        }
    }

    fn holds_at(&mut self, timeline: &mut Timeline, moment: Moment) -> Result<bool, Stop> {
        Ok(match moment.seq {
            Some(seq) => self.holds(&*timeline.halt_at(moment.frame, seq, false)?.machine),
            None => self.holds(timeline.after(moment.frame)?),
        })
    }

    fn find_forwards(
        &mut self,
        timeline: &mut Timeline,
        from: Moment,
        last_frame: u32,
    ) -> Result<Option<Moment>, Stop> {
        let mut held_before = self.holds_at(timeline, from)?;
        for frame in from.frame..=last_frame {
            timeline.control().report(frame - from.frame, last_frame - from.frame);
            let holds = self.holds_at(timeline, Moment::end_of(frame))?;
            if holds && !held_before {
                let false_at = match from.seq {
                    Some(seq) if frame == from.frame => seq,
                    _ => Seq(0),
                };
                return self.bisect(timeline, false_at, Moment::end_of(frame)).map(Some);
            }
            held_before = holds;
        }
        Ok(None)
    }

    fn find_backwards(&mut self, timeline: &mut Timeline, from: Moment) -> Result<Option<Moment>, Stop> {
        let Some(until) = from.before_its_record() else { return Ok(None) };
        let came_true_in_own_frame = self.holds_at(timeline, until)? && !self.holds(timeline.before(until.frame)?);
        if came_true_in_own_frame {
            return self.bisect(timeline, Seq(0), until).map(Some);
        }
        let frame = search_backwards(timeline, until.frame, |timeline, frames| {
            let mut held_before = self.holds(timeline.before(frames.start)?);
            let mut came_true_in = None;
            for frame in frames {
                let holds = self.holds(timeline.after(frame)?);
                if holds && !held_before {
                    came_true_in = Some(frame);
                }
                held_before = holds;
            }
            Ok(came_true_in)
        })?;
        frame.map(|frame| self.bisect(timeline, Seq(0), Moment::end_of(frame))).transpose()
    }

    /// A record at which it comes true, between one at which it is false and a moment of that frame at which it holds.
    fn bisect(&mut self, timeline: &mut Timeline, false_at: Seq, true_at: Moment) -> Result<Moment, Stop> {
        let mut low = false_at.0;
        let mut high = false_at.0;
        Past::new(timeline).scan(true_at, |record| high = record.seq.0)?;
        while low.saturating_add(1) < high {
            let middle = low.midpoint(high);
            if self.holds_at(timeline, Moment::at(true_at.frame, Seq(middle)))? {
                high = middle;
            } else {
                low = middle;
            }
        }
        Ok(Moment::at(true_at.frame, Seq(high)))
    }
}
