//! Plain nodes and their tree, after Godot's `scene/main/node.cpp`.

mod callbacks;
mod changes;
mod facts;
mod groups;
mod members;
mod names;
mod paths;
mod scene_tree;
mod view;

use std::sync::LazyLock;

pub use facts::NodeFact;
pub use members::{is_node_member, is_node_signal, node_constant};
pub use names::Naming;
pub use scene_tree::SceneTree;

use super::{Vm, VmResult};
use crate::gdscript::value::{Heap, Native, Node, NodeId, Value};
use crate::trace::{GdNodeError, GdScriptError};

static UNTOUCHED: LazyLock<Node> = LazyLock::new(Node::default);

/// A node that was freed, even in the middle of its own callback, reads as a new one.
fn node_in(heap: &Heap, id: NodeId) -> &Node {
    heap.objects[id].node.as_deref().unwrap_or(&UNTOUCHED)
}

/// The node, then its ancestors.
fn line_in(heap: &Heap, id: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(id), |&id| node_in(heap, id).parent)
}

impl Vm<'_> {
    pub fn node(&self, id: NodeId) -> &Node {
        node_in(self.heap(), id)
    }

    pub fn node_mut(&mut self, id: NodeId) -> &mut Node {
        let heap = &mut self.state.heap;
        heap.objects[id].node.get_or_insert_with(|| {
            heap.new_bytes += UNTOUCHED.bytes();
            Box::default()
        })
    }

    /// None unless the value is a live node.
    pub fn as_node(&self, value: &Value) -> Option<NodeId> {
        let Value::Object(id) = *value else { return None };
        self.program.native(self.class_of(value)?).is_a(Native::Node).then_some(id)
    }

    pub fn node_and_ancestors(&mut self, id: NodeId) -> VmResult<Vec<NodeId>> {
        let line: Vec<_> = line_in(self.heap(), id).collect();
        self.spend(line.len())?;
        Ok(line)
    }

    pub fn is_ancestor(&mut self, ancestor: NodeId, id: NodeId) -> VmResult<bool> {
        Ok(!self.node(ancestor).children.is_empty() && self.node_and_ancestors(id)?[1..].contains(&ancestor))
    }

    /// In tree order. A node that `enters` refuses is left out with all below it.
    pub fn descendants(&mut self, id: NodeId, enters: impl Fn(&Node) -> bool) -> VmResult<Vec<NodeId>> {
        let mut found = Vec::new();
        let mut pending: Vec<_> = self.node(id).children.iter().rev().copied().collect();
        while let Some(next) = pending.pop() {
            self.spend(2)?;
            if enters(self.node(next)) {
                found.push(next);
                pending.extend(self.node(next).children.iter().rev());
            }
        }
        Ok(found)
    }

    pub fn node_refuses<T: Default>(&mut self, error: GdNodeError) -> VmResult<T> {
        self.report_and_go_on(GdScriptError::Node(Box::new(error)))
    }
}
