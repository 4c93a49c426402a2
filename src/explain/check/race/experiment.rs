//! Runs one pass of one frame in other orders, and narrows a difference down to two neighbours changing places.
//!
//! Most orders end just as the real run does, so each is first run untraced and its variables hashed. Only a new hash earns
//! the traced run that a full comparison needs.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::conflicts::Pass;
use crate::base::Name;
use crate::explain::check::fatal_error;
use crate::explain::compare::{Aspect, Difference, FrameActivity, FrameEnd, FrameResult, Pairing, compare};
use crate::playback::{Replay, Rerun, Stop, Timeline};
use crate::trace::{Datum, Ending, Halt, InstanceId, Machine, Owner, Phase, Place, Record, Reorder, Slot, Tracer};

/// What a traced run with a comparison is charged, in untraced runs.
const COST_OF_A_TRACED_RUN: i64 = 4;
/// A later frame may hold an endless loop that the real run never comes to.
const MOST_LATER_RECORDS: u32 = 5_000_000;

/// Two orders that differ only in the places of two instances, and end differently.
pub struct Swap {
    /// The first ends as the real run does, and the second shows `difference`.
    pub orders: [Vec<InstanceId>; 2],
    /// The two instances, as they come in the first order.
    pub pair: [InstanceId; 2],
    /// Whether the first order is the real one, so that exchanging the pair is all it takes.
    pub starts_from_real_order: bool,
    pub difference: Difference,
}

/// The frame as it really ran.
pub struct RealFrame {
    start: Box<dyn Machine>,
    pub end: Box<dyn Machine>,
    pub record_count: u32,
    /// Of `end`. It is shared by the frame's passes, and worked out only if one needs it.
    digest: OnceCell<u64>,
}

impl RealFrame {
    pub fn new(start: Box<dyn Machine>, end: Box<dyn Machine>, record_count: u32) -> Self {
        Self { start, end, record_count, digest: OnceCell::new() }
    }

    fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| self.end.variables_digest())
    }

    fn depth_of(&self, instance: InstanceId) -> f64 {
        let depth = Place { owner: Owner::Instance(instance), slot: Slot::Name(Name::from("depth")) };
        self.end.read(&depth).number().unwrap_or_default()
    }
}

pub struct TracedRun {
    pub replay: Replay,
    pub activity: FrameActivity,
}

impl TracedRun {
    pub fn machine(&self) -> &dyn Machine {
        &*self.replay.machine
    }

    pub fn goes_on(&self) -> bool {
        self.replay.outcome.ending == Ending::Frame
    }

    fn end(&self) -> FrameEnd<'_> {
        FrameEnd { machine: &*self.replay.machine, activity: &self.activity }
    }

    fn error_result(&self) -> FrameResult {
        match fatal_error(&self.replay.outcome) {
            Some(error) => FrameResult::Error { message: error.message() },
            None => FrameResult::NoError,
        }
    }
}

/// The frame in its real order, but run as a reordering. A reordering deals each turn random numbers of its own, so
/// against the real run `roll = irandom(100);` would differ in every order. Against this it does not.
struct Baseline {
    run: TracedRun,
    digest: u64,
    /// The instances that were there before the frame.
    pairing: Pairing,
}

pub struct Experiment<'a> {
    timeline: &'a mut Timeline,
    pub frame: u32,
    pub pass: &'a Pass,
    real: &'a mut RealFrame,
    baseline: Option<Baseline>,
    /// The hashes of the ends that other orders have had.
    seen_digests: FxHashSet<u64>,
    /// What it has cost so far, in untraced runs.
    pub reruns: i64,
}

impl<'a> Experiment<'a> {
    pub fn new(timeline: &'a mut Timeline, frame: u32, pass: &'a Pass, real: &'a mut RealFrame) -> Self {
        Self { timeline, frame, pass, real, baseline: None, seen_digests: FxHashSet::default(), reruns: 0 }
    }

    /// The whole pass, with `members` in their new order among the places that they had.
    pub fn reorder(&self, members: &[InstanceId]) -> Reorder {
        let is_member: FxHashSet<&InstanceId> = members.iter().collect();
        let mut order = self.pass.order.to_vec();
        for (place, member) in order.iter_mut().filter(|id| is_member.contains(&**id)).zip(members) {
            *place = *member;
        }
        if self.pass.phase == Phase::Draw {
            // Depth is the user's own choice of order; only ties are the runtime's, and this sort keeps those as dealt.
            let mut with_depths: Vec<_> = order.iter().map(|&id| (id, self.real.depth_of(id))).collect();
            with_depths.sort_by(|(_, one), (_, other)| other.total_cmp(one));
            order = with_depths.into_iter().map(|(id, _)| id).collect();
        }
        Reorder { pass: self.pass.index, order }
    }

