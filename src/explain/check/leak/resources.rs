//! Data structures, surfaces and the like that are never freed.
//!
//! One whose handle nothing holds is leaked for certain, so the only question is how much that matters.

use std::collections::BTreeMap;

use super::{Content, Growth, Level, Made, Making, Pile};
use crate::base::Position;
use crate::trace::{Custody, Event, RefKind, Resource};

/// What is lost once does not pile up.
const LEAST_OCCASIONS: usize = 2;
/// Small things matter if they are lost this many times, and usually no more than so many frames apart.
const FREQUENT_OCCASIONS: usize = 30;
const FREQUENT_GAP: u32 = 30;
/// Heavy things matter if they are lost this many times in the course of play,
const HEAVY_OCCASIONS: usize = 5;
const HEAVY_BYTES: usize = 64 << 10;
/// and this much matters even once for each room.
const HUGE_BYTES: usize = 1 << 20;
/// What is still held may be a cache or a history, so it must have grown for this long with hardly a pause.
const LEAST_HELD_SPAN: u32 = 3000;
const SLOWEST_HELD_GAP: u32 = 10;
/// A line that has made nothing for this long is not waited for.
const STALL_FRAMES: u32 = 300;

#[derive(Clone, Debug)]
pub struct Hoard {
    pub kind: RefKind,
    /// Otherwise code still holds them all.
    pub is_lost: bool,
    /// Of them all, or 0 for small things.
    pub bytes: usize,
    pub is_once_per_room: bool,
    /// Those that the same run of the same code loses too.
    pub other_lines: Vec<(Position, RefKind)>,
}

#[derive(Clone, Copy)]
struct Item {
    making: Making,
    /// None until a census has seen it.
    custody: Option<Custody>,
}

/// What one line has made of one kind, and is still there, oldest first.
type Stock = Vec<(Resource, Item)>;

#[derive(Default)]
pub struct Stocks {
    items: BTreeMap<Resource, Item>,
    counted_in: u32,
}

impl Stocks {
    /// It replaces any that had the same number, which must have been freed.
    pub fn created(&mut self, resource: Resource, making: Making) {
        self.items.insert(resource, Item { making, custody: None });
    }

    pub fn resources(&self) -> Vec<Resource> {
        self.items.keys().copied().collect()
    }

    /// `custody` is that of each of `resources`.
    pub fn count(&mut self, custody: &[Custody], frame: u32) {
        for (item, &custody) in self.items.values_mut().zip(custody) {
            item.custody = Some(custody);
        }
        self.items.retain(|_, item| item.custody != Some(Custody::Freed));
        self.counted_in = frame;
    }

    pub fn is_in_doubt(&self, first_unchecked: u32, frame: u32) -> bool {
        self.by_line().iter().any(|stock| {
            let Some(growth) = Growth::of(stock.iter().map(|(_, item)| &item.making)) else { return false };
            let is_growing = growth.occasions() >= LEAST_OCCASIONS && frame - growth.last_frame() < STALL_FRAMES;
            let is_settled = || self.lost_pile(stock).is_some_and(|pile| pile.level == Level::Warning);
            growth.frames[0] < first_unchecked && is_growing && !is_settled()
        })
    }

    /// The lines of one event that sets up a particle system, say, make one pile. A line that `is_meant` to leak is left
    /// out first, or it would hide the others of its event.
    pub fn piles(&self, is_meant: impl Fn(Position) -> bool) -> Vec<Pile> {
        let pile_of = |stock: &Stock| self.lost_pile(stock).or_else(|| self.held_pile(stock));
        let mut each_line: Vec<Pile> = self.by_line().iter().filter_map(pile_of).collect();
        each_line.retain(|pile| !is_meant(pile.first.at));
        each_line.sort_by_key(|pile| (pile.level, pile.first.at));
        let cause = |Making { at, maker_object, event, .. }: Making| (at.source, maker_object, event);
        let mut merged: Vec<Pile> = Vec::new();
        for pile in each_line {
            let is_same_cause = |known: &&mut Pile| {
                cause(known.first) == cause(pile.first) && known.growth.frames.contains(&pile.first.frame)
            };
            match (merged.iter_mut().find(is_same_cause), &pile.content) {
                (Some(Pile { content: Content::Resources(known), .. }), Content::Resources(hoard)) => {
                    known.other_lines.push((pile.first.at, hoard.kind));
                }
                _ => merged.push(pile),
            }
        }
        merged
    }

