//! Random scenarios over every scheduler and way of sharing, from a fixed seed.

use blockwave_sim::scenario::{
    BlockTimes, FlagWait, GpuSpec, Host, ItemSchedule, Items, Kernel, Mig, Process, Scheduler,
    Sharing, Work,
};
use blockwave_sim::{Scenario, SimError, Simulation};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use proptest::{collection, option};

/// One of each way to allocate registers, switch processes and cap clients.
pub const PRESETS: &[&str] = &[
    "classroom",
    "8800-gtx",
    "gtx-280",
    "gtx-770",
    "maxwell-5sm",
    "jetson-tx2",
    "v100",
];

/// `PROPTEST_CASES` asks for more.
pub fn config(cases: u32) -> ProptestConfig {
    let asked = std::env::var("PROPTEST_CASES").ok();
    ProptestConfig {
        cases: asked.and_then(|it| it.parse().ok()).unwrap_or(cases),
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Small grids with every feature.
pub fn small(presets: &'static [&'static str]) -> impl Strategy<Value = Scenario> {
    scenarios(presets, 1..7u32, collection::vec(small_kernel(), 1..5))
}

/// Chips of a real size, and the H100 with a few SMs more or less, with up to two waves of large blocks.
pub fn wide() -> impl Strategy<Value = Scenario> {
    let kernel = (
        shape(),
        1..330u64,
        select(vec![512, 768, 1024]),
        repeating_times(),
    );
    let kernel = kernel.prop_map(|(kernel, blocks, threads, times)| Kernel {
        blocks: Some(blocks.into()),
        threads: threads.into(),
        block_us: Some(times),
        ..kernel
    });
    scenarios(
        &["gtx-480", "t4", "h100-sxm", "h100-sxm", "h100-sxm"],
        prop_oneof![2 => 7..70u32, 1 => 123..140u32],
        collection::vec(kernel, 1..4),
    )
}

/// Grids long enough to settle, with times that repeat.
pub fn long() -> impl Strategy<Value = Scenario> {
    let kernel = (
        shape(),
        1..3000u64,
        repeating_times(),
        option::weighted(0.1, 0..3000u64),
    );
    let kernel = kernel.prop_map(|(kernel, blocks, times, setter)| Kernel {
        blocks: Some(blocks.into()),
        block_us: Some(times),
        wait: setter.map(|setter| FlagWait {
            blocks: 1,
            for_block: setter % blocks,
        }),
        ..kernel
    });
    scenarios(
        &["classroom", "gtx-280", "maxwell-5sm", "v100", "h100-sxm"],
        1..7u32,
        collection::vec(kernel, 1..4),
    )
}

/// Kernels with work, of up to `most_blocks` blocks.
pub fn with_work(most_blocks: u64) -> impl Strategy<Value = Scenario> {
    let kernel = (
        shape(),
        1..most_blocks,
        0..5,
        1..3000u64,
        prop::bool::weighted(0.1),
    );
    let kernel = kernel.prop_map(|(kernel, blocks, kind, iterations, has_surplus)| {
        let n = blocks * kernel.threads.count();
        let work = match kind {
            0 => Some(Work::Matmul { n: n.isqrt() }),
            1 => Some(Work::VectorAdd { n }),
            2 => Some(Work::Fma { n, iterations }),
            3 => Some(Work::Empty {}),
            _ => None,
        };
        Kernel {
            blocks: Some((blocks << u8::from(has_surplus)).into()),
            block_us: work
                .is_none()
                .then_some(BlockTimes::Equal(iterations as f64 / 100.0)),
            work,
            ..kernel
        }
    });
    scenarios(
        &["classroom", "gtx-280", "maxwell-5sm", "t4", "h100-sxm"],
        1..13u32,
        collection::vec(kernel, 1..4),
    )
}

/// Green contexts, MIG or neither, with kernels that may be in clusters.
pub fn divided() -> impl Strategy<Value = Scenario> {
    let kernel = (
        shape(),
        1..120u64,
        select(vec![1, 1, 2, 3, 4, 8, 16]),
        repeating_times(),
    );
    let kernel = kernel.prop_map(|(kernel, clusters, size, times)| Kernel {
        blocks: Some((clusters * u64::from(size)).into()),
        cluster: Some(size),
        block_us: Some(times),
        ..kernel
    });
    let sizes = collection::vec(
        (
            option::weighted(0.8, 1..30u32),
            select(vec![Mig::G1, Mig::G2]),
        ),
        3,
    );
    let plain = scenarios(
        &["h100-sxm"],
        select(vec![100, 132, 132]),
        collection::vec(kernel, 1..4),
    );
    let divided = (plain, 0..3, sizes).prop_map(|(mut scenario, way, sizes)| {
        scenario.scheduler = None;
        for (process, (green_sms, mig)) in scenario.processes.iter_mut().zip(sizes) {
            match way {
                0 => (process.mps_percent, process.green_sms) = (None, green_sms),
                1 => (process.mps_percent, process.mig) = (None, Some(mig)),
                _ => {}
            }
        }
        scenario
    });
    divided.prop_filter("a cluster is too large for its SMs", is_launched)
}

/// One process whose kernels have copies, chunks and waits.
pub fn with_host() -> impl Strategy<Value = Scenario> {
    let host = (
        prop::array::uniform3(select(vec![0, 0, 1, 100_000, 3_000_000])),
        (1..6u32, 1..4u32),
        prop::array::uniform5(prop::bool::weighted(0.25)),
    );
    let host = host.prop_map(
        |(bytes, (chunks, streams), [pageable, non_blocking, graph, synchronise, waits])| {
            let mut host = Host::default();
            [host.memset_bytes, host.to_gpu_bytes, host.to_host_bytes] = bytes;
            (host.chunks, host.streams) = (Some(chunks), Some(streams));
            (host.pageable, host.graph) = (pageable && !graph, graph);
            (host.non_blocking, host.synchronise) = (non_blocking, synchronise);
            host.after = waits.then(|| "A".to_owned());
            host
        },
    );
    let kernel = (shape(), 1..600u64, repeating_times(), host);
    let kernel = kernel.prop_map(|(kernel, blocks, times, host)| Kernel {
        blocks: Some(blocks.into()),
        block_us: Some(times),
        host: Some(host),
        ..kernel
    });
    let parts = (
        select(vec!["classroom", "gtx-280", "t4", "h100-sxm"]),
        1..7u32,
        collection::vec(kernel, 1..4),
    );
    let scenario = parts.prop_map(|(preset, sms, mut kernels)| {
        kernels[0]
            .host
            .iter_mut()
            .for_each(|host| host.after = None);
        Scenario {
            gpu: gpu(preset, sms),
            kernels,
            ..Scenario::default()
        }
    });
    scenario.prop_filter("CUDA would refuse it", is_launched)
}

fn gpu(preset: &str, sms: u32) -> GpuSpec {
    GpuSpec {
        preset: Some(preset.to_owned()),
        sm_count: Some(sms),
        ..GpuSpec::default()
    }
}

fn is_launched(scenario: &Scenario) -> bool {
    !matches!(Simulation::new(scenario), Err(SimError::Launch(_)))
}

fn scenarios(
    presets: &'static [&'static str],
    sms: impl Strategy<Value = u32>,
    kernels: impl Strategy<Value = Vec<Kernel>>,
) -> impl Strategy<Value = Scenario> {
    let schedulers = [
        Scheduler::Dynamic,
        Scheduler::Dynamic,
        Scheduler::Batch,
        Scheduler::BatchPerTpc,
    ];
    let setting = (
        select(presets),
        sms,
        select(schedulers.to_vec()),
        select(vec![Sharing::TimeSlice, Sharing::Mps]),
        collection::vec(process(), 1..4),
    );
    let owners = collection::vec(0..6usize, 4);
    (setting, kernels, owners)
        .prop_map(
            |((preset, sms, scheduler, sharing, processes), mut kernels, owners)| {
                for (kernel, owner) in kernels.iter_mut().zip(owners) {
                    kernel.process = Some(format!("p{}", owner % processes.len()));
                }
                Scenario {
                    gpu: gpu(preset, sms),
                    scheduler: Some(scheduler),
                    sharing: Some(sharing),
                    processes,
                    kernels,
                    ..Scenario::default()
                }
            },
        )
        .prop_filter("CUDA would refuse it", is_launched)
}

