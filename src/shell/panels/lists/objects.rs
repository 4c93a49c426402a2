//! The objects under their parents, each with its events; then the scripts. In a scene they can be edited.

use egui_macroquad::egui::{self, Align2, Rect, Response, Sense, TextEdit, Ui, vec2};
use rustc_hash::FxHashSet;

use super::{ListsInput, object_menu};
use crate::base::{Name, SourceId};
use crate::debugger::Document;
use crate::shell::action::Action;
use crate::shell::editor::{CodeSlot, DraftEdit};
use crate::shell::look::widgets::{self, ROW_HEIGHT, menu_item, words};
use crate::shell::look::{RowList, THEME, icon, regular};
use crate::trace::{Event, Legend, ObjectId};

const INDENT: f32 = 14.0;
const DEEPEST_INDENT: usize = 8;
/// From the left of a row, past its caret.
const ICON_CENTRE: f32 = 21.0;
const LABEL_LEFT: f32 = 32.0;
/// With no more objects than this, their events start unfolded.
const FEW_OBJECTS: usize = 6;

#[derive(Clone, Copy)]
struct ObjectTreeRow {
    item: TreeItem,
    depth: usize,
}

#[derive(Clone, Copy)]
enum TreeItem {
    Object(ObjectId),
    Event(Event, SourceId),
    /// A script or a creation code.
    OtherCode(SourceId),
    NewObject,
}

#[derive(Default)]
pub struct ObjectTree {
    list: RowList,
    /// The objects whose events are not folded as they start out. By name, since an edit can renumber them.
    toggled: FxHashSet<Name>,
    new_name: String,
}

impl ObjectTree {
    pub fn ui(&mut self, ui: &mut Ui, search: &str, input: &ListsInput, actions: &mut Vec<Action>) {
        let document = &*input.view.document;
        let legend = input.view.legend();
        let mut rows = self.object_rows(legend, search);
        rows.extend(
            other_code(legend, search).map(|source| ObjectTreeRow { item: TreeItem::OtherCode(source), depth: 0 }),
        );
        if !input.view.document.is_project() {
            rows.push(ObjectTreeRow { item: TreeItem::NewObject, depth: 0 });
        }
        let selected = input.selection.source_id(legend);
        let mut list = std::mem::take(&mut self.list);
        list.show(ui, rows.len(), ROW_HEIGHT, |ui, index, row| {
            let ObjectTreeRow { item, depth } = rows[index];
            let is_chosen =
                matches!(item, TreeItem::Event(_, source) | TreeItem::OtherCode(source) if Some(source) == selected);
            let mut area = widgets::row_background(ui, &row, is_chosen);
            area.min.x += depth.min(DEEPEST_INDENT) as f32 * INDENT;
            match item {
                TreeItem::Object(id) => self.show_object(ui, area, &row, id, input, actions),
                TreeItem::Event(event, source) => {
                    paint_source(ui, area, icon::LIGHTNING, &legend.event_title(event));
                    respond_for_source(&row, source, document, actions);
                }
                TreeItem::OtherCode(source) => {
                    paint_source(ui, area, icon::FILE_CODE, &legend.source(source).name);
                    respond_for_source(&row, source, document, actions);
                }
                TreeItem::NewObject => self.show_new_object(ui, area, &row, actions),
            }
        });
        self.list = list;
    }

    fn is_open(&self, legend: &Legend, id: ObjectId) -> bool {
        let starts_open = legend.objects.len() <= FEW_OBJECTS;
        starts_open != self.toggled.contains(&legend.object(id).name)
    }

    fn object_rows(&self, legend: &Legend, search: &str) -> Vec<ObjectTreeRow> {
        let mut children = vec![Vec::new(); legend.objects.len()];
        // A stack, so it is filled in reverse.
        let mut pending = Vec::new();
        for (index, object) in legend.objects.iter().enumerate().rev() {
            let id = ObjectId(index as u32);
            match object.parent {
                Some(parent) => children[parent.0 as usize].push(id),
                None => pending.push((id, 0)),
            }
        }
        let mut rows = Vec::new();
        while let Some((id, depth)) = pending.pop() {
            pending.extend(children[id.0 as usize].iter().map(|&child| (child, depth + 1)));
            let object = legend.object(id);
            if !widgets::matches(search, &object.name) {
                continue;
            }
            rows.push(ObjectTreeRow { item: TreeItem::Object(id), depth });
            if self.is_open(legend, id) {
                for &(event, source) in &object.events {
                    rows.push(ObjectTreeRow { item: TreeItem::Event(event, source), depth: depth + 1 });
                }
            }
        }
        rows
    }

