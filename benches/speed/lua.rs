//! The workloads against their Lua twins, each as a whole process.

use std::process::Command;

use crate::Result;
use crate::measure::{against, best_times, time};

pub const WORKLOADS: [&str; 5] = ["loop", "calls", "structs", "strings", "swarm"];
const CONTENDERS: [(&[&str], &str); 3] =
    [(&[env!("CARGO_BIN_EXE_tickscope"), "run"], "json"), (&["lua5.4"], "lua"), (&["luajit", "-joff"], "lua")];

pub fn compare(workloads: &[&str]) -> Result {
    println!("lua: whole process");
    let mut products = [1.0; 2];
    for workload in workloads {
        let mut checksum = None;
        let [ours, lua, luajit] = best_times(|contender| time(|| run(contender, workload, &mut checksum)))?;
        println!(
            "  {workload:8} {ours:5.0} ms; lua5.4 {lua:5.0} ms, {}; luajit -joff {luajit:5.0} ms, {}",
            against(ours / lua, 1.5, "x"),
            against(ours / luajit, 1.4, "x"),
        );
        products = [products[0] * ours / lua, products[1] * ours / luajit];
    }
    if workloads.len() > 1 {
        let [lua, luajit] = products.map(|product: f64| libm::pow(product, 1.0 / workloads.len() as f64));
        println!("  geometric mean: lua5.4 {}; luajit -joff {}", against(lua, 1.0, "x"), against(luajit, 1.1, "x"));
    }
    Ok(())
}

/// Every contender must print the same checksum.
fn run(contender: usize, workload: &str, checksum: &mut Option<Vec<u8>>) -> Result {
    let (words, extension) = CONTENDERS[contender];
    let file = format!("{}/benches/workloads/{workload}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let output = Command::new(words[0]).args(&words[1..]).arg(&file).output();
    let output = output.map_err(|error| format!("cannot run {}: {error}", words[0]))?;
    if !output.status.success() || *checksum.get_or_insert_with(|| output.stdout.clone()) != output.stdout {
        return Err(format!("{} failed on {file}, or printed another checksum: {output:?}", words[0]).into());
    }
    Ok(())
}
