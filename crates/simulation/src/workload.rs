//! A checked scenario in the engine's terms.

use blockwave_base::times::Times;
use blockwave_engine::{FlagWait, Kernel, Process, Timing, Workload};
use blockwave_gpu::partitions::Partition;
use blockwave_model::Model;
use blockwave_scenario::check::Checked;
use blockwave_scenario::host::has_host;
use blockwave_scenario::{ItemSchedule, Items, Scenario};

use crate::calls;

pub(crate) fn workload(scenario: &Scenario, checked: Checked) -> Workload {
    let processes = checked.processes.iter().map(|process| Process {
        sms: process.sms.clone(),
        partition: process.partition,
        cpu_ps: process.cpu_ps,
        rounds: process.rounds,
    });
    let calls = has_host(scenario).then(|| calls::steps(scenario, &checked));
    // To the engine, each chunk is a kernel of its own.
    let (parts, launches): (Vec<_>, _) = match calls {
        Some(_) => (
            checked.launches.clone(),
            (0..checked.launches.len()).map(|id| (0, id)).collect(),
        ),
        None => (
            (0..checked.kernels.len()).map(|index| (0, index)).collect(),
            checked.launches.clone(),
        ),
    };
    let kernels = parts
        .into_iter()
        .map(|(chunk, index)| kernel(scenario, &checked, index, chunk));
    Workload {
        processes: processes.collect(),
        kernels: kernels.collect(),
        gpu: checked.gpu,
        scheduler: checked.scheduler,
        sharing: checked.sharing,
        arithmetic: scenario.arithmetic,
        launches,
        calls,
    }
}

fn kernel(scenario: &Scenario, checked: &Checked, index: usize, chunk: u32) -> Kernel {
    let (kernel, written) = (&checked.kernels[index], &scenario.kernels[index]);
    let chunk = kernel.chunks[chunk as usize];
    Kernel {
        process: kernel.process,
        stream: chunk.stream,
        priority: written.priority,
        launch_ps: kernel.launch_ps,
        blocks: chunk.blocks,
        first_block: chunk.first_block,
        cluster: written.cluster.unwrap_or(1),
        needs: written.needs(),
        timing: match kernel.times.clone() {
            Some(times) => set_timing(times, written.items),
            None => {
                let partition = checked.processes[kernel.process].partition;
                let model = Model::new(&Partition::memory_of(partition, &checked.gpu));
                let mut cost = model
                    .cost(written)
                    .expect("a kernel without times has work");
                cost.busy_blocks = cost
                    .busy_blocks
                    .saturating_sub(chunk.first_block)
                    .min(chunk.blocks);
                Timing::Work(cost)
            }
        },
        wait: written.wait.map(|wait| FlagWait {
            blocks: wait.blocks,
            for_block: wait.for_block,
        }),
    }
}

fn set_timing(times: Times, items: Option<Items>) -> Timing {
    let Some(Items {
        count: items,
        schedule,
    }) = items
    else {
        return Timing::Set {
            times,
            are_items: false,
        };
    };
    match schedule {
        ItemSchedule::BlockPerItem => Timing::Set {
            times,
            are_items: true,
        },
        ItemSchedule::Stride => Timing::Strided { items, times },
        ItemSchedule::Atomic | ItemSchedule::PerSm => Timing::Drawn {
            items,
            per_sm: schedule == ItemSchedule::PerSm,
            times,
        },
    }
}
