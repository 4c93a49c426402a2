//! What the engine keeps of a Node.

use std::collections::VecDeque;
use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::{Id, Object, Text};

pub type NodeId = Id<Object>;

/// How many children a tick's time searches or shifts.
const CHILDREN_PER_TICK: usize = 16;

/// A list that is quick to search and change in order, from either end.
#[derive(Clone, Debug, Default)]
pub struct Children {
    ids: VecDeque<NodeId>,
    /// A search spreads out from here, and wraps round at the ends.
    last_found: usize,
}

impl Children {
    /// A child's index, and the ticks that finding it took.
    pub fn search(&mut self, child: NodeId) -> (Option<usize>, usize) {
        let count = self.ids.len();
        if count == 0 {
            return (None, 0);
        }
        let mut after = self.last_found.min(count - 1);
        let mut before = after;
        for distance in 0..=count / 2 {
            if self.ids[after] == child || self.ids[before] == child {
                self.last_found = if self.ids[after] == child { after } else { before };
                return (Some(self.last_found), 4 * distance / CHILDREN_PER_TICK);
            }
            after = if after + 1 == count { 0 } else { after + 1 };
            before = before.checked_sub(1).unwrap_or(count - 1);
        }
        (None, 2 * count / CHILDREN_PER_TICK)
    }

    /// The ticks that adding or removing a child at an index takes.
    pub fn shifting_cost(&self, index: usize) -> usize {
        index.min(self.ids.len() - index) / CHILDREN_PER_TICK
    }

    pub fn push(&mut self, child: NodeId) {
        self.ids.push_back(child);
    }

    pub fn remove(&mut self, index: usize) {
        self.ids.remove(index);
    }

    pub fn shift(&mut self, from: usize, to: usize) {
        if let Some(child) = self.ids.remove(from) {
            self.ids.insert(to, child);
        }
    }
}

impl Deref for Children {
    type Target = VecDeque<NodeId>;

    fn deref(&self) -> &VecDeque<NodeId> {
        &self.ids
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: Text,
    pub parent: Option<NodeId>,
    pub owner: Option<NodeId>,
    /// By index.
    pub children: Children,
    /// Godot calls the children back in the order they were added, whatever `move_child` has done since.
    pub children_as_added: Children,
    pub children_by_name: FxHashMap<Text, NodeId>,
    pub groups: Vec<Text>,
    pub is_inside_tree: bool,
    /// Whether `_ready` has been called, and not requested again.
    pub is_ready: bool,
    /// Whether a child that is added now gets ready at once, and does not wait for this node's turn.
    pub readies_children: bool,
    pub is_unique_in_owner: bool,
    pub is_queued_for_deletion: bool,
    /// How many walks over its children are under way. They cannot change meanwhile.
    pub walks: u32,
    /// A bit for each fact about it whose changes a trace would hold.
    pub recorded_facts: u8,
}

impl Node {
    pub fn relatives(&self) -> impl Iterator<Item = NodeId> {
        self.children.iter().copied().chain(self.parent).chain(self.owner)
    }

    /// An estimate, with its entries in its parent's lists.
    pub fn bytes(&self) -> usize {
        2 * size_of::<Node>() + self.name.len() + self.groups.iter().map(|group| group.len() + 64).sum::<usize>()
    }
}
