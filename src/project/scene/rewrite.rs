//! A scene written over the text that it came from, so that what was not edited keeps its bytes and its comments.

use std::collections::{BTreeMap, VecDeque};

use serde_json::Value;

use super::Scene;
use super::write::render;
use crate::project::json::{self, without_extras};
use crate::project::patch::{line_end_of, margin_before, splice};
use crate::project::yyp::spans::{JsonText, Span};

pub struct SceneText {
    pub text: String,
    /// Some comment of the earlier text is not in this one.
    pub drops_comments: bool,
}

impl Scene {
    /// `earlier` with only the values changed that differ, or the tidy form if that would not read back as this scene.
    pub fn to_text_over(&self, earlier: &str) -> SceneText {
        let tidy = || self.to_text().replace('\n', line_end_of(earlier));
        let text = self.rewrite(earlier).filter(|text| self.is_written_in(text)).unwrap_or_else(tidy);
        SceneText { drops_comments: comment_bytes(&text) < comment_bytes(earlier), text }
    }

    /// Whatever the layout and the comments of `text`.
    pub fn is_written_in(&self, text: &str) -> bool {
        json::parse(text, &self.file).is_ok_and(|written| *self == Scene { file: self.file.clone(), ..written })
    }

    fn rewrite(&self, earlier: &str) -> Option<String> {
        let old = serde_json::to_value(json::parse::<Scene>(earlier, &self.file).ok()?).ok()?;
        let rewriter = Rewriter { json: JsonText::new(earlier.to_owned()), line_end: line_end_of(earlier) };
        let root = rewriter.json.root().start..rewriter.json.plain().trim_end().len();
        let rewritten = rewriter.value(&root, Some(&old), &serde_json::to_value(self).ok()?);
        Some(splice(earlier, root, &rewritten))
    }
}

/// A rewrite adds no comment, so a smaller count means that one is gone. Trailing commas do not count.
fn comment_bytes(text: &str) -> usize {
    let is_comment =
        |&(written, plain): &(u8, u8)| written != plain && written != b',' && !written.is_ascii_whitespace();
    text.bytes().zip(without_extras(text).bytes()).filter(is_comment).count()
}

struct Rewriter {
    json: JsonText,
    line_end: &'static str,
}

/// An item of a list or a member of an object, with the comments that go where it goes.
#[derive(Clone, Default)]
struct Entry<'a> {
    /// The lines above it, and its indentation.
    above: &'a str,
    body: String,
    /// Its comma, and the rest of its line.
    after: &'a str,
    has_comma: bool,
}

/// A list or an object that is not empty, cut into its entries.
struct Container<'a> {
    opening: &'a str,
    entries: Vec<Entry<'a>>,
    closing: &'a str,
}

impl Rewriter {
    /// The text of `new`, in place of `span`. `old` is None for a default that the text spells out.
    fn value(&self, span: &Span, old: Option<&Value>, new: &Value) -> String {
        let written = &self.json.text[span.clone()];
        let kept = match old {
            Some(old) if old == new => Some(written.to_owned()),
            Some(old) if written.starts_with('{') => self.object(span, old, new),
            Some(old) if written.starts_with('[') => self.list(span, items_of(old), items_of(new)),
            _ => None,
        };
        kept.unwrap_or_else(|| self.fresh(new, span.start))
    }

    fn object(&self, span: &Span, old: &Value, new: &Value) -> Option<String> {
        let items = self.json.items(span);
        let members: Vec<_> = items.chunks_exact(2).map(|pair| pair[0].start..pair[1].end).collect();
        let container = self.cut(span, &members)?;
        let last_start = members.last()?.start;
        let mut unwritten = new.as_object()?.clone();
        let mut entries = Vec::new();
        for (pair, entry) in items.chunks_exact(2).zip(&container.entries) {
            let key: String = self.json.parse(&pair[0])?;
            match (old.get(&key), unwritten.shift_remove(&key)) {
                (Some(_), None) => {}
                (None, None) => entries.push(entry.clone()),
                (old, Some(new)) => {
                    let label = &self.json.text[pair[0].start..pair[1].start];
                    let body = format!("{label}{}", self.value(&pair[1], old, &new));
                    entries.push(Entry { body, ..entry.clone() });
                }
            }
        }
        for (key, new) in unwritten.iter().filter(|&(key, new)| old.get(key) != Some(new)) {
            let body = format!("{}: {}", Value::from(key.as_str()), self.fresh(new, last_start));
            entries.push(self.added(body, last_start));
        }
        Some(container.with(&entries))
    }

