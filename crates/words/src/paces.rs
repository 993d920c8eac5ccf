//! Asks the model about a finished run.

use blockwave_base::Ps;
use blockwave_gpu::partitions::Partition;
use blockwave_model::{Analysis, BlockCost, Demand, Model, Resident, WarpTime};
use blockwave_scenario::Way;
use blockwave_trace::{Activity, Reasons, Trace};

fn model_of(trace: &Trace, process: usize) -> Model {
    Model::new(&Partition::memory_of(
        Reasons(trace).partition(process),
        trace.gpu(),
    ))
}

/// The bottleneck of one of a trace's kernels. `None` for timed blocks.
pub fn analyse(trace: &Trace, kernel: usize) -> Option<Analysis> {
    let run = trace.kernels().get(kernel)?;
    let sm_count = trace.processes()[run.process].sm_count;
    let launch = &trace.scenario().kernels[run.source];
    let is_chunk = launch.grid().is_some_and(|grid| grid != run.grid);
    let mut analysis =
        model_of(trace, run.process).analyse(launch, run.occupancy.blocks_per_sm, sm_count)?;
    let mut others = trace
        .kernels()
        .iter()
        .enumerate()
        .filter(|(other, _)| *other != kernel)
        .filter(|(_, other)| other.process == run.process || Way::of(trace.scenario()) != Way::Mig);
    if is_chunk || Reasons(trace).cluster(kernel).is_some() {
        analysis.sentence = analysis
            .sentence
            .text(" That is for the whole grid in one plain launch.");
    } else if others.any(|(_, other)| other.start_ps < run.end_ps && run.start_ps < other.end_ps) {
        let shared = " That is for the kernel on its own: here it also shares the GPU.";
        analysis.sentence = analysis.sentence.text(shared);
    }
    Some(analysis)
}

/// How warps spend their time on an SM at one moment, for each kernel with work running there.
pub fn warp_times(trace: &Trace, sm: u32, time_ps: Ps) -> Vec<(usize, WarpTime)> {
    let owner = trace
        .processes()
        .iter()
        .position(|it| it.may_use(sm))
        .unwrap_or(0);
    let model = model_of(trace, owner);
    let mut live = live_kernels(trace, &model, time_ps);
    if let Some(Partition::Mig(_)) = Reasons(trace).partition(owner) {
        live.retain(|it| trace.kernels()[it.kernel].process == owner);
    }
    let on_sm = trace.resident(sm, time_ps);
    let blocks_here = |live: &Live| {
        let own = on_sm.iter().filter(|run| run.id.kernel == live.kernel);
        own.filter(|run| {
            run.id.index < live.cost.busy_blocks
                && trace.activity(run, time_ps) == Activity::Running
        })
        .count() as u32
    };
    let residents: Vec<Resident> = live
        .iter()
        .map(|live| Resident {
            cost: &live.cost,
            blocks: blocks_here(live),
        })
        .collect();

    // Other SMs are taken to be like this one, or for a kernel that is not here, to hold an even share of it.
    let demand = |(which, live): (usize, &Live)| {
        let cost = residents[which].cost;
        let block_ps = match residents[which].blocks {
            0 => model.block_ps(
                &[Resident {
                    cost,
                    blocks: live.even_share,
                }],
                0,
            ),
            _ => model.block_ps(&residents, which),
        };
        Demand {
            cost,
            blocks: live.blocks,
            blocks_per_ps: live.blocks as f64 / block_ps,
        }
    };
    let demands: Vec<Demand> = live.iter().enumerate().map(demand).collect();
    let mut slowdowns = Vec::new();
    model.slowdowns(&demands, &mut slowdowns);
    (0..live.len())
        .filter(|&which| residents[which].blocks > 0)
        .map(|which| {
            (
                live[which].kernel,
                model.warp_time(&residents, which, slowdowns[which]),
            )
        })
        .collect()
}

/// A kernel with work that has blocks on the GPU, in a process whose turn it is.
struct Live {
    kernel: usize,
    cost: BlockCost,
    blocks: u64,
    even_share: u32,
}

fn live_kernels(trace: &Trace, model: &Model, time_ps: Ps) -> Vec<Live> {
    let turns = trace.turns();
    let turn = turns.get(turns.partition_point(|turn| turn.end_ps <= time_ps));
    let runs = trace.kernels().iter().enumerate();
    runs.filter(|(_, run)| (run.start_ps..run.end_ps).contains(&Some(time_ps)))
        .filter(|(_, run)| turn.is_none_or(|turn| turn.process == run.process))
        .filter_map(|(kernel, run)| {
            let blocks = trace.started_by(kernel, time_ps) - trace.finished_by(kernel, time_ps);
            let sm_count = trace.processes()[run.process].sm_count;
            Some(Live {
                kernel,
                cost: model.cost(&trace.scenario().kernels[run.source])?,
                blocks,
                even_share: blocks.div_ceil(sm_count.into()) as u32,
            })
        })
        .collect()
}
