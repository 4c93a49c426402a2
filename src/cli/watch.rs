//! `tickscope watch`: streams an expression's value at each frame's end, or at each run of a line.

use std::io::{self, Write};
use std::sync::Arc;

use clap::ValueEnum;
use serde::Serialize;

use super::{GameArgs, Result, Verdict, arguments, output};
use crate::base::{Diagnostic, clip, is_identifier};
use crate::explain::parse_line;
use crate::playback::HookedRun;
use crate::trace::{Datum, Halt, Hit, Hook, HookPoint, Legend, Reading, write_json};

/// Hits wait for their frame's end, when new instances have their names, and failures wait for a first value, so that
/// an expression that never works prints only its refusal. Neither waits past this many.
const MOST_HELD_BACK: usize = 10_000;
const ERROR_WIDTH: usize = 300;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// What to print: global.score, "obj_shield.x - obj_player.x"
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Print just before each run of this line, with its self and locals: obj_player.step:12
    #[arg(long, value_name = "SOURCE:LINE")]
    at: Option<String>,
    /// Print only where this is true
    #[arg(long = "if", value_name = "EXPR", allow_hyphen_values = true)]
    condition: Option<String>,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: WatchFormat,
}

#[derive(Clone, Copy, ValueEnum)]
enum WatchFormat {
    /// The frame, who ran the line, and the value
    Text,
    /// One JSON object a line
    Jsonl,
}

/// Its keys are a contract: add to them, never change them.
#[derive(Serialize)]
struct JsonHit<'a> {
    frame: u32,
    #[serde(rename = "self")]
    this: Option<u32>,
    value: Option<&'a Datum>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// What the readings so far have been.
#[derive(Default)]
struct Tally {
    values: u64,
    unmet: u64,
    last_failure: Option<Diagnostic>,
    last_condition_failure: Option<Diagnostic>,
}

struct Printer<'a> {
    out: &'a mut dyn Write,
    format: WatchFormat,
    legend: Arc<Legend>,
    held_back: Vec<(u32, Hit)>,
    tally: Tally,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let setup = args.game.open()?;
    let last_frame = args.game.frames(&setup);
    let timeline = arguments::timeline(&setup)?;
    let legend = Arc::clone(timeline.legend());
    let line = args.at.as_deref().map(|text| parse_line(&legend, text)).transpose()?;
    let hook = Hook {
        point: line.map_or(HookPoint::FrameEnd(None), HookPoint::Line),
        condition: args.condition.as_deref().map(Arc::from),
        expression: Some(args.expression.as_str().into()),
    };
    let mut run = HookedRun::new(timeline.machine(), 0, &[hook]).map_err(|refused| refused.reason)?;
    let mut printer = Printer { out, format: args.format, legend, held_back: Vec::new(), tally: Tally::default() };
    let mut errors = Vec::new();
    while run.is_running() && run.next_frame() <= last_frame {
        let frame = run.next_frame();
        let mut written = Ok(());
        let outcome = run.step(&timeline, &mut |hit| {
            written = printer.take(frame, hit);
            if written.is_ok() { Ok(()) } else { Err(Halt) }
        })?;
        written?;
        errors.extend(outcome.errors);
        printer.legend = Arc::clone(run.machine().legend());
        if printer.tally.values > 0 {
            printer.print_held_back()?;
        }
    }
    let frame = run.next_frame().saturating_sub(1);
    let refusal = printer.tally.refusal(&args);
    if refusal.is_none() {
        printer.print_held_back()?;
    }
    output::tell_each(&errors, &printer.legend, frame);
    match refusal {
        Some(refusal) if errors.is_empty() => return Err(refusal.into()),
        // The run's own error may be the cause, and sets the exit status.
        Some(refusal) => output::tell(&refusal),
        None => printer.tally.silence(&args, frame).iter().for_each(|warning| output::tell(warning)),
    }
    Ok(Verdict::faulty_if(!errors.is_empty()))
}

impl Tally {
    fn add(&mut self, reading: &Reading) {
        match reading {
            Reading::Value(_) => self.values += 1,
            Reading::Unmet => self.unmet += 1,
            Reading::Failed(error) => self.last_failure = Some(error.clone()),
            Reading::ConditionFailed(error) => self.last_condition_failure = Some(error.clone()),
        }
    }

    /// The error for an expression or a condition that failed every time.
    fn refusal(&self, args: &Args) -> Option<Diagnostic> {
        let (text, error) = match self {
            Tally { values: 0, last_failure: Some(error), .. } => (&args.expression, error),
            Tally { values: 0, unmet: 0, last_condition_failure: Some(error), .. } => (args.condition.as_ref()?, error),
            _ => return None,
        };
        let scope_help = || "at a frame's end no instance is `self`: name one, or give a line with --at".to_owned();
        let help = error.help.clone().or_else(|| (args.at.is_none() && is_identifier(text)).then(scope_help));
        Some(Diagnostic::error(format!("`{text}` never has a value in this run: {}", error.message)).with_help(help))
    }

    /// Why no value was printed, if none was.
    fn silence(&self, args: &Args, last_frame: u32) -> Option<Diagnostic> {
        let cause = match (&args.at, &args.condition) {
            _ if self.values > 0 => return None,
            (_, Some(condition)) if self.unmet > 0 => format!("`{condition}` is never true"),
            (Some(at), _) => format!("{at} never runs"),
            (None, _) => return None,
        };
        Some(Diagnostic::warning(format!("{cause} in frames 0 to {last_frame}")))
    }
}

impl Printer<'_> {
    fn take(&mut self, frame: u32, hit: Hit) -> io::Result<()> {
        self.tally.add(&hit.reading);
        if hit.reading != Reading::Unmet {
            self.held_back.push((frame, hit));
        }
        if self.held_back.len() >= MOST_HELD_BACK { self.print_held_back() } else { Ok(()) }
    }

    fn print_held_back(&mut self) -> io::Result<()> {
        for (frame, hit) in std::mem::take(&mut self.held_back) {
            match self.format {
                WatchFormat::Text => self.print_text(frame, &hit)?,
                WatchFormat::Jsonl => self.print_json(frame, &hit)?,
            }
        }
        self.out.flush()
    }

    fn print_text(&mut self, frame: u32, hit: &Hit) -> io::Result<()> {
        let who = self.legend.runner_label(hit).map(|who| format!(", {who}")).unwrap_or_default();
        match (&hit.reading, hit.reading.failure_text()) {
            (Reading::Value(value), _) => writeln!(self.out, "frame {frame}{who}: {}", self.legend.value_label(value)),
            (_, error) => {
                writeln!(self.out, "frame {frame}{who}: error: {}", clip(&error.unwrap_or_default(), ERROR_WIDTH))
            }
        }
    }

    fn print_json(&mut self, frame: u32, hit: &Hit) -> io::Result<()> {
        let value = if let Reading::Value(value) = &hit.reading { Some(value) } else { None };
        let json = JsonHit {
            frame,
            this: hit.instance.map(|id| id.0),
            value,
            value_name: value.and_then(Datum::referent).map(|referent| referent.exported_name()),
            error: hit.reading.failure_text(),
        };
        write_json(self.out, &json)?;
        self.out.write_all(b"\n")
    }
}
