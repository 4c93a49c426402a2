//! Reads a question as people type it: `a3.n`, `list[| 2]`, `a3:step`, `obj_A.step:3`, `log:5`, `error`.

mod line;
mod place;

use std::path::Path;

use super::past::Past;
use super::{Moment, Question, Unanswered};
use crate::base::{Diagnostic, Name, Position, Source, SourceId, did_you_mean, is_identifier};
use crate::playback::Timeline;
use crate::trace::{Datum, Kind, Legend, Owner, Place, Record, Seq, Slot, counted};
pub use line::parse_line;
use place::{find_instance, find_place};

const FORMS: &str =
    "ask about a value (`a3.n`, `global.v`, `log:1`), an event (`a3:step`), a line (`obj_A.step:3`) or the `error`";

/// The question that `text` asks about `frame`, which the run must reach.
pub fn parse_question(timeline: &mut Timeline, text: &str, frame: u32) -> Result<Question, Unanswered> {
    let text = text.trim();
    timeline.after(frame)?;
    if text.eq_ignore_ascii_case("error") {
        return error_question(timeline, frame);
    }
    if let Some(question) = numbered_question(timeline, text, frame)? {
        return Ok(question);
    }
    if let Some(question) = event_question(timeline, text, frame)? {
        return Ok(question);
    }
    if is_identifier(text) {
        return bare_variable_question(timeline, text, frame);
    }
    Ok(Question::Value { place: find_place(timeline.machine(), text)?, moment: Moment::end_of(frame) })
}

fn error_question(timeline: &mut Timeline, frame: u32) -> Result<Question, Unanswered> {
    let is_error = |record: &Record| matches!(record.kind, Kind::Error { .. });
    let error = Past::new(timeline).last_in_frame(Moment::end_of(frame), is_error)?;
    let error = error.ok_or_else(|| Diagnostic::error(format!("there is no error in frame {frame}")))?;
    Ok(Question::Record { frame, seq: error.seq })
}

/// `log:5`, `record:41` or `obj_A.step:3`. None if the text has another form.
fn numbered_question(timeline: &Timeline, text: &str, frame: u32) -> Result<Option<Question>, Diagnostic> {
    let Some((head, tail)) = text.rsplit_once(':') else { return Ok(None) };
    let Ok(number) = tail.trim().parse::<u32>() else { return Ok(None) };
    let legend = timeline.legend();
    let question = match head.trim() {
        "log" => log_question(timeline, number as usize)?,
        "record" => Question::Record { frame, seq: Seq(number) },
        head => match find_source(legend, head) {
            Ok(source) => Question::Line { at: find_line(legend, source, number)?, instance: None, frame },
            Err(_) if is_key_event_of_instance(head) => return Ok(None),
            Err(unknown) => return Err(unknown),
        },
    };
    Ok(Some(question))
}

/// `hero:key_press:1` ends in a number too, but that is the digit key. A source's name would have a dot in it.
fn is_key_event_of_instance(head: &str) -> bool {
    head.contains(":key_") && !head.contains('.')
}

/// `a3:step`. None if the text has another form.
fn event_question(timeline: &Timeline, text: &str, frame: u32) -> Result<Option<Question>, Diagnostic> {
    let Some((instance, event)) = text.split_once(':') else { return Ok(None) };
    // The colon of `a.names[? "b:c"]` is part of a key.
    if instance.contains(['[', '"']) {
        return Ok(None);
    }
    let instance = find_instance(timeline.machine(), instance.trim())?;
    let event = timeline.legend().parse_event(event)?;
    Ok(Some(Question::Event { instance, event, frame }))
}

/// `number` counts from 1, over the whole run. The log may have dropped its oldest lines.
fn log_question(timeline: &Timeline, number: usize) -> Result<Question, Diagnostic> {
    let log = timeline.log();
    let first = log.dropped() + 1;
    if let Some(line) = number.checked_sub(first).and_then(|index| log.lines().get(index)) {
        return Ok(Question::Log { frame: line.frame, index: line.index });
    }
    let last = log.dropped() + log.lines().len();
    let help = if last == 0 { "nothing was printed".to_owned() } else { format!("ask for log:{first} to log:{last}") };
    Err(Diagnostic::error(format!("the log has no line {number} by this frame")).with_help(help))
}

/// By its name, or else by the path of its file.
fn find_source(legend: &Legend, name: &str) -> Result<SourceId, Diagnostic> {
    let sources = || legend.sources.iter().zip((0..).map(SourceId));
    if let Some((_, id)) = sources().find(|(source, _)| source.name == name) {
        return Ok(id);
    }
    let in_file: Vec<_> = sources().filter(|(source, _)| is_in_file(source, name)).collect();
    match in_file[..] {
        [(_, id)] => Ok(id),
        [] => {
            let nearest = did_you_mean(name, legend.sources.iter().map(|source| source.name.as_str()));
            let help = nearest.unwrap_or_else(|| FORMS.to_owned());
            Err(Diagnostic::error(format!("no code is called `{name}`")).with_help(help))
        }
        [(first, _), ..] => {
            let help = format!("name one, as in `{}:1`", first.name);
            Err(Diagnostic::error(format!("`{name}` holds several pieces of code")).with_help(help))
        }
    }
}

/// The user may type less of the path than the source has, or more.
fn is_in_file(source: &Source, path: &str) -> bool {
    let path = path.replace('\\', "/");
    source.file.as_deref().is_some_and(|file| file.ends_with(&path) || Path::new(&path).ends_with(file))
}

fn find_line(legend: &Legend, source: SourceId, line: u32) -> Result<Position, Diagnostic> {
    let count = legend.source(source).line_count();
    if (1..=count).contains(&line) {
        return Ok(Position { source, line });
    }
    let name = &legend.source(source).name;
    Err(Diagnostic::error(format!("{name} has {}, so no line {line}", counted(count as usize, "line"))))
}

/// A name with no owner: a global if there is one, or else the variable of that name that the frame wrote last.
fn bare_variable_question(timeline: &mut Timeline, name: &str, frame: u32) -> Result<Question, Unanswered> {
    let frame_end = Moment::end_of(frame);
    let slot = Slot::Name(Name::from(name));
    let global = Place { owner: Owner::Global, slot: slot.clone() };
    if timeline.machine().read(&global) != Datum::Unset {
        return Ok(Question::Value { place: global, moment: frame_end });
    }
    let writes_name = |record: &Record| matches!(&record.kind, Kind::Write { place, .. } if place.slot == slot);
    if let Some(write) = Past::new(timeline).last_in_frame(frame_end, writes_name)?
        && let Kind::Write { place, .. } = &write.kind
    {
        // A local is gone by the frame's end.
        let moment = if matches!(place.owner, Owner::Local(_)) { write.moment() } else { frame_end };
        return Ok(Question::Value { place: place.clone(), moment });
    }
    let unknown = Diagnostic::error(format!("no variable `{name}` was written in frame {frame}"));
    Err(unknown.with_help(FORMS.to_owned()).into())
}
