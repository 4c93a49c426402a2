//! Where a class's code keeps a loop's place.
//!
//! A field is a *cursor* if a step of the loop changes it, and the next step goes by what was left there. A count of
//! calls decides nothing, and a field that only hands the item from `_iter_next` to `_iter_get` is written before it
//! is read, so neither is one.

use super::catalog::{Catalog, ClassIndex};
use super::effects::{Access, Effects, StateValue};
use super::{GET, INIT, NEXT};
use crate::base::{Name, Position};
use crate::gdscript::syntax::ast::{Binding, Expr, ExprKind, Stmt, StmtKind, TypeHint};
use crate::gdscript::value::Value;

/// How many adapters deep a source is followed.
const DEEPEST_SOURCE: usize = 4;
/// With one of these, the class leaves it to its user to start again.
const REWINDERS: [&str; 4] = ["reset", "rewind", "restart", "seek"];
const SINGLE_USE_WORDS: [&str; 9] =
    ["single use", "single pass", "one shot", "only once", "once only", "consum", "drain", "used up", "itself up"];

pub struct ClassReading {
    pub keeping: Keeping,
    /// The header of `_iter_init`, or else of the class.
    pub init_at: Position,
    /// Whether a second loop is meant to miss what the first took, if it does miss it.
    pub may_be_single_use: bool,
    /// Where `_iter_get` takes `[0]` of its argument.
    pub unwraps_at: Option<Position>,
    /// Whether the state is sure to be a number or an object, which have no `[0]`.
    pub has_plain_state: bool,
}

pub enum Keeping {
    LoopState,
    /// `_iter_next` always says that there is no more.
    Nowhere,
    Fields(FieldCursor),
    /// It hands each step to the iterator in a field, which may be of any class.
    Source,
    Unclear,
}

pub struct FieldCursor {
    pub fields: Vec<Name>,
    /// Where the first is reset, or else moved.
    pub at: Position,
    /// Whether anything puts it back at the start.
    pub starts_again: bool,
}

pub fn read_class(catalog: &Catalog, class: ClassIndex) -> ClassReading {
    read_at_depth(catalog, class, 0)
}

fn read_at_depth(catalog: &Catalog, class: ClassIndex, depth: usize) -> ClassReading {
    let effects = |name| Effects::of(catalog, class, name);
    let code = Protocol { catalog, class, init: effects(INIT), get: effects(GET), next: effects(NEXT) };
    let source = code.next.delegates.first().filter(|_| depth < DEEPEST_SOURCE).and_then(|&(field, _)| {
        let source = code.class_of_field(field).filter(|&source| !catalog.is_protocol_overridden(source))?;
        catalog.is_iterator(source).then(|| read_at_depth(catalog, source, depth + 1))
    });
    let init_header = catalog.method(class, INIT).map(|init| catalog.position(init.owner, init.function.word.span));
    let cursors = code.cursors();
    let mut reading = ClassReading {
        keeping: code.keeping(&cursors, source.as_ref()),
        init_at: init_header.unwrap_or_else(|| catalog.header(class)),
        may_be_single_use: code.may_be_single_use(&cursors),
        unwraps_at: code.get.unwraps_at,
        has_plain_state: !code.init.state_values.is_empty()
            && code.init.state_values.iter().all(|state| code.is_plain(state)),
    };
    if let Some(source) = source.filter(|_| cursors.is_empty() && code.init.state_values.is_empty()) {
        reading.may_be_single_use = source.may_be_single_use;
        reading.unwraps_at = reading.unwraps_at.or(source.unwraps_at);
        reading.has_plain_state = source.has_plain_state;
    }
    reading
}

struct Protocol<'a> {
    catalog: &'a Catalog,
    class: ClassIndex,
    init: Effects<'a>,
    get: Effects<'a>,
    next: Effects<'a>,
}

