//! `tickscope profile`: where the work of a run goes.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::report::{Files, Palette, grouped};
use super::{GameArgs, ReportFormat, Result, Verdict, arguments, output};
use crate::base::Diagnostic;
use crate::debugger::profiling::{Breakdown, NOT_TIME, ProfileRow, Profiler, WorkProfile};
use crate::trace::counted;

const HEAVIEST_FRAMES: usize = 5;
const TEXT_WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The first frame to count. 1 leaves out the game's start
    #[arg(long, value_name = "N", default_value_t = 0)]
    from: u32,
    /// How many rows each table of a text report has
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: ReportFormat,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let setup = args.game.open()?;
    let last_frame = args.game.frames(&setup);
    if args.from > last_frame {
        let refusal = Diagnostic::error(format!("--from {} is past the last frame, {last_frame}", args.from));
        return Err(refusal.with_help("give a later one with --frames".to_owned()).into());
    }
    let mut timeline = arguments::timeline(&setup)?;
    let progress = output::ProgressLine::of("profiling frame", timeline.control());
    let measured = Profiler::default().measure(&mut timeline, args.from..=last_frame, &setup.options.limits);
    drop(progress);
    // The run may have failed on the way to the first frame.
    if output::tell_run_errors(&timeline) {
        return Ok(Verdict::Faulty);
    }
    let profile = measured?;
    for error in &profile.errors {
        output::tell(&error.report(&profile.legend, profile.last_frame()));
    }
    match args.format {
        ReportFormat::Json => writeln!(out, "{}", profile_json(&profile, Files::of(&setup)))?,
        ReportFormat::Text => print_profile(&profile, args.top, out)?,
    }
    Ok(Verdict::faulty_if(!profile.errors.is_empty()))
}

fn print_profile(profile: &WorkProfile, top: usize, out: &mut dyn Write) -> io::Result<()> {
    print_summary(profile, out)?;
    for (breakdown, noun) in
        [(Breakdown::Events, "event"), (Breakdown::Functions, "function"), (Breakdown::Lines, "line")]
    {
        let rows = profile.rows(breakdown);
        if rows.is_empty() {
            continue;
        }
        let calls = if breakdown == Breakdown::Lines { "runs" } else { "calls" };
        let heading = format!("{:>13} {:>6} {:>13} {:>6} {calls:>11}  {noun}", "total", "%", "self", "%");
        writeln!(out, "\n{}", Palette::for_stdout().strong(&heading))?;
        for row in rows.iter().take(top) {
            print_row(profile, row, breakdown, out)?;
        }
        if rows.len() > top {
            writeln!(out, "{:55}and {}", "", counted(rows.len() - top, &format!("more {noun}")))?;
        }
    }
    writeln!(out)?;
    print_wrapped(NOT_TIME, out)
}

fn print_summary(profile: &WorkProfile, out: &mut dyn Write) -> io::Result<()> {
    let is_one_frame = profile.frame_work.len() == 1;
    let first = profile.first_frame;
    let frames =
        if is_one_frame { format!("Frame {first}") } else { format!("Frames {first} to {}", profile.last_frame()) };
    let [code, engine, collector] = [profile.code, profile.engine, profile.collector].map(|work| profile.share(work));
    let total = grouped(profile.total());
    writeln!(out, "{frames}: {total} units of work. Code {code:.0}%, engine {engine:.0}%, collector {collector:.0}%.")?;
    if is_one_frame {
        return Ok(());
    }
    let heaviest = profile.heaviest_frames(HEAVIEST_FRAMES).into_iter();
    let heaviest: Vec<String> = heaviest.map(|(frame, work)| format!("{frame} ({})", grouped(work))).collect();
    writeln!(
        out,
        "The median frame has {}. Heaviest frames: {}.",
        grouped(profile.median_frame_work()),
        heaviest.join(", ")
    )
}

fn print_row(profile: &WorkProfile, row: &ProfileRow, breakdown: Breakdown, out: &mut dyn Write) -> io::Result<()> {
    for work in [row.total, row.own] {
        write!(out, "{:>13} {:>6.1} ", grouped(work), profile.share(work))?;
    }
    write!(out, "{:>11}  ", grouped(row.calls))?;
    let place = profile.legend.position_label(row.at);
    match breakdown {
        Breakdown::Events => writeln!(out, "{}", row.name),
        Breakdown::Functions => writeln!(out, "{} ({place})", row.name),
        Breakdown::Lines => writeln!(out, "{place}  {}", row.name),
    }
}

fn print_wrapped(text: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut rest = text;
    while let Some(end) = rest.get(..TEXT_WIDTH).and_then(|row| row.rfind(' ')) {
        writeln!(out, "{}", &rest[..end])?;
        rest = &rest[end + 1..];
    }
    writeln!(out, "{rest}")
}

fn profile_json(profile: &WorkProfile, files: Files) -> Value {
    let rows =
        |breakdown| -> Vec<Value> { profile.rows(breakdown).iter().map(|row| row_json(profile, row, files)).collect() };
    let heaviest = profile.heaviest_frames(HEAVIEST_FRAMES).into_iter();
    json!({
        "note": NOT_TIME,
        "first_frame": profile.first_frame,
        "last_frame": profile.last_frame(),
        "work": {"total": profile.total(), "code": profile.code, "engine": profile.engine, "collector": profile.collector},
        "heaviest_frames": heaviest.map(|(frame, work)| json!({"frame": frame, "work": work})).collect::<Vec<_>>(),
        "frame_work": profile.frame_work,
        "events": rows(Breakdown::Events),
        "functions": rows(Breakdown::Functions),
        "lines": rows(Breakdown::Lines),
    })
}

fn row_json(profile: &WorkProfile, row: &ProfileRow, files: Files) -> Value {
    let source = profile.legend.source(row.at.source);
    json!({
        "name": row.name,
        "source": source.name,
        "file": files.name(source),
        "line": row.at.line,
        "self": row.own,
        "total": row.total,
        "calls": row.calls,
    })
}
