//! The programs in this folder say in comments what they do:
//!
//! - `// finds: KIND` ends each line that must have a finding. No other line may have one.
//! - `// prints: TEXT` is a line of the output.
//! - `// ends: OUTCOME` is for any outcome but `finished`.

use std::fs;
use std::path::Path;

use crate::{h100, run};

fn marked<'a>(source: &'a str, mark: &'a str) -> impl Iterator<Item = (u32, &'a str)> {
    let lines = (1..).zip(source.lines());
    lines.filter_map(move |(number, line)| Some((number, line.split_once(mark)?.1)))
}

fn check(folder: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/machine")
        .join(folder);
    let mut failures = Vec::new();
    for entry in fs::read_dir(folder).expect("the folder") {
        let path = entry.expect("a file").path();
        let source = fs::read_to_string(&path).expect("a program");
        let report = run(&source, h100());
        let findings = report.findings.iter();
        let mut found: Vec<_> = findings
            .map(|it| (it.line.as_ref().map_or(0, |line| line.number), it.kind))
            .collect();
        found.sort_unstable();
        let actual = (found, report.stdout.lines().collect(), report.outcome.id());
        let expected: (Vec<_>, Vec<_>, _) = (
            marked(&source, "// finds: ").collect(),
            marked(&source, "// prints: ").map(|it| it.1).collect(),
            marked(&source, "// ends: ")
                .next()
                .map_or("finished", |it| it.1),
        );
        if actual != expected {
            failures.push(format!(
                "{}:\n  got {actual:?}\n  not {expected:?}",
                path.display()
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn each_mistake_is_found_on_its_line() {
    check("mistakes");
}

#[test]
fn correct_programs_that_look_like_mistakes_raise_nothing() {
    check("correct");
}

#[test]
fn runaway_programs_come_to_a_clear_end() {
    check("limits");
}

#[test]
fn a_finding_names_its_block_its_thread_and_its_array() {
    let report = run(
        include_str!("../../../../assets/programs/mistakes/no_guard.cu"),
        h100(),
    );
    let finding = &report.findings[0];
    assert_eq!(
        finding.message,
        "Thread 232 of block 3 writes element 1000 of `a`, which has 1,000 elements."
    );
    assert_eq!(
        (finding.block, finding.thread),
        (Some([3, 0, 0]), Some([232, 0, 0]))
    );
    assert_eq!((finding.array.as_deref(), finding.count), (Some("a"), 24));
}

#[test]
fn a_race_names_both_accesses() {
    let report = run(
        include_str!("../../../../assets/programs/mistakes/no_barrier.cu"),
        h100(),
    );
    let finding = &report.findings[0];
    let lines = [&finding.line, &finding.other_line].map(|line| line.as_ref().unwrap().number);
    assert_eq!(lines, [6, 5]);
    assert_eq!(
        finding.message,
        "Thread 63 of block 0 reads element 64 of `s` on line 6, and thread 64 of block 0 writes it \
         on line 5. Nothing decides which comes first."
    );
}
