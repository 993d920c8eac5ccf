//! Programs whose output was recorded on a real GPU, with CUDA 13.0.
//!
//! `examples.json` and `graphs.txt` are an H100's. The other text files are an H200's, but for the properties at the end of
//! `memory.txt`, which are the H100's, and for `formats.txt`, which needs only g++.

use std::collections::BTreeMap;

use crate::{clean, example, read, run};

#[test]
fn the_examples_print_what_the_h100_did() {
    let outputs = read("tests/programs/examples.json");
    let outputs: BTreeMap<String, String> = serde_json::from_str(&outputs).unwrap();
    for (name, expected) in outputs {
        let report = run(&example(&name));
        assert!(!report.sampled, "{name}");
        assert_eq!(clean(report), expected, "{name}");
    }
}

fn recorded(name: &str) -> [String; 2] {
    ["cu", "txt"].map(|extension| read(&format!("tests/programs/{name}.{extension}")))
}

#[track_caller]
fn prints_the_same(name: &str) {
    let [source, expected] = recorded(name);
    assert_eq!(clean(run(&source)), expected);
}

#[test]
fn formats() {
    prints_the_same("formats");
}

#[test]
fn the_c_library() {
    prints_the_same("c_library");
}

#[test]
fn memory_streams_and_properties() {
    prints_the_same("memory");
}

#[test]
fn intrinsics_and_groups() {
    prints_the_same("intrinsics");
}

#[test]
fn products_are_fused_through_variables() {
    prints_the_same("fused");
}

#[test]
fn graphs() {
    prints_the_same("graphs");
}

#[test]
fn cublas() {
    prints_the_same("cublas");
}

#[test]
fn curand() {
    prints_the_same("curand");
}

#[test]
fn wrong_calls_return_the_same_errors() {
    let [source, expected] = recorded("errors");
    assert_eq!(run(&source).stdout, expected);
}
