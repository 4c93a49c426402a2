//! HTTP, sockets and the cloud, on a machine that is offline: each request fails, in the event that would answer it.

use std::collections::BTreeSet;

use super::{Message, answer, post};
use crate::engine::builtins::index;
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::trace::{AsyncEvent, Effect, MessageOrigin};

const FAILED: i32 = -1;
const DEFAULT_HTTP_TIMEOUT_MILLISECONDS: f64 = 60_000.0;
/// `network_type_non_blocking_connect`.
const NON_BLOCKING_CONNECT: i32 = 4;
/// `network_config_use_non_blocking_socket`.
const USE_NON_BLOCKING_SOCKET: i64 = 1;
/// A system has only so many, and then creating one fails.
const MOST_SOCKETS: u32 = 1024;

#[derive(Clone, Debug, Default)]
pub struct Network {
    sockets: BTreeSet<u32>,
    connects_without_blocking: bool,
    http_timeout: Option<f64>,
}

impl Network {
    pub fn bytes(&self) -> usize {
        self.sockets.len() * size_of::<u32>()
    }
}

pub fn declare(builtins: &mut Builtins) {
    builtins.function("http_get", 1..=1, fail_http).effect(Effect::CreatesResource);
    builtins.function("http_get_file http_post_string", 2..=2, fail_http).effect(Effect::CreatesResource);
    builtins.function("http_request", 4..=4, fail_http).effect(Effect::CreatesResource);
    builtins.function("http_set_connect_timeout", 1..=1, |vm, arguments| {
        vm.host.messages.network.http_timeout = Some(vm.real(arguments[0])?);
        Ok(Value::UNDEFINED)
    });
    builtins.function("http_get_connect_timeout", 0..=0, |vm, _| {
        Ok(vm.host.messages.network.http_timeout.unwrap_or(DEFAULT_HTTP_TIMEOUT_MILLISECONDS).into())
    });
    builtins.function("cloud_synchronise", 0..=0, fail_cloud).effect(Effect::CreatesResource);
    builtins.function("cloud_string_save cloud_file_save", 2..=2, fail_cloud).effect(Effect::CreatesResource);
    declare_sockets(builtins);
}

fn declare_sockets(builtins: &mut Builtins) {
    builtins.function("network_create_socket", 1..=1, create_socket).effect(Effect::CreatesResource);
    builtins.function("network_create_socket_ext", 2..=2, create_socket).effect(Effect::CreatesResource);
    builtins.function("network_destroy", 1..=1, |vm, arguments| {
        if let Some(socket) = index(vm, arguments[0]) {
            vm.host.messages.network.sockets.remove(&socket);
        }
        Ok(Value::UNDEFINED)
    });
    builtins.function("network_set_config", 2..=3, |vm, arguments| {
        if vm.int(arguments[0])? == USE_NON_BLOCKING_SOCKET {
            vm.host.messages.network.connects_without_blocking = vm.truth(arguments[1])?;
        }
        Ok(Value::UNDEFINED)
    });
    builtins
        .function("network_connect_async network_connect_raw_async", 3..=3, connect_later)
        .effect(Effect::NeedsNetwork);
    builtins
        .function("network_connect network_connect_raw", 3..=3, |vm, arguments| {
            let blocks = !vm.host.messages.network.connects_without_blocking;
            if blocks { Ok(FAILED.into()) } else { connect_later(vm, arguments) }
        })
        .effect(Effect::NeedsNetwork);
}

/// No server was reached, so there is no HTTP status and there are no headers.
fn fail_http(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let message = Message::new(AsyncEvent::Http, MessageOrigin::Offline)
        .with("status", FAILED)
        .with("url", vm.display(arguments[0])?)
        .with("result", "")
        .with("http_status", 0)
        .with("response_headers", FAILED)
        .with("contentLength", FAILED)
        .with("sizeDownloaded", 0);
    answer(vm, message)
}

fn fail_cloud(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    let message = Message::new(AsyncEvent::Cloud, MessageOrigin::Offline)
        .with("status", FAILED)
        .with("description", "")
        .with("resultString", "")
        .with("errorString", "Not logged in to the cloud service");
    answer(vm, message)
}

fn create_socket(vm: &mut Vm, _: &[Value]) -> Result<Value> {
    vm.spend(vm.host.messages.network.sockets.len() / HANDLED_PER_STEP)?;
    let sockets = &mut vm.host.messages.network.sockets;
    let lowest_free = sockets.iter().zip(0..).take_while(|&(&socket, number)| socket == number).count() as u32;
    if lowest_free == MOST_SOCKETS {
        return Ok(FAILED.into());
    }
    sockets.insert(lowest_free);
    Ok(lowest_free.into())
}

/// The attempt begins, and the event says that it failed.
fn connect_later(vm: &mut Vm, arguments: &[Value]) -> Result<Value> {
    let is_open = |socket: &u32| vm.host.messages.network.sockets.contains(socket);
    let Some(socket) = index(vm, arguments[0]).filter(is_open) else { return Ok(FAILED.into()) };
    let message = Message::new(AsyncEvent::Networking, MessageOrigin::Offline)
        .with("type", NON_BLOCKING_CONNECT)
        .with("id", socket)
        .with("socket", socket)
        .with("ip", vm.display(arguments[1])?)
        .with("port", vm.real(arguments[2])?)
        .with("succeeded", 0);
    post(vm, message)?;
    Ok(Value::ZERO)
}
