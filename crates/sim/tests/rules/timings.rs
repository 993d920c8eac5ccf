//! Whole simulated runs against times from real GPUs. `--nocapture` prints the errors.

use blockwave_sim::{PS_PER_US, Scenario, simulate};
use serde::Deserialize;
use serde_json::json;

use crate::rows;

const H100: &str = include_str!("../../../../assets/timings/h100-sxm.csv");
const MAXWELL: &str = include_str!("../../../../assets/timings/maxwell-5sm.csv");
const CALIBRATION: &str = include_str!("../data/h100-times-calibration.csv");
const HELD_OUT: &str = include_str!("../data/h100-times-held-out.csv");
const NEIGHBOURS: &str = include_str!("../data/h100-times-neighbours.csv");

const H100_LAUNCH_US: f64 = 6.0;
/// Shorter runs are too much launch to judge by.
const SHORTEST_US: f64 = 50.0;

#[derive(Clone, Debug, Deserialize)]
struct Timing {
    mps_percent: Option<f64>,
    kernel: String,
    n: u64,
    iterations: u64,
    blocks: u64,
    threads: u64,
    shared_bytes: u32,
    time_us: f64,
}

/// Each row's error as a share of its time, smallest first.
struct Errors(Vec<f64>);

#[test]
fn the_reported_maxwell_matrix_product_is_within_a_fifth() {
    let errors = Errors::of("Maxwell", "maxwell-5sm", &rows(MAXWELL));
    assert_eq!(errors.0.len(), 8);
    assert!(errors.percentile(100) <= 0.20);
}

#[test]
fn h100_timings_are_within_4_percent_at_the_median() {
    let alone: Vec<Timing> = h100(H100).filter(|row| row.mps_percent.is_none()).collect();
    let errors = Errors::of("H100", "h100-sxm", &alone);
    assert_eq!(errors.0.len(), 128);
    assert!(errors.percentile(50) <= 0.04 && errors.percentile(95) <= 0.25);
}

#[test]
fn h100_timings_under_mps_are_within_a_quarter() {
    let capped: Vec<Timing> = h100(H100).filter(|row| row.mps_percent.is_some()).collect();
    let errors = Errors::of("H100 under MPS", "h100-sxm", &capped);
    assert_eq!(errors.0.len(), 28);
    assert!(errors.percentile(100) <= 0.25);
}

#[test]
fn the_same_holds_on_timings_that_nothing_was_fitted_to() {
    let (alone, capped): (Vec<_>, Vec<_>) =
        h100(HELD_OUT).partition(|row| row.mps_percent.is_none());
    let alone = Errors::of("Held out", "h100-sxm", &alone);
    assert!(alone.percentile(50) <= 0.04 && alone.percentile(95) <= 0.25);
    let capped = Errors::of("Held out, under MPS", "h100-sxm", &capped);
    assert!(capped.percentile(100) <= 0.25);
}

#[test]
fn the_wider_set_that_the_constants_were_fitted_to_stays_close() {
    let errors = Errors::of(
        "Calibration",
        "h100-sxm",
        &h100(CALIBRATION).collect::<Vec<_>>(),
    );
    assert!(errors.percentile(95) <= 0.25);
}

#[test]
fn an_mps_cap_costs_arithmetic_more_than_memory_work() {
    let cost_of_half = |kernel: &str| {
        let [half, all] = [50.0, 100.0].map(|percent| {
            let row =
                h100(H100).find(|row| row.kernel == kernel && row.mps_percent == Some(percent));
            row.unwrap().simulated_us("h100-sxm")
        });
        half / all
    };
    // Measured: 1.9 and 1.5.
    assert!((1.8..2.05).contains(&cost_of_half("fma")));
    assert!((1.35..1.6).contains(&cost_of_half("vector-add")));
}

#[test]
fn a_width_just_past_a_multiple_of_8_costs_about_what_it_does_on_an_h100() {
    let rows: Vec<Timing> = h100(NEIGHBOURS).collect();
    let mean_step = |time_us: fn(&Timing) -> f64| {
        let pairs = rows
            .windows(2)
            .filter(|it| it[0].n % 8 == 0 && it[1].n == it[0].n + 1);
        let steps: Vec<f64> = pairs.map(|it| time_us(&it[1]) / time_us(&it[0])).collect();
        steps.iter().sum::<f64>() / steps.len() as f64
    };
    let measured = mean_step(|row| row.time_us);
    let simulated = mean_step(|row| row.simulated_us("h100-sxm"));
    println!("Step: measured {measured:.3}, simulated {simulated:.3}");
    assert!(measured > 1.1 && (simulated - measured).abs() < 0.05);
    assert!(Errors::of("Neighbours", "h100-sxm", &rows).percentile(95) <= 0.25);
}

