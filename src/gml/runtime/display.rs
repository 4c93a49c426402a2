//! Values as text: GML's `string()`, and the short forms that the trace keeps.

use std::cell::Cell;
use std::sync::Arc;

use ecow::{EcoString, eco_format};

use super::statics::{DEFAULT_TO_STRING, TO_STRING};
use super::{Catalog, Heap, Host, Program, Result, Role, StructId, Value, ValueKind, Vm};
use crate::base::{Limit, with_room_to_recurse};
use crate::profile::WholeNumberText;
use crate::trace::{Datum, Halt, InstanceId, Owner, RefKind, Referent, Shown};

/// A preview of a container stops at the first item that would start past this length.
const PREVIEW_BYTES: usize = 60;
/// A record keeps this much of a string.
const RECORDED_BYTES: usize = 4096;

/// How a preview writes what is no container.
type ItemText<'a> = &'a dyn Fn(Datum) -> String;

/// How `string()` writes one kind of container.
struct Notation {
    open: &'static str,
    separator: &'static str,
    close: &'static str,
    /// Stands for a container inside itself.
    recursive: &'static str,
}

const ARRAY_NOTATION: Notation =
    Notation { open: "[ ", separator: ",", close: " ]", recursive: "\"Warning: recursive array found\"" };
const STRUCT_NOTATION: Notation =
    Notation { open: "{ ", separator: ", ", close: " }", recursive: "\"Warning: recursive struct found\"" };

/// A whole number has no decimals, and any other has two.
pub fn format_real(real: f64) -> EcoString {
    if real.is_nan() {
        "NaN".into()
    } else if real.is_infinite() {
        if real > 0.0 { "inf" } else { "-inf" }.into()
    } else if real.fract() == 0.0 && real.abs() < i64::MAX as f64 {
        eco_format!("{}", real as i64)
    } else if (real * 8.0).fract() == 0.0 && real.abs() < 1e12 {
        // Only eighths can lie exactly between two hundredths. GameMaker rounds those away from zero.
        eco_format!("{:.2}", (real * 100.0).round() / 100.0)
    } else {
        eco_format!("{real:.2}")
    }
}

fn format_real_as_javascript(real: f64) -> EcoString {
    /// Where JavaScript's `toFixed` turns to an exponent.
    const LEAST_WITH_EXPONENT: f64 = 1e21;
    if real.fract() != 0.0 || f64::from(real as i32) == real {
        format_real(real)
    } else if real.abs() < LEAST_WITH_EXPONENT {
        eco_format!("{real:.2}")
    } else {
        eco_format!("{real:e}").replace("e", "e+")
    }
}

impl Heap {
    /// A value for the trace, with a container by its identity alone.
    #[inline]
    pub fn brief_datum(&self, value: Value) -> Datum {
        if let Some(real) = value.as_float() { Datum::Real(real) } else { self.brief_other(value) }
    }

    fn brief_other(&self, value: Value) -> Datum {
        if let Some((kind, number)) = value.as_reference() {
            return Datum::Typed(self.referent(kind, number));
        }
        match self.kind(value) {
            ValueKind::Undefined if value == Value::UNSET => Datum::Unset,
            ValueKind::Undefined => Datum::Undefined,
            ValueKind::Real(real) => Datum::Real(real),
            ValueKind::Int(int) => Datum::Int(int),
            ValueKind::Bool(flag) => Datum::Bool(flag),
            ValueKind::Pointer(address) => Datum::shown("ptr", format!("{address:016X}"), None),
            ValueKind::Text(id) => Datum::text(prefix(self.text(id).as_str(), RECORDED_BYTES)),
            ValueKind::Array(id) => Datum::Reference(self.array_handle(id)),
            ValueKind::Struct(id) => match self.owner(id) {
                Owner::Instance(instance) => Datum::Typed(self.referent(RefKind::Instance, instance.0 as i32)),
                Owner::Heap(handle) => Datum::Reference(handle),
                _ => Datum::shown("struct", "global".into(), None),
            },
            ValueKind::Method(_) | ValueKind::Function(_) | ValueKind::Native(_) => {
                Datum::shown("method", "function".into(), None)
            }
        }
    }

