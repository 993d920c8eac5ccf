//! What opens by itself, and what the browser remembers.

use blockwave_state::Place;
use blockwave_state::unfolded::{Unfolded, is_needed};

#[test]
fn version_1_opens() {
    let unfolded = Unfolded::read(include_bytes!("../fixtures/unfolded-v1.json")).unwrap();
    assert!(unfolded.parts.contains("resources") && unfolded.parts.len() == 3);
    assert_eq!(
        Unfolded::read(unfolded.to_json().as_bytes()).unwrap(),
        unfolded
    );
}

#[test]
fn a_link_opens_just_the_parts_that_it_uses() {
    let parts = ["settings", "details", "resources", "shapes", "scheduler"];
    for (fragment, wanted) in [
        ("sms=40&blocks=400&threads=64&mps=50", ""),
        ("gpu=t4", "settings"),
        ("us=80..120", "settings"),
        ("registers=40", "settings details resources"),
        ("threads=16x16", "settings shapes"),
        ("scheduler=batch", "settings scheduler"),
        ("kernel=matmul&n=100", "settings details"),
    ] {
        let scenario = Place::read(fragment).unwrap().scenario.unwrap();
        let needed: Vec<&str> = parts
            .into_iter()
            .filter(|it| is_needed(it, &scenario))
            .collect();
        assert_eq!(needed.join(" "), wanted, "{fragment}");
    }
}
