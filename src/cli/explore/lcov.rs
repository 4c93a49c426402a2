//! Which lines ran, as an LCOV tracefile. A line's count is 1 or 0.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use super::report::Report;
use super::repository::Repository;
use crate::base::{Diagnostic, clip};
use crate::cli::report::Files;
use crate::explain::Reach;
use crate::playback::RunSetup;
use crate::project::read_text;

const FIRST_LINE: &str = "TN:";

/// Refuses a place that cannot be written, and a file of the project that is no earlier tracefile.
pub fn check_place(file: &Path, setup: &RunSetup) -> Result<(), Diagnostic> {
    let refusal = |problem| Err(Diagnostic::error(format!("cannot write the file: {problem}")).in_file(file));
    if file.is_dir() {
        return refusal("it is a folder");
    }
    if !file.parent().is_some_and(|folder| folder.as_os_str().is_empty() || folder.is_dir()) {
        return refusal("its folder does not exist");
    }
    let is_tracefile = read_text(file, &setup.options.limits).is_ok_and(|text| text.starts_with(FIRST_LINE));
    setup.project().filter(|_| !is_tracefile).map_or(Ok(()), |project| project.check_may_write(file))
}

pub fn write(report: &Report<'_>, out: &mut dyn Write) -> io::Result<()> {
    let repository = Repository::of(report.setup);
    for (file, lines) in lines_by_file(report) {
        writeln!(out, "{FIRST_LINE}\nSF:{}", clip(&repository.path(&file), usize::MAX))?;
        for (line, &ran) in &lines {
            writeln!(out, "DA:{line},{}", u8::from(ran))?;
        }
        writeln!(out, "LF:{}\nLH:{}\nend_of_record", lines.len(), lines.values().filter(|&&ran| ran).count())?;
    }
    Ok(())
}

/// A line of a file that holds several lines of code has run only if they all have. Code that stands on no line of a
/// file, such as an object's variable definitions, is left out.
fn lines_by_file(report: &Report<'_>) -> BTreeMap<String, BTreeMap<u32, bool>> {
    let mut files = BTreeMap::<String, BTreeMap<u32, bool>>::new();
    for of_a_source in report.exploration.coverage.lines.chunk_by(|(at, _), (next, _)| at.source == next.source) {
        let source = report.legend.source(of_a_source[0].0.source);
        let Some(file) = Files::of(report.setup).name(source) else { continue };
        let lines = files.entry(file).or_default();
        for (at, reach) in of_a_source {
            if let Some(line) = source.line_in_file(at.line) {
                *lines.entry(line).or_insert(true) &= *reach != Reach::Never;
            }
        }
    }
    files.retain(|_, lines| !lines.is_empty());
    files
}
