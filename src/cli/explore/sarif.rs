//! The findings as SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::report::{Entry, Report};
use super::repository::Repository;
use crate::base::path_text;
use crate::cli::report::coverage_json;
use crate::explain::FindingKind;

const SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";

pub fn log(report: &Report<'_>) -> Value {
    let kinds = BTreeSet::from_iter(report.entries.iter().map(|entry| entry.discovery.finding.kind));
    let repository = Repository::of(report.setup);
    let project_file = project_file(report);
    let result = |entry| result(entry, &repository, &project_file);
    let notes = report.notes.iter().map(|note| json!({ "level": "note", "message": message(note) }));
    let unreadable = report.unreadable.0.iter().map(|file| unreadable_file(&repository.path(file)));
    let run = json!({
        "tool": { "driver": {
            "name": env!("CARGO_PKG_NAME"),
            "semanticVersion": env!("CARGO_PKG_VERSION"),
            "rules": kinds.into_iter().map(rule).collect::<Vec<_>>(),
        } },
        "invocations": [{
            "executionSuccessful": !report.unreadable.any(),
            "toolExecutionNotifications": notes.chain(unreadable).collect::<Vec<_>>(),
        }],
        "results": report.entries.iter().map(result).collect::<Vec<_>>(),
        "properties": { "frames": report.exploration.frames, "coverage": coverage_json(&report.exploration.coverage) },
    });
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] })
}

fn rule(kind: FindingKind) -> Value {
    let name = kind.name();
    let title = format!("{}{}", name[..1].to_uppercase(), name[1..].replace('-', " "));
    json!({
        "id": name,
        "shortDescription": message(&title),
        "fullDescription": message(&format!("{title}, found by `tickscope explore`.")),
        "help": message("The message gives the cause and a fix. `tickscope FILE.tickscope` opens the finding's recording."),
    })
}

/// GitHub shows no result without a file and a line, so code that has none is put at the top of `project_file`.
fn result(Entry { discovery, shown, recording }: &Entry<'_>, repository: &Repository, project_file: &str) -> Value {
    let finding = &discovery.finding;
    let location = &shown.location;
    let mut paragraphs = vec![finding.message.clone()];
    paragraphs.extend(shown.story.iter().map(|detail| format!("{}: {}", detail.heading, detail.text)));
    paragraphs.extend((!finding.fix.advice.is_empty()).then(|| format!("Fix: {}", finding.fix.advice)));
    if location.line_in_file != Some(location.line) {
        paragraphs.push(format!("This is line {} of {}.", location.line, location.source));
    }
    json!({
        "ruleId": finding.kind.name(),
        "level": finding.level.name(),
        "message": message(&paragraphs.join("\n")),
        "locations": [{
            "physicalLocation": {
                "artifactLocation": { "uri": uri(&repository.path(location.file.as_deref().unwrap_or(project_file))) },
                "region": { "startLine": location.line_in_file.unwrap_or(1).max(1) },
            },
            "logicalLocations": [{ "name": location.source }],
        }],
        "properties": {
            "reached": discovery.reached.name(),
            "frame": shown.frame,
            "recording": recording.as_ref().map(path_text),
        },
    })
}

fn unreadable_file(path: &str) -> Value {
    json!({
        "level": "error",
        "message": message(&format!("{path} could not be read in full")),
        "locations": [{ "physicalLocation": { "artifactLocation": { "uri": uri(path) } } }],
    })
}

fn project_file(report: &Report<'_>) -> String {
    let first_read = report.setup.project().and_then(|project| project.files_read.first());
    let file = first_read.or(report.setup.scene().map(|scene| &scene.file));
    file.and_then(|file| file.file_name()).unwrap_or_default().to_string_lossy().into_owned()
}

/// In SARIF, braces mark a placeholder and square brackets a link.
fn message(text: &str) -> Value {
    let escaped = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    json!({ "text": escaped.replace('{', "{{").replace('}', "}}") })
}

/// A relative reference, as RFC 3986 has it.
fn uri(path: &str) -> String {
    let encode = |byte: u8| match byte {
        b'/' | b'-' | b'.' | b'_' | b'~' => char::from(byte).to_string(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    path.bytes().map(encode).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_users_text_stays_text() {
        assert_eq!(uri("my game/é#1:a.gml"), "my%20game/%C3%A9%231%3Aa.gml");
        assert_eq!(message("[a](1) {0}")["text"], "\\[a\\](1) {{0}}");
    }
}