    /// A value for the trace or the inspector, with a preview of a container and a function's name.
    #[inline]
    pub fn datum(&self, value: Value, program: &Program, catalog: &Catalog, host: &impl Host) -> Datum {
        if let Some(name) = self.function_name(value, program, catalog) {
            return Datum::shown("method", format!("function {name}"), None);
        }
        match self.brief_datum(value) {
            Datum::Reference(handle) => {
                let has_references = Cell::new(false);
                let text = self.previewed(value, &|item| match item {
                    Datum::Typed(referent) => {
                        has_references.set(true);
                        referent.exported_name()
                    }
                    item => item.to_string(),
                });
                let named_text =
                    has_references.get().then(|| self.previewed(value, &|item| named(item, host).to_string()));
                Datum::Shown(Arc::new(Shown { type_name: handle.kind.name(), text, named_text, handle: Some(handle) }))
            }
            datum => named(datum, host),
        }
    }

    #[inline]
    pub fn function_name(&self, value: Value, program: &Program, catalog: &Catalog) -> Option<&'static str> {
        match self.kind(value.as_method().map_or(value, |id| self.method(id).function)) {
            ValueKind::Function(id) => Some(program.function(id).name.as_str()),
            ValueKind::Native(id) => Some(catalog.signature(id).name.as_str()),
            _ => None,
        }
    }

    fn previewed(&self, value: Value, item_text: ItemText<'_>) -> String {
        let mut text = String::new();
        self.preview(value, item_text, &mut text);
        text
    }

    /// Every level adds text, so the length bounds the depth too.
    fn preview(&self, value: Value, item_text: ItemText<'_>, text: &mut String) {
        match self.kind(value) {
            ValueKind::Array(id) => {
                text.push('[');
                self.preview_members(self.array(id).iter().map(|item| (None, item)), item_text, text);
                text.push(']');
            }
            ValueKind::Struct(id) if matches!(self.owner(id), Owner::Heap(_)) => {
                text.push('{');
                self.preview_members(
                    self.fields(id).iter().map(|&(key, field)| (Some(self.key_name(key)), field)),
                    item_text,
                    text,
                );
                text.push('}');
            }
            _ => text.push_str(&item_text(self.brief_datum(value))),
        }
    }

    fn preview_members<'n>(
        &self,
        members: impl Iterator<Item = (Option<&'n str>, Value)>,
        item_text: ItemText<'_>,
        text: &mut String,
    ) {
        for (position, (name, value)) in members.enumerate() {
            if position > 0 {
                text.push_str(", ");
            }
            if text.len() > PREVIEW_BYTES {
                text.push('…');
                break;
            }
            if let Some(name) = name {
                text.push_str(prefix(name, PREVIEW_BYTES));
                text.push_str(": ");
            }
            self.preview(value, item_text, text);
        }
    }
}

/// Gives an instance the name that the game has for it.
#[inline]
fn named(datum: Datum, host: &impl Host) -> Datum {
    match datum {
        Datum::Typed(referent @ Referent { kind: RefKind::Instance, .. }) => {
            Datum::Typed(host.instance_name(InstanceId(referent.number)).unwrap_or(referent))
        }
        _ => datum,
    }
}

