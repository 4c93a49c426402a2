//! `leak`: instances and resources that pile up.
//!
//! A `LeakWatch` plays at nearly untraced speed. It hears only what is made and destroyed, and takes a census now and
//! then. `instances` and `resources` judge those, each by the line that made them. It then plays on past the checked
//! frames, to see whether the growth levels off. Last, `witness` traces one frame for each leak, to find the variable
//! that held the handle and the line to blame.

mod instances;
mod mortality;
mod resources;
#[cfg(test)]
mod tests;
mod witness;
mod wording;

pub use wording::destructor;

use super::silencing::{is_silenced, is_silenced_at};
use super::{CheckReport, Finding, FindingKind, Level};
use crate::base::Position;
use crate::playback::{Inputs, Stop, Timeline};
use crate::trace::{
    Change, Ending, Event, Halt, Input, InstanceId, Interest, Kind, Language, Machine, ObjectId, Record, Resource,
    Tracer, Turn, counted,
};
use instances::{Herds, Waste};
use resources::{Hoard, Stocks};

const FRAMES_BETWEEN_CENSUSES: u32 = 30;
/// A census costs about as much as a frame for every so many resources that it asks about.
const RESOURCES_PER_FRAME: usize = 100;
/// Whoever checks fewer frames than this is asking about those, and not about what minutes of play would bring.
const LEAST_CHECKED_FRAMES: u32 = 50;
/// How far it plays on. A lifetime or a cap that takes longer than this to show is taken for a leak.
const MOST_FRAMES_ON: u32 = 3600;
/// It stops sooner in a game that the pile has made slow.
const MOST_WORK_ON: u64 = 20_000_000;
/// The input of so many last frames is repeated while it plays on.
const REPEATED_FRAMES: u32 = 600;
/// Code that sets a room up often runs in its first Step or Draw, or from an alarm of 1.
const ROOM_START_FRAMES: u32 = 2;
/// Each costs a traced frame.
const MOST_REPORTED: usize = 12;

/// One run of a line that makes something.
#[derive(Clone, Copy, Debug)]
struct Making {
    at: Position,
    frame: u32,
    maker: Option<InstanceId>,
    maker_object: Option<ObjectId>,
    event: Option<Event>,
    is_at_room_start: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Made {
    Instance(InstanceId),
    Resource(Resource),
}

/// What one line has left lying about.
#[derive(Clone, Debug)]
struct Pile {
    level: Level,
    /// The making of its oldest member.
    first: Making,
    oldest: Made,
    growth: Growth,
    /// The frame at whose end it was counted.
    counted_in: u32,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Instances(Waste),
    Resources(Hoard),
}

/// When the members of a pile were made.
#[derive(Clone, Debug)]
struct Growth {
    count: usize,
    /// Rising, and never empty.
    frames: Vec<u32>,
}

impl Growth {
    fn of<'a>(makings: impl Iterator<Item = &'a Making>) -> Option<Growth> {
        let mut frames: Vec<u32> = makings.map(|making| making.frame).collect();
        let count = frames.len();
        frames.sort_unstable();
        frames.dedup();
        (count > 0).then_some(Growth { count, frames })
    }

    fn occasions(&self) -> usize {
        self.frames.len()
    }

    fn last_frame(&self) -> u32 {
        self.frames[self.frames.len() - 1]
    }

    fn span(&self) -> u32 {
        self.last_frame() - self.frames[0]
    }

    /// The median number of frames from one occasion to the next, which pauses do not stretch.
    fn usual_gap(&self) -> u32 {
        let mut gaps: Vec<u32> = self.frames.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_unstable();
        gaps.get(gaps.len() / 2).copied().unwrap_or(u32::MAX)
    }
}

/// A finding, and how much of the run it takes to show it.
pub struct Leak {
    pub finding: Finding,
    pub shown_by_frame: u32,
    /// The finding's own, and those that were merged into it.
    lines: Vec<Position>,
}

impl Leak {
    pub fn has_same_cause(&self, other: &Leak) -> bool {
        self.lines.iter().any(|line| other.lines.contains(line))
    }
}

/// Is asked before each frame. With a no, the watch makes do with what it has seen.
pub type MayGoOn<'a> = &'a mut dyn FnMut() -> bool;

#[derive(Default)]
pub struct LeakWatch {
    /// The next to be played.
    frame: u32,
    next_census: u32,
    room_started: u32,
    frames_per_second: f64,
    herds: Herds,
    stocks: Stocks,
    has_ended: bool,
    /// An instance or a resource, after frame 0.
    has_made_something_in_play: bool,
    /// What `conclude` left unchecked.
    notes: Vec<String>,
}