#[test]
fn no_other_time_jumps_between_neighbouring_sizes() {
    /// What a block or two more in a last wave can add.
    const MOST_STEP: f64 = 0.03;
    for preset in ["classroom", "gtx-280", "maxwell-5sm", "t4", "h100-sxm"] {
        let width_step = if preset == "classroom" { 1 } else { 8 };
        for (kernel, first, step, power) in [
            ("matmul", 1496, width_step, 3),
            ("vector-add", 4_000_000, 1, 1),
            ("vector-add", 4_000_000, 40_001, 1),
            ("fma", 4_000_000, 40_001, 1),
            ("empty", 4_000_000, 40_001, 1),
        ] {
            let time_for_each = |n: u64| {
                let elements = if kernel == "matmul" { n * n } else { n };
                let row = Timing {
                    mps_percent: None,
                    kernel: kernel.to_owned(),
                    n,
                    iterations: 1000,
                    blocks: elements.div_ceil(256),
                    threads: 256,
                    shared_bytes: 0,
                    time_us: 0.0,
                };
                row.simulated_us(preset) / (n as f64).powi(power)
            };
            let times: Vec<f64> = (0..17).map(|at| time_for_each(first + at * step)).collect();
            let is_smooth = |pair: &[f64]| (pair[1] / pair[0] - 1.0).abs() < MOST_STEP;
            assert!(
                times.windows(2).all(is_smooth),
                "{kernel} on {preset}: {times:?}"
            );
        }
    }
}

/// The rows worth judging, less their launch.
fn h100(table: &str) -> impl Iterator<Item = Timing> {
    let long = rows::<Timing>(table)
        .into_iter()
        .filter(|row| row.time_us > SHORTEST_US);
    long.map(|row| Timing {
        time_us: row.time_us - H100_LAUNCH_US,
        ..row
    })
}

impl Timing {
    fn simulated_us(&self, preset: &str) -> f64 {
        let work = match &*self.kernel {
            "empty" => json!({"kernel": "empty"}),
            "fma" => json!({"kernel": "fma", "n": self.n, "iterations": self.iterations}),
            kernel => json!({"kernel": kernel, "n": self.n}),
        };
        let scenario: Scenario = serde_json::from_value(json!({
            "version": 1,
            "gpu": {"preset": preset},
            "processes": [{"mps_percent": self.mps_percent}],
            "kernels": [{
                "blocks": self.blocks, "threads": self.threads, "shared_bytes": self.shared_bytes, "work": work
            }],
        }))
        .expect("a scenario");
        let trace = simulate(&scenario).unwrap_or_else(|error| panic!("{self:?}: {error}"));
        trace.total_ps() as f64 / PS_PER_US as f64
    }
}

impl Errors {
    fn of(name: &str, preset: &str, timings: &[Timing]) -> Self {
        let error = |row: &Timing| (row.simulated_us(preset) / row.time_us - 1.0).abs();
        let each: Vec<f64> = timings.iter().map(error).collect();
        for kernel in ["matmul", "vector-add", "fma", "empty"] {
            let pairs = timings
                .iter()
                .zip(&each)
                .filter(|(row, _)| row.kernel == kernel);
            Self::sorted(pairs.map(|(_, error)| *error)).print(&format!("{name}, {kernel}"));
        }
        let errors = Self::sorted(each.into_iter());
        errors.print(name);
        errors
    }

    fn sorted(errors: impl Iterator<Item = f64>) -> Self {
        let mut errors: Vec<f64> = errors.collect();
        errors.sort_by(f64::total_cmp);
        Self(errors)
    }

    fn percentile(&self, percent: usize) -> f64 {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }

    fn print(&self, name: &str) {
        if !self.0.is_empty() {
            let [median, high, worst] =
                [50, 95, 100].map(|percent| 100.0 * self.percentile(percent));
            println!(
                "{name}: {} rows, median {median:.1}%, 95th {high:.1}%, worst {worst:.1}%",
                self.0.len()
            );
        }
    }
}
