//! A node's name, which none of its siblings shares.

use super::NodeFact;
use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{NodeId, Text, Value};
use crate::trace::GdNodeError;

const RESERVED_CHARACTERS: [char; 6] = ['.', ':', '@', '/', '"', '%'];

/// What becomes of a name that is missing or taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Naming {
    /// Such as `@Node@2`.
    Quick,
    /// Such as `Enemy2`.
    Readable,
}

impl Vm<'_> {
    pub fn rename(&mut self, id: NodeId, wanted: &str) -> VmResult<()> {
        if wanted.is_empty() {
            return self.node_refuses(GdNodeError::EmptyName);
        }
        self.reserve(wanted.len())?;
        let mut name = Text::from(wanted.replace(RESERVED_CHARACTERS, "_"));
        if let Some(parent) = self.node(id).parent {
            name = self.name_among_children(parent, id, name, Naming::Readable)?;
            let old = self.node(id).name.clone();
            let siblings = &mut self.node_mut(parent).children_by_name;
            siblings.remove(&old);
            siblings.insert(name.clone(), id);
        }
        self.change_node(id, NodeFact::Name, |node| node.name = name)?;
        if self.node(id).is_inside_tree { self.emit_node_signal(id, "renamed", &[]) } else { Ok(()) }
    }

    pub(super) fn name_among_children(
        &mut self,
        parent: NodeId,
        child: NodeId,
        wanted: Text,
        naming: Naming,
    ) -> VmResult<Text> {
        let is_taken =
            |vm: &Self, name: &str| vm.node(parent).children_by_name.get(name).is_some_and(|&other| other != child);
        self.spend(wanted.len() / 16)?;
        if !wanted.is_empty() && !is_taken(self, &wanted) {
            return Ok(wanted);
        }
        let class = self.native_name(&Value::Object(child));
        if naming == Naming::Quick {
            self.state.tree.quick_names += 1;
            // Godot's count starts at 1, and goes up before it is used.
            return Ok(format!("@{class}@{}", self.state.tree.quick_names + 1).into());
        }
        let mut name = if wanted.is_empty() { class.to_owned() } else { wanted.to_string() };
        while is_taken(self, &name) {
            self.spend(4 + name.len() / 8)?;
            name = with_next_number(&name);
        }
        Ok(name.into())
    }
}

/// `Enemy` gives `Enemy2`, and `Enemy09` gives `Enemy10`.
fn with_next_number(name: &str) -> String {
    if !name.ends_with(|last: char| last.is_ascii_digit()) {
        return format!("{name}2");
    }
    let before_nines = name.trim_end_matches('9');
    let zeros = "0".repeat(name.len() - before_nines.len());
    match before_nines.bytes().last().filter(u8::is_ascii_digit) {
        Some(digit) => format!("{}{}{zeros}", &before_nines[..before_nines.len() - 1], char::from(digit + 1)),
        None => format!("{before_nines}1{zeros}"),
    }
}
