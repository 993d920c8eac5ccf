//! The sentence that sums up a run of one launch: what fits, and the time that follows from that.

use blockwave_base::text::{count, decimal, duration, percent, plural};
use blockwave_gpu::occupancy::{Resource, working};
use blockwave_gpu::partitions::Partition;
use blockwave_gpu::{Scheduler, WARP_SIZE};
use blockwave_scenario::{BlockTimes, ItemSchedule, Items};
use blockwave_trace::{KernelRun, Pace, Reasons, Trace};

use super::division::cluster_working;
use super::worked::Worked;
use super::{agree, is_capped};
use crate::figures::{fraction, total_working};

pub(super) fn one_kernel(trace: &Trace, kernel: &KernelRun) -> Worked {
    let written = &trace.scenario().kernels[kernel.source];
    let (blocks, wave) = (kernel.grid.count(), Reasons(trace).wave(0));
    let (all, take, waves) = (
        plural(blocks, "block"),
        agree(blocks, "takes", "take"),
        blocks.div_ceil(wave),
    );
    let holds = holds(trace, kernel, wave);
    let mut time_working = total_working(trace);
    let block_us = match written.block_us {
        Some(BlockTimes::Equal(us)) if written.items.is_none() => Some(us),
        _ => None,
    };
    let mut counts_waves = false;
    let lead = match (written.items, trace.scheduler()) {
        _ if trace.is_recorded() => holds.text(format!(". On the real GPU, {all} took ")),
        (Some(items), _) if items.schedule != ItemSchedule::BlockPerItem => {
            Worked::new(shared_items(items, blocks))
        }
        _ if let Some(flag_ps) = trace.flag_ps(0).filter(|&it| Some(it) > kernel.start_ps) => holds
            .text(format!(
                ". Some wait for a flag until {}, so {all} {take} ",
                duration(flag_ps)
            )),
        _ if blocks < wave => holds.text(format!(
            ", so a grid of {} starts at once and takes ",
            count(blocks)
        )),
        (_, Scheduler::Batch) if waves > 1 => holds.text(format!(
            ". Each batch waits for the slowest block of the one before, so {} batches take ",
            count(waves)
        )),
        (_, Scheduler::BatchPerTpc) if waves > 1 => holds.text(format!(
            ". Each group of SMs waits for its own slowest block, so {all} take "
        )),
        _ if is_dispatch_bound(trace, blocks - wave) => holds.text(format!(
            ". They end faster than the GPU can hand them out, so {all} take "
        )),
        _ if waves == 1 || !is_uneven(trace) => {
            counts_waves = true;
            if let Some(us) = block_us {
                time_working = format!("{} {time_working}", waves_times(trace, waves, us));
            }
            let need = agree(blocks, "needs", "need");
            (holds.text(format!(", so {all} {need} ")))
                .figure(
                    plural(waves, "wave"),
                    waves_working(blocks, wave, kernel.waves),
                )
                .text(format!(" and {take} "))
        }
        _ => holds.text(format!(
            ". An SM is refilled as soon as it has room, so {} uneven blocks take ",
            count(blocks)
        )),
    };
    let has_gaps = blocks > wave && is_uneven(trace) && trace.scheduler() != Scheduler::Dynamic;
    let full = match is_capped(trace, kernel.process) {
        true => "the allowed SMs are",
        false => "the GPU is",
    };
    let ending = match has_gaps {
        true => format!(". On average, {full} {} full.", percent(trace.slot_use())),
        false => ".".to_owned(),
    };
    Worked {
        premise: premise(trace, counts_waves, block_us),
        ..(lead.figure(duration(trace.elapsed_ps()), time_working)).text(ending)
    }
}

fn premise(trace: &Trace, counts_waves: bool, block_us: Option<f64>) -> String {
    const WAVE: &str = "Blocks that run together are a wave.";
    let each = block_us.map(|us| format!("Here each block takes {} µs", decimal(us, 3)));
    match (counts_waves, each) {
        (true, Some(each)) if trace.overheads().dispatch_ps == 0 => {
            format!("{WAVE} {each}, and so does each wave.")
        }
        (true, Some(each)) => format!("{WAVE} {each}, and each wave takes about as long."),
        (true, None) => WAVE.to_owned(),
        (false, Some(each)) => format!("{each}."),
        (false, None) => String::new(),
    }
}

