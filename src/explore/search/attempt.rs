//! One attempt: play on from a snapshot for as long as new things turn up. It only reads what the search knows, so that
//! attempts can run side by side and give the same results in any order.

use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::Context;
use super::archive::{Archive, Shelf};
use super::dice::Dice;
use super::feature::{self, Feature, Merit, Score, Standing};
use super::knowledge::Knowledge;
use super::player::{Player, keys};
use super::run_state::RunState;
use super::steering::steered_object;
use super::task::{AttemptResult, Candidate, Detour, Observations, Quota, Start, Task};
use super::trail::{Controls, Origin, Stroke, Trail};
use crate::base::Footprint;
use crate::engine::{Metering, Polled, Sighting};
use crate::explain::Reach;
use crate::explore::Allowance;
use crate::gml::{Distance, Meter};
use crate::project::RoomId;
use crate::trace::{Ending, Input, Outcome};

/// The hero's place is looked at this often: a jump lands and is over in a few frames.
const FRAMES_PER_LOOK: u32 = 6;
/// The whole room is looked at this often, and whenever there is new code.
const FRAMES_PER_SURVEY: u32 = 30;
/// An attempt ends after this much work, so that a round is not kept waiting by a heavy one,
const MOST_WORK: u64 = 400_000;
/// unless it has run fewer frames than this.
const FEWEST_FRAMES: u32 = 40;
const MOST_FRAMES: u32 = 1500;
/// Ten minutes of play. A longer recording would take too long to shrink, and to watch.
const LONGEST_RUN: u32 = 36_000;
/// The starts of this many seeds are kept to go on from.
const KEPT_SEEDS: u32 = 6;

struct Attempt<'a> {
    context: &'a Context<'a>,
    knowledge: &'a Knowledge,
    archive: &'a Archive,
    quota: Quota,
    at: RunState,
    meter: Meter,
    strokes: Vec<Stroke>,
    seen: Observations,
    /// The features that this attempt has claimed, which the archive has yet to hear of.
    claimed: FxHashMap<(RoomId, Feature), Score>,
    /// Claims that wait for the next look.
    claims: Vec<(Feature, Score)>,
    standing: Standing,
    next_survey: u32,
    /// The frame in which something new last turned up.
    last_news: u32,
    snapshot_bytes: usize,
}

pub fn run(
    task: Task,
    context: &Context,
    knowledge: &Knowledge,
    allowance: &Allowance,
    cancel: &AtomicBool,
) -> AttemptResult {
    let mut random = Rng::with_seed(task.random_seed);
    let (mut at, origin) = match &task.start {
        Start::Root { seed } => context.root(*seed),
        Start::Snapshot(snapshot) => (snapshot.state.clone(), Origin::Parent(snapshot.trail.clone())),
    };
    if task.detour.is_some() || at.reach == Reach::Jump {
        at.reach = Reach::Jump;
        at.game.skip_errors(&knowledge.failed_runs.skippable);
    }
    let jump = match &task.detour {
        Some(Detour::Jump(room)) => Some(*room),
        Some(Detour::Past(trail)) => trail.jump,
        None => None,
    };
    let first_frame = at.frame;
    let first_room = jump.unwrap_or(at.game.room());
    let mut attempt = Attempt::new(context, knowledge, at, task.quota);
    if let Start::Root { seed } = task.start {
        attempt.claim(Feature::Seed(seed % KEPT_SEEDS), Score::default());
    }
    let has_begun = match &task.detour {
        Some(Detour::Jump(room)) => attempt.jump(*room, cancel),
        Some(Detour::Past(trail)) => attempt.repeat(trail, cancel),
        // Nobody presses a key before the game has appeared.
        None if first_frame == 0 => attempt.play(Stroke { controls: Controls::default(), frames: 1 }, cancel),
        // The end of the user's own run is kept too, since the first input that is tried may end the game.
        None if matches!(task.start, Start::Root { .. }) => {
            attempt.look();
            true
        }
        None => true,
    };
    if has_begun {
        // A key may be tested only in a state that is then left at once, as the next key of a cheat code is.
        if random.bool() {
            attempt.at.polled = attempt.at.polled.union(knowledge.polled(attempt.at.game.room()));
        }
        attempt.look_for_hero(&mut random, cancel);
        attempt.wander(random, allowance, cancel);
    }
    attempt.note_approaches();
    attempt.seen.polled = attempt.at.polled;
    let skipped = attempt.at.game.skipped_errors().to_vec();
    let trail = Trail { origin, first_frame, jump, strokes: attempt.strokes, skipped };
    AttemptResult {
        start: task.start,
        trail,
        reach: attempt.at.reach,
        first_room,
        end_frame: attempt.at.frame,
        seen: attempt.seen,
    }
}