    fn by_line(&self) -> Vec<Stock> {
        let mut stocks: BTreeMap<(Position, RefKind), Stock> = BTreeMap::new();
        for (&resource, &item) in self.items.iter().filter(|(_, item)| item.custody.is_some()) {
            stocks.entry((item.making.at, resource.kind)).or_default().push((resource, item));
        }
        stocks.values_mut().for_each(|stock| stock.sort_by_key(|(_, item)| item.making.frame));
        stocks.into_values().collect()
    }

    fn lost_pile(&self, stock: &Stock) -> Option<Pile> {
        let bytes_lost =
            |item: &Item| if let Some(Custody::Lost { bytes }) = item.custody { Some(bytes) } else { None };
        let lost = || stock.iter().filter(|(_, item)| bytes_lost(item).is_some());
        let makings = || lost().map(|(_, item)| &item.making);
        let growth = Growth::of(makings()).filter(|growth| growth.occasions() >= LEAST_OCCASIONS)?;
        let &(oldest, Item { making: first, .. }) = lost().next()?;
        let bytes = lost().filter_map(|(_, item)| bytes_lost(item)).fold(0, usize::saturating_add);
        let in_play = Growth::of(makings().filter(|making| !making.is_at_room_start));

        let is_heavy = is_heavy(oldest.kind) || bytes / growth.count >= HEAVY_BYTES;
        let matters_in_play = in_play.as_ref().is_some_and(|in_play| {
            let is_frequent = in_play.occasions() >= FREQUENT_OCCASIONS && in_play.usual_gap() <= FREQUENT_GAP;
            is_frequent || (is_heavy && in_play.occasions() >= HEAVY_OCCASIONS)
        });
        let matters = matters_in_play || bytes / growth.occasions() >= HUGE_BYTES;
        let hoard = Hoard {
            kind: oldest.kind,
            is_lost: true,
            bytes,
            is_once_per_room: in_play.is_none(),
            other_lines: Vec::new(),
        };
        Some(self.pile(if matters { Level::Warning } else { Level::Note }, (oldest, first), growth, hoard))
    }

    fn held_pile(&self, stock: &Stock) -> Option<Pile> {
        let &(oldest, Item { making: first, .. }) = stock.first()?;
        let growth = Growth::of(stock.iter().map(|(_, item)| &item.making))?;
        let is_steady = growth.span() >= LEAST_HELD_SPAN
            && growth.span() / growth.occasions() as u32 <= SLOWEST_HELD_GAP
            && self.counted_in - growth.last_frame() <= 2 * SLOWEST_HELD_GAP;
        // What instances hold from their Create grows because they do, and they are judged by themselves.
        if !is_steady || first.event == Some(Event::Create) {
            return None;
        }
        let level = if is_heavy(oldest.kind) { Level::Warning } else { Level::Note };
        let hoard =
            Hoard { kind: oldest.kind, is_lost: false, bytes: 0, is_once_per_room: false, other_lines: Vec::new() };
        Some(self.pile(level, (oldest, first), growth, hoard))
    }

    fn pile(&self, level: Level, (oldest, first): (Resource, Making), growth: Growth, hoard: Hoard) -> Pile {
        let content = Content::Resources(hoard);
        Pile { level, first, oldest: Made::Resource(oldest), growth, counted_in: self.counted_in, content }
    }
}

/// Each takes a texture of its own, or time in every frame.
fn is_heavy(kind: RefKind) -> bool {
    matches!(kind, RefKind::Surface | RefKind::Sprite | RefKind::Background | RefKind::ParticleSystem)
}
