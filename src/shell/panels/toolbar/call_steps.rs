//! The controls for stepping over and out of calls.

use egui_macroquad::egui::Ui;

use crate::debugger::{MomentView, StepUnit};
use crate::explain::Direction;
use crate::shell::action::Action;
use crate::shell::look::icon;
use crate::shell::look::widgets::{icon_button, menu_item};
use crate::shell::panels::following;
use crate::trace::InstanceId;

struct CallStep {
    unit: StepUnit,
    word: &'static str,
    key: &'static str,
    glyph: &'static str,
    glyph_back: &'static str,
}

const CALL_STEPS: [CallStep; 2] = [
    CallStep {
        unit: StepUnit::Over,
        word: "over",
        key: "F7",
        glyph: icon::ARROW_ARC_RIGHT,
        glyph_back: icon::ARROW_ARC_LEFT,
    },
    CallStep {
        unit: StepUnit::Out,
        word: "out",
        key: "F6",
        glyph: icon::ARROW_ELBOW_RIGHT_UP,
        glyph_back: icon::ARROW_ELBOW_LEFT_UP,
    },
];

/// They step back while Shift is down, as their keys do.
pub fn buttons(ui: &mut Ui, actions: &mut Vec<Action>) {
    let goes_back = ui.input(|input| input.modifiers.shift);
    for (index, CallStep { unit, word, key, glyph, glyph_back }) in CALL_STEPS.into_iter().enumerate() {
        if index > 0 {
            // With no gap they are as wide as the speed menu that they replace, so nothing after them moves.
            ui.add_space(-ui.spacing().item_spacing.x);
        }
        let (glyph, direction) = if goes_back { (glyph_back, Direction::Back) } else { (glyph, Direction::Forwards) };
        if icon_button(ui, glyph, &format!("Step {word} ({key}). With Shift, backwards")).clicked() {
            actions.push(Action::Step(unit, direction));
        }
    }
}

pub fn menu_items(ui: &mut Ui, view: &MomentView, selected: Option<InstanceId>, actions: &mut Vec<Action>) {
    for CallStep { unit, word, key, glyph, glyph_back } in CALL_STEPS {
        if menu_item(ui, glyph, &format!("Step {word}"), key) {
            actions.push(Action::Step(unit, Direction::Forwards));
        }
        if menu_item(ui, glyph_back, &format!("Step {word} backwards"), &format!("Shift+{key}")) {
            actions.push(Action::Step(unit, Direction::Back));
        }
    }
    if let Some(instance) = view.followed.or(selected) {
        following::menu_item(ui, view, instance, actions);
    }
}
