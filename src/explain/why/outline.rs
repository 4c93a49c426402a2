//! The tree of sentences that becomes an explanation, and its limit on length.

use crate::base::clip;
use crate::explain::{Explanation, Link, Step, Topic};

/// With the headline and a closing hint, an answer fits in 40 lines.
const MOST_STEPS: usize = 36;
const WIDTH: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Top,
    Step(usize),
    /// A step for which there was no room.
    Dropped,
}

#[derive(Default)]
pub struct Outline {
    steps: Vec<(Node, Step)>,
    /// The steps that come after their siblings.
    late: Vec<Node>,
}

impl Outline {
    pub fn is_full(&self) -> bool {
        self.steps.len() >= MOST_STEPS
    }

    pub fn add(&mut self, parent: Node, topic: Topic, text: &str, link: Option<Link>) -> Node {
        if parent == Node::Dropped || self.is_full() {
            self.cut(parent);
            return Node::Dropped;
        }
        let depth = if let Node::Step(index) = parent { self.steps[index].1.depth + 1 } else { 0 };
        self.steps.push((parent, Step { depth, topic, text: clip(text, WIDTH), link, cut: false }));
        Node::Step(self.steps.len() - 1)
    }

    /// Gives a step the sentence that was known only once its reasons were.
    pub fn word(&mut self, node: Node, text: &str) {
        if let Node::Step(index) = node {
            self.steps[index].1.text = clip(text, WIDTH);
        }
    }

    pub fn put_last(&mut self, node: Node) {
        self.late.push(node);
    }

    /// Marks that there is more to say under `node`.
    pub fn cut(&mut self, node: Node) {
        if let Node::Step(index) = node {
            self.steps[index].1.cut = true;
        }
    }

    pub fn finish(self, headline: &str) -> Explanation {
        let under = |parent| {
            let mut children: Vec<usize> =
                (0..self.steps.len()).rev().filter(|&index| self.steps[index].0 == parent).collect();
            children.sort_by_key(|&index| !self.late.contains(&Node::Step(index)));
            children
        };
        let (mut next, mut steps): (Vec<usize>, _) = (under(Node::Top), Vec::new());
        while let Some(index) = next.pop() {
            steps.push(self.steps[index].1.clone());
            next.append(&mut under(Node::Step(index)));
        }
        Explanation { headline: clip(headline, WIDTH), steps }
    }
}
