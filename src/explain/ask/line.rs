//! `SOURCE:LINE`, as the user types it.

use super::{find_line, find_source, is_in_file};
use crate::base::{Diagnostic, Placement, Position, Source, SourceId};
use crate::trace::Legend;

/// After a source's name the line is the source's own, and after a file's path it is the file's.
pub fn parse_line(legend: &Legend, text: &str) -> Result<Position, Diagnostic> {
    let parts = text.rsplit_once(':').and_then(|(name, line)| Some((name.trim(), line.trim().parse().ok()?)));
    let Some((name, line)) = parts else {
        let help = "write it like obj_player.step:12, or objects/obj_player/Step_0.gml:12".to_owned();
        return Err(Diagnostic::error(format!("`{text}` names no line")).with_help(help));
    };
    let embedded = embedded_in(legend, name);
    if embedded.is_empty() || legend.sources.iter().any(|source| source.name == name) {
        let source = find_source(legend, name).map_err(without_question_forms)?;
        return find_line(legend, source, line);
    }
    let on_that_line = |&(id, source): &(SourceId, &Source)| {
        let own_line = (1..=source.line_count()).find(|&own| source.line_in_file(own) == Some(line))?;
        Some(Position { source: id, line: own_line })
    };
    let found: Vec<Position> = embedded.iter().filter_map(on_that_line).collect();
    let cause = match found[..] {
        [at] => return Ok(at),
        [] => "no code",
        _ => "several pieces of code",
    };
    let help = format!("name the code and its own line, as in `{}:1`", embedded[0].1.name);
    Err(Diagnostic::error(format!("line {line} of `{name}` holds {cause}")).with_help(help))
}

/// The sources that are parts of the file at `path`, as a scene's events are.
fn embedded_in<'a>(legend: &'a Legend, path: &str) -> Vec<(SourceId, &'a Source)> {
    let is_embedded = |source: &Source| matches!(source.placement, Placement::Lines(_)) && is_in_file(source, path);
    (0..).map(SourceId).zip(&legend.sources).filter(|(_, source)| is_embedded(source)).collect()
}

fn without_question_forms(error: Diagnostic) -> Diagnostic {
    if error.help.as_deref() == Some(super::FORMS) {
        error.with_help("name an event like obj_player.step, a script, or a file".to_owned())
    } else {
        error
    }
}
