//! Buttons, tabs, chips and lines of text.

use std::hash::Hash;
use std::ops::Range;

use egui_macroquad::egui::collapsing_header::CollapsingState;
use egui_macroquad::egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui_macroquad::egui::{
    self, Align, Align2, Button, Color32, Context, CursorIcon, FontId, Frame, Id, Layout, Margin, Painter, Pos2, Rect,
    Response, RichText, Sense, Stroke, StrokeKind, TextEdit, TextFormat, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType,
    pos2, vec2,
};

use super::{THEME, icon, medium, mix, mono, regular, tint};

pub const ROW_HEIGHT: f32 = 22.0;
pub const PADDING: f32 = 12.0;
pub const HEADER_HEIGHT: f32 = 32.0;
const PARAGRAPH_LINE_HEIGHT: f32 = 19.0;
/// Less than this has no room even for an ellipsis.
const NARROWEST_TEXT: f32 = 6.0;
/// What a badge takes beside its text.
const BADGE_PADDING: f32 = 10.0;
/// A menu's labels start here, whatever the width of their icons.
const MENU_ICON_WIDTH: f32 = 25.0;

/// Text in several colours and fonts.
#[derive(Clone, Default)]
pub struct Phrase {
    pub job: LayoutJob,
}

impl Phrase {
    pub fn with(mut self, text: impl AsRef<str>, font: FontId, colour: Color32) -> Self {
        let format = TextFormat { valign: Align::Center, ..TextFormat::simple(font, colour) };
        self.job.append(text.as_ref(), 0.0, format);
        self
    }

    pub fn words(self, text: impl AsRef<str>, colour: Color32) -> Self {
        self.with(text, regular(13.5), colour)
    }

    pub fn code(self, text: impl AsRef<str>, colour: Color32) -> Self {
        self.with(text, mono(12.5), colour)
    }

    /// Prose in which `backticks` mark code.
    pub fn prose(self, text: &str, colour: Color32) -> Self {
        self.prose_in(text, regular(13.5), colour)
    }

    pub fn prose_in(mut self, text: &str, font: FontId, colour: Color32) -> Self {
        for (index, part) in text.split('`').enumerate() {
            let is_code = index % 2 == 1;
            self = if is_code { self.code(part, THEME.text.strong) } else { self.with(part, font.clone(), colour) };
        }
        self
    }

    /// The name of a key, which `show` puts on a cap.
    pub fn key(mut self, name: &str) -> Self {
        let format = TextFormat {
            // Any background marks the section as a key.
            background: Color32::WHITE,
            valign: Align::Center,
            ..TextFormat::simple(medium(13.5), THEME.text.strong)
        };
        let label = legible_key(name);
        let padding = "\u{a0}".repeat(if name.len() == 1 { 2 } else { 1 });
        self.job.append(&format!("{padding}{label}{padding}"), 1.0, format);
        self
    }

    /// As a paragraph, with air between its lines.
    pub fn show(mut self, ui: &mut Ui) -> Response {
        // egui's own backgrounds are square and as tall as the line, so a key's cap is painted here.
        let mut is_key = Vec::new();
        for section in &mut self.job.sections {
            section.format.line_height = Some(PARAGRAPH_LINE_HEIGHT);
            is_key.push(section.format.background != Color32::TRANSPARENT);
            section.format.background = Color32::TRANSPARENT;
        }
        let (corner, galley, response) = egui::Label::new(self.job).wrap().layout_in_ui(ui);
        for row in &galley.rows {
            for glyphs in row.glyphs.chunk_by(|one, next| one.section_index == next.section_index) {
                let first = &glyphs[0];
                if is_key[first.section_index as usize] {
                    let right = glyphs[glyphs.len() - 1].max_x();
                    let baseline = first.pos.y;
                    let cap = Rect::from_x_y_ranges(first.pos.x..=right, baseline - 12.0..=baseline + 4.0);
                    ui.painter().rect_filled(cap.translate(corner.to_vec2()), 4.0, mix(THEME.signal.engine, 0.25));
                }
            }
        }
        ui.painter().galley(corner, galley, THEME.text.normal);
        response
    }

