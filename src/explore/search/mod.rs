//! Plays a game from snapshots, and keeps those that did something new.
//!
//! The search goes in rounds. The `Planner` picks snapshots from an `Archive`, an *attempt* plays on from each with a
//! made-up `Player`, and `Knowledge` learns from them in the order planned. So threads change only the speed.

mod archive;
mod attempt;
mod context;
mod dice;
mod failed_runs;
mod feature;
mod given_run;
mod knowledge;
mod planner;
mod player;
mod run_state;
mod steering;
mod task;
#[cfg(test)]
mod tests;
mod tours;
mod trail;

use std::sync::Arc;

use rayon::prelude::*;

use super::{Allowance, Playthrough, Progress, Reached, Stage, crashes};
use crate::base::Diagnostic;
use crate::engine::Game;
use crate::explain::{Coverage, CoverageMap, Reach};
use crate::playback::RunSetup;
use crate::project::Project;
use crate::trace::{Machine, RuntimeError};
use context::Context;
use failed_runs::FailedRun;
use given_run::GivenRun;
use knowledge::Knowledge;
use planner::Planner;
use task::{AttemptResult, Quota, Task};

/// Enough that a thread seldom waits for the last of a round, and few enough that a find is soon built on.
const ATTEMPTS_PER_ROUND: usize = 24;
/// What the new snapshots of one round may take, however many threads make them.
const SNAPSHOT_BYTES_PER_ROUND: usize = 192 << 20;
/// Play alone has this share of the search before any jump is made.
const SHARE_BEFORE_JUMPS: f64 = 0.35;

pub struct SearchResult {
    pub frames: u64,
    pub coverage: Coverage,
    /// One for each line.
    pub crashes: Vec<Crash>,
    /// Each adds the most lines to those before it.
    pub tours: Vec<Tour>,
    /// What kept the search from going further.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Crash {
    pub error: RuntimeError,
    pub reached: Reached,
    /// The shortest run that was seen to end in it.
    pub playthrough: Playthrough,
}

/// A run that does not fail.
#[derive(Clone, Debug)]
pub struct Tour {
    pub reached: Reached,
    pub playthrough: Playthrough,
    /// The frames in which it runs lines that no earlier tour does, rising.
    pub novel_frames: Vec<u32>,
}

struct Search<'a> {
    context: Context<'a>,
    knowledge: Knowledge,
    planner: Planner,
    given_run: Option<GivenRun>,
    coverage_map: CoverageMap,
    progress: &'a Progress,
    /// How many crashes `progress` has been told of.
    crashes_shown: usize,
    has_played: bool,
}

/// `fresh` stands before frame 0.
pub fn search(
    setup: &RunSetup,
    project: &Project,
    fresh: &Game,
    start: Option<&Playthrough>,
    allowance: &Allowance,
    progress: &Progress,
) -> Result<SearchResult, Diagnostic> {
    let mut search = Search::new(setup, project, fresh, start, progress)?;
    search.run(Stage::Playing, allowance.share(SHARE_BEFORE_JUMPS));
    let mut rest = allowance.clone();
    rest.spend(search.knowledge.frames);
    search.run(Stage::Jumping, rest);
    Ok(search.into_result())
}

impl<'a> Search<'a> {
    fn new(
        setup: &'a RunSetup,
        project: &'a Project,
        fresh: &Game,
        start: Option<&Playthrough>,
        progress: &'a Progress,
    ) -> Result<Self, Diagnostic> {
        let mut context = Context::new(setup, project, fresh, start);
        let mut knowledge = Knowledge::new(&context);
        let cancel = progress.control().flag();
        let given_run = start.map(|run| given_run::resume(run, &mut context, &mut knowledge, cancel)).transpose()?;
        let planner = Planner::new(&context);
        let coverage_map = CoverageMap::new(fresh.legend(), project, &context.program);
        Ok(Search {
            context,
            knowledge,
            planner,
            given_run,
            coverage_map,
            progress,
            crashes_shown: 0,
            has_played: false,
        })
    }

    fn run(&mut self, stage: Stage, mut allowance: Allowance) {
        // However small the allowance, one round is played.
        while !self.has_played || !(allowance.is_spent() || self.is_hopeless(stage)) {
            if self.progress.is_stopped() {
                break;
            }
            let frames_before = self.knowledge.frames;
            self.round(stage == Stage::Jumping, &allowance);
            self.has_played = true;
            self.confirm_loops(&allowance);
            allowance.spend(self.knowledge.frames - frames_before);
            self.publish(stage);
        }
    }

    /// Whether the game has ended in its first frame so often that it will always do so.
    fn is_hopeless(&self, stage: Stage) -> bool {
        let tries = if self.context.varies_seed() { 64 } else { 1 };
        let has_way_on = stage == Stage::Jumping && !self.knowledge.failed_runs.unpassed.is_empty();
        !self.knowledge.has_snapshots() && !has_way_on && self.knowledge.failed_starts >= tries
    }

