//! Runs `tests/builtins`, whose README gives the format, and holds every modelled function to having a check.

mod assets;
mod paragraph;
mod stand_ins;
mod touches;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use paragraph::{FAILED, Paragraph};

use crate::engine::{Game, builtins};
use crate::profile::Dialect;
use crate::trace::{Ending, Input, Kind, Machine, Outcome, Record, Tracer, Turn};

/// The name and text of each `.gml` file in a folder of `tests`.
fn files(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder);
    let paths: BTreeSet<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    let scripts = paths.into_iter().filter(|path| path.extension().is_some_and(|extension| extension == "gml"));
    scripts
        .map(|path| (path.file_name().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn paragraphs(text: &str) -> Vec<Vec<(&str, u32)>> {
    let lines: Vec<(&str, u32)> = text.lines().zip(1..).collect();
    lines.split(|(line, _)| line.is_empty()).filter(|lines| !lines.is_empty()).map(<[_]>::to_vec).collect()
}

/// The functions that a line calls. A line that is all comment calls none.
fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let code = if line.trim_start().starts_with("//") { "" } else { line };
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    code.split_inclusive('(').filter_map(move |piece| piece.strip_suffix('(')?.rsplit(is_separator).next())
}

fn advance(game: &mut Game, input: &Input, tracer: Option<&mut dyn Tracer>) -> Outcome {
    let paint = tracer.is_some();
    let tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
    game.advance(Turn { input, tracer, log: &mut |_| {}, reorder: None, paint, cancel: &AtomicBool::new(false) })
}

/// What went wrong, each with its line.
fn faults(paragraph: &Paragraph, first_line: u32) -> Vec<(u32, String)> {
    let mut faults = Vec::new();
    let mut unreached: BTreeSet<u32> = paragraph.check_lines.iter().copied().collect();
    if unreached.is_empty() {
        faults.push((first_line, "this paragraph checks nothing".to_owned()));
    }
    let mut game = paragraph.case.start(&paragraph.settings);
    let legend = game.legend().clone();
    let mut line = first_line;
    for frame in 0..=paragraph.case.frames {
        let mut untraced = game.clone();
        let mut follow = |record: Record| {
            let own_line = record.at.filter(|at| legend.source(at.source).name != "checks").map(|at| at.line);
            line = own_line.unwrap_or(line);
            match record.kind {
                Kind::Call { name } if name == "same" || name == "fails" => drop(unreached.remove(&line)),
                Kind::Log { text, .. } if text.starts_with(FAILED) => faults.push((line, text.to_string())),
                _ => {}
            }
            Ok(())
        };
        let outcome = advance(&mut game, &paragraph.input(frame), Some(&mut follow));
        advance(&mut untraced, &paragraph.input(frame), None);
        if untraced.digest() != game.digest() {
            faults.push((first_line, format!("tracing changed frame {frame}")));
        }
        faults.extend(outcome.errors.iter().map(|error| (line, error.message())));
        if outcome.ending != Ending::Frame {
            break;
        }
    }
    faults.extend(unreached.first().map(|&line| (line, "this check was not reached".to_owned())));
    faults
}

#[test]
fn games_check_themselves() {
    let wanted = std::env::var("TICKSCOPE_CHECKS").unwrap_or_default();
    let files: Vec<_> = files("builtins").into_iter().filter(|(name, _)| name.starts_with(&wanted)).collect();
    assert!(!files.is_empty());
    let mut report = String::new();
    for (name, text) in &files {
        for lines in paragraphs(text) {
            for (line, fault) in faults(&Paragraph::parse(&lines), lines[0].1) {
                report += &format!("{name}:{line}: {fault}\n");
            }
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn every_modelled_built_in_has_a_check() {
    let files = [files("gml"), files("builtins")].concat();
    // The two spellings are one table entry, and a method is called without its owner's name.
    let spelling = |name: &str| name.trim_start_matches("struct.").replace("color", "colour");
    let lines = files.iter().flat_map(|(_, text)| text.lines());
    let called: BTreeSet<String> = lines.flat_map(names_in).map(spelling).collect();
    let catalog = builtins::standard(Dialect::Scene).catalog;
    let modelled = catalog.functions.iter().filter(|function| function.stub.is_none());
    let unchecked: Vec<&str> =
        modelled.map(|function| function.name.as_str()).filter(|name| !called.contains(&spelling(name))).collect();
    assert!(unchecked.is_empty(), "{} have no check: {}", unchecked.len(), unchecked.join(" "));
}
