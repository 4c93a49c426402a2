//! An event's drag-and-drop actions, written as the GML that a person would have typed.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::action_table::{self, ActionCall};
use super::xml::XmlElement;
use crate::base::{Placement, SourceId};
use crate::project::loading::{Entry, Reader};

/// Blocks and questions nested deeper than this are a damaged file.
const DEEPEST: usize = 100;

/// An action's `kind` in the file. Any other is a call or a piece of code, as its `exetype` says.
mod kind {
    pub const OPEN_BLOCK: u32 = 1;
    pub const CLOSE_BLOCK: u32 = 2;
    pub const ELSE: u32 = 3;
    pub const EXIT: u32 = 4;
    pub const REPEAT: u32 = 5;
    pub const SET_VARIABLE: u32 = 6;
    pub const CODE: u32 = 7;
}

/// An action's `exetype`. One that executes neither is a comment.
const EXECUTES_FUNCTION: u32 = 1;
const EXECUTES_CODE: u32 = 2;

/// An argument's `kind`. The second is text too, unless it starts with a quote.
const TEXT_ARGUMENT: u32 = 1;
const TEXT_OR_EXPRESSION_ARGUMENT: u32 = 2;

enum Action {
    Comment(String),
    Statement(String),
    /// With what has to run before the test.
    Question {
        preamble: Option<String>,
        test: String,
    },
    Repeat(String),
    Open,
    Close,
    Else,
}

/// Where in the file an action's GML comes from.
#[derive(Clone, Copy)]
struct Origin {
    first_line: u32,
    /// The same as the first, unless the action is a piece of code.
    last_line: u32,
    /// Whether a line of `with` was put before the code.
    is_wrapped: bool,
}

impl Origin {
    fn of(action: XmlElement) -> Origin {
        if action.child_number("kind") as u32 != kind::CODE {
            return Origin { first_line: action.line(), last_line: action.line(), is_wrapped: false };
        }
        let code = action.child("arguments").child("argument").last_child();
        let last_line = code.line() + code.text().matches('\n').count() as u32;
        Origin { first_line: code.line(), last_line, is_wrapped: applies_to(action).is_some() }
    }

    /// `index` counts the lines of the action's GML from 0.
    fn line(self, index: u32) -> u32 {
        (self.first_line + index.saturating_sub(self.is_wrapped.into())).min(self.last_line)
    }
}

/// An event's actions as one piece of GML.
pub struct Translation {
    pub code: String,
    file_lines: Vec<u32>,
    is_too_deep: bool,
}

/// Adds the event's actions as one source.
pub fn add_source(reader: &mut Reader, entry: &Entry, name: String, event: XmlElement) -> SourceId {
    let Translation { code, file_lines, is_too_deep } = translate(event);
    if is_too_deep {
        reader.leave_out(entry, format!("an event's actions nest more than {DEEPEST} deep: it is left empty"));
    }
    reader.add_placed_source(name, &entry.file, &code, Placement::of(&code, file_lines))
}

/// For an action that is a piece of code: the element that holds it, and the GML that it becomes.
pub fn code_of_action(action: XmlElement<'_>) -> Option<(XmlElement<'_>, String)> {
    let element = action.child("arguments").child("argument").last_child();
    (action.child_number("kind") as u32 == kind::CODE).then(|| (element, with_comment_closed(element.text())))
}

pub fn translate(event: XmlElement) -> Translation {
    let actions: Vec<_> = event.children("action").map(|action| (read_action(action), Origin::of(action))).collect();
    let mut writer = GmlWriter {
        actions: actions.into_iter().peekable(),
        origin: Origin::of(event),
        lines: Vec::new(),
        file_lines: Vec::new(),
        too_deep: false,
    };
    while writer.actions.peek().is_some() {
        writer.statement(0);
    }
    let code = if writer.too_deep { String::new() } else { writer.lines.join("\n") };
    Translation { code, file_lines: writer.file_lines, is_too_deep: writer.too_deep }
}

fn read_action(element: XmlElement) -> Action {
    let raw: Vec<XmlElement> = element.child("arguments").children("argument").collect();
    let text = |index: usize| raw.get(index).map_or("", |argument| argument.last_child().text());
    let relative = element.child("relative").flag() && element.child("userelative").flag();
    let code = match (element.child_number("kind") as u32, element.child_number("exetype") as u32) {
        (kind::OPEN_BLOCK, _) => return Action::Open,
        (kind::CLOSE_BLOCK, _) => return Action::Close,
        (kind::ELSE, _) => return Action::Else,
        (kind::EXIT, _) => return Action::Statement("exit;".to_owned()),
        (kind::REPEAT, _) => return Action::Repeat(expression(text(0))),
        (kind::SET_VARIABLE, _) => {
            format!("{} {} {};", text(0).trim(), if relative { "+=" } else { "=" }, expression(text(1)))
        }
        (kind::CODE, _) => with_comment_closed(text(0)),
        (_, EXECUTES_FUNCTION) => {
            let arguments = raw.iter().map(|&element| argument(element)).collect();
            action_table::translate(&ActionCall {
                function: element.child("functionname").text().trim(),
                arguments,
                relative,
            })
        }
        (_, EXECUTES_CODE) => with_comment_closed(element.child("codestring").text()),
        _ => return Action::Comment(format!("// {}", text(0).replace(['\r', '\n'], " "))),
    };
    let who = applies_to(element);
    if element.child("isquestion").flag() {
        question(code.trim_end_matches(';'), element.child("isnot").flag(), who)
    } else {
        Action::Statement(match who {
            Some(who) => format!("with ({who}) {{\n{}\n}}", indent(&code, 1)),
            None => code,
        })
    }
}

