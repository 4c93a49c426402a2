//! Working out numbers at compile time.

use super::symbols::Symbols;
use crate::base::Name;
use crate::gml::syntax::ast::{BinaryOp, Expr, ExprKind, UnaryOp};
use crate::gml::{Catalog, Constant, Target, Value};

/// Folding is tried at every level of a tree, so each try must be short.
const DEEPEST: u32 = 40;
/// Bit operations past this size give 64-bit integers, which are left to run time.
const SMALL: f64 = (1u64 << 32) as f64;

impl Symbols {
    /// The constant that a name stands for, unless it is a function or a variable.
    pub fn constant(&self, name: Name, catalog: &Catalog) -> Option<Constant> {
        let value = match name.as_str() {
            "true" => Value::TRUE,
            "false" => Value::FALSE,
            "undefined" => Value::UNDEFINED,
            "all" => Target::ALL.0.into(),
            "noone" => Value::NOONE,
            _ if self.functions.contains_key(&name) => return None,
            _ => match self.constants.get(&name) {
                Some(&number) => number.into(),
                None => return catalog.constant(name).filter(|_| self.strict || !self.is_variable(name)),
            },
        };
        Some(Constant::Value(value))
    }

    pub fn is_variable(&self, name: Name) -> bool {
        self.assigned.contains(&name) || self.globalvars.contains(&name)
    }

    /// The number that an expression must come to. `true` and `false` count as 1 and 0.
    pub fn fold(&self, expr: &Expr, catalog: &Catalog, is_local: &dyn Fn(Name) -> bool) -> Option<f64> {
        Folder { symbols: self, catalog, is_local }.fold(expr, DEEPEST).filter(|number| !number.is_nan())
    }
}

struct Folder<'a> {
    symbols: &'a Symbols,
    catalog: &'a Catalog,
    is_local: &'a dyn Fn(Name) -> bool,
}

impl Folder<'_> {
    fn fold(&self, expr: &Expr, depth: u32) -> Option<f64> {
        let depth = depth.checked_sub(1)?;
        match &expr.kind {
            ExprKind::Real(real) => Some(*real),
            ExprKind::Name(name) if !(self.is_local)(*name) => match self.symbols.constant(*name, self.catalog)? {
                Constant::Value(Value::TRUE) => Some(1.0),
                Constant::Value(Value::FALSE) => Some(0.0),
                Constant::Value(value) => value.as_real(),
                Constant::Text(_) => None,
            },
            ExprKind::Field(owner, member) => match owner.kind {
                ExprKind::Name(name) => self.symbols.enums.get(&name)?.get(member).copied(),
                _ => None,
            },
            ExprKind::Call { callee, arguments } => match (&callee.kind, &arguments[..]) {
                (ExprKind::Name(name), [Expr { kind: ExprKind::Text(text), .. }]) if *name == "ord" => {
                    text.chars().next().map(|first| u32::from(first).into())
                }
                _ => None,
            },
            ExprKind::Unary(UnaryOp::Negate, operand) => Some(0.0 - self.fold(operand, depth)?),
            ExprKind::Unary(UnaryOp::Complement, operand) => Some(!small(self.fold(operand, depth)?)? as f64),
            ExprKind::Binary(op, left, right) => {
                let right = self.fold(right, depth)?;
                binary(*op, self.fold(left, depth)?, right)
            }
            _ => None,
        }
    }
}

fn small(number: f64) -> Option<i64> {
    (number.abs() < SMALL).then_some(number as i64)
}

fn binary(op: BinaryOp, a: f64, b: f64) -> Option<f64> {
    let shift = || small(b).filter(|shift| (0..i64::from(u32::BITS)).contains(shift));
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        BinaryOp::Modulo => a % b,
        BinaryOp::IntDivide => small(a)?.checked_div(small(b)?)? as f64,
        BinaryOp::BitAnd => (small(a)? & small(b)?) as f64,
        BinaryOp::BitOr => (small(a)? | small(b)?) as f64,
        BinaryOp::BitXor => (small(a)? ^ small(b)?) as f64,
        BinaryOp::ShiftLeft => small((small(a)? << shift()?) as f64)? as f64,
        BinaryOp::ShiftRight => (small(a)? >> shift()?) as f64,
        _ => return None,
    })
}
