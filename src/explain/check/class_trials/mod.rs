//! Checks iterator classes that nothing loops over.
//!
//! A `Bench` holds the classes of a script or a project. For each, it looks for a recipe that makes an object with a
//! few items, and runs drivers that loop over that object in several ways. The *outcome* is what those loops yielded.
//! A class that no recipe makes is judged from its code, which also supplies the words of every finding.

mod bench;
mod judging;
mod trial;
mod wording;

pub use bench::Bench;
use judging::Judge;

use super::silencing::is_silenced;
use super::{Finding, FindingKind};
use crate::base::{Diagnostic, Position};
use crate::explain::listed;
use crate::gdscript::iterators::{ClassIndex, Recipe};
use crate::trace::Legend;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ClassVerdict {
    NestsCorrectly,
    /// It hands each step to another iterator.
    NestsLikeItsSource,
    SharesState,
    SingleUse,
    /// It nests, but a loop leaves something behind that misleads the next.
    NotReset,
    /// A loop over it ends in an error.
    Fails,
    Undecided,
}

impl ClassVerdict {
    pub fn name(self) -> &'static str {
        match self {
            ClassVerdict::NestsCorrectly => "nests-correctly",
            ClassVerdict::NestsLikeItsSource => "nests-like-its-source",
            ClassVerdict::SharesState => "shares-state",
            ClassVerdict::SingleUse => "single-use",
            ClassVerdict::NotReset => "not-reset",
            ClassVerdict::Fails => "fails",
            ClassVerdict::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Evidence {
    /// With the object that this made.
    Run(Recipe),
    /// With why it was not run.
    Code(String),
}

pub struct JudgedClass {
    class: ClassIndex,
    pub title: String,
    pub at: Position,
    pub verdict: ClassVerdict,
    pub evidence: Evidence,
    /// Whether a loop over it, alone or nested, went on until the driver left it.
    may_be_endless: bool,
    findings: Vec<Finding>,
}

/// A finding, and the classes that have it from the same line.
pub struct ClassFinding {
    pub finding: Finding,
    /// Indices into the report's classes. The message is about the first.
    pub classes: Vec<usize>,
}

pub struct ClassReport {
    /// What the positions refer to.
    pub legend: Legend,
    pub classes: Vec<JudgedClass>,
    /// The most harmful first.
    pub findings: Vec<ClassFinding>,
    pub script_count: usize,
    /// What was left unchecked.
    pub notes: Vec<String>,
    /// The paths of the scripts that keep it from being an all-clear.
    pub unreadable: Vec<String>,
}

impl Bench {
    /// Fails if an expression of `--make` gives an object of none of the classes.
    pub fn check(&self) -> Result<ClassReport, Diagnostic> {
        let given = self.given_recipes()?;
        let judge = |&class: &ClassIndex| {
            let recipe = given.iter().find(|(made, _)| *made == class).map(|(_, recipe)| recipe);
            Judge::new(self, class).judge(recipe)
        };
        let classes: Vec<_> = self.classes.iter().map(judge).collect();
        let legend = self.legend();
        let mut findings = merged_findings(&classes);
        findings.retain(|merged| !is_silenced(&legend, &merged.finding));
        Ok(ClassReport {
            legend,
            classes,
            findings,
            script_count: self.scripts.len(),
            notes: self.notes(),
            unreadable: self.unreadable(),
        })
    }
}

/// Subclasses share their parent's lines, and one change cures them all.
fn merged_findings(classes: &[JudgedClass]) -> Vec<ClassFinding> {
    let mut all: Vec<_> = (0..classes.len())
        .flat_map(|index| classes[index].findings.iter().map(move |finding| (index, finding)))
        .collect();
    all.sort_by_key(|&(index, finding)| (!finding.has_run(), classes[index].at.source != finding.at.source));
    let mut merged: Vec<ClassFinding> = Vec::new();
    for (index, finding) in all {
        let key = |finding: &Finding| -> (FindingKind, Position) { (finding.kind, finding.at) };
        match merged.iter_mut().find(|known| key(&known.finding) == key(finding)) {
            Some(known) => known.classes.push(index),
            None => merged.push(ClassFinding { finding: finding.clone(), classes: vec![index] }),
        }
    }
    for ClassFinding { finding, classes: indices } in &mut merged {
        let others: Vec<_> = indices[1..].iter().map(|&index| format!("`{}`", classes[index].title)).collect();
        if !others.is_empty() {
            finding.message += &format!(" The same goes for {}.", listed(&others));
        }
    }
    merged.sort_by_key(|merged| (merged.finding.level, merged.finding.at));
    merged
}
