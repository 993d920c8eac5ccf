//! Hands a finished run's logs over to a trace.

use blockwave_base::{BlockId, Ps};
use blockwave_gpu::Scheduler;
use blockwave_gpu::overheads::Overhead;
use blockwave_trace::{
    Builder, Clock, Deadlock, Flag, ItemLog, ItemOrder, LaunchLog, Pace, Timeline,
};

use crate::plan::{KernelPlan, Plan};
use crate::queue::Launch;
use crate::state::{Placer, State};
use crate::workload::Timing;

pub(crate) fn context(plan: &Plan, state: State, clock: Clock, trace: &mut Builder) {
    let State {
        mut queue,
        chip,
        placer,
        skips,
        ..
    } = state;
    queue.note_unmet(plan);
    let mut logs = chip.logs;
    for log in &mut logs {
        log.launch = queue.launches[log.launch].id;
        log.runs.shrink_to_fit();
    }
    let drains = match placer {
        Placer::Batch(batch) => batch.into_drains(),
        Placer::Dynamic(_) => Vec::new(),
    };
    for (process, span) in queue.cpu_spans {
        trace.add_cpu_work(process, span);
    }
    if let Some(host) = queue.host {
        trace.set_schedule(host.finish());
    }
    for (process, waits) in queue.waits_by_process {
        trace.set_queue_waits(process, waits);
    }
    let launches = queue.launches.into_iter();
    trace.add_timeline(
        Timeline::new(logs, skips, drains, clock, chip.most_slots),
        launches.map(|launch| (launch.id, launch_log(&plan.kernels[launch.kernel], launch))),
    );
}

pub(crate) fn sms(plan: &Plan, placer: &Placer, trace: &mut Builder) {
    let mut claimed = match placer {
        Placer::Dynamic(dynamic) => dynamic.claimed_sms(plan).into_iter(),
        Placer::Batch(_) => Vec::new().into_iter(),
    };
    for (index, process) in plan.processes.iter().enumerate() {
        match claimed.next().flatten() {
            Some((sms, most_gpcs)) => trace.set_sms(index, sms, Some(most_gpcs)),
            None => trace.set_sms(index, process.sms.clone(), None),
        }
    }
}

pub(crate) fn charges(plan: &Plan, has_turns: bool) -> Vec<Overhead> {
    let any = |holds: fn(&KernelPlan) -> bool| plan.kernels.iter().any(holds);
    let has_rounds = plan.launches.len() > plan.kernels.len();
    let charges = [
        (Overhead::Refill, any(|it| it.refill_ps > 0)),
        (Overhead::Dispatch, plan.scheduler == Scheduler::Dynamic),
        (
            Overhead::KernelGap,
            has_rounds || plan.calls.is_some() || any(|it| !it.after.is_empty()),
        ),
        (
            Overhead::Atomic,
            any(|it| matches!(it.timing, Timing::Drawn { .. })),
        ),
        (Overhead::Switch, has_turns),
        (Overhead::FullSwitchExtra, has_turns),
    ];
    (charges
        .into_iter()
        .filter_map(|(charge, applies)| applies.then_some(charge)))
    .collect()
}

pub(crate) fn deadlock(plan: &Plan, stuck: &Launch, at_ps: Ps) -> Option<Deadlock> {
    let wait = plan.kernels[stuck.kernel].wait?;
    Some(Deadlock {
        kernel: stuck.id,
        waiting: wait.blocks,
        setter: BlockId {
            kernel: stuck.id,
            index: wait.for_block,
        },
        at_ps,
    })
}

fn launch_log(kernel: &KernelPlan, launch: Launch) -> LaunchLog {
    let end_ps = launch.has_ended().then_some(launch.last_end_ps);
    let items = match (&kernel.timing, launch.draws) {
        (
            Timing::Set {
                times,
                are_items: true,
            },
            _,
        ) => Some((kernel.blocks, times, ItemOrder::BlockEach)),
        (
            &Timing::Drawn {
                items,
                per_sm,
                ref times,
            },
            Some(drawn),
        ) => Some((
            items,
            times,
            ItemOrder::Drawn {
                per_sm,
                draws: drawn.draws,
            },
        )),
        // A launch that never reached the head of its queue has no block to ask about.
        (Timing::Strided { items, times } | Timing::Drawn { items, times, .. }, _) => {
            Some((*items, times, ItemOrder::Strided))
        }
        _ => None,
    };
    LaunchLog {
        host_launch_ps: launch.host_launch_ps,
        start_ps: launch.start_ps,
        end_ps,
        logs: launch.logs,
        pace: match (&kernel.timing, kernel.period()) {
            (Timing::Work(_) | Timing::Live, _) => Pace::Work,
            (_, Some(1)) => Pace::Equal,
            _ => Pace::Uneven,
        },
        flag: kernel.wait.map(|wait| Flag {
            waiting: wait.blocks,
            setter: wait.for_block,
            set_ps: launch.flag_ps,
        }),
        items: items.map(|(count, times, order)| ItemLog {
            count,
            times: times.clone(),
            order,
        }),
        waits: launch.waits,
    }
}
