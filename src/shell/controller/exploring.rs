//! Starting, following and stopping an exploration, and opening what it found.

use std::path::Path;
use std::time::Duration;

use super::Controller;
use crate::debugger::{DebugRequest, NOTHING_RUNS, link_of};
use crate::explore::{Discovery, Playthrough};
use crate::shell::exploring::{ExploreFrom, Explorer, Exploring, Phase};
use crate::shell::layout::Panel;

impl Controller {
    pub fn is_exploring(&self) -> bool {
        self.explorer.is_some()
    }

    pub(super) fn explore(&mut self, from: ExploreFrom, duration: Duration) {
        let document = &mut self.state.document;
        match from {
            ExploreFrom::Start => self.start_exploring(None, duration),
            ExploreFrom::AsBefore => {
                let start = document.exploring.as_ref().and_then(|exploring| exploring.start.clone());
                self.start_exploring(start, duration);
            }
            // Only the worker has the input so far.
            ExploreFrom::Here => {
                document.duration_from_here = Some(duration);
                self.pause_and_send(DebugRequest::RunSoFar);
            }
        }
    }

    pub(super) fn stop_exploring(&mut self) {
        if let Some(explorer) = &self.explorer
            && let Some(exploring) = &mut self.state.document.exploring
        {
            explorer.stop();
            exploring.phase = Phase::Stopping;
        }
    }

    /// Comes after the worker's news, which may have started the exploration or made it void.
    pub(super) fn follow_exploration(&mut self) {
        let document = &mut self.state.document;
        if let Some(start) = document.run_so_far.take()
            && let Some(duration) = document.duration_from_here.take()
        {
            self.start_exploring(Some(start), duration);
        }
        let mut exploring = self.state.document.exploring.as_mut();
        if let Some(explorer) = &mut self.explorer
            && let Some(exploring) = &mut exploring
        {
            explorer.report_to(exploring);
        }
        if !exploring.is_some_and(|exploring| exploring.is_running()) {
            self.explorer = None;
        }
        self.follow_shortened_crash();
    }

    /// The card now tells the steps of the short run, so that takes the stage, unless the user has moved on.
    fn follow_shortened_crash(&mut self) {
        let shows_why = self.state.is_in_view(Panel::Why);
        let document = &mut self.state.document;
        let Some(shortened) = document.exploring.as_mut().and_then(Exploring::take_shortened) else { return };
        let shown = self.state.view.as_ref().map(|view| view.moment);
        let heading_for = document.followed_link.as_ref().map(|link| link.moment);
        let is_at_crash = heading_for.or(shown) == Some(shortened.opened_at);
        let is_on_first_answer = shows_why && document.explanations.len() <= 1;
        if is_at_crash && is_on_first_answer && !document.is_editing_code {
            self.open_discovery(Box::new(shortened.discovery));
        }
    }

    pub(super) fn open_discovery(&mut self, discovery: Box<Discovery>) {
        let document = &mut self.state.document;
        let Some(exploring) = &mut document.exploring else { return };
        exploring.choose(&discovery);
        if discovery.playthrough.is_none() {
            self.select(|selection, view| selection.show_line(view.legend(), discovery.finding.at));
            return;
        }
        let build = exploring.build;
        document.followed_link = Some(link_of(&discovery));
        document.explanations.clear();
        document.is_editing_code = false;
        self.show_panel(Panel::Why);
        self.pause_and_send(DebugRequest::OpenDiscovery { discovery, build });
    }

    pub(super) fn return_to_own_run(&mut self) {
        if let Some(exploring) = &mut self.state.document.exploring {
            exploring.forget_choice();
        }
        self.pause_and_send(DebugRequest::ReturnToParkedRun);
    }

    pub(super) fn save_found_run(&mut self, playthrough: &Playthrough, file: &Path) {
        let Some(view) = &self.state.view else { return };
        let setup = &view.document.own_setup;
        let digests = setup.machine().map(|start| playthrough.digests(&start, || true)).unwrap_or_default();
        match playthrough.save(setup, file, digests) {
            Ok(()) => self.state.notice = Some(format!("Saved {}", file.display())),
            Err(failure) => self.state.failure = Some(failure),
        }
    }

    fn start_exploring(&mut self, start: Option<Playthrough>, duration: Duration) {
        let Some(view) = &self.state.view else { return };
        if view.document.compile_error.is_some() {
            self.state.notice = Some(NOTHING_RUNS.to_owned());
            return;
        }
        let exploring = Exploring::new(&view.document, start, duration);
        match Explorer::spawn(view.document.own_setup.clone(), &exploring) {
            Ok(explorer) => {
                self.explorer = Some(explorer);
                self.state.document.exploring = Some(exploring);
                self.show_exploring(true);
            }
            Err(failure) => self.state.failure = Some(failure),
        }
    }
}
