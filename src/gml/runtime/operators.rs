//! The operators on values of any type. The interpreter handles two reals itself.

use std::cell::Cell;
use std::cmp::Ordering;

use super::arena::REUSED_BYTES;
use super::{Fault, Heap, Host, Result, TextId, Value, ValueKind, Vm};
use crate::base::Limit;
use crate::gml::syntax::ast::{BinaryOp, UnaryOp};
use crate::profile::Bitwise;
use crate::trace::{GmlError, GmlOperation};

/// Reals hold every whole number up to this size.
const LARGEST_EXACT_WHOLE: u64 = 1 << 53;

/// `a % b`, without the slow library call where both are whole.
#[inline(always)]
pub(super) fn modulo(a: f64, b: f64) -> f64 {
    let whole_a = a as i64;
    let whole_b = b as i64;
    // A real too large for an `i64` is cast to `i64::MAX`, which the range leaves out.
    let are_positive = (0..i64::MAX).contains(&whole_a) && whole_b > 0;
    if are_positive && whole_a as f64 == a && whole_b as f64 == b {
        (whole_a as u64 % whole_b as u64) as f64
    } else {
        a % b
    }
}

impl Heap {
    /// GML's `==`.
    pub fn equal(&self, a: Value, b: Value) -> bool {
        if let Some((a, b)) = a.as_text().zip(b.as_text()) {
            return self.text(a).as_str() == self.text(b).as_str();
        }
        match (self.kind(a), self.kind(b)) {
            (ValueKind::Int(a), ValueKind::Int(b)) => a == b,
            _ => match (self.number_or_spelled(a), self.number_or_spelled(b)) {
                // Two infinities are equal, though their difference is NaN.
                (Some(a), Some(b)) => a == b || (a - b).abs() <= self.epsilon,
                _ => a == b,
            },
        }
    }

    /// Beside a number, GameMaker takes a string of digits for the number it spells: `"1" == 1`.
    pub fn number_or_spelled(&self, value: Value) -> Option<f64> {
        let spelled = || self.text(value.as_text()?).as_str().trim().parse().ok().filter(|real: &f64| real.is_finite());
        self.number(value).or_else(spelled)
    }
}

