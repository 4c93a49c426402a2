//! The one function that is tickscope's own. `explore` calls it in an eval, to go on past a crash.

use super::DONE;
use crate::base::{Position, SourceId};
use crate::engine::cost::SCANNED_PER_STEP;
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};

pub const SKIP_ERRORS: &str = "tickscope_skip_errors";

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("tickscope's own");
    builtins.function(SKIP_ERRORS, 2..=2, skip_errors);
}

/// Takes a source's name and a line. A source that is gone is no fault, since a recording outlives changes to the code.
fn skip_errors(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let name = vm.text(arguments[0])?.as_str();
    let source = vm.host.project.sources.iter().position(|source| &*source.name == name);
    let line = u32::try_from(vm.int(arguments[1])?).unwrap_or_default();
    let at = source.map(|source| Position { source: SourceId(source as u32), line });
    vm.spend((vm.host.project.sources.len() + vm.library.skipping.lines.len()) / SCANNED_PER_STEP)?;
    let lines = &mut vm.library.skipping.lines;
    lines.extend(at.filter(|at| !lines.contains(at)));
    DONE
}
