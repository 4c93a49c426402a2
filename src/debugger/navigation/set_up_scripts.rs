//! The scripts that an object's Create event runs, in which many games give an instance its variables.

use super::CodeMap;
use crate::base::Name;
use crate::trace::{CodeBodyId, Event, NameKind, NameReference, NameUse, ObjectId, Receiver};

impl CodeMap {
    /// The Create events of the object and its ancestors, and then what they run as the new instance, the nearest first.
    pub(super) fn set_up_bodies(&self, object: ObjectId) -> Vec<CodeBodyId> {
        let mut bodies: Vec<CodeBodyId> = self
            .legend
            .lineage(object)
            .flat_map(|object| &self.legend.object(object).events)
            .filter(|(event, _)| *event == Event::Create)
            .map(|&(_, source)| CodeBodyId::top_level_of(source))
            .collect();
        let mut next: usize = 0;
        while let Some(&caller) = bodies.get(next) {
            for callee in self.scripts_run_by(caller) {
                if !bodies.contains(&callee) {
                    bodies.push(callee);
                }
            }
            next += 1;
        }
        bodies
    }

    /// By name or through `script_execute`, and with the same `self`.
    fn scripts_run_by(&self, caller: CodeBodyId) -> Vec<CodeBodyId> {
        let references = self.index.references.within(caller);
        let mut scripts: Vec<CodeBodyId> = Vec::new();
        for (index, call) in references.iter().enumerate() {
            if call.usage != NameUse::Call || call.surroundings.receiver != Receiver::Runner {
                continue;
            }
            let callee = if call.name == "script_execute" { references.get(index + 1) } else { Some(call) };
            if let Some(&NameReference { kind: NameKind::ScriptFunction, name, .. }) = callee {
                scripts.extend(self.body_of_script(name));
            }
        }
        scripts
    }

    /// Functions come after top levels, so a function wins over the script of its name that holds it.
    fn body_of_script(&self, name: Name) -> Option<CodeBodyId> {
        let index = self.index.bodies.iter().rposition(|body| body.name == Some(name))?;
        Some(CodeBodyId(index as u32))
    }
}
