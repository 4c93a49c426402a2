//! Edits that move code from Step or Begin Step to End Step.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::remedy::Remedy;
use super::review::RunningHandler;
use super::{CheckContext, Edit};
use crate::base::{Name, Source, SourceId};
use crate::explain::code::{handlers, lines_of, words};
use crate::trace::{Event, ObjectId};

/// An event's code, divided.
struct Split {
    moved: String,
    kept: String,
}

/// First the statements on `lines` alone, if they can stand alone; then the whole event.
pub fn remedies(review: &CheckContext, handler: &RunningHandler, lines: &[u32]) -> Vec<Remedy> {
    let Some(event @ (Event::Step | Event::BeginStep)) = handler.event else { return Vec::new() };
    let Some(owner) = handler.owner else { return Vec::new() };
    let Some(id) = handler.source else { return Vec::new() };
    let source = review.legend.source(id);
    let name = review.legend.object(owner).name;
    let title = review.legend.event_title(event);
    let mut remedies = Vec::new();
    if let Some(ranges) = self_contained_lines(review, id, lines) {
        let split = split_lines(source, &ranges);
        if let Some(edits) = edits(review, owner, event, &split) {
            let noun = if split.moved.contains('\n') { "lines" } else { "line" };
            let numbers: Vec<String> = ranges.iter().map(range_text).collect();
            let advice = format!("Move {noun} {} of {name}'s {title} to its End Step.", numbers.join(", "));
            remedies.push(Remedy::new(advice, edits));
        }
    }
    let everything = Split { moved: source.text().to_owned(), kept: String::new() };
    if let Some(edits) = edits(review, owner, event, &everything) {
        remedies.push(Remedy::new(format!("Move the code of {name}'s {title} to its End Step."), edits));
    }
    remedies.dedup_by(|whole, part| whole.edits == part.edits);
    remedies
}

fn range_text(range: &RangeInclusive<u32>) -> String {
    if range.start() == range.end() { range.start().to_string() } else { format!("{}-{}", range.start(), range.end()) }
}

fn split_lines(source: &Source, moved_ranges: &[RangeInclusive<u32>]) -> Split {
    let mut moved = Vec::new();
    let mut kept = Vec::new();
    for (text, line) in source.text().lines().zip(1..) {
        if moved_ranges.iter().any(|range| range.contains(&line)) {
            moved.push(text);
        } else {
            kept.push(text);
        }
    }
    Split { moved: moved.join("\n"), kept: kept.join("\n") }
}

fn may_leave_the_event(code: &str) -> bool {
    words(code).any(|word| word == "exit" || word == "return")
}

/// The lines of the top-level statements on `lines`, and of those that cannot be parted from them.
fn self_contained_lines(review: &CheckContext, id: SourceId, lines: &[u32]) -> Option<Vec<RangeInclusive<u32>>> {
    let source = review.legend.source(id);
    let statements = review.code.statements(id);
    let ranges: Vec<_> = statements.iter().map(|&span| lines_of(source, span)).collect();
    let mut is_moved: Vec<bool> = ranges.iter().map(|range| lines.iter().any(|line| range.contains(line))).collect();
    move_groups_whole(&inseparable_groups(review, id, &ranges), &mut is_moved);
    let last_moved = is_moved.iter().rposition(|&moved| moved)?;
    // An `exit` that stays behind would no longer keep the moved code from running.
    let mut kept_before = (0..last_moved).filter(|&index| !is_moved[index]);
    if kept_before.any(|index| may_leave_the_event(source.slice(statements[index]))) {
        return None;
    }
    let mut merged: Vec<RangeInclusive<u32>> = Vec::new();
    for (range, _) in ranges.into_iter().zip(is_moved).filter(|(_, moved)| *moved) {
        match merged.last_mut() {
            Some(last) if last.end() + 1 >= *range.start() => *last = *last.start()..=*range.end(),
            _ => merged.push(range),
        }
    }
    Some(merged)
}

/// Statements, by index, that must stay in one event: those that share a local variable, which ends with its event,
/// and those that share a line, since an edit moves whole lines.
fn inseparable_groups(review: &CheckContext, id: SourceId, ranges: &[RangeInclusive<u32>]) -> Vec<Vec<usize>> {
    let statements = review.code.statements(id);
    let mut users = BTreeMap::<Name, Vec<usize>>::new();
    for local in review.code.top_level_locals(id) {
        let index = statements.partition_point(|statement| statement.end <= local.span.start);
        if index < statements.len() {
            users.entry(local.name).or_default().push(index);
        }
    }
    let mut groups: Vec<Vec<usize>> = users.into_values().collect();
    for index in 1..ranges.len() {
        if ranges[index - 1].end() == ranges[index].start() {
            groups.push(vec![index - 1, index]);
        }
    }
    groups
}

/// Moves the rest of every group that is partly moved, which may in turn split another.
fn move_groups_whole(groups: &[Vec<usize>], is_moved: &mut [bool]) {
    let is_split = |group: &[usize], is_moved: &[bool]| {
        group.iter().any(|&index| is_moved[index]) && group.iter().any(|&index| !is_moved[index])
    };
    while let Some(group) = groups.iter().find(|group| is_split(group, is_moved)) {
        for &index in group {
            is_moved[index] = true;
        }
    }
}

fn edits(review: &CheckContext, owner: ObjectId, from: Event, Split { moved, kept }: &Split) -> Option<Vec<Edit>> {
    let legend = &review.legend;
    // In End Step that call would run another of the parent's events.
    if words(moved).any(|word| word == "event_inherited") {
        return None;
    }
    let mut parts = vec![moved.trim_end()];
    if let Some((declarer, source)) = handlers(legend, owner, Event::EndStep).next() {
        // A new handler would hide an inherited one, so it calls that.
        parts.push(if declarer == owner { legend.source(source).text() } else { "event_inherited();" });
    }
    // An `exit` in the moved code must not cut off what End Step did already.
    if may_leave_the_event(moved) {
        parts.reverse();
    }
    // An emptied handler stays if it keeps an ancestor's from running.
    let is_needed = !kept.trim().is_empty() || handlers(legend, owner, from).count() > 1;
    let object = legend.object(owner).name;
    Some(vec![
        Edit::SetHandler { object, event: from, code: is_needed.then(|| kept.clone()) },
        Edit::SetHandler { object, event: Event::EndStep, code: Some(parts.join("\n")) },
    ])
}
