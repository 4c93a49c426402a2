//! A copy of a program that calls out before the statements of some lines. It takes the same steps as the plain code.

use std::sync::Arc;

use super::{Code, Function, FunctionId, Host, Op, Probe, Program, Result, Vm};
use crate::base::{Position, SourceId};

/// An index into `HookedProgram::sites`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SiteId(pub u32);

/// The start of a statement on a hooked line.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub function: FunctionId,
    pub at: Position,
    /// False if it only goes on with a run of the line, as the `b` of `if (a) b` does.
    pub starts_run: bool,
}

pub trait LineHook<H: Host> {
    fn reached(&mut self, vm: &mut Vm<'_, H>, site: SiteId) -> Result<()>;
}

pub struct HookedProgram {
    pub program: Program,
    pub sites: Vec<Site>,
}

impl HookedProgram {
    pub fn new(plain: &Program, lines: &[Position]) -> HookedProgram {
        let mut hooked = HookedProgram { program: plain.clone(), sites: Vec::new() };
        for (index, function) in plain.functions.iter().enumerate() {
            let has_line = |at: &Position| at.source == function.source && function.lines().any(|line| line == at.line);
            if lines.iter().any(has_line) {
                let code = hooked.hooked_code(function, lines);
                hooked.program.functions[index] = Arc::new(Function { plain: code, ..Function::clone(function) });
            }
        }
        hooked
    }

    /// The probed code, with a hook in place of each probe that starts a statement on `lines`, and no other probes.
    fn hooked_code(&mut self, function: &Function, lines: &[Position]) -> Code {
        let entries = entries_to_lines(function);
        let mut code = Code::default();
        let mut new_index = Vec::with_capacity(function.probed.ops.len());
        let mut running_line = None;
        for (index, (op, &op_line)) in function.probed.ops.iter().zip(&function.probed.lines).enumerate() {
            new_index.push(code.ops.len() as u32);
            if entries[index] {
                running_line = None;
            }
            if let Some(line) = function.line_started_by(op) {
                let at = Position { source: function.source, line };
                let starts_run = running_line.replace(line) != Some(line);
                if lines.contains(&at) {
                    code.ops.push(Op::Hook { site: SiteId(self.sites.len() as u32) });
                    self.sites.push(Site { function: function.id, at, starts_run });
                }
            } else if function.probed.is_needed_without_probes(index) {
                code.ops.push(op.clone());
            }
            code.lines.resize(code.ops.len(), op_line);
        }
        code.relocate(&function.probed, &new_index);
        code
    }
}

/// For each probed instruction, whether a loop comes round to it or a statement of another line jumps to it.
fn entries_to_lines(function: &Function) -> Vec<bool> {
    let ops = &function.probed.ops;
    let mut line = None;
    let statement_lines: Vec<Option<u32>> = (ops.iter())
        .map(|op| {
            line = function.line_started_by(op).or(line);
            line
        })
        .collect();
    let mut entries = vec![false; ops.len()];
    for (from, op) in ops.iter().enumerate() {
        let Some(to) = op.clone().target_mut().map(|to| *to as usize) else { continue };
        if let Some(entry) = entries.get_mut(to) {
            *entry |= to <= from || statement_lines[to - 1] != statement_lines[from];
        }
    }
    entries
}

impl Function {
    /// The line of each statement.
    pub(super) fn lines(&self) -> impl Iterator<Item = u32> {
        self.probes.iter().filter_map(Probe::started_line)
    }

    fn line_started_by(&self, op: &Op) -> Option<u32> {
        let Op::Probe { index } = *op else { return None };
        self.probes[index as usize].started_line()
    }
}

impl Probe {
    fn started_line(&self) -> Option<u32> {
        if let Probe::Line { line, .. } = *self { Some(line) } else { None }
    }
}

impl Program {
    /// The lines on which a statement starts, in no order and some more than once.
    pub fn statement_lines(&self, source: SourceId) -> impl Iterator<Item = u32> {
        self.functions.iter().filter(move |function| function.source == source).flat_map(|function| function.lines())
    }
}

impl<H: Host> Vm<'_, H> {
    #[cold]
    #[inline(never)]
    pub(super) fn reach_hook(&mut self, site: SiteId) -> Result<()> {
        let Some(hook) = self.hook.take() else { return Ok(()) };
        let result = hook.reached(self, site);
        self.hook = Some(hook);
        result?;
        self.collect_if_due()
    }
}
