//! What `check` costs on a real game, against `run`.

use std::path::Path;
use std::process::Stdio;

use crate::Result;
use crate::explore::tickscope;
use crate::measure::{against, best_times, time};

/// It gets most games past their menu, and then moves about.
const PRESSES: [&str; 8] =
    ["enter@30", "space@60", "enter@90", "right@120+120", "space@180", "up@260+40", "left@320+120", "z@400"];

pub fn cost(path: &str) -> Result {
    let [check, run] = best_times(|contender| command_time(["check", "run"][contender], Path::new(path)))?;
    println!("check: 600 frames of {path} with input, against `run`, as whole commands");
    println!("  {check:.0} ms and {run:.0} ms: {}", against(check / run, 8.0, "x"));
    Ok(())
}

fn command_time(name: &str, game: &Path) -> Result<f64> {
    let mut command = tickscope(name, game);
    command.args(["--frames", "600"]).args(PRESSES.iter().flat_map(|press| ["--press", press]));
    command.stdout(Stdio::null()).stderr(Stdio::null());
    // Status 1 only says that something was found.
    time(|| match command.status()?.code() {
        Some(0 | 1) => Ok(()),
        _ => Err(format!("`{name}` could not run {}", game.display()).into()),
    })
}
