//! What tracing costs, how the engine scales, and how fast a project opens.

use tickscope::{Options, Simulation};

use crate::Result;
use crate::measure::{SWARM, against, best_times, start, time, vary};

const CROWD: &str = include_str!("../scenes/crowd.json");
const UNTRACED_FRAMES: u32 = 10;

pub fn trace_cost() -> Result {
    let mut simulation = start(SWARM, Some(0))?;
    let mut frame = 30;
    let mut records = 0;
    simulation.seek(frame)?;
    let [kept, counted, untraced] = best_times(|contender| {
        if let Some(&keep) = [u32::MAX, 0].get(contender) {
            return time(|| Ok(simulation.trace(frame + 1, ..keep).inspect(|trace| records = trace.total())?));
        }
        // The first frames after a trace pay for its snapshot and its use of the cache, so they are left out.
        simulation.seek(frame + UNTRACED_FRAMES)?;
        frame += 2 * UNTRACED_FRAMES;
        Ok(time(|| Ok(simulation.seek(frame)?))? / f64::from(UNTRACED_FRAMES))
    })?;
    println!("trace: one frame of swarm, {records} records, {untraced:.2} ms untraced");
    println!("  {kept:.2} ms keeping every record: {}", against(kept / untraced, 10.0, "x"));
    println!("  {counted:.2} ms making them all and keeping none: {}", against(counted / untraced, 10.0, "x"));
    Ok(())
}

pub fn instance_scaling() -> Result {
    let [few, many] = play_both([SWARM, &vary(SWARM, "i < 2000", "i < 20000")?], 200)?;
    println!("instances: 200 frames of swarm");
    println!("  {few:.0} ms with 2,000, {many:.0} ms with 20,000: {}", against(many / few, 12.0, "x"));
    Ok(())
}

pub fn collision_scaling() -> Result {
    let [few, many] = play_both([CROWD, &vary(CROWD, "COUNT 1000", "COUNT 10000")?], 200)?;
    println!("collisions: 200 frames of moving instances with collision events, at equal density");
    println!("  {few:.0} ms with 1,000, {many:.0} ms with 10,000: {}", against(many / few, 13.0, "x"));
    Ok(())
}

pub fn open_project(path: &str) -> Result {
    let [best] = best_times(|_| time(|| Ok(Simulation::open(path, &Options::default())?)))?;
    println!("project: opening and compiling {path}\n  {}", against(best, 1000.0, "ms"));
    Ok(())
}

fn play_both(scenes: [&str; 2], frames: u32) -> Result<[f64; 2]> {
    best_times(|contender| {
        let mut simulation = start(scenes[contender], Some(0))?;
        time(|| Ok(simulation.seek(frames)?))
    })
}
