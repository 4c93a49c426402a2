//! JSON as people and GameMaker save it, with messages that point into the text.

use std::fmt;
use std::path::Path;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny};
use serde_json::{Deserializer, Error};

use super::text::merge_conflict;
use crate::base::{Diagnostic, did_you_mean};

/// Takes comments and trailing commas.
pub fn parse<T: DeserializeOwned>(text: &str, file: &Path) -> Result<T, Diagnostic> {
    let plain = without_extras(text);
    if plain.trim().is_empty() {
        return Err(Diagnostic::error("this file is empty").in_file(file));
    }
    serde_json::from_str(&plain).map_err(|error| {
        if let Some(conflict) = merge_conflict(text, file) {
            return conflict;
        }
        // Tracking the path is slow, so it is left to a second pass over a file that has failed.
        let tracked = serde_path_to_error::deserialize::<_, T>(&mut Deserializer::from_str(&plain));
        let path = tracked.err().map(|error| error.path().to_string()).unwrap_or_default();
        // The tracker writes `.` for the root, and `?` for a key that it did not get to read.
        let part = path.trim_end_matches(['.', '?']);
        let diagnostic = point_at_token(describe(&error), text, &plain, &error).in_file(file);
        if part.is_empty() { diagnostic } else { diagnostic.in_part(part) }
    })
}

/// Turns comments and trailing commas into spaces, so that every byte keeps its offset.
pub fn without_extras(text: &str) -> String {
    let mut plain = text.to_owned();
    // Only a stray `/` fails, and the parser will point at it.
    json_strip_comments::strip(&mut plain).map_or_else(|_| text.to_owned(), |()| plain)
}

/// Rewords serde's message for someone who writes JSON, not Rust. serde gives its errors as text alone.
fn describe(error: &Error) -> Diagnostic {
    let full = error.to_string();
    let message = full.rsplit_once(" at line ").map_or(full.as_str(), |(message, _)| message);
    if !error.is_data() {
        return Diagnostic::error(format!(
            "this is not valid JSON: {}",
            message.replace("EOF while parsing", "it ends in")
        ));
    }
    if let Some((key, known)) = message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected"))
    {
        let known: Vec<&str> = known.split('`').skip(1).step_by(2).collect();
        let help = did_you_mean(key, known.iter().copied());
        let help = help.unwrap_or_else(|| format!("the keys here are {}", known.join(", ")));
        return Diagnostic::error(format!("unknown key `{key}`")).with_help(help);
    }
    if let Some((_, expected)) = message.strip_prefix("invalid length").and_then(|rest| rest.split_once(',')) {
        return Diagnostic::error(format!("found a list that does not fit,{expected}"));
    }
    let wording = [
        ("missing field", "missing key"),
        ("duplicate field", "duplicate key"),
        ("invalid type: map", "found an object"),
        ("invalid type: sequence", "found a list"),
        ("invalid type:", "found"),
        ("invalid value:", "found"),
        ("floating point", "the number"),
        ("expected u32", "expected a whole number, 0 or more"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected usize", "expected a whole number, 0 or more"),
        ("expected u16", "expected a whole number from 0 to 65535"),
        ("expected u8", "expected a whole number from 0 to 255"),
        ("expected i8", "expected a whole number from -128 to 127"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected struct ", "expected an object: "),
        ("expected a sequence", "expected a list"),
        ("expected a boolean", "expected true or false"),
    ];
    Diagnostic::error(wording.iter().fold(message.to_owned(), |message, (from, to)| message.replacen(from, to, 1)))
}

/// serde stops at the end of the token it objects to; people look for its start.
fn point_at_token(diagnostic: Diagnostic, text: &str, plain: &str, error: &Error) -> Diagnostic {
    let lines_before = plain.split_inclusive('\n').take(error.line().saturating_sub(1));
    let end = lines_before.map(str::len).sum::<usize>() + error.column();
    let consumed: String =
        text.char_indices().take_while(|&(at, _)| at < end).map(|(_, character)| character).collect();
    let (line_index, consumed_of_line) = consumed.trim_end().split('\n').enumerate().last().unwrap_or_default();
    let line = text.split('\n').nth(line_index).unwrap_or_default().trim_end();
    let characters: Vec<char> = consumed_of_line.chars().collect();
    // A syntax error is about one character, and a data error about a whole value.
    let column = match start_of_last_token(&characters) {
        Some(start) if error.is_data() => start + 1,
        _ => characters.len().max(1),
    };
    diagnostic.on_line(line_index as u32 + 1, column as u32, line)
}

/// Where the string, number or word that `line` ends in begins.
fn start_of_last_token(line: &[char]) -> Option<usize> {
    let (&last, before) = line.split_last()?;
    if last == '"' {
        let is_escaped = |at: usize| at > 0 && before[at - 1] == '\\';
        (0..before.len()).rfind(|&at| before[at] == '"' && !is_escaped(at))
    } else if last.is_alphanumeric() {
        let is_in_token = |character: char| character.is_alphanumeric() || "+-.".contains(character);
        before.iter().rposition(|&character| !is_in_token(character)).map(|at| at + 1)
    } else {
        None
    }
}

/// A way down to a value, or to a key itself.
#[derive(Clone, Debug, Default)]
pub struct JsonPath(Vec<PathStep>);

#[derive(Clone, Debug)]
enum PathStep {
    Field(String),
    Key(String),
    Index(usize),
}

impl JsonPath {
    pub fn of(field: &str) -> Self {
        Self::default().field(field)
    }

    pub fn field(&self, name: &str) -> Self {
        self.then(PathStep::Field(name.to_owned()))
    }

    pub fn key(&self, name: &str) -> Self {
        self.then(PathStep::Key(name.to_owned()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.then(PathStep::Index(index))
    }

    fn then(&self, step: PathStep) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }

    /// Adds the line and column that this path has in `text`.
    pub fn locate(&self, diagnostic: Diagnostic, text: &str) -> Diagnostic {
        let plain = without_extras(text);
        match Seek(&self.0).deserialize(&mut Deserializer::from_str(&plain)) {
            Err(arrival) => point_at_token(diagnostic, text, &plain, &arrival),
            Ok(()) => diagnostic,
        }
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(depth, step)| match step {
            PathStep::Field(name) | PathStep::Key(name) => write!(f, "{}{name}", if depth == 0 { "" } else { "." }),
            PathStep::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// Walks down a path and fails on arrival, since only an error tells where the parser is.
struct Seek<'a>(&'a [PathStep]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> de::Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a longer path")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match self.0 {
                [PathStep::Field(name), rest @ ..] if *name == key => map.next_value_seed(Seek(rest))?,
                [PathStep::Field(name) | PathStep::Key(name), ..] if *name != key => {
                    map.next_value().map(|IgnoredAny| ())?
                }
                _ => return Err(de::Error::custom("here")),
            }
        }
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let [PathStep::Index(index), rest @ ..] = self.0 else { return Err(de::Error::custom("here")) };
        for _ in 0..*index {
            items.next_element::<IgnoredAny>()?;
        }
        items.next_element_seed(Seek(rest)).map(drop)
    }
}
