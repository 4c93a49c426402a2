//! What keyframes cost, how fast a long run seeks, and whether memory stays flat.

use crate::Result;
use crate::measure::{SWARM, against, best_times, megabytes, resident_megabytes, start, time, vary};

const LONG_RUN: &str = include_str!("../scenes/long-run.json");
const GARBAGE: &str = include_str!("../scenes/garbage.json");
const LONG_RUN_FRAMES: u32 = 36_000;
const SEEKS: usize = 300;
const FRAMES_A_MINUTE: u32 = 60 * 60;

/// What the long run holds beside its instances.
#[derive(Clone, Copy)]
pub enum Data {
    None,
    Still,
    /// The worst case for shared storage: nearly every write copies a chunk.
    Scattered,
}

impl Data {
    fn title(self) -> &'static str {
        match self {
            Data::None => "200 moving instances",
            Data::Still => "200 moving instances and 50 MB of live data",
            Data::Scattered => "200 moving instances and 50 MB written at two random places a frame",
        }
    }

    fn scene(self) -> Result<String> {
        match self {
            Data::None => Ok(LONG_RUN.to_owned()),
            Data::Still => vary(LONG_RUN, "MEGABYTES 0", "MEGABYTES 50"),
            Data::Scattered => vary(&Data::Still.scene()?, "WRITTEN false", "WRITTEN true"),
        }
    }
}

pub fn keyframe_cost() -> Result {
    println!("keyframes: playing with them, against playing without");
    let mut runs = vec![("swarm", SWARM.to_owned(), 600)];
    for data in [Data::None, Data::Still, Data::Scattered] {
        runs.push((data.title(), data.scene()?, LONG_RUN_FRAMES));
    }
    for (name, scene, frames) in runs {
        let [with, without] = best_times(|contender| {
            let mut simulation = start(&scene, [None, Some(0)][contender])?;
            time(|| Ok(simulation.seek(frames)?))
        })?;
        println!("  {name}, {frames} frames: {with:.0} ms and {without:.0} ms, {}", against(with / without, 1.1, "x"));
    }
    Ok(())
}

pub fn seek(data: Data) -> Result {
    let mut simulation = start(&data.scene()?, None)?;
    let at_start = resident_megabytes();
    simulation.seek(LONG_RUN_FRAMES)?;
    let mut random = fastrand::Rng::with_seed(1);
    let seeks = (0..SEEKS).map(|_| time(|| Ok(simulation.seek(random.u32(..=LONG_RUN_FRAMES))?)));
    let mut times = seeks.collect::<Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    println!("seek: {SEEKS} random frames of 36,000, with {}", data.title());
    println!("  median {:.2} ms, slowest {}", times[SEEKS / 2], against(times[SEEKS - 1], 100.0, "ms"));
    println!("  keyframes {}", against(megabytes(simulation.keyframe_bytes()), 256.0, "MB"));
    println!("  process {at_start:.0} MB after frame 0, {:.0} MB at the end", resident_megabytes());
    Ok(())
}

pub fn hour_of_garbage() -> Result {
    println!(
        "hour: 216,000 frames that each allocate cycles, arrays, strings and instances; the process's MB every 10 minutes"
    );
    for (name, keyframe_bytes) in [("without keyframes", 0), ("with 32 MB of keyframes", 32 << 20)] {
        let mut simulation = start(GARBAGE, Some(keyframe_bytes))?;
        let samples = (1..=6).map(|tens| {
            simulation.seek(tens * 10 * FRAMES_A_MINUTE)?;
            Ok(format!("{:.1}", resident_megabytes()))
        });
        println!("  {name}: {}", samples.collect::<Result<Vec<_>>>()?.join(", "));
    }
    Ok(())
}
