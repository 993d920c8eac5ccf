//! How many blocks fit on an SM of a real GPU, and what stops one more.

use blockwave_sim::Scenario;
use blockwave_sim::gpu::Gpu;
use blockwave_sim::occupancy::{Occupancy, Resource, occupancy, working};
use blockwave_sim::scenario::{Arithmetic, Kernel};
use blockwave_sim::text::{bytes, count, percent, plural};

use crate::exercise::machine::{KIB, joined, on_preset, timed};
use crate::exercise::{Dice, Part, Passage, Problem};

pub(super) const PRESETS: [&str; 6] = ["v100", "t4", "a100", "rtx-3090", "rtx-4090", "h100-sxm"];

const LIMITERS: [(Resource, &str); 4] = [
    (Resource::Warps, "Warps"),
    (Resource::Registers, "Registers"),
    (Resource::SharedMemory, "Shared memory"),
    (Resource::BlockCap, "Block cap"),
];

pub(super) const FORMS: &[&str] = &["Textbook arithmetic", "Hardware arithmetic"];

pub(super) fn generate(dice: &mut Dice) -> Problem {
    let (arithmetic, other) = match dice.form {
        0 => (Arithmetic::Textbook, Arithmetic::Hardware),
        _ => (Arithmetic::Hardware, Arithmetic::Textbook),
    };
    let preset = dice.pick(&PRESETS);
    let gpu = gpu(preset);
    let (mut kernel, fit) = draw_kernel(dice, &gpu, arithmetic);
    kernel.blocks = Some(u64::from(2 * fit.blocks_per_sm * gpu.sm_count).into());
    let needs = kernel.needs();
    let other_fit = occupancy(&gpu, &needs, other).blocks_per_sm;
    let other_name = match other {
        Arithmetic::Textbook => "textbook",
        Arithmetic::Hardware => "hardware",
    };
    let limiters = (0..LIMITERS.len()).filter(|&at| fit.limiters().contains(&LIMITERS[at].0));
    let limiters: Vec<usize> = limiters.collect();
    let (warps, room) = (
        fit.blocks_per_sm * fit.warps_per_block,
        gpu.limits.warps_per_sm(),
    );

    let mut solution = workings(&gpu, &kernel, arithmetic);
    solution.push(format!(
        "The least of these is {}, which is the limit set by {}. That makes {0} × {} = {warps} resident warps of \
         {room}, or {}.",
        fit.blocks_per_sm,
        joined(
            limiters.iter().map(|&at| LIMITERS[at].1.to_lowercase()),
            " and "
        ),
        fit.warps_per_block,
        percent(fit.share)
    ));
    if other_fit != fit.blocks_per_sm {
        solution.push(format!(
            "By {other_name} arithmetic it would be {other_fit}. A real GPU hands out registers \
             and shared memory in fixed units, which books leave out."
        ));
    }
    let mut statement = vec![Passage::Text(format!(
        "A kernel has blocks of {} threads, with {} registers for each thread and {} of shared \
         memory for each block. It runs on this GPU: {}.",
        count(needs.threads),
        needs.registers.unwrap_or(0),
        plural(needs.shared_bytes, "byte"),
        gpu.name
    ))];
    statement.extend(sm_limits(&gpu, arithmetic));
    Problem {
        statement,
        arithmetic: Some(arithmetic),
        parts: vec![
            Part::count(
                "How many blocks fit on one SM at once?",
                "blocks",
                fit.blocks_per_sm.into(),
            )
            .slip(
                other_fit.into(),
                format!("That is what {other_name} arithmetic gives."),
            ),
            Part::choice(
                "What stops one more? If limits tie, pick any of them.",
                &LIMITERS.map(|(_, name)| name),
                limiters,
            )
            .explained(
                workings(&gpu, &kernel, arithmetic)
                    .into_iter()
                    .map(|sums| sums + " Another limit is tighter."),
            ),
            Part::share(
                "What is the occupancy: resident warps over the most that an SM holds?",
                warps.into(),
                room.into(),
            ),
        ],
        hint: "Take each of the four limits alone, and ask how many whole blocks it has room for. \
               The smallest answer wins."
            .into(),
        solution,
        scenario: Some(Scenario {
            gpu: on_preset(preset),
            arithmetic,
            kernels: vec![kernel],
            ..Scenario::default()
        }),
    }
}

/// The limiter is drawn first, so that each comes up as often.
fn draw_kernel(dice: &mut Dice, gpu: &Gpu, arithmetic: Arithmetic) -> (Kernel, Occupancy) {
    let (limiter, _) = dice.pick(&LIMITERS);
    dice.until(|dice| {
        let threads = dice.pick(&[32, 48, 64, 96, 128, 160, 192, 200, 256, 320, 384, 512, 768]);
        let shared_bytes = match dice.within(0..=3) {
            0 => 0,
            1 => dice.within(1..=40) * 500,
            _ => dice.within(1..=40) * KIB,
        };
        let kernel = Kernel {
            registers: Some(dice.within(16..=96) as u32),
            shared_bytes: shared_bytes as u32,
            ..timed(1, threads, 100)
        };
        let fit = occupancy(gpu, &kernel.needs(), arithmetic);
        let launches = occupancy(gpu, &kernel.needs(), Arithmetic::Hardware).blocks_per_sm > 0;
        let limiters = fit.limiters();
        (launches && limiters.contains(&limiter) && limiters.len() <= 2).then_some((kernel, fit))
    })
}

pub(super) fn gpu(preset: &str) -> Gpu {
    Gpu::from_spec(&on_preset(preset)).expect("presets are never removed")
}

pub(super) fn workings(gpu: &Gpu, kernel: &Kernel, arithmetic: Arithmetic) -> Vec<String> {
    let line = |(resource, name)| {
        let working = working(gpu, &kernel.needs(), arithmetic, resource);
        format!("{name}. {working}")
    };
    LIMITERS.map(line).into()
}

/// What an SM holds and, for hardware arithmetic, how it rounds.
pub(super) fn sm_limits(gpu: &Gpu, arithmetic: Arithmetic) -> Vec<Passage> {
    let limits = &gpu.limits;
    let mut passages = vec![Passage::Facts(vec![
        ("Warps per SM", count(limits.warps_per_sm())),
        ("Registers per SM", count(limits.registers_per_sm)),
        (
            "Shared memory per SM",
            format!(
                "{} ({} bytes)",
                bytes(limits.shared_bytes_per_sm),
                count(limits.shared_bytes_per_sm)
            ),
        ),
        ("Block cap per SM", count(limits.blocks_per_sm)),
    ])];
    if arithmetic == Arithmetic::Hardware {
        let reserve = match limits.shared_reserve_bytes {
            0 => String::new(),
            reserve => format!(", plus {} bytes for the driver,", count(reserve)),
        };
        passages.push(Passage::Rules(vec![
            format!(
                "A warp's registers (32 × those of a thread) are rounded up to a multiple of {}.",
                limits.register_unit
            ),
            format!(
                "The SM's registers lie in {} equal partitions, each holding whole warps only.",
                limits.register_partitions
            ),
            format!(
                "A block's shared memory{reserve} is rounded up to a multiple of {} bytes.",
                limits.shared_unit_bytes
            ),
        ]));
    }
    passages
}
