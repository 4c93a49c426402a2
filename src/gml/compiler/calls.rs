//! Calls of every kind.

use super::Result;
use super::function::Builder;
use super::places::{Intent, Place};
use crate::base::{Diagnostic, Name};
use crate::gml::syntax::ast::{Expr, ExprKind};
use crate::gml::{Hint, NativeId, Op, Probe, Reg};
use crate::profile::ArgumentOrder;

impl<'t> Builder<'_, '_, 't> {
    /// Computes values into a row of new registers, and returns the first with their count.
    pub fn list(&mut self, items: impl IntoIterator<Item = &'t Expr>, backwards: bool) -> Result<(Reg, u16)> {
        let items: Vec<&Expr> = items.into_iter().collect();
        let first = self.temporaries(items.len())?;
        for step in 0..items.len() {
            let position = if backwards { items.len() - 1 - step } else { step };
            let register = Reg(first.0 + position as u16);
            self.asm.probe(Probe::Operand(register));
            self.compute(items[position], register)?;
        }
        Ok((first, items.len() as u16))
    }

    fn arguments(&mut self, arguments: &'t [Expr]) -> Result<(Reg, u16)> {
        self.list(arguments, self.compiler.profile.argument_order == ArgumentOrder::RightToLeft)
    }

    /// Counts a use of a built-in function, for the report of what is stubbed.
    pub fn mention(&mut self, native: NativeId) -> NativeId {
        self.compiler.native_uses[usize::from(native.0)] += 1;
        native
    }

    pub fn call(&mut self, callee: &'t Expr, arguments: &'t [Expr], dst: Reg) -> Result<()> {
        if let Some(name) = self.free_name(callee) {
            if let Some(&function) = self.compiler.symbols.functions.get(&name) {
                let (first, count) = self.arguments(arguments)?;
                self.asm.emit(Op::Call { dst, first, count, function });
                return Ok(());
            }
            if let Some(native) = self.compiler.catalog.function(name) {
                return self.call_native(callee, native, arguments, dst);
            }
        }
        let (callee, receiver) = self.callee(callee)?;
        let (first, count) = self.arguments(arguments)?;
        self.asm.emit(Op::CallValue { dst, first, count, callee, receiver });
        Ok(())
    }

    pub fn construct(&mut self, callee: &'t Expr, arguments: &'t [Expr], dst: Reg) -> Result<()> {
        let (callee, _) = self.callee(callee)?;
        let (first, count) = self.arguments(arguments)?;
        self.asm.emit(Op::New { dst, first, count, callee });
        Ok(())
    }

    pub fn call_parent(&mut self, callee: &'t Expr, arguments: &'t [Expr]) -> Result<()> {
        let (callee, _) = self.callee(callee)?;
        let (first, count) = self.arguments(arguments)?;
        // The unused result lands in `first`, even with no arguments.
        self.temporary()?;
        self.asm.emit(Op::CallParent { first, count, callee });
        Ok(())
    }

    /// A bare name that is not one of this function's own.
    fn free_name(&self, expr: &Expr) -> Option<Name> {
        let ExprKind::Name(name) = expr.kind else { return None };
        (self.local(name).is_none() && !self.statics.contains(&name)).then_some(name)
    }

    /// The registers of the function and, if there is one, of what stands before its dot.
    fn callee(&mut self, callee: &'t Expr) -> Result<(Reg, Reg)> {
        let place = self.place(callee, Intent::Read)?;
        if let Place::Own(key) = place {
            let dst = self.temporary()?;
            self.asm.emit(Op::GetCallee { dst, key, hint: Hint::default() });
            return Ok((dst, Reg::NONE));
        }
        let receiver = match (&callee.kind, &place) {
            (ExprKind::Field(..), &(Place::Field { owner, .. } | Place::Builtin { owner, .. })) => owner,
            _ => Reg::NONE,
        };
        Ok((self.holding(&place)?, receiver))
    }

    fn call_native(&mut self, callee: &Expr, native: NativeId, arguments: &'t [Expr], dst: Reg) -> Result<()> {
        let signature = self.compiler.catalog.signature(self.mention(native));
        if !signature.arguments.contains(&arguments.len()) {
            let warning = Diagnostic::warning(signature.complaint(arguments.len()));
            self.compiler.warnings.push(warning.at(self.body.source.1, callee.span));
        }
        let op = if let (Some(math), [argument]) = (signature.math, arguments) {
            self.asm.probe(Probe::Operand(dst));
            Op::CallMath { dst, a: self.operand(argument)?, native, math }
        } else {
            let (first, count) = self.arguments(arguments)?;
            Op::CallNative { dst, first, count, native }
        };
        self.asm.emit(op);
        Ok(())
    }

    /// Calls the built-in behind an accessor.
    pub fn call_accessor(&mut self, function: &str, dst: Reg, first: Reg, count: u16) {
        let op = match self.compiler.catalog.function(function.into()) {
            Some(native) => Op::CallNative { dst, first, count, native },
            None => Op::Fail { message: self.compiler.text(&format!("this accessor needs {function}")) },
        };
        self.asm.emit(op);
    }
}
