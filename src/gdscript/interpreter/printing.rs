//! Values as `str` and `var_to_str` write them.

use super::comparing::MAX_RECURSION;
use super::{Vm, VmResult, not_modelled};
use crate::base::{Limit, with_room_to_recurse};
use crate::gdscript::library;
use crate::gdscript::value::{
    BaseType, CallTarget, Callable, Class, DeclaredType, Id, Math, Object, Type, Value, c_escape, float_text, shortest,
};
use crate::trace::{GdScriptError, GdUnmodelled};

/// What writing one float costs.
const FLOAT_TICKS: usize = 30;

impl Vm<'_> {
    /// `str(value)`.
    pub fn text_of(&mut self, value: &Value) -> VmResult<String> {
        let mut text = String::new();
        self.append_text(&mut text, value)?;
        Ok(text)
    }

    pub fn append_text(&mut self, text: &mut String, value: &Value) -> VmResult<()> {
        self.note_contents_read(value)?;
        self.write(text, value, 0)
    }

    pub fn append(&mut self, text: &mut String, more: &str) -> VmResult<()> {
        self.check_text(text.len() + more.len())?;
        self.spend(2 + more.len() / 128)?;
        text.push_str(more);
        Ok(())
    }

    /// Text is bare at `depth` 0, and quoted inside a container.
    fn write(&mut self, text: &mut String, value: &Value, depth: usize) -> VmResult<()> {
        let whole = match value {
            Value::String(string) | Value::StringName(string) | Value::NodePath(string) => {
                if depth == 0 {
                    return self.append(text, string);
                }
                self.spend(string.len() / 2)?;
                format!("{}\"{}\"", sigil(value), c_escape(string))
            }
            Value::Array(..) | Value::Dictionary(_) => {
                return with_room_to_recurse(|| self.write_container(text, value, depth + 1));
            }
            Value::Nil => "<null>".to_owned(),
            Value::Bool(flag) => flag.to_string(),
            Value::Int(int) => int.to_string(),
            Value::Float(float) => {
                self.spend(FLOAT_TICKS)?;
                float_text(*float)
            }
            Value::Math(math) => {
                self.spend(FLOAT_TICKS * math.parts.len())?;
                math.text()
            }
            Value::Object(id) => {
                // The text so far is out of the collector's sight while `_to_string` runs.
                self.limits.check(Limit::HeapBytes, text.len() * self.state.call_stack.len())?;
                self.object_text(*id)?
            }
            Value::Class(Class::Script(id)) => format!("<GDScript#{}>", id.0),
            Value::Class(Class::Native(native)) => format!("<GDScriptNativeClass#{}>", *native as u32),
            Value::Callable(id) => self.callable_text(*id),
            Value::Signal(object, _) if *object == Id::NULL => "null::[signal]".to_owned(),
            Value::Signal(object, name) => format!("{}::[signal]{name}", self.native_name(&Value::Object(*object))),
        };
        self.spend(3)?;
        self.append(text, &whole)
    }

    fn write_container(&mut self, text: &mut String, container: &Value, depth: usize) -> VmResult<()> {
        let (open, close) = if container.kind().is_array() { ("[", "]") } else { ("{ ", " }") };
        self.append(text, open)?;
        if depth > MAX_RECURSION {
            self.report_and_go_on::<()>(GdScriptError::ContainersTooDeepToPrint)?;
            text.push_str("...");
            return self.append(text, close);
        }
        for (index, (key, value)) in self.contents(container)?.iter().enumerate() {
            if index > 0 {
                text.push_str(", ");
            }
            if let Some(key) = key {
                self.write(text, key, depth)?;
                text.push_str(": ");
            }
            self.write(text, value, depth)?;
        }
        self.append(text, close)
    }

    /// A copy of an array's items or a dictionary's entries, pinned in case a script changes the original.
    pub fn contents(&mut self, container: &Value) -> VmResult<Vec<(Option<Value>, Value)>> {
        let entries: Vec<_> = match *container {
            Value::Array(_, id) => {
                self.reserve_items(2 * self.heap().arrays[id].items.len(), 0)?;
                self.heap().arrays[id].items.iter().map(|item| (None, item.clone())).collect()
            }
            Value::Dictionary(id) => {
                self.reserve_items(2 * self.heap().dictionaries[id].len(), 0)?;
                self.entries(id)?.into_iter().map(|(key, value)| (Some(key), value)).collect()
            }
            _ => Vec::new(),
        };
        let values = entries.iter().flat_map(|(key, value)| key.iter().chain([value]));
        self.state.pinned.extend(values.filter(|value| value.holds_memory()).cloned());
        Ok(entries)
    }

    pub fn native_name(&self, object: &Value) -> &'static str {
        match (object, self.class_of(object)) {
            (Value::Class(Class::Script(_)), _) => "GDScript",
            (Value::Class(_), _) => "GDScriptNativeClass",
            (_, Some(class)) => self.program.native(class).name(),
            _ if object.kind() == Type::Object => "null",
            _ => object.kind().name(),
        }
    }

    fn object_text(&mut self, id: Id<Object>) -> VmResult<String> {
        let object = Value::Object(id);
        Ok(match self.call_hook(&object, "_to_string", &[])?.as_ref().and_then(Value::text) {
            Some(text) => text.to_string(),
            None if self.is_freed(&object) => "<Freed Object>".to_owned(),
            None => {
                let name = &self.node(id).name;
                let colon = if name.is_empty() { "" } else { ":" };
                format!("{name}{colon}<{}#{}>", self.native_name(&object), self.heap().objects.number(id))
            }
        })
    }

    /// The callable at the bottom of any `bind` and `unbind`.
    pub fn unbound(&mut self, mut id: Id<Callable>) -> Id<Callable> {
        while let Callable {
            target: CallTarget::Bind | CallTarget::Unbind(_), subject: Value::Callable(inner), ..
        } = self.heap().callables[id]
        {
            id = inner;
            self.ticks += 1;
        }
        id
    }

    pub fn innermost_callable(&mut self, id: Id<Callable>) -> Callable {
        let id = self.unbound(id);
        self.heap().callables[id].clone()
    }

    /// Godot drops the connections and deferred calls of an object that is freed.
    pub fn is_method_of_freed(&mut self, id: Id<Callable>) -> bool {
        let Callable { target, subject, .. } = self.innermost_callable(id);
        matches!(target, CallTarget::Method(_)) && self.is_freed(&subject)
    }

    fn callable_text(&mut self, id: Id<Callable>) -> String {
        let Callable { target, subject, .. } = self.innermost_callable(id);
        match target {
            CallTarget::Method(name) => format!("{}::{name}", self.native_name(&subject)),
            CallTarget::Lambda(function) => format!("{}(lambda)", self.program[function].name),
            CallTarget::Builtin(builtin) => format!("{}::{}", builtin.scope(), builtin.name),
            _ => "null::null".to_owned(),
        }
    }

    /// `var_to_str(value)`.
    pub fn write_source(&mut self, text: &mut String, value: &Value, depth: usize) -> VmResult<()> {
        self.spend(FLOAT_TICKS)?;
        let whole = match value {
            Value::Array(..) | Value::Dictionary(_) if depth > MAX_RECURSION => {
                self.report_and_go_on(GdScriptError::ContainersTooDeep)?
            }
            Value::Array(..) | Value::Dictionary(_) => {
                return with_room_to_recurse(|| self.write_container_source(text, value, depth + 1));
            }
            Value::Nil => "null".to_owned(),
            Value::Float(float) => {
                let digits = shortest(*float);
                // The `n` is that of `inf` and `nan`.
                if digits.contains(['.', 'e', 'n']) { digits } else { digits + ".0" }
            }
            Value::String(string) => format!("\"{}\"", string.replace('\\', "\\\\").replace('"', "\\\"")),
            Value::StringName(string) => format!("&\"{}\"", c_escape(string)),
            Value::NodePath(string) => format!("NodePath(\"{}\")", c_escape(string)),
            Value::Math(math) => format!("{}({})", math.kind.name(), numbers(math)),
            Value::Callable(_) | Value::Signal(..) => format!("{}()", value.kind().name()),
            Value::Object(_) | Value::Class(_) => return not_modelled(GdUnmodelled::ObjectToSource),
            Value::Bool(_) | Value::Int(_) => self.text_of(value)?,
        };
        self.spend(whole.len() / 2)?;
        self.append(text, &whole)
    }

    fn write_container_source(&mut self, text: &mut String, container: &Value, depth: usize) -> VmResult<()> {
        let ty = self.type_of(container);
        let kind = container.kind();
        let mut contents = self.contents(container)?;
        let wrapped = ty.has_element_types() || kind.element().is_some();
        if wrapped {
            let native_type = DeclaredType { key: self.native_base(ty.key), item: self.native_base(ty.item), ..ty };
            self.append(text, &format!("{}(", self.program.type_name(native_type)))?;
        }
        let (open, separator, close) = match kind {
            Type::Array => ("[", ", ", "]"),
            Type::Dictionary if contents.is_empty() => ("{", "", "}"),
            Type::Dictionary => ("{\n", ",\n", "\n}"),
            _ => ("", ", ", ""),
        };
        if kind == Type::Dictionary {
            contents = library::sorted_by_key(self, contents)?;
        }
        self.append(text, open)?;
        for (index, (key, value)) in contents.iter().enumerate() {
            if index > 0 {
                text.push_str(separator);
            }
            if let Some(key) = key {
                self.write_source(text, key, depth)?;
                text.push_str(": ");
            }
            match value {
                Value::Math(math) if kind.element().is_some() => self.append(text, &numbers(math))?,
                Value::Float(float) if kind == Type::PackedFloat32Array => {
                    self.append(text, &shortest(*float as f32))?
                }
                Value::Float(float) if kind == Type::PackedFloat64Array => self.append(text, &shortest(*float))?,
                _ => self.write_source(text, value, depth)?,
            }
        }
        self.append(text, close)?;
        self.append(text, if wrapped { ")" } else { "" })
    }

    /// A script's class is written as the engine's class that it extends.
    fn native_base(&self, base: BaseType) -> BaseType {
        match base {
            BaseType::Class(class) => BaseType::Class(Class::Native(self.program.native(class))),
            other => other,
        }
    }
}

fn sigil(value: &Value) -> &'static str {
    match value {
        Value::StringName(_) => "&",
        Value::NodePath(_) => "^",
        _ => "",
    }
}

fn numbers(math: &Math) -> String {
    let mut parts = math.parts.clone();
    // A basis is held by columns and written by rows.
    if matches!(math.kind, Type::Basis | Type::Transform3D) {
        parts.swap(1, 3);
        parts.swap(2, 6);
        parts.swap(5, 7);
    }
    let number = |part: f64| if math.has_int_parts() { shortest(part) } else { shortest(part as f32) };
    parts.into_iter().map(number).collect::<Vec<_>>().join(", ")
}
