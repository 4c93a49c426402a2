//! A field that takes the place of a value in a list, and assigns what is typed in it as the console would.

use egui_macroquad::egui::{Id, Key, Rect, TextEdit, Ui, vec2};

use crate::debugger::MomentView;
use crate::debugger::console::{Subject, assignment_target, literal_of};
use crate::shell::action::Action;
use crate::shell::console::ConsoleAction;
use crate::shell::look::{mono, widgets};
use crate::trace::{Datum, Owner, Place};

pub struct ValueEditor {
    /// From a variable down to the field or the item that is edited.
    path: Vec<Place>,
    text: String,
    has_had_focus: bool,
}

pub enum EditorOutcome {
    Open,
    Dropped,
    Entered(Action),
}

impl ValueEditor {
    /// None if the value cannot be set.
    pub fn open(view: &MomentView, path: Vec<Place>, value: &Datum) -> Option<Self> {
        // Before its `var`, a local's name would mean a variable of `self`.
        let is_undeclared = matches!((&path[..], value), ([Place { owner: Owner::Local(_), .. }], Datum::Unset));
        let can_be_set = !is_undeclared && target_of(&path, view).is_some();
        can_be_set.then(|| Self { path, text: literal_of(value), has_had_focus: false })
    }

    pub fn is_for(&self, place: &Place, depth: usize) -> bool {
        self.path.len() == depth + 1 && self.path.last() == Some(place)
    }

    pub fn ui(&mut self, ui: &mut Ui, area: Rect, view: &MomentView) -> EditorOutcome {
        let ui = &mut widgets::strip(ui, area);
        let field =
            TextEdit::singleline(&mut self.text).id(Id::new("value editor")).font(mono(12.5)).margin(vec2(4.0, 2.0));
        let field = ui.add(field.desired_width(area.width() - 8.0));
        if !std::mem::replace(&mut self.has_had_focus, true) {
            widgets::select_text(ui.ctx(), field.id, 0..self.text.chars().count());
            field.request_focus();
            return EditorOutcome::Open;
        }
        if field.has_focus() {
            return EditorOutcome::Open;
        }
        if !ui.input(|input| input.key_pressed(Key::Enter)) || self.text.trim().is_empty() {
            return EditorOutcome::Dropped;
        }
        // The user may have stepped since the field opened, so only now is it known who `self` is.
        let Some((target, subject)) = target_of(&self.path, view) else { return EditorOutcome::Dropped };
        let code = format!("{target} = {}", self.text.trim());
        EditorOutcome::Entered(Action::Console(ConsoleAction::Assign { code, subject }))
    }
}

/// What stands left of the `=`, and who must run it.
fn target_of(path: &[Place], view: &MomentView) -> Option<(String, Subject)> {
    let project = view.document.setup.project()?;
    let running = Subject::Running { selected: None };
    let scope = view.console_scope(running);
    let subject = match path.first()?.owner {
        Owner::Local(_) if !scope.has_locals => return None,
        Owner::Local(_) | Owner::Global => running,
        owner if owner == scope.this => running,
        Owner::Instance(id) => Subject::Instance(id),
        Owner::Heap(_) => return None,
    };
    Some((assignment_target(path, view.legend(), project.options.copy_on_write)?, subject))
}
