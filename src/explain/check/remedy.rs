//! Tries a fix by a re-run before it is offered.
//!
//! The edits are applied to a copy of the project, which is played with the same input up to the finding's frame and
//! surveyed there. A finding also vanishes if the edit breaks the game, so the trial checks for that too.
//!
//! Fixes are tried on top of those already confirmed, whose findings must stay away. Otherwise two instances could each
//! be told to move to End Step, where they would meet again.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use super::survey::{Reordering, Survey, survey};
use super::{DraftFinding, Edit, FindingKind, Fix, fatal_error};
use crate::base::Position;
use crate::explain::past::{interest_in, watch, with_same_inputs, writes_to};
use crate::playback::{Program, RunSetup, Stop, Timeline};
use crate::project::Project;
use crate::trace::{Interest, Kind, Legend, Place, RuntimeError, counted};

/// Each trial compiles and replays the game, so only the first findings get one.
const MOST_TRIED: usize = 8;
/// What a trial is charged besides its replay, in untraced frames, for compiling the game and checking a frame.
const COST_OF_A_TRIAL: u64 = 300;

/// Edits that may cure a finding.
#[derive(Clone)]
pub struct Remedy {
    advice: String,
    pub edits: Vec<Edit>,
    /// What must end the finding's frame as it did without the edits.
    pub must_end_unchanged: Option<Place>,
    /// What code must still write in that frame.
    pub must_still_be_written: Option<Place>,
}

impl Remedy {
    pub fn new(advice: String, edits: Vec<Edit>) -> Self {
        Self { advice, edits, must_end_unchanged: None, must_still_be_written: None }
    }
}

/// A run in which something was found.
pub struct CheckedRun<'a> {
    pub timeline: &'a mut Timeline,
    pub setup: &'a RunSetup,
}

/// What stays the same about a finding when an edit moves its line.
#[derive(PartialEq)]
struct Fingerprint {
    kind: FindingKind,
    line_text: String,
}

impl Fingerprint {
    fn of(kind: FindingKind, at: Position, legend: &Legend) -> Self {
        Self { kind, line_text: legend.line_text(at) }
    }

    fn of_each_line(draft: &DraftFinding, legend: &Legend) -> Vec<Self> {
        draft.lines.iter().map(|line| Self::of(draft.finding.kind, line.at, legend)).collect()
    }
}

/// A remedy, and the finding that it is to cure.
struct Cure {
    /// An index into the drafts.
    draft: usize,
    remedy: Remedy,
}

/// Gives each finding the first of its remedies that works along with those of the findings before it.
///
/// Each draft comes with the index of its run among `runs`, which are all of one game. `may_go_on` is told of the work
/// just done, in untraced frames. Returns a note on the fixes that were left untried.
pub fn confirm_fixes(
    runs: &mut [CheckedRun],
    drafts: &mut [(DraftFinding, usize)],
    may_go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Option<String>, Stop> {
    let curable: Vec<usize> = (0..drafts.len()).filter(|&index| drafts[index].0.has_untried_fix()).collect();
    let mut cures = Vec::new();
    let mut tried = 0;
    let mut work = 0;
    for &index in curable.iter().take(MOST_TRIED) {
        if !may_go_on(std::mem::take(&mut work)) {
            break;
        }
        tried += 1;
        for remedy in std::mem::take(&mut drafts[index].0.remedies) {
            let advice = format!("{} A re-run confirmed that this removes it.", remedy.advice);
            let fix = Fix { advice, edits: remedy.edits.clone() };
            cures.push(Cure { draft: index, remedy });
            if work_together(runs, drafts, &cures, &mut work)? {
                drafts[index].0.finding.fix = fix;
                break;
            }
            cures.pop();
        }
    }
    may_go_on(work);
    let untried = curable.len() - tried;
    Ok((untried > 0).then(|| format!("no fix was tried for {}", counted(untried, "finding"))))
}

/// Whether the last of `cures` works by itself, since the user may apply only that, and all of them work at once.
fn work_together(
    runs: &mut [CheckedRun],
    drafts: &[(DraftFinding, usize)],
    cures: &[Cure],
    work: &mut u64,
) -> Result<bool, Stop> {
    let newest = &cures[cures.len().saturating_sub(1)..];
    Ok(all_work(runs, drafts, newest, work)? && (cures.len() == 1 || all_work(runs, drafts, cures, work)?))
}

/// Whether the game with the edits of all `cures` has none of their findings.
fn all_work(
    runs: &mut [CheckedRun],
    drafts: &[(DraftFinding, usize)],
    cures: &[Cure],
    work: &mut u64,
) -> Result<bool, Stop> {
    let mut edited_runs = BTreeMap::new();
    for cure in cures.iter().rev() {
        let (draft, run_index) = &drafts[cure.draft];
        let Some(run) = runs.get_mut(*run_index) else { return Ok(false) };
        let (edited_setup, edited) = match edited_runs.entry(*run_index) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let Some(setup) = with_edits(run.setup, cures) else { return Ok(false) };
                let Ok(timeline) = with_same_inputs(run.timeline, &setup) else { return Ok(false) };
                entry.insert((setup, timeline))
            }
        };
        *work += COST_OF_A_TRIAL + u64::from(draft.frame());
        let legend = run.timeline.legend();
        let known: Vec<_> = drafts.iter().flat_map(|(draft, _)| Fingerprint::of_each_line(draft, legend)).collect();
        let mut trial = Trial { original: run.timeline, edited, draft, frame: draft.frame() };
        if !trial.shows_cure(edited_setup, &cure.remedy, &known)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Of two edits to one event the later one stays, so the earlier one's finding comes back unless that cures it too.
fn with_edits(setup: &RunSetup, cures: &[Cure]) -> Option<RunSetup> {
    let mut project = Project::clone(setup.project()?);
    for edit in cures.iter().flat_map(|cure| &cure.remedy.edits) {
        edit.apply_to_project(&mut project);
    }
    Some(setup.with_program(Program::Game(Arc::new(project))))
}

/// The game with and without a remedy, both played through the frame of the finding that it should cure.
struct Trial<'a> {
    original: &'a mut Timeline,
    edited: &'a mut Timeline,
    draft: &'a DraftFinding,
    frame: u32,
}

