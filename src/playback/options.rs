//! What a user may choose about a run.

use std::path::PathBuf;
use std::sync::Arc;

use super::{KeyframePolicy, KeyframeSpacing, Program};
use crate::base::{Diagnostic, Limit, Limits};
use crate::profile::{Rule, Runtime};
use crate::project::KeyPress;
use crate::trace::MouseButton;

const DEFAULT_KEYFRAME_BYTES: usize = 256 << 20;

/// What is `None` is left to the recording, the scene or the project.
#[derive(Clone, Debug)]
pub struct Options {
    pub runtime: Option<Runtime>,
    /// One rule to take from another runtime, for finding which rule makes a difference.
    pub borrowed: Option<(Rule, Runtime)>,
    pub seed: Option<u32>,
    pub room: Option<String>,
    /// The GDScript function to call in place of `_ready`.
    pub entry: Option<String>,
    /// GDScript expressions, each of which makes an object of an iterator class to try.
    pub make: Vec<String>,
    /// The scene, script or project to play a recording on, in place of the one it names.
    pub code: Option<PathBuf>,
    /// These add to the input of the scene or the recording.
    pub presses: Vec<KeyPress>,
    pub clicks: Vec<Click>,
    pub evals: Vec<Eval>,
    pub limits: Limits,
    /// The limits that the user named. A recording's do not replace these, even where they are the default.
    pub chosen_limits: Vec<Limit>,
    pub keyframe_bytes: usize,
    /// By work alone, unless whoever has a clock passes it in.
    pub keyframe_spacing: KeyframeSpacing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Click {
    pub x: f64,
    pub y: f64,
    pub frame: u32,
    pub hold: u32,
    pub button: MouseButton,
}

/// GML to run at the start of a frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Eval {
    pub code: Arc<str>,
    pub frame: u32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            runtime: None,
            borrowed: None,
            seed: None,
            room: None,
            entry: None,
            make: Vec::new(),
            code: None,
            presses: Vec::new(),
            clicks: Vec::new(),
            evals: Vec::new(),
            limits: Limits::default(),
            chosen_limits: Vec::new(),
            keyframe_bytes: DEFAULT_KEYFRAME_BYTES,
            keyframe_spacing: KeyframeSpacing::BY_WORK,
        }
    }
}

impl Options {
    /// A warning for each option that means nothing to `program`, or less than it seems to.
    pub fn ignored_by(&self, program: &Program) -> Vec<Diagnostic> {
        let (language, given) = match program {
            Program::Game(_) => ("GML", vec![("entry", self.entry.is_some())]),
            Program::Script(_) => (
                "GDScript",
                vec![
                    ("runtime", self.runtime.is_some()),
                    // A script's recording holds a seed of 0, which nobody asked for.
                    ("seed", self.seed.is_some_and(|seed| seed != 0)),
                    ("room", self.room.is_some()),
                    ("press", !self.presses.is_empty()),
                    ("click", !self.clicks.is_empty()),
                    ("eval", !self.evals.is_empty()),
                ],
            ),
        };
        let flags = given.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag));
        let ignored = flags.map(|flag| Diagnostic::warning(format!("`--{flag}` does nothing for {language}")));
        ignored.chain(self.input_before_first_step().filter(|_| matches!(program, Program::Game(_)))).collect()
    }

    fn input_before_first_step(&self) -> Option<Diagnostic> {
        let key = self.presses.iter().find(|press| press.frame == 0).map(|press| format!("`{}`", press.key.name()));
        let click = || self.clicks.iter().any(|click| click.frame == 0).then(|| "the mouse button".to_owned());
        let what = key.or_else(click)?;
        let message = format!("{what} goes down in frame 0, which only starts the room, so no Step sees it pressed");
        Some(
            Diagnostic::warning(message)
                .with_help("`@1` is the first frame with Step, key and mouse events".to_owned()),
        )
    }

    pub fn keyframe_policy(&self) -> KeyframePolicy {
        KeyframePolicy { budget_bytes: self.keyframe_bytes, spacing: self.keyframe_spacing }
    }
}

pub fn parse_runtime(text: &str) -> Result<Runtime, Diagnostic> {
    Runtime::from_name(text)
        .ok_or_else(|| Diagnostic::error(format!("unknown runtime `{text}`")).with_help(Runtime::help_for(text)))
}
