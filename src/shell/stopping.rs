//! What the window keeps of breakpoints and the ways of stepping, and what can be asked of it.

use super::moved_lines::line_after_edit;
use super::selection::source_named;
use crate::base::{Name, Position};
use crate::debugger::MomentView;
use crate::explain::{Breakpoint, RunBy};
use crate::trace::{InstanceId, Legend, ObjectId};

#[derive(Clone, Debug, PartialEq)]
pub enum StopAction {
    /// Sets a breakpoint, or changes the one on that line and enables it.
    Set(LineName, BreakRule),
    SetEnabled(LineName, bool),
    Remove(LineName),
    /// Makes steps by event and line stop only in this instance, or with `None` in any.
    Follow(Option<InstanceId>),
    /// Follows the selected instance, or stops following.
    ToggleFollowing,
}

/// A line, by the name of its source, since an edit can renumber the sources.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LineName {
    pub source: String,
    pub line: u32,
}

impl LineName {
    pub fn of(legend: &Legend, at: Position) -> Self {
        Self { source: legend.source(at.source).name.clone(), line: at.line }
    }

    pub fn position(&self, legend: &Legend) -> Option<Position> {
        Some(Position { source: source_named(legend, &self.source)?, line: self.line })
    }
}

/// When a breakpoint stops. The default is always.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BreakRule {
    /// Empty if it has none.
    pub condition: String,
    pub only_for: Option<OnlyFor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnlyFor {
    Instance(InstanceId),
    /// By name, since an edit can renumber the objects.
    Object(Name),
}

impl OnlyFor {
    /// To follow "for".
    pub fn words(self, legend: &Legend) -> String {
        match self {
            OnlyFor::Instance(id) => legend.instance_label(id),
            OnlyFor::Object(name) => format!("any {name}"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct LineBreakpoint {
    pub line: LineName,
    pub rule: BreakRule,
    pub is_enabled: bool,
    /// What it is in the code that is running, or why it cannot work there.
    pub compiled: Result<Breakpoint, String>,
}

impl LineBreakpoint {
    fn compile(line: &LineName, rule: &BreakRule, view: &MomentView) -> Result<Breakpoint, String> {
        let legend = view.legend();
        let at = line.position(legend).ok_or_else(|| format!("there is no code called {} any more", line.source))?;
        let run_by = match rule.only_for {
            None => RunBy::Anyone,
            Some(OnlyFor::Instance(id)) => RunBy::Instance(id),
            Some(OnlyFor::Object(name)) => {
                let index = legend.objects.iter().position(|object| object.name == name);
                RunBy::Object(ObjectId(index.ok_or_else(|| format!("there is no object {name} any more"))? as u32))
            }
        };
        let condition = Some(rule.condition.as_str()).filter(|condition| !condition.is_empty());
        let breakpoint = Breakpoint { at, run_by, condition: condition.map(Into::into) };
        match breakpoint.problem(&*view.before.machine) {
            None => Ok(breakpoint),
            Some(problem) => Err(match &problem.help {
                Some(help) => format!("{}; {help}", problem.message),
                None => problem.message.to_string(),
            }),
        }
    }

    /// A sentence, if it is enabled and cannot work.
    pub fn warning(&self) -> Option<String> {
        let problem = self.compiled.as_ref().err().filter(|_| self.is_enabled)?;
        Some(format!("The breakpoint at {}:{} cannot work: {problem}", self.line.source, self.line.line))
    }
}

#[derive(Default)]
pub struct StopState {
    /// In the order set, and at most one on a line.
    breakpoints: Vec<LineBreakpoint>,
    /// The `Document::build` that they were compiled for.
    build: u64,
}

impl StopState {
    pub fn breakpoints(&self) -> &[LineBreakpoint] {
        &self.breakpoints
    }

    pub fn on(&self, line: &LineName) -> Option<&LineBreakpoint> {
        self.breakpoints.iter().find(|breakpoint| breakpoint.line == *line)
    }

    /// Those that are enabled and can work.
    pub fn active(&self) -> Vec<Breakpoint> {
        let enabled = self.breakpoints.iter().filter(|breakpoint| breakpoint.is_enabled);
        enabled.filter_map(|breakpoint| breakpoint.compiled.clone().ok()).collect()
    }

    /// Of the first that is enabled and cannot work.
    pub fn warning(&self) -> Option<String> {
        self.breakpoints.iter().find_map(LineBreakpoint::warning)
    }

    pub fn set(&mut self, line: LineName, rule: BreakRule, view: &MomentView) {
        let compiled = LineBreakpoint::compile(&line, &rule, view);
        let new = LineBreakpoint { line, rule, is_enabled: true, compiled };
        match self.breakpoints.iter_mut().find(|old| old.line == new.line) {
            Some(old) => *old = new,
            None => self.breakpoints.push(new),
        }
    }

    pub fn set_enabled(&mut self, line: &LineName, is_enabled: bool) {
        if let Some(breakpoint) = self.breakpoints.iter_mut().find(|breakpoint| breakpoint.line == *line) {
            breakpoint.is_enabled = is_enabled;
        }
    }

    pub fn remove(&mut self, line: &LineName) {
        self.breakpoints.retain(|breakpoint| breakpoint.line != *line);
    }

    pub fn clear(&mut self) {
        self.breakpoints.clear();
    }

    /// Keeps each on its line, where an edit has moved that. Of two that come to share one, the first stays.
    pub fn move_with_edit(&mut self, old: &Legend, new: &Legend) {
        for LineBreakpoint { line, .. } in &mut self.breakpoints {
            if let (Some(before), Some(after)) = (line.position(old), line.position(new)) {
                line.line =
                    line_after_edit(line.line, old.source(before.source).text(), new.source(after.source).text());
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        self.breakpoints.retain(|breakpoint| seen.insert(breakpoint.line.clone()));
    }

    /// Compiles them again if the code has changed, and says whether it has.
    pub fn follow_code(&mut self, view: &MomentView) -> bool {
        let has_changed = std::mem::replace(&mut self.build, view.document.build) != view.document.build;
        if has_changed {
            for breakpoint in &mut self.breakpoints {
                breakpoint.compiled = LineBreakpoint::compile(&breakpoint.line, &breakpoint.rule, view);
            }
        }
        has_changed
    }
}
