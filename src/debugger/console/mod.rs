//! Running a line of code at the present moment.
//!
//! The code first runs on a copy of the machine. If that changed nothing, it was a reading and leaves no trace.
//! Otherwise it becomes an eval in the frame's input, and the frame runs again.

mod assignment;
mod completion;
mod place;
#[cfg(test)]
mod tests;
mod writing;

use std::sync::Arc;

pub use assignment::{assignment_target, literal_of};
pub use completion::{Completions, Vocabulary};

use super::session::Session;
use super::{DebugReply, LiveInput, MomentView};
use crate::base::{Diagnostic, Name};
use crate::explain::{Moment, Unanswered};
use crate::playback::Stop;
use crate::trace::{ConsoleScope, Datum, Ending, InstanceId, Kind, Machine, Owner, RefKind, Trial};

/// Code that starts with this never writes.
const ONLY_READ: char = '?';

pub enum ConsoleRequest {
    Run {
        code: String,
        subject: Subject,
    },
    /// Calls `room_goto` at the end of this frame, and runs the next.
    JumpToRoom(Name),
    /// Replays the same input.
    SetSeed(u32),
    Vocabulary,
}

/// Who is to be `self`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The halted line's, or where no line is running the selected instance.
    Running { selected: Option<InstanceId> },
    /// This one, whoever is running.
    Instance(InstanceId),
}

pub enum ConsoleReply {
    Answered(Box<ConsoleEntry>),
    Vocabulary(Arc<Vocabulary>),
}

/// Some code, and what came of it.
pub struct ConsoleEntry {
    pub code: String,
    pub moment: Moment,
    /// What the prompt called `self`.
    pub speaker: String,
    pub printed: Vec<String>,
    pub result: Result<ConsoleAnswer, Diagnostic>,
}

pub struct ConsoleAnswer {
    /// None unless the code ends in an expression.
    pub value: Option<Datum>,
    /// The machine that `value` opens in, if it opens.
    pub state: Option<Box<dyn Machine>>,
    pub change: StateChange,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StateChange {
    None,
    /// The code was only to read, so what it changed went with the copy.
    Dropped,
    Recorded(RecordedWrite),
}

#[derive(Clone, Debug, PartialEq)]
pub struct RecordedWrite {
    /// Where it went into the recording, as in "before obj.step:3 in frame 4".
    pub place: String,
    /// How many of the console's writes came later, and so belong to the old future.
    pub writes_dropped: usize,
    /// The picture on show was drawn before it.
    pub is_picture_behind: bool,
}

impl ConsoleAnswer {
    fn new(value: Option<Datum>, state: Box<dyn Machine>, change: StateChange) -> Self {
        let state = value.as_ref().and_then(owner_within).map(|_| state);
        Self { value, state, change }
    }
}

/// Whose variables a value opens to.
pub fn owner_within(value: &Datum) -> Option<Owner> {
    let instance = value.referent().filter(|referent| referent.kind == RefKind::Instance);
    // `noone` and its kin are negative.
    let instance = instance.filter(|referent| referent.number.cast_signed() > 0);
    value.contents().map(Owner::Heap).or(instance.map(|referent| Owner::Instance(InstanceId(referent.number))))
}

impl MomentView {
    pub fn console_scope(&self, subject: Subject) -> ConsoleScope {
        let existing = |id: Option<InstanceId>| id.filter(|&id| self.now.instance(id).is_some());
        let outside = ConsoleScope { this: Owner::Global, other: None, has_locals: false };
        let without_locals = |id: Option<InstanceId>| ConsoleScope {
            this: existing(id).map_or(Owner::Global, Owner::Instance),
            ..outside
        };
        let selected = match subject {
            Subject::Instance(id) => return ConsoleScope { this: Owner::Instance(id), ..outside },
            Subject::Running { selected } => selected,
        };
        match (self.record(), self.now.view.stack.first()) {
            // The code that such a record opens is not on the stack yet.
            (Some(record), _) if matches!(record.kind, Kind::Event { .. } | Kind::Code { .. }) => {
                ConsoleScope { other: record.context.other, ..without_locals(record.context.this) }
            }
            (_, Some(call)) => ConsoleScope { this: call.this.unwrap_or(Owner::Global), has_locals: true, ..outside },
            (_, None) => without_locals(selected),
        }
    }

