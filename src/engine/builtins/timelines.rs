//! Reading and changing timelines.

use std::sync::Arc;

use super::{DONE, callback, existing, index};
use crate::engine::cost::{SCANNED_PER_STEP, SHIFTED_PER_STEP};
use crate::engine::fields::or_none;
use crate::engine::timelines::{MomentAction, Timeline, TimelineMoment};
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::trace::{Effect, Wanted};

/// How many array items a timeline weighs.
const TIMELINE_ITEMS: usize = size_of::<Timeline>() / size_of::<Value>();

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Timelines");
    builtins.function("timeline_exists", 1..=1, |vm, arguments| Ok(timeline(vm, arguments[0]).is_ok().into()));
    builtins.function("timeline_get_name", 1..=1, |vm, arguments| {
        vm.new_text(timeline(vm, arguments[0]).map_or("<undefined>", |timeline| timeline.name.as_str()))
    });
    builtins.function("timeline_size", 1..=1, |vm, arguments| {
        spend_on_moments(vm, arguments[0])?;
        Ok(timeline(vm, arguments[0])?.moments.chunk_by(|a, b| a.time == b.time).count().into())
    });
    builtins.function("timeline_max_moment", 1..=1, |vm, arguments| {
        Ok(or_none(timeline(vm, arguments[0])?.last_time()).into())
    });
    builtins.function("timeline_add", 0..=0, add_timeline).effect(Effect::CreatesResource);
    builtins.function("timeline_delete", 1..=1, |vm, arguments| {
        *timeline_slot(vm, arguments[0])? = None;
        DONE
    });
    builtins
        .function("timeline_clear", 1..=1, |vm, arguments| edit(vm, arguments[0], |timeline| timeline.moments.clear()));
    builtins.function("timeline_moment_clear", 2..=2, |vm, arguments| {
        let time = index(vm, arguments[1]);
        spend_on_moments(vm, arguments[0])?;
        edit(vm, arguments[0], |timeline| timeline.moments.retain(|moment| Some(moment.time) != time))
    });
    builtins.function("timeline_moment_add_script", 3..=3, add_moment);
}

fn timeline<'a>(vm: &'a Vm, value: Value) -> Result<&'a Timeline> {
    index(vm, value).and_then(|index| vm.host.timeline(index)).ok_or_else(|| vm.expected(Wanted::Timeline, value))
}

fn spend_on_moments(vm: &mut Vm, value: Value) -> Result<()> {
    vm.spend(timeline(vm, value)?.moments.len() / SCANNED_PER_STEP)
}

fn timeline_slot<'a>(vm: &'a mut Vm, value: Value) -> Result<&'a mut Option<Timeline>> {
    let index = existing(vm, value, Wanted::Timeline, |index| vm.host.timeline(index).is_some())?;
    Ok(&mut Arc::make_mut(&mut vm.host.timelines)[index as usize])
}

fn edit(vm: &mut Vm, value: Value, change: impl FnOnce(&mut Timeline)) -> Result<Value> {
    if let Some(timeline) = timeline_slot(vm, value)? {
        change(timeline);
    }
    DONE
}

fn add_timeline(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    let index = vm.host.timelines.len();
    vm.reserve_items((index + 1) * TIMELINE_ITEMS, TIMELINE_ITEMS)?;
    let timeline = Timeline { name: "__newtimeline".into(), moments: Vec::new() };
    Arc::make_mut(&mut vm.host.timelines).push(Some(timeline));
    Ok(index.into())
}

fn add_moment(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let time = index(vm, arguments[1]).ok_or_else(|| vm.expected(Wanted::TimelineMoment, arguments[1]))?;
    let action = MomentAction::Function(callback(vm, arguments[2])?);
    let moments = &timeline(vm, arguments[0])?.moments;
    let later = moments.len() - moments.partition_point(|other| other.time <= time);
    vm.spend(later / SHIFTED_PER_STEP)?;
    vm.heap.charge(size_of::<TimelineMoment>());
    edit(vm, arguments[0], |timeline| timeline.insert(TimelineMoment { time, action }))
}
