//! Signal. Its connections are kept in the object that declares it.

use super::constants::{CONNECT_DEFERRED, CONNECT_ONE_SHOT, ERR_INVALID_PARAMETER, OK};
use super::{Args, Family, Table};
use crate::base::Name;
use crate::gdscript::interpreter::{Fault, Vm, VmResult, not_modelled};
use crate::gdscript::value::{
    CallTarget, Callable, Connection, ConnectionNumber, Connections, Id, Object, Type, Value,
};
use crate::trace::{GdScriptError, GdUnmodelled};

pub fn declare(table: &mut Table) {
    let mut methods = table.of(Family::Of(Type::Signal));
    methods.function("connect(Callable int?)", connect);
    methods.function("is_connected(Callable)", |vm, args| Ok(find_connection(vm, args)?.is_some()));
    methods.action("disconnect(Callable)", disconnect);
    methods.function("has_connections", has_connections);
    methods.action("emit(...)", emit);
    methods.pure("get_name", |args| Value::string_name(name(args).as_str()));
    methods.pure("is_null", |args| owner(args) == Id::NULL);
    methods.pure("get_object", |args| if owner(args) == Id::NULL { Value::Nil } else { Value::Object(owner(args)) });
}

fn owner(args: Args<'_>) -> Id<Object> {
    if let Value::Signal(object, _) = *args.this { object } else { Id::NULL }
}

fn name(args: Args<'_>) -> Name {
    if let Value::Signal(_, name) = *args.this { name } else { Name::default() }
}

fn connections<'v>(vm: &'v mut Vm<'_>, args: Args<'_>) -> &'v mut Connections {
    &mut vm.state.heap.objects[owner(args)].connections
}

/// Drops the connection of an object that has been freed, and says whether this was one.
fn drop_if_dead(vm: &mut Vm<'_>, args: Args<'_>, number: ConnectionNumber, connection: Connection) -> VmResult<bool> {
    vm.spend(1)?;
    let is_dead = vm.is_method_of_freed(connection.callable);
    if is_dead {
        connections(vm, args).remove(name(args), number);
    }
    Ok(is_dead)
}

fn has_connections(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<bool> {
    loop {
        let Some((number, oldest)) = connections(vm, args).of_signal(name(args)).next() else { return Ok(false) };
        if !drop_if_dead(vm, args, number, oldest)? {
            return Ok(true);
        }
    }
}

/// The number of a lambda, or of a method's object, whatever is bound to it.
fn listener_number(vm: &mut Vm<'_>, id: Id<Callable>) -> u32 {
    let id = vm.unbound(id);
    let heap = vm.heap();
    match heap.callables[id] {
        Callable { target: CallTarget::Lambda(_), .. } => heap.callables.number(id),
        Callable { subject: Value::Object(object), .. } => heap.objects.number(object),
        _ => 0,
    }
}

/// That of the callable which is the first argument.
fn find_connection(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Option<ConnectionNumber>> {
    let listener = listener_number(vm, args.callable(0));
    let candidates: Vec<_> = connections(vm, args).of_listener(name(args), listener).collect();
    vm.spend(candidates.len())?;
    for (number, connection) in candidates {
        if !drop_if_dead(vm, args, number, connection)?
            && vm.equivalent(&Value::Callable(connection.callable), args.get(0))?
        {
            return Ok(Some(number));
        }
    }
    Ok(None)
}

fn connect(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<i64> {
    let signal = name(args);
    let flags = args.int(1);
    if flags & CONNECT_DEFERRED != 0 {
        return not_modelled(GdUnmodelled::DeferredConnection);
    }
    if owner(args) == Id::NULL || find_connection(vm, args)?.is_some() {
        vm.report_and_go_on::<()>(GdScriptError::CannotConnect { signal })?;
        return Ok(ERR_INVALID_PARAMETER);
    }
    let callable = args.callable(0);
    let listener = listener_number(vm, callable);
    vm.reserve(Connections::ENTRY_BYTES)?;
    connections(vm, args).add(signal, Connection { callable, one_shot: flags & CONNECT_ONE_SHOT != 0, listener });
    Ok(OK)
}

fn disconnect(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let Some(number) = find_connection(vm, args)? else {
        return vm.report_and_go_on(GdScriptError::NoSuchConnection { signal: name(args) });
    };
    connections(vm, args).remove(name(args), number);
    Ok(())
}

fn emit(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<()> {
    let listeners: Vec<_> = connections(vm, args).of_signal(name(args)).collect();
    // Before any call, since a listener may disconnect the others or emit the signal again.
    for &(number, listener) in &listeners {
        vm.pin(Value::Callable(listener.callable));
        if !drop_if_dead(vm, args, number, listener)? && listener.one_shot {
            connections(vm, args).remove(name(args), number);
        }
    }
    for (_, listener) in listeners {
        if !vm.is_method_of_freed(listener.callable)
            && let Err(fault) = vm.call_back(listener.callable, args.values)
        {
            let Fault::Error { error, .. } = *fault else { return Err(fault) };
            vm.report_and_go_on::<()>(GdScriptError::ListenerFailed { signal: name(args), cause: Box::new(error) })?;
        }
    }
    Ok(())
}
