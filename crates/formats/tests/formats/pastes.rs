//! The fixtures are written for this project, in each tool's layout.

use blockwave_formats::paste::{Field, Paste, Reading, Setup, read};
use blockwave_sim::gpu::Gpu;
use blockwave_sim::scenario::{GpuSpec, Kernel};

use crate::assert_refused;

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!("../fixtures/pastes/", $name))
    };
}

/// Each text, with every GPU and kernel in it.
pub const READINGS: [(&str, &[&str]); 8] = [
    (
        fixture!("ptxas.txt"),
        &[
            "reduce<float, 256> (for sm_86, 37 registers, 16,384 bytes static shared, 2 barriers, \
             12 bytes spilled)",
            "scale (for sm_13, 3 registers, 28 bytes static shared)",
            "clear (for sm_90a, 8 registers, 0 bytes static shared)",
        ],
    ),
    (
        fixture!("cuobjdump.txt"),
        &[
            "transpose (for sm_80, 18 registers, 4,224 bytes static shared)",
            "transpose (for sm_90, 20 registers, 4,224 bytes static shared)",
            "copy (for sm_90, 12 registers, 0 bytes static shared)",
        ],
    ),
    (
        fixture!("device-query.txt"),
        &[
            "Tesla T4 (compute capability 7.5, 40 SMs)",
            "GeForce GT 630 (compute capability 2.1, 2 SMs)",
            "GeForce GTX 280 (compute capability 1.3, 30 SMs)",
        ],
    ),
    (
        fixture!("nsight.txt"),
        &[
            "unnamed GPU (compute capability 8.0, 108 SMs by inference)",
            "grid::stencil<float, 3> (grid dim3(100, 50), block dim3(32, 8), 40 registers, \
             6,144 bytes static shared, 512 bytes dynamic shared)",
        ],
    ),
    (
        fixture!("nsight-summary.txt"),
        &[
            "unnamed GPU (compute capability 8.6, 28 SMs)",
            "blur (grid 1500, block 128, 24 registers, 0 bytes static shared, \
             256 bytes dynamic shared)",
            "sharpen (grid 32768, block 64, 90 registers)",
        ],
    ),
    (
        fixture!("nsight.csv"),
        &[
            "unnamed GPU (compute capability 9.0, 132 SMs)",
            "saxpy (grid dim3(64, 32), block 128, 16 registers, 10,000 bytes dynamic shared)",
            "saxpy (grid dim3(64, 32), block 128, 16 registers, 10,000 bytes dynamic shared)",
        ],
    ),
    (
        fixture!("nsight-raw.csv"),
        &[
            "unnamed GPU (compute capability 7.5)",
            "scan (grid 1024, block 512, 28 registers, 4,096 bytes static shared)",
        ],
    ),
    (
        fixture!("launch.txt"),
        &[
            "multiply<float, TILE> (grid dim3(63, 63), block dim3(16, 16), 2,048 bytes dynamic shared)",
        ],
    ),
];

/// More kinds, whose readings the command-line tool's tests check.
pub const HARD: [&str; 13] = [
    fixture!("hard/streams.txt"),
    fixture!("hard/helper.txt"),
    fixture!("hard/argv-default.txt"),
    fixture!("hard/cluster.txt"),
    fixture!("hard/ifdef.txt"),
    fixture!("hard/nsys-trace.txt"),
    fixture!("hard/nvprof-trace.txt"),
    fixture!("hard/nvlink-targets.txt"),
    fixture!("hard/torch-trace.txt"),
    fixture!("hard/torch-properties.txt"),
    fixture!("hard/numba-launch.txt"),
    fixture!("hard/triton-launch.txt"),
    fixture!("hard/cupy-launch.txt"),
];

fn paste(text: &str) -> Paste {
    read(text.as_bytes()).expect("text that is understood")
}

fn labels(text: &str) -> Vec<String> {
    let Paste {
        devices, kernels, ..
    } = paste(text);
    let devices = devices.iter().map(|device| device.label());
    devices
        .chain(kernels.iter().map(|kernel| kernel.label(None)))
        .collect()
}

fn in_locale(text: &str, point: char, group: char) -> String {
    let chars: Vec<char> = format!(" {text} ").chars().collect();
    let local = chars.windows(3).map(|around| match *around {
        ['0'..='9', '.', '0'..='9'] => point,
        ['0'..='9', ',', '0'..='9'] => group,
        _ => around[1],
    });
    local.collect()
}

