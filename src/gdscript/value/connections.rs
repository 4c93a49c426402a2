//! What is connected to an object's signals.

use std::collections::{BTreeMap, BTreeSet};

use super::{Callable, Id};
use crate::base::Name;

#[derive(Clone, Copy, Debug)]
pub struct Connection {
    pub callable: Id<Callable>,
    pub one_shot: bool,
    /// A number that equal callables share, and few others do.
    pub listener: u32,
}

/// A connection's place in the order that they were made in.
pub type ConnectionNumber = u64;

#[derive(Clone, Debug, Default)]
pub struct Connections {
    by_signal: BTreeMap<(Name, ConnectionNumber), Connection>,
    by_listener: BTreeSet<(u32, Name, ConnectionNumber)>,
    made: ConnectionNumber,
}

impl Connections {
    /// An estimate, for the memory limit, of a connection with its place in the index.
    pub const ENTRY_BYTES: usize = 96;

    pub fn add(&mut self, signal: Name, connection: Connection) {
        self.made += 1;
        self.by_signal.insert((signal, self.made), connection);
        self.by_listener.insert((connection.listener, signal, self.made));
    }

    pub fn remove(&mut self, signal: Name, number: ConnectionNumber) {
        if let Some(connection) = self.by_signal.remove(&(signal, number)) {
            self.by_listener.remove(&(connection.listener, signal, number));
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &Connection> {
        self.by_signal.values()
    }

    /// Oldest first.
    pub fn of_signal(&self, signal: Name) -> impl Iterator<Item = (ConnectionNumber, Connection)> {
        let entries = self.by_signal.range((signal, 0)..=(signal, ConnectionNumber::MAX));
        entries.map(|(&(_, number), &connection)| (number, connection))
    }

    pub fn of_listener(&self, signal: Name, listener: u32) -> impl Iterator<Item = (ConnectionNumber, Connection)> {
        let entries = self.by_listener.range((listener, signal, 0)..=(listener, signal, ConnectionNumber::MAX));
        entries.map(move |&(_, _, number)| (number, self.by_signal[&(signal, number)]))
    }
}
