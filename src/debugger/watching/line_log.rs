//! Every run of one line, with an expression's value there.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::sweep::Collector;
use super::{LONGEST_TEXT, WatchReply, failure_text};
use crate::base::{Diagnostic, Position, SourceId, clip};
use crate::trace::{Datum, Hit, Hook, HookPoint, Language, Legend, LineRun, Reading};

/// A log keeps its latest entries, and only counts the rest.
pub const KEPT_ENTRIES: usize = 50_000;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoggedLine {
    /// By name, since an edit can renumber the sources.
    pub source: String,
    pub line: u32,
    /// Empty to list the runs alone.
    pub expression: String,
    /// Empty to list every run.
    pub condition: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    pub frame: u32,
    pub run: LineRun,
    /// Empty if `self` is no instance and no struct.
    pub who: String,
    /// Or why there is none. Empty if there is no expression.
    pub value: Result<String, String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct LineLog {
    /// Those that have been looked through.
    pub frames: Range<u32>,
    /// How often the line ran in them.
    pub runs: u64,
    /// How many of those runs the condition ruled out.
    pub unmet: u64,
    /// The latest of the others, oldest first.
    pub entries: VecDeque<LogEntry>,
    /// Why the line cannot be logged.
    pub refusal: Option<String>,
}

impl LoggedLine {
    /// None if its code is gone.
    pub fn position(&self, legend: &Legend) -> Option<Position> {
        let source = match legend.language {
            Language::GdScript => legend.script_named(&self.source),
            Language::Gml => SourceId(legend.sources.iter().position(|source| source.name == self.source)? as u32),
        };
        Some(Position { source, line: self.line })
    }
}

impl LineLog {
    /// A part from frame 0 starts the log again. One that does not follow on is of an earlier request, and is dropped.
    pub fn append(&mut self, part: LineLog) {
        if part.frames.start == 0 || part.refusal.is_some() {
            *self = part;
        } else if part.frames.start == self.frames.end {
            self.frames.end = part.frames.end;
            self.runs += part.runs;
            self.unmet += part.unmet;
            for entry in part.entries {
                push_latest(&mut self.entries, entry);
            }
        }
    }

    /// How many entries there would be if all were kept.
    pub fn listed(&self) -> u64 {
        self.runs - self.unmet
    }
}

fn push_latest<T>(items: &mut VecDeque<T>, item: T) {
    if items.len() == KEPT_ENTRIES {
        items.pop_front();
    }
    items.push_back(item);
}

pub struct LineCollector {
    line: LoggedLine,
    unreported: LineLog,
    frame: FrameHits,
}

/// They wait for their frame's end, when new instances have their names.
#[derive(Default)]
struct FrameHits {
    runs: u64,
    unmet: u64,
    /// Each with its value, unless that is still to be named. Long readings have been taken out of the hits.
    listed: VecDeque<(Hit, Result<String, String>)>,
}

impl Collector for LineCollector {
    type Subject = LoggedLine;

    fn new(line: LoggedLine) -> Self {
        Self { line, unreported: LineLog::default(), frame: FrameHits::default() }
    }

    fn subject(&self) -> &LoggedLine {
        &self.line
    }

    fn hooks(&self, legend: &Legend) -> Result<Vec<Hook>, Diagnostic> {
        let LoggedLine { source, expression, condition, .. } = &self.line;
        let at = (self.line.position(legend))
            .ok_or_else(|| Diagnostic::error(format!("there is no code called {source} any more")))?;
        let given = |text: &str| -> Option<Arc<str>> { (!text.is_empty()).then(|| text.into()) };
        Ok(vec![Hook { point: HookPoint::Line(at), condition: given(condition), expression: given(expression) }])
    }

    fn begin_frame(&mut self) {
        self.frame = FrameHits::default();
    }

    fn take_hit(&mut self, _: u32, mut hit: Hit) {
        self.frame.runs += 1;
        let value = match &hit.reading {
            Reading::Unmet => return self.frame.unmet += 1,
            Reading::Value(Datum::Unset | Datum::Typed(_)) => Ok(String::new()),
            Reading::Value(value) => Ok(clip(&value.to_string(), LONGEST_TEXT)),
            Reading::Failed(failure) => Err(failure_text(failure)),
            Reading::ConditionFailed(failure) => Err(format!("in the condition: {}", failure_text(failure))),
        };
        if !matches!(hit.reading, Reading::Value(Datum::Typed(_))) {
            hit.reading = Reading::Value(Datum::Unset);
        }
        push_latest(&mut self.frame.listed, (hit, value));
    }

    fn end_frame(&mut self, frame: u32, legend: &Legend) {
        let FrameHits { runs, unmet, listed } = std::mem::take(&mut self.frame);
        self.unreported.frames.end = frame + 1;
        self.unreported.runs += runs;
        self.unreported.unmet += unmet;
        for (hit, value) in listed {
            let Some(run) = hit.line else { continue };
            let value = match &hit.reading {
                Reading::Value(named @ Datum::Typed(_)) => Ok(legend.value_label(named)),
                _ => value,
            };
            let who = legend.runner_label(&hit).unwrap_or_default();
            push_latest(&mut self.unreported.entries, LogEntry { frame, run, who, value });
        }
    }

    fn report(&mut self, _: bool) -> Option<WatchReply> {
        let end = self.unreported.frames.end;
        let part = std::mem::replace(&mut self.unreported, LineLog { frames: end..end, ..LineLog::default() });
        (!part.frames.is_empty()).then(|| WatchReply::Logged(self.line.clone(), part))
    }

    fn refuse(&self, reason: &Diagnostic) -> WatchReply {
        WatchReply::Logged(self.line.clone(), LineLog { refusal: Some(failure_text(reason)), ..LineLog::default() })
    }
}