    /// On one line from the left of `rect`, cut to fit. Returns where it ends.
    pub fn paint(mut self, painter: &Painter, rect: Rect) -> f32 {
        if rect.width() < NARROWEST_TEXT {
            return rect.left();
        }
        self.job.wrap = TextWrapping::truncate_at_width(rect.width());
        let galley = painter.layout_job(self.job);
        let size = galley.size();
        painter.galley(pos2(rect.left(), rect.center().y - size.y / 2.0), galley, THEME.text.normal);
        rect.left() + size.x
    }

    /// On one line against the right of `rect`, cut to fit. Returns where it starts.
    pub fn paint_right(self, painter: &Painter, rect: Rect) -> f32 {
        let left = rect.left().max(rect.right() - painter.layout_job(self.job.clone()).size().x - 1.0);
        self.paint(painter, rect.with_min_x(left));
        left
    }
}

/// Alone on a cap, these marks are specks, so their names go beside them.
fn legible_key(key: &str) -> &str {
    match key {
        "." => ".\u{a0}\u{a0}period",
        "," => ",\u{a0}\u{a0}comma",
        _ => key,
    }
}

pub fn words(text: impl AsRef<str>, colour: Color32) -> Phrase {
    Phrase::default().words(text, colour)
}

pub fn code(text: impl AsRef<str>, colour: Color32) -> Phrase {
    Phrase::default().code(text, colour)
}

pub fn prose(text: &str, colour: Color32) -> Phrase {
    Phrase::default().prose(text, colour)
}

/// A part of `ui` that nothing can spill out of or stretch.
pub fn region(ui: &mut Ui, rect: Rect, id: impl Hash) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().id_salt(id).max_rect(rect).layout(Layout::top_down(Align::Min)));
    child.set_clip_rect(rect.intersect(ui.clip_rect()));
    child
}

/// The rest of a panel, inside its margins and scrolling.
pub fn padded_scroll(ui: &mut Ui, id: impl Hash, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        Frame::NONE.inner_margin(Margin::symmetric(PADDING as i8, 8)).show(ui, contents);
    });
}

/// A panel's top strip, laid out from the left.
pub fn header<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEADER_HEIGHT), Sense::hover());
    ui.add_space(-ui.spacing().item_spacing.y);
    ui.painter().hline(rect.x_range(), rect.bottom() - 0.5, THEME.hairline());
    let inner = rect.with_min_x(rect.left() + PADDING).with_max_x(rect.right() - 6.0);
    contents(&mut strip(ui, inner))
}

/// A part of `ui` that is laid out from the left, along its middle.
pub fn strip(ui: &mut Ui, rect: Rect) -> Ui {
    ui.new_child(UiBuilder::new().max_rect(rect).layout(Layout::left_to_right(Align::Center)))
}

pub fn title(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).font(medium(13.5)).color(THEME.text.strong))
}

pub fn caption(ui: &mut Ui, text: &str) -> Response {
    ui.label(RichText::new(text).font(medium(12.5)).color(THEME.text.muted))
}

pub fn from_right<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

pub fn from_left<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::left_to_right(Align::Center), contents).inner
}

/// Room for something to click that never takes the keyboard's focus.
pub fn clickable(ui: &mut Ui, size: Vec2, label: &str) -> Response {
    let (_, response) = ui.allocate_exact_size(size, Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, ui.is_enabled(), label));
    response.on_hover_cursor(CursorIcon::PointingHand)
}

pub fn text_width(ui: &Ui, text: &str, font: FontId) -> f32 {
    ui.painter().layout_no_wrap(text.to_owned(), font, Color32::WHITE).size().x
}

