//! `tickscope inspect`: what a project holds, and what of it will not run.

use std::io::{self, Write};

use serde_json::{Map, Value, json};

use super::{OptionArgs, ReportFormat, Result, Verdict, arguments};
use crate::base::{Diagnostic, Name, clip};
use crate::profile::{Profile, Rule, Runtime};
use crate::project::{Project, STAND_IN_ROOM};
use crate::trace::{Diagnostics, Omission, OmissionKind, SoundLength, counted, write_json};

const LONGEST_NAME_SHOWN: usize = 100;

#[derive(clap::Args)]
pub struct Args {
    #[arg(help = arguments::PATH_HELP)]
    path: std::path::PathBuf,
    /// How to write it
    #[arg(long, value_enum, ignore_case = true, default_value = "text")]
    format: ReportFormat,
    #[command(flatten)]
    options: OptionArgs,
}

struct Contents<'a> {
    rules: Option<Profile>,
    reason_for_runtime: Option<String>,
    objects: usize,
    rooms: usize,
    code_units: usize,
    /// The loader's, then the compiler's.
    warnings: Vec<&'a Diagnostic>,
    diagnostics: &'a Diagnostics,
    omissions: Vec<Omission>,
}

pub fn run(args: Args, out: &mut dyn Write) -> Result<Verdict> {
    let setup = args.options.open(&args.path)?;
    let machine = setup.machine()?;
    let diagnostics = machine.diagnostics();
    let contents = Contents {
        rules: machine.legend().rules,
        reason_for_runtime: setup.reason_for_runtime(),
        objects: machine.legend().objects.len(),
        rooms: setup
            .project()
            .iter()
            .flat_map(|project| &project.rooms)
            .filter(|room| room.name != STAND_IN_ROOM)
            .count(),
        code_units: machine.legend().own_sources().len(),
        warnings: setup.warnings().iter().chain(&diagnostics.warnings).collect(),
        diagnostics,
        omissions: [
            machine.legend().omissions_used(),
            setup.project().map_or_else(Vec::new, |project| unknown_lengths(project)),
        ]
        .concat(),
    };
    match args.format {
        ReportFormat::Text => contents.write_text(out)?,
        ReportFormat::Json => write_json(out, &contents.to_json()).and_then(|()| writeln!(out))?,
    }
    Ok(Verdict::Fine)
}

impl Contents<'_> {
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Diagnostics { compile_errors, missing, stubbed, .. } = self.diagnostics;
        let counts = [(self.objects, "object"), (self.rooms, "room"), (self.code_units, "code unit")];
        let language = match &self.rules {
            Some(rules) => format!("runtime {}", rules.runtime.name()),
            None => "GDScript".to_owned(),
        };
        writeln!(out, "{}; {language}", counts.map(|(count, noun)| counted(count, noun)).join(", "))?;
        writeln!(
            out,
            "{}, {}",
            counted(compile_errors.len(), "compile error"),
            counted(self.warnings.len(), "warning")
        )?;
        self.write_rules(out)?;
        for message in compile_errors.iter().chain(self.warnings.iter().copied()) {
            writeln!(out, "\n{message}")?;
        }
        write_functions(out, "missing (reaching one is an error)", missing)?;
        write_functions(out, "stubbed (a call does nothing, and returns a harmless value)", stubbed)?;
        if !self.omissions.is_empty() {
            writeln!(out, "\n{} not modelled:", counted(self.omissions.len(), "other thing"))?;
        }
        for Omission { name, consequence, .. } in &self.omissions {
            writeln!(out, "  {:40} {consequence}", clip(name, LONGEST_NAME_SHOWN))?;
        }
        Ok(())
    }

    fn write_rules(&self, out: &mut dyn Write) -> io::Result<()> {
        let (Some(rules), Some(reason)) = (&self.rules, &self.reason_for_runtime) else { return Ok(()) };
        writeln!(out, "\nThe rules of {} apply, because {reason}.", rules.runtime.name())?;
        let unusual = unusual_rules(rules);
        if !unusual.is_empty() {
            writeln!(out, "Unlike `{}`:", rules.runtime.line_name())?;
        }
        for rule in unusual {
            let ruling = rules.ruling(rule);
            writeln!(out, "  [{}] {} ({})", rule.id(), ruling.statement, ruling.grounds())?;
        }
        Ok(())
    }

    fn to_json(&self) -> Value {
        let Diagnostics { compile_errors, missing, stubbed, .. } = self.diagnostics;
        let names = |functions: &[(Name, u32)]| -> Value { functions.iter().map(|(name, _)| name.as_str()).collect() };
        let call_sites = missing.iter().chain(stubbed).map(|(name, count)| (name.to_string(), json!(count)));
        let rules = self.rules.as_ref();
        let runtime = rules.map(|rules| rules.runtime);
        json!({
            "runtime": runtime.map(Runtime::line_name),
            "version": runtime.and_then(Runtime::version).map(|version| version.to_string()),
            "runtime_reason": self.reason_for_runtime,
            "rules": rules.map(unusual_rules_json),
            "objects": self.objects,
            "rooms": self.rooms,
            "code_units": self.code_units,
            "compile_errors": compile_errors.iter().map(message_json).collect::<Value>(),
            "missing": names(missing),
            "stubbed": names(stubbed),
            "unmodelled": self.omissions.iter().map(omission_json).collect::<Value>(),
            "call_sites": call_sites.collect::<Map<_, _>>(),
            "warnings": self.warnings.iter().copied().map(message_json).collect::<Value>(),
        })
    }
}

/// Those that its version or the project's options answer otherwise than its named runtime does.
fn unusual_rules(rules: &Profile) -> Vec<Rule> {
    let named = if rules.runtime.version().is_some() { Runtime::Modern } else { rules.runtime };
    rules.differences(&named.profile()).collect()
}

fn unusual_rules_json(rules: &Profile) -> Value {
    let entry = |rule: Rule| {
        let ruling = rules.ruling(rule);
        json!({
            "rule": rule.id(),
            "answer": ruling.statement,
            "evidence": ruling.evidence.name(),
            "range": ruling.range.map(|range| range.to_string()),
            "source": ruling.source,
            "by_option": ruling.is_by_option,
        })
    };
    unusual_rules(rules).into_iter().map(entry).collect()
}

fn write_functions(out: &mut dyn Write, meaning: &str, functions: &[(Name, u32)]) -> io::Result<()> {
    if !functions.is_empty() {
        writeln!(out, "\n{} {meaning}:", counted(functions.len(), "function"))?;
    }
    for (name, count) in functions {
        writeln!(out, "  {:40} {}", clip(name, LONGEST_NAME_SHOWN), counted(*count as usize, "place"))?;
    }
    Ok(())
}

/// Only this command reads every sound's file. A run reads one when it is first played.
fn unknown_lengths(project: &Project) -> Vec<Omission> {
    let omission = |(name, reason): (Name, &Diagnostic)| {
        let file = reason.file.as_ref().map(|file| format!("{file}: ")).unwrap_or_default();
        let seconds = SoundLength::STAND_IN_SECONDS;
        let consequence = format!("a sound of unknown length, taken to be {seconds} s ({file}{})", reason.message);
        Omission { kind: OmissionKind::SoundLength, name: name.to_string(), consequence }
    };
    project.sounds_of_unknown_length().map(omission).collect()
}

fn omission_json(omission: &Omission) -> Value {
    json!({ "kind": omission.kind.name(), "name": omission.name })
}

fn message_json(message: &Diagnostic) -> Value {
    let line = message.place.map(|(line, _)| line);
    json!({ "file": message.file, "source": message.part, "line": line, "message": message.message })
}
