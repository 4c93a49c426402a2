//! `tickscope lessons`: what `lesson:ID` can name.

use std::io::Write;

use super::{Result, Verdict};
use crate::playback::LESSONS;

pub fn run(out: &mut dyn Write) -> Result<Verdict> {
    let width = LESSONS.iter().map(|built_in| built_in.id().len()).max().unwrap_or_default();
    for built_in in LESSONS {
        let lesson = built_in.lesson();
        let variant = if lesson.variant.is_empty() { String::new() } else { format!(" ({})", lesson.variant) };
        writeln!(out, "lesson:{:width$}  {}{variant}", built_in.id(), lesson.name)?;
    }
    Ok(Verdict::Fine)
}
