//! Searching the text of every source.

use memchr::memmem::Finder;

use super::{CodeSpan, HitGroup};
use crate::base::{Source, SourceId, Span};
use crate::trace::Legend;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextQuery {
    pub text: String,
    pub matches_case: bool,
    pub is_whole_word: bool,
}

impl TextQuery {
    pub(super) fn word(text: &str) -> Self {
        Self { text: text.to_owned(), matches_case: true, is_whole_word: true }
    }
}

/// A group for each source that has the text, in the project's order.
pub fn search_text(legend: &Legend, query: &TextQuery) -> Vec<HitGroup> {
    if query.text.trim().is_empty() {
        return Vec::new();
    }
    let needle = if query.matches_case { query.text.clone() } else { fold_case(&query.text) };
    let finder = Finder::new(&needle);
    let mut groups: Vec<HitGroup> = Vec::new();
    for (source, id) in legend.own_sources().iter().zip(0..) {
        let spans = first_on_each_line(source, &finder, query);
        if !spans.is_empty() {
            let hits: Vec<CodeSpan> = spans.into_iter().map(|span| CodeSpan { source: SourceId(id), span }).collect();
            groups.push(HitGroup { title: source.name.clone(), hits, is_aside: false });
        }
    }
    groups
}

fn first_on_each_line(source: &Source, finder: &Finder, query: &TextQuery) -> Vec<Span> {
    let text = source.text();
    let folded = (!query.matches_case).then(|| fold_case(text));
    let starts = finder.find_iter(folded.as_deref().unwrap_or(text).as_bytes());
    let is_wanted = |&(start, end): &(usize, usize)| {
        !query.is_whole_word || !(text[..start].ends_with(is_in_word) || text[end..].starts_with(is_in_word))
    };
    let found = starts.map(|start| (start, start + finder.needle().len())).filter(is_wanted);
    let mut spans: Vec<Span> = found.map(|(start, end)| Span { start: start as u32, end: end as u32 }).collect();
    spans.dedup_by_key(|span| source.line_of(span.start));
    spans
}

/// Lower case, with every character at the offset that it had. The few whose lower case has another length stay.
fn fold_case(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let fold =
        |character: char| character.to_lowercase().next().filter(|lower| lower.len_utf8() == character.len_utf8());
    text.chars().map(|character| fold(character).unwrap_or(character)).collect()
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The name that the byte at `offset` is part of. A number is none.
pub fn word_at(text: &str, offset: usize) -> Option<Span> {
    let (before, after) = text.split_at_checked(offset)?;
    let start = before.trim_end_matches(is_in_word).len();
    let end = text.len() - after.trim_start_matches(is_in_word).len();
    let is_name = end > offset && !text[start..].starts_with(|first: char| first.is_ascii_digit());
    is_name.then_some(Span { start: start as u32, end: end as u32 })
}
