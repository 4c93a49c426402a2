//! Expressions, as values and as conditions.

use super::assembler::Label;
use super::calls::Row;
use super::failure::Result;
use super::function::Builder;
use super::places::{Intent, Place, StepResult};
use super::statements::Records;
use crate::gml::resolve::{Binding, Folded, Keyword};
use crate::gml::syntax::ast::{BinaryOp, Expr, ExprKind, FunctionIndex, StructField, UnaryOp};
use crate::gml::{Hint, Op, Probe, Reg, Value};
use crate::profile::Bitwise;
use crate::trace::Construct;

impl<'t> Builder<'_, '_, 't> {
    /// The number that an expression must come to.
    fn fold(&self, expr: &Expr) -> Option<Folded> {
        // `true` counts as 1 in a sum, but by itself it is a boolean.
        let is_boolean = expr.as_name().is_some_and(|name| name == "true" || name == "false");
        if is_boolean { None } else { self.input.source.fold(expr, self.compiler.profile) }
    }

    pub fn load_constant(&mut self, value: Value) -> Result<Reg> {
        let dst = self.temporary()?;
        self.asm.emit(Op::Const { dst, value });
        Ok(dst)
    }

    /// A register that holds the value: a local's own, or a new temporary.
    pub fn operand(&mut self, expr: &'t Expr) -> Result<Reg> {
        match self.stable_local(expr) {
            Some(local) => Ok(local),
            None => self.computed(expr),
        }
    }

    /// Reads a local in place, unless a `++` later in the expression could change it before it is used.
    fn stable_local(&mut self, expr: &Expr) -> Option<Reg> {
        let ExprKind::Name(identifier) = &expr.kind else { return None };
        let local = self.local(identifier)?;
        if self.layout().stepped_in_expressions.contains(&identifier.name) {
            return None;
        }
        self.read_local(local);
        Some(local)
    }

    /// The value in a new temporary.
    pub fn computed(&mut self, expr: &'t Expr) -> Result<Reg> {
        let dst = self.temporary()?;
        self.compute(expr, dst)?;
        Ok(dst)
    }

    /// If `dst` is a local, it changes only once the value is complete.
    pub fn compute(&mut self, expr: &'t Expr, dst: Reg) -> Result<()> {
        if let Some(value) = self.literal(expr) {
            self.asm.emit(Op::Const { dst, value });
            return Ok(());
        }
        self.scoped(|builder| builder.compute_at_run_time(expr, dst))
    }

    fn compute_at_run_time(&mut self, expr: &'t Expr, dst: Reg) -> Result<()> {
        match &expr.kind {
            ExprKind::Template(pieces) => self.template(pieces, dst),
            ExprKind::Array(items) => {
                let Row { first, count } = self.row(items)?;
                self.asm.emit(Op::NewArray { dst, first, count });
                Ok(())
            }
            ExprKind::Struct(fields) => self.struct_literal(fields, dst),
            ExprKind::Function(function) => self.method_of_self(*function, dst),
            ExprKind::Call { callee, arguments } => self.call(callee, arguments, dst),
            ExprKind::New { callee, arguments } => self.construct(callee, arguments, dst),
            ExprKind::Unary(op, operand) => {
                let a = self.operand(operand)?;
                self.asm.emit(Op::Unary { op: *op, dst, a });
                Ok(())
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => self.truth_value(expr, dst),
            ExprKind::Binary(BinaryOp::Coalesce, left, right) => self.coalesce(left, right, dst),
            ExprKind::Binary(BinaryOp::Divide, left, right) if self.compiler.profile.bitwise != Bitwise::Bits32 => {
                self.divide(left, right, dst)
            }
            ExprKind::Binary(op, left, right) => {
                let a = self.left_operand(left, dst)?;
                self.binary(*op, dst, a, right)
            }
            ExprKind::Ternary { test, then, otherwise } => self.ternary(test, then, otherwise, dst),
            ExprKind::Increment { target, op, prefix: true } => self.increment(target, *op, StepResult::After(dst)),
            ExprKind::Increment { target, op, prefix: false } => self.increment(target, *op, StepResult::Before(dst)),
            ExprKind::Error(error) => Err(self.syntax_failure(*error)),
            _ => {
                let place = self.place(expr, Intent::Read)?;
                self.load(&place, dst)
            }
        }
    }

    fn literal(&mut self, expr: &Expr) -> Option<Value> {
        match &expr.kind {
            ExprKind::Real(real) => Some(Value::real(*real)),
            ExprKind::Text(text) => Some(self.compiler.text(text)),
            ExprKind::Int(int) => Some(self.compiler.int64(*int)),
            // By itself a constant keeps what it refers to, which folding would drop.
            ExprKind::Name(_) => None,
            _ => {
                let Folded { number, is_int64 } = self.fold(expr)?;
                Some(if is_int64 { self.compiler.int64(number as i64) } else { Value::real(number) })
            }
        }
    }

    /// Uses `dst` itself where it can, so that a long chain needs one register.
    fn left_operand(&mut self, left: &'t Expr, dst: Reg) -> Result<Reg> {
        if !self.is_temporary(dst) {
            return self.operand(left);
        }
        if let Some(local) = self.stable_local(left) {
            return Ok(local);
        }
        self.compute(left, dst)?;
        Ok(dst)
    }

    pub fn binary(&mut self, op: BinaryOp, dst: Reg, a: Reg, right: &'t Expr) -> Result<()> {
        let real = self.fold(right).filter(|folded| !folded.is_int64);
        let instruction = match real.and_then(|b| with_real(op, dst, a, b.number)) {
            Some(instruction) => instruction,
            None => with_register(op, dst, a, self.operand(right)?),
        };
        self.asm.emit(instruction);
        Ok(())
    }

    /// The desktop's compiler makes a real of a constant operand of `/`, so `state / State.Count` keeps its
    /// fraction. It does not for `/=`.
    fn divide(&mut self, left: &'t Expr, right: &'t Expr, dst: Reg) -> Result<()> {
        let a = self.left_operand(left, dst)?;
        if let Some(divisor) = self.fold(right) {
            self.asm.emit(divide_by_real(dst, a, divisor.number));
            return Ok(());
        }
        let b = self.operand(right)?;
        for (operand, register) in [(left, a), (right, b)] {
            // Such an operand is never a local, so its register is free to change.
            if self.is_constant_integer(operand) {
                self.asm.emit(Op::MultiplyReal { dst: register, a: register, b: 1.0 });
            }
        }
        self.asm.emit(Op::Divide { dst, a, b });
        Ok(())
    }

    fn is_constant_integer(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Int(_)) || self.fold(expr).is_some_and(|folded| folded.is_int64)
    }

