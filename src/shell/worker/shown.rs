//! What the worker hands the window: everything about one moment of a run, never changed afterwards.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Document, Outline};
use crate::explain::Moment;
use crate::playback::{End, LogLine};
use crate::profile::Runtime;
use crate::trace::{
    FrameTrace, Input, InstanceId, InstanceView, Key, Legend, Machine, Record, Reorder, RuntimeError, View,
};

#[derive(Clone)]
pub struct Shown {
    pub document: Arc<Document>,
    pub moment: Moment,
    pub now: Arc<State>,
    /// The state as this frame began.
    pub before: Arc<State>,
    /// None while it is being made, and while a large run plays.
    pub outline: Option<Arc<Outline>>,
    pub input: Input,
    /// How many frames have run.
    pub frames: u32,
    pub end: Option<End>,
    /// The errors of this frame.
    pub errors: Vec<RuntimeError>,
    pub presses: Arc<[(u32, Key)]>,
    /// The newest lines printed so far.
    pub log: Arc<[LogLine]>,
    pub lines_printed: usize,
    /// Where new input last replaced a future.
    pub fork: Option<u32>,
    /// The other order that this frame was run in.
    pub reorder: Option<Reorder>,
    /// The runtime that this one is compared with.
    pub rival: Option<Runtime>,
    /// The end of this frame in the run that this one is compared with.
    pub twin: Option<Twin>,
}

#[derive(Clone)]
pub struct Twin {
    pub title: String,
    pub state: Arc<State>,
}

pub struct State {
    pub machine: Box<dyn Machine>,
    pub view: View,
    ranks: FxHashMap<InstanceId, usize>,
}

impl State {
    pub fn of(machine: Box<dyn Machine>) -> Arc<Self> {
        let view = machine.view();
        let ranks = view.instances.iter().enumerate().map(|(rank, instance)| (instance.id, rank)).collect();
        Arc::new(Self { machine, view, ranks })
    }

    /// An instance's place in the run order.
    pub fn rank(&self, id: InstanceId) -> Option<usize> {
        self.ranks.get(&id).copied()
    }

    pub fn instance(&self, id: InstanceId) -> Option<&InstanceView> {
        self.view.instances.get(self.rank(id)?)
    }
}

impl Shown {
    pub fn legend(&self) -> &Legend {
        &self.document.legend
    }

    pub fn trace(&self) -> Option<&FrameTrace> {
        self.outline.as_ref().map(|outline| &*outline.trace)
    }

    /// The record that has just happened; none between frames.
    pub fn record(&self) -> Option<&Record> {
        self.trace()?.get(self.moment.seq?)
    }

    /// The current record, then those it nests in.
    pub fn path(&self) -> impl Iterator<Item = &Record> {
        std::iter::successors(self.record(), |record| self.trace()?.parent(record))
    }

    pub fn has_happened(&self, record: &Record) -> bool {
        self.moment.seq.is_none_or(|now| record.seq <= now)
    }

    /// An instance as it is, or as it last was if this frame removed it.
    pub fn instance(&self, id: InstanceId) -> Option<&InstanceView> {
        self.now.instance(id).or_else(|| self.before.instance(id))
    }

    pub fn is_at_last_frame(&self) -> bool {
        self.end.as_ref().is_some_and(|end| end.frame == self.moment.frame)
    }
}
