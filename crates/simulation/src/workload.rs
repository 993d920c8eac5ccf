//! A checked scenario in the engine's terms.

use blockwave_base::times::Times;
use blockwave_engine::{FlagWait, Kernel, Process, Timing, Workload};
use blockwave_model::Model;
use blockwave_scenario::check::Checked;
use blockwave_scenario::{ItemSchedule, Items, Scenario};

pub(crate) fn workload(scenario: &Scenario, checked: Checked) -> Workload {
    let model = Model::new(&checked.gpu);
    let processes = checked.processes.iter().map(|process| Process {
        sm_count: process.sm_count,
        cpu_ps: process.cpu_ps,
        rounds: process.rounds,
    });
    let kernels = checked.kernels.into_iter().zip(&scenario.kernels);
    let kernels = kernels.map(|(kernel, written)| Kernel {
        process: kernel.process,
        stream: written.stream,
        priority: written.priority,
        launch_ps: kernel.launch_ps,
        blocks: kernel.grid.count(),
        needs: written.needs(),
        timing: match kernel.times {
            Some(times) => set_timing(times, written.items),
            None => Timing::Work(
                model
                    .cost(written)
                    .expect("a kernel without times has work"),
            ),
        },
        wait: written.wait.map(|wait| FlagWait {
            blocks: wait.blocks,
            for_block: wait.for_block,
        }),
    });
    Workload {
        processes: processes.collect(),
        kernels: kernels.collect(),
        gpu: checked.gpu,
        scheduler: checked.scheduler,
        sharing: checked.sharing,
        arithmetic: scenario.arithmetic,
        launches: checked.launches,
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