#[test]
fn each_tool_is_read_however_its_text_travelled() {
    for (text, wanted) in READINGS {
        let prefixed = |prefix| {
            text.lines()
                .flat_map(|line| [prefix, line, "\r\n"])
                .collect()
        };
        let variants: [String; 6] = [
            text.to_owned(),
            format!("\u{feff}{text}"),
            prefixed(""),
            prefixed("> > "),
            in_locale(text, ',', '.'),
            in_locale(text, ',', '\u{202f}'),
        ];
        for variant in variants {
            assert_eq!(labels(&variant), wanted, "{variant}");
        }
    }
}

#[test]
fn ptxas_survives_visual_studio_and_rewrapping() {
    let (text, wanted) = READINGS[0];
    assert_eq!(labels(&text.replace('\n', "\n12>  ")), wanted);
    assert_eq!(
        labels(&text.replace('\n', " ").replace(" bytes", "\nbytes")),
        wanted
    );
}

#[test]
fn a_csv_that_went_through_a_spreadsheet_is_read() {
    let (text, wanted) = READINGS[6];
    let resaved = text.replace("Kernel Name", "KERNEL NAME").replace('"', "");
    assert_eq!(labels(&resaved.replace(';', "\t")), wanted);
    assert_eq!(labels(&resaved.replacen('\n', "\n;;;;;;-\n", 1)), wanted);
}

#[test]
fn launches_are_worked_out_or_left_open() {
    let cases = [
        ("k<<<4096, 256>>>(x);", "grid 4096, block 256"),
        ("k << <dim3(4, 2), 32 >> > ();", "grid dim3(4, 2), block 32"),
        (
            "int n = 1<<20; k<<<(n+255)/256, 256>>>",
            "grid 4096, block 256",
        ),
        ("int n = 1000; k<<<n / 256, 256>>>", "grid 3, block 256"),
        (
            "int n = 1000; k<<<ceil(n / 256.0), 256>>>",
            "grid 4, block 256",
        ),
        (
            "dim3 g; g.y = 7; dim3 b = {8, 8}; k<<<g, b>>>",
            "grid dim3(1, 7), block dim3(8, 8)",
        ),
        ("k<<<blocks, 128>>>", "block 128"),
        ("for (int t = 32; t < 99; t *= 2) k<<<9, t>>>", "grid 9"),
        ("int t = 32; if (big) t = 64; k<<<9, t>>>", "grid 9"),
        ("int t = 0; suggest(&g, &t, k); k<<<9, t>>>", "grid 9"),
        ("k<<<1 / 0, 32>>>", "block 32"),
    ];
    for (code, wanted) in cases {
        assert_eq!(
            labels(code),
            [format!("k ({wanted}, 0 bytes dynamic shared)")],
            "{code}"
        );
    }
    assert!(paste("k<<<blocks, 128>>>").notes[0].contains("The grid, \"blocks\", can't be"));
}

#[test]
fn pastes_add_up_and_say_what_is_missing() {
    let mut setup = Setup::default();
    setup.take_device(&paste(READINGS[2].0).devices[0]);
    setup.take_kernel(&paste(READINGS[0].0).kernels[0]);
    let launch = [
        Field::Blocks,
        Field::Threads,
        Field::DynamicShared,
        Field::BlockTime,
    ];
    assert_eq!(setup.missing(), launch);
    assert_refused(setup.scenario(), "Grid size: This is missing");
    assert!(setup.warning().unwrap().contains("compiled for sm_86"));

    setup.take_kernel(&paste("reduce<<<400, 256, 100>>>").kernels[0]);
    setup.set(Field::BlockTime, "2,5", "typed");
    let scenario = setup.scenario().unwrap();
    assert_eq!(scenario.gpu.preset.as_deref(), Some("t4"));
    let kernel = &scenario.kernels[0];
    assert_eq!((kernel.registers, kernel.shared_bytes), (Some(37), 16_484));
    assert_eq!(
        (kernel.blocks, kernel.barriers),
        (Some(400.into()), Some(2))
    );
}

#[test]
fn a_bare_cubin_takes_its_reserve_from_the_chosen_gpu() {
    let cubin = paste(" Function tile:\n  REG:10 STACK:0 SHARED:5120 LOCAL:0");
    assert!(cubin.notes[0].contains("names no architecture"));
    let mut setup = Setup::default();
    setup.take_kernel(&cubin.kernels[0]);
    for (preset, declared) in [("a100", "5120"), ("h100-sxm", "4096")] {
        setup.take_gpu(&Gpu::preset(preset).unwrap(), "chosen");
        assert_eq!(setup.get(Field::StaticShared).text, declared);
    }
}