fn process() -> impl Strategy<Value = Process> {
    let percent = option::of(select(vec![20.0, 50.0, 75.0, 100.0]));
    let cpu_us = select(vec![0.0, 0.0, 100.0, 2500.0]);
    (percent, cpu_us, option::weighted(0.25, 2..4u32)).prop_map(|(mps_percent, cpu_us, repeat)| {
        Process {
            mps_percent,
            cpu_us,
            repeat,
            ..Process::default()
        }
    })
}

fn shape() -> impl Strategy<Value = Kernel> {
    let needs = (
        select(vec![1, 32, 96, 160, 256, 512]),
        option::of(select(vec![16, 24, 40, 63])),
        select(vec![0, 0, 0, 3000, 12_000, 40_000]),
    );
    let place = (0..4u32, -1..1, select(vec![0.0, 0.0, 10.0, 100.0, 3000.0]));
    (needs, place).prop_map(
        |((threads, registers, shared_bytes), (stream, priority, launch_us))| Kernel {
            registers,
            shared_bytes,
            stream,
            priority,
            launch_us,
            ..Kernel::timed(1, threads, 1.0)
        },
    )
}

/// Round times make ties, odd ones make none, and the shortest outrun the dispatcher.
fn time_us() -> impl Strategy<Value = f64> {
    prop_oneof![
        select(vec![0.001, 10.0, 50.0, 100.0, 1000.0, 2080.0]),
        0.01..1500.0,
    ]
}

fn repeating_times() -> impl Strategy<Value = BlockTimes> {
    let slow_every = (1..6u64, time_us(), time_us());
    prop_oneof![
        2 => time_us().prop_map(BlockTimes::Equal),
        1 => slow_every.prop_map(|(every, slow, others)| BlockTimes::SlowEvery { every, slow, others }),
    ]
}

fn small_kernel() -> impl Strategy<Value = Kernel> {
    let times = (
        option::of(repeating_times()),
        collection::vec(time_us(), 60),
    );
    (shape(), 1..60u64, times, 0..12, 0..60u64, 0..60u64).prop_map(
        |(kernel, blocks, (repeating, list), idiom, first, second)| {
            let items = |schedule, count| Some(Items { count, schedule });
            let items = match idiom {
                0 => items(ItemSchedule::BlockPerItem, blocks),
                1 => items(ItemSchedule::Stride, first + 1),
                2 => items(ItemSchedule::Atomic, first + 1),
                3 => items(ItemSchedule::PerSm, first + 1),
                _ => None,
            };
            let timed = items.map_or(blocks, |items| items.count) as usize;
            Kernel {
                blocks: Some(blocks.into()),
                block_us: repeating.or(Some(BlockTimes::Listed(list[..timed].to_vec()))),
                wait: (idiom == 4).then_some(FlagWait {
                    blocks: first % blocks + 1,
                    for_block: second % blocks,
                }),
                items,
                ..kernel
            }
        },
    )
}
