//! The grid over its image.

use blockwave_scene::{Shape, Target, tiling};
use blockwave_sim::BlockId;
use serde_json::json;

use crate::{DESK, PHONE, run};

#[test]
fn the_last_block_shows_its_idle_threads_at_any_size() {
    for (image, threads) in [
        (json!(1000), json!(256)),
        (json!([300, 150]), json!([16, 16])),
        (json!([100_001, 60_001]), json!([16, 16])),
        (json!([200, 200, 50]), json!([8, 8, 4])),
    ] {
        let trace = run(json!({"kernels": [{"image": image, "threads": threads, "block_us": 1}]}));
        let index = trace.kernels()[0].grid.count() - 1;
        for size in [DESK, PHONE] {
            let scene = tiling::draw(&trace, 0, Some(index / 2), size);
            assert!(scene.shapes.len() < 5000, "{image}");
            let is_striped = |index| {
                let place = scene.place_of(Target::Block(BlockId { kernel: 0, index }));
                let place = place.expect("the corners are drawn");
                assert!(
                    place.width >= 10.0 && place.right() <= size.width,
                    "{image}"
                );
                scene.shapes.iter().any(|shape| match shape {
                    Shape::Lines { segments, .. } => {
                        (segments.iter().flatten()).all(|it| place.inset(-0.1).contains(*it))
                    }
                    _ => false,
                })
            };
            assert!(is_striped(index) && !is_striped(0), "{image}");
        }
    }
}
