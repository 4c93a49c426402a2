//! `tickscope check`: the bugs of one run, and of the iterator classes that no run loops over.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::report::{
    Files, Palette, ShownFinding, Unreadable, class_finding_json, classes_json, coverage_json, never_ran_json,
    print_class_extent, print_classes, print_coverage, print_findings,
};
use super::{GameArgs, ReportFormat, Result, Verdict, arguments, output};
use crate::base::Diagnostic;
use crate::explain::{
    Bench, CheckReport, ClassReport, Coverage, Evidence, LoopsRun, SavingRule, check, coverage_of, saving_rule,
};
use crate::playback::{RunSetup, RunSource, Timeline};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: ReportFormat,
    /// Show the notes in a text report: findings that are true, and probably harmless
    #[arg(long)]
    notes: bool,
    #[arg(long, value_name = "EXPR", help = arguments::MAKE_HELP)]
    make: Vec<String>,
}

struct CheckedRun {
    timeline: Timeline,
    report: CheckReport,
    saving: Option<SavingRule>,
    coverage: Option<Coverage>,
    failed: bool,
}

/// All that was checked. It has at least one of the two.
struct Checked<'a> {
    setup: &'a RunSetup,
    run: Option<CheckedRun>,
    classes: Option<ClassReport>,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let mut setup = match args.game.open() {
        Ok(setup) => setup,
        Err(refusal) => return check_project(&args, refusal, out),
    };
    setup.options.make = args.make.clone();
    let setup = &setup;
    let Some(bench) = Bench::of_script(setup) else {
        if !args.make.is_empty() {
            return Err(Diagnostic::error("`--make` needs a script or a Godot project with an iterator class").into());
        }
        return Checked { setup, run: Some(check_run(&args, setup)?), classes: None }.report(&args, out);
    };

    let is_class = bench.is_script_an_iterator() && setup.options.entry.is_none();
    let run = match setup.machine() {
        Ok(_) if bench.has_run_to_check() => Some(check_run(&args, setup)?),
        Err(refusal) if bench.has_entry() && !is_class => {
            Checked { setup, run: None, classes: Some(bench.check()?) }.report(&args, out)?;
            return Err(refusal.into());
        }
        _ => None,
    };
    let has_driver = run.as_ref().is_some_and(|run| run.report.loops == LoopsRun::OverObjects);
    let classes = (is_class || !has_driver || !args.make.is_empty()).then(|| bench.check()).transpose()?;
    Checked { setup, run, classes }.report(&args, out)
}

/// `refusal` is why the path is nothing that can be run.
fn check_project(args: &Args, refusal: Diagnostic, out: &mut dyn Write) -> Result<Verdict> {
    let mut options = args.game.options.options();
    options.make = args.make.clone();
    let bench = Bench::of_project(&RunSource::of(&args.game.path)?, &options).ok_or(refusal)?;
    Checked { setup: bench.setup(), run: None, classes: Some(bench.check()?) }.report(args, out)
}

fn check_run(args: &Args, setup: &RunSetup) -> Result<CheckedRun> {
    let mut timeline = arguments::timeline(setup)?;
    let progress = output::ProgressLine::of("checking frame", timeline.control());
    let report = check(&mut timeline, setup, args.game.frames(setup))?;
    let saving = saving_rule(&timeline, setup)?;
    let coverage = coverage_of(setup, timeline.frames().saturating_sub(1), timeline.control())?;
    drop(progress);
    let failed = output::tell_run_errors(&timeline);
    if let Some(saving) = &saving {
        output::tell(saving);
    }
    Ok(CheckedRun { timeline, report, saving, coverage, failed })
}

