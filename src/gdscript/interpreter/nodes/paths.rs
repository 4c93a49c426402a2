//! From a path to a node, and back.

use super::NodeFact;
use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{NodeId, Value};
use crate::trace::{GdNodeError, GdScriptError, GdScriptHelp, GdText};

impl Vm<'_> {
    pub fn find_node(&mut self, from: NodeId, path: &str) -> VmResult<Option<NodeId>> {
        self.spend(path.len() / 4)?;
        // What follows a colon names a property.
        let mut names = path.split(':').take(1).flat_map(|nodes| nodes.split('/')).filter(|name| !name.is_empty());
        let mut current = (!path.is_empty()).then_some(from);
        if path.starts_with('/') {
            if !self.read_node(from, NodeFact::InsideTree)?.is_inside_tree {
                return self.node_refuses(GdNodeError::AbsolutePathOutsideTree);
            }
            let first = names.next();
            current = self.node_and_ancestors(from)?.pop().filter(|&top| first == Some(self.node(top).name.as_str()));
        }
        for name in names {
            let Some(id) = current else { break };
            current = self.follow_name(id, name)?;
        }
        Ok(current)
    }

    fn follow_name(&mut self, id: NodeId, name: &str) -> VmResult<Option<NodeId>> {
        if let Some(unique) = name.strip_prefix('%') {
            return self.find_unique(id, unique);
        }
        if self.as_node(&self.state.tree.root) == Some(id) {
            self.make_autoload_named(name)?;
        }
        Ok(match name {
            "." => Some(id),
            ".." => self.read_node(id, NodeFact::Parent)?.parent,
            _ => self.read_node(id, NodeFact::Children)?.children_by_name.get(name).copied(),
        })
    }

    /// An autoload is made when it is first needed.
    fn make_autoload_named(&mut self, name: &str) -> VmResult<()> {
        if let Some((_, refusal)) = self.program.absent_autoloads.iter().find(|(autoload, _)| *autoload == name) {
            return self.refuse(refusal);
        }
        if let Some(index) = self.program.autoloads.iter().position(|(autoload, _)| *autoload == name) {
            self.autoload(index)?;
        }
        Ok(())
    }

    /// Among the nodes that this one owns, and then those of its owner.
    fn find_unique(&mut self, id: NodeId, name: &str) -> VmResult<Option<NodeId>> {
        for owner in [Some(id), self.node(id).owner].into_iter().flatten() {
            let found = self.descendants(owner, |_| true)?.into_iter().find(|&candidate| {
                let node = self.node(candidate);
                node.is_unique_in_owner && node.owner == Some(owner) && *node.name == name
            });
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// `find_node`, with an error if there is none.
    pub fn expect_node(&mut self, id: NodeId, path: &str) -> VmResult<Option<NodeId>> {
        let found = self.find_node(id, path)?;
        if found.is_none() {
            let from = GdText::new(&self.node_description(id)?);
            let error = if path.starts_with('/') {
                GdNodeError::NotFoundAbsolute { path: GdText::new(path), from }
            } else {
                GdNodeError::NotFoundRelative { path: GdText::new(path), from }
            };
            self.report(GdScriptError::Node(Box::new(error)), Some(GdScriptHelp::SceneFilesUnmodelled.to_string()))?;
        }
        Ok(found)
    }

    fn node_description(&mut self, id: NodeId) -> VmResult<String> {
        match self.node(id) {
            node if node.is_inside_tree => self.absolute_path(id),
            node if node.name.is_empty() => Ok(self.native_name(&Value::Object(id)).to_owned()),
            node => Ok(node.name.to_string()),
        }
    }

    pub fn absolute_path(&mut self, id: NodeId) -> VmResult<String> {
        if !self.read_node(id, NodeFact::InsideTree)?.is_inside_tree {
            return self.node_refuses(GdNodeError::PathOutsideTree);
        }
        let line = self.node_and_ancestors(id)?;
        self.path_down(String::new(), &line)
    }

    pub fn relative_path(&mut self, from: NodeId, to: NodeId) -> VmResult<String> {
        if from == to {
            return Ok(".".to_owned());
        }
        let up = self.node_and_ancestors(from)?;
        let down = self.node_and_ancestors(to)?;
        let shared = up.iter().rev().zip(down.iter().rev()).take_while(|(left, right)| left == right).count();
        if shared == 0 {
            return self.node_refuses(GdNodeError::NoCommonAncestor);
        }
        let path = self.path_down("/..".repeat(up.len() - shared), &down[..down.len() - shared])?;
        Ok(path.trim_start_matches('/').to_owned())
    }

    /// Adds a slash and a name for each of `line`, from its end.
    fn path_down(&mut self, mut path: String, line: &[NodeId]) -> VmResult<String> {
        for &id in line.iter().rev() {
            path.push('/');
            path.push_str(&self.read_node(id, NodeFact::Name)?.name);
            self.check_text(path.len())?;
        }
        self.reserve(path.len())?;
        Ok(path)
    }
}