    fn truth_value(&mut self, expr: &'t Expr, dst: Reg) -> Result<()> {
        let failed = self.asm.label();
        let end = self.asm.label();
        self.jump_if(expr, false, failed)?;
        self.asm.emit(Op::Const { dst, value: Value::TRUE });
        self.asm.jump(end);
        self.asm.bind(failed);
        self.asm.emit(Op::Const { dst, value: Value::FALSE });
        self.asm.bind(end);
        Ok(())
    }

    fn coalesce(&mut self, left: &'t Expr, right: &'t Expr, dst: Reg) -> Result<()> {
        let src = self.computed(left)?;
        let end = self.asm.label();
        self.asm.emit(Op::JumpNullish { a: src, when: false, to: end.0 });
        self.conditional(Records::NONE, |builder| builder.compute(right, src))?;
        self.asm.bind(end);
        self.asm.emit(Op::Move { dst, src });
        Ok(())
    }

    fn ternary(&mut self, test: &'t Expr, then: &'t Expr, otherwise: &'t Expr, dst: Reg) -> Result<()> {
        let failed = self.asm.label();
        let end = self.asm.label();
        self.jump_if(test, false, failed)?;
        self.note_branch(Construct::Ternary, true, test.span);
        self.conditional(Records::NONE, |builder| builder.compute(then, dst))?;
        self.asm.jump(end);
        self.asm.bind(failed);
        self.note_branch(Construct::Ternary, false, test.span);
        self.conditional(Records::NONE, |builder| builder.compute(otherwise, dst))?;
        self.asm.bind(end);
        Ok(())
    }

    fn template(&mut self, pieces: &'t [Expr], dst: Reg) -> Result<()> {
        let first = self.temporaries(pieces.len())?;
        for (piece, register) in pieces.iter().zip(first.0..) {
            self.compute(piece, Reg(register))?;
        }
        self.asm.emit(Op::Join { dst, first, count: pieces.len() as u16 });
        Ok(())
    }

    /// Its functions are bound to it, and a bare `self` is the new struct. Any other value is computed outside it.
    fn struct_literal(&mut self, fields: &'t [StructField], dst: Reg) -> Result<()> {
        let owner = self.temporary()?;
        let src = self.temporary()?;
        self.asm.emit(Op::NewStruct { dst: owner });
        for StructField { name, value } in fields {
            self.asm.probe(Probe::Operand(src));
            match (&value.kind, self.bare_binding(value)) {
                (ExprKind::Function(function), _) => self.method(*function, owner, src),
                (_, Some(Binding::Keyword(Keyword::This))) => self.asm.emit(Op::Move { dst: src, src: owner }),
                (_, Some(Binding::Keyword(Keyword::Other))) => self.asm.emit(Op::This { dst: src }),
                _ => self.compute(value, src)?,
            }
            let key = self.key(name.name);
            self.asm.probe(Probe::FieldStart);
            self.asm.emit(Op::SetField { src, owner, key, hint: Hint::default() });
            self.asm.probe(Probe::FieldEnd);
        }
        self.asm.emit(Op::Move { dst, src: owner });
        Ok(())
    }

