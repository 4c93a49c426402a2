//! Statements and patterns.

use super::access::Provenance;
use super::{Vm, VmResult, fail};
use crate::base::with_room_to_recurse;
use crate::gdscript::program::{Arm, Block, Expr, Pattern, Stmt, StmtKind, Test, VariableId};
use crate::gdscript::value::{Class, Type, Value};
use crate::trace::{Cause, Construct, GdScriptError, GdText, Kind, Slot};

/// How a statement ended.
pub enum Completion {
    Normal,
    Break,
    Continue,
    Return(Value),
}

impl<'a> Vm<'a> {
    pub(super) fn block(&mut self, block: &'a Block) -> VmResult<Completion> {
        let exit = with_room_to_recurse(|| self.statements(&block.statements))?;
        self.end_locals(&block.locals);
        Ok(exit)
    }

    pub(super) fn end_locals(&mut self, locals: &[usize]) {
        let base = self.locals_start();
        self.ticks += locals.len() as u64 / 4;
        for local in locals {
            self.state.locals[base + local] = None;
        }
    }

    pub(super) fn statements(&mut self, statements: &'a [Stmt]) -> VmResult<Completion> {
        let depth = self.depth();
        let mark = self.mark();
        let pinned = self.state.pinned.len();
        for statement in statements {
            self.operands = mark;
            self.open_line(statement.line)?;
            self.spend(1)?;
            self.collect_if_due()?;
            let exit = self.statement(statement)?;
            self.close_to(depth);
            self.state.pinned.truncate(pinned);
            if !matches!(exit, Completion::Normal) {
                return Ok(exit);
            }
            self.forget(mark);
        }
        Ok(Completion::Normal)
    }

    fn statement(&mut self, statement: &'a Stmt) -> VmResult<Completion> {
        match &statement.kind {
            StmtKind::Declare(local, Some(value)) => {
                let new = self.evaluate(value)?;
                self.set_local(*local, new, Provenance::of(value), Cause::Assignment)?;
            }
            StmtKind::Declare(local, None) => {
                let new = self.default_of(self.local(*local).ty)?;
                self.set_local(*local, new, Provenance::Other, Cause::Assignment)?;
            }
            StmtKind::Initialize(variable, value) => {
                let new = self.first_value(*variable, value)?;
                let cause =
                    if self.program[*variable].setter.is_some() { Cause::PastSetter } else { Cause::Assignment };
                self.store_variable(&self.this(), *variable, new, cause)?;
            }
            StmtKind::Assign(target, operator, value) => self.assign(target, *operator, value)?,
            StmtKind::Expression(value) => {
                self.evaluate(value)?;
            }
            StmtKind::If(branches, otherwise) => return self.branches(branches, otherwise),
            StmtKind::While(test, body) => return self.while_loop(statement.line, test, body),
            StmtKind::For(header) => return self.for_loop(statement.line, header),
            StmtKind::Match(subject, arms) => return self.match_statement(subject, arms),
            StmtKind::Assert(test, message) => self.assert(test, message.as_ref())?,
            StmtKind::Return(value) => return self.return_statement(value.as_ref()),
            StmtKind::Break => return Ok(Completion::Break),
            StmtKind::Continue => return Ok(Completion::Continue),
            StmtKind::Pass => {}
        }
        Ok(Completion::Normal)
    }

    fn first_value(&mut self, id: VariableId, expression: &'a Expr) -> VmResult<Value> {
        if let Some(stand_in) = self.program[id].unloaded {
            return Ok(Value::Class(Class::Script(stand_in)));
        }
        let value = self.evaluate(expression)?;
        self.assignable(value, self.program[id].ty, Provenance::of(expression), None)
    }

    /// Evaluates a test and opens its branch.
    pub(super) fn branch(&mut self, construct: Construct, test: &'a Test) -> VmResult<bool> {
        let mark = self.mark();
        let taken = self.truth(&test.value)?;
        self.open_branch(construct, taken, test.span, mark)?;
        Ok(taken)
    }

    fn branches(&mut self, branches: &'a [(Test, Block)], otherwise: &'a Block) -> VmResult<Completion> {
        for (index, (test, body)) in branches.iter().enumerate() {
            if index > 0 {
                self.open_line(test.line)?;
            }
            if self.branch(Construct::If, test)? {
                return self.block(body);
            }
        }
        self.block(otherwise)
    }

