//! The stage: the room and its instances at this moment, with what is wrong above it and what is happening below.

pub mod banners;
mod boxes;
mod camera;
mod loops;
mod narration;
mod node_tree;
mod overlays;
mod picking;
mod picture;
mod tags;

use std::sync::Arc;

pub use camera::room_area;
use camera::{Camera, CameraMode, Projection};
use egui_macroquad::egui::{
    Align, Align2, CursorIcon, Event, Layout, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, UiBuilder,
    Vec2, pos2, vec2,
};
use overlays::Overlays;
use picking::Picker;
use picture::PicturePainter;

use super::action::{Action, DialogRequest, GameMouse};
use super::editor::{DraftEdit, EditStatus, placed_ids};
use super::exploring::Exploring;
use super::look::widgets::{self, icon_button, icon_toggle};
use super::look::{THEME, heat, icon};
use super::panels::following;
use super::selection::Selection;
use crate::base::Diagnostic;
use crate::debugger::{Draft, MachineState, MomentView};
use crate::explain::Finding;
use crate::explore::Heat;
use crate::shell::state::WindowState;
use crate::trace::{Author, InstanceId, KeySet, Language, Slot, Stage};

const NARRATION_HEIGHT: f32 = 32.0;
/// What the edit bar takes above a game's picture.
const EDIT_BAR_HEIGHT: f32 = 44.0;
/// The share of the stage that the banners may take before they scroll.
const MOST_BANNER_SHARE: f32 = 0.55;
/// What the camera fits while there is no room.
const DEFAULT_ROOM_SIZE: Vec2 = vec2(1024.0, 768.0);
/// About what a pane keeps free for names and values.
const PANE_MARGINS: Vec2 = vec2(60.0, 70.0);
/// Two panes stand side by side unless one above the other shows them this many times larger.
const SIDE_BY_SIDE_PREFERENCE: f32 = 1.3;
/// Each button with its bit in `trace::Mouse`.
const MOUSE_BITS: [(PointerButton, u8); 3] =
    [(PointerButton::Primary, 1), (PointerButton::Secondary, 2), (PointerButton::Middle, 4)];

pub struct StageInput<'a> {
    pub view: &'a MomentView,
    pub selection: &'a Selection,
    /// The variables to show on the boxes.
    pub watched: &'a [Slot],
    pub game_has_input: bool,
    pub latched: KeySet,
    pub draft: Option<&'a Draft>,
    pub edit_status: EditStatus,
    pub is_editing_code: bool,
    pub notice: Option<&'a str>,
    pub failure: Option<&'a Diagnostic>,
    pub rejection: Option<&'a Diagnostic>,
    pub findings: &'a [Finding],
    pub exploring: Option<&'a Exploring>,
}

impl<'a> StageInput<'a> {
    pub fn of(view: &'a MomentView, state: &'a WindowState) -> Self {
        let document = &state.document;
        StageInput {
            view,
            selection: &document.selection,
            watched: &document.watched,
            game_has_input: state.game_has_input(),
            latched: document.latched,
            draft: state.draft(),
            edit_status: state.edit_status(),
            is_editing_code: document.is_editing_code,
            notice: state.notice.as_deref(),
            failure: state.failure.as_ref(),
            rejection: document.rejection.as_ref(),
            exploring: state.shown_exploring(),
            findings: state.findings(),
        }
    }
}

/// What macroquad draws under the stage.
pub struct Backdrop {
    pub projection: Projection,
    pub state: Arc<MachineState>,
}

/// One picture of the room: the run itself, or the one that it is compared with.
struct Pane<'a> {
    projection: Projection,
    state: &'a Arc<MachineState>,
    view: &'a MomentView,
    /// The trace and the moment are this pane's.
    is_main: bool,
}

/// A placed instance on its way to another place.
struct InstanceDrag {
    /// In the room's order.
    index: usize,
    /// Its placed position less the pointer's, in the room.
    offset: Vec2,
}

#[derive(Default)]
pub struct StagePanel {
    backdrops: Vec<Backdrop>,
    camera: Camera,
    drag: Option<InstanceDrag>,
    picture: PicturePainter,
    picker: Picker,
    /// What the last right click landed on.
    menu_instance: Option<InstanceId>,
    hides_heat: bool,
}

impl StagePanel {
    /// Those of the panes that it last drew.
    pub fn backdrops(&self) -> &[Backdrop] {
        &self.backdrops
    }

