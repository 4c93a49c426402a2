//! The chain of writes behind a value.
//!
//! It starts at the last write that changed the place. `hp = 10;` ends the chain, since nothing before it matters;
//! `hp -= 1;` built on the old value, so the write before it is told too, and so on back. Within a chain each line is told once,
//! and its other writes are folded into a count, so that a thousand frames of `t += 1;` take two sentences.

use std::fmt;

use super::clause::Clause;
use super::contents::has_same_contents;
use super::role::{Role, Surprise};
use super::{Causes, Explainer, StepId};
use crate::explain::past::{Lookout, PastRecord, WriteSite, WriteTallies, WriteTally, slot_name, writes_to};
use crate::explain::phrase::{Phrases, frames, times};
use crate::explain::{Link, Moment, Topic};
use crate::playback::Stop;
use crate::trace::{Cause, Datum, HandleKind, InstanceId, Kind, Language, Owner, Place, Record, Slot};

/// How many different lines of its past are told for the variable asked about,
const MOST_SITES_IN_MAIN_CHAIN: usize = 8;
/// and for one that it depends on, which must not crowd out the others.
const MOST_SITES_IN_SIDE_CHAIN: usize = 3;
/// How many lines are named that wrote the same value again.
const MOST_REWRITERS: usize = 2;
/// How far back "in every frame since" is checked. Every one of those frames has to be played again.
const STREAK_FRAMES: u32 = 600;

/// Built-in variables that are never stored, by how their names start.
const COMPUTED_VARIABLES: [&str; 6] =
    ["bbox_", "sprite_width", "sprite_height", "sprite_xoffset", "sprite_yoffset", "image_number"];

pub enum ChainRole {
    /// The chain of the variable asked about. Its writes are steps side by side.
    Main,
    /// The chain of a variable that mattered to something else. Earlier writes go under its first sentence.
    Side(Relevance),
}

/// How a side chain's variable mattered. That opens its first sentence.
pub enum Relevance {
    WasRead { what: String },
    HidInstance { instance: String },
}

impl fmt::Display for Relevance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Relevance::WasRead { what } => write!(f, "It read {what}"),
            Relevance::HidInstance { instance } => write!(f, "{instance} was not visible, and so got no Draw events"),
        }
    }
}

/// What comes before a write in its sentence.
#[derive(Clone, Copy)]
pub enum WriteOpening<'a> {
    Nothing,
    Relevance(&'a Relevance),
    BeforeThat,
}

impl ChainRole {
    fn opening(&self) -> WriteOpening<'_> {
        match self {
            ChainRole::Main => WriteOpening::Nothing,
            ChainRole::Side(relevance) => WriteOpening::Relevance(relevance),
        }
    }
}

pub struct ToldWrite {
    pub step: StepId,
    /// Whether this is the first time that the answer meets this line writing this place.
    is_new_site: bool,
}

/// A site that a chain has told, and the step under which its other writes are counted.
struct ToldSite {
    site: WriteSite,
    frame: u32,
    step: StepId,
}

