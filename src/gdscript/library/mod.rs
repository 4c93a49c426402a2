//! The built-in functions, methods and constants, in one table per topic.

mod array_changes;
mod arrays;
mod builtin;
mod callables;
mod colors;
mod constants;
mod constructors;
mod dictionaries;
mod encodings;
mod formatting;
mod globals;
mod json;
mod nodes;
mod numbers;
mod objects;
mod parsing;
mod paths;
mod random;
mod rectangles;
mod signals;
mod sorting;
mod string_cases;
mod string_searching;
mod strings;
mod vectors;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use arrays::find_item;
pub use builtin::Builtin;
pub use colors::color_from;
pub use constants::{enum_value, global_constant, is_enum, object_constant, type_constant};
pub use constructors::{construct, construct_from, convert};
pub use formatting::percent_format;
pub use sorting::sorted_by_key;
pub use string_searching::find_text;

use super::value::{Class, Native, Type};
use builtin::{Args, Table};

/// Whose functions a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Global,
    /// The methods of one type. String's are StringName's too, and Rect2's are Rect2i's.
    Of(Type),
    /// The methods that Array and the packed arrays share.
    Sequence,
    /// The methods that all vectors share.
    Vector,
    /// The methods that only vectors of floats have.
    FloatVector,
    /// Functions like `Vector2.from_angle`.
    Static(Type),
    Native(Native),
}

static TABLES: LazyLock<FxHashMap<Family, FxHashMap<&'static str, Builtin>>> = LazyLock::new(|| {
    let mut table = Table::default();
    let topics = [
        array_changes::declare,
        arrays::declare,
        callables::declare,
        colors::declare,
        dictionaries::declare,
        encodings::declare,
        formatting::declare,
        globals::declare,
        json::declare,
        nodes::declare,
        numbers::declare,
        objects::declare,
        parsing::declare,
        paths::declare,
        random::declare,
        rectangles::declare,
        signals::declare,
        sorting::declare,
        string_cases::declare,
        string_searching::declare,
        strings::declare,
        vectors::declare,
    ];
    for declare in topics {
        declare(&mut table);
    }
    table.families
});

pub fn find(family: Family, name: &str) -> Option<&'static Builtin> {
    TABLES.get(&family)?.get(name)
}

pub fn names(family: Family) -> impl Iterator<Item = &'static str> {
    TABLES.get(&family).into_iter().flat_map(|table| table.keys().copied())
}

/// Where a type's methods are looked for, in order.
fn families(kind: Type) -> impl Iterator<Item = Family> {
    let own = match kind {
        Type::StringName => Type::String,
        Type::Rect2i => Type::Rect2,
        other => other,
    };
    let families = [
        Some(Family::Of(own)),
        kind.is_array().then_some(Family::Sequence),
        (kind.is_vector() && !kind.has_int_parts()).then_some(Family::FloatVector),
        kind.is_vector().then_some(Family::Vector),
        Some(Family::Static(own)),
    ];
    families.into_iter().flatten()
}

pub fn method(kind: Type, name: &str) -> Option<&'static Builtin> {
    families(kind).find_map(|family| find(family, name))
}

pub fn method_names(kind: Type) -> impl Iterator<Item = &'static str> {
    families(kind).flat_map(names)
}

pub fn static_function(kind: Type, name: &str) -> Option<&'static Builtin> {
    find(Family::Static(kind), name)
}

pub fn object_method(class: Native, name: &str) -> Option<&'static Builtin> {
    class.lineage().find_map(|class| find(Family::Native(class), name))
}

/// A method of a class itself. A script's class is an object too.
pub fn class_method(class: Class, name: &str) -> Option<&'static Builtin> {
    match class {
        Class::Script(_) => object_method(Native::GdScript, name),
        Class::Native(Native::Json) => find(Family::Native(Native::Json), name),
        Class::Native(_) => None,
    }
}