    fn list(&self, span: &Span, old: &[Value], new: &[Value]) -> Option<String> {
        let items = self.json.items(span);
        // One string of a list of lines may hold several.
        let container = self.cut(span, &items).filter(|_| items.len() == old.len())?;
        let last_start = items.last()?.start;
        let entry = |(new, origin): (&Value, Option<usize>)| match origin {
            Some(at) => Entry { body: self.value(&items[at], Some(&old[at]), new), ..container.entries[at].clone() },
            None => self.added(self.fresh(new, last_start), last_start),
        };
        Some(container.with(&new.iter().zip(origins(old, new)).map(entry).collect::<Vec<_>>()))
    }

    fn cut(&self, span: &Span, bodies: &[Span]) -> Option<Container<'_>> {
        let text = &self.json.text;
        let plain = self.json.plain();
        let end_of_line = |from: usize, to: usize| from + text[from..to].find(['\r', '\n']).unwrap_or(0);
        let mut start = end_of_line(span.start + 1, bodies.first()?.start);
        let opening = &text[span.start..start];
        let mut entries = Vec::new();
        for (index, body) in bodies.iter().enumerate() {
            let next = bodies.get(index + 1).map_or(span.end, |next| next.start);
            // The plain text has no trailing comma.
            let comma = plain[body.end..next].find(',').or(text[body.end..].starts_with(',').then_some(0));
            let end = end_of_line(body.end + comma.map_or(0, |comma| comma + 1), next);
            entries.push(Entry {
                above: &text[start..body.start],
                body: text[body.clone()].to_owned(),
                after: &text[body.end..end],
                has_comma: comma.is_some(),
            });
            start = end;
        }
        Some(Container { opening, entries, closing: &text[start..span.end] })
    }

    /// Laid out like the entry that starts at `sibling`.
    fn added(&self, body: String, sibling: usize) -> Entry<'_> {
        let margin = margin_before(&self.json.text, sibling);
        let above = margin.rfind(self.line_end).map_or(" ", |at| &margin[at..]);
        Entry { above, body, ..Entry::default() }
    }

    /// Indented like the line that `offset` is on.
    fn fresh(&self, value: &Value, offset: usize) -> String {
        let rendered = render(value, "", 1);
        if !rendered.contains('\n') {
            return rendered;
        }
        let line = self.json.text[..offset].rsplit('\n').next().unwrap_or_default();
        let indentation = &line[..line.len() - line.trim_start().len()];
        rendered.replace("\n  ", &format!("{}{indentation}", self.line_end))
    }
}

impl Container<'_> {
    /// Its text with `entries` in place of its own. It ends in a comma only if it did.
    fn with(&self, entries: &[Entry]) -> String {
        let ends_in_comma = self.entries.last().is_some_and(|last| last.has_comma);
        let mut text = self.opening.to_owned();
        for (index, entry) in entries.iter().enumerate() {
            let wants_comma = ends_in_comma || index + 1 < entries.len();
            let comma = if wants_comma && !entry.has_comma { "," } else { "" };
            let after = if wants_comma { entry.after } else { entry.after.strip_prefix(',').unwrap_or(entry.after) };
            text.extend([entry.above, &entry.body, comma, after]);
        }
        text + self.closing
    }
}

