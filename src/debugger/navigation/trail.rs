//! The places in the code that were left by a jump, to go back and forwards through.

use crate::explain::Direction;

const KEPT_VISITS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Visit {
    /// By name, since an edit can renumber the sources.
    pub source: String,
    pub line: Option<u32>,
}

#[derive(Default)]
pub struct Trail {
    /// The nearest is last, in both.
    behind: Vec<Visit>,
    ahead: Vec<Visit>,
}

impl Trail {
    /// Notes a jump away from `here`.
    pub fn leave(&mut self, here: Visit) {
        self.ahead.clear();
        if self.behind.last() != Some(&here) {
            self.behind.push(here);
        }
        if self.behind.len() > KEPT_VISITS {
            self.behind.remove(0);
        }
    }

    pub fn can_go(&self, direction: Direction) -> bool {
        match direction {
            Direction::Back => !self.behind.is_empty(),
            Direction::Forwards => !self.ahead.is_empty(),
        }
    }

    /// Returns the place to show. Going the other way then comes back to `here`.
    pub fn go(&mut self, direction: Direction, here: Option<Visit>) -> Option<Visit> {
        let (from, to) = match direction {
            Direction::Back => (&mut self.behind, &mut self.ahead),
            Direction::Forwards => (&mut self.ahead, &mut self.behind),
        };
        let visit = from.pop()?;
        to.extend(here);
        Some(visit)
    }
}