impl Tracer for LeakWatch {
    fn record(&mut self, record: Record) -> Result<(), Halt> {
        match record.kind {
            Kind::Lifecycle { change: Change::Placed, .. } => self.room_started = self.frame,
            Kind::Lifecycle { instance, change: Change::Destroyed, .. } => self.herds.destroyed(instance, self.frame),
            Kind::Lifecycle { instance, object, change: Change::Created } => {
                if let Some(making) = self.making(&record) {
                    self.herds.created(instance, object, making);
                    self.has_made_something_in_play |= self.frame > 0;
                }
            }
            _ => {
                if let Some((resource, making)) = Resource::made_by(&record.kind).zip(self.making(&record)) {
                    self.stocks.created(resource, making);
                    self.has_made_something_in_play |= self.frame > 0;
                }
            }
        }
        Ok(())
    }

    fn interest(&self) -> Interest {
        Interest::Creations
    }
}

impl LeakWatch {
    /// How many frames it has followed.
    pub fn frames(&self) -> u32 {
        self.frame
    }

    /// Follows the run from where the last call stopped, through `last_frame`.
    pub fn follow(&mut self, timeline: &mut Timeline, last_frame: u32, may_go_on: MayGoOn<'_>) -> Result<(), Stop> {
        while self.frame <= last_frame && !self.has_ended && may_go_on() {
            let ending = timeline.play(self.frame, Some(self), false)?.ending;
            self.end_frame(timeline.machine(), ending);
        }
        Ok(())
    }

    /// Plays on from the frames that were followed, and gives the leaks that began in them, the most harmful first.
    /// If the timeline is cancelled, it gives those that it has seen by then.
    pub fn conclude(&mut self, timeline: &mut Timeline, may_go_on: MayGoOn<'_>) -> Vec<Leak> {
        let Some(last_followed) = self.frame.checked_sub(1) else { return Vec::new() };
        if let Ok(machine) = timeline.after(last_followed) {
            self.take_census(machine, last_followed);
            self.play_on(timeline, may_go_on);
        }

        let is_meant = |at| is_silenced_at(timeline.legend(), at, FindingKind::Leak);
        let mut piles: Vec<Pile> = self.herds.piles().chain(self.stocks.piles(is_meant)).collect();
        piles.retain(|pile| pile.first.frame <= last_followed);
        piles.sort_by_key(|pile| (pile.level, std::cmp::Reverse(pile.growth.count), pile.first.at));
        let mut leaks: Vec<Leak> = Vec::new();
        for pile in &piles {
            if leaks.len() == MOST_REPORTED {
                self.notes.push(format!("only the {MOST_REPORTED} worst leaks are listed"));
                break;
            }
            let finding = self.report(timeline, pile, last_followed);
            let lines = std::iter::once(finding.at).chain(pile.other_lines()).collect();
            let leak = Leak { finding, shown_by_frame: pile.shown_by_frame().min(last_followed), lines };
            if !is_silenced(timeline.legend(), &leak.finding) && !leaks.iter().any(|known| known.has_same_cause(&leak))
            {
                leaks.push(leak);
            }
        }
        leaks
    }

    fn making(&self, record: &Record) -> Option<Making> {
        Some(Making {
            at: record.at?,
            frame: self.frame,
            maker: record.context.this,
            maker_object: record.context.object,
            event: record.context.event,
            is_at_room_start: self.frame - self.room_started <= ROOM_START_FRAMES,
        })
    }

    fn end_frame(&mut self, machine: &dyn Machine, ending: Ending) {
        self.has_ended = ending != Ending::Frame;
        if self.frame >= self.next_census {
            self.take_census(machine, self.frame);
        }
        self.frame += 1;
    }

    fn take_census(&mut self, machine: &dyn Machine, frame: u32) {
        // A frame that was cut short may have held handles in its locals.
        if self.has_ended {
            return;
        }
        let resources = self.stocks.resources();
        let census = machine.census(&resources);
        self.frames_per_second = census.frames_per_second;
        let could_end = |object| mortality::could_end_untouched(object, machine.legend(), &machine.source_index());
        self.herds.count(&census.instances, frame, &could_end);
        self.stocks.count(&census.custody, frame);
        self.next_census = frame + FRAMES_BETWEEN_CENSUSES.max((resources.len() / RESOURCES_PER_FRAME) as u32);
    }

