//! A GML value in eight bytes.

use super::{FunctionId, NativeId, Target};
use crate::base::cold_path;
use crate::trace::RefKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TextId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArrayId(pub(super) u32);

/// A struct; also the variables of an instance, and the globals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MethodId(pub(super) u32);

/// A real, or else a NaN whose upper half is a tag and whose lower half is a payload.
///
/// Arithmetic on anything but two reals therefore gives NaN, so the VM computes first and checks once.
/// `==` is identity; GML's own equality is `Heap::equal`. `Heap::kind` tells what a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub(super) u64);

pub(super) mod tag {
    pub const UNSET: u32 = 0xFFFC_0000;
    pub const UNDEFINED: u32 = UNSET + 1;
    pub const POINTER: u32 = UNSET + 2;
    pub const FUNCTION: u32 = UNSET + 3;
    pub const NATIVE: u32 = UNSET + 4;
    /// From here to the last reference, the payload is the number that the value counts as.
    pub const BOOL: u32 = UNSET + 5;
    pub const SMALL_INT: u32 = UNSET + 6;
    pub const INT32: u32 = UNSET + 7;
    /// The first of one tag for each `RefKind`.
    pub const REFERENCE: u32 = UNSET + 8;
    /// This and the following ones refer to the heap.
    pub const WIDE_INT: u32 = REFERENCE + super::RefKind::ALL.len() as u32;
    pub const TEXT: u32 = WIDE_INT + 1;
    pub const ARRAY: u32 = WIDE_INT + 2;
    pub const STRUCT: u32 = WIDE_INT + 3;
    pub const METHOD: u32 = WIDE_INT + 4;
}

/// A value taken apart. A reference is a `Real` here, since most code wants only its number; see `Value::as_reference`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Real(f64),
    /// An int64, or an int32.
    Int(i64),
    Bool(bool),
    Undefined,
    Pointer(u32),
    Text(TextId),
    Array(ArrayId),
    /// `self` and `other` in an instance are structs too; see `Role`.
    Struct(StructId),
    Method(MethodId),
    /// A script function by its bare name.
    Function(FunctionId),
    /// A built-in function by its bare name.
    Native(NativeId),
}

impl Value {
    /// A local with no value yet. Scripts never get hold of it.
    pub(in crate::gml) const UNSET: Value = Value::tagged(tag::UNSET, 0);
    pub const UNDEFINED: Value = Value::tagged(tag::UNDEFINED, 0);
    pub const FALSE: Value = Value::tagged(tag::BOOL, 0);
    pub const TRUE: Value = Value::tagged(tag::BOOL, 1);
    pub const ZERO: Value = Value(0);
    pub const NOONE: Value = Value::real(-4.0);

    #[inline(always)]
    pub const fn real(real: f64) -> Value {
        if real.is_nan() {
            cold_path();
            return Value(f64::NAN.to_bits());
        }
        Value(real.to_bits())
    }

    pub const fn pointer(address: u32) -> Value {
        Value::tagged(tag::POINTER, address)
    }

    pub const fn int32(int: i32) -> Value {
        Value::tagged(tag::INT32, int as u32)
    }

    /// An int64 that needs no place on the heap.
    #[inline(always)]
    pub const fn small_int64(int: i32) -> Value {
        Value::tagged(tag::SMALL_INT, int as u32)
    }

    /// A handle that knows its kind. A negative number, such as -1 or `noone`, names nothing and stays a real.
    #[inline(always)]
    pub const fn reference(kind: RefKind, number: i32) -> Value {
        if number < 0 { Value::real(number as f64) } else { Value::tagged(tag::REFERENCE + kind as u32, number as u32) }
    }

    /// A reference, or -1 for none.
    #[inline(always)]
    pub fn reference_or_none(kind: RefKind, number: Option<u32>) -> Value {
        Value::reference(kind, number.map_or(-1, |number| number as i32))
    }

    /// A whole real as a reference. Any other value stays as it is. Where an instance may stand, so may an object.
    #[inline]
    pub fn referring_to(self, kind: RefKind) -> Value {
        let number = self.float() as i32;
        let kind =
            if kind == RefKind::Instance && Target(number).as_object().is_some() { RefKind::Object } else { kind };
        if f64::from(number) == self.float() { Value::reference(kind, number) } else { self }
    }

    #[inline(always)]
    pub(super) const fn tagged(tag: u32, payload: u32) -> Value {
        Value((tag as u64) << 32 | payload as u64)
    }