/// Of one character of code. Ten are measured, since a text's width is rounded.
pub fn column_width(ui: &Ui, font_size: f32) -> f32 {
    text_width(ui, "0000000000", mono(font_size)) / 10.0
}

struct ButtonColours {
    fill: Color32,
    ink: Color32,
}

pub fn icon_toggle(ui: &mut Ui, glyph: &str, is_on: bool, tip: &str) -> Response {
    let response = clickable(ui, Vec2::splat(26.0), tip);
    let ButtonColours { fill, ink } = if is_on {
        ButtonColours { fill: mix(THEME.signal.accent, 0.22), ink: THEME.signal.accent }
    } else if response.hovered() {
        ButtonColours { fill: THEME.surface.hover, ink: THEME.text.strong }
    } else {
        ButtonColours { fill: Color32::TRANSPARENT, ink: THEME.text.muted }
    };
    ui.painter().rect_filled(response.rect, 6.0, fill);
    ui.painter().text(response.rect.center(), Align2::CENTER_CENTER, glyph, regular(17.0), ink);
    response.on_hover_text(tip)
}

pub fn icon_button(ui: &mut Ui, glyph: &str, tip: &str) -> Response {
    icon_toggle(ui, glyph, false, tip)
}

pub fn button(ui: &mut Ui, glyph: &str, label: &str) -> Response {
    ui.add(Button::new(RichText::new(format!("{glyph}  {label}")).size(13.0)))
}

/// The one button of a dialog or card that is most likely wanted.
pub fn primary_button(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(RichText::new(label).font(medium(13.5)).color(THEME.surface.sunken)).fill(THEME.signal.accent))
}

/// A button that shows what is chosen, for `menu` to open under.
pub fn dropdown(ui: &mut Ui, label: &str, widest: f32) -> Response {
    let response = clickable(ui, vec2((text_width(ui, label, medium(13.5)) + 36.0).min(widest), 26.0), label);
    let inside = response.rect.shrink2(vec2(9.0, 0.0));
    ui.painter().rect_filled(
        response.rect,
        6.0,
        if response.hovered() { THEME.surface.hover } else { THEME.surface.raised },
    );
    ui.painter().text(inside.right_center(), Align2::RIGHT_CENTER, icon::CARET_DOWN, regular(12.0), THEME.text.muted);
    Phrase::default()
        .with(label, medium(13.5), THEME.text.strong)
        .paint(ui.painter(), inside.with_max_x(inside.right() - 15.0));
    response
}

/// Opens under `button` when that is clicked, and scrolls if it would run off the window.
pub fn menu(ui: &Ui, button: &Response, contents: impl FnOnce(&mut Ui)) {
    let tallest = (ui.ctx().screen_rect().bottom() - button.rect.bottom() - 30.0).max(240.0);
    short_menu(ui, button, |ui| {
        egui::ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, contents);
    });
}

/// `menu`, for one that fits any window. Near the bottom it moves up, and does not scroll.
pub fn short_menu(ui: &Ui, button: &Response, contents: impl FnOnce(&mut Ui)) {
    let mut bar = egui::menu::BarState::load(ui.ctx(), button.id);
    bar.bar_menu(button, contents);
    bar.store(ui.ctx(), button.id);
}

/// A line of a menu, which closes when it is clicked.
pub fn menu_item(ui: &mut Ui, glyph: &str, label: &str, shortcut: &str) -> bool {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    let text = menu_label(ui, glyph, label);
    let shortcut = RichText::new(format!("    {shortcut}")).size(12.5).color(THEME.text.faint);
    let clicked = ui.add(Button::new(text).shortcut_text(shortcut).wrap_mode(egui::TextWrapMode::Extend)).clicked();
    if clicked {
        ui.close_menu();
    }
    clicked
}

fn menu_label(ui: &Ui, glyph: &str, label: &str) -> LayoutJob {
    let mut text = Phrase::default().with(glyph, regular(15.0), THEME.text.muted).words(label, THEME.text.strong).job;
    text.sections[1].leading_space = MENU_ICON_WIDTH - text_width(ui, glyph, regular(15.0));
    text
}

