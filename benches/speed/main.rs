//! Measures each speed and memory target. `cargo bench` runs every row; `cargo bench -- seek loop` runs those named,
//! and `project PATH` and `check PATH` measure a real game.

mod check;
mod engine;
mod explore;
mod lua;
mod measure;
mod searches;
mod time_travel;

use std::process::{Command, ExitCode};

use time_travel::Data;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Row = (&'static str, fn() -> Result);

const ROWS: &[Row] = &[
    ("lua", || lua::compare(&lua::WORKLOADS)),
    ("keyframes", time_travel::keyframe_cost),
    ("trace", engine::trace_cost),
    ("instances", engine::instance_scaling),
    ("collisions", engine::collision_scaling),
    ("seek", || time_travel::seek(Data::None)),
    ("seek-data", || time_travel::seek(Data::Still)),
    ("seek-writes", || time_travel::seek(Data::Scattered)),
    ("why", searches::why),
    ("search", searches::backwards),
    ("hour", time_travel::hour_of_garbage),
    ("explore", explore::speed),
    ("explore-memory", explore::memory),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` builds this unoptimised, and runs it without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let names: Vec<&str> = arguments.iter().map(String::as_str).filter(|name| *name != "--bench").collect();
    match if names.is_empty() { run_all() } else { run(&names) } {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// Each row has a process of its own, so that its memory figures are its own.
fn run_all() -> Result {
    for (name, _) in ROWS {
        if !Command::new(std::env::current_exe()?).args(["--bench", name]).status()?.success() {
            return Err(format!("the row `{name}` failed").into());
        }
    }
    println!("project and check need a path, as in `cargo bench -- project PATH`");
    Ok(())
}

fn run(names: &[&str]) -> Result {
    let mut names = names.iter().copied();
    while let Some(name) = names.next() {
        match ROWS.iter().find(|row| row.0 == name) {
            Some((_, row)) => row()?,
            None if name == "project" => engine::open_project(names.next().ok_or("`project` needs a path")?)?,
            None if name == "check" => check::cost(names.next().ok_or("`check` needs a path")?)?,
            None if lua::WORKLOADS.contains(&name) => lua::compare(&[name])?,
            None => {
                let known: Vec<&str> = ROWS.iter().map(|row| row.0).chain(lua::WORKLOADS).collect();
                return Err(format!(
                    "there is no row `{name}`; there are {}, project PATH and check PATH",
                    known.join(", ")
                )
                .into());
            }
        }
    }
    Ok(())
}
