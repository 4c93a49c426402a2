//! The global constants and enums, and those of the built-in types.

use crate::gdscript::value::{Math, Type, Value};

/// The members of each enum, numbered from 0.
const ENUMS: &[(&str, &str)] = &[
    ("Side", "SIDE_LEFT SIDE_TOP SIDE_RIGHT SIDE_BOTTOM"),
    ("Orientation", "HORIZONTAL VERTICAL"),
    ("ClockDirection", "CLOCKWISE COUNTERCLOCKWISE"),
    (
        "Error",
        "OK FAILED ERR_UNAVAILABLE ERR_UNCONFIGURED ERR_UNAUTHORIZED ERR_PARAMETER_RANGE_ERROR ERR_OUT_OF_MEMORY \
         ERR_FILE_NOT_FOUND ERR_FILE_BAD_DRIVE ERR_FILE_BAD_PATH ERR_FILE_NO_PERMISSION ERR_FILE_ALREADY_IN_USE \
         ERR_FILE_CANT_OPEN ERR_FILE_CANT_WRITE ERR_FILE_CANT_READ ERR_FILE_UNRECOGNIZED ERR_FILE_CORRUPT \
         ERR_FILE_MISSING_DEPENDENCIES ERR_FILE_EOF ERR_CANT_OPEN ERR_CANT_CREATE ERR_QUERY_FAILED ERR_ALREADY_IN_USE \
         ERR_LOCKED ERR_TIMEOUT ERR_CANT_CONNECT ERR_CANT_RESOLVE ERR_CONNECTION_ERROR ERR_CANT_ACQUIRE_RESOURCE \
         ERR_CANT_FORK ERR_INVALID_DATA ERR_INVALID_PARAMETER ERR_ALREADY_EXISTS ERR_DOES_NOT_EXIST",
    ),
];
const AXES: [&str; 4] = ["AXIS_X", "AXIS_Y", "AXIS_Z", "AXIS_W"];
pub const CONNECT_DEFERRED: i64 = 1;
const CONNECT_PERSIST: i64 = 2;
pub const CONNECT_ONE_SHOT: i64 = 4;
/// Two members of `Error`, which built-ins return.
pub const OK: i64 = 0;
pub const ERR_INVALID_PARAMETER: i64 = 31;

fn is_axis_enum(path: &str) -> bool {
    path.strip_suffix(".Axis").and_then(Type::named).is_some_and(Type::is_vector)
}

/// Whether a dotted name is one of the engine's enums.
pub fn is_enum(path: &str) -> bool {
    path == "Variant.Type" || is_axis_enum(path) || ENUMS.iter().any(|(name, _)| *name == path)
}

pub fn enum_value(path: &str, member: &str) -> Option<Value> {
    let index = match path {
        "Variant.Type" => {
            let name = member.strip_prefix("TYPE_")?;
            Type::ALL.iter().map(|kind| kind.constant()).chain(["MAX"]).position(|known| known == name)
        }
        _ if is_axis_enum(path) => AXES.iter().position(|axis| *axis == member),
        _ => {
            let (_, members) = ENUMS.iter().find(|(name, _)| *name == path)?;
            members.split_whitespace().position(|known| known == member)
        }
    };
    index.map(Value::from)
}

pub fn global_constant(name: &str) -> Option<Value> {
    Some(match name {
        "PI" => std::f64::consts::PI.into(),
        "TAU" => std::f64::consts::TAU.into(),
        "INF" => f64::INFINITY.into(),
        "NAN" => f64::NAN.into(),
        _ => return enum_member(name).or_else(|| object_constant(name)),
    })
}

/// The members of the global enums are global names too.
fn enum_member(name: &str) -> Option<Value> {
    let mut paths = ENUMS.iter().map(|&(path, _)| path).chain(["Variant.Type"]);
    paths.find_map(|path| enum_value(path, name))
}

pub fn object_constant(name: &str) -> Option<Value> {
    match name {
        "CONNECT_DEFERRED" => Some(CONNECT_DEFERRED.into()),
        "CONNECT_PERSIST" => Some(CONNECT_PERSIST.into()),
        "CONNECT_ONE_SHOT" => Some(CONNECT_ONE_SHOT.into()),
        _ => None,
    }
}

/// Such as `Vector2.UP`.
pub fn type_constant(kind: Type, name: &str) -> Option<Value> {
    match kind {
        Type::Color => super::colors::constant(name).map(Value::from),
        Type::Plane => {
            let axis = ["PLANE_YZ", "PLANE_XZ", "PLANE_XY"].iter().position(|plane| *plane == name)?;
            Some(Math::new(kind, (0..3).map(|part| f64::from(part == axis))).into())
        }
        _ if kind.is_transform() && name == "IDENTITY" => Some(Math::initial(kind).into()),
        _ if kind.is_vector() => vector_constant(kind, name),
        _ => None,
    }
}

fn vector_constant(kind: Type, name: &str) -> Option<Value> {
    let whole = kind.has_int_parts();
    let width = kind.width();
    // Up is -y on a screen and +y in space.
    let up = if width == 2 { -1.0 } else { 1.0 };
    let parts = match name {
        "ZERO" => [0.0; 4],
        "ONE" => [1.0; 4],
        "INF" if !whole => [f64::INFINITY; 4],
        "MIN" if whole => [i32::MIN.into(); 4],
        "MAX" if whole => [i32::MAX.into(); 4],
        "LEFT" if width < 4 => [-1.0, 0.0, 0.0, 0.0],
        "RIGHT" if width < 4 => [1.0, 0.0, 0.0, 0.0],
        "UP" if width < 4 => [0.0, up, 0.0, 0.0],
        "DOWN" if width < 4 => [0.0, -up, 0.0, 0.0],
        "FORWARD" if width == 3 => [0.0, 0.0, -1.0, 0.0],
        "BACK" if width == 3 => [0.0, 0.0, 1.0, 0.0],
        _ => return AXES[..width].iter().position(|axis| *axis == name).map(Value::from),
    };
    Some(Math::new(kind, parts).into())
}