/// A line of a menu that unfolds more lines in place, and whether it has. At the window's right edge a submenu has no
/// room, and a click puts it behind its menu.
pub fn menu_fold(ui: &mut Ui, id: Id, label: &str) -> bool {
    let mut fold = CollapsingState::load_with_default_open(ui.ctx(), id, false);
    let glyph = if fold.is_open() { icon::CARET_DOWN } else { icon::CARET_RIGHT };
    if ui.add(Button::new(menu_label(ui, glyph, label))).clicked() {
        fold.toggle(ui);
        fold.store(ui.ctx());
    }
    fold.is_open()
}

pub fn menu_choice(ui: &mut Ui, label: &str, chosen: bool) -> bool {
    menu_item(ui, if chosen { icon::CHECK } else { " " }, label, "")
}

/// One of a header's tabs, with an optional count beside its name.
pub fn tab<T: PartialEq>(ui: &mut Ui, current: &mut T, value: T, label: &str, count: Option<(usize, Color32)>) {
    let count = count.filter(|(count, _)| *count > 0).map(|(count, colour)| (thousands(count as u64), colour));
    let label_width = text_width(ui, label, medium(13.5));
    let count_width = count.as_ref().map_or(0.0, |(count, _)| text_width(ui, count, medium(11.5)) + 15.0);
    let response = clickable(ui, vec2(label_width + count_width, HEADER_HEIGHT), label);
    ui.add_space(9.0);
    let rect = response.rect;
    let chosen = *current == value;
    let ink = if chosen || response.hovered() { THEME.text.strong } else { THEME.text.muted };
    ui.painter().text(rect.left_center(), Align2::LEFT_CENTER, label, medium(13.5), ink);
    if let Some((count, colour)) = count {
        badge(ui.painter(), rect.right_center(), Align2::RIGHT_CENTER, &count, colour);
    }
    if chosen {
        ui.painter().rect_filled(rect.with_min_y(rect.bottom() - 2.0), 1.0, THEME.signal.accent);
    }
    if response.clicked() {
        *current = value;
    }
}

pub struct Segment<T> {
    pub value: T,
    pub label: &'static str,
    pub tip: &'static str,
}

/// A row of choices, of which one holds. Returns another one that was clicked.
pub fn segmented<T: Copy + PartialEq>(ui: &mut Ui, current: T, choices: &[Segment<T>]) -> Option<T> {
    let widths: Vec<f32> = choices.iter().map(|choice| text_width(ui, choice.label, regular(13.0)) + 16.0).collect();
    let (rect, whole) = ui.allocate_exact_size(vec2(widths.iter().sum::<f32>() + 4.0, 26.0), Sense::hover());
    ui.painter().rect_filled(rect, 7.0, THEME.surface.sunken);
    let mut left = rect.left() + 2.0;
    let mut picked = None;
    for (&Segment { value, label, tip }, width) in choices.iter().zip(widths) {
        let cell = Rect::from_min_size(pos2(left, rect.top() + 2.0), vec2(width, 22.0));
        left += width;
        let response = ui.interact(cell, whole.id.with(label), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
        if value == current {
            ui.painter().rect_filled(cell, 5.0, THEME.surface.hover);
        }
        let ink = if value == current || response.hovered() { THEME.text.strong } else { THEME.text.muted };
        ui.painter().text(cell.center(), Align2::CENTER_CENTER, label, regular(13.0), ink);
        if response.on_hover_text(tip).clicked() && value != current {
            picked = Some(value);
        }
    }
    picked
}

/// A short coloured label, painted at `anchor` of itself.
pub fn badge(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(text.to_owned(), medium(11.5), colour);
    let rect = anchor.anchor_size(at, vec2(galley.size().x + BADGE_PADDING, 17.0));
    painter.rect_filled(rect, 5.0, mix(colour, 0.2));
    painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
    rect
}

pub fn badge_width(ui: &Ui, text: &str) -> f32 {
    text_width(ui, text, medium(11.5)) + BADGE_PADDING
}

/// A badge that takes its place in a layout.
pub fn chip(ui: &mut Ui, text: &str, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(badge_width(ui, text), 18.0), Sense::CLICK);
    badge(ui.painter(), rect.center(), Align2::CENTER_CENTER, text, colour);
    response
}

