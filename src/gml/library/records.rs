//! The reads and writes of containers that built-ins record, so that a value can be followed through a cell.

use std::sync::Arc;

use crate::gml::{Heap, Host, Result, Value, Vm};
use crate::trace::{Datum, Handle, Kind, Owner, Place, Slot};

/// Where in a container. It is worked out only for a trace.
pub trait Whereabouts: FnOnce(&Heap) -> (Handle, Slot) {}
impl<F: FnOnce(&Heap) -> (Handle, Slot)> Whereabouts for F {}

fn place(heap: &Heap, whereabouts: impl Whereabouts) -> Place {
    let (handle, slot) = whereabouts(heap);
    Place { owner: Owner::Heap(handle), slot }
}

/// Records the read of a cell, and gives its value: `undefined` if there is no such cell.
#[inline]
pub fn read(vm: &mut Vm<'_, impl Host>, whereabouts: impl Whereabouts, value: Option<Value>) -> Result<Value> {
    if vm.is_traced() {
        vm.trace_read(place(vm.heap, whereabouts), value.map_or(Datum::Unset, |value| vm.heap.brief(value)))?;
    }
    Ok(value.unwrap_or_default())
}

/// Records that a result depends on all of a container, as a length or a search does.
#[inline]
pub fn read_whole(vm: &mut Vm<'_, impl Host>, handle: impl FnOnce(&Heap) -> Handle) -> Result<()> {
    if vm.is_traced() {
        let handle = handle(vm.heap);
        vm.trace_read(Place { owner: Owner::Heap(handle), slot: Slot::Whole }, Datum::Reference(handle))?;
    }
    Ok(())
}

/// `None` stands for a cell that did not exist, or no longer does.
#[inline]
pub fn wrote(
    vm: &mut Vm<'_, impl Host>,
    whereabouts: impl Whereabouts,
    old: Option<Value>,
    new: Option<Value>,
) -> Result<()> {
    if vm.is_traced() {
        let [old, new] = [old, new].map(|value| value.map_or(Datum::Unset, |value| vm.datum(value)));
        vm.trace_write(place(vm.heap, whereabouts), old, new)?;
    }
    Ok(())
}

/// Makes a change to a container as a whole, and records it with what `preview` shows before and after.
pub fn rewrite<H: Host>(
    vm: &mut Vm<'_, H>,
    handle: Handle,
    preview: impl Fn(&Vm<'_, H>) -> Datum,
    change: impl FnOnce(&mut Vm<'_, H>),
) -> Result<Value> {
    let old = vm.is_traced().then(|| preview(vm));
    change(vm);
    if let Some(old) = old {
        vm.trace_write(Place { owner: Owner::Heap(handle), slot: Slot::Whole }, old, preview(vm))?;
    }
    Ok(Value::UNDEFINED)
}

/// Says in the trace that a call did nothing, where GameMaker carries on too.
pub fn remark(vm: &mut Vm<'_, impl Host>, text: impl FnOnce() -> String) -> Result<()> {
    if vm.is_traced() { vm.emit(Kind::Note { text: Arc::new(text()), rule: None }) } else { Ok(()) }
}
