//! Tests of the built binary and the public API.
