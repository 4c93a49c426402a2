//! The instructions of the register machine, and a compiled program.

use std::ops::Range;
use std::sync::Arc;

use ustr::UstrMap;

use super::{GoalId, Hint, Key, MarkId, NativeId, Relation, SiteId, Value, VariableId};
use crate::base::{Name, SourceId, Span};
use crate::gml::syntax::ast::{BinaryOp, UnaryOp};
use crate::trace::Construct;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

impl FunctionId {
    /// A script function counts as this number plus its id, as in GameMaker.
    pub const FIRST_NUMBER: u32 = 100_000;
}

/// A register of the running call: its parameters, then its locals, then temporaries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reg(pub u16);

impl Reg {
    /// No register, where an operand is optional.
    pub const NONE: Reg = Reg(u16::MAX);
}

/// A jump's `to` is an index into the code. A conditional one jumps if its test comes out as `when`.
/// A call's arguments are in `count` registers from `first`.
#[derive(Clone, Debug)]
pub enum Op {
    Const {
        dst: Reg,
        value: Value,
    },
    Move {
        dst: Reg,
        src: Reg,
    },
    /// Fails if a local has no value yet.
    CheckSet {
        src: Reg,
    },
    This {
        dst: Reg,
    },
    Other {
        dst: Reg,
    },

