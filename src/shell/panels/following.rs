//! The controls that make steps stop in one instance, wherever an instance is shown.

use egui_macroquad::egui::Ui;

use crate::debugger::MomentView;
use crate::shell::action::Action;
use crate::shell::look::{icon, widgets};
use crate::shell::stopping::StopAction;
use crate::trace::InstanceId;

pub fn menu_item(ui: &mut Ui, view: &MomentView, instance: InstanceId, actions: &mut Vec<Action>) {
    if widgets::menu_item(ui, icon::FOOTPRINTS, &label(view, instance), key(view, instance).unwrap_or_default()) {
        actions.push(toggle(view, instance));
    }
}

pub fn button(ui: &mut Ui, view: &MomentView, instance: InstanceId, actions: &mut Vec<Action>) {
    let tip = label(view, instance) + &key(view, instance).map(|key| format!(" ({key})")).unwrap_or_default();
    if widgets::icon_toggle(ui, icon::FOOTPRINTS, view.followed == Some(instance), &tip).clicked() {
        actions.push(toggle(view, instance));
    }
}

fn label(view: &MomentView, instance: InstanceId) -> String {
    let name = view.legend().instance_label(instance);
    if view.followed == Some(instance) {
        format!("Stop following {name}")
    } else {
        format!("Follow {name} when stepping")
    }
}

/// None while another instance is followed, since the key then only stops that.
fn key(view: &MomentView, instance: InstanceId) -> Option<&'static str> {
    view.followed.is_none_or(|followed| followed == instance).then_some("F4")
}

fn toggle(view: &MomentView, instance: InstanceId) -> Action {
    Action::Stop(StopAction::Follow((view.followed != Some(instance)).then_some(instance)))
}