impl<'a> Attempt<'a> {
    fn new(context: &'a Context, knowledge: &'a Knowledge, mut at: RunState, quota: Quota) -> Self {
        let archive = knowledge.archive(at.reach);
        let meter =
            Meter { marked: std::mem::take(&mut at.marked), closest: archive.closest.clone(), ..Meter::default() };
        Self {
            context,
            knowledge,
            archive,
            quota,
            meter,
            strokes: Vec::new(),
            seen: Observations::default(),
            claimed: FxHashMap::default(),
            claims: Vec::new(),
            standing: Standing::default(),
            next_survey: at.frame,
            last_news: at.frame,
            snapshot_bytes: 0,
            at,
        }
    }

    fn has_memory_left(&self) -> bool {
        self.snapshot_bytes <= self.quota.snapshot_bytes
    }

    fn hero(&self) -> Option<Sighting> {
        self.knowledge.heroes.find(&self.at.game)
    }

    fn jump(&mut self, room: RoomId, cancel: &AtomicBool) -> bool {
        let controls = self.at.controls.released();
        let input = Input {
            evals: vec![self.context.jumps[room.0 as usize].clone()],
            ..controls.input_after(&self.at.controls)
        };
        self.strokes.push(Stroke { controls, frames: 1 });
        self.at.controls = controls;
        self.advance(&input, cancel)
    }

    fn repeat(&mut self, trail: &Trail, cancel: &AtomicBool) -> bool {
        let has_begun = trail.jump.is_none_or(|room| self.jump(room, cancel));
        let mut strokes = trail.strokes.iter().skip(usize::from(trail.jump.is_some()));
        let goes_on = has_begun && strokes.all(|&stroke| self.play(stroke, cancel));
        self.last_news = self.at.frame;
        goes_on
    }

    fn wander(&mut self, mut random: Rng, allowance: &Allowance, cancel: &AtomicBool) {
        let patience = random.spread(60, 480);
        let mut player = Player::new(random, &self.context.words, self.knowledge.payoffs(self.at.game.room()));
        loop {
            let arrival = self.at.arrival;
            let action = player.next_action(&self.at, self.hero());
            self.seen.tactic = self.seen.tactic.or(player.tactic());
            for stroke in action {
                let is_tired = self.seen.work > MOST_WORK && self.seen.frames > FEWEST_FRAMES;
                let is_over = is_tired
                    || self.at.frame - self.last_news > patience
                    || self.at.frame >= self.context.first_frame().saturating_add(LONGEST_RUN)
                    || !self.has_memory_left();
                let frames = stroke.frames.min(self.quota.frames.min(MOST_FRAMES).saturating_sub(self.seen.frames));
                if is_over || frames == 0 || allowance.is_spent() || !self.play(Stroke { frames, ..stroke }, cancel) {
                    return;
                }
            }
            if self.at.arrival != arrival {
                player.enter_room(self.knowledge.payoffs(self.at.game.room()));
            }
        }
    }

    /// Returns whether the game goes on.
    fn play(&mut self, stroke: Stroke, cancel: &AtomicBool) -> bool {
        self.strokes.push(stroke);
        let mut input = stroke.controls.input_after(&self.at.controls);
        self.at.controls = stroke.controls;
        for count in 1..=stroke.frames {
            if !self.advance(&input, cancel) {
                return false;
            }
            if count == 1 {
                input = stroke.controls.input_after(&stroke.controls);
            }
            if count % FRAMES_PER_LOOK == 0 || count == stroke.frames {
                self.look();
            }
        }
        true
    }

    fn advance(&mut self, input: &Input, cancel: &AtomicBool) -> bool {
        let metering =
            Metering { program: &self.context.program, meter: &mut self.meter, limits: &self.knowledge.limits };
        let Outcome { ending, mut errors, work } = self.at.game.advance_metered(input, metering, cancel);
        self.seen.frames += 1;
        self.seen.work += work;
        self.note_marks();
        if self.at.game.entered_room() {
            self.enter_room();
        }
        self.at.polled = self.at.polled.union(self.at.game.polled());
        self.seen.error = errors.pop();
        self.at.frame += u32::from(ending == Ending::Frame);
        ending == Ending::Frame
    }

    fn note_marks(&mut self) {
        let known = self.seen.new_marks.len();
        self.at.marks += self.meter.fresh.len() as u32;
        let new = self.meter.fresh.drain(..).filter(|mark| self.knowledge.marks[mark.0 as usize] < self.at.reach);
        self.seen.new_marks.extend(new.map(|mark| (mark, self.at.frame)));
        if let Some(&(mark, _)) = self.seen.new_marks.get(known) {
            self.claims.push((Feature::Code(mark), Score::default()));
            self.next_survey = self.at.frame;
            self.last_news = self.at.frame;
        }
    }

    fn enter_room(&mut self) {
        self.seen.rooms.push(self.at.game.room());
        self.at.arrival = self.at.frame;
        self.at.polled = Polled::default();
        self.next_survey = self.at.frame;
    }