impl Checked<'_> {
    fn report(&self, args: &Args, out: &mut dyn Write) -> Result<Verdict> {
        let run_notes = self.run.iter().flat_map(|run| &run.report.notes);
        for note in run_notes.chain(self.classes.iter().flat_map(|classes| &classes.notes)) {
            output::tell(&format_args!("note: {note}"));
        }
        let findings: Vec<_> = self.run_findings().chain(self.class_findings()).collect();
        if args.format == ReportFormat::Json {
            writeln!(out, "{}", self.json())?;
        } else {
            print_findings(&findings, args.notes, Palette::for_stdout(), out)?;
            if let Some(classes) = &self.classes {
                print_classes(classes, out)?;
            }
            self.print_summary(&findings, args.notes, out)?;
            self.unreadable().print(out)?;
            self.print_extent(out)?;
        }
        let failed = self.run.as_ref().is_some_and(|run| run.failed);
        Ok(Verdict::faulty_if(failed || !findings.is_empty() || self.unreadable().any()))
    }

    fn files(&self) -> Files<'_> {
        Files::of(self.setup)
    }

    fn unreadable(&self) -> Unreadable<'_> {
        self.classes.as_ref().map_or(Unreadable::of(self.setup), |classes| Unreadable(&classes.unreadable))
    }

    fn run_findings(&self) -> impl Iterator<Item = ShownFinding<'_>> {
        self.run.iter().flat_map(|run| {
            run.report.findings.iter().map(|finding| ShownFinding::new(finding, run.timeline.legend(), self.files()))
        })
    }

    fn class_findings(&self) -> impl Iterator<Item = ShownFinding<'_>> {
        self.classes.iter().flat_map(|classes| {
            classes.findings.iter().map(|merged| ShownFinding::new(&merged.finding, &classes.legend, self.files()))
        })
    }

    /// Whether it is GDScript of which no loop ran, be it the script's own or a driver's.
    fn ran_no_loop(&self) -> bool {
        let own = |run: &CheckedRun| run.timeline.machine().has_frames() || run.report.loops != LoopsRun::None;
        let mut classes = self.classes.iter().flat_map(|report| &report.classes);
        !self.run.as_ref().is_some_and(own) && !classes.any(|class| matches!(class.evidence, Evidence::Run(_)))
    }

    fn json(&self) -> Value {
        let mut findings: Vec<_> = self.run_findings().map(|shown| shown.json()).collect();
        if let Some(classes) = &self.classes {
            findings.extend(classes.findings.iter().map(|merged| class_finding_json(classes, merged, self.files())));
        }
        let mut answer = json!({ "findings": findings, "coverage": null, "never_ran": null });
        if let Some(CheckedRun { timeline, coverage: Some(coverage), .. }) = &self.run {
            answer["coverage"] = coverage_json(coverage);
            answer["never_ran"] = never_ran_json(coverage, timeline.legend(), self.files());
        }
        if let Some(saving) = self.run.as_ref().and_then(|run| run.saving.as_ref()) {
            answer["saving_rule"] = saving_rule_json(saving);
        }
        if self.run.as_ref().is_none_or(|run| !run.timeline.machine().has_frames()) {
            answer["ran_a_loop"] = (!self.ran_no_loop()).into();
        }
        if let Some(classes) = &self.classes {
            answer["iterators"] = classes_json(classes, self.files());
        }
        self.unreadable().add_to(&mut answer);
        answer
    }

    fn print_summary(&self, findings: &[ShownFinding], shows_notes: bool, out: &mut dyn Write) -> io::Result<()> {
        let count = self.unreadable().tally(findings.iter().map(|shown| shown.finding.level), shows_notes);
        let has_classes = self.classes.as_ref().is_some_and(|report| !report.classes.is_empty());
        let has_unexplained_error =
            self.run.as_ref().is_some_and(|run| run.failed) && !findings.iter().any(|shown| shown.finding.fatal);
        match &self.run {
            Some(CheckedRun { timeline, .. }) if timeline.machine().has_frames() => {
                let frame = timeline.frames().saturating_sub(1);
                if !has_unexplained_error {
                    writeln!(out, "{count} through frame {frame}.")
                } else if findings.is_empty() {
                    writeln!(out, "The run stopped with an error in frame {frame}. The checks found no cause for it.")
                } else {
                    writeln!(out, "{count} through frame {frame}, where the run stopped with an error.")
                }
            }
            _ if has_unexplained_error && findings.is_empty() => {
                writeln!(out, "The run had an error. The checks found no cause for it.")
            }
            _ if !findings.is_empty() || !self.ran_no_loop() => writeln!(out, "{count}."),
            _ if has_classes => writeln!(out, "No loop ran, so only the code was read."),
            _ => writeln!(out, "No `for` loop ran, so nothing was checked."),
        }
    }

    /// A script's lines are not counted.
    fn print_extent(&self, out: &mut dyn Write) -> io::Result<()> {
        match (&self.run, &self.classes) {
            (_, Some(classes)) => print_class_extent(classes, out),
            (Some(CheckedRun { timeline, coverage: Some(coverage), .. }), None) => {
                print_coverage(coverage, timeline.legend(), out)?;
                writeln!(out, "This was one run. `tickscope explore` looks for the input that reaches more.")
            }
            _ if self.ran_no_loop() => Ok(()),
            _ => writeln!(out, "Only the code that ran was checked."),
        }
    }
}

fn saving_rule_json(saving: &SavingRule) -> Value {
    let (lender, _) = saving.lender;
    json!({
        "rule": saving.rule.id(),
        "runtime": lender.line_name(),
        "version": lender.version().map(|version| version.to_string()),
        "message": saving.claim(),
    })
}