    fn show_object(
        &mut self,
        ui: &Ui,
        mut area: Rect,
        row: &Response,
        id: ObjectId,
        input: &ListsInput,
        actions: &mut Vec<Action>,
    ) {
        let document = &*input.view.document;
        let object = document.legend.object(id);
        let is_open = self.is_open(&document.legend, id);
        let is_caret_clicked = !object.events.is_empty() && widgets::disclosure(ui, area, row.id, is_open);
        if is_caret_clicked || row.clicked() {
            self.toggle(object.name);
        }
        let button_area = area.with_min_x(area.right() - 22.0);
        let button = ui.interact(button_area, row.id.with("edit"), Sense::CLICK);
        let centre = button_area.center();
        ui.painter().text(centre, Align2::CENTER_CENTER, icon::DOTS_THREE, regular(16.0), THEME.text.muted);
        area.max.x = button_area.left();
        let tip = if document.is_project() { "Add an event" } else { "Add an event or an instance" };
        let button = button.on_hover_text(tip);
        widgets::menu(ui, &button, |ui| object_menu::ui(ui, id, document, actions));
        row.context_menu(|ui| object_menu::ui(ui, id, document, actions));
        widgets::swatch(ui.painter(), area.left_center() + vec2(ICON_CENTRE, 0.0), THEME.object(id));
        words(object.name, THEME.text.strong).paint(ui.painter(), area.with_min_x(area.left() + LABEL_LEFT));
    }

    fn toggle(&mut self, object: Name) {
        if !self.toggled.remove(&object) {
            self.toggled.insert(object);
        }
    }

    fn show_new_object(&mut self, ui: &Ui, area: Rect, row: &Response, actions: &mut Vec<Action>) {
        words(format!("{}  New object", icon::PLUS), THEME.signal.accent).paint(ui.painter(), area);
        widgets::menu(ui, row, |ui| {
            let field = TextEdit::singleline(&mut self.new_name).hint_text("obj_name").margin(6.0).desired_width(180.0);
            ui.add(field).request_focus();
            let is_entered = ui.input(|input| input.key_pressed(egui::Key::Enter));
            let is_confirmed = menu_item(ui, icon::PLUS, "Add it", "Enter") || is_entered;
            let name = self.new_name.trim();
            if is_confirmed && !name.is_empty() {
                actions.push(Action::Edit(DraftEdit::AddObject { object: name.to_owned() }));
                self.new_name.clear();
                ui.close_menu();
            }
        });
    }
}

/// The sources that match the search and are no object's event.
fn other_code(legend: &Legend, search: &str) -> impl Iterator<Item = SourceId> {
    let mut is_event = vec![false; legend.sources.len()];
    for (_, source) in legend.objects.iter().flat_map(|object| &object.events) {
        is_event[source.0 as usize] = true;
    }
    let is_listed = move |&index: &usize| !is_event[index] && widgets::matches(search, &legend.sources[index].name);
    (0..legend.sources.len()).filter(is_listed).map(|index| SourceId(index as u32))
}

fn paint_source(ui: &Ui, area: Rect, glyph: &str, label: &str) {
    let icon_centre = area.left_center() + vec2(ICON_CENTRE, 0.0);
    ui.painter().text(icon_centre, Align2::CENTER_CENTER, glyph, regular(13.0), THEME.text.faint);
    words(label, THEME.text.normal).paint(ui.painter(), area.with_min_x(area.left() + LABEL_LEFT));
}

fn respond_for_source(row: &Response, source: SourceId, document: &Document, actions: &mut Vec<Action>) {
    if row.clicked() {
        actions.push(Action::ShowSource(source));
    }
    if let Some(CodeSlot::Event { object, event }) = CodeSlot::of(document, source) {
        row.context_menu(|ui| {
            if menu_item(ui, icon::TRASH, "Delete the event", "") {
                actions.push(Action::Edit(DraftEdit::DeleteEvent { object, event }));
            }
        });
    }
}