impl Explainer<'_> {
    /// Tells the chain behind what `place` holds at `until`, and returns its latest write.
    pub(super) fn tell_chain(
        &mut self,
        parent: StepId,
        place: &Place,
        until: Moment,
        role: &ChainRole,
    ) -> Result<Option<PastRecord>, Stop> {
        let found = self.past.last_write_except(place, until, changes_nothing)?;
        if let Some(oldest) = &found.given_up_at {
            self.tell_search_given_up(parent, place, role, oldest);
            return Ok(None);
        }
        let Some(last) = found.write else {
            return self.tell_never_changed(parent, place, until, role, &found.passed_over);
        };
        self.learn_aliases(&last);
        if self.is_padding(place, &last, until)? {
            let gist = format!("Nothing has written to {}: a write past the end filled the gap.", self.label(place));
            self.tell_without_write(parent, role, &gist, None);
            return Ok(None);
        }
        if let ChainRole::Side(relevance) = role
            && self.mentioned.contains(&last.moment())
        {
            self.refer_back(parent, place, relevance, &last);
            return Ok(Some(last));
        }

        let told = self.tell_write(parent, role.opening(), &last);
        if place.slot == Slot::Whole {
            self.tell_rewrites(told.step, place, &last, &found.passed_over);
            if told.is_new_site {
                self.tell_earlier_changes(told.step, place, &last, role)?;
            }
            return Ok(Some(last));
        }
        if matches!(role, ChainRole::Main) {
            self.tell_rival_write(told.step, &last);
        }
        self.tell_rewrites(told.step, place, &last, &found.passed_over);
        // A line that builds on the old value gets a count of its repeats instead.
        if matches!(role, ChainRole::Main) && last.at.is_some() && !builds_on_old_value(&last) {
            self.tell_streak(told.step, place, &last)?;
        }
        if told.is_new_site {
            let (parent, most_sites) = match role {
                ChainRole::Main => (parent, MOST_SITES_IN_MAIN_CHAIN),
                ChainRole::Side(_) => (told.step, MOST_SITES_IN_SIDE_CHAIN),
            };
            self.tell_earlier_writes(parent, place, &last, told.step, most_sites)?;
        }
        Ok(Some(last))
    }

    /// `oldest` is the earliest write to all of its container that is known to have left `cell` as it was.
    fn tell_search_given_up(&mut self, parent: StepId, cell: &Place, role: &ChainRole, oldest: &PastRecord) {
        self.learn_aliases(oldest);
        let gist = format!(
            "The write that gave {} its value was not found: the search stopped{}, after many changes to {} that \
            left it as it was.",
            self.label(cell),
            self.when(oldest.frame),
            self.label(&Place { owner: cell.owner, slot: Slot::Whole })
        );
        let link = Link { place: Some(cell.clone()), at: None, ..oldest.link() };
        self.tell_without_write(parent, role, &gist, Some(link));
    }

    /// Whether a cell has come to be with no record, after `last` made its array or list, or left that without it.
    fn is_padding(&mut self, cell: &Place, last: &PastRecord, until: Moment) -> Result<bool, Stop> {
        let Kind::Write { place: written, new, .. } = &last.kind else { return Ok(false) };
        let can_be_padded =
            matches!(cell.owner, Owner::Heap(handle) if matches!(handle.kind, HandleKind::Array | HandleKind::List));
        Ok(can_be_padded
            && cell.slot != Slot::Whole
            && (written.slot == Slot::Whole || *new == Datum::Unset)
            && self.value_at(cell, last.moment())? == Datum::Unset
            && self.value_at(cell, until)? != Datum::Unset)
    }

    /// Tells `gist` where the chain's first write would stand.
    fn tell_without_write(&mut self, parent: StepId, role: &ChainRole, gist: &str, link: Option<Link>) {
        let text = match role {
            ChainRole::Main => gist.to_owned(),
            ChainRole::Side(relevance) => format!("{relevance}. {gist}"),
        };
        let step = self.steps.add(parent, Topic::Value, &text, link);
        self.steps.set_gist(step, gist);
        if let ChainRole::Side(_) = role {
            self.steps.set_role(step, Role::Operand { is_relay: false });
        }
    }

    /// Tells one write, and queues its causes. A record that is no write adds nothing.
    pub(super) fn tell_write(&mut self, parent: StepId, opening: WriteOpening, write: &PastRecord) -> ToldWrite {
        let (Kind::Write { place, cause, .. }, Some(site)) = (&write.kind, WriteSite::of(write)) else {
            return ToldWrite { step: parent, is_new_site: false };
        };
        let clause = self.in_frame(write.frame, self.write_clause(write));
        let act = self.in_frame(write.frame, self.write_clause(write)).into_sentence();
        let clause = match opening {
            WriteOpening::Nothing => clause,
            WriteOpening::Relevance(relevance) => Clause::verbatim(format!("{relevance}: {clause}")),
            WriteOpening::BeforeThat => Clause::ordinary(format!("before that, {clause}")),
        };
        let is_by_engine = write.at.is_none();
        let topic = if is_by_engine { Topic::Engine } else { Topic::Value };
        let step = self.say(parent, topic, clause.into_sentence(), write);
        self.mentioned.insert(write.moment());
        match opening {
            WriteOpening::Nothing | WriteOpening::Relevance(Relevance::HidInstance { .. }) => {
                self.steps.set_role(step, Role::Act)
            }
            WriteOpening::Relevance(Relevance::WasRead { .. }) => {
                self.steps.set_role(step, Role::Operand { is_relay: matches!(place.owner, Owner::Local(_)) });
                self.steps.set_gist(step, &act);
            }
            WriteOpening::BeforeThat => {
                self.steps.set_role(step, Role::Aside);
                if self.is_intervention(write) {
                    self.steps.set_gist(step, &act);
                }
            }
        }
        self.tell_rule_of_write(step, write);
        if *cause == Cause::Loaded {
            self.tell_who_asked_to_leave(step, write);
        }

        let is_new_site = !self.followed_writes.contains(&(place.clone(), site));
        // A value that the room or the object gave has no causes to follow. Code can give a starting value too, through
        // `instance_create_*`, and that has.
        let is_given_by_room = *cause == Cause::Initial && is_by_engine;
        if !is_new_site {
            self.steps.mark_cut(step);
        } else if !is_given_by_room {
            self.followed_writes.push((place.clone(), site));
            self.queue_causes(step, write, Causes::ValuesAndConditions);
        }
        ToldWrite { step, is_new_site }
    }

    /// The write has a sentence elsewhere in the answer, so it is only named. For a local even that would be noise.
    fn refer_back(&mut self, parent: StepId, place: &Place, relevance: &Relevance, write: &PastRecord) {
        if !matches!(place.owner, Owner::Local(_)) {
            let text =
                format!("{relevance}, as {} had left it{}.", self.actor(write), self.legend.position_note(write.at));
            let step = self.say(parent, Topic::Value, text, write);
            self.steps.set_role(step, Role::Operand { is_relay: false });
            self.steps.set_gist(step, &self.in_frame(write.frame, self.write_clause(write)).into_sentence());
        }
    }

    /// Names the lines that have written the same value since `last`. Without this, the reader would take it that they
    /// had not run. The engine's own such writes have no line to name.
    fn tell_rewrites(&mut self, parent: StepId, place: &Place, last: &PastRecord, rewrites: &WriteTallies) {
        let by_code = rewrites.iter().filter_map(|tally| Some((tally.site.at?, tally)));
        for (at, tally) in by_code.take(MOST_REWRITERS) {
            let line = if Some(at) == last.at { "that line".to_owned() } else { self.legend.quote(at) };
            let count = times(tally.count);
            let when = self.when_tallied(tally, last.frame, "later");
            let text = match place.slot {
                Slot::Whole => format!("Since then {line} left it as it was {count}{when}."),
                _ => format!("Since then {line} wrote the same value again {count}{when}."),
            };
            self.remark(parent, Topic::Value, text);
        }
    }

    /// ", in frames 3 to 9", if the run has frames. `side` is "earlier" or "later", for writes that are all in `told_frame`.
    fn when_tallied(&self, tally: &WriteTally, told_frame: u32, side: &str) -> String {
        if self.is_all_in(tally, told_frame) {
            format!(" {side} in the same frame")
        } else if self.legend.has_frames {
            format!(", in {}", frames(tally.first_frame, tally.last_frame))
        } else {
            String::new()
        }
    }

    fn is_all_in(&self, tally: &WriteTally, frame: u32) -> bool {
        self.legend.has_frames && tally.first_frame == frame && tally.last_frame == frame
    }

    /// Goes back from `last`, which is told at `last_step`, for as long as each write built on the one before.
    fn tell_earlier_writes(
        &mut self,
        parent: StepId,
        place: &Place,
        last: &PastRecord,
        last_step: StepId,
        most_sites: usize,
    ) -> Result<(), Stop> {
        let mut told =
            Vec::from_iter(WriteSite::of(last).map(|site| ToldSite { site, frame: last.frame, step: last_step }));
        let mut repeats = WriteTallies::default();
        let mut oldest = last.clone();
        let mut oldest_step = last_step;
        // Growth stops when the answer has all the sentences, or has taken all the re-runs, that it may.
        while builds_on_old_value(&oldest) && !self.must_stop_growing() {
            // Nothing comes before the run's first record.
            let Some(until) = oldest.moment().before_its_record() else { break };
            let is_repeat = |write: &Record| told.iter().any(|told| WriteSite::of(write) == Some(told.site));
            // A write of the engine's that changed nothing has no line to show, and explains nothing.
            let is_idle_engine = |write: &Record| write.at.is_none() && changes_nothing(write);
            let found = self.past.last_write_except(place, until, |write| is_repeat(write) || is_idle_engine(write))?;
            repeats.add_earlier(found.passed_over);
            if found.given_up_at.is_some() {
                self.steps.mark_cut(oldest_step);
            }
            let Some(earlier) = found.write.filter(|write| !self.mentioned.contains(&write.moment())) else { break };
            if told.len() == most_sites {
                self.steps.mark_cut(oldest_step);
                break;
            }
            oldest_step = self.tell_write(parent, WriteOpening::BeforeThat, &earlier).step;
            if parent != StepId::Headline {
                // In a side chain, the causes of the write above are still to be added beside this one, and belong nearer
                // to it. Directly under the headline, the writes simply stand in the order told.
                self.steps.put_last(oldest_step);
            }
            told.extend(WriteSite::of(&earlier).map(|site| ToldSite { site, frame: earlier.frame, step: oldest_step }));
            oldest = earlier;
        }
        self.tell_repeats(place, last, &told, &repeats);
        Ok(())
    }

    fn tell_repeats(&mut self, place: &Place, last: &PastRecord, told: &[ToldSite], repeats: &WriteTallies) {
        for tally in repeats.iter() {
            let Some(told) = told.iter().find(|told| told.site == tally.site) else { continue };
            let at = tally.site.at;
            let writer = if at.is_some() { "The same line" } else { "The engine" };
            let count = times(tally.count);
            let when = self.when_tallied(tally, told.frame, "earlier");
            let before = if self.is_all_in(tally, told.frame) { "" } else { " before" };
            let text = format!("{writer} had done so {count}{before}{when}, starting from {}.", tally.value_before);
            let link =
                Link { moment: Moment::end_of(tally.first_frame), place: Some(place.clone()), at, instance: None };
            let step = self.steps.add(told.step, Topic::Value, &text, Some(link));
            let is_unbroken =
                tally.last_frame + 1 == last.frame && tally.count == (last.frame - tally.first_frame) as usize;
            if is_unbroken && at.is_some() && WriteSite::of(last) == Some(tally.site) {
                self.steps.set_role(step, Role::Surprise(Surprise::EveryFrame));
            }
        }
    }

    /// No write changed the place, though those in `rewrites` wrote the value that it had.
    fn tell_never_changed(
        &mut self,
        parent: StepId,
        place: &Place,
        until: Moment,
        role: &ChainRole,
        rewrites: &WriteTallies,
    ) -> Result<Option<PastRecord>, Stop> {
        // After `hspeed = 0;` on an instance at rest, "No line has assigned it" would be false.
        let was_set_by_code = rewrites.iter().any(|tally| tally.site.at.is_some());
        if was_set_by_code
            && let Some(last) = self.past.last_write_except(place, until, |write| write.at.is_none())?.write
        {
            self.tell_write(parent, role.opening(), &last);
            return Ok(Some(last));
        }
        // "No line has assigned it" could be false of a cell, which may have had its value since its container was made.
        let name = slot_name(&place.slot);
        let is_builtin = name.is_some_and(|name| self.code.is_builtin_variable(name));
        let is_computed = name.is_some_and(|name| COMPUTED_VARIABLES.iter().any(|start| name.starts_with(start)));
        let label = self.label(place);
        let is_set = matches!(role, ChainRole::Main) && self.value_at(place, until)? != Datum::Unset;
        if let (true, false, Owner::Instance(id)) = (is_set, is_computed, place.owner) {
            self.tell_held_since_creation(parent, place, id, until)?;
            return Ok(None);
        }
        let fact = match place.owner {
            Owner::Instance(_) if is_computed && (is_builtin || is_set) => Some(format!(
                "The engine works {label} out from the instance's sprite or mask, and its place, scale and angle."
            )),
            Owner::Global if is_builtin || (is_set && self.legend.language == Language::Gml) => {
                Some(format!("The engine sets {label}."))
            }
            _ => None,
        };
        let gist = fact.clone().unwrap_or_else(|| match place.owner {
            Owner::Heap(_) => format!("Nothing has written to {label} since it was made."),
            _ => format!("No line has assigned {label}."),
        });
        let text = match (role, place.owner) {
            (ChainRole::Main, _) => gist.clone(),
            // The engine changes `room`, `mouse_x` and their kin without a record of it.
            (ChainRole::Side(relevance), _) if fact.is_some() => format!("{relevance}, which the engine sets."),
            (ChainRole::Side(relevance @ Relevance::HidInstance { .. }), _) => {
                format!("{relevance}: it was made so, and no code had changed that.")
            }
            (ChainRole::Side(relevance), Owner::Heap(_)) => format!("{relevance}, unchanged since it was made."),
            (ChainRole::Side(relevance), _) => format!("{relevance}, which no code had changed."),
        };
        let step = self.remark(parent, Topic::Value, text);
        if let ChainRole::Side(Relevance::WasRead { .. }) = role {
            self.steps.set_role(step, Role::Operand { is_relay: false });
            self.steps.set_gist(step, &gist);
        }
        Ok(None)
    }

    /// For a built-in variable with no write. Its value came from the object, the room, or the call that made the instance.
    fn tell_held_since_creation(
        &mut self,
        parent: StepId,
        place: &Place,
        id: InstanceId,
        until: Moment,
    ) -> Result<(), Stop> {
        let label = self.label(place);
        let Some(creation) = self.creation_of(id, until)? else {
            self.remark(parent, Topic::Value, format!("No line has assigned {label}."));
            return Ok(());
        };
        let first_seen = if creation.frame == until.frame { until } else { Moment::end_of(creation.frame) };
        let first_value = self.value_at(place, first_seen)?;
        let text = if first_value != self.value_at(place, until)? {
            format!(
                "No line has assigned {label}: the engine has changed it from {}.",
                self.legend.held_value(place, &first_value)
            )
        } else if creation.at.is_some() {
            format!(
                "No line has assigned {label} since the instance was made: {}.",
                self.actor_did(&creation, "created it")
            )
        } else {
            format!("No line has assigned {label} since the room placed the instance, in frame {}.", creation.frame)
        };
        self.say(parent, Topic::Value, text, &creation);
        Ok(())
    }

    /// Says so if the line that made `last` has overwritten the place in every frame leading up to it.
    pub(super) fn tell_streak(&mut self, parent: StepId, place: &Place, last: &PastRecord) -> Result<(), Stop> {
        // A local does not outlive its frame, and a container's cell could be watched only with a full trace.
        if !matches!(place.owner, Owner::Instance(_) | Owner::Global) {
            return Ok(());
        }
        let first_checked = last.frame.saturating_sub(STREAK_FRAMES);
        let mut streak: Option<Streak> = None;
        let lookout = Lookout::for_writes(self.past.timeline, place);
        lookout.watch(self.past.timeline, first_checked..last.frame, |frame, record| {
            if writes_to(record, place) && WriteSite::of(record) == WriteSite::of(last) {
                let first_frame = streak.filter(|streak| streak.reaches(frame)).map_or(frame, |it| it.first_frame);
                streak = Some(Streak { first_frame, last_frame: frame });
            }
        })?;
        if let Some(Streak { first_frame, .. }) = streak.filter(|streak| streak.reaches(last.frame)) {
            let may_be_longer = first_frame == first_checked && first_checked > 0;
            let at_least = if may_be_longer { "at least " } else { "" };
            let text = format!("That line has set it in every frame since {at_least}frame {first_frame}.");
            self.remark(parent, Topic::Value, text);
        }
        Ok(())
    }
}

