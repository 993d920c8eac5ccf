//! Which GPU made a result of cuda_scheduling_examiner, whose files don't name it.

use std::collections::BTreeMap;

use blockwave_sim::gpu::{Gpu, WARP_SIZE};
use blockwave_sim::scenario::GpuSpec;
use blockwave_sim::text::{count, plural};

use super::examiner::Launch;
use crate::FormatError;

/// The tool counts this many threads for an SM, whatever it really holds.
const COUNTED_THREADS: u64 = 2048;
/// It counts Fermi's SMs rightly, and those cards had at most so many.
const FERMI_THREADS: u64 = 1536;
const MOST_FERMI_SMS: u32 = 16;

/// A common capability for each count of threads on an SM, smallest first.
const CAPABILITIES: [(u64, &str); 3] = [(1024, "7.5"), (1536, "8.6"), (2048, "6.1")];
/// Smaller blocks can meet the block cap before they fill an SM.
const FEWEST_FILLING_THREADS: u64 = 128;

/// With a sentence that says what was assumed.
pub(super) fn guess_gpu(
    resident_threads: u64,
    launches: &[Launch],
) -> Result<(GpuSpec, String), FormatError> {
    let sms = launches.iter().flat_map(|it| &it.blocks).map(|it| it.0);
    let highest_sm = sms.max().unwrap_or(0);
    // Files from a changed copy of the tool may have the true count.
    let mut counts = CAPABILITIES.iter().rev().filter_map(|&(counted, _)| {
        let sm_count = u32::try_from(resident_threads / counted).ok()?;
        let fits = resident_threads.is_multiple_of(counted) && sm_count > highest_sm;
        fits.then_some((sm_count, counted))
    });
    let (sm_count, counted) = counts.next().ok_or_else(|| {
        let threads = count(resident_threads);
        let message = format!("No GPU holds {threads} threads and has an SM {highest_sm}.");
        FormatError::new(message).in_field("max_resident_threads")
    })?;
    let sms = plural(sm_count, "SM");
    let says = format!("The files don't name the GPU. It has {sms}, so it is simulated");

    let fullest = fullest_sm_threads(launches);
    let is_fermi = counted == FERMI_THREADS && sm_count <= MOST_FERMI_SMS;
    let could_be = |gpu: &Gpu| {
        let is_of_its_time = gpu.capability.at_least(3, 0) != is_fermi;
        let holds_them = (fullest..=counted).contains(&gpu.limits.threads_per_sm.into());
        gpu.sm_count == sm_count && gpu.capability.at_least(2, 0) && is_of_its_time && holds_them
    };
    if let Some(gpu) = Gpu::stand_ins().into_iter().find(could_be) {
        let spec = GpuSpec {
            preset: gpu.preset.map(str::to_owned),
            ..GpuSpec::default()
        };
        return Ok((spec, format!("{says} as this one: {}.", gpu.name)));
    }
    let room = match counted == COUNTED_THREADS && launches.iter().any(ran_out_of_threads) {
        true => fullest,
        false => counted,
    };
    let [.., largest] = CAPABILITIES;
    let capability = match CAPABILITIES.into_iter().find(|it| it.0 >= room) {
        _ if is_fermi => "2.0",
        found => found.unwrap_or(largest).1,
    };
    let spec = GpuSpec {
        compute_capability: Some(capability.to_owned()),
        sm_count: Some(sm_count),
        ..GpuSpec::default()
    };
    Ok((
        spec,
        format!("{says} with compute capability {capability}."),
    ))
}

/// The most threads, in whole warps, that one process had on one SM at once.
fn fullest_sm_threads(launches: &[Launch]) -> u64 {
    let mut changes = BTreeMap::<_, Vec<(f64, i64)>>::new();
    for Launch { kernel, blocks } in launches {
        let threads = kernel.threads.count().min(COUNTED_THREADS);
        let threads = threads.next_multiple_of(WARP_SIZE.into()).cast_signed();
        for &(sm, start_us, end_us) in blocks {
            let of_sm = changes.entry((&kernel.process, sm)).or_default();
            of_sm.extend([(start_us, threads), (end_us, -threads)]);
        }
    }
    let mut most = 0;
    for mut of_sm in changes.into_values() {
        of_sm.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut resident = 0;
        for (_, change) in of_sm {
            resident += change;
            most = most.max(resident);
        }
    }
    most.cast_unsigned().min(COUNTED_THREADS)
}

/// Whether a block waited for another to end, where only threads can have been short.
fn ran_out_of_threads(Launch { kernel, blocks }: &Launch) -> bool {
    let first_end_us = blocks.iter().map(|it| it.2).fold(f64::INFINITY, f64::min);
    kernel.shared_bytes == 0
        && kernel.threads.count() >= FEWEST_FILLING_THREADS
        && blocks.iter().any(|it| it.1 >= first_end_us)
}
