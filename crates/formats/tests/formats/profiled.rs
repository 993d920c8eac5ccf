//! Profilers' traces as whole files, and what their tails may cost.

use std::io::Write;

use blockwave_formats::FormatError;
use blockwave_formats::profiled::{Reader, Tails, Traced};
use blockwave_host::{Direction, Kind};
use blockwave_sim::{PS_PER_US, simulate};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::assert_refused;

const ENCODER: &[u8] = include_bytes!("../../../../assets/traces/encoder.pt.trace.json.gz");

fn read(bytes: impl Into<Vec<u8>>) -> Result<Traced, FormatError> {
    Reader::new(bytes.into())?.finish()
}

fn tails(traced: &Traced) -> Tails {
    Tails::new(traced, traced.gpu().0.expect("it names a GPU")).expect("the GPU exists")
}

fn packed(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).expect("memory takes it");
    encoder.finish().expect("memory takes it")
}

/// An H100 holds 264 of its blocks.
fn kernel(name: &str, blocks: u32, start_us: u32) -> Value {
    let args = json!({"device": 0, "stream": 7, "correlation": start_us, "grid": [blocks, 1, 1], "block": [1024, 1, 1],
        "registers per thread": 32, "shared memory": 0});
    json!({"cat": "kernel", "name": name, "ts": start_us, "dur": 100, "args": args})
}

fn trace(events: &[Value]) -> String {
    let gpu = json!({"id": 0, "name": "NVIDIA H100 80GB HBM3", "computeMajor": 9, "computeMinor": 0, "numSms": 132});
    format!(
        "{:#}",
        json!({"traceEvents": events, "deviceProperties": [gpu]})
    )
}

#[test]
fn a_real_trace_gives_its_launches_calls_and_gpu() {
    let traced = read(ENCODER).unwrap();
    let tails = tails(&traced);
    assert_eq!((traced.launches.len(), tails.gpu.sm_count), (76, 132));
    assert!(traced.schedule.tasks.iter().all(|task| task.call.is_some()));
    for launch in 0..traced.launches.len() {
        let run = simulate(&tails.scenario(&traced, launch).unwrap()).unwrap();
        assert_eq!(run.kernels()[0].waves, tails.fits[launch].unwrap().waves);
    }
}

#[test]
fn kernels_are_ranked_by_the_room_that_their_last_waves_leave_empty() {
    let events = [
        ("full", 528, 400),
        ("tail", 330, 300),
        ("small", 66, 200),
        ("tail", 330, 100),
    ];
    let traced =
        read(trace(&events.map(|(name, blocks, start_us)| {
            kernel(name, blocks, start_us)
        })))
        .unwrap();
    let tails = tails(&traced);
    let rows = tails
        .groups
        .iter()
        .map(|group| tails.cells(group).join(" | "));
    let wanted = [
        "2 | 200 µs | 100% | 1.25 | 66 | 75 µs",
        "1 | 100 µs | 100% | 0.25 | 66 | 75 µs",
        "1 | 100 µs | 100% | 2 | 0 | 0 µs",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), wanted);
    assert_eq!(tails.groups[0].launches, [0, 2]);
}

#[test]
fn a_packed_trace_reads_the_same_with_progress_that_only_grows() {
    let events: Vec<Value> = (0..2000)
        .map(|it| kernel("step", 1 + it, 200 * it))
        .collect();
    let mut reader = Reader::new(packed(trace(&events).as_bytes())).unwrap();
    let mut progress = vec![0.0];
    while reader.step().unwrap() {
        progress.push(reader.progress());
    }
    assert!(progress.len() > 8 && progress.is_sorted() && progress.last() == Some(&1.0));
    assert_eq!(reader.finish().unwrap(), read(trace(&events)).unwrap());
}

