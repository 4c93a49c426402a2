//! A run that only goes forwards, and so keeps nothing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{DigestLog, Digests, Inputs, LoadedMachine, Parting, RunSetup};
use crate::trace::{Ending, Legend, Machine, Outcome, RuntimeError, Tracer, Turn};

pub struct Player {
    machine: LoadedMachine,
    pub inputs: Inputs,
    /// To take digests, set it before frame 0.
    pub digest_log: Option<DigestLog>,
    frames_run: u32,
    ending: Ending,
    errors: Vec<RuntimeError>,
    work: u64,
}

impl Player {
    /// `machine` stands before frame 0.
    pub fn new(mut machine: LoadedMachine, inputs: Inputs) -> Self {
        machine.learn_evals(inputs.evals().map(|(_, eval)| eval));
        Self { machine, inputs, digest_log: None, frames_run: 0, ending: Ending::Frame, errors: Vec::new(), work: 0 }
    }

    pub fn machine(&self) -> &dyn Machine {
        &*self.machine
    }

    /// Keeps an expression, which is evaluated on a copy, from copying all of the memory.
    pub fn share_storage(&mut self) {
        self.machine.share_storage();
    }

    /// The frames that were begun; so the number of the next one.
    pub fn frames_run(&self) -> u32 {
        self.frames_run
    }

    /// The last frame that was begun, or 0 before any.
    pub fn last_frame(&self) -> u32 {
        self.frames_run.saturating_sub(1)
    }

    /// Whether another frame can run.
    pub fn is_running(&self) -> bool {
        self.ending == Ending::Frame && self.frames_run < u32::MAX
    }

    /// The sum of every frame's `Outcome::work`.
    pub fn work(&self) -> u64 {
        self.work
    }

    pub fn errors(&self) -> &[RuntimeError] {
        &self.errors
    }

    /// For a recording through the last frame.
    pub fn digests(&self) -> Digests {
        let end = (self.frames_run > 0 && self.is_running()).then(|| self.machine());
        self.digest_log.as_ref().map(|log| log.through(self.last_frame(), end)).unwrap_or_default()
    }

    /// Where it has parted from the recording that `setup` is of.
    pub fn take_parting(&mut self, setup: &RunSetup) -> Option<Parting> {
        setup.parting(self.digest_log.as_mut()?.take_parting()?, &self.inputs)
    }

    /// Runs the next frame on a copy, for the legend as that will leave it and for how it will end.
    pub fn rehearse(&mut self) -> (Arc<Legend>, Outcome) {
        let input = &self.inputs.at(self.frames_run);
        let cancel = &AtomicBool::new(false);
        let mut copy = self.machine.snapshot();
        let outcome = copy.advance(Turn { input, tracer: None, log: &mut |_| (), reorder: None, paint: false, cancel });
        (copy.legend().clone(), outcome)
    }

    /// Runs the next frame, if there is one. A false from `log` stops the run.
    pub fn step(&mut self, tracer: Option<&mut dyn Tracer>, log: &mut dyn FnMut(&str) -> bool) {
        if !self.is_running() {
            return;
        }
        let input = self.inputs.at(self.frames_run);
        let mut cancel = AtomicBool::new(false);
        let outcome = self.machine.advance(Turn {
            input: &input,
            tracer: tracer.map(|tracer| tracer as &mut dyn Tracer),
            log: &mut |line| {
                if !log(line) {
                    cancel.store(true, Ordering::Relaxed);
                }
            },
            reorder: None,
            paint: false,
            cancel: &cancel,
        });
        if let Some(digest_log) = self.digest_log.as_mut().filter(|_| outcome.ending != Ending::Cancelled) {
            digest_log.note(self.frames_run, &outcome, &*self.machine);
        }
        let Outcome { ending, errors, work } = outcome;
        self.frames_run += 1;
        self.work += work;
        // The machine polls the flag only now and then, so the frame may have ended without seeing it.
        self.ending = if *cancel.get_mut() { Ending::Cancelled } else { ending };
        self.errors.extend(errors);
    }

    /// Runs through `frame`, or to the run's end.
    pub fn run_to(&mut self, frame: u32, log: &mut dyn FnMut(&str) -> bool) {
        while self.is_running() && self.frames_run <= frame {
            self.step(None, log);
        }
    }
}
