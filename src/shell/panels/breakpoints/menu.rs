//! The menu that sets or changes a line's breakpoint.

use egui_macroquad::egui::{Id, Key, RichText, ScrollArea, TextEdit, Ui};

use crate::base::Name;
use crate::debugger::MomentView;
use crate::shell::action::Action;
use crate::shell::look::widgets::{menu_caption, menu_choice, menu_fold, menu_item};
use crate::shell::look::{THEME, icon, mono};
use crate::shell::stopping::{BreakRule, LineBreakpoint, LineName, OnlyFor, StopAction};
use crate::trace::{InstanceId, ObjectId};

const FIELD_WIDTH: f32 = 270.0;
const LIST_HEIGHT: f32 = 175.0;

pub struct BreakpointMenu<'a> {
    pub view: &'a MomentView,
    pub line: &'a LineName,
    pub existing: Option<&'a LineBreakpoint>,
    pub selected: Option<InstanceId>,
}

impl BreakpointMenu<'_> {
    pub fn show(&self, ui: &mut Ui, actions: &mut Vec<Action>) {
        let rule = self.existing.map(|breakpoint| breakpoint.rule.clone()).unwrap_or_default();
        let mut set = |rule: BreakRule| actions.push(Action::Stop(StopAction::Set(self.line.clone(), rule)));
        ui.set_min_width(FIELD_WIDTH + 12.0);
        menu_caption(ui, &format!("Stop at line {} when", self.line.line));
        let (condition, is_entered) = self.condition_field(ui, &rule.condition);
        if is_entered {
            set(BreakRule { condition: condition.clone(), only_for: rule.only_for });
            ui.close_menu();
        }
        if self.view.legend().has_frames {
            menu_caption(ui, "And it is run by");
            for only_for in self.choices(rule.only_for) {
                let is_chosen = self.existing.is_some() && only_for == rule.only_for;
                if menu_choice(ui, &self.label(only_for), is_chosen) {
                    set(BreakRule { condition: condition.clone(), only_for });
                }
            }
            if menu_fold(ui, Id::new(("objects", self.line)), "Another object")
                && let Some(name) = self.choose_object(ui)
            {
                set(BreakRule { condition: condition.clone(), only_for: Some(OnlyFor::Object(name)) });
            }
        }
        if let Some(breakpoint) = self.existing {
            ui.separator();
            let label = if breakpoint.is_enabled { "Disable" } else { "Enable" };
            if menu_item(ui, icon::POWER, label, "") {
                actions.push(Action::Stop(StopAction::SetEnabled(self.line.clone(), !breakpoint.is_enabled)));
            }
            if menu_item(ui, icon::X, "Remove", "") {
                actions.push(Action::Stop(StopAction::Remove(self.line.clone())));
            }
        }
    }

    /// What has been typed, and whether Enter has just been pressed. The text outlasts a menu that is closed.
    fn condition_field(&self, ui: &mut Ui, current: &str) -> (String, bool) {
        let id = Id::new(("condition", self.view.document.opening, self.line, current));
        let mut text: String = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| current.to_owned());
        let hint = RichText::new("a condition, such as hp <= 0").color(THEME.text.faint);
        let field = TextEdit::singleline(&mut text).hint_text(hint).font(mono(13.0));
        let field = ui.add(field.margin(6.0).desired_width(FIELD_WIDTH));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_entered {
            ui.data_mut(|data| data.remove::<String>(id));
        } else {
            ui.data_mut(|data| data.insert_temp(id, text.clone()));
            if ui.memory(|memory| memory.focused().is_none()) {
                field.request_focus();
            }
        }
        (text.trim().to_owned(), is_entered)
    }

    /// For an object that has no instance to select, such as a bullet yet to be fired.
    fn choose_object(&self, ui: &mut Ui) -> Option<Name> {
        let mut names: Vec<Name> = self.view.legend().objects.iter().map(|object| object.name).collect();
        names.sort_by(|one, other| str::cmp(one, other));
        let mut chosen = None;
        ScrollArea::vertical().max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT).show(ui, |ui| {
            for name in names {
                if menu_choice(ui, &name, false) {
                    chosen = Some(name);
                }
            }
        });
        chosen
    }

    /// Anyone, the selected instance, its object and that one's parents, and whatever is chosen now.
    fn choices(&self, chosen: Option<OnlyFor>) -> Vec<Option<OnlyFor>> {
        let legend = self.view.legend();
        let mut choices = vec![None];
        if let Some(instance) = self.selected.and_then(|id| self.view.instance(id)) {
            choices.push(Some(OnlyFor::Instance(instance.id)));
            let objects = legend.lineage(instance.object);
            choices.extend(objects.map(|object| Some(OnlyFor::Object(legend.object(object).name))));
        }
        if !choices.contains(&chosen) {
            choices.push(chosen);
        }
        choices
    }

    fn label(&self, only_for: Option<OnlyFor>) -> String {
        let legend = self.view.legend();
        match only_for {
            None => "Anyone".to_owned(),
            Some(OnlyFor::Instance(id)) => {
                let name = legend.instance_label(id);
                let is_objects_name =
                    legend.roster.object_of(id).is_some_and(|object| legend.object(object).name == name);
                if is_objects_name { format!("Only this {name}") } else { format!("Only {name}") }
            }
            Some(OnlyFor::Object(name)) => {
                let is_named = |parent: ObjectId| legend.object(parent).name == name;
                let has_children = legend.objects.iter().any(|object| object.parent.is_some_and(is_named));
                format!("Any {name}{}", if has_children { ", or a child of it" } else { "" })
            }
        }
    }
}
