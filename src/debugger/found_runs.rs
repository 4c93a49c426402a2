//! Runs that exploring found. One is opened in place of the user's own, which is set aside to come back to.

use std::sync::Arc;

use super::played_runs::{PlayedRun, played_run};
use super::session::{Session, new_timeline};
use super::{DebugReply, Document};
use crate::base::Diagnostic;
use crate::explain::{Link, Moment, Question, Unanswered};
use crate::explore::{Discovery, Playthrough};
use crate::playback::{Inputs, LoadedMachine, RunSetup, Stop, Timeline};
use crate::trace::Kind;

/// A run that the user played, while another is shown.
pub struct ParkedRun {
    timeline: Timeline,
    moment: Moment,
    /// The found run that they played on from, if any.
    found_run: Option<Playthrough>,
    /// The `Document::build` that the timeline ran.
    build: u64,
    /// The input that its setup brought.
    scripted: Inputs,
}

impl ParkedRun {
    pub fn played_run(&self, document: &Document) -> Option<PlayedRun> {
        let seed = self.found_run.as_ref().map(|found| found.seed).or(document.own_setup.options.seed);
        let mut run = played_run(&self.timeline, &self.scripted, seed)?;
        // Its digests are of the code that it ran on.
        if self.build != document.build {
            run.digests.clear();
        }
        Some(run)
    }
}

/// Where a discovery's run is opened. A crash is shown at the end of its frame, where the error has happened.
pub fn link_of(discovery: &Discovery) -> Link {
    let finding = &discovery.finding;
    let moment = match &discovery.playthrough {
        Some(playthrough) if finding.fatal => Moment::end_of(playthrough.last_frame),
        _ => finding.link.moment,
    };
    Link { moment, at: Some(finding.at), ..finding.link.clone() }
}

/// What the run on show is made from.
pub fn setup_of(own_setup: &RunSetup, found_run: Option<&Playthrough>) -> RunSetup {
    found_run.map_or_else(|| own_setup.clone(), |playthrough| playthrough.setup(own_setup))
}

impl Session {
    /// Goes to the discovery's moment in its run, and leaves it to be explained. `build` is the code that it was found in.
    pub fn open_discovery(&mut self, discovery: &Discovery, build: u64) -> Result<(), Unanswered> {
        // An edit may have overtaken the request, whose lines and records would then be the wrong ones.
        let is_current = build == self.document.build;
        let Some(playthrough) = discovery.playthrough.as_ref().filter(|_| is_current) else { return Ok(()) };
        self.open_found_run(playthrough)?;
        let link = link_of(discovery);
        // A seek draws only the frame that it ends in, which a crash may leave undrawn.
        self.go(Moment::end_of(link.moment.frame.saturating_sub(1)))?;
        self.go(link.moment)?;
        self.background.open_question = Some(self.question_about(discovery, &link)?);
        Ok(())
    }

    /// Brings back the run that was last set aside, on the present code.
    pub fn return_to_parked_run(&mut self) -> Result<(), Diagnostic> {
        let Some(parked) = self.parked.last() else { return Ok(()) };
        let setup = setup_of(&self.document.own_setup, parked.found_run.as_ref());
        let machine = setup.machine()?;
        let Some(ParkedRun { timeline, moment, found_run, build, scripted }) = self.parked.pop() else { return Ok(()) };
        self.document = Arc::new(self.document_for(setup, found_run, &machine));
        self.timeline = timeline;
        self.moment = moment;
        if build != self.document.build {
            self.replace_machine(machine, &scripted);
            self.moment.seq = None;
        }
        self.start_on_other_run()
    }

    /// Offers the run through this frame as the start of an exploration.
    pub fn offer_run_so_far(&mut self) {
        let last_frame = self.moment.frame;
        if self.is_in_last_frame() {
            self.replies.push(DebugReply::Notice("The run ends in this frame. Step back to explore from there".into()));
            return;
        }
        let mut inputs = self.timeline.inputs().clone();
        inputs.clear_from(last_frame.saturating_add(1));
        let seed = self.document.setup.options.seed.unwrap_or(0);
        self.replies.push(DebugReply::RunSoFar(Box::new(Playthrough { seed, inputs, last_frame })));
    }

    fn open_found_run(&mut self, playthrough: &Playthrough) -> Result<(), Diagnostic> {
        let setup = playthrough.setup(&self.document.own_setup);
        let machine = setup.machine()?;
        let document = self.document_for(setup, Some(playthrough.clone()), &machine);
        let timeline = new_timeline(machine, &document.setup, &self.host);
        let left_timeline = std::mem::replace(&mut self.timeline, timeline);
        let left_document = std::mem::replace(&mut self.document, Arc::new(document));
        self.park(left_timeline, &left_document);
        self.moment = Moment::end_of(0);
        self.start_on_other_run()
    }

    /// A found run that the user only looked at is dropped, since a click brings it back.
    fn park(&mut self, timeline: Timeline, document: &Document) {
        let scripted = document.setup.window_inputs();
        let is_played = document.found_run.is_none() || *timeline.inputs() != scripted;
        if is_played {
            // The records of a frame in another order are numbered differently.
            let moment = if self.reordered.is_some() { Moment::end_of(self.moment.frame) } else { self.moment };
            let found_run = document.found_run.clone();
            self.parked.push(ParkedRun { timeline, moment, found_run, build: document.build, scripted });
        }
    }

    /// The same code, for another run.
    fn document_for(&self, setup: RunSetup, found_run: Option<Playthrough>, machine: &LoadedMachine) -> Document {
        let Document { opening, reading, build, ref own_setup, .. } = *self.document;
        let document = Document::new(setup, &**machine, opening);
        Document { reading, build, own_setup: own_setup.clone(), found_run, ..document }
    }

    fn start_on_other_run(&mut self) -> Result<(), Diagnostic> {
        self.frame_before_edits = None;
        self.forget_answers();
        self.restart_comparison()
    }

    fn question_about(&mut self, discovery: &Discovery, link: &Link) -> Result<Question, Stop> {
        let frame = link.moment.frame;
        // A crash that is not explained yet has no record of its own.
        if discovery.finding.fatal && discovery.finding.link.moment.seq.is_none() {
            let trace = &self.trace_around(None)?.trace;
            if let Some(error) = trace.records().iter().rfind(|record| matches!(record.kind, Kind::Error { .. })) {
                return Ok(Question::Record { frame, seq: error.seq });
            }
        }
        let about_line = Question::Line { at: discovery.finding.at, instance: link.instance, frame };
        Ok(discovery.finding.link.question().unwrap_or(about_line))
    }
}
