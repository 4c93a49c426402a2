//! The GDScript interpreter.
