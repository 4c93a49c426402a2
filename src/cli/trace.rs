//! `tickscope trace`: streams the records of a range of frames.

use std::io::Write;

use clap::ValueEnum;

use super::{GameArgs, Result, Verdict, arguments, output};
use crate::base::{Diagnostic, Limit};
use crate::trace::{Export, ExportFormat, Filter, Halt, Legend, Record, Tracer, WithWholeText};

/// So much is traced of a frame that takes long to meet a limit, such as an endless loop.
const RECORDS_OF_A_RUNAWAY: u32 = 1_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// The first frame to print
    #[arg(long, value_name = "F", default_value_t = 0)]
    from: u32,
    /// Only what this instance did, and what was done to it: a name or an id
    #[arg(long, value_name = "I")]
    instance: Option<String>,
    /// Only the reads and writes of this variable: n, a3.n, global.score
    #[arg(long, value_name = "V")]
    var: Option<String>,
    /// Only what instances of this object or its children did
    #[arg(long, value_name = "NAME")]
    object: Option<String>,
    /// Only what happened in this event: step, alarm_0, collision:obj_B
    #[arg(long, value_name = "NAME")]
    event: Option<String>,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: TraceFormat,
    #[command(flatten)]
    game: GameArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum TraceFormat {
    /// An indented outline
    Text,
    /// One JSON object a line
    Jsonl,
    /// A JSON file for ui.perfetto.dev
    Perfetto,
}

impl Args {
    fn filter(&self, legend: &Legend) -> std::result::Result<Filter, Diagnostic> {
        let instance = self.instance.as_deref();
        let sole_instance_of = instance.and_then(|text| legend.parse_object(text).ok());
        let instance = instance.filter(|_| sole_instance_of.is_none());
        Ok(Filter {
            instance: instance.map(|text| legend.parse_instance(text)).transpose()?,
            sole_instance_of,
            object: self.object.as_deref().map(|text| legend.parse_object(text)).transpose()?,
            event: self.event.as_deref().map(|text| legend.parse_event(text)).transpose()?,
            variable: self.var.clone(),
        })
    }

    fn format(&self) -> ExportFormat {
        match self.format {
            TraceFormat::Text => ExportFormat::Text,
            TraceFormat::Jsonl => ExportFormat::Jsonl,
            TraceFormat::Perfetto => ExportFormat::Perfetto,
        }
    }
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let setup = args.game.open()?;
    let last_frame = args.game.frames.unwrap_or_else(|| setup.default_last_frame().max(args.from));
    if last_frame < args.from {
        return Err(Diagnostic::error(format!("`--from {}` is after the last frame, {last_frame}", args.from)).into());
    }
    let mut player = arguments::player(&setup)?;
    let legend = player.machine().legend().clone();
    let limits = setup.options.limits;
    let mut export = Export::new(args.format(), args.filter(&legend)?, legend.clone(), out);
    let cuts_runaways = !setup.options.chosen_limits.contains(&Limit::TraceRecords);
    if let Some(frame) = args.from.checked_sub(1) {
        player.run_to(frame, &mut |_| true);
    }
    let reached_first_frame = player.is_running();
    let mut within_limit = Ok(());
    let mut runaway = None;
    while player.is_running() && player.frames_run() <= last_frame {
        let (named, outcome) = player.rehearse();
        let legend = if legend.has_frames { named } else { legend.clone() };
        export.start_frame(player.frames_run(), legend.clone())?;
        let most_records = if cuts_runaways && outcome.is_runaway() { RECORDS_OF_A_RUNAWAY } else { u32::MAX };
        let tracer = |record: Record| {
            if record.seq.0 == most_records {
                runaway = Some((legend.clone(), outcome.errors.clone()));
                return Err(Halt);
            }
            within_limit = limits.check(Limit::TraceRecords, record.seq.0 as usize + 1);
            if within_limit.is_ok() { export.record(record) } else { Err(Halt) }
        };
        player.step(Some(&mut WithWholeText(tracer)), &mut |_| true);
        export.end_frame()?;
    }
    let is_empty = export.is_empty();
    let frame = player.last_frame();
    export.finish()?;
    if let Some((legend, errors)) = runaway {
        out.flush()?;
        output::tell_each(&errors, &legend, frame);
        output::tell(&format_args!(
            "note: the trace of frame {frame} stops after {RECORDS_OF_A_RUNAWAY} records; --{} N goes further",
            Limit::TraceRecords.flag()
        ));
        return Ok(Verdict::Faulty);
    }
    let failed = output::tell_errors(&player, out)?;
    if let Err(exceeded) = within_limit {
        output::tell(&Diagnostic::error(format!("frame {frame} is {exceeded}")));
    } else if !reached_first_frame {
        output::tell(&Diagnostic::warning(format!("the run ended in frame {frame}, before frame {}", args.from)));
    } else if is_empty {
        let instance = args.instance.as_deref();
        let help = instance.and_then(|text| player.machine().legend().parse_instance(text).err()?.help.clone());
        output::tell(
            &Diagnostic::warning(format!("nothing in frames {} to {frame} matches", args.from)).with_help(help),
        );
    }
    Ok(Verdict::faulty_if(failed || within_limit.is_err()))
}
