//! How records, the rules that they cite and the instances that they run in are marked.

use egui_macroquad::egui::{Color32, FontId, Painter, Rect, Ui};

use crate::debugger::MomentView;
use crate::profile::{Evidence, Rule, Ruling};
use crate::shell::look::widgets::{self, Phrase, prose, words};
use crate::shell::look::{THEME, icon};
use crate::trace::{InstanceId, Kind, Legend, Naming, ObjectId, Record};

/// An instance's name, on one line from the left of `area`. Returns where it ends.
///
/// A name that does not fit is cut before its number, which is what tells it from its like.
pub fn paint_instance_name(painter: &Painter, area: Rect, id: InstanceId, legend: &Legend, font: FontId) -> f32 {
    let referent = legend.roster.name(id);
    let (Some(object), Naming::ObjectAndNumber) = (referent.name, referent.naming) else {
        return Phrase::default().with(referent.to_string(), font, THEME.text.strong).paint(painter, area);
    };
    let number = Phrase::default().with(format!("#{}", id.0), font.clone(), THEME.text.muted);
    let number_width = painter.layout_job(number.job.clone()).size().x + 1.0;
    let name = Phrase::default().with(object, font, THEME.text.strong);
    let name_right = name.paint(painter, area.with_max_x(area.right() - number_width));
    number.paint(painter, area.with_min_x(name_right))
}

/// Its name, and then its object where the name does not tell that.
pub fn paint_instance_title(painter: &Painter, area: Rect, id: InstanceId, legend: &Legend, font: FontId) {
    let right = paint_instance_name(painter, area, id, legend, font);
    if let Some(object) = object_beside_name(id, legend) {
        words(legend.object(object).name, THEME.text.muted).paint(painter, area.with_min_x(right + 7.0));
    }
}

/// The object to show beside an instance's name, unless that name has it already.
pub fn object_beside_name(id: InstanceId, legend: &Legend) -> Option<ObjectId> {
    legend.roster.object_of(id).filter(|_| legend.roster.name(id).naming == Naming::Own)
}

/// A record's icon and colour.
pub fn record_icon(record: &Record) -> (&'static str, Color32) {
    let signal = &THEME.signal;
    let text = &THEME.text;
    match &record.kind {
        Kind::Phase => (icon::FLAG, text.muted),
        Kind::Pass { .. } => (icon::LIST_NUMBERS, text.muted),
        Kind::Event { .. } | Kind::Code { .. } => {
            (icon::LIGHTNING, record.context.object.map_or(signal.accent, |object| THEME.object(object)))
        }
        Kind::Skipped { .. } => (icon::PROHIBIT, signal.warning),
        Kind::Line => (icon::CODE_SIMPLE, text.faint),
        Kind::Branch { taken: true, .. } => (icon::CHECK, signal.good),
        Kind::Branch { .. } => (icon::X, text.muted),
        Kind::With { .. } => (icon::USERS_THREE, signal.other),
        Kind::Visit => (icon::ARROW_BEND_DOWN_RIGHT, signal.this),
        Kind::Read { .. } => (icon::EYE, text.muted),
        Kind::Write { .. } if record.at.is_none() => (icon::GEAR_SIX, signal.engine),
        Kind::Write { .. } => (icon::PENCIL_SIMPLE, signal.accent),
        Kind::Builtin { stubbed: true, .. } => (icon::FUNCTION, signal.warning),
        Kind::Builtin { .. } | Kind::Call { .. } => (icon::FUNCTION, THEME.code.function),
        Kind::Return { .. } => (icon::ARROW_U_DOWN_LEFT, THEME.code.function),
        Kind::Query(_) | Kind::Contact { .. } => (icon::INTERSECT_SQUARE, signal.good),
        Kind::Lifecycle { .. } => (icon::SPARKLE, signal.warning),
        Kind::Key { .. } => (icon::KEYBOARD, signal.other),
        Kind::Iteration(_) => (icon::ARROWS_CLOCKWISE, signal.this),
        Kind::Log { .. } => (icon::CHAT_TEXT, THEME.code.string),
        Kind::Error { .. } => (icon::WARNING_OCTAGON, signal.error),
        _ => (icon::INFO, text.muted),
    }
}

pub fn evidence_colour(evidence: Evidence) -> Color32 {
    match evidence {
        Evidence::Documented | Evidence::ReadInSource => THEME.signal.good,
        Evidence::Reported => THEME.signal.accent,
        Evidence::Assumed => THEME.signal.warning,
    }
}

/// A rule's name, with its evidence where there is room.
pub fn rule_label(rule: Rule, evidence: Evidence, has_room: bool) -> String {
    if has_room { format!("{} · {}", rule.id(), evidence.name()) } else { rule.id().to_owned() }
}

/// What applies in this run, then what the other runtimes and versions say.
pub fn rule_card(ui: &mut Ui, rule: Rule, legend: &Legend) {
    let Some(rules) = &legend.rules else { return };
    prose(rule.topic(), THEME.text.strong).show(ui);
    let own = rules.ruling(rule);
    ruling_heading(ui, &rules.runtime.name(), &own);
    prose(own.statement, THEME.text.strong).show(ui);
    if let Some(source) = own.source {
        words(format!("Evidence: {source}."), THEME.text.faint).show(ui);
    }
    let own_line = rules.runtime.line_name();
    for (line, ruling) in rule.rulings().into_iter().filter(|&(line, ruling)| (line, ruling) != (own_line, own)) {
        ruling_heading(ui, line, &ruling);
        let statement = if ruling.statement == own.statement { "The same." } else { ruling.statement };
        prose(statement, THEME.text.muted).show(ui);
    }
}

fn ruling_heading(ui: &mut Ui, runtime: &str, ruling: &Ruling) {
    ui.horizontal(|ui| {
        widgets::caption(ui, runtime);
        widgets::chip(ui, &ruling.grounds(), evidence_colour(ruling.evidence));
    });
    ui.add_space(-6.0);
}

/// What an instance is to the code that is running, and the colour of that.
pub fn role_of(id: InstanceId, view: &MomentView) -> Option<(&'static str, Color32)> {
    let context = view.record()?.context;
    let is_self = context.this == Some(id);
    let is_other = context.other == Some(id);
    // In most events `other` is `self`. That is worth saying only where a `with` visits the instance that runs it.
    if is_self && is_other && view.path().any(|record| record.kind == Kind::Visit) {
        Some(("self and other", THEME.signal.this))
    } else if is_self {
        Some(("self", THEME.signal.this))
    } else if is_other {
        Some(("other", THEME.signal.other))
    } else {
        None
    }
}

/// Whether every record of the frame is at hand. Only then does a missing one show that something did not happen.
pub fn has_whole_trace(view: &MomentView) -> bool {
    view.trace().is_some_and(|trace| trace.window().len() == trace.total() as usize && !trace.is_cut_short())
}
