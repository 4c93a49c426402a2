//! A script as a machine whose whole run is one frame.

use std::sync::Arc;

use crate::base::{Diagnostic, Limits, Source};
use crate::trace::{Datum, InstanceId, Legend, Machine, Outcome, Owner, Place, Turn, Variable, View};

pub enum Script {}

impl Script {
    pub fn new(source: Source, _entry: Option<&str>, _limits: Limits) -> Result<Script, Diagnostic> {
        Err(Diagnostic::error("GDScript does not run yet").in_part(source.name))
    }
}

impl Machine for Script {
    fn legend(&self) -> &Arc<Legend> {
        match *self {}
    }
    fn frames_run(&self) -> u32 {
        match *self {}
    }
    fn advance(&mut self, _: Turn<'_>) -> Outcome {
        match *self {}
    }
    fn snapshot(&mut self) -> Box<dyn Machine> {
        match *self {}
    }
    fn bytes_beyond(&self, _: Option<&dyn Machine>) -> usize {
        match *self {}
    }
    fn digest(&self) -> u64 {
        match *self {}
    }
    fn view(&self) -> View {
        match *self {}
    }
    fn variables(&self, _: Owner, _: usize, _: usize) -> Vec<Variable> {
        match *self {}
    }
    fn read(&self, _: &Place) -> Datum {
        match *self {}
    }
    fn evaluate(&self, _: &str, _: Option<InstanceId>) -> Result<(Datum, String), Diagnostic> {
        match *self {}
    }
}