    pub fn ui(&mut self, ui: &mut Ui, input: &StageInput) -> Vec<Action> {
        let mut actions = Vec::new();
        self.backdrops.clear();
        let whole = ui.max_rect();
        let (above, below) = whole.split_top_bottom_at_y(whole.bottom() - NARRATION_HEIGHT);
        let banner_area = above.with_max_y(above.top() + above.height() * MOST_BANNER_SHARE);
        let banners_bottom = banners::ui(&mut widgets::region(ui, banner_area, "banners"), input, &mut actions);
        let mut canvas_area = above.with_min_y(banners_bottom);
        // A game has its own things to show in every corner, so no button may float over its picture.
        let shows_picture = input.view.document.shows_picture();
        if shows_picture && show_edit_bar(&mut widgets::region(ui, canvas_area, "edit bar"), input, &mut actions) {
            canvas_area.min.y += EDIT_BAR_HEIGHT;
        }
        let canvas = &mut widgets::region(ui, canvas_area, "canvas");
        let language = input.view.legend().language;
        match language {
            Language::Gml => self.show_room(canvas, input, &mut actions),
            Language::GdScript => show_script(canvas, input.view),
        }
        ui.painter().rect_filled(below, 0.0, THEME.surface.panel);
        ui.painter().hline(below.x_range(), below.top() + 0.5, THEME.hairline());
        let mut narration_area = below;
        if shows_picture {
            narration_area.max.x = widgets::from_right(&mut widgets::strip(ui, below.shrink2(vec2(6.0, 0.0))), |ui| {
                ui.spacing_mut().item_spacing.x = 2.0;
                self.show_view_buttons(ui, input);
                ui.cursor().right() + 6.0
            });
        } else {
            if language == Language::Gml {
                floating_bar(canvas, Layout::right_to_left(Align::Min), |ui| self.show_view_buttons(ui, input));
            }
            show_edit_bar(canvas, input, &mut actions);
        }
        narration::ui(&widgets::region(ui, narration_area, "narration"), input);
        actions
    }

    fn show_room(&mut self, ui: &mut Ui, input: &StageInput, actions: &mut Vec<Action>) {
        let view = input.view;
        let fitted = area_to_fit(view);
        let Some(compared) = &view.compared else {
            let projection = self.aim_camera(ui.max_rect(), fitted, input);
            self.show_pane(ui, &Pane { projection, state: &view.now, view, is_main: true }, input, actions);
            return;
        };
        let (main, other) = split_for_two(ui.max_rect(), fitted);
        let projection = self.aim_camera(main, fitted, input);
        self.show_pane(ui, &Pane { projection, state: &view.now, view, is_main: true }, input, actions);
        let projection = Projection { viewport: other, ..projection };
        self.show_pane(ui, &Pane { projection, state: &compared.state, view, is_main: false }, input, actions);
        ui.painter().line_segment([other.min, main.max], (1.0, THEME.surface.hover));
        let runtime = view.document.setup.runtime().unwrap_or_default().name();
        let main_title = if view.reorder.is_some() { "In the other order" } else { &runtime };
        for (area, title, colour) in
            [(main, main_title, THEME.signal.accent), (other, &compared.title, THEME.signal.warning)]
        {
            widgets::badge(ui.painter(), area.left_bottom() + vec2(10.0, -8.0), Align2::LEFT_BOTTOM, title, colour);
        }
    }

    fn aim_camera(&mut self, viewport: Rect, fitted: Rect, input: &StageInput) -> Projection {
        // Fitting a dragged instance would move the room under the pointer, and so the instance further.
        if self.drag.is_some()
            && let Some(held) = self.camera.projection().filter(|held| held.viewport == viewport)
        {
            return held;
        }
        if let Some(screen) = self.game_screen(input.view) {
            return self.camera.lock_on(viewport, screen);
        }
        let selected = input.selection.instance.and_then(|id| input.view.now.instance(id));
        self.camera.look(viewport, fitted, selected.map(|instance| room_area(boxes::extent(instance)).center()))
    }

    /// What the stage keeps to, while it shows what the player would see.
    fn game_screen(&self, view: &MomentView) -> Option<Rect> {
        if self.camera.mode == CameraMode::Fit { self.picture.game_screen(view) } else { None }
    }

