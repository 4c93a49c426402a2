//! Numbers and nests records on their way from a machine to a tracer.

use super::{Context, Kind, Phase, Record, Seq, Uses};
use crate::base::{Name, Position};

/// The tracer asked the machine to stop where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Halt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interest {
    Everything,
    /// Only the writes to variables of this name, outside locals. It runs at nearly untraced speed, and
    /// its records have no `parent`, no `uses`, and a `seq` that differs from the full trace's.
    WritesTo(Name),
    /// Only `Kind::Voice`, `Kind::Timer` and the posting of a `Kind::Message`, on the same terms.
    VoicesAndMessages,
    /// Only `Kind::Lifecycle` and the `Kind::Builtin` of a function that makes something, on the same terms.
    Creations,
}

pub trait Tracer {
    fn record(&mut self, record: Record) -> Result<(), Halt>;

    fn interest(&self) -> Interest {
        Interest::Everything
    }

    /// Whether a GDScript record must hold all of a long string, which costs a copy of it each time.
    fn wants_whole_text(&self) -> bool {
        false
    }
}

/// Around a tracer whose records a program reads.
pub struct WithWholeText<T>(pub T);

impl<T: Tracer> Tracer for WithWholeText<T> {
    #[inline]
    fn record(&mut self, record: Record) -> Result<(), Halt> {
        self.0.record(record)
    }

    fn interest(&self) -> Interest {
        self.0.interest()
    }

    fn wants_whole_text(&self) -> bool {
        true
    }
}

impl<F: FnMut(Record) -> Result<(), Halt>> Tracer for F {
    fn record(&mut self, record: Record) -> Result<(), Halt> {
        self(record)
    }
}

pub struct Recorder<'t> {
    pub context: Context,
    pub at: Option<Position>,
    tracer: &'t mut dyn Tracer,
    interest: Interest,
    count: u32,
    open: Vec<Seq>,
    /// The values computed so far by the running statement of each call.
    values: Vec<Seq>,
}

impl<'t> Recorder<'t> {
    pub fn new(tracer: &'t mut dyn Tracer) -> Self {
        let context = Context { phase: Phase::Scripts, this: None, other: None, object: None, event: None };
        let interest = tracer.interest();
        Self { context, at: None, tracer, interest, count: 0, open: Vec::new(), values: Vec::new() }
    }

    #[inline]
    pub fn interest(&self) -> Interest {
        self.interest
    }

    pub fn wants_whole_text(&self) -> bool {
        self.tracer.wants_whole_text()
    }

    /// How many records it has passed on.
    pub fn count(&self) -> u32 {
        self.count
    }

    #[inline(always)]
    pub fn emit(&mut self, kind: Kind) -> Result<Seq, Halt> {
        let seq = Seq(self.count);
        self.count = self.count.saturating_add(1);
        let parent = self.open.last().copied();
        self.tracer.record(Record { seq, parent, context: self.context, at: self.at, kind })?;
        Ok(seq)
    }

    /// Emits a record that the following ones nest in, until `close_to`.
    #[inline(always)]
    pub fn open(&mut self, kind: Kind) -> Result<Seq, Halt> {
        let seq = self.emit(kind)?;
        self.open.push(seq);
        Ok(seq)
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    #[inline]
    pub fn close_to(&mut self, depth: usize) {
        self.open.truncate(depth);
    }

    /// Emits a record whose value a later one may use.
    #[inline(always)]
    pub fn emit_value(&mut self, kind: Kind) -> Result<Seq, Halt> {
        let seq = self.emit(kind)?;
        self.values.push(seq);
        Ok(seq)
    }

    #[inline]
    pub fn push_value(&mut self, seq: Seq) {
        self.values.push(seq);
    }

    /// Marks the start of an expression, for `uses_since` and `forget_since`.
    #[inline]
    pub fn mark(&self) -> usize {
        self.values.len()
    }

    #[inline]
    pub fn uses_since(&self, mark: usize) -> Uses {
        Uses::from_slice(self.values.get(mark..).unwrap_or_default())
    }

    #[inline]
    pub fn first_uses_since(&self, mark: usize, most: usize) -> Uses {
        let values = self.values.get(mark..).unwrap_or_default();
        Uses::from_slice(&values[..values.len().min(most)])
    }

    #[inline]
    pub fn forget_since(&mut self, mark: usize) {
        self.values.truncate(mark);
    }

    /// `uses_since`, then `forget_since`.
    #[inline]
    pub fn take_since(&mut self, mark: usize) -> Uses {
        let uses = self.uses_since(mark);
        self.forget_since(mark);
        uses
    }
}
