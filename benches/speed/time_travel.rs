//! What keyframes cost, how fast a long run seeks, and whether memory stays flat.

use crate::Result;
use crate::measure::{SWARM, against, best_times, megabytes, resident_megabytes, start, time, vary};

const LONG_RUN: &str = include_str!("../scenes/long-run.json");
const GARBAGE: &str = include_str!("../scenes/garbage.json");
const LONG_RUN_FRAMES: u32 = 36_000;
const SEEKS: usize = 300;
const FRAMES_A_MINUTE: u32 = 60 * 60;

fn long_run(live_megabytes: u32) -> Result<String> {
    vary(LONG_RUN, "MEGABYTES 0", &format!("MEGABYTES {live_megabytes}"))
}

pub fn keyframe_cost() -> Result {
    println!("keyframes: playing with them, against playing without");
    let runs = [
        ("swarm, 600 frames", SWARM.to_owned(), 600),
        ("200 instances, 36,000 frames", long_run(0)?, LONG_RUN_FRAMES),
        ("the same with 50 MB of live data", long_run(50)?, LONG_RUN_FRAMES),
    ];
    for (name, scene, frames) in runs {
        let [with, without] = best_times(|contender| {
            let mut simulation = start(&scene, [None, Some(0)][contender])?;
            time(|| Ok(simulation.seek(frames)?))
        })?;
        println!("  {name}: {with:.0} ms and {without:.0} ms, {}", against(with / without, 1.1, "x"));
    }
    Ok(())
}

pub fn seek(live_megabytes: u32) -> Result {
    let mut simulation = start(&long_run(live_megabytes)?, None)?;
    let at_start = resident_megabytes();
    simulation.seek(LONG_RUN_FRAMES)?;
    let mut random = fastrand::Rng::with_seed(1);
    let seeks = (0..SEEKS).map(|_| time(|| Ok(simulation.seek(random.u32(..=LONG_RUN_FRAMES))?)));
    let mut times = seeks.collect::<Result<Vec<f64>>>()?;
    times.sort_by(f64::total_cmp);
    println!("seek: {SEEKS} random frames of 36,000, with 200 moving instances and {live_megabytes} MB of live data");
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
