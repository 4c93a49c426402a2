//! The public Rust API: a thin, stable face on `playback`.

mod record;

use std::fmt;
use std::ops::{Bound, RangeBounds};
use std::path::Path;

pub use record::{Record, Trace};

use crate::base::Diagnostic;
use crate::clock::system_clock;
use crate::explain::{self, Direction, Goal, Moment, Question, Unanswered};
use crate::playback::{self, KeyframeSpacing, Program, Rerun, RunSetup, RunSource, Stop, Timeline};
use crate::trace::{FrameTracer, Input, Key, KeySet, WithWholeText};

/// How to run. What is `None` is left to the file that is opened.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Whose rules apply: `studio1`, `modern`, `html5`, or a version of GameMaker such as `2023.8`.
    pub runtime: Option<String>,
    /// The random generator's first seed.
    pub seed: Option<u32>,
    /// The room to start in.
    pub room: Option<String>,
    /// For GDScript, the function to call in place of `_ready`.
    pub entry: Option<String>,
    /// The memory for keyframes, 256 MB by default. With 0, going back replays from frame 0.
    pub keyframe_bytes: Option<usize>,
}

/// What went wrong, worded as the command line words it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file, an option, a key's name or an expression was refused.
    #[error("{0}")]
    Refused(String),
    /// The code had a runtime error. The simulation stands where it stopped.
    #[error("{0}")]
    Runtime(String),
    /// The run was over before the frame that was asked for. The simulation stands at its end.
    #[error("{0}")]
    Ended(String),
}

impl Error {
    fn refused(diagnostic: Diagnostic) -> Error {
        Error::Refused(diagnostic.to_string())
    }

    fn unanswered(reason: Unanswered) -> Error {
        match reason {
            Unanswered::Refused(diagnostic) => Error::refused(diagnostic),
            Unanswered::Stopped(stop) => Error::ended(stop),
        }
    }

    fn ended(stop: Stop) -> Error {
        Error::Ended(stop.to_string())
    }
}

/// A game or a script, standing between two frames. Frame 0 starts the room; a GDScript run is frame 0 alone.
pub struct Simulation {
    timeline: Timeline,
    frame: Option<u32>,
}

