//! The array functions that call back into a script, with each item and its index.

use super::{overwrite, stretch_of};
use crate::base::Limit;
use crate::gml::library::arguments::{amount, call_back, optional};
use crate::gml::library::records::read_whole;
use crate::gml::{Builtins, Host, Result, Value, Vm};

/// What to do after the callback has answered for one item.
enum Then {
    Skip,
    Collect(Value),
    Stop,
}

/// Decides that, from the item and the answer.
type Decide<H> = fn(&Vm<'_, H>, Value, Value) -> Result<Then>;

struct Walked {
    collected: Vec<Value>,
    stopped_at: Option<usize>,
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.function("array_foreach", 2..=4, |vm, args| {
        walk(vm, args, |_, _, _| Ok(Then::Skip)).map(|_| Value::UNDEFINED)
    });
    builtins.function("array_any", 2..=4, |vm, args| Ok(walk(vm, args, stop_at_true)?.stopped_at.is_some().into()));
    builtins.function("array_all", 2..=4, |vm, args| Ok(walk(vm, args, take_while)?.stopped_at.is_none().into()));
    builtins.function("array_find_index", 2..=4, |vm, args| {
        Ok(walk(vm, args, stop_at_true)?.stopped_at.map_or((-1).into(), Value::from))
    });
    builtins.function("array_map", 2..=4, |vm, args| collect(vm, args, take_answer));
    builtins.function("array_filter", 2..=4, |vm, args| collect(vm, args, take_if));
    builtins.function("array_copy_while", 2..=4, |vm, args| collect(vm, args, take_while));
    builtins.function("array_map_ext", 2..=4, |vm, args| write_back(vm, args, take_answer));
    builtins.function("array_filter_ext", 2..=4, |vm, args| write_back(vm, args, take_if));
    builtins.function("array_reduce", 2..=5, reduce);
    builtins.function("array_create_ext", 2..=2, |vm, args| {
        let length = amount(vm, args[0])?;
        vm.limits.check(Limit::ArrayLength, length)?;
        let make = |index: usize| call_back(vm, args[1], &[index.into()]).map(|item| vm.keep(item));
        (0..length).map(make).collect::<Result<Vec<_>>>().and_then(|items| vm.new_array(items))
    });
}

fn stop_at_true(vm: &Vm<'_, impl Host>, _: Value, answer: Value) -> Result<Then> {
    Ok(if vm.truth(answer)? { Then::Stop } else { Then::Skip })
}

fn take_while(vm: &Vm<'_, impl Host>, item: Value, answer: Value) -> Result<Then> {
    Ok(if vm.truth(answer)? { Then::Collect(item) } else { Then::Stop })
}

fn take_if(vm: &Vm<'_, impl Host>, item: Value, answer: Value) -> Result<Then> {
    Ok(if vm.truth(answer)? { Then::Collect(item) } else { Then::Skip })
}

fn take_answer(_: &Vm<'_, impl Host>, _: Value, answer: Value) -> Result<Then> {
    Ok(Then::Collect(answer))
}

/// For `f(array, callback, offset, length)`. An item is read when its turn comes, as the callback may change the array.
fn walk<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], decide: Decide<H>) -> Result<Walked> {
    let (id, stretch) = stretch_of(vm, args[0], &args[2..])?;
    read_whole(vm, |heap| heap.array_handle(id))?;
    let mut collected = Vec::new();
    for index in stretch.indices() {
        let Some(item) = vm.heap.array(id).get(index).map(|item| vm.keep(item)) else { continue };
        let answer = call_back(vm, args[1], &[item, index.into()])?;
        match decide(vm, item, answer)? {
            Then::Skip => {}
            Then::Collect(value) => collected.push(vm.keep(value)),
            Then::Stop => return Ok(Walked { collected, stopped_at: Some(index) }),
        }
    }
    Ok(Walked { collected, stopped_at: None })
}

fn collect<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], decide: Decide<H>) -> Result<Value> {
    walk(vm, args, decide).and_then(|walked| vm.new_array(walked.collected))
}

fn write_back<H: Host>(vm: &mut Vm<'_, H>, args: &[Value], decide: Decide<H>) -> Result<Value> {
    let (id, stretch) = stretch_of(vm, args[0], &args[2..])?;
    walk(vm, args, decide).and_then(|walked| overwrite(vm, id, stretch.indices(), walked.collected))
}

fn reduce(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let (id, stretch) = stretch_of(vm, args[0], args.get(3..).unwrap_or_default())?;
    read_whole(vm, |heap| heap.array_handle(id))?;
    let mut so_far = optional(args, 2);
    for index in stretch.indices() {
        let Some(item) = vm.heap.array(id).get(index) else { continue };
        so_far = Some(so_far.map_or(Ok(item), |so_far| call_back(vm, args[1], &[so_far, item, index.into()]))?);
    }
    Ok(so_far.unwrap_or_default())
}
