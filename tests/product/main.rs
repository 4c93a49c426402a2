//! Tests of the built binary and the public API.
#![cfg(test)]

mod runtimes;
mod support;