fn holds(trace: &Trace, kernel: &KernelRun, wave: u64) -> Worked {
    let (process, gpu) = (&trace.processes()[kernel.process], trace.gpu());
    let (sms, fit) = (process.sm_count, kernel.occupancy.blocks_per_sm);
    let (threads, room) = (kernel.needs.threads, gpu.limits.threads_per_sm);
    let mut steps = match kernel.occupancy.limiters().first() {
        Some(Resource::Warps) if threads.is_multiple_of(WARP_SIZE) => vec![format!(
            "An SM has room for {} threads, and a block has {}, so {} {} on an SM.",
            count(room),
            count(threads),
            plural(fit, "block"),
            agree(fit.into(), "fits", "fit")
        )],
        Some(&limit) => {
            let warps = (limit == Resource::Warps)
                .then(|| "An SM counts its threads in warps of 32.".to_owned());
            warps
                .into_iter()
                .chain([working(
                    gpu,
                    &kernel.needs,
                    trace.scenario().arithmetic,
                    limit,
                )])
                .collect()
        }
        None => Vec::new(),
    };
    let cap = process
        .mps_percent
        .filter(|_| is_capped(trace, kernel.process));
    steps.extend(cap.map(|percent| gpu.mps_working(percent)));
    let partition = Reasons(trace).partition(kernel.process);
    steps.extend(partition.map(|it| it.working(gpu, sms)));
    let cluster = Reasons(trace).cluster(0);
    steps.push(match cluster {
        Some(size) => cluster_working(trace, 0, size),
        None => format!(
            "So {} {} {sms} × {fit} = {}.",
            plural(sms, "SM"),
            agree(sms.into(), "holds", "hold"),
            plural(wave, "block")
        ),
    });
    let giver = match partition {
        Some(Partition::Mig(mig)) => Some(format!("A {mig} MIG instance has")),
        Some(_) => Some("A green context reserves".to_owned()),
        None => cap.map(|_| "MPS allows".to_owned()),
    };
    let lead = match (giver, cluster) {
        (Some(giver), _) => format!(
            "{giver} {} of the {}, which {} ",
            count(sms),
            plural(gpu.sm_count, "SM"),
            agree(sms.into(), "holds", "hold")
        ),
        (None, Some(size)) => format!("In clusters of {size}, the GPU holds "),
        (None, None) => "The GPU holds ".to_owned(),
    };
    Worked::new(lead).figure(
        format!("{} at a time", plural(wave, "block")),
        steps.join(" "),
    )
}

fn waves_working(blocks: u64, wave: u64, profiled: f64) -> String {
    let meaning = "A wave is as many blocks as fit at a time.";
    let (whole, sum) = (
        blocks / wave,
        format!("{} ÷ {}", count(blocks), count(wave)),
    );
    match blocks % wave {
        0 => format!("{meaning} {sum} = {}, so every wave is full.", count(whole)),
        rest => format!(
            "{meaning} {sum} is {} with {} left over. {} one more wave, which is only {} full. \
             Profilers give this as a fraction: {} waves.",
            plural(whole, "full wave"),
            plural(rest, "block"),
            agree(rest, "It needs", "They need"),
            percent(rest as f64 / wave as f64),
            fraction(profiled)
        ),
    }
}

fn waves_times(trace: &Trace, waves: u64, block_us: f64) -> String {
    let (each, all) = (decimal(block_us, 3), decimal(block_us * waves as f64, 3));
    let overheads = match trace.overheads().dispatch_ps {
        0 => "",
        _ => " This GPU adds a little time between blocks.",
    };
    format!(
        "Each block takes {each} µs here, and so does each wave, however full it is: {} × {each} = {all} µs.{overheads}",
        count(waves)
    )
}

fn is_uneven(trace: &Trace) -> bool {
    Reasons(trace).log(0).pace == Pace::Uneven
}

fn shared_items(items: Items, blocks: u64) -> String {
    let (all, who) = (plural(items.count, "item"), plural(blocks, "block"));
    let how = match items.schedule {
        ItemSchedule::Atomic => "drawn from an atomic counter",
        ItemSchedule::PerSm => "split evenly among the SMs",
        _ => "shared out by a fixed stride",
    };
    format!(
        "With {all} {how}, {who} {} ",
        agree(blocks, "takes", "take")
    )
}

/// Whether handing out the blocks after the first wave is nearly all of the time.
fn is_dispatch_bound(trace: &Trace, later_blocks: u64) -> bool {
    let dispatch_ps = later_blocks as f64 * trace.overheads().dispatch_ps as f64;
    dispatch_ps > 0.9 * trace.total_ps() as f64
}