#[test]
fn tables_give_their_copies_too() {
    for table in [
        "Start (ns),Duration (ns),CorrId,GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),DymSMem (MB),Bytes (MB),Throughput (MB/s),SrcMemKd,DstMemKd,Device,Ctx,Strm,Name
        1000000,50000,4,,,,,,,,,,2.000,40000,Pinned,Device,Tesla T4 (0),1,7,[CUDA memcpy Host-to-Device]
        1060000,20000,5,40,1,1,128,1,1,22,0.000,0.000,,,,,Tesla T4 (0),1,7,\"blur(float *, int)\"",
        "Start Duration Grid Size Block Size Regs* SSMem* DSMem* Size Throughput SrcMemType DstMemType Device Context Stream Name
        1.0000ms 50.000us - - - - - 1.9073MB 37.253GB/s Pinned Device Tesla T4 (0) 1 7 [CUDA memcpy HtoD]
        1.0600ms 20.000us (40 1 1) (128 1 1) 22 0B 0B - - - - Tesla T4 (0) 1 7 blur(float*, int) [9]",
    ] {
        let traced = read(table).unwrap();
        let [blur, copy] = &traced.schedule.tasks[..] else {
            panic!("{traced:?}");
        };
        let spans_us = [copy, blur].map(|task| [task.span.start, task.span.end].map(|ps| ps / PS_PER_US));
        assert_eq!(spans_us, [[0, 50], [60, 80]]);
        let Kind::Copy { direction: Direction::ToGpu, bytes: Some(bytes), .. } = copy.kind else {
            panic!("{copy:?}");
        };
        assert!(bytes.abs_diff(2_000_000) < 100, "{bytes}");
        assert_eq!(tails(&traced).gpu.sm_count, 40);
    }
}

#[test]
fn a_file_that_can_t_be_used_says_why() {
    let whole = trace(&[kernel("step", 1, 0)]);
    assert_refused(read(&whole[..whole.len() - 40]), "It ends too early");
    assert_refused(
        read(whole.replace("\"dur\":", "\"dur\"")),
        "is damaged on line",
    );
    assert_refused(read(&ENCODER[..ENCODER.len() / 2]), "gzip file is damaged");
    assert_refused(read(trace(&[])), "ProfilerActivity.CUDA");
    assert_refused(read("{\"kernels\": []}"), "it has no traceEvents");
    assert_refused(read("hello"), "No launch or copy was found");
}

#[test]
fn a_trace_over_the_limit_is_refused_whether_packed_or_not() {
    assert_refused(read(vec![0; 257 << 20]), "the limit is 256 MiB");
    assert_refused(
        read(packed(&vec![b' '; 1 << 20]).repeat(300)),
        "the limit is 256 MiB",
    );
}

#[test]
fn a_table_that_a_spreadsheet_has_saved_reads_the_same() {
    let rows = [
        "Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (B),DymSMem (B),Strm,Name",
        "1060000,20000,4000,1,1,128,1,1,22,0,0,7,blur",
    ];
    let moved = rows.map(|row| {
        row.rsplit(',')
            .collect::<Vec<_>>()
            .join(";")
            .replace("4000", "4 000")
    });
    assert_eq!(
        read(moved.join("\r\n")).unwrap(),
        read(rows.join("\n")).unwrap()
    );
}

#[test]
fn text_around_a_trace_is_passed_over_and_a_missing_time_is_noted() {
    let whole = trace(&[kernel("step", 1, 0)]);
    assert_eq!(
        read(format!("```json\n{whole}\n```")).unwrap(),
        read(&*whole).unwrap()
    );
    let notes = read(whole.replace("\"dur\": 100", "\"dur\": null"))
        .unwrap()
        .notes;
    assert!(notes[0].contains("lacks a start or a duration for 1 of"));
}

#[test]
fn shared_memory_that_nsys_rounds_past_the_limit_still_fits() {
    let table = "Start (ns),Duration (ns),GrdX,GrdY,GrdZ,BlkX,BlkY,BlkZ,Reg/Trd,StcSMem (MB),DymSMem (MB),Device,Strm,Name
        1000,2000,40,1,1,128,1,1,22,0.000,0.066,Tesla T4 (0),7,blur";
    assert_eq!(
        tails(&read(table).unwrap()).fits[0].unwrap().blocks_per_sm,
        1
    );
}
