//! The lines that a run has printed, by frame.

use std::collections::VecDeque;

const KEPT_BYTES: usize = 32 << 20;
const KEPT_CHARACTERS_OF_A_LINE: usize = 10_000;

/// The newest lines. Older ones are only counted.
#[derive(Clone, Debug, Default)]
pub struct Log {
    lines: VecDeque<LogLine>,
    dropped: usize,
    bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogLine {
    pub frame: u32,
    /// How many lines its frame printed before it.
    pub index: usize,
    /// As printed, control codes included, but cut if very long.
    pub text: Box<str>,
}

impl LogLine {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.text.len()
    }
}

impl Log {
    pub fn lines(&self) -> &VecDeque<LogLine> {
        &self.lines
    }

    /// How many lines came before the first one kept.
    pub fn dropped(&self) -> usize {
        self.dropped
    }

    /// How many of the kept lines came before `frame`.
    pub fn count_before(&self, frame: u32) -> usize {
        self.lines.partition_point(|line| line.frame < frame)
    }

    pub fn of_frame(&self, frame: u32) -> impl Iterator<Item = &LogLine> {
        self.lines.range(self.count_before(frame)..).take_while(move |line| line.frame == frame)
    }

    /// Adds a line, unless an earlier run of its frame already did.
    pub(super) fn push(&mut self, frame: u32, index: usize, text: &str) {
        if self.lines.back().is_some_and(|last| (frame, index) <= (last.frame, last.index)) {
            return;
        }
        let text = match text.char_indices().nth(KEPT_CHARACTERS_OF_A_LINE) {
            Some((end, _)) => format!("{}…", &text[..end]).into(),
            None => text.into(),
        };
        let line = LogLine { frame, index, text };
        self.bytes += line.bytes();
        self.lines.push_back(line);
        while self.bytes > KEPT_BYTES
            && let Some(oldest) = self.lines.pop_front()
        {
            self.bytes -= oldest.bytes();
            self.dropped += 1;
        }
    }

    pub(super) fn clear_from(&mut self, frame: u32) {
        let kept = self.count_before(frame);
        self.bytes -= self.lines.drain(kept..).map(|line| line.bytes()).sum::<usize>();
    }
}
