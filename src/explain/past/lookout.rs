//! Looking through a run for some kind of record, in only those frames that may have one.

use std::ops::Range;

use super::replay::{STRETCH_GROWTH, stretch_ending_at};
use super::{interest_in, watch};
use crate::base::Position;
use crate::gml::TouchQuery;
use crate::playback::{Stop, Timeline};
use crate::trace::{Interest, Place, Record};

/// How to come across every record of some kind.
pub struct Lookout {
    pub interest: Interest,
    pub query: TouchQuery,
}

impl Lookout {
    /// For records that the keyframes' notes say nothing of.
    pub fn everywhere(interest: Interest) -> Lookout {
        Lookout { interest, query: TouchQuery::anything() }
    }

    pub fn for_writes(timeline: &Timeline, place: &Place) -> Lookout {
        Lookout { interest: interest_in(place), query: timeline.write_query(place) }
    }

    pub fn for_lines(timeline: &Timeline, lines: &[Position]) -> Lookout {
        Lookout { interest: Interest::Everything, query: timeline.line_query(lines) }
    }

    /// Plays those of `frames` that may have such a record, and shows `see` each record with its frame.
    pub fn watch(
        &self,
        timeline: &mut Timeline,
        frames: impl IntoIterator<Item = u32>,
        mut see: impl FnMut(u32, &Record),
    ) -> Result<(), Stop> {
        let mut next_touching = 0;
        for frame in frames {
            if frame >= next_touching {
                next_touching = timeline.first_touching(frame, &self.query);
            }
            if frame == next_touching {
                watch(timeline, frame..frame.saturating_add(1), self.interest, &mut see)?;
            }
        }
        Ok(())
    }

    /// Gives `search` the frames before `end` that may have such a record, until it finds something. They come in
    /// batches, the latest first, and each batch is in rising order.
    pub fn search_backwards<T>(
        &self,
        timeline: &mut Timeline,
        end: u32,
        mut search: impl FnMut(&mut Timeline, Vec<u32>) -> Result<Option<T>, Stop>,
    ) -> Result<Option<T>, Stop> {
        let mut frames_traced = 0;
        search_touched_stretches(timeline, &self.query, end, |timeline, stretch| {
            if self.interest != Interest::Everything || self.query.is_anything() {
                return search(timeline, stretch.collect());
            }
            // A full trace takes many times as long as play, so it pays to learn first which frames need one.
            let mut touching = timeline.sift(stretch, &self.query)?;
            while !touching.is_empty() {
                let most = (frames_traced * STRETCH_GROWTH as usize).max(1);
                let batch = touching.split_off(touching.len().saturating_sub(most));
                frames_traced += batch.len();
                if let Some(found) = search(timeline, batch)? {
                    return Ok(Some(found));
                }
            }
            Ok(None)
        })
    }
}

/// `search_backwards`, without the stretches in which nothing can meet `query`.
pub fn search_touched_stretches<T, E>(
    timeline: &mut Timeline,
    query: &TouchQuery,
    end: u32,
    mut search: impl FnMut(&mut Timeline, Range<u32>) -> Result<Option<T>, E>,
) -> Result<Option<T>, E> {
    let mut searched_from = end;
    let mut found: Result<Option<T>, E> = Ok(None);
    while matches!(found, Ok(None))
        && let Some(last) = timeline.last_touching(searched_from, query)
    {
        let stretch = stretch_ending_at(timeline, last + 1, end);
        searched_from = stretch.start;
        timeline.control().report(end - stretch.end, end);
        found = search(timeline, stretch);
    }
    timeline.control().clear_progress();
    found
}
