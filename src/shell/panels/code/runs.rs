//! Which run of each function of a source has its values shown, of the many that a frame may hold.

use crate::base::{Position, SourceId};
use crate::debugger::{MomentView, starts_code};
use crate::shell::panels::records::has_whole_trace;
use crate::shell::selection::source_of;
use crate::trace::{FrameTrace, InstanceId, Kind, Record, Seq};

/// How many records on each side of the current one are searched. It is done on the window's thread, at every step.
pub const SEARCH_REACH: usize = 20_000;

pub struct ShownRuns<'a> {
    /// The event, or else the outermost call, that the listing is about.
    pub main: &'a Record,
    /// The start of one run for the top level and for each function that ran.
    pub starts: Vec<&'a Record>,
}

impl<'a> ShownRuns<'a> {
    /// The runs that the moment is in, and for the rest the nearest, by `instance` if it has one.
    pub fn of(view: &'a MomentView, source: SourceId, instance: Option<InstanceId>) -> Option<Self> {
        let trace = view.trace()?;
        let runs_source = |start: &&Record| starts_code(start) && source_of(start, view) == Some(source);
        let under_way: Vec<&Record> = view.path().filter(runs_source).collect();
        let nearby: Vec<&Record> = nearest_first(view)?.filter(runs_source).collect();
        let by_instance = nearby.iter().find(|start| instance.is_some() && start.context.this == instance);
        let nearest = *under_way.first().or(by_instance).or(nearby.first())?;
        let main = trace.ancestors(nearest).filter(runs_source).last().unwrap_or(nearest);

        let last_inside = trace.descendants(main.seq).last().map_or(main.seq, |last| last.seq);
        let inside = nearby.iter().filter(|start| (main.seq..=last_inside).contains(&start.seq));
        // Another instance's values beside this one's would mislead.
        let elsewhere = nearby.iter().filter(|start| start.context.this == main.context.this);
        let mut functions = Vec::new();
        let mut starts = Vec::new();
        for &start in under_way.iter().chain([&main]).chain(inside).chain(elsewhere) {
            let function = function_of(start, trace);
            if !functions.contains(&function) {
                functions.push(function);
                starts.push(start);
            }
        }
        Some(Self { main, starts })
    }
}

/// Whether `ShownRuns::of` looks through the whole frame, so that code which it does not find has not run.
pub fn searches_whole_frame(view: &MomentView) -> bool {
    past_and_future(view).is_some_and(|(past, future)| past.len().max(future.len()) <= SEARCH_REACH)
        && has_whole_trace(view)
}

/// The starts of code, split at the moment.
fn past_and_future(view: &MomentView) -> Option<(&[Seq], &[Seq])> {
    let starts = &view.indexed_trace.as_ref()?.activations;
    Some(starts.split_at(starts.partition_point(|&seq| view.moment.seq.is_none_or(|now| seq <= now))))
}

/// The starts of code that have happened, latest first, and then those to come.
fn nearest_first(view: &MomentView) -> Option<impl Iterator<Item = &Record>> {
    let indexed = view.indexed_trace.as_ref()?;
    let (past, future) = past_and_future(view)?;
    Some(indexed.records(past).rev().take(SEARCH_REACH).chain(indexed.records(future).take(SEARCH_REACH)))
}

/// A function is told by its first line, since several can share a name. None stands for the top level.
fn function_of(start: &Record, trace: &FrameTrace) -> Option<Position> {
    if !matches!(start.kind, Kind::Call { .. }) {
        return None;
    }
    trace.children(Some(start.seq)).find(|record| record.kind == Kind::Line)?.at
}
