//! Profilers' launches, the linker's figures, and what must never be mixed.

use blockwave_formats::paste::{Field, Reading, Setup};

use crate::assert_refused;

fn read(text: &str) -> Reading {
    Reading::of(text.as_bytes()).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn labels(text: &str) -> Vec<String> {
    let reading = read(text);
    (0..reading.details.len())
        .map(|at| reading.label(at, None))
        .collect()
}

const BLUR: &str = "blur (grid dim3(40, 30), block 128, 22 registers, 2,048 bytes static shared, 0 bytes dynamic shared), in stream 1, measured at 88.25 µs";

#[test]
fn trace_tables_are_read_in_each_layout() {
    for table in [
        "==1== Profiling result:\n\"Start\",\"Duration\",\"Grid X\",\"Grid Y\",\"Grid Z\",\"Block X\",\"Block Y\",\"Block Z\",\
         \"Registers Per Thread\",\"Static SMem\",\"Dynamic SMem\",\"Size\",\"Device\",\"Context\",\"Stream\",\"Name\"\n\
         ms,us,,,,,,,,KB,B,MB,,,,\n1.5,3.000,,,,,,,,,,2.0,\"Tesla T4 (0)\",\"1\",\"7\",\"[CUDA memset]\"\n\
         2.5,88.250,40,30,1,128,1,1,22,2.000000,0,,\"Tesla T4 (0)\",\"1\",\"14\",\"blur(float*, int)\"",
        "Start (ns);Duration (ns);CorrId;GrdX;GrdY;GrdZ;BlkX;BlkY;BlkZ;Reg/Trd;StcSMem (B);DymSMem (B);Device;Ctx;Strm;Name\r\n\
         1000;88250;5;40;30;1;128;1;1;22;2048;0;Tesla T4 (0);1;14;blur(float *, int)\r\n",
        "| Start (ns) | Duration (ns) | GrdX | GrdY | GrdZ | BlkX | BlkY | BlkZ | Reg/Trd | StcSMem (B) | DymSMem (B) | Bytes (B) | Device | Ctx | Strm | Name |\n\
         +---+\n| 1,000 | 88,250 | 40 | 30 | 1 | 128 | 1 | 1 | 22 | 2,048 | 0 |  | Tesla T4 (0) | 1 | 14 | void blur(float *, int) |",
        "> Start Duration Grid Size Block Size Regs* SSMem* DSMem* Size Throughput Device Context Stream Name\n\
         > 1.2ms 88.250us (40 30 1) (128 1 1) 22 2.0000KB 0B - - Tesla T4 (0) 1 14 blur(float*, int) [9]",
    ] {
        assert_eq!(labels(table), [BLUR], "{table}");
        assert_eq!(
            read(table).paste.devices[0].name.as_deref(),
            Some("Tesla T4")
        );
    }
}

#[test]
fn what_is_not_read_is_named() {
    let trace = include_str!("../fixtures/pastes/hard/nvprof-trace.txt");
    let notes = read(&trace.replace("(192 1 1)", "\n(192 1 1)")).paste.notes;
    assert!(
        notes[0].starts_with("1 row of the trace could not be read"),
        "{notes:?}"
    );
    assert_eq!(labels(&trace.replace("(40 30 1)", "(30 1)")).len(), 1);
    let torch = include_str!("../fixtures/pastes/hard/torch-trace.txt");
    assert_eq!(
        labels(&format!("```json\n{torch}```\nk<<<1, 2>>>();")).len(),
        3
    );
    assert_refused(
        Reading::of(&torch.as_bytes()[..900]),
        "This trace is not whole",
    );
    assert_refused(
        Reading::of(b" GPU activities:  99.1%  3.2ms  1  add(int)"),
        "--print-gpu-trace",
    );
}

#[test]
fn nsight_compute_s_launches_all_stay_and_need_no_choosing_if_they_are_equal() {
    let launch =
        "void scale<8>(float *) (75, 1, 1)x(192, 1, 1), Context 1, Stream 13, Device 0, CC 9.0
        Duration (gpu__time_duration.sum)   us   3.49
        Registers Per Thread (launch__registers_per_thread)   register/thread   16
        Static Shared Memory Per Block (launch__shared_mem_per_block_static)   Kbyte/block   4.10
        launch__sm_count   SM   132\n\n";
    let wanted = "scale<8> (grid 75, block 192, 16 registers, 4,096 bytes static shared), in stream 1, measured at 3.49 µs";
    assert_eq!(labels(&launch.repeat(3)), [wanted; 3]);
    let paste = read(&launch.repeat(3)).paste;
    assert_eq!(
        (paste.undisputed_positions(), paste.devices[0].sm_count),
        (vec![0], Some(132))
    );
}

/// An H100's linker printed 5,120 bytes for a kernel that declares 4,096.
#[test]
fn the_linker_s_shared_memory_includes_the_driver_s_from_sm_90() {
    let log = include_str!("../fixtures/pastes/hard/ptxas-then-nvlink.txt").replace("2304", "5120");
    assert!(labels(&log)[0].contains("5,120 bytes static"));
    assert!(labels(&log.replace("sm_75", "sm_90"))[0].contains("4,096 bytes static"));
}

#[test]
fn two_kernels_figures_are_never_mixed() {
    let compiled = "ptxas info : Compiling entry function '_Z5scaleILi256EEvPf' for 'sm_80'\nptxas info : Used 40 registers";
    for (launch, registers) in [
        ("scale", "40"),
        ("scale<T>", "40"),
        ("scale<256>", "40"),
        ("scale<128>", ""),
        ("other", ""),
    ] {
        let (launch, mut setup) = (format!("{launch}<<<4, 32>>>();"), Setup::default());
        setup.take_read_kernel(&read(compiled), 0);
        setup.take_read_kernel(&read(&launch), 0);
        assert_eq!(setup.get(Field::Registers).text, registers, "{launch}");
        assert_eq!(
            setup
                .warning()
                .is_some_and(|it| it.contains("were dropped")),
            registers.is_empty()
        );
        let undisputed = read(&format!("{compiled}\n{launch}"))
            .paste
            .undisputed_positions();
        assert_eq!(undisputed.is_empty(), registers.is_empty());
    }
}

#[test]
fn a_new_gpu_never_has_the_old_one_s_sm_count() {
    let old =
        read("_CudaDeviceProperties(name='A100', major=8, minor=0, multi_processor_count=56)");
    let trace = include_str!("../fixtures/pastes/hard/nvprof-trace.txt");
    for (new, sm_count) in [
        (include_str!("../fixtures/pastes/nsight.txt"), "108"),
        (trace, ""),
        (&trace.replace("Tesla T4", "A100"), "56"),
    ] {
        let mut setup = Setup::default();
        setup.take_read_device(&old, 0);
        setup.take_read_device(&read(new), 0);
        assert_eq!(setup.get(Field::SmCount).text, sm_count);
    }
}

#[test]
fn a_row_whose_gpu_is_cut_short_is_read_without_it() {
    let trace = include_str!("../fixtures/pastes/hard/nvprof-trace.txt");
    let cut = trace.replace("Tesla T4 (0)", "GeForce GTX 108");
    assert_eq!(
        (labels(&cut), read(&cut).paste.devices.len()),
        (labels(trace), 0)
    );
}

#[test]
fn the_lines_of_projects_that_are_built_together_are_told_apart() {
    let log =
        "1>ptxas info : Compiling entry function 'a'\n2>ptxas info : Compiling entry function 'b'
        1>ptxas info : Used 32 registers\n2>ptxas info : Used 64 registers";
    assert_eq!(
        labels(log),
        [
            "a (32 registers, 0 bytes static shared)",
            "b (64 registers, 0 bytes static shared)"
        ]
    );
}
