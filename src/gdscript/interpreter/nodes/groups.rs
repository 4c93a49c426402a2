//! The members of a group, which are remembered until they or their order may have changed.

use std::sync::Arc;

use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{LONG_TEXT, NodeId};

const REMEMBERED_GROUPS: usize = 32;

impl Vm<'_> {
    pub fn is_in_group(&mut self, id: NodeId, name: &str) -> VmResult<bool> {
        self.spend(self.node(id).groups.len())?;
        Ok(self.node(id).groups.iter().any(|group| **group == name))
    }

    pub fn add_to_group(&mut self, id: NodeId, name: &str) -> VmResult<()> {
        if !self.is_in_group(id, name)? {
            self.reserve(name.len())?;
            self.node_mut(id).groups.push(name.to_owned().into());
            self.state.tree.group_members.remove(name);
        }
        Ok(())
    }

    pub fn remove_from_group(&mut self, id: NodeId, name: &str) -> VmResult<()> {
        if self.is_in_group(id, name)? {
            self.node_mut(id).groups.retain(|group| **group != name);
            self.state.tree.group_members.remove(name);
        }
        Ok(())
    }

    /// Those inside the tree, in its order.
    pub fn group_members(&mut self, name: &str) -> VmResult<Arc<[NodeId]>> {
        if let Some(members) = self.state.tree.group_members.get(name) {
            return Ok(members.clone());
        }
        let Some(root) = self.as_node(&self.state.tree.root) else { return Ok(Arc::default()) };
        let mut members = Vec::new();
        for id in [vec![root], self.descendants(root, |_| true)?].concat() {
            if self.node(id).is_inside_tree && self.is_in_group(id, name)? {
                members.push(id);
            }
        }
        let members = Arc::<[NodeId]>::from(members);
        let remembered = &mut self.state.tree.group_members;
        if remembered.len() == REMEMBERED_GROUPS {
            remembered.clear();
        }
        if name.len() <= LONG_TEXT {
            remembered.insert(name.to_owned(), members.clone());
        }
        Ok(members)
    }

    /// For a node that enters or leaves the tree, or moves in it.
    pub(super) fn forget_groups_of(&mut self, id: NodeId) -> VmResult<()> {
        for group in &super::node_in(&self.state.heap, id).groups {
            self.state.tree.group_members.remove(group.as_str());
        }
        self.spend(self.node(id).groups.len())
    }
}
