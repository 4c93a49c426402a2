//! Lays a frame out as lanes: one for each instance, with time running to the right. Widths are in characters.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::State;
use crate::base::clip;
use crate::trace::{Cause, Change, Dispatch, InstanceId, Kind, Legend, Owner, Phase, Record, Seq};

const LONGEST_LABEL: usize = 26;
const PADDING: f64 = 1.2;
const GAP: f64 = 0.4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Engine,
    Global,
    Instance(InstanceId),
}

/// A record's place. An event's reaches over all that it did.
pub struct Mark {
    pub seq: Seq,
    pub lane: Lane,
    /// The lane whose code did this, if it is another.
    pub from: Option<Lane>,
    pub left: f64,
    pub right: f64,
}

pub struct Band {
    pub phase: Phase,
    pub left: f64,
    pub right: f64,
}

#[derive(Default)]
pub struct Lanes {
    /// From the top, each with where its last mark ends.
    pub rows: IndexMap<Lane, f64, FxBuildHasher>,
    /// By rising `seq` and `left`.
    pub marks: Vec<Mark>,
    /// The indices of the marks that reach over others.
    pub blocks: Vec<usize>,
    pub bands: Vec<Band>,
    pub width: f64,
    /// The leftmost place for the next mark.
    cursor: f64,
    /// The blocks whose records are still coming, outermost first.
    open: Vec<usize>,
}

impl Lanes {
    pub fn new<'a>(records: impl Iterator<Item = &'a Record>, state: &State) -> Self {
        let mut lanes = Self::default();
        for record in records {
            lanes.close_blocks(record.parent);
            if let Some((lane, label)) = describe(record, state.machine.legend()) {
                lanes.place(record, lane, columns(&label));
            }
        }
        lanes.close_blocks(None);
        lanes.close_band();
        lanes.rows.sort_by_cached_key(|lane, _| match *lane {
            Lane::Engine => 0,
            Lane::Global => usize::MAX,
            Lane::Instance(id) => state.rank(id).map_or(usize::MAX - 1, |rank| rank + 1),
        });
        lanes
    }

    fn close_blocks(&mut self, parent: Option<Seq>) {
        while let Some(block) = self.open.pop_if(|block| Some(self.marks[*block].seq) > parent) {
            self.marks[block].right = self.width;
            self.width += GAP;
            self.cursor = self.width;
        }
    }

    fn close_band(&mut self) {
        if let Some(band) = self.bands.last_mut() {
            band.right = (self.width + GAP).max(band.left + band.phase.names().1.len() as f64 + 2.0);
            self.width = band.right;
        }
    }

    fn place(&mut self, record: &Record, lane: Lane, label_width: usize) {
        let phase = record.context.phase;
        if self.open.is_empty() && self.bands.last().is_none_or(|band| band.phase != phase) {
            self.close_band();
            self.bands.push(Band { phase, left: self.width, right: self.width });
            self.cursor = self.width + 2.0 * GAP;
        }
        let from = self.open.last().map(|&block| self.marks[block].lane).filter(|&runner| runner != lane);
        let lane_end = self.rows.entry(lane).or_default();
        let left = self.cursor.max(*lane_end);
        let right = left + label_width as f64 + PADDING;
        let is_block = matches!(record.kind, Kind::Event { .. } | Kind::Code { .. });
        *lane_end = right + if label_width == 0 { 0.0 } else { GAP };
        // Marks in other lanes may overlap in time, so long as each starts after the last.
        self.cursor =
            if is_block || (from.is_none() && !self.open.is_empty()) { *lane_end } else { left + PADDING + GAP };
        self.width = self.width.max(*lane_end);
        if is_block {
            self.open.push(self.marks.len());
            self.blocks.push(self.marks.len());
        }
        self.marks.push(Mark { seq: record.seq, lane, from, left, right });
    }
}

/// How many cells of a monospaced font a text takes.
pub fn columns(text: &str) -> usize {
    text.chars().map(|character| if character >= '\u{2e80}' { 2 } else { 1 }).sum()
}

/// The lane and label of a record that the lanes show.
pub fn describe(record: &Record, legend: &Legend) -> Option<(Lane, String)> {
    let own = record.context.this.map_or(Lane::Engine, Lane::Instance);
    let (lane, label) = match &record.kind {
        Kind::Event { owner, dispatch, .. } => {
            let title = legend.event_title(record.context.event?);
            let title = title.split(" with ").next().unwrap_or_default();
            let is_own = *dispatch != Dispatch::Inherited && record.context.object == Some(*owner);
            (own, if is_own { title.to_owned() } else { format!("{}'s {title}", legend.object(*owner).name) })
        }
        Kind::Code { name } => (own, name.rsplit('.').next().unwrap_or_default().to_owned()),
        Kind::Visit => (own, String::new()),
        Kind::Write { cause: Cause::Previous | Cause::Initial | Cause::Derived | Cause::Animation, .. } => return None,
        Kind::Write { place, new, .. } => match place.owner {
            Owner::Instance(id) => (Lane::Instance(id), format!("{}={new}", place.slot)),
            Owner::Global => (Lane::Global, format!("{}={new}", place.slot)),
            Owner::Local(_) | Owner::Heap(_) => return None,
        },
        Kind::Read { place, value, .. } => match place.owner {
            Owner::Instance(id) if record.at.is_some() && Lane::Instance(id) != own => {
                (Lane::Instance(id), format!("{} is {value}", place.slot))
            }
            _ => return None,
        },
        Kind::Skipped { instance, .. } => (Lane::Instance(*instance), "skipped".to_owned()),
        Kind::Query(query) => (own, format!("picks {}", legend.instance_label(query.picked?))),
        Kind::Contact { leader, partner, .. } => {
            (Lane::Instance(*leader), format!("meets {}", legend.instance_label(*partner)))
        }
        Kind::Lifecycle { change: Change::Placed | Change::Created, .. } => return None,
        Kind::Lifecycle { instance, change, .. } => (Lane::Instance(*instance), change.words().to_owned()),
        Kind::Key { key, down } => (Lane::Engine, format!("{}{}", key.title(), if *down { "↓" } else { "↑" })),
        Kind::Log { text, .. } => (own, format!("\"{}\"", clip(text, LONGEST_LABEL - 3))),
        Kind::Error { .. } => (own, "error".to_owned()),
        _ => return None,
    };
    Some((lane, clip(&label, LONGEST_LABEL)))
}
