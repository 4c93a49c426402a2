//! The methods of Object, RefCounted, Resource, WeakRef and a script's class.

use super::arrays::{duplicate, pinned_items, script_of};
use super::builtin::Section;
use super::{Args, Family, Table};
use crate::gdscript::interpreter::{
    Arguments, Provenance, Selector, Vm, VmResult, fail, fail_with_help, is_node_signal, is_resource_signal,
    not_modelled,
};
use crate::gdscript::program::Member;
use crate::gdscript::syntax::godot_3_callable_help;
use crate::gdscript::value::{BaseType, CallTarget, Class, ClassId, Native, Object, Type, Value, WeakTarget};
use crate::trace::{GdCallee, GdScriptError, GdText, GdUnmodelled, GdUtilityRefusal};

pub fn declare(table: &mut Table) {
    declare_object(&mut table.of(Family::Native(Native::Object)));
    table.of(Family::Native(Native::RefCounted)).function("get_reference_count", |vm, args| match *args.this {
        Value::Object(id) => vm.count_references(id).map(|count| count.max(1)),
        _ => not_modelled(GdUnmodelled::ClassReferenceCount),
    });
    let mut resource = table.of(Family::Native(Native::Resource));
    resource.function("duplicate(bool?)", |vm, args| copy(vm, args, args.flag_or(0, false)));
    resource.function("duplicate_deep(int?)", |vm, args| copy(vm, args, true));
    resource.action("emit_changed", |vm, args| match *args.this {
        Value::Object(id) => call(vm, &Value::Signal(id, "changed".into()), "emit", &[]).map(drop),
        _ => Ok(()),
    });
    let mut script = table.of(Family::Native(Native::Script));
    script.function("get_base_script", |vm, args| {
        Ok(own_class(vm, args).map(|id| script_of(BaseType::Class(vm.program[id].parent))).unwrap_or_default())
    });
    script.function("get_global_name", |vm, args| {
        let named = own_class(vm, args).map(|id| &vm.program[id]).filter(|class| class.outer.is_none());
        let named = named.filter(|class| class.name != *vm.program[class.source].source.name);
        Ok(Value::string_name(named.map_or("", |class| class.name.as_str())))
    });
    script.function("get_instance_base_type", |vm, args| {
        Ok(Value::string_name(vm.program.native(vm.class_of(args.this).unwrap_or_default()).name()))
    });
    table.of(Family::Native(Native::WeakRef)).function("get_ref", get_ref);
    let mut global = table.of(Family::Global);
    global.function("is_instance_valid(Variant)", |vm, args| Ok(vm.class_of(args.get(0)).is_some()));
    global.function("weakref(Variant)", weakref);
}

fn declare_object(methods: &mut Section<'_>) {
    // What `super()` reaches in a class that extends one of the engine's.
    methods.action("_init", |_, _| Ok(()));
    // Only the editor listens to it.
    methods.action("notify_property_list_changed", |_, _| Ok(()));
    methods.function("get_class", |vm, args| Ok(Value::string(vm.native_name(args.this))));
    methods.function("is_class(String)", |vm, args| {
        Native::named(args.text(0)).map_or(Ok(false), |native| vm.is_of_type(args.this, Class::Native(native).into()))
    });
    methods.function("get_script", |vm, args| Ok(script_of(vm.type_of(args.this).base)));
    methods.function("get_instance_id", |vm, args| {
        Ok(vm.heap().handle(args.this).map_or(0, |handle| i64::from(handle.number)))
    });
    methods.function("to_string", |vm, args| vm.text_of(args.this).and_then(|text| vm.new_string(text)));
    methods.function("has_method(String)", |vm, args| Ok(vm.has_method(args.this, args.text(0))));
    methods.function("get_method_argument_count(String)", |vm, args| {
        Ok(vm.parameter_count(args.this, args.text(0)).unwrap_or(0))
    });
    methods.function("get(String)", |vm, args| Ok(vm.get_member(args.this, args.text(0))?.unwrap_or_default()));
    methods.action("set(String Variant)", |vm, args| {
        vm.set(args.this, &Selector::Name(args.text(0)), args.get(1).clone(), Provenance::Other).map(drop)
    });
    methods.function("call(String ...)", |vm, args| call(vm, args.this, args.text(0), &args.values[1..]));
    methods.function("callv(String Array)", |vm, args| {
        pinned_items(vm, args.on(1)).and_then(|values| call(vm, args.this, args.text(0), &values))
    });
    methods.action("call_deferred(String ...)", |vm, args| defer(vm, args.this, args.text(0), &args.values[1..]));
    methods.action("set_deferred(String Variant)", |vm, args| defer(vm, args.this, "set", args.values));
    methods.function("has_signal(String)", |vm, args| Ok(is_signal(vm, args)));
    for (name, method) in [
        ("connect", "connect"),
        ("disconnect", "disconnect"),
        ("is_connected", "is_connected"),
        ("emit_signal", "emit"),
    ] {
        methods.function(&format!("{name}(String ...)"), move |vm, args| call_on_signal(vm, args, method));
    }
    methods.action("free", free);
}