    fn show_pane(&mut self, ui: &mut Ui, pane: &Pane, input: &StageInput, actions: &mut Vec<Action>) {
        let viewport = pane.projection.viewport;
        self.backdrops.push(Backdrop { projection: pane.projection, state: Arc::clone(pane.state) });
        let ui = &widgets::region(ui, viewport, pane.is_main);
        let response = ui.interact(viewport, ui.id().with("room"), Sense::CLICK | Sense::DRAG);
        let pointer = if input.game_has_input { None } else { response.hover_pos() };
        let selected = input.selection.instance;

        let shows_boxes = self.picture.shows_boxes(pane);
        let crops = self.game_screen(pane.view).is_some();
        let drawn = self.picture.paint(ui.painter(), pane, crops, pointer).unwrap_or_default();
        let pile = picking::pile(&drawn, pointer.map(|pointer| boxes::instances_at(pane, pointer)).unwrap_or_default());
        let pointed = self.picker.next(&pile, pointer);
        if pane.is_main
            && !self.hides_heat
            && !input.game_has_input
            && let Some(heat) = heat_here(input)
        {
            paint_heat(ui, pane, heat, crops);
        }
        let visible = boxes::in_view(pane);
        if shows_boxes {
            boxes::paint_all(ui.painter(), pane, &visible, pointed.instance);
        } else {
            boxes::paint_hovered(ui.painter(), &visible, pointed.instance);
        }
        boxes::paint_rings(ui.painter(), pane, &visible, selected);

        // A game's picture is left clear between frames, and wholly so while it is played.
        let has_overlays = shows_boxes || pane.view.moment.seq.is_some();
        let overlays = if has_overlays { overlays::paint(ui.painter(), pane, selected) } else { Overlays::default() };
        if has_overlays || !input.game_has_input {
            tags::show(ui, pane, &visible, overlays, input, actions);
        }

        if input.game_has_input && pane.is_main {
            ui.painter().rect_stroke(viewport, 0.0, (2.0, THEME.signal.accent), StrokeKind::Inside);
            actions.push(Action::GiveMouse(game_mouse(ui, &response, pane.projection)));
            return;
        }
        self.camera.zoom_with_wheel(ui, &response);
        self.respond_to_click(&response, pointed, actions);
        if pane.is_main {
            self.show_instance_menu(&response, &pile, input, actions);
        }
        self.respond_to_drag(ui, &response, pane, input, actions);
        let was_clicked_here = self.picker.last_index(&pile, pointer).is_some();
        let response = match self.picker.next(&pile, pointer).instance {
            Some(id) if was_clicked_here && pile.len() > 1 => {
                response.on_hover_text_at_pointer(format!("Click again for {}", pane.view.legend().instance_label(id)))
            }
            _ => response,
        };
        if pointed != Author::default() {
            response.on_hover_cursor(if matches!(input.draft, Some(Draft::Scene(_))) {
                CursorIcon::Move
            } else {
                CursorIcon::PointingHand
            });
        }
    }

