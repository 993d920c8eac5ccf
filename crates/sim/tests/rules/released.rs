//! Code as it could be written against the first release. It must go on compiling, so only add to it.

#[expect(unused_imports, reason = "importing each path is the check")]
use blockwave_sim::{
    Activity, Barrier, BlockId, BlockRun, Deadlock, ItemRun, KernelRun, PS_PER_US, ProcessRun, Ps,
    Scenario, ScenarioError, SimError, Simulation, Trace, Turn,
    console::{
        Client, Console, Context, Daemon, LimitKind, PER_CONTEXT_VARIABLE, PERCENT_VARIABLE, Reply,
        Server,
    },
    coverage::{code, launch, story},
    differences::{Difference, results, settings, verdict},
    explain::{
        block_story, deadlock_story, kernel_label, kernel_state, notes, overhead_notes, summary,
    },
    figures::{Figure, headline, sharing, try_next},
    gpu::{Capability, Gpu, Grade, Limits, MAX_SM_COUNT, RegisterAllocation, WARP_SIZE},
    launch::{LaunchError, check},
    limits::{
        MAX_EVENTS, MAX_KERNELS, MAX_LAUNCHES, MAX_NAME_BYTES, MAX_PROCESSES, MAX_STORED_BLOCKS,
        MAX_TIME_PS, MAX_TURNS,
    },
    measured::{nearest, starting_works},
    occupancy::{BlockNeeds, Limit, Occupancy, Resource, Suggestion, occupancy, suggest, working},
    overheads::{Overheads, Switching},
    scenario::{
        Arithmetic, BlockTimes, Dim, FlagWait, GpuSpec, ItemSchedule, Items, Kernel, Process,
        Scheduler, Sharing, VERSION, Work,
    },
    simulate,
    sweep::{Figures, Knob, Metric, Outcome, PLATEAU_TOLERANCE, Point, Sweep},
    tasks::{TaskRow, alone, compare, with_copies},
    text::{Sentence, Span, bytes, count, decimal, duration, percent, plural},
    work::{
        Analysis, BlockCost, Bottleneck, Constant, CustomWork, Demand, Model, Resident, Term,
        WarpState, WarpTime, analyse, calibration, constants, warp_times,
    },
};

#[test]
fn the_ends_of_batches_keep_their_first_name() {
    let scenario = Scenario {
        scheduler: Some(Scheduler::Batch),
        ..Scenario::default()
    };
    let first = simulate(&scenario).unwrap().barriers(0, Ps::MAX).next();
    assert_eq!(
        first,
        Some(Barrier {
            sms: 0..8,
            at_ps: 100 * PS_PER_US
        })
    );
}

#[test]
fn a_fitted_constant_keeps_the_grade_of_its_evidence() {
    let gpu = Gpu::preset("h100-sxm").unwrap();
    let words = constants(&gpu, &Work::Empty {}).into_iter().map(
        |Constant {
             name,
             value: _,
             grade,
         }| match grade {
            Grade::Measured => (name, "ours"),
            Grade::Reported | Grade::Assumed => (name, "not ours"),
        },
    );
    assert!(
        words
            .collect::<Vec<_>>()
            .contains(&("Memory latency", "ours"))
    );
}