    /// Runs the frame with `members` in this order, and shows `see` its records.
    pub fn trace(&mut self, members: &[InstanceId], mut see: impl FnMut(Record)) -> Result<TracedRun, Stop> {
        let reorder = self.reorder(members);
        let mut activity = FrameActivity::default();
        let mut tracer = |record: Record| -> Result<(), Halt> {
            activity.note(&record);
            see(record);
            Ok(())
        };
        self.reruns += COST_OF_A_TRACED_RUN;
        let rerun = Rerun { tracer: Some(&mut tracer), reorder: Some(&reorder), paint: false };
        let replay = self.rerun(rerun)?;
        Ok(TracedRun { replay, activity })
    }

    fn rerun(&mut self, rerun: Rerun<'_>) -> Result<Replay, Stop> {
        self.timeline.rerun_on(self.real.start.snapshot(), self.frame, rerun, &mut |_| ())
    }

    /// Takes those of `runs` that have not ended through the frame that comes `frames` after this one.
    pub fn run_on(&mut self, runs: [TracedRun; 2], frames: u32, is_traced: bool) -> Result<[TracedRun; 2], Stop> {
        // It moves nobody, but deals each turn its own random numbers. Otherwise one draw more would change them all.
        let reorder = Reorder { pass: 0, order: Vec::new() };
        let [one, other] = runs.map(|run| {
            if !run.goes_on() {
                return Ok(run);
            }
            let TracedRun { replay, mut activity } = run;
            let mut note = |record: Record| -> Result<(), Halt> {
                activity.note(&record);
                if record.seq.0 < MOST_LATER_RECORDS { Ok(()) } else { Err(Halt) }
            };
            let tracer = is_traced.then_some(&mut note as &mut dyn Tracer);
            self.reruns += if is_traced { COST_OF_A_TRACED_RUN } else { 1 };
            let rerun = Rerun { tracer, reorder: Some(&reorder), paint: false };
            let replay =
                self.timeline.rerun_on(replay.machine, self.frame.saturating_add(frames), rerun, &mut |_| ())?;
            Ok(TracedRun { replay, activity })
        });
        Ok([one?, other?])
    }

    pub fn real_value_before(&mut self, frame: u32, place: &Place) -> Result<Datum, Stop> {
        Ok(self.timeline.before(frame)?.read(place))
    }

    pub fn compare(&mut self, runs: &[TracedRun; 2]) -> Result<Vec<Difference>, Stop> {
        Ok(compare(runs.each_ref().map(TracedRun::end), &mut self.baseline()?.pairing.clone()).differences)
    }

    /// How the frame ends otherwise with `members` in this order. An end that was seen before gives nothing.
    pub fn new_differences(&mut self, members: &[InstanceId]) -> Result<Vec<Difference>, Stop> {
        let reorder = self.reorder(members);
        if reorder.order == *self.pass.order {
            return Ok(Vec::new());
        }
        self.reruns += 1;
        let replay = self.rerun(Rerun { reorder: Some(&reorder), ..Rerun::default() })?;
        let digest = replay.machine.variables_digest();
        let was_seen = digest == self.real.digest() || !self.seen_digests.insert(digest);
        // A run that fails can leave the same state as one that does not, so then the hash proves nothing.
        let real_run_ends_here = self.timeline.end().is_some_and(|end| end.frame == self.frame);
        let may_differ_in_error = replay.outcome.ending == Ending::Failed || real_run_ends_here;
        if !may_differ_in_error && (was_seen || digest == self.baseline()?.digest) {
            return Ok(Vec::new());
        }
        self.differences(members)
    }

    fn baseline(&mut self) -> Result<&Baseline, Stop> {
        let baseline = match self.baseline.take() {
            Some(baseline) => baseline,
            None => {
                let pairing = Pairing::identity(&*self.real.start);
                let run = self.trace(&[], |_| {})?;
                Baseline { digest: run.replay.machine.variables_digest(), run, pairing }
            }
        };
        Ok(self.baseline.insert(baseline))
    }