    #[inline(always)]
    pub(super) fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline(always)]
    pub(super) fn payload(self) -> u32 {
        self.0 as u32
    }

    /// The real, or NaN for anything else.
    #[inline(always)]
    pub(super) fn float(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// The number of a boolean, a small integer or a reference.
    #[inline(always)]
    pub(super) fn inline_whole(self) -> Option<i32> {
        (tag::BOOL..tag::WIDE_INT).contains(&self.tag()).then(|| self.payload() as i32)
    }

    /// The number of any value that needs no heap to give one, or else NaN.
    #[inline(always)]
    pub(super) fn inline_number(self) -> f64 {
        self.inline_whole().map_or(self.float(), f64::from)
    }

    /// An int32 or an int64.
    #[inline(always)]
    pub fn is_integer(self) -> bool {
        matches!(self.tag(), tag::SMALL_INT | tag::INT32 | tag::WIDE_INT)
    }

    #[inline(always)]
    pub fn is_int32(self) -> bool {
        self.tag() == tag::INT32
    }

    #[inline(always)]
    pub fn refers_to(self, kind: RefKind) -> bool {
        self.tag() == tag::REFERENCE + kind as u32
    }

    /// A real, or a reference's number; `Vm::real` converts booleans and integers too.
    #[inline(always)]
    pub fn as_real(self) -> Option<f64> {
        if self.tag() < tag::UNSET {
            Some(self.float())
        } else {
            self.is_reference().then(|| (self.payload() as i32).into())
        }
    }

    /// A real proper.
    #[inline(always)]
    pub fn as_float(self) -> Option<f64> {
        (self.tag() < tag::UNSET).then(|| self.float())
    }

    /// As `as_real`, with booleans and small integers too.
    #[inline(always)]
    pub fn as_inline_number(self) -> Option<f64> {
        self.as_float().or_else(|| {
            cold_path();
            self.inline_whole().map(f64::from)
        })
    }

    #[inline(always)]
    pub fn is_reference(self) -> bool {
        (tag::REFERENCE..tag::WIDE_INT).contains(&self.tag())
    }

    #[inline(always)]
    pub fn as_reference(self) -> Option<(RefKind, i32)> {
        let kind = RefKind::ALL.get(self.tag().wrapping_sub(tag::REFERENCE) as usize)?;
        Some((*kind, self.payload() as i32))
    }

    #[inline(always)]
    pub fn as_text(self) -> Option<TextId> {
        (self.tag() == tag::TEXT).then(|| TextId(self.payload()))
    }

    #[inline(always)]
    pub fn as_array(self) -> Option<ArrayId> {
        (self.tag() == tag::ARRAY).then(|| ArrayId(self.payload()))
    }

    #[inline(always)]
    pub fn as_struct(self) -> Option<StructId> {
        (self.tag() == tag::STRUCT).then(|| StructId(self.payload()))
    }

    #[inline(always)]
    pub fn as_method(self) -> Option<MethodId> {
        (self.tag() == tag::METHOD).then(|| MethodId(self.payload()))
    }

    #[inline(always)]
    pub(super) fn as_function(self) -> Option<FunctionId> {
        (self.tag() == tag::FUNCTION).then(|| FunctionId(self.payload()))
    }

    pub fn is_undefined(self) -> bool {
        self == Value::UNDEFINED
    }

    /// What `??` replaces.
    pub(super) fn is_nullish(self) -> bool {
        self == Value::UNDEFINED || self == Value::UNSET || self == Value::pointer(0)
    }
}

impl Default for Value {
    fn default() -> Self {
        Value::UNDEFINED
    }
}

macro_rules! value_from {
    ($($source:ty => |$item:ident| $value:expr;)*) => {$(
        impl From<$source> for Value {
            #[inline(always)]
            fn from($item: $source) -> Value {
                $value
            }
        }
    )*};
}

value_from! {
    f64 => |real| Value::real(real);
    i32 => |whole| Value::real(whole.into());
    u32 => |whole| Value::real(whole.into());
    usize => |count| Value::real(count as f64);
    bool => |flag| Value::tagged(tag::BOOL, flag.into());
    TextId => |id| Value::tagged(tag::TEXT, id.0);
    ArrayId => |id| Value::tagged(tag::ARRAY, id.0);
    StructId => |id| Value::tagged(tag::STRUCT, id.0);
    MethodId => |id| Value::tagged(tag::METHOD, id.0);
    FunctionId => |id| Value::tagged(tag::FUNCTION, id.0);
    NativeId => |id| Value::tagged(tag::NATIVE, id.0.into());
}