    fn respond_to_click(&mut self, response: &Response, pointed: Author, actions: &mut Vec<Action>) {
        if response.double_clicked() && pointed.instance.is_none() {
            self.camera = Camera::default();
        } else if response.clicked()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            self.picker.note_click(pointer, pointed);
            actions.extend(pointed.instance.map(Action::SelectInstance));
            actions.extend(pointed.at.map(Action::ShowLine));
        }
    }

    /// For the selected instance if that is under the pointer, or else for the one on top.
    fn show_instance_menu(
        &mut self,
        response: &Response,
        pile: &[Author],
        input: &StageInput,
        actions: &mut Vec<Action>,
    ) {
        if response.secondary_clicked() {
            let under: Vec<InstanceId> = pile.iter().filter_map(|author| author.instance).collect();
            self.menu_instance = input.selection.instance.filter(|id| under.contains(id)).or(under.first().copied());
            actions.extend(self.menu_instance.map(Action::SelectInstance));
        }
        if let Some(instance) = self.menu_instance {
            response.context_menu(|ui| following::menu_item(ui, input.view, instance, actions));
        }
    }

    /// A drag moves the placed instance that it began on, or else the camera.
    fn respond_to_drag(
        &mut self,
        ui: &Ui,
        response: &Response,
        pane: &Pane,
        input: &StageInput,
        actions: &mut Vec<Action>,
    ) {
        if response.drag_started_by(PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin());
            self.drag = origin.and_then(|origin| start_drag(pane, origin, input.draft?, actions));
        }
        if response.dragged()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            if let Some(drag) = &self.drag {
                let Pos2 { x, y } = (pane.projection.to_room(pointer) + drag.offset).round();
                actions.push(Action::Edit(DraftEdit::MoveInstance { index: drag.index, x: x.into(), y: y.into() }));
            } else {
                self.camera.pan(response.drag_delta());
            }
        } else if response.drag_stopped() {
            self.drag = None;
        }
    }

    fn show_view_buttons(&mut self, ui: &mut Ui, input: &StageInput) {
        let shows_picture = input.view.document.shows_picture();
        let is_following = self.camera.mode == CameraMode::Follow;
        if icon_toggle(ui, icon::CROSSHAIR, is_following, "Keep the selected instance in the middle").clicked() {
            self.camera.mode = if is_following { CameraMode::Free } else { CameraMode::Follow };
        }
        let fit_tip = if shows_picture { "Fit the game" } else { "Keep every instance in view" };
        if icon_toggle(ui, icon::CORNERS_OUT, self.camera.mode == CameraMode::Fit, fit_tip).clicked() {
            self.camera = Camera::default();
        }
        if shows_picture {
            if self.picture.whole_room_toggle(ui) {
                self.camera = Camera::default();
            }
            self.picture.boxes_toggle(ui);
        }
        let heat_tip = "Show where exploring has been";
        if heat_here(input).is_some() && icon_toggle(ui, icon::FIRE, !self.hides_heat, heat_tip).clicked() {
            self.hides_heat = !self.hides_heat;
        }
    }
}

/// Its loops, or outside them its nodes.
fn show_script(ui: &Ui, view: &MomentView) {
    if view.document.compile_error.is_some() {
        return;
    }
    let script = &view.now.view;
    let is_in_loop = script.loops.iter().any(|live| live.stage != Stage::End);
    if is_in_loop || script.nodes.rows.is_empty() {
        loops::ui(ui, &script.loops)
    } else {
        node_tree::ui(ui, &script.nodes)
    }
}

/// Where exploring has been in the room on show.
fn heat_here<'a>(input: &StageInput<'a>) -> Option<&'a Heat> {
    let name = input.view.now.view.room.as_ref()?.name;
    let rooms = &input.view.document.setup.project()?.rooms;
    let is_here = |heat: &&Heat| rooms.get(heat.room.0 as usize).is_some_and(|room| room.name == name);
    input.exploring?.status.heat.iter().find(is_here)
}

/// `crops` leaves out what the game's camera does not see.
fn paint_heat(ui: &Ui, pane: &Pane, heat: &Heat, crops: bool) {
    let projection = pane.projection;
    let camera = pane.state.view.picture.as_ref().filter(|_| crops).map(|picture| projection.area(picture.camera));
    let painter = ui.painter().with_clip_rect(camera.unwrap_or(projection.viewport));
    heat::paint(&painter, heat, projection.point(0.0, 0.0), projection.zoom, heat::HeatStyle::Dots);
}

fn split_for_two(whole: Rect, fitted: Rect) -> (Rect, Rect) {
    let zoom_in = |pane_size: Vec2| ((pane_size - PANE_MARGINS) / fitted.size()).min_elem();
    let zoom_side_by_side = zoom_in(whole.size() * vec2(0.5, 1.0));
    let zoom_stacked = zoom_in(whole.size() * vec2(1.0, 0.5));
    if zoom_side_by_side * SIDE_BY_SIDE_PREFERENCE > zoom_stacked {
        whole.split_left_right_at_fraction(0.5)
    } else {
        whole.split_top_bottom_at_fraction(0.5)
    }
}

/// A project's room; or a scene's instances, with their outlines from before this frame and those in the other pane.
fn area_to_fit(view: &MomentView) -> Rect {
    let room = view.now.view.room.as_ref();
    let room_size = room.map_or(DEFAULT_ROOM_SIZE, |room| vec2(room.width as f32, room.height as f32));
    let whole_room = Rect::from_min_size(Pos2::ZERO, room_size);
    let Some(scene) = view.document.scene().filter(|scene| !scene.picture) else { return whole_room };
    let followed: Vec<_> = scene.follow.iter().filter_map(|name| view.legend().parse_instance(name).ok()).collect();
    let mut states = vec![&view.now, &view.before];
    states.extend(view.compared.as_ref().map(|compared| &compared.state));
    let instances = states.into_iter().flat_map(|state| &state.view.instances);
    let fitted = instances.filter(|instance| followed.is_empty() || followed.contains(&instance.id));
    fitted.map(|instance| room_area(boxes::extent(instance))).reduce(Rect::union).unwrap_or(whole_room)
}