    fn round(&mut self, may_jump: bool, allowance: &Allowance) {
        let Search { context, knowledge, planner, progress, .. } = self;
        // Under a frames budget the size of a round decides the report, so there it must not depend on the threads.
        let size = match allowance.frames_left() {
            _ if !knowledge.has_snapshots() => 1,
            Some(_) => ATTEMPTS_PER_ROUND,
            None => ATTEMPTS_PER_ROUND.max(8 * rayon::current_num_threads()),
        };
        let most_frames = allowance.frames_left().map_or(u64::MAX, |left| left.div_ceil(size as u64));
        let quota = Quota {
            frames: u32::try_from(most_frames).unwrap_or(u32::MAX),
            snapshot_bytes: SNAPSHOT_BYTES_PER_ROUND / size.max(ATTEMPTS_PER_ROUND),
        };
        let tasks: Vec<Task> = (0..size).map(|_| planner.next_task(context, knowledge, may_jump, quota)).collect();
        let run = |task: Task| attempt::run(task, context, knowledge, allowance, progress.control().flag());
        let results: Vec<AttemptResult> = tasks.into_par_iter().with_max_len(1).map(run).collect();
        let mut discarded = Vec::new();
        for result in results {
            knowledge.learn(result, context, &mut discarded);
        }
        discarded.into_par_iter().for_each(drop);
        knowledge.tidy();
    }

    /// Runs each frame that ran out of the search's steps again with the user's limit. If it ends, the game is only
    /// slow there, and the search's limit is raised.
    fn confirm_loops(&mut self, allowance: &Allowance) {
        for mut suspect in std::mem::take(&mut self.knowledge.failed_runs.suspects) {
            let Playthrough { seed, inputs, last_frame } = suspect.crash(self.context.project).playthrough;
            // With no time left it is reported as a frame that ran long.
            if allowance.is_spent() && last_frame > 0 {
                self.knowledge.failed_runs.found.push(suspect);
                continue;
            }
            let mut game = self.context.game_with_seed(seed);
            let cancel = self.progress.control().flag();
            let frames = (0..=last_frame).map(|frame| game.advance_unseen(&inputs.at(frame), cancel));
            let Some(mut outcome) = frames.last() else { continue };
            match outcome.errors.pop().filter(|error| failed_runs::ran_out_of_steps(&error.kind)) {
                Some(error) => {
                    suspect.error = error;
                    self.knowledge.failed_runs.found.push(suspect);
                }
                None if self.progress.is_stopped() => self.knowledge.failed_runs.found.push(suspect),
                None => self.knowledge.allow_steps(outcome.work, &self.context),
            }
        }
    }

    fn coverage(&self) -> Coverage {
        let Knowledge { marks, rooms, .. } = &self.knowledge;
        let Some(given) = &self.given_run else { return self.coverage_map.coverage(marks, rooms) };
        let best = if self.context.starts_after_an_eval() { Reach::Jump } else { Reach::Play };
        let merged = |searched: &[Reach], given: &[Reach]| -> Vec<Reach> {
            searched.iter().zip(given).map(|(&searched, &given)| searched.min(best).max(given)).collect()
        };
        self.coverage_map.coverage(&merged(marks, &given.marks), &merged(rooms, &given.rooms))
    }

    /// A finding has a line, so the errors of a game with no code are only notes.
    fn crashes_from(&self, first: usize) -> Vec<Crash> {
        let project = self.context.project;
        let found = self.knowledge.failed_runs.found[first..].iter().filter(|_| !project.sources.is_empty());
        found.map(|failed| failed.crash(project)).collect()
    }

    fn publish(&mut self, stage: Stage) {
        let Search { context, knowledge, progress, .. } = &*self;
        let unseen = self.crashes_from(self.crashes_shown);
        let discoveries: Vec<_> =
            unseen.iter().map(|crash| crashes::first_sight(context.setup, context.legend(), crash)).collect();
        // A round may take a millisecond, and nobody looks that often.
        let pictures = progress.is_wanted().then(|| (self.coverage(), knowledge.heat()));
        progress.update(|status| {
            status.stage = stage;
            status.frames = knowledge.frames;
            if !discoveries.is_empty() {
                status.add_crashes(discoveries);
            }
            if let Some((coverage, heat)) = pictures {
                status.coverage = Arc::new(coverage);
                status.heat = Arc::new(heat);
            }
        });
        self.crashes_shown = self.knowledge.failed_runs.found.len();
    }

    fn notes(&self) -> Vec<String> {
        let legend = self.context.legend();
        let mut notes = Vec::from_iter(self.given_run.as_ref().and_then(|given| given.note.clone()));
        if self.context.project.sources.is_empty() {
            for FailedRun { frame, error, .. } in &self.knowledge.failed_runs.found {
                notes.push(format!("a run stopped in frame {frame}: {}", error.message()));
            }
        }
        if self.is_hopeless(Stage::Jumping) {
            notes.push("the game never got past its first frame, so no input was tried".to_owned());
        }
        if !legend.omissions.ui_layers.is_empty() {
            notes.push("UI layers are not modelled, so no button on one was pressed".to_owned());
        }
        if !legend.omissions.physics_rooms.is_empty() {
            notes.push("physics is not modelled, so nothing that needs a body to move was reached".to_owned());
        }
        if self.knowledge.failed_runs.is_full() {
            notes.push("there were so many different errors that the later ones were not kept".to_owned());
        }
        notes
    }

    fn into_result(self) -> SearchResult {
        let project = self.context.project;
        let coverage = self.coverage();
        self.progress.update(|status| {
            status.coverage = Arc::new(coverage.clone());
            status.heat = Arc::new(self.knowledge.heat());
        });
        SearchResult {
            frames: self.knowledge.frames,
            coverage,
            crashes: self.crashes_from(0),
            tours: tours::choose(&self.knowledge.milestones, project),
            notes: self.notes(),
        }
    }
}
