use blockwave_formats::link::{Link, pack, read, unpack, write};
use blockwave_formats::scenario_file;
use blockwave_sim::Scenario;

use crate::{SCENARIO_JSON, assert_refused};

const PACKED_V1: &str = include_str!("../fixtures/link-v1.txt");

#[test]
fn a_packed_version_1_link_opens() {
    let link = read(PACKED_V1).unwrap();
    assert_eq!(
        link.scenario,
        scenario_file::read(SCENARIO_JSON.as_bytes()).ok()
    );
    assert_eq!(link.pinned.as_ref().unwrap().kernels[0].threads, 256.into());
    assert_eq!(link.page["tab"], "sweep");
    assert_eq!(read(&write(&link)), Ok(link));
}

#[test]
fn readable_version_1_links_open_and_are_written_the_same() {
    let cases = [
        (
            "v=1&gpu=h100-sxm&sms=66&blocks=72&threads=256&us=100&mps=50",
            "{gpu: {preset: 'h100-sxm', sm_count: 66}, processes: [{mps_percent: 50}],
              kernels: [{blocks: 72, threads: 256, block_us: 100}]}",
        ),
        (
            "v=1&cc=8.0&blocks=4x2&threads=16x8x2&registers=32&shared=1024&us=0.5..1.125\
             &scheduler=batch&arithmetic=textbook&seed=3",
            "{gpu: {compute_capability: '8.0'}, scheduler: 'batch', arithmetic: 'textbook', seed: 3,
              kernels: [{blocks: [4, 2], threads: [16, 8, 2], registers: 32, shared_bytes: 1024,
                         block_us: {min: 0.5, max: 1.125}}]}",
        ),
        (
            "v=1&threads=128&kernel=fma&n=1000&iterations=9",
            "{kernels: [{threads: 128, work: {kernel: 'fma', n: 1000, iterations: 9}}]}",
        ),
    ];
    for (fragment, json) in cases {
        let link = read(fragment).unwrap();
        assert_eq!(link.scenario, scenario_file::read(json.as_bytes()).ok());
        assert_eq!(write(&link), fragment);
    }
}

#[test]
fn links_survive_mail_and_short_hand() {
    let opening_run = Some(Scenario::default());
    for text in [
        "https://example.org/gpu/#v=1&amp;blocks=72&amp;threads=256).",
        "#threads=%32%35%36",
    ] {
        assert_eq!(read(text).unwrap().scenario, opening_run);
    }
    assert_eq!(read(""), Ok(Link::default()));
}

#[test]
fn page_values_round_trip() {
    let mut link = Link::default();
    link.page.insert("lesson".into(), "a&b=c #ü (1).".into());
    assert_eq!(read(&write(&link)), Ok(link));
}

#[test]
fn bad_links_say_why() {
    assert_refused(read("v=2&new=1"), "newer release");
    assert_refused(read("v=1&thread=4"), "Did you mean \"threads\"?");
    assert_refused(read("v=1&sms=many"), "\"many\" is not a number");
    assert_refused(read("sms=1&sms=2"), "both \"1\" and \"2\"");
    assert_refused(read("scheduler=bach"), "Did you mean \"batch\"?");
    assert_refused(read(&PACKED_V1[..100]), "cut short");
    assert_refused(read(&format!("sms=2&{PACKED_V1}")), "packed scenario");
    assert_refused(unpack(&pack(&vec![0; 17 << 20])), "the limit is 16 MiB");
}