    /// On a copy, so that the timeline keeps its end and its log.
    fn play_on(&mut self, timeline: &mut Timeline, may_go_on: MayGoOn<'_>) {
        let first = self.frame;
        let mut machine = timeline.snapshot();
        let mut work = 0;
        let mut is_in_doubt = self.is_in_doubt(first);
        while is_in_doubt
            && !self.has_ended
            && self.frame - first < MOST_FRAMES_ON
            && work < MOST_WORK_ON
            && may_go_on()
        {
            let input = repeated_input(timeline.inputs(), first, self.frame);
            let cancel = timeline.control().flag();
            let outcome = machine.advance(Turn {
                input: &input,
                tracer: Some(self),
                log: &mut |_| (),
                reorder: None,
                paint: false,
                cancel,
            });
            if outcome.ending == Ending::Cancelled || timeline.control().is_cancelled() {
                return;
            }
            work += outcome.work;
            let is_counted = self.frame >= self.next_census;
            self.end_frame(&*machine, outcome.ending);
            is_in_doubt = !is_counted || self.is_in_doubt(first);
        }
        if work >= MOST_WORK_ON && !self.has_ended && self.is_in_doubt(first) {
            let frames = counted((self.frame - first) as usize, "frame");
            self.notes.push(format!("playing on to look for leaks stopped after {frames}, to save time"));
        }
    }

    /// Whether playing on could still settle something about a line that ran before frame `first_unchecked`.
    fn is_in_doubt(&self, first_unchecked: u32) -> bool {
        self.herds.is_in_doubt(first_unchecked, self.frame) || self.stocks.is_in_doubt(first_unchecked, self.frame)
    }

    fn report(&self, timeline: &mut Timeline, pile: &Pile, last_followed: u32) -> Finding {
        let witness = witness::find(timeline, pile);
        let words = wording::Words {
            legend: timeline.legend(),
            pile,
            witness: &witness,
            frames_per_second: self.frames_per_second,
            has_played_on: pile.counted_in > last_followed,
        };
        Finding {
            kind: FindingKind::Leak,
            level: pile.level,
            link: witness.link.clone(),
            at: witness.at,
            message: words.message(),
            fix: words.fix(),
            frames: pile.growth.frames.partition_point(|&frame| frame <= last_followed) as u32,
            fatal: false,
            reorder: None,
        }
    }
}

impl Pile {
    fn other_lines(&self) -> Vec<Position> {
        match &self.content {
            Content::Instances(_) => Vec::new(),
            Content::Resources(hoard) => hoard.other_lines.iter().map(|(at, _)| *at).collect(),
        }
    }

    /// Far enough for the pile to be seen growing, and for a check of that much to find it again.
    fn shown_by_frame(&self) -> u32 {
        const OCCASIONS_SHOWN: usize = 30;
        let frame = self.growth.frames.get(OCCASIONS_SHOWN).copied().unwrap_or(self.counted_in);
        frame.max(self.first.frame + REPEATED_FRAMES / 2)
    }
}

/// The leaks of a run through `last_frame`.
pub(super) fn find_leaks(timeline: &mut Timeline, last_frame: u32) -> Result<CheckReport, Stop> {
    let mut report = CheckReport::default();
    if timeline.machine().language() != Language::Gml {
        return Ok(report);
    }
    let mut watch = LeakWatch::default();
    watch.follow(timeline, last_frame, &mut || true)?;
    if last_frame < LEAST_CHECKED_FRAMES {
        if watch.has_made_something_in_play && !watch.has_ended {
            report.notes.push(format!("leaks are looked for only in a run of {LEAST_CHECKED_FRAMES} frames or more"));
        }
        return Ok(report);
    }
    let leaks = watch.conclude(timeline, &mut || true);
    if timeline.control().is_cancelled() {
        return Err(Stop::Cancelled);
    }
    report.findings.extend(leaks.into_iter().map(|leak| leak.finding));
    report.notes = watch.notes;
    Ok(report)
}

/// The player goes on as in the frames just before `first`. A short run is padded, or one press would become a drum roll.
fn repeated_input(inputs: &Inputs, first: u32, frame: u32) -> Input {
    let start = first.saturating_sub(REPEATED_FRAMES);
    let period = (first - start).max(REPEATED_FRAMES / 2);
    Input { evals: Vec::new(), ..inputs.at(start + (frame - start) % period) }
}
