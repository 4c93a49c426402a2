//! What the window keeps of the console, and what can be asked of it.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::base::Name;
use crate::debugger::console::{ConsoleEntry, ConsoleReply, Subject, Vocabulary};

const KEPT_ENTRIES: usize = 500;
/// An entry whose value opens holds a copy of the machine, so only the latest stay that way.
const OPENABLE_ENTRIES: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum ConsoleAction {
    /// Shows the console, with the cursor in it.
    Open,
    /// Runs what the user typed.
    Run(String),
    /// Runs an assignment that was made for the user, and shows the console only if it fails.
    Assign {
        code: String,
        subject: Subject,
    },
    JumpToRoom(Name),
    SetSeed(u32),
    /// Completion is about to be needed.
    FetchVocabulary,
    Clear,
}

#[derive(Default)]
pub struct ConsoleState {
    /// Oldest first.
    pub entries: VecDeque<ConsoleEntry>,
    /// How many entries came before those kept. With an index, it gives each a number that lasts.
    pub dropped: usize,
    /// What the user typed, oldest first.
    pub history: Vec<String>,
    pub vocabulary: Arc<Vocabulary>,
    /// The `Document::build` that the vocabulary was last asked for.
    pub vocabulary_build: Option<u64>,
    /// Rises whenever the cursor is to go to the console.
    pub focus_serial: u64,
    /// The console is to come into view, since code from the inspector or the toolbar may be what failed.
    pub has_unseen_error: bool,
    /// How many writes that could not be carried out the user has been told of.
    missed_told: usize,
}

impl ConsoleState {
    pub fn receive(&mut self, reply: ConsoleReply) {
        match reply {
            ConsoleReply::Answered(entry) => {
                self.has_unseen_error |= entry.result.is_err();
                self.add(*entry);
            }
            ConsoleReply::Vocabulary(vocabulary) => self.vocabulary = vocabulary,
        }
    }

    pub fn remember(&mut self, code: &str) {
        self.history.retain(|earlier| earlier != code);
        self.history.push(code.to_owned());
    }

    pub fn clear(&mut self) {
        self.dropped += self.entries.len();
        self.entries.clear();
    }

    /// The latest of the writes that a run could not carry out, unless the user has heard of that many.
    pub fn news_of(&mut self, missed: &[Arc<str>]) -> Option<String> {
        let told = std::mem::replace(&mut self.missed_told, missed.len());
        missed.last().filter(|_| missed.len() > told).map(|sentence| sentence.to_string())
    }

    fn add(&mut self, entry: ConsoleEntry) {
        self.entries.push_back(entry);
        if self.entries.len() > KEPT_ENTRIES {
            self.entries.pop_front();
            self.dropped += 1;
        }
        let answers = self.entries.iter_mut().rev().filter_map(|entry| entry.result.as_mut().ok());
        for answer in answers.filter(|answer| answer.state.is_some()).skip(OPENABLE_ENTRIES) {
            answer.state = None;
        }
    }
}
