//! `compile-error`: a statement that does not compile. tickscope runs the rest of a project, which GameMaker would not.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Reading, finding};
use crate::base::{Diagnostic, Position, Source, SourceId};
use crate::explain::{Finding, FindingKind, Level};
use crate::project::merge_conflict;
use crate::trace::{Diagnostics, counted};

const ADVICE: &str = "Correct the statement. If GameMaker builds it as it is, the fault is tickscope's.";
const CONFLICT: &str = "This does not compile: it has an unresolved merge conflict.";
const CONFLICT_ADVICE: &str = "Keep one side, and delete the lines that mark the conflict.";

/// One finding for each source, since a first error often brings others.
pub fn find(reading: &Reading, diagnostics: &Diagnostics) -> Vec<Finding> {
    let mut by_source = BTreeMap::<&str, Vec<&Diagnostic>>::new();
    for error in &diagnostics.compile_errors {
        by_source.entry(error.part.as_deref().unwrap_or_default()).or_default().push(error);
    }
    let mut findings = Vec::new();
    for (text, source) in reading.legend.sources.iter().zip((0..).map(SourceId)) {
        let errors = by_source.remove(text.name.as_str()).unwrap_or_default();
        let Some((first, others)) = errors.split_first() else { continue };
        let at = Position { source, line: first.place.map_or(1, |(line, _)| line) };
        if let Some(conflict) = conflict_behind(&errors, text) {
            let at = Position { source, line: conflict };
            findings.push(finding(FindingKind::CompileError, Level::Warning, at, CONFLICT, CONFLICT_ADVICE));
            continue;
        }
        let help = first.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
        let mut message = format!("This does not compile: {}{help}.", first.message);
        if !others.is_empty() {
            message += &format!(" The same code has {}.", counted(others.len(), "more error"));
        }
        findings.push(finding(FindingKind::CompileError, Level::Warning, at, &message, ADVICE));
    }
    findings
}

/// The line that opens a merge conflict, if that is one of those that do not compile. In a comment it is not.
fn conflict_behind(errors: &[&Diagnostic], source: &Source) -> Option<u32> {
    let (line, _) = merge_conflict(source.text(), Path::new(&source.name))?.place?;
    errors.iter().any(|error| error.place.is_some_and(|(own, _)| own == line)).then_some(line)
}