    fn shelf(&self) -> Option<&'a Shelf> {
        self.archive.shelves.get(&self.at.game.room())
    }

    fn claim(&mut self, feature: Feature, score: Score) {
        let score = Score { is_clean: self.at.game.skipped_errors().is_empty(), ..score };
        let key = (self.at.game.room(), feature);
        let archived = self.shelf().and_then(|shelf| shelf.score(feature));
        if archived >= Some(score) || self.claimed.get(&key).is_some_and(|claimed| *claimed >= score) {
            return;
        }
        let is_first = self.claimed.insert(key, score).is_none() && archived.is_none();
        if is_first || matches!(feature, Feature::Goal(_)) {
            self.last_news = self.at.frame;
        }
        self.claims.push((feature, score));
    }

    /// Takes a snapshot if the game now shows any feature best.
    fn look(&mut self) {
        let hero = self.hero();
        let room = self.at.game.room();
        // Where play gets by itself, a run with a detour in it is kept only for new code.
        let is_wanted = self.at.reach == Reach::Play || !self.knowledge.is_played(room);
        if is_wanted && self.has_memory_left() {
            self.claim_goals();
            let followed = hero.or_else(|| self.knowledge.heroes.find_fallback(&self.at.game));
            self.claim_room(followed);
            self.claim_place(followed);
        }
        if self.claims.is_empty() {
            return;
        }
        let state = RunState { marked: self.meter.marked.clone(), ..self.at.fork() };
        let anchor = self.shelf().map(|shelf| &shelf.anchor.state.game);
        let bytes = state.game.bytes_beyond(anchor) + size_of_val(&state.marked[..]);
        self.snapshot_bytes += bytes;
        let claims = std::mem::take(&mut self.claims);
        self.seen.candidates.push(Candidate { state, claims, has_hero: hero.is_some(), bytes });
    }

    fn claim_goals(&mut self) {
        let known = self.seen.approaches.len();
        self.note_approaches();
        for index in known..self.seen.approaches.len() {
            let (goal, distance) = self.seen.approaches[index];
            // Many comparisons never change, so the first reading earns nothing.
            if distance != Distance::MET && self.archive.closest[goal.0 as usize] != Distance::UNTRIED {
                self.claim(Feature::Goal(goal), Score::new(-distance.rank(), 0));
            }
        }
    }

    fn note_approaches(&mut self) {
        let Meter { approached, closest, .. } = &mut self.meter;
        approached.sort_unstable();
        approached.dedup();
        self.seen.approaches.extend(approached.drain(..).map(|goal| (goal, closest[goal.0 as usize])));
    }

    fn claim_room(&mut self, hero: Option<Sighting>) {
        if self.at.frame < self.next_survey {
            return;
        }
        self.next_survey = self.at.frame + FRAMES_PER_SURVEY;
        let mut shown = Vec::new();
        self.standing =
            feature::survey(self.context.project, &self.at, hero, |feature, score| shown.push((feature, score)));
        shown.into_iter().for_each(|(feature, score)| self.claim(feature, score));
    }

    fn claim_place(&mut self, hero: Option<Sighting>) {
        let area = self.at.game.room_area();
        let Some(cell) = hero.and_then(|hero| feature::cell_of(hero, area)) else { return };
        let visit = (self.at.game.room(), feature::cell_size(area), cell);
        if self.seen.visits.last() != Some(&visit) {
            self.seen.visits.push(visit);
        }
        for merit in [Merit::Freshest, Merit::Furthest] {
            self.claim(Feature::Place(cell, merit), self.standing.score(merit, &self.at));
        }
    }

    /// Tries some keys on a copy of the game: often while no hero is known here, and seldom after.
    fn look_for_hero(&mut self, random: &mut Rng, cancel: &AtomicBool) {
        if !random.chance(if self.hero().is_none() { 0.3 } else { 0.03 }) {
            return;
        }
        let tested = keys::pressable(self.at.polled.union(self.at.game.listened_for()).keys);
        let (directions, others): (Vec<_>, Vec<_>) = tested.into_iter().partition(|&key| keys::is_direction(key));
        let pool = if directions.is_empty() || random.chance(0.2) { others } else { directions };
        let Some(key) = random.choice(pool) else { return };
        // What these frames run is not counted, since no trail leads to it.
        let mut unread_meter = self.meter.clone();
        let Self { context, knowledge, seen, at, .. } = self;
        let step = |state: &mut RunState, controls: Controls| {
            let metering = Metering { program: &context.program, meter: &mut unread_meter, limits: &knowledge.limits };
            let outcome = state.game.advance_metered(&controls.input_after(&state.controls), metering, cancel);
            state.controls = controls;
            seen.frames += 1;
            seen.work += outcome.work;
            outcome.ending == Ending::Frame && !state.game.entered_room()
        };
        self.seen.steered = steered_object(context.legend(), &at.fork(), key, step);
    }
}