impl Simulation {
    /// Opens and compiles anything that the command line does, and stands before frame 0.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Simulation, Error> {
        let origin = RunSource::of(path.as_ref()).map_err(Error::refused)?;
        let options = options.resolve().map_err(Error::refused)?;
        let setup = RunSetup::open(origin, options, &mut |_, _| ()).map_err(Error::refused)?;
        Simulation::start(&setup)
    }

    /// Like [`open`](Self::open), for text in memory: a script if `name` ends in `.gd`, and otherwise a scene.
    pub fn from_text(name: &str, text: &str, options: &Options) -> Result<Simulation, Error> {
        let options = options.resolve().map_err(Error::refused)?;
        let program = Program::parse(Path::new(name), text).map_err(Error::refused)?;
        Simulation::start(&RunSetup::new(RunSource::Path(name.into()), options, program, None))
    }

    fn start(setup: &RunSetup) -> Result<Simulation, Error> {
        Ok(Simulation { timeline: setup.timeline().map_err(Error::refused)?, frame: None })
    }

    /// Whose rules apply, as [`Options::runtime`] takes it: a name, or a project's version. `None` for GDScript.
    pub fn runtime(&self) -> Option<String> {
        self.timeline.legend().rules.map(|rules| rules.runtime.name())
    }

    /// The last frame that has run where it stands; `None` before frame 0.
    pub fn frame(&self) -> Option<u32> {
        self.frame
    }

    /// Runs the next frame with exactly `keys` held, such as `["space", "left"]`. One that the frame before did not
    /// hold counts as pressed. In the past, keys that differ from the recorded ones start a new future.
    pub fn step(&mut self, keys: &[&str]) -> Result<(), Error> {
        let held_before = self.frame.map(|frame| self.timeline.inputs().at(frame).held).unwrap_or_default();
        let next = self.frame.map_or(0, |frame| frame.saturating_add(1));
        let mut input =
            Input { held: KeySet::default(), pressed: KeySet::default(), ..self.timeline.inputs().at(next) };
        for name in keys {
            let key = Key::parse(name).map_err(Error::refused)?;
            input.held.insert(key);
            if !held_before.contains(key) {
                input.pressed.insert(key);
            }
        }
        self.timeline.set_input(next, &input);
        self.seek(next)
    }

    /// Goes to the end of `frame`, forwards or back, with the input that was scripted or given so far.
    pub fn seek(&mut self, frame: u32) -> Result<(), Error> {
        let reached = self.timeline.run_to(frame).map_err(Error::ended)?;
        self.frame = Some(reached);
        let end = self.timeline.end().filter(|end| end.frame == reached);
        match end.and_then(|end| end.outcome.errors.last()) {
            Some(error) => Err(Error::Runtime(error.report(self.timeline.legend(), reached))),
            None if reached < frame => Err(Error::ended(Stop::Ended { frame: reached })),
            None => Ok(()),
        }
    }

    /// The lines printed up to where it stands, each with its frame. A very long log loses its oldest lines.
    pub fn log(&self) -> impl Iterator<Item = (u32, &str)> {
        let lines = self.timeline.log().lines().iter().take_while(|line| Some(line.frame) <= self.frame);
        lines.map(|line| (line.frame, &*line.text))
    }

    /// The `string()` of an expression, such as `a3.n` or `instance_number(obj_A)`. It changes nothing.
    pub fn evaluate(&mut self, expression: &str) -> Result<String, Error> {
        let machine = match self.frame {
            Some(frame) => self.timeline.after(frame),
            None => self.timeline.before(0),
        };
        let machine = machine.map_err(Error::ended)?;
        let (_, text) = machine.evaluate(expression, None).map_err(Error::refused)?;
        Ok(text)
    }

    /// The id of the instance that the room gives this name.
    pub fn instance(&self, name: &str) -> Option<u32> {
        self.timeline.legend().parse_instance(name).ok().map(|id| id.0)
    }

    /// Runs `frame` again with a tracer, and keeps the records whose numbers are in `keep`: `..` for all of them,
    /// though a frame can have hundreds of millions. The simulation stays where it stands.
    pub fn trace(&mut self, frame: u32, keep: impl RangeBounds<u32>) -> Result<Trace, Error> {
        let start = match keep.start_bound() {
            Bound::Included(&first) => first,
            Bound::Excluded(&before) => before.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match keep.end_bound() {
            Bound::Included(&last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => u32::MAX,
        };
        let mut tracer = WithWholeText(FrameTracer::new(start..end, usize::MAX));
        self.timeline.rerun(frame, Rerun { tracer: Some(&mut tracer), ..Rerun::default() }).map_err(Error::ended)?;
        Ok(Trace::new(frame, tracer.0.finish(), self.timeline.legend().clone()))
    }

    /// The last frame so far that wrote a variable or ran a line, named as for `tickscope why`. It is here for the
    /// benchmark, and is no part of the stable API.
    #[doc(hidden)]
    pub fn search_back(&mut self, text: &str) -> Result<Option<u32>, Error> {
        let frame = self.frame.unwrap_or(0);
        let goal = match explain::parse_question(&mut self.timeline, text, frame).map_err(Error::unanswered)? {
            Question::Value { place, .. } => Goal::Write(place),
            Question::Line { at, .. } => Goal::Lines(vec![at]),
            _ => return Err(Error::Refused(format!("`{text}` is no variable or line"))),
        };
        let found = explain::search(&mut self.timeline, &goal, Moment::end_of(frame), Direction::Back, frame);
        Ok(found.map_err(Error::unanswered)?.map(|moment| moment.frame))
    }

    /// The memory that its keyframes hold now.
    pub fn keyframe_bytes(&self) -> usize {
        self.timeline.keyframe_bytes()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("frame", &self.frame).finish_non_exhaustive()
    }
}

impl Options {
    fn resolve(&self) -> Result<playback::Options, Diagnostic> {
        let defaults = playback::Options::default();
        Ok(playback::Options {
            runtime: self.runtime.as_deref().map(playback::parse_runtime).transpose()?,
            seed: self.seed,
            room: self.room.clone(),
            entry: self.entry.clone(),
            keyframe_bytes: self.keyframe_bytes.unwrap_or(defaults.keyframe_bytes),
            keyframe_spacing: KeyframeSpacing::timed(system_clock),
            ..defaults
        })
    }
}
