//! What the window keeps of watches and logged lines, and what can be asked of it.

use std::sync::Arc;

use super::moved_lines::surviving_line;
use crate::base::{Position, Source};
use crate::debugger::watching::{Curve, LineLog, LoggedLine, PlottedExpression, WatchList, WatchReply};
use crate::explain::Moment;
use crate::trace::{InstanceId, Legend, LineRun};

#[derive(Clone, Debug, PartialEq)]
pub enum WatchAction {
    Add(String),
    /// Empty text removes it.
    Replace {
        old: Arc<str>,
        new: String,
    },
    Remove(Arc<str>),
    /// With the selected instance as `self`.
    Plot(Arc<str>),
    StopPlotting(Arc<str>),
    /// Starts a log of this line, unless it has one, and shows it.
    LogLine(Position),
    /// By its index. The actions below are about the log on show.
    ShowLog(usize),
    SetLogExpression(String),
    SetLogCondition(String),
    RemoveLog,
    GoToEntry {
        frame: u32,
        run: LineRun,
    },
}

pub struct ExpressionPlot {
    pub plotted: PlottedExpression,
    pub curve: Curve,
}

pub struct LogOfLine {
    pub line: LoggedLine,
    pub log: LineLog,
    /// The last code that had the line, while an edit has it deleted. An undo brings the log back.
    pub deleted_from: Option<Source>,
}

#[derive(Default)]
pub struct WatchState {
    /// No two are alike.
    pub expressions: Vec<Arc<str>>,
    /// Each is of one of `expressions`.
    pub plots: Vec<ExpressionPlot>,
    /// At most one for a line.
    pub logs: Vec<LogOfLine>,
    /// Into `logs`.
    pub shown_log: usize,
    /// Rises each time that the user asks to log a line, for the panel to put the cursor in its field.
    pub log_requests: u64,
    /// The same for the field that adds a watch.
    pub focus_serial: u64,
    /// The entry that the user last went to.
    pub reached: Option<(Moment, LineRun)>,
    /// What the debugger follows.
    sent: WatchList,
}

impl WatchState {
    /// What has been changed or removed while the worker was busy with it is dropped.
    pub fn receive(&mut self, reply: WatchReply) {
        match reply {
            WatchReply::Plotted(plotted, curve) => {
                if let Some(plot) = self.plots.iter_mut().find(|plot| plot.plotted == plotted) {
                    plot.curve = curve;
                }
            }
            WatchReply::Logged(line, part) => {
                if let Some(log) = self.logs.iter_mut().find(|log| log.line == line && log.deleted_from.is_none()) {
                    log.log.append(part);
                }
            }
            WatchReply::Reached(moment, run) => self.reached = Some((moment, run)),
        }
    }

    /// For when the code or the past has changed. The debugger works them out again unasked.
    pub fn forget_results(&mut self) {
        for plot in &mut self.plots {
            plot.curve = Curve::default();
        }
        for log in &mut self.logs {
            log.log = LineLog::default();
        }
        self.reached = None;
    }

    /// What the debugger is to follow, if it has not been told yet.
    pub fn take_changed_list(&mut self, selected: Option<InstanceId>) -> Option<WatchList> {
        let list = WatchList {
            expressions: self.expressions.clone(),
            selected: selected.filter(|_| !self.expressions.is_empty()),
            plotted: self.plots.iter().map(|plot| plot.plotted.clone()).collect(),
            logged: self.logs.iter().filter(|log| log.deleted_from.is_none()).map(|log| log.line.clone()).collect(),
        };
        (list != self.sent).then(|| {
            self.sent = list.clone();
            list
        })
    }

    pub fn add(&mut self, text: &str) {
        if !text.is_empty() && self.index_of(text).is_none() {
            self.expressions.push(text.into());
        }
    }

    /// Its plot follows.
    pub fn replace(&mut self, old: &str, new: &str) {
        let Some(index) = self.index_of(old).filter(|_| old != new) else { return };
        if new.is_empty() || self.index_of(new).is_some() {
            return self.remove(old);
        }
        self.expressions[index] = new.into();
        if let Some(index) = self.plot_index(old) {
            self.plots[index].plotted.expression = new.into();
            self.plots[index].curve = Curve::default();
        }
    }

    pub fn remove(&mut self, text: &str) {
        self.expressions.retain(|other| **other != *text);
        self.stop_plotting(text);
    }

    pub fn plot(&mut self, plotted: PlottedExpression) {
        if self.plot_index(&plotted.expression).is_none() {
            self.plots.push(ExpressionPlot { plotted, curve: Curve::default() });
        }
    }

    pub fn stop_plotting(&mut self, text: &str) {
        self.plots.retain(|plot| *plot.plotted.expression != *text);
    }

    pub fn plot_index(&self, text: &str) -> Option<usize> {
        self.plots.iter().position(|plot| *plot.plotted.expression == *text)
    }

    pub fn log_line(&mut self, legend: &Legend, at: Position) {
        let existing = self.log_index(legend, at);
        self.shown_log = existing.unwrap_or(self.logs.len());
        self.log_requests += 1;
        if existing.is_none() {
            let source = legend.source(at.source).name.clone();
            let line = LoggedLine { source, line: at.line, expression: String::new(), condition: String::new() };
            self.logs.push(LogOfLine { line, log: LineLog::default(), deleted_from: None });
        }
    }

    pub fn change_shown_log(&mut self, change: impl FnOnce(&mut LoggedLine)) {
        if let Some(log) = self.logs.get_mut(self.shown_log) {
            log.change(change);
        }
    }

    pub fn remove_shown_log(&mut self) {
        if self.shown_log < self.logs.len() {
            self.logs.remove(self.shown_log);
            self.shown_log = self.shown_log.saturating_sub(1);
        }
    }

    pub fn log_index(&self, legend: &Legend, at: Position) -> Option<usize> {
        self.logs.iter().position(|log| log.line.line == at.line && log.position(legend) == Some(at))
    }

    /// Keeps each log on its line, where an edit has moved that.
    pub fn follow_code(&mut self, old: &Legend, new: &Legend) {
        for log in &mut self.logs {
            let source_in = |legend: &Legend| log.line.position(legend).map(|at| legend.source(at.source).clone());
            let Some(before) = log.deleted_from.clone().or_else(|| source_in(old)) else { continue };
            let moved = source_in(new).and_then(|after| surviving_line(log.line.line, before.text(), after.text()));
            log.deleted_from = moved.is_none().then_some(before);
            match moved {
                Some(moved) => log.change(|line| line.line = moved),
                None => log.log = LineLog::default(),
            }
        }
    }

    fn index_of(&self, text: &str) -> Option<usize> {
        self.expressions.iter().position(|other| **other == *text)
    }
}

impl LogOfLine {
    /// None while its line is deleted.
    pub fn position(&self, legend: &Legend) -> Option<Position> {
        self.line.position(legend).filter(|_| self.deleted_from.is_none())
    }

    fn change(&mut self, change: impl FnOnce(&mut LoggedLine)) {
        let before = self.line.clone();
        change(&mut self.line);
        if self.line != before {
            self.log = LineLog::default();
        }
    }
}
