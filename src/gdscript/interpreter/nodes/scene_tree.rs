//! The tree that the script starts in, and the work that waits for the end of its one frame.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Naming, NodeFact};
use crate::gdscript::interpreter::{CELL_BYTES, Vm, VmResult};
use crate::gdscript::value::{CallTarget, Class, Native, Node, NodeId, Object, Text, Value};

/// In Godot the scene file names the script's node.
const SCRIPT_NODE_NAME: &str = "Main";
/// The engine's own objects are numbered apart, so that the script's count from 1 with no gap.
const ROOT_NUMBER: u32 = 1_000_000_000;
const TREE_NUMBER: u32 = ROOT_NUMBER + 1;

#[derive(Clone, Default)]
pub struct SceneTree {
    /// What `get_tree()` gives. It and `root` are null until a node needs them.
    pub object: Value,
    pub root: Value,
    pub current_scene: Value,
    /// The script's node, while it enters the tree for a run that calls some other function.
    pub(super) not_called_back: Option<NodeId>,
    pub(super) quick_names: u64,
    /// Of the groups that were asked about, and have not changed since.
    pub(super) group_members: FxHashMap<String, Arc<[NodeId]>>,
    /// Callables with their arguments bound.
    deferred_calls: VecDeque<Value>,
    deletions: VecDeque<Value>,
}

impl SceneTree {
    /// All that the collector must keep for it.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        [&self.object, &self.root, &self.current_scene].into_iter().chain(&self.deferred_calls).chain(&self.deletions)
    }

    pub(super) fn started_with(&self, id: NodeId) -> bool {
        [&self.root, &self.current_scene].iter().any(|node| matches!(node, Value::Object(other) if *other == id))
    }
}

impl Vm<'_> {
    /// Makes it and its tree the first time.
    fn tree_root(&mut self) -> NodeId {
        if let Value::Object(root) = self.state.tree.root {
            return root;
        }
        let name = Text::from("root".to_owned());
        let node = Node { name, is_inside_tree: true, is_ready: true, readies_children: true, ..Node::default() };
        let object = |native, node| Object { class: Class::Native(native), node, ..Object::default() };
        let objects = &mut self.state.heap.objects;
        let root = objects.add_as(object(Native::Window, Some(Box::new(node))), ROOT_NUMBER);
        self.state.tree.root = Value::Object(root);
        self.state.tree.object = Value::Object(objects.add_as(object(Native::SceneTree, None), TREE_NUMBER));
        root
    }

    /// Puts the script's node under `root`.
    pub fn start_scene(&mut self, scene: NodeId, calls_back: bool) -> VmResult<()> {
        self.state.tree.current_scene = Value::Object(scene);
        self.state.tree.not_called_back = (!calls_back).then_some(scene);
        if self.node(scene).name.is_empty() {
            self.rename(scene, SCRIPT_NODE_NAME)?;
        }
        self.start_under_root(scene)?;
        self.state.tree.not_called_back = None;
        Ok(())
    }

    /// As in Godot, `root` is busy until an autoload or the main scene is ready.
    pub fn start_under_root(&mut self, id: NodeId) -> VmResult<()> {
        let root = self.tree_root();
        // Its `_init` may have given it a parent, or made `root` its child.
        if self.node(id).parent.is_some() || self.is_ancestor(id, root)? {
            return Ok(());
        }
        self.link_child(root, id, Naming::Quick)?;
        // An autoload is made late here, but in Godot it stands before the scene.
        if let Some(scene) = self.as_node(&self.state.tree.current_scene)
            && let Some(index) = self.child_index(root, scene)?
        {
            self.change_node(root, NodeFact::Children, |node| node.children.shift(node.children.len() - 1, index))?;
        }
        self.while_busy(root, |vm| vm.join_tree(id))
    }

    pub fn defer_call(&mut self, callable: Value, arguments: &[Value]) -> VmResult<()> {
        let bound = self.new_callable(CallTarget::Bind, callable, arguments.to_vec())?;
        self.state.tree.deferred_calls.push_back(bound);
        Ok(())
    }

    pub fn queue_free(&mut self, id: NodeId) -> VmResult<()> {
        if !std::mem::replace(&mut self.node_mut(id).is_queued_for_deletion, true) {
            self.reserve(CELL_BYTES)?;
            self.state.tree.deletions.push_back(Value::Object(id));
        }
        Ok(())
    }

    /// Makes the deferred calls, then frees the queued nodes, until neither leaves any more.
    pub fn end_frame(&mut self) -> VmResult<()> {
        let pinned = self.state.pinned.len();
        loop {
            self.state.pinned.truncate(pinned);
            self.collect_if_due()?;
            let tree = &mut self.state.tree;
            let Some(next) = tree.deferred_calls.pop_front().or_else(|| tree.deletions.pop_front()) else {
                return Ok(());
            };
            match self.pin(next) {
                Value::Callable(id) if !self.is_method_of_freed(id) => {
                    self.call_from_engine(|vm| vm.call_back(id, &[]))?
                }
                Value::Object(id) => self.call_from_engine(|vm| vm.free_node(id))?,
                _ => {}
            }
        }
    }
}
