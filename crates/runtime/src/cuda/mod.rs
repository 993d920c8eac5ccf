//! The CUDA runtime's natives.

mod admission;
mod allocations;
mod capture;
mod copies;
mod copy_checks;
mod device;
mod errors;
mod graphs;
mod in_kernels;
mod kernels;
mod launch;
mod log;
mod products;
mod stream_races;
mod streams;
mod tasks;
mod waiting;
mod xorwow;

use std::sync::Arc;

use blockwave_base::{PS_PER_US, Ps, ScenarioError};
use blockwave_host::Timeline;
use blockwave_machine::Space;
use blockwave_program::{Instruction, NativeCall, Program, Special};
use blockwave_replay::Replay;

pub use waiting::{close, print_what_is_overdue};

use self::copies::Mode::{Async, Sync};
use self::errors::api;
use crate::native::{Answer, Call, Native};
use crate::process::Process;
use crate::{Setup, Watch};

/// Shorter calls that ask the GPU for nothing are left out of the schedule.
const SHORTEST_SHOWN_PS: Ps = 2 * PS_PER_US;

/// What the runtime keeps between calls.
pub struct Context {
    pub device: device::Device,
    pub allocations: allocations::Allocations,
    pub log: log::Log,
    pub replay: Option<Replay>,
    watch: Option<Watch>,
    pub timeline: Timeline,
    /// Only such a kernel needs to know when it starts, which takes a forecast.
    kernels_read_clocks: bool,
    /// The call that is being served.
    serving: Option<Native>,
    capture: Option<capture::Capture>,
    graphs: graphs::Graphs,
    streams: streams::Streams,
    events: streams::Events,
    unawaited: Vec<stream_races::Unawaited>,
    errors: errors::Errors,
    settings: kernels::Settings,
    in_kernels: in_kernels::InKernels,
    unprinted: waiting::Unprinted,
    /// Of launches whose arguments are being worked out, which may launch kernels themselves.
    configurations: Vec<admission::Configuration>,
    /// The host goes on when this is done.
    job: Option<Job>,
}

enum Job {
    Kernel(Box<launch::Running>),
    Product(Box<products::Product>),
}

impl Context {
    pub fn new(setup: &Setup, program: &Program) -> Result<Self, ScenarioError> {
        let device = device::Device::new(setup.gpu.clone(), setup.mps_percent)?;
        let reads_clock = |it: &Instruction| {
            matches!(
                it,
                Instruction::Special {
                    which: Special::Clock | Special::GlobalTimer,
                    ..
                }
            )
        };
        Ok(Self {
            timeline: Timeline::new(&device.gpu),
            device,
            kernels_read_clocks: program.code.iter().any(reads_clock),
            serving: None,
            capture: None,
            graphs: Default::default(),
            streams: Default::default(),
            allocations: Default::default(),
            log: Default::default(),
            events: Default::default(),
            unawaited: Vec::new(),
            errors: Default::default(),
            settings: kernels::Settings::new(setup.registers.clone()),
            watch: setup.watch,
            replay: None,
            in_kernels: Default::default(),
            unprinted: Default::default(),
            configurations: Vec::new(),
            job: None,
        })
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some() || self.graphs.run.is_some()
    }

    pub fn progress(&self) -> Option<(String, f64)> {
        Some(match self.job.as_ref()? {
            Job::Kernel(running) => running.progress(),
            Job::Product(product) => ("cuBLAS".to_owned(), product.progress()),
        })
    }
}

/// Does about `work` units of the GPU's work, and says whether that is done.
pub fn advance(process: &mut Process, work: u64) -> Answer<bool> {
    let Some(mut job) = process.cuda.job.take() else {
        return graphs::step(process).map(|()| true);
    };
    let is_done = match &mut job {
        Job::Kernel(running) => running.advance(process, work)?,
        Job::Product(product) => product.advance(process, work)?,
    };
    process.cuda.job = (!is_done).then_some(job);
    Ok(is_done)
}

/// Serves one of CUDA's calls, and writes it into the schedule.
pub fn serve(process: &mut Process, native: Native, name: &Arc<str>, call: &Call) -> Answer {
    let (now, line) = (process.now(), process.machine.site().line);
    process.cuda.serving = Some(native);
    process
        .cuda
        .timeline
        .begin_call(name, now, Some(line).filter(|&it| it > 0));
    let answer = native(process, call);
    let now = process.now();
    process.cuda.timeline.end_call(now, SHORTEST_SHOWN_PS);
    answer
}

/// What the program's author knows a native as.
pub fn call_name(native: &str) -> Arc<str> {
    Arc::from(match native {
        NativeCall::LAUNCH | "__launch_with_list" => "cudaLaunchKernel",
        "__matrix_product" => "cuBLAS",
        name => name,
    })
}

