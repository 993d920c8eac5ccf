//! The simulator against the H100's recordings.

use blockwave_formats::recording::{Archive, Comparison, Recording};
use blockwave_sim::{BlockId, Trace, simulate};

const REFERENCE: &[u8] = include_bytes!("../../../../assets/recordings/reference.bwrec");
const FRESH: &[u8] = include_bytes!("../../../../assets/recordings/fresh.bwrec");

struct Runs {
    comparison: Comparison,
    measured: Trace,
    simulated: Trace,
}

fn compare(recording: &Recording) -> Runs {
    let simulated = simulate(&recording.scenario).expect("it runs");
    let (comparison, measured) = Comparison::new(recording, &simulated).expect("it compares");
    Runs {
        comparison,
        measured,
        simulated,
    }
}

fn all(packed: &[u8]) -> Vec<Recording> {
    Archive::open(packed)
        .and_then(|it| it.all())
        .expect("it unpacks")
}

fn first_wave(shape: &str) -> Runs {
    let recording = Archive::open(REFERENCE).and_then(|it| it.get(&format!("first-wave-{shape}")));
    compare(&recording.expect("it is there"))
}

fn misses(recordings: &[Recording]) -> Vec<(&str, f64)> {
    let compared = recordings
        .iter()
        .map(|it| (it.name.as_str(), compare(it).comparison));
    let missed = compared.filter(|(_, comparison)| !comparison.meets_target());
    missed
        .map(|(name, comparison)| (name, comparison.error))
        .collect()
}

#[test]
fn every_reference_run_meets_its_target() {
    let recordings = all(REFERENCE);
    assert_eq!(recordings.len(), 57);
    assert_eq!(misses(&recordings), []);
}

#[test]
fn nine_in_ten_fresh_runs_meet_their_target() {
    let recordings = all(FRESH);
    let misses = misses(&recordings);
    assert!(
        recordings.len() >= 40 && misses.len() * 10 <= recordings.len(),
        "{misses:?}"
    );
}

#[test]
fn each_sm_gets_its_recorded_count_in_a_first_wave() {
    for shape in [
        "40x256", "132x1024", "264x1024", "400x256", "1056x256", "4224x32",
    ] {
        let runs = first_wave(shape);
        assert_eq!(runs.measured.blocks_by_sm(0).len(), 132, "{shape}");
        assert_eq!(
            runs.simulated.blocks_by_sm(0),
            runs.measured.blocks_by_sm(0),
            "{shape}"
        );
    }
}

#[test]
fn each_block_goes_to_its_recorded_sm_in_a_first_wave() {
    let sms = |trace: &Trace| -> Vec<u32> {
        let runs = (0..).map_while(|index| trace.block(BlockId { kernel: 0, index }));
        runs.map(|run| run.sm).collect()
    };
    for shape in ["40x256", "132x1024", "264x1024", "1056x256", "4224x32"] {
        let runs = first_wave(shape);
        assert!(!sms(&runs.measured).is_empty(), "{shape}");
        assert_eq!(sms(&runs.simulated), sms(&runs.measured), "{shape}");
    }
}
