use blockwave_scene::axis::{Window, nice_step};
use blockwave_scene::per_sm::Tally;
use blockwave_scene::timeline::Timeline;
use blockwave_scene::{Ink, Point, Shape};
use serde_json::json;

use crate::{DESK, assert_says, block, opening_run, run, us, words};

#[test]
fn the_tail_is_marked_only_where_there_is_one() {
    let captions = |blocks: u64| {
        let trace = run(json!({"kernels": [{"blocks": blocks, "threads": 256, "block_us": 100}]}));
        Timeline::new(&trace, DESK, Window::up_to(trace.end_ps())).overlay(0, None)
    };
    assert_says(&captions(72), &["Tail: only 8 blocks, where 32 fit"]);
    assert!(!words(&captions(64)).concat().contains("Tail"));
}

#[test]
fn a_point_picks_the_block_under_it() {
    let trace = opening_run();
    let timeline = Timeline::new(&trace, DESK, Window::up_to(trace.end_ps()));
    let at = |time_us, y| {
        timeline.block_at(Point::new(
            timeline.axis.screen_from_time(us(time_us)),
            timeline.axis.plot.y + y,
        ))
    };
    assert_eq!(
        [at(50, 2.0), at(150, 2.0), at(250, 2.0), at(250, 25.0)],
        [Some(block(0)), Some(block(32)), Some(block(64)), None]
    );
}

#[test]
fn zoom_keeps_its_pivot_and_stays_inside_the_run() {
    let whole = Window::up_to(us(400));
    let zoomed = whole.zoomed(4.0, 0.25, whole);
    assert_eq!(
        zoomed,
        Window {
            from_ps: us(75),
            to_ps: us(175)
        }
    );
    assert_eq!(
        zoomed.panned(99.0, whole),
        Window {
            from_ps: us(300),
            to_ps: us(400)
        }
    );
    assert_eq!(zoomed.zoomed(0.0, 0.5, whole), whole);
    assert!(whole.zoomed(f64::INFINITY, 0.5, whole).span_ps() > 0);
}

#[test]
fn one_late_block_among_thousands_is_visible() {
    let trace = run(
        json!({"gpu": {"preset": "h100-sxm"}, "kernels": [{"blocks": 8449, "threads": 32, "block_us": 100}]}),
    );
    let timeline = Timeline::new(&trace, DESK, Window::up_to(trace.end_ps()));
    let late_x = timeline.axis.screen_from_time(us(280));
    let is_straggler = |shape: &Shape| matches!(shape, Shape::Fill { rect, ink: Ink::Series(..), .. } if rect.right() > late_x && rect.height >= 2.0);
    assert!(timeline.backdrop().shapes.iter().any(is_straggler));
}

#[test]
fn a_huge_run_draws_few_shapes() {
    let trace = run(
        json!({"gpu": {"preset": "h100-sxm"}, "kernels": [{"blocks": 100_000_000, "threads": 32, "block_us": 10}]}),
    );
    let shapes = Timeline::new(&trace, DESK, Window::up_to(trace.end_ps()))
        .backdrop()
        .shapes
        .len();
    assert!((100..2000).contains(&shapes), "{shapes}");
}

#[test]
fn the_tally_counts_allowed_sms() {
    assert_eq!(
        Tally::blocks(&opening_run()).describe(),
        "Each SM ran 9 blocks."
    );
    let capped = run(
        json!({"processes": [{"mps_percent": 50}], "kernels": [{"blocks": 9, "threads": 256, "block_us": 100}]}),
    );
    assert_eq!(
        Tally::blocks(&capped).describe(),
        "Each allowed SM ran from 2 to 3 blocks."
    );
}

#[test]
fn ticks_are_round() {
    assert_eq!(
        [0.7, 1.0, 1.1, 30.0, 600.0].map(nice_step),
        [1.0, 1.0, 2.0, 50.0, 1000.0]
    );
}

#[test]
fn a_small_kernel_beside_a_large_one_is_visible() {
    let trace = run(json!({"gpu": {"preset": "h100-sxm"}, "kernels": [
        {"blocks": 1, "threads": 32, "block_us": 50, "stream": 1},
        {"blocks": 4000, "threads": 32, "block_us": 100, "stream": 2},
    ]}));
    let scene = Timeline::new(&trace, DESK, Window::up_to(trace.end_ps())).backdrop();
    let is_small = |shape: &Shape| matches!(shape, Shape::Fill { rect, ink: Ink::Series(0, _), .. } if rect.height >= 1.0);
    assert!(scene.shapes.iter().any(is_small));
}