fn weakref(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let weak_target = match *args.get(0) {
        Value::Object(id) => {
            let objects = &vm.heap().objects;
            let is_counted = vm.program.native(objects[id].class).is_a(Native::RefCounted);
            Some(WeakTarget { id, number: objects.number(id), is_counted })
        }
        Value::Nil => None,
        _ => return args.refuse(GdUtilityRefusal::NotObject),
    };
    vm.new_object(Object { class: Class::Native(Native::WeakRef), weak_target, ..Object::default() }).map(Value::Object)
}

fn get_ref(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let Value::Object(id) = *args.this else { return Ok(Value::Nil) };
    // Godot frees an object as its last reference goes, which only a collection can tell here.
    vm.collect(|_| {})?;
    let objects = &vm.heap().objects;
    let Some(target) = objects[id].weak_target else { return Ok(Value::Nil) };
    let is_alive = objects.number(target.id) == target.number && !objects[target.id].freed;
    Ok(if is_alive { Value::Object(target.id) } else { Value::Nil })
}

fn free(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    match *args.this {
        Value::Object(id) if !vm.is_of_type(args.this, Class::Native(Native::RefCounted).into())? => {
            let object = &mut vm.state.heap.objects[id];
            *object = Object { class: object.class, freed: true, ..Object::default() };
            Ok(())
        }
        _ => fail(GdScriptError::FreedRefCounted),
    }
}

/// Calls `method` of the signal that the first argument names, with the other arguments.
fn call_on_signal(vm: &mut Vm<'_>, args: Args<'_>, method: &str) -> VmResult<Value> {
    if let [_, Value::Object(_), Value::String(target), ..] = args.values
        && method != "emit"
    {
        let callee = GdCallee::Method { name: args.name, base: vm.described_type(args.this) };
        let mismatch = vm.argument_mismatch(1, args.get(1), Type::Callable);
        return fail_with_help(
            GdScriptError::WrongArgument { callee, mismatch },
            Some(godot_3_callable_help(method, target)),
        );
    }
    if !is_signal(vm, args) {
        return vm.report_and_go_on(GdScriptError::NoSuchSignal { signal: GdText::new(args.text(0)) });
    }
    let signal = vm.get_member(args.this, args.text(0))?.unwrap_or_default();
    call(vm, &signal, method, &args.values[1..])
}

fn own_class(vm: &Vm<'_>, args: Args<'_>) -> Option<ClassId> {
    vm.class_of(args.this)?.script()
}

fn is_signal(vm: &Vm<'_>, args: Args<'_>) -> bool {
    vm.class_of(args.this).is_some_and(|class| {
        matches!(vm.program.member(class, args.text(0)), Some(Member::Signal(_)))
            || is_node_signal(vm.program.native(class), args.text(0))
            || is_resource_signal(vm.program.native(class), args.text(0))
    })
}

fn defer(vm: &mut Vm<'_>, receiver: &Value, name: &str, values: &[Value]) -> VmResult<()> {
    let method = vm.new_callable(CallTarget::Method(name.to_owned().into()), receiver.clone(), Vec::new())?;
    vm.defer_call(method, values)
}

fn call(vm: &mut Vm<'_>, receiver: &Value, name: &str, values: &[Value]) -> VmResult<Value> {
    let arguments = Arguments::from(values).using_since(vm.operands());
    Ok(vm.nested_in_engine(|vm| vm.call_method(receiver, name, &arguments))?.unwrap_or_default())
}

/// The names and values of an object's fields.
pub fn fields(vm: &mut Vm<'_>, object: &Value) -> VmResult<Vec<(Value, Value)>> {
    let program = vm.program;
    let mut fields = Vec::new();
    for field in program.fields(vm.class_of(object).unwrap_or_default()) {
        let value = vm.get_member(object, &field.name)?.unwrap_or_default();
        fields.push((vm.new_string(field.name.as_str())?, vm.pin(value)));
    }
    Ok(fields)
}

/// A new resource, with the exported fields of this one.
fn copy(vm: &mut Vm<'_>, args: Args<'_>, deep: bool) -> VmResult<Value> {
    let program = vm.program;
    let class = vm.class_of(args.this).unwrap_or_default();
    let copy = vm.instantiate(class, &Arguments::default())?;
    let variables = program.all_variables(class).into_iter().map(|id| &program[id]);
    for variable in variables.filter(|variable| variable.is_exported) {
        let value = vm.get_member(args.this, &variable.name)?.unwrap_or_default();
        let value = if deep { duplicate(vm, &value, true, 0)? } else { value };
        vm.set(&copy, &Selector::Name(&variable.name), value, Provenance::Other)?;
    }
    Ok(copy)
}