fn start_drag(pane: &Pane, pointer: Pos2, draft: &Draft, actions: &mut Vec<Action>) -> Option<InstanceDrag> {
    let Draft::Scene(scene) = draft else { return None };
    let id = *boxes::instances_at(pane, pointer).first()?;
    let index = placed_ids(scene).iter().position(|&placed| placed == id)?;
    let placed = &scene.instances[index];
    actions.push(Action::SelectInstance(id));
    Some(InstanceDrag { index, offset: pos2(placed.x as f32, placed.y as f32) - pane.projection.to_room(pointer) })
}

fn game_mouse(ui: &Ui, stage: &Response, projection: Projection) -> GameMouse {
    let mut mouse = GameMouse { position: None, held: 0, pressed: 0, wheel: None };
    // A button that went down on the stage stays the game's when the pointer leaves it.
    let Some(pointer) = stage.hover_pos().or(stage.interact_pointer_pos()) else { return mouse };
    mouse.position = Some(projection.to_room(pointer));
    ui.input(|input| {
        for (button, bit) in MOUSE_BITS {
            if input.pointer.button_down(button) {
                mouse.held |= bit;
            }
            if input.pointer.button_pressed(button) {
                mouse.pressed |= bit;
            }
        }
        let turn = input.events.iter().find_map(|event| match event {
            Event::MouseWheel { delta, .. } => Some(delta.y),
            _ => None,
        });
        mouse.wheel = turn.filter(|turn| *turn != 0.0).map(|turn| turn.signum() as i8);
    });
    mouse
}

fn floating_bar(ui: &mut Ui, layout: Layout, contents: impl FnOnce(&mut Ui)) {
    let area = ui.max_rect().shrink(8.0);
    let mut corner = ui.new_child(UiBuilder::new().max_rect(area.with_max_y(area.top() + 34.0)).layout(layout));
    corner.spacing_mut().item_spacing.x = 2.0;
    widgets::floating().show(&mut corner, |ui| ui.with_layout(layout.with_cross_align(Align::Center), contents));
}

/// Undo and save once there are edits, and the way back from a found run or a new future. Returns whether
/// there was any of that to show.
fn show_edit_bar(ui: &mut Ui, input: &StageInput, actions: &mut Vec<Action>) -> bool {
    let EditStatus { can_undo, can_redo, is_unsaved } = input.edit_status;
    let is_found_run = input.view.document.found_run.is_some();
    if !can_undo && !can_redo && !is_found_run && input.view.fork.is_none() {
        return false;
    }
    floating_bar(ui, Layout::left_to_right(Align::Min), |ui| {
        let back_tip = "This is a run that exploring found. Yours is kept as you left it.";
        if is_found_run && widgets::button(ui, icon::ARROW_LEFT, "Back to your run").on_hover_text(back_tip).clicked() {
            actions.push(Action::ReturnToOwnRun);
        }
        if can_undo && icon_button(ui, icon::ARROW_U_UP_LEFT, "Undo the edit (Ctrl+Z)").clicked() {
            actions.push(Action::Undo);
        }
        if can_redo && icon_button(ui, icon::ARROW_U_UP_RIGHT, "Redo the edit (Ctrl+Y)").clicked() {
            actions.push(Action::Redo);
        }
        let save_label = if input.view.document.is_project() { "Export a patch…" } else { "Save edits" };
        if is_unsaved && widgets::button(ui, icon::FLOPPY_DISK, save_label).on_hover_text("Ctrl+S").clicked() {
            actions.push(Action::Request(DialogRequest::Save));
        }
        if let Some(fork) = input.view.fork {
            let tip = format!("New input replaced all that followed from frame {fork}. This brings it back.");
            if widgets::button(ui, icon::GIT_BRANCH, "Undo new future").on_hover_text(tip).clicked() {
                actions.push(Action::UndoFuture);
            }
        }
    });
    true
}