/// As much of the start of `text` as fits in so many bytes.
fn prefix(text: &str, bytes: usize) -> &str {
    let end = (0..=bytes.min(text.len())).rev().find(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

impl<H: Host> Vm<'_, H> {
    #[inline]
    pub fn datum(&self, value: Value) -> Datum {
        let other = || self.heap.datum(value, self.program, &self.builtins.catalog, &*self.host);
        value.as_float().map_or_else(other, Datum::Real)
    }

    /// With a container by its identity alone.
    #[inline]
    pub fn brief_datum(&self, value: Value) -> Datum {
        named(self.heap.brief_datum(value), &*self.host)
    }

    /// GML's `string(value)`. It may run a struct's `toString`.
    pub fn display(&mut self, value: Value) -> Result<EcoString> {
        if let Some(text) = self.reference_text(value) {
            return Ok(text);
        }
        Ok(match self.heap.kind(value) {
            ValueKind::Text(id) => {
                self.spend_bytes(self.heap.text(id).bytes_to_share())?;
                self.heap.text(id).shared()
            }
            ValueKind::Real(real) => match self.library.rules.whole_number_text {
                WholeNumberText::Plain => format_real(real),
                WholeNumberText::DecimalsPast32Bits => format_real_as_javascript(real),
            },
            ValueKind::Int(int) => eco_format!("{int}"),
            ValueKind::Bool(flag) => if flag { "1" } else { "0" }.into(),
            ValueKind::Undefined => "undefined".into(),
            ValueKind::Pointer(0) => "null".into(),
            ValueKind::Pointer(address) => eco_format!("{address:016X}"),
            ValueKind::Function(_) => format_real(self.real(value)?),
            ValueKind::Method(_) | ValueKind::Native(_) => {
                let name = self.heap.function_name(value, self.program, &self.builtins.catalog);
                eco_format!("function gml_Script_{}", name.unwrap_or_default())
            }
            ValueKind::Array(_) | ValueKind::Struct(_) => {
                let mut text = String::new();
                self.display_nested(value, &mut text, &mut Vec::new())?;
                text.into()
            }
        })
    }

    /// `path` holds the containers that `value` lies in.
    fn display_nested(&mut self, value: Value, text: &mut String, path: &mut Vec<Value>) -> Result<()> {
        self.limits.check(Limit::StringBytes, text.len())?;
        self.limits.check(Limit::Nesting, path.len())?;
        self.spend(1)?;
        match self.heap.kind(value) {
            ValueKind::Array(id) => {
                let items = self.heap.array(id).iter().map(|item| (None, item)).collect();
                self.display_members(value, items, &ARRAY_NOTATION, text, path)?;
            }
            ValueKind::Struct(id) => match self.own_text(id)? {
                Some(own) => text.push_str(&own),
                None => self.display_fields(id, text, path)?,
            },
            ValueKind::Text(id) => text.extend(["\"", self.heap.text(id).as_str(), "\""]),
            _ => text.push_str(&self.display(value)?),
        }
        Ok(())
    }

    /// What the default `toString` gives: a struct's fields, even if it has a `toString` of its own.
    pub fn fields_as_text(&mut self, id: StructId) -> Result<String> {
        let mut text = String::new();
        self.display_fields(id, &mut text, &mut Vec::new())?;
        Ok(text)
    }

    fn display_fields(&mut self, id: StructId, text: &mut String, path: &mut Vec<Value>) -> Result<()> {
        let named = |&(key, field): &(_, Value)| (Some(self.heap.key_name(key).into()), field);
        let fields = self.heap.fields(id).iter().map(named).collect();
        self.display_members(id.into(), fields, &STRUCT_NOTATION, text, path)
    }

    fn display_members(
        &mut self,
        container: Value,
        members: Vec<(Option<EcoString>, Value)>,
        notation: &Notation,
        text: &mut String,
        path: &mut Vec<Value>,
    ) -> Result<()> {
        if path.contains(&container) {
            text.push_str(notation.recursive);
            return Ok(());
        }
        // A `toString` further down may empty this container.
        let kept = self.kept.len();
        self.kept.extend(members.iter().map(|&(_, value)| value));
        path.push(container);
        text.push_str(notation.open);
        for (position, (name, value)) in members.into_iter().enumerate() {
            if position > 0 {
                text.push_str(notation.separator);
            }
            if let Some(name) = name {
                text.push_str(&name);
                text.push_str(" : ");
            }
            with_room_to_recurse(|| self.display_nested(value, text, path))?;
        }
        text.push_str(notation.close);
        path.pop();
        self.kept.truncate(kept);
        Ok(())
    }

    /// An instance's id, or what a struct's `toString` returns.
    fn own_text(&mut self, id: StructId) -> Result<Option<EcoString>> {
        if let Owner::Instance(instance) = self.heap.owner(id) {
            return Ok(Some(eco_format!("{}", instance.0)));
        }
        if self.heap.role(id) != Role::Plain {
            return Ok(None);
        }
        let inherited = |key| self.heap.field(id, key).or_else(|| self.heap.field(self.library.root_statics?, key));
        // Going on here, rather than in a call of the default one, keeps track of a struct that holds itself.
        let is_default =
            |method| self.heap.function_name(method, self.program, &self.builtins.catalog) == Some(DEFAULT_TO_STRING);
        let method = self.heap.find_key(TO_STRING).and_then(inherited);
        let Some(method) = method.filter(|&method| self.is_callable(method) && !is_default(method)) else {
            return Ok(None);
        };
        if self.only_reads {
            return Err(Halt.into());
        }
        let result = self.call_as(method, id, &[])?;
        Ok(result.as_text().map(|text| self.heap.text(text).shared()))
    }
}
