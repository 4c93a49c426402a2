//! The window with no display: each panel alone, and then the whole app. A test finds what it clicks by its text.

mod app;
mod changes;
mod code;
mod console;
mod dialogs;
mod edits;
mod exploring;
mod harness;
mod keys;
mod layouts;
mod lessons;
mod names;
mod navigation;
mod opening;
mod panels;
mod profiling;
mod saving;
mod settings;
mod stage;
mod stopping;
mod watching;
