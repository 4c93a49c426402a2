//! `tickscope run`: the log, then the values asked for.

use std::io::Write;
use std::path::PathBuf;

use super::{GameArgs, Result, Verdict, arguments, output};
use crate::base::{Diagnostic, Limit};
use crate::explain::{caveat_on_error, error_cause, saving_rule};
use crate::playback::{Player, RECORDING_EXTENSION, RunSetup, Timeline, has_extension, print_log_line};
use crate::trace::Language;

/// Finding an error's cause builds the state again beside the first, which a run that used up its memory cannot afford.
const MOST_BYTES_REPLAYED: usize = 64 << 20;
/// It also plays the whole run again, and nobody asked to wait for that.
const MOST_WORK_REPLAYED: u64 = 20_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// After the last frame, print string(EXPR): a3.n, global.score, "instance_number(obj_A)"
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    print: Vec<String>,
    /// Save the run as a recording, which opens like a scene
    #[arg(long, value_name = "FILE.tickscope")]
    record: Option<PathBuf>,
    /// Last of all, print a hash of the game's whole state. One release gives the same on every system
    #[arg(long)]
    digest: bool,
    #[command(flatten)]
    game: GameArgs,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    if let Some(file) = &args.record
        && !has_extension(file, RECORDING_EXTENSION)
    {
        let message = format!("a recording's name must end in `.{RECORDING_EXTENSION}`");
        return Err(Diagnostic::error(message).in_file(file).into());
    }
    let setup = args.game.open()?;
    let mut player = arguments::player(&setup)?;
    player.digest_log = (args.record.is_some() || setup.has_digests()).then(|| setup.digest_log());
    let mut written = Ok(());
    player.run_to(args.game.frames(&setup), &mut |line| {
        written = print_log_line(out, line);
        written.is_ok()
    });
    if let Some(file) = &args.record {
        setup.save_recording(file, &player.inputs, player.last_frame(), player.digests())?;
    }
    written?;
    if let Some(parting) = player.take_parting(&setup) {
        out.flush()?;
        output::tell(&format_args!("{}: {parting}", parting.label()));
    }
    let failed = output::tell_errors(&player, out)?;
    if failed && let Some(mut timeline) = replayed_if_cheap(&setup, &player) {
        tell_causes_of_failure(&mut timeline, &setup);
    }
    if !args.print.is_empty() {
        player.share_storage();
    }
    for expression in &args.print {
        match evaluate(&player, expression) {
            Ok(text) => print_log_line(out, &text)?,
            // The run's own error is the cause, and sets the exit status.
            Err(error) if failed => {
                output::tell(&error);
                break;
            }
            Err(error) => return Err(error.into()),
        }
    }
    if args.digest {
        writeln!(out, "{:016x}", player.machine().digest())?;
    }
    Ok(Verdict::faulty_if(failed))
}

/// The `string()` of an expression. An error says which one it was.
pub fn evaluate(player: &Player, expression: &str) -> std::result::Result<String, Diagnostic> {
    match player.machine().evaluate(expression, None) {
        Ok((_, text)) => Ok(text),
        Err(error) if error.place.is_some() => Err(error),
        Err(error) => Err(error.in_part(format!("`{expression}`"))),
    }
}

/// The run of `player` again, to ask questions of, if a short replay gives it.
fn replayed_if_cheap(setup: &RunSetup, player: &Player) -> Option<Timeline> {
    let machine = player.machine();
    let is_out_of_memory = player.errors().iter().any(|error| error.kind.limit() == Some(Limit::HeapBytes));
    let is_cheap =
        !is_out_of_memory && player.work() <= MOST_WORK_REPLAYED && machine.total_bytes() <= MOST_BYTES_REPLAYED;
    if machine.language() != Language::Gml || !is_cheap {
        return None;
    }
    let mut timeline = setup.timeline().ok()?;
    timeline.run_to(player.frames_run()).ok()?;
    Some(timeline)
}

fn tell_causes_of_failure(timeline: &mut Timeline, setup: &RunSetup) {
    if let Ok(Some(cause)) = error_cause(timeline, setup) {
        output::tell(&format_args!("cause ({}): {}\n  Fix: {}", cause.kind.name(), cause.message, cause.fix.advice));
    }
    if let Ok(Some(saving)) = saving_rule(timeline, setup) {
        output::tell(&saving);
    }
    if let Ok(Some(caveat)) = caveat_on_error(timeline, setup) {
        output::tell(&format_args!("note: {caveat}"));
    }
}
