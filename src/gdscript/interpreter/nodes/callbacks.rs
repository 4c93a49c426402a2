//! Entering the tree, getting ready and leaving, in Godot's order.

use super::NodeFact;
use super::members::Notification;
use crate::gdscript::interpreter::{Arguments, Fault, Vm, VmResult};
use crate::gdscript::program::InitPhase;
use crate::gdscript::value::{Class, NodeId, Value};

#[derive(Clone, Copy, PartialEq)]
enum Order {
    AsAdded,
    LastFirst,
}

impl Vm<'_> {
    /// For a node that has just been given a parent inside the tree.
    pub(super) fn join_tree(&mut self, id: NodeId) -> VmResult<()> {
        self.exit_tree(id)?;
        self.enter_tree(id)?;
        if self.node(id).parent.is_some_and(|parent| self.node(parent).readies_children) {
            self.get_ready(id)?;
        }
        Ok(())
    }

    /// Parents first.
    fn enter_tree(&mut self, id: NodeId) -> VmResult<()> {
        // A child that its parent's `_enter_tree` added has entered already.
        if self.node(id).is_inside_tree {
            return Ok(());
        }
        self.forget_groups_of(id)?;
        self.change_node(id, NodeFact::InsideTree, |node| node.is_inside_tree = true)?;
        self.notify(id, Notification::EnterTree)?;
        self.call_virtual(id, "_enter_tree")?;
        self.emit_node_signal(id, "tree_entered", &[])?;
        self.tell_parent(id, "child_entered_tree")?;
        self.walk_children(id, Order::AsAdded, Self::enter_tree)
    }

    /// Children first.
    fn get_ready(&mut self, id: NodeId) -> VmResult<()> {
        self.node_mut(id).readies_children = true;
        self.walk_children(id, Order::AsAdded, Self::get_ready)?;
        self.notify(id, Notification::PostEnterTree)?;
        if self.node(id).is_ready {
            return Ok(());
        }
        self.change_node(id, NodeFact::Ready, |node| node.is_ready = true)?;
        self.call_virtual(id, "_ready")?;
        self.notify(id, Notification::Ready)?;
        self.emit_node_signal(id, "ready", &[])
    }

    /// Children first, from the last.
    pub(super) fn exit_tree(&mut self, id: NodeId) -> VmResult<()> {
        if !self.node(id).is_inside_tree {
            return Ok(());
        }
        self.walk_children(id, Order::LastFirst, Self::exit_tree)?;
        self.call_virtual(id, "_exit_tree")?;
        self.emit_node_signal(id, "tree_exiting", &[])?;
        self.notify(id, Notification::ExitTree)?;
        self.tell_parent(id, "child_exiting_tree")?;
        self.node_mut(id).readies_children = false;
        self.forget_groups_of(id)?;
        self.change_node(id, NodeFact::InsideTree, |node| node.is_inside_tree = false)
    }

    /// Once the branch has been cut off.
    pub(super) fn after_exit(&mut self, id: NodeId) -> VmResult<()> {
        // A child that `_exit_tree` added was cut off without leaving.
        self.forget_groups_of(id)?;
        if let Some(owner) = self.node(id).owner
            && !self.is_ancestor(owner, id)?
        {
            self.change_node(id, NodeFact::Owner, |node| node.owner = None)?;
        }
        self.walk_children(id, Order::LastFirst, Self::after_exit)?;
        self.emit_node_signal(id, "tree_exited", &[])
    }

    fn walk_children(
        &mut self,
        id: NodeId,
        order: Order,
        visit: fn(&mut Self, NodeId) -> VmResult<()>,
    ) -> VmResult<()> {
        let mut children: Vec<_> = self.node(id).children_as_added.iter().copied().collect();
        self.spend(2 + children.len())?;
        if order == Order::LastFirst {
            children.reverse();
        }
        self.while_busy(id, |vm| children.into_iter().try_for_each(|child| vm.nested_in_engine(|vm| visit(vm, child))))
    }

    /// Keeps the node's children as they are during `work`.
    pub(super) fn while_busy(&mut self, id: NodeId, work: impl FnOnce(&mut Self) -> VmResult<()>) -> VmResult<()> {
        self.pin(Value::Object(id));
        self.node_mut(id).walks += 1;
        let result = work(self);
        self.node_mut(id).walks -= 1;
        result
    }

    fn call_virtual(&mut self, id: NodeId, name: &str) -> VmResult<()> {
        let object = Value::Object(id);
        let Some(class) = self.class_of(&object).filter(|_| self.state.tree.not_called_back != Some(id)) else {
            return Ok(());
        };
        self.call_from_engine(|vm| match vm.call_hook(&object, name, &[])? {
            // A call of `_ready` would have set the `@onready` variables.
            None if name == "_ready" => vm.initialize(class, InitPhase::Ready, &object),
            _ => Ok(()),
        })
    }

    /// Every class of the node that has a `_notification` gets it, with no need of `super`.
    pub(super) fn notify(&mut self, id: NodeId, what: Notification) -> VmResult<()> {
        let program = self.program;
        let object = Value::Object(id);
        let own_handler =
            |class| program.method(Class::Script(class), "_notification").filter(|&id| program[id].class == class);
        let mut handlers: Vec<_> =
            program.lineage(self.class_of(&object).unwrap_or_default()).filter_map(own_handler).collect();
        if !matches!(what, Notification::ExitTree | Notification::Predelete) {
            handlers.reverse();
        }
        let arguments = Arguments::from(&[Value::Int(what as i64)][..]);
        for handler in handlers {
            self.call_from_engine(|vm| vm.call_function(handler, &object, &arguments, &[]))?;
        }
        Ok(())
    }

    fn tell_parent(&mut self, id: NodeId, signal: &str) -> VmResult<()> {
        self.node(id).parent.map_or(Ok(()), |parent| self.emit_node_signal(parent, signal, &[Value::Object(id)]))
    }

    pub(super) fn emit_node_signal(&mut self, id: NodeId, signal: &str, values: &[Value]) -> VmResult<()> {
        self.spend(1)?;
        let connections = &self.heap().objects[id].connections;
        if connections.all().next().is_none() || connections.of_signal(signal.into()).next().is_none() {
            return Ok(());
        }
        let signal = Value::Signal(id, signal.into());
        self.call_from_engine(|vm| vm.call_method(&signal, "emit", &Arguments::from(values)))
    }

    /// Nothing uses the call's result, and its failure ends nothing else.
    pub fn call_from_engine<T>(&mut self, call: impl FnOnce(&mut Self) -> VmResult<T>) -> VmResult<()> {
        let mark = self.mark();
        let operands = std::mem::replace(&mut self.operands, mark);
        if let Err(fault) = self.nested_in_engine(call) {
            let Fault::Error { error, help } = *fault else { return Err(fault) };
            self.report(error, help)?;
        }
        self.forget(mark);
        self.operands = operands;
        Ok(())
    }
}
