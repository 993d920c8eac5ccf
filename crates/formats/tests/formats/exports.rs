use blockwave_formats::{export, scenario_file, sheet};
use blockwave_sim::{Scenario, Trace, simulate};
use serde_json::Value;

use crate::assert_refused;

fn trace(json: &str) -> Trace {
    let scenario = scenario_file::read(json.as_bytes()).expect("a sound file");
    simulate(&scenario).expect("a sound scenario")
}

#[test]
fn the_csv_has_a_row_for_each_block() {
    let csv = export::csv(&simulate(&Scenario::default()).unwrap()).unwrap();
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines.len(), 1 + 72);
    assert_eq!(
        lines[0],
        "process,kernel,round,stream,block,sm,slot,start_us,end_us"
    );
    assert!(lines[72].starts_with("p0,kernel,0,0,71,") && lines[72].ends_with(",200,300"));
}

#[test]
fn formulas_stay_text_and_numbers_stay_numbers() {
    let row = ["=1+1", " @x", "-2+3", "a;=b", "-2.5", "a-b", "x,\"y\""];
    let wanted = "'=1+1,' @x,'-2+3,a;'=b,-2.5,a-b,\"x,\"\"y\"\"\"\n";
    assert_eq!(sheet::to_csv([row]), wanted);
    assert_eq!(sheet::to_csv([["Zoë"]]), "\u{feff}Zoë\n");
}

#[test]
fn the_perfetto_trace_has_named_tracks_whose_slices_never_overlap() {
    let run = trace(
        "{gpu: {preset: 'h100-sxm'},
          kernels: [{name: 'a\"b', blocks: 600, threads: 1024, block_us: {min: 1, max: 2}}]}",
    );
    let json: Value = serde_json::from_str(&export::perfetto(&run).unwrap()).unwrap();
    let events = json["traceEvents"].as_array().unwrap();
    assert!(events.iter().any(|event| event["args"]["name"] == "SM 131"));
    let ns = |value: &Value| (value.as_f64().unwrap() * 1e3).round() as u64;
    let mut slices: Vec<_> = (events.iter().filter(|event| event["name"] == "a\"b"))
        .map(|event| (event["tid"].as_u64(), ns(&event["ts"]), ns(&event["dur"])))
        .collect();
    assert_eq!(slices.len(), 600 + 1);
    slices.sort_unstable();
    for [(track, start, length), (next_track, next_start, _)] in slices.array_windows() {
        assert!(track != next_track || start + length <= *next_start);
    }
}

#[test]
fn a_grid_too_large_to_list_is_refused() {
    let run = trace("{kernels: [{blocks: 2e9, threads: 32, block_us: 1}]}");
    assert_refused(export::csv(&run), "at most 1,048,575");
    assert_refused(export::perfetto(&run), "at most 1,048,575");
}