impl Protocol<'_> {
    fn keeping(&self, cursors: &[Name], source: Option<&ClassReading>) -> Keeping {
        if cursors.iter().any(|&field| self.may_be_stack_of_places(field)) {
            return Keeping::Unclear;
        }
        if let Some(cursor) = self.field_cursor(cursors).or_else(|| self.field_as_state()) {
            return Keeping::Fields(cursor);
        }
        match (self.next.delegates.first(), source.map(|source| &source.keeping)) {
            _ if [&self.init, &self.next, &self.get].iter().any(|it| it.is_incomplete) => Keeping::Unclear,
            (Some(&(field, at)), Some(Keeping::Fields(inner))) => {
                Keeping::Fields(FieldCursor { fields: vec![field], at, starts_again: inner.starts_again })
            }
            (Some(_), Some(Keeping::LoopState)) => Keeping::LoopState,
            (Some(_), _) => Keeping::Source,
            (None, _) if self.next.reads_state => Keeping::LoopState,
            (None, _) if self.never_goes_on() => Keeping::Nowhere,
            (None, _) => Keeping::Unclear,
        }
    }

    fn cursors(&self) -> Vec<Name> {
        let mut cursors = Vec::new();
        for moved in self.next.uses.iter().chain(&self.get.uses).filter(|used| used.access.is_write()) {
            if !cursors.contains(&moved.field) && self.is_cursor(moved.field) {
                cursors.push(moved.field);
            }
        }
        cursors
    }

    fn is_cursor(&self, field: Name) -> bool {
        let mut uses = self.next.uses_of(field).chain(self.get.uses_of(field)).map(|used| used.access).peekable();
        let is_carried_over = uses.peek().is_some_and(|first| !first.is_assignment());
        let is_consulted = uses.any(|used| !used.is_write() || matches!(used, Access::Remove | Access::Call(_)));
        // Beside a state of the loop's own, a field that no loop resets is a cache.
        is_carried_over && is_consulted && (!self.next.reads_state || self.reset_at(field).is_some())
    }

    fn reset_at(&self, field: Name) -> Option<Position> {
        let is_also_a_step = |access| self.next.has(field, |stepped| stepped == access);
        let mut uses = self.init.uses_of(field);
        let reset = uses.find(|used| match used.access {
            Access::Set | Access::SetToNumber => true,
            Access::Fill => !is_also_a_step(Access::Fill) || is_also_a_step(Access::Remove) || !self.next.reads_state,
            Access::Call(_) => !is_also_a_step(used.access),
            _ => false,
        });
        reset.map(|used| used.at)
    }

    fn field_cursor(&self, cursors: &[Name]) -> Option<FieldCursor> {
        let first = *cursors.first()?;
        let moved = self.next.uses_of(first).chain(self.get.uses_of(first)).find(|used| used.access.is_write())?;
        let starts_again = cursors.iter().any(|&field| self.starts_again(field))
            && !cursors.iter().any(|&field| self.is_drained(field));
        Some(FieldCursor { fields: cursors.to_vec(), at: self.reset_at(first).unwrap_or(moved.at), starts_again })
    }

    /// A loop that pushes a place of its own, moves that and pops it at its end can nest. Only a run can tell.
    fn may_be_stack_of_places(&self, field: Name) -> bool {
        let starting = self.init.uses_of(field).map(|used| used.access).filter(|access| access.is_write());
        let steps = |wanted| self.next.has(field, |access| access == wanted);
        starting.eq([Access::Fill]) && steps(Access::Update) && steps(Access::Remove)
    }

    /// `iter[0] = cursor` gives every loop the same object. If no step replaces it, they all move that one.
    fn field_as_state(&self) -> Option<FieldCursor> {
        let state = self.init.state_values.first()?;
        let is_self = matches!(state.value.kind, ExprKind::This);
        let field = if is_self { Name::from("self") } else { state.field? };
        let is_object = is_self || self.class_of_field(field).is_some();
        let is_shared = is_object && self.next.reads_state && self.next.state_values.is_empty();
        let is_made_afresh = self.init.has(field, Access::is_assignment);
        (is_shared && !is_made_afresh).then(|| FieldCursor { fields: vec![field], at: state.at, starts_again: true })
    }

    /// By `_iter_init`, or by `_iter_next` when it comes to the end.
    fn starts_again(&self, field: Name) -> bool {
        self.reset_at(field).is_some() || self.next.has(field, |access| access == Access::SetToNumber)
    }

    fn is_drained(&self, field: Name) -> bool {
        let removes = |effects: &Effects| effects.has(field, |access| access == Access::Remove);
        (removes(&self.next) || removes(&self.get)) && self.reset_at(field).is_none()
    }

    /// A class that still has its items and knows its start could begin again, so if it does not, that was forgotten.
    fn may_be_single_use(&self, cursors: &[Name]) -> bool {
        let could_begin_again = |&field: &Name| {
            let is_index = [&self.get, &self.next].iter().any(|code| code.has(field, |access| access == Access::Index));
            is_index || self.starts_again(field) || self.remembers_start(field)
        };
        let has_rewinder = REWINDERS.iter().any(|name| self.catalog.method(self.class, name).is_some());
        let is_rewound_by_user = has_rewinder && !cursors.iter().any(|&field| self.starts_again(field));
        cursors.iter().any(|&field| self.is_drained(field))
            || is_rewound_by_user
            || self.is_called_single_use()
            || !cursors.iter().any(could_begin_again)
    }

    /// Whether `_init` gives the field the value of another, or gives one value to both.
    fn remembers_start(&self, field: Name) -> bool {
        let body = self.catalog.method(self.class, "_init").and_then(|init| init.function.body.as_ref());
        let copies: Vec<_> = body.iter().flat_map(|body| &body.statements).filter_map(copied_names).collect();
        copies.iter().filter(|(target, _)| *target == field).any(|&(_, start)| {
            copies.iter().any(|&(other, value)| other != field && (other == start || value == start))
        })
    }

    /// By the comments above the class and above `_iter_init`, and those that follow their headers.
    fn is_called_single_use(&self) -> bool {
        let init = self.catalog.method(self.class, INIT);
        let init_header = init.map(|init| self.catalog.position(init.owner, init.function.span));
        init_header.into_iter().chain([self.catalog.header(self.class)]).any(|header| {
            let source = self.catalog.source(header.source);
            let is_preamble = |line: &&str| ["#", "@", "extends"].iter().any(|start| line.trim().starts_with(start));
            let is_near = |line: &&str| is_preamble(line) || line.trim().is_empty();
            let above = (1..=header.line).rev().map(|line| source.line(line)).skip(1).take_while(is_near);
            let below = (header.line + 1..=source.line_count()).map(|line| source.line(line)).take_while(is_near);
            let comments = above.chain([source.line(header.line)]).chain(below).filter_map(|line| line.split_once('#'));
            comments
                .map(|(_, text)| text.to_lowercase().replace('-', " "))
                .any(|comment| SINGLE_USE_WORDS.iter().any(|words| comment.contains(words)))
        })
    }

    fn never_goes_on(&self) -> bool {
        let body = self.catalog.method(self.class, NEXT).and_then(|next| next.function.body.as_ref());
        matches!(
            body.map(|body| &body.statements[..]),
            Some([Stmt { kind: StmtKind::Return(Some(Expr { kind: ExprKind::Literal(Value::Bool(false)), .. })), .. }])
        )
    }

    /// By its type, or by its first value.
    fn class_of_field(&self, field: Name) -> Option<ClassIndex> {
        let (owner, variable) = self.catalog.field(self.class, field)?;
        match &variable.binding {
            Binding { hint: TypeHint::Named(type_name), .. } => self.catalog.class_of_type(owner, type_name),
            Binding { value, .. } => self.class_made_by(owner, value.as_ref()?),
        }
    }

    fn class_made_by(&self, scope: ClassIndex, value: &Expr) -> Option<ClassIndex> {
        let ExprKind::Call(callee, _) = &value.kind else { return None };
        match &callee.kind {
            ExprKind::Attribute(class, word) if word.name == "new" => self.catalog.class_of_expression(scope, class),
            _ => None,
        }
    }

    fn is_plain(&self, state: &StateValue) -> bool {
        let class = state.field.and_then(|field| self.class_of_field(field));
        let is_object = class.or_else(|| self.class_made_by(state.owner, state.value)).is_some();
        is_object || matches!(state.value.kind, ExprKind::Literal(Value::Int(_)))
    }
}

/// The two names of `a = b`, either of which may follow `self.`.
fn copied_names(statement: &Stmt) -> Option<(Name, Name)> {
    let name = |expression: &Expr| match &expression.kind {
        ExprKind::Name(name) => Some(*name),
        ExprKind::Attribute(object, word) if matches!(object.kind, ExprKind::This) => Some(word.name),
        _ => None,
    };
    let StmtKind::Assign(target, None, value) = &statement.kind else { return None };
    name(target).zip(name(value))
}