/// Frames in a row in each of which one line wrote a place.
#[derive(Clone, Copy)]
struct Streak {
    first_frame: u32,
    last_frame: u32,
}

impl Streak {
    /// Whether a write in `frame` would carry it on.
    fn reaches(&self, frame: u32) -> bool {
        frame <= self.last_frame + 1
    }
}

/// A starting value is where a chain ends, even if it equals the default.
pub fn changes_nothing(write: &Record) -> bool {
    let Kind::Write { place, old, new, cause, .. } = &write.kind else { return false };
    match place.slot {
        Slot::Whole => has_same_contents(old, new, *cause),
        _ => old.is_same_as(new) && *cause != Cause::Initial && !may_be_cut_short(new),
    }
}

/// A record keeps only the start of a long string, so two that look alike may not be.
fn may_be_cut_short(value: &Datum) -> bool {
    const BYTES_ALWAYS_KEPT: usize = 4000;
    matches!(value, Datum::Text(text) if text.len() > BYTES_ALWAYS_KEPT)
}

/// Whether a write's value came from the one that it replaced, so that earlier writes still matter.
pub fn builds_on_old_value(write: &PastRecord) -> bool {
    use Cause::*;
    let Kind::Write { place, cause, uses, .. } = &write.kind else { return false };
    if matches!(cause, Motion | Friction | Gravity | SolidPushBack | SolidReadvance | Alarm | Animation) {
        return true;
    }
    // In `hp = max(hp - 1, 0);` the old value goes in through a built-in.
    let mut pending = uses.to_vec();
    while let Some(seq) = pending.pop() {
        match write.nearby(seq).map(|used| &used.kind) {
            Some(Kind::Read { place: read, .. }) if read == place => return true,
            Some(Kind::Builtin { uses, .. }) => pending.extend(uses),
            _ => {}
        }
    }
    false
}