#[rustfmt::skip]
pub fn native(name: &str) -> Option<Native> {
    /// A call that returns a `cudaError_t`. Its function may take further arguments.
    macro_rules! api {
        ($function:path $(, $more:expr)*) => {
            |process, call| api(process, |process| $function(process, call $(, $more)*))
        };
    }
    Some(match name {
        "cudaGetLastError" => |process, _| Ok(process.cuda.errors.take_last()),
        "cudaPeekAtLastError" => |process, _| Ok(process.cuda.errors.peek()),
        "__answer" => api!(errors::answer),

        "__attribute_of_device" => device::attribute,
        "__describe_device" => device::describe,
        "cudaDeviceSetLimit" => api!(device::set_limit),
        "cudaDeviceGetLimit" => api!(device::get_limit),
        "cudaDeviceSynchronize" => api!(waiting::for_device),
        "cudaDeviceReset" => waiting::reset,

        "cudaMalloc" => api!(allocations::malloc_now, Space::Device),
        "cudaMallocAsync" => api!(allocations::malloc, Space::Device),
        "cudaMallocManaged" => api!(allocations::malloc_now, Space::Managed),
        "cudaMallocHost" | "cudaHostAlloc" => api!(allocations::malloc_now, Space::Pinned),
        "cudaMallocPitch" => api!(allocations::malloc_pitch),
        "cudaFree" => api!(allocations::free_after_waiting, Space::Device),
        "cudaFreeHost" => api!(allocations::free_after_waiting, Space::Pinned),
        "cudaFreeAsync" => api!(allocations::free_in_stream),
        "cudaHostRegister" => api!(allocations::register),
        "cudaHostUnregister" => api!(allocations::unregister),
        "cudaHostGetDevicePointer" => api!(allocations::mapped_pointer),
        "cudaMemGetInfo" => api!(allocations::info),
        "__memory_type" => allocations::memory_type,

        "cudaMemcpy" => api!(copies::memcpy, Sync),
        "cudaMemcpyAsync" => api!(copies::memcpy, Async),
        "cudaMemcpy2D" => api!(copies::memcpy_2d, Sync),
        "cudaMemcpy2DAsync" => api!(copies::memcpy_2d, Async),
        "cudaMemcpyToSymbol" => api!(copies::with_symbol, 0, Sync),
        "cudaMemcpyToSymbolAsync" => api!(copies::with_symbol, 0, Async),
        "cudaMemcpyFromSymbol" => api!(copies::with_symbol, 1, Sync),
        "cudaMemcpyFromSymbolAsync" => api!(copies::with_symbol, 1, Async),
        "cudaGetSymbolAddress" => api!(copies::symbol_address),
        "cudaGetSymbolSize" => api!(copies::symbol_size),
        "cudaMemset" => api!(copies::memset, Sync),
        "cudaMemsetAsync" => api!(copies::memset, Async),
        "cudaMemset2D" => api!(copies::memset_2d, Sync),
        "cudaMemset2DAsync" => api!(copies::memset_2d, Async),

        "cudaStreamCreateWithPriority" => api!(streams::create),
        "cudaStreamDestroy" => api!(streams::destroy),
        "cudaStreamSynchronize" => api!(streams::synchronise),
        "cudaStreamQuery" => api!(streams::query),
        "cudaStreamWaitEvent" => api!(streams::wait_for_event),
        "cudaEventCreate" => api!(streams::create_event),
        "cudaEventDestroy" => api!(streams::destroy_event),
        "cudaEventRecord" => api!(streams::record),
        "cudaEventSynchronize" => api!(streams::synchronise_event),
        "cudaEventQuery" => api!(streams::query_event),
        "cudaEventElapsedTime" => api!(streams::elapsed),

        "cudaStreamBeginCapture" => api!(capture::begin),
        "cudaStreamEndCapture" => api!(capture::end),
        "cudaStreamIsCapturing" => api!(capture::status),
        "cudaGraphCreate" => api!(graphs::create),
        "__copy_graph" => api!(graphs::copy),
        "__count_nodes" => api!(graphs::count_nodes),
        "cudaGraphDestroy" | "cudaGraphExecDestroy" => api!(graphs::destroy),
        "cudaGraphLaunch" => api!(graphs::launch),

        "__configure" => launch::configure,
        NativeCall::LAUNCH => launch::with_chevrons,
        "__launch_with_list" => launch::with_list,
        "cudaFuncSetAttribute" => api!(kernels::set_attribute),
        "__describe_kernel" => api!(kernels::describe),
        "cudaOccupancyMaxActiveBlocksPerMultiprocessor" => api!(kernels::active_blocks),
        "cudaOccupancyMaxPotentialBlockSize" => api!(kernels::best_block_size),

        "__matrix_product" => api!(products::start),
        _ => return None,
    })
}
