//! `tickscope test`: scenes against their `expect`, scripts against the `.out` beside them, and recordings.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::report::Unreadable;
use super::{OptionArgs, Result, Verdict, output, run};
use crate::base::{Diagnostic, Limits, clip, path_text};
use crate::explain::check;
use crate::playback::{Player, RECORDING_EXTENSION, RunSetup, has_extension};
use crate::project::{self, Decoded, Expect};
use crate::trace::RuntimeError;

const SHOWN_CHARACTERS: usize = 200;

#[derive(clap::Args)]
pub struct Args {
    /// Scenes, scripts, recordings, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The last frame to run, in place of each scene's expect.frames and each recording's length
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    #[command(flatten)]
    options: OptionArgs,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let files = find_tests(&args.paths, &args.options.options().limits)?;
    let mut failed = 0;
    for file in &files {
        let setup = args.options.open(file);
        let mut remarks = Vec::from_iter(setup.as_ref().ok().and_then(remark_on).map(str::to_owned));
        let problems = setup.map_err(Into::into).and_then(|setup| args.problems(file, &setup, &mut remarks));
        let problems = problems.unwrap_or_else(|refusal| vec![refusal.to_string()]);
        let label = if problems.is_empty() { "ok  " } else { "FAIL" };
        writeln!(out, "{label} {}", clip(&path_text(file), usize::MAX))?;
        for line in problems.iter().chain(&remarks).flat_map(|text| text.lines()) {
            writeln!(out, "     {line}")?;
        }
        if !problems.is_empty() {
            failed += 1;
        }
    }
    if files.is_empty() {
        let help = "a test is a scene with `expect`, a `.gd` with a `.out` beside it, or a recording".to_owned();
        output::tell(&Diagnostic::error("found no tests").with_help(help));
        return Ok(Verdict::Faulty);
    }
    writeln!(out, "{} passed, {failed} failed", files.len() - failed)?;
    Ok(Verdict::faulty_if(failed > 0))
}

fn find_tests(paths: &[PathBuf], limits: &Limits) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        let entry = entry.map_err(|error| Diagnostic::error(format!("cannot search for tests: {error}")))?;
        let is_named = entry.depth() == 0;
        if entry.path().is_file() && is_test(entry.path(), is_named, limits) {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

/// A scene that is broken must fail, not pass for some other kind of JSON. So one that does not parse counts if the
/// user named it, or if its text has a scene's keys.
fn is_test(file: &Path, is_named: bool, limits: &Limits) -> bool {
    #[derive(serde::Deserialize)]
    struct Keys {
        expect: Option<IgnoredAny>,
        objects: Option<IgnoredAny>,
        instances: Option<IgnoredAny>,
    }
    if has_extension(file, RECORDING_EXTENSION) {
        return true;
    }
    if !has_extension(file, "json") {
        return has_extension(file, "gd") && file.with_extension("out").is_file();
    }
    let Ok(Decoded { text, .. }) = Decoded::read(file, limits) else { return is_named };
    match project::parse_json(&text, file) {
        Ok(Keys { expect, objects, instances }) => expect.is_some() && (objects.is_some() || instances.is_some()),
        Err(_) => is_named || text.contains("\"expect\"") || text.contains("\"instances\""),
    }
}

impl Args {
    /// Adds to `remarks` what is worth knowing and fails no test.
    fn problems(&self, file: &Path, setup: &RunSetup, remarks: &mut Vec<String>) -> Result<Vec<String>> {
        let last_frame = self.frames.unwrap_or(setup.default_last_frame());
        if has_extension(file, RECORDING_EXTENSION) {
            let problem = recording_problem(setup, last_frame, remarks)?;
            return Ok(problem.into_iter().chain(Unreadable::of(setup).sentence()).collect());
        }
        match setup.scene().and_then(|scene| scene.expect.as_ref()) {
            Some(expect) => scene_problems(setup, expect, last_frame),
            None => script_problems(setup, &project::read_text(&file.with_extension("out"), &setup.options.limits)?),
        }
    }
}

fn remark_on(setup: &RunSetup) -> Option<&'static str> {
    let plays_copy = setup.code_path().is_none();
    plays_copy.then_some("note: this played the copy of the code inside the recording; `--code PATH` tests today's")
}

/// A game that ends early has not played the rest of the input, and so has not shown that the bug is gone.
fn recording_problem(setup: &RunSetup, last_frame: u32, remarks: &mut Vec<String>) -> Result<Option<String>> {
    let mut player = setup.player()?;
    player.digest_log = setup.has_digests().then(|| setup.digest_log());
    player.run_to(last_frame, &mut |_| true);
    remarks.extend(player.take_parting(setup).map(|parting| format!("{}: {parting}", parting.label())));
    if let Some(error) = player.errors().last() {
        return Ok(Some(report(&player, error)));
    }
    let reached = player.last_frame();
    let ended_early = player.machine().has_frames() && reached < last_frame;
    Ok(ended_early.then(|| format!("the game ended in frame {reached}, before the last frame, {last_frame}")))
}