    /// What the prompt calls `self`.
    pub fn speaker(&self, scope: ConsoleScope) -> String {
        match scope.this {
            _ if !self.legend().has_frames => "self".to_owned(),
            Owner::Instance(id) => self.legend().instance_label(id),
            Owner::Heap(handle) => handle.label(),
            Owner::Global | Owner::Local(_) => "global".to_owned(),
        }
    }
}

impl Session {
    pub fn begin_console(&mut self, request: ConsoleRequest) -> Result<(), Unanswered> {
        match request {
            ConsoleRequest::Run { code, subject } => self.run_in_console(code, subject)?,
            ConsoleRequest::JumpToRoom(room) => self.jump_to_room(room)?,
            ConsoleRequest::SetSeed(seed) => self.switch_seed(seed)?,
            ConsoleRequest::Vocabulary => {
                let vocabulary = Vocabulary::of(&self.document, self.timeline.machine());
                self.replies.push(DebugReply::Console(ConsoleReply::Vocabulary(Arc::new(vocabulary))));
            }
        }
        Ok(())
    }

    fn run_in_console(&mut self, code: String, subject: Subject) -> Result<(), Stop> {
        let view = self.peek()?;
        let scope = view.console_scope(subject);
        let may_write = !code.trim().starts_with(ONLY_READ);
        let bare = code.trim().trim_start_matches(ONLY_READ).trim_start();
        let Trial { printed, result } = match self.document.refusal_to_evaluate() {
            Some(refusal) => Trial { printed: Vec::new(), result: Err(refusal) },
            None => view.now.machine.try_code(bare, scope, self.host.control.flag()),
        };
        let result = match result {
            Ok(tried) if !tried.has_changed_state => {
                Ok(ConsoleAnswer::new(tried.value, tried.after, StateChange::None))
            }
            Ok(tried) if !may_write => Ok(ConsoleAnswer::new(tried.value, tried.after, StateChange::Dropped)),
            Ok(_) if !view.legend().has_frames => Err(Trial::refusal_to_change_a_script()),
            Ok(tried) => self.write(&view, bare, scope, tried)?,
            Err(error) => Err(error),
        };
        let entry = ConsoleEntry { code, moment: view.moment, speaker: view.speaker(scope), printed, result };
        self.replies.push(DebugReply::Console(ConsoleReply::Answered(Box::new(entry))));
        Ok(())
    }

    /// Nothing follows the frame in which a run ends, so from there the jump is made one frame sooner.
    fn jump_to_room(&mut self, room: Name) -> Result<(), Stop> {
        self.return_to_real_order();
        let has_ended = self.frame()?.outcome.ending != Ending::Frame;
        self.go(Moment::end_of(self.moment.frame.saturating_sub(has_ended.into())))?;
        self.run_in_console(format!("room_goto({room})"), Subject::Running { selected: None })?;
        let Some(DebugReply::Console(ConsoleReply::Answered(entry))) = self.replies.last_mut() else { return Ok(()) };
        let Ok(ConsoleAnswer { change: StateChange::Recorded(written), .. }) = &mut entry.result else { return Ok(()) };
        // The room is first drawn in the next frame.
        written.is_picture_behind = false;
        self.run_next_frame(LiveInput::default())
    }

    /// The view, which is still to be published.
    fn peek(&mut self) -> Result<MomentView, Stop> {
        let view = self.view(0);
        self.is_view_stale = true;
        view
    }
}
