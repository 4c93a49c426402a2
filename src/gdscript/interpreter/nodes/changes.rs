//! Adding, moving, removing and freeing nodes.

use super::members::Notification;
use super::{Naming, NodeFact};
use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{NodeId, Object, Value};
use crate::trace::{GdNodeError, GdText};

impl Vm<'_> {
    fn quoted_name(&self, id: NodeId) -> GdText {
        GdText::new(&self.node(id).name)
    }

    fn is_busy(&self, id: NodeId) -> bool {
        self.node(id).walks > 0
    }

    pub fn add_child(&mut self, parent: NodeId, child: NodeId, naming: Naming) -> VmResult<()> {
        if let Some(error) = self.objection_to_child(parent, child)? {
            return self.node_refuses(error);
        }
        self.link_child(parent, child, naming)?;
        if self.node(parent).is_inside_tree {
            self.join_tree(child)?;
        }
        self.tell_of_child_order(parent)
    }

    pub(super) fn link_child(&mut self, parent: NodeId, child: NodeId, naming: Naming) -> VmResult<()> {
        let name = self.name_among_children(parent, child, self.node(child).name.clone(), naming)?;
        if name != self.node(child).name {
            self.change_node(child, NodeFact::Name, |node| node.name = name.clone())?;
        }
        self.change_node(parent, NodeFact::Children, |node| {
            node.children.push(child);
            node.children_as_added.push(child);
            node.children_by_name.insert(name, child);
        })?;
        self.change_node(child, NodeFact::Parent, |node| node.parent = Some(parent))?;
        self.notify(child, Notification::Parented)
    }

    fn objection_to_child(&mut self, parent: NodeId, id: NodeId) -> VmResult<Option<GdNodeError>> {
        let child = self.quoted_name(id);
        let target = self.quoted_name(parent);
        Ok(Some(if id == parent {
            GdNodeError::OwnChild { child }
        } else if let Some(present) = self.node(id).parent {
            GdNodeError::HasParent { child, target, parent: self.quoted_name(present) }
        } else if self.is_ancestor(id, parent)? {
            GdNodeError::Cycle { child, target }
        } else if self.is_busy(parent) {
            GdNodeError::BusySettingUp { method: "add_child", parameters: "child" }
        } else {
            return Ok(None);
        }))
    }

    pub fn add_sibling(&mut self, id: NodeId, sibling: NodeId, naming: Naming) -> VmResult<()> {
        if id == sibling {
            return self.node_refuses(GdNodeError::OwnSibling { sibling: self.quoted_name(id) });
        }
        let Some(parent) = self.node(id).parent else { return self.node_refuses(GdNodeError::SiblingOfOrphan) };
        if self.is_busy(parent) {
            return self.node_refuses(GdNodeError::BusySettingUp { method: "add_sibling", parameters: "sibling" });
        }
        self.pin(Value::Object(parent));
        self.add_child(parent, sibling, naming)?;
        match self.child_index(parent, id)? {
            Some(index) if self.node(sibling).parent == Some(parent) => {
                self.move_child(parent, sibling, index as i64 + 1)
            }
            _ => Ok(()),
        }
    }

    pub fn child_index(&mut self, parent: NodeId, child: NodeId) -> VmResult<Option<usize>> {
        let (index, ticks) = self.node_mut(parent).children.search(child);
        self.spend(ticks)?;
        Ok(index)
    }

    pub fn move_child(&mut self, parent: NodeId, child: NodeId, index: i64) -> VmResult<()> {
        let Some(from) = self.child_index(parent, child)? else { return self.node_refuses(GdNodeError::NotAChild) };
        let count = self.node(parent).children.len() as i64;
        let index = if index < 0 { index + count } else { index };
        if !(0..=count).contains(&index) {
            return self.node_refuses(GdNodeError::InvalidNewIndex { index });
        }
        if self.is_busy(parent) {
            return self.node_refuses(GdNodeError::BusySettingUp { method: "move_child", parameters: "child, index" });
        }
        // One past the end means the end.
        let to = index.min(count - 1) as usize;
        if to == from {
            return Ok(());
        }
        let children = &self.node(parent).children;
        self.spend(children.shifting_cost(from) + children.shifting_cost(to))?;
        self.change_node(parent, NodeFact::Children, |node| node.children.shift(from, to))?;
        if self.node(child).children.is_empty() {
            self.forget_groups_of(child)?;
        } else {
            self.state.tree.group_members.clear();
        }
        self.while_busy(parent, |vm| vm.tell_of_child_order(parent))
    }

    pub fn remove_child(&mut self, parent: NodeId, child: NodeId) -> VmResult<()> {
        if self.is_busy(parent) {
            return self.node_refuses(GdNodeError::BusyRemoving);
        }
        if self.node(child).parent != Some(parent) {
            return self.node_refuses(GdNodeError::NotAChild);
        }
        self.while_busy(parent, |vm| {
            vm.exit_tree(child)?;
            vm.notify(child, Notification::Unparented)
        })?;
        let Some(index) = self.child_index(parent, child)? else { return Ok(()) };
        let node = self.node_mut(parent);
        let (Some(turn), search_ticks) = node.children_as_added.search(child) else { return Ok(()) };
        let ticks = search_ticks + node.children.shifting_cost(index) + node.children_as_added.shifting_cost(turn);
        self.spend(ticks)?;
        let name = self.node(child).name.clone();
        self.change_node(parent, NodeFact::Children, |node| {
            node.children.remove(index);
            node.children_as_added.remove(turn);
            node.children_by_name.remove(&name);
        })?;
        self.change_node(child, NodeFact::Parent, |node| node.parent = None)?;
        self.tell_of_child_order(parent)?;
        if self.node(parent).is_inside_tree { self.after_exit(child) } else { Ok(()) }
    }

    fn tell_of_child_order(&mut self, parent: NodeId) -> VmResult<()> {
        self.notify(parent, Notification::ChildOrderChanged)?;
        self.emit_node_signal(parent, "child_order_changed", &[])
    }

    pub fn reparent(&mut self, id: NodeId, parent: NodeId) -> VmResult<()> {
        let Some(present) = self.node(id).parent else { return self.node_refuses(GdNodeError::ReparentedOrphan) };
        if parent == id {
            return self.node_refuses(GdNodeError::OwnParent { node: self.quoted_name(id) });
        }
        if parent == present {
            return Ok(());
        }
        // An owner that stays above the branch keeps what it owns there.
        let above = self.node_and_ancestors(parent)?;
        let owner = self.node(id).owner.filter(|owner| above.contains(owner));
        let mut owned = if owner.is_some() { [vec![id], self.descendants(id, |_| true)?].concat() } else { Vec::new() };
        owned.retain(|&node| self.node(node).owner == owner);
        for node in owned.iter().copied().chain(owner) {
            self.pin(Value::Object(node));
        }
        self.remove_child(present, id)?;
        if self.heap().objects[id].freed || self.heap().objects[parent].freed {
            return Ok(());
        }
        self.add_child(parent, id, Naming::Quick)?;
        owned.into_iter().try_for_each(|node| self.set_owner(node, owner))
    }

    pub fn set_owner(&mut self, id: NodeId, owner: Option<NodeId>) -> VmResult<()> {
        let is_valid = owner.map_or(Ok(true), |owner| self.is_ancestor(owner, id))?;
        self.change_node(id, NodeFact::Owner, |node| node.owner = owner.filter(|_| is_valid))?;
        if is_valid { Ok(()) } else { self.node_refuses(GdNodeError::InvalidOwner) }
    }

    /// Takes it out of its parent, then frees its children from the last.
    pub fn free_node(&mut self, id: NodeId) -> VmResult<()> {
        if self.heap().objects[id].freed {
            return Ok(());
        }
        // Godot would go on, and later use the freed memory.
        if self.is_busy(id) || self.node(id).parent.is_some_and(|parent| self.is_busy(parent)) {
            return self.node_refuses(GdNodeError::BusyFreeing);
        }
        let object = self.pin(Value::Object(id));
        self.notify(id, Notification::Predelete)?;
        if self.node(id).owner.is_some() {
            self.set_owner(id, None)?;
        }
        if let Some(parent) = self.node(id).parent {
            self.remove_child(parent, id)?;
        }
        while let Some(&child) = self.node(id).children_as_added.back() {
            self.nested_in_engine(|vm| vm.free_node(child))?;
            // It refused, or a callback put it back.
            if self.node(id).children_as_added.back() == Some(&child) {
                return Ok(());
            }
        }
        if self.tracing() {
            self.note_text(format!("{} is freed", self.inspector().preview(&object)))?;
        }
        self.forget_groups_of(id)?;
        let object = &mut self.state.heap.objects[id];
        *object = Object { class: object.class, freed: true, ..Object::default() };
        Ok(())
    }
}
