//! What the version 1 shim accepts and the strict reader doesn't, and the messages of both.

use blockwave_formats::document::{read, read_strict};
use blockwave_formats::{FormatError, scenario_file};
use blockwave_sim::Scenario;
use serde::Deserialize;

use crate::{SCENARIO_JSON, SCENARIO_TOML, assert_refused};

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    text: String,
    count: u64,
    time: f64,
    flag: bool,
    inner: Vec<Sample>,
}

fn lenient(text: &str) -> Result<Sample, FormatError> {
    read(text.as_bytes(), "sample", 1)
}

fn strict(text: &str) -> Result<Sample, FormatError> {
    read_strict(text.as_bytes(), "sample", 1)
}

#[test]
fn only_the_shim_takes_other_spellings() {
    let cases = [
        (r#"{count: 5,}"#, r#"{"count": 5}"#),
        ("{# one\n\"count\": /* two */ 5}", r#"{"count": 5}"#),
        (r#"{“text”: 'it\'s "so"'}"#, r#"{"text": "it's \"so\""}"#),
        (r#"{"flag": True, "count": None}"#, r#"{"flag": true}"#),
        (r#"{"flag": " TRUE"}"#, r#"{"flag": true}"#),
        (r#"{"time": −.5}"#, r#"{"time": -0.5}"#),
        (r#"{"count": 2.56e2}"#, r#"{"count": 256}"#),
        (r#"{"count": "1,024"}"#, r#"{"count": 1024}"#),
        (
            r#"{"count": +18446744073709551615}"#,
            "count = 0xFFFFFFFFFFFFFFFF",
        ),
        ("[inner]\ncount = 1", "[[inner]]\ncount = 1"),
        ("text = “a”", "text = 'a'"),
        ("```toml\ncount = 1\n```", "count = 1"),
    ];
    for (loose, standard) in cases {
        assert_eq!(lenient(loose), Ok(strict(standard).unwrap()), "{loose}");
        assert!(strict(loose).is_err(), "{loose}");
    }
}

/// A pack's id is a hash of such texts, so a saved answer file depends on each spelling.
#[test]
fn a_number_in_place_of_a_text_keeps_its_spelling() {
    for number in ["2.50", "1e3", "+5", ".5", "−1", "-0"] {
        let json = format!("{{count: .5e1, /* é */ text: {number}}}");
        assert_eq!(lenient(&json).unwrap().text, number);
    }
    for number in ["2.50", "1_000", "0x1F", "+5", "1979-05-27"] {
        let toml = format!("time = 1_0\ntext = {number} # é");
        assert_eq!(lenient(&toml).unwrap().text, number);
    }
}

#[test]
fn the_first_slip_in_the_syntax_is_the_one_reported() {
    let cases = [
        (
            "{count,\n1}",
            r#"Line 1: Expected a colon after "count", but found ",""#,
        ),
        (
            "{inner: [{}, \"text\":\n1], \"a}",
            "Line 1: Expected a comma or ]",
        ),
        (
            "{inner: [{count: 1,]}",
            r#"Expected a field's name, but found "]}""#,
        ),
        ("{count:,}", r#"[ or {, but found ",}""#),
        ("{inner: [,]}", r#"[ or {, but found ",]}""#),
        ("{count: 1 2}", r#"Expected a comma or }, but found "2}""#),
        ("{\n\ntext: 'a}", "Line 3: A text lacks its closing quote."),
    ];
    for (text, wanted) in cases {
        assert_refused(lenient(text), wanted);
    }
    assert_refused(
        strict("{\n\"count\": 1\n\"time\": 2}"),
        "Line 3: Expected a comma",
    );
    assert_refused(strict("{\"count\": "), "Is it cut short?");
}

#[test]
fn both_readers_word_a_mismatch_alike() {
    let long = format!("{{\"text\": \"{}\"}}", "x".repeat(300));
    let cases = [
        (
            format!("{{\"inner\": [{long},\n{{\"cuont\": 1}}]}}"),
            r#"Line 2, inner[1].cuont: Unknown field "cuont". Did you mean "count"?"#,
        ),
        (
            "[[inner]]\n[[inner]]\n\ncount = -1".to_owned(),
            "Line 4, inner[1].count: Expected a whole number, 0 or more, but found -1.",
        ),
        (
            r#"{"a`, expected `b": 1}"#.to_owned(),
            r#"Unknown field "a`, expected `b". The choices are: text, count, time, flag, inner."#,
        ),
        (
            r#"{"flag": "a \"b\", expected c"}"#.to_owned(),
            r#"Expected true or false, but found "a "b", expected c"."#,
        ),
        (
            "text = []".to_owned(),
            "Expected a text in quotes, but found a list.",
        ),
        (
            "time = {}".to_owned(),
            "Expected a number, but found a table.",
        ),
        (
            "inner = [true]".to_owned(),
            "a table of named fields, but found true.",
        ),
        (
            r#"{"count": 1, "count": 2}"#.to_owned(),
            r#""count" is given twice."#,
        ),
        ("version = 2".to_owned(), "newer release"),
    ];
    for (text, wanted) in cases {
        assert_refused(lenient(&text), wanted);
        assert_refused(strict(&text), wanted);
    }
}

#[test]
fn a_lone_table_keeps_its_lines() {
    assert_refused(lenient("[inner]\n\ntime = true"), "Line 3, inner[0].time");
}

#[test]
fn a_standard_scenario_needs_no_shim() {
    for text in [SCENARIO_JSON, SCENARIO_TOML] {
        let scenario: Scenario = read_strict(text.as_bytes(), "scenario", 1).unwrap();
        assert_eq!(scenario_file::read(text.as_bytes()), Ok(scenario));
    }
}
