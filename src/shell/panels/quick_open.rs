//! The box that floats over the window to open anything by its name.

use egui_macroquad::egui::{Align2, Area, Color32, Context, Frame, Id, Modal, Response, Sense, Ui, vec2};

use crate::debugger::MomentView;
use crate::debugger::navigation::{Destination, NameCatalogue, NameMatch, NamedKind};
use crate::shell::action::Action;
use crate::shell::keys::is_escape;
use crate::shell::look::widgets::{self, Phrase, thousands, words};
use crate::shell::look::{ListKey, RowList, THEME, icon, medium, regular};
use crate::shell::navigation::NavigationAction;
use crate::shell::state::WindowState;

const WIDTH: f32 = 620.0;
const TOP: f32 = 56.0;
const ROW_HEIGHT: f32 = 25.0;
const ROWS_IN_VIEW: usize = 12;
const MOST_MATCHES: usize = 200;
const ICON_WIDTH: f32 = 24.0;

#[derive(Default)]
pub struct QuickOpen {
    /// There for as long as the box is shown.
    picker: Option<Picker>,
}

struct Picker {
    /// The `Document::opening` and `Document::build` whose names these are.
    code: (u64, u64),
    catalogue: NameCatalogue,
    query: String,
    matches: Vec<NameMatch>,
    match_count: usize,
    chosen: usize,
    list: RowList,
}

impl QuickOpen {
    pub fn ui(&mut self, ctx: &Context, state: &WindowState) -> Vec<Action> {
        let Some(view) = state.view.as_deref().filter(|_| state.document.navigation.shows_quick_open) else {
            self.picker = None;
            return Vec::new();
        };
        self.picker.take_if(|picker| picker.code != (view.document.opening, view.document.build));
        let picker = self.picker.get_or_insert_with(|| Picker::new(view));
        let id = Id::new("quick open");
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, TOP));
        let modal = modal_in(area, ctx).show(ctx, |ui| picker.ui(ui));
        let is_dismissed = modal.backdrop_response.clicked() || ctx.input(|input| input.events.iter().any(is_escape));
        let mut actions = match modal.inner {
            Some(Destination::Code(place)) => vec![Action::Navigation(NavigationAction::Open(place))],
            Some(Destination::Instance(id)) => vec![Action::SelectInstance(id)],
            _ if is_dismissed => Vec::new(),
            Some(Destination::Nowhere) | None => return Vec::new(),
        };
        actions.push(Action::Navigation(NavigationAction::ShowQuickOpen(false)));
        ctx.request_repaint();
        actions
    }
}

fn modal_in(area: Area, ctx: &Context) -> Modal {
    let frame = Frame::popup(&ctx.style()).inner_margin(8);
    Modal::new(area.layer().id).area(area).frame(frame).backdrop_color(Color32::from_black_alpha(70))
}

impl Picker {
    fn new(view: &MomentView) -> Self {
        let mut catalogue = NameCatalogue::of(view);
        let (matches, match_count) = catalogue.find("", MOST_MATCHES);
        let code = (view.document.opening, view.document.build);
        Self { code, catalogue, query: String::new(), matches, match_count, chosen: 0, list: RowList::default() }
    }

    /// Returns what was picked.
    fn ui(&mut self, ui: &mut Ui) -> Option<Destination> {
        ui.set_width(WIDTH.min(ui.ctx().screen_rect().width() - 60.0));
        let keys = ListKey::take(ui);
        let hint = "Open an object, event, script, function, macro, enum or instance";
        let field = widgets::search_box(ui, &mut self.query, hint, f32::INFINITY);
        field.request_focus();
        if field.changed() {
            (self.matches, self.match_count) = self.catalogue.find(&self.query, MOST_MATCHES);
            self.choose(0);
        }
        let mut picked = None;
        let count = self.matches.len().max(1);
        for key in keys {
            match key {
                ListKey::Up => self.choose((self.chosen + count - 1) % count),
                ListKey::Down => self.choose((self.chosen + 1) % count),
                ListKey::Enter => picked = Some(self.chosen),
            }
        }
        let clicked = self.show_matches(ui);
        ui.label(Phrase::default().with(self.footer(), regular(12.0), THEME.text.faint).job);
        Some(self.matches.get(clicked.or(picked)?)?.named.destination)
    }

    fn choose(&mut self, index: usize) {
        self.chosen = index;
        self.list.reveal(index);
    }

    /// Returns the one that was clicked.
    fn show_matches(&mut self, ui: &mut Ui) -> Option<usize> {
        let height = self.matches.len().min(ROWS_IN_VIEW) as f32 * ROW_HEIGHT + 4.0;
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let mut clicked: Option<usize> = None;
        self.list.show(&mut widgets::region(ui, rect, "matches"), self.matches.len(), ROW_HEIGHT, |ui, index, row| {
            show_match(ui, &row, &self.matches[index], index == self.chosen);
            if row.clicked() {
                clicked = Some(index);
            }
        });
        clicked
    }

    fn footer(&self) -> String {
        match self.match_count {
            0 => "Nothing has such a name".to_owned(),
            count if count > MOST_MATCHES => format!("The first {MOST_MATCHES} of {}", thousands(count as u64)),
            _ => "Up and Down choose, Enter opens, Esc closes".to_owned(),
        }
    }
}

fn show_match(ui: &Ui, row: &Response, found: &NameMatch, is_chosen: bool) {
    let named = &found.named;
    let mut area = widgets::row_background(ui, row, is_chosen);
    ui.painter().text(area.left_center(), Align2::LEFT_CENTER, kind_icon(named.kind), regular(15.0), THEME.text.muted);
    area.min.x += ICON_WIDTH;
    area.max.x = words(named.kind.label(), THEME.text.faint).paint_right(ui.painter(), area) - 8.0;
    let mut phrase = Phrase::default();
    for (character, index) in named.name.chars().zip(0..) {
        phrase = if found.matched.contains(&index) {
            phrase.with(character.to_string(), medium(13.5), THEME.signal.accent)
        } else {
            phrase.words(character.to_string(), THEME.text.strong)
        };
    }
    let detail = if named.destination == Destination::Nowhere { "has no code" } else { &named.detail };
    phrase.words(format!("   {detail}"), THEME.text.muted).paint(ui.painter(), area);
}

fn kind_icon(kind: NamedKind) -> &'static str {
    match kind {
        NamedKind::Object => icon::CUBE,
        NamedKind::Function => icon::FUNCTION,
        NamedKind::Script | NamedKind::OtherCode => icon::FILE_CODE,
        NamedKind::Event => icon::LIGHTNING,
        NamedKind::RoomCode => icon::DOOR,
        NamedKind::Enum | NamedKind::EnumMember => icon::LIST_NUMBERS,
        NamedKind::Macro => icon::HASH,
        NamedKind::Instance => icon::CROSSHAIR,
    }
}
