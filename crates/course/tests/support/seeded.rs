//! The one setting for this crate's property tests.

use proptest::test_runner::{Config, RngSeed};

/// Damage mostly makes a file that is refused, which `prop_assume!` then doesn't count as a case.
const MOST_REFUSALS_PER_CASE: u32 = 50;

/// The same cases in every run, so no failure needs saving. `PROPTEST_CASES` asks for more.
pub fn config(cases: u32) -> Config {
    let asked = std::env::var("PROPTEST_CASES").ok();
    let cases = asked.and_then(|it| it.parse().ok()).unwrap_or(cases);
    Config {
        cases,
        max_global_rejects: cases.saturating_mul(MOST_REFUSALS_PER_CASE),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
