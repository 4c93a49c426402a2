//! What must not be missed, above the stage: errors, a physics room, and a frame shown in an order it did not run in.

use egui_macroquad::egui::{ScrollArea, Ui};

use super::StageInput;
use crate::base::Diagnostic;
use crate::debugger::{MomentView, NOTHING_RUNS};
use crate::explain::Question;
use crate::shell::action::Action;
use crate::shell::layout::Panel;
use crate::shell::look::widgets::{self, banner, icon_button, words};
use crate::shell::look::{THEME, icon};
use crate::shell::panels::messages;
use crate::shell::panels::records::rule_card;
use crate::shell::selection::source_named;
use crate::shell::stopping::StopAction;
use crate::trace::{InstanceId, Kind, Reorder, RuntimeError, Seq};

/// How far from the end of the trace an error's record is looked for, which is done on every redraw.
const ERROR_SEARCH_REACH: usize = 10_000;

/// Returns where the banners end.
pub fn ui(ui: &mut Ui, input: &StageInput, actions: &mut Vec<Action>) -> f32 {
    let view = input.view;
    let scrolled = ScrollArea::vertical().auto_shrink([false, true]).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        errors(ui, input, actions);
        // Inside the frame, the error is still to come.
        if view.moment.seq.is_none()
            && let Some(error) = view.errors.last()
        {
            show_runtime_error(ui, error, input, actions);
        }
        if let Some(room) = &view.now.view.room
            && view.legend().omissions.physics_rooms.contains(&room.name)
        {
            show_physics_room(ui, &room.name);
        }
        if let Some(followed) = view.followed {
            show_following(ui, view, followed, actions);
        }
        if let Some(reorder) = &view.reorder {
            show_what_if(ui, reorder, view, actions);
        }
    });
    scrolled.inner_rect.top() + scrolled.content_size.y.clamp(0.0, scrolled.inner_rect.height())
}

/// What failed, and why the latest code is not running. These are shown even while the stage is out of view.
pub fn errors(ui: &mut Ui, input: &StageInput, actions: &mut Vec<Action>) {
    if let Some(failure) = input.failure {
        show_failure(ui, failure, actions);
    }
    if let Some(rejection) = input.rejection {
        show_rejection(ui, rejection, input, actions);
    }
}

fn show_failure(ui: &mut Ui, failure: &Diagnostic, actions: &mut Vec<Action>) {
    let button = |ui: &mut Ui| {
        if icon_button(ui, icon::X, "Dismiss").clicked() {
            actions.push(Action::DismissFailure);
        }
    };
    banner(ui, THEME.signal.error, button, |ui| messages::diagnostic(ui, failure));
}

fn show_rejection(ui: &mut Ui, error: &Diagnostic, input: &StageInput, actions: &mut Vec<Action>) {
    let is_shown_in_editor = input.is_editing_code && error.part == input.selection.source;
    let has_never_compiled = input.view.document.compile_error.is_some();
    if is_shown_in_editor {
        if has_never_compiled {
            let text = |ui: &mut Ui| {
                words(NOTHING_RUNS, THEME.text.strong).show(ui);
            };
            banner(ui, THEME.signal.error, |_| {}, text);
        }
        return;
    }
    let source = error.part.as_ref().filter(|name| source_named(input.view.legend(), name).is_some());
    let button = |ui: &mut Ui| {
        // With no unsaved edits, the mistake is in the file on disk and not in the editor.
        if let Some(source) = source
            && (input.edit_status.is_unsaved || has_never_compiled)
            && ui.button("Edit").clicked()
        {
            actions.push(Action::EditSource(source.clone()));
        }
    };
    banner(ui, THEME.signal.error, button, |ui| {
        messages::diagnostic(ui, error);
        words(if has_never_compiled { NOTHING_RUNS } else { "This is the last run that worked." }, THEME.text.muted)
            .show(ui);
    });
}

fn show_runtime_error(ui: &mut Ui, error: &RuntimeError, input: &StageInput, actions: &mut Vec<Action>) {
    let view = input.view;
    let button = |ui: &mut Ui| {
        if let Some(seq) = last_error_record(view)
            && widgets::button(ui, icon::QUESTION, "Why?").clicked()
        {
            let is_cause_found = input.findings.iter().any(|finding| finding.fatal);
            actions.push(if is_cause_found {
                Action::ShowPanel(Panel::Findings)
            } else {
                Action::Ask(Question::Record { frame: view.moment.frame, seq })
            });
        }
    };
    let mut switch = None;
    banner(ui, THEME.signal.error, button, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let place = error.stack.first().map(|call| format!("   {}", view.legend().position_label(call.at)));
        messages::error_phrase("", &error.message()).code(place.unwrap_or_default(), THEME.text.muted).show(ui);
        messages::advice(ui, error.help.as_deref());
        if let Some(saving) = &view.saving_rule {
            let claim = widgets::prose(&saving.claim(), THEME.text.strong).show(ui);
            claim.on_hover_ui(|ui| rule_card(ui, saving.rule, view.legend()));
            let (lender, _) = saving.lender;
            if saving.runs_on_lender && ui.button(format!("Run as {}", lender.name())).clicked() {
                switch = Some(Action::SwitchRuntime(lender));
            }
        }
    });
    actions.extend(switch);
}

fn last_error_record(view: &MomentView) -> Option<Seq> {
    let mut last_records = view.trace()?.records().iter().rev().take(ERROR_SEARCH_REACH);
    last_records.find(|record| matches!(record.kind, Kind::Error { .. })).map(|record| record.seq)
}

fn show_physics_room(ui: &mut Ui, room: &str) {
    let text = |ui: &mut Ui| {
        let consequence = format!("In GameMaker, bodies in {room} would fall, push and bounce.");
        words("Physics is not simulated.  ", THEME.signal.warning).words(consequence, THEME.text.strong).show(ui);
    };
    banner(ui, THEME.signal.warning, |_| {}, text);
}

fn show_what_if(ui: &mut Ui, reorder: &Reorder, view: &MomentView, actions: &mut Vec<Action>) {
    let frame = view.moment.frame;
    let button = |ui: &mut Ui| {
        if icon_button(ui, icon::X, "Back to the real order").clicked() {
            actions.push(Action::RestoreOrder { frame });
        }
    };
    banner(ui, THEME.signal.accent, button, |ui| {
        ui.add_space(3.0);
        let question = format!("frame {frame} had run in the order {}?", view.legend().instance_list(&reorder.order));
        words("What if  ", THEME.signal.accent).words(question, THEME.text.strong).show(ui);
    });
}

fn show_following(ui: &mut Ui, view: &MomentView, followed: InstanceId, actions: &mut Vec<Action>) {
    let button = |ui: &mut Ui| {
        if icon_button(ui, icon::X, "Stop following (F4)").clicked() {
            actions.push(Action::Stop(StopAction::Follow(None)));
        }
    };
    banner(ui, THEME.signal.this, button, |ui| {
        ui.add_space(3.0);
        let is_in_room = view.instance(followed).is_some();
        let effect = if is_in_room { "Steps stop only where it is `self`." } else { "It is not in the room now." };
        let name = format!("{}.  ", view.legend().instance_label(followed));
        words("Following  ", THEME.signal.this).words(name, THEME.text.strong).prose(effect, THEME.text.muted).show(ui);
    });
}
