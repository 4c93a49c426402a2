//! Tests of the built binary and the public API.
#![cfg(test)]

mod api;
mod commands;
mod limits;
mod recordings;
mod explain;
mod runtimes;
mod support;
mod traces;
