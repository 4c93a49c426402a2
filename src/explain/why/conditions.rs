//! What let a record happen: the tests, `with` loops, calls and event that it nests in.

use super::outline::Node;
use super::{Answer, Follow, Inquiry};
use crate::explain::Topic;
use crate::explain::past::Fact;
use crate::trace::{Construct, Dispatch, Kind};

/// Of deeply nested code, the innermost few conditions are told.
const MOST_CONDITIONS: usize = 4;

impl Inquiry<'_> {
    pub(super) fn conditions(&mut self, node: Node, fact: &Fact) -> Answer {
        if fact.at.is_none() {
            return self.engine_context(node, fact);
        }
        let mut told = 0;
        for outer in fact.ancestors() {
            match outer.kind {
                Kind::Event { dispatch, .. } => {
                    if self.is_new(&outer) {
                        self.whose_code(node, &outer, false);
                        self.trigger(node, &outer)?;
                    }
                    if dispatch != Dispatch::Inherited {
                        break;
                    }
                }
                Kind::Code { .. } => break,
                // The rest is told of the line that used the result.
                Kind::Call { .. } if matches!(fact.kind, Kind::Return { .. }) => break,
                Kind::Branch { construct: Construct::Loop | Construct::Until, .. } => {}
                Kind::Branch { .. } | Kind::Visit | Kind::Call { .. } if told == MOST_CONDITIONS => {
                    self.outline.cut(node)
                }
                Kind::Branch { .. } | Kind::Visit | Kind::Call { .. } if self.is_new(&outer) => {
                    self.condition(node, &outer);
                    told += 1;
                }
                _ => {}
            }
        }
        self.ran_on(node, fact);
        self.turn_order(node, fact);
        Ok(())
    }

    fn condition(&mut self, node: Node, outer: &Fact) {
        match outer.kind {
            Kind::Branch { .. } => self.branch(node, "It ran because", outer),
            Kind::Visit => self.visit(node, outer),
            Kind::Call { name } if outer.ancestors().any(|caller| matches!(caller.kind, Kind::Line)) => {
                let caller = outer.ancestors().next().map(|caller| self.by_line(&caller)).unwrap_or_default();
                self.say(node, Topic::Condition, format!("It ran in a call of {name}(){caller}."), outer);
            }
            _ => {}
        }
    }

    /// Tells how a test came out, and goes on to the values that it read.
    pub(super) fn branch(&mut self, parent: Node, opening: &str, fact: &Fact) {
        let Kind::Branch { construct, taken, test, .. } = fact.kind else { return };
        let test = self.legend.span_text(fact, test);
        let outcome = match (construct, taken) {
            (Construct::Case, true) => format!("`{test}` matched"),
            (Construct::Case, false) => format!("`{test}` did not match"),
            (Construct::Loop, false) => format!("the loop on `{test}` had no round to run"),
            _ => format!("`{test}` was {taken}"),
        };
        let line = fact.at.map(|at| format!(" (line {})", at.line)).unwrap_or_default();
        let node = self.say(parent, Topic::Condition, format!("{opening} {outcome}{line}."), fact);
        self.follow(node, fact, Follow::Values);
    }

    fn visit(&mut self, parent: Node, visit: &Fact) {
        let Some(with) = visit.ancestors().next() else { return };
        let Kind::With { target, .. } = with.kind else { return };
        let target = self.legend.span_text(&with, target);
        let target = target.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(&target);
        let text = match (visit.context.this.map(|id| self.who(id)), visit.context.other.map(|id| self.who(id))) {
            (Some(this), Some(other)) if this != other => format!(
                "It ran inside {other}'s `with ({target})`, where a bare name means {this}'s variable and `other` \
                means {other}."
            ),
            (Some(this), Some(_)) => {
                format!("It ran inside {this}'s `with ({target})`, which visits {this} itself too.")
            }
            _ => format!("It ran inside `with ({target})`."),
        };
        let node = self.say(parent, Topic::Condition, text, visit);
        self.follow(node, &with, Follow::Values);
    }

    /// The contact for which the engine moved an instance.
    fn engine_context(&mut self, node: Node, fact: &Fact) -> Answer {
        if let Some(contact) = fact.ancestors().find(|outer| matches!(outer.kind, Kind::Contact { .. })) {
            self.contact(node, "That was because", &contact);
        }
        Ok(())
    }
}
