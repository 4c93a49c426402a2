//! The trace in Chrome's JSON trace format, which Perfetto opens. Each record takes one microsecond.

use std::io;

use serde::Serialize;

use super::{JsonRecord, Page, Writer, write_json};
use crate::trace::{Record, Seq};

#[derive(Default)]
pub struct Perfetto {
    /// Each frame takes a microsecond of its own, so that no two slices start together.
    frames: u64,
    is_begun: bool,
}

/// A "complete" event: it nests in those whose time covers its own.
#[derive(Serialize)]
struct Slice<'a> {
    name: String,
    cat: &'static str,
    ph: &'static str,
    ts: u64,
    dur: u64,
    pid: u8,
    tid: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<JsonRecord<'a>>,
}

impl Perfetto {
    fn begin(&mut self, page: &mut Page<'_>) -> io::Result<()> {
        if std::mem::replace(&mut self.is_begun, true) {
            return Ok(());
        }
        let thread = r#"{"name":"thread_name","ph":"M","pid":1,"tid":1,"args":{"name":"tickscope"}}"#;
        write!(page.out, "{{\"traceEvents\":[\n{thread}")
    }

    /// The slice of `record`, or with `None` of the frame, ending now.
    fn slice(&mut self, page: &mut Page<'_>, record: Option<&Record>) -> io::Result<()> {
        let Page { legend, start, count, .. } = *page;
        let time = |seq| start.number(seq) + self.frames;
        let (name, cat, ts) = match record {
            Some(record) => (legend.describe(record), record.kind.name(), time(record.seq)),
            None => (format!("frame {}", start.frame), "frame", time(Seq(0)) - 1),
        };
        let args = record.map(|record| JsonRecord { record, legend, start });
        page.out.write_all(b",\n")?;
        write_json(page.out, &Slice { name, cat, ph: "X", ts, dur: time(Seq(count)) - ts, pid: 1, tid: 1, args })
    }
}

impl Writer for Perfetto {
    fn start_frame(&mut self, page: &mut Page<'_>) -> io::Result<()> {
        self.frames += 1;
        self.begin(page)
    }

    fn close(&mut self, page: &mut Page<'_>, record: &Record) -> io::Result<()> {
        self.slice(page, Some(record))
    }

    fn end_frame(&mut self, page: &mut Page<'_>) -> io::Result<()> {
        self.slice(page, None)
    }

    fn finish(&mut self, page: &mut Page<'_>) -> io::Result<()> {
        self.begin(page)?;
        writeln!(page.out, "\n]}}")
    }
}