    /// A function as a value is a method of `self`.
    pub fn method_of_self(&mut self, function: FunctionIndex, dst: Reg) -> Result<()> {
        let this = self.register_holding(&Place::This)?;
        self.method(function, this, dst);
        Ok(())
    }

    pub fn method(&mut self, function: FunctionIndex, this: Reg, dst: Reg) {
        let function = self.input.source.function(function).id;
        self.asm.emit(Op::NewMethod { dst, this, function });
    }

    /// Jumps to `label` if `test` comes out as `when`.
    pub fn jump_if(&mut self, test: &'t Expr, when: bool, label: Label) -> Result<()> {
        self.scoped(|builder| match &test.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => builder.jump_if(operand, !when, label),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                // The outcome of the left side that settles the whole.
                let decisive = *op == BinaryOp::Or;
                let undecided = builder.asm.label();
                builder.jump_if(left, decisive, if when == decisive { label } else { undecided })?;
                builder.conditional(Records::NONE, |builder| builder.jump_if(right, when, label))?;
                builder.asm.bind(undecided);
                Ok(())
            }
            ExprKind::Binary(op, left, right) if is_comparison(*op) => {
                let a = builder.operand(left)?;
                builder.compare_and_jump(*op, a, right, when, label)
            }
            _ => {
                let a = builder.operand(test)?;
                builder.asm.emit(Op::JumpTrue { a, when, to: label.0 });
                Ok(())
            }
        })
    }

    pub fn compare_and_jump(&mut self, op: BinaryOp, a: Reg, right: &'t Expr, when: bool, label: Label) -> Result<()> {
        let to = label.0;
        // There is no instruction for `!=`: it is `==` with the opposite outcome.
        let when = if op == BinaryOp::NotEqual { !when } else { when };
        let instruction = match (op, self.fold(right).map(|folded| folded.number)) {
            (BinaryOp::Less, Some(b)) => Op::JumpLessReal { a, b, when, to },
            (BinaryOp::LessEqual, Some(b)) => Op::JumpLessEqualReal { a, b, when, to },
            (BinaryOp::Greater, Some(b)) => Op::JumpGreaterReal { a, b, when, to },
            (BinaryOp::GreaterEqual, Some(b)) => Op::JumpGreaterEqualReal { a, b, when, to },
            (_, Some(b)) => Op::JumpEqualReal { a, b, when, to },
            (BinaryOp::Less, None) => Op::JumpLess { a, b: self.operand(right)?, when, to },
            (BinaryOp::LessEqual, None) => Op::JumpLessEqual { a, b: self.operand(right)?, when, to },
            (BinaryOp::Greater, None) => Op::JumpLess { a: self.operand(right)?, b: a, when, to },
            (BinaryOp::GreaterEqual, None) => Op::JumpLessEqual { a: self.operand(right)?, b: a, when, to },
            (_, None) => Op::JumpEqual { a, b: self.operand(right)?, when, to },
        };
        self.asm.emit(instruction);
        Ok(())
    }
}

fn is_comparison(op: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(op, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

/// The instruction that has its right operand inline, for the operators that have one.
pub fn with_real(op: BinaryOp, dst: Reg, a: Reg, b: f64) -> Option<Op> {
    Some(match op {
        BinaryOp::Add => Op::AddReal { dst, a, b },
        BinaryOp::Subtract => Op::SubtractReal { dst, a, b },
        BinaryOp::Multiply => Op::MultiplyReal { dst, a, b },
        BinaryOp::Divide => divide_by_real(dst, a, b),
        BinaryOp::Modulo => Op::ModuloReal { dst, a, b },
        _ => return None,
    })
}

fn divide_by_real(dst: Reg, a: Reg, b: f64) -> Op {
    let whole = b as u32;
    if whole.is_power_of_two() && f64::from(whole) == b {
        Op::DivideByPowerOfTwo { dst, a, reciprocal: b.recip() }
    } else {
        Op::DivideReal { dst, a, b }
    }
}

fn with_register(op: BinaryOp, dst: Reg, a: Reg, b: Reg) -> Op {
    match op {
        BinaryOp::Add => Op::Add { dst, a, b },
        BinaryOp::Subtract => Op::Subtract { dst, a, b },
        BinaryOp::Multiply => Op::Multiply { dst, a, b },
        BinaryOp::Divide => Op::Divide { dst, a, b },
        BinaryOp::Modulo => Op::Modulo { dst, a, b },
        op => Op::Binary { op, dst, a, b },
    }
}