impl Trial<'_> {
    /// `known` are all the findings of the original game.
    fn shows_cure(&mut self, edited_setup: &RunSetup, remedy: &Remedy, known: &[Fingerprint]) -> Result<bool, Stop> {
        // The frame before is surveyed too, since a stale read with an offset takes two frames to tell.
        let frames = self.frame.saturating_sub(1)..=self.frame;
        let is_race = self.draft.finding.reorder.is_some();
        let reordering = if is_race { Reordering::LastFrame } else { Reordering::Never };
        let Survey { drafts: remaining, is_cut_short, .. } = survey(self.edited, edited_setup, frames, reordering)?;

        // The finding may only have moved to the part of the frame that was not read.
        let is_spoilt = is_cut_short
            || self.ends_too_soon()
            || self.has_unacceptable_error()
            || remaining.iter().any(|other| self.is_same_bug(other) || self.is_new_bug(other, known));
        if is_spoilt || (is_race && !self.line_still_runs()?) {
            return Ok(false);
        }
        if let Some(place) = &remedy.must_still_be_written
            && !self.code_writes(place)?
        {
            return Ok(false);
        }
        match &remedy.must_end_unchanged {
            Some(place) => self.ends_unchanged(place),
            None => Ok(true),
        }
    }

    /// A game that never gets to the frame has no findings there, and is not cured.
    fn ends_too_soon(&self) -> bool {
        self.edited.frames() <= self.frame
    }

    /// The edited game may fail only as the original did, and only if this finding was not the cause of that.
    fn has_unacceptable_error(&self) -> bool {
        let Some(error) = self.error_by_frame(self.edited) else { return false };
        self.draft.finding.fatal || Some(error) != self.error_by_frame(self.original)
    }

    /// As the user would see it, since its line may have moved.
    fn error_by_frame(&self, run: &Timeline) -> Option<String> {
        let end = run.end().filter(|end| end.frame <= self.frame)?;
        fatal_error(&end.outcome).map(RuntimeError::message)
    }

    /// Whether a finding of the edited game is the old one still: on the same code, or with the same victim.
    fn is_same_bug(&self, other: &DraftFinding) -> bool {
        let own = &self.draft.finding;
        if other.finding.kind != own.kind {
            return false;
        }
        let has_same_line =
            Fingerprint::of_each_line(self.draft, self.original.legend()).contains(&self.fingerprint(other));
        let has_same_place = own.link.place.is_some() && other.finding.link.place == own.link.place;
        let has_same_copy = self.draft.stale_copy.is_some() && other.stale_copy == self.draft.stale_copy;
        has_same_line || has_same_place || has_same_copy
    }

    /// Whether the edit brought in a finding of its own. The code that it wrote is in sources that the original lacks.
    fn is_new_bug(&self, other: &DraftFinding, known: &[Fingerprint]) -> bool {
        let is_in_edited_code = other.finding.at.source.0 as usize >= self.original.legend().own_sources().len();
        is_in_edited_code && !known.contains(&self.fingerprint(other))
    }

    fn fingerprint(&self, in_edited_game: &DraftFinding) -> Fingerprint {
        Fingerprint::of(in_edited_game.finding.kind, in_edited_game.finding.at, self.edited.legend())
    }

    /// An edit can send a long run another way, and a race is not cured by never getting to it.
    fn line_still_runs(&mut self) -> Result<bool, Stop> {
        let text = self.original.legend().line_text(self.draft.finding.at);
        let legend = self.edited.legend().clone();
        let mut has_run = false;
        watch(self.edited, self.frame..self.frame.saturating_add(1), Interest::Everything, |_, record| {
            has_run =
                has_run || (record.kind == Kind::Line && record.at.is_some_and(|at| legend.line_text(at) == text));
        })?;
        Ok(has_run)
    }

    fn code_writes(&mut self, place: &Place) -> Result<bool, Stop> {
        let mut is_written = false;
        watch(self.edited, self.frame..self.frame.saturating_add(1), interest_in(place), |_, record| {
            is_written |= record.at.is_some() && writes_to(record, place);
        })?;
        Ok(is_written)
    }

    fn ends_unchanged(&mut self, place: &Place) -> Result<bool, Stop> {
        Ok(self.original.after(self.frame)?.read(place) == self.edited.after(self.frame)?.read(place))
    }
}
