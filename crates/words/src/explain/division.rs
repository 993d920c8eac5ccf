//! Notes on a GPU that is divided: by partitions, by clusters, or among MPS clients.

use blockwave_base::text::{count, plural};
use blockwave_gpu::Floorplan;
use blockwave_gpu::clusters::{LARGEST_PORTABLE, MOST_BLOCKS_PER_SM};
use blockwave_scenario::Way;
use blockwave_trace::{Cause, Reasons, Trace};

use super::cause::home_name;

/// The accuracy that the simulator aims at for several processes.
const SHARE_THAT_MATTERS: f64 = 0.05;

pub(super) fn partitions(trace: &Trace) -> Option<String> {
    let has_work = trace.scenario().kernels.iter().any(|it| it.work.is_some());
    let note = match Way::of(trace.scenario()) {
        _ if trace.processes().len() == 1 && !has_work => return None,
        Way::Green => {
            "Green contexts reserve SMs, but they all share the GPU's memory and its bandwidth. They run side by side only within one program, or under MPS."
        }
        Way::Mig => {
            "Each MIG instance has its own SMs, and its own part of the memory's bandwidth. The sizes are reported, and were not measured."
        }
        Way::TimeSlice | Way::Mps => return None,
    };
    Some(note.to_owned())
}

pub(super) fn clusters(trace: &Trace) -> Option<String> {
    let sizes = (0..trace.kernels().len()).filter_map(|kernel| Reasons(trace).cluster(kernel));
    let largest = sizes.max()?;
    let opt_in = (largest > LARGEST_PORTABLE).then(|| {
        format!("A cluster of more than {LARGEST_PORTABLE} blocks needs cudaFuncAttributeNonPortableClusterSizeAllowed.")
    });
    let layout = Floorplan::of(trace.gpu()).is_none().then(|| {
        "Blockwave doesn't know how this GPU's SMs are grouped, and assumes GPCs (graphics processing clusters) of 16 SMs.".to_owned()
    });
    let sentences: Vec<String> = opt_in.into_iter().chain(layout).collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

/// How many blocks of a launch in clusters fit at a time.
pub(super) fn cluster_working(trace: &Trace, kernel: usize, size: u32) -> String {
    let (run, reasons) = (&trace.kernels()[kernel], Reasons(trace));
    let mut working = format!(
        "A cluster has {size} blocks. They start together, on {size} SMs of one {}.",
        home_name(trace, kernel)
    );
    if run.occupancy.blocks_per_sm > MOST_BLOCKS_PER_SM {
        working += &format!(" In clusters, an SM holds at most {MOST_BLOCKS_PER_SM} blocks.");
    }
    let usable: usize = reasons.homes(kernel).iter().map(Vec::len).sum();
    if let unused @ 1.. = u64::from(trace.processes()[run.process].sm_count) - usable as u64 {
        working += &format!(
            " That leaves out {}, for lack of a large enough group.",
            plural(unused, "SM")
        );
    }
    let wave = reasons.wave(kernel);
    format!(
        "{working} So there is room for {}, or {} blocks.",
        plural(wave / u64::from(size), "cluster"),
        count(wave)
    )
}

/// Which SM a client gets is decided within nanoseconds, and in a short run that shows in the total.
pub(super) fn short_competition(trace: &Trace) -> Option<String> {
    let is_short = |kernel: usize| {
        let run = &trace.kernels()[kernel];
        let Some((start_ps, end_ps)) = run.start_ps.zip(run.end_ps) else {
            return false;
        };
        let waits = Reasons(trace).waits(kernel, end_ps);
        let competes = waits.iter().any(|wait| match wait.cause {
            Cause::Behind(other) => trace.kernels()[other as usize].process != run.process,
            cause => cause == Cause::OtherBlocks,
        });
        competes
            && (end_ps - start_ps) as f64 / run.waves.ceil()
                > SHARE_THAT_MATTERS * trace.total_ps() as f64
    };
    let claims_sms =
        (0..trace.processes().len()).any(|it| Reasons(trace).claimed_gpcs(it).is_some());
    (claims_sms && (0..trace.scenario().kernels.len()).any(is_short)).then(|| {
        "These MPS clients compete for SMs, and have only a few waves each. On a real GPU, nanoseconds decide who gets which SM. So a kernel may end a whole wave earlier or later than here.".to_owned()
    })
}