    fn differences(&mut self, members: &[InstanceId]) -> Result<Vec<Difference>, Stop> {
        let run = self.trace(members, |_| {})?;
        let baseline = self.baseline()?;
        Ok(match [baseline.run.error_result(), run.error_result()] {
            [FrameResult::NoError, FrameResult::NoError] => {
                compare([baseline.run.end(), run.end()], &mut baseline.pairing.clone()).differences
            }
            // Code that fails in any order has no race. The states differ only in whose turn was cut short.
            [FrameResult::Error { .. }, FrameResult::Error { .. }] => Vec::new(),
            results => vec![Difference { aspect: Aspect::Error, places: None, results }],
        })
    }

    fn difference_in(&mut self, aspect: &Aspect, order: &[InstanceId]) -> Result<Option<Difference>, Stop> {
        Ok(self.differences(order)?.into_iter().find(|difference| difference.aspect == *aspect))
    }

    /// Finds one exchange of two instances at which `aspect` comes to differ, given that it does with `members`.
    ///
    /// The real order can be turned into that one a step at a time, by bringing each instance in turn to its new place.
    /// One bisection finds the instance whose move makes the difference, and a second finds whom it has to pass.
    pub fn narrow(&mut self, members: &[InstanceId], aspect: &Aspect) -> Result<Option<Swap>, Stop> {
        // Over the whole pass, since those that were moved have also passed those that were not.
        let target = self.reorder(members).order;
        let real = self.pass.order.to_vec();

        let with_first_placed = |count: usize| put_first(&target[..count], &real);
        let destination = self.bisect(target.len(), aspect, with_first_placed)? - 1;
        let mover = target[destination];
        let before_move = with_first_placed(destination);
        let start = before_move.iter().position(|id| *id == mover).unwrap_or(destination);
        if start == destination {
            return Ok(None);
        }

        let moved_up_by = |places: usize| {
            let mut order = before_move.clone();
            order[start - places..=start].rotate_right(1);
            order
        };
        let places = self.bisect(start - destination, aspect, moved_up_by)?;
        let orders = [moved_up_by(places - 1), moved_up_by(places)];
        let pair = [before_move[start - places], mover];

        if let Some(swap) = self.swap_in_real_order(pair, aspect)? {
            return Ok(Some(swap));
        }
        let difference = self.difference_in(aspect, &orders[1])?;
        Ok(difference.map(|difference| Swap { orders, pair, starts_from_real_order: false, difference }))
    }

    /// The finding is easier to tell if exchanging the two in the real order is enough.
    fn swap_in_real_order(&mut self, pair: [InstanceId; 2], aspect: &Aspect) -> Result<Option<Swap>, Stop> {
        let [first, second] = pair;
        let real = self.pass.order.to_vec();
        let exchange = |&id: &InstanceId| match id {
            id if id == first => second,
            id if id == second => first,
            id => id,
        };
        let exchanged: Vec<InstanceId> = real.iter().map(exchange).collect();
        let Some(difference) = self.difference_in(aspect, &exchanged)? else { return Ok(None) };

        // The exchange also takes both past those between them. If the difference is still there with `first` put back
        // ahead of `second`, it is another's doing, and naming these two would be false.
        let mut control = exchanged.clone();
        control.retain(|id| *id != first);
        control.insert(control.iter().position(|id| *id == second).unwrap_or_default(), first);
        if self.difference_in(aspect, &control)?.is_some() {
            return Ok(None);
        }
        Ok(Some(Swap { orders: [real, exchanged], pair, starts_from_real_order: true, difference }))
    }

    /// A step in `1..=last` whose order differs in `aspect` while the one before it does not.
    fn bisect(
        &mut self,
        last: usize,
        aspect: &Aspect,
        order_at: impl Fn(usize) -> Vec<InstanceId>,
    ) -> Result<usize, Stop> {
        let mut same = 0;
        let mut different = last;
        while same + 1 < different {
            let middle = same.midpoint(different);
            if self.difference_in(aspect, &order_at(middle))?.is_some() {
                different = middle;
            } else {
                same = middle;
            }
        }
        Ok(different)
    }
}

/// `head`, then the others of `all` in their order.
fn put_first(head: &[InstanceId], all: &[InstanceId]) -> Vec<InstanceId> {
    let in_head: FxHashSet<&InstanceId> = head.iter().collect();
    head.iter().chain(all.iter().filter(|id| !in_head.contains(id))).copied().collect()
}
