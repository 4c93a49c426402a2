//! Applies the actions of breakpoints and the ways of stepping.

use super::Controller;
use crate::base::Position;
use crate::debugger::DebugRequest;
use crate::explain::{Direction, Goal};
use crate::shell::stopping::{BreakRule, LineBreakpoint, LineName, StopAction};

impl Controller {
    pub(super) fn apply_stopping(&mut self, action: StopAction) {
        let Some(view) = &self.state.view else { return };
        let stopping = &mut self.state.document.stopping;
        if let StopAction::Set(line, _) | StopAction::SetEnabled(line, _) | StopAction::Remove(line) = &action
            && stopping.on(line).is_some_and(|old| !old.rule.condition.is_empty())
        {
            // The banner of a condition that failed must not outlast its correction.
            self.state.failure = None;
        }
        match action {
            StopAction::Set(line, rule) => {
                stopping.set(line.clone(), rule, view);
                self.state.notice = stopping.on(&line).and_then(LineBreakpoint::warning);
            }
            StopAction::SetEnabled(line, is_enabled) => stopping.set_enabled(&line, is_enabled),
            StopAction::Remove(line) => stopping.remove(&line),
            StopAction::Follow(instance) => self.worker.send(DebugRequest::Follow(instance)),
            StopAction::ToggleFollowing => match (view.followed, self.state.document.selection.instance) {
                (Some(_), _) => self.worker.send(DebugRequest::Follow(None)),
                (None, Some(selected)) => self.worker.send(DebugRequest::Follow(Some(selected))),
                (None, None) => self.state.notice = Some("Select an instance to follow".to_owned()),
            },
        }
        self.send_play_settings();
    }

    pub(super) fn toggle_breakpoint(&mut self, at: Position) {
        let Some(view) = &self.state.view else { return };
        let line = LineName::of(view.legend(), at);
        self.apply_stopping(match self.state.document.stopping.on(&line) {
            None => StopAction::Set(line, BreakRule::default()),
            Some(breakpoint) if !breakpoint.is_enabled => StopAction::SetEnabled(line, true),
            // A stray click must not lose a condition that was typed.
            Some(breakpoint) if !breakpoint.rule.condition.is_empty() => StopAction::SetEnabled(line, false),
            Some(_) => StopAction::Remove(line),
        });
    }

    pub(super) fn run_to_breakpoint(&mut self, direction: Direction) {
        let stopping = &self.state.document.stopping;
        let active = stopping.active();
        self.state.notice = stopping.warning();
        if !active.is_empty() {
            self.pause_and_send(DebugRequest::Search(Goal::Breakpoints(active), direction));
        } else if stopping.breakpoints().is_empty() {
            self.state.notice = Some("Click a line's number to set a breakpoint".to_owned());
        } else {
            self.state.notice.get_or_insert_with(|| "Every breakpoint is disabled".to_owned());
        }
    }

    /// Play must not pass a broken breakpoint without a word.
    pub(super) fn warn_of_broken_breakpoint(&mut self) {
        self.state.notice = self.state.document.stopping.warning().or(self.state.notice.take());
    }

    pub(super) fn follow_code_with_breakpoints(&mut self) {
        let Some(view) = &self.state.view else { return };
        if self.state.document.stopping.follow_code(view) && self.state.status.is_playing {
            self.set_playing(true);
        }
    }
}
