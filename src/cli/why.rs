//! `tickscope why`: the causes of a value, an event, a line or an error.

use std::io::Write;

use serde_json::{Value, json};

use super::report::Files;
use super::{GameArgs, ReportFormat, Result, Verdict, arguments, output};
use crate::explain::{Explanation, Link, Step, parse_question, why};
use crate::trace::Legend;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// A value (a3.n, 100002.n, obj_A.n, global.v, a3.items[2], log:1), an event (a3:step),
    /// a line (obj_A.step:3 or FILE:LINE), a record of the trace (record:SEQ), or `error`
    question: String,
    /// The frame to ask about [default: the last one run]
    #[arg(long, value_name = "F")]
    frame: Option<u32>,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: ReportFormat,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let setup = args.game.open()?;
    let mut timeline = arguments::timeline(&setup)?;
    let progress = output::ProgressLine::of("frame", timeline.control());
    let asked = args.frame.unwrap_or_else(|| args.game.frames(&setup));
    let frame = timeline.run_to(asked)?;
    let failed = output::tell_run_errors(&timeline);
    if args.frame.is_some_and(|asked| asked > frame) {
        output::tell(&format_args!("the run ended in frame {frame}, so the answer is for that frame"));
    }
    let runs_away = timeline.end().is_some_and(|end| end.frame == frame && end.outcome.is_runaway());
    let explanation = if runs_away && args.frame != Some(frame) {
        untraced_answer(frame)
    } else {
        let question = parse_question(&mut timeline, &args.question, frame)?;
        why(&mut timeline, &setup, &question)?
    };
    drop(progress);
    if args.format == ReportFormat::Json {
        writeln!(out, "{}", explanation_json(&explanation, timeline.legend(), Files::of(&setup)))?;
        return Ok(Verdict::faulty_if(failed));
    }
    write!(out, "{explanation}")?;
    if let Some(first_cut) = explanation.steps.iter().find(|step| step.cut)
        && let Some(link) = &first_cut.link
        && let Some(seq) = link.moment.seq
    {
        writeln!(
            out,
            "[…] marks where the chain goes on. For the first, ask: record:{} --frame {}",
            seq.0, link.moment.frame
        )?;
    }
    Ok(Verdict::faulty_if(failed))
}

fn untraced_answer(frame: u32) -> Explanation {
    let headline = format!(
        "Frame {frame} ran so long before it met the limit that tracing it may take minutes. Add `--max-steps 100000` to \
         ask about its start, or `--frame {frame}` to wait for all of it."
    );
    Explanation { conclusion: None, headline, steps: Vec::new() }
}

fn explanation_json(explanation: &Explanation, legend: &Legend, files: Files) -> Value {
    let link_json = |link: &Link| {
        let source = link.at.map(|at| legend.source(at.source));
        json!({
            "frame": link.moment.frame,
            "seq": link.moment.seq.map(|seq| seq.0),
            "source": source.map(|source| &source.name),
            "file": source.and_then(|source| files.name(source)),
            "line": link.at.map(|at| at.line),
            "self": link.instance.map(|id| id.0),
        })
    };
    let step_json = |step: &Step| json!({ "depth": step.depth, "text": step.text, "cut": step.cut, "link": step.link.as_ref().map(link_json) });
    let conclusion = explanation.conclusion.as_ref().map(|conclusion| {
        json!({ "text": conclusion.text, "caveat": conclusion.caveat, "link": link_json(&conclusion.link) })
    });
    let steps: Vec<Value> = explanation.steps.iter().map(step_json).collect();
    json!({ "conclusion": conclusion, "headline": explanation.headline, "steps": steps })
}
