mod agreement;
mod fuzz;
mod kinds;
mod packs;
mod progress;
#[path = "../support/seeded.rs"]
mod seeded;
mod typed_answers;

use blockwave_course::exercise::{Kind, Problem};
use blockwave_course::pack::Pack;

const PACK_V1: &str = include_str!("../fixtures/pack-v1.toml");

fn problems(kind: &Kind) -> impl Iterator<Item = (u64, Problem)> {
    (0..1000).map(|seed| {
        let problem = kind.problem(seed);
        assert!(!problem.parts.is_empty(), "{} seed {seed}", kind.id);
        (seed, problem)
    })
}

fn homework() -> Pack {
    Pack::read(PACK_V1.as_bytes()).expect("the fixture opens")
}

/// The number that a text such as `1,200 µs` starts with.
fn number_in(text: &str) -> f64 {
    let digits = text.split([' ', '%']).next().unwrap_or_default();
    digits.replace(',', "").parse().expect("a number")
}
