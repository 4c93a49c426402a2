//! XML in which whatever is absent reads as empty, zero or false.

use std::path::Path;

use roxmltree::{Document, Node};

use crate::base::{Diagnostic, Limit, Limits};
use crate::project::loading::{Entry, Reader};

/// Reads a resource's file and hands its root to `convert`.
pub fn read<T>(
    reader: &mut Reader,
    entry: &Entry,
    convert: impl FnOnce(&mut Reader, Element) -> T,
) -> Result<T, Diagnostic> {
    let text = reader.text(&entry.file)?;
    let document = parse(&text, &entry.file, reader.limits())?;
    Ok(convert(reader, Element::root(&document)))
}

pub fn parse<'a>(text: &'a str, file: &Path, limits: &Limits) -> Result<Document<'a>, Diagnostic> {
    /// More than the parser's recursion takes for one level, even unoptimised.
    const STACK_PER_LEVEL: usize = 32 << 10;
    let depth = depth(text);
    let refusal = |message| Diagnostic::error(message).in_file(file.display());
    limits.check(Limit::Nesting, depth).map_err(|error| refusal(format!("this file is {error}")))?;
    let stack = (depth + 8) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, || Document::parse(text)).map_err(|error| {
        let at = error.pos();
        let cause = error.to_string().replace(&format!(" at {at}"), "");
        let line = text.lines().nth((at.row as usize).saturating_sub(1)).unwrap_or_default();
        refusal(format!("this is not valid XML: {cause}")).on_line(at.row, at.col, line)
    })
}

/// How deep the elements nest. The parser recurses with no limit of its own.
fn depth(mut text: &str) -> usize {
    let (mut depth, mut deepest) = (0usize, 0);
    while let Some((_, tag)) = text.split_once('<') {
        let skipped =
            [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter().find(|pair| tag.starts_with(pair.0));
        if let Some((open, close)) = skipped {
            text = tag[open.len()..].split_once(close).map_or("", |(_, rest)| rest);
            continue;
        }
        let mut quote = None;
        let end = tag.bytes().position(|byte| {
            if matches!(byte, b'"' | b'\'') && quote.is_none_or(|open| open == byte) {
                quote = quote.xor(Some(byte));
            }
            byte == b'>' && quote.is_none()
        });
        let (tag, rest) = tag.split_at(end.unwrap_or(tag.len()));
        depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + usize::from(!tag.ends_with('/')) };
        (deepest, text) = (deepest.max(depth), rest);
    }
    deepest
}

#[derive(Clone, Copy)]
pub struct Element<'a>(Option<Node<'a, 'a>>);

impl<'a> Element<'a> {
    pub fn root(document: &'a Document) -> Self {
        Self(Some(document.root_element()))
    }

    pub fn child(self, tag: &'static str) -> Self {
        self.children(tag).next().unwrap_or(Self(None))
    }

    pub fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        Self::tagged(self.0.into_iter().flat_map(|node| node.children()), tag)
    }

    pub fn descendants(self, tag: &'static str) -> impl Iterator<Item = Self> {
        Self::tagged(self.0.into_iter().flat_map(|node| node.descendants()), tag)
    }

    /// Nearest first.
    pub fn ancestors(self, tag: &'static str) -> impl Iterator<Item = Self> {
        Self::tagged(self.0.into_iter().flat_map(|node| node.ancestors()), tag)
    }

    fn tagged(nodes: impl Iterator<Item = Node<'a, 'a>>, tag: &'static str) -> impl Iterator<Item = Self> {
        nodes.filter(move |node| node.has_tag_name(tag)).map(|node| Self(Some(node)))
    }

    pub fn last_child(self) -> Self {
        Self(self.0.and_then(|node| node.last_element_child()))
    }

    pub fn text(self) -> &'a str {
        self.0.and_then(|node| node.text()).unwrap_or_default()
    }

    pub fn attribute(self, name: &str) -> &'a str {
        self.0.and_then(|node| node.attribute(name)).unwrap_or_default()
    }

    pub fn flag(self) -> bool {
        is_true(self.text())
    }

    /// The number in a child element.
    pub fn number(self, tag: &'static str) -> f64 {
        number(self.child(tag).text()).unwrap_or_default()
    }

    /// The number in an attribute.
    pub fn value(self, name: &str) -> f64 {
        self.value_or(name, 0.0)
    }

    pub fn value_or(self, name: &str, absent: f64) -> f64 {
        number(self.attribute(name)).unwrap_or(absent)
    }

    pub fn has(self, name: &str) -> bool {
        is_true(self.attribute(name))
    }
}

/// The IDE writes the decimal comma of the machine that it runs on.
pub fn number(text: &str) -> Option<f64> {
    let number = text.trim().parse().or_else(|_| text.trim().replace(',', ".").parse());
    number.ok().filter(|number: &f64| number.is_finite())
}

fn is_true(text: &str) -> bool {
    text.trim().eq_ignore_ascii_case("true") || number(text).is_some_and(|number| number != 0.0)
}
