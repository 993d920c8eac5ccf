//! Layout, checked without a browser.

mod chip;
mod export;
mod inside;
mod labels;
mod reel;
mod tiling;
mod timeline;

use blockwave_scene::{Scene, Shape, Size};
use blockwave_sim::{BlockId, PS_PER_US, Ps, Scenario, Trace, simulate};
use serde_json::{Value, json};

const DESK: Size = Size {
    width: 790.0,
    height: 330.0,
};
const PHONE: Size = Size {
    width: 350.0,
    height: 300.0,
};

fn run(mut scenario: Value) -> Trace {
    scenario["version"] = json!(1);
    simulate(&serde_json::from_value(scenario).expect("a scenario")).expect("a run")
}

fn opening_run() -> Trace {
    simulate(&Scenario::default()).expect("a run")
}

fn us(time: u64) -> Ps {
    time * PS_PER_US
}

fn block(index: u64) -> BlockId {
    BlockId { kernel: 0, index }
}

fn words(scene: &Scene) -> Vec<&str> {
    let labels = scene.shapes.iter().filter_map(|shape| match shape {
        Shape::Text(label) => Some(label.text.as_str()),
        _ => None,
    });
    labels.collect()
}

#[track_caller]
fn assert_says(scene: &Scene, wanted: &[&str]) {
    let words = words(scene);
    for text in wanted {
        assert!(words.contains(text), "no {text:?} in {words:?}");
    }
}