impl<H: Host> Vm<'_, H> {
    /// GML's order, with its epsilon. None where the two have none, as with NaN or undefined.
    pub fn compare(&self, a: Value, b: Value) -> Result<Option<Ordering>> {
        Ok(match (self.heap.kind(a), self.heap.kind(b)) {
            (ValueKind::Text(a), ValueKind::Text(b)) => {
                Some(self.heap.text(a).as_str().cmp(self.heap.text(b).as_str()))
            }
            (ValueKind::Int(a), ValueKind::Int(b)) => Some(a.cmp(&b)),
            (ValueKind::Undefined, ValueKind::Undefined) => Some(Ordering::Equal),
            (ValueKind::Undefined, _) | (_, ValueKind::Undefined) => None,
            _ => match (self.real(a), self.real(b)) {
                (Ok(a), Ok(b)) if (a - b).abs() <= self.heap.epsilon => Some(Ordering::Equal),
                (Ok(a), Ok(b)) => a.partial_cmp(&b),
                _ => return Err(self.mismatch(GmlOperation::Compare, a, b)),
            },
        })
    }

    #[inline(never)]
    pub(super) fn holds(&self, op: BinaryOp, a: Value, b: Value) -> Result<bool> {
        Ok(match op {
            BinaryOp::Equal => self.heap.equal(a, b),
            BinaryOp::NotEqual => !self.heap.equal(a, b),
            BinaryOp::Less => self.compare(a, b)?.is_some_and(Ordering::is_lt),
            BinaryOp::LessEqual => self.compare(a, b)?.is_some_and(Ordering::is_le),
            BinaryOp::Greater => self.compare(a, b)?.is_some_and(Ordering::is_gt),
            BinaryOp::GreaterEqual => self.compare(a, b)?.is_some_and(Ordering::is_ge),
            BinaryOp::And => self.truth(a)? & self.truth(b)?,
            BinaryOp::Or => self.truth(a)? | self.truth(b)?,
            // Only `^^` is left.
            _ => self.truth(a)? != self.truth(b)?,
        })
    }

    #[inline(never)]
    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Result<Value> {
        use BinaryOp::*;
        match (op, a.as_text(), b.as_text()) {
            (Add, Some(a), Some(b)) => self.concatenate(a, b),
            (Multiply, None, Some(text)) if a.as_real().is_some() || a.is_integer() => {
                self.repeat_text(text, self.real(a)? as usize)
            }
            (Add | Subtract | Multiply | Divide | Modulo | IntDivide, ..) => self.arithmetic(op, a, b),
            (BitAnd | BitOr | BitXor | ShiftLeft | ShiftRight, ..) => self.bitwise(op, a, b),
            (Coalesce, ..) => Ok(if a.is_nullish() { b } else { a }),
            _ => self.holds(op, a, b).map(Value::from),
        }
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, a: Value) -> Result<Value> {
        Ok(match (op, self.heap.kind(a)) {
            (UnaryOp::Not, _) => (!self.truth(a)?).into(),
            (UnaryOp::Negate, ValueKind::Int(int)) if a.is_int32() => Value::int32(int.wrapping_neg() as i32),
            (UnaryOp::Negate, ValueKind::Int(int)) => self.heap.new_int(int.wrapping_neg()),
            (UnaryOp::Negate, _) => (0.0 - self.real(a)?).into(),
            (UnaryOp::Complement, _) => self.bitwise_result(!self.int(a)?, a.is_integer()),
        })
    }

    /// A template string.
    #[inline(never)]
    pub(super) fn join(&mut self, pieces: &[Cell<u64>]) -> Result<Value> {
        let mut text = String::new();
        let mut start = None;
        for piece in pieces.iter().map(|piece| Value(piece.get())) {
            if start.is_none() && text.is_empty() && self.long_text(piece).is_some() {
                start = self.long_text(piece);
                continue;
            }
            text.push_str(&self.display(piece)?);
            self.limits.check(Limit::StringBytes, text.len())?;
        }
        self.new_text_after(start, &text)
    }

    /// The string, if it is long enough that `new_text_after` saves copying it.
    #[inline]
    pub fn long_text(&self, value: Value) -> Option<TextId> {
        value.as_text().filter(|&id| self.heap.text(id).as_str().len() > REUSED_BYTES)
    }

    /// `start + rest`, at the cost that it has with `+`.
    pub fn new_text_after(&mut self, start: Option<TextId>, rest: &str) -> Result<Value> {
        let Some(start) = start else { return self.new_text(rest) };
        let rest = self.heap.store_text(rest);
        self.concatenate(start, rest)
    }

    fn concatenate(&mut self, a: TextId, b: TextId) -> Result<Value> {
        self.limits.check(Limit::StringBytes, self.heap.text(a).as_str().len() + self.heap.text(b).as_str().len())?;
        // Lengthening a buffer would change what the running code is charged for its own next append.
        let appended = if self.only_reads { None } else { self.heap.append_in_place(a, b) };
        Ok(appended.unwrap_or_else(|| self.heap.new_joined_text(a, b)))
    }

    fn repeat_text(&mut self, text: TextId, times: usize) -> Result<Value> {
        let text = self.heap.text(text).as_str();
        self.limits.check(Limit::StringBytes, text.len().saturating_mul(times))?;
        self.new_text(text.repeat(times))
    }

    fn arithmetic(&mut self, op: BinaryOp, a: Value, b: Value) -> Result<Value> {
        // Two integers stay one, and so does one before `div`. With a real the result is a real.
        if a.is_integer() && (b.is_integer() || op == BinaryOp::IntDivide) {
            let int = integer_arithmetic(op, self.int(a)?, self.int(b)?)?;
            return Ok(if a.is_int32() && b.is_int32() { Value::int32(int as i32) } else { self.heap.new_int(int) });
        }
        // `+` also joins strings, so it alone does not read a string as a number.
        let operand = |value: Value| if op == BinaryOp::Add { self.heap.number(value) } else { self.real(value).ok() };
        let (Some(x), Some(y)) = (operand(a), operand(b)) else {
            let operation = match op {
                BinaryOp::Add => GmlOperation::Add,
                BinaryOp::Subtract => GmlOperation::Subtract,
                BinaryOp::Multiply => GmlOperation::Multiply,
                _ => GmlOperation::Divide,
            };
            let joins_text = op == BinaryOp::Add && (a.as_text().is_some() || b.as_text().is_some());
            let help = joins_text.then(|| "string(value) turns any value into text".to_owned());
            return Err(self.mismatch(operation, a, b).with_help(help));
        };
        Ok(Value::real(match op {
            BinaryOp::Add => x + y,
            BinaryOp::Subtract => x - y,
            BinaryOp::Multiply => x * y,
            BinaryOp::Divide => x / y,
            BinaryOp::Modulo if y != 0.0 => modulo(x, y),
            // Adding 0 turns -0 into 0.
            BinaryOp::IntDivide if y.trunc() != 0.0 => (x.trunc() / y.trunc()).trunc() + 0.0,
            _ => return Err(division_by_zero()),
        }))
    }

    fn bitwise(&mut self, op: BinaryOp, a: Value, b: Value) -> Result<Value> {
        let x = self.int(a)?;
        let y = self.int(b)?;
        let has_integer = a.is_integer() || b.is_integer();
        if self.library.rules.bitwise == Bitwise::Bits32 {
            return Ok(self.javascript_bitwise(op, x, y, has_integer));
        }
        Ok(self.bitwise_result(bits(op, x, y), has_integer))
    }

    /// The HTML5 runner shifts the magnitude in 64 bits, and leaves the rest to JavaScript unless it has an int64.
    fn javascript_bitwise(&mut self, op: BinaryOp, x: i64, y: i64, has_integer: bool) -> Value {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        if is_shift && x < 0 {
            (bits(op, x.wrapping_neg(), y).wrapping_neg() as f64).into()
        } else if is_shift || has_integer {
            self.heap.new_int(bits(op, x, y))
        } else {
            (bits(op, x, y) as i32).into()
        }
    }

    /// Where results are reals, one is an int64 all the same if an operand was, or if a real would lose bits.
    #[inline]
    fn bitwise_result(&mut self, result: i64, has_integer: bool) -> Value {
        if self.library.rules.bitwise == Bitwise::Int64 || has_integer || result.unsigned_abs() > LARGEST_EXACT_WHOLE {
            self.heap.new_int(result)
        } else {
            (result as f64).into()
        }
    }

    #[cold]
    fn mismatch(&self, operation: GmlOperation, a: Value, b: Value) -> Fault {
        Fault::error(GmlError::MismatchedOperands {
            operation,
            left: self.heap.describe(a),
            right: self.heap.describe(b),
        })
    }
}

fn integer_arithmetic(op: BinaryOp, a: i64, b: i64) -> Result<i64> {
    Ok(match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::Multiply => a.wrapping_mul(b),
        _ if b == 0 => return Err(division_by_zero()),
        BinaryOp::Modulo => a.wrapping_rem(b),
        _ => a.wrapping_div(b),
    })
}

#[inline]
fn bits(op: BinaryOp, x: i64, y: i64) -> i64 {
    // A shift by a negative amount, or by 64 or more, moves every bit out.
    let shift = u32::try_from(y).ok().filter(|&shift| shift < i64::BITS);
    match op {
        BinaryOp::BitAnd => x & y,
        BinaryOp::BitOr => x | y,
        BinaryOp::BitXor => x ^ y,
        BinaryOp::ShiftLeft => shift.map_or(0, |shift| x << shift),
        _ => x >> shift.unwrap_or(i64::BITS - 1),
    }
}

fn division_by_zero() -> Fault {
    Fault::error(GmlError::DivisionByZero)
}