/// Code of one line is a string, though the file may give it as a list.
fn items_of(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

/// For each new item, the old one that it is or was edited from.
fn origins(old: &[Value], new: &[Value]) -> Vec<Option<usize>> {
    let is_same = |(old, new): &(&Value, &Value)| old == new;
    let head = old.iter().zip(new).take_while(is_same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_same).count();
    let mut middle = vec![None; new.len() - head - tail];
    let mut unclaimed: Vec<_> = (head..old.len() - tail).collect();
    for likeness in [without_id, names] {
        let mut alike = BTreeMap::<String, VecDeque<usize>>::new();
        for index in unclaimed {
            alike.entry(likeness(&old[index])).or_default().push_back(index);
        }
        for (origin, item) in middle.iter_mut().zip(&new[head..]).filter(|(origin, _)| origin.is_none()) {
            *origin = alike.get_mut(&likeness(item)).and_then(VecDeque::pop_front);
        }
        unclaimed = alike.into_values().flatten().collect();
        unclaimed.sort_unstable();
    }
    (0..head).map(Some).chain(middle).chain((old.len() - tail..old.len()).map(Some)).collect()
}

/// Deleting or reordering an instance writes an id into all the others.
fn without_id(item: &Value) -> String {
    let mut item = item.clone();
    if let Some(fields) = item.as_object_mut() {
        fields.shift_remove("id");
    }
    item.to_string()
}

fn names(item: &Value) -> String {
    format!("{} {}", item["name"], item["object"])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::project::SceneObject;

    const COMMENTED: &str = r#"// Before, ünïcode.
{ "objects": [ // On the bracket.
    { "name": "o", "solid": false, "events": {
      "create": "n = 1;", /* "quoted" */
      "step": [
        // Counts.
        "n += 1;",
        "x = n;" // Follows.
      ],
    } }
  ],
  "instances": [
    // The first.
    {"object": "o", "x": 1.50},
    {"object": "o", "x": 2} // The second.
  ]
} // After.
"#;

    fn rewritten(text: &str, edit: impl FnOnce(&mut Scene)) -> SceneText {
        let mut scene = Scene::parse(text, "a.json").unwrap();
        edit(&mut scene);
        let written = scene.to_text_over(text);
        assert_eq!(Scene::parse(&written.text, "a.json").unwrap(), scene);
        written
    }

    #[track_caller]
    fn assert_changes_only(edit: impl Fn(&mut Scene), from: &str, to: &str) {
        for line_end in ["\n", "\r\n"] {
            let written = rewritten(&COMMENTED.replace('\n', line_end), &edit);
            assert_eq!(written.text, COMMENTED.replace(from, to).replace('\n', line_end));
            assert!(!written.drops_comments);
        }
    }

    fn set(event: &'static str, code: &'static str) -> impl Fn(&mut Scene) {
        move |scene| drop(scene.objects[0].events.insert(event.to_owned(), code.to_owned()))
    }

    #[test]
    fn an_edit_of_code_leaves_the_rest_alone() {
        assert_changes_only(|_| {}, "", "");
        assert_changes_only(set("create", "n = 2;"), "n = 1;", "n = 2;");
        assert_changes_only(set("create", "a;\nb;"), "\"n = 1;\"", "[\n        \"a;\",\n        \"b;\"\n      ]");
        assert_changes_only(set("step", "n += 2;\nx = n;"), "n += 1;", "n += 2;");
        assert_changes_only(set("step", "n += 1;\nx = n;\ny;"), " // Follows.", ", // Follows.\n        \"y;\"");
        assert_changes_only(set("draw", ""), "      ],\n", "      ],\n      \"draw\": \"\",\n");
    }

    #[test]
    fn a_moved_instance_and_a_new_object_leave_the_rest_alone() {
        assert_changes_only(|scene| scene.instances[1].x = 7.0, "\"x\": 2", "\"x\": 7");
        assert_changes_only(|scene| scene.instances[0].y = 3.0, "1.50", "1.50, \"y\": 3");
        let add = |scene: &mut Scene| scene.objects.push(SceneObject::new("p".to_owned()));
        assert_changes_only(add, "} }\n", "} },\n    { \"name\": \"p\" }\n");
    }

    #[test]
    fn comments_go_where_their_instance_goes() {
        let first = "\n    // The first.\n    {\"object\": \"o\", \"x\": 1.50}";
        let second = "\n    {\"object\": \"o\", \"x\": 2}";
        let swap = |scene: &mut Scene| scene.instances.swap(0, 1);
        assert_changes_only(
            swap,
            &format!("{first},{second} // The second."),
            &format!("{second}, // The second.{first}"),
        );
        let deleted = rewritten(COMMENTED, |scene| drop(scene.instances.remove(0)));
        assert_eq!(deleted.text, COMMENTED.replace(&format!("{first},"), ""));
        assert!(deleted.drops_comments);
    }

    #[test]
    fn text_that_is_no_scene_is_replaced_by_the_tidy_form() {
        let scene = Scene::parse(COMMENTED, "a.json").unwrap();
        let written = scene.to_text_over("// Half done.\n{");
        assert_eq!((written.text, written.drops_comments), (scene.to_text(), true));
    }
}
