//! The GPU tables, occupancy, launch checks and the work model against outside answers.

mod any_work;
mod gpus;
mod knobs;
mod launches;
mod occupancy;
mod pace;
mod released;
mod sweeps;
mod tilings;
mod timings;

use blockwave_sim::gpu::Gpu;
use serde::de::DeserializeOwned;

fn preset(id: &str) -> Gpu {
    Gpu::preset(id).expect("a preset")
}

fn capability(version: &str) -> Gpu {
    Gpu::with_capability(version.parse().expect("a compute capability"))
}

fn rows<T: DeserializeOwned>(table: &str) -> Vec<T> {
    let rows = csv::Reader::from_reader(table.as_bytes()).into_deserialize();
    rows.collect::<Result<_, _>>().expect("a well-formed table")
}

fn parse<T: DeserializeOwned>(json: &str) -> T {
    serde_json::from_str(json).expect("well-formed JSON")
}