/// A runtime error counts as a last line, `error: MESSAGE`.
fn script_problems(setup: &RunSetup, expected: &str) -> Result<Vec<String>> {
    let mut player = setup.player()?;
    let mut lines = LogComparison::new(expected.lines());
    player.run_to(0, &mut |line| {
        lines.push(line);
        true
    });
    for error in player.errors() {
        lines.push(&format!("error: {}", error.message()));
    }
    let Some(difference) = lines.finish() else { return Ok(Vec::new()) };
    let mut problems = vec![difference];
    if let Some(error) = player.errors().last() {
        problems.push(report(&player, error));
    }
    Ok(problems)
}

fn scene_problems(setup: &RunSetup, expect: &Expect, last_frame: u32) -> Result<Vec<String>> {
    let mut player = setup.player()?;
    let mut lines = expect.log.as_ref().map(|log| LogComparison::new(log.iter().flat_map(|line| line.split('\n'))));
    // The run goes on past a wrong line, to show its other faults.
    player.run_to(last_frame, &mut |line| {
        if let Some(lines) = &mut lines {
            lines.push(line);
        }
        true
    });
    let mut problems = Vec::from_iter(ending_problem(&player, expect));
    problems.extend(lines.and_then(LogComparison::finish));
    player.share_storage();
    for (expression, expected) in &expect.values {
        match run::evaluate(&player, expression) {
            Ok(text) if text == *expected => {}
            Ok(text) => problems.push(mismatch(&clip(expression, SHOWN_CHARACTERS), Some(&text), Some(expected))),
            Err(error) => problems.push(error.to_string()),
        }
    }
    if let Some(kinds) = &expect.findings {
        problems.extend(findings_problem(setup, kinds, last_frame)?);
    }
    Ok(problems)
}

/// Kinds beyond those listed are allowed, so that a better `check` breaks no test; but an empty list allows none.
fn findings_problem(setup: &RunSetup, expected: &[String], last_frame: u32) -> Result<Option<String>> {
    let report = check(&mut setup.timeline()?, setup, last_frame)?;
    let found: BTreeSet<&str> = report.findings.iter().map(|finding| finding.kind.name()).collect();
    let expected: BTreeSet<&str> = expected.iter().map(String::as_str).collect();
    let is_met = if expected.is_empty() { found.is_empty() } else { expected.is_subset(&found) };
    if is_met {
        return Ok(None);
    }
    Ok(Some(format!("findings: expected {:?}, got {:?}", Vec::from_iter(expected), Vec::from_iter(found))))
}

fn ending_problem(player: &Player, expect: &Expect) -> Option<String> {
    match (player.errors().last(), &expect.error) {
        (Some(error), Some(text)) if has_text(error, text) => None,
        (Some(error), Some(text)) => {
            Some(format!("expected an error with {}, got\n{}", quoted(text), report(player, error)))
        }
        // In a scene about findings, an error may be the very bug that `check` is to find.
        (Some(_), None) if expect.findings.is_some() => None,
        (Some(error), None) => Some(report(player, error)),
        (None, Some(text)) => Some(format!("expected an error with {}, got none", quoted(text))),
        (None, None) => None,
    }
}

/// A scene may expect the wording that a script catches, which has an instance's object and id in place of its name.
fn has_text(error: &RuntimeError, text: &str) -> bool {
    let mut as_caught = error.kind.clone();
    as_caught.name_instances(&|_| None);
    error.message().contains(text) || as_caught.to_string().contains(text)
}

fn report(player: &Player, error: &RuntimeError) -> String {
    error.report(player.machine().legend(), player.last_frame())
}

/// Compares lines as they are printed, so that a runaway log is not kept.
struct LogComparison<I> {
    expected: I,
    count: usize,
    difference: Option<String>,
}

impl<'a, I: Iterator<Item = &'a str>> LogComparison<I> {
    fn new(expected: I) -> Self {
        Self { expected, count: 0, difference: None }
    }

    fn push(&mut self, text: &str) {
        for line in text.split('\n') {
            self.compare(Some(line));
        }
    }

    fn finish(mut self) -> Option<String> {
        self.compare(None);
        self.difference
    }

    fn compare(&mut self, line: Option<&str>) {
        let expected = self.expected.next();
        self.count += 1;
        if line != expected && self.difference.is_none() {
            self.difference = Some(mismatch(&format!("log line {}", self.count), line, expected));
        }
    }
}

fn mismatch(what: &str, got: Option<&str>, expected: Option<&str>) -> String {
    let show = |text: Option<&str>| text.map_or_else(|| "no more lines".to_owned(), quoted);
    format!("{what}: expected {}, got {}", show(expected), show(got))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, SHOWN_CHARACTERS))
}
