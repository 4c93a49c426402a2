//! Where a line of code has gone after an edit.

use std::ops::Range;

use similar::{Algorithm, capture_diff_slices};

/// A line that was changed or deleted gives way to what stands in its place.
pub fn line_after_edit(line: u32, old: &str, new: &str) -> u32 {
    stretch_after_edit(line, old, new)
        .map_or(line, |(stretch, offset)| (stretch.start + offset.min(stretch.len().saturating_sub(1)) + 1) as u32)
}

/// None if the edit has deleted the line, or left it empty.
pub fn surviving_line(line: u32, old: &str, new: &str) -> Option<u32> {
    let (mut stretch, offset) = stretch_after_edit(line, old, new)?;
    let index = stretch.nth(offset)?;
    (!new.lines().nth(index)?.trim().is_empty()).then_some(index as u32 + 1)
}

/// The indices of the new lines that stand for the old ones around `line`, and how far into those it was.
fn stretch_after_edit(line: u32, old: &str, new: &str) -> Option<(Range<usize>, usize)> {
    let old_lines: Vec<&str> = old.lines().map(str::trim).collect();
    let new_lines: Vec<&str> = new.lines().map(str::trim).collect();
    let index = (line as usize).saturating_sub(1);
    let changes = capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines);
    let change = changes.iter().find(|change| change.old_range().contains(&index))?;
    Some((change.new_range(), index - change.old_range().start))
}