    Add {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    Subtract {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    Multiply {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    Divide {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    Modulo {
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    AddReal {
        dst: Reg,
        a: Reg,
        b: f64,
    },
    SubtractReal {
        dst: Reg,
        a: Reg,
        b: f64,
    },
    MultiplyReal {
        dst: Reg,
        a: Reg,
        b: f64,
    },
    DivideReal {
        dst: Reg,
        a: Reg,
        b: f64,
    },
    /// Multiplying gives the very same result, and is several times quicker.
    DivideByPowerOfTwo {
        dst: Reg,
        a: Reg,
        reciprocal: f64,
    },
    ModuloReal {
        dst: Reg,
        a: Reg,
        b: f64,
    },
    Binary {
        op: BinaryOp,
        dst: Reg,
        a: Reg,
        b: Reg,
    },
    Unary {
        op: UnaryOp,
        dst: Reg,
        a: Reg,
    },
    /// A template string.
    Join {
        dst: Reg,
        first: Reg,
        count: u16,
    },

    Jump {
        to: u32,
    },
    JumpTrue {
        a: Reg,
        when: bool,
        to: u32,
    },
    JumpNullish {
        a: Reg,
        when: bool,
        to: u32,
    },
    JumpLess {
        a: Reg,
        b: Reg,
        when: bool,
        to: u32,
    },
    JumpLessEqual {
        a: Reg,
        b: Reg,
        when: bool,
        to: u32,
    },
    JumpEqual {
        a: Reg,
        b: Reg,
        when: bool,
        to: u32,
    },
    JumpLessReal {
        a: Reg,
        b: f64,
        when: bool,
        to: u32,
    },
    JumpLessEqualReal {
        a: Reg,
        b: f64,
        when: bool,
        to: u32,
    },
    JumpGreaterReal {
        a: Reg,
        b: f64,
        when: bool,
        to: u32,
    },
    JumpGreaterEqualReal {
        a: Reg,
        b: f64,
        when: bool,
        to: u32,
    },
    JumpEqualReal {
        a: Reg,
        b: f64,
        when: bool,
        to: u32,
    },
    /// `repeat`: takes one off the counter and jumps, unless it has run out.
    Countdown {
        counter: Reg,
        to: u32,
    },

    GetOwn {
        dst: Reg,
        key: Key,
        hint: Hint,
    },
    SetOwn {
        src: Reg,
        key: Key,
        hint: Hint,
    },
    GetGlobal {
        dst: Reg,
        key: Key,
        hint: Hint,
    },
    SetGlobal {
        src: Reg,
        key: Key,
        hint: Hint,
    },
    GetField {
        dst: Reg,
        owner: Reg,
        key: Key,
        hint: Hint,
    },
    SetField {
        src: Reg,
        owner: Reg,
        key: Key,
        hint: Hint,
    },
    /// A bare name that is being called.
    GetCallee {
        dst: Reg,
        key: Key,
        hint: Hint,
    },
    /// A scalar built-in variable of `self`; for a struct, its field `key`.
    GetOwnBuiltin {
        dst: Reg,
        variable: VariableId,
        key: Key,
        hint: Hint,
    },
    SetOwnBuiltin {
        src: Reg,
        variable: VariableId,
        key: Key,
    },
    GetGlobalBuiltin {
        dst: Reg,
        variable: VariableId,
        key: Key,
    },
    /// Any other use of a built-in variable. `owner` and `index` are optional.
    GetBuiltin {
        dst: Reg,
        owner: Reg,
        index: Reg,
        variable: VariableId,
        key: Key,
        hint: Hint,
    },
    SetBuiltin {
        src: Reg,
        owner: Reg,
        index: Reg,
        variable: VariableId,
        key: Key,
    },
    GetIndex {
        dst: Reg,
        array: Reg,
        index: Reg,
    },
    SetIndex {
        src: Reg,
        array: Reg,
        index: Reg,
    },
    /// The three `Writable` instructions give the array that an assignment to `place[i]` changes,
    /// making one if the place holds none. With `copy`, a borrowed array is copied first.
    WritableLocal {
        local: Reg,
        copy: bool,
    },
    WritableField {
        dst: Reg,
        owner: Reg,
        key: Key,
        copy: bool,
    },
    WritableItem {
        dst: Reg,
        array: Reg,
        index: Reg,
        copy: bool,
    },
    GetArgument {
        dst: Reg,
        index: Reg,
    },
    SetArgument {
        src: Reg,
        index: Reg,
    },

    NewArray {
        dst: Reg,
        first: Reg,
        count: u16,
    },
    NewStruct {
        dst: Reg,
    },
    /// `this` is optional.
    NewMethod {
        dst: Reg,
        this: Reg,
        function: FunctionId,
    },
    /// Loads the running function's statics, and jumps if they have been initialised before.
    Statics {
        dst: Reg,
        to: u32,
    },
    /// Gives `self` the running constructor's statics.
    AdoptStatics,

    Call {
        dst: Reg,
        first: Reg,
        count: u16,
        function: FunctionId,
    },
    CallNative {
        dst: Reg,
        first: Reg,
        count: u16,
        native: NativeId,
    },
    CallMath {
        dst: Reg,
        a: Reg,
        native: NativeId,
        math: fn(f64) -> f64,
    },
    /// `receiver`, what stood before the dot, is optional.
    CallValue {
        dst: Reg,
        first: Reg,
        count: u16,
        callee: Reg,
        receiver: Reg,
    },
    New {
        dst: Reg,
        first: Reg,
        count: u16,
        callee: Reg,
    },
    CallParent {
        first: Reg,
        count: u16,
        callee: Reg,
    },
    Return {
        src: Reg,
    },

    WithStart {
        target: Reg,
    },
    /// Makes the next member `self` and jumps, unless there is none.
    WithNext {
        to: u32,
    },
    WithEnd,
    /// Until `TryEnd`, an error puts its value in `dst` and jumps.
    TryStart {
        guard: super::Guard,
        dst: Reg,
        to: u32,
    },
    TryEnd,
    Throw {
        src: Reg,
    },
    /// Ends a `finally` that an error led to. `src` is the `dst` of its `TryStart`.
    Rethrow {
        src: Reg,
    },
    /// A mistake that the compiler saw but that only matters if it is reached.
    Fail {
        message: Value,
    },

    /// Only in probed code: an index into `Function::probes`.
    Probe {
        index: u32,
    },

    /// Only in code that is being profiled.
    Book {
        booking: super::Booking,
    },

    /// Only in a function that the console has written in: before a statement on `line`, or with None before a return.
    /// `depth` is that of the statement's probe.
    Interject {
        line: Option<u32>,
        depth: u16,
    },

    /// Only in hooked code.
    Hook {
        site: SiteId,
    },

    /// These three are only in metered code.
    Mark {
        mark: MarkId,
    },
    Gauge {
        relation: Relation,
        goal: GoalId,
        a: Reg,
        b: Reg,
    },
    GaugeReal {
        relation: Relation,
        goal: GoalId,
        a: Reg,
        b: f64,
    },
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut u32> {
        match self {
            Op::Jump { to }
            | Op::JumpTrue { to, .. }
            | Op::JumpNullish { to, .. }
            | Op::JumpLess { to, .. }
            | Op::JumpLessEqual { to, .. }
            | Op::JumpEqual { to, .. }
            | Op::JumpLessReal { to, .. }
            | Op::JumpLessEqualReal { to, .. }
            | Op::JumpGreaterReal { to, .. }
            | Op::JumpGreaterEqualReal { to, .. }
            | Op::JumpEqualReal { to, .. }
            | Op::Countdown { to, .. }
            | Op::Statics { to, .. }
            | Op::WithNext { to }
            | Op::TryStart { to, .. } => Some(to),
            _ => None,
        }
    }
}

/// What the trace needs to know that no instruction says. `depth` counts the records open within the call.
#[derive(Clone, Copy, Debug)]
pub enum Probe {
    Line {
        line: u32,
        depth: u16,
    },
    /// Goes on with a statement: a new part of it, or back from its body.
    Resume {
        line: u32,
        depth: u16,
    },
    Branch {
        construct: Construct,
        taken: bool,
        test: Span,
        opens: bool,
    },
    With {
        target: Span,
    },
    Visit {
        line: u32,
        depth: u16,
    },
    ReadLocal(Reg),
    WroteLocal(Reg),
    /// An argument or an array item is about to be computed for this register.
    Operand(Reg),
    /// As `Operand`, for a value that the statement has computed already.
    EarlierOperand(Reg),
    /// Around the store of a struct literal's field, which uses its own operand alone.
    FieldStart,
    FieldEnd,
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    pub ops: Vec<Op>,
    pub lines: Vec<u32>,
    /// The instructions of each statement. One comes before those that hold it.
    pub statements: Vec<Range<u32>>,
}

impl Code {
    /// Whether the plain code keeps this instruction of the probed code. Besides the probes it drops the forward jumps
    /// that only skip probes. Only backward jumps count as steps, so the count stays.
    pub fn is_needed_without_probes(&self, index: usize) -> bool {
        let is_probe = |op: &Op| matches!(op, Op::Probe { .. });
        match self.ops[index] {
            Op::Jump { to } if to as usize > index => !self.ops[index + 1..to as usize].iter().all(is_probe),
            ref op => !is_probe(op),
        }
    }

    /// Brings its jumps up to date with where each instruction of `original` now is, and takes its statements.
    pub fn relocate(&mut self, original: &Code, new_index: &[u32]) {
        for target in self.ops.iter_mut().filter_map(Op::target_mut) {
            *target = new_index[*target as usize];
        }
        let moved = |statement: &Range<u32>| new_index[statement.start as usize]..new_index[statement.end as usize];
        self.statements = original.statements.iter().map(moved).collect();
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub id: FunctionId,
    pub name: Name,
    pub source: SourceId,
    pub is_constructor: bool,
    /// The constructor that it inherits from, where the declaration gives that by name.
    pub parent: Option<Name>,
    pub parameters: u16,
    /// It uses `argument[]` or `argument_count`, so two registers after the parameters hold the
    /// count and an array of the extra arguments.
    pub variadic: bool,
    /// The names of the first registers; empty for those that the script does not see.
    pub locals: Vec<Name>,
    pub registers: u16,
    /// `probed` without its probes, so the two cannot differ in what they do.
    pub plain: Code,
    pub probed: Code,
    pub probes: Vec<Probe>,
}

#[derive(Clone, Default)]
pub struct Program {
    pub functions: Vec<Arc<Function>>,
    /// The functions that scripts declare, and the scripts that are functions themselves.
    pub script_functions: UstrMap<FunctionId>,
    /// Named functions of events, for calls that nothing else explains.
    pub event_functions: UstrMap<FunctionId>,
    /// By asset index, for older projects that call a script by its number.
    pub numbered_scripts: Vec<FunctionId>,
}

impl Program {
    #[inline(always)]
    pub fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}