pub fn key_cap_width(ui: &Ui, label: &str) -> f32 {
    (text_width(ui, label, medium(12.5)) + 16.0).max(26.0)
}

pub fn key_cap(ui: &mut Ui, label: &str, is_down: bool) -> Response {
    let label = legible_key(label);
    let response = clickable(ui, vec2(key_cap_width(ui, label), 24.0), label);
    let resting_fill = mix(THEME.signal.engine, if response.hovered() { 0.35 } else { 0.22 });
    let fill = if is_down { THEME.signal.accent } else { resting_fill };
    let ink = if is_down { THEME.surface.sunken } else { THEME.text.strong };
    let travel = if is_down { 2.0 } else { 0.0 };
    let cap = response.rect.with_max_y(response.rect.bottom() - 2.0).translate(vec2(0.0, travel));
    ui.painter().rect_filled(response.rect.with_min_y(response.rect.top() + 4.0), 5.0, THEME.surface.sunken);
    ui.painter().rect_filled(cap, 5.0, fill);
    ui.painter().text(cap.center(), Align2::CENTER_CENTER, label, medium(12.5), ink);
    response
}

pub fn swatch(painter: &Painter, centre: Pos2, colour: Color32) {
    painter.rect(
        Rect::from_center_size(centre, Vec2::splat(10.0)),
        3.0,
        mix(colour, 0.5),
        (1.0, colour),
        StrokeKind::Inside,
    );
}

/// The background of a list's row. Returns the part of it that is inside the margins.
pub fn row_background(ui: &Ui, row: &Response, chosen: bool) -> Rect {
    let area = row.rect.shrink2(vec2(4.0, 0.0));
    if chosen {
        ui.painter().rect_filled(area, 5.0, mix(THEME.signal.accent, 0.2));
    } else if row.contains_pointer() {
        ui.painter().rect_filled(area, 5.0, THEME.surface.raised);
    }
    row.rect.shrink2(vec2(PADDING, 0.0))
}

/// A caret at the left of `rect` that opens or closes a row. Returns whether it was clicked.
pub fn disclosure(ui: &Ui, rect: Rect, id: Id, open: bool) -> bool {
    let area = Rect::from_min_size(rect.min - vec2(3.0, 0.0), vec2(18.0, rect.height()));
    let response = ui.interact(area, id.with("disclosure"), Sense::CLICK);
    let glyph = if open { icon::CARET_DOWN } else { icon::CARET_RIGHT };
    let ink = if response.hovered() { THEME.text.strong } else { THEME.text.muted };
    ui.painter().text(area.center(), Align2::CENTER_CENTER, glyph, regular(12.0), ink);
    response.clicked()
}

pub fn search_box(ui: &mut Ui, text: &mut String, hint: &str, width: f32) -> Response {
    let hint = RichText::new(format!("{} {hint}", icon::MAGNIFYING_GLASS)).color(THEME.text.faint).size(13.0);
    ui.add(TextEdit::singleline(text).hint_text(hint).font(regular(13.0)).desired_width(width).margin(vec2(7.0, 3.0)))
}

/// Selects these characters of a text field. With none, it puts the cursor there.
pub fn select_text(ctx: &Context, field: Id, characters: Range<usize>) {
    let mut state = TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(characters.start), CCursor::new(characters.end))));
    state.store(ctx, field);
}

/// Whether a search box's text lets a name through.
pub fn matches(search: &str, name: &str) -> bool {
    search.trim().is_empty() || name.to_lowercase().contains(&search.trim().to_lowercase())
}