/// The object that an action is for, unless that is the instance itself.
fn applies_to(action: XmlElement<'_>) -> Option<&str> {
    let who = action.child("whoName").text().trim();
    let is_self = ["", "self", "<undefined>"].contains(&who);
    (action.child("useapplyto").flag() && !is_self).then_some(who)
}

fn question(test: &str, negated: bool, who: Option<&str>) -> Action {
    let test = if negated { format!("!({test})") } else { test.to_owned() };
    match who {
        None => Action::Question { preamble: None, test },
        Some(who) => {
            let preamble = format!("var _holds = false;\nwith ({who}) if ({test}) {{ _holds = true; break; }}");
            Action::Question { preamble: Some(preamble), test: "_holds".to_owned() }
        }
    }
}

fn argument(element: XmlElement) -> String {
    let text = element.last_child().text();
    match element.child_number("kind") as u32 {
        TEXT_OR_EXPRESSION_ARGUMENT if text.trim_start().starts_with(['"', '\'']) => expression(text),
        TEXT_ARGUMENT | TEXT_OR_EXPRESSION_ARGUMENT => format!("\"{}\"", text.replace('"', "\" + '\"' + \"")),
        _ if text == "<undefined>" => "-1".to_owned(),
        _ => expression(text),
    }
}

fn expression(text: &str) -> String {
    let text = text.trim().trim_end_matches(';');
    if text.is_empty() { "0" } else { text }.to_owned()
}

/// A `/*` may be left open at the end of a piece of code, and must not swallow the actions after it.
fn with_comment_closed(code: &str) -> String {
    let mut rest = code;
    while let Some(start) = rest.find(['/', '"', '\'']) {
        let pairs = [("/*", "*/"), ("//", "\n"), ("\"", "\""), ("'", "'")];
        let (open, close) = pairs.into_iter().find(|(open, _)| rest[start..].starts_with(open)).unwrap_or(("/", ""));
        match rest[start + open.len()..].split_once(close) {
            Some((_, after)) => rest = after,
            None if open == "/*" => return format!("{code} */"),
            None => break,
        }
    }
    code.to_owned()
}

/// A line with an odd number of quotes may open a string of several lines, which indenting would change.
fn indent(code: &str, depth: usize) -> String {
    let splits_string = code.lines().any(|line| ['"', '\''].iter().any(|&quote| line.matches(quote).count() % 2 == 1));
    let margin = "    ".repeat(depth);
    let body = if splits_string { code.to_owned() } else { code.replace('\n', &format!("\n{margin}")) };
    margin + &body
}

struct GmlWriter {
    actions: Peekable<IntoIter<(Action, Origin)>>,
    /// Of the action that was taken last.
    origin: Origin,
    lines: Vec<String>,
    /// One for each line of the GML.
    file_lines: Vec<u32>,
    too_deep: bool,
}

impl GmlWriter {
    fn write(&mut self, code: &str, depth: usize) {
        self.lines.push(indent(code, depth));
        let origin = self.origin;
        self.file_lines.extend(code.split('\n').zip(0..).map(|(_, index)| origin.line(index)));
    }

    fn take_if(&mut self, wanted: impl FnOnce(&Action) -> bool) -> Option<Action> {
        let (action, origin) = self.actions.next_if(|(action, _)| wanted(action))?;
        self.origin = origin;
        Some(action)
    }

    fn comments(&mut self, depth: usize) {
        while let Some(Action::Comment(text)) = self.take_if(|action| matches!(action, Action::Comment(_))) {
            self.write(&text, depth);
        }
    }

    /// Writes one action or block. A stray end of block or `else` does nothing.
    fn statement(&mut self, depth: usize) {
        self.comments(depth);
        self.too_deep |= depth > DEEPEST;
        // The action is taken even when it is too deep to write, so that the callers' loops come to an end.
        let action = self.take_if(|_| true);
        if self.too_deep {
            return;
        }
        match action {
            Some(Action::Statement(code)) => self.write(&code, depth),
            Some(Action::Question { preamble, test }) => {
                if let Some(preamble) = preamble {
                    self.write(&preamble, depth);
                }
                self.write(&format!("if ({test}) {{"), depth);
                self.body(depth);
                self.comments(depth + 1);
                if self.take_if(|action| matches!(action, Action::Else)).is_some() {
                    self.write("} else {", depth);
                    self.body(depth);
                }
                self.write("}", depth);
            }
            Some(Action::Repeat(count)) => {
                self.write(&format!("repeat ({count}) {{"), depth);
                self.body(depth);
                self.write("}", depth);
            }
            Some(Action::Open) => {
                self.write("{", depth);
                self.block(depth + 1);
                self.write("}", depth);
            }
            Some(Action::Comment(_) | Action::Close | Action::Else) | None => {}
        }
    }

    /// What a question, an `else` or a repeat governs, inside braces that are already open.
    fn body(&mut self, depth: usize) {
        self.comments(depth + 1);
        if self.take_if(|action| matches!(action, Action::Open)).is_some() {
            self.block(depth + 1);
        } else if !matches!(self.actions.peek(), Some((Action::Close | Action::Else, _))) {
            self.statement(depth + 1);
        }
    }

    fn block(&mut self, depth: usize) {
        self.comments(depth);
        while self.actions.peek().is_some_and(|(action, _)| !matches!(action, Action::Close)) {
            self.statement(depth);
            self.comments(depth);
        }
        self.take_if(|_| true);
    }
}
