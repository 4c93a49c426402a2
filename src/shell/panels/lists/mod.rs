//! The instances in run order, the objects as a tree, and a scene's room.

mod object_menu;
mod objects;
mod room;

use egui_macroquad::egui::{Align2, Color32, Frame, Margin, Response, Ui, vec2};
use objects::ObjectTree;
use rustc_hash::FxHashSet;

use super::records::{paint_instance_title, role_of};
use crate::debugger::MomentView;
use crate::profile::Rule;
use crate::shell::action::Action;
use crate::shell::look::widgets::{self, ROW_HEIGHT, code, prose, words};
use crate::shell::look::{RowList, SearchResults, THEME, icon, regular};
use crate::shell::selection::Selection;
use crate::shell::state::WindowState;
use crate::trace::{InstanceId, InstanceView, Status};

/// A list longer than this gets a search box.
const SHORT_LIST: usize = 14;
const INSTANCE_ROW_HEIGHT: f32 = ROW_HEIGHT + 2.0;
const DIGIT_WIDTH: f32 = 7.5;

pub struct ListsInput<'a> {
    pub view: &'a MomentView,
    pub view_serial: u64,
    pub selection: &'a Selection,
}

impl<'a> ListsInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        ListsInput { view, view_serial: state.view_serial, selection: &state.document.selection }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListTab {
    RunOrder,
    Objects,
    Room,
}

#[derive(Default)]
pub struct ListsPanel {
    search: String,
    instance_list: RowList,
    /// Places in the run order.
    found_ranks: SearchResults,
    revealed: Option<InstanceId>,
    objects: ObjectTree,
    room_list: RowList,
}

impl ListsPanel {
    pub fn ui(&mut self, ui: &mut Ui, tab: ListTab, input: &ListsInput) -> Vec<Action> {
        let mut actions = Vec::new();
        if self.has_search_box(tab, input.view) {
            Frame::NONE.inner_margin(Margin { left: 8, right: 8, top: 6, bottom: -6 }).show(ui, |ui| {
                widgets::search_box(ui, &mut self.search, "Find", f32::INFINITY);
            });
        }
        ui.add_space(4.0);
        match tab {
            ListTab::RunOrder => self.show_run_order(ui, input, &mut actions),
            ListTab::Objects => self.objects.ui(ui, &self.search, input, &mut actions),
            ListTab::Room => room::ui(ui, &mut self.room_list, input, &mut actions),
        }
        actions
    }

    fn has_search_box(&self, tab: ListTab, view: &MomentView) -> bool {
        let length = match tab {
            ListTab::RunOrder => view.now.view.instances.len(),
            ListTab::Objects => view.legend().sources.len(),
            ListTab::Room => return false,
        };
        length > SHORT_LIST || !self.search.is_empty()
    }

    fn show_run_order(&mut self, ui: &mut Ui, input: &ListsInput, actions: &mut Vec<Action>) {
        let view = input.view;
        let found = self.found_ranks.get(input.view_serial, &self.search, || find_instances(view, &self.search));
        let selected = input.selection.instance;
        if self.revealed != selected {
            self.revealed = selected;
            if let Some(rank) = selected.and_then(|id| view.now.rank(id)) {
                self.instance_list.reveal(found.partition_point(|&found_rank| found_rank < rank));
            }
        }
        if found.is_empty() {
            let hint = if self.search.is_empty() { "The room is empty." } else { "No instance matches." };
            widgets::empty_state(ui, icon::CUBE, hint);
            return;
        }
        self.instance_list.show(ui, found.len(), INSTANCE_ROW_HEIGHT, |ui, index, row| {
            show_instance(ui, row, found[index], input, actions);
        });
    }
}

fn show_instance(ui: &Ui, row: Response, rank: usize, input: &ListsInput, actions: &mut Vec<Action>) {
    let view = input.view;
    let legend = view.legend();
    let instances = &view.now.view.instances;
    let instance = &instances[rank];
    let mut area = widgets::row_background(ui, &row, input.selection.instance == Some(instance.id));
    area.min.x += instances.len().to_string().len() as f32 * DIGIT_WIDTH + 1.0;
    code((rank + 1).to_string(), THEME.text.faint).paint_right(ui.painter(), row.rect.with_max_x(area.left()));
    if let Some((label, colour)) = role_of(instance.id, view).or_else(|| status_badge(instance.status)) {
        let badge = widgets::badge(ui.painter(), area.right_center(), Align2::RIGHT_CENTER, label, colour);
        area.max.x = badge.left() - 4.0;
    }
    widgets::swatch(ui.painter(), area.left_center() + vec2(13.0, 0.0), THEME.object(instance.object));
    paint_instance_title(ui.painter(), area.with_min_x(area.left() + 25.0), instance.id, legend, regular(13.5));
    if row.clicked() {
        actions.push(Action::SelectInstance(instance.id));
    }
    row.on_hover_ui(|ui| {
        words(legend.instance_details(instance.id), THEME.text.strong).show(ui);
        if let Some(rules) = &legend.rules {
            prose(rules.ruling(Rule::StepOrder).statement, THEME.text.muted).show(ui);
        }
    });
}

/// The ranks of the instances whose object, name or id has the search in it.
fn find_instances(view: &MomentView, search: &str) -> Vec<usize> {
    let legend = view.legend();
    let object_matches: Vec<bool> =
        legend.objects.iter().map(|object| widgets::matches(search, &object.name)).collect();
    let mut found_by_name = FxHashSet::default();
    // A large game has a hundred thousand names, and an empty search finds everything without them.
    if !search.is_empty() {
        let named = legend.instance_names.iter().filter(|(_, name)| widgets::matches(search, name));
        found_by_name.extend(named.map(|(id, _)| *id));
    }
    let is_found = |instance: &InstanceView| {
        object_matches[instance.object.0 as usize]
            || found_by_name.contains(&instance.id)
            || instance.id.0.to_string().contains(search.trim())
            || (search.contains('#') && widgets::matches(search, &legend.instance_label(instance.id)))
    };
    let instances = &view.now.view.instances;
    (0..instances.len()).filter(|&rank| is_found(&instances[rank])).collect()
}

fn status_badge(status: Status) -> Option<(&'static str, Color32)> {
    match status {
        Status::Waiting => Some(("waiting", THEME.text.muted)),
        Status::Deactivated => Some(("inactive", THEME.text.muted)),
        Status::Destroyed => Some(("destroyed", THEME.signal.error)),
        Status::Active => None,
    }
}
