//! No two labels of a picture overlap, and none leaves it.

use std::sync::LazyLock;

use blockwave_scene::axis::Window;
use blockwave_scene::differences::Differences;
use blockwave_scene::per_sm::Tally;
use blockwave_scene::timeline::Timeline;
use blockwave_scene::{Label, Scene, Shape, Size, sm_detail, sweep};
use blockwave_sim::sweep::{Knob, Metric, Sweep};
use blockwave_sim::{Ps, Trace};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};

use crate::{PHONE, opening_run, run, words};

/// From this size on, a plot has room for all that it needs to be read.
const READABLE: Size = Size {
    width: 280.0,
    height: 190.0,
};

static RUNS: LazyLock<Vec<Trace>> = LazyLock::new(|| {
    let timed = |blocks: u64, us: f64| json!({"blocks": blocks, "threads": 256, "block_us": us});
    let named = |name: &str, process: &str, stream: u32| {
        json!({"name": name, "process": process, "stream": stream,
               "blocks": 12, "threads": 512, "block_us": 2500})
    };
    let long = "a_kernel_with_a_very_long_name<float, 256>";
    let several = json!([
        named(long, "WWWWWWWW", 1),
        named("矩阵乘法", "WWWWWWWW", 2),
        named("B", "b", 0)
    ]);
    let shared = |sharing: &str| {
        json!({"sharing": sharing, "kernels": several, "processes": [
            {"name": "WWWWWWWW", "mps_percent": 50, "cpu_us": 900, "repeat": 3},
            {"name": "b", "mps_percent": 25}]})
    };
    let scenarios: [Value; 8] = [
        json!({"kernels": [timed(72, 100.0)]}),
        json!({"gpu": {"sm_count": 1}, "kernels": [timed(9, 3.3e7)]}),
        json!({"gpu": {"preset": "h100-sxm"}, "kernels": [timed(1100, 0.7)]}),
        json!({"gpu": {"preset": "8800-gtx"}, "kernels": [{"blocks": 256, "threads": 32,
               "block_us": 100, "wait": {"blocks": 1, "for_block": 255}}]}),
        json!({"kernels": [{"threads": 96, "registers": 40, "shared_bytes": 12000,
               "work": {"kernel": "matmul", "n": 100}}]}),
        json!({"kernels": vec![timed(5, 1234.5); 12]}),
        shared("mps"),
        shared("time-slice"),
    ];
    scenarios.into_iter().map(run).collect()
});

static SWEEPS: LazyLock<Vec<Sweep>> = LazyLock::new(|| {
    let mut sweeps = Vec::new();
    for trace in [&RUNS[0], &RUNS[1], &RUNS[4]] {
        for knob in Knob::ALL {
            if let Ok(mut sweep) = Sweep::new(trace.scenario(), 0, knob) {
                while !sweep.is_done() {
                    sweep.advance(u64::MAX);
                }
                sweeps.push(sweep);
            }
        }
    }
    sweeps
});

/// A frame of CSS pixels, in the units of a scene whose text is up to three times as large.
fn any_size() -> impl Strategy<Value = Size> {
    (120.0..1900.0, 90.0..900.0, 0.8..3.0).prop_map(|(width, height, scale): (f64, f64, f64)| {
        Size {
            width: width / scale,
            height: height / scale,
        }
    })
}

fn is_readable(size: Size) -> bool {
    size.width >= READABLE.width && size.height >= READABLE.height
}

#[track_caller]
fn assert_clear(layers: &[&Scene]) {
    const SLACK: f64 = 1e-6;
    let shapes = layers.iter().flat_map(|scene| &scene.shapes);
    let labels: Vec<&Label> = shapes
        .filter_map(|shape| match shape {
            Shape::Text(label) => Some(label),
            _ => None,
        })
        .collect();
    let size = layers[0].size;
    for (index, label) in labels.iter().enumerate() {
        let own = label.bounds().inset(SLACK);
        assert!(
            own.x >= 0.0
                && own.y >= 0.0
                && own.right() <= size.width
                && own.bottom() <= size.height,
            "{label:?} leaves {size:?}"
        );
        for earlier in &labels[..index] {
            let other = earlier.bounds();
            let across = own.right().min(other.right()) - own.x.max(other.x);
            let down = own.bottom().min(other.bottom()) - own.y.max(other.y);
            assert!(
                across <= 0.0 || down <= 0.0,
                "{label:?} overlaps {earlier:?}"
            );
        }
    }
}

fn has_unit_of_time(scene: &Scene) -> bool {
    let has_unit = |text: &&str| [" µs", " ms", " s"].iter().any(|unit| text.ends_with(unit));
    words(scene).iter().any(has_unit)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn on_a_timeline(run: Index, size in any_size(), zoom in -10.0..24.0f64, pivot in 0.0..=1.0) {
        let trace = run.get(&RUNS);
        let whole = Window::up_to(trace.end_ps());
        let timeline = Timeline::new(trace, size, whole.zoomed(zoom.exp2(), pivot, whole));
        let backdrop = timeline.backdrop();
        assert_clear(&[&backdrop, &timeline.overlay(0, None)]);
        if is_readable(size) {
            prop_assert!(has_unit_of_time(&backdrop) && words(&backdrop).contains(&"SM 0"));
        }
    }

    #[test]
    fn on_a_sweep(sweep: Index, metric: Index, pointed: Index, size in any_size()) {
        let (sweep, metric) = (sweep.get(&SWEEPS), *metric.get(&Metric::ALL));
        let pointed = pointed.index(sweep.points().len());
        let scene = sweep::draw(sweep, metric, Some(pointed), size);
        assert_clear(&[&scene]);
        if is_readable(size) {
            let all = words(&scene).join(" ");
            let figures = sweep.describe_point(&sweep.points()[pointed], metric);
            for wanted in [sweep.knob().label(), metric.label(), &figures] {
                prop_assert!(all.contains(wanted), "no {wanted} in {all}");
            }
        }
    }

    #[test]
    fn on_the_other_plots(run: Index, size in any_size(), share in 0.0..1.0) {
        let trace = run.get(&RUNS);
        let time_ps = (trace.end_ps() as f64 * share) as Ps;
        let differences = Differences { measured: trace, simulated: trace }.draw(size);
        assert_clear(&[&differences]);
        assert_clear(&[&sm_detail::draw(trace, size, 0, time_ps, None)]);
        assert_clear(&[&Tally::blocks(trace).draw(size)]);
        if is_readable(size) {
            prop_assert!(has_unit_of_time(&differences));
            prop_assert!(words(&differences).join(" ").contains("Orange: the gap."));
        }
    }
}

#[test]
fn the_last_tick_moves_in_and_stays() {
    let trace = opening_run();
    let scene = Timeline::new(&trace, PHONE, Window::up_to(trace.end_ps())).backdrop();
    crate::assert_says(&scene, &["0 µs", "100", "200", "300"]);
}
