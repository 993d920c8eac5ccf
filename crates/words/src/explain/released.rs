//! Kernels that become ready at the same instant, whose order a real GPU doesn't repeat.

use std::collections::BTreeMap;

use blockwave_base::Ps;
use blockwave_gpu::design::Design;
use blockwave_trace::Trace;

use super::kernel_label;

const DEFAULT_STREAM: u32 = 0;

pub(super) fn released_together(trace: &Trace) -> Option<String> {
    let [one, other] = first_pair(trace)?.map(|kernel| kernel_label(trace, kernel));
    let shown = match trace.is_recorded() {
        true => "The recording shows one of the possible orders.",
        false => "The simulation always takes the same order.",
    };
    Some(format!(
        "Kernels {one} and {other} become ready at the same instant. On a real GPU, their order \
         then varies from run to run, and priority doesn't decide it (measured on an H100). {shown}"
    ))
}

/// It goes by the rules of streams and not by the engine's reasons, which a recording lacks.
fn first_pair(trace: &Trace) -> Option<[usize; 2]> {
    let kernels = trace.kernels();
    let has_priorities = Design::of(trace.gpu()).has_stream_priorities;
    let mut order: Vec<usize> = (0..kernels.len()).collect();
    order.sort_by_key(|&index| kernels[index].launch_ps);
    let mut stream_ends_by_process = vec![BTreeMap::<u32, Ps>::new(); trace.processes().len()];
    let mut first_ready = BTreeMap::new();
    for index in order {
        let kernel = &kernels[index];
        let ends = &mut stream_ends_by_process[kernel.process];
        let free_ps = match kernel.stream {
            DEFAULT_STREAM => std::mem::take(ends).into_values().max(),
            stream => ends.get(&stream).or(ends.get(&DEFAULT_STREAM)).copied(),
        };
        ends.insert(kernel.stream, kernel.end_ps.unwrap_or(Ps::MAX));
        let ready_ps = kernel.launch_ps.max(free_ps.unwrap_or(0));
        let first = *first_ready
            .entry((kernel.process, ready_ps))
            .or_insert(index);
        // A host launches one kernel after another, so launches with one time keep their order
        // there. Only a priority would make the simulation differ from that.
        let is_ranked = has_priorities && kernel.priority != kernels[first].priority;
        let is_open = ready_ps > kernel.launch_ps || is_ranked;
        if first != index && ready_ps < Ps::MAX && is_open {
            return Some([first, index]);
        }
    }
    None
}
