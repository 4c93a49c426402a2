//! `tickscope explore`: a game's bugs, found by playing it.

mod lcov;
mod monitor;
mod recordings;
mod report;
mod repository;
mod sarif;

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;

use super::arguments::{self, OptionArgs, PATH_HELP};
use super::{Result, Verdict, output};
use crate::base::{Diagnostic, replace_file};
use crate::clock::system_clock;
use crate::explain::Level;
use crate::explore::{Budget, Plan, Playthrough};
use crate::playback::RunSetup;
use crate::trace::write_json;
use recordings::RecordingFolder;
use report::Report;

const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// Saving the recordings and the report takes this share of the time, up to the most.
const SHARE_FOR_REPORTING: f64 = 0.05;
const MOST_TIME_FOR_REPORTING: Duration = Duration::from_millis(600);
const MOST_JOBS: i64 = 1024;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = PATH_HELP)]
    path: PathBuf,
    /// How long the whole command may take [default: 30, or no limit with --play-frames]
    #[arg(long, value_name = "N", value_parser = seconds)]
    seconds: Option<Duration>,
    /// Play so many frames, whatever time it takes: the same seed then gives the same report anywhere
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    play_frames: Option<u64>,
    /// How many threads play [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_JOBS))]
    jobs: Option<u16>,
    /// The folder for recordings [default: tickscope-findings; from inside the project, a new temporary folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: Format,
    /// Show the notes in a text report: findings that are true, and probably harmless
    #[arg(long)]
    notes: bool,
    /// Save which lines ran, as an LCOV tracefile
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    #[command(flatten)]
    options: OptionArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    // The clock starts here, so that loading counts.
    system_clock();
    let setup = args.options.open(&args.path)?;
    if setup.project().is_none() {
        let help = "`tickscope check` finds the iterator bugs of a script".to_owned();
        let refusal = Diagnostic::error("`explore` plays GameMaker games, and a GDScript file takes no input");
        return Err(refusal.in_file(&args.path).with_help(help).into());
    }
    let start = arguments::compile_and_report(&setup)?;
    let legend = start.legend().clone();
    // Whatever cannot be written is refused before the wait.
    let mut folder = RecordingFolder::new(args.out.as_deref(), &setup, start, args.time_limit())?;
    args.lcov.as_deref().map(|file| lcov::check_place(file, &setup)).transpose()?;

    let plan = Plan { budget: args.budget(), jobs: args.jobs(), start: given_start(&setup) };
    let (exploration, was_interrupted) = monitor::explore(&setup, &plan, args.time_limit())?;
    let report = Report::new(&setup, &legend, &exploration, was_interrupted, &mut folder)?;
    match args.format {
        Format::Text => report.print(args.notes, folder.used(), out)?,
        Format::Json => print_json(&report.json(), out)?,
        Format::Sarif => print_json(&sarif::log(&report), out)?,
    }
    out.flush()?;
    if !matches!(args.format, Format::Text)
        && let Some(folder) = folder.used()
    {
        output::tell(&format_args!("note: the recordings are in {}", folder.display()));
    }
    if let Some(file) = &args.lcov {
        replace_file(file, |out| lcov::write(&report, out))?;
    }
    folder.first_failure().map_or(Ok(()), Err)?;
    let has_fault = exploration.discoveries.iter().any(|discovery| discovery.finding.level != Level::Note);
    Ok(Verdict::faulty_if(has_fault || report.unreadable.any()))
}

impl Args {
    fn time_limit(&self) -> Option<Duration> {
        self.seconds.or(self.play_frames.is_none().then_some(DEFAULT_TIME))
    }

    fn budget(&self) -> Budget {
        if let Some(frames) = self.play_frames {
            return Budget::Frames(frames);
        }
        let time = self.seconds.unwrap_or(DEFAULT_TIME);
        let for_reporting = time.mul_f64(SHARE_FOR_REPORTING).min(MOST_TIME_FOR_REPORTING);
        Budget::Time { clock: system_clock, deadline: time - for_reporting }
    }

    fn jobs(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}

/// A recording, or input that the flags give, is played first. None if there is neither.
fn given_start(setup: &RunSetup) -> Option<Playthrough> {
    let options = &setup.options;
    let presses = options.presses.iter().map(|press| press.frame.saturating_add(press.hold - 1));
    let clicks = options.clicks.iter().map(|click| click.frame.saturating_add(click.hold - 1));
    let evals = options.evals.iter().map(|eval| eval.frame);
    let last_frame = presses.chain(clicks).chain(evals).chain(setup.recorded_last_frame()).max()?;
    let mut inputs = setup.inputs();
    inputs.clear_from(last_frame.saturating_add(1));
    Some(Playthrough { seed: options.seed.unwrap_or_default(), inputs, last_frame })
}

fn print_json(value: &serde_json::Value, out: &mut dyn Write) -> std::io::Result<()> {
    write_json(out, value)?;
    writeln!(out)
}

fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    // About thirty years, which no sum of times overflows.
    const MOST: f64 = 1e9;
    let seconds = text.trim().parse().ok().filter(|&seconds: &f64| seconds > 0.0 && seconds <= MOST);
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds above 0, such as 30 or 2.5")
}
