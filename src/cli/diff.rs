//! `tickscope diff`: where two runtimes first part.

use std::io::Write;

use super::report::Unreadable;
use super::{GameArgs, Result, Verdict, arguments, output};
use crate::explain::diff;
use crate::profile::Runtime;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// The runtime to compare with: studio1, modern, html5 or a version such as 2024.14
    #[arg(long, value_name = "RUNTIME", value_parser = arguments::runtime)]
    against: Runtime,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let setup = args.game.open()?;
    let mut timeline = arguments::timeline(&setup)?;
    let progress = output::ProgressLine::of("comparing frame", timeline.control());
    let comparison = diff(&mut timeline, &setup, args.against, args.game.frames(&setup))?;
    drop(progress);
    let failed = output::tell_run_errors(&timeline);
    write!(out, "{}", comparison.explanation)?;
    let unreadable = Unreadable::of(&setup);
    unreadable.print(out)?;
    Ok(Verdict::faulty_if(failed || comparison.parting.is_some() || unreadable.any()))
}
