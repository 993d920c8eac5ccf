//! What an edit threw away besides the value that it set.

use blockwave_base::text::{count, plural};
use blockwave_gpu::{GpuSpec, Sharing};
use blockwave_scenario::work::Work;
use blockwave_scenario::{BlockTimes, Kernel, Scenario, Way};

/// A sentence for each thing that someone set up in `before`, and that `after` no longer holds.
pub fn losses(before: &Scenario, after: &Scenario) -> Vec<String> {
    let mut lost = Vec::new();
    let (kernels, processes) = (before.kernels.len(), before.processes.len().max(1));
    if after.kernels.len() < kernels {
        lost.push(gone(kernels - after.kernels.len(), "kernel", "kernels"));
    } else {
        let pairs = before.kernels.iter().zip(&after.kernels);
        lost.extend(pairs.flat_map(|(before, after)| kernel_losses(before, after)));
    }
    let remaining = after.processes.len().max(1);
    if remaining < processes {
        lost.push(gone(processes - remaining, "process", "processes"));
    }
    let is_capped = |it: &Scenario| it.processes.iter().any(|it| it.mps_percent.is_some());
    if is_capped(before) && !is_capped(after) && after.sharing == Some(Sharing::TimeSlice) {
        lost.push("Time-slicing has no percentages, so yours were cleared.".to_owned());
    }
    let [way, new_way] = [before, after].map(Way::of);
    if is_capped(before) && new_way.reserves_sms() && !is_capped(after) {
        lost.push("Partitions have no percentages, so yours were cleared.".to_owned());
    }
    let sizes = |it: &Scenario| {
        it.processes
            .iter()
            .map(|it| (it.green_sms, it.mig))
            .collect::<Vec<_>>()
    };
    if way.reserves_sms() && new_way != way {
        lost.push(
            "A GPU is shared in one way at a time, so your partitions were cleared.".to_owned(),
        );
    } else if way.reserves_sms()
        && remaining > processes
        && !sizes(after).starts_with(&sizes(before))
    {
        lost.push(
            "The partitions now have equal sizes, to make room for the new process.".to_owned(),
        );
    }
    if has_lost_own_figures(&before.gpu, &after.gpu) {
        lost.push("This GPU has its own figures, in place of those that you typed.".to_owned());
    }
    lost.dedup();
    lost
}

fn gone(number: usize, one: &str, several: &str) -> String {
    match number {
        1 => format!("One {one} was removed."),
        _ => format!("{} {several} were removed.", count(number as u64)),
    }
}

fn has_lost_own_figures(before: &GpuSpec, after: &GpuSpec) -> bool {
    let model = |gpu: &GpuSpec| GpuSpec {
        preset: gpu.preset.clone(),
        compute_capability: gpu.compute_capability.clone(),
        ..GpuSpec::default()
    };
    // The SM count is one of the four knobs, so its change is plain to see.
    let is_stock = |gpu: &GpuSpec| {
        let sm_count = gpu.sm_count;
        *gpu == GpuSpec {
            sm_count,
            ..model(gpu)
        }
    };
    model(before) != model(after) && !is_stock(before) && is_stock(after)
}

fn kernel_losses(before: &Kernel, after: &Kernel) -> Vec<String> {
    let mut lost = Vec::new();
    if before.items.is_some() && after.work.is_some() {
        lost.push("A real kernel has no work items, so yours were removed.".to_owned());
    }
    if before.wait.is_some() && (after.work.is_some() || after.items.is_some()) {
        lost.push("The blocks no longer wait on a flag.".to_owned());
    }
    let is_own = |kernel: &Kernel| matches!(kernel.work, Some(Work::Custom(_)));
    if is_own(before) && !is_own(after) {
        lost.push("The work that you described was replaced.".to_owned());
    }
    match (&before.block_us, &after.block_us) {
        (Some(BlockTimes::Listed(all)), Some(BlockTimes::Listed(kept))) => {
            let repeats = all.iter().zip(kept.iter().cycle()).all(|(a, b)| a == b);
            if all.starts_with(kept) && !repeats && before.grid() != after.grid() {
                let kept = plural(kept.len() as u64, "time");
                lost.push(format!(
                    "Your list was cut to its first {kept}, to fit the grid."
                ));
            }
        }
        (Some(BlockTimes::Listed(_)), _) => {
            lost.push("Your list of times was replaced.".to_owned())
        }
        _ => {}
    }
    let is_flat = |kernel: &Kernel| kernel.grid().is_none_or(|grid| grid.axes().len() == 1);
    if !is_flat(before)
        && is_flat(after)
        && after.threads.axes().len() < before.threads.axes().len()
    {
        lost.push("The grid now has one dimension, like its blocks.".to_owned());
    } else if before.image.is_some() && after.image.is_none() && after.elements.is_none() {
        lost.push("The size of your image was cleared.".to_owned());
    }
    lost
}
