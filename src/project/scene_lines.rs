//! Where each piece of a scene's code stands in its JSON file.

use std::collections::{BTreeMap, VecDeque};

use super::json::without_extras;
use crate::base::{Placement, Source};

/// A string or a list of strings, as code may be written.
#[derive(Default)]
struct Text {
    pieces: Vec<String>,
    /// The file's line for each line of the pieces.
    lines: Vec<u32>,
}

/// A source is known by its key and its code. Those that share both are placed in the order of the file.
pub fn place(sources: &mut [Source], json: &str) {
    let mut placements = BTreeMap::<(String, String), VecDeque<Placement>>::new();
    for (key, Text { pieces, lines }) in texts(json) {
        let code = pieces.join("\n");
        let normalised = Source::new("", None, &code).text().to_owned();
        placements.entry((key, normalised)).or_default().push_back(Placement::of(&code, lines));
    }
    for source in sources {
        let key = source.name.rsplit('.').next().unwrap_or_default().to_owned();
        let found = placements.get_mut(&(key, source.text().to_owned())).and_then(VecDeque::pop_front);
        source.placement = found.unwrap_or_default();
    }
}

/// Each key, with the strings between it and the next.
fn texts(json: &str) -> Vec<(String, Text)> {
    let mut texts: Vec<(String, Text)> = Vec::new();
    let plain = without_extras(json);
    let mut rest = plain.as_str();
    let mut line = 1;
    while let Some(start) = rest.find('"') {
        // The plain text may have lost the line ends within a comment.
        line += memchr::memchr_iter(b'\n', &json.as_bytes()[plain.len() - rest.len()..][..start]).count() as u32;
        let mut reader = serde_json::Deserializer::from_str(&rest[start..]).into_iter::<String>();
        let Some(Ok(string)) = reader.next() else { break };
        rest = &rest[start + reader.byte_offset()..];
        if rest.trim_start().starts_with(':') {
            texts.push((string, Text::default()));
        } else if let Some((_, text)) = texts.last_mut() {
            text.lines.extend(string.split('\n').map(|_| line));
            text.pieces.push(string);
        }
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_has_a_line_for_each_item_and_a_string_has_one_for_all() {
        let json = r#"{ "a": { "step": "x++;\ny++;" },
            "b": { "step": [ /* Moves by 1",
                unlike "a". */ "x++;",
                "y++;"] } }"#;
        let mut sources = ["a.step", "b.step", "c.step"].map(|name| Source::new(name, None, "x++;\ny++;"));
        place(&mut sources, json);
        let lines = sources.map(|source| [1, 2].map(|line| source.line_in_file(line)));
        assert_eq!(lines, [[Some(1), Some(1)], [Some(3), Some(4)], [None, None]]);
    }
}
