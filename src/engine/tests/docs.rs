//! The parts of the docs that are generated. `UPDATE_EXPECT=1 cargo test docs` rewrites them.

use std::fmt::Write;

use expect_test::expect_file;
use indexmap::IndexMap;

use crate::engine::builtins;
use crate::profile::{Rule, Runtime, VersionRange};

const MARKER: &str = "<!-- The rest of this page is generated: UPDATE_EXPECT=1 cargo test docs -->\n";

fn check_page(name: &str, generated: &str) {
    let page = std::env::current_dir().unwrap().join("docs").join(name);
    let text = std::fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
    expect_file![page].assert_eq(&format!("{}{MARKER}{generated}", text.split_once(MARKER).unwrap().0));
}

/// Runtimes that agree share a row.
fn rows(rule: Rule) -> Vec<String> {
    let mut answers: IndexMap<&str, Vec<String>> = IndexMap::new();
    for runtime in Runtime::ALL {
        let ruling = runtime.ruling(rule);
        answers.entry(ruling.statement).or_default().push(format!("`{}` ({})", runtime.name(), ruling.grounds()));
    }
    let row = |(title, (statement, runtimes)): (String, (&str, Vec<String>))| {
        format!("| {title} | {} | {} |\n", cell(statement), runtimes.join(", "))
    };
    titles(rule).zip(answers).map(row).collect()
}

/// One for each range of versions.
fn history_rows(rule: Rule) -> Vec<String> {
    let row = |(title, range): (String, VersionRange)| {
        let ruling = Runtime::Version(range.since).ruling(rule);
        let source = ruling.source.map(|source| format!(": {source}")).unwrap_or_default();
        format!("| {title} | {range} | {} | {}{source} |\n", cell(ruling.statement), ruling.evidence.name())
    };
    titles(rule).zip(rule.ranges()).map(row).collect()
}

/// A bar ends a table's cell even between backticks.
fn cell(text: &str) -> String {
    text.replace('|', "\\|")
}

/// Only a rule's first row is titled.
fn titles(rule: Rule) -> impl Iterator<Item = String> {
    std::iter::once(format!("`{}`: {}", rule.id(), rule.topic())).chain(std::iter::repeat(String::new()))
}

fn table(title: &str, columns: &[&str], rules: &[Vec<String>]) -> String {
    let rule = "|---".repeat(columns.len());
    format!("\n## {title}\n\n| {} |\n{rule}|\n{}", columns.join(" | "), rules.concat().concat())
}

#[test]
fn the_table_of_rules_is_up_to_date() {
    let rules = || Rule::ALL.iter().copied();
    let changed: Vec<_> = rules().map(history_rows).filter(|rows| rows.len() > 1).collect();
    let (differing, common): (Vec<_>, Vec<_>) = rules().map(rows).partition(|rows| rows.len() > 1);
    let columns = ["rule", "answer", "runtimes"];
    let tables = [
        table("What changed between versions", &["rule", "versions", "answer", "evidence"], &changed),
        table("Where the runtimes differ", &columns, &differing),
        table("Where they agree", &columns, &common),
    ];
    check_page("runtimes.md", &tables.concat());
}

#[test]
fn the_list_of_built_ins_is_up_to_date() {
    let catalog = builtins::standard(crate::profile::Dialect::Scene).catalog;
    let mut topics: IndexMap<&str, TopicNames> = IndexMap::new();
    for function in &catalog.functions {
        let topic = topics.entry(function.topic).or_default();
        let names = if function.stub.is_some() { &mut topic.stubbed } else { &mut topic.functions };
        names.push(format!("`{}`", function.name));
    }
    for variable in &catalog.variables {
        let topic = topics.entry(variable.topic).or_default();
        let names = match (variable.is_stub, variable.writable) {
            (true, _) => &mut topic.stubbed_variables,
            (false, true) => &mut topic.variables,
            (false, false) => &mut topic.read_only,
        };
        names.push(format!("`{}`", variable.name));
    }
    let stubbed = catalog.functions.iter().filter(|function| function.stub.is_some()).count();
    let modelled = catalog.functions.len() - stubbed;
    let variables = catalog.variables.len();
    let mut page =
        format!("\nThere are {modelled} modelled functions, {stubbed} stubbed functions and {variables} variables.\n");
    for (topic, names) in topics {
        write!(page, "\n## {topic}\n").unwrap();
        write_names(&mut page, "Functions", names.functions);
        write_names(&mut page, "Variables", names.variables);
        write_names(&mut page, "Read-only variables", names.read_only);
        write_names(&mut page, "Stubbed variables", names.stubbed_variables);
        if names.stubbed.len() > LONGEST_OPEN_LIST {
            write!(page, "\n<details><summary>{} stubbed functions</summary>\n", names.stubbed.len()).unwrap();
            write_names(&mut page, "Stubbed", names.stubbed);
            page += "\n</details>\n";
        } else {
            write_names(&mut page, "Stubbed", names.stubbed);
        }
    }
    check_page("builtins.md", &page);
}

/// A longer list of stubs is folded away, so that it does not bury what is modelled.
const LONGEST_OPEN_LIST: usize = 20;

#[derive(Default)]
struct TopicNames {
    functions: Vec<String>,
    variables: Vec<String>,
    read_only: Vec<String>,
    stubbed_variables: Vec<String>,
    stubbed: Vec<String>,
}

fn write_names(page: &mut String, title: &str, mut names: Vec<String>) {
    if !names.is_empty() {
        names.sort();
        write!(page, "\n**{title}:** {}\n", names.join(", ")).unwrap();
    }
}
