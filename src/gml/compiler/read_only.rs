//! Telling that code changes nothing. Whatever is not listed here is taken to change something, which costs only time.

use rustc_hash::FxHashSet;

use crate::gml::{Catalog, FunctionId, Heap, NativeId, Op, Program, Scope, VariableId};

/// The built-in functions that people watch with, and that neither change state nor call a script's function.
const READING_FUNCTIONS: &str = "abs sign round floor ceil frac min max mean median clamp lerp power sqr sqrt \
    arctan2 darctan2 point_distance point_direction lengthdir_x lengthdir_y angle_difference dot_product \
    point_in_rectangle point_in_circle real int64 bool string ord chr typeof is_real is_numeric is_string is_array \
    is_struct is_undefined is_bool is_method is_nan string_length string_pos string_copy string_char_at \
    string_upper string_lower string_format array_length array_length_1d array_get variable_struct_get \
    variable_struct_exists struct_get struct_exists variable_instance_get variable_instance_exists \
    variable_global_exists ds_exists ds_list_size ds_list_empty ds_list_find_value ds_list_find_index ds_map_size \
    ds_map_empty ds_map_exists ds_map_find_value ds_grid_get ds_grid_width ds_grid_height ds_stack_size \
    ds_queue_size ds_priority_size instance_exists instance_number instance_find object_get_name room_get_name \
    sprite_get_name keyboard_check keyboard_check_pressed keyboard_check_released";

/// Some others make a struct on first use, or count as a look at the clock.
const READING_GLOBALS: &str = "room room_width room_height room_speed instance_count score lives health fps \
    mouse_x mouse_y keyboard_key keyboard_lastkey keyboard_string event_type event_number";

/// Reading this field makes the struct that ends every static chain.
const FIELD_MADE_ON_USE: &str = "toString";

pub struct Purity<'a> {
    pub program: &'a Program,
    pub catalog: &'a Catalog,
    pub heap: &'a Heap,
}

impl Purity<'_> {
    /// Whether the function and all that it calls only read.
    pub fn only_reads(&self, function: FunctionId) -> bool {
        let mut seen = FxHashSet::from_iter([function]);
        let mut pending = vec![function];
        while let Some(function) = pending.pop() {
            for op in &self.program.function(function).plain.ops {
                match *op {
                    Op::Call { function, .. } => pending.extend(seen.insert(function).then_some(function)),
                    _ if self.is_reading(op) => {}
                    _ => return false,
                }
            }
        }
        true
    }

    fn is_reading(&self, op: &Op) -> bool {
        use Op::*;
        match *op {
            Const { .. } | Move { .. } | CheckSet { .. } | This { .. } | Other { .. } | Return { .. } => true,
            Add { .. } | Subtract { .. } | Multiply { .. } | Divide { .. } | Modulo { .. } => true,
            AddReal { .. } | SubtractReal { .. } | MultiplyReal { .. } | ModuloReal { .. } => true,
            DivideReal { .. } | DivideByPowerOfTwo { .. } => true,
            Binary { .. } | Unary { .. } | Join { .. } | CallMath { .. } | NewArray { .. } => true,
            Jump { .. } | JumpTrue { .. } | JumpNullish { .. } | Countdown { .. } => true,
            JumpLess { .. } | JumpLessEqual { .. } | JumpEqual { .. } => true,
            JumpLessReal { .. } | JumpLessEqualReal { .. } | JumpEqualReal { .. } => true,
            JumpGreaterReal { .. } | JumpGreaterEqualReal { .. } => true,
            GetIndex { .. } | GetArgument { .. } | WithStart { .. } | WithNext { .. } | WithEnd => true,
            GetOwn { key, .. } | GetGlobal { key, .. } | GetField { key, .. } => {
                self.heap.key_name(key) != FIELD_MADE_ON_USE
            }
            GetOwnBuiltin { variable, .. } | GetGlobalBuiltin { variable, .. } | GetBuiltin { variable, .. } => {
                self.is_plain_variable(variable)
            }
            CallNative { native, .. } => self.is_reading_function(native),
            _ => false,
        }
    }

    fn is_plain_variable(&self, variable: VariableId) -> bool {
        let info = self.catalog.info(variable);
        info.scope == Scope::Instance || READING_GLOBALS.split_whitespace().any(|name| info.name == name)
    }

    fn is_reading_function(&self, native: NativeId) -> bool {
        let signature = self.catalog.signature(native);
        signature.math.is_some() || READING_FUNCTIONS.split_whitespace().any(|name| signature.name == name)
    }
}