/// Fills a panel that has nothing to show with what would put something there.
pub fn empty_state(ui: &Ui, glyph: &str, text: &str) {
    let rect = ui.available_rect_before_wrap();
    let mut job = prose(text, THEME.text.muted).job;
    job.wrap.max_width = (rect.width() - 32.0).min(340.0);
    job.halign = Align::Center;
    let galley = ui.painter().layout_job(job);
    let has_room_for_icon = rect.height() > galley.size().y + 56.0;
    let icon_height = if has_room_for_icon { 34.0 } else { 0.0 };
    let top = pos2(rect.center().x, rect.center().y - (galley.size().y + icon_height) / 2.0);
    if has_room_for_icon {
        ui.painter().text(top, Align2::CENTER_TOP, glyph, regular(26.0), THEME.text.faint);
    }
    ui.painter().galley(top + vec2(0.0, icon_height), galley, THEME.text.muted);
}

/// A box that sets its contents apart, in the colour of what they mean.
pub fn card<R>(ui: &mut Ui, colour: Color32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::NONE.fill(mix(colour, 0.08)).stroke(Stroke::new(1.0, mix(colour, 0.3)));
    let shown = frame.corner_radius(8).inner_margin(Margin::symmetric(10, 8)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    shown.inner
}

/// `button` comes first, from the right, and `text` wraps in what it leaves.
pub fn banner(ui: &mut Ui, colour: Color32, button: impl FnOnce(&mut Ui), text: impl FnOnce(&mut Ui)) {
    Frame::NONE.fill(mix(colour, 0.14)).inner_margin(Margin::symmetric(12, 7)).show(ui, |ui| {
        ui.allocate_ui_with_layout(vec2(ui.available_width(), 0.0), Layout::right_to_left(Align::Min), |ui| {
            button(ui);
            ui.vertical(text);
        });
    });
}

/// A plate that floats over the stage.
pub fn floating() -> Frame {
    Frame::NONE.fill(tint(THEME.surface.panel, 0.96)).stroke(THEME.hairline()).corner_radius(8).inner_margin(3)
}

pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, stroke: Stroke) {
    // It would be shorter than its own head.
    if from.distance(to) < 5.0 {
        return;
    }
    let along = (to - from).normalized() * (4.5 + stroke.width);
    let corners = vec![to, to - along + along.rot90() * 0.6, to - along - along.rot90() * 0.6];
    painter.line_segment([from, to - along * 0.8], stroke);
    painter.add(egui::Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
}

pub fn thousands(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", thousands(number / 1000), number % 1000) }
}

pub fn menu_column(ui: &mut Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let layout = Layout::top_down_justified(Align::Min);
    ui.allocate_ui_with_layout(vec2(width, 0.0), layout, |ui| {
        menu_caption(ui, title);
        contents(ui);
    });
}

pub fn menu_caption(ui: &mut Ui, text: &str) {
    Frame::NONE.inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| caption(ui, text));
}

/// A small button inside a list's row, taken from the right of `area`.
pub fn row_button(ui: &Ui, row: &Response, area: &mut Rect, glyph: &str, tip: &str) -> bool {
    let rect = area.with_min_x(area.right() - 22.0);
    area.max.x = rect.left();
    let response = ui.interact(rect, row.id.with(tip), Sense::CLICK).on_hover_cursor(CursorIcon::PointingHand);
    let ink = if response.hovered() { THEME.text.strong } else { THEME.text.muted };
    ui.painter().text(rect.center(), Align2::CENTER_CENTER, glyph, regular(15.0), ink);
    response.on_hover_text(tip).clicked()
}

pub fn submenu(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().button_padding = vec2(8.0, 4.0);
    ui.menu_button(words(title, THEME.text.strong).job, |ui| {
        egui::ScrollArea::vertical().max_height(320.0).show(ui, contents)
    });
}