    /// Each round is a line of its own.
    fn while_loop(&mut self, line: u32, test: &'a Test, body: &'a Block) -> VmResult<Completion> {
        let outside_line = self.depth().saturating_sub(1);
        let pinned = self.state.pinned.len();
        while self.branch(Construct::Loop, test)? {
            self.state.pinned.truncate(pinned);
            match self.block(body)? {
                Completion::Break => break,
                Completion::Return(value) => return Ok(Completion::Return(value)),
                Completion::Normal | Completion::Continue => {}
            }
            self.spend(1)?;
            self.close_to(outside_line);
            self.open_line(line)?;
        }
        Ok(Completion::Normal)
    }

    /// The message is evaluated even when the test holds.
    fn assert(&mut self, test: &'a Test, message: Option<&'a Expr>) -> VmResult<()> {
        let holds = self.truth(&test.value)?;
        let message = message.map(|message| self.evaluate(message)).transpose()?;
        match message {
            _ if holds => Ok(()),
            Some(message) => fail(GdScriptError::AssertionFailedWith(GdText::new(&self.text_of(&message)?))),
            None => fail(GdScriptError::AssertionFailed),
        }
    }

    /// Leaves the `Return` record as the only value of the statement.
    fn return_statement(&mut self, expression: Option<&'a Expr>) -> VmResult<Completion> {
        let mark = self.mark();
        let value = match expression {
            Some(expression) => {
                let value = self.evaluate(expression)?;
                self.returnable(value, Provenance::of(expression))?
            }
            None => Value::Nil,
        };
        self.note_value(|vm| Kind::Return { value: vm.datum(Some(&value)), uses: vm.take_uses(mark) })?;
        Ok(Completion::Return(value))
    }

    fn match_statement(&mut self, subject: &'a Expr, arms: &'a [Arm]) -> VmResult<Completion> {
        let mark = self.mark();
        let subject = self.evaluate(subject)?;
        let uses = self.take_uses(mark);
        for arm in arms {
            self.open_line(arm.line)?;
            self.restore_uses(&uses);
            let taken = self.arm_matches(arm, &subject)?;
            self.open_branch(Construct::Case, taken, arm.span, mark)?;
            let exit = if taken { Some(self.block(&arm.body)?) } else { None };
            self.end_locals(&arm.binds);
            if let Some(exit) = exit {
                return Ok(exit);
            }
        }
        Ok(Completion::Normal)
    }

    fn arm_matches(&mut self, arm: &'a Arm, subject: &Value) -> VmResult<bool> {
        for pattern in &arm.patterns {
            if self.matches(pattern, subject)? {
                return match &arm.guard {
                    Some(guard) => self.truth(guard),
                    None => Ok(true),
                };
            }
        }
        Ok(false)
    }

    fn matches(&mut self, pattern: &'a Pattern, subject: &Value) -> VmResult<bool> {
        self.spend(1)?;
        let fits = |length: usize, wanted: usize, open: bool| length == wanted || (open && length > wanted);
        match (pattern, subject) {
            (Pattern::Anything, _) => {}
            (Pattern::Bind(local), _) => {
                self.set_local(*local, subject.clone(), Provenance::Other, Cause::Assignment)?
            }
            (Pattern::Equal(expected), _) => {
                let expected = self.evaluate(expected)?;
                return self.equivalent(&expected, subject);
            }
            (Pattern::Array { items, open }, &Value::Array(Type::Array, id))
                if fits(self.heap().arrays[id].items.len(), items.len(), *open) =>
            {
                for (index, pattern) in items.iter().enumerate() {
                    let item = self.heap().arrays[id].items.get(index).cloned().unwrap_or_default();
                    self.note_read(subject, |_| Slot::Index(index as u32), &item)?;
                    if !self.part_matches(pattern, item)? {
                        return Ok(false);
                    }
                }
            }
            (Pattern::Dictionary { entries, open }, &Value::Dictionary(id))
                if fits(self.heap().dictionaries[id].len(), entries.len(), *open) =>
            {
                for (key, pattern) in entries {
                    let key = self.evaluate(key)?;
                    let Some(value) = self.entry(id, &key)? else { return Ok(false) };
                    if !self.part_matches(pattern, value)? {
                        return Ok(false);
                    }
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn part_matches(&mut self, pattern: &'a Pattern, part: Value) -> VmResult<bool> {
        let part = self.pin(part);
        with_room_to_recurse(|| self.matches(pattern, &part))
    }
}
