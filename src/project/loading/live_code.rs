//! Telling GML from its comments and strings, for the loaders, which come before the parser.

use crate::profile::Dialect;

/// The rest of `text` from each place that is in no comment and no string.
pub fn live_code(text: &str, dialect: Dialect) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(text), move |&text| {
        let first = text.chars().next()?;
        let comment = [("//", "\n"), ("/*", "*/")].into_iter().find(|(open, _)| text.starts_with(open));
        Some(match comment {
            Some((open, close)) => text[open.len()..].split_once(close).map_or("", |(_, rest)| rest),
            None => string_literal(text, dialect).map_or(&text[first.len_utf8()..], |(_, rest)| rest),
        })
    })
}

/// The string literal that `text` starts with, and what follows it. One that is never closed runs to the end.
pub fn string_literal(text: &str, dialect: Dialect) -> Option<(String, &str)> {
    let is_raw = dialect == Dialect::Studio1 || text.starts_with('@');
    let mut characters = text.strip_prefix('@').unwrap_or(text).chars();
    let quote = characters.next().filter(|&quote| quote == '"' || is_raw && quote == '\'')?;
    let mut value = String::new();
    while let Some(character) = characters.next().filter(|&character| character != quote) {
        value.push(match character {
            '\\' if !is_raw => match characters.next()? {
                'n' | 'r' | 't' => '\n',
                escaped => escaped,
            },
            _ => character,
        });
    }
    Some((value, characters.as_str()))
}
