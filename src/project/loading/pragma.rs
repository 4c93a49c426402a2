//! `gml_pragma("global", code)`: code that runs when the game starts, wherever the call stands.

use super::live_code::{live_code, string_literal};
use crate::base::Source;
use crate::profile::Dialect;
use crate::project::{Project, Script, ScriptKind};

const PRAGMA: &str = "gml_pragma";
/// Comes between the name of the source with the call and the call's number, in the name of its script.
const NAME_PART: &str = ".global_";

/// Gives each such piece of code a script of its own, after the project's.
pub fn add_global_code(project: &mut Project) {
    let mut found = Vec::new();
    for source in project.sources.iter().filter(|source| source.text().contains(PRAGMA)) {
        for (code, number) in global_code(source.text(), project.dialect).into_iter().zip(1..) {
            found.push(Source::new(format!("{}{NAME_PART}{number}", source.name), source.file.clone(), &code));
        }
    }
    for source in found {
        let id = project.add_source(&source.name, source.file.clone(), source.text());
        project.scripts.push(Script { name: source.name.into(), source: id, kind: ScriptKind::TopLevel });
    }
}

/// Lets `edit` change the code, and then finds the pragmas again. Their scripts and sources are the project's last.
pub fn redo_global_code(project: &mut Project, edit: impl FnOnce(&mut Project)) {
    while project.scripts.pop_if(|script| script.name.contains(NAME_PART)).is_some() {
        project.sources.pop();
    }
    edit(project);
    add_global_code(project);
}

fn global_code(text: &str, dialect: Dialect) -> Vec<String> {
    live_code(text, dialect).filter_map(|code| global_argument(code.strip_prefix(PRAGMA)?, dialect)).collect()
}

fn global_argument(call: &str, dialect: Dialect) -> Option<String> {
    let (command, rest) = string_literal(call.trim_start().strip_prefix('(')?.trim_start(), dialect)?;
    let (code, _) = string_literal(rest.trim_start().strip_prefix(',')?.trim_start(), dialect)?;
    (command == "global").then_some(code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_only_live_global_pragmas() {
        let code = r#"
            // gml_pragma("global", "no()");
            url = "http://a"; gml_pragma( "global", "say(\"hi\")" );
            /* gml_pragma("global", "no()"); */ gml_pragma("forceinline");
            gml_pragma("global", @'init()');
        "#;
        assert_eq!(global_code(code, Dialect::Studio2), ["say(\"hi\")", "init()"]);
    }
}