#[test]
fn nsights_figures_stand_beside_ours_with_differences_explained() {
    let profile = paste(READINGS[3].0);
    let mut setup = Setup::default();
    setup.take_device(&profile.devices[0]);
    setup.take_kernel(&profile.kernels[0]);
    let figures = setup.comparison();
    let different: Vec<_> = figures
        .iter()
        .filter(|it| it.why_different.is_some())
        .collect();
    let [shared, achieved] = different[..] else {
        panic!("{figures:?}");
    };
    assert_eq!((figures.len(), achieved.label), (7, "Achieved Occupancy"));
    assert_eq!((&*shared.theirs, &*shared.ours), ("8", "21"));
    assert!(
        shared
            .why_different
            .as_ref()
            .unwrap()
            .contains("carve-out in use, 64 KiB")
    );
}

#[test]
fn results_without_inputs_say_what_is_missing() {
    let fragment = paste("Block Limit Registers [block]\t5\nBlock Limit SM [block]\t16");
    assert!(fragment.kernels.is_empty());
    assert_eq!(
        fragment.loose_profile.unwrap().block_limit_registers,
        Some(5)
    );
    assert!(fragment.notes[0].contains("Launch Statistics"));
}

#[test]
fn other_text_gets_the_list_of_what_is_understood() {
    for text in [
        "Dear all, I used many registers.",
        "<<<<<<< HEAD\na, b\n>>>>>>> main",
    ] {
        assert_refused(read(text.as_bytes()), "deviceQuery, or Nsight Compute");
    }
    assert_refused(read(&vec![b'x'; 9 << 20]), "the limit is 8 MiB");
}

/// `figures` are the SMs, their MHz, the memory's MHz and the bus's bits.
fn queried(name: &str, capability: &str, figures: [u32; 4], more: &str) -> GpuSpec {
    let [sms, mhz, memory_mhz, bits] = figures;
    let text = format!(
        "Device 0: \"{name}\"\nCUDA Capability Major/Minor version number: {capability}\n\
         ({sms}) Multiprocessors, (128) CUDA Cores/MP: 0 CUDA Cores\n\
         GPU Max Clock rate: {mhz} MHz\nMemory Clock rate: {memory_mhz}.00 Mhz\n\
         Memory Bus Width: {bits}-bit\n{more}"
    );
    let mut setup = Setup::default();
    setup.take_read_device(&Reading::of(text.as_bytes()).expect("a GPU"), 0);
    setup.fill_missing(&Gpu::default(), &Kernel::timed(1, 32, 1.0), "a test");
    setup.scenario().expect("nothing is missing").gpu
}

#[test]
fn a_pasted_gpu_has_its_own_speed() {
    let speed = |spec: &GpuSpec| {
        let gpu = Gpu::from_spec(spec).unwrap();
        (gpu.preset, gpu.bandwidth_gb_s, gpu.clock_mhz)
    };
    let other = queried("GeForce GTX 1070", "6.1", [15, 1683, 4004, 256], "");
    assert_eq!(
        (speed(&other), other.cores_per_sm),
        ((None, 256, 1683), Some(128))
    );
    let old = queried("Old", "1.1", [16, 0, 900, 256], "GPU Clock Speed: 1.84 GHz");
    assert_eq!(speed(&old), (None, 58, 1840));
    let variant = queried("NVIDIA A100 80GB PCIe", "8.0", [108, 1410, 1512, 5120], "");
    assert_eq!(speed(&variant), (Some("a100-80gb"), 1935, 1410));
    let shared = "Integrated GPU sharing Host Memory: Yes";
    let spark = queried("NVIDIA GB10", "12.1", [48, 2418, 8533, 256], shared);
    assert_eq!(speed(&spark), (Some("dgx-spark"), 273, 2418));
    let h100 = queried("NVIDIA H100 80GB HBM3", "9.0", [132, 1980, 2619, 5120], "");
    assert_eq!(Gpu::from_spec(&h100).ok(), Gpu::preset("h100-sxm"));
    let unknown = queried("New", "8.6", [10, 1500, 0, 0], "");
    assert_eq!(
        (unknown.bandwidth_gbs, unknown.clock_mhz),
        (None, Some(1500))
    );
}

#[test]
fn a_paste_keeps_typed_values_that_it_does_not_speak_of_and_no_pasted_ones() {
    let mut setup = Setup::default();
    setup.take_kernel(&paste("k<<<10, 64>>>").kernels[0]);
    setup.set(Field::Blocks, "400", "typed");
    setup.set(Field::SmCount, "46", "typed");
    setup.take_kernel(&paste("k<<<grid, block>>>").kernels[0]);
    setup.take_device(&paste(READINGS[6].0).devices[0]);
    let texts = [Field::Blocks, Field::SmCount, Field::Threads].map(|it| setup.get(it).text);
    assert_eq!(texts, ["400", "46", ""]);
}
