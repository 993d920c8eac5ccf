//! Simulates how a GPU places CUDA blocks on its SMs: a [`Scenario`] goes in, a [`Trace`] comes out.
//!
//! This crate is the front door to the simulator's parts. Its paths keep working in later releases,
//! and those of the crates behind it need not.

pub use blockwave_base::{BlockId, PS_PER_US, Ps, ScenarioError, text};
pub use blockwave_gpu::occupancy;
pub use blockwave_scenario::Scenario;
pub use blockwave_scenario::launch::SimError;
pub use blockwave_simulation::{Simulation, simulate};
pub use blockwave_studies::{console, differences, measured, sweep, tasks};
/// The released name of [`BatchEnd`].
#[doc(hidden)]
pub use blockwave_trace::BatchEnd as Barrier;
pub use blockwave_trace::{
    Activity, BatchEnd, BlockRun, Deadlock, ItemRun, KernelRun, ProcessRun, Trace, Turn,
};
pub use blockwave_words::{coverage, explain, figures};

/// GPUs as data: compute capabilities, presets, invented GPUs and the MPS percentage rule.
pub mod gpu {
    pub use blockwave_gpu::{
        Basis, Capability, Gpu, Grade, Limits, MAX_SM_COUNT, RegisterAllocation, WARP_SIZE,
    };
}

/// Whether CUDA would accept a launch.
pub mod launch {
    pub use blockwave_scenario::launch::{LaunchError, check};
}

/// The most that one scenario may ask of the simulator.
pub mod limits {
    pub use blockwave_base::limits::{
        MAX_EVENTS, MAX_KERNELS, MAX_LAUNCHES, MAX_NAME_BYTES, MAX_PROCESSES, MAX_STORED_BLOCKS,
        MAX_TIME_PS, MAX_TURNS,
    };
}

/// What a GPU spends between blocks, between kernels and between processes.
pub mod overheads {
    pub use blockwave_gpu::overheads::{Overheads, Switching};
}

/// What a user sets up: a GPU, processes and kernel launches.
pub mod scenario {
    pub use blockwave_gpu::partitions::Mig;
    pub use blockwave_gpu::{Arithmetic, GpuSpec, Scheduler, Sharing};
    pub use blockwave_scenario::host::Host;
    pub use blockwave_scenario::work::Work;
    pub use blockwave_scenario::{
        BlockTimes, Dim, FlagWait, ItemSchedule, Items, Kernel, Process, Scenario, VERSION,
    };
}

/// Block times that follow from what each thread does.
pub mod work {
    pub use blockwave_model::{
        Analysis, BlockCost, Bottleneck, Constant, Demand, Model, Resident, Term, WarpState,
        WarpTime, calibration, constants, constants_with_bases, guesses,
    };
    pub use blockwave_scenario::work::{CustomWork, Work};
    pub use blockwave_words::paces::{analyse, warp_times};
}
